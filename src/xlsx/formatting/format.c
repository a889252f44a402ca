/* format_cells and merge_cells. */
#include "xlsx/formatting/formatting.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/merges.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/vacancies.h"

int xlsx_format_cells(Step *step) {
    RangeList ranges;
    Range touched = {0};
    TRY(step_ranges(&ranges, step, "range"));
    EACH (range, &ranges) {
        Range real = {sheet_real_address(step->sheet, range->first), sheet_real_address(step->sheet, range->last)};
        TRY(step_refuse_filtered(step, real));
        if (json_boolean(step->op, "reset", false))
            TRY(sheet_reset_styles(step->sheet, real));
        TRY(sheet_paint(step->sheet, real, step->op));
        touched = range_union(touched, *range);
        /* With "precision as displayed", a number format changes the number. */
        if (json_get(step->op, "number_format") &&
            !xml_boolean(xml_child(step->book->root, "x:calcPr"), "fullPrecision", true))
            TRY(sheet_mark_edited(step->sheet, real));
    }
    step_report(step, touched);
    return 0;
}

int xlsx_merge_cells(Step *step) {
    Context *ctx = step->ctx;
    Sheet *sheet = step->sheet;
    RangeList ranges;
    TRY(step_ranges(&ranges, step, "range"));
    EACH (range, &ranges) {
        Range content;
        TRY(sheet_claim(sheet, "x:mergeCell", *range));
        step_report(step, *range);
        if (json_boolean(step->op, "unmerge", false) || range_is_cell(*range))
            continue;
        TRY(sheet_content(&content, sheet, *range));
        if (content.first.row && !range_equal(content, range_of(range->first)))
            return INVALID(step, "Clear the other cells first, or use format_cells with align center_across.",
                           "merging %s would hide what is in %s", range_text(ctx, *range), range_text(ctx, content));
        EACH (table, &sheet->tables)
            if (range_overlaps((*table)->range, *range))
                return INVALID(step, "Merge cells outside it.", "%s overlaps the table %s", range_text(ctx, *range),
                               table_name(*table));
        EACH (array, &sheet->grid->arrays)
            if (!range_is_cell(*array) && range_overlaps(*array, *range))
                return INVALID(step, "Merge cells outside it.", "%s overlaps the array formula in %s",
                               range_text(ctx, *range), range_text(ctx, *array));
        XmlNode *list = xml_ensure(ctx, sheet->grid->frame, "x:mergeCells");
        xml_build(ctx, list, "<x:mergeCell ref=\"%s\"/>", ranges_text(ctx, &(RangeList){range, 1, 1}));
        list_count_one(ctx, list);
        TRY(sheet_note_merge(sheet, *range));
    }
    return 0;
}
