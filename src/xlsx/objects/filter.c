/* set_filter. Excel does not apply a filter on opening, so the rows that it leaves out are hidden here. */
#include "base/number.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/objects/objects.h"
#include "xlsx/read/header.h"
#include "xlsx/structure/groups.h"
#include "xlsx/structure/lower_lists.h"
#include "xlsx/value.h"

typedef struct Criterion {
    uint32_t column;
    const Json *wanted; /* A list of displayed texts, or {min, max}. */
} Criterion;

typedef struct Filtering {
    Workbook *book;
    LIST(Criterion) criteria;
    size_t hidden;
} Filtering;

static int passes(bool *out, Workbook *book, const Criterion *criterion, Row *row) {
    const Cell *cell = row_find(row, criterion->column);
    BUFFER(shown, row->memory);
    double number;
    if (cJSON_IsObject(criterion->wanted)) {
        *out = cell && cell->type == CELL_NUMBER && number_parse(&number, cell->value) &&
               number >= json_number(criterion->wanted, "min", number) &&
               number <= json_number(criterion->wanted, "max", number);
        return 0;
    }
    TRY(cell && cell->value.data ? value_add_displayed(&shown, row->memory, book, cell) : 0);
    *out = false;
    EACH_JSON (text, criterion->wanted)
        *out |= unicode_equal_caseless(slice_of(text->valuestring), buffer_slice(&shown));
    return 0;
}

static int filter_row(void *payload, Row *row) {
    Filtering *job = payload;
    bool shows = true;
    EACH (criterion, &job->criteria)
        TRY(shows ? passes(&shows, job->book, criterion, row) : 0);
    job->hidden += !shows;
    if (shows != attributes_flag(row->attributes, "hidden"))
        return 0;
    attributes_set(&row->attributes, row->memory, "hidden", shows ? NULL : "1");
    row_changed(row);
    job->book->visibility_changed = true;
    return 0;
}

static void describe_criterion(Context *ctx, XmlNode *filter, uint32_t offset, const Json *wanted) {
    XmlNode *column = xml_build(ctx, filter, "<x:filterColumn colId=\"%u\"/>", offset),
            *list = xml_add(ctx, column, cJSON_IsObject(wanted) ? "x:customFilters" : "x:filters");
    EACH_JSON (each, wanted) {
        if (each->string)
            xml_build(ctx, list, "<x:customFilter operator=\"%s\" val=\"%g\"/>",
                      text_equal(each->string, "min") ? "greaterThanOrEqual" : "lessThanOrEqual", each->valuedouble);
        else if (*each->valuestring)
            xml_build(ctx, list, "<x:filter val=\"%s\"/>", xstring_stored(ctx, each->valuestring));
        else
            xml_set(ctx, list, "blank", "1");
    }
    xml_set(ctx, list, "and", cJSON_IsObject(wanted) && json_count(wanted) > 1 ? "1" : NULL);
}

int sheet_show_filtered(Sheet *sheet, Range range) {
    return grid_visit(sheet->grid, range.first.row + 1, range.last.row, false, filter_row,
                      &(Filtering){.book = sheet->book});
}

int filter_remove(Sheet *sheet, XmlNode *filter) {
    Range range;
    if (xml_child(filter, "x:filterColumn") && range_parse(&range, slice_of(xml_get(filter, "ref"))))
        TRY(sheet_show_filtered(sheet, range));
    xml_remove(filter);
    return 0;
}

/* A bound that is an ISO date becomes its number. The last day counts to its end. */
static int read_bounds(const Json **wanted, Step *step) {
    const double last_instant = 86399.999 / 86400;
    if (!cJSON_IsObject(*wanted))
        return 0;
    Json *bounds = json_new_object(step->ctx);
    EACH_JSON (bound, *wanted) {
        double number = bound->valuedouble;
        DateShape shape =
            cJSON_IsString(bound) ? date_parse_iso(&number, slice_of(bound->valuestring), step->book->date1904) : 0;
        if (cJSON_IsString(bound) && !shape)
            return INVALID(step, "Give a number, or a date such as 2026-03-01.", "\"%s\" is no bound",
                           text_brief(step->ctx, bound->valuestring, 40));
        number += shape == DATE_ONLY && text_equal(bound->string, "max") ? last_instant : 0;
        json_add(bounds, bound->string, json_new_number(step->ctx, number));
    }
    *wanted = bounds;
    return context_check(step->ctx);
}

/* All that the sheet holds, less its pivot tables, titles, totals and notes. */
static int find_list(Range *out, Sheet *sheet) {
    ListTotals totals;
    TRY(sheet_content(out, sheet, WHOLE_SHEET));
    if (!out->first.row)
        return 0;
    TRY(sheet_load_tables(sheet));
    TRY(list_drop_pivots(out, &(bool){false}, sheet));
    EACH (pivot, &sheet->pivots)
        if (range_overlaps((*pivot)->range, *out))
            return FAIL(sheet->book->ctx, QUIRE_INVALID_ARGUMENT,
                        "Give the list as range, or filter the pivot table with set_pivot_table.",
                        "the pivot table in %s would be filtered as part of a list",
                        range_text(sheet->book->ctx, (*pivot)->range));
    TRY(list_drop_titles_and_notes(out, sheet));
    TRY(list_keep_first(out, sheet));
    TRY(list_find_totals(&totals, sheet, (Range){{out->first.row + 1, out->first.column}, out->last}));
    out->last.row = totals.foot ? totals.last_record : out->last.row;
    return sheet_content(out, sheet, *out);
}

static bool wants_blanks(const Json *wanted) {
    EACH_JSON (text, wanted)
        if (text_equal(cJSON_GetStringValue(text), ""))
            return true;
    return false;
}

typedef struct Gaps {
    Context *ctx;
    uint32_t next;
    RangeList rows;
} Gaps;

static int note_gap(void *payload, Row *row) {
    Gaps *gaps = payload;
    Range absent = {{gaps->next, 1}, {row->number - 1, LAST_COLUMN}};
    gaps->next = row->number + 1;
    return absent.first.row < row->number ? LIST_ADD(gaps->ctx, &gaps->rows, absent) : 0;
}

/* An empty row among the records need not be in the file, but must be there to be hidden. */
static int write_out_empty_rows(Sheet *sheet, Range range) {
    SCRATCH(scratch, sheet->book->ctx);
    Gaps gaps = {.ctx = &scratch, .next = range.first.row + 1};
    Range content;
    TRY(sheet_content(&content, sheet, range));
    if (content.last.row > range.first.row)
        TRY(grid_visit(sheet->grid, gaps.next, content.last.row, false, note_gap, &gaps));
    EACH (gap, &gaps.rows)
        for (uint32_t number = gap->first.row; number <= gap->last.row; number++) {
            Row *row;
            TRY(grid_write_out_row(&row, sheet->grid, number));
            TRY(grid_trim(sheet->grid));
        }
    return 0;
}

int xlsx_set_filter(Step *step) {
    Context *ctx = step->ctx;
    Sheet *sheet = step->sheet;
    Filtering job = {.book = step->book};
    Range range = {0};
    bool removes = json_boolean(step->op, "remove", false);
    TRY(json_get(step->op, "range") ? step_range(&range, step, "range") : removes ? 0 : find_list(&range, sheet));
    TRY(sheet_load_tables(sheet));
    Table *table = NULL;
    EACH (each, &sheet->tables)
        table = range_overlaps((*each)->range, range) ? *each : table;
    XmlNode *owner = table ? table->root : sheet->grid->frame, *filter = xml_child(owner, "x:autoFilter");
    EACH (each, &sheet->tables)
        if (!range.first.row && !filter)
            TRY(filter_remove(sheet, xml_child((*each)->root, "x:autoFilter")));
    TRY(filter_remove(sheet, filter));
    range = table ? (Range){table->range.first, table_body(table).last} : range;
    bool has_units = false;
    if (!table && !removes && range.first.row) {
        TRY(list_drop_upper_headings(&range, sheet));
        TRY(header_has_units(&has_units, sheet, range));
    }
    Range headed = range;
    range.first.row += has_units;
    if (!table)
        xml_set(ctx,
                workbook_set_name(
                    step->book, sheet, "_xlnm._FilterDatabase",
                    removes || !range.first.row ? NULL : xstring_stored(ctx, fixed_reference(ctx, sheet, range))),
                "hidden", "1");
    if (removes || !range.first.row)
        return removes ? 0 : INVALID(step, "Give a range.", "the sheet is empty");
    filter = xml_build(ctx, NULL, "<x:autoFilter ref=\"%s\"/>", range_text(ctx, range));
    table ? xml_prepend(owner, filter) : xml_place(owner, filter);
    EACH_JSON (wanted, json_get(step->op, "show")) {
        Criterion criterion = {.wanted = wanted};
        TRY(read_bounds(&criterion.wanted, step));
        TRY(step_column(&criterion.column, step, headed, wanted->string));
        TRY(sheet_require_values(
            sheet, (Range){{range.first.row, criterion.column}, {range.last.row, criterion.column}}, "to filter by"));
        if (!wants_blanks(wanted))
            TRY(list_refuse_label_key(step, sheet, (Range){{range.first.row + 1, range.first.column}, range.last},
                                      criterion.column));
        TRY(json_count(wanted)
                ? LIST_ADD(ctx, &job.criteria, criterion)
                : INVALID(step, "List texts, or give min or max.", "nothing is to be shown of \"%s\"", wanted->string));
        describe_criterion(ctx, filter, criterion.column - range.first.column, criterion.wanted);
    }
    if (job.criteria.count) {
        TRY(write_out_empty_rows(sheet, range));
        TRY(grid_visit(sheet->grid, range.first.row + 1, range.last.row, false, filter_row, &job));
    }
    step_report(step, range);
    json_add_count(ctx, step->change, "hidden_rows", job.hidden);
    return 0;
}
