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

static int carry(XmlNode *copy, Page *page, Part *from) {
    Graft graft = {.from = page->part->package, .to = page->part->package};
    if (!copy)
        return 0;
    TRY(graft_nodes(&graft, copy, from, page->part));
    return graft_finish(&graft);
}

static int take_backdrop(Page *page, const Sample *from) {
    Context *ctx = page->ctx;
    const XmlNode *map = xml_at(from->root, "p:clrMapOvr/a:overrideClrMapping");
    xml_set(ctx, page->root, "showMasterSp", xml_get(from->root, "showMasterSp"));
    if (map) {
        XmlNode *holder = xml_child(page->root, "p:clrMapOvr");
        xml_remove_children(holder, NULL);
        page->styling.color_map = xml_append(holder, xml_copy(ctx, map));
    }
    return carry(xml_prepend(page->tree->parent, xml_copy(ctx, xml_at(from->root, "p:cSld/p:bg"))), page, from->part);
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
    return carry(copy, page, ornament->slide);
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
        TRY(take_backdrop(page, &work->habit->backdrop));
    EACH (ornament, &work->habit->ornaments)
        TRY(take_ornament(page, ornament));
    take_places(work);
    return 0;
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
