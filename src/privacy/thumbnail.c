/* Blanking a thumbnail where it stands, so that an edit changes nothing else in the package. */
#include "privacy/contents.h"

#define BYTES(text) ((Slice){text, sizeof(text) - 1})

/* One white pixel. Each Huffman table has one code: for the ten bits of its brightness, and for the end of the block.
 */
static void add_jpeg(Buffer *out) {
    enum { COEFFICIENTS = 64, LONGER_CODES = 15 };
    buffer_append(out, BYTES("\xFF\xD8\xFF\xE0\0\x10JFIF\0\1\1\0\0\1\0\1\0\0\xFF\xDB\0\x43\0"));
    buffer_repeat(out, 1, COEFFICIENTS);
    buffer_append(out, BYTES("\xFF\xC0\0\x0B\x08\0\1\0\1\1\1\x11\0\xFF\xC4\0\x26\0\1"));
    buffer_repeat(out, 0, LONGER_CODES);
    buffer_append(out, BYTES("\x0A\x10\1"));
    buffer_repeat(out, 0, LONGER_CODES + 1);
    buffer_append(out, BYTES("\xFF\xDA\0\x08\1\1\0\0\x3F\0\x7F\x0F\xFF\xD9"));
}

/* The same: the signature, IHDR, IDAT and IEND. */
static void add_png(Buffer *out) {
    buffer_append(
        out,
        BYTES("\x89\x50\x4E\x47\x0D\x0A\x1A\x0A"
              "\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01\x08\x00\x00\x00\x00\x3A\x7E\x9B\x55"
              "\x00\x00\x00\x0A\x49\x44\x41\x54\x78\x9C\x63\xF8\x0F\x00\x01\x01\x01\x00\xB1\x38\xF6\x14"
              "\x00\x00\x00\x00\x49\x45\x4E\x44\xAE\x42\x60\x82"));
}

/* A header and the last record (MS-WMF 2.3.2.2). */
static void add_wmf(Buffer *out) {
    buffer_append(out, BYTES("\1\0\x09\0\0\3\x0C\0\0\0\0\0\3\0\0\0\0\0\3\0\0\0\0\0"));
}

/* A header and the last record (MS-EMF 2.3.4), in little-endian words. */
static void add_emf(Buffer *out) {
    static const uint32_t words[] = {1, 88, 0, 0, 1,    1,   0,   0,   26, 26, 0x464D4520, 0x10000, 108, 2,
                                     1, 0,  0, 0, 1024, 768, 270, 203, 14, 20, 0,          16,      20};
    for (size_t index = 0; index < COUNT(words) * sizeof *words; index++)
        buffer_put(out, (char)(words[index / sizeof *words] >> index % sizeof *words * 8));
}

int package_blank_thumbnail(Package *package, Part *thumbnail) {
    static const struct {
        const char *types;
        void (*add)(Buffer *out);
    } blanks[] = {{"image/jpeg image/jpg", add_jpeg},
                  {"image/png", add_png},
                  {"image/x-wmf image/wmf", add_wmf},
                  {"image/x-emf image/emf", add_emf}};
    BUFFER(bytes, package->ctx);
    for (size_t index = 0; index < COUNT(blanks); index++)
        if (text_in(part_content_type(thumbnail), blanks[index].types))
            blanks[index].add(&bytes);
    return bytes.size ? part_set_bytes(thumbnail, buffer_slice(&bytes)) : part_unlink_kind(package->root, "thumbnail");
}
