/* List and heading numbers, which are not in the text but counted from numbering.xml (ECMA-376 part 1, 17.9). */
#pragma once

#include "docx/document.h"
#include "text/counter.h"

typedef struct Numbering {
    Document *document;
    const XmlNode *root;
    Map lists, definitions;
    Counter counter;
} Numbering;

typedef struct ListLabel {
    const char *text; /* "2.1", "(a)"; NULL for a paragraph that is not numbered. */
    int level;        /* From 0. */
    bool is_bullet;
} ListLabel;

/* Where a paragraph stands in the numbering, by itself or by its style. */
typedef struct ListPlace {
    const XmlNode *definition; /* NULL for one that is in no list. */
    const char *list;
    int level;
    const char *format; /* "decimal", "lowerLetter", "bullet". */
} ListPlace;

/* How a LISTNUM field counts in a list. */
typedef struct ListStep {
    const char *list;
    int level;
    int64_t start; /* Negative for the next number. */
} ListStep;

int numbering_open(Numbering *numbering, Document *document);
/* The w:num of an id, and the w:abstractNum that it stands for in the end. NULL if there is none. */
const XmlNode *numbering_list(const Numbering *numbering, const char *id);
const XmlNode *numbering_definition(const Numbering *numbering, const char *id);
/* The w:lvl that a list has for a level, or NULL. */
const XmlNode *numbering_level(const Numbering *numbering, const char *id, int level);
ListPlace numbering_place(const Numbering *numbering, const XmlNode *paragraph);
/* Counts a paragraph. Call it once for each, in document order. */
int numbering_next(ListLabel *out, Numbering *numbering, Context *ctx, const XmlNode *paragraph);
/* Counts a LISTNUM field, and notes the step on its first mark. From then on, numbering_next takes that step after its
 * paragraph's own, in a document that `has_counted_fields`. */
int numbering_next_field(ListLabel *out, Numbering *numbering, Context *ctx, XmlNode *begin, ListStep step);
/* The id of a list whose definition has this w:name, or NULL. */
const char *numbering_named(const Numbering *numbering, const char *name);
