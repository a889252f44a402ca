/* AUTONUM, AUTONUMLGL, AUTONUMOUT and LISTNUM (ECMA-376 part 1, 17.16.5). Word counts these as it lays the page out,
 * and ignores any stored result. So quire counts them too, and keeps what each shows in notes (`xml_note`): the number
 * on its first w:instrText, and "" on each stored w:t. Whatever reads a run's text takes a note in its place. */
#pragma once

#include "docx/fields.h"

/* A paragraph's number that such a field shows, at its start or after one word, as in "Article 3. Payment". */
typedef struct FieldLabel {
    Field field;        /* Its `begin` is NULL if the paragraph has no such number. */
    const char *before; /* "Article ". */
    const char *number; /* "3.", or "" for a field that is yet to be counted. */
    const char *after;  /* " Payment". */
} FieldLabel;

int field_label_of(FieldLabel *out, Context *ctx, const XmlNode *paragraph);
bool field_is_counted(const Field *field);
/* What such a field showed when it was last counted, or "". */
const char *field_number(const Field *field);
/* Such a field, or a button: what Word shows for it is no stored result. */
bool field_shows_no_result(const Field *field);
/* Counts those of a story anew. One that is a w:fldSimple becomes a field with runs of its own. */
int field_numbers_count(Document *document, XmlNode *root);
/* The same for every story but the body, which is counted when the document is opened. */
int field_numbers_count_stories(Document *document);
