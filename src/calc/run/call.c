/* Calls a function by its signature: the one place where arguments are converted and arrays are lifted. */
#include "calc/functions/toolkit.h"

#include <float.h>

static bool is_toolpak(char kind) {
    return kind == 'N' || kind == 'T';
}

static bool wants_reference(char kind) {
    return kind == 'R' || kind == 'P';
}

static Datum finished(Datum result) {
    if (result.kind != DATUM_NUMBER)
        return result;
    if (!isfinite(result.number))
        return BAD_NUMBER;
    return fabs(result.number) < DBL_MIN ? of_number(0) : result;
}

static Datum convert_and_run(Calc *calc, Datum *values, const void *payload) {
    Arguments arguments = *(const Arguments *)payload;
    const Function *function = arguments.function;
    for (size_t index = 0; index < arguments.count; index++) {
        char kind = function_argument_kind(function, index);
        Datum *value = &values[index];
        if (is_toolpak(kind) && value->kind == DATUM_OMITTED && index < function->least)
            return NOT_AVAILABLE;
        if (kind_is_single(kind)) {
            *value = calc_convert(calc, *value, kind);
            if (is_fault(*value) && kind != 'e')
                return *value;
        } else if (kind == 'f' ? value->kind != DATUM_LAMBDA
                               : wants_reference(kind) && value->kind != DATUM_REFERENCE) {
            if (value->kind != DATUM_OMITTED || index < function->least)
                return is_fault(*value) ? *value : BAD_VALUE;
        } else if (kind == 'R' && !calc_settle(calc, *value)) {
            return MISSING;
        }
    }
    for (size_t index = arguments.count; index < PADDED_ARGUMENTS; index++)
        values[index] = OMITTED;
    arguments.at = values;
    Datum result = finished(function->run(calc, &arguments));
    if (function->traits & READS_ANY && calc->source->hear_reach && single_area(result)) {
        int status = calc->source->hear_reach(calc->source->listener, result.reference);
        if (status)
            return calc_fail(calc, status);
    }
    return result;
}

/* Only OFFSET and INDIRECT give arrays of references. What any other finds for an item is that cell's value. */
static Datum run_for_item(Calc *calc, Datum *values, const void *payload) {
    Datum result = convert_and_run(calc, values, payload);
    const Reference *area = single_area(result);
    if (!area || ((const Arguments *)payload)->function->traits & READS_ANY)
        return result;
    return calc_read(calc, area->sheet, area->range.first);
}

/* Makes a value what its kind of argument takes, but for converting it, and says whether it is to be lifted over. */
static bool prepare(Calc *calc, Datum *value, char kind, Mode mode) {
    if (is_toolpak(kind) && value->kind == DATUM_REFERENCE && mode != MODE_PLAIN &&
        !range_is_cell(value->reference->range))
        *value = BAD_VALUE;
    bool holds_references = value->kind == DATUM_ARRAY && value->array->has_references;
    if (kind_is_single(kind))
        *value = calc_values(calc, *value, mode);
    else if (holds_references && value->array->rows == 1 && value->array->columns == 1)
        *value = value->array->items[0];
    else if (holds_references && !wants_reference(kind))
        *value = calc_values(calc, *value, MODE_ARRAY);
    if ((kind == 'r' || kind == 'a') && !calc_settle(calc, *value))
        *value = MISSING;
    return value->kind == DATUM_ARRAY && (kind_is_single(kind) || (holds_references && wants_reference(kind)));
}

Datum calc_invoke(Calc *calc, const Function *function, Datum *values, size_t count, Mode mode) {
    Arguments arguments = {.count = count, .function = function, .mode = mode};
    bool lifts[UINT8_MAX], is_lifted = false, is_missing = false;
    if (count < function->least || count > function->most || function->traits & LAZY)
        return BAD_VALUE;
    for (size_t index = 0; index < count; index++) {
        is_lifted |= lifts[index] = prepare(calc, &values[index], function_argument_kind(function, index), mode);
        is_missing |= values[index].kind == DATUM_MISSING;
    }
    if (is_missing)
        return calc_miss(calc);
    if (is_lifted)
        return calc_lift(calc, values, lifts, count, run_for_item, &arguments);
    return convert_and_run(calc, values, &arguments);
}

/* Apart, so that a LAMBDA that recurses through IF does not pay for this frame. */
static __attribute__((noinline)) Datum call_eagerly(Calc *calc, const Term *call, Mode mode) {
    Datum few[PADDED_ARGUMENTS];
    Datum *values = call->count <= COUNT(few) ? few : NEW_ARRAY(calc->scratch, Datum, call->count);
    size_t count = 0;
    if (!values)
        return calc_fail(calc, QUIRE_LIMIT_EXCEEDED);
    EACH_PART (part, call) {
        char kind = function_argument_kind(call->function, count);
        bool forces = mode == MODE_PLAIN && (kind == 'a' || kind == 'p');
        values[count++] = kind_is_single(kind) && !is_toolpak(kind)
                              ? calc_evaluate_values(calc, part, mode)
                              : calc_evaluate(calc, part, forces ? MODE_FORCED : mode);
    }
    return calc_invoke(calc, call->function, values, count, mode);
}

Datum calc_call(Calc *calc, const Term *call, Mode mode) {
    const Function *function = call->function;
    if (call->count < function->least || call->count > function->most)
        return calc_give_up(calc, "%s does not take %u arguments", function->name, call->count);
    if (function->traits & VOLATILE) {
        calc->now.is_volatile = true;
        calc->now.dependence |= BY_MORE;
    }
    if (function->traits & LAZY)
        return function->run(calc, &(Arguments){NULL, call->count, function, call, mode});
    return call_eagerly(calc, call, mode);
}
