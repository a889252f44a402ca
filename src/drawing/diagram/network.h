/* The nodes and edges of a flow chart, each node in a rank along the flow and a lane across it. */
#pragma once

#include "drawing/diagram/internal.h"

typedef enum StepShape { STEP_PLAIN, STEP_DECISION, STEP_TERMINAL, STEP_DATA } StepShape;

typedef struct Vertex {
    const Item *item;
    StepShape shape;
    size_t rank;
    double lane;
    size_t onward;    /* The length of the longest way on from it. */
    uint64_t reached; /* A bit for each vertex on any way on from it. */
    bool is_aside;    /* It stands beside the decision that leads to it, in the same rank. */
    bool is_seen, is_open;
} Vertex;

typedef struct Edge {
    size_t from, to;
    Phrase label;
    bool is_dashed, leads_back;
} Edge;

typedef struct Network {
    LIST(Vertex) vertices;
    LIST(Edge) edges;
    size_t ranks;
} Network;

int network_read(Network *out, Sketch *sketch);
