/* Keeps the custom XML of bound content controls in step with their text. */
#include "base/number.h"
#include "docx/core/address.h"
#include "docx/refresh/refresh.h"
#include "format/properties.h"

static XmlNode *binding_of(const XmlNode *control) {
    XmlNode *binding = xml_at(control, "w:sdtPr/w:dataBinding");
    return binding ? binding : xml_at(control, "w:sdtPr/w15:dataBinding");
}

/* What the control shows, as its data holds it. */
static const char *data_of(Context *ctx, const XmlNode *control) {
    const XmlNode *properties = xml_child(control, "w:sdtPr"),
                  *checked = xml_at(properties, "w14:checkbox/w14:checked");
    const char *text = line_text(ctx, xml_child(control, "w:sdtContent"));
    const XmlNode *item =
        xml_child_with(xml_child(properties, xml_child(properties, "w:comboBox") ? "w:comboBox" : "w:dropDownList"),
                       "w:listItem", "w:displayText", text);
    if (checked)
        return xml_boolean(checked, "w14:val", false) ? "true" : "false";
    return text_or(xml_get(item, "w:value"), text_or(xml_get(xml_child(properties, "w:date"), "w:fullDate"), text));
}

int bindings_note(Editor *editor) {
    NodeList stories;
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        EACH_BELOW (control, *root, "w:sdt")
            if (binding_of(control) && !xml_at(control, "w:sdtPr/w15:repeatingSection"))
                TRY(node_map_put(editor->ctx, &editor->bound, control, data_of(editor->ctx, control)));
    return 0;
}

/* Word writes paths such as /ns0:a[1]/ns0:b[2]. */
static XmlNode *follow(const XmlNode *root, const char *path) {
    XmlNode *node = root ? root->parent : NULL;
    Slice rest = slice_of(path), step, name;
    while (node && slice_split(&step, &rest, '/')) {
        int64_t number = 1;
        if (!step.size || !slice_split(&name, &step, '['))
            continue;
        if (step.size && !integer_parse(&number, (Slice){step.data, step.size - 1}))
            return NULL;
        const char *colon = memchr(name.data, ':', name.size);
        name = colon ? slice_between(colon + 1, name.data + name.size) : name;
        for (node = xml_child(node, NULL); node && (!slice_is(name, xml_local(node)) || --number > 0);)
            node = xml_next(node, NULL);
    }
    return xml_is_element(node) && !xml_child(node, NULL) ? node : NULL;
}

static int find_data(XmlNode **out, Editor *editor, const XmlNode *binding) {
    const char *path = xml_get(binding, "w:xpath"), *store = xml_get(binding, "w:storeItemID");
    XmlNode *root;
    *out = NULL;
    EACH (link, &editor->main->relationships) {
        if (*out || !(*link)->part || !text_equal((*link)->kind, "customXml"))
            continue;
        TRY(part_related_xml(&root, (*link)->part, "customXmlProps"));
        if (store && !text_equal_caseless(xml_get(root, "ds:itemID"), store))
            continue;
        TRY(part_xml(&root, (*link)->part));
        *out = follow(root, path);
    }
    for (int which = PROPERTIES_CORE; which <= PROPERTIES_EXTENDED && !*out; which++) {
        TRY(properties_root(&root, editor->document->package, (PropertyPart)which, false));
        *out = follow(root, path);
    }
    return 0;
}

int bindings_write(Editor *editor) {
    NodeList stories = {0};
    if (editor->bound.count)
        TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories) {
        EACH_BELOW (control, *root, "w:sdt") {
            const char *before = node_map_get(&editor->bound, control),
                       *now = binding_of(control) ? data_of(editor->ctx, control) : NULL;
            XmlNode *data = NULL;
            if (!now || text_equal(before, now) || xml_at(control, "w:sdtPr/w15:repeatingSection") ||
                xml_at(control, "w:sdtPr/w:showingPlcHdr"))
                continue;
            if (before && xml_is(binding_of(control), "w:dataBinding"))
                TRY(find_data(&data, editor, binding_of(control)));
            data ? xml_set_text(editor->ctx, data, now) : xml_remove(binding_of(control));
        }
    }
    return 0;
}
