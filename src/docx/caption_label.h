/* The label at the start of a caption or of a mention of one, such as "Fig. 2-1", and the words for its kind. */
#pragma once

#include "base/text.h"

typedef struct CaptionLabel {
    Slice word, number; /* "Fig" and "2-1". Both are empty if the text starts with no word and number. */
    Slice rest;         /* What follows the number, or else the word that the text starts with. */
} CaptionLabel;

typedef enum CaptionKind { CAPTION_FIGURE, CAPTION_TABLE, CAPTION_OTHER, CAPTION_UNKNOWN } CaptionKind;

CaptionLabel caption_label_read(Slice text);
/* Of the "5", "2.1" or "2-1" that a text starts with. */
size_t caption_number_size(Slice text);
/* By its word, in any case, with or without a stop. */
CaptionKind caption_kind(Slice word);
/* The word for figures or for tables in a language such as "de-AT", which may be NULL. English if it is not known. */
const char *caption_usual_word(CaptionKind kind, const char *language);
/* The word for tables that goes with one for figures, or the other way round; NULL if none is known. A language such as
 * "fr-FR", which may be NULL, decides where several have the word. */
const char *caption_counterpart(Slice word, const char *language);
/* The text after the first of `starts` that it starts with, or all of it. */
Slice skip_one_of(Slice text, const char *const *starts, size_t count);
