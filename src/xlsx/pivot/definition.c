/* Writes a pivot table's definition, with the numbers that its fields and items now have. */
#include "text/xstring.h"
#include "xlsx/pivot/table.h"
#include "xlsx/structure/places.h"

static Context *lasting(const Pivot *pivot) {
    return pivot->cache->book->ctx;
}

/* An attribute that is 0 is left out, as Excel does. */
static void set_count(const Pivot *pivot, XmlNode *node, const char *attribute, uint32_t count) {
    xml_set(lasting(pivot), node, attribute, count ? text_format(pivot->ctx, "%u", count) : NULL);
}

/* Gives a list that is empty, to be filled and then counted by end_list. */
static XmlNode *begin_list(const Pivot *pivot, XmlNode *parent, const char *name) {
    XmlNode *list = xml_ensure(lasting(pivot), parent, name);
    xml_remove_children(list, NULL);
    return list;
}

static void end_list(const Pivot *pivot, XmlNode *list) {
    xml_set_integer(lasting(pivot), list, "count", (int64_t)xml_count(list, NULL));
    if (!xml_child(list, NULL))
        xml_remove(list);
}

static int write_items(Pivot *pivot, PivotField *field) {
    Context *ctx = lasting(pivot);
    XmlNode *list = begin_list(pivot, field->node, "x:items");
    bool *is_hidden = NEW_ARRAY(pivot->ctx, bool, field->members->list.count);
    uint32_t count = 0;
    NEED(is_hidden);
    EACH (item, &field->items) {
        const Member *member = &field->members->list.items[item->member];
        item->written = member->written == NO_INDEX ? NO_INDEX : count++;
        is_hidden[item->member] = field->chosen == NO_INDEX ? item->is_hidden : item->member != field->chosen;
        if (item->written == NO_INDEX)
            continue;
        XmlNode *node = item->node ? xml_append(list, item->node) : xml_add(ctx, list, "x:item");
        xml_set(ctx, node, "h", item->is_hidden ? "1" : NULL);
        xml_set(ctx, node, "sd", item->is_collapsed ? "0" : NULL);
        xml_set(ctx, node, "m", !member->is_used && field->cached->base == NO_INDEX ? "1" : NULL);
        xml_set_integer(ctx, node, "x", member->written);
    }
    EACH (subtotal, &field->subtotals)
        xml_set(ctx, xml_add(ctx, list, "x:item"), "t", aggregate_names[*subtotal].of_subtotal);
    end_list(pivot, list);
    pivot_write_slicers(pivot->cache, pivot->table, field->cached, is_hidden);
    return 0;
}

static const char *axis_name(const Pivot *pivot, const PivotField *field) {
    if (field->axis)
        return field->axis == &pivot->rows ? "axisRow" : "axisCol";
    return field->page ? "axisPage" : NULL;
}

static int write_fields(Pivot *pivot) {
    size_t count = pivot->cache->fields.count;
    XmlNode **order = NEW_ARRAY(pivot->ctx, XmlNode *, count + 1);
    XmlNode *list = begin_list(pivot, pivot->root, "x:pivotFields");
    NEED(order);
    for (PivotField *field = pivot->fields; field < pivot->fields + count; field++) {
        if (field->cached->is_gone)
            continue;
        order[field->cached->written] = field->node;
        xml_set(lasting(pivot), field->node, "axis", axis_name(pivot, field));
        xml_set(lasting(pivot), field->node, "dataField", NULL);
        if (field->members)
            TRY(write_items(pivot, field));
    }
    for (; *order; order++)
        xml_append(list, *order);
    end_list(pivot, list);
    return 0;
}

/* NO_INDEX for an item that is no longer written. */
static uint32_t written_item(const PivotField *field, uint32_t member) {
    return pivot_has_item(field, member) ? pivot_item(field, member)->written : NO_INDEX;
}

static void write_line(const Pivot *pivot, XmlNode *list, const PivotAxis *axis, const Line *line) {
    Context *ctx = lasting(pivot);
    XmlNode *node = xml_add(ctx, list, "x:i");
    xml_set(ctx, node, "t", line->kind == LINE_ITEM ? NULL : line_type(line));
    set_count(pivot, node, "r", line->repeated);
    set_count(pivot, node, "i", line->value);
    for (uint32_t level = line->repeated; level < line->levels; level++) {
        const PivotField *field = axis_field(axis, level);
        uint32_t member = line_member(axis, line, level),
                 place = field && member != NO_ITEM ? written_item(field, member) : member;
        set_count(pivot, xml_add(ctx, node, "x:x"), "v", line->kind == LINE_GRAND ? 0 : place);
    }
}

static void write_axis(const Pivot *pivot, const PivotAxis *axis, const char *fields, const char *items) {
    XmlNode *list = begin_list(pivot, pivot->root, fields);
    for (uint32_t level = 0; level < axis->levels; level++) {
        const PivotField *field = axis_field(axis, level);
        xml_set_integer(lasting(pivot), xml_add(lasting(pivot), list, "x:field"), "x",
                        field ? (int64_t)field->cached->written : VALUES_FIELD);
    }
    end_list(pivot, list);
    list = begin_list(pivot, pivot->root, items);
    EACH (line, &axis->lines)
        write_line(pivot, list, axis, line);
    end_list(pivot, list);
}

static void write_value(const Pivot *pivot, const PivotValue *value) {
    Context *ctx = lasting(pivot);
    const PivotField *field = &pivot->fields[value->field], *base = pivot_field_at(pivot, value->node, "baseField");
    bool is_relative = value->base_item == PREVIOUS_ITEM || value->base_item == NEXT_ITEM;
    uint32_t item = value->base && !is_relative ? written_item(value->base, value->base_item) : value->base_item;
    xml_set(ctx, field->node, "dataField", "1");
    xml_set_integer(ctx, value->node, "fld", field->cached->written);
    if (base)
        xml_set_integer(ctx, value->node, "baseField", base->cached->is_gone ? 0 : base->cached->written);
    if (base)
        xml_set_integer(ctx, value->node, "baseItem", item == NO_INDEX ? 0 : item);
}

/* Gives an attribute its field's new number. False if the field is gone. */
static bool renumber(const Pivot *pivot, XmlNode *node, const char *attribute) {
    const PivotField *field = pivot_field_at(pivot, node, attribute);
    if (field && !field->cached->is_gone)
        xml_set_integer(lasting(pivot), node, attribute, field->cached->written);
    return !field || !field->cached->is_gone;
}

/* False if it named items, and they are all gone. */
static bool renumber_reference(const Pivot *pivot, XmlNode *reference) {
    const PivotField *field = pivot_field_at(pivot, reference, "field");
    if (!field || !xml_child(reference, "x:x") || xml_boolean(reference, "byPosition", false))
        return renumber(pivot, reference, "field");
    EACH_NAMED (node, reference, "x:x") {
        uint32_t item = written_item(field, pivot_old_member(field, xml_integer(node, "v", 0)));
        if (item == NO_INDEX)
            xml_remove(node);
        else
            xml_set_integer(lasting(pivot), node, "v", item);
    }
    xml_set_integer(lasting(pivot), reference, "count", (int64_t)xml_count(reference, "x:x"));
    return renumber(pivot, reference, "field") && xml_child(reference, "x:x");
}

void pivot_remove_area(const Pivot *pivot, XmlNode *area) {
    XmlNode *node = xml_is_any(area->parent, "x:format x:chartFormat x:autoSortScope") ? area->parent : area,
            *list = node->parent;
    xml_remove(node);
    if (!xml_is(list, "x:pivotField"))
        list_recount(lasting(pivot), list);
}

/* Formats, and the scopes of sorts, name the fields and items that they are for. */
static int renumber_areas(const Pivot *pivot) {
    LIST(XmlNode *) lost = {0};
    EACH_BELOW (area, pivot->root, "x:pivotArea") {
        bool stays = renumber(pivot, area, "field");
        EACH_CHILD (reference, xml_child(area, "x:references"))
            stays &= renumber_reference(pivot, reference);
        if (!stays)
            TRY(LIST_ADD(pivot->ctx, &lost, area));
    }
    EACH_CHILD (filter, xml_child(pivot->root, "x:filters"))
        if (!renumber(pivot, filter, "fld"))
            TRY(LIST_ADD(pivot->ctx, &lost, filter));
    EACH (node, &lost)
        pivot_remove_area(pivot, *node);
    return 0;
}

static void write_location(Pivot *pivot) {
    Context *ctx = lasting(pivot);
    const Frame *frame = &pivot->frame;
    Table *table = pivot->table;
    XmlNode *location = xml_ensure(ctx, pivot->root, "x:location");
    table->range = frame->body;
    table->filter_rows = frame->filters.first.row ? range_height(frame->filters) : 0;
    table->filter_columns = frame->filters.first.row ? (range_width(frame->filters) + 1) / 3 : 0;
    xml_set(ctx, location, "ref", range_text(pivot->ctx, frame->body));
    xml_set_integer(ctx, location, "firstHeaderRow", frame->header_row);
    xml_set_integer(ctx, location, "firstDataRow", frame->data_row);
    xml_set_integer(ctx, location, "firstDataCol", frame->data_column);
    set_count(pivot, location, "rowPageCount", table->filter_rows);
    set_count(pivot, location, "colPageCount", table->filter_columns);
}

int pivot_write_definition(Pivot *pivot) {
    TRY(write_fields(pivot));
    write_axis(pivot, &pivot->rows, "x:rowFields", "x:rowItems");
    write_axis(pivot, &pivot->columns, "x:colFields", "x:colItems");
    EACH (page, &pivot->pages) {
        const PivotField *field = *page;
        xml_set_integer(lasting(pivot), field->page, "fld", field->cached->written);
        xml_set(lasting(pivot), field->page, "item",
                field->chosen == NO_INDEX ? NULL : text_format(pivot->ctx, "%u", written_item(field, field->chosen)));
    }
    EACH (value, &pivot->values)
        write_value(pivot, value);
    if (pivot->body)
        write_location(pivot);
    return renumber_areas(pivot);
}
