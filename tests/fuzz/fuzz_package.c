/* A file as raw bytes: what it is, its zip, its XML and relationships, and pictures' headers. */
#include "base/file.h"
#include "drawing/picture.h"
#include "fuzz/fuzz.h"

#define BYTES(literal) ((Slice){literal, sizeof(literal) - 1})

static void prepare(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'A'}]}");
    call("office_generate", "{'path':'a.docx'}");
    write_png("a.png", 2, 2);
    const Slice seeds[] = {
        read_file("a.xlsx"),
        read_file("a.docx"),
        read_file("a.png"),
        slice_of(read_part("a.xlsx", "xl/styles.xml")),
        BYTES("<a xmlns='u' xmlns:b='v' b:c='&#10;'><!--d--><?e f?><![CDATA[<]]><b:g xmlns=''/></a>"),
        BYTES("\xFF\xD8\xFF\xE0\0\4ab\xFF\xC0\0\x11\x08\0\2\0\2\3abcdefghi"),
        BYTES("GIF89a\2\0\2\0abcdefghijklmnopqrstuvwxyz"),
        BYTES("BM0123456789ab\x28\0\0\0\2\0\0\0\2\0\0\0abcdefgh"),
        BYTES("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1W\0o\0r\0k\0b\0o\0o\0k\0"),
        BYTES("%PDF-1.4"),
        BYTES("{\\rtf1 a}"),
        BYTES("<html><table>")};
    for (size_t index = 0; index < COUNT(seeds); index++)
        seed((Slice){0}, seeds[index]);
}

static void write_and_parse_again(Context *ctx, const XmlNode *root) {
    BUFFER(written, ctx);
    XmlNode *again;
    xml_write(&written, ctx, root->parent, false);
    REQUIRE(xml_parse(&again, ctx, buffer_slice(&written), "what was written") != QUIRE_CORRUPT, "%s",
            ctx->call->error.message);
}

static void run(Context *ctx, Slice input) {
    ImageInfo picture;
    Sniffed kind;
    XmlNode *root;
    int file;
    image_inspect(&picture, input);
    if (slice_starts(input, "<") && !xml_parse(&root, ctx, input, "the input"))
        write_and_parse_again(ctx, root);
    if (file_temporary_with(&file, ctx, input) || sniff_file(&kind, ctx, file, "input") || !kind.package)
        return;
    EACH (part, &kind.package->parts)
        if (!part_load_relationships(*part) && *part_content_type(*part) && !part_xml(&root, *part) &&
            *part == kind.package->main)
            xml_set(ctx, root, "changed", "1");
    Package *saved;
    if (!package_save_temporary(&file, kind.package))
        REQUIRE(package_open(&saved, ctx, file) != QUIRE_CORRUPT, "what was saved: %s", ctx->call->error.message);
}

const Target target = {prepare, run, NULL};
