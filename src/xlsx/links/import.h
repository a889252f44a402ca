/* copy_sheet from another workbook. The other is opened for this alone, so its sheets are first made over there into
 * what they are to be here, and then grafted. */
#pragma once

#include "opc/graft.h"
#include "xlsx/links/links.h"
#include "xlsx/range_set.h"
#include "xlsx/structure/rewrite.h"

typedef struct Imported {
    Sheet *original, *copy;
    const char *name;
    RangeSet read; /* Between date systems: the cells whose numbers something may go by. */
} Imported;

typedef struct Import {
    Step *step;
    Workbook *book;
    OtherBook other;
    LIST(Imported) sheets;
    Graft graft;
    bool stays_local; /* References to the other sheets go to those of their names here. */

    bool is_linked; /* Some go through a link. */

    LIST(XmlNode *) names; /* Of the other workbook, that come along. NULL for one that is not needed after all. */
    uint32_t *links;       /* For each of its links, from 1: the number here, or 0. */
    Map styles;            /* For each entry of its styles that was carried over, the number here. */
} Import;

int xlsx_import_sheets(Step *step);
/* NULL unless that sheet of the other workbook is among them. */
const Imported *import_of(const Import *import, const Sheet *original);
/* Sets each sheet's `read`, if the workbooks count dates from different years. It comes before the formulas change. */
int import_find_read_cells(Import *import);
/* Gives a cell with a date format the number that its day has here. False if that could change anything else. */
bool import_convert_date(const Import *import, const Sheet *sheet, Row *row, Cell *cell);
/* Spells the sheets' formulas, and those of the names that they need, as they are to read here. */
int import_formulas(Import *import);
/* Once the sheets are here. */
int import_names(const Import *import);
/* Gives a sheet the numbers of this workbook's styles, and its texts in its own cells. */
int import_looks(Import *import, Sheet *sheet);
/* The same for the formats of a table, a pivot table or its cache. */
int import_formats(Import *import, XmlNode *root);
