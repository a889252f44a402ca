/* Adapts a host that can only run an argv to its end: each program gets a thread and three pipes. */
#include "base/file.h"
#include "base/process.h"
#include "sandbox/backends/backend.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct Job {
    const quire_runner *runner;
    quire_command command;
    int streams[3];
    pthread_t thread;
    quire_exit exit;
    quire_error error;
    int status;
} Job;

static int attest(char **json, void *self, quire_error *error) {
    *json = strdup(text_or(((const quire_runner *)self)->attestation, ""));
    return *json ? 0 : backend_fail_io(error, "copy", "the attestation");
}

static int open_session(void **session, void *self, const quire_session_options *options, quire_error *error) {
    (void)options, (void)error;
    *session = self;
    return 0;
}

static void close_session(void *session) {
    (void)session;
}

static void *work(void *payload) {
    Job *job = payload;
    job->status = job->runner->run(&job->exit, job->runner->self, &job->command, job->streams, &job->error);
    for (size_t index = 0; index < COUNT(job->streams); index++)
        file_close(&job->streams[index]);
    return NULL;
}

static int spawn(quire_process *process, void *session, const quire_command *command, quire_error *error) {
    Job *job = calloc(1, sizeof *job);
    if (job && process_pipes(job->streams, process)) {
        job->runner = session;
        job->command = *command;
        process->handle = job;
        if (!pthread_create(&job->thread, NULL, work, job))
            return 0;
        process_close(process);
        process_close(&(quire_process){NULL, job->streams[0], job->streams[1], job->streams[2]});
    }
    free(job);
    return backend_fail_io(error, "start", command->argv[0]);
}

static int wait_for(quire_exit *exit, void *session, void *handle, int timeout_ms, quire_error *error) {
    (void)session;
    Job *job = handle;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + timeout_ms * 1000000L;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    if (pthread_timedjoin_np(job->thread, NULL, &until))
        return QUIRE_TIMEOUT;
    /* From `wait`, QUIRE_TIMEOUT would mean that it still runs. quire has seen the deadline pass itself. */
    int status = job->status == QUIRE_TIMEOUT ? 0 : job->status;
    *exit = job->status == QUIRE_TIMEOUT ? (quire_exit){.code = 128 + 9} : job->exit;
    *error = job->error;
    free(job);
    return status;
}

/* A runner cannot be interrupted. It ends the program itself when the command's time is up. */
static void kill_job(void *session, void *handle) {
    (void)session, (void)handle;
}

int quire_sandbox_from_runner(quire_sandbox *out, const quire_runner *runner, quire_error *error) {
    if (!runner || runner->version != QUIRE_SANDBOX_VERSION || !runner->run)
        return quire_error_set(error, QUIRE_INVALID_ARGUMENT, "Set its version to QUIRE_SANDBOX_VERSION, and its run.",
                               "the runner is not whole");
    quire_runner *copy = malloc(sizeof *copy);
    if (!copy)
        return backend_fail_io(error, "copy", "the runner");
    *copy = *runner;
    *out = (quire_sandbox){QUIRE_SANDBOX_VERSION,
                           runner->name,
                           copy,
                           attest,
                           open_session,
                           close_session,
                           {0},
                           spawn,
                           wait_for,
                           kill_job,
                           free};
    return 0;
}
