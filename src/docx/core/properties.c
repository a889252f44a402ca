/* Elements that hold properties, whose children stand in an order that the schema fixes. */
#include "docx/core/editor.h"
#include "opc/child_order.h"

/* Settings that the schema does not know come after those that it does. */
static XmlNode *place(XmlNode *properties, XmlNode *child) {
    if (!child || !xml_is(properties, "w:settings"))
        return xml_place(properties, child);
    const ChildOrder *order = child_order_of("w:settings");
    int rank = child_rank(order, child->name);
    EACH_CHILD (other, properties)
        if (child_rank(order, other->name) < 0 || child_rank(order, other->name) > rank)
            return xml_insert_before(other, child);
    return xml_append(properties, child);
}

XmlNode *properties_of(Context *ctx, XmlNode *owner) {
    static const char *const names[] = {"w:rPr", "w:pPr", "w:tcPr", "w:trPr", "w:tblPr"};
    if (!owner)
        return NULL;
    const char *name = names[MAX(text_index(owner->name, "w:r w:p w:tc w:tr w:tbl"), 0)];
    XmlNode *found = xml_child(owner, name), *exceptions = xml_is(owner, "w:tr") ? xml_child(owner, "w:tblPrEx") : NULL;
    return found        ? found
           : exceptions ? xml_insert_after(exceptions, xml_new(ctx, name))
                        : xml_prepend(owner, xml_new(ctx, name));
}

XmlNode *property_ensure(Context *ctx, XmlNode *properties, const char *name) {
    XmlNode *found = xml_child(properties, name);
    return found ? found : place(properties, xml_new(ctx, name));
}

XmlNode *property_put(XmlNode *properties, XmlNode *child) {
    if (child)
        xml_remove_children(properties, child->name);
    return place(properties, child);
}

XmlNode *property_set_value(Context *ctx, XmlNode *properties, const char *name, const char *value) {
    XmlNode *child = property_put(properties, xml_new(ctx, name));
    xml_set(ctx, child, "w:val", value);
    return child;
}

XmlNode *properties_copy(Context *ctx, const XmlNode *properties) {
    XmlNode *copy = xml_copy_empty(ctx, properties);
    EACH_CHILD (child, properties) {
        if (xml_is_any(child, "w:rPr w:numPr"))
            xml_append(copy, properties_copy(ctx, child));
        else if (!text_ends(child->name, "Change") &&
                 !xml_is_any(child, "w:ins w:del w:moveFrom w:moveTo w:sectPr w:cellIns w:cellDel w:cellMerge"))
            xml_append(copy, xml_copy(ctx, child));
    }
    return xml_child(copy, NULL) ? copy : NULL;
}

void properties_prune(XmlNode *properties) {
    if (!xml_child(properties, NULL) && xml_is_any(properties, "w:rPr w:pPr w:trPr w:tcPr"))
        xml_remove(properties);
}

int paragraph_set_style(DocumentEditor *editor, XmlNode *paragraph, const char *name) {
    const char *id;
    TRY(document_style_id(&id, editor->document, name));
    property_set_value(editor->ctx, properties_of(editor->ctx, paragraph), "w:pStyle", id);
    return 0;
}

int run_set_style(DocumentEditor *editor, XmlNode *run, const char *name) {
    const char *id;
    TRY(document_style_id(&id, editor->document, name));
    property_set_value(editor->ctx, properties_of(editor->ctx, run), "w:rStyle", id);
    return 0;
}
