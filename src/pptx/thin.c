#include "pptx/thin.h"
#include "text/passage.h"
#include "text/symbols.h"

#include <stdlib.h>

static int drop_from_master(Part *master, const Map *used) {
    XmlNode *root;
    TRY(part_xml(&root, master));
    XmlNode *list = xml_child(root, "p:sldLayoutIdLst");
    size_t left = 0;
    EACH_NAMED (listed, list, "p:sldLayoutId")
        left++;
    EACH_NAMED (listed, list, "p:sldLayoutId") {
        Relationship *link;
        TRY(part_relationship(&link, master, xml_get(listed, "r:id")));
        if (left == 1 || !link || !link->part || map_get(used, link->part->name))
            continue;
        part_unlink(master, link);
        xml_remove(listed);
        left--;
    }
    return 0;
}

int deck_drop_unused_layouts(Deck *deck) {
    Map used = {0};
    Part *part;
    EACH (slide, &deck->slides) {
        TRY(part_related(&part, slide->part, "slideLayout"));
        if (part)
            TRY(map_put(deck->ctx, &used, part->name, part));
    }
    EACH_NAMED (entry, xml_child(deck->root, "p:sldMasterIdLst"), "p:sldMasterId") {
        TRY(part_target(&part, deck->package->main, xml_get(entry, "r:id")));
        if (part)
            TRY(drop_from_master(part, &used));
    }
    return 0;
}

static int empty_slide(Part *slide, Part *layout) {
    static const char nothing[] = "<sld xmlns=\"http://schemas.openxmlformats.org/presentationml/2006/main\">"
                                  "<cSld><spTree/></cSld></sld>";
    Relationship *link;
    TRY(part_load_relationships(slide));
    while (slide->relationships.count)
        part_unlink(slide, slide->relationships.items[0]);
    TRY(part_link(&link, slide, "slideLayout", layout));
    return part_set_bytes(slide, slice_of(nothing));
}

int deck_empty_other_slides(Deck *deck, const bool *wanted) {
    Map kept = {0};
    Part *layout = NULL;
    for (size_t index = 0; index < deck->slides.count; index++) {
        Part *slide = deck->slides.items[index].part;
        if (!wanted[index] || !slide)
            continue;
        TRY(map_put(deck->ctx, &kept, slide->name, slide));
        if (!layout)
            TRY(part_related(&layout, slide, "slideLayout"));
    }
    EACH (slide, &deck->slides)
        if (layout && slide->part && !map_get(&kept, slide->part->name))
            TRY(empty_slide(slide->part, layout));
    return 0;
}

int deck_drop_unseen_shapes(Deck *deck) {
    EACH (slide, &deck->slides) {
        XmlNode *root;
        Lineage lineage;
        LIST(XmlNode *) unseen = {0};
        TRY(part_xml(&root, slide->part));
        TRY(slide_lineage(&lineage, slide->part));
        EACH_BELOW (shape, xml_at(root, "p:cSld/p:spTree"), NULL)
            if (shape_is_unseen(shape, lineage, deck))
                TRY(LIST_ADD(deck->ctx, &unseen, shape));
        EACH (shape, &unseen)
            xml_remove(*shape);
    }
    return 0;
}

int deck_show_chart_fallbacks(Deck *deck) {
    EACH (slide, &deck->slides) {
        Part *chart;
        XmlNode *root;
        LIST(XmlNode *) fallbacks = {0};
        TRY(part_related(&chart, slide->part, "chartEx"));
        TRY(part_xml(&root, chart ? slide->part : NULL));
        EACH_BELOW (fallback, root, "mc:Fallback")
            if (xml_child(fallback, NULL) && xml_find(xml_previous(fallback, "mc:Choice"), "cx:chart"))
                TRY(LIST_ADD(deck->ctx, &fallbacks, fallback));
        EACH (fallback, &fallbacks) {
            XmlNode *alternate = (*fallback)->parent;
            xml_unwrap(xml_insert_before(alternate, *fallback));
            xml_remove(alternate);
        }
    }
    return 0;
}

static int64_t free_index(const XmlNode *layout) {
    int64_t highest = 0;
    EACH_BELOW (placeholder, layout, "p:ph")
        if (xml_integer(placeholder, "idx", 0) < INT32_MAX)
            highest = MAX(highest, xml_integer(placeholder, "idx", 0));
    return highest + 1;
}

static void adopt(Context *ctx, XmlNode *shape, Lineage lineage) {
    const XmlNode *ancestry[3];
    shape_ancestry(ancestry, shape, lineage);
    XmlNode *model = (XmlNode *)ancestry[1];
    if (model && !shape_is_orphan(model) && !shape_is_orphan(shape))
        return;
    if (!model && ancestry[2])
        model = xml_append(xml_at(lineage.layout, "p:cSld/p:spTree"), xml_copy(ctx, ancestry[2]));
    if (!model)
        return;
    if (!ancestry[1] || shape_is_orphan(model))
        xml_set_integer(ctx, shape_placeholder(model), "idx", shape_is_title(model) ? 0 : free_index(lineage.layout));
    xml_set(ctx, shape_placeholder(shape), "idx", xml_get(shape_placeholder(model), "idx"));
}

int deck_adopt_placeholders(Deck *deck) {
    EACH (slide, &deck->slides) {
        XmlNode *root;
        Lineage lineage;
        TRY(part_xml(&root, slide->part));
        TRY(slide_lineage(&lineage, slide->part));
        EACH_BELOW (shape, lineage.layout ? root : NULL, "p:sp")
            if (text_in(shape_placeholder_type(shape), "title ctrTitle body obj subTitle"))
                adopt(deck->ctx, shape, lineage);
    }
    return context_check(deck->ctx);
}

/* The slides, and the parts that hold the text of their charts and SmartArt. */
static int list_slide_texts(PartList *out, Deck *deck) {
    Map listed = {0};
    *out = (PartList){0};
    EACH (slide, &deck->slides)
        if (slide->part)
            TRY(LIST_ADD(deck->ctx, out, slide->part));
    for (size_t index = 0; index < out->count; index++) {
        Part *owner = out->items[index];
        TRY(part_load_relationships(owner));
        EACH (link, &owner->relationships) {
            Part *part = (*link)->part;
            if (!part || !text_in((*link)->kind, "chart chartEx chartUserShapes diagramData diagramDrawing") ||
                map_get(&listed, part->name))
                continue;
            TRY(map_put(deck->ctx, &listed, part->name, part));
            TRY(LIST_ADD(deck->ctx, out, part));
        }
    }
    return 0;
}

static int recode_symbols(Context *ctx, Part *part) {
    XmlNode *root;
    TRY(part_xml(&root, part));
    EACH_BELOW (run, root, "a:r") {
        XmlNode *look = xml_child(run, "a:rPr"), *text = xml_child(run, "a:t");
        const SymbolFont *font = symbol_font(xml_get(xml_child(look, "a:latin"), "typeface"));
        if (font) {
            xml_set_text(ctx, text, slice_copy(ctx, symbols_shown(ctx, font, slice_of(xml_text(text)), false)));
            /* The sandbox has this font. Left to choose, LibreOffice takes coloured emoji, which ignore the text's
             * colour. */
            xml_remove_children(look, "a:latin");
            xml_set(ctx, xml_ensure(ctx, look, "a:latin"), "typeface", "DejaVu Sans");
        }
        /* Only with this does LibreOffice draw private codes from a font of its own. */
        if (symbol_font(xml_get(xml_child(look, "a:sym"), "typeface")))
            xml_set(ctx, xml_child(look, "a:sym"), "charset", "2");
    }
    return 0;
}

int deck_recode_symbols(Deck *deck) {
    PartList layouts = {0}, masters = {0}, texts;
    TRY(list_slide_texts(&texts, deck));
    TRY(deck_layouts(&layouts, deck));
    TRY(deck_masters(&masters, deck));
    EACH (part, &texts)
        TRY(recode_symbols(deck->ctx, *part));
    EACH (layout, &layouts)
        TRY(recode_symbols(deck->ctx, *layout));
    EACH (master, &masters)
        TRY(recode_symbols(deck->ctx, *master));
    return 0;
}

static void spell_marks(Context *ctx, XmlNode *run, bool with_strokes) {
    XmlNode *look = xml_child(run, "a:rPr"), *text = xml_child(run, "a:t");
    double shift = strtod(text_or(xml_get(look, "baseline"), "0"), NULL);
    unsigned marks = 0;
    if (with_strokes && text_in(xml_get(look, "strike"), "sngStrike dblStrike"))
        marks = MARK_STRUCK;
    else if (shift != 0)
        marks = shift > 0 ? MARK_RAISED : MARK_LOWERED;
    if (!marks || !text)
        return;
    BUFFER(spelled, ctx);
    marks_add_literal(&spelled, slice_of(xml_text(text)), marks);
    xml_set_text(ctx, text, buffer_keep(&spelled, ctx));
    if (marks != MARK_STRUCK)
        xml_set(ctx, look, "baseline", "0");
}

int deck_spell_marks(Deck *deck, bool with_strokes) {
    PartList texts;
    TRY(list_slide_texts(&texts, deck));
    EACH (part, &texts) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (run, root, "a:r")
            spell_marks(deck->ctx, run, with_strokes);
    }
    return context_check(deck->ctx);
}
