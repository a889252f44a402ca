/* The model of an edit to a document, and the small steps that every operation is made of. */
#pragma once

#include "docx/line.h"
#include "format/format.h"
#include "text/replace.h"

#define BLOCK_ELEMENTS "w:p w:tbl w:sdt w:customXml w:altChunk"

typedef struct CaptionForm CaptionForm;
typedef struct Survey Survey;
typedef struct Pending Pending;
typedef struct TableGrid TableGrid;
typedef struct Concordance Concordance;
typedef struct Revisions Revisions;

/* A change that is to name a block by the id that it has once the edit is done. */
typedef struct Mention {
    Json *change;
    const XmlNode *block;
} Mention;

/* The paragraphs with typed numbers, as they stood before the call's first move. */
typedef struct TypedOrder {
    Map previous; /* By paragraph: the one before it, or the body for the first. */
    size_t falls; /* How many had a number that was not above that one's. */
    bool is_noted;
    Map added; /* The paragraphs with typed numbers that the call has inserted. */
} TypedOrder;

typedef struct DocumentEditor {
    Context *ctx;
    Edit *edit;
    Document *document;
    Part *main;
    XmlNode *body;
    const CaptionForm *caption_forms[2]; /* Of figures and of tables, once they are known. */
    bool tracking;
    const char *author, *date;
    const XmlNode *formatted_over; /* Another author's change of format, where a tracked one was asked for. */
    Passage line;                  /* For whoever works on one paragraph. */

    int64_t last_old_id, last_id, last_drawing_id; /* 0 until the stories are scanned. */
    Map bookmarks;                                 /* w:bookmarkStart by name, in lower case. */
    Map shared_bookmarks;                          /* The names that several have. Only the first of those counts. */
    Map offered_bookmarks; /* The names, in lower case, of those in the files that the call takes in. */
    TypedOrder typed_order;
    Map dropped, hoisted;    /* What discarded content referred to, and the markers that it left. */
    Map filled;              /* The ids of blanks that are gone, which the others must not take. */
    Map typed_margins;       /* The roots of the headers and footers that the call has set with a type. */
    Map counters;            /* The last id given to notes, comments and lists. */
    XmlNode *last_notes[2];  /* The footnote and the endnote that were last looked up. */
    LIST(Mention) new_notes; /* Their references, whose ids are reported once they are final. */
    TextList note_order[2];  /* The ids of the footnotes and of the endnotes, as they were referred to at first. */
    bool numbers_clauses;    /* A list within a numbered one is a deeper level of it. */
    const char *list_definitions[4]; /* By ListKind, once they are made. */
    const char *unordered_lists[4];  /* The same for the lists themselves, which need not start anew. */
    Survey *before;                  /* Numbers and fields as they were. */
    const char *table_style;         /* The id of the one that a template's own tables had. */
    const XmlNode *table_model;      /* The first of those that held data. It is no longer in the document. */
    NodeList loose_links;            /* New w:hyperlink whose anchor may be a heading's text rather than a bookmark. */
    NodeList new_references;         /* The w:fldChar that begins each field of add_reference. */
    Map old_pages;    /* By the begin of a PAGEREF in rebuilt contents: the page that its old line showed. */
    bool updates_all; /* Every field is refreshed, not only those that the edit outdated. */
    uint64_t paging;  /* A hash of the page set-up and breaks as they were. 0 if they are not watched. */
    Map page_breaks;  /* See blank_pages_note. */
    bool has_fields;
    bool has_combined;  /* What renumbers clauses may be a reviewer's change, which is not the caller's to mend. */
    Survey *unrejected; /* The numbers from before the call first rejected some of the changes. */
    Map retyped_fields; /* By `begin`: those whose result a change of text has altered. */
    NodeList regridded; /* Tables whose grid lacks the columns of deleted cells until the edit ends. */
    const TableGrid *handed_grid; /* See table_grid_hand_on. */
    const Json *handed_to;
    LIST(Mention) mentions, stale_references;
    Map bound, bound_data;    /* What each bound control and date picker had, and what the bound data had. */
    Map unchanged_boxes;      /* The hashes that drawings with text boxes had at first. */
    Concordance *concordance; /* NULL until there have been a few searches. */
    size_t searches;
    Revisions *revisions; /* While one operation after another settles changes. */
    Pending *pending;     /* The same: the numbers of clauses from before that. */
} DocumentEditor;

/* editor.c */

int editor_open(DocumentEditor **out, Edit *edit);
/* For a revision or a bookmark. */
int64_t editor_next_id(DocumentEditor *editor);
int64_t editor_next_drawing_id(DocumentEditor *editor);
/* An id above those of the elements of a name in a part. */
int64_t editor_next_number(DocumentEditor *editor, const XmlNode *root, const char *name, const char *attribute);
/* The bookmark of that name if it is still in the document. */
XmlNode *editor_bookmark(DocumentEditor *editor, const char *name);
/* The footnote or endnote that a reference leads to, or NULL. */
int editor_note(XmlNode **out, DocumentEditor *editor, const XmlNode *reference);
/* The story that a node is in, or NULL for one that is in none. */
Part *editor_part_of(DocumentEditor *editor, const XmlNode *node);
/* The part of a kind such as "numbering" or "settings", which is made if it is missing. `part` may be NULL. */
int editor_ensure_part(XmlNode **root, Part **part, DocumentEditor *editor, const char *kind);
/* Adds or removes a switch in the settings, such as w:trackRevisions. */
int editor_set_setting(DocumentEditor *editor, const char *name, bool on);
/* Declares an extension's prefix, such as "w14", and lets older readers ignore it. */
void editor_allow_extension(DocumentEditor *editor, XmlNode *root, const char *prefix);
int editor_mention(DocumentEditor *editor, Json *change, const XmlNode *block);
/* Fails while changes are tracked. `what` completes "Word cannot track ...". */
int editor_refuse_tracking(DocumentEditor *editor, const char *what);

/* properties.c: each keeps the schema's order of children. */

/* The w:rPr, w:pPr, w:tcPr and so on of a run, paragraph, cell, row or table, made if it is missing. */
XmlNode *properties_of(Context *ctx, XmlNode *owner);
XmlNode *property_ensure(Context *ctx, XmlNode *properties, const char *name);
/* Replaces any child of its name. */
XmlNode *property_put(XmlNode *properties, XmlNode *child);
/* The same for a new child, with a w:val unless that is NULL. */
XmlNode *property_set_value(Context *ctx, XmlNode *properties, const char *name, const char *value);
/* A copy for new content: without tracked changes or a section break. NULL if nothing is left. */
XmlNode *properties_copy(Context *ctx, const XmlNode *properties);
/* Removes it if it holds nothing. */
void properties_prune(XmlNode *properties);
int paragraph_set_style(DocumentEditor *editor, XmlNode *paragraph, const char *name);
int run_set_style(DocumentEditor *editor, XmlNode *run, const char *name);

/* runs.c */

/* Puts elements for a text before `next` in its run: w:t, with w:br and w:tab for those characters. */
void run_insert_text(Context *ctx, XmlNode *next, const char *text);
/* A new last child of `parent`, with a copy of the w:rPr `look`. */
XmlNode *run_add(Context *ctx, XmlNode *parent, const XmlNode *look, const char *text);
/* The same in as many runs as the text has scripts, each with the direction, language and font that it needs. */
void runs_add_text(DocumentEditor *editor, XmlNode *parent, const XmlNode *look, const char *text);
/* Sets the language for its own kind of script, in the w:rPr of a run or a style. */
void properties_set_language(Context *ctx, XmlNode *properties, const char *language);
/* Each sets a new paragraph's direction, the second by its first letter. */
void paragraph_direct(DocumentEditor *editor, XmlNode *paragraph, bool is_right_to_left);
void paragraph_set_direction(DocumentEditor *editor, XmlNode *paragraph);
/* The value of w:jc for a side of the page. Word's "left" is where a line starts, even if that is on the right. */
const char *side_value(const char *side, bool is_right_to_left);
/* Aligns to a side of the page, in the w:pPr of a paragraph or a style whose direction is settled. */
void properties_align(DocumentEditor *editor, XmlNode *properties, const char *side);
/* A run with a w:fldChar. */
XmlNode *run_add_field_mark(Context *ctx, XmlNode *parent, const XmlNode *look, const char *type);
/* The runs from a field's begin to its separator, and with a `result` the rest as well. */
void runs_add_field(Context *ctx, XmlNode *parent, const XmlNode *look, const char *instruction, const char *result);
/* The w:rPr of the run that has most of a paragraph's text, or else of its mark. */
const XmlNode *paragraph_look(const XmlNode *paragraph);
/* The size of that text, in half points. */
int64_t paragraph_size(const Document *document, const XmlNode *paragraph);
/* From 0, which is also that of a paragraph in no list. */
int64_t paragraph_list_level(const Document *document, const XmlNode *paragraph);
/* Splits a run so that this child is all that it holds, and gives that run. */
XmlNode *run_isolate(DocumentEditor *editor, XmlNode *child);
/* Splits runs at two offsets of a line, and lists those between. Its text and offsets stay true. */
int line_isolate(NodeList *runs, DocumentEditor *editor, Passage *line, size_t start, size_t end);

/* discard.c */

/* Removes a node. Ranges that go on outside it keep their markers, and what only it used goes at the end. */
int node_discard(DocumentEditor *editor, XmlNode *node);
/* The same, and then the links, insertions and controls that it leaves empty. */
int inline_discard(DocumentEditor *editor, XmlNode *node);
/* For a node that is about to go with its markers: only has what it alone used go at the end. */
int discard_uses(DocumentEditor *editor, XmlNode *node);
/* Gives a cell, note or other container the closing paragraph that it needs. */
void container_mend(Context *ctx, XmlNode *container);
/* Removes the notes, comments and parts that discarded content was the last to use. */
int discard_finish(DocumentEditor *editor);
/* Removes the comments whose ids are keys of the map, with their replies, and counts them. NULL means all. */
int comments_remove(size_t *count, DocumentEditor *editor, Map *ids);

/* strict.c */

/* Respells what quire wrote in Transitional's words, if the package is Strict. */
void strict_finish(DocumentEditor *editor);
