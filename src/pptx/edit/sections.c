/* Sections. Where a deck has any, they list all its slides, in order. */
#include "pptx/edit/edit.h"

static XmlNode *section_list(const Deck *deck) {
    EACH_CHILD (extension, xml_child(deck->root, "p:extLst"))
        if (xml_child(extension, "p14:sectionLst"))
            return xml_child(extension, "p14:sectionLst");
    return NULL;
}

static XmlNode *member(const Deck *deck, const XmlNode *entry) {
    EACH_BELOW (listed, section_list(deck), "p14:sldId")
        if (text_equal(xml_get(listed, "id"), xml_get(entry, "id")))
            return listed;
    return NULL;
}

static XmlNode *new_member(const Deck *deck, const XmlNode *entry) {
    XmlNode *node = xml_new(deck->ctx, "p14:sldId");
    xml_set(deck->ctx, node, "id", xml_get(entry, "id"));
    return node;
}

void deck_sections_enter(Deck *deck, size_t index) {
    XmlNode *first = xml_child(section_list(deck), "p14:section");
    if (!first)
        return;
    XmlNode *before = index ? member(deck, deck->slides.items[index - 1].entry) : NULL,
            *node = new_member(deck, deck->slides.items[index].entry);
    if (before)
        xml_insert_after(before, node);
    else
        xml_prepend(xml_ensure(deck->ctx, first, "p14:sldIdLst"), node);
}

XmlNode *deck_section_of(const Deck *deck, size_t index) {
    return index < deck->slides.count ? xml_ancestor(member(deck, deck->slides.items[index].entry), "p14:section")
                                      : NULL;
}

void deck_sections_return(Deck *deck, size_t index, XmlNode *section) {
    if (section && deck_section_of(deck, index) != section && deck_section_of(deck, index + 1) == section)
        xml_prepend(xml_child(section, "p14:sldIdLst"), member(deck, deck->slides.items[index].entry));
}

void deck_sections_leave(Deck *deck, const XmlNode *entry) {
    xml_remove(member(deck, entry));
}

size_t deck_sections_prune(Deck *deck) {
    XmlNode *list = section_list(deck);
    size_t count = 0;
    EACH_CHILD (section, list) {
        if (xml_find(section, "p14:sldId"))
            continue;
        xml_remove(section);
        count++;
    }
    if (count && !xml_child(list, NULL))
        xml_remove(list->parent);
    return count;
}

static XmlNode *new_section(const Deck *deck, const char *name) {
    const char *id;
    int salt = 0;
    do {
        id = deck_guid(deck->ctx, text_format(deck->ctx, "%d %s", salt++, name));
    } while (xml_child_with(section_list(deck), NULL, "id", id));
    return xml_build(deck->ctx, NULL, "<p14:section name=\"%s\" id=\"%s\"><p14:sldIdLst/></p14:section>", name, id);
}

static void begin_sections(Deck *deck) {
    XmlNode *section = new_section(deck, "Default Section");
    if (!section_list(deck))
        xml_prepend(xml_ensure(deck->ctx, deck->root, "p:extLst"),
                    xml_build(deck->ctx, NULL,
                              "<p:ext uri='{521415D9-36F7-43E2-AB2F-B90AF26B5E84}'><p14:sectionLst/></p:ext>"));
    xml_append(section_list(deck), section);
    EACH (slide, &deck->slides)
        xml_append(xml_child(section, "p14:sldIdLst"), new_member(deck, slide->entry));
}

static void move_members(XmlNode *first, XmlNode *section) {
    for (XmlNode *node = first, *next; node; node = next) {
        next = xml_next(node, NULL);
        xml_append(xml_child(section, "p14:sldIdLst"), node);
    }
}

static int dissolve(Deck *deck, size_t index) {
    XmlNode *first = member(deck, deck->slides.items[index].entry), *section = xml_ancestor(first, "p14:section");
    if (!section || xml_previous(first, NULL))
        return FAIL(deck->ctx, QUIRE_NOT_FOUND, "office_parse shows where each section starts.",
                    "no section starts at slide %zu", index + 1);
    if (xml_previous(section, NULL)) {
        move_members(first, xml_previous(section, NULL));
        xml_remove(section);
    } else if (xml_next(section, NULL)) {
        xml_set(deck->ctx, section, "name", "Default Section");
    } else {
        xml_remove(xml_ancestor(section, "p:ext"));
    }
    return 0;
}

int deck_sections_start(Deck *deck, size_t index, const char *name) {
    if (!*name)
        return dissolve(deck, index);
    if (!xml_child(section_list(deck), NULL))
        begin_sections(deck);
    if (!member(deck, deck->slides.items[index].entry))
        deck_sections_enter(deck, index);
    XmlNode *first = member(deck, deck->slides.items[index].entry), *section = xml_ancestor(first, "p14:section");
    if (xml_previous(first, NULL))
        move_members(first, xml_insert_after(section, new_section(deck, name)));
    else
        xml_set(deck->ctx, section, "name", name);
    return 0;
}

int pptx_set_section(Edit *edit, const Json *op, Json *change) {
    DeckEditor *editor = edit->model;
    size_t index;
    TRY(slide_index(&index, editor, op, "slide"));
    json_add_count(edit->ctx, change, "slide", index + 1);
    return deck_sections_start(editor->deck, index, json_string(op, "name", ""));
}
