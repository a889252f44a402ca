/* Upload sessions. Their URLs carry their own authority, so no token goes with them, and no error shows them. */
#include "base/file.h"
#include "base/number.h"
#include "connectors/provider.h"
#include "connectors/tokens.h"

/* Every piece but the last is a multiple of the service's unit. */
enum { ONEDRIVE_UNIT = 320 * KIB, GOOGLE_UNIT = 256 * KIB };
enum { PIECE_BYTES = 5 * MIB, OUTLOOK_PIECE_BYTES = 3 * MIB };

typedef struct Upload {
    Cloud *cloud;
    const UploadPlan *plan;
    const char *url;
    int file;
    uint64_t size, offset;
    char *piece;
    bool may_be_complete; /* The last piece went out, and nothing since has said that it is missing. */
} Upload;

/* A replacement ends with a small piece, so that little time passes between the last look and the change. */
static size_t piece_size(const Upload *upload) {
    UploadKind kind = upload->plan->kind;
    uint64_t rest = upload->size - upload->offset, unit = kind == UPLOAD_GOOGLE ? GOOGLE_UNIT : ONEDRIVE_UNIT;
    if (upload->plan->replaced && rest > unit)
        rest = (rest - 1) / unit * unit;
    return MIN(rest, (uint64_t)(kind == UPLOAD_OUTLOOK ? OUTLOOK_PIECE_BYTES : PIECE_BYTES));
}

static int check_unchanged(const Upload *upload) {
    const RemoteFile *old = upload->plan->replaced;
    Cloud *cloud = upload->cloud;
    RemoteFile now;
    TRY(cloud->provider->drive->describe(&now, cloud, old->id));
    if (text_equal(now.version, old->version) && !now.is_trashed)
        return 0;
    return FAIL(cloud->ctx, QUIRE_CONFLICT, "Download it again and repeat the edit, or upload yours as a new file.",
                "someone changed the file during the upload, so it was not replaced");
}

static int send_piece(Reply *out, Upload *upload) {
    Context *ctx = upload->cloud->ctx;
    size_t size = piece_size(upload);
    if (upload->plan->replaced && upload->offset + size == upload->size)
        TRY(check_unchanged(upload));
    if (pread(upload->file, upload->piece, size, (off_t)upload->offset) != (ssize_t)size)
        return FAIL(ctx, QUIRE_CONFLICT, "Try again.", "the file changed while it was being sent");
    const char *span = size ? text_format(ctx, "%" PRIu64 "-%" PRIu64, upload->offset, upload->offset + size - 1) : "*";
    Request request = {"PUT",
                       upload->url,
                       {text_format(ctx, "Content-Range: bytes %s/%" PRIu64, span, upload->size)},
                       .body = {upload->piece, size},
                       .type = "application/octet-stream"};
    context_progress(ctx, "sent %" PRIu64 " of %" PRIu64 " bytes", upload->offset, upload->size);
    int status = http_exchange(out, upload->cloud, &request, NULL);
    bool is_turned_away = out->status / 100 == 4 || out->status == 507;
    upload->may_be_complete |= upload->offset + size == upload->size && out->was_sent && !is_turned_away;
    return status;
}

static int ask_progress(Reply *out, const Upload *upload) {
    Request request = {.url = upload->url, .is_repeatable = true};
    if (upload->plan->kind == UPLOAD_GOOGLE) {
        request.method = "PUT";
        request.headers[0] = text_format(upload->cloud->ctx, "Content-Range: bytes */%" PRIu64, upload->size);
    }
    return http_exchange(out, upload->cloud, &request, NULL);
}

/* Where the service wants to go on, or -1 if the reply does not say. */
static int64_t next_offset(const Upload *upload, const Reply *reply) {
    if (upload->plan->kind == UPLOAD_GOOGLE) {
        int64_t last = reply->range ? integer_or(text_after_last(reply->range, '-'), -2) : -1;
        return reply->status == 308 && last < INT64_MAX ? last + 1 : -1;
    }
    const char *range =
        reply->status == 200 || reply->status == 202 ? field_text(reply->json, "nextExpectedRanges/0") : NULL;
    int64_t offset;
    return range && integer_parse(&offset, (Slice){range, strcspn(range, "-")}) ? offset : -1;
}

/* STOP if the session has expired. */
static int send_pieces(Json **out, Upload *upload) {
    Cloud *cloud = upload->cloud;
    uint64_t furthest = 0;
    bool is_lost = false;
    for (unsigned attempt = 0;;) {
        Reply reply = {0};
        TRY(is_lost ? ask_progress(&reply, upload) : send_piece(&reply, upload));
        int64_t next = next_offset(upload, &reply);
        if (next >= 0 && (uint64_t)next < upload->size) {
            upload->may_be_complete = false;
            upload->offset = (uint64_t)next;
            attempt = upload->offset > furthest ? 0 : attempt + !is_lost;
            bool is_stuck = !is_lost && attempt >= MOST_ATTEMPTS;
            furthest = MAX(furthest, upload->offset);
            is_lost = false;
            if (!is_stuck)
                continue;
            return FAIL(cloud->ctx, QUIRE_REMOTE, "Try again later.", "the upload makes no progress");
        }
        if (reply.status / 100 == 2) {
            *out = reply.json;
            bool is_done =
                upload->plan->kind == UPLOAD_OUTLOOK ? reply.status == 201 : field_text(reply.json, "id") != NULL;
            is_done |= upload->plan->commit.url != NULL;
            return is_done && upload->may_be_complete ? 0 : api_fail_malformed(cloud);
        }
        if (reply.status == 404)
            return STOP;
        bool is_out_of_step = reply.status == 416 && attempt + 1 < MOST_ATTEMPTS;
        if (!is_out_of_step && !api_may_retry(&reply, attempt))
            return api_fail(cloud, &reply);
        TRY(api_back_off(cloud, &reply, attempt++));
        is_lost = upload->plan->kind != UPLOAD_OUTLOOK; /* Outlook documents no way to ask. */
    }
}

static int commit(Json **out, const Upload *upload) {
    Context *ctx = upload->cloud->ctx;
    Request request = upload->plan->commit;
    Json *body = json_copy(ctx, request.json);
    json_add_string(ctx, body, "@microsoft.graph.sourceUrl", secrets_add(upload->cloud, upload->url));
    request.json = body;
    return api_json(out, upload->cloud, &request);
}

/* An open session can keep others from saving the file. */
static void abandon(const Upload *upload) {
    Reply reply;
    quire_error *error = &upload->cloud->ctx->call->error, cause = *error;
    (void)http_exchange(&reply, upload->cloud, &(Request){.method = "DELETE", .url = upload->url}, NULL);
    *error = cause;
}

int api_upload(Json **out, Cloud *cloud, UploadPlan plan, int file) {
    SCRATCH(scratch, cloud->ctx);
    uint64_t size = file_size(file);
    char *piece = context_allocate(&scratch, MIN(size + 1, PIECE_BYTES));
    NEED(piece);
    plan.opening.is_repeatable = true; /* A session that gets no bytes changes nothing. */
    for (unsigned round = 0; round < 2; round++) {
        Reply reply;
        TRY(api_request(&reply, cloud, &plan.opening));
        Upload upload = {.cloud = cloud, .plan = &plan, .file = file, .size = size, .piece = piece};
        upload.url = plan.kind == UPLOAD_GOOGLE ? reply.location : field_text(reply.json, "uploadUrl");
        if (!upload.url)
            return api_fail_malformed(cloud);
        int status = send_pieces(out, &upload);
        if (status && upload.may_be_complete && !plan.commit.url)
            return api_fail_unknown(cloud, "the last piece was sent, and the service did not confirm the file");
        if (!status && plan.commit.url)
            status = commit(out, &upload);
        if (status == QUIRE_CONFLICT && plan.kind == UPLOAD_ONEDRIVE)
            abandon(&upload);
        if (status != STOP)
            return status;
    }
    return FAIL(cloud->ctx, QUIRE_REMOTE, "Try again later.", "the upload's session expired twice");
}
