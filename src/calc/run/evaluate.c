/* Evaluates a tree: what its leaves mean, LAMBDA's calls, and the parts that a filled formula has in common. */
#include "calc/functions/toolkit.h"

#include <pthread.h>

enum {
    DEEPEST_NAME = 128,
    MOST_OPERANDS = 16384, /* A call of a LAMBDA counts its arguments and two. Past this Excel gives #NUM!. */
    SHALLOW = 64,
    STACK_MARGIN = 128 << 10
};

static Range range_meant(Calc *calc, const Term *term) {
    Attempt *now = &calc->now;
    const Area *area = &term->area;
    if (area->first.row && !(area->first.fixed_row && area->last.fixed_row))
        now->dependence |= BY_ROW;
    if (area->first.column && !(area->first.fixed_column && area->last.fixed_column))
        now->dependence |= BY_COLUMN;
    return area_range_at(&term->area, now->origin, now->cell);
}

static uint32_t sheet_meant(Calc *calc, const Term *term) {
    if (term->sheet != OWN_SHEET)
        return term->sheet;
    calc->now.dependence |= BY_MORE;
    return calc->now.sheet;
}

static bool is_linked(const Calc *calc, const Term *term) {
    return term->sheet >= calc->source->sheet_names.count && term->sheet != OWN_SHEET;
}

static Datum evaluate_cells(Calc *calc, const Term *term) {
    Range range = range_meant(calc, term);
    if (term->meaning == MEANS_OWN_ROW) {
        uint32_t row = calc_own_cell(calc).row;
        if (row < range.first.row || row > range.last.row)
            return BAD_VALUE;
        range.first.row = range.last.row = row;
    }
    /* A link keeps only the cells that its formulas read when it was last updated. */
    if (is_linked(calc, term) && range_is_cell(range) &&
        calc_read(calc, term->sheet, range.first).kind == DATUM_EMPTY &&
        !calc->source->is_known_empty(calc->source->self, term->sheet, range.first))
        return calc_give_up(calc, "it reads %s of another workbook, and no value of that is stored",
                            address_text(calc->scratch, range.first));
    Datum cells = calc_reference(calc, sheet_meant(calc, term), range);
    if (cells.kind == DATUM_REFERENCE && term->last_sheet != term->sheet)
        ((Reference *)cells.reference)->last_sheet = term->last_sheet;
    return cells;
}

static Datum evaluate_name(Calc *calc, const Term *term) {
    Attempt *now = &calc->now;
    if (now->name_depth >= DEEPEST_NAME) {
        /* Or else a name that uses itself twice would be tried without end. */
        now->name_depth = UINT16_MAX;
        return calc_give_up(calc, "the name %.*s is defined by itself", SLICE_ARGS(term->text));
    }
    Address origin = now->origin;
    const Scope *scope = now->scope;
    now->origin = term->definition->origin;
    now->scope = NULL;
    now->name_depth++;
    Datum value = calc_evaluate(calc, term->definition->root, MODE_ARRAY);
    now->name_depth--;
    now->origin = origin;
    now->scope = scope;
    return value;
}

static Datum evaluate_meaning(Calc *calc, const Term *term) {
    switch (term->meaning) {
    case MEANS_CELLS:
    case MEANS_OWN_ROW:
        return evaluate_cells(calc, term);
    case MEANS_FORMULA:
        return evaluate_name(calc, term);
    case MEANS_FUNCTION: {
        Lambda *lambda = NEW(calc->scratch, Lambda);
        if (!lambda)
            return calc_fail(calc, QUIRE_LIMIT_EXCEEDED);
        lambda->function = term->function;
        return (Datum){DATUM_LAMBDA, .lambda = lambda};
    }
    case MEANS_UNKNOWN:
        return calc_give_up(calc, "%s", term->reason);
    default:
        return of_error(term->meaning == MEANS_LOST ? ERROR_REF : ERROR_NAME);
    }
}

static Datum evaluate_parameter(Calc *calc, const Term *term) {
    const Scope *scope = calc->now.scope;
    calc->now.dependence |= BY_MORE;
    while (scope && scope->declaration != term->declaration)
        scope = scope->outer;
    if (!scope)
        return of_error(ERROR_NAME);
    return scope->value.kind == DATUM_MISSING ? calc_miss(calc) : scope->value;
}

static Datum evaluate_array(Calc *calc, const Term *term) {
    Array *array = array_new(calc, term->count / term->width, term->width);
    size_t count = 0;
    if (array)
        EACH_PART (item, term)
            array->items[count++] = item->constant;
    return of_array(array);
}

static __attribute__((noinline)) Datum apply_function(Calc *calc, const Function *function, const Datum *values,
                                                      size_t count) {
    Datum *copy = NEW_ARRAY(calc->scratch, Datum, MAX(count, (size_t)PADDED_ARGUMENTS));
    if (!copy)
        return calc_fail(calc, QUIRE_LIMIT_EXCEEDED);
    for (size_t index = 0; index < count; index++)
        copy[index] = values[index];
    calc->now.dependence |= BY_MORE;
    return calc_invoke(calc, function, copy, count, MODE_ARRAY);
}

Datum calc_apply(Calc *calc, Datum callee, const Datum *values, size_t count) {
    Attempt *now = &calc->now;
    if (callee.kind != DATUM_LAMBDA)
        return is_fault(callee) ? callee : BAD_VALUE;
    const Lambda *lambda = callee.lambda;
    if (!lambda->call)
        return apply_function(calc, lambda->function, values, count);
    unsigned parameters = lambda->call->count - 1;
    if (count > parameters)
        return BAD_VALUE;
    if (now->stacked_operands + parameters + 2 > MOST_OPERANDS)
        return BAD_NUMBER;
    Scope *scopes = context_allocate(calc->scratch, parameters * sizeof *scopes);
    if (!scopes || !calc_spend(calc, 8))
        return calc_miss(calc);
    const Scope *scope = lambda->scope, *outer = now->scope;
    const Term *part = lambda->call->first;
    for (size_t index = 0; index < parameters; index++, part = part->next) {
        if (index >= count && !part->is_optional)
            return BAD_VALUE;
        scopes[index] = (Scope){part, index < count ? values[index] : OMITTED, scope};
        scope = &scopes[index];
    }
    Address origin = now->origin;
    now->origin = lambda->origin;
    now->scope = scope;
    now->stacked_operands += parameters + 2;
    Datum result = calc_evaluate(calc, part, MODE_ARRAY);
    now->stacked_operands -= parameters + 2;
    now->scope = outer;
    now->origin = origin;
    return result;
}

static Datum evaluate_application(Calc *calc, const Term *term) {
    Context *scratch = calc->scratch;
    const Context before = *scratch;
    size_t pins = calc->pins, count = 0;
    Datum callee = calc_evaluate(calc, term->first, MODE_ARRAY);
    Datum *values = context_allocate(scratch, term->count * sizeof *values);
    if (!values || callee.kind == DATUM_MISSING)
        return calc_miss(calc);
    for (const Term *part = term->first->next; part; part = part->next)
        if ((values[count++] = calc_evaluate(calc, part, MODE_ARRAY)).kind == DATUM_MISSING)
            return MISSING;
    Datum result = calc_apply(calc, callee, values, count);
    /* A number points to nothing, so a recursion that gives numbers needs no more memory than its depth. */
    if (result.kind < DATUM_ARRAY && result.kind != DATUM_TEXT && calc->pins == pins)
        context_rewind(scratch, &before);
    return result;
}

static bool has_stack(Calc *calc) {
    pthread_attr_t attributes;
    void *end;
    size_t size;
    if (!calc->stack_end && !pthread_getattr_np(pthread_self(), &attributes)) {
        if (!pthread_attr_getstack(&attributes, &end, &size))
            calc->stack_end = (uintptr_t)end;
        pthread_attr_destroy(&attributes);
    }
    if (calc->stack_end && (uintptr_t)__builtin_frame_address(0) > calc->stack_end + STACK_MARGIN)
        return true;
    calc_fail(calc, FAIL(calc->ctx, QUIRE_LIMIT_EXCEEDED, "Give its LAMBDA a way to end sooner, or use REDUCE.",
                         "the formula calls itself more deeply than the stack allows"));
    return false;
}

static Datum evaluate_parts(Calc *calc, const Term *term, Mode mode) {
    switch (term->kind) {
    case TERM_CALL:
        return calc_call(calc, term, mode);
    case TERM_OPERATION:
        return calc_operate(calc, term, mode);
    case TERM_UNARY:
        return calc_apply_sign(calc, term, mode);
    default:
        return evaluate_application(calc, term);
    }
}

static Datum evaluate_compound(Calc *calc, const Term *term, Mode mode) {
    Attempt *now = &calc->now;
    Slot *slot = NULL;
    Datum value;
    if (term->memo && memo_recall(&value, &slot, calc, term, mode))
        return value;
    if ((++now->steps >= now->next_check && !calc_spend(calc, 0)) || (now->depth > SHALLOW && !has_stack(calc)))
        return MISSING;
    size_t misses = now->misses;
    uint64_t steps = now->steps;
    unsigned outer = now->dependence;
    now->dependence = 0;
    now->depth++;
    value = evaluate_parts(calc, term, mode);
    now->depth--;
    if (now->misses != misses || value.kind == DATUM_MISSING)
        value = calc_miss(calc);
    else if (now->dependence < (BY_ROW | BY_COLUMN))
        memo_keep(calc, slot, (Term *)term, value, now->steps - steps);
    now->dependence |= outer;
    return value;
}

Datum calc_evaluate(Calc *calc, const Term *term, Mode mode) {
    switch (term->kind) {
    case TERM_CONSTANT:
        return term->constant;
    case TERM_OMITTED:
        return OMITTED;
    case TERM_REFERENCE:
    case TERM_NAME:
    case TERM_TABLE:
        return evaluate_meaning(calc, term);
    case TERM_PARAMETER:
        return evaluate_parameter(calc, term);
    case TERM_ARRAY:
        return evaluate_array(calc, term);
    case TERM_BRACKETS:
        return calc_evaluate(calc, term->first, mode);
    case TERM_DECLARATION:
    case TERM_UNREADABLE:
        return calc_give_up(calc, memchr(term->text.data, '|', term->text.size) ? "it is a DDE link"
                                                                                : "quire cannot read the formula");
    default:
        return evaluate_compound(calc, term, mode);
    }
}

Datum calc_evaluate_values(Calc *calc, const Term *term, Mode mode) {
    if (term->meaning == MEANS_CELLS && !term->area.is_range && term->sheet == term->last_sheet &&
        !is_linked(calc, term))
        return calc_read(calc, sheet_meant(calc, term), range_meant(calc, term).first);
    Datum value = calc_evaluate(calc, term, mode);
    return value.kind < DATUM_ARRAY ? value : calc_values(calc, value, mode);
}

Datum calc_evaluate_below(Calc *calc, const Entry *entry, uint32_t rows) {
    Attempt *now = &calc->now, before = *now;
    now->sheet = entry->sheet;
    now->cell = (Address){MIN(entry->range.first.row + rows, LAST_ROW), entry->range.first.column};
    now->origin = entry->tree->origin;
    now->scope = NULL;
    Datum value = calc_evaluate_values(calc, entry->tree->root, entry->kind == ENTRY_PLAIN ? MODE_PLAIN : MODE_ARRAY);
    now->dependence |= BY_MORE;
    now->sheet = before.sheet;
    now->cell = before.cell;
    now->origin = before.origin;
    now->scope = before.scope;
    return value.kind == DATUM_ARRAY ? value.array->items[0] : value;
}

double calc_random(Calc *calc) {
    /* SplitMix64 */
    uint64_t bits = calc->now.random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

Datum calc_attempt(Calc *calc, uint32_t index) {
    const Entry *entry = &calc->entries.items[index];
    const Tree *tree = entry->tree;
    Mode mode = entry->kind == ENTRY_PLAIN ? MODE_PLAIN : MODE_ARRAY;
    context_reset(calc->scratch = calc->own_scratch);
    calc->now = (Attempt){index,
                          entry->sheet,
                          entry->range.first,
                          tree->origin,
                          .circle = NO_ENTRY,
                          .next_check = ++calc->attempts % 1024 ? 1024 : 0,
                          .random = calc->seed + index * 0xD1B54A32D192ED03U};
    Datum result = calc_evaluate_values(calc, tree->root, mode);
    if (calc->ctx->call->exhausted)
        calc_fail(calc, QUIRE_LIMIT_EXCEEDED);
    return mode == MODE_PLAIN && result.kind == DATUM_ARRAY ? result.array->items[0] : result;
}

int calc_consult(Datum *out, Calc *calc, const Tree *tree, uint32_t sheet, Address cell, bool keeps_reference) {
    do {
        if (calc->unasked.count && calc->source->ask)
            TRY(calc_send_requests(calc));
        context_reset(calc->scratch = calc->own_scratch);
        calc->now = (Attempt){NO_ENTRY, sheet, cell, tree->origin, .circle = NO_ENTRY, .random = calc->seed};
        /* The tree may be changed from one time to the next, so no part of it is remembered. */
        calc->unsteady++;
        *out = (keeps_reference ? calc_evaluate : calc_evaluate_values)(calc, tree->root, MODE_ARRAY);
        calc->unsteady--;
    } while (calc->unasked.count && calc->source->ask && !calc->status);
    calc->tasks.count = 0;
    if (calc->now.misses)
        *out = MISSING;
    return calc->status;
}
