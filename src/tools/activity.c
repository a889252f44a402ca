#include "tools/activity.h"

#include "base/file.h"
#include "base/resource.h"
#include "base/schema.h"

#include <stdio.h>
#include <sys/file.h>

enum { EVENT_FORMAT = 1, LONGEST_VALUE = 120, LONGEST_MESSAGE = 300 };
/* More would not fit in a value. */
enum { MOST_OPERATIONS = 10 };

static const char markdown_head[] =
    "<!-- quire activity log, format 1 -->\n# Activity\n\n| time | call | tool | what |\n|---|---|---|---|\n";

const char *text_for_terminal(Context *ctx, const char *text) {
    char *safe = (char *)text_copy(ctx, text);
    for (char *at = safe; *at; at++) {
        if ((uint8_t)*at == 0xC2 && (uint8_t)at[1] >= 0x80 && (uint8_t)at[1] < 0xA0)
            at[0] = at[1] = '?';
        else if (((uint8_t)*at < ' ' && *at != '\n' && *at != '\t' && (*at != '\r' || at[1] != '\n')) || *at == 0x7F)
            *at = '?';
    }
    return safe;
}

static const char *describe(Context *ctx, const Json *event) {
    if (json_get(event, "arguments"))
        return json_print(ctx, json_get(event, "arguments"));
    if (json_get(event, "change"))
        return text_format(ctx, "%s %s", json_string(event, "change", ""), json_string(event, "path", ""));
    return text_format(ctx, "%s in %" PRId64 " ms%s%s", json_string(event, "status", ""), json_integer(event, "ms", 0),
                       json_get(event, "message") ? ": " : "", json_string(event, "message", ""));
}

const char *activity_line(Context *ctx, const Json *event, bool verbose) {
    if (!verbose && !json_get(event, "change"))
        return "";
    return text_format(
        ctx, "%s\n",
        text_for_terminal(
            ctx, text_brief(ctx, text_format(ctx, "%-15s %s", json_string(event, "tool", ""), describe(ctx, event)),
                            SIZE_MAX)));
}

/* Every mark that Markdown or HTML would act on is escaped. */
static const char *markdown_row(Context *ctx, const Json *event) {
    BUFFER(row, ctx);
    const char *cells[] = {json_string(event, "time", ""), json_string(event, "call", ""),
                           json_string(event, "tool", ""), describe(ctx, event)};
    for (size_t index = 0; index < COUNT(cells); index++) {
        buffer_add(&row, "| ");
        for (const char *at = text_brief(ctx, cells[index], SIZE_MAX); *at; at++) {
            buffer_add(&row, strchr("\\`*[]<>|&!~", *at) ? "\\" : "");
            buffer_put(&row, *at);
        }
        buffer_put(&row, ' ');
    }
    return text_format(ctx, "%s|\n", buffer_text(&row));
}

/* One write for each line, so that the file is whole at every moment. A full one becomes PATH.1. */
static void append(Context *ctx, const char *path, const char *head, const char *line) {
    for (int attempt = 0; path && attempt < 3; attempt++) {
        AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        struct stat held, named;
        if (file < 0 || flock(file, LOCK_EX) || fstat(file, &held))
            return;
        if (stat(path, &named) || named.st_ino != held.st_ino)
            continue;
        if (S_ISREG(held.st_mode) && (uint64_t)held.st_size > ctx->call->limits->log_bytes &&
            !rename(path, text_format(ctx, "%s.1", path)))
            continue;
        file_write_all(file, slice_of(text_format(ctx, "%s%s", held.st_size ? "" : head, line)));
        return;
    }
}

static Json *new_event(Context *ctx, const Activity *activity, const char *kind) {
    Json *event = json_new_object(ctx);
    json_add_integer(ctx, event, "format", EVENT_FORMAT);
    json_add_string(ctx, event, "event", kind);
    json_add_string(ctx, event, "time", clock_iso(ctx));
    json_add_string(ctx, event, "call", activity->id);
    json_add_string(ctx, event, "tool",
                    text_brief(ctx, redact_text(ctx, activity->composition, activity->tool), LONGEST_VALUE));
    return event;
}

static void emit(Context *ctx, const Activity *activity, const Json *event) {
    const quire_composition *composition = activity->composition;
    const Json *log = json_get(composition->settings, "log");
    const char *printed = json_print(ctx, event), *terminal = json_string(log, "terminal", NULL);
    if (composition->options.on_event)
        composition->options.on_event(composition->options.payload, printed);
    if (terminal)
        fputs(activity_line(ctx, event, text_equal(terminal, "calls")), stderr);
    append(ctx, json_string(log, "jsonl", NULL), "", text_format(ctx, "%s\n", printed));
    append(ctx, json_string(log, "markdown", NULL), markdown_head, markdown_row(ctx, event));
}

/* Events have a budget of their own, so that one is emitted even when the call has run out of memory. */
#define EVENT_CONTEXT(name, activity)      \
    Call name##_call;                      \
    CLEANUP(context_release) Context name; \
    context_begin(&(name), &name##_call, &(activity)->composition->limits, NULL)

static void on_write(void *payload, const char *path, const char *change) {
    const Activity *activity = payload;
    EVENT_CONTEXT(ctx, activity);
    Json *event = new_event(&ctx, activity, "write");
    json_add_string(&ctx, event, "path", redact_text(&ctx, activity->composition, path));
    json_add_string(&ctx, event, "change", change);
    emit(&ctx, activity, event);
}

static int operation_schema(Json **out, Context *ctx, const Json *op, int family) {
    return format_operation_schema(out, ctx, tool_format(ctx, (Family)family), json_string(op, "op", ""));
}

/* A copy in which only what a schema knows to be no secret is left, so that a misplaced password is left out too. */
static Json *without_secrets(Context *ctx, const Json *schema, const Json *value) {
    const Json *properties = json_get(schema, "properties"), *items = json_get(schema, "items");
    if (!schema_may_show(schema, value))
        return json_new_string(ctx, "(not logged)");
    if (cJSON_IsObject(value) ? !properties : !cJSON_IsArray(value) || !items)
        return json_copy(ctx, value);
    Json *copy = cJSON_IsArray(value) ? json_new_array(ctx) : json_new_object(ctx);
    EACH_JSON (item, value)
        json_add(copy, item->string,
                 without_secrets(ctx, cJSON_IsArray(value) ? items : json_get(properties, item->string), item));
    return copy;
}

/* The file's format is not known yet, so each argument goes by the first format that has it. */
static Json *operation_without_secrets(Context *ctx, const Json *op) {
    Json *copy = json_new_object(ctx), *schemas[FAMILY_DECK + 1] = {0};
    for (int family = FAMILY_WORKBOOK; family <= FAMILY_DECK; family++)
        if (operation_schema(&schemas[family], ctx, op, family))
            return NULL;
    json_add_string(ctx, copy, "op", json_string(op, "op", NULL));
    EACH_JSON (member, cJSON_IsObject(op) ? op : NULL) {
        const Json *own = NULL;
        for (int family = FAMILY_WORKBOOK; family <= FAMILY_DECK && !schema_may_show(own, member); family++)
            own = json_get(json_get(schemas[family], "properties"), member->string);
        if (!text_equal(member->string, "op"))
            json_add(copy, member->string, without_secrets(ctx, own, member));
    }
    return copy;
}

static Json *argument_without_secrets(Context *ctx, const Json *tool_schema, const Json *given) {
    if (!text_equal(given->string, "ops") || !cJSON_IsArray(given))
        return without_secrets(ctx, json_get(json_get(tool_schema, "properties"), given->string), given);
    Json *ops = json_new_array(ctx);
    size_t count = 0;
    for (const Json *op = json_first(given); op && count++ < MOST_OPERATIONS; op = op->next)
        json_add(ops, NULL, operation_without_secrets(ctx, op));
    return ops;
}

/* NULL if there is no such tool. */
static Json *schema_of(Context *ctx, const ToolCall *call) {
    const quire_options *options = &call->composition->options;
    Slice text = resource_get(text_format(ctx, "tools/%s.json", call->name));
    Json *schema;
    for (size_t index = 0; index < options->connector_count; index++)
        for (size_t each = 0; each < options->connectors[index].tool_count; each++)
            if (text_equal(options->connectors[index].tools[each].name, call->name))
                text = slice_of(options->connectors[index].tools[each].schema);
    return json_parse(&schema, ctx, text, "the tool's schema") ? NULL : schema;
}

/* Values are redacted before they are cut, or half a secret could get through. */
void activity_start(Activity *activity, const ToolCall *call) {
    quire_composition *composition = call->composition;
    *activity = (Activity){composition, call->name, "", clock_ms(),
                           composition->options.on_event || json_first(json_get(composition->settings, "log"))};
    if (!activity->is_on)
        return;
    EVENT_CONTEXT(ctx, activity);
    snprintf(activity->id, sizeof activity->id, "%.8s", random_name(&ctx));
    call->ctx->call->on_write = on_write;
    call->ctx->call->on_write_payload = activity;
    Json *event = new_event(&ctx, activity, "start"), *arguments = json_add_object(&ctx, event, "arguments");
    const Json *schema = schema_of(&ctx, call);
    size_t count = 0;
    for (const Json *given = cJSON_IsObject(call->arguments) ? json_first(call->arguments) : NULL;
         given && count++ < 20; given = given->next) {
        Json *copy = argument_without_secrets(&ctx, schema, given);
        redact_value(&ctx, composition, copy);
        const char *text = copy && cJSON_IsString(copy) ? copy->valuestring : json_print(&ctx, copy);
        json_add(arguments, text_brief(&ctx, redact_text(&ctx, composition, given->string), LONGEST_VALUE),
                 strlen(text) <= LONGEST_VALUE ? copy : json_new_string(&ctx, text_brief(&ctx, text, LONGEST_VALUE)));
    }
    emit(&ctx, activity, event);
}

void activity_end(const Activity *activity, const ToolCall *call, int status) {
    if (!activity->is_on)
        return;
    EVENT_CONTEXT(ctx, activity);
    Json *event = new_event(&ctx, activity, "end");
    json_add_string(&ctx, event, "status", quire_status_name(status));
    json_add_count(&ctx, event, "ms", clock_ms() - activity->started_ms);
    /* The error for a request that is no JSON quotes it, secrets and all. */
    const char *message = call->arguments ? call->ctx->call->error.message : "the request could not be read";
    if (status)
        json_add_string(&ctx, event, "message",
                        text_brief(&ctx, redact_text(&ctx, activity->composition, message), LONGEST_MESSAGE));
    emit(&ctx, activity, event);
}
