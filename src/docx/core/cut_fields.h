/* Fields that a change of text cuts into. Word's next update of them must not undo the change. */
#pragma once

#include "docx/core/editor.h"
#include "docx/fields.h"

typedef struct CutFields {
    FieldList showing;
    TextList results; /* What each of those showed. */
    Map overrun;      /* By `begin`: those in which a change starts, and goes on past their end. */
    FieldList buttons;
    TextList labels; /* What each of those showed. */
    Map shown;       /* By a w:instrText of theirs: its part of that. */
} CutFields;

/* Before the changes are made to the paragraph's line. */
int cut_fields_find(CutFields *out, Context *ctx, const XmlNode *paragraph, const Passage *line,
                    const MatchList *changes);
/* After them. A field goes with the last of its text, and one that was overrun becomes plain text, as a changed button
 * does. One that shows other words is noted in the editor, since the rest of the edit may yet give its source those
 * words. */
int cut_fields_settle(DocumentEditor *editor, const CutFields *fields);
/* A w:fldSimple has no runs of its own that a tracked change could mark, so this makes it a field that has. */
Field field_spell_out(Context *ctx, XmlNode *simple);
/* Makes a field plain text. */
int field_keep_result_only(DocumentEditor *editor, const Field *field);
/* Puts what a holder has where a field is, and deletes the field. */
int field_replace(DocumentEditor *editor, const Field *field, XmlNode *holder);
