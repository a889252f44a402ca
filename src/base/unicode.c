#include "base/unicode.h"

#include "base/vector.h"

#include <utf8proc.h>

static bool is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

int32_t utf8_next(Slice *rest) {
    int32_t character = (uint8_t)rest->data[0];
    utf8proc_ssize_t size = 1;
    if (character >= 0x80)
        size = utf8proc_iterate((const uint8_t *)rest->data, (utf8proc_ssize_t)rest->size, &character);
    *rest = slice_from(*rest, size > 0 ? (size_t)size : 1);
    return size > 0 ? character : -1;
}

bool utf8_is_valid(Slice text) {
    while (text.size) {
        size_t ascii = text.size < VECTOR_SIZE ? 0 : vector_first(vector_load(text.data) < 0);
        text = slice_from(text, ascii);
        if (ascii < VECTOR_SIZE && utf8_next(&text) < 0)
            return false;
    }
    return true;
}

bool utf8_is_ascii(Slice text) {
    for (size_t at = 0; at < text.size; at++)
        if ((uint8_t)text.data[at] >= 0x80)
            return false;
    return true;
}

size_t utf8_length(Slice text) {
    size_t length = 0;
    for (size_t at = 0; at < text.size; at++)
        length += !is_continuation(text.data[at]);
    return length;
}

size_t utf16_length(Slice text) {
    size_t length = utf8_length(text);
    for (size_t at = 0; at < text.size; at++)
        length += (uint8_t)text.data[at] >= 0xF0;
    return length;
}

Slice utf8_head(Slice text, size_t size) {
    if (text.size <= size)
        return text;
    for (int step = 0; step < 3 && size && is_continuation(text.data[size]); step++)
        size--;
    return (Slice){text.data, size};
}

Slice utf8_tail(Slice text, size_t size) {
    if (text.size <= size)
        return text;
    text = slice_from(text, text.size - size);
    for (int step = 0; step < 3 && text.size && is_continuation(text.data[0]); step++)
        text = slice_from(text, 1);
    return text;
}

void utf8_add(Buffer *out, int32_t character) {
    uint8_t bytes[4];
    if (character <= 0 || !utf8proc_codepoint_valid(character))
        character = REPLACEMENT_CHARACTER;
    buffer_append(out, (Slice){(const char *)bytes, (size_t)utf8proc_encode_char(character, bytes)});
}

void utf8_add_cleaned(Buffer *out, Slice bytes) {
    while (bytes.size)
        utf8_add(out, utf8_next(&bytes));
}

int32_t utf8_next_folded(Slice *rest) {
    int32_t character = utf8_next(rest);
    return character < 0x80 ? (character < 0 ? character : to_lower((char)character))
                            : utf8proc_tolower(utf8proc_toupper(character));
}

/* Takes `prefix` from the front of `text`, whatever the case. */
static bool take_caseless(Slice *text, Slice prefix) {
    while (prefix.size)
        if (!text->size || utf8_next_folded(text) != utf8_next_folded(&prefix))
            return false;
    return true;
}

bool unicode_equal_caseless(Slice a, Slice b) {
    return take_caseless(&a, b) && !a.size;
}

Slice unicode_find_caseless(Slice text, Slice needle) {
    Slice start = needle;
    int32_t first = start.size ? utf8_next_folded(&start) : 0;
    for (; text.size; utf8_next(&text)) {
        while (first && text.size > 1 && (uint8_t)*text.data < 0x80 && to_lower(*text.data) != first)
            text = slice_from(text, 1);
        Slice rest = text;
        if (take_caseless(&rest, needle))
            return slice_between(text.data, rest.data);
    }
    return (Slice){0};
}

const char *unicode_fold(Context *ctx, Slice text) {
    BUFFER(folded, ctx);
    while (text.size)
        utf8_add(&folded, utf8_next_folded(&text));
    return buffer_keep(&folded, ctx);
}
