/* The built-in designs. The blank deck is the first, and each file in pptx/designs/ says how another differs. */
#include "pptx/edit/content.h"
#include "pptx/edit/design.h"

static const struct Design {
    const char *name, *theme;
    Panels panels;
} designs[] = {
    {"editorial", "Quire Editorial", PANELS_RULES},
    {"banner", "Quire Banner", PANELS_SOLID},
};

Panels design_panels(const XmlNode *theme) {
    for (size_t index = 0; index < COUNT(designs); index++)
        if (text_equal(xml_get(theme, "name"), designs[index].theme))
            return designs[index].panels;
    return PANELS_CARDS;
}

/* Its artwork replaces the page's, and each of its placeholders the one of that name. */
static void redraw(Context *ctx, XmlNode *page, const XmlNode *changes) {
    XmlNode *tree = xml_at(page, "p:cSld/p:spTree"), *behind = xml_child(tree, "p:grpSpPr");
    int64_t id = xml_greatest(tree, "p:cNvPr", "id", 1);
    EACH_NAMED (shape, changes ? tree : NULL, "p:sp")
        if (!shape_placeholder(shape))
            xml_remove(shape);
    if (xml_child(changes, "p:bg")) {
        xml_remove_children(tree->parent, "p:bg");
        xml_prepend(tree->parent, xml_child(changes, "p:bg"));
    }
    EACH_NAMED (shape, changes, "p:sp") {
        xml_set_integer(ctx, shape_identity(shape), "id", ++id);
        if (!shape_placeholder(shape))
            behind = xml_insert_after(behind, shape);
        EACH_NAMED (old, shape_placeholder(shape) ? tree : NULL, "p:sp") {
            if (!text_equal(xml_get(shape_identity(old), "name"), xml_get(shape_identity(shape), "name")))
                continue;
            xml_insert_before(old, shape);
            xml_remove(old);
        }
    }
}

static void replace_child(XmlNode *parent, XmlNode *child) {
    XmlNode *old = child ? xml_child(parent, child->name) : NULL;
    if (!old)
        return;
    xml_insert_before(old, child);
    xml_remove(old);
}

static int apply(DeckEditor *editor, const struct Design *design) {
    Context *ctx = editor->ctx;
    XmlNode *changes = xml_resource(ctx, text_format(ctx, "pptx/designs/%s.xml", design->name)), *root, *theme;
    PartList layouts;
    Part *master;
    NEED(changes);
    TRY(deck_layouts(&layouts, editor->deck));
    TRY(part_related(&master, editor->deck->package->main, "slideMaster"));
    TRY(part_related_xml(&theme, master, "theme"));
    TRY(part_xml(&root, master));
    xml_set(ctx, theme, "name", design->theme);
    replace_child(xml_child(theme, "a:themeElements"), xml_child(changes, "a:clrScheme"));
    replace_child(xml_child(theme, "a:themeElements"), xml_child(changes, "a:fontScheme"));
    replace_child(xml_child(root, "p:txStyles"), xml_child(changes, "p:titleStyle"));
    redraw(ctx, root, xml_child(changes, "p:sldMaster"));
    EACH_BELOW (bullet, xml_at(root, "p:txStyles/p:bodyStyle/a:lvl1pPr"), "a:buChar")
        xml_set(ctx, bullet, "char", text_or(xml_get(xml_child(changes, "a:buChar"), "char"), "•"));
    EACH (layout, &layouts) {
        TRY(part_xml(&root, *layout));
        redraw(ctx, root, xml_child_with(changes, "p:sldLayout", "name", xml_get(xml_child(root, "p:cSld"), "name")));
    }
    /* In place of the usual one, whose id it has. */
    return xml_child(changes, "a:tblStyle") ? slide_table_style_add(editor, xml_child(changes, "a:tblStyle")) : 0;
}

int design_apply(DeckEditor *editor, const char *name) {
    for (size_t index = 0; index < COUNT(designs); index++)
        if (text_equal(name, designs[index].name))
            return apply(editor, &designs[index]);
    return 0;
}
