/* Conversions that have been made, so that an unchanged file is not converted twice. They are kept for an hour, which
 * bounds how long a new LibreOffice or font goes unnoticed, and within a size. */
#include "base/file.h"
#include "engine/engine.h"

#include <time.h>

enum { KEPT_SECONDS = 3600 };

typedef struct Tidying {
    int folder;
    uint64_t room;
} Tidying;

static bool is_fresh(const struct stat *status) {
    return time(NULL) - status->st_mtime < KEPT_SECONDS;
}

bool cache_find(int *out, Context *ctx, const Engine *engine, const char *key) {
    struct stat status;
    if (!engine->cache)
        return false;
    AUTO_CLOSE int file = open(text_format(ctx, "%s/%s", engine->cache, key), O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) || !status.st_size || !is_fresh(&status))
        return false;
    *out = file_take(&file);
    return !file_close_later(ctx, *out);
}

static int tidy(void *payload, const char *name, const struct stat *status) {
    Tidying *tidying = payload;
    if (is_fresh(status) && (uint64_t)status->st_size <= tidying->room)
        tidying->room -= (uint64_t)status->st_size;
    else
        unlinkat(tidying->folder, name, 0);
    return 0;
}

/* A failure here costs only time later. */
void cache_store(Context *ctx, const Engine *engine, const char *key, int file) {
    uint64_t budget = ctx->call->limits->cache_bytes, size = file_size(file);
    AUTO_CLOSE int folder = engine->cache && size <= budget / 2 && folder_make_all(engine->cache, 0700)
                                ? open(engine->cache, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                                : -1;
    AUTO_CLOSE int copy = folder < 0 ? -1 : openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (copy < 0)
        return;
    folder_walk(folder, tidy, &(Tidying){folder, budget - size});
    if (file_copy(copy, file, size) &&
        linkat(AT_FDCWD, text_format(ctx, "/proc/self/fd/%d", copy), folder, key, AT_SYMLINK_FOLLOW))
        file_close(&copy);
}

void cache_clear(const Engine *engine) {
    AUTO_CLOSE int folder = open(engine->cache, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        folder_walk(folder, tidy, &(Tidying){folder, 0});
}
