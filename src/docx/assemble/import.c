/* What WordprocessingML refers to by ids and names of its own, carried over on top of the graft. */
#include "docx/assemble/import.h"

#include "base/unicode.h"

#define STYLE_REFERENCES "w:pStyle w:rStyle w:tblStyle w:basedOn w:next w:link"
#define NOTE_REFERENCES "w:footnoteReference w:endnoteReference w:commentReference"

static const char *const note_parts[] = {"footnotes", "endnotes", "comments"};

int import_open(Import *import, DocumentEditor *editor, Package *source) {
    *import = (Import){.editor = editor, .ctx = editor->ctx, .graft = {.from = source, .to = editor->edit->package}};
    TRY(document_open(&import->source, source));
    return numbering_open(&import->numbering, import->source);
}

int import_open_path(Import *import, DocumentEditor *editor, const Json *op) {
    const Host *host = editor->edit->host;
    const char *path = json_string(op, "path", "");
    Sniffed kind;
    int file;
    TRY(host->open_file(&file, host->self, path));
    TRY(sniff_file(&kind, editor->ctx, file, path));
    if (kind.family != FAMILY_DOCUMENT || !kind.package)
        return FAIL(editor->ctx, QUIRE_UNSUPPORTED_FORMAT,
                    "Give a docx file. office_convert makes one from an older format.", "%s is %s", path, kind.format);
    return import_open(import, editor, kind.package);
}

int import_accept_changes(Import *import) {
    Edit edit = {.ctx = import->ctx, .package = import->source->package};
    DocumentEditor editor = {.ctx = import->ctx,
                             .edit = &edit,
                             .document = import->source,
                             .main = edit.package->main,
                             .body = import->source->body};
    TRY(settle_all(&editor, true));
    return discard_finish(&editor);
}

int import_rename_bookmarks(Import *import, bool takes_body) {
    PartList stories;
    TRY(document_stories(&stories, import->source));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (start, root, "w:bookmarkStart") {
            const char *name = text_or(xml_get(start, "w:name"), "");
            DocumentEditor *editor = import->editor;
            TRY(map_put(editor->ctx, &editor->offered_bookmarks, text_lower(editor->ctx, name), editor));
            if (editor_bookmark(editor, name) && (takes_body || !xml_ancestor(start, "w:body")))
                TRY(map_put(import->ctx, &import->names, name,
                            text_format(import->ctx, "%.*s_%" PRId64, SLICE_ARGS(utf8_head(slice_of(name), 28)),
                                        editor_next_id(import->editor))));
        }
    }
    return 0;
}

/* Some programs give two styles one name, so one with the same id as well comes first. */
XmlNode *import_own_style(Import *import, const XmlNode *theirs) {
    Document *document = import->editor->document;
    XmlNode *same = map_get(&document->styles_by_id, xml_get(theirs, "w:styleId"));
    const char *name = word_value(theirs, "w:name");
    return text_equal_caseless(word_value(same, "w:name"), name) ? same : document_style(document, name);
}

static const char *own_style_id(Import *import, const char *theirs) {
    return xml_get(import_own_style(import, map_get(&import->source->styles_by_id, theirs)), "w:styleId");
}

int import_style(const char **id, Import *import) {
    const char *old = *id;
    const XmlNode *style = map_get(&import->source->styles_by_id, old);
    *id = map_get(&import->styles, old);
    if (!*id)
        *id = own_style_id(import, old);
    if (*id || !style)
        return 0;
    XmlNode *copy = xml_copy(import->ctx, style);
    Part *from, *to;
    TRY(document_add_style(id, import->editor->document, copy));
    TRY(map_put(import->ctx, &import->styles, old, *id));
    TRY(part_related(&from, import->source->package->main, "styles"));
    TRY(part_related(&to, import->editor->main, "styles"));
    return import_nodes(import, copy, from, to);
}

static int numbering_parts(Part **from, Part **to, Import *import) {
    XmlNode *root;
    TRY(part_related(from, import->source->package->main, "numbering"));
    return editor_ensure_part(&root, to, import->editor, "numbering");
}

static int import_bullet(Import *import, XmlNode *reference) {
    Context *ctx = import->ctx;
    const char *old = xml_get(reference, "w:val"), *id = map_get(&import->bullets, old);
    Part *from, *to;
    TRY(numbering_parts(&from, &to, import));
    XmlNode *bullet = id ? NULL : xml_copy(ctx, xml_child_with(from->root, "w:numPicBullet", "w:numPicBulletId", old));
    if (bullet) {
        id = text_format(ctx, "%" PRId64,
                         editor_next_number(import->editor, to->root, bullet->name, "w:numPicBulletId"));
        xml_set(ctx, xml_prepend(to->root, bullet), "w:numPicBulletId", id);
        TRY(map_put(ctx, &import->bullets, old, id));
        TRY(import_nodes(import, bullet, from, to));
    }
    xml_set(ctx, reference, "w:val", text_or(id, "0"));
    return 0;
}

/* Word takes lists of one nsid for one list, and a style can be tied to only one. */
static void untie_definition(Import *import, XmlNode *definition) {
    xml_remove_children(definition, "w:nsid w:tmpl w:styleLink w:numStyleLink");
    EACH_NAMED (level, definition, "w:lvl") {
        const char *style = word_value(level, "w:pStyle");
        if (!map_get(&import->styles, style) && own_style_id(import, style))
            xml_remove_children(level, "w:pStyle");
    }
}

int import_list(const char **id, Import *import) {
    Context *ctx = import->ctx;
    const char *old = *id;
    const XmlNode *original = numbering_definition(&import->numbering, old);
    *id = original ? map_get(&import->lists, old) : "0";
    if (*id)
        return 0;
    const char *old_definition = text_or(xml_get(original, "w:abstractNumId"), ""),
               *new_definition = map_get(&import->definitions, old_definition);
    XmlNode *list = xml_copy(ctx, numbering_list(&import->numbering, old)), *definition = NULL;
    Part *from, *to;
    if (!new_definition) {
        definition = xml_copy(ctx, original);
        untie_definition(import, definition);
        TRY(numbering_add_definition(&new_definition, import->editor, definition));
        TRY(map_put(ctx, &import->definitions, old_definition, new_definition));
    }
    xml_set(ctx, xml_child(list, "w:abstractNumId"), "w:val", new_definition);
    xml_set(ctx, list, "w16cid:durableId", NULL);
    TRY(numbering_add_list(id, import->editor, list));
    TRY(map_put(ctx, &import->lists, old, *id));
    TRY(numbering_parts(&from, &to, import));
    TRY(import_nodes(import, list, from, to));
    return import_nodes(import, definition, from, to);
}

int import_equate_list(Import *import, const char *theirs, const char *ours, const XmlNode *our_definition) {
    const XmlNode *definition = numbering_definition(&import->numbering, theirs);
    TRY(map_put(import->ctx, &import->lists, theirs, ours));
    return map_put(import->ctx, &import->definitions, text_or(xml_get(definition, "w:abstractNumId"), ""),
                   xml_get(our_definition, "w:abstractNumId"));
}

/* The ends of a range share an id, and so do a comment and its marks. NULL for what has an id to itself. */
static const char *shared_key(Context *ctx, const XmlNode *node) {
    const char *id = text_or(xml_get(node, "w:id"), "");
    if (text_starts(node->name, "w:comment"))
        return text_format(ctx, "w:comment %s", id);
    if (text_ends(node->name, "Start"))
        return text_format(ctx, "%.*s %s", (int)(strlen(node->name) - strlen("Start")), node->name, id);
    if (text_ends(node->name, "End"))
        return text_format(ctx, "%.*s %s", (int)(strlen(node->name) - strlen("End")), node->name, id);
    return NULL;
}

static int renumber(Import *import, XmlNode *node) {
    const char *key = shared_key(import->ctx, node), *id = map_get(&import->ids, key);
    if (!id)
        id = text_format(import->ctx, "%" PRId64, editor_next_id(import->editor));
    xml_set(import->ctx, node, "w:id", id);
    return key ? map_put(import->ctx, &import->ids, key, id) : 0;
}

int import_find_note(XmlNode **note, Part **part, Import *import, const XmlNode *reference) {
    Context *ctx = import->ctx;
    const char *kind = note_parts[MAX(text_index(reference->name, NOTE_REFERENCES), 0)];
    XmlNode *root;
    TRY(part_related(part, import->source->package->main, kind));
    TRY(part_xml(&root, *part));
    if (root && !map_get(&import->notes, kind)) {
        TRY(map_put(ctx, &import->notes, kind, root));
        EACH_CHILD (each, root)
            TRY(map_put(ctx, &import->notes, text_format(ctx, "%s %s", kind, text_or(xml_get(each, "w:id"), "")),
                        each));
    }
    *note = map_get(&import->notes, text_format(ctx, "%s %s", kind, text_or(xml_get(reference, "w:id"), "")));
    return 0;
}

int import_equate_comment(Import *import, XmlNode *theirs, XmlNode *ours) {
    TRY(map_put(import->ctx, &import->ids, shared_key(import->ctx, theirs), xml_get(ours, "w:id")));
    return node_map_put(import->ctx, &import->comments, theirs, ours);
}

static int import_comment(Import *import, XmlNode *comment, Part *from) {
    XmlNode *root;
    Part *to;
    if (node_map_get(&import->comments, comment))
        return 0;
    TRY(editor_ensure_part(&root, &to, import->editor, "comments"));
    XmlNode *copy = xml_append(root, xml_copy(import->ctx, comment));
    TRY(node_map_put(import->ctx, &import->comments, comment, copy));
    return import_nodes(import, copy, from, to);
}

static int import_note(Import *import, XmlNode *reference) {
    Context *ctx = import->ctx;
    Part *from, *to;
    XmlNode *note, *root;
    TRY(import_find_note(&note, &from, import, reference));
    if (xml_is(reference, "w:commentReference")) {
        TRY(renumber(import, reference));
        return note ? import_comment(import, note, from) : 0;
    }
    if (!note)
        return 0;
    TRY(editor_ensure_part(&root, &to, import->editor, note_parts[xml_is(reference, "w:endnoteReference")]));
    xml_set_integer(ctx, reference, "w:id", editor_next_number(import->editor, root, note->name, "w:id"));
    XmlNode *copy = xml_append(root, xml_copy(ctx, note));
    xml_set(ctx, copy, "w:id", xml_get(reference, "w:id"));
    EACH_CHILD (block, copy)
        TRY(import_nodes(import, block, from, to));
    return 0;
}

int import_margin(XmlNode **root, Import *import, XmlNode *reference) {
    Context *ctx = import->ctx;
    const char *kind = xml_is(reference, "w:headerReference") ? "header" : "footer";
    Part *from, *to;
    XmlNode *original;
    Relationship *link;
    TRY(part_target(&from, import->source->package->main, xml_get(reference, "r:id")));
    TRY(part_xml(&original, from));
    NEED(*root = xml_new(ctx, text_equal(kind, "header") ? "w:hdr" : "w:ftr"));
    TRY(package_add_xml(&to, &link, import->editor->main, kind, text_format(ctx, "word/%s#.xml", kind),
                        text_format(ctx, WORD_TYPE("%s"), kind), *root));
    xml_set(ctx, reference, "r:id", link->id);
    EACH_CHILD (block, original)
        TRY(import_nodes(import, xml_append(*root, xml_copy(ctx, block)), from, to));
    container_mend(ctx, *root);
    return 0;
}

static const char *renamed_instruction(Import *import, const char *instruction) {
    BUFFER(renamed, import->ctx);
    Slice rest = slice_of(instruction), word;
    while (slice_split(&word, &rest, ' ')) {
        bool is_quoted = word.size > 2 && *word.data == '"' && word.data[word.size - 1] == '"';
        const char *name = map_find(&import->names, is_quoted ? (Slice){word.data + 1, word.size - 2} : word);
        if (name)
            buffer_format(&renamed, is_quoted ? "\"%s\"" : "%s", name);
        else
            buffer_append(&renamed, word);
        buffer_add(&renamed, rest.data ? " " : "");
    }
    return buffer_keep(&renamed, import->ctx);
}

static int rename_bookmarks(Import *import, XmlNode *node) {
    Context *ctx = import->ctx;
    const char *slot = xml_is(node, "w:hyperlink") ? "w:anchor" : "w:name";
    if (import->names.count && xml_is(node, "w:instrText"))
        xml_set_spaced_text(ctx, node, renamed_instruction(import, xml_text(node)));
    else if (import->names.count && xml_is(node, "w:fldSimple"))
        xml_set(ctx, node, "w:instr", renamed_instruction(import, xml_get(node, "w:instr")));
    else if (xml_is_any(node, "w:bookmarkStart w:hyperlink") && map_get(&import->names, xml_get(node, slot)))
        xml_set(ctx, node, slot, map_get(&import->names, xml_get(node, slot)));
    if (!xml_is(node, "w:bookmarkStart"))
        return 0;
    return map_put(ctx, &import->editor->bookmarks, text_lower(ctx, text_or(xml_get(node, "w:name"), "")), node);
}

/* This document's style that one of theirs will be, or will inherit from once it is carried over. */
static const XmlNode *nearest_own_style(Import *import, const XmlNode *theirs) {
    enum { MOST_STEPS = 50 };
    for (int step = 0; theirs && step < MOST_STEPS; step++) {
        const XmlNode *own = import_own_style(import, theirs);
        if (own)
            return own;
        theirs = map_get(&import->source->styles_by_id, word_value(theirs, "w:basedOn"));
    }
    return NULL;
}

/* Writes down the numbering that a paragraph has from its style, if the style will not bring it along. */
static void pin_number(Import *import, XmlNode *paragraph) {
    const XmlNode *own = nearest_own_style(import, paragraph_style(import->source, paragraph));
    ListPlace place = numbering_place(&import->numbering, paragraph);
    if (xml_at(paragraph, "w:pPr/w:numPr/w:numId"))
        return;
    if (place.definition)
        list_set_number(import->ctx, paragraph, place.list, place.level);
    else if (style_property(import->editor->document, own, "w:pPr/w:numPr/w:numId"))
        list_set_number(import->ctx, paragraph, "0", 0);
}

static int import_node(Import *import, XmlNode *node) {
    Context *ctx = import->ctx;
    const char *value = xml_get(node, "w:val");
    if (xml_is(node, "w:p") || xml_is(node, "w:tr")) {
        xml_set(ctx, node, "w14:paraId", NULL);
        xml_set(ctx, node, "w14:textId", NULL);
        if (import->keeps_numbers && xml_is(node, "w:p"))
            pin_number(import, node);
    } else if (value && xml_is_any(node, STYLE_REFERENCES)) {
        TRY(import_style(&value, import));
        xml_set(ctx, node, "w:val", text_or(value, xml_get(node, "w:val")));
    } else if (xml_is(node, "w:numId")) {
        TRY(import_list(&value, import));
        xml_set(ctx, node, "w:val", value);
    } else if (xml_is(node, "w:lvlPicBulletId")) {
        return import_bullet(import, node);
    } else if (xml_is_any(node, NOTE_REFERENCES)) {
        return import_note(import, node);
    } else if (xml_is(node, "wp:docPr")) {
        xml_set_integer(ctx, node, "id", editor_next_drawing_id(import->editor));
    } else if (xml_is(node, "w:sdtPr")) {
        /* Bound to this document's data, a control would show that in place of its own text. */
        xml_remove_children(node, "w:id w:dataBinding w15:dataBinding w:placeholder");
    }
    TRY(rename_bookmarks(import, node));
    return xml_get(node, "w:id") ? renumber(import, node) : 0;
}

/* A header is a story, whose own styles and lists have to come too. The graft would only copy its bytes. */
static int import_margins(NodeList *references, Import *import, XmlNode *top) {
    EACH_FROM (node, top, NULL)
        if (xml_is(node, "w:headerReference") || xml_is(node, "w:footerReference"))
            TRY(LIST_ADD(import->ctx, references, node));
    EACH (reference, references) {
        Part *from, *to;
        XmlNode *root;
        TRY(part_target(&from, import->source->package->main, xml_get(*reference, "r:id")));
        if (!from || graft_counterpart(&import->graft, from))
            continue;
        XmlNode *copy = xml_copy(import->ctx, *reference);
        TRY(import_margin(&root, import, copy));
        TRY(part_target(&to, import->editor->main, xml_get(copy, "r:id")));
        TRY(graft_equate(&import->graft, from, to));
    }
    return 0;
}

int import_nodes(Import *import, XmlNode *top, Part *from, Part *to) {
    enum { DEEPEST = 200 };
    NodeList references = {0};
    if (++import->depth > DEEPEST)
        return FAIL(import->ctx, QUIRE_LIMIT_EXCEEDED, "Open and save it in Word.",
                    "the other document's styles or notes refer to each other more than %d deep", DEEPEST);
    if (from == import->source->package->main)
        TRY(import_margins(&references, import, top));
    EACH_FROM (node, top, NULL)
        TRY(import_node(import, node));
    TRY(graft_nodes(&import->graft, top, from, to));
    EACH (reference, &references)
        if (!xml_get(*reference, "r:id"))
            xml_remove(*reference);
    import->depth--;
    return context_check(import->ctx);
}

int import_finish(Import *import) {
    Context *ctx = import->ctx;
    Part *from;
    XmlNode *comments, *extended, *own, *parents;
    Map by_paragraph = {0};
    TRY(part_related(&from, import->source->package->main, "comments"));
    TRY(part_xml(&comments, from));
    TRY(part_related_xml(&extended, import->source->package->main, "commentsExtended"));
    EACH_BELOW (paragraph, comments, "w:p")
        TRY(map_put(ctx, &by_paragraph, text_or(xml_get(paragraph, "w14:paraId"), ""),
                    xml_ancestor(paragraph, "w:comment")));
    EACH_NAMED (extension, extended, "w15:commentEx") {
        XmlNode *comment = map_get(&by_paragraph, xml_get(extension, "w15:paraId")),
                *parent =
                    node_map_get(&import->comments, map_get(&by_paragraph, xml_get(extension, "w15:paraIdParent")));
        bool is_done = xml_boolean(extension, "w15:done", false);
        if (comment && parent) /* A reply need not have marks of its own. */
            TRY(import_comment(import, comment, from));
        comment = node_map_get(&import->comments, comment);
        if (!comment || (!parent && !is_done))
            continue;
        if (parent)
            TRY(comment_extension(&parents, import->editor, parent));
        TRY(comment_extension(&own, import->editor, comment));
        if (parent)
            xml_set(ctx, own, "w15:paraIdParent", xml_get(parents, "w15:paraId"));
        if (is_done)
            xml_set(ctx, own, "w15:done", "1");
    }
    return 0;
}
