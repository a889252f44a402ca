#include "pptx/deck.h"

#include "base/digest.h"

int deck_open(Deck **out, Package *package) {
    Deck *deck = *out = NEW(package->ctx, Deck);
    NEED(deck);
    *deck = (Deck){.ctx = package->ctx, .package = package};
    TRY(part_xml(&deck->root, package->main));
    if (!xml_is(deck->root, "p:presentation"))
        return FAIL(deck->ctx, QUIRE_CORRUPT, "Open and save the file in PowerPoint to repair it.",
                    "%s is not a presentation", package->main->name);
    EACH_NAMED (entry, xml_child(deck->root, "p:sldIdLst"), "p:sldId") {
        Slide slide = {.entry = entry};
        TRY(part_target(&slide.part, package->main, xml_get(entry, "r:id")));
        TRY(LIST_ADD(deck->ctx, &deck->slides, slide));
    }
    return 0;
}

size_t deck_slide_index(const Deck *deck, const Part *slide) {
    size_t index = 0;
    while (index < deck->slides.count && deck->slides.items[index].part != slide)
        index++;
    return index;
}

int deck_masters(PartList *out, Deck *deck) {
    *out = (PartList){0};
    EACH_NAMED (entry, xml_child(deck->root, "p:sldMasterIdLst"), "p:sldMasterId") {
        Part *master;
        TRY(part_target(&master, deck->package->main, xml_get(entry, "r:id")));
        if (master)
            TRY(LIST_ADD(deck->ctx, out, master));
    }
    return 0;
}

int deck_layouts(PartList *out, Deck *deck) {
    *out = (PartList){0};
    EACH_NAMED (entry, xml_child(deck->root, "p:sldMasterIdLst"), "p:sldMasterId") {
        Part *master, *layout;
        XmlNode *root;
        TRY(part_target(&master, deck->package->main, xml_get(entry, "r:id")));
        TRY(part_xml(&root, master));
        EACH_NAMED (listed, xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId") {
            TRY(part_target(&layout, master, xml_get(listed, "r:id")));
            if (layout)
                TRY(LIST_ADD(deck->ctx, out, layout));
        }
    }
    return 0;
}

int slide_lineage(Lineage *out, Part *slide) {
    Part *layout;
    TRY(part_related(&layout, slide, "slideLayout"));
    TRY(part_xml(&out->layout, layout));
    return part_related_xml(&out->master, layout, "slideMaster");
}

const char *deck_guid(Context *ctx, const char *seed) {
    Digest digest = digest_of(slice_of(seed));
    for (char *digit = digest.hex; *digit; digit++)
        *digit = to_upper(*digit);
    return text_format(ctx, "{%.8s-%.4s-4%.3s-8%.3s-%.12s}", digest.hex, digest.hex + 8, digest.hex + 12,
                       digest.hex + 15, digest.hex + 18);
}
