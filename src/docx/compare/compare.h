/* The difference between two documents, as tracked changes. */
#pragma once

#include "format/format.h"

/* Turns the edit's package into a redline, whose changes are by the arguments' `author`. Accepting them all gives
 * `after`, and rejecting them all gives the package, each as it reads with its own changes accepted. `after` is used
 * up.
 */
int docx_redline(Edit *edit, Package *after);
