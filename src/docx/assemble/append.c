/* append_document: the other body is carried over, in sections of its own if its pages or headers are its own. */
#include "docx/assemble/import.h"
#include "docx/assemble/sections.h"
#include "docx/edit/links.h"
#include "docx/property_fields.h"
#include "docx/refresh/refresh.h"

static bool has_margins(const NodeList *sections) {
    EACH (section, sections)
        if (xml_child(*section, "w:headerReference") || xml_child(*section, "w:footerReference"))
            return true;
    return false;
}

static bool needs_sections(const NodeList *theirs, const XmlNode *own) {
    return theirs->count > 1 || has_margins(theirs) || (theirs->count && !section_has_page_of(theirs->items[0], own));
}

/* Ends this document's last section, so that the other's last can take its place at the end of the body. */
static int begin_sections(Import *import, XmlNode *holder, const NodeList *theirs, bool is_new_page) {
    DocumentEditor *editor = import->editor;
    Context *ctx = import->ctx;
    NodeList ours;
    TRY(document_sections(&ours, editor));
    XmlNode *own = ours.items[ours.count - 1], *first = theirs->items[0], *last = theirs->items[theirs->count - 1];
    if (has_margins(theirs))
        TRY(sections_stand_alone(import, &ours, theirs));
    if (!is_new_page)
        property_set_value(ctx, first, "w:type", "continuous");
    else if (text_in(word_value(first, "w:type"), "continuous nextColumn"))
        xml_remove_children(first, "w:type");
    XmlNode *ending = xml_copy(ctx, own);
    xml_remove_children(ending, "w:sectPrChange");
    property_put(properties_of(ctx, xml_prepend(holder, xml_new(ctx, "w:p"))), ending);
    for (size_t slot = 0; editor->tracking && slot < MARGIN_SLOTS; slot++)
        if (!margin_reference(last, margin_slots[slot].kind, margin_slots[slot].type))
            xml_prepend(last, xml_copy(ctx, margin_shown(theirs, theirs->count - 1, margin_slots[slot])));
    xml_remove(last);
    return section_replace(editor, own, last, &ours);
}

/* The break needs no paragraph of its own where the text before it can end the section. */
static void fold_break(DocumentEditor *editor, XmlNode *holder, Place *place) {
    XmlNode *mark = xml_child(holder, "w:p");
    if (editor->tracking || !xml_is(place->near, "w:p") || xml_at(place->near, "w:pPr/w:sectPr") ||
        paragraph_is_deleted(place->near) || xml_at(place->near, "w:pPr/w:rPr/w:ins"))
        return;
    property_put(properties_of(editor->ctx, place->near), xml_at(mark, "w:pPr/w:sectPr"));
    xml_remove(mark);
    place->is_past_break = true;
}

/* Word would put this document's property, or an error, in place of what such a field says. */
static int lock_property_fields(Import *import) {
    PartList stories;
    FieldList fields = {0};
    TRY(document_stories(&stories, import->source));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        TRY(fields_scan(&fields, import->ctx, root));
    }
    EACH (field, &fields) {
        const XmlNode *theirs, *ours;
        TRY(field_property(&theirs, import->source->package, field));
        TRY(field_property(&ours, import->editor->edit->package, field));
        if (!text_equal(xml_text(theirs), xml_text(ours)))
            xml_set(import->ctx, field->begin, "w:fldLock", "1");
    }
    return 0;
}

static bool has_table_like(const FieldList *fields, const Field *table) {
    EACH (field, fields)
        if (field_is(field, "TOC") &&
            text_equal_caseless(text_or(contents_caption_label(field), ""), text_or(contents_caption_label(table), "")))
            return true;
    return false;
}

static void extend_instruction(Context *ctx, const Field *field, const char *instruction) {
    if (field->begin == field->end) {
        xml_set(ctx, field->begin, "w:instr", text_format(ctx, "%s%s", field->instruction, instruction));
        return;
    }
    XmlNode *text = xml_insert_before(field->separate ? field->separate : field->end, xml_new(ctx, "w:instrText"));
    xml_set(ctx, text, "xml:space", "preserve");
    xml_set_text(ctx, text, instruction);
}

/* Where this document has contents for the whole, the other's go on listing its own part. Gives the name of the
 * bookmark that is to mark that part, or NULL if none is needed. */
static int confine_contents(const char **name, DocumentEditor *editor, const XmlNode *holder) {
    SCRATCH(scratch, editor->ctx);
    FieldList ours = {0}, theirs = {0};
    *name = NULL;
    TRY(fields_scan(&theirs, &scratch, holder));
    TRY(fields_scan(&ours, &scratch, theirs.count ? editor->body : NULL));
    EACH (field, &theirs) {
        if (!field_is(field, "TOC") || field_switch(field, "\\b") || !has_table_like(&ours, field))
            continue;
        if (!*name)
            *name = bookmark_new_name(editor, "_Part");
        extend_instruction(editor->ctx, field, text_format(editor->ctx, " \\b %s ", *name));
    }
    return 0;
}

int docx_append_document(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Context *ctx = edit->ctx;
    Import import;
    NodeList theirs = {0};
    Place place;
    bool is_new_page = json_boolean(op, "new_page", true);
    TRY(import_open_path(&import, editor, op));
    if (editor->tracking) /* All of it is one insertion, in which nothing can have been deleted. */
        TRY(import_accept_changes(&import));
    TRY(import_rename_bookmarks(&import, true));
    TRY(lock_property_fields(&import));
    TRY(data_links_adopt(edit, import.source->package, json_string(op, "path", "")));
    TRY(links_import(editor, import.source->package, &import.names));
    import.keeps_numbers = true;
    XmlNode *holder = import.source->body;
    xml_remove(holder);
    xml_rename(holder, "holder");
    if (!xml_child(holder, "w:sectPr") && xml_find(holder, "w:sectPr"))
        xml_add(ctx, holder, "w:sectPr");
    TRY(sections_below(&theirs, ctx, holder));
    bool keeps_pages = json_boolean(op, "keep_page_setup", true) && needs_sections(&theirs, final_section(editor));
    if (!keeps_pages)
        EACH (section, &theirs)
            xml_remove(*section);
    TRY(import_nodes(&import, holder, import.source->package->main, editor->main));
    TRY(import_finish(&import));
    const char *bookmark;
    TRY(confine_contents(&bookmark, editor, holder));
    XmlNode *opening = holder->first;
    if (editor->tracking)
        TRY(notes_track_inserted(editor, holder));
    if (keeps_pages) {
        TRY(begin_sections(&import, holder, &theirs, is_new_page));
    } else if (is_new_page) {
        XmlNode *first = xml_child(holder, NULL);
        first = xml_is(first, "w:p") ? first : xml_prepend(holder, xml_new(ctx, "w:p"));
        property_set_value(ctx, properties_of(ctx, first), "w:pageBreakBefore", NULL);
    }
    TRY(address_place(&place, editor, NULL));
    if (keeps_pages && xml_count(holder, NULL) > 1)
        fold_break(editor, holder, &place);
    XmlNode *closing = holder->last;
    TRY(insert_blocks(editor, &place, holder, change));
    return bookmark ? bookmark_add(editor, bookmark, opening, closing) : 0;
}
