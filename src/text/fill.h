/* Filling in {{name}}. A fill is a Replacement, so a format hands it to the walk that it has for replace_text:
 *
 *     TRY(fill_open(&fill, ctx, op));
 *     TRY(fill_repeat_below(fill, root, "a:tr a:p", replacement_in_drawing));    where the format repeats anything
 *     TRY(walk(fill->replacement, ...));
 *     return fill_end(fill, change);
 *
 * A name leads into objects and lists with dots: {{client.city}}, {{items.2.price}}. Repeating writes no values. It
 * only renames {{items.price}} to {{items.2.price}} in the second copy, so values are written once and never read. */
#pragma once

#include "base/map.h"
#include "text/replace.h"

typedef struct Fill {
    Context *ctx;
    const Json *op;
    const char *opening, *closing; /* "{{" and "}}", unless the operation gives other brackets. */
    Replacement *replacement;      /* Its `count` is reported as "filled". */
    /* Told of an element that is about to become so many. May be NULL. */
    void (*will_repeat)(void *payload, const XmlNode *node, size_t copies);
    void *payload;

    /* The rest is this module's own. */
    Map values, used, missing;
    TextList unfilled;
    Replacement *prober, *renamer;
    const char *list; /* What the prober found, or what the renamer is at. */
    size_t item;
    bool in_section;
} Fill;

/* Applies a replacement to all the text at or below a node. */
typedef int (*FillWalk)(Replacement *replacement, XmlNode *node);

int fill_open(Fill **out, Context *ctx, const Json *op);
/* Reports filled, unfilled and unused, with a warning for each of the last two. With `strict`, unfilled names fail. */
int fill_end(Fill *fill, Json *change);

/* The name in a text that is one placeholder and nothing else. Empty for any other. */
Slice fill_sole_name(const Fill *fill, Slice text);
/* The value of a name, or NULL. */
const Json *fill_value(const Fill *fill, Slice name);
/* A value as it is written. A list is a line for each item. NULL for what has no text, such as most objects. */
const char *fill_text(Context *ctx, const Json *value);
void fill_mark_used(Fill *fill, Slice name);

/* The name of the first list that a placeholder in a text runs over, or NULL. */
const char *fill_list_in(Fill *fill, Slice text);
/* The replacement that turns a copy into item number `item` (from 1) of a list. Inside a section, a bare {{price}} and
 * {{.}} mean the item's too. It holds until the next call. */
Replacement *fill_renamer(Fill *fill, const char *list, size_t item, bool in_section);
/* Repeats each element of the space-separated `names` that runs over a list, once for each item, and removes it for
 * an empty one. The outermost repeats, except that a list of plain values repeats the innermost. */
int fill_repeat_below(Fill *fill, XmlNode *top, const char *names, FillWalk walk);
