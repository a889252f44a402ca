/* Between cells and the evaluator's values. */
#include "base/number.h"
#include "calc/dates.h"
#include "xlsx/escapes.h"
#include "xlsx/recalc/model.h"
#include "xlsx/value.h"

int cell_datum(Datum *out, Context *ctx, Workbook *book, const Cell *cell) {
    double number;
    Slice text;
    *out = EMPTY;
    if (!cell || !cell->value.data)
        return 0;
    switch (cell->inline_xml.data ? CELL_INLINE : cell->type) {
    case CELL_NUMBER:
        *out = number_parse(&number, slice_trim(cell->value)) ? of_number(number) : BAD_NUMBER;
        return 0;
    case CELL_BOOLEAN:
        *out = of_boolean(!slice_is(slice_trim(cell->value), "0") && !slice_is_caseless(cell->value, "false"));
        return 0;
    case CELL_ERROR:
        *out = of_error(error_at_start(cell->value) ? error_at_start(cell->value) : ERROR_VALUE);
        return 0;
    case CELL_DATE:
        *out = date_parse_iso(&number, cell->value, book->date1904) ? of_number(number) : BAD_VALUE;
        return 0;
    default:
        TRY(cell_text(&text, ctx, book, cell));
        *out = of_text(cell->type == CELL_SHARED || !text.size ? (text.size ? text : slice_of(""))
                                                               : slice_keep(ctx, text));
        return 0;
    }
}

void cell_set_datum(Cell *cell, Context *memory, Datum value) {
    BUFFER(digits, memory);
    switch (value.kind) {
    case DATUM_NUMBER:
        number_add(&digits, value.number);
        cell_set_value(cell, memory, CELL_NUMBER, buffer_slice(&digits));
        break;
    case DATUM_TEXT:
        cell_set_value(cell, memory, CELL_STRING, escapes_encode(memory, text_of(value)));
        break;
    case DATUM_BOOLEAN:
        cell_set_value(cell, memory, CELL_BOOLEAN, slice_of(value.number != 0 ? "1" : "0"));
        break;
    case DATUM_ERROR:
        cell_set_value(cell, memory, CELL_ERROR, slice_of(error_spelling(value.error)));
        break;
    default:
        cell_drop_value(cell, memory);
    }
}

int model_load_row(Model *model, uint32_t sheet, const Row *row) {
    uint8_t **hidden = &model->sheets[sheet].hidden_rows;
    if (slice_contains(row->attributes, "hidden") && attributes_flag(row->attributes, "hidden")) {
        NEED(*hidden || (*hidden = NEW_ARRAY(model->ctx, uint8_t, LAST_ROW / 8 + 1)));
        (*hidden)[row->number / 8] |= (uint8_t)(1U << row->number % 8);
    }
    EACH (cell, &row->cells) {
        const NumberFormat *format;
        Datum value;
        if (!cell->value.data)
            continue;
        TRY(cell_datum(&value, model->ctx, model->book, cell));
        if (value.kind == DATUM_NUMBER && model->source.rounds_as_shown && !cell->formula) {
            TRY(workbook_number_format(&format, model->book, cell->style));
            value.number = number_format_round(format, value.number);
        }
        /* A picture or a linked data type is stored as #VALUE!, with a pointer to what it is. */
        if (value.kind == DATUM_ERROR && !cell->formula && attributes_get(cell->attributes, "vm").size)
            value = MISSING;
        TRY(calc_put(model->calc, sheet, (Address){row->number, cell->column}, value));
    }
    return 0;
}

typedef struct Loading {
    Model *model;
    uint32_t sheet;
} Loading;

static int load_row(void *payload, Row *row) {
    const Loading *job = payload;
    return row_has_formula(row) ? 0 : model_load_row(job->model, job->sheet, row);
}

static int load_linked(Model *model, uint32_t sheet, const XmlNode *data) {
    static const char types[] = "n s inlineStr str b e";
    EACH_BELOW (node, data, "x:cell") {
        int type = text_index(text_or(xml_get(node, "t"), "n"), types);
        Cell cell = {.type = type < 0 || type == CELL_SHARED ? CELL_STRING : (CellType)type};
        Address address;
        Datum value;
        if (xml_child(node, "x:v"))
            cell.value = slice_of(text_or(xml_text(xml_child(node, "x:v")), ""));
        TRY(cell_datum(&value, model->ctx, model->book, &cell));
        if (!address_parse(&address, slice_of(xml_get(node, "r"))))
            continue;
        const uint32_t key[] = {sheet, address.row, address.column};
        if (!value.kind)
            TRY(map_store(model->ctx, &model->empty_linked_cells,
                          slice_keep(model->ctx, (Slice){(const char *)key, sizeof key}), node));
        TRY(calc_put(model->calc, sheet, address, value));
    }
    return 0;
}

bool model_is_known_empty(void *self, uint32_t sheet, Address address) {
    const uint32_t key[] = {sheet, address.row, address.column};
    return map_find(&((const Model *)self)->empty_linked_cells, (Slice){(const char *)key, sizeof key});
}

int model_load(bool *is_whole, void *self, uint32_t sheet, uint32_t first, uint32_t last) {
    Model *model = self;
    size_t own = model->book->sheets.count;
    if (sheet >= own) {
        *is_whole = true;
        return load_linked(model, sheet, model->graph->binder.linked.items[sheet - own]);
    }
    RangeList *unloaded = &model->sheets[sheet].unloaded;
    size_t low = 0;
    for (size_t high = unloaded->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (unloaded->items[middle].last.row < first)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < unloaded->count && unloaded->items[low].first.row <= last) {
        Range rows = unloaded->items[low];
        LIST_REMOVE(unloaded, low);
        TRY(grid_visit(model->book->sheets.items[sheet]->grid, rows.first.row, rows.last.row, false, load_row,
                       &(Loading){model, sheet}));
    }
    *is_whole = !unloaded->count;
    return 0;
}

int json_add_datum(Workbook *book, Json *parent, const char *key, Datum value, uint32_t style) {
    Context *ctx = book->ctx;
    SCRATCH(scratch, ctx);
    BUFFER(text, ctx);
    Cell cell = {.style = style};
    Value shown;
    cell_set_datum(&cell, &scratch, value);
    TRY(value_of_cell(&shown, &scratch, book, &cell));
    shown.kind = shown.kind == VALUE_ERROR || shown.kind == VALUE_DATE ? VALUE_TEXT : shown.kind;
    value_add_json(&text, shown, (Slice){0});
    json_add(parent, key, json_new_raw(ctx, buffer_keep(&text, ctx)));
    return 0;
}
