/* Scaling all that a page shows. */
#include "base/number.h"
#include "drawing/chart_read.h"
#include "pptx/edit/transfer.h"
#include "pptx/ground.h"

#include <math.h>
#include <stdlib.h>

/* The attributes that are lengths, and the least and the most that the schema lets them be. */
static const struct Measure {
    const char *elements, *attributes;
    int64_t least, most;
} measures[] = {
    {"a:rPr a:defRPr a:endParaRPr", "sz", 100, 400000},
    {"a:rPr a:defRPr a:endParaRPr", "spc", -400000, 400000},
    {"a:spcPts", "val", 0, 158400},
    {"a:buSzPts", "val", 100, 400000},
    {"a:pPr a:lvl1pPr a:lvl2pPr a:lvl3pPr a:lvl4pPr a:lvl5pPr a:lvl6pPr a:lvl7pPr a:lvl8pPr a:lvl9pPr",
     "marL marR indent defTabSz", -51206400, 51206400},
    {"a:tab", "pos", INT32_MIN, INT32_MAX},
    {"a:bodyPr", "lIns tIns rIns bIns spcCol", INT32_MIN, INT32_MAX},
    {"a:tcPr", "marL marR marT marB", INT32_MIN, INT32_MAX},
    {"a:gridCol a:tr", "w h", 0, INT32_MAX},
    {"a:ln a:lnL a:lnR a:lnT a:lnB", "w", 0, 20116800},
    {"a:outerShdw a:innerShdw a:glow a:softEdge", "blurRad dist rad", 0, INT32_MAX},
};

Scaling scaling_between(Box from, Box to) {
    double factor = fmin((double)to.width / (double)from.width, (double)to.height / (double)from.height);
    return (Scaling){factor, (to.width - llround((double)from.width * factor)) / 2,
                     (to.height - llround((double)from.height * factor)) / 2, from, to};
}

static int64_t times(int64_t length, double factor) {
    return llround(fmax(-1e13, fmin((double)length * factor, 1e13)));
}

Box box_scaled(Box box, Scaling scaling) {
    return (Box){scaling.x + times(box.x, scaling.factor), scaling.y + times(box.y, scaling.factor),
                 times(box.width, scaling.factor), times(box.height, scaling.factor)};
}

static void scale_attributes(Context *ctx, XmlNode *node, const struct Measure *measure, double factor) {
    for (const XmlAttribute *own = node->attributes; own; own = own->next) {
        int64_t value;
        if (!text_in(own->name, measure->attributes) || !integer_parse(&value, slice_of(own->value)))
            continue;
        value = times(value, factor);
        /* Type is rounded down to a tenth of a point, so that no line gets longer for its box. */
        value -= text_equal(own->name, "sz") ? value % 10 : 0;
        xml_set_integer(ctx, node, own->name, MIN(MAX(value, measure->least), measure->most));
    }
}

static void scale_measures(Context *ctx, XmlNode *top, double factor) {
    EACH_BELOW (node, top, NULL)
        for (size_t index = 0; index < COUNT(measures) && node->attributes; index++)
            if (xml_is_any(node, measures[index].elements))
                scale_attributes(ctx, node, &measures[index], factor);
}

DiagramFrames page_note_diagrams(const Page *page, const XmlNode *top) {
    DiagramFrames frames = {0};
    EACH_BELOW (ids, top, "dgm:relIds") {
        const XmlNode *transform = shape_transform(xml_ancestor(ids, "p:graphicFrame"));
        Part *data, *drawing;
        XmlNode *root;
        if (transform && !diagram_parts(&data, &drawing, page->part, ids) && !part_xml(&root, drawing) && root &&
            LIST_ADD(page->ctx, &frames, (DiagramFrame){transform, root, pose_box(pose_stored(transform))}))
            break;
    }
    return frames;
}

static Box drawn_bounds(const XmlNode *drawing) {
    Box bounds = {0};
    size_t count = 0;
    EACH_CHILD (shape, xml_child(drawing, "dsp:spTree")) {
        if (!xml_is_any(shape, "dsp:sp dsp:grpSp") || !xml_find(shape, "a:xfrm"))
            continue;
        Box own = pose_bounds(pose_stored(xml_find(shape, "a:xfrm")));
        bounds = count++ ? box_around(bounds, own) : own;
    }
    return bounds;
}

/* How far what is drawn must move, once it is scaled, to keep its share of the room on either side. */
static int64_t shift_in_frame(int64_t start, int64_t length, int64_t old_room, int64_t room, double factor) {
    int64_t spare = old_room - length;
    double share = spare > old_room / 20 ? fmax(0, fmin((double)start / (double)spare, 1)) : 0.5;
    return times(room - times(length, factor), share) - times(start, factor);
}

/* It keeps its proportions, and is as large as fits. Gives the factor. */
static double fit_drawing(Context *ctx, const DiagramFrame *frame) {
    static const struct Measure places = {"a:off a:ext a:chOff a:chExt", "x y cx cy", -27273042329600, 27273042316900};
    Box old = frame->box, box = pose_box(pose_stored(frame->transform)), drawn = drawn_bounds(frame->drawing);
    if (MIN(MIN(old.width, old.height), MIN(box.width, box.height)) <= 0 || drawn.width <= 0 || drawn.height <= 0 ||
        (llabs(box.width - old.width) <= 1 && llabs(box.height - old.height) <= 1))
        return 1;
    double across = (double)box.width / (double)old.width, down = (double)box.height / (double)old.height,
           fitting = fmin((double)box.width / (double)drawn.width, (double)box.height / (double)drawn.height),
           factor = fmax(fmin(across, down), fmin(fitting, fmax(across, down)));
    int64_t x = shift_in_frame(drawn.x, drawn.width, old.width, box.width, factor),
            y = shift_in_frame(drawn.y, drawn.height, old.height, box.height, factor);
    bool is_even = fabs(across / down - 1) < 1e-4;
    EACH_BELOW (node, frame->drawing, NULL) {
        if (xml_is_any(node, places.elements))
            scale_attributes(ctx, node, &places, factor);
        if (is_even || !xml_is_any(node, "a:off a:chOff"))
            continue;
        xml_set_integer(ctx, node, "x", times(xml_integer(node, "x", 0), 1) + x);
        xml_set_integer(ctx, node, "y", times(xml_integer(node, "y", 0), 1) + y);
    }
    return factor;
}

void diagrams_follow_frames(Context *ctx, const DiagramFrames *frames) {
    EACH (frame, frames) {
        double factor = fit_drawing(ctx, frame);
        if (factor != 1)
            scale_measures(ctx, frame->drawing, factor);
    }
}

static void spell_out_insets(Context *ctx, XmlNode *node, const char *const names[4]) {
    for (size_t side = 0; side < 4; side++)
        if (!xml_get(node, names[side]))
            xml_set_integer(ctx, node, names[side], side < 2 ? 91440 : 45720);
}

static const char *setting_of(const ParagraphStyle *style, const char *name, const char *usual) {
    for (size_t index = 0; index < COUNT(style->sources); index++)
        if (xml_get(style->sources[index], name))
            return xml_get(style->sources[index], name);
    return usual;
}

static void keep_flow(Context *ctx, XmlNode *paragraph, const ParagraphStyle *old, const ParagraphStyle *fresh) {
    static const char *const settings[][2] = {{"algn", "l"}, {"rtl", "0"}};
    for (size_t index = 0; index < COUNT(settings); index++) {
        const char *name = settings[index][0], *value = setting_of(old, name, settings[index][1]);
        if (!text_equal(value, setting_of(fresh, name, settings[index][1])))
            xml_set(ctx, xml_ensure(ctx, paragraph, "a:pPr"), name, value);
    }
}

/* What is no placeholder has its sizes, alignment and direction from the presentation, which does not come along. */
static void spell_out(Page *page, XmlNode *shape, double factor) {
    static const char *const of_shape[] = {"lIns", "rIns", "tIns", "bIns"}, *const of_cell[] = {"marL", "marR", "marT",
                                                                                                "marB"};
    Context *ctx = page->ctx;
    Styling after = {.defaults = xml_child(page->editor->deck->root, "p:defaultTextStyle")};
    if (factor != 1 && xml_is(shape, "a:tc"))
        spell_out_insets(ctx, xml_ensure(ctx, shape, "a:tcPr"), of_cell);
    else if (factor != 1 && (!shape_placeholder(shape) || xml_is(page->root, "p:sldMaster")))
        spell_out_insets(ctx, xml_child(text_body(shape), "a:bodyPr"), of_shape);
    /* A placeholder with a box of its own is scaled with that box. The others follow their layout. */
    bool follows = shape_placeholder(shape) && (factor == 1 || !shape_transform(shape) || !xml_is(page->root, "p:sld"));
    EACH_NAMED (paragraph, follows ? NULL : text_body(shape), "a:p") {
        ParagraphStyle old = text_style_of(&page->styling, shape, paragraph),
                       fresh = text_style_of(&after, shape, paragraph);
        if (!shape_placeholder(shape))
            keep_flow(ctx, paragraph, &old, &fresh);
        double size = text_style_font(&page->styling, &old, NULL).size;
        if (factor == 1 && size == text_style_font(&after, &fresh, NULL).size)
            continue;
        if (!xml_find(paragraph, "a:t"))
            xml_ensure(ctx, paragraph, "a:endParaRPr");
        EACH_CHILD (child, paragraph) {
            XmlNode *look = xml_is(child, "a:endParaRPr") ? child : NULL;
            if (xml_is_any(child, "a:r a:fld a:br"))
                look = xml_ensure(ctx, child, "a:rPr");
            if (look && !xml_get(look, "sz"))
                xml_set_integer(ctx, look, "sz", lround(size * 100));
            EACH_BELOW (node, xml_is(child, "a14:m") ? child : NULL, NULL)
                if (!xml_get(equation_look(ctx, node), "sz"))
                    xml_set_integer(ctx, equation_look(ctx, node), "sz", lround(size * 100));
        }
    }
}

/* The members of a group follow it by themselves. A plain band from edge to edge still reaches both. */
static void move_shapes(Context *ctx, XmlNode *parent, Scaling scaling) {
    EACH_CHILD (shape, parent) {
        Box old;
        if (xml_is_any(shape, "mc:AlternateContent mc:Choice mc:Fallback"))
            move_shapes(ctx, shape, scaling);
        bool is_bare_ink = xml_is(shape, "p:contentPart") && !shape_is(shape_inner(shape_outer(shape)));
        if (!(shape_is(shape) || is_bare_ink) || !shape_box(&old, shape, (Lineage){0}))
            continue;
        Box box = box_scaled(old, scaling);
        bool is_plain = xml_is_any(shape, "p:sp p:cxnSp") && !xml_find(shape, "a:blip") && !xml_find(shape, "a:t") &&
                        !xml_integer(shape_transform(shape), "rot", 0);
        if (is_plain && old.x <= EMU_PER_POINT && old.x + old.width >= scaling.from.width - EMU_PER_POINT)
            box = (Box){0, box.y, scaling.to.width, box.height};
        if (is_plain && old.y <= EMU_PER_POINT && old.y + old.height >= scaling.from.height - EMU_PER_POINT)
            box = (Box){box.x, 0, box.width, scaling.to.height};
        shape_set_box(ctx, shape, box);
        group_settle_members(ctx, shape);
    }
}

/* A path is pairs of shares of the slide's width and height, between letters. */
static void scale_path(Context *ctx, XmlNode *motion, Scaling scaling) {
    const double factors[] = {scaling.factor * (double)scaling.from.width / (double)scaling.to.width,
                              scaling.factor * (double)scaling.from.height / (double)scaling.to.height};
    BUFFER(path, ctx);
    size_t count = 0;
    for (Slice rest = slice_of(xml_get(motion, "path")), word; slice_split(&word, &rest, ' ');) {
        char *end;
        double value = word.size ? strtod(word.data, &end) : 0;
        if (word.size && end == word.data + word.size)
            buffer_format(&path, "%.5f ", value * factors[count++ % 2]);
        else if (word.size > 1)
            return;
        else
            buffer_format(&path, "%.*s ", SLICE_ARGS(word));
    }
    if (count && fabs(factors[0] * factors[1] - 1) > 1e-4)
        xml_set(ctx, motion, "path", slice_copy(ctx, slice_trim(buffer_slice(&path))));
}

int page_graphics(NodeList *out, Page *page) {
    *out = (NodeList){0};
    TRY(part_load_relationships(page->part));
    EACH (link, &page->part->relationships) {
        XmlNode *root;
        if (!(*link)->part || !text_in((*link)->kind, "chart chartEx diagramDrawing diagramData"))
            continue;
        TRY(part_xml(&root, (*link)->part));
        TRY(LIST_ADD(page->ctx, out, root));
    }
    return 0;
}

/* A chart that names no size has type of 10 pt. */
static void spell_out_chart(Context *ctx, XmlNode *chart) {
    XmlNode *style = xml_child(chart, "c:txPr");
    if (!style)
        style =
            xml_place(chart, xml_build(ctx, NULL, "<c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr/></a:pPr></a:p></c:txPr>"));
    if (!xml_get(xml_find(style, "a:defRPr"), "sz"))
        xml_set(ctx, xml_find(style, "a:defRPr"), "sz", "1000");
}

/* Type that scaling has made too small to read gets the least size that can be, or its old one if that was less. */
static bool raise_small_type(Context *ctx, XmlNode *top, double factor) {
    enum { LEGIBLE = 900 };
    bool has_raised = false;
    EACH_BELOW (look, top, NULL) {
        int64_t size = xml_is_any(look, "a:rPr a:defRPr a:endParaRPr") ? xml_integer(look, "sz", LEGIBLE) : LEGIBLE;
        if (size < LEGIBLE && factor < 1) {
            xml_set_integer(ctx, look, "sz", MIN((times(size, 1 / factor) + 40) / 50 * 50, LEGIBLE));
            has_raised = true;
        }
    }
    return has_raised;
}

static bool is_free(const Page *page, const XmlNode *shape, Box strip, Box slide) {
    EACH_CHILD (other, page->tree)
        if (other != shape && shape_is(other) && box_covered(strip, page_box_of(page, other)) > 0.05 &&
            box_covered(slide, page_box_of(page, other)) < 0.9)
            return false;
    return strip.y + strip.height <= slide.height;
}

/* As far as there is room for it: in the shape, or under a bare text such as a source line. */
static void keep_legible(Page *page, XmlNode *shape, Scaling scaling) {
    XmlNode *body = text_body(shape), *small = xml_copy(page->ctx, body);
    if (!raise_small_type(page->ctx, body, scaling.factor))
        return;
    Box box = page_box_of(page, shape);
    TextExtent extent = text_measure(page->editor->metrics, &page->styling, shape, box, 0);
    Box below = {box.x, box.y + box.height, box.width, extent.height - extent.room_height};
    bool may_grow = shape->parent == page->tree && shape_transform(shape) && !xml_at(shape, "p:spPr/a:solidFill") &&
                    !xml_child(shape, "p:style") && is_free(page, shape, below, scaling.to);
    if (text_breaks_word(&extent) || (text_overflows(&extent) && !may_grow)) {
        xml_insert_before(body, small);
        xml_remove(body);
    } else if (text_overflows(&extent)) {
        shape_set_box(page->ctx, shape, box_around(box, below));
    }
}

int page_scale(Page *page, Scaling scaling) {
    Context *ctx = page->ctx;
    NodeList graphics;
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp a:tc") && text_body(shape))
            spell_out(page, shape, scaling.factor);
    if (scaling.factor == 1 && !scaling.x && !scaling.y)
        return 0;
    DiagramFrames diagrams = page_note_diagrams(page, page->tree);
    move_shapes(ctx, page->tree, scaling);
    EACH (frame, &diagrams) /* Their type is scaled below, with all the rest. */
        fit_drawing(ctx, frame);
    EACH_BELOW (motion, page->root, "p:animMotion")
        scale_path(ctx, motion, scaling);
    if (scaling.factor == 1)
        return 0;
    scale_measures(ctx, page->root, scaling.factor);
    EACH_BELOW (shape, scaling.factor < 1 && xml_is(page->root, "p:sld") ? page->tree : NULL, "p:sp")
        keep_legible(page, shape, scaling);
    TRY(page_graphics(&graphics, page));
    EACH (root, &graphics) {
        if (xml_is(*root, "c:chartSpace"))
            spell_out_chart(ctx, *root);
        scale_measures(ctx, *root, scaling.factor);
        if (xml_is(*root, "c:chartSpace"))
            raise_small_type(ctx, *root, scaling.factor);
    }
    return 0;
}
