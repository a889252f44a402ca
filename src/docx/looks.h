/* Whether formats differ in what they show. Programs spell one format in many ways, and state what goes without saying.
 */
#pragma once

#include "docx/document.h"

/* How a document's ids are read. A style goes by its name. */
typedef struct LookIds {
    Document *document;
    const Map *lists; /* The ids that lists have in the document that they are compared with. NULL in that one. */
} LookIds;

/* What properties are applied to. */
typedef struct Wearer {
    const LookIds *looks;
    const XmlNode *paragraph; /* NULL for anything but a paragraph or a run. */
    const XmlNode *properties;
} Wearer;

/* What a run's text can show of its format. */
typedef enum Showing { SHOWS_ALL, SHOWS_LATIN, SHOWS_SPACE } Showing;

Showing showing_of(Slice text);
/* The same number for elements that mean the same; 0 for one that shows nothing, or NULL. */
uint64_t look_hash(const LookIds *looks, const XmlNode *node, Showing showing);
/* Whether the property of a name shows otherwise on two wearers. One that only repeats what the styles of both say is
 * as good as none. */
bool looks_differ_in(const Wearer *first, const Wearer *second, const char *name, Showing showing);
/* Whether none does. */
bool looks_are_alike(const Wearer *first, const Wearer *second, Showing showing);
