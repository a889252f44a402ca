/* Which elements and attributes hold text, and of what kind. */
#pragma once

#include "text/walk.h"

typedef enum SpotForm {
    FORM_STRING,
    FORM_ESCAPED, /* With a workbook's _x000D_. */
    FORM_CODED,   /* A sheet's header or footer, with its codes such as &P. */
    FORM_PASSAGE,
    FORM_TRENDLINE, /* The name of one, which may end in the figure of a target. */
    FORM_TWIN       /* A string that repeats another. */
} SpotForm;

typedef struct SpotRule {
    const char *element, *attribute;
    SpotKind kind;
    const char *noun;
    SpotForm form;
} SpotRule;

/* Those of one element stand together. The last has no element. */
extern const SpotRule spot_rules[];
