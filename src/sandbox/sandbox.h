/* The injected sandbox as the rest of quire uses it: sessions, and the one function that starts a program. */
#pragma once

#include "base/json.h"

#include <pthread.h>

typedef struct Sandbox {
    bool present;
    const char *name;
    const Json *options;  /* Its [sandbox.sandboxes.NAME]; or NULL. */
    struct Sandbox *next; /* After the main one come the other named ones. */
    quire_sandbox table;
    TextList environment; /* The host's extra NAME=value. */
    const Json *policy;

    pthread_mutex_t lock; /* For what follows. */
    bool attested;
    quire_capabilities capabilities;
    char *attestation; /* As the sandbox gave it; NULL if it was malformed. */
    quire_error problem;
} Sandbox;

/* Makes the main sandbox, and the named ones after it. */
int sandbox_init(Sandbox *out, Context *ctx, const quire_options *options, const Json *settings);
/* Asks for the attestation once, or again if one of quire's own backends could not start. `problem` may be NULL; its
 * code is 0 unless nothing is claimed. */
quire_capabilities sandbox_attest(Sandbox *sandbox, quire_error *problem);
/* The members of quire_capabilities, in order. Ends with NULL. */
extern const char *const capability_names[];
bool *capability_at(quire_capabilities *capabilities, size_t index);

typedef struct SessionFile {
    const char *path;
    int file;
} SessionFile;

typedef struct Session {
    Context *ctx;
    const Sandbox *sandbox;
    void *handle;
    void *store; /* The first argument of the filesystem's functions. */

    /* What it takes to do quire's own job again, should the sandbox be lost. */
    LIST(SessionFile) given;
    const struct Run *job;
    int losses;
} Session;

/* It is closed with the context. `reuse_key` is as in quire_session_options. */
int session_open(Session **out, Context *ctx, const Sandbox *sandbox, const char *reuse_key);
/* Copies a whole file in. It must stay open as long as the session. */
int session_put(Session *session, const char *path, int file);
/* Copies a file out, into a temporary one that lives as long as `ctx`. */
int session_get(int *file, Context *ctx, Session *session, const char *path);

typedef struct Run {
    TextList argv;
    const Json *environment; /* The caller's, as an object. */
    const char *directory;
    Slice input;
    uint64_t timeout_ms;
    size_t output_bytes; /* Of each stream. 0 for the limit. */
    bool is_own;         /* It is quire's own job, so the host's rules for a caller's programs do not apply. */

    int exit_code;
    const char *output, *errors; /* UTF-8, cut in the middle if they were longer. */
    bool started, truncated;
} Run;

/* Runs a program under the policy. A program that exits, with whatever status, is a success. If the sandbox is lost,
 * here or in session_get, a job of quire's own runs again in another. */
int session_run(Session *session, Run *run);
/* For session_run: whether `status` says that the sandbox was lost, and another now has its place and its files. */
bool session_recover(Session *session, int status);
/* Checks an argv against the policy, and adds the flags that soffice must have. session_run does so too. */
int policy_apply(TextList *argv, Context *ctx, const Sandbox *sandbox, bool is_own);
bool policy_allows_program(const Sandbox *sandbox, const char *program);
/* Puts the guard of the host's Python policy before a Python argv. */
int policy_guard_python(TextList *argv, Context *ctx, const Sandbox *sandbox);
/* Fails as refused if that guard ended the run, or as limit_exceeded if its last words show that a limit did. */
int run_diagnose(Context *ctx, const Run *run);
bool policy_is_soffice(const char *program);
#define USUAL_PATH "PATH=/usr/local/bin:/usr/bin:/bin"
/* A program's whole environment, ending with NULL. */
int policy_environment(TextList *out, Context *ctx, const Sandbox *sandbox, const Json *callers);
/* The last few lines of a stream, for a message. */
const char *output_tail(Context *ctx, const char *output);

/* Runs an embedded shell script of quire's own. */
int session_run_script(Run *run, Session *session, const char *resource, const char *argument);
/* Adds programs, python and python_modules; with `all` also libreoffice and fonts, which take longer. */
int sandbox_inventory(Json *out, Context *ctx, const Sandbox *sandbox, bool all);

/* Deletes the copies of workspaces that are kept for the next program, but for those that one is using. */
void sandbox_clear_mirrors(Context *ctx, const char *state);
