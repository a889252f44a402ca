/* The currency that a number format shows. */
#include "base/unicode.h"
#include "query/query.h"

#include <utf8proc.h>

static bool names_currency(Slice text) {
    bool is_code = text.size == 3;
    for (size_t at = 0; at < text.size; at++)
        is_code &= text.data[at] >= 'A' && text.data[at] <= 'Z';
    if (is_code || slice_is(text, "kr") || slice_is(text, "zł") || slice_is(text, "Kč"))
        return true;
    while (text.size)
        if (utf8proc_category(utf8_next(&text)) == UTF8PROC_CATEGORY_SC)
            return true;
    return false;
}

static const char *one_name(Context *ctx, Slice shown) {
    static const char *const same[][2] = {{"EUR", "€"}, {"GBP", "£"}, {"INR", "₹"}, {"US$", "USD"}, {"PLN", "zł"}};
    for (size_t index = 0; index < COUNT(same); index++)
        if (slice_is(shown, same[index][0]))
            return same[index][1];
    return slice_copy(ctx, shown);
}

const char *currency_of_format(Context *ctx, const char *code) {
    for (Slice rest = slice_of(code), shown; rest.size && *rest.data != ';';) {
        const char *start = rest.data;
        int32_t character = utf8_next(&rest);
        if (character == '"' || character == '[') {
            slice_split(&shown, &rest, character == '"' ? '"' : ']');
            /* [$€-407] is a sign with its language, and [$-407] only a language. */
            if (character == '[' && slice_starts(shown, "$") && shown.size > 1 && shown.data[1] != '-')
                return one_name(ctx, (Slice){shown.data + 1, strcspn(shown.data + 1, "-]")});
            if (character == '"' && names_currency(slice_trim(shown)))
                return one_name(ctx, slice_trim(shown));
        } else if ((character == '_' || character == '*') && rest.size) {
            utf8_next(&rest);
        } else if (names_currency(slice_between(start, rest.data))) {
            return one_name(ctx, slice_between(start, rest.data));
        }
    }
    return NULL;
}
