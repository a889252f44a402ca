/* What the caller probably meant. */
#pragma once

#include "base/text.h"

/* The choice nearest to a mistyped word, or NULL when none is near. */
const char *suggest_nearest(const char *word, const TextList *choices);
/* A hint: "Did you mean "x"? The sheets are: a, b, x." `plural` names the choices. */
const char *suggest_hint(Context *ctx, const char *word, const char *plural, const TextList *choices);

/* Looks through many texts for the passage most like a phrase that none of them holds. Start it zeroed. */
typedef struct NearestText {
    const char *text; /* NULL while nothing is near. */
    size_t distance;
    size_t work;
} NearestText;

void suggest_consider(Context *ctx, NearestText *nearest, const char *phrase, Slice text);
/* Fails with no_match, showing the nearest text. */
int suggest_no_match(Context *ctx, const NearestText *nearest, const char *phrase);
