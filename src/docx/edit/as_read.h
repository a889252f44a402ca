/* Markdown that was read from a document and comes back to replace it. The view writes some things that GitHub's parser
 * takes otherwise: a typed "1.", a bare address, stars that touch a quote, a clause's number after an indent. */
#pragma once

#include "docx/edit/operations.h"

/* If it is one line that says of a paragraph what the view does, with some words changed or none, rewrites that. */
int as_read_rewrite(bool *is_done, DocumentEditor *editor, XmlNode *paragraph, const char *markdown);
/* Whether one of its lines is just what the view shows of a paragraph. */
int as_read_has_line(bool *out, DocumentEditor *editor, const XmlNode *paragraph, const char *markdown);
/* Makes each line that starts with the number of one of the blocks, such as "a)" or "ii.", a paragraph. */
int as_read_part_clauses(const char **markdown, DocumentEditor *editor, const NodeList *blocks);
