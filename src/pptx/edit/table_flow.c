/* A table that has outgrown its room is set closer and smaller, or else continued on the slides after it. */
#include "drawing/length.h"
#include "drawing/link.h"
#include "pptx/edit/content.h"

#include <math.h>

#define FLOWING_KINDS "rows table continued"

enum { SMALLEST_TYPE = 12, CONTINUED_TYPE = 14, CONTINUED_ROW = 27 * EMU_PER_POINT, GAP = 6 * EMU_PER_POINT };

static size_t header_rows_of(const TableFlow *flow) {
    return (size_t)MAX(
        json_integer(flow->link, "header_rows", xml_boolean(xml_find(flow->frame, "a:tblPr"), "firstRow", false)), 0);
}

Json *slide_table_describe_all(const TableFlow *flow) {
    Context *ctx = flow->page->ctx;
    XmlNode *whole = xml_copy(ctx, xml_find(flow->frame, "a:tbl"));
    EACH (piece, &flow->pieces) {
        size_t index = 0;
        EACH_NAMED (row, xml_find(piece->frame, "a:tbl"), "a:tr")
            if (index++ >= header_rows_of(flow))
                slide_row_join_merges(ctx, xml_append(whole, xml_copy(ctx, row)));
    }
    return slide_table_describe(ctx, whole);
}

/* Gives what is copied from one slide to another the relationships that it names. */
static int carry_links(Part *to, Part *from, XmlNode *top) {
    static const char *const attributes[] = {"r:id", "r:embed", "r:link"};
    EACH_BELOW (node, top, NULL) {
        for (size_t index = 0; index < COUNT(attributes); index++) {
            Relationship *old, *link = NULL;
            TRY(part_relationship(&old, from, xml_get(node, attributes[index])));
            const char *type = old ? xml_get(old->node, "Type") : NULL;
            if (old && old->external)
                TRY(part_link_external(&link, to, type, old->target));
            else if (old && old->part)
                TRY(part_link(&link, to, type, old->part));
            if (link)
                xml_set(to->package->ctx, node, attributes[index], link->id);
        }
    }
    return 0;
}

int slide_table_gather(const TableFlow *flow) {
    Context *ctx = flow->page->ctx;
    XmlNode *table = xml_find(flow->frame, "a:tbl");
    TRY(links_expect(flow->page->editor, flow->page->part));
    TRY(slide_table_untie_others(flow));
    EACH (piece, &flow->pieces) {
        const XmlNode *other = xml_find(piece->frame, "a:tbl");
        size_t index = 0;
        EACH_NAMED (row, other, "a:tr") {
            if (index++ < header_rows_of(flow) || xml_count(row, "a:tc") != flow->old_columns)
                continue;
            XmlNode *copy = xml_append(table, xml_copy(ctx, row));
            slide_row_join_merges(ctx, copy);
            TRY(carry_links(flow->page->part, piece->slide, copy));
        }
        xml_set(ctx, xml_child(table, "a:tblPr"), "lastRow", xml_get(xml_child(other, "a:tblPr"), "lastRow"));
    }
    return 0;
}

/* Down to the next shape or the end of the content, and at least what it had. */
static int64_t room_of(const Page *page, const XmlNode *frame, Box old) {
    Box area = page_content_area(page);
    area = page_clear_of_marks(page, (Box){old.x, area.y, old.width, area.height});
    int64_t bottom = area.y + area.height, edge = deck_box(page->editor->deck).height;
    EACH_CHILD (shape, page->tree) {
        Box box = shape_is(shape) && shape != frame ? page_box_of(page, shape) : (Box){0};
        if (box.y > old.y && box.y >= old.y + old.height - GAP && box.x < old.x + old.width &&
            box.x + box.width > old.x)
            bottom = MIN(bottom, box.y - GAP);
    }
    return MAX(bottom, MIN(old.y + old.height, edge)) - old.y;
}

static int64_t height_of_row(Page *page, const XmlNode *row) {
    bool splits_word = false;
    return text_row_height(page->editor->metrics, &page->styling, row, &splits_word);
}

static int64_t height_of(Page *page, const XmlNode *table) {
    int64_t height = 0;
    EACH_NAMED (row, table, "a:tr")
        height += height_of_row(page, row);
    return height;
}

/* Takes a point off all type above the floor. False if there is none. */
static bool shrink_type(Page *page, XmlNode *table, double floor) {
    bool has_shrunk = false;
    EACH_BELOW (cell, table, "a:tc") {
        EACH_NAMED (paragraph, text_body(cell), "a:p") {
            ParagraphStyle style = text_style_of(&page->styling, cell, paragraph);
            xml_ensure(page->ctx, xml_find(paragraph, "a:t") ? NULL : paragraph, "a:endParaRPr");
            EACH_CHILD (child, paragraph) {
                XmlNode *look = xml_is_any(child, "a:r a:fld a:br") ? xml_ensure(page->ctx, child, "a:rPr") : child;
                double size = text_style_font(&page->styling, &style, look).size;
                if (xml_is(look, "a:pPr") || size <= floor)
                    continue;
                xml_set_integer(page->ctx, look, "sz", lround(fmax(size - 1, floor) * 100));
                has_shrunk = true;
            }
        }
    }
    return has_shrunk;
}

/* The rows give up their air first, each in proportion, and then the type its size. False if that is not enough. */
static bool refit(Page *page, XmlNode *table, int64_t room, double floor) {
    Context *ctx = page->ctx;
    int64_t *heights = NEW_ARRAY(ctx, int64_t, xml_count(table, "a:tr") + 1), least, wanted = 0;
    size_t index = 0;
    EACH_NAMED (row, heights ? table : NULL, "a:tr") {
        wanted += heights[index++] = height_of_row(page, row);
        xml_set(ctx, row, "h", "0");
    }
    while ((least = height_of(page, table)) > room && shrink_type(page, table, floor))
        continue;
    double share = wanted > least ? fmax(0, fmin(1, (double)(room - least) / (double)(wanted - least))) : 0;
    index = 0;
    EACH_NAMED (row, heights ? table : NULL, "a:tr") {
        int64_t own = height_of_row(page, row);
        xml_set_integer(ctx, row, "h", own + (int64_t)(share * (double)(heights[index++] - own)));
    }
    return least <= room;
}

/* As a new table is that takes several slides. */
static void set_for_continuing(Page *page, XmlNode *table) {
    while (shrink_type(page, table, CONTINUED_TYPE))
        continue;
    EACH_NAMED (row, table, "a:tr")
        xml_set_integer(page->ctx, row, "h", MIN(text_grid_length(row, "h"), CONTINUED_ROW));
}

int slide_table_open_piece(Page *out, DeckEditor *editor, const Part *slide) {
    return page_open(out, editor, MIN(deck_slide_index(editor->deck, slide), editor->deck->slides.count - 1));
}

/* A slide like the first, with its title and an empty place for the table. */
static int add_slide(TablePiece *out, const TableFlow *flow, size_t index) {
    Page *first = flow->page, page;
    Context *ctx = first->ctx;
    Part *layout;
    TRY(part_related(&layout, first->part, "slideLayout"));
    if (!layout)
        return FAIL(ctx, QUIRE_CORRUPT, "Give continue: false.", "slide %zu has no layout to continue it on",
                    first->index + 1);
    TRY(slides_create(&page, first->editor, layout, index));
    xml_set(ctx, page.root, "show", xml_get(first->root, "show"));
    xml_prepend(page.tree->parent, xml_copy(ctx, xml_child(first->tree->parent, "p:bg")));
    if (xml_child(first->root, "p:clrMapOvr"))
        xml_remove_children(page.root, "p:clrMapOvr");
    xml_place(page.root, xml_copy(ctx, xml_child(first->root, "p:clrMapOvr")));
    EACH_CHILD (shape, first->tree) {
        XmlNode *title = shape_is_title(shape) ? page_append(&page, xml_copy(ctx, shape)) : NULL, *last = NULL;
        EACH_BELOW (run, flow->is_later ? NULL : title, "a:r")
            last = run;
        xml_set_text(ctx, xml_child(xml_insert_after(last, xml_copy(ctx, last)), "a:t"), " (continued)");
        if (last)
            text_fit(&page, title, 0);
    }
    *out = (TablePiece){page.part, page_append(&page, xml_copy(ctx, flow->frame))};
    xml_remove_children(xml_find(out->frame, "a:tbl"), "a:tr");
    TRY(carry_links(page.part, first->part, page.root));
    shape_set_box(ctx, out->frame, page_box_of(first, flow->frame));
    return page_inherit_footers(&page);
}

static const char *words_of(Context *ctx, const XmlNode *node) {
    BUFFER(words, ctx);
    EACH_BELOW (text, node, "a:t")
        buffer_add(&words, xml_text(text));
    return buffer_keep(&words, ctx);
}

/* A heading that says what one on the first slide says, or the rule below it. */
static bool is_repeated_heading(const XmlNode *shape, const Page *first) {
    const char *name = xml_get(shape_identity(shape), "name");
    if (!xml_is(shape, "p:sp") || (!text_in(name, "Heading Rule") && !shape_placeholder_type(shape)))
        return false;
    EACH_NAMED (other, first->tree, "p:sp")
        if (text_equal(words_of(first->ctx, other), words_of(first->ctx, shape)))
            return true;
    return false;
}

/* The slide goes too, unless somebody has put something else on it. */
static int drop_piece(bool *is_deleted, const TableFlow *flow, const TablePiece *piece) {
    DeckEditor *editor = flow->page->editor;
    Page page;
    Part *notes;
    TRY(slide_table_open_piece(&page, editor, piece->slide));
    TRY(page_remove_shape(&page, piece->frame));
    TRY(part_related(&notes, page.part, "notesSlide"));
    bool is_bare = !notes;
    EACH_CHILD (shape, page.tree)
        is_bare &= xml_is_any(shape, "p:nvGrpSpPr p:grpSpPr p:extLst") ||
                   text_in(shape_placeholder_type(shape), "title ctrTitle ftr dt sldNum") ||
                   text_equal(xml_get(shape_identity(shape), "name"), "Source") ||
                   is_repeated_heading(shape, flow->page);
    *is_deleted = is_bare;
    return is_bare ? slides_delete(editor, page.index) : 0;
}

/* Those after the first `used`. */
static int drop_pieces(TableFlow *flow, size_t used) {
    Page *page = flow->page;
    size_t deleted = 0;
    for (size_t index = used; index < flow->pieces.count; index++) {
        const TablePiece *piece = &flow->pieces.items[index];
        bool is_deleted;
        TRY(drop_piece(&is_deleted, flow, piece));
        deleted += is_deleted;
        if (!is_deleted)
            context_warn(page->ctx, "no_longer_continued",
                         "The table of slide %zu no longer reaches slide %zu, which stays for its notes or other "
                         "shapes. Move those and use delete_slide, or give it new content.",
                         page->index + 1, deck_slide_index(page->editor->deck, piece->slide) + 1);
    }
    flow->pieces.count = used;
    if (deleted)
        context_warn(page->ctx, "no_longer_continued",
                     "The table of slide %zu needs fewer slides now. %zu slide(s) that continued it went, with any "
                     "links to them, so later slides' numbers are lower by that.",
                     page->index + 1, deleted);
    return 0;
}

static bool is_merged_up(const XmlNode *row) {
    EACH_NAMED (cell, row, "a:tc")
        if (xml_boolean(cell, "vMerge", false))
            return true;
    return false;
}

/* The first row that does not fit below a header, or NULL. The last is not left alone. Merged rows stay together if
 * one slide holds them, and otherwise their merges are split at that row. */
static XmlNode *first_beyond(Page *page, XmlNode *first, int64_t room) {
    XmlNode *row = first, *cut = NULL;
    size_t shown = 0;
    for (; row && (room -= height_of_row(page, row)) >= 0; row = xml_next(row, "a:tr"))
        shown++;
    if (row && shown > 2 && !xml_next(row, "a:tr"))
        row = xml_previous(row, "a:tr");
    for (cut = row; cut && cut != first && is_merged_up(cut);)
        cut = xml_previous(cut, "a:tr");
    if (!cut || cut != first)
        return cut;
    cut = row == first ? xml_next(first, "a:tr") : row;
    slide_row_split_merges(page->ctx, cut);
    return cut;
}

/* Moves the rows from `*next` on that fit into a piece. */
static int fill_piece(XmlNode **next, const TableFlow *flow, const TablePiece *piece, int64_t header_height,
                      int64_t usual_room) {
    Context *ctx = flow->page->ctx;
    const XmlNode *table = xml_find(flow->frame, "a:tbl");
    XmlNode *own = xml_find(piece->frame, "a:tbl"), *old = xml_copy(ctx, own);
    Page page;
    TRY(slide_table_open_piece(&page, flow->page->editor, piece->slide));
    Box box = page_box_of(&page, piece->frame);
    int64_t room = xml_child(own, "a:tr")
                       ? room_of(&page, piece->frame, box)
                       : MAX(usual_room, room_of(&page, piece->frame, (Box){box.x, box.y, box.width, 0}));
    XmlNode *end = first_beyond(flow->page, *next, room - header_height);
    size_t index = 0;
    xml_remove_children(own, NULL);
    EACH_CHILD (child, table)
        if (!xml_is(child, "a:tr") || index++ < header_rows_of(flow))
            xml_append(own, xml_copy(ctx, child));
    for (XmlNode *row = *next; row != end; row = *next) {
        *next = xml_next(row, "a:tr");
        xml_append(own, row);
    }
    if (end)
        xml_set(ctx, xml_child(own, "a:tblPr"), "lastRow", NULL);
    const XmlNode *moved = xml_copy(ctx, own);
    TRY(carry_links(page.part, flow->page->part, own));
    TRY(links_expect(page.editor, page.part));
    TRY(page_release_links(flow->page, moved));
    TRY(page_release_links(&page, old));
    lengths_scale(ctx, xml_child(own, "a:tblGrid"), "a:gridCol", "w", box.width);
    slide_table_settle(&page, piece->frame);
    return slide_table_mark(&page, piece->frame, flow->link, false);
}

static int share_out(size_t *used, TableFlow *flow, int64_t room) {
    Page *page = flow->page, last;
    XmlNode *table = xml_find(flow->frame, "a:tbl"), *next = xml_child(table, "a:tr");
    int64_t header_height = 0;
    size_t added = 0;
    for (size_t index = 0; next && index < header_rows_of(flow); index++, next = xml_next(next, "a:tr"))
        header_height += height_of_row(page, next);
    for (next = first_beyond(page, next, room - header_height); next; ++*used) {
        if (*used == flow->pieces.count) {
            TablePiece piece;
            TRY(slide_table_open_piece(&last, page->editor, *used ? flow->pieces.items[*used - 1].slide : page->part));
            TRY(add_slide(&piece, flow, last.index + 1));
            TRY(LIST_ADD(page->ctx, &flow->pieces, piece));
            added++;
        }
        TRY(fill_piece(&next, flow, &flow->pieces.items[*used], header_height, room));
        TRY(context_check(page->ctx));
    }
    if (*used)
        xml_set(page->ctx, xml_child(table, "a:tblPr"), "lastRow", NULL);
    if (added)
        context_warn(
            page->ctx, "continued",
            "The table of slide %zu continues on %zu new slide(s), so later slides' numbers are higher by that.",
            page->index + 1, added);
    return 0;
}

/* By its style, or by a first row that was made to look unlike the second. */
static bool has_header(Context *ctx, const XmlNode *table) {
    const Json *row = json_first(slide_table_describe(ctx, table)), *first = json_first(row),
               *second = json_first(row ? row->next : NULL);
    return xml_boolean(xml_child(table, "a:tblPr"), "firstRow", false) ||
           !text_equal(json_string(first, "look", ""), json_string(second, "look", "")) ||
           !text_equal(json_string(first, "fill", ""), json_string(second, "fill", ""));
}

int slide_table_flow(TableFlow *flow, const TableRows *rows, bool may_continue) {
    Page *page = flow->page;
    Context *ctx = page->ctx;
    XmlNode *table = xml_find(flow->frame, "a:tbl");
    int64_t room = room_of(page, flow->frame, flow->old_box);
    size_t used = 0, header_rows = (size_t)json_integer(rows->link, "header_rows", has_header(ctx, table));
    const char *id = json_string(flow->link, "id", NULL);
    flow->link = rows->link ? rows->link : json_new_object(ctx);
    json_add_string(ctx, flow->link, "kind", rows->link ? NULL : "rows");
    json_add_string(ctx, flow->link, "id", json_get(flow->link, "id") ? NULL : id);
    json_set(flow->link, "header_rows", json_new_number(ctx, (double)header_rows));
    json_remove(flow->link, json_get(flow->link, "continue"));
    if (!may_continue)
        json_add_boolean(ctx, flow->link, "continue", false);
    TRY(slide_table_mark(page, flow->frame, flow->link, true));
    if (!flow->has_given_widths)
        slide_table_widen(page, table);
    if (height_of(page, table) > room) {
        XmlNode *original = xml_copy(ctx, table);
        if (!refit(page, table, room, SMALLEST_TYPE) && may_continue) {
            xml_insert_before(table, original);
            xml_remove(table);
            set_for_continuing(page, original);
            TRY(share_out(&used, flow, room));
        }
    }
    TRY(drop_pieces(flow, used));
    slide_table_settle(page, flow->frame);
    return used || rows->link ? 0 : link_set(ctx, flow->frame, NULL);
}

static bool squeeze(Page *page, XmlNode *frame, int64_t old_height, double floor) {
    XmlNode *table = xml_find(frame, "a:tbl");
    Box box = page_box_of(page, frame);
    int64_t room = MAX(room_of(page, frame, box), MAX(box.height, old_height));
    bool fits = frame->parent != page->tree || height_of(page, table) <= room + GAP || refit(page, table, room, floor);
    slide_table_settle(page, frame);
    if (!fits)
        misfit_note(page, frame, (Misfit){MISFIT_ROOM, .room = room + GAP});
    return fits;
}

bool slide_table_squeeze(Page *page, XmlNode *frame, int64_t old_height) {
    return squeeze(page, frame, old_height, SMALLEST_TYPE);
}

void slide_table_tighten(Page *page, XmlNode *frame, int64_t old_height) {
    squeeze(page, frame, old_height, INFINITY);
}

int64_t slide_table_height(Page *page, const XmlNode *frame) {
    return height_of(page, xml_find(frame, "a:tbl"));
}

int slide_table_fit_changed(Page *page, XmlNode *frame, int64_t old_height, bool may_continue) {
    SCRATCH(scratch, page->ctx);
    Json *link;
    TRY(shape_first_link(&link, page->ctx, frame));
    XmlNode *table = xml_find(frame, "a:tbl"), *extent = xml_child(shape_transform(frame), "a:ext"),
            *original = xml_copy(&scratch, table);
    int64_t old_extent = xml_integer(extent, "cy", 0);
    NEED(original);
    if (slide_table_squeeze(page, frame, old_height) || !may_continue ||
        !text_in(json_string(link, "kind", "rows"), FLOWING_KINDS))
        return 0;
    xml_insert_before(table, xml_copy(page->ctx, original));
    xml_remove(table);
    xml_set_integer(page->ctx, extent, "cy", old_extent);
    return slide_table_fit(page, frame);
}

/* Whether the pieces still have the columns and the header of the first, so that their rows can stand below its own. */
static bool has_like_pieces(const TableFlow *flow) {
    Context *ctx = flow->page->ctx;
    EACH (piece, &flow->pieces) {
        const XmlNode *ours = xml_find(flow->frame, "a:tr"), *theirs = xml_find(piece->frame, "a:tr");
        if (xml_count(theirs, "a:tc") != flow->old_columns)
            return false;
        for (size_t index = 0; ours && theirs && index < header_rows_of(flow); index++) {
            if (!text_equal(words_of(ctx, ours), words_of(ctx, theirs)))
                return false;
            ours = xml_next(ours, "a:tr");
            theirs = xml_next(theirs, "a:tr");
        }
    }
    return true;
}

/* What is too much for a later piece goes to new slides right after it. */
static int continue_piece(TableFlow *flow, Json *link) {
    Page *page = flow->page;
    XmlNode *table = xml_find(flow->frame, "a:tbl");
    size_t used = 0;
    flow->is_later = true;
    flow->link = json_copy(page->ctx, link);
    json_add_integer(page->ctx, flow->link, "header_rows",
                     json_integer(flow->first_link, "header_rows", has_header(page->ctx, table)));
    TRY(slide_table_untie_others(flow));
    TRY(slide_table_mark(page, flow->frame, link, false));
    set_for_continuing(page, table);
    TRY(share_out(&used, flow, room_of(page, flow->frame, flow->old_box)));
    slide_table_settle(page, flow->frame);
    return 0;
}

int slide_table_fit_new(Page *page, XmlNode *frame) {
    Box box = page_box_of(page, frame);
    int64_t edge = deck_box(page->editor->deck).height;
    /* Its further pieces would have the same place, so a strip at the foot of the slide is not continued. */
    if (box.y + box.height <= edge || box.y > edge * 2 / 3 || !xml_is(page->root, "p:sld"))
        return 0;
    TRY(links_pin(page->editor));
    box.height = 0;
    shape_set_box(page->ctx, frame, box);
    return slide_table_fit(page, frame);
}

int slide_table_fit(Page *page, XmlNode *frame) {
    TableFlow flow;
    Json *link;
    TRY(shape_first_link(&link, page->ctx, frame));
    const char *kind = json_string(link, "kind", "rows");
    int64_t height = height_of(page, xml_find(frame, "a:tbl"));
    Box box = page_box_of(page, frame);
    if (frame->parent != page->tree || !text_in(kind, FLOWING_KINDS) ||
        height <= MAX(room_of(page, frame, box), box.height) + GAP) {
        slide_table_settle(page, frame);
        return 0;
    }
    TRY(slide_table_pieces(&flow, page, frame));
    if (text_equal(kind, "continued"))
        return continue_piece(&flow, link);
    /* Such pieces keep their rows, and what is too much here goes to new slides before them. */
    if (!has_like_pieces(&flow))
        flow.pieces.count = 0;
    TRY(slide_table_gather(&flow));
    TableRows rows = {.link = text_equal(kind, "table") ? link : NULL};
    return slide_table_flow(&flow, &rows, json_boolean(link, "continue", true));
}
