/* What the files about a workbook's scene share. */
#pragma once

#include "scene/scene.h"
#include "xlsx/formatting/rules.h"
#include "xlsx/formula/spelling.h"

/* Rows or columns in a run that have one size, which is 0 if they are hidden. */
typedef struct Stretch {
    uint32_t first, last;
    double size;
} Stretch;

struct SceneSheet {
    Sheet *sheet;
    SharedFormulas shared;
    double row_height, column_width; /* The usual ones. */
    LIST(Stretch) rows;              /* Those that differ. */
    bool has_formulas, has_read_rules;
    SheetRules rules; /* Its conditional formats, by priority. */
};

/* Opens a sheet that has cells, once. */
int scene_sheet(SceneSheet **out, Scene *scene, const char *name);

/* False for an automatic colour, or for no element. */
bool workbook_color(uint32_t *rgb, Context *ctx, Workbook *book, const XmlNode *color);
/* Sets it as "#RRGGBB", unless there is none. */
void look_set_color(Json *look, const char *key, Context *ctx, Workbook *book, const XmlNode *color);
/* Each adds members to a look: font, size, bold, italic, underline, strike, color, fill, top, right, bottom, left,
 * align, valign, wrap, shrink, indent and rotate. The second leaves those that are there, and may add a number_format.
 */
void look_of_style(Json *look, Context *ctx, Workbook *book, uint32_t style);
void look_add_differential(Json *look, Context *ctx, Workbook *book, const XmlNode *format);
/* The colours of a table's built-in style: head, head_text, band, body, text and line. */
void look_of_table(Json *look, Context *ctx, Workbook *book, const char *style_name);
/* The colour that a format such as 0;[Red]-0 gives a number; or NULL. */
const char *look_number_color(const NumberFormat *format, double number);

/* Adds to a look what the conditional formats give a cell, with `bar` and `bar_color` for a data bar. `number` is NULL
 * unless the cell holds one. */
int rules_apply(Json *look, Context *ctx, Scene *scene, SceneSheet *shown, Address cell, const double *number);

/* Adds {from, to or size, name, is_shape} for each of a sheet's charts, pictures and shapes. A chart or a picture also
 * has {kind, cell}, the prints {identity, content, print}, and the `handle` that office_edit takes as its name, if one
 * means it alone. */
int sheet_list_drawings(Json *out, Context *ctx, const Sheet *sheet);
