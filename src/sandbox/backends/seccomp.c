/* The system calls that no document job needs, and that have most often been the way out of a sandbox. */
#include "base/file.h"
#include "sandbox/backends/confine.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

static const char denied[] =
    "acct add_key bpf delete_module finit_module fsconfig fsmount fsopen fspick init_module io_uring_enter "
    "io_uring_register io_uring_setup kexec_file_load kexec_load keyctl mount mount_setattr move_mount "
    "name_to_handle_at open_by_handle_at open_tree perf_event_open pivot_root process_vm_readv process_vm_writev "
    "ptrace quotactl reboot request_key setns swapoff swapon syslog umount2 unshare userfaultfd";

static int add_rules(scmp_filter_ctx filter, Context *ctx) {
    int failure = 0;
    Slice rest = slice_of(denied), name;
    while (slice_split(&name, &rest, ' ')) {
        int number = seccomp_syscall_resolve_name(slice_copy(ctx, name));
        failure |= number == __NR_SCMP_ERROR ? 0 : seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), number, 0);
    }
    /* The flags of clone3 cannot be inspected. On ENOSYS the C library falls back to clone, whose flags can. */
    failure |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
    failure |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                                SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER));
    failure |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(ioctl), 1,
                                SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCSTI));
    /* Past netlink come families such as vsock, which no network namespace holds in. */
    failure |=
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(EAFNOSUPPORT), SCMP_SYS(socket), 1, SCMP_A0(SCMP_CMP_GT, AF_NETLINK));
    return failure;
}

int seccomp_filter(int *file, Context *ctx) {
    TRY(file_temporary(file, ctx));
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool made =
        filter && !add_rules(filter, ctx) && !seccomp_export_bpf(filter, *file) && lseek(*file, 0, SEEK_SET) == 0;
    seccomp_release(filter);
    return made ? 0
                : FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Check that the kernel has seccomp.",
                       "the sandbox's system call filter could not be made");
}
