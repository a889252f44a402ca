#include "xlsx/structure/choices.h"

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
