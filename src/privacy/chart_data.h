/* The workbook behind a chart in a document or a deck, which often holds far more than the chart shows. */
#pragma once

#include "privacy/contents.h"

/* The part that has a chart's data: a workbook, or an older Excel file. NULL if it has none, or is no chart. */
int chart_data_part(Part **out, const PartTree *chart);
/* Counts the workbook's cells that lie in no row and column that the chart reads, or in hidden ones. With `clears`
 * they go, and so do its other sheets and its formulas. */
int chart_data_beyond(size_t *cells, const Edit *clears, const XmlNode *chart, Package *workbook);
