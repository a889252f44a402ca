/* Keeps values out of the cells that a merge covers, where formulas would count them unseen. */
#pragma once

#include "xlsx/edit/edit.h"

/* The merge that covers a cell which is not its first; zeroed if there is none. */
int sheet_covering_merge(Range *out, Sheet *sheet, Address address);
/* Call it for each new merge. */
int sheet_note_merge(Sheet *sheet, Range merge);
/* Gives each line of `block` the merges that lie within the line before it, where it has none in the way. With
 * `needs_two`, only those that the line before that has too. */
int sheet_repeat_merges(Sheet *sheet, Range block, bool sideways, bool needs_two);
/* Fails if a merge covers the cell, unless `content` is null or "". */
int sheet_check_uncovered(Sheet *sheet, Address address, const Json *content);
/* Runs an operation, and fails if the workbook's merges hide more values after it than before. */
int step_run_hiding_nothing(Step *step, int (*run)(Step *));
