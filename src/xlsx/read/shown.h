/* What a cell of a scan shows, under the number format that a conditional format may give it. */
#pragma once

#include "xlsx/read/scan.h"
#include "xlsx/rich.h"

/* value_add_shown for a cell of the row at hand. */
int scan_add_shown(Buffer *out, Scan *scan, const Cell *cell, Grammar grammar);
