/* JPEG, by libjpeg. */
#include "preview/jpeg.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h> /* It needs stdio.h first. */

/* Under SHORTEST_SIDE a page cannot be read. */
enum { SHORTEST_SIDE = 640, JPEG_QUALITY = 80 };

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

int jpeg_within(Slice *out, Context *ctx, const Raster *whole, uint32_t longest_side, uint64_t most_bytes) {
    Raster shown;
    double side = MAX(whole->width, whole->height), scale = fmin(1, longest_side / side);
    for (;;) {
        TRY(raster_shrink(&shown, ctx, whole, (uint32_t)fmax(1, whole->width * scale),
                          (uint32_t)fmax(1, whole->height * scale)));
        TRY(encode_jpeg(out, ctx, &shown));
        if (out->size <= most_bytes)
            return 0;
        if (floor(side * scale) <= SHORTEST_SIDE) {
            *out = (Slice){0};
            return 0;
        }
        scale = fmax(SHORTEST_SIDE / side, scale * 0.95 * sqrt((double)most_bytes / (double)out->size));
    }
}
