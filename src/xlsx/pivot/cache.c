/* The fields of a pivot cache, and the different values of each. */
#include "xlsx/pivot/cache.h"

#include "base/unicode.h"
#include "calc/dates.h"
#include "text/xstring.h"

int pivot_refuse(PivotCache *cache, const char *format, ...) {
    BUFFER(reason, cache->ctx);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&reason, format, arguments);
    va_end(arguments);
    cache->obstacle = buffer_keep(&reason, cache->book->ctx);
    return STOP;
}

const char *pivot_date_text(Context *ctx, double serial, bool date1904) {
    Moment moment = {0};
    if (!date_from_serial(&moment, serial, date1904, 1000) || (serial < 1 && !date1904))
        moment = (Moment){1899, 12, 30, 0, moment.hour, moment.minute, moment.second, 0};
    else if (moment.year == 1900 && moment.month == 2 && moment.day == 29)
        moment.day = 28;
    return text_format(ctx, "%04d-%02d-%02dT%02d:%02d:%02d", moment.year, moment.month, moment.day, moment.hour,
                       moment.minute, moment.second);
}

Datum pivot_stored_value(const PivotCache *cache, const XmlNode *node) {
    const char *text = text_or(xml_get(node, "v"), "");
    Datum date = {DATUM_NUMBER, .size = 1, .number = 0};
    switch (text_index(node->name, "x:s x:n x:b x:e x:d")) {
    case 0:
        return of_text(escapes_decode(cache->ctx, slice_of(text)));
    case 1:
        return of_number(xml_number(node, "v", 0));
    case 2:
        return of_boolean(xml_boolean(node, "v", false));
    case 3:
        return error_at_start(slice_of(text)) ? of_error(error_at_start(slice_of(text))) : BAD_VALUE;
    case 4:
        if (text_starts(text, "1899-12-3") && strchr(text, 'T'))
            text = strchr(text, 'T') + 1;
        date_parse_iso(&date.number, slice_of(text), cache->book->date1904);
        return date;
    default:
        return EMPTY;
    }
}

/* Texts that differ only in case are one item, and so are dates within one second, which a cache cannot tell apart. */
static void add_key(Buffer *key, Datum value) {
    double number = is_dated(value) ? __builtin_round(value.number * 86400) / 86400 : value.number + 0.0;
    buffer_put(key, (char)value.kind);
    if (value.kind == DATUM_ERROR)
        buffer_put(key, (char)value.error);
    else if (value.kind != DATUM_TEXT)
        buffer_append(key, (Slice){(const char *)&number, sizeof number});
    for (Slice rest = text_of(value); rest.size;)
        utf8_add(key, utf8_next_folded(&rest));
}

static int take_by_key(uint32_t *out, Members *members, Context *ctx, Datum value, Buffer *key) {
    key->size = 0;
    add_key(key, value);
    uint32_t *index = map_find(&members->by_key, buffer_slice(key));
    if (!index) {
        NEED(index = NEW(ctx, uint32_t));
        *index = (uint32_t)members->list.count;
        TRY(LIST_ADD(ctx, &members->list, (Member){.value = value}));
        TRY(map_store(ctx, &members->by_key, slice_keep(ctx, buffer_slice(key)), index));
    }
    *out = *index;
    return 0;
}

int members_take(uint32_t *out, Members *members, Context *ctx, Datum value) {
    BUFFER(key, ctx);
    return take_by_key(out, members, ctx, value, &key);
}

uint32_t *members_unplaced(const Members *members, Context *ctx) {
    uint32_t *places = NEW_ARRAY(ctx, uint32_t, members->list.count);
    for (size_t member = 0; places && member < members->list.count; member++)
        places[member] = NO_INDEX;
    return places;
}

int members_load(Members *members, PivotCache *cache, const XmlNode *list) {
    EACH_CHILD (node, list) {
        uint32_t index;
        TRY(members_take(&index, members, cache->ctx, pivot_stored_value(cache, node)));
        if (!members->list.items[index].node)
            members->list.items[index].node = node;
        TRY(LIST_ADD(cache->ctx, &members->by_old, index));
    }
    return 0;
}

int pivot_list_values(PivotCache *cache, CacheField *field) {
    Members *members = &field->shared;
    BUFFER(key, cache->ctx);
    if (members->of_record)
        return 0;
    if (!field->values)
        return pivot_refuse(cache,
                            field->is_gone ? "its source no longer has the column \"%s\""
                                           : "\"%s\" is a calculated field, and has no items",
                            field->name);
    TRY(members_load(members, cache, xml_child(field->node, "x:sharedItems")));
    NEED(members->of_record = NEW_ARRAY(cache->ctx, uint32_t, cache->records));
    for (uint32_t record = 0; record < cache->records; record++) {
        TRY(take_by_key(&members->of_record[record], members, cache->ctx, field->values[record], &key));
        Member *member = &members->list.items[members->of_record[record]];
        /* The source's own spelling takes the place of the file's. */
        if (!member->is_used)
            member->value = field->values[record];
        member->is_used = true;
    }
    return 0;
}

int pivot_members(Members **out, PivotCache *cache, CacheField *field) {
    *out = field->base == NO_INDEX ? &field->shared : &field->groups;
    if ((*out)->of_record)
        return 0;
    return field->base == NO_INDEX ? pivot_list_values(cache, field) : pivot_make_groups(cache, field);
}

uint32_t pivot_field_named(const PivotCache *cache, Slice name) {
    for (uint32_t index = 0; index < cache->fields.count; index++)
        if (!cache->fields.items[index]->is_gone &&
            unicode_equal_caseless(slice_of(cache->fields.items[index]->name), name))
            return index;
    return NO_INDEX;
}

int pivot_add_field(CacheField **out, PivotCache *cache, XmlNode *node) {
    const XmlNode *group = xml_child(node, "x:fieldGroup");
    const char *name = xstring_text(cache->ctx, text_or(xml_get(node, "name"), ""));
    NEED(node && (*out = NEW(cache->ctx, CacheField)));
    **out = (CacheField){
        node, name, name, .column = NO_INDEX, .format = xml_integer(node, "numFmtId", 0), .base = NO_INDEX};
    if (xml_child(group, "x:rangePr") || xml_child(group, "x:discretePr"))
        (*out)->base = (uint32_t)MIN(MAX(xml_integer(group, "base", (int64_t)cache->fields.count), 0), NO_INDEX - 1);
    return LIST_ADD(cache->ctx, &cache->fields, *out);
}

static int refuse_other_kinds(PivotCache *cache, const PivotSource *source) {
    const XmlNode *root = cache->family->root, *holder = xml_child(root, "x:cacheSource");
    if (xml_child(root, "x:cacheHierarchies"))
        return pivot_refuse(cache, "it is on a cube or the data model");
    if (xml_child(holder, "x:consolidation"))
        return pivot_refuse(cache, "it consolidates several ranges");
    if (!text_equal(xml_get(holder, "type"), "worksheet") || xml_get(xml_child(holder, "x:worksheetSource"), "r:id"))
        return pivot_refuse(cache, "its data come from outside the workbook");
    if (xml_at(root, "x:calculatedItems/x:calculatedItem"))
        return pivot_refuse(cache, "it has calculated items");
    return source ? 0 : pivot_refuse(cache, "its source is gone");
}

int pivot_cache_open(PivotCache *cache, const PivotSource *source, const LiveValues *live) {
    CacheField *added;
    TRY(refuse_other_kinds(cache, source));
    NEED(cache->collation = collation_new(cache->ctx));
    EACH_NAMED (node, xml_child(cache->family->root, "x:cacheFields"), "x:cacheField")
        TRY(pivot_add_field(&added, cache, node));
    TRY(pivot_read_source(cache, source, live));
    EACH (each, &cache->fields) {
        CacheField *field = *each;
        const char *formula = xstring_text(cache->ctx, xml_get(field->node, "formula"));
        if (field->base != NO_INDEX)
            field->is_gone |= field->base >= cache->fields.count || !cache->fields.items[field->base]->values;
        else if (!field->values)
            field->is_gone = !formula || !pivot_formula_renamed(cache, formula);
        if (field->values && xml_child(xml_child(field->node, "x:sharedItems"), NULL))
            TRY(pivot_list_values(cache, field));
    }
    return pivot_find_slicers(cache);
}
