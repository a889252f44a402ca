/* Refreshes the pivot tables within a calculation: after the formulas that feed each, and before those that read it. */
#include "xlsx/recalc/model.h"

/* A source that reads its own pivot table may settle all the same. */
enum { MOST_REFRESHES = 8 };

struct Refreshed {
    PivotFamily family;
    PivotSources sources;
    bool is_stale, waits, is_reached;
    unsigned refreshes;
};

/* Brings the evaluator's copy of a pivot table's cells in step. Those of one that is out of date cannot be read. */
static int reload_cells(Model *model, const Table *pivot, Range range, bool is_out_of_date) {
    uint32_t sheet = (uint32_t)sheet_index(pivot->sheet);
    Grid *grid = pivot->sheet->grid;
    bool is_whole;
    if (!range_overlaps(range, grid->used))
        return 0;
    range = range_common(range, grid->used);
    TRY(model_load(&is_whole, model, sheet, range.first.row, range.last.row));
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        Row *row;
        TRY(at.row % 256 ? 0 : grid_trim(grid));
        TRY(grid_find_row(&row, grid, at.row));
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            Datum value;
            TRY(cell_datum(&value, model->ctx, model->book, row ? row_find(row, at.column) : NULL));
            TRY(calc_put_or_withhold(model->calc, sheet, at, value, is_out_of_date));
        }
    }
    return 0;
}

int model_open_pivots(Model *model) {
    PivotFamilies families;
    TRY(workbook_pivot_families(&families, model->ctx, model->book));
    EACH (family, &families) {
        Refreshed each = {.family = *family};
        TRY(pivot_sources(&each.sources, model->ctx, family));
        EACH (table, &family->tables)
            if (pivot_is_out_of_date(family))
                TRY(reload_cells(model, *table, (*table)->range, true));
        TRY(LIST_ADD(model->ctx, &model->pivots, each));
    }
    return 0;
}

static bool feeds(const Refreshed *pivots, const Sheet *sheet, Range range) {
    EACH (source, &pivots->sources)
        if (source->sheet == sheet && range_overlaps(source->range, range))
            return true;
    return false;
}

static bool entry_feeds(const Refreshed *pivots, const Model *model, uint32_t index) {
    const Node *node = model_node(model, index);
    return feeds(pivots, model->book->sheets.items[node->sheet],
                 range_union(node->range, calc_entry(model->calc, index)->range));
}

static bool is_fed_by_marks(const Refreshed *pivots, const Model *model) {
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (model_node(model, index)->is_marked && entry_feeds(pivots, model, index))
            return true;
    return false;
}

static bool is_fed_by_table(const Refreshed *pivots, const Refreshed *other) {
    EACH (table, &other->family.tables)
        if (feeds(pivots, (*table)->sheet, (*table)->range))
            return true;
    return false;
}

static bool was_edited(const Refreshed *pivots) {
    EACH (source, &pivots->sources)
        if (pivot_source_was_edited(&pivots->family, source))
            return true;
    return false;
}

static int mark_readers(Model *model, const Refreshed *pivots) {
    EACH (table, &pivots->family.tables)
        TRY(graph_mark_readers(model->graph, (uint32_t)sheet_index((*table)->sheet), pivot_whole_range(*table),
                               NO_NODE));
    return 0;
}

int model_mark_through_pivots(Model *model, const Reference *cells) {
    EACH (each, &model->pivots)
        each->is_reached = false;
    for (bool has_more = model->pivots.count; has_more;) {
        has_more = false;
        EACH (each, &model->pivots) {
            bool is_reached = !cells && was_edited(each);
            for (const Reference *cell = cells; cell; cell = cell->next)
                is_reached |= feeds(each, model->book->sheets.items[cell->sheet], cell->range);
            EACH (other, &model->pivots)
                is_reached |= other->is_reached && is_fed_by_table(each, other);
            if (each->is_reached || (!is_reached && !is_fed_by_marks(each, model)))
                continue;
            each->is_reached = has_more = true;
            TRY(mark_readers(model, each));
            TRY(graph_spread_with_spills(model->graph));
        }
    }
    return 0;
}

bool model_reaches_pivot(const Model *model, uint32_t sheet, Range range) {
    EACH (each, &model->pivots)
        EACH (table, &each->family.tables)
            if (each->is_reached && (*table)->sheet == model->book->sheets.items[sheet] &&
                range_overlaps((Range){pivot_whole_range(*table).first, {LAST_ROW, LAST_COLUMN}}, range))
                return true;
    return false;
}

static int value_at(Datum *out, void *self, const Sheet *sheet, Address address) {
    Model *model = self;
    uint32_t index = (uint32_t)sheet_index(sheet);
    TRY(calc_get(out, model->calc, index, address));
    const Entry *entry = calc_entry_at(model->calc, index, address);
    if (entry && entry->was_outdated && entry->standing != STANDING_SETTLED)
        *out = MISSING;
    return 0;
}

static bool is_filled(void *self, const Sheet *sheet, Address address) {
    const Entry *entry = calc_entry_at(((Model *)self)->calc, (uint32_t)sheet_index(sheet), address);
    return entry && entry->tree;
}

/* Whether the calculation has changed a formula of the source, or lost its value. */
static int check_formulas(Refreshed *pivots, Model *model) {
    for (uint32_t index = 0; index < model_entry_count(model) && !pivots->is_stale; index++) {
        const Entry *entry = calc_entry(model->calc, index);
        const Node *node = model_node(model, index);
        if (!entry->was_outdated || !entry_feeds(pivots, model, index))
            continue;
        pivots->is_stale = pivots->refreshes || (entry->standing != STANDING_SETTLED && node->is_outdated);
        if (!pivots->is_stale && entry->standing == STANDING_SETTLED)
            TRY(model_entry_differs(&pivots->is_stale, model, index));
    }
    return 0;
}

/* A name with a formula may come to other cells after any change. */
static int locate_sources(Refreshed *pivots, Model *model) {
    EACH (source, &pivots->sources) {
        Sheet *sheet = NULL;
        if (!source->computed)
            continue;
        TRY(model_name_cells(&sheet, &source->range, model, source->computed));
        source->sheet = sheet ? sheet : source->sheet;
        source->is_lost = !sheet;
        int64_t records = range_height(source->range) - 1;
        pivots->is_stale |= sheet && range_height(source->range) < LAST_ROW &&
                            xml_integer(pivots->family.root, "recordCount", records) != records &&
                            !pivot_is_out_of_date(&pivots->family);
    }
    return 0;
}

/* One whose source reads another that is stale waits for that, unless all do. */
static int choose_waiting(Model *model) {
    bool is_any_free = false;
    TRY(graph_reset(model->graph));
    EACH (each, &model->pivots)
        if (each->is_stale)
            TRY(mark_readers(model, each));
    TRY(graph_spread(model->graph));
    EACH (each, &model->pivots) {
        each->waits = each->is_stale && is_fed_by_marks(each, model);
        EACH (other, &model->pivots)
            each->waits |= other != each && other->is_stale && is_fed_by_table(each, other);
        is_any_free |= each->is_stale && !each->waits;
    }
    EACH (each, &model->pivots)
        each->waits &= is_any_free;
    return 0;
}

static int refresh(const Reference **changed, Model *model, Refreshed *pivots) {
    PivotFamily *family = &pivots->family;
    const PivotSource *source =
        pivots->sources.count == 1 && !pivots->sources.items->is_lost ? pivots->sources.items : NULL;
    LiveValues live = {.self = model, .value_at = value_at, .is_filled = is_filled};
    for (uint32_t index = 0; source && index < model_entry_count(model); index++)
        if (calc_entry(model->calc, index)->was_outdated && entry_feeds(pivots, model, index))
            live.range = range_union(range_union(live.range, model_node(model, index)->range),
                                     calc_entry(model->calc, index)->range);
    EACH (table, &family->tables)
        (*table)->touched = (Range){0};
    if (++pivots->refreshes <= MOST_REFRESHES)
        TRY(pivot_refresh(family, source, &live, model->book->result));
    else
        TRY(pivot_mark_out_of_date(family, "its source depends on its own figures", model->book->result));
    pivots->is_stale = family->is_wanted = false;
    EACH (table, &family->tables) {
        Reference *cells = (*table)->touched.first.row ? NEW(model->ctx, Reference) : NULL;
        uint32_t sheet = (uint32_t)sheet_index((*table)->sheet);
        if (!cells)
            continue;
        *cells = (Reference){sheet, sheet, (*table)->touched, *changed};
        *changed = cells;
        model->sheets[sheet].knows_obstacles = false;
        model->sheets[sheet].obstacles = (RangeIndex){0};
        TRY(reload_cells(model, *table, pivot_is_out_of_date(family) ? (*table)->range : cells->range,
                         pivot_is_out_of_date(family)));
    }
    return context_check(model->ctx);
}

static int follow_changes(Model *model, const Reference *changed) {
    TRY(model->source.outdate_readers(model, changed));
    EACH (node, &model->graph->nodes)
        node->is_outdated |= node->is_marked;
    EACH (each, &model->pivots)
        each->is_reached = is_fed_by_marks(each, model);
    TRY(calc_run(model->calc));
    EACH (each, &model->pivots) {
        TRY(locate_sources(each, model));
        for (const Reference *cells = changed; cells; cells = cells->next)
            each->is_stale |= feeds(each, model->book->sheets.items[cells->sheet], cells->range);
        if (each->is_reached)
            TRY(check_formulas(each, model));
        each->family.is_wanted |= each->is_stale;
    }
    return 0;
}

static bool is_being_changed(const Refreshed *pivots) {
    EACH (table, &pivots->family.tables)
        if ((*table)->is_being_changed)
            return pivots->family.tables.count == 1;
    return false;
}

int model_refresh_pivots(Model *model) {
    EACH (each, &model->pivots) {
        TRY(locate_sources(each, model));
        each->is_stale |= was_edited(each);
        TRY(check_formulas(each, model));
        each->family.is_wanted = each->is_stale;
        /* What kept it from a refresh may be gone. */
        each->is_stale |= pivot_is_out_of_date(&each->family);
    }
    for (;;) {
        const Reference *changed = NULL;
        size_t stale = 0;
        EACH (each, &model->pivots) {
            each->is_stale &= each->refreshes <= MOST_REFRESHES && !is_being_changed(each);
            stale += each->is_stale;
        }
        if (!stale)
            return 0;
        if (stale > 1)
            TRY(choose_waiting(model));
        EACH (each, &model->pivots)
            if (each->is_stale && (stale == 1 || !each->waits))
                TRY(refresh(&changed, model, each));
        if (changed)
            TRY(follow_changes(model, changed));
    }
}
