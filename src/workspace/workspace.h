/* The folder that the tools work in. Every path passes the jail, and every write goes through one door. */
#pragma once

#include "base/access.h"
#include "base/digest.h"

typedef struct Sources Sources;

typedef struct Workspace {
    const char *root; /* Absolute, with no links in it. */
    int folder;
    const char *state;
    const char *key;          /* Names this root in the state. */
    TextList private_paths;   /* quire's own state, config and cache, wherever they lie. */
    bool read_only;           /* Only scratch may be written. */
    const char *scratch_only; /* The same for one call, with the hint to give. */
    void (*file_produced)(void *payload, const char *path);
    void *payload;
    Sources *sources; /* See sources.h. NULL unless it is one call's, or all its calls have sources in common. */
} Workspace;

/* It lives as long as the context. `state` may be NULL; `private_paths` may be NULL, and ends with NULL. */
int workspace_open(Workspace *out, Context *ctx, const char *root, const char *state, const char *const *private_paths);
/* A path of the host, from the current folder, with every link followed. "" for /. */
const char *workspace_absolute(Context *ctx, const char *path);
/* The jail. Gives the path relative to the root with every link followed, "" for the root itself. It need not exist. */
int workspace_resolve(const char **out, Context *ctx, const Workspace *workspace, const char *path);
/* The same, but a link at the end of the path is not followed: it is what rm and mv act on. */
int workspace_resolve_entry(const char **out, Context *ctx, const Workspace *workspace, const char *path);
/* The kind of what is at a resolved path, such as S_IFLNK; 0 if nothing is. */
int workspace_kind(mode_t *out, Context *ctx, const Workspace *workspace, const char *resolved);
/* Fails if no tool may make, move or remove what is at a resolved path, with all that lies below it. */
int workspace_check_change(Context *ctx, const Workspace *workspace, const char *resolved);
/* For a path that is resolved already. */
bool workspace_is_private(const Workspace *workspace, const char *resolved);
/* Whether the root is / or the home folder. */
bool workspace_is_too_wide(Context *ctx, const Workspace *workspace);
/* Whether the lock file of Office or LibreOffice lies beside a file. */
bool workspace_is_open_in_office(Context *ctx, const Workspace *workspace, const char *path);
/* Opens a regular file within the size limit, for the life of the context, and notes it as a source. */
int workspace_read(int *file, Context *ctx, const Workspace *workspace, const char *path);

/* Differs whenever a file's content may differ. Never 0, which stands for no file. */
uint64_t workspace_stamp(const struct stat *status);
/* Opens one of the workspace's own folders in the state, such as "pending". With `make`, it is made if it is missing.
 */
int workspace_state_folder(Context *ctx, const Workspace *workspace, const char *name, bool make);

/* That a write is an undo, and the version that the next undo brings back. */
typedef struct Undo {
    int64_t next;
} Undo;

/* A file that is being written. Unless it is committed, nothing changes and nothing is left.
 *
 * A file that is replaced keeps its permissions, and a new one has the usual ones. Unless the write is an edit of the
 * file itself, both are then narrowed to those of the call's sources. */
typedef struct Write {
    const char *path; /* Resolved. */
    int file;         /* Empty at first: write the new content here. */
    int old;          /* The file that is there, locked; or -1. */
    uint64_t stamp;   /* Of that file. */
    Digest digest;    /* Set by write_commit, unless it `skips_digest`. */

    /* These may be set before the commit. */
    Digest old_digest;
    bool skips_digest;
    bool is_any_size; /* The limit on a file's size does not hold. */
    bool is_edit;     /* It is one anyway if the call has read the file. */
    mode_t mode;      /* That a program gave it, which can make a new file executable, and any less open. 0 for none. */
    const Access *like;   /* Of the file that it is a copy of. A new file gets this, and an old one is no more open. */
    const char *original; /* The path of that file. */
    bool keeps_time;      /* It gets the time of `like` too. */
    const Undo *undo;

    /* The rest is the workspace's own. */
    Context *ctx;
    const Workspace *workspace;
    const char *tool;
    bool overwrite, has_name, is_scratch;
    mode_t usual_mode;
    const char *temporary, *marker;
    int marker_file;
} Write;

/* Waits for its turn at a path, and keeps that until the context ends or the write is committed. An edit in place
 * begins its write before it reads. A path that is taken is a conflict unless `overwrite`. */
int write_begin(Write **out, Context *ctx, const Workspace *workspace, const char *path, const char *tool,
                bool overwrite);
/* The same for a path that is resolved, and that quire itself has chosen: it may lie in a repository's own folder. */
int write_begin_resolved(Write **out, Context *ctx, const Workspace *workspace, const char *resolved, const char *tool,
                         bool overwrite);
/* Keeps the old file in the history, then replaces it by a rename. A change from outside meanwhile is a conflict. */
int write_commit(Write *write);
/* The same, but deletes it. */
int write_commit_removal(Write *write);
/* Whether a path lies under tmp/, where a tool's output may replace what is there. */
bool workspace_is_scratch(Context *ctx, const Workspace *workspace, const char *path);
/* Whether a file is one that a tool made under tmp/ and nobody has changed. Such a file has no history. */
bool workspace_made_as_scratch(Context *ctx, const Workspace *workspace, const char *resolved, uint64_t stamp);

/* Finishes or clears away what a call that was killed left behind. Every call starts with it. */
int workspace_recover(Context *ctx, const Workspace *workspace);
