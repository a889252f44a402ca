/* Leading a walk through a deck. */
#include "text/walk.h"
#include "pptx/deck.h"

int slide_walk(Walk *walk, Part *slide) {
    TRY(walk_part(walk, slide));
    return walk_related(walk, slide, "notesSlide comments");
}

int deck_walk_design(Walk *walk, Deck *deck) {
    PartList layouts;
    TRY(deck_layouts(&layouts, deck));
    EACH (layout, &layouts) {
        TRY(walk_part(walk, *layout));
        TRY(walk_related(walk, *layout, "slideMaster"));
    }
    return 0;
}

int deck_walk_names(Walk *walk, Package *package) {
    XmlNode *root;
    TRY(part_xml(&root, package->main));
    TRY(walk_tree(walk, package->main, xml_child(root, "p:custShowLst")));
    return walk_tree(walk, package->main, xml_find(root, "p14:sectionLst"));
}

int deck_walk_beyond_slides(Walk *walk, Deck *deck, Package *package) {
    TRY(deck_walk_design(walk, deck));
    TRY(deck_walk_names(walk, package));
    return walk_properties(walk, package);
}
