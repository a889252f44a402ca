/* A new table: columns as wide as their text asks, figures to the right, and type as large as fits. */
#include "drawing/color.h"
#include "drawing/theme.h"
#include "pptx/edit/content.h"
#include "pptx/edit/design.h"

#include <math.h>

enum { MOST_COLUMNS = 75, LARGEST_TYPE = 18, CONTINUED_TYPE = 14, SMALLEST_TYPE = 12, CELL_MARGIN = 9 };
enum { TIGHT_TYPE = 9, TIGHT_MARGIN = 3 };

typedef struct Column {
    double longest_line, longest_word; /* In ems. */
    size_t figures, words;
} Column;

typedef struct Plan {
    Page *page;
    const Json *spec, *rows;
    const Json *body; /* The first row below the header, or NULL. */
    size_t header_rows;
    size_t first_shown; /* The row below the header on this slide. */
    TablePlan merges;
    Json **row_formats;
    Box box;
    Column columns[MOST_COLUMNS];
    size_t column_count, row_count;
    double size, largest;
    int margin;    /* Points on each side of a cell. */
    int64_t spare; /* Points of each column, which set text off from figures to its left. */
    XmlNode *table;
} Plan;

/* Such as 12, -3.5%, $1,200, €4.1M or 3 pp: digits, with few letters. */
static bool is_figure(const char *text) {
    size_t digits = 0, letters = 0;
    for (; *text; text++) {
        if (is_digit(*text) && !digits && letters)
            return false;
        digits += is_digit(*text);
        letters += is_letter(*text);
    }
    return digits && letters <= 3;
}

static void survey_cell(Plan *plan, Column *column, const char *text, bool is_header, double indent) {
    Font font = {theme_font(plan->page->styling.theme, NULL), 1, true, false};
    Slice rest = slice_of(text), word;
    double line = indent;
    while (slice_split(&word, &rest, ' ')) {
        double width = metrics_width(plan->page->editor->metrics, font, word);
        column->longest_word = fmax(column->longest_word, fmin(width, 14));
        line += width + 0.3;
    }
    column->longest_line = fmax(column->longest_line, fmin(line, 40));
    if (!is_header && *text && !text_in(text, "- – — n/a"))
        *(is_figure(text) ? &column->figures : &column->words) += 1;
}

/* All the rows count, so that a table's columns are the same on each of its slides. */
static int survey(Plan *plan) {
    enum { MOST_SURVEYED = 500 };
    Context *ctx = plan->page->ctx;
    EACH_JSON (row, plan->rows) {
        size_t index = 0, count = json_count(row);
        if (count > MOST_COLUMNS)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Show fewer columns.", "a table has at most %d columns",
                        MOST_COLUMNS);
        plan->column_count = MAX(plan->column_count, count);
        bool is_header = plan->row_count < plan->header_rows;
        EACH_JSON (cell, plan->row_count < MOST_SURVEYED ? row : NULL) {
            if (json_integer(cell, "columns", 1) == 1)
                survey_cell(plan, &plan->columns[index], content_text(ctx, cell), is_header,
                            (double)json_integer(cell, "indent", 0));
            index++;
        }
        plan->body = plan->row_count++ == plan->header_rows ? row : plan->body;
    }
    return plan->column_count
               ? 0
               : FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give rows: [[cell, ...], ...], or from: {path, sheet, range}.",
                      "the table has no cells");
}

static int set_grid(Plan *plan) {
    Context *ctx = plan->page->ctx;
    double least = 0, most = 0, margins = 2.0 * plan->margin / plan->size + 0.3,
           room = (double)plan->box.width / EMU_PER_POINT / plan->size;
    for (size_t index = 0; index < plan->column_count; index++) {
        least += plan->columns[index].longest_word + margins;
        most += plan->columns[index].longest_line + margins;
    }
    plan->spare = json_get(plan->spec, "column_widths")
                      ? 0
                      : llround(fmin(fmax((room - most) * plan->size / (double)plan->column_count, 0), 30));
    XmlNode *grid = xml_add(ctx, plan->table, "a:tblGrid");
    for (size_t index = 0; index < plan->column_count; index++) {
        double narrow = plan->columns[index].longest_word + margins, wide = plan->columns[index].longest_line + margins;
        double ems = most <= room    ? wide + (room - most) / (double)plan->column_count
                     : least >= room ? narrow * room / least
                                     : narrow + (wide - narrow) * (room - least) / (most - least);
        xml_set_integer(ctx, xml_add(ctx, grid, "a:gridCol"), "w", llround(ems * plan->size * EMU_PER_POINT));
    }
    return json_get(plan->spec, "column_widths")
               ? slide_table_set_widths(ctx, plan->table, json_get(plan->spec, "column_widths"), plan->box.width)
               : 0;
}

/* NULL for the style's own, which is the theme's second text colour, unless that is too pale to carry light text. */
static const char *header_fill(const Page *page) {
    if (styling_contrast(page->ctx, &page->styling, "tx2") >= 4)
        return NULL;
    return styling_contrast(page->ctx, &page->styling, "accent1") >= 3.5 ? "accent1" : "text1";
}

/* The table's style sets off only the first row. */
static int paint_header(const Page *page, XmlNode *cell, size_t number) {
    if (design_panels(page->styling.theme) == PANELS_RULES)
        return color_set_fill(page->ctx, xml_child(cell, "a:tcPr"), number ? "background2" : NULL);
    if (number)
        TRY(color_set_fill(page->ctx, xml_find(cell, "a:endParaRPr"), "background1"));
    return color_set_fill(page->ctx, xml_child(cell, "a:tcPr"), text_or(header_fill(page), number ? "text2" : NULL));
}

static int add_row(XmlNode **out, Plan *plan, const Json *row, size_t number) {
    static const char *const alignments[] = {"l", "ctr", "r"};
    Context *ctx = plan->page->ctx;
    const Json *value = json_first(row), *align = json_first(json_get(plan->spec, "align"));
    bool is_header = number < plan->header_rows,
         is_strong = is_header || (!row->next && json_boolean(plan->spec, "total", false));
    int previous = 0;
    *out = xml_add(ctx, plan->table, "a:tr");
    xml_set_integer(ctx, *out, "h", llround(plan->size * 1.9 * EMU_PER_POINT));
    for (size_t index = 0; index < plan->column_count; index++) {
        int chosen = text_index(align ? align->valuestring : NULL, "left center right");
        Merge merge = table_plan_merge(&plan->merges, number, index);
        bool is_resumed = merge.top >= plan->header_rows && merge.top < plan->first_shown;
        const Json *head = rows_cell(&plan->merges.fresh, merge.top, index);
        if (is_resumed) {
            merge.height -= plan->first_shown - merge.top;
            merge.top = plan->first_shown;
        }
        bool repeats = is_resumed && number == merge.top;
        if (chosen < 0)
            chosen = index && plan->columns[index].figures > plan->columns[index].words ? 2 : 0;
        chosen = is_header && merge.width > 1 ? 1 : chosen;
        XmlNode *cell = xml_build(ctx, *out,
                                  "<a:tc><a:txBody><a:bodyPr/><a:p><a:pPr algn=\"%s\"/><a:endParaRPr "
                                  "sz='%ld'/></a:p></a:txBody><a:tcPr marL='%d' marR='%d' anchor='ctr'/></a:tc>",
                                  alignments[chosen], lround(plan->size * 100), plan->margin * EMU_PER_POINT,
                                  plan->margin * EMU_PER_POINT);
        if (previous == 2 && !chosen)
            xml_set_integer(ctx, xml_child(cell, "a:tcPr"), "marL", (plan->margin + plan->spare) * EMU_PER_POINT);
        previous = chosen;
        xml_set(ctx, xml_find(cell, "a:endParaRPr"), "b", is_strong ? "1" : NULL);
        slide_cell_merge(ctx, cell, merge, number, index);
        if (is_header)
            TRY(paint_header(plan->page, cell, number));
        TRY(slide_cell_take_row_format(plan->page, cell, plan->row_formats[number], index + 1 == plan->column_count));
        TRY(slide_cell_write(plan->page, cell, repeats ? head : value));
        if (repeats)
            slide_cell_mark_repeated(ctx, cell, index);
        value = value ? value->next : NULL;
        align = align ? align->next : NULL;
    }
    return context_check(ctx);
}

/* Builds the table in `plan->table` from `*next` on, as far as `most` rows and, with `stops`, the room allow. */
static int build(Plan *plan, const Json **next, bool *splits_word, bool stops, size_t most) {
    XmlNode *row;
    int64_t height = 0;
    xml_remove_children(plan->table, "a:tblGrid a:tr");
    TRY(set_grid(plan));
    size_t number = 0;
    for (const Json *above = json_first(plan->rows); above && above != *next; above = above->next, number++) {
        if (number >= plan->header_rows)
            continue;
        TRY(add_row(&row, plan, above, number));
        height += text_row_height(plan->page->editor->metrics, &plan->page->styling, row, splits_word);
    }
    plan->first_shown = number;
    for (size_t count = 0; *next && count < most; *next = (*next)->next, count++) {
        TRY(add_row(&row, plan, *next, number++));
        height += text_row_height(plan->page->editor->metrics, &plan->page->styling, row, splits_word);
        if (stops && count && height > plan->box.height) {
            xml_remove(row);
            break;
        }
    }
    return 0;
}

/* The largest type at which the whole table fits; 0 if none does. */
static int choose_size(double *out, Plan *plan, const Json *first, int smallest) {
    *out = 0;
    for (int size = LARGEST_TYPE; size >= smallest; size -= 2) {
        const Json *next = first;
        if (plan->largest > 0 && size > MAX(plan->largest, smallest))
            continue;
        bool splits_word = false;
        plan->size = size;
        if ((double)plan->row_count * size * 1.9 * EMU_PER_POINT > (double)plan->box.height)
            continue;
        TRY(build(plan, &next, &splits_word, true, SIZE_MAX));
        *out = next ? *out : size;
        if (!next && !splits_word)
            break;
    }
    return 0;
}

/* Few rows get more air. */
static void spread_rows(Plan *plan, int64_t height) {
    int64_t rows = (int64_t)xml_count(plan->table, "a:tr"),
            more = MIN((plan->box.height - height) / MAX(rows, 1), llround(plan->size * 0.8 * EMU_PER_POINT));
    EACH_NAMED (row, more > 0 ? plan->table : NULL, "a:tr")
        xml_set_integer(plan->page->ctx, row, "h", xml_integer(row, "h", 0) + more);
}

static bool holds_words(const Plan *plan) {
    double width = 0;
    for (size_t index = 0; index < plan->column_count; index++)
        width += (plan->columns[index].longest_word + 0.3) * plan->size + 2 * plan->margin;
    return width * EMU_PER_POINT <= (double)plan->box.width;
}

/* A number that breaks in two is worse than narrow margins or small type. */
static void squeeze(Plan *plan, bool is_first) {
    double before = plan->size;
    if (holds_words(plan) || json_get(plan->spec, "column_widths"))
        return;
    plan->margin = TIGHT_MARGIN;
    while (!json_get(plan->spec, "font_size") && plan->size > TIGHT_TYPE && !holds_words(plan))
        plan->size--;
    if (is_first && plan->size < fmin(before, SMALLEST_TYPE))
        misfit_note(plan->page, xml_ancestor(plan->table, "p:graphicFrame"),
                    (Misfit){MISFIT_SMALL, .largest = plan->size});
}

static bool splits_merge(const Plan *plan, size_t row) {
    for (size_t column = 0; column < plan->column_count; column++)
        if (table_plan_merge(&plan->merges, row, column).top < row)
            return true;
    return false;
}

/* Merged rows go to the next slide together, unless that would leave this one more than half empty. */
static int end_between_merges(Plan *plan, const Json **next, const Json *start, bool *splits_word) {
    size_t shown = xml_count(plan->table, "a:tr") - plan->header_rows, kept = shown;
    while (*next && kept && splits_merge(plan, plan->first_shown + kept))
        kept--;
    if (kept == shown || 2 * kept < shown)
        return 0;
    *next = start;
    return build(plan, next, splits_word, true, kept);
}

static int fill_table(Plan *plan, const Json **next, bool may_continue) {
    const Json *first = plan->body, *start = *next ? *next : first;
    double size = json_number(plan->spec, "font_size", 0);
    bool splits_word = false;
    if (size <= 0)
        TRY(choose_size(&size, plan, first, SMALLEST_TYPE));
    plan->size = size > 0 ? size : may_continue && plan->column_count <= 8 ? CONTINUED_TYPE : SMALLEST_TYPE;
    squeeze(plan, start == first);
    *next = start;
    TRY(build(plan, next, &splits_word, may_continue, SIZE_MAX));
    /* The last two slides share their rows, so that none is left with one or two. */
    size_t shown = xml_count(plan->table, "a:tr") - plan->header_rows, left = 0;
    for (const Json *row = *next; row && left < shown; row = row->next)
        left++;
    if (left && left < shown / 2) {
        *next = start;
        TRY(build(plan, next, &splits_word, true, (shown + left + 1) / 2));
    }
    TRY(end_between_merges(plan, next, start, &splits_word));
    if (splits_word)
        misfit_note(plan->page, xml_ancestor(plan->table, "p:graphicFrame"), (Misfit){.kind = MISFIT_WORDS});
    return 0;
}

/* A merge ends with its slide. One that starts in the header is shorter on the slides that follow. */
static void cut_merges(const Plan *plan) {
    XmlNode *heads[MOST_COLUMNS] = {0};
    int64_t heights[MOST_COLUMNS] = {0};
    EACH_NAMED (row, plan->table, "a:tr") {
        size_t column = 0;
        EACH_NAMED (cell, row, "a:tc") {
            if (!heads[column] || !xml_boolean(cell, "vMerge", false)) {
                xml_set(plan->page->ctx, cell, "vMerge", NULL);
                heads[column] = cell;
                heights[column] = 0;
            }
            heights[column]++;
            if (xml_get(heads[column], "rowSpan"))
                xml_set_integer(plan->page->ctx, heads[column], "rowSpan", heights[column]);
            column++;
        }
    }
}

/* A sheet's merges may hide values, and are then left out. One that was typed has to be made. */
static int check_spans(const Plan *plan) {
    const Rows *rows = &plan->merges.fresh;
    for (size_t at = 0; !json_peek(plan->spec, "from") && at < rows->height * rows->width; at++) {
        size_t row = at / rows->width, column = at % rows->width;
        const Json *cell = rows_cell(rows, row, column);
        Merge merge = table_plan_merge(&plan->merges, row, column);
        if ((int64_t)merge.height < json_integer(cell, "rows", 1) ||
            (int64_t)merge.width < json_integer(cell, "columns", 1))
            return FAIL(plan->page->ctx, QUIRE_INVALID_ARGUMENT, "Give \"\" for each cell that it covers.",
                        "the cell in row %zu, column %zu spans cells that have text or lie outside the table", row + 1,
                        column + 1);
    }
    return 0;
}

int page_add_table(XmlNode **out, Page *page, const Slot *slot, const Json *spec, TableRows *rows, const Json **next,
                   bool may_continue) {
    Context *ctx = page->ctx;
    Plan plan = {.page = page,
                 .spec = spec,
                 .rows = rows->rows,
                 .box = slot->box,
                 .largest = slot->largest_type,
                 .margin = CELL_MARGIN,
                 .header_rows = json_boolean(spec, "header", true) ? rows->header_rows : 0};
    XmlNode *style = xml_resource(ctx, "pptx/parts/table_style.xml");
    bool is_first = !*next;
    TRY(survey(&plan));
    TRY(row_formats_read(&plan.row_formats, ctx, json_get(spec, "row_formats"), plan.row_count));
    TRY(table_plan(&plan.merges, ctx, NULL, plan.rows, plan.header_rows, false));
    TRY(check_spans(&plan));
    TRY(slide_table_style_add(page->editor, style));
    XmlNode *graphic =
        xml_build(ctx, NULL,
                  "<a:graphic><a:graphicData uri=\"%s\"><a:tbl><a:tblPr firstRow='%d' "
                  "bandRow='%d'><a:tableStyleId>%s</a:tableStyleId></a:tblPr></a:tbl></a:graphicData></a:graphic>",
                  page->part->package->strict ? "http://purl.oclc.org/ooxml/drawingml/table"
                                              : "http://schemas.openxmlformats.org/drawingml/2006/table",
                  plan.header_rows > 0, json_boolean(spec, "banded", false), text_or(xml_get(style, "styleId"), ""));
    NEED(plan.table = xml_find(graphic, "a:tbl"));
    *out = page_add_frame(page, slot, "Table", graphic);
    misfit_watch_rows(page, *out);
    TRY(fill_table(&plan, next, may_continue));
    cut_merges(&plan);
    slide_table_share_borders(ctx, plan.table);
    TRY(slide_table_set_borders(ctx, plan.table, spec, true));
    /* Pieces know each other by a link, which typed rows have only for that. */
    if (*next && !rows->link) {
        rows->link = json_new_object(ctx);
        json_add_string(ctx, rows->link, "kind", "rows");
        json_add_count(ctx, rows->link, "header_rows", plan.header_rows);
    }
    TRY(slide_table_mark(page, *out, rows->link, is_first));
    xml_set(ctx, xml_child(plan.table, "a:tblPr"), "lastRow",
            !*next && json_boolean(spec, "total", false) ? "1" : NULL);
    xml_set(ctx, shape_identity(*out), "descr", json_string(spec, "alt", NULL));
    int64_t height = slide_table_settle(page, *out);
    if (is_first && !*next && height < plan.box.height) {
        spread_rows(&plan, height);
        slide_table_settle(page, *out);
    }
    return 0;
}

int pptx_add_table(Edit *edit, const Json *op, Json *change) {
    Page page;
    Slot slot;
    XmlNode *shape;
    TableRows rows;
    const Json *next = NULL;
    TRY(page_of(&page, edit, op));
    TRY(slide_table_read_rows(&rows, edit, op));
    TRY(page_claim_slot(&slot, &page, op, "tbl obj"));
    TRY(page_add_table(&shape, &page, &slot, op, &rows, &next, false));
    xml_set(edit->ctx, json_get(op, "name") ? shape_identity(shape) : NULL, "name", json_string(op, "name", ""));
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    return slide_table_fit_new(&page, shape);
}
