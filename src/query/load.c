/* Cells into a table. Every number is a REAL, so that 7/2 is 3.5 as in a sheet, and a date is ISO text. */
#include "base/number.h"
#include "query/query.h"
#include "xlsx/read/scan.h"

enum { HEADER_WITHIN = 20, MOST_COLUMNS = 1900 };

typedef struct Tally {
    size_t numbers, texts, errors, padded;
} Tally;

typedef struct Loader {
    Database *database;
    Source *source;
    Context *ctx; /* For the length of the load. */
    sqlite3_stmt *insert;
    LIST(Range) totals;
    Map names;
    int slots[LAST_COLUMN + 1]; /* For each column of the sheet, its place among the table's from 1. */
    Tally tallies[MOST_COLUMNS + 1];
    uint32_t total_row;
} Loader;

static int execute(Loader *loader, const char *sql) {
    return sqlite3_exec(loader->database->handle, sql, NULL, NULL, NULL) ? database_fail(loader->database) : 0;
}

static void drop_insert(void *object) {
    Loader *loader = object;
    sqlite3_finalize(loader->insert);
    loader->insert = NULL;
}

/* A blank header is named by its letter, and a repeated one gets a number. */
static int add_column(Loader *loader, uint32_t column, const char *header) {
    Context *ctx = loader->database->ctx;
    Source *source = loader->source;
    BUFFER(letters, ctx);
    column_add(&letters, column);
    header = text_is_empty(header) ? buffer_text(&letters) : header;
    const char *name = text_copy(ctx, header);
    for (int number = 2;
         *name && (map_get(&loader->names, text_lower(loader->ctx, name)) || text_equal_caseless(name, "_row"));
         number++)
        name = text_format(ctx, "%s_%d", header, number);
    if (source->columns.count == MOST_COLUMNS)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Query a narrower range, as in FROM \"Sheet1!A1:Z999\".",
                    "a table has at most %d columns", MOST_COLUMNS);
    TRY(map_put(loader->ctx, &loader->names, text_lower(loader->ctx, name), name));
    TRY(LIST_ADD(ctx, &source->columns, name));
    loader->slots[column] = (int)source->columns.count;
    drop_insert(loader);
    return execute(loader, text_format(loader->ctx, "ALTER TABLE %s ADD COLUMN %s", sql_name(loader->ctx, source->name),
                                       sql_name(loader->ctx, name)));
}

/* The first of the widest rows near the top, if it has any text. Rows above it are titles. */
static int find_header(Loader *loader) {
    SCRATCH(pass, loader->ctx);
    Source *source = loader->source;
    Scan *scan;
    size_t widest = 0;
    TRY(scan_open(&scan, &pass, source->sheet, source->range));
    for (int seen = 0; seen < (source->has_header_on_top ? 1 : HEADER_WITHIN); seen++) {
        bool more, has_text = source->has_header_on_top;
        TRY(scan_next(&more, scan));
        if (!more || (source->header_row && scan->row.cells.count <= widest + widest / 2))
            continue;
        EACH (cell, &scan->row.cells)
            has_text |= cell->type >= CELL_SHARED && cell->type <= CELL_STRING;
        if (!has_text && !source->header_row)
            break;
        source->header_row = has_text ? scan->row.number : source->header_row;
        widest = has_text ? scan->row.cells.count : widest;
    }
    return 0;
}

static int take_header(Loader *loader, Scan *scan) {
    BUFFER(text, loader->ctx);
    uint32_t next = scan->row.cells.items[0].column;
    EACH (cell, &scan->row.cells) {
        for (; next < cell->column && cell->column - next < 50; next++)
            TRY(add_column(loader, next, NULL));
        text.size = 0;
        TRY(value_add_displayed(&text, scan->scratch, loader->source->sheet->book, cell));
        TRY(add_column(loader, cell->column,
                       text_brief(loader->ctx, slice_copy(loader->ctx, slice_trim(buffer_slice(&text))), SIZE_MAX)));
        next = cell->column + 1;
    }
    return 0;
}

static int prepare_insert(Loader *loader) {
    BUFFER(sql, loader->ctx);
    buffer_format(&sql, "INSERT INTO %s VALUES (?", sql_name(loader->ctx, loader->source->name));
    for (size_t index = 0; index < loader->source->columns.count; index++)
        buffer_add(&sql, ",?");
    buffer_put(&sql, ')');
    return sqlite3_prepare_v2(loader->database->handle, buffer_text(&sql), -1, &loader->insert, NULL)
               ? database_fail(loader->database)
               : 0;
}

static int bind_cell(Loader *loader, Scan *scan, const Cell *cell) {
    Database *database = loader->database;
    int slot = loader->slots[cell->column];
    Tally *tally = &loader->tallies[slot];
    Value value;
    double number;
    TRY(value_of_cell(&value, scan->scratch, loader->source->sheet->book, cell));
    if (!value.kind) {
        const char *name = loader->source->columns.items[slot - 1];
        return map_get(&loader->source->uncalculated, name)
                   ? 0
                   : map_put(database->ctx, &loader->source->uncalculated, name,
                             place_text(database->ctx, scan->sheet->name,
                                        range_of((Address){scan->row.number, cell->column})));
    }
    tally->padded += value.kind == VALUE_TEXT && slice_trim(value.text).size < value.text.size;
    tally->errors += value.kind == VALUE_ERROR;
    tally->numbers += value.kind == VALUE_NUMBER;
    tally->texts += value.kind == VALUE_TEXT && value.text.size;
    if (value.kind == VALUE_NUMBER && number_parse(&number, value.text))
        sqlite3_bind_double(loader->insert, slot + 1, number);
    else if (value.kind == VALUE_BOOLEAN)
        sqlite3_bind_int(loader->insert, slot + 1, slice_is(value.text, "TRUE"));
    else if (value.kind != VALUE_ERROR && value.text.size)
        sqlite3_bind_text(loader->insert, slot + 1, value.text.data, (int)value.text.size, SQLITE_STATIC);
    if (cell == scan->row.cells.items && value.kind == VALUE_TEXT &&
        (slice_starts_caseless(value.text, "total") || slice_starts_caseless(value.text, "grand total")))
        loader->total_row = scan->row.number;
    return 0;
}

static int take_row(Loader *loader, Scan *scan) {
    EACH (totals, &loader->totals)
        if (range_contains(*totals, (Address){scan->row.number, scan->row.cells.items[0].column}))
            return 0;
    EACH (cell, &scan->row.cells)
        if (!loader->slots[cell->column])
            TRY(add_column(loader, cell->column, NULL));
    if (!loader->insert)
        TRY(prepare_insert(loader));
    sqlite3_bind_int64(loader->insert, 1, scan->row.number);
    EACH (cell, &scan->row.cells)
        TRY(bind_cell(loader, scan, cell));
    if (sqlite3_step(loader->insert) != SQLITE_DONE)
        return database_fail(loader->database);
    sqlite3_reset(loader->insert);
    sqlite3_clear_bindings(loader->insert);
    loader->source->rows++;
    return 0;
}

static int find_totals(Loader *loader) {
    Part *part = loader->source->sheet->part;
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        XmlNode *table;
        Range range;
        TRY(part_xml(&table, text_equal((*link)->kind, "table") ? (*link)->part : NULL));
        if (xml_integer(table, "totalsRowCount", 0) && range_parse(&range, slice_of(xml_get(table, "ref"))))
            TRY(LIST_ADD(loader->ctx, &loader->totals, (Range){{range.last.row, range.first.column}, range.last}));
    }
    return 0;
}

static void warn_of_traps(const Loader *loader) {
    const Source *source = loader->source;
    for (size_t index = 0; index < source->columns.count; index++) {
        const Tally *tally = &loader->tallies[index + 1];
        if (tally->errors)
            context_warn(loader->ctx, "error_values", "%s.%s has %zu error value(s), which read as NULL.", source->name,
                         source->columns.items[index], tally->errors);
        if (tally->padded)
            context_warn(loader->ctx, "padded_text",
                         "%s.%s has %zu text(s) with spaces around them, which = and GROUP BY take as other values: "
                         "use trim(x).",
                         source->name, source->columns.items[index], tally->padded);
        if (tally->texts && tally->numbers > tally->texts)
            context_warn(loader->ctx, "mixed_column",
                         "%s.%s has %zu text(s) among its numbers. sum and avg take what is no number as 0: filter by "
                         "typeof(x) = 'real'.",
                         source->name, source->columns.items[index], tally->texts);
    }
    if (loader->total_row)
        context_warn(loader->ctx, "total_row",
                     "Row %u of %s looks like a total, and is among the rows. Leave it out with _row <> %u.",
                     loader->total_row, source->name, loader->total_row);
}

int source_load(Database *database, Source *source) {
    SCRATCH(pass, database->ctx);
    Loader *loader = NEW(&pass, Loader);
    Scan *scan;
    NEED(loader);
    loader->database = database;
    loader->source = source;
    loader->ctx = &pass;
    TRY(context_defer(&pass, drop_insert, loader));
    sqlite3_set_authorizer(database->handle, NULL, NULL);
    database->deadline_ms = 0;
    source->is_loaded = true;
    TRY(execute(loader, text_format(&pass, "CREATE TABLE %s (_row INTEGER)", sql_name(&pass, source->name))));
    TRY(find_totals(loader));
    for (size_t index = 0; index < MIN(source->given_names.count, LAST_COLUMN + 1U - source->range.first.column);
         index++)
        TRY(add_column(loader, source->range.first.column + (uint32_t)index, source->given_names.items[index]));
    if (!source->given_names.count)
        TRY(find_header(loader));
    TRY(scan_open(&scan, &pass, source->sheet, source->range));
    for (bool more = true; more;) {
        TRY(scan_next(&more, scan));
        if (more && scan->row.number >= source->header_row)
            TRY(scan->row.number == source->header_row ? take_header(loader, scan) : take_row(loader, scan));
    }
    warn_of_traps(loader);
    return 0;
}
