/* What quire's own backends share. Each is one file that fills a quire_sandbox. */
#pragma once

#include "base/json.h"

enum { SANDBOX_USER = 65532 };

/* The `self` of a backend. It has a context of its own, since it outlives every call. */
typedef struct Backend {
    Call call;
    Context ctx;
    quire_sandbox table;
    const Json *settings; /* The config's [sandbox]. */
    const char *state;
    void *own;
} Backend;

int bwrap_backend(Backend *backend);

/* An `attest` that claims what a probe inside the sandbox has shown. */
int backend_attest_by_probe(char **json, void *backend, quire_error *error);

/* A session's /workspace as a folder of the host. It is the first member of a session that uses folder_files. */
typedef struct Folder {
    int handle;
    bool give_away; /* What is put there must belong to SANDBOX_USER. */
} Folder;

extern const quire_filesystem folder_files;

/* Records errno as an io error. */
int backend_fail_io(quire_error *error, const char *action, const char *what);
