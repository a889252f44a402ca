/* What each formula reads. The nodes are formulas and defined names; a reference is one edge however large its range.
 * Names lie on a sheet of their own, after the last, one to a row, so that they are found like cells. */
#pragma once

#include "xlsx/formula/bind.h"
#include "xlsx/graph/index.h"

typedef struct Edge {
    uint32_t sheet;
    Range range;
    bool is_weak;  /* It may not read the values, as with OFFSET's first argument, so it closes no cycle. */
    uint32_t node; /* The one that reads it. */
} Edge;

typedef struct Node {
    uint32_t sheet;
    Range range;      /* What it fills. The formula stands in the first cell. */
    const Tree *tree; /* Bound. NULL for a data table. */
    const XmlNode *name;
    FormulaKind kind;
    uint32_t first_edge, edge_count;
    bool reads_anything; /* INDIRECT or OFFSET */
    bool is_outdated;    /* By a name, a table or hidden rows, as the workbook recorded. */
    bool is_dynamic, lacks_value, is_error;
    bool is_rewritten; /* A calculation has changed its cells. */
    bool is_marked;
    uint32_t cause; /* Of a marked node: the node that the marking started from, or NO_NODE. */
} Node;

enum { NO_NODE = INT32_MAX };

typedef LIST(uint32_t) NodeNumbers;

typedef struct Graph {
    Context *ctx;
    Workbook *book;
    Binder binder;
    uint32_t name_sheet, name_count;
    LIST(Node) nodes; /* The names, then each sheet's formulas by row. */
    LIST(Edge) edges;
    Buffer node_room, edge_room;
    RangeIndex *readers; /* For each sheet, the edges by the range that they read. */
    RangeIndex *writers; /* For each sheet, the nodes by the range that they fill. */
    NodeNumbers pending;
} Graph;

/* Is shown each row that has a formula. */
typedef struct RowListener {
    void *self;
    int (*hear)(void *self, uint32_t sheet, const Row *row);
} RowListener;

/* The graph lives in `ctx`, and is not changed by later edits. `listener` may be NULL. */
int graph_build(Graph **out, Context *ctx, Workbook *book, const RowListener *listener);
/* Clears all marks, and makes every entry of the indexes ready to be taken. */
int graph_reset(Graph *graph);
/* Marks one node, or those that read a range. graph_spread then marks all that is downstream. */
int graph_mark(Graph *graph, uint32_t node, uint32_t cause);
int graph_mark_readers(Graph *graph, uint32_t sheet, Range range, uint32_t cause);
/* Marks the formulas that fill a range. */
int graph_mark_writers(Graph *graph, uint32_t sheet, Range range);
int graph_mark_readers_of_anything(Graph *graph, uint32_t cause);
int graph_spread(Graph *graph);
/* Only from the marked names, to the names and formulas that use them. */
int graph_spread_through_names(Graph *graph);
/* As graph_spread, and through the empty cells that a marked dynamic array could spill into. */
int graph_spread_with_spills(Graph *graph);
/* Marks the readers of those cells alone. */
int graph_mark_possible_spill(Graph *graph, uint32_t index, uint32_t cause);
/* Marks all that the edits so far have outdated. */
int graph_mark_outdated(Graph *graph);

static inline const Edge *node_edges(const Graph *graph, const Node *node) {
    return node->edge_count ? graph->edges.items + node->first_edge : NULL;
}

/* The formula that fills a cell, or NO_NODE. It needs the writers untaken, as after graph_reset. */
uint32_t graph_node_at(const Graph *graph, uint32_t sheet, Address address);
/* A reference to a node's cells, or NULL. One in a name that nothing uses, such as a print area, does not count, and is
 * taken. It needs the other readers untaken. */
const Edge *graph_find_reader(Graph *graph, const Node *node);
/* "Plan!B2:B9", or a name. */
const char *graph_place(Context *ctx, const Graph *graph, uint32_t sheet, Range range);
/* Where a node's formula stands. */
const char *graph_node_place(Context *ctx, const Graph *graph, uint32_t node);

typedef LIST(NodeNumbers) CycleList;
/* Each group of nodes that all depend on each other. The graph is reset afterwards. */
int graph_cycles(CycleList *out, Graph *graph);
