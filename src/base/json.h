/* JSON values: cJSON's nodes, but in an arena. Never pass one to cJSON_Delete or cJSON_Add*.
 * Every function takes NULL for a value, and treats it as absent. */
#pragma once

#include "base/buffer.h"

#include <cJSON.h>

typedef cJSON Json;

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared.
#define EACH_JSON(item, parent) for (Json *item = json_first(parent); item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)

/* Refuses what cJSON would mangle: invalid UTF-8 and \u0000. `what` names the text in an error. */
int json_parse(Json **out, Context *ctx, Slice text, const char *what);
/* The same for a file that the build embeds. */
int json_resource(Json **out, Context *ctx, const char *name);

void json_write(Buffer *out, const Json *value);
/* A quoted string. What is not UTF-8 becomes U+FFFD. */
void json_write_string(Buffer *out, Slice text);
const char *json_print(Context *ctx, const Json *value);

/* What a value's `valueint` holds, for base/effect.h. json_get clears the first, and json_first the second. */
typedef enum JsonNote { JSON_UNREAD = 1, JSON_UNLISTED = 2, JSON_DECLARED = 4 } JsonNote;

Json *json_first(const Json *parent);
size_t json_count(const Json *parent);
Json *json_get(const Json *object, const char *key);
/* The same, but it does not count as reading the member. */
Json *json_peek(const Json *object, const char *key);
/* These give the fallback when the member is absent or of another type. */
const char *json_string(const Json *object, const char *key, const char *fallback);
double json_number(const Json *object, const char *key, double fallback);
int64_t json_integer(const Json *object, const char *key, int64_t fallback);
bool json_boolean(const Json *object, const char *key, bool fallback);
/* The keys of an object, or the strings of an array. */
TextList json_keys(Context *ctx, const Json *object);
TextList json_strings(Context *ctx, const Json *array);

Json *json_new_object(Context *ctx);
Json *json_new_array(Context *ctx);
Json *json_new_null(Context *ctx);
Json *json_new_boolean(Context *ctx, bool value);
Json *json_new_number(Context *ctx, double value);
/* The text is not copied, so it must live as long as the value. NULL text gives NULL. */
Json *json_new_string(Context *ctx, const char *text);
/* Text that is JSON already. */
Json *json_new_raw(Context *ctx, const char *text);
/* A deep copy, its keys and strings included. */
Json *json_copy(Context *ctx, const Json *value);

/* Appends `value`, which has no parent yet, and returns it. `key` is not copied; it is NULL for an array. */
Json *json_add(Json *parent, const char *key, Json *value);
/* The same, but replaces a member of that key. */
Json *json_set(Json *object, const char *key, Json *value);
void json_remove(Json *parent, Json *item);

Json *json_add_object(Context *ctx, Json *parent, const char *key);
Json *json_add_array(Context *ctx, Json *parent, const char *key);
/* Adds nothing when the text is NULL. */
void json_add_string(Context *ctx, Json *parent, const char *key, const char *text);
void json_add_number(Context *ctx, Json *parent, const char *key, double value);
void json_add_integer(Context *ctx, Json *parent, const char *key, int64_t value);
void json_add_count(Context *ctx, Json *parent, const char *key, uint64_t value);
void json_add_boolean(Context *ctx, Json *parent, const char *key, bool value);
/* Adds true, or nothing. */
void json_add_flag(Context *ctx, Json *parent, const char *key, bool value);
/* The array under `key`, which is added if it is absent. */
Json *json_array_at(Context *ctx, Json *object, const char *key);
/* Cuts the array under `key` to `most` items. If it was longer, its real length is added as KEY_total. */
void json_cut_list(Context *ctx, Json *object, const char *key, size_t most);
