#include "base/settings.h"

#include "base/file.h"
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

/* A path, or each of a list. */
static void anchor(Context *ctx, Json *table, const char *key, const char *folder) {
    Json *value = json_get(table, key);
    for (Json *item = cJSON_IsArray(value) ? value->child : value; item; item = item == value ? NULL : item->next) {
        const char *path = item->valuestring;
        if (text_is_empty(path) || *path == '/')
            continue;
        bool is_at_home = text_equal(path, "~") || text_starts(path, "~/");
        item->valuestring = (char *)(is_at_home ? text_format(ctx, "%s%s", path_of_home(ctx), path + 1)
                                                : text_format(ctx, "%s/%s", folder, path));
    }
}

void settings_anchor(Context *ctx, Json *settings, const char *folder) {
    static const char *const paths[][2] = {{"sandbox", "root"},   {"sandbox", "font_folders"},
                                           {"sandbox", "cgroup"}, {"sandbox", "kubeconfig"},
                                           {"skills", "folders"}, {"log", "jsonl"},
                                           {"log", "markdown"},   {"connectors", "ca_file"}};
    for (size_t index = 0; index < COUNT(paths); index++)
        anchor(ctx, json_get(settings, paths[index][0]), paths[index][1], folder);
    EACH_JSON (options, json_get(json_get(settings, "sandbox"), "sandboxes")) {
        anchor(ctx, options, "dockerfile", folder);
        anchor(ctx, options, "context", folder);
        anchor(ctx, options, "shared", folder);
        EACH_JSON (mount, json_get(options, "mounts"))
            anchor(ctx, mount, "source", folder);
    }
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
