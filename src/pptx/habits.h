/* What the slides of a deck have in common beyond their layouts, because somebody set it by hand on each. */
#pragma once

#include "pptx/text/text.h"

enum { HABIT_LEVELS = 3 };

/* A slide to learn from. Its title and its body may be text boxes that serve as such, or NULL. */
typedef struct Sample {
    Part *part, *layout, *master;
    XmlNode *root;
    Styling styling;
    const XmlNode *title, *body;
    bool is_cover; /* Or the first slide of a section. */
} Sample;

typedef LIST(Sample) Samples;

typedef struct TextHabit {
    size_t voters;
    Box box; /* Of no width where the layout's own serves. */
    /* A p:sp with only what they share: its p:spPr, its a:bodyPr, and an empty a:p for each level. May be NULL. */
    XmlNode *model;
} TextHabit;

/* A logo, a band or the like that has been pasted onto slide after slide. */
typedef struct Ornament {
    Part *slide;
    const XmlNode *shape;
} Ornament;

typedef struct Habit {
    TextHabit title, body;
    Sample backdrop; /* One that has the shared background and colour map. Its part is NULL if there is none. */
    LIST(Ornament) ornaments;
} Habit;

bool layout_is_cover(const XmlNode *layout);
int slide_sample(Sample *out, Deck *deck, Part *slide);
/* All the slides of a short deck, and of a long one some at even steps. */
int deck_sample(Samples *out, Deck *deck);
/* The content slide whose master, and then whose layout, is used most. NULL if there are no slides. */
const Sample *samples_typical(const Samples *all);
/* Those that a new slide on this layout should look like. With `is_uniform` all content layouts go by the same ones. */
int samples_for_layout(Samples *out, Context *ctx, const Samples *all, Part *layout, bool is_uniform);
/* What most of the voters share. A lone voter is followed in everything but the ornaments that no other slide has. */
int habit_learn(Habit *out, Deck *deck, const Samples *voters, const Samples *all);
