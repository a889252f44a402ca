/* Cells into a table. Every number is a REAL, so that 7/2 is 3.5 as in a sheet, and a date is ISO text. */
#include "base/number.h"
#include "query/loader.h"
#include "query/statement.h"
#include "xlsx/layout.h"

#include <math.h>

/* Among numbers or dates, these stand for a value that is missing. In lower case, as SQL. */
#define NO_VALUE_MARKS \
    "'n/a','na','n.a.','n.a','null','none','nan','nil','-','--','–','—','?','.','..','...','k.a.','n/d'"

enum { LONGEST_MISSING = 4, MOST_BLANK_HEADERS = 50 };

static int execute(Loader *loader, const char *sql) {
    return sqlite3_exec(loader->database->handle, sql, NULL, NULL, NULL) ? database_fail(loader->database) : 0;
}

static void drop_insert(void *object) {
    Loader *loader = object;
    sqlite3_finalize(loader->insert);
    loader->insert = NULL;
}

static int create_column(int *slot, Loader *loader, const char *name) {
    Context *ctx = loader->database->ctx;
    Source *source = loader->source;
    if (source->columns.count == MOST_COLUMNS)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Query a narrower range, as in FROM \"Sheet1!A1:Z999\".",
                    "a table has at most %d columns", MOST_COLUMNS);
    TRY(LIST_ADD(ctx, &source->columns, text_copy(ctx, name)));
    *slot = (int)source->columns.count;
    loader_begin_column(loader, &loader->tallies[*slot], name);
    TRY(map_put(loader->ctx, &loader->names, text_lower(loader->ctx, name), &loader->tallies[*slot]));
    drop_insert(loader);
    return execute(loader, text_format(loader->ctx, "ALTER TABLE %s ADD COLUMN %s", sql_name(loader->ctx, source->name),
                                       sql_name(loader->ctx, name)));
}

/* The column of that name, which an earlier piece may have made. A name that this piece repeats gets a number. */
static int take_column(int *slot, Loader *loader, const char *wanted) {
    const char *name = wanted;
    for (int number = 2;; name = text_format(loader->ctx, "%s_%d", wanted, number++)) {
        const Tally *known = map_get(&loader->names, text_lower(loader->ctx, name));
        TRY(context_check(loader->ctx));
        if (text_equal_caseless(name, "_row") || (known && loader->is_taken[known - loader->tallies]))
            continue;
        if (known)
            *slot = (int)(known - loader->tallies);
        else
            TRY(create_column(slot, loader, name));
        loader->is_taken[*slot] = true;
        return 0;
    }
}

/* A blank header is named by its letter. */
static int add_column(Loader *loader, uint32_t column, const char *header) {
    BUFFER(letters, loader->ctx);
    column_add(&letters, column);
    return take_column(&loader->slots[column], loader, text_is_empty(header) ? buffer_text(&letters) : header);
}

static int take_stacked_header(Loader *loader) {
    Range all = {0};
    TRY(header_note_headings(&loader->header, loader->scan));
    if (loader->scan->row.number < loader->header.row)
        return 0;
    EACH (heading, &loader->header.headings)
        all = range_union(all, range_of(heading->range.first));
    for (uint32_t column = all.first.column; column <= all.last.column; column++) {
        const char *name = header_stacked_name(&loader->header, column);
        if (name)
            TRY(add_column(loader, column, name));
    }
    return 0;
}

static int take_header(Loader *loader) {
    Scan *scan = loader->scan;
    BUFFER(text, loader->ctx);
    uint32_t next = scan->row.cells.items[0].column;
    EACH (cell, &scan->row.cells) {
        for (; next < cell->column && cell->column - next < MOST_BLANK_HEADERS; next++)
            TRY(add_column(loader, next, NULL));
        text.size = 0;
        TRY(value_add_displayed(&text, scan->scratch, scan->sheet->book, cell));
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

static const char *place_of(const Loader *loader, const Entry *entry) {
    Context *ctx = loader->database->ctx;
    Address at = {loader->scan->row.number, entry->cell->column};
    return loader->piece->file ? text_format(ctx, "%s, %s", loader->piece->file, address_text(ctx, at))
                               : place_text(ctx, loader->scan->sheet->name, range_of(at));
}

/* "" for a number that shows none. */
static int currency_of(const char **out, Loader *loader, const Entry *entry) {
    Database *database = loader->database;
    const NumberFormat *format;
    uint32_t style = entry->cell->style;
    bool is_known = style < loader->currencies.count && loader->currencies.items[style];
    *out = is_known ? loader->currencies.items[style] : "";
    if (is_known || entry->value.kind != VALUE_NUMBER || style > UINT16_MAX)
        return 0;
    TRY(workbook_number_format(&format, loader->scan->sheet->book, style));
    *out = text_or(currency_of_format(database->ctx, format->code), "");
    while (loader->currencies.count <= style)
        TRY(LIST_ADD(loader->ctx, &loader->currencies, NULL));
    loader->currencies.items[style] = *out;
    return map_get(&database->currency_formats, *out)
               ? 0
               : map_put(database->ctx, &database->currency_formats, *out, format->code);
}

/* The rows so far get the first currency. */
static int add_currency_column(Loader *loader, int slot) {
    Context *ctx = loader->ctx;
    Tally *tally = &loader->tallies[slot];
    const char *name = text_format(ctx, "%s_currency", loader->source->columns.items[slot - 1]);
    sqlite3_stmt *update;
    TRY(take_column(&tally->currency_slot, loader, name));
    const char *sql = text_format(ctx, "UPDATE %s SET %s = ? WHERE _rowid_ = ?", sql_name(ctx, loader->source->name),
                                  sql_name(ctx, loader->source->columns.items[tally->currency_slot - 1]));
    bool has_failed = sqlite3_prepare_v2(loader->database->handle, sql, -1, &update, NULL) ||
                      sqlite3_bind_text(update, 1, tally->currency, -1, SQLITE_STATIC);
    EACH (row, &tally->amount_rows)
        has_failed = has_failed || sqlite3_bind_int64(update, 2, *row) || sqlite3_step(update) != SQLITE_DONE ||
                     sqlite3_reset(update);
    int status = has_failed ? database_fail(loader->database) : 0;
    sqlite3_finalize(update);
    return status;
}

static int note_amount(Loader *loader, const Entry *entry) {
    Tally *tally = &loader->tallies[entry->slot];
    const char *currency;
    TRY(currency_of(&currency, loader, entry));
    if (!*currency || tally->currency_slot)
        return 0;
    tally->currency = text_or(tally->currency, currency);
    if (text_equal(currency, tally->currency))
        return LIST_ADD(loader->ctx, &tally->amount_rows, (int64_t)loader->source->rows + 1);
    tally->other_currency = currency;
    return add_currency_column(loader, entry->slot);
}

bool marks_missing(Slice text) {
    char quoted[LONGEST_MISSING + 3] = "'";
    for (size_t at = 0; at < text.size && text.size <= LONGEST_MISSING; at++)
        quoted[at + 1] = to_lower(text.data[at]);
    quoted[MIN(text.size, LONGEST_MISSING) + 1] = '\'';
    return text.size <= LONGEST_MISSING && !memchr(text.data, ',', text.size) && strstr(NO_VALUE_MARKS, quoted);
}

static void bind_number(Loader *loader, const Entry *entry) {
    Tally *tally = &loader->tallies[entry->slot];
    bool is_whole = fabs(entry->number) < 1e15 && entry->number == (double)(int64_t)entry->number;
    tally->wholes += is_whole;
    if (is_whole && tally->takes_integers)
        sqlite3_bind_int64(loader->insert, entry->slot + 1, (int64_t)entry->number);
    else
        sqlite3_bind_double(loader->insert, entry->slot + 1, entry->number);
}

static int bind_entry(Loader *loader, const Entry *entry) {
    Context *ctx = loader->database->ctx;
    Tally *tally = &loader->tallies[entry->slot];
    Slice text = entry->value.text;
    const char *currency;
    switch (entry->value.kind) {
    case VALUE_NONE:
        if (map_get(&loader->source->hazards, loader->source->columns.items[entry->slot - 1]))
            return 0;
        return source_note_hazard(
            loader->database, loader->source, loader->source->columns.items[entry->slot - 1],
            (Hazard){.kind = HAZARD_UNCALCULATED,
                     .problem = text_format(ctx, "%s is a formula with no value, which must not count as zero",
                                            place_of(loader, entry)),
                     .remedy = "office_recalc says why. Or leave out its column, or query a range without it.",
                     .place = place_of(loader, entry)});
    case VALUE_NUMBER:
        tally->numbers++;
        bind_number(loader, entry);
        if (tally->numbers == 1) {
            const NumberFormat *format;
            TRY(workbook_number_format(&format, loader->scan->sheet->book, entry->cell->style));
            tally->percent_format = text_ends(format->code, "%") ? format->code : NULL;
        }
        TRY(currency_of(&currency, loader, entry));
        if (tally->currency_slot && *currency)
            sqlite3_bind_text(loader->insert, tally->currency_slot + 1, currency, -1, SQLITE_STATIC);
        return 0;
    case VALUE_BOOLEAN:
        sqlite3_bind_int(loader->insert, entry->slot + 1, slice_is(text, "TRUE"));
        return map_put(ctx, &loader->source->with_booleans, loader->source->columns.items[entry->slot - 1],
                       loader->source);
    case VALUE_DATE:
        loader_tally_label(loader, tally, text);
        tally->numbers++;
        tally->dates++;
        tally->times += text.size > sizeof "2026-03-01" && text.data[2] != ':';
        tally->clocks += text.size > 2 && text.data[2] == ':';
        break;
    default:
        if (!text.size)
            return 0;
        if (entry->value.kind == VALUE_TEXT && marks_missing(text)) {
            tally->missing++;
            break;
        }
        loader_tally_label(loader, tally, text);
        tally_text(loader, tally, text);
        if (!tally->text && !loader->notes)
            tally->text =
                text_format(ctx, "\"%s\" at %s", text_brief(ctx, slice_copy(ctx, text), 40), place_of(loader, entry));
    }
    sqlite3_bind_text(loader->insert, entry->slot + 1, text.data, (int)text.size, SQLITE_STATIC);
    return 0;
}

/* Text from a web page often has no-break spaces around it. */
static Slice trim_any_space(Slice text) {
    static const char no_break[] = "\xC2\xA0";
    for (text = slice_trim(text); text.size >= 2; text = slice_trim(text)) {
        if (!memcmp(text.data, no_break, 2))
            text = slice_from(text, 2);
        else if (!memcmp(text.data + text.size - 2, no_break, 2))
            text.size -= 2;
        else
            break;
    }
    return text;
}

static int read_row(Loader *loader) {
    Scan *scan = loader->scan;
    loader->row.count = 0;
    EACH (cell, &scan->row.cells) {
        if (!loader->slots[cell->column])
            TRY(add_column(loader, cell->column, NULL));
        Entry entry = {.cell = cell, .slot = loader->slots[cell->column]};
        TRY(value_of_cell(&entry.value, scan->scratch, scan->sheet->book, cell));
        if (entry.value.kind == VALUE_NUMBER && !number_parse(&entry.number, entry.value.text))
            entry.value.kind = VALUE_TEXT;
        entry.value.text = trim_any_space(entry.value.text);
        TRY(LIST_ADD(loader->ctx, &loader->row, entry));
    }
    return 0;
}

static int take_row(Loader *loader) {
    bool is_left_out;
    TRY(read_row(loader));
    TRY(loader_leaves_out(&is_left_out, loader));
    if (is_left_out)
        return 0;
    TRY(loader_find_second_list(loader));
    TRY(loader_look_under_total(loader));
    loader_count_row(loader);
    EACH (entry, &loader->row)
        if (entry->value.kind == VALUE_NUMBER)
            TRY(note_amount(loader, entry));
    if (!loader->insert)
        TRY(prepare_insert(loader));
    sqlite3_bind_int64(loader->insert, 1, loader->scan->row.number);
    if (loader->piece->file)
        sqlite3_bind_text(loader->insert, 2, loader->piece->file, -1, SQLITE_STATIC);
    EACH (entry, &loader->row)
        TRY(bind_entry(loader, entry));
    if (sqlite3_step(loader->insert) != SQLITE_DONE)
        return database_fail(loader->database);
    sqlite3_reset(loader->insert);
    sqlite3_clear_bindings(loader->insert);
    loader->source->rows++;
    return 0;
}

static int find_tables(RangeList *headed, Loader *loader) {
    Part *part = loader->piece->sheet->part;
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        XmlNode *table;
        Range range;
        TRY(part_xml(&table, text_equal((*link)->kind, "table") ? (*link)->part : NULL));
        if (!table || !range_parse(&range, slice_of(xml_get(table, "ref"))))
            continue;
        if (xml_integer(table, "headerRowCount", 1) && range_contains(loader->piece->range, range.first))
            TRY(LIST_ADD(loader->ctx, headed, range));
        if (xml_integer(table, "totalsRowCount", 0))
            TRY(LIST_ADD(loader->ctx, &loader->totals, (Range){{range.last.row, range.first.column}, range.last}));
    }
    return 0;
}

static int note_doubts(Loader *loader) {
    EACH_JSON (doubt, loader->piece->doubts) {
        bool is_here = text_equal(json_string(doubt, "sheet", loader->piece->sheet->name), loader->piece->sheet->name);
        int slot = is_here ? loader->slots[json_integer(doubt, "column", 0)] : 0;
        const char *problem = json_string(doubt, "problem", "");
        if (loader->piece->file)
            problem = text_format(loader->database->ctx, "%s: %s", loader->piece->file, problem);
        if (slot)
            TRY(source_note_hazard(loader->database, loader->source, loader->source->columns.items[slot - 1],
                                   (Hazard){.kind = HAZARD_AMBIGUOUS,
                                            .problem = problem,
                                            .remedy = text_format(loader->database->ctx, "Under csv: %s",
                                                                  json_string(doubt, "remedy", ""))}));
    }
    return 0;
}

/* A label that is merged down several rows is that of each. An amount is not, or it would be counted again. */
static int spread_merged_labels(Loader *loader, uint32_t first_row, size_t earlier_rows) {
    SCRATCH(scratch, loader->ctx);
    const char *table = sql_name(loader->ctx, loader->source->name);
    bool has_index = false;
    TRY(scan_finish(loader->scan));
    EACH_CHILD (node, xml_child(loader->scan->frame, "x:mergeCells")) {
        Range merge;
        if (!range_parse(&merge, slice_of(xml_get(node, "ref"))) || range_height(merge) == 1 ||
            merge.first.row < first_row || !loader->slots[merge.first.column])
            continue;
        int slot = loader->slots[merge.first.column];
        context_reset(&scratch);
        if (!has_index)
            TRY(execute(loader, text_format(&scratch, "CREATE INDEX \"rows*\" ON %s (_row)", table)));
        has_index = true;
        TRY(execute(loader,
                    text_format(&scratch,
                                "UPDATE %1$s SET %2$s = (SELECT %2$s FROM %1$s WHERE _row = %3$u AND +_rowid_ > %5$zu "
                                "AND (typeof(%2$s) = 'text' OR %6$d)) WHERE _row > %3$u AND _row <= %4$u AND "
                                "+_rowid_ > %5$zu AND %2$s ISNULL",
                                table, sql_name(&scratch, loader->source->columns.items[slot - 1]), merge.first.row,
                                merge.last.row, earlier_rows, slot == 1 + !!loader->piece->file)));
    }
    return has_index ? execute(loader, "DROP INDEX \"rows*\"") : 0;
}

static int load_piece(Loader *loader, const Piece *piece) {
    SCRATCH(pass, loader->ctx);
    Source *source = loader->source;
    RangeList tables = {0};
    loader->piece = piece;
    loader->header = (Header){0};
    loader->beside_total.record = (Range){0};
    loader->totals.count = loader->currencies.count = 0;
    memset(loader->slots, 0, sizeof loader->slots);
    memset(loader->is_taken, 0, sizeof loader->is_taken);
    if (piece->file)
        TRY(take_column(&(int){0}, loader, "_file"));
    TRY(find_tables(&tables, loader));
    for (size_t index = 0; index < MIN(source->given_names.count, LAST_COLUMN + 1U - piece->range.first.column);
         index++)
        TRY(add_column(loader, piece->range.first.column + (uint32_t)index, source->given_names.items[index]));
    if (!source->given_names.count)
        TRY(header_find(&loader->header, loader->ctx, piece->sheet, piece->range, &tables, source->has_header_on_top));
    uint32_t header = loader->header.row;
    bool has_none = loader->header.is_record;
    size_t earlier_rows = source->rows;
    source->header_row = piece->file || has_none ? 0 : header;
    TRY(scan_open(&loader->scan, &pass, piece->sheet, piece->range));
    for (bool more = true; more;) {
        TRY(scan_next(&more, loader->scan));
        uint32_t row = more ? loader->scan->row.number : 0;
        if (more && loader->header.top && row >= loader->header.top && row <= header)
            TRY(take_stacked_header(loader));
        else if (more && row >= header)
            TRY(row == header && !has_none ? take_header(loader) : take_row(loader));
        if (more && row == header && !has_none)
            TRY(loader_leave_out_side_list(loader));
    }
    TRY(loader_find_touching_lists(loader));
    source->rows -= loader_end_rows(loader);
    TRY(execute(loader,
                text_format(&pass, "DELETE FROM %s WHERE _rowid_ > %zu", sql_name(&pass, source->name), source->rows)));
    TRY(spread_merged_labels(loader, header + !has_none, earlier_rows));
    return note_doubts(loader);
}

static int settle_column(Loader *loader, const char *name, const Tally *tally) {
    Database *database = loader->database;
    Context *ctx = database->ctx;
    Source *source = loader->source;
    if (tally->numbers && tally->missing)
        TRY(execute(loader, text_format(ctx, "UPDATE %1$s SET %2$s = NULL WHERE lower(%2$s) IN (" NO_VALUE_MARKS ")",
                                        sql_name(ctx, source->name), sql_name(ctx, name))));
    if (tally->other_currency)
        return source_note_hazard(
            database, source, name,
            (Hazard){.kind = HAZARD_CURRENCIES,
                     .key = source->columns.items[tally->currency_slot - 1],
                     .problem = text_format(ctx, "%s.%s has amounts in both %s and %s", source->name, name,
                                            tally->currency, tally->other_currency),
                     .remedy = text_format(ctx, "Group or filter by %s, which holds each one's.",
                                           sql_name(ctx, source->columns.items[tally->currency_slot - 1]))});
    if (tally->percent_format && !(tally->uses & USE_ARITHMETIC))
        TRY(map_put(ctx, &source->amount_formats, name, tally->percent_format));
    if (tally->currency)
        TRY(map_put(ctx, &source->amount_formats, name, map_get(&database->currency_formats, tally->currency)));
    if (!tally->numbers || !tally->text)
        return 0;
    return source_note_hazard(
        database, source, name,
        (Hazard){.kind = HAZARD_TEXT,
                 .problem = text_format(ctx, "%s.%s has text among its numbers or dates, such as %s", source->name,
                                        name, tally->text),
                 .remedy =
                     "Leave those rows out with typeof(x) = 'real', or for dates with date(x) NOTNULL. Or CAST them."});
}

int source_load(Database *database, Source *source) {
    SCRATCH(pass, database->ctx);
    Loader *loader = NEW(&pass, Loader);
    NEED(loader);
    loader->database = database;
    loader->source = source;
    loader->ctx = &pass;
    TRY(context_defer(&pass, drop_insert, loader));
    sqlite3_set_authorizer(database->handle, NULL, NULL);
    database->deadline_ms = 0;
    source->is_loaded = true;
    TRY(execute(loader, text_format(&pass, "CREATE TABLE %s (_row INTEGER)", sql_name(&pass, source->name))));
    EACH (piece, &source->pieces)
        TRY(load_piece(loader, piece));
    for (size_t index = 0; index < source->columns.count; index++)
        TRY(settle_column(loader, source->columns.items[index], &loader->tallies[index + 1]));
    TRY(loader_settle_types(loader));
    return source_note_currency_column(database, source);
}
