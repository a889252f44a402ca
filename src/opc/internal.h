/* What the files of the package layer share. */
#pragma once

#include "opc/package.h"

#define DAMAGED_HINT "Open and save the file in Office to repair it, or ask for a sound copy."

/* Adds a part with no content type. */
int package_register(Part **out, Package *package, const char *name, int64_t entry);
/* Opens any zip archive, with no content types or main part. */
int package_open_archive(Package **out, Context *ctx, int file);
/* Reads the content types, and finds the main part. */
int package_load(Package *package);
Package *package_new(Context *ctx);
const char *relationships_part_name(Part *part);
/* The names that relationships of parts lead to, and that no part has. */
int package_missing_targets(TextList *out, Package *package);
/* Fails as libzip's error says. */
int archive_fail(Context *ctx, void *zip_error, const char *what);
