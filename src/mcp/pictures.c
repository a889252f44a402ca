/* Pictures inside a result. Their files stay as they were drawn. */
#include "base/base64.h"
#include "base/file.h"
#include "mcp/server.h"
#include "tools/tool.h"

#include <math.h>
#include <png.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h> /* It needs stdio.h first. */

/* A desktop client drops a result past 1 MiB. Claude's API refuses a long conversation that has a picture past 2,000
 * pixels. Under SHORTEST_SIDE a page cannot be read. */
enum { MOST_RESULT_BYTES = 1 << 20, ENVELOPE_BYTES = 16 << 10, LONGEST_SIDE = 2000, SHORTEST_SIDE = 640 };
enum { SMALLEST_SHARE = 48 << 10, JPEG_QUALITY = 80 };

typedef struct Picture {
    const char *path;
    int file;
    bool is_oversize; /* In pixels. */
    uint64_t size;
} Picture;

typedef LIST(Picture) PictureList;

typedef struct Encoder {
    struct jpeg_error_mgr errors;
    jmp_buf failed;
    struct jpeg_compress_struct jpeg;
    unsigned char *bytes;
    unsigned long size;
} Encoder;

static void encoder_fail(j_common_ptr jpeg) {
    longjmp(((Encoder *)jpeg->err)->failed, 1);
}

static void encoder_free(void *payload) {
    Encoder *encoder = payload;
    jpeg_destroy_compress(&encoder->jpeg);
    free(encoder->bytes);
}

static int encode_jpeg(Slice *out, Context *ctx, const Raster *raster) {
    Encoder *encoder = NEW(ctx, Encoder);
    NEED(encoder);
    TRY(context_defer(ctx, encoder_free, encoder));
    struct jpeg_compress_struct *jpeg = &encoder->jpeg;
    jpeg->err = jpeg_std_error(&encoder->errors);
    encoder->errors.error_exit = encoder_fail;
    if (setjmp(encoder->failed)) {
        encoder->bytes = NULL; /* libjpeg may have replaced it. */
        return call_out_of_memory(ctx->call);
    }
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &encoder->bytes, &encoder->size);
    jpeg->image_width = raster->width;
    jpeg->image_height = raster->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, JPEG_QUALITY, TRUE);
    jpeg->optimize_coding = TRUE;
    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < raster->height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){raster->pixels + y * raster->width * 3}, 1);
    jpeg_finish_compress(jpeg);
    *out = (Slice){(const char *)encoder->bytes, encoder->size};
    return 0;
}

static int decode_png(Raster *out, Context *ctx, Slice bytes) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool is_sound = png_image_begin_read_from_memory(&image, bytes.data, bytes.size) &&
                    !raster_new(out, ctx, image.width, image.height, 0xFFFFFF);
    image.format = PNG_FORMAT_RGB;
    is_sound = is_sound && png_image_finish_read(&image, NULL, out->pixels, 0, NULL);
    png_image_free(&image);
    return is_sound ? 0 : FAIL(ctx, QUIRE_IO, "Render it again.", "a picture is no longer sound");
}

/* As JPEG, at the largest size that fits. `out` is empty if it would no longer be legible. */
static int reduce(Slice *out, Context *ctx, Slice png, uint64_t share) {
    Raster whole, shown;
    TRY(decode_png(&whole, ctx, png));
    double side = MAX(whole.width, whole.height), scale = fmin(1, LONGEST_SIDE / side);
    for (;;) {
        TRY(raster_shrink(&shown, ctx, &whole, (uint32_t)fmax(1, whole.width * scale),
                          (uint32_t)fmax(1, whole.height * scale)));
        TRY(encode_jpeg(out, ctx, &shown));
        if (out->size <= share)
            return 0;
        if (floor(side * scale) <= SHORTEST_SIDE) {
            *out = (Slice){0};
            return 0;
        }
        scale = fmax(SHORTEST_SIDE / side, scale * 0.95 * sqrt((double)share / (double)out->size));
    }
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
