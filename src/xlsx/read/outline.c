/* The map of a sheet. A large one is not read to its end: its size is then the one that it declares. */
#include "xlsx/read/header.h"
#include "xlsx/read/shown.h"
#include "xlsx/tables.h"

enum { MOST_BYTES_READ = 1 << 20, MOST_HEADERS = 40, LONGEST_HEADER = 40, MOST_LISTED = 20 };

typedef struct Survey {
    Range used;
    size_t rows, formulas;
    Header header;
    Json *names; /* By the column's letters. */
    size_t name_count;
} Survey;

static int find_header(Header *out, Scan *scan) {
    RangeList tables = {0};
    EACH (table, &scan->sheet->tables)
        if (table_has_header(*table) && range_contains(scan->range, (*table)->range.first))
            TRY(LIST_ADD(scan->ctx, &tables, (*table)->range));
    return header_find(out, scan->ctx, scan->sheet, scan->range, &tables, false);
}

static void add_name(Survey *survey, Context *ctx, uint32_t column, const char *name) {
    BUFFER(letters, ctx);
    if (survey->name_count++ >= MOST_HEADERS)
        return;
    column_add(&letters, column);
    if (!survey->names)
        survey->names = json_new_object(ctx);
    json_add_string(ctx, survey->names, buffer_keep(&letters, ctx), text_brief(ctx, name, LONGEST_HEADER));
}

static int take_names(Survey *survey, Scan *scan) {
    Header *header = &survey->header;
    uint32_t row = scan->row.number;
    if (header->top && row >= header->top && row <= header->row)
        TRY(header_note_headings(header, scan));
    if (row != header->row || header->is_record)
        return 0;
    if (header->top) {
        for (uint32_t column = survey->used.first.column; column <= survey->used.last.column; column++) {
            const char *name = header_stacked_name(header, column);
            if (name)
                add_name(survey, scan->ctx, column, name);
        }
        return 0;
    }
    BUFFER(text, scan->ctx);
    EACH (cell, &scan->row.cells) {
        text.size = 0;
        TRY(scan_add_shown(&text, scan, cell, GRAMMAR_PLAIN));
        add_name(survey, scan->ctx, cell->column, buffer_text(&text));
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
            TRY(take_names(survey, scan));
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
    TRY(find_header(&survey.header, scan));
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
    if (survey.names)
        json_add_count(ctx, sheet, "header_row", survey.header.row);
    json_add(sheet, "header", survey.names);
    if (survey.name_count > MOST_HEADERS)
        json_add_count(ctx, sheet, "header_total", survey.name_count);
    if (!is_cut)
        TRY(scan_finish(scan));
    TRY(scan_describe(extras, scan));
    add_extras(sheet, ctx, extras);
    return view_value(view, NULL, sheet);
}
