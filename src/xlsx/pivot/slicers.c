/* The slicers and timelines of a pivot cache. A slicer lists the items of a field by their numbers. */
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/pivot/cache.h"

static bool filters_table(const XmlNode *slicer, const Table *table) {
    EACH_BELOW (node, slicer, NULL)
        if (xml_is_any(node, "x14:pivotTable x15:pivotTable") &&
            text_equal(xml_get(node, "tabId"), xml_get(table->sheet->node, "sheetId")) &&
            text_equal(xml_get(node, "name"), xml_get(table->root, "name")))
            return true;
    return false;
}

static bool is_on_field(const PivotCache *cache, const XmlNode *slicer, const CacheField *field) {
    return unicode_equal_caseless(slice_of(xstring_text(cache->ctx, xml_get(slicer, "sourceName"))),
                                  slice_of(field->old_name));
}

int pivot_find_slicers(PivotCache *cache) {
    Part *main = cache->book->package->main;
    TRY(part_load_relationships(main));
    EACH (link, &main->relationships) {
        XmlNode *root = NULL;
        bool is_ours = false;
        if (text_in((*link)->kind, "slicerCache timelineCache"))
            TRY(part_xml(&root, (*link)->part));
        EACH (table, &cache->family->tables)
            is_ours |= filters_table(root, *table);
        if (is_ours)
            TRY(LIST_ADD(cache->ctx, &cache->slicers, root));
    }
    return 0;
}

bool pivot_is_sliced(const PivotCache *cache, const Table *table, const CacheField *field) {
    EACH (slicer, &cache->slicers)
        if (is_on_field(cache, *slicer, field) && filters_table(*slicer, table))
            return true;
    return false;
}

static void write_items(PivotCache *cache, XmlNode *list, const Members *members, const bool *is_hidden) {
    Context *ctx = cache->book->ctx;
    XmlNode **nodes = NEW_ARRAY(cache->ctx, XmlNode *, members->list.count);
    if (!nodes)
        return;
    EACH_CHILD (node, list) {
        uint64_t old = (uint64_t)xml_integer(node, "x", -1);
        uint32_t member = old < members->by_old.count ? members->by_old.items[old] : NO_INDEX;
        if (member == NO_INDEX || members->list.items[member].written == NO_INDEX || nodes[member])
            xml_remove(node);
        else
            nodes[member] = node;
    }
    for (size_t member = 0; member < members->list.count; member++) {
        if (members->list.items[member].written == NO_INDEX)
            continue;
        XmlNode *node = nodes[member] ? nodes[member] : xml_add(ctx, list, "x14:i");
        xml_set_integer(ctx, node, "x", members->list.items[member].written);
        xml_set(ctx, node, "s", is_hidden[member] ? NULL : "1");
    }
    xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
}

void pivot_write_slicers(PivotCache *cache, const Table *table, const CacheField *field, const bool *is_hidden) {
    for (size_t index = cache->slicers.count; index-- > 0;) {
        XmlNode *slicer = cache->slicers.items[index], *list = xml_at(slicer, "x14:data/x14:tabular/x14:items");
        if (!is_on_field(cache, slicer, field) || !filters_table(slicer, table))
            continue;
        if (list)
            write_items(cache, list, field->base == NO_INDEX ? &field->shared : &field->groups, is_hidden);
        xml_set(cache->book->ctx, slicer, "sourceName", xstring_stored(cache->ctx, field->name));
        LIST_REMOVE(&cache->slicers, index);
    }
}
