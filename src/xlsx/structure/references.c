/* Moves the references in formulas with the cells that they mean. */
#include "text/xstring.h"
#include "xlsx/structure/lags.h"
#include "xlsx/structure/offsets.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/points.h"
#include "xlsx/structure/running.h"
#include "xlsx/structure/stacks.h"

/* A reference through sheets that stays as it is while one of them shifts. */
typedef struct Stack {
    const Shift *shift;
    Range cells;
    const char *reference, *reader;
} Stack;

typedef struct Stacks {
    Context *ctx;
    LIST(Stack) list;
    Map seen;
} Stacks;

/* One shift, or one on each of several sheets. */
typedef struct Shifts {
    const Shift *first;
    size_t count;
    Map by_sheet;
    Map name_users;
    Stacks *stacks;
} Shifts;

/* For a sheet that has none it is one of another sheet, which leaves this one as it is. */
static const Shift *shift_of(const Rewrite *rewrite, const Sheet *sheet) {
    const Shifts *shifts = rewrite->payload;
    const Shift *own = shifts->count > 1 && sheet ? map_get(&shifts->by_sheet, sheet->name) : NULL;
    return own ? own : shifts->first;
}

static bool is_disturbed(const Shift *shift, const Sheet *sheet, Range range) {
    return !shift->stays &&
           ((sheet == shift->sheet && range_overlaps(shift_zone(shift), range)) ||
            (shift->kind == SHIFT_MOVE && sheet == shift->to_sheet && range_overlaps(shift_target(shift), range)));
}

/* Whether the cell before the one at hand has the same formula. */
static bool continues_series(const Rewrite *rewrite, bool sideways) {
    Address before = rewrite->cell;
    Cell *cell = NULL;
    if (!--*along(&before, sideways) || grid_find_cell(&cell, rewrite->home->grid, before) || !cell || !cell->formula)
        return false;
    return !cell->formula->text.size || tree_matches(rewrite->tree, cell->formula->text, before);
}

uint32_t shift_last_taken_in(const Rewrite *rewrite, const Shift *shift, uint32_t count) {
    bool sideways = shift->sideways;
    uint32_t own = line_of(rewrite->cell, sideways), first = line_of(shift->block.first, sideways),
             last = line_of(shift->block.last, sideways);
    if (!shift->periods_in || rewrite->home != shift->sheet || own > shift->last_headed ||
        shift->periods_in[own] < count)
        return last;
    return MIN(last, first - 1 + shift->periods_in[own] - count);
}

bool shift_grows_area(const Rewrite *rewrite, const Shift *shift, const Sheet *sheet, Area area) {
    bool sideways = shift->sideways;
    Range range = area_range(area);
    uint32_t last = line_of(range.last, sideways);
    if (!shift->grows || sheet != shift->sheet || !shift_would_grow(shift, range) || !area.is_range ||
        (line_of(range.first, sideways) == last && !range_is_cell(range)))
        return false;
    bool end_is_fixed = sideways ? area.last.fixed_column : area.last.fixed_row;
    if (!rewrite->cell.row || end_is_fixed || line_of(rewrite->cell, sideways) != last)
        return true;
    /* A summary elsewhere may lie on that line by chance. */
    bool is_running = sideways ? area.first.fixed_column : area.first.fixed_row;
    return (rewrite->home != sheet || !shift_spans(shift, range_of(rewrite->cell))) && !is_running &&
           !range_is_cell(range) && !continues_series(rewrite, sideways);
}

/* Whether the range at hand is the whole in a share such as B5/SUM(B2:B5), and no window: no number comes before it. */
static bool is_whole_of_share(const Rewrite *rewrite, Range range, bool sideways) {
    const Term *sum = rewrite->term->parent, *share = sum ? sum->parent : NULL;
    if (!share || share->kind != TERM_OPERATION || !term_calls(sum, "SUM") || sum->joint != SIGN_DIVIDE ||
        share->first->kind != TERM_REFERENCE || share->first->area.is_range)
        return false;
    Cell *cell = NULL;
    if (--*along(&range.first, sideways) && grid_find_cell(&cell, rewrite->home->grid, range.first))
        return false;
    return !cell || !cell_has_content(cell) || (!cell->formula && cell->type != CELL_NUMBER);
}

/* Whether the range ends or starts by the formula's own line, as a running total's does. That of a share does not. */
static bool is_tied_to_own_line(const Rewrite *rewrite, const Shift *shift, Range range) {
    bool sideways = shift->sideways;
    uint32_t own = rewrite->home == shift->sheet ? line_of(rewrite->cell, sideways) : 0;
    if (own < line_of(range.first, sideways) || own > line_of(range.last, sideways))
        return false;
    Area area = term_token(rewrite->term).area;
    bool fixes_first = sideways ? area.first.fixed_column : area.first.fixed_row,
         fixes_last = sideways ? area.last.fixed_column : area.last.fixed_row;
    return fixes_first != fixes_last || (!fixes_first && !is_whole_of_share(rewrite, range, sideways));
}

/* A row that moves to the top or the foot of its total stays in it. A running total belongs to its own row, and a
 * lookup, which may be what a name is for, needs its key to stay first. */
static bool keeps_moved_lines(const Rewrite *rewrite, const Shift *shift, Range range) {
    bool sideways = shift->sideways;
    if (!shift_reorders(shift, range) || is_tied_to_own_line(rewrite, shift, range))
        return false;
    return line_of(range.first, !sideways) == line_of(range.last, !sideways) ||
           !(tree_calls(rewrite->tree, sideways ? "VLOOKUP" : "HLOOKUP") || (sideways && !rewrite->cell.row));
}

/* The text of a cell's formula. If it is shared, that of the cell which holds it. */
static Slice formula_pattern(Grid *grid, Address address) {
    Cell *cell = NULL;
    if (grid_find_cell(&cell, grid, address) || !cell || !cell->formula)
        return (Slice){0};
    if (cell->formula->text.size || cell->formula->kind != FORMULA_SHARED)
        return cell->formula->text;
    uint32_t group = cell->formula->group;
    for (Row *row; address.row && !grid_find_row(&row, grid, address.row); address.row--) {
        if (!row)
            continue;
        EACH (each, &row->cells)
            if (each->formula && each->formula->kind == FORMULA_SHARED && each->formula->group == group &&
                each->formula->text.size)
                return each->formula->text;
    }
    return (Slice){0};
}

/* Excel's grand total stops short of the subtotals right beside it, which SUBTOTAL would skip anyway. They belong to
 * its rows all the same. */
static Range with_inner_subtotals(const Rewrite *rewrite, const Shift *shift, Range range) {
    Address own = rewrite->cell;
    if (shift->kind != SHIFT_INSERT || shift->sideways || rewrite->home != shift->sheet || range_width(range) > 1 ||
        own.column != range.first.column || !rewrite->term->parent || !term_calls(rewrite->term->parent, "SUBTOTAL"))
        return range;
    bool is_above = own.row < range.first.row;
    uint32_t first = is_above ? own.row + 1 : range.last.row + 1, end = is_above ? range.first.row : own.row;
    for (uint32_t row = first; row < end; row++)
        if (!slice_starts_caseless(formula_pattern(shift->sheet->grid, (Address){row, own.column}), "SUBTOTAL("))
            return range;
    return first < end ? range_union(range, (Range){{first, own.column}, {end - 1, own.column}}) : range;
}

/* Whether a range has gained only a few empty cells. */
static bool gains_only_a_gap(Grid *grid, Range old, Range now, bool sideways) {
    enum { LARGEST_GAP = 1000 };
    if (line_of(now.first, sideways) < line_of(old.first, sideways))
        *along(&now.last, sideways) = line_of(old.first, sideways) - 1;
    else
        *along(&now.first, sideways) = line_of(old.last, sideways) + 1;
    size_t seen = 0;
    for (uint32_t row = now.first.row; row <= now.last.row; row++) {
        for (uint32_t column = now.first.column; column <= now.last.column; column++) {
            Cell *cell;
            if (seen++ == LARGEST_GAP || grid_find_cell(&cell, grid, (Address){row, column}) || cell_has_content(cell))
                return false;
        }
    }
    return true;
}

/* A range does follow the line at its end out over a gap, or if that line holds the range's own running total. */
static Range with_moved_end(const Rewrite *rewrite, const Shift *shift, Range old, Range now) {
    Shift cut = *shift;
    Range stretched = old;
    cut.mover = (Range){0};
    cut.sideways = range_height(shift->block) == LAST_ROW;
    if (!shift_place(&cut, &stretched) || range_equal(stretched, now))
        return now;
    bool is_own = is_tied_to_own_line(rewrite, &cut, old) && range_contains(shift->block, rewrite->cell);
    return is_own || gains_only_a_gap(shift->sheet->grid, old, stretched, cut.sideways) ? stretched : now;
}

Range shift_with_moved_lines(const Rewrite *rewrite, const Shift *shift, Range old, Range now) {
    bool sideways = shift->sideways;
    if (shift->kind == SHIFT_MOVE)
        return with_moved_end(rewrite, shift, old, now);
    old = with_inner_subtotals(rewrite, shift, old);
    if (keeps_moved_lines(rewrite, shift, old)) {
        now = old;
        shift_place(shift, &now);
        *along(&now.first, sideways) = line_of(old.first, sideways);
        *along(&now.last, sideways) = MAX(line_of(now.last, sideways), line_of(shift->block.last, sideways));
    }
    return now;
}

static void note_growth(const Rewrite *rewrite, const Shift *shift, Range range) {
    Context *ctx = rewrite->scratch;
    const XmlNode *node = rewrite->node;
    Range place = range_of(rewrite->cell);
    if (rewrite->cell.row)
        shift_range(shift, &(Sheet *){rewrite->home}, &place);
    shift_note_growth(shift,
                      rewrite->cell.row ? place_text(ctx, rewrite->home->name, place)
                      : xml_is(node, "x:definedName")
                          ? text_or(xml_get(node, "name"), "")
                          : text_format(ctx, "%s on %s",
                                        text_starts(node->name, "c")            ? "chart series"
                                        : xml_is(node->parent, "x14:sparkline") ? "sparkline"
                                                                                : "rule",
                                        rewrite->home->name),
                      range_text(ctx, range));
}

/* The conditional format or validation whose formula is at hand, or NULL. */
static const XmlNode *rule_at_hand(const Rewrite *rewrite) {
    const XmlNode *rule = rewrite->cell.row ? NULL : rewrite->node;
    while (rule && !xml_is_any(rule, CONDITIONAL_FORMATS " " VALIDATIONS))
        rule = rule->parent;
    return rule;
}

/* A rule is written for its first cell. If only some of its cells move, what has no $ stays an offset from each. */
static bool is_offset_in_rule(const Rewrite *rewrite, const Shift *shift, Area area) {
    if (shift->kind != SHIFT_MOVE || rewrite->cell.row || rewrite->home != shift->sheet)
        return false;
    const XmlNode *rule = rule_at_hand(rewrite);
    bool by_row = !area.first.fixed_row && range_height(shift->block) < LAST_ROW,
         by_column = !area.first.fixed_column && range_width(shift->block) < LAST_COLUMN;
    return rule && (by_row || by_column) && shift_divides_rule(shift, rule, rewrite->scratch);
}

/* In a rule over several lines, A2<>A1 compares each with its neighbour. If the first one's neighbour is deleted, this
 * gives the line that takes its place. */
static bool find_new_neighbour(Range *out, const Shift *shift, Area area, Range own) {
    bool sideways = shift->sideways;
    Range read = area_range(area);
    bool is_fixed =
        sideways ? area.first.fixed_column || area.last.fixed_column : area.first.fixed_row || area.last.fixed_row;
    if (shift->kind != SHIFT_DELETE || is_fixed || line_of(own.first, sideways) == line_of(own.last, sideways) ||
        line_of(read.first, sideways) != line_of(read.last, sideways))
        return false;
    uint32_t line = line_of(shift_landing(shift, read.first), sideways);
    line -= line <= line_of(own.first, sideways);
    *out = read;
    *along(&out->first, sideways) = *along(&out->last, sideways) = line;
    return line > 0;
}

/* For a reference whose cells go. A cell shows its #REF!, but a rule would stop working without a sign. So in a rule
 * it gets other cells, and says so, or the shift is refused. */
static bool keep_rule_working(Range *range, Rewrite *rewrite, const Shift *shift, const Token *token) {
    Context *scratch = rewrite->scratch;
    const XmlNode *rule = rule_at_hand(rewrite);
    RangeList places = rule ? place_ranges(scratch, rule) : (RangeList){0};
    Range own = {0};
    EACH (place, &places)
        own = range_union(own, *place);
    bool is_overwritten =
        shift->kind == SHIFT_MOVE && rewrite->home == shift->to_sheet && range_covers(shift_target(shift), own);
    if (!places.count || is_overwritten || rewrite->book->drops_broken_rules || rewrite->status)
        return false;
    if (rewrite->home == shift->sheet && find_new_neighbour(range, shift, token->area, own))
        return true;
    bool is_validation = xml_is_any(rule, VALIDATIONS);
    rewrite->status = FAIL(scratch, QUIRE_REFUSED,
                           is_validation ? "First change it with set_validation, or remove it with clear_range."
                                         : "First remove it with clear_range, and add it anew if it is still wanted.",
                           "the %s in %s reads cells that would be gone, and would stop working", rule_noun(rule),
                           place_text(scratch, rewrite->home->name, own));
    return false;
}

/* A sheet that was extended first already reads the period that this one gets now, not the cells that make way. */
static bool awaits_period(const Rewrite *rewrite, const Shift *shift, const Sheet *sheet, Area area) {
    uint32_t last = line_of(area_range(area).last, shift->sideways);
    if (!shift->adds_period || sheet != shift->sheet || rewrite->home == sheet || !rewrite->cell.row ||
        (shift->sideways ? area.last.fixed_column : area.last.fixed_row) ||
        last > line_of(shift->block.last, shift->sideways))
        return false;
    EACH (period, &rewrite->book->fresh_periods)
        if (period->sheet == rewrite->home && range_contains(period->block, rewrite->cell))
            return true;
    return shift->was_empty && last >= line_of(shift->block.first, shift->sideways);
}

/* NULL for cells that are gone. */
static void add_area(Buffer *out, const Token *token, const Range *range) {
    if (range)
        area_add(out, area_over(token->area, *range));
    else
        buffer_add(out, "#REF!");
}

/* A name's reference that is partly an offset. It may read other cells after any shift on its sheet. */
static bool shift_with_offsets(Rewrite *rewrite, Buffer *out, const Token *token, Sheet *was) {
    const Shift *shift = shift_of(rewrite, was);
    Sheet *sheet = was;
    Range old;
    rewrite->is_outdated |= was == shift->sheet || was == shift->to_sheet;
    if (!offsets_reach(&old, rewrite, &((const Shifts *)rewrite->payload)->name_users, shift, was, token->area))
        return false;
    Range range = old;
    bool survives = shift_range(shift, &sheet, &range), is_running = offsets_is_running(shift, token->area);
    if (is_running && !survives) {
        range = (Range){shift_landing(shift, old.first), shift_landing(shift, old.last)};
        survives = true;
    }
    if (!is_running && shift_grows_area(rewrite, shift, was, area_over(token->area, old))) {
        *along(&range.last, shift->sideways) = line_of(shift->block.last, shift->sideways);
        note_growth(rewrite, shift, range);
    }
    if (!is_running && shift->mover.first.row)
        range = shift_with_moved_lines(rewrite, shift, old, range);
    if (sheet != was)
        sheet_prefix_add(out, xstring_stored(rewrite->scratch, sheet->name), NULL);
    else
        buffer_append(out, token->prefix);
    if (survives)
        area_add(out, offsets_moved(token->area, old, range));
    else
        buffer_add(out, "#REF!");
    return true;
}

/* They are checked afterwards, since that reads the rows which are being walked. */
static int note_stack(const Rewrite *rewrite, const Shift *shift, const Token *token) {
    Stacks *stacks = ((const Shifts *)rewrite->payload)->stacks;
    Context *ctx = stacks->ctx;
    Stack stack = {.shift = shift, .cells = area_range(token->area)};
    const char *key = place_text(rewrite->scratch, shift->sheet->name, stack.cells);
    if (map_get(&stacks->seen, key))
        return 0;
    stack.reference = slice_copy(ctx, token->text);
    stack.reader = rewrite->cell.row ? place_text(ctx, rewrite->home->name, range_of(rewrite->cell))
                                     : text_or(xml_get(rewrite->node, "name"), "a formula");
    TRY(map_put(ctx, &stacks->seen, text_copy(ctx, key), stacks));
    return LIST_ADD(ctx, &stacks->list, stack);
}

/* Excel moves a reference through several sheets only if they all shift, as a group. Otherwise it stays where it is. */
static bool shift_through_sheets(Rewrite *rewrite, Buffer *out, const Token *token, size_t first, size_t last) {
    Sheet **sheets = rewrite->book->sheets.items;
    Range old = area_range(token->area), range = old;
    bool shifts_all = ((const Shifts *)rewrite->payload)->count > 1 && !rewrite->shift->is_alone;
    for (size_t index = first; index <= last; index++) {
        const Shift *shift = shift_of(rewrite, sheets[index]);
        rewrite->is_outdated |= is_disturbed(shift, sheets[index], old);
        shifts_all &= shift->sheet == sheets[index];
    }
    if (area_has_offsets(rewrite, token->area)) {
        rewrite->is_outdated = true;
        return shifts_all && shift_with_offsets(rewrite, out, token, sheets[first]);
    }
    for (size_t index = first; !shifts_all && !rewrite->status && index <= last; index++)
        if (shift_of(rewrite, sheets[index])->sheet == sheets[index])
            rewrite->status = note_stack(rewrite, shift_of(rewrite, sheets[index]), token);
    bool survives = !shifts_all || shift_place(shift_of(rewrite, sheets[first]), &range);
    if (survives && range_equal(range, old))
        return false;
    buffer_append(out, token->prefix);
    add_area(out, token, survives ? &range : NULL);
    return true;
}

/* A formula that moves to a sheet where a name means something else, or nothing, says whose name it reads. */
static bool carry_name(const Rewrite *rewrite, Buffer *out, const Token *token) {
    const Shift *shift = rewrite->shift;
    if (shift->kind != SHIFT_MOVE || token->prefix.size || !rewrite->cell.row || rewrite->home != shift->sheet ||
        !range_contains(shift->block, rewrite->cell))
        return false;
    const XmlNode *name = workbook_find_name(rewrite->book, rewrite->home, token->body);
    if (!name || name == workbook_find_name(rewrite->book, shift->to_sheet, token->body))
        return false;
    if (name_scope(rewrite->book, name))
        sheet_prefix_add(out, xstring_stored(rewrite->scratch, rewrite->home->name), NULL);
    else
        buffer_add(out, "[0]!");
    buffer_append(out, token->body);
    return true;
}

/* Whether a reference ends a total such as B2+C2+D2, which stands after the periods and adds them one by one. */
static bool ends_sum_of_periods(const Rewrite *rewrite, const Shift *shift, Range cell) {
    bool sideways = shift->sideways;
    const Term *last = rewrite->term, *sum = last ? last->parent : NULL;
    if (!shift->adds_period || !rewrite->cell.row || rewrite->home != shift->sheet || !sum ||
        sum->kind != TERM_OPERATION || last->next || !shift_would_grow(shift, cell) ||
        line_of(rewrite->cell, sideways) <= line_of(cell.last, sideways) ||
        line_of(rewrite->cell, !sideways) != line_of(cell.last, !sideways))
        return false;
    uint32_t expected = line_of(cell.last, sideways) + 1 - sum->count;
    EACH_PART (part, sum) {
        if (part->kind != TERM_REFERENCE || part->prefix_size || part->area.is_range ||
            (part != sum->first && part->joint != SIGN_PLUS))
            return false;
        Address read = area_range_at(&part->area, rewrite->tree->origin, rewrite->cell).first;
        if (line_of(read, sideways) != expected++ || line_of(read, !sideways) != line_of(cell.last, !sideways))
            return false;
    }
    return true;
}

static bool add_new_periods(Rewrite *rewrite, Buffer *out, const Token *token, const Shift *shift) {
    Range cell = area_range(token->area);
    uint32_t last = shift_last_taken_in(rewrite, shift, rewrite->term->parent->count);
    if (last == line_of(cell.last, shift->sideways))
        return false;
    buffer_append(out, token->text);
    while (line_of(cell.last, shift->sideways) < last) {
        *along(&cell.first, shift->sideways) = ++*along(&cell.last, shift->sideways);
        buffer_put(out, '+');
        add_area(out, token, &cell);
    }
    note_growth(rewrite, shift, cell);
    return rewrite->is_outdated = true;
}

/* Whether a cell starts a total's range whose end is worked out, as in SUM(B2:OFFSET(B9,-1,0)), and rows are moved or
 * deleted. It then stands for the top of all the rows above the total, and not for one record. */
static bool starts_open_range(const Rewrite *rewrite, const Shift *shift, const Sheet *sheet, Range cell) {
    const Term *end = rewrite->term ? rewrite->term->next : NULL;
    return end && end->joint == SIGN_SPAN && term_calls(end, "INDIRECT OFFSET INDEX") && range_is_cell(cell) &&
           sheet == shift->sheet && sheet == rewrite->home && cell.first.column == rewrite->cell.column &&
           cell.first.row < rewrite->cell.row && range_width(shift->block) == LAST_COLUMN &&
           (shift->mover.first.row || shift->kind == SHIFT_DELETE);
}

static bool shift_open_range(Rewrite *rewrite, Buffer *out, const Token *token, const Shift *shift) {
    Range old = area_range(token->area);
    old.last.row = rewrite->cell.row - 1;
    Range range = old;
    bool survives = shift_range(shift, &(Sheet *){shift->sheet}, &range);
    if (shift->mover.first.row)
        range = shift_with_moved_lines(rewrite, shift, old, range);
    range.last = range.first;
    rewrite->is_outdated |= is_disturbed(shift, shift->sheet, old);
    buffer_append(out, token->prefix);
    add_area(out, token, survives ? &range : NULL);
    return true;
}

static bool shift_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    if (token->kind == TOKEN_NAME)
        return carry_name(rewrite, out, token);
    if (token->kind == TOKEN_TABLE)
        return shift_table_span(rewrite, out, token);
    if (token->kind != TOKEN_REFERENCE)
        return false;
    Range old = area_range(token->area), range = old;
    size_t first, last;
    if (token_sheet_span(&first, &last, rewrite->scratch, rewrite->book, token))
        return shift_through_sheets(rewrite, out, token, first, last);
    Sheet *was = token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token), *sheet = was,
          *home = rewrite->home;
    const Shift *shift = shift_of(rewrite, sheet);
    if (sheet && area_has_offsets(rewrite, token->area))
        return shift_with_offsets(rewrite, out, token, sheet);
    if (!sheet || is_offset_in_rule(rewrite, shift, token->area) || awaits_period(rewrite, shift, sheet, token->area)) {
        rewrite->is_outdated |= sheet == shift->sheet;
        return false;
    }
    if (starts_open_range(rewrite, shift, sheet, old))
        return shift_open_range(rewrite, out, token, shift);
    if (ends_sum_of_periods(rewrite, shift, old))
        return add_new_periods(rewrite, out, token, shift);
    bool survives = shift_range(shift, &sheet, &range);
    if (!survives && shift->closes_chains && home == was && rewrite->cell.row == old.first.row + 1 &&
        range_height(old) == 1) {
        range = old;
        range.first.row = range.last.row = shift_landing(shift, old.first).row - 1;
        survives = rewrite->is_outdated = true;
    }
    if (!survives)
        survives = keep_rule_working(&range, rewrite, shift, token);
    uint32_t trailing = shift_trailing_growth(rewrite, shift, was, token);
    if (shift_grows_area(rewrite, shift, was, token->area)) {
        uint32_t count = shift->sideways ? range_width(old) : range_height(old);
        *along(&range.last, shift->sideways) = shift_last_taken_in(rewrite, shift, count);
        if (!range_equal(range, old))
            note_growth(rewrite, shift, range);
    } else if (trailing) {
        *along(&range.last, shift->sideways) = line_of(old.last, shift->sideways) + trailing;
        note_growth(rewrite, shift, range);
    }
    if (shift->mover.first.row && was == shift->sheet)
        range = shift_with_moved_lines(rewrite, shift, old, range);
    Range kept;
    if (was == shift->sheet && calculated_column_reads(&kept, rewrite, shift, token->area, survives ? &range : NULL)) {
        rewrite->is_outdated |= !survives || !range_equal(kept, range);
        range = kept;
        survives = true;
    }
    bool moves_whole = shift->kind == SHIFT_MOVE ? was == shift->sheet && range_covers(shift->block, old)
                                                 : !address_equal(old.first, range.first);
    rewrite->is_outdated |= !survives || range_height(range) != range_height(old) ||
                            range_width(range) != range_width(old) || (!moves_whole && is_disturbed(shift, was, old));
    if (shift->kind == SHIFT_MOVE && rewrite->cell.row && home == shift->sheet &&
        range_contains(shift->block, rewrite->cell))
        home = shift->to_sheet;
    bool needs_prefix = token->prefix.size ? sheet != was : sheet != home;
    if (survives && !needs_prefix && range_equal(range, old))
        return false;
    if (needs_prefix)
        sheet_prefix_add(out, xstring_stored(rewrite->scratch, sheet->name), NULL);
    else
        buffer_append(out, token->prefix);
    add_area(out, token, survives ? &range : NULL);
    return true;
}

static int shift_pivot_sources(const Shift *shift) {
    Workbook *book = shift->sheet->book;
    NodeList sources;
    TRY(workbook_pivot_sources(&sources, book));
    EACH (source, &sources) {
        Sheet *sheet = workbook_find_sheet(book, slice_of(xml_get(*source, "sheet")));
        Range old, range;
        if (!sheet || !range_parse(&old, slice_of(xml_get(*source, "ref"))))
            continue;
        range = old;
        bool is_touched = is_disturbed(shift, sheet, old), survives = shift_range(shift, &sheet, &range);
        if (shift->grows && !shift->sideways && sheet == shift->sheet && shift_would_grow(shift, old))
            range.last.row = shift->block.last.row;
        if (survives) {
            xml_set(book->ctx, *source, "ref", range_text(book->ctx, range));
            xml_set(book->ctx, *source, "sheet", sheet->name);
        }
        if (!survives || range_height(range) != range_height(old) || range_width(range) != range_width(old) ||
            (is_touched && range_equal(range, old)))
            TRY(workbook_outdate_name(book, place_text(book->ctx, sheet->name, survives ? range : old)));
    }
    return 0;
}

int shift_references(const Shift *shifts, size_t count) {
    Workbook *book = shifts->sheet->book;
    SCRATCH(scratch, book->ctx);
    Stacks stacks = {.ctx = &scratch};
    Shifts all = {.first = shifts, .count = count, .stacks = &stacks};
    MarkedSeriesList marked;
    TRY(points_find(&marked, &scratch, book));
    TRY(offsets_find_users(&all.name_users, &scratch, shifts, count));
    for (size_t index = 0; index < count; index++)
        TRY(map_put(&scratch, &all.by_sheet, shifts[index].sheet->name, &shifts[index]));
    TRY(workbook_rewrite(
        &(Rewrite){.book = book, .replace = shift_token, .payload = &all, .shift_of = shift_of, .shift = shifts}));
    EACH (stack, &stacks.list)
        TRY(shift_check_stack(stack->shift, stack->cells, stack->reference, stack->reader));
    for (size_t index = 0; index < count; index++) {
        TRY(shift_pivot_sources(&shifts[index]));
        TRY(points_follow(&marked, &shifts[index]));
    }
    return 0;
}
