#include "connectors/store.h"

#include "base/file.h"

#include <errno.h>
#include <stdio.h>

enum { STORE_FORMAT = 1 };

const char *store_path(const Cloud *cloud, const char *name) {
    return text_format(cloud->ctx, "%s/connectors/%s", cloud->workspace->state, name);
}

int store_read(Json **out, Cloud *cloud, const char *name) {
    Context *ctx = cloud->ctx;
    BUFFER(text, ctx);
    *out = NULL;
    if (!file_read_path(&text, AT_FDCWD, store_path(cloud, name)))
        return errno == ENOENT ? 0 : FAIL_IO(ctx, "cannot read connectors/%s in the state", name);
    /* The parser's own message could quote a token. */
    if (json_parse(out, ctx, buffer_slice(&text), "a record") || json_integer(*out, "format", 0) != STORE_FORMAT)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Use the quire that wrote it, or delete it.",
                    "connectors/%s in the state is damaged or of another format", name);
    return 0;
}

int store_open(int *file, Cloud *cloud, const char *name, int flags) {
    const char *path = store_path(cloud, name);
    *file = folder_make_all(path_folder(cloud->ctx, path), 0700)
                ? open(path, flags | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)
                : -1;
    return *file < 0 ? FAIL_IO(cloud->ctx, "cannot write connectors/%s in the state", name) : 0;
}

int store_write(Cloud *cloud, const char *name, Json *record) {
    Context *ctx = cloud->ctx;
    const char *temporary = text_format(ctx, "%s.%s", name, random_name(ctx));
    AUTO_CLOSE int file = -1;
    json_set(record, "format", json_new_number(ctx, STORE_FORMAT));
    Slice text = slice_of(json_print(ctx, record));
    NEED(!ctx->call->exhausted);
    TRY(store_open(&file, cloud, temporary, O_WRONLY | O_EXCL));
    if (file_write_all(file, text) && !fsync(file) && !rename(store_path(cloud, temporary), store_path(cloud, name)))
        return 0;
    int status = FAIL_IO(ctx, "cannot write connectors/%s in the state", name);
    store_remove(cloud, temporary);
    return status;
}

bool store_remove(const Cloud *cloud, const char *name) {
    return !unlink(store_path(cloud, name));
}
