/* The width of text, from the host's fonts that have the metrics of Office's: Carlito, Caladea and Liberation. A font
 * inside a document is never opened. HarfBuzz is loaded at the first use. Without it or the fonts, widths are
 * estimated, and the call gets a warning. */
#pragma once

#include "base/text.h"

typedef struct Metrics Metrics;

typedef struct Font {
    const char *family; /* One that the host lacks is measured as the most similar. */
    double size;        /* In points. */
    bool bold, italic;
} Font;

/* Costs nothing until it is used, and lives as long as the context. NULL when memory has run out. */
Metrics *metrics_new(Context *ctx);
/* In points, of text on one line. Widths are remembered, so measure word by word. */
double metrics_width(Metrics *metrics, Font font, Slice text);
/* Whether a family is measured by a font with its very widths, and not by one that is only like it. */
bool metrics_has_twin(const char *family);
/* Whether a character fills a whole square, as CJK does, so that a line may break on either side of it. */
bool metrics_is_wide(int32_t character);
