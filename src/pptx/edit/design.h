/* The design that new slides take: a built-in one, and what a deck's own slides teach. */
#pragma once

#include "pptx/edit/edit.h"
#include "pptx/habits.h"

/* designs.c */

/* How columns, figures and takeaways are set off: on faint cards, by rules, or under solid heads. */
typedef enum Panels { PANELS_CARDS, PANELS_RULES, PANELS_SOLID, PANELS_NONE } Panels;

/* Turns the blank deck into one of the built-in designs. */
int design_apply(DeckEditor *editor, const char *name);
/* Those of the built-in design that a theme belongs to, and else cards. */
Panels design_panels(const XmlNode *theme);

/* follow.c */

struct Graft;

struct Lessons {
    Samples samples;
    Map habits;         /* By the name of a layout's part. */
    Map choices;        /* Layouts, by their role. */
    PartList template;  /* The slides that office_generate has removed. */
    const Json *slides; /* All that office_generate is to make. */
    Map title_sizes;    /* At which those all fit, by a box and the size that it has. */
};

/* Learnt at the first use, which also settles the editor's master. */
int editor_lessons(Lessons **out, DeckEditor *editor);
/* Gives a slide the background and the colour map of another. `graft` leads from that one's deck, or is NULL. */
int page_take_backdrop(Page *page, const Sample *from, struct Graft *graft);
/* Gives words that have no colour or font of their own those of a habit, and a title its size and weight too. */
void shape_take_habit(Context *ctx, XmlNode *shape, const TextHabit *habit, bool takes_color, bool takes_font);
int layout_habit(const Habit **out, DeckEditor *editor, Part *layout);
