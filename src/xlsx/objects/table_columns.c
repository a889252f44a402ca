/* Changes to a table's name and columns, which its structured references follow. */
#include "base/unicode.h"
#include "xlsx/escapes.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/rewrite.h"

enum { LONGEST_COLUMN_NAME = 255 };

typedef struct TableChange {
    const Table *table;
    const char *name;       /* Its new name. */
    Map columns;            /* From a folded old name to the new one. */
    const XmlNode *deleted; /* A column that goes. */
    bool goes, breaks;
} TableChange;

XmlNode *table_column_at(const Table *table, uint32_t column) {
    XmlNode *node = xml_child(table_columns(table), NULL);
    for (uint32_t at = table->range.first.column; node && at < column; at++)
        node = xml_next(node, NULL);
    return node;
}

void table_set_range(Table *table, Range range) {
    Context *ctx = table->sheet->book->ctx;
    table->range = range;
    xml_set(ctx, table->root, "ref", range_text(ctx, range));
    range.last.row = table_body(table).last.row;
    xml_set(ctx, xml_child(table->root, "x:autoFilter"), "ref", range_text(ctx, range));
}

static bool write_as_range(Rewrite *rewrite, Buffer *out, const TableReference *reference) {
    const TableChange *job = rewrite->payload;
    Range range;
    rewrite->is_outdated |= job->breaks;
    if (job->breaks || !table_reference_range(&range, rewrite->scratch, job->table, reference, rewrite->cell.row)) {
        buffer_add(out, "#REF!");
        return true;
    }
    Area area = area_fixed(range);
    area.first.fixed_row = area.last.fixed_row = !reference->this_row;
    if (rewrite->home != job->table->sheet || !rewrite->cell.row)
        sheet_prefix_add(out, job->table->sheet->name, NULL);
    area_add(out, area);
    return true;
}

/* A span of columns shrinks when one of its ends goes. False if nothing is left. */
static bool lose_column(Rewrite *rewrite, TableReference *reference) {
    const TableChange *job = rewrite->payload;
    Slice gone = slice_of(table_column_name(rewrite->scratch, job->deleted));
    bool is_first = unicode_equal_caseless(column_name_unescape(rewrite->scratch, reference->first), gone);
    bool is_last = reference->last.size
                       ? unicode_equal_caseless(column_name_unescape(rewrite->scratch, reference->last), gone)
                       : is_first;
    const XmlNode *heir = is_first ? xml_next(job->deleted, NULL) : xml_previous(job->deleted, NULL);
    rewrite->is_outdated |= is_first || reference->last.size;
    if (is_first != is_last)
        *(is_first ? &reference->first : &reference->last) =
            column_name_escape(rewrite->scratch, slice_of(xml_get(heir, "name")));
    return !is_first || !is_last;
}

static bool change_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const TableChange *job = rewrite->payload;
    TableReference reference;
    if ((token->kind != TOKEN_TABLE && token->kind != TOKEN_NAME) || token->book.size ||
        !table_reference_parse(&reference, token->body))
        return false;
    if (reference.table.size ? !unicode_equal_caseless(reference.table, slice_of(table_name(job->table)))
                             : rewrite->table != job->table && (rewrite->home != job->table->sheet ||
                                                                !range_contains(job->table->range, rewrite->cell)))
        return false;
    if (job->goes)
        return write_as_range(rewrite, out, &reference);
    if (job->deleted && !lose_column(rewrite, &reference)) {
        buffer_add(out, "#REF!");
        return true;
    }
    Slice *ends[] = {&reference.first, &reference.last};
    for (size_t index = 0; index < COUNT(ends); index++) {
        const char *name = map_get(
            &job->columns, unicode_fold(rewrite->scratch, column_name_unescape(rewrite->scratch, *ends[index])));
        *ends[index] = name ? escapes_encode(rewrite->scratch, column_name_escape(rewrite->scratch, slice_of(name)))
                            : *ends[index];
    }
    reference.table = job->name ? slice_of(job->name) : reference.table;
    token->kind == TOKEN_NAME ? buffer_append(out, reference.table) : table_reference_add(out, &reference);
    return true;
}

/* Left as it is, INDIRECT("Sales[Net]") on a copied sheet would read the table that has kept that name. */
static bool respell_name(Rewrite *rewrite, Buffer *out, Slice text, bool is_whole) {
    const TableChange *job = rewrite->payload;
    const char *bracket = memchr(text.data, '[', text.size);
    Slice name = bracket ? slice_between(text.data, bracket) : text;
    if (!job->name || (!bracket && !is_whole) || !unicode_equal_caseless(name, slice_of(table_name(job->table))))
        return false;
    Slice rest = slice_from(text, name.size);
    buffer_format(out, "\"%s%.*s\"", job->name, SLICE_ARGS(rest));
    return true;
}

static Rewrite rewrite_for(const TableChange *job) {
    return (Rewrite){.book = job->table->sheet->book, .replace = change_token, .respell = respell_name, .payload = job};
}

static int apply_change(const TableChange *job) {
    Rewrite rewrite = rewrite_for(job);
    return workbook_rewrite(&rewrite);
}

static int repoint_pivots(const Table *table, const char *name) {
    Workbook *book = table->sheet->book;
    NodeList sources;
    TRY(workbook_pivot_sources(&sources, book));
    EACH (source, &sources) {
        if (!text_equal_caseless(xml_get(*source, "name"), table_name(table)))
            continue;
        xml_set(book->ctx, *source, "name", name);
        xml_set(book->ctx, *source, "sheet", name ? NULL : table->sheet->name);
        xml_set(book->ctx, *source, "ref",
                name ? NULL : range_text(book->ctx, (Range){table->range.first, table_body(table).last}));
    }
    return 0;
}

int table_rename(Table *table, const char *name, Sheet *only) {
    Workbook *book = table->sheet->book;
    TableChange job = {.table = table, .name = name};
    Rewrite rewrite = rewrite_for(&job);
    TRY(only ? sheet_rewrite(&rewrite, only) : workbook_rewrite(&rewrite));
    TRY(only ? 0 : repoint_pivots(table, name));
    TRY(workbook_name_is_outdated(book, book->ctx, table_name(table)) ? workbook_outdate_name(book, name) : 0);
    TRY(only ? 0 : workbook_outdate_name(book, table_name(table))); /* INDIRECT may still spell it. */
    xml_set(book->ctx, table->root, "name", name);
    xml_set(book->ctx, table->root, "displayName", name);
    return 0;
}

int table_delete(Table *table, bool breaks) {
    Sheet *sheet = table->sheet;
    XmlNode *list;
    TRY(apply_change(&(TableChange){.table = table, .goes = true, .breaks = breaks}));
    TRY(repoint_pivots(table, NULL));
    TRY(workbook_outdate_name(sheet->book, table_name(table))); /* INDIRECT may still spell it. */
    list = xml_child(sheet->grid->frame, "x:tableParts");
    xml_remove(xml_child_with(list, "x:tablePart", "r:id", table->link->id));
    xml_set_integer(sheet->book->ctx, list, "count", (int64_t)xml_count(list, NULL));
    if (!xml_child(list, NULL))
        xml_remove(list);
    part_unlink(sheet->part, table->link);
    for (size_t index = sheet->tables.count; index-- > 0;)
        if (sheet->tables.items[index] == table)
            LIST_REMOVE(&sheet->tables, index);
    return 0;
}

static void recount_columns(Table *table) {
    xml_set_integer(table->sheet->book->ctx, table_columns(table), "count",
                    (int64_t)xml_count(table_columns(table), NULL));
}

static int refuse_if_queried(const Table *table) {
    if (!text_equal(xml_get(table->root, "tableType"), "queryTable"))
        return 0;
    return FAIL(table->sheet->book->ctx, QUIRE_INVALID_ARGUMENT,
                "Work beside it, or make it a plain range with delete_table.",
                "the columns of the table %s come from a query", table_name(table));
}

int table_delete_column(Table *table, XmlNode *column) {
    TRY(refuse_if_queried(table));
    TRY(apply_change(&(TableChange){.table = table, .deleted = column}));
    xml_remove(column);
    recount_columns(table);
    return 0;
}

int table_insert_columns(Table *table, uint32_t before, uint32_t count) {
    Context *ctx = table->sheet->book->ctx;
    TRY(refuse_if_queried(table));
    XmlNode *list = table_columns(table), *next = table_column_at(table, before);
    int64_t id = xml_greatest(list, "x:tableColumn", "id", 0);
    Map taken = {0};
    EACH_CHILD (column, list)
        TRY(map_put(ctx, &taken, text_lower(ctx, table_column_name(ctx, column)), column));
    for (uint32_t number = 1; count; number++) {
        if (map_get(&taken, text_format(ctx, "column%u", number)))
            continue;
        XmlNode *column = xml_build(ctx, list, "<x:tableColumn id=\"%ld\" name=\"Column%u\"/>", ++id, number);
        if (next)
            xml_insert_before(next, column);
        count--;
    }
    recount_columns(table);
    table->header_edited = true;
    return 0;
}

/* A column's formula that is not marked as an array intersects its ranges with each row, as Sales[Price] does. */
static int make_plain(Sheet *sheet, Address at) {
    Cell *cell;
    Row *row;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, at));
    if (cell->formula->kind != FORMULA_ARRAY)
        return 0;
    *cell->formula = (Formula){.text = cell->formula->text};
    attributes_set(&cell->attributes, row->memory, "cm", NULL);
    return 0;
}

int table_fill_calculated(Table *table, Range rows) {
    Context *ctx = table->sheet->book->ctx;
    Address at = table->range.first;
    EACH_CHILD (column, table_columns(table)) {
        const XmlNode *node = xml_child(column, "x:calculatedColumnFormula");
        const char *formula = xml_text(node);
        BUFFER(moved, ctx);
        for (at.row = rows.first.row;
             *formula && at.column >= rows.first.column && at.column <= rows.last.column && at.row <= rows.last.row;
             at.row++) {
            moved.size = 0;
            formula_add_moved(&moved, escapes_decode(ctx, slice_of(formula)), at.row - table_body(table).first.row, 0);
            TRY(cell_write_formula(table->sheet, at, buffer_text(&moved)));
            if (!xml_boolean(node, "array", false))
                TRY(make_plain(table->sheet, at));
            TRY(grid_trim(table->sheet->grid));
        }
        at.column++;
    }
    return 0;
}

int64_t workbook_next_table_id(const Workbook *book) {
    int64_t id = 0;
    EACH (sheet, &book->sheets)
        EACH (table, &(*sheet)->tables)
            id = MAX(id, MIN(xml_integer((*table)->root, "id", 0), INT32_MAX));
    return id + 1;
}

/* A header must be text that equals its column's name. An emptied one gets that name back. */
static int read_header(const char **name, Table *table, Address at, const XmlNode *column) {
    Context *ctx = table->sheet->book->ctx;
    Cell *cell;
    TRY(grid_find_cell(&cell, table->sheet->grid, at));
    if (cell && cell->formula && !cell->value.data)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write text.",
                    "%s is a header of the table %s, which cannot be a formula",
                    place_text(ctx, table->sheet->name, range_of(at)), table_name(table));
    bool is_text =
        cell && !cell->formula && cell->value.size && (cell->type == CELL_SHARED || cell->type == CELL_INLINE);
    Slice text = {0};
    TRY(is_text ? cell_text(&text, ctx, table->sheet->book, cell) : sheet_text_at(name, ctx, table->sheet, at));
    *name = is_text ? slice_copy(ctx, text) : *name;
    if (is_text && text.size)
        return 0;
    *name = **name ? *name : table_column_name(ctx, column);
    return cell_write(table->sheet, at, json_new_string(ctx, *name));
}

static int sync_header(Table *table) {
    Context *ctx = table->sheet->book->ctx;
    TableChange job = {.table = table};
    Map taken = {0};
    TextList names = {0};
    Address at = table->range.first;
    EACH_CHILD (column, table_columns(table)) {
        const char *name = "", *old = table_column_name(ctx, column);
        TRY(read_header(&name, table, at, column));
        if (map_get(&taken, unicode_fold(ctx, slice_of(name))) || utf16_length(slice_of(name)) > LONGEST_COLUMN_NAME)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each column a name of its own, of at most 255 characters.",
                        "the table %s cannot have the header \"%s\" in %s", table_name(table),
                        text_brief(ctx, name, 80), address_text(ctx, at));
        TRY(map_put(ctx, &taken, unicode_fold(ctx, slice_of(name)), column));
        TRY(LIST_ADD(ctx, &names, name));
        if (!text_equal(name, old))
            TRY(map_put(ctx, &job.columns, unicode_fold(ctx, slice_of(old)), name));
        at.column++;
    }
    if (!job.columns.count)
        return 0;
    TRY(apply_change(&job));
    XmlNode *column = xml_child(table_columns(table), NULL);
    EACH (name, &names) {
        BUFFER(stored, ctx);
        for (const char *letter = slice_copy(ctx, escapes_encode(ctx, slice_of(*name))); *letter; letter++)
            *letter == '\n' ? buffer_add(&stored, "_x000a_") : buffer_put(&stored, *letter);
        xml_set(ctx, column, "name", buffer_text(&stored));
        column = xml_next(column, NULL);
    }
    return 0;
}

int sheet_sync_headers(Sheet *sheet) {
    EACH (table, &sheet->tables) {
        if ((*table)->header_edited && table_has_header(*table))
            TRY(sync_header(*table));
        (*table)->header_edited = false;
    }
    return 0;
}
