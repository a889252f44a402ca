/* Comments, and the switch for tracking changes. */
#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"

static const char *id_text(Context *ctx, const Json *value) {
    const char *text = cell_value_text(ctx, value);
    return text + (*text == 'c');
}

static int find_comment(XmlNode **out, DocumentEditor *editor, const Json *id) {
    XmlNode *root;
    TextList ids = {0};
    TRY(part_related_xml(&root, editor->main, "comments"));
    *out = xml_child_with(root, "w:comment", "w:id", id_text(editor->ctx, id));
    if (*out)
        return 0;
    EACH_NAMED (comment, root, "w:comment")
        TRY(LIST_ADD(editor->ctx, &ids, text_or(xml_get(comment, "w:id"), "")));
    return FAIL(editor->ctx, QUIRE_NOT_FOUND, suggest_hint(editor->ctx, "", "comments", &ids), "there is no comment %s",
                text_brief(editor->ctx, id_text(editor->ctx, id), 20));
}

int comment_extension(XmlNode **out, DocumentEditor *editor, XmlNode *comment) {
    Context *ctx = editor->ctx;
    XmlNode *root;
    NEED(comment);
    container_mend(ctx, comment);
    XmlNode *last = xml_is(comment->last, "w:p") ? comment->last : xml_previous(comment->last, "w:p");
    TRY(editor_ensure_part(&root, NULL, editor, "commentsExtended"));
    const char *id = xml_get(last, "w14:paraId");
    if (!id) {
        uint64_t hash = hash_bytes(slice_of(editor->date), (uint64_t)xml_integer(comment, "w:id", 0) + 1);
        id = text_format(ctx, "%08" PRIX64, hash % 0x7FFFFFFE + 1);
        editor_allow_extension(editor, comment->parent, "w14");
        xml_set(ctx, last, "w14:paraId", id);
    }
    *out = xml_child_with(root, "w15:commentEx", "w15:paraId", id);
    if (!*out)
        NEED(*out = xml_build(ctx, root, "<w15:commentEx w15:paraId='%s' w15:done='0'/>", id));
    return 0;
}

static const char *initials_of(Context *ctx, const char *author) {
    BUFFER(initials, ctx);
    for (Slice rest = slice_of(author), word; slice_split(&word, &rest, ' ') && initials.size < 4;)
        if (word.size)
            utf8_add(&initials, utf8_next(&word));
    return buffer_keep(&initials, ctx);
}

static int new_comment(XmlNode **out, DocumentEditor *editor, const char *text) {
    Context *ctx = editor->ctx;
    XmlNode *root, *paragraph;
    TRY(editor_ensure_part(&root, NULL, editor, "comments"));
    NEED(*out = xml_append(root, track_new(editor, "w:comment")));
    xml_set(ctx, *out, "w:initials", initials_of(ctx, editor->author));
    for (Slice rest = slice_of(text), line; slice_split(&line, &rest, '\n');) {
        TRY(compose_paragraph(&paragraph, editor, *out, "annotation text"));
        if (paragraph == (*out)->first)
            TRY(run_set_style(editor, xml_build(ctx, paragraph, "<w:r><w:annotationRef/></w:r>"),
                              "annotation reference"));
        runs_add_text(editor, paragraph, NULL, slice_copy(ctx, line));
        paragraph_set_direction(editor, paragraph);
    }
    return 0;
}

static XmlNode *marker(Context *ctx, const char *name, const XmlNode *comment) {
    XmlNode *node = xml_new(ctx, name);
    xml_set(ctx, node, "w:id", xml_get(comment, "w:id"));
    return node;
}

/* A reply has the same anchor as what it answers, and its marks follow those of the earlier replies. */
static int join_thread(XmlNode *reference, DocumentEditor *editor, XmlNode *comment, XmlNode *parent) {
    Context *ctx = editor->ctx;
    XmlNode *own, *other;
    NodeList scope;
    TRY(comment_extension(&other, editor, parent));
    TRY(comment_extension(&own, editor, comment));
    xml_set(ctx, own, "w15:paraIdParent", text_or(xml_get(other, "w15:paraIdParent"), xml_get(other, "w15:paraId")));
    TRY(address_scope(&scope, editor, NULL));
    EACH (root, &scope) {
        EACH_BELOW (node, *root, NULL) {
            if (!text_equal(xml_get(node, "w:id"), xml_get(parent, "w:id")))
                continue;
            if (xml_is(node, "w:commentRangeStart"))
                xml_insert_after(node, marker(ctx, node->name, comment));
            if (!xml_is(node, "w:commentReference") || reference->parent)
                continue;
            XmlNode *last = node->parent;
            while (xml_is(xml_next(last, NULL), "w:commentRangeEnd") &&
                   xml_child(xml_next(xml_next(last, NULL), NULL), "w:commentReference"))
                last = xml_next(xml_next(last, NULL), NULL);
            xml_insert_after(xml_insert_after(last, marker(ctx, "w:commentRangeEnd", comment)), reference);
        }
    }
    return 0;
}

int docx_add_comment(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Context *ctx = edit->ctx;
    XmlNode *comment, *parent = NULL, *reference = xml_new(ctx, "w:r");
    NodeList runs = {0};
    NEED(reference);
    TRY(json_get(op, "reply_to") ? find_comment(&parent, editor, json_get(op, "reply_to"))
                                 : address_outer_span(&runs, editor, op, change));
    if (runs.count && (xml_ancestor(runs.items[0], "w:hdr") || xml_ancestor(runs.items[0], "w:ftr")))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Anchor it on text of the body.",
                    "Word has no comments in headers and footers");
    TRY(new_comment(&comment, editor, json_string(op, "text", "")));
    json_add_string(ctx, change, "comment", xml_get(comment, "w:id"));
    xml_append(reference, marker(ctx, "w:commentReference", comment));
    TRY(run_set_style(editor, reference, "annotation reference"));
    if (!runs.count)
        return join_thread(reference, editor, comment, parent);
    /* Outside a tracked insertion where it can be, so that rejecting that does not take the comment with it. */
    XmlNode *last = runs.items[runs.count - 1];
    last = xml_is_any(last->parent, "w:ins w:moveTo") && !xml_next(last, NULL) ? last->parent : last;
    xml_insert_before(runs.items[0], marker(ctx, "w:commentRangeStart", comment));
    xml_insert_after(xml_insert_after(last, marker(ctx, "w:commentRangeEnd", comment)), reference);
    return 0;
}

/* Word does not track a comment's text. */
int docx_edit_comment(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    XmlNode *comment;
    bool was_tracking = editor->tracking;
    TRY(find_comment(&comment, editor, json_get(op, "comment")));
    editor->tracking = false;
    /* The last paragraph stays, since a thread knows the comment by it. The first has to start with the comment's mark.
     */
    XmlNode *mark = xml_find(comment, "w:annotationRef"), *run = mark ? run_isolate(editor, mark) : NULL;
    xml_remove(run);
    TRY(container_set_text(editor, comment, json_string(op, "text", "")));
    if (run)
        xml_insert_after(properties_of(edit->ctx, xml_find(comment, "w:p")), run);
    editor->tracking = was_tracking;
    json_add_string(edit->ctx, change, "comment", xml_get(comment, "w:id"));
    return 0;
}

int docx_resolve_comment(Edit *edit, const Json *op, Json *change) {
    XmlNode *comment, *own;
    TRY(find_comment(&comment, edit->model, json_get(op, "comment")));
    TRY(comment_extension(&own, edit->model, comment));
    const char *thread = text_or(xml_get(own, "w15:paraIdParent"), xml_get(own, "w15:paraId"));
    EACH_CHILD (other, own->parent)
        if (text_equal(xml_get(other, "w15:paraId"), thread) || text_equal(xml_get(other, "w15:paraIdParent"), thread))
            xml_set(edit->ctx, other, "w15:done", json_boolean(op, "resolved", true) ? "1" : "0");
    json_add_string(edit->ctx, change, "comment", xml_get(comment, "w:id"));
    return 0;
}

int docx_delete_comment(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    const char *author = json_string(op, "author", NULL);
    XmlNode *root, *only = NULL;
    Map ids = {0};
    size_t count = 0;
    if (json_get(op, "comment"))
        TRY(find_comment(&only, editor, json_get(op, "comment")));
    else if (!author && !json_boolean(op, "all", false))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give comment, author or all.", "no comment is named");
    TRY(part_related_xml(&root, editor->main, "comments"));
    EACH_NAMED (comment, root, "w:comment")
        if ((!only || comment == only) && (!author || text_equal(xml_get(comment, "w:author"), author)))
            TRY(map_put(edit->ctx, &ids, xml_get(comment, "w:id"), comment));
    TRY(comments_remove(&count, editor, &ids));
    json_add_count(edit->ctx, change, "deleted", count);
    return 0;
}

int docx_set_tracking(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    editor->tracking = json_boolean(op, "on", true);
    json_add_boolean(edit->ctx, change, "on", editor->tracking);
    return editor_set_setting(editor, "w:trackRevisions", editor->tracking);
}
