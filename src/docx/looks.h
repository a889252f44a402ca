/* Whether formats differ in what they show. Programs spell one format in many ways, and state what goes without saying.
 */
#pragma once

#include "docx/numbering.h"

/* How a document's ids are read. A style goes by its name, and a table's style by what it says. */
typedef struct LookIds {
    const Numbering *numbering; /* With the document. */
    const Map *lists; /* The ids that lists have in the document that they are compared with. NULL in that one. */
} LookIds;

/* What properties are applied to. */
typedef struct Wearer {
    const LookIds *looks;
    const XmlNode *paragraph; /* NULL for anything but a paragraph or a run. */
    const XmlNode *properties;
    bool is_number; /* They are those of the paragraph's mark, which its number takes. */
} Wearer;

/* What a run's text can show of its format. A space shows little, and an empty paragraph only its height. */
typedef enum Showing { SHOWS_ALL, SHOWS_LATIN, SHOWS_SPACE, SHOWS_HEIGHT } Showing;

/* looks.c */

Showing showing_of(Slice text);
/* The same number for elements that mean the same; 0 for an empty set of properties, or NULL. */
uint64_t look_hash(const LookIds *looks, const XmlNode *node, Showing showing);
/* The same for one property of a set, which is also 0 if it cannot be seen. */
uint64_t look_hash_property(const LookIds *looks, const XmlNode *property, Showing showing);
/* The same for an attribute's value. Lengths that differ by less than a point are mostly the same. */
uint64_t look_hash_value(const char *attribute, const char *value);

/* looks_shown.c */

/* Whether `now` would look otherwise with the property of a name that `old` has, or lacks, in place of its own. */
bool looks_differ_in(const Wearer *old, const Wearer *now, const char *name, Showing showing);
/* Whether no property does. */
bool looks_are_alike(const Wearer *old, const Wearer *now, Showing showing);

/* Off unless they are stated. */
#define LOOK_SWITCHES                                                                                               \
    "w:b w:i w:bCs w:iCs w:caps w:smallCaps w:strike w:dstrike w:outline w:shadow w:emboss w:imprint w:vanish "     \
    "w:rtl w:cs w:specVanish w:keepNext w:keepLines w:pageBreakBefore w:suppressLineNumbers w:suppressAutoHyphens " \
    "w:bidi w:contextualSpacing w:mirrorIndents w:cantSplit w:tblHeader w:noWrap w:hideMark w:titlePg w:isLgl "     \
    "w:rtlGutter w:formProt w:bidiVisual"
