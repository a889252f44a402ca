/* Reads a pivot table's definition: its fields, axes, filters and values. */
#include "xlsx/pivot/table.h"

#include "text/xstring.h"

const AggregateNames aggregate_names[] = {
    {"sum", "sum", "sum", "Sum"},
    {"count", "count", "countA", "Count"},
    {"average", "average", "avg", "Average"},
    {"max", "max", "max", "Max"},
    {"min", "min", "min", "Min"},
    {"product", "product", "product", "Product"},
    {"count_numbers", "countNums", "count", "Count"},
    {"stdev", "stdDev", "stdDev", "StdDev"},
    {"stdevp", "stdDevp", "stdDevP", "StdDevp"},
    {"var", "var", "var", "Var"},
    {"varp", "varp", "varP", "Varp"},
    {NULL, NULL, "default", "Total"},
};

const ShowingNames showing_names[] = {
    {"normal", "normal", false, false},
    {"percent_of_total", "percentOfTotal", false, true},
    {"percent_of_row", "percentOfRow", false, true},
    {"percent_of_column", "percentOfCol", false, true},
    {"index", "index", false, false},
    {"percent_of_parent_row", "percentOfParentRow", true, true},
    {"percent_of_parent_column", "percentOfParentCol", true, true},
    {"percent_of_parent", "percentOfParent", true, true},
    {"running_total", "runTotal", false, false},
    {"percent_running_total", "percentOfRunningTotal", true, true},
    {"rank_ascending", "rankAscending", true, false},
    {"rank_descending", "rankDescending", true, false},
    {"difference", "difference", false, false},
    {"percent_of", "percent", false, true},
    {"percent_difference", "percentDiff", false, true},
};

PivotField *pivot_field_at(const Pivot *pivot, const XmlNode *node, const char *attribute) {
    uint64_t index = (uint64_t)xml_integer(node, attribute, -1);
    return index < pivot->cache->fields.count ? &pivot->fields[index] : NULL;
}

uint32_t pivot_old_member(const PivotField *field, int64_t place) {
    return (uint64_t)place < field->by_old.count ? field->by_old.items[place] : NO_INDEX;
}

/* A field that is new has the table's layout. */
static XmlNode *new_field(const Pivot *pivot) {
    Context *ctx = pivot->cache->book->ctx;
    XmlNode *node = xml_build(ctx, NULL, "<x:pivotField showAll=\"0\"/>");
    xml_set(ctx, node, "compact", xml_boolean(pivot->root, "compact", true) ? NULL : "0");
    xml_set(ctx, node, "outline", xml_boolean(pivot->root, "outline", false) ? NULL : "0");
    return node;
}

int pivot_load_fields(Pivot *pivot) {
    size_t count = pivot->cache->fields.count;
    XmlNode *node = xml_at(pivot->root, "x:pivotFields/x:pivotField");
    NEED(pivot->fields = NEW_ARRAY(pivot->ctx, PivotField, count));
    for (size_t index = 0; index < count; index++, node = xml_next(node, "x:pivotField")) {
        CacheField *cached = pivot->cache->fields.items[index];
        pivot->fields[index] =
            (PivotField){cached, node && cached->node->parent ? node : new_field(pivot), .chosen = NO_INDEX};
        NEED(pivot->fields[index].node);
    }
    return 0;
}

static int take_field(PivotField **out, Pivot *pivot, const XmlNode *node, const char *attribute) {
    PivotField *field = *out = pivot_field_at(pivot, node, attribute);
    if (!field || field->axis || field->page)
        return pivot_refuse(pivot->cache, "its definition is damaged");
    return pivot_load_items(pivot, field);
}

static int load_axis(Pivot *pivot, PivotAxis *axis, const char *name) {
    axis->values_level = NO_INDEX;
    EACH_NAMED (node, xml_child(pivot->root, name), "x:field") {
        PivotField *field;
        if (xml_integer(node, "x", 0) == VALUES_FIELD || xml_integer(node, "x", 0) == (uint32_t)VALUES_FIELD) {
            if (pivot->values.count > 1 && axis->values_level == NO_INDEX && pivot->rows.values_level == NO_INDEX)
                axis->values_level = axis->levels++;
            continue;
        }
        TRY(take_field(&field, pivot, node, "x"));
        TRY(LIST_ADD(pivot->ctx, &axis->fields, field));
        field->axis = axis;
        field->depth = (uint32_t)axis->fields.count;
        field->is_filtering = true;
        axis->levels++;
    }
    return 0;
}

static int load_page(Pivot *pivot, XmlNode *node) {
    PivotField *field;
    TRY(take_field(&field, pivot, node, "fld"));
    field->page = node;
    field->chosen = pivot_old_member(field, xml_integer(node, "item", -1));
    field->is_filtering = true;
    return LIST_ADD(pivot->ctx, &pivot->pages, field);
}

static int load_operand(Pivot *pivot, CacheField *cached) {
    const char *formula = xstring_text(pivot->ctx, xml_get(cached->node, "formula"));
    Members *members;
    if (!formula)
        return cached->values ? 0 : pivot_members(&members, pivot->cache, cached);
    if (!cached->formula)
        TRY(pivot_formula_open(&cached->formula, pivot->cache, formula));
    if (cached->formula)
        return 0;
    return pivot_refuse(pivot->cache, "the formula of \"%s\" names a column that is not there, or cannot be read",
                        cached->name);
}

static int load_value(Pivot *pivot, XmlNode *node) {
    const PivotField *field = pivot_field_at(pivot, node, "fld");
    if (!field)
        return pivot_refuse(pivot->cache, "its definition is damaged");
    PivotValue value = {node, xstring_text(pivot->ctx, xml_get(node, "name")), (uint32_t)(field - pivot->fields),
                        .base_item = NO_INDEX};
    const char *showing = text_or(xml_get(xml_find(node, "x14:dataField"), "pivotShowAs"), xml_get(node, "showDataAs"));
    for (Aggregate each = 0; each < AGGREGATE_OWN; each++)
        if (text_equal(xml_get(node, "subtotal"), aggregate_names[each].of_value))
            value.aggregate = each;
    for (Showing each = 0; each < SHOWINGS; each++)
        if (text_equal(showing, showing_names[each].stored))
            value.showing = each;
    if (!value.name)
        value.name = text_format(pivot->ctx, "%s of %s", aggregate_names[value.aggregate].caption, field->name);
    TRY(load_operand(pivot, field->cached));
    return LIST_ADD(pivot->ctx, &pivot->values, value);
}

static void load_base(const Pivot *pivot, PivotValue *value) {
    int64_t item = xml_integer(value->node, "baseItem", NO_ITEM);
    if (value->showing < SHOW_OF_PARENT || !(value->base = pivot_field_at(pivot, value->node, "baseField")))
        return;
    if (value->showing >= SHOW_DIFFERENCE)
        value->base_item =
            item == PREVIOUS_ITEM || item == NEXT_ITEM ? (uint32_t)item : pivot_old_member(value->base, item);
}

/* The items that a field hides count only while it is on an axis, among the filters, or has a slicer. */
static int load_other_field(Pivot *pivot, PivotField *field) {
    const CacheField *cached = field->cached;
    field->is_filtering |= pivot_is_sliced(pivot->cache, pivot->table, cached);
    bool has_items = xml_child(field->node, "x:items") || cached->base != NO_INDEX;
    if (field->is_filtering || (has_items && !cached->is_gone && (cached->values || cached->base != NO_INDEX)))
        return pivot_load_items(pivot, field);
    return 0;
}

int pivot_load(Pivot *pivot) {
    size_t count = pivot->cache->fields.count;
    for (PivotField *field = pivot->fields; field < pivot->fields + count; field++)
        field->name = text_or(xstring_text(pivot->ctx, xml_get(field->node, "name")), field->cached->name);
    EACH_NAMED (node, xml_child(pivot->root, "x:dataFields"), "x:dataField")
        TRY(load_value(pivot, node));
    TRY(load_axis(pivot, &pivot->rows, "x:rowFields"));
    TRY(load_axis(pivot, &pivot->columns, "x:colFields"));
    if (pivot->values.count > 1 && pivot->rows.values_level == NO_INDEX && pivot->columns.values_level == NO_INDEX) {
        PivotAxis *axis = xml_boolean(pivot->root, "dataOnRows", false) ? &pivot->rows : &pivot->columns;
        axis->values_level = axis->levels++;
    }
    EACH_NAMED (node, xml_child(pivot->root, "x:pageFields"), "x:pageField")
        TRY(load_page(pivot, node));
    for (PivotField *field = pivot->fields; field < pivot->fields + count; field++)
        TRY(load_other_field(pivot, field));
    EACH (value, &pivot->values)
        load_base(pivot, value);
    return 0;
}
