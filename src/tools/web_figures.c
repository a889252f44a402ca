/* LibreOffice's web page of a deck has only text and tables. So each picture and chart gets a text box with a mark,
 * which the page has in its place, and which is then exchanged for HTML of quire's own. */
#include "base/base64.h"
#include "drawing/chart.h"
#include "drawing/chart_read.h"
#include "drawing/picture.h"
#include "pptx/deck.h"
#include "privacy/metadata.h"
#include "tools/tool.h"

#include <stdlib.h>

#define MARK "quire-figure:"

/* What the slide shows of a picture, without its metadata. Nothing if a browser cannot show it. */
static int read_picture(Buffer *out, ToolCall *call, Part *slide, const XmlNode *fill) {
    Context *ctx = call->ctx;
    Crop crop = picture_crop_of(xml_child(fill, "a:srcRect"));
    Cropper cropper = tool_cropper(call);
    ImageInfo image;
    Part *part;
    BUFFER(whole, ctx);
    BUFFER(cropped, ctx);
    BUFFER(metadata, ctx);
    TRY(part_target(&part, slide, xml_get(xml_child(fill, "a:blip"), "r:embed")));
    if (part)
        TRY(part_read(&whole, part));
    Slice shown = buffer_slice(&whole);
    if (!image_inspect(&image, shown))
        return 0;
    if (crop.left + crop.top + crop.right + crop.bottom > 0) {
        TRY(cropper.crop(&cropped, cropper.self, shown, crop));
        shown = buffer_slice(&cropped);
    }
    if (!picture_split_metadata(out, &metadata, shown)) {
        out->size = 0;
        buffer_append(out, shown);
    }
    return 0;
}

static int add_picture(Buffer *out, ToolCall *call, Part *slide, const XmlNode *shape, const XmlNode *fill) {
    const XmlNode *transform = shape_transform(shape);
    ImageInfo image;
    Lineage lineage;
    Box box;
    BUFFER(bytes, call->ctx);
    TRY(read_picture(&bytes, call, slide, fill));
    if (!image_inspect(&image, buffer_slice(&bytes)))
        return 0;
    TRY(slide_lineage(&lineage, slide));
    buffer_add(out, "<p><img alt=\"");
    xml_escape_value(out, slice_of(text_or(xml_get(shape_identity(shape), "descr"), "")));
    buffer_add(out, "\" style=\"max-width:100%");
    if (shape_box(&box, shape, lineage))
        buffer_format(out, ";width:%" PRId64 "px", MAX(shape_turned_box(shape, box).width / EMU_PER_PIXEL, 1));
    int across = xml_boolean(transform, "flipH", false) ? -1 : 1,
        down = xml_boolean(transform, "flipV", false) ? -1 : 1;
    int64_t degrees = xml_integer(transform, "rot", 0) / 60000;
    if (degrees || across < 0 || down < 0)
        buffer_format(out, ";transform:rotate(%" PRId64 "deg) scale(%d,%d)", degrees, across, down);
    buffer_format(out, "\" src=\"data:image/%s;base64,", image.extension);
    base64_add(out, buffer_slice(&bytes));
    buffer_add(out, "\"></p>");
    return 0;
}

/* That of a picture, of an embedded object, or of a shape that is filled with one and not with a pattern of tiles. */
static const XmlNode *picture_fill_of(const XmlNode *shape) {
    const XmlNode *fill = xml_is(shape, "p:sp") ? xml_at(shape, "p:spPr/a:blipFill") : xml_find(shape, "p:blipFill");
    return xml_is(shape, "p:sp") && xml_child(fill, "a:tile") ? NULL : fill;
}

static void mark_place(Context *ctx, XmlNode *shape, size_t number) {
    while (xml_ancestor(shape, "mc:AlternateContent"))
        shape = xml_ancestor(shape, "mc:AlternateContent");
    xml_insert_before(shape,
                      xml_build(ctx, NULL,
                                "<p:sp><p:nvSpPr><p:cNvPr id='0' name=''/><p:cNvSpPr txBox='1'/><p:nvPr/>"
                                "</p:nvSpPr><p:spPr><a:xfrm><a:off x='0' y='0'/><a:ext cx='914400' cy='914400'/>"
                                "</a:xfrm><a:prstGeom prst='rect'/></p:spPr><p:txBody><a:bodyPr/><a:p><a:r><a:t>" MARK
                                "%zu</a:t></a:r></a:p></p:txBody></p:sp>",
                                number));
}

static int lift_from_slide(size_t *unshown, ToolCall *call, Part *slide) {
    Context *ctx = call->ctx;
    Host host = tool_host(call);
    XmlNode *root;
    TRY(part_xml(&root, slide));
    EACH_BELOW (shape, root, NULL) {
        if (!xml_is_any(shape, "p:pic p:sp p:graphicFrame") || xml_ancestor(shape, "mc:Fallback") ||
            xml_ancestor(shape, "p:graphicFrame"))
            continue;
        BUFFER(figure, ctx);
        Part *chart;
        TRY(part_target(&chart, slide, xml_get(drawing_chart(shape), "r:id")));
        if (chart) {
            TRY(chart_add_html(&figure, ctx, chart, &host));
        } else if (picture_fill_of(shape)) {
            TRY(add_picture(&figure, call, slide, shape, picture_fill_of(shape)));
            *unshown += !figure.size;
        }
        if (!figure.size)
            continue;
        mark_place(ctx, shape, call->figures.count);
        TRY(LIST_ADD(ctx, &call->figures, buffer_keep(&figure, ctx)));
    }
    return context_check(ctx);
}

int tool_lift_figures(size_t *unshown, ToolCall *call, Package *package) {
    Deck *deck;
    call->figures = (TextList){0};
    TRY(deck_open(&deck, package));
    EACH (slide, &deck->slides)
        TRY(lift_from_slide(unshown, call, slide->part));
    return 0;
}

void tool_place_figures(Buffer *out, const ToolCall *call, const char *page) {
    size_t placed = 0;
    /* Only after a tag, so that a deck cannot have HTML written into an address. */
    for (const char *found; placed < call->figures.count && (found = strstr(page, ">" MARK));) {
        const char *mark = found + 1;
        char *end;
        size_t number = strtoul(mark + strlen(MARK), &end, 10);
        bool is_paragraph = mark - page >= 3 && text_starts(mark - 3, "<p>") && text_starts(end, "</p>");
        buffer_append(out, slice_between(page, is_paragraph ? mark - 3 : mark));
        for (; placed <= number && placed < call->figures.count; placed++)
            buffer_add(out, call->figures.items[placed]);
        page = is_paragraph ? end + strlen("</p>") : end;
    }
    /* None is lost if LibreOffice has passed over its mark. */
    const char *foot = text_or(strstr(page, "</body>"), page + strlen(page));
    buffer_append(out, slice_between(page, foot));
    for (; placed < call->figures.count; placed++)
        buffer_add(out, call->figures.items[placed]);
    buffer_add(out, foot);
}
