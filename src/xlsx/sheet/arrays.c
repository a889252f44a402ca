/* A sheet's list of arrays, which may be very long. */
#include "xlsx/sheet/grid.h"

bool grid_may_have_array(Grid *grid, Range range) {
    enum { FEW = 32 };
    if (grid->arrays.count <= FEW)
        return grid->arrays.count;
    if (!grid->cover_memory && !(grid->cover_memory = context_child(grid->ctx)))
        return true;
    for (; grid->arrays_covered < grid->arrays.count; grid->arrays_covered++)
        if (range_set_add(&grid->array_cover, grid->cover_memory, grid->arrays.items[grid->arrays_covered]))
            return true;
    return range_set_overlaps(&grid->array_cover, range);
}

void grid_remove_array(Grid *grid, size_t index) {
    grid->arrays_covered -= index < grid->arrays_covered;
    LIST_REMOVE(&grid->arrays, index);
}

void grid_clear_arrays(Grid *grid) {
    grid->arrays.count = grid->arrays_covered = 0;
    grid->array_cover = (RangeSet){0};
    if (grid->cover_memory)
        context_reset(grid->cover_memory);
}
