/* Conditional formats. Each becomes a formula, which quire's evaluator calculates for the cells on screen. */
#include "base/number.h"
#include "scene/sheet.h"
#include "text/xstring.h"
#include "xlsx/recalc/model.h"
#include "xlsx/structure/places.h"

#include <math.h>

enum { MOST_STOPS = 3 };

struct Rule {
    const XmlNode *node;
    RangeList ranges;
    Address origin;
    bool is_prepared;
    Tree *test; /* Of a rule that gives a format. */
    /* Of a colour scale, a data bar or an icon set: the values at which it turns. */
    double stops[MOST_STOPS + 2];
    size_t stop_count;
};

typedef struct Judging {
    Context *ctx;
    Scene *scene;
    const Sheet *sheet;
    Rule *rule;
} Judging;

static int by_priority(const void *a, const void *b) {
    int64_t first = xml_integer((*(Rule *const *)a)->node, "priority", 0),
            second = xml_integer((*(Rule *const *)b)->node, "priority", 0);
    return (first > second) - (first < second);
}

static int read_rules(Scene *scene, SceneSheet *shown) {
    NodeList places = sheet_places(scene->ctx, shown->sheet, CONDITIONAL_FORMATS);
    EACH (place, &places) {
        RangeList ranges = place_ranges(scene->ctx, *place);
        EACH_CHILD (node, ranges.count ? *place : NULL) {
            /* One in the extension with no priority only adds details to another. */
            if (!text_equal(xml_local(node), "cfRule") || !xml_get(node, "priority"))
                continue;
            Rule *rule = NEW(scene->ctx, Rule);
            NEED(rule);
            *rule = (Rule){.node = node, .ranges = ranges, .origin = ranges.items[0].first};
            TRY(LIST_ADD(scene->ctx, &shown->rules, rule));
        }
    }
    LIST_SORT(&shown->rules, by_priority);
    shown->has_read_rules = true;
    return 0;
}

/* NULL for a formula that cannot be read. */
static int bind(Tree **out, const Judging *job, const char *formula) {
    Scene *scene = job->scene;
    if (!scene->model)
        TRY(model_open_settled(&scene->model, scene->ctx, scene->book, NULL));
    const Source *source = &scene->model->source;
    if (tree_parse(out, scene->ctx, slice_of(text_copy(scene->ctx, formula)), job->rule->origin) ||
        source->bind(source->self, scene->ctx, *out, (uint32_t)sheet_index(job->sheet)))
        *out = NULL;
    return context_check(scene->ctx);
}

static int evaluate(Datum *out, const Judging *job, const Tree *tree, Address cell) {
    *out = (Datum){.kind = DATUM_MISSING};
    if (tree)
        TRY(calc_consult(out, job->scene->model->calc, tree, (uint32_t)sheet_index(job->sheet), cell, false));
    if (out->kind == DATUM_ARRAY)
        *out = out->array->items[0];
    return 0;
}

/* NAN if it gives no number. */
static int calculate(double *out, const Judging *job, const char *formula) {
    Tree *tree;
    Datum value;
    TRY(bind(&tree, job, formula));
    TRY(evaluate(&value, job, tree, job->rule->origin));
    *out = value.kind == DATUM_NUMBER ? value.number : NAN;
    return 0;
}

static const char *fixed_range(Context *ctx, Range range) {
    BUFFER(text, ctx);
    for (int corner = 0; corner < 2; corner++) {
        buffer_add(&text, corner ? ":$" : "$");
        column_add(&text, corner ? range.last.column : range.first.column);
        buffer_format(&text, "$%u", corner ? range.last.row : range.first.row);
    }
    return buffer_keep(&text, ctx);
}

/* All its cells, as one argument. */
static const char *cells_of(const Judging *job) {
    BUFFER(text, job->ctx);
    EACH (range, &job->rule->ranges)
        buffer_format(&text, "%s%s", text.size ? "," : "", fixed_range(job->ctx, *range));
    return text_format(job->ctx, "(%s)", buffer_text(&text));
}

static const char *operand(const Judging *job, size_t position) {
    EACH_CHILD (formula, job->rule->node)
        if (xml_is_any(formula, "x:formula xm:f") && !position--)
            return xstring_text(job->ctx, xml_text(formula));
    return "NA()";
}

static const char *comparison(const Judging *job, const char *cell) {
    static const char *const signs[] = {"=", "<", "<=", "=", "<>", ">=", ">"};
    const char *name = text_or(xml_get(job->rule->node, "operator"), ""), *first = operand(job, 0),
               *second = operand(job, 1);
    if (text_in(name, "between notBetween"))
        return text_format(job->ctx, "%s(OR(AND(%s>=(%s),%s<=(%s)),AND(%s<=(%s),%s>=(%s))))",
                           text_equal(name, "between") ? "" : "NOT", cell, first, cell, second, cell, first, cell,
                           second);
    int sign = text_index(name, "lessThan lessThanOrEqual equal notEqual greaterThanOrEqual greaterThan");
    return text_format(job->ctx, "%s%s(%s)", cell, signs[sign + 1], first);
}

/* For the top or bottom few and for the average, the bound is calculated once. */
static int bounded(const char **out, const Judging *job, const char *cell, bool is_rank) {
    Context *ctx = job->ctx;
    const XmlNode *node = job->rule->node;
    const char *cells = cells_of(job), *formula;
    bool is_above = is_rank ? !xml_boolean(node, "bottom", false) : xml_boolean(node, "aboveAverage", true);
    int64_t rank = xml_integer(node, "rank", 10), deviations = xml_integer(node, "stdDev", 0);
    double bound;
    if (is_rank && xml_boolean(node, "percent", false))
        formula = text_format(ctx, "%s(%s,MAX(1,INT(COUNT(%s)*%" PRId64 "/100)))", is_above ? "LARGE" : "SMALL", cells,
                              cells, rank);
    else if (is_rank)
        formula =
            text_format(ctx, "%s(%s,MIN(%" PRId64 ",COUNT(%s)))", is_above ? "LARGE" : "SMALL", cells, rank, cells);
    else
        formula =
            text_format(ctx, "AVERAGE(%s)%c%" PRId64 "*STDEVP(%s)", cells, is_above ? '+' : '-', deviations, cells);
    TRY(calculate(&bound, job, formula));
    *out = isnan(bound)
               ? "FALSE"
               : text_format(ctx, "AND(ISNUMBER(%s),%s%c%s%s)", cell, cell, is_above ? '>' : '<',
                             is_rank || xml_boolean(node, "equalAverage", false) ? "=" : "", number_text(ctx, bound));
    return 0;
}

static const char *repetition(const Judging *job, const char *cell, bool is_unique) {
    BUFFER(count, job->ctx);
    EACH (range, &job->rule->ranges)
        buffer_format(&count, "+COUNTIF(%s,%s)", fixed_range(job->ctx, *range), cell);
    return text_format(job->ctx, "AND(%s<>\"\",%s%c1)", cell, buffer_text(&count), is_unique ? '=' : '>');
}

static int read_stop(double *out, const Judging *job, const XmlNode *stop, bool is_first) {
    Context *ctx = job->ctx;
    const char *type = text_or(xml_get(stop, "type"), ""), *cells = cells_of(job),
               *value = text_or(xml_get(stop, "val"), xml_text(xml_child(stop, "xm:f")));
    if (text_equal(type, "percent"))
        value = text_format(ctx, "MIN(%s)+(MAX(%s)-MIN(%s))*(%s)/100", cells, cells, cells, value);
    else if (text_equal(type, "percentile"))
        value = text_format(ctx, "PERCENTILE(%s,(%s)/100)", cells, value);
    else if (!text_in(type, "num formula"))
        value = text_format(ctx, "%s(%s)", is_first ? "MIN" : "MAX", cells);
    return calculate(out, job, value);
}

static const XmlNode *gauge_of(const Rule *rule) {
    const XmlNode *child = xml_child(rule->node, NULL);
    return child && text_in(xml_local(child), "colorScale dataBar iconSet") ? child : NULL;
}

/* The kinds that are not named here keep a formula that says it all. */
static int prepare(const Judging *job) {
    Rule *rule = job->rule;
    const char *type = text_or(xml_get(rule->node, "type"), ""), *cell = address_text(job->ctx, rule->origin),
               *formula = operand(job, 0);
    rule->is_prepared = true;
    EACH_CHILD (stop, gauge_of(rule)) {
        if (!text_equal(xml_local(stop), "cfvo") || rule->stop_count == COUNT(rule->stops))
            continue;
        TRY(read_stop(&rule->stops[rule->stop_count], job, stop, !rule->stop_count));
        rule->stop_count++;
    }
    if (gauge_of(rule))
        return 0;
    if (text_equal(type, "cellIs"))
        formula = comparison(job, cell);
    else if (text_in(type, "top10 aboveAverage"))
        TRY(bounded(&formula, job, cell, text_equal(type, "top10")));
    else if (text_in(type, "duplicateValues uniqueValues"))
        formula = repetition(job, cell, text_equal(type, "uniqueValues"));
    return bind(&rule->test, job, formula);
}

static double share_between(double number, double low, double high) {
    return high > low ? fmin(fmax((number - low) / (high - low), 0), 1) : number >= high;
}

static uint32_t gauge_color(const Judging *job, size_t position) {
    uint32_t rgb = 0x638EC6;
    EACH_CHILD (color, gauge_of(job->rule))
        if (text_in(xml_local(color), "color fillColor") && !position--)
            workbook_color(&rgb, job->ctx, job->scene->book, color);
    return rgb;
}

/* Which of its icons a number gets, from 0 for the lowest. */
static void add_icon(Json *look, const Judging *job, double number) {
    const Rule *rule = job->rule;
    const XmlNode *gauge = gauge_of(rule);
    size_t level = 0, position = 0;
    EACH_CHILD (stop, gauge) {
        if (position < rule->stop_count &&
            (number > rule->stops[position] || (number == rule->stops[position] && xml_boolean(stop, "gte", true))))
            level = position;
        position++;
    }
    Json *icon = json_add_object(job->ctx, look, "icon");
    json_add_string(job->ctx, icon, "set", text_or(xml_get(gauge, "iconSet"), "3TrafficLights1"));
    json_add_count(job->ctx, icon, "level",
                   xml_boolean(gauge, "reverse", false) ? rule->stop_count - 1 - level : level);
    json_add_count(job->ctx, icon, "of", rule->stop_count);
}

static void apply_gauge(Json *look, const Judging *job, double number) {
    Context *ctx = job->ctx;
    const Rule *rule = job->rule;
    const char *kind = xml_local(gauge_of(rule));
    for (size_t index = 0; index < rule->stop_count; index++)
        if (isnan(rule->stops[index]))
            return;
    if (text_equal(kind, "colorScale") && !json_get(look, "fill")) {
        size_t low = rule->stop_count == MOST_STOPS && number > rule->stops[1];
        json_add_string(ctx, look, "fill",
                        text_format(ctx, "color-mix(in srgb, #%06X %.0f%%, #%06X)", gauge_color(job, low + 1),
                                    100 * share_between(number, rule->stops[low], rule->stops[low + 1]),
                                    gauge_color(job, low)));
    } else if (text_equal(kind, "dataBar") && !json_get(look, "bar")) {
        double shortest = xml_number(gauge_of(rule), "minLength", 10),
               longest = xml_number(gauge_of(rule), "maxLength", 90);
        json_add_number(ctx, look, "bar",
                        round(shortest + (longest - shortest) * share_between(number, rule->stops[0], rule->stops[1])));
        json_add_string(ctx, look, "bar_color", text_format(ctx, "#%06X", gauge_color(job, 0)));
    } else if (text_equal(kind, "iconSet") && !json_get(look, "icon")) {
        add_icon(look, job, number);
    }
    json_add_flag(ctx, look, "hides_value", !xml_boolean(gauge_of(rule), "showValue", true));
}

int rules_apply(Json *look, Context *ctx, Scene *scene, SceneSheet *shown, Address cell, const double *number) {
    if (!shown->has_read_rules)
        TRY(read_rules(scene, shown));
    EACH (each, &shown->rules) {
        Judging job = {ctx, scene, shown->sheet, *each};
        const XmlNode *node = job.rule->node;
        bool covers = false;
        Datum verdict;
        EACH (range, &job.rule->ranges)
            covers |= range_contains(*range, cell);
        if (!covers)
            continue;
        if (!job.rule->is_prepared)
            TRY(prepare(&job));
        if (number && job.rule->stop_count > 1)
            apply_gauge(look, &job, *number);
        TRY(evaluate(&verdict, &job, job.rule->test, cell));
        if ((verdict.kind != DATUM_NUMBER && verdict.kind != DATUM_BOOLEAN) || verdict.number == 0)
            continue;
        const XmlNode *own = xml_child(node, "x14:dxf");
        look_add_differential(look, ctx, scene->book,
                              own ? own : workbook_style_at(scene->book, "x:dxfs", xml_integer(node, "dxfId", -1)));
        if (xml_boolean(node, "stopIfTrue", false))
            break;
    }
    return 0;
}
