/* Times and durations as people type them: 08:00, 2:30 PM, 26:30, 1:02:03.5. */
#include "base/number.h"
#include "xlsx/csv/typing.h"

static size_t take_number(int *out, Slice *text) {
    enum { MOST_DIGITS = 5 };
    size_t digits = 0;
    for (*out = 0; digits < text->size && digits < MOST_DIGITS && is_digit(text->data[digits]); digits++)
        *out = *out * 10 + text->data[digits] - '0';
    *text = slice_from(*text, digits);
    return digits;
}

static bool take_colon(Slice *text) {
    bool has_colon = slice_starts(*text, ":");
    *text = slice_from(*text, has_colon);
    return has_colon;
}

bool field_read_clock(Clock *out, Slice text) {
    int hours, minutes;
    double seconds = 0;
    bool starts_with_zero = slice_starts(text, "0");
    size_t hour_digits = take_number(&hours, &text);
    if (!hour_digits || !take_colon(&text) || take_number(&minutes, &text) != 2 || minutes >= 60)
        return false;
    Slice half = slice_from(text, text.size - MIN(text.size, 2));
    bool has_half = slice_in_caseless(half, "am pm"), has_seconds = slice_starts(text, ":");
    if (has_half) {
        if (hours < 1 || hours > 12)
            return false;
        hours = hours % 12 + (slice_is_caseless(half, "pm") ? 12 : 0);
        text = slice_trim(slice_between(text.data, half.data));
    }
    if (take_colon(&text) ? text.size < 2 || !is_digit(text.data[0]) || !is_digit(text.data[1]) ||
                                !number_parse(&seconds, text) || seconds >= 60
                          : text.size > 0)
        return false;
    *out = (Clock){.days = ((double)hours * 3600 + minutes * 60 + seconds) / (24 * 3600)};
    out->traits |= has_half ? CLOCK_HALF_DAY : 0;
    out->traits |= has_seconds ? CLOCK_SECONDS : 0;
    out->traits |= starts_with_zero && hour_digits > 1 ? CLOCK_PADDED : 0;
    out->traits |= starts_with_zero || minutes < 10 ? CLOCK_ZERO : 0;
    out->traits |= hours >= 24 ? CLOCK_LONG : 0;
    return true;
}

/* Hours that may be a duration get brackets, so that a sum under them does not start again at 24. */
const char *clock_format(unsigned traits) {
    bool has_seconds = traits & CLOCK_SECONDS;
    if (traits & CLOCK_LONG || !(traits & (CLOCK_HALF_DAY | CLOCK_PADDED)))
        return has_seconds ? "[h]:mm:ss" : "[h]:mm";
    if (traits & CLOCK_HALF_DAY)
        return has_seconds ? "h:mm:ss AM/PM" : "h:mm AM/PM";
    return has_seconds ? "hh:mm:ss" : "hh:mm";
}
