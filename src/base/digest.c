#include "base/digest.h"

#include "base/file.h"
#include "base/job.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <unistd.h>

enum { WORTH_A_THREAD = 256 << 10 };

struct Digesting {
    Job job;
    int file, error;
    Digest digest;
};

static Digest finish(struct sha256_ctx *state) {
    uint8_t bytes[SHA256_DIGEST_SIZE];
    Digest digest = {0};
    sha256_digest(state, sizeof bytes, bytes);
    base16_encode_update(digest.hex, sizeof bytes, bytes);
    return digest;
}

Digest digest_of(Slice bytes) {
    struct sha256_ctx state;
    sha256_init(&state);
    if (bytes.size)
        sha256_update(&state, bytes.size, (const uint8_t *)bytes.data);
    return finish(&state);
}

static void hash_file(Job *job) {
    Digesting *self = (Digesting *)job;
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t chunk[64 << 10];
    ssize_t got;
    for (off_t offset = 0; (got = TEMP_FAILURE_RETRY(pread(self->file, chunk, sizeof chunk, offset))) > 0;
         offset += got)
        sha256_update(&state, (size_t)got, chunk);
    self->error = got < 0 ? errno : 0;
    self->digest = finish(&state);
}

int digest_start(Digesting **out, Context *ctx, int file) {
    NEED(*out = NEW(ctx, Digesting));
    (*out)->file = file;
    TRY(job_attach(&(*out)->job, ctx, hash_file));
    if (file_size(file) < WORTH_A_THREAD)
        hash_file(&(*out)->job);
    else
        job_start(&(*out)->job, ctx);
    return 0;
}

int digest_finish(Digest *out, Context *ctx, Digesting *digesting) {
    job_wait(&digesting->job);
    *out = digesting->digest;
    errno = digesting->error;
    return errno ? FAIL_IO(ctx, "cannot read the file") : 0;
}

int digest_of_file(Digest *out, Context *ctx, int file) {
    Digesting digesting = {.file = file};
    hash_file(&digesting.job);
    return digest_finish(out, ctx, &digesting);
}

bool digest_files_equal(Context *ctx, int first, int second) {
    Digest a, b;
    return first >= 0 && file_size(first) == file_size(second) && !digest_of_file(&a, ctx, first) &&
           !digest_of_file(&b, ctx, second) && text_equal(a.hex, b.hex);
}
