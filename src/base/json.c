/* Making and reading JSON values. */
#include "base/json.h"

#include <math.h>

/* Values that no call watches, such as the settings, are shared between threads and are never written to. */
static void clear_note(const Json *value, JsonNote note) {
    if (value->valueint & (int)note)
        ((Json *)value)->valueint &= ~(int)note;
}

Json *json_first(const Json *parent) {
    if (!parent)
        return NULL;
    clear_note(parent, JSON_UNLISTED);
    return parent->child;
}

size_t json_count(const Json *parent) {
    size_t count = 0;
    EACH_JSON (item, parent)
        count++;
    return count;
}

Json *json_peek(const Json *object, const char *key) {
    for (Json *item = object ? object->child : NULL; item; item = item->next)
        if (text_equal(item->string, key))
            return item;
    return NULL;
}

Json *json_get(const Json *object, const char *key) {
    Json *item = json_peek(object, key);
    if (item)
        clear_note(item, JSON_UNREAD);
    return item;
}

const char *json_string(const Json *object, const char *key, const char *fallback) {
    const Json *item = json_get(object, key);
    return item && cJSON_IsString(item) ? item->valuestring : fallback;
}

double json_number(const Json *object, const char *key, double fallback) {
    const Json *item = json_get(object, key);
    return item && cJSON_IsNumber(item) ? item->valuedouble : fallback;
}

int64_t json_integer(const Json *object, const char *key, int64_t fallback) {
    double value = json_number(object, key, NAN);
    return isnan(value) ? fallback : (int64_t)fmax(-9e18, fmin(value, 9e18));
}

bool json_boolean(const Json *object, const char *key, bool fallback) {
    const Json *item = json_get(object, key);
    return cJSON_IsBool(item) ? cJSON_IsTrue(item) : fallback;
}

TextList json_keys(Context *ctx, const Json *object) {
    TextList keys = {0};
    EACH_JSON (item, object)
        if (item->string && LIST_ADD(ctx, &keys, item->string))
            break;
    return keys;
}

TextList json_strings(Context *ctx, const Json *array) {
    TextList strings = {0};
    EACH_JSON (item, array)
        if (cJSON_IsString(item) && LIST_ADD(ctx, &strings, item->valuestring))
            break;
    return strings;
}

static Json *new_value(Context *ctx, int type, const char *text, double number) {
    Json *value = context_allocate(ctx, sizeof *value);
    if (value)
        *value = (Json){.type = type, .valuestring = (char *)text, .valuedouble = number};
    return value;
}

Json *json_new_object(Context *ctx) {
    return new_value(ctx, cJSON_Object, NULL, 0);
}

Json *json_new_array(Context *ctx) {
    return new_value(ctx, cJSON_Array, NULL, 0);
}

Json *json_new_null(Context *ctx) {
    return new_value(ctx, cJSON_NULL, NULL, 0);
}

Json *json_new_boolean(Context *ctx, bool value) {
    return new_value(ctx, value ? cJSON_True : cJSON_False, NULL, 0);
}

Json *json_new_number(Context *ctx, double value) {
    return new_value(ctx, cJSON_Number, NULL, value);
}

Json *json_new_string(Context *ctx, const char *text) {
    return text ? new_value(ctx, cJSON_String, text, 0) : NULL;
}

Json *json_new_raw(Context *ctx, const char *text) {
    return new_value(ctx, cJSON_Raw, text, 0);
}

Json *json_copy(Context *ctx, const Json *value) {
    if (!value)
        return NULL;
    const char *text = value->valuestring ? text_copy(ctx, value->valuestring) : NULL;
    Json *copy = new_value(ctx, value->type & 0xFF, text, value->valuedouble);
    EACH_JSON (item, value)
        json_add(copy, item->string ? text_copy(ctx, item->string) : NULL, json_copy(ctx, item));
    return copy;
}

/* As in cJSON, the first child's `prev` is the last child. */
Json *json_add(Json *parent, const char *key, Json *value) {
    if (!parent || !value)
        return NULL;
    value->string = (char *)key;
    value->next = NULL;
    if (parent->child) {
        value->prev = parent->child->prev;
        value->prev->next = value;
    } else {
        parent->child = value;
    }
    parent->child->prev = value;
    return value;
}

void json_remove(Json *parent, Json *item) {
    if (parent && item)
        cJSON_DetachItemViaPointer(parent, item);
}

Json *json_set(Json *object, const char *key, Json *value) {
    json_remove(object, json_get(object, key));
    return json_add(object, key, value);
}

Json *json_add_object(Context *ctx, Json *parent, const char *key) {
    return json_add(parent, key, json_new_object(ctx));
}

Json *json_add_array(Context *ctx, Json *parent, const char *key) {
    return json_add(parent, key, json_new_array(ctx));
}

void json_add_string(Context *ctx, Json *parent, const char *key, const char *text) {
    json_add(parent, key, json_new_string(ctx, text));
}

void json_add_number(Context *ctx, Json *parent, const char *key, double value) {
    json_add(parent, key, json_new_number(ctx, value));
}

void json_add_integer(Context *ctx, Json *parent, const char *key, int64_t value) {
    json_add_number(ctx, parent, key, (double)value);
}

void json_add_count(Context *ctx, Json *parent, const char *key, uint64_t value) {
    json_add_number(ctx, parent, key, (double)value);
}

void json_add_boolean(Context *ctx, Json *parent, const char *key, bool value) {
    json_add(parent, key, json_new_boolean(ctx, value));
}

void json_add_flag(Context *ctx, Json *parent, const char *key, bool value) {
    if (value)
        json_add_boolean(ctx, parent, key, true);
}

Json *json_array_at(Context *ctx, Json *object, const char *key) {
    Json *array = json_get(object, key);
    return array ? array : json_add_array(ctx, object, key);
}

void json_cut_list(Context *ctx, Json *object, const char *key, size_t most) {
    Json *array = json_get(object, key);
    size_t count = json_count(array);
    if (!array || count <= most)
        return;
    for (size_t left = count; left > most; left--)
        json_remove(array, array->child->prev);
    json_add_count(ctx, object, text_format(ctx, "%s_total", key), count);
}
