#include "xlsx/collation.h"

#include "base/unicode.h"

#include <utf8proc.h>

const char *collation_key(Context *ctx, Slice text) {
    enum { MOST_PARTS = 8, FIRST_ACCENTED = 0x80 };
    const char *folded = unicode_fold(ctx, text);
    BUFFER(key, ctx);
    for (Slice rest = slice_of(folded); rest.size;) {
        int32_t parts[MOST_PARTS] = {utf8_next(&rest)};
        utf8proc_ssize_t count =
            parts[0] < FIRST_ACCENTED
                ? 1
                : utf8proc_decompose_char(parts[0], parts, MOST_PARTS, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD, NULL);
        for (utf8proc_ssize_t index = 0; index < MIN(count, (utf8proc_ssize_t)MOST_PARTS); index++)
            if (utf8proc_category(parts[index]) != UTF8PROC_CATEGORY_MN)
                utf8_add(&key, parts[index]);
    }
    if (slice_is(buffer_slice(&key), folded))
        return folded;
    buffer_put(&key, '\1');
    buffer_add(&key, folded);
    return buffer_keep(&key, ctx);
}
