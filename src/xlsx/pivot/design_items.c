/* What an operation asks of a field's items: their order, which of them show, and the base of a value. */
#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "text/xstring.h"
#include "xlsx/pivot/design.h"

/* By the heading of a value, or the name of its column. With no name, the first. */
static int find_value(uint32_t *out, const Design *design, const char *name) {
    Context *ctx = design->cache->ctx;
    TextList names = {0};
    for (int by_column = 0; by_column < 2; by_column++) {
        *out = 0;
        EACH_CHILD (node, xml_child(design->pivot->root, "x:dataFields")) {
            const PivotField *field = pivot_field_at(design->pivot, node, "fld");
            const char *own =
                by_column && field ? field->cached->name : xstring_text(ctx, text_or(xml_get(node, "name"), ""));
            if (!name || unicode_equal_caseless(slice_of(own), slice_of(name)))
                return 0;
            TRY(by_column ? 0 : LIST_ADD(ctx, &names, own));
            ++*out;
        }
    }
    return INVALID(design->step, suggest_hint(ctx, text_or(name, ""), "values", &names),
                   "the pivot table has no value \"%s\"", text_brief(ctx, text_or(name, ""), 80));
}

static int set_sort(const Design *design, PivotField *field, const Json *wish) {
    Context *ctx = design->step->ctx;
    const char *by = json_string(wish, "sort_by", NULL), *order = json_string(wish, "sort", by ? "descending" : NULL);
    uint32_t value;
    if (!order)
        return 0;
    field->is_resorted = true;
    xml_set(ctx, field->node, "sortType", order);
    xml_remove_children(field->node, "x:autoSortScope");
    if (!by)
        return 0;
    TRY(find_value(&value, design, by));
    xml_place(
        field->node,
        xml_build(
            ctx, NULL,
            "<x:autoSortScope><x:pivotArea dataOnly=\"0\" outline=\"0\" fieldPosition=\"0\"><x:references count=\"1\">"
            "<x:reference field=\"4294967294\" count=\"1\" selected=\"0\"><x:x v=\"%u\"/></x:reference></x:references>"
            "</x:pivotArea></x:autoSortScope>",
            value));
    return 0;
}

static XmlNode *add_filter(const Design *design, const Wish *wish, const char *type) {
    Context *ctx = design->step->ctx;
    XmlNode *list = xml_ensure(ctx, design->pivot->root, "x:filters");
    return xml_build(ctx, list,
                     "<x:filter fld=\"%u\" type=\"%s\" evalOrder=\"-1\" id=\"%ld\"><x:autoFilter "
                     "ref=\"A1\"><x:filterColumn colId=\"0\"/>"
                     "</x:autoFilter></x:filter>",
                     wish->field, type, MIN(xml_greatest(list, "x:filter", "id", 0), INT32_MAX) + 1);
}

static int bind_to_value(const Design *design, const Wish *wish, XmlNode *filter, const char *name) {
    uint32_t value;
    TRY(find_value(&value, design, name));
    xml_set_integer(design->step->ctx, filter, "iMeasureFld", value);
    xml_set(design->step->ctx, design->pivot->fields[wish->field].node, "measureFilter", "1");
    return 0;
}

static int add_bound(const Design *design, XmlNode *filter, const Json *bound, const char *sign,
                     const char *attribute) {
    Context *ctx = design->step->ctx;
    const char *type = xml_get(filter, "type"), *text = cJSON_GetStringValue(bound);
    double number = bound ? bound->valuedouble : 0;
    if (!bound)
        return 0;
    if (text_starts(type, "date") ? !date_parse_iso(&number, slice_of(text_or(text, "")), design->step->book->date1904)
                                  : text && text_starts(type, "value"))
        return INVALID(design->step, "Give a number for a value, and a date as 2026-03-01.",
                       "%s does not fit what it is compared with", json_print(ctx, bound));
    text = text && text_starts(type, "caption") ? xstring_stored(ctx, text) : number_text(ctx, number);
    XmlNode *column = xml_find(filter, "x:filterColumn"), *list = xml_ensure(ctx, column, "x:customFilters");
    xml_set(ctx, list, "and", xml_child(list, NULL) ? "1" : NULL);
    xml_build(ctx, list, "<x:customFilter operator=\"%s\" val=\"%s\"/>", sign, text);
    xml_set(ctx, text_starts(type, "caption") ? filter : NULL, attribute, text);
    return 0;
}

static int add_bounds(const Design *design, const Wish *wish, const Json *where) {
    static const char *const tests[][2] = {
        {"GreaterThanOrEqual", "NewerThanOrEqual"}, {"LessThanOrEqual", "OlderThanOrEqual"}, {"Between", "Between"}};
    const PivotCache *cache = design->cache;
    const Json *least = json_get(where, "min"), *greatest = json_get(where, "max");
    const CacheField *field = cache->fields.items[wish->field];
    const char *of = json_string(where, "of", NULL), *kind = of ? "value" : "caption";
    bool is_date = false;
    field = field->base == NO_INDEX ? field : cache->fields.items[field->base];
    for (uint32_t record = 0; !of && field->values && record < cache->records; record++)
        is_date |= is_dated(field->values[record]);
    XmlNode *filter = add_filter(
        design, wish,
        text_format(cache->ctx, "%s%s", is_date ? "date" : kind, tests[greatest ? 1 + !!least : 0][is_date]));
    TRY(add_bound(design, filter, least, "greaterThanOrEqual", "stringValue1"));
    TRY(add_bound(design, filter, greatest, "lessThanOrEqual", least ? "stringValue2" : "stringValue1"));
    return of ? bind_to_value(design, wish, filter, of) : 0;
}

static int add_rule(const Design *design, const Wish *wish, const Json *where) {
    Context *ctx = design->step->ctx;
    const Json *best = json_get(where, "top") ? json_get(where, "top") : json_get(where, "bottom");
    const char *part = xstring_stored(ctx, json_string(where, "contains", NULL));
    bool has_bounds = json_get(where, "min") || json_get(where, "max");
    if (!!json_get(where, "top") + !!json_get(where, "bottom") + !!part + has_bounds != 1 ||
        (part && json_get(where, "of")))
        return INVALID(design->step,
                       "Give top, bottom, contains, or min and max; of names the value for all but contains.",
                       "where takes one rule");
    if (has_bounds)
        return add_bounds(design, wish, where);
    XmlNode *filter = add_filter(design, wish, part ? "captionContains" : "count"),
            *column = xml_find(filter, "x:filterColumn");
    xml_set(ctx, filter, "stringValue1", part);
    if (part) {
        xml_build(ctx, column, "<x:customFilters><x:customFilter val=\"*%s*\"/></x:customFilters>", part);
        return 0;
    }
    xml_build(ctx, column, "<x:top10 top=\"%d\" val=\"%d\" filterVal=\"%d\"/>", text_equal(best->string, "top"),
              (int)best->valuedouble, (int)best->valuedouble);
    return bind_to_value(design, wish, filter, json_string(where, "of", NULL));
}

int design_sort_and_filter(Design *design, const Wish *wish) {
    Context *ctx = design->step->ctx;
    PivotField *field = &design->pivot->fields[wish->field];
    const Json *where = json_get(wish->json, "where");
    TRY(set_sort(design, field, wish->json));
    if (!where)
        return 0;
    EACH_CHILD (filter, xml_child(design->pivot->root, "x:filters"))
        if (pivot_field_at(design->pivot, filter, "fld") == field)
            xml_remove(filter);
    xml_set(ctx, field->node, "measureFilter", NULL);
    xml_set(ctx, field->node, "autoShow", NULL);
    /* Or else Excel would not let a rule stand beside hidden items. */
    if (json_first(where))
        xml_set(ctx, design->pivot->root, "multipleFieldFilters", NULL);
    return json_first(where) ? add_rule(design, wish, where) : 0;
}

static int find_item(PivotItem **out, const Design *design, const PivotField *field, const Json *wanted) {
    Context *ctx = design->cache->ctx;
    TextList labels = {0};
    EACH (item, &field->items)
        if (design_means(design, wanted, field->members->list.items[(*out = item)->member].value))
            return 0;
    EACH (item, &field->items) {
        const char *label = pivot_item_text(design->pivot, field, (*out = item)->member);
        if (design_means(design, wanted, of_text(slice_of(label))))
            return 0;
        TRY(LIST_ADD(ctx, &labels, label));
    }
    const char *text = text_or(cJSON_GetStringValue(wanted), json_print(ctx, wanted));
    return INVALID(design->step, suggest_hint(ctx, text, "items", &labels), "\"%s\" has no item \"%s\"", field->name,
                   text_brief(ctx, text, 80));
}

static int choose_shown(const Design *design, PivotField *field, const Json *wish) {
    Context *ctx = design->step->ctx;
    const Json *one = json_get(wish, "value"), *only = json_get(wish, "only"), *excluded = json_get(wish, "exclude");
    PivotItem *found;
    if (!one && !only && !excluded)
        return 0;
    if (!!one + !!only + !!excluded > 1)
        return INVALID(design->step, "Give one of them.", "\"%s\" has more than one of value, only and exclude",
                       field->name);
    field->chosen = NO_INDEX;
    EACH (item, &field->items)
        item->is_hidden = json_first(only);
    EACH_JSON (wanted, only ? only : excluded) {
        TRY(find_item(&found, design, field, wanted));
        found->is_hidden = !only;
    }
    if (one) {
        TRY(find_item(&found, design, field, one));
        field->chosen = found->member;
    }
    bool shows_any = false;
    EACH (item, &field->items)
        shows_any |= !item->is_hidden;
    xml_set(ctx, field->node, "includeNewItemsInFilter", json_first(excluded) ? "1" : NULL);
    xml_set(ctx, field->node, "multipleItemSelectionAllowed", field->page && !one ? "1" : NULL);
    return shows_any
               ? 0
               : INVALID(design->step, "Leave one item at least.", "every item of \"%s\" is excluded", field->name);
}

static int choose_base(const Design *design, PivotValue *value, const Json *wish) {
    Pivot *pivot = design->pivot;
    const char *name = json_string(wish, "base_column", NULL);
    const Json *item = json_get(wish, "base_item");
    const PivotAxis *axis = pivot->rows.fields.count ? &pivot->rows : &pivot->columns;
    PivotItem *found;
    if (value->showing < SHOW_OF_PARENT)
        return 0;
    value->base = !name && axis->fields.count
                      ? axis->fields.items[value->showing == SHOW_OF_PARENT ? 0 : axis->fields.count - 1]
                      : NULL;
    /* The name of a column also means its innermost group. */
    for (PivotField *field = pivot->fields; name && field < pivot->fields + design->cache->fields.count; field++) {
        const CacheField *cached = field->cached, *base = cached->base < design->cache->fields.count
                                                              ? design->cache->fields.items[cached->base]
                                                              : cached;
        bool is_named = unicode_equal_caseless(slice_of(field->name), slice_of(name)) ||
                        unicode_equal_caseless(slice_of(cached->name), slice_of(name));
        if (field->axis && (is_named || (unicode_equal_caseless(slice_of(base->name), slice_of(name)) &&
                                         (!value->base || value->base->depth < field->depth))))
            value->base = field;
        if (field->axis && is_named)
            break;
    }
    if (!value->base)
        return INVALID(design->step, "Give one of its rows or columns as base_column.",
                       "\"%s\" has nothing to be compared along", value->name);
    xml_set_integer(design->step->ctx, value->node, "baseField", value->base - pivot->fields);
    if (value->showing < SHOW_DIFFERENCE)
        return 0;
    int relative = item ? text_index(text_or(cJSON_GetStringValue(item), ""), "previous next") : 0;
    if (relative < 0)
        TRY(find_item(&found, design, value->base, item));
    value->base_item = relative < 0 ? found->member : PREVIOUS_ITEM + (uint32_t)relative;
    return 0;
}

int design_choose_items(Design *design) {
    Pivot *pivot = design->pivot;
    for (Zone zone = 0; zone < ZONE_VALUES; zone++) {
        EACH (wish, &design->wishes[zone]) {
            PivotField *field = &pivot->fields[wish->field];
            TRY(choose_shown(design, field, wish->json));
            EACH (item, &field->items)
                item->is_collapsed = json_boolean(wish->json, "collapsed", item->is_collapsed);
        }
    }
    for (size_t at = 0; at < design->wishes[ZONE_VALUES].count; at++)
        TRY(choose_base(design, &pivot->values.items[at], design->wishes[ZONE_VALUES].items[at].json));
    return 0;
}
