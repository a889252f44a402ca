/* The few versions of files that the preview keeps open. */
#include "base/file.h"
#include "preview/internal.h"
#include "workspace/history.h"
#include "workspace/sources.h"

#include <stdlib.h>

enum { MOST_KEPT = 6 };

static void edition_free(Edition *edition) {
    edition->call.options = (quire_call_options){0};
    context_release(&edition->ctx);
    pthread_mutex_destroy(&edition->turn);
    free(edition);
}

/* The preview is locked. */
static void sweep(Preview *preview) {
    size_t kept = 0;
    for (Edition **place = &preview->editions; *place;) {
        Edition *edition = *place;
        kept += !edition->is_dropped;
        if (edition->users || (!edition->is_dropped && kept <= MOST_KEPT)) {
            place = &edition->next;
            continue;
        }
        *place = edition->next;
        edition_free(edition);
    }
}

void editions_drop(Preview *preview, const char *path) {
    pthread_mutex_lock(&preview->lock);
    for (Edition *edition = preview->editions; edition; edition = edition->next)
        edition->is_dropped |= !path || text_equal(edition->path, path);
    sweep(preview);
    pthread_mutex_unlock(&preview->lock);
}

/* Gives the one that is kept, or else keeps `fresh`, which may be NULL. */
static Edition *enlist(Preview *preview, const char *path, const char *sha256, Edition *fresh) {
    Edition *found = fresh;
    pthread_mutex_lock(&preview->lock);
    for (Edition **place = &preview->editions; *place; place = &(*place)->next) {
        if (!(*place)->is_dropped && text_equal((*place)->path, path) && text_equal((*place)->digest.hex, sha256)) {
            found = *place;
            *place = found->next;
            break;
        }
    }
    if (found) {
        found->users++;
        found->next = preview->editions;
        preview->editions = found;
    }
    pthread_mutex_unlock(&preview->lock);
    return found;
}

bool version_is_a_file(const Json *version) {
    return !json_get(version, "moved_to") && S_ISREG(json_integer(json_get(version, "access"), "mode", S_IFREG));
}

static int version_open(int *out, Context *ctx, const Workspace *workspace, const char *path, const char *sha256) {
    Json *versions;
    TRY(history_versions(&versions, ctx, workspace, path));
    EACH_JSON (version, versions)
        if (version_is_a_file(version) && text_equal(json_string(version, "sha256", NULL), sha256))
            return history_open(out, ctx, workspace, version, path);
    return FAIL(ctx, QUIRE_CONFLICT, "Open the file again.", "that version of %s is no longer there", path);
}

static int copy_in(Edition *edition, int file) {
    Context *ctx = &edition->ctx;
    TRY(file_temporary(&edition->input.file, ctx));
    if (!file_copy(edition->input.file, file, ctx->call->limits->file_bytes))
        return FAIL_IO(ctx, "cannot read %s", edition->path);
    return digest_of_file(&edition->digest, ctx, edition->input.file);
}

int preview_tool_call(ToolCall *out, Context *ctx, const Preview *preview) {
    quire_composition *composition = preview->composition;
    *out = (ToolCall){.ctx = ctx,
                      .name = "office_render",
                      .composition = composition,
                      .sandbox = &composition->sandbox,
                      .engine = &composition->engine,
                      .arguments = json_new_object(ctx),
                      .result = json_new_object(ctx)};
    return workspace_for_call(&out->workspace, ctx, &composition->workspace);
}

static int fetch(Edition *edition, Preview *preview, const char *path, const char *sha256) {
    Context *ctx = &edition->ctx;
    SCRATCH(scratch, ctx);
    int file;
    edition->input.name = edition->path = text_copy(ctx, path);
    TRY(preview_tool_call(&edition->tool, ctx, preview));
    int status = workspace_read(&file, &scratch, edition->tool.workspace, path);
    if (!status)
        status = copy_in(edition, file);
    if (!sha256 || (!status && text_equal(edition->digest.hex, sha256)))
        return status;
    if (!tool_is_offered(preview->composition, "office_diff", true))
        return FAIL(ctx, QUIRE_CONFLICT, "Open the file again.", "%s has changed", path);
    TRY(version_open(&file, &scratch, edition->tool.workspace, path, sha256));
    return copy_in(edition, file);
}

static int open_edition(Edition *edition) {
    Input *input = &edition->input;
    Context *ctx = &edition->ctx;
    if (!file_size(input->file))
        return FAIL(ctx, QUIRE_CORRUPT, "It may still be being written.", "%s is empty", edition->path);
    TRY(tool_identify(input, &edition->tool));
    edition->is_editable = input->kind.package;
    if (text_equal(input->kind.format, "txt") && text_equal(path_extension(ctx, edition->path), "svg"))
        input->kind = (Sniffed){.format = "svg", .family = FAMILY_PICTURE};
    if (input->kind.family == FAMILY_WORKBOOK)
        TRY(tool_modernise(input, &edition->tool, true));
    if (input->kind.family == FAMILY_WORKBOOK && !edition->is_editable)
        TRY(tool_repack(input));
    if (input->kind.package)
        TRY(scene_open(&edition->scene, input->kind.package, input->kind.family));
    edition->is_open = true;
    return 0;
}

static int make_edition(Edition **out, Context *ctx, Preview *preview, const char *path, const char *sha256) {
    Edition *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return call_out_of_memory(ctx->call);
    pthread_mutex_init(&fresh->turn, NULL);
    context_begin(&fresh->ctx, &fresh->call, &preview->composition->limits, &ctx->call->options);
    int status = fetch(fresh, preview, path, sha256);
    ctx->call->error = fresh->call.error;
    *out = status ? NULL : enlist(preview, path, fresh->digest.hex, fresh);
    if (*out != fresh)
        edition_free(fresh);
    return status;
}

int edition_take(Edition **out, Context *ctx, Preview *preview, const char *path, const char *sha256) {
    Edition *edition = enlist(preview, path, sha256, NULL);
    if (!edition)
        TRY(make_edition(&edition, ctx, preview, path, sha256));
    NEED(edition);
    pthread_mutex_lock(&edition->turn);
    edition->call.options = ctx->call->options;
    if (edition->has_failed) { /* While this question waited for its turn. */
        edition_give_back(edition, preview, true);
        return edition_take(out, ctx, preview, path, sha256);
    }
    int status = edition->is_open ? 0 : open_edition(edition);
    if (status) {
        ctx->call->error = edition->call.error;
        edition_give_back(edition, preview, true);
    }
    /* What a file held before it was given a password is no longer for showing. */
    if (status == QUIRE_ENCRYPTED && !sha256)
        editions_drop(preview, path);
    *out = status ? NULL : edition;
    return status;
}

void edition_give_back(Edition *edition, Preview *preview, bool has_failed) {
    edition->call.options = (quire_call_options){0};
    edition->has_failed |= has_failed;
    pthread_mutex_unlock(&edition->turn);
    pthread_mutex_lock(&preview->lock);
    edition->users--;
    edition->is_dropped |= has_failed;
    sweep(preview);
    pthread_mutex_unlock(&preview->lock);
}

int edition_copy(Input *out, Context *ctx, Edition *edition) {
    *out = edition->input;
    TRY(package_open(&out->kind.package, ctx, out->file));
    out->kind.package->calculator = edition->input.kind.package->calculator;
    return 0;
}
