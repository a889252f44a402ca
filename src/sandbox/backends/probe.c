/* Attestation by evidence: a script looks around inside a session, and only what it shows is claimed. */
#include "base/digest.h"
#include "base/file.h"
#include "base/number.h"
#include "base/resource.h"
#include "sandbox/backends/backend.h"
#include "sandbox/sandbox.h"

#include <stdlib.h>

enum { FEW_PROCESSES = 12 };

static const char *fact(Context *ctx, const Run *run, const char *name) {
    Slice rest = slice_of(run->output), line, key;
    while (slice_split(&line, &rest, '\n'))
        if (slice_split(&key, &line, '=') && slice_is(key, name))
            return slice_copy(ctx, line);
    return "";
}

/* On another machine or kernel, every namespace is another. */
static bool has_own_namespace(Context *ctx, const Run *run, const char *kind) {
    char ours[64] = {0};
    BUFFER(boot, ctx);
    const char *theirs = fact(ctx, run, kind), *their_boot = fact(ctx, run, "boot");
    if (readlink(text_format(ctx, "/proc/self/ns/%s", kind), ours, sizeof ours - 1) < 0 ||
        !file_read_path(&boot, AT_FDCWD, "/proc/sys/kernel/random/boot_id") || !*theirs || !*their_boot)
        return false;
    return !text_equal(ours, theirs) || !slice_is(slice_trim(buffer_slice(&boot)), their_boot);
}

static void claim(Json *claims, Context *ctx, const char *name, bool holds, const char *evidence) {
    json_add_boolean(ctx, claims, name, holds);
    json_add_string(ctx, json_get(claims, "evidence"), name, evidence);
}

static bool is_zero(const char *hexadecimal) {
    return *hexadecimal && !hexadecimal[strspn(hexadecimal, "0")];
}

typedef struct Findings {
    const Backend *backend;
    Run run;
    bool echoed, network_isolated;
    const char *network_evidence;
} Findings;

static void conclude_files(Json *claims, Context *ctx, const Findings *found) {
    const Run *run = &found->run;
    const char *host_file = fact(ctx, run, "host_file"), *root = fact(ctx, run, "root"),
               *system = fact(ctx, run, "system"), *writable = sandbox_writable_mount(found->backend->options);
    size_t mounts = json_count(json_get(found->backend->options, "mounts"));
    claim(claims, ctx, "workspace_coherent", found->echoed,
          found->echoed ? "a file put in was copied inside and came back" : "a file put in did not come back");
    claim(claims, ctx, "filesystem_isolated",
          !writable && text_equal(host_file, "unseen") && text_equal(root, "ro") && text_equal(system, "read-only") &&
              has_own_namespace(ctx, run, "mnt"),
          text_format(ctx, "a file of the host is %s; / is mounted %s; the system is %s%s", host_file, root, system,
                      writable ? text_format(ctx, "; it is given the host's %s to write", writable)
                      : mounts ? text_format(ctx, "; it is given %zu read-only mount(s)", mounts)
                               : ""));
}

static void conclude(Json *claims, Context *ctx, const Findings *found) {
    const Run *run = &found->run;
    const char *interfaces = fact(ctx, run, "interfaces"), *uid = fact(ctx, run, "uid"),
               *processes = fact(ctx, run, "processes");
    bool alone = text_equal(interfaces, "lo") && (found->backend->is_enclosed || has_own_namespace(ctx, run, "net")),
         own_pids = has_own_namespace(ctx, run, "pid");
    json_add_object(ctx, claims, "evidence");
    conclude_files(claims, ctx, found);
    claim(claims, ctx, "network_isolated", alone || found->network_isolated,
          text_or(found->network_evidence, text_format(ctx, "interfaces: %s", interfaces)));
    claim(claims, ctx, "process_isolated", own_pids && integer_or(processes, INT32_MAX) <= FEW_PROCESSES,
          text_format(ctx, "%s process namespace, with %s processes in sight", own_pids ? "its own" : "the host's",
                      processes));
    claim(claims, ctx, "privilege_isolated",
          integer_or(uid, 0) > 0 && is_zero(fact(ctx, run, "CapPrm")) && is_zero(fact(ctx, run, "CapEff")) &&
              text_equal(fact(ctx, run, "NoNewPrivs"), "1"),
          text_format(ctx, "uid %s; capabilities %s; no_new_privs %s; seccomp mode %s", uid, fact(ctx, run, "CapPrm"),
                      fact(ctx, run, "NoNewPrivs"), fact(ctx, run, "Seccomp")));
    claim(claims, ctx, "egress_restricted", alone && text_equal(fact(ctx, run, "routes"), "0"),
          text_format(ctx, "%s routes; interfaces: %s", fact(ctx, run, "routes"), interfaces));
}

static int probe(Json *claims, Context *ctx, const Backend *backend) {
    Sandbox *sandbox = NEW(ctx, Sandbox);
    NEED(sandbox);
    *sandbox = (Sandbox){.present = true, .table = backend->table};
    Session *session;
    int file;
    const char *token = text_format(ctx, "%d %" PRIu64, getpid(), clock_ms());
    TRY(session_open(&session, ctx, sandbox, NULL));
    TRY(file_temporary_with(&file, ctx, slice_of(token)));
    TRY(session_put(session, "probe-in", file));
    char canary[] = "/tmp/quire-probe-XXXXXX";
    AUTO_CLOSE int planted = mkostemp(canary, O_CLOEXEC);
    if (planted < 0)
        return FAIL_IO(ctx, "cannot make a file in /tmp for the sandbox's probe");
    Findings found = {.backend = backend};
    int status = session_run_script(&found.run, session, "sandbox/backends/probe.sh", canary);
    unlink(canary);
    TRY(status);
    BUFFER(echo, ctx);
    found.echoed = !session_get(&file, ctx, session, "probe-out") && !file_read_all(&echo, ctx, file) &&
                   slice_is(buffer_slice(&echo), token);
    if (backend->probe_network)
        TRY(backend->probe_network(&found.network_isolated, &found.network_evidence, ctx, session->handle));
    conclude(claims, ctx, &found);
    return context_check(ctx);
}

static int probe_or_recall(Buffer *out, Context *ctx, const Backend *backend) {
    const char *identity = backend->identify ? backend->identify(ctx, backend) : NULL;
    const char *marks = text_format(ctx, QUIRE_VERSION " %s %s %s", text_or(identity, ""),
                                    json_print(ctx, backend->settings), resource_get("sandbox/backends/probe.sh").data);
    const char *name = text_format(ctx, "attestations/%s-%s", backend->table.name, backend->name),
               *key = text_format(ctx, "%s\n", digest_of(slice_of(marks)).hex);
    AUTO_CLOSE int state = identity && folder_make_all(backend->state, 0700)
                               ? open(backend->state, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                               : -1;
    if (state >= 0 && file_read_path(out, state, name) && slice_starts(buffer_slice(out), key) &&
        text_ends(buffer_text(out), "}")) {
        buffer_consume(out, strlen(key));
        return 0;
    }
    Json *claims = json_new_object(ctx);
    TRY(probe(claims, ctx, backend));
    out->size = 0;
    json_write(out, claims);
    if (state >= 0 && json_boolean(claims, "workspace_coherent", false))
        file_replace(ctx, state, name, slice_of(text_format(ctx, "%s%s", key, buffer_text(out))), false);
    return context_check(ctx);
}

int backend_attest_by_probe(char **json, void *backend, quire_error *error) {
    Call call;
    Context ctx;
    context_begin(&ctx, &call, &default_limits, NULL);
    Buffer claims = {.call = &call};
    int status = probe_or_recall(&claims, &ctx, backend);
    *json = status ? NULL : strdup(buffer_text(&claims));
    if (status && error)
        *error = call.error;
    buffer_release(&claims);
    context_release(&ctx);
    return status;
}
