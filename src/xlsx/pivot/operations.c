/* The operations that add, change, refresh and delete pivot tables. */
#include "base/suggest.h"
#include "text/xstring.h"
#include "xlsx/pivot/design.h"
#include "xlsx/read/header.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/structure/groups.h"
#include "xlsx/structure/places.h"

static Table *find_pivot(const Sheet *sheet, const char *name) {
    EACH (pivot, &sheet->pivots)
        if (text_equal_caseless(xml_get((*pivot)->root, "name"), xstring_stored(sheet->book->ctx, name)))
            return *pivot;
    return NULL;
}

/* The name may be left out where the sheet has only one. */
static int take_pivot(Table **out, Step *step) {
    const char *name = json_string(step->op, "name", NULL);
    const Sheet *sheet = step->sheet;
    TextList names = {0};
    TRY(workbook_load_tables(step->book));
    bool is_only = !name && sheet->pivots.count == 1;
    *out = is_only ? sheet->pivots.items[0] : find_pivot(sheet, name);
    if (is_only || *out)
        return 0;
    EACH (each, &sheet->pivots)
        TRY(LIST_ADD(step->ctx, &names, text_or(xml_get((*each)->root, "name"), "")));
    const char *hint = suggest_hint(step->ctx, text_or(name, ""), "pivot tables", &names);
    if (!name)
        return FAIL(step->ctx, QUIRE_NOT_FOUND, hint, "\"%s\" has %zu pivot tables, so name is needed", sheet->name,
                    names.count);
    return FAIL(step->ctx, QUIRE_NOT_FOUND, hint, "\"%s\" has no pivot table \"%s\"", sheet->name,
                text_brief(step->ctx, name, 80));
}

static int find_family(PivotFamily *out, Context *ctx, Table *pivot) {
    PivotFamilies families;
    TRY(workbook_pivot_families(&families, ctx, pivot->sheet->book));
    EACH (family, &families) {
        EACH (table, &family->tables) {
            *out = *family;
            if (*table == pivot)
                return 0;
        }
    }
    return FAIL(ctx, QUIRE_CORRUPT, "Delete it, and add it again.", "the pivot table has no cache");
}

int workbook_list_pivot_cache(int64_t *id, Workbook *book, Part *cache) {
    Relationship *link;
    *id = MIN(xml_greatest(book->root, "x:pivotCache", "cacheId", 0), INT32_MAX) + 1;
    TRY(part_link(&link, book->package->main, "pivotCacheDefinition", cache));
    xml_build(book->ctx, xml_ensure(book->ctx, book->root, "x:pivotCaches"),
              "<x:pivotCache cacheId=\"%ld\" r:id=\"%s\"/>", *id, link->id);
    return 0;
}

/* Makes a cache of this definition, and the table's own. */
static int attach_cache(Table *pivot, XmlNode *definition) {
    Workbook *book = pivot->sheet->book;
    Context *ctx = book->ctx;
    Relationship *link;
    Part *cache;
    int64_t id;
    TRY(workbook_add_part(&cache, NULL, book->package->main, "pivotCacheDefinition",
                          "pivotCache/pivotCacheDefinition#.xml", "pivotCacheDefinition", definition));
    TRY(workbook_list_pivot_cache(&id, book, cache));
    xml_set_integer(ctx, pivot->root, "cacheId", id);
    TRY(part_unlink_kind(pivot->link->part, "pivotCacheDefinition"));
    TRY(part_link(&link, pivot->link->part, "pivotCacheDefinition", cache));
    xml_set(ctx, xml_get(pivot->root, "r:id") ? pivot->root : NULL, "r:id", link->id);
    return 0;
}

static bool regroups_in_place(const Json *op) {
    for (Zone zone = 0; zone < ZONE_VALUES; zone++)
        EACH_JSON (wish, json_get(op, zone_names[zone]))
            if (cJSON_IsNumber(json_get(wish, "group")) || text_equal(json_string(wish, "group", NULL), "none"))
                return true;
    return false;
}

/* A change to the cache is not to reach the other tables that share it. */
static int leave_family(Step *step, const PivotFamily *family, Table *pivot) {
    Context *ctx = step->ctx;
    PivotCache cache = {.ctx = ctx, .book = step->book, .family = &(PivotFamily){.tables = {&pivot, 1, 1}}};
    TRY(pivot_find_slicers(&cache));
    if (cache.slicers.count)
        return INVALID(step, "Add a new pivot table instead.",
                       "it shares its data with other pivot tables, and has a slicer");
    XmlNode *copy = xml_copy(ctx, family->root);
    xml_remove_children(copy, "x:extLst");
    xml_set(ctx, copy, "r:id", NULL);
    xml_set(ctx, copy, "xr:uid", NULL);
    xml_set(ctx, copy, "saveData", "0");
    xml_set(ctx, copy, "refreshOnLoad", "1");
    return attach_cache(pivot, copy);
}

/* A source has one row of headers, and all under it are records. */
static int refuse_units(Step *step, Sheet *sheet, Range source) {
    bool has_units;
    TRY(header_has_units(&has_units, sheet, source));
    if (!has_units)
        return 0;
    return INVALID(step, "Write the records alone to a new sheet with office_query's into, and take that instead.",
                   "row %u of \"%s\" holds units or further headings, and would be counted as a record",
                   source.first.row + 1, sheet->name);
}

static int set_source(Step *step, const PivotFamily *family, const char *text) {
    Context *ctx = step->ctx;
    XmlNode *holder = xml_child(family->root, "x:cacheSource");
    const Table *table = workbook_find_table(step->book, slice_of(text));
    const XmlNode *name = workbook_find_name(step->book, step->sheet, slice_of(text));
    Sheet *sheet = name ? name_scope(step->book, name) : NULL;
    Range range = {0};
    if (!table && !name) {
        TRY(workbook_cells(&sheet, &range, step->book, step->sheet, text));
        TRY(list_leave_totals_out(step, sheet, &range));
        TRY(refuse_units(step, sheet, range));
    }
    if (xml_child(family->root, "x:cacheHierarchies") || !holder)
        return INVALID(step, "Add a new pivot table instead.", "it is on a cube or the data model");
    xml_remove_children(holder, NULL);
    xml_set(ctx, holder, "type", "worksheet");
    xml_set(ctx, holder, "connectionId", NULL);
    XmlNode *source = xml_add(ctx, holder, "x:worksheetSource");
    xml_set(ctx, source, "ref", range.first.row ? range_text(ctx, range) : NULL);
    xml_set(ctx, source, "name", table ? table_name(table) : xml_get(name, "name"));
    xml_set(ctx, source, "sheet", sheet ? xstring_stored(ctx, sheet->name) : NULL);
    TRY(part_unlink_kind(family->part, "externalLinkPath"));
    return 0;
}

/* `source->sheet` stays NULL unless the family has one source, with cells. */
static int find_source(PivotSource *source, Context *ctx, const PivotFamily *family) {
    PivotSources sources;
    TRY(pivot_sources(&sources, ctx, family));
    *source = sources.count == 1 ? sources.items[0] : (PivotSource){0};
    return source->computed ? workbook_name_cells(&source->sheet, &source->range, family->book, source->computed) : 0;
}

/* All but the first record of each group would be counted under "(blank)". */
static int refuse_label_keys(const Design *design, const PivotSource *source) {
    Range body = source->range;
    body.first.row += !source->table || table_has_header(source->table);
    for (Zone zone = ZONE_ROWS; zone < ZONE_VALUES; zone++)
        EACH (wish, &design->wishes[zone]) {
            const CacheField *field = design->cache->fields.items[wish->field];
            if (field->base != NO_INDEX)
                field = design->cache->fields.items[field->base];
            if (field->column != NO_INDEX)
                TRY(list_refuse_label_key(design->step, source->sheet, body, body.first.column + field->column));
        }
    return 0;
}

static int redesign(Step *step, PivotCache *cache, const PivotSource *source, Pivot wanted) {
    Design design = {.step = step, .cache = cache};
    if (source->sheet)
        design.source = source->range;
    size_t count = cache->family->tables.count;
    TRY(pivot_cache_open(cache, source->sheet ? source : NULL, NULL));
    TRY(design_find_fields(&design));
    if (source->sheet)
        TRY(refuse_label_keys(&design, source));
    Pivot *pivots = pivots_open(cache);
    NEED(pivots);
    for (Pivot *pivot = pivots; pivot < pivots + count; pivot++) {
        TRY(pivot_load_fields(pivot));
        if (pivot->table == wanted.table) {
            design.pivot = pivot;
            pivot->is_new = wanted.is_new;
            pivot->corner = wanted.corner;
            TRY(design_arrange(&design));
        }
        TRY(pivot_load(pivot));
    }
    NEED(design.pivot);
    if (!design.pivot->values.count && !design.pivot->rows.levels && !design.pivot->columns.levels)
        return INVALID(step, "Give it rows, columns or values.", "the pivot table would be empty");
    TRY(design_choose_items(&design));
    return pivots_refresh(pivots, cache, source, NULL, count > 1 ? step->book->result : NULL);
}

/* `wanted` says which table, where, and whether it is new. */
static int apply_design(Step *step, Pivot wanted) {
    SCRATCH(memory, step->ctx);
    const char *text = json_string(step->op, "source", NULL);
    PivotFamily family;
    PivotSource source;
    TRY(find_family(&family, &memory, wanted.table));
    if (family.tables.count > 1 && (text || regroups_in_place(step->op))) {
        TRY(leave_family(step, &family, wanted.table));
        TRY(find_family(&family, &memory, wanted.table));
    }
    if (text)
        TRY(set_source(step, &family, text));
    TRY(find_source(&source, &memory, &family));
    if (source.sheet && source.sheet == wanted.table->sheet && range_contains(source.range, wanted.corner))
        return INVALID(step, "Pick an empty place, such as a new sheet.", "%s lies in the source",
                       address_text(&memory, wanted.corner));
    PivotCache cache = {.ctx = &memory, .book = step->book, .family = &family};
    int status = redesign(step, &cache, &source, wanted);
    if (status == STOP)
        return INVALID(step,
                       "Give it a source with a header over each column, and an empty place such as a new sheet. Its "
                       "formulas need values.",
                       "the pivot table cannot be made: %s", cache.obstacle);
    TRY(status);
    json_add_string(step->ctx, step->change, "name", xstring_text(step->ctx, xml_get(wanted.table->root, "name")));
    step_report(step, wanted.table->range);
    return 0;
}

static int refuse_taken_name(Step *step, const char *name, const Table *self) {
    const Table *other = find_pivot(step->sheet, name);
    return other && other != self ? INVALID(step, "Pick another name.", "the sheet has a pivot table %s already", name)
                                  : 0;
}

/* Its cache holds no records: Excel reads them from the source on opening. */
int xlsx_add_pivot_table(Step *step) {
    Context *ctx = step->ctx;
    Table *table = NEW(ctx, Table);
    const char *name = json_string(step->op, "name", NULL);
    Range place;
    Part *part;
    NEED(table);
    TRY(step_range(&place, step, "at"));
    TRY(workbook_catch_up(step->book));
    for (int64_t id = MIN(xml_greatest(step->book->root, "x:pivotCache", "cacheId", 0), INT32_MAX) + 1; !name; id++) {
        name = text_format(ctx, "PivotTable%" PRId64, id);
        name = find_pivot(step->sheet, name) ? NULL : name;
    }
    TRY(refuse_taken_name(step, name, NULL));
    *table = (Table){.sheet = step->sheet, .range = range_of(place.first)};
    TRY(workbook_add_part(
        &part, &table->link, step->sheet->part, "pivotTable", "pivotTables/pivotTable#.xml", "pivotTable",
        xml_build(ctx, NULL,
                  "<x:pivotTableDefinition name=\"%s\" cacheId=\"0\" dataCaption=\"Values\" updatedVersion=\"6\" "
                  "minRefreshableVersion=\"3\" useAutoFormatting=\"1\" createdVersion=\"6\" indent=\"0\">"
                  "<x:pivotTableStyleInfo name=\"PivotStyleLight16\" showRowHeaders=\"1\" showColHeaders=\"1\" "
                  "showRowStripes=\"0\" showColStripes=\"0\" showLastColumn=\"1\"/></x:pivotTableDefinition>",
                  xstring_stored(ctx, name))));
    TRY(part_xml(&table->root, part));
    TRY(attach_cache(
        table,
        xml_build(
            ctx, NULL,
            "<x:pivotCacheDefinition saveData=\"0\" refreshOnLoad=\"1\" createdVersion=\"6\" refreshedVersion=\"6\" "
            "minRefreshableVersion=\"3\"><x:cacheSource/></x:pivotCacheDefinition>")));
    TRY(LIST_ADD(ctx, &step->sheet->pivots, table));
    return apply_design(step, (Pivot){.table = table, .corner = place.first, .is_new = true});
}

int xlsx_set_pivot_table(Step *step) {
    Table *table;
    Range place = {0};
    TRY(take_pivot(&table, step));
    if (json_count(step->op) == (size_t) !!json_get(step->op, "name") + !!json_get(step->op, "sheet"))
        return INVALID(step, "Give what is to change. refresh_pivot_tables needs nothing.",
                       "there is nothing to change");
    if (json_get(step->op, "at"))
        TRY(step_range(&place, step, "at"));
    else if (json_get(step->op, "filters"))
        place = pivot_whole_range(table);
    /* Its old design is not refreshed on the way. */
    table->is_being_changed = true;
    TRY(workbook_catch_up(step->book));
    table->is_being_changed = false;
    return apply_design(step, (Pivot){.table = table, .corner = place.first});
}

int xlsx_refresh_pivot_tables(Step *step) {
    SCRATCH(memory, step->ctx);
    PivotFamilies families;
    size_t count = 0;
    TRY(workbook_catch_up(step->book));
    TRY(workbook_pivot_families(&families, &memory, step->book));
    EACH (family, &families) {
        PivotSource source;
        family->is_wanted = true;
        TRY(find_source(&source, &memory, family));
        TRY(pivot_refresh(family, source.sheet ? &source : NULL, NULL, step->book->result));
        count += pivot_is_out_of_date(family) ? 0 : family->tables.count;
    }
    json_add_count(step->ctx, step->change, "refreshed", count);
    return 0;
}

int pivot_delete(Table *pivot) {
    Sheet *sheet = pivot->sheet;
    Workbook *book = sheet->book;
    TRY(sheet_mark_edited(sheet, pivot_whole_range(pivot))); /* GETPIVOTDATA reads the pivot table, not its cells. */
    part_unlink(sheet->part, pivot->link);
    for (size_t index = sheet->pivots.count; index-- > 0;)
        if (sheet->pivots.items[index] == pivot)
            LIST_REMOVE(&sheet->pivots, index);
    const char *id = text_or(xml_get(pivot->root, "cacheId"), "");
    EACH (each, &book->sheets)
        EACH (other, &(*each)->pivots)
            if (text_equal(xml_get((*other)->root, "cacheId"), id))
                return 0;
    XmlNode *list = xml_child(book->root, "x:pivotCaches"),
            *cache = xml_child_with(list, "x:pivotCache", "cacheId", id);
    Relationship *link;
    TRY(part_relationship(&link, book->package->main, xml_get(cache, "r:id")));
    if (link)
        part_unlink(book->package->main, link);
    xml_remove(cache);
    list_recount(book->ctx, list);
    return 0;
}

int xlsx_delete_pivot_table(Step *step) {
    Table *pivot;
    bool keeps_values = json_boolean(step->op, "keep_values", false);
    TRY(take_pivot(&pivot, step));
    if (keeps_values)
        TRY(sheet_require_values(step->sheet, pivot->range, "to keep"));
    step_report(step, pivot->range);
    TRY(pivot_delete(pivot));
    if (keeps_values)
        return 0;
    if (table_filter_range(pivot).first.row)
        TRY(sheet_clear(step->sheet, table_filter_range(pivot), true));
    return sheet_clear(step->sheet, pivot->range, true);
}
