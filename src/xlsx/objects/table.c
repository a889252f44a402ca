/* add_table, set_table and delete_table. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/escapes.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/objects/imports.h"
#include "xlsx/objects/objects.h"
#include "xlsx/read/header.h"
#include "xlsx/structure/lists.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/shift.h"

static int check_name(Step *step, const char *name, const Table *self) {
    const Table *other = workbook_find_table(step->book, slice_of(name));
    TRY(name_check(step->ctx, name));
    return (other && other != self) || workbook_find_name(step->book, step->sheet, slice_of(name))
               ? INVALID(step, "Pick another name.", "there is a table or a name %s already", name)
               : 0;
}

static int check_room(Step *step, Range range, const Table *self) {
    Sheet *sheet = step->sheet;
    const char *obstacle = NULL;
    EACH (table, &sheet->tables)
        obstacle = *table != self && range_overlaps((*table)->range, range) ? "another table" : obstacle;
    EACH (pivot, &sheet->pivots)
        obstacle = range_overlaps((*pivot)->range, range) ? "a pivot table" : obstacle;
    EACH (array, &sheet->grid->arrays)
        obstacle = range_overlaps(*array, range) ? "an array formula" : obstacle;
    SCRATCH(scratch, step->ctx);
    NodeList merges = sheet_places(&scratch, sheet, "x:mergeCell");
    Range other;
    EACH (merge, &merges)
        obstacle = range_parse(&other, slice_of(xml_get(*merge, "ref"))) && range_overlaps(other, range)
                       ? "merged cells"
                       : obstacle;
    if (obstacle || range.last.row >= LAST_ROW)
        return INVALID(step, "Pick other cells, with both corners.", "a table in %s would overlap %s",
                       range_text(step->ctx, range), text_or(obstacle, "the end of the sheet"));
    TRY(sheet_refuse_imports(sheet, range));
    if (range_parse(&other, slice_of(xml_get(xml_child(sheet->grid->frame, "x:autoFilter"), "ref"))) &&
        range_overlaps(other, range))
        TRY(step_run(step, xlsx_set_filter, "{\"remove\":true}"));
    return 0;
}

static int find_column(XmlNode **node, Address *at, Step *step, const Table *table, const char *name) {
    at->column = table_find_column(table, slice_of(name));
    *node = at->column ? table_column_at(table, at->column) : NULL;
    if (*node)
        return 0;
    TextList names = table_column_names(step->ctx, table);
    return INVALID(step, suggest_hint(step->ctx, name, "columns", &names), "the table %s has no column \"%s\"",
                   table_name(table), text_brief(step->ctx, name, 80));
}

/* Makes the table one row or column larger, moving what lies there if anything does. */
static int make_room(Step *step, Table *table, bool sideways) {
    Range block = table->range, taken;
    *along(&block.first, sideways) = ++*along(&block.last, sideways);
    if (!range_covers(WHOLE_SHEET, block))
        return INVALID(step, "Move the table.", "the table %s is at the edge of the sheet", table_name(table));
    TRY(sheet_content(&taken, table->sheet, block));
    Shift shift = {SHIFT_INSERT, table->sheet, block, .sideways = sideways};
    TRY(taken.first.row ? shift_apply(&shift) : check_room(step, block, table));
    shift.stays = true; /* So that the neighbours' rules do not spread to it. */
    TRY(shift_copy_formats(&shift, "before"));
    if (sideways)
        TRY(table_insert_columns(table, block.first.column, 1));
    else
        xml_set(step->ctx, table->root, "totalsRowCount", "1");
    table_set_range(table, range_union(table->range, block));
    return workbook_outdate_name(step->book, table_name(table));
}

static int set_formulas(Step *step, Table *table) {
    EACH_JSON (formula, json_get(step->op, "formulas")) {
        if (!table_find_column(table, slice_of(formula->string))) {
            TRY(make_room(step, table, true));
            xml_set(step->ctx, table_column_at(table, table->range.last.column), "name",
                    xstring_stored(step->ctx, formula->string));
            TRY(sheet_sync_headers(table->sheet));
            TRY(columns_fit(table->sheet, table->range.last.column, table->range.last.column, true));
        }
        Range body = table_body(table);
        Storing storing = {table->sheet, .cell = body.first};
        XmlNode *column;
        TRY(find_column(&column, &storing.cell, step, table, formula->string));
        TRY(formula_store(&storing, step->ctx, step->book, formula->valuestring));
        xml_remove_children(column, "x:calculatedColumnFormula");
        XmlNode *node =
            xml_prepend(column, xml_build(step->ctx, NULL, "<x:calculatedColumnFormula>%s</x:calculatedColumnFormula>",
                                          storing.text.data));
        xml_set(step->ctx, node, "array", storing.needs_array ? "1" : NULL);
        body.first.column = body.last.column = storing.cell.column;
        Range held;
        TRY(sheet_content(&held, table->sheet, body));
        TRY(table_fill_calculated(table, body));
        if (!held.first.row)
            TRY(sheet_show_fractions(table->sheet, body));
    }
    return 0;
}

/* Under the format of a time of day, a sum of 66 hours would show as 18:00. */
static int show_all_hours(Sheet *sheet, Address at) {
    const NumberFormat *format;
    Cell *cell;
    Row *row;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, at));
    TRY(workbook_number_format(&format, sheet->book, cell->style));
    if (!format->is_date || format->shows_date)
        return 0;
    const char *code = strstr(format->code, ":s") ? "[h]:mm:ss" : "[h]:mm";
    return workbook_style_with_format(&cell->style, sheet->book, cell->style, code);
}

static int set_total(Step *step, Table *table, const char *name, const char *function) {
    static const char *const stored[] = {"average", "countNums", "count", "max", "min", "", "stdDev", "", "sum", "var"};
    enum { FIRST_CODE = 101 };
    Context *ctx = step->ctx;
    Address at = table->range.last;
    XmlNode *column;
    TRY(find_column(&column, &at, step, table, name));
    int index =
        text_equal(function, "-") ? -1 : text_index(function, "average count_numbers count max min - stdev - sum var");
    xml_remove_children(column, "x:totalsRowFormula");
    xml_set(ctx, column, "totalsRowFunction", index < 0 ? NULL : stored[index]);
    xml_set(ctx, column, "totalsRowLabel", index < 0 && *function ? function : NULL);
    if (index < 0)
        return cell_write(table->sheet, at, *function ? json_new_string(ctx, function) : json_new_null(ctx));
    if (text_equal(function, "sum"))
        TRY(show_all_hours(table->sheet, at));
    BUFFER(reference, ctx);
    table_reference_add(&reference,
                        &(TableReference){slice_of(table_name(table)),
                                          .first = column_name_escape(ctx, slice_of(table_column_name(ctx, column)))});
    return cell_write_formula(table->sheet, at,
                              text_format(ctx, "SUBTOTAL(%d,%s)", FIRST_CODE + index, buffer_text(&reference)));
}

static int set_totals(Step *step, Table *table) {
    const Json *totals = json_get(step->op, "totals");
    if (cJSON_IsFalse(totals) && table_has_totals(table)) {
        Range body = table_body(table);
        TRY(sheet_clear(table->sheet, (Range){{table->range.last.row, body.first.column}, table->range.last}, true));
        xml_set(step->ctx, table->root, "totalsRowCount", NULL);
        table_set_range(table, (Range){table->range.first, body.last});
        return workbook_outdate_name(step->book, table_name(table));
    }
    if (!totals || cJSON_IsFalse(totals))
        return 0;
    if (!table_has_totals(table)) {
        TRY(make_room(step, table, false));
        xml_set(step->ctx, table->root, "totalsRowShown", NULL);
        TRY(set_total(step, table, table_column_name(step->ctx, table_column_at(table, 0)), "Total"));
    }
    if (cJSON_IsTrue(totals))
        return set_total(step, table, table_column_name(step->ctx, table_column_at(table, table->range.last.column)),
                         "sum");
    EACH_JSON (total, totals)
        TRY(set_total(step, table, total->string, total->valuestring));
    return 0;
}

static int set_options(Step *step, Table *table) {
    static const char *const flags[][2] = {{"first_column", "showFirstColumn"},
                                           {"last_column", "showLastColumn"},
                                           {"banded_rows", "showRowStripes"},
                                           {"banded_columns", "showColumnStripes"}};
    Context *ctx = step->ctx;
    const char *style = json_string(step->op, "style", NULL);
    XmlNode *look = xml_ensure(ctx, table->root, "x:tableStyleInfo");
    if (style)
        xml_set(ctx, look, "name",
                text_equal(style, "none") ? NULL
                : text_starts(style, "Light") || text_starts(style, "Medium") || text_starts(style, "Dark")
                    ? text_format(ctx, "TableStyle%s", style)
                    : style);
    for (size_t index = 0; index < COUNT(flags); index++)
        if (json_get(step->op, flags[index][0]))
            xml_set_integer(ctx, look, flags[index][1], json_boolean(step->op, flags[index][0], false));
    if (json_boolean(step->op, "filter", false) && table_has_header(table))
        xml_ensure(ctx, table->root, "x:autoFilter");
    else if (json_get(step->op, "filter"))
        TRY(filter_remove(step->sheet, xml_child(table->root, "x:autoFilter")));
    table_set_range(table, table->range);
    TRY(set_formulas(step, table));
    TRY(set_totals(step, table));
    json_add_string(ctx, step->change, "name", table_name(table));
    step_report(step, table->range);
    return 0;
}

/* Each header becomes text, and one that repeats another gets a number, as in Excel. */
static int add_columns(Step *step, Table *table) {
    Context *ctx = step->ctx;
    Map taken = {0};
    TRY(sheet_require_values(step->sheet,
                             (Range){table->range.first, {table->range.first.row, table->range.last.column}},
                             "to make a header of"));
    for (Address at = table->range.first; at.column <= table->range.last.column; at.column++) {
        const char *shown, *name;
        unsigned position = at.column - table->range.first.column + 1, number = 2;
        TRY(sheet_text_at(&shown, ctx, step->sheet, at));
        for (name = *shown ? shown : text_format(ctx, "Column%u", position);
             map_get(&taken, unicode_fold(ctx, slice_of(name)));)
            name = text_format(ctx, "%s%u", *shown ? shown : "Column", number++);
        TRY(map_put(ctx, &taken, unicode_fold(ctx, slice_of(name)), table));
        if (name != shown)
            TRY(cell_write(step->sheet, at, json_new_string(ctx, name)));
        xml_build(ctx, table_columns(table), "<x:tableColumn id=\"%u\" name=\"%s\"/>", position,
                  slice_copy(ctx, escapes_encode(ctx, slice_of(name))));
    }
    table->header_edited = true;
    return 0;
}

/* A total under the records is no record. One row right under them, with no typed number, is the table's own. */
static int find_totals_row(bool *out, Step *step, Range *range) {
    ListTotals totals;
    TRY(list_find_totals(&totals, step->sheet, (Range){{range->first.row + 1, range->first.column}, range->last}));
    *out = totals.foot == range->last.row && totals.foot == totals.last_record + 1 &&
           !cJSON_IsFalse(json_get(step->op, "totals"));
    for (Address at = {totals.foot, range->first.column}; *out && at.column <= range->last.column; at.column++) {
        Cell *cell;
        TRY(grid_find_cell(&cell, step->sheet->grid, at));
        *out = !cell_has_content(cell) || cell->formula || cell->type == CELL_SHARED || cell->type == CELL_INLINE;
    }
    if (totals.foot && !*out) {
        range->last.row = MAX(totals.last_record, totals.last_record > range->first.row ? 0 : totals.foot - 1);
        json_add_count(step->ctx, step->change, "total_row_left_out", totals.foot);
    }
    return 0;
}

static int adopt_totals(Step *step, Table *table) {
    Context *ctx = step->ctx;
    Range row = {{table->range.last.row, table->range.first.column}, table->range.last};
    TRY(sheet_unshare(step->sheet, row));
    xml_set(ctx, table->root, "totalsRowCount", "1");
    xml_set(ctx, table->root, "totalsRowShown", NULL);
    for (Address at = row.first; at.column <= row.last.column; at.column++) {
        XmlNode *column = table_column_at(table, at.column);
        const char *label;
        Cell *cell;
        TRY(sheet_text_at(&label, ctx, step->sheet, at));
        TRY(grid_find_cell(&cell, step->sheet->grid, at));
        if (cell && cell->formula) {
            xml_set(ctx, column, "totalsRowFunction", "custom");
            xml_build(ctx, column, "<x:totalsRowFormula>%s</x:totalsRowFormula>", slice_copy(ctx, cell->formula->text));
        } else if (*label) {
            xml_set(ctx, column, "totalsRowLabel", xstring_stored(ctx, label));
        }
    }
    return 0;
}

/* A table has one row of headers, and all under it are records. */
static int refuse_units(Step *step, Range range) {
    bool has_units;
    TRY(header_has_units(&has_units, step->sheet, range));
    if (!has_units)
        return 0;
    return INVALID(step,
                   "Write the units into the headers, as in \"Power (kW)\", and delete their row. Or keep the plain "
                   "list, which set_filter and sort_range take as it is.",
                   "row %u holds units or further headings, and would be a record of the table", range.first.row + 1);
}

int xlsx_add_table(Step *step) {
    Context *ctx = step->ctx;
    Sheet *sheet = step->sheet;
    Table *table = NEW(ctx, Table);
    Part *part;
    NEED(table);
    table->sheet = sheet;
    TRY(step_range(&table->range, step, "range"));
    table->range.last.row += range_height(table->range) == 1;
    int64_t id = workbook_next_table_id(step->book);
    const char *name = json_string(step->op, "name", text_format(ctx, "Table%" PRId64, id));
    TRY(check_name(step, name, NULL));
    bool has_totals;
    TRY(find_totals_row(&has_totals, step, &table->range));
    TRY(check_room(step, table->range, NULL));
    TRY(refuse_units(step, table->range));
    TRY(workbook_add_part(&part, &table->link, sheet->part, "table", "tables/table#.xml", "table",
                          xml_build(ctx, NULL,
                                    "<x:table id=\"%ld\" name=\"%s\" displayName=\"%s\" ref=\"%s\" "
                                    "totalsRowShown=\"0\"><x:autoFilter/><x:tableColumns "
                                    "count=\"%u\"/><x:tableStyleInfo name=\"TableStyleMedium2\" showFirstColumn=\"0\" "
                                    "showLastColumn=\"0\" showRowStripes=\"1\" showColumnStripes=\"0\"/></x:table>",
                                    id, name, name, range_text(ctx, table->range), range_width(table->range))));
    TRY(part_xml(&table->root, part));
    XmlNode *list = xml_ensure(ctx, sheet->grid->frame, "x:tableParts");
    xml_build(ctx, list, "<x:tablePart r:id=\"%s\"/>", table->link->id);
    xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
    TRY(add_columns(step, table));
    TRY(has_totals ? adopt_totals(step, table) : 0);
    TRY(LIST_ADD(ctx, &sheet->tables, table));
    TRY(sheet_sync_headers(sheet));
    TRY(workbook_outdate_name(step->book, name));
    return set_options(step, table);
}

static int take_table(Table **out, Step *step) {
    TRY(workbook_table(out, step->book, json_string(step->op, "table", "")));
    return workbook_sheet_to_edit(&step->sheet, step->book, (*out)->sheet->name);
}

/* The criteria stay, unless one of them loses its column. */
static int narrow_filter(Table *table, Range range) {
    XmlNode *filter = xml_child(table->root, "x:autoFilter");
    xml_remove_children(filter, "x:sortState");
    if (xml_greatest(filter, "x:filterColumn", "colId", 0) < range_width(range))
        return 0;
    xml_remove_children(filter, NULL);
    return sheet_show_filtered(table->sheet, table->range);
}

/* The calculated columns go on into the empty cells of the rows that a table takes in. */
static int fill_new_rows(Table *table, uint32_t first) {
    for (Address at = {first, table->range.first.column}; at.column <= table->range.last.column; at.column++) {
        if (!xml_child(table_column_at(table, at.column), "x:calculatedColumnFormula"))
            continue;
        for (at.row = first; at.row <= table_body(table).last.row; at.row++) {
            Cell *cell;
            TRY(grid_find_cell(&cell, table->sheet->grid, at));
            TRY(cell_has_content(cell) ? 0 : table_fill_calculated(table, range_of(at)));
        }
    }
    return 0;
}

static int resize(Step *step, Table *table) {
    Range old = table->range, range;
    TRY(step_range(&range, step, "range"));
    if (!address_equal(range.first, old.first) || range_height(range) < 2 ||
        (table_has_totals(table) && range.last.row != old.last.row))
        return INVALID(step, "Keep its first cell and one row of data. Turn its totals off before changing its height.",
                       "the table in %s cannot become %s", range_text(step->ctx, old), range_text(step->ctx, range));
    TRY(check_room(step, range, table));
    for (uint32_t column = old.last.column; column > range.last.column; column--)
        TRY(table_delete_column(table, table_column_at(table, column)));
    if (range.last.column > old.last.column)
        TRY(table_insert_columns(table, old.last.column + 1, range.last.column - old.last.column));
    xml_remove_children(table->root, "x:sortState");
    TRY(narrow_filter(table, range));
    table_set_range(table, range);
    TRY(sheet_sync_headers(table->sheet));
    TRY(fill_new_rows(table, old.last.row + 1));
    return workbook_outdate_name(step->book, table_name(table));
}

int xlsx_set_table(Step *step) {
    Table *table;
    const char *name = json_string(step->op, "name", NULL);
    TRY(take_table(&table, step));
    if (name) {
        TRY(check_name(step, name, table));
        TRY(table_rename(table, name, NULL));
    }
    if (json_get(step->op, "range"))
        TRY(resize(step, table));
    return set_options(step, table);
}

int xlsx_delete_table(Step *step) {
    Table *table;
    TRY(take_table(&table, step));
    step_report(step, table->range);
    TRY(filter_remove(step->sheet, xml_child(table->root, "x:autoFilter")));
    return table_delete(table, false);
}
