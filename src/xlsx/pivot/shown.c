/* "Show values as": a total as a share of another, as a difference, a running total or a rank. */
#include "xlsx/pivot/table.h"

#include <math.h>

/* One cell's value, and how it is had. */
typedef struct Spot {
    Pivot *pivot;
    const Branch *row, *column;
    const PivotValue *value;
    Aggregate aggregate;
} Spot;

static int total_at(Datum *out, const Spot *spot, const Branch *row, const Branch *column) {
    return pivot_total(out, spot->pivot, row, column, spot->value, spot->aggregate);
}

static Datum divided(Datum part, Datum whole) {
    PASS(part);
    PASS(whole);
    return whole.number == 0 ? BY_ZERO : of_number(part.number / whole.number);
}

static int share_of(Datum *value, const Spot *spot, const Branch *row, const Branch *column) {
    Datum whole;
    TRY(total_at(&whole, spot, row, column));
    *value = divided(*value, whole);
    return 0;
}

static int show_index(Datum *value, const Spot *spot) {
    const Branch *rows = spot->pivot->rows.root, *columns = spot->pivot->columns.root;
    Datum usual;
    TRY(total_at(&usual, spot, rows, spot->column));
    TRY(share_of(&usual, spot, rows, columns));
    TRY(share_of(value, spot, spot->row, columns));
    *value = divided(*value, usual);
    return 0;
}

static bool is_based_on_rows(const Spot *spot) {
    return spot->value->base->axis == &spot->pivot->rows;
}

static const Branch *own_branch(const Spot *spot) {
    return is_based_on_rows(spot) ? spot->row : spot->column;
}

/* The branch with the items of `branch` below the base field, and those of `stem` down to it; or NULL. */
static const Branch *grafted(const Spot *spot, const Branch *branch, const Branch *stem) {
    if (branch->depth == spot->value->base->depth)
        return stem;
    const Branch *parent = grafted(spot, branch->parent, stem);
    return parent ? pivot_child(spot->pivot, parent, branch->member) : NULL;
}

static int total_along(Datum *out, const Spot *spot, const Branch *branch) {
    return is_based_on_rows(spot) ? total_at(out, spot, branch, spot->column) : total_at(out, spot, spot->row, branch);
}

static int show_against_item(Datum *value, const Spot *spot, const Branch *own) {
    const PivotValue *shown = spot->value;
    const Branch *parent = own->parent, *stem = own;
    Datum base;
    if (shown->base_item == PREVIOUS_ITEM) {
        stem = own->place ? parent->children.items[own->place - 1] : own;
    } else if (shown->base_item == NEXT_ITEM) {
        stem = own->place + 1 < parent->children.count ? parent->children.items[own->place + 1] : own;
    } else if (pivot_has_item(shown->base, shown->base_item) && !pivot_item(shown->base, shown->base_item)->is_hidden) {
        stem = pivot_child(spot->pivot, parent, shown->base_item);
    } else {
        *value = NOT_AVAILABLE;
        return 0;
    }
    TRY(total_along(&base, spot, grafted(spot, own_branch(spot), stem)));
    if (stem == own && (shown->showing != SHOW_PERCENT || !value->kind))
        *value = EMPTY;
    else if (is_fault(*value) || is_fault(base))
        *value = is_fault(*value) ? *value : base;
    else if (shown->showing == SHOW_DIFFERENCE)
        *value = of_number(value->number - base.number);
    else if (!value->kind || !base.kind)
        *value = value->kind ? EMPTY : of_error(ERROR_NULL);
    else
        *value = divided(of_number(value->number - (shown->showing == SHOW_PERCENT ? 0 : base.number)), base);
    return 0;
}

static void run_up(Datum *series, size_t count, bool as_share) {
    Datum sum = of_number(0);
    for (size_t at = 0; at < count; at++) {
        if (!is_fault(sum))
            sum = is_fault(series[at]) ? series[at] : of_number(sum.number + series[at].number);
        series[at] = sum;
    }
    for (size_t at = 0; as_share && at < count; at++)
        series[at] = divided(series[at], sum);
}

static int compare_totals(const void *a, const void *b) {
    return numbers_compare((*(Datum *const *)a)->number, (*(Datum *const *)b)->number);
}

/* Totals that tie share a rank, and the next has the next. */
static int rank(Context *ctx, Datum *series, size_t count, bool descends) {
    LIST(Datum *) totals = {0};
    double place = 0, last = 0;
    for (size_t at = 0; at < count; at++)
        if (series[at].kind == DATUM_NUMBER)
            TRY(LIST_ADD(ctx, &totals, &series[at]));
    LIST_SORT(&totals, compare_totals);
    for (size_t at = 0; at < totals.count; at++) {
        Datum *total = totals.items[descends ? totals.count - 1 - at : at];
        place += !at || numbers_compare(total->number, last);
        last = total->number;
        total->number = place;
    }
    return 0;
}

/* The cells that differ only in the base field's item are worked out together, once. */
static int show_in_series(Datum *value, const Spot *spot, const Branch *own) {
    Pivot *pivot = spot->pivot;
    const Branch *parent = own->parent;
    const uintptr_t facts[] = {(uintptr_t)parent, (uintptr_t)(is_based_on_rows(spot) ? spot->column : spot->row),
                               (uintptr_t)spot->value, spot->aggregate};
    Showing showing = spot->value->showing;
    BUFFER(key, pivot->ctx);
    buffer_append(&key, (Slice){(const char *)facts, sizeof facts});
    for (const Branch *inner = own_branch(spot); inner != own; inner = inner->parent)
        buffer_append(&key, (Slice){(const char *)&inner->member, sizeof inner->member});
    Datum *series = map_find(&pivot->series, buffer_slice(&key));
    if (!series) {
        size_t count = parent->children.count;
        NEED(series = NEW_ARRAY(pivot->ctx, Datum, count));
        for (size_t at = 0; at < count; at++)
            TRY(total_along(&series[at], spot, grafted(spot, own_branch(spot), parent->children.items[at])));
        if (showing <= SHOW_RUNNING_PERCENT)
            run_up(series, count, showing == SHOW_RUNNING_PERCENT);
        else
            TRY(rank(pivot->ctx, series, count, showing == SHOW_RANK_DOWN));
        TRY(map_store(pivot->ctx, &pivot->series, slice_keep(pivot->ctx, buffer_slice(&key)), series));
    }
    *value = series[own->place];
    return 0;
}

/* A total over the base field shows nothing. */
static int show_by_base(Datum *value, const Spot *spot) {
    const PivotField *base = spot->value->base;
    if (!base || !base->axis) {
        *value = NOT_AVAILABLE;
        return 0;
    }
    const Branch *own = branch_at(own_branch(spot), base->depth);
    Datum whole;
    if (own->depth < base->depth) {
        *value = EMPTY;
        return 0;
    }
    if (spot->value->showing >= SHOW_DIFFERENCE)
        return show_against_item(value, spot, own);
    if (spot->value->showing != SHOW_OF_PARENT)
        return show_in_series(value, spot, own);
    TRY(total_along(&whole, spot, own));
    *value = whole.kind ? divided(*value, whole) : EMPTY;
    return 0;
}

static int share_of_parent(Datum *value, const Spot *spot, bool is_of_row) {
    const Branch *own = is_of_row ? spot->row : spot->column, *parent = own->parent ? own->parent : own;
    Datum whole;
    TRY(total_at(&whole, spot, is_of_row ? parent : spot->row, is_of_row ? spot->column : parent));
    *value = whole.kind ? divided(*value, whole) : EMPTY;
    return 0;
}

static int show(Datum *out, const Spot *spot) {
    const Branch *rows = spot->pivot->rows.root, *columns = spot->pivot->columns.root;
    switch (spot->value->showing) {
    case SHOW_NORMAL:
        return 0;
    case SHOW_OF_TOTAL:
        return share_of(out, spot, rows, columns);
    case SHOW_OF_ROW:
        return share_of(out, spot, spot->row, columns);
    case SHOW_OF_COLUMN:
        return share_of(out, spot, rows, spot->column);
    case SHOW_INDEX:
        return show_index(out, spot);
    case SHOW_OF_PARENT_ROW:
    case SHOW_OF_PARENT_COLUMN:
        return share_of_parent(out, spot, spot->value->showing == SHOW_OF_PARENT_ROW);
    default:
        return show_by_base(out, spot);
    }
}

int pivot_shown(Datum *out, Pivot *pivot, const Branch *row, const Branch *column, const PivotValue *value,
                Aggregate aggregate) {
    Spot spot = {pivot, row, column, value, aggregate};
    TRY(total_at(out, &spot, row, column));
    TRY(show(out, &spot));
    if (out->kind == DATUM_NUMBER)
        *out = isfinite(out->number) ? of_number(out->number + 0.0) : BAD_NUMBER;
    return 0;
}
