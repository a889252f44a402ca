/* From a phrase to the runs that hold exactly it. */
#include "docx/core/address.h"
#include "docx/fields.h"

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

static int find_contents_lines(Map *out, Editor *editor) {
    FieldList fields = {0};
    TRY(fields_scan(&fields, editor->ctx, editor->body));
    EACH (field, &fields) {
        NodeList runs = {0};
        if (field_is(field, "TOC") || field_is(field, "INDEX"))
            TRY(field_result_runs(&runs, editor->ctx, field));
        EACH (run, &runs)
            if (xml_child(*run, "w:t"))
                TRY(node_map_put(editor->ctx, out, xml_ancestor(*run, "w:p"), *run));
    }
    return 0;
}

/* A table of contents repeats the headings, and what is put into it goes when it is rebuilt. So the first match is the
 * first outside one, if the body has any. */
static int pass_over_contents(Replacement *search, Editor *editor) {
    Map lines = {0};
    size_t passed = 0;
    TRY(find_contents_lines(&lines, editor));
    if (!lines.count)
        return 0;
    EACH_PARAGRAPH (paragraph, editor->body) {
        if (xml_ancestor(paragraph, "mc:Fallback"))
            continue;
        run_text_clear(&search->text);
        TRY(line_collect(&search->text, paragraph, LINE_WHOLE_RUNS));
        if (!replacement_would_match(search, buffer_slice(&search->text.text)))
            continue;
        if (!node_map_get(&lines, paragraph)) {
            search->occurrence = passed + 1;
            return 0;
        }
        passed += search->matches.count;
    }
    return 0;
}

int address_span(NodeList *out, Editor *editor, const Json *op, Json *change) {
    Context *ctx = editor->ctx;
    *out = (NodeList){0};
    if (json_get(op, "find")) {
        Replacement *search;
        SpanList spans;
        TRY(replacement_open(&search, ctx, op));
        TRY(search->occurrence || json_get(op, "in") ? 0 : pass_over_contents(search, editor));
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
