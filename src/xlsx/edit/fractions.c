/* A new column of shares or rates does not stay in the format of the amounts beside it. */
#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/recalc/recalc.h"

#include <math.h>

typedef struct Fractions {
    Sheet *sheet;
    uint32_t column, model;
    bool has_formulas, divides;
    size_t borrowed;      /* Cells that are not text, and have the model's format. */
    size_t numbers, lost; /* Those that are not zero, and those of them that would show as zero. */
    size_t model_lost;
    double sum, least; /* Of the parts of a whole, which are under 1. */
    size_t above_one;
    const char *code;
} Fractions;

static bool is_number(double *out, const Cell *cell) {
    return cell && cell->type == CELL_NUMBER && cell->value.data && number_parse(out, cell->value) && *out != 0;
}

/* The format of a row's new cell, if it is the model's and one for plain amounts. Else NULL. */
static int borrowed_format(const NumberFormat **out, const Fractions *job, Row *row) {
    const Cell *cell = row_find(row, job->column), *model = row_find(row, job->model);
    *out = NULL;
    if (!cell_has_content(cell) || !cell_has_content(model) || !cell->style || cell->style != model->style ||
        (!cell->formula && cell->type != CELL_NUMBER))
        return 0;
    TRY(workbook_number_format(out, job->sheet->book, cell->style));
    if ((*out)->is_date || strchr((*out)->code, '%') || text_equal_caseless((*out)->code, "General"))
        *out = NULL;
    return 0;
}

static int count_borrowed(void *payload, Row *row) {
    Fractions *job = payload;
    const NumberFormat *format;
    TRY(borrowed_format(&format, job, row));
    if (!format)
        return 0;
    const Formula *formula = row_find(row, job->column)->formula;
    job->borrowed++;
    job->has_formulas |= formula != NULL;
    job->divides |= formula && slice_contains(formula->text, "/");
    return 0;
}

static int weigh(void *payload, Row *row) {
    Fractions *job = payload;
    const NumberFormat *format;
    double number;
    TRY(borrowed_format(&format, job, row));
    if (format && is_number(&number, row_find(row, job->model)))
        job->model_lost += number_format_round(format, number) == 0;
    if (!format || !is_number(&number, row_find(row, job->column)))
        return 0;
    job->numbers++;
    job->lost += number_format_round(format, number) == 0;
    job->above_one += number > 1;
    job->sum += number < 1 ? number : 0;
    job->least = MIN(job->least, number);
    return 0;
}

static int restyle(void *payload, Row *row) {
    const Fractions *job = payload;
    const NumberFormat *format;
    TRY(borrowed_format(&format, job, row));
    if (!format)
        return 0;
    Cell *cell = row_find(row, job->column);
    row_changed(row);
    return workbook_style_with_format(&cell->style, job->sheet->book, cell->style, job->code);
}

int sheet_show_fractions(Sheet *sheet, Range fresh) {
    if (fresh.first.column < 2 || range_height(fresh) < 2)
        return 0;
    for (uint32_t column = fresh.first.column; column <= fresh.last.column; column++) {
        Fractions job = {sheet, column, .model = fresh.first.column - 1};
        TRY(grid_visit(sheet->grid, fresh.first.row, fresh.last.row, false, count_borrowed, &job));
        /* Only a quotient is worth calculating in the middle of an edit. */
        if (job.borrowed < 2 || (job.has_formulas && !job.divides))
            continue;
        if (job.divides)
            TRY(workbook_catch_up(sheet->book));
        TRY(grid_visit(sheet->grid, fresh.first.row, fresh.last.row, false, weigh, &job));
        bool are_shares = job.divides && !job.above_one && job.least >= 0 && fabs(job.sum - 1) < 1e-9;
        if (!are_shares && (!job.lost || 2 * job.lost < job.numbers || job.model_lost >= job.lost))
            continue;
        job.code = are_shares ? "0.0%" : "General";
        TRY(grid_visit(sheet->grid, fresh.first.row, fresh.last.row, false, restyle, &job));
    }
    return 0;
}
