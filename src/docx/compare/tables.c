/* Comparing tables by row, by column and by cell. */
#include "base/unicode.h"
#include "docx/compare/units.h"
#include "docx/core/seconds.h"
#include "docx/edit/grid.h"
#include "docx/read/read.h"

#include <stdlib.h>

typedef struct Collecting {
    Context *ctx;
    NodeList *out;
} Collecting;

/* By a column of ours: theirs that it became, or UNPAIRED. */
typedef struct Columns {
    size_t partners[MOST_COLUMNS];
    bool are_in_step;
} Columns;

static int collect(void *payload, const XmlNode *node) {
    const Collecting *collecting = payload;
    return LIST_ADD(collecting->ctx, collecting->out, (XmlNode *)node);
}

static int units_below(UnitList *out, Context *scratch, Side *side, const XmlNode *parent, const char *name) {
    NodeList nodes = {0};
    TRY(blocks_visit(parent, name, collect, &(Collecting){scratch, &nodes}));
    return units_of_each(out, scratch, side, &nodes);
}

static XmlNode *node_of(const Unit *unit) {
    return unit->blocks.items[0];
}

/* Each column is known by what its cells say in the rows that both tables have. */
static int print_columns(Prints *out, Context *scratch, Side *side, const UnitList *rows) {
    EACH (row, rows) {
        UnitList cells = {0};
        if (row->partner)
            TRY(units_below(&cells, scratch, side, node_of(row), "w:tc"));
        size_t column = row_skipped_columns(node_of(row), "w:gridBefore");
        EACH (cell, &cells) {
            if (cell->is_own || column >= MOST_COLUMNS)
                continue;
            while (out->count < MIN(column + cell_span(node_of(cell)), (size_t)MOST_COLUMNS))
                TRY(LIST_ADD(scratch, out, (Print){0}));
            NEED(column < out->count);
            Print *print = &out->items[column];
            uint64_t hash = print_fold(print->hash, cell->outline.content);
            if (cell_span(node_of(cell)) == 1 && slice_trim(cell->outline.words).size) {
                TRY(print_add(print, scratch, cell->outline.content));
                TRY(print_add_words(print, scratch, utf8_head(cell->outline.words, 80)));
            }
            print->hash = hash;
            column += cell_span(node_of(cell));
        }
    }
    return 0;
}

/* Their spans then say what the columns will be, and not what they were. */
static bool has_cell_changes(const UnitList *ours, const UnitList *theirs) {
    const UnitList *sides[] = {ours, theirs};
    for (size_t side = 0; side < COUNT(sides); side++)
        EACH (row, sides[side])
            if (xml_find(node_of(row), "w:cellIns") || xml_find(node_of(row), "w:cellDel"))
                return true;
    return false;
}

static int pair_columns(Columns *out, Comparison *job, Context *scratch, const UnitList *ours, const UnitList *theirs) {
    Prints old = {0}, wanted = {0};
    Pairings pairs;
    size_t shifted = 0, in_step = 0;
    TRY(print_columns(&old, scratch, &job->ours, ours));
    TRY(print_columns(&wanted, scratch, &job->theirs, theirs));
    TRY(align(&pairs, scratch, &old, &wanted, false));
    memset(out->partners, 0xFF, sizeof out->partners);
    EACH (pair, &pairs) {
        if (pair->before == UNPAIRED || pair->after == UNPAIRED)
            continue;
        out->partners[pair->before] = pair->after;
        shifted += print_shared(&old.items[pair->before], &wanted.items[pair->after]);
    }
    for (size_t column = 0; column < MIN(old.count, wanted.count); column++)
        in_step += print_shared(&old.items[column], &wanted.items[column]);
    out->are_in_step =
        (old.count == wanted.count && shifted <= in_step) || (job->combines && has_cell_changes(ours, theirs));
    for (size_t column = 0; out->are_in_step && column < MOST_COLUMNS; column++)
        out->partners[column] = column;
    return 0;
}

static size_t count_shared(const UnitList *cells) {
    size_t count = 0;
    EACH (cell, cells)
        count += !cell->is_own;
    return count;
}

static Unit *next_shared(Unit *cell, const UnitList *cells) {
    while (cell < cells->items + cells->count && cell->is_own)
        cell++;
    return cell < cells->items + cells->count ? cell : NULL;
}

/* A cell's partner is the first that covers what one of its columns became. With as many cells on both sides in a table
 * whose columns stayed, or with one, it is the cell at its place. */
static void pair_cells(UnitList *ours, UnitList *theirs, const Columns *columns, size_t column, size_t their_column) {
    size_t count = count_shared(ours);
    bool by_place = count == count_shared(theirs) && (columns->are_in_step || count == 1);
    Unit *other = theirs->count ? next_shared(theirs->items, theirs) : NULL;
    EACH (cell, ours) {
        size_t end = column + (cell->is_own ? 0 : cell_span(node_of(cell)));
        for (; column < end; column++) {
            size_t wanted = column < MOST_COLUMNS ? columns->partners[column] : UNPAIRED;
            if (cell->partner || (!by_place && wanted == UNPAIRED))
                continue;
            while (other && !by_place && their_column + cell_span(node_of(other)) <= wanted) {
                their_column += cell_span(node_of(other));
                other = next_shared(other + 1, theirs);
            }
            if (!other || (!by_place && their_column > wanted))
                continue;
            cell->partner = other;
            other->partner = cell;
            their_column += cell_span(node_of(other));
            other = next_shared(other + 1, theirs);
        }
    }
}

/* A row or a cell with the control that is around it alone. */
static XmlNode *with_wrapper(XmlNode *node) {
    while (xml_is(node->parent, "w:sdtContent") && xml_count(node->parent, node->name) == 1)
        node = node->parent->parent;
    return node;
}

static int mark_part(Comparison *job, XmlNode *node, XmlNode *change) {
    XmlNode *cell = word_first(node, "w:tc");
    bool is_cell = !xml_is(node, "w:tr") && xml_ancestor(cell, "w:tr") == xml_ancestor(node, "w:tr");
    bool was_inserted = is_cell && mark_of(cell, INSERTED_MARKS);
    TRY(mark_whole(job, node, change));
    if (is_cell && !was_inserted)
        mark_owner(job, cell, change);
    return 0;
}

/* Brings over the rows or cells that only they have, after those that only we have, and marks those as deleted. */
static int settle_unpaired(Comparison *job, XmlNode *parent, const UnitList *ours, const UnitList *theirs) {
    size_t next = 0;
    XmlNode *copy;
    EACH (unit, theirs) {
        if (unit->partner)
            continue;
        for (next = MAX(next, (size_t)(unit - theirs->items)); next < theirs->count && !theirs->items[next].partner;)
            next++;
        TRY(bring(&copy, job, with_wrapper(node_of(unit))));
        if (next < theirs->count)
            xml_insert_before(with_wrapper(node_of(theirs->items[next].partner)), copy);
        else
            xml_append(parent, copy);
        TRY(mark_part(job, copy, job->insertion));
    }
    EACH (unit, ours)
        if (!unit->partner && !unit->is_own)
            TRY(mark_part(job, with_wrapper(node_of(unit)), job->deletion));
    return 0;
}

/* A row or a cell that both deleted is each one's change. */
static void second_part(Comparison *job, XmlNode *ours, const XmlNode *theirs) {
    const XmlNode *mark = mark_of(ours, DELETED_MARKS), *model = mark_of(theirs, DELETED_MARKS);
    if (job->combines && mark && model)
        seconds_add_to_part(job->editor, ours, mark, model);
}

static int compare_cells(Comparison *job, const Unit *cell) {
    XmlNode *ours = node_of(cell), *theirs = node_of(cell->partner);
    if (cell->outline.whole == cell->partner->outline.whole)
        return 0;
    TRY(compare_format(job, ours, theirs, "w:tcPr", SHOWS_ALL));
    mark_owner(job, ours, mark_of(theirs, DELETED_MARKS));
    TRY(compare_container(job, ours, theirs));
    second_part(job, ours, theirs);
    return 0;
}

static int compare_rows(Comparison *job, const Unit *row, const Columns *columns) {
    SCRATCH(scratch, job->ctx);
    XmlNode *ours = node_of(row), *theirs = node_of(row->partner);
    UnitList old = {0}, wanted = {0};
    if (row->outline.whole == row->partner->outline.whole)
        return 0;
    TRY(units_below(&old, &scratch, &job->ours, ours, "w:tc"));
    TRY(units_below(&wanted, &scratch, &job->theirs, theirs, "w:tc"));
    pair_cells(&old, &wanted, columns, row_skipped_columns(ours, "w:gridBefore"),
               row_skipped_columns(theirs, "w:gridBefore"));
    TRY(compare_format(job, ours, theirs, "w:trPr", SHOWS_ALL));
    TRY(compare_format(job, ours, theirs, "w:tblPrEx", SHOWS_ALL));
    mark_owner(job, ours, mark_of(theirs, DELETED_MARKS));
    TRY(settle_unpaired(job, ours, &old, &wanted));
    EACH (cell, &old)
        if (cell->partner)
            TRY(compare_cells(job, cell));
    second_part(job, ours, theirs);
    return 0;
}

/* Word lays a table out anew when it saves, so widths that differ by a hair are the same. */
static bool has_grid_of(const XmlNode *grid, const XmlNode *other) {
    enum { HAIR = 20 };
    const XmlNode *column = xml_child(grid, "w:gridCol"), *theirs = xml_child(other, "w:gridCol");
    for (; column && theirs; column = xml_next(column, "w:gridCol"), theirs = xml_next(theirs, "w:gridCol"))
        if (llabs(word_twips(column, "w:w", 0) - word_twips(theirs, "w:w", 0)) > HAIR)
            return false;
    return !column && !theirs;
}

static int compare_grids(Comparison *job, XmlNode *ours, const XmlNode *theirs) {
    XmlNode *grid = xml_child(ours, "w:tblGrid"), *copy;
    const XmlNode *wanted = xml_child(theirs, "w:tblGrid");
    if (!grid || !wanted || has_grid_of(grid, wanted) || has_grid_of(xml_child(format_record(grid), NULL), wanted))
        return 0;
    if (format_record(grid))
        return comparison_note(job, &job->collisions, ours);
    TRY(bring(&copy, job, wanted));
    xml_remove(format_record(copy));
    grid_begin_change(job->editor, ours, format_record(xml_child(theirs, "w:tblPr")));
    XmlNode *record = format_record(grid);
    format_replace(grid, copy);
    xml_append(grid, record);
    return 0;
}

static bool has_own(const UnitList *rows) {
    EACH (row, rows)
        if (row->is_own)
            return true;
    return false;
}

/* Goes along a new row beside one of the draft's, and gives whether they then have the same cells. With `writes`, the
 * row gets a cell in each column that someone else inserted, and loses those of the deleted columns. */
static bool fit_row(Comparison *job, XmlNode *row, const XmlNode *model, bool writes) {
    Context *ctx = job->ctx;
    XmlNode *cell = xml_child(row, "w:tc");
    bool is_full = xml_count(row, "w:tc") == xml_count(model, "w:tc");
    EACH_NAMED (above, model, "w:tc") {
        const XmlNode *insertion = mark_of(above, INSERTED_MARKS);
        bool is_missing = insertion && !is_full && !have_one_author(insertion, mark_of(row, INSERTED_MARKS)) &&
                          !have_one_author(insertion, mark_of(cell, INSERTED_MARKS));
        if (!is_missing && !cell)
            return false;
        if (!is_missing) {
            mark_owner(job, cell, writes ? mark_of(above, DELETED_MARKS) : NULL);
            cell = xml_next(cell, "w:tc");
        } else if (writes) {
            XmlNode *added = cell ? xml_insert_before(cell, xml_new(ctx, "w:tc")) : xml_add(ctx, row, "w:tc");
            xml_add(ctx, added, "w:p");
            if (xml_at(above, "w:tcPr/w:tcW"))
                property_put(properties_of(ctx, added), xml_copy(ctx, xml_at(above, "w:tcPr/w:tcW")));
            mark_owner(job, added, insertion);
        }
    }
    return !cell;
}

/* A row of the draft with a cell for each column. NULL if cells came or went in only some rows, as in a merge. */
static const XmlNode *row_with_columns(const XmlNode *table) {
    const XmlNode *model = NULL;
    EACH_NAMED (row, table, "w:tr") {
        if (mark_of(row, INSERTED_MARKS) || xml_find(row, "w:gridSpan"))
            continue;
        if (!xml_find(row, "w:cellIns") && !xml_find(row, "w:cellDel"))
            return NULL;
        model = model ? model : row;
    }
    return model;
}

/* One reviewer's new row has no cell in the other's new column, and two new columns need room in the grid. */
static int fit_both(Comparison *job, XmlNode *table, const UnitList *ours, const UnitList *theirs) {
    const UnitList none = {0};
    XmlNode *grid = xml_child(table, "w:tblGrid");
    size_t widest = 0, width;
    bool collides =
        (has_own(ours) && has_cell_changes(theirs, &none)) || (has_own(theirs) && has_cell_changes(ours, &none));
    const XmlNode *model = collides ? row_with_columns(table) : NULL;
    EACH_NAMED (row, table, "w:tr") {
        if (model && mark_of(row, INSERTED_MARKS) && fit_row(job, row, model, false))
            fit_row(job, row, model, true);
        grid_cell(&width, row, SIZE_MAX);
        widest = MAX(widest, width);
    }
    for (size_t count = xml_count(grid, "w:gridCol"); format_record(grid) && count && count < widest; count++)
        xml_prepend(grid, xml_copy(job->ctx, xml_child(grid, "w:gridCol")));
    return collides ? comparison_note(job, &job->collisions, table) : 0;
}

int compare_tables(Comparison *job, XmlNode *ours, XmlNode *theirs) {
    SCRATCH(scratch, job->ctx);
    UnitList old = {0}, wanted = {0};
    Columns columns;
    TRY(units_below(&old, &scratch, &job->ours, ours, "w:tr"));
    TRY(units_below(&wanted, &scratch, &job->theirs, theirs, "w:tr"));
    TRY(units_pair(job, &scratch, &old, &wanted));
    TRY(pair_columns(&columns, job, &scratch, &old, &wanted));
    TRY(compare_format(job, ours, theirs, "w:tblPr", SHOWS_ALL));
    TRY(compare_grids(job, ours, theirs));
    TRY(settle_unpaired(job, ours, &old, &wanted));
    EACH (row, &old)
        if (row->partner)
            TRY(compare_rows(job, row, &columns));
    if (job->combines)
        TRY(fit_both(job, ours, &old, &wanted));
    EACH (row, &old) {
        if (!xml_find(node_of(row), "w:cellDel"))
            continue;
        grid_begin_change(job->editor, ours, format_record(xml_child(theirs, "w:tblPr")));
        grid_add_deleted(job->ctx, ours);
        break;
    }
    return 0;
}
