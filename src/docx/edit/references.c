/* Footnotes, bookmarks, links and cross-references. */
#include "base/unicode.h"
#include "docx/core/cut_fields.h"
#include "docx/edit/operations.h"
#include "docx/field_numbers.h"
#include "docx/refresh/refresh.h"

static XmlNode *last_of(const NodeList *runs) {
    return runs->items[runs->count - 1];
}

int docx_add_footnote(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    NodeList runs;
    Source *source;
    XmlNode *holder = xml_new(edit->ctx, "holder");
    TRY(address_outer_span(&runs, editor, op, change));
    XmlNode *last = last_of(&runs);
    if (editor_part_of(editor, last) != editor->main || xml_ancestor(last, "w:txbxContent"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Narrow find to the body with in or occurrence.",
                    "Word has no notes in headers, text boxes or other notes");
    TRY(source_parse(&source, edit->ctx, slice_of(json_string(op, "markdown", ""))));
    TRY(compose_note(editor, holder, json_boolean(op, "endnote", false), source, source->root));
    TRY(LIST_ADD(edit->ctx, &editor->new_notes, (Mention){.change = change, .block = xml_child(holder, "w:r")->last}));
    inlines_insert_after(editor, xml_is(last->parent, "w:hyperlink") && !xml_next(last, NULL) ? last->parent : last,
                         holder);
    return 0;
}

static bool is_bookmark_name(const char *name) {
    for (Slice rest = slice_of(name); rest.size;) {
        int32_t character = utf8_next(&rest);
        if (character != '_' && !character_is_of_word(character))
            return false;
    }
    return !is_digit(*name) && utf8_length(slice_of(name)) <= 40;
}

int docx_add_bookmark(Edit *edit, const Json *op, Json *change) {
    const char *name = json_string(op, "name", "");
    NodeList runs;
    if (!is_bookmark_name(name))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Use up to 40 letters, digits and underscores, starting with a letter.",
                    "\"%s\" cannot name a bookmark", text_brief(edit->ctx, name, 60));
    if (editor_bookmark(edit->model, name))
        return FAIL(edit->ctx, QUIRE_CONFLICT, "Choose another name.", "there is a bookmark %s already", name);
    TRY(address_outer_span(&runs, edit->model, op, change));
    return bookmark_add(edit->model, name, runs.items[0], last_of(&runs));
}

/* `to` is a bookmark's name, or else a block. */
static int find_target(const char **name, DocumentEditor *editor, const char *to, bool label_only) {
    XmlNode *block = editor_bookmark(editor, to);
    *name = xml_get(block, "w:name");
    if (block)
        return 0;
    TRY(address_block(&block, editor, to));
    if (editor_part_of(editor, block) != editor->main)
        return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Name the paragraph that has the note's mark.",
                    "%s is in a note, which a link or a cross-reference cannot lead into",
                    text_brief(editor->ctx, to, 60));
    block = word_first(block, "w:p");
    return block ? bookmark_of(name, editor, block, "_Ref", label_only)
                 : FAIL(editor->ctx, QUIRE_NOT_FOUND, "Name a paragraph.", "the table %s is empty", to);
}

/* A w:hyperlink cannot be tracked or reach over others, and a field can. */
int docx_add_link(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Context *ctx = edit->ctx;
    const char *url = json_string(op, "url", NULL), *anchor = NULL;
    NodeList runs;
    Relationship *link = NULL;
    if (!url == !json_get(op, "to") || (url && strchr(url, '"')))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them, and write a quote in a URL as %22.",
                    "a link needs either url or to");
    if (!url)
        TRY(find_target(&anchor, editor, json_string(op, "to", ""), false));
    TRY(address_span(&runs, editor, op, change));
    bool as_field = editor->tracking;
    EACH (run, &runs) {
        if (xml_ancestor(*run, "w:hyperlink"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use delete_link on it first.", "the text is a link already");
        as_field |= !xml_is((*run)->parent, "w:p") || (run > runs.items && xml_previous(*run, NULL) != run[-1]);
        XmlNode *properties = format_begin(editor, properties_of(ctx, *run));
        TRY(run_set_style(editor, *run, "Hyperlink"));
        format_end(properties);
    }
    if (as_field) {
        XmlNode *opening = xml_new(ctx, "holder"), *closing = xml_new(ctx, "holder");
        runs_add_field(ctx, opening, NULL,
                       text_format(ctx, "HYPERLINK %s\"%s\"", url ? "" : "\\l ", text_or(url, anchor)), NULL);
        run_add_field_mark(ctx, closing, NULL, "end");
        inlines_insert_before(editor, runs.items[0], opening);
        inlines_insert_after(editor, last_of(&runs), closing);
        return 0;
    }
    if (url)
        TRY(part_link_external(&link, editor_part_of(editor, runs.items[0]), "hyperlink", url));
    XmlNode *node = xml_insert_before(runs.items[0], xml_new(ctx, "w:hyperlink"));
    xml_set(ctx, node, link ? "r:id" : "w:anchor", link ? link->id : anchor);
    EACH (run, &runs)
        xml_append(node, *run);
    return 0;
}

int docx_add_reference(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    const char *show = json_string(op, "show", NULL), *name;
    XmlNode *holder = xml_new(edit->ctx, "holder");
    NodeList runs;
    TRY(find_target(&name, editor, json_string(op, "to", ""), !show || text_equal(show, "number")));
    TRY(address_outer_span(&runs, editor, op, change));
    if (strstr(text_or(xml_get(xml_ancestor(runs.items[0], "w:fldSimple"), "w:instr"), ""), "REF "))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Change the w:instr of its w:fldSimple with edit_xml.",
                    "the text is a cross-reference already, of a kind that would overwrite the new one");
    runs_add_field(edit->ctx, holder, xml_child(runs.items[0], "w:rPr"), reference_instruction(editor, name, show), "");
    TRY(LIST_ADD(edit->ctx, &editor->new_references, xml_find(holder, "w:fldChar")));
    return inlines_replace(editor, &runs, holder);
}

int note_delete(DocumentEditor *editor, bool is_endnote, const char *id, Json *change) {
    EACH_BELOW (reference, editor->body, is_endnote ? "w:endnoteReference" : "w:footnoteReference") {
        if (!text_equal(xml_get(reference, "w:id"), id) || word_is_deleted(reference) ||
            !xml_is(reference->parent, "w:r"))
            continue;
        TRY(editor_mention(editor, change, xml_ancestor(reference, "w:p")));
        return content_delete(editor, run_isolate(editor, reference));
    }
    return FAIL(editor->ctx, QUIRE_NOT_FOUND, "Give it as the markdown view does: 2 for [^2], and e2 for [^e2].",
                "there is no note %s%s", is_endnote ? "e" : "", text_brief(editor->ctx, id, 20));
}

int docx_delete_footnote(Edit *edit, const Json *op, Json *change) {
    const char *note = cell_value_text(edit->ctx, json_get(op, "note"));
    return note_delete(edit->model, *note == 'e', note + (*note == 'e'), change);
}

int docx_delete_bookmark(Edit *edit, const Json *op, Json *change) {
    const char *name = json_string(op, "name", "");
    XmlNode *start = editor_bookmark(edit->model, name), *end = start;
    if (!start)
        return FAIL(edit->ctx, QUIRE_NOT_FOUND, "The outline view lists the bookmarks.", "there is no bookmark %s",
                    text_brief(edit->ctx, name, 60));
    do
        end = xml_find_next(end, NULL, "w:bookmarkEnd");
    while (end && !text_equal(xml_get(end, "w:id"), xml_get(start, "w:id")));
    TRY(editor_mention(edit->model, change, xml_ancestor(start, "w:p")));
    xml_remove(start);
    xml_remove(end);
    return 0;
}

/* The innermost HYPERLINK field that a run is in the result of. */
static int find_link_field(Field *out, Context *ctx, const XmlNode *run) {
    FieldList fields = {0};
    TRY(fields_scan(&fields, ctx, xml_ancestor(run, "w:p")));
    EACH (field, &fields) {
        NodeList shown = {0};
        if (field_is(field, "HYPERLINK") && !out->begin)
            TRY(field_result_runs(&shown, ctx, field));
        EACH (other, &shown)
            *out = *other == run ? *field : *out;
    }
    return 0;
}

/* The whole link is written again as plain text, which is how it can be tracked. */
int docx_delete_link(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Context *ctx = edit->ctx;
    NodeList runs, doomed = {0};
    Field field = {0};
    TRY(address_span(&runs, editor, op, change));
    XmlNode *last = xml_ancestor(runs.items[0], "w:hyperlink"), *holder = xml_new(ctx, "holder");
    if (!last)
        TRY(find_link_field(&field, ctx, runs.items[0]));
    if (!last && !field.end)
        return FAIL(ctx, QUIRE_NOT_FOUND, "Give some of the link's own text, with in or occurrence if need be.",
                    "that text is in no link");
    last = last ? last : field.begin == field.end ? field.end : field.end->parent;
    for (XmlNode *node = field.begin == field.end ? last : field.begin->parent; node;
         node = node == last ? NULL : xml_find_next(node, NULL, "w:r"))
        TRY(runs_below(&doomed, ctx, node));
    EACH (run, &doomed) {
        if (word_is_deleted(*run) ||
            (field.begin != field.end && (xml_child(*run, "w:fldChar") || xml_child(*run, "w:instrText"))))
            continue;
        XmlNode *properties = xml_child(xml_append(holder, xml_copy(ctx, *run)), "w:rPr");
        xml_remove_children(properties, "w:rStyle w:color w:u w:rPrChange");
        properties_prune(properties);
    }
    TRY(copy_make_distinct(editor, holder));
    inlines_insert_after(editor, last, holder);
    EACH (run, &doomed)
        if (!word_is_deleted(*run))
            TRY(content_delete(editor, *run));
    return 0;
}

int docx_unlink_field(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    NodeList runs;
    FieldList fields = {0};
    Map chosen = {0};
    size_t count = 0;
    TRY(address_span(&runs, editor, op, change));
    EACH (run, &runs)
        TRY(node_map_put(edit->ctx, &chosen, *run, *run));
    XmlNode *first = xml_ancestor(runs.items[0], "w:p");
    TRY(fields_scan(&fields, edit->ctx, first == xml_ancestor(last_of(&runs), "w:p") ? first : first->parent));
    EACH (field, &fields) {
        NodeList shown;
        bool is_chosen = false;
        TRY(field_result_runs(&shown, edit->ctx, field));
        const XmlNode *code = field_is_counted(field) ? xml_find_next(field->begin, NULL, "w:instrText") : NULL;
        if (code)
            TRY(LIST_ADD(edit->ctx, &shown, code->parent));
        EACH (run, &shown)
            is_chosen |= node_map_get(&chosen, *run) != NULL;
        if (!is_chosen || field_is(field, "HYPERLINK"))
            continue;
        TRY(field_keep_result_only(editor, field));
        count++;
    }
    json_add_count(edit->ctx, change, "fields", count);
    return count ? 0
                 : FAIL(edit->ctx, QUIRE_NOT_FOUND,
                        "Give some of the text that the field shows, with in or occurrence if need be.",
                        "that text is in no field");
}

int docx_update_fields(Edit *edit, const Json *op, Json *change) {
    (void)op;
    (void)change;
    ((DocumentEditor *)edit->model)->updates_all = true;
    return 0;
}
