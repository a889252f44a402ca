/* Reads the headers and the records of a pivot cache's source. */
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/edit/edit.h"
#include "xlsx/pivot/cache.h"
#include "xlsx/recalc/model.h"
#include "xlsx/value.h"

typedef struct SourceReader {
    PivotCache *cache;
    const PivotSource *source;
    const LiveValues *live;
    bool has_placeholders;
} SourceReader;

static int read_cell(Datum *out, const SourceReader *reader, const Cell *cell, Address address) {
    PivotCache *cache = reader->cache;
    const Sheet *sheet = reader->source->sheet;
    if (reader->live && range_contains(reader->live->range, address))
        TRY(reader->live->value_at(out, reader->live->self, sheet, address));
    else if (cell && cell->formula && (!cell->value.data || reader->has_placeholders))
        *out = MISSING;
    else
        TRY(cell_datum(out, cache->ctx, cache->book, cell));
    if (out->kind == DATUM_MISSING)
        return pivot_refuse(cache, "%s has no current value", place_text(cache->ctx, sheet->name, range_of(address)));
    return 0;
}

static int read_header(const char **out, const SourceReader *reader, Address address) {
    Context *ctx = reader->cache->ctx;
    const Table *table = reader->source->table;
    Cell *cell, shown = {0};
    Datum value;
    BUFFER(text, ctx);
    if (table) {
        TextList names = table_column_names(ctx, table);
        size_t index = address.column - table->range.first.column;
        *out = index < names.count ? names.items[index] : "";
        return 0;
    }
    TRY(grid_find_cell(&cell, reader->source->sheet->grid, address));
    TRY(read_cell(&value, reader, cell, address));
    shown.style = cell ? cell->style : 0;
    cell_set_datum(&shown, ctx, value);
    if (value.kind == DATUM_TEXT)
        buffer_append(&text, text_of(value));
    else if (value.kind)
        TRY(value_add_displayed(&text, ctx, reader->cache->book, &shown));
    *out = buffer_keep(&text, ctx);
    return 0;
}

/* Excel numbers a header that repeats another. */
static int read_headers(TextList *names, TextList *headers, const SourceReader *reader) {
    PivotCache *cache = reader->cache;
    Context *ctx = cache->ctx;
    Map taken = {0};
    for (Address at = reader->source->range.first; at.column <= reader->source->range.last.column; at.column++) {
        const char *header;
        TRY(read_header(&header, reader, at));
        if (!*header)
            return pivot_refuse(cache, "the header in %s is empty",
                                place_text(ctx, reader->source->sheet->name, range_of(at)));
        const char *name = header;
        for (unsigned number = 2; map_get(&taken, unicode_fold(ctx, slice_of(name))); number++)
            name = text_format(ctx, "%s%u", header, number);
        TRY(map_put(ctx, &taken, unicode_fold(ctx, slice_of(name)), name));
        TRY(LIST_ADD(ctx, names, name));
        TRY(LIST_ADD(ctx, headers, header));
    }
    return 0;
}

static bool is_from_source(const CacheField *field) {
    return xml_boolean(field->node, "databaseField", true) && !xml_get(field->node, "formula");
}

/* A column is known by its header. One that has a new header where an old one is missing has been renamed. */
static int match_columns(CacheField **columns, PivotCache *cache, const TextList *names) {
    LIST(CacheField *) old = {0};
    Map by_name = {0};
    EACH (field, &cache->fields) {
        if (!is_from_source(*field))
            continue;
        (*field)->is_gone = true;
        TRY(LIST_ADD(cache->ctx, &old, *field));
        TRY(map_put(cache->ctx, &by_name, unicode_fold(cache->ctx, slice_of((*field)->name)), *field));
    }
    for (size_t at = 0; at < names->count; at++)
        if ((columns[at] = map_get(&by_name, unicode_fold(cache->ctx, slice_of(names->items[at])))))
            columns[at]->is_gone = false;
    for (uint32_t at = 0; at < names->count; at++) {
        if (!columns[at] && old.count == names->count && old.items[at]->is_gone)
            columns[at] = old.items[at];
        if (!columns[at])
            TRY(pivot_add_field(&columns[at], cache,
                                xml_build(cache->book->ctx, NULL, "<x:cacheField name=\"%s\" numFmtId=\"0\"/>",
                                          xstring_stored(cache->ctx, names->items[at]))));
        columns[at]->is_gone = false;
        columns[at]->column = at;
        columns[at]->name = names->items[at];
    }
    return 0;
}

static int note_format(Datum *value, PivotCache *cache, CacheField *field, uint32_t style) {
    Workbook *book = cache->book;
    const NumberFormat *format;
    TRY(workbook_number_format(&format, book, style));
    value->size = format->is_date && number_format_can_show(format, value->number, book->date1904);
    if (!field->format && style && style < book->cell_styles.count)
        field->format = xml_integer(book->cell_styles.items[style], "numFmtId", 0);
    return 0;
}

static int read_record(const SourceReader *reader, CacheField **columns, uint32_t number) {
    PivotCache *cache = reader->cache;
    Range range = reader->source->range;
    Grid *grid = reader->source->sheet->grid;
    Row *row;
    TRY(grid_find_row(&row, grid, number));
    for (Address at = {number, range.first.column}; at.column <= range.last.column; at.column++) {
        CacheField *field = columns[at.column - range.first.column];
        const Cell *cell = row ? row_find(row, at.column) : NULL;
        Datum *value = &field->values[cache->records];
        TRY(read_cell(value, reader, cell, at));
        if (value->kind == DATUM_NUMBER)
            TRY(note_format(value, cache, field, cell ? cell->style : grid_inherited_style(grid, row, at.column)));
    }
    if (++cache->records % 256)
        return 0;
    TRY(grid_trim(grid));
    return context_check(cache->ctx);
}

int pivot_read_source(PivotCache *cache, const PivotSource *source, const LiveValues *live) {
    SourceReader reader = {cache, source, live, !live && workbook_has_placeholders(cache->book)};
    Range range = source->range;
    TextList names = {0}, headers = {0};
    TRY(sheet_grid(source->sheet));
    const Table *stale;
    TRY(sheet_stale_pivot(&stale, source->sheet, range));
    if (stale)
        return pivot_refuse(cache, "its source holds the pivot table in %s, which is out of date",
                            place_text(cache->ctx, stale->sheet->name, stale->range));
    TRY(read_headers(&names, &headers, &reader));
    CacheField **columns = NEW_ARRAY(cache->ctx, CacheField *, names.count);
    NEED(columns);
    TRY(match_columns(columns, cache, &names));
    for (size_t at = 0; at < headers.count; at++)
        columns[at]->header = headers.items[at];
    uint32_t first = range.first.row + (!source->table || table_has_header(source->table));
    /* As in Excel, all the empty rows of whole columns are one record. */
    uint32_t end = MAX(grid_last_row(source->sheet->grid), live ? live->range.last.row : 0);
    uint32_t last = MIN(range.last.row, MAX(end + 1, first));
    if (last < first)
        return pivot_refuse(cache, "its source has no row below the header");
    for (size_t at = 0; at < names.count; at++)
        NEED(columns[at]->values = NEW_ARRAY(cache->ctx, Datum, last - first + 1));
    for (uint32_t number = first; number <= last; number++)
        TRY(read_record(&reader, columns, number));
    return 0;
}
