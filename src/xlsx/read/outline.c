/* The map of a sheet. A large one is not read to its end: its size is then the one that it declares. */
#include "xlsx/layout.h"
#include "xlsx/read/scan.h"
#include "xlsx/rich.h"
#include "xlsx/tables.h"

enum { MOST_BYTES_READ = 1 << 20, MOST_HEADERS = 40, LONGEST_HEADER = 40, MOST_LISTED = 20 };

typedef struct Survey {
    Range used;
    size_t rows, formulas;
    RowShape shape;   /* Of the header. */
    bool is_declared; /* The header is that of one of Excel's tables. */
    Json *header;
} Survey;

static bool heads_a_table(const Survey *survey, const Scan *scan) {
    EACH (table, &scan->sheet->tables)
        if (table_has_header(*table) && (*table)->range.first.row == scan->row.number &&
            (size_t)range_width((*table)->range) * 2 > survey->shape.filled)
            return true;
    return false;
}

/* The header is a table's, or else the first of the widest rows that are mostly text, near the top. */
static int consider_header(Survey *survey, Scan *scan) {
    Context *ctx = scan->ctx;
    RowShape shape = {.number = scan->row.number};
    EACH (cell, &scan->row.cells)
        layout_add_cell(&shape, cell->column,
                        cell->type == CELL_SHARED || cell->type == CELL_INLINE || cell->type == CELL_STRING);
    if (survey->is_declared)
        return 0;
    survey->is_declared = heads_a_table(survey, scan);
    if (!survey->is_declared && (!shape.texts || !layout_outgrows(&shape, &survey->shape)))
        return 0;
    survey->shape = shape;
    survey->header = json_new_object(ctx);
    BUFFER(text, ctx);
    for (size_t index = 0; index < MIN(scan->row.cells.count, (size_t)MOST_HEADERS); index++) {
        const Cell *cell = &scan->row.cells.items[index];
        text.size = 0;
        column_add(&text, cell->column);
        const char *letters = buffer_keep(&text, ctx);
        text.size = 0;
        TRY(value_add_shown(&text, scan->scratch, scan->sheet->book, &scan->records->scope, cell, GRAMMAR_PLAIN));
        json_add_string(ctx, survey->header, letters, text_brief(ctx, buffer_text(&text), LONGEST_HEADER));
    }
    return 0;
}

static int take_survey(Survey *survey, bool *more, Scan *scan) {
    for (;;) {
        TRY(scan_next(more, scan));
        if (!*more || (scan->records->dropped > MOST_BYTES_READ && xml_child(scan->frame, "x:dimension")))
            return 0;
        EACH (cell, &scan->row.cells) {
            survey->used = range_union(survey->used, range_of((Address){scan->row.number, cell->column}));
            survey->formulas += cell->formula != NULL;
        }
        if (survey->rows++ < HEADER_WITHIN)
            TRY(consider_header(survey, scan));
    }
}

static void add_extras(Json *sheet, Context *ctx, Json *extras) {
    for (Json *list; (list = json_first(extras));) {
        const char *key = list->string;
        json_remove(extras, list);
        if (!text_in(key, "tables pivot_tables charts hidden_columns")) {
            if (!text_in(key, "header_footer hidden_rows"))
                json_add_count(ctx, sheet, key, json_count(list));
            continue;
        }
        EACH_JSON (item, list) {
            json_remove(item, json_get(item, "categories"));
            json_cut_list(ctx, item, "columns", MOST_HEADERS);
            json_cut_list(ctx, item, "series", MOST_LISTED);
            EACH_JSON (series, json_get(item, "series")) {
                json_remove(series, json_get(series, "values"));
                json_remove(series, json_get(series, "x"));
                json_remove(series, json_get(series, "sizes"));
            }
        }
        json_add(sheet, key, list);
        json_cut_list(ctx, sheet, key, MOST_LISTED);
    }
}

int sheet_write_outline(Scan *scan, View *view) {
    Context *ctx = scan->ctx;
    Survey survey = {0};
    bool is_cut;
    TRY(sheet_load_tables(scan->sheet));
    TRY(take_survey(&survey, &is_cut, scan));
    Json *sheet = json_new_object(ctx), *extras = json_new_object(ctx);
    json_add_string(ctx, sheet, "name", scan->sheet->name);
    if (xml_get(scan->sheet->node, "state"))
        json_add_string(ctx, sheet, "state", sheet_state(scan->sheet));
    if (is_cut)
        json_add_string(ctx, sheet, "declared_range", xml_get(xml_child(scan->frame, "x:dimension"), "ref"));
    else if (survey.rows)
        json_add_string(ctx, sheet, "range", range_text(ctx, survey.used));
    json_add_count(ctx, sheet, is_cut ? "rows_at_least" : "rows", survey.rows);
    if (survey.formulas)
        json_add_count(ctx, sheet, is_cut ? "formulas_at_least" : "formulas", survey.formulas);
    if (survey.header)
        json_add_count(ctx, sheet, "header_row", survey.shape.number);
    json_add(sheet, "header", survey.header);
    if (survey.shape.filled > MOST_HEADERS)
        json_add_count(ctx, sheet, "header_total", survey.shape.filled);
    if (!is_cut)
        TRY(scan_finish(scan));
    TRY(scan_describe(extras, scan));
    add_extras(sheet, ctx, extras);
    return view_value(view, NULL, sheet);
}
