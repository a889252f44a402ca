/* Masters and layouts as pages that can be changed, and the deck's list of masters. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "pptx/edit/content.h"

/* A name that several masters have is looked for under the one that is given, and else under the one in use. */
static int find_layout(Part **out, DeckEditor *editor, const Part *master, const char *name) {
    Context *ctx = editor->ctx;
    PartList layouts;
    TextList names = {0};
    *out = NULL;
    TRY(deck_layouts(&layouts, editor->deck));
    EACH (layout, &layouts) {
        XmlNode *root;
        Part *owner;
        TRY(part_related(&owner, *layout, "slideMaster"));
        if (master && owner != master)
            continue;
        TRY(part_xml(&root, *layout));
        const char *own = text_or(xml_get(xml_child(root, "p:cSld"), "name"), "");
        TRY(LIST_ADD(ctx, &names, own));
        if (unicode_equal_caseless(slice_trim(slice_of(own)), slice_trim(slice_of(name))) &&
            (!*out || owner == editor->master))
            *out = *layout;
    }
    if (*out)
        return 0;
    return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "layouts", &names), "there is no layout \"%s\"",
                text_brief(ctx, name, 60));
}

int page_open_design(Page *out, DeckEditor *editor, const Json *op) {
    Context *ctx = editor->ctx;
    PartList masters;
    Part *master = NULL;
    XmlNode *master_root, *theme;
    double number = json_number(op, "master", 0);
    *out = (Page){.ctx = ctx, .editor = editor};
    TRY(deck_masters(&masters, editor->deck));
    if (number > (double)masters.count)
        return FAIL(ctx, QUIRE_NOT_FOUND,
                    text_format(ctx, "The deck has %zu master(s), counted from 1.", masters.count),
                    "master is %g, and there is no such master", number);
    if (number >= 1)
        out->part = master = masters.items[(size_t)number - 1];
    if (json_get(op, "layout")) {
        TRY(find_layout(&out->part, editor, master, json_string(op, "layout", "")));
        TRY(part_related(&master, out->part, "slideMaster"));
    }
    TRY(part_xml(&out->root, out->part));
    TRY(part_xml(&master_root, master));
    TRY(part_related_xml(&theme, master, "theme"));
    out->tree = xml_at(out->root, "p:cSld/p:spTree");
    if (!out->tree)
        return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in PowerPoint to repair it.",
                    "%s has no content in the file", page_name(out));
    const XmlNode *own_map = xml_at(out->root, "p:clrMapOvr/a:overrideClrMapping");
    out->styling = (Styling){.lineage.master = master_root,
                             .theme = theme,
                             .color_map = own_map ? own_map : xml_child(master_root, "p:clrMap"),
                             .defaults = xml_child(editor->deck->root, "p:defaultTextStyle")};
    TRY(twins_note(out));
    editor->slots = (Map){0};
    return 0;
}

/* Masters and layouts share one range of ids. */
int masters_insert(DeckEditor *editor, Part *master) {
    Context *ctx = editor->ctx;
    XmlNode *list = xml_ensure(ctx, editor->deck->root, "p:sldMasterIdLst"), *root;
    Relationship *link;
    int64_t id = xml_greatest(list, "p:sldMasterId", "id", INT32_MAX);
    EACH_CHILD (entry, list) {
        Part *other;
        TRY(part_target(&other, editor->deck->package->main, xml_get(entry, "r:id")));
        TRY(part_xml(&root, other));
        id = xml_greatest(xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId", "id", id);
    }
    id = MIN(id, UINT32_MAX);
    TRY(part_link(&link, editor->deck->package->main, "slideMaster", master));
    xml_build(ctx, list, "<p:sldMasterId id='%ld' r:id=\"%s\"/>", ++id, link->id);
    TRY(part_xml(&root, master));
    EACH_NAMED (entry, xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId")
        xml_set_integer(ctx, entry, "id", ++id);
    return 0;
}
