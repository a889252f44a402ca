/* upper, lower and LIKE as a spreadsheet has them. SQLite's own know only the letters A to Z. */
#include "base/unicode.h"
#include "query/query.h"

#include <utf8proc.h>

/* NULL for NULL, or with the error set. To be freed with sqlite3_free. */
static char *recased(sqlite3_context *context, sqlite3_value *value, bool raises) {
    const char *text = (const char *)sqlite3_value_text(value);
    if (!text)
        return NULL;
    Slice rest = slice_of(text);
    char *result = sqlite3_malloc64(2 * rest.size + 1), *end = result;
    if (!result) {
        sqlite3_result_error_nomem(context);
        return NULL;
    }
    while (rest.size) {
        char byte = *rest.data;
        int32_t character = utf8_next(&rest);
        if (character < 0)
            *end++ = byte;
        else
            end += utf8proc_encode_char(raises ? utf8proc_toupper(character) : utf8proc_tolower(character),
                                        (uint8_t *)end);
    }
    *end = 0;
    return result;
}

static void give_upper(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    char *text = recased(context, arguments[0], true);
    if (text)
        sqlite3_result_text(context, text, -1, sqlite3_free);
}

static void give_lower(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    char *text = recased(context, arguments[0], false);
    if (text)
        sqlite3_result_text(context, text, -1, sqlite3_free);
}

/* The pattern comes first. One with ESCAPE is left to SQLite. */
static void give_like(sqlite3_context *context, int count, sqlite3_value **arguments) {
    enum { LONGEST_PATTERN = 50000 };
    (void)count;
    const unsigned char *pattern = sqlite3_value_text(arguments[0]), *text = sqlite3_value_text(arguments[1]);
    if (!pattern || !text)
        return;
    if (sqlite3_value_bytes(arguments[0]) > LONGEST_PATTERN) {
        sqlite3_result_error(context, "the pattern of LIKE is too long", -1);
        return;
    }
    if (utf8_is_ascii(slice_of((const char *)pattern))) {
        sqlite3_result_int(context, !sqlite3_strlike((const char *)pattern, (const char *)text, 0));
        return;
    }
    char *wanted = recased(context, arguments[0], true), *found = recased(context, arguments[1], true);
    if (wanted && found)
        sqlite3_result_int(context, !sqlite3_strlike(wanted, found, 0));
    sqlite3_free(wanted);
    sqlite3_free(found);
}

int database_replace_case(Database *database) {
    static const struct {
        const char *name;
        int count;
        void (*give)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"upper", 1, give_upper}, {"lower", 1, give_lower}, {"like", 2, give_like}};
    for (size_t index = 0; index < COUNT(functions); index++)
        if (sqlite3_create_function(database->handle, functions[index].name, functions[index].count,
                                    SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, functions[index].give, NULL, NULL))
            return database_fail(database);
    return 0;
}
