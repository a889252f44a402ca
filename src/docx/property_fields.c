#include "docx/property_fields.h"

#include "format/properties.h"

static const struct {
    const char *name, *element;
    PropertyPart part;
} built_in[] = {
    {"Title", "dc:title", PROPERTIES_CORE},          {"Subject", "dc:subject", PROPERTIES_CORE},
    {"Author", "dc:creator", PROPERTIES_CORE},       {"Keywords", "cp:keywords", PROPERTIES_CORE},
    {"Comments", "dc:description", PROPERTIES_CORE}, {"Category", "cp:category", PROPERTIES_CORE},
    {"Company", "ep:Company", PROPERTIES_EXTENDED},  {"Manager", "ep:Manager", PROPERTIES_EXTENDED},
};

int field_property(const XmlNode **out, Package *package, const Field *field) {
    bool is_named = field_is(field, "DOCPROPERTY");
    XmlNode *root;
    *out = NULL;
    for (size_t index = 0; index < COUNT(built_in); index++) {
        if (is_named ? !text_equal_caseless(field_argument(field), built_in[index].name)
                     : !field_is(field, built_in[index].name))
            continue;
        TRY(properties_root(&root, package, built_in[index].part, false));
        *out = xml_child(root, built_in[index].element);
        return 0;
    }
    if (!is_named)
        return 0;
    TRY(properties_root(&root, package, PROPERTIES_CUSTOM, false));
    EACH_NAMED (property, root, "op:property")
        if (text_equal_caseless(xml_get(property, "name"), field_argument(field)))
            *out = xml_child(property, NULL);
    return 0;
}

int field_property_text(const char **out, Package *package, const Field *field) {
    const XmlNode *value;
    *out = NULL;
    TRY(field_property(&value, package, field));
    if (!value || field_switch(field, "\\@") || field_switch(field, "\\#"))
        return 0;
    for (size_t index = 1; index < field->words.count; index++)
        if (text_equal(field->words.items[index - 1], "\\*") &&
            !text_in(text_lower(package->ctx, field->words.items[index]), "mergeformat charformat"))
            return 0;
    if (!text_starts(value->name, "vt:") || xml_is_any(value, "vt:lpwstr vt:i4"))
        *out = text_copy(package->ctx, xml_text(value));
    return 0;
}
