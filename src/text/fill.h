/* Filling in {{name}}. A fill is a Replacement, so a format hands it to the walk that it has for replace_text:
 *
 *     TRY(fill_open(&fill, ctx, op));
 *     TRY(fill_expand(&tree, root));    what repeats or is conditional; a workbook does that with its rows
 *     TRY(walk(fill->replacement, ...));
 *     return fill_end(fill, change);
 *
 * A name leads into objects and lists with dots: {{client.city}}, {{items.2.price}}. Repeating writes no values. It
 * only renames {{items.price}} to {{items.2.price}} in the second copy, so values are written once and never read. */
#pragma once

#include "base/map.h"
#include "format/fills.h"
#include "text/replace.h"

typedef struct Fill {
    Context *ctx;
    const Json *op;
    const char *opening, *closing; /* "{{" and "}}", unless the operation gives other brackets. */
    Replacement *replacement;      /* Its `count` is reported as "filled". */
    size_t reshaped;               /* How many sections and lists fill_expand has met. */
    size_t item;                   /* The one that the latest renamer is for, from 1. */

    /* The rest is this module's own. */
    Map values, used, missing;
    Map owners; /* By the name of an item's member, the list that has it, or the fill if several have. */
    Map bare;   /* By what it was renamed to, a bare name that an inner section may still take for its own. */
    Map shown;  /* The names whose own section shows their value. */
    TextList unfilled;
    bool is_waiting;
    Replacement *renamer;
    const char *list; /* What the renamer is at. */
    bool in_section;
} Fill;

int fill_open(Fill **out, Context *ctx, const Json *op);
/* Reports filled, unfilled and unused, with a warning for each of the last two. With `strict`, unfilled names fail. */
int fill_end(Fill *fill, Json *change);

/* The name in a text that is one placeholder and nothing else. Empty for any other. */
Slice fill_sole_name(const Fill *fill, Slice text);
/* The value of a name, or NULL. */
const Json *fill_value(const Fill *fill, Slice name);
/* A value as it is written. A list is a line for each item. NULL for what has no text, such as most objects. */
const char *fill_text(Context *ctx, const Json *value);
/* Refuses a number that would be written with other digits than it was given with. */
int fill_check_digits(Context *ctx, const Json *value, Slice name);
/* A value as it has to be written in an address, after `before`: that of a query's parameter is escaped. */
const char *fill_text_in_address(Context *ctx, Slice before, const char *value);
void fill_mark_used(Fill *fill, Slice name);
/* For each text in a section, before its fate is asked. A value that it shows is data, so the initial "N" is no "no".
 */
int fill_note_shown(Fill *fill, const char *opening, Slice text);
/* For a text in a section that has no value yet. Notes the values that wait for it. */
void fill_wait_for(Fill *fill, Slice text);

/* The name of the first list that a placeholder in a text runs over, or NULL. */
const char *fill_list_in(Fill *fill, Slice text);
/* The replacement that turns a copy into item number `item` (from 1) of a list. Inside a section, a bare {{price}} and
 * {{.}} mean the item's too. It holds until the next call. */
Replacement *fill_renamer(Fill *fill, const char *list, size_t item, bool in_section);

/* fill_source.c */

/* Gives the operation with the values of its `from` among its own: a name and its value in each row, or with `as` a
 * list under a header row. `table` has no rows if there is no `from`. */
int fill_read_source(const Json **whole, SourceTable *table, Edit *edit, const Json *op, bool is_typed);
/* The part of that which adds them. It keeps those that are there. */
int fill_add_values(Json *values, Context *ctx, const SourceTable *table, const char *list_name, bool is_typed);
/* A cell of a SourceTable as a value. If `is_typed`, a number or a date stays one, so that formulas can use it. */
Json *fill_value_of_cell(Context *ctx, const Json *cell, bool is_typed);

/* fill_sections.c */

/* What becomes of all that lies between {{#name}} or {{^name}} and {{/name}}. */
typedef enum SectionFate { SECTION_UNFILLED, SECTION_STAYS, SECTION_GOES, SECTION_REPEATS } SectionFate;

/* "#name", "^name" or "/name" for a text that is just such a marker; else NULL. */
const char *fill_marker(const Fill *fill, Slice text);
/* False for NULL, false, zero, what is empty, and the words "false" and "no". */
bool fill_is_true(Context *ctx, const Json *value);
SectionFate fill_section_fate(Fill *fill, const char *opening);
int fill_fail_unclosed(const Fill *fill, const char *opening);

/* How a format keeps and changes its paragraphs and table rows. */
typedef struct FillTree {
    Fill *fill;
    void *self;
    const char *paragraph, *row, *table; /* The names of those elements. */
    const char *(*text_of)(Context *ctx, const XmlNode *node);
    /* Applies `renamer` to the copies in `holder`, expands them, and puts them before `place`. */
    int (*insert)(const struct FillTree *tree, XmlNode *place, XmlNode *holder, Replacement *renamer);
    int (*remove)(void *self, XmlNode *node);
    /* After children of an element have come or gone. May be NULL. */
    int (*mend)(void *self, XmlNode *parent);
} FillTree;

/* Settles the sections below `parent`. A row repeats for a list of objects that it names, and a paragraph for any list.
 */
int fill_expand(const FillTree *tree, XmlNode *parent);
