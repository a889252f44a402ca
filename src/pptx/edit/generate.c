/* office_generate for a deck: each # heading of the Markdown starts a slide with a title and a body. */
#include "base/markdown.h"
#include "drawing/picture.h"
#include "pptx/edit/edit.h"

enum { FIRST_SLIDE_ID = 256, DEEPEST_LEVEL = 8 };

typedef struct Builder {
    Edit *edit;
    Part *layout, *slide;
    const XmlNode *title_model, *body_model;
    XmlNode *tree, *body;
} Builder;

static int choose_layout(Builder *builder) {
    PartList layouts;
    TRY(deck_layouts(&layouts, builder->edit->model));
    EACH (layout, &layouts) {
        XmlNode *root;
        TRY(part_xml(&root, *layout));
        *builder = (Builder){.edit = builder->edit, .layout = *layout};
        EACH_CHILD (shape, xml_at(root, "p:cSld/p:spTree")) {
            if (shape_is_title(shape))
                builder->title_model = shape;
            else if (!builder->body_model && text_in(shape_placeholder_type(shape), "body obj"))
                builder->body_model = shape;
        }
        if (builder->title_model && builder->body_model)
            return 0;
    }
    return FAIL(builder->edit->ctx, QUIRE_INVALID_ARGUMENT, "Use another template, or none.",
                "the template has no layout with a title and a body");
}

static int64_t next_shape_id(const Builder *builder) {
    return xml_greatest(builder->tree, "p:cNvPr", "id", 1) + 1;
}

/* Gives its p:txBody. */
static XmlNode *add_placeholder(Builder *builder, const XmlNode *model) {
    Context *ctx = builder->edit->ctx;
    XmlNode *shape = xml_build(
        ctx, builder->tree,
        "<p:sp><p:nvSpPr><p:cNvPr id=\"%ld\" name=\"%s\"/><p:cNvSpPr><a:spLocks "
        "noGrp=\"1\"/></p:cNvSpPr><p:nvPr><p:ph/></p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/></p:txBody></p:sp>",
        next_shape_id(builder), text_or(xml_get(shape_identity(model), "name"), ""));
    xml_set(ctx, shape_placeholder(shape), "type", xml_get(shape_placeholder(model), "type"));
    xml_set(ctx, shape_placeholder(shape), "idx", xml_get(shape_placeholder(model), "idx"));
    return xml_child(shape, "p:txBody");
}

static int add_slide(Builder *builder) {
    Context *ctx = builder->edit->ctx;
    Deck *deck = builder->edit->model;
    XmlNode *root = xml_resource(ctx, "pptx/slide.xml"),
            *list = xml_ensure(ctx, deck->root, "p:sldIdLst", presentation_order);
    Relationship *link;
    TRY(package_add_xml(&builder->slide, &link, deck->package->main, "slide", "ppt/slides/slide#.xml",
                        DECK_TYPE("slide"), root));
    XmlNode *entry =
        xml_build(ctx, list, "<p:sldId id=\"%zu\" r:id=\"%s\"/>", FIRST_SLIDE_ID + deck->slides.count, link->id);
    TRY(LIST_ADD(ctx, &deck->slides, (Slide){entry, builder->slide}));
    builder->tree = xml_at(root, "p:cSld/p:spTree");
    builder->body = NULL;
    return part_link(&link, builder->slide, "slideLayout", builder->layout);
}

/* A picture takes the right half of the body's place. */
static int add_picture(Builder *builder, cmark_node *node) {
    Picture picture;
    Lineage lineage;
    Box box;
    TRY(picture_add(&picture, builder->edit, builder->slide, cmark_node_get_url(node)));
    TRY(slide_lineage(&lineage, builder->slide));
    shape_box(&box, builder->body_model, lineage);
    picture_shrink_to(&picture, box.width / 2, box.height);
    xml_build(builder->edit->ctx, builder->tree,
              "<p:pic><p:nvPicPr><p:cNvPr id=\"%ld\" name=\"Picture\" "
              "descr=\"%s\"/><p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill><a:blip "
              "r:embed=\"%s\"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr><a:xfrm><a:off x=\"%ld\" "
              "y=\"%ld\"/><a:ext cx=\"%ld\" cy=\"%ld\"/></a:xfrm><a:prstGeom prst=\"rect\"/></p:spPr></p:pic>",
              next_shape_id(builder), markdown_plain_text(builder->edit->ctx, node), picture.relationship_id,
              box.x + box.width - picture.width, box.y, picture.width, picture.height);
    return 0;
}

static int add_runs(Builder *builder, XmlNode *paragraph, cmark_node *node, const XmlNode *outer) {
    Context *ctx = builder->edit->ctx;
    cmark_node_type type = cmark_node_get_type(node);
    XmlNode *look = outer ? xml_copy(ctx, outer) : xml_new(ctx, "a:rPr");
    Relationship *link;
    if (type == CMARK_NODE_IMAGE)
        return add_picture(builder, node);
    if (type == CMARK_NODE_STRONG || type == CMARK_NODE_EMPH)
        xml_set(ctx, look, type == CMARK_NODE_STRONG ? "b" : "i", "1");
    if (type == CMARK_NODE_LINK && !xml_child(look, "a:hlinkClick")) {
        TRY(part_link_external(&link, builder->slide, "hyperlink", cmark_node_get_url(node)));
        xml_build(ctx, look, "<a:hlinkClick r:id=\"%s\"/>", link->id);
    }
    EACH_MARKDOWN (child, node)
        TRY(add_runs(builder, paragraph, child, look));
    Slice rest = slice_of(cmark_node_first_child(node)      ? NULL
                          : markdown_is(node, "table_cell") ? ""
                                                            : markdown_plain_text(ctx, node)),
          line;
    while (slice_split(&line, &rest, '\n')) {
        XmlNode *run = line.size ? xml_add(ctx, paragraph, "a:r") : NULL;
        xml_append(run, xml_copy(ctx, look));
        xml_set_text(ctx, xml_add(ctx, run, "a:t"), slice_copy(ctx, line));
        xml_add(ctx, rest.data ? paragraph : NULL, "a:br");
    }
    if (markdown_is(node, "table_cell") && cmark_node_next(node))
        xml_build(ctx, paragraph, "<a:r><a:t>%s</a:t></a:r>", "\t");
    return 0;
}

static int add_block(Builder *builder, cmark_node *node, int depth) {
    Context *ctx = builder->edit->ctx;
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_LIST || type == CMARK_NODE_ITEM || type == CMARK_NODE_BLOCK_QUOTE ||
        markdown_is(node, "table")) {
        EACH_MARKDOWN (child, node)
            TRY(add_block(builder, child, depth + (type == CMARK_NODE_LIST)));
        return 0;
    }
    builder->body = builder->body ? builder->body : add_placeholder(builder, builder->body_model);
    XmlNode *paragraph = xml_add(ctx, builder->body, "a:p");
    if (!depth)
        xml_build(ctx, paragraph, "<a:pPr marL=\"0\" indent=\"0\"><a:buNone/></a:pPr>");
    else
        xml_build(ctx, paragraph, "<a:pPr lvl=\"%d\"/>", MIN(depth - 1, DEEPEST_LEVEL));
    if (depth && cmark_node_get_list_type(cmark_node_parent(cmark_node_parent(node))) == CMARK_ORDERED_LIST)
        xml_build(ctx, xml_child(paragraph, "a:pPr"), "<a:buAutoNum type=\"arabicPeriod\"/>");
    return add_runs(builder, paragraph, node, NULL);
}

static int remove_slides(Deck *deck) {
    deck->slides.count = 0;
    xml_remove_children(deck->root, "p:sldIdLst p:custShowLst");
    const XmlNode *sections = xml_find(deck->root, "p14:sectionLst");
    xml_remove(sections ? sections->parent : NULL);
    return part_unlink_kind(deck->package->main, "slide");
}

int pptx_generate(Edit *edit) {
    Builder builder = {.edit = edit};
    Slice markdown;
    cmark_node *root;
    TRY(edit_markdown(&markdown, edit));
    if (!markdown.data)
        return 0;
    TRY(markdown_parse(&root, edit->ctx, markdown));
    TRY(choose_layout(&builder));
    TRY(remove_slides(edit->model));
    EACH_MARKDOWN (node, root) {
        bool is_title = cmark_node_get_heading_level(node) == 1;
        if (is_title || !builder.slide)
            TRY(add_slide(&builder));
        if (is_title)
            TRY(add_runs(&builder, xml_add(edit->ctx, add_placeholder(&builder, builder.title_model), "a:p"), node,
                         NULL));
        else
            TRY(add_block(&builder, node, 0));
    }
    return 0;
}
