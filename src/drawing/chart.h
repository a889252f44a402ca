/* Native charts, for all three formats.
 *
 * `options` is a value that passed drawing/chart.json, and `spec` one that passed drawing/chart_data.json, which adds
 * inline data and `from`. An operation's schema takes either in with "$ref": "drawing/chart.json". */
#pragma once

#include "drawing/link.h"
#include "format/format.h"
#include "text/replace.h"

/* How the name of a sheet of workings begins. */
#define CHART_WORKINGS "Chart workings"

typedef struct ChartCells {
    const char *reference; /* "'My sheet'!$B$2:$B$5", or NULL for values that stand in no cells. */
    /* The cache: an array of numbers, strings and nulls. NULL when there are no such cells. A category of several
     * levels is an array of strings, the outermost first. */
    const Json *values;
    const char *format; /* The cells' number format, or NULL. Dates are serial numbers with a date format. */
} ChartCells;

/* What a series is for, if quire worked it out from the caller's data. */
typedef enum ChartRole {
    CHART_DATA,
    CHART_BASE, /* A waterfall: the unseen bar that a step stands on, the bars, and an unseen line with the labels. */
    CHART_TOTAL,
    CHART_RISE,
    CHART_RISE_BELOW,
    CHART_FALL,
    CHART_FALL_BELOW,
    CHART_STEPS,
    CHART_MARGIN, /* Centres the bars of a funnel. */
    CHART_COUNT,  /* A histogram's bars. */
    CHART_RANKED, /* A Pareto chart's bars and line. */
    CHART_SHARE,
    CHART_STACK_TOTAL,
    CHART_TARGET,
    CHART_LINK_1, /* The lines from each bar of a waterfall to the next. A series draws every third, so that gaps part
                     them. */
    CHART_LINK_2,
    CHART_LINK_3
} ChartRole;

typedef struct ChartSeries {
    const char *name, *name_reference; /* Either may be NULL. */
    ChartCells values;
    ChartCells x;        /* A scatter or bubble series' own. Without them the categories serve. */
    ChartCells sizes;    /* Of bubbles. */
    bool has_old_format; /* Its values came with none, and took that of the series that the chart had. */
    ChartRole role;
    ChartCells labels; /* With a role: texts that are shown in place of its values. */
} ChartSeries;

typedef struct ChartData {
    ChartCells categories;
    LIST(ChartSeries) series;
    const Json *totals;  /* The names of the categories that their sheet has as totals, or NULL. */
    bool lacks_headings; /* Its range starts with a record. */
    bool is_one_row;     /* Its range is a row of amounts, which was taken as a series without being asked. */
} ChartData;

typedef struct ChartCell {
    enum { CHART_CELL_BLANK, CHART_CELL_WORDS, CHART_CELL_DATE, CHART_CELL_FIGURE } kind;
    double number;
    const char *format;
    bool is_bold;
} ChartCell;

/* From a cell as a SourceTable has it. NULL is a blank one. */
ChartCell chart_describe_cell(const Json *cell);

/* The first two cells of a line of categories or values. */
typedef struct ChartOpening {
    ChartCell cells[2];
} ChartOpening;

typedef LIST(ChartOpening) ChartOpenings;

/* By the `header` of the options, or else whether the first cells have figures and are like the second. Years, and
 * 1, 2, 3, do name series. Fails for other whole numbers that rise, which may be sizes or ages. */
int chart_lacks_headings(bool *out, Context *ctx, const ChartOpenings *lines, const Json *options);
/* Whether a range of one row under its headings has an amount, not a label, in its first column. That row is then the
 * series, and the headings are its categories. `first` is that column. */
bool chart_is_row_of_amounts(const ChartOpening *first, const char *type, const Json *options);
/* For the next series, where no cell names it. */
const char *chart_default_name(Context *ctx, const ChartData *data);

/* Where a new chart stands decides its defaults: a slide's has larger type, and neither background nor border. */
typedef enum ChartHome { CHART_ON_SHEET, CHART_ON_PAGE, CHART_ON_SLIDE } ChartHome;

typedef struct ChartPlace {
    ChartHome home;
    double width, height;             /* In points; 0 if they are not known. */
    const XmlNode *theme, *color_map; /* With no theme, that of the package's main part serves. */
} ChartPlace;

/* What is drawn beside or in place of the data. Office has no such kind that every reader shows, so quire draws it with
 * ordinary series, whose values are formulas on a sheet of workings. */
typedef struct ChartRecipe {
    const char *type; /* "waterfall", "funnel", "histogram", "pareto" or NULL. */
    const Json *totals;
    bool starts_with_total, ends_with_total;
    int64_t bins;
    bool has_stack_totals, has_target;
    double target;
    const char *target_name;
    const char *format; /* Of the labels, or NULL for that of the data. */
} ChartRecipe;

/* One change to a chart: chart_begin, then with data chart_work_out, and chart_finish. */
typedef struct ChartJob {
    Edit *edit;
    Part *chart;
    const Json *options;
    ChartPlace place;
    bool is_new;

    /* Set by chart_begin. */
    XmlNode *root;
    bool is_extended; /* One of the kinds of Office 2016, which takes new data and a title. */
    const char *type; /* As it will be; "" if quire has no name for it. */
    ChartRecipe recipe, old_recipe;
    bool needs_data;          /* The options change how the data is drawn, so it has to be given anew. */
    const char *old_workings; /* The name of that sheet, or NULL. */

    ChartData source, drawn; /* Set by chart_work_out. */
} ChartJob;

/* Adds an empty chart part for the job, and a relationship to it from a drawing, a document part or a slide. */
int chart_add(Relationship **link, ChartJob *job, Part *from);
int chart_begin(ChartJob *job);
bool chart_has_workings(const ChartJob *job);
/* Takes data whose references are final. Adds to `ops` what writes the workings on the empty `sheet`, unless that is
 * NULL. */
int chart_work_out(ChartJob *job, const ChartData *data, const char *sheet, Json *ops);
/* Writes the data, whose looks follow its names, and applies the options. What they do not give stays. */
int chart_finish(ChartJob *job);
/* The last step of that: colours, sizes and places the labels that quire made, so that they can be read. */
int chart_fit_labels(const ChartJob *job);
/* After a change of theme: shades the accents of a chart that have come to look like the background. */
int chart_keep_accents_seen(Edit *edit, XmlNode *root, ChartPlace before, ChartPlace after);
/* The least contrast of a c:ser's labels with the bars or slices that they lie on; INFINITY if none is known to. */
int chart_label_contrast(double *out, Context *ctx, XmlNode *series, ChartPlace place);
/* Makes those of them light or dark that are faint. */
int chart_make_labels_legible(Context *ctx, XmlNode *series, ChartPlace place);
/* The data that the chart was given, as far as its caches tell. A histogram has no values, and a Pareto chart has them
 * in the order that it shows. */
int chart_present_data(ChartData *out, Context *ctx, const XmlNode *root);
/* Reads the lines of a range as x, y and size, or as a name for each bubble and those three. */
int chart_pair_bubbles(ChartData *data, Context *ctx);
/* A category as text: "2031 / H1" for one of several levels, and "" for null. */
const char *chart_point_name(Context *ctx, const Json *point);
/* Turns a list of levels, each a list with gaps where a name goes on, into categories. */
Json *chart_join_levels(Context *ctx, const Json *levels);
/* The c:chart or cx:chart below a frame, or NULL. */
XmlNode *drawing_chart(const XmlNode *frame);
/* The a:graphic that shows it, for a graphic frame or a wp:inline. */
XmlNode *chart_graphic(Context *ctx, const Relationship *link);
/* Gives a cache that has no number format that of its cells, and likewise the value axis that follows it. Says whether
 * it did. */
bool chart_adopt_format(Context *ctx, XmlNode *cache, const char *code);
/* Gives plain numbers to each axis that follows its first series, where another has another unit. */
void chart_drop_unshared_units(const Edit *edit, XmlNode *area);
/* Gives a cx:strDim or a cx:numDim the cache of these values. With no format, numbers keep the one that they had. */
void chart_cache_dimension(Context *ctx, XmlNode *dimension, const Json *values, const char *format);
/* Gives a c:multiLvlStrRef the cache of these categories. */
void chart_cache_levels(Context *ctx, XmlNode *reference, const Json *categories);

/* Where each point of a series goes. */
typedef struct PointPlaces {
    size_t *items; /* SIZE_MAX for a point that is gone. */
    size_t count, new_count;
} PointPlaces;

/* Whether a c:ser that shows the chart's own data has a look or a label for some single point. */
bool chart_singles_out_points(const XmlNode *series);
/* Moves those looks with their points. */
int chart_move_points(Context *ctx, XmlNode *series, PointPlaces places, bool with_labels);

/* Charts that carry their own workbook, as in a deck or a document. */

/* Adds one with the data of `spec`: `categories` and `series`, or `from`. With that it gives a `data_link` to store. */
int chart_add_embedded(Relationship **link, Json **data_link, Edit *edit, Part *from, const Json *spec,
                       ChartPlace place);
/* Replaces the data in the caches and in the workbook if `spec` has any, and then applies its options. `reference` is
 * the c:chart or cx:chart, and `holder` the element that keeps its link. */
int chart_update_embedded(Edit *edit, Part *owner, XmlNode *reference, XmlNode *holder, const Json *spec,
                          ChartPlace place);
/* Lists how a chart differs from the source of its link, and gives what chart_update_embedded needs; NULL for nothing.
 */
int chart_compare(Json **spec, Refresh *refresh, Part *chart, Json *data_link);
/* After a walk: writes the labels that it changed into the cells of the charts' workbooks. */
int charts_follow_labels(Edit *edit, const Walk *walk);
/* The same after replace_text, which goes on through categories that are numbers and the rest of those workbooks. */
int charts_follow_replacement(Edit *edit, const Walk *walk, Replacement *replacement);
/* Makes an a:fld a run with this text. */
void chart_type_out_field(Context *ctx, XmlNode *field, const char *text);
/* A sentence that says what it shows, for alt text. */
const char *chart_summary(Context *ctx, Part *chart);
