/* Opening, making, walking and removing folders, following no link. */
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC, DEEPEST = 128 };

int folder_open_parent(int base, const char *path, mode_t make_mode) {
    AUTO_CLOSE int folder = openat(base, ".", FOLDER_FLAGS);
    Slice rest = slice_of(path), piece;
    while (folder >= 0 && slice_split(&piece, &rest, '/')) {
        if (slice_is(piece, "..") || !piece.size || piece.size > NAME_MAX) {
            errno = piece.size > NAME_MAX ? ENAMETOOLONG : EINVAL;
            return -1;
        }
        if (!rest.data)
            break;
        char name[NAME_MAX + 1];
        snprintf(name, sizeof name, "%.*s", SLICE_ARGS(piece));
        int next = openat(folder, name, FOLDER_FLAGS);
        if (next < 0 && errno == ENOENT && make_mode && (!mkdirat(folder, name, make_mode) || errno == EEXIST))
            next = openat(folder, name, FOLDER_FLAGS);
        file_close(&folder);
        folder = next;
    }
    return file_take(&folder);
}

int file_open_below(int base, const char *path, int flags) {
    AUTO_CLOSE int folder = folder_open_parent(base, path, 0);
    /* O_NONBLOCK, or opening a named pipe would wait for ever. */
    return folder < 0 ? -1
                      : openat(folder, text_after_last(path, '/'), flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, 0600);
}

bool folder_make_all(const char *path, mode_t mode) {
    if (!mkdir(path, mode) || errno == EEXIST)
        return true;
    const char *slash = strrchr(path, '/');
    if (errno != ENOENT || !slash || slash == path || slash - path >= PATH_MAX)
        return false;
    char *above = strndup(path, (size_t)(slash - path));
    bool made = above && folder_make_all(above, mode);
    free(above);
    return made && (!mkdir(path, mode) || errno == EEXIST);
}

static void close_listing(DIR **listing) {
    int saved = errno;
    if (*listing)
        closedir(*listing);
    errno = saved;
}

static DIR *open_listing(int base, const char *name) {
    AUTO_CLOSE int folder = openat(base, name, FOLDER_FLAGS);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (listing)
        file_take(&folder);
    return listing;
}

/* At the end, errno is 0. */
static const struct dirent *next_entry(DIR *listing) {
    errno = 0;
    const struct dirent *entry = readdir(listing);
    while (entry && (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..")))
        entry = readdir(listing);
    return entry;
}

/* A sandboxed program can nest folders without end, so those past DEEPEST are moved up to `top` for another round. */
static bool remove_below(int top, int base, const char *name, int depth) {
    if (!unlinkat(base, name, 0) || errno == ENOENT)
        return true;
    if (errno != EISDIR && errno != EPERM)
        return false;
    if (fchmodat(base, name, 0700, 0) && errno != EPERM)
        return false;
    struct stat status;
    if (depth >= DEEPEST && !fstatat(base, name, &status, AT_SYMLINK_NOFOLLOW)) {
        char moved[40];
        snprintf(moved, sizeof moved, ".deep-%ju", (uintmax_t)status.st_ino);
        return !renameat(base, name, top, moved);
    }
    CLEANUP(close_listing) DIR *listing = open_listing(base, name);
    if (!listing)
        return false;
    for (bool found = true; found; rewinddir(listing)) {
        found = false;
        for (const struct dirent *entry; (entry = next_entry(listing)); found = !depth)
            if (!remove_below(depth ? top : dirfd(listing), dirfd(listing), entry->d_name, depth + 1))
                return false;
    }
    return !unlinkat(base, name, AT_REMOVEDIR);
}

bool folder_remove_all(int base, const char *name) {
    return remove_below(-1, base, name, 0);
}

typedef struct Walk {
    FolderVisitor visit;
    void *payload;
    char path[PATH_MAX];
} Walk;

static int walk_below(Walk *walk, int base, const char *name, size_t length, int depth) {
    CLEANUP(close_listing) DIR *listing = open_listing(base, name);
    if (!listing)
        return errno == ENOENT ? 0 : WALK_FAILED;
    for (const struct dirent *entry; (entry = next_entry(listing));) {
        size_t end = length + strlen(entry->d_name);
        if (end + 2 > sizeof walk->path || depth > DEEPEST) {
            errno = ENAMETOOLONG;
            return WALK_FAILED;
        }
        memcpy(walk->path + length, entry->d_name, end - length + 1);
        struct stat status;
        if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW)) {
            if (errno == ENOENT)
                continue;
            return WALK_FAILED;
        }
        int result = walk->visit(walk->payload, walk->path, &status);
        if (!result && S_ISDIR(status.st_mode)) {
            walk->path[end] = '/';
            result = walk_below(walk, dirfd(listing), entry->d_name, end + 1, depth + 1);
        }
        if (result && result != SKIP_FOLDER)
            return result;
    }
    return errno ? WALK_FAILED : 0;
}

int folder_walk(int base, FolderVisitor visit, void *payload) {
    Walk walk = {.visit = visit, .payload = payload};
    return walk_below(&walk, base, ".", 0, 0);
}
