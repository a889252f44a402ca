/* Keeping the data links of paragraphs and tables. */
#include "docx/edit/links.h"

#include <zlib.h>

#define OWN_VARIABLE LINK_VARIABLE "Document"

static bool is_marker(const XmlNode *node) {
    return text_starts(text_or(xml_get(node, "w:name"), ""), LINK_VARIABLE);
}

int link_variable(XmlNode **out, DocumentEditor *editor, const XmlNode *bookmark) {
    XmlNode *settings = NULL;
    if (is_marker(bookmark))
        TRY(part_related_xml(&settings, editor->main, "settings"));
    *out = xml_child_with(xml_child(settings, "w:docVars"), "w:docVar", "w:name", xml_get(bookmark, "w:name"));
    return 0;
}

static int add_variable(XmlNode **out, DocumentEditor *editor, XmlNode *paragraph) {
    Context *ctx = editor->ctx;
    XmlNode *settings;
    TRY(editor_ensure_part(&settings, NULL, editor, "settings"));
    XmlNode *list = property_ensure(ctx, settings, "w:docVars");
    int64_t id = editor_next_id(editor), number = id;
    const char *name;
    do
        name = text_format(ctx, LINK_VARIABLE "%" PRId64, number++);
    while (xml_child_with(list, NULL, "w:name", name) || editor_bookmark(editor, name));
    *out = xml_build(ctx, list, "<w:docVar w:name=\"%s\" w:val=''/>", name);
    XmlNode *start = xml_build(ctx, NULL, "<w:bookmarkStart w:id='%ld' w:name=\"%s\"/>", id, name);
    if (xml_child(paragraph, "w:pPr"))
        xml_insert_after(xml_child(paragraph, "w:pPr"), start);
    else
        xml_prepend(paragraph, start);
    xml_insert_after(start, xml_build(ctx, NULL, "<w:bookmarkEnd w:id='%ld'/>", id));
    return map_put(ctx, &editor->bookmarks, text_lower(ctx, name), start);
}

static int add_link(DocumentEditor *editor, XmlNode *paragraph, Json *link) {
    XmlNode *variable = NULL;
    Json *links = NULL;
    for (XmlNode *mark = xml_child(paragraph, "w:bookmarkStart"); mark && !variable;
         mark = xml_next(mark, mark->name)) {
        TRY(link_variable(&variable, editor, mark));
        TRY(links_read(&links, editor->ctx, variable));
        if (!text_equal(json_string(json_first(links), "kind", NULL), json_string(link, "kind", NULL)))
            variable = NULL;
    }
    if (!variable) {
        TRY(add_variable(&variable, editor, paragraph));
        links = json_new_array(editor->ctx);
    }
    json_add(links, NULL, json_copy(editor->ctx, link));
    links_write(editor->ctx, variable, links);
    return 0;
}

int links_own_variable(XmlNode **out, DocumentEditor *editor) {
    XmlNode *settings;
    TRY(part_related_xml(&settings, editor->main, "settings"));
    *out = xml_child_with(xml_child(settings, "w:docVars"), "w:docVar", "w:name", OWN_VARIABLE);
    return 0;
}

/* links_prune removes it again if it gets no link. */
static int ensure_own_variable(XmlNode **out, DocumentEditor *editor) {
    XmlNode *settings;
    TRY(editor_ensure_part(&settings, NULL, editor, "settings"));
    TRY(links_own_variable(out, editor));
    if (!*out)
        NEED(*out = xml_build(editor->ctx, property_ensure(editor->ctx, settings, "w:docVars"),
                              "<w:docVar w:name='" OWN_VARIABLE "' w:val=''/>"));
    return 0;
}

double link_checksum(const char *text) {
    return (double)crc32_z(0, (const Bytef *)text, strlen(text));
}

int links_record_forms(DocumentEditor *editor, const LinkRecorder *recorder, const Json *filled) {
    Context *ctx = editor->ctx;
    XmlNode *variable;
    Json *links;
    TRY(links_own_variable(&variable, editor));
    if (!json_first(filled) || (!variable && !recorder->link))
        return 0;
    TRY(links_read(&links, ctx, variable));
    Json *kept = json_new_array(ctx), *checksums = json_new_object(ctx);
    EACH_JSON (link, links) {
        Json *earlier = json_get(link, "checksums");
        EACH_JSON (value, earlier ? filled : NULL)
            json_remove(earlier, json_get(earlier, value->string));
        if (!earlier || json_first(earlier))
            json_add(kept, NULL, json_copy(ctx, link));
    }
    EACH_JSON (value, recorder->link ? filled : NULL)
        if (!json_peek(recorder->typed, value->string))
            json_add(checksums, value->string, json_new_number(ctx, link_checksum(value->valuestring)));
    if (json_first(checksums)) {
        Json *link = json_add(kept, NULL, json_copy(ctx, recorder->link));
        json_set(link, "kind", json_new_string(ctx, "form"));
        json_add(link, "checksums", checksums);
    }
    TRY(ensure_own_variable(&variable, editor));
    links_write(ctx, variable, kept);
    return 0;
}

typedef struct Recording {
    DocumentEditor *editor;
    size_t figures;
} Recording;

static int keep_figure(void *payload, XmlNode *paragraph, Json *link) {
    Recording *recording = payload;
    recording->figures++;
    return add_link(recording->editor, paragraph, link);
}

int links_walk(Walk *walk, void *payload) {
    DocumentEditor *editor = payload;
    TRY(document_walk(walk, editor->document));
    return walk_properties(walk, editor->main->package);
}

int links_record(DocumentEditor *editor, const LinkRecorder *model) {
    Recording recording = {editor, 0};
    LinkRecorder recorder = *model;
    Walk walk;
    if (!recorder.link)
        return 0;
    recorder.keep = keep_figure;
    recorder.payload = &recording;
    TRY(ensure_own_variable(&recorder.owner, editor));
    TRY(link_recording_walk(&walk, &recorder));
    TRY(links_walk(&walk, editor));
    if (recording.figures || !json_get(recorder.link, "conditions"))
        return 0;
    /* No figure carries what the conditions decided, so the first paragraph does. */
    Json *link = json_copy(editor->ctx, recorder.link);
    json_set(link, "kind", json_new_string(editor->ctx, "conditions"));
    EACH_PARAGRAPH (paragraph, editor->body)
        if (!paragraph_is_deleted(paragraph))
            return add_link(editor, paragraph, link);
    return 0;
}

int table_set_link(DocumentEditor *editor, XmlNode *table, Json *link) {
    NodeList marks = {0};
    EACH_BELOW (mark, table, "w:bookmarkStart")
        if (is_marker(mark) && xml_ancestor(mark, "w:tbl") == table)
            TRY(LIST_ADD(editor->ctx, &marks, mark));
    EACH (mark, &marks) {
        XmlNode *variable;
        Json *links;
        TRY(link_variable(&variable, editor, *mark));
        TRY(links_read(&links, editor->ctx, variable));
        if (!text_equal(json_string(json_first(links), "kind", NULL), "table"))
            continue;
        links_write(editor->ctx, variable, NULL);
        xml_remove(xml_child_with((*mark)->parent, "w:bookmarkEnd", "w:id", xml_get(*mark, "w:id")));
        xml_remove(*mark);
    }
    EACH_PARAGRAPH (paragraph, link ? table : NULL)
        if (!paragraph_is_deleted(paragraph))
            return add_link(editor, paragraph, link);
    return 0;
}

/* Less those of its properties, which stay behind. */
static int import_own_links(DocumentEditor *editor, const XmlNode *theirs) {
    XmlNode *variable;
    Json *links;
    TRY(links_read(&links, editor->ctx, theirs));
    TRY(ensure_own_variable(&variable, editor));
    EACH_JSON (link, links)
        if (!json_get(link, "is_property"))
            TRY(link_add(editor->ctx, variable, link));
    return 0;
}

int links_import(DocumentEditor *editor, Package *source, const Map *names) {
    XmlNode *theirs, *settings;
    TRY(part_related_xml(&theirs, source->main, "settings"));
    EACH_CHILD (variable, xml_child(theirs, "w:docVars")) {
        const char *name = xml_get(variable, "w:name");
        if (!is_marker(variable))
            continue;
        if (text_equal(name, OWN_VARIABLE)) {
            TRY(import_own_links(editor, variable));
            continue;
        }
        name = text_or(map_get(names, name), name);
        TRY(editor_ensure_part(&settings, NULL, editor, "settings"));
        XmlNode *list = property_ensure(editor->ctx, settings, "w:docVars");
        xml_remove(xml_child_with(list, NULL, "w:name", name));
        xml_set(editor->ctx, xml_append(list, xml_copy(editor->ctx, variable)), "w:name", name);
    }
    return 0;
}

int links_prune(DocumentEditor *editor) {
    XmlNode *settings;
    PartList stories = {0};
    NodeList spent = {0};
    Map marks = {0};
    TRY(part_related_xml(&settings, editor->main, "settings"));
    EACH_CHILD (variable, xml_child(settings, "w:docVars"))
        if (is_marker(variable) && !stories.count)
            TRY(document_stories(&stories, editor->document));
    EACH (story, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *story));
        EACH_BELOW (mark, root, "w:bookmarkStart") {
            XmlNode *variable;
            TRY(link_variable(&variable, editor, mark));
            if (is_marker(mark))
                TRY(variable ? map_put(editor->ctx, &marks, xml_get(mark, "w:name"), mark)
                             : LIST_ADD(editor->ctx, &spent, mark));
        }
    }
    EACH (mark, &spent) {
        xml_remove(xml_child_with((*mark)->parent, "w:bookmarkEnd", "w:id", xml_get(*mark, "w:id")));
        xml_remove(*mark);
    }
    EACH_CHILD (variable, xml_child(settings, "w:docVars")) {
        const char *name = xml_get(variable, "w:name");
        if (text_equal(name, OWN_VARIABLE) ? text_is_empty(xml_get(variable, "w:val"))
                                           : is_marker(variable) && !map_get(&marks, name))
            links_write(editor->ctx, variable, NULL);
    }
    return 0;
}
