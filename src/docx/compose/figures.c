/* Pictures, charts, diagrams and check boxes, each in line with the text. */
#include "base/file.h"
#include "docx/compose/compose.h"
#include "drawing/chart.h"
#include "drawing/diagram.h"
#include "drawing/length.h"
#include "drawing/picture.h"

#include <math.h>

enum { EMU_PER_TWIP = 635, TALLEST = 8 * EMU_PER_INCH, LARGEST = 22 * EMU_PER_INCH };

static int require_size(Context *ctx, const Picture *size) {
    if (MIN(size->width, size->height) <= 0 || MAX(size->width, size->height) > LARGEST)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a size above 0 and up to 22in.",
                    "the width or height is out of range");
    return 0;
}

/* Either side that is not given keeps the shape. */
static int apply_size(Picture *size, Composer *composer, const Json *spec) {
    Context *ctx = composer->editor->ctx;
    int64_t room = composer_width(composer) * EMU_PER_TWIP, width = INT64_MIN, height = INT64_MIN;
    double shape = (double)size->width / (double)size->height;
    TRY(length_get(&width, ctx, spec, "width", room));
    TRY(length_get(&height, ctx, spec, "height", 0));
    if (width == INT64_MIN && height == INT64_MIN) {
        picture_shrink_to(size, room, TALLEST);
        return 0;
    }
    size->width = width == INT64_MIN ? llround((double)height * shape) : width;
    size->height = height == INT64_MIN ? llround((double)width / shape) : height;
    return require_size(ctx, size);
}

static void add_frame(DocumentEditor *editor, XmlNode *parent, const Picture *size, const char *name, const char *alt,
                      XmlNode *graphic) {
    int64_t id = editor_next_drawing_id(editor);
    XmlNode *run = xml_build(editor->ctx, parent,
                             "<w:r><w:drawing><wp:inline distT='0' distB='0' distL='0' distR='0'><wp:extent cx='%ld' "
                             "cy='%ld'/><wp:effectExtent l='0' t='0' r='0' b='0'/><wp:docPr id='%ld' name='%s %ld' "
                             "descr='%s'/><wp:cNvGraphicFramePr/></wp:inline></w:drawing></w:r>",
                             size->width, size->height, id, name, id, alt);
    xml_append(xml_find(run, "wp:inline"), graphic);
}

int compose_picture_run(Composer *composer, XmlNode *parent, const Json *spec) {
    Context *ctx = composer->editor->ctx;
    const char *path = json_string(spec, "path", "");
    Picture picture;
    TRY(picture_add(&picture, composer->editor->edit, composer->part, path));
    TRY(apply_size(&picture, composer, spec));
    XmlNode *graphic = xml_resource(ctx, "docx/parts/picture.xml"), *extent = xml_find(graphic, "a:ext");
    xml_set(ctx, xml_find(graphic, "pic:cNvPr"), "name", text_after_last(path, '/'));
    picture_fill_blip(ctx, xml_find(graphic, "a:blip"), &picture);
    xml_set_integer(ctx, extent, "cx", picture.width);
    xml_set_integer(ctx, extent, "cy", picture.height);
    picture_turn(ctx, xml_find(graphic, "pic:spPr"), &picture);
    xml_set(ctx, xml_find(graphic, "a:off"), "x", "0");
    xml_set(ctx, xml_find(graphic, "a:off"), "y", "0");
    /* The room in the line is the frame's before it is turned. */
    picture.width = xml_integer(extent, "cx", 0);
    picture.height = xml_integer(extent, "cy", 0);
    add_frame(composer->editor, parent, &picture, "Picture", json_string(spec, "alt", ""), graphic);
    return 0;
}

static int add_chart_run(Composer *composer, XmlNode *parent, const Json *spec) {
    Context *ctx = composer->editor->ctx;
    int64_t width = MIN(composer_width(composer) * EMU_PER_TWIP, 9 * EMU_PER_INCH);
    Picture size = {.width = width, .height = width * 13 / 25};
    Relationship *link;
    Json *data_link;
    TRY(apply_size(&size, composer, spec));
    size.width = json_get(spec, "width") ? size.width : width;
    ChartPlace place = {
        .home = CHART_ON_PAGE, .width = length_points(size.width), .height = length_points(size.height)};
    TRY(chart_add_embedded(&link, &data_link, composer->editor->edit, composer->part, spec, place));
    add_frame(composer->editor, parent, &size, "Chart", json_string(spec, "alt", chart_summary(ctx, link->part)),
              chart_graphic(ctx, link));
    return link_set(ctx, xml_find(parent->last, "wp:docPr"), data_link);
}

static int add_diagram_run(Composer *composer, XmlNode *parent, const Json *spec) {
    Picture room = {.width = composer_width(composer) * EMU_PER_TWIP, .height = TALLEST}, given = room;
    Diagram diagram;
    XmlNode *graphic;
    /* Neither side follows from the other. */
    TRY(length_get(&given.width, composer->editor->ctx, spec, "width", room.width));
    TRY(length_get(&given.height, composer->editor->ctx, spec, "height", 0));
    TRY(require_size(composer->editor->ctx, &given));
    TRY(compose_diagram(&graphic, &diagram, composer, spec, length_points(given.width), length_points(given.height)));
    Picture size = {.width = length_emu(diagram.box.width), .height = length_emu(diagram.box.height)};
    add_frame(composer->editor, parent, &size, diagram.name, diagram.summary, graphic);
    /* Groups of shapes came with Word 2010, so they stand behind a choice that older readers can pass over. */
    XmlNode *drawing = xml_child(parent->last, "w:drawing"),
            *choices = xml_build(composer->editor->ctx, parent->last,
                                 "<mc:AlternateContent><mc:Choice "
                                 "xmlns:wpg='http://schemas.microsoft.com/office/word/2010/wordprocessingGroup' "
                                 "Requires='wpg'/><mc:Fallback/></mc:AlternateContent>");
    xml_append(xml_child(choices, "mc:Choice"), drawing);
    return 0;
}

int compose_figure(Composer *composer, XmlNode *parent, const Json *spec) {
    Context *ctx = composer->editor->ctx;
    const char *caption = json_string(spec, "caption", "");
    XmlNode *paragraph;
    TRY(compose_caption(composer, parent, "Figure", caption, CAPTION_ABOVE));
    TRY(compose_paragraph(&paragraph, composer->editor, parent, "Figure"));
    if (json_get(spec, "align"))
        properties_align(composer->editor, properties_of(ctx, paragraph), json_string(spec, "align", ""));
    if (json_get(spec, "path"))
        TRY(compose_picture_run(composer, paragraph, spec));
    else if (json_get(spec, "items"))
        TRY(add_diagram_run(composer, paragraph, spec));
    else
        TRY(add_chart_run(composer, paragraph, spec));
    return compose_caption(composer, parent, "Figure", caption, CAPTION_BELOW);
}

XmlNode *compose_check_box(DocumentEditor *editor, Part *part, bool is_checked) {
    XmlNode *control = xml_resource(editor->ctx, "docx/parts/check_box.xml");
    editor_allow_extension(editor, part->root, "w14");
    xml_set(editor->ctx, xml_find(control, "w14:checked"), "w14:val", is_checked ? "1" : "0");
    xml_set_text(editor->ctx, xml_find(control, "w:t"), is_checked ? "☒" : "☐");
    return control;
}
