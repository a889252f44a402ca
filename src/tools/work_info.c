#include "base/schema_resource.h"
#include "base/suggest.h"
#include "tools/pointed.h"

int generate_schema(Json **out, Context *ctx, const Format *format) {
    return schema_resource(out, ctx, text_format(ctx, "%s/generate.json", format->name));
}

static int give_skill(ToolCall *call, const char *wanted) {
    Context *ctx = call->ctx;
    TextList names = {0};
    EACH_JSON (skill, skills_load(ctx, call->composition)) {
        EACH_JSON (file, json_get(skill, "files")) {
            const char *name = json_string(skill, "name", ""), *full = text_format(ctx, "%s/%s", name, file->string);
            name = text_equal(file->string, "SKILL.md") ? name : full;
            TRY(LIST_ADD(ctx, &names, name));
            if (text_equal(name, text_equal(wanted, "pptx") ? "powerpoint" : wanted) || text_equal(full, wanted))
                json_add_string(ctx, call->result, "content", file->valuestring);
        }
    }
    return json_first(call->result) ? 0
                                    : FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, wanted, "skills", &names),
                                           "there is no skill \"%s\"", text_brief(ctx, wanted, 80));
}

static int describe_operation(ToolCall *call, const char *name) {
    Context *ctx = call->ctx;
    TextList known = {0};
    for (Family family = FAMILY_WORKBOOK; family <= FAMILY_DECK; family++) {
        const Format *format = tool_format(ctx, family);
        Json *schema;
        TRY(format_operation_schema(&schema, ctx, format, name));
        if (text_equal(name, "generate"))
            TRY(generate_schema(&schema, ctx, format));
        if (text_equal(json_string(call->arguments, "format", format->name), format->name))
            json_add(call->result, format->name, schema);
        for (const Operation *operation = format->operations; operation->name; operation++)
            TRY(LIST_ADD(ctx, &known, operation->name));
    }
    const char *nearest = suggest_nearest(name, &known);
    const char *hint = text_format(ctx, "%swork_info with no arguments lists them.",
                                   nearest ? text_format(ctx, "Did you mean \"%s\"? ", nearest) : "");
    return json_first(call->result)
               ? 0
               : FAIL(ctx, QUIRE_NOT_FOUND, hint, "there is no operation \"%s\"", text_brief(ctx, name, 80));
}

int work_info(ToolCall *call) {
    Context *ctx = call->ctx;
    TRY(tool_choose_sandbox(call));
    Sandbox *sandbox = call->sandbox;
    if (json_boolean(call->arguments, "selection", false))
        return pointed_tell(call);
    if (json_get(call->arguments, "op"))
        return describe_operation(call, json_string(call->arguments, "op", ""));
    if (json_get(call->arguments, "skill"))
        return give_skill(call, json_string(call->arguments, "skill", ""));
    quire_error problem;
    quire_capabilities shown = sandbox_attest(sandbox, &problem);
    if (problem.code)
        context_warn(ctx, "not_attested", "No isolation is claimed: %s. %s", problem.message, problem.hint);
    json_add_string(ctx, call->result, "backend", sandbox->present ? sandbox->table.name : "none");
    for (const Sandbox *each = &call->composition->sandbox; each && call->composition->sandbox.next; each = each->next)
        json_add_string(ctx, json_array_at(ctx, call->result, "sandboxes"), NULL, each->name);
    Json *capabilities = json_add_object(ctx, call->result, "capabilities"),
         *limits = json_add_object(ctx, call->result, "limits");
    for (size_t index = 0; capability_names[index]; index++)
        json_add_boolean(ctx, capabilities, capability_names[index], *capability_at(&shown, index));
    for (size_t index = 0; limit_names[index]; index++)
        json_add_count(ctx, limits, limit_names[index], *limits_at(&call->composition->limits, index));
    if (sandbox->present && !problem.code && sandbox_inventory(call->result, ctx, sandbox, false))
        context_warn(ctx, "no_inventory", "The sandbox's programs could not be listed: %s", ctx->call->error.message);
    json_array_at(ctx, call->result, "programs");
    Json *skills = json_add(call->result, "skills", skills_load(ctx, call->composition));
    EACH_JSON (skill, skills)
        json_remove(skill, json_get(skill, "files"));
    Json *operations = json_add_object(ctx, call->result, "operations");
    for (Family family = FAMILY_WORKBOOK; family <= FAMILY_DECK; family++)
        for (const Operation *operation = tool_format(ctx, family)->operations; operation->name; operation++)
            json_add_string(ctx, json_array_at(ctx, operations, family_format(family)), NULL, operation->name);
    return 0;
}
