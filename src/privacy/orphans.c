/* What a file holds and shows nowhere, because nothing refers to it. */
#include "privacy/contents.h"
#include "privacy/privacy.h"

/* Those that a document or a slide names by their ids where it uses them. */
#define CONTENT_LINKS                                                                                    \
    "hyperlink image hdphoto oleObject package chart chartEx control aFChunk diagramData diagramLayout " \
    "diagramQuickStyle diagramColors"

static const struct {
    const char *kind, *entry, *reference;
} remarks[] = {{"footnotes", "w:footnote", "w:footnoteReference"},
               {"endnotes", "w:endnote", "w:endnoteReference"},
               {"comments", "w:comment", "w:commentReference"}};

typedef LIST(PartTree) Stories;

/* The parts whose own text shows. */
static int list_stories(Stories *out, Package *package) {
    PartTree tree = {.part = package->main};
    TRY(part_xml(&tree.root, tree.part));
    TRY(part_load_relationships(tree.part));
    if (xml_is(tree.root, "w:document"))
        TRY(LIST_ADD(package->ctx, out, tree));
    EACH (link, &package->main->relationships) {
        tree.part = (*link)->part;
        if (!tree.part || !text_in((*link)->kind, "header footer footnotes endnotes comments slide") ||
            xml_is(package->main->root, "x:workbook"))
            continue;
        TRY(part_xml(&tree.root, tree.part));
        TRY(LIST_ADD(package->ctx, out, tree));
    }
    return 0;
}

/* A separator has a type, or in older files is named by the settings. */
static bool is_separator(const XmlNode *note) {
    return !text_equal(text_or(xml_get(note, "w:type"), "normal"), "normal") || xml_find(note, "w:separator") ||
           xml_find(note, "w:continuationSeparator");
}

static int drop_remarks(size_t *count, Package *package, const Stories *stories, size_t which) {
    SCRATCH(scratch, package->ctx);
    XmlNode *root, *settings;
    Map used = {0};
    TRY(part_related_xml(&root, package->main, remarks[which].kind));
    TRY(part_related_xml(&settings, package->main, "settings"));
    if (!xml_child(root, remarks[which].entry))
        return 0;
    EACH (story, stories)
        EACH_BELOW (reference, story->root, remarks[which].reference)
            TRY(map_put(&scratch, &used, text_or(xml_get(reference, "w:id"), ""), reference));
    EACH_BELOW (named, settings, remarks[which].entry)
        TRY(map_put(&scratch, &used, text_or(xml_get(named, "w:id"), ""), named));
    EACH_NAMED (entry, root, remarks[which].entry) {
        if (is_separator(entry) || map_get(&used, xml_get(entry, "w:id")))
            continue;
        xml_remove(entry);
        ++*count;
    }
    return 0;
}

static int drop_links(size_t *count, const PartTree *story) {
    SCRATCH(scratch, story->part->package->ctx);
    Part *part = story->part, *diagram;
    Map used = {0};
    TRY(part_load_relationships(part));
    EACH_BELOW (node, story->root, NULL)
        for (const XmlAttribute *item = node->attributes; item; item = item->next)
            if (attribute_names_link(item))
                TRY(map_put(&scratch, &used, item->value, node));
    for (size_t index = part->relationships.count; index--;) {
        Relationship *link = part->relationships.items[index];
        if (!text_in(link->kind, CONTENT_LINKS) || map_get(&used, link->id))
            continue;
        *count += link->external;
        part_unlink(part, link);
    }
    /* It is the diagram's data that names its drawing. */
    TRY(part_related(&diagram, part, "diagramData"));
    return diagram ? 0 : part_unlink_kind(part, "diagramDrawing");
}

static size_t count_parts(const Package *package) {
    size_t count = 0;
    EACH (part, &package->parts)
        count += !(*part)->removed && !part_is_bookkeeping(*part);
    return count;
}

int package_drop_orphans(size_t *count, Package *package) {
    Stories stories = {0};
    TRY(package_sweep(package));
    size_t before = count_parts(package);
    TRY(list_stories(&stories, package));
    for (size_t which = 0; which < COUNT(remarks); which++)
        TRY(drop_remarks(count, package, &stories, which));
    EACH (story, &stories)
        TRY(drop_links(count, story));
    EACH (part, &package->parts)
        (*part)->unlinked = !(*part)->removed && !part_is_bookkeeping(*part);
    TRY(package_sweep(package));
    *count += before - count_parts(package);
    return 0;
}
