/* A scanner for rows and shared strings as Excel and most libraries write them. On anything else it gives up, with no
 * error, and libxml2 takes over. The text it is given is followed by RECORDS_PADDING NULs, at the latest after
 * the last record. */
#pragma once

#include "xlsx/sheet/row.h"

/* Each returns the end of the element, or NULL when it gives up. */
const char *scan_row(Row *row, const char *at, Slice prefix, uint32_t previous);
const char *scan_shared_string(Slice *text, Context *memory, const char *at, Slice prefix);

/* Shared with the route through libxml2. False for a value that the schema does not allow. */
bool cell_type_parse(CellType *out, Slice name);
bool formula_take_attribute(Formula *formula, Slice name, Slice value);
/* Takes the space from around a value that is no text, and settles what counts as having none. */
void cell_settle(Cell *cell);
