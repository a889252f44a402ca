/* What the libFuzzer targets share. Each fuzz_NAME.c is one target, and scripts/fuzz runs them. */
#pragma once

#include "support/test.h"

typedef struct Target {
    /* Makes the target's files in the fixture's workspace, and its seeds. */
    void (*prepare)(void);
    /* A NUL follows the input. `ctx`, which is also the fixture's for the while, is freed afterwards. */
    void (*run)(Context *ctx, Slice input);
    /* Writes a changed input. NULL, or writing nothing, leaves it to libFuzzer. */
    void (*mutate)(Buffer *out, Context *ctx, Slice input);
} Target;

extern const Target target;

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fuzz_fail(__VA_ARGS__))
_Noreturn void fuzz_fail(const char *format, ...) PRINTF(1, 2);

/* `choices` are the first bytes of an input, which say what is to be done with the rest. */
void seed(Slice choices, Slice rest);
#define CHOICES(...) ((Slice){(const char *)(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
size_t take_choice(Slice *input, size_t count);

/* Calls a tool, and holds it to the contract: a JSON result, and with an error its message. Gives the status. */
int fuzz_call(Json **result, const char *tool, const char *arguments);
/* Every XML part of a file that quire wrote can be parsed. */
void require_well_formed(const char *path);
/* Writes a package with one of its parts replaced. */
void replace_part_bytes(const char *path, Slice package, const char *name, Slice bytes);

/* Random bytes seldom make XML or JSON, so these change the structure, and leave only the values to libFuzzer. */
unsigned pick(size_t count);
void mutate_text(Buffer *out, Context *ctx, Slice text);
void mutate_xml(Buffer *out, Context *ctx, Slice xml);
/* With a schema, members are made up from it. */
void mutate_json(Json *value, Context *ctx, const Json *schema);
void mutator_begin(unsigned state);
void mutator_load_words(void);

/* The three readers' target: the input takes the place of one XML part of a sample, which is then read and edited. */
void parts_prepare(const char *format, const char *const *readings);
void parts_run(Context *ctx, Slice input);
void parts_mutate(Buffer *out, Context *ctx, Slice input);
