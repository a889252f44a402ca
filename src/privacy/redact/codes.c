/* Redacting text that has a syntax, so that it still parses and still refers to what it did. */
#include "privacy/redact/redactor.h"

#include "base/unicode.h"
#include "xlsx/names.h"

#include <stdlib.h>

static const char *redact_slice(Redactor *redactor, Slice text, TextForm form) {
    return redactor_sees(redactor, text) ? redact_string(redactor, slice_copy(redactor->ctx, text), form) : NULL;
}

static void add_redacted(Buffer *out, Redactor *redactor, Slice text, TextForm form) {
    const char *changed = redact_slice(redactor, text, form);
    buffer_append(out, changed ? slice_of(changed) : text);
}

static void add_prefix(Buffer *out, Redactor *redactor, Context *scratch, const Token *token) {
    Slice first = token_sheet_name(scratch, token->sheet), last = token_sheet_name(scratch, token->last_sheet);
    const char *book = redact_slice(redactor, token->book, AS_SHEET),
               *new_first = redact_slice(redactor, first, AS_SHEET), *new_last = redact_slice(redactor, last, AS_SHEET);
    if (!book && !new_first && !new_last) {
        buffer_append(out, token->prefix);
        return;
    }
    const char *sheets = text_format(scratch, "%s%s%s", text_or(new_first, slice_copy(scratch, first)),
                                     last.size ? ":" : "", text_or(new_last, slice_copy(scratch, last)));
    buffer_put(out, '\'');
    buffer_append(out, book ? slice_of(book) : token->book);
    for (const char *at = sheets; *at; at++)
        buffer_repeat(out, *at, *at == '\'' ? 2 : 1);
    buffer_add(out, "'!");
}

static void add_quoted(Buffer *out, Redactor *redactor, Slice token) {
    BUFFER(text, redactor->ctx);
    for (size_t at = 1; at + 1 < token.size; at += token.data[at] == '"' ? 2 : 1)
        buffer_put(&text, token.data[at]);
    const char *changed = redact_string(redactor, buffer_text(&text), AS_KEY);
    if (!changed) {
        buffer_append(out, token);
        return;
    }
    buffer_put(out, '"');
    for (const char *at = changed; *at; at++)
        buffer_repeat(out, *at, *at == '"' ? 2 : 1);
    buffer_put(out, '"');
}

static bool redact_column(Slice *column, Redactor *redactor, Context *scratch) {
    const char *changed = column->size ? redact_slice(redactor, column_name_unescape(scratch, *column), AS_KEY) : NULL;
    if (changed)
        *column = column_name_escape(scratch, slice_of(changed));
    return changed;
}

static void add_table(Buffer *out, Redactor *redactor, Context *scratch, Slice text) {
    TableReference reference;
    if (!table_reference_parse(&reference, text)) {
        add_redacted(out, redactor, text, AS_IDENTIFIER);
        return;
    }
    const char *table = redact_slice(redactor, reference.table, AS_IDENTIFIER);
    bool has_changed = redact_column(&reference.first, redactor, scratch);
    has_changed |= redact_column(&reference.last, redactor, scratch);
    reference.table = table ? slice_of(table) : reference.table;
    if (table || has_changed)
        table_reference_add(out, &reference);
    else
        buffer_append(out, text);
}

/* Excel's own prefixes, as in _xlpm.rate, are no part of a name. */
static void add_name(Buffer *out, Redactor *redactor, Slice name) {
    const char *dot = slice_starts(name, "_xl") ? memchr(name.data, '.', name.size) : NULL;
    Slice own = dot ? slice_between(dot + 1, name.data + name.size) : name;
    buffer_append(out, slice_between(name.data, own.data));
    if (dot && !slice_starts(name, "_xlpm.") && !slice_starts(name, "_xlop."))
        buffer_append(out, own);
    else
        add_redacted(out, redactor, own, AS_IDENTIFIER);
}

/* A function is Excel's own word, unless it is a defined name, which has been given a stand-in by now. */
static bool is_renamed(Redactor *redactor, Context *scratch, Slice name) {
    return map_get(&redactor->given[AS_IDENTIFIER], unicode_fold(scratch, name)) || slice_starts(name, "_xlpm.");
}

static void add_token(Buffer *out, Redactor *redactor, Context *scratch, const Token *token) {
    const char *changed;
    if (token->prefix.size)
        add_prefix(out, redactor, scratch, token);
    Slice body = token->prefix.size ? token->body : token->text;
    if (token->kind == TOKEN_STRING)
        add_quoted(out, redactor, body);
    else if (token->kind == TOKEN_TABLE)
        add_table(out, redactor, scratch, body);
    else if (token->kind == TOKEN_NAME || (token->kind == TOKEN_FUNCTION && is_renamed(redactor, scratch, body)))
        add_name(out, redactor, body);
    else if (token->kind == TOKEN_NUMBER && (changed = redact_slice(redactor, body, AS_QUOTED)) != NULL)
        buffer_format(out, "\"%s\"", changed);
    else
        buffer_append(out, body);
}

const char *redact_formula(Redactor *redactor, const char *formula) {
    /* Quotes and apostrophes are doubled, and a pattern may be anchored to a name's ends. */
    if (!redactor->has_patterns && !strpbrk(formula, "'\"") && !redactor_sees(redactor, slice_of(formula)))
        return NULL;
    SCRATCH(scratch, redactor->ctx);
    BUFFER(out, redactor->ctx);
    Token token;
    for (Slice rest = slice_of(formula); token_next(&token, &rest);)
        add_token(&out, redactor, &scratch, &token);
    return slice_is(buffer_slice(&out), formula) ? NULL : buffer_keep(&out, redactor->ctx);
}

static bool is_hexadecimal(char c) {
    return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f');
}

/* It is searched with its escapes of letters and spaces undone. The scheme is no text. */
const char *redact_address(Redactor *redactor, const char *address) {
    BUFFER(text, redactor->ctx);
    size_t scheme = strspn(address, "abcdefghijklmnopqrstuvwxyz");
    scheme = address[scheme] == ':' ? scheme : 0;
    for (const char *at = address + scheme; *at; at++) {
        bool is_escape = *at == '%' && is_hexadecimal(at[1]) && is_hexadecimal(at[2]);
        long byte = is_escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : 0;
        is_escape = byte >= ' ' && !strchr("%/?#&=", (int)byte);
        buffer_put(&text, is_escape ? (char)byte : *at);
        at += is_escape ? 2 : 0;
    }
    const char *changed = redact_string(redactor, buffer_text(&text), AS_ADDRESS);
    if (!changed)
        return NULL;
    text.size = 0;
    buffer_append(&text, (Slice){address, scheme});
    for (const char *at = changed; *at; at++)
        buffer_format(&text, (uint8_t)*at <= ' ' || (uint8_t)*at >= 0x7F || strchr("\"<>^`|", *at) ? "%%%02X" : "%c",
                      (uint8_t)*at);
    return buffer_keep(&text, redactor->ctx);
}

static void add_argument(Buffer *out, Redactor *redactor, Slice word, bool is_bookmark) {
    const char *text = slice_copy(redactor->ctx, word), *changed;
    if (is_bookmark)
        changed = redact_string(redactor, text, AS_IDENTIFIER);
    else if (strstr(text, "://") || text_starts(text, "mailto:"))
        changed = redact_address(redactor, text);
    else
        changed = redact_string(redactor, text, AS_QUOTED);
    buffer_add(out, text_or(changed, text));
}

/* The field's type and its switches are Word's own words (ISO 29500-1, 17.16.1). A bookmark alone is a field too. */
const char *redact_instruction(Redactor *redactor, const char *instruction) {
    SCRATCH(scratch, redactor->ctx);
    BUFFER(out, redactor->ctx);
    Slice previous = {0};
    size_t before = redactor->count, arguments = 0;
    for (const char *at = instruction; *at;) {
        bool is_quoted = *at == '"';
        Slice word = {at + is_quoted, strcspn(at + is_quoted, is_quoted ? "\"" : " \"")};
        bool is_own = !is_quoted && (!previous.data || *at == '\\' || slice_is(previous, "\\*")) &&
                      !map_get(&redactor->given[AS_IDENTIFIER], unicode_fold(&scratch, word));
        buffer_append(&out, slice_between(at, word.data));
        if (is_own)
            buffer_append(&out, word);
        else
            add_argument(&out, redactor, word, !is_quoted || slice_is(previous, "\\l"));
        arguments = arguments || !previous.data ? arguments : (size_t)(at - instruction);
        previous = word.size ? word : previous;
        at = word.data + word.size;
        if (*at == ' ' || (is_quoted && *at))
            buffer_put(&out, *at++);
    }
    if (redactor->count > before)
        return redactor->is_searching ? NULL : buffer_keep(&out, redactor->ctx);
    /* Words with no quotes around them. */
    const char *switches = strchr(instruction + arguments, '\\');
    Slice words = {instruction + arguments,
                   switches ? (size_t)(switches - instruction) - arguments : strlen(instruction + arguments)};
    const char *changed = arguments ? redact_slice(redactor, words, AS_QUOTED) : NULL;
    return changed ? text_format(redactor->ctx, "%.*s%s%s", (int)arguments, instruction, changed, text_or(switches, ""))
                   : NULL;
}

/* Only what stands between quotes is text. */
const char *redact_number_format(Redactor *redactor, const char *code) {
    BUFFER(out, redactor->ctx);
    size_t index = 0;
    for (Slice rest = slice_of(code), piece; slice_split(&piece, &rest, '"'); index++) {
        buffer_add(&out, index ? "\"" : "");
        if (index % 2)
            add_redacted(&out, redactor, piece, AS_QUOTED);
        else
            buffer_append(&out, piece);
    }
    return slice_is(buffer_slice(&out), code) ? NULL : buffer_keep(&out, redactor->ctx);
}
