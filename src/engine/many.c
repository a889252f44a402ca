/* Each file is a call of its own, so one that fails, hangs or is huge stops no other. */
#include "engine/many.h"

#include "base/file.h"
#include "workspace/listing.h"
#include "workspace/sources.h"

#include <pthread.h>

/* Clients give up on a call after 60 s. */
enum {
    LAST_START_MS = 15000,
    SECONDS_FOR_A_FILE = 40,
    MANIFEST_VERSION = 1,
    MOST_FAILURES_LISTED = 10,
    MOST_AT_ONCE = 16
};

typedef struct Task {
    const struct Many *many;
    const Listed *file;
    Json *arguments; /* Its own copy, since reading them marks them. */
    const char *to, *out;
    bool overwrite, has_thread;
    pthread_t thread;
    Limits limits;
    Call call;
    Context ctx;
    int status;
} Task;

typedef struct Many {
    const FileCall *call;
    Converter convert;
    void *payload;
    const char *to, *folder;
    size_t base; /* How much of each path is left out under the folder. */
    Json *manifest, *files;
    Map owners; /* The source of each result. */
    Task tasks[MOST_AT_ONCE];
    size_t running, converted, skipped, failed;
} Many;

const char *convert_extension(const char *to) {
    return text_equal(to, "pdfa") ? "pdf" : to;
}

const char *convert_modern_format(const char *extension, Family family) {
    return text_in(extension, "xlsm docm pptm") ? extension : family_format(family);
}

static const char *target_for(const Many *many, const char *extension) {
    static const char *const sources[] = {"xls xlsx xlsm xlsb xlt xltx ods csv tsv", "doc docx docm dot dotx odt rtf",
                                          "ppt pptx pptm pps ppsx pot potx odp"};
    for (size_t index = 0; index < COUNT(sources); index++)
        if (text_in(extension, sources[index]))
            return text_equal(many->to, "modern") ? convert_modern_format(extension, (Family)(index + 1)) : many->to;
    /* A PDF beside Office files is most likely a print of one, so it is made into one only when the glob names it. */
    bool is_named = text_ends(json_string(many->call->arguments, "path", ""), ".pdf");
    return text_equal(extension, "pdf") && text_in(many->to, is_named ? "txt docx xlsx csv" : "txt") ? many->to : NULL;
}

static void *run_task(void *payload) {
    Task *task = payload;
    const Many *many = task->many;
    FileCall own = *many->call;
    own.ctx = &task->ctx;
    own.arguments = task->arguments;
    own.result = json_new_object(own.ctx);
    task->status = workspace_for_call(&own.workspace, own.ctx, own.workspace);
    if (!task->status)
        task->status =
            many->convert(many->payload, &own, (Conversion){task->file->path, task->to, task->out, task->overwrite});
    return NULL;
}

static const char *stamp_of(Context *ctx, const Listed *file) {
    return text_format(ctx, "%" PRIu64 "@%jd", file->size, (intmax_t)file->modified.tv_sec);
}

static void record(Many *many, Task *task) {
    Context *ctx = many->call->ctx;
    Json *entry = json_set(many->files, task->file->path, json_new_object(ctx));
    json_add_string(ctx, entry, "status", task->status ? quire_status_name(task->status) : "converted");
    json_add_string(ctx, entry, task->status ? "error" : "out",
                    task->status ? text_copy(ctx, task->call.error.message) : task->out);
    json_add_string(ctx, entry, "source", stamp_of(ctx, task->file));
    for (const Warning *warning = task->call.warnings; warning; warning = warning->next)
        json_add_string(ctx, json_array_at(ctx, entry, "warnings"), NULL, text_copy(ctx, warning->message));
    ++*(task->status ? &many->failed : &many->converted);
    if (task->status)
        json_add_string(ctx, json_array_at(ctx, many->call->result, "failures"), NULL,
                        text_format(ctx, "%s: %s", task->file->path, task->call.error.message));
    else
        context_note_write(ctx, task->out, task->overwrite ? "modified" : "created");
}

static int finish_tasks(Many *many) {
    int status = 0;
    for (Task *task = many->tasks; task < many->tasks + many->running; task++) {
        if (task->has_thread)
            pthread_join(task->thread, NULL);
        if (task->status == QUIRE_SANDBOX_UNAVAILABLE || task->status == QUIRE_CANCELLED) {
            status = task->status;
            many->call->ctx->call->error = task->call.error;
        } else {
            record(many, task);
        }
        context_release(&task->ctx);
    }
    many->running = 0;
    return status;
}

static int start_task(Many *many, const Listed *file, const char *to) {
    const FileCall *call = many->call;
    Context *ctx = call->ctx;
    const char *out = text_format(ctx, "%s%s", many->folder,
                                  path_with_extension(ctx, file->path + many->base, convert_extension(to)));
    /* a.xls and a.ods would both become a.xlsx. */
    if (map_get(&many->owners, out))
        out = text_format(ctx, "%s%s.%s", many->folder, file->path + many->base, convert_extension(to));
    TRY(map_put(ctx, &many->owners, out, file));
    TRY(sources_note(call->workspace, file->path)); /* The manifest names it, and may quote it in an error. */
    if (strcmp(file->path, json_string(call->arguments, "cursor", "")) <= 0)
        return 0;
    const Json *known = json_get(many->files, file->path);
    bool is_ours = text_equal(json_string(known, "out", NULL), out),
         overwrite = json_boolean(call->arguments, "overwrite", false);
    if (is_ours && text_equal(json_string(known, "source", NULL), stamp_of(ctx, file)) && !overwrite &&
        !faccessat(call->workspace->folder, out, F_OK, 0)) {
        many->skipped++;
        return 0;
    }
    Task *task = &many->tasks[many->running++];
    *task = (Task){.many = many,
                   .file = file,
                   .to = to,
                   .out = out,
                   .overwrite = overwrite || is_ours,
                   .limits = *ctx->call->limits};
    task->limits.engine_seconds = MIN(task->limits.engine_seconds, (uint64_t)SECONDS_FOR_A_FILE);
    context_begin(
        &task->ctx, &task->call, &task->limits,
        &(quire_call_options){.payload = ctx->call->options.payload, .cancelled = ctx->call->options.cancelled});
    task->arguments = json_copy(&task->ctx, call->arguments);
    context_progress(ctx, "Converting %s", file->path);
    task->has_thread = !pthread_create(&task->thread, NULL, run_task, task);
    if (!task->has_thread)
        run_task(task);
    return many->running < MIN(ctx->call->limits->parallel_jobs, (uint64_t)MOST_AT_ONCE) ? 0 : finish_tasks(many);
}

static int load_manifest(Many *many, const Write *write) {
    Context *ctx = many->call->ctx;
    BUFFER(text, ctx);
    many->manifest = json_new_object(ctx);
    json_add_integer(ctx, many->manifest, "quire_manifest", MANIFEST_VERSION);
    if (write->old >= 0 &&
        (file_read_all(&text, ctx, write->old) || json_parse(&many->manifest, ctx, buffer_slice(&text), write->path) ||
         json_integer(many->manifest, "quire_manifest", 0) != MANIFEST_VERSION))
        return FAIL(ctx, QUIRE_CONFLICT, "Use another out_dir.", "%s is there already, and is not quire's",
                    write->path);
    many->files = json_get(many->manifest, "files");
    many->files = cJSON_IsObject(many->files) ? many->files : json_set(many->manifest, "files", json_new_object(ctx));
    return 0;
}

static int convert_listed(Many *many, const Listing *listing) {
    Context *ctx = many->call->ctx;
    uint64_t last_start = clock_ms() + LAST_START_MS;
    size_t found = 0;
    EACH (file, listing) {
        const char *to = S_ISREG(file->mode) && !text_starts(text_after_last(file->path, '/'), "~$")
                             ? target_for(many, path_extension(ctx, file->path))
                             : NULL;
        if (!to || (*many->folder && text_starts(file->path, many->folder)))
            continue;
        if (found++ && !many->running && clock_ms() > last_start) {
            json_add_string(ctx, many->call->result, "next_cursor", file[-1].path);
            break;
        }
        TRY(start_task(many, file, to));
    }
    return found ? 0
                 : FAIL(ctx, QUIRE_NOT_FOUND, "work_files lists what there is.",
                        "no Office file outside out_dir matches the path");
}

int convert_many(const FileCall *call, const char *glob, const char *to, Converter convert, void *payload) {
    Context *ctx = call->ctx;
    Many *many = NEW(ctx, Many);
    Listing listing;
    Write *write;
    NEED(many);
    many->call = call;
    many->to = to;
    many->convert = convert;
    many->payload = payload;
    TRY(workspace_resolve(&glob, ctx, call->workspace, glob));
    TRY(workspace_resolve(&many->folder, ctx, call->workspace, json_string(call->arguments, "out_dir", "")));
    many->folder = *many->folder ? text_format(ctx, "%s/", many->folder) : "";
    int status = workspace_list_within(&listing, ctx, call->workspace, &(TextList){&glob, 1, 1}, UINT64_MAX);
    TRY(status == STOP ? FAIL_LIMIT(ctx, mirror_files, "the number of files that match") : status);
    bool is_folder = listing.count && text_equal(listing.items[0].path, glob) && S_ISDIR(listing.items[0].mode);
    for (many->base = is_folder ? strlen(glob) + 1 : strcspn(glob, "*?[");
         !is_folder && many->base && glob[many->base - 1] != '/';)
        many->base--;
    TRY(write_begin(&write, ctx, call->workspace, text_format(ctx, "%smanifest.json", many->folder), call->name, true));
    TRY(load_manifest(many, write));
    status = convert_listed(many, &listing);
    int last_status = finish_tasks(many);
    status = status ? status : last_status;
    if (status && !many->converted)
        return status;
    json_add_count(ctx, call->result, "converted", many->converted);
    json_add_count(ctx, call->result, "skipped", many->skipped);
    json_add_count(ctx, call->result, "failed", many->failed);
    json_add_string(ctx, call->result, "manifest", write->path);
    json_cut_list(ctx, call->result, "failures", MOST_FAILURES_LISTED);
    ctx->call->options.cancelled = NULL; /* What has been converted must be recorded. */
    TRY(file_write_all(write->file, slice_of(json_print(ctx, many->manifest)))
            ? write_commit(write)
            : FAIL_IO(ctx, "cannot write %s", write->path));
    return status;
}
