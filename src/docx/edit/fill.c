/* fill for a document: first what repeats, then the placeholders, then the forms. */
#include "text/fill.h"
#include "docx/edit/links.h"
#include "docx/edit/operations.h"
#include "drawing/chart.h"

static int expand(DocumentEditor *editor, Fill *fill, XmlNode *parent);

/* The name in a paragraph that is just {{#name}}, {{^name}} or {{/name}}, with its sign. */
static const char *marker_of(const Fill *fill, const XmlNode *node) {
    if (!xml_is(node, "w:p"))
        return NULL;
    BUFFER(line, fill->ctx);
    line_add_text(&line, node);
    Slice name = fill_sole_name(fill, buffer_slice(&line));
    if (name.size < 2 || !strchr("#^/", *name.data))
        return NULL;
    return text_format(fill->ctx, "%c%.*s", *name.data, SLICE_ARGS(slice_trim(slice_from(name, 1))));
}

/* Puts a copy of some siblings before `place` for each item of a list. */
static int repeat(DocumentEditor *editor, Fill *fill, const NodeList *nodes, XmlNode *place, const char *list,
                  bool in_section) {
    Context *ctx = editor->ctx;
    bool was_tracking = editor->tracking;
    size_t number = 0;
    EACH_JSON (item, fill_value(fill, slice_of(list))) {
        XmlNode *holder = xml_new(ctx, "holder");
        EACH (node, nodes)
            xml_append(holder, xml_copy(ctx, *node));
        TRY(copy_make_distinct(editor, holder));
        editor->tracking = false;
        Walk walk;
        TRY(replacement_begin(&walk, editor, fill_renamer(fill, list, ++number, in_section), REPLACE_WHOLE));
        TRY(walk_tree(&walk, NULL, holder));
        TRY(expand(editor, fill, holder));
        editor->tracking = was_tracking;
        track_inserted(editor, holder, "w:ins");
        xml_unwrap(xml_insert_before(place, holder));
    }
    return context_check(ctx);
}

static bool is_true(const Json *value) {
    return cJSON_IsTrue(value) || json_first(value) || (cJSON_IsNumber(value) && value->valuedouble != 0) ||
           (cJSON_IsString(value) && *value->valuestring && !text_in(value->valuestring, "false FALSE False"));
}

/* Gives the node to go on from. */
static int expand_section(XmlNode **next, DocumentEditor *editor, Fill *fill, XmlNode *opening, const char *marker) {
    Context *ctx = editor->ctx;
    const Json *value = fill_value(fill, slice_of(marker + 1));
    const char *closer = text_format(ctx, "/%s", marker + 1);
    NodeList inside = {0};
    XmlNode *closing = xml_next(opening, NULL);
    if (!value)
        return 0;
    for (; closing && !text_equal(marker_of(fill, closing), closer); closing = xml_next(closing, NULL))
        TRY(LIST_ADD(ctx, &inside, closing));
    if (!closing)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "End it with a paragraph of its own, in the same cell or story.",
                    "%s%s%s has no %s%s%s", fill->opening, marker, fill->closing, fill->opening, closer, fill->closing);
    fill_mark_used(fill, slice_of(marker + 1));
    bool repeats = *marker == '#' && cJSON_IsArray(value), stays = !repeats && is_true(value) == (*marker == '#');
    if (repeats)
        TRY(repeat(editor, fill, &inside, opening, marker + 1, true));
    *next = xml_next(stays && inside.count ? opening : closing, NULL);
    EACH (node, &inside)
        if (!stays && (*node)->parent)
            TRY(content_delete(editor, *node));
    TRY(content_delete(editor, opening));
    return content_delete(editor, closing);
}

/* A row repeats for a list of objects, and a paragraph for any list. */
static const char *list_to_repeat(DocumentEditor *editor, Fill *fill, const XmlNode *node) {
    if (!xml_is_any(node, "w:p w:tr") || xml_find(node, "w:tbl"))
        return NULL;
    BUFFER(text, editor->ctx);
    line_add_text(&text, node);
    const char *list = fill_list_in(fill, buffer_slice(&text));
    const Json *first = list ? json_first(fill_value(fill, slice_of(list))) : NULL;
    if (!list || !xml_is(node, "w:tr"))
        return list;
    bool has_section = strstr(buffer_text(&text), text_format(editor->ctx, "%s#", fill->opening));
    return has_section || (first && !cJSON_IsObject(first)) ? NULL : list;
}

static int expand(DocumentEditor *editor, Fill *fill, XmlNode *parent) {
    bool has_changed = false;
    for (XmlNode *node = xml_child(parent, NULL), *next; node; node = next) {
        const char *marker = marker_of(fill, node), *list = list_to_repeat(editor, fill, node);
        next = xml_next(node, NULL);
        if (marker && *marker != '/') {
            TRY(expand_section(&next, editor, fill, node, marker));
        } else if (list) {
            TRY(repeat(editor, fill, &(NodeList){&node, 1, 1}, node, list, false));
            TRY(content_delete(editor, node));
        } else if (node->first) {
            TRY(expand(editor, fill, node));
        }
        has_changed |= marker || list;
    }
    XmlNode *container = parent;
    if (has_changed && xml_is(parent, "w:tbl") && !xml_find(parent, "w:tr")) {
        container = parent->parent;
        TRY(node_discard(editor, parent));
    }
    container_mend(editor->ctx, has_changed ? container : NULL);
    return 0;
}

int docx_fill(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Fill *fill;
    NodeList stories;
    Walk walk;
    LinkRecorder recorder = {.keep = paragraph_add_link, .payload = editor};
    TRY(link_begin_fill(&op, &recorder, edit, op));
    TRY(fill_open(&fill, edit->ctx, op));
    TRY(address_scope(&stories, edit->model, NULL));
    EACH (root, &stories)
        TRY(expand(edit->model, fill, *root));
    TRY(links_record(editor, &recorder, fill));
    TRY(replacement_begin(&walk, editor, fill->replacement, REPLACE_WHOLE));
    TRY(document_walk(&walk, editor->document));
    TRY(walk_properties(&walk, edit->package));
    TRY(charts_follow_labels(edit, &walk));
    TRY(forms_fill(edit->model, fill, change));
    return fill_end(fill, change);
}
