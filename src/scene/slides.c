/* A deck's slides, and where their shapes lie. */
#include "base/number.h"
#include "drawing/picture.h"
#include "opc/checksum.h"
#include "pptx/pose.h"
#include "pptx/thin.h"
#include "scene/scene.h"
#include "text/passage.h"

#include <math.h>

enum { BRIEF_TEXT = 200, ANGLE_UNITS = 60000 };

static double points(int64_t length) {
    return (double)length / EMU_PER_POINT;
}

static const char *title_of(Context *ctx, const XmlNode *root) {
    EACH_BELOW (shape, root, "p:sp")
        if (shape_is_title(shape))
            return text_brief(ctx, drawing_literal_text(ctx, shape), BRIEF_TEXT);
    return "";
}

/* On a layout or a master, a placeholder shows only through the slide's own. */
static bool has_number_field(const XmlNode *root, bool is_design) {
    EACH_BELOW (field, root, "a:fld")
        if (text_starts(text_or(xml_get(field, "type"), ""), "slide") &&
            !(is_design && shape_placeholder(xml_ancestor(field, "p:sp"))))
            return true;
    return false;
}

static int shows_its_number(bool *out, const XmlNode *root, Part *slide) {
    Lineage lineage;
    TRY(slide_lineage(&lineage, slide));
    *out = has_number_field(root, false) || has_number_field(lineage.layout, true) ||
           has_number_field(lineage.master, true);
    return 0;
}

int scene_list_slides(Json *out, Context *ctx, const Scene *scene) {
    const Deck *deck = scene->deck;
    Box size = deck_box(deck);
    Part *table_styles;
    uint64_t common;
    TRY(part_related(&table_styles, deck->package->main, "tableStyles"));
    TRY(part_checksum(&common, ctx, table_styles, ""));
    common += xml_hash(xml_child(deck->root, "p:sldSz")) + (uint64_t)xml_integer(deck->root, "firstSlideNum", 1);
    if (xml_child(deck->root, "p:defaultTextStyle"))
        common += xml_hash(xml_child(deck->root, "p:defaultTextStyle"));
    SCRATCH(scratch, ctx);
    for (size_t index = 0; index < deck->slides.count; index++) {
        Part *part = deck->slides.items[index].part;
        XmlNode *root;
        uint64_t sum;
        bool is_numbered;
        context_reset(&scratch);
        TRY(part_peek_xml(&root, &scratch, part));
        TRY(part_checksum(&sum, &scratch, part, "slide notesSlide comments"));
        TRY(shows_its_number(&is_numbered, root, part));
        Json *slide = json_add_object(ctx, out, NULL);
        json_add_number(ctx, slide, "width", points(size.width));
        json_add_number(ctx, slide, "height", points(size.height));
        json_add_string(ctx, slide, "key", scene_print(ctx, sum + common + (is_numbered ? index : 0)));
        json_add_string(ctx, slide, "title", text_copy(ctx, title_of(&scratch, root)));
        json_add_flag(ctx, slide, "hidden", !xml_boolean(root, "show", true));
    }
    return context_check(ctx);
}

static const char *kind_of(const XmlNode *shape) {
    static const char *const kinds[][2] = {{"p:grpSp", "group"}, {"p:pic", "picture"}, {"p:cxnSp", "connector"}};
    static const char *const contents[][2] = {{"a:tbl", "table"}, {"c:chart", "chart"}, {"cx:chart", "chart"}};
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (xml_is(shape, kinds[index][0]))
            return kinds[index][1];
    for (size_t index = 0; index < COUNT(contents); index++)
        if (xml_find(shape, contents[index][0]))
            return contents[index][1];
    return "shape";
}

typedef struct Naming {
    Map first_by_id, repeated_ids, first_by_name, repeated_names;
} Naming;

static int learn_names(Naming *naming, Context *ctx, const XmlNode *tree) {
    EACH_BELOW (shape, tree, NULL) {
        if (!shape_is(shape))
            continue;
        const XmlNode *identity = shape_identity(shape);
        const char *id = text_format(ctx, "%" PRId64, xml_integer(identity, "id", -1)),
                   *name = text_or(xml_get(identity, "name"), "");
        if (!map_get(&naming->first_by_id, id))
            TRY(map_put(ctx, &naming->first_by_id, id, shape));
        else if (!xml_ancestor(shape, "mc:Fallback"))
            TRY(map_put(ctx, &naming->repeated_ids, id, shape));
        if (!xml_ancestor(shape, "mc:Fallback"))
            TRY(map_put(ctx, map_get(&naming->first_by_name, name) ? &naming->repeated_names : &naming->first_by_name,
                        name, shape));
    }
    return 0;
}

/* A shape that shares its id is left with its name, if that is its alone and no number. */
static Json *handle_of(Context *ctx, const Naming *naming, const XmlNode *shape) {
    int64_t id = xml_integer(shape_identity(shape), "id", -1), number;
    const char *name = text_or(xml_get(shape_identity(shape), "name"), "");
    if (id >= 0 && !map_get(&naming->repeated_ids, text_format(ctx, "%" PRId64, id)))
        return json_new_number(ctx, (double)id);
    if (*name && !map_get(&naming->repeated_names, name) && !integer_parse(&number, slice_of(name)))
        return json_new_string(ctx, name);
    return NULL;
}

static bool is_unseen(const XmlNode *shape, Lineage lineage, const Deck *deck) {
    for (const XmlNode *holder = shape; holder; holder = xml_ancestor(holder, "p:grpSp"))
        if (shape_is_unseen(holder, lineage, deck))
            return true;
    return xml_ancestor(shape, "mc:Fallback") || xml_ancestor(shape, "p:graphicFrame");
}

int scene_list_shapes(Json *out, Context *ctx, const Scene *scene, size_t slide) {
    Part *part = scene->deck->slides.items[slide].part;
    Naming naming = {0};
    Lineage lineage;
    XmlNode *root;
    TRY(part_peek_xml(&root, ctx, part));
    TRY(slide_lineage(&lineage, part));
    const XmlNode *tree = xml_at(root, "p:cSld/p:spTree");
    TRY(learn_names(&naming, ctx, tree));
    EACH_BELOW (shape, tree, NULL) {
        Pose pose;
        if (!shape_is(shape) || !shape_pose(&pose, shape, lineage) || is_unseen(shape, lineage, scene->deck))
            continue;
        Box box = pose_box(pose);
        Json *entry = json_add_object(ctx, out, NULL);
        json_add_string(ctx, entry, "id", text_or(xml_get(shape_identity(shape), "id"), ""));
        json_add(entry, "shape", handle_of(ctx, &naming, shape));
        json_add_string(ctx, entry, "name", text_or(xml_get(shape_identity(shape), "name"), ""));
        json_add_string(ctx, entry, "kind", kind_of(shape));
        json_add_string(ctx, entry, "text", text_brief(ctx, drawing_literal_text(ctx, shape), BRIEF_TEXT));
        scene_add_numbers(ctx, entry, "box",
                          (double[]){points(box.x), points(box.y), points(box.width), points(box.height)}, 4);
        json_add_number(ctx, entry, "turn", (double)pose.angle / ANGLE_UNITS);
        for (const XmlNode *group = xml_ancestor(shape, "p:grpSp"); group; group = xml_ancestor(group, "p:grpSp"))
            json_add_string(ctx, json_array_at(ctx, entry, "groups"), NULL, xml_get(shape_identity(group), "id"));
        json_add_string(ctx, entry, "print", scene_print(ctx, xml_hash(shape)));
    }
    return context_check(ctx);
}

/* LibreOffice takes time over every slide, even an empty one. So the others go, but for those that give a wanted slide
 * the number which it shows. */
int scene_keep_slides(const char **pages, Package *copy, const bool *wanted) {
    BUFFER(numbers, copy->ctx);
    Deck *deck;
    size_t counted = 0, kept = 0;
    TRY(deck_open(&deck, copy));
    for (size_t index = 0; index < deck->slides.count; index++) {
        XmlNode *root;
        bool is_numbered;
        if (!wanted[index])
            continue;
        TRY(part_xml(&root, deck->slides.items[index].part));
        TRY(shows_its_number(&is_numbered, root, deck->slides.items[index].part));
        counted = is_numbered ? index : counted;
    }
    TRY(deck_empty_other_slides(deck, wanted));
    for (size_t index = 0; index < deck->slides.count; index++) {
        const Slide *slide = &deck->slides.items[index];
        Relationship *link;
        if (wanted[index])
            buffer_format(&numbers, "%s%zu", numbers.size ? "," : "", kept + 1);
        if (wanted[index] || index < counted) {
            kept++;
            continue;
        }
        TRY(part_relationship(&link, copy->main, xml_get(slide->entry, "r:id")));
        if (link)
            part_unlink(copy->main, link);
        xml_remove(slide->entry);
    }
    xml_remove_children(deck->root, "p:custShowLst p:extLst");
    *pages = buffer_keep(&numbers, copy->ctx);
    return 0;
}
