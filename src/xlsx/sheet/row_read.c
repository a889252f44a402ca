/* Reads rows: by the scanner where it can, and else through libxml2. */
#include "base/number.h"
#include "xlsx/escapes.h"
#include "xlsx/sheet/scanner.h"

static void keep_attribute(Slice *kept, Context *memory, const XmlAttribute *attribute) {
    BUFFER(text, memory);
    const XmlSpelling *spelling = attribute->spelling;
    buffer_format(&text, "%.*s %s%s%s=\"", SLICE_ARGS(*kept), spelling ? spelling->prefix : "",
                  spelling && *spelling->prefix ? ":" : "", spelling ? spelling->local : attribute->name);
    xml_escape_value(&text, slice_of(attribute->value));
    buffer_put(&text, '"');
    *kept = slice_keep(memory, buffer_slice(&text));
}

static void keep_element(Slice *kept, Context *memory, const XmlNode *node) {
    BUFFER(text, memory);
    buffer_append(&text, *kept);
    xml_write(&text, memory, node, false);
    *kept = slice_keep(memory, buffer_slice(&text));
}

static int bad_attribute(Context *ctx, const Records *records, const XmlNode *node, const XmlAttribute *attribute) {
    return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it, or ask for a sound copy.",
                "%s has a <%s> with %s=\"%s\"", records->scope.part_name, xml_local(node), attribute->name,
                text_brief(ctx, attribute->value, 40));
}

static int read_formula(Cell *cell, Context *memory, const XmlNode *node) {
    NEED(cell->formula = NEW(memory, Formula));
    cell->formula->text = slice_of(xml_text(node));
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (!formula_take_attribute(cell->formula, slice_of(item->name), slice_of(item->value)))
            keep_attribute(&cell->formula->attributes, memory, item);
    return 0;
}

static int read_cell(Cell *cell, Context *memory, const Records *records, const XmlNode *node) {
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        Address address;
        if (text_equal(item->name, "r")) {
            if (!address_parse(&address, slice_of(item->value)))
                return bad_attribute(memory, records, node, item);
            cell->column = address.column;
        } else if (text_equal(item->name, "t")) {
            cell->spells_type = true;
            if (!cell_type_parse(&cell->type, slice_of(item->value)))
                return bad_attribute(memory, records, node, item);
        } else if (text_equal(item->name, "s")) {
            cell->spells_style = true;
            cell->style = (uint32_t)integer_or(item->value, 0);
        } else {
            keep_attribute(&cell->attributes, memory, item);
        }
    }
    EACH_CHILD (child, node) {
        if (xml_is(child, "x:f")) {
            TRY(read_formula(cell, memory, child));
        } else if (xml_is(child, "x:is")) {
            cell->value = rich_text_stored(memory, child);
            keep_element(&cell->inline_xml, memory, child);
        } else if (!xml_is(child, "x:v")) {
            keep_element(&cell->extra_xml, memory, child);
        } else if (!cell->inline_xml.data) {
            cell->value = slice_of(xml_text(child));
        }
    }
    cell_settle(cell);
    return 0;
}

static int read_row(Row *row, const Records *records, const XmlNode *node) {
    Context *memory = row->memory;
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        int64_t number = integer_or(item->value, 0);
        if (text_equal(item->name, "r") && (number < 1 || number > LAST_ROW))
            return bad_attribute(memory, records, node, item);
        if (text_equal(item->name, "r"))
            row->number = (uint32_t)number;
        else if (!text_equal(item->name, "spans"))
            keep_attribute(&row->attributes, memory, item);
    }
    uint32_t column = 0;
    EACH_CHILD (child, node) {
        Cell cell = {.column = column + 1};
        if (!xml_is(child, "x:c")) {
            keep_element(&row->extra_xml, memory, child);
            continue;
        }
        TRY(read_cell(&cell, memory, records, child));
        TRY(LIST_ADD(memory, &row->cells, cell));
        column = cell.column;
        if (column > LAST_COLUMN)
            break;
    }
    if (row->number > LAST_ROW || column > LAST_COLUMN)
        return FAIL(memory, QUIRE_CORRUPT, "Ask for a sound copy of the file.",
                    "%s has more rows or columns than a sheet can", records->scope.part_name);
    return 0;
}

static int next_whole(Row *row, Context *memory, Records *records, uint32_t previous, bool may_scan) {
    BUFFER(foreign, memory);
    for (;;) {
        Slice element, before;
        TRY(records_next(&element, &before, records));
        *row = (Row){.memory = memory};
        XmlNode *node = NULL;
        /* The scanner may have failed only because the row was not all in memory. */
        bool scanned = element.data && may_scan && scan_row(row, element.data, records->scope.prefix, previous);
        if (element.data && !scanned)
            TRY(records_parse(&node, memory, &records->scope, element));
        buffer_append(&foreign, before);
        if (xml_is(node, "x:row")) {
            *row = (Row){.number = previous + 1, .xml = xml_get(node, "r") ? element : (Slice){0}, .memory = memory};
            TRY(read_row(row, records, node));
        } else if (node) {
            buffer_append(&foreign, element);
            continue;
        }
        row->before = slice_keep(memory, buffer_slice(&foreign));
        return context_check(memory);
    }
}

int row_next_by_tree(Row *row, Context *memory, Records *records, uint32_t previous) {
    return next_whole(row, memory, records, previous, false);
}

int row_next(Row *row, Context *memory, Records *records, uint32_t previous) {
    Slice ahead;
    TRY(records_peek(&ahead, records));
    *row = (Row){.memory = memory, .cells.capacity = records->usual_width};
    NEED(row->cells.items = context_allocate(memory, row->cells.capacity * sizeof(Cell)));
    const char *end = scan_row(row, ahead.data, records->scope.prefix, previous);
    if (!end)
        return next_whole(row, memory, records, previous, true);
    records->usual_width = row->cells.count;
    records->at += (size_t)(end - ahead.data);
    return 0;
}
