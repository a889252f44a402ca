/* What a chart or a SmartArt diagram shows, from the caches in its part. */
#pragma once

#include "base/json.h"
#include "format/format.h"
#include "opc/package.h"

/* {type, title: {text}, categories, series: [{name, ref, values, x, sizes}], totals, target}, or NULL for a missing
 * part. A category is text, a date in ISO 8601, or a list of its levels. */
int chart_describe(Json **out, Context *ctx, Part *chart);
/* One line that names it, then with `data` a table of its values. */
void chart_add_markdown(Buffer *out, Context *ctx, const Json *chart, bool data);

/* Adds the `text` below a node, and where raised, lowered or struck words make that misleading, how it is `shown`. */
void drawing_describe_text(Json *out, Context *ctx, const XmlNode *top);
/* The second of those, or else the first, or "". */
const char *description_text(const Json *description);

/* chart/shown.c */

/* A number of a chart's caches, and one way in which it shows: by its own format, in a label or on an axis. */
typedef struct ChartFigure {
    XmlNode *point; /* A c:pt or a cx:pt. */
    double number;
    const char *cell; /* Such as "B2"; NULL if its reference is no plain range. */
    double shown;     /* In the units of its axis, or with `is_share` as its share of a pie. */
    const char *format;
    bool date1904, is_share;
} ChartFigure;

typedef int (*ChartFigureVisitor)(void *payload, const ChartFigure *figure);

/* Visits each way for each number, those of one number in a row. The strings last only for the visit. */
int chart_each_figure(Context *ctx, const XmlNode *root, ChartFigureVisitor visit, void *payload);

/* chart/web.c */

/* Its data as an HTML table, with a row for each category. Figures are rounded as the chart's formats show them. */
int chart_add_html(Buffer *out, Context *ctx, Part *chart, const Host *host);

/* smart_art.c */

/* The outline of the diagram that a dgm:relIds names, as [{text, level, assistant}]. Level 0 is left out. */
int diagram_describe(Json **out, Context *ctx, Part *owner, const XmlNode *ids);
/* The same as a nested list. */
void diagram_add_markdown(Buffer *out, const Json *items);
/* The part with the diagram's data, and the one with its drawn shapes. Either may be NULL. */
int diagram_parts(Part **data, Part **drawing, Part *owner, const XmlNode *ids);
