/* What a read says of a pivot table. */
#include "text/xstring.h"
#include "xlsx/pivot/table.h"

static int peek_cache(XmlNode **root, Context *ctx, Part *table) {
    Part *part;
    *root = NULL;
    TRY(part_related(&part, table, "pivotCacheDefinition"));
    return part ? part_peek_xml(root, ctx, part) : 0;
}

static void list_fields(Json *entry, Context *ctx, const char *key, const XmlNode *list, const TextList *names) {
    EACH_CHILD (node, list) {
        uint64_t index = (uint64_t)xml_integer(node, xml_is(node, "x:field") ? "x" : "fld", -1);
        const char *name = xml_is(node, "x:dataField") ? xml_get(node, "name") : NULL;
        if (index < names->count)
            json_add_string(ctx, json_array_at(ctx, entry, key), NULL,
                            text_copy(ctx, xstring_text(ctx, text_or(name, names->items[index]))));
    }
}

/* Cells of another workbook have its name before them, lest they pass for this one's. */
static int describe_source(Json *entry, Context *ctx, const XmlNode *source, Part *table) {
    const char *cells = xstring_text(ctx, xml_get(source, "name"));
    Range range;
    if (!cells && xml_get(source, "sheet") && range_parse(&range, slice_of(xml_get(source, "ref"))))
        cells = place_text(ctx, xstring_text(ctx, xml_get(source, "sheet")), range);
    if (cells && xml_get(source, "r:id")) {
        Part *cache;
        Relationship *link;
        TRY(part_related(&cache, table, "pivotCacheDefinition"));
        TRY(part_relationship(&link, cache, xml_get(source, "r:id")));
        cells = text_format(ctx, "[%s]%s", link ? link->target : "another workbook", cells);
    }
    json_add_string(ctx, entry, "source", cells);
    return 0;
}

int pivot_describe(Json *entry, Context *ctx, const XmlNode *root, Part *table) {
    XmlNode *cache;
    TextList names = {0};
    json_add_string(ctx, entry, "range", xml_get(xml_child(root, "x:location"), "ref"));
    TRY(peek_cache(&cache, ctx, table));
    EACH_CHILD (field, xml_child(cache, "x:cacheFields"))
        TRY(LIST_ADD(ctx, &names, text_or(xml_get(field, "name"), "")));
    TRY(describe_source(entry, ctx, xml_at(cache, "x:cacheSource/x:worksheetSource"), table));
    list_fields(entry, ctx, "rows", xml_child(root, "x:rowFields"), &names);
    list_fields(entry, ctx, "columns", xml_child(root, "x:colFields"), &names);
    list_fields(entry, ctx, "filters", xml_child(root, "x:pageFields"), &names);
    list_fields(entry, ctx, "values", xml_child(root, "x:dataFields"), &names);
    json_add_flag(ctx, entry, "out_of_date", xml_boolean(cache, "invalid", false));
    return 0;
}

/* The mark is in the first tag, so a long list of items need not be read. */
static int may_be_marked(bool *out, Context *ctx, Part *cache) {
    enum { FIRST_TAG = 4096 };
    PartReader *reader;
    BUFFER(start, ctx);
    TRY(part_reader_open(&reader, ctx, cache));
    for (size_t size = SIZE_MAX; start.size != size && start.size < FIRST_TAG;) {
        size = start.size;
        TRY(part_reader_next(&start, reader));
    }
    *out = slice_contains((Slice){start.data, MIN(start.size, FIRST_TAG)}, "invalid");
    return 0;
}

int package_warn_of_stale_pivots(Package *package) {
    SCRATCH(scratch, package->ctx);
    PivotFamilies families;
    Workbook *book;
    bool is_any = false;
    TRY(part_load_relationships(package->main));
    EACH (link, &package->main->relationships)
        if (!is_any && (*link)->part && text_equal((*link)->kind, "pivotCacheDefinition"))
            TRY(may_be_marked(&is_any, &scratch, (*link)->part));
    if (!is_any)
        return 0;
    TRY(workbook_open(&book, package));
    TRY(workbook_pivot_families(&families, &scratch, book));
    TextList places = {0};
    EACH (family, &families)
        EACH (table, &family->tables)
            if (pivot_is_out_of_date(family))
                TRY(LIST_ADD(&scratch, &places, place_text(&scratch, (*table)->sheet->name, (*table)->range)));
    if (places.count)
        context_warn(package->ctx, "stale_pivot",
                     "These pivot tables are out of date, so do not use their figures: %s. refresh_pivot_tables renews "
                     "them, or says why it cannot.",
                     text_join(&scratch, &places, 8));
    return 0;
}
