/* What the tests share: a fresh workspace for each, calls through the public API, and files made from XML.
 *
 * In the JSON and XML that these functions take, ' stands for " and ` for ', so that no quote needs a backslash.
 * Everything that they return lives until the test ends. */
#pragma once

#include "base/json.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
/* With no sandbox, and with the real one. */
#define CASE(name) cmocka_unit_test_setup_teardown(name, test_begin, test_end)
#define REAL_CASE(name) cmocka_unit_test_setup_teardown(name, test_begin_real, test_end)

typedef struct Fixture {
    Context *ctx;
    const char *home; /* Holds the root and the state. */
    quire_options options;
    quire_composition *composition;
    quire_sandbox sandbox;
} Fixture;

extern Fixture fixture;

int test_begin(void **state);
int test_begin_real(void **state);
int test_end(void **state);
/* Makes the composition again, after a change to `fixture.options`. */
void recompose(void);
/* The same with these settings. */
void configure(const char *settings);
void use_backend(const char *name);

const char *quoted(const char *format, ...) PRINTF(1, 2);

/* Each gives the result. `call` asserts success, and `fails` that code, with a message and a hint. */
Json *attempt(const char *tool, const char *arguments, ...) PRINTF(2, 3);
Json *call(const char *tool, const char *arguments, ...) PRINTF(2, 3);
Json *fails(const char *code, const char *tool, const char *arguments, ...) PRINTF(3, 4);
/* office_edit with operations separated by commas. */
Json *edit(const char *path, const char *ops, ...) PRINTF(2, 3);
/* The same with recalc false, which leaves outdated formulas with no value. */
Json *edit_only(const char *path, const char *ops, ...) PRINTF(2, 3);
/* The markdown and json views. */
const char *markdown_of(const char *path);
Json *content_of(const char *path);

/* Follows a path such as "sheets/0/cells/A1". NULL if it leads nowhere. */
Json *at(const Json *value, const char *path);
/* A string's text, or any other value printed. */
const char *text_at(const Json *value, const char *path);

#define assert_json(value, path, expected) \
    assert_string_equal(json_print(fixture.ctx, at(value, path)), quoted("%s", expected))
#define assert_has(text, part) check_holds(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_holds(text, part, false, __FILE__, __LINE__)
void check_holds(const char *text, const char *part, bool expected, const char *file, int line);

/* Files, by their path in the workspace. */
const char *full_path(const char *path);
void write_file(const char *path, Slice bytes);
Slice read_file(const char *path);
bool file_exists(const char *path);
/* Permissions and times, following no link. */
unsigned mode_of(const char *path);
void set_mode(const char *path, unsigned mode);
int64_t time_of(const char *path);
void set_time(const char *path, int64_t seconds);
void make_link(const char *path, const char *target);
/* "" for what is no link. */
const char *link_target(const char *path);
/* Puts a disk of 1 MiB on a folder, which only this process sees. False where that is not allowed. */
bool mount_small_disk(const char *folder);
/* A PNG of one grey. */
void write_png(const char *path, uint32_t width, uint32_t height);

/* A part as libzip reads it; NULL if there is none. */
const char *read_part(const char *path, const char *name);
/* Adds or replaces a part, or with NULL removes it. */
void write_part(const char *path, const char *name, const char *xml);
/* Replaces the first `old` in a part. */
void patch_part(const char *path, const char *name, const char *old, const char *new);
/* Adds a part whose XML may use the usual prefixes undeclared, and a relationship to it from `owner`. */
void add_part(const char *path, const char *owner, const char *id, const char *kind, const char *name, const char *xml);

/* A workbook with one sheet, "Data", in xl/worksheets/sheet1.xml; a document; a deck with one slide. */
void make_workbook(const char *path, const char *rows);
void make_document(const char *path, const char *body);
/* Makes runs of the text between a sketch's tags. A field is {code|result}, and ^ parts two runs. */
const char *with_fields(const char *sketch);
void make_deck(const char *path, const char *shapes);

/* sample.xlsx, .docx or .pptx, with most of what the operations' examples name, and the pictures that they use. */
const char *make_sample(const char *format);
/* The example of each of a format's operations, fitted to its sample. */
Json *sample_operations(const char *format);

typedef struct Ran {
    int status;
    const char *output, *errors;
} Ran;

/* Runs the program with the fixture's root and state and these words, which end with NULL. */
Ran run_program(const char *input, const char *const *words);

/* For property tests: the same numbers on every run. */
uint32_t random_below(uint32_t limit);
