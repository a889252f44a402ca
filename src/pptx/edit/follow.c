/* A new slide follows the slides that the deck has. */
#include "opc/graft.h"
#include "pptx/edit/compose.h"
#include "pptx/ground.h"

int editor_lessons(Lessons **out, DeckEditor *editor) {
    if (!editor->lessons) {
        NEED(editor->lessons = NEW(editor->ctx, Lessons));
        TRY(deck_sample(&editor->lessons->samples, editor->deck));
        const Sample *typical = samples_typical(&editor->lessons->samples);
        editor->master = typical ? typical->master : editor->master;
    }
    *out = editor->lessons;
    return 0;
}

int layout_habit(const Habit **out, DeckEditor *editor, Part *layout) {
    Lessons *lessons;
    Samples voters;
    TRY(editor_lessons(&lessons, editor));
    *out = map_get(&lessons->habits, layout->name);
    if (*out)
        return 0;
    Habit *habit = NEW(editor->ctx, Habit);
    NEED(*out = habit);
    TRY(samples_for_layout(&voters, editor->ctx, &lessons->samples, layout, editor->design));
    TRY(habit_learn(habit, editor->deck, &voters, &lessons->samples));
    return map_put(editor->ctx, &lessons->habits, layout->name, habit);
}

/* A NULL `graft` stands for one within the deck. */
static int carry(XmlNode *copy, Page *page, Part *from, Graft *graft) {
    Graft own = {.from = page->part->package, .to = page->part->package};
    if (!copy)
        return 0;
    TRY(graft_nodes(graft ? graft : &own, copy, from, page->part));
    return graft_finish(graft ? graft : &own);
}

int page_take_backdrop(Page *page, const Sample *from, Graft *graft) {
    Context *ctx = page->ctx;
    const XmlNode *map = xml_at(from->root, "p:clrMapOvr/a:overrideClrMapping");
    xml_set(ctx, page->root, "showMasterSp", xml_get(from->root, "showMasterSp"));
    if (map) {
        XmlNode *holder = xml_ensure(ctx, page->root, "p:clrMapOvr");
        xml_remove_children(holder, NULL);
        page->styling.color_map = xml_append(holder, xml_copy(ctx, map));
    }
    return carry(xml_prepend(page->tree->parent, xml_copy(ctx, xml_at(from->root, "p:cSld/p:bg"))), page, from->part,
                 graft);
}

/* A template lends only its design. Words and small pictures on its slides may name whoever those were for. */
static bool is_design(const Page *page, const XmlNode *shape) {
    return !xml_find(shape, "a:t") && (!xml_find(shape, "a:blip") ||
                                       (!xml_is(shape, "p:grpSp") &&
                                        page_box_of(page, shape).width > deck_box(page->editor->deck).width * 9 / 10));
}

static int take_ornament(Page *page, const Ornament *ornament) {
    if (page->editor->design && !is_design(page, ornament->shape))
        return 0;
    XmlNode *copy = page_append(page, xml_copy(page->ctx, ornament->shape));
    EACH_BELOW (properties, copy, "p:nvPr")
        xml_remove_children(properties, "p:custDataLst p:extLst");
    EACH_BELOW (identity, copy, "p:cNvPr") {
        xml_set_integer(page->ctx, identity, "id", page_next_id(page));
        if (!page->editor->design)
            continue;
        xml_set(page->ctx, identity, "name", "Ornament");
        xml_set(page->ctx, identity, "descr", NULL);
        xml_set(page->ctx, identity, "title", NULL);
    }
    return carry(copy, page, ornament->slide, NULL);
}

static void take_places(Composition *work) {
    Box slide = deck_box(work->page.editor->deck), body = work->habit->body.box;
    Slot *only = NULL;
    size_t count = 0;
    EACH (slot, &work->slots) {
        if (text_in(slot->type, "body obj chart tbl") && (!only || slot->box.height * 3 > only->box.height)) {
            only = only ? only : slot;
            count++;
        }
    }
    if (count == 1 && box_covered(body, slide) > 0.8 &&
        box_covered(slide, body) >= MIN(0.8 * box_covered(slide, only->box), 0.35)) {
        body.height = MIN(body.height, slide.height * 24 / 25 - body.y);
        only->box = body;
    }
    if (work->like.styling.lineage.layout != work->page.styling.lineage.layout)
        return;
    EACH_NAMED (shape, xml_at(work->like.root, "p:cSld/p:spTree"), "p:sp") {
        const XmlNode *ancestry[3];
        shape_ancestry(ancestry, shape, work->like.styling.lineage);
        EACH (slot, &work->slots)
            if (slot->model == ancestry[1] && (slot != only || count > 1))
                slot->box = page_box_of(&work->page, shape);
    }
}

int composition_follow(Composition *work) {
    Page *page = &work->page;
    Part *layout;
    Lessons *lessons;
    TRY(editor_lessons(&lessons, page->editor));
    TRY(part_related(&layout, page->part, "slideLayout"));
    if (work->like.part) {
        Habit *habit = NEW(page->ctx, Habit);
        NEED(work->habit = habit);
        TRY(habit_learn(habit, page->editor->deck, &(Samples){&work->like, 1, 1}, &lessons->samples));
    } else {
        TRY(layout_habit(&work->habit, page->editor, layout));
    }
    if (work->habit->backdrop.part)
        TRY(page_take_backdrop(page, &work->habit->backdrop, NULL));
    EACH (ornament, &work->habit->ornaments)
        TRY(take_ornament(page, ornament));
    take_places(work);
    return 0;
}

/* The paragraph of a habit for one of this level. */
static const XmlNode *model_for(const TextHabit *habit, const XmlNode *paragraph) {
    const XmlNode *model = NULL;
    EACH_NAMED (own, text_body(habit->model), "a:p")
        if (text_level(own) <= text_level(paragraph))
            model = own;
    return model;
}

static void take_paragraph_habit(Context *ctx, XmlNode *paragraph, const XmlNode *model, bool is_title) {
    const XmlNode *theirs = xml_child(model, "a:pPr"), *own = xml_child(paragraph, "a:pPr");
    if (is_title && xml_get(theirs, "algn") && !xml_get(own, "algn"))
        xml_set(ctx, xml_ensure(ctx, paragraph, "a:pPr"), "algn", xml_get(theirs, "algn"));
    EACH_CHILD (child, own)
        if (text_starts(child->name, "a:bu"))
            return;
    if (is_title || !xml_child(theirs, "a:buChar") || !shape_has_text(paragraph))
        return;
    XmlNode *properties = xml_ensure(ctx, paragraph, "a:pPr");
    EACH_CHILD (child, theirs)
        if (text_starts(child->name, "a:bu"))
            xml_place(properties, xml_copy(ctx, child));
    if (text_level(model) == text_level(paragraph)) {
        xml_set(ctx, properties, "marL", xml_get(theirs, "marL"));
        xml_set(ctx, properties, "indent", xml_get(theirs, "indent"));
    }
}

void shape_take_habit(Context *ctx, XmlNode *shape, const TextHabit *habit, bool takes_color, bool takes_font) {
    EACH_NAMED (paragraph, text_body(shape), "a:p")
        take_paragraph_habit(ctx, paragraph, model_for(habit, paragraph), shape_is_title(shape));
    EACH_BELOW (run, text_body(shape), NULL) {
        const XmlNode *model =
            xml_is_any(run, "a:r a:fld") ? xml_child(model_for(habit, run->parent), "a:endParaRPr") : NULL;
        EACH_CHILD (child, model) {
            bool is_wanted = xml_is_any(child, "a:solidFill a:effectLst") ? takes_color : takes_font;
            if (is_wanted && !xml_child(xml_child(run, "a:rPr"), child->name) && !xml_at(run, "a:rPr/a:gradFill"))
                xml_place(xml_ensure(ctx, run, "a:rPr"), xml_copy(ctx, child));
        }
        for (const XmlAttribute *own = model && takes_font && shape_is_title(shape) ? model->attributes : NULL; own;
             own = own->next)
            if (!xml_get(xml_child(run, "a:rPr"), own->name))
                xml_set(ctx, xml_ensure(ctx, run, "a:rPr"), own->name, own->value);
    }
}

void composition_seed(Composition *work, XmlNode *shape, const TextHabit *habit, bool is_whole) {
    Context *ctx = work->page.ctx;
    XmlNode *model = xml_copy(ctx, habit->model), *body = text_body(shape);
    const XmlNode *frame = xml_find(model, "a:bodyPr");
    palette_exchange_back(work, model);
    EACH_CHILD (paint, is_whole ? xml_child(model, "p:spPr") : NULL)
        xml_place(xml_child(shape, "p:spPr"), paint);
    for (const XmlAttribute *own = is_whole && frame ? frame->attributes : NULL; own; own = own->next)
        xml_set(ctx, xml_child(body, "a:bodyPr"), own->name, own->value);
    if (xml_find(model, "a:p"))
        xml_remove_children(body, "a:p");
    EACH_NAMED (paragraph, text_body(model), "a:p")
        xml_append(body, paragraph);
}
