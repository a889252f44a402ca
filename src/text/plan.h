/* The rewriter's two halves: plan.c or matches.c works out what to do to each old piece, and apply.c does it. */
#pragma once

#include "text/rewrite.h"

#define NO_PIECE SIZE_MAX

typedef LIST(Piece) PieceList;

typedef enum CutKind { CUT_DROP, CUT_RESTYLE, CUT_ADD } CutKind;

/* One step on one old piece. In text the range is in bytes; else 0 is before the piece and 1 after it. */
typedef struct Cut {
    CutKind kind;
    size_t piece, from, to;
    unsigned marks;  /* To restyle to. */
    PieceList added; /* A text's `origin` is its model. */
    size_t order;
    bool needs_holder;          /* Its words may have to go elsewhere, so they are not typed into a run. */
    XmlNode *holder, *restyled; /* Set as it is carried out. */
} Cut;

typedef struct Plan {
    Context *ctx;
    Scribe *scribe;
    Passage *old;
    const Passage *wanted; /* NULL when matches are replaced. */
    unsigned options;
    LIST(Cut) cuts;
    MatchList changes; /* The same in bytes of the old text. */
    bool *is_moved;    /* For each old piece. */
} Plan;

int plan_open(Plan *plan, Context *scratch, Scribe *scribe, Passage *old, const Passage *wanted);
int plan_cut(Plan *plan, Cut cut);
int plan_apply(Plan *plan);
/* A bookmark or a comment all of whose words go, and the cut that brings those that take their place. */
typedef struct Anchored {
    XmlNode *start, *end;
    const Cut *heir;
} Anchored;

typedef LIST(Anchored) AnchoredList;

/* The first is for when the cuts are in order, and the second for when their holders have been placed. */
int plan_find_anchored(AnchoredList *out, Plan *plan);
void anchored_take_heirs(const AnchoredList *ranges);
/* Ties the objects and links of `wanted` to those of `old`. */
int passages_bind(Passage *old, Passage *wanted, bool is_tracking);
