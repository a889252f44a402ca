#include "opc/sniff.h"

#include "base/file.h"

#define OFFICE "application/vnd.openxmlformats-officedocument."

enum { OLE_BLOCK = 64 << 10, OLE_ENTRY = 128, OLE_NAME_SIZE_AT = 64, OLE_TYPE_AT = 66, OLE_STREAM = 2 };

static const PackageKind kinds[] = {
    {"xlsx", FAMILY_WORKBOOK, OFFICE "spreadsheetml.sheet.main+xml", false},
    {"xltx", FAMILY_WORKBOOK, OFFICE "spreadsheetml.template.main+xml", false},
    {"xlsm", FAMILY_WORKBOOK, "application/vnd.ms-excel.sheet.macroEnabled.main+xml", true},
    {"xltm", FAMILY_WORKBOOK, "application/vnd.ms-excel.template.macroEnabled.main+xml", true},
    {"xlam", FAMILY_WORKBOOK, "application/vnd.ms-excel.addin.macroEnabled.main+xml", true},
    {"docx", FAMILY_DOCUMENT, OFFICE "wordprocessingml.document.main+xml", false},
    {"dotx", FAMILY_DOCUMENT, OFFICE "wordprocessingml.template.main+xml", false},
    {"docm", FAMILY_DOCUMENT, "application/vnd.ms-word.document.macroEnabled.main+xml", true},
    {"dotm", FAMILY_DOCUMENT, "application/vnd.ms-word.template.macroEnabledTemplate.main+xml", true},
    {"pptx", FAMILY_DECK, OFFICE "presentationml.presentation.main+xml", false},
    {"potx", FAMILY_DECK, OFFICE "presentationml.template.main+xml", false},
    {"ppsx", FAMILY_DECK, OFFICE "presentationml.slideshow.main+xml", false},
    {"pptm", FAMILY_DECK, "application/vnd.ms-powerpoint.presentation.macroEnabled.main+xml", true},
    {"potm", FAMILY_DECK, "application/vnd.ms-powerpoint.template.macroEnabled.main+xml", true},
    {"ppsm", FAMILY_DECK, "application/vnd.ms-powerpoint.slideshow.macroEnabled.main+xml", true},
};

const PackageKind *package_kind_by_extension(const char *extension) {
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (text_equal(kinds[index].extension, extension))
            return &kinds[index];
    return NULL;
}

const char *family_format(Family family) {
    return (const char *const[]){"", "xlsx", "docx", "pptx", "pdf"}[family];
}

static int unsupported(Context *ctx, const char *name, const char *what) {
    return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT,
                "quire reads Excel, Word and PowerPoint files (old and new), OpenDocument, RTF and PDF. The content "
                "decides, not the extension.",
                "%s %s", name, what);
}

static int sniff_package(Sniffed *out, Context *ctx, int file, const char *name) {
    Package *package;
    TRY(package_open(&package, ctx, file));
    const char *type = part_content_type(package->main);
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (text_equal_caseless(kinds[index].content_type, type))
            *out = (Sniffed){kinds[index].extension, kinds[index].family, package};
    if (text_ends(package->main->name, ".bin"))
        *out = (Sniffed){"xlsb", FAMILY_WORKBOOK, NULL};
    if (out->family)
        return 0;
    XmlNode *root;
    TRY(part_xml(&root, package->main));
    Family family = (Family)(text_index(root->name, "x:workbook w:document p:presentation") + 1);
    *out = (Sniffed){family_format(family), family, package};
    return family ? 0 : unsupported(ctx, name, "is a package, but not a workbook, a document or a deck");
}

static bool names_stream(const char *entry, const char *name) {
    size_t size = strlen(name);
    if ((uint8_t)entry[OLE_NAME_SIZE_AT] != size * 2 + 2 || entry[OLE_TYPE_AT] != OLE_STREAM)
        return false;
    for (size_t at = 0; at < size; at++)
        if (to_lower(entry[at * 2]) != to_lower(name[at]) || entry[at * 2 + 1])
            return false;
    return true;
}

/* Directory entries lie on 128-byte boundaries ([MS-CFB] 2.6), so stream names are found with no chain followed. An
 * embedded object's streams show too: the extension breaks such a tie, and else the order here does. */
static int sniff_ole(Sniffed *out, Context *ctx, int file, const char *name) {
    static const struct {
        const char *stream;
        Sniffed sniffed;
    } signs[] = {{"EncryptedPackage", {0}},
                 {"PowerPoint Document", {"ppt", FAMILY_DECK, NULL}},
                 {"WordDocument", {"doc", FAMILY_DOCUMENT, NULL}},
                 {"Workbook", {"xls", FAMILY_WORKBOOK, NULL}},
                 {"Book", {"xls", FAMILY_WORKBOOK, NULL}}};
    bool found[COUNT(signs)] = {0};
    char block[OLE_BLOCK];
    ssize_t got;
    for (off_t offset = 0; (got = pread(file, block, sizeof block, offset)) > 0; offset += got)
        for (ssize_t at = 0; at + OLE_ENTRY <= got; at += OLE_ENTRY)
            for (size_t index = 0; index < COUNT(signs); index++)
                found[index] |= names_stream(block + at, signs[index].stream);
    if (found[0])
        return FAIL(ctx, QUIRE_ENCRYPTED, "Ask for a copy that has no password.", "%s is encrypted with a password",
                    name);
    for (size_t index = 1; index < COUNT(signs); index++)
        if (found[index] && (!out->family || text_equal(path_extension(ctx, name), signs[index].sniffed.format)))
            *out = signs[index].sniffed;
    return out->family ? 0
                       : unsupported(ctx, name,
                                     "is an OLE file that holds no Excel, Word or PowerPoint content, or is cut short");
}

int sniff_file(Sniffed *out, Context *ctx, int file, const char *name) {
    static const struct {
        const char *mark;
        Sniffed sniffed;
    } open_formats[] = {{"application/vnd.oasis.opendocument.spreadsheet", {"ods", FAMILY_WORKBOOK, NULL}},
                        {"application/vnd.oasis.opendocument.text", {"odt", FAMILY_DOCUMENT, NULL}},
                        {"application/vnd.oasis.opendocument.presentation", {"odp", FAMILY_DECK, NULL}}};
    char start[1024];
    ssize_t got = pread(file, start, sizeof start, 0);
    if (got < 0)
        return FAIL_IO(ctx, "cannot read %s", name);
    Slice head = {start, (size_t)got};
    *out = (Sniffed){0};
    if (slice_starts(head, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"))
        return sniff_ole(out, ctx, file, name);
    if (slice_starts(head, "PK")) {
        for (size_t index = 0; index < COUNT(open_formats); index++)
            if (slice_contains((Slice){start, MIN(head.size, 160)}, open_formats[index].mark))
                *out = open_formats[index].sniffed;
        return out->family ? 0 : sniff_package(out, ctx, file, name);
    }
    /* Excel 2 to 4 and Word 2 wrote no OLE container. */
    if (head.size > 8 && start[0] == 9 && start[1] <= 8 && !(start[1] & 1) && start[2] >= 4 && start[2] <= 16 &&
        !start[3])
        *out = (Sniffed){"xls", FAMILY_WORKBOOK, NULL};
    else if (slice_starts(head, "\xDB\xA5") || slice_starts(head, "\x9B\xA5"))
        *out = (Sniffed){"doc", FAMILY_DOCUMENT, NULL};
    else if (slice_starts(head, "{\\rt"))
        *out = (Sniffed){"rtf", FAMILY_DOCUMENT, NULL};
    else if (slice_contains(head, "%PDF-"))
        *out = (Sniffed){"pdf", FAMILY_PDF, NULL};
    return out->family ? 0 : unsupported(ctx, name, got ? "is not an Office document" : "is empty");
}
