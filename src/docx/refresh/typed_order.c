/* Typed numbers do not follow a move, so one that would leave them out of order is refused. They fall back wherever a
 * new list starts, so the sign of disorder is that they do so more often than before. */
#include "docx/compose/compose.h"
#include "docx/core/address.h"
#include "docx/core/clauses.h"
#include "docx/refresh/refresh.h"

enum { DEEPEST = 9 };

typedef struct Typed {
    XmlNode *paragraph;
    Slice label;
    int parts[DEEPEST], depth;
    bool is_heading; /* Headings are a series of their own. */
} Typed;

typedef LIST(Typed) TypedList;

static Typed typed_of(Context *ctx, DocumentEditor *editor, XmlNode *paragraph) {
    const char *list;
    Slice text = slice_trim(slice_of(line_text(ctx, paragraph)));
    Typed typed = {.paragraph = paragraph, .label = typed_label(text)};
    if (!text.size || !is_digit(*text.data) || paragraph_is_deleted(paragraph) ||
        xml_ancestor(paragraph, "mc:Fallback") || list_kind_of(&list, editor, paragraph) == LIST_NUMBERS ||
        is_contents_entry(editor->document, paragraph))
        return typed;
    if (!typed.label.size && typed_item(text).size)
        typed.label = slice_between(text.data, typed_item(text).suffix.data);
    typed.is_heading = paragraph_heading_level(editor->document, paragraph);
    for (Slice rest = typed.label, part; rest.size && typed.depth < DEEPEST && slice_split(&part, &rest, '.');
         typed.depth++)
        for (size_t at = 0; at < part.size; at++)
            typed.parts[typed.depth] = typed.parts[typed.depth] * 10 + part.data[at] - '0';
    return typed;
}

/* How far `later` is ahead, in the first part that differs. 2.1 is one ahead of 2. */
static int step_between(const Typed *earlier, const Typed *later) {
    for (int level = 0; level < DEEPEST; level++)
        if (later->parts[level] != earlier->parts[level])
            return later->parts[level] - earlier->parts[level];
    return later->depth - earlier->depth;
}

/* Those of one series together, in their order. With `only`, just the paragraphs that it has. */
static int list_typed(TypedList *out, Context *ctx, DocumentEditor *editor, const Map *only) {
    TypedList headings = {0};
    EACH_BELOW (paragraph, editor->body, "w:p") {
        if (only && !node_map_get(only, paragraph))
            continue;
        Typed typed = typed_of(ctx, editor, paragraph);
        if (typed.depth)
            TRY(LIST_ADD(ctx, typed.is_heading ? &headings : out, typed));
    }
    EACH (heading, &headings)
        TRY(LIST_ADD(ctx, out, *heading));
    return 0;
}

static bool falls_back(const Typed *typed) {
    return typed[-1].is_heading == typed->is_heading && step_between(typed - 1, typed) <= 0;
}

int typed_order_note(DocumentEditor *editor) {
    TypedOrder *order = &editor->typed_order;
    SCRATCH(scratch, editor->ctx);
    TypedList all = {0}, watched = {0};
    if (order->is_noted)
        return 0;
    order->is_noted = true;
    TRY(list_typed(&all, &scratch, editor, NULL));
    /* A date or a figure that starts a paragraph does not count on from its neighbours. */
    for (size_t index = 0; index < all.count; index++) {
        const Typed *typed = &all.items[index];
        if ((index && step_between(typed - 1, typed) == 1) ||
            (index + 1 < all.count && step_between(typed, typed + 1) == 1))
            TRY(LIST_ADD(&scratch, &watched, *typed));
    }
    EACH (typed, &watched) {
        TRY(node_map_put(editor->ctx, &order->previous, typed->paragraph,
                         typed == watched.items ? editor->body : typed[-1].paragraph));
        order->falls += typed != watched.items && falls_back(typed);
    }
    return 0;
}

int typed_order_check(DocumentEditor *editor) {
    const TypedOrder *order = &editor->typed_order;
    SCRATCH(scratch, editor->ctx);
    TypedList now = {0};
    const Typed *named = NULL;
    size_t falls = 0;
    if (!order->previous.count)
        return 0;
    TRY(list_typed(&now, &scratch, editor, &order->previous));
    EACH (typed, &now) {
        if (typed == now.items || !falls_back(typed))
            continue;
        falls++;
        /* The message names a new pair, and if it can, one that is not the start of a list. */
        bool is_new = node_map_get(&order->previous, typed->paragraph) != typed[-1].paragraph;
        if (!named || (is_new && (named->parts[0] == 1 || typed->parts[0] != 1)))
            named = typed;
    }
    if (!named || falls <= order->falls)
        return 0;
    return FAIL(editor->ctx, QUIRE_REFUSED,
                "In the same call, correct the numbers and their mentions with replace_text. Or make steps such as "
                "\"7.\" a list, with format_paragraph and list: \"number\".",
                "the numbers are typed, so the move would put them out of order: %.*s after %.*s",
                SLICE_ARGS(named->label), SLICE_ARGS(named[-1].label));
}
