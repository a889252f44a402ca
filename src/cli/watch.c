/* quire watch. */
#include "base/file.h"
#include "base/number.h"
#include "base/process.h"
#include "cli/program.h"
#include "preview/preview.h"
#include "tools/tool.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Watch {
    Program *program;
    const char *named, *port;
    bool opens;
    const char *lead; /* The file that led the browser here. */
} Watch;

static int take_options(Watch *watch, int count, char **words) {
    Context *ctx = watch->program->ctx;
    for (int at = 0; at < count;) {
        const char *port = option_value("--port", &at, count, words);
        if (port && (integer_or(port, 0) < 1 || integer_or(port, 0) > UINT16_MAX))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a number from 1 to 65535.", "\"%s\" is not a port", port);
        if (port)
            watch->port = port;
        else if (text_in(words[at], "--open --no-open"))
            watch->opens = text_equal(words[at++], "--open");
        else if (words[at][0] != '-' && watch->named)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name the folder that holds them.",
                        "watch takes one file or folder");
        else if (words[at][0] != '-')
            watch->named = words[at++];
        else if (program_take_option(watch->program, &at, count, words))
            return program_refuse_option(watch->program, words[at], "--no-open --port");
    }
    return 0;
}

/* Any user can read a process's arguments, so the browser is given a private file that leads to the address. A browser
 * that is a snap reads no hidden folder, and so none of quire's own. */
static int open_browser(Watch *watch, const char *address) {
    Context *ctx = watch->program->ctx;
    const char *chosen = text_or(getenv("BROWSER"), ""), *opener = *chosen == '/' ? chosen : NULL;
    if (!opener && *chosen)
        opener = program_find(ctx, chosen);
    if (!opener)
        opener = program_find(ctx, "xdg-open");
    if (!opener)
        return FAIL(ctx, QUIRE_NOT_FOUND, "Open the address yourself.", "neither $BROWSER nor xdg-open is there");
    const char *home = path_of_home(ctx),
               *folder = access(text_format(ctx, "%s/snap", home), W_OK) ? text_or(getenv("TMPDIR"), "/tmp") : home;
    char *lead = (char *)text_format(ctx, "%s/quire-watch-XXXXXX.html", folder);
    AUTO_CLOSE int file = mkostemps(lead, strlen(".html"), O_CLOEXEC), nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    watch->lead = file < 0 ? NULL : lead;
    if (file < 0 || !file_write_all(file, slice_of(text_format(ctx,
                                                               "<!doctype html><title>quire</title><meta "
                                                               "http-equiv=\"refresh\" content=\"0;url=%s\">\n",
                                                               address))))
        return FAIL_IO(ctx, "cannot write a page in %s for the browser", folder);
    Child child;
    if (child_start(&child, (const char *[]){opener, lead, NULL}, (const char *const *)environ, NULL,
                    (int[]){nothing, nothing, nothing}, 3))
        return FAIL(ctx, QUIRE_COMMAND_FAILED, "Open the address yourself.", "%s did not start", opener);
    return file_close_later(ctx, child.handle);
}

static void announce(void *payload, const char *address) {
    Watch *watch = payload;
    printf("%s\n", address);
    (void)fflush(stdout);
    if (watch->opens && open_browser(watch, address))
        program_report(watch->program, 0);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "Watching. Press Ctrl+C to stop.\n");
}

/* With no root named, a path means what it does in the shell, and the root is the least that holds it. A file need not
 * exist yet. */
static int choose(Watched *out, Program *program, const char *named) {
    Context *ctx = program->ctx;
    struct stat status;
    mode_t kind;
    if (!program->root && !program->workspace) {
        named = workspace_absolute(ctx, named);
        const char *root =
            !*named || (!stat(named, &status) && S_ISDIR(status.st_mode)) ? named : path_folder(ctx, named);
        program->root = *root ? root : "/";
    }
    program->keep_engine = true;
    TRY(program_compose(program));
    const Workspace *workspace = &program->composition->workspace;
    TRY(workspace_resolve(&out->path, ctx, workspace, named));
    TRY(workspace_kind(&kind, ctx, workspace, out->path));
    out->is_folder = S_ISDIR(kind);
    if (!kind && !package_kind_by_extension(path_extension(ctx, named)) &&
        !text_in(path_extension(ctx, named), "pdf csv"))
        return FAIL(ctx, QUIRE_NOT_FOUND, "Name a file, a folder, or an Office file that is still to be made.",
                    "there is no file or folder %s", named);
    return 0;
}

static int watch_files(Watch *watch, int count, char **words) {
    Context *ctx = watch->program->ctx;
    Watched *watched = NEW(ctx, Watched);
    Preview *preview;
    NEED(watched);
    TRY(take_options(watch, count, words));
    AUTO_CLOSE int stop = program_await_ending();
    TRY(choose(watched, watch->program, text_or(watch->named, ".")));
    TRY(preview_new(&preview, ctx, watch->program->composition, watched));
    return preview_serve(ctx, preview, watch->port, stop, announce, watch);
}

int command_watch(Program *program, int count, char **words) {
    Watch watch = {.program = program, .port = "0", .opens = true};
    int status = watch_files(&watch, count, words);
    if (watch.lead)
        unlink(watch.lead);
    return status ? program_report(program, EXIT_USAGE) : 0;
}
