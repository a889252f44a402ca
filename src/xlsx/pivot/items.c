/* The items of a pivot table's field: those that the file lists, those that are new, and their order. */
#include "calc/dates.h"
#include "text/xstring.h"
#include "xlsx/pivot/table.h"

typedef struct Sorted {
    PivotItem item;
    int rank;
    double number;
    const char *key;
} Sorted;

/* Excel's own lists, which come before other text. */
static int place_in_lists(Context *ctx, Slice text) {
    enum { LONGEST = sizeof "wednesday" };
    if (text.size >= LONGEST)
        return -1;
    return text_index(
        text_lower(ctx, slice_copy(ctx, text)),
        "sun mon tue wed thu fri sat sunday monday tuesday wednesday thursday friday saturday jan january "
        "feb february mar march apr april may jun june jul july aug august sep september oct october nov "
        "november dec december");
}

static int compare_sorted(const void *a, const void *b) {
    const Sorted *one = a, *other = b;
    if (one->rank != other->rank)
        return one->rank - other->rank;
    if (one->number != other->number)
        return one->number < other->number ? -1 : 1;
    return strcmp(one->key, other->key);
}

/* With `is_plain`, a text beyond ASCII gets no key. */
static int make_key(Sorted *sorted, const Pivot *pivot, const PivotField *field, bool is_plain) {
    static const int ranks[] = {
        [DATUM_NUMBER] = 0, [DATUM_TEXT] = 2, [DATUM_BOOLEAN] = 3, [DATUM_ERROR] = 4, [DATUM_EMPTY] = 5};
    const char *caption = sorted->item.caption;
    Datum value = caption ? of_text(slice_of(caption)) : field->members->list.items[sorted->item.member].value;
    if (xml_at(field->cached->node, "x:fieldGroup/x:rangePr"))
        value = of_number(sorted->item.member);
    sorted->rank = ranks[value.kind];
    sorted->key = "";
    if (value.kind != DATUM_TEXT) {
        sorted->number = value.kind == DATUM_ERROR ? (double)value.error : value.number;
        return 0;
    }
    sorted->number = xml_boolean(pivot->root, "customListSort", true) ? place_in_lists(pivot->ctx, text_of(value)) : -1;
    sorted->rank -= sorted->number >= 0;
    if (is_plain)
        sorted->key = collation_ascii_key(pivot->cache->collation, pivot->ctx, text_of(value));
    return is_plain ? 0 : collation_key(&sorted->key, pivot->cache->collation, pivot->ctx, text_of(value));
}

static int sort_items(const Pivot *pivot, PivotField *field, size_t from, bool descends) {
    size_t count = field->items.count - from;
    Sorted *sorted = NEW_ARRAY(pivot->ctx, Sorted, count);
    bool is_plain = true;
    NEED(sorted);
    for (size_t at = 0; at < count; at++) {
        sorted[at].item = field->items.items[from + at];
        TRY(make_key(&sorted[at], pivot, field, true));
        is_plain &= sorted[at].key != NULL;
    }
    for (size_t at = 0; !is_plain && at < count; at++)
        TRY(make_key(&sorted[at], pivot, field, false));
    list_sort(sorted, count, sizeof *sorted, compare_sorted);
    for (size_t at = 0; at < count; at++)
        field->items.items[from + at] = sorted[descends ? count - 1 - at : at].item;
    return 0;
}

static int load_subtotals(const Pivot *pivot, PivotField *field) {
    for (Aggregate each = 0; each < AGGREGATE_OWN; each++)
        if (xml_boolean(field->node, text_format(pivot->ctx, "%sSubtotal", aggregate_names[each].of_subtotal), false))
            TRY(LIST_ADD(pivot->ctx, &field->subtotals, each));
    if (field->subtotals.count || !xml_boolean(field->node, "defaultSubtotal", true))
        return 0;
    return LIST_ADD(pivot->ctx, &field->subtotals, AGGREGATE_OWN);
}

static int load_listed(bool *hides_any, const Pivot *pivot, PivotField *field) {
    const Members *members = field->members;
    EACH_NAMED (node, xml_child(field->node, "x:items"), "x:item") {
        uint64_t old = (uint64_t)xml_integer(node, "x", -1);
        uint32_t member = old < members->by_old.count ? members->by_old.items[old] : NO_INDEX;
        TRY(LIST_ADD(pivot->ctx, &field->by_old, member));
        if (member == NO_INDEX || field->places[member] != NO_INDEX)
            continue;
        PivotItem item = {member, node, xstring_text(pivot->ctx, xml_get(node, "n")), xml_boolean(node, "h", false),
                          .is_collapsed = !xml_boolean(node, "sd", true)};
        *hides_any |= item.is_hidden;
        field->places[member] = 0;
        TRY(LIST_ADD(pivot->ctx, &field->items, item));
    }
    return 0;
}

/* As in Excel, new items follow the others unless the field is sorted, and a field that hides some hides them too. */
int pivot_load_items(Pivot *pivot, PivotField *field) {
    bool hides_any = false, is_all_collapsed = true, has_new = false;
    if (field->members)
        return 0;
    TRY(pivot_members(&field->members, pivot->cache, field->cached));
    const Members *members = field->members;
    NEED(field->places = members_unplaced(members, pivot->ctx));
    TRY(load_subtotals(pivot, field));
    TRY(load_listed(&hides_any, pivot, field));
    size_t listed = field->items.count;
    EACH (item, &field->items)
        is_all_collapsed &= item->is_collapsed;
    bool hides_new = xml_boolean(field->node, "hideNewItems", false) ||
                     (hides_any && !xml_boolean(field->node, "includeNewItemsInFilter", false));
    for (uint32_t member = 0; member < members->list.count; member++) {
        if (field->places[member] != NO_INDEX)
            continue;
        has_new = true;
        TRY(LIST_ADD(pivot->ctx, &field->items,
                     (PivotItem){member, .is_hidden = hides_new, .is_collapsed = listed && is_all_collapsed}));
    }
    const char *order = text_or(xml_get(field->node, "sortType"), "manual");
    bool is_by_label = !text_equal(order, "manual") && !xml_child(field->node, "x:autoSortScope");
    /* An order that Excel made stands while nothing joins it, since it is that of its user's language. */
    if (is_by_label && (has_new || field->is_resorted))
        TRY(sort_items(pivot, field, 0, text_equal(order, "descending")));
    else if (has_new)
        TRY(sort_items(pivot, field, xml_at(field->cached->node, "x:fieldGroup/x:rangePr") ? 0 : listed, false));
    EACH (item, &field->items)
        field->places[item->member] = (uint32_t)(item - field->items.items);
    return 0;
}

uint32_t pivot_item_format(const PivotField *field, Datum value) {
    enum { SHORT_DATE = 14 };
    int64_t id = xml_integer(field->node, "numFmtId", 0);
    if (value.kind != DATUM_NUMBER)
        return 0;
    id = id > 0 ? id : field->cached->format;
    return id <= 0 && is_dated(value) ? SHORT_DATE : (uint32_t)MAX(id, 0);
}

const char *pivot_item_text(const Pivot *pivot, const PivotField *field, uint32_t member) {
    Workbook *book = pivot->cache->book;
    Datum value = field->members->list.items[member].value;
    const NumberFormat *format;
    BUFFER(text, pivot->ctx);
    if (pivot_item(field, member)->caption)
        return pivot_item(field, member)->caption;
    switch (value.kind) {
    case DATUM_NUMBER:
        if (!workbook_format_by_id(&format, book, pivot_item_format(field, value)))
            number_format_show(&text, format, value.number, book->date1904);
        return buffer_keep(&text, pivot->ctx);
    case DATUM_TEXT:
        return slice_copy(pivot->ctx, text_of(value));
    case DATUM_BOOLEAN:
        return value.number != 0 ? "TRUE" : "FALSE";
    case DATUM_ERROR:
        return error_spelling(value.error);
    default:
        return text_or(pivot->words.blank, "(blank)");
    }
}
