/* The call runs on a thread whose system calls on files each wait for a verdict, by seccomp's user notification. */
#include "base/file.h"
#include "faults/faults.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static const char watched[] =
    "openat read pread64 write pwrite64 writev lseek fstat newfstatat statx getdents64 copy_file_range ftruncate fsync "
    "fdatasync sync_file_range renameat renameat2 linkat symlinkat readlink readlinkat unlink unlinkat mkdir mkdirat "
    "fchmod fchown flock faccessat faccessat2";

typedef struct Watched {
    const Trial *trial;
    Outcome outcome;
    atomic_int listener, thread;
    int done[2];
} Watched;

static int install_filter(void) {
    struct sock_filter code[96] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    unsigned short count = 1;
    for (Slice rest = slice_of(watched), name; slice_split(&name, &rest, ' ');) {
        uint32_t number = (uint32_t)seccomp_syscall_resolve_name(slice_copy(fixture.ctx, name));
        code[count++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1);
        code[count++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    }
    code[count++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &(struct sock_fprog){count, code});
}

static void *make_call(void *payload) {
    Watched *call = payload;
    call->thread = gettid();
    call->listener = install_filter();
    call->outcome.status =
        quire_call(&call->outcome.printed, fixture.composition, call->trial->tool, call->trial->arguments, NULL);
    call->thread = 0;
    close(call->done[1]);
    return NULL;
}

/* A sandbox's programs inherit the filter, and are let through. */
static Outcome supervise(const Trial *trial, size_t step, bool kills) {
    Watched call = {.trial = trial};
    pthread_t thread;
    size_t steps = 0;
    assert_int_equal(pipe2(call.done, O_CLOEXEC), 0);
    assert_int_equal(pthread_create(&thread, NULL, make_call, &call), 0);
    while (!call.listener)
        sched_yield();
    assert_true(call.listener > 0);
    struct pollfd files[] = {{call.listener, POLLIN, 0}, {call.done[0], POLLIN, 0}};
    while (poll(files, COUNT(files), -1) > 0 && !files[1].revents) {
        struct seccomp_notif request = {0};
        if (ioctl(call.listener, SECCOMP_IOCTL_NOTIF_RECV, &request))
            continue;
        bool is_due = (int)request.pid == call.thread && ++steps == step;
        if (is_due && kills)
            raise(SIGKILL);
        ioctl(call.listener, SECCOMP_IOCTL_NOTIF_SEND,
              &(struct seccomp_notif_resp){.id = request.id,
                                           .error = is_due ? -EIO : 0,
                                           .flags = is_due ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE});
    }
    close(call.listener);
    close(call.done[0]);
    pthread_join(thread, NULL);
    call.outcome.steps = steps;
    return call.outcome;
}

Outcome fail_file_operation(const Trial *trial, size_t step) {
    return supervise(trial, step, false);
}

Outcome kill_at_file_operation(const Trial *trial, size_t step) {
    if (!step)
        return supervise(trial, 0, false);
    int status = 0;
    pid_t child = fork();
    if (!child) {
        supervise(trial, step, true);
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    return (Outcome){.status = KILLED};
}
