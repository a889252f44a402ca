/* Cells that break the pattern of those around them. */
#include "base/number.h"
#include "calc/syntax/tree.h"
#include "xlsx/check/sheet_pass.h"
#include "xlsx/tables.h"

static Slice moved(Context *scratch, const Seen *from, Address to) {
    BUFFER(text, scratch);
    tree_add_at(&text, from->tree, to);
    return slice_keep(scratch, buffer_slice(&text));
}

bool is_fill_of(const Seen *cell, const Seen *other) {
    return cell && other && cell->tree && other->tree && !cell->is_array &&
           tree_matches(other->tree, cell->formula, cell->address);
}

bool is_typed_number(const Seen *cell) {
    return cell && !cell->formula.data && cell->value.kind == VALUE_NUMBER;
}

static bool starts_with_call(const Seen *cell, const char *names) {
    const Term *term = cell->tree ? cell->tree->root : NULL;
    while (term && term->kind == TERM_OPERATION)
        term = term->first;
    return term_calls(term, names);
}

/* A subtotal among filled formulas, or a cell that follows the pattern the other way, is as it should be. */
static bool is_excused(const SheetPass *pass, const Seen *cell, int down, const Seen *model) {
    return (starts_with_call(cell, "SUM SUBTOTAL") && !starts_with_call(model, "SUM")) ||
           is_fill_of(cell, pass_neighbour(pass, cell, down - 1, -down)) ||
           is_fill_of(cell, pass_neighbour(pass, cell, 1 - down, down));
}

static bool check_between(SheetPass *pass, const Seen *cell, int down) {
    Context *scratch = pass->rows[1].memory;
    const Seen *before = pass_neighbour(pass, cell, -down, down - 1),
               *after = pass_neighbour(pass, cell, down, 1 - down);
    if (!before || !after || !before->tree || cell->is_array || (!cell->formula.data && !is_typed_number(cell)) ||
        is_fill_of(cell, before) || !is_fill_of(after, before))
        return false;
    BUFFER(expected, scratch);
    formula_add_typed(&expected, moved(scratch, before, cell->address));
    const char *hint =
        text_format(scratch, "Unless that is meant, set it to {\"formula\":%s}.",
                    json_print(scratch, json_new_string(scratch, text_brief(scratch, buffer_text(&expected), 200))));
    if (!cell->formula.data)
        check_report(pass->check, SEVERITY_WARNING, "constant_among_formulas", pass_place(pass, cell->address), hint,
                     "a typed number stands between cells of one formula");
    else if (!is_excused(pass, cell, down, before))
        check_report(pass->check, SEVERITY_WARNING, "inconsistent_formula", pass_place(pass, cell->address), hint,
                     "=%s differs from the formula on both sides of it",
                     text_brief(scratch, slice_copy(scratch, cell->formula), 120));
    return true;
}

/* Its labels are texts, the years of a date among them. */
static bool is_in_pivot(Sheet *sheet, Address address) {
    if (sheet_load_tables(sheet))
        return false;
    EACH (pivot, &sheet->pivots)
        if (range_contains((*pivot)->range, address))
            return true;
    return false;
}

/* Digits with a leading zero, or a great many, are text on purpose. */
static void check_number_as_text(SheetPass *pass, const Seen *cell) {
    Slice text = slice_trim(cell->value.text);
    double number;
    if (cell->formula.data || cell->value.kind != VALUE_TEXT || text.size > 15 || !number_parse(&number, text) ||
        (text.size > 1 && text.data[0] == '0' && text.data[1] != '.') || text.data[0] == '+')
        return;
    const Seen *above = pass_neighbour(pass, cell, -1, 0), *below = pass_neighbour(pass, cell, 1, 0);
    if (above && (above->value.kind == VALUE_NUMBER || (below && below->value.kind == VALUE_NUMBER)) &&
        !is_in_pivot(pass->scan->sheet, cell->address))
        check_report(pass->check, SEVERITY_WARNING, "number_as_text", pass_place(pass, cell->address),
                     "Write it as a number, with no quotes.", "\"%.*s\" is text among numbers, so sums leave it out",
                     SLICE_ARGS(cell->value.text));
}

/* A number that a sum below would be expected to take in: typed, or worked out from its own row alone. */
static bool is_addend(const Seen *cell) {
    for (size_t index = 0; cell->tree && index < cell->tree->references.count; index++) {
        const Term *reference = cell->tree->references.items[index];
        Range range = area_range_at(&reference->area, cell->tree->origin, cell->address);
        if (reference->prefix_size || range.first.row != cell->address.row || range.last.row != cell->address.row)
            return false;
    }
    return cell->value.kind == VALUE_NUMBER;
}

void pass_patterns(SheetPass *pass, const Seen *cell) {
    if (!check_between(pass, cell, 1))
        check_between(pass, cell, 0);
    check_number_as_text(pass, cell);
    NumberRun *run = &pass->runs[cell->address.column];
    if (is_addend(cell))
        *run = (NumberRun){run->last + 1 == cell->address.row ? run->first : cell->address.row, cell->address.row};
}
