/* What is known of Excel's functions, from functions.txt and newer_functions.txt. */
#pragma once

#include "xlsx/workbook.h"

typedef struct Function {
    const char *name, *prefix;
    char result;
    size_t least, most;
    Slice kinds;
} Function;

/* NULL if there is none. The name may be in any letter case, and have its stored prefix. */
int function_find(const Function **out, Workbook *book, Slice name);
char function_argument_kind(const Function *function, size_t index);
/* The known function nearest to a mistyped one, or NULL. */
const char *function_nearest(Context *ctx, const Workbook *book, const char *name);
/* Whether a function's name, as a formula has it, is among the space-separated upper-case `names`. */
bool function_in(Slice name, const char *names);
/* Whether a formula calls one of them. */
bool formula_calls(Slice formula, const char *names);
