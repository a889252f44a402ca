/* quire's elements in extension lists. An entry holds one element, so each name has a URI of its own. */
#include "drawing/extension.h"

XmlNode *extension_find(const XmlNode *list, const char *name) {
    EACH_CHILD (entry, list)
        if (xml_child(entry, name))
            return xml_child(entry, name);
    return NULL;
}

XmlNode *extension_ensure(Context *ctx, XmlNode *list, const char *entry, const char *name) {
    XmlNode *element = extension_find(list, name);
    if (element)
        return element;
    XmlNode *holder = xml_add(ctx, list, entry);
    element = xml_add(ctx, holder, name);
    xml_set(ctx, holder, "uri", text_format(ctx, "urn:quire:%s", text_after_last(name, ':')));
    xml_set_integer(ctx, element, "version", EXTENSION_VERSION);
    return element;
}

void extension_remove(XmlNode *element) {
    for (int depth = 0; element && depth < 3 && (!depth || !xml_child(element, NULL)); depth++) {
        XmlNode *parent = element->parent;
        xml_remove(element);
        element = parent;
    }
}
