/* Charts on sheets: what add_chart, set_chart and delete_chart share with the end of an edit. */
#pragma once

#include "drawing/chart.h"
#include "xlsx/edit/edit.h"

int chart_take_cells(ChartCells *out, Step *step, Sheet *sheet, Range range);
/* Finishes a job that has begun, with its workings. With nothing `given`, the chart keeps its cells. */
int chart_draw_on_sheet(ChartJob *job, Step *step, const ChartData *given);
/* Before the chart of an anchor is deleted: deletes the sheet of its workings. */
int chart_drop_workings(Step *step, Part *drawing, const XmlNode *anchor);
/* Before calculating: works out anew the charts whose cells have become more, fewer or other than their workings read.
 */
int workbook_refit_charts(Edit *edit);
/* After the caches have followed the cells: fits the labels to the new values. */
int workbook_fit_labels(Edit *edit);
