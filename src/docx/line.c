#include "docx/line.h"

void line_add_text(Buffer *out, const XmlNode *node) {
    bool is_usual = xml_is(node, "w:t") || xml_is(node, "w:r") || xml_is(node, "w:p");
    if (!node ||
        (!is_usual && xml_is_any(node, "w:rPr w:pPr w:sdtPr w:del w:moveFrom w:rt w:drawing w:pict w:object m:oMath "
                                       "m:oMathPara mc:Fallback")))
        return;
    if (xml_is(node, "w:p") && out->size)
        buffer_put(out, '\n');
    if (xml_is(node, "w:t") || !node->first || xml_note(node))
        word_add_run_child(out, node);
    EACH_CHILD (child, node)
        line_add_text(out, child);
}

const char *line_text(Context *ctx, const XmlNode *node) {
    BUFFER(text, ctx);
    line_add_text(&text, node);
    return buffer_keep(&text, ctx);
}
