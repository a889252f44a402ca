#include "drawing/picture.h"

#include "base/digest.h"
#include "base/file.h"
#include "drawing/length.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

static uint32_t big_endian(Slice bytes, size_t at, size_t size) {
    uint32_t value = 0;
    for (size_t index = 0; index < size && at + size <= bytes.size; index++)
        value = value << 8 | (uint8_t)bytes.data[at + index];
    return value;
}

static uint32_t little_endian(Slice bytes, size_t at, size_t size) {
    return __builtin_bswap32(big_endian(bytes, at, size)) >> (32 - 8 * size);
}

/* Where the byte that holds the orientation lies, if that turns or mirrors the picture; else 0. */
static size_t orientation_place(Slice tiff) {
    enum { ORIENTATION = 0x0112, ENTRY = 12 };
    bool is_big = slice_starts(tiff, "MM");
    uint32_t (*number)(Slice, size_t, size_t) = is_big ? big_endian : little_endian;
    size_t first = (size_t)number(tiff, 4, 4) + 2, count = number(tiff, first - 2, 2);
    for (size_t at = first; at < first + count * ENTRY; at += ENTRY)
        if (number(tiff, at, 2) == ORIENTATION && number(tiff, at + 8, 2) >= 2 && number(tiff, at + 8, 2) <= 8)
            return at + 8 + is_big;
    return 0;
}

int exif_orientation(Slice tiff) {
    size_t place = orientation_place(tiff);
    return place ? (int)big_endian(tiff, place, 1) : 0;
}

/* The size is in the first start-of-frame segment: C0 to CF, less C4, C8 and CC. EXIF data comes before it, in E1. */
static ImageInfo inspect_jpeg(Slice bytes) {
    Slice exif = {0};
    for (size_t at = 2; big_endian(bytes, at, 1) == 0xFF;) {
        uint32_t marker = big_endian(bytes, at + 1, 1);
        if (marker == 0xE1 && at + 10 < bytes.size && slice_starts(slice_from(bytes, at + 4), "Exif") && !exif.data)
            exif = slice_from(bytes, at + 10);
        if (marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            return (ImageInfo){"jpeg", big_endian(bytes, at + 7, 2), big_endian(bytes, at + 5, 2),
                               exif_orientation(exif), exif};
        at += marker == 0xFF ? 1 : 2 + big_endian(bytes, at + 2, 2);
    }
    return (ImageInfo){0};
}

/* A chunk is its length, its name, its data and a checksum. */
static ImageInfo inspect_png(Slice bytes) {
    ImageInfo image = {"png", big_endian(bytes, 16, 4), big_endian(bytes, 20, 4), 0, {0}};
    for (size_t at = 8; at + 12 <= bytes.size; at += 12 + (size_t)big_endian(bytes, at, 4))
        if (slice_starts(slice_from(bytes, at + 4), "eXIf") && at + 12 + big_endian(bytes, at, 4) <= bytes.size)
            image.exif = (Slice){bytes.data + at + 8, big_endian(bytes, at, 4)};
    image.orientation = exif_orientation(image.exif);
    return image;
}

bool image_inspect(ImageInfo *out, Slice bytes) {
    *out = (ImageInfo){0};
    if (slice_starts(bytes, "\x89PNG\r\n\x1A\n"))
        *out = inspect_png(bytes);
    else if (slice_starts(bytes, "\xFF\xD8"))
        *out = inspect_jpeg(bytes);
    else if (slice_starts(bytes, "GIF8"))
        *out = (ImageInfo){"gif", little_endian(bytes, 6, 2), little_endian(bytes, 8, 2), 0, {0}};
    else if (slice_starts(bytes, "BM") && little_endian(bytes, 14, 4) >= 40 && little_endian(bytes, 14, 4) <= 124)
        *out = (ImageInfo){
            "bmp", little_endian(bytes, 18, 4), (uint32_t)llabs((int32_t)little_endian(bytes, 22, 4)), 0, {0}};
    return out->width && out->height;
}

typedef struct StoredPicture {
    Part *pixels, *vector;
    int64_t width, height;
    int orientation;
} StoredPicture;

static int store_part(Part **out, Edit *edit, Slice bytes, const char *extension, const char *type) {
    Context *ctx = edit->ctx;
    const char *name = text_format(ctx, "%s/media/image-%.16s.%s", path_folder(ctx, edit->package->main->name),
                                   digest_of(bytes).hex, extension);
    *out = package_find(edit->package, name);
    if (*out)
        return 0;
    TRY(package_add(out, edit->package, name + (*name == '/'), text_format(ctx, "image/%s", type)));
    return part_set_bytes(*out, bytes);
}

/* `size` is NULL for a photo. */
static int redraw(Slice *bytes, ImageInfo *image, double size[2], Edit *edit, const char *path) {
    Context *ctx = edit->ctx;
    BUFFER(drawn, ctx);
    int status = edit->host->redraw_picture(&drawn, size, edit->host->self, *bytes, path);
    if (status == QUIRE_SANDBOX_UNAVAILABLE)
        return FAIL(ctx, status, "Set up the sandbox with quire setup, or give the picture as an upright PNG or JPEG.",
                    "%s %s, which takes the sandbox: %s", path,
                    size ? "needs a PNG drawn of it" : "has to be turned upright to serve as a background",
                    text_copy(ctx, ctx->call->error.message));
    TRY(status);
    *bytes = slice_keep(ctx, buffer_slice(&drawn));
    if (!image_inspect(image, *bytes) || (size && !(size[0] > 0 && size[1] > 0)))
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Convert it to PNG or JPEG.", "the sandbox made no picture of %s", path);
    return 0;
}

/* A copy that differs in that one byte, and in a PNG in the checksum of its chunk. */
static int clear_orientation(Slice *bytes, Context *ctx, const ImageInfo *image) {
    uint8_t *copy = NEW_ARRAY(ctx, uint8_t, bytes->size);
    NEED(copy);
    memcpy(copy, bytes->data, bytes->size);
    uint8_t *exif = copy + (image->exif.data - bytes->data);
    exif[orientation_place(image->exif)] = 1;
    if (text_equal(image->extension, "png")) {
        uint32_t sum = (uint32_t)crc32_z(0, exif - 4, image->exif.size + 4);
        for (size_t index = 0; index < 4; index++)
            exif[image->exif.size + index] = (uint8_t)(sum >> (24 - 8 * index));
    }
    bytes->data = (const char *)copy;
    return 0;
}

static int store(StoredPicture *out, Edit *edit, const char *path, bool is_fill) {
    Context *ctx = edit->ctx;
    Slice file;
    ImageInfo image;
    double size[2];
    TRY(edit_read_file(&file, edit, path));
    Slice bytes = file;
    bool is_vector = !image_inspect(&image, file);
    if (is_vector && !slice_contains(file, "<svg"))
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Convert it to PNG or JPEG.",
                    "%s is not a PNG, JPEG, GIF, BMP or SVG picture", path);
    if (is_vector || (image.orientation && is_fill))
        TRY(redraw(&bytes, &image, is_vector ? size : NULL, edit, path));
    else if (image.orientation)
        TRY(clear_orientation(&bytes, ctx, &image));
    bool is_sideways = orientation_is_sideways(image.orientation);
    *out = (StoredPicture){.width = (int64_t)(is_sideways ? image.height : image.width) * EMU_PER_PIXEL,
                           .height = (int64_t)(is_sideways ? image.width : image.height) * EMU_PER_PIXEL,
                           .orientation = image.orientation};
    if (is_vector) {
        *out = (StoredPicture){.width = MAX(length_emu(size[0]), 1), .height = MAX(length_emu(size[1]), 1)};
        TRY(store_part(&out->vector, edit, file, "svg", "svg+xml"));
    }
    return store_part(&out->pixels, edit, bytes, image.extension, image.extension);
}

static bool is_gone(const Edit *edit, const Part *part) {
    return part && package_find(edit->package, part->name) != part;
}

static int add(Picture *out, Edit *edit, Part *from, const char *path, bool is_fill) {
    Context *ctx = edit->ctx;
    if (strstr(path, "://") || text_starts(path, "data:"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Put the picture in the workspace and give its path.",
                    "the picture %s is a URL, and quire fetches nothing", text_brief(ctx, path, 100));
    const char *key = text_format(ctx, "%d%s", is_fill, path);
    StoredPicture *stored = map_get(&edit->pictures, key);
    Relationship *link, *vector = NULL;
    if (!stored || is_gone(edit, stored->pixels) || is_gone(edit, stored->vector)) {
        NEED(stored = NEW(ctx, StoredPicture));
        TRY(store(stored, edit, path, is_fill));
        TRY(map_put(ctx, &edit->pictures, key, stored));
    }
    TRY(part_link(&link, from, "image", stored->pixels));
    if (stored->vector)
        TRY(part_link(&vector, from, "image", stored->vector));
    *out = (Picture){link->id, stored->width, stored->height, vector ? vector->id : NULL, stored->orientation};
    return 0;
}

int picture_add(Picture *out, Edit *edit, Part *from, const char *path) {
    return add(out, edit, from, path, false);
}

int picture_add_as_fill(Picture *out, Edit *edit, Part *from, const char *path) {
    return add(out, edit, from, path, true);
}

void picture_fill_blip(Context *ctx, XmlNode *blip, const Picture *picture) {
    xml_set(ctx, blip, "r:embed", picture->relationship_id);
    if (picture->vector_id)
        xml_build(ctx, blip,
                  "<a:extLst><a:ext uri='{96DAC541-7B7A-43D3-8B79-37D633B846F1}'><asvg:svgBlip "
                  "r:embed='%s'/></a:ext></a:extLst>",
                  picture->vector_id);
}

void picture_shrink_to(Picture *picture, int64_t width, int64_t height) {
    double scale = fmin(1, fmin((double)width / (double)picture->width, (double)height / (double)picture->height));
    picture->width = llround((double)picture->width * scale);
    picture->height = llround((double)picture->height * scale);
}
