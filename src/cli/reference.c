/* quire reference: the tools and operations as Markdown, from the schemas that check their calls. */
#include "base/markdown.h"
#include "cli/program.h"
#include "tools/tool.h"

#include <stdio.h>

enum { DEEPEST = 2 };

static const char *type_of(Context *ctx, const Json *schema) {
    const Json *type = json_get(schema, "type");
    TextList choices = json_strings(ctx, json_get(schema, json_get(schema, "enum") ? "enum" : "type"));
    if (json_get(schema, "enum"))
        return text_format(ctx, "one of %s", text_join(ctx, &choices, SIZE_MAX));
    return choices.count ? text_join(ctx, &choices, SIZE_MAX) : type ? text_or(type->valuestring, "any") : "any";
}

static void add_properties(Buffer *out, Context *ctx, const Json *schema, const char *above, int depth) {
    TextList required = json_strings(ctx, json_get(schema, "required"));
    EACH_JSON (property, json_get(schema, "properties")) {
        bool is_required = false;
        EACH (name, &required)
            is_required |= text_equal(*name, property->string);
        buffer_format(out, "| `%s%s`%s | %s | ", above, property->string, is_required ? " (required)" : "",
                      type_of(ctx, property));
        markdown_add_cell(out, slice_of(json_string(property, "description", "")));
        buffer_add(out, " |\n");
        const Json *items = json_get(property, "items");
        if (depth < DEEPEST)
            add_properties(out, ctx, items ? items : property,
                           text_format(ctx, "%s%s%s.", above, property->string, items ? "[]" : ""), depth + 1);
    }
}

static void add_entry(Buffer *out, Context *ctx, const char *name, const Json *schema) {
    buffer_format(out, "\n## %s\n\n%s\n", name, json_string(schema, "description", ""));
    buffer_add(out, json_first(json_get(schema, "properties")) ? "\n| argument | type | what |\n|---|---|---|\n" : "");
    add_properties(out, ctx, schema, "", 1);
    if (json_get(schema, "example"))
        buffer_format(out, "\n    %s\n", json_print(ctx, json_get(schema, "example")));
}

static int add_page(Buffer *out, Context *ctx, Family family) {
    Json *schema;
    buffer_format(out, "<!-- Made by scripts/reference from the schemas. Change those, not this. -->\n# %s%s\n",
                  family ? "Operations for " : "Tools", family_format(family));
    for (const Tool *tool = tool_table; !family && tool->name; tool++) {
        TRY(json_resource(&schema, ctx, text_format(ctx, "tools/%s.json", tool->name)));
        add_entry(out, ctx, tool->name, schema);
    }
    if (!family)
        return 0;
    const Format *format = tool_format(ctx, family);
    TRY(generate_schema(&schema, ctx, format));
    add_entry(out, ctx, "office_generate", schema);
    TextList names = format_operation_names(ctx, format);
    LIST_SORT(&names, text_compare);
    EACH (name, &names) {
        TRY(format_operation_schema(&schema, ctx, format, *name));
        add_entry(out, ctx, *name, schema);
    }
    return 0;
}

int command_reference(Program *program, int count, char **words) {
    BUFFER(page, program->ctx);
    int chosen = count ? text_index(words[0], "tools xlsx docx pptx") : 0;
    int status = chosen < 0 ? FAIL(program->ctx, QUIRE_INVALID_ARGUMENT, "The pages are: tools, xlsx, docx, pptx.",
                                   "there is no page \"%s\"", words[0])
                            : add_page(&page, program->ctx, (Family)chosen);
    return status ? program_report(program, EXIT_USAGE) : fputs(buffer_text(&page), stdout) < 0;
}
