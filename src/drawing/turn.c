/* Standing a photo upright by its frame, which leaves its pixels as they are. */
#include "drawing/extension.h"
#include "drawing/picture.h"

enum { QUARTER = 5400000, CIRCLE = 4 * QUARTER };

/* By EXIF orientation. DrawingML mirrors first, and then turns clockwise. */
static const struct Turn {
    bool flips_across, flips_down;
    int64_t quarters;
} turns[] = {[2] = {true, false, 0},  [3] = {false, false, 2}, [4] = {false, true, 0}, [5] = {true, false, 3},
             [6] = {false, false, 1}, [7] = {true, false, 1},  [8] = {false, false, 3}};

static XmlNode *mark_of(const XmlNode *properties) {
    return extension_find(xml_child(properties, "a:extLst"), "q:turn");
}

static struct Turn turn_of(const XmlNode *properties) {
    int64_t orientation = xml_integer(mark_of(properties), "orientation", 0);
    return turns[orientation > 0 && orientation < (int64_t)COUNT(turns) ? orientation : 0];
}

bool orientation_is_sideways(int orientation) {
    return turns[orientation].quarters % 2;
}

bool picture_frame_is_sideways(const XmlNode *properties) {
    return turn_of(properties).quarters % 2;
}

/* In a frame that somebody has mirrored, it runs the other way. */
int64_t picture_frame_turn(const XmlNode *properties) {
    const XmlNode *transform = xml_child(properties, "a:xfrm");
    struct Turn turn = turn_of(properties);
    bool is_mirrored = (xml_boolean(transform, "flipH", false) != turn.flips_across) !=
                       (xml_boolean(transform, "flipV", false) != turn.flips_down);
    return (is_mirrored ? -turn.quarters : turn.quarters) * QUARTER;
}

static void rotate(Context *ctx, XmlNode *transform, int64_t angle) {
    angle = (xml_integer(transform, "rot", 0) % CIRCLE + angle + 2 * (int64_t)CIRCLE) % CIRCLE;
    xml_set(ctx, transform, "rot", angle ? text_format(ctx, "%" PRId64, angle) : NULL);
}

/* Done twice, this changes nothing. */
static void flip_and_swap(Context *ctx, XmlNode *transform, struct Turn turn) {
    XmlNode *offset = xml_child(transform, "a:off"), *extent = xml_child(transform, "a:ext");
    int64_t width = (int32_t)xml_integer(extent, "cx", 0), height = (int32_t)xml_integer(extent, "cy", 0);
    xml_set(ctx, transform, "flipH", xml_boolean(transform, "flipH", false) != turn.flips_across ? "1" : NULL);
    xml_set(ctx, transform, "flipV", xml_boolean(transform, "flipV", false) != turn.flips_down ? "1" : NULL);
    if (turn.quarters % 2 == 0)
        return;
    xml_set_integer(ctx, offset, "x", (int32_t)xml_integer(offset, "x", 0) + (width - height) / 2);
    xml_set_integer(ctx, offset, "y", (int32_t)xml_integer(offset, "y", 0) + (height - width) / 2);
    xml_set_integer(ctx, extent, "cx", height);
    xml_set_integer(ctx, extent, "cy", width);
}

void picture_turn(Context *ctx, XmlNode *properties, const Picture *picture) {
    if (!picture->orientation)
        return;
    XmlNode *transform = xml_ensure(ctx, properties, "a:xfrm");
    xml_set_integer(ctx, extension_ensure(ctx, xml_ensure(ctx, properties, "a:extLst"), "a:ext", "q:turn"),
                    "orientation", picture->orientation);
    flip_and_swap(ctx, transform, turn_of(properties));
    rotate(ctx, transform, picture_frame_turn(properties));
}

void picture_turn_back(Context *ctx, XmlNode *properties) {
    if (!mark_of(properties))
        return;
    XmlNode *transform = xml_child(properties, "a:xfrm");
    rotate(ctx, transform, -picture_frame_turn(properties));
    flip_and_swap(ctx, transform, turn_of(properties));
    extension_remove(mark_of(properties));
}
