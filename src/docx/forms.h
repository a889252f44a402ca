/* What a person would fill in: content controls, legacy form fields, merge fields, underscores and empty cells. */
#pragma once

#include "docx/fields.h"

typedef enum BlankKind { BLANK_CONTROL, BLANK_FORM_FIELD, BLANK_MERGE_FIELD, BLANK_UNDERSCORES, BLANK_CELL } BlankKind;

typedef struct Blank {
    BlankKind kind;
    const char *id; /* Its block's id, a letter for its kind and a number: "k3x9a.u2". NULL outside the body. */
    const char *label, *name; /* What a person sees beside it, and what the file calls it. Either may be NULL. */
    bool is_guessed;          /* The label of a control or a form field is only the words near it. */
    XmlNode *node;            /* The w:sdt, the paragraph of the underscores, or the w:tc. */
    Field field;
    size_t start, end; /* Of the underscores, in the line of whole runs. */
} Blank;

typedef LIST(Blank) BlankList;

/* Appends those below a node, kind by kind and then in order. `taken` has ids to pass over, and may be NULL. */
int blanks_scan(BlankList *out, Document *document, const XmlNode *top, const Map *taken);
bool blank_is_check_box(const Blank *blank);
/* What holds the w:listItem or w:listEntry of a drop-down list, or NULL. */
XmlNode *blank_choices(const Blank *blank);
const char *choice_text(const XmlNode *choice);
/* {id, type, label, name, value, options} */
Json *blank_describe(Context *ctx, const Blank *blank);
