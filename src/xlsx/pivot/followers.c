/* Keeps the charts, the conditional formats and the references on a pivot table when it grows, shrinks or moves. */
#include "xlsx/pivot/table.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"

static uint32_t count_items(const PivotAxis *axis) {
    uint32_t items = 0;
    EACH (line, &axis->lines)
        items += line->kind != LINE_GRAND;
    return items;
}

/* A range that ended with the last item does so again, and likewise with the grand total. */
static void stretch_along(Range *range, const Pivot *pivot, bool sideways) {
    const Frame *old = &pivot->former.frame, *now = &pivot->frame;
    const PivotAxis *axis = sideways ? &pivot->columns : &pivot->rows;
    uint32_t start = line_of(old->body.first, sideways) + (sideways ? old->data_column : old->data_row),
             items = count_items(axis);
    uint32_t first = line_of(range->first, sideways), *last = along(&range->last, sideways);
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

/* False unless it is a plain reference to the pivot table's sheet. */
static bool read_cells(Range *out, const Pivot *pivot, const XmlNode *formula) {
    const Sheet *sheet = pivot->table->sheet;
    Range cells;
    if (reference_cells(&cells, pivot->ctx, sheet->book, NULL, formula) != sheet)
        return false;
    *out = cells;
    return true;
}

/* The copy shows the next line, in a colour of its own. */
static XmlNode *add_series(const Pivot *pivot, XmlNode *last, int64_t number, bool sideways) {
    enum { ACCENTS = 6 };
    Context *ctx = pivot->table->sheet->book->ctx;
    XmlNode *series = xml_copy(ctx, last);
    bool has_accent = false;
    xml_remove_children(series, "c:dPt c:trendline c:extLst");
    xml_set_integer(ctx, xml_child(series, "c:idx"), "val", number);
    xml_set_integer(ctx, xml_child(series, "c:order"), "val", number);
    EACH_BELOW (node, series, NULL) {
        Range range;
        if (xml_is(node, "a:schemeClr") && text_starts(text_or(xml_get(node, "val"), ""), "accent")) {
            xml_set(ctx, node, "val", text_format(ctx, "accent%d", (int)(number % ACCENTS) + 1));
            has_accent = true;
        }
        if (xml_is(node, "c:f") && xml_is_any(node->parent->parent, "c:tx c:val") && read_cells(&range, pivot, node))
            xml_set_text(ctx, node,
                         fixed_reference(pivot->ctx, pivot->table->sheet, range_moved(range, !sideways, sideways)));
    }
    if (!has_accent)
        xml_remove_children(series, "c:spPr");
    return xml_insert_after(last, series);
}

/* The cells of a chart's series, if these are the pivot table's columns, or its rows, one after another. */
static int list_series(NodeList *all, Range *cells, const Pivot *pivot, XmlNode *root, bool sideways) {
    *cells = (Range){0};
    *all = (NodeList){0};
    EACH_BELOW (series, root, "c:ser") {
        Range range;
        if (!read_cells(&range, pivot, xml_at(series, "c:val/c:numRef/c:f")) ||
            !range_covers(pivot->former.frame.body, range) ||
            line_of(range.first, sideways) != line_of(range.last, sideways) ||
            (all->count && line_of(range.first, sideways) != line_of(cells->last, sideways) + 1)) {
            all->count = 0;
            return 0;
        }
        *cells = range_union(*cells, range);
        TRY(LIST_ADD(pivot->ctx, all, series));
    }
    return 0;
}

/* A chart with a series for each column, or for each row, has that again. */
static int stretch_chart(const Pivot *pivot, XmlNode *root) {
    enum { MOST_SERIES = 255 };
    Sheet *sheet = pivot->table->sheet;
    NodeList all;
    Range cells, range;
    TRY(list_series(&all, &cells, pivot, root, true));
    bool sideways = all.count;
    if (!sideways)
        TRY(list_series(&all, &cells, pivot, root, false));
    EACH_BELOW (node, root, "c:f")
        if (read_cells(&range, pivot, node) && !xml_is(node->parent->parent, "c:tx") && stretch(&range, pivot, true))
            xml_set_text(sheet->book->ctx, node, fixed_reference(pivot->ctx, sheet, range));
    if (!all.count)
        return 0;
    stretch_along(&cells, pivot, sideways);
    size_t wanted = MIN(sideways ? range_width(cells) : range_height(cells), MOST_SERIES);
    int64_t number = 0;
    EACH (series, &all)
        number = MAX(number, MIN(MAX(xml_integer(xml_child(*series, "c:idx"), "val", 0),
                                     xml_integer(xml_child(*series, "c:order"), "val", 0)),
                                 INT32_MAX));
    for (size_t index = all.count; index < wanted; index++)
        TRY(LIST_ADD(pivot->ctx, &all, add_series(pivot, all.items[index - 1], ++number, sideways)));
    for (size_t index = MAX(wanted, 1); index < all.count; index++)
        xml_remove(all.items[index]);
    return 0;
}

static int stretch_charts(const Pivot *pivot) {
    Workbook *book = pivot->table->sheet->book;
    EACH (part, &book->package->parts) {
        XmlNode *root;
        if ((*part)->removed || !text_ends(part_content_type(*part), "drawingml.chart+xml"))
            continue;
        TRY(part_xml(&root, *part));
        TRY(stretch_chart(pivot, root));
    }
    return 0;
}

/* What lay within its body, or within its filters, lies there again. */
static bool follow(Range *range, const Pivot *pivot) {
    const Frame *old = &pivot->former.frame, *now = &pivot->frame;
    bool is_filter = old->filters.first.row && range_covers(old->filters, *range);
    Address from = is_filter ? old->filters.first : old->body.first,
            to = is_filter && now->filters.first.row ? now->filters.first : now->body.first;
    int64_t rows = (int64_t)to.row - from.row, columns = (int64_t)to.column - from.column;
    if ((!is_filter && !range_covers(old->body, *range)) || range->last.row + rows > LAST_ROW ||
        range->last.column + columns > LAST_COLUMN)
        return false;
    *range = range_moved(*range, rows, columns);
    return rows || columns;
}

static bool follow_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Pivot *pivot = rewrite->payload;
    Range range = area_range(token->area);
    if (token->kind != TOKEN_REFERENCE ||
        token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token) != pivot->table->sheet ||
        !follow(&range, pivot))
        return false;
    buffer_append(out, token->prefix);
    area_add(out, area_over(token->area, range));
    return rewrite->is_outdated = rewrite->book->formulas_changed = true;
}

/* Whether the formula is one of a run that reads the table line by line, whatever each line holds. */
static bool reads_line_by_line(const Rewrite *rewrite, Area area, bool sideways) {
    Address before = rewrite->cell, end = area_range(area).last;
    Cell *own, *neighbour;
    if (!before.row || (sideways ? area.last.fixed_column : area.last.fixed_row) || !--*along(&before, sideways) ||
        grid_find_cell(&neighbour, rewrite->home->grid, before) || !neighbour || !neighbour->formula ||
        grid_find_cell(&own, rewrite->home->grid, rewrite->cell))
        return false;
    if (neighbour->formula->kind == FORMULA_SHARED && own->formula->kind == FORMULA_SHARED &&
        neighbour->formula->group == own->formula->group)
        return true;
    --*along(&end, sideways);
    Slice rest = neighbour->formula->text;
    for (Token token; token_next(&token, &rest);)
        if (token.kind == TOKEN_REFERENCE && address_equal(area_range(token.area).last, end))
            return true;
    return false;
}

/* A reference to a grand total keeps to it, and a range over all the items has them all. One to a single item stays
 * at its place, since it may mean the first or the largest. */
static void keep_to_lines(Range *range, const Rewrite *rewrite, Area area, bool sideways) {
    const Pivot *pivot = rewrite->payload;
    const Frame *old = &pivot->former.frame;
    uint32_t start = line_of(old->body.first, sideways) + (sideways ? old->data_column : old->data_row),
             had = pivot->former.items[sideways], has = count_items(sideways ? &pivot->columns : &pivot->rows);
    uint32_t *first = along(&range->first, sideways), *last = along(&range->last, sideways);
    bool is_all_items = *first <= start && *last + 1 == start + had &&
                        (*first < *last || (area.is_range && range_is_cell(area_range(area))));
    if (!had || !has || (*last < start + had && !is_all_items) || reads_line_by_line(rewrite, area, sideways))
        return;
    if (*first >= start + had)
        *first = *first + has - had;
    *last = MAX(*last + has - had, *first);
}

static bool stretch_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Pivot *pivot = rewrite->payload;
    Range old = area_range(token->area), range = old;
    if (token->kind != TOKEN_REFERENCE || (!rewrite->cell.row && !xml_is(rewrite->node, "x:definedName")) ||
        !range_covers(pivot->former.frame.body, old) ||
        token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token) != pivot->table->sheet)
        return false;
    keep_to_lines(&range, rewrite, token->area, false);
    keep_to_lines(&range, rewrite, token->area, true);
    if (range_equal(range, old))
        return false;
    buffer_append(out, token->prefix);
    area_add(out, area_over(token->area, range));
    return rewrite->is_outdated = rewrite->book->formulas_changed = rewrite->book->has_moved_pivot_readers = true;
}

static int change_rules(const Pivot *pivot, bool moves) {
    Sheet *sheet = pivot->table->sheet;
    NodeList rules = sheet_places(pivot->ctx, sheet, CONDITIONAL_FORMATS);
    EACH (rule, &rules) {
        RangeList ranges = place_ranges(pivot->ctx, *rule);
        bool has_changed = false;
        EACH (range, &ranges)
            has_changed |= moves ? follow(range, pivot) : stretch(range, pivot, false);
        if (has_changed)
            TRY(place_set_ranges(sheet, *rule, &ranges));
    }
    return 0;
}

int pivot_stretch_followers(const Pivot *pivot) {
    const Frame *old = &pivot->former.frame, *now = &pivot->frame;
    if (!pivot->is_new && pivot->corner.row && !address_equal(old->body.first, now->body.first)) {
        TRY(workbook_rewrite(&(Rewrite){.book = pivot->table->sheet->book, .replace = follow_token, .payload = pivot}));
        return change_rules(pivot, true);
    }
    if (pivot->is_new || range_equal(old->body, now->body) || !address_equal(old->body.first, now->body.first) ||
        old->data_row != now->data_row || old->data_column != now->data_column)
        return 0;
    TRY(workbook_rewrite(&(Rewrite){.book = pivot->table->sheet->book, .replace = stretch_token, .payload = pivot}));
    TRY(change_rules(pivot, false));
    return stretch_charts(pivot);
}
