/* The list of a workbook's sheets. */
#pragma once

#include "xlsx/structure/rewrite.h"

/* `number` is its final position, from 1. */
int sheet_move(Sheet *sheet, int64_t number);
/* Adds a copy of a sheet of this workbook or of another, at the end. Its formulas, styles and names are as they were.
 */
struct Graft;
int sheet_graft(Sheet **out, Workbook *book, struct Graft *graft, Sheet *original, const char *name);
/* Points each [0]!name of a copy, and of its names, at the version of the workbook's name that the copy was given. */
int sheet_use_own_names(Sheet *copy, Sheet *original);
/* Adds to `broken` the references that become #REF!. */
int sheet_delete(size_t *broken, Sheet *sheet);
/* Makes it the one that shows on opening. */
int sheet_activate(Sheet *sheet);
/* Moves the active tab off a hidden sheet, and fails if every sheet is hidden. */
int workbook_keep_visible(Workbook *book);

/* The payload of a Rewrite that points the references to one sheet at another name. */
typedef struct Renaming {
    Sheet *sheet;
    const char *name;
} Renaming;

bool rename_sheet_token(Rewrite *rewrite, Buffer *out, const Token *token);
/* The same for the sheet that starts the text of an INDIRECT. */
bool rename_sheet_in_text(Rewrite *rewrite, Buffer *out, Slice text, bool is_whole);
