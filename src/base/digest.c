#include "base/digest.h"

#include "base/file.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <unistd.h>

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

int digest_of_file(Digest *out, Context *ctx, int file) {
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t chunk[64 << 10];
    for (off_t offset = 0;;) {
        ssize_t got = TEMP_FAILURE_RETRY(pread(file, chunk, sizeof chunk, offset));
        if (got < 0)
            return FAIL_IO(ctx, "cannot read the file");
        if (!got)
            break;
        sha256_update(&state, (size_t)got, chunk);
        offset += got;
    }
    *out = finish(&state);
    return 0;
}

bool digest_files_equal(Context *ctx, int first, int second) {
    Digest a, b;
    return first >= 0 && file_size(first) == file_size(second) && !digest_of_file(&a, ctx, first) &&
           !digest_of_file(&b, ctx, second) && text_equal(a.hex, b.hex);
}
