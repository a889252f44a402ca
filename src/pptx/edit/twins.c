/* Shapes that are stored twice. One with an equation has a second form for programs that cannot show it, in which its
 * text is a picture. That must not go on showing what the shape no longer says. */
#include "pptx/edit/edit.h"
#include "text/passage.h"

XmlNode *shape_outer(XmlNode *shape) {
    return xml_is_any(shape->parent, "mc:Choice mc:Fallback") ? shape->parent->parent : shape;
}

XmlNode *shape_twin(const XmlNode *shape) {
    EACH_CHILD (other, xml_is(shape->parent, "mc:Choice") ? xml_next(shape->parent, NULL) : NULL)
        if (shape_is(other) && shape_id(other) == shape_id(shape))
            return other;
    return NULL;
}

static XmlNode *first_form(const XmlNode *alternate) {
    return xml_child(xml_child(alternate, "mc:Choice"), NULL);
}

/* A shape's look may change and leave its picture true enough. A table's second form has real cells beside those. */
static uint64_t print_of(Context *ctx, const XmlNode *shape) {
    SCRATCH(scratch, ctx);
    if (xml_is(shape, "p:graphicFrame"))
        return xml_hash(xml_child(shape, "a:graphic"));
    XmlNode *holder = xml_new(&scratch, "a:t");
    xml_set_text(&scratch, holder, drawing_text(&scratch, shape));
    return xml_hash(holder);
}

static uint64_t place_of(const XmlNode *shape) {
    return 31 * xml_hash(shape_transform(shape)) + xml_hash(shape_placeholder(shape));
}

static int note(Page *page, XmlNode *alternate) {
    const XmlNode *shape = first_form(alternate);
    if (!shape_is(shape) || !shape_twin(shape) || !xml_find(shape, "a14:m"))
        return 0;
    return LIST_ADD(page->ctx, &page->editor->twins,
                    (Twins){page->part, alternate, print_of(page->ctx, shape), place_of(shape)});
}

int twins_note(Page *page) {
    if (map_get(&page->editor->noted_pages, page->part->name) == page->root)
        return 0;
    EACH_BELOW (alternate, page->tree, "mc:AlternateContent")
        TRY(note(page, alternate));
    return map_put(page->ctx, &page->editor->noted_pages, page->part->name, page->root);
}

int twins_note_part(DeckEditor *editor, Part *part) {
    Page page = {.ctx = editor->ctx, .editor = editor, .part = part};
    if (!part)
        return 0;
    TRY(part_xml(&page.root, part));
    page.tree = xml_at(page.root, "p:cSld/p:spTree");
    return twins_note(&page);
}

static XmlNode *member_by_id(const XmlNode *group, int64_t id) {
    EACH_BELOW (member, group, NULL)
        if (shape_is(member) && shape_id(member) == id)
            return member;
    return NULL;
}

static int part_group(Page *page, XmlNode *alternate) {
    Context *ctx = page->ctx;
    XmlNode *group = first_form(alternate), *second = shape_twin(group);
    NodeList holders = {0};
    EACH_BELOW (member, group, NULL)
        if (xml_is_any(member, "p:sp p:graphicFrame") && shape_outer(member) == member && xml_find(member, "a14:m"))
            TRY(LIST_ADD(ctx, &holders, member));
    EACH (holder, &holders) {
        XmlNode *own = xml_insert_before(*holder, xml_copy_empty(ctx, alternate)),
                *twin = member_by_id(second, shape_id(*holder));
        xml_append(xml_append(own, xml_copy_empty(ctx, group->parent)), *holder);
        xml_append(xml_add(ctx, own, "mc:Fallback"), twin ? twin : xml_copy(ctx, *holder));
        TRY(LIST_ADD(ctx, &page->editor->twins, (Twins){page->part, own, twin ? print_of(ctx, *holder) : 0, 0}));
    }
    xml_insert_before(alternate, group);
    xml_remove(alternate);
    return page_release_links(page, alternate);
}

int page_part_twins(Page *page, XmlNode *shape) {
    for (XmlNode *group = shape; group; group = xml_ancestor(group, "p:grpSp")) {
        if (!xml_is(group, "p:grpSp") || !shape_twin(group) || !text_equal(xml_get(group->parent, "Requires"), "a14"))
            continue;
        TRY(twins_follow(page->editor));
        TRY(part_group(page, shape_outer(group)));
    }
    return 0;
}

/* A copy in which each equation is a run that spells it. */
static int spelled_out(XmlNode **out, Context *ctx, const XmlNode *shape) {
    NEED(*out = xml_copy(ctx, shape));
    for (XmlNode *equation; (equation = xml_find(*out, "a14:m"));) {
        XmlNode *paragraph = xml_new(ctx, "a:p"), *run = xml_insert_before(equation, xml_new(ctx, "a:r"));
        NEED(paragraph && run);
        xml_append(run, xml_copy(ctx, xml_find(equation, "a:rPr")));
        xml_append(paragraph, equation);
        XmlNode *body = xml_new(ctx, "a:txBody");
        xml_append(body, paragraph);
        Slice text = slice_of(drawing_text(ctx, body));
        while (text.size > 2 && text.data[0] == '$' && text.data[text.size - 1] == '$')
            text = (Slice){text.data + 1, text.size - 2};
        xml_set_text(ctx, xml_add(ctx, run, "a:t"), slice_copy(ctx, text));
    }
    return 0;
}

static void replace_child(Context *ctx, XmlNode *parent, XmlNode *old, const XmlNode *model) {
    if (old == model || (old && model && xml_equal(old, model)))
        return;
    xml_remove(old);
    xml_prepend(parent, xml_copy(ctx, model));
}

static int follow(DeckEditor *editor, Twins *twins) {
    Context *ctx = editor->ctx;
    XmlNode *shape = first_form(twins->alternate), *twin = shape ? shape_twin(shape) : NULL, *fresh;
    Page page = {.ctx = ctx, .editor = editor, .part = twins->part};
    if (!twin || !xml_ancestor(shape, "p:cSld"))
        return 0;
    uint64_t print = print_of(ctx, shape), place = place_of(shape);
    if (print == twins->print && place == twins->place)
        return 0;
    twins->place = place;
    if (print == twins->print) {
        replace_child(ctx, xml_child(xml_child(twin, NULL), "p:nvPr"), shape_placeholder(twin),
                      shape_placeholder(shape));
        if (xml_is(twin, "p:sp"))
            replace_child(ctx, xml_child(twin, "p:spPr"), shape_transform(twin), shape_transform(shape));
        return 0;
    }
    twins->print = print;
    TRY(spelled_out(&fresh, ctx, shape));
    xml_insert_before(twin, fresh);
    xml_remove(twin);
    TRY(part_xml(&page.root, page.part));
    return page_release_links(&page, twin);
}

int twins_follow(DeckEditor *editor) {
    EACH (twins, &editor->twins)
        TRY(follow(editor, twins));
    return 0;
}
