/* What a file is, by its content. Only signatures are looked at: OLE files are never parsed in this process. */
#pragma once

#include "opc/package.h"

typedef enum Family { FAMILY_NONE, FAMILY_WORKBOOK, FAMILY_DOCUMENT, FAMILY_DECK, FAMILY_PDF, FAMILY_PICTURE } Family;

typedef struct Sniffed {
    const char *format; /* Its usual extension: "xlsx", "docm", "xls", "odt", "pdf". */
    Family family;
    Package *package; /* Opened, for the formats that quire reads itself. NULL for those that need the sandbox. */
    bool has_macros, has_password; /* Of an OLE file. A workbook may have the password that needs no asking. */
} Sniffed;

/* Fails as unsupported_format, encrypted or corrupt. `name` is for messages. */
int sniff_file(Sniffed *out, Context *ctx, int file, const char *name);

/* A kind of package. */
typedef struct PackageKind {
    const char *extension;
    Family family;
    const char *content_type; /* Of its main part. */
    bool macros;
} PackageKind;

/* NULL if quire does not write files of that extension. */
const PackageKind *package_kind_by_extension(const char *extension);
/* "xlsx", "docx", "pptx" or "pdf". */
const char *family_format(Family family);
