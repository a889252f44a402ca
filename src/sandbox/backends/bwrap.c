/* The default backend: bubblewrap on a private Debian root, with no daemon. */
#include "base/file.h"
#include "base/number.h"
#include "base/process.h"
#include "base/resource.h"
#include "sandbox/backends/confine.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define USER_NAMESPACE_HINT                                                                                            \
    "quire doctor checks that bubblewrap is 0.8 or later. If it mentions permissions or namespaces: on Ubuntu 24.04, " \
    "install the AppArmor profile sandbox/apparmor-bwrap "                                                             \
    "as its header says; elsewhere set the sysctl kernel.unprivileged_userns_clone to 1 and user.max_user_namespaces " \
    "above 0."

/* The descriptors that bubblewrap gets after the three streams. */
enum { OPTIONS_FILE = 3, REPORT_FILE, FILTER_FILE, INFO_FILE, FILES, LONGEST_DEATH_MS = 10000 };

/* The report tells a missing program, and a sandbox that never started, from a program that failed. */
static const char launcher[] =
    "command -v \"$1\" >/dev/null || { printf m >&4; exit 127; }; printf s >&4; exec \"$@\" 4>&-";

typedef struct BwrapProcess {
    Child child;
    int report, info, init; /* `init` is a pidfd of the sandbox's process 1. */
    Watch watch;
    const char *limit;
    bool was_killed;
} BwrapProcess;

static const char *root_of(const Backend *backend) {
    return backend->own;
}

static int open_session(void **handle, void *self, const quire_session_options *options, quire_error *error) {
    AUTO_CLOSE int root = open(root_of(self), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (root < 0 || faccessat(root, ".configured", F_OK, 0))
        return quire_error_set(error, QUIRE_SANDBOX_UNAVAILABLE, "Run quire setup, once.",
                               "the sandbox's root has not been built");
    return host_session_open(handle, self, options, geteuid() == 0, error);
}

static const char *decimal(Context *ctx, const char *prefix, uint64_t number) {
    return text_format(ctx, "%s%" PRIu64, prefix, number);
}

/* quire's own skills are part of the root. To mount the host's beside them, /skills is made anew. */
static void add_skills(TextList *options, Context *ctx, const Backend *backend) {
    const Json *folders = backend->skill_folders;
    if (!json_first(folders))
        return;
    ADD_WORDS(options, ctx, "--tmpfs", "/skills");
    EACH_JSON (folder, folders)
        ADD_WORDS(options, ctx, "--ro-bind-try", folder->valuestring,
                  text_format(ctx, "/skills/%s", text_after_last(folder->valuestring, '/')));
    TextList names = resource_names(ctx, "skills/");
    EACH (name, &names)
        if (text_ends(*name, "/SKILL.md")) {
            const char *own = text_format(ctx, "/%s", path_folder(ctx, *name));
            ADD_WORDS(options, ctx, "--ro-bind-try", text_format(ctx, "%s%s", root_of(backend), own), own);
        }
    ADD_WORDS(options, ctx, "--remount-ro", "/skills");
}

static void add_mounts(TextList *options, Context *ctx, const Json *mounts) {
    if (!json_first(mounts))
        return;
    ADD_WORDS(options, ctx, "--tmpfs", "/mnt");
    EACH_JSON (mount, mounts)
        ADD_WORDS(options, ctx, "--dir", path_folder(ctx, json_string(mount, "target", "")),
                  json_boolean(mount, "writable", false) ? "--bind" : "--ro-bind", json_string(mount, "source", ""),
                  json_string(mount, "target", ""));
    ADD_WORDS(options, ctx, "--remount-ro", "/mnt");
}

static void add_isolation(TextList *options, Context *ctx, const HostSession *session, const quire_command *command) {
    const char *size = decimal(ctx, "", session->resources.written_bytes);
    /* Started by root, a user namespace would map the sandbox's user to root, and leave root's files open to it. So
     * root uses none, and setpriv becomes the user inside. */
    if (session->folder.give_away)
        ADD_WORDS(options, ctx, "--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
                  "CAP_SETPCAP");
    else
        ADD_WORDS(options, ctx, "--unshare-user", "--disable-userns", "--uid", "65532", "--gid", "65532");
    ADD_WORDS(options, ctx, "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
              "--hostname", "sandbox", "--die-with-parent", "--new-session");
    ADD_WORDS(options, ctx, "--seccomp", decimal(ctx, "", FILTER_FILE), "--info-fd", decimal(ctx, "", INFO_FILE));
    ADD_WORDS(options, ctx, "--ro-bind", root_of(session->backend), "/", "--proc", "/proc", "--dev", "/dev");
    ADD_WORDS(options, ctx, "--perms", "1777", "--size", size, "--tmpfs", "/dev/shm", "--remount-ro", "/dev", "--perms",
              "1777", "--size", size, "--tmpfs", "/tmp");
    ADD_WORDS(options, ctx, "--bind", session->path, "/workspace", "--chdir",
              text_format(ctx, "/workspace/%s", command->directory));
    const Json *fonts = json_get(session->backend->settings, "font_folders");
    size_t number = 0;
    if (json_first(fonts))
        ADD_WORDS(options, ctx, "--tmpfs", "/usr/local/share/fonts");
    EACH_JSON (folder, fonts)
        ADD_WORDS(options, ctx, "--ro-bind", folder->valuestring, decimal(ctx, "/usr/local/share/fonts/", ++number));
    add_skills(options, ctx, session->backend);
    add_mounts(options, ctx, json_get(session->backend->options, "mounts"));
}

/* A limit can only be lowered, so one above the host's own is taken as that. */
static const char *limit_flag(Context *ctx, const char *flag, unsigned resource, uint64_t wanted) {
    struct rlimit own;
    return decimal(ctx, flag, getrlimit(resource, &own) ? wanted : MIN(wanted, own.rlim_max));
}

static void add_limits(TextList *argv, Context *ctx, const quire_resources *resources, const Watch *watch) {
    ADD_WORDS(argv, ctx, "/usr/bin/prlimit", "--core=0",
              limit_flag(ctx, "--nofile=", RLIMIT_NOFILE, resources->open_files),
              limit_flag(ctx, "--fsize=", RLIMIT_FSIZE, resources->written_bytes));
    /* RLIMIT_DATA, not RLIMIT_AS: runtimes such as Node reserve far more address space than they use. */
    if (!watch->cgroup)
        ADD_WORDS(argv, ctx, limit_flag(ctx, "--data=", RLIMIT_DATA, resources->memory_bytes),
                  limit_flag(ctx, "--nproc=", RLIMIT_NPROC, resources->processes));
    ADD_WORDS(argv, ctx, "--");
    const char *cpus = watch_cpu_list(ctx, resources->cpus);
    if (cpus)
        ADD_WORDS(argv, ctx, "/usr/bin/taskset", "--cpu-list", cpus);
}

/* The environment travels under neutral names, and takes effect only once privileges are gone: an LD_PRELOAD must not
 * reach setpriv. It is kept off the command line, which any user of the host can read. */
static int plan(TextList *argv, int *options_file, Context *ctx, const Watch *watch, const quire_command *command) {
    const HostSession *session = watch->session;
    const char *bwrap = program_find(ctx, "bwrap");
    if (!bwrap)
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Run quire setup, or install the package bubblewrap.",
                    "bubblewrap is not installed");
    TextList options = {0};
    BUFFER(expansion, ctx);
    BUFFER(packed, ctx);
    add_isolation(&options, ctx, session, command);
    for (size_t index = 0; command->environment[index]; index++) {
        ADD_WORDS(&options, ctx, "--setenv", decimal(ctx, "Q", index), command->environment[index]);
        buffer_format(&expansion, " ${Q%zu}", index);
    }
    EACH (word, &options)
        buffer_append(&packed, (Slice){*word, strlen(*word) + 1});
    TRY(file_temporary_with(options_file, ctx, buffer_slice(&packed)));
    if (watch->cgroup)
        ADD_WORDS(argv, ctx, "/bin/sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec /usr/bin/env -i \"$@\"",
                  watch->cgroup);
    ADD_WORDS(argv, ctx, bwrap, "--args", decimal(ctx, "", OPTIONS_FILE), "--");
    if (session->folder.give_away)
        ADD_WORDS(argv, ctx, "/usr/bin/setpriv", "--reuid=65532", "--regid=65532", "--clear-groups",
                  "--bounding-set=-all", "--inh-caps=-all");
    add_limits(argv, ctx, &session->resources, watch);
    ADD_WORDS(argv, ctx, "/usr/bin/env", "-S", text_format(ctx, "-i --%s", buffer_text(&expansion)), "/bin/sh", "-c",
              launcher, "sh");
    words_add(argv, ctx, command->argv);
    TRY(LIST_ADD(ctx, argv, NULL));
    return context_check(ctx);
}

static void close_process(void *object) {
    BwrapProcess *process = object;
    file_close(&process->report);
    file_close(&process->info);
    file_close(&process->init);
}

static int open_pipe(int *ours, int *theirs, Context *scratch) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
        return FAIL_IO(scratch, "cannot make a pipe");
    *ours = ends[0];
    return file_close_later(scratch, *theirs = ends[1]);
}

static int start(quire_process *process, HostSession *session, const quire_command *command) {
    SCRATCH(scratch, &session->ctx);
    TextList argv = {0};
    int files[FILES];
    BwrapProcess *own = NEW(&session->ctx, BwrapProcess);
    NEED(own);
    *own = (BwrapProcess){.report = -1, .info = -1, .init = -1};
    TRY(context_defer(&session->ctx, close_process, own));
    watch_begin(&own->watch, &session->ctx, session);
    TRY(plan(&argv, &files[OPTIONS_FILE], &scratch, &own->watch, command));
    TRY(seccomp_filter(&files[FILTER_FILE], &scratch));
    TRY(open_pipe(&own->report, &files[REPORT_FILE], &scratch));
    TRY(open_pipe(&own->info, &files[INFO_FILE], &scratch));
    if (!process_pipes(files, process))
        return FAIL_IO(&scratch, "cannot make a pipe");
    /* bubblewrap itself gets no environment, or /proc/1/environ inside would show the host's. */
    errno = child_start(&own->child, argv.items, (const char *[]){NULL}, NULL, files, FILES);
    process_close(&(quire_process){NULL, files[0], files[1], files[2]});
    process->handle = own;
    if (!errno)
        return 0;
    process_close(process);
    return errno == E2BIG ? FAIL(&scratch, QUIRE_INVALID_ARGUMENT, "Put long text in a file or in stdin.",
                                 "an argument is longer than the system allows")
                          : FAIL_IO(&scratch, "cannot start bubblewrap");
}

static int spawn(quire_process *process, void *handle, const quire_command *command, quire_error *error) {
    HostSession *session = handle;
    int status = start(process, session, command);
    if (status)
        *error = session->call.error;
    return status;
}

static void learn_init(BwrapProcess *process) {
    char info[512];
    ssize_t size = process->watch.init ? 0 : read(process->info, info, sizeof info - 1);
    info[MAX(size, 0)] = 0;
    const char *found = strstr(info, "\"child-pid\":");
    if (!found)
        return;
    process->watch.init = (pid_t)strtol(found + strlen("\"child-pid\":"), NULL, 10);
    process->init = (int)syscall(SYS_pidfd_open, process->watch.init, 0);
}

static void kill_process(void *session, void *handle) {
    (void)session;
    BwrapProcess *process = handle;
    learn_init(process);
    process->was_killed = true;
    if (process->init >= 0)
        syscall(SYS_pidfd_send_signal, process->init, SIGKILL, NULL, 0);
    child_kill(&process->child);
}

static int wait_for(quire_exit *exit, void *session, void *handle, int timeout_ms, quire_error *error) {
    BwrapProcess *process = handle;
    learn_init(process);
    if (!process->limit && (process->limit = watch_check(&process->watch)) != NULL)
        kill_process(session, process);
    if (!child_wait(&exit->code, &process->child, timeout_ms))
        return QUIRE_TIMEOUT;
    /* Process 1 dies with bubblewrap, and is gone only after all the others. Until then the mirror could still change.
     */
    if (process->init >= 0)
        poll(&(struct pollfd){process->init, POLLIN, 0}, 1, LONGEST_DEATH_MS);
    exit->limit = process->limit                ? process->limit
                  : !exit->code                 ? NULL
                  : exit->code == 128 + SIGXFSZ ? "written_bytes"
                                                : watch_verdict(&process->watch);
    char report = 0;
    bool started = read(process->report, &report, 1) == 1 || process->was_killed;
    close_process(process);
    if (!started)
        return quire_error_set(error, QUIRE_SANDBOX_UNAVAILABLE, USER_NAMESPACE_HINT,
                               "bubblewrap could not start the sandbox");
    return report == 'm' ? QUIRE_NOT_FOUND : 0;
}

/* What a probe showed holds for this root, this bubblewrap and this user, until the machine starts again. */
static const char *identify(Context *ctx, const Backend *backend) {
    BUFFER(marks, ctx);
    struct stat root, bwrap;
    if (stat(text_format(ctx, "%s/.configured", root_of(backend)), &root) ||
        stat(text_or(program_find(ctx, "bwrap"), ""), &bwrap) ||
        !file_read_path(&marks, AT_FDCWD, "/proc/sys/kernel/random/boot_id"))
        return NULL;
    return text_format(ctx, "%s %s %u %ju %jd %jd", buffer_text(&marks), root_of(backend), geteuid(),
                       (uintmax_t)root.st_ino, (intmax_t)root.st_ctime, (intmax_t)bwrap.st_ctime);
}

int bwrap_backend(Backend *backend) {
    Context *ctx = &backend->ctx;
    const char *cached = text_format(ctx, "%s/root", path_of_user_folder(ctx, "XDG_CACHE_HOME", ".cache"));
    backend->own =
        (void *)text_copy(ctx, json_string(backend->settings, "root", text_or(getenv("QUIRE_SANDBOX_ROOT"), cached)));
    backend->identify = identify;
    backend_fill(backend, &(quire_sandbox){.attest = backend_attest_by_probe,
                                           .open = open_session,
                                           .close = host_session_close,
                                           .files = folder_files,
                                           .spawn = spawn,
                                           .wait = wait_for,
                                           .kill = kill_process});
    return context_check(ctx);
}
