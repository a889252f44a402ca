/* A workspace's folder in the state: STATE/roots/KEY/. */
#include "base/file.h"
#include "base/map.h"
#include "workspace/workspace.h"

uint64_t workspace_stamp(const struct stat *status) {
    const uint64_t marks[] = {status->st_ino, (uint64_t)status->st_size, (uint64_t)status->st_ctim.tv_sec,
                              (uint64_t)status->st_ctim.tv_nsec, (uint64_t)status->st_mtim.tv_nsec};
    return hash_bytes((Slice){(const char *)marks, sizeof marks}, 0) | 1;
}

int workspace_state_folder(Context *ctx, const Workspace *workspace, const char *name, bool make) {
    const char *path = text_format(ctx, "%s/roots/%s/%s", workspace->state, workspace->key, name);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 && make && folder_make_all(path, 0700) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : folder;
}
