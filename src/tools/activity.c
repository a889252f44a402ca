#include "tools/activity.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/file.h>

enum { EVENT_FORMAT = 1, LONGEST_VALUE = 120, LONGEST_MESSAGE = 300 };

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
    size_t count = 0;
    for (const Json *given = cJSON_IsObject(call->arguments) ? json_first(call->arguments) : NULL;
         given && count++ < 20; given = given->next) {
        Json *copy = text_in(given->string, "env stdin content") ? json_new_string(&ctx, "(not logged)")
                                                                 : json_copy(&ctx, given);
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
    json_add_string(&ctx, event, "message",
                    status ? text_brief(&ctx, redact_text(&ctx, activity->composition, call->ctx->call->error.message),
                                        LONGEST_MESSAGE)
                           : NULL);
    emit(&ctx, activity, event);
}
