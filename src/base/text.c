#include "base/text.h"

#include "base/buffer.h"
#include "base/unicode.h"

bool slice_starts_caseless(Slice slice, const char *prefix) {
    for (size_t at = 0; prefix[at]; at++)
        if (at == slice.size || to_lower(slice.data[at]) != to_lower(prefix[at]))
            return false;
    return true;
}

bool slice_is_caseless(Slice slice, const char *text) {
    return slice.size == strlen(text) && slice_starts_caseless(slice, text);
}

bool slice_in_caseless(Slice word, const char *words) {
    for (Slice rest = slice_of(words), known; slice_split(&known, &rest, ' ');)
        if (word.data && word.size == known.size && !strncasecmp(word.data, known.data, known.size))
            return true;
    return false;
}

const char *text_without_spaces(Context *ctx, const char *text) {
    BUFFER(squeezed, ctx);
    for (; *text; text++)
        buffer_repeat(&squeezed, *text, !is_space(*text));
    return buffer_keep(&squeezed, ctx);
}

bool slice_contains(Slice slice, const char *text) {
    return slice.data && memmem(slice.data, slice.size, text, strlen(text));
}

bool slice_split(Slice *piece, Slice *rest, char separator) {
    if (!rest->data)
        return false;
    const char *end = memchr(rest->data, separator, rest->size);
    *piece = end ? slice_between(rest->data, end) : *rest;
    *rest = end ? slice_from(*rest, piece->size + 1) : (Slice){0};
    return true;
}

Slice slice_keep(Context *ctx, Slice slice) {
    char *copy = slice.size ? context_allocate(ctx, slice.size + 1) : NULL;
    if (!copy)
        return slice_of("");
    memcpy(copy, slice.data, slice.size);
    copy[slice.size] = 0;
    return (Slice){copy, slice.size};
}

const char *slice_copy(Context *ctx, Slice slice) {
    return slice_keep(ctx, slice).data;
}

bool text_starts(const char *text, const char *prefix) {
    return text && !strncmp(text, prefix, strlen(prefix));
}

bool text_ends(const char *text, const char *suffix) {
    size_t size = text ? strlen(text) : 0, tail = strlen(suffix);
    return text && size >= tail && !strcmp(text + size - tail, suffix);
}

bool text_equal_caseless(const char *a, const char *b) {
    return a && b && slice_is_caseless(slice_of(a), b);
}

/* The words are short and mostly differ at once, so a plain loop is done before a call to libc would have begun. */
int text_index(const char *word, const char *words) {
    for (int index = 0; word && *word && words && *words; index++) {
        const char *rest = word;
        while (*rest == *words && *words && *words != ' ')
            rest++, words++;
        if (!*rest && (!*words || *words == ' '))
            return index;
        while (*words && *words++ != ' ')
            continue;
    }
    return -1;
}

bool text_in(const char *word, const char *words) {
    return text_index(word, words) >= 0;
}

const char *text_after_last(const char *text, char separator) {
    const char *last = strrchr(text, separator);
    return last ? last + 1 : text;
}

const char *text_copy(Context *ctx, const char *text) {
    return slice_copy(ctx, slice_of(text));
}

const char *text_lower(Context *ctx, const char *text) {
    char *copy = (char *)text_copy(ctx, text);
    for (char *at = copy; *at; at++)
        *at = to_lower(*at);
    return copy;
}

const char *text_format(Context *ctx, const char *format, ...) {
    BUFFER(text, ctx);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    return buffer_keep(&text, ctx);
}

const char *text_brief(Context *ctx, const char *text, size_t size) {
    Slice whole = slice_of(text), head = utf8_head(whole, size);
    char *brief = (char *)text_format(ctx, "%.*s%s", SLICE_ARGS(head), head.size < whole.size ? "…" : "");
    for (char *at = brief; *at; at++)
        if (is_space(*at))
            *at = ' ';
    return brief;
}

const char *text_join(Context *ctx, const TextList *list, size_t most) {
    BUFFER(text, ctx);
    for (size_t index = 0; index < MIN(list->count, most); index++)
        buffer_format(&text, "%s%s", index ? ", " : "", list->items[index]);
    if (list->count > most)
        buffer_format(&text, " and %zu more", list->count - most);
    return list->count ? buffer_keep(&text, ctx) : "(none)";
}

int text_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
