/* goal_seek: the value of an input at which a formula gives a target. Secants lead to it or to a change of sign, and
 * failing that it is looked for ever further from the present value. A change of sign is narrowed to the last digit. */
#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/what_if/trials.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SECANTS = 60, MOST_HALVINGS = 200, MOST_DIGITS = 15 };
static const double precision = 1e-9;

/* `miss` is how far the formula is above the target there, or NAN if it gives no number. */
typedef struct Point {
    double at, miss;
} Point;

typedef struct Seek {
    Step *step;
    Trials trials;
    Watched output, input;
    TrialInput *tried;
    double target, least, greatest, tolerance;
    Point best;
    bool is_found;
    const char *reason; /* Why the formula had no value. */
} Seek;

static int write_input(const Seek *seek, double value) {
    SCRATCH(scratch, seek->step->ctx);
    return cell_write(seek->input.sheet, seek->input.address, json_new_number(&scratch, value));
}

static int try_at(Point *out, Seek *seek, double at) {
    SCRATCH(scratch, seek->step->ctx);
    Datum value;
    *out = (Point){fmin(fmax(at, seek->least), seek->greatest), NAN};
    if (!isfinite(at))
        return 0;
    if (seek->trials.needs_edits) {
        TRY(write_input(seek, out->at));
        TRY(workbook_catch_up(seek->step->book));
        TRY(watched_value(&value, &scratch, seek->step->book, &seek->output));
    } else {
        TRY(trials_set(&seek->trials, seek->tried, of_number(out->at)));
        TRY(trials_run(&seek->trials));
        TRY(trials_read(&value, &seek->reason, &seek->trials, &seek->output));
    }
    out->miss = value.kind == DATUM_NUMBER ? value.number - seek->target : NAN;
    if (!seek->is_found && !isnan(out->miss) && !(fabs(out->miss) >= fabs(seek->best.miss)))
        seek->best = *out;
    seek->is_found |= out->miss == 0;
    return 0;
}

static bool straddle(Point a, Point b) {
    return (a.miss < 0 && b.miss > 0) || (a.miss > 0 && b.miss < 0);
}

/* By secants and halves in turn. What remains may be a jump or a pole, and no solution. */
static int narrow(Seek *seek, Point a, Point b) {
    /* A model that rounds to cents moves in small jumps. */
    double noise = fmax(1e-3 * precision * fmin(fabs(a.miss), fabs(b.miss)), fmin(1e-5 * fabs(seek->target), 0.01));
    for (int round = 0; round < MOST_HALVINGS && !seek->is_found; round++) {
        double half = a.at / 2 + b.at / 2, at = a.at - a.miss * (b.at - a.at) / (b.miss - a.miss);
        Point next;
        if (half == a.at || half == b.at)
            break;
        TRY(try_at(&next, seek, round % 2 || !(at > fmin(a.at, b.at) && at < fmax(a.at, b.at)) ? half : at));
        if (isnan(next.miss) || fabs(next.miss) <= 1e-6 * seek->tolerance)
            break;
        *(straddle(a, next) ? &b : &a) = next;
    }
    seek->is_found |= fabs(seek->best.miss) <= fmax(seek->tolerance, noise);
    return 0;
}

static int follow_secants(Seek *seek, Point last) {
    Point next;
    double step = last.at == 0 ? 0.01 : last.at / 100;
    TRY(try_at(&next, seek,
               last.at + step > seek->greatest || last.at + step < seek->least ? last.at - step : last.at + step));
    for (int round = 0; round < MOST_SECANTS && !seek->is_found && !isnan(next.miss) && next.miss != last.miss;
         round++) {
        if (straddle(last, next))
            return narrow(seek, last, next);
        /* It may touch the target without crossing it. One that only tends to it does not come to rest. */
        seek->is_found = fabs(next.miss) <= seek->tolerance && fabs(next.at - last.at) <= 1e-7 * fmax(fabs(next.at), 1);
        double at = next.at - next.miss * (next.at - last.at) / (next.miss - last.miss);
        last = next;
        TRY(try_at(&next, seek, at));
    }
    return 0;
}

/* A formula may have values only on one side of a bound, so the way to that bound is tried too. */
static int approach_edge(Seek *seek, Point inside, Point outside) {
    for (int round = 0; round < 40 && !seek->is_found; round++) {
        Point next;
        TRY(try_at(&next, seek, inside.at / 2 + outside.at / 2));
        if (straddle(inside, next))
            return narrow(seek, inside, next);
        *(isnan(next.miss) ? &outside : &inside) = next;
    }
    return 0;
}

static int search_outwards(Seek *seek, Point start) {
    Point last[2] = {start, start};
    double unit = start.at == 0 ? 1 : fabs(start.at);
    for (int doubling = -10; doubling < 60 && !seek->is_found; doubling++) {
        for (int side = 0; side < 2 && !seek->is_found; side++) {
            Point next, before = last[side];
            if (before.at == (side ? seek->least : seek->greatest))
                continue;
            TRY(try_at(&next, seek, start.at + ldexp(side ? -unit : unit, doubling)));
            if (straddle(before, next))
                TRY(narrow(seek, before, next));
            else if (isnan(before.miss) != isnan(next.miss))
                TRY(isnan(next.miss) ? approach_edge(seek, before, next) : approach_edge(seek, next, before));
            last[side] = next;
        }
    }
    return 0;
}

/* 205, and not 204.99999999999997, if that is as good. */
static int simplify(Seek *seek) {
    Point found = seek->best, rounded;
    for (int digits = 1; digits <= MOST_DIGITS; digits++) {
        char text[40];
        snprintf(text, sizeof text, "%.*e", digits - 1, found.at);
        TRY(try_at(&rounded, seek, fabs(found.at) < 1e-14 && digits == 1 ? 0 : strtod(text, NULL)));
        if (fabs(rounded.miss) <= fmax(fabs(found.miss), 1e-5 * seek->tolerance)) {
            seek->best = rounded;
            break;
        }
    }
    return 0;
}

static int take_cell(Watched *out, const Cell **cell, Step *step, const char *key) {
    Range range;
    Cell *found;
    *out = (Watched){0};
    TRY(workbook_cells(&out->sheet, &range, step->book, step->sheet, json_string(step->op, key, "")));
    if (!range_is_cell(range))
        return INVALID(step, "Give one cell.", "%s is %s", key, range_text(step->ctx, range));
    TRY(grid_find_cell(&found, out->sheet->grid, out->address = range.first));
    *cell = found;
    return 0;
}

static int take_arguments(Seek *seek, Datum *usual) {
    Step *step = seek->step;
    const Cell *cell;
    TRY(take_cell(&seek->output, &cell, step, "cell"));
    TRY(take_cell(&seek->input, &cell, step, "by"));
    TRY(cell_datum(usual, step->ctx, step->book, cell));
    if ((cell && cell->formula) || usual->kind > DATUM_NUMBER)
        return INVALID(step, "Name an input: office_parse with trace and depth lists them.",
                       "by is %s, which holds no typed number", address_text(step->ctx, seek->input.address));
    if (!(seek->least <= seek->greatest))
        return INVALID(step, "Exchange them.", "min is above max");
    return 0;
}

static int refuse(const Seek *seek) {
    Context *ctx = seek->step->ctx;
    const char *output = place_text(ctx, seek->output.sheet->name, range_of(seek->output.address)),
               *input = place_text(ctx, seek->input.sheet->name, range_of(seek->input.address));
    if (!seek->trials.is_connected)
        return INVALID(seek->step, "office_parse with trace and depth lists its inputs.", "%s does not depend on %s",
                       output, input);
    if (isnan(seek->best.miss))
        return FAIL(ctx, QUIRE_NO_MATCH, "Mend the formula first.", "%s gives no number, whatever %s is%s%s", output,
                    input, seek->reason ? ": " : "", text_or(seek->reason, ""));
    return FAIL(ctx, QUIRE_NO_MATCH, "Choose another target, or start from another value, or give min and max.",
                "no value of %s was found that makes %s %.15g. The nearest is %.10g, at %.10g", input, output,
                seek->target, seek->best.miss + seek->target, seek->best.at);
}

int xlsx_goal_seek(Step *step) {
    Context *ctx = step->ctx;
    SCRATCH(memory, ctx);
    Seek seek = {step, .target = json_number(step->op, "to", 0), .least = json_number(step->op, "min", -INFINITY),
                 .greatest = json_number(step->op, "max", INFINITY), .best = {0, NAN}};
    Datum usual;
    Point start;
    if (!step->book->calculator)
        return INVALID(step, "Leave recalc out.", "goal_seek calculates, and recalc is false");
    TRY(workbook_settle_formulas(step->book, false));
    TRY(workbook_catch_up(step->book));
    TRY(take_arguments(&seek, &usual));
    TRY(trials_open(&seek.trials, &memory, step->book, step->book->calculator));
    TRY(trials_input(&seek.tried, &seek.trials, seek.input.sheet, seek.input.address));
    TRY(trials_prepare(&seek.trials, &(Watches){&seek.output, 1, 1}));
    if (!seek.trials.is_connected)
        return refuse(&seek);
    TRY(try_at(&start, &seek, usual.number));
    seek.tolerance = precision * fmax(fabs(seek.target), fmin(fabs(start.miss), 1));
    if (seek.trials.starts) /* A loop is no more exact than its own tolerance. */
        seek.tolerance = fmax(seek.tolerance, seek.trials.model->source.tolerance);
    if (!seek.is_found && !isnan(start.miss))
        TRY(follow_secants(&seek, start));
    TRY(search_outwards(&seek, start));
    if (!seek.is_found)
        return refuse(&seek);
    if (seek.best.at != start.at)
        TRY(simplify(&seek));
    json_add_string(ctx, step->change, "by", place_text(ctx, seek.input.sheet->name, range_of(seek.input.address)));
    json_add_number(ctx, step->change, "old", usual.number);
    json_add_number(ctx, step->change, "value", seek.best.at);
    if (fabs(seek.best.miss) > seek.tolerance)
        json_add_number(ctx, step->change, "reached", seek.target + seek.best.miss);
    return write_input(&seek, seek.best.at);
}
