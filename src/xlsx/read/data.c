/* A sheet's cells as JSON or CSV, and those that match a search. */
#include "base/csv.h"
#include "base/unicode.h"
#include "xlsx/read/scan.h"

/* A declared width past this is not believed, so rows are not padded to it. */
enum { WIDEST_PADDING = 1024 };

int sheet_write_json(Scan *scan, View *view) {
    Context *ctx = scan->ctx;
    Json *head = json_new_object(ctx), *extras = json_new_object(ctx);
    json_add_string(ctx, head, "name", scan->sheet->name);
    json_add_string(ctx, head, "state", sheet_state(scan->sheet));
    TRY(view_open_object(view, NULL, head));
    TRY(view_open_object(view, "cells", NULL));
    BUFFER(key, ctx);
    BUFFER(printed, ctx);
    for (bool more;;) {
        TRY(scan_next(&more, scan));
        if (!more)
            break;
        EACH (cell, &scan->row.cells) {
            Value value;
            TRY(value_of_cell(&value, scan->scratch, scan->sheet->book, cell));
            key.size = printed.size = 0;
            address_add(&key, (Address){scan->row.number, cell->column});
            value_add_json(&printed, value, scan_formula(scan, cell));
            TRY(view_printed(view, buffer_text(&key), buffer_slice(&printed)));
        }
    }
    view_close(view);
    TRY(scan_finish(scan));
    TRY(scan_describe(extras, scan));
    TRY(view_members(view, extras));
    view_close(view);
    return 0;
}

static void add_csv_field(Buffer *out, Value value, bool guard) {
    if (value.kind == VALUE_NUMBER)
        value_add_plain(out, value);
    else
        csv_add_text(out, value.text, guard);
}

static int end_csv_line(View *view, uint32_t column, uint32_t last_column) {
    buffer_repeat(&view->text, ',', last_column > column ? last_column - column : 0);
    buffer_add(&view->text, "\r\n");
    return view_flush(view);
}

int sheet_write_csv(Scan *scan, View *view) {
    Range declared = {0};
    range_parse(&declared, slice_of(xml_get(xml_child(scan->frame, "x:dimension"), "ref")));
    uint32_t first = scan->range.first.column, line = scan->range.first.row;
    uint32_t last = declared.last.column > WIDEST_PADDING ? first : MIN(declared.last.column, scan->range.last.column);
    for (bool more;; line++) {
        TRY(scan_next(&more, scan));
        if (!more)
            return 0;
        for (; line < scan->row.number; line++)
            TRY(end_csv_line(view, first, last));
        uint32_t column = first;
        EACH (cell, &scan->row.cells) {
            Value value;
            TRY(value_of_cell(&value, scan->scratch, scan->sheet->book, cell));
            for (; column < cell->column; column++)
                buffer_put(&view->text, ',');
            add_csv_field(&view->text, value, view->is_for_people);
        }
        last = column > WIDEST_PADDING ? last : MAX(last, column);
        TRY(end_csv_line(view, column, last));
    }
}

/* What is searched, and shown, is the cell as displayed, its plain value where that differs, and its formula. */
static int match_cell(Scan *scan, View *view, const char *needle, const Cell *cell) {
    Context *scratch = scan->scratch;
    BUFFER(text, scratch);
    BUFFER(plain, scratch);
    Value value;
    TRY(value_of_cell(&value, scratch, scan->sheet->book, cell));
    TRY(value_add_displayed(&text, scratch, scan->sheet->book, cell));
    value_add_plain(&plain, value);
    if (!slice_equal(buffer_slice(&text), buffer_slice(&plain)))
        buffer_format(&text, " (%s)", buffer_text(&plain));
    Slice formula = scan_formula(scan, cell);
    if (formula.data)
        buffer_format(&text, " =%.*s", SLICE_ARGS(formula));
    if (!unicode_find_caseless(buffer_slice(&text), slice_of(needle)).data)
        return 0;
    return view_match(view, needle,
                      place_text(scratch, scan->sheet->name, range_of((Address){scan->row.number, cell->column})),
                      buffer_slice(&text));
}

int sheet_write_matches(Scan *scan, View *view, const char *needle) {
    for (bool more;;) {
        TRY(scan_next(&more, scan));
        if (!more)
            break;
        EACH (cell, &scan->row.cells)
            TRY(match_cell(scan, view, needle, cell));
    }
    Json *extras = json_new_object(scan->ctx);
    TRY(scan_finish(scan));
    TRY(scan_describe(extras, scan));
    EACH_JSON (list, extras) {
        EACH_JSON (item, list) {
            const char *at = json_string(item, "cell", json_string(item, "at", json_string(item, "name", "")));
            if (json_get(item, "text"))
                TRY(view_match(view, needle, text_format(scan->ctx, "%s!%s (%s)", scan->sheet->name, at, list->string),
                               slice_of(json_string(item, "text", ""))));
        }
    }
    return 0;
}
