/* Choosing a layout. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "drawing/color.h"
#include "pptx/edit/content.h"
#include "pptx/edit/design.h"
#include "pptx/ground.h"

#include <math.h>
#include <stdlib.h>

#define ROLE_NAMES "title section content two_columns comparison picture numbers table chart quote title_only blank"

/* What each role looks for: PowerPoint's type of layout, its usual name, and how many places for content. */
static const struct Wish {
    const char *type, *name, *special;
    int places;
} wishes[] = {
    [ROLE_TITLE] = {"title", "Title Slide", "subTitle", 0},
    [ROLE_SECTION] = {"secHead", "Section Header", NULL, 0},
    [ROLE_CONTENT] = {"obj tx", "Title and Content", NULL, 1},
    [ROLE_TWO_COLUMNS] = {"twoObj twoColTx", "Two Content", NULL, 2},
    [ROLE_COMPARISON] = {"twoTxTwoObj", "Comparison", NULL, 4},
    [ROLE_PICTURE] = {"twoObj", "Picture with Text", "pic", 2},
    [ROLE_NUMBERS] = {"obj", "Big Numbers", NULL, 1},
    [ROLE_TABLE] = {"tbl obj", "Table", "tbl", 1},
    [ROLE_CHART] = {"chart obj", "Chart", "chart", 1},
    [ROLE_QUOTE] = {"obj", "Quote", NULL, 1},
    [ROLE_TITLE_ONLY] = {"titleOnly", "Title Only", NULL, 0},
    [ROLE_BLANK] = {"blank", "Blank", NULL, 0},
};

static double area_of(Box box) {
    return (double)box.width * (double)box.height;
}

static int compare_slots(const void *first, const void *second) {
    const Slot *a = first, *b = second;
    if (area_of(a->box) != area_of(b->box))
        return area_of(a->box) > area_of(b->box) ? -1 : 1;
    return a->box.y != b->box.y ? (a->box.y < b->box.y ? -1 : 1) : (a->box.x > b->box.x) - (a->box.x < b->box.x);
}

static int known_slots(const SlotList **out, DeckEditor *editor, Part *layout) {
    Lineage lineage = {0};
    XmlNode *root;
    *out = map_get(&editor->slots, layout->name);
    if (*out)
        return 0;
    SlotList *slots = NEW(editor->ctx, SlotList);
    NEED(*out = slots);
    TRY(part_xml(&root, layout));
    TRY(part_related_xml(&lineage.master, layout, "slideMaster"));
    EACH_CHILD (shape, xml_at(root, "p:cSld/p:spTree")) {
        Slot slot = {.model = shape, .type = shape_placeholder_type(shape)};
        if (!slot.type || text_in(slot.type, "dt ftr sldNum hdr"))
            continue;
        shape_box(&slot.box, shape, lineage);
        TRY(LIST_ADD(editor->ctx, slots, slot));
    }
    LIST_SORT(slots, compare_slots);
    return map_put(editor->ctx, &editor->slots, layout->name, slots);
}

int layout_slots(SlotList *out, DeckEditor *editor, Part *layout) {
    const SlotList *known;
    *out = (SlotList){0};
    TRY(known_slots(&known, editor, layout));
    EACH (slot, known)
        TRY(LIST_ADD(editor->ctx, out, *slot));
    return 0;
}

Slot *slots_take(SlotList *slots, const char *types) {
    EACH (slot, slots) {
        if (!slot->is_used && text_in(slot->type, types)) {
            slot->is_used = true;
            return slot;
        }
    }
    return NULL;
}

static const char *name_of(const XmlNode *layout) {
    return text_or(xml_get(xml_child(layout, "p:cSld"), "name"), "");
}

/* Many templates have no types and no English names, so the placeholders themselves count for most. */
static double score(const XmlNode *layout, const SlotList *slots, Role role, bool has_text, Box slide) {
    const struct Wish *wish = &wishes[role];
    int places = 0, strangers = 0;
    bool has_title = false, has_body = false, has_special = false, is_cover = false, is_vertical = false;
    double room = 0;
    EACH (slot, slots) {
        bool is_place = text_in(slot->type, "body obj") || (text_equal(slot->type, wish->special) && wish->places);
        has_title |= shape_is_title(slot->model);
        has_body |= text_in(slot->type, "body obj");
        has_special |= text_equal(slot->type, wish->special);
        is_cover |= text_in(slot->type, "ctrTitle subTitle");
        is_vertical |= text_equal(xml_get(shape_placeholder(slot->model), "orient"), "vert");
        room += is_place && places < wish->places ? area_of(slot->box) / area_of(slide) : 0;
        places += is_place;
        strangers += !is_place && !text_in(slot->type, "title ctrTitle subTitle");
    }
    bool is_named = text_equal_caseless(name_of(layout), wish->name);
    double points = 30 * MIN(room, 0.6) + 12 * text_in(xml_get(layout, "type"), wish->type) + 40 * is_named -
                    8 * strangers - 60 * is_vertical;
    points += has_title == (role != ROLE_BLANK) ? 200 : 0;
    points += has_text && wish->places && has_body ? 100 : 0;
    points += has_special && role != ROLE_PICTURE ? 6 : 0;
    points += is_cover ? (role == ROLE_TITLE ? 100 : role == ROLE_SECTION ? 8 : -30) : 0;
    points += role == ROLE_SECTION && (text_equal(xml_get(layout, "type"), "secHead") ||
                                       strcasestr(name_of(layout), "section") || strcasestr(name_of(layout), "divider"))
                  ? 25
                  : 0;
    return points - (places < wish->places ? 7 : 5) * abs(places - wish->places);
}

static int styling_of(Styling *out, DeckEditor *editor, Part *layout) {
    Part *master;
    XmlNode *theme;
    *out = (Styling){.defaults = xml_child(editor->deck->root, "p:defaultTextStyle")};
    TRY(part_xml(&out->lineage.layout, layout));
    TRY(part_related(&master, layout, "slideMaster"));
    TRY(part_xml(&out->lineage.master, master));
    TRY(part_related_xml(&theme, master, "theme"));
    const XmlNode *own_map = xml_at(out->lineage.layout, "p:clrMapOvr/a:overrideClrMapping");
    out->theme = theme;
    out->color_map = own_map ? own_map : xml_child(out->lineage.master, "p:clrMap");
    return 0;
}

/* A layout that slides with titles use has shown that it works, perhaps on a background of their own. */
static int hides_title(bool *out, DeckEditor *editor, Part *layout, const Slot *title) {
    Styling styling;
    uint32_t ink, ground;
    TRY(styling_of(&styling, editor, layout));
    *out = box_covered(title->box, deck_box(editor->deck)) < 0.7 ||
           xml_boolean(shape_identity(title->model), "hidden", false) ||
           (ground_color(&ground, editor->ctx, &styling, NULL, NULL, title->box) &&
            ground_ink(&ink, editor->ctx, &styling, title->model, NULL) && ground_hides(ground, ink));
    return 0;
}

/* A closing page has no title either, but more words of its own than a label and a copyright line. */
static bool is_finished_page(const XmlNode *layout) {
    int texts = 0;
    EACH_BELOW (shape, xml_at(layout, "p:cSld/p:spTree"), "p:sp")
        texts += !shape_placeholder(shape) && shape_has_text(shape);
    return texts > 2 && !text_equal(xml_get(layout, "type"), "blank");
}

/* What speaks for and against a layout beyond its kind: how much the deck uses it, and whether it can show a title and
 * hold the content. */
static int judge(double *points, DeckEditor *editor, Part *layout, const SlotList *slots, Role role) {
    Box slide = deck_box(editor->deck), body = {0}, learnt = {0};
    const Slot *title = NULL;
    Lessons *lessons;
    XmlNode *root;
    double uses = 0;
    bool is_hidden = false, is_for_content = role >= ROLE_CONTENT && role != ROLE_QUOTE && role != ROLE_BLANK;
    TRY(editor_lessons(&lessons, editor));
    TRY(part_xml(&root, layout));
    EACH (sample, &lessons->samples) {
        uses += sample->layout == layout && sample->title;
        if (sample->layout == layout && sample->body && area_of(learnt) <= 0)
            shape_box(&learnt, sample->body, sample->styling.lineage);
    }
    EACH (slot, slots) {
        title = !title && shape_is_title(slot->model) ? slot : title;
        body = area_of(body) <= 0 && text_in(slot->type, "body obj chart tbl") ? slot->box : body;
    }
    if (title && uses < 2)
        TRY(hides_title(&is_hidden, editor, layout, title));
    *points = is_hidden ? -160 : 0;
    if (is_for_content && title && title->box.y > slide.height / 4 && body.y > title->box.y)
        *points -= 70;
    if (wishes[role].places == 1 && is_for_content && role != ROLE_NUMBERS) {
        bool is_small = fmax(area_of(body), area_of(learnt)) < area_of(slide) * 0.3 ||
                        MAX(body.width, learnt.width) < slide.width * 3 / 5;
        *points += is_small ? -45 : 50 * fmin(uses, 6) / 6 * (slots->count == 2);
    }
    /* One with a background of its own is for a special occasion. */
    if (is_for_content && uses < 1 && xml_at(root, "p:cSld/p:bg"))
        *points -= 50;
    if (role == ROLE_BLANK && is_finished_page(root))
        *points -= 260;
    *points += fmin(uses, 4);
    return 0;
}

static Slot title_of(const SlotList *slots) {
    EACH (slot, slots)
        if (shape_is_title(slot->model))
            return *slot;
    return (Slot){0};
}

static bool are_alike(const XmlNode *first, const XmlNode *second, const char *path) {
    first = xml_at(first, path);
    second = xml_at(second, path);
    return first && second ? xml_equal(first, second) : first == second;
}

/* Whether they set another size, weight or slant. An empty a:defRPr sets none. */
static bool titles_differ(Slot first, Slot second) {
    static const char *const names[] = {"sz", "b", "i"};
    bool differ = box_covered(first.box, second.box) < 0.4;
    for (size_t index = 0; index < COUNT(names); index++)
        differ |= xml_integer(xml_find(first.model, "a:defRPr"), names[index], -1) !=
                  xml_integer(xml_find(second.model, "a:defRPr"), names[index], -1);
    return first.model && differ;
}

static const XmlNode *backdrop_of(const XmlNode *layout) {
    return xml_find(xml_at(layout, "p:cSld/p:bg"), "a:blip");
}

/* A layout with only a title, on a picture. Pictures are not read, but a title that is light where that of the usual
 * layout is dark, or the reverse, tells of a ground on which the theme's text cannot be seen. */
static int is_divider(bool *out, DeckEditor *editor, Part *layout, Part *usual) {
    Styling own, other;
    const SlotList *own_slots, *other_slots;
    uint32_t own_ink, other_ink;
    TRY(styling_of(&own, editor, layout));
    TRY(styling_of(&other, editor, usual));
    TRY(known_slots(&own_slots, editor, layout));
    TRY(known_slots(&other_slots, editor, usual));
    const XmlNode *own_title = title_of(own_slots).model, *other_title = title_of(other_slots).model;
    *out = backdrop_of(own.lineage.layout) && own_slots->count == 1 && own_title && other_title &&
           ground_ink(&own_ink, editor->ctx, &own, own_title, NULL) &&
           ground_ink(&other_ink, editor->ctx, &other, other_title, NULL) && color_contrast(own_ink, other_ink) > 4.5;
    return 0;
}

/* A deck should not change its background, or its titles, with the kind of its content. */
static int differs_from_usual(bool *out, DeckEditor *editor, Part *layout, Role role) {
    Part *usual, *own_picture, *other_picture;
    XmlNode *own, *other;
    const SlotList *own_slots, *other_slots;
    *out = false;
    if (role <= ROLE_CONTENT || role == ROLE_QUOTE || role == ROLE_BLANK)
        return 0;
    TRY(layout_for_role(&usual, editor, ROLE_CONTENT, true));
    TRY(part_xml(&own, layout));
    TRY(part_xml(&other, usual));
    TRY(known_slots(&own_slots, editor, layout));
    TRY(known_slots(&other_slots, editor, usual));
    TRY(part_target(&own_picture, layout, xml_get(backdrop_of(own), "r:embed")));
    TRY(part_target(&other_picture, usual, xml_get(backdrop_of(other), "r:embed")));
    *out = titles_differ(title_of(other_slots), title_of(own_slots)) || !are_alike(own, other, "p:cSld/p:bg") ||
           own_picture != other_picture || !are_alike(own, other, "p:clrMapOvr/a:overrideClrMapping");
    return 0;
}

static int all_layouts(PartList *out, DeckEditor *editor) {
    TRY(deck_layouts(out, editor->deck));
    return out->count ? 0
                      : FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Use another template, or none.",
                             "the deck has no slide layout");
}

int layout_for_role(Part **out, DeckEditor *editor, Role role, bool has_text) {
    PartList layouts;
    double best = 0;
    Lessons *lessons;
    const char *key = text_format(editor->ctx, "%d %d", role, has_text);
    TRY(editor_lessons(&lessons, editor));
    *out = map_get(&lessons->choices, key);
    if (*out)
        return 0;
    TRY(all_layouts(&layouts, editor));
    EACH (layout, &layouts) {
        XmlNode *root;
        const SlotList *slots;
        Part *master;
        double points;
        bool differs;
        TRY(part_xml(&root, *layout));
        TRY(known_slots(&slots, editor, *layout));
        TRY(part_related(&master, *layout, "slideMaster"));
        editor->master = editor->master ? editor->master : master;
        /* Another master's layout wins only if it has what this one's lack: a title, a body, or a cover. */
        TRY(judge(&points, editor, *layout, slots, role));
        TRY(differs_from_usual(&differs, editor, *layout, role));
        points -= differs ? 80 : 0;
        points += score(root, slots, role, has_text, deck_box(editor->deck)) + (master == editor->master ? 85 : 0);
        if (!*out || points > best) {
            *out = *layout;
            best = points;
        }
    }
    NEED(*out);
    return map_put(editor->ctx, &lessons->choices, key, *out);
}

/* Where several masters have a layout of that name, it is that of the one which the slides use. */
static int find_named(Part **out, TextList *names, DeckEditor *editor, const char *name) {
    PartList layouts;
    *out = NULL;
    TRY(all_layouts(&layouts, editor));
    EACH (layout, &layouts) {
        XmlNode *root;
        TRY(part_xml(&root, *layout));
        TRY(LIST_ADD(editor->ctx, names, name_of(root)));
        if (!unicode_equal_caseless(slice_trim(slice_of(name_of(root))), slice_trim(slice_of(name))))
            continue;
        Lessons *lessons;
        Part *master, *earlier;
        if (!*out) {
            *out = *layout;
            continue;
        }
        TRY(editor_lessons(&lessons, editor));
        TRY(part_related(&master, *layout, "slideMaster"));
        TRY(part_related(&earlier, *out, "slideMaster"));
        if (master == editor->master && earlier != master)
            *out = *layout;
    }
    return 0;
}

int layout_by_name(Part **out, DeckEditor *editor, const char *name, bool has_text) {
    Context *ctx = editor->ctx;
    TextList names = {0};
    int role = text_index(name, ROLE_NAMES);
    TRY(find_named(out, &names, editor, name));
    if (*out)
        return 0;
    if (role >= 0)
        return layout_for_role(out, editor, (Role)role, has_text);
    return FAIL(ctx, QUIRE_NOT_FOUND,
                text_format(ctx, "%s Or name a kind: %s.", suggest_hint(ctx, name, "layouts", &names), ROLE_NAMES),
                "there is no layout \"%s\"", text_brief(ctx, name, 60));
}

int layout_like(Part **out, DeckEditor *editor, const XmlNode *foreign) {
    TextList names = {0};
    int places = 0;
    bool has_title = false, is_cover = false;
    EACH_SHAPE (shape, xml_at(foreign, "p:cSld/p:spTree")) {
        places += text_in(shape_placeholder_type(shape), "body obj pic chart tbl");
        has_title |= shape_is_title(shape);
        is_cover |= text_equal(shape_placeholder_type(shape), "ctrTitle");
    }
    Role role = is_cover                                          ? ROLE_TITLE
                : text_equal(xml_get(foreign, "type"), "secHead") ? ROLE_SECTION
                : places >= 4                                     ? ROLE_COMPARISON
                : places >= 2                                     ? ROLE_TWO_COLUMNS
                : places                                          ? ROLE_CONTENT
                : has_title                                       ? ROLE_TITLE_ONLY
                                                                  : ROLE_BLANK;
    TRY(find_named(out, &names, editor, name_of(foreign)));
    if (!*out || !*name_of(foreign))
        TRY(layout_for_role(out, editor, role, true));
    /* What stood on a plain page needs one here too, whatever the layouts are called. */
    if ((role != ROLE_TITLE_ONLY && role != ROLE_BLANK) || (xml_is(foreign, "p:sldLayout") && backdrop_of(foreign)))
        return 0;
    Part *usual;
    bool divides;
    TRY(layout_for_role(&usual, editor, ROLE_CONTENT, true));
    TRY(is_divider(&divides, editor, *out, usual));
    if (divides)
        *out = usual;
    return 0;
}

int layout_has_room(bool *out, DeckEditor *editor, Part *layout, const XmlNode *slide) {
    SlotList slots;
    TRY(layout_slots(&slots, editor, layout));
    *out = true;
    EACH_SHAPE (shape, xml_at(slide, "p:cSld/p:spTree")) {
        if (shape_is_title(shape))
            *out &= slots_take(&slots, "title ctrTitle") != NULL;
        else if (text_in(shape_placeholder_type(shape), "body obj subTitle") && xml_is(shape, "p:sp") &&
                 shape_has_text(shape))
            *out &= slots_take(&slots, "body obj subTitle") != NULL;
    }
    return 0;
}
