#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Each is exact as a double. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool parse_slowly(double *out, Slice text) {
    char copy[400], *end;
    if (!text.size || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = 0;
    if (strspn(copy, "0123456789+-.eE") != text.size)
        return false;
    *out = strtod(copy, &end);
    return !*end && isfinite(*out);
}

typedef unsigned __int128 Wide;

static Wide wide_power_of_ten(size_t exponent) {
    enum { IN_A_WORD = 19 };
    Wide power = (uint64_t)powers_of_ten[MIN(exponent, IN_A_WORD)];
    return exponent > IN_A_WORD ? power * (uint64_t)powers_of_ten[exponent - IN_A_WORD] : power;
}

/* Calculated values have 16 or 17 digits, which no double holds. The quotient is taken to 63 bits or 64, with a last
 * one that stands for any remainder, so that converting it rounds correctly. */
static double divide_exactly(uint64_t digits, size_t decimals) {
    uint64_t divisor = (uint64_t)powers_of_ten[decimals];
    int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    Wide scaled = (Wide)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / divisor);
    return ldexp((double)(quotient | ((Wide)quotient * divisor != scaled)), -shift);
}

bool number_parse(double *out, Slice text) {
    bool negative = text.size && text.data[0] == '-';
    uint64_t digits = 0;
    size_t count = 0, point = SIZE_MAX;
    for (size_t at = negative; at < text.size; at++) {
        if (is_digit(text.data[at]) && count++ < 19)
            digits = digits * 10 + (uint64_t)(text.data[at] - '0');
        else if (text.data[at] == '.' && point == SIZE_MAX)
            point = count;
        else
            return parse_slowly(out, text);
    }
    if (!count)
        return false;
    size_t decimals = point == SIZE_MAX ? 0 : count - point;
    /* Two exact doubles divide to the correctly rounded result. */
    *out = digits >> 53 ? divide_exactly(digits, decimals) : (double)digits / powers_of_ten[decimals];
    *out = negative ? -*out : *out;
    return true;
}

bool integer_parse(int64_t *out, Slice text) {
    bool negative = text.size && text.data[0] == '-';
    size_t at = negative || (text.size && text.data[0] == '+');
    if (at == text.size || text.size - at > 18)
        return false;
    int64_t value = 0;
    for (; at < text.size; at++) {
        if (!is_digit(text.data[at]))
            return false;
        value = value * 10 + (text.data[at] - '0');
    }
    *out = negative ? -value : value;
    return true;
}

int64_t integer_or(const char *text, int64_t fallback) {
    int64_t value;
    return integer_parse(&value, slice_trim(slice_of(text))) ? value : fallback;
}

static void add_scaled(Buffer *out, uint64_t digits, size_t decimals) {
    char spelt[UNSIGNED_DIGITS];
    for (; decimals && digits % 10 == 0; decimals--)
        digits /= 10;
    Slice text = unsigned_spell(spelt, digits);
    size_t whole = text.size > decimals ? text.size - decimals : 0;
    buffer_append(out, whole ? (Slice){text.data, whole} : slice_of("0"));
    if (!decimals)
        return;
    buffer_put(out, '.');
    buffer_repeat(out, '0', decimals - (text.size - whole));
    buffer_append(out, slice_from(text, whole));
}

/* Most numbers in a workbook have a few decimals, and need no printf. */
static bool add_short_decimal(Buffer *out, double number) {
    double size = fabs(number);
    for (size_t decimals = 0; decimals <= 6 && size * powers_of_ten[decimals] < 1e15; decimals++) {
        uint64_t scaled = (uint64_t)llround(size * powers_of_ten[decimals]);
        if ((double)scaled / powers_of_ten[decimals] != size)
            continue;
        if (number < 0)
            buffer_put(out, '-');
        add_scaled(out, scaled, decimals);
        return true;
    }
    return false;
}

/* What printf gives with 15, 16 or 17 digits, for the sizes that it writes with no exponent. The double times a power
 * of ten is exact in 128 bits, and the digits read back if they lie within half a step of it. */
static bool add_long_decimal(Buffer *out, double number) {
    const uint64_t leading_bit = UINT64_C(1) << 52;
    double size = fabs(number);
    int exponent;
    if (size < 1e-4 || size >= 1e15)
        return false;
    uint64_t mantissa = (uint64_t)ldexp(frexp(size, &exponent), 53);
    int shift = 53 - exponent;
    size_t decimals = 0;
    while (mantissa * wide_power_of_ten(decimals) >> shift < wide_power_of_ten(14))
        decimals++;
    /* Below a power of two the step is half as large. */
    for (size_t last = decimals + 2; mantissa != leading_bit && decimals <= last; decimals++) {
        Wide step = wide_power_of_ten(decimals), exact = mantissa * step, half = (Wide)1 << (shift - 1);
        Wide digits = (exact + half) >> shift, rounded = digits << shift;
        Wide error = rounded > exact ? rounded - exact : exact - rounded;
        if (error == half || 2 * error == step)
            return false;
        if (2 * error > step)
            continue;
        buffer_repeat(out, '-', number < 0);
        add_scaled(out, (uint64_t)digits, decimals);
        return true;
    }
    return false;
}

void number_add(Buffer *out, double number) {
    if (add_short_decimal(out, number) || add_long_decimal(out, number))
        return;
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    buffer_add(out, text);
}

const char *number_text(Context *ctx, double number) {
    BUFFER(text, ctx);
    number_add(&text, number);
    return buffer_keep(&text, ctx);
}

static double to_15_digits(double number) {
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.15g", number);
    return strtod(rounded, NULL);
}

bool number_has_lost_digits(double number) {
    return fabs(number) >= 0x1p53 && to_15_digits(number) != number;
}

const char *number_shown(Context *ctx, double number) {
    enum { LEAST_EXPONENT = -15, GREATEST_EXPONENT = 20 };
    const char *text = number_text(ctx, number == trunc(number) ? number : to_15_digits(number)),
               *mark = text ? strchr(text, 'e') : NULL;
    long exponent = mark ? strtol(mark + 1, NULL, 10) : 0;
    if (!mark || exponent < LEAST_EXPONENT || exponent > GREATEST_EXPONENT || number_has_lost_digits(number))
        return text;
    BUFFER(plain, ctx);
    buffer_repeat(&plain, '-', number < 0);
    if (exponent < 0) {
        buffer_add(&plain, "0.");
        buffer_repeat(&plain, '0', (size_t)(-exponent - 1));
    }
    long digits = 0;
    for (const char *at = text; at < mark; at++) {
        buffer_repeat(&plain, *at, is_digit(*at));
        digits += is_digit(*at);
    }
    buffer_repeat(&plain, '0', (size_t)MAX(exponent + 1 - digits, 0));
    return buffer_keep(&plain, ctx);
}

/* Whether text is a number as JSON spells it, with no padding and none of the noise of 0.10000000000000001. */
static bool is_tidy(Slice text) {
    if (text.size && text.data[0] == '-')
        text = slice_from(text, 1);
    if (!text.size || text.size > 20 || !is_digit(text.data[0]) ||
        (text.data[0] == '0' && text.size > 1 && text.data[1] != '.'))
        return false;
    size_t points = 0;
    for (size_t at = 1; at < text.size; at++)
        if (!is_digit(text.data[at]) && (text.data[at] != '.' || points++))
            return false;
    char last = text.data[text.size - 1];
    if (points && (last == '0' || last == '.'))
        return false;
    if (text.size <= 15)
        return true;
    const char *near_end = text.data + text.size - 4;
    return points && !(near_end[0] == near_end[1] && (near_end[0] == '0' || near_end[0] == '9'));
}

bool number_add_stored(Buffer *out, Slice stored) {
    double number;
    if (is_tidy(stored))
        buffer_append(out, stored);
    else if (number_parse(&number, slice_trim(stored)))
        number_add(out, number);
    else
        return false;
    return true;
}
