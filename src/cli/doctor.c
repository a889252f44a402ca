/* quire doctor: what works, how that is known, and the command that mends what does not. */
#include "base/process.h"
#include "cli/program.h"
#include "tools/tool.h"

#include <stdio.h>

#define REBUILD "quire setup"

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

static bool show_contents(Context *ctx, const Sandbox *sandbox) {
    static const char *const modules[] = {"pandas", "openpyxl", "docx", "matplotlib", "pypdf"};
    static const char *const fonts[][2] = {{"Calibri: ", "Carlito"},  {"Cambria: ", "Caladea"},
                                           {"Arial: ", "Liberation"}, {"Times New Roman: ", "Liberation"},
                                           {":lang=ja: ", "CJK"},     {"emoji: ", "Emoji"}};
    Json *found = json_new_object(ctx);
    if (sandbox_inventory(found, ctx, sandbox, true))
        return line(false, "contents", ctx->call->error.message, ctx->call->error.hint);
    bool sound =
        line(json_get(found, "libreoffice"), "LibreOffice", json_string(found, "libreoffice", "missing"), REBUILD);
    sound &= line(json_get(found, "python"), "Python", json_string(found, "python", "missing"), REBUILD);
    for (size_t index = 0; index < COUNT(modules); index++)
        sound &= line(listed(json_get(found, "python_modules"), modules[index]), "module", modules[index], REBUILD);
    for (size_t index = 0; index < COUNT(fonts); index++) {
        const char *match = text_or(listed(json_get(found, "fonts"), fonts[index][0]), fonts[index][0]);
        bool is_itself = !strncmp(match + strlen(fonts[index][0]), match, strlen(fonts[index][0]) - 2);
        sound &= line(is_itself || strstr(match + strlen(fonts[index][0]), fonts[index][1]), "font", match, REBUILD);
    }
    TextList programs = json_strings(ctx, json_get(found, "programs"));
    line(true, "programs", text_join(ctx, &programs, SIZE_MAX), NULL);
    return sound;
}

static bool show_sandbox(Context *ctx, Sandbox *sandbox, const char *name) {
    printf("Sandbox %s: backend %s\n", name, sandbox->present ? sandbox->table.name : "none");
    if (!sandbox->present)
        return line(false, "sandbox", "recalculation, rendering, conversion and work_exec are off",
                    "leave out --sandbox none");
    Json *claims;
    sandbox_attest(sandbox);
    if (!sandbox->attestation || json_parse(&claims, ctx, slice_of(sandbox->attestation), "the attestation"))
        return line(false, "start", sandbox->problem.message, sandbox->problem.hint);
    bool sound = true;
    for (size_t index = 0; capability_names[index]; index++)
        sound &= line(*capability_at(&sandbox->capabilities, index), capability_names[index],
                      json_string(json_get(claims, "evidence"), capability_names[index], ""),
                      "use --sandbox bwrap, with no network or writable mount in the config");
    return show_contents(ctx, sandbox) && sound;
}

int command_doctor(Program *program, int count, char **words) {
    (void)count, (void)words;
    if (program_compose(program))
        return program_report(program, EXIT_USAGE);
    quire_composition *composition = program->composition;
    printf("quire %s\nWorkspace: %s\nState: %s\nConfig: %s\n", quire_version(), composition->workspace.root,
           composition->workspace.state, text_or(program->config, "none"));
    return show_sandbox(program->ctx, &composition->sandbox, "main") ? 0 : EXIT_TOOL_FAILED;
}
