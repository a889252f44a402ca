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
    if (!later && !is_fiscal && !text_in(text_lower(ctx, word), "year month week day period quarter") &&
        (start > text || digits < YEAR_DIGITS || !*end))
        return NULL;
    number += years;
    return text_format(ctx, "%s%.*s%0*u%s", text_or(later, word), (int)(start - gap), gap, digits,
                       digits == 2 && (later || is_fiscal) ? number % CENTURY : number, end);
}

/* From 0, or -1. */
static int month_of(const char *word) {
    return MAX(
        text_index(word, "jan feb mar apr may jun jul aug sep oct nov dec"),
        text_index(word, "january february march april may june july august september october november december"));
}

static bool names_a_year(const char *word) {
    bool is_marked = text_starts(word, "fy") || text_starts(word, "cy");
    const char *number = word + (is_marked ? strlen("fy") : 0);
    size_t digits = strspn(number, "0123456789");
    const char *rest = number + digits;
    return (digits == 2 || digits == YEAR_DIGITS || (is_marked && !digits)) && (!*rest || text_in(rest, "a e f b p"));
}

uint32_t period_months(Context *ctx, const char *text) {
    static const char gaps[] = " \n-/'.:()\u2013";
    int first_month = -1;
    uint32_t months = 0, years = 0;
    bool has_year = false;
    for (const char *at = text_lower(ctx, text); *(at += strspn(at, gaps)); at += strcspn(at, gaps)) {
        const char *word = slice_copy(ctx, slice_between(at, at + strcspn(at, gaps)));
        int month = month_of(word);
        if (month >= 0) {
            first_month = first_month < 0 ? month : first_month;
            months = (uint32_t)(month - first_month + MONTHS) % MONTHS + 1;
        } else if (text_in(word, "q1 q2 q3 q4 h1 h2") && !months) {
            months = *word == 'q' ? MONTHS / QUARTERS : MONTHS / 2;
        } else if (names_a_year(word)) {
            has_year = true;
            years += strpbrk(word, "0123456789") != NULL;
        } else if (!text_in(word, "total sum year full to")) {
            return 0;
        }
    }
    if (years > 1)
        return 0;
    return months || !has_year ? months : MONTHS;
}
