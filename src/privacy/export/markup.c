/* Text and web pages have no tracked changes or comments, so when those are asked for they are spelled out. */
#include "docx/core/editor.h"
#include "privacy/privacy.h"

static void mark_runs(Context *ctx, XmlNode *change, bool is_deletion, bool uses_looks) {
    EACH_BELOW (node, change, NULL) {
        if (xml_is(node, "w:delText"))
            xml_rename(node, "w:t");
        else if (xml_is(node, "w:delInstrText"))
            xml_rename(node, "w:instrText");
        if (!xml_is(node, "w:r") || !uses_looks)
            continue;
        XmlNode *look = properties_of(ctx, node);
        property_set_value(ctx, look, is_deletion ? "w:strike" : "w:u", is_deletion ? NULL : "single");
        property_set_value(ctx, look, "w:color", is_deletion ? "C00000" : "0050B0");
    }
    if (!uses_looks) {
        xml_prepend(change, run_add(ctx, change, NULL, is_deletion ? "{--" : "{++"));
        run_add(ctx, change, NULL, is_deletion ? "--}" : "++}");
    }
    xml_unwrap(change);
}

static void spell_comment(Context *ctx, XmlNode *reference, const XmlNode *comments) {
    const XmlNode *comment = xml_child_with(comments, "w:comment", "w:id", xml_get(reference, "w:id"));
    BUFFER(text, ctx);
    buffer_format(&text, "{>>%s:", text_or(xml_get(comment, "w:author"), ""));
    EACH_BELOW (node, comment, NULL)
        buffer_add(&text, xml_is(node, "w:p") ? " " : xml_text(xml_is(node, "w:t") ? node : NULL));
    buffer_add(&text, "<<}");
    xml_insert_after(reference->parent, run_add(ctx, reference->parent, NULL, buffer_text(&text)));
}

int privacy_spell_markup(Package *package, bool uses_looks) {
    Context *ctx = package->ctx;
    Document *document;
    PartList stories;
    XmlNode *comments, *root;
    TRY(document_open(&document, package));
    TRY(document_stories(&stories, document));
    TRY(part_related_xml(&comments, package->main, "comments"));
    EACH (story, &stories) {
        NodeList marks = {0};
        TRY(part_xml(&root, *story));
        EACH_BELOW (node, root == comments ? NULL : root, NULL)
            if (xml_is_any(node, "w:ins w:del w:moveFrom w:moveTo w:cellDel w:commentReference"))
                TRY(LIST_ADD(ctx, &marks, node));
        EACH (mark, &marks) {
            if (xml_is(*mark, "w:commentReference"))
                spell_comment(ctx, *mark, comments);
            else if (xml_find(*mark, "w:r"))
                mark_runs(ctx, *mark, xml_is_any(*mark, "w:del w:moveFrom"), uses_looks);
            else /* Of a paragraph, a row or a cell, which stays so that its words are seen. */
                xml_remove(*mark);
        }
    }
    return context_check(ctx);
}
