#include "xlsx/check/check.h"

#include "calc/syntax/tree.h"
#include "drawing/chart.h"
#include "xlsx/check/sheet_pass.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/range_set.h"
#include "xlsx/structure/places.h"

/* After an edit, a sheet is looked at only this far. */
enum { MOST_ERRORS_KEPT = 2000, MOST_IN_CYCLE = 12, QUICK_BYTES = 1 << 20 };

typedef struct Failed {
    const Sheet *sheet;
    Address address;
    Slice formula, code;
} Failed;

typedef LIST(Failed) FailedList;

const char *pass_place(const SheetPass *pass, Address address) {
    return place_text(pass->rows[1].memory, pass->scan->sheet->name, range_of(address));
}

const Seen *pass_neighbour(const SheetPass *pass, const Seen *cell, int rows, int columns) {
    const SeenRow *row = &pass->rows[1 + rows];
    int64_t wanted = (int64_t)cell->address.column + columns;
    size_t low = 0, high = row->number == (int64_t)cell->address.row + rows ? row->cells.count : 0;
    while (low < high) {
        const Seen *middle = &row->cells.items[(low + high) / 2];
        if (middle->address.column == wanted)
            return middle;
        if (middle->address.column < wanted)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

/* Once a sheet has shown this many different formulas, the rest last only as long as their rows. */
static int find_tree(Seen *seen, SheetPass *pass, Context *memory) {
    enum { MOST_KEPT = 20000 };
    Tree *tree;
    TRY(pass->forest.by_pattern.count < MOST_KEPT ? forest_tree(&tree, &pass->forest, seen->formula, seen->address)
                                                  : tree_parse(&tree, memory, seen->formula, seen->address));
    seen->tree = tree;
    return 0;
}

static int take_row(SheetPass *pass, bool more) {
    Scan *scan = pass->scan;
    Context *memory = pass->rows[0].memory;
    context_reset(memory);
    memmove(pass->rows, pass->rows + 1, 2 * sizeof *pass->rows);
    pass->rows[2] = (SeenRow){.memory = memory, .number = more ? scan->row.number : 0};
    for (size_t index = 0; more && index < scan->row.cells.count; index++) {
        const Cell *cell = &scan->row.cells.items[index];
        Seen seen = {.address = {scan->row.number, cell->column},
                     .style = cell->style,
                     .is_array = cell->formula && cell->formula->kind >= FORMULA_ARRAY};
        TRY(value_of_cell(&seen.value, scan->scratch, scan->sheet->book, cell));
        seen.value.text = slice_keep(memory, seen.value.text);
        if (cell->formula)
            seen.formula =
                slice_keep(memory, shared_formulas_expand(&scan->shared, scan->scratch, cell, scan->row.number));
        if (seen.formula.size)
            TRY(find_tree(&seen, pass, memory));
        TRY(LIST_ADD(memory, &pass->rows[2].cells, seen));
    }
    return 0;
}

/* A value under a merge cannot be seen, but formulas still count it. */
static int report_hidden_values(SheetPass *pass, Context *ctx) {
    RangeSet hidden = {0};
    Range merge;
    EACH_CHILD (node, pass->filled.count ? xml_child(pass->scan->frame, "x:mergeCells") : NULL) {
        if (!range_parse(&merge, slice_of(xml_get(node, "ref"))))
            continue;
        if (range_width(merge) > 1)
            TRY(range_set_add(&hidden, ctx, (Range){{merge.first.row, merge.first.column + 1}, merge.last}));
        if (range_height(merge) > 1)
            TRY(range_set_add(&hidden, ctx, (Range){{merge.first.row + 1, merge.first.column}, merge.last}));
    }
    EACH (address, &pass->filled)
        if (hidden.all.count && range_set_overlaps(&hidden, range_of(*address)))
            check_report(pass->check, SEVERITY_WARNING, "hidden_by_merge", pass_place(pass, *address),
                         "Use the first cell of the merge, or unmerge it with merge_cells.",
                         "a merge hides this value, though formulas count it");
    return 0;
}

static void report_broken_rules(Check *check, Context *ctx, const Sheet *sheet, const XmlNode *frame) {
    EACH_BELOW (rule, frame, NULL) {
        if (!xml_is_any(rule, CONDITIONAL_FORMATS " " VALIDATIONS) || !rule_has_lost_cells(sheet, rule))
            continue;
        RangeList places = place_ranges(ctx, rule);
        if (places.count)
            check_report(check, SEVERITY_WARNING, "broken_rule", place_text(ctx, sheet->name, places.items[0]),
                         "Remove it with clear_range, and add it anew if it is still wanted.",
                         "the %s refers to cells that were deleted", rule_noun(rule));
    }
}

static int check_sheet(Check *check, Sheet *sheet, FailedList *failed, Reach *reach) {
    SCRATCH(memory, check->ctx);
    SheetPass *pass = NEW(&memory, SheetPass);
    NEED(pass);
    pass->check = check;
    pass->forest.ctx = &memory;
    if ((pass->reach = reach))
        NEED(pass->series = NEW_ARRAY(&memory, Series, LAST_COLUMN + 1));
    for (size_t index = 0; index < COUNT(pass->rows); index++)
        NEED(pass->rows[index].memory = context_child(&memory));
    TRY(scan_open(&pass->scan, &memory, sheet, WHOLE_SHEET));
    pass_widths_begin(pass);
    const char *first_missing = NULL;
    for (bool more = true; more;) {
        TRY(scan_next(&more, pass->scan));
        more &= !check->touched_only || pass->scan->records->dropped < QUICK_BYTES;
        TRY(take_row(pass, more));
        if (reach)
            TRY(pass_series(pass));
        EACH (cell, &pass->rows[1].cells) {
            TRY(pass_aggregates(pass, cell));
            pass_patterns(pass, cell);
            TRY(pass_width(pass, cell));
            if (check->touched_only && (cell->formula.data || cell->value.kind != VALUE_TEXT || cell->value.text.size))
                TRY(LIST_ADD(&memory, &pass->filled, cell->address));
            first_missing = first_missing || cell->value.kind
                                ? first_missing
                                : place_text(&memory, sheet->name, range_of(cell->address));
            if (cell->value.kind == VALUE_ERROR && failed->count < MOST_ERRORS_KEPT && !check->touched_only)
                TRY(LIST_ADD(check->ctx, failed,
                             (Failed){sheet, cell->address, slice_keep(check->ctx, cell->formula),
                                      slice_keep(check->ctx, cell->value.text)}));
            if (cell->value.kind == VALUE_TEXT && slice_contains(cell->value.text, "{{"))
                check_placeholders(check, pass_place(pass, cell->address), cell->value.text);
        }
    }
    if (first_missing && !check->touched_only)
        check_report(check, SEVERITY_WARNING, "missing_value", first_missing, "Run office_recalc.",
                     "%zu formula(s) on the sheet have no stored value, and read as empty outside Excel",
                     pass->scan->uncalculated);
    if (!check->touched_only && !pass->scan->hidden_rows.count && !sheet_hides_columns(pass->scan->frame))
        TRY(map_put(check->ctx, &check->plain_sheets, sheet->part->name, sheet));
    TRY(scan_finish(pass->scan));
    pass_widths_end(pass);
    report_broken_rules(check, &memory, sheet, pass->scan->frame);
    return report_hidden_values(pass, &memory);
}

/* A cell with the same error that this one's formula refers to. It searches the failed cells, where a trace
 * (graph/pass.c) reads the formula's ranges: too slow for thousands of failed lookups in one large table. */
static const Failed *failed_precedent(const Failed *cell, const FailedList *failed) {
    Workbook *book = cell->sheet->book;
    SCRATCH(scratch, book->ctx);
    Tree *tree;
    if (tree_parse(&tree, &scratch, cell->formula, cell->address))
        return NULL;
    EACH (reference, &tree->references) {
        Token token = term_token(*reference);
        if (token.book.size)
            continue;
        const Sheet *sheet =
            token.sheet.size ? workbook_find_sheet(book, token_sheet_name(book->ctx, token.sheet)) : cell->sheet;
        EACH (other, failed)
            if (other != cell && other->sheet == sheet && range_contains(area_range(token.area), other->address) &&
                slice_equal(other->code, cell->code))
                return other;
    }
    return NULL;
}

static const char *remedy_for(Slice code) {
    static const char *const remedies[][2] = {
        {"#DIV/0!", "A divisor is zero or empty."},
        {"#REF!", "It refers to cells that were deleted, or past the end of a range."},
        {"#NAME?", "A function or a name is misspelt."},
        {"#N/A", "A lookup found nothing: check spaces, and numbers stored as text."},
        {"#VALUE!", "Text stands where a number is needed."},
        {"#SPILL!", "Clear the cells that the result needs."}};
    for (size_t index = 0; index < COUNT(remedies); index++)
        if (slice_is(code, remedies[index][0]))
            return remedies[index][1];
    return "Check its inputs; office_parse with trace lists them.";
}

/* The cells where errors start come first, since mending them mends the rest. */
static int report_errors(Check *check, const FailedList *failed) {
    Context *ctx = check->ctx;
    const Failed **causes = NEW_ARRAY(ctx, const Failed *, failed->count);
    NEED(causes);
    for (size_t index = 0; index < failed->count; index++)
        causes[index] = failed_precedent(&failed->items[index], failed);
    for (size_t turn = 0; turn < 2 * failed->count; turn++) {
        const Failed *cell = &failed->items[turn % failed->count], *root = cell;
        if ((causes[turn % failed->count] != NULL) != (turn >= failed->count))
            continue;
        for (size_t step = 0; step < failed->count && causes[root - failed->items]; step++)
            root = causes[root - failed->items];
        BUFFER(typed, ctx);
        formula_add_typed(&typed, cell->formula);
        const char *where = place_text(ctx, cell->sheet->name, range_of(cell->address)),
                   *origin = place_text(ctx, root->sheet->name, range_of(root->address));
        if (root != cell)
            check_report(check, SEVERITY_ERROR, "formula_error", where, text_format(ctx, "Mend %s.", origin),
                         "%.*s, which starts in %s", SLICE_ARGS(cell->code), origin);
        else
            check_report(check, SEVERITY_ERROR, "formula_error", where, remedy_for(cell->code), "%.*s%s%s",
                         SLICE_ARGS(cell->code), typed.size ? " from =" : "",
                         text_brief(ctx, buffer_text(&typed), 160));
    }
    return 0;
}

static int report_cycles(Check *check, Workbook *book) {
    SCRATCH(scratch, check->ctx);
    Graph *graph;
    Json *cycles;
    TRY(graph_build(&graph, &scratch, book, NULL));
    TRY(dependencies_cycles(&cycles, graph, MOST_IN_CYCLE));
    EACH_JSON (cycle, cycles) {
        BUFFER(cells, check->ctx);
        EACH_JSON (cell, cycle)
            buffer_format(&cells, "%s%s", cells.size ? ", " : "", cell->valuestring);
        check_report(check, SEVERITY_ERROR, "circular_reference",
                     text_format(check->ctx, "%s", cycle->child->valuestring), "Take one of them out of the loop.",
                     "formulas depend on themselves: %s", buffer_text(&cells));
    }
    return 0;
}

static bool reads_deleted_cells(const XmlNode *chart) {
    Token token;
    EACH_BELOW (node, chart, NULL)
        for (Slice rest = slice_of(xml_is_any(node, "c:f cx:f") ? xml_text(node) : ""); token_next(&token, &rest);)
            if (token.kind == TOKEN_ERROR && slice_contains(token.text, "#REF!"))
                return true;
    return false;
}

static int report_broken_charts(Check *check, const Sheet *sheet) {
    Part *drawing;
    XmlNode *root;
    TRY(part_related(&drawing, sheet->part, "drawing"));
    TRY(part_xml(&root, drawing));
    EACH_BELOW (frame, root, "xdr:graphicFrame") {
        Part *part;
        XmlNode *chart;
        TRY(part_target(&part, drawing, xml_get(drawing_chart(frame), "r:id")));
        TRY(part_xml(&chart, part && check_wants(check, part) ? part : NULL));
        if (reads_deleted_cells(chart))
            check_report(check, SEVERITY_WARNING, "broken_chart",
                         text_format(check->ctx, "%s, %s", sheet->name,
                                     text_or(xml_get(xml_find(frame, "xdr:cNvPr"), "name"), "")),
                         "Give it its data again with set_chart, or delete it.",
                         "the chart refers to cells that were deleted");
    }
    return 0;
}

static bool has_chart_to_check(Check *check) {
    EACH (part, &check->package->parts)
        if (!(*part)->removed && strstr((*part)->name, "chart") && check_wants(check, *part))
            return true;
    return false;
}

int xlsx_check(Check *check) {
    Workbook *book;
    FailedList failed = {0};
    TRY(workbook_open(&book, check->package));
    check->package->calculator = NULL; /* It is the file as stored that is checked. */
    SCRATCH(memory, check->ctx);
    Reach reach = {.ctx = &memory, .series = NEW_ARRAY(&memory, RangeIndex, 2 * book->sheets.count + 1)};
    NEED(reach.series);
    EACH (sheet, &book->sheets)
        if ((*sheet)->has_cells && check_wants(check, (*sheet)->part))
            TRY(check_sheet(check, *sheet, &failed, check->touched_only ? NULL : &reach));
    EACH_NAMED (name, xml_child(book->root, "x:definedNames"), "x:definedName")
        if (strstr(xml_text(name), "#REF!"))
            check_report(check, SEVERITY_WARNING, "broken_name", text_or(xml_get(name, "name"), ""),
                         "Define it again, or delete it.", "the name refers to %s",
                         text_brief(check->ctx, xml_text(name), 120));
    bool has_chart = has_chart_to_check(check);
    EACH (sheet, &book->sheets)
        if (has_chart && (*sheet)->part)
            TRY(report_broken_charts(check, *sheet));
    if (check->touched_only)
        return 0;
    TRY(reach_report(&reach, check, book));
    if (!workbook_iterates(book))
        TRY(report_cycles(check, book));
    TRY(workbook_check_validations(check, book));
    return report_errors(check, &failed);
}
