/* Upload sessions. Their URLs carry their own authority, so no token goes with them, and no error shows them. */
#include "base/file.h"
#include "base/number.h"
#include "connectors/api.h"

/* A piece is a multiple of both OneDrive's 320 KiB and Google's 256 KiB. */
enum { PIECE_BYTES = 5 * MIB, OUTLOOK_PIECE_BYTES = 3 * MIB };

typedef struct Upload {
    Cloud *cloud;
    UploadKind kind;
    const char *url;
    int file;
    uint64_t size, offset;
    char *piece;
    bool may_be_complete; /* The last piece went out, and nothing since has said that it is missing. */
} Upload;

static int send_piece(Reply *out, Upload *upload) {
    Context *ctx = upload->cloud->ctx;
    size_t size = MIN(upload->size - upload->offset,
                      (uint64_t)(upload->kind == UPLOAD_OUTLOOK ? OUTLOOK_PIECE_BYTES : PIECE_BYTES));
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
    if (upload->kind == UPLOAD_GOOGLE) {
        request.method = "PUT";
        request.headers[0] = text_format(upload->cloud->ctx, "Content-Range: bytes */%" PRIu64, upload->size);
    }
    return http_exchange(out, upload->cloud, &request, NULL);
}

/* Where the service wants to go on, or -1 if the reply does not say. */
static int64_t next_offset(const Upload *upload, const Reply *reply) {
    if (upload->kind == UPLOAD_GOOGLE) {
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
            furthest = MAX(furthest, upload->offset);
            is_lost = false;
            if (attempt < MOST_ATTEMPTS)
                continue;
            return FAIL(cloud->ctx, QUIRE_REMOTE, "Try again later.", "the upload makes no progress");
        }
        if (reply.status / 100 == 2) {
            *out = reply.json;
            bool is_done = upload->kind == UPLOAD_OUTLOOK ? reply.status == 201 : field_text(reply.json, "id") != NULL;
            return is_done && upload->may_be_complete ? 0 : api_fail_malformed(cloud);
        }
        if (reply.status == 404)
            return STOP;
        bool is_passing =
            !reply.status || reply.status == 416 || reply.status == 429 || (reply.status >= 500 && reply.status != 507);
        if (!is_passing || ++attempt >= MOST_ATTEMPTS)
            return api_fail(cloud, &reply);
        TRY(api_back_off(cloud, &reply, attempt - 1));
        is_lost = upload->kind != UPLOAD_OUTLOOK; /* Outlook documents no way to ask. */
    }
}

int api_upload(Json **out, Cloud *cloud, Request opening, UploadKind kind, int file) {
    SCRATCH(scratch, cloud->ctx);
    uint64_t size = file_size(file);
    char *piece = context_allocate(&scratch, MIN(size + 1, PIECE_BYTES));
    NEED(piece);
    opening.is_repeatable = true; /* A session that gets no bytes changes nothing. */
    for (unsigned round = 0; round < 2; round++) {
        Reply reply;
        TRY(api_request(&reply, cloud, &opening));
        Upload upload = {cloud, kind, kind == UPLOAD_GOOGLE ? reply.location : field_text(reply.json, "uploadUrl"),
                         file,  size, 0,
                         piece, false};
        if (!upload.url)
            return api_fail_malformed(cloud);
        int status = send_pieces(out, &upload);
        if (status && upload.may_be_complete)
            return api_fail_unknown(cloud, "the last piece was sent, and the service did not confirm the file");
        if (status != STOP)
            return status;
    }
    return FAIL(cloud->ctx, QUIRE_REMOTE, "Try again later.", "the upload's session expired twice");
}
