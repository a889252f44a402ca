/* A workbook as the evaluator sees it, and what the steps of a recalculation share. The graph's nodes after its names
 * are the evaluator's entries, in the same order. */
#pragma once

#include "calc/calc.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/recalc/recalc.h"

typedef struct SheetModel {
    RangeList unloaded;   /* Rows with no formulas, which are read when a formula first needs them. */
    uint8_t *hidden_rows; /* A bit for each of those loaded; NULL while none is hidden. */
    bool knows_obstacles;
    RangeIndex obstacles;
} SheetModel;

typedef struct Refreshed Refreshed;

typedef struct Model {
    Context *ctx;
    Workbook *book;
    const Recalculation *job;
    Graph *graph;
    Source source;
    Calc *calc;
    SheetModel *sheets;
    Map empty_linked_cells;
    LIST(Refreshed) pivots;
    size_t unresolved; /* Once the values are written. */
} Model;

/* Builds the graph, and loads the stored values that lie beside the formulas. */
int model_open(Model **out, Context *ctx, Workbook *book, const Recalculation *job);
/* The same to ask questions of: a formula with no stored value is unresolved. `calculator` may be NULL. */
int model_open_settled(Model **out, Context *ctx, Workbook *book, const Calculator *calculator);

static inline uint32_t model_entry_count(const Model *model) {
    return (uint32_t)model->graph->nodes.count - model->graph->name_count;
}

static inline Node *model_node(const Model *model, uint32_t entry) {
    return &model->graph->nodes.items[model->graph->name_count + entry];
}

static inline int model_mark(const Model *model, uint32_t entry, uint32_t cause) {
    return graph_mark(model->graph, model->graph->name_count + entry, cause);
}

/* A cell's stored value. Text lives in `ctx`, or as long as the workbook. `cell` may be NULL. */
int cell_datum(Datum *out, Context *ctx, Workbook *book, const Cell *cell);
/* Stores a value, or with DATUM_EMPTY takes it away. */
void cell_set_datum(Cell *cell, Context *memory, Datum value);
/* The digits that Excel stored stay unless one of the 15 that it shows is another. */
static inline bool value_stands(Datum stored, Datum value) {
    if (stored.kind == DATUM_NUMBER && value.kind == DATUM_NUMBER)
        return !numbers_compare(stored.number, value.number);
    return datum_identical(stored, value);
}
/* As a result gives a value: a date in ISO 8601 if the style shows one, an error as its code, and null for none. */
int json_add_datum(Workbook *book, Json *parent, const char *key, Datum value, uint32_t style);
int model_load_row(Model *model, uint32_t sheet, const Row *row);

/* The source's functions that have files of their own. `self` is the model. */
int model_load(bool *is_whole, void *self, uint32_t sheet, uint32_t first, uint32_t last);
bool model_is_known_empty(void *self, uint32_t sheet, Address address);
int model_ask(void *self, const RequestList *requests);
int model_find_in_pivot(Address *out, const char **doubt, void *self, Context *ctx, const Reference *place,
                        const Datum *names, size_t count);

/* What a defined name comes to, from settled cells. `*sheet` is NULL unless that is one range. */
int model_name_cells(Sheet **sheet, Range *range, Model *model, const XmlNode *name);
/* A value or an array, until the next evaluation. */
int model_name_values(Datum *out, Model *model, const XmlNode *name);
/* DATUM_MISSING unless that is one value. */
int model_name_value(Datum *out, Model *model, const XmlNode *name);
/* Whether a settled entry's cells are to change. */
int model_entry_differs(bool *out, Model *model, uint32_t index);

/* Pivot tables */

int model_open_pivots(Model *model);
/* Spreads the graph's marks through the pivot tables that they reach, or that `cells` do; with NULL, the edits. */
int model_mark_through_pivots(Model *model, const Reference *cells);
/* Whether one of those lies in a range, or could grow into it. */
bool model_reaches_pivot(const Model *model, uint32_t sheet, Range range);
/* After calc_run: refreshes those that are stale, and calculates what reads them. */
int model_refresh_pivots(Model *model);

/* Whether LibreOffice is to calculate every formula. */
bool recalculation_defers(const Recalculation *job);

/* A formula whose new value is in doubt, and why. */
typedef struct Doubt {
    uint32_t entry;
    const char *reason;
} Doubt;

typedef LIST(Doubt) DoubtList;

/* Doubts those of the entries whose stored value is not what the file's own inputs gave. Nothing is outdated yet. */
int model_judge(DoubtList *doubts, Model *model, const EntryList *entries);
/* Gives LibreOffice the whole workbook, takes its values for those just calculated, and doubts where they differ. */
int model_defer_to_libreoffice(DoubtList *doubts, Model *model);
/* Writes the entries' new values into their cells, drops those that are lost, and fills the result. */
int model_write(Model *model, const EntryList *entries, const DoubtList *doubts);
