/* Lines between shapes, which stay attached when those move. */
#include "pptx/edit/content.h"

#include <stdlib.h>

/* In the order in which a rectangle numbers its connection sites. */
typedef enum Side { TOP, LEFT, BOTTOM, RIGHT, NO_SIDE } Side;

typedef struct End {
    XmlNode *shape;
    Side side;
    int64_t x, y;
} End;

/* The site in the middle of a side, or -1 where the shape's geometry has none that is known here. */
static int site_of(const XmlNode *shape, Side side) {
    static const int of_ellipse[] = {0, 2, 4, 6}, of_can[] = {1, 2, 3, 4};
    const char *geometry = text_or(xml_get(xml_at(shape, "p:spPr/a:prstGeom"), "prst"), "rect");
    if (xml_is(shape, "p:grpSp") || xml_at(shape, "p:spPr/a:custGeom"))
        return -1;
    if (text_in(geometry, "ellipse can"))
        return text_equal(geometry, "can") ? of_can[side] : of_ellipse[side];
    return text_in(geometry, "rect roundRect diamond flowChartProcess flowChartDecision flowChartTerminator "
                             "flowChartAlternateProcess")
               ? (int)side
               : -1;
}

static void locate(End *end, Box box) {
    end->x = box.x + (end->side == LEFT ? 0 : end->side == RIGHT ? box.width : box.width / 2);
    end->y = box.y + (end->side == TOP ? 0 : end->side == BOTTOM ? box.height : box.height / 2);
}

static void draw(Page *page, XmlNode *connector, End from, End to) {
    int64_t across = to.x - from.x, down = to.y - from.y;
    Box box = {MIN(from.x, to.x), MIN(from.y, to.y), llabs(across), llabs(down)};
    /* A bent line sets out sideways, so one that leaves a top or a bottom is drawn turned by a quarter. */
    bool turned = text_ends(xml_get(xml_at(connector, "p:spPr/a:prstGeom"), "prst"), "3") &&
                  (from.side == TOP || from.side == BOTTOM);
    if (turned)
        box = (Box){box.x + (box.width - box.height) / 2, box.y + (box.height - box.width) / 2, box.height, box.width};
    page_move_shape(page, connector, box);
    XmlNode *transform = shape_transform(connector);
    xml_set(page->ctx, transform, "rot", turned ? "5400000" : NULL);
    xml_set(page->ctx, transform, "flipH", (turned ? down : across) < 0 ? "1" : NULL);
    xml_set(page->ctx, transform, "flipV", (turned ? -across : down) < 0 ? "1" : NULL);
}

static bool attached_end(End *out, const Page *page, const XmlNode *connection) {
    *out = (End){.shape = connection ? page_shape_by_id(page, xml_integer(connection, "id", -1)) : NULL};
    while (out->shape && out->side < NO_SIDE && site_of(out->shape, out->side) != xml_integer(connection, "idx", -2))
        out->side++;
    if (out->shape)
        locate(out, page_box_of(page, out->shape));
    return out->shape && out->side < NO_SIDE;
}

static bool names_part_of(const XmlNode *connection, const XmlNode *moved) {
    EACH_BELOW (identity, connection ? moved : NULL, "p:cNvPr")
        if (text_equal(xml_get(identity, "id"), xml_get(connection, "id")))
            return true;
    return false;
}

void page_reroute_connectors(Page *page, const XmlNode *moved) {
    EACH_BELOW (connector, page->tree, "p:cxnSp") {
        const XmlNode *start = xml_find(connector, "a:stCxn"), *end = xml_find(connector, "a:endCxn");
        End from, to;
        if (names_part_of(start, moved) == names_part_of(end, moved))
            continue;
        if (attached_end(&from, page, start) && attached_end(&to, page, end))
            draw(page, connector, from, to);
        else
            context_warn(page->ctx, "connector_not_moved",
                         "Slide %zu: connector %" PRId64 " could not follow the shape that moved.", page->index + 1,
                         shape_id(connector));
    }
}

static int read_end(End *out, Box *box, Page *page, const Json *value) {
    *out = (End){.side = NO_SIDE};
    *box = (Box){0};
    if (cJSON_IsObject(value))
        return page_read_box(box, page, value);
    TRY(page_find_shape(&out->shape, page, value));
    *box = page_box_of(page, out->shape);
    return 0;
}

int pptx_add_connector(Edit *edit, const Json *op, Json *change) {
    static const char *const geometries[] = {"straightConnector1", "bentConnector3", "curvedConnector3"};
    Context *ctx = edit->ctx;
    Page page;
    End ends[2];
    Box a, b;
    TRY(page_of(&page, edit, op));
    TRY(read_end(&ends[0], &a, &page, json_get(op, "from")));
    TRY(read_end(&ends[1], &b, &page, json_get(op, "to")));
    bool sideways = MAX(b.x - a.x - a.width, a.x - b.x - b.width) >= MAX(b.y - a.y - a.height, a.y - b.y - b.height);
    ends[0].side = sideways ? (a.x < b.x ? RIGHT : LEFT) : a.y < b.y ? BOTTOM : TOP;
    ends[1].side = (Side)((ends[0].side + 2) % 4);
    locate(&ends[0], a);
    locate(&ends[1], b);
    XmlNode *connector = page_append(
        &page,
        xml_build(ctx, NULL,
                  "<p:cxnSp><p:nvCxnSpPr><p:cNvPr id='%ld' "
                  "name='Connector'/><p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr><p:spPr><a:prstGeom prst=\"%s\"/><a:ln "
                  "w='19050'><a:solidFill><a:schemeClr val='tx2'/></a:solidFill></a:ln></p:spPr></p:cxnSp>",
                  page_next_id(&page),
                  geometries[MAX(text_index(json_string(op, "type", NULL), "straight elbow curved"), 0)]));
    NEED(connector);
    for (size_t index = 0; index < COUNT(ends); index++) {
        if (!ends[index].shape || site_of(ends[index].shape, ends[index].side) < 0)
            continue;
        XmlNode *connection = xml_add(ctx, xml_find(connector, "p:cNvCxnSpPr"), index ? "a:endCxn" : "a:stCxn");
        xml_set_integer(ctx, connection, "id", shape_id(ends[index].shape));
        xml_set_integer(ctx, connection, "idx", site_of(ends[index].shape, ends[index].side));
    }
    const char *arrow = json_string(op, "arrow", "end");
    xml_set(ctx, xml_add(ctx, text_in(arrow, "start both") ? xml_find(connector, "a:ln") : NULL, "a:headEnd"), "type",
            "triangle");
    xml_set(ctx, xml_add(ctx, text_in(arrow, "end both") ? xml_find(connector, "a:ln") : NULL, "a:tailEnd"), "type",
            "triangle");
    draw(&page, connector, ends[0], ends[1]);
    return page_report_shape(&page, connector, op, change);
}
