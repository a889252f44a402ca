/* How a shape stands on its slide, through groups that are scaled, turned and mirrored. */
#pragma once

#include "drawing/point.h"
#include "pptx/deck.h"

/* Angles are clockwise, in 60,000ths of a degree. */
enum { FULL_TURN = 21600000 };

/* A frame in EMU, which is mirrored and then turned about its centre. */
typedef struct Pose {
    Point centre;
    double width, height;
    int64_t angle;
    bool flips_across, flips_down;
} Pose;

/* What an a:xfrm says, in the coordinates of whatever holds it. */
Pose pose_stored(const XmlNode *transform);
/* The coordinates that the members of a group have. */
Pose pose_of_members(const XmlNode *group);
/* From the coordinates of a group's members to the slide's, and back. With a NULL group they change nothing. */
Pose pose_on_slide(Pose pose, const XmlNode *group);
Pose pose_in_group(Pose pose, const XmlNode *group);
Pose pose_with_box(Pose pose, Box box);
/* Its box before it is turned, and the upright box around it afterwards. */
Box pose_box(Pose pose);
Box pose_bounds(Pose pose);
/* A point of the slide as shares of the frame's width and height from its centre, and back. */
Point pose_share(Pose pose, Point point);
Point pose_point(Pose pose, Point share);
/* Writes the pose into an a:xfrm. */
void pose_store(Context *ctx, XmlNode *transform, Pose pose);

/* shape.c. False if nothing says where it lies. */
bool shape_pose(Pose *out, const XmlNode *shape, Lineage lineage);
