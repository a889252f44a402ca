/* Changes and writes rows. */
#include "xlsx/sheet/row.h"

static size_t position_of(const Row *row, uint32_t column) {
    size_t low = 0, high = row->cells.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (row->cells.items[middle].column < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Cell *row_find(const Row *row, uint32_t column) {
    size_t index = position_of(row, column);
    return index < row->cells.count && row->cells.items[index].column == column ? &row->cells.items[index] : NULL;
}

int row_insert(Cell **out, Row *row, uint32_t column) {
    size_t index = position_of(row, column);
    TRY(LIST_INSERT(row->memory, &row->cells, index, (Cell){.column = column}));
    *out = &row->cells.items[index];
    row_changed(row);
    return 0;
}

bool cell_is_dynamic(const Cell *cell) {
    return cell && cell->formula && cell->formula->kind == FORMULA_ARRAY && attributes_get(cell->attributes, "cm").size;
}

static void keep_if_present(Slice *slice, Context *memory) {
    if (slice->data)
        *slice = slice->size ? slice_keep(memory, *slice) : slice_of("");
}

int cell_copy(Cell *out, Context *memory, const Cell *cell) {
    const Formula *formula = cell->formula;
    *out = *cell;
    keep_if_present(&out->value, memory);
    keep_if_present(&out->attributes, memory);
    keep_if_present(&out->inline_xml, memory);
    keep_if_present(&out->extra_xml, memory);
    if (!formula)
        return 0;
    NEED(out->formula = NEW(memory, Formula));
    *out->formula = *formula;
    keep_if_present(&out->formula->text, memory);
    keep_if_present(&out->formula->attributes, memory);
    return 0;
}

void cell_drop_value(Cell *cell, Context *memory) {
    cell->type = CELL_NUMBER;
    cell->spells_type = false;
    cell->value = cell->inline_xml = (Slice){0};
    attributes_set(&cell->attributes, memory, "vm", NULL);
}

void cell_set_value(Cell *cell, Context *memory, CellType type, Slice value) {
    cell_drop_value(cell, memory);
    cell->type = type;
    cell->value = slice_keep(memory, value);
}

/* The whole of ` name="value"`. */
static Slice find_attribute(Slice attributes, const char *name) {
    size_t size = strlen(name);
    for (Slice rest = attributes, front, value;
         rest.size && slice_split(&front, &rest, '"') && slice_split(&value, &rest, '"');)
        if (front.size == size + 2 && !memcmp(front.data + 1, name, size))
            return slice_between(front.data, value.data + value.size + 1);
    return (Slice){0};
}

Slice attributes_get(Slice attributes, const char *name) {
    Slice whole = find_attribute(attributes, name);
    return whole.data ? slice_between(whole.data + strlen(name) + 3, whole.data + whole.size - 1) : whole;
}

bool attributes_flag(Slice attributes, const char *name) {
    Slice value = attributes_get(attributes, name);
    return slice_is(value, "1") || slice_is(value, "true");
}

void attributes_set(Slice *attributes, Context *memory, const char *name, const char *value) {
    Slice old = find_attribute(*attributes, name);
    if (!old.data && !value)
        return;
    BUFFER(text, memory);
    buffer_append(&text, old.data ? slice_between(attributes->data, old.data) : *attributes);
    if (value) {
        buffer_format(&text, " %s=\"", name);
        xml_escape_value(&text, slice_of(value));
        buffer_put(&text, '"');
    }
    if (old.data)
        buffer_append(&text, slice_between(old.data + old.size, attributes->data + attributes->size));
    *attributes = slice_keep(memory, buffer_slice(&text));
}

#define INLINE static inline __attribute__((always_inline))

INLINE void write_tag(Buffer *out, const char *opener, Slice prefix, const char *rest) {
    buffer_add(out, opener);
    buffer_append(out, prefix);
    buffer_add(out, rest);
}

static void write_formula(Buffer *out, const Formula *formula, Slice prefix) {
    static const char *const kinds[] = {"", " t=\"shared\"", " t=\"array\"", " t=\"dataTable\""};
    write_tag(out, "<", prefix, "f");
    buffer_add(out, kinds[formula->kind]);
    if (formula->ref.first.row) {
        buffer_add(out, " ref=\"");
        range_add(out, formula->ref);
        buffer_put(out, '"');
    }
    if (formula->kind == FORMULA_SHARED)
        buffer_format(out, " si=\"%u\"", formula->group);
    buffer_append(out, formula->attributes);
    buffer_add(out, formula->text.size ? ">" : "/>");
    if (formula->text.size) {
        xml_escape(out, formula->text);
        write_tag(out, "</", prefix, "f>");
    }
}

INLINE void write_value(Buffer *out, const Cell *cell, Slice prefix) {
    if (cell->inline_xml.data) {
        buffer_append(out, cell->inline_xml);
    } else if (cell->value.data && cell->type == CELL_INLINE) {
        write_tag(out, "<", prefix, "is>");
        write_tag(out, "<", prefix, "t");
        if (slice_trim(cell->value).size < cell->value.size)
            buffer_add(out, " xml:space=\"preserve\"");
        buffer_put(out, '>');
        xml_escape(out, cell->value);
        write_tag(out, "</", prefix, "t>");
        write_tag(out, "</", prefix, "is>");
    } else if (cell->value.data) {
        write_tag(out, "<", prefix, "v>");
        xml_escape(out, cell->value);
        write_tag(out, "</", prefix, "v>");
    }
}

INLINE void write_cell(Buffer *out, const Cell *cell, Slice row, Slice prefix) {
    static const char *const types[] = {" t=\"n\"", " t=\"s\"", " t=\"inlineStr\"", " t=\"str\"",
                                        " t=\"b\"", " t=\"e\"", " t=\"d\""};
    write_tag(out, "<", prefix, "c r=\"");
    if (cell->column <= 26)
        buffer_put(out, (char)('A' + cell->column - 1));
    else
        column_add(out, cell->column);
    buffer_append(out, row);
    if (cell->style || cell->spells_style) {
        buffer_add(out, "\" s=\"");
        buffer_add_unsigned(out, cell->style);
    }
    buffer_put(out, '"');
    if (cell->type == CELL_INLINE)
        buffer_add(out, types[CELL_INLINE]);
    else if (cell->type != CELL_NUMBER || cell->spells_type)
        buffer_add(out, types[cell->type]);
    buffer_append(out, cell->attributes);
    if (!cell->formula && !cell->value.data && !cell->extra_xml.size) {
        buffer_add(out, "/>");
        return;
    }
    buffer_put(out, '>');
    if (cell->formula)
        write_formula(out, cell->formula, prefix);
    write_value(out, cell, prefix);
    buffer_append(out, cell->extra_xml);
    write_tag(out, "</", prefix, "c>");
}

void row_write(Buffer *out, const Row *row, Slice prefix) {
    buffer_append(out, row->before);
    if (row->xml.data) {
        buffer_append(out, row->xml);
        return;
    }
    write_tag(out, "<", prefix, "row r=\"");
    char digits[UNSIGNED_DIGITS];
    Slice number = unsigned_spell(digits, row->number);
    buffer_append(out, number);
    buffer_put(out, '"');
    buffer_append(out, row->attributes);
    buffer_put(out, '>');
    EACH (cell, &row->cells)
        if (prefix.size)
            write_cell(out, cell, number, prefix);
        else
            write_cell(out, cell, number, (Slice){0}); /* Compiled apart, this is much the faster. */
    buffer_append(out, row->extra_xml);
    write_tag(out, "</", prefix, "row>");
}
