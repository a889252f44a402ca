/* A formula that plainly gives a date is shown as one, as when it is typed into Excel. */
#include "xlsx/edit/edit.h"
#include "xlsx/formula/functions.h"
#include "xlsx/formula/tokens.h"

/* The format of a reference's first cell; NULL if that is empty or on another sheet. */
static int format_at(const NumberFormat **out, Sheet *sheet, const Token *token) {
    Cell *cell = NULL;
    *out = NULL;
    if (token->kind == TOKEN_REFERENCE && !token->prefix.size)
        TRY(grid_find_cell(&cell, sheet->grid, area_range(token->area).first));
    return cell ? workbook_number_format(out, sheet->book, cell->style) : 0;
}

/* Takes a cell or a call from `rest`. `code` gets the format of its date, or NULL. */
static int take_date(const char **code, Sheet *sheet, Slice *rest) {
    Token head = {0}, token, first = {0};
    const NumberFormat *format;
    token_next(&head, rest);
    bool is_call = head.kind == TOKEN_FUNCTION, is_plain = true;
    for (int depth = 0, taken = 0; is_call && (depth || !taken) && token_next(&token, rest); taken++) {
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        is_plain &= token.kind != TOKEN_OPERATOR;
        first = taken == 1 ? token : first;
    }
    bool makes_date = is_call && function_in(head.text, "DATE DATEVALUE EDATE EOMONTH TODAY WORKDAY WORKDAY.INTL"),
         picks = is_call && is_plain && function_in(head.text, "MAX MIN");
    TRY(format_at(&format, sheet, makes_date || picks ? &first : &head));
    *code = format && format->shows_date ? format->code : makes_date ? "yyyy-mm-dd" : NULL;
    return 0;
}

/* Whether the rest only adds days. A cell that is taken away may be a date, which leaves a number of days. */
static int adds_days(bool *out, Sheet *sheet, Slice rest) {
    *out = true;
    for (Token sign, term; *out && token_next(&sign, &rest);) {
        const NumberFormat *format;
        if (!(*out = token_next(&term, &rest)))
            break;
        TRY(format_at(&format, sheet, &term));
        *out = term.kind == TOKEN_NUMBER
                   ? slice_is(sign.text, "+") || slice_is(sign.text, "-")
                   : slice_is(sign.text, "+") && term.kind == TOKEN_REFERENCE && !(format && format->is_date);
    }
    return 0;
}

int cell_show_date_formula(Sheet *sheet, Address address) {
    Cell *cell;
    Row *row;
    const NumberFormat *format;
    const char *code;
    bool is_date = false;
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (!cell || !cell->formula)
        return 0;
    Slice rest = cell->formula->text;
    TRY(workbook_number_format(&format, sheet->book, cell->style));
    if (!text_equal_caseless(format->code, "General"))
        return 0;
    TRY(take_date(&code, sheet, &rest));
    TRY(code ? adds_days(&is_date, sheet, rest) : 0);
    TRY(is_date ? grid_edit_cell(&cell, &row, sheet->grid, address) : 0);
    return is_date ? workbook_style_with_format(&cell->style, sheet->book, cell->style, code) : 0;
}
