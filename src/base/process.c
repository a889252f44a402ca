#include "base/process.h"

#include "base/file.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { MOST_FILES = 16 };

/* Each descriptor is first copied above all the others, so that none is overwritten before it is moved. */
static int plan_files(posix_spawn_file_actions_t *actions, const int *files, size_t count) {
    int above = MOST_FILES, failure = 0;
    for (size_t index = 0; index < count; index++)
        above = MAX(above, files[index] + 1);
    for (int index = 0; !failure && index < (int)count; index++)
        failure = posix_spawn_file_actions_adddup2(actions, files[index], above + index);
    for (int index = 0; !failure && index < (int)count; index++)
        failure = posix_spawn_file_actions_adddup2(actions, above + index, index);
    return failure ? failure : posix_spawn_file_actions_addclosefrom_np(actions, (int)count);
}

int child_start(Child *out, const char *const *argv, const char *const *environment, const char *directory,
                const int *files, size_t count) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    int failure = plan_files(&actions, files, count);
    if (!failure && directory)
        failure = posix_spawn_file_actions_addchdir_np(&actions, directory);
    if (!failure)
        failure =
            posix_spawn(&out->pid, argv[0], &actions, &attributes, (char *const *)argv, (char *const *)environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    out->handle = failure ? -1 : (int)syscall(SYS_pidfd_open, out->pid, 0);
    return failure;
}

bool child_wait(int *code, Child *child, int timeout_ms) {
    /* With no pidfd, poll only sleeps. */
    poll(&(struct pollfd){child->handle, POLLIN, 0}, 1, child->handle < 0 ? MIN(timeout_ms, 5) : timeout_ms);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child->pid, &status, WNOHANG)) == 0)
        return false;
    *code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    file_close(&child->handle);
    child->pid = 0;
    return true;
}

void child_kill(const Child *child) {
    if (child->pid > 0)
        kill(-child->pid, SIGKILL);
}

void process_close(quire_process *process) {
    file_close(&process->input);
    file_close(&process->output);
    file_close(&process->errors);
}

bool process_pipes(int child_ends[3], quire_process *process) {
    int ends[3][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool made = !pipe2(ends[0], O_CLOEXEC) && !pipe2(ends[1], O_CLOEXEC) && !pipe2(ends[2], O_CLOEXEC);
    *process = (quire_process){NULL, ends[0][1], ends[1][0], ends[2][0]};
    for (int index = 0; index < 3; index++) {
        child_ends[index] = ends[index][index > 0];
        if (!made)
            file_close(&child_ends[index]);
    }
    if (!made)
        process_close(process);
    return made;
}

const char *program_find(Context *ctx, const char *name) {
    Slice rest = slice_of(text_format(ctx, "%s:/usr/local/bin:/usr/bin:/bin", text_or(getenv("PATH"), ""))), folder;
    while (slice_split(&folder, &rest, ':')) {
        const char *path = text_format(ctx, "%.*s/%s", SLICE_ARGS(folder), name);
        /* A relative folder could be the workspace, where a sandboxed program writes. */
        if (slice_starts(folder, "/") && !access(path, X_OK))
            return path;
    }
    return NULL;
}

void words_add(TextList *argv, Context *ctx, const char *const *words) {
    while (*words && !LIST_ADD(ctx, argv, *words))
        words++;
}

/* A library may not ignore SIGPIPE for its host, so this thread holds it back and takes it. */
ssize_t pipe_write(int file, Slice bytes) {
    sigset_t broken, before;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &before);
    ssize_t written = write(file, bytes.data, bytes.size);
    int failure = errno;
    if (written < (ssize_t)bytes.size)
        sigtimedwait(&broken, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = failure;
    return written;
}
