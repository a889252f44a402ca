/* Moves what a worksheet holds beside its cells. */
#include "xlsx/objects/objects.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/shift.h"

/* The first cell of a range that a deletion leaves. */
static Address first_survivor(const Shift *shift, Range range) {
    uint32_t *line = along(&range.first, shift->sideways);
    size_t index = shift_block_from(shift, *line);
    if (shift->kind == SHIFT_DELETE && index < shift->spans.count && shift->spans.items[index].first <= *line &&
        shift_spans(shift, range))
        *line = shift->spans.items[index].last + 1;
    return range.first;
}

static void shift_filter_columns(const Shift *shift, XmlNode *filter, Range old, Range now) {
    EACH_NAMED (node, filter, "x:filterColumn") {
        Range column = old;
        int64_t offset = xml_integer(node, "colId", 0);
        column.first.column = column.last.column =
            old.first.column + (uint32_t)MIN(MAX(offset, 0), range_width(old) - 1);
        if (shift_place(shift, &column) && range_overlaps(column, now))
            xml_set_integer(shift->sheet->book->ctx, node, "colId", column.first.column - now.first.column);
        else
            xml_remove(node);
    }
}

bool shift_divides_rule(const Shift *shift, const XmlNode *rule, Context *scratch) {
    RangeList ranges = shift->kind == SHIFT_MOVE ? place_ranges(scratch, rule) : (RangeList){0};
    bool takes = false, leaves = false;
    EACH (range, &ranges) {
        takes |= range_overlaps(shift->block, *range);
        leaves |= !range_covers(shift->block, *range);
    }
    return takes && leaves;
}

/* Rows or columns that move to either end of their rule stay under it. */
static Range with_moved_lines(const Shift *shift, Range old, Range now) {
    bool sideways = range_height(shift->block) == LAST_ROW;
    Range target = shift_target(shift);
    if (!shift->mover.first.row || !range_overlaps(old, shift->block) || range_covers(shift->block, old))
        return now;
    if (line_of(target.last, sideways) + 1 == line_of(old.first, sideways))
        *along(&now.first, sideways) = line_of(target.first, sideways);
    if (line_of(target.first, sideways) == line_of(old.last, sideways) + 1)
        *along(&now.last, sideways) = line_of(target.last, sideways);
    return now;
}

/* Where the lines that leave a rule's range take the rule, or a zeroed range if none leave. */
static Range departed_lines(const Shift *shift, Range old, Range now) {
    if (!shift->mover.first.row || !range_overlaps(old, shift->block))
        return (Range){0};
    Range part = range_common(old, shift->block);
    return shift_place(shift, &part) && !range_covers(now, part) ? part : (Range){0};
}

static int shift_one_place(const Shift *shift, XmlNode *node, Context *scratch) {
    Context *ctx = shift->sheet->book->ctx;
    RangeList old = place_ranges(scratch, node), now = {0};
    bool is_rule = xml_is_any(node, CONDITIONAL_FORMATS " " VALIDATIONS), changed = false;
    bool is_divided = is_rule && shift_divides_rule(shift, node, scratch);
    EACH (each, &old) {
        Range range = *each;
        bool survives = shift_place(shift, &range) &&
                        !(xml_is(node, "x:mergeCell") && range_is_cell(range) && !range_is_cell(*each));
        bool is_long = line_of(range.first, shift->sideways) < line_of(range.last, shift->sideways);
        if (shift_would_grow(shift, *each) && (shift->grows || (!shift->sideways && shift_reorders(shift, *each))) &&
            (is_rule ||
             (is_long && xml_is(node, "x:autoFilter") && (!shift->grows || xml_is(node->parent, "x:worksheet"))))) {
            *along(&range.last, shift->sideways) = line_of(shift->block.last, shift->sideways);
            shift_note_growth(shift, xml_local(node), range_text(ctx, range));
        }
        Range departed = {0};
        if (is_divided) {
            range = with_moved_lines(shift, *each, range);
            departed = departed_lines(shift, *each, range);
        }
        /* A rule's formulas are written for its top left cell, so that range comes first. */
        if (departed.first.row &&
            (departed.first.row < range.first.row || departed.first.column < range.first.column)) {
            Range rest = range;
            range = departed;
            departed = rest;
        }
        changed |= !survives || departed.first.row || !range_equal(range, *each);
        if (survives && !now.count && is_rule)
            place_move_formulas(ctx, node, old.items[0].first, is_divided ? range.first : first_survivor(shift, *each));
        bool was_filtering = xml_is(node, "x:autoFilter") && xml_child(node, "x:filterColumn");
        if (survives && was_filtering)
            shift_filter_columns(shift, node, *each, range);
        if (was_filtering && shift->kind == SHIFT_DELETE && shift->sideways &&
            (!survives || !xml_child(node, "x:filterColumn")))
            TRY(sheet_show_filtered(shift->sheet, *each));
        if (survives)
            TRY(LIST_ADD(scratch, &now, range));
        if (departed.first.row)
            TRY(LIST_ADD(scratch, &now, departed));
    }
    return changed ? place_set_ranges(shift->sheet, node, &now) : 0;
}

static void shift_columns(const Shift *shift, XmlNode *list) {
    Context *ctx = shift->sheet->book->ctx;
    EACH_NAMED (node, list, "x:col") {
        int64_t first = xml_integer(node, "min", 0), last = MIN(xml_integer(node, "max", 0), LAST_COLUMN);
        if (first < 1 || last < first)
            continue;
        Range range = lines_range((uint32_t)first, (uint32_t)last, true);
        if (!shift_place(shift, &range))
            xml_remove(node);
        xml_rewrite_integer(ctx, node, "min", range.first.column);
        xml_rewrite_integer(ctx, node, "max", range.last.column);
    }
    list_recount(ctx, list);
}

/* How many of the first `count` rows or columns there are afterwards. */
static int64_t leading_lines(const Shift *shift, int64_t count) {
    if (count < 1 || count >= (shift->sideways ? LAST_COLUMN : LAST_ROW))
        return count;
    Range range = lines_range(1, (uint32_t)count, shift->sideways);
    return shift_place(shift, &range) ? line_of(range.last, shift->sideways) : 0;
}

static void shift_breaks(const Shift *shift, XmlNode *list) {
    Context *ctx = shift->sheet->book->ctx;
    int64_t previous = 0;
    EACH_NAMED (node, list, "x:brk") {
        int64_t id = leading_lines(shift, xml_integer(node, "id", 0));
        xml_rewrite_integer(ctx, node, "id", id);
        if (id == previous)
            xml_remove(node);
        previous = id;
    }
    if (xml_get(list, "manualBreakCount"))
        xml_set_integer(ctx, list, "manualBreakCount", (int64_t)xml_count(list, NULL));
    list_recount(ctx, list);
}

static void shift_pane(const Shift *shift, XmlNode *pane) {
    Context *ctx = shift->sheet->book->ctx;
    const char *key = shift->sideways ? "xSplit" : "ySplit";
    int64_t old = xml_integer(pane, key, 0), split = MAX(leading_lines(shift, old), 1);
    Address corner;
    if (!text_starts(text_or(xml_get(pane, "state"), ""), "frozen") || old < 1 || split == old)
        return;
    xml_set_integer(ctx, pane, key, split);
    if (address_parse(&corner, slice_of(xml_get(pane, "topLeftCell")))) {
        *along(&corner, shift->sideways) = (uint32_t)MIN(split + 1, shift->sideways ? LAST_COLUMN : LAST_ROW);
        xml_set(ctx, pane, "topLeftCell", address_text(ctx, corner));
    }
}

/* Whether a sparkline shows what a sort brings to its place: sorted cells, or formulas that read them. Any other
 * belongs to its record. */
static int stays_in_sort(bool *out, const Shift *shift, const XmlNode *sparkline, Context *scratch) {
    Workbook *book = shift->sheet->book;
    Token token;
    Cell *first;
    Range cells = {0};
    Sheet *source = reference_cells(&cells, scratch, book, shift->sheet, xml_child(sparkline, "xm:f"));
    *out = source == shift->sheet && range_overlaps(cells, shift->block);
    if (*out || !source || !source->has_cells)
        return 0;
    TRY(sheet_grid(source));
    TRY(grid_find_cell(&first, source->grid, cells.first));
    for (Slice rest = first && first->formula ? first->formula->text : (Slice){0}; token_next(&token, &rest);)
        *out |= token.kind == TOKEN_REFERENCE && token_sheet(scratch, book, source, &token) == shift->sheet &&
                range_overlaps(area_range(token.area), shift->block);
    return 0;
}

/* The cells that an XML map imports into and exports from. */
static int shift_mapped_cells(const Shift *shift) {
    XmlNode *list;
    TRY(part_related_xml(&list, shift->sheet->part, "tableSingleCells"));
    EACH_NAMED (node, list, "x:singleXmlCell") {
        Range cell;
        if (!range_parse(&cell, slice_of(xml_get(node, "r"))))
            continue;
        if (shift_place(shift, &cell))
            xml_set(shift->sheet->book->ctx, node, "r", address_text(shift->sheet->book->ctx, cell.first));
        else
            xml_remove(node);
    }
    return list && !xml_child(list, NULL) ? part_unlink_kind(shift->sheet->part, "tableSingleCells") : 0;
}

int shift_frame(const Shift *shift) {
    Sheet *sheet = shift->sheet;
    XmlNode *frame = sheet->grid->frame;
    SCRATCH(memory, sheet->book->ctx);
    SCRATCH(scratch, sheet->book->ctx);
    NodeList places = sheet_places(
        &memory, sheet,
        shift->kind == SHIFT_SORT
            ? "x:hyperlink x14:sparkline"
            : "x:mergeCell x:hyperlink x:autoFilter x:sortState x:sortCondition x:protectedRange x:ignoredError "
              "x:inputCells x:cellWatch x14:sparkline x14:protectedRange x14:ignoredError " CONDITIONAL_FORMATS
              " " VALIDATIONS);
    EACH (table, &sheet->tables)
        EACH_BELOW (node, shift->kind == SHIFT_SORT ? NULL : (*table)->root, NULL)
            if (xml_is_any(node, "x:autoFilter x:sortState x:sortCondition"))
                TRY(LIST_ADD(&memory, &places, node));
    EACH (node, &places) {
        bool stays = false;
        context_reset(&scratch);
        if (shift->kind == SHIFT_SORT && xml_is(*node, "x14:sparkline"))
            TRY(stays_in_sort(&stays, shift, *node, &scratch));
        TRY(stays ? 0 : shift_one_place(shift, *node, &scratch));
    }
    TRY(shift->kind == SHIFT_SORT ? 0 : shift_mapped_cells(shift));
    if (shift->kind > SHIFT_DELETE || shift->stays || !shift_spans(shift, WHOLE_SHEET))
        return 0;
    EACH_NAMED (list, shift->sideways ? frame : NULL, "x:cols")
        shift_columns(shift, list);
    shift_breaks(shift, xml_child(frame, shift->sideways ? "x:colBreaks" : "x:rowBreaks"));
    EACH_CHILD (view, xml_child(frame, "x:sheetViews"))
        shift_pane(shift, xml_child(view, "x:pane"));
    return 0;
}
