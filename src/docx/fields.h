/* Fields: begin, instruction, separate, result and end, across runs and paragraphs; or one w:fldSimple. */
#pragma once

#include "docx/document.h"

typedef struct Field {
    XmlNode *begin, *separate, *end; /* Each a w:fldChar; `separate` may be NULL. A w:fldSimple is all three. */
    TextList words;                  /* Of the instruction, without quotes. */
    const char *instruction;
    bool is_nested;
    bool is_in_code; /* It is a part of another's instruction, so its result is w:instrText. */
} Field;

typedef LIST(Field) FieldList;

/* Appends the whole fields below a node that are not deleted, in the order in which they end. */
int fields_scan(FieldList *out, Context *ctx, const XmlNode *top);
bool field_is(const Field *field, const char *type);
/* The word after the type, or "". */
const char *field_argument(const Field *field);
/* The word after a switch such as "\\o", "" if it has none, or NULL if the switch is absent. */
const char *field_switch(const Field *field, const char *name);
/* The runs of its result that are not deleted. */
int field_result_runs(NodeList *out, Context *ctx, const Field *field);
const char *field_result(Context *ctx, const Field *field);

/* Whether it is a button (text/buttons.h), which shows a part of its instruction. */
bool field_is_button(const Field *field);
/* Records, by the node, what each w:instrText of a paragraph's buttons shows. */
int buttons_note_shown(Map *out, Context *ctx, const XmlNode *paragraph);
/* Lists what has to go for a field to leave only its result, and a link if it leads to a bookmark. */
int field_freeze(NodeList *unwanted, Context *ctx, const Field *field);
/* Removes what was listed. A simple field leaves its content. */
void fields_drop(const NodeList *unwanted);
