/* Finding the slide and the shapes that an operation names. */
#include "base/number.h"
#include "base/selection.h"
#include "pptx/edit/edit.h"

int page_open(Page *out, DeckEditor *editor, size_t index) {
    *out = (Page){.ctx = editor->ctx, .editor = editor, .index = index, .part = editor->deck->slides.items[index].part};
    TRY(part_xml(&out->root, out->part));
    out->tree = xml_at(out->root, "p:cSld/p:spTree");
    if (!out->tree)
        return FAIL(editor->ctx, QUIRE_CORRUPT,
                    "Delete the slide, or open and save the file in PowerPoint to repair it.",
                    "slide %zu has no content in the file", index + 1);
    TRY(timing_note_characters(editor, out->root));
    TRY(twins_note(out));
    TRY(echoes_note(out));
    return slide_styling(&out->styling, editor->deck, out->part);
}

static int read_number(size_t *out, DeckEditor *editor, const Json *op, const char *key, size_t most) {
    double number = json_number(op, key, (double)most);
    if (number < 1 || number > (double)most)
        return FAIL(editor->ctx, QUIRE_NOT_FOUND,
                    text_format(editor->ctx, "The deck has %zu slide(s), counted from 1.", editor->deck->slides.count),
                    "%s is %s, and there is no such slide", key, number_text(editor->ctx, number));
    *out = (size_t)number - 1;
    return 0;
}

int slide_index(size_t *out, DeckEditor *editor, const Json *op, const char *key) {
    return read_number(out, editor, op, key, editor->deck->slides.count);
}

int slide_position(size_t *out, DeckEditor *editor, const Json *op) {
    return read_number(out, editor, op, "at", editor->deck->slides.count + 1);
}

int page_of(Page *out, Edit *edit, const Json *op) {
    DeckEditor *editor = edit->model;
    size_t index;
    editor->lessons = NULL;
    bool is_design = json_get(op, "master") || json_get(op, "layout");
    if (is_design == !!json_get(op, "slide"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give slide: its number. Or in its place give master or layout.",
                    is_design ? "both a slide and a master or a layout are named" : "no slide is named");
    if (is_design)
        return page_open_design(out, editor, op);
    TRY(slide_index(&index, editor, op, "slide"));
    return page_open(out, editor, index);
}

int pages_visit(Edit *edit, const Json *op, Json *change, PageVisitor visit) {
    DeckEditor *editor = edit->model;
    bool *wanted;
    size_t count = 0;
    editor->lessons = NULL;
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slide"), editor->deck->slides.count, "slide"));
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        Page page;
        if (!wanted[index])
            continue;
        TRY(page_open(&page, editor, index));
        TRY(visit(&page, op));
        count++;
    }
    json_add_count(edit->ctx, change, "slides", count);
    return 0;
}

int64_t shape_id(const XmlNode *shape) {
    return xml_integer(shape_identity(shape), "id", 0);
}

XmlNode *page_shape_by_id(const Page *page, int64_t id) {
    EACH_BELOW (identity, page->tree, "p:cNvPr")
        if (xml_integer(identity, "id", -1) == id && shape_is(identity->parent->parent))
            return identity->parent->parent;
    return NULL;
}

static int list_shapes(NodeList *out, Context *ctx, const XmlNode *parent) {
    EACH_CHILD (node, parent) {
        if (shape_is(node))
            TRY(LIST_ADD(ctx, out, node));
        if (xml_is_any(node, "p:grpSp mc:AlternateContent"))
            TRY(list_shapes(out, ctx, xml_is(node, "p:grpSp") ? node : xml_child(node, NULL)));
    }
    return 0;
}

static const char *listing(Page *page, const NodeList *shapes) {
    TextList names = {0};
    EACH (shape, shapes)
        if (LIST_ADD(page->ctx, &names,
                     text_format(page->ctx, "%" PRId64 " (%s)", shape_id(*shape),
                                 text_brief(page->ctx, text_or(xml_get(shape_identity(*shape), "name"), ""), 40))))
            break;
    return names.count ? text_format(page->ctx, "Give `shape` one of these ids: %s.", text_join(page->ctx, &names, 30))
                       : "office_parse shows what each slide holds.";
}

const char *page_name(const Page *page) {
    if (xml_is(page->root, "p:sld"))
        return text_format(page->ctx, "slide %zu", page->index + 1);
    return xml_is(page->root, "p:sldMaster") ? "the master" : "the layout";
}

const char *page_heading(const Page *page) {
    const char *name = page_name(page);
    return *name ? text_format(page->ctx, "%c%s", to_upper(*name), name + 1) : name;
}

/* Some programs give several shapes one id. */
static int refuse_shared_id(Page *page, const NodeList *all, const XmlNode *shape) {
    const char *name = text_or(xml_get(shape_identity(shape), "name"), "");
    EACH (other, all)
        if (shape_id(*other) == shape_id(shape) && *other != shape && !xml_ancestor(shape, "mc:Fallback"))
            return FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, "Give `shape` its name, or use replace_text.",
                        "%s has several shapes with the id %" PRId64 ", such as \"%s\" and \"%s\"", page_name(page),
                        shape_id(shape), text_brief(page->ctx, name, 40),
                        text_brief(page->ctx, text_or(xml_get(shape_identity(*other), "name"), ""), 40));
    return 0;
}

int page_find_shape(XmlNode **out, Page *page, const Json *name) {
    static const char *const roles[] = {"", "title ctrTitle", "subTitle", "body obj"};
    NodeList all = {0}, named = {0};
    const char *text = !name                  ? ""
                       : cJSON_IsNumber(name) ? number_text(page->ctx, name->valuedouble)
                                              : name->valuestring;
    *out = page_shape_by_id(page, integer_or(text, -2));
    TRY(list_shapes(&all, page->ctx, page->tree));
    if (*out) {
        TRY(refuse_shared_id(page, &all, *out));
        return page_part_twins(page, *out);
    }
    EACH (shape, &all)
        if (text_equal(xml_get(shape_identity(*shape), "name"), text))
            TRY(LIST_ADD(page->ctx, &named, *shape));
    bool by_role = !named.count;
    EACH (shape, &all)
        if (by_role && xml_is(*shape, "p:sp") &&
            text_in(shape_placeholder_type(*shape), roles[text_index(text, "title subtitle body") + 1]))
            TRY(LIST_ADD(page->ctx, &named, *shape));
    if (named.count > 1)
        return FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, listing(page, &named), "%s has %zu shapes called \"%s\"",
                    page_name(page), named.count, text_brief(page->ctx, text, 60));
    if (!named.count)
        return FAIL(page->ctx, QUIRE_NOT_FOUND, listing(page, &all), "%s has no shape \"%s\"", page_name(page),
                    text_brief(page->ctx, text, 60));
    *out = named.items[0];
    return page_part_twins(page, *out);
}

int page_find_shapes(NodeList *out, Page *page, const Json *op) {
    const Json *names = json_get(op, "shapes") ? json_get(op, "shapes") : json_get(op, "shape");
    *out = (NodeList){0};
    for (const Json *name = cJSON_IsArray(names) ? names->child : names; name;
         name = name == names ? NULL : name->next) {
        XmlNode *shape;
        TRY(page_find_shape(&shape, page, name));
        bool is_listed = false;
        EACH (listed, out)
            is_listed |= *listed == shape;
        if (!is_listed)
            TRY(LIST_ADD(page->ctx, out, shape));
    }
    return out->count ? 0
                      : FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, "Give a shape's id, as office_parse shows it.",
                             "no shape is named");
}

static bool holds_any(const XmlNode *shape, const char *elements) {
    EACH_BELOW (node, xml_is(shape, "p:grpSp") ? NULL : shape, NULL)
        if (xml_is_any(node, elements))
            return true;
    return false;
}

int page_find_holder(XmlNode **out, Page *page, const Json *op, const char *element, const char *noun) {
    NodeList all = {0}, holders = {0};
    TRY(list_shapes(&all, page->ctx, page->tree));
    EACH (shape, &all)
        if (holds_any(*shape, element))
            TRY(LIST_ADD(page->ctx, &holders, *shape));
    if (json_get(op, "shape")) {
        TRY(page_find_shape(out, page, json_get(op, "shape")));
        return holds_any(*out, element)
                   ? 0
                   : FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, listing(page, &holders),
                          "shape %" PRId64 " is no %s that quire can change", shape_id(*out), noun);
    }
    if (holders.count > 1)
        return FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, listing(page, &holders), "%s has %zu %ss", page_name(page),
                    holders.count, noun);
    if (!holders.count)
        return FAIL(page->ctx, QUIRE_NOT_FOUND, listing(page, &holders), "%s has no %s that quire can change",
                    page_name(page), noun);
    *out = holders.items[0];
    return 0;
}

int64_t page_next_id(Page *page) {
    if (!page->last_shape_id)
        page->last_shape_id = xml_greatest(page->tree, "p:cNvPr", "id", 1);
    if (page->last_shape_id < INT32_MAX)
        return ++page->last_shape_id;
    int64_t id = 2;
    while (page_shape_by_id(page, id))
        id++;
    return id;
}

XmlNode *page_append(Page *page, XmlNode *shape) {
    XmlNode *last = page->tree->last;
    last = last && !xml_is_element(last) ? xml_previous(last, NULL) : last;
    return xml_is(last, "p:extLst") ? xml_insert_before(last, shape) : xml_append(page->tree, shape);
}

static int gather_link_ids(Map *out, Page *page, const XmlNode *top) {
    for (const XmlNode *node = top; node; node = node == top ? xml_find(top, NULL) : xml_find_next(node, top, NULL)) {
        for (const XmlAttribute *attribute = node->attributes; attribute; attribute = attribute->next)
            if (text_starts(attribute->name, "r:"))
                TRY(map_put(page->ctx, out, attribute->value, node));
        if (!xml_is(node, "dgm:relIds"))
            continue;
        /* The drawn form of a diagram is named only inside its data. */
        Part *part;
        XmlNode *data;
        TRY(part_target(&part, page->part, xml_get(node, "r:dm")));
        TRY(part_xml(&data, part));
        TRY(map_put(page->ctx, out, text_or(xml_get(xml_find(data, "dsp:dataModelExt"), "relId"), ""), node));
    }
    return 0;
}

int page_release_links(Page *page, const XmlNode *removed) {
    Map gone = {0}, kept = {0};
    TRY(gather_link_ids(&gone, page, removed));
    if (!gone.count)
        return 0;
    TRY(gather_link_ids(&kept, page, page->root));
    TRY(part_load_relationships(page->part));
    for (size_t index = page->part->relationships.count; index--;) {
        Relationship *link = page->part->relationships.items[index];
        if (map_get(&gone, link->id) && !map_get(&kept, link->id))
            part_unlink(page->part, link);
    }
    return 0;
}
