/* Puts a pivot table's items in order, and lays them out as its rows and its columns, with their totals. */
#include "xlsx/pivot/table.h"

#include <math.h>

typedef struct Layout {
    Pivot *pivot;
    PivotAxis *axis;
    bool is_rows;
    uint32_t labelled; /* The levels before this one have their labels on an earlier line. */
    size_t branches;
} Layout;

typedef struct Ordered {
    Branch *branch;
    double total;
    uint32_t place;
} Ordered;

static int compare_ordered(const void *a, const void *b) {
    const Ordered *one = a, *other = b;
    if (one->total != other->total)
        return one->total < other->total ? -1 : 1;
    return (one->place > other->place) - (one->place < other->place);
}

static int refuse_size(Pivot *pivot) {
    return pivot_refuse(pivot->cache, "it would not fit on the sheet");
}

/* The value that a field is sorted by, and the line of the other axis that it is taken from. NULL if there is none. */
static const PivotValue *sorting_value(const Branch **across, const Layout *layout, const PivotField *field) {
    const Pivot *pivot = layout->pivot;
    const PivotAxis *other = layout->is_rows ? &pivot->columns : &pivot->rows;
    const XmlNode *references = xml_at(field->node, "x:autoSortScope/x:pivotArea/x:references");
    uint64_t value = (uint64_t)xml_integer(
        xml_child(xml_child_with(references, "x:reference", "field", "4294967294"), "x:x"), "v", 0);
    *across = other->root;
    EACH (outer, &other->fields)
        EACH_CHILD (reference, references)
            if (*across && pivot_field_at(pivot, reference, "field") == *outer)
                *across = pivot_child(pivot, *across,
                                      pivot_old_member(*outer, xml_integer(xml_child(reference, "x:x"), "v", 0)));
    if (!references || value >= pivot->values.count ||
        !text_in(text_or(xml_get(field->node, "sortType"), ""), "ascending descending"))
        return NULL;
    return &pivot->values.items[value];
}

/* "Show items with no data" */
static int add_empty_branches(Layout *layout, const PivotField *field, Branch *parent) {
    Branch *child;
    EACH (item, &field->items) {
        const Member *member = &field->members->list.items[item->member];
        if (item->is_hidden || item->is_filtered || (!member->is_used && !member->is_kept))
            continue;
        if (++layout->branches > LAST_ROW)
            return refuse_size(layout->pivot);
        TRY(pivot_ensure_child(&child, layout->pivot, parent, item->member));
    }
    return 0;
}

static int order_branches(Layout *layout, Branch *parent) {
    Pivot *pivot = layout->pivot;
    if (parent->depth == layout->axis->fields.count)
        return 0;
    const PivotField *field = layout->axis->fields.items[parent->depth];
    const Branch *across;
    const PivotValue *value = sorting_value(&across, layout, field);
    double sign = text_equal(xml_get(field->node, "sortType"), "descending") ? -1 : 1;
    bool shows_all = xml_boolean(field->node, "showAll", true) && !xml_boolean(field->node, "measureFilter", false);
    if (shows_all || (parent->parent && !parent->children.count))
        TRY(add_empty_branches(layout, field, parent));
    size_t count = parent->children.count;
    Ordered *ordered = NEW_ARRAY(pivot->ctx, Ordered, count);
    NEED(ordered);
    for (size_t at = 0; at < count; at++) {
        Branch *child = parent->children.items[at];
        Datum total = EMPTY;
        if (value)
            TRY(pivot_total(&total, pivot, layout->is_rows ? child : across, layout->is_rows ? across : child, value,
                            AGGREGATE_OWN));
        /* Nothing counts as less than any number, and an error as more. */
        double apart = total.kind == DATUM_ERROR ? INFINITY : -INFINITY;
        ordered[at] = (Ordered){child, sign * (total.kind == DATUM_NUMBER ? number_to_15_digits(total.number) : apart),
                                field->places[child->member]};
    }
    list_sort(ordered, count, sizeof *ordered, compare_ordered);
    for (uint32_t at = 0; at < count; at++) {
        parent->children.items[at] = ordered[at].branch;
        ordered[at].branch->place = at;
        TRY(order_branches(layout, ordered[at].branch));
    }
    return 0;
}

static int add_line(Layout *layout, Line line) {
    if (layout->axis->lines.count >= (layout->is_rows ? LAST_ROW : LAST_COLUMN))
        return refuse_size(layout->pivot);
    return LIST_ADD(layout->pivot->ctx, &layout->axis->lines, line);
}

static int add_item_line(Layout *layout, Line line) {
    line.repeated = layout->labelled;
    layout->labelled = line.levels;
    return add_line(layout, line);
}

/* A total that stands outside the values has a line for each. */
static int add_totals(Layout *layout, Line line, bool is_for_each_value) {
    for (uint32_t value = 0; is_for_each_value && value < layout->pivot->values.count; value++) {
        line.value = value;
        TRY(add_line(layout, line));
    }
    return is_for_each_value ? 0 : add_line(layout, line);
}

static int add_level(Layout *layout, uint32_t level, const Branch *branch, uint32_t value);

/* One item or one value, and all below it. */
static int add_entry(Layout *layout, uint32_t level, const Branch *branch, uint32_t value) {
    const PivotAxis *axis = layout->axis;
    const PivotField *field = axis_field(axis, level);
    bool has_inner = field && branch->depth < axis->fields.count;
    bool has_values_below = axis->values_level != NO_INDEX && axis->values_level > level;
    bool is_collapsed = has_inner && pivot_item(field, branch->member)->is_collapsed;
    bool is_outline = layout->is_rows && (field ? xml_boolean(field->node, "outline", true)
                                                : xml_boolean(layout->pivot->root, "outlineData", false));
    bool is_on_top = has_inner && is_outline && !has_values_below && field->subtotals.count == 1 &&
                     xml_boolean(field->node, "subtotalTop", true);
    Line line = {LINE_ITEM, AGGREGATE_OWN, branch, value, level, level + 1, true};
    layout->labelled = MIN(layout->labelled, level);
    if (level + 1 == axis->levels)
        return add_item_line(layout, line);
    if (is_collapsed && !has_values_below) {
        TRY(add_item_line(layout, line));
    } else {
        if (is_outline)
            TRY(add_item_line(layout, (Line){LINE_ITEM, is_on_top ? field->subtotals.items[0] : AGGREGATE_OWN, branch,
                                             value, level, level + 1, is_on_top}));
        for (uint32_t each = 0; is_collapsed && each < layout->pivot->values.count; each++) {
            layout->labelled = MIN(layout->labelled, axis->values_level);
            TRY(add_item_line(layout, (Line){LINE_ITEM, AGGREGATE_OWN, branch, each, 0, axis->values_level + 1, true}));
        }
        if (!is_collapsed)
            TRY(add_level(layout, level + 1, branch, value));
    }
    for (size_t at = 0; has_inner && !is_collapsed && !is_on_top && at < field->subtotals.count; at++)
        TRY(add_totals(layout, (Line){LINE_SUBTOTAL, field->subtotals.items[at], branch, value, level, level + 1, true},
                       has_values_below));
    if (!layout->is_rows || !field || !xml_boolean(field->node, "insertBlankRow", false) ||
        axis->lines.items[axis->lines.count - 1].kind == LINE_BLANK)
        return 0;
    return add_line(layout, (Line){LINE_BLANK, AGGREGATE_OWN, branch, value, level, level + 1, false});
}

static int add_level(Layout *layout, uint32_t level, const Branch *branch, uint32_t value) {
    if (level == layout->axis->values_level) {
        for (uint32_t each = 0; each < layout->pivot->values.count; each++)
            TRY(add_entry(layout, level, branch, each));
        return 0;
    }
    EACH (child, &branch->children)
        TRY(add_entry(layout, level, *child, value));
    return 0;
}

static int lay_out_axis(Pivot *pivot, PivotAxis *axis, const char *has_grand_total) {
    Layout layout = {pivot, axis, .is_rows = axis == &pivot->rows};
    Line total = {LINE_GRAND, AGGREGATE_OWN, axis->root, .levels = 1, .has_data = true};
    TRY(order_branches(&layout, axis->root));
    if (!axis->levels)
        return pivot->values.count ? add_line(&layout, (Line){LINE_ITEM, AGGREGATE_OWN, axis->root, .has_data = true})
                                   : 0;
    TRY(add_level(&layout, 0, axis->root, 0));
    if (!axis->fields.count || !xml_boolean(pivot->root, has_grand_total, true))
        return 0;
    return add_totals(&layout, total, axis->values_level != NO_INDEX);
}

int pivot_lay_out(Pivot *pivot) {
    TRY(lay_out_axis(pivot, &pivot->rows, "rowGrandTotals"));
    return lay_out_axis(pivot, &pivot->columns, "colGrandTotals");
}

uint32_t line_member(const PivotAxis *axis, const Line *line, uint32_t level) {
    const PivotField *field = axis_field(axis, level);
    if (!field)
        return line->value;
    return field->depth <= line->branch->depth ? branch_at(line->branch, field->depth)->member : NO_ITEM;
}

const char *line_type(const Line *line) {
    static const char *const types[] = {[LINE_ITEM] = "data", [LINE_GRAND] = "grand", [LINE_BLANK] = "blank"};
    return line->kind == LINE_SUBTOTAL ? aggregate_names[line->aggregate].of_subtotal : types[line->kind];
}
