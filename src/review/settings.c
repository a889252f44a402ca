#include "review/settings.h"

#include "base/number.h"
#include "format/properties.h"

#include <math.h>

enum { DECIMALS = 1000000 };

/* Those that are not zero, false or "none". */
static const char *const defaults[][2] = {
    {"errorStyle", "stop"},    {"operator", "between"},    {"showGridLines", "1"}, {"showRowColHeaders", "1"},
    {"showZeros", "1"},        {"orientation", "default"}, {"scale", "100"},       {"orientation", "portrait"},
    {"fitToWidth", "1"},       {"fitToHeight", "1"},       {"paperSize", "1"},     {"calcMode", "auto"},
    {"fullPrecision", "1"},    {"iterateCount", "100"},    {"refMode", "A1"},      {"iterateDelta", "0.001"},
    {"aboveAverage", "1"},     {"showValue", "1"},         {"gte", "1"},           {"formatCells", "1"},
    {"formatColumns", "1"},    {"formatRows", "1"},        {"insertColumns", "1"}, {"insertRows", "1"},
    {"insertHyperlinks", "1"}, {"deleteColumns", "1"},     {"deleteRows", "1"},    {"sort", "1"},
    {"autoFilter", "1"},       {"pivotTables", "1"}};

static bool is_default(const char *name, const char *value) {
    bool has_own = false;
    for (size_t index = 0; index < COUNT(defaults); index++) {
        if (text_equal(name, defaults[index][0]) && text_equal(value, defaults[index][1]))
            return true;
        has_own |= text_equal(name, defaults[index][0]);
    }
    return !*value || (!has_own && !text_in(name, "theme indexed val") && text_in(value, "0 none"));
}

static const char *plain_value(Context *ctx, const XmlAttribute *item) {
    double number;
    if (text_in(item->value, "true false"))
        return text_equal(item->value, "true") ? "1" : "0";
    if (text_in(item->name, "rgb val text") || !number_parse(&number, slice_of(item->value)))
        return item->value;
    return number_text(ctx, round(number * DECIMALS) / DECIMALS);
}

/* Identifiers, places that the item names, and a password's hash. */
static bool is_noise(const char *name) {
    return text_starts(name, "xmlns") || text_starts(name, "r:") || text_ends(name, ":uid") ||
           text_in(name, "id priority dxfId sqref colId numFmtId count") || strcasestr(name, "hashValue") ||
           strcasestr(name, "password") || strcasestr(name, "salt") || strcasestr(name, "spinCount") ||
           strcasestr(name, "algorithm") || text_starts(name, "w:crypt") || text_equal(name, "w:hash");
}

static int compare_texts(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void setting_describe(Buffer *out, const Settings *settings, const XmlNode *node, const char *attributes) {
    Context *ctx = settings->ctx;
    TextList pairs = {0};
    for (const XmlAttribute *item = node ? node->attributes : NULL; item; item = item->next) {
        const char *value = plain_value(ctx, item);
        if ((attributes ? text_in(item->name, attributes) : !is_noise(item->name)) && !is_default(item->name, value) &&
            LIST_ADD(ctx, &pairs, text_format(ctx, "%s=%s", text_after_last(item->name, ':'), value)))
            return;
    }
    LIST_SORT(&pairs, compare_texts);
    EACH (pair, &pairs)
        buffer_format(out, "%s%s", out->size ? " " : "", *pair);
    EACH_CHILD (child, attributes ? NULL : node) {
        BUFFER(inner, ctx);
        const char *formula = xml_text(child);
        if (xml_is_any(child, "x:extLst xm:sqref x:sortState"))
            continue;
        if (*formula && !xml_child(child, NULL))
            buffer_format(&inner, "=%s", settings->respell ? settings->respell(settings->payload, formula) : formula);
        else
            setting_describe(&inner, settings, child, NULL);
        buffer_format(out, "%s%s(%s)", out->size ? " " : "", xml_local(child), buffer_text(&inner));
    }
}

int setting_add_text(const Settings *settings, const char *noun, const char *place, const char *text) {
    Context *ctx = settings->ctx;
    const char *where = place ? text_format(ctx, "%s (%s)", place, noun) : noun;
    return text && *text ? LIST_ADD(ctx, settings->out, (Item){.where = where, .text = text, .identity = where}) : 0;
}

int setting_add(const Settings *settings, const char *noun, const char *place, const XmlNode *node,
                const char *attributes) {
    BUFFER(text, settings->ctx);
    setting_describe(&text, settings, node, attributes);
    return setting_add_text(settings, noun, place, buffer_keep(&text, settings->ctx));
}

int settings_add_properties(const Settings *settings, Package *package) {
    XmlNode *root;
    TRY(properties_root(&root, package, PROPERTIES_CUSTOM, false));
    EACH_NAMED (property, root, "op:property")
        TRY(setting_add_text(settings,
                             text_format(settings->ctx, "property %s", text_or(xml_get(property, "name"), "")), NULL,
                             xml_text(xml_child(property, NULL))));
    return 0;
}

typedef struct Unmatched {
    LIST(const Item *) items;
    size_t taken;
} Unmatched;

static const char *key_of(Context *ctx, const Item *item, bool with_text) {
    return text_format(ctx, "%d\n%s\n%s", with_text, item->where, with_text ? item->text : "");
}

static int offer(Map *map, Context *ctx, const Item *item, bool with_text) {
    const char *key = key_of(ctx, item, with_text);
    Unmatched *same = map_get(map, key);
    if (!same) {
        NEED(same = NEW(ctx, Unmatched));
        TRY(map_put(ctx, map, key, same));
    }
    return LIST_ADD(ctx, &same->items, item);
}

static const Item *take(const Map *map, Context *ctx, const Item *item, bool with_text) {
    Unmatched *same = map_get(map, key_of(ctx, item, with_text));
    return same && same->taken < same->items.count ? same->items.items[same->taken++] : NULL;
}

/* Their order means nothing: equal ones pair off, and then those of one place. */
int settings_diff(Diff *diff, const Items *before, const Items *after) {
    SCRATCH(scratch, diff->ctx);
    bool *is_paired = NEW_ARRAY(&scratch, bool, before->count + after->count + 1);
    NEED(is_paired);
    for (int with_text = 1; with_text >= 0; with_text--) {
        Map offered = {0};
        for (size_t index = 0; index < before->count; index++)
            if (!is_paired[index])
                TRY(offer(&offered, &scratch, &before->items[index], with_text));
        for (size_t index = 0; index < after->count; index++) {
            const Item *now = &after->items[index];
            if (is_paired[before->count + index])
                continue;
            const Item *old = take(&offered, &scratch, now, with_text);
            if (old)
                is_paired[old - before->items] = is_paired[before->count + index] = true;
            if (!with_text)
                diff_report(diff, "setting", now->where, old ? old->text : NULL, now->text);
        }
    }
    for (size_t index = 0; index < before->count; index++)
        if (!is_paired[index])
            diff_report(diff, "setting", before->items[index].where, before->items[index].text, NULL);
    return context_check(&scratch);
}
