/* Diagrams on slides: a group of shapes and glued connectors. */
#include "drawing/diagram.h"
#include "drawing/length.h"
#include "drawing/theme.h"
#include "pptx/edit/content.h"
#include "pptx/ground.h"
#include "text/markup.h"

#include <math.h>

typedef struct DiagramWriter {
    Page *page;
    Diagram diagram;
    int64_t *ids;
    Point origin;
    const char *typeface;
    uint32_t ground, ink;
} DiagramWriter;

static int write_paragraph(const DiagramWriter *writer, XmlNode *body, const Figure *figure, const FigureText *text) {
    Page *page = writer->page;
    static const char *const alignments[] = {"l", "ctr", "r"};
    Context *ctx = page->ctx;
    Scribe scribe = page_scribe(page);
    PASSAGE(passage, ctx);
    int64_t indent = text->is_bullet ? length_emu(text->size * DIAGRAM_INDENT) : 0;
    XmlNode *paragraph = xml_build(ctx, body, "<a:p><a:pPr marL='%ld' indent='%ld' algn='%s'/></a:p>", indent, -indent,
                                   alignments[figure->align]),
            *properties = xml_child(paragraph, "a:pPr"), *look = xml_new(ctx, "a:rPr");
    if (text->space_before > 0)
        xml_build(ctx, properties, "<a:spcBef><a:spcPts val='%ld'/></a:spcBef>", lround(text->space_before * 100));
    if (text->is_bullet)
        xml_build(ctx, properties, "<a:buFont typeface='Arial'/><a:buChar char='•'/>");
    xml_set_integer(ctx, look, "sz", lround(text->size * 100));
    xml_set_integer(ctx, look, "b", text->is_bold);
    xml_append(look, paint_fill(ctx, text->ink));
    xml_set(ctx, xml_add(ctx, look, "a:latin"), "typeface", writer->typeface);
    passage.part = page->part;
    TRY(markup_parse(&passage, slice_of(text->text), GRAMMAR_FEW, NULL));
    TRY(drawing_add_passage(&scribe, paragraph, &passage, look));
    page_direct_paragraph(page, body->parent, paragraph);
    return 0;
}

static int write_figure(const DiagramWriter *writer, XmlNode *group, size_t index) {
    Context *ctx = writer->page->ctx;
    const Diagram *diagram = &writer->diagram;
    const int64_t *ids = writer->ids;
    const Figure *figure = &diagram->figures.items[index];
    XmlNode *shape =
        figure->route.count
            ? xml_build(
                  ctx, group,
                  "<p:cxnSp><p:nvCxnSpPr><p:cNvPr id='%ld' name='%s'/><p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr></p:cxnSp>",
                  ids[index], figure->name)
            : xml_build(ctx, group,
                        "<p:sp><p:nvSpPr><p:cNvPr id='%ld' name='%s'/><p:cNvSpPr/><p:nvPr/></p:nvSpPr></p:sp>",
                        ids[index], figure->name);
    figure_write_glue(ctx, xml_find(shape, "p:cNvCxnSpPr"), diagram, figure, ids);
    figure_write_properties(ctx, xml_add(ctx, shape, "p:spPr"), figure, writer->origin);
    if (!figure->paragraphs.count)
        return 0;
    XmlNode *body = xml_add(ctx, shape, "p:txBody");
    figure_write_frame(ctx, xml_add(ctx, body, "a:bodyPr"), figure);
    xml_add(ctx, body, "a:lstStyle");
    EACH (text, &figure->paragraphs)
        TRY(write_paragraph(writer, body, figure, text));
    return 0;
}

/* Sizes suit a slide 540 pt high and follow the slide's own height. An item's text stays well below the title's. */
static DiagramPlace place_on(Page *page, Box box) {
    Box slide = deck_box(page->editor->deck);
    double scale = length_points(MIN(slide.width * 3 / 4, slide.height)) / 540, largest = 20 * scale;
    EACH_CHILD (shape, page->tree) {
        if (!shape_is_title(shape) || !xml_find(shape, "a:r"))
            continue;
        const XmlNode *run = xml_find(shape, "a:r");
        ParagraphStyle style = text_style_of(&page->styling, shape, run->parent);
        largest = fmin(largest,
                       fmax(text_style_font(&page->styling, &style, xml_child(run, "a:rPr")).size * 0.78, 15 * scale));
    }
    double smallest = fmax(round(11 * scale), 10);
    return (DiagramPlace){.width = length_points(box.width),
                          .height = length_points(box.height),
                          .fills = true,
                          .turns_text = true,
                          .largest = fmax(round(largest), smallest),
                          .smallest = smallest,
                          .metrics = page->editor->metrics,
                          .family = theme_font(page->styling.theme, NULL),
                          .theme = page->styling.theme,
                          .color_map = page->styling.color_map};
}

/* By the slide's real styling, since that of the page is adjusted while a slide is composed. */
static int look_behind(DiagramPlace *place, DiagramWriter *writer, Box box) {
    const Page *page = writer->page;
    Styling styling;
    TRY(slide_styling(&styling, page->editor->deck, page->part));
    if (xml_at(page->root, "p:clrMapOvr/a:overrideClrMapping"))
        styling.color_map = xml_at(page->root, "p:clrMapOvr/a:overrideClrMapping");
    writer->typeface = text_equal(place->family, theme_font(styling.theme, NULL)) ? "+mn-lt" : place->family;
    if (ground_color(&writer->ground, page->ctx, &styling, page->root, page->tree->last, box))
        place->page = &writer->ground;
    place->is_uneven = !place->page || ground_is_gradient(&styling, page->root);
    EACH_CHILD (shape, xml_at(styling.lineage.master, "p:cSld/p:spTree"))
        if (text_equal(shape_placeholder_type(shape), "body") &&
            ground_ink(&writer->ink, page->ctx, &styling, shape, NULL))
            place->ink = &writer->ink;
    return 0;
}

int page_add_diagram(XmlNode **out, Page *page, const Slot *slot, const Json *spec) {
    Context *ctx = page->ctx;
    DiagramPlace place = place_on(page, slot->box);
    DiagramWriter writer = {.page = page, .origin = {length_points(slot->box.x), length_points(slot->box.y)}};
    const Diagram *diagram = &writer.diagram;
    TRY(look_behind(&place, &writer, slot->box));
    TRY(diagram_plan(&writer.diagram, ctx, spec, &place));
    NEED(writer.ids = NEW_ARRAY(ctx, int64_t, diagram->figures.count));
    NEED(*out = page_append(page, xml_build(ctx, NULL,
                                            "<p:grpSp><p:nvGrpSpPr><p:cNvPr id='%ld' name='%s' "
                                            "descr='%s'/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr></p:grpSp>",
                                            page_next_id(page), diagram->name, diagram->summary)));
    Rect box = diagram->box;
    diagram_write_transform(ctx, xml_add(ctx, *out, "p:grpSpPr"),
                            (Rect){box.x + writer.origin.x, box.y + writer.origin.y, box.width, box.height});
    /* A line comes after the figures that it joins, so their ids are known by then. */
    for (size_t index = 0; index < diagram->figures.count; index++) {
        writer.ids[index] = page_next_id(page);
        TRY(write_figure(&writer, *out, index));
    }
    return 0;
}

int pptx_add_diagram(Edit *edit, const Json *op, Json *change) {
    Page page;
    Slot slot;
    XmlNode *shape;
    TRY(page_of(&page, edit, op));
    TRY(page_claim_slot(&slot, &page, op, "dgm obj body"));
    TRY(page_add_diagram(&shape, &page, &slot, op));
    if (json_get(op, "name"))
        xml_set(edit->ctx, shape_identity(shape), "name", json_string(op, "name", ""));
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    return 0;
}
