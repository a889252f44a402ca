#include "xlsx/value.h"

#include "base/number.h"
#include "calc/dates.h"

static int value_of_number(Value *out, Context *scratch, Workbook *book, const Cell *cell) {
    const NumberFormat *format;
    double serial;
    *out = (Value){VALUE_NUMBER, cell->value};
    TRY(workbook_number_format(&format, book, cell->style));
    if (!format->is_date || !number_parse(&serial, slice_trim(cell->value)))
        return 0;
    BUFFER(iso, scratch);
    if (date_add_iso(&iso, serial, book->date1904, format->shows_date))
        *out = (Value){VALUE_DATE, slice_keep(scratch, buffer_slice(&iso))};
    return 0;
}

int value_of_cell(Value *out, Context *scratch, Workbook *book, const Cell *cell) {
    *out = (Value){VALUE_NONE, {0}};
    if (!cell || !cell->value.data)
        return 0;
    switch (cell->inline_xml.data ? CELL_INLINE : cell->type) {
    case CELL_NUMBER:
        return value_of_number(out, scratch, book, cell);
    case CELL_BOOLEAN:
        *out = (Value){VALUE_BOOLEAN,
                       slice_of(slice_is(slice_trim(cell->value), "0") || slice_is_caseless(cell->value, "false")
                                    ? "FALSE"
                                    : "TRUE")};
        return 0;
    case CELL_ERROR:
    case CELL_DATE:
        *out = (Value){cell->type == CELL_ERROR ? VALUE_ERROR : VALUE_DATE, cell->value};
        return 0;
    default:
        out->kind = VALUE_TEXT;
        return cell_text(&out->text, scratch, book, cell);
    }
}

void value_add_plain(Buffer *out, Value value) {
    if (value.kind != VALUE_NUMBER || !number_add_stored(out, value.text))
        buffer_append(out, value.text);
}

int value_add_displayed(Buffer *out, Context *scratch, Workbook *book, const Cell *cell) {
    const NumberFormat *format;
    TRY(workbook_number_format(&format, book, cell->style));
    return value_add_formatted(out, scratch, book, cell, format);
}

int value_add_formatted(Buffer *out, Context *scratch, Workbook *book, const Cell *cell, const NumberFormat *format) {
    double number;
    Value value;
    if (cell->type == CELL_NUMBER
            ? number_parse(&number, slice_trim(cell->value))
            : cell->type == CELL_DATE && format->is_date && date_parse_iso(&number, cell->value, book->date1904)) {
        number_format_show(out, format, number, book->date1904);
        return 0;
    }
    TRY(value_of_cell(&value, scratch, book, cell));
    if (value.kind == VALUE_TEXT)
        number_format_show_text(out, format, value.text);
    else
        buffer_append(out, value.text);
    return 0;
}

void value_add_json(Buffer *out, Value value, Slice formula) {
    const char *type = value.kind == VALUE_DATE ? "date" : value.kind == VALUE_ERROR ? "error" : NULL;
    if (formula.data) {
        buffer_add(out, "{\"formula\":");
        json_write_string(out, formula);
    }
    if (value.kind && (formula.data || type))
        buffer_add(out, formula.data ? ",\"value\":" : "{\"value\":");
    if (value.kind == VALUE_BOOLEAN)
        buffer_add(out, slice_is(value.text, "TRUE") ? "true" : "false");
    else if (value.kind && (value.kind != VALUE_NUMBER || !number_add_stored(out, value.text)))
        json_write_string(out, value.text);
    else if (!value.kind && !formula.data)
        buffer_add(out, "null");
    if (type)
        buffer_format(out, ",\"type\":\"%s\"", type);
    if (formula.data || type)
        buffer_put(out, '}');
}
