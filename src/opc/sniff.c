#include "opc/sniff.h"

#include "base/csv.h"
#include "base/file.h"
#include "opc/internal.h"

#define OFFICE "application/vnd.openxmlformats-officedocument."

enum {
    OLE_BLOCK = 64 << 10,
    OLE_ENTRY = 128,
    OLE_SMALL_SECTOR = 64,
    OLE_NAME_SIZE_AT = 64,
    OLE_TYPE_AT = 66,
    OLE_STREAM = 2
};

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
    return (const char *const[]){"", "xlsx", "docx", "pptx", "pdf", "png"}[family];
}

static int unsupported(Context *ctx, const char *name, const char *what) {
    return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT,
                "quire reads Excel, Word and PowerPoint files (old and new), OpenDocument, RTF and PDF. The content "
                "decides, not the extension.",
                "%s %s", name, what);
}

static Sniffed kind_of(const char *format, Family family) {
    return (Sniffed){.format = format, .family = family};
}

static int encrypted(Context *ctx, const char *name) {
    return FAIL(ctx, QUIRE_ENCRYPTED, "Give its password as password.", "%s is encrypted with a password", name);
}

static int sniff_package(Sniffed *out, Context *ctx, int file, const char *name) {
    Package *package;
    TRY(package_open(&package, ctx, file));
    const char *type = part_content_type(package->main);
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (text_equal_caseless(kinds[index].content_type, type))
            *out = (Sniffed){.format = kinds[index].extension, .family = kinds[index].family, .package = package};
    if (text_ends(package->main->name, ".bin"))
        *out = kind_of("xlsb", FAMILY_WORKBOOK);
    if (out->family)
        return 0;
    XmlNode *root;
    TRY(part_xml(&root, package->main));
    Family family = (Family)(text_index(root->name, "x:workbook w:document p:presentation") + 1);
    *out = (Sniffed){.format = family_format(family), .family = family, .package = package};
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

typedef struct Sign {
    const char *mark, *format;
    Family family;
} Sign;

/* A workbook's BOF followed by FILEPASS ([MS-XLS] 2.4.117), a Word FIB with fEncrypted ([MS-DOC] 2.5.2), or the token
 * of an encrypted CurrentUserAtom ([MS-PPT] 2.3.2). Each starts a stream, and so a sector. */
static bool shows_password(const char *sector) {
    return (!memcmp(sector, "\x09\x08\x10\x00", 4) &&
            (!memcmp(sector + 20, "\x2F\x00", 2) || !memcmp(sector + 20, "\x86\x00\x00\x00\x2F\x00", 6))) ||
           (!memcmp(sector, "\xEC\xA5", 2) && (uint8_t)sector[3] <= 1 && sector[11] & 1) ||
           !memcmp(sector + 12, "\xDF\xC4\xD1\xF3", 4);
}

/* Directory entries lie on 128-byte boundaries ([MS-CFB] 2.6), so stream names are found with no chain followed. An
 * embedded object's streams show too: the extension breaks such a tie, and else the order here does. */
static int sniff_ole(Sniffed *out, Context *ctx, int file, const char *name) {
    static const Sign signs[] = {{"EncryptedPackage", "", FAMILY_NONE},       {"_VBA_PROJECT", "", FAMILY_NONE},
                                 {"PowerPoint Document", "ppt", FAMILY_DECK}, {"WordDocument", "doc", FAMILY_DOCUMENT},
                                 {"Workbook", "xls", FAMILY_WORKBOOK},        {"Book", "xls", FAMILY_WORKBOOK}};
    bool found[COUNT(signs)] = {0}, has_password = false;
    char block[OLE_BLOCK];
    ssize_t got;
    for (off_t offset = 0; (got = pread(file, block, sizeof block, offset)) > 0; offset += got) {
        for (ssize_t at = 0; at + OLE_ENTRY <= got; at += OLE_ENTRY) {
            has_password |= shows_password(block + at) || shows_password(block + at + OLE_SMALL_SECTOR);
            for (size_t index = 0; index < COUNT(signs); index++)
                found[index] |= names_stream(block + at, signs[index].mark);
        }
    }
    if (found[0])
        return encrypted(ctx, name);
    for (size_t index = 0; index < COUNT(signs); index++)
        if (found[index] && signs[index].family &&
            (!out->family || text_equal(path_extension(ctx, name), signs[index].format)))
            *out = (Sniffed){signs[index].format, signs[index].family, NULL, found[1], has_password};
    return out->family ? 0
                       : unsupported(ctx, name,
                                     "is an OLE file that holds no Excel, Word or PowerPoint content, or is cut short");
}

static int sniff_zip(Sniffed *out, Context *ctx, int file, const char *name, Slice head) {
    static const Sign signs[] = {{"opendocument.spreadsheet", "ods", FAMILY_WORKBOOK},
                                 {"opendocument.text", "odt", FAMILY_DOCUMENT},
                                 {"opendocument.presentation", "odp", FAMILY_DECK}};
    for (size_t index = 0; index < COUNT(signs); index++)
        if (slice_contains((Slice){head.data, MIN(head.size, 160)}, signs[index].mark))
            *out = kind_of(signs[index].format, signs[index].family);
    if (!out->family)
        return sniff_package(out, ctx, file, name);
    Package *archive;
    BUFFER(manifest, ctx);
    TRY(package_open_archive(&archive, ctx, file));
    Part *part = package_find(archive, "META-INF/manifest.xml");
    if (part)
        TRY(part_read(&manifest, part));
    out->has_macros = slice_contains(buffer_slice(&manifest), "\"Basic/");
    return slice_contains(buffer_slice(&manifest), "encryption-data")
               ? FAIL(ctx, QUIRE_ENCRYPTED, "Ask for a copy in an Office format, or one that has no password.",
                      "%s is an encrypted OpenDocument file, which quire cannot open", name)
               : 0;
}

/* Text says little of what it is for, so here alone the extension counts: many exports are HTML or CSV named .xls. */
static Sniffed sniff_text(Context *ctx, const char *name, Slice head) {
    const char *extension = path_extension(ctx, name), *start = slice_copy(ctx, head);
    bool is_sheet = text_in(extension, "xls xlsx csv tsv tab");
    if (strstr(start, "urn:schemas-microsoft-com:office:spreadsheet") && !strcasestr(start, "<html"))
        return kind_of("xml", FAMILY_WORKBOOK);
    if (start[strspn(start, "\xEF\xBB\xBF \t\r\n")] == '<' &&
        (strcasestr(start, "<html") || strcasestr(start, "<table") || strcasestr(start, "<!doctype html")))
        return kind_of("html", is_sheet ? FAMILY_WORKBOOK : FAMILY_DOCUMENT);
    if (text_in(extension, "csv tsv tab") || (text_equal(extension, "xls") && strpbrk(start, ",;\t")))
        return kind_of("csv", FAMILY_WORKBOOK);
    return package_kind_by_extension(extension) || text_in(extension, "xls ppt pdf") ? (Sniffed){0}
                                                                                     : kind_of("txt", FAMILY_DOCUMENT);
}

int sniff_file(Sniffed *out, Context *ctx, int file, const char *name) {
    static const Sign signs[] = {{"\xDB\xA5", "doc", FAMILY_DOCUMENT},     {"\x9B\xA5", "doc", FAMILY_DOCUMENT},
                                 {"{\\rt", "rtf", FAMILY_DOCUMENT},        {"\x89PNG", "png", FAMILY_PICTURE},
                                 {"\xFF\xD8\xFF", "jpeg", FAMILY_PICTURE}, {"GIF8", "gif", FAMILY_PICTURE}};
    char start[1024];
    ssize_t got = pread(file, start, sizeof start, 0);
    if (got < 0)
        return FAIL_IO(ctx, "cannot read %s", name);
    Slice head = {start, (size_t)got};
    *out = (Sniffed){0};
    if (text_starts(text_after_last(name, '/'), "~$") && head.size < sizeof start)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Name the file itself, which lies beside it.",
                    "%s is the lock that Office keeps while a file is open", name);
    if (slice_starts(head, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"))
        return sniff_ole(out, ctx, file, name);
    if (slice_starts(head, "PK") && head.size > 2 && start[2] < 8)
        return sniff_zip(out, ctx, file, name, head);
    for (size_t index = 0; index < COUNT(signs); index++)
        if (slice_starts(head, signs[index].mark))
            *out = kind_of(signs[index].format, signs[index].family);
    /* Excel 2 to 4 wrote no OLE container. */
    if (head.size > 8 && start[0] == 9 && start[1] <= 8 && !(start[1] & 1) && start[2] >= 4 && start[2] <= 16 &&
        !start[3])
        *out = kind_of("xls", FAMILY_WORKBOOK);
    else if (!out->family && slice_contains(head, "%PDF-"))
        *out = kind_of("pdf", FAMILY_PDF);
    else if (!out->family && looks_like_text(head))
        *out = sniff_text(ctx, name, head);
    else if (!out->family && !got && text_in(path_extension(ctx, name), "txt md"))
        *out = kind_of("txt", FAMILY_DOCUMENT);
    return out->family ? 0 : unsupported(ctx, name, got ? "is not an Office document" : "is empty");
}
