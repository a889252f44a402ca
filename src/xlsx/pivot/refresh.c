/* The steps of a refresh, and the mark of a pivot table that could not have one. */
#include "text/xstring.h"
#include "xlsx/pivot/table.h"

Pivot *pivots_open(PivotCache *cache) {
    Pivot *pivots = NEW_ARRAY(cache->ctx, Pivot, cache->family->tables.count);
    for (size_t index = 0; pivots && index < cache->family->tables.count; index++) {
        Table *table = cache->family->tables.items[index];
        pivots[index] = (Pivot){.ctx = cache->ctx, .cache = cache, .table = table, .root = table->root};
    }
    return pivots;
}

/* Takes the place of the entry that the table has already. */
static void report(Json *result, const Table *table, const char *obstacle) {
    Context *ctx = table->sheet->book->ctx;
    const char *name = xstring_text(ctx, text_or(xml_get(table->root, "name"), ""));
    if (!result)
        return;
    Json *list = json_array_at(ctx, result, "pivot_tables"), *entry = NULL;
    EACH_JSON (earlier, list)
        if (text_equal(json_string(earlier, "name", NULL), name) &&
            text_equal(json_string(earlier, "sheet", NULL), table->sheet->name))
            entry = earlier;
    json_remove(list, entry);
    entry = json_add_object(ctx, list, NULL);
    json_add_string(ctx, entry, "sheet", table->sheet->name);
    json_add_string(ctx, entry, "name", name);
    json_add_string(ctx, entry, "range", range_text(ctx, table->range));
    json_add_string(ctx, entry, "out_of_date", obstacle);
}

/* An item that the source no longer has goes, unless a table's choices name it or it is to show all its items. */
static void keep_named_items(Pivot *pivot) {
    bool keeps_missing = xml_integer(pivot->cache->family->root, "missingItemsLimit", 1) != 0;
    for (PivotField *field = pivot->fields; field < pivot->fields + pivot->cache->fields.count; field++) {
        bool shows_all = field->axis && keeps_missing && xml_boolean(field->node, "showAll", true);
        bool is_choice = field->is_filtering && !xml_boolean(field->node, "includeNewItemsInFilter", false),
             hides_any = false;
        bool is_any_hidden_there = false;
        EACH (item, &field->items) {
            hides_any |= item->is_hidden;
            is_any_hidden_there |= item->is_hidden && field->members->list.items[item->member].is_used;
        }
        EACH (item, &field->items) {
            bool is_named =
                item->is_hidden ? field->is_filtering && (!is_choice || !is_any_hidden_there) : is_choice && hides_any;
            field->members->list.items[item->member].is_kept |=
                item->node && (shows_all || is_named || item->member == field->chosen);
        }
    }
    EACH (value, &pivot->values)
        if (value->base && pivot_has_item(value->base, value->base_item))
            value->base->members->list.items[value->base_item].is_kept = true;
}

static int plan(Pivot *pivot) {
    if (!pivot->rows.levels && !pivot->columns.levels && !pivot->values.count && !pivot->pages.count)
        return 0;
    TRY(pivot_summarise(pivot));
    TRY(pivot_lay_out(pivot));
    TRY(pivot_read_former(pivot));
    return pivot_paint(pivot);
}

static int note_fresh(const PivotFamily *family, const PivotSource *source) {
    Workbook *book = family->book;
    const Sheet *sheet = source->sheet;
    FreshPivot fresh = {family->root, sheet, source->range, .edits = sheet->edited.count, .shifts = book->shifts.count};
    if (fresh.edits)
        fresh.latest = sheet->edited.items[fresh.edits - 1];
    EACH (each, &book->fresh_pivots) {
        if (each->cache == fresh.cache) {
            *each = fresh;
            return 0;
        }
    }
    return LIST_ADD(book->ctx, &book->fresh_pivots, fresh);
}

int pivots_refresh(Pivot *pivots, PivotCache *cache, const PivotSource *source, const LiveValues *live, Json *result) {
    size_t count = cache->family->tables.count;
    Pivot *end = pivots + count;
    bool was_out_of_date = pivot_is_out_of_date(cache->family);
    for (Pivot *pivot = pivots; pivot < end; pivot++)
        keep_named_items(pivot);
    for (Pivot *pivot = pivots; pivot < end; pivot++)
        TRY(plan(pivot));
    for (Pivot *pivot = pivots; pivot < end; pivot++)
        if (pivot->body)
            TRY(pivot_check_room(pivot, pivots, count, live));
    TRY(note_fresh(cache->family, source));
    TRY(pivot_cache_write(cache));
    for (Pivot *pivot = pivots; pivot < end; pivot++) {
        if (pivot->body)
            TRY(pivot_vacate(pivot));
        TRY(pivot_write_definition(pivot));
    }
    for (Pivot *pivot = pivots; pivot < end; pivot++) {
        if (!pivot->body)
            continue;
        TRY(pivot_write_cells(pivot));
        TRY(pivot_stretch_followers(pivot));
        TRY(pivot_follow_renamed_fields(pivot));
        if (was_out_of_date)
            TRY(pivot_mark_touched(pivot->table, pivot_whole_range(pivot->table)));
        report(result, pivot->table, NULL);
    }
    return context_check(cache->ctx);
}

int pivot_mark_out_of_date(const PivotFamily *family, const char *reason, Json *result) {
    Context *ctx = family->book->ctx;
    bool was_marked = pivot_is_out_of_date(family);
    if (was_marked && !family->is_wanted)
        return 0;
    xml_set(ctx, family->root, "invalid", "1");
    /* Excel is not made to fetch outside data unasked. */
    if (xml_at(family->root, "x:cacheSource/x:worksheetSource") &&
        !xml_get(xml_find(family->root, "x:worksheetSource"), "r:id"))
        xml_set(ctx, family->root, "refreshOnLoad", "1");
    EACH (table, &family->tables) {
        report(result, *table, reason);
        if (!was_marked)
            TRY(pivot_mark_touched(*table, pivot_whole_range(*table)));
    }
    return 0;
}

void workbook_warn_of_stale_pivots(const Workbook *book) {
    const char *said = NULL;
    EACH_JSON (entry, json_get(book->result, "pivot_tables")) {
        const char *reason = json_string(entry, "out_of_date", NULL);
        if (text_equal(reason, said))
            json_set(entry, "out_of_date", json_new_boolean(book->ctx, true));
        said = text_or(reason, said);
    }
    if (said)
        context_warn(book->ctx, "stale_pivot", "Some pivot tables are out of date: pivot_tables says why.");
}

static int load_and_refresh(PivotCache *cache, const PivotSource *source, const LiveValues *live, Json *result) {
    TRY(pivot_cache_open(cache, source, live));
    Pivot *pivots = pivots_open(cache);
    NEED(pivots);
    for (size_t index = 0; index < cache->family->tables.count; index++) {
        TRY(pivot_load_fields(&pivots[index]));
        TRY(pivot_load(&pivots[index]));
    }
    return pivots_refresh(pivots, cache, source, live, result);
}

int pivot_refresh(const PivotFamily *family, const PivotSource *source, const LiveValues *live, Json *result) {
    SCRATCH(memory, family->book->ctx);
    PivotCache cache = {.ctx = &memory, .book = family->book, .family = family};
    int status = load_and_refresh(&cache, source, live, result);
    return status == STOP ? pivot_mark_out_of_date(family, cache.obstacle, result) : status;
}
