#include "engine/raster.h"

#include "base/file.h"
#include "opc/chunk.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 3, MARGIN = 8, DOT = 2, DIGIT_COLUMNS = 5, DIGIT_ROWS = 7, LONGEST_SIDE = 1 << 16, FILTER_UP = 2 };

static uint8_t *pixel_at(const Raster *raster, int64_t x, int64_t y) {
    return raster->pixels + (y * raster->width + x) * CHANNELS;
}

static Frame clipped(const Raster *raster, Frame frame) {
    int64_t x = MAX(frame.x, 0), y = MAX(frame.y, 0);
    int64_t width = MIN(frame.x + frame.width, raster->width) - x,
            height = MIN(frame.y + frame.height, raster->height) - y;
    return width > 0 && height > 0 ? (Frame){x, y, width, height} : (Frame){0};
}

void raster_fill(Raster *raster, Frame frame, uint32_t colour) {
    frame = clipped(raster, frame);
    for (int64_t y = frame.y; y < frame.y + frame.height; y++)
        for (int64_t x = frame.x; x < frame.x + frame.width; x++)
            memcpy(pixel_at(raster, x, y),
                   (uint8_t[]){(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour}, CHANNELS);
}

int raster_new(Raster *out, Context *ctx, uint32_t width, uint32_t height, uint32_t colour) {
    if ((uint64_t)width * height > ctx->call->limits->render_pixels)
        return FAIL_LIMIT(ctx, render_pixels, "a picture of %u by %u pixels", width, height);
    *out = (Raster){width, height, context_allocate(ctx, (size_t)width * height * CHANNELS)};
    NEED(out->pixels);
    raster_fill(out, (Frame){0, 0, width, height}, colour);
    return 0;
}

int raster_read(Raster *out, Context *ctx, int file, uint64_t *offset) {
    char header[48] = {0}, *at = header + 2;
    bool is_ppm = pread(file, header, sizeof header - 1, (off_t)*offset) > 0 && text_starts(header, "P6");
    uint64_t width = strtoull(at, &at, 10), height = strtoull(at, &at, 10), depth = strtoull(at, &at, 10);
    size_t start = *offset + (size_t)(at - header) + 1, size = width * height * CHANNELS;
    if (!is_ppm || depth != UINT8_MAX || width - 1 >= LONGEST_SIDE || height - 1 >= LONGEST_SIDE ||
        file_size(file) < start + size)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Try a lower dpi.", "the sandbox gave no sound picture");
    if (width * height > ctx->call->limits->render_pixels)
        return FAIL_LIMIT(ctx, render_pixels, "a picture of %" PRIu64 " by %" PRIu64 " pixels", width, height);
    *out = (Raster){(uint32_t)width, (uint32_t)height, context_allocate(ctx, size)};
    NEED(out->pixels);
    *offset = start + size;
    return pread(file, out->pixels, size, (off_t)start) == (ssize_t)size ? 0 : FAIL_IO(ctx, "cannot read a picture");
}

static void add_big_endian(Buffer *out, uint32_t value) {
    buffer_append(out, (Slice){(const char *)&(uint32_t){htonl(value)}, sizeof value});
}

static void add_png_chunk(Buffer *out, const char *type, Slice data) {
    add_big_endian(out, (uint32_t)data.size);
    buffer_add(out, type);
    buffer_append(out, data);
    add_big_endian(
        out, crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), (const uint8_t *)data.data, data.size));
}

/* Each row is stored as its difference from the one above, which on a page is mostly zeros. */
int raster_write_png(Context *ctx, const Raster *raster, int file) {
    SCRATCH(scratch, ctx);
    size_t stride = (size_t)raster->width * CHANNELS, size = (stride + 1) * raster->height;
    uint8_t *filtered = context_allocate(&scratch, size), *zeros = NEW_ARRAY(&scratch, uint8_t, stride);
    NEED(filtered && zeros);
    for (size_t y = 0; y < raster->height; y++) {
        uint8_t *restrict to = filtered + y * (stride + 1);
        const uint8_t *restrict row = raster->pixels + y * stride, *restrict above = y ? row - stride : zeros;
        *to++ = FILTER_UP;
        if (!memcmp(row, above, stride))
            memset(to, 0, stride);
        else
            for (size_t at = 0; at < stride; at++)
                to[at] = (uint8_t)(row[at] - above[at]);
    }
    ChunkList chunks = {0};
    TRY(chunks_add(&chunks, &scratch, (Slice){(const char *)filtered, size}));
    BUFFER(data, ctx);
    BUFFER(png, ctx);
    buffer_add(&png, "\x89PNG\r\n\x1A\n");
    add_big_endian(&data, raster->width);
    add_big_endian(&data, raster->height);
    buffer_append(&data, (Slice){"\x08\x02\0\0\0", 5});
    add_png_chunk(&png, "IHDR", buffer_slice(&data));
    data.size = 0;
    buffer_add(&data, "\x78\x01");
    EACH (chunk, &chunks)
        buffer_append(&data, chunk->deflated);
    buffer_append(&data, (Slice){"\x03\x00", 2});
    add_big_endian(&data, isal_adler32(1, filtered, size));
    add_png_chunk(&png, "IDAT", buffer_slice(&data));
    add_png_chunk(&png, "IEND", slice_of(""));
    TRY(context_check(ctx));
    return file_write_all(file, buffer_slice(&png)) ? 0 : FAIL_IO(ctx, "cannot write a picture");
}

static void average(uint8_t *pixel, const Raster *from, Frame covered) {
    uint64_t sums[CHANNELS] = {0};
    for (int64_t y = covered.y; y < covered.y + covered.height; y++)
        for (int64_t at = 0; at < covered.width * CHANNELS; at++)
            sums[at % CHANNELS] += pixel_at(from, covered.x, y)[at];
    for (int channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = (uint8_t)(sums[channel] / (uint64_t)(covered.width * covered.height));
}

int raster_shrink(Raster *out, Context *ctx, const Raster *from, uint32_t width, uint32_t height) {
    TRY(raster_new(out, ctx, width, height, 0));
    for (int64_t y = 0; y < height; y++) {
        int64_t top = y * from->height / height, bottom = ((y + 1) * from->height + height - 1) / height;
        for (int64_t x = 0; x < width; x++) {
            int64_t left = x * from->width / width, right = ((x + 1) * from->width + width - 1) / width;
            average(pixel_at(out, x, y), from, (Frame){left, top, right - left, bottom - top});
        }
    }
    return 0;
}

Frame raster_content(const Raster *raster, Frame within) {
    within = clipped(raster, within);
    int64_t left = INT32_MAX, right = -1, top = -1, bottom = -1;
    for (int64_t y = within.y; y < within.y + within.height; y++) {
        for (int64_t x = within.x; x < within.x + within.width; x++) {
            const uint8_t *pixel = pixel_at(raster, x, y);
            if ((pixel[0] & pixel[1] & pixel[2]) == UINT8_MAX)
                continue;
            left = MIN(left, x);
            right = MAX(right, x);
            top = top < 0 ? y : top;
            bottom = y;
        }
    }
    return right < 0 ? (Frame){0} : (Frame){left, top, right - left + 1, bottom - top + 1};
}

void raster_trim(Raster *raster) {
    Frame kept = raster_content(raster, (Frame){0, 0, raster->width, raster->height});
    kept =
        clipped(raster, (Frame){kept.x - MARGIN, kept.y - MARGIN, kept.width + 2 * MARGIN, kept.height + 2 * MARGIN});
    for (int64_t y = 0; y < kept.height; y++)
        memmove(raster->pixels + y * kept.width * CHANNELS, pixel_at(raster, kept.x, kept.y + y),
                (size_t)kept.width * CHANNELS);
    raster->width = (uint32_t)kept.width;
    raster->height = (uint32_t)kept.height;
}

void raster_outline(Raster *raster, Frame frame, uint32_t colour) {
    raster_fill(raster, (Frame){frame.x, frame.y, frame.width, 1}, colour);
    raster_fill(raster, (Frame){frame.x, frame.y + frame.height - 1, frame.width, 1}, colour);
    raster_fill(raster, (Frame){frame.x, frame.y, 1, frame.height}, colour);
    raster_fill(raster, (Frame){frame.x + frame.width - 1, frame.y, 1, frame.height}, colour);
}

void raster_paste(Raster *onto, const Raster *from, int64_t x, int64_t y) {
    Frame shown = clipped(onto, (Frame){x, y, from->width, from->height});
    for (int64_t row = shown.y; row < shown.y + shown.height; row++)
        memcpy(pixel_at(onto, shown.x, row), pixel_at(from, shown.x - x, row - y), (size_t)shown.width * CHANNELS);
}

void raster_label(Raster *raster, int64_t x, int64_t y, uint64_t number, uint32_t colour) {
    static const uint8_t dots[10][DIGIT_ROWS] = {{14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},
                                                 {14, 17, 1, 2, 4, 8, 31},     {30, 1, 1, 14, 1, 1, 30},
                                                 {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14},
                                                 {14, 16, 16, 30, 17, 17, 14}, {31, 1, 2, 4, 4, 8, 8},
                                                 {14, 17, 17, 14, 17, 17, 14}, {14, 17, 17, 15, 1, 1, 14}};
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number), step = (DIGIT_COLUMNS + 1) * DOT;
    raster_fill(raster, (Frame){x, y, count * step + 3 * DOT, LABEL_HEIGHT}, colour);
    for (int place = 0; place < count; place++)
        for (int dot = 0; dot < DIGIT_ROWS * DIGIT_COLUMNS; dot++)
            if (dots[digits[place] - '0'][dot / DIGIT_COLUMNS] >> (DIGIT_COLUMNS - 1 - dot % DIGIT_COLUMNS) & 1)
                raster_fill(raster,
                            (Frame){x + place * step + (2 + dot % DIGIT_COLUMNS) * DOT,
                                    y + 3 + dot / DIGIT_COLUMNS * DOT, DOT, DOT},
                            0xFFFFFF);
}
