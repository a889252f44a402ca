/* What a file records of the machines, servers and people that it has met. */
#include "privacy/scrub/scrub.h"

static const struct {
    const char *kinds, *what;
} records[] = {
    {"printerSettings", "printer_settings"},
    {"customXml customProperty tags", "custom_xml"},
    {"webextensiontaskpanes", "add_ins"},
};

static const struct {
    const char *element, *attributes;
} signatures[] = {
    {"x:pivotCacheDefinition", "refreshedBy refreshedDate refreshedDateIso"},
    {"x:scenario", "user comment"},
    {"x:fileSharing", "userName"},
    {"x:protectedRange", "securityDescriptor"},
};

/* A control that is bound to what goes would be emptied by Word. It keeps its text. */
static bool is_idle_binding(const XmlNode *node) {
    const char *path = text_or(xml_get(node, "w:xpath"), "");
    return xml_is_any(node, "w:dataBinding w15:dataBinding") &&
           !(strstr(path, "coreProperties") && (strstr(path, ":title") || strstr(path, ":subject")));
}

/* A deleted connection keeps its id, for the tables that came by it, and nothing else (ISO 29500-1, 18.13.1). */
static bool delete_connection(Context *ctx, XmlNode *connection) {
    if (xml_boolean(connection, "deleted", false) && !xml_child(connection, NULL))
        return false;
    for (const XmlAttribute *item = connection->attributes; item; item = item->next)
        if (!text_in(item->name, "id type refreshedVersion minRefreshableVersion"))
            xml_set(ctx, connection, item->name, NULL);
    xml_set(ctx, connection, "name", text_format(ctx, "Connection%s", text_or(xml_get(connection, "id"), "")));
    xml_set(ctx, connection, "deleted", "1");
    xml_remove_children(connection, NULL);
    return true;
}

static void scrub_node(Context *ctx, XmlNode *node, Json *change) {
    for (size_t index = 0; index < COUNT(signatures); index++)
        for (const XmlAttribute *item = node->attributes; item && xml_is(node, signatures[index].element);
             item = item->next)
            if (text_in(item->name, signatures[index].attributes))
                xml_set(ctx, node, item->name, NULL);
    if (xml_is(node, "x:connection"))
        scrub_report(ctx, change, "connections", delete_connection(ctx, node));
    if (xml_is(node, "x:queryTable"))
        xml_set(ctx, node, "refreshOnLoad", NULL);
    /* A shared workbook names each view after its user. */
    if (xml_is(node, "x:customWorkbookView") && xml_boolean(node, "personalView", false))
        xml_set(ctx, node, "name", text_format(ctx, "View %s", text_or(xml_get(node, "guid"), "")));
    EACH_CHILD (child, node)
        if (is_idle_binding(child) || xml_is_any(child, "xr:revisionPtr x:webPublishItems x:webPublishObjects"))
            xml_remove(child);
}

static bool cites_sources(const Contents *contents) {
    EACH (tree, &contents->trees)
        if (xml_find(tree->root, "w:citation") || xml_find(tree->root, "w:bibliography"))
            return true;
    return false;
}

/* Citations are made of the list of sources, and a deck's ink is custom XML by its kind of relationship alone. */
static bool is_content(const Relationship *link, bool keeps_sources) {
    const XmlNode *root = link->part ? link->part->root : NULL;
    return root && (text_equal(xml_local(root), "ink") || (keeps_sources && text_equal(xml_local(root), "Sources")));
}

static int drop_records(Part *part, XmlNode *root, bool keeps_sources, Json *change) {
    TRY(part_load_relationships(part));
    for (size_t at = part->relationships.count; at--;) {
        Relationship *link = part->relationships.items[at];
        for (size_t index = 0; index < COUNT(records) && !is_content(link, keeps_sources); index++) {
            if (!text_in(link->kind, records[index].kinds))
                continue;
            TRY(part_drop_link(part, root, link));
            scrub_report(part->package->ctx, change, records[index].what, 1);
        }
    }
    return 0;
}

int scrub_traces(Contents *contents, Json *change) {
    bool keeps_sources = cites_sources(contents);
    workbook_forget_folder(contents->package->main->root);
    TRY(drop_records(contents->package->root, NULL, keeps_sources, change));
    EACH (tree, &contents->trees) {
        TRY(drop_records(tree->part, tree->root, keeps_sources, change));
        for (XmlNode *node = tree->root; node; node = xml_find_next(node, tree->root, NULL))
            scrub_node(contents->ctx, node, change);
    }
    return 0;
}
