/* Headers and footers. A section with none of its own shows those of the section before. */
#include "docx/compose/compose.h"
#include "docx/core/track.h"

XmlNode *margin_reference(const XmlNode *section, const char *kind, const char *type) {
    EACH_NAMED (reference, section, *kind == 'h' ? "w:headerReference" : "w:footerReference")
        if (text_equal(text_in(xml_get(reference, "w:type"), "first even") ? xml_get(reference, "w:type") : "default",
                       type))
            return reference;
    return NULL;
}

int margin_add(XmlNode **out, DocumentEditor *editor, XmlNode *section, const char *kind, const char *type) {
    Context *ctx = editor->ctx;
    Part *part;
    Relationship *link;
    XmlNode *old = margin_reference(section, kind, type), *paragraph;
    NEED(*out = xml_new(ctx, *kind == 'h' ? "w:hdr" : "w:ftr"));
    TRY(package_add_xml(&part, &link, editor->main, kind, text_format(ctx, "word/%s#.xml", kind),
                        text_format(ctx, WORD_TYPE("%s"), kind), *out));
    XmlNode *reference = xml_prepend(section, xml_new(ctx, *kind == 'h' ? "w:headerReference" : "w:footerReference"));
    xml_set(ctx, reference, "w:type", type);
    xml_set(ctx, reference, "r:id", link->id);
    TRY(compose_paragraph(&paragraph, editor, *out, kind));
    return old ? node_discard(editor, old) : 0;
}

int margin_root(XmlNode **out, DocumentEditor *editor, const XmlNode *section, const char *kind, const char *type) {
    Part *part;
    TRY(part_target(&part, editor->main, xml_get(margin_reference(section, kind, type), "r:id")));
    return part_xml(out, part);
}

bool is_watermark(const XmlNode *run) {
    return text_starts(xml_get(xml_find(run, "v:shape"), "id"), "PowerPlusWaterMarkObject") ||
           text_starts(xml_get(xml_find(run, "v:shape"), "id"), "WordPictureWatermark") ||
           text_starts(xml_get(xml_find(run, "wp:docPr"), "name"), "PowerPlusWaterMarkObject");
}

/* Tabs part a line into left, centre and right, or with one tab into left and right. */
static void set_tab_stops(Context *ctx, XmlNode *paragraph, const Document *document, int64_t width) {
    size_t count = 0;
    EACH_BELOW (tab, paragraph, "w:tab")
        count++;
    if (!count)
        return;
    const XmlNode *inherited = paragraph_property(document, paragraph, "w:pPr/w:tabs");
    XmlNode *stops = property_put(properties_of(ctx, paragraph), xml_new(ctx, "w:tabs"));
    EACH_CHILD (stop, inherited)
        if (word_twips(stop, "w:pos", 0) != width && (count == 1 || word_twips(stop, "w:pos", 0) != width / 2))
            xml_build(ctx, stops, "<w:tab w:val='clear' w:pos='%ld'/>", word_twips(stop, "w:pos", 0));
    if (count > 1)
        xml_build(ctx, stops, "<w:tab w:val='center' w:pos='%ld'/>", width / 2);
    xml_build(ctx, stops, "<w:tab w:val='right' w:pos='%ld'/>", width);
}

int margin_set(DocumentEditor *editor, XmlNode *section, const char *kind, const char *type, const char *markdown,
               const char *align) {
    Context *ctx = editor->ctx;
    XmlNode *root, *holder;
    NodeList old = {0}, watermarks = {0};
    TRY(margin_root(&root, editor, section, kind, type));
    bool is_new = !root;
    if (is_new)
        TRY(margin_add(&root, editor, section, kind, type));
    Composer composer = {.editor = editor,
                         .part = editor_part_of(editor, root),
                         .width = section_width(section),
                         .style = kind,
                         .has_page_codes = true};
    TRY(compose_markdown(&holder, &composer, slice_of(markdown)));
    XmlNode *last = holder->last;
    if (!xml_is(last, "w:p"))
        TRY(compose_paragraph(&last, editor, holder, kind));
    EACH_NAMED (paragraph, holder, "w:p") {
        set_tab_stops(ctx, paragraph, editor->document, composer.width);
        if (align)
            properties_align(editor, properties_of(ctx, paragraph), align);
    }
    EACH_CHILD (block, root)
        TRY(LIST_ADD(ctx, &old, block));
    EACH_BELOW (run, root, "w:r")
        if (is_watermark(run))
            TRY(LIST_ADD(ctx, &watermarks, run));
    track_inserted(editor, xml_append(root, holder), "w:ins");
    xml_unwrap(holder);
    EACH (run, &watermarks)
        xml_append(last, *run);
    EACH (block, &old)
        TRY(is_new ? node_discard(editor, *block) : content_delete(editor, *block));
    return 0;
}
