/* office_check for a document. */
#pragma once

#include "format/check.h"

int docx_check(Check *check);
