/* What quire's own backends share. Each is one file that fills a quire_sandbox. */
#pragma once

#include "base/json.h"

#include <sys/stat.h>

enum { SANDBOX_USER = 65532 };

/* The `self` of a backend. It has a context of its own, since it outlives every call. */
typedef struct Backend {
    Call call;
    Context ctx;
    quire_sandbox table;
    const Json *settings; /* The config's [sandbox]. */
    const Json *skill_folders;
    const char *state;
    void *own;
    /* What a probe's result depends on, so that it can be cached. NULL, or giving NULL, for no cache. */
    const char *(*identify)(Context *ctx, const struct Backend *backend);
} Backend;

/* Takes a backend's functions into its table. */
void backend_fill(Backend *backend, const quire_sandbox *functions);

int bwrap_backend(Backend *backend);
int local_backend(Backend *backend);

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
