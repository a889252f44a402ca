/* Fills the shared volume. An archive is unpacked inside the sandbox, never on the host. */
#include "base/file.h"
#include "base/resource.h"
#include "sandbox/containers/fleet.h"
#include "sandbox/sandbox.h"

enum { UNPACKING_MS = 600000 };

typedef struct Seeding {
    Container *container;
    int folder;
} Seeding;

/* To the agent, a path that starts with a slash is in /shared. */
static int copy_in(void *payload, const char *path, const struct stat *status) {
    const Seeding *seeding = payload;
    SCRATCH(scratch, &seeding->container->ctx);
    bool is_file = S_ISREG(status->st_mode);
    if (!is_file && !S_ISDIR(status->st_mode))
        return 0;
    AUTO_CLOSE int source = is_file ? file_open_below(seeding->folder, path, O_RDONLY) : -1;
    if (is_file && source < 0)
        return FAIL_IO(&scratch, "cannot read %s", path);
    quire_entry entry = {text_format(&scratch, "/%s", path), is_file ? QUIRE_ENTRY_FILE : QUIRE_ENTRY_FOLDER,
                         status->st_mode | (is_file ? 0600 : 0755), (uint64_t)status->st_size, 0};
    return container_sessions.files.put(seeding->container, &entry, source, &scratch.call->error);
}

static int copy_folder(Container *container, int folder) {
    int status = folder_walk(folder, copy_in, &(Seeding){container, folder});
    TRY(status == WALK_FAILED ? FAIL_IO(&container->ctx, "cannot read it") : status);
    if (LINK_ASK(container->link, "ping") && text_equal(container->link->answer, "ok"))
        return 0;
    return FAIL(&container->ctx, QUIRE_SANDBOX_UNAVAILABLE,
                "Check that the volume has room, and that user 65532 can write it.", "%s",
                container->link->is_lost ? "the container was lost" : container->link->answer);
}

static int unpack(Container *container, int archive) {
    Context *ctx = &container->ctx;
    Sandbox sandbox = {.present = true, .table = container->backend->table};
    Session session = {.ctx = ctx,
                       .sandbox = &sandbox,
                       .handle = container,
                       .store = container,
                       .losses = INT16_MAX}; /* No other container would do. */
    Run run = {.timeout_ms = UNPACKING_MS, .is_own = true};
    ADD_WORDS(&run.argv, ctx, "python3", "-I", "-c", resource_get("sandbox/containers/seed.py").data);
    TRY(session_put(&session, "seed", archive));
    TRY(session_run(&session, &run));
    return run.exit_code ? FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Name a folder, or a zip or tar archive.", "%s",
                                output_tail(ctx, run.errors))
                         : 0;
}

int container_seed(Container *container, const char *path) {
    AUTO_CLOSE int source = open(path, O_RDONLY | O_CLOEXEC);
    struct stat kind;
    int status = source < 0 || fstat(source, &kind) ? FAIL_IO(&container->ctx, "cannot read it")
                 : S_ISDIR(kind.st_mode)            ? copy_folder(container, source)
                                                    : unpack(container, source);
    if (status)
        context_locate_error(&container->ctx, "seeding /shared from %s", path);
    return status;
}
