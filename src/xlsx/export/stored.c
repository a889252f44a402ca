/* LibreOffice calculates anew what it doubts, and lays pivot tables out anew. A copy that is only to be shown gives it
 * nothing of either, so it draws the stored values. One that becomes ods or xls keeps the formulas that it can read. */
#include "xlsx/edit/edit.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/export/snapshot.h"
#include "xlsx/graph/graph.h"
#include "xlsx/names.h"
#include "xlsx/read/scan.h"
#include "xlsx/recalc/recalc.h"

typedef struct Pass {
    Context *ctx;
    bool changed, lacks_values;
} Pass;

static int find_valueless(void *payload, Row *row) {
    Pass *pass = payload;
    EACH (cell, &row->cells) {
        pass->changed |= cell->formula != NULL;
        pass->lacks_values |= cell->formula && !cell->value.data;
    }
    return pass->lacks_values ? STOP : 0;
}

/* Such a formula makes a link in a PDF, and shows its own text. */
static bool is_plain_link(Context *ctx, const Cell *cell) {
    SCRATCH(scratch, ctx);
    Tree *tree;
    if (cell->formula->kind != FORMULA_NORMAL || !slice_starts(cell->formula->text, "HYPERLINK(") ||
        tree_parse(&tree, &scratch, cell->formula->text, (Address){0}) || tree->root->kind != TERM_CALL)
        return false;
    const Term *address = tree->root->first, *shown = address && address->next ? address->next : address;
    return address && address->kind == TERM_CONSTANT && shown->kind == TERM_CONSTANT &&
           slice_equal(text_of(shown->constant), cell->value);
}

/* LibreOffice has no spelling for these. */
static bool has_newer_error(const Cell *cell) {
    return cell->type == CELL_ERROR && error_at_start(cell->value) > ERROR_NA;
}

static void keep_value(Cell *cell, Row *row) {
    cell->formula = NULL;
    cell->type = has_newer_error(cell) || cell->type == CELL_STRING ? CELL_INLINE : cell->type;
    attributes_set(&cell->attributes, row->memory, "cm", NULL);
    row_changed(row);
}

static int keep_values(void *payload, Row *row) {
    const Pass *pass = payload;
    EACH (cell, &row->cells)
        if (has_newer_error(cell) || (cell->formula && !is_plain_link(pass->ctx, cell)))
            keep_value(cell, row);
    return 0;
}

int workbook_drop_pivots(Workbook *book) {
    EACH (sheet, &book->sheets)
        if ((*sheet)->part)
            TRY(part_unlink_kind((*sheet)->part, "pivotTable"));
    xml_remove_children(book->root, "x:pivotCaches");
    return part_unlink_kind(book->package->main, "pivotCacheDefinition");
}

static int survey(Pass *pass, Workbook *book) {
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, true, find_valueless, pass));
    }
    return 0;
}

/* Calculates what has no true value. The pass has `changed` if there are formulas. */
static int open_with_values(Workbook **out, Pass *pass, Package *package) {
    TRY(workbook_open(out, package));
    TRY(survey(pass, *out));
    if (!pass->lacks_values && !(pass->changed && workbook_has_placeholders(*out)))
        return 0;
    TRY(workbook_calculate_for_reading(*out, workbook_has_placeholders(*out)));
    pass->lacks_values = false;
    TRY(survey(pass, *out));
    if (pass->lacks_values)
        context_warn(pass->ctx, "not_calculated", "Some formulas have no value. office_recalc says why.");
    return 0;
}

int xlsx_keep_only_values(bool *changed, Package *package) {
    Workbook *book;
    Pass pass = {.ctx = package->ctx};
    TRY(open_with_values(&book, &pass, package));
    *changed = pass.changed || xml_child(book->root, "x:pivotCaches");
    if (!*changed)
        return 0;
    EACH (sheet, &book->sheets)
        if ((*sheet)->has_cells)
            TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, false, keep_values, &pass));
    TRY(workbook_drop_pivots(book));
    book->formulas_changed = true;
    return workbook_save(book);
}

/* What LibreOffice 26.8 reads as an unknown name, and what it cannot write in an xls file besides. */
static bool is_lost_in_export(const Tree *tree, bool is_xls) {
    return tree_calls(tree, "LAMBDA MAP REDUCE SCAN BYROW BYCOL MAKEARRAY ISOMITTED SINGLE ANCHORARRAY GROUPBY PIVOTBY "
                            "PERCENTOF TRIMRANGE VALUETOTEXT ARRAYTOTEXT REGEXTEST REGEXEXTRACT REGEXREPLACE "
                            "IMTAN IMSINH IMCOSH IMCSC IMSEC IMCOT IMCSCH IMSECH") ||
           (is_xls && tree_calls(tree, "LET CSC SEC COT CSCH SECH COTH ACOT ACOTH"));
}

/* Marks what uses a marked name too, and leaves values in place of the marked formulas. */
static int freeze_marked(size_t *count, const char **first, Graph *graph) {
    Workbook *book = graph->book;
    TRY(graph_spread_through_names(graph));
    for (uint32_t index = graph->name_count, unshared = NO_NODE; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        Sheet *sheet = book->sheets.items[node->sheet];
        Cell *cell;
        Row *row;
        if (!node->is_marked)
            continue;
        if (unshared != node->sheet)
            TRY(sheet_unshare(sheet, WHOLE_SHEET));
        unshared = node->sheet;
        *first = (*count)++ ? *first : graph_node_place(book->ctx, graph, index);
        TRY(grid_trim(sheet->grid));
        TRY(grid_edit_cell(&cell, &row, sheet->grid, node->range.first));
        keep_value(cell, row);
    }
    book->formulas_changed = true;
    return workbook_save(book);
}

static int open_graph(Graph **out, Pass *pass, Package *package) {
    Workbook *book;
    TRY(open_with_values(&book, pass, package));
    TRY(graph_build(out, package->ctx, book, NULL));
    return graph_reset(*out);
}

static int refuse_past_xls(Workbook *book) {
    enum { ROWS = 65536, COLUMNS = 256 };
    const Range outside[] = {{{ROWS + 1, 1}, {LAST_ROW, LAST_COLUMN}}, {{1, COLUMNS + 1}, {ROWS, LAST_COLUMN}}};
    EACH (sheet, &book->sheets) {
        for (size_t index = 0; index < COUNT(outside); index++) {
            bool has_values;
            TRY(sheet_has_values(&has_values, *sheet, outside[index]));
            if (has_values)
                return FAIL(book->ctx, QUIRE_REFUSED, "Convert it to ods, or choose a part with sheet and range.",
                            "an xls sheet ends at IV65536, and \"%s\" has values past that", (*sheet)->name);
        }
    }
    return 0;
}

int xlsx_make_portable(bool *changed, Package *package, const char *to, bool may_drop_formulas) {
    bool is_xls = text_equal(to, "xls");
    Graph *graph;
    Pass pass = {.ctx = package->ctx};
    const char *first = NULL;
    size_t count = 0;
    TRY(open_graph(&graph, &pass, package));
    *changed = pass.changed;
    if (is_xls)
        TRY(refuse_past_xls(graph->book));
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Tree *tree = graph->nodes.items[index].tree;
        if (tree && tree->traits & NEWER && is_lost_in_export(tree, is_xls))
            TRY(graph_mark(graph, index, NO_NODE));
    }
    TRY(freeze_marked(&count, &first, graph));
    if (!count || may_drop_formulas)
        return 0;
    return FAIL(pass.ctx, QUIRE_REFUSED, "Give drop: [\"formulas\"] to have their values in their place.",
                "an %s file cannot hold %zu of the formulas, from %s on", to, count, first);
}

static bool looks_beyond(const Tree *tree) {
    Token token;
    for (Slice rest = tree->text; token_next(&token, &rest);)
        if (token.book.size || token.last_sheet.size)
            return true;
    return tree_calls(tree, "INDIRECT GETPIVOTDATA SHEET SHEETS") || slice_contains(tree->text, "CUBE");
}

/* What reads hidden cells or spills into them. Where OFFSET leads is known only once it is calculated. */
static int mark_users_of_hidden(Graph *graph, Sheet *sheet) {
    RangeList runs = {0};
    if (sheet->has_cells)
        TRY(sheet_list_hidden(&runs, &(size_t){0}, graph->book->ctx, sheet));
    EACH (run, &runs) {
        TRY(graph_mark_readers(graph, (uint32_t)sheet_index(sheet), *run, NO_NODE));
        TRY(graph_mark_writers(graph, (uint32_t)sheet_index(sheet), *run));
    }
    for (uint32_t index = 0; runs.count && index < graph->nodes.count; index++)
        if (graph->nodes.items[index].tree && tree_calls(graph->nodes.items[index].tree, "OFFSET"))
            TRY(graph_mark(graph, index, NO_NODE));
    return 0;
}

/* A marked formula gives way to its value, so one that has none would leave an empty cell. */
static int refuse_valueless(Graph *graph, const Sheet *sheet) {
    Context *ctx = graph->book->ctx;
    for (uint32_t index = graph->name_count; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        if (node->is_marked && node->lacks_value && node->sheet == sheet_index(sheet))
            return FAIL(ctx, QUIRE_REFUSED,
                        "office_recalc says why. Calculate the workbook in Excel first, leave that cell out, or send "
                        "the whole workbook.",
                        "the formula in %s cannot go along, and has no value to take its place",
                        graph_node_place(ctx, graph, index));
    }
    return 0;
}

int xlsx_require_values(Package *package, const char *sheet_name, Range range) {
    Graph *graph;
    Sheet *sheet;
    TRY(open_graph(&graph, &(Pass){.ctx = package->ctx}, package));
    TRY(workbook_sheet(&sheet, graph->book, sheet_name));
    TRY(graph_mark_writers(graph, (uint32_t)sheet_index(sheet), range));
    return refuse_valueless(graph, sheet);
}

int xlsx_keep_own_formulas(Package *package, const char *sheet_name, bool keeps_hidden, bool needs_values) {
    Graph *graph;
    Sheet *own;
    TRY(open_graph(&graph, &(Pass){.ctx = package->ctx}, package));
    TRY(workbook_sheet(&own, graph->book, sheet_name));
    for (uint32_t sheet = 0; sheet < graph->book->sheets.count; sheet++)
        if (graph->book->sheets.items[sheet] != own)
            TRY(graph_mark_readers(graph, sheet, WHOLE_SHEET, NO_NODE));
    if (!keeps_hidden)
        TRY(mark_users_of_hidden(graph, own));
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        const Sheet *scope = node->name ? name_scope(graph->book, node->name) : NULL;
        if ((node->tree && looks_beyond(node->tree)) || (scope && scope != own))
            TRY(graph_mark(graph, index, NO_NODE));
    }
    TRY(graph_spread_through_names(graph));
    if (needs_values)
        TRY(refuse_valueless(graph, own));
    return freeze_marked(&(size_t){0}, &(const char *){NULL}, graph);
}
