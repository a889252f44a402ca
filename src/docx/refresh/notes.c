/* Word finds a note by its id, but LibreOffice gives the n-th reference the note with the n-th id. So, as when Word
 * saves, the notes are numbered and stored in the order of their references. */
#include "base/number.h"
#include "docx/refresh/refresh.h"

static const char *const kinds[][2] = {{"footnotes", "w:footnoteReference"}, {"endnotes", "w:endnoteReference"}};

static int take_order(TextList *out, DocumentEditor *editor, size_t kind) {
    Part *part;
    *out = (TextList){0};
    TRY(part_related(&part, editor->main, kinds[kind][0]));
    EACH_BELOW (reference, part ? editor->body : NULL, kinds[kind][1])
        TRY(LIST_ADD(editor->ctx, out, text_or(xml_get(reference, "w:id"), "")));
    return 0;
}

int notes_take_order(DocumentEditor *editor) {
    for (size_t kind = 0; kind < COUNT(kinds); kind++)
        TRY(take_order(&editor->note_order[kind], editor, kind));
    return 0;
}

static bool is_same(const TextList *one, const TextList *other) {
    for (size_t index = 0; one->count == other->count && index < one->count; index++)
        if (!text_equal(one->items[index], other->items[index]))
            return false;
    return one->count == other->count;
}

static int compare_ids(const void *one, const void *other) {
    int64_t first = integer_or(*(const char *const *)one, 0), second = integer_or(*(const char *const *)other, 0);
    return (first > second) - (first < second);
}

/* The notes that are referred to trade their ids. Gives each one's new id by its old. */
static int renumber(Map *renamed, Context *ctx, XmlNode *root, const TextList *order) {
    Map notes = {0};
    TextList old = {0}, sorted = {0};
    EACH_CHILD (note, root)
        TRY(map_put(ctx, &notes, text_or(xml_get(note, "w:id"), ""), note));
    EACH (id, order) {
        if (!map_get(&notes, *id) || map_get(renamed, *id))
            continue;
        TRY(map_put(ctx, renamed, *id, *id));
        TRY(LIST_ADD(ctx, &old, *id));
        TRY(LIST_ADD(ctx, &sorted, *id));
    }
    LIST_SORT(&sorted, compare_ids);
    if (is_same(&old, &sorted))
        return 0;
    for (size_t index = 0; index < old.count; index++) {
        xml_set(ctx, xml_append(root, map_get(&notes, old.items[index])), "w:id", sorted.items[index]);
        TRY(map_put(ctx, renamed, old.items[index], sorted.items[index]));
    }
    return 0;
}

int notes_keep_order(DocumentEditor *editor) {
    Context *ctx = editor->ctx;
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        TextList order;
        XmlNode *root;
        Map renamed = {0};
        TRY(take_order(&order, editor, kind));
        if (is_same(&order, &editor->note_order[kind]))
            continue;
        TRY(part_related_xml(&root, editor->main, kinds[kind][0]));
        TRY(renumber(&renamed, ctx, root, &order));
        EACH_BELOW (reference, editor->body, kinds[kind][1]) {
            const char *id = map_get(&renamed, text_or(xml_get(reference, "w:id"), ""));
            if (id && !text_equal(id, xml_get(reference, "w:id")))
                xml_set(ctx, reference, "w:id", id);
        }
    }
    EACH (mention, &editor->new_notes)
        json_add_string(ctx, mention->change, "note", xml_get(mention->block, "w:id"));
    return 0;
}
