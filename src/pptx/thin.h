/* Takes out of a throwaway copy of a deck what no drawn slide shows, so that LibreOffice need not load it. */
#pragma once

#include "pptx/deck.h"

/* Each master keeps at least one. */
int deck_drop_unused_layouts(Deck *deck);
/* Empties each slide whose flag is not set. It keeps its place, so the others keep their numbers. */
int deck_empty_other_slides(Deck *deck, const bool *wanted);
/* Removes the hidden shapes, and those beside a slide, which a PDF would hold unseen. */
int deck_drop_unseen_shapes(Deck *deck);
/* Leaves of each chart of Office 2016, which LibreOffice cannot draw, only what older readers are to show. */
int deck_show_chart_fallbacks(Deck *deck);
/* Gives each title and body that has no placeholder of its own in its layout one there. PowerPoint goes on to the
 * master for such a shape, where LibreOffice would draw plain text, or none. */
int deck_adopt_placeholders(Deck *deck);
/* Gives letters in a font of symbols as the characters that they show. LibreOffice would draw a Wingdings tick as ü. */
int deck_recode_symbols(Deck *deck);
/* For an export that has no looks: gives raised and lowered figures as Unicode's own, or 10⁶ would become 106. With
 * `with_strokes`, struck text gets a stroke through each character. */
int deck_spell_marks(Deck *deck, bool with_strokes);
/* Makes links lead to the right slides in LibreOffice, and in no other reader. For a PDF, `printed` flags the slides
 * that it has, and just the others are hidden; otherwise it is NULL. */
int deck_number_links(bool *is_changed, Deck *deck, const bool *printed);
/* For a web page: has each link to a slide lead to SLIDE_SCHEME and that slide's number. LibreOffice would make a
 * file's address of a mere fragment. */
#define SLIDE_SCHEME "quire-slide:"
int deck_anchor_links(bool *is_changed, Deck *deck);

/* web.c */

/* Types out the numbers of the lists on the slides that are `wanted`. */
int deck_type_numbers(Deck *deck, const bool *wanted);

/* What slides show that an outline of their own shapes lacks. What several share counts once. */
typedef struct Unlisted {
    size_t backgrounds; /* That are pictures. */
    size_t artwork;     /* The pictures, objects and words of masters and layouts. */
    size_t controls;
} Unlisted;

int deck_count_unlisted(Unlisted *out, Deck *deck);
