/* add_link: from a cell to the web or to a place in the workbook. */
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/structure/places.h"

int xlsx_add_link(Step *step) {
    Context *ctx = step->ctx;
    const char *url = json_string(step->op, "url", NULL), *to = json_string(step->op, "to", NULL), *location = to;
    Range range, target;
    Sheet *sheet = to ? workbook_find_sheet(step->book, slice_of(to)) : NULL;
    Relationship *link = NULL;
    Cell *cell;
    if (!url == !to ||
        (url && !text_starts(url, "https://") && !text_starts(url, "http://") && !text_starts(url, "mailto:")))
        return INVALID(step, "Give url for the web or mail, or to for a place in the workbook.",
                       "exactly one of url (http, https or mailto) and to is needed");
    TRY(step_range(&range, step, "cell"));
    if (sheet) {
        location = place_text(ctx, sheet->name, range_of((Address){1, 1}));
    } else if (to && !workbook_find_name(step->book, step->sheet, slice_of(to))) {
        TRY(workbook_cells(&sheet, &target, step->book, step->sheet, to));
        location = place_text(ctx, sheet->name, target);
    }
    TRY(sheet_claim(step->sheet, "x:hyperlink", range));
    TRY(url ? part_link_external(&link, step->sheet->part, "hyperlink", url) : 0);
    XmlNode *node = xml_build(ctx, xml_ensure(ctx, step->sheet->grid->frame, "x:hyperlinks"),
                              "<x:hyperlink ref=\"%s\"/>", range_text(ctx, range));
    xml_set(ctx, node, link ? "r:id" : "location", link ? link->id : xstring_stored(ctx, location));
    xml_set(ctx, node, "tooltip", xstring_stored(ctx, json_string(step->op, "tooltip", NULL)));
    TRY(grid_find_cell(&cell, step->sheet->grid, range.first));
    if (json_get(step->op, "text") || !cell_has_content(cell))
        TRY(cell_write(step->sheet, range.first, json_new_string(ctx, json_string(step->op, "text", url ? url : to))));
    step_report(step, range);
    return step_run(step, xlsx_format_cells,
                    "{\"range\":%s,\"color\":\"hyperlink\",\"underline\":true,\"hidden\":true}",
                    range_text(ctx, range));
}
