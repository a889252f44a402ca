/* Stretches the charts' series and the conditional formats that cover all of a pivot table's rows or columns. */
#include "xlsx/pivot/table.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/shift.h"

/* A range that ended with the last item does so again, and likewise with the grand total. */
static void stretch_along(Range *range, const Pivot *pivot, bool sideways) {
    const Frame *old = &pivot->former.frame, *now = &pivot->frame;
    const PivotAxis *axis = sideways ? &pivot->columns : &pivot->rows;
    uint32_t start = line_of(old->body.first, sideways) + (sideways ? old->data_column : old->data_row), items = 0;
    uint32_t first = line_of(range->first, sideways), *last = along(&range->last, sideways);
    EACH (line, &axis->lines)
        items += line->kind != LINE_GRAND;
    if (first > start || !items || !axis->fields.count)
        return;
    if (*last + 1 == start + pivot->former.items[sideways])
        *last = start + items - 1;
    else if (*last == line_of(old->body.last, sideways))
        *last = line_of(now->body.last, sideways);
}

/* A series is one row or one column, and stays so. */
static bool stretch(Range *range, const Pivot *pivot, bool is_series) {
    Range old = *range;
    const Frame *frame = &pivot->former.frame;
    if (!range_covers(frame->body, old))
        return false;
    bool is_across = range_width(old) > 1 && range_height(old) == 1 &&
                     old.last.column >= frame->body.first.column + frame->data_column;
    if (!is_series || !is_across)
        stretch_along(range, pivot, false);
    if (!is_series || is_across)
        stretch_along(range, pivot, true);
    return !range_equal(old, *range);
}

static int stretch_charts(const Pivot *pivot) {
    Sheet *sheet = pivot->table->sheet;
    Workbook *book = sheet->book;
    EACH (part, &book->package->parts) {
        XmlNode *root;
        if ((*part)->removed || !text_ends(part_content_type(*part), "drawingml.chart+xml"))
            continue;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, "c:f") {
            Token token;
            if (!formula_is_operand(&token, slice_of(xml_text(node))) || token.kind != TOKEN_REFERENCE ||
                token_sheet(pivot->ctx, book, NULL, &token) != sheet || xml_is(node->parent->parent, "c:tx"))
                continue;
            Range range = area_range(token.area);
            if (stretch(&range, pivot, true))
                xml_set_text(book->ctx, node, fixed_reference(pivot->ctx, sheet, range));
        }
    }
    return 0;
}

int pivot_stretch_followers(const Pivot *pivot) {
    const Frame *old = &pivot->former.frame, *now = &pivot->frame;
    Sheet *sheet = pivot->table->sheet;
    if (pivot->is_new || range_equal(old->body, now->body) || !address_equal(old->body.first, now->body.first) ||
        old->data_row != now->data_row || old->data_column != now->data_column)
        return 0;
    PlaceList rules = sheet_places(pivot->ctx, sheet, CONDITIONAL_FORMATS);
    EACH (rule, &rules) {
        RangeList ranges = place_ranges(pivot->ctx, *rule);
        bool is_stretched = false;
        EACH (range, &ranges)
            is_stretched |= stretch(range, pivot, false);
        if (is_stretched)
            TRY(place_set_ranges(sheet, *rule, &ranges));
    }
    return stretch_charts(pivot);
}
