/* Changing a tree. */
#include "opc/child_order.h"
#include "opc/xml.h"

#include <stdio.h>

/* What a value may grow by before xml_rewrite needs new memory for it. */
enum { SPARE_ROOM = 8 };

static void note_change(XmlNode *node, bool has_come) {
    XmlNode *top = node;
    while (top->parent)
        top = top->parent;
    if (!xml_is(top, "#document"))
        return;
    top->changed = true;
    if (top->watcher)
        top->watcher->changed(top->watcher, node, has_come);
}

static void mark_changed(XmlNode *node) {
    note_change(node, false);
}

bool xml_watch(XmlNode *root, XmlWatcher *watcher) {
    if (!root || !xml_is(root->parent, "#document") || root->parent->watcher == watcher)
        return false;
    root->parent->watcher = watcher;
    return true;
}

XmlNode *xml_new(Context *ctx, const char *name) {
    XmlNode *node = NEW(ctx, XmlNode);
    if (node)
        node->name = name;
    return node;
}

void xml_remove(XmlNode *node) {
    if (!node || !node->parent)
        return;
    mark_changed(node);
    *(node->previous ? &node->previous->next : &node->parent->first) = node->next;
    *(node->next ? &node->next->previous : &node->parent->last) = node->previous;
    node->parent = node->next = node->previous = NULL;
}

/* Links `node` into `parent` before `next`, or last. */
static XmlNode *link_before(XmlNode *parent, XmlNode *next, XmlNode *node) {
    if (!parent || !node || node == next)
        return node;
    xml_remove(node);
    node->parent = parent;
    node->next = next;
    node->previous = next ? next->previous : parent->last;
    *(node->previous ? &node->previous->next : &parent->first) = node;
    *(next ? &next->previous : &parent->last) = node;
    note_change(node, true);
    return node;
}

XmlNode *xml_append(XmlNode *parent, XmlNode *node) {
    return link_before(parent, NULL, node);
}

XmlNode *xml_prepend(XmlNode *parent, XmlNode *node) {
    return link_before(parent, parent ? parent->first : NULL, node);
}

XmlNode *xml_insert_before(XmlNode *sibling, XmlNode *node) {
    return sibling ? link_before(sibling->parent, sibling, node) : node;
}

XmlNode *xml_insert_after(XmlNode *sibling, XmlNode *node) {
    return sibling && sibling != node ? link_before(sibling->parent, sibling->next, node) : node;
}

XmlNode *xml_add(Context *ctx, XmlNode *parent, const char *name) {
    return parent ? xml_append(parent, xml_new(ctx, name)) : NULL;
}

XmlNode *xml_place(XmlNode *parent, XmlNode *node) {
    const ChildOrder *order = parent && parent->first ? child_order_of(parent->name) : NULL;
    int rank = node ? child_rank(order, node->name) : -1;
    if (rank >= 0) {
        EACH_CHILD (child, parent) {
            /* An mc:AlternateContent stands where what it holds would. */
            const XmlNode *held =
                xml_is(child, "mc:AlternateContent") ? xml_child(xml_chosen_branch(child), NULL) : NULL;
            if (child_rank(order, (held ? held : child)->name) > rank)
                return xml_insert_before(child, node);
        }
    }
    return xml_append(parent, node);
}

XmlNode *xml_ensure(Context *ctx, XmlNode *parent, const char *name) {
    XmlNode *child = xml_child(parent, name);
    return child || !parent ? child : xml_place(parent, xml_new(ctx, name));
}

void xml_remove_children(XmlNode *parent, const char *names) {
    for (XmlNode *child = parent ? parent->first : NULL, *next; child; child = next) {
        next = child->next;
        if (!names || xml_is_any(child, names))
            xml_remove(child);
    }
}

void xml_unwrap(XmlNode *node) {
    while (node && node->parent && node->first)
        xml_insert_before(node, node->first);
    xml_remove(node);
}

void xml_rename(XmlNode *node, const char *name) {
    if (!node)
        return;
    node->name = name;
    node->spelling = NULL;
    mark_changed(node);
}

static void respell(Context *ctx, const char **name, const XmlSpelling **spelling, const char *old, const char *uri) {
    XmlSpelling *own = *spelling && text_equal((*spelling)->uri, old) ? NEW(ctx, XmlSpelling) : NULL;
    if (!own)
        return;
    *own = **spelling;
    own->uri = uri;
    *name = own->name = text_format(ctx, "{%s}%s", uri, own->local);
    *spelling = own;
}

void xml_change_namespace(Context *ctx, XmlNode *top, const char *old, const char *uri) {
    uri = text_copy(ctx, uri);
    mark_changed(top);
    for (XmlNode *node = top; node; node = xml_find_next(node, top, NULL)) {
        respell(ctx, &node->name, &node->spelling, old, uri);
        for (XmlAttribute *item = node->attributes; item; item = item->next)
            respell(ctx, &item->name, &item->spelling, old, uri);
    }
}

static bool is_in_own_room(const XmlAttribute *attribute) {
    return attribute->spelling && attribute->spelling->room.data == attribute->value;
}

XmlNode *xml_copy_empty(Context *ctx, const XmlNode *node) {
    XmlNode *copy = node ? xml_new(ctx, node->name) : NULL;
    if (!copy)
        return NULL;
    if (!xml_is_element(node)) {
        copy->text = xml_is(node, "#text") && node->room ? text_copy(ctx, node->text) : node->text;
        return copy;
    }
    copy->spelling = node->spelling;
    XmlAttribute **last = &copy->attributes;
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        *last = NEW(ctx, XmlAttribute);
        if (!*last)
            break;
        **last = (XmlAttribute){item->name, is_in_own_room(item) ? text_copy(ctx, item->value) : item->value,
                                item->spelling, NULL};
        last = &(*last)->next;
    }
    return copy;
}

XmlNode *xml_copy(Context *ctx, const XmlNode *node) {
    XmlNode *copy = xml_copy_empty(ctx, node);
    for (const XmlNode *child = copy ? node->first : NULL; child; child = child->next)
        xml_append(copy, xml_copy(ctx, child));
    return copy;
}

void xml_set(Context *ctx, XmlNode *node, const char *attribute, const char *value) {
    if (!xml_is_element(node))
        return;
    XmlAttribute **place = &node->attributes;
    while (*place && !text_equal((*place)->name, attribute))
        place = &(*place)->next;
    if (*place ? text_equal((*place)->value, value) : !value)
        return;
    mark_changed(node);
    if (!*place)
        *place = NEW(ctx, XmlAttribute);
    if (*place && value)
        **place = (XmlAttribute){attribute, text_copy(ctx, value), (*place)->spelling, (*place)->next};
    else if (*place)
        *place = (*place)->next;
}

void xml_set_integer(Context *ctx, XmlNode *node, const char *attribute, int64_t value) {
    xml_set(ctx, node, attribute, text_format(ctx, "%" PRId64, value));
}

void xml_set_text(Context *ctx, XmlNode *node, const char *text) {
    if (!node || (!xml_child(node, NULL) && text_equal(xml_text(node), text)))
        return;
    xml_remove_children(node, NULL);
    XmlNode *child = text_is_empty(text) ? NULL : xml_add(ctx, node, "#text");
    if (child)
        child->text = text_copy(ctx, text);
}

void xml_set_spaced_text(Context *ctx, XmlNode *node, const char *text) {
    xml_set_text(ctx, node, text);
    if (slice_trim(slice_of(text)).size != slice_of(text).size)
        xml_set(ctx, node, "xml:space", "preserve");
}

static Slice room_with(Context *ctx, Slice room, const char *text) {
    size_t size = strlen(text) + 1;
    if (size > room.size)
        room = (Slice){context_allocate(ctx, size + SPARE_ROOM), size + SPARE_ROOM};
    if (!room.data)
        return (Slice){"", 0};
    memmove((char *)room.data, text, size);
    return room;
}

void xml_rewrite(Context *ctx, XmlNode *node, const char *attribute, const char *value) {
    XmlAttribute *item = xml_is_element(node) ? node->attributes : NULL;
    while (item && !xml_names_equal(item->name, attribute))
        item = item->next;
    if (!item || text_equal(item->value, value)) {
        xml_set(ctx, node, attribute, value);
        return;
    }
    XmlSpelling *own = is_in_own_room(item) ? (XmlSpelling *)item->spelling : NEW(ctx, XmlSpelling);
    if (!own)
        return;
    *own = (XmlSpelling){item->name, item->name, "", "", NULL, room_with(ctx, own->room, value), NULL};
    item->spelling = own;
    item->value = own->room.data;
    mark_changed(node);
}

void xml_rewrite_integer(Context *ctx, XmlNode *node, const char *attribute, int64_t value) {
    char digits[UNSIGNED_DIGITS + 2];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    xml_rewrite(ctx, node, attribute, digits);
}

void xml_rewrite_text(Context *ctx, XmlNode *node, const char *text) {
    XmlNode *child = node ? node->first : NULL;
    if (!xml_is(child, "#text") || child->next || !*text || text_equal(child->text, text)) {
        xml_set_text(ctx, node, text);
        return;
    }
    Slice room = room_with(ctx, (Slice){child->text, child->room}, text);
    child->text = room.data;
    child->room = room.size;
    mark_changed(child);
}
