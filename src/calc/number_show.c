/* Shows a value under a parsed number format. */
#include "base/number.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "calc/number_format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIGNIFICANT = 15, GENERAL_WIDTH = 11 };

/* 0.DIGITS times ten to the `point`. Excel rounds these decimal digits, not the double. */
typedef struct Decimal {
    char digits[SIGNIFICANT + 1];
    int point;
} Decimal;

typedef struct Span {
    const FormatPart *first, *end;
} Span;

static Decimal decimal_of(double size) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", SIGNIFICANT - 1, size);
    Decimal decimal = {.digits = {text[0]}, .point = size == 0 ? 0 : (int)integer_or(text + SIGNIFICANT + 2, 0) + 1};
    memcpy(decimal.digits + 1, text + 2, SIGNIFICANT - 1);
    return decimal;
}

/* The digit that counts ten to the `power`. */
static char digit_at(const Decimal *decimal, int power) {
    int index = decimal->point - 1 - power;
    return index >= 0 && index < SIGNIFICANT ? decimal->digits[index] : '0';
}

static void round_decimal(Decimal *decimal, int decimals) {
    int kept = decimal->point + decimals;
    if (kept >= SIGNIFICANT)
        return;
    bool carry = kept >= 0 && decimal->digits[kept] >= '5';
    memset(decimal->digits + MAX(kept, 0), '0', (size_t)(SIGNIFICANT - MAX(kept, 0)));
    for (; carry && kept > 0; kept--) {
        carry = decimal->digits[kept - 1] == '9';
        decimal->digits[kept - 1] = (char)(carry ? '0' : decimal->digits[kept - 1] + 1);
    }
    if (carry) {
        decimal->digits[0] = '1';
        decimal->point++;
    } else if (decimal->digits[0] == '0') {
        decimal->point = 0;
    }
}

static int last_nonzero_decimal(const Decimal *decimal, int decimals) {
    while (decimals > 0 && digit_at(decimal, -decimals) == '0')
        decimals--;
    return decimals;
}

static void show_general(Buffer *out, double size) {
    if (size < 1e11 && size == floor(size)) {
        buffer_add_unsigned(out, (uint64_t)size);
        return;
    }
    Decimal decimal = decimal_of(size);
    int decimals = GENERAL_WIDTH - 1 - MAX(decimal.point, 1), exponent = 0;
    bool scientific = decimal.point > GENERAL_WIDTH ||
                      (decimal.point < -3 && last_nonzero_decimal(&decimal, SIGNIFICANT - decimal.point) > decimals);
    round_decimal(&decimal, scientific ? 6 - decimal.point : MAX(decimals, 0));
    if (scientific) {
        exponent = decimal.point - 1;
        decimal.point = 1;
    }
    for (int power = MAX(decimal.point, 1) - 1, last = last_nonzero_decimal(&decimal, SIGNIFICANT); power >= -last;
         power--) {
        buffer_add(out, power == -1 ? "." : "");
        buffer_put(out, digit_at(&decimal, power));
    }
    if (scientific)
        buffer_format(out, "E%+03d", exponent);
}

static const FormatPart *find_part(Span span, FormatPartKind kind) {
    while (span.first < span.end && span.first->kind != kind)
        span.first++;
    return span.first;
}

static int count_parts(Span span, FormatPartKind kind) {
    int count = 0;
    for (; span.first < span.end; span.first++)
        count += span.first->kind == kind;
    return count;
}

static bool is_padded(const FormatPart *part) {
    return part->kind == PART_DIGIT && part->text.data[0] == ' ';
}

static void show_literal(Buffer *out, const FormatPart *part) {
    if (part->kind != PART_COMMA && part->kind != PART_DIGIT)
        buffer_append(out, part->text);
}

static void show_literals(Buffer *out, Span span) {
    for (; span.first < span.end; span.first++)
        show_literal(out, span.first);
}

static void show_digit(Buffer *out, const Decimal *decimal, int power, bool grouped) {
    buffer_put(out, digit_at(decimal, power));
    if (grouped && power && power % 3 == 0)
        buffer_put(out, ',');
}

/* Digits that have no place of their own go before the first place, or before the point if there is none. */
static void show_whole(Buffer *out, Span span, const Decimal *decimal, bool grouped) {
    int places = count_parts(span, PART_DIGIT), next = MAX(decimal->point, places) - 1;
    bool padding = false;
    for (const FormatPart *part = span.first; part < span.end; part++) {
        show_literal(out, part);
        if (part->kind != PART_DIGIT)
            continue;
        padding |= part->text.data[0] == '0';
        for (places--; next >= places; next--) {
            if (next < decimal->point || padding)
                show_digit(out, decimal, next, grouped);
            else if (is_padded(part))
                buffer_repeat(out, ' ', grouped && next && next % 3 == 0 ? 2 : 1);
        }
    }
    for (; next >= 0; next--)
        show_digit(out, decimal, next, grouped);
}

/* A zero shows too, whatever the places. */
static void show_integer(Buffer *out, Span span, double size) {
    Decimal decimal = decimal_of(size);
    decimal.point += size == 0;
    show_whole(out, span, &decimal, false);
}

static void show_decimals(Buffer *out, Span span, const Decimal *decimal) {
    int place = 0, last = last_nonzero_decimal(decimal, count_parts(span, PART_DIGIT));
    for (const FormatPart *part = span.first; part < span.end; part++) {
        show_literal(out, part);
        if (part->kind == PART_DIGIT && (++place <= last || part->text.data[0] == '0'))
            buffer_put(out, digit_at(decimal, -place));
        else if (is_padded(part))
            buffer_put(out, ' ');
    }
}

/* A comma between digits groups thousands, and each one after the last digit divides by a thousand. */
static bool apply_commas(Decimal *decimal, Span span) {
    bool grouped = false, after_digit = false;
    for (const FormatPart *part = span.first; part < span.end; part++) {
        if (part->kind == PART_COMMA && after_digit && part + 1 < span.end && part[1].kind == PART_DIGIT)
            grouped = true;
        else if (part->kind == PART_COMMA && after_digit && decimal->digits[0] != '0')
            decimal->point -= 3;
        after_digit = part->kind == PART_DIGIT || (after_digit && part->kind == PART_COMMA);
    }
    return grouped;
}

/* Moves the point so that `places` digits stand before it. With several, the exponent is a multiple of their number. */
static int take_exponent(Decimal *decimal, int places, int decimals) {
    int exponent = 0;
    for (int round = 0; round < 2 && decimal->digits[0] != '0'; round++) {
        int step = places > 1 ? (int)floor((double)(decimal->point - 1) / places) * places : decimal->point - places;
        decimal->point -= step;
        exponent += step;
        round_decimal(decimal, decimals);
    }
    return exponent;
}

/* Each of these returns whether what it showed is not zero, which is when a minus sign is shown. */
static bool show_decimal(Buffer *out, Span all, double size) {
    const FormatPart *exponent = find_part(all, PART_EXPONENT),
                     *point = find_part((Span){all.first, exponent}, PART_POINT);
    Span whole = {all.first, point}, decimals = {point, exponent};
    Decimal decimal = decimal_of(size);
    decimal.point += size == 0 ? 0 : 2 * count_parts(all, PART_PERCENT);
    bool grouped = apply_commas(&decimal, (Span){all.first, exponent});
    int power = 0;
    if (exponent < all.end) {
        decimal = decimal_of(size); /* Beside an exponent, commas and percent signs scale nothing. */
        power = take_exponent(&decimal, count_parts(whole, PART_DIGIT), count_parts(decimals, PART_DIGIT));
    }
    round_decimal(&decimal, count_parts(decimals, PART_DIGIT));
    if (exponent < all.end && size == 0)
        decimal.point = count_parts(whole, PART_DIGIT);
    show_whole(out, whole, &decimal, grouped);
    show_decimals(out, decimals, &decimal);
    if (exponent < all.end) {
        const FormatPart *digits = find_part((Span){exponent, all.end}, PART_DIGIT);
        buffer_put(out, exponent->text.data[0]);
        show_literals(out, (Span){exponent + 1, digits});
        buffer_add(out, power < 0 ? "-" : exponent->text.data[1] == '+' ? "+" : "");
        show_integer(out, (Span){digits, all.end}, abs(power));
    }
    return decimal.digits[0] != '0';
}

static double best_denominator(double fraction, int places) {
    double best = 1, least = INFINITY;
    for (int tried = 1, limit = (int)pow(10, MIN(places, 4)); tried < limit && least > 0; tried++) {
        double error = fabs(fraction - round(fraction * tried) / tried);
        if (error < least - 1e-15) {
            least = error;
            best = tried;
        }
    }
    return best;
}

/* The parts of "# ?/?" in their order. `whole` and `joint` have no digit where the fraction is improper. */
typedef struct FractionLayout {
    Span whole, joint, numerator, bar, denominator, tail;
    double fixed; /* The denominator that the format gives, or 0. */
} FractionLayout;

static const FormatPart *past_last_digit(Span span) {
    while (span.end > span.first && span.end[-1].kind != PART_DIGIT)
        span.end--;
    return span.end;
}

static bool is_figure(const FormatPart *part) {
    return part->kind == PART_DIGIT || (part->text.size == 1 && is_digit(part->text.data[0]));
}

/* False unless a slash stands between two places for digits, with no point before it. */
static bool find_fraction(FractionLayout *out, Span all) {
    const FormatPart *slash = find_part(all, PART_SLASH), *below = slash;
    if (slash == all.end || count_parts((Span){all.first, slash}, PART_POINT))
        return false;
    const FormatPart *bar = past_last_digit((Span){all.first, slash}), *above = bar;
    while (above > all.first && above[-1].kind == PART_DIGIT)
        above--;
    while (below < all.end && !is_figure(below))
        below++;
    const FormatPart *joint = past_last_digit((Span){all.first, above}), *tail = below;
    double fixed = 0;
    for (; tail < all.end && is_figure(tail); tail++)
        fixed = is_digit(tail->text.data[0]) ? fixed * 10 + tail->text.data[0] - '0' : fixed;
    joint = joint == all.first ? above : joint;
    *out = (FractionLayout){{all.first, joint}, {joint, above},  {above, bar}, {bar, below},
                            {below, tail},      {tail, all.end}, fixed};
    return above < bar && below < tail;
}

/* Whether a place for a digit is one of these. A "?" that keeps room is a space. */
static bool has_place(Span span, const char *marks) {
    for (; span.first < span.end; span.first++)
        if (span.first->kind == PART_DIGIT && strchr(marks, span.first->text.data[0]))
            return true;
    return false;
}

static void show_blanks(Buffer *out, Span span) {
    for (; span.first < span.end; span.first++)
        buffer_repeat(out, ' ', utf8_length(span.first->text));
}

static void show_denominator(Buffer *out, const FractionLayout *layout, double below) {
    int places = (int)(layout->denominator.end - layout->denominator.first);
    if (layout->fixed == 0 && has_place(layout->denominator, "0"))
        show_integer(out, layout->denominator, below);
    else
        buffer_format(out, "%-*.0f", has_place(layout->denominator, " ") ? places : 0, below);
}

static bool show_fraction(Buffer *out, const FractionLayout *layout, double size) {
    bool mixed = count_parts(layout->whole, PART_DIGIT) > 0;
    int places = (int)(layout->denominator.end - layout->denominator.first);
    double whole = mixed ? floor(size) : 0,
           below = layout->fixed > 0 ? layout->fixed : best_denominator(size - whole, places);
    double above = round((size - whole) * below);
    if (mixed && above == below) {
        whole++;
        above = 0;
    }
    bool has_fraction = above > 0 || !mixed || has_place(layout->numerator, "0");
    bool has_whole = mixed && (whole > 0 || !has_fraction || has_place(layout->whole, above > 0 ? "0" : "0? "));
    Decimal shown = decimal_of(whole);
    shown.point += has_whole && whole == 0;
    show_whole(out, layout->whole, &shown, count_parts(layout->whole, PART_COMMA) > 0);
    if (has_fraction) {
        if (has_whole)
            show_literals(out, layout->joint);
        else if (has_place((Span){layout->whole.first, layout->numerator.end}, "? "))
            show_blanks(out, layout->joint);
        show_integer(out, layout->numerator, above);
        show_literals(out, layout->bar);
        show_denominator(out, layout, below);
    } else if (has_place((Span){layout->whole.first, layout->denominator.end}, " ")) {
        show_blanks(out, (Span){layout->joint.first, layout->denominator.end});
    }
    show_literals(out, layout->tail);
    return whole > 0 || above > 0;
}

static void show_name(Buffer *out, const char *names, int index, size_t width) {
    Slice rest = slice_of(names), name = {0};
    for (; index >= 0; index--)
        slice_split(&name, &rest, ' ');
    buffer_append(out, (Slice){name.data, width == 3 ? 3 : width == 5 ? 1 : name.size});
}

static void show_date_part(Buffer *out, const FormatPart *part, const Moment *at, bool half_day) {
    enum { BUDDHIST_YEARS_AHEAD = 543 };
    size_t width = part->text.size;
    if (part->unit == 'g')
        return;
    if (part->unit == 'e') {
        buffer_format(out, "%d", at->year);
    } else if (part->unit == 'b') {
        buffer_format(out, "%02d", (at->year + BUDDHIST_YEARS_AHEAD) % (width > 2 ? 100000 : 100));
    } else if (part->unit == 'M' && width > 2) {
        show_name(out, "January February March April May June July August September October November December",
                  at->month - 1, width);
    } else if (part->unit == 'd' && width > 2) {
        show_name(out, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday", at->weekday, MIN(width, 4));
    } else {
        const int values[] = {width > 2 ? at->year : at->year % 100,          at->month,  at->day,
                              half_day ? (at->hour + 11) % 12 + 1 : at->hour, at->minute, at->second};
        static const char units[] = "yMdhms";
        buffer_format(out, "%0*d", width > 1 || part->unit == 'y' ? 2 : 1, values[strchr(units, part->unit) - units]);
    }
}

static void show_local_date_part(Buffer *out, const FormatSection *section, const FormatPart *part, const Moment *at) {
    size_t start = out->size;
    if (!format_locale_add_date(out, &section->locale, part->unit, part->text.size, at))
        show_date_part(out, part, at, section->has_half_day);
    format_locale_respell(out, start, &section->locale, part->unit != 'y' && part->unit != 'b');
}

static void show_half_day(Buffer *out, const FormatSection *section, const FormatPart *part, const Moment *at) {
    if (part->text.size == 3)
        buffer_put(out, part->text.data[at->hour < 12 ? 0 : 2]);
    else if (!is_letter(part->text.data[0]))
        buffer_add(out, at->hour < 12 ? "上午" : "下午");
    else if (!format_locale_add_date(out, &section->locale, 'p', 1, at))
        buffer_add(out, at->hour < 12 ? "AM" : "PM");
}

static bool show_date(Buffer *out, const FormatSection *section, Span all, double serial, bool date1904) {
    static const int units_ms[] = {1000, 100, 10, 1};
    int decimals = MIN(count_parts(all, PART_DIGIT), 3), place = 0;
    Moment at;
    if (!date_from_serial(&at, serial, date1904, section->has_time ? units_ms[decimals] : 1))
        return false;
    double seconds = round(serial * 86400000 / units_ms[decimals]) * units_ms[decimals] / 1000;
    for (const FormatPart *part = all.first; part < all.end; part++) {
        if (part->kind == PART_DATE)
            show_local_date_part(out, section, part, &at);
        else if (part->kind == PART_ELAPSED)
            buffer_format(out, "%0*.0f", (int)part->text.size,
                          floor(seconds / (part->unit == 'h'   ? 3600
                                           : part->unit == 'm' ? 60
                                                               : 1)));
        else if (part->kind == PART_HALF_DAY)
            show_half_day(out, section, part, &at);
        else if (part->kind == PART_DIGIT && place < decimals)
            buffer_put(out, (char)('0' + at.millisecond / units_ms[++place] % 10));
        else
            buffer_append(out, part->text);
    }
    return true;
}

static bool show_section(Buffer *out, const FormatSection *section, double size) {
    Span all = {section->parts.items, section->parts.items + section->parts.count};
    FractionLayout fraction;
    bool is_fraction = size < 1e15 && find_fraction(&fraction, all);
    if (is_fraction || (count_parts(all, PART_DIGIT) && !count_parts(all, PART_GENERAL))) {
        size_t start = out->size;
        bool is_nonzero = is_fraction ? show_fraction(out, &fraction, size) : show_decimal(out, all, size);
        format_locale_respell(out, start, &section->locale, false);
        return is_nonzero;
    }
    for (const FormatPart *part = all.first; part < all.end; part++) {
        size_t start = out->size;
        if (part->kind == PART_GENERAL || part->kind == PART_TEXT) {
            show_general(out, size);
            format_locale_respell(out, start, &section->locale, true);
        } else {
            buffer_append(out, part->text);
        }
    }
    return size > 0;
}

static bool meets(const FormatSection *section, double number) {
    char sign = number < section->threshold ? '<' : number > section->threshold ? '>' : '=';
    return memchr(section->comparison.data, sign, section->comparison.size);
}

/* The section for a number, or NULL for General. A section that is for negative numbers alone shows no minus sign. */
static const FormatSection *choose_section(bool *signed_by_itself, const NumberFormat *format, double number) {
    const FormatSection *sections = format->sections;
    size_t count = format->count - (format->count == 4 || (format->count > 1 && sections[format->count - 1].has_text));
    for (size_t index = 0; index < count; index++) {
        const FormatSection *section = &sections[index];
        bool usual =
            index ? index == 2 || count == 2 || number < 0 : count == 1 || number > 0 || (count == 2 && number == 0);
        *signed_by_itself = section->comparison.size
                                ? section->comparison.data[0] == '<' && !meets(section, 0) && !meets(section, 1e300)
                                : index == 1;
        if (section->comparison.size ? meets(section, number) : usual)
            return section;
    }
    *signed_by_itself = false;
    return NULL;
}

void number_format_show(Buffer *out, const NumberFormat *format, double number, bool date1904) {
    bool signed_by_itself;
    const FormatSection *section = choose_section(&signed_by_itself, format, number);
    if (section && !section->parts.count)
        return;
    bool minus = number < 0 && !signed_by_itself;
    size_t start = out->size;
    buffer_repeat(out, '-', minus);
    bool timed = section && (section->has_date || section->has_time);
    /* Excel shows #### for a number that is no date. The number says more. */
    if (timed && (number >= 0 || date1904) &&
        show_date(out, section, (Span){section->parts.items, section->parts.items + section->parts.count}, fabs(number),
                  date1904))
        return;
    if (!section || timed) {
        buffer_repeat(out, '-', number < 0 && !minus);
        show_general(out, fabs(number));
    } else if (!show_section(out, section, fabs(number)) && minus && out->size > start) {
        memmove(out->data + start, out->data + start + 1, --out->size - start);
    }
}

bool number_format_can_show(const NumberFormat *format, double number, bool date1904) {
    bool signed_by_itself;
    const FormatSection *section = choose_section(&signed_by_itself, format, number);
    return !section || (!section->has_date && !section->has_time) ||
           ((number >= 0 || date1904) && date_from_serial(&(Moment){0}, fabs(number), date1904, 1));
}

double number_format_round(const NumberFormat *format, double number) {
    bool signed_by_itself;
    const FormatSection *section = choose_section(&signed_by_itself, format, number);
    Span all = section ? (Span){section->parts.items, section->parts.items + section->parts.count} : (Span){0};
    if (!section || section->has_date || section->has_time || !count_parts(all, PART_DIGIT) ||
        count_parts(all, PART_SLASH) || number == 0)
        return number;
    const FormatPart *exponent = find_part(all, PART_EXPONENT);
    const FormatPart *point = find_part((Span){all.first, exponent}, PART_POINT);
    Decimal decimal = decimal_of(fabs(number)), scaled = decimal;
    apply_commas(&scaled, (Span){all.first, exponent});
    int decimals = count_parts((Span){point, exponent}, PART_DIGIT);
    if (exponent < all.end)
        decimals += count_parts((Span){all.first, point}, PART_DIGIT) - decimal.point;
    else
        decimals += 2 * count_parts(all, PART_PERCENT) + scaled.point - decimal.point;
    round_decimal(&decimal, decimals);
    char text[40];
    snprintf(text, sizeof text, "0.%.*se%d", SIGNIFICANT, decimal.digits, decimal.point);
    return copysign(strtod(text, NULL), number) + 0.0;
}

void number_format_show_text(Buffer *out, const NumberFormat *format, Slice text) {
    const FormatSection *section = &format->sections[format->count - 1];
    bool is_for_text = section->has_text || format->count == COUNT(format->sections);
    EACH (part, &section->parts)
        is_for_text &= part->kind != PART_GENERAL;
    if (!is_for_text) {
        buffer_append(out, text);
        return;
    }
    EACH (part, &section->parts)
        buffer_append(out, part->kind == PART_TEXT ? text : part->text);
}
