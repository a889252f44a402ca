#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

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
