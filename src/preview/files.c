/* Which files there are to show, and whether one has changed. */
#include "base/file.h"
#include "preview/internal.h"
#include "workspace/listing.h"

#include <dirent.h>

enum { MOST_VISITED = 20000, MOST_LISTED = 1000, DEEPEST = 12 };

bool name_is_shown(Context *ctx, const char *path) {
    const char *extension = path_extension(ctx, path);
    return *path != '.' && !strstr(path, "/.") && !text_starts(text_after_last(path, '/'), "~$") &&
           (package_kind_by_extension(extension) || text_in(extension, "xls doc ppt ods odt odp rtf csv tsv pdf"));
}

typedef struct Finding {
    Context *ctx;
    const Workspace *workspace;
    Listing files;
    size_t visited;
} Finding;

/* A folder that cannot be read, or that goes meanwhile, is passed over. */
static int find_files(Finding *finding, const char *path, int depth) {
    Context *ctx = finding->ctx;
    int folder = file_open_below(finding->workspace->folder, *path ? path : ".", O_RDONLY | O_DIRECTORY);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    TextList below = {0};
    int status = 0;
    for (const struct dirent *entry;
         listing && !status && finding->visited++ < MOST_VISITED && (entry = readdir(listing));) {
        const char *name = entry->d_name, *whole = text_format(ctx, "%s%s%s", path, *path ? "/" : "", name);
        struct stat facts;
        if (*name == '.' || name_is_of_dependencies(slice_of(name)) ||
            workspace_is_private(finding->workspace, whole) || (entry->d_type == DT_REG && !name_is_shown(ctx, name)) ||
            fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW))
            continue;
        if (S_ISDIR(facts.st_mode) && depth < DEEPEST)
            status = LIST_ADD(ctx, &below, whole);
        else if (S_ISREG(facts.st_mode) && name_is_shown(ctx, name))
            status = LIST_ADD(ctx, &finding->files,
                              (Listed){.path = whole, .stamp = workspace_stamp(&facts), .modified = facts.st_mtim});
    }
    if (listing)
        closedir(listing);
    else
        file_close(&folder);
    TRY(status);
    EACH (each, &below)
        TRY(find_files(finding, *each, depth + 1));
    return 0;
}

static int latest_first(const void *a, const void *b) {
    const struct timespec *first = &((const Listed *)a)->modified, *second = &((const Listed *)b)->modified;
    if (first->tv_sec != second->tv_sec)
        return first->tv_sec < second->tv_sec ? 1 : -1;
    return (first->tv_nsec < second->tv_nsec) - (first->tv_nsec > second->tv_nsec);
}

/* A build may delete the watched folder and make it anew. The workspace's descriptor then goes to the new one. */
static void follow_root(const Preview *preview) {
    const Workspace *workspace = &preview->composition->workspace;
    struct stat held, named;
    AUTO_CLOSE int top = preview->watched && *workspace->root ? open("/", O_PATH | O_CLOEXEC) : -1;
    AUTO_CLOSE int root = top < 0 ? -1 : file_open_below(top, workspace->root + 1, O_RDONLY | O_DIRECTORY);
    if (root >= 0 && !fstat(root, &named) && !fstat(workspace->folder, &held) &&
        (held.st_ino != named.st_ino || held.st_dev != named.st_dev))
        dup3(root, workspace->folder, O_CLOEXEC);
}

int answer_files(Question *question) {
    Context *ctx = question->ctx;
    const Watched *watched = question->preview->watched;
    Finding finding = {.ctx = ctx, .workspace = &question->preview->composition->workspace};
    if (!watched)
        return FAIL(ctx, QUIRE_REFUSED, "Use work_files.", "a chat's view lists no files");
    follow_root(question->preview);
    if (watched->is_folder)
        TRY(find_files(&finding, watched->path, 0));
    else
        TRY(LIST_ADD(ctx, &finding.files, (Listed){.path = watched->path}));
    LIST_SORT(&finding.files, latest_first);
    finding.files.count = MIN(finding.files.count, (size_t)MOST_LISTED);
    json_add_boolean(ctx, question->answer, "is_folder", watched->is_folder);
    Json *list = json_add_array(ctx, question->answer, "files");
    EACH (file, &finding.files) {
        Json *entry = json_add_object(ctx, list, NULL);
        json_add_string(ctx, entry, "path", file->path);
        json_add_string(ctx, entry, "stamp", scene_print(ctx, file->stamp));
    }
    return 0;
}

int answer_stamp(Question *question) {
    Context *ctx = question->ctx;
    const Workspace *workspace = &question->preview->composition->workspace;
    follow_root(question->preview);
    AUTO_CLOSE int file = file_open_below(workspace->folder, question->path, O_PATH);
    struct stat status;
    json_add_string(ctx, question->answer, "stamp",
                    file >= 0 && !fstat(file, &status) ? scene_print(ctx, workspace_stamp(&status)) : "none");
    json_add_flag(ctx, question->answer, "is_open_in_office",
                  workspace_is_open_in_office(ctx, workspace, question->path));
    return 0;
}
