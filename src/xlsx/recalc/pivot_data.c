/* GETPIVOTDATA: finds the cell of a pivot table by the items that its definition lists for each row and column. */
#include "base/number.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "xlsx/escapes.h"
#include "xlsx/recalc/model.h"

enum { VALUES_FIELD = -2, MOST_FIELDS = 256, UNNAMED = -1, SKIPPED_LEVEL = 1048832 };

typedef struct Search {
    Context *ctx;
    const Workbook *book;
    const XmlNode *root, *cache_fields;
    int64_t value;               /* The place of the wanted one among the data fields. */
    int64_t wanted[MOST_FIELDS]; /* For each field, the place of its item, or UNNAMED. */
    size_t unplaced;             /* How many fields were named, and not yet found on an axis. */
    const char *doubt;
} Search;

static const XmlNode *child_at(const XmlNode *parent, int64_t index) {
    const XmlNode *child = index < 0 ? NULL : xml_child(parent, NULL);
    for (; child && index; index--)
        child = xml_next(child, NULL);
    return child;
}

static bool is_called(const Search *search, const XmlNode *node, const char *attribute, Datum name) {
    Slice text = escapes_decode(search->ctx, slice_of(xml_get(node, attribute)));
    return text.data && name.kind == DATUM_TEXT && unicode_equal_caseless(slice_trim(text), slice_trim(text_of(name)));
}

static int64_t find_value(const Search *search, Datum name) {
    for (int by_source = 0; by_source < 2; by_source++) {
        int64_t index = 0;
        EACH_CHILD (field, xml_child(search->root, "x:dataFields")) {
            if (is_called(search, by_source ? child_at(search->cache_fields, xml_integer(field, "fld", -1)) : field,
                          "name", name))
                return index;
            index++;
        }
    }
    return UNNAMED;
}

static bool item_is(const Search *search, const XmlNode *shared, Datum item) {
    Slice stored = slice_of(xml_get(shared, "v"));
    double number, wanted = item.number;
    if (xml_is(shared, "x:m"))
        return item.kind == DATUM_EMPTY || (item.kind == DATUM_TEXT && !item.size);
    if (xml_is(shared, "x:b"))
        return item.kind == DATUM_BOOLEAN && xml_boolean(shared, "v", false) == (item.number != 0);
    if (is_called(search, shared, "v", item))
        return true;
    if (item.kind == DATUM_TEXT ? !text_to_number(&wanted, text_of(item), search->book->date1904)
                                : item.kind != DATUM_NUMBER)
        return false;
    bool is_number = xml_is(shared, "x:d") ? date_parse_iso(&number, stored, search->book->date1904) != DATE_INVALID
                                           : number_parse(&number, stored);
    return is_number && !numbers_compare(number, wanted);
}

static int64_t find_item(Search *search, const XmlNode *field, const XmlNode *cached, Datum item) {
    const XmlNode *groups = xml_at(cached, "x:fieldGroup/x:groupItems");
    const char *grouping = xml_get(xml_at(cached, "x:fieldGroup/x:rangePr"), "groupBy");
    LIST(const XmlNode *) shared = {0};
    int64_t place = 0;
    EACH_CHILD (node, groups ? groups : xml_child(cached, "x:sharedItems"))
        if (LIST_ADD(search->ctx, &shared, node))
            return UNNAMED;
    /* The groups of months and quarters follow one for all that is earlier, so they have their own numbers. */
    bool is_numbered = item.kind == DATUM_NUMBER && grouping && text_in(grouping, "months quarters");
    EACH_CHILD (node, xml_child(field, "x:items")) {
        int64_t index = xml_integer(node, "x", -1);
        if (is_called(search, node, "n", item) ||
            (index >= 0 && index < (int64_t)shared.count &&
             (is_numbered ? (double)index == item.number : item_is(search, shared.items[index], item))))
            return place;
        place++;
    }
    if (xml_at(cached, "x:fieldGroup/x:rangePr") && !is_numbered)
        search->doubt = "quire cannot tell which of the pivot table's groups it means";
    return UNNAMED;
}

static bool note_pair(Search *search, Datum name, Datum item) {
    const XmlNode *cached = xml_child(search->cache_fields, NULL);
    size_t index = 0;
    EACH_CHILD (field, xml_child(search->root, "x:pivotFields")) {
        if (index < MOST_FIELDS && is_called(search, xml_get(field, "name") ? field : cached, "name", name)) {
            search->unplaced += search->wanted[index] == UNNAMED;
            search->wanted[index] = find_item(search, field, cached, item);
            return search->wanted[index] != UNNAMED;
        }
        cached = xml_next(cached, NULL);
        index++;
    }
    return false;
}

static int64_t wanted_of(const Search *search, int64_t field) {
    return field >= 0 && field < MOST_FIELDS ? search->wanted[field] : UNNAMED;
}

/* Whether an item's line in an outline has its label and no figures. */
static bool is_bare_heading(const Search *search, int64_t field, int64_t item) {
    const XmlNode *items = xml_child(child_at(xml_child(search->root, "x:pivotFields"), field), "x:items");
    EACH_CHILD (node, items)
        if (!text_equal(text_or(xml_get(node, "t"), "data"), "data"))
            return false;
    return items && xml_boolean(child_at(items, item), "sd", true);
}

/* How well one row or column fits: 0 not at all, 1 as an item, 2 as the subtotal that such an item has apart. */
static int fit(const Search *search, const XmlNode *line, const int64_t *fields, size_t count, const int64_t *path,
               size_t depth) {
    const char *type = text_or(xml_get(line, "t"), "data");
    bool is_grand = text_equal(type, "grand"), is_item = text_equal(type, "data");
    if (text_equal(type, "blank"))
        return 0;
    for (size_t level = 0; level < count; level++) {
        bool is_shown = level < depth && !is_grand && path[level] != SKIPPED_LEVEL;
        if (fields[level] == VALUES_FIELD ? xml_integer(line, "i", 0) != search->value || (is_item && !is_shown)
                                          : wanted_of(search, fields[level]) != (is_shown ? path[level] : UNNAMED))
            return 0;
    }
    if (!is_item)
        return 2;
    return depth && depth < count && is_bare_heading(search, fields[depth - 1], path[depth - 1]) ? 0 : 1;
}

/* The place among the rows or the columns of data, or UNNAMED. */
static int64_t find_line(Search *search, const char *fields_name, const char *items_name) {
    int64_t fields[MOST_FIELDS], path[MOST_FIELDS] = {0}, found = UNNAMED, place = 0;
    size_t count = 0;
    bool has_gap = false;
    EACH_CHILD (field, xml_child(search->root, fields_name)) {
        if (count == MOST_FIELDS)
            return UNNAMED;
        fields[count] = xml_integer(field, "x", -1);
        bool is_named = wanted_of(search, fields[count]) != UNNAMED;
        if (is_named && has_gap)
            search->doubt = "it names an inner field of the pivot table without the outer one";
        has_gap |= !is_named && fields[count] != VALUES_FIELD;
        search->unplaced -= is_named && search->unplaced;
        count++;
    }
    if (!count)
        return 0;
    if (!xml_child(xml_child(search->root, items_name), NULL))
        search->doubt = "the pivot table has not been laid out yet";
    int best = 0;
    EACH_CHILD (line, xml_child(search->root, items_name)) {
        size_t depth = (size_t)MIN(MAX(xml_integer(line, "r", 0), 0), MOST_FIELDS);
        EACH_NAMED (item, line, "x:x")
            if (depth < MOST_FIELDS)
                path[depth++] = xml_integer(item, "v", 0);
        int quality = fit(search, line, fields, count, path, depth);
        found = quality > best ? place : found;
        best = MAX(best, quality);
        place++;
    }
    return found;
}

static Address find_cell(Search *search, const Table *pivot, const Datum *names, size_t count) {
    search->value = find_value(search, names[0]);
    for (size_t index = 0; index < MOST_FIELDS; index++)
        search->wanted[index] = UNNAMED;
    if (search->value == UNNAMED && count == 1)
        search->doubt = "quire cannot tell which of the pivot table's values it means";
    for (size_t at = 1; at + 1 < count; at += 2)
        if (!note_pair(search, names[at], names[at + 1]))
            return (Address){0};
    EACH_CHILD (page, xml_child(search->root, "x:pageFields")) {
        int64_t item = wanted_of(search, xml_integer(page, "fld", -1));
        search->unplaced -= item != UNNAMED && item == xml_integer(page, "item", UNNAMED) && search->unplaced;
    }
    int64_t row = find_line(search, "x:rowFields", "x:rowItems"),
            column = find_line(search, "x:colFields", "x:colItems");
    const XmlNode *location = xml_child(search->root, "x:location");
    if (search->value == UNNAMED || row == UNNAMED || column == UNNAMED || search->unplaced)
        return (Address){0};
    Address cell = {(uint32_t)(pivot->range.first.row + xml_integer(location, "firstDataRow", 0) + row),
                    (uint32_t)(pivot->range.first.column + xml_integer(location, "firstDataCol", 0) + column)};
    return range_contains(pivot->range, cell) ? cell : (Address){0};
}

int model_find_in_pivot(Address *out, const char **doubt, void *self, Context *ctx, const Reference *place,
                        const Datum *names, size_t count) {
    const Model *model = self;
    const Table *pivot = NULL;
    Part *part;
    XmlNode *cache;
    *out = (Address){0};
    *doubt = place->sheet >= model->book->sheets.count ? "its pivot table is in another workbook" : NULL;
    if (*doubt)
        return 0;
    EACH (each, &model->book->sheets.items[place->sheet]->pivots) {
        pivot = range_overlaps(pivot_whole_range(*each), place->range) ? *each : pivot;
    }
    if (!pivot || !(part = pivot->link->part))
        return 0;
    TRY(part_related_xml(&cache, part, "pivotCacheDefinition"));
    Search search = {ctx, model->book, pivot->root, xml_child(cache, "x:cacheFields"), .doubt = NULL};
    *out = find_cell(&search, pivot, names, count);
    if (xml_boolean(cache, "invalid", false))
        *doubt = "it reads a pivot table that is out of date";
    else if (xml_child(cache, "x:cacheHierarchies"))
        *doubt = "its pivot table is on a cube";
    else if (!out->row)
        *doubt = search.doubt;
    return 0;
}
