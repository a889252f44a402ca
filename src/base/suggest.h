/* What the caller probably meant. */
#pragma once

#include "base/buffer.h"

/* The choice nearest to a mistyped word, or NULL when none is near. */
const char *suggest_nearest(const char *word, const TextList *choices);
/* A hint: "Did you mean "x"? The sheets are: a, b, x." `plural` names the choices. */
const char *suggest_hint(Context *ctx, const char *word, const char *plural, const TextList *choices);

/* Keeps a text that does not hold a phrase, in case none does. Only so many are kept. */
void suggest_consider(Buffer *texts, const char *phrase, Slice text);
/* Fails with no_match, showing the passage of those texts that is most like the phrase. */
int suggest_no_match(Context *ctx, const Buffer *texts, const char *phrase);
