/* Diagrams in documents: a group of Word's own shapes. */
#include "docx/compose/compose.h"
#include "drawing/diagram.h"
#include "drawing/length.h"
#include "drawing/theme.h"
#include "text/markup.h"

#include <math.h>

enum { TWIPS_PER_POINT = 20 };

typedef struct DiagramWriter {
    Composer *composer;
    Context *ctx;
    Diagram diagram;
    int64_t *ids;
} DiagramWriter;

static void set_ink(Context *ctx, XmlNode *look, Paint ink) {
    static const char *const names[] = {NULL,      "background1", "text1",   "background2", "text2",  "accent1",
                                        "accent2", "accent3",     "accent4", "accent5",     "accent6"};
    const char *name =
        names[text_index(ink.color.scheme, "bg1 tx1 bg2 tx2 accent1 accent2 accent3 accent4 accent5 accent6") + 1];
    XmlNode *color = property_set_value(ctx, look, "w:color", text_format(ctx, "%06X", ink.rgb));
    xml_set(ctx, color, "w:themeColor", name);
    if (name && ink.color.lighter)
        xml_set(ctx, color, ink.color.lighter > 0 ? "w:themeTint" : "w:themeShade",
                text_format(ctx, "%02lX", lround(2.55 * (100 - fabs((double)ink.color.lighter)))));
}

static XmlNode *look_of(Context *ctx, const FigureText *text, unsigned marks) {
    XmlNode *look = xml_new(ctx, "w:rPr");
    const char *size = text_format(ctx, "%ld", lround(text->size * 2));
    if (text->is_bold || marks & MARK_BOLD)
        property_set_value(ctx, look, "w:b", NULL);
    if (marks & MARK_ITALIC)
        property_set_value(ctx, look, "w:i", NULL);
    if (marks & MARK_STRUCK)
        property_set_value(ctx, look, "w:strike", NULL);
    if (marks & (MARK_RAISED | MARK_LOWERED))
        property_set_value(ctx, look, "w:vertAlign", marks & MARK_RAISED ? "superscript" : "subscript");
    set_ink(ctx, look, text->ink);
    property_set_value(ctx, look, "w:sz", size);
    property_set_value(ctx, look, "w:szCs", size);
    return look;
}

static int write_runs(const DiagramWriter *writer, XmlNode *paragraph, const FigureText *text) {
    Context *ctx = writer->ctx;
    DocumentEditor *editor = writer->composer->editor;
    XmlNode *parent = paragraph;
    PASSAGE(passage, ctx);
    TRY(markup_parse(&passage, slice_of(text->text), GRAMMAR_FEW, NULL));
    EACH (piece, &passage.pieces) {
        Relationship *link;
        if (piece_is_text(piece)) {
            runs_add_text(editor, parent, look_of(ctx, text, piece->marks), slice_copy(ctx, piece->text));
        } else if (piece->kind != PIECE_OPEN || text_is_empty(piece->address)) {
            parent = paragraph;
        } else if (*piece->address == '#') {
            xml_set(ctx, parent = xml_add(ctx, paragraph, "w:hyperlink"), "w:anchor", piece->address + 1);
            TRY(LIST_ADD(ctx, &editor->loose_links, parent));
        } else {
            TRY(part_link_external(&link, writer->composer->part, "hyperlink", piece->address));
            xml_set(ctx, parent = xml_add(ctx, paragraph, "w:hyperlink"), "r:id", link->id);
        }
    }
    paragraph_set_direction(editor, paragraph);
    return 0;
}

/* Spacing and indents are all spelled out, since the layout counts on them whatever the document's styles say. */
static int write_paragraph(const DiagramWriter *writer, XmlNode *content, const Figure *figure,
                           const FigureText *text) {
    static const char *const alignments[] = {"left", "center", "right"};
    Context *ctx = writer->ctx;
    const char *list;
    long indent = text->is_bullet ? lround(text->size * DIAGRAM_INDENT * TWIPS_PER_POINT) : 0;
    XmlNode *paragraph =
        xml_build(ctx, content,
                  "<w:p><w:pPr><w:suppressAutoHyphens/><w:snapToGrid w:val='0'/><w:spacing w:before='%ld' "
                  "w:after='0' w:line='%ld' w:lineRule='exact'/><w:ind w:left='%ld' w:right='0' "
                  "w:hanging='%ld'/><w:jc w:val='%s'/></w:pPr></w:p>",
                  lround(text->space_before * TWIPS_PER_POINT), (long)(text->size * DIAGRAM_LEADING * TWIPS_PER_POINT),
                  indent, indent, alignments[figure->align]);
    if (text->is_bullet) {
        TRY(list_new(&list, writer->composer->editor, LIST_BULLETS, 0, 1));
        list_set_number(ctx, paragraph, list, 0);
    }
    property_put(properties_of(ctx, paragraph), look_of(ctx, text, 0));
    return write_runs(writer, paragraph, text);
}

static int write_figure(const DiagramWriter *writer, XmlNode *group, size_t index) {
    Context *ctx = writer->ctx;
    const Diagram *diagram = &writer->diagram;
    const Figure *figure = &diagram->figures.items[index];
    writer->ids[index] = editor_next_drawing_id(writer->composer->editor);
    XmlNode *shape =
        xml_build(ctx, group, "<wps:wsp><wps:cNvPr id='%ld' name='%s'/></wps:wsp>", writer->ids[index], figure->name);
    figure_write_glue(ctx, xml_add(ctx, shape, figure->route.count ? "wps:cNvCnPr" : "wps:cNvSpPr"), diagram, figure,
                      writer->ids);
    figure_write_properties(ctx, xml_add(ctx, shape, "wps:spPr"), figure, (Point){-diagram->box.x, -diagram->box.y});
    XmlNode *content = figure->paragraphs.count ? xml_add(ctx, xml_add(ctx, shape, "wps:txbx"), "w:txbxContent") : NULL;
    EACH (text, &figure->paragraphs)
        TRY(write_paragraph(writer, content, figure, text));
    figure_write_frame(ctx, xml_add(ctx, shape, "wps:bodyPr"), figure);
    return 0;
}

/* Text in a shape has the font of the default style. */
static const char *usual_family(const Document *document, const XmlNode *theme) {
    const XmlNode *const choices[] = {style_property(document, document->default_style, "w:rPr/w:rFonts"),
                                      xml_at(document->styles, "w:docDefaults/w:rPrDefault/w:rPr/w:rFonts")};
    for (size_t index = 0; index < COUNT(choices); index++) {
        const char *themed = xml_get(choices[index], "w:asciiTheme");
        if (themed)
            return theme_font(theme, text_starts(themed, "major") ? "+mj-lt" : NULL);
        if (xml_get(choices[index], "w:ascii"))
            return xml_get(choices[index], "w:ascii");
    }
    return "Times New Roman";
}

int compose_diagram(XmlNode **graphic, Diagram *out, Composer *composer, const Json *spec, double width,
                    double height) {
    Context *ctx = composer->editor->ctx;
    DiagramWriter writer = {.composer = composer, .ctx = ctx};
    XmlNode *theme;
    TRY(theme_ensure(composer->editor->main->package));
    TRY(part_related_xml(&theme, composer->editor->main, "theme"));
    DiagramPlace place = {.width = width,
                          .height = height,
                          .fills = json_get(spec, "height"),
                          .largest = 11,
                          .smallest = 8.5,
                          .metrics = metrics_new(ctx),
                          .family = usual_family(composer->editor->document, theme),
                          .theme = theme};
    TRY(diagram_plan(&writer.diagram, ctx, spec, &place));
    *out = writer.diagram;
    NEED(writer.ids = NEW_ARRAY(ctx, int64_t, out->figures.count));
    *graphic =
        xml_build(ctx, NULL,
                  "<a:graphic><a:graphicData uri='http://schemas.microsoft.com/office/word/2010/wordprocessingGroup'>"
                  "<wpg:wgp><wpg:cNvGrpSpPr/><wpg:grpSpPr/></wpg:wgp></a:graphicData></a:graphic>");
    diagram_write_transform(ctx, xml_find(*graphic, "wpg:grpSpPr"), (Rect){0, 0, out->box.width, out->box.height});
    for (size_t index = 0; index < out->figures.count; index++)
        TRY(write_figure(&writer, xml_find(*graphic, "wpg:wgp"), index));
    return 0;
}
