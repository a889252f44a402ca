/* From a phrase to the runs that hold exactly it. */
#include "docx/core/address.h"
#include "docx/core/concordance.h"
#include "docx/fields.h"

/* The paragraphs that may have a match, in order. Unless one has, they are all, so that the error can show the nearest.
 */
static int list_searched(NodeList *out, Context *scratch, DocumentEditor *editor, Replacement *search, const Json *op) {
    NodeList scope;
    bool is_known;
    search->text.styles = &editor->document->styles_by_id;
    TRY(concordance_find_for(&is_known, out, scratch, editor, op));
    EACH (paragraph, out) {
        TRY(passage_read(&search->text, *paragraph, 0));
        if (replacement_would_match(search, buffer_slice(&search->text.text)))
            return 0;
    }
    out->count = 0;
    TRY(address_scope(&scope, editor, op));
    EACH (top, &scope)
        EACH_PARAGRAPH (paragraph, *top)
            TRY(LIST_ADD(scratch, out, paragraph));
    return 0;
}

static int find_spans(SpanList *out, DocumentEditor *editor, Replacement *search, const NodeList *searched,
                      bool twins) {
    *out = (SpanList){0};
    EACH (paragraph, searched) {
        search->is_twin = xml_ancestor(*paragraph, "mc:Fallback");
        if (!twins && (search->is_twin || xml_ancestor(*paragraph, "w:comments")))
            continue;
        TRY(passage_read(&search->text, *paragraph, 0));
        TRY(replacement_match(search, buffer_slice(&search->text.text)));
        EACH (match, &search->matches) {
            NodeList runs;
            TRY(line_isolate(&runs, editor, &search->text, match->start, match->end));
            TRY(LIST_ADD(editor->ctx, out, runs));
        }
    }
    return replacement_end(search);
}

int address_spans(SpanList *out, DocumentEditor *editor, const Json *op) {
    SCRATCH(scratch, editor->ctx);
    Replacement *search;
    NodeList searched;
    TRY(replacement_open(&search, &scratch, op));
    TRY(list_searched(&searched, &scratch, editor, search, op));
    return find_spans(out, editor, search, &searched, true);
}

int runs_below(NodeList *out, Context *ctx, XmlNode *node) {
    if (xml_is(node, "w:r"))
        return LIST_ADD(ctx, out, node);
    EACH_CHILD (child, xml_is_any(node, "w:del w:moveFrom") ? NULL : node)
        TRY(runs_below(out, ctx, child));
    return 0;
}

static int find_contents_lines(Map *out, Context *scratch, const DocumentEditor *editor) {
    FieldList fields = {0};
    TRY(fields_scan(&fields, scratch, editor->body));
    EACH (field, &fields) {
        NodeList runs = {0};
        if (field_is(field, "TOC") || field_is(field, "INDEX"))
            TRY(field_result_runs(&runs, scratch, field));
        EACH (run, &runs)
            if (xml_child(*run, "w:t"))
                TRY(node_map_put(scratch, out, xml_ancestor(*run, "w:p"), *run));
    }
    return 0;
}

/* A table of contents repeats the headings, and what is put into it goes when it is rebuilt. So the first match is the
 * first outside one, if the body has any. */
static int pass_over_contents(Replacement *search, Context *scratch, const DocumentEditor *editor,
                              const NodeList *searched) {
    typedef struct Holder {
        const XmlNode *paragraph;
        size_t matches;
    } Holder;
    LIST(Holder) holders = {0};
    Map lines = {0};
    size_t passed = 0;
    EACH (paragraph, searched) {
        if (xml_ancestor(*paragraph, "mc:Fallback") || !xml_ancestor(*paragraph, "w:body"))
            continue;
        TRY(passage_read(&search->text, *paragraph, 0));
        if (replacement_would_match(search, buffer_slice(&search->text.text)))
            TRY(LIST_ADD(scratch, &holders, (Holder){*paragraph, search->matches.count}));
    }
    if (holders.count < 2)
        return 0;
    TRY(find_contents_lines(&lines, scratch, editor));
    EACH (holder, &holders) {
        if (!node_map_get(&lines, holder->paragraph)) {
            search->occurrence = passed + 1;
            return 0;
        }
        passed += holder->matches;
    }
    return 0;
}

int address_span(NodeList *out, DocumentEditor *editor, const Json *op, Json *change) {
    Context *ctx = editor->ctx;
    *out = (NodeList){0};
    if (json_get(op, "find")) {
        SCRATCH(scratch, ctx);
        Replacement *search;
        NodeList searched;
        SpanList spans;
        TRY(replacement_open(&search, &scratch, op));
        TRY(list_searched(&searched, &scratch, editor, search, op));
        if (!search->occurrence && !json_get(op, "in"))
            TRY(pass_over_contents(search, &scratch, editor, &searched));
        search->occurrence = MAX(search->occurrence, 1);
        TRY(find_spans(&spans, editor, search, &searched, false));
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

bool run_holds_mark(const XmlNode *run) {
    return xml_find(run, "w:commentReference") || xml_find(run, "w:footnoteReference") ||
           xml_find(run, "w:endnoteReference");
}

static int choose_field(Map *chosen, DocumentEditor *editor, const Field *field, XmlNode *paragraph) {
    NodeList runs = {0};
    bool touched = false, inside = false;
    TRY(field_result_runs(&runs, editor->ctx, field));
    EACH (run, &runs)
        touched |= node_map_get(chosen, *run) != NULL;
    if (!touched || !xml_is(field->begin->parent, "w:r") || !xml_is(field->end->parent, "w:r"))
        return 0;
    run_isolate(editor, field->begin);
    run_isolate(editor, field->end);
    runs = (NodeList){0};
    TRY(runs_below(&runs, editor->ctx, paragraph));
    EACH (run, &runs) {
        inside |= *run == field->begin->parent;
        if (inside && !run_holds_mark(*run))
            TRY(node_map_put(editor->ctx, chosen, *run, *run));
        inside &= *run != field->end->parent;
    }
    return 0;
}

int address_outer_span(NodeList *out, DocumentEditor *editor, const Json *op, Json *change) {
    FieldList fields = {0};
    NodeList runs = {0};
    Map chosen = {0};
    TRY(address_span(out, editor, op, change));
    XmlNode *paragraph = xml_ancestor(out->items[0], "w:p");
    TRY(json_get(op, "find") ? fields_scan(&fields, editor->ctx, paragraph) : 0);
    if (!fields.count)
        return 0;
    EACH (run, out)
        TRY(node_map_put(editor->ctx, &chosen, *run, *run));
    size_t count = chosen.count;
    EACH (field, &fields)
        if (field_is(field, "REF") || field_is(field, "PAGEREF") || field_is(field, "NOTEREF") ||
            field_is(field, "SEQ"))
            TRY(choose_field(&chosen, editor, field, paragraph));
    if (chosen.count == count)
        return 0;
    TRY(runs_below(&runs, editor->ctx, paragraph));
    *out = (NodeList){0};
    EACH (run, &runs)
        if (node_map_get(&chosen, *run))
            TRY(LIST_ADD(editor->ctx, out, *run));
    return 0;
}
