/* Arranges a pivot table's definition as an operation asks: its form, its axes, its filters and its values. */
#include "xlsx/pivot/design.h"

#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/structure/places.h"

static const char *const list_names[] = {"x:rowFields", "x:colFields", "x:pageFields", "x:dataFields"};

static const char *off_unless(bool is_on) {
    return is_on ? NULL : "0";
}

static XmlNode *add_extension(Context *ctx, XmlNode *owner, const char *uri, const char *name) {
    XmlNode *found = xml_find(xml_child(owner, "x:extLst"), name);
    if (found)
        return found;
    XmlNode *list = xml_child(owner, "x:extLst") ? xml_child(owner, "x:extLst") : xml_add(ctx, owner, "x:extLst");
    return xml_add(ctx, xml_build(ctx, list, "<x:ext uri=\"%s\"/>", uri), name);
}

static void set_subtotals(Context *ctx, XmlNode *field, bool has_them) {
    xml_set(ctx, field, "defaultSubtotal", off_unless(has_them));
    for (Aggregate each = 0; each < AGGREGATE_OWN; each++)
        xml_set(ctx, field, text_format(ctx, "%sSubtotal", aggregate_names[each].of_subtotal), NULL);
}

static void set_form(const Design *design) {
    Context *ctx = design->step->ctx;
    const Json *op = design->step->op;
    Pivot *pivot = design->pivot;
    const char *layout = json_string(op, "layout", pivot->is_new ? "tabular" : NULL),
               *totals = json_string(op, "grand_totals", NULL);
    bool is_compact = text_equal(layout, "compact"), is_outline = !text_equal(layout, "tabular");
    for (PivotField *field = pivot->fields; field < pivot->fields + design->cache->fields.count; field++) {
        xml_set(ctx, layout ? field->node : NULL, "compact", off_unless(is_compact));
        xml_set(ctx, layout ? field->node : NULL, "outline", off_unless(is_outline));
        if (pivot->is_new || json_get(op, "subtotals"))
            set_subtotals(ctx, field->node, json_boolean(op, "subtotals", is_outline));
        if (json_get(op, "repeat_labels"))
            xml_set(ctx, add_extension(ctx, field->node, "{2946ED86-A175-432a-8AC1-64E0C546D7DE}", "x14:pivotField"),
                    "fillDownLabels", json_boolean(op, "repeat_labels", false) ? "1" : NULL);
    }
    if (layout) {
        xml_set(ctx, pivot->root, "compact", off_unless(is_compact));
        xml_set(ctx, pivot->root, "compactData", off_unless(is_compact));
        xml_set(ctx, pivot->root, "outline", is_outline ? "1" : NULL);
        xml_set(ctx, pivot->root, "outlineData", is_outline ? "1" : NULL);
        xml_set(ctx, pivot->root, "gridDropZones", NULL);
    }
    if (totals) {
        xml_set(ctx, pivot->root, "rowGrandTotals", off_unless(text_in(totals, "both bottom")));
        xml_set(ctx, pivot->root, "colGrandTotals", off_unless(text_in(totals, "both right")));
    }
    if (json_get(op, "values_in")) {
        xml_set(ctx, pivot->root, "dataOnRows", text_equal(json_string(op, "values_in", ""), "rows") ? "1" : NULL);
        xml_set(ctx, pivot->root, "dataPosition", NULL);
    }
}

static const char *field_attribute(Zone zone) {
    return zone == ZONE_FILTERS ? "fld" : "x";
}

/* A field that another zone is given leaves the one that it was in. Gives its entry there. */
static XmlNode *take_out(const Design *design, Zone zone, int64_t field) {
    XmlNode *list = xml_child(design->pivot->root, list_names[zone]);
    XmlNode *entry = xml_child_with(list, zone == ZONE_FILTERS ? "x:pageField" : "x:field", field_attribute(zone),
                                    text_format(design->cache->ctx, "%" PRId64, field));
    xml_remove(entry);
    return entry;
}

static int place_field(Design *design, XmlNode *list, Zone zone, const Wish *wish) {
    Context *ctx = design->step->ctx;
    PivotField *field = &design->pivot->fields[wish->field];
    XmlNode *entry = NULL;
    for (Zone other = 0; other < ZONE_VALUES; other++) {
        XmlNode *old = take_out(design, other, wish->field);
        entry = other == zone ? old : entry;
        EACH (twin, &design->wishes[other])
            if (twin != wish && twin->field == wish->field)
                return INVALID(design->step, "Use it once.", "\"%s\" is in rows, columns or filters twice",
                               field->cached->name);
    }
    if (!entry)
        entry = zone == ZONE_FILTERS ? xml_build(ctx, NULL, "<x:pageField fld=\"%u\" hier=\"-1\"/>", wish->field)
                                     : xml_build(ctx, NULL, "<x:field x=\"%u\"/>", wish->field);
    xml_append(list, entry);
    if (wish->is_regrouped)
        xml_remove_children(field->node, "x:items");
    if (!xml_child(field->node, "x:items") &&
        text_equal(text_or(xml_get(field->node, "sortType"), "manual"), "manual") &&
        !xml_at(field->cached->node, "x:fieldGroup/x:rangePr"))
        xml_set(ctx, field->node, "sortType", "ascending");
    if (json_get(wish->json, "subtotals"))
        set_subtotals(ctx, field->node, json_boolean(wish->json, "subtotals", false));
    if (json_get(wish->json, "name"))
        xml_set(ctx, field->node, "name", xstring_stored(ctx, json_string(wish->json, "name", "")));
    return 0;
}

static int arrange_zone(Design *design, Zone zone) {
    XmlNode *root = design->pivot->root, *list = xml_new(design->step->ctx, list_names[zone]);
    if (!json_get(design->step->op, zone_names[zone]))
        return 0;
    EACH (wish, &design->wishes[zone])
        TRY(place_field(design, list, zone, wish));
    xml_remove_children(root, list_names[zone]);
    xml_place(root, list);
    return 0;
}

static bool is_name_taken(const Design *design, const XmlNode *values, const char *name) {
    EACH_CHILD (value, values)
        if (unicode_equal_caseless(slice_of(xstring_text(design->cache->ctx, xml_get(value, "name"))), slice_of(name)))
            return true;
    return pivot_field_named(design->cache, slice_of(name)) != NO_INDEX;
}

/* Times count days, so in General 30 hours would read 1.25. NULL if the result is no time or date. */
static int format_of_times(const char **out, Workbook *book, const CacheField *field, Aggregate aggregate) {
    const NumberFormat *format;
    *out = NULL;
    if (field->format <= 0 || aggregate == AGGREGATE_COUNT || aggregate > AGGREGATE_MIN)
        return 0;
    TRY(workbook_format_by_id(&format, book, (uint32_t)field->format));
    if (format->sections[0].has_elapsed || (format->is_date && aggregate != AGGREGATE_SUM))
        *out = format->code;
    else if (format->is_date && !format->shows_date)
        *out = strpbrk(format->code, "sS") ? "[h]:mm:ss" : "[h]:mm";
    return 0;
}

/* `natural` is the number format of the value as it is, or NULL. */
static int set_showing(const Design *design, XmlNode *node, const Json *wish, const char *natural) {
    Context *ctx = design->step->ctx;
    const char *format = json_string(wish, "number_format", NULL);
    Showing showing = SHOW_NORMAL;
    uint32_t style;
    for (Showing each = 0; each < SHOWINGS; each++)
        showing = text_equal(json_string(wish, "show_as", NULL), showing_names[each].argument) ? each : showing;
    if ((showing < SHOW_OF_PARENT && json_get(wish, "base_column")) ||
        (showing < SHOW_DIFFERENCE && json_get(wish, "base_item")))
        return INVALID(design->step, "Leave it out, or give another show_as.", "%s has no use for that base",
                       showing_names[showing].argument);
    if (showing_names[showing].is_extension)
        xml_set(ctx, add_extension(ctx, node, "{E15A36E0-9728-4e99-A89B-3F7291B0FE68}", "x14:dataField"), "pivotShowAs",
                showing_names[showing].stored);
    else if (showing)
        xml_set(ctx, node, "showDataAs", showing_names[showing].stored);
    if (!format && showing == SHOW_NORMAL)
        format = natural;
    if (!format && !showing_names[showing].is_percent)
        return 0;
    Json *look = json_new_object(ctx);
    json_add_string(ctx, look, "number_format", text_or(format, "0.00%"));
    TRY(style_merge(&style, design->step->book, 0, look, 0));
    xml_set(ctx, node, "numFmtId", xml_get(design->step->book->cell_styles.items[style], "numFmtId"));
    return 0;
}

static int add_value(const Design *design, XmlNode *list, const Wish *wish) {
    Context *ctx = design->step->ctx;
    const CacheField *field = design->cache->fields.items[wish->field];
    const AggregateNames *function = aggregate_names;
    while (function->argument && !text_equal(function->argument, json_string(wish->json, "function", "sum")))
        function++;
    if (xml_get(field->node, "formula") && function != aggregate_names)
        return INVALID(design->step, "Leave function out.", "the calculated field \"%s\" works on sums", field->name);
    const char *usual = text_format(ctx, "%s of %s", function->caption, field->name),
               *name = json_string(wish->json, "name", usual);
    for (unsigned number = 2; !json_get(wish->json, "name") && is_name_taken(design, list, name); number++)
        name = text_format(ctx, "%s%u", usual, number);
    if (is_name_taken(design, list, name))
        return INVALID(design->step, "Give it another name.", "a column or another value is called \"%s\"", name);
    XmlNode *node = xml_build(ctx, list, "<x:dataField name=\"%s\" fld=\"%u\" baseField=\"0\" baseItem=\"0\"/>",
                              xstring_stored(ctx, name), wish->field);
    xml_set(ctx, node, "subtotal", function == aggregate_names ? NULL : function->of_value);
    const char *natural;
    TRY(format_of_times(&natural, design->step->book, field, (Aggregate)(function - aggregate_names)));
    return set_showing(design, node, wish->json, natural);
}

/* The new place of the value that an attribute counts among the old ones. False if it has none. */
static bool follow_value(Context *ctx, XmlNode *node, const char *attribute, const XmlNode *old, const XmlNode *now) {
    const XmlNode *value = xml_child(old, NULL);
    int64_t place = 0;
    for (int64_t left = xml_integer(node, attribute, 0); value && left > 0; left--)
        value = xml_next(value, NULL);
    EACH_CHILD (other, now) {
        if (text_equal(xml_get(other, "name"), xml_get(value, "name"))) {
            xml_set_integer(ctx, node, attribute, place);
            return true;
        }
        place++;
    }
    return false;
}

/* Sorts, rules and formats go with the value that they are for. */
static int follow_values(const Design *design, const XmlNode *old, const XmlNode *now) {
    Context *ctx = design->step->ctx;
    XmlNode *root = design->pivot->root;
    LIST(XmlNode *) lost = {0};
    EACH_BELOW (area, root, "x:pivotArea") {
        bool stays = true;
        EACH_NAMED (place, xml_child_with(xml_child(area, "x:references"), "x:reference", "field", "4294967294"), "x:x")
            stays &= follow_value(ctx, place, "v", old, now);
        if (!stays)
            TRY(LIST_ADD(design->cache->ctx, &lost, area));
    }
    EACH (area, &lost)
        pivot_remove_area(design->pivot, *area);
    EACH_CHILD (filter, xml_child(root, "x:filters")) {
        if (!xml_get(filter, "iMeasureFld") || follow_value(ctx, filter, "iMeasureFld", old, now))
            continue;
        xml_set(ctx,
                pivot_field_at(design->pivot, filter, "fld") ? pivot_field_at(design->pivot, filter, "fld")->node
                                                             : NULL,
                "measureFilter", NULL);
        xml_remove(filter);
    }
    return 0;
}

static int arrange_values(const Design *design) {
    XmlNode *root = design->pivot->root, *old = xml_child(root, "x:dataFields"),
            *list = xml_new(design->step->ctx, "x:dataFields");
    if (!json_get(design->step->op, "values"))
        return 0;
    EACH (wish, &design->wishes[ZONE_VALUES])
        TRY(add_value(design, list, wish));
    TRY(follow_values(design, old, list));
    xml_remove(old);
    xml_place(root, list);
    return 0;
}

/* It changes with whatever decides which lines the table has. */
static uint64_t hash_of_shape(const Design *design) {
    const XmlNode *root = design->pivot->root;
    uint64_t hash = 0;
    for (Zone zone = ZONE_ROWS; zone <= ZONE_COLUMNS; zone++)
        EACH_CHILD (field, xml_child(root, list_names[zone]))
            if (xml_integer(field, "x", 0) != VALUES_FIELD)
                hash = hash * 31 + xml_hash(field) + zone;
    EACH_CHILD (value, xml_child(root, "x:dataFields"))
        hash = hash * 31 + xml_hash(value);
    return hash;
}

int design_arrange(Design *design) {
    Context *ctx = design->step->ctx;
    const Json *op = design->step->op;
    Pivot *pivot = design->pivot;
    uint64_t shape = hash_of_shape(design);
    set_form(design);
    for (Zone zone = 0; zone < ZONE_VALUES; zone++)
        TRY(arrange_zone(design, zone));
    TRY(arrange_values(design));
    for (Zone zone = 0; zone < ZONE_VALUES; zone++) {
        if (zone != ZONE_FILTERS && json_get(op, "values_in"))
            take_out(design, zone, VALUES_FIELD);
        EACH (wish, &design->wishes[zone]) {
            pivot->is_redesigned |= wish->is_regrouped || json_get(wish->json, "subtotals");
            TRY(design_sort_and_filter(design, wish));
        }
    }
    for (XmlNode *list = xml_child(pivot->root, NULL), *next; list; list = next) {
        next = xml_next(list, NULL);
        if (!xml_is_any(list, "x:pageFields x:dataFields x:filters"))
            continue;
        xml_set(ctx, list, "count", "0");
        list_recount(ctx, list);
    }
    pivot->is_redesigned |= pivot->is_new || shape != hash_of_shape(design) || json_get(op, "layout") ||
                            json_get(op, "subtotals") || json_get(op, "values_in");
    if (pivot->is_redesigned && !xml_boolean(pivot->root, "gridDropZones", false))
        xml_set(ctx,
                add_extension(ctx, pivot->root, "{962EF5D1-5CA2-4c93-8EF4-DBF5C05439D2}", "x14:pivotTableDefinition"),
                "hideValuesRow", "1");
    return 0;
}
