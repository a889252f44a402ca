/* MCP Apps, revision 2026-01-26. A client that does not offer the extension sees none of this. */
#include "mcp/server.h"
#include "tools/tool.h"

bool message_offers_apps(const Json *message) {
    const Json *params = json_get(message, "params"),
               *capabilities = text_equal(json_string(message, "method", NULL), "initialize")
                                   ? json_get(params, "capabilities")
                                   : json_get(json_get(params, "_meta"), "io.modelcontextprotocol/clientCapabilities");
    EACH_JSON (type, json_get(json_get(json_get(capabilities, "extensions"), APPS_EXTENSION), "mimeTypes"))
        if (text_equal(type->valuestring, APP_TYPE))
            return true;
    return false;
}

bool app_is_offered(const Exchange *exchange) {
    return exchange->shows_apps && tool_is_offered(exchange->server->composition, "office_render", true);
}

int app_list_tools(Json *tools, Context *ctx) {
    Json *own;
    EACH_JSON (tool, tools)
        if (text_equal(json_string(tool, "name", NULL), "office_render"))
            json_add(tool, "_meta", json_new_raw(ctx, "{\"ui\":{\"resourceUri\":\"" APP_URI "\"}}"));
    TRY(json_resource(&own, ctx, "mcp/app_tool.json"));
    json_add(tools, NULL, own);
    return 0;
}

Json *app_resource(Context *ctx, bool has_page) {
    Json *resource = json_new_object(ctx);
    json_add_string(ctx, resource, "uri", APP_URI);
    json_add_string(ctx, resource, "mimeType", APP_TYPE);
    json_add_string(ctx, resource, "name", has_page ? NULL : "preview");
    json_add_string(ctx, resource, "text", has_page ? preview_page(ctx, NULL) : NULL);
    json_add(resource, "_meta",
             json_new_raw(ctx, "{\"ui\":{\"prefersBorder\":true,\"permissions\":{\"clipboardWrite\":{}},"
                               "\"availableDisplayModes\":[\"inline\",\"fullscreen\"]}}"));
    return resource;
}

static bool is_cancelled(void *payload) {
    const Exchange *exchange = payload;
    return exchange->cancelled || exchange->server->is_stopping;
}

int app_call(Json *result, Exchange *exchange, const Json *arguments) {
    Context *ctx = &exchange->ctx;
    Json *answer = preview_ask(ctx, exchange->server->preview, arguments,
                               &(quire_call_options){QUIRE_OPTIONS_VERSION, 0, exchange, is_cancelled, NULL});
    json_add_array(ctx, result, "content");
    json_add(result, "structuredContent", answer);
    json_add_flag(ctx, result, "isError", json_get(answer, "error"));
    return 0;
}
