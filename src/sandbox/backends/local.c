/* The host's own programs, in a mirror, with no isolation of quire's making. It is never chosen by itself. `local` is
 * for debugging, and `enclosed` for a quire that runs inside a container. */
#include "base/file.h"
#include "base/process.h"
#include "sandbox/backends/backend.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <stdlib.h>

/* Even on a host that happens to have no network, nothing is promised. */
static int attest(char **json, void *self, quire_error *error) {
    TRY(backend_attest_by_probe(json, self, error));
    Call call;
    Context ctx;
    Json *claims = NULL;
    context_begin(&ctx, &call, &default_limits, NULL);
    int status = json_parse(&claims, &ctx, slice_of(*json), "the attestation");
    for (size_t index = 1; !status && capability_names[index]; index++) {
        json_set(claims, capability_names[index], json_new_boolean(&ctx, false));
        json_set(json_get(claims, "evidence"), capability_names[index],
                 json_new_string(&ctx, "the local backend isolates nothing"));
    }
    free(*json);
    *json = strdup(status ? "" : json_print(&ctx, claims));
    context_release(&ctx);
    return 0;
}

static int open_session(void **handle, void *self, const quire_session_options *options, quire_error *error) {
    return host_session_open(handle, self, options, false, error);
}

static int spawn(quire_process *process, void *handle, const quire_command *command, quire_error *error) {
    HostSession *session = handle;
    Context *ctx = &session->ctx;
    const char *directory = text_format(ctx, "%s/%s", session->path, command->directory);
    TextList argv = {0};
    ADD_WORDS(&argv, ctx,
              strchr(command->argv[0], '/') ? command->argv[0] : text_or(program_find(ctx, command->argv[0]), ""));
    words_add(&argv, ctx, command->argv + 1);
    Child *child = NEW(ctx, Child);
    int files[3];
    if (!child || LIST_ADD(ctx, &argv, NULL) || !process_pipes(files, process))
        return backend_fail_io(error, "start", command->argv[0]);
    errno = child_start(child, argv.items, command->environment, directory, files, COUNT(files));
    process_close(&(quire_process){NULL, files[0], files[1], files[2]});
    process->handle = child;
    if (!errno)
        return 0;
    process_close(process);
    return errno == ENOENT ? QUIRE_NOT_FOUND : backend_fail_io(error, "start", command->argv[0]);
}

static int wait_for(quire_exit *exit, void *session, void *handle, int timeout_ms, quire_error *error) {
    (void)session, (void)error;
    return child_wait(&exit->code, handle, timeout_ms) ? 0 : QUIRE_TIMEOUT;
}

static void kill_process(void *session, void *handle) {
    (void)session;
    child_kill(handle);
}

int local_backend(Backend *backend) {
    backend_fill(backend, &(quire_sandbox){.attest = attest,
                                           .open = open_session,
                                           .close = host_session_close,
                                           .files = folder_files,
                                           .spawn = spawn,
                                           .wait = wait_for,
                                           .kill = kill_process});
    return 0;
}

int enclosed_backend(Backend *backend) {
    TRY(local_backend(backend));
    backend->table.attest = backend_attest_by_probe;
    backend->is_enclosed = true;
    return 0;
}
