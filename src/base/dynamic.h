/* Libraries that take milliseconds to load are opened only by the code that needs them. */
#pragma once

#include "base/context.h"

/* Fills `functions`, a struct of pointers, with the symbols of these names, which end with NULL. It is never unloaded.
 */
int library_load(void *functions, Context *ctx, const char *const *files, const char *package,
                 const char *const *names);
