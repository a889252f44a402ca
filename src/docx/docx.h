/* Word documents, as the tools see them. */
#pragma once

#include "format/format.h"

extern const Format docx_format;
