/* A tool's schema as a model is given it. One keyword that its API does not take fails every request, so this keeps to
 * what Anthropic's, OpenAI's and Google's all take. A call is still checked against the whole schema. */
#include "tools/tool.h"

static const char KEYWORDS[] = "type description properties required items enum minimum maximum minLength maxLength "
                               "minItems maxItems";

/* Gemini wants a type for everything. */
static void allow_any_value(Context *ctx, Json *schema) {
    static const char *const types[] = {"string", "number", "boolean", "object", "null"};
    for (size_t index = 0; index < COUNT(types); index++)
        json_add_string(ctx, json_add_object(ctx, json_array_at(ctx, schema, "anyOf"), NULL), "type", types[index]);
}

static void narrow(Context *ctx, Json *schema) {
    if (!json_first(schema)) {
        allow_any_value(ctx, schema);
        return;
    }
    const Json *types = json_get(schema, "type");
    if (cJSON_IsArray(types)) /* The first of a list can say all that the others can. */
        json_set(schema, "type", json_new_string(ctx, json_first(types)->valuestring));
    bool is_list = text_equal(json_string(schema, "type", ""), "array");
    for (Json *keyword = json_first(schema), *next; keyword; keyword = next) {
        next = keyword->next;
        if (!text_in(keyword->string, KEYWORDS) || (!is_list && text_in(keyword->string, "items minItems maxItems")))
            json_remove(schema, keyword);
    }
    EACH_JSON (property, json_get(schema, "properties"))
        narrow(ctx, property);
    if (json_get(schema, "items"))
        narrow(ctx, json_get(schema, "items"));
}

void tool_publish(quire_tool *tool, Context *ctx, Json *schema) {
    tool->description = json_string(schema, "description", "");
    json_remove(schema, json_get(schema, "description"));
    narrow(ctx, schema);
    tool->schema = json_print(ctx, schema);
}
