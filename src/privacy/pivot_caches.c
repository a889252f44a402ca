#include "privacy/pivot_caches.h"

#include "text/xstring.h"
#include "xlsx/names.h"

/* One field of a cache, and what is made of it. */
typedef struct FieldUse {
    XmlNode *field;
    bool is_listed; /* A pivot table, a slicer or a group counts its items by their positions. */
    bool *shows;    /* By item. */
    size_t count;
} FieldUse;

typedef LIST(FieldUse) FieldUses;

int workbook_list_pivot_caches(PartList *out, Workbook *book) {
    *out = (PartList){0};
    TRY(part_load_relationships(book->package->main));
    EACH (link, &book->package->main->relationships)
        if (text_equal((*link)->kind, "pivotCacheDefinition") && (*link)->part)
            TRY(LIST_ADD(book->ctx, out, (*link)->part));
    return 0;
}

static bool has_cells_of(Workbook *book, const XmlNode *source) {
    const char *sheet_name = xstring_text(book->ctx, xml_get(source, "sheet")), *name = xml_get(source, "name");
    Sheet *sheet = sheet_name ? workbook_find_sheet(book, slice_of(sheet_name)) : NULL;
    if (xml_get(source, "r:id") || !name)
        return sheet && !xml_get(source, "r:id");
    const XmlNode *defined = workbook_find_name(book, sheet, slice_of(name));
    return workbook_find_table(book, slice_of(name)) || (defined && !strstr(xml_text(defined), "#REF!"));
}

int pivot_cache_has_source(bool *out, Workbook *book, Part *cache) {
    XmlNode *root;
    size_t found = 0, lost = 0;
    TRY(workbook_load_tables(book));
    TRY(part_xml(&root, cache));
    EACH_BELOW (source, xml_child(root, "x:cacheSource"), NULL)
        if (xml_is_any(source, "x:worksheetSource x:rangeSet"))
            ++*(has_cells_of(book, source) ? &found : &lost);
    *out = found && !lost;
    return 0;
}

/* A filter on "(All)" shows none of its items. */
static void note_items(FieldUse *use, const XmlNode *field, const XmlNode *page) {
    int64_t position = 0;
    use->is_listed = true;
    EACH_NAMED (item, xml_child(field, "x:items"), "x:item") {
        int64_t index = xml_integer(item, "x", -1);
        bool is_shown = page ? xml_integer(page, "item", -1) == position : !xml_boolean(item, "m", false);
        if (is_shown && !xml_boolean(item, "h", false) && index >= 0 && index < (int64_t)use->count)
            use->shows[index] = true;
        position++;
    }
}

static int list_pivot_fields(Context *ctx, FieldUses *uses, const XmlNode *pivot, bool clears) {
    size_t index = 0;
    EACH_NAMED (field, xml_child(pivot, "x:pivotFields"), "x:pivotField") {
        if (index == uses->count)
            break;
        const XmlNode *page =
            xml_child_with(xml_child(pivot, "x:pageFields"), "x:pageField", "fld", text_format(ctx, "%zu", index));
        FieldUse *use = &uses->items[index++];
        if (clears && !use->is_listed)
            xml_remove_children(field, "x:items");
        else if (!clears && xml_get(field, "axis"))
            note_items(use, field, page);
    }
    return 0;
}

static int visit_pivots(Workbook *book, Part *cache, FieldUses *uses, bool clears) {
    EACH (sheet, &book->sheets) {
        EACH (pivot, &(*sheet)->pivots) {
            Part *own;
            TRY(part_related(&own, (*pivot)->link->part, "pivotCacheDefinition"));
            if (own == cache)
                TRY(list_pivot_fields(book->ctx, uses, (*pivot)->root, clears));
        }
    }
    return 0;
}

static int note_slicers(Workbook *book, FieldUses *uses) {
    EACH (link, &book->package->main->relationships) {
        XmlNode *root;
        TRY(part_xml(&root, text_in((*link)->kind, "slicerCache timelineCache") ? (*link)->part : NULL));
        EACH (use, uses) {
            if (!text_equal(xml_get(root, "sourceName"), xml_get(use->field, "name")))
                continue;
            use->is_listed = true;
            memset(use->shows, true, use->count);
        }
    }
    return 0;
}

static int list_fields(FieldUses *uses, Context *ctx, XmlNode *root) {
    EACH_NAMED (field, xml_child(root, "x:cacheFields"), "x:cacheField") {
        size_t count = xml_count(xml_child(field, "x:sharedItems"), NULL);
        FieldUse use = {field, xml_child(field, "x:fieldGroup") != NULL, NEW_ARRAY(ctx, bool, count + 1), count};
        NEED(use.shows);
        TRY(LIST_ADD(ctx, uses, use));
    }
    return 0;
}

/* With a source, an item that a filter hides is still in the workbook, and only those that have left it go. */
static void empty_field(Context *ctx, const FieldUse *use, bool has_source) {
    XmlNode *items = xml_child(use->field, "x:sharedItems");
    size_t index = 0;
    if (!use->is_listed) {
        xml_remove_children(items, NULL);
        for (const char *const *name = (const char *[]){"count", "minValue", "maxValue", "minDate", "maxDate", NULL};
             *name; name++)
            xml_set(ctx, items, *name, NULL);
        return;
    }
    EACH_CHILD (item, items) {
        bool goes = has_source ? xml_boolean(item, "u", false) : !use->shows[index];
        index++;
        if (goes && xml_is(item, "x:s"))
            xml_set(ctx, item, "v", text_format(ctx, "(removed %zu)", index));
    }
}

int pivot_cache_empty(Workbook *book, Part *cache) {
    Context *ctx = book->ctx;
    XmlNode *root;
    FieldUses uses = {0};
    bool has_source;
    TRY(pivot_cache_has_source(&has_source, book, cache));
    TRY(part_xml(&root, cache));
    TRY(part_unlink_kind(cache, "pivotCacheRecords"));
    xml_set(ctx, root, "r:id", NULL);
    xml_set(ctx, root, "recordCount", NULL);
    xml_set(ctx, root, "saveData", "0");
    xml_set(ctx, root, "refreshOnLoad", has_source ? "1" : NULL);
    /* A cube's cache has no rows, and only the members that its tables have shown. */
    if (xml_child(root, "x:cacheHierarchies"))
        return 0;
    TRY(list_fields(&uses, ctx, root));
    TRY(visit_pivots(book, cache, &uses, false));
    TRY(note_slicers(book, &uses));
    TRY(visit_pivots(book, cache, &uses, true));
    EACH (use, &uses)
        empty_field(ctx, use, has_source);
    return 0;
}
