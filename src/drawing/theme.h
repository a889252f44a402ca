/* A theme's colours and fonts. */
#pragma once

#include "base/json.h"
#include "opc/package.h"

/* Sets in an a:theme what `design` gives of drawing/theme.json: colors, heading_font and body_font. `color_map` is
 * a master's p:clrMap, which says where its text and background colours lie, or NULL. */
int theme_apply(Context *ctx, XmlNode *theme, const XmlNode *color_map, const Json *design);
/* Gives a document or a workbook that has no theme one, since LibreOffice draws a theme's colours black without it. One
 * whose styles name a theme's fonts or colours is left as it is, because its text would change. */
int theme_ensure(Package *package);
/* What a colour element shows in the theme that theme_ensure gives. False if that cannot be told. */
bool theme_default_color(uint32_t *rgb, Context *ctx, const XmlNode *color);
/* Makes the theme's colours below `root` fixed ones, for a file that has no theme to look them up in. */
void theme_fix_colors(Context *ctx, XmlNode *root);
/* The family that a typeface names: itself, or the theme's for "+mj-lt" and "+mn-lt". NULL means the body font. */
const char *theme_font(const XmlNode *theme, const char *typeface);
/* Whether a family is one for Chinese, Japanese or Korean. Office takes those letters from a font of their own. */
bool font_is_east_asian(const char *family);
