#include "drawing/picture.h"

#include "base/digest.h"
#include "base/file.h"

#include <math.h>
#include <stdlib.h>

static uint32_t big_endian(Slice bytes, size_t at, size_t size) {
    uint32_t value = 0;
    for (size_t index = 0; index < size && at + size <= bytes.size; index++)
        value = value << 8 | (uint8_t)bytes.data[at + index];
    return value;
}

static uint32_t little_endian(Slice bytes, size_t at, size_t size) {
    return __builtin_bswap32(big_endian(bytes, at, size)) >> (32 - 8 * size);
}

/* The size is in the first start-of-frame segment: C0 to CF, less C4, C8 and CC. */
static ImageInfo inspect_jpeg(Slice bytes) {
    for (size_t at = 2; big_endian(bytes, at, 1) == 0xFF;) {
        uint32_t marker = big_endian(bytes, at + 1, 1);
        if (marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            return (ImageInfo){"jpeg", big_endian(bytes, at + 7, 2), big_endian(bytes, at + 5, 2)};
        at += marker == 0xFF ? 1 : 2 + big_endian(bytes, at + 2, 2);
    }
    return (ImageInfo){0};
}

bool image_inspect(ImageInfo *out, Slice bytes) {
    *out = (ImageInfo){0};
    if (slice_starts(bytes, "\x89PNG\r\n\x1A\n"))
        *out = (ImageInfo){"png", big_endian(bytes, 16, 4), big_endian(bytes, 20, 4)};
    else if (slice_starts(bytes, "\xFF\xD8"))
        *out = inspect_jpeg(bytes);
    else if (slice_starts(bytes, "GIF8"))
        *out = (ImageInfo){"gif", little_endian(bytes, 6, 2), little_endian(bytes, 8, 2)};
    else if (slice_starts(bytes, "BM") && little_endian(bytes, 14, 4) >= 40 && little_endian(bytes, 14, 4) <= 124)
        *out = (ImageInfo){"bmp", little_endian(bytes, 18, 4), (uint32_t)llabs((int32_t)little_endian(bytes, 22, 4))};
    return out->width && out->height;
}

int picture_add(Picture *out, Edit *edit, Part *from, const char *path) {
    Context *ctx = edit->ctx;
    if (strstr(path, "://") || text_starts(path, "data:"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Put the picture in the workspace and give its path.",
                    "the picture %s is a URL, and quire fetches nothing", text_brief(ctx, path, 100));
    Slice bytes;
    ImageInfo image;
    TRY(edit_read_file(&bytes, edit, path));
    if (!image_inspect(&image, bytes))
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Convert it to PNG or JPEG.",
                    "%s is not a PNG, JPEG, GIF or BMP picture", path);
    const char *name = text_format(ctx, "%s/media/image-%.16s.%s", path_folder(ctx, edit->package->main->name),
                                   digest_of(bytes).hex, image.extension);
    Part *part = package_find(edit->package, name);
    if (!part) {
        TRY(package_add(&part, edit->package, name + (*name == '/'), text_format(ctx, "image/%s", image.extension)));
        TRY(part_set_bytes(part, bytes));
    }
    Relationship *link;
    TRY(part_link(&link, from, "image", part));
    *out = (Picture){link->id, (int64_t)image.width * EMU_PER_PIXEL, (int64_t)image.height * EMU_PER_PIXEL};
    return 0;
}

void picture_shrink_to(Picture *picture, int64_t width, int64_t height) {
    double scale = fmin(1, fmin((double)width / (double)picture->width, (double)height / (double)picture->height));
    picture->width = llround((double)picture->width * scale);
    picture->height = llround((double)picture->height * scale);
}
