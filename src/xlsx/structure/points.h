/* A chart knows a point by its position. When cells move, a point's own colour and label go with its cell. */
#pragma once

#include "xlsx/structure/shift.h"

/* A series with such points, and the cells that it plotted. */
typedef struct MarkedSeries {
    XmlNode *node;
    Sheet *sheet;
    RangeList cells;
} MarkedSeries;

typedef LIST(MarkedSeries) MarkedSeriesList;

/* Call it before the references move. */
int points_find(MarkedSeriesList *out, Context *memory, Workbook *book);
/* Call it after they have. */
int points_follow(const MarkedSeriesList *all, const Shift *shift);
/* Refuses a sort that would put other records into a series that plots one group of the list. A series that plots
 * a place in the list, such as its top five, is meant to change. */
int points_check_sort(const Shift *sort);
