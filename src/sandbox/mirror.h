/* A program never sees the real files: the workspace is copied into a session, and what changed is copied back. A
 * session that is used again is brought up to date by the files' stamps, so an unchanged file is never read. */
#pragma once

#include "base/map.h"
#include "sandbox/sandbox.h"
#include "workspace/batch.h"
#include "workspace/listing.h"

/* A file or folder that went in. */
typedef struct Mirrored {
    const Listed *host;
    uint64_t stamp; /* In the sandbox. */
    uint32_t mode;  /* There, before the program ran. A sandbox need not keep the host's. */
    bool is_there;
    bool is_replaced; /* A folder has taken a file's place, or a file a folder's. */
} Mirrored;

typedef struct Mirror {
    const TextList *inputs; /* Globs; NULL for everything. */
    TextList discard;
    /* Sees each file that is about to be replaced, and what will replace it. May be NULL. */
    void (*inspect)(Context *ctx, const char *path, int before, int after);

    Context *ctx;
    const Workspace *workspace;
    Session *session;
    Listing listing;
    Map mirrored;      /* By path. */
    TextList withheld; /* The secrets among the listing, which stay outside. */
    struct timespec started;
} Mirror;

/* The caller sets the first three members. */
int mirror_open(Mirror *mirror, Context *ctx, const Sandbox *sandbox, const Workspace *workspace);
/* Lists what it wrote in `changes`, under created, modified and deleted. */
int mirror_bring_back(Mirror *mirror, Json *changes);
