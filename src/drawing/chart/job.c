/* The steps of making or changing a chart, and its defaults. */
#include "base/file.h"
#include "base/suggest.h"
#include "drawing/chart/internal.h"
#include "drawing/theme.h"

#include <strings.h>

#define DERIVED_TYPES "waterfall funnel histogram pareto"

int chart_add(Relationship **link, ChartJob *job, Part *from) {
    Context *ctx = from->package->ctx;
    XmlNode *root = xml_resource(ctx, "drawing/chart/chart.xml");
    const char *folder = path_folder(ctx, from->package->main->name);
    TRY(package_add_xml(&job->chart, link, from, "chart",
                        text_format(ctx, "%s%scharts/chart#.xml", folder, *folder ? "/" : ""),
                        "application/vnd.openxmlformats-officedocument.drawingml.chart+xml", root));
    if (job->place.home != CHART_ON_SLIDE)
        TRY(theme_ensure(from->package));
    if (job->place.home != CHART_ON_SHEET)
        chart_replace(root, xml_build(ctx, NULL, "<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"));
    const char *on_slide = job->place.width < 480 || job->place.height < 220 ? "1200" : "1400";
    xml_set(ctx, xml_find(root, "a:defRPr"), "sz", job->place.home == CHART_ON_SLIDE ? on_slide : "1000");
    /* The series wait in a plot of no kind, which chart_arrange replaces. */
    xml_add(ctx, xml_at(root, "c:chart/c:plotArea"), "c:newChart");
    job->is_new = true;
    return 0;
}

static int refuse_unless(const ChartJob *job, bool suits, const char *key, const char *what) {
    const Json *given = json_get(job->options, key);
    if (suits || !given || cJSON_IsNull(given) || cJSON_IsFalse(given))
        return 0;
    return FAIL(job->edit->ctx, QUIRE_INVALID_ARGUMENT, "Leave it out, or change the type.", "%s is for %s", key, what);
}

static int check_recipe(ChartJob *job) {
    const Json *stacked = json_get(job->options, "stacked");
    const char *grouping = xml_get(xml_find(job->root, "c:grouping"), "val");
    ChartRecipe *recipe = &job->recipe;
    bool keeps_plot = !job->old_recipe.type && !recipe->type,
         is_percent = stacked ? cJSON_IsString(stacked) : keeps_plot && text_equal(grouping, "percentStacked"),
         is_stacked = stacked ? cJSON_IsTrue(stacked) : keeps_plot && text_equal(grouping, "stacked"),
         takes_totals = is_stacked && text_in(job->type, "column bar area"),
         takes_target = !is_percent && (text_in(job->type, "column area waterfall histogram pareto") ||
                                        (text_in(job->type, "bar line") && !is_stacked));
    TRY(refuse_unless(job, text_equal(job->type, "waterfall"), "totals", "a waterfall. Stacks take stack_totals"));
    TRY(refuse_unless(job, text_equal(job->type, "histogram"), "bins", "a histogram"));
    TRY(refuse_unless(job, !recipe->type, "stacked", "columns, bars, lines and areas"));
    TRY(refuse_unless(job, !text_equal(job->type, "waterfall"), "label_position", "other types than a waterfall"));
    TRY(refuse_unless(job, takes_totals, "stack_totals", "columns, bars and areas with stacked: true"));
    recipe->has_stack_totals &= takes_totals;
    if (recipe->has_target && !takes_target)
        return FAIL(job->edit->ctx, QUIRE_INVALID_ARGUMENT, "Use columns, or give target: null.",
                    "a %s%s chart cannot have a target line", is_stacked || is_percent ? "stacked " : "", job->type);
    return 0;
}

static int read_recipe(ChartJob *job) {
    const Json *options = job->options, *target = json_get(options, "target");
    ChartRecipe *recipe = &job->recipe;
    *recipe = job->old_recipe;
    recipe->type = text_in(job->type, DERIVED_TYPES) ? job->type : NULL;
    recipe->bins = json_integer(options, "bins", recipe->bins);
    recipe->format = json_string(options, "number_format", recipe->format);
    recipe->has_stack_totals = json_boolean(options, "stack_totals", recipe->has_stack_totals);
    if (json_get(options, "totals")) {
        recipe->totals = json_get(options, "totals");
        recipe->starts_with_total = recipe->ends_with_total = false;
    }
    if (cJSON_IsObject(target) && !json_get(target, "value") && !recipe->has_target)
        return FAIL(job->edit->ctx, QUIRE_INVALID_ARGUMENT, "Give target: {value, label}.", "the target has no value");
    if (target) {
        recipe->has_target = !cJSON_IsNull(target);
        recipe->target = cJSON_IsNumber(target) ? target->valuedouble : json_number(target, "value", recipe->target);
        recipe->target_name = json_string(target, "label", recipe->target_name);
    }
    return check_recipe(job);
}

bool chart_has_workings(const ChartJob *job) {
    return job->recipe.type || job->recipe.has_stack_totals || job->recipe.has_target;
}

int chart_begin(ChartJob *job) {
    Context *ctx = job->edit->ctx;
    Json *described;
    TRY(part_xml(&job->root, job->chart));
    job->is_extended = xml_is(job->root, "cx:chartSpace");
    if (!xml_at(job->root, job->is_extended ? "cx:chart/cx:plotArea" : "c:chart/c:plotArea"))
        return FAIL(ctx, QUIRE_CORRUPT, "Delete it and add a new chart.", "the chart in %s has no plot",
                    job->chart->name);
    if (!job->place.theme) {
        XmlNode *theme;
        TRY(part_related_xml(&theme, job->chart->package->main, "theme"));
        job->place.theme = theme;
    }
    TRY(chart_describe(&described, ctx, job->chart));
    const char *old_type = job->is_new ? "column" : json_string(described, "type", "");
    job->type = json_string(job->options, "type", old_type);
    if (job->is_extended)
        return 0;
    job->old_recipe = chart_present_recipe(ctx, job->root);
    TRY(read_recipe(job));
    bool had_workings = false;
    EACH_BELOW (series, job->root, "c:ser") {
        ChartBlock block;
        had_workings |= chart_role_of(series) != CHART_DATA;
        if (chart_role_of(series) && chart_block_parse(&block, ctx, xml_text(xml_find(chart_values_of(series), "c:f"))))
            job->old_workings = block.sheet;
    }
    EACH_JSON (option, had_workings || chart_has_workings(job) ? job->options : NULL)
        job->needs_data |=
            text_in(option->string, "totals bins stack_totals target stacked") ||
            (text_equal(option->string, "type") && !text_equal(job->type, old_type)) ||
            (text_in(option->string, "labels number_format series") && !text_in(job->type, "histogram pareto"));
    return 0;
}

/* Totals that were asked for must exist. Those that the chart had or that its sheet has apply as far as they do. */
static int settle_totals(ChartJob *job) {
    Context *ctx = job->edit->ctx;
    TextList names = {0};
    Map known = {0};
    ChartRecipe *recipe = &job->recipe;
    EACH_JSON (name, chart_shown_categories(ctx, job->root, &job->source.categories)) {
        TRY(LIST_ADD(ctx, &names, chart_point_name(ctx, name)));
        TRY(map_put(ctx, &known, chart_point_name(ctx, name), name));
    }
    EACH_JSON (total, json_get(job->options, "totals"))
        if (!map_get(&known, chart_point_name(ctx, total)))
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, chart_point_name(ctx, total), "categories", &names),
                        "totals has \"%s\", which is no category", text_brief(ctx, chart_point_name(ctx, total), 60));
    if (json_get(job->options, "totals") || !names.count)
        return 0;
    /* An opening or a closing total that has a new name, as each period gives it, is still one. */
    const Json *old = recipe->totals, *last = json_first(old) ? json_first(old)->prev : NULL;
    bool has_rolled = !map_get(&known, chart_point_name(ctx, json_first(old)));
    recipe->starts_with_total &= has_rolled;
    recipe->ends_with_total &=
        !map_get(&known, chart_point_name(ctx, last)) || text_equal(chart_point_name(ctx, last), names.items[0]);
    Json *all = old ? json_copy(ctx, old) : json_new_array(ctx);
    EACH_JSON (total, job->source.totals)
        json_add(all, NULL, json_copy(ctx, total));
    /* As a step, a closing total would count everything twice. */
    if (!old && !json_first(all) && !strcasecmp(names.items[names.count - 1], "total"))
        json_add_string(ctx, all, NULL, names.items[names.count - 1]);
    recipe->totals = all;
    recipe->starts_with_total |= !old && json_first(all);
    return 0;
}

int chart_work_out(ChartJob *job, const ChartData *data, const char *sheet, Json *ops) {
    Context *ctx = job->edit->ctx;
    job->source = job->drawn = *data;
    if (!data->series.count)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "In a range, the first row names the series and the first column holds the categories.",
                    "the chart has no series of numbers");
    EACH (series, &data->series) {
        if (!series->values.values)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give the data again, with these options.",
                        "the chart holds no copy of the values to draw it anew from");
        if (text_equal(job->type, "bubble") != (series->sizes.values != NULL))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "A bubble chart's series has x, values and sizes. Other types take no sizes.",
                        "the series \"%s\" has %s", text_brief(ctx, text_or(series->name, ""), 60),
                        series->sizes.values ? "sizes" : "no sizes");
    }
    if (!chart_has_workings(job))
        return 0;
    if (text_equal(job->type, "waterfall"))
        TRY(settle_totals(job));
    return chart_derive(job, sheet, ops);
}

static void set_default(Context *ctx, Json *options, const char *text) {
    Json *defaults;
    if (json_parse(&defaults, ctx, slice_of(text), "a chart's defaults"))
        return;
    EACH_JSON (member, defaults) {
        Json *given = json_get(options, member->string);
        if (!given)
            json_add(options, member->string, json_copy(ctx, member));
        EACH_JSON (inner, cJSON_IsObject(given) ? member : NULL)
            if (!json_get(given, inner->string))
                json_add(given, inner->string, json_copy(ctx, inner));
    }
}

/* Whether the figures are percentages themselves. A slice's share of their sum would then pass for its figure. */
static bool has_percentages(const ChartJob *job) {
    bool asks_for_them = strchr(json_string(job->options, "number_format", ""), '%');
    EACH (series, &job->source.series) {
        if (strchr(text_or(series->values.format, ""), '%') && !asks_for_them)
            return true;
        EACH_JSON (value, series->values.values)
            if (asks_for_them && cJSON_IsNumber(value) && value->valuedouble > 1)
                return false;
    }
    return asks_for_them;
}

/* The options in the words of the plots that draw the chart. */
static Json *full_options(const ChartJob *job) {
    static const char *const plots[] = {"column", "bar", "column", "column"};
    static const char *const defaults[] = {
        "{\"stacked\":true,\"gap\":40}", "{\"stacked\":true,\"gap\":15,\"labels\":true}",
        "{\"stacked\":false,\"gap\":4,\"labels\":true}", "{\"stacked\":false,\"gap\":30,\"labels\":true}"};
    Context *ctx = job->edit->ctx;
    Json *full = job->options ? json_copy(ctx, job->options) : json_new_object(ctx);
    int kind = text_index(job->recipe.type, DERIVED_TYPES);
    bool is_round = text_in(job->type, "pie doughnut"),
         has_named_bubbles = text_equal(job->type, "bubble") && job->source.series.count > 1 &&
                             json_count(job->source.series.items[0].values.values) == 1;
    if (kind >= 0)
        json_set(full, "type", json_new_string(ctx, plots[kind]));
    if (kind >= 0 && !text_equal(job->recipe.type, job->old_recipe.type))
        set_default(ctx, full, defaults[kind]);
    if (text_equal(job->recipe.type, "pareto") && !text_equal(job->old_recipe.type, "pareto"))
        set_default(ctx, full, "{\"y2_axis\":{\"min\":0,\"max\":1,\"step\":0.25,\"number_format\":\"0%\"}}");
    if (kind < 0 && job->old_recipe.type)
        set_default(ctx, full, "{\"stacked\":false,\"gap\":70}");
    if (job->recipe.has_target && !job->old_recipe.has_target && !xml_at(job->root, "c:chart/c:legend"))
        set_default(ctx, full, "{\"legend\":\"bottom\"}");
    if (!job->is_new)
        return full;
    if (is_round && has_percentages(job))
        set_default(ctx, full, "{\"labels\":\"value\"}");
    if (is_round)
        set_default(ctx, full, "{\"legend\":\"right\",\"labels\":\"percent\"}");
    else if (has_named_bubbles)
        set_default(ctx, full, "{\"labels\":\"category\"}");
    else if (job->source.series.count > 1)
        set_default(ctx, full, "{\"legend\":\"bottom\"}");
    return full;
}

/* Office draws such a series at 1, 2, 3, and shows none of the texts. */
static bool has_text_for_x(const XmlNode *area) {
    EACH_BELOW (across, area, "c:xVal")
        if (xml_is_any(xml_child(across, NULL), "c:strRef c:strLit c:multiLvlStrRef"))
            return true;
    return false;
}

static int refuse_lost_logarithms(const ChartJob *job, const XmlNode *area) {
    Context *ctx = job->edit->ctx;
    EACH_NAMED (axis, area, "c:valAx") {
        ChartSpan span = xml_at(axis, "c:scaling/c:logBase") ? chart_span_of(ctx, axis) : (ChartSpan){0};
        if (span.is_known && span.low <= 0)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Leave log out, or give null for the figures that are not above 0.",
                        "a logarithmic axis has no place for %g", span.low);
    }
    return 0;
}

static bool asks_for_logarithm(const Json *options) {
    EACH_JSON (option, options)
        if (text_in(option->string, "x_axis y_axis y2_axis") && cJSON_IsTrue(json_peek(option, "log")))
            return true;
    return false;
}

static bool series_have_theme_colors(const XmlNode *area) {
    EACH_BELOW (series, area, "c:ser")
        if (xml_find(xml_child(series, "c:spPr"), "a:schemeClr"))
            return true;
    return false;
}

/* Without a theme LibreOffice draws its colours black. Series that somebody else gave such colours stay as they are. */
static void fix_colors_without_theme(const ChartJob *job, XmlNode *area, bool had_theme_colors) {
    if (job->place.theme || job->place.home == CHART_ON_SLIDE)
        return;
    if (job->is_new)
        theme_fix_colors(job->edit->ctx, job->root);
    else if (!had_theme_colors)
        EACH_BELOW (series, area, "c:ser")
            theme_fix_colors(job->edit->ctx, series);
}

/* A title with no words of its own shows the name of a lone series, and "Chart Title" over several. */
static void drop_automatic_title(const ChartJob *job, XmlNode *area, Json *options) {
    Context *ctx = job->edit->ctx;
    XmlNode *chart = area->parent;
    if (!xml_child(chart, "c:title") || xml_at(chart, "c:title/c:tx") || xml_find(area, "c:pieChart") ||
        !xml_find_next(xml_find(area, "c:ser"), area, "c:ser"))
        return;
    if (!json_peek(options, "title"))
        chart_set_title(ctx, chart, "");
    if (!xml_child(chart, "c:legend"))
        set_default(ctx, options, "{\"legend\":\"bottom\"}");
}

/* On a calendar a bar is one unit wide, so the days that did a monthly line no harm would make hairlines. */
static void match_calendar(Context *ctx, XmlNode *area) {
    const XmlNode *holder = chart_categories_of(xml_at(area, "c:barChart/c:ser"));
    if (!holder || !xml_child(area, "c:dateAx"))
        return;
    ChartCells dates = chart_read_cache(ctx, holder);
    if (chart_has_dates(&dates))
        chart_match_axes(ctx, area, &dates, false);
}

int chart_finish(ChartJob *job) {
    Context *ctx = job->edit->ctx;
    if (job->is_extended)
        return chart_set_extended(job);
    XmlNode *area = xml_at(job->root, "c:chart/c:plotArea");
    Json *options = full_options(job);
    ChartUnits before;
    TRY(chart_survey_units(&before, ctx, area));
    bool had_theme_colors = series_have_theme_colors(area);
    bool had_rates_among_amounts = chart_has_rates_among_amounts(job->edit, area);
    bool had_bars = xml_child(area, "c:barChart");
    bool had_thin_bars = chart_has_thin_bars(ctx, area);
    bool had_text_for_x = has_text_for_x(area);
    bool had_dates_apart = job->drawn.series.count && !job->is_new && !chart_axis_of_like_dates(job, area);
    unsigned unseen_by_design = job->is_new ? 0 : chart_unseen_accents(job, area);
    /* Two axes that somebody else designed stay as they are. */
    bool takes_bands = chart_release_bands(ctx, area) || xml_count(area, "c:valAx") < 2;
    const XmlNode *first = xml_find(area, "c:ser");
    bool had_one_series = first && !xml_find_next(first, area, "c:ser");
    if (job->drawn.series.count)
        TRY(chart_set_data(ctx, area, &job->drawn, job->place.home));
    if (had_one_series)
        drop_automatic_title(job, area, options);
    TRY(chart_set_plots(job, options));
    if (!had_text_for_x && has_text_for_x(area))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give numbers for x: in a range, leave the column of names out. For names along the axis, use "
                    "type: \"line\" with markers.",
                    "the x values of the %s chart are text, so its points would stand at 1, 2, 3 with no names",
                    job->type);
    chart_convert_axes(ctx, area, &before);
    if (job->drawn.series.count)
        chart_match_axes(ctx, area, &job->drawn.categories, job->is_new);
    else if (!had_bars && xml_child(area, "c:barChart"))
        match_calendar(ctx, area);
    bool leaves_calendar = !had_thin_bars && chart_has_thin_bars(ctx, area);
    if (leaves_calendar)
        chart_leave_calendar(ctx, area);
    if (had_dates_apart || leaves_calendar)
        chart_tell_dates_apart(job, area);
    if (job->drawn.series.count || json_get(options, "stacked"))
        chart_free_axes(ctx, area);
    TRY(chart_dress(job, area));
    TRY(chart_set_options(job, options));
    TRY(chart_show_accents(job, area, unseen_by_design));
    if (asks_for_logarithm(options))
        TRY(refuse_lost_logarithms(job, area));
    if (job->drawn.series.count || json_peek(options, "series"))
        chart_drop_unshared_units(job->edit, area);
    TRY(chart_fit_labels(job));
    TRY(chart_check_units(job, area, &before));
    if (!had_rates_among_amounts)
        TRY(chart_refuse_rates_among_amounts(job, area));
    /* The limits depend on which scales the labels have spared, and then change the room that the labels have. */
    if (takes_bands && chart_set_bands(job, area))
        TRY(chart_fit_labels(job));
    fix_colors_without_theme(job, area, had_theme_colors);
    return 0;
}
