/* Links to the web and to other slides. */
#include "base/number.h"
#include "pptx/edit/edit.h"
#include "text/passage.h"

/* PowerPoint asks to repair a file in which a target is no URI. */
static const char *encoded(Context *ctx, const char *url) {
    BUFFER(text, ctx);
    for (const char *at = url; *at; at++)
        buffer_format(&text, (unsigned char)*at <= ' ' || strchr("\"<>^`{|}", *at) ? "%%%02X" : "%c", *at);
    return buffer_keep(&text, ctx);
}

int links_expect(DeckEditor *editor, Part *part) {
    EACH (known, &editor->linking)
        if (*known == part)
            return 0;
    return LIST_ADD(editor->ctx, &editor->linking, part);
}

int slide_link_new(XmlNode **out, Page *page, const char *target) {
    Context *ctx = page->ctx;
    Relationship *link;
    int64_t number = *target == '#' ? integer_or(target + 1, 0) : 0;
    *out = xml_new(ctx, "a:hlinkClick");
    if (*target == '#' && number < 1)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Link to a slide by its number, as \"#3\".",
                    "the link %s leads nowhere", text_brief(ctx, target, 60));
    if (number) {
        xml_set(ctx, *out, "action", "ppaction://hlinksldjump");
        xml_set_integer(ctx, *out, PENDING_SLIDE, number);
        return links_expect(page->editor, page->part);
    }
    TRY(part_link_external(&link, page->part, "hyperlink", encoded(ctx, target)));
    xml_set(ctx, *out, "r:id", link->id);
    return 0;
}

/* A slide zoom is nothing without its slide, so it goes whole. */
static XmlNode *zoom_around(const XmlNode *node) {
    XmlNode *alternate = xml_ancestor(node, "mc:AlternateContent");
    EACH_BELOW (inner, alternate, NULL)
        if (text_equal(xml_local(inner), "sldZmObj"))
            return alternate;
    return NULL;
}

int slide_link_remove(Part *from, Relationship *link) {
    XmlNode *root;
    NodeList users = {0};
    TRY(part_xml(&root, from));
    EACH_BELOW (node, root, NULL)
        if (text_equal(xml_get(node, "r:id"), link->id))
            TRY(LIST_ADD(from->package->ctx, &users, zoom_around(node) ? zoom_around(node) : node));
    EACH (user, &users)
        xml_remove(*user);
    part_unlink(from, link);
    return 0;
}

/* `waits` is NULL if no link may wait for its slide, and otherwise tells whether one does. */
static int resolve_part(bool *waits, DeckEditor *editor, Part *from) {
    XmlNode *root;
    TRY(part_xml(&root, from));
    EACH_BELOW (click, root, "a:hlinkClick") {
        Relationship *link;
        int64_t number = xml_integer(click, PENDING_SLIDE, 0);
        if (number < 1)
            continue;
        Part *target =
            (size_t)number <= editor->deck->slides.count ? editor->deck->slides.items[number - 1].part : NULL;
        if (!target && waits) {
            *waits = true;
            continue;
        }
        if (!target)
            return FAIL(editor->ctx, QUIRE_NOT_FOUND,
                        text_format(editor->ctx, "The deck has %zu slide(s).", editor->deck->slides.count),
                        "a link leads to slide %" PRId64 ", and there is none", number);
        TRY(part_link(&link, from, "slide", target));
        xml_set(editor->ctx, click, "r:id", link->id);
        xml_set(editor->ctx, click, PENDING_SLIDE, NULL);
    }
    return 0;
}

static int resolve(DeckEditor *editor, bool may_wait) {
    size_t waiting = 0;
    EACH (part, &editor->linking) {
        bool waits = false;
        if (!(*part)->removed)
            TRY(resolve_part(may_wait ? &waits : NULL, editor, *part));
        if (waits)
            editor->linking.items[waiting++] = *part;
    }
    editor->linking.count = waiting;
    return 0;
}

int links_skip_continued(DeckEditor *editor, size_t index, size_t added) {
    EACH (part, &editor->linking) {
        XmlNode *root;
        if (!added || (*part)->removed)
            continue;
        TRY(part_xml(&root, *part));
        EACH_BELOW (click, root, "a:hlinkClick") {
            int64_t number = xml_integer(click, PENDING_SLIDE, 0);
            if (number > (int64_t)index + 1 && number < INT32_MAX)
                xml_set_integer(editor->ctx, click, PENDING_SLIDE, number + (int64_t)added);
        }
    }
    return context_check(editor->ctx);
}

int links_resolve(DeckEditor *editor) {
    return resolve(editor, false);
}

int links_pin(DeckEditor *editor) {
    return resolve(editor, true);
}

int links_finish(DeckEditor *editor) {
    PartList *parts = &editor->deck->package->parts;
    TRY(links_resolve(editor));
    for (size_t at = 0; at < parts->count && editor->deleted.count; at++) {
        Part *part = parts->items[at];
        if (part->removed || map_get(&editor->deleted, part->name) ||
            text_equal(part_content_type(part), DECK_TYPE("notesSlide")))
            continue;
        TRY(part_load_relationships(part));
        for (size_t index = part->relationships.count; index--;) {
            Relationship *link = part->relationships.items[index];
            if (link->part && map_get(&editor->deleted, link->part->name))
                TRY(slide_link_remove(part, link));
        }
    }
    return 0;
}
