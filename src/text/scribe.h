/* What the rewriter asks of a format: the few steps that differ between w:r, a:r and x:r.
 *
 * New content is put together in a holder, an element that stands where the content will and is then dissolved. */
#pragma once

#include "text/match.h"
#include "text/passage.h"

typedef struct Scribe Scribe;

typedef struct ScribeSteps {
    /* Whether new text can go straight into a piece's element, so that the runs stay as many as they are. */
    bool (*can_type)(Scribe *scribe, const Piece *piece, Slice text);
    /* The run that holds an element and nothing else, for which its run is split. Or the element, if it is in none. */
    XmlNode *(*isolate)(Scribe *scribe, XmlNode *node);
    /* Puts a holder before or after a piece. With no piece, at the end of the passage. */
    void (*place)(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *piece, bool is_after);
    /* Adds runs for `text`, which has its marks and says whether it is in a link. They look like `model`, or with NULL
     * like what is typed into the empty paragraph. */
    int (*add_text)(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *text, const Piece *model);
    /* Adds a new object, whose node is in no tree that stays. */
    int (*add_object)(Scribe *scribe, XmlNode *holder, const Piece *object);
    /* Makes what a holder has into a link to `opening->address`, or into another such as `opening->origin` is. */
    int (*wrap)(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *opening);
    /* Moves the pieces from `first` to `last` into a holder. */
    int (*carry)(Scribe *scribe, XmlNode *holder, const Piece *first, const Piece *last);
    void (*dissolve)(Scribe *scribe, XmlNode *holder);
    /* Removes an isolated run or object. */
    int (*remove)(Scribe *scribe, XmlNode *node);
    /* Removes what is left of a link or a control once its content is gone. */
    int (*remove_wrapper)(Scribe *scribe, const Piece *opening, const Piece *closing);
    int (*restyle)(Scribe *scribe, const Passage *passage, XmlNode *run, unsigned old_marks, unsigned marks);
    /* These may be NULL. They come before and after the changes, which are given in bytes of the passage's text. */
    int (*begin)(Scribe *scribe, const Passage *passage, const MatchList *changes);
    int (*end)(Scribe *scribe);
    /* Gives the copy of a run ids of its own. May be NULL. */
    void (*distinguish)(Scribe *scribe, XmlNode *run);
    /* Sets a paragraph's direction, and the language of its runs. */
    void (*set_direction)(Scribe *scribe, XmlNode *paragraph, bool is_right_to_left);
    void (*set_language)(Scribe *scribe, const Passage *passage, const char *language);
} ScribeSteps;

struct Scribe {
    const ScribeSteps *steps;
    Context *ctx; /* For new nodes. */
    void *owner;
    bool is_tracking; /* What is removed stays, marked. */
    /* For DrawingML: makes the a:hlinkClick to an address. NULL where no link can be added. */
    int (*make_link)(XmlNode **out, void *owner, const char *address);
    /* For DrawingML: the `algn` that a paragraph inherits. May be NULL. */
    const char *(*inherited_alignment)(void *owner, const XmlNode *paragraph);
};

Scribe drawing_scribe(Context *ctx);
Scribe sheet_scribe(Context *ctx);

/* The order of an a:rPr's children. */
/* Adds runs for all of a new passage to an a:p, each starting from the a:rPr `look`. */
int drawing_add_passage(Scribe *scribe, XmlNode *paragraph, const Passage *passage, const XmlNode *look);

/* The steps of a format that tracks nothing. */
void scribe_dissolve(Scribe *scribe, XmlNode *holder);
int scribe_remove(Scribe *scribe, XmlNode *node);
