/* What is downstream of an array whose size is not known yet. */
#include "xlsx/formula/spelling.h"
#include "xlsx/graph/graph.h"

typedef struct Room {
    Graph *graph;
    uint32_t node, cause;
    Range free; /* The cells that are free from its first row on, as far as they are not marked yet. */
} Room;

static int narrow_room(void *payload, Row *row) {
    Room *room = payload;
    const Node *node = &room->graph->nodes.items[room->node];
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (!cell_has_content(cell) || !range_contains(room->free, address) || range_contains(node->range, address))
            continue;
        if (row->number > room->free.first.row)
            TRY(graph_mark_readers(room->graph, node->sheet,
                                   (Range){room->free.first, {row->number - 1, room->free.last.column}}, room->cause));
        room->free.last.column = cell->column - 1;
        break;
    }
    return room->free.last.column < room->free.first.column ? STOP : 0;
}

/* Whether it calls something whose result could be of any size. */
static bool tree_is_opaque(const Tree *tree) {
    EACH_TERM (term, tree->root)
        if (term->meaning == MEANS_UNKNOWN)
            return true;
    return false;
}

/* How far a marked array will spill is unknown, so every empty cell that it could reach is in doubt too. */
int graph_mark_possible_spill(Graph *graph, uint32_t index, uint32_t cause) {
    const Node *node = &graph->nodes.items[index];
    Sheet *sheet = graph->book->sheets.items[node->sheet];
    if (range_is_cell(node->range) && !formula_extent(node->tree).may_spill && !tree_is_opaque(node->tree))
        return 0;
    Room room = {graph, index, cause, {node->range.first, {LAST_ROW, LAST_COLUMN}}};
    TRY(grid_visit(sheet->grid, node->range.first.row, LAST_ROW, false, narrow_room, &room));
    return room.free.last.column < room.free.first.column ? 0
                                                          : graph_mark_readers(graph, node->sheet, room.free, cause);
}

int graph_spread_with_spills(Graph *graph) {
    NodeNumbers arrays = {0};
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].is_dynamic)
            TRY(LIST_ADD(graph->ctx, &arrays, index));
    do {
        TRY(graph_spread(graph));
        size_t kept = 0;
        EACH (index, &arrays) {
            if (graph->nodes.items[*index].is_marked)
                TRY(graph_mark_possible_spill(graph, *index, graph->nodes.items[*index].cause));
            else
                arrays.items[kept++] = *index;
        }
        arrays.count = kept;
    } while (graph->pending.count);
    return 0;
}
