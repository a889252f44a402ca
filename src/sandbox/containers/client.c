#include "sandbox/containers/client.h"

#include "base/file.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "sandbox/sandbox.h"

#include <errno.h>

enum { USUAL_MS = 120000, TICK_MS = 100, LOG_BYTES = 2000 };

int client_start(Child *out, Context *ctx, const TextList *argv, const int *files, size_t count) {
    TRY(context_check(ctx));
    TextList words = {0}, environment = {0};
    const char *program = program_find(ctx, argv->items[0]);
    if (!program)
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Install it, or choose another backend.", "%s is not installed",
                    argv->items[0]);
    EACH (word, argv)
        TRY(LIST_ADD(ctx, &words, words.count ? *word : program));
    for (char **pair = environ; *pair; pair++)
        if (!is_token_name(*pair))
            TRY(LIST_ADD(ctx, &environment, *pair));
    TRY(LIST_ADD(ctx, &words, NULL));
    TRY(LIST_ADD(ctx, &environment, NULL));
    /* Away from the workspace, where a sandboxed program could have left files for the client to find. */
    errno = child_start(out, words.items, environment.items, "/", files, count);
    return errno ? FAIL_IO(ctx, "cannot start %s", program) : 0;
}

bool child_finish(int *code, Child *child, uint64_t timeout_ms) {
    uint64_t deadline = clock_ms() + timeout_ms;
    bool is_late = false;
    while (!child_wait(code, child, TICK_MS)) {
        is_late = clock_ms() > deadline;
        if (is_late)
            child_kill(child);
    }
    return !is_late;
}

const char *client_last_words(Context *ctx, int log) {
    char bytes[LOG_BYTES];
    uint64_t size = file_size(log);
    ssize_t got = pread(log, bytes, sizeof bytes, (off_t)(size - MIN(size, sizeof bytes)));
    BUFFER(text, ctx);
    utf8_add_cleaned(&text, (Slice){bytes, (size_t)MAX(got, 0)});
    return output_tail(ctx, buffer_text(&text));
}

int client_run(Context *ctx, Errand *errand) {
    SCRATCH(scratch, ctx);
    int files[3], code;
    Child child;
    TRY(file_temporary_with(&files[0], &scratch, slice_of(errand->input)));
    TRY(file_temporary(&files[1], &scratch));
    TRY(file_temporary(&files[2], &scratch));
    lseek(files[0], 0, SEEK_SET);
    TRY(client_start(&child, &scratch, &errand->argv, files, COUNT(files)));
    bool is_in_time = child_finish(&code, &child, errand->timeout_ms ? errand->timeout_ms : USUAL_MS);
    if (!is_in_time || code)
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, text_or(errand->hint, "quire doctor checks each sandbox."),
                    "%s: %s", text_or(errand->failure, errand->argv.items[0]),
                    is_in_time ? client_last_words(&scratch, files[2]) : "it took too long");
    BUFFER(output, ctx);
    TRY(file_read_all(&output, ctx, files[1]));
    errand->output = slice_copy(ctx, slice_trim(buffer_slice(&output)));
    return 0;
}
