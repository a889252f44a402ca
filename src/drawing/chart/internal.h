/* What the files that write charts share. */
#pragma once

#include "drawing/chart.h"
#include "drawing/chart_read.h"

/* The orders of children, each merged over all the kinds of its element. */

/* nodes.c */

bool chart_is_plot(const XmlNode *node);
/* Whether it is a pie or a doughnut, whose points are coloured one by one. */
bool chart_is_round(const XmlNode *plot);
/* Whether it draws its series as lines rather than filling them. */
bool chart_is_stroked(const XmlNode *plot);
bool chart_is_stacked(const XmlNode *plot);
/* Whether its points have x values in place of categories. */
bool chart_is_scattered(const XmlNode *plot);
/* Whether its bars run across. */
bool chart_is_sideways(const XmlNode *plot);
/* A c:ser's c:val or c:yVal, and its c:cat or c:xVal. */
XmlNode *chart_values_of(const XmlNode *series);
XmlNode *chart_categories_of(const XmlNode *series);
const char *chart_series_name(Context *ctx, const XmlNode *series);
/* The child of a name whose c:idx is this, such as a c:dPt. */
XmlNode *chart_point(const XmlNode *parent, const char *name, size_t index);
/* quire's own element of a name in a c:extLst of the owner, or NULL; and the same, made if it is absent. */
XmlNode *chart_mark(const XmlNode *owner, const char *name);
XmlNode *chart_ensure_mark(Context *ctx, XmlNode *owner, const char *name);
ChartRole chart_role_of(const XmlNode *series);
XmlNode *chart_set_role(Context *ctx, XmlNode *series, ChartRole role);
/* The first c:ser below a node that has this role, or NULL. */
XmlNode *chart_series_with(const XmlNode *top, ChartRole role);
/* Whether a series only carries labels, makes room or links bars, and so is left out of legends and of the caller's
 * options. */
bool chart_role_is_unseen(ChartRole role);
/* Whether it is kept out of a legend by having no name. Readers disagree on how to count the entries of bars that run
 * across, and some drop a trendline's entry with that of its series. */
bool chart_is_nameless(const XmlNode *series);
/* All c:ser, by their c:order. */
int chart_list_series(NodeList *out, Context *ctx, const XmlNode *area);
/* The entry of the options' `series` for a c:ser: the one of its name, else a nameless one at its position. */
const Json *chart_series_options(Context *ctx, const Json *options, const XmlNode *series, size_t position);
const Json *chart_series_entry(const Json *options, const char *name, size_t position);
/* A plot's first axis (0) or its second (1). */
XmlNode *chart_axis_of(const XmlNode *plot, int which);

const char *chart_value(const XmlNode *parent, const char *name);
/* Sets the `val` of a child, which is placed by `order` if it is new. */
XmlNode *chart_set_value(Context *ctx, XmlNode *parent, const char *name, const char *value);
/* Puts a node in place of the children of its name. */
XmlNode *chart_replace(XmlNode *parent, XmlNode *node);

/* The theme colour that the nth series or slice has by default. */
const char *chart_default_color(Context *ctx, size_t index);
/* Colours a series as its plot needs. For a pie, gives each slice the next of `colors`, or of the theme. */
int chart_paint(Context *ctx, XmlNode *series, const char *color, const Json *colors);
/* Gives each of `count` points that has no look the first of the theme's colours that none has. */
int chart_paint_new_points(Context *ctx, XmlNode *series, size_t count);
/* Gives one point a colour of its own. */
int chart_paint_point(Context *ctx, XmlNode *series, size_t index, const char *color);

/* colors.c */

typedef struct ChartPointColor {
    size_t index;
    const XmlNode *color;
} ChartPointColor;

typedef struct ChartColors {
    LIST(ChartPointColor) points; /* Those that are singled out. */
    const XmlNode *usual;         /* That of most points, if each has one of its own. */
    size_t count;                 /* Of all the points. */
} ChartColors;

/* The colour element that a series shows in `plot`. NULL if it is automatic, and for slices. */
const XmlNode *chart_series_color(const XmlNode *series, const XmlNode *plot);
/* What the chart's style makes of a series with no colour of its own. False if that cannot be told. */
bool chart_automatic_color(uint32_t *rgb, Context *ctx, const XmlNode *series, ChartPlace place);
int chart_read_colors(ChartColors *out, Context *ctx, const XmlNode *series, const XmlNode *plot);
/* As chart_paint, with a colour element, for a series that is no pie. */
int chart_paint_like(Context *ctx, XmlNode *series, const XmlNode *color);
/* Singles those points out again, as far as the series' plot can. */
int chart_mark_points(Context *ctx, XmlNode *series, const ChartColors *colors);

/* arrange.c, axes.c */

/* Moves the series into the plots that `options` asks for, with their axes. */
int chart_arrange(Context *ctx, XmlNode *area, const Json *options);
/* Applies x_axis, y_axis and y2_axis. */
int chart_set_axes(Context *ctx, XmlNode *area, const Json *options);
/* Sets the title of a c:chart or an axis; "" removes it. */
void chart_set_title(Context *ctx, XmlNode *owner, const char *text);
void chart_set_format(Context *ctx, XmlNode *owner, const char *format);

/* scale.c */

typedef struct ChartSpan {
    double low, high;
    bool is_known;
} ChartSpan;

/* Of all that is drawn along an axis, stacks as a whole. */
ChartSpan chart_span_of(Context *ctx, const XmlNode *axis);
/* Frees each fixed end, step or logarithm that the data no longer fits. */
void chart_free_axes(Context *ctx, XmlNode *area);
/* Makes the axis of the categories one of dates, or one of text, as they are. */
void chart_match_axes(Context *ctx, XmlNode *area, const ChartCells *categories, bool is_new);
/* Whether bars stand on a calendar whose unit is shorter than each step of their dates, as with weeks and quarters. */
bool chart_has_thin_bars(Context *ctx, const XmlNode *area);
/* Gives each date one place on the axis, in the order that the calendar had. */
void chart_leave_calendar(Context *ctx, XmlNode *area);
/* Where all its series carry their values, an axis loses its scale and its gridlines; else it has them. */
void chart_choose_scales(const ChartJob *job, XmlNode *area);

/* units.c */

/* The size of the largest figure that a number format shows. */
typedef struct ChartPeak {
    const char *format;
    double size;
} ChartPeak;

/* How a chart shows its figures at one time. */
typedef struct ChartUnits {
    LIST(ChartPeak) peaks;
    NodeList share_axes; /* Those of 100% stacks. */
    bool has_mixed_axis; /* One of those carries amounts too. */
    size_t pie_series;
    bool has_negative_slice;
    bool has_gap_in_area;    /* Where it would be read as 0. */
    bool has_unfit_trend;    /* One that is fitted to logarithms, of figures that have none. */
    bool has_covered_series; /* One on the first axis that is drawn behind one on the second. */
} ChartUnits;

int chart_survey_units(ChartUnits *out, Context *ctx, const XmlNode *area);
/* Gives an axis that has gone from amounts to shares, or back, their format and an automatic scale. */
void chart_convert_axes(Context *ctx, XmlNode *area, const ChartUnits *before);
/* The axis whose format shows different dates alike, as "mmm-yy" does weeks, or NULL. */
XmlNode *chart_axis_of_like_dates(const ChartJob *job, const XmlNode *area);
void chart_tell_dates_apart(const ChartJob *job, const XmlNode *area);
/* Whether a value axis shows figures, other than the shares of 100% stacks. */
bool chart_has_scale(const XmlNode *axis);
/* What a number format writes beside a figure, such as "£", "%" or "M". */
const char *chart_unit_of(const Edit *edit, const char *format);
/* Whether one scale is for a series of percentages and for one of larger figures. */
bool chart_has_rates_among_amounts(const Edit *edit, const XmlNode *area);
int chart_refuse_rates_among_amounts(const ChartJob *job, const XmlNode *area);
/* Refuses a change after which figures would be misread, or not be drawn. */
int chart_check_units(const ChartJob *job, const XmlNode *area, const ChartUnits *before);

/* bands.c */

/* Gives columns and a line on the second axis limits that keep them apart, unless they have some. False if not. */
bool chart_set_bands(const ChartJob *job, XmlNode *area);
/* Takes those limits away again. False if there are none, or if somebody has changed them. */
bool chart_release_bands(Context *ctx, XmlNode *area);

/* points.c */

/* The points of the cache below a node, in order, with null where one is missing. NULL for no node. */
Json *chart_read_points(Context *ctx, const XmlNode *holder, bool numeric);
/* All of a c:cat, c:val or the like. */
ChartCells chart_read_cache(Context *ctx, const XmlNode *holder);
/* How many levels categories have; 0 for plain ones. */
size_t chart_depth_of(const Json *categories);
/* One of those levels; and the same with null where a name goes on. */
Json *chart_level_of(Context *ctx, const Json *categories, size_t level);
Json *chart_split_level(Context *ctx, const Json *categories, size_t level);
bool chart_has_dates(const ChartCells *cells);
/* Between a date's serial number in a chart and ISO 8601. */
const char *chart_date_text(Context *ctx, const XmlNode *root, double serial);
bool chart_date_parse(double *serial, Context *ctx, const XmlNode *root, const char *text);
/* Categories as a caller reads and names them: numbers as text, and dates in ISO 8601. */
Json *chart_shown_categories(Context *ctx, const XmlNode *root, const ChartCells *cells);

/* A series' values as numbers, with NAN for a gap. */
typedef struct ChartNumbers {
    double *items;
    size_t count;
} ChartNumbers;

ChartNumbers chart_numbers(Context *ctx, const Json *values);
/* NAN past the end. */
double chart_number_at(ChartNumbers numbers, size_t index);

/* data.c, follow.c, typed.c */

int chart_set_data(Context *ctx, XmlNode *area, const ChartData *data, ChartHome home);
/* Adds c:ptCount and the c:pt to a cache. */
void chart_add_points(Context *ctx, XmlNode *cache, const Json *values, bool numeric);

/* A series' points at one time. */
typedef struct ChartPoints {
    TextList names; /* Empty if they have none. */
    ChartNumbers values, stacks;
} ChartPoints;

int chart_points_of(ChartPoints *out, Context *ctx, const XmlNode *series);
/* After new data: moves what was said of single points to the points of the same names. */
int chart_follow_points(Context *ctx, XmlNode *series, const ChartPoints *before);
/* Whether a label is just a figure, and one that chart_follow_typed cannot derive from the chart's data. */
bool chart_is_foreign_figure(Context *ctx, const char *label, const ChartPoints *points, size_t index);
/* Rewrites the figures in a label's text that showed something of point `was` to show that of point `is`. */
int chart_follow_typed(Context *ctx, XmlNode *label, const ChartPoints *before, size_t was, const ChartPoints *after,
                       size_t is);

/* options.c, labels.c, dress.c */

/* Applies the types of the series and their stacking; and all the other options. */
int chart_set_plots(const ChartJob *job, const Json *options);
int chart_set_options(const ChartJob *job, const Json *options);
/* Applies labels, label_position and number_format to a series. */
int chart_set_labels(Context *ctx, XmlNode *series, const Json *own, const Json *options);
/* Whether all of a series' points show their value. */
bool chart_shows_values(const XmlNode *series);
/* Gives a series that has changed its type labels that show what the `old` ones did, which may be NULL. */
void chart_carry_labels(Context *ctx, XmlNode *series, const XmlNode *old);
/* A point's c:dLbl, which is made like the series' labels if it is absent. */
XmlNode *chart_label_of(Context *ctx, XmlNode *labels, size_t index);
/* The a:defRPr of a c:dLbls or a c:dLbl, made if it is absent. */
XmlNode *chart_label_look(Context *ctx, XmlNode *labels);
/* Gives the series that have roles their looks, if they are new, and their labels. */
int chart_dress(const ChartJob *job, XmlNode *area);

/* workings.c, present.c, references.c */

/* Fills `job->drawn` from `job->source` by the recipe. */
int chart_derive(ChartJob *job, const char *sheet, Json *ops);
/* Refuses new figures in which a total is not what the steps before it come to. `stands` flags the totals. */
int chart_check_totals(const ChartJob *job, const ChartNumbers *numbers, const bool *stands);
/* A waterfall's steps as they were given, from its bars. */
Json *chart_waterfall_steps(Context *ctx, const XmlNode *area);

/* What the roles of a chart's series say of it. */
ChartRecipe chart_present_recipe(Context *ctx, const XmlNode *root);
/* The cx:data of a cx:series. */
XmlNode *chart_extended_data(const XmlNode *root, const XmlNode *series);

/* Columns and rows count from 1. */
typedef struct ChartBlock {
    const char *sheet;
    long left, top, right, bottom;
} ChartBlock;

/* False unless the text is one range, with or without a sheet. */
bool chart_block_parse(ChartBlock *out, Context *ctx, const char *text);
/* `mark` is "$" or "". */
const char *chart_address(Context *ctx, long column, long row, const char *mark);
/* "'My sheet'!$B$2:$B$5" */
const char *chart_block_text(Context *ctx, ChartBlock block);
/* The cells from `first` to `last` of a row or a column; NULL if the reference is neither. */
const char *chart_slice(Context *ctx, const char *reference, size_t first, size_t last);
/* The cell that a point of a cache stands for; NULL if its reference is not a plain range. */
const char *chart_cell_of(const char **sheet, Context *ctx, const XmlNode *point);
/* Adds a workbook operation on a sheet. */
Json *chart_add_operation(Context *ctx, Json *ops, const char *name, const char *sheet);

/* cell_labels.c */

/* The remedy for a label whose figure cannot follow new data. */
#define TAKE_LABELS_OFF                                                                                             \
    "Take the series' labels off first, with set_chart and labels false. Then give the data, with the labels that " \
    "it is to have."

/* A data label that shows a cell of the data, and what it is to show of the new data. */
typedef struct CellLabel {
    XmlNode *holder;  /* A c:tx or a c15:dlblFTEntry. */
    const char *cell; /* NULL if there is none any more. */
    const char *text;
} CellLabel;

typedef LIST(CellLabel) CellLabels;

/* Comes before the new data is drawn. A field that shows any other cell is typed out, since that may be written over.
 */
int chart_find_cell_labels(CellLabels *out, const ChartJob *job, const ChartData *old, const ChartData *fresh);
void chart_renew_cell_labels(Context *ctx, const CellLabels *labels);

/* extended.c, fallback.c */

int chart_set_extended(const ChartJob *job);
/* After a change to such a chart: replaces what older readers show for it, since that has the old data. */
int chart_renew_fallback(const ChartJob *job, Part *owner, XmlNode *reference);

/* source.c */

/* The data of a range: the first lines name the series, and the first of the other direction hold the categories. */
int chart_read_source(ChartData *out, SourceTable *table, const ChartJob *job, const Json *from, bool keeps_dates);

/* workbook.c */

/* Writes the data and its workings into the chart's workbook, making one if need be, and calls chart_work_out. */
int chart_store_workbook(ChartJob *job, ChartData *data);
/* Whether it has one that quire can edit. */
int chart_has_own_workbook(bool *out, const ChartJob *job);
/* Applies operations to the chart's workbook, or warns that it has none that can be changed. */
int chart_edit_workbook(Edit *edit, Part *chart, Json *ops);
/* Opens it for reading. NULL if it has none that is an xlsx file. */
int chart_open_workbook(Package **out, Context *ctx, Part *chart, const XmlNode *root);
int chart_find_sheet(Part **out, Package *book, const char *name);

/* stored.c */

typedef struct ChartStored {
    Json *values;   /* Numbers and nulls. NULL if there is no number. */
    bool is_hidden; /* Each number is in a hidden row or column. */
} ChartStored;

/* Reads a row or a column of a workbook, which may be NULL. */
int chart_read_stored(ChartStored *out, Context *ctx, Package *book, const char *reference);
/* The values of a series that is not drawn since its cells are hidden; NULL for any other. */
int chart_hidden_figures(Json **out, Context *ctx, Part *chart, const XmlNode *series);
/* Refuses data that leaves out such a series, or one that the chart's filter hides, unless `drop_hidden` is given. */
int chart_guard_hidden(const ChartJob *job, const ChartData *data);

/* The accents in use that look like the background, a bit for each. */
unsigned chart_unseen_accents(const ChartJob *job, const XmlNode *area);
/* Gives such colours a shade that shows, but for the accents in `kept` and those that the options name. */
int chart_show_accents(const ChartJob *job, XmlNode *area, unsigned kept);
