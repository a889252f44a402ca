/* Results as text for a person: colour only on a terminal, and never with NO_COLOR set. */
#include "base/unicode.h"
#include "cli/people.h"
#include "tools/activity.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { WIDEST_CELL = 100 };

void print_text(Context *ctx, Colour colour, const char *format, ...) {
    SCRATCH(scratch, ctx);
    BUFFER(text, ctx);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    bool is_terminal = isatty(STDOUT_FILENO), is_coloured = colour && is_terminal && text_is_empty(getenv("NO_COLOR"));
    if (is_coloured)
        printf("\033[%dm", colour);
    fputs(is_terminal ? text_for_terminal(&scratch, buffer_text(&text)) : buffer_text(&text), stdout);
    fputs(is_coloured ? "\033[0m" : "", stdout);
}

static const char *plain(Context *ctx, const Json *value) {
    return !value || cJSON_IsNull(value) ? "" : cJSON_IsString(value) ? value->valuestring : json_print(ctx, value);
}

/* The columns that a text takes on a terminal: two for a wide character, none for a combining one. */
static size_t columns_of(const char *text) {
    size_t columns = 0;
    for (Slice rest = slice_of(text); rest.size;) {
        int width = wcwidth(utf8_next(&rest));
        columns += width < 0 ? 1 : (size_t)width;
    }
    return columns;
}

static const Json *cell_of(const Json *row, const Json *name, size_t column) {
    return cJSON_IsObject(row) ? json_get(row, name->valuestring) : cJSON_GetArrayItem(row, (int)column);
}

static void print_row(Context *ctx, const Json *names, const Json *row, const size_t *widths) {
    size_t column = 0;
    EACH_JSON (name, names) {
        const Json *cell = cell_of(row, name, column);
        const char *text = text_brief(ctx, plain(ctx, cell), WIDEST_CELL);
        int padding = (int)(widths[column++] - columns_of(text)), before = cJSON_IsNumber(cell) ? padding : 0;
        print_text(ctx, row == names ? BOLD : PLAIN, "%*s%s%*s%s", before, "", text, name->next ? padding - before : 0,
                   "", name->next ? "  " : "\n");
    }
}

static void print_aligned(Context *ctx, const Json *names, const Json *rows) {
    size_t *widths = NEW_ARRAY(ctx, size_t, json_count(names)), column = 0;
    EACH_JSON (name, widths ? names : NULL) {
        widths[column] = columns_of(text_brief(ctx, name->valuestring, WIDEST_CELL));
        EACH_JSON (row, rows) {
            size_t width = columns_of(text_brief(ctx, plain(ctx, cell_of(row, name, column)), WIDEST_CELL));
            widths[column] = MAX(widths[column], width);
        }
        column++;
    }
    if (!column)
        return;
    print_row(ctx, names, names, widths);
    EACH_JSON (row, rows)
        print_row(ctx, names, row, widths);
}

/* `rows` is an array of arrays, or of objects whose members `names` names. */
static void print_table(Context *ctx, const Json *names, const Json *rows) {
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), usual = uselocale(unicode); /* For wcwidth. */
    print_aligned(ctx, names, rows);
    uselocale(usual);
    if (unicode)
        freelocale(unicode);
}

static void print_objects(Context *ctx, const Json *list) {
    Json *names = json_new_array(ctx), *seen = json_new_object(ctx);
    EACH_JSON (item, list) {
        EACH_JSON (member, item) {
            json_add_string(ctx, json_get(seen, member->string) ? NULL : names, NULL, member->string);
            json_set(seen, member->string, json_new_null(ctx));
        }
    }
    print_table(ctx, names, list);
}

static void print_fields(Context *ctx, const Json *result, const char *left_out) {
    EACH_JSON (field, result) {
        if (text_in(field->string, "ok warnings next_cursor") || text_in(field->string, left_out) ||
            (cJSON_IsArray(field) && !field->child))
            continue;
        bool is_table = cJSON_IsArray(field) && cJSON_IsObject(field->child);
        print_text(ctx, FAINT, "%s:%s", field->string, is_table ? "\n" : " ");
        if (is_table)
            print_objects(ctx, field);
        else
            print_text(ctx, PLAIN, "%s\n", plain(ctx, field));
    }
}

int show_summary(const Invocation *invocation, const Json *result) {
    print_fields(invocation->program->ctx, invocation->json ? NULL : result, "sha256");
    return json_integer(result, "failed", 0) > 0;
}

int show_content(const Invocation *invocation, const Json *result) {
    Context *ctx = invocation->program->ctx;
    const Json *content = json_get(result, "content");
    if (!content || invocation->json)
        return show_summary(invocation, result);
    if (cJSON_IsObject(content) && text_equal(json_string(invocation->arguments, "view", NULL), "outline"))
        print_fields(ctx, content, "");
    else
        print_text(ctx, PLAIN, "%s%s", plain(ctx, content), cJSON_IsString(content) ? "" : "\n");
    return 0;
}

int show_findings(const Invocation *invocation, const Json *result) {
    Context *ctx = invocation->program->ctx;
    bool fails = false;
    EACH_JSON (finding, json_get(result, "findings")) {
        const char *severity = json_string(finding, "severity", "");
        fails |= text_equal(severity, "error") || (invocation->strict && text_equal(severity, "warning"));
        if (invocation->json)
            continue;
        print_text(ctx, *severity == 'e' ? RED : *severity == 'w' ? YELLOW : FAINT, "%s", severity);
        print_text(ctx, PLAIN, " %s: %s [%s]\n", json_string(finding, "where", ""), json_string(finding, "message", ""),
                   json_string(finding, "code", ""));
        print_text(ctx, FAINT, "    %s\n", json_string(finding, "hint", ""));
    }
    if (!invocation->json && !json_first(json_get(result, "findings")))
        print_text(ctx, GREEN, "No findings.\n");
    print_fields(ctx, invocation->json ? NULL : result, "findings");
    return fails;
}

void print_changes(Context *ctx, const Json *changes) {
    EACH_JSON (change, changes) {
        int64_t others = json_integer(change, "places", 1) - 1;
        print_text(ctx, BOLD, "%s%s (%s)\n", json_string(change, "where", ""),
                   others ? text_format(ctx, " and %" PRId64 " more", others) : "", json_string(change, "kind", ""));
        for (int is_new = 0; is_new < 2; is_new++) {
            Slice rest = slice_of(json_string(change, is_new ? "after" : "before", NULL)), line;
            while (slice_split(&line, &rest, '\n'))
                print_text(ctx, is_new ? GREEN : RED, "%c %.*s\n", is_new ? '+' : '-', SLICE_ARGS(line));
        }
    }
}

int show_diff(const Invocation *invocation, const Json *result) {
    if (!invocation->json) {
        print_changes(invocation->program->ctx, json_get(result, "changes"));
        print_fields(invocation->program->ctx, result, "changes");
    }
    return json_first(json_get(result, "changes")) != NULL;
}

/* On standard error, so that the table can be piped. */
static void tell_left_out(Context *ctx, const Json *result) {
    const Json *rows = json_get(result, "left_out");
    if (!json_first(rows))
        return;
    fprintf(stderr, "Rows left out: %" PRId64 ". To count totals too, give --totals keep.\n",
            json_integer(result, "left_out_total", (int64_t)json_count(rows)));
    EACH_JSON (row, rows)
        fprintf(stderr, "  %s, row %" PRId64 ": %s\n", text_for_terminal(ctx, json_string(row, "table", "")),
                json_integer(row, "row", 0), text_for_terminal(ctx, json_string(row, "text", "")));
}

int show_rows(const Invocation *invocation, const Json *result) {
    Context *ctx = invocation->program->ctx;
    EACH_JSON (table, invocation->json ? NULL : json_get(result, "tables"))
        print_fields(ctx, table, "");
    if (!invocation->json && (json_get(result, "tables") || json_get(result, "rows")))
        tell_left_out(ctx, result);
    if (invocation->json || json_get(result, "tables"))
        return 0;
    if (!json_get(result, "rows"))
        return show_summary(invocation, result);
    print_table(ctx, json_get(result, "columns"), json_get(result, "rows"));
    if (json_boolean(result, "truncated", false))
        fputs("There are more rows: raise --max-rows, or use --out.\n", stderr);
    return 0;
}

int show_run(const Invocation *invocation, const Json *result) {
    Context *ctx = invocation->program->ctx;
    if (!invocation->json) {
        print_text(ctx, PLAIN, "%s", json_string(result, "stdout", ""));
        fflush(stdout);
        fputs(text_for_terminal(ctx, json_string(result, "stderr", "")), stderr);
    }
    EACH_JSON (list, invocation->json ? NULL : json_get(result, "files"))
        EACH_JSON (path, list)
            fprintf(stderr, "%s %s\n", list->string, text_for_terminal(ctx, path->valuestring));
    return (int)json_integer(result, "exit_code", 0);
}
