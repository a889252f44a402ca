/* Handing a person's selection from the preview to work_info. */
#include "tools/pointed.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/file.h>
#include <time.h>

enum { FORMAT = 1, LEFT_OVER_SECONDS = 60 };

static const char *folder_of(Context *ctx, const Workspace *workspace) {
    return text_format(ctx, "%s/selections", workspace->state);
}

static bool is_held(int folder, const char *name) {
    AUTO_CLOSE int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    return file >= 0 && flock(file, LOCK_SH | LOCK_NB);
}

/* What a process that was killed has left. */
static int sweep(void *folder, const char *name, const struct stat *status) {
    if (time(NULL) - status->st_mtime > LEFT_OVER_SECONDS && !is_held(*(int *)folder, name))
        unlinkat(*(int *)folder, name, 0);
    return 0;
}

void pointed_withdraw(Pointed *pointed) {
    if (!pointed->is_held)
        return;
    unlinkat(pointed->folder, pointed->name, 0);
    close(pointed->file);
    close(pointed->folder);
    pointed->is_held = false;
}

int pointed_publish(Pointed *pointed, Context *ctx, const Workspace *workspace, const char *resolved, Json *mark) {
    const char *path = folder_of(ctx, workspace), *name = random_name(ctx);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    pointed_withdraw(pointed);
    Json *record = json_new_object(ctx);
    json_add_integer(ctx, record, "format", FORMAT);
    json_add_string(ctx, record, "path", text_format(ctx, "%s/%s", workspace->root, resolved));
    json_add_number(ctx, record, "time", (double)now.tv_sec + (double)now.tv_nsec / 1e9);
    json_add(record, "mark", mark);
    AUTO_CLOSE int folder = folder_make_all(path, 0700) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder < 0)
        return FAIL_IO(ctx, "cannot keep the selection in %s", path);
    folder_walk(folder, sweep, &folder);
    TRY(file_replace(ctx, folder, name, slice_of(json_print(ctx, record)), false));
    AUTO_CLOSE int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    if (file < 0 || flock(file, LOCK_EX))
        return FAIL_IO(ctx, "cannot keep the selection in %s", path);
    *pointed = (Pointed){.is_held = true, .folder = file_take(&folder), .file = file_take(&file)};
    (void)snprintf(pointed->name, sizeof pointed->name, "%s", name);
    return 0;
}

typedef struct Search {
    ToolCall *call;
    int folder;
    Json *latest;
} Search;

static int consider(void *payload, const char *name, const struct stat *status) {
    Search *search = payload;
    Context *ctx = search->call->ctx;
    BUFFER(text, ctx);
    Json *record;
    if (S_ISREG(status->st_mode) && is_held(search->folder, name) && file_read_path(&text, search->folder, name) &&
        !json_parse(&record, ctx, slice_keep(ctx, buffer_slice(&text)), "a selection") &&
        json_integer(record, "format", 0) == FORMAT &&
        path_is_within(json_string(record, "path", ""), search->call->workspace->root) &&
        json_number(record, "time", 0) > json_number(search->latest, "time", 0))
        search->latest = record;
    return 0;
}

int pointed_tell(ToolCall *call) {
    Context *ctx = call->ctx;
    AUTO_CLOSE int folder = open(folder_of(ctx, call->workspace), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    Search search = {call, folder, NULL};
    const char *path;
    Input input;
    Digest digest;
    Scene scene;
    if (folder >= 0)
        folder_walk(folder, consider, &search);
    if (!search.latest)
        return FAIL(ctx, QUIRE_NOT_FOUND,
                    "Ask the person what they mean. They can select it in the page that `quire watch` opens.",
                    "nothing is selected in a preview of this workspace");
    TRY(workspace_resolve(&path, ctx, call->workspace, json_string(search.latest, "path", "")));
    TRY(tool_open(&input, call, path));
    if (!input.kind.package)
        return FAIL(ctx, QUIRE_CONFLICT, "Ask the person to select it again.",
                    "the selection is out of date: %s is now %s", path, input.kind.format);
    TRY(digest_of_file(&digest, ctx, input.file));
    TRY(tool_modernise(&input, call, true));
    TRY(scene_open(&scene, input.kind.package, input.kind.family));
    json_add_string(ctx, call->result, "path", path);
    TRY(scene_find_mark(call->result, ctx, &scene, json_get(search.latest, "mark")));
    json_add_string(ctx, call->result, "sha256", text_copy(ctx, digest.hex));
    json_add_integer(ctx, call->result, "seconds_ago",
                     MAX(time(NULL) - (int64_t)json_number(search.latest, "time", 0), 0));
    return 0;
}
