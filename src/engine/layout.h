/* Where things lie in a PDF that LibreOffice made. Lengths are in points, from a page's top left corner. */
#pragma once

#include "engine/engine.h"

typedef struct PageExtent {
    double width, height;
} PageExtent;

/* The top of the line at a bookmark. */
typedef struct Destination {
    Slice name;
    size_t page;
    double x, y;
} Destination;

typedef struct PdfMap {
    LIST(PageExtent) pages;
    LIST(Destination) destinations;
} PdfMap;

/* The destinations are those of a conversion to "pdf+places". It lives in `ctx`. */
int pdf_map(PdfMap *out, Context *ctx, const Pdf *pdf);

/* A run of text, or a figure. */
typedef struct Ink {
    double left, top, right, bottom;
    double baseline;
    const char *text; /* NULL for a figure. */
} Ink;

/* What one paragraph has on a page, in the order that it was drawn. */
typedef LIST(Ink) InkList;
typedef LIST(InkList) InkGroups;

/* By the PDF's tags, so headers and footers are left out. */
int pdf_paragraph_ink(InkGroups *out, Context *ctx, const Pdf *pdf, size_t page);
