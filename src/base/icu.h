/* The half of ICU that knows languages, for collation.c, calendar.c, csv.c and numerals.c.
 *
 * It takes milliseconds to load, so it is opened by the first call that needs it. The other half, libicuuc, is linked:
 * libxml2 has loaded it already. */
#pragma once

#include "base/buffer.h"

#include <unicode/ucol.h>
#include <unicode/ucsdet.h>
#include <unicode/udat.h>
#include <unicode/unum.h>

#define ICU_FUNCTIONS(X)    \
    X(ucol_openRules)       \
    X(ucol_close)           \
    X(ucol_strcollUTF8)     \
    X(ucol_getSortKey)      \
    X(ucsdet_open)          \
    X(ucsdet_close)         \
    X(ucsdet_setText)       \
    X(ucsdet_detect)        \
    X(ucsdet_getConfidence) \
    X(ucsdet_getName)       \
    X(udat_open)            \
    X(udat_close)           \
    X(udat_applyPattern)    \
    X(udat_format)          \
    X(unum_open)            \
    X(unum_close)           \
    X(unum_formatInt64)     \
    X(unum_setAttribute)    \
    X(unum_setTextAttribute)

/* ICU's headers add its version to each name, so they do to these members as well. */
typedef struct Icu {
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses): `name` is being declared. */
    ICU_FUNCTIONS(MEMBER)
#undef MEMBER
} Icu;

int icu_load(Icu *out, Context *ctx);
/* Success, or a failure that says what ICU could not do. */
int icu_status(Context *ctx, UErrorCode code, const char *what);
/* ICU's name for a language tag. It is English for one that ICU does not know, not the machine's language. */
const char *icu_locale(Context *ctx, const char *language);
/* Puts a text into an empty buffer as UTF-16 with a NUL, and gives its length in units. */
int32_t icu_from_utf8(Buffer *out, Slice text);
void icu_add_utf8(Buffer *out, const UChar *text, int32_t length);

static inline const UChar *icu_units(const Buffer *buffer) {
    return buffer->data ? (const UChar *)(const void *)buffer->data : u"";
}
