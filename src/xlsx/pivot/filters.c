/* Which records a pivot table counts: by its hidden items and report filters, by rules on labels and dates, and then
 * by rules on the totals, which hold among the items of each outer item apart. */
#include "base/number.h"
#include "calc/dates.h"
#include "text/xstring.h"
#include "xlsx/pivot/table.h"

#include <math.h>

/* Their names are the ends of a filter's type, after "caption", "value" or "date". */
typedef enum Test { IS_EQUAL, IS_GREATER, IS_AT_LEAST, IS_LESS, IS_AT_MOST, IS_BETWEEN, BEGINS, ENDS, CONTAINS } Test;

typedef struct Rule {
    PivotField *field;
    Test test;
    bool is_negated;
    const char *texts[2];
    double numbers[2];

    /* Of a rule on the totals. */
    const PivotValue *value;
    const char *best; /* "count", "percent" or "sum", if it keeps the top or the bottom items. */
    bool is_top;
} Rule;

static bool read_test(Rule *rule, const char *name) {
    rule->is_negated = text_starts(name, "Not");
    name += rule->is_negated ? strlen("Not") : 0;
    int test = text_index(name, "Equal GreaterThan GreaterThanOrEqual LessThan LessThanOrEqual Between BeginsWith "
                                "EndsWith Contains");
    if (test < 0)
        test = text_index(name, "Equal NewerThan NewerThanOrEqual OlderThan OlderThanOrEqual");
    rule->test = (Test)test;
    return test >= 0;
}

static void read_operands(Rule *rule, Context *ctx, const XmlNode *node) {
    const XmlNode *custom = xml_find(node, "x:customFilter");
    for (size_t at = 0; at < 2; at++, custom = xml_next(custom, NULL)) {
        const char *stored = text_or(xml_get(custom, "val"), xml_get(xml_find(node, "x:filter"), "val"));
        rule->texts[at] =
            xstring_text(ctx, text_or(xml_get(node, at ? "stringValue2" : "stringValue1"), text_or(stored, "")));
        if (!number_parse(&rule->numbers[at], slice_of(text_or(stored, rule->texts[at]))))
            rule->numbers[at] = NAN;
    }
}

/* `orders` tell how a value compares with the two operands. */
static bool order_passes(const Rule *rule, const int orders[2]) {
    const bool results[] = {!orders[0],    orders[0] > 0,  orders[0] >= 0,
                            orders[0] < 0, orders[0] <= 0, orders[0] >= 0 && orders[1] <= 0};
    return (rule->test <= IS_BETWEEN && results[rule->test]) != rule->is_negated;
}

static bool number_passes(const Rule *rule, double number) {
    return order_passes(rule, (int[]){numbers_compare(number, rule->numbers[0]),
                                      rule->test == IS_BETWEEN ? numbers_compare(number, rule->numbers[1]) : 0});
}

static int filter_labels(Pivot *pivot, const Rule *rule) {
    const char *pattern = text_format(pivot->ctx, "%s%s%s", rule->test >= ENDS ? "*" : "", rule->texts[0],
                                      rule->test == BEGINS || rule->test == CONTAINS ? "*" : "");
    EACH (item, &rule->field->items) {
        Datum value = rule->field->members->list.items[item->member].value;
        Slice label = slice_of(pivot_item_text(pivot, rule->field, item->member));
        int orders[2];
        if (value.kind == DATUM_NUMBER && rule->test <= IS_BETWEEN && !isnan(rule->numbers[0])) {
            item->is_filtered |= !number_passes(rule, value.number);
        } else if (rule->test == IS_EQUAL || rule->test > IS_BETWEEN) {
            item->is_filtered |= wildcards_match(slice_of(pattern), label, false) == rule->is_negated;
        } else {
            for (size_t at = 0; at < 2; at++)
                TRY(collation_compare(&orders[at], pivot->cache->collation, label, slice_of(rule->texts[at])));
            item->is_filtered |= !order_passes(rule, orders);
        }
    }
    return 0;
}

static int find_today(double *out, PivotCache *cache) {
    PivotFormula *formula;
    Datum today;
    TRY(pivot_formula_open(&formula, cache, "TODAY()"));
    NEED(formula);
    TRY(pivot_formula_value(&today, cache, formula, NULL, NULL));
    *out = today.number;
    return 0;
}

/* The days of "lastMonth" and its kin, as a rule. Its test stays as it is for any other type. */
static int read_period(Rule *rule, PivotCache *cache, const char *type) {
    static const int months[] = {0, 1, 3, 12};
    bool date1904 = cache->book->date1904;
    int day = text_index(type, "yesterday today tomorrow"),
        turn = text_index(slice_copy(cache->ctx, (Slice){type, strnlen(type, 4)}), "last this next");
    int unit = turn < 0 ? -1 : text_index(type + 4, "Week Month Quarter Year");
    double today, *days = rule->numbers;
    Moment now = {0};
    if (day < 0 && unit < 0 && !text_equal(type, "yearToDate"))
        return pivot_refuse(cache, "it has a filter of the kind %s", type);
    TRY(find_today(&today, cache));
    date_from_serial(&now, today, date1904, 1000);
    rule->test = IS_BETWEEN;
    days[0] = day < 0 ? date_serial(now.year, 1, 1, date1904) : today + day - 1;
    days[1] = day < 0 ? today : days[0];
    if (unit == 0) {
        days[0] = today - now.weekday + 7 * (turn - 1);
        days[1] = days[0] + 6;
    } else if (unit > 0) {
        int first = now.month - (now.month - 1) % months[unit] + months[unit] * (turn - 1);
        days[0] = date_serial(now.year, first, 1, date1904);
        days[1] = date_serial(now.year, first + months[unit], 0, date1904);
    }
    return 0;
}

static int filter_dates(Pivot *pivot, Rule *rule, const XmlNode *node, const char *type) {
    PivotCache *cache = pivot->cache;
    const CacheField *field = rule->field->cached;
    const Datum *values = field->base == NO_INDEX ? field->values : cache->fields.items[field->base]->values;
    int quarter = text_index(type, "Q1 Q2 Q3 Q4") + 1,
        month = text_index(type, "M1 M2 M3 M4 M5 M6 M7 M8 M9 M10 M11 M12") + 1;
    bool is_given = text_starts(type, "date") && read_test(rule, type + strlen("date"));
    bool is_by_days = !is_given || xml_boolean(xml_find(node, "x15:pivotFilter"), "useWholeDay", false);
    if (!is_given && !quarter && !month)
        TRY(read_period(rule, cache, type));
    for (uint32_t record = 0; record < cache->records; record++) {
        double date = values[record].number;
        Moment at;
        if (values[record].kind != DATUM_NUMBER || !date_from_serial(&at, date, cache->book->date1904, 1000))
            pivot->passes[record] &= rule->is_negated;
        else if (quarter || month)
            pivot->passes[record] &= at.month == month || (at.month + 2) / 3 == quarter;
        else
            pivot->passes[record] &= number_passes(rule, is_by_days ? floor(date) : date);
    }
    return 0;
}

typedef struct Ranked {
    Branch *branch;
    double number;
} Ranked;

static int compare_ranked(const void *a, const void *b) {
    double one = ((const Ranked *)a)->number, other = ((const Ranked *)b)->number;
    return (one > other) - (one < other);
}

/* Items are taken from the best on, until there are enough. Those that tie with the last are taken too. */
static void keep_best(const Rule *rule, Ranked *ranked, size_t count) {
    double wanted = rule->numbers[0], total = 0, reached = 0, last = NAN;
    list_sort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t at = 0; at < count; at++)
        total += ranked[at].number;
    if (text_equal(rule->best, "percent"))
        wanted *= total / 100;
    for (size_t at = 0; at < count; at++) {
        const Ranked *next = &ranked[rule->is_top ? count - 1 - at : at];
        if (at && numbers_compare(reached, wanted) >= 0 && numbers_compare(next->number, last))
            break;
        next->branch->is_dropped = false;
        last = next->number;
        reached += text_equal(rule->best, "count") ? 1 : last;
    }
}

static int judge_branches(Pivot *pivot, const Rule *rule, const Branch *parent) {
    bool is_rows = rule->field->axis == &pivot->rows;
    LIST(Ranked) ranked = {0};
    EACH (child, &parent->children) {
        Datum total;
        if ((*child)->depth < rule->field->depth) {
            TRY(judge_branches(pivot, rule, *child));
            continue;
        }
        TRY(pivot_total(&total, pivot, is_rows ? *child : pivot->rows.root, is_rows ? pivot->columns.root : *child,
                        rule->value, AGGREGATE_OWN));
        (*child)->is_dropped = rule->best || total.kind == DATUM_ERROR || !number_passes(rule, total.number);
        if (rule->best && total.kind == DATUM_NUMBER)
            TRY(LIST_ADD(pivot->ctx, &ranked, (Ranked){*child, total.number}));
    }
    keep_best(rule, ranked.items, ranked.count);
    return 0;
}

static int filter_totals(Pivot *pivot, Rule *rule, int64_t value) {
    const PivotField *field = rule->field;
    if (!field->axis || (uint64_t)value >= pivot->values.count)
        return 0;
    rule->value = &pivot->values.items[value];
    TRY(pivot_tally(pivot));
    TRY(judge_branches(pivot, rule, field->axis->root));
    for (uint32_t record = 0; record < pivot->cache->records; record++)
        if (pivot->passes[record])
            pivot->passes[record] = !branch_at(field->axis->leaves[record], field->depth)->is_dropped;
    return 0;
}

static int apply_filter(Pivot *pivot, const XmlNode *node, bool is_for_totals) {
    const char *type = text_or(xml_get(node, "type"), "");
    const XmlNode *best = xml_find(node, "x:top10");
    Rule rule = {.field = pivot_field_at(pivot, node, "fld")};
    bool is_best = text_in(type, "count percent sum"), is_on_totals = is_best || text_starts(type, "value");
    if (!rule.field || !rule.field->is_filtering || rule.field->page || is_on_totals != is_for_totals)
        return 0;
    read_operands(&rule, pivot->ctx, node);
    if (is_best)
        rule = (Rule){rule.field, .numbers = {xml_number(best, "val", 10)}, .best = type,
                      .is_top = xml_boolean(best, "top", true)};
    if (is_best || (is_on_totals && read_test(&rule, type + strlen("value"))))
        return filter_totals(pivot, &rule, xml_integer(node, "iMeasureFld", 0));
    if (text_starts(type, "caption") && read_test(&rule, type + strlen("caption")))
        return filter_labels(pivot, &rule);
    return filter_dates(pivot, &rule, node, type);
}

static void filter_items(Pivot *pivot, const PivotField *field) {
    for (uint32_t record = 0; record < pivot->cache->records; record++) {
        const PivotItem *item = pivot_item(field, field->members->of_record[record]);
        if (field->chosen == NO_INDEX ? item->is_hidden || item->is_filtered : item->member != field->chosen)
            pivot->passes[record] = false;
    }
}

/* Before Excel 2007, a field itself said that it shows its top items. */
static int apply_auto_show(Pivot *pivot, PivotField *field) {
    EACH_CHILD (node, xml_child(pivot->root, "x:filters"))
        if (pivot_field_at(pivot, node, "fld") == field)
            return 0;
    Rule rule = {field, .numbers = {xml_number(field->node, "itemPageCount", 10)}, .best = "count",
                 .is_top = xml_boolean(field->node, "topAutoShow", true)};
    return filter_totals(pivot, &rule, xml_integer(field->node, "rankBy", 0));
}

int pivot_summarise(Pivot *pivot) {
    const XmlNode *filters = xml_child(pivot->root, "x:filters");
    PivotField *end = pivot->fields + pivot->cache->fields.count;
    NEED(pivot->passes = NEW_ARRAY(pivot->ctx, bool, pivot->cache->records));
    memset(pivot->passes, true, pivot->cache->records);
    EACH_NAMED (node, filters, "x:filter")
        TRY(apply_filter(pivot, node, false));
    for (PivotField *field = pivot->fields; field < end; field++)
        if (field->is_filtering)
            filter_items(pivot, field);
    EACH_NAMED (node, filters, "x:filter")
        TRY(apply_filter(pivot, node, true));
    for (PivotField *field = pivot->fields; field < end; field++)
        if (xml_boolean(field->node, "autoShow", false))
            TRY(apply_auto_show(pivot, field));
    return pivot_tally(pivot);
}
