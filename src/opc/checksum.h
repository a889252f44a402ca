/* Telling whether parts have changed, without reading them. */
#pragma once

#include "opc/package.h"

/* Of a part alone, as it is stored. */
int part_own_checksum(uint64_t *out, Context *scratch, Part *part);
/* Of a part as it is stored and of all that it leads to, short of the space-separated kinds of relationship. */
int part_checksum(uint64_t *out, Context *scratch, Part *part, const char *skipped_kinds);
