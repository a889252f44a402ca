/* What tools have overwritten or deleted, stored by content in the workspace's state:
 *
 *     history/format          the version of this layout
 *     history/objects/SHA256  a content
 *     history/files/HASH      {"path", "next", "versions": [{"version", "sha256", "bytes", "time", "tool"}]}
 *     history/bytes           the size of all objects */
#pragma once

#include "base/json.h"
#include "workspace/workspace.h"

/* Keeps what a file holds, unless that is its newest version already or it is scratch. `tool` is about to replace it.
 * Past the budget the oldest versions go, but never a file's newest; if that is not enough, this fails. */
int history_keep(Context *ctx, const Workspace *workspace, const char *resolved, int file, const char *tool);
/* Oldest first. */
int history_versions(Json **out, Context *ctx, const Workspace *workspace, const char *resolved);
/* Opens a version for the life of the context, having checked its content. */
int history_open(int *file, Context *ctx, const Workspace *workspace, const char *resolved, int64_t version);
void history_note_scratch(Context *ctx, const Workspace *workspace, const char *resolved, uint64_t stamp);
