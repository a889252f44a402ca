/* Changes a copy of a document so that LibreOffice draws what Word would. */
#include "docx/document.h"

/* In a table that floats, LibreOffice draws a chart as an icon. So that table goes into the flow of the text. */
static int list_floats(NodeList *out, Context *ctx, const XmlNode *root) {
    EACH_BELOW (table, root, "w:tbl")
        if (xml_at(table, "w:tblPr/w:tblpPr") && xml_find(table, "c:chart"))
            TRY(LIST_ADD(ctx, out, xml_at(table, "w:tblPr/w:tblpPr")));
    return 0;
}

int document_prepare_print(bool *changed, Package *package) {
    Document *document;
    PartList stories;
    NodeList unwanted = {0};
    TRY(document_open(&document, package));
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        TRY(hidden_equations(&unwanted, package->ctx, document, root));
        TRY(list_floats(&unwanted, package->ctx, root));
    }
    EACH (node, &unwanted)
        xml_remove(*node);
    *changed = unwanted.count;
    return 0;
}
