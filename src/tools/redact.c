/* What keeps secrets out of results and logs: connectors' tokens, the config's patterns, and the host's redactor. */
#include "base/settings.h"
#include "tools/tool.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <unistd.h>

#define MASK "[redacted]"

enum { SHORTEST_SECRET = 12 };

static void free_pattern(void *pattern) {
    pcre2_code_free(pattern);
}

static int add_pattern(quire_composition *self, const char *source, uint32_t options) {
    int code;
    PCRE2_SIZE offset;
    pcre2_code *pattern = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
    if (!pattern)
        return FAIL(&self->ctx, QUIRE_INVALID_ARGUMENT, "Write it as a Perl-compatible regular expression.",
                    "redact.patterns has one that is not valid at its character %zu", offset + 1);
    TRY(context_defer(&self->ctx, free_pattern, pattern));
    return LIST_ADD(&self->ctx, &self->patterns, pattern);
}

int redact_init(quire_composition *self) {
    for (char **pair = environ; pair && *pair; pair++) {
        const char *value = strchr(*pair, '='),
                   *name = slice_copy(&self->ctx, (Slice){*pair, is_token_name(*pair) ? strcspn(*pair, "=") : 0});
        if (value && strlen(value) > SHORTEST_SECRET &&
            (strcasestr(name, "TOKEN") || strcasestr(name, "SECRET") || strcasestr(name, "KEY")))
            TRY(add_pattern(self, value + 1, PCRE2_LITERAL));
    }
    EACH_JSON (source, json_get(json_get(self->settings, "redact"), "patterns"))
        TRY(add_pattern(self, source->valuestring, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF));
    return 0;
}

/* A pattern that gives up, as on its match limit, masks all that is left. */
static const char *mask_matches(Context *ctx, const pcre2_code *pattern, const char *text) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    BUFFER(masked, ctx);
    size_t size = strlen(text), at = 0;
    for (int found = 0; at < size;) {
        found = match ? pcre2_match(pattern, (PCRE2_SPTR)text, size, at, PCRE2_NOTEMPTY, match, NULL)
                      : PCRE2_ERROR_NOMEMORY;
        if (found == PCRE2_ERROR_NOMATCH)
            break;
        const PCRE2_SIZE *span = found >= 0 ? pcre2_get_ovector_pointer(match) : (PCRE2_SIZE[]){at, size};
        buffer_append(&masked, (Slice){text + at, MAX(span[0], at) - at});
        buffer_add(&masked, MASK);
        at = MAX(span[1], at + 1);
    }
    pcre2_match_data_free(match);
    return at ? text_format(ctx, "%s%s", buffer_text(&masked), text + at) : text;
}

const char *redact_text(Context *ctx, const quire_composition *composition, const char *text) {
    if (!text)
        return NULL;
    EACH (pattern, &composition->patterns)
        text = mask_matches(ctx, *pattern, text);
    char *redacted =
        composition->options.redact ? composition->options.redact(composition->options.payload, text) : NULL;
    text = redacted ? text_copy(ctx, redacted) : text;
    free(redacted);
    return text;
}

void redact_value(Context *ctx, const quire_composition *composition, Json *value) {
    Json *parsed;
    if (!value || (!composition->options.redact && !composition->patterns.count))
        return;
    if (cJSON_IsRaw(value)) {
        parsed = json_parse(&parsed, ctx, slice_of(value->valuestring), "a result") ? NULL : parsed;
        redact_value(ctx, composition, parsed);
        value->valuestring = (char *)json_print(ctx, parsed);
    } else {
        value->valuestring = (char *)redact_text(ctx, composition, value->valuestring);
    }
    EACH_JSON (member, value) {
        member->string = (char *)redact_text(ctx, composition, member->string);
        redact_value(ctx, composition, member);
    }
}
