/* quire setup and quire skills. */
#include "base/file.h"
#include "base/resource.h"
#include "base/suggest.h"
#include "cli/program.h"
#include "tools/activity.h"

#include <limits.h>
#include <stdio.h>

const char *program_path(Context *ctx) {
    char path[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", path, sizeof path);
    return size > 0 ? slice_copy(ctx, (Slice){path, (size_t)size}) : "quire";
}

/* The script lies under share/ beside an installed program, and in the checkout above a built one. */
int command_setup(Program *program, int count, char **words) {
    Context *ctx = program->ctx;
    const char *above = path_folder(ctx, path_folder(ctx, program_path(ctx))), *const places[] = {"share/quire/scripts",
                                                                                                  "scripts"};
    const char *toolbox = "--";
    for (int at = 0; at < count;) {
        if (text_in(words[at], "--toolbox --no-toolbox"))
            toolbox = words[at++];
        else if (program_take_option(program, &at, count, words) &&
                 program_refuse_option(program, words[at], "--toolbox --no-toolbox"))
            return program_report(program, EXIT_USAGE);
    }
    if (program_load_config(program))
        return program_report(program, EXIT_USAGE);
    for (size_t index = 0; index < COUNT(places); index++) {
        const char *script = text_format(ctx, "%s/%s/build-sandbox", above, places[index]);
        execl(script, script, toolbox, json_string(json_get(program->settings, "sandbox"), "root", NULL), NULL);
    }
    context_fail(ctx, QUIRE_NOT_FOUND, "Install quire whole, by its package or cmake --install.",
                 "the script build-sandbox is not under %s/share/quire", above);
    return program_report(program, EXIT_TOOL_FAILED);
}

/* A file that differs may have been changed by its owner, and stays unless `force`. */
static int install_skills(Context *ctx, const char *folder, bool force) {
    TextList names = resource_names(ctx, "skills/");
    EACH (name, &names) {
        const char *path = text_format(ctx, "%s/%s", folder, *name + strlen("skills/"));
        BUFFER(old, ctx);
        if (file_read_path(&old, AT_FDCWD, path) && !slice_equal(buffer_slice(&old), resource_get(*name)) && !force) {
            fprintf(stderr, "kept %s, which differs; --force replaces it\n", path);
            continue;
        }
        AUTO_CLOSE int file = folder_make_all(path_folder(ctx, path), 0777)
                                  ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                                  : -1;
        if (file < 0 || !file_write_all(file, resource_get(*name)))
            return FAIL_IO(ctx, "cannot write %s", path);
        puts(path);
    }
    return 0;
}

int command_skills(Program *program, int count, char **words) {
    Context *ctx = program->ctx;
    bool force = count > 1 && text_equal(words[count - 1], "--force");
    if (count && text_equal(words[0], "install") && count - force <= 2)
        return install_skills(ctx, count - force == 2 ? words[1] : ".agents/skills", force)
                   ? program_report(program, EXIT_TOOL_FAILED)
                   : 0;
    if (count > 1 || (count && !text_equal(words[0], "list")))
        context_fail(ctx, QUIRE_INVALID_ARGUMENT,
                     suggest_hint(ctx, words[0], "actions", &(TextList){(const char *[]){"list", "install"}, 2, 0}),
                     "skills takes list, or install and a folder");
    if (ctx->call->error.code || program_compose(program))
        return program_report(program, EXIT_USAGE);
    EACH_JSON (skill, skills_load(ctx, program->composition))
        puts(text_for_terminal(
            ctx, text_format(ctx, "%-12s %s", json_string(skill, "name", ""), json_string(skill, "description", ""))));
    return 0;
}
