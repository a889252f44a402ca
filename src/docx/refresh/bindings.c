/* Keeps bound content controls, their custom XML or property, and the other controls on that in step. */
#include "base/number.h"
#include "base/unicode.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"
#include "format/properties.h"

#include <stdlib.h>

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
    const char *date = xml_get(xml_child(properties, "w:date"), "w:fullDate"),
               *stored_as = xml_get(xml_at(properties, "w:date/w:storeMappedDataAs"), "w:val");
    if (date && !text_equal(stored_as, "text"))
        return text_equal(stored_as, "date") ? text_format(ctx, "%.10s", date) : date;
    return text_or(xml_get(item, "w:value"), text);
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

static int find_data(XmlNode **out, DocumentEditor *editor, const XmlNode *binding) {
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

static XmlNode *picker_of(const XmlNode *control) {
    return xml_at(control, "w:sdtPr/w:date");
}

static XmlNode *check_box_of(const XmlNode *control) {
    return xml_at(control, "w:sdtPr/w14:checkbox");
}

/* Those that hold a value beside what they show. */
static int list_controls(NodeList *out, DocumentEditor *editor) {
    NodeList stories;
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        EACH_BELOW (control, *root, "w:sdt")
            if ((binding_of(control) || picker_of(control) || check_box_of(control)) &&
                !xml_at(control, "w:sdtPr/w15:repeatingSection"))
                TRY(LIST_ADD(editor->ctx, out, control));
    return 0;
}

/* Data that is damaged is no reason to refuse an edit, and the control is then taken for unbound. */
static int bound_data(XmlNode **out, DocumentEditor *editor, const XmlNode *control) {
    *out = NULL;
    int status = xml_is(binding_of(control), "w:dataBinding") ? find_data(out, editor, binding_of(control)) : 0;
    return status == QUIRE_CORRUPT ? 0 : status;
}

/* A picker's date, and then what it shows. */
static const char *picker_state(Context *ctx, const XmlNode *control) {
    return text_format(ctx, "%s\n%s", text_or(xml_get(picker_of(control), "w:fullDate"), ""),
                       line_text(ctx, xml_child(control, "w:sdtContent")));
}

/* Word and LibreOffice would show the old date again in place of words that were typed over it. */
static void drop_outdated_date(DocumentEditor *editor, XmlNode *control) {
    XmlNode *picker = picker_of(control);
    const char *date = xml_get(picker, "w:fullDate"), *before = date ? node_map_get(&editor->bound, picker) : NULL;
    if (before && text_starts(before, date) && !text_equal(before, picker_state(editor->ctx, control)))
        xml_set(editor->ctx, picker, "w:fullDate", NULL);
}

static bool is_sign_of(const XmlNode *state, Slice shown) {
    return utf8_length(shown) == 1 && utf8_next(&shown) == strtol(text_or(xml_get(state, "w14:val"), ""), NULL, 16);
}

/* A check box whose sign was rewritten as text, or by a rejected change, takes the state that it now shows. */
static int follow_sign(DocumentEditor *editor, XmlNode *control) {
    Context *ctx = editor->ctx;
    XmlNode *box = check_box_of(control), *content = xml_child(control, "w:sdtContent");
    const char *before = box ? node_map_get(&editor->bound, box) : NULL;
    if (!before || utf8_length(slice_of(before)) > 1)
        return 0;
    const char *now = line_text(ctx, content);
    if (text_equal(before, now) || (!*now && xml_find(content, "w:r") && word_is_deleted(xml_find(content, "w:r"))))
        return 0;
    Slice shown = slice_trim(slice_of(now));
    bool is_on = is_sign_of(xml_child(box, "w14:checkedState"), shown) || slice_in_caseless(shown, "☒ ☑ ✓ ✔ √ ✗ ✘"),
         is_off = !shown.size || is_sign_of(xml_child(box, "w14:uncheckedState"), shown) || slice_is(shown, "☐");
    if (is_on || is_off) {
        xml_set(ctx, xml_ensure(ctx, box, "w14:checked"), "w14:val", is_on ? "1" : "0");
        return 0;
    }
    /* Any other single sign is one of a font of symbols. */
    if (utf8_length(shown) == 1 && shown.size > 1)
        return 0;
    return control_set_checked(editor, control, slice_copy(ctx, shown));
}

int bindings_note(DocumentEditor *editor) {
    NodeList controls = {0};
    TRY(list_controls(&controls, editor));
    EACH (control, &controls) {
        XmlNode *data;
        if (picker_of(*control))
            TRY(node_map_put(editor->ctx, &editor->bound, picker_of(*control), picker_state(editor->ctx, *control)));
        if (check_box_of(*control))
            TRY(node_map_put(editor->ctx, &editor->bound, check_box_of(*control),
                             line_text(editor->ctx, xml_child(*control, "w:sdtContent"))));
        TRY(node_map_put(editor->ctx, &editor->bound, *control, data_of(editor->ctx, *control)));
        TRY(bound_data(&data, editor, *control));
        if (data)
            TRY(node_map_put(editor->ctx, &editor->bound_data, data, xml_text(data)));
    }
    return 0;
}

/* Writes a control that has changed into its data. `writers` has the control that did so for each. */
static int write_data(Map *writers, DocumentEditor *editor, XmlNode *control) {
    Context *ctx = editor->ctx;
    const char *before = node_map_get(&editor->bound, control), *now = data_of(ctx, control);
    XmlNode *data = NULL;
    if (text_equal(before, now) || xml_at(control, "w:sdtPr/w:showingPlcHdr"))
        return 0;
    if (before)
        TRY(bound_data(&data, editor, control));
    if (!data) {
        xml_remove(binding_of(control));
        return 0;
    }
    if (node_map_get(writers, data) && !text_equal(xml_text(data), now))
        return FAIL(ctx, QUIRE_REFUSED, "Give them one text. Changing one of them changes the others.",
                    "linked controls, which Word shows alike, are given both \"%s\" and \"%s\"",
                    text_brief(ctx, xml_text(data), 60), text_brief(ctx, now, 60));
    xml_set_text(ctx, data, now);
    return node_map_put(ctx, writers, data, control);
}

/* Has a control show its data. `writer` is the control that the data came from, or NULL. */
static int show_data(DocumentEditor *editor, XmlNode *control, const char *value, const XmlNode *writer) {
    Context *ctx = editor->ctx;
    XmlNode *properties = xml_child(control, "w:sdtPr"), *checked = xml_at(properties, "w14:checkbox/w14:checked");
    const XmlNode *list = xml_child(properties, xml_child(properties, "w:comboBox") ? "w:comboBox" : "w:dropDownList");
    const char *text = text_or(xml_get(xml_child_with(list, "w:listItem", "w:value", value), "w:displayText"), value);
    if (checked && xml_at(writer, "w:sdtPr/w14:checkbox"))
        text = line_text(ctx, xml_child(writer, "w:sdtContent"));
    xml_set(ctx, checked, "w14:val", text_in(value, "true 1") ? "1" : "0");
    return control_set_text(editor, control, text);
}

int bindings_write(DocumentEditor *editor) {
    NodeList controls = {0};
    Map writers = {0};
    if (editor->bound.count)
        TRY(list_controls(&controls, editor));
    EACH (control, &controls) {
        drop_outdated_date(editor, *control);
        TRY(follow_sign(editor, *control));
        TRY(write_data(&writers, editor, *control));
    }
    EACH (control, &controls) {
        XmlNode *data;
        TRY(bound_data(&data, editor, *control));
        const char *before = data ? node_map_get(&editor->bound_data, data) : NULL;
        if (before && !text_equal(before, xml_text(data)) &&
            !text_equal(data_of(editor->ctx, *control), xml_text(data)))
            TRY(show_data(editor, *control, xml_text(data), node_map_get(&writers, data)));
    }
    return 0;
}
