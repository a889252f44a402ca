/* Parses a number format into sections and parts. */
#include "calc/number_format.h"

#include "base/number.h"
#include "base/unicode.h"

/* A part that only keeps room is this text, with a size of 0 until number_format_keep_padding. */
static const char padding[] = " ";

const char *number_format_builtin(int64_t id) {
    static const char *const codes[] = {"General",
                                        "0",
                                        "0.00",
                                        "#,##0",
                                        "#,##0.00",
                                        "$#,##0_);($#,##0)",
                                        "$#,##0_);[Red]($#,##0)",
                                        "$#,##0.00_);($#,##0.00)",
                                        "$#,##0.00_);[Red]($#,##0.00)",
                                        "0%",
                                        "0.00%",
                                        "0.00E+00",
                                        "# ?/?",
                                        "# ?\?/??",
                                        "m/d/yyyy",
                                        "d-mmm-yy",
                                        "d-mmm",
                                        "mmm-yy",
                                        "h:mm AM/PM",
                                        "h:mm:ss AM/PM",
                                        "h:mm",
                                        "h:mm:ss",
                                        "m/d/yyyy h:mm",
                                        [32] = "h:mm",
                                        "h:mm:ss",
                                        [37] = "#,##0_);(#,##0)",
                                        "#,##0_);[Red](#,##0)",
                                        "#,##0.00_);(#,##0.00)",
                                        "#,##0.00_);[Red](#,##0.00)",
                                        "_(* #,##0_);_(* (#,##0);_(* \"-\"_);_(@_)",
                                        "_($* #,##0_);_($* (#,##0);_($* \"-\"_);_(@_)",
                                        "_(* #,##0.00_);_(* (#,##0.00);_(* \"-\"??_);_(@_)",
                                        "_($* #,##0.00_);_($* (#,##0.00);_($* \"-\"??_);_(@_)",
                                        "mm:ss",
                                        "[h]:mm:ss",
                                        "mm:ss.0",
                                        "##0.0E+0",
                                        "@"};
    if (id >= 0 && id < (int64_t)COUNT(codes) && codes[id])
        return codes[id];
    /* These are dates whose look depends on an East Asian or Thai locale. */
    return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 74) || id == 81 ? "yyyy-mm-dd" : NULL;
}

/* ECMA-376 part 1, 18.8.30. The ids from 36 on repeat those from 27 to 35. */
const char *number_format_east_asian(int64_t id, int64_t charset) {
    enum { FIRST = 27, LAST = 58, SIMPLIFIED_CHINESE = 134 };
    static const uint8_t same_as[LAST + 1] = {
        [FIRST] = 27, 28, 28, 30, 31, 32, 33, 34, 35, 27, [50] = 27, 28, 34, 35, 28, 34, 35, 27, 28};
    static const struct {
        int charset;
        const char *codes[9];
    } languages[] = {
        {128,
         {"[$-411]ge.m.d", "[$-411]ggge\"年\"m\"月\"d\"日\"", NULL, "m/d/yy", "yyyy\"年\"m\"月\"d\"日\"",
          "h\"時\"mm\"分\"", "h\"時\"mm\"分\"ss\"秒\"", "yyyy\"年\"m\"月\"", "m\"月\"d\"日\""}},
        {129,
         {"yyyy\"年\" mm\"月\" dd\"日\"", "mm-dd", NULL, "mm-dd-yy", "yyyy\"년\" mm\"월\" dd\"일\"", "h\"시\" mm\"분\"",
          "h\"시\" mm\"분\" ss\"초\"", "yyyy-mm-dd", "yyyy-mm-dd"}},
        {SIMPLIFIED_CHINESE,
         {"yyyy\"年\"m\"月\"", "m\"月\"d\"日\"", NULL, "m-d-yy", "yyyy\"年\"m\"月\"d\"日\"", "h\"时\"mm\"分\"",
          "h\"时\"mm\"分\"ss\"秒\"", "[$-804]AM/PMh\"时\"mm\"分\"", "[$-804]AM/PMh\"时\"mm\"分\"ss\"秒\""}},
        {136,
         {"[$-404]e/m/d", "[$-404]e\"年\"m\"月\"d\"日\"", NULL, "m/d/yy", "yyyy\"年\"m\"月\"d\"日\"",
          "hh\"時\"mm\"分\"", "hh\"時\"mm\"分\"ss\"秒\"", "[$-404]AM/PMhh\"時\"mm\"分\"",
          "[$-404]AM/PMhh\"時\"mm\"分\"ss\"秒\""}},
    };
    if (id < FIRST || id > LAST || !same_as[id])
        return NULL;
    /* Only here do 52 and 53 differ from 55 and 56. */
    if (charset == SIMPLIFIED_CHINESE && (id == 52 || id == 53))
        id = id == 52 ? 27 : 28;
    for (size_t index = 0; index < COUNT(languages); index++)
        if (languages[index].charset == charset)
            return languages[index].codes[same_as[id] - FIRST];
    return NULL;
}

static Slice take(Slice *rest, size_t size) {
    Slice taken = {rest->data, MIN(size, rest->size)};
    *rest = slice_from(*rest, taken.size);
    return taken;
}

static Slice take_character(Slice *rest) {
    const char *start = rest->data;
    if (rest->size)
        utf8_next(rest);
    return slice_between(start, rest->data);
}

static Slice take_until(Slice *rest, char end) {
    const char *found = memchr(rest->data, end, rest->size);
    Slice inside = take(rest, found ? (size_t)(found - rest->data) : rest->size);
    take(rest, 1);
    return inside;
}

static size_t repeats(Slice text) {
    size_t count = 0;
    while (count < text.size && to_lower(text.data[count]) == to_lower(text.data[0]))
        count++;
    return count;
}

/* A currency, a condition, elapsed time, or a colour or locale, which show nothing. */
static FormatPart read_bracket(Context *ctx, FormatSection *section, Slice inside) {
    if (slice_starts(inside, "$")) {
        take(&inside, 1);
        Slice currency = take_until(&inside, '-');
        if (inside.size)
            format_locale_read(&section->locale, ctx, inside);
        return (FormatPart){PART_LITERAL, currency, 0};
    }
    if (slice_starts_caseless(inside, "DBNum") && inside.size == 6 && strchr("1234", inside.data[5]))
        section->locale.double_byte = (uint8_t)(inside.data[5] - '0');
    if (inside.size && strchr("hms", to_lower(inside.data[0])) && repeats(inside) == inside.size)
        return (FormatPart){PART_ELAPSED, inside, to_lower(inside.data[0])};
    size_t size = strspn(inside.data, "<>=");
    if (size && size < inside.size && number_parse(&section->threshold, slice_trim(slice_from(inside, size))))
        section->comparison = (Slice){inside.data, size};
    return (FormatPart){PART_LITERAL, {0}, 0};
}

/* A Thai format may spell its date with these letters. */
static FormatPart read_thai_letters(Slice *rest) {
    static const char *const letters[] = {"ว", "ด", "ป", "ช", "น", "ท"};
    for (size_t index = 0; index < COUNT(letters); index++) {
        size_t count = 0;
        for (; slice_starts(*rest, letters[index]); count++)
            take_character(rest);
        if (count)
            return (FormatPart){PART_DATE, {"????", MIN(count, 4)}, "dMbhms"[index]};
    }
    return (FormatPart){PART_LITERAL, take_character(rest), 0};
}

static bool has_digit(const FormatSection *section) {
    EACH (part, &section->parts)
        if (part->kind == PART_DIGIT)
            return true;
    return false;
}

static FormatPart read_word(FormatSection *section, Slice *rest) {
    enum { CALENDAR_HIJRI = 6 };
    char letter = to_lower(rest->data[0]);
    if (slice_starts_caseless(*rest, "general"))
        return (FormatPart){PART_GENERAL, take(rest, 7), 0};
    if (slice_starts_caseless(*rest, "am/pm") || slice_starts_caseless(*rest, "a/p"))
        return (FormatPart){PART_HALF_DAY, take(rest, rest->data[1] == '/' ? 3 : 5), 0};
    if ((slice_starts_caseless(*rest, "e+") || slice_starts_caseless(*rest, "e-")) && has_digit(section))
        return (FormatPart){PART_EXPONENT, take(rest, 2), 0};
    if (slice_starts(*rest, "上午/下午"))
        return (FormatPart){PART_HALF_DAY, take(rest, strlen("上午/下午")), 0};
    if (slice_starts_caseless(*rest, "b1") || slice_starts_caseless(*rest, "b2")) {
        section->locale.calendar_id = take(rest, 2).data[1] == '2' ? CALENDAR_HIJRI : 0;
        return (FormatPart){PART_LITERAL, {0}, 0};
    }
    if (letter == 'a' && repeats(*rest) > 2)
        return (FormatPart){PART_DATE, take(rest, repeats(*rest)), 'd'};
    if (strchr("ymdhsgeb", letter))
        return (FormatPart){PART_DATE, take(rest, repeats(*rest)), letter == 'm' ? 'M' : letter};
    return text_starts(section->locale.language, "th") ? read_thai_letters(rest)
                                                       : (FormatPart){PART_LITERAL, take_character(rest), 0};
}

static FormatPart read_part(Context *ctx, FormatSection *section, Slice *rest) {
    static const char marks[] = "0#?.,%/@";
    static const FormatPartKind kinds[] = {PART_DIGIT, PART_DIGIT,   PART_DIGIT, PART_POINT,
                                           PART_COMMA, PART_PERCENT, PART_SLASH, PART_TEXT};
    char c = rest->data[0];
    if (c == ',' && !section->parts.count)
        return (FormatPart){PART_LITERAL, take(rest, 1), 0};
    if (strchr(marks, c))
        return (FormatPart){kinds[strchr(marks, c) - marks], take(rest, 1), 0};
    if (!strchr("\"[\\_*", c))
        return read_word(section, rest);
    take(rest, 1);
    if (c == '[')
        return read_bracket(ctx, section, take_until(rest, ']'));
    Slice text = c == '"' ? take_until(rest, '"') : take_character(rest);
    if (c == '_')
        return (FormatPart){PART_LITERAL, {padding, 0}, 0};
    return (FormatPart){PART_LITERAL, c == '*' ? (Slice){0} : text, 0};
}

/* Beside digits and no other part of a date, as in 0.0 g or 0 b, these letters are only letters. */
static void keep_letters_of_units(FormatSection *section) {
    bool has_digits = false, has_date = false;
    EACH (part, &section->parts) {
        has_digits |= part->kind == PART_DIGIT || part->kind == PART_GENERAL || part->kind == PART_TEXT;
        has_date |= part->unit && !strchr("geb", part->unit);
    }
    EACH (part, &section->parts)
        if (has_digits && !has_date && part->unit)
            *part = (FormatPart){PART_LITERAL, part->text, 0};
}

/* Where one place counts a unit's whole time, as [h] does, so does every other place of that unit. */
static void share_elapsed_unit(FormatSection *section) {
    char unit = 0;
    EACH (part, &section->parts)
        unit = part->kind == PART_ELAPSED && !unit ? part->unit : unit;
    EACH (part, &section->parts)
        if (unit && part->unit == unit)
            part->kind = PART_ELAPSED;
}

/* "m" means minutes after hours, before seconds, or after seconds that have no minutes yet; and else the month. */
static int classify(Context *ctx, FormatSection *section) {
    keep_letters_of_units(section);
    bool has_names = false, has_era = false, has_minutes = false;
    FormatPart *previous = NULL;
    EACH (part, &section->parts) {
        if (!part->unit)
            continue;
        if (previous && part->unit == 'M' && part->text.size <= 2 &&
            (previous->unit == 'h' || (previous->unit == 's' && !has_minutes)))
            part->unit = 'm';
        if (previous && part->unit == 's' && previous->unit == 'M' && previous->text.size <= 2)
            previous->unit = 'm';
        has_minutes |= part->unit == 'm' || (previous && previous->unit == 'm');
        previous = part;
    }
    share_elapsed_unit(section);
    EACH (part, &section->parts) {
        section->has_date |= part->unit && strchr("yMdgeb", part->unit);
        section->has_time |= (part->unit && strchr("hms", part->unit)) || part->kind == PART_HALF_DAY;
        section->has_elapsed |= part->kind == PART_ELAPSED;
        section->has_text |= part->kind == PART_TEXT;
        section->has_half_day |= part->kind == PART_HALF_DAY;
        has_names |= part->kind == PART_HALF_DAY || ((part->unit == 'M' || part->unit == 'd') && part->text.size > 2);
        has_era |= part->unit == 'g' || part->unit == 'e';
    }
    return format_locale_open(&section->locale, ctx, section->has_date, has_names, has_era);
}

/* The only digits that a time may have are the decimals of its seconds. */
static bool mixes_dates_and_digits(const FormatSection *section) {
    bool follows_point = false;
    EACH (part, &section->parts) {
        if ((section->has_date || section->has_time) &&
            ((part->kind == PART_DIGIT && !follows_point) || part->kind == PART_TEXT))
            return true;
        follows_point = part->kind == PART_POINT || (follows_point && part->kind == PART_DIGIT);
    }
    return false;
}

void number_format_keep_padding(NumberFormat *format) {
    for (size_t index = 0; index < format->count; index++)
        EACH (part, &format->sections[index].parts)
            if (part->text.data == padding || (part->kind == PART_DIGIT && part->text.data[0] == '?'))
                part->text = slice_of(padding);
}

int number_format_parse(NumberFormat *out, Context *ctx, const char *code) {
    *out = (NumberFormat){.code = text_is_empty(code) ? "General" : code, .count = 1};
    for (Slice rest = utf8_head(slice_of(out->code), 1024); rest.size;) {
        FormatSection *section = &out->sections[out->count - 1];
        if (rest.data[0] != ';') {
            FormatPart part = read_part(ctx, section, &rest);
            TRY(LIST_ADD(ctx, &section->parts, part));
        } else if (take(&rest, 1).size && out->count < COUNT(out->sections)) {
            out->count++;
        }
    }
    for (size_t index = 0; index < out->count; index++)
        TRY(classify(ctx, &out->sections[index]));
    for (size_t index = 0; index < out->count; index++)
        out->is_faulty |= mixes_dates_and_digits(&out->sections[index]);
    const FormatSection *first = &out->sections[0];
    out->shows_date = first->has_date;
    out->is_date = (first->has_date || first->has_time) && !first->has_elapsed;
    return 0;
}
