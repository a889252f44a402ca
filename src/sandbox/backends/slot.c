/* The host's folder for a session: STATE/mirrors/KEY-N. A lock on it keeps calls that run at once apart. One with a
 * reuse key keeps its files for the next session; any other is emptied. */
#include "base/file.h"
#include "sandbox/backends/backend.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>

enum { MOST_SLOTS = 4096, UNUSED_SECONDS = 7 * 24 * 3600 };

static int drop_if_idle(void *payload, const char *name, const struct stat *status) {
    (void)status;
    AUTO_CLOSE int slot = openat(*(int *)payload, name, O_RDONLY | O_CLOEXEC);
    if (slot >= 0 && !flock(slot, LOCK_EX | LOCK_NB))
        folder_remove_all(slot, "files");
    return SKIP_FOLDER;
}

static int drop_if_unused(void *payload, const char *name, const struct stat *status) {
    return time(NULL) - status->st_mtime > UNUSED_SECONDS ? drop_if_idle(payload, name, status) : SKIP_FOLDER;
}

void sandbox_clear_mirrors(Context *ctx, const char *state) {
    AUTO_CLOSE int mirrors = open(text_format(ctx, "%s/mirrors", state), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (mirrors >= 0)
        folder_walk(mirrors, drop_if_idle, &mirrors);
}

static int claim(HostSession *session, const char *state, const char *key) {
    Context *ctx = &session->ctx;
    const char *path = text_format(ctx, "%s/mirrors", state);
    AUTO_CLOSE int mirrors = folder_make_all(path, 0700) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    for (int number = 0; mirrors >= 0 && number < MOST_SLOTS; number++) {
        const char *name = text_format(ctx, "%s-%d", text_or(key, "once"), number);
        if (!mkdirat(mirrors, name, 0700))
            folder_walk(mirrors, drop_if_unused, &mirrors);
        session->lock = openat(mirrors, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (session->lock < 0)
            break;
        if (!flock(session->lock, LOCK_EX | LOCK_NB)) {
            char *full = realpath(path, NULL);
            session->path = text_format(ctx, "%s/%s/files", text_or(full, path), name);
            free(full);
            futimens(session->lock, NULL);
            return 0;
        }
        file_close(&session->lock);
    }
    return FAIL_IO(ctx, "cannot make a mirror in %s", path);
}

static int prepare(HostSession *session, const quire_session_options *options, bool give_away) {
    session->keeps_files = options->reuse_key;
    TRY(claim(session, session->backend->state, options->reuse_key));
    if ((session->keeps_files || folder_remove_all(session->lock, "files")) &&
        (!mkdirat(session->lock, "files", 0755) || errno == EEXIST) && !fchmodat(session->lock, "files", 0755, 0))
        session->folder.handle = openat(session->lock, "files", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    session->folder.give_away = give_away;
    if (session->folder.handle < 0 || (give_away && fchown(session->folder.handle, SANDBOX_USER, SANDBOX_USER)))
        return FAIL_IO(&session->ctx, "cannot make the mirror %s", session->path);
    return context_check(&session->ctx);
}

void host_session_close(void *handle) {
    HostSession *session = handle;
    context_release(&session->ctx);
    file_close(&session->folder.handle);
    if (session->lock >= 0 && (!session->keeps_files || session->folder.is_spoiled))
        folder_remove_all(session->lock, "files");
    file_close(&session->lock);
    free(session);
}

int host_session_open(void **handle, const Backend *backend, const quire_session_options *options, bool give_away,
                      quire_error *error) {
    HostSession *session = *handle = calloc(1, sizeof *session);
    if (!session)
        return backend_fail_io(error, "open", "a session");
    *session = (HostSession){.folder.handle = -1, .lock = -1, .backend = backend, .resources = options->resources};
    context_begin(&session->ctx, &session->call, &default_limits, NULL);
    int status = prepare(session, options, give_away);
    if (status) {
        *error = session->call.error;
        host_session_close(session);
    }
    return status;
}
