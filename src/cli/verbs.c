/* The table of commands for people, and what each makes of its words. */
#include "base/csv.h"
#include "base/file.h"
#include "base/number.h"
#include "cli/people.h"
#include "workspace/workspace.h"
#include "xlsx/csv/typing.h"

#include <errno.h>

/* A file, or - for standard input. The tool gets only its text, so it is noted as a source here. */
static int read_source(const char **out, Invocation *invocation, const char *path) {
    Context *ctx = invocation->program->ctx;
    struct stat status;
    BUFFER(bytes, ctx);
    AUTO_CLOSE int file = text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL_IO(ctx, "cannot read %s", path);
    for (ssize_t got = 1; got; bytes.size += (size_t)got) {
        char *room = buffer_room(&bytes, 64 * KIB);
        NEED(room);
        if ((got = TEMP_FAILURE_RETRY(read(file, room, 64 * KIB))) < 0)
            return FAIL_IO(ctx, "cannot read %s", path);
    }
    if (text_equal(path, "-"))
        invocation->has_read_input = true;
    else if (!fstat(file, &status) && S_ISREG(status.st_mode))
        TRY(LIST_ADD(ctx, &invocation->sources, workspace_absolute(ctx, path)));
    Slice text;
    TRY(text_decode(&text, ctx, buffer_slice(&bytes), NULL));
    *out = slice_copy(ctx, text);
    return 0;
}

static int prepare_read(Invocation *invocation) {
    if (!json_get(invocation->arguments, "max_bytes") && !json_get(invocation->arguments, "extract") &&
        !invocation->json)
        json_add_count(invocation->program->ctx, invocation->arguments, "max_bytes", 16 * MIB);
    return 0;
}

/* Lists, such as sheets and slides, grow. A second Markdown text is refused, since its footnotes could clash. */
static int add_argument(Invocation *invocation, const char *key, const Json *value) {
    Context *ctx = invocation->program->ctx;
    Json *present = json_get(invocation->arguments, key);
    if (present && text_equal(key, "markdown"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Join them first, or make a file of each and use append_document or copy_slides.",
                    "a file is made from one Markdown text, and several are given");
    if (!cJSON_IsArray(present) || !cJSON_IsArray(value)) {
        json_set(invocation->arguments, key, json_copy(ctx, value));
        return 0;
    }
    EACH_JSON (item, value)
        json_add(present, NULL, json_copy(ctx, item));
    return 0;
}

static int add_source(Invocation *invocation, const char *source) {
    Context *ctx = invocation->program->ctx;
    const char *text = source;
    Json *given;
    if (text_in(path_extension(ctx, source), "docx xlsx pptx pdf"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it as --template, or use quire convert.",
                    "%s is no Markdown, CSV or JSON", source);
    if (*source != '{')
        TRY(read_source(&text, invocation, source));
    if (*source != '{' && !text_equal(path_extension(ctx, source), "json"))
        return add_argument(invocation, "markdown", json_new_string(ctx, text));
    TRY(json_parse(&given, ctx, slice_of(text), *source == '{' ? "the arguments" : source));
    if (!cJSON_IsObject(given))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give the arguments by name, as in {\"slides\": [...]}.",
                    "%s holds no JSON object", source);
    EACH_JSON (member, given)
        TRY(add_argument(invocation, member->string, member));
    return 0;
}

static int prepare_new(Invocation *invocation) {
    Context *ctx = invocation->program->ctx;
    for (; invocation->rest.count; invocation->rest.items++, invocation->rest.count--) {
        const char *source = *invocation->rest.items;
        if (text_in(path_extension(ctx, source), "csv tsv")) {
            Json *sheet = json_add_object(ctx, json_array_at(ctx, invocation->arguments, "sheets"), NULL);
            json_add_string(ctx, sheet, "name",
                            text_brief(ctx,
                                       slice_copy(ctx, (Slice){text_after_last(source, '/'),
                                                               strlen(text_after_last(source, '/')) - strlen(".csv")}),
                                       28));
            json_add_string(ctx, sheet, "csv", source);
            continue;
        }
        TRY(add_source(invocation, source));
    }
    return 0;
}

/* As if typed into Excel, but for the forms that depend on a locale. */
static Json *typed_cell(Context *ctx, const char *text) {
    Field field = field_classify(slice_of(text));
    Json *cell = json_new_object(ctx);
    double number;
    if (!*text || field.kind == FIELD_BOOLEAN)
        return *text ? json_new_boolean(ctx, to_lower(*text) == 't') : json_new_null(ctx);
    if (field.kind == FIELD_NUMBER && number_parse(&number, slice_of(text)))
        return json_new_number(ctx, number);
    bool is_date = field.kind == FIELD_DATE && strcspn(text, "-") == 4;
    if (*text != '=' && !is_date)
        return json_new_string(ctx, text);
    json_add_string(ctx, cell, is_date ? "value" : "formula", text);
    json_add_string(ctx, cell, "type", is_date ? "date" : NULL);
    return cell;
}

static int add_change(Json *ops, Invocation *invocation, const char *word) {
    Context *ctx = invocation->program->ctx;
    const char *equals = strchr(word, '=');
    Json *given;
    if (!equals || *word == '{' || *word == '[') {
        if (*word != '{' && *word != '[')
            TRY(read_source(&word, invocation, word));
        TRY(json_parse(&given, ctx, slice_of(word), "the operations"));
        EACH_JSON (op, cJSON_IsArray(given) ? given : NULL)
            json_add(ops, NULL, json_copy(ctx, op));
        json_add(ops, NULL, cJSON_IsArray(given) ? NULL : given);
        return 0;
    }
    Json *op = json_add_object(ctx, ops, NULL);
    const char *place = slice_copy(ctx, slice_between(word, equals)), *cell = text_after_last(place, '!');
    json_add_string(ctx, op, "op", equals[1] == '>' ? "replace_text" : "set_cells");
    if (equals[1] == '>') {
        json_add_string(ctx, op, "find", place);
        json_add_string(ctx, op, "with", equals + 2);
        return 0;
    }
    size_t quotes = *place == '\'' && cell - place > 3;
    json_add_string(ctx, op, "sheet",
                    cell == place ? NULL : slice_copy(ctx, slice_between(place + quotes, cell - 1 - quotes)));
    json_add(json_add_object(ctx, op, "cells"), cell, typed_cell(ctx, equals + 1));
    return 0;
}

static int prepare_edit(Invocation *invocation) {
    Context *ctx = invocation->program->ctx;
    for (; invocation->rest.count; invocation->rest.items++, invocation->rest.count--)
        TRY(add_change(json_array_at(ctx, invocation->arguments, "ops"), invocation, *invocation->rest.items));
    return 0;
}

static int prepare_check(Invocation *invocation) {
    Context *ctx = invocation->program->ctx;
    invocation->more_files = json_new_array(ctx);
    for (; invocation->rest.count; invocation->rest.items++, invocation->rest.count--)
        json_add_string(ctx, json_add_object(ctx, invocation->more_files, NULL), "path", *invocation->rest.items);
    return 0;
}

static int prepare_text(Invocation *invocation) {
    const char *text;
    if (json_get(invocation->arguments, "path") || json_get(invocation->arguments, "text"))
        return 0;
    TRY(read_source(&text, invocation, "-"));
    json_add_string(invocation->program->ctx, invocation->arguments, "text", text);
    return 0;
}

static int prepare_undo(Invocation *invocation) {
    if (!json_get(invocation->arguments, "restore"))
        json_add_integer(invocation->program->ctx, invocation->arguments, "restore", -1);
    return 0;
}

static int prepare_exec(Invocation *invocation) {
    Context *ctx = invocation->program->ctx;
    for (; invocation->rest.count; invocation->rest.items++, invocation->rest.count--)
        json_add_string(ctx, json_array_at(ctx, invocation->arguments, "args"), NULL, *invocation->rest.items);
    const char *input = json_string(invocation->arguments, "stdin", NULL);
    if (text_equal(input, "-")) {
        TRY(read_source(&input, invocation, "-"));
        json_set(invocation->arguments, "stdin", json_new_string(ctx, input));
    }
    return 0;
}

const Verb verbs[] = {
    {"read", "office_parse", "path", prepare_read, show_content},
    {"new", "office_generate", "path", prepare_new, show_summary},
    {"edit", "office_edit", "path", prepare_edit, show_summary},
    {"recalc", "office_recalc", "path", NULL, show_summary},
    {"render", "office_render", "path", NULL, show_summary},
    {"convert", "office_convert", "path to", NULL, show_summary},
    {"check", "office_check", "path", prepare_check, show_findings},
    {"diff", "office_diff", "before after", NULL, show_diff},
    {"query", "office_query", "path sql", NULL, show_rows},
    {"text", "text_analyze", "path", prepare_text, show_summary},
    {"history", "work_history", "path", NULL, show_summary},
    {"undo", "work_history", "path restore", prepare_undo, show_summary},
    {"exec", "work_exec", "file", prepare_exec, show_run},
    {0},
};
