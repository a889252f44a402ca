#include "privacy/pivot_caches.h"

#include "base/number.h"
#include "text/xstring.h"
#include "xlsx/names.h"

#include <math.h>

/* One field of a cache, and what is made of it. */
typedef struct FieldUse {
    XmlNode *field;
    bool is_listed; /* A pivot table, a slicer or a group counts its items by their positions. */
    bool *shows;    /* By item, or in a field of groups by group. */
    bool has_source;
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

/* The lines of the rows or the columns that have a field, with its depth in them. NULL if the file does not list one
 * for each row or column of figures, as some writers do not. */
static const XmlNode *lines_with(int64_t *depth, const XmlNode *pivot, size_t field) {
    const XmlNode *location = xml_child(pivot, "x:location");
    Range range;
    if (!range_parse(&range, slice_of(xml_get(location, "ref"))))
        return NULL;
    const struct {
        const char *fields, *lines;
        int64_t count;
    } axes[] = {
        {"x:rowFields", "x:rowItems", range.last.row - range.first.row + 1 - xml_integer(location, "firstDataRow", 0)},
        {"x:colFields", "x:colItems",
         range.last.column - range.first.column + 1 - xml_integer(location, "firstDataCol", 0)}};
    for (size_t axis = 0; axis < COUNT(axes); axis++) {
        const XmlNode *lines = xml_child(pivot, axes[axis].lines);
        *depth = 0;
        EACH_NAMED (each, xml_child(pivot, axes[axis].fields), "x:field") {
            if (xml_integer(each, "x", -1) == (int64_t)field)
                return (int64_t)xml_count(lines, "x:i") == axes[axis].count ? lines : NULL;
            ++*depth;
        }
    }
    return NULL;
}

/* Which positions of a field's list have a line. An item has none under a collapsed one, or if a filter leaves it no
 * rows. NULL if that is not known. */
static int find_lined_items(bool **out, Context *ctx, const XmlNode *pivot, size_t field, size_t count) {
    int64_t depth;
    const XmlNode *lines = lines_with(&depth, pivot, field);
    *out = NULL;
    if (!lines)
        return 0;
    NEED(*out = NEW_ARRAY(ctx, bool, count + 1));
    EACH_NAMED (line, lines, "x:i") {
        int64_t repeated = xml_integer(line, "r", 0), level = 0;
        EACH_NAMED (item, text_equal(xml_get(line, "t"), "grand") ? NULL : line, "x:x") {
            uint64_t position = (uint64_t)xml_integer(item, "v", 0);
            if (depth - level++ == repeated && position < count)
                (*out)[position] = true;
        }
    }
    return 0;
}

/* A filter on "(All)" shows none of its items. */
static int note_items(FieldUse *use, Context *ctx, const XmlNode *pivot, const XmlNode *field, size_t number) {
    const XmlNode *items = xml_child(field, "x:items"),
                  *page = xml_child_with(xml_child(pivot, "x:pageFields"), "x:pageField", "fld",
                                         text_format(ctx, "%zu", number));
    int64_t position = 0;
    bool *has_line;
    TRY(find_lined_items(&has_line, ctx, pivot, number, xml_count(items, "x:item")));
    use->is_listed = true;
    EACH_NAMED (item, items, "x:item") {
        int64_t index = xml_integer(item, "x", -1);
        bool is_shown = page ? xml_integer(page, "item", -1) == position : !xml_boolean(item, "m", false);
        if (has_line)
            is_shown = has_line[position];
        if (is_shown && !xml_boolean(item, "h", false) && index >= 0 && index < (int64_t)use->count)
            use->shows[index] = true;
        position++;
    }
    return 0;
}

static void clear_items(Context *ctx, const FieldUse *use, XmlNode *field) {
    if (!use->is_listed)
        xml_remove_children(field, "x:items");
    EACH_NAMED (item, use->has_source ? NULL : xml_child(field, "x:items"), "x:item") {
        uint64_t index = (uint64_t)xml_integer(item, "x", -1);
        if (index < use->count && !use->shows[index])
            xml_set(ctx, item, "n", NULL);
    }
}

static int list_pivot_fields(Context *ctx, FieldUses *uses, const XmlNode *pivot, bool clears) {
    size_t index = 0;
    EACH_NAMED (field, xml_child(pivot, "x:pivotFields"), "x:pivotField") {
        if (index == uses->count)
            break;
        if (clears)
            clear_items(ctx, &uses->items[index], field);
        else if (xml_get(field, "axis"))
            TRY(note_items(&uses->items[index], ctx, pivot, field, index));
        index++;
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

/* A slicer's cache outlives the sheet that showed it. */
static int is_on_a_sheet(bool *out, Workbook *book, const XmlNode *slicer_cache) {
    *out = false;
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->part)
            continue;
        TRY(part_load_relationships((*sheet)->part));
        EACH (link, &(*sheet)->part->relationships) {
            XmlNode *slicers;
            TRY(part_xml(&slicers, text_equal((*link)->kind, "slicer") ? (*link)->part : NULL));
            EACH_CHILD (slicer, slicers)
                *out |= text_equal(xml_get(slicer, "cache"), xml_get(slicer_cache, "name"));
        }
    }
    return 0;
}

/* A slicer has a button for each item that it lists, unless it hides those with no data. */
static void note_buttons(FieldUse *use, const XmlNode *slicer_cache) {
    const XmlNode *list = xml_find(slicer_cache, "x14:tabular");
    bool hides_empty = xml_find(slicer_cache, "x15:slicerCacheHideItemsWithNoData");
    EACH_CHILD (button, xml_child(list, "x14:items")) {
        uint64_t index = (uint64_t)xml_integer(button, "x", -1);
        if (index < use->count && !(hides_empty && xml_boolean(button, "nd", false)))
            use->shows[index] = true;
    }
}

/* A timeline shows periods, and none of the dates in them. */
static int note_slicers(Workbook *book, FieldUses *uses) {
    EACH (link, &book->package->main->relationships) {
        XmlNode *root;
        TRY(part_xml(&root, text_in((*link)->kind, "slicerCache timelineCache") ? (*link)->part : NULL));
        EACH (use, uses) {
            bool is_shown;
            if (!text_equal(xml_get(root, "sourceName"), xml_get(use->field, "name")))
                continue;
            use->is_listed = true;
            TRY(is_on_a_sheet(&is_shown, book, root));
            if (is_shown)
                note_buttons(use, root);
        }
    }
    return 0;
}

static int list_fields(FieldUses *uses, Context *ctx, XmlNode *root, bool has_source) {
    EACH_NAMED (field, xml_child(root, "x:cacheFields"), "x:cacheField") {
        const XmlNode *groups = xml_at(field, "x:fieldGroup/x:groupItems");
        size_t count = xml_count(groups ? groups : xml_child(field, "x:sharedItems"), NULL);
        FieldUse use = {field, xml_child(field, "x:fieldGroup") != NULL, NEW_ARRAY(ctx, bool, count + 1), has_source,
                        count};
        NEED(use.shows);
        TRY(LIST_ADD(ctx, uses, use));
    }
    return 0;
}

static void remove_attributes(Context *ctx, XmlNode *node, const char *names) {
    for (Slice rest = slice_of(names), name; slice_split(&name, &rest, ' ');)
        xml_set(ctx, node, slice_copy(ctx, name), NULL);
}

/* Excel repairs a list whose attributes say otherwise than its items. */
static void describe_items(Context *ctx, XmlNode *items) {
    double least = INFINITY, greatest = -INFINITY;
    const char *first = NULL, *last = NULL;
    size_t kinds = 0;
    EACH_NAMED (item, items, "x:n") {
        least = fmin(least, xml_number(item, "v", 0));
        greatest = fmax(greatest, xml_number(item, "v", 0));
    }
    EACH_NAMED (item, items, "x:d") {
        const char *date = text_or(xml_get(item, "v"), "");
        first = !first || strcmp(date, first) < 0 ? date : first;
        last = !last || strcmp(date, last) > 0 ? date : last;
    }
    for (const char *const *kind = (const char *[]){"x:s", "x:n", "x:d", "x:b", "x:e", NULL}; *kind; kind++)
        kinds += xml_child(items, *kind) != NULL;
    xml_set(ctx, items, "containsMixedTypes", kinds > 1 ? "1" : NULL);
    xml_set(ctx, items, "minDate", first);
    xml_set(ctx, items, "maxDate", last);
    if (xml_child(items, "x:s"))
        remove_attributes(ctx, items, "containsSemiMixedTypes containsNonDate containsString");
    if (first || !xml_child(items, "x:n")) {
        remove_attributes(ctx, items, "containsNumber containsInteger minValue maxValue");
        return;
    }
    xml_set(ctx, items, "minValue", number_text(ctx, least));
    xml_set(ctx, items, "maxValue", number_text(ctx, greatest));
}

/* An item keeps its position, and must differ from the others. A date stays one, since groups may be made of it. */
static void give_stand_in(Context *ctx, XmlNode *item, size_t number) {
    enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };
    if (xml_is(item, "x:d")) {
        xml_set(ctx, item, "v",
                text_format(ctx, "1900-01-%02zuT%02zu:%02zu:%02zu", 1 + number / DAY, number % DAY / HOUR,
                            number % HOUR / MINUTE, number % MINUTE));
        return;
    }
    xml_rename(item, "x:s");
    xml_set(ctx, item, "v", text_format(ctx, "(removed %zu)", number));
}

/* Groups run from the least value of the rows to the greatest. Where no label shows such a bound, it becomes the end of
 * its step or of its year. The first of even steps stays, since the others are counted from it. */
static void blur_bounds(Context *ctx, const FieldUse *use) {
    XmlNode *rule = xml_at(use->field, "x:fieldGroup/x:rangePr"),
            *groups = xml_at(use->field, "x:fieldGroup/x:groupItems");
    XmlNode *below = xml_child(groups, "x:s"), *above = groups ? groups->last : NULL;
    double step = xml_number(rule, "groupInterval", 1);
    if (!rule)
        return;
    /* The labels for what lies outside the bounds come first and last, and repeat them. */
    if (use->count < 2 || use->shows[0] || !text_starts(text_or(xml_get(below, "v"), ""), "<"))
        below = NULL;
    bool shows_end = use->count && use->shows[use->count - 1];
    if (shows_end || !xml_is_element(above) || !text_starts(text_or(xml_get(above, "v"), ""), ">"))
        above = NULL;
    const char *first_day = xml_get(rule, "startDate"), *last_day = xml_get(rule, "endDate"), *end = NULL;
    if (first_day && last_day) {
        if (step == 1 && below) {
            xml_set(ctx, rule, "startDate", text_format(ctx, "%.4s-01-01T00:00:00", first_day));
            xml_set(ctx, below, "v", text_format(ctx, "<%.4s-01-01", first_day));
        }
        if (step == 1 && !shows_end) {
            end = text_format(ctx, "%.4s-12-31", last_day);
            xml_set(ctx, rule, "endDate", text_format(ctx, "%sT23:59:59", end));
        }
    } else if (step > 0 && !shows_end && xml_boolean(rule, "autoEnd", true)) {
        double start = xml_number(rule, "startNum", 0);
        end = number_text(ctx, start + step * ceil((xml_number(rule, "endNum", 0) - start) / step));
        xml_set(ctx, rule, "endNum", end);
    }
    if (end && above)
        xml_set(ctx, above, "v", text_format(ctx, ">%s", end));
}

/* With a source, an item that a filter hides is still in the workbook, and only those that have left it go. */
static void empty_field(Context *ctx, const FieldUse *use) {
    XmlNode *shared = xml_child(use->field, "x:sharedItems"), *group = xml_child(use->field, "x:fieldGroup"),
            *groups = use->has_source ? NULL : xml_child(group, "x:groupItems");
    size_t index = 0;
    bool has_lost_values = false;
    if (!use->is_listed) {
        xml_remove_children(shared, NULL);
        remove_attributes(ctx, shared, "count minValue maxValue minDate maxDate");
        return;
    }
    /* Only the rows referred to the values behind steps. The steps' labels follow from the rule. */
    if (groups && xml_child(group, "x:rangePr")) {
        xml_remove_children(shared, NULL);
        xml_set(ctx, shared, "count", NULL);
        return;
    }
    EACH_CHILD (item, groups ? groups : shared) {
        /* A source's groups are made anew from its items, so there a number must stay one. */
        bool goes = use->has_source ? xml_boolean(item, "u", false) && xml_is(item, "x:s") : !use->shows[index];
        index++;
        if (!goes || !xml_is_any(item, "x:s x:n x:d"))
            continue;
        has_lost_values |= !xml_is(item, "x:s");
        give_stand_in(ctx, item, index);
    }
    if (has_lost_values && !groups)
        describe_items(ctx, shared);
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
    TRY(list_fields(&uses, ctx, root, has_source));
    TRY(visit_pivots(book, cache, &uses, false));
    TRY(note_slicers(book, &uses));
    TRY(visit_pivots(book, cache, &uses, true));
    EACH (use, &uses) {
        empty_field(ctx, use);
        blur_bounds(ctx, use);
        XmlNode *shared = xml_child(use->field, "x:sharedItems");
        if (shared && !xml_child(shared, NULL))
            remove_attributes(ctx, shared, "minValue maxValue minDate maxDate");
    }
    return 0;
}
