/* The groups of a pivot field: ranges of numbers, parts of dates, and items that were put together by name.
 *
 * Ranges and dates have a first group for what lies below the start, and a last for what lies past the end. A label
 * that the file has is kept, since it is in its writer's language. */
#include "base/number.h"
#include "calc/dates.h"
#include "xlsx/pivot/cache.h"

#include <math.h>

enum { MOST_GROUPS = 32767, LEAP_YEAR = 2000 };

typedef enum Unit { BY_RANGE, BY_SECONDS, BY_MINUTES, BY_HOURS, BY_DAYS, BY_MONTHS, BY_QUARTERS, BY_YEARS } Unit;

typedef struct Grouping {
    PivotCache *cache;
    CacheField *field;
    const CacheField *base;
    const XmlNode *rule;
    Unit unit;
    bool is_stepped; /* Its groups are steps from the start, and not parts of the calendar. */
    bool is_whole, has_blank, has_moved;
    uint32_t count; /* Less the first and the last. */
    int first_year, old_first_year;
    TextList old_labels;
} Grouping;

static Moment moment_of(const Grouping *job, double serial) {
    Moment moment = {0};
    date_from_serial(&moment, serial, job->cache->book->date1904, 1000);
    return moment;
}

static double stored_limit(const Grouping *job, const char *number, const char *date) {
    double limit = xml_number(job->rule, number, 0);
    const char *text = xml_get(job->rule, date);
    if (text)
        date_parse_iso(&limit, slice_of(text_starts(text, "1899-12-3") && text[10] ? text + 11 : text),
                       job->cache->book->date1904);
    return limit;
}

static int find_limits(Grouping *job) {
    Ranging *ranging = &job->field->ranging;
    double least = INFINITY, greatest = -INFINITY;
    *ranging = (Ranging){stored_limit(job, "startNum", "startDate"), stored_limit(job, "endNum", "endDate"),
                         xml_number(job->rule, "groupInterval", 1)};
    Ranging old = *ranging;
    job->old_first_year = moment_of(job, ranging->start).year;
    for (const Datum *value = job->base->values; value < job->base->values + job->cache->records; value++) {
        job->has_blank |= !value->kind;
        if (value->kind && (value->kind != DATUM_NUMBER || (job->unit && !moment_of(job, value->number).year)))
            return pivot_refuse(job->cache, "\"%s\" is grouped, and not all its values are %s", job->base->name,
                                job->unit ? "dates" : "numbers");
        least = value->kind ? fmin(least, value->number) : least;
        greatest = value->kind ? fmax(greatest, value->number) : greatest;
        job->is_whole &= value->number == floor(value->number);
    }
    if (least <= greatest && xml_boolean(job->rule, "autoStart", true))
        ranging->start = least;
    if (least <= greatest && xml_boolean(job->rule, "autoEnd", true))
        ranging->end = greatest + (job->unit && greatest == floor(greatest));
    ranging->end = fmax(ranging->end, ranging->start);
    job->is_whole &= ranging->start == floor(ranging->start) && ranging->step == floor(ranging->step);
    job->has_moved = old.start != ranging->start || old.end != ranging->end;
    job->first_year = moment_of(job, ranging->start).year;
    return 0;
}

static double steps_to(const Grouping *job, double number) {
    const Ranging *ranging = &job->field->ranging;
    return number_to_15_digits((number - (job->unit ? floor(ranging->start) : ranging->start)) / ranging->step);
}

static int count_groups(Grouping *job) {
    static const uint32_t counts[] = {0, 60, 60, 24, 366, 12, 4};
    const Ranging *ranging = &job->field->ranging;
    job->is_stepped = job->unit == BY_RANGE || (job->unit == BY_DAYS && ranging->step > 1);
    double count =
        job->unit == BY_YEARS ? moment_of(job, ranging->end).year - job->first_year + 1.0 : counts[job->unit];
    if (job->is_stepped)
        count = fmax(ceil(steps_to(job, ranging->end)), 1);
    if (!(ranging->step > 0) || !(count >= 1 && count <= MOST_GROUPS))
        return pivot_refuse(job->cache, "\"%s\" would have more than %d groups", job->base->name, MOST_GROUPS);
    job->count = (uint32_t)count;
    return 0;
}

static uint32_t group_at(const Grouping *job, Datum value) {
    const Ranging *ranging = &job->field->ranging;
    if (!value.kind || value.number < ranging->start - (job->unit ? 1e-6 : 0))
        return 0;
    if (job->unit ? floor(value.number) > ranging->end : steps_to(job, value.number) > job->count)
        return job->count + 1;
    if (job->is_stepped)
        return MIN((uint32_t)fmax(steps_to(job, value.number), 0) + 1, job->count);
    Moment at = moment_of(job, value.number);
    const int places[] = {
        [BY_SECONDS] = at.second + 1,
        [BY_MINUTES] = at.minute + 1,
        [BY_HOURS] = at.hour + 1,
        [BY_DAYS] = (int)(date_serial(LEAP_YEAR, at.month, at.day, false) - date_serial(LEAP_YEAR, 1, 0, false)),
        [BY_MONTHS] = at.month,
        [BY_QUARTERS] = (at.month + 2) / 3,
        [BY_YEARS] = at.year - job->first_year + 1};
    return MIN((uint32_t)MAX(places[job->unit], 1), job->count);
}

static const char *shown(const Grouping *job, const char *code, double number) {
    Context *ctx = job->cache->ctx;
    NumberFormat format;
    BUFFER(text, ctx);
    if (!code)
        number_add_as_text(&text, number);
    else if (!number_format_parse(&format, ctx, code))
        number_format_show(&text, &format, number, job->cache->book->date1904);
    return buffer_keep(&text, ctx);
}

static const char *limit_text(const Grouping *job, double number) {
    return shown(job, job->unit ? "m/d/yyyy" : NULL, number);
}

static const char *step_label(const Grouping *job, uint32_t group) {
    const Ranging *ranging = &job->field->ranging;
    double from = ranging->start + (group - 1) * ranging->step, to = from + ranging->step;
    if (job->unit)
        to = group == job->count ? ranging->end : to - 1;
    else if (job->is_whole && (group < job->count || ranging->end < to))
        to--;
    return text_format(job->cache->ctx, "%s%s%s", limit_text(job, from), job->unit ? " - " : "-", limit_text(job, to));
}

/* Like the file's first, which may be "2010年". */
static const char *year_label(const Grouping *job, uint32_t group) {
    Context *ctx = job->cache->ctx;
    const char *model = job->old_labels.count > 2 ? job->old_labels.items[1] : "";
    const char *digits = strstr(model, text_format(ctx, "%d", job->old_first_year));
    int year = job->first_year + (int)group - 1;
    if (!digits || job->old_first_year < 1000)
        return text_format(ctx, "%d", year);
    return text_format(ctx, "%.*s%d%s", (int)(digits - model), model, year, digits + 4);
}

static const char *calendar_label(const Grouping *job, uint32_t group) {
    bool date1904 = job->cache->book->date1904;
    switch (job->unit) {
    case BY_HOURS:
        return shown(job, "h AM/PM", (group - 1) / 24.0);
    case BY_DAYS:
        return shown(job, "d-mmm", date_serial(LEAP_YEAR, 1, group, date1904));
    case BY_MONTHS:
        return shown(job, "mmm", date_serial(LEAP_YEAR, (int)group, 1, date1904));
    case BY_QUARTERS:
        return text_format(job->cache->ctx, "Qtr%u", group);
    case BY_YEARS:
        return year_label(job, group);
    default:
        return text_format(job->cache->ctx, ":%02u", group - 1);
    }
}

static const char *group_label(const Grouping *job, uint32_t group) {
    Context *ctx = job->cache->ctx;
    const Ranging *ranging = &job->field->ranging;
    bool is_inner = group && group <= job->count, is_fixed = is_inner && !job->is_stepped && job->unit != BY_YEARS;
    const char *old = job->old_labels.count == job->count + 2 ? job->old_labels.items[group] : NULL;
    if (!group && job->has_blank && job->base == job->field)
        return old && *old != '<' ? old : "(blank)";
    if (old && (is_fixed || !job->has_moved) && (group || *old == '<'))
        return old;
    if (!group)
        return text_format(ctx, "<%s", limit_text(job, ranging->start));
    if (!is_inner)
        return text_format(ctx, ">%s",
                           limit_text(job, job->unit ? ranging->end : ranging->start + job->count * ranging->step));
    return job->is_stepped ? step_label(job, group) : calendar_label(job, group);
}

static int list_groups(Grouping *job) {
    Context *ctx = job->cache->ctx;
    Members *groups = &job->field->groups;
    Map by_label = {0};
    for (uint32_t group = 0; group < job->count + 2; group++)
        TRY(LIST_ADD(ctx, &groups->list, (Member){of_text(slice_of(group_label(job, group))), .is_kept = true}));
    EACH (group, &groups->list)
        TRY(map_store(ctx, &by_label, text_of(group->value), group));
    EACH (label, &job->old_labels) {
        const Member *same = map_get(&by_label, *label);
        uint32_t group = same ? (uint32_t)(same - groups->list.items) : NO_INDEX;
        if (label == job->old_labels.items)
            group = 0;
        else if (label == job->old_labels.items + job->old_labels.count - 1)
            group = job->count + 1;
        TRY(LIST_ADD(ctx, &groups->by_old, group));
    }
    return 0;
}

static int group_by_rule(PivotCache *cache, CacheField *field, const XmlNode *rule) {
    int unit = text_index(text_or(xml_get(rule, "groupBy"), "range"),
                          "range seconds minutes hours days months quarters years");
    Grouping job = {cache, field, cache->fields.items[field->base], rule, (Unit)MAX(unit, 0), .is_whole = true};
    EACH_CHILD (node, xml_at(field->node, "x:fieldGroup/x:groupItems"))
        TRY(LIST_ADD(cache->ctx, &job.old_labels, slice_copy(cache->ctx, text_of(pivot_stored_value(cache, node)))));
    TRY(find_limits(&job));
    TRY(count_groups(&job));
    TRY(list_groups(&job));
    NEED(field->group_of = NEW_ARRAY(cache->ctx, uint32_t, job.base->shared.list.count));
    for (size_t member = 0; member < job.base->shared.list.count; member++)
        if (job.base->shared.list.items[member].is_used)
            field->group_of[member] = group_at(&job, job.base->shared.list.items[member].value);
    return 0;
}

/* An item that is new is a group of its own. */
static int group_by_name(PivotCache *cache, CacheField *field, const Members *items) {
    Members *groups = &field->groups;
    size_t old = 0;
    TRY(members_load(groups, cache, xml_at(field->node, "x:fieldGroup/x:groupItems")));
    NEED(field->group_of || (field->group_of = members_unplaced(items, cache->ctx)));
    EACH_CHILD (node, xml_at(field->node, "x:fieldGroup/x:discretePr")) {
        uint64_t group = (uint64_t)xml_integer(node, "v", 0);
        if (old < items->by_old.count && items->by_old.items[old] != NO_INDEX && group < groups->by_old.count)
            field->group_of[items->by_old.items[old]] = groups->by_old.items[group];
        old++;
    }
    for (size_t member = 0; member < items->list.count; member++)
        if (field->group_of[member] == NO_INDEX)
            TRY(members_take(&field->group_of[member], groups, cache->ctx, items->list.items[member].value));
    return 0;
}

int pivot_make_groups(PivotCache *cache, CacheField *field) {
    if (field->is_gone)
        return pivot_refuse(cache, "its source no longer has the column that \"%s\" is made from", field->name);
    CacheField *base = cache->fields.items[field->base];
    const XmlNode *rule = xml_at(field->node, "x:fieldGroup/x:rangePr");
    Members *items = &base->shared;
    TRY(pivot_list_values(cache, base));
    if (!rule && base != field && base->base == field->base && xml_at(base->node, "x:fieldGroup/x:rangePr"))
        TRY(pivot_members(&items, cache, base));
    TRY(rule ? group_by_rule(cache, field, rule) : group_by_name(cache, field, items));
    NEED(field->groups.of_record = NEW_ARRAY(cache->ctx, uint32_t, cache->records));
    for (uint32_t record = 0; record < cache->records; record++) {
        field->groups.of_record[record] = field->group_of[items->of_record[record]];
        field->groups.list.items[field->groups.of_record[record]].is_used = true;
    }
    field->grouped = items;
    return 0;
}
