/* A tool's call, as far as work on many files needs it. */
#pragma once

#include "base/effect.h"
#include "workspace/workspace.h"

typedef struct FileCall {
    Context *ctx;
    const char *name; /* The tool's, for the history. */
    const Workspace *workspace;
    Json *arguments, *result;
} FileCall;

/* work_files' "copy", "move" or "delete". */
int workspace_transfer(const FileCall *call, const char *action);
