/* How people lay a table out: titles above its header, and totals among its rows. */
#pragma once

#include "base/buffer.h"

enum { HEADER_WITHIN = 20 };

/* A row that is not empty. */
typedef struct RowShape {
    uint32_t number;
    size_t filled, texts;
    bool is_caption; /* Its first cell ends with a colon. */
} RowShape;

/* The number of the header among the first rows; 0 if they start with numbers alone. */
uint32_t layout_find_header(const RowShape *rows, size_t count);

typedef enum Label {
    LABEL_PLAIN,
    LABEL_HAS_TOTAL, /* "Total North", but also "Total Energies". */
    LABEL_TOTAL,     /* Such a word and no more. */
    LABEL_BALANCE    /* Of a statement: opening, closing or carried forward. */
} Label;

Label layout_label(Context *ctx, Slice text);
