/* Which paragraphs may hold the phrases that an edit's operations look for, so that each search need not read the whole
 * document. One pass finds all the phrases, and after that only the paragraphs that change are read again. */
#pragma once

#include "docx/core/editor.h"

/* Lists, in the order of the stories, every paragraph that holds a phrase, and perhaps some that do not. That is so
 * whatever a search makes of case, accents, spaces and punctuation. Unless `*is_known`, any paragraph may hold it. */
int concordance_find(bool *is_known, NodeList *out, Context *scratch, DocumentEditor *editor, const char *phrase);
/* The same for an operation's `find`, if that is no pattern and the operation has no `in`. */
int concordance_find_for(bool *is_known, NodeList *out, Context *scratch, DocumentEditor *editor, const Json *op);
/* Those as a scope for an operation that takes every match, with the charts and the like, which are not indexed. No
 * node of it lies within another. It is empty if they are not known. */
int concordance_scope(NodeList *out, Context *scratch, DocumentEditor *editor, const Json *op);
