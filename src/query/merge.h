/* A mail merge's table: the rows of a SourceTable (format/source.h) as the values and the path of one file each. */
#pragma once

#include "base/json.h"

/* The header is the first row that has as many cells as any near it. */
const Json *merge_find_header(const Json *rows);
/* Rewrites the text of the cells below the header, in the columns that have a format. */
int merge_apply_formats(Context *ctx, const Json *header, const Json *formats);
/* NULL for an empty row. */
Json *merge_values(Context *ctx, const Json *header, const Json *row, bool is_typed);
/* Fills in a path's {{Column}} and {{#}}. A value is only ever part of one name: it cannot add a folder. */
int merge_path(const char **out, Context *ctx, const char *pattern, const Json *values, size_t number);
