/* The host's side of the worker. It has a thread of its own, because a sandbox dies with the thread that started it.
 * That thread starts the worker and minds it; a call's thread only holds `job_lock` and talks to it. */
#include "engine/worker.h"

#include "base/file.h"
#include "base/process.h"
#include "base/resource.h"

#include <poll.h>

enum { TICK_MS = 50, IDLE_SECONDS = 300, MOST_FAILED_STARTS = 2 };

struct Worker {
    Sandbox *sandbox;
    const Limits *limits;
    pthread_mutex_t job_lock;
    pthread_t thread;
    bool has_thread;
    int failed_starts;

    pthread_mutex_t lock; /* For what follows, and for every use of the session. */
    pthread_cond_t changed;
    enum { STARTING, RUNNING, ENDED } state;
    bool must_end;
    Session *session;
    quire_process process;
};

static int start(Worker *worker, Context *ctx) {
    TextList environment;
    const char *argv[] = {
        "python3", "-I", "-c", resource_get("engine/worker.py").data, text_format(ctx, "%d", IDLE_SECONDS), NULL};
    TRY(policy_environment(&environment, ctx, worker->sandbox, NULL));
    TRY(session_open(&worker->session, ctx, worker->sandbox, NULL));
    TRY(worker->sandbox->table.spawn(&worker->process, worker->session->handle,
                                     &(quire_command){argv, environment.items, "", INT32_MAX}, &ctx->call->error));
    fcntl(worker->process.errors, F_SETFL, O_NONBLOCK);
    return 0;
}

static void *mind(void *payload) {
    Worker *worker = payload;
    const quire_sandbox *table = &worker->sandbox->table;
    Call call;
    Context ctx;
    context_begin(&ctx, &call, worker->limits, NULL);
    pthread_mutex_lock(&worker->lock);
    worker->state = start(worker, &ctx) ? ENDED : RUNNING;
    pthread_cond_broadcast(&worker->changed);
    for (quire_exit exit = {0}; worker->state == RUNNING;) {
        char noise[4096];
        if (worker->must_end)
            table->kill(worker->session->handle, worker->process.handle);
        if (table->wait(&exit, worker->session->handle, worker->process.handle, 0, &call.error) != QUIRE_TIMEOUT)
            worker->state = ENDED;
        pthread_mutex_unlock(&worker->lock);
        if (poll(&(struct pollfd){worker->process.errors, POLLIN, 0}, 1, 2 * TICK_MS) > 0 &&
            read(worker->process.errors, noise, sizeof noise) <= 0)
            usleep(1000);
        pthread_mutex_lock(&worker->lock);
    }
    context_release(&ctx);
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

static void end(Worker *worker) {
    if (!worker->has_thread)
        return;
    pthread_mutex_lock(&worker->lock);
    worker->must_end = true;
    if (worker->state == RUNNING)
        worker->sandbox->table.kill(worker->session->handle, worker->process.handle);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    process_close(&worker->process);
    worker->has_thread = false;
}

static void release(void *worker) {
    end(worker);
}

int worker_new(Worker **out, Context *ctx, Sandbox *sandbox, const Limits *limits) {
    NEED(*out = NEW(ctx, Worker));
    **out = (Worker){.sandbox = sandbox,
                     .limits = limits,
                     .job_lock = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    return context_defer(ctx, release, *out);
}

/* STOP if the worker has died instead. */
static int await_answer(Worker *worker, Context *ctx) {
    uint64_t deadline = clock_ms() + ctx->call->limits->engine_seconds * 1000;
    char answer[16];
    while (poll(&(struct pollfd){worker->process.output, POLLIN, 0}, 1, TICK_MS) <= 0) {
        TRY(context_check(ctx));
        if (clock_ms() > deadline)
            return FAIL(ctx, QUIRE_TIMEOUT, "Split the file, or the host can raise engine_seconds under [limits].",
                        "LibreOffice was stopped after %" PRIu64 " s", ctx->call->limits->engine_seconds);
    }
    return read(worker->process.output, answer, sizeof answer) > 0 ? 0 : STOP;
}

static int ensure_running(Worker *worker, Context *ctx) {
    pthread_mutex_lock(&worker->lock);
    bool is_running = worker->has_thread && worker->state == RUNNING;
    pthread_mutex_unlock(&worker->lock);
    if (is_running)
        return 0;
    end(worker);
    worker->state = STARTING;
    worker->must_end = false;
    worker->process = (quire_process){NULL, -1, -1, -1};
    worker->has_thread =
        worker->failed_starts < MOST_FAILED_STARTS && !pthread_create(&worker->thread, NULL, mind, worker);
    pthread_mutex_lock(&worker->lock);
    while (worker->has_thread && worker->state == STARTING)
        pthread_cond_wait(&worker->changed, &worker->lock);
    is_running = worker->state == RUNNING;
    pthread_mutex_unlock(&worker->lock);
    int status = is_running ? await_answer(worker, ctx) : STOP;
    worker->failed_starts = status == STOP ? worker->failed_starts + 1 : 0;
    return status;
}

static int send_job(Worker *worker, Context *ctx, const Conversion *job) {
    Json *line = json_new_object(ctx);
    json_add_string(ctx, line, "from", job->from);
    json_add_string(ctx, line, "to", job->to);
    json_add_string(ctx, line, "options", job->options);
    Session session = *worker->session;
    session.ctx = ctx;
    TRY(session_put(&session, text_format(ctx, "input.%s", job->from), job->file));
    return pipe_write(worker->process.input, slice_of(json_print(ctx, line))) > 0 ? 0 : STOP;
}

static int take_result(int *out, Worker *worker, Context *ctx, const Conversion *job) {
    Session session = *worker->session;
    session.ctx = ctx;
    int status = session_get(out, ctx, &session, text_format(ctx, "output.%s", job->to));
    TRY(session_empty(&session));
    return status == QUIRE_NOT_FOUND || (!status && !file_size(*out)) ? STOP : status;
}

static int run_job(int *out, Context *ctx, Worker *worker, const Conversion *job) {
    TRY(ensure_running(worker, ctx));
    pthread_mutex_lock(&worker->lock);
    int status = worker->state == RUNNING ? send_job(worker, ctx, job) : STOP;
    pthread_mutex_unlock(&worker->lock);
    TRY(status);
    TRY(await_answer(worker, ctx));
    pthread_mutex_lock(&worker->lock);
    status = worker->state == RUNNING ? take_result(out, worker, ctx, job) : STOP;
    pthread_mutex_unlock(&worker->lock);
    return status;
}

/* LibreOfficeKit cannot be told which filter to read with, so files that need one named are not for it. It ends all
 * other processes between jobs, so it runs only where those are the sandbox's own. */
int worker_convert(int *out, Context *ctx, Worker *worker, const Conversion *job) {
    if (!worker || job->source_filter || !text_in(job->to, "pdf xlsx"))
        return STOP;
    sandbox_attest(worker->sandbox);
    const quire_capabilities *attested = &worker->sandbox->capabilities;
    if (!attested->process_isolated || !attested->filesystem_isolated || pthread_mutex_trylock(&worker->job_lock))
        return STOP;
    int status = run_job(out, ctx, worker, job);
    if (status) {
        *out = -1;
        end(worker);
    }
    pthread_mutex_unlock(&worker->job_lock);
    return status;
}
