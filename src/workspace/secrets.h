/* The files in which projects and home folders keep passwords and keys. */
#pragma once

#include "workspace/workspace.h"

/* Whether a file or folder of the workspace is one, or lies in one, and no glob names it. A glob that only covers it,
 * such as "**" or its project's folder, does not. `globs` may be NULL. */
bool workspace_withholds(const Workspace *workspace, const char *path, const TextList *globs);
