/* A sheet's cells as JSON or CSV, and those that match a search. */
#include "base/csv.h"
#include "base/number.h"
#include "base/unicode.h"
#include "text/search.h"
#include "xlsx/read/shown.h"
#include "xlsx/walk.h"

/* A declared width past this is not believed, so rows are not padded to it. */
enum { WIDEST_PADDING = 1024 };

/* Where a cell's looks change what it says, its value is exact and this is how it reads. */
static int note_shown(Json *extras, Scan *scan, const Cell *cell, Value value, const char *address) {
    Workbook *book = scan->sheet->book;
    bool has_meaning;
    XmlNode *rich = NULL;
    TRY(cell_font_has_meaning(&has_meaning, book, cell->style));
    if (value.kind == VALUE_TEXT && (book->rich_strings.count || cell->type != CELL_SHARED))
        TRY(cell_rich_text(&rich, scan->scratch, book, &scan->records->scope, cell));
    if (!has_meaning && !rich)
        return 0;
    BUFFER(displayed, scan->ctx);
    BUFFER(shown, scan->ctx);
    TRY(value_add_displayed(&displayed, scan->scratch, book, cell));
    TRY(value_add_shown(&shown, scan->scratch, book, &scan->records->scope, cell, GRAMMAR_PLAIN));
    if (slice_equal(buffer_slice(&displayed), buffer_slice(&shown)))
        return 0;
    Json *all = json_get(extras, "shown") ? json_get(extras, "shown") : json_add_object(scan->ctx, extras, "shown");
    json_add_string(scan->ctx, all, text_copy(scan->ctx, address), buffer_keep(&shown, scan->ctx));
    return 0;
}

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
            value_add_json(&printed, value, cell->formula ? scan_formula(scan, cell) : (Slice){0});
            TRY(view_printed(view, buffer_text(&key), buffer_slice(&printed)));
            if (!cell_is_plain(scan->sheet->book, cell))
                TRY(note_shown(extras, scan, cell, value, buffer_text(&key)));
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

/* The number format ;;; is the usual way to hide one cell. */
static int blank_if_unshown(Value *value, const Scan *scan, const Cell *cell) {
    const NumberFormat *format;
    TRY(workbook_number_format(&format, scan->sheet->book, cell->style));
    if (text_equal(format->code, ";;;") || (text_equal(format->code, ";;") && value->kind != VALUE_TEXT))
        *value = (Value){0};
    return 0;
}

/* How many of the columns before each one are left out. */
static int count_omitted(uint16_t **out, const Scan *scan, const View *view) {
    NEED(*out = NEW_ARRAY(scan->ctx, uint16_t, LAST_COLUMN + 2));
    EACH_NAMED (node, view->omits_hidden ? xml_child(scan->frame, "x:cols") : NULL, "x:col")
        for (int64_t at = MAX(xml_integer(node, "min", 1), 1); at <= MIN(xml_integer(node, "max", 0), LAST_COLUMN);
             at++)
            (*out)[at + 1] = xml_boolean(node, "hidden", false);
    for (uint32_t column = 1; column <= LAST_COLUMN + 1; column++)
        (*out)[column] += (*out)[column - 1];
    return 0;
}

static int end_csv_line(View *view, uint32_t column, uint32_t last_column) {
    buffer_repeat(&view->text, ',', last_column > column ? last_column - column : 0);
    buffer_add(&view->text, "\r\n");
    return view_flush(view);
}

/* Rows are asked about in order, and `next` follows them through the hidden ones. */
static bool omits_row(size_t *next, const Scan *scan, const View *view, uint32_t number) {
    while (*next < scan->hidden_rows.count && scan->hidden_rows.items[*next].last.row < number)
        ++*next;
    return view->omits_hidden && *next < scan->hidden_rows.count && scan->hidden_rows.items[*next].first.row <= number;
}

/* Columns are counted as if those that are left out were not there. */
int sheet_write_csv(Scan *scan, View *view) {
    Range declared = {0};
    uint16_t *omitted;
    size_t hidden = 0;
    TRY(count_omitted(&omitted, scan, view));
    range_parse(&declared, slice_of(xml_get(xml_child(scan->frame, "x:dimension"), "ref")));
    uint32_t first = scan->range.first.column, line = scan->range.first.row;
    uint32_t last = declared.last.column > WIDEST_PADDING ? first : MIN(declared.last.column, scan->range.last.column);
    first -= omitted[first];
    last -= omitted[last + 1];
    for (bool more;; line++) {
        TRY(scan_next(&more, scan));
        if (!more)
            return 0;
        for (; line < scan->row.number; line++)
            if (!omits_row(&hidden, scan, view, line))
                TRY(end_csv_line(view, first, last));
        if (omits_row(&hidden, scan, view, line))
            continue;
        uint32_t column = first;
        EACH (cell, &scan->row.cells) {
            Value value;
            if (omitted[cell->column + 1] > omitted[cell->column])
                continue;
            TRY(value_of_cell(&value, scan->scratch, scan->sheet->book, cell));
            if (view->omits_hidden && cell->style)
                TRY(blank_if_unshown(&value, scan, cell));
            for (; column < cell->column - omitted[cell->column]; column++)
                buffer_put(&view->text, ',');
            add_csv_field(&view->text, value, view->file >= 0);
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
    TRY(scan_add_shown(&text, scan, cell, GRAMMAR_PLAIN));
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

/* The cell that a note, a link, a prompt or a drawing belongs to, or NULL. */
static const char *cell_of(Context *ctx, const XmlNode *node) {
    for (; xml_is_element(node); node = node->parent) {
        const XmlNode *from = xml_child(node, "xdr:from");
        if (from)
            return address_text(ctx, (Address){(uint32_t)integer_or(xml_text(xml_child(from, "xdr:row")), 0) + 1,
                                               (uint32_t)integer_or(xml_text(xml_child(from, "xdr:col")), 0) + 1});
        if (xml_get(node, "ref") || xml_get(node, "sqref"))
            return text_or(xml_get(node, "ref"), xml_get(node, "sqref"));
    }
    return NULL;
}

static int address_of(const char **out, Search *search, Context *ctx, const Spot *spot) {
    const Scan *scan = search->payload;
    const char *cell = cell_of(ctx, spot->anchor);
    Range range;
    /* A table's columns repeat its cells, and a threaded comment its note. */
    search->is_passed_over = xml_is_any(spot->node, "x:tableColumn xtc:text") ||
                             (cell && range_parse(&range, slice_of(cell)) && !range_overlaps(range, scan->range));
    *out = cell ? text_format(ctx, "%s!%s", scan->sheet->name, cell) : scan->sheet->name;
    if (!spot->noun)
        *out = text_format(ctx, "%s (%s)", *out, xml_is(spot->node, "x:text") ? "comments" : "shapes");
    return 0;
}

int sheet_write_matches(Scan *scan, Search *search) {
    for (bool more;;) {
        TRY(scan_next(&more, scan));
        if (!more)
            break;
        EACH (cell, &scan->row.cells)
            TRY(match_cell(scan, search->reading->view, search->reading->find, cell));
    }
    TRY(scan_finish(scan));
    search->address = address_of;
    search->payload = scan;
    return sheet_walk_around(&search->walk, scan->sheet, scan->frame);
}
