/* Formulas outside a list that mean one of its records, and read that record by its address. */
#pragma once

#include "xlsx/structure/shift.h"

/* Refuses a sort after which such a formula would read another record. */
int sort_check_namesakes(const Shift *sort);
