#include "base/schema_resource.h"

static void inherit(Context *ctx, Json *heir, const Json *shared, bool is_schema) {
    EACH_JSON (member, shared) {
        Json *own = json_get(heir, member->string);
        if (!own && !(is_schema && text_equal(member->string, "example")))
            json_add(heir, member->string, json_copy(ctx, member));
        else if (own && cJSON_IsObject(own) && !(is_schema && text_equal(member->string, "example")))
            inherit(ctx, own, member, !is_schema || !text_equal(member->string, "properties"));
    }
}

static int expand(Context *ctx, Json *value) {
    EACH_JSON (member, value)
        TRY(expand(ctx, member));
    Json *reference = cJSON_IsObject(value) ? json_get(value, "$ref") : NULL;
    if (!reference)
        return 0;
    json_remove(value, reference);
    for (const Json *name = cJSON_IsArray(reference) ? reference->child : reference; name;
         name = name == reference ? NULL : name->next) {
        Json *shared;
        TRY(schema_resource(&shared, ctx, name->valuestring));
        inherit(ctx, value, shared, true);
    }
    return 0;
}

int schema_resource(Json **out, Context *ctx, const char *name) {
    TRY(json_resource(out, ctx, name));
    return expand(ctx, *out);
}
