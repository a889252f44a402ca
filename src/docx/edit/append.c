/* append_document: the other body is carried over, and with it each style, list, note and part that it refers to. */
#include "base/file.h"
#include "docx/edit/links.h"
#include "docx/edit/operations.h"

typedef struct Import {
    Editor *editor;
    Context *ctx;
    Document *source;
    XmlNode *numbering;
    Map styles, lists, definitions, parts, ids,
        names; /* From what the other document calls a thing to what this does. */
    int depth;
} Import;

static int adopt(Import *import, XmlNode *top, Part *from, Part *to);

static int import_part(Part **out, Import *import, Part *part) {
    Context *ctx = import->ctx;
    *out = map_get(&import->parts, part->name);
    if (*out)
        return 0;
    const char *extension = path_extension(ctx, part->name), *type = part_content_type(part);
    Slice stem = slice_of(part->name);
    stem.size -= *extension ? strlen(extension) + 1 : 0;
    while (stem.size && (is_digit(stem.data[stem.size - 1]) || stem.data[stem.size - 1] == '#'))
        stem.size--;
    TRY(package_add(out, import->editor->document->package,
                    text_format(ctx, "%.*s#.%s", SLICE_ARGS(stem), *extension ? extension : "bin"),
                    *type ? type : "application/octet-stream"));
    TRY(map_put(ctx, &import->parts, part->name, *out));
    if (!text_equal(extension, "xml")) {
        BUFFER(bytes, ctx);
        TRY(part_read(&bytes, part));
        return part_set_bytes(*out, slice_keep(ctx, buffer_slice(&bytes)));
    }
    XmlNode *root;
    TRY(part_xml(&root, part));
    NEED(root = xml_copy(ctx, root));
    TRY(part_set_xml(*out, root));
    return adopt(import, root, part, *out);
}

/* Gives NULL for a relationship that leads nowhere. */
static int import_link(const char **id, Import *import, Part *from, Part *to) {
    Relationship *old, *new = NULL;
    Part *part;
    TRY(part_relationship(&old, from, *id));
    const char *type = old ? text_or(xml_get(old->node, "Type"), old->kind) : "";
    type = old && strstr(type, "/officeDocument/") ? old->kind : type;
    if (old && old->external) {
        TRY(part_link_external(&new, to, type, old->target));
    } else if (old && old->part && old->part != import->source->package->main) {
        TRY(import_part(&part, import, old->part));
        TRY(part_link(&new, to, type, part));
    }
    *id = new ? new->id : NULL;
    return 0;
}

/* A style that this document has by name keeps this document's definition. */
static int import_style(const char **id, Import *import) {
    const char *old = *id;
    const XmlNode *style = map_get(&import->source->styles_by_id, old);
    *id = map_get(&import->styles, old);
    *id = *id ? *id : xml_get(document_style(import->editor->document, word_value(style, "w:name")), "w:styleId");
    if (*id || !style)
        return 0;
    XmlNode *copy = xml_copy(import->ctx, style);
    TRY(document_add_style(id, import->editor->document, copy));
    TRY(map_put(import->ctx, &import->styles, old, *id));
    return adopt(import, copy, NULL, NULL);
}

static int import_list(const char **id, Import *import) {
    Context *ctx = import->ctx;
    const char *old = *id;
    if ((*id = map_get(&import->lists, old)))
        return 0;
    XmlNode *list = xml_copy(ctx, xml_child_with(import->numbering, "w:num", "w:numId", old)), *definition = NULL;
    const char *old_definition = word_value(list, "w:abstractNumId"),
               *new_definition = map_get(&import->definitions, old_definition);
    if (!new_definition)
        definition =
            xml_copy(ctx, xml_child_with(import->numbering, "w:abstractNum", "w:abstractNumId", old_definition));
    *id = "0";
    if (!new_definition && !definition)
        return 0;
    if (definition) {
        xml_remove_children(definition, "w:nsid w:tmpl"); /* Word takes lists of one nsid for one list. */
        TRY(numbering_add_definition(&new_definition, import->editor, definition));
        TRY(map_put(ctx, &import->definitions, old_definition, new_definition));
    }
    xml_set(ctx, xml_child(list, "w:abstractNumId"), "w:val", new_definition);
    TRY(numbering_add_list(id, import->editor, list));
    TRY(map_put(ctx, &import->lists, old, *id));
    TRY(adopt(import, list, NULL, NULL));
    return adopt(import, definition, NULL, NULL);
}

/* The ends of a range, and a comment and its marks, share an id. */
static int renumber(Import *import, XmlNode *node) {
    const char *key = text_format(import->ctx, "%.5s %s", node->name, xml_get(node, "w:id")),
               *id = xml_is_any(node, "w:ins w:del w:moveTo w:moveFrom") ? NULL : map_get(&import->ids, key);
    id = id ? id : text_format(import->ctx, "%" PRId64, editor_next_id(import->editor));
    xml_set(import->ctx, node, "w:id", id);
    return map_put(import->ctx, &import->ids, key, id);
}

static int import_note(Import *import, XmlNode *reference) {
    Context *ctx = import->ctx;
    const char *kind = reference->name[2] == 'f' ? "footnotes" : reference->name[2] == 'e' ? "endnotes" : "comments";
    Part *from, *to;
    XmlNode *theirs, *ours;
    TRY(part_related(&from, import->source->package->main, kind));
    TRY(part_xml(&theirs, from));
    XmlNode *note = xml_child_with(theirs, NULL, "w:id", xml_get(reference, "w:id"));
    if (!note)
        return 0;
    TRY(editor_ensure_part(&ours, &to, import->editor, kind));
    if (*kind == 'c')
        TRY(renumber(import, reference));
    else
        xml_set_integer(ctx, reference, "w:id", editor_next_number(import->editor, ours, note->name, "w:id"));
    xml_set(ctx, xml_append(ours, note), "w:id", xml_get(reference, "w:id"));
    EACH_CHILD (block, note)
        TRY(adopt(import, block, from, to));
    return 0;
}

static void rename_in_instruction(Import *import, XmlNode *node) {
    BUFFER(renamed, import->ctx);
    Slice rest = slice_of(xml_is(node, "w:instrText") ? xml_text(node) : xml_get(node, "w:instr")), word;
    while (slice_split(&word, &rest, ' ')) {
        const char *name = map_find(&import->names, word);
        buffer_append(&renamed, name ? slice_of(name) : word);
        buffer_add(&renamed, rest.data ? " " : "");
    }
    xml_is(node, "w:instrText") ? xml_set_text(import->ctx, node, buffer_text(&renamed))
                                : xml_set(import->ctx, node, "w:instr", buffer_text(&renamed));
}

/* The other package may be Strict and this one not. The writer knows how to go the other way. */
static void respell_namespaces(Context *ctx, XmlNode *node) {
    if (node->spelling && node->spelling->known)
        xml_rename(node, node->name);
    for (XmlAttribute *item = node->attributes; item; item = item->next) {
        bool is_uri = text_starts(item->name, "xmlns") || xml_is(node, "a:graphicData");
        if (is_uri && namespace_by_uri(item->value))
            xml_set(ctx, node, item->name, namespace_by_uri(item->value)->transitional);
        if (item->spelling && item->spelling->known)
            item->spelling = NULL;
    }
}

static int adopt_node(Import *import, XmlNode *node, Part *from, Part *to) {
    Context *ctx = import->ctx;
    const char *value = xml_get(node, "w:val"), *slot = xml_is(node, "w:hyperlink") ? "w:anchor" : "w:name";
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        const char *id = item->value;
        if (from && *id &&
            (text_starts(item->name, "r:") || text_equal(item->name, "o:relid") || text_equal(item->name, "relId"))) {
            bool is_of_story =
                *item->name == 'r' && item->name[1] == 'e'; /* A diagram names its drawing by its owner's id. */
            TRY(import_link(&id, import, is_of_story ? import->source->package->main : from,
                            is_of_story ? import->editor->main : to));
            xml_set(ctx, node, item->name, id);
        } else if (*item->name == '{' || text_starts(item->name, "w14:") || text_starts(item->name, "w15:") ||
                   text_starts(item->name, "wp14:") || text_starts(item->name, "w16cid:")) {
            xml_set(ctx, node, item->name, text_starts(node->name, "w:") || text_starts(node->name, "wp:") ? NULL : id);
        }
    }
    if (xml_is_any(node, "w:pStyle w:rStyle w:tblStyle w:basedOn w:next w:link w:styleLink w:numStyleLink w:numId")) {
        TRY((xml_is(node, "w:numId") ? import_list : import_style)(&value, import));
        xml_set(ctx, node, "w:val", text_or(value, xml_get(node, "w:val")));
    } else if (xml_is_any(node, "w:footnoteReference w:endnoteReference w:commentReference")) {
        return import_note(import, node);
    } else if (xml_is(node, "wp:docPr")) {
        xml_set_integer(ctx, node, "id", editor_next_drawing_id(import->editor));
    } else if (xml_is_any(node, "w:instrText w:fldSimple") && import->names.count) {
        rename_in_instruction(import, node);
    }
    if (xml_is_any(node, "w:bookmarkStart w:hyperlink") && map_get(&import->names, xml_get(node, slot)))
        xml_set(ctx, node, slot, map_get(&import->names, xml_get(node, slot)));
    if (xml_is(node, "w:bookmarkStart"))
        TRY(map_put(ctx, &import->editor->bookmarks, text_lower(ctx, text_or(xml_get(node, "w:name"), "")), node));
    for (size_t index = 0; index < 3 && to && to->root; index++)
        if (text_starts(node->name, (const char *[]){"w14:", "w15:", "wp14:"}[index]))
            editor_allow_extension(import->editor, to->root, (const char *[]){"w14", "w15", "wp14"}[index]);
    xml_remove_children(node, "w:lvlPicBulletId w:dataBinding w15:dataBinding w:placeholder w:printerSettings");
    return xml_get(node, "w:id") ? renumber(import, node) : 0;
}

static int adopt(Import *import, XmlNode *top, Part *from, Part *to) {
    enum { DEEPEST = 200 };
    if (++import->depth > DEEPEST)
        return FAIL(import->ctx, QUIRE_LIMIT_EXCEEDED, "Open and save it in Word.",
                    "the other document's styles or parts refer to each other more than %d deep", DEEPEST);
    EACH_FROM (node, top, NULL) {
        respell_namespaces(import->ctx, node);
        TRY(adopt_node(import, node, from, to));
    }
    import->depth--;
    return context_check(import->ctx);
}

static int open_source(Import *import, const char *path) {
    Edit *edit = import->editor->edit;
    Sniffed kind;
    int file;
    TRY(edit->host->open_file(&file, edit->host->self, path));
    TRY(sniff_file(&kind, import->ctx, file, path));
    if (kind.family != FAMILY_DOCUMENT || !kind.package)
        return FAIL(import->ctx, QUIRE_UNSUPPORTED_FORMAT,
                    "Give a docx file. office_convert makes one from an older format.", "%s is %s", path, kind.format);
    TRY(data_links_adopt(edit, kind.package, path));
    TRY(document_open(&import->source, kind.package));
    EACH_BELOW (start, import->source->body, "w:bookmarkStart") {
        const char *name = text_or(xml_get(start, "w:name"), "");
        if (editor_bookmark(import->editor, name))
            TRY(map_put(import->ctx, &import->names, name,
                        text_format(import->ctx, "%.28s_%" PRId64, name, editor_next_id(import->editor))));
    }
    TRY(links_import(import->editor, kind.package, &import->names));
    return part_related_xml(&import->numbering, kind.package->main, "numbering");
}

int docx_append_document(Edit *edit, const Json *op, Json *change) {
    Editor *editor = edit->model;
    Context *ctx = edit->ctx;
    Import import = {.editor = editor, .ctx = ctx};
    NodeList sections, theirs = {0};
    Place place;
    bool keeps_pages = json_boolean(op, "keep_page_setup", false);
    if (keeps_pages)
        TRY(editor_refuse_tracking(editor, "a new page set-up, with its headers"));
    TRY(open_source(&import, json_string(op, "path", "")));
    XmlNode *holder = import.source->body;
    xml_remove(holder);
    xml_rename(holder, "holder");
    EACH_BELOW (section, keeps_pages ? NULL : holder, "w:sectPr")
        TRY(LIST_ADD(ctx, &theirs, section));
    EACH (section, &theirs)
        xml_remove(*section);
    TRY(adopt(&import, holder, import.source->package->main, editor->main));
    if (editor->tracking)
        TRY(settle_below(&(Settling){.editor = editor, .accepts = true}, holder));
    TRY(document_sections(&sections, editor));
    XmlNode *last = xml_child(holder, "w:sectPr"), *first = xml_child(holder, NULL),
            *own = sections.items[sections.count - 1];
    if (last) {
        xml_insert_after(own, last);
        xml_append(properties_of(ctx, xml_prepend(holder, xml_new(ctx, "w:p"))), own);
    } else if (json_boolean(op, "new_page", true)) {
        property_set_value(ctx,
                           properties_of(ctx, xml_is(first, "w:p") ? first : xml_prepend(holder, xml_new(ctx, "w:p"))),
                           "w:pageBreakBefore", NULL);
    }
    TRY(address_place(&place, editor, NULL));
    return insert_blocks(editor, &place, holder, change);
}
