/* Pictures, which are fitted or cropped but never distorted. */
#include "pptx/edit/content.h"

#include <math.h>
#include <stdlib.h>

static double proportions(const Picture *picture) {
    return (double)picture->width / (double)picture->height;
}

static void set_share(const Page *page, XmlNode *node, const char *attribute, double share) {
    xml_set(page->ctx, node, attribute,
            page->part->package->strict ? text_format(page->ctx, "%.2f%%", share * 100)
                                        : text_format(page->ctx, "%ld", lround(share * 100000)));
}

void picture_crop(const Page *page, XmlNode *fill, const Picture *picture, Box box) {
    double excess = proportions(picture) * (double)MAX(box.height, 1) / (double)MAX(box.width, 1),
           cut = (1 - fmin(excess, 1 / excess)) / 2;
    if (cut < 1e-4)
        return;
    XmlNode *crop = xml_ensure(page->ctx, fill, "a:srcRect");
    bool cuts_sides = (excess > 1) != orientation_is_sideways(picture->orientation);
    set_share(page, crop, cuts_sides ? "l" : "t", cut);
    set_share(page, crop, cuts_sides ? "r" : "b", cut);
}

static void frame(Page *page, XmlNode *shape, const Picture *picture, Box box, bool crops) {
    if (crops)
        picture_crop(page, xml_child(shape, "p:blipFill"), picture, box);
    /* Its sites turn with it. */
    GluedEnds ends = page_note_ends(page, shape);
    picture_turn_back(page->ctx, xml_child(shape, "p:spPr"));
    shape_set_pose(page->ctx, shape,
                   pose_with_box(page_pose_of(page, shape), crops ? box : box_fitted(box, proportions(picture))));
    picture_turn(page->ctx, xml_child(shape, "p:spPr"), picture);
    group_refit(page->ctx, xml_ancestor(shape, "p:grpSp"));
    page_redraw_connectors(page, &ends);
}

int page_add_picture(XmlNode **out, Page *page, const Slot *slot, const Json *spec) {
    const char *path = cJSON_IsString(spec) ? spec->valuestring : json_string(spec, "path", ""),
               *type = shape_placeholder_type(slot->model);
    Picture picture;
    TRY(picture_add(&picture, page->editor->edit, page->part, path));
    int64_t id = page_next_id(page);
    *out = page_append(
        page, xml_build(page->ctx, NULL,
                        "<p:pic><p:nvPicPr><p:cNvPr id='%ld' name='Picture %ld' descr=\"%s\"/><p:cNvPicPr><a:picLocks "
                        "noChangeAspect='1'/></p:cNvPicPr><p:nvPr/></p:nvPicPr><p:blipFill><a:blip/>"
                        "<a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr/></p:pic>",
                        id, id, json_string(spec, "alt", "")));
    NEED(*out);
    picture_fill_blip(page->ctx, xml_find(*out, "a:blip"), &picture);
    if (text_in(type, "obj pic"))
        shape_bind(page->ctx, *out, slot->model);
    if (!text_equal(type, "pic"))
        xml_build(page->ctx, xml_child(*out, "p:spPr"), "<a:prstGeom prst='rect'/>");
    /* A layout's own place for a picture is meant to be filled, unless that would cut off much. */
    Box whole = box_fitted(slot->box, proportions(&picture));
    bool loses_little =
        (double)whole.width * (double)whole.height > 0.7 * (double)slot->box.width * (double)slot->box.height;
    frame(page, *out, &picture, slot->box,
          text_equal(json_string(spec, "fit", text_equal(type, "pic") && loses_little ? "cover" : "contain"), "cover"));
    return 0;
}

int pptx_add_picture(Edit *edit, const Json *op, Json *change) {
    Page page;
    Slot slot;
    Picture picture;
    XmlNode *shape;
    TRY(page_of(&page, edit, op));
    TRY(page_claim_slot(&slot, &page, op, "pic obj"));
    TRY(picture_add(&picture, edit, page.part, json_string(op, "path", "")));
    bool has_width = json_get(op, "width"), has_height = json_get(op, "height");
    if (has_width && !has_height) {
        slot.box.height = llround(fmin((double)slot.box.width / proportions(&picture), INT32_MAX));
    } else if (has_height && !has_width) {
        slot.box.width = llround(fmin((double)slot.box.height * proportions(&picture), INT32_MAX));
    } else if (!has_width && (json_get(op, "x") || json_get(op, "y"))) {
        picture_shrink_to(&picture, slot.box.width, slot.box.height);
        slot.box = (Box){slot.box.x, slot.box.y, picture.width, picture.height};
    }
    TRY(page_add_picture(&shape, &page, &slot, op));
    return page_report_shape(&page, shape, op, change);
}

/* Mirroring and quarter turns suited the old picture, and would show the new one backwards or on its side. A tilt is
 * the slide's design, and so is the pose of an outline that would look otherwise without it. */
static void stand_upright(Page *page, XmlNode *shape) {
    enum { QUARTER = FULL_TURN / 4, MOST_TILT = FULL_TURN / 18 };
    XmlNode *properties = xml_child(shape, "p:spPr");
    if (xml_child(properties, "a:custGeom") ||
        !text_in(text_or(xml_get(xml_child(properties, "a:prstGeom"), "prst"), "rect"),
                 "rect roundRect ellipse diamond octagon"))
        return;
    GluedEnds ends = page_note_ends(page, shape);
    picture_turn_back(page->ctx, properties);
    Pose old = page_pose_of(page, shape), pose = {old.centre, old.width, old.height, .angle = old.angle};
    int64_t quarters = llround((double)old.angle / QUARTER);
    if (llabs(old.angle - quarters * QUARTER) > MOST_TILT)
        quarters = 2 * llround((double)old.angle / (2 * QUARTER));
    pose.angle = (old.angle - quarters * QUARTER + FULL_TURN) % FULL_TURN;
    if (quarters % 2) {
        pose.width = old.height;
        pose.height = old.width;
    }
    if (pose.angle != old.angle || old.flips_across || old.flips_down)
        shape_set_pose(page->ctx, shape, pose);
    page_redraw_connectors(page, &ends);
}

int pptx_replace_picture(Edit *edit, const Json *op, Json *change) {
    Page page;
    Picture picture;
    XmlNode *shape;
    TRY(page_of(&page, edit, op));
    TRY(page_find_holder(&shape, &page, op, "p:blipFill", "picture"));
    if (!xml_is(shape, "p:pic"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Use delete_shape and add_picture.",
                    "shape %" PRId64 " is an embedded object, whose picture Office draws anew", shape_id(shape));
    TRY(picture_add(&picture, edit, page.part, json_string(op, "path", "")));
    XmlNode *old = xml_find(shape, "p:blipFill"),
            *fill = xml_insert_before(
                old,
                xml_build(edit->ctx, NULL, "<p:blipFill><a:blip/><a:stretch><a:fillRect/></a:stretch></p:blipFill>"));
    xml_remove(old);
    /* PowerPoint for the Mac stores a picture in two formats. */
    if (shape_outer(fill) != fill) {
        XmlNode *forms = shape_outer(fill);
        xml_insert_before(forms, fill);
        xml_remove(forms);
        TRY(page_release_links(&page, forms));
    }
    /* Recolouring and transparency stay; the extensions hold other forms of the old picture. */
    EACH_CHILD (effect, xml_child(old, "a:blip"))
        if (!xml_is(effect, "a:extLst"))
            xml_append(xml_child(fill, "a:blip"), effect);
    picture_fill_blip(edit->ctx, xml_child(fill, "a:blip"), &picture);
    TRY(page_release_links(&page, old));
    stand_upright(&page, shape);
    frame(&page, shape, &picture, page_box_of(&page, shape), text_equal(json_string(op, "fit", NULL), "cover"));
    /* A description of the old picture would be false of the new one. */
    xml_set(edit->ctx, shape_identity(shape), "descr", NULL);
    xml_set(edit->ctx, shape_identity(shape), "title", NULL);
    return page_report_shape(&page, shape, op, change);
}
