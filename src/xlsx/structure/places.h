/* What lies on a sheet's cells: merges, rules, validations, links and sparklines, each with its list of ranges. */
#pragma once

#include "xlsx/edit/edit.h"

/* The elements of the space-separated names, at any depth of a sheet's frame. */
NodeList sheet_places(Context *ctx, Sheet *sheet, const char *names);

#define CONDITIONAL_FORMATS "x:conditionalFormatting x14:conditionalFormatting"
#define VALIDATIONS "x:dataValidation x14:dataValidation"

/* From its ref, sqref or r, or its xm:sqref. */
RangeList place_ranges(Context *ctx, const XmlNode *node);
/* With no ranges the element goes, and so does each container that it leaves empty. */
int place_set_ranges(Sheet *sheet, XmlNode *node, const RangeList *ranges);
const char *ranges_text(Context *ctx, const RangeList *ranges);
/* Its formulas are written as for its first cell. This rewrites them for another. */
void place_move_formulas(Context *ctx, XmlNode *node, Address from, Address to);
/* Takes a range out of all the elements of these names. */
int sheet_clear_places(Sheet *sheet, const char *names, Range range);
/* The same, to make way for a new one. A run of these does not look at every element each time: `sheet->claims` holds a
 * RangeSet of what each kind covers, until an operation that might move or add one by other means empties it. */
int sheet_claim(Sheet *sheet, const char *names, Range range);
/* For what goes into `sheet->claims`. NULL once memory has run out. */
Context *sheet_claim_memory(Sheet *sheet);
void sheet_drop_claims(Sheet *sheet);
/* Copies those of the elements that reach into `range` to each tile of `target`. */
int sheet_copy_places(Sheet *from, Range range, Sheet *to, Range target);
/* Sets a list's count, if it has one, or removes the list if it is empty. */
void list_recount(Context *ctx, XmlNode *list);
/* Counts one more in a list that has a count. */
void list_count_one(Context *ctx, XmlNode *list);
/* The element of this name in the sheet's extension of that URI, made if need be. */
XmlNode *sheet_extension(Sheet *sheet, const char *uri, const char *name);
/* Whether a conditional format or a validation reads cells that were deleted, itself or through a defined name. */
bool rule_has_lost_cells(const Sheet *sheet, const XmlNode *rule);
/* "validation" or "conditional format". */
const char *rule_noun(const XmlNode *rule);
