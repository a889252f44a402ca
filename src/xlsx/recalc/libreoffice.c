/* The whole workbook by LibreOffice. It is given a copy with no stored values, in which what it lacks or would spoil is
 * as the evaluator has just calculated it: the size of each spill, and the data tables. Only values come back. */
#include "base/file.h"
#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/export/snapshot.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/recalc/model.h"

typedef struct Translation {
    Model *model;
    const Node *node;
} Translation;

static void add_cells(Buffer *out, const Model *model, uint32_t sheet, Range range) {
    sheet_prefix_add(out, model->book->sheets.items[sheet]->name, NULL);
    area_add(out, area_fixed(range));
}

/* A1# becomes the range that A1 fills, and @A1:A9 the cell in the formula's row. */
static bool translate_call(Buffer *out, const Translation *job, const Term *call) {
    const Model *model = job->model;
    const Node *node = job->node;
    const Term *cells = term_cells(call->first);
    if (!cells || cells->meaning != MEANS_CELLS || cells->sheet >= model->graph->name_sheet ||
        (!area_is_fixed(&cells->area) && (node->name || cells != call->first)))
        return false;
    Range range = area_range_at(&cells->area, node->tree->origin, node->range.first);
    if (term_calls(call, "SINGLE")) {
        Address at = {range_height(range) > 1 ? node->range.first.row : range.first.row,
                      range_width(range) > 1 ? node->range.first.column : range.first.column};
        if (node->name || !range_contains(range, at))
            return false;
        add_cells(out, model, cells->sheet, range_of(at));
        return true;
    }
    uint32_t anchor = graph_node_at(model->graph, cells->sheet, range.first);
    if (anchor == NO_NODE)
        return false;
    add_cells(out, model, cells->sheet, calc_entry(model->calc, anchor - model->graph->name_count)->range);
    return true;
}

static bool translate(void *payload, Buffer *out, const Term *term) {
    const Translation *job = payload;
    const Node *node = job->node;
    if (term->kind == TERM_REFERENCE) {
        Area area = term->area;
        Address origin = node->tree->origin, cell = node->name ? origin : node->range.first;
        buffer_append(out, (Slice){term->text.data, term->prefix_size});
        if (area_move(&area, (int64_t)cell.row - origin.row, (int64_t)cell.column - origin.column))
            area_add(out, area);
        else
            buffer_add(out, "#REF!");
        return true;
    }
    return term->count == 1 && term_calls(term, "ANCHORARRAY SINGLE") && translate_call(out, job, term);
}

static Slice translated(Context *ctx, Model *model, const Node *node) {
    BUFFER(text, ctx);
    tree_write(&text, node->tree, translate, &(Translation){model, node});
    return slice_keep(ctx, buffer_slice(&text));
}

static int write_constants(Model *model, Sheet *sheet, const Entry *entry) {
    for (Address at = entry->range.first; at.row <= entry->range.last.row; at.row++) {
        for (at.column = entry->range.first.column; at.column <= entry->range.last.column; at.column++) {
            Datum value;
            Cell *cell;
            Row *row;
            TRY(calc_get(&value, model->calc, entry->sheet, at));
            TRY(grid_edit_cell(&cell, &row, sheet->grid, at));
            cell->formula = NULL;
            cell_set_datum(cell, row->memory, value);
        }
    }
    return 0;
}

static int prepare_entry(Model *model, Workbook *copy, uint32_t index) {
    const Node *node = model_node(model, index);
    const Entry *entry = calc_entry(model->calc, index);
    Sheet *sheet = copy->sheets.items[node->sheet];
    Cell *cell;
    Row *row;
    TRY(sheet_grid(sheet));
    TRY(graph_drop_value(&(Graph){.book = copy}, node));
    if (entry->kind == ENTRY_TABLE || entry->is_blocked)
        return write_constants(model, sheet, entry);
    TRY(grid_edit_cell(&cell, &row, sheet->grid, node->range.first));
    NEED(cell->formula);
    *cell->formula = (Formula){.text = translated(row->memory, model, node)};
    attributes_set(&cell->attributes, row->memory, "cm", NULL);
    if (entry->kind != ENTRY_PLAIN)
        *cell->formula = (Formula){FORMULA_ARRAY, cell->formula->text, .ref = entry->range};
    return 0;
}

static int make_copy(int *file, Context *ctx, Model *model) {
    Package *package;
    Workbook *copy;
    bool reads_pivots = false;
    TRY(workbook_save(model->book));
    TRY(file_temporary(file, ctx));
    TRY(package_save(model->book->package, *file));
    TRY(package_open(&package, ctx, *file));
    TRY(workbook_open(&copy, package));
    TRY(part_unlink_kind(package->main, "vbaProject"));
    /* LibreOffice starts with a sheet of this name, and renames one that differs from it only in case. */
    const Sheet *namesake = workbook_find_sheet(copy, slice_of("Sheet1"));
    xml_set(ctx, namesake ? namesake->node : NULL, "name", "Sheet1");
    const Node *node = model->graph->nodes.items;
    EACH_NAME (name, copy) {
        xml_set_text(ctx, name, translated(ctx, model, node++).data);
    }
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        const Tree *tree = model_node(model, index)->tree;
        reads_pivots = reads_pivots || (tree && tree_calls(tree, "GETPIVOTDATA"));
        TRY(prepare_entry(model, copy, index));
    }
    if (!reads_pivots)
        TRY(workbook_drop_pivots(copy));
    /* Under a number format, a boolean would come back as 1. */
    TRY(workbook_load_styles(copy));
    EACH_BELOW (style, model->source.rounds_as_shown ? NULL : copy->styles, "x:xf")
        xml_set(ctx, style, "numFmtId", "0");
    TRY(workbook_save(copy));
    return package_save_temporary(file, package);
}

/* LibreOffice writes a function that it does not know in lower case, and what it cannot read as #NAME?. */
static int was_understood(bool *out, Context *ctx, const Cell *answer, const Tree *asked) {
    SCRATCH(scratch, ctx);
    Tree *tree;
    *out = answer && answer->value.data;
    if (!*out || !answer->formula || !asked)
        return 0;
    TRY(tree_parse(&tree, &scratch, answer->formula->text, (Address){0}));
    *out = !slice_contains(tree->text, "#NAME?") || slice_contains(asked->text, "#NAME?");
    EACH_TERM (term, tree->root)
        if (term->kind == TERM_CALL || term->kind == TERM_APPLY) {
            char first = name_without_prefixes(term->text).data[0];
            *out &= term->kind == TERM_CALL && first == to_upper(first);
        }
    return 0;
}

static int find_answer(Cell **out, const Model *model, Workbook *answers, uint32_t sheet, Address address) {
    Sheet *twin = workbook_find_sheet(answers, slice_of(model->book->sheets.items[sheet]->name));
    *out = NULL;
    if (!twin || !twin->has_cells)
        return 0;
    TRY(sheet_grid(twin));
    TRY(grid_trim(twin->grid));
    return grid_find_cell(out, twin->grid, address);
}

/* Marks what keeps the evaluator's result: what LibreOffice could not calculate, and all downstream of that. */
static int mark_beyond_it(Model *model, Workbook *answers) {
    Graph *graph = model->graph;
    TRY(graph_reset(graph));
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        const Entry *entry = calc_entry(model->calc, index);
        bool is_understood;
        Cell *answer;
        TRY(find_answer(&answer, model, answers, entry->sheet, entry->range.first));
        TRY(was_understood(&is_understood, model->ctx, answer, entry->tree));
        if (!is_understood || (entry->standing == STANDING_UNRESOLVED && entry->cause->kind != CAUSE_ENGINE))
            TRY(model_mark(model, index, NO_NODE));
    }
    if (graph->pending.count)
        TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    return graph_spread_with_spills(graph);
}

static const char *spelt(Context *ctx, Datum value) {
    if (value.kind == DATUM_TEXT)
        return text_format(ctx, "\"%s\"", text_brief(ctx, slice_copy(ctx, text_of(value)), 60));
    if (value.kind == DATUM_BOOLEAN)
        return value.number != 0 ? "TRUE" : "FALSE";
    return value.kind == DATUM_ERROR ? error_spelling(value.error) : number_text(ctx, value.number);
}

static int take_answers(DoubtList *doubts, Model *model, Workbook *answers, uint32_t index) {
    Context *ctx = model->ctx;
    Entry *entry = calc_entry(model->calc, index);
    bool is_compared = entry->standing == STANDING_SETTLED;
    calc_abandon(model->calc, index, NULL);
    entry->has_changed = true;
    for (Address at = entry->range.first; at.row <= entry->range.last.row; at.row++) {
        for (at.column = entry->range.first.column; at.column <= entry->range.last.column; at.column++) {
            Cell *cell;
            Datum own, answer;
            TRY(calc_get(&own, model->calc, entry->sheet, at));
            TRY(find_answer(&cell, model, answers, entry->sheet, at));
            TRY(cell_datum(&answer, ctx, answers, cell));
            datum_copy(&answer, ctx);
            answer = answer.kind == DATUM_EMPTY ? of_number(0) : answer;
            TRY(calc_put(model->calc, entry->sheet, at, answer));
            if (!is_compared || calc_agrees(entry->tree, answer, own))
                continue;
            is_compared = false;
            TRY(LIST_ADD(ctx, doubts,
                         (Doubt){index, text_format(ctx, "LibreOffice gives %s in %s, and quire's own engine %s",
                                                    spelt(ctx, answer), address_text(ctx, at), spelt(ctx, own))}));
        }
    }
    return 0;
}

int model_defer_to_libreoffice(DoubtList *doubts, Model *model) {
    const Calculator *calculator = model->job->calculator;
    SCRATCH(scratch, model->ctx);
    Package *package;
    Workbook *answers;
    size_t kept = 0;
    int file;
    TRY(graph_reset(model->graph));
    TRY(make_copy(&file, &scratch, model));
    TRY(calculator->convert(&package, calculator->self, &scratch, file));
    TRY(workbook_open(&answers, package));
    TRY(mark_beyond_it(model, answers));
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        if (!model_node(model, index)->is_marked)
            TRY(take_answers(doubts, model, answers, index));
        else
            kept += calc_entry(model->calc, index)->standing == STANDING_SETTLED;
    }
    if (kept)
        context_warn(
            model->ctx, "own_values",
            "%zu formula(s) use, or depend on, what LibreOffice lacks. They have the values of quire's own engine.",
            kept);
    return 0;
}
