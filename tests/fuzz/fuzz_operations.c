/* The tools' arguments: operations of each format, and Markdown, LaTeX, XPath and SQL. The input is a choice and JSON.
 */
#include "base/schema_resource.h"
#include "fuzz/fuzz.h"
#include "tools/tool.h"

#define MARKDOWN                                                                                                    \
    "---\\ntitle: T\\n---\\n# A\\n\\n[TOC]\\n\\n## B\\n\\n> *a* ~~b~~ <u>c</u> [d](#a)[^1]\\n\\n1. e\\n   - [x] "   \
    "f\\n\\n"                                                                                                       \
    "|g|h|\\n|-|-:|\\n|1|2|\\n\\n![i](logo.png)\\n\\n$$\\\\sum_{i=1}^n \\\\sqrt[3]{\\\\left(\\\\frac{\\\\alpha}{2}" \
    "\\\\right)} \\\\begin{matrix}1&2\\\\\\\\3&4\\\\end{matrix}$$\\n\\n[^1]: j"

/* `fixed` overrides the input, so that only scratch files are written. */
static const struct {
    const char *tool, *format, *fixed, *seed;
} kinds[] = {
    {"office_edit", "xlsx", "{'path':'sample.xlsx','out':'tmp/out.xlsx'}", NULL},
    {"office_edit", "docx", "{'path':'sample.docx','out':'tmp/out.docx'}", NULL},
    {"office_edit", "pptx", "{'path':'sample.pptx','out':'tmp/out.pptx'}", NULL},
    {"office_generate", "xlsx", "{'path':'tmp/out.xlsx','overwrite':true}",
     "{'sheets':[{'name':'A','rows':[['a',1]]}]}"},
    {"office_generate", "docx", "{'path':'tmp/out.docx','overwrite':true}", "{'markdown':'" MARKDOWN "'}"},
    {"office_generate", "pptx", "{'path':'tmp/out.pptx','overwrite':true}", "{'markdown':'" MARKDOWN "'}"},
    {"office_generate", "pptx", "{'path':'tmp/out.pptx','overwrite':true}",
     "{'slides':[{'title':'A','bullets':['b']}]}"},
    {"office_parse", NULL, "{'path':'sample.docx'}", "{'part':'word/document.xml','xpath':'//w:p[2]/w:r/@*|//text()'}"},
    {"office_parse", NULL, "{'path':'sample.xlsx'}", "{'sheet':'Plan','range':'A1:D9','max_bytes':256}"},
    {"office_parse", NULL, "{'path':'sample.pptx'}", "{'slides':'1-2,4','view':'json','max_bytes':256}"},
    {"office_query", NULL, "{'path':'sample.xlsx'}", "{'sql':'select Region, sum(Amount) from Sales group by 1'}"},
};

enum { FORMATS = 3 };

static Json *examples[FORMATS], *schemas[COUNT(kinds)];

static Json *parsed(Context *ctx, Slice text) {
    Json *value;
    return json_parse(&value, ctx, text, "the input") || !cJSON_IsObject(value) ? NULL : value;
}

static const Format *format_named(Context *ctx, const char *name) {
    return tool_format(ctx, package_kind_by_extension(name)->family);
}

static void prepare(void) {
    Context *ctx = fixture.ctx;
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        assert_int_equal(
            kinds[kind].seed && kinds[kind].format
                ? generate_schema(&schemas[kind], ctx, format_named(ctx, kinds[kind].format))
                : schema_resource(&schemas[kind], ctx, text_format(ctx, "tools/%s.json", kinds[kind].tool)),
            0);
        if (kinds[kind].seed) {
            seed(CHOICES((uint8_t)kind), slice_of(quoted("%s", kinds[kind].seed)));
            continue;
        }
        make_sample(kinds[kind].format);
        examples[kind] = sample_operations(kinds[kind].format);
        EACH_JSON (example, examples[kind])
            seed(CHOICES((uint8_t)kind), slice_of(text_format(ctx, "{\"ops\":[%s]}", json_print(ctx, example))));
    }
}

static void run(Context *ctx, Slice input) {
    size_t kind = take_choice(&input, COUNT(kinds));
    Json *given = parsed(ctx, input), *arguments = parsed(ctx, slice_of(quoted("%s", kinds[kind].fixed)));
    EACH_JSON (member, given)
        if (!text_in(member->string, "path out extract into for_each dry_run overwrite"))
            json_add(arguments, member->string, json_copy(ctx, member));
    if (!given || fuzz_call(NULL, kinds[kind].tool, json_print(ctx, arguments)) || !kinds[kind].format)
        return;
    const char *out = text_format(ctx, "tmp/out.%s", kinds[kind].format);
    if (strstr(input.data, "edit_xml"))
        return; /* It writes what it is told to. */
    require_well_formed(out);
    Json *result;
    REQUIRE(fuzz_call(&result, "office_parse", quoted("{'path':'%s'}", out)) != QUIRE_CORRUPT,
            "quire cannot read what it wrote: %s", text_at(result, "error/message"));
}

static void mutate(Buffer *out, Context *ctx, Slice input) {
    size_t kind = take_choice(&input, COUNT(kinds));
    Json *arguments = parsed(ctx, input), *ops = json_get(arguments, "ops"), *schema = NULL;
    Json *op = cJSON_GetArrayItem(ops, (int)pick(json_count(ops))), *name = json_get(op, "op");
    if (!arguments)
        return;
    if (kind >= FORMATS || !cJSON_IsString(name) || !cJSON_IsArray(ops) || !pick(16)) {
        mutate_json(arguments, ctx, schemas[kind]);
    } else if (!pick(5)) {
        json_add(ops, NULL, json_copy(ctx, cJSON_GetArrayItem(examples[kind], (int)pick(json_count(examples[kind])))));
    } else if (!format_operation_schema(&schema, ctx, format_named(ctx, kinds[kind].format), name->valuestring)) {
        json_remove(op, name);
        mutate_json(op, ctx, schema);
        json_set(op, "op", name);
    }
    buffer_put(out, (char)kind);
    json_write(out, arguments);
}

const Target target = {prepare, run, mutate};
