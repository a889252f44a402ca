/* Writing runs of WordprocessingML for the rewriter, tracked or not as the editor says. */
#include "docx/core/cut_fields.h"
#include "docx/core/track.h"
#include "text/script.h"

typedef struct WordScribe {
    DocumentEditor *editor;
    CutFields fields;
    bool was_tracking;
} WordScribe;

static DocumentEditor *editor_of(const Scribe *scribe) {
    return ((const WordScribe *)scribe->owner)->editor;
}

/* Words typed into a tracked insertion would be taken for its author's. */
static bool can_type(Scribe *scribe, const Piece *piece, Slice text) {
    (void)scribe;
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] == '\n' || text.data[at] == '\r' || text.data[at] == '\t')
            return false;
    if (piece->change && !piece->is_deleted)
        return false;
    /* A run that has East Asian text is set up for it already, whatever else it has. */
    if (text_needs_script(text))
        return text_script(text) >= SCRIPT_CHINESE && text_script(text) <= text_script(piece->text);
    return !word_is_on(xml_child(piece->look, "w:rtl")) || text_direction(text) != DIRECTION_LEFT_TO_RIGHT;
}

static XmlNode *isolate(Scribe *scribe, XmlNode *node) {
    return xml_is(node->parent, "w:r") ? run_isolate(editor_of(scribe), node) : node;
}

/* What holds a wrapper's runs. */
static XmlNode *content_of(XmlNode *wrapper) {
    XmlNode *content = xml_child(wrapper, xml_is(wrapper, "w:ruby") ? "w:rubyBase" : "w:sdtContent");
    return content ? content : wrapper;
}

static void place(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *piece, bool is_after) {
    bool is_inside = piece && piece->kind >= PIECE_OPEN && is_after == (piece->kind == PIECE_OPEN);
    if (!piece)
        xml_append(passage->node, holder);
    else if (is_inside && !xml_is(piece->node, "w:fldChar"))
        (is_after ? xml_prepend : xml_append)(content_of(piece->node), holder);
    else if (is_after && piece->role == PIECE_CHECK_BOX && piece[-1].kind == PIECE_OPEN)
        xml_insert_after(isolate(scribe, passage->pieces.items[piece[-1].partner].node), holder);
    else if (is_after)
        xml_insert_after(isolate(scribe, piece->separator ? piece->separator : piece->node), holder);
    else
        xml_insert_before(isolate(scribe, piece->node), holder);
}

/* A character style may be what gave the mark, and then it has to be switched off. */
static void set_toggle(Context *ctx, XmlNode *look, const char *name, const char *also_removed, bool on) {
    bool had_own = xml_child(look, name) || xml_child(look, also_removed);
    xml_remove_children(look, name);
    xml_remove_children(look, also_removed);
    if (on || !had_own)
        property_set_value(ctx, look, name, on ? NULL : "0");
}

static int set_marks(DocumentEditor *editor, XmlNode *run, unsigned old_marks, unsigned marks) {
    Context *ctx = editor->ctx;
    XmlNode *look = properties_of(ctx, run);
    unsigned changed = old_marks ^ marks;
    if (changed & MARK_BOLD)
        set_toggle(ctx, look, "w:b", "w:bCs", marks & MARK_BOLD);
    if (changed & MARK_ITALIC)
        set_toggle(ctx, look, "w:i", "w:iCs", marks & MARK_ITALIC);
    if (changed & MARK_STRUCK)
        set_toggle(ctx, look, "w:strike", "w:dstrike", marks & MARK_STRUCK);
    if (changed & (MARK_RAISED | MARK_LOWERED)) {
        bool had_own = xml_child(look, "w:vertAlign") || xml_child(look, "w:position");
        xml_remove_children(look, "w:vertAlign w:position");
        if (marks & (MARK_RAISED | MARK_LOWERED))
            property_set_value(ctx, look, "w:vertAlign", marks & MARK_RAISED ? "superscript" : "subscript");
        else if (!had_own)
            property_set_value(ctx, look, "w:vertAlign", "baseline");
    }
    if (xml_child(look, "w:rtl") && changed & marks & MARK_BOLD)
        property_set_value(ctx, look, "w:bCs", NULL);
    if (xml_child(look, "w:rtl") && changed & marks & MARK_ITALIC)
        property_set_value(ctx, look, "w:iCs", NULL);
    if (marks & MARK_UNDERLINED && text_equal(text_or(word_value(look, "w:u"), "none"), "none"))
        property_set_value(ctx, look, "w:u", "single");
    if (marks & MARK_HIGHLIGHTED && !xml_child(look, "w:highlight"))
        property_set_value(ctx, look, "w:highlight", "yellow");
    if (!(marks & MARK_CODE))
        return 0;
    xml_remove_children(look, "w:rFonts");
    return run_set_style(editor, run, "HTML Code");
}

static void distinguish(Scribe *scribe, XmlNode *run) {
    XmlNode *change = xml_at(run, "w:rPr/w:rPrChange");
    if (change)
        xml_set_integer(scribe->ctx, change, "w:id", editor_next_id(editor_of(scribe)));
}

static int add_text(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *text, const Piece *model) {
    DocumentEditor *editor = editor_of(scribe);
    XmlNode *sample = run_add(editor->ctx, NULL, model ? model->look : paragraph_look(passage->node), "");
    if (model && model->is_symbol)
        xml_remove_children(xml_child(sample, "w:rPr"), xml_child(model->look, "w:rFonts") ? "w:rFonts" : "w:rStyle");
    if (model && model->is_linked && !text->is_linked)
        xml_remove_children(xml_child(sample, "w:rPr"), "w:rStyle w:color w:u");
    TRY(set_marks(editor, sample, model ? model->marks : 0, text->marks));
    XmlNode *last = holder->last;
    runs_add_text(editor, holder, xml_child(sample, "w:rPr"), slice_copy(editor->ctx, text->text));
    /* The empty run of a new cross-reference gives it its look. */
    if (!text->text.size && xml_is(holder->parent, "holder") && !holder->first)
        xml_append(holder, sample);
    /* Untracked words share the pending change of the format that they take, so that rejecting it takes it back. */
    const XmlNode *record = model && !scribe->is_tracking ? format_record(model->look) : NULL;
    for (XmlNode *run = holder->last; record && run != last; run = run->previous) {
        xml_append(properties_of(editor->ctx, run), xml_copy(editor->ctx, record));
        distinguish(scribe, run);
    }
    return 0;
}

static int add_object(Scribe *scribe, XmlNode *holder, const Piece *object) {
    xml_append(holder, isolate(scribe, object->node));
    return 0;
}

static int new_link(XmlNode **out, DocumentEditor *editor, const Passage *passage, XmlNode *holder,
                    const char *address) {
    Context *ctx = editor->ctx;
    Part *part = editor_part_of(editor, passage->node);
    Relationship *target;
    NEED(*out = xml_new(ctx, "w:hyperlink"));
    EACH_NAMED (run, holder, "w:r") {
        TRY(xml_child(run, "w:t") ? run_set_style(editor, run, "Hyperlink") : 0);
        xml_remove_children(xml_child(run, "w:rPr"), "w:color");
    }
    if (*address == '#') {
        xml_set(ctx, *out, "w:anchor", address + 1);
        return LIST_ADD(ctx, &editor->loose_links, *out);
    }
    TRY(part_link_external(&target, part ? part : editor->main, "hyperlink", address));
    xml_set(ctx, *out, "r:id", target->id);
    return 0;
}

/* The runs from one element's to another's, which must be in one parent. */
static int runs_between(NodeList *out, Scribe *scribe, XmlNode *first, XmlNode *last) {
    isolate(scribe, first);
    XmlNode *end = isolate(scribe, last), *node = isolate(scribe, first);
    *out = (NodeList){0};
    if (node->parent != end->parent)
        return FAIL(scribe->ctx, QUIRE_REFUSED,
                    "Leave it in its order among the other tags, or settle the changes first.",
                    "a field that tracked changes cut through cannot be moved");
    for (; node && node->previous != end; node = node->next)
        TRY(LIST_ADD(scribe->ctx, out, node));
    return 0;
}

/* A field is a link by the runs before and after its words. */
static int wrap_in_field(Scribe *scribe, XmlNode *holder, const Piece *opening, const Piece *closing) {
    NodeList lead;
    TRY(runs_between(&lead, scribe, opening->node, opening->separator));
    for (size_t index = lead.count; index--;)
        xml_prepend(holder, xml_copy(scribe->ctx, lead.items[index]));
    xml_append(holder, xml_copy(scribe->ctx, isolate(scribe, closing->node)));
    return 0;
}

static int wrap(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *opening) {
    Context *ctx = scribe->ctx;
    const Piece *origin = opening->origin;
    XmlNode *shell;
    if (origin && xml_is(origin->node, "w:fldChar"))
        return wrap_in_field(scribe, holder, origin, &passage->pieces.items[origin->partner]);
    if (origin) {
        shell = xml_copy(ctx, origin->node);
        xml_remove_children(content_of(shell), NULL);
        /* While the old one stays, marked as deleted, the two cannot share an id. */
        xml_remove_children(scribe->is_tracking ? xml_child(shell, "w:sdtPr") : NULL, "w:id");
    } else {
        TRY(new_link(&shell, editor_of(scribe), passage, holder, opening->address));
    }
    while (holder && shell && holder->first)
        xml_append(content_of(shell), holder->first);
    xml_append(xml_is(shell, "w:ruby") ? xml_add(ctx, holder, "w:r") : holder, shell);
    return 0;
}

static int carry(Scribe *scribe, XmlNode *holder, const Piece *first, const Piece *last) {
    DocumentEditor *editor = editor_of(scribe);
    NodeList nodes;
    if (first == last && (first->role == PIECE_FIELD || first->role == PIECE_CHECK_BOX))
        return FAIL(scribe->ctx, QUIRE_REFUSED, "Leave it in its order among the other marks.",
                    "a check box, or one end of a field, cannot be moved");
    TRY(runs_between(&nodes, scribe, first->node, last->node));
    bool is_copied = editor->tracking && first->role != PIECE_ANCHOR && first->role != PIECE_COMMENT;
    XmlNode *copies = xml_add(scribe->ctx, holder, "holder");
    EACH (node, &nodes)
        xml_append(copies, is_copied ? xml_copy(scribe->ctx, *node) : *node);
    if (is_copied)
        TRY(copy_make_distinct(editor, copies));
    xml_unwrap(copies);
    EACH (node, &nodes)
        if (is_copied)
            TRY(content_delete(editor, *node));
    return 0;
}

static void dissolve(Scribe *scribe, XmlNode *holder) {
    inlines_release(editor_of(scribe), holder);
}

/* A control that has lost its words is still there to be filled in. */
static int remove_node(Scribe *scribe, XmlNode *node) {
    DocumentEditor *editor = editor_of(scribe);
    if (!editor->tracking && xml_is_any(node->parent, "w:sdtContent w:smartTag"))
        return node_discard(editor, node);
    return node->parent ? content_delete(editor, node) : 0;
}

static int remove_wrapper(Scribe *scribe, const Piece *opening, const Piece *closing) {
    DocumentEditor *editor = editor_of(scribe);
    XmlNode *node = opening->node;
    NodeList runs;
    if (xml_is(node, "w:fldChar")) {
        TRY(runs_between(&runs, scribe, node, opening->separator));
        TRY(LIST_ADD(editor->ctx, &runs, isolate(scribe, closing->node)));
        EACH (run, &runs)
            TRY(content_delete(editor, *run));
        return 0;
    }
    if (!node->parent || (editor->tracking && !xml_is(node, "w:ruby")))
        return 0;
    while (!editor->tracking && content_of(node)->first)
        xml_insert_before(isolate(scribe, node), content_of(node)->first);
    return content_delete(editor, isolate(scribe, node));
}

static int restyle(Scribe *scribe, const Passage *passage, XmlNode *run, unsigned old_marks, unsigned marks) {
    (void)passage;
    DocumentEditor *editor = editor_of(scribe);
    XmlNode *look = format_begin(editor, properties_of(editor->ctx, run));
    TRY(set_marks(editor, run, old_marks, marks));
    format_end(look);
    return 0;
}

static int begin(Scribe *scribe, const Passage *passage, const MatchList *changes) {
    WordScribe *self = scribe->owner;
    bool has_fields = false, are_whole = false;
    self->was_tracking = self->editor->tracking;
    self->editor->tracking = scribe->is_tracking;
    self->fields = (CutFields){0};
    EACH (piece, &passage->pieces) {
        has_fields |= piece->kind == PIECE_OPEN && text_starts(piece->node->name, "w:fld");
        are_whole |= piece->kind == PIECE_OPEN && piece->is_whole;
    }
    /* A field that is named as a whole may move, but no change cuts into it. */
    return has_fields && !are_whole ? cut_fields_find(&self->fields, scribe->ctx, passage->node, passage, changes) : 0;
}

static int end(Scribe *scribe) {
    WordScribe *self = scribe->owner;
    int status = cut_fields_settle(self->editor, &self->fields);
    self->editor->tracking = self->was_tracking;
    return status;
}

static void set_direction(Scribe *scribe, XmlNode *paragraph, bool is_right_to_left) {
    DocumentEditor *editor = editor_of(scribe);
    if (!xml_is(paragraph, "w:p") ||
        is_right_to_left == word_is_on(paragraph_property(editor->document, paragraph, "w:pPr/w:bidi")))
        return;
    XmlNode *properties = properties_of(editor->ctx, paragraph);
    property_set_value(editor->ctx, scribe->is_tracking ? format_begin(editor, properties) : properties, "w:bidi",
                       is_right_to_left ? NULL : "0");
    format_end(properties);
}

/* While tracking, only the author's own new words get it, so that rejecting them leaves the rest as it was. */
static void set_language(Scribe *scribe, const Passage *passage, const char *language) {
    Context *ctx = scribe->ctx;
    EACH (piece, &passage->pieces) {
        bool is_own = text_equal(xml_get(piece->change, "w:author"), editor_of(scribe)->author);
        if (piece->kind == PIECE_TEXT && piece->size && (is_own || !scribe->is_tracking))
            properties_set_language(ctx, properties_of(ctx, piece->node->parent), language);
    }
}

int word_scribe(Scribe *out, DocumentEditor *editor, bool is_tracking) {
    static const ScribeSteps steps = {can_type, isolate,     place,         add_text,       add_object, wrap,
                                      carry,    dissolve,    remove_node,   remove_wrapper, restyle,    begin,
                                      end,      distinguish, set_direction, set_language};
    WordScribe *self = NEW(editor->ctx, WordScribe);
    NEED(self);
    self->editor = editor;
    *out = (Scribe){.steps = &steps, .ctx = editor->ctx, .owner = self, .is_tracking = is_tracking};
    return 0;
}

int editor_scribes(Scribes *scribes, DocumentEditor *editor) {
    TRY(word_scribe(&scribes->word, editor, editor->tracking));
    return word_scribe(&scribes->imported, editor, false);
}
