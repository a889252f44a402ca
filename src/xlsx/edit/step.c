/* The arguments that many operations share. */
#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/edit/edit.h"
#include "xlsx/read/header.h"
#include "xlsx/structure/merges.h"
#include "xlsx/value.h"

static int range_on_sheet(Range *out, Step *step, const char *text) {
    Sheet *sheet;
    TRY(workbook_cells(&sheet, out, step->book, step->sheet, text));
    return sheet == step->sheet ? 0
                                : INVALID(step, "Give that sheet as sheet.", "%s lies on \"%s\", not on \"%s\"",
                                          text_brief(step->ctx, text, 80), sheet->name, step->sheet->name);
}

int step_range(Range *out, Step *step, const char *key) {
    return range_on_sheet(out, step, json_string(step->op, key, ""));
}

int step_ranges(RangeList *out, Step *step, const char *key) {
    TextList texts = json_strings(step->ctx, json_get(step->op, key));
    if (!texts.count)
        TRY(LIST_ADD(step->ctx, &texts, json_string(step->op, key, "")));
    *out = (RangeList){0};
    EACH (text, &texts) {
        Range range;
        TRY(range_on_sheet(&range, step, *text));
        TRY(LIST_ADD(step->ctx, out, range));
    }
    return 0;
}

int sheet_text_at(const char **out, Context *ctx, Sheet *sheet, Address address) {
    Cell *cell;
    BUFFER(text, ctx);
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (cell && cell->value.data)
        TRY(value_add_displayed(&text, ctx, sheet->book, cell));
    *out = buffer_keep(&text, ctx);
    return 0;
}

bool range_has_letter(uint32_t *out, Range range, const char *name) {
    return column_parse(out, slice_of(name)) && *out >= range.first.column && *out <= range.last.column;
}

/* The columns that have a name, among those that were offered. */
typedef struct Naming {
    Context *ctx;
    Slice wanted;
    ColumnNumbers alike, exact;
    TextList offered;
} Naming;

static int offer(Naming *naming, uint32_t column, const char *header) {
    if (text_is_empty(header))
        return 0;
    if (unicode_equal_caseless(slice_trim(slice_of(header)), naming->wanted))
        TRY(LIST_ADD(naming->ctx, &naming->alike, column));
    if (slice_equal(slice_trim(slice_of(header)), naming->wanted))
        TRY(LIST_ADD(naming->ctx, &naming->exact, column));
    return LIST_ADD(naming->ctx, &naming->offered, header);
}

static ColumnNumbers named_columns(const Naming *naming) {
    return naming->exact.count ? naming->exact : naming->alike;
}

/* In a header of several rows, a column goes by its headings joined, as in a query, or else by the lowest. A heading
 * over others stands for all their columns. `naming` stays as it is under any other header. */
static int name_by_stack(Naming *naming, Step *step, Range range) {
    SCRATCH(scratch, step->ctx);
    Header header;
    TRY(header_find_stack(&header, &scratch, step->sheet, range));
    if (!header.top)
        return 0;
    Naming joined = {.ctx = naming->ctx, .wanted = naming->wanted}, lowest = joined, upper = joined;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const Heading *own = header_own_heading(&header, column);
        if (!own)
            continue;
        TRY(offer(&joined, column, text_copy(naming->ctx, header_stacked_name(&header, column))));
        TRY(offer(&lowest, column, own->text));
        EACH (heading, &header.headings)
            if (heading != own && range_contains(heading->range, (Address){heading->range.first.row, column}))
                TRY(offer(&upper, column, heading->text));
    }
    *naming = joined;
    if (!naming->alike.count)
        *naming = lowest.alike.count ? lowest : upper;
    naming->offered = joined.offered;
    return 0;
}

static int name_by_header(Naming *out, Step *step, Range range, Slice name) {
    Range merge = {0};
    *out = (Naming){.ctx = step->ctx, .wanted = slice_trim(name)};
    range.last.column = MIN(range.last.column, step->sheet->grid->used.last.column);
    if (range.first.column > range.last.column)
        return 0;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const char *header;
        TRY(sheet_text_at(&header, step->ctx, step->sheet, (Address){range.first.row, column}));
        TRY(offer(out, column, header));
    }
    ColumnNumbers found = named_columns(out);
    if (found.count == 1 && found.items[0] < LAST_COLUMN)
        TRY(sheet_covering_merge(&merge, step->sheet, (Address){range.first.row, found.items[0] + 1}));
    if (found.count && !merge.first.row)
        return 0;
    return name_by_stack(out, step, range);
}

/* A query numbers a header that comes again, as in Units_2. Adds the column that such a name means, if any. */
static int add_numbered(ColumnNumbers *out, Step *step, Range range, const char *name) {
    const char *mark = strrchr(name, '_');
    int64_t number = mark ? integer_or(mark + 1, 0) : 0;
    Naming naming;
    if (number < 2)
        return 0;
    TRY(name_by_header(&naming, step, range, slice_between(name, mark)));
    return (uint64_t)number <= naming.alike.count ? LIST_ADD(step->ctx, out, naming.alike.items[number - 1]) : 0;
}

int step_columns(ColumnNumbers *out, Step *step, Range range, const char *name) {
    Naming naming;
    uint32_t column;
    TRY(name_by_header(&naming, step, range, slice_of(name)));
    *out = named_columns(&naming);
    if (!out->count)
        TRY(add_numbered(out, step, range, name));
    if (out->count)
        return 0;
    if (range_has_letter(&column, range, name))
        return LIST_ADD(step->ctx, out, column);
    return INVALID(step, suggest_hint(step->ctx, name, "headers", &naming.offered),
                   "\"%s\" is neither a header nor a column's letter in %s", text_brief(step->ctx, name, 80),
                   range_text(step->ctx, range));
}

int step_column(uint32_t *out, Step *step, Range range, const char *name) {
    ColumnNumbers columns;
    uint32_t lettered;
    TRY(step_columns(&columns, step, range, name));
    *out = columns.items[0];
    if (columns.count == 1)
        return 0;
    BUFFER(cells, step->ctx);
    EACH (column, &columns) {
        /* Its letter is the only other name that such a column has. */
        if (range_has_letter(&lettered, range, name) && lettered == *column) {
            *out = lettered;
            return 0;
        }
        buffer_format(&cells, "%s%s", column == columns.items ? "" : ", ",
                      address_text(step->ctx, (Address){range.first.row, *column}));
    }
    return INVALID(step, "Give the column's letter instead.", "\"%s\" is the header of %zu columns, in %s",
                   text_brief(step->ctx, name, 80), columns.count,
                   text_brief(step->ctx, buffer_keep(&cells, step->ctx), 200));
}

void step_report(Step *step, Range range) {
    Area area = area_fixed(range);
    area.first.fixed_row = area.first.fixed_column = area.last.fixed_row = area.last.fixed_column = false;
    BUFFER(text, step->ctx);
    sheet_prefix_add(&text, step->sheet->name, NULL);
    area_add(&text, area);
    if (range.first.row)
        json_set(step->change, "range", json_new_string(step->ctx, buffer_keep(&text, step->ctx)));
}

int step_run(const Step *step, int (*run)(Step *), const char *arguments, ...) {
    BUFFER(text, step->ctx);
    va_list values;
    va_start(values, arguments);
    for (const char *at = arguments; *at; at++) {
        if (text_starts(at, "%s"))
            json_write_string(&text, slice_of(va_arg(values, const char *))), at++;
        else
            buffer_put(&text, *at);
    }
    va_end(values);
    Json *op;
    TRY(json_parse(&op, step->ctx, buffer_slice(&text), "an operation of quire's"));
    return run(&(Step){step->ctx, step->edit, step->book, step->sheet, op, json_new_object(step->ctx)});
}
