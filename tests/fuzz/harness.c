/* libFuzzer's entry points. All times are CPU time, so that a busy machine changes nothing. */
#include "base/digest.h"
#include "base/file.h"
#include "fuzz/fuzz.h"
#include "opc/package.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <zip.h>

enum { CANCEL_SECONDS = 1, HANG_SECONDS = 20 };

static Limits limits;
static clock_t started;

void fuzz_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("FAULT: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    abort();
}

void seed(Slice choices, Slice rest) {
    const char *folder = getenv("QUIRE_FUZZ_SEEDS");
    BUFFER(input, fixture.ctx);
    buffer_append(&input, choices);
    buffer_append(&input, rest);
    if (!folder)
        return;
    const char *path = text_format(fixture.ctx, "%s/seed-%.16s", folder, digest_of(buffer_slice(&input)).hex);
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    REQUIRE(file_write_all(file, buffer_slice(&input)), "cannot write %s", path);
}

size_t take_choice(Slice *input, size_t count) {
    size_t choice = input->size ? (uint8_t)*input->data % count : 0;
    *input = slice_from(*input, MIN(input->size, 1));
    return choice;
}

/* An input may ask for much work, but then it must heed a cancel. */
static bool has_had_its_time(void *payload) {
    (void)payload;
    return clock() - started > CANCEL_SECONDS * CLOCKS_PER_SEC;
}

static const quire_call_options call_options = {.version = QUIRE_OPTIONS_VERSION, .cancelled = has_had_its_time};

int fuzz_call(Json **result, const char *tool, const char *arguments) {
    char *printed;
    Json *parsed;
    int status = quire_call(&printed, fixture.composition, tool, arguments, &call_options);
    REQUIRE(printed && !json_parse(&parsed, fixture.ctx, slice_of(printed), "the result"), "%s gave no JSON: %s", tool,
            fixture.ctx->call->error.message);
    quire_free(printed);
    if (getenv("QUIRE_FUZZ_SHOW"))
        fprintf(stderr, "%s %s\n  %.600s\n", tool, arguments, json_print(fixture.ctx, parsed));
    REQUIRE(status >= 0 && json_boolean(parsed, "ok", status) == !status, "%s gave the status %d", tool, status);
    REQUIRE(!status || !text_equal(text_at(parsed, "error/message"), quire_status_name(status)),
            "%s failed as %s, with no message", tool, quire_status_name(status));
    if (result)
        *result = parsed;
    return status;
}

void require_well_formed(const char *path) {
    SCRATCH(scratch, fixture.ctx);
    Package *package;
    XmlNode *root;
    int status = package_open_bytes(&package, &scratch, read_file(path));
    for (size_t index = 0; !status && index < package->parts.count; index++)
        if (text_in(path_extension(&scratch, package->parts.items[index]->name), "xml rels vml"))
            status = part_xml(&root, package->parts.items[index]);
    REQUIRE(status != QUIRE_CORRUPT, "quire wrote a damaged file: %s", scratch.call->error.message);
}

void replace_part_bytes(const char *path, Slice package, const char *name, Slice bytes) {
    write_file(path, package);
    zip_t *archive = zip_open(full_path(path), 0, NULL);
    assert_non_null(archive);
    zip_int64_t entry =
        zip_file_add(archive, name, zip_source_buffer(archive, bytes.data, bytes.size, 0), ZIP_FL_OVERWRITE);
    assert_int_equal(zip_set_file_compression(archive, (zip_uint64_t)entry, ZIP_CM_STORE, 0), 0);
    assert_int_equal(zip_close(archive), 0);
}

static void on_signal(int number) {
    if (number == SIGPROF)
        abort();
    raise(SIGUSR1); /* libFuzzer then ends in good order. */
}

static void end(void) {
    folder_remove_all(AT_FDCWD, fixture.home);
}

int LLVMFuzzerInitialize(int *count, char ***words) {
    (void)count, (void)words;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGXCPU, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    signal(SIGPIPE, SIG_IGN);
    limits = default_limits;
    limits.call_memory_bytes = 256 * MIB;
    limits.request_depth = 512;
    test_begin(NULL);
    atexit(end);
    configure("{'limits':{'call_memory_bytes':134217728,'history_versions':2}}");
    mutator_load_words();
    target.prepare();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Call state;
    Context ctx, *lasting = fixture.ctx;
    started = clock();
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
    context_begin(&ctx, &state, &limits, &call_options);
    fixture.ctx = &ctx;
    target.run(&ctx, slice_keep(&ctx, (Slice){(const char *)data, size}));
    fixture.ctx = lasting;
    context_release(&ctx);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned state) {
    Call call_state;
    CLEANUP(context_release) Context ctx;
    context_begin(&ctx, &call_state, &limits, NULL);
    BUFFER(out, &ctx);
    mutator_begin(state);
    if (target.mutate && pick(16))
        target.mutate(&out, &ctx, slice_keep(&ctx, (Slice){(const char *)data, size}));
    if (!out.size || out.size > most)
        return LLVMFuzzerMutate(data, size, most);
    memcpy(data, out.data, out.size);
    return out.size;
}
