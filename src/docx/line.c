#include "docx/line.h"

#define UNREAD "w:rPr w:pPr w:sdtPr w:del w:moveFrom w:rt"
#define OBJECTS "w:br w:sym w:ptab w:drawing w:pict w:object m:oMath m:oMathPara"

static const char *character_of(const XmlNode *node) {
    if (xml_is(node, "w:tab"))
        return "\t";
    if (xml_is(node, "w:cr") || (xml_is(node, "w:br") && !text_in(xml_get(node, "w:type"), "page column")))
        return "\n";
    return xml_is(node, "w:noBreakHyphen") ? "‑" : NULL;
}

int line_collect(RunText *text, const XmlNode *parent, unsigned options) {
    EACH_CHILD (node, parent) {
        bool is_choice = xml_is(node, "mc:AlternateContent");
        if (xml_is(node, "w:t") || character_of(node)) {
            if (xml_is(parent, "w:r") || !(options & LINE_WHOLE_RUNS))
                TRY(run_text_add(text, node, character_of(node)));
        } else if (xml_is_any(node, OBJECTS) || (is_choice && options & LINE_WHOLE_RUNS && xml_is(parent, "w:r"))) {
            run_text_add_barrier(text);
        } else if (!xml_is_any(node, UNREAD) &&
                   !(options & LINE_VISIBLE && word_is_on(xml_at(node, "w:rPr/w:vanish")))) {
            TRY(line_collect(text,
                             is_choice ? xml_child(node, options & LINE_FALLBACK ? "mc:Fallback" : "mc:Choice") : node,
                             options));
        }
    }
    return 0;
}

void line_add_text(Buffer *out, const XmlNode *node) {
    if (xml_is(node, "w:t") || (node && character_of(node))) {
        buffer_add(out, text_or(character_of(node), xml_text(node)));
    } else if (!xml_is_any(node, UNREAD " " OBJECTS " mc:Fallback")) {
        if (xml_is(node, "w:p") && out->size)
            buffer_put(out, '\n');
        EACH_CHILD (child, node)
            line_add_text(out, child);
    }
}

const char *line_text(Context *ctx, const XmlNode *node) {
    BUFFER(text, ctx);
    line_add_text(&text, node);
    return buffer_keep(&text, ctx);
}
