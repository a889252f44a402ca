/* Limits on a whole tree of processes. A delegated cgroup v2 lets the kernel hold memory, processes and CPU. Without
 * one, rlimits hold each process and a watchdog adds them up. The watchdog always minds the disk. */
#include "base/file.h"
#include "base/number.h"
#include "sandbox/backends/confine.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>

enum { CHECK_EVERY_MS = 100, SHARE_FOR_WALKS = 10, CPU_PERIOD = 100000 };

static bool write_setting(Context *ctx, const char *cgroup, const char *name, const char *value) {
    AUTO_CLOSE int file = open(text_format(ctx, "%s/%s", cgroup, name), O_WRONLY | O_CLOEXEC);
    return file >= 0 && file_write_all(file, slice_of(value));
}

/* systemd delegates a user's own tree. Root's belongs to the system, and is used only where the config names it. */
static const char *delegated_cgroup(Context *ctx, const Backend *backend) {
    BUFFER(own, ctx);
    const char *named = json_string(backend->settings, "cgroup", NULL);
    if (named || !geteuid() || !file_read_path(&own, AT_FDCWD, "/proc/self/cgroup") ||
        !text_starts(buffer_text(&own), "0::/"))
        return named;
    return path_folder(
        ctx, text_format(ctx, "/sys/fs/cgroup%.*s", SLICE_ARGS(slice_trim(slice_from(buffer_slice(&own), 3)))));
}

static void remove_cgroup(void *path) {
    rmdir(path);
}

void watch_begin(Watch *watch, Context *ctx, const HostSession *session) {
    const quire_resources *resources = &session->resources;
    *watch = (Watch){.session = session, .next_ms = clock_ms() + CHECK_EVERY_MS};
    const char *parent = delegated_cgroup(ctx, session->backend);
    const char *cgroup = parent ? text_format(ctx, "%s/quire-%s", parent, random_name(ctx)) : NULL;
    if (!cgroup || access(text_format(ctx, "%s/cgroup.procs", parent), W_OK) || mkdir(cgroup, 0755) ||
        context_defer(ctx, remove_cgroup, (void *)cgroup))
        return;
    if (!write_setting(ctx, cgroup, "memory.max", text_format(ctx, "%" PRIu64, resources->memory_bytes)) ||
        !write_setting(ctx, cgroup, "pids.max", text_format(ctx, "%" PRIu64, resources->processes)))
        return;
    write_setting(ctx, cgroup, "memory.swap.max", "0");
    write_setting(ctx, cgroup, "memory.oom.group", "1");
    write_setting(ctx, cgroup, "cpu.max", text_format(ctx, "%" PRIu64 " %d", resources->cpus * CPU_PERIOD, CPU_PERIOD));
    watch->cgroup = cgroup;
}

/* The number after `label` in a small file of the kernel's. */
static uint64_t read_counter(int folder, const char *path, const char *label) {
    char text[4096];
    AUTO_CLOSE int file = openat(folder, path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text - 1);
    text[MAX(size, 0)] = 0;
    const char *found = strstr(text, label);
    uint64_t value = 0;
    for (found = found ? found + strlen(label) + strspn(found + strlen(label), " \t") : ""; is_digit(*found); found++)
        value = value * 10 + (uint64_t)(*found - '0');
    return value;
}

/* The sandbox's own /proc lists just its processes. Pages shared after a fork count once, by Pss, when it matters. */
static uint64_t memory_in_use(pid_t init, const char *file, const char *const labels[2]) {
    char path[320];
    snprintf(path, sizeof path, "/proc/%d/root/proc", init);
    DIR *listing = opendir(path);
    uint64_t kib = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        snprintf(path, sizeof path, "%s/%s", entry->d_name, file);
        for (int index = 0; index < 2 && is_digit(entry->d_name[0]); index++)
            kib += read_counter(dirfd(listing), path, labels[index]);
    }
    if (listing)
        closedir(listing);
    return kib * KIB;
}

static bool is_past_memory(const Watch *watch) {
    uint64_t limit = watch->session->resources.memory_bytes;
    if (watch->cgroup || !watch->init ||
        memory_in_use(watch->init, "status", (const char *[]){"RssAnon:", "RssShmem:"}) <= limit)
        return false;
    uint64_t shared_out = memory_in_use(watch->init, "smaps_rollup", (const char *[]){"Pss_Anon:", "Pss_Shmem:"});
    return !shared_out || shared_out > limit;
}

static int add_size(void *total, const char *path, const struct stat *status) {
    (void)path;
    *(uint64_t *)total += folder_weight(status);
    return 0;
}

const char *watch_check(Watch *watch) {
    uint64_t now = clock_ms(), bytes = 0;
    const HostSession *session = watch->session;
    if (now < watch->next_ms)
        return NULL;
    watch->next_ms = now + CHECK_EVERY_MS;
    if (is_past_memory(watch))
        return "memory_bytes";
    if (now < watch->next_disk_ms)
        return NULL;
    folder_walk(session->folder.handle, add_size, &bytes);
    watch->next_disk_ms = now + (clock_ms() - now) * SHARE_FOR_WALKS;
    return bytes > session->folder.bytes + session->resources.written_bytes ? "written_bytes" : NULL;
}

const char *watch_verdict(const Watch *watch) {
    AUTO_CLOSE int cgroup = watch->cgroup ? open(watch->cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (cgroup < 0)
        return NULL;
    return read_counter(cgroup, "memory.events", "oom_kill ") ? "memory_bytes"
           : read_counter(cgroup, "pids.events", "max")       ? "processes"
                                                              : NULL;
}

/* The choice starts at the CPU that this thread is on, which spreads sandboxes over the machine. */
const char *watch_cpu_list(Context *ctx, uint64_t cpus) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) || (uint64_t)CPU_COUNT(&allowed) <= cpus)
        return NULL;
    BUFFER(list, ctx);
    int here = sched_getcpu();
    for (size_t cpu = (size_t)MAX(here, 0); cpus; cpu = (cpu + 1) % CPU_SETSIZE) {
        if (CPU_ISSET(cpu, &allowed))
            buffer_format(&list, "%zu%s", cpu, --cpus ? "," : "");
    }
    return buffer_keep(&list, ctx);
}
