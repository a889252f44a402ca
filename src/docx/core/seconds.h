/* Changes that several reviewers made alike. Word keeps one author for a place, so each further one is a second: an
 * empty w:ins or w:del just before the change, or for a paragraph's mark at the end of that paragraph.
 * The change is accepted when any of them is, and rejected when all are. */
#pragma once

#include "docx/core/track.h"

/* False if either is NULL. */
bool have_one_author(const XmlNode *change, const XmlNode *other);
/* The nearest second of a w:ins or a w:del, and the one before that. NULL if there is none. */
XmlNode *second_of(const XmlNode *change);
XmlNode *second_before(const XmlNode *second);
/* The change that a node seconds, or NULL. */
XmlNode *seconded_change(const XmlNode *node);
/* Gives a change a second for the author of `model` and for each of its seconds, unless it has that author already.
 * It does nothing for a model of another kind. */
void seconds_copy(DocumentEditor *editor, XmlNode *change, const XmlNode *model);
void seconds_remove(XmlNode *change);
/* A second at the end of a paragraph whose mark is not deleted waits: once it is accepted, the paragraph goes if it is
 * empty. Gives the last of them, or NULL. */
XmlNode *second_waiting(const XmlNode *paragraph);
/* A row or a cell has no room for a second. Its deletion is also the change of whoever deleted the mark of each of its
 * cells' last paragraphs. Gives such a deletion that `counts`, by an author other than that of `mark`, or NULL. */
const XmlNode *second_of_part(const XmlNode *part, const XmlNode *mark,
                              bool (*counts)(const Settling *settling, const XmlNode *change),
                              const Settling *settling);
/* Records so that the author of `model` deleted a row or a cell too. */
void seconds_add_to_part(DocumentEditor *editor, XmlNode *part, const XmlNode *mark, const XmlNode *model);
