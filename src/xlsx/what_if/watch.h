/* The cells and names that a call watches. */
#pragma once

#include "calc/datum.h"
#include "format/format.h"
#include "xlsx/workbook.h"

typedef struct Watched {
    Sheet *sheet; /* NULL for a name whose formula gives a value and no cells. */
    Address address;
    const XmlNode *name; /* That it was asked for by, or NULL. */
    uint32_t style;
} Watched;

typedef LIST(Watched) Watches;

/* Each cell of a reference, a name or a table. */
int watches_add(Watches *out, Context *ctx, Workbook *book, const char *text);
/* The same for the `watch` among these arguments. */
int watches_open(Watches *out, Context *ctx, Workbook *book, const Json *arguments);
/* As the workbook stores it, with its text in `ctx`. DATUM_MISSING if it has no current value. */
int watched_value(Datum *out, Context *ctx, Workbook *book, const Watched *watched);
/* Adds "watched" to the result of an edit that has finished, if it has `watch`. */
int xlsx_report_watched(Edit *edit);
/* office_recalc with `scenarios`, once the workbook has been calculated. */
int xlsx_run_scenarios(Edit *edit, const Json *list);
