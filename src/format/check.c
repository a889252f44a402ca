#include "format/check.h"

enum { MOST_OF_A_CODE = 12, LONGEST_NAME = 60 };

static const char *const severities[] = {"error", "warning", "note"};

void check_report(Check *check, Severity severity, const char *code, const char *where, const char *hint,
                  const char *format, ...) {
    Context *ctx = check->ctx;
    size_t *count = map_get(&check->counts, code);
    if (!count && ((count = NEW(ctx, size_t)) == NULL || map_put(ctx, &check->counts, code, count)))
        return;
    if (++*count > MOST_OF_A_CODE)
        return;
    BUFFER(message, ctx);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    check->findings = check->findings ? check->findings : json_new_array(ctx);
    Json *finding = json_add_object(ctx, check->findings, NULL);
    json_add_string(ctx, finding, "severity", severities[severity]);
    json_add_string(ctx, finding, "code", code);
    json_add_string(ctx, finding, "where", text_copy(ctx, where));
    json_add_string(ctx, finding, "message", buffer_keep(&message, ctx));
    json_add_string(ctx, finding, "hint", text_copy(ctx, hint));
}

bool check_wants(const Check *check, const Part *part) {
    return part && (!check->touched_only || part_is_changed(part));
}

void check_placeholders(Check *check, const char *where, Slice text) {
    const char *start = text.size ? memmem(text.data, text.size, "{{", 2) : NULL;
    const char *end =
        start ? memmem(start, MIN((size_t)(text.data + text.size - start), (size_t)LONGEST_NAME), "}}", 2) : NULL;
    if (end)
        check_report(check, SEVERITY_WARNING, "placeholder_left", where,
                     "Give it a value with the fill operation, or remove it.", "%.*s has not been filled in",
                     (int)(end + 2 - start), start);
    else if (slice_contains(text, "Lorem ipsum") || slice_contains(text, "Click to add") ||
             slice_contains(text, "Click or tap here to enter"))
        check_report(check, SEVERITY_WARNING, "placeholder_left", where, "Replace it with real text.",
                     "filler text is still there");
}

void check_finish(Check *check, Json *result) {
    Context *ctx = check->ctx;
    Json *sorted = json_add_array(ctx, result, "findings"), *totals = json_new_object(ctx);
    for (size_t severity = 0; severity < COUNT(severities); severity++) {
        for (Json *finding = json_first(check->findings), *next; finding; finding = next) {
            next = finding->next;
            const char *code = json_string(finding, "code", "");
            const size_t *count = map_get(&check->counts, code);
            if (!text_equal(json_string(finding, "severity", NULL), severities[severity]))
                continue;
            json_remove(check->findings, finding);
            json_add(sorted, NULL, finding);
            if (count && *count > MOST_OF_A_CODE && !json_get(totals, code))
                json_add_count(ctx, totals, code, *count);
        }
    }
    json_add(result, "findings_total", json_first(totals) ? totals : NULL);
}
