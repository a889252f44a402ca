/* Each allocation of an edit fails in turn: those from an arena, and those from the system, by whichever library. */
#include "faults/faults.h"

#include <dlfcn.h>
#include <errno.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable() ((void)0)
#define __lsan_enable() ((void)0)
#endif

#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define EXPORTED __attribute__((visibility("default"))) UNCHECKED

static _Thread_local enum { NEITHER, ARENA, SYSTEM } failing;
static size_t steps, due;

UNCHECKED static bool is_due(unsigned kind) {
    if (failing != kind || ++steps != due)
        return false;
    errno = ENOMEM;
    return true;
}

/* The sanitizer calls these before it is ready to check them. */
// NOLINTBEGIN(bugprone-macro-parentheses): it defines a function.
#define FALLIBLE(name, parameters, arguments)                           \
    EXPORTED void *name parameters {                                    \
        static __typeof__(name) *real;                                  \
        real = real ? real : (__typeof__(real))dlsym(RTLD_NEXT, #name); \
        return is_due(SYSTEM) ? NULL : real arguments;                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

FALLIBLE(malloc, (size_t size), (size))
FALLIBLE(calloc, (size_t count, size_t size), (count, size))
FALLIBLE(realloc, (void *memory, size_t size), (memory, size))

/* The linker's --wrap sends the library's calls here. */
void *__real_context_allocate(Context *ctx, size_t size);
void *__real_context_allocate_zeroed(Context *ctx, size_t count, size_t size);

void *__wrap_context_allocate(Context *ctx, size_t size) {
    return is_due(ARENA) && call_out_of_memory(ctx->call) ? NULL : __real_context_allocate(ctx, size);
}

void *__wrap_context_allocate_zeroed(Context *ctx, size_t count, size_t size) {
    return is_due(ARENA) && call_out_of_memory(ctx->call) ? NULL : __real_context_allocate_zeroed(ctx, count, size);
}

static Outcome call_failing(const Trial *trial, size_t step, unsigned kind) {
    Outcome outcome;
    steps = 0;
    due = step;
    failing = kind;
    outcome.status = quire_call(&outcome.printed, fixture.composition, trial->tool, trial->arguments, NULL);
    failing = NEITHER;
    outcome.steps = steps;
    return outcome;
}

static Outcome fail_in_arena(const Trial *trial, size_t step) {
    return call_failing(trial, step, ARENA);
}

/* libzip leaks when some of its allocations fail. quire's own ways out are checked for leaks with the arenas. */
static Outcome fail_in_system(const Trial *trial, size_t step) {
    __lsan_disable();
    Outcome outcome = call_failing(trial, step, SYSTEM);
    __lsan_enable();
    return outcome;
}

TEST(an_arena_runs_out) {
    sweep_edits((Trial){.run = fail_in_arena, .code = "limit_exceeded", .sample = 60});
}

TEST(the_system_runs_out) {
    sweep_edits((Trial){.run = fail_in_system, .code = "limit_exceeded", .sample = 60});
}

/* Sparklines have prefixes that are declared below the root. Every step is tried. */
TEST(each_allocation_for_a_namespace_fails) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c></row>");
    edit("a.xlsx", "{'op':'add_sparklines','range':'C1','data':'A1:B1'}");
    sweep(&(Trial){"office_edit", quoted("{'path':'a.xlsx','ops':[{'op':'insert_rows','at':1}]}"), fail_in_system,
                   "limit_exceeded", 2000});
}

TEST(each_allocation_for_an_xpath_or_a_pattern_fails) {
    make_document("a.docx", "<w:p><w:r><w:t>one 12</w:t></w:r></w:p><w:p><w:r><w:t>two</w:t></w:r></w:p>");
    sweep(&(Trial){"office_edit",
                   quoted("{'path':'a.docx','ops':[{'op':'replace_text','find':'[0-9]+','regex':true,'with':'3'},"
                          "{'op':'edit_xml','part':'word/document.xml','xpath':'//"
                          "w:p[not(contains(.,3))]','action':'set','attribute':'w:rsidR','value':'00000001'}]}"),
                   fail_in_system, "limit_exceeded", 2000});
}

int main(int count, char **words) {
    cmocka_set_test_filter(count > 1 ? words[1] : NULL);
    const struct CMUnitTest tests[] = {CASE(an_arena_runs_out), CASE(the_system_runs_out),
                                       CASE(each_allocation_for_an_xpath_or_a_pattern_fails),
                                       CASE(each_allocation_for_a_namespace_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
