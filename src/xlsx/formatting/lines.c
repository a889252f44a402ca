/* set_columns and set_rows: sizes, hiding and grouping. */
#include "base/number.h"
#include "base/unicode.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/structure/places.h"
#include "xlsx/value.h"

enum { LONGEST_LABEL = 32, MEASURED_ROWS = 500, USUAL_WIDTH = 9, WIDEST = 60, PADDING = 2, FORMULA_WIDTH = 11 };

static void set_span(Context *ctx, XmlNode *column, int64_t first, int64_t last) {
    xml_set_integer(ctx, column, "min", first);
    xml_set_integer(ctx, column, "max", last);
}

XmlNode *columns_isolate(Sheet *sheet, uint32_t first, uint32_t last) {
    Context *ctx = sheet->book->ctx;
    XmlNode *list = xml_ensure(ctx, sheet->grid->frame, "x:cols"), *node = xml_child(list, NULL), *result = NULL;
    for (int64_t at = first; at <= last && !ctx->call->exhausted; at = xml_integer(node, "max", last) + 1) {
        while (node && xml_integer(node, "max", 0) < at)
            node = xml_next(node, NULL);
        int64_t low = xml_integer(node, "min", LAST_COLUMN + 1), high = xml_integer(node, "max", 0);
        if (low > at) {
            XmlNode *gap = xml_build(ctx, list, "<x:col min=\"%ld\" max=\"%ld\" width=\"%g\"/>", at,
                                     MIN(low - 1, (int64_t)last), frame_usual_width(sheet->grid->frame));
            node = node ? xml_insert_before(node, gap) : gap;
        } else {
            if (low < at)
                set_span(ctx, xml_insert_before(node, xml_copy(ctx, node)), low, at - 1);
            if (high > last)
                set_span(ctx, xml_insert_after(node, xml_copy(ctx, node)), last + 1, high);
            set_span(ctx, node, at, MIN(high, (int64_t)last));
        }
        result = result ? result : node;
    }
    return result;
}

XmlNode *columns_next(const XmlNode *column, uint32_t last) {
    return xml_integer(column, "max", last) < last ? xml_next(column, NULL) : NULL;
}

static XmlNode *column_at(const Sheet *sheet, uint32_t column) {
    EACH_CHILD (node, xml_child(sheet->grid->frame, "x:cols"))
        if (xml_integer(node, "min", 0) <= column && column <= xml_integer(node, "max", 0))
            return node;
    return NULL;
}

int columns_copy(Sheet *sheet, uint32_t model, uint32_t first, uint32_t last) {
    static const char *const attributes[] = {"width", "customWidth", "bestFit", "style", "outlineLevel"};
    const XmlNode *original = column_at(sheet, model);
    for (XmlNode *column = original ? columns_isolate(sheet, first, last) : NULL; column;
         column = columns_next(column, last))
        for (size_t index = 0; index < COUNT(attributes); index++)
            xml_set(sheet->book->ctx, column, attributes[index], xml_get(original, attributes[index]));
    return 0;
}

typedef struct Measure {
    Workbook *book;
    RangeList merges;
    bool has_data_rows;
    uint8_t widths[LAST_COLUMN + 1], titles[LAST_COLUMN + 1];
} Measure;

/* The longest line, with East Asian characters counted twice. */
static size_t text_width(Slice text) {
    enum { FIRST_WIDE = 0x2E80 };
    size_t widest = 0;
    for (size_t width = 0; text.size; widest = MAX(widest, width)) {
        int32_t character = utf8_next(&text);
        width = character == '\n' ? 0 : width + (character >= FIRST_WIDE ? 2 : 1);
    }
    return widest;
}

static int measure_row(void *payload, Row *row) {
    Measure *measure = payload;
    BUFFER(text, row->memory);
    size_t filled = 0;
    EACH (cell, &row->cells)
        filled += cell_has_content(cell);
    measure->has_data_rows |= filled > 1;
    EACH (cell, &row->cells) {
        bool is_merged = false;
        EACH (merge, &measure->merges)
            is_merged |= range_width(*merge) > 1 && range_contains(*merge, (Address){row->number, cell->column});
        text.size = 0;
        TRY(value_add_displayed(&text, row->memory, measure->book, cell));
        size_t width = is_merged                            ? 0
                       : cell->formula && !cell->value.data ? FORMULA_WIDTH
                                                            : text_width(buffer_slice(&text));
        width = cell->style ? (size_t)((double)width * MAX(workbook_font_scale(measure->book, cell->style), 1)) : width;
        /* Text that is alone in its row, such as a title, runs on over its neighbours. A short one below the header is
         * a label whose figures are still to come. */
        bool is_label = measure->has_data_rows && width <= LONGEST_LABEL;
        uint8_t *widest = filled == 1 && cell->type != CELL_NUMBER && !is_label ? &measure->titles[cell->column]
                                                                                : &measure->widths[cell->column];
        *widest = (uint8_t)MAX(*widest, width ? MIN(width + width / 10 + PADDING, (size_t)WIDEST) : 0);
    }
    return 0;
}

int columns_fit(Sheet *sheet, uint32_t first, uint32_t last, bool only_widen) {
    Context *ctx = sheet->book->ctx;
    Measure measure = {.book = sheet->book};
    Range merged;
    EACH_CHILD (merge, xml_child(sheet->grid->frame, "x:mergeCells"))
        if (range_parse(&merged, slice_of(xml_get(merge, "ref"))) && merged.first.row <= MEASURED_ROWS)
            TRY(LIST_ADD(ctx, &measure.merges, merged));
    TRY(workbook_load_styles(sheet->book));
    TRY(grid_visit(sheet->grid, 1, MEASURED_ROWS, false, measure_row, &measure));
    for (uint32_t column = first; column <= MIN(last, sheet->grid->used.last.column); column++) {
        uint8_t width =
            measure.has_data_rows ? measure.widths[column] : MAX(measure.widths[column], measure.titles[column]);
        const XmlNode *old = column_at(sheet, column);
        bool is_chosen = xml_boolean(old, "customWidth", false) && !xml_boolean(old, "bestFit", false);
        if (!width ||
            (only_widen && (is_chosen || width <= xml_number(old, "width", frame_usual_width(sheet->grid->frame)))))
            continue;
        XmlNode *node = columns_isolate(sheet, column, column);
        xml_set_integer(ctx, node, "width", MAX(width, USUAL_WIDTH));
        xml_set(ctx, node, "customWidth", "1");
        xml_set(ctx, node, "bestFit", "1");
    }
    return 0;
}

void flag_from(Step *step, const char *key, XmlNode *node, const char *attribute) {
    if (json_get(step->op, key))
        xml_set(step->ctx, node, attribute, json_boolean(step->op, key, false) ? "1" : "0");
}

static XmlNode *row_defaults(const Step *step) {
    XmlNode *frame = step->sheet->grid->frame, *defaults = xml_child(frame, "x:sheetFormatPr");
    return defaults ? defaults
                    : xml_place(frame, xml_build(step->ctx, NULL, "<x:sheetFormatPr defaultRowHeight=\"15\"/>"));
}

static int take_lines(Range *out, Step *step, bool columns) {
    const Json *given = json_get(step->op, columns ? "columns" : "rows");
    const char *text = cJSON_IsNumber(given) ? number_text(step->ctx, given->valuedouble)
                                             : json_string(step->op, columns ? "columns" : "rows", "");
    if (!range_parse(out, slice_of(strchr(text, ':') ? text : text_format(step->ctx, "%s:%s", text, text))) ||
        (columns ? range_height(*out) < LAST_ROW : range_width(*out) < LAST_COLUMN))
        return INVALID(step, columns ? "Give \"B\" or \"B:D\"." : "Give 3 or \"3:7\".", "\"%s\" is not whole %s",
                       text_brief(step->ctx, text, 40), columns ? "columns" : "rows");
    const char *deepest = columns ? "outlineLevelCol" : "outlineLevelRow";
    if (json_integer(step->op, "group", 0) >
        xml_integer(xml_child(step->sheet->grid->frame, "x:sheetFormatPr"), deepest, 0))
        xml_set_integer(step->ctx, row_defaults(step), deepest, json_integer(step->op, "group", 0));
    step_report(step, *out);
    return 0;
}

int xlsx_set_columns(Step *step) {
    Context *ctx = step->ctx;
    Range range;
    const Json *width = json_get(step->op, "width");
    TRY(take_lines(&range, step, true));
    TRY(cJSON_IsString(width) ? columns_fit(step->sheet, range.first.column, range.last.column, false) : 0);
    for (XmlNode *node = columns_isolate(step->sheet, range.first.column, range.last.column); node;
         node = columns_next(node, range.last.column)) {
        flag_from(step, "hidden", node, "hidden");
        if (json_get(step->op, "group"))
            xml_set_integer(ctx, node, "outlineLevel", json_integer(step->op, "group", 0));
        if (cJSON_IsNumber(width)) {
            xml_set(ctx, node, "width", number_text(ctx, width->valuedouble));
            xml_set(ctx, node, "bestFit", NULL);
            xml_set(ctx, node, "customWidth", "1");
        }
    }
    return 0;
}

static int set_row(void *payload, Row *row) {
    const Json *op = payload, *height = json_get(op, "height");
    if (height) {
        attributes_set(&row->attributes, row->memory, "ht",
                       cJSON_IsNumber(height) ? number_text(row->memory, height->valuedouble) : NULL);
        attributes_set(&row->attributes, row->memory, "customHeight", cJSON_IsNumber(height) ? "1" : NULL);
    }
    if (json_get(op, "hidden"))
        attributes_set(&row->attributes, row->memory, "hidden", json_boolean(op, "hidden", false) ? "1" : NULL);
    if (json_get(op, "group"))
        attributes_set(&row->attributes, row->memory, "outlineLevel",
                       json_integer(op, "group", 0) ? text_format(row->memory, "%" PRId64, json_integer(op, "group", 0))
                                                    : NULL);
    row_changed(row);
    return 0;
}

/* Puts rows in the file, as they look now. `height` is for those that have none, if the default is about to change. */
static int write_out_rows(Grid *grid, uint32_t first, uint32_t last, const char *height) {
    for (uint32_t number = first; number <= last; number++) {
        Row *row;
        TRY(grid_write_out_row(&row, grid, number));
        if (height && !attributes_get(row->attributes, "ht").data)
            attributes_set(&row->attributes, row->memory, "ht", height);
        TRY(grid_trim(grid));
        TRY(context_check(grid->ctx));
    }
    return 0;
}

/* As in Excel, what most of a sheet's rows get becomes its default, and it is the other rows that are written out. */
static int set_default_row(Step *step, Range range, const Json *height) {
    Context *ctx = step->ctx;
    Grid *grid = step->sheet->grid;
    XmlNode *defaults = row_defaults(step);
    const char *old_height = cJSON_IsNumber(height) ? text_or(xml_get(defaults, "defaultRowHeight"), "15") : NULL;
    TRY(write_out_rows(grid, 1, range.first.row - 1, old_height));
    TRY(write_out_rows(grid, range.last.row + 1, LAST_ROW, old_height));
    flag_from(step, "hidden", defaults, "zeroHeight");
    if (old_height) {
        xml_set(ctx, defaults, "defaultRowHeight", number_text(ctx, height->valuedouble));
        xml_set(ctx, defaults, "customHeight", "1");
    }
    return 0;
}

int xlsx_set_rows(Step *step) {
    Range range;
    Grid *grid = step->sheet->grid;
    const Json *height = json_get(step->op, "height");
    TRY(take_lines(&range, step, false));
    bool is_hidden = grid_hides_absent_rows(grid);
    bool differs = cJSON_IsNumber(height) || json_boolean(step->op, "hidden", is_hidden) != is_hidden;
    bool is_grouped = json_integer(step->op, "group", 0);
    if (differs && !is_grouped && range_height(range) > LAST_ROW / 2)
        TRY(set_default_row(step, range, height));
    else if (differs || is_grouped)
        TRY(write_out_rows(grid, range.first.row, range.last.row, NULL));
    step->book->visibility_changed |= json_get(step->op, "hidden") != NULL;
    return grid_visit(grid, range.first.row, range.last.row, false, set_row, (void *)step->op);
}
