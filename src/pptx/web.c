/* LibreOffice's web page of a deck has only its text and tables, and a bullet for every number. */
#include "pptx/text/text.h"
#include "pptx/thin.h"

static int type_numbers(Context *ctx, const XmlNode *shape, Lineage lineage) {
    Leads leads = {.lineage = lineage, .shape = shape, .counter.ctx = ctx};
    EACH_NAMED (paragraph, xml_child(shape, "p:txBody"), "a:p") {
        BUFFER(lead, ctx);
        XmlNode *first = xml_child(paragraph, "a:r");
        if (!first)
            continue;
        TRY(text_add_lead(&lead, &leads, paragraph));
        if (leads.scheme)
            xml_insert_before(first, xml_build(ctx, NULL, "<a:r><a:t>%s </a:t></a:r>",
                                               slice_copy(ctx, slice_trim(buffer_slice(&lead)))));
    }
    return 0;
}

int deck_prepare_web_page(Undrawn *out, Deck *deck, const bool *wanted) {
    *out = (Undrawn){0};
    EACH (slide, &deck->slides) {
        XmlNode *root;
        Lineage lineage;
        if (!slide->part || !wanted[slide - deck->slides.items])
            continue;
        TRY(part_xml(&root, slide->part));
        TRY(slide_lineage(&lineage, slide->part));
        EACH_BELOW (node, root, NULL) {
            if (xml_ancestor(node, "mc:Fallback"))
                continue;
            out->charts += xml_is_any(node, "c:chart cx:chart");
            out->pictures += xml_is(node, "p:pic");
            if (xml_is(node, "p:sp"))
                TRY(type_numbers(deck->ctx, node, lineage));
        }
    }
    return context_check(deck->ctx);
}
