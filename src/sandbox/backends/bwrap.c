/* The default backend: bubblewrap on a private Debian root, with no daemon. */
#include "base/file.h"
#include "base/process.h"
#include "sandbox/backends/backend.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#define USER_NAMESPACE_HINT                                                                                          \
    "If it mentions permissions or namespaces: on Ubuntu 24.04, install sandbox/apparmor-bwrap as its header says; " \
    "elsewhere set the sysctl kernel.unprivileged_userns_clone to 1 and user.max_user_namespaces above 0."

/* Descriptor 4 tells a missing program, and a sandbox that never started, from a program that failed. */
static const char launcher[] =
    "command -v \"$1\" >/dev/null || { printf m >&4; exit 127; }; printf s >&4; exec \"$@\" 4>&-";

typedef struct BwrapSession {
    Folder folder;
    Call call;
    Context ctx;
    const char *bwrap, *root, *path;
    quire_resources resources;
} BwrapSession;

typedef struct BwrapProcess {
    Child child;
    int report;
} BwrapProcess;

static void close_session(void *handle) {
    BwrapSession *session = handle;
    file_close(&session->folder.handle);
    if (session->path)
        folder_remove_all(AT_FDCWD, session->path);
    context_release(&session->ctx);
    free(session);
}

static int prepare(BwrapSession *session, const Backend *backend) {
    Context *ctx = &session->ctx;
    session->root = backend->own;
    session->bwrap = program_find(ctx, "bwrap");
    if (!session->bwrap || access(text_format(ctx, "%s/.configured", session->root), F_OK))
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Run scripts/run, or scripts/build-sandbox alone, once.", "%s",
                    session->bwrap ? "the sandbox's root has not been built" : "bubblewrap is not installed");
    const char *mirrors = text_format(ctx, "%s/mirrors", backend->state);
    char *path = (char *)text_format(ctx, "%s/XXXXXX", mirrors);
    session->path = folder_make_all(mirrors, 0700) ? mkdtemp(path) : NULL;
    session->folder = (Folder){session->path ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1, geteuid() == 0};
    if (session->folder.handle < 0 || fchmod(session->folder.handle, 0755) ||
        (session->folder.give_away && fchown(session->folder.handle, SANDBOX_USER, SANDBOX_USER)))
        return FAIL_IO(ctx, "cannot make a mirror in %s", mirrors);
    return 0;
}

static int open_session(void **handle, void *self, const quire_session_options *options, quire_error *error) {
    BwrapSession *session = *handle = calloc(1, sizeof *session);
    if (!session)
        return backend_fail_io(error, "open", "a session");
    session->folder.handle = -1;
    session->resources = options->resources;
    context_begin(&session->ctx, &session->call, &default_limits, NULL);
    int status = prepare(session, self);
    if (status) {
        *error = session->call.error;
        close_session(session);
    }
    return status;
}

static void add_words(TextList *list, Context *ctx, const char *const *words) {
    while (*words && !LIST_ADD(ctx, list, *words))
        words++;
}

#define ADD(list, ctx, ...) add_words(list, ctx, (const char *const[]){__VA_ARGS__, NULL})

static const char *decimal(Context *ctx, uint64_t number) {
    return text_format(ctx, "%" PRIu64, number);
}

static void add_isolation(TextList *options, Context *ctx, const BwrapSession *session, const quire_command *command) {
    const char *size = decimal(ctx, session->resources.written_bytes);
    /* Started by root, a user namespace would map the sandbox's user to root, and leave root's files open to it. So
     * root uses none, and setpriv becomes the user inside. */
    if (session->folder.give_away)
        ADD(options, ctx, "--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
            "CAP_SETPCAP");
    else
        ADD(options, ctx, "--unshare-user", "--disable-userns", "--uid", "65532", "--gid", "65532");
    ADD(options, ctx, "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
        "--hostname", "sandbox", "--die-with-parent", "--new-session");
    ADD(options, ctx, "--ro-bind", session->root, "/", "--proc", "/proc", "--dev", "/dev");
    ADD(options, ctx, "--perms", "1777", "--size", size, "--tmpfs", "/dev/shm", "--remount-ro", "/dev", "--perms",
        "1777", "--size", size, "--tmpfs", "/tmp");
    ADD(options, ctx, "--bind", session->path, "/workspace", "--chdir",
        text_format(ctx, "/workspace/%s", command->directory));
}

/* The environment travels under neutral names, and takes effect only once privileges are gone: an LD_PRELOAD must not
 * reach setpriv. It is kept off the command line, which any user of the host can read. */
static int plan(TextList *argv, int *options_file, Context *ctx, const BwrapSession *session,
                const quire_command *command) {
    TextList options = {0};
    BUFFER(expansion, ctx);
    BUFFER(packed, ctx);
    add_isolation(&options, ctx, session, command);
    for (size_t index = 0; command->environment[index]; index++) {
        ADD(&options, ctx, "--setenv", text_format(ctx, "Q%zu", index), command->environment[index]);
        buffer_format(&expansion, " ${Q%zu}", index);
    }
    EACH (word, &options)
        buffer_append(&packed, (Slice){*word, strlen(*word) + 1});
    TRY(file_temporary_with(options_file, ctx, buffer_slice(&packed)));
    const quire_resources *resources = &session->resources;
    ADD(argv, ctx, session->bwrap, "--args", "3", "--");
    if (session->folder.give_away)
        ADD(argv, ctx, "/usr/bin/setpriv", "--reuid=65532", "--regid=65532", "--clear-groups", "--bounding-set=-all",
            "--inh-caps=-all");
    ADD(argv, ctx, "/usr/bin/prlimit", "--core=0", text_format(ctx, "--as=%" PRIu64, resources->memory_bytes),
        text_format(ctx, "--nproc=%" PRIu64, resources->processes),
        text_format(ctx, "--fsize=%" PRIu64, resources->written_bytes), "--");
    ADD(argv, ctx, "/usr/bin/env", "-S", text_format(ctx, "-i --%s", buffer_text(&expansion)), "/bin/sh", "-c",
        launcher, "sh");
    add_words(argv, ctx, command->argv);
    TRY(LIST_ADD(ctx, argv, NULL));
    return context_check(ctx);
}

static int start(quire_process *process, BwrapSession *session, const quire_command *command) {
    SCRATCH(scratch, &session->ctx);
    TextList argv = {0};
    int files[5], report[2];
    BwrapProcess *own = NEW(&session->ctx, BwrapProcess);
    NEED(own);
    TRY(plan(&argv, &files[3], &scratch, session, command));
    if (pipe2(report, O_CLOEXEC | O_NONBLOCK))
        return FAIL_IO(&scratch, "cannot make a pipe");
    AUTO_CLOSE int report_end = files[4] = report[1];
    own->report = report[0];
    TRY(file_close_later(&session->ctx, own->report));
    if (!process_pipes(files, process))
        return FAIL_IO(&scratch, "cannot make a pipe");
    /* bubblewrap itself gets no environment, or /proc/1/environ inside would show the host's. */
    errno = child_start(&own->child, argv.items, (const char *[]){NULL}, NULL, files, COUNT(files));
    process_close(&(quire_process){NULL, files[0], files[1], files[2]});
    process->handle = own;
    if (!errno)
        return 0;
    process_close(process);
    return FAIL_IO(&scratch, "cannot start bubblewrap");
}

static int spawn(quire_process *process, void *handle, const quire_command *command, quire_error *error) {
    BwrapSession *session = handle;
    int status = start(process, session, command);
    if (status)
        *error = session->call.error;
    return status;
}

static int wait_for(quire_exit *exit, void *session, void *handle, int timeout_ms, quire_error *error) {
    (void)session;
    BwrapProcess *process = handle;
    char report = 0;
    if (!child_wait(&exit->code, &process->child, timeout_ms))
        return QUIRE_TIMEOUT;
    if (read(process->report, &report, 1) != 1)
        return quire_error_set(error, QUIRE_SANDBOX_UNAVAILABLE, USER_NAMESPACE_HINT,
                               "bubblewrap could not start the sandbox");
    return report == 'm' ? QUIRE_NOT_FOUND : 0;
}

static void kill_process(void *session, void *handle) {
    (void)session;
    child_kill(&((BwrapProcess *)handle)->child);
}

int bwrap_backend(Backend *backend) {
    Context *ctx = &backend->ctx;
    const char *cached = text_format(ctx, "%s/root", path_of_user_folder(ctx, "XDG_CACHE_HOME", ".cache"));
    backend->own =
        (void *)text_copy(ctx, json_string(backend->settings, "root", text_or(getenv("QUIRE_SANDBOX_ROOT"), cached)));
    quire_sandbox *table = &backend->table;
    table->open = open_session;
    table->close = close_session;
    table->files = folder_files;
    table->spawn = spawn;
    table->wait = wait_for;
    table->kill = kill_process;
    return context_check(ctx);
}
