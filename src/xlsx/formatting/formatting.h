/* How cells, rows and columns look. */
#pragma once

#include "xlsx/edit/edit.h"

/* The code for a name such as "percent"; any other text is a code already. */
const char *number_format_named(const char *name);
/* A colour element of this name. In a workbook with no theme, a theme's colour is written as a fixed one. */
int look_color(XmlNode **out, Workbook *book, const char *name, const char *text);

/* Which sides of a range a cell lies on. */
enum { ON_LEFT = 1, ON_RIGHT = 2, ON_TOP = 4, ON_BOTTOM = 8, SIDE_COMBINATIONS = 16 };

/* The style that is `base` with what `look` gives, which has format_cells's arguments. */
int style_merge(uint32_t *out, Workbook *book, uint32_t base, const Json *look, unsigned sides);
/* The differential format for a rule. */
int style_differential(uint32_t *out, Workbook *book, const Json *look);
/* Merges a look into the style of each cell of a range. */
int sheet_paint(Sheet *sheet, Range range, const Json *look);
/* Back to the default style. */
int sheet_reset_styles(Sheet *sheet, Range range);

/* Makes the x:col elements cover exactly these columns, and gives the first. The others follow it. */
XmlNode *columns_isolate(Sheet *sheet, uint32_t first, uint32_t last);
/* The next of those, or NULL. */
XmlNode *columns_next(const XmlNode *column, uint32_t last);
/* Gives columns the width and style of another. */
int columns_copy(Sheet *sheet, uint32_t model, uint32_t first, uint32_t last);
/* Fits columns to what their first rows display. `only_widen` also spares those whose width was chosen. */
int columns_fit(Sheet *sheet, uint32_t first, uint32_t last, bool only_widen);

/* Sets an attribute from a boolean argument, if that is given. */
void flag_from(Step *step, const char *key, XmlNode *node, const char *attribute);
/* Adds an element `name` to a conditional format or a validation, with a typed formula as it is stored. */
int rule_add_formula(Step *step, XmlNode *parent, const char *name, const char *typed);
