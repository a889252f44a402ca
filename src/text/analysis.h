/* Exact counts of a text: its characters, words and sentences, a phrase's places, and what is most frequent. */
#pragma once

#include "base/json.h"

/* Adds to `result` what text_analyze's arguments ask. */
int text_add_analysis(Json *result, Context *ctx, Slice text, const Json *arguments);
