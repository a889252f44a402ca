/* List and heading numbers, which are not in the text but counted from numbering.xml (ECMA-376 part 1, 17.9). */
#pragma once

#include "docx/document.h"
#include "text/counter.h"

typedef struct Numbering {
    Document *document;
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

int numbering_open(Numbering *numbering, Document *document);
/* The w:num of an id, and the w:abstractNum that it stands for in the end. NULL if there is none. */
const XmlNode *numbering_list(const Numbering *numbering, const char *id);
const XmlNode *numbering_definition(const Numbering *numbering, const char *id);
/* The w:lvl that a list has for a level, or NULL. */
const XmlNode *numbering_level(const Numbering *numbering, const char *id, int level);
ListPlace numbering_place(const Numbering *numbering, const XmlNode *paragraph);
/* Counts a paragraph. Call it once for each, in document order. */
int numbering_next(ListLabel *out, Numbering *numbering, Context *ctx, const XmlNode *paragraph);
