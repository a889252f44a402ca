/* From a phrase to the runs that hold exactly it. */
#include "docx/core/address.h"

static int find_spans(SpanList *out, Editor *editor, Replacement *search, const Json *op, bool twins) {
    NodeList scope;
    *out = (SpanList){0};
    TRY(address_scope(&scope, editor, op));
    EACH (top, &scope) {
        EACH_PARAGRAPH (paragraph, *top) {
            search->is_twin = xml_ancestor(paragraph, "mc:Fallback");
            if (!twins && (search->is_twin || xml_is(*top, "w:comments")))
                continue;
            run_text_clear(&search->text);
            TRY(line_collect(&search->text, paragraph, LINE_WHOLE_RUNS));
            TRY(replacement_match(search, buffer_slice(&search->text.text)));
            EACH (match, &search->matches) {
                NodeList runs;
                TRY(line_isolate(&runs, editor, &search->text, match->start, match->end));
                TRY(LIST_ADD(editor->ctx, out, runs));
            }
        }
    }
    return replacement_end(search);
}

int address_spans(SpanList *out, Editor *editor, const Json *op) {
    Replacement *search;
    TRY(replacement_open(&search, editor->ctx, op));
    return find_spans(out, editor, search, op, true);
}

int runs_below(NodeList *out, Context *ctx, XmlNode *node) {
    if (xml_is(node, "w:r"))
        return LIST_ADD(ctx, out, node);
    EACH_CHILD (child, xml_is_any(node, "w:del w:moveFrom") ? NULL : node)
        TRY(runs_below(out, ctx, child));
    return 0;
}

int address_span(NodeList *out, Editor *editor, const Json *op, Json *change) {
    Context *ctx = editor->ctx;
    *out = (NodeList){0};
    if (json_get(op, "find")) {
        Replacement *search;
        SpanList spans;
        TRY(replacement_open(&search, ctx, op));
        search->occurrence = MAX(search->occurrence, 1);
        TRY(find_spans(&spans, editor, search, op, false));
        *out = spans.count ? spans.items[0] : *out;
        if (search->seen > 1)
            json_add_count(ctx, change, "matches", search->seen);
    } else if (json_get(op, "block")) {
        NodeList blocks;
        TRY(address_range(&blocks, editor, op, "block"));
        EACH (block, &blocks)
            TRY(runs_below(out, ctx, *block));
    }
    return out->count ? 0
                      : FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give find, or a block that has text.", "no text is named");
}
