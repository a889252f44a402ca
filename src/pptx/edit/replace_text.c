/* replace_text in a deck: its slides and their notes. */
#include "drawing/runs.h"
#include "pptx/edit/edit.h"

int pptx_replace_text(Edit *edit, const Json *op, Json *change) {
    Deck *deck = ((Editor *)edit->model)->deck;
    Replacement *replacement = NEW(edit->ctx, Replacement);
    NEED(replacement);
    TRY(replacement_begin(replacement, edit->ctx, json_string(op, "find", ""), json_string(op, "with", "")));
    EACH (slide, &deck->slides) {
        XmlNode *root;
        TRY(part_xml(&root, slide->part));
        TRY(replacement_in_drawing(replacement, root));
        TRY(part_related_xml(&root, slide->part, "notesSlide"));
        TRY(replacement_in_drawing(replacement, root));
    }
    json_add_count(edit->ctx, change, "replaced", replacement->count);
    return replacement_end(replacement);
}
