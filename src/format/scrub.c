#include "format/scrub.h"

#include "format/properties.h"

bool scrub_wants(const Json *op, const char *what) {
    return json_boolean(op, what, true);
}

static Json *removed_of(Context *ctx, Json *change) {
    Json *removed = json_get(change, "removed");
    return removed ? removed : json_add_object(ctx, change, "removed");
}

void scrub_report(Context *ctx, Json *change, const char *what, size_t count) {
    Json *removed = removed_of(ctx, change);
    if (count)
        json_set(removed, what, json_new_number(ctx, json_number(removed, what, 0) + (double)count));
}

int scrub_related(Json *change, Part *from, const char *kinds, const char *what) {
    Context *ctx = from->package->ctx;
    RelationshipList doomed = {0};
    TRY(part_load_relationships(from));
    EACH (link, &from->relationships)
        if (text_in((*link)->kind, kinds))
            TRY(LIST_ADD(ctx, &doomed, *link));
    EACH (link, &doomed)
        part_unlink(from, *link);
    if (what)
        scrub_report(ctx, change, what, doomed.count);
    return 0;
}

static void remove_properties(Context *ctx, Json *change, XmlNode *root, const char *names) {
    EACH_CHILD (node, root) {
        if (!xml_is_any(node, names))
            continue;
        if (*xml_text(node))
            json_add_string(ctx, json_array_at(ctx, removed_of(ctx, change), "properties"), NULL, xml_local(node));
        xml_remove(node);
    }
}

int scrub_metadata(Edit *edit, Json *change) {
    Context *ctx = edit->ctx;
    Package *package = edit->package;
    XmlNode *root;
    TRY(properties_drop_twins(package));
    TRY(properties_root(&root, package, PROPERTIES_CORE, false));
    remove_properties(ctx, change, root,
                      "dc:creator cp:lastModifiedBy cp:lastPrinted cp:revision dcterms:created dcterms:modified "
                      "dc:description cp:keywords cp:category cp:contentStatus dc:identifier cp:version");
    TRY(properties_root(&root, package, PROPERTIES_EXTENDED, false));
    remove_properties(ctx, change, root, "ep:Company ep:Manager ep:Template ep:TotalTime ep:HyperlinkBase ep:HLinks");
    xml_remove_children(root, "ep:HeadingPairs ep:TitlesOfParts");
    json_cut_list(ctx, removed_of(ctx, change), "properties", 20);
    TRY(properties_root(&root, package, PROPERTIES_CUSTOM, false));
    scrub_report(ctx, change, "custom_properties", xml_count(root, NULL));
    TRY(scrub_related(change, package->root, "custom-properties customProperties", NULL));
    TRY(scrub_related(change, package->root, "classificationlabels", "sensitivity_labels"));
    return scrub_related(change, package->root, "thumbnail", "thumbnails");
}
