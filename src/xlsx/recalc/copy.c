/* The copy that the engine calculates: with no stored values, and without what the engine lacks or would spoil. */
#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/formula/functions.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/recalc/recalc.h"

typedef struct Translation {
    const Recalculation *job;
    Context *scratch;
    Sheet *home; /* In the original. */
    Address cell;
    bool is_probe; /* It will stand on another sheet. */
} Translation;

static Slice translate(const Translation *translation, Slice formula);

static void add_cells(Buffer *out, const Sheet *sheet, Range range) {
    sheet_prefix_add(out, sheet->name, NULL);
    range_add(out, range);
}

/* The engine takes #REF! for an unknown name unless a sheet stands before it. */
static void add_lost_reference(Buffer *out, const Translation *translation) {
    sheet_prefix_add(out, (translation->home ? translation->home : translation->job->book->sheets.items[0])->name,
                     NULL);
    buffer_add(out, "#REF!");
}

/* The cells that a reference or a name for one means. */
static Sheet *cells_of(Range *range, const Translation *translation, Token token) {
    Workbook *book = translation->job->book;
    Sheet *sheet = token_sheet(translation->scratch, book, translation->home, &token);
    Slice definition =
        slice_of(token.kind == TOKEN_NAME ? xml_text(workbook_find_name(book, sheet, token.body)) : NULL);
    TableReference reference;
    const Table *table = token.kind == TOKEN_TABLE && table_reference_parse(&reference, token.body)
                             ? workbook_find_table(book, reference.table)
                             : NULL;
    if (table)
        return table_reference_range(range, translation->scratch, table, &reference, translation->cell.row)
                   ? table->sheet
                   : NULL;
    if (token_next(&token, &definition))
        sheet = definition.size ? NULL : token_sheet(translation->scratch, book, sheet, &token);
    *range = area_range(token.area);
    return token.kind == TOKEN_REFERENCE ? sheet : NULL;
}

/* A1# becomes the range that A1 fills, and @A1:A9 the cell in the formula's row. False if it takes more than that. */
static bool translate_call(Buffer *out, const Translation *translation, bool is_single, Slice *rest) {
    const Recalculation *job = translation->job;
    Slice after = *rest;
    Token argument, bracket;
    Range range;
    if (!token_next(&bracket, &after) || !token_next(&argument, &after) || !token_next(&bracket, &after) ||
        bracket.kind != TOKEN_CLOSE)
        return false;
    const Sheet *sheet = cells_of(&range, translation, argument);
    if (!sheet || (is_single && !translation->cell.row))
        return false;
    *rest = after;
    if (is_single) {
        Address at = {range_height(range) > 1 ? translation->cell.row : range.first.row,
                      range_width(range) > 1 ? translation->cell.column : range.first.column};
        range_contains(range, at) ? add_cells(out, sheet, range_of(at)) : buffer_add(out, "#VALUE!");
        return true;
    }
    uint32_t node = graph_node_at(job->graph, (uint32_t)sheet_index(sheet), range.first);
    const Spill *spill = recalculation_spill(job, node);
    if (node == NO_NODE || !address_equal(job->graph->nodes.items[node].range.first, range.first) ||
        (spill && spill->is_blocked))
        add_lost_reference(out, translation);
    else
        buffer_add(out, fixed_reference(translation->scratch, sheet,
                                        spill ? spill->range : job->graph->nodes.items[node].range));
    return true;
}

/* The engine skips a nested subtotal only in a range, so SUBTOTAL(9,A1,A2) is given to it with A1:A1 and A2:A2. */
static Slice with_subtotals_of_ranges(Context *ctx, Slice formula) {
    BUFFER(out, ctx);
    uint64_t in_subtotal = 0; /* A bit for each open bracket, the innermost lowest. */
    Token previous = {0};
    for (Token token; token_next(&token, &formula); previous = token.kind == TOKEN_SPACE ? previous : token) {
        Slice rest = slice_trim(formula);
        if (token.kind == TOKEN_OPEN)
            in_subtotal =
                in_subtotal << 1 | (previous.kind == TOKEN_FUNCTION && function_in(previous.body, "SUBTOTAL"));
        in_subtotal >>= token.kind == TOKEN_CLOSE;
        buffer_append(&out, token.text);
        if (in_subtotal & 1 && token.kind == TOKEN_REFERENCE && !token.area.is_range &&
            previous.kind == TOKEN_SEPARATOR && (slice_starts(rest, ",") || slice_starts(rest, ")")))
            buffer_format(&out, ":%.*s", SLICE_ARGS(token.body));
    }
    return slice_keep(ctx, buffer_slice(&out));
}

/* The cell of a calculated reference that lies in the formula's row or column. */
static void add_intersection(Buffer *out, Context *ctx, const char *cells, Address cell) {
    const char *row = text_format(ctx, "IF(ROWS(%s)=1,1,%u-ROW(INDEX(%s,1,1)))", cells, cell.row + 1, cells),
               *column =
                   text_format(ctx, "IF(COLUMNS(%s)=1,1,%u-COLUMN(INDEX(%s,1,1)))", cells, cell.column + 1, cells);
    buffer_format(out, "IF(OR(MIN(%s,%s)<1,%s>ROWS(%s),%s>COLUMNS(%s)),#VALUE!,INDEX(%s,%s,%s))", row, column, row,
                  cells, column, cells, cells, row, column);
}

/* The same for @ before a call, if the function always gives a reference, or always an array. */
static bool translate_single_call(Buffer *out, const Translation *translation, Slice *rest) {
    Slice after = *rest;
    Token token, function, first;
    Range range;
    if (!translation->cell.row || !token_next(&token, &after) || !token_next(&function, &after) ||
        function.kind != TOKEN_FUNCTION || !token_next(&token, &after) ||
        !token_next(&first, &(Slice){after.data, after.size}))
        return false;
    for (int depth = 1; depth && token_next(&token, &after);)
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
    Slice call = slice_between(function.text.data, after.data);
    bool is_reference = function_in(function.body, "OFFSET INDIRECT") ||
                        (function_in(function.body, "INDEX") && cells_of(&range, translation, first));
    if ((!is_reference && !function_in(function.body, "FILTER SEQUENCE SORT SORTBY UNIQUE")) ||
        slice_contains(call, "_xlfn.SINGLE") || !token_next(&token, &after) || token.kind != TOKEN_CLOSE)
        return false;
    *rest = after;
    const char *inner = translate(translation, call).data;
    if (is_reference)
        add_intersection(out, translation->scratch, inner, translation->cell);
    else
        buffer_format(out, "INDEX(%s,1,1)", inner);
    return true;
}

static Slice translate(const Translation *translation, Slice formula) {
    BUFFER(out, translation->scratch);
    formula = with_subtotals_of_ranges(translation->scratch, formula);
    bool in_constant = false;
    for (Token token; token_next(&token, &formula);) {
        bool is_call = token.kind == TOKEN_FUNCTION;
        Range range;
        in_constant = slice_is(token.text, "{") || (in_constant && token.kind != TOKEN_CLOSE);
        if (token.kind == TOKEN_ERROR && !in_constant && slice_starts(token.text, "#REF!")) {
            add_lost_reference(&out, translation);
            continue;
        }
        if (is_call && function_in(token.body, "ANCHORARRAY SINGLE") &&
            translate_call(&out, translation, function_in(token.body, "SINGLE"), &formula))
            continue;
        if (is_call && function_in(token.body, "SINGLE") && translate_single_call(&out, translation, &formula))
            continue;
        if (translation->is_probe && is_call && function_in(token.body, "ROW COLUMN") && slice_starts(formula, "()")) {
            buffer_add_unsigned(&out,
                                function_in(token.body, "ROW") ? translation->cell.row : translation->cell.column);
            formula = slice_from(formula, 2);
            continue;
        }
        const Sheet *sheet = translation->is_probe && !token.prefix.size &&
                                     (token.kind == TOKEN_TABLE ||
                                      (token.kind == TOKEN_NAME &&
                                       workbook_name_in(translation->job->book, translation->home, token.body)))
                                 ? cells_of(&range, translation, token)
                                 : NULL;
        if (translation->is_probe && token.kind == TOKEN_REFERENCE && !token.prefix.size)
            sheet_prefix_add(&out, translation->home->name, NULL);
        sheet ? add_cells(&out, sheet, range) : buffer_append(&out, token.text);
    }
    return slice_keep(translation->scratch, buffer_slice(&out));
}

static bool needs_translation(Context *ctx, Slice formula) {
    SCRATCH(scratch, ctx);
    if (slice_contains(formula, "SUBTOTAL(") && with_subtotals_of_ranges(&scratch, formula).size != formula.size)
        return true;
    return slice_contains(formula, "_xlfn.ANCHORARRAY") || slice_contains(formula, "_xlfn.SINGLE") ||
           slice_contains(formula, "#REF!");
}

static int prepare_node(const Recalculation *job, Sheet *sheet, Sheet *probes, uint32_t index) {
    SCRATCH(scratch, job->ctx);
    const Node *node = &job->graph->nodes.items[index];
    const Spill *spill = recalculation_spill(job, index);
    Translation translation = {job, &scratch, job->book->sheets.items[node->sheet], node->range.first, false};
    Cell *cell;
    Row *row;
    if (spill)
        TRY(sheet_collapse_array(sheet, node->range));
    TRY(grid_edit_cell(&cell, &row, sheet->grid, node->range.first));
    if (cell->formula && needs_translation(job->ctx, node->formula)) {
        TRY(sheet_unshare(sheet, range_of(node->range.first)));
        cell->formula->text = slice_keep(row->memory, translate(&translation, node->formula));
    }
    if (!spill || !cell->formula)
        return 0;
    attributes_set(&cell->attributes, row->memory, "cm", NULL);
    *cell->formula = spill->is_blocked ? (Formula){.text = slice_of("NA()")}
                                       : (Formula){FORMULA_ARRAY, cell->formula->text, .ref = spill->range};
    Address at = {(uint32_t)(spill - job->spills.items) + 1, 1};
    translation.is_probe = true;
    Slice text = translate(&translation, node->formula);
    for (; at.column <= 2; at.column++) {
        TRY(grid_edit_cell(&cell, &row, probes->grid, at));
        NEED(cell->formula = NEW(row->memory, Formula));
        *cell->formula = (Formula){
            FORMULA_ARRAY,
            slice_of(text_format(row->memory, "%s(%.*s)", at.column == 1 ? "ROWS" : "COLUMNS", SLICE_ARGS(text))),
            .ref = range_of(at)};
    }
    return grid_trim(probes->grid);
}

/* The engine lays pivot tables out anew, over the cells that formulas read, so they stay only for GETPIVOTDATA. */
static int drop_pivots(const Recalculation *job, Workbook *book) {
    bool has_pivots = false;
    TRY(workbook_load_tables(book));
    EACH (sheet, &book->sheets)
        has_pivots |= (*sheet)->pivots.count > 0;
    EACH (node, &job->graph->nodes)
        if (!has_pivots || formula_calls(node->formula, "GETPIVOTDATA"))
            return 0;
    EACH (sheet, &book->sheets)
        TRY((*sheet)->part ? part_unlink_kind((*sheet)->part, "pivotTable") : 0);
    xml_remove_children(book->root, "x:pivotCaches");
    return part_unlink_kind(book->package->main, "pivotCacheDefinition");
}

int recalculation_copy(int *file, const Recalculation *job, int original) {
    Context *ctx = job->ctx;
    Package *copy;
    Workbook *book;
    Sheet *probes = NULL;
    TRY(package_open(&copy, ctx, original));
    TRY(workbook_open(&book, copy));
    TRY(part_unlink_kind(copy->main, "vbaProject"));
    TRY(drop_pivots(job, book));
    /* The engine starts with a sheet of this name, and renames one that differs from it only in case. */
    const Sheet *namesake = workbook_find_sheet(book, slice_of("Sheet1"));
    xml_set(ctx, namesake ? namesake->node : NULL, "name", "Sheet1");
    if (job->spills.count)
        TRY(workbook_add_sheet(&probes, book, PROBE_SHEET));
    XmlNode *name = xml_at(book->root, "x:definedNames/x:definedName");
    Graph twin = {.book = book};
    for (uint32_t index = 0; index < job->graph->nodes.count; index++) {
        const Node *node = &job->graph->nodes.items[index];
        if (node->name) {
            if (needs_translation(job->ctx, node->formula))
                xml_set_text(
                    ctx, name,
                    translate(&(Translation){job, ctx, name_scope(job->book, node->name), {0}, false}, node->formula)
                        .data);
            name = xml_next(name, "x:definedName");
            continue;
        }
        TRY(sheet_grid(book->sheets.items[node->sheet]));
        TRY(graph_drop_value(&twin, node));
        if (node->is_dynamic || needs_translation(job->ctx, node->formula))
            TRY(prepare_node(job, book->sheets.items[node->sheet], probes, index));
    }
    /* Under a number format, a boolean would come back as 1. */
    TRY(workbook_load_styles(book));
    if (xml_boolean(xml_child(book->root, "x:calcPr"), "fullPrecision", true))
        EACH_BELOW (style, book->styles, "x:xf")
            xml_set(ctx, style, "numFmtId", "0");
    TRY(workbook_save(book));
    return package_save_temporary(file, copy);
}

typedef struct Obstacles {
    Range wanted, own;
    bool found;
} Obstacles;

static int find_obstacle(void *payload, Row *row) {
    Obstacles *search = payload;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        search->found |=
            cell_has_content(cell) && range_contains(search->wanted, address) && !range_contains(search->own, address);
    }
    return search->found ? STOP : 0;
}

static int is_blocked(bool *blocked, const Recalculation *job, const Spill *spill, Range wanted) {
    const Node *node = &job->graph->nodes.items[spill->node];
    Sheet *sheet = job->book->sheets.items[node->sheet];
    Obstacles search = {wanted, node->range, !range_covers(WHOLE_SHEET, wanted)};
    Range other;
    *blocked = false;
    if (range_is_cell(wanted))
        return 0;
    EACH (table, &sheet->tables)
        search.found |= range_overlaps((*table)->range, wanted);
    EACH_CHILD (merge, xml_child(sheet->grid->frame, "x:mergeCells"))
        search.found |= range_parse(&other, slice_of(xml_get(merge, "ref"))) && range_overlaps(other, wanted);
    EACH (array, &sheet->grid->arrays)
        search.found |= range_overlaps(*array, wanted) && !range_equal(*array, node->range);
    for (const Spill *earlier = job->spills.items; earlier < spill && !range_equal(wanted, node->range); earlier++)
        search.found |=
            job->graph->nodes.items[earlier->node].sheet == node->sheet && range_overlaps(earlier->range, wanted);
    TRY(grid_visit(sheet->grid, wanted.first.row, wanted.last.row, false, find_obstacle, &search));
    *blocked = search.found;
    return 0;
}

int recalculation_resize(bool *changed, Recalculation *job) {
    *changed = false;
    EACH (spill, &job->spills) {
        int64_t size[2];
        for (uint32_t column = 0; column < 2; column++) {
            Cell *cell;
            TRY(recalculation_answer(&cell, job, PROBE_SHEET,
                                     (Address){(uint32_t)(spill - job->spills.items) + 1, column + 1}));
            if (!cell || cell->type != CELL_NUMBER || !integer_parse(&size[column], cell->value) || size[column] < 1 ||
                size[column] > LAST_ROW)
                size[column] = 1;
        }
        Address first = spill->range.first;
        Range wanted = {first, {first.row + (uint32_t)size[0] - 1, first.column + (uint32_t)size[1] - 1}};
        bool blocked;
        TRY(is_blocked(&blocked, job, spill, wanted));
        wanted = blocked ? range_of(first) : wanted;
        spill->has_changed = blocked != spill->is_blocked || !range_equal(wanted, spill->range);
        spill->range = wanted;
        spill->is_blocked = blocked;
        *changed |= spill->has_changed;
    }
    return 0;
}
