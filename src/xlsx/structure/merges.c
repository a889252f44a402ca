#include "xlsx/structure/merges.h"

#include "xlsx/structure/places.h"
#include "xlsx/structure/shift.h"

/* Among a sheet's claims: all the covered cells, and perhaps some whose merge has gone. */
#define COVERED "covered"

static int add_covered(RangeSet *covered, Context *ctx, Range merge) {
    if (range_width(merge) > 1)
        TRY(range_set_add(covered, ctx, (Range){{merge.first.row, merge.first.column + 1}, merge.last}));
    if (range_height(merge) > 1)
        TRY(range_set_add(covered, ctx, (Range){{merge.first.row + 1, merge.first.column}, merge.last}));
    return 0;
}

static int covered_cells(const RangeSet **out, Sheet *sheet) {
    if ((*out = map_get(&sheet->claims, COVERED)))
        return 0;
    Context *ctx = sheet_claim_memory(sheet);
    NEED(ctx);
    RangeSet *covered = NEW(ctx, RangeSet);
    NEED(*out = covered);
    Range merge;
    EACH_CHILD (node, xml_child(sheet->grid->frame, "x:mergeCells"))
        if (range_parse(&merge, slice_of(xml_get(node, "ref"))))
            TRY(add_covered(covered, ctx, merge));
    return map_put(ctx, &sheet->claims, COVERED, covered);
}

int sheet_note_merge(Sheet *sheet, Range merge) {
    RangeSet *covered = map_get(&sheet->claims, COVERED);
    return covered ? add_covered(covered, sheet_claim_memory(sheet), merge) : 0;
}

static Range moved_by_lines(Range range, int64_t lines, bool sideways) {
    return range_moved(range, sideways ? 0 : lines, sideways ? lines : 0);
}

int sheet_repeat_merges(Sheet *sheet, Range block, bool sideways, bool needs_two) {
    Context *ctx = sheet->book->ctx;
    SCRATCH(scratch, ctx);
    XmlNode *list = xml_child(sheet->grid->frame, "x:mergeCells");
    uint32_t last = line_of(block.first, sideways) - 1;
    Range model = block, merge;
    RangeList models = {0};
    RangeSet taken = {0};
    Map earlier = {0};
    *along(&model.first, sideways) = *along(&model.last, sideways) = last;
    EACH_CHILD (node, list) {
        if (!range_parse(&merge, slice_of(xml_get(node, "ref"))))
            continue;
        if (range_overlaps(merge, block))
            TRY(range_set_add(&taken, &scratch, merge));
        else if (range_contains(model, merge.first) && range_contains(model, merge.last))
            TRY(LIST_ADD(&scratch, &models, merge));
        else if (line_of(merge.first, sideways) + 1 == last)
            TRY(map_put(&scratch, &earlier, range_text(&scratch, moved_by_lines(merge, 1, sideways)), node));
    }
    EACH (each, &models) {
        if (needs_two && !map_get(&earlier, range_text(&scratch, *each)))
            continue;
        for (uint32_t line = last + 1; line <= line_of(block.last, sideways); line++) {
            merge = moved_by_lines(*each, line - last, sideways);
            if (range_set_overlaps(&taken, merge))
                continue;
            xml_build(ctx, list, "<x:mergeCell ref=\"%s\"/>", range_text(ctx, merge));
            list_count_one(ctx, list);
            TRY(context_check(ctx));
        }
    }
    sheet_drop_claims(sheet);
    return 0;
}

int sheet_covering_merge(Range *out, Sheet *sheet, Address address) {
    const RangeSet *covered;
    Range merge;
    *out = (Range){0};
    TRY(covered_cells(&covered, sheet));
    if (!covered->all.count || !range_set_overlaps(covered, range_of(address)))
        return 0;
    EACH_CHILD (node, xml_child(sheet->grid->frame, "x:mergeCells"))
        if (range_parse(&merge, slice_of(xml_get(node, "ref"))) && range_contains(merge, address) &&
            !address_equal(merge.first, address)) {
            *out = merge;
            break;
        }
    return 0;
}

static int refuse(Sheet *sheet, Address address, Range merge) {
    Context *ctx = sheet->book->ctx;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                text_format(ctx, "Use its first cell, %s, or part it first: merge_cells with unmerge.",
                            address_text(ctx, merge.first)),
                "the merge %s would hide the value in %s", range_text(ctx, merge),
                place_text(ctx, sheet->name, range_of(address)));
}

int sheet_check_uncovered(Sheet *sheet, Address address, const Json *content) {
    Range merge;
    if (cJSON_IsNull(content) || (cJSON_IsString(content) && !*content->valuestring))
        return 0;
    TRY(sheet_covering_merge(&merge, sheet, address));
    return merge.first.row ? refuse(sheet, address, merge) : 0;
}

typedef struct Hidden {
    const RangeSet *covered;
    size_t count;
    Address last;
} Hidden;

static int count_in_row(void *payload, Row *row) {
    Hidden *hidden = payload;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (cell_has_content(cell) && range_set_overlaps(hidden->covered, range_of(address))) {
            hidden->count++;
            hidden->last = address;
        }
    }
    return 0;
}

static int count_hidden(Hidden *out, Sheet *sheet) {
    Range rows = {0};
    *out = (Hidden){0};
    sheet_drop_claims(sheet);
    TRY(covered_cells(&out->covered, sheet));
    EACH (range, &out->covered->all)
        rows = range_union(rows, *range);
    return rows.first.row ? grid_visit(sheet->grid, rows.first.row, rows.last.row, false, count_in_row, out) : 0;
}

int step_run_hiding_nothing(Step *step, int (*run)(Step *)) {
    Sheet *sheet = step->sheet;
    const char *to = json_string(step->op, "to", NULL);
    Hidden before, after;
    Range merge;
    if (to) {
        TRY(workbook_cells(&sheet, &merge, step->book, step->sheet, to));
        TRY(workbook_sheet_to_edit(&sheet, step->book, sheet->name));
    }
    TRY(count_hidden(&before, sheet));
    TRY(run(step));
    TRY(count_hidden(&after, sheet));
    if (after.count <= before.count)
        return 0;
    TRY(sheet_covering_merge(&merge, sheet, after.last));
    return refuse(sheet, after.last, merge);
}
