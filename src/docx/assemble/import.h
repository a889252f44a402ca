/* Taking content from another document, with each style, list, note, comment and part that it refers to. */
#pragma once

#include "docx/edit/operations.h"
#include "docx/numbering.h"
#include "opc/graft.h"

typedef struct Import {
    DocumentEditor *editor;
    Context *ctx;
    Document *source;
    Numbering numbering; /* The source's. */
    Graft graft;
    /* A paragraph keeps its numbering, or its lack of any, even if this document's style of that name has another. */
    bool keeps_numbers;

    /* From what the other document calls a thing to what this does. A caller may add to them. */
    Map styles, lists, names, ids;

    /* The rest is the import's own. */
    Map definitions, bullets, notes, comments;
    int depth;
} Import;

/* An Import must not move once it is open. */
int import_open(Import *import, DocumentEditor *editor, Package *source);
/* The document at the operation's `path`. */
int import_open_path(Import *import, DocumentEditor *editor, const Json *op);
/* Accepts every tracked change in the other document, in memory. */
int import_accept_changes(Import *import);
/* Has each bookmark whose name this document has too come under another, with what refers to it. If the other's body
 * is not taken, what refers to a bookmark there finds this document's own. */
int import_rename_bookmarks(Import *import, bool takes_body);
/* Fits nodes that were taken or copied from the story `from` for the story `to`. A style that this document has by name
 * keeps this document's definition. */
int import_nodes(Import *import, XmlNode *top, Part *from, Part *to);
/* This document's style of the same name as one of the other's, or NULL. */
XmlNode *import_own_style(Import *import, const XmlNode *theirs);
/* Each turns the other document's id into this one's. */
int import_style(const char **id, Import *import);
int import_list(const char **id, Import *import);
/* Says that a list of the other document is one that this has, and so are their definitions. */
int import_equate_list(Import *import, const char *theirs, const char *ours, const XmlNode *our_definition);
/* The note or comment that a reference in the other document leads to, and its part. NULL if there is none. */
int import_find_note(XmlNode **note, Part **part, Import *import, const XmlNode *reference);
/* Copies a header or footer, and points a reference that was copied from the other document at the copy. */
int import_margin(XmlNode **root, Import *import, XmlNode *reference);
/* Says that a comment of the other document is one that this has. */
int import_equate_comment(Import *import, XmlNode *theirs, XmlNode *ours);
/* Gives the imported comments their threads and their state. */
int import_finish(Import *import);
