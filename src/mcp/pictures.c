/* Pictures inside a result. Their files stay as they were drawn. */
#include "base/base64.h"
#include "base/file.h"
#include "mcp/server.h"
#include "preview/jpeg.h"
#include "tools/tool.h"

#include <math.h>
#include <png.h>

/* A desktop client drops a result past 1 MiB. Claude's API refuses a long conversation that has a picture past 2,000
 * pixels. */
enum { MOST_RESULT_BYTES = 1 << 20, ENVELOPE_BYTES = 16 << 10, LONGEST_SIDE = 2000 };
enum { SMALLEST_SHARE = 48 << 10 };

typedef struct Picture {
    const char *path;
    int file;
    bool is_oversize; /* In pixels. */
    uint64_t size;
} Picture;

typedef LIST(Picture) PictureList;

static int decode_png(Raster *out, Context *ctx, Slice bytes) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool is_sound = png_image_begin_read_from_memory(&image, bytes.data, bytes.size) &&
                    !raster_new(out, ctx, image.width, image.height, 0xFFFFFF);
    image.format = PNG_FORMAT_RGB;
    is_sound = is_sound && png_image_finish_read(&image, NULL, out->pixels, 0, NULL);
    png_image_free(&image);
    return is_sound ? 0 : FAIL(ctx, QUIRE_IO, "Render it again.", "a picture is no longer sound");
}

static int reduce(Slice *out, Context *ctx, Slice png, uint64_t share) {
    Raster whole;
    TRY(decode_png(&whole, ctx, png));
    return jpeg_within(out, ctx, &whole, LONGEST_SIDE, share);
}

/* Takes what it shows out of `room`. */
static bool show(Json *content, Context *ctx, const Picture *picture, uint64_t share, uint64_t *room) {
    SCRATCH(scratch, ctx);
    BUFFER(png, &scratch);
    BUFFER(encoded, ctx);
    if (picture->file < 0 || file_read_all(&png, &scratch, picture->file))
        return false;
    Slice bytes = buffer_slice(&png);
    bool is_reduced = picture->is_oversize || bytes.size > share;
    if (is_reduced && (reduce(&bytes, &scratch, bytes, share) || !bytes.size))
        return false;
    base64_add(&encoded, bytes);
    *room -= bytes.size;
    Json *block = json_add_object(ctx, content, NULL);
    json_add_string(ctx, block, "type", "image");
    json_add_string(ctx, block, "mimeType", is_reduced ? "image/jpeg" : "image/png");
    json_add_string(ctx, block, "data", buffer_keep(&encoded, ctx));
    return true;
}

/* What the first of these may take: the pictures smaller than an equal share leave the rest to the others. */
static uint64_t share_of(const Picture *first, const Picture *end, uint64_t room) {
    uint64_t share = room / (uint64_t)(end - first), before;
    do {
        uint64_t left = room, large = 0;
        for (const Picture *picture = first; picture < end; picture++) {
            bool is_small = picture->size <= share && !picture->is_oversize;
            left -= is_small ? picture->size : 0;
            large += !is_small;
        }
        before = share;
        share = large ? left / large : before;
    } while (share > before);
    return MIN(room, MAX(share, SMALLEST_SHARE));
}

void mcp_add_pictures(Exchange *exchange, Json *content, const Json *images) {
    Context *ctx = &exchange->ctx;
    PictureList pictures = {0};
    EACH_JSON (image, images) {
        Picture picture = {.path = json_string(image, "path", "")};
        if (workspace_read(&picture.file, ctx, &exchange->server->composition->workspace, picture.path))
            picture.file = -1;
        else
            picture.size = file_size(picture.file);
        picture.is_oversize = fmax(json_number(image, "width", 0), json_number(image, "height", 0)) > LONGEST_SIDE;
        if (LIST_ADD(ctx, &pictures, picture))
            return;
    }
    if (!pictures.count)
        return;
    uint64_t used = strlen(json_print(ctx, content)) + ENVELOPE_BYTES;
    uint64_t room = used < MOST_RESULT_BYTES ? (MOST_RESULT_BYTES - used) / 4 * 3 : 0;
    const Picture *next = pictures.items, *end = next + pictures.count;
    while (next < end && show(content, ctx, next, share_of(next, end, room), &room))
        next++;
    if (next == end)
        return;
    Json *block = json_add_object(ctx, content, NULL);
    json_add_string(ctx, block, "type", "text");
    json_add_string(
        ctx, block, "text",
        text_format(
            ctx, "Not shown, for lack of room in one result: %zu picture(s), from %s on. Ask for them in another call.",
            (size_t)(end - next), next->path));
}
