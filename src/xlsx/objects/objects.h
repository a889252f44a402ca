/* What stands on a sheet beside its cells: tables, comments and drawings. */
#pragma once

#include "xlsx/edit/edit.h"

/* Tables */

/* The x:tableColumn that stands in a column of the sheet, or NULL. */
XmlNode *table_column_at(const Table *table, uint32_t column);
/* Its filter follows. */
void table_set_range(Table *table, Range range);
/* Its cells stay. References to it become ranges, or with `breaks` #REF!. */
int table_delete(Table *table, bool breaks);
int table_delete_column(Table *table, XmlNode *column);
int table_insert_columns(Table *table, uint32_t before, uint32_t count);
/* The references follow: everywhere, or on one sheet if `only` is not NULL. */
int table_rename(Table *table, const char *name, Sheet *only);
/* Writes the calculated columns' formulas into some of its rows. */
int table_fill_calculated(Table *table, Range rows);
int64_t workbook_next_table_id(const Workbook *book);
/* Renames the columns whose header cells were edited, and the references to them. */
int sheet_sync_headers(Sheet *sheet);

/* Filters */

/* Shows the rows under a filter's header, for when its last criterion goes. */
int sheet_show_filtered(Sheet *sheet, Range range);
/* The whole rows among which filters choose. Zeroed if none has a criterion. */
int sheet_filtered_rows(Range *out, Sheet *sheet);
/* Fails if a range has both rows that show and rows that a filter hides, unless the operation says `hidden`. */
int step_refuse_filtered(Step *step, Range range);
/* The same only if the hidden rows have typed values in that range. */
int step_refuse_filtered_values(Step *step, Range range);
/* Removes an x:autoFilter, and shows the rows that it hid. It may be NULL. */
int filter_remove(Sheet *sheet, XmlNode *filter);

/* Comments */

/* For a sheet that is a copy of one in `origin`: its threaded comments get ids of their own, and their authors. */
int threads_adopt(Sheet *copy, Workbook *origin);

/* Copies of the threaded comments of a range, with their new cells and ids of their own. */
typedef struct Threads {
    XmlNode *root; /* NULL if there are none. */
    Map ids;       /* Of each thread, by its new cell. */
} Threads;

int threads_take(Threads *out, Sheet *from, Range range, Sheet *to, Address corner);
int threads_put(const Threads *threads, Sheet *to);
/* A cell of a range that has a comment, or a zeroed address. */
int comments_find(Address *out, Sheet *sheet, Range range);
int comments_clear(Sheet *sheet, Range range);
int comments_copy(Sheet *from, Range range, Sheet *to, Address corner);

/* Drawings */

struct Shift;
int comments_shift(const struct Shift *shift);
/* The sheet's drawing, which is made if need be. */
int drawing_open(Part **out, Sheet *sheet);
/* Over a range, or at one cell with a size in EMU. Its object goes before its last child. */
int drawing_add_anchor(XmlNode **anchor, Sheet *sheet, Part *drawing, Range cells, int64_t width, int64_t height);
/* The anchor of the chart or picture that the step's `name` or `at` means. `kind` is "c:chart" or "xdr:pic". */
int drawing_find(XmlNode **anchor, Part **drawing, Step *step, const char *kind);
/* One that is stretched between two cells keeps its number of rows and columns. False if no cell holds it. */
bool drawing_move_anchor(Context *ctx, XmlNode *anchor, Address corner);
/* A number that no object in the drawing has. */
int64_t drawing_next_id(const XmlNode *anchor);
/* Reads cells as a chart caches them: an array of numbers, strings and nulls, and the first number's format. */
int chart_read_cells(Json **values, const char **format, Context *ctx, Sheet *sheet, Range range, bool as_text);
/* The same for categories of several levels, each of which is a column or a row of the range. */
int chart_read_levels(Json **categories, Context *ctx, Sheet *sheet, Range range, bool in_columns);
/* The cache of a c:numRef, a c:strRef or a c:multiLvlStrRef; NULL if it has none. */
XmlNode *chart_cache_of(const XmlNode *reference);
/* Makes their caches hold what the chart shows: one that is missing, as libraries leave it, is filled, and the points
 * of hidden cells go unless the chart plots those. One that cannot be read so has no cache afterwards. */
int chart_cache_shown(Workbook *book, const NodeList *references);
/* Reads anew those of one chart's caches that the edits so far have outdated. */
int chart_refresh_caches(Workbook *book, Part *chart);
