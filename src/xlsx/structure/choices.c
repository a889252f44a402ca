#include "xlsx/structure/choices.h"

#include "xlsx/layout.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"

typedef struct Choices {
    Range source; /* One column. */
    uint32_t end; /* The row of the last choice before a gap. */
} Choices;

typedef LIST(Choices) ChoicesList;

/* The cells of `sheet` that a drop-down on `home` offers, directly or by a name; or a zeroed range. */
static Range source_on(Context *scratch, Sheet *sheet, Sheet *home, const XmlNode *rule) {
    const XmlNode *formula = xml_is(rule, "x:dataValidation") ? xml_child(rule, "x:formula1") : xml_find(rule, "xm:f");
    Token token;
    if (!formula || !text_equal(xml_get(rule, "type"), "list") ||
        !formula_is_operand(&token, slice_of(xml_text(formula))))
        return (Range){0};
    const XmlNode *name = token.kind == TOKEN_NAME ? workbook_find_name(sheet->book, home, token.body) : NULL;
    if (name && !formula_is_operand(&token, slice_of(xml_text(name))))
        return (Range){0};
    if (token.kind != TOKEN_REFERENCE || token_sheet(scratch, sheet->book, home, &token) != sheet)
        return (Range){0};
    return area_range(token.area);
}

/* Takes a source that starts at the header or right under it. */
static int add_choices(ChoicesList *all, Context *scratch, Sheet *sheet, Range source, uint32_t header) {
    if (!source.first.row || range_width(source) > 1 || source.first.row > header + 1 || source.last.row <= header)
        return 0;
    EACH (known, all)
        if (range_equal(known->source, source))
            return 0;
    Choices choices = {source, header};
    for (; choices.end < LAST_ROW; choices.end++) {
        Cell *cell;
        TRY(grid_find_cell(&cell, sheet->grid, (Address){choices.end + 1, source.first.column}));
        if (!cell_has_content(cell) || (cell->formula && choices.end >= source.last.row))
            break;
    }
    return choices.end > header ? LIST_ADD(scratch, all, choices) : 0;
}

static int find_choices(ChoicesList *all, Context *scratch, Sheet *sheet, uint32_t header) {
    EACH (home, &sheet->book->sheets) {
        if (!(*home)->has_cells)
            continue;
        TRY(sheet_grid(*home));
        EACH_BELOW (rule, (*home)->grid->frame, NULL)
            if (xml_is_any(rule, VALIDATIONS))
                TRY(add_choices(all, scratch, sheet, source_on(scratch, sheet, *home, rule), header));
    }
    return 0;
}

int choices_find_list(Range *out, Step *step, Range written) {
    SCRATCH(scratch, step->ctx);
    ChoicesList all = {0};
    const Choices *shortest = NULL;
    uint32_t last_end = 0;
    bool is_ragged = false;
    *out = (Range){0};
    TRY(find_choices(&all, &scratch, step->sheet, written.first.row));
    EACH (choices, &all) {
        is_ragged |= choices->end != all.items->end;
        if (!range_contains(written, (Address){written.first.row, choices->source.first.column}))
            continue;
        shortest = !shortest || choices->end < shortest->end ? choices : shortest;
        last_end = MAX(last_end, choices->end);
    }
    if (!is_ragged || !shortest)
        return 0;
    if (shortest->end < last_end && shortest->source.last.row < last_end)
        return INVALID(step, "Append to one list of choices at a time.",
                       "the choices in %s end above those beside them, and their drop-down would miss a new row",
                       range_text(step->ctx, shortest->source));
    if (shortest->end < last_end)
        return 0;
    /* What stands beside the choices, such as their meanings, must end with them. */
    for (Address under = {last_end + 1, written.first.column}; under.column <= written.last.column; under.column++) {
        Cell *cell;
        TRY(grid_find_cell(&cell, step->sheet->grid, under));
        if (cell_has_content(cell) && !cell->formula)
            return 0;
    }
    *out = (Range){written.first, {last_end, written.last.column}};
    return 0;
}

/* What a column holds under the header. */
typedef struct Run {
    uint32_t end, count;
    bool has_figures; /* Or formulas. */
} Run;

typedef struct Runs {
    Range list;
    Run *columns;
} Runs;

static int measure_row(void *payload, Row *row) {
    const Runs *runs = payload;
    EACH (cell, &row->cells) {
        if (!cell_has_content(cell) || !range_contains(runs->list, (Address){row->number, cell->column}))
            continue;
        Run *run = &runs->columns[cell->column - runs->list.first.column];
        run->has_figures |= cell->formula || cell->type == CELL_NUMBER;
        run->count++;
        run->end = row->number;
    }
    return 0;
}

int choices_find_short_list(Range *out, Step *step, Range list, Range written) {
    SCRATCH(scratch, step->ctx);
    Range last;
    *out = (Range){0};
    if (list.last.row <= list.first.row || !written.first.row || !range_covers(list, written))
        return 0;
    TRY(sheet_content(&last, step->sheet,
                      (Range){{list.last.row, written.first.column}, {list.last.row, written.last.column}}));
    if (last.first.row)
        return 0;
    Runs runs = {list, NEW_ARRAY(&scratch, Run, range_width(list))};
    uint32_t *lengths = NEW_ARRAY(&scratch, uint32_t, range_width(list));
    NEED(runs.columns && lengths);
    TRY(grid_visit(step->sheet->grid, list.first.row + 1, list.last.row, false, measure_row, &runs));
    const Run *own = &runs.columns[written.first.column - list.first.column];
    bool are_words = true;
    for (uint32_t index = 0; index < range_width(list); index++) {
        const Run *run = &runs.columns[index];
        bool is_whole = run->end == list.first.row + run->count;
        if (run >= own && run < own + range_width(written) && (!is_whole || run->end != own->end || run->count < 2))
            return 0;
        are_words &= !run->count || (is_whole && !run->has_figures);
        lengths[index] = run->count;
    }
    Range found = {written.first, {own->end, written.last.column}};
    if (are_words && layout_are_lists(lengths, range_width(list))) {
        *out = found;
        return 0;
    }
    if (!are_words && own->end + 1 == list.last.row)
        return 0;
    return INVALID(step,
                   text_format(step->ctx,
                               "To lengthen it, use set_cells from %s. For a record under row %u, give null for a "
                               "column that reaches that row.",
                               address_text(step->ctx, (Address){own->end + 1, written.first.column}), list.last.row),
                   "%s ends above the columns beside it, and may be a list of its own", range_text(step->ctx, found));
}
