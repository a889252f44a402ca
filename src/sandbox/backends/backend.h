/* What quire's own backends share. Each is one file that fills a quire_sandbox. */
#pragma once

#include "sandbox/config.h"

#include <sys/stat.h>

enum { SANDBOX_USER = 65532 };

/* The `self` of a backend, for one named sandbox. It has a context of its own, since it outlives every call. */
typedef struct Backend {
    Call call;
    Context ctx;
    quire_sandbox table;
    const Json *settings; /* The config's [sandbox]. */
    const char *name;
    const Json *options;         /* Its [sandbox.sandboxes.NAME]; or NULL. */
    struct Backend *main, *next; /* The main sandbox owns the others. */
    const Json *skill_folders;
    const char *state;
    void *own;
    /* What a probe's result depends on, so that it can be cached. NULL, or giving NULL, for no cache. */
    const char *(*identify)(Context *ctx, const struct Backend *backend);
    /* For a sandbox that has an interface even when it is given no network: tries what a session can reach. */
    int (*probe_network)(bool *is_isolated, const char **evidence, Context *ctx, void *session);
    /* Called on the main sandbox while the others are still there. May be NULL. */
    void (*finish)(struct Backend *main);
    /* quire runs in the same container as its programs, so a network that they lack is lacking for good. */
    bool is_enclosed;
} Backend;

/* Takes a backend's functions into its table. */
void backend_fill(Backend *backend, const quire_sandbox *functions);

int bwrap_backend(Backend *backend);
int docker_backend(Backend *backend);
int kubernetes_backend(Backend *backend);
int local_backend(Backend *backend);
int enclosed_backend(Backend *backend);

/* The main sandbox behind a table that quire_sandbox_new made; NULL for a host's own. */
const Backend *backend_of(const quire_sandbox *table);

/* An `attest` that claims what a probe inside the sandbox has shown. */
int backend_attest_by_probe(char **json, void *backend, quire_error *error);

/* A session's /workspace as a folder of the host. It is the first member of a session that uses folder_files. */
typedef struct Folder {
    int handle;
    bool give_away;  /* What is put there must belong to SANDBOX_USER. */
    bool is_spoiled; /* It could not be listed, so it must not be used again. */
    uint64_t bytes;  /* At the last listing, with what was put there since. */
} Folder;

extern const quire_filesystem folder_files;
/* What an entry counts for against the bytes written. An empty file or a folder takes room too. */
uint64_t folder_weight(const struct stat *status);

/* A session whose files are such a folder, in quire's state. */
typedef struct HostSession {
    Folder folder;
    const Backend *backend;
    const char *path;
    quire_resources resources;
    Call call;
    Context ctx;
    int lock;
    bool keeps_files;
} HostSession;

int host_session_open(void **handle, const Backend *backend, const quire_session_options *options, bool give_away,
                      quire_error *error);
void host_session_close(void *handle);

/* Records errno as an io error. */
int backend_fail_io(quire_error *error, const char *action, const char *what);
