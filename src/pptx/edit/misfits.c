/* Warnings and refusals of what does not fit. They wait for the end of the call, since a later operation may cure the
 * fault, delete the shape or give its slide another number. */
#include "drawing/length.h"
#include "pptx/edit/content.h"

void misfit_note(const Page *page, const XmlNode *shape, Misfit misfit) {
    DeckEditor *editor = page->editor;
    misfit.page = *page;
    misfit.page.ctx = editor->ctx;
    misfit.id = shape_id(shape);
    EACH (known, &editor->misfits) {
        if (known->page.part == page->part && known->id == misfit.id && known->kind == misfit.kind) {
            if (misfit.kind != MISFIT_ROWS)
                *known = misfit;
            return;
        }
    }
    (void)LIST_ADD(editor->ctx, &editor->misfits, misfit);
}

/* Those that lie more than half below the slide. A table that is wholly there has been put aside, and has none. */
static size_t count_unseen_rows(const Page *page, const XmlNode *frame) {
    int64_t top = page_box_of(page, frame).y, edge = deck_box(page->editor->deck).height;
    size_t count = 0;
    bool splits_word = false;
    if (top >= edge || shape_rotation(frame))
        return 0;
    EACH_NAMED (row, xml_find(frame, "a:tbl"), "a:tr") {
        int64_t height = top > edge ? 0 : text_row_height(page->editor->metrics, &page->styling, row, &splits_word);
        count += top + height / 2 > edge;
        top += height;
    }
    return count;
}

void misfit_watch_rows(const Page *page, const XmlNode *frame) {
    misfit_note(page, frame, (Misfit){MISFIT_ROWS, .unseen_rows = count_unseen_rows(page, frame)});
}

static int refuse_unseen_rows(const Page *page, const XmlNode *frame, const Misfit *misfit) {
    size_t count = count_unseen_rows(page, frame);
    if (count <= misfit->unseen_rows)
        return 0;
    return FAIL(page->ctx, QUIRE_REFUSED,
                "Give it fewer rows, a smaller font_size or a higher place. Or let it continue on new slides: leave "
                "out continue: false, and take it out of any group.",
                "%zu row(s) of table %" PRId64 " would lie below the bottom of %s, where nobody sees them", count,
                misfit->id, page_name(page));
}

static void report_text(Page *page, const XmlNode *shape, const Misfit *misfit) {
    double scale = text_share(xml_at(text_body(shape), "a:bodyPr/a:normAutofit"), "fontScale", 1),
           largest = text_extent(page, shape).largest;
    TextExtent extent = text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), scale);
    if (extent.is_empty)
        return;
    if (misfit->is_at_floor && text_overflows(&extent))
        context_warn(page->ctx, "text_overflow",
                     "%s: the text of shape %" PRId64
                     " does not fit even at the floor of %.3g pt: it needs %g pt of height and has %g. Shorten it, or "
                     "enlarge the shape.",
                     page_heading(page), misfit->id, largest * scale, length_points(extent.height),
                     length_points(extent.room_height));
    else if (largest * scale < misfit->given * NOTICEABLE_SHRINKING && (scale < 1 || largest == misfit->largest))
        context_warn(page->ctx, "text_shrunk",
                     "%s: the text of shape %" PRId64 " was shrunk from %.3g to %.3g pt to fit (the floor is %.3g).",
                     page_heading(page), misfit->id, misfit->given, largest * scale, misfit->floor);
}

static void report_width(Page *page, const XmlNode *shape, const Misfit *misfit) {
    TextExtent extent = text_extent(page, shape);
    if (!extent.wraps && extent.width > misfit->room)
        context_warn(page->ctx, "text_overflow",
                     "%s: the text of shape %" PRId64
                     " does not wrap, and is %g pt wider than the room that it had beside it. Shorten it, give it a "
                     "smaller font_size, or make room.",
                     page_heading(page), misfit->id, length_points(extent.width - misfit->room));
}

static void report_words(Page *page, const XmlNode *frame) {
    bool splits_word = false;
    EACH_NAMED (row, xml_find(frame, "a:tbl"), "a:tr")
        text_row_height(page->editor->metrics, &page->styling, row, &splits_word);
    if (splits_word)
        context_warn(page->ctx, "text_overflow",
                     "Slide %zu: some words are wider than their column of the table. Show fewer columns, or give a "
                     "smaller font_size.",
                     page->index + 1);
}

static void report_height(Page *page, const XmlNode *frame) {
    Box box = page_box_of(page, frame);
    int64_t over = box.y + box.height - deck_box(page->editor->deck).height;
    if (over > 0 && xml_find(frame, "a:tbl"))
        context_warn(page->ctx, "off_slide",
                     "Slide %zu: table %" PRId64
                     " runs %g pt past the bottom of the slide. Delete rows, or give it a smaller font_size.",
                     page->index + 1, shape_id(frame), length_points(over));
}

static void report_room(Page *page, const XmlNode *frame, const Misfit *misfit) {
    Box box = page_box_of(page, frame);
    if (box.height > misfit->room && box.y + box.height <= deck_box(page->editor->deck).height)
        context_warn(page->ctx, "text_overflow",
                     "Slide %zu: table %" PRId64
                     " has grown %g pt past its room. Shorten its text, or give it a smaller font_size.",
                     page->index + 1, shape_id(frame), length_points(box.height - misfit->room));
}

int misfits_report(DeckEditor *editor) {
    EACH (misfit, &editor->misfits) {
        Page page = misfit->page;
        if (xml_is(page.root, "p:sld")) {
            size_t index = deck_slide_index(editor->deck, page.part);
            if (index == editor->deck->slides.count)
                continue;
            TRY(page_open(&page, editor, index));
        }
        const XmlNode *shape = page_shape_by_id(&page, misfit->id);
        if (!shape)
            continue;
        switch (misfit->kind) {
        case MISFIT_TEXT:
            report_text(&page, shape, misfit);
            break;
        case MISFIT_WIDTH:
            report_width(&page, shape, misfit);
            break;
        case MISFIT_WORDS:
            report_words(&page, shape);
            break;
        case MISFIT_SMALL:
            context_warn(
                page.ctx, "text_shrunk",
                "Slide %zu: the table was set in %g pt to keep its words whole. Fewer columns would read better.",
                page.index + 1, misfit->largest);
            break;
        case MISFIT_ROOM:
            report_room(&page, shape, misfit);
            break;
        case MISFIT_ROWS:
            TRY(refuse_unseen_rows(&page, shape, misfit));
            break;
        case MISFIT_HEIGHT:
            report_height(&page, shape);
            break;
        }
    }
    editor->misfits.count = 0;
    return 0;
}
