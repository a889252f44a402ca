#include "privacy/metadata.h"

#include "drawing/picture.h"

enum { JPEG_SCAN = 0xDA, JPEG_END = 0xD9, JPEG_APP0 = 0xE0, JPEG_APP1 = 0xE1, JPEG_APP15 = 0xEF, JPEG_COMMENT = 0xFE };
enum { EXIF_ENTRY = 12, PNG_FRAME = 12 };
enum {
    GIF_HEADER = 13,
    GIF_EXTENSION = 0x21,
    GIF_IMAGE = 0x2C,
    GIF_END = 0x3B,
    GIF_COMMENT = 0xFE,
    GIF_APPLICATION = 0xFF
};

enum { TIFF_MAGIC = 42, TIFF_HEADER = 8, TIFF_TEXT = 2, TIFF_DEEPEST = 2, TIFF_MOST_ENTRIES = 20000 };
enum {
    TIFF_LAST_FIELD = 532,
    TIFF_EXIF = 34665,
    TIFF_PROFILE = 34675,
    TIFF_GPS = 34853,
    TIFF_INTEROPERABILITY = 40965
};

/* 0 past the end. */
static size_t number_at(Slice bytes, size_t at, size_t size, bool is_big_endian) {
    size_t value = 0;
    for (size_t index = 0; index < size && at + size <= bytes.size; index++)
        value = value << 8 | (uint8_t)bytes.data[at + (is_big_endian ? index : size - 1 - index)];
    return value;
}

static size_t byte_at(Slice bytes, size_t at) {
    return number_at(bytes, at, 1, true);
}

/* An EXIF segment that says which way is up, and nothing else (CIPA DC-008, 4.5.4). */
static void add_orientation(Buffer *out, Slice tiff) {
    static const char head[] = "\xFF\xE1\0\x22"
                               "Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    if (!exif_orientation(tiff))
        return;
    buffer_append(out, (Slice){head, sizeof head - 1});
    buffer_put(out, (char)exif_orientation(tiff));
    buffer_repeat(out, 0, 6);
}

/* Where the coded pixels end: at a marker that is no restart. */
static size_t scan_end(Slice file, size_t at) {
    for (; at + 1 < file.size; at++)
        if (byte_at(file, at) == 0xFF && byte_at(file, at + 1) && (byte_at(file, at + 1) & 0xF8) != 0xD0)
            return at;
    return file.size;
}

static bool split_jpeg(Buffer *picture, Buffer *metadata, Slice file) {
    size_t at = 2;
    if (!file.data)
        return false;
    buffer_append(picture, (Slice){file.data, at});
    while (at < file.size) {
        size_t marker = byte_at(file, at + 1), end = at + 2 + number_at(file, at + 2, 2, true);
        if (byte_at(file, at) != 0xFF)
            return false;
        if (marker == JPEG_END) { /* Phones put further pictures after it. */
            buffer_append(picture, (Slice){file.data + at, 2});
            buffer_append(metadata, slice_from(file, at + 2));
            return true;
        }
        if (marker == 0xFF) {
            at++;
            continue;
        }
        if (end > file.size || end < at + 4)
            return false;
        Slice segment = {file.data + at, (marker == JPEG_SCAN ? scan_end(file, end) : end) - at},
              body = slice_from(segment, 4);
        bool is_needed = slice_starts(body, "JFIF") || slice_starts(body, "ICC_PROFILE") ||
                         (marker == JPEG_APP15 - 1 && slice_starts(body, "Adobe"));
        bool is_remark = marker == JPEG_COMMENT || (marker >= JPEG_APP0 && marker <= JPEG_APP15 && !is_needed);
        buffer_append(is_remark ? metadata : picture, segment);
        if (marker == JPEG_APP1 && body.size > 6 && slice_starts(body, "Exif"))
            add_orientation(picture, slice_from(body, 6));
        at += segment.size;
    }
    return true;
}

static bool split_png(Buffer *picture, Buffer *metadata, Slice file) {
    char type[5] = "";
    size_t at = 8;
    buffer_append(picture, (Slice){file.data, at});
    while (at + PNG_FRAME <= file.size && !text_equal(type, "IEND")) {
        size_t size = number_at(file, at, 4, true) + PNG_FRAME;
        if (size > file.size - at)
            return false;
        memcpy(type, file.data + at + 4, 4);
        bool is_needed = *type == to_upper(*type) ||
                         text_in(type, "tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT msOG");
        buffer_append(is_needed ? picture : metadata, (Slice){file.data + at, size});
        at += size;
    }
    buffer_append(metadata, slice_from(file, at));
    return true;
}

static size_t gif_palette(size_t flags) {
    return flags & 0x80 ? (size_t)3 << ((flags & 7) + 1) : 0;
}

static bool split_gif(Buffer *picture, Buffer *metadata, Slice file) {
    size_t at = GIF_HEADER + gif_palette(byte_at(file, 10));
    if (!file.data || at >= file.size)
        return false;
    buffer_append(picture, (Slice){file.data, at});
    while (byte_at(file, at) == GIF_EXTENSION || byte_at(file, at) == GIF_IMAGE) {
        size_t label = byte_at(file, at) == GIF_EXTENSION ? byte_at(file, at + 1) : 0,
               end = label ? at + 2 : at + 11 + gif_palette(byte_at(file, at + 9));
        while (byte_at(file, end))
            end += byte_at(file, end) + 1;
        if (++end > file.size)
            return false;
        Slice block = {file.data + at, end - at};
        bool is_remark =
            label == GIF_COMMENT || (label == GIF_APPLICATION && !slice_starts(slice_from(block, 3), "NETSCAPE"));
        buffer_append(is_remark ? metadata : picture, block);
        at = end;
    }
    buffer_put(picture, GIF_END);
    return byte_at(file, at) == GIF_END;
}

bool picture_split_metadata(Buffer *picture, Buffer *metadata, Slice file) {
    if (slice_starts(file, "\xFF\xD8"))
        return split_jpeg(picture, metadata, file);
    if (slice_starts(file, "\x89PNG\r\n\x1A\n"))
        return split_png(picture, metadata, file);
    return slice_starts(file, "GIF8") && split_gif(picture, metadata, file);
}

typedef struct Tiff {
    Slice file; /* As it came. */
    char *copy;
    bool is_big_endian;
    size_t entries_left, bytes_left; /* Directories may lead in a circle, and values may overlap. */
} Tiff;

static size_t tiff_number(const Tiff *tiff, size_t at, size_t size) {
    return number_at(tiff->file, at, size, tiff->is_big_endian);
}

/* The fields of TIFF 6.0 that are no text, and the colour profile. */
static bool tiff_needs(const Tiff *tiff, size_t entry) {
    size_t tag = tiff_number(tiff, entry, 2);
    return tag == TIFF_PROFILE || (tag <= TIFF_LAST_FIELD && tiff_number(tiff, entry + 2, 2) != TIFF_TEXT);
}

/* A value of up to four bytes lies in its entry. */
static void blank_value(Tiff *tiff, size_t entry) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
    size_t type = tiff_number(tiff, entry + 2, 2), at = tiff_number(tiff, entry + 8, 4),
           size = (type < COUNT(sizes) ? sizes[type] : 0) * tiff_number(tiff, entry + 4, 4);
    if (size <= 4 || at + size > tiff->file.size || size > tiff->bytes_left)
        return;
    tiff->bytes_left -= size;
    memset(tiff->copy + at, 0, size);
}

/* Closes up the entries that stay, and gives the place of the next directory. An EXIF or GPS one keeps none. */
static size_t blank_directory(Tiff *tiff, size_t at, int depth) {
    size_t count = tiff_number(tiff, at, 2), end = at + 2 + count * EXIF_ENTRY, kept = 0;
    if (at < TIFF_HEADER || end + 4 > tiff->file.size || count >= tiff->entries_left || depth > TIFF_DEEPEST)
        return 0;
    tiff->entries_left -= count + 1;
    memset(tiff->copy + at, 0, end + 4 - at);
    for (size_t entry = at + 2; entry < end; entry += EXIF_ENTRY) {
        size_t tag = tiff_number(tiff, entry, 2);
        if (!depth && tiff_needs(tiff, entry))
            memcpy(tiff->copy + at + 2 + kept++ * EXIF_ENTRY, tiff->file.data + entry, EXIF_ENTRY);
        else if (tag == TIFF_EXIF || tag == TIFF_GPS || tag == TIFF_INTEROPERABILITY)
            blank_directory(tiff, tiff_number(tiff, entry + 8, 4), depth + 1);
        else
            blank_value(tiff, entry);
    }
    tiff->copy[at + tiff->is_big_endian] = (char)kept;
    tiff->copy[at + !tiff->is_big_endian] = (char)(kept >> 8);
    memcpy(tiff->copy + at + 2 + kept * EXIF_ENTRY, tiff->file.data + end, 4);
    return tiff_number(tiff, end, 4);
}

bool tiff_blank_metadata(Buffer *picture, Slice file) {
    Tiff tiff = {.file = file,
                 .is_big_endian = slice_starts(file, "MM"),
                 .entries_left = TIFF_MOST_ENTRIES,
                 .bytes_left = 2 * file.size};
    if ((!tiff.is_big_endian && !slice_starts(file, "II")) || tiff_number(&tiff, 2, 2) != TIFF_MAGIC)
        return false;
    buffer_append(picture, file);
    if (picture->size != file.size)
        return false;
    tiff.copy = picture->data;
    for (size_t at = tiff_number(&tiff, 4, 4); at;)
        at = blank_directory(&tiff, at, 0);
    return !slice_equal(buffer_slice(picture), file);
}
