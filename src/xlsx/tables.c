#include "xlsx/tables.h"

#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/escapes.h"

int sheet_load_tables(Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    if (sheet->tables_loaded || !sheet->has_cells)
        return 0;
    sheet->tables_loaded = true;
    TRY(part_load_relationships(sheet->part));
    EACH (link, &sheet->part->relationships) {
        if (!text_in((*link)->kind, "table pivotTable"))
            continue;
        Table *table = NEW(ctx, Table);
        NEED(table);
        *table = (Table){.sheet = sheet, .link = *link};
        TRY(part_xml(&table->root, (*link)->part));
        const XmlNode *location = xml_child(table->root, "x:location");
        table->filter_rows = (uint32_t)MIN(MAX(xml_integer(location, "rowPageCount", 0), 0), LAST_COLUMN);
        table->filter_columns = (uint32_t)MIN(MAX(xml_integer(location, "colPageCount", 1), 1), LAST_COLUMN);
        if (xml_is(table->root, "x:table") && range_parse(&table->range, slice_of(xml_get(table->root, "ref"))))
            TRY(LIST_ADD(ctx, &sheet->tables, table));
        else if (range_parse(&table->range, slice_of(xml_get(location, "ref"))))
            TRY(LIST_ADD(ctx, &sheet->pivots, table));
    }
    return 0;
}

int workbook_load_tables(Workbook *book) {
    EACH (sheet, &book->sheets)
        TRY(sheet_load_tables(*sheet));
    return 0;
}

Table *workbook_find_table(const Workbook *book, Slice name) {
    EACH (sheet, &book->sheets)
        EACH (table, &(*sheet)->tables)
            if (unicode_equal_caseless(slice_of(table_name(*table)), name))
                return *table;
    return NULL;
}

Table *sheet_table_at(const Sheet *sheet, Address address) {
    EACH (table, &sheet->tables)
        if (range_contains((*table)->range, address))
            return *table;
    return NULL;
}

int workbook_table(Table **out, Workbook *book, const char *name) {
    TRY(workbook_load_tables(book));
    *out = workbook_find_table(book, slice_of(name));
    if (*out)
        return 0;
    TextList names = {0};
    EACH (sheet, &book->sheets)
        EACH (table, &(*sheet)->tables)
            TRY(LIST_ADD(book->ctx, &names, table_name(*table)));
    return FAIL(book->ctx, QUIRE_NOT_FOUND, suggest_hint(book->ctx, name, "tables", &names), "there is no table \"%s\"",
                text_brief(book->ctx, name, 80));
}

const char *table_name(const Table *table) {
    return text_or(xml_get(table->root, "displayName"), text_or(xml_get(table->root, "name"), ""));
}

bool table_has_header(const Table *table) {
    return xml_integer(table->root, "headerRowCount", 1) > 0;
}

bool table_has_totals(const Table *table) {
    return xml_integer(table->root, "totalsRowCount", 0) > 0;
}

Range table_body(const Table *table) {
    Range body = table->range;
    body.first.row += table_has_header(table) && range_height(body) > 1;
    body.last.row -= table_has_totals(table) && range_height(body) > 1;
    return body;
}

XmlNode *table_columns(const Table *table) {
    return xml_child(table->root, "x:tableColumns");
}

const char *table_column_name(Context *ctx, const XmlNode *column) {
    return text_or(escapes_decode(ctx, slice_of(xml_get(column, "name"))).data, "");
}

TextList table_column_names(Context *ctx, const Table *table) {
    TextList names = {0};
    EACH_CHILD (column, table_columns(table))
        if (LIST_ADD(ctx, &names, table_column_name(ctx, column)))
            break;
    return names;
}

uint32_t table_find_column(const Table *table, Slice name) {
    SCRATCH(scratch, table->sheet->book->ctx);
    uint32_t number = table->range.first.column;
    EACH_CHILD (column, table_columns(table)) {
        if (unicode_equal_caseless(slice_of(table_column_name(&scratch, column)), name))
            return number;
        number++;
    }
    return 0;
}
