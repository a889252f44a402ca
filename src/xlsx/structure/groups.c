#include "xlsx/structure/groups.h"

#include "xlsx/value.h"

typedef struct Labels {
    Context *ctx;
    Sheet *sheet;
    Range body;
    const char *latest;
    uint32_t labelled, bare, first_bare;
    bool is_other; /* The column is of another kind, such as one of figures or of marks that repeat. */
} Labels;

static int note_row(void *payload, Row *row) {
    Labels *labels = payload;
    const Cell *first = NULL;
    EACH (cell, &row->cells)
        if (!first && cell_has_content(cell) && range_contains(labels->body, (Address){row->number, cell->column}))
            first = cell;
    if (!first)
        return 0;
    if (first->column > labels->body.first.column) {
        labels->first_bare = labels->bare++ ? labels->first_bare : row->number;
        labels->is_other = !labels->labelled;
        return labels->is_other ? STOP : 0;
    }
    Value value;
    TRY(value_of_cell(&value, labels->ctx, labels->sheet->book, first));
    labels->is_other = value.kind != VALUE_TEXT || (labels->latest && slice_is(value.text, labels->latest));
    labels->latest = slice_copy(labels->ctx, value.text);
    labels->labelled++;
    /* A list that starts with many labels in a row is a plain one. */
    enum { PLAIN_RUN = 20 };
    labels->is_other |= labels->labelled > PLAIN_RUN && !labels->bare;
    return labels->is_other ? STOP : 0;
}

int list_refuse_group_labels(Step *step, Range body) {
    SCRATCH(scratch, step->ctx);
    Labels labels = {&scratch, step->sheet, body, .latest = NULL};
    TRY(grid_visit(step->sheet->grid, body.first.row, body.last.row, false, note_row, &labels));
    if (labels.is_other || labels.labelled < 2 || labels.bare < labels.labelled)
        return 0;
    return FAIL(step->ctx, QUIRE_REFUSED,
                "Write each group's label into all of its rows first. Or give one group's rows, without that column, "
                "as range with header false.",
                "the first column names each group once, so a row with no label, such as %s, would lose its group",
                address_text(step->ctx, (Address){labels.first_bare, body.first.column}));
}
