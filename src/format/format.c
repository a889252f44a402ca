#include "format/format.h"

#include "base/file.h"
#include "base/resource.h"
#include "base/schema.h"
#include "base/schema_resource.h"
#include "base/suggest.h"
#include "format/fills.h"

enum { MOST_CHANGES_LISTED = 50 };

TextList format_operation_names(Context *ctx, const Format *format) {
    TextList names = {0};
    for (const Operation *operation = format->operations; operation->name; operation++)
        if (LIST_ADD(ctx, &names, operation->name))
            break;
    return names;
}

static const Operation *find_operation(const Format *format, const char *name) {
    for (const Operation *operation = format->operations; operation->name; operation++)
        if (text_equal(operation->name, name))
            return operation;
    return NULL;
}

int format_operation_schema(Json **out, Context *ctx, const Format *format, const char *name) {
    *out = NULL;
    if (!find_operation(format, name))
        return 0;
    const char *own = text_format(ctx, "%s/ops/%s.json", format->name, name);
    return schema_resource(out, ctx, resource_get(own).data ? own : text_format(ctx, "format/ops/%s.json", name));
}

/* The tool list leaves out each operation's arguments, so an error about them shows how a call looks. */
static int with_example(Context *ctx, const Json *schema, const char *name) {
    const quire_error *error = &ctx->call->error;
    const char *hint = text_format(ctx, "%s Example: %s. All of it: work_info {\"op\":\"%s\"}.", error->hint,
                                   json_print(ctx, json_get(schema, "example")), name);
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "%s", error->message);
}

static int run_one(Edit *edit, const Format *format, Map *schemas, WaitingFills *waiting, Json *op, Json *changes) {
    Context *ctx = edit->ctx;
    const char *name = json_string(op, "op", NULL);
    const Operation *operation = find_operation(format, name);
    if (!operation) {
        TextList names = format_operation_names(ctx, format);
        const char *hint =
            suggest_hint(ctx, text_or(name, ""), text_format(ctx, "operations for %s", format->name), &names);
        return name ? FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "unknown operation \"%s\"", text_brief(ctx, name, 60))
                    : FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "an operation is an object with its name under \"op\"");
    }
    Json *schema = map_get(schemas, name);
    if (!schema) {
        TRY(format_operation_schema(&schema, ctx, format, name));
        TRY(map_put(ctx, schemas, name, schema));
    }
    json_remove(op, json_get(op, "op"));
    if (schema_check(ctx, schema, op, ""))
        return with_example(ctx, schema, name);
    Json *change = json_add_object(ctx, changes, NULL);
    json_add_string(ctx, change, "op", name);
    TRY(text_equal(name, "fill") ? fills_run(edit, operation, waiting, op, change) : operation->run(edit, op, change));
    return context_check(ctx);
}

int edit_run_operations(Edit *edit, const Format *format, Json *ops) {
    Json *changes = json_array_at(edit->ctx, edit->result, "changes");
    Map schemas = {0};
    WaitingFills waiting = {0};
    size_t index = 0;
    edit->operations = ops;
    EACH_JSON (op, ops) {
        int status = run_one(edit, format, &schemas, &waiting, op, changes);
        if (status) {
            context_locate_error(edit->ctx, "ops[%zu]", index);
            return status;
        }
        index++;
    }
    json_cut_list(edit->ctx, edit->result, "changes", MOST_CHANGES_LISTED);
    return 0;
}

int edit_read_file(Slice *out, Edit *edit, const char *path) {
    int file;
    TRY(edit->host->open_file(&file, edit->host->self, path));
    Buffer *bytes = NEW(edit->ctx, Buffer);
    NEED(bytes);
    TRY(buffer_attach(bytes, edit->ctx));
    TRY(file_read_all(bytes, edit->ctx, file));
    *out = buffer_slice(bytes);
    return 0;
}

int edit_markdown(Slice *out, Edit *edit) {
    const char *path = json_string(edit->arguments, "markdown_path", NULL);
    *out = slice_of(json_string(edit->arguments, "markdown", NULL));
    if (path && out->data)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.",
                    "both markdown and markdown_path are given");
    TRY(path ? edit_read_file(out, edit, path) : 0);
    if (path && !slice_trim(*out).size)
        context_warn(edit->ctx, "empty_source", "%s is empty, so nothing was written from it.", path);
    return 0;
}
