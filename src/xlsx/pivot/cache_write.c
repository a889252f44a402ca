/* Writes a pivot cache's definition and its records. */
#include "base/number.h"
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/pivot/cache.h"

#include <math.h>

enum { LONGEST_PLAIN_ITEM = 255 };

static const char *element_of(Datum value) {
    static const char *const names[] = {"x:m", "x:n", "x:s", "x:b", "x:e"};
    return is_dated(value) ? "x:d" : names[value.kind];
}

/* NULL for what is empty. */
static const char *spelling_of(Context *ctx, Datum value, bool date1904) {
    switch (value.kind) {
    case DATUM_NUMBER:
        return is_dated(value) ? pivot_date_text(ctx, value.number, date1904) : number_text(ctx, value.number);
    case DATUM_TEXT:
        return slice_copy(ctx, escapes_encode(ctx, text_of(value)));
    case DATUM_BOOLEAN:
        return value.number != 0 ? "1" : "0";
    case DATUM_ERROR:
        return error_spelling(value.error);
    default:
        return NULL;
    }
}

static void write_members(PivotCache *cache, XmlNode *list, const Members *members, bool marks_unused) {
    Context *ctx = cache->book->ctx;
    int64_t count = 0;
    xml_remove_children(list, NULL);
    EACH (member, &members->list) {
        if (member->written == NO_INDEX)
            continue;
        const char *name = element_of(member->value);
        XmlNode *node = xml_is(member->node, name) ? xml_append(list, member->node) : xml_add(ctx, list, name);
        xml_set(ctx, node, "v", spelling_of(cache->ctx, member->value, cache->book->date1904));
        xml_set(ctx, node, "u", marks_unused && !member->is_used ? "1" : NULL);
        count++;
    }
    xml_set(ctx, list, "count", count ? text_format(cache->ctx, "%" PRId64, count) : NULL);
}

/* What Excel must be told of a field's values. It repairs a cache that says otherwise than its items. */
typedef struct Contents {
    bool has[DATUM_ERROR + 1];
    bool has_date, has_fraction, has_long_text;
    double least[2], greatest[2]; /* Of numbers, and of dates. */
} Contents;

static void note_value(Contents *contents, Datum value) {
    bool is_date = is_dated(value);
    contents->has[value.kind] |= !is_date;
    contents->has_date |= is_date;
    if (value.kind == DATUM_TEXT && value.size > LONGEST_PLAIN_ITEM)
        contents->has_long_text |= utf16_length(text_of(value)) > LONGEST_PLAIN_ITEM;
    if (value.kind != DATUM_NUMBER)
        return;
    contents->has_fraction |= !is_date && (value.number != floor(value.number) || fabs(value.number) > INT32_MAX);
    contents->least[is_date] = fmin(contents->least[is_date], value.number);
    contents->greatest[is_date] = fmax(contents->greatest[is_date], value.number);
}

static void set_flag(Context *ctx, XmlNode *node, const char *name, bool value, bool usual) {
    const char *spelt = value ? "1" : "0";
    xml_set(ctx, node, name, value == usual ? NULL : spelt);
}

static void describe_values(PivotCache *cache, XmlNode *list, const CacheField *field) {
    Context *ctx = cache->book->ctx;
    bool date1904 = cache->book->date1904;
    Contents found = {.least = {INFINITY, INFINITY}, .greatest = {-INFINITY, -INFINITY}};
    for (uint32_t record = 0; !field->shared.of_record && record < cache->records; record++)
        note_value(&found, field->values[record]);
    EACH (member, &field->shared.list)
        if (member->written != NO_INDEX)
            note_value(&found, member->value);
    const bool *has = found.has;
    bool has_text = has[DATUM_TEXT] || has[DATUM_BOOLEAN] || has[DATUM_ERROR];
    bool has_number = has[DATUM_NUMBER] && !found.has_date;
    double end = found.greatest[1] + (found.greatest[1] == floor(found.greatest[1]));
    set_flag(ctx, list, "containsSemiMixedTypes", has_text || has[DATUM_EMPTY], true);
    set_flag(ctx, list, "containsNonDate", has_text || has[DATUM_NUMBER], true);
    set_flag(ctx, list, "containsDate", found.has_date, false);
    set_flag(ctx, list, "containsString", has_text, true);
    set_flag(ctx, list, "containsBlank", has[DATUM_EMPTY], false);
    set_flag(ctx, list, "containsMixedTypes",
             has[DATUM_TEXT] + has[DATUM_BOOLEAN] + has[DATUM_ERROR] + has[DATUM_NUMBER] + found.has_date > 1, false);
    set_flag(ctx, list, "containsNumber", has_number, false);
    set_flag(ctx, list, "containsInteger", has_number && !found.has_fraction, false);
    xml_set(ctx, list, "minValue", has_number ? number_text(cache->ctx, found.least[0]) : NULL);
    xml_set(ctx, list, "maxValue", has_number ? number_text(cache->ctx, found.greatest[0]) : NULL);
    xml_set(ctx, list, "minDate", found.has_date ? pivot_date_text(cache->ctx, found.least[1], date1904) : NULL);
    xml_set(ctx, list, "maxDate", found.has_date ? pivot_date_text(cache->ctx, end, date1904) : NULL);
    set_flag(ctx, list, "longText", found.has_long_text, false);
}

static void write_groups(PivotCache *cache, const CacheField *field, XmlNode *group) {
    Context *ctx = cache->book->ctx;
    XmlNode *rule = xml_child(group, "x:rangePr"), *places = xml_child(group, "x:discretePr");
    if (xml_get(rule, "groupBy") && !text_equal(xml_get(rule, "groupBy"), "range")) {
        xml_set(ctx, rule, "startDate", pivot_date_text(cache->ctx, field->ranging.start, cache->book->date1904));
        xml_set(ctx, rule, "endDate", pivot_date_text(cache->ctx, field->ranging.end, cache->book->date1904));
    } else {
        xml_set(ctx, rule, "startNum", number_text(cache->ctx, field->ranging.start));
        xml_set(ctx, rule, "endNum", number_text(cache->ctx, field->ranging.end));
    }
    xml_remove_children(places, NULL);
    for (size_t member = 0; places && member < field->grouped->list.count; member++)
        if (field->grouped->list.items[member].written != NO_INDEX)
            xml_set_integer(ctx, xml_add(ctx, places, "x:x"), "v",
                            field->groups.list.items[field->group_of[member]].written);
    xml_set_integer(ctx, places, "count", (int64_t)xml_count(places, NULL));
    write_members(cache, xml_ensure(ctx, group, "x:groupItems"), &field->groups, false);
}

static void renumber_field(PivotCache *cache, XmlNode *node, const char *attribute) {
    uint64_t old = (uint64_t)xml_integer(node, attribute, -1);
    if (old < cache->fields.count && !cache->fields.items[old]->is_gone)
        xml_set_integer(cache->book->ctx, node, attribute, cache->fields.items[old]->written);
    else
        xml_set(cache->book->ctx, node, attribute, NULL);
}

static void write_field(PivotCache *cache, const CacheField *field) {
    Context *ctx = cache->book->ctx;
    XmlNode *node = field->node, *group = xml_child(node, "x:fieldGroup");
    const char *formula = xstring_text(cache->ctx, xml_get(node, "formula"));
    xml_set(ctx, node, "name", xstring_stored(cache->ctx, field->name));
    xml_set_integer(ctx, node, "numFmtId", field->format);
    if (formula && (formula = pivot_formula_renamed(cache, formula)))
        xml_set(ctx, node, "formula", xstring_stored(cache->ctx, formula));
    if (field->values) {
        XmlNode *list = xml_ensure(ctx, node, "x:sharedItems");
        describe_values(cache, list, field);
        write_members(cache, list, &field->shared, true);
    }
    renumber_field(cache, group, "base");
    renumber_field(cache, group, "par");
    if (field->base != NO_INDEX)
        write_groups(cache, field, group);
}

static void add_record(Buffer *out, Context *scratch, const PivotCache *cache, CacheField **order, uint32_t record) {
    buffer_add(out, "<r>");
    for (; *order && (*order)->values; order++) {
        const Members *shared = &(*order)->shared;
        Datum value = (*order)->values[record];
        if (shared->of_record) {
            buffer_add(out, "<x v=\"");
            buffer_add_unsigned(out, shared->list.items[shared->of_record[record]].written);
        } else if (!value.kind) {
            buffer_add(out, "<m/>");
            continue;
        } else {
            buffer_put(out, '<');
            buffer_add(out, element_of(value) + strlen("x:"));
            buffer_add(out, " v=\"");
            xml_escape_value(out, slice_of(spelling_of(scratch, value, cache->book->date1904)));
        }
        buffer_add(out, "\"/>");
    }
    buffer_add(out, "</r>");
}

/* A cache that has no records gets none: Excel reads them from the source on opening. */
static int write_records(PivotCache *cache, CacheField **order) {
    const PivotFamily *family = cache->family;
    Part *part;
    TRY(part_target(&part, family->part, xml_get(family->root, "r:id")));
    if (!part)
        return 0;
    SCRATCH(scratch, cache->ctx);
    BUFFER(text, cache->ctx);
    buffer_format(&text,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
                  "<pivotCacheRecords xmlns=\"%s\" count=\"%u\">",
                  namespace_uri(namespace_by_prefix(slice_of("x")), part->package->strict), cache->records);
    for (uint32_t record = 0; record < cache->records; record++) {
        context_reset(&scratch);
        add_record(&text, &scratch, cache, order, record);
    }
    buffer_add(&text, "</pivotCacheRecords>");
    TRY(context_check(cache->ctx));
    return part_set_bytes(part, buffer_slice(&text));
}

static void number_members(Members *members) {
    uint32_t count = 0;
    EACH (member, &members->list)
        member->written = member->is_used || member->is_kept ? count++ : NO_INDEX;
}

/* The source's columns come first, in its order. */
static void number_fields(CacheField **order, PivotCache *cache) {
    uint32_t count = 0;
    EACH (field, &cache->fields) {
        count += (*field)->values != NULL;
        number_members(&(*field)->shared);
    }
    EACH (each, &cache->fields) {
        CacheField *field = *each;
        field->written = field->column;
        if (!field->values && !field->is_gone)
            field->written = count++;
        if (field->written != NO_INDEX)
            order[field->written] = field;
        for (size_t member = 0; field->grouped && member < field->grouped->list.count; member++)
            field->groups.list.items[field->group_of[member]].is_kept |= field->grouped->list.items[member].is_kept;
        number_members(&field->groups);
    }
}

int pivot_cache_write(PivotCache *cache) {
    Context *ctx = cache->book->ctx;
    XmlNode *root = cache->family->root, *list = xml_ensure(ctx, root, "x:cacheFields");
    CacheField **order = NEW_ARRAY(cache->ctx, CacheField *, cache->fields.count + 1);
    NEED(order);
    number_fields(order, cache);
    xml_remove_children(list, NULL);
    for (CacheField **field = order; *field; field++) {
        xml_append(list, (*field)->node);
        write_field(cache, *field);
    }
    xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
    xml_set_integer(ctx, root, "recordCount", cache->records);
    xml_set(ctx, root, "invalid", NULL);
    return write_records(cache, order);
}
