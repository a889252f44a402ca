/* Pivot tables, as the rest of a workbook's code sees them. A refresh reads a cache's source, and writes the cache, and
 * the items and cells of each of its tables. One that cannot be refreshed is marked out of date, by the standard's own
 * `invalid`, which Excel takes away when it refreshes. */
#pragma once

#include "calc/datum.h"
#include "xlsx/names.h"

/* A cache, with the tables that show it. */
typedef struct PivotFamily {
    Workbook *book;
    Part *part;
    XmlNode *root;
    LIST(Table *) tables;
    bool is_wanted; /* Its refresh was asked for, or its source has just changed. */
} PivotFamily;

typedef LIST(PivotFamily) PivotFamilies;

/* Cells of this workbook that a cache is made from. */
typedef struct PivotSource {
    Sheet *sheet;
    Range range; /* With its header. */
    const Table *table;
    const XmlNode *computed; /* A name whose formula gives the cells. The range is then all that they might be. */
    const char *name;        /* As workbook_outdate_name knows it. */
    bool is_lost;            /* That formula gives none. */
} PivotSource;

typedef LIST(PivotSource) PivotSources;

/* The values of a calculation that are not in their cells yet. */
typedef struct LiveValues {
    Range range; /* Holds all those on the source's sheet. */
    void *self;
    /* DATUM_MISSING for a formula that got none. */
    int (*value_at)(Datum *out, void *self, const Sheet *sheet, Address address);
    /* Whether a formula fills a cell, on any sheet. */
    bool (*is_filled)(void *self, const Sheet *sheet, Address address);
} LiveValues;

/* Those that have a table. */
int workbook_pivot_families(PivotFamilies *out, Context *ctx, Workbook *book);
/* None for outside data, and several for a consolidation or the data model. */
int pivot_sources(PivotSources *out, Context *ctx, const PivotFamily *family);
/* Whether a source was edited since this call last refreshed the family. */
bool pivot_source_was_edited(const PivotFamily *family, const PivotSource *source);
bool pivot_is_out_of_date(const PivotFamily *family);
/* Warns of each such table, for a tool that shows a workbook's cells. */
int package_warn_of_stale_pivots(Package *package);

/* Refreshes a family from `source`, which is NULL if it has not exactly one, or else marks it out of date. Either is
 * listed in `result`. The cells that change count as edited. `live` may be NULL. */
int pivot_refresh(const PivotFamily *family, const PivotSource *source, const LiveValues *live, Json *result);
int pivot_mark_out_of_date(const PivotFamily *family, const char *reason, Json *result);
/* Where nothing is calculated: marks those whose source was edited. */
int workbook_mark_stale_pivots(bool *is_any, Workbook *book);

/* After a change whose reach is not known. */
int workbook_outdate_pivots(Workbook *book);
/* At the end of a change, for those that its result lists as out of date. */
void workbook_warn_of_stale_pivots(const Workbook *book);
/* One in the range that is out of date, or whose source was edited; or NULL. */
int sheet_stale_pivot(const Table **out, Sheet *sheet, Range range);

/* With its filters, which stand above it. */
Range pivot_whole_range(const Table *pivot);
/* Lists a part among the workbook's caches. */
int workbook_list_pivot_cache(int64_t *id, Workbook *book, Part *cache);
/* Its cells stay. */
int pivot_delete(Table *pivot);
/* Narrows the cells that a chart's reference has read to what it shows, if it is a pivot chart. */
int pivot_chart_points(Json **values, Context *ctx, Sheet *sheet, Range range, const XmlNode *reference);
/* Adds its range, source and fields to the entry that a read gives it. */
int pivot_describe(Json *entry, Context *ctx, const XmlNode *root, Part *table);
