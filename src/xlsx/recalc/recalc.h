/* Calculates a workbook's formulas and stores their values. */
#pragma once

#include "calc/datum.h"
#include "format/format.h"
#include "xlsx/workbook.h"

typedef struct Recalculation {
    const Calculator *calculator;
    Json *result;        /* Gets office_recalc's fields, unless there is nothing to calculate. May be NULL. */
    bool is_whole;       /* Every formula, and not only what is outdated or has no value. */
    bool lists_all;      /* The result's lists are not cut. */
    bool is_after_edit;  /* Then values that were missing are listed too. */
    bool is_for_reading; /* Nothing will be saved. */
    int original;        /* The file that the edits started from; or -1. */
} Recalculation;

/* Call workbook_refresh_caches and workbook_save afterwards. */
int workbook_calculate(Workbook *book, const Recalculation *job);
/* Cuts a result's lists to the length that a call shows. */
void recalculation_cut_lists(Context *ctx, Json *result);

/* Whether a package that is only being read asks to be calculated on opening, and has not been yet. */
bool workbook_awaits_calculation(const Workbook *book);
/* Calculates it if so, in memory. */
int workbook_calculate_on_opening(Workbook *book);
/* The same whatever it asks. */
int workbook_calculate_for_reading(Workbook *book, bool is_whole);
/* In the middle of an edit that needs values: calculates what is outdated so far, and refreshes the pivot tables.
 * Where it may not, or a formula waits for a name, it drops the outdated values. */
int workbook_catch_up(Workbook *book);
/* The cells that a name's formula gives, from the stored values. `*sheet` is NULL unless they are one range. */
int workbook_name_cells(Sheet **sheet, Range *range, Workbook *book, const XmlNode *name);
/* The one value that it gives, with its text in `ctx`; or DATUM_MISSING. */
int workbook_name_value(Datum *out, Context *ctx, Workbook *book, const XmlNode *name);

/* Cells that a formula or a rule reaches by INDIRECT or OFFSET. */
typedef struct Reach {
    Sheet *home;
    Address cell;
    bool is_rule;
    Sheet *sheet; /* NULL if the stored values do not tell where it leads. */
    Range range;
} Reach;

typedef LIST(Reach) ReachList;
/* From the stored values. The list lives in `ctx`. */
int workbook_list_reaches(ReachList *out, Context *ctx, Workbook *book);
