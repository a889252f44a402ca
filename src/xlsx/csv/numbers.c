/* Numbers as people type them: 1,234.50, 1.234,5 €, (300), 12 %. */
#include "base/number.h"
#include "xlsx/csv/typing.h"

enum { MOST_DIGITS = 15, LONGEST_FIELD = 48 };

typedef struct Spelled {
    Slice digits;        /* With their marks. */
    Slice before, after; /* A currency. */
    bool negative, percent;
} Spelled;

static bool take_front(Slice *text, const char *mark) {
    bool found = slice_starts(*text, mark);
    *text = found ? slice_from(*text, strlen(mark)) : *text;
    return found;
}

static bool take_back(Slice *text, const char *mark) {
    size_t size = strlen(mark);
    bool found = text->size >= size && slice_is(slice_from(*text, text->size - size), mark);
    text->size -= found ? size : 0;
    return found;
}

static bool take_any(Slice *taken, Slice *text, bool (*take)(Slice *, const char *), const char *const *marks) {
    /* No mark starts or ends with a digit. */
    if (!text->size || is_digit(text->data[take == take_front ? 0 : text->size - 1]))
        return false;
    for (; *marks; marks++) {
        if (take(text, *marks)) {
            *taken = slice_of(*marks);
            return true;
        }
    }
    return false;
}

static const char *const spaces[] = {" ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", NULL};

static Spelled take_apart(Slice text) {
    static const char *const currencies[] = {"$",   "€",   "£",   "¥",   "₹",   "R$",  "CHF", "USD", "EUR",
                                             "GBP", "kr",  "zł",  "₩",   "₽", "₺",   "₪",   "US$", "A$",
                                             "C$",  "NZ$", "HK$", "JPY", "CNY", "CAD", "AUD", "NZD", "INR",
                                             "SEK", "NOK", "DKK", "PLN", "Kč",  NULL},
                             *const minuses[] = {"-", "−", NULL};
    Spelled spelled = {0};
    Slice unused;
    spelled.negative = text.size > 2 && text.data[0] == '(' && text.data[text.size - 1] == ')';
    text = spelled.negative ? (Slice){text.data + 1, text.size - 2} : text;
    spelled.negative = spelled.negative || take_any(&unused, &text, take_front, minuses);
    if (take_any(&spelled.before, &text, take_front, currencies)) {
        take_any(&unused, &text, take_front, spaces);
        spelled.negative = spelled.negative || take_any(&unused, &text, take_front, minuses);
    } else if ((spelled.percent = take_back(&text, "%")) == true ||
               take_any(&spelled.after, &text, take_back, currencies)) {
        take_any(&unused, &text, take_back, spaces);
    }
    spelled.negative = spelled.negative || take_back(&text, "-");
    spelled.digits = text;
    return spelled;
}

/* Groups have three digits, or two before the last as in India. */
static bool read_digits(char out[LONGEST_FIELD], bool *grouped, size_t *decimals, Slice text, unsigned way) {
    char point = way == WAY_POINT ? '.' : ',';
    const char *const group_marks[] = {way == WAY_POINT ? "," : ".", "'", "’", NULL};
    size_t size = 0, run = 0;
    Slice mark;
    *grouped = false;
    for (*decimals = 0; text.size && size < LONGEST_FIELD - 12;) {
        if (is_digit(text.data[0])) {
            out[size++] = text.data[0];
            text = slice_from(text, 1);
            run++;
        } else if (take_any(&mark, &text, take_front, group_marks) || take_any(&mark, &text, take_front, spaces)) {
            if (!run || run > 3 || out[0] == '0' || (*grouped && run != 3 && (run != 2 || !slice_is(mark, ","))))
                return false;
            *grouped = true;
            run = 0;
        } else {
            break;
        }
    }
    if ((*grouped && run != 3) || (size > 1 && out[0] == '0') || size > MOST_DIGITS ||
        size + text.size >= LONGEST_FIELD)
        return false;
    if (text.size > 1 && text.data[0] == point && is_digit(text.data[1])) {
        out[size++] = '.';
        for (text = slice_from(text, 1); text.size && is_digit(text.data[0]); text = slice_from(text, 1), ++*decimals)
            out[size++] = text.data[0];
    }
    /* 12E3 with no sign or point is more often a code than a number. */
    bool has_exponent = text.size > 1 && to_lower(text.data[0]) == 'e' && (*decimals || !is_digit(text.data[1]));
    memcpy(out + size, text.size ? text.data : "", text.size);
    out[size + text.size] = 0;
    return size && (!text.size || has_exponent);
}

static bool read_number(double *out, Spelled *spelled, bool *grouped, size_t *decimals, Slice text, unsigned way) {
    char digits[LONGEST_FIELD + 4];
    *spelled = take_apart(text);
    if (!read_digits(digits, grouped, decimals, spelled->digits, way))
        return false;
    if (spelled->percent)
        memcpy(digits + strlen(digits), "e-2", 4);
    bool parsed = number_parse(out, slice_of(digits));
    *out = parsed && spelled->negative ? -*out : *out;
    return parsed;
}

bool field_read_number(Buffer *stored, Buffer *format, Slice text, unsigned way) {
    Spelled spelled;
    bool grouped;
    size_t decimals;
    double number = 0;
    if (!read_number(&number, &spelled, &grouped, &decimals, text, way))
        return false;
    number_add(stored, number);
    if (!grouped && !spelled.percent && !spelled.before.size && !spelled.after.size)
        return true;
    buffer_format(format, spelled.before.size ? "\"%.*s\"" : "%.*s", SLICE_ARGS(spelled.before));
    buffer_format(format, "%s%s", spelled.percent ? "0" : "#,##0", decimals ? "." : "");
    buffer_repeat(format, '0', MIN(decimals, 9));
    buffer_format(format,
                  spelled.after.size ? "\" %.*s\""
                  : spelled.percent  ? "%.*s%%"
                                     : "%.*s",
                  SLICE_ARGS(spelled.after));
    return true;
}

/* Digits with at most one point, which is nearly every number. */
static bool classify_plain(Field *out, Slice text) {
    size_t start = text.data[0] == '-', point = 0;
    for (size_t at = start; at < text.size; at++) {
        if (text.data[at] == '.' && !point && at > start && at + 1 < text.size)
            point = at;
        else if (!is_digit(text.data[at]))
            return false;
    }
    size_t whole = (point ? point : text.size) - start;
    if (!whole || whole > MOST_DIGITS || (whole > 1 && text.data[start] == '0') || text.size > 30) {
        *out = (Field){.kind = point || start ? FIELD_TEXT : FIELD_CODE};
        return true;
    }
    bool could_group = point && whole <= 3 && text.size - point == 4 && text.data[start] != '0';
    *out = (Field){FIELD_NUMBER, point && !could_group ? WAY_POINT : EITHER_WAY, could_group, true};
    return true;
}

Field field_classify(Slice text) {
    Field field = {.kind = text.size ? FIELD_TEXT : FIELD_EMPTY};
    if (!text.size || text.size > LONGEST_FIELD || classify_plain(&field, text))
        return field;
    char first = to_lower(text.data[0]);
    if ((first == 't' || first == 'f') && slice_is_caseless(text, first == 't' ? "true" : "false"))
        return (Field){.kind = FIELD_BOOLEAN};
    size_t letters = 0;
    while (letters < text.size && is_letter(text.data[letters]))
        letters++;
    if (letters == text.size || (letters > 3 && !memchr(text.data, ',', text.size)))
        return field;
    double values[2] = {0};
    for (uint8_t way = WAY_POINT; way <= (uint8_t)WAY_COMMA; way++) {
        Spelled spelled;
        bool grouped;
        size_t decimals;
        field.ways |= read_number(&values[way - 1], &spelled, &grouped, &decimals, text, way) ? way : 0;
    }
    if (field.ways)
        return (Field){FIELD_NUMBER, field.ways, field.ways == EITHER_WAY && values[0] != values[1], false};
    char dates[2][DATE_SIZE];
    for (uint8_t way = WAY_DAY_FIRST; way <= (uint8_t)WAY_MONTH_FIRST; way++)
        field.ways |= field_read_date(dates[way - 1], text, way) ? way : 0;
    return field.ways
               ? (Field){FIELD_DATE, field.ways, field.ways == EITHER_WAY && !text_equal(dates[0], dates[1]), false}
               : field;
}
