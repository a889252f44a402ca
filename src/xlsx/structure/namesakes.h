/* Rows outside a list that are named after one of its records, and read that record by its address. */
#pragma once

#include "xlsx/structure/shift.h"

/* Refuses a sort after which such a row would read a record of another name. */
int sort_check_namesakes(const Shift *sort);
