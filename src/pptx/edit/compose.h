/* A slide in the making: what it is to hold, and where each thing goes. */
#pragma once

#include "pptx/edit/content.h"
#include "pptx/edit/design.h"

typedef enum BlockKind { BLOCK_TEXT, BLOCK_CHART, BLOCK_TABLE, BLOCK_PICTURE, BLOCK_DIAGRAM } BlockKind;

/* One of the things that stand side by side below the title. */
typedef struct Block {
    BlockKind kind;
    const char *heading;
    Paragraphs paragraphs; /* Of text: those not yet shown. */
    const Json *spec;      /* Of the others. */
    TableRows rows;        /* Of a table. */
    const Json *next_row;
    Slot slot, heading_slot; /* A heading with no slot has no model. */
    bool is_highlighted;
    XmlNode *shape;
} Block;

/* Colours, as operations name them, that stand out from what is behind the content. */
typedef struct Palette {
    const char *accent, *strong, *muted, *good, *bad;
    bool is_dark;
    /* The theme's text colour cannot be read here, so it changes places with the background colour. */
    bool is_inverted;
    bool is_on_picture;
    bool is_faint;        /* Text only just shows here, so a card has to help it. */
    const char *stand_in; /* The accent that takes the place of the first, if that cannot be seen; else NULL. */
    const char *font;     /* That of the body, where a text box would not have it by itself. */
} Palette;

typedef struct Composition {
    Page page;
    const Json *spec;
    LIST(Block) blocks;
    SlotList slots;
    Sample like; /* Its part is NULL unless the slide follows one other. */
    const Habit *habit;
    Styling own_styling; /* The page's, while that is changed to suit the palette. */
    Palette palette;
    Panels panels;
    double unit;                  /* 1 on a slide of the usual size. */
    Slot title;                   /* Of no width if there is none. */
    Box area;                     /* What is left for the content. */
    Box numbers;                  /* Where the big numbers go. */
    bool keeps_places;            /* The blocks stand where the layout has its placeholders. */
    double title_size, text_size; /* In points. The second is 0 until a slide has had to be continued. */
} Composition;

/* Points on a slide of the usual size, as EMU on this one. */
static inline int64_t composition_length(const Composition *work, double points) {
    return (int64_t)(points * work->unit * EMU_PER_POINT);
}

/* The same for a size of type, in whole points. */
double composition_type(const Composition *work, double points);
/* Fills the slide, leaving in each block what it had no room for. */
int composition_write(Composition *work, bool is_first);
/* A look with one flag set, such as "bold". */
Json *text_look_with(Context *ctx, const char *flag);
Json *text_look_of(Context *ctx, double size, const char *color);

/* follow.c */

/* Gives the new slide the background and the ornaments of the slides that it follows, and its slots their places. */
int composition_follow(Composition *work);
/* Gives an empty shape the look of a habit, which the text that is written into it then takes. */
void composition_seed(Composition *work, XmlNode *shape, const TextHabit *habit, bool is_whole);

/* palette.c */

/* Chooses the palette for the area. Until composition_settle_colors, "text1" is whatever can be read there. */
void composition_choose_colors(Composition *work);
/* Writes out what that meant in the shapes after `last`, which may be NULL. */
int composition_settle_colors(Composition *work, XmlNode *last);
/* Gives the colours below a node the names that composition_settle_colors turns back into theirs. */
void palette_exchange_back(const Composition *work, XmlNode *top);
/* The colour of text on a fill. */
const char *palette_ink_on(const Composition *work, const char *fill);

/* placing.c */

/* Chooses the title's slot, before any other is taken. */
void composition_place_title(Composition *work);
/* Gives each block a placeholder, and finds the area. The title may have to move for it. */
int composition_find_area(Composition *work);
/* Shares out what the subtitle, the takeaway and the source have left of the area. */
void composition_place(Composition *work);

/* compose_text.c */

/* Writes the title in the size that suits all the titles of the deck. */
int composition_write_title(Composition *work, const char *text);
/* Writes the blocks of text in one size, and spaces them to fill their places. */
int composition_write_text(Composition *work, double largest);
/* A placeholder or a text box with a few lines, which are shrunk if they have to be. */
int composition_write_lines(XmlNode **out, Composition *work, const Slot *slot, const char *text, const Json *look);
double composition_floor(const Composition *work);

/* panels.c */

/* A faint fill that suits any background. */
void composition_wash(Composition *work, XmlNode *shape, bool is_strong);
int composition_add_rule(Composition *work, Box box, const char *color);
/* Each takes a strip off the area. */
int composition_write_subtitle(Composition *work, const char *text);
int composition_write_source(Composition *work, const char *text);
int composition_write_takeaway(Composition *work, const char *text);
/* Writes all the headings in one size, and takes their room from the blocks. */
int composition_write_headings(double *size, Composition *work);
/* Whether a block of text is set off from what stands beside it. */
bool composition_has_panels(const Composition *work);
/* Makes the shape of a block of text a card, or gives it a rule. */
int composition_set_off(Composition *work, Block *block);

/* numbers.c: a row of cards, each with a large figure. */
int composition_write_numbers(Composition *work);
