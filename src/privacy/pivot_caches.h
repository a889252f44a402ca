/* A pivot cache is a second copy of its source's rows, which outlives them. */
#pragma once

#include "xlsx/workbook.h"

/* Lists the x:pivotCacheDefinition parts. */
int workbook_list_pivot_caches(PartList *out, Workbook *book);
/* Whether its source is cells that the workbook has. */
int pivot_cache_has_source(bool *out, Workbook *book, Part *cache);
/* Removes its rows, and the items that no pivot table shows. With a source, Excel reads them again on opening. */
int pivot_cache_empty(Workbook *book, Part *cache);
