/* Scripts and directions, by ICU's character properties. */
#include "text/script.h"

#include "base/unicode.h"

#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/uscript.h>

static Script script_by_code(UScriptCode code) {
    switch (code) {
    case USCRIPT_HEBREW:
        return SCRIPT_HEBREW;
    case USCRIPT_HAN:
    case USCRIPT_SIMPLIFIED_HAN:
    case USCRIPT_TRADITIONAL_HAN:
    case USCRIPT_BOPOMOFO:
        return SCRIPT_CHINESE;
    case USCRIPT_HIRAGANA:
    case USCRIPT_KATAKANA:
        return SCRIPT_JAPANESE;
    case USCRIPT_HANGUL:
        return SCRIPT_KOREAN;
    default:
        return uscript_isRightToLeft(code) ? SCRIPT_ARABIC : SCRIPT_OTHER;
    }
}

Script script_of(int32_t character) {
    if (character < 0x80)
        return character > 0 && is_letter((char)character) ? SCRIPT_OTHER : SCRIPT_NEUTRAL;
    UErrorCode status = U_ZERO_ERROR;
    UScriptCode code = uscript_getScript(character, &status);
    if (code != USCRIPT_COMMON && code != USCRIPT_INHERITED && code != USCRIPT_UNKNOWN)
        return script_by_code(code);
    /* Punctuation and vowel signs that only these scripts use go with them. */
    if (uscript_hasScript(character, USCRIPT_ARABIC))
        return SCRIPT_ARABIC;
    bool is_east_asian = uscript_hasScript(character, USCRIPT_HAN) || uscript_hasScript(character, USCRIPT_KATAKANA) ||
                         u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH) == U_EA_FULLWIDTH;
    return is_east_asian && !uscript_hasScript(character, USCRIPT_LATIN) ? SCRIPT_CHINESE : SCRIPT_NEUTRAL;
}

Script text_script(Slice text) {
    Script greatest = SCRIPT_NEUTRAL;
    while (text.size) {
        Script script = script_of(utf8_next(&text));
        greatest = MAX(greatest, script);
    }
    return greatest;
}

bool text_needs_script(Slice text) {
    enum { FIRST_HEBREW_BYTE = 0xD6 };
    for (size_t at = 0; at < text.size; at++)
        if ((uint8_t)text.data[at] >= FIRST_HEBREW_BYTE)
            return text_script(text) > SCRIPT_OTHER;
    return false;
}

Direction text_direction(Slice text) {
    while (text.size) {
        int32_t character = utf8_next(&text);
        UCharDirection direction = character < 0 ? U_OTHER_NEUTRAL : u_charDirection(character);
        if (direction == U_LEFT_TO_RIGHT)
            return DIRECTION_LEFT_TO_RIGHT;
        if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC)
            return DIRECTION_RIGHT_TO_LEFT;
    }
    return DIRECTION_UNKNOWN;
}

static UScriptCode language_code(const char *language) {
    UScriptCode codes[8];
    UErrorCode status = U_ZERO_ERROR;
    char locale[ULOC_FULLNAME_CAPACITY] = "", likely[ULOC_FULLNAME_CAPACITY] = "";
    uloc_forLanguageTag(language, locale, sizeof locale - 1, NULL, &status);
    uloc_addLikelySubtags(locale, likely, sizeof likely - 1, &status);
    int32_t count = uscript_getCode(likely, codes, COUNT(codes), &status);
    return U_SUCCESS(status) && count ? codes[0] : USCRIPT_LATIN;
}

Script language_script(const char *language) {
    return script_by_code(language_code(language));
}

static const char *complex_language(UScriptCode code) {
    static const struct {
        UScriptCode code;
        const char *language;
    } scripts[] = {{USCRIPT_THAI, "th-TH"},          {USCRIPT_LAO, "lo-LA"},       {USCRIPT_KHMER, "km-KH"},
                   {USCRIPT_MYANMAR, "my-MM"},       {USCRIPT_TIBETAN, "bo-CN"},   {USCRIPT_DEVANAGARI, "hi-IN"},
                   {USCRIPT_BENGALI, "bn-IN"},       {USCRIPT_GURMUKHI, "pa-IN"},  {USCRIPT_GUJARATI, "gu-IN"},
                   {USCRIPT_ORIYA, "or-IN"},         {USCRIPT_TAMIL, "ta-IN"},     {USCRIPT_TELUGU, "te-IN"},
                   {USCRIPT_KANNADA, "kn-IN"},       {USCRIPT_MALAYALAM, "ml-IN"}, {USCRIPT_SINHALA, "si-LK"},
                   {USCRIPT_MONGOLIAN, "mn-Mong-CN"}};
    for (size_t index = 0; index < COUNT(scripts); index++)
        if (scripts[index].code == code)
            return scripts[index].language;
    return NULL;
}

const char *complex_script_of(int32_t character) {
    enum { FIRST_DEVANAGARI = 0x900 };
    UErrorCode status = U_ZERO_ERROR;
    return character < FIRST_DEVANAGARI ? NULL : complex_language(uscript_getScript(character, &status));
}

const char *text_complex_script(Slice text) {
    const char *script = NULL;
    while (text.size && !script)
        script = complex_script_of(utf8_next(&text));
    return script;
}

const char *language_complex_script(const char *language) {
    return complex_language(language_code(language));
}

bool language_is_known(const char *language) {
    UErrorCode status = U_ZERO_ERROR;
    char locale[ULOC_FULLNAME_CAPACITY] = "";
    int32_t parsed = 0;
    uloc_forLanguageTag(language, locale, sizeof locale - 1, &parsed, &status);
    return U_SUCCESS(status) && (size_t)parsed == strlen(language) && *locale && *uloc_getISO3Language(locale);
}

const char *script_language(Script script) {
    static const char *const languages[] = {[SCRIPT_HEBREW] = "he-IL",
                                            [SCRIPT_ARABIC] = "ar-SA",
                                            [SCRIPT_CHINESE] = "zh-CN",
                                            [SCRIPT_JAPANESE] = "ja-JP",
                                            [SCRIPT_KOREAN] = "ko-KR"};
    return languages[script];
}
