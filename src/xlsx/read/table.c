/* A range as a rectangle of displayed values, for the tables, charts and form letters of other formats. */
#include "base/number.h"
#include "calc/dates.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/layout.h"
#include "xlsx/read/source.h"
#include "xlsx/structure/shift.h"
#include "xlsx/tables.h"
#include "xlsx/xlsx.h"

/* So many lines around a range are read too, since that is where it may have grown or moved to. */
enum { MOST_CELLS = 1000000, ROWS_AROUND = 2000, COLUMNS_AROUND = 64 };

static Json *empty_cell(Context *ctx) {
    Json *cell = json_new_object(ctx);
    json_add_string(ctx, cell, "text", "");
    json_add(cell, "value", json_new_null(ctx));
    json_add_string(ctx, cell, "format", "General");
    return cell;
}

typedef struct Request {
    Sheet *sheet;
    Range range;
    bool is_found;      /* The table is to be looked for in the range. */
    bool is_named;      /* The range is a table or a defined name, which the workbook keeps up to date. */
    const Json *hidden; /* What the caller says of hidden cells, if anything. */
} Request;

/* With no sheet named, the one of last time if it is still there, else the first that is shown. */
static int choose(Request *out, Workbook *book, const Json *from) {
    const char *cells = json_string(from, "range", NULL), *known = json_string(json_get(from, "follow"), "sheet", NULL);
    Range plain;
    *out = (Request){.range = WHOLE_SHEET,
                     .hidden = json_get(from, "hidden"),
                     .is_named = cells && !range_parse(&plain, slice_of(text_after_last(cells, '!')))};
    EACH (each, &book->sheets)
        if ((*each)->has_cells && (json_boolean(from, "hidden", false) || text_equal(sheet_state(*each), "visible")) &&
            (!out->sheet || text_equal(source_mark(book->ctx, (*each)->name), known)))
            out->sheet = *each;
    if (cells)
        TRY(workbook_load_tables(book));
    const Table *table = cells ? workbook_find_table(book, slice_of(cells)) : NULL;
    if (table) {
        *out = (Request){table->sheet, table->range, true, true, out->hidden};
        return 0;
    }
    TRY(workbook_choose(&out->sheet, &out->range, book, json_string(from, "sheet", NULL), cells, false));
    out->is_found = out->range.last.row == LAST_ROW || out->range.last.column == LAST_COLUMN;
    return out->sheet ? 0
                      : FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Name one with sheet.",
                             "the workbook shows no sheet of cells");
}

/* The lines of a range that are taken: for each, its position in the result from 1, or 0. */
typedef struct Lines {
    size_t *places;
    bool *totals;
    size_t count;
} Lines;

static int choose_lines(Lines *out, const SourceSheet *sheet, Range range, SourceUse use, bool is_found, bool columns) {
    uint32_t first = source_first(range, columns), count = source_last(range, columns) - first + 1,
             head = columns ? first : source_header_end(sheet, range);
    size_t plain = 0;
    *out = (Lines){NEW_ARRAY(sheet->ctx, size_t, count), NEW_ARRAY(sheet->ctx, bool, count), 0};
    NEED(out->places && out->totals);
    bool is_list = use == SOURCE_RECORDS || use == SOURCE_LIST;
    for (uint32_t line = head + 1; !(is_list && columns) && line < first + count; line++) {
        out->totals[line - first] =
            is_list ? source_is_proven_total(sheet, range, line) : source_is_total(sheet, range, line, columns);
        if (is_found && use == SOURCE_CHART && !columns && out->totals[line - first] &&
            source_shows(sheet, line, false) && source_is_doubtful_total(sheet, range, line))
            return FAIL(sheet->ctx, QUIRE_INVALID_ARGUMENT,
                        "Give a range of cells, such as A1:C5: with that row to chart it, or without it.",
                        "row %u is named as a total but does not add up, so it may be a record", line);
        plain += !out->totals[line - first] && source_filled(sheet, range, line, columns);
        TRY(context_check(sheet->ctx));
    }
    for (uint32_t line = first; line < first + count; line++) {
        bool is_spare = is_found && use >= SOURCE_CHART &&
                        (!source_filled(sheet, range, line, columns) ||
                         (use == SOURCE_CHART && plain && out->totals[line - first]));
        /* As in a pivot chart, whatever the range. */
        PivotRole role = use >= SOURCE_CHART ? source_pivot_place(sheet, range, line, columns).role : PIVOT_OUTSIDE;
        is_spare |= (role == PIVOT_CAPTION && line < head) || role == PIVOT_PARENT || role == PIVOT_BLANK ||
                    (role == PIVOT_TOTAL && use == SOURCE_CHART && plain && line > head);
        is_spare |= is_found && is_list && out->totals[line - first];
        if (source_shows(sheet, line, columns) && !is_spare)
            out->places[line - first] = ++out->count;
    }
    return 0;
}

/* What is left of a merge starts at its first cell that is taken, which gets its content. */
static void apply_merge(Json **cells, const SourceSheet *sheet, const Lines lines[2], Range range, Range merge) {
    const SourceCell *content = source_find(sheet, merge.first);
    Json *first = NULL;
    size_t top = 0, left = 0;
    merge = range_common(merge, range);
    for (uint32_t row = merge.first.row; row <= merge.last.row; row++) {
        for (uint32_t column = merge.first.column; column <= merge.last.column; column++) {
            size_t down = lines[0].places[row - range.first.row], across = lines[1].places[column - range.first.column];
            Json **cell = down && across ? &cells[(down - 1) * lines[1].count + across - 1] : NULL;
            if (cell && !first) {
                first = *cell =
                    content && content->described ? json_copy(sheet->ctx, content->described) : empty_cell(sheet->ctx);
                top = down;
                left = across;
            } else if (cell) {
                json_add_flag(sheet->ctx, *cell = empty_cell(sheet->ctx), "covered", true);
                json_set(first, "rows", json_new_number(sheet->ctx, (double)(down - top + 1)));
                json_set(first, "columns", json_new_number(sheet->ctx, (double)(across - left + 1)));
            }
        }
    }
}

/* The lines that head others in a pivot table are not charted, so each of those others is named with them. */
static int name_with_parents(Json **cells, const SourceSheet *sheet, const Lines lines[2], Range range) {
    Context *ctx = sheet->ctx;
    LIST(const SourceCell *) parents = {0};
    for (uint32_t row = range.first.row; sheet->origin->pivots.count && row <= range.last.row; row++) {
        PivotPlace place = source_pivot_place(sheet, range, row, false);
        size_t down = lines[0].places[row - range.first.row];
        if (place.role != PIVOT_PARENT && (place.role != PIVOT_FIGURES || !down))
            continue;
        parents.count = MIN(parents.count, (size_t)MAX(place.depth - 1, 0));
        const SourceCell *label = NULL;
        for (uint32_t column = range.first.column; place.role == PIVOT_PARENT && column <= range.last.column &&
                                                   source_pivot_place(sheet, range, column, true).role == PIVOT_HEADING;
             column++)
            label = source_cell(sheet, row, column, false) ? source_cell(sheet, row, column, false) : label;
        if (place.role == PIVOT_PARENT) {
            TRY(LIST_ADD(ctx, &parents, label));
            continue;
        }
        for (size_t level = parents.count; level--;) {
            const SourceCell *parent = parents.items[level];
            size_t across = parent ? lines[1].places[parent->address.column - range.first.column] : 0;
            if (!across)
                continue;
            Json **cell = &cells[(down - 1) * lines[1].count + across - 1];
            const char *own = json_string(*cell, "text", "");
            const char *name =
                *own && !text_equal(own, parent->text) ? text_format(ctx, "%s – %s", parent->text, own) : parent->text;
            *cell = empty_cell(ctx);
            json_set(*cell, "text", json_new_string(ctx, name));
            json_set(*cell, "value", json_new_string(ctx, name));
        }
    }
    return 0;
}

/* A chart reads an upper heading from its cell rightwards. So each goes to the first column of figures that it stands
 * over, and the column after its last is marked. */
static void align_headings(Json **cells, const SourceSheet *sheet, const Lines *columns, Range range, uint32_t row) {
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *heading = source_cell(sheet, row, column, false);
        size_t own = columns->places[column - range.first.column];
        if (!heading || !own || (own == 1 && !source_heads_groups(sheet, range, row)))
            continue;
        Range span = range_common(source_heading_span(sheet, range, heading->address), range);
        size_t first = 0, last = own;
        for (uint32_t under = span.first.column; under <= span.last.column; under++) {
            size_t place = columns->places[under - range.first.column];
            first = first > 1 ? first : place;
            last = MAX(last, place);
        }
        if (first > 1 && first != own) {
            cells[first - 1] = cells[own - 1];
            cells[own - 1] = NULL;
        }
        if (last < columns->count && !cells[last])
            json_add_flag(sheet->ctx, cells[last] = empty_cell(sheet->ctx), "unheaded", true);
        column = span.last.column;
    }
}

/* A filter may have been set to choose the records, or left over from a search. Only the caller knows. */
static int drop_hidden_records(Lines *rows, const SourceSheet *sheet, const Request *request) {
    Range range = request->range;
    uint32_t head = source_header_end(sheet, range);
    EACH (row, &sheet->taken_hidden) {
        if (*row <= head || *row > range.last.row || !rows->places[*row - range.first.row] ||
            !source_filled(sheet, range, *row, false))
            continue;
        if (!request->hidden)
            return FAIL(sheet->ctx, QUIRE_INVALID_ARGUMENT,
                        "In for_each, give \"hidden\": false for the rows that show, or true for all.",
                        "row %u of \"%s\" is hidden or filtered out", *row, request->sheet->name);
        rows->places[*row - range.first.row] = 0;
    }
    rows->count = 0;
    for (uint32_t down = 0; down < range_height(range); down++)
        rows->places[down] = rows->places[down] ? ++rows->count : 0;
    return 0;
}

/* That a line is a total is a judgement too, unless it says just that. */
static void name_totals(const SourceSheet *sheet, Range range, const Lines *lines, bool columns) {
    enum { MOST_NAMED = 8 };
    Context *ctx = sheet->ctx;
    BUFFER(names, ctx);
    uint32_t first = source_first(range, columns);
    size_t count = 0;
    for (uint32_t line = first; line <= source_last(range, columns); line++) {
        if (!lines->totals[line - first] || lines->places[line - first] || !source_shows(sheet, line, columns) ||
            source_pivot_place(sheet, range, line, columns).role != PIVOT_OUTSIDE)
            continue;
        const SourceCell *label = columns ? source_cell(sheet, line, source_header_end(sheet, range), true)
                                          : source_leading_text(sheet, range, line);
        if ((label && layout_label(ctx, slice_of(label->text)) == LABEL_TOTAL) || ++count > MOST_NAMED)
            continue;
        buffer_add(&names, count > 1 ? ", " : "");
        buffer_add(&names, range_text(ctx, range_common(range, lines_range(line, line, columns))));
        if (label)
            buffer_format(&names, " (\"%s\")", text_brief(ctx, label->text, 40));
    }
    if (count > MOST_NAMED)
        buffer_format(&names, " and %zu more", count - MOST_NAMED);
    if (count)
        context_warn(ctx, "cells_left_out", "The chart of \"%s\" leaves out as totals %s. To chart them, give a range.",
                     sheet->origin->name, buffer_text(&names));
}

static int cut_out(SourceTable *out, const SourceSheet *sheet, const Request *request, SourceUse use) {
    Context *ctx = sheet->ctx;
    Range range = request->range;
    Lines lines[2];
    for (int columns = 0; columns < 2; columns++)
        TRY(choose_lines(&lines[columns], sheet, range, use, request->is_found, columns));
    for (int columns = 0; columns < 2 && use == SOURCE_CHART; columns++)
        name_totals(sheet, range, &lines[columns], columns);
    if (use == SOURCE_RECORDS && !cJSON_IsTrue(request->hidden))
        TRY(drop_hidden_records(&lines[0], sheet, request));
    Json **cells = NEW_ARRAY(ctx, Json *, lines[0].count * lines[1].count + 1);
    NEED(cells);
    EACH (cell, &sheet->cells) {
        if (!range_contains(range, cell->address))
            continue;
        size_t down = lines[0].places[cell->address.row - range.first.row],
               across = lines[1].places[cell->address.column - range.first.column];
        if (!cell->described)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Run office_recalc on the workbook first.",
                        "%s is a formula with no value",
                        place_text(ctx, request->sheet->name, range_of(cell->address)));
        if (down && across)
            cells[(down - 1) * lines[1].count + across - 1] = cell->described;
    }
    EACH (merge, &sheet->merges)
        if (range_overlaps(*merge, range))
            apply_merge(cells, sheet, lines, range, *merge);
    if (use >= SOURCE_CHART)
        TRY(name_with_parents(cells, sheet, lines, range));
    uint32_t head = source_header_end(sheet, range);
    for (uint32_t row = range.first.row; use >= SOURCE_CHART && row < head; row++) {
        size_t down = lines[0].places[row - range.first.row];
        if (down && source_pivot_place(sheet, range, row, false).role == PIVOT_OUTSIDE)
            align_headings(cells + (down - 1) * lines[1].count, sheet, &lines[1], range, row);
    }
    out->rows = json_new_array(ctx);
    for (uint32_t down = 0; down < range_height(range); down++) {
        Json *row = lines[0].places[down] ? json_add_array(ctx, out->rows, NULL) : NULL;
        out->header_rows += row && range.first.row + down <= head;
        for (uint32_t across = 0; row && across < range_width(range); across++) {
            if (!lines[1].places[across])
                continue;
            Json *cell = json_add(row, NULL, *cells ? *cells : empty_cell(ctx));
            json_add_flag(ctx, cell, "total", lines[0].totals[down] || (!down && lines[1].totals[across]));
            cells++;
        }
    }
    out->header_rows = MAX(out->header_rows, 1);
    return context_check(ctx);
}

/* Programs write a double with 17 digits, of which the last are noise: 0.30000000000000004. */
static bool is_noisy(Slice number) {
    enum { MOST_DIGITS = 15 };
    size_t digits = 0;
    for (size_t at = 0; at < number.size; at++)
        digits += is_digit(number.data[at]);
    return digits > MOST_DIGITS;
}

/* A CSV file shows each value as it is written, so 1.250 must not become 1,250, nor 12.50 become 12.5. A chart writes
 * dates in its own way. */
static int show_as_written(const SourceSheet *sheet, const Csv *written, SourceUse use) {
    SCRATCH(scratch, sheet->ctx);
    Slice rest = written->text;
    CsvFields fields = {0};
    uint32_t row = 0;
    EACH (cell, &sheet->cells) {
        for (; row < cell->address.row; row++) {
            context_reset(&scratch);
            TRY(csv_next(&fields, &scratch, &rest, written->separator));
        }
        bool is_date = text_equal(json_string(cell->described, "type", NULL), "date");
        if (!fields.items || cell->address.column > fields.count)
            continue;
        Slice field = slice_trim(fields.items[cell->address.column - 1]);
        if (is_date ? use == SOURCE_CHART || use == SOURCE_BRIDGE : !cell->is_number || is_noisy(field))
            continue;
        cell->text = slice_copy(sheet->ctx, field);
        json_set(cell->described, "text", json_new_string(sheet->ctx, cell->text));
    }
    return context_check(sheet->ctx);
}

/* Which cells under or beside a table are no part of it is a judgement, which the caller has to be able to check. */
static void name_left_out(const SourceSheet *sheet, Range all, Range table) {
    Context *ctx = sheet->ctx;
    Range parts[2] = {0};
    const char *texts[2] = {0};
    EACH (cell, &sheet->cells) {
        if (!*cell->text || cell->address.row < table.first.row || !range_contains(all, cell->address) ||
            range_contains(table, cell->address))
            continue;
        bool is_beside = cell->address.column > table.last.column;
        parts[is_beside] = range_union(parts[is_beside], range_of(cell->address));
        texts[is_beside] = text_or(texts[is_beside], cell->text);
    }
    for (size_t index = 0; index < COUNT(parts); index++)
        if (texts[index])
            context_warn(ctx, "cells_left_out",
                         "The table is %s, without %s (\"%s\"). If that belongs to it, give a range.",
                         place_text(ctx, sheet->origin->name, table), range_text(ctx, parts[index]),
                         text_brief(ctx, texts[index], 60));
}

int xlsx_read_source(SourceTable *out, Package *package, const Csv *written, const Json *from, SourceUse use) {
    Context *ctx = package->ctx;
    SourceSheet *sheet = NEW(ctx, SourceSheet);
    Workbook *book;
    Request request;
    Range used = {0};
    NEED(sheet);
    sheet->ctx = ctx;
    TRY(workbook_open(&book, package));
    TRY(choose(&request, book, from));
    bool is_followed = use != SOURCE_RECORDS && !request.is_found && !request.is_named;
    Range window = request.range, *range = &request.range;
    if (is_followed)
        window = (Range){
            {MAX(window.first.row, ROWS_AROUND + 1) - ROWS_AROUND,
             MAX(window.first.column, COLUMNS_AROUND + 1) - COLUMNS_AROUND},
            {MIN(window.last.row + ROWS_AROUND, LAST_ROW), MIN(window.last.column + COLUMNS_AROUND, LAST_COLUMN)}};
    /* A template names the columns that it shows, so hidden ones serve too, and a total adds up hidden records. */
    TRY(source_load_cells(sheet, request.sheet, window, use == SOURCE_RECORDS || json_boolean(from, "hidden", false)));
    if (written->text.size)
        TRY(show_as_written(sheet, written, use));
    if (is_followed)
        TRY(source_follow(range, sheet, json_get(from, "follow")));
    if (is_followed && ((range->last.row >= window.last.row && window.last.row < LAST_ROW) ||
                        (range->last.column >= window.last.column && window.last.column < LAST_COLUMN)))
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Give its data anew with from.",
                    "the table has grown by more than %d rows or %d columns", ROWS_AROUND, COLUMNS_AROUND);
    EACH (cell, &sheet->cells)
        used = range_contains(*range, cell->address) ? range_union(used, range_of(cell->address)) : used;
    *range = request.is_found && !request.is_named ? used : *range;
    if (!used.first.row)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Check the sheet and the range with office_parse. Hidden cells need \"hidden\": true.",
                    "the range is empty");
    if ((uint64_t)range_height(*range) * range_width(*range) > MOST_CELLS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a smaller range.", "the range has over a million cells");
    if (request.is_found && !request.is_named && !source_declared_table(range, sheet) && use != SOURCE_RECORDS &&
        !(use >= SOURCE_CHART && source_pivot_table(range, sheet))) {
        *range = source_table_in(sheet, *range);
        TRY(source_drop_surroundings(range, sheet, use));
    }
    if (request.is_found && !request.is_named)
        name_left_out(sheet, used, *range);
    *out = (SourceTable){.again = json_copy(ctx, from)};
    if (use == SOURCE_TABLE)
        TRY(source_is_told_by_fills(&out->is_told_by_fills, sheet, *range));
    Json *follow = json_set(out->again, "follow", json_new_object(ctx));
    const char *cells = json_string(from, "range", ""), *own = text_after_last(cells, '!');
    if (!json_get(from, "sheet") && own == cells)
        json_add_string(ctx, follow, "sheet", source_mark(ctx, request.sheet->name));
    if (is_followed) {
        TRY(source_remember(follow, sheet, *range));
        json_set(out->again, "range",
                 json_new_string(ctx, text_format(ctx, "%.*s%s", (int)(own - cells), cells, range_text(ctx, *range))));
    }
    return cut_out(out, sheet, &request, use);
}

const char *xlsx_show_number(Context *ctx, double number, const char *code) {
    NumberFormat format;
    SCRATCH(scratch, ctx);
    BUFFER(text, &scratch);
    if (number_format_parse(&format, &scratch, code))
        return number_text(ctx, number);
    number_format_show(&text, &format, number, false);
    return slice_copy(ctx, slice_trim(buffer_slice(&text)));
}

int xlsx_format_column(Context *ctx, Json *first_row, size_t column, const char *code) {
    NumberFormat format;
    TRY(number_format_parse(&format, ctx, number_format_named(code)));
    for (Json *row = first_row; row; row = row->next) {
        Json *cell = json_first(row);
        for (size_t index = 0; cell && index < column; index++)
            cell = cell->next;
        double number = json_number(cell, "value", 0);
        if (!cJSON_IsNumber(json_get(cell, "value")) &&
            !(format.is_date && date_parse_iso(&number, slice_of(json_string(cell, "value", "")), false)))
            continue;
        BUFFER(text, ctx);
        number_format_show(&text, &format, number, false);
        json_set(cell, "text", json_new_string(ctx, slice_copy(ctx, slice_trim(buffer_slice(&text)))));
    }
    return context_check(ctx);
}
