/* add_sparklines: a small chart in each cell of a range. */
#include "xlsx/formatting/formatting.h"
#include "xlsx/structure/places.h"

int xlsx_add_sparklines(Step *step) {
    Context *ctx = step->ctx;
    Range range, data;
    Sheet *source;
    XmlNode *color, *negative;
    const char *type = json_string(step->op, "type", "line");
    TRY(step_range(&range, step, "range"));
    TRY(workbook_cells(&source, &data, step->book, step->sheet, json_string(step->op, "data", "")));
    bool by_rows = range_width(range) == 1 && range_height(range) == range_height(data),
         is_one = range_is_cell(range) && range_width(data) == 1;
    if ((!by_rows && !is_one && (range_height(range) > 1 || range_width(range) != range_width(data))) ||
        range_height(range) == LAST_ROW)
        return INVALID(step, "Give one cell for each row of the data, or one for each column.",
                       "%s does not match the data in %s", range_text(ctx, range), range_text(ctx, data));
    TRY(look_color(&color, step->book, "x14:colorSeries", json_string(step->op, "color", "accent1")));
    TRY(look_color(&negative, step->book, "x14:colorNegative", "accent2"));
    TRY(sheet_claim(step->sheet, "x14:sparkline", range));
    XmlNode *group =
        xml_build(ctx, sheet_extension(step->sheet, "{05C60535-1F16-4fd2-B633-F4F36F0B64E0}", "x14:sparklineGroups"),
                  "<x14:sparklineGroup type=\"%s\" displayEmptyCellsAs=\"gap\" negative=\"%d\"/>",
                  text_equal(type, "win_loss") ? "stacked" : type, !text_equal(type, "line"));
    xml_append(group, color);
    xml_append(group, negative);
    XmlNode *list = xml_add(ctx, group, "x14:sparklines");
    for (uint32_t index = 0; index < range_height(range) * range_width(range); index++) {
        Range strip = by_rows ? (Range){data.first, {data.first.row, data.last.column}}
                              : (Range){data.first, {data.last.row, data.first.column}};
        uint32_t rows = by_rows ? index : 0, columns = by_rows ? 0 : index;
        xml_build(ctx, list, "<x14:sparkline><xm:f>%s</xm:f><xm:sqref>%s</xm:sqref></x14:sparkline>",
                  place_text(ctx, source->name, range_moved(strip, rows, columns)),
                  range_text(ctx, range_moved(range_of(range.first), rows, columns)));
    }
    step_report(step, range);
    return 0;
}
