/* XML trees. libxml2 parses; the nodes live in an arena, so their memory is counted exactly and nothing is freed.
 *
 * A name is always spelled with the prefix in namespaces.c, such as "w:p" or "x:row", whatever prefix the file uses
 * and whether it is Strict or Transitional. A name in another namespace reads "{uri}local". The writer picks and
 * declares prefixes, so nodes can move between trees. Every function takes NULL for a node, and does nothing or
 * gives NULL. Every change marks its document, which is how a package knows what to save. */
#pragma once

#include "base/buffer.h"
#include "opc/namespaces.h"

/* How the file spelled a name. */
typedef struct XmlSpelling {
    const char *name, *local;
    const char *prefix, *uri; /* "" for none. */
    const Namespace *known;
    Slice room;       /* In one attribute's own spelling: the memory that xml_rewrite may write over. */
    const char *note; /* In one element's own spelling: see xml_set_note. */
} XmlSpelling;

/* Namespace declarations are attributes too, named "xmlns" or "xmlns:prefix". */
typedef struct XmlAttribute {
    const char *name, *value;
    const XmlSpelling *spelling;
    struct XmlAttribute *next;
} XmlAttribute;

typedef struct XmlWatcher XmlWatcher;

typedef struct XmlNode {
    const char *name; /* Or "#text", "#comment", "#instruction" or "#document". */
    union {
        const XmlSpelling *spelling; /* An element's. */
        XmlWatcher *watcher;         /* A document's. */
        size_t room;                 /* A text's, if xml_rewrite_text may write over it. */
    };
    struct XmlNode *parent, *first, *last, *next, *previous;
    union {
        XmlAttribute *attributes; /* An element's. */
        const char *text;
        bool changed; /* A document's. */
    };
} XmlNode;

typedef LIST(XmlNode *) NodeList;

/* Loops over child elements. EACH_CHILD and EACH_NAMED let the body remove or replace the current one. */
// NOLINTBEGIN(bugprone-macro-parentheses): `child` is being declared.
#define EACH_CHILD(child, parent) EACH_NAMED (child, parent, NULL)
#define EACH_NAMED(child, parent, name)                                                          \
    for (XmlNode *child = xml_child(parent, name), *child##_next = xml_next(child, name); child; \
         child = child##_next, child##_next = xml_next(child, name))
/* Loops over the elements of a name (NULL for all) at any depth below `top`, in document order. */
#define EACH_BELOW(node, top, name) \
    for (XmlNode *node = xml_find(top, name); node; node = xml_find_next(node, top, name))
// NOLINTEND(bugprone-macro-parentheses)

/* Reading */

/* Names are short and mostly differ, so this is done before strcmp would have begun. */
static inline bool xml_names_equal(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static inline bool xml_is(const XmlNode *node, const char *name) {
    return node && xml_names_equal(node->name, name);
}

static inline bool xml_is_element(const XmlNode *node) {
    return node && node->name[0] != '#';
}

/* Whether it is one of the space-separated names. */
bool xml_is_any(const XmlNode *node, const char *names);
/* Its name without the prefix. */
const char *xml_local(const XmlNode *node);

/* The first child, next sibling or previous sibling of a name, or with NULL any element. */
XmlNode *xml_child(const XmlNode *parent, const char *name);
XmlNode *xml_next(const XmlNode *node, const char *name);
XmlNode *xml_previous(const XmlNode *node, const char *name);
/* Follows first children, as in "w:pPr/w:numPr". */
XmlNode *xml_at(const XmlNode *node, const char *path);
XmlNode *xml_ancestor(const XmlNode *node, const char *name);
XmlNode *xml_find(const XmlNode *top, const char *name);
XmlNode *xml_find_next(const XmlNode *node, const XmlNode *top, const char *name);
size_t xml_count(const XmlNode *parent, const char *name);
/* The first child of a name whose attribute has this value. */
XmlNode *xml_child_with(const XmlNode *parent, const char *name, const char *attribute, const char *value);
/* The branch of an mc:AlternateContent to read. */
XmlNode *xml_chosen_branch(const XmlNode *alternate);

const char *xml_get(const XmlNode *node, const char *attribute);
int64_t xml_integer(const XmlNode *node, const char *attribute, int64_t fallback);
double xml_number(const XmlNode *node, const char *attribute, double fallback);
bool xml_boolean(const XmlNode *node, const char *attribute, bool fallback);
/* The text of an element that holds nothing else; "" if it is empty or NULL. */
const char *xml_text(const XmlNode *node);
/* The greatest value of an integer attribute among the elements of a name below `top`, or `floor`. */
int64_t xml_greatest(const XmlNode *top, const char *name, const char *attribute, int64_t floor);

/* Changing. Names are not copied, and values are. */

XmlNode *xml_new(Context *ctx, const char *name);
/* A new last child. */
XmlNode *xml_add(Context *ctx, XmlNode *parent, const char *name);
/* Each moves `node` from wherever it is, and returns it. */
XmlNode *xml_append(XmlNode *parent, XmlNode *node);
XmlNode *xml_prepend(XmlNode *parent, XmlNode *node);
XmlNode *xml_insert_before(XmlNode *sibling, XmlNode *node);
XmlNode *xml_insert_after(XmlNode *sibling, XmlNode *node);
/* Puts it where the schema wants it, after any others of its name. A parent that opc/child_order.c lacks gets it last.
 */
XmlNode *xml_place(XmlNode *parent, XmlNode *node);
/* The first child of a name, placed so if it has to be made. */
XmlNode *xml_ensure(Context *ctx, XmlNode *parent, const char *name);
void xml_remove(XmlNode *node);
/* Removes the children of the space-separated names, or with NULL all that it holds. */
void xml_remove_children(XmlNode *parent, const char *names);
/* Replaces an element by what it holds. */
void xml_unwrap(XmlNode *node);
void xml_rename(XmlNode *node, const char *name);
/* Puts the names in and below a node from one namespace that namespaces.c lacks into another. Declarations stay. */
void xml_change_namespace(Context *ctx, XmlNode *top, const char *old, const char *uri);
/* A note on an element is never saved, and is no change. A copy has it too, and a renaming drops it. NULL is none. */
void xml_set_note(Context *ctx, XmlNode *node, const char *note);
static inline const char *xml_note(const XmlNode *node) {
    return xml_is_element(node) && node->spelling ? node->spelling->note : NULL;
}
/* Copies share their strings with the original, so the original's context must outlive them. */
XmlNode *xml_copy(Context *ctx, const XmlNode *node);
XmlNode *xml_copy_empty(Context *ctx, const XmlNode *node);

/* A NULL value removes the attribute. */
void xml_set(Context *ctx, XmlNode *node, const char *attribute, const char *value);
void xml_set_integer(Context *ctx, XmlNode *node, const char *attribute, int64_t value);
void xml_set_text(Context *ctx, XmlNode *node, const char *text);
/* The same, with xml:space="preserve" where Word or Excel would trim it. */
void xml_set_spaced_text(Context *ctx, XmlNode *node, const char *text);

/* The same for a value that is changed again and again. They use its memory anew, so the old one must not be held.
 * The attribute has no prefix. */
void xml_rewrite(Context *ctx, XmlNode *node, const char *attribute, const char *value);
void xml_rewrite_integer(Context *ctx, XmlNode *node, const char *attribute, int64_t value);
void xml_rewrite_text(Context *ctx, XmlNode *node, const char *text);

/* It is told of a node of its document that has come with all that it holds, has changed, or is about to go. */
struct XmlWatcher {
    void (*changed)(XmlWatcher *watcher, XmlNode *node, bool has_come);
};

/* Gives the document of a root its one watcher. False if it had that one already. */
bool xml_watch(XmlNode *root, XmlWatcher *watcher);

/* Makes elements from a template in quire's own prefixes, and appends them to `parent` unless that is NULL. Gives the
 * first. %s is escaped, so text stays text; %d, %u, %ld, %zu and %g are numbers. */
XmlNode *xml_build(Context *ctx, XmlNode *parent, const char *format, ...) PRINTF(3, 4);

/* Parsing and writing */

/* Call it before any use of libxml2 other than through this header. */
void xml_start(void);

/* Gives the next bytes, or none at the end. */
typedef int (*XmlSource)(Slice *chunk, void *payload);

/* Each gives the root element, whose parent is the document. A DTD is corrupt. `what` names the text in an error. */
int xml_parse(XmlNode **root, Context *ctx, Slice text, const char *what);
int xml_parse_from(XmlNode **root, Context *ctx, XmlSource source, void *payload, const char *what);
/* Parses elements that may use quire's own prefixes undeclared, and gives a holder whose children they are. */
int xml_parse_fragment(XmlNode **holder, Context *ctx, Slice text, const char *what);
/* The same for a file that the build embeds, giving its first element. */
XmlNode *xml_resource(Context *ctx, const char *name);

/* A document, with its declaration, or one node. */
void xml_write(Buffer *out, Context *ctx, const XmlNode *node, bool strict);
/* Text for an element, and for an attribute's value. Characters that XML cannot hold become U+FFFD. */
void xml_escape(Buffer *out, Slice text);
void xml_escape_value(Buffer *out, Slice text);
/* Whether two nodes have the same names, attributes and content. */
bool xml_equal(const XmlNode *a, const XmlNode *b);
/* The same number for nodes that are equal. */
uint64_t xml_hash(const XmlNode *node);
