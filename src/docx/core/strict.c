/* Strict says start and end for left and right, and gives percentages a sign. */
#include "docx/core/editor.h"
#include "drawing/length.h"

static void respell(Context *ctx, XmlNode *node) {
    static const char *const sides[][2] = {{"w:left", "w:start"}, {"w:right", "w:end"}};
    for (size_t side = 0; side < COUNT(sides); side++) {
        const char *old = sides[side][0], *new = sides[side][1];
        if (xml_is(node, old) && xml_is_any(node->parent, "w:tblBorders w:tcBorders w:tblCellMar w:tcMar"))
            xml_rename(node, new);
        if (xml_is(node, "w:ind") && xml_get(node, old)) {
            xml_set(ctx, node, new, xml_get(node, old));
            xml_set(ctx, node, old, NULL);
        }
        if (text_equal(xml_get(node, "w:val"), old + 2) && xml_is_any(node, "w:jc w:lvlJc w:tab"))
            xml_set(ctx, node, "w:val", new + 2);
    }
    if (text_equal(xml_get(node, "w:type"), "pct") && xml_integer(node, "w:w", -1) >= 0)
        xml_set(ctx, node, "w:w", text_format(ctx, "%" PRId64 "%%", xml_integer(node, "w:w", 0) / 50));
    if (xml_is(node, "w:tblLook"))
        xml_set(ctx, node, "w:val", NULL);
}

void strict_finish(DocumentEditor *editor) {
    Package *package = editor->document->package;
    shares_respell(package);
    EACH (part, &package->parts)
        if (package->strict && part_is_changed(*part))
            EACH_BELOW (node, (*part)->root, NULL)
                respell(editor->ctx, node);
}
