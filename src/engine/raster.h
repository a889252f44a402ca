/* Pixels, for cropping, labelling and joining what poppler drew. */
#pragma once

#include "base/buffer.h"

typedef struct Raster {
    uint32_t width, height;
    uint8_t *pixels; /* Red, green and blue, row after row. */
} Raster;

typedef struct Frame {
    int64_t x, y, width, height;
} Frame;

int raster_new(Raster *out, Context *ctx, uint32_t width, uint32_t height, uint32_t colour);
/* From a binary PPM, which is untrusted. `*offset` moves from its start to its end. */
int raster_read(Raster *out, Context *ctx, int file, uint64_t *offset);
int raster_write_png(Context *ctx, const Raster *raster, int file);

/* Each new pixel is the mean of those that it covers. The new size is no larger than the old. */
int raster_shrink(Raster *out, Context *ctx, const Raster *from, uint32_t width, uint32_t height);

/* All that is not white, within a frame. Its width is 0 if there is nothing. */
Frame raster_content(const Raster *raster, Frame within);
/* Cuts white margins down to a few pixels. */
void raster_trim(Raster *raster);
/* Drawing is clipped. A colour is 0xRRGGBB. */
void raster_fill(Raster *raster, Frame frame, uint32_t colour);
void raster_outline(Raster *raster, Frame frame, uint32_t colour);
void raster_paste(Raster *onto, const Raster *from, int64_t x, int64_t y);
/* White digits on a tag of LABEL_HEIGHT. */
enum { LABEL_HEIGHT = 20 };
void raster_label(Raster *raster, int64_t x, int64_t y, uint64_t number, uint32_t colour);
