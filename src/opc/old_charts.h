/* Charts that Office 2007 wrote. It left out the switches that are off, where the standard takes them to be on, and
 * LibreOffice tells the two apart only by the version in the package's properties. */
#pragma once

#include "opc/package.h"

/* Writes those switches out in a chart that was copied from such a package. Any other part stays as it is. */
int old_chart_spell_out(Part *copy, Package *origin);
