#include "docx/core/editor.h"

#include "opc/graft.h"

#include <time.h>

enum { GREATEST_ID = 2000000000 };

static const char *now(Context *ctx) {
    char text[32] = "";
    struct tm parts;
    time_t seconds = time(NULL);
    if (gmtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return text_copy(ctx, text);
}

int editor_open(DocumentEditor **out, Edit *edit) {
    Context *ctx = edit->ctx;
    Document *document;
    XmlNode *settings;
    TRY(document_open(&document, edit->package));
    TRY(part_related_xml(&settings, edit->package->main, "settings"));
    const XmlNode *protection = xml_child(settings, "w:documentProtection");
    bool is_protected =
        xml_boolean(protection, "w:enforcement", false) && !text_equal(xml_get(protection, "w:edit"), "none");
    bool by_default = word_is_on(xml_child(settings, "w:trackRevisions")) ||
                      (is_protected && text_equal(xml_get(protection, "w:edit"), "trackedChanges"));
    if (is_protected)
        context_warn(ctx, "protected", "The document restricts editing (%s). The edit is made all the same.",
                     text_brief(ctx, text_or(xml_get(protection, "w:edit"), ""), 40));
    NEED(*out = NEW(ctx, DocumentEditor));
    **out = (DocumentEditor){.ctx = ctx,
                             .edit = edit,
                             .document = document,
                             .main = edit->package->main,
                             .body = document->body,
                             .tracking = json_boolean(edit->arguments, "track_changes", by_default),
                             .author = json_string(edit->arguments, "author", "quire"),
                             .date = now(ctx)};
    TRY(passage_init(&(*out)->line, ctx));
    (*out)->line.styles = &document->styles_by_id;
    return 0;
}

static void raise_to(int64_t *last, int64_t id) {
    if (id > *last && id < GREATEST_ID)
        *last = id;
}

/* A story that cannot be parsed fails the operations that need it, not this. */
/* Of several bookmarks with one name, the first is kept and the others are ignored (ECMA-376, bookmarkStart). */
static int note_bookmark(DocumentEditor *editor, XmlNode *start) {
    const char *key = text_lower(editor->ctx, text_or(xml_get(start, "w:name"), ""));
    if (!map_get(&editor->bookmarks, key))
        return map_put(editor->ctx, &editor->bookmarks, key, start);
    return xml_ancestor(start, "mc:Fallback") ? 0 : map_put(editor->ctx, &editor->shared_bookmarks, key, start);
}

static void scan_ids(DocumentEditor *editor) {
    PartList stories;
    if (editor->last_id || document_stories(&stories, editor->document))
        return;
    editor->last_id = 1;
    EACH (part, &stories) {
        XmlNode *root;
        if (part_xml(&root, *part))
            continue;
        EACH_BELOW (node, root, NULL) {
            raise_to(&editor->last_id, xml_integer(node, "w:id", 0));
            if (xml_is(node, "wp:docPr"))
                raise_to(&editor->last_drawing_id, xml_integer(node, "id", 0));
            if (xml_is(node, "w:bookmarkStart") && note_bookmark(editor, node))
                return;
        }
    }
    editor->last_old_id = editor->last_id;
}

int64_t editor_next_id(DocumentEditor *editor) {
    scan_ids(editor);
    return ++editor->last_id;
}

int64_t editor_next_drawing_id(DocumentEditor *editor) {
    scan_ids(editor);
    return ++editor->last_drawing_id;
}

int64_t editor_next_number(DocumentEditor *editor, const XmlNode *root, const char *name, const char *attribute) {
    int64_t *last = map_get(&editor->counters, name);
    if (!last) {
        last = NEW(editor->ctx, int64_t);
        if (!last || map_put(editor->ctx, &editor->counters, name, last))
            return 0;
        EACH_NAMED (node, root, name)
            raise_to(last, xml_integer(node, attribute, 0));
    }
    return ++*last;
}

XmlNode *editor_bookmark(DocumentEditor *editor, const char *name) {
    scan_ids(editor);
    XmlNode *start = map_get(&editor->bookmarks, text_lower(editor->ctx, name));
    return start && start->parent ? start : NULL;
}

/* Notes are mostly wanted in their order, or just after they were added. */
int editor_note(XmlNode **out, DocumentEditor *editor, const XmlNode *reference) {
    bool is_endnote = xml_is(reference, "w:endnoteReference");
    const char *id = xml_get(reference, "w:id");
    XmlNode *root, *last = editor->last_notes[is_endnote];
    TRY(part_related_xml(&root, editor->main, is_endnote ? "endnotes" : "footnotes"));
    *out = NULL;
    if (!root)
        return 0;
    *out = text_equal(xml_get(root->last, "w:id"), id) ? root->last : NULL;
    for (; !*out && last && last->parent == root; last = last->next)
        *out = text_equal(xml_get(last, "w:id"), id) ? last : NULL;
    if (!*out)
        *out = xml_child_with(root, NULL, "w:id", id);
    if (*out && *out != root->last)
        editor->last_notes[is_endnote] = *out;
    return 0;
}

Part *editor_part_of(DocumentEditor *editor, const XmlNode *node) {
    while (node && xml_is_element(node->parent))
        node = node->parent;
    if (node == editor->main->root)
        return editor->main;
    EACH (link, &editor->main->relationships)
        if (node && (*link)->part && (*link)->part->root == node)
            return (*link)->part;
    return NULL;
}

int editor_ensure_part(XmlNode **root, Part **part, DocumentEditor *editor, const char *kind) {
    Context *ctx = editor->ctx;
    Part *found;
    part = part ? part : &found;
    TRY(part_related(part, editor->main, kind));
    if (*part)
        return part_xml(root, *part);
    NEED(*root = xml_resource(ctx, text_format(ctx, "docx/parts/%s.xml", kind)));
    const char *type = text_equal(kind, "commentsExtended")
                           ? "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"
                           : kind;
    return package_add_xml(part, NULL, editor->main, type, text_format(ctx, "word/%s.xml", kind),
                           text_format(ctx, WORD_TYPE("%s"), kind), *root);
}

int editor_set_setting(DocumentEditor *editor, const char *name, bool on) {
    XmlNode *settings;
    TRY(on ? editor_ensure_part(&settings, NULL, editor, "settings")
           : part_related_xml(&settings, editor->main, "settings"));
    if (!on)
        xml_remove_children(settings, name);
    else if (!word_is_on(xml_child(settings, name)))
        property_set_value(editor->ctx, settings, name, NULL);
    return 0;
}

void editor_allow_extension(DocumentEditor *editor, XmlNode *root, const char *prefix) {
    xml_allow_extension(editor->ctx, root, prefix, namespace_by_prefix(slice_of(prefix))->transitional);
}

int editor_mention(DocumentEditor *editor, Json *change, const XmlNode *block) {
    return LIST_ADD(editor->ctx, &editor->mentions, (Mention){change, block});
}

int editor_refuse_tracking(DocumentEditor *editor, const char *what) {
    return editor->tracking ? FAIL(editor->ctx, QUIRE_REFUSED,
                                   "Make this change in a call with track_changes: false, and say so in a comment.",
                                   "changes are being tracked, and Word cannot track %s", what)
                            : 0;
}
