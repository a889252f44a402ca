/* Writing bits back as runs, each in the tracked changes that the comparison gives it. */
#pragma once

#include "docx/compare/engine.h"

/* Any may be NULL. Each is a model, whose name, author and date are copied. */
typedef struct Fate {
    XmlNode *inserted, *deleted;
    const XmlNode *seconded; /* The other reviewer's change, where both made the same. */
} Fate;

/* A bit, or a piece of its text, on its way into the result. */
typedef struct Thread {
    const Bit *bit;
    Slice text;
    Fate fate;
    bool is_theirs;
    const Bit *counterpart; /* Theirs, whose format ours is to take. May be NULL. */
} Thread;

typedef struct Loom {
    Comparison *job;
    XmlNode *anchor;          /* Finished paragraphs go before it. */
    XmlNode *line;            /* Holds the paragraph that is being written. */
    XmlNode *parent;          /* That, or a link or control within it. */
    const XmlNode *paragraph; /* Ours, whose style the runs are seen in. */

    /* The rest is the loom's own. */
    Thread last;
    XmlNode *run, *wrappers[2];
    const XmlNode *models[2], *seconded;
} Loom;

/* The result takes the place of these paragraphs, which must have been read. */
int loom_open(Loom *loom, Comparison *job, const NodeList *paragraphs);
/* Writes any bit. One that opens a link or a control is to be followed by its content and its close. */
int loom_write(Loom *loom, Thread thread);
void loom_close(Loom *loom);
