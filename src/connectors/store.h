/* The connectors' records in the state, which only the user can read. A name is such as "tokens/google". */
#pragma once

#include "connectors/connectors.h"

const char *store_path(const Cloud *cloud, const char *name);
/* `*out` is NULL if there is none. */
int store_read(Json **out, Cloud *cloud, const char *name);
/* Adds the format's version to the record. */
int store_write(Cloud *cloud, const char *name, Json *record);
/* False if it was not there, so of several that try, one alone gets true. */
bool store_remove(const Cloud *cloud, const char *name);
/* Opens a file, making it and its folders if need be. The caller closes it. */
int store_open(int *file, Cloud *cloud, const char *name, int flags);
