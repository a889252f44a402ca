/* Actions that run a macro, in a deck that has none to run. */
#pragma once

#include "opc/package.h"

/* The name of the first macro that a slide, a layout or a master runs. NULL if it runs none, or is another part. */
int page_find_macro(const char **out, Context *ctx, Part *part);
/* Takes those actions off the slides, layouts and masters among the parts. Shapes and words stay. */
int pages_drop_macro_actions(Context *ctx, const PartList *parts);
/* Takes the macros out of a file of any format, and out of a deck the actions that ran them. */
int package_drop_macros(Package *package);
