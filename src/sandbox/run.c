/* Starts a program in a session, feeds it, and keeps the head and the tail of what it prints. */
#include "base/file.h"
#include "base/process.h"
#include "base/unicode.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <poll.h>

enum { GUARD_REFUSED = 77, TICK_MS = 25, NOTE_BYTES = 64, TAIL_LINES = 8, TAIL_BYTES = 1000, MOST_LATE_READS = 64 };

typedef struct Capture {
    Buffer head, tail;
    size_t half;
    uint64_t total;
} Capture;

typedef struct Pump {
    quire_process process;
    Slice input;
    Capture captures[2];
} Pump;

static bool drain(Capture *capture, int *file) {
    char chunk[64 << 10];
    ssize_t got = read(*file, chunk, sizeof chunk);
    if (got <= 0) {
        if (!got || (errno != EAGAIN && errno != EINTR))
            file_close(file);
        return false;
    }
    Slice bytes = {chunk, (size_t)got};
    size_t to_head = MIN(capture->half - capture->head.size, bytes.size);
    capture->total += bytes.size;
    buffer_append(&capture->head, (Slice){chunk, to_head});
    buffer_append(&capture->tail, slice_from(bytes, to_head));
    if (capture->tail.size > capture->half)
        buffer_consume(&capture->tail, capture->tail.size - capture->half);
    return true;
}

static void feed(Pump *pump) {
    ssize_t written = pipe_write(pump->process.input, pump->input);
    if (written >= 0)
        pump->input = slice_from(pump->input, (size_t)written);
    else if (errno != EAGAIN && errno != EINTR)
        pump->input.size = 0;
}

/* False once the program has closed all three. */
static bool pump_once(Pump *pump) {
    quire_process *process = &pump->process;
    if (!pump->input.size)
        file_close(&process->input);
    struct pollfd files[] = {{process->output, POLLIN, 0}, {process->errors, POLLIN, 0}, {process->input, POLLOUT, 0}};
    if (process->output < 0 && process->errors < 0 && process->input < 0)
        return false;
    poll(files, COUNT(files), TICK_MS);
    if (files[0].revents)
        drain(&pump->captures[0], &process->output);
    if (files[1].revents)
        drain(&pump->captures[1], &process->errors);
    if (files[2].revents)
        feed(pump);
    return true;
}

static const char *finish_capture(Capture *capture, int *file, Context *ctx, bool *truncated) {
    for (int round = 0; round < MOST_LATE_READS && *file >= 0 && drain(capture, file); round++)
        continue;
    BUFFER(text, ctx);
    bool cut = capture->total > capture->head.size + capture->tail.size;
    buffer_append(&capture->head, buffer_slice(&capture->tail));
    utf8_add_cleaned(&text, buffer_slice(&capture->head));
    if (!cut && text.size <= 2 * capture->half)
        return buffer_keep(&text, ctx);
    *truncated = true;
    size_t each = capture->half - MIN(capture->half, (size_t)NOTE_BYTES / 2);
    return text_format(ctx, "%.*s\n[... cut: %" PRIu64 " bytes in all ...]\n%.*s",
                       SLICE_ARGS(utf8_head(buffer_slice(&text), each)), capture->total,
                       SLICE_ARGS(utf8_tail(buffer_slice(&text), each)));
}

const char *output_tail(Context *ctx, const char *output) {
    Slice tail = utf8_tail(slice_trim(slice_of(output)), TAIL_BYTES);
    size_t start = tail.size;
    for (int lines = 0; start && (tail.data[start - 1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    return slice_copy(ctx, slice_from(tail, start));
}

static int supervise(quire_exit *exit, Session *session, Pump *pump, const Run *run) {
    Context *ctx = session->ctx;
    const quire_sandbox *table = &session->sandbox->table;
    uint64_t deadline = clock_ms() + run->timeout_ms;
    int ending = 0;
    for (;;) {
        quire_error error = {0};
        int status = table->wait(exit, session->handle, pump->process.handle, pump_once(pump) ? 0 : TICK_MS, &error);
        if (status && status != QUIRE_TIMEOUT && !ending)
            ctx->call->error = error;
        if (status != QUIRE_TIMEOUT)
            return ending ? ending : status;
        if (ending)
            continue;
        ending = clock_ms() < deadline
                     ? context_check(ctx)
                     : FAIL(ctx, QUIRE_TIMEOUT, "Do less in one call, or raise timeout_s.", "%s was stopped after %g s",
                            run->argv.items[0], (double)run->timeout_ms / 1000);
        if (ending)
            table->kill(session->handle, pump->process.handle);
    }
}

static int explain(Context *ctx, const Run *run, int status, const char *limit) {
    const quire_error *error = &ctx->call->error;
    if (status == QUIRE_NOT_FOUND)
        return FAIL(ctx, status,
                    strchr(run->argv.items[0], ' ') ? "file is the program alone; put each argument in args."
                                                    : "work_info lists the programs that are there.",
                    "there is no program %s in the sandbox", run->argv.items[0]);
    if (status == QUIRE_SANDBOX_UNAVAILABLE && *run->errors)
        return FAIL(ctx, status, error->hint, "%s: %s", error->message, output_tail(ctx, run->errors));
    if (status || !limit)
        return status;
    Limits limits = *ctx->call->limits;
    for (size_t index = 0; limit_names[index]; index++)
        if (text_starts(limit_names[index], "sandbox_") && text_equal(limit_names[index] + strlen("sandbox_"), limit))
            context_fail_limit(ctx, limit_names[index], *limits_at(&limits, index), "%s was stopped: what it used",
                               run->argv.items[0]);
    return QUIRE_LIMIT_EXCEEDED;
}

int run_diagnose(Context *ctx, const Run *run) {
    static const char *const signs[][2] = {{"MemoryError", "memory_bytes"},
                                           {"Cannot allocate memory", "memory_bytes"},
                                           {"bad_alloc", "memory_bytes"},
                                           {"out of memory", "memory_bytes"},
                                           {"memory exhausted", "memory_bytes"},
                                           {"Too many open files", "open_files"},
                                           {"File too large", "written_bytes"},
                                           {"No space left on device", "written_bytes"},
                                           {"Resource temporarily unavailable", "processes"},
                                           {"can't start new thread", "processes"},
                                           {"Cannot fork", "processes"}};
    const char *last = text_after_last(output_tail(ctx, run->errors), '\n');
    if (run->exit_code == GUARD_REFUSED && text_starts(last, "quire-policy: "))
        return FAIL(ctx, QUIRE_REFUSED, "Nothing was run. Write the script without it.", "%s",
                    last + strlen("quire-policy: "));
    for (size_t index = 0; run->exit_code && index < COUNT(signs); index++) {
        if (!strstr(last, signs[index][0]))
            continue;
        int status = explain(ctx, run, 0, signs[index][1]);
        context_locate_error(ctx, "%s", last);
        return status;
    }
    return 0;
}

static int run_once(Session *session, Run *run) {
    Context *ctx = session->ctx;
    TextList environment;
    TRY(policy_environment(&environment, ctx, session->sandbox, run->environment));
    TRY(LIST_ADD(ctx, &run->argv, NULL));
    run->argv.count--;
    Pump *pump = NEW(ctx, Pump);
    NEED(pump);
    pump->input = run->input;
    for (size_t index = 0; index < COUNT(pump->captures); index++) {
        pump->captures[index].half = (run->output_bytes ? run->output_bytes : ctx->call->limits->output_bytes) / 2;
        TRY(buffer_attach(&pump->captures[index].head, ctx));
        TRY(buffer_attach(&pump->captures[index].tail, ctx));
    }
    quire_command command = {run->argv.items, environment.items, text_or(run->directory, ""),
                             (int)MIN(run->timeout_ms, (uint64_t)INT32_MAX)};
    run->output = run->errors = "";
    int status = session->sandbox->table.spawn(&pump->process, session->handle, &command, &ctx->call->error);
    if (status)
        return explain(ctx, run, status, NULL);
    fcntl(pump->process.input, F_SETFL, O_NONBLOCK);
    fcntl(pump->process.output, F_SETFL, O_NONBLOCK);
    fcntl(pump->process.errors, F_SETFL, O_NONBLOCK);
    quire_exit exit = {0};
    status = supervise(&exit, session, pump, run);
    run->exit_code = exit.code;
    run->started = status != QUIRE_NOT_FOUND && status != QUIRE_SANDBOX_UNAVAILABLE;
    run->output = finish_capture(&pump->captures[0], &pump->process.output, ctx, &run->truncated);
    run->errors = finish_capture(&pump->captures[1], &pump->process.errors, ctx, &run->truncated);
    process_close(&pump->process);
    return explain(ctx, run, status, exit.limit);
}

/* A caller's program may have had effects that reach further than its sandbox, so it never runs twice. */
int session_run(Session *session, Run *run) {
    Context *ctx = session->ctx;
    TRY(policy_apply(&run->argv, ctx, session->sandbox, run->is_own));
    if (!run->is_own) {
        TRY(policy_guard_python(&run->argv, ctx, session->sandbox));
        return run_once(session, run);
    }
    Run *job = NEW(ctx, Run);
    NEED(job);
    *job = *run;
    session->job = job;
    int status = run_once(session, run);
    while (session_recover(session, status))
        status = run_once(session, run);
    return status;
}
