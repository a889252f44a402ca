/* A range as a rectangle of displayed values, for the tables, charts and form letters of other formats. */
#include "base/number.h"
#include "calc/dates.h"
#include "xlsx/look/look.h"
#include "xlsx/read/scan.h"
#include "xlsx/rich.h"
#include "xlsx/xlsx.h"

enum { MOST_CELLS = 1000000 };

typedef struct Found {
    Address address;
    Json *cell;
} Found;

static int describe_cell(Json **out, Scan *scan, const Cell *cell) {
    Workbook *book = scan->sheet->book;
    Context *ctx = book->ctx;
    const NumberFormat *format;
    Value value;
    double number;
    BUFFER(text, ctx);
    if (!cell->value.data)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Run office_recalc on the workbook first.",
                    "%s is a formula with no value",
                    place_text(ctx, scan->sheet->name, range_of((Address){scan->row.number, cell->column})));
    TRY(value_add_shown(&text, ctx, book, &scan->records->scope, cell, GRAMMAR_PLAIN));
    TRY(value_of_cell(&value, ctx, book, cell));
    TRY(workbook_number_format(&format, book, cell->style));
    *out = json_new_object(ctx);
    json_add_string(ctx, *out, "text", slice_copy(ctx, slice_trim(buffer_slice(&text))));
    json_add(*out, "value",
             value.kind == VALUE_NUMBER && number_parse(&number, value.text) ? json_new_number(ctx, number)
             : value.kind == VALUE_BOOLEAN ? json_new_boolean(ctx, slice_is(value.text, "TRUE"))
                                           : json_new_string(ctx, slice_copy(ctx, value.text)));
    json_add_string(ctx, *out, "format", format->code);
    json_add_string(ctx, *out, "type",
                    value.kind == VALUE_DATE     ? "date"
                    : value.kind == VALUE_NUMBER ? "number"
                                                 : NULL);
    return 0;
}

static Json *empty_cell(Context *ctx) {
    Json *cell = json_new_object(ctx);
    json_add_string(ctx, cell, "text", "");
    json_add(cell, "value", json_new_null(ctx));
    json_add_string(ctx, cell, "format", "General");
    return cell;
}

static bool is_shown(Slice attributes) {
    double height;
    return !attributes_flag(attributes, "hidden") &&
           !(number_parse(&height, attributes_get(attributes, "ht")) && height <= 0);
}

static bool shows_column(const Scan *scan, uint32_t column) {
    EACH_NAMED (node, xml_child(scan->frame, "x:cols"), "x:col")
        if (xml_integer(node, "min", 0) <= column && column <= xml_integer(node, "max", 0))
            return !xml_boolean(node, "hidden", false) && xml_number(node, "width", 1) > 0;
    return true;
}

int xlsx_read_table(Json **rows, Package *package, const Json *from) {
    bool takes_hidden = json_boolean(from, "hidden", false);
    Context *ctx = package->ctx;
    Workbook *book;
    Sheet *sheet = NULL;
    Scan *scan;
    Range range = WHOLE_SHEET, used = {0};
    LIST(Found) found = {0};
    TRY(workbook_open(&book, package));
    EACH (each, &book->sheets)
        if (!sheet && (*each)->has_cells && (takes_hidden || text_equal(sheet_state(*each), "visible")))
            sheet = *each;
    TRY(workbook_choose(&sheet, &range, book, json_string(from, "sheet", NULL), json_string(from, "range", NULL),
                        false));
    if (sheet)
        TRY(scan_open(&scan, ctx, sheet, range));
    for (bool more = sheet; more;) {
        TRY(scan_next(&more, scan));
        for (size_t index = 0; more && index < scan->row.cells.count; index++) {
            Found one = {{scan->row.number, scan->row.cells.items[index].column}, NULL};
            if (!takes_hidden && !(is_shown(scan->row.attributes) && shows_column(scan, one.address.column)))
                continue;
            TRY(describe_cell(&one.cell, scan, &scan->row.cells.items[index]));
            TRY(LIST_ADD(ctx, &found, one));
            used = range_union(used, range_of(one.address));
        }
    }
    range = range.last.row == LAST_ROW || range.last.column == LAST_COLUMN ? used : range;
    if (!found.count ||
        (uint64_t)(range.last.row - range.first.row + 1) * (range.last.column - range.first.column + 1) > MOST_CELLS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Check the sheet and the range with office_parse.", "the range %s",
                    found.count ? "has over a million cells" : "is empty");
    *rows = json_new_array(ctx);
    size_t next = 0;
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        bool is_hidden = false;
        EACH (hidden, &scan->hidden_rows)
            is_hidden |= !takes_hidden && range_contains(*hidden, (Address){at.row, 1});
        Json *row = is_hidden ? NULL : json_add_array(ctx, *rows, NULL);
        for (at.column = range.first.column; row && at.column <= range.last.column; at.column++)
            if (takes_hidden || shows_column(scan, at.column))
                json_add(row, NULL,
                         next < found.count && address_equal(found.items[next].address, at) ? found.items[next++].cell
                                                                                            : empty_cell(ctx));
    }
    return context_check(ctx);
}

int xlsx_format_column(Context *ctx, Json *first_row, size_t column, const char *code) {
    NumberFormat format;
    TRY(number_format_parse(&format, ctx, number_format_named(code)));
    for (Json *row = first_row; row; row = row->next) {
        Json *cell = json_first(row);
        for (size_t index = 0; cell && index < column; index++)
            cell = cell->next;
        double number = json_number(cell, "value", 0);
        if (!cJSON_IsNumber(json_get(cell, "value")) &&
            !(format.is_date && date_parse_iso(&number, slice_of(json_string(cell, "value", "")), false)))
            continue;
        BUFFER(text, ctx);
        number_format_show(&text, &format, number, false);
        json_set(cell, "text", json_new_string(ctx, slice_copy(ctx, slice_trim(buffer_slice(&text)))));
    }
    return context_check(ctx);
}
