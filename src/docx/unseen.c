/* What no page shows: cells under a vertical merge, which some programs fill with its text, and hidden equations. */
#include "docx/document.h"

static int64_t span_of(const XmlNode *cell) {
    return MIN(MAX(xml_integer(xml_at(cell, "w:tcPr/w:gridSpan"), "w:val", 1), 1), INT16_MAX);
}

static int64_t column_of(const XmlNode *cell) {
    int64_t column = MIN(MAX(xml_integer(xml_at(cell->parent, "w:trPr/w:gridBefore"), "w:val", 0), 0), INT16_MAX);
    while ((cell = xml_previous(cell, "w:tc")))
        column += span_of(cell);
    return column;
}

bool word_is_covered(const XmlNode *node) {
    while (node && !xml_is_any(node, "w:tc w:txbxContent"))
        node = node->parent;
    const XmlNode *merge = xml_at(node, "w:tcPr/w:vMerge");
    if (!merge || text_equal(xml_get(merge, "w:val"), "restart") || xml_at(node, "w:tcPr/w:tcPrChange") ||
        xml_at(node, "w:tcPr/w:cellMerge"))
        return false;
    int64_t column = column_of(node);
    const XmlNode *above = xml_child(xml_previous(node->parent, "w:tr"), "w:tc");
    for (int64_t start = above ? column_of(above) : 0; above && start <= column; above = xml_next(above, "w:tc")) {
        if (start == column)
            return xml_at(above, "w:tcPr/w:vMerge") && span_of(above) == span_of(node);
        start += span_of(above);
    }
    return false;
}

/* Lists an equation if all of it is hidden, and else the runs of it that are. */
static int list_hidden_signs(NodeList *out, Context *ctx, const Document *document, XmlNode *equation) {
    size_t before = out->count, count = 0;
    EACH_BELOW (text, equation, "m:t") {
        count++;
        if (word_is_hidden(document, text->parent, xml_ancestor(text, "w:p")) || word_is_covered(text))
            TRY(LIST_ADD(ctx, out, xml_ancestor(text, "m:r") ? xml_ancestor(text, "m:r") : text));
    }
    if (!count || out->count - before < count)
        return 0;
    out->count = before;
    bool is_alone = xml_is(equation->parent, "m:oMathPara") && xml_count(equation->parent, "m:oMath") == 1;
    return LIST_ADD(ctx, out, is_alone ? equation->parent : equation);
}

int hidden_equations(NodeList *out, Context *ctx, const Document *document, const XmlNode *root) {
    EACH_BELOW (equation, root, "m:oMath")
        TRY(list_hidden_signs(out, ctx, document, equation));
    return 0;
}
