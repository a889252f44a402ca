/* From an operation's arguments to places in the document.
 *
 * A block is named by its id, or by text that only it has. Whatever has the shape of an id is taken as one. */
#pragma once

#include "docx/core/editor.h"

int address_block(XmlNode **out, DocumentEditor *editor, const char *address);
/* The table that is named, or that holds what is. */
int address_table(XmlNode **out, DocumentEditor *editor, const Json *op);
/* The block under `key`, with those up to `through`, or with `section` all under its heading. */
int address_range(NodeList *out, DocumentEditor *editor, const Json *op, const char *key);
/* The range under `in`, or else the root of every story. */
int address_scope(NodeList *out, DocumentEditor *editor, const Json *op);

/* The id of a style of a type ("paragraph", "character" or "table"), by its name or its id. */
int style_address(const char **id, DocumentEditor *editor, const char *name, const char *type);

/* Between two blocks. */
typedef struct Place {
    XmlNode *parent, *next; /* `next` is NULL at the very end. */
    XmlNode *near;          /* The block that it was named by, if any. */
    XmlNode *head;          /* The heading or clause whose whole section it follows, if it was named so. */
    bool is_past_break;     /* It lies in the next section, though `near` ends one. */
} Place;

/* From after, after_section, before or at. With none of them, the end. */
int address_place(Place *out, DocumentEditor *editor, const Json *op);
/* Moves a holder's blocks there, as an insertion, with a paragraph between tables that would run together. */
void place_insert(DocumentEditor *editor, const Place *place, XmlNode *holder);

/* Runs that hold exactly a phrase. */
typedef LIST(NodeList) SpanList;

/* Every match of the operation's `find`, or its `occurrence`. */
int address_spans(SpanList *out, DocumentEditor *editor, const Json *op);
/* The first match, or the `occurrence`; "matches" in the change tells when there were more. Without `find`, all the
 * runs of the range under "block". */
int address_span(NodeList *out, DocumentEditor *editor, const Json *op, Json *change);
/* The same, widened to the whole of each cross-reference or caption number whose text it touches, since what is put
 * inside one goes when it is refreshed. */
int address_outer_span(NodeList *out, DocumentEditor *editor, const Json *op, Json *change);
/* Whether a run holds the mark of a comment or a note. */
bool run_holds_mark(const XmlNode *run);
/* The runs at or below a node that are not deleted, short of those in text boxes. */
int runs_below(NodeList *out, Context *ctx, XmlNode *node);

/* The w:sectPr that ends the body, or NULL. */
XmlNode *final_section(const DocumentEditor *editor);
/* Each section's w:sectPr in order. The last is made if the document has none. */
int document_sections(NodeList *out, DocumentEditor *editor);
/* Before a section goes, gives the next one the headers and footers that it has been showing by way of that. */
void section_hand_down(DocumentEditor *editor, const XmlNode *section);
/* Whether it has words or a picture. */
bool block_shows_anything(const XmlNode *block);
/* What follows the last words of a section belongs to that section. Gives its break, if the place is such a one. */
XmlNode *place_closing_break(const Place *place);
/* Moves a break on to the last of the new blocks that follow it. */
void section_extend(DocumentEditor *editor, XmlNode *section, XmlNode *last);
/* Gives each section the references to the headers and footers that it inherits. */
void sections_spell_out(Context *ctx, const NodeList *sections);
/* The one of the operation's `section` number, or all. */
int address_sections(NodeList *out, DocumentEditor *editor, const Json *op);
/* The w:sectPr that governs a place, or NULL. */
XmlNode *place_section(const DocumentEditor *editor, const Place *place);
/* The room for text there, in twips. */
int64_t place_width(const DocumentEditor *editor, const Place *place);
int64_t section_width(const XmlNode *section);
int64_t section_column_width(const XmlNode *section);
bool section_is_landscape(const XmlNode *section);
/* An attribute in twips, which may be written with a unit. */
int64_t word_twips(const XmlNode *node, const char *attribute, int64_t fallback);
/* Whether a paragraph has the style of a line in a table of contents. */
bool is_contents_entry(const Document *document, const XmlNode *paragraph);
