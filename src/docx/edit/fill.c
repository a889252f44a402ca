/* fill for a document: first what repeats, then the placeholders, then the forms. */
#include "text/fill.h"
#include "docx/edit/links.h"
#include "docx/edit/operations.h"
#include "docx/edit/repeat.h"
#include "drawing/chart.h"

typedef struct Expansion {
    Repeating repeating;
    Fill *fill;
} Expansion;

static const char *text_of(Context *ctx, const XmlNode *node) {
    BUFFER(text, ctx);
    line_add_text(&text, node);
    return buffer_keep(&text, ctx);
}

/* The copies are tracked as one insertion, whatever it took to make them. */
static int insert_copies(const FillTree *tree, XmlNode *place, XmlNode *holder, Replacement *renamer) {
    Repeating *repeating = &((Expansion *)tree->self)->repeating;
    DocumentEditor *editor = repeating->editor;
    SCRATCH(scratch, editor->ctx);
    NodeList notes;
    bool was_tracking = editor->tracking;
    Walk walk;
    TRY(repeat_make_distinct(repeating, holder, place, tree->fill->item == 1));
    editor->tracking = false;
    TRY(replacement_begin(&walk, editor, renamer, REPLACE_WHOLE));
    TRY(walk_tree(&walk, NULL, holder));
    TRY(notes_below(&notes, &scratch, editor, holder));
    EACH (note, &notes)
        TRY(walk_tree(&walk, NULL, *note));
    TRY(fill_expand(tree, holder));
    editor->tracking = was_tracking;
    track_inserted(editor, holder, "w:ins");
    TRY(notes_track_inserted(editor, holder));
    xml_unwrap(xml_insert_before(place, holder));
    return 0;
}

/* Its notes stay until the edit ends, and want no values. */
static int remove_block(void *self, XmlNode *node) {
    const Expansion *expansion = self;
    DocumentEditor *editor = expansion->repeating.editor;
    SCRATCH(scratch, editor->ctx);
    NodeList notes;
    TRY(notes_below(&notes, &scratch, editor, node));
    EACH (note, &notes)
        TRY(replacement_spare(expansion->fill->replacement, *note));
    return content_delete(editor, node);
}

static int mend_parent(void *self, XmlNode *parent) {
    DocumentEditor *editor = ((Expansion *)self)->repeating.editor;
    XmlNode *container = parent;
    if (xml_is(parent, "w:tbl") && !xml_find(parent, "w:tr")) {
        container = parent->parent;
        TRY(node_discard(editor, parent));
    }
    container_mend(editor->ctx, container);
    return 0;
}

int docx_fill(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Fill *fill;
    NodeList stories;
    Walk walk;
    LinkRecorder recorder = {0};
    TRY(link_begin_fill(&op, &recorder, edit, op));
    TRY(fill_open(&fill, edit->ctx, op));
    TRY(address_scope(&stories, edit->model, NULL));
    Expansion expansion = {{.editor = editor}, fill};
    FillTree tree = {fill, &expansion, "w:p", "w:tr", "w:tbl", text_of, insert_copies, remove_block, mend_parent};
    recorder.fill = fill;
    EACH (root, &stories)
        link_note_conditions(&recorder, *root, "w:p", text_of);
    EACH (root, &stories)
        TRY(fill_expand(&tree, *root));
    TRY(repeat_point_outer_references(&expansion.repeating));
    TRY(links_record(editor, &recorder));
    TRY(replacement_begin(&walk, editor, fill->replacement, REPLACE_WHOLE));
    TRY(links_walk(&walk, editor));
    TRY(charts_follow_labels(edit, &walk));
    Json *filled = json_new_object(edit->ctx);
    if (!json_boolean(op, "is_again", false))
        TRY(forms_fill(filled, editor, fill, change));
    TRY(links_record_forms(editor, &recorder, filled));
    return fill_end(fill, change);
}
