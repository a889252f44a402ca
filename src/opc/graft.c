/* The one copier of parts and nodes between packages. */
#include "opc/graft.h"

#include "opc/old_charts.h"

#include "opc/internal.h"

#define SHARED_KINDS "image media video audio hdphoto"

/* Appends XML, or a relationship's type, with the namespaces of Strict or of Transitional in place of the other's. */
static void add_translated(Buffer *out, Slice text, bool strict) {
    static const char *const stems[][2] = {
        {"http://schemas.openxmlformats.org/drawingml/2006/", "http://purl.oclc.org/ooxml/drawingml/"},
        {"http://schemas.openxmlformats.org/presentationml/2006/", "http://purl.oclc.org/ooxml/presentationml/"},
        {"http://schemas.openxmlformats.org/spreadsheetml/2006/", "http://purl.oclc.org/ooxml/spreadsheetml/"},
        {"http://schemas.openxmlformats.org/wordprocessingml/2006/", "http://purl.oclc.org/ooxml/wordprocessingml/"},
        {"http://schemas.openxmlformats.org/officeDocument/2006/", "http://purl.oclc.org/ooxml/officeDocument/"}};
    for (size_t at = 0; at < text.size; at++) {
        bool starts_value = !at || (at > 1 && text.data[at - 2] == '=');
        for (size_t index = 0; index < COUNT(stems) && starts_value; index++) {
            if (slice_starts(slice_from(text, at), stems[index][!strict])) {
                buffer_add(out, stems[index][strict]);
                at += strlen(stems[index][!strict]);
            }
        }
        buffer_append(out, (Slice){text.data + at, at < text.size});
    }
}

static const char *type_of(const Graft *graft, const Relationship *link) {
    BUFFER(type, graft->to->ctx);
    add_translated(&type, slice_of(text_or(xml_get(link->node, "Type"), link->kind)), graft->to->strict);
    return buffer_keep(&type, graft->to->ctx);
}

/* "xl/charts/chart12.xml" gives "xl/charts/chart#.xml". */
static const char *name_pattern(Context *ctx, const char *name) {
    BUFFER(pattern, ctx);
    const char *dot = strrchr(text_after_last(name, '/'), '.'), *end = dot ? dot : name + strlen(name);
    while (end > name && is_digit(end[-1]))
        end--;
    for (const char *at = name; at < end; at++)
        if (*at != '#')
            buffer_put(&pattern, *at == '\\' ? '/' : *at);
    buffer_format(&pattern, "#%s", text_or(dot, ".bin"));
    return buffer_keep(&pattern, ctx);
}

Part *graft_counterpart(const Graft *graft, const Part *original) {
    return original ? map_get(&graft->counterparts, original->name) : NULL;
}

int graft_equate(Graft *graft, const Part *original, Part *counterpart) {
    return map_put(graft->to->ctx, &graft->counterparts, original->name, counterpart);
}

int graft_part(Part **out, Graft *graft, Part *original) {
    Context *ctx = graft->to->ctx;
    BUFFER(bytes, ctx);
    BUFFER(translated, ctx);
    *out = graft_counterpart(graft, original);
    if (*out)
        return 0;
    const char *type = part_content_type(original);
    TRY(package_add(out, graft->to, name_pattern(ctx, original->name), *type ? type : "application/octet-stream"));
    TRY(part_read(&bytes, original));
    if (graft->to->strict != graft->from->strict && text_ends(type, "xml") && !text_starts(type, "image/"))
        add_translated(&translated, buffer_slice(&bytes), graft->to->strict);
    TRY(part_set_bytes(*out, buffer_slice(translated.size ? &translated : &bytes)));
    if (graft->from != graft->to)
        TRY(old_chart_spell_out(*out, graft->from));
    TRY(graft_equate(graft, original, *out));
    return LIST_ADD(ctx, &graft->originals, original);
}

/* What the copy of a relationship to a part leads to; NULL if it has to go. */
static int follow(Part **out, Graft *graft, const Relationship *link) {
    Route route = {0};
    *out = graft_counterpart(graft, link->part);
    if (*out || !link->part || link->part->removed)
        return 0;
    if (graft->route)
        TRY(graft->route(&route, graft, link));
    if (route.is_dropped)
        return 0;
    *out = route.target;
    if (!*out && link->part == graft->from->main)
        *out = graft->to->main;
    if (!*out && graft->from == graft->to && text_in(link->kind, SHARED_KINDS))
        *out = link->part;
    return *out ? 0 : graft_part(out, graft, link->part);
}

static int copy_relationships(Graft *graft, Part *original) {
    Context *ctx = graft->to->ctx;
    Part *copy = graft_counterpart(graft, original), *holder, *target;
    TRY(part_load_relationships(original));
    if (!original->relationships.count)
        return 0;
    TRY(package_add(&holder, graft->to, relationships_part_name(copy),
                    "application/vnd.openxmlformats-package.relationships+xml"));
    XmlNode *root = xml_resource(ctx, "opc/relationships.xml");
    EACH (link, &original->relationships)
        xml_set(ctx, xml_append(root, xml_copy(ctx, (*link)->node)), "Type", type_of(graft, *link));
    TRY(part_set_xml(holder, root));
    TRY(part_load_relationships(copy));
    for (size_t index = MIN(copy->relationships.count, original->relationships.count); index--;) {
        const Relationship *link = original->relationships.items[index];
        Relationship *own = copy->relationships.items[index];
        /* One that led nowhere stays as it was, unless its target now names a stranger. */
        if (link->external || (!link->part && !own->part))
            continue;
        own->part = NULL;
        TRY(follow(&target, graft, link));
        if (target)
            part_relink(copy, own, target);
        else if (graft->drop)
            TRY(graft->drop(copy, own));
        else
            part_unlink(copy, own);
    }
    return 0;
}

int graft_finish(Graft *graft) {
    while (graft->linked < graft->originals.count) {
        TRY(context_check(graft->to->ctx));
        TRY(copy_relationships(graft, graft->originals.items[graft->linked++]));
    }
    return 0;
}

static int relink(const char **id, Graft *graft, Part *from, Part *to);

/* A diagram's data names its drawing by a relationship of the part that shows the diagram. */
static int relink_drawing(Graft *graft, Part *data, Part *from, Part *to) {
    XmlNode *root;
    TRY(part_xml(&root, data));
    EACH_BELOW (extension, root, "dsp:dataModelExt") {
        const char *id = xml_get(extension, "relId");
        Relationship *link;
        TRY(part_relationship(&link, from, id));
        if (!link || !text_equal(link->kind, "diagramDrawing"))
            continue;
        TRY(relink(&id, graft, from, to));
        xml_set(graft->to->ctx, extension, "relId", id);
    }
    return 0;
}

/* Gives NULL for a relationship that leads nowhere. */
static int relink(const char **id, Graft *graft, Part *from, Part *to) {
    Relationship *old, *made = NULL;
    Part *target = NULL;
    TRY(part_relationship(&old, from, *id));
    bool is_first_use = old && !graft_counterpart(graft, old->part);
    if (old && old->external)
        TRY(part_link_external(&made, to, type_of(graft, old), old->target));
    else if (old)
        TRY(follow(&target, graft, old));
    if (target)
        TRY(part_link(&made, to, type_of(graft, old), target));
    *id = made ? made->id : NULL;
    return target && is_first_use && text_equal(old->kind, "diagramData") ? relink_drawing(graft, target, from, to) : 0;
}

bool is_relationship_attribute(const XmlAttribute *attribute) {
    return text_starts(attribute->name, "r:") || xml_names_equal(attribute->name, "o:relid");
}

void xml_allow_extension(Context *ctx, XmlNode *root, const char *prefix, const char *uri) {
    const char *ignorable = xml_get(root, "mc:Ignorable"), *bound = xml_get(root, text_format(ctx, "xmlns:%s", prefix));
    if (bound && !text_equal(bound, uri)) /* Beta versions of Word gave the usual prefixes to other namespaces. */
        prefix = text_format(ctx, "%sx", prefix);
    xml_set(ctx, root, text_format(ctx, "xmlns:%s", prefix), uri);
    if (!text_in(prefix, ignorable))
        xml_set(ctx, root, "mc:Ignorable",
                text_is_empty(ignorable) ? prefix : text_format(ctx, "%s %s", ignorable, prefix));
}

/* What the roots on the two sides have to do with a node's namespaces. */
typedef struct Roots {
    Context *ctx;
    XmlNode *from, *to;
    const char *ignorable; /* The prefixes that the old root lets readers ignore. */
    const char *allowed;   /* The namespace that was last declared on the new one. */
} Roots;

static void carry_ignorable(Roots *roots, const XmlSpelling *spelling) {
    if (!spelling || text_is_empty(spelling->prefix) || spelling->uri == roots->allowed ||
        !text_in(spelling->prefix, roots->ignorable))
        return;
    roots->allowed = spelling->uri;
    xml_allow_extension(roots->ctx, roots->to, spelling->prefix, spelling->uri);
}

/* mc:Choice names namespaces by their prefixes, which only the old root may have declared. */
static void carry_required(const Roots *roots, XmlNode *choice) {
    Slice rest = slice_of(xml_get(choice, "Requires")), prefix;
    while (slice_split(&prefix, &rest, ' ')) {
        const char *name = text_format(roots->ctx, "xmlns:%.*s", SLICE_ARGS(prefix)), *uri = xml_get(roots->from, name);
        if (uri && !xml_get(choice, name) && !text_equal(xml_get(roots->to, name), uri))
            xml_set(roots->ctx, choice, name, uri);
    }
}

/* The other package may be Strict and this one not. The writer knows how to go the other way. */
static void respell(Context *ctx, XmlNode *node) {
    if (node->spelling && node->spelling->known)
        xml_rename(node, node->name);
    for (XmlAttribute *item = node->attributes; item; item = item->next) {
        bool is_uri = text_starts(item->name, "xmlns") || xml_is(node, "a:graphicData");
        if (is_uri && namespace_by_uri(item->value))
            xml_set(ctx, node, item->name, namespace_by_uri(item->value)->transitional);
        if (item->spelling && item->spelling->known)
            item->spelling = NULL;
    }
}

int graft_nodes(Graft *graft, XmlNode *top, Part *from, Part *to) {
    Roots roots = {.ctx = graft->to->ctx};
    TRY(part_xml(&roots.from, from));
    TRY(part_xml(&roots.to, to));
    roots.ignorable = xml_get(roots.from, "mc:Ignorable");
    for (XmlNode *node = xml_is_element(top) ? top : NULL; node; node = xml_find_next(node, top, NULL)) {
        carry_ignorable(&roots, node->spelling);
        if (xml_is(node, "mc:Choice"))
            carry_required(&roots, node);
        for (const XmlAttribute *item = node->attributes, *next; item; item = next) {
            const char *id = item->value;
            next = item->next;
            carry_ignorable(&roots, item->spelling);
            if (!*id || !is_relationship_attribute(item))
                continue;
            TRY(relink(&id, graft, from, to));
            xml_set(roots.ctx, node, item->name, id);
        }
        if (graft->from->strict && !graft->to->strict)
            respell(roots.ctx, node);
    }
    return graft_finish(graft);
}
