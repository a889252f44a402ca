#include "format/properties.h"

#include "base/number.h"

#include <math.h>

#define OFFICE_TYPE(kind) "application/vnd.openxmlformats-officedocument." kind "+xml"

static const struct {
    const char *kind, *strict_kind, *name, *type, *root;
} parts[] = {
    {"core-properties", "core-properties", "docProps/core.xml",
     "application/vnd.openxmlformats-package.core-properties+xml", "cp:coreProperties"},
    {"extended-properties", "extendedProperties", "docProps/app.xml", OFFICE_TYPE("extended-properties"),
     "ep:Properties"},
    {"custom-properties", "customProperties", "docProps/custom.xml", OFFICE_TYPE("custom-properties"), "op:Properties"},
};

static const struct {
    const char *name, *element;
    PropertyPart part;
} properties[] = {
    {"title", "dc:title", PROPERTIES_CORE},
    {"subject", "dc:subject", PROPERTIES_CORE},
    {"author", "dc:creator", PROPERTIES_CORE},
    {"keywords", "cp:keywords", PROPERTIES_CORE},
    {"description", "dc:description", PROPERTIES_CORE},
    {"category", "cp:category", PROPERTIES_CORE},
    {"status", "cp:contentStatus", PROPERTIES_CORE},
    {"language", "dc:language", PROPERTIES_CORE},
    {"last_modified_by", "cp:lastModifiedBy", PROPERTIES_CORE},
    {"company", "ep:Company", PROPERTIES_EXTENDED},
    {"manager", "ep:Manager", PROPERTIES_EXTENDED},
};

int properties_root(XmlNode **out, Package *package, PropertyPart which, bool make) {
    TRY(part_related_xml(out, package->root, parts[which].kind));
    if (!*out)
        TRY(part_related_xml(out, package->root, parts[which].strict_kind));
    if (*out || !make)
        return 0;
    const char *kind = which == PROPERTIES_CORE
                           ? "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties"
                       : package->strict ? parts[which].strict_kind
                                         : parts[which].kind;
    Part *part;
    NEED(*out = xml_new(package->ctx, parts[which].root));
    return package_add_xml(&part, NULL, package->root, kind, parts[which].name, parts[which].type, *out);
}

int properties_drop_twins(Package *package) {
    Part *shown;
    TRY(part_related(&shown, package->root, "core-properties"));
    for (size_t index = package->root->relationships.count; index--;) {
        Relationship *link = package->root->relationships.items[index];
        if (text_equal(link->kind, "core-properties") && link->part != shown)
            part_unlink(package->root, link);
    }
    return 0;
}

int property_set(Package *package, const char *name, const char *value) {
    for (size_t index = 0; index < COUNT(properties); index++) {
        XmlNode *root;
        if (!text_equal(properties[index].name, name))
            continue;
        TRY(properties_drop_twins(package));
        TRY(properties_root(&root, package, properties[index].part, *value));
        if (*value)
            xml_set_text(package->ctx, xml_ensure(package->ctx, root, properties[index].element), value);
        else
            xml_remove_children(root, properties[index].element);
    }
    return 0;
}

static void write_custom_value(Context *ctx, XmlNode *property, const Json *value) {
    double number = value->valuedouble;
    xml_remove_children(property, NULL);
    if (cJSON_IsNumber(value))
        xml_set_text(ctx,
                     xml_add(ctx, property, number == trunc(number) && fabs(number) <= INT32_MAX ? "vt:i4" : "vt:r8"),
                     number_text(ctx, number));
    else if (cJSON_IsBool(value))
        xml_set_text(ctx, xml_add(ctx, property, "vt:bool"), json_print(ctx, value));
    else
        xml_set_text(ctx, xml_add(ctx, property, "vt:lpwstr"), value->valuestring);
}

static int set_custom(Package *package, const Json *values) {
    Context *ctx = package->ctx;
    XmlNode *root;
    Map by_name = {0};
    TRY(properties_root(&root, package, PROPERTIES_CUSTOM, true));
    EACH_NAMED (property, root, "op:property")
        TRY(map_put(ctx, &by_name, text_lower(ctx, text_or(xml_get(property, "name"), "")), property));
    int64_t id = MIN(xml_greatest(root, "op:property", "pid", 1), INT32_MAX);
    EACH_JSON (value, values) {
        const char *key = text_lower(ctx, value->string);
        XmlNode *property = map_get(&by_name, key);
        if (cJSON_IsNull(value) || text_equal(value->valuestring, "")) {
            xml_remove(property);
            continue;
        }
        if (!property)
            property = xml_build(ctx, root,
                                 "<op:property fmtid='{D5CDD505-2E9C-101B-9397-08002B2CF9AE}' pid='%ld' name='%s'/>",
                                 ++id, value->string);
        TRY(map_put(ctx, &by_name, key, property));
        write_custom_value(ctx, property, value);
    }
    return 0;
}

int properties_set(Edit *edit, const Json *op, Json *change) {
    size_t count = json_count(json_get(op, "custom"));
    if (count)
        TRY(set_custom(edit->package, json_get(op, "custom")));
    EACH_JSON (value, op) {
        if (cJSON_IsString(value))
            TRY(property_set(edit->package, value->string, value->valuestring));
        count += cJSON_IsString(value) ? 1 : 0;
    }
    json_add_count(edit->ctx, change, "set", count);
    return 0;
}

int properties_describe(Json **out, Context *ctx, Package *package) {
    enum { LONGEST = 200, MOST_CUSTOM = 20 };
    Json *all = json_new_object(ctx), *custom = json_new_object(ctx);
    XmlNode *root;
    *out = NULL;
    for (size_t index = 0; index < COUNT(properties); index++) {
        TRY(properties_root(&root, package, properties[index].part, false));
        const char *value = xml_text(xml_child(root, properties[index].element));
        json_add_string(ctx, all, properties[index].name, *value ? text_brief(ctx, value, LONGEST) : NULL);
    }
    TRY(properties_root(&root, package, PROPERTIES_CUSTOM, false));
    EACH_NAMED (property, root, "op:property")
        json_add_string(ctx, custom, text_brief(ctx, text_or(xml_get(property, "name"), ""), LONGEST),
                        text_brief(ctx, xml_text(xml_child(property, NULL)), LONGEST));
    if (json_first(custom))
        json_add(all, "custom", custom);
    json_cut_list(ctx, all, "custom", MOST_CUSTOM);
    *out = json_first(all) ? all : NULL;
    return 0;
}
