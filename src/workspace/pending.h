/* Work in progress, as files in the state's pending/ that their call holds a lock on. One that can be locked by another
 * belongs to a call that was killed: NAME.temporary names a temporary file, and NAME.batch is a staged batch. */
#pragma once

#include "workspace/workspace.h"

/* Makes a marker for a temporary file in the workspace. Its maker unlinks and closes it. */
int pending_mark(const char **marker, int *file, Context *ctx, const Workspace *workspace, const char *temporary);
/* Makes a locked, empty folder for a batch. */
int pending_folder(const char **path, int *folder, Context *ctx, const Workspace *workspace);
/* Applies the batch in a folder, if it was committed. */
int batch_resume(Context *ctx, const Workspace *workspace, int folder);
