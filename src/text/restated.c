#include "text/restated.h"

#include "base/unicode.h"

#include <utf8proc.h>

/* So "x² + 𝜔" is spelled as "x2+ω" is, but for its spaces. */
static const char *folded(Context *ctx, Slice text) {
    enum { LONGEST_DECOMPOSITION = 18, MINUS = 0x2212 };
    BUFFER(out, ctx);
    while (text.size) {
        utf8proc_int32_t parts[LONGEST_DECOMPOSITION];
        utf8proc_ssize_t count = utf8proc_decompose_char(utf8_next(&text), parts, LONGEST_DECOMPOSITION,
                                                         UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
        for (utf8proc_ssize_t index = 0; index < count && index < LONGEST_DECOMPOSITION; index++)
            utf8_add(&out, parts[index] == MINUS ? '-' : parts[index]);
    }
    return text_or(buffer_keep(&out, ctx), "");
}

/* Where a text goes on after these signs, whatever spaces either has; NULL if it does not start with them. */
static const char *after_signs(const char *text, const char *signs) {
    for (const char *start = text; *signs; signs++) {
        if (*signs == ' ')
            continue;
        text += text == start ? 0 : strspn(text, " ");
        if (*text++ != *signs)
            return NULL;
    }
    return text;
}

/* Of the character that has this byte. Scripts with no spaces between words have no case either. */
static bool is_of_a_word(const char *text, const char *at) {
    while (at > text && (*at & 0xC0) == 0x80)
        at--;
    utf8proc_category_t category = utf8proc_category(utf8_next(&(Slice){at, strnlen(at, 4)}));
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL || category == UTF8PROC_CATEGORY_MN ||
           category == UTF8PROC_CATEGORY_ND;
}

/* Within a word or a number, as the x of "next" or the hyphen of "two-way", they are no equation. */
static size_t count_signs(const char *text, const char *signs) {
    size_t count = 0;
    for (const char *at = text; *at; at++) {
        const char *end = after_signs(at, signs);
        if (!end || end == at)
            continue;
        bool joins_before = at > text && (is_of_a_word(text, at - 1) || at[-1] == '\''),
             joins_after = *end && is_of_a_word(text, end);
        bool starts_as_word = is_of_a_word(text, at) || *at == '-', ends_as_word = is_of_a_word(text, end - 1);
        count += !(joins_before && starts_as_word) && !(joins_after && ends_as_word);
    }
    return count;
}

int restated_equations_refuse(const Passage *old, const Passage *wanted) {
    SCRATCH(scratch, old->ctx);
    const char *before = NULL, *now = NULL;
    EACH (piece, &old->pieces) {
        if (piece->role != PIECE_EQUATION || piece->is_named || piece->is_deleted || piece->is_hidden)
            continue;
        if (!now) {
            before = folded(&scratch, buffer_slice(&old->text));
            now = folded(&scratch, buffer_slice(&wanted->text));
        }
        BUFFER(stored, &scratch);
        EACH_BELOW (text, piece->node, "m:t")
            buffer_add(&stored, xml_text(text));
        const char *signs = folded(&scratch, buffer_slice(&stored));
        bool is_also_a_word = text_in(signs, "a A I");
        if (!is_also_a_word && count_signs(now, signs) > count_signs(before, signs))
            return FAIL(old->ctx, QUIRE_REFUSED, "Give set_text markdown, with the equation as office_parse shows it.",
                        "the plain text spells out the equation %s, which stays and would show twice",
                        text_brief(old->ctx, slice_copy(&scratch, piece->text), 60));
    }
    return 0;
}
