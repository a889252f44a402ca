/* quire doctor: what works, how that is known, and the command that mends what does not. */
#include "base/file.h"
#include "base/process.h"
#include "cli/program.h"
#include "engine/worker.h"
#include "sandbox/containers/fleet.h"
#include "tools/activity.h"

#include <stdio.h>

static bool line(bool is_sound, const char *what, const char *detail, const char *remedy) {
    printf("  %-4s %-20s %s\n", is_sound ? "ok" : "NO", what, detail);
    if (!is_sound && !text_is_empty(remedy))
        printf("       mend it: %s\n", remedy);
    return is_sound;
}

static const char *listed(const Json *list, const char *start) {
    EACH_JSON (item, list)
        if (text_equal(item->valuestring, start) || (text_ends(start, " ") && text_starts(item->valuestring, start)))
            return item->valuestring;
    return NULL;
}

static bool show_engine(const Json *found, const char *remedy) {
    static const char *const modules[] = {"pandas", "openpyxl", "docx", "matplotlib", "pypdf"};
    static const char *const fonts[][2] = {{"Calibri: ", "Carlito"},  {"Cambria: ", "Caladea"},
                                           {"Arial: ", "Liberation"}, {"Times New Roman: ", "Liberation"},
                                           {":lang=ja: ", "CJK"},     {"emoji: ", "Emoji"}};
    bool sound =
        line(json_get(found, "libreoffice"), "LibreOffice", json_string(found, "libreoffice", "missing"), remedy);
    sound &= line(json_get(found, "python"), "Python", json_string(found, "python", "missing"), remedy);
    for (size_t index = 0; index < COUNT(modules); index++)
        sound &= line(listed(json_get(found, "python_modules"), modules[index]), "module", modules[index], remedy);
    for (size_t index = 0; index < COUNT(fonts); index++) {
        const char *match = text_or(listed(json_get(found, "fonts"), fonts[index][0]), fonts[index][0]);
        bool is_itself = !strncmp(match + strlen(fonts[index][0]), match, strlen(fonts[index][0]) - 2);
        sound &= line(is_itself || strstr(match + strlen(fonts[index][0]), fonts[index][1]), "font", match, remedy);
    }
    return sound;
}

/* Where the worker fails, soffice does the job, so the results are as good and only slower. */
static void show_engine_paths(Context *ctx, Sandbox *sandbox) {
    static const struct {
        const char *use, *format, *filter, *path;
        bool is_kept;
    } uses[] = {
        {"in a server", "docx", "writer_pdf_Export", "LibreOfficeKit, kept warm, by its private interface", true},
        {"one-off documents", "docx", "writer_pdf_Export", "LibreOfficeKit, by its public interface", false},
        {"one-off workbooks", "xlsx", "calc_pdf_Export", "LibreOfficeKit, by its private interface", false},
    };
    for (size_t index = 0; index < COUNT(uses); index++) {
        SCRATCH(job, ctx);
        Engine engine = {.sandbox = sandbox};
        const char *format = uses[index].format;
        const char *fetch[] = {"run", "cat", text_format(&job, "/opt/quire/lean/sample.%s", format), NULL};
        const char *convert[] = {"convert", "sample", format, "pdf", uses[index].filter, "", NULL};
        int nothing, sample, pdf;
        bool works = !file_temporary(&nothing, &job) &&
                     !(uses[index].is_kept && worker_new(&engine.worker, &job, sandbox, ctx->call->limits)) &&
                     !worker_do(&sample, &job, &engine, "cat", nothing, fetch) &&
                     !worker_do(&pdf, &job, &engine, "soffice", sample, convert);
        if (works)
            line(true, uses[index].use, uses[index].path, NULL);
        else
            printf("  %-4s %-20s plain soffice, since %s\n", "slow", uses[index].use,
                   worker_can_run(sandbox) ? "the worker fails with this LibreOffice"
                                           : "the worker needs a sandbox with its own files and processes");
    }
}

static bool show_contents(Context *ctx, Sandbox *sandbox, bool runs_engine) {
    Json *found = json_new_object(ctx);
    if (sandbox_inventory(found, ctx, sandbox, runs_engine))
        return line(false, "contents", ctx->call->error.message, ctx->call->error.hint);
    bool has_root = text_in(sandbox->table.name, "bwrap local");
    bool sound = !runs_engine || show_engine(found, has_root ? "quire setup" : "use an image from scripts/build-image");
    if (runs_engine && json_get(found, "libreoffice"))
        show_engine_paths(ctx, sandbox);
    TextList programs = json_strings(ctx, json_get(found, "programs"));
    line(true, "programs", text_join(ctx, &programs, SIZE_MAX), NULL);
    return sound;
}

/* In a container the host's permissions apply to user 65532, who seldom owns the folder. */
static bool show_mounts(Context *ctx, const Sandbox *sandbox) {
    SCRATCH(job, ctx);
    Session *session = NULL;
    bool sound = true;
    EACH_JSON (mount, json_get(sandbox->options, "mounts")) {
        const char *target = json_string(mount, "target", ""), *source = json_string(mount, "source", "");
        bool is_writable = json_boolean(mount, "writable", false);
        Run run;
        if ((!session && session_open(&session, &job, sandbox, NULL)) ||
            session_run_script(&run, session, "sandbox/access.sh", target))
            return line(false, "mount", text_for_terminal(ctx, ctx->call->error.message), ctx->call->error.hint);
        bool works = text_starts(run.output, is_writable ? "read write" : "read");
        sound &=
            line(works, "mount",
                 text_format(ctx, "%s %s be %s", target, works ? "can" : "cannot", is_writable ? "written" : "read"),
                 text_format(ctx, "let the sandbox's user in, as by setfacl -R -m u:65532:%s '%s'",
                             is_writable ? "rwX" : "rX", source));
    }
    return sound;
}

/* Why a capability is not to be expected: the config or the backend gives it up. NULL if it should hold. */
static const char *waiver(const Sandbox *sandbox, const char *capability) {
    bool is_of_network = text_in(capability, "network_isolated egress_restricted");
    if (is_of_network && !text_equal(json_string(sandbox->options, "network", "none"), "none"))
        return "the config gives it a network";
    if (text_equal(capability, "filesystem_isolated") && sandbox_writable_mount(sandbox->options))
        return "the config gives it a writable mount";
    if (text_equal(capability, "egress_restricted") && text_equal(sandbox->table.name, "kubernetes"))
        return "a pod has routes, and the probe tries no address outside the cluster";
    if (text_in(capability, "filesystem_isolated process_isolated") && text_equal(sandbox->table.name, "enclosed"))
        return "programs share the container with quire";
    return NULL;
}

static const char *remedy_for(const Sandbox *sandbox) {
    if (text_equal(sandbox->table.name, "kubernetes"))
        return "apply sandbox/kubernetes/, on a cluster whose network plugin enforces NetworkPolicy and can close a "
               "pod's own node to it";
    if (text_equal(sandbox->table.name, "enclosed"))
        return "start the container with --network none --cap-drop ALL --security-opt no-new-privileges, and not as "
               "root";
    return text_equal(sandbox->table.name, "local") ? "use --sandbox bwrap"
                                                    : "check what the host or the engine adds to every sandbox";
}

static bool show_capabilities(Context *ctx, Sandbox *sandbox, const Json *evidence) {
    bool sound = true;
    for (size_t index = 0; capability_names[index]; index++) {
        const char *name = capability_names[index], *shown = text_for_terminal(ctx, json_string(evidence, name, ""));
        bool holds = *capability_at(&sandbox->capabilities, index);
        if (!holds && waiver(sandbox, name))
            printf("  %-4s %-20s %s (%s)\n", "off", name, shown, waiver(sandbox, name));
        else
            sound &= line(holds, name, shown, remedy_for(sandbox));
    }
    return sound;
}

/* 0.8 brought --disable-userns. */
static bool show_bubblewrap(Context *ctx) {
    Errand errand = {.failure = "bubblewrap does not run", .hint = "install the package bubblewrap"};
    ADD_WORDS(&errand.argv, ctx, "bwrap", "--version");
    if (client_run(ctx, &errand))
        return line(false, "bubblewrap", text_for_terminal(ctx, ctx->call->error.message), errand.hint);
    const char *version = text_after_last(errand.output, ' ');
    return line(strverscmp(version, "0.8") >= 0, "bubblewrap", text_for_terminal(ctx, version),
                "install 0.8 or later, as Debian 12 and Ubuntu 24.04 have, or choose a container backend");
}

static bool show_sandbox(Context *ctx, Sandbox *sandbox, bool runs_engine) {
    printf("Sandbox %s: backend %s\n", sandbox->name, sandbox->present ? sandbox->table.name : "none");
    if (!sandbox->present)
        return line(false, "sandbox", "recalculation, rendering, conversion and work_exec are off",
                    "leave out --sandbox none");
    quire_error error;
    if (json_get(sandbox->options, "command"))
        return fleet_check_sidecar(sandbox->table.self, ctx->call->limits, &error)
                   ? line(false, "sidecar", text_for_terminal(ctx, error.message), error.hint)
                   : line(true, "sidecar",
                          json_first(json_get(sandbox->options, "ports")) ? "it answers on its ports" : "it runs",
                          NULL);
    if (text_equal(sandbox->table.name, "bwrap") && !show_bubblewrap(ctx))
        return false;
    Json *claims;
    sandbox_attest(sandbox, NULL);
    if (!sandbox->attestation || json_parse(&claims, ctx, slice_of(sandbox->attestation), "the attestation"))
        return line(false, "start", text_for_terminal(ctx, sandbox->problem.message), sandbox->problem.hint);
    bool sound = show_capabilities(ctx, sandbox, json_get(claims, "evidence"));
    sound &= show_mounts(ctx, sandbox);
    return show_contents(ctx, sandbox, runs_engine) && sound;
}

int command_doctor(Program *program, int count, char **words) {
    (void)count, (void)words;
    if (program_compose(program))
        return program_report(program, EXIT_USAGE);
    quire_composition *composition = program->composition;
    printf("quire %s\nWorkspace: %s\nState: %s\nConfig: %s\n", quire_version(), composition->workspace.root,
           composition->workspace.state, text_or(program->config, "none"));
    program->ctx->call->limits = &composition->limits;
    bool sound = true;
    for (Sandbox *sandbox = &composition->sandbox; sandbox; sandbox = sandbox->next)
        sound &= show_sandbox(program->ctx, sandbox, sandbox == &composition->sandbox);
    program->ctx->call->limits = &default_limits;
    return sound ? 0 : EXIT_TOOL_FAILED;
}
