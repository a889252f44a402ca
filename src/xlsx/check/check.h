/* office_check for a workbook. */
#pragma once

#include "format/check.h"

int xlsx_check(Check *check);
