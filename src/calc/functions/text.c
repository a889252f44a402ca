/* Cutting, joining and changing text. Those that count bytes count as an English Excel does, by characters. */
#include "calc/functions/families.h"
#include "calc/functions/toolkit.h"
#include "calc/functions/units.h"

#include <utf8proc.h>

enum { LOWER, UPPER, PROPER };
enum { WINDOWS_CODES, UNICODE_CODES };

static Datum run_length(Calc *calc, const Arguments *arguments) {
    (void)calc;
    return of_number((double)utf16_length(text_of(arguments->at[0])));
}

/* The variant says whether it takes from the end. */
static Datum run_end(Calc *calc, const Arguments *arguments) {
    Slice text = text_of(arguments->at[0]);
    double count = arguments->count > 1 ? arguments->at[1].number : 1;
    (void)calc;
    if (count < 0)
        return BAD_VALUE;
    if (!arguments->function->variant)
        return of_text(units_head(text, count));
    size_t start = text.size;
    while (start && count >= 1) {
        while (--start && (text.data[start] & 0xC0) == 0x80) {
        }
        count -= (uint8_t)text.data[start] >= 0xF0 ? 2 : 1;
    }
    return of_text(slice_from(text, start));
}

static Datum run_middle(Calc *calc, const Arguments *arguments) {
    const Datum *at = arguments->at;
    (void)calc;
    if (at[1].number < 1 || at[2].number < 0)
        return BAD_VALUE;
    return of_text(units_head(units_after(text_of(at[0]), at[1].number - 1), at[2].number));
}

static Datum run_replace(Calc *calc, const Arguments *arguments) {
    const Datum *at = arguments->at;
    BUFFER(text, calc->ctx);
    if (at[1].number < 1 || at[2].number < 0)
        return BAD_VALUE;
    Slice head = units_head(text_of(at[0]), at[1].number - 1);
    buffer_append(&text, head);
    buffer_append(&text, text_of(at[3]));
    buffer_append(&text, units_after(slice_from(text_of(at[0]), head.size), at[2].number));
    return calc_text(calc, &text);
}

static Datum run_case(Calc *calc, const Arguments *arguments) {
    int kind = arguments->function->variant;
    bool follows_letter = false;
    BUFFER(text, calc->ctx);
    for (Slice rest = text_of(arguments->at[0]); rest.size;) {
        int32_t character = utf8_next(&rest);
        utf8proc_category_t category = utf8proc_category(character);
        bool raises = kind == UPPER || (kind == PROPER && !follows_letter);
        /* Excel has no capital for ß or µ, and no final sigma. */
        if (character != 0xDF && character != 0xB5)
            character = raises ? utf8proc_toupper(character) : utf8proc_tolower(character);
        follows_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC;
        utf8_add(&text, character);
    }
    return calc_text(calc, &text);
}

static Datum run_trim(Calc *calc, const Arguments *arguments) {
    BUFFER(text, calc->ctx);
    for (Slice rest = text_of(arguments->at[0]), word; slice_split(&word, &rest, ' ');) {
        buffer_add(&text, word.size && text.size ? " " : "");
        buffer_append(&text, word);
    }
    return calc_text(calc, &text);
}

static Datum run_clean(Calc *calc, const Arguments *arguments) {
    BUFFER(text, calc->ctx);
    for (Slice rest = text_of(arguments->at[0]); rest.size;) {
        int32_t character = utf8_next(&rest);
        if (character >= ' ' && (character < 0x80 || character > 0x9F))
            utf8_add(&text, character);
    }
    return calc_text(calc, &text);
}

static Datum run_repeat(Calc *calc, const Arguments *arguments) {
    Slice piece = text_of(arguments->at[0]);
    double times = trunc(arguments->at[1].number);
    BUFFER(text, calc->ctx);
    if (arguments->at[1].number < 0 || times * (double)utf16_length(piece) > LONGEST_TEXT)
        return BAD_VALUE;
    for (size_t count = piece.size ? (size_t)times : 0; count; count--)
        buffer_append(&text, piece);
    return calc_text(calc, &text);
}

static Datum run_exact(Calc *calc, const Arguments *arguments) {
    (void)calc;
    return of_boolean(slice_equal(text_of(arguments->at[0]), text_of(arguments->at[1])));
}

static Datum run_concatenate(Calc *calc, const Arguments *arguments) {
    BUFFER(text, calc->ctx);
    for (size_t index = 0; index < arguments->count; index++)
        buffer_append(&text, text_of(arguments->at[index]));
    return calc_text(calc, &text);
}

typedef struct Joining {
    Calc *calc;
    Buffer *text;
    const Array *separators; /* Used in turn; NULL for none. */
    bool skips_empty;
    size_t count;
    Datum fault;
} Joining;

static bool join_value(void *payload, Datum value, const Reference *cell) {
    Joining *job = payload;
    const Array *separators = job->separators;
    Datum piece = calc_to_text(job->calc, value), separator = EMPTY;
    (void)cell;
    if (piece.kind == DATUM_TEXT && !piece.size && job->skips_empty)
        return true;
    if (separators && job->count) {
        size_t place = (job->count - 1) % ((size_t)separators->rows * separators->columns);
        separator = calc_to_text(job->calc, array_at(separators, (uint32_t)(place / separators->columns),
                                                     (uint32_t)(place % separators->columns)));
    }
    job->count++;
    buffer_append(job->text, text_of(separator));
    buffer_append(job->text, text_of(piece));
    job->fault = is_fault(separator) ? separator : piece;
    if (job->text->size > 3 * LONGEST_TEXT)
        job->fault = BAD_CALCULATION;
    return !is_fault(job->fault);
}

static Datum join_all(Joining *job, const Datum *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (job->skips_empty) {
            if (!calc_each(job->calc, values[index], join_value, job))
                return is_fault(job->fault) ? job->fault : MISSING;
            continue;
        }
        const Array *array = calc_array(job->calc, values[index]);
        if (!array || !calc_spend(job->calc, (uint64_t)array->rows * array->columns / 4))
            return MISSING;
        for (uint32_t row = 0; row < array->rows; row++)
            for (uint32_t column = 0; column < array->columns; column++)
                if (!join_value(job, array_at(array, row, column), NULL))
                    return job->fault;
    }
    Datum joined = calc_text(job->calc, job->text);
    return joined.kind == DATUM_ERROR ? BAD_CALCULATION : joined;
}

static Datum run_concat(Calc *calc, const Arguments *arguments) {
    BUFFER(text, calc->ctx);
    return join_all(&(Joining){calc, &text, .skips_empty = true}, arguments->at, arguments->count);
}

static Datum run_text_join(Calc *calc, const Arguments *arguments) {
    BUFFER(text, calc->ctx);
    Joining job = {calc, &text, calc_array(calc, arguments->at[0]), .skips_empty = number_or(arguments, 1, 1) != 0};
    if (!job.separators)
        return MISSING;
    PASS(job.separators->items[0]);
    return join_all(&job, arguments->at + 2, arguments->count - 2);
}

/* Windows-1252 from 128 to 159. Its other codes are Unicode's own. */
static const uint16_t windows_codes[] = {0x20AC, 0x81,   0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                         0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x8D,   0x017D, 0x8F,
                                         0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x9D,   0x017E, 0x0178};

static Datum run_character(Calc *calc, const Arguments *arguments) {
    bool is_unicode = arguments->function->variant == UNICODE_CODES;
    double code = trunc(arguments->at[0].number);
    BUFFER(text, calc->ctx);
    if (code < 1 || code > (is_unicode ? 0x10FFFF : 0xFF))
        return BAD_VALUE;
    int32_t character = (int32_t)code;
    if ((character >= 0xD800 && character <= 0xDFFF) || (character & 0xFFFE) == 0xFFFE)
        return NOT_AVAILABLE;
    utf8_add(&text, !is_unicode && character >= 0x80 && character < 0xA0 ? windows_codes[character - 0x80] : character);
    return calc_text(calc, &text);
}

static Datum run_code(Calc *calc, const Arguments *arguments) {
    Slice text = text_of(arguments->at[0]);
    if (!text.size)
        return BAD_VALUE;
    int32_t character = utf8_next(&text);
    if (arguments->function->variant == UNICODE_CODES || character < 0x80 || (character >= 0xA0 && character <= 0xFF))
        return of_number(character);
    for (size_t index = 0; index < COUNT(windows_codes); index++)
        if (windows_codes[index] == character)
            return of_number(0x80 + (double)index);
    /* For a letter such as Ł, Windows gives the code of one that looks like it. */
    return character < 0x250 ? calc_give_up(calc, "CODE of that letter depends on the system") : of_number('?');
}

static Datum run_encode_url(Calc *calc, const Arguments *arguments) {
    Slice plain = text_of(arguments->at[0]);
    BUFFER(text, calc->ctx);
    for (const char *at = plain.data; at < plain.data + plain.size; at++) {
        if (is_letter(*at) || is_digit(*at) || *at == '-' || *at == '_' || *at == '.')
            buffer_put(&text, *at);
        else
            buffer_format(&text, "%%%02X", (uint8_t)*at);
    }
    return calc_text(calc, &text);
}

static Datum run_hyperlink(Calc *calc, const Arguments *arguments) {
    (void)calc;
    return arguments->count > 1 ? arguments->at[1] : of_text(text_of(arguments->at[0]));
}

const Function text_functions[] = {{"LEN", 1, 1, "t", run_length, 0, 0},
                                   {"LEFT", 1, 2, "tn", run_end, 0, false},
                                   {"RIGHT", 1, 2, "tn", run_end, 0, true},
                                   {"MID", 3, 3, "tn", run_middle, 0, 0},
                                   {"REPLACE", 4, 4, "tnnt", run_replace, 0, 0},
                                   {"LOWER", 1, 1, "t", run_case, 0, LOWER},
                                   {"UPPER", 1, 1, "t", run_case, 0, UPPER},
                                   {"PROPER", 1, 1, "t", run_case, 0, PROPER},
                                   {"TRIM", 1, 1, "t", run_trim, 0, 0},
                                   {"CLEAN", 1, 1, "t", run_clean, 0, 0},
                                   {"REPT", 2, 2, "tn", run_repeat, 0, 0},
                                   {"EXACT", 2, 2, "t", run_exact, 0, 0},
                                   {"CONCATENATE", 1, 255, "t", run_concatenate, 0, 0},
                                   {"CONCAT", 1, 254, "r", run_concat, NEWER, 0},
                                   /* Excel stores a text of more than 255 characters in a formula as such a call. */
                                   {"_LONGTEXT", 1, 255, "t", run_concatenate, NEWER, 0},
                                   {"TEXTJOIN", 3, 254, "rbr", run_text_join, NEWER, 0},
                                   {"CHAR", 1, 1, "n", run_character, 0, WINDOWS_CODES},
                                   {"CODE", 1, 1, "t", run_code, 0, WINDOWS_CODES},
                                   {"UNICHAR", 1, 1, "n", run_character, NEWER, UNICODE_CODES},
                                   {"UNICODE", 1, 1, "t", run_code, NEWER, UNICODE_CODES},
                                   {"ENCODEURL", 1, 1, "t", run_encode_url, NEWER, 0},
                                   {"HYPERLINK", 1, 2, "tv", run_hyperlink, 0, 0},
                                   {"LENB", 1, 1, "t", run_length, 0, 0},
                                   {"LEFTB", 1, 2, "tn", run_end, 0, false},
                                   {"RIGHTB", 1, 2, "tn", run_end, 0, true},
                                   {"MIDB", 3, 3, "tn", run_middle, 0, 0},
                                   {"REPLACEB", 4, 4, "tnnt", run_replace, 0, 0},
                                   {.name = ""}};
