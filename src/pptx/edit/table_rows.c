/* Giving a table new rows. Each row and column keeps the look of the old one of its name. */
#include "drawing/color.h"
#include "drawing/link.h"
#include "pptx/edit/content.h"

#include <math.h>

enum { MOST_LINES = 1000 };

#define FILLS "a:noFill a:solidFill a:gradFill a:blipFill a:pattFill a:grpFill"

static XmlNode *fill_in(const XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (xml_is_any(child, FILLS))
            return child;
    return NULL;
}

static const XmlNode *type_of(const XmlNode *cell) {
    const XmlNode *run = xml_find(cell, "a:r");
    return run ? xml_child(run, "a:rPr") : xml_find(cell, "a:endParaRPr");
}

static const char *mark_of(Context *ctx, const XmlNode *node) {
    return node ? text_format(ctx, "%" PRIx64, xml_hash(node)) : NULL;
}

Json *slide_table_describe(Context *ctx, const XmlNode *table) {
    Json *rows = json_new_array(ctx);
    EACH_NAMED (line, table, "a:tr") {
        Json *row = json_add_array(ctx, rows, NULL);
        EACH_NAMED (node, line, "a:tc") {
            Json *cell = json_add_object(ctx, row, NULL);
            const XmlNode *type = type_of(node);
            bool is_covered = xml_boolean(node, "hMerge", false) || xml_boolean(node, "vMerge", false);
            json_add_string(ctx, cell, "text", is_covered ? "" : drawing_text(ctx, node));
            json_add_string(ctx, cell, "look",
                            text_format(ctx, "%d %d %" PRId64 " %" PRId64, xml_boolean(type, "b", false),
                                        xml_boolean(type, "i", false), xml_integer(type, "sz", 0),
                                        xml_integer(xml_find(node, "a:pPr"), "marL", 0)));
            json_add_flag(ctx, cell, "bold", xml_boolean(type, "b", false));
            json_add_string(ctx, cell, "color", mark_of(ctx, fill_in(type)));
            json_add_flag(ctx, cell, "shows_red",
                          text_equal(xml_get(xml_child(fill_in(type), NULL), "val"), SOURCE_RED));
            json_add_string(ctx, cell, "fill", mark_of(ctx, fill_in(xml_child(node, "a:tcPr"))));
            if (!is_covered && xml_integer(node, "rowSpan", 1) > 1)
                json_add_integer(ctx, cell, "rows", MIN(xml_integer(node, "rowSpan", 1), MOST_LINES));
            if (!is_covered && xml_integer(node, "gridSpan", 1) > 1)
                json_add_integer(ctx, cell, "columns", MIN(xml_integer(node, "gridSpan", 1), MOST_LINES));
        }
    }
    return rows;
}

void slide_cell_merge(Context *ctx, XmlNode *cell, Merge merge, size_t row, size_t column) {
    xml_set(ctx, cell, "rowSpan", merge.height > 1 && row == merge.top ? text_format(ctx, "%zu", merge.height) : NULL);
    xml_set(ctx, cell, "gridSpan",
            merge.width > 1 && column == merge.left ? text_format(ctx, "%zu", merge.width) : NULL);
    xml_set(ctx, cell, "hMerge", column > merge.left ? "1" : NULL);
    xml_set(ctx, cell, "vMerge", row > merge.top ? "1" : NULL);
}

/* With a NULL model it has no fill of its own. */
static int copy_fill(Context *ctx, XmlNode *properties, const XmlNode *model) {
    TRY(color_set_fill(ctx, properties, "none"));
    XmlNode *own = fill_in(properties);
    xml_insert_before(own, xml_copy(ctx, model));
    xml_remove(own);
    return 0;
}

static int copy_color(Context *ctx, XmlNode *cell, const XmlNode *model) {
    EACH_BELOW (node, cell, NULL)
        if (xml_is_any(node, "a:r a:endParaRPr"))
            TRY(copy_fill(ctx, xml_is(node, "a:r") ? xml_ensure(ctx, node, "a:rPr") : node, model));
    return 0;
}

int slide_cell_tint(Context *ctx, XmlNode *cell, Tint tint, const XmlNode *model) {
    if (tint.has_fill)
        TRY(copy_fill(ctx, xml_ensure(ctx, cell, "a:tcPr"), fill_in(xml_child(model, "a:tcPr"))));
    return tint.has_color ? copy_color(ctx, cell, fill_in(type_of(model))) : 0;
}

static XmlNode *cell_at(const XmlNode *table, size_t row, size_t column) {
    XmlNode *line = xml_child(table, "a:tr");
    while (line && row--)
        line = xml_next(line, "a:tr");
    XmlNode *cell = xml_child(line, "a:tc");
    while (cell && column--)
        cell = xml_next(cell, "a:tc");
    return cell;
}

int slide_table_follow_words(Context *ctx, XmlNode *table, const XmlNode *before) {
    SCRATCH(scratch, ctx);
    TablePlan plan;
    size_t row = 0;
    if (!table || xml_equal(table, before))
        return 0;
    TRY(table_plan_in_place(&plan, &scratch, slide_table_describe(&scratch, before),
                            xml_boolean(xml_child(table, "a:tblPr"), "firstRow", false)));
    EACH_NAMED (line, table, "a:tr") {
        size_t column = 0;
        EACH_NAMED (cell, line, "a:tc") {
            const char *text = drawing_text(&scratch, cell), *old = rows_text(&scratch, &plan.old, row, column);
            if (*old && !text_equal(text, old)) {
                Tint tint = table_plan_tint(&plan, row, column, text);
                TRY(slide_cell_tint(ctx, cell, tint, cell_at(before, tint.row, tint.column)));
            }
            column++;
        }
        row++;
    }
    return 0;
}

typedef struct Rewrite {
    Page *page;
    TablePlan plan;
    NodeList cells, columns; /* The old ones. */
    bool is_from_sheet;
} Rewrite;

static XmlNode *old_cell(const Rewrite *work, size_t row, size_t column) {
    return work->cells.items[row * work->plan.old.width + column];
}

static int add_cell(const Rewrite *work, XmlNode *line, size_t row, size_t column) {
    Context *ctx = work->page->ctx;
    const TablePlan *plan = &work->plan;
    size_t old_row = plan->models[0][row], old_column = plan->models[1][column], band = table_plan_band(plan, row);
    Tint tint = table_plan_tint(plan, old_row, old_column, rows_text(ctx, &plan->fresh, row, column));
    XmlNode *cell = xml_append(line, xml_copy(ctx, old_cell(work, old_row, old_column)));
    const Json *value = rows_cell(&plan->fresh, row, column);
    TRY(link_set(ctx, cell, NULL));
    if (plan->heirs[0][old_row] != row || plan->heirs[1][old_column] != column) {
        /* It only borrows the look, so no link, id or emphasis within the text comes along. */
        xml_remove_children(cell, "a:extLst");
        xml_set(ctx, cell, "id", NULL);
        TRY(slide_cell_write(work->page, cell, NULL));
        xml_remove_children(xml_find(cell, "a:endParaRPr"), "a:hlinkClick");
    }
    slide_cell_merge(ctx, cell, table_plan_merge(plan, row, column), row, column);
    if (band != NO_MATCH)
        TRY(copy_fill(ctx, xml_ensure(ctx, cell, "a:tcPr"),
                      fill_in(xml_child(old_cell(work, band, old_column), "a:tcPr"))));
    if (tint.has_color)
        TRY(slide_cell_tint(ctx, cell, tint, tint.row == NO_MATCH ? NULL : old_cell(work, tint.row, tint.column)));
    else if (work->is_from_sheet && !json_get(value, "red") && strpbrk(drawing_text(ctx, cell), "-(") &&
             !(json_number(value, "value", -1) < 0) &&
             text_equal(xml_get(xml_child(fill_in(type_of(cell)), NULL), "val"), SOURCE_RED))
        TRY(copy_color(ctx, cell, NULL));
    if (table_plan_ends_red(plan, row, column) &&
        text_equal(xml_get(xml_child(fill_in(type_of(cell)), NULL), "val"), SOURCE_RED))
        TRY(copy_color(ctx, cell, NULL));
    return slide_cell_write(work->page, cell, value);
}

/* A row's or a column's copy has the id of the original only if it is that one. */
static XmlNode *copy_line(Context *ctx, const XmlNode *model, bool is_heir) {
    XmlNode *line = xml_copy_empty(ctx, model);
    xml_append(line, is_heir ? xml_copy(ctx, xml_child(model, "a:extLst")) : NULL);
    return line;
}

int slide_table_rewrite(Page *page, XmlNode *table, const TableRows *rows) {
    Context *ctx = page->ctx;
    Rewrite work = {.page = page, .is_from_sheet = rows->link != NULL};
    TablePlan *plan = &work.plan;
    XmlNode *grid = xml_child(table, "a:tblGrid"), *removed = xml_new(ctx, "a:tbl");
    TRY(table_plan(plan, ctx, slide_table_describe(ctx, table), rows->rows, rows->header_rows,
                   xml_boolean(xml_child(table, "a:tblPr"), "lastRow", false)));
    if (!plan->fresh.width || MAX(plan->fresh.width, plan->fresh.height) > MOST_LINES)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "add_slide continues a longer table over several slides.",
                    "a table cannot have %zu rows of %zu cells", plan->fresh.height, plan->fresh.width);
    EACH_NAMED (column, grid, "a:gridCol")
        TRY(LIST_ADD(ctx, &work.columns, xml_append(removed, column)));
    EACH_NAMED (row, table, "a:tr") {
        if (xml_count(row, "a:tc") != work.columns.count || !work.columns.count)
            return FAIL(ctx, QUIRE_CORRUPT, "Delete it and add a new table.",
                        "the table's rows do not match its columns");
        EACH_NAMED (cell, xml_append(removed, row), "a:tc")
            TRY(LIST_ADD(ctx, &work.cells, cell));
    }
    if (!work.cells.count)
        return FAIL(ctx, QUIRE_CORRUPT, "Delete it and add a new table.", "the table has no rows");
    /* The old rows stay on the slide meanwhile, or a link that is yet to be copied would count as unused. */
    xml_append(table->parent, removed);
    for (size_t column = 0; column < plan->fresh.width; column++)
        xml_append(grid, copy_line(ctx, work.columns.items[plan->models[1][column]],
                                   plan->heirs[1][plan->models[1][column]] == column));
    for (size_t row = 0; row < plan->fresh.height; row++) {
        size_t model = plan->models[0][row];
        XmlNode *line =
                    xml_append(table, copy_line(ctx, old_cell(&work, model, 0)->parent, plan->heirs[0][model] == row)),
                *id = xml_child(line, "a:extLst");
        for (size_t column = 0; column < plan->fresh.width; column++)
            TRY(add_cell(&work, line, row, column));
        xml_append(line, id);
        TRY(context_check(ctx));
    }
    xml_remove(removed);
    return page_release_links(page, removed);
}

static int64_t width_for_words(Page *page, const XmlNode *cell) {
    enum { USUAL_MARGIN = 91440 };
    const XmlNode *properties = xml_child(cell, "a:tcPr");
    double widest = 0;
    ParagraphStyle style = text_style_of(&page->styling, cell, xml_find(cell, "a:p"));
    Font font = text_style_font(&page->styling, &style, type_of(cell));
    Slice text = slice_of(drawing_text(page->ctx, cell)), line, word;
    font.bold = true; /* As the table's style may make it. */
    while (slice_split(&line, &text, '\n'))
        while (slice_split(&word, &line, ' '))
            widest = fmax(widest, fmin(metrics_width(page->editor->metrics, font, word), 14 * font.size));
    return (int64_t)(widest * EMU_PER_POINT) + (int32_t)xml_integer(properties, "marL", USUAL_MARGIN) +
           (int32_t)xml_integer(properties, "marR", USUAL_MARGIN);
}

void slide_table_widen(Page *page, XmlNode *table) {
    XmlNode *grid = xml_child(table, "a:tblGrid");
    size_t count = xml_count(grid, "a:gridCol"), index;
    int64_t *needed = NEW_ARRAY(page->ctx, int64_t, count + 1), lacking = 0, spare = 0;
    bool splits_word = false;
    EACH_NAMED (row, table, "a:tr")
        text_row_height(page->editor->metrics, &page->styling, row, &splits_word);
    if (!splits_word || !needed)
        return;
    EACH_NAMED (row, table, "a:tr") {
        index = 0;
        for (const XmlNode *cell = xml_child(row, "a:tc"); cell && index < count;
             cell = xml_next(cell, "a:tc"), index++)
            if (xml_integer(cell, "gridSpan", 1) == 1)
                needed[index] = MAX(needed[index], width_for_words(page, cell));
    }
    index = 0;
    EACH_NAMED (column, grid, "a:gridCol") {
        lacking += MAX(needed[index] - text_grid_length(column, "w"), 0);
        spare += MAX(text_grid_length(column, "w") - needed[index], 0);
        index++;
    }
    index = 0;
    EACH_NAMED (column, lacking && lacking <= spare ? grid : NULL, "a:gridCol") {
        double own = (double)MAX(text_grid_length(column, "w") - needed[index], 0);
        xml_set_integer(page->ctx, column, "w",
                        needed[index++] + (int64_t)(own * (double)(spare - lacking) / (double)spare));
    }
}
