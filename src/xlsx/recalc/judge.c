/* The file is the judge: before a stored value is replaced, its formula is calculated on the inputs that the file had.
 * If that is not the stored value, either the evaluator is wrong about this formula or the file was not up to date. */
#include "xlsx/recalc/model.h"
#include "xlsx/recalc/original.h"
#include "xlsx/structure/shift.h"

static const Cause valueless = {.reason = "it has no stored value"};
static const char reason[] = "its stored value was not what quire calculates from the file's own inputs";

/* While cells were only overwritten, the model is the old workbook but for the edited rows. */

typedef struct Swap {
    Model *model;
    uint32_t sheet;
} Swap;

static int clear_row(void *payload, Row *row) {
    const Swap *swap = payload;
    EACH (cell, &row->cells)
        if (cell->value.data)
            TRY(calc_put(swap->model->calc, swap->sheet, (Address){row->number, cell->column}, EMPTY));
    return 0;
}

static int load_row(void *payload, Row *row) {
    const Swap *swap = payload;
    return model_load_row(swap->model, swap->sheet, row);
}

static int compare_first_rows(const void *a, const void *b) {
    uint32_t one = ((const Range *)a)->first.row, other = ((const Range *)b)->first.row;
    return (one > other) - (one < other);
}

static int swap_rows(Model *model, uint32_t index, Grid *from, Grid *to) {
    SCRATCH(scratch, model->ctx);
    RangeList edited = {0};
    Swap swap = {model, index};
    uint32_t done = 0;
    EACH (range, &model->book->sheets.items[index]->edited)
        TRY(LIST_ADD(&scratch, &edited, *range));
    LIST_SORT(&edited, compare_first_rows);
    EACH (range, &edited) {
        uint32_t first = MAX(range->first.row, done + 1), last = range->last.row;
        bool is_whole;
        if (first > last)
            continue;
        TRY(model_load(&is_whole, model, index, first, last));
        TRY(grid_visit(from, first, last, false, clear_row, &swap));
        TRY(grid_visit(to, first, last, false, load_row, &swap));
        TRY(grid_trim(from));
        TRY(grid_trim(to));
        done = last;
    }
    return 0;
}

/* A formula that had no value in the file cannot be an input. One that the edit wrote has its cell's old value now. */
static int leave_out_valueless(Model *model) {
    Graph *graph = model->graph;
    TRY(graph_reset(graph));
    for (uint32_t sheet = 0; sheet < graph->name_sheet; sheet++)
        EACH (range, &model->book->sheets.items[sheet]->edited)
            for (const IndexEntry *entry; (entry = range_index_take(&graph->writers[sheet], *range));)
                graph->nodes.items[entry->item].is_marked = true;
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (model_node(model, index)->lacks_value && !model_node(model, index)->is_marked)
            calc_abandon(model->calc, index, &valueless);
    return 0;
}

static int judge_in_place(EntryList *wrong, Model *model, const EntryList *stored, bool has_valueless) {
    Workbook *book = model->book;
    SCRATCH(scratch, model->ctx);
    Grid **opened = NEW_ARRAY(&scratch, Grid *, book->sheets.count);
    NEED(opened);
    for (uint32_t index = 0; index < book->sheets.count; index++) {
        Sheet *sheet = book->sheets.items[index];
        if (!sheet->edited.count || !sheet->grid)
            continue;
        TRY(grid_as_opened(&opened[index], &scratch, sheet->grid));
        TRY(swap_rows(model, index, sheet->grid, opened[index]));
    }
    if (has_valueless)
        TRY(leave_out_valueless(model));
    TRY(calc_judge(wrong, model->calc, stored));
    for (uint32_t index = 0; index < book->sheets.count; index++)
        if (opened[index])
            TRY(swap_rows(model, index, opened[index], book->sheets.items[index]->grid));
    return 0;
}

/* Once cells, names or sheets have changed otherwise, the file is read again, and each formula followed to its place.
 */

/* Whether two formulas are the same but for what they refer to. */
static bool is_alike(const Tree *one, const Tree *other) {
    const Term *twin = other->root;
    EACH_TERM (term, one->root) {
        bool is_operand = term->kind <= TERM_TABLE;
        if (!twin || term->count != twin->count || term->joint != twin->joint ||
            (is_operand ? twin->kind > TERM_TABLE : twin->kind != term->kind) ||
            (term->kind == TERM_CALL && term->function != twin->function) ||
            (term->kind == TERM_CONSTANT && !slice_equal(term->text, twin->text) && !slice_contains(term->text, "#")))
            return false;
        twin = term_after(twin, other->root);
    }
    return true;
}

/* A formula of the file, and one of the entries that it has become. */
typedef struct Heir {
    uint32_t old, entry;
} Heir;

typedef struct Following {
    const Model *model;
    Context *ctx;
    uint32_t old;
    const Tree *tree;
    LIST(Sheet *) copies;
    LIST(Heir) heirs; /* Those that are marked. */
} Following;

/* Takes a formula through the shifts from `from` on, and into the copies that were made of its sheet. */
static int follow(Following *job, Sheet *sheet, Range place, size_t from) {
    const Workbook *book = job->model->book;
    const Graph *graph = job->model->graph;
    for (size_t at = from; at <= book->shifts.count; at++) {
        EACH (copy, &job->copies)
            if ((*copy)->original == sheet && (*copy)->copied_after == at)
                TRY(follow(job, *copy, place, at));
        if (at < book->shifts.count && !shift_range(book->shifts.items[at], &sheet, &place))
            return 0;
    }
    size_t index = sheet_index(sheet);
    uint32_t found = index < graph->name_sheet ? graph_node_at(graph, (uint32_t)index, place.first) : NO_NODE;
    const Node *node = found == NO_NODE ? NULL : &graph->nodes.items[found];
    if (!node || !node->is_marked || !node->tree || !is_alike(job->tree, node->tree))
        return 0;
    return LIST_ADD(job->ctx, &job->heirs, (Heir){job->old, found - graph->name_count});
}

static int judge_the_original(EntryList *wrong, Model *model, const EntryList *entries) {
    SCRATCH(scratch, model->ctx);
    Package *package;
    Workbook *book;
    Model *before;
    EntryList judged = {0}, failed = {0};
    TRY(package_open(&package, &scratch, model->job->original));
    TRY(workbook_open(&book, package));
    if (workbook_has_placeholders(book))
        return 0;
    TRY(model_open(&before, &scratch, book, model->job));
    TRY(graph_reset(model->graph));
    EACH (index, entries)
        model_node(model, *index)->is_marked = true;
    Following job = {.model = model, .ctx = &scratch};
    Sheet *sheet = NULL;
    EACH (each, &model->book->sheets)
        if ((*each)->original)
            TRY(LIST_ADD(&scratch, &job.copies, *each));
    for (; job.old < model_entry_count(before); job.old++) {
        const Node *old = model_node(before, job.old);
        size_t known = job.heirs.count;
        if (!job.old || old->sheet != old[-1].sheet)
            sheet = workbook_same_sheet(model->book, book->sheets.items[old->sheet]);
        if (old->lacks_value)
            calc_abandon(before->calc, job.old, &valueless);
        else if (sheet && (job.tree = old->tree))
            TRY(follow(&job, sheet, range_of(old->range.first), 0));
        if (job.heirs.count > known)
            TRY(LIST_ADD(&scratch, &judged, job.old));
    }
    TRY(calc_judge(&failed, before->calc, &judged));
    TRY(graph_reset(before->graph));
    EACH (index, &failed)
        model_node(before, *index)->is_marked = true;
    EACH (heir, &job.heirs)
        if (model_node(before, heir->old)->is_marked)
            TRY(LIST_ADD(model->ctx, wrong, heir->entry));
    return 0;
}

int model_judge(DoubtList *doubts, Model *model, const EntryList *entries) {
    const Workbook *book = model->book;
    EntryList stored = {0}, wrong = {0};
    bool is_in_place =
        !book->layout_changed && !book->visibility_changed && !book->outdated_names.count && !book->has_lost_originals;
    EACH (index, entries)
        if (is_in_place && !model_node(model, *index)->lacks_value)
            TRY(LIST_ADD(model->ctx, &stored, *index));
    if (stored.count)
        TRY(judge_in_place(&wrong, model, &stored, stored.count < entries->count));
    /* In place, the edited cells have their old values but their new formulas, which A1# and SUBTOTAL can tell. So a
     * fault that is found there is only believed if the file itself shows it. */
    if ((!is_in_place || wrong.count) && model->job->original >= 0) {
        EntryList suspects = is_in_place ? wrong : *entries;
        wrong = (EntryList){0};
        TRY(judge_the_original(&wrong, model, &suspects));
    }
    EACH (index, &wrong)
        TRY(LIST_ADD(model->ctx, doubts, (Doubt){*index, reason}));
    return 0;
}
