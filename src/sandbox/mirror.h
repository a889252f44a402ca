/* A program never sees the real files: the workspace is copied into a session, and what changed is copied back. */
#pragma once

#include "base/map.h"
#include "sandbox/sandbox.h"
#include "workspace/workspace.h"

typedef struct Mirror {
    Context *ctx;
    const Workspace *workspace;
    Session *session;
    Map files; /* The digest of each file that went in. */
    uint64_t bytes;
    Json *changes;
} Mirror;

int mirror_open(Mirror *mirror, Context *ctx, const Sandbox *sandbox, const Workspace *workspace);
/* Lists what it wrote in `changes`, under created, modified and deleted. */
int mirror_bring_back(Mirror *mirror, Json *changes);
