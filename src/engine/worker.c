/* The host's side of the worker. It has a thread of its own, because a sandbox dies with the thread that started it.
 * That thread starts the worker and minds it; a call's thread only holds `job_lock` and talks to it. */
#include "engine/worker.h"

#include "base/file.h"
#include "base/number.h"
#include "base/process.h"
#include "base/resource.h"

#include <errno.h>
#include <poll.h>

enum { TICK_MS = 50, BLOCK_BYTES = 64 << 10 };

struct Worker {
    Sandbox *sandbox;
    const Limits *limits;
    pthread_mutex_t job_lock;
    pthread_t thread;
    enum { KEPT, SPARE, ALONE } mode; /* As worker.py has them. */
    bool has_thread;

    pthread_mutex_t lock; /* For what follows, and for every use of the session. */
    pthread_cond_t changed;
    enum { STARTING, RUNNING, ENDED } state;
    bool must_end;
    Session *session;
    quire_process process;
};

/* Page faults are a seventh of a LibreOffice's start. A worker that is forked for each job is better without. */
static int prefer_huge_pages(TextList *environment, Context *ctx) {
    environment->items[environment->count - 1] = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216";
    return LIST_ADD(ctx, environment, NULL);
}

static int start(Worker *worker, Context *ctx) {
    static const char *const modes[] = {[KEPT] = "kept", [SPARE] = "spare", [ALONE] = "alone"};
    TextList environment;
    const char *script = resource_get("engine/worker.py").data,
               *idle = text_format(ctx, "%" PRIu64, MIN(worker->limits->engine_idle_seconds, (uint64_t)INT32_MAX));
    const char *argv[] = {"python3", "-IS", "-c", script, idle, modes[worker->mode], NULL};
    TRY(policy_environment(&environment, ctx, worker->sandbox, NULL));
    TRY(worker->mode == KEPT ? 0 : prefer_huge_pages(&environment, ctx));
    TRY(session_open(&worker->session, ctx, worker->sandbox, NULL));
    TRY(worker->sandbox->table.spawn(&worker->process, worker->session->handle,
                                     &(quire_command){argv, environment.items, "", INT32_MAX}, &ctx->call->error));
    fcntl(worker->process.input, F_SETFL, O_NONBLOCK);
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
        if (table->wait(&exit, worker->session->handle, worker->process.handle, worker->must_end ? TICK_MS : 0,
                        &call.error) != QUIRE_TIMEOUT) {
            worker->state = ENDED;
            break;
        }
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

void worker_dismiss(Worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (worker->has_thread && worker->state == STARTING)
        pthread_cond_wait(&worker->changed, &worker->lock);
    if (worker->has_thread && worker->state == RUNNING && !worker->must_end)
        worker->sandbox->table.kill(worker->session->handle, worker->process.handle);
    worker->must_end = true;
    pthread_mutex_unlock(&worker->lock);
}

static void end(Worker *worker) {
    if (!worker->has_thread)
        return;
    worker_dismiss(worker);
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
                     .mode = KEPT,
                     .job_lock = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    return context_defer(ctx, release, *out);
}

int engine_add_spare(Engine *out, Context *ctx, const Engine *engine) {
    *out = *engine;
    TRY(worker_new(&out->spare, ctx, engine->sandbox, ctx->call->limits));
    out->spare->mode = engine->worker ? SPARE : ALONE;
    return 0;
}

static bool is_running(Worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (worker->has_thread && worker->state == STARTING)
        pthread_cond_wait(&worker->changed, &worker->lock);
    bool runs = worker->has_thread && worker->state == RUNNING;
    pthread_mutex_unlock(&worker->lock);
    return runs;
}

static void begin(Worker *worker) {
    end(worker);
    worker->state = STARTING;
    worker->must_end = false;
    worker->process = (quire_process){NULL, -1, -1, -1};
    worker->has_thread = !pthread_create(&worker->thread, NULL, mind, worker);
}

static bool ensure_running(Worker *worker) {
    if (!is_running(worker))
        begin(worker);
    return is_running(worker);
}

/* One job's talk with a worker. Its steps give STOP when the worker has died, or makes no sense. */
typedef struct Exchange {
    Context *ctx;
    Worker *worker;
    const char *name;
    uint64_t deadline;
} Exchange;

static int await(const Exchange *exchange, int file, short event) {
    for (;;) {
        TRY(context_check(exchange->ctx));
        if (clock_ms() > exchange->deadline)
            return engine_fail_timeout(exchange->ctx, exchange->name);
        if (poll(&(struct pollfd){file, event, 0}, 1, TICK_MS) > 0)
            return 0;
        if (!is_running(exchange->worker))
            return STOP;
    }
}

static int send_bytes(const Exchange *exchange, Slice bytes) {
    while (bytes.size) {
        TRY(await(exchange, exchange->worker->process.input, POLLOUT));
        ssize_t written = pipe_write(exchange->worker->process.input, bytes);
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            return STOP;
        bytes = slice_from(bytes, (size_t)MAX(written, 0));
    }
    return 0;
}

static int send_job(const Exchange *exchange, int input, const char *const *words) {
    BUFFER(line, exchange->ctx);
    char block[BLOCK_BYTES];
    uint64_t size = file_size(input);
    buffer_format(&line, "%" PRIu64, size);
    for (; *words; words++)
        buffer_format(&line, "\t%s", *words);
    buffer_add(&line, "\n");
    TRY(send_bytes(exchange, buffer_slice(&line)));
    for (uint64_t sent = 0; sent < size;) {
        ssize_t got = pread(input, block, MIN(sizeof block, size - sent), (off_t)sent);
        if (got <= 0)
            return STOP;
        TRY(send_bytes(exchange, (Slice){block, (size_t)got}));
        sent += (uint64_t)got;
    }
    return 0;
}

/* Reads at least one byte, and at most `*size`. */
static int receive(char *out, size_t *size, const Exchange *exchange) {
    TRY(await(exchange, exchange->worker->process.output, POLLIN));
    ssize_t got = read(exchange->worker->process.output, out, *size);
    *size = (size_t)MAX(got, 0);
    return got > 0 ? 0 : STOP;
}

/* `*out` stays -1 when the job failed. */
static int take_result(int *out, const Exchange *exchange) {
    Context *ctx = exchange->ctx;
    char block[BLOCK_BYTES];
    size_t length = 0;
    int64_t left;
    do
        TRY(receive(block + length, &(size_t){1}, exchange));
    while (block[length] != '\n' && ++length < sizeof block);
    if (!integer_parse(&left, (Slice){block, length}) || left < 0)
        return STOP;
    if ((uint64_t)left > ctx->call->limits->file_bytes)
        return FAIL_LIMIT(ctx, file_bytes, "the size of what %s made", exchange->name);
    if (left)
        TRY(file_temporary(out, ctx));
    for (size_t size; left; left -= (int64_t)size) {
        size = MIN(sizeof block, (size_t)left);
        TRY(receive(block, &size, exchange));
        if (!file_write_all(*out, (Slice){block, size}))
            return FAIL_IO(ctx, "cannot write a temporary file");
    }
    return 0;
}

static int do_job(int *out, Exchange exchange, int input, const char *const *words) {
    exchange.deadline = clock_ms() + exchange.ctx->call->limits->engine_seconds * 1000;
    *out = -1;
    int status = ensure_running(exchange.worker) ? send_job(&exchange, input, words) : STOP;
    status = status ? status : take_result(out, &exchange);
    if (!status)
        return *out < 0 ? STOP : 0;
    *out = -1;
    end(exchange.worker);
    return status;
}

bool worker_can_run(Sandbox *sandbox) {
    if (!sandbox->present || sandbox->table.files.self)
        return false;
    quire_capabilities shown = sandbox_attest(sandbox, NULL);
    return shown.process_isolated && shown.filesystem_isolated;
}

void engine_expect_job(const Engine *engine) {
    if (!engine->worker && worker_can_run(engine->sandbox))
        begin(engine->spare);
}

int worker_do(int *out, Context *ctx, const Engine *engine, const char *name, int input, const char *const *words) {
    if (!worker_can_run(engine->sandbox))
        return STOP;
    if (engine->worker && !pthread_mutex_trylock(&engine->worker->job_lock)) {
        int status = do_job(out, (Exchange){ctx, engine->worker, name, 0}, input, words);
        pthread_mutex_unlock(&engine->worker->job_lock);
        return status;
    }
    SCRATCH(scratch, ctx);
    Engine own = *engine;
    if (!own.spare)
        TRY(engine_add_spare(&own, &scratch, engine));
    return do_job(out, (Exchange){ctx, own.spare, name, 0}, input, words);
}
