#include "base/effect.h"

void effect_watch(Json *arguments) {
    arguments->valueint |= JSON_UNREAD | JSON_UNLISTED;
    for (Json *item = arguments->child; item; item = item->next)
        effect_watch(item);
}

void effect_allow(const Json *object, const char *names) {
    for (const Json *member = object ? object->child : NULL; member; member = member->next)
        if (text_in(member->string, names))
            json_get(object, member->string);
}

static bool asks_for_nothing(const Json *value) {
    if (cJSON_IsArray(value) || cJSON_IsObject(value))
        return !value->child;
    return cJSON_IsFalse(value) || cJSON_IsNull(value) || text_equal(value->valuestring, "");
}

static bool is_idle(const Json *parent, const Json *member) {
    return member->valueint & JSON_DECLARED && member->valueint & JSON_UNREAD && parent->valueint & JSON_UNLISTED &&
           !asks_for_nothing(member);
}

/* The way from a value down to the first such argument in it, or NULL. */
static const char *find_idle(Context *ctx, const Json *value) {
    size_t index = 0;
    for (const Json *item = value->child; item; item = item->next, index++) {
        const char *below = is_idle(value, item) ? "" : find_idle(ctx, item);
        if (below && cJSON_IsObject(value))
            return text_format(ctx, ".%s%s", item->string, below);
        if (below)
            return text_format(ctx, "[%zu]%s", index, below);
    }
    return NULL;
}

int effect_require(Context *ctx, const Json *arguments, const char *place) {
    const char *idle = arguments ? find_idle(ctx, arguments) : NULL;
    if (!idle)
        return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Leave it out, or give what it belongs with. work_info with op says what each argument is for.",
                "%s%s has no effect in this call", place, *place ? idle : idle + 1);
}
