#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>

enum { CHUNK = 64 << 10 };

void file_close(int *file) {
    int saved = errno;
    if (*file >= 0)
        close(*file);
    *file = -1;
    errno = saved;
}

static void close_deferred(void *file) {
    file_close(file);
}

int file_close_later(Context *ctx, int file) {
    int *kept = NEW(ctx, int);
    if (!kept) {
        close(file);
        return QUIRE_LIMIT_EXCEEDED;
    }
    *kept = file;
    return context_defer(ctx, close_deferred, kept);
}

int file_take(int *file) {
    int taken = *file;
    *file = -1;
    return taken;
}

bool file_write_all(int file, Slice bytes) {
    while (bytes.size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes.data, bytes.size));
        if (written < 0)
            return false;
        bytes = slice_from(bytes, (size_t)written);
    }
    return true;
}

bool file_copy(int sink, int source, uint64_t size) {
    off_t offset = 0;
    /* The kernel copies, or shares the blocks, where it can. Whatever stops it shows again in the plain copy. */
    while ((uint64_t)offset < size &&
           copy_file_range(source, &offset, sink, NULL, MIN(size - (uint64_t)offset, GIB), 0) > 0)
        continue;
    char chunk[CHUNK];
    while ((uint64_t)offset < size) {
        ssize_t got = TEMP_FAILURE_RETRY(pread(source, chunk, MIN(size - (uint64_t)offset, sizeof chunk), offset));
        if (got <= 0)
            return got == 0;
        if (!file_write_all(sink, (Slice){chunk, (size_t)got}))
            return false;
        offset += got;
    }
    return true;
}

uint64_t file_size(int file) {
    struct stat status;
    return fstat(file, &status) ? 0 : (uint64_t)status.st_size;
}

static bool read_to_end(Buffer *out, int file) {
    for (size_t start = out->size, wanted = file_size(file) + 4096;; wanted = 4096) {
        char *room = buffer_room(out, wanted);
        ssize_t got = room ? TEMP_FAILURE_RETRY(pread(file, room, wanted, (off_t)(out->size - start))) : -1;
        if (got <= 0)
            return got == 0;
        out->size += (size_t)got;
    }
}

int file_read_all(Buffer *out, Context *ctx, int file) {
    return read_to_end(out, file) ? 0 : FAIL_IO(ctx, "cannot read the file");
}

bool file_read_path(Buffer *out, int folder, const char *path) {
    AUTO_CLOSE int file = openat(folder, path, O_RDONLY | O_CLOEXEC);
    return file >= 0 && read_to_end(out, file);
}

int file_temporary(int *out, Context *ctx) {
    *out = open(text_or(getenv("TMPDIR"), "/tmp"), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (*out < 0)
        *out = memfd_create("quire", MFD_CLOEXEC);
    return *out < 0 ? FAIL_IO(ctx, "cannot make a temporary file") : file_close_later(ctx, *out);
}

int file_temporary_with(int *out, Context *ctx, Slice bytes) {
    TRY(file_temporary(out, ctx));
    return file_write_all(*out, bytes) && lseek(*out, 0, SEEK_SET) == 0 ? 0
                                                                        : FAIL_IO(ctx, "cannot write a temporary file");
}

/* A filesystem that has no locks gives another error, and the work goes on without. */
int file_lock(Context *ctx, int file) {
    for (useconds_t pause = 200; flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK; pause = MIN(pause * 2, 5000)) {
        TRY(context_check(ctx));
        usleep(pause);
    }
    return 0;
}

const char *random_name(Context *ctx) {
    uint64_t random;
    return text_format(ctx, "%016" PRIx64, getrandom(&random, sizeof random, 0) == sizeof random ? random : clock_ms());
}

/* The temporary name is fixed, so one that a kill left is used again. Its lock makes writers take turns. */
static int replace_with(Context *ctx, int base, const char *path, Slice bytes, int source, bool durable) {
    AUTO_CLOSE int folder = folder_open_parent(base, path, 0700);
    AUTO_CLOSE int file = -1;
    struct stat held = {0}, named;
    while (folder >= 0 && (file < 0 || fstatat(folder, ".new", &named, 0) || named.st_ino != held.st_ino)) {
        file_close(&file);
        file = openat(folder, ".new", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        if (file < 0 || fstat(file, &held))
            break;
        TRY(file_lock(ctx, file));
    }
    TRY(context_check(ctx));
    if (file >= 0 && !ftruncate(file, 0) &&
        (source < 0 ? file_write_all(file, bytes) : file_copy(file, source, UINT64_MAX)) &&
        (!durable || !fdatasync(file)) && !renameat(folder, ".new", folder, text_after_last(path, '/')) &&
        (!durable || !fsync(folder)))
        return 0;
    context_fail_io(ctx, "cannot write %s in quire's state", path);
    unlinkat(folder, ".new", 0);
    return QUIRE_IO;
}

int file_replace(Context *ctx, int base, const char *path, Slice bytes, bool durable) {
    return replace_with(ctx, base, path, bytes, -1, durable);
}

int file_replace_by_copy(Context *ctx, int base, const char *path, int source) {
    return replace_with(ctx, base, path, (Slice){0}, source, true);
}
