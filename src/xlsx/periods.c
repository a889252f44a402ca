#include "xlsx/periods.h"

#include "base/text.h"

#include <stdlib.h>

enum { MONTHS = 12, QUARTERS = 4, YEAR_DIGITS = 4, CENTURY = 100 };

static const char *later_in_cycle(uint32_t *years, Context *ctx, const char *text, uint32_t steps) {
    static const struct {
        const char *words;
        uint32_t count;
    } cycles[] = {{"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", MONTHS},
                  {"January February March April May June July August September October November December", MONTHS},
                  {"Q1 Q2 Q3 Q4", QUARTERS},
                  {"H1 H2", 2}};
    for (size_t index = 0; index < COUNT(cycles); index++) {
        int at = text_index(text, cycles[index].words);
        if (at < 0)
            continue;
        Slice rest = slice_of(cycles[index].words), word = {0};
        *years = ((uint32_t)at + steps) / cycles[index].count;
        for (uint32_t left = ((uint32_t)at + steps) % cycles[index].count + 1; left; left--)
            slice_split(&word, &rest, ' ');
        return slice_copy(ctx, word);
    }
    return NULL;
}

const char *period_later_in_year(Context *ctx, const char *text, uint32_t steps) {
    uint32_t years;
    return later_in_cycle(&years, ctx, text, steps);
}

const char *period_later_numbered(Context *ctx, const char *text, uint32_t steps) {
    /* The marks of an estimate, a forecast, a budget and a plan carry on. That of an actual would be untrue. */
    const char *end = text + strlen(text);
    end -= end > text && strchr("EFBP", end[-1]);
    const char *start = end;
    while (start > text && is_digit(start[-1]))
        start--;
    int digits = (int)(end - start);
    if (!digits || digits > YEAR_DIGITS)
        return NULL;
    uint32_t number = (uint32_t)strtoul(start, NULL, 10), years = steps;
    const char *gap = text + MIN(strcspn(text, " -/'"), (size_t)(start - text)),
               *word = slice_copy(ctx, slice_between(text, gap)), *unit = gap + strspn(gap, " -/'"),
               *later = later_in_cycle(&years, ctx, word, steps);
    bool is_bare = unit == start, is_fiscal = text_in(word, "FY CY");
    if (later ? digits % 2 || (!is_bare && !slice_is(slice_between(unit, start), "FY")) : !is_bare)
        return NULL;
    if (!later && !is_fiscal && !text_in(text_lower(ctx, word), "year month week period quarter") &&
        (start > text || digits < YEAR_DIGITS || !*end))
        return NULL;
    number += years;
    return text_format(ctx, "%s%.*s%0*u%s", text_or(later, word), (int)(start - gap), gap, digits,
                       digits == 2 && (later || is_fiscal) ? number % CENTURY : number, end);
}
