/* Judging conditional formats. Each becomes a formula, which quire's evaluator calculates for the cells asked about. */
#include "xlsx/formatting/rules.h"

#include "base/number.h"
#include "text/xstring.h"
#include "xlsx/recalc/model.h"
#include "xlsx/structure/places.h"

#include <math.h>

static int by_priority(const void *a, const void *b) {
    int64_t first = xml_integer(((const SheetRule *)a)->node, "priority", 0),
            second = xml_integer(((const SheetRule *)b)->node, "priority", 0);
    return (first > second) - (first < second);
}

int rules_read(SheetRules *out, Context *ctx, const XmlNode *frame) {
    EACH_BELOW (place, frame, NULL) {
        if (!xml_is_any(place, CONDITIONAL_FORMATS))
            continue;
        RangeList ranges = place_ranges(ctx, place);
        EACH_CHILD (node, ranges.count ? place : NULL)
            /* One in the extension with no priority only adds details to another. */
            if (text_equal(xml_local(node), "cfRule") && xml_get(node, "priority"))
                TRY(LIST_ADD(ctx, out, (SheetRule){.node = node, .ranges = ranges, .origin = ranges.items[0].first}));
    }
    LIST_SORT(out, by_priority);
    return 0;
}

/* NULL for a formula that cannot be read. */
static int bind(Tree **out, const Judging *job, const char *formula) {
    if (!*job->model)
        TRY(model_open_settled(job->model, job->memory, job->book, NULL));
    const Source *source = &(*job->model)->source;
    if (tree_parse(out, job->memory, slice_of(text_copy(job->memory, formula)), job->rule->origin) ||
        source->bind(source->self, job->memory, *out, (uint32_t)sheet_index(job->sheet)))
        *out = NULL;
    return context_check(job->memory);
}

static int evaluate(Datum *out, const Judging *job, const Tree *tree, Address cell) {
    *out = (Datum){.kind = DATUM_MISSING};
    if (tree)
        TRY(calc_consult(out, (*job->model)->calc, tree, (uint32_t)sheet_index(job->sheet), cell, false));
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

const XmlNode *rule_gauge(const SheetRule *rule) {
    const XmlNode *child = xml_child(rule->node, NULL);
    return child && text_in(xml_local(child), "colorScale dataBar iconSet") ? child : NULL;
}

/* The kinds that are not named here keep a formula that says it all. */
static int prepare(const Judging *job) {
    SheetRule *rule = job->rule;
    const char *type = text_or(xml_get(rule->node, "type"), ""), *cell = address_text(job->ctx, rule->origin),
               *formula = operand(job, 0);
    rule->is_prepared = true;
    EACH_CHILD (stop, rule_gauge(rule)) {
        if (!text_equal(xml_local(stop), "cfvo") || rule->stop_count == COUNT(rule->stops))
            continue;
        TRY(read_stop(&rule->stops[rule->stop_count], job, stop, !rule->stop_count));
        rule->stop_count++;
    }
    if (rule_gauge(rule))
        return 0;
    if (text_equal(type, "cellIs"))
        formula = comparison(job, cell);
    else if (text_in(type, "top10 aboveAverage"))
        TRY(bounded(&formula, job, cell, text_equal(type, "top10")));
    else if (text_in(type, "duplicateValues uniqueValues"))
        formula = repetition(job, cell, text_equal(type, "uniqueValues"));
    return bind(&rule->test, job, formula);
}

bool rule_covers(const SheetRule *rule, Address cell) {
    EACH (range, &rule->ranges)
        if (range_contains(*range, cell))
            return true;
    return false;
}

int rule_holds(bool *out, const Judging *job, Address cell) {
    Datum verdict;
    if (!job->rule->is_prepared)
        TRY(prepare(job));
    TRY(evaluate(&verdict, job, job->rule->test, cell));
    *out = (verdict.kind == DATUM_NUMBER || verdict.kind == DATUM_BOOLEAN) && verdict.number != 0;
    return 0;
}

const XmlNode *rule_look(Workbook *book, const SheetRule *rule) {
    const XmlNode *own = xml_child(rule->node, "x14:dxf");
    return own ? own : workbook_style_at(book, "x:dxfs", xml_integer(rule->node, "dxfId", -1));
}

const char *rule_format_code(Workbook *book, const SheetRule *rule) {
    const XmlNode *format = xml_child(rule_look(book, rule), "x:numFmt");
    return text_or(xml_get(format, "formatCode"), number_format_builtin(xml_integer(format, "numFmtId", -1)));
}

int rules_find_format(const SheetRule **out, Judging *job, const SheetRules *rules, Address cell) {
    bool is_reached = false, holds;
    *out = NULL;
    EACH (rule, rules)
        is_reached |= rule_covers(rule, cell) && rule_format_code(job->book, rule);
    for (size_t index = 0; is_reached && index < rules->count; index++) {
        job->rule = &rules->items[index];
        const char *code = rule_format_code(job->book, job->rule);
        if (!rule_covers(job->rule, cell) || (!code && !xml_boolean(job->rule->node, "stopIfTrue", false)))
            continue;
        TRY(rule_holds(&holds, job, cell));
        if (holds) {
            *out = code ? job->rule : NULL;
            break;
        }
    }
    return 0;
}

int rules_read_formats(SheetRules *out, Context *ctx, Workbook *book, const XmlNode *frame) {
    SheetRules all = {0};
    bool has_formats = false;
    *out = (SheetRules){0};
    TRY(rules_read(&all, ctx, frame));
    EACH (rule, &all)
        has_formats |= rule_format_code(book, rule) != NULL;
    EACH (rule, &all)
        if (has_formats && (rule_format_code(book, rule) || xml_boolean(rule->node, "stopIfTrue", false)))
            TRY(LIST_ADD(ctx, out, *rule));
    return 0;
}
