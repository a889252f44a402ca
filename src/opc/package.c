/* Parts and their content types. */
#include "base/file.h"
#include "base/resource.h"
#include "opc/internal.h"

static const char types_name[] = "[Content_Types].xml";

static int hex_value(char c) {
    return is_digit(c) ? c - '0' : to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

static const char *key_of(Context *ctx, const char *name) {
    char *key = (char *)text_copy(ctx, name + strspn(name, "/\\")), *to = key;
    if (!*key)
        return key;
    for (const char *from = key; *from; from++) {
        char c = *from;
        if (c == '%' && hex_value(from[1]) > 0 && hex_value(from[2]) >= 0) {
            c = (char)(hex_value(from[1]) * 16 + hex_value(from[2]));
            from += 2;
        }
        *to++ = c == '\\' ? '/' : to_lower(c);
    }
    *to = 0;
    return key;
}

Package *package_new(Context *ctx) {
    Package *package = NEW(ctx, Package);
    Part *root = NEW(ctx, Part);
    if (!package || !root)
        return NULL;
    *root = (Part){.package = package, .name = "", .entry = -1};
    *package = (Package){.ctx = ctx, .root = root};
    return package;
}

Part *package_find(Package *package, const char *name) {
    Part *part = map_get(&package->parts_by_key, key_of(package->ctx, name));
    return part && !part->removed ? part : NULL;
}

int package_register(Part **out, Package *package, const char *name, int64_t entry) {
    Context *ctx = package->ctx;
    if (package_find(package, name))
        return FAIL(ctx, QUIRE_CORRUPT, DAMAGED_HINT, "the package has two entries named %s", name);
    if (package->parts.count >= ctx->call->limits->package_entries)
        return FAIL_LIMIT(ctx, package_entries, "the number of entries in the package");
    NEED(*out = NEW(ctx, Part));
    **out = (Part){.package = package, .name = text_copy(ctx, name), .entry = entry};
    TRY(LIST_ADD(ctx, &package->parts, *out));
    return map_put(ctx, &package->parts_by_key, key_of(ctx, name), *out);
}

int package_load(Package *package) {
    Context *ctx = package->ctx;
    TRY(part_xml(&package->types, package_find(package, types_name)));
    if (!package->types)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT,
                    "Give an xlsx, docx or pptx file. If this archive holds one, unpack it first.",
                    "the file is a zip archive, but not an Office package: it has no %s", types_name);
    EACH_NAMED (node, package->types, "ct:Override")
        TRY(map_put(ctx, &package->overrides, key_of(ctx, text_or(xml_get(node, "PartName"), "")), node));
    TRY(part_load_relationships(package->root));
    EACH (link, &package->root->relationships) {
        if (!package->main && text_equal((*link)->kind, "officeDocument")) {
            package->main = (*link)->part;
            package->strict = text_starts(xml_get((*link)->node, "Type"), "http://purl.oclc.org/");
        }
    }
    return package->main ? 0 : FAIL(ctx, QUIRE_CORRUPT, DAMAGED_HINT, "the package has no main document");
}

int package_from_resources(Package **out, Context *ctx, const char *folder) {
    NEED(*out = package_new(ctx));
    TextList names = resource_names(ctx, folder);
    EACH (resource, &names) {
        /* Brackets and a leading dot are awkward in a source tree, so these two have other names there. */
        const char *name = *resource + strlen(folder);
        name = text_equal(name, "Content_Types.xml")    ? types_name
               : text_equal(name, "_rels/package.rels") ? "_rels/.rels"
                                                        : name;
        Part *part;
        TRY(package_register(&part, *out, name, -1));
        TRY(part_set_xml(part, xml_resource(ctx, *resource)));
    }
    return package_load(*out);
}

static const char *default_type(Part *part) {
    const char *extension = path_extension(part->package->ctx, part->name);
    EACH_NAMED (node, part->package->types, "ct:Default")
        if (text_equal_caseless(xml_get(node, "Extension"), extension))
            return xml_get(node, "ContentType");
    return NULL;
}

const char *part_content_type(Part *part) {
    const XmlNode *override = map_get(&part->package->overrides, key_of(part->package->ctx, part->name));
    return text_or(override ? xml_get(override, "ContentType") : default_type(part), "");
}

int part_set_content_type(Part *part, const char *content_type) {
    Package *package = part->package;
    Context *ctx = package->ctx;
    const char *key = key_of(ctx, part->name);
    if (text_equal(part_content_type(part), content_type))
        return 0;
    XmlNode *node = map_get(&package->overrides, key);
    if (!node && !default_type(part) && text_starts(content_type, "image/")) {
        node = xml_prepend(package->types, xml_new(ctx, "ct:Default"));
        xml_set(ctx, node, "Extension", path_extension(ctx, part->name));
    } else if (!node) {
        node = xml_add(ctx, package->types, "ct:Override");
        xml_set(ctx, node, "PartName", text_format(ctx, "/%s", part->name));
        TRY(map_put(ctx, &package->overrides, key, node));
    }
    xml_set(ctx, node, "ContentType", content_type);
    return 0;
}

/* R's openxlsx gives every sheet a relationship to a drawing, which it writes only if there is one. */
static int note_missing(Package *package) {
    TextList names = {0};
    if (package->knows_missing)
        return 0;
    TRY(package_missing_targets(&names, package));
    EACH (name, &names)
        TRY(map_put(package->ctx, &package->missing_by_key, key_of(package->ctx, *name), package));
    package->knows_missing = true;
    return 0;
}

/* The name of a removed or missing part is not used, so that nothing left pointing at it finds a stranger. */
static const char *free_name(Package *package, const char *pattern) {
    Context *ctx = package->ctx;
    const char *mark = strchr(pattern, '#');
    if (!mark)
        return pattern;
    unsigned *number = map_get(&package->next_numbers, pattern);
    if (!number && ((number = NEW(ctx, unsigned)) == NULL ||
                    map_put(ctx, &package->next_numbers, text_copy(ctx, pattern), number)))
        return "";
    const char *name;
    do
        name = text_format(ctx, "%.*s%u%s", (int)(mark - pattern), pattern, ++*number, mark + 1);
    while (map_get(&package->parts_by_key, key_of(ctx, name)) || map_get(&package->missing_by_key, key_of(ctx, name)));
    return name;
}

int package_add(Part **out, Package *package, const char *name, const char *content_type) {
    const char *dot = strrchr(name, '.');
    if (dot && package_find(package, name)) /* Some stray entry has the usual name. */
        name = text_format(package->ctx, "%.*s#%s", (int)(dot - name), name, dot);
    if (strchr(name, '#'))
        TRY(note_missing(package));
    TRY(package_register(out, package, free_name(package, name), -1));
    return part_set_content_type(*out, content_type);
}

int package_add_xml(Part **out, Relationship **link, Part *from, const char *kind, const char *name,
                    const char *content_type, XmlNode *root) {
    Relationship *unused;
    TRY(package_add(out, from->package, name, content_type));
    TRY(part_set_xml(*out, root));
    return part_link(link ? link : &unused, from, kind, *out);
}

int part_remove(Part *part) {
    if (!part || part->removed)
        return 0;
    Package *package = part->package;
    const char *key = key_of(package->ctx, part->name);
    part->removed = true;
    xml_remove(map_get(&package->overrides, key));
    TRY(map_put(package->ctx, &package->overrides, key, NULL));
    return part_remove(package_find(package, relationships_part_name(part)));
}
