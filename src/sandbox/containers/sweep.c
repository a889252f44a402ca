/* Finds what was left behind by its name: quire-MACHINE-PID-EXPIRY-RANDOM. */
#include "base/digest.h"
#include "base/file.h"
#include "base/number.h"
#include "sandbox/containers/fleet.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

/* For the time that a start takes, and for clocks that differ. */
enum { GRACE_SECONDS = 900 };

/* Two quires with the same mark can tell whether the other still runs. */
static const char *machine_mark(Context *ctx) {
    BUFFER(marks, ctx);
    struct stat processes = {0};
    if (!file_read_path(&marks, AT_FDCWD, "/proc/sys/kernel/random/boot_id") || stat("/proc/self/ns/pid", &processes))
        buffer_add(&marks, random_name(ctx));
    buffer_add_unsigned(&marks, processes.st_ino);
    return text_format(ctx, "%.10s", digest_of(buffer_slice(&marks)).hex);
}

const char *sweep_name(Context *ctx, int64_t lifetime_seconds) {
    return text_format(ctx, "quire-%s-%d-%" PRId64 "-%.8s", machine_mark(ctx), getpid(),
                       (int64_t)time(NULL) + lifetime_seconds + GRACE_SECONDS, random_name(ctx));
}

static bool is_abandoned(Slice name, const char *our_mark) {
    Slice parts[4];
    int64_t pid, expiry;
    for (size_t index = 0; index < COUNT(parts); index++)
        if (!slice_split(&parts[index], &name, '-'))
            return false;
    if (!slice_is(parts[0], "quire") || !integer_parse(&pid, parts[2]) || !integer_parse(&expiry, parts[3]))
        return false;
    return expiry < time(NULL) || (slice_is(parts[1], our_mark) && kill((pid_t)pid, 0) && errno == ESRCH);
}

void sweep_leftovers(const Backend *backend, Thing thing) {
    const Driver *driver = fleet_of(backend)->driver;
    Call call;
    Context ctx;
    const char *names = "";
    context_begin(&ctx, &call, &default_limits, NULL);
    driver->list(&names, &ctx, backend, thing);
    const char *our_mark = machine_mark(&ctx);
    Slice rest = slice_of(names), line, name;
    while (slice_split(&line, &rest, '\n') && slice_split(&name, &line, '='))
        if (is_abandoned(name, our_mark) || slice_is(line, "Succeeded") || slice_is(line, "Failed"))
            driver->remove(&ctx, backend, thing, slice_copy(&ctx, name));
    context_release(&ctx);
}
