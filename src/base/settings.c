#include "base/settings.h"

#include "base/schema.h"

static int check_environment(Context *ctx, const Json *table, const char *place) {
    EACH_JSON (variable, json_get(table, "environment")) {
        if (is_token_name(variable->string))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Remove it: connectors' tokens stay on the host.",
                        "%senvironment.%s may not enter the sandbox", place, variable->string);
        if (!*variable->string || strpbrk(variable->string, "= \t\r\n#"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use letters, digits and underscores.",
                        "%senvironment has the unsound name \"%s\"", place, text_brief(ctx, variable->string, 60));
    }
    return 0;
}

int settings_parse(Json **out, Context *ctx, const char *text) {
    Json *schema;
    if (!text) {
        NEED(*out = json_new_object(ctx));
        return 0;
    }
    TRY(json_parse(out, ctx, slice_of(text), "the settings"));
    TRY(json_resource(&schema, ctx, "base/settings.json"));
    Json *limits = json_add_object(ctx, json_get(json_get(schema, "properties"), "limits"), "properties");
    for (const char *const *name = limit_names; *name; name++) {
        Json *limit = json_add_object(ctx, limits, *name);
        json_add_string(ctx, limit, "type", "integer");
        json_add_number(ctx, limit, "minimum", 1);
        json_add_number(ctx, limit, "maximum", 1e15);
    }
    TRY(schema_check(ctx, schema, *out, ""));
    EACH_JSON (named, json_get(json_get(*out, "sandbox"), "sandboxes"))
        TRY(check_environment(ctx, named, text_format(ctx, "sandbox.sandboxes.%s.", named->string)));
    return check_environment(ctx, *out, "");
}

Limits settings_limits(const Json *settings) {
    Limits limits = default_limits;
    uint64_t pool = (uint64_t)json_integer(json_get(settings, "sandbox"), "pool", 0);
    limits.parallel_jobs = pool ? pool : limits.parallel_jobs;
    limits.running_calls = MAX(limits.running_calls, pool);
    for (size_t index = 0; limit_names[index]; index++) {
        uint64_t *limit = limits_at(&limits, index);
        *limit = (uint64_t)json_integer(json_get(settings, "limits"), limit_names[index], (int64_t)*limit);
    }
    return limits;
}

bool is_token_name(const char *name) {
    return slice_starts_caseless(slice_of(name), "M365_") || slice_starts_caseless(slice_of(name), "GOOGLE_");
}
