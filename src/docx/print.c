/* Changes a copy of a document so that LibreOffice shows what Word would. */
#include "docx/field_numbers.h"
#include "docx/numbering.h"

/* In a table that floats, LibreOffice draws a chart as an icon. So that table goes into the flow of the text. */
static int list_floats(NodeList *out, Context *ctx, const XmlNode *root) {
    EACH_BELOW (table, root, "w:tbl")
        if (xml_at(table, "w:tblPr/w:tblpPr") && xml_find(table, "c:chart"))
            TRY(LIST_ADD(ctx, out, xml_at(table, "w:tblPr/w:tblpPr")));
    return 0;
}

/* LibreOffice loads each embedded object, and some hundreds of equations use up its memory. Word draws their pictures.
 */
static int list_objects(NodeList *out, Context *ctx, XmlNode *root) {
    EACH_BELOW (object, root, "o:OLEObject") {
        if (!xml_is(object->parent, "w:object") || !xml_get(xml_find(object->parent, "v:imagedata"), "r:id"))
            continue;
        xml_rename(object->parent, "w:pict");
        TRY(LIST_ADD(ctx, out, object));
    }
    return 0;
}

/* LibreOffice shows a button's code, counts the numbers in it anew, and counts no AUTONUM or LISTNUM. So what Word
 * shows becomes plain text. */
static int spell_out_button(NodeList *unwanted, Context *ctx, const Field *button) {
    Map shown = {0};
    TRY(buttons_note_shown(&shown, ctx, xml_ancestor(button->begin, "w:p")));
    for (XmlNode *node = button->begin; node; node = node == button->end ? NULL : xml_find_next(node, NULL, NULL)) {
        const char *text = xml_is(node, "w:fldChar") ? NULL : text_or(xml_note(node), node_map_get(&shown, node));
        if (text) {
            xml_rename(node, "w:t");
            xml_set_spaced_text(ctx, node, text);
        } else if (xml_is_any(node, "w:fldChar w:instrText w:delInstrText w:fldSimple")) {
            TRY(LIST_ADD(ctx, unwanted, node));
        }
    }
    return 0;
}

/* Gives a paragraph a list that counts with its own, and shows this text. */
static void spell_out_label(const Numbering *numbering, XmlNode *paragraph, const char *text, int64_t id) {
    Context *ctx = numbering->document->ctx;
    ListPlace place = numbering_place(numbering, paragraph);
    const XmlNode *old = numbering_list(numbering, place.list),
                  *indent = paragraph_property(numbering->document, paragraph, "w:pPr/w:ind");
    XmlNode *list = xml_insert_after((XmlNode *)old, xml_new(ctx, "w:num")),
            *properties = xml_ensure(ctx, paragraph, "w:pPr");
    xml_set_integer(ctx, list, "w:numId", id);
    xml_append(list, xml_copy(ctx, xml_child(old, "w:abstractNumId")));
    XmlNode *override = xml_add(ctx, list, "w:lvlOverride"),
            *level = xml_append(override, xml_copy(ctx, numbering_level(numbering, place.list, place.level)));
    xml_set_integer(ctx, override, "w:ilvl", place.level);
    xml_set(ctx, xml_child(level, "w:lvlText"), "w:val", text);
    if (!xml_child(properties, "w:numPr") && !xml_child(properties, "w:ind") && indent)
        xml_place(properties, xml_copy(ctx, indent));
    XmlNode *number = xml_ensure(ctx, properties, "w:numPr");
    xml_set_integer(ctx, xml_ensure(ctx, number, "w:ilvl"), "w:val", place.level);
    xml_set_integer(ctx, xml_ensure(ctx, number, "w:numId"), "w:val", id);
}

/* A LISTNUM field takes a number of its list, which LibreOffice would give to the next paragraph. */
static int spell_out_labels(Document *document) {
    Document plain = *document;
    Numbering with, without;
    int64_t id = 0;
    plain.has_counted_fields = false;
    TRY(numbering_open(&with, document));
    TRY(numbering_open(&without, &plain));
    EACH_NAMED (list, with.root, "w:num")
        id = MAX(id, MIN(xml_integer(list, "w:numId", 0), INT32_MAX));
    EACH_PARAGRAPH (paragraph, document->body) {
        ListLabel right, drawn;
        if (paragraph_is_deleted(paragraph) || xml_ancestor(paragraph, "mc:Fallback"))
            continue;
        TRY(numbering_next(&right, &with, document->ctx, paragraph));
        TRY(numbering_next(&drawn, &without, document->ctx, paragraph));
        if (right.text && !text_equal(right.text, drawn.text))
            spell_out_label(&with, paragraph, right.text, ++id);
    }
    return 0;
}

static bool is_number_or_reference(const Field *field) {
    return !field->is_in_code && (field_is(field, "SEQ") || field_is(field, "REF") || field_is(field, "NOTEREF"));
}

static bool lacks_result(Context *ctx, const Field *field) {
    return xml_boolean(field->begin, "w:dirty", false) ||
           (!*field_result(ctx, field) && !(field_is(field, "SEQ") && field_switch(field, "\\h")));
}

/* Word shows the stored numbers of captions, and the stored references. LibreOffice works them out again, counts text
 * boxes in another order, and finds no bookmark in one. It is left to do so only where Word has nothing to show. */
static int freeze_references(NodeList *unwanted, Context *ctx, const FieldList *fields, bool *changed) {
    bool lacks_number = false;
    EACH (field, fields)
        lacks_number |= is_number_or_reference(field) && field_is(field, "SEQ") && lacks_result(ctx, field);
    EACH (field, fields) {
        if (!is_number_or_reference(field) || (field_is(field, "SEQ") ? lacks_number : lacks_result(ctx, field)))
            continue;
        TRY(field_freeze(unwanted, ctx, field));
        *changed = true;
    }
    return 0;
}

int document_prepare_export(bool *changed, Package *package, const char *to) {
    bool is_print = text_starts(to, "pdf") || text_equal(to, "png");
    Document *document;
    PartList stories;
    NodeList unwanted = {0};
    TRY(document_open(&document, package));
    TRY(document_stories(&stories, document));
    TRY(field_numbers_count_stories(document));
    if (document->has_counted_fields)
        TRY(spell_out_labels(document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        FieldList fields = {0};
        TRY(fields_scan(&fields, package->ctx, root));
        EACH (field, &fields)
            if (field_shows_no_result(field))
                TRY(spell_out_button(&unwanted, package->ctx, field));
        if (!is_print && !text_in(to, "txt html"))
            continue;
        TRY(freeze_references(&unwanted, package->ctx, &fields, changed));
        TRY(list_objects(&unwanted, package->ctx, root));
        if (!is_print)
            continue;
        TRY(hidden_equations(&unwanted, package->ctx, document, root));
        TRY(list_floats(&unwanted, package->ctx, root));
    }
    fields_drop(&unwanted);
    *changed |= unwanted.count > 0;
    return 0;
}
