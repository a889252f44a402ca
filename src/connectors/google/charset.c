/* A body's bytes as UTF-8. */
#include "base/unicode.h"
#include "connectors/google/google.h"

#include <errno.h>
#include <iconv.h>

/* Mail programs write a wider charset than they name, and some name it as iconv does not. */
static const char *meant_by(const char *label) {
    static const char *const meanings[][2] = {
        {"us-ascii ascii iso-8859-1 latin1", "CP1252"},
        {"iso-8859-9", "CP1254"},
        {"iso-8859-8-i", "ISO-8859-8"},
        {"tis-620 iso-8859-11 windows-874", "CP874"},
        {"gb2312 gbk x-gbk", "GB18030"},
        {"ks_c_5601-1987 euc-kr", "CP949"},
        {"shift_jis shift-jis x-sjis", "CP932"},
        {"unicode-1-1-utf-7", "UTF-7"},
    };
    for (size_t index = 0; index < COUNT(meanings); index++)
        if (text_in(label, meanings[index][0]))
            return meanings[index][1];
    return label;
}

static const char *label_in(Context *ctx, const char *content_type) {
    const char *named = strcasestr(content_type, "charset=");
    if (!named)
        return "us-ascii";
    named += strlen("charset=");
    named += *named == '"';
    return text_lower(ctx, slice_copy(ctx, (Slice){named, strcspn(named, "\"; /")}));
}

/* Gmail may have converted a body and kept its label. Only the charsets that look like ASCII can pass for UTF-8. */
static bool is_utf8_already(Slice bytes, const char *label) {
    if (!bytes.size || text_equal(label, "utf-8"))
        return true;
    if (text_starts(label, "utf-16") && memchr(bytes.data, 0, bytes.size))
        return false;
    bool looks_like_ascii = text_starts(label, "iso-2022") || text_ends(label, "utf-7");
    return utf8_is_valid(bytes) && (!looks_like_ascii || utf8_length(bytes) < bytes.size);
}

int charset_decode(Buffer *out, Context *ctx, Slice bytes, const char *content_type) {
    const char *label = label_in(ctx, content_type);
    if (is_utf8_already(bytes, label)) {
        utf8_add_cleaned(out, bytes);
        return 0;
    }
    iconv_t converter = iconv_open("UTF-8", meant_by(label));
    if ((intptr_t)converter == -1)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "The user can read it in Gmail.",
                    "the message is in the charset \"%s\", which this system does not know",
                    text_brief(ctx, label, 40));
    char block[4 * KIB], *from = (char *)bytes.data;
    for (size_t left = bytes.size, room = 0; left || !room;) {
        char *to = block;
        room = sizeof block;
        bool is_bad = iconv(converter, &from, &left, &to, &room) == (size_t)-1 && errno != E2BIG;
        if (!left) /* Some converters hold a letter back, in case an accent follows. */
            iconv(converter, NULL, NULL, &to, &room);
        utf8_add_cleaned(out, slice_between(block, to));
        if (is_bad && left) {
            utf8_add(out, 0xFFFD);
            from++;
            left--;
        }
    }
    iconv_close(converter);
    return 0;
}
