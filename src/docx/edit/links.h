/* A document's data links. That of a chart is in its wp:docPr. Those of a paragraph or a table are in a document
 * variable, and a hidden bookmark of the same name stands at the start of the paragraph or of the table's first cell.
 * Those of strings and of form fields are in the document's own variable, which has no bookmark. */
#pragma once

#include "docx/core/editor.h"
#include "drawing/link.h"

/* Replaces a table's link. NULL removes it. */
int table_set_link(DocumentEditor *editor, XmlNode *table, Json *link);
/* Gives links to the placeholders that a fill is about to fill from a workbook. */
int links_record(DocumentEditor *editor, const LinkRecorder *model);
/* The same for the form fields that it has filled: {name: text}. Their earlier links go. */
int links_record_forms(DocumentEditor *editor, const LinkRecorder *recorder, const Json *filled);
/* What such a link keeps of its text. */
double link_checksum(const char *text);
/* A StringGuide through the editor's document and its properties. */
int links_walk(Walk *walk, void *payload);
/* The document's own variable, or NULL. */
int links_own_variable(XmlNode **out, DocumentEditor *editor);
/* The variable of a w:bookmarkStart, or NULL. */
int link_variable(XmlNode **out, DocumentEditor *editor, const XmlNode *bookmark);
/* Copies the variables of a document that is being appended. `names` has the new names of its bookmarks. */
int links_import(DocumentEditor *editor, Package *source, const Map *names);
/* At the end of an edit: removes the variables whose bookmarks have gone. */
int links_prune(DocumentEditor *editor);
