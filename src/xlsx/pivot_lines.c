#include "xlsx/pivot_lines.h"

bool pivot_lines_up(const Table *pivot, Range range, bool columns) {
    return range_overlaps(pivot->range, range) && (columns || range.first.column >= pivot->range.first.column);
}

static PivotPlace place_of_item(const XmlNode *item) {
    const XmlNode *next = xml_next(item, "x:i");
    const char *type = text_or(xml_get(item, "t"), "data");
    PivotPlace place = {PIVOT_FIGURES, xml_integer(item, "r", 0) + (int64_t)xml_count(item, "x:x")};
    if (!text_equal(type, "data"))
        place.role = text_equal(type, "blank") ? PIVOT_BLANK : PIVOT_TOTAL;
    else if (next && place.depth && xml_integer(next, "r", 0) >= place.depth)
        place.role = PIVOT_PARENT;
    return place;
}

PivotPlace pivot_place(const Table *pivot, uint32_t line, bool columns) {
    Range range = pivot->range;
    uint32_t first = columns ? range.first.column : range.first.row,
             last = columns ? range.last.column : range.last.row;
    if (line < first || line > last)
        return (PivotPlace){PIVOT_OUTSIDE, 0};
    int64_t headings = xml_integer(xml_child(pivot->root, "x:location"), columns ? "firstDataCol" : "firstDataRow", 0),
            at = headings;
    if (line - first < headings)
        return (PivotPlace){!columns && line == first && headings > 1 ? PIVOT_CAPTION : PIVOT_HEADING, 0};
    EACH_NAMED (item, xml_child(pivot->root, columns ? "x:colItems" : "x:rowItems"), "x:i")
        if (at++ == line - first)
            return place_of_item(item);
    return (PivotPlace){PIVOT_OUTSIDE, 0};
}
