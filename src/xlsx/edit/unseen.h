/* The cells in a workbook's hidden rows and columns. */
#pragma once

#include "xlsx/workbook.h"

/* Lists a sheet's runs of hidden rows, and then those of hidden columns, that hold something. `cells` gains how many
 * cells that is. */
int sheet_list_hidden(RangeList *out, size_t *cells, Context *ctx, Sheet *sheet);
/* Empties them all. Fails, and names it, if anything that is shown reads one. `way_to_keep`, such as
 * "give hidden: true", goes into the remedy. */
int workbook_clear_hidden_cells(size_t *cells, Workbook *book, const char *way_to_keep);
/* Fails if anything that is shown reads a hidden sheet, row or column by INDIRECT or OFFSET, or may do so. */
int workbook_refuse_reaches_into_hidden(Workbook *book, const char *way_to_keep);
/* Whether a worksheet, of which the part before its rows is enough, has a hidden column. */
bool sheet_hides_columns(const XmlNode *frame);
