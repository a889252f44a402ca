/* Defined names, and the sheets and cells that a formula's tokens mean. */
#pragma once

#include "calc/syntax/tree.h"
#include "xlsx/tables.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `node` is being declared.
#define EACH_NAME(node, book) EACH_NAMED (node, xml_child((book)->root, "x:definedNames"), "x:definedName")
// NOLINTEND(bugprone-macro-parentheses)

/* The sheet that a name belongs to, or NULL for one of the whole workbook. */
Sheet *name_scope(const Workbook *book, const XmlNode *name);
/* How the file spells one of Excel's own names, such as Print_Area; NULL for any other. Both spellings find it. */
const char *name_built_in(Slice name);
/* The x:definedName of exactly this scope, or NULL. */
XmlNode *workbook_name_in(Workbook *book, const Sheet *scope, Slice name);
/* What a name means in a formula on `home`, which may be NULL: the sheet's own, or else the workbook's. */
XmlNode *workbook_find_name(Workbook *book, const Sheet *home, Slice name);
/* Defines a name, or with NULL removes it. Gives its node. */
XmlNode *workbook_set_name(Workbook *book, const Sheet *scope, const char *name, const char *stored);
/* Records that a name or a table means something else now. */
int workbook_outdate_name(Workbook *book, const char *name);
bool workbook_name_is_outdated(const Workbook *book, Context *scratch, const char *name);
/* Whether a table or a name of the whole workbook is called so. The tables are loaded. */
bool workbook_name_is_used(Workbook *book, const char *name);
/* Fails if Excel would refuse this for a name or a table. */
int name_check(Context *ctx, const char *name);
/* The names and tables that a formula can use. */
TextList workbook_all_names(Context *ctx, Workbook *book);

/* Whether a token points into another workbook. [0] is this one, as a chart writes it before a name. */
bool token_is_linked(const Token *token);
/* The one sheet of this workbook that a token points into, or NULL. */
Sheet *token_sheet(Context *scratch, const Workbook *book, Sheet *home, const Token *token);
/* The sheet and the cells of an element whose text is one plain reference. NULL for any other, and for no element. */
Sheet *reference_cells(Range *out, Context *scratch, const Workbook *book, Sheet *home, const XmlNode *formula);
/* The positions of the first and last sheet of a token such as Jan:Dec!B2. False if either is missing. */
bool token_sheet_span(size_t *first, size_t *last, Context *scratch, const Workbook *book, const Token *token);
/* "Plan!", or with `last` "'Jan:Q1'!". */
void sheet_prefix_add(Buffer *out, const char *first, const char *last);
/* "Plan!$B$2:$B$9" */
const char *fixed_reference(Context *ctx, const Sheet *sheet, Range range);
/* The cells of an argument: a range on `home` or with its own sheet, a defined name, or a table with its header. */
int workbook_cells(Sheet **sheet, Range *range, Workbook *book, Sheet *home, const char *text);
