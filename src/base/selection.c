#include "base/selection.h"

#include "base/number.h"

static bool parse_span(int64_t *first, int64_t *last, Slice text) {
    Slice start;
    if (!slice_split(&start, &text, '-') || !integer_parse(first, slice_trim(start)))
        return false;
    *last = text.data ? INT64_MAX : *first;
    return (!text.data || !slice_trim(text).size || integer_parse(last, slice_trim(text))) && *first >= 1 &&
           *last >= *first;
}

int selection_parse(bool **out, Context *ctx, const Json *value, size_t count, const char *noun) {
    NEED(*out = NEW_ARRAY(ctx, bool, count));
    if (!value) {
        memset(*out, true, count);
        return 0;
    }
    Slice rest = slice_of(cJSON_IsString(value) ? value->valuestring : json_print(ctx, value)), piece;
    if (cJSON_IsArray(value) && rest.size)
        rest = (Slice){rest.data + 1, rest.size - 2};
    while (slice_split(&piece, &rest, ',')) {
        int64_t first, last;
        if (!parse_span(&first, &last, piece))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Count from 1, as in \"2\", \"1-3,7\" or \"5-\".",
                        "\"%.*s\" is not a %s or a range of %ss", SLICE_ARGS(piece), noun, noun);
        if ((uint64_t)first > count)
            return FAIL(ctx, QUIRE_NOT_FOUND, text_format(ctx, "The file has %zu %s(s).", count, noun),
                        "there is no %s %" PRId64, noun, first);
        memset(*out + first - 1, true, MIN((uint64_t)last, count) - (uint64_t)first + 1);
    }
    return 0;
}

const char *selection_text(Context *ctx, const bool *wanted, size_t count) {
    BUFFER(text, ctx);
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && wanted[end];)
            end++;
        if (end > first)
            buffer_format(&text, "%s%zu-%zu", text.size ? "," : "", first + 1, end);
    }
    return buffer_keep(&text, ctx);
}
