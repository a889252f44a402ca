#include "base/csv.h"

#include "base/icu.h"
#include "base/unicode.h"
#include "base/vector.h"

#include <unicode/ucnv.h>

enum { SAMPLE_LINE_ENDS = 2000, MOST_COUNTED = 512, USUAL_FIELDS = 32 };
/* Of 100. Up to here ICU is often wrong about a few words. */
enum { DOUBTFUL_CONFIDENCE = 25 };

static const char *marked_encoding(Slice bytes) {
    if (slice_starts(bytes, "\xFF\xFE") || slice_starts(bytes, "\xFE\xFF"))
        return bytes.size >= 4 && !bytes.data[2] && !bytes.data[3] ? "UTF-32" : "UTF-16";
    if (bytes.size >= 4 && !bytes.data[0] != !bytes.data[1] && !bytes.data[0] == !bytes.data[2] &&
        !bytes.data[1] == !bytes.data[3])
        return bytes.data[0] ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

bool looks_like_text(Slice head) {
    if (slice_starts(head, "\xFF\xFE") || slice_starts(head, "\xFE\xFF"))
        return true;
    bool is_wide = marked_encoding(head);
    size_t odd = 0;
    for (size_t at = 0; at < head.size; at++)
        odd += (uint8_t)head.data[at] < ' ' && !is_space(head.data[at]) && head.data[at] != '\f' &&
               head.data[at] != '\x1A' && head.data[at] != '\x1B' && (head.data[at] || !is_wide);
    return head.size > odd && odd <= MAX(head.size / (is_wide ? 8 : 200), 1);
}

static void close_converter(void *converter) {
    ucnv_close(converter);
}

static int recode(Slice *out, Context *ctx, Slice bytes, const char *encoding) {
    SCRATCH(scratch, ctx);
    UErrorCode code = U_ZERO_ERROR;
    /* As in browsers, Latin-1 stands for the Windows code page, which only adds to it. */
    UConverter *converter = ucnv_open(ucnv_compareNames(encoding, "ISO-8859-1") ? encoding : "windows-1252", &code);
    if (!converter)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use a name such as utf-8, windows-1250 or shift_jis.",
                    "the encoding \"%s\" is not known", text_brief(ctx, encoding, 40));
    TRY(context_defer(&scratch, close_converter, converter));
    int32_t room = (int32_t)MIN(bytes.size * 3 + 4, (size_t)INT32_MAX);
    char *text = context_allocate(ctx, (size_t)room);
    NEED(text);
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &code);
    int32_t size = ucnv_toAlgorithmic(UCNV_UTF8, converter, text, room, bytes.data, (int32_t)bytes.size, &code);
    if (U_FAILURE(code))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name its encoding, or save it as UTF-8.",
                    "the text is not in the encoding %s", encoding);
    *out = (Slice){text, (size_t)size};
    return 0;
}

/* ICU reads only the first 8,000 bytes, so it is given the text from shortly before the first that says anything. */
static int detect(const char **encoding, Context *ctx, Slice bytes) {
    Icu icu;
    UErrorCode code = U_ZERO_ERROR;
    size_t plain = 0;
    while (plain < bytes.size && !(bytes.data[plain] & 0x80))
        plain++;
    bytes = slice_from(bytes, plain - MIN(plain, (size_t)KIB));
    TRY(icu_load(&icu, ctx));
    UCharsetDetector *detector = icu.ucsdet_open(&code);
    icu.ucsdet_setText(detector, bytes.data, (int32_t)MIN(bytes.size, (size_t)MIB), &code);
    const UCharsetMatch *match = icu.ucsdet_detect(detector, &code);
    bool is_sure = match && icu.ucsdet_getConfidence(match, &code) > DOUBTFUL_CONFIDENCE;
    *encoding = is_sure ? text_copy(ctx, icu.ucsdet_getName(match, &code)) : NULL;
    icu.ucsdet_close(detector);
    if (!*encoding)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name its encoding, such as windows-1252, or save it as UTF-8.",
                    "the text is not UTF-8, and has too few words to tell its encoding");
    context_warn(ctx, "encoding_assumed", "The text is not UTF-8, and was found to be %s.", *encoding);
    return 0;
}

int text_decode(Slice *out, Context *ctx, Slice bytes, const char *encoding) {
    *out = bytes;
    encoding = encoding ? encoding : marked_encoding(bytes);
    if (!encoding && !utf8_is_valid(bytes))
        TRY(detect(&encoding, ctx, bytes));
    if (encoding && bytes.size)
        TRY(recode(out, ctx, bytes, encoding));
    while (slice_starts(*out, "\xEF\xBB\xBF"))
        *out = slice_from(*out, 3);
    out->size -= out->size && out->data[out->size - 1] == '\x1A';
    return 0;
}

/* How many lines share the commonest count of a separator, weighted a little by that count. Every separator is judged
 * on the same lines, or one that is only in some cells of a long file would do as well as the real one. */
static size_t consistency(Slice text, char separator) {
    size_t lines_with[MOST_COUNTED] = {0}, count = 0, line_ends = 0, best = 0;
    bool quoted = false;
    for (size_t at = 0; at <= text.size && line_ends < SAMPLE_LINE_ENDS; at++) {
        char c = at < text.size ? text.data[at] : '\n';
        quoted ^= c == '"';
        count += c == separator && !quoted;
        if (quoted || (c != '\n' && c != '\r'))
            continue;
        line_ends++;
        if (!count)
            continue;
        count = MIN(count, (size_t)MOST_COUNTED - 1);
        size_t score = ++lines_with[count] * MOST_COUNTED;
        best = MAX(best, score + (separator == ',' ? 0 : MIN(count, 2)));
        count = 0;
    }
    return best;
}

/* As a chat gives a table. */
static Slice without_fence(Slice text) {
    Slice inner = slice_trim(text), first_line;
    if (!slice_starts(inner, "```") || !slice_split(&first_line, &inner, '\n') || inner.size < 3 ||
        !slice_is(slice_from(inner, inner.size - 3), "```"))
        return text;
    return (Slice){inner.data, inner.size - 3};
}

void csv_open(Csv *out, Slice text, char separator) {
    text = without_fence(text);
    size_t quote = slice_starts(text, "\"");
    if (slice_starts_caseless(slice_from(text, quote), "sep=") && text.size > quote + 4) {
        separator = separator ? separator : text.data[quote + 4];
        size_t end = quote + 5;
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r')
            end++;
        text = slice_from(text, end + (slice_starts(slice_from(text, end), "\r\n") ? 2 : end < text.size));
    }
    *out = (Csv){text, separator ? separator : ','};
    size_t best = 0;
    for (const char *choice = "\t;,|"; !separator && *choice; choice++) {
        Slice head = utf8_head(text, 1 << 20);
        size_t score = head.size && memchr(head.data, *choice, head.size) ? consistency(head, *choice) : 0;
        out->separator = score > best ? *choice : out->separator;
        best = MAX(best, score);
    }
}

static inline const char *field_end(const char *at, const char *end, char separator) {
    for (size_t plain; end - at >= VECTOR_SIZE; at += plain) {
        Vector bytes = vector_load(at);
        plain = vector_first((bytes == (signed char)separator) | (bytes == '\n') | (bytes == '\r'));
        if (plain < VECTOR_SIZE)
            return at + plain;
    }
    while (at < end && *at != separator && *at != '\n' && *at != '\r')
        at++;
    return at;
}

/* Text after the closing quote belongs to the field too, as in Excel. */
static int take_quoted(Slice *field, Context *scratch, const char **at, const char *end, char separator) {
    BUFFER(text, scratch);
    for (const char *from = *at + 1;;) {
        const char *quote = memchr(from, '"', (size_t)(end - from));
        if (!quote)
            return FAIL(scratch, QUIRE_CORRUPT, "Close the quote, or write a quote inside a field as two.",
                        "a quoted field is never closed: %s",
                        text_brief(scratch, slice_copy(scratch, utf8_head(slice_between(*at, end), 60)), 50));
        bool doubled = quote + 1 < end && quote[1] == '"';
        for (; from < quote + doubled; from++)
            if (*from != '\r' || from[1] != '\n')
                buffer_put(&text, *from == '\r' ? '\n' : *from);
        from = quote + 1 + doubled;
        if (doubled)
            continue;
        *at = field_end(from, end, separator);
        buffer_append(&text, slice_trim(slice_between(from, *at)).size ? slice_between(from, *at) : (Slice){0});
        *field = slice_keep(scratch, buffer_slice(&text));
        return 0;
    }
}

int csv_next(CsvFields *fields, Context *scratch, Slice *rest, char separator) {
    if (!rest->size)
        return STOP;
    const char *at = rest->data, *end = at + rest->size;
    *fields = (CsvFields){.capacity = USUAL_FIELDS};
    NEED(fields->items = context_allocate(scratch, USUAL_FIELDS * sizeof(Slice)));
    for (;; at++) {
        const char *start = at;
        TRY(LIST_GROW(scratch, fields));
        Slice *field = &fields->items[fields->count++];
        while (at < end && *at == ' ')
            at++;
        if (at < end && *at == '"')
            TRY(take_quoted(field, scratch, &at, end, separator));
        else
            *field = slice_between(start, at = field_end(at, end, separator));
        if (at == end || *at != separator)
            break;
    }
    while (at < end && *at == '\r' && at + 1 < end &&
           (at[1] == '\n' || (at[1] == '\r' && at + 2 < end && at[2] == '\n')))
        at++;
    *rest = slice_between(at + (at < end), end);
    return 0;
}

/* Text that has the guard already gets another, so that taking one off always gives it back. */
static bool needs_guard(Slice text) {
    while (text.size && *text.data == '\'')
        text = slice_from(text, 1);
    return text.size && *text.data && strchr("=+-@\t\r", *text.data);
}

bool csv_is_guarded(Slice field) {
    return field.size > 1 && *field.data == '\'' && needs_guard(field);
}

void csv_add_text(Buffer *out, Slice text, bool guard) {
    bool quoted = false, runs = guard && needs_guard(text);
    /* Any of these could pass for the separator. */
    static const bool needs_quotes[256] = {
        [','] = true, [';'] = true, ['\t'] = true, ['|'] = true, ['"'] = true, ['\n'] = true, ['\r'] = true};
    for (size_t at = 0; at < text.size; at++)
        quoted |= needs_quotes[(uint8_t)text.data[at]];
    if (!quoted && !runs) {
        buffer_append(out, text);
        return;
    }
    buffer_add(out, runs ? "\"'" : "\"");
    for (size_t at = 0; at < text.size; at++)
        buffer_repeat(out, text.data[at], text.data[at] == '"' ? 2 : 1);
    buffer_put(out, '"');
}
