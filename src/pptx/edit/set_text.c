/* set_text and set_segments in a deck. */
#include "drawing/chart.h"

#include "base/effect.h"
#include "pptx/edit/content.h"
#include "pptx/pptx.h"
#include "text/markup.h"
#include "text/segments.h"

enum { MOST_NEW_NUMBERS = 50 };

/* A paragraph, and the next one that reads the same. */
typedef struct Line {
    const XmlNode *paragraph;
    struct Line *next, *last;
} Line;

/* A shape's text as the markdown view shows it, so that lines that come back from there are known again. */
typedef struct Shown {
    Map lines; /* Each gives a Line. */
    Map leads; /* An a:p for each lead such as "  b) "; also for those that further paragraphs would have. */
    bool has_bullets, has_typed_bullets; /* A paragraph that is no item may begin with a typed "- " or "1. ". */
    bool has_typed_letters;              /* Likewise, with "a) " or "I. ". */
    Buffer title;
} Shown;

static int note_later_numbers(Shown *shown, Leads *leads, const XmlNode *paragraph) {
    Context *ctx = leads->counter.ctx;
    for (int64_t value = 1; value <= MOST_NEW_NUMBERS; value++) {
        BUFFER(lead, ctx);
        buffer_repeat(&lead, ' ', 2 * (size_t)text_level(paragraph));
        TRY(counter_add_scheme(&lead, &leads->counter, leads->scheme, value));
        buffer_put(&lead, ' ');
        TRY(map_put(ctx, &shown->leads, buffer_keep(&lead, ctx), paragraph));
    }
    return 0;
}

static int read_shown(Shown *out, const Page *page, const XmlNode *shape) {
    Context *ctx = page->ctx;
    Leads leads = {page->styling.lineage, shape, .counter.ctx = ctx};
    PASSAGE(passage, ctx);
    passage.part = page->part;
    /* An emptied cell still has the bullet of its first paragraph. */
    bool is_empty_cell = xml_is(shape, "a:tc") && !xml_find(shape, "a:t");
    EACH_NAMED (paragraph, text_body(shape), "a:p") {
        BUFFER(words, ctx);
        BUFFER(line, ctx);
        TRY(passage_read(&passage, paragraph, 0));
        TRY(markup_write(&words, &passage, GRAMMAR_FULL));
        if (!words.size && !is_empty_cell)
            continue;
        TRY(text_add_lead(&line, &leads, paragraph));
        if (leads.scheme && !text_equal(leads.scheme, "arabicPeriod") && !map_get(&out->leads, buffer_text(&line)))
            TRY(note_later_numbers(out, &leads, paragraph));
        else if (!leads.scheme && slice_trim(buffer_slice(&line)).size > 1)
            TRY(map_put(ctx, &out->leads, buffer_keep(&line, ctx), paragraph));
        Paragraph typed = {.text = buffer_text(&words)};
        out->has_bullets |= slice_is(slice_trim(buffer_slice(&line)), "-") || text_equal(leads.scheme, "arabicPeriod");
        out->has_typed_bullets |= !slice_trim(buffer_slice(&line)).size && paragraph_read_marker(&typed);
        out->has_typed_letters |= !slice_trim(buffer_slice(&line)).size && text_begins_list(buffer_text(&words));
        buffer_append(&line, buffer_slice(&words));
        buffer_format(&out->title, "%s%s", out->title.size ? "<br>" : "", buffer_text(&line));
        Line *own = NEW(ctx, Line), *first = map_get(&out->lines, buffer_text(&line));
        NEED(own);
        *own = (Line){paragraph, NULL, own};
        if (first) {
            first->last->next = own;
            first->last = own;
        } else {
            TRY(map_put(ctx, &out->lines, buffer_keep(&line, ctx), own));
        }
    }
    return 0;
}

/* Takes a line's indent and its bullet or number, where the shape's own paragraphs explain them. */
static bool take_known_lead(Paragraph *paragraph, const Shown *shown) {
    size_t indent = strspn(paragraph->text, " "), size = indent + strcspn(paragraph->text + indent, " ") + 1;
    Line *line = map_get(&shown->lines, paragraph->text);
    const XmlNode *model = paragraph->same = line ? line->paragraph : NULL;
    if (line && line->next)
        *line = *line->next;
    if (!model && paragraph->text[size - 1] && (model = map_find(&shown->leads, (Slice){paragraph->text, size})))
        paragraph->text += size;
    paragraph->level = text_level(model);
    paragraph->has_level = model && !paragraph->same;
    return model;
}

static int read_lines(Paragraphs *out, Context *ctx, const Shown *shown, Paragraphs lines, bool is_markdown,
                      bool is_title) {
    bool are_all_known = true, takes_markers = shown->has_bullets || !shown->has_typed_bullets;
    EACH (line, &lines) {
        size_t indent = strspn(line->text, " ");
        if (is_markdown && !line->text[indent])
            continue;
        line->is_markdown = is_markdown;
        bool has_lead = line->scheme || take_known_lead(line, shown) || is_title;
        if (!has_lead && is_markdown && !shown->has_typed_letters && text_begins_list(line->text + indent))
            TRY(paragraphs_read_lettered(&lines, ctx, line));
        has_lead = has_lead || line->scheme || (takes_markers && paragraph_read_marker(line));
        if (is_markdown && line->bullet == BULLET_NUMBER && !line->scheme)
            line->scheme = "arabicPeriod";
        if (!has_lead && is_markdown && indent > 1) {
            line->level = (int)MIN(indent / 2, TEXT_LEVELS - 1);
            line->has_level = true;
        }
        line->has_lead = has_lead;
        are_all_known &= line->same != NULL;
        TRY(LIST_ADD(ctx, out, *line));
    }
    paragraphs_number(out, 0);
    out->keeps_blanks = out->count && (is_markdown || are_all_known);
    return 0;
}

int paragraphs_read_leads(Paragraphs *lines, const Page *page, const XmlNode *cell) {
    Shown shown = {.title.call = page->ctx->call};
    Paragraphs given = *lines;
    int status = read_shown(&shown, page, cell);
    buffer_release(&shown.title);
    TRY(status);
    *lines = (Paragraphs){0};
    TRY(read_lines(lines, page->ctx, &shown, given, false, false));
    lines->keeps_blanks = given.keeps_blanks;
    return 0;
}

static int set_shape_text(Page *page, XmlNode *shape, const Json *op) {
    const Json *value = json_get(op, json_get(op, "markdown") ? "markdown" : "text");
    bool is_markdown = json_get(op, "markdown"), is_title = shape_is_title(shape);
    Paragraphs paragraphs = {0};
    if (cJSON_IsString(value)) {
        Shown shown = {.title.call = page->ctx->call};
        const char *text =
            value->valuestring + (is_markdown && is_title && text_starts(value->valuestring, "# ") ? 2 : 0);
        int status = read_shown(&shown, page, shape);
        bool is_same_title = is_title && *text && slice_is(buffer_slice(&shown.title), text);
        buffer_release(&shown.title);
        if (status || is_same_title)
            return status;
        Paragraphs lines = {0};
        TRY(paragraphs_from_lines(&lines, page->ctx, text, NULL, false));
        TRY(read_lines(&paragraphs, page->ctx, &shown, lines, is_markdown, is_title));
    } else {
        TRY(paragraphs_read(&paragraphs, page->ctx, value, BULLET_KEPT));
    }
    return text_write(page, shape, &paragraphs);
}

int pptx_set_text(Edit *edit, const Json *op, Json *change) {
    Page page;
    XmlNode *shape;
    if (!json_get(op, "markdown") == !json_get(op, "text"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give text, or markdown.",
                    json_get(op, "text") ? "both text and markdown are given" : "no new text is given");
    TRY(page_of(&page, edit, op));
    TRY(page_find_shape(&shape, &page, json_get(op, "shape")));
    if (!xml_is(shape, "p:sp"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Use set_table for a table, set_chart for a chart, and replace_text for SmartArt.",
                    "shape %" PRId64 " cannot hold text of its own", shape_id(shape));
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    for (; shape; shape = shape_twin(shape)) {
        uint64_t before = xml_hash(shape);
        TextExtent extent = text_extent(&page, shape);
        bool has_equation = xml_find(shape, "a14:m");
        TRY(set_shape_text(&page, shape, op));
        if (xml_hash(shape) == before && !json_get(op, "min_font_size"))
            break;
        text_keep_clear(&page, shape, json_number(op, "min_font_size", 0), true, &extent);
        text_refit(&page, shape, json_number(op, "min_font_size", 0), &extent);
        /* Its twin is a picture, which twins_follow replaces. */
        if (has_equation)
            break;
    }
    return 0;
}

typedef struct Translation {
    Page page;
    ShapeExtents shapes;
} Translation;

/* Notes the shapes and tables of the slide that have to be fitted again. */
static int note_shape(Segments *segments, const Spot *spot) {
    Translation *job = segments->payload;
    XmlNode *shape = xml_ancestor(spot->node, xml_ancestor(spot->node, "a:tbl") ? "p:graphicFrame" : "p:sp");
    bool is_new = spot->is_passage && xml_ancestor(shape, "p:sld") &&
                  (!job->shapes.count || job->shapes.items[job->shapes.count - 1].shape != shape);
    if (!is_new)
        return 0;
    TextExtent extent = xml_is(shape, "p:sp") ? text_extent(&job->page, shape)
                                              : (TextExtent){.height = slide_table_height(&job->page, shape)};
    return LIST_ADD(segments->ctx, &job->shapes, (ShapeExtent){shape, extent});
}

int pptx_set_segments(Edit *edit, const Json *op, Json *change) {
    effect_allow(op, "min_font_size");
    DeckEditor *editor = edit->model;
    Segments *segments;
    Translation job = {0};
    TRY(segments_open_editing(&segments, edit->ctx, op));
    TRY(pptx_expect_changes(edit));
    segments->will_change = note_shape;
    segments->payload = &job;
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        if (!editor->deck->slides.items[index].part)
            continue;
        TRY(page_open(&job.page, editor, index));
        segments->scribes.drawing = page_scribe(&job.page);
        job.shapes.count = 0;
        TRY(slide_walk(&segments->walk, job.page.part));
        EACH (changed, &job.shapes) {
            if (!xml_is(changed->shape, "p:sp")) {
                slide_table_tighten(&job.page, changed->shape, changed->before.height);
                continue;
            }
            double floor = json_number(op, "min_font_size", 0);
            text_keep_clear(&job.page, changed->shape, floor, false, &changed->before);
            text_refit_by_scale(&job.page, changed->shape, floor, &changed->before);
        }
    }
    timing_follow_characters(editor);
    segments->scribes.drawing = drawing_scribe(edit->ctx);
    TRY(deck_walk_design(&segments->walk, editor->deck));
    TRY(deck_walk_names(&segments->walk, edit->package));
    TRY(segments_end(segments, change));
    return charts_follow_labels(edit, &segments->walk);
}
