/* The look of a generated sheet. */
#include "base/number.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/periods.h"
#include "xlsx/structure/shift.h"
#include "xlsx/xlsx.h"

#include <math.h>

enum { SAMPLED_ROWS = 200, LATEST_HEADER = 10, MOST_FORMATTED_ROWS = 20000, MOST_DECIMALS = 4, THOUSAND = 1000 };

typedef struct ColumnSample {
    size_t numbers, others, cells;
    int decimals;
    double largest, smallest;
    bool is_styled;
} ColumnSample;

static int sample_row(void *payload, Row *row) {
    ColumnSample *samples = payload;
    EACH (cell, &row->cells) {
        ColumnSample *sample = &samples[cell->column];
        double number;
        sample->is_styled |= cell->style != 0;
        sample->cells++;
        sample->others += cell->type != CELL_NUMBER;
        if (cell->type != CELL_NUMBER || !number_parse(&number, cell->value))
            continue;
        const char *point = memchr(cell->value.data, '.', cell->value.size);
        sample->decimals = MAX(sample->decimals, point ? (int)(cell->value.data + cell->value.size - point) - 1 : 0);
        sample->smallest = sample->numbers++ ? MIN(sample->smallest, fabs(number)) : fabs(number);
        sample->largest = MAX(sample->largest, fabs(number));
    }
    return 0;
}

static bool is_identifier(Context *ctx, const char *header) {
    BUFFER(word, ctx);
    for (const char *at = header;; at++) {
        if (is_letter(*at))
            buffer_put(&word, to_lower(*at));
        else if (word.size &&
                 text_in(buffer_text(&word), "id no nr number code zip postcode phone year sku account order invoice"))
            return true;
        else
            word.size = 0;
        if (!*at)
            return false;
    }
}

/* Separators and an even number of decimals, but only where they hide no digit, and not for years or identifiers. */
static const char *suitable_format(Context *ctx, const ColumnSample *sample, const char *header) {
    enum { EARLIEST_YEAR = 1800, LATEST_YEAR = 2200 };
    bool are_years = !sample->decimals && sample->smallest >= EARLIEST_YEAR && sample->largest <= LATEST_YEAR;
    if (!sample->numbers || sample->is_styled || sample->largest < THOUSAND || sample->smallest < 1 ||
        sample->decimals > MOST_DECIMALS || sample->largest >= 1e12 || are_years || is_identifier(ctx, header))
        return NULL;
    return sample->decimals ? text_format(ctx, "#,##0.%0*d", MAX(sample->decimals, 2), 0) : "#,##0";
}

/* The first row that is about as wide as the sheet, if it starts with text, has no formulas, and has rows below it. */
static int find_header(uint32_t *out, Sheet *sheet) {
    Range used = sheet->grid->used;
    for (*out = used.first.row; *out < MIN(used.last.row, (uint32_t)LATEST_HEADER + 1); ++*out) {
        Row *row;
        size_t filled = 0, texts = 0;
        TRY(grid_find_row(&row, sheet->grid, *out));
        for (size_t index = 0; row && index < row->cells.count; index++) {
            const Cell *cell = &row->cells.items[index];
            double year;
            filled += cell_has_content(cell);
            texts += cell->type == CELL_INLINE || cell->type == CELL_SHARED || cell->style ||
                     (number_parse(&year, cell->value) && year >= 1900 && year <= 2200 && year == floor(year));
        }
        if (filled * 2 > range_width(used) && texts == filled)
            return 0;
        if (filled * 2 > range_width(used))
            break;
    }
    *out = 0;
    return 0;
}

static bool is_next_period(Context *ctx, const char *before, const char *header) {
    double one, other;
    return text_equal(period_later_in_year(ctx, before, 1), header) ||
           text_equal(period_later_numbered(ctx, before, 1), header) ||
           (number_parse(&one, slice_of(before)) && number_parse(&other, slice_of(header)) && one >= THOUSAND &&
            other == one + 1);
}

static int format_columns(Step *step, uint32_t header, const Json *options) {
    Context *ctx = step->ctx;
    Range used = step->sheet->grid->used, headed = {{MAX(header, 1), 1}, used.last};
    SCRATCH(scratch, ctx);
    ColumnSample *samples = NEW_ARRAY(&scratch, ColumnSample, used.last.column + 1);
    NEED(samples);
    bool is_small = used.last.row <= MOST_FORMATTED_ROWS;
    TRY(grid_visit(step->sheet->grid, header + 1, is_small ? LAST_ROW : SAMPLED_ROWS, false, sample_row, samples));
    const char *name = "", *code = NULL;
    for (uint32_t column = used.first.column; header && column <= used.last.column; column++) {
        const char *before = name;
        TRY(sheet_text_at(&name, ctx, step->sheet, (Address){header, column}));
        /* A model's later periods are formulas, which have no values to judge by yet. */
        if (samples[column].numbers || samples[column].is_styled || !is_next_period(ctx, before, name))
            code = is_small ? suitable_format(ctx, &samples[column], name) : NULL;
        if (code)
            TRY(step_run(step, xlsx_format_cells, "{\"range\":%s,\"number_format\":%s,\"hidden\":true}",
                         range_text(ctx, (Range){{header + 1, column}, {used.last.row, column}}), code));
        if (samples[column].others * 4 <= samples[column].cells)
            TRY(step_run(step, xlsx_format_cells, "{\"range\":%s,\"align\":\"right\"}",
                         address_text(ctx, (Address){header, column})));
    }
    EACH_JSON (format, json_get(options, "formats")) {
        /* With a header alone, they are for the rows that are to come. */
        uint32_t last = range_height(used) > 1 && header < used.last.row ? used.last.row : LAST_ROW;
        ColumnNumbers columns;
        TRY(step_columns(&columns, step, headed, format->string));
        EACH (column, &columns) {
            TRY(step_run(step, xlsx_format_cells, "{\"range\":%s,\"number_format\":%s,\"hidden\":true}",
                         range_text(ctx, (Range){{header + 1, *column}, {last, *column}}), format->valuestring));
            if (header && !text_in(format->valuestring, "@ text general General"))
                TRY(step_run(step, xlsx_format_cells, "{\"range\":%s,\"align\":\"right\"}",
                             address_text(ctx, (Address){header, *column})));
        }
    }
    return 0;
}

int sheet_finish_look(Edit *edit, Sheet *sheet, const Json *options) {
    Context *ctx = edit->ctx;
    Step step = {ctx, edit, sheet->book, sheet, options, NULL};
    Range used = sheet->grid->used;
    uint32_t header = (uint32_t)json_integer(options, "header", 0);
    const Json *table = json_get(options, "table");
    if (!used.first.row)
        return 0;
    TRY(json_get(options, "header") ? 0 : find_header(&header, sheet));
    header = header > used.last.row ? 0 : header;
    sheet->awaits_look = range_height(used) == 1 && !table && !json_get(options, "header");
    TRY(format_columns(&step, header, options));
    const char *headed = range_text(ctx, (Range){{MAX(header, used.first.row), used.first.column}, used.last});
    if (table && cJSON_IsString(table))
        TRY(step_run(&step, xlsx_add_table, "{\"range\":%s,\"name\":%s}", headed, table->valuestring));
    else if (header) /* Dark on light, so that a table's style can be laid over it later. */
        TRY(step_run(&step, xlsx_format_cells,
                     "{\"range\":%s,\"bold\":true,\"color\":\"accent1-50\",\"fill\":\"accent1+80\",\"border\":{"
                     "\"bottom\":\"thin\",\"color\":\"accent1\"}}",
                     range_text(ctx, (Range){{header, used.first.column}, {header, used.last.column}})));
    if (header)
        TRY(step_run(&step, xlsx_set_sheet, "{\"freeze\":%s}",
                     address_text(ctx, (Address){MIN(header + 1, LAST_ROW), 1})));
    return columns_fit(sheet, 1, LAST_COLUMN, true);
}

/* Whether the operations have left the look of the first row to quire. */
static int is_plain(bool *out, Sheet *sheet) {
    Row *row;
    TRY(sheet_load_tables(sheet));
    TRY(grid_find_row(&row, sheet->grid, sheet->grid->used.first.row));
    *out = row && !sheet->tables.count && !xml_find(sheet->grid->frame, "x:pane");
    for (size_t index = 0; *out && index < row->cells.count; index++)
        *out = !row->cells.items[index].style;
    return 0;
}

int workbook_finish_new_sheets(Edit *edit) {
    Workbook *book = edit->model;
    EACH (sheet, &book->sheets) {
        bool wants_look = false;
        if ((*sheet)->awaits_look && range_height((*sheet)->grid->used) > 1)
            TRY(is_plain(&wants_look, *sheet));
        TRY(wants_look ? sheet_finish_look(edit, *sheet, NULL) : 0);
    }
    return 0;
}
