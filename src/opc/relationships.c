/* The relationships of a part, and the sweep of parts that none leads to any more. */
#include "base/file.h"
#include "opc/internal.h"

const char *relationships_part_name(Part *part) {
    const char *base = text_after_last(part->name, '/');
    if (strrchr(base, '\\'))
        base = text_after_last(base, '\\');
    return text_format(part->package->ctx, "%.*s_rels/%s.rels", (int)(base - part->name), part->name, base);
}

static const char *target_name(Part *from, const char *target) {
    Context *ctx = from->package->ctx;
    bool absolute = *target == '/' || *target == '\\';
    char *path = (char *)(absolute ? text_copy(ctx, target)
                                   : text_format(ctx, "%s/../%s", *from->name ? from->name : "package", target));
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    BUFFER(name, ctx);
    Slice rest = slice_of(path), piece;
    while (slice_split(&piece, &rest, '/')) {
        if (slice_is(piece, "..")) {
            while (name.size && name.data[--name.size] != '/')
                continue;
        } else if (piece.size && !slice_is(piece, ".")) {
            buffer_put(&name, '/');
            buffer_append(&name, piece);
        }
    }
    return buffer_keep(&name, ctx);
}

int package_missing_targets(TextList *out, Package *package) {
    EACH (part, &package->parts) {
        XmlNode *root;
        TRY(part_xml(&root, package_find(package, relationships_part_name(*part))));
        EACH_NAMED (node, root, "rel:Relationship") {
            if (text_equal_caseless(xml_get(node, "TargetMode"), "External"))
                continue;
            const char *name = target_name(*part, text_or(xml_get(node, "Target"), ""));
            if (!package_find(package, name))
                TRY(LIST_ADD(package->ctx, out, name));
        }
    }
    return 0;
}

static int remember(Relationship **out, Part *part, XmlNode *node) {
    Context *ctx = part->package->ctx;
    Relationship *link = *out = NEW(ctx, Relationship);
    NEED(link);
    *link = (Relationship){.id = text_or(xml_get(node, "Id"), ""),
                           .kind = text_after_last(text_or(xml_get(node, "Type"), ""), '/'),
                           .target = text_or(xml_get(node, "Target"), ""),
                           .external = text_equal_caseless(xml_get(node, "TargetMode"), "External"),
                           .node = node};
    link->part = link->external ? NULL : package_find(part->package, target_name(part, link->target));
    TRY(LIST_ADD(ctx, &part->relationships, link));
    if (link->external && !map_get(&part->relationships_by_url, link->target))
        TRY(map_put(ctx, &part->relationships_by_url, link->target, link));
    if (!map_get(&part->relationships_by_kind, link->kind))
        TRY(map_put(ctx, &part->relationships_by_kind, link->kind, link));
    return map_put(ctx, &part->relationships_by_id, link->id, link);
}

int part_load_relationships(Part *part) {
    if (part->relationships_loaded)
        return 0;
    XmlNode *root;
    TRY(part_xml(&root, package_find(part->package, relationships_part_name(part))));
    part->relationships_loaded = true;
    EACH_NAMED (node, root, "rel:Relationship") {
        Relationship *link;
        TRY(remember(&link, part, node));
    }
    return 0;
}

int part_relationship(Relationship **out, Part *part, const char *id) {
    *out = NULL;
    if (!part || !id)
        return 0;
    TRY(part_load_relationships(part));
    Relationship *link = map_get(&part->relationships_by_id, id);
    *out = link && link->node->parent ? link : NULL;
    return 0;
}

int part_target(Part **out, Part *part, const char *id) {
    Relationship *link;
    *out = NULL;
    TRY(part_relationship(&link, part, id));
    *out = link && link->part && !link->part->removed ? link->part : NULL;
    return 0;
}

static bool leads_to_part(const Relationship *link, const char *kind) {
    return link->node->parent && link->part && !link->part->removed && text_equal(link->kind, kind);
}

int part_related(Part **out, Part *part, const char *kind) {
    *out = NULL;
    if (!part)
        return 0;
    TRY(part_load_relationships(part));
    const Relationship *link = map_get(&part->relationships_by_kind, kind);
    for (size_t index = 0; link && !leads_to_part(link, kind); index++)
        link = index < part->relationships.count ? part->relationships.items[index] : NULL;
    *out = link ? link->part : NULL;
    return 0;
}

int part_related_xml(XmlNode **root, Part *part, const char *kind) {
    Part *related;
    TRY(part_related(&related, part, kind));
    return part_xml(root, related);
}

/* Some archives separate folders with backslashes. */
static char as_slash(char c) {
    return c == '\\' ? '/' : c;
}

static const char *relative_target(Part *from, Part *to) {
    size_t common = 0;
    for (size_t at = 0; from->name[at] && as_slash(from->name[at]) == as_slash(to->name[at]); at++)
        if (as_slash(from->name[at]) == '/')
            common = at + 1;
    BUFFER(target, from->package->ctx);
    for (const char *at = from->name + common; *at; at++)
        if (as_slash(*at) == '/')
            buffer_add(&target, "../");
    for (const char *at = to->name + common; *at; at++)
        buffer_put(&target, as_slash(*at));
    return buffer_keep(&target, from->package->ctx);
}

static int add_relationship(Relationship **out, Part *from, const char *kind, const char *target, bool external) {
    Package *package = from->package;
    Context *ctx = package->ctx;
    const char *name = relationships_part_name(from), *id;
    Part *holder = package_find(package, name);
    if (!holder) {
        TRY(package_add(&holder, package, name, "application/vnd.openxmlformats-package.relationships+xml"));
        TRY(part_set_xml(holder, xml_resource(ctx, "opc/relationships.xml")));
    }
    XmlNode *root;
    TRY(part_xml(&root, holder));
    size_t number = from->relationships_by_id.count;
    do
        id = text_format(ctx, "rId%zu", ++number);
    while (*id && map_get(&from->relationships_by_id, id));
    const char *types = namespace_uri(namespace_by_prefix(slice_of("r")), package->strict);
    XmlNode *node = xml_add(ctx, root, "rel:Relationship");
    NEED(node);
    xml_set(ctx, node, "Id", id);
    xml_set(ctx, node, "Type", strchr(kind, ':') ? kind : text_format(ctx, "%s/%s", types, kind));
    xml_set(ctx, node, "Target", target);
    xml_set(ctx, node, "TargetMode", external ? "External" : NULL);
    return remember(out, from, node);
}

static int link_to(Relationship **out, Part *from, const char *kind, Part *to, const char *url) {
    TRY(part_load_relationships(from));
    *out = to ? NULL : map_get(&from->relationships_by_url, url);
    if (*out && (*out)->node->parent && (*out)->external && text_equal((*out)->kind, text_after_last(kind, '/')))
        return 0;
    bool may_exist = *out || to;
    for (size_t index = 0; may_exist && index < from->relationships.count; index++) {
        *out = from->relationships.items[index];
        if ((to ? (*out)->part == to : (*out)->external && text_equal((*out)->target, url)) &&
            text_equal((*out)->kind, text_after_last(kind, '/')))
            return 0;
    }
    return add_relationship(out, from, kind, to ? relative_target(from, to) : url, !to);
}

int part_link(Relationship **out, Part *from, const char *kind, Part *to) {
    return link_to(out, from, kind, to, NULL);
}

int part_link_external(Relationship **out, Part *from, const char *kind, const char *url) {
    return link_to(out, from, kind, NULL, url);
}

int part_readdress(Part *from, Relationship *relationship, const char *url) {
    Context *ctx = from->package->ctx;
    if (map_get(&from->relationships_by_url, relationship->target) == relationship)
        TRY(map_put(ctx, &from->relationships_by_url, relationship->target, NULL));
    relationship->target = text_copy(ctx, url);
    xml_set(ctx, relationship->node, "Target", url);
    return 0;
}

void part_relink(Part *from, Relationship *relationship, Part *to) {
    if (relationship->part)
        relationship->part->unlinked = true;
    relationship->part = to;
    relationship->target = relative_target(from, to);
    relationship->external = false;
    xml_set(from->package->ctx, relationship->node, "Target", relationship->target);
    xml_set(from->package->ctx, relationship->node, "TargetMode", NULL);
}

/* Its id stays in the map, so that it is never given out again. */
void part_unlink(Part *from, Relationship *relationship) {
    for (size_t index = from->relationships.count; index--;) {
        if (from->relationships.items[index] != relationship)
            continue;
        LIST_REMOVE(&from->relationships, index);
        xml_remove(relationship->node);
        if (relationship->part)
            relationship->part->unlinked = true;
    }
}

int part_unlink_kind(Part *from, const char *kind) {
    TRY(part_load_relationships(from));
    for (size_t index = from->relationships.count; index--;)
        if (text_equal(from->relationships.items[index]->kind, kind))
            part_unlink(from, from->relationships.items[index]);
    return 0;
}

/* Goes through `queue` and all that it leads to but for reachable parts, marking them as such or removing them. */
static int spread(PartList queue, Context *ctx, bool remove) {
    for (size_t index = 0; index < queue.count; index++) {
        Part *part = queue.items[index];
        if (part->reachable || part->removed)
            continue;
        TRY(part_load_relationships(part));
        part->reachable = !remove;
        if (remove)
            TRY(part_remove(part));
        EACH (link, &part->relationships)
            if ((*link)->part)
                TRY(LIST_ADD(ctx, &queue, (*link)->part));
    }
    return 0;
}

int package_sweep(Package *package) {
    SCRATCH(scratch, package->ctx);
    PartList suspects = {0}, roots = {0};
    EACH (part, &package->parts) {
        if ((*part)->unlinked)
            TRY(LIST_ADD(&scratch, &suspects, *part));
        (*part)->unlinked = (*part)->reachable = false;
    }
    if (!suspects.count)
        return 0;
    package->root->reachable = false;
    TRY(LIST_ADD(&scratch, &roots, package->root));
    TRY(spread(roots, &scratch, false));
    return spread(suspects, &scratch, true);
}
