/* An OLE object is a whole file, with its authors and all that its picture does not show, and quire reads none. So it
 * becomes that picture. An equation hides nothing. An icon stands for a file that was attached on purpose, and would be
 * no use without it, so there the caller chooses. */
#include "privacy/scrub/scrub.h"

typedef struct Flattening {
    Context *ctx;
    const Map *unread;
    bool takes_attachments;
    size_t count;
} Flattening;

static const char *program_of(const XmlNode *object) {
    return text_or(xml_get(object, "ProgID"), text_or(xml_get(object, "progId"), xml_get(object, "w:progId")));
}

static bool is_attachment(const XmlNode *object) {
    return text_equal(program_of(object), "Package") || xml_boolean(object, "showAsIcon", false) ||
           text_equal(xml_get(object, "DrawAspect"), "Icon") ||
           text_equal(xml_get(object, "dvAspect"), "DVASPECT_ICON");
}

/* PowerPoint 2007 has the picture in the slide's VML alone. `*out` stays NULL if there is none. */
static int take_legacy_picture(XmlNode **out, const PartTree *slide, const XmlNode *frame) {
    Context *ctx = slide->part->package->ctx;
    const char *id = NULL;
    Part *drawing, *image;
    Relationship *link;
    EACH_BELOW (object, frame, "p:oleObj")
        id = text_or(id, xml_get(object, "spid"));
    TRY(part_related(&drawing, slide->part, "vmlDrawing"));
    XmlNode *root = drawing ? drawing->root : NULL, *shape = xml_child_with(root, "v:shape", "o:spid", id);
    shape = shape ? shape : xml_child_with(root, "v:shape", "id", id);
    TRY(part_target(&image, drawing, xml_get(xml_child(shape, "v:imagedata"), "o:relid")));
    if (image && !*out) {
        TRY(part_link(&link, slide->part, "image", image));
        *out = xml_build(
            ctx, NULL,
            "<p:pic><p:nvPicPr><p:cNvPr/><p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed=\"%s\"/>"
            "<a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr><a:prstGeom prst='rect'/></p:spPr></p:pic>",
            link->id);
        XmlNode *place = xml_prepend(xml_child(*out, "p:spPr"), xml_copy(ctx, xml_child(frame, "p:xfrm")));
        xml_rename(place, "a:xfrm");
    }
    xml_remove(*out ? shape : NULL);
    return root && !xml_child(root, "v:shape") ? part_unlink_kind(slide->part, "vmlDrawing") : 0;
}

static int flatten_on_slide(bool *is_done, const PartTree *slide, XmlNode *object) {
    XmlNode *frame = xml_ancestor(object, "p:graphicFrame"), *picture = xml_find(frame, "p:pic");
    if (!frame)
        return 0;
    TRY(take_legacy_picture(&picture, slide, frame));
    if (!picture)
        return 0;
    /* It keeps the frame's id, by which animations and connectors know it. */
    XmlNode *names = xml_child(picture, "p:nvPicPr");
    xml_remove_children(names, "p:cNvPr");
    xml_prepend(names, xml_at(frame, "p:nvGraphicFramePr/p:cNvPr"));
    EACH_CHILD (build, xml_at(slide->root, "p:timing/p:bldLst"))
        if (text_equal(xml_get(build, "spid"), xml_get(xml_child(names, "p:cNvPr"), "id")))
            xml_remove(xml_count(build->parent, NULL) == 1 ? build->parent : build);
    xml_insert_before(frame, picture);
    xml_remove(frame);
    *is_done = true;
    return 0;
}

static bool flatten_in_document(Context *ctx, XmlNode *object) {
    XmlNode *holder = object->parent;
    if (!xml_find(holder, "v:imagedata") && !xml_child(holder, "w:drawing"))
        return false;
    xml_remove(object);
    xml_set(ctx, xml_child(holder, "v:shape"), "o:ole", NULL);
    if (!xml_child(holder, "w:drawing")) {
        xml_insert_before(holder, xml_new(ctx, "w:pict"));
        EACH_CHILD (child, holder)
            xml_append(holder->previous, child);
    }
    xml_unwrap(holder);
    return true;
}

/* Its shape in the sheet's VML stays, and shows the picture. */
static bool flatten_on_sheet(XmlNode *object) {
    XmlNode *list = xml_ancestor(object, "x:oleObjects");
    while (list && object->parent != list)
        object = object->parent;
    xml_remove(xml_count(list, NULL) == 1 ? list : object);
    return true;
}

static bool is_attached(const XmlNode *node, const XmlNode *root) {
    while (node && node != root)
        node = node->parent;
    return node;
}

static int flatten_in_tree(Flattening *job, const PartTree *tree) {
    Context *ctx = job->ctx;
    LIST(XmlNode *) objects = {0};
    size_t before = job->count;
    EACH_BELOW (node, tree->root, NULL) {
        Part *part = NULL;
        if (xml_is_any(node, "o:OLEObject w:objectEmbed p:oleObj x:oleObject") &&
            !text_starts(program_of(node), "Equation."))
            TRY(part_target(&part, tree->part, xml_get(node, "r:id")));
        if (!part || !map_get(job->unread, part->name))
            continue;
        if (is_attachment(node) && !job->takes_attachments)
            return FAIL(ctx, QUIRE_REFUSED, "Give objects: true to leave only its icon, or false to send it as it is.",
                        "%s is an attached file, and quire cannot take its authors and its path out of it", part->name);
        TRY(LIST_ADD(ctx, &objects, node));
    }
    EACH (object, &objects) {
        bool is_done = false;
        if (!is_attached(*object, tree->root)) /* It was the twin of one that has gone. */
            continue;
        if (xml_is(*object, "p:oleObj"))
            TRY(flatten_on_slide(&is_done, tree, *object));
        else
            is_done = xml_is(*object, "x:oleObject") ? flatten_on_sheet(*object) : flatten_in_document(ctx, *object);
        if (!is_done)
            return FAIL(ctx, QUIRE_REFUSED, "Delete it, or give objects: false to send it as it is.",
                        "an object in %s has no picture to take its place, and quire cannot look into it",
                        tree->part->name);
        job->count++;
    }
    if (job->count > before)
        part_drop_unused(tree->part, tree->root, "oleObject package");
    return 0;
}

int scrub_objects(Contents *contents, const Map *unread, bool takes_attachments, Json *change) {
    Flattening job = {.ctx = contents->ctx, .unread = unread, .takes_attachments = takes_attachments};
    EACH (tree, &contents->trees)
        TRY(flatten_in_tree(&job, tree));
    scrub_report(contents->ctx, change, "objects_made_pictures", job.count);
    TRY(contents_save(contents));
    return package_sweep(contents->package);
}
