/* office_parse's trace with a depth: the tree from a cell to its inputs, or to all that depends on it.
 *
 * The cells that it reaches are gathered into blocks, each a rectangle that one formula was filled over, and the tree
 * is of those. So sixty months of a row are one line, however they lead to each other. Each block is shown once. */
#pragma once

#include "xlsx/recalc/model.h"

typedef enum LimbKind { LIMB_FORMULAS, LIMB_INPUTS, LIMB_NAME, LIMB_PIVOT } LimbKind;

/* A line of the tree. */
typedef struct Limb {
    LimbKind kind;
    uint32_t sheet;
    Range range;
    const Node *node; /* Its first; NULL for inputs. */
    const char *name; /* Of a name or a pivot table, or that it is read by. */
    LIST(Edge) reads;
    LIST(struct Limb *) children;
    uint32_t depth;
    bool has_more;   /* Past the depth that was asked for. */
    bool is_unknown; /* It may read cells that cannot be told. */
} Limb;

typedef struct Trace {
    Context *ctx;
    Model *model;
    Graph *graph;
    bool is_to_inputs;
    uint32_t depth;
    Limb *root;
    size_t formulas; /* That it reaches, at any depth. */
    size_t unknown;  /* Toward the dependants: others that may read it. */
} Trace;

/* Fills in the rest, from the first five. */
int trace_grow(Trace *trace, uint32_t sheet, Address address);
int workbook_read_trace(const Reading *reading, Workbook *book, Sheet *sheet, Address address);
/* What the sheet calls some cells: the labels of their rows and the headings of their columns. NULL for none. */
int sheet_labels(const char **rows, const char **columns, Context *ctx, Sheet *sheet, Range range);
