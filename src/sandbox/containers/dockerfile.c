#include "sandbox/containers/dockerfile.h"

#include "base/file.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

typedef struct Reading {
    Context *ctx;
    const Json *arguments;
    Json *defaults, *stages;
    TextList *bases;
} Reading;

/* $NAME, ${NAME} and ${NAME:-otherwise} */
static const char *expand(const Reading *reading, const char *word) {
    BUFFER(text, reading->ctx);
    while (*word) {
        if (*word != '$') {
            if (*word != '"' && *word != '\'')
                buffer_put(&text, *word);
            word++;
            continue;
        }
        bool has_braces = *++word == '{';
        word += has_braces;
        const char *name = slice_copy(reading->ctx, (Slice){word, strspn(word, NAME_LETTERS)});
        const char *value = json_string(reading->arguments, name, json_string(reading->defaults, name, ""));
        word += strlen(name);
        Slice rest = {word, has_braces ? strcspn(word, "}") : 0};
        buffer_append(&text, !*value && slice_starts(rest, ":-") ? slice_from(rest, 2) : slice_of(value));
        word += rest.size + (has_braces && word[rest.size]);
    }
    return buffer_keep(&text, reading->ctx);
}

static int add_base(Reading *reading, const char *word) {
    const char *image = expand(reading, word);
    bool is_stage = !image[strspn(image, "0123456789")] || json_get(reading->stages, text_lower(reading->ctx, image));
    return is_stage || text_equal(image, "scratch") ? 0 : LIST_ADD(reading->ctx, reading->bases, image);
}

static int add_mounted(Reading *reading, Slice options) {
    for (Slice option; slice_split(&option, &options, ',');)
        if (slice_starts(option, "from="))
            TRY(add_base(reading, slice_copy(reading->ctx, slice_from(option, strlen("from=")))));
    return 0;
}

static int read_instruction(Reading *reading, Slice line) {
    Context *ctx = reading->ctx;
    Slice piece;
    const char *instruction = NULL;
    for (size_t operands = 0; slice_split(&piece, &line, ' ');) {
        const char *word = slice_copy(ctx, piece), *equals = strchr(word, '=');
        if (!*word)
            continue;
        if (!instruction)
            instruction = text_lower(ctx, word);
        else if (text_equal(instruction, "arg") && equals)
            json_set(reading->defaults, slice_copy(ctx, slice_between(word, equals)),
                     json_new_string(ctx, expand(reading, equals + 1)));
        else if (text_equal(instruction, "copy") && text_starts(word, "--from="))
            TRY(add_base(reading, word + strlen("--from=")));
        else if (text_equal(instruction, "run") && text_starts(word, "--mount="))
            TRY(add_mounted(reading, slice_from(piece, strlen("--mount="))));
        else if (!text_equal(instruction, "from") || text_starts(word, "--"))
            continue;
        else if (!operands++)
            TRY(add_base(reading, word));
        else if (operands == 3)
            json_add_flag(ctx, reading->stages, text_lower(ctx, word), true);
    }
    return 0;
}

int dockerfile_bases(TextList *out, Context *ctx, const char *path, const Json *arguments) {
    BUFFER(text, ctx);
    if (!file_read_path(&text, AT_FDCWD, path))
        return FAIL_IO(ctx, "cannot read %s", path);
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] == '\\' && at + 1 < text.size && text.data[at + 1] == '\n')
            text.data[at] = text.data[at + 1] = ' ';
        else if (text.data[at] == '\t' || text.data[at] == '\r')
            text.data[at] = ' ';
    }
    *out = (TextList){0};
    Reading reading = {ctx, arguments, json_new_object(ctx), json_new_object(ctx), out};
    Slice rest = buffer_slice(&text), line;
    while (slice_split(&line, &rest, '\n'))
        TRY(read_instruction(&reading, line));
    return 0;
}
