/* LibreOffice's web page of a deck is an outline. It has a bullet for every number, and nothing of the design. */
#include "base/map.h"
#include "pptx/ground.h"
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

static int count_once(size_t *count, Map *seen, Context *ctx, const XmlNode *node) {
    const char *key = text_format(ctx, "%p", (const void *)node);
    if (map_get(seen, key))
        return 0;
    ++*count;
    return map_put(ctx, seen, key, key);
}

int deck_count_unlisted(Unlisted *out, Deck *deck) {
    SCRATCH(scratch, deck->ctx);
    Map seen = {0};
    *out = (Unlisted){0};
    EACH (slide, &deck->slides) {
        XmlNode *root;
        Styling styling;
        NodeList artwork;
        if (!slide->part)
            continue;
        TRY(part_xml(&root, slide->part));
        TRY(slide_styling(&styling, deck, slide->part));
        const XmlNode *picture = ground_picture(&styling, root);
        if (picture)
            TRY(count_once(&out->backgrounds, &seen, &scratch, picture));
        TRY(ground_artwork(&artwork, &scratch, styling.lineage, root));
        EACH (shape, &artwork)
            if (shape_has_text(*shape) || xml_find(*shape, "a:blip") || xml_is(*shape, "p:graphicFrame"))
                TRY(count_once(&out->artwork, &seen, &scratch, *shape));
        EACH_CHILD (control, xml_at(root, "p:cSld/p:controls"))
            out->controls++;
    }
    return 0;
}
