/* A formula that plainly gives a date is shown as one, as when it is typed into Excel. */
#include "xlsx/edit/edit.h"

/* The format of the first cell of a reference on this sheet, or of a name. NULL if that is empty, and for any other
 * term. */
static int format_at(const NumberFormat **out, Sheet *sheet, const Term *term) {
    Cell *cell = NULL;
    Range range;
    *out = NULL;
    if (term && term->kind == TERM_NAME && !term->prefix_size) {
        SCRATCH(scratch, sheet->book->ctx);
        Sheet *named =
            reference_cells(&range, &scratch, sheet->book, sheet, workbook_find_name(sheet->book, sheet, term->text));
        if (named && named->has_cells) {
            TRY(sheet_grid(named));
            TRY(grid_find_cell(&cell, named->grid, range.first));
        }
    }
    if (term && term->kind == TERM_REFERENCE && !term->prefix_size)
        TRY(grid_find_cell(&cell, sheet->grid, area_range(term->area).first));
    return cell ? workbook_number_format(out, sheet->book, cell->style) : 0;
}

/* `code` gets the format of the date that a cell or a call gives, or NULL. */
static int find_date(const char **code, Sheet *sheet, Term *head) {
    const NumberFormat *format;
    bool makes_date = term_calls(head, "DATE DATEVALUE EDATE EOMONTH TODAY WORKDAY WORKDAY.INTL");
    bool picks = term_calls(head, "MAX MIN");
    EACH_TERM (term, head)
        picks &= term->kind != TERM_OPERATION && term->kind != TERM_UNARY;
    TRY(format_at(&format, sheet, makes_date || picks ? head->first : head));
    *code = makes_date ? "yyyy-mm-dd" : NULL;
    if (format && format->shows_date)
        *code = format->code;
    return 0;
}

/* Whether the rest only adds days. A cell that is taken away may be a date, which leaves a number of days. */
static int adds_days(bool *out, Sheet *sheet, const Term *term) {
    for (*out = true; *out && term; term = term->next) {
        const NumberFormat *format;
        TRY(format_at(&format, sheet, term));
        if (term->kind == TERM_CONSTANT)
            *out = term->constant.kind == DATUM_NUMBER && (term->joint == SIGN_PLUS || term->joint == SIGN_MINUS);
        else
            *out = term->joint == SIGN_PLUS && (term->kind == TERM_REFERENCE || (term->kind == TERM_NAME && format)) &&
                   !(format && format->is_date);
    }
    return 0;
}

int cell_show_date_formula(Sheet *sheet, Address address) {
    SCRATCH(scratch, sheet->book->ctx);
    Cell *cell;
    Row *row;
    Tree *tree;
    const NumberFormat *format;
    const char *code;
    bool is_date = false;
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (!cell || !cell->formula)
        return 0;
    TRY(workbook_number_format(&format, sheet->book, cell->style));
    if (!text_equal_caseless(format->code, "General"))
        return 0;
    TRY(tree_parse(&tree, &scratch, cell->formula->text, address));
    Term *head = tree->root->kind == TERM_OPERATION ? tree->root->first : tree->root;
    TRY(find_date(&code, sheet, head));
    if (code)
        TRY(adds_days(&is_date, sheet, head->next));
    if (!is_date)
        return 0;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, address));
    return workbook_style_with_format(&cell->style, sheet->book, cell->style, code);
}
