/* The operation redact: a search, the change, and a search of the saved bytes that must find nothing. */
#include "privacy/redact/redactor.h"

#include "base/file.h"
#include "pptx/pptx.h"
#include "privacy/metadata.h"
#include "text/imported.h"
#include "xlsx/xlsx.h"

/* A stand-in can join with what is beside it to make another match. */
enum { MOST_ROUNDS = 3, MOST_LISTED = 10 };

typedef struct Job {
    Redactor *redactor;
    const Edit *edit;
    Json *frozen, *unread;
    size_t pictures;
} Job;

static int redact_package(Job *job, Package *package, int depth);

/* A file that keeps its author's name for it, as a picture may. */
static int rename_part(Job *job, Part *part) {
    Package *package = part->package;
    Context *ctx = package->ctx;
    const char *name = text_after_last(part->name, '/'), *extension = path_extension(ctx, name);
    Slice stem = {name, strlen(name) - strlen(extension)};
    size_t letters = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_-");
    bool is_offices =
        text_starts(name, "Microsoft_") || text_starts(name, "image") ||
        text_in(slice_copy(ctx, (Slice){name, letters}), "oleObject media font hdphoto vbaProject activeX");
    if (is_offices || !redactor_find(job->redactor, stem, AS_TEXT))
        return 0;
    BUFFER(bytes, ctx);
    Part *renamed;
    TRY(part_read(&bytes, part));
    TRY(package_add(&renamed, package,
                    text_format(ctx, "%.*smedia#.%s", (int)(name - part->name), part->name, extension),
                    part_content_type(part)));
    TRY(part_set_bytes(renamed, buffer_slice(&bytes)));
    EACH (user, &package->parts)
        EACH (link, &(*user)->relationships)
            if ((*link)->part == part)
                part_relink(*user, *link, renamed);
    return part_remove(part);
}

static int redact_nested(bool *is_package, Job *job, Part *part, Slice bytes, int depth) {
    Imported *nested = NULL;
    if (slice_starts(bytes, "PK") && depth < DEEPEST_NESTING)
        TRY(imported_open(&nested, part->package->ctx, part));
    *is_package = nested && nested->package;
    if (!*is_package)
        return 0;
    job->redactor->part = text_format(job->redactor->ctx, "%s!", job->redactor->part);
    TRY(redact_package(job, nested->package, depth + 1));
    return job->redactor->is_searching ? 0 : imported_save(nested);
}

static int redact_other(Job *job, Part *part, int depth) {
    Redactor *redactor = job->redactor;
    const char *type = part_content_type(part);
    BUFFER(bytes, redactor->ctx);
    BUFFER(picture, redactor->ctx);
    BUFFER(metadata, redactor->ctx);
    bool is_package, has_match, is_medium = text_starts(type, "audio/") || text_starts(type, "video/");
    job->pictures += is_medium || text_starts(type, "image/");
    if (is_medium)
        return 0;
    TRY(part_read(&bytes, part));
    if (picture_split_metadata(&picture, &metadata, buffer_slice(&bytes))) {
        TRY(bytes_have_match(&has_match, redactor, buffer_slice(&metadata)));
        return redactor_count(redactor, has_match) ? part_set_bytes(part, buffer_slice(&picture)) : 0;
    }
    TRY(redact_nested(&is_package, job, part, buffer_slice(&bytes), depth));
    if (is_package)
        return 0;
    if (!redactor->is_searching) { /* It goes if nothing leads to it, as with an editor's backup of a part. */
        TRY(bytes_have_match(&has_match, redactor, buffer_slice(&bytes)));
        part->unlinked |= has_match;
        return 0;
    }
    if (!text_starts(type, "image/") && !strcasestr(type, "font") && !strstr(type, "printerSettings"))
        json_add_string(redactor->ctx, job->unread, NULL, text_copy(redactor->ctx, redactor->part));
    TRY(bytes_have_match(&has_match, redactor, buffer_slice(&bytes)));
    redactor_count(redactor, has_match);
    return 0;
}

/* A thumbnail shows the text, and a printer's settings may name the job. */
static int drop_copies(Package *package) {
    Contents contents;
    TRY(contents_open(&contents, package));
    TRY(part_unlink_kind(package->root, "thumbnail"));
    EACH (tree, &contents.trees)
        TRY(part_drop_related(tree->part, tree->root, "printerSettings"));
    return contents_save(&contents);
}

static int drop_unlinked(Redactor *redactor, Package *package) {
    PartList marked = {0};
    EACH (part, &package->parts)
        if ((*part)->unlinked && !(*part)->removed)
            TRY(LIST_ADD(redactor->ctx, &marked, *part));
    TRY(package_sweep(package));
    EACH (part, &marked)
        redactor_count(redactor, (*part)->removed);
    return 0;
}

static int redact_package(Job *job, Package *package, int depth) {
    Redactor *redactor = job->redactor;
    const char *outer = redactor->part;
    Contents contents;
    if (!redactor->is_searching)
        TRY(drop_copies(package));
    bool is_workbook = format_of_package(package) == &xlsx_format;
    if (is_workbook)
        TRY(redact_workbook(redactor, job->edit, package, depth ? NULL : job->frozen));
    TRY(contents_open(&contents, package));
    if (!is_workbook)
        TRY(redact_trees(redactor, &contents, AS_KEY));
    if (!redactor->is_searching)
        TRY(package_sweep(package));
    EACH (part, &contents.others) {
        if ((*part)->removed)
            continue;
        redactor->part = text_format(redactor->ctx, "%s%s", outer, (*part)->name);
        TRY(redact_other(job, *part, depth));
        TRY(rename_part(job, *part));
    }
    redactor->part = outer;
    if (!redactor->is_searching)
        TRY(drop_unlinked(redactor, package));
    return redactor->status;
}

/* It looks at what would be written, read anew. */
static int search_saved(Job *job) {
    Redactor *redactor = job->redactor;
    SCRATCH(scratch, redactor->ctx);
    Package *saved;
    int file;
    TRY(file_temporary(&file, &scratch));
    TRY(package_save(job->edit->package, file));
    TRY(package_open(&saved, &scratch, file));
    redactor->is_searching = true;
    redactor->count = job->pictures = 0;
    job->unread = json_new_array(redactor->ctx);
    return redact_package(job, saved, 0);
}

static void report(const Job *job, Json *change, size_t count) {
    Context *ctx = job->redactor->ctx;
    json_add_count(ctx, change, "redacted", count);
    EACH (target, &job->redactor->targets)
        if (!target->is_found)
            json_add_string(ctx, json_array_at(ctx, change, "not_found"), NULL, target->find);
    json_add(change, "formulas_made_values", json_first(job->frozen) ? job->frozen : NULL);
    json_cut_list(ctx, change, "formulas_made_values", MOST_LISTED);
    json_add(change, "searched_as_bytes", json_first(job->unread) ? job->unread : NULL);
    json_cut_list(ctx, change, "searched_as_bytes", MOST_LISTED);
    json_add_count(ctx, change, "pictures", job->pictures);
    json_add_string(ctx, change, "note",
                    "Pictures are not read: look at them. The workspace's history still has the old version.");
}

int privacy_redact(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    const Format *format = format_of_package(edit->package);
    Job job = {.edit = edit, .frozen = json_new_array(ctx)};
    bool is_optional = json_boolean(op, "optional", false);
    size_t count = 0;
    TRY(redactor_open(&job.redactor, ctx, op));
    Redactor *redactor = job.redactor;
    redactor->part = "";
    TRY(format->finish(edit));
    if (format == &pptx_format)
        TRY(pptx_expect_changes(edit));
    TRY(search_saved(&job));
    if (!redactor->count && !is_optional)
        return FAIL(ctx, QUIRE_NO_MATCH, "Check the spelling with office_parse's find, or give optional: true.",
                    "none of the texts is in the file");
    for (int round = 0; redactor->count && round < MOST_ROUNDS; round++) {
        redactor->is_searching = false;
        redactor->count = 0;
        TRY(redact_package(&job, edit->package, 0));
        if (format == &pptx_format)
            TRY(format->finish(edit));
        size_t changed = redactor->count;
        count += changed;
        TRY(search_saved(&job));
        if (!changed)
            break;
    }
    if (redactor->count)
        return FAIL(
            ctx, QUIRE_REFUSED, "Delete the object that the part belongs to, or change it in Office, and call again.",
            "the text would remain in %s, which quire cannot rewrite, so nothing was changed", redactor->first_part);
    report(&job, change, count);
    return format->open(edit);
}
