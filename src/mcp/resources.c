/* The skills and the app, as the protocol's resources. */
#include "mcp/server.h"
#include "tools/tool.h"

static void describe_file(Context *ctx, Json *out, const Json *skill, const Json *file) {
    json_add_string(ctx, out, "uri", text_format(ctx, "skill://%s/%s", json_string(skill, "name", ""), file->string));
    json_add_string(ctx, out, "mimeType", text_ends(file->string, ".md") ? "text/markdown" : "text/plain");
}

static Json *redacted_skills(Exchange *exchange) {
    Json *skills = skills_load(&exchange->ctx, exchange->server->composition);
    redact_value(&exchange->ctx, exchange->server->composition, skills);
    return skills;
}

int mcp_list_resources(Json *result, Exchange *exchange, const Json *params) {
    (void)params;
    Context *ctx = &exchange->ctx;
    Json *list = json_add_array(ctx, result, "resources");
    EACH_JSON (skill, redacted_skills(exchange)) {
        EACH_JSON (file, json_get(skill, "files")) {
            bool is_main = text_equal(file->string, "SKILL.md");
            Json *resource = json_add_object(ctx, list, NULL);
            describe_file(ctx, resource, skill, file);
            json_add_string(ctx, resource, "name", is_main ? json_string(skill, "name", "") : file->string);
            json_add_string(ctx, resource, "description",
                            is_main ? json_string(skill, "description", "")
                                    : text_format(ctx, "A file of the %s skill.", json_string(skill, "name", "")));
        }
    }
    if (app_is_offered(exchange))
        json_add(list, NULL, app_resource(ctx, false));
    return 0;
}

int mcp_read_resource(Json *result, Exchange *exchange, const Json *params) {
    Context *ctx = &exchange->ctx;
    const char *uri = json_string(params, "uri", "");
    if (app_is_offered(exchange) && text_equal(uri, APP_URI)) {
        json_add(json_add_array(ctx, result, "contents"), NULL, app_resource(ctx, true));
        return 0;
    }
    EACH_JSON (skill, redacted_skills(exchange)) {
        EACH_JSON (file, json_get(skill, "files")) {
            Json *resource = json_new_object(ctx);
            describe_file(ctx, resource, skill, file);
            if (!text_equal(json_string(resource, "uri", NULL), uri))
                continue;
            json_add_string(ctx, resource, "text", file->valuestring);
            json_add(json_add_array(ctx, result, "contents"), NULL, resource);
            return 0;
        }
    }
    return FAIL(ctx, RPC_NO_RESOURCE, "", "Resource not found: %s", text_brief(ctx, uri, 200));
}
