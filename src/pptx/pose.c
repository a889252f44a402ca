/* How a shape stands on its slide. A group never skews its members: it scales their frames, and then mirrors and turns
 * them about its own centre. */
#include "pptx/pose.h"

#include <math.h>

static double within_reason(double value) {
    return fmax(-1e13, fmin(value, 1e13));
}

static int64_t normal_angle(int64_t angle) {
    return (angle % FULL_TURN + FULL_TURN) % FULL_TURN;
}

static Pose read_frame(const XmlNode *offset, const XmlNode *extent) {
    double width = within_reason(xml_number(extent, "cx", 0)), height = within_reason(xml_number(extent, "cy", 0));
    return (Pose){.centre = {within_reason(xml_number(offset, "x", 0)) + width / 2,
                             within_reason(xml_number(offset, "y", 0)) + height / 2},
                  .width = width,
                  .height = height};
}

Pose pose_stored(const XmlNode *transform) {
    Pose pose = read_frame(xml_child(transform, "a:off"), xml_child(transform, "a:ext"));
    pose.angle = normal_angle(xml_integer(transform, "rot", 0));
    pose.flips_across = xml_boolean(transform, "flipH", false);
    pose.flips_down = xml_boolean(transform, "flipV", false);
    return pose;
}

Pose pose_of_members(const XmlNode *group) {
    const XmlNode *transform = shape_transform(group);
    if (!xml_child(transform, "a:chExt"))
        return read_frame(xml_child(transform, "a:off"), xml_child(transform, "a:ext"));
    return read_frame(xml_child(transform, "a:chOff"), xml_child(transform, "a:chExt"));
}

static Point turned(Point point, int64_t angle) {
    if (!angle)
        return point;
    double radians = (double)angle * 2 * M_PI / FULL_TURN;
    return (Point){point.x * cos(radians) - point.y * sin(radians), point.x * sin(radians) + point.y * cos(radians)};
}

/* From the frame's own axes, about its centre, to those of what holds it; and back. */
static Point outwards(Pose pose, Point own) {
    own = turned((Point){pose.flips_across ? -own.x : own.x, pose.flips_down ? -own.y : own.y}, pose.angle);
    return (Point){within_reason(pose.centre.x + own.x), within_reason(pose.centre.y + own.y)};
}

static Point inwards(Pose pose, Point point) {
    Point own = turned((Point){point.x - pose.centre.x, point.y - pose.centre.y}, -pose.angle);
    return (Point){pose.flips_across ? -own.x : own.x, pose.flips_down ? -own.y : own.y};
}

/* PowerPoint scales a frame that lies nearer to its side than upright as if it were turned by a quarter. */
static Pose stretched(Pose pose, Point scale) {
    bool is_sideways = (pose.angle + FULL_TURN / 8) / (FULL_TURN / 4) % 2;
    pose.width = within_reason(pose.width * (is_sideways ? scale.y : scale.x));
    pose.height = within_reason(pose.height * (is_sideways ? scale.x : scale.y));
    return pose;
}

static double ratio(double length, double to) {
    return to > 0 ? length / to : 1;
}

static Pose pose_of_group(const XmlNode *group) {
    return pose_on_slide(pose_stored(shape_transform(group)), xml_ancestor(group, "p:grpSp"));
}

Pose pose_on_slide(Pose pose, const XmlNode *group) {
    if (!group)
        return pose;
    Pose outer = pose_of_group(group), inner = pose_of_members(group);
    Point scale = {ratio(outer.width, inner.width), ratio(outer.height, inner.height)};
    pose = stretched(pose, scale);
    pose.centre = outwards(
        outer, (Point){(pose.centre.x - inner.centre.x) * scale.x, (pose.centre.y - inner.centre.y) * scale.y});
    pose.angle = normal_angle(outer.angle + (outer.flips_across == outer.flips_down ? pose.angle : -pose.angle));
    pose.flips_across ^= outer.flips_across;
    pose.flips_down ^= outer.flips_down;
    return pose;
}

Pose pose_in_group(Pose pose, const XmlNode *group) {
    if (!group)
        return pose;
    Pose outer = pose_of_group(group), inner = pose_of_members(group);
    Point scale = {ratio(1, ratio(outer.width, inner.width)), ratio(1, ratio(outer.height, inner.height))},
          own = inwards(outer, pose.centre);
    pose.centre = (Point){inner.centre.x + own.x * scale.x, inner.centre.y + own.y * scale.y};
    pose.angle = normal_angle((pose.angle - outer.angle) * (outer.flips_across == outer.flips_down ? 1 : -1));
    pose.flips_across ^= outer.flips_across;
    pose.flips_down ^= outer.flips_down;
    return stretched(pose, scale);
}

Pose pose_with_box(Pose pose, Box box) {
    pose.width = (double)MAX(box.width, 0);
    pose.height = (double)MAX(box.height, 0);
    pose.centre = (Point){(double)box.x + pose.width / 2, (double)box.y + pose.height / 2};
    return pose;
}

Box pose_box(Pose pose) {
    return (Box){llround(within_reason(pose.centre.x - pose.width / 2)),
                 llround(within_reason(pose.centre.y - pose.height / 2)), llround(pose.width), llround(pose.height)};
}

Box pose_bounds(Pose pose) {
    Point across = turned((Point){pose.width, 0}, pose.angle), down = turned((Point){0, pose.height}, pose.angle);
    pose.width = fabs(across.x) + fabs(down.x);
    pose.height = fabs(across.y) + fabs(down.y);
    return pose_box(pose);
}

Point pose_share(Pose pose, Point point) {
    Point own = inwards(pose, point);
    return (Point){pose.width > 0 ? own.x / pose.width : 0, pose.height > 0 ? own.y / pose.height : 0};
}

Point pose_point(Pose pose, Point share) {
    return outwards(pose, (Point){share.x * pose.width, share.y * pose.height});
}

void pose_store(Context *ctx, XmlNode *transform, Pose pose) {
    Pose old = pose_stored(transform);
    Box box = pose_box(pose);
    XmlNode *offset = xml_ensure(ctx, transform, "a:off"), *extent = xml_ensure(ctx, transform, "a:ext");
    xml_set_integer(ctx, offset, "x", box.x);
    xml_set_integer(ctx, offset, "y", box.y);
    xml_set_integer(ctx, extent, "cx", MAX(box.width, 0));
    xml_set_integer(ctx, extent, "cy", MAX(box.height, 0));
    if (pose.angle != old.angle)
        xml_set_integer(ctx, transform, "rot", pose.angle);
    if (pose.flips_across != old.flips_across)
        xml_set(ctx, transform, "flipH", pose.flips_across ? "1" : NULL);
    if (pose.flips_down != old.flips_down)
        xml_set(ctx, transform, "flipV", pose.flips_down ? "1" : NULL);
}
