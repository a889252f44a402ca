/* Numbers that show as ####, and text that its neighbour cuts off. A width counts the digits of the default font. */
#include "base/unicode.h"
#include "xlsx/check/sheet_pass.h"

#include <math.h>

static const double padding = 0.71;

void pass_widths_begin(SheetPass *pass) {
    frame_widths(pass->widths, pass->scan->frame);
}

static double width_in_digits(Slice text) {
    double width = 0;
    while (text.size) {
        int32_t character = utf8_next(&text);
        width += character >= 0x2E80                                                            ? 2
                 : character > 0 && character < 0x80 && strchr(" .,:;'|!iljtfr()-/", character) ? 0.55
                                                                                                : 1;
    }
    return width;
}

int pass_width(SheetPass *pass, const Seen *cell) {
    Workbook *book = pass->scan->sheet->book;
    Context *scratch = pass->rows[1].memory;
    const NumberFormat *format;
    double room = pass->widths[cell->address.column] - padding;
    bool is_number = cell->value.kind == VALUE_NUMBER || cell->value.kind == VALUE_DATE;
    TRY(workbook_number_format(&format, book, cell->style));
    /* A number in General is rounded to fit. */
    if (pass->is_cramped[cell->address.column] || room <= 1 ||
        (is_number ? text_equal_caseless(format->code, "General")
                   : cell->value.kind != VALUE_TEXT || !pass_neighbour(pass, cell, 0, 1)))
        return 0;
    const XmlNode *style = cell->style < book->cell_styles.count ? book->cell_styles.items[cell->style] : NULL,
                  *alignment = xml_child(style, "x:alignment");
    if (xml_boolean(alignment, "shrinkToFit", false) || xml_integer(alignment, "textRotation", 0) ||
        (!is_number && xml_boolean(alignment, "wrapText", false)))
        return 0;
    BUFFER(shown, scratch);
    buffer_append(&shown, is_number ? (Slice){0} : cell->value.text);
    if (is_number)
        TRY(value_add_displayed(&shown, scratch, book,
                                &(Cell){.style = cell->style,
                                        .type = cell->value.kind == VALUE_DATE ? CELL_DATE : CELL_NUMBER,
                                        .value = cell->value.text}));
    double needed = width_in_digits(slice_trim(buffer_slice(&shown))) * workbook_font_scale(book, cell->style);
    if (needed <= (is_number ? room + 0.6 : room * 1.15 + 1))
        return 0;
    pass->is_cramped[cell->address.column] = true;
    return LIST_ADD(pass->scan->ctx, &pass->cramped,
                    (Cramped){cell->address, text_brief(pass->scan->ctx, buffer_text(&shown), 40), is_number,
                              (size_t)fmin(needed + 2, 255)});
}

void pass_widths_end(SheetPass *pass) {
    Context *ctx = pass->scan->ctx;
    EACH (cell, &pass->cramped) {
        Range merged;
        bool is_merged = false;
        EACH_NAMED (node, xml_child(pass->scan->frame, "x:mergeCells"), "x:mergeCell")
            is_merged |= range_parse(&merged, slice_of(xml_get(node, "ref"))) && range_contains(merged, cell->address);
        if (!is_merged)
            check_report(pass->check, cell->is_number ? SEVERITY_WARNING : SEVERITY_NOTE,
                         cell->is_number ? "column_too_narrow" : "text_cut_off", pass_place(pass, cell->address),
                         text_format(ctx, "Widen the column to about %zu, or fit it.", cell->needed),
                         cell->is_number ? "%s shows as ####" : "\"%s\" is cut off by the next cell", cell->shown);
    }
}
