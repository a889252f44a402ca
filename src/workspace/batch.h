/* Changes to many files that happen together. They are staged in the state, and a journal is written before the first
 * is applied, so that after a kill the next call finishes them. With no journal, it throws them away. */
#pragma once

#include "base/json.h"
#include "workspace/workspace.h"

typedef struct Batch {
    Context *ctx;
    const Workspace *workspace;
    const char *tool;

    /* The rest is the batch's own. */
    const char *path;
    int folder;
    Json *steps;
    size_t staged;
    bool is_pending;
} Batch;

int batch_begin(Batch **out, Context *ctx, const Workspace *workspace, const char *tool);
/* Opens an empty file for content, which the caller closes. It counts only if batch_write follows. */
int batch_stage(int *file, Batch *batch);
/* Paths are resolved. `stamp` is of the file that the change expects to find, or 0 for none. If it finds another, that
 * one stays: new content then goes beside it under another name, with a warning. */
void batch_write(Batch *batch, const char *path, uint64_t stamp, mode_t mode);
void batch_delete(Batch *batch, const char *path, uint64_t stamp);
void batch_make_folder(Batch *batch, const char *path);
/* Only if it is empty by then. */
void batch_remove_folder(Batch *batch, const char *path);
/* Lists the paths in `changes`, which may be NULL, under created, modified and deleted. */
int batch_commit(Batch *batch, Json *changes);
