/* What a person has selected in a preview. It passes from the process that shows the file to any that is asked, as a
 * file in STATE/selections/ which counts for as long as its writer holds a lock on it:
 *
 *     {"format": 1, "path", "time", "mark"}
 *
 * The path is absolute, since the two may have different roots. scene/scene.h describes the mark. */
#pragma once

#include "scene/scene.h"
#include "tools/tool.h"

/* Start it zeroed. */
typedef struct Pointed {
    bool is_held;
    int folder, file;
    char name[20];
} Pointed;

/* Puts a new selection in the place of the one that it holds. */
int pointed_publish(Pointed *pointed, Context *ctx, const Workspace *workspace, const char *resolved, Json *mark);
void pointed_withdraw(Pointed *pointed);
/* work_info's `selection`: the latest in any file of the workspace, as that file is now. */
int pointed_tell(ToolCall *call);
