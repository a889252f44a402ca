/* LibreOffice's web page of a deck has a bullet for every number. */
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

int deck_type_numbers(Deck *deck, const bool *wanted) {
    EACH (slide, &deck->slides) {
        XmlNode *root;
        Lineage lineage;
        if (!slide->part || !wanted[slide - deck->slides.items])
            continue;
        TRY(part_xml(&root, slide->part));
        TRY(slide_lineage(&lineage, slide->part));
        EACH_BELOW (shape, root, "p:sp")
            if (!xml_ancestor(shape, "mc:Fallback"))
                TRY(type_numbers(deck->ctx, shape, lineage));
    }
    return context_check(deck->ctx);
}
