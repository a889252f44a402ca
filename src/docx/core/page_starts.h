/* Headings that start a page by a break set by hand. Such a break lies in the text before its heading, so what is put
 * there or taken from there would part the two. Headings that an edit gives a page get w:pageBreakBefore. */
#pragma once

#include "docx/core/editor.h"

/* Deletes any page break before all that a paragraph shows, or with `at_end` after it. */
int page_break_drop(DocumentEditor *editor, XmlNode *paragraph, bool at_end);
/* The paragraph whose page break comes after all that the body shows, and so leaves a blank page. Or NULL. */
XmlNode *last_page_break(DocumentEditor *editor);
/* The first block after this one that shows anything, if that is a heading of the body. Else NULL. */
XmlNode *heading_after(const DocumentEditor *editor, const XmlNode *block);
/* The paragraph at the end of the section from `head` to `last` that holds only the page break of the next heading. */
XmlNode *closing_page_break(const DocumentEditor *editor, const XmlNode *head, XmlNode *last);
/* Each takes NULL too. */
bool heading_starts_page(const DocumentEditor *editor, const XmlNode *heading);
void heading_give_page(DocumentEditor *editor, XmlNode *heading);
/* Whether all headings of a level but the first start a page, at least two by hand and not only by section breaks. */
bool level_starts_pages(const DocumentEditor *editor, int level);
/* Whether it is a heading that starts a page, as most of its level do in one way or another. */
bool heading_starts_page_like_most(const DocumentEditor *editor, const XmlNode *heading);
/* Takes its own w:pageBreakBefore from a paragraph that follows a page break, since the two leave a blank page. */
void paragraph_drop_second_break(DocumentEditor *editor, XmlNode *paragraph);

/* Call the first before an edit that may take away all that a page shows, or make what follows a break start a page.
 * The second deletes each page break that has come to leave a blank page since. */
int blank_pages_note(DocumentEditor *editor);
int blank_pages_drop(DocumentEditor *editor);
