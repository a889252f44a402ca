/* apply_template: moving a whole deck to the design of another. */
#include "opc/graft.h"
#include "pptx/edit/compose.h"
#include "pptx/edit/transfer.h"
#include "pptx/ground.h"

#include <math.h>

typedef struct Move {
    DeckEditor *editor;
    Samples slides; /* As they were under the old design. */
    Box old_size;
    Deck *template;
    Graft *graft;     /* From the template. */
    Samples examples; /* The template's own slides. */
    Recoloring colors;
    bool keeps_colors, keeps_fonts;
} Move;

/* A button on the template's master that leads to one of its slides has nowhere to lead here. */
static int route_link(Route *out, Graft *graft, const Relationship *link) {
    (void)graft;
    out->is_dropped = text_in(link->kind, "slide notesSlide");
    return 0;
}

static void take_child(Deck *deck, const Deck *template, const char *name) {
    if (!xml_child(template->root, name))
        return;
    xml_remove_children(deck->root, name);
    xml_place(deck->root, xml_copy(deck->ctx, xml_child(template->root, name)));
}

/* The template's look for a table style that both have. */
static int take_table_styles(DeckEditor *editor, const Deck *template) {
    XmlNode *own, *theirs;
    TRY(part_related_xml(&own, editor->deck->package->main, "tableStyles"));
    TRY(part_related_xml(&theirs, template->package->main, "tableStyles"));
    EACH_NAMED (style, theirs, "a:tblStyle") {
        xml_remove(xml_child_with(own, NULL, "styleId", xml_get(style, "styleId")));
        TRY(slide_table_style_add(editor, xml_copy(editor->ctx, style)));
    }
    return 0;
}

static int take_design(Move *move, const char *path) {
    DeckEditor *editor = move->editor;
    Deck *deck = editor->deck, *template = move->template;
    Part *main = deck->package->main, *theme, *copy;
    Graft *graft = move->graft = NEW(editor->ctx, Graft);
    PartList masters;
    Relationship *link;
    NEED(graft);
    *graft = (Graft){.from = template->package, .to = deck->package, .route = route_link, .drop = slide_link_remove};
    TRY(deck_masters(&masters, template));
    if (!masters.count)
        return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Use another template.", "%s has no slide master", path);
    EACH (master, &masters)
        TRY(graft_part(&copy, graft, *master));
    TRY(graft_finish(graft));
    TRY(copies_drop_dead_actions(graft));
    xml_remove_children(xml_child(deck->root, "p:sldMasterIdLst"), NULL);
    TRY(part_unlink_kind(main, "slideMaster"));
    EACH (master, &masters)
        TRY(masters_insert(editor, graft_counterpart(graft, *master)));
    TRY(part_related(&theme, graft_counterpart(graft, masters.items[0]), "theme"));
    TRY(part_unlink_kind(main, "theme"));
    if (theme)
        TRY(part_link(&link, main, "theme", theme));
    take_child(deck, template, "p:sldSz");
    take_child(deck, template, "p:defaultTextStyle");
    TRY(deck_sample(&move->examples, template));
    const Sample *typical = samples_typical(&move->examples);
    Part *used = typical ? graft_counterpart(graft, typical->master) : NULL;
    editor->master = used ? used : graft_counterpart(graft, masters.items[0]);
    /* The slides have nothing to teach until they have been moved. */
    NEED(editor->lessons = NEW(editor->ctx, Lessons));
    return take_table_styles(editor, template);
}

static bool is_footer(const XmlNode *shape) {
    return text_in(shape_placeholder_type(shape), "dt ftr sldNum hdr");
}

/* A text box that serves as the title or as the body becomes it. */
static void promote(Page *page, const XmlNode *box, const char *type) {
    XmlNode *shape = box ? page_shape_by_id(page, shape_id(box)) : NULL;
    if (shape != box || !shape || shape_placeholder(shape))
        return;
    bool is_body = text_equal(type, "body");
    EACH_NAMED (paragraph, is_body ? text_body(shape) : NULL, "a:p") {
        ParagraphStyle style = text_style_of(&page->styling, shape, paragraph);
        if (text_style_bullet(&style))
            continue;
        XmlNode *properties = xml_ensure(page->ctx, paragraph, "a:pPr");
        xml_ensure(page->ctx, properties, "a:buNone");
        xml_set(page->ctx, properties, "marL", text_or(xml_get(properties, "marL"), "0"));
        xml_set(page->ctx, properties, "indent", "0");
    }
    XmlNode *placeholder = xml_prepend(xml_find(shape, "p:nvPr"), xml_new(page->ctx, "p:ph"));
    xml_set(page->ctx, xml_find(shape, "p:cNvSpPr"), "txBox", NULL);
    xml_set(page->ctx, placeholder, "type", type);
    xml_set(page->ctx, placeholder, "idx", is_body ? "1" : NULL);
}

/* Whether something that is no placeholder stands in a box. */
static bool is_shared(const Page *page, Box box, Box slide) {
    EACH_SHAPE (shape, page->tree) {
        Box own = shape_is(shape) && !shape_placeholder(shape) ? page_box_of(page, shape) : (Box){0};
        if (box_covered(slide, own) < 0.9 && box_covered(own, box) > 0.25)
            return true;
    }
    return false;
}

/* Placeholders go where the new layout has them, unless they are a part of an arrangement by hand. Those are pinned. */
static void loosen(Page *page, const Move *move) {
    size_t count = 0;
    bool is_arranged = false;
    EACH_SHAPE (shape, page->tree) {
        if (!shape_placeholder(shape) || is_footer(shape) || shape_is_title(shape))
            continue;
        count++;
        const XmlNode *ancestry[3];
        shape_ancestry(ancestry, shape, page->styling.lineage);
        Box own = page_box_of(page, shape), given = page_box_of(page, ancestry[1] ? ancestry[1] : ancestry[2]);
        is_arranged |= is_shared(page, given.width > 0 ? box_around(own, given) : own, move->old_size);
    }
    EACH_SHAPE (shape, page->tree)
        if (shape_placeholder(shape) && !is_footer(shape) && !shape_is_title(shape) && xml_is(shape, "p:sp"))
            is_arranged |= (shape_transform(shape) && count > 1) || xml_at(shape, "p:spPr/a:solidFill");
    EACH_SHAPE (shape, page->tree) {
        if (!shape_placeholder(shape))
            continue;
        if (is_arranged && !shape_is_title(shape) && !is_footer(shape))
            shape_set_pose(page->ctx, shape, page_pose_of(page, shape));
        else if (xml_is(shape, "p:sp"))
            xml_remove(shape_transform(shape));
        /* Text on a fill needs margins, which the new layout may not have. */
        if (is_arranged && xml_at(shape, "p:spPr/a:solidFill") && !xml_get(xml_find(shape, "a:bodyPr"), "lIns")) {
            xml_set_integer(page->ctx, xml_find(shape, "a:bodyPr"), "lIns", EMU_PER_INCH / 10);
            xml_set_integer(page->ctx, xml_find(shape, "a:bodyPr"), "rIns", EMU_PER_INCH / 10);
        }
        if (xml_is(shape, "p:sp") && !shape_transform(shape) && !move->keeps_colors && !move->keeps_fonts)
            shape_reset_look(page->ctx, shape, false);
    }
}

/* Words were placed where the slide's own picture leaves room for them. */
static void pin_to_backdrop(Page *page) {
    EACH_SHAPE (shape, page->tree)
        if (shape_placeholder(shape) && !is_footer(shape))
            shape_set_pose(page->ctx, shape, page_pose_of(page, shape));
}

/* Around all that keeps its own place, but for what lies behind the whole slide or beside it, and for what is above
 * `top` and is no line of text. */
static Box extent_of(const Page *page, Box slide, int64_t top) {
    Box all = {0};
    EACH_SHAPE (shape, page->tree) {
        Box box;
        if (shape_is(shape) && !is_footer(shape) && shape_box(&box, shape, (Lineage){0}) &&
            (box.y + box.height > top || (xml_find(shape, "a:t") && box.width > slide.width / 3)) &&
            box_covered(slide, box) < 0.9 && box_covered(box, slide) > 0.5)
            all = all.width > 0 ? box_around(all, box) : box;
    }
    return all;
}

/* A design with a frame or a side bar has a narrow body, and content that kept to the old margins keeps near that. */
static int keep_to_margins(Scaling *scaling, DeckEditor *editor, Box content) {
    Part *usual;
    SlotList slots;
    TRY(layout_for_role(&usual, editor, ROLE_CONTENT, true));
    TRY(layout_slots(&slots, editor, usual));
    const Slot *body = slots_take(&slots, "body obj");
    Box now = box_scaled(content, *scaling);
    int64_t slack = scaling->to.width / 30;
    if (!body || body->box.width < scaling->to.width * 3 / 5 || content.width <= 0 ||
        content.x < scaling->from.width / 50 ||
        (now.x >= body->box.x - slack && now.x + now.width <= body->box.x + body->box.width + slack))
        return 0;
    scaling->factor *= fmin((double)(body->box.width + slack) / (double)MAX(now.width, 1), 1);
    scaling->x =
        body->box.x + body->box.width / 2 - llround(((double)content.x + (double)content.width / 2) * scaling->factor);
    scaling->y = now.y - llround((double)content.y * scaling->factor);
    return 0;
}

/* Content that would run into the new title moves down, and gets smaller if it has to. */
static int choose_scaling(Scaling *out, const Page *page, const Move *move, const Sample *old, Part *layout,
                          int64_t title_foot) {
    Box slide = deck_box(move->editor->deck);
    SlotList slots;
    *out = scaling_between(move->old_size, slide);
    TRY(layout_slots(&slots, move->editor, layout));
    const Slot *title = slots_take(&slots, "title"), *body = slots_take(&slots, "body obj chart tbl");
    Box content = extent_of(page, move->old_size, title_foot);
    if (!title || !old->title || content.width <= 0 || title->box.y > slide.height / 3 ||
        title->box.y + title->box.height > slide.height * 2 / 5)
        return 0;
    TRY(keep_to_margins(out, move->editor, content));
    Box now = box_scaled(content, *out);
    int64_t top = title->box.y + title->box.height + slide.height / 60,
            bottom =
                body && body->box.height > slide.height / 2 ? body->box.y + body->box.height : slide.height * 23 / 25;
    if (now.y >= top)
        return 0;
    bottom = MAX(bottom, MIN(now.y + now.height, slide.height));
    double less = fmin((double)(bottom - top) / (double)MAX(now.height, 1), 1);
    out->factor *= less;
    out->x = now.x + now.width / 2 - llround(((double)content.x + (double)content.width / 2) * out->factor);
    out->y = top - llround((double)content.y * out->factor);
    return 0;
}

static int restyle(Page *page, const Move *move, const Styling *before) {
    NodeList trees;
    OldTexts texts;
    TRY(page_note_texts(&texts, page->ctx, page));
    TRY(page_graphics(&trees, page));
    TRY(LIST_ADD(page->ctx, &trees, page->root));
    EACH (tree, &trees) {
        if (!move->keeps_colors)
            recoloring_apply(&move->colors, *tree, before, &page->styling);
        if (!move->keeps_fonts)
            fonts_follow_theme(page->ctx, *tree, before, &page->styling);
    }
    page_widen_labels(page, &texts, before);
    EACH_BELOW (table, page->tree, "a:tbl")
        slide_table_keep_size(page, xml_ancestor(table, "p:graphicFrame"));
    EACH_BELOW (shape, page->tree, "p:sp") {
        if (!move->keeps_colors)
            shape_keep_fill_light(page, shape, before);
        if (xml_find(shape, "a:t"))
            text_shrink_with_siblings(page, shape);
    }
    EACH_BELOW (shape, page->tree, "p:sp") {
        double scale = !shape_placeholder(shape) && xml_find(shape, "a:t") ? text_fitting_scale(page, shape, 0) : 0;
        if (scale > 0 && scale < 1)
            text_fit(page, shape, 0);
    }
    return 0;
}

/* A picture behind one slide alone is content. A colour, or what most slides have, was the old design. */
static bool has_own_picture(const Move *move, const Sample *sample) {
    const char *id = xml_get(xml_find(xml_at(sample->root, "p:cSld/p:bg"), "a:blip"), "r:embed");
    Part *picture, *other;
    size_t users = 0;
    if (!id || part_target(&picture, sample->part, id))
        return false;
    EACH (slide, &move->slides) {
        id = xml_get(xml_find(xml_at(slide->root, "p:cSld/p:bg"), "a:blip"), "r:embed");
        users += id && !part_target(&other, slide->part, id) && other == picture;
    }
    return users < 3 || users * 2 <= move->slides.count;
}

/* The one like its old layout, unless the slide has not used that as it was meant. */
static int choose_layout(Part **out, Page *page, const Sample *old) {
    bool has_room, is_filled = false;
    EACH_SHAPE (shape, page->tree)
        is_filled |= shape_placeholder(shape) && !is_footer(shape) && (shape_has_text(shape) || !xml_is(shape, "p:sp"));
    if (old->title && !shape_placeholder(old->title) && (!old->is_cover || !is_filled)) {
        promote(page, old->title, "title");
        promote(page, old->body, "body");
    }
    TRY(layout_like(out, page->editor, old->styling.lineage.layout));
    TRY(layout_has_room(&has_room, page->editor, *out, page->root));
    return has_room && is_filled ? 0 : layout_like(out, page->editor, page->root);
}

static int64_t foot_of_text(const Page *page, const XmlNode *shape) {
    Box box = page_box_of(page, shape);
    TextExtent extent = text_measure(page->editor->metrics, &page->styling, shape, box, 0);
    return box.y + MIN(extent.top + extent.height, box.height);
}

/* What the template's slides on this layout were given by hand. */
static int learn(Habit *out, const Move *move, const Part *layout) {
    Samples voters;
    *out = (Habit){0};
    EACH (original, &move->graft->originals) {
        if (graft_counterpart(move->graft, *original) != layout)
            continue;
        TRY(samples_for_layout(&voters, move->editor->ctx, &move->examples, *original, true));
        return habit_learn(out, move->template, &voters, &move->examples);
    }
    return 0;
}

static void take_habits(Page *page, const Move *move, const Habit *habit) {
    EACH_SHAPE (shape, page->tree) {
        if (!xml_is(shape, "p:sp") || !shape_placeholder(shape) || is_footer(shape) ||
            xml_at(shape, "p:spPr/a:solidFill"))
            continue;
        TextExtent before = text_extent(page, shape);
        shape_take_habit(page->ctx, shape, shape_is_title(shape) ? &habit->title : &habit->body, !move->keeps_colors,
                         !move->keeps_fonts);
        if (!shape_is_title(shape))
            text_refit(page, shape, 0, &before);
    }
}

static int move_slide(const Move *move, size_t index, bool keeps_backdrop) {
    const Sample *old = &move->slides.items[index];
    DeckEditor *editor = move->editor;
    Page page;
    Part *layout;
    Scaling scaling;
    TRY(page_open(&page, editor, index));
    page.styling = old->styling;
    Contrasts contrasts;
    TRY(page_note_contrasts(&contrasts, &page));
    Directions directions;
    TRY(page_note_directions(&directions, &page));
    Asides asides;
    TRY(page_note_asides(&asides, &page, move->old_size));
    TRY(choose_layout(&layout, &page, old));
    if (!keeps_backdrop)
        TRY(page_reset_backdrop(&page));
    int64_t title_foot = old->title ? foot_of_text(&page, old->title) : 0;
    if (keeps_backdrop) {
        pin_to_backdrop(&page);
        scaling = scaling_between(move->old_size, deck_box(editor->deck));
    } else {
        loosen(&page, move);
        TRY(choose_scaling(&scaling, &page, move, old, layout, title_foot));
    }
    TRY(page_scale(&page, scaling));
    TRY(page_set_layout(&page, layout, RELAYOUT_DECK, &scaling));
    TRY(restyle(&page, move, &old->styling));
    TRY(page_keep_series_seen(&page, &old->styling));
    Habit habit;
    TRY(learn(&habit, move, layout));
    if (habit.backdrop.part && !keeps_backdrop)
        TRY(page_take_backdrop(&page, &habit.backdrop, move->graft));
    take_habits(&page, move, &habit);
    page_keep_directions(&page, &directions);
    page_keep_asides(&page, &asides, scaling);
    return move->keeps_colors ? 0 : page_keep_contrasts(&page, &contrasts);
}

/* Gives the size that the layout has for it, and the whole size at which it fits. */
static XmlNode *measure_title(double *given, double *fitting, Page *page) {
    enum { SMALLEST = 14 };
    EACH_SHAPE (shape, page->tree) {
        if (!shape_is_title(shape) || !xml_find(shape, "a:t"))
            continue;
        *given = text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), 1).largest;
        double scale = text_fitting_scale(page, shape, SMALLEST);
        *fitting = scale >= 1 ? *given : fmin(fmax(floor(*given * scale), SMALLEST), *given);
        return shape;
    }
    return NULL;
}

/* Where many titles are too long for the template's type, all get one size in place of one each. */
static int fit_titles(DeckEditor *editor) {
    enum { LEAST_COMMON = 22 };
    double given, fitting, common = INFINITY;
    size_t count = 0, shrunk = 0;
    Page page;
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        TRY(page_open(&page, editor, index));
        if (!measure_title(&given, &fitting, &page) || layout_is_cover(page.styling.lineage.layout))
            continue;
        count++;
        shrunk += fitting < given;
        common = fmin(common, fmax(fitting, LEAST_COMMON));
    }
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        TRY(page_open(&page, editor, index));
        XmlNode *title = measure_title(&given, &fitting, &page);
        if (!title)
            continue;
        if (shrunk * 3 > count && !layout_is_cover(page.styling.lineage.layout))
            fitting = fmin(fitting, common);
        if (fitting < given)
            TRY(text_apply_look(page.ctx, title, text_look_of(page.ctx, fitting, NULL)));
        text_fit(&page, title, 0);
    }
    return 0;
}

static int survey(Move *move) {
    Deck *deck = move->editor->deck;
    for (size_t index = 0; index < deck->slides.count; index++) {
        Page page;
        Sample sample;
        NodeList graphics;
        TRY(page_open(&page, move->editor, index));
        TRY(slide_sample(&sample, deck, page.part));
        TRY(LIST_ADD(deck->ctx, &move->slides, sample));
        TRY(page_graphics(&graphics, &page));
        TRY(recoloring_survey(&move->colors, page.tree));
        EACH (root, &graphics)
            TRY(recoloring_survey(&move->colors, *root));
    }
    return 0;
}

int pptx_apply_template(Edit *edit, const Json *op, Json *change) {
    DeckEditor *editor = edit->model;
    const char *path = json_string(op, "path", "");
    Move move = {.editor = editor,
                 .old_size = deck_box(editor->deck),
                 .colors.ctx = edit->ctx,
                 .keeps_colors = json_boolean(op, "keep_colors", false),
                 .keeps_fonts = json_boolean(op, "keep_fonts", false)};
    XmlNode *master, *theme;
    TRY(deck_open_other(&move.template, edit, path));
    TRY(themes_follow(editor));
    TRY(survey(&move));
    TRY(take_design(&move, path));
    TRY(part_xml(&master, editor->master));
    TRY(part_related_xml(&theme, editor->master, "theme"));
    const Sample *typical = samples_typical(&move.slides);
    if (typical)
        recoloring_decide(&move.colors, &typical->styling,
                          &(Styling){.theme = theme, .color_map = xml_child(master, "p:clrMap")});
    bool *keeps_backdrop = NEW_ARRAY(edit->ctx, bool, move.slides.count + 1);
    NEED(keeps_backdrop);
    for (size_t index = 0; index < move.slides.count; index++)
        keeps_backdrop[index] = has_own_picture(&move, &move.slides.items[index]);
    for (size_t index = 0; index < move.slides.count; index++) {
        TRY(context_check(edit->ctx));
        TRY(move_slide(&move, index, keeps_backdrop[index]));
    }
    TRY(fit_titles(editor));
    editor->lessons = NULL;
    json_add_count(edit->ctx, change, "slides", move.slides.count);
    return 0;
}
