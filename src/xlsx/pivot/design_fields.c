/* Finds the fields that an operation names, and makes those that it asks for: groups and calculated fields. */
#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "text/xstring.h"
#include "xlsx/pivot/design.h"

#include <math.h>

const char *const zone_names[] = {"rows", "columns", "filters", "values"};

static uint32_t field_lettered(const Design *design, const char *name) {
    uint32_t column;
    if (!range_has_letter(&column, design->source, name))
        return NO_INDEX;
    for (uint32_t index = 0; index < design->cache->fields.count; index++) {
        const CacheField *field = design->cache->fields.items[index];
        if (field->header && field->column == column - design->source.first.column)
            return index;
    }
    return NO_INDEX;
}

/* The fields whose columns have one header. */
typedef struct Namesakes {
    size_t count;
    uint32_t field; /* One of them. */
    const char *cells;
} Namesakes;

static Namesakes find_namesakes(const Design *design, const char *name, bool in_any_case) {
    Context *ctx = design->cache->ctx;
    Namesakes found = {.field = NO_INDEX};
    for (uint32_t index = 0; index < design->cache->fields.count; index++) {
        const CacheField *field = design->cache->fields.items[index];
        if (!field->header || !(in_any_case ? unicode_equal_caseless(slice_of(field->header), slice_of(name))
                                            : text_equal(field->header, name)))
            continue;
        const char *cell =
            address_text(ctx, (Address){design->source.first.row, design->source.first.column + field->column});
        found.cells = found.count++ ? text_format(ctx, "%s, %s", found.cells, cell) : cell;
        /* Its letter is the only other name that such a column has. */
        if (found.count == 1 || index == field_lettered(design, name))
            found.field = index;
    }
    return found;
}

static int refuse_namesakes(const Design *design, const char *name, Namesakes found, const char *hint) {
    Context *ctx = design->cache->ctx;
    return INVALID(design->step, hint, "\"%s\" is the header of %zu columns, in %s", text_brief(ctx, name, 80),
                   found.count, text_brief(ctx, found.cells, 200));
}

int design_field_named(uint32_t *out, const Design *design, const char *name) {
    Context *ctx = design->cache->ctx;
    TextList names = {0};
    Namesakes found = find_namesakes(design, name, false);
    if (!found.count)
        found = find_namesakes(design, name, true);
    if (found.count > 1 && found.field != field_lettered(design, name))
        return refuse_namesakes(design, name, found, "Give the column's letter instead.");
    *out = found.count ? found.field : pivot_field_named(design->cache, slice_of(name));
    if (*out == NO_INDEX)
        *out = field_lettered(design, name);
    if (*out != NO_INDEX)
        return 0;
    EACH (field, &design->cache->fields)
        if (!(*field)->is_gone)
            TRY(LIST_ADD(ctx, &names, (*field)->name));
    return INVALID(design->step, suggest_hint(ctx, name, "columns", &names), "the source has no column \"%s\"",
                   text_brief(ctx, name, 80));
}

bool design_means(const Design *design, const Json *wanted, Datum value) {
    Slice text = slice_of(cJSON_GetStringValue(wanted));
    double number = wanted->valuedouble;
    switch (value.kind) {
    case DATUM_TEXT:
        return unicode_equal_caseless(text.data ? text : slice_of(json_print(design->cache->ctx, wanted)),
                                      text_of(value));
    case DATUM_NUMBER:
        return (cJSON_IsNumber(wanted) ||
                (text.data &&
                 (number_parse(&number, text) || date_parse_iso(&number, text, design->cache->book->date1904)))) &&
               !numbers_compare(number, value.number);
    case DATUM_BOOLEAN:
        return cJSON_IsBool(wanted) ? (bool)cJSON_IsTrue(wanted) == (value.number != 0)
                                    : slice_is_caseless(text, value.number != 0 ? "TRUE" : "FALSE");
    case DATUM_ERROR:
        return slice_is(text, error_spelling(value.error));
    default:
        return text.data && (!text.size || slice_is_caseless(text, "(blank)"));
    }
}

static const char *free_name(const Design *design, const char *stem) {
    const char *name = stem;
    for (unsigned number = 2; pivot_field_named(design->cache, slice_of(name)) != NO_INDEX; number++)
        name = text_format(design->cache->ctx, "%s%u", stem, number);
    return name;
}

static int add_group_field(CacheField **out, Design *design, Wish *wish, const char *name, XmlNode *rule) {
    Context *ctx = design->step->ctx;
    PivotCache *cache = design->cache;
    XmlNode *node = xml_build(
        ctx, NULL,
        "<x:cacheField name=\"%s\" numFmtId=\"0\" databaseField=\"0\"><x:fieldGroup base=\"%u\"/></x:cacheField>",
        xstring_stored(ctx, free_name(design, name)), wish->field);
    xml_append(xml_child(node, NULL), rule);
    xml_set_integer(ctx, xml_ensure(ctx, cache->fields.items[wish->field]->node, "x:fieldGroup"), "par",
                    (int64_t)cache->fields.count);
    wish->field = (uint32_t)cache->fields.count;
    return pivot_add_field(out, cache, node);
}

/* As Excel does now, each part of a date is a field of its own, which every table of the cache can use. */
static int group_dates(Design *design, Wish *wish, const char *unit) {
    Context *ctx = design->step->ctx;
    PivotCache *cache = design->cache;
    CacheField *base = cache->fields.items[wish->field];
    for (uint32_t index = 0; index < cache->fields.count; index++) {
        const XmlNode *rule = xml_at(cache->fields.items[index]->node, "x:fieldGroup/x:rangePr");
        if (cache->fields.items[index]->base == wish->field && text_equal(xml_get(rule, "groupBy"), unit) &&
            xml_number(rule, "groupInterval", 1) == 1) {
            wish->field = index;
            return 0;
        }
    }
    return add_group_field(&base, design, wish, text_format(ctx, "%c%s (%s)", to_upper(*unit), unit + 1, base->name),
                           xml_build(ctx, NULL, "<x:rangePr groupBy=\"%s\"/>", unit));
}

static int set_limit(const Design *design, XmlNode *rule, const Json *limit, const char *end, bool is_date) {
    Context *ctx = design->step->ctx;
    bool date1904 = design->cache->book->date1904, is_start = text_equal(end, "start");
    double serial;
    if (!limit)
        return 0;
    if (is_date ? !date_parse_iso(&serial, slice_of(text_or(cJSON_GetStringValue(limit), "")), date1904)
                : !cJSON_IsNumber(limit))
        return INVALID(design->step, "Give a number, or for dates one such as 2026-01-05.",
                       "%s does not fit the column", end);
    xml_set(ctx, rule, is_start ? "autoStart" : "autoEnd", "0");
    if (is_date)
        xml_set(ctx, rule, is_start ? "startDate" : "endDate", pivot_date_text(ctx, serial, date1904));
    else
        xml_set(ctx, rule, is_start ? "startNum" : "endNum", number_text(ctx, limit->valuedouble));
    return 0;
}

/* Steps take the place of the field's own items. With none, it has those again. */
static int group_in_steps(Design *design, Wish *wish, const Json *step) {
    Context *ctx = design->step->ctx;
    CacheField *field = design->cache->fields.items[wish->field];
    XmlNode *group = xml_ensure(ctx, field->node, "x:fieldGroup");
    bool is_date = false;
    xml_remove_children(group, NULL);
    wish->is_regrouped = true;
    field->base = step ? wish->field : NO_INDEX;
    xml_set(ctx, group, "base", step ? text_format(ctx, "%u", wish->field) : NULL);
    if (!step && !xml_get(group, "par"))
        xml_remove(group);
    if (!step)
        return 0;
    for (uint32_t record = 0; record < design->cache->records; record++)
        is_date |= is_dated(field->values[record]);
    if (!(step->valuedouble > 0) ||
        (is_date && (step->valuedouble < 2 || step->valuedouble != floor(step->valuedouble))))
        return INVALID(design->step, "Give a step above 0; for dates, a whole number of days from 2 on.",
                       "\"%s\" cannot be grouped by %g", field->name, step->valuedouble);
    XmlNode *rule = xml_add(ctx, group, "x:rangePr");
    xml_set(ctx, rule, "groupBy", is_date ? "days" : NULL);
    xml_set(ctx, rule, "groupInterval", number_text(ctx, step->valuedouble));
    TRY(set_limit(design, rule, json_get(wish->json, "start"), "start", is_date));
    return set_limit(design, rule, json_get(wish->json, "end"), "end", is_date);
}

static int fill_group(Design *design, CacheField *field, const Members *items, const Json *group) {
    Context *ctx = design->cache->ctx;
    uint32_t own;
    TRY(members_take(&own, &field->groups, ctx, of_text(slice_of(group->string))));
    EACH_JSON (wanted, group) {
        size_t member = 0;
        while (member < items->list.count && !design_means(design, wanted, items->list.items[member].value))
            member++;
        if (member == items->list.count || field->group_of[member] != NO_INDEX)
            return INVALID(design->step, "Name values of the column, each in one group.",
                           "%s is not in \"%s\", or is in two groups", text_brief(ctx, json_print(ctx, wanted), 80),
                           design->cache->fields.items[field->base]->name);
        field->group_of[member] = own;
    }
    return 0;
}

static int group_by_hand(Design *design, Wish *wish, const Json *groups) {
    PivotCache *cache = design->cache;
    CacheField *base = cache->fields.items[wish->field], *field;
    if (base->base != NO_INDEX)
        return INVALID(design->step, "Give it group \"none\" first.", "\"%s\" is grouped already", base->name);
    TRY(pivot_list_values(cache, base));
    TRY(add_group_field(&field, design, wish, base->name, xml_new(design->step->ctx, "x:discretePr")));
    NEED(field->group_of = members_unplaced(&base->shared, cache->ctx));
    EACH_JSON (group, groups)
        TRY(fill_group(design, field, &base->shared, group));
    return 0;
}

static int find_group(Design *design, Wish *wish) {
    const Json *group = json_get(wish->json, "group");
    const char *unit = cJSON_GetStringValue(group);
    if (!cJSON_IsNumber(group) && (json_get(wish->json, "start") || json_get(wish->json, "end")))
        return INVALID(design->step, "Give group a number.", "start and end are for a field that is grouped in steps");
    if (!group)
        return 0;
    if (!design->cache->fields.items[wish->field]->values)
        return INVALID(design->step, "Group a column of the source.", "\"%s\" is made from other fields",
                       design->cache->fields.items[wish->field]->name);
    if (cJSON_IsObject(group))
        return group_by_hand(design, wish, group);
    if (!unit || text_equal(unit, "none"))
        return group_in_steps(design, wish, unit ? NULL : group);
    if (!text_in(unit, "years quarters months days hours minutes seconds"))
        return INVALID(
            design->step,
            "Give years, quarters, months, days, hours, minutes, seconds, none, a step, or named lists of items.",
            "there are no groups \"%s\"", text_brief(design->step->ctx, unit, 40));
    return group_dates(design, wish, unit);
}

/* A formula knows no letters and no letter case, so its name for the first of several namesakes may mean any. */
static int refuse_unclear_operands(const Design *design, const PivotFormula *formula) {
    const PivotCache *cache = design->cache;
    bool *reads = NEW_ARRAY(cache->ctx, bool, cache->fields.count);
    NEED(reads);
    pivot_formula_reads(reads, formula);
    for (size_t index = 0; index < cache->fields.count; index++) {
        const char *name = cache->fields.items[index]->name;
        Namesakes found = reads[index] ? find_namesakes(design, name, true) : (Namesakes){0};
        if (found.count > 1)
            return refuse_namesakes(design, name, found, "Give each of them a header of its own first.");
    }
    return 0;
}

static int find_calculated(Design *design, Wish *wish, const char *name, const char *text) {
    Context *ctx = design->step->ctx;
    PivotCache *cache = design->cache;
    PivotFormula *formula;
    CacheField *field;
    text += *text == '=';
    TRY(pivot_formula_open(&formula, cache, text));
    if (!formula)
        return INVALID(design->step,
                       "Write it with the source's headers, as in Profit/'Net sales'. It can read no cells.",
                       "the formula %s cannot be read, or names no column of the source", text_brief(ctx, text, 120));
    TRY(refuse_unclear_operands(design, formula));
    if ((wish->field = pivot_field_named(cache, slice_of(name))) == NO_INDEX) {
        wish->field = (uint32_t)cache->fields.count;
        TRY(pivot_add_field(&field, cache,
                            xml_build(ctx, NULL,
                                      "<x:cacheField name=\"%s\" numFmtId=\"0\" formula=\"\" databaseField=\"0\"/>",
                                      xstring_stored(ctx, name))));
    }
    field = cache->fields.items[wish->field];
    if (!xml_get(field->node, "formula"))
        return INVALID(design->step, "Give the calculated field a name of its own as column.",
                       "the source has a column \"%s\" already", name);
    xml_set(ctx, field->node, "formula", xstring_stored(ctx, text));
    return 0;
}

int design_find_fields(Design *design) {
    for (Zone zone = 0; zone < ZONES; zone++) {
        EACH_JSON (json, json_get(design->step->op, zone_names[zone])) {
            const char *name = cJSON_IsString(json) ? json->valuestring : json_string(json, "column", "");
            Wish wish = {.json = json};
            if (json_get(json, "formula"))
                TRY(find_calculated(design, &wish, name, json_string(json, "formula", "")));
            else
                TRY(design_field_named(&wish.field, design, name));
            TRY(find_group(design, &wish));
            TRY(LIST_ADD(design->cache->ctx, &design->wishes[zone], wish));
        }
    }
    return 0;
}
