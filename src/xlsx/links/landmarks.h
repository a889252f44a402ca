/* A link reads by address, and does not learn of rows that come or go in the other workbook. So it keeps short prints
 * of the labels and headings at the edges of what it reads, and an update sees whether those have moved. In each
 * function, `link` is an x:externalBook, and `read` the ranges that formulas name on a sheet of that workbook. */
#pragma once

#include "xlsx/links/links.h"

int link_note_landmarks(XmlNode *link, Context *ctx, Sheet *sheet, const RangeList *read);
/* Fails if a range would now hold other rows or columns than when it was last read, or no longer reaches the end of its
 * list. */
int link_check_landmarks(const XmlNode *link, Context *ctx, const OtherBook *other, Sheet *sheet,
                         const RangeList *read);
/* Removes the landmarks and the stored values. */
void link_forget(XmlNode *link);
