/* The design of a deck, for its outline: the theme, how its slides really look, and its masters and layouts. */
#include "drawing/color.h"
#include "drawing/picture.h"
#include "drawing/theme.h"
#include "pptx/ground.h"
#include "pptx/habits.h"
#include "pptx/read/read.h"

enum { MOST_LAYOUTS = 60, MOST_PLACEHOLDERS = 16, MOST_SHAPES = 8, LONGEST_NAME = 30 };

/* As "48,118 414x372", which costs far fewer tokens than an object. */
static const char *place_text(Context *ctx, Box box) {
    return text_format(ctx, "%" PRId64 ",%" PRId64 " %" PRId64 "x%" PRId64, box.x / EMU_PER_POINT,
                       box.y / EMU_PER_POINT, box.width / EMU_PER_POINT, box.height / EMU_PER_POINT);
}

static void list_shapes(Json *entry, Context *ctx, const XmlNode *root, Lineage lineage) {
    EACH_CHILD (shape, xml_at(root, "p:cSld/p:spTree")) {
        const char *type = shape_placeholder_type(shape);
        Box box;
        if (!shape_is(shape) || text_in(type, "dt ftr sldNum") || (type && xml_is(root, "p:sldMaster")))
            continue;
        shape_box(&box, shape, lineage);
        if (type)
            json_add_string(ctx, json_array_at(ctx, entry, "placeholders"), NULL,
                            text_format(ctx, "%s idx=%" PRId64 " at %s", text_equal(type, "obj") ? "content" : type,
                                        xml_integer(shape_placeholder(shape), "idx", 0), place_text(ctx, box)));
        else
            json_add_string(
                ctx, json_array_at(ctx, entry, "shapes"), NULL,
                text_format(ctx, "[%" PRId64 "] %s at %s", xml_integer(shape_identity(shape), "id", 0),
                            text_brief(ctx, text_or(xml_get(shape_identity(shape), "name"), ""), LONGEST_NAME),
                            place_text(ctx, box)));
    }
    json_cut_list(ctx, entry, "placeholders", MOST_PLACEHOLDERS);
    json_cut_list(ctx, entry, "shapes", MOST_SHAPES);
}

static void describe_theme(Json *out, Context *ctx, const Styling *styling) {
    static const char *const names[] = {"text1",   "background1", "text2",   "background2", "accent1",
                                        "accent2", "accent3",     "accent4", "accent5",     "accent6"};
    Json *theme = json_add_object(ctx, out, "theme");
    json_add_string(ctx, theme, "heading_font", theme_font(styling->theme, "+mj-lt"));
    json_add_string(ctx, theme, "body_font", theme_font(styling->theme, NULL));
    Json *colors = json_add_object(ctx, theme, "colors");
    for (size_t index = 0; index < COUNT(names); index++) {
        Color color;
        uint32_t rgb;
        if (!color_parse(&color, ctx, names[index]) &&
            color_resolve(&rgb, color_node(ctx, color), styling->theme, styling->color_map))
            json_add_string(ctx, colors, names[index], text_format(ctx, "#%06X", rgb));
    }
}

/* As "Calibri 26 pt bold #17324D at 48,28 864x76". */
static const char *style_text(Context *ctx, const Styling *styling, const char *types, const TextHabit *habit) {
    const XmlNode *const pages[] = {styling->lineage.master, styling->lineage.layout}, *model = NULL,
                         *look = xml_find(habit->model, "a:endParaRPr");
    for (size_t index = 0; index < COUNT(pages); index++)
        EACH_CHILD (shape, xml_at(pages[index], "p:cSld/p:spTree"))
            if (text_in(shape_placeholder_type(shape), types) && (!model || model->parent != shape->parent))
                model = shape;
    Box box = habit->box;
    uint32_t rgb;
    if (box.width <= 0 && !shape_box(&box, model, styling->lineage))
        return NULL;
    ParagraphStyle style = text_style_of(styling, model, NULL);
    Font font = text_style_font(styling, &style, look);
    bool is_by_hand = habit->box.width > 0 || (look && (look->attributes || look->first));
    return text_format(ctx, "%s %g pt%s%s%s at %s%s", font.family, font.size, font.bold ? " bold" : "",
                       font.italic ? " italic" : "",
                       ground_ink(&rgb, ctx, styling, model, look) ? text_format(ctx, " #%06X", rgb) : "",
                       place_text(ctx, box), is_by_hand ? ", set on the slides" : "");
}

static int describe_style(Json *out, Deck *deck, const Samples *all, const Sample *typical) {
    Context *ctx = deck->ctx;
    Samples voters;
    Habit habit;
    uint32_t rgb;
    TRY(samples_for_layout(&voters, ctx, all, typical->layout, false));
    TRY(habit_learn(&habit, deck, &voters, all));
    Json *style = json_add_object(ctx, out, "style");
    json_add_string(ctx, style, "title", style_text(ctx, &typical->styling, "title ctrTitle", &habit.title));
    json_add_string(ctx, style, "body", style_text(ctx, &typical->styling, "body obj subTitle", &habit.body));
    bool is_plain = ground_color(&rgb, ctx, &typical->styling, habit.backdrop.root, NULL, deck_box(deck));
    json_add_string(ctx, style, "background",
                    text_format(ctx, "%s%s", is_plain ? text_format(ctx, "#%06X", rgb) : "a picture",
                                habit.backdrop.part ? ", set on the slides" : ""));
    return 0;
}

static int describe_looks(Json *out, Deck *deck, Part *first_master) {
    Samples all;
    XmlNode *master, *theme;
    TRY(deck_sample(&all, deck));
    const Sample *typical = samples_typical(&all);
    if (typical) {
        describe_theme(out, deck->ctx, &typical->styling);
        return describe_style(out, deck, &all, typical);
    }
    TRY(part_xml(&master, first_master));
    TRY(part_related_xml(&theme, first_master, "theme"));
    describe_theme(out, deck->ctx, &(Styling){.theme = theme, .color_map = xml_child(master, "p:clrMap")});
    return 0;
}

int design_describe(Json *out, Deck *deck) {
    Context *ctx = deck->ctx;
    PartList masters, layouts;
    XmlNode *root;
    TRY(deck_masters(&masters, deck));
    TRY(deck_layouts(&layouts, deck));
    if (masters.count)
        TRY(describe_looks(out, deck, masters.items[0]));
    EACH (master, &masters) {
        TRY(part_xml(&root, *master));
        list_shapes(json_add_object(ctx, json_array_at(ctx, out, "masters"), NULL), ctx, root, (Lineage){0});
    }
    json_cut_list(ctx, out, "masters", MOST_LAYOUTS);
    EACH (layout, &layouts) {
        Lineage lineage = {0};
        Part *owner;
        TRY(part_xml(&root, *layout));
        TRY(part_related(&owner, *layout, "slideMaster"));
        TRY(part_xml(&lineage.master, owner));
        Json *entry = json_add_object(ctx, json_array_at(ctx, out, "layouts"), NULL);
        json_add_string(ctx, entry, "name", xml_get(xml_child(root, "p:cSld"), "name"));
        for (size_t index = 0; index < masters.count && masters.count > 1; index++)
            if (masters.items[index] == owner)
                json_add_count(ctx, entry, "master", index + 1);
        list_shapes(entry, ctx, root, lineage);
    }
    json_cut_list(ctx, out, "layouts", MOST_LAYOUTS);
    return 0;
}
