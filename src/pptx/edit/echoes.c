/* What quire derives from a shape's words: the name of a diagram's box or of a big number, and a diagram's alt text.
 * None of it may go on saying what the shape no longer does. */
#include "drawing/diagram.h"
#include "pptx/edit/content.h"

/* New shapes get rising ids, so each is looked at once. */
typedef struct Searched {
    const XmlNode *root;
    int64_t last_id;
} Searched;

static int note_lines(DeckEditor *editor, XmlNode *shape, XmlNode *diagram, size_t name_size) {
    SCRATCH(scratch, editor->ctx);
    const char *name = xml_get(shape_identity(shape), "name");
    size_t line = 0;
    EACH_NAMED (paragraph, text_body(shape), "a:p") {
        const char *text = drawing_text(&scratch, paragraph);
        bool is_name = text_equal(name, text_brief(&scratch, text, name_size));
        if (*text && (is_name || diagram))
            TRY(LIST_ADD(editor->ctx, &editor->echoes,
                         (Echo){shape, diagram, line, text_copy(editor->ctx, text), is_name ? name_size : 0}));
        line++;
    }
    return 0;
}

static int note_shapes(DeckEditor *editor, XmlNode *parent, int64_t after, Searched *searched) {
    bool is_group = xml_is(parent, "p:grpSp"),
         is_diagram = is_group && diagram_summary_items(text_or(xml_get(shape_identity(parent), "descr"), ""));
    EACH_CHILD (shape, parent) {
        bool is_number;
        if (!xml_is_any(shape, "p:sp p:grpSp") || shape_id(shape) <= after)
            continue;
        searched->last_id = MAX(searched->last_id, shape_id(shape));
        if (xml_is(shape, "p:grpSp")) {
            TRY(note_shapes(editor, shape, after, searched));
            continue;
        }
        TRY(number_note(&is_number, editor, shape));
        if (is_number || is_group)
            TRY(note_lines(editor, shape, is_diagram ? parent : NULL,
                           is_number ? NUMBER_NAME_SIZE : DIAGRAM_NAME_SIZE));
    }
    return 0;
}

int echoes_note(Page *page) {
    Searched *searched = map_get(&page->editor->echoed_pages, page->part->name);
    if (!searched || searched->root != page->root) {
        NEED(searched = NEW(page->ctx, Searched));
        searched->root = page->root;
        TRY(map_put(page->ctx, &page->editor->echoed_pages, page->part->name, searched));
    }
    return note_shapes(page->editor, page->tree, searched->last_id, searched);
}

/* What stands in the place of the words; "" if they or their shape are gone. */
static const char *present_text(Context *ctx, const Echo *echo) {
    const char *found = "";
    size_t line = 0;
    EACH_NAMED (paragraph, xml_ancestor(echo->shape, "p:cSld") ? text_body(echo->shape) : NULL, "a:p") {
        const char *text = drawing_text(ctx, paragraph);
        if (text_equal(text, echo->text))
            return echo->text;
        if (line++ == echo->line)
            found = text;
    }
    return found;
}

static bool starts_with_item(const char *list, const char *item) {
    if (!text_starts(list, item))
        return false;
    const char *rest = list + strlen(item);
    return !*rest || text_starts(rest, ", ") || (text_starts(rest, " and ") && is_digit(rest[5]));
}

/* In one pass, since one box may have been given the words of another. The echoes are those of one diagram. */
static int follow_summary(Context *ctx, const Echo *echoes, size_t count) {
    SCRATCH(scratch, ctx);
    XmlNode *identity = shape_identity(echoes->diagram);
    const char *alt = text_or(xml_get(identity, "descr"), ""), *items = diagram_summary_items(alt), *at = items;
    bool *is_used = NEW_ARRAY(&scratch, bool, count), has_changed = false;
    TextList kept = {0};
    NEED(is_used);
    while (at && *at) {
        const char *comma = strstr(at, ", "), *more = "";
        size_t size = comma ? (size_t)(comma - at) : strlen(at);
        const char *item = slice_copy(&scratch, (Slice){at, size});
        for (size_t index = 0; index < count; index++) {
            const char *old = text_brief(&scratch, echoes[index].text, DIAGRAM_ITEM_SIZE);
            if (is_used[index] || !*old || !starts_with_item(at, old))
                continue;
            is_used[index] = true;
            item = text_brief(&scratch, present_text(&scratch, &echoes[index]), DIAGRAM_ITEM_SIZE);
            has_changed |= !text_equal(item, old);
            size = strlen(old);
            more = at[size] == ' ' ? at + size : "";
            break;
        }
        if (*item || *more)
            TRY(LIST_ADD(&scratch, &kept, text_format(&scratch, "%s%s", item, more + (!*item))));
        at += size + strlen(more);
        at += *at ? 2 : 0;
    }
    if (has_changed)
        xml_set(ctx, identity, "descr",
                text_format(ctx, "%.*s%s", (int)(items - alt), alt, text_join(&scratch, &kept, kept.count)));
    return 0;
}

static void follow_name(Context *ctx, Echo *echo) {
    SCRATCH(scratch, ctx);
    const char *text = present_text(&scratch, echo);
    XmlNode *identity = shape_identity(echo->shape);
    if (text_equal(text, echo->text))
        return;
    if (echo->name_size && text_equal(xml_get(identity, "name"), text_brief(&scratch, echo->text, echo->name_size)))
        xml_set(ctx, identity, "name", *text ? text_brief(ctx, text, echo->name_size) : "Shape");
    echo->text = text_copy(ctx, text);
}

int echoes_follow(DeckEditor *editor) {
    Echo *echoes = editor->echoes.items;
    for (size_t first = 0, end = 0; first < editor->echoes.count; first = end) {
        while (end < editor->echoes.count && echoes[end].diagram == echoes[first].diagram)
            end++;
        if (echoes[first].diagram)
            TRY(follow_summary(editor->ctx, echoes + first, end - first));
    }
    EACH (echo, &editor->echoes)
        follow_name(editor->ctx, echo);
    return numbers_follow(editor);
}
