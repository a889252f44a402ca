/* office_generate for a document: Markdown into real styles. */
#include "base/markdown.h"
#include "docx/edit/edit.h"
#include "drawing/picture.h"

#include <cmark-gfm-core-extensions.h>

enum { EMU_PER_TWIP = 635, LIST_LEVELS = 9 };

/* Where blocks go, and what they inherit from the blocks around them. */
typedef struct Flow {
    Edit *edit;
    Part *part;
    XmlNode *parent;
    const char *style;
    int64_t list, width;
    int depth;
} Flow;

typedef struct Look {
    const char *style;
    bool bold, italic, struck;
} Look;

static int add_blocks(Flow flow, cmark_node *parent);

static int add_style(Flow flow, XmlNode *properties, const char *element, const char *name) {
    const char *id = NULL;
    if (name)
        TRY(document_style_id(&id, flow.edit->model, name));
    xml_set(flow.edit->ctx, id ? xml_add(flow.edit->ctx, properties, element) : NULL, "w:val", id);
    return 0;
}

static int add_run(XmlNode **out, Flow flow, XmlNode *parent, Look look, const char *text) {
    Context *ctx = flow.edit->ctx;
    *out = xml_add(ctx, parent, "w:r");
    XmlNode *properties = look.style || look.bold || look.italic || look.struck ? xml_add(ctx, *out, "w:rPr") : NULL;
    TRY(add_style(flow, properties, "w:rStyle", look.style));
    xml_add(ctx, look.bold ? properties : NULL, "w:b");
    xml_add(ctx, look.italic ? properties : NULL, "w:i");
    xml_add(ctx, look.struck ? properties : NULL, "w:strike");
    XmlNode *end = xml_add(ctx, *out, "w:t");
    run_insert_text(ctx, end, text);
    xml_remove(end);
    return 0;
}

static int add_picture(Flow flow, XmlNode *parent, cmark_node *node) {
    Context *ctx = flow.edit->ctx;
    Picture picture;
    TRY(picture_add(&picture, flow.edit, flow.part, cmark_node_get_url(node)));
    picture_shrink_to(&picture, flow.width * EMU_PER_TWIP, 8 * EMU_PER_INCH);
    int64_t id = xml_greatest(((Document *)flow.edit->model)->body, "wp:docPr", "id", 0) + 1;
    xml_build(ctx, parent,
              "<w:r><w:drawing><wp:inline><wp:extent cx=\"%ld\" cy=\"%ld\"/><wp:docPr id=\"%ld\" name=\"Picture %ld\" "
              "descr=\"%s\"/><a:graphic><a:graphicData uri=\"%s\"><pic:pic><pic:nvPicPr><pic:cNvPr id=\"0\" "
              "name=\"\"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip "
              "r:embed=\"%s\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x=\"0\" "
              "y=\"0\"/><a:ext cx=\"%ld\" cy=\"%ld\"/></a:xfrm><a:prstGeom "
              "prst=\"rect\"/></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>",
              picture.width, picture.height, id, id, markdown_plain_text(ctx, node),
              namespace_by_prefix(slice_of("pic"))->transitional, picture.relationship_id, picture.width,
              picture.height);
    return 0;
}

static int add_footnote(Flow flow, XmlNode *parent, cmark_node *reference) {
    Context *ctx = flow.edit->ctx;
    Part *main = flow.edit->package->main, *part;
    XmlNode *root, *run;
    if (flow.part != main)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Move the reference into the body.",
                    "Word allows no footnote inside a footnote");
    TRY(part_related(&part, main, "footnotes"));
    if (!part)
        TRY(package_add_xml(&part, NULL, main, "footnotes", "word/footnotes.xml", WORD_TYPE("footnotes"),
                            xml_resource(ctx, "docx/footnotes.xml")));
    TRY(part_xml(&root, part));
    int64_t id = xml_greatest(root, "w:footnote", "w:id", 0) + 1;
    XmlNode *note = xml_build(ctx, root, "<w:footnote w:id=\"%ld\"/>", id);
    TRY(add_run(&run, flow, parent, (Look){.style = "footnote reference"}, ""));
    XmlNode *number = xml_copy(ctx, run);
    xml_build(ctx, run, "<w:footnoteReference w:id=\"%ld\"/>", id);
    TRY(add_blocks((Flow){flow.edit, part, note, "footnote text", 0, flow.width, 0}, markdown_footnote(reference)));
    XmlNode *first = xml_ensure(ctx, xml_ensure(ctx, note, "w:p", "w:p w:tbl"), "w:pPr", "w:pPr w:r");
    xml_add(ctx, xml_insert_after(first, number), "w:footnoteRef");
    xml_insert_after(number, xml_build(ctx, NULL, "<w:r><w:t xml:space=\"preserve\"> </w:t></w:r>"));
    return 0;
}

static int add_inlines(Flow flow, XmlNode *parent, cmark_node *container, Look outer) {
    EACH_MARKDOWN (node, container) {
        cmark_node_type type = cmark_node_get_type(node);
        XmlNode *run, *holder = parent;
        Relationship *link;
        Look look = {type == CMARK_NODE_CODE   ? "HTML Code"
                     : type == CMARK_NODE_LINK ? "Hyperlink"
                                               : outer.style,
                     outer.bold || type == CMARK_NODE_STRONG, outer.italic || type == CMARK_NODE_EMPH,
                     outer.struck || markdown_is(node, "strikethrough")};
        if (type == CMARK_NODE_LINK) {
            TRY(part_link_external(&link, flow.part, "hyperlink", cmark_node_get_url(node)));
            holder = xml_build(flow.edit->ctx, parent, "<w:hyperlink r:id=\"%s\"/>", link->id);
        }
        if (type == CMARK_NODE_IMAGE)
            TRY(add_picture(flow, parent, node));
        else if (type == CMARK_NODE_FOOTNOTE_REFERENCE)
            TRY(add_footnote(flow, parent, node));
        else if (cmark_node_first_child(node))
            TRY(add_inlines(flow, holder, node, look));
        else
            TRY(add_run(&run, flow, holder, look, markdown_plain_text(flow.edit->ctx, node)));
    }
    return 0;
}

static int add_paragraph(XmlNode **out, Flow flow, cmark_node *node, const char *style) {
    Context *ctx = flow.edit->ctx;
    *out = xml_add(ctx, flow.parent, "w:p");
    XmlNode *properties = xml_add(ctx, *out, "w:pPr"), *run;
    TRY(add_style(flow, properties, "w:pStyle", style));
    if (flow.list && !cmark_node_previous(node))
        xml_build(ctx, properties, "<w:numPr><w:ilvl w:val=\"%d\"/><w:numId w:val=\"%ld\"/></w:numPr>",
                  MIN(flow.depth, LIST_LEVELS) - 1, flow.list);
    if (!cmark_node_get_literal(node))
        return add_inlines(flow, *out, node, (Look){0});
    Slice text = slice_of(cmark_node_get_literal(node));
    text.size -= text.size && text.data[text.size - 1] == '\n';
    return add_run(&run, flow, *out, (Look){0}, slice_copy(ctx, text));
}

/* Each list has a definition of its own, so that it starts its count afresh. */
static int add_list(Flow flow, cmark_node *node) {
    static const char order[] = "w:numPicBullet w:abstractNum w:num w:numIdMacAtCleanup";
    Context *ctx = flow.edit->ctx;
    Part *main = flow.edit->package->main, *part;
    XmlNode *root;
    TRY(part_related(&part, main, "numbering"));
    if (!part)
        TRY(package_add_xml(&part, NULL, main, "numbering", "word/numbering.xml", WORD_TYPE("numbering"),
                            xml_new(ctx, "w:numbering")));
    TRY(part_xml(&root, part));
    bool ordered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST;
    int64_t id = xml_greatest(root, "w:abstractNum", "w:abstractNumId", 0) + 1;
    XmlNode *definition = xml_place(root, xml_build(ctx, NULL, "<w:abstractNum w:abstractNumId=\"%ld\"/>", id), order);
    for (int level = 0; level < LIST_LEVELS; level++)
        xml_build(ctx, definition,
                  "<w:lvl w:ilvl=\"%d\"><w:start w:val=\"%d\"/><w:numFmt w:val=\"%s\"/><w:lvlText "
                  "w:val=\"%s\"/><w:pPr><w:ind w:left=\"%d\" w:hanging=\"360\"/></w:pPr></w:lvl>",
                  level, ordered ? cmark_node_get_list_start(node) : 1, ordered ? "decimal" : "bullet",
                  ordered     ? text_format(ctx, "%%%d.", level + 1)
                  : level % 2 ? "–"
                              : "•",
                  720 + 360 * level);
    flow.list = xml_greatest(root, "w:num", "w:numId", 0) + 1;
    xml_place(root,
              xml_build(ctx, NULL, "<w:num w:numId=\"%ld\"><w:abstractNumId w:val=\"%ld\"/></w:num>", flow.list, id),
              order);
    flow.depth++;
    flow.style = "List Paragraph";
    EACH_MARKDOWN (item, node)
        TRY(add_blocks(flow, item));
    return 0;
}

static int add_table(Flow flow, cmark_node *node) {
    Context *ctx = flow.edit->ctx;
    const char *style;
    TRY(document_style_id(&style, flow.edit->model, "Table Grid"));
    XmlNode *table = xml_build(ctx, flow.parent,
                               "<w:tbl><w:tblPr><w:tblStyle w:val=\"%s\"/><w:tblW w:w=\"%ld\" "
                               "w:type=\"dxa\"/><w:tblLook w:firstRow=\"1\"/></w:tblPr><w:tblGrid/></w:tbl>",
                               style, flow.width),
            *paragraph;
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(node);
    int columns = MAX(cmark_gfm_extensions_get_table_columns(node), 1);
    for (int column = 0; column < columns; column++)
        xml_build(ctx, xml_child(table, "w:tblGrid"), "<w:gridCol w:w=\"%ld\"/>", flow.width / columns);
    EACH_MARKDOWN (row, node) {
        XmlNode *line = xml_add(ctx, table, "w:tr");
        if (!cmark_node_previous(row))
            xml_build(ctx, line, "<w:trPr><w:tblHeader/></w:trPr>");
        int column = 0;
        EACH_MARKDOWN (cell, row) {
            TRY(add_paragraph(
                &paragraph, (Flow){flow.edit, flow.part, xml_add(ctx, line, "w:tc"), NULL, 0, flow.width / columns, 0},
                cell, NULL));
            uint8_t alignment = column < columns ? alignments[column++] : 0;
            if (alignment == 'c' || alignment == 'r')
                xml_build(ctx, xml_child(paragraph, "w:pPr"), "<w:jc w:val=\"%s\"/>",
                          alignment == 'c'             ? "center"
                          : flow.edit->package->strict ? "end"
                                                       : "right");
        }
    }
    xml_add(ctx, flow.parent, "w:p");
    return 0;
}

static int add_blocks(Flow flow, cmark_node *parent) {
    Context *ctx = flow.edit->ctx;
    EACH_MARKDOWN (node, parent) {
        cmark_node_type type = cmark_node_get_type(node);
        XmlNode *paragraph;
        if (type == CMARK_NODE_LIST)
            TRY(add_list(flow, node));
        else if (type == CMARK_NODE_BLOCK_QUOTE)
            TRY(add_blocks((Flow){flow.edit, flow.part, flow.parent, "Quote", 0, flow.width, flow.depth}, node));
        else if (type == CMARK_NODE_THEMATIC_BREAK)
            xml_build(ctx, flow.parent,
                      "<w:p><w:pPr><w:pBdr><w:bottom w:val=\"single\" w:sz=\"4\"/></w:pBdr></w:pPr></w:p>");
        else if (markdown_is(node, "table"))
            TRY(add_table(flow, node));
        else if (type == CMARK_NODE_HEADING)
            TRY(add_paragraph(&paragraph, flow, node,
                              text_format(ctx, "heading %d", cmark_node_get_heading_level(node))));
        else if (type != CMARK_NODE_FOOTNOTE_DEFINITION)
            TRY(add_paragraph(&paragraph, flow, node,
                              type == CMARK_NODE_CODE_BLOCK ? "HTML Preformatted" : flow.style));
    }
    return 0;
}

int docx_generate(Edit *edit) {
    Document *document = edit->model;
    XmlNode *section = xml_child(document->body, "w:sectPr");
    const XmlNode *margins = xml_child(section, "w:pgMar");
    int64_t width = xml_integer(xml_child(section, "w:pgSz"), "w:w", 11906) - xml_integer(margins, "w:left", 1440) -
                    xml_integer(margins, "w:right", 1440);
    Slice markdown;
    cmark_node *root;
    TRY(edit_markdown(&markdown, edit));
    if (markdown.data) {
        TRY(markdown_parse(&root, edit->ctx, markdown));
        xml_remove_children(document->body, NULL);
        TRY(add_blocks((Flow){.edit = edit,
                              .part = edit->package->main,
                              .parent = document->body,
                              .width = MIN(MAX(width, 1440), 31680)},
                       root));
    }
    if (!xml_find(document->body, "w:p"))
        xml_add(edit->ctx, document->body, "w:p");
    xml_append(document->body, section);
    return 0;
}
