/* Debian has no TOML library in C, so these two functions are C++. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives JSON from malloc; or NULL, with what is wrong and on which line in `problem`. */
char *toml_to_json(const char *text, size_t size, char *problem, size_t problem_size);
/* The line of a dotted key such as "limits.file_bytes", or 0. */
unsigned toml_line_of(const char *text, size_t size, const char *key);

#ifdef __cplusplus
}
#endif
