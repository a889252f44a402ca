/* The list of slides: adding to it, moving in it and deleting from it. */
#include "base/selection.h"
#include "pptx/edit/edit.h"

static int list_slide(DeckEditor *editor, Slide slide, size_t index) {
    Deck *deck = editor->deck;
    editor->steady_slides = MIN(editor->steady_slides, index);
    if (index < deck->slides.count)
        xml_insert_before(deck->slides.items[index].entry, slide.entry);
    else
        xml_append(xml_ensure(deck->ctx, deck->root, "p:sldIdLst"), slide.entry);
    TRY(LIST_INSERT(deck->ctx, &deck->slides, index, slide));
    deck_sections_enter(deck, index);
    return 0;
}

/* Ids from 2^31 on belong to masters and layouts, so at that end the lowest free one is taken. */
static int64_t next_slide_id(DeckEditor *editor) {
    if (editor->last_slide_id < INT32_MAX)
        return ++editor->last_slide_id;
    int64_t id = 256;
    while (xml_child_with(xml_child(editor->deck->root, "p:sldIdLst"), NULL, "id",
                          text_format(editor->ctx, "%" PRId64, id)))
        id++;
    return id;
}

int slides_insert(DeckEditor *editor, Part *part, size_t index) {
    Relationship *link;
    TRY(part_link(&link, editor->deck->package->main, "slide", part));
    XmlNode *entry = xml_build(editor->ctx, NULL, "<p:sldId id='%ld' r:id=\"%s\"/>", next_slide_id(editor), link->id);
    NEED(entry);
    TRY(shows_follow_range(editor->deck, 0, index + 1));
    return list_slide(editor, (Slide){entry, part}, index);
}

int slides_create(Page *out, DeckEditor *editor, Part *layout, size_t index) {
    Part *part;
    Relationship *link;
    TRY(package_add(&part, editor->deck->package, "ppt/slides/slide#.xml", DECK_TYPE("slide")));
    TRY(part_set_xml(part, xml_resource(editor->ctx, "pptx/parts/slide.xml")));
    TRY(part_link(&link, part, "slideLayout", layout));
    TRY(slides_insert(editor, part, index));
    return page_open(out, editor, index);
}

static Slide unlist_slide(DeckEditor *editor, size_t index) {
    Deck *deck = editor->deck;
    editor->steady_slides = MIN(editor->steady_slides, index);
    Slide slide = deck->slides.items[index];
    deck_sections_leave(deck, slide.entry);
    xml_remove(slide.entry);
    LIST_REMOVE(&deck->slides, index);
    return slide;
}

int slides_delete(DeckEditor *editor, size_t index) {
    Deck *deck = editor->deck;
    TRY(shows_follow_range(deck, index + 1, 0));
    Slide slide = unlist_slide(editor, index);
    const char *id = xml_get(slide.entry, "r:id");
    Relationship *link;
    if (!editor->design)
        editor->lessons = NULL;
    TRY(shows_drop_slide(deck, slide.entry));
    TRY(part_relationship(&link, deck->package->main, id));
    if (link)
        part_unlink(deck->package->main, link);
    return slide.part ? map_put(editor->ctx, &editor->deleted, slide.part->name, slide.part) : 0;
}

const char *slide_shown_number(const Deck *deck, size_t index) {
    int64_t first = (int32_t)xml_integer(deck->root, "firstSlideNum", 1);
    return text_format(deck->ctx, "%" PRId64, first + (int64_t)index);
}

static int renumber(Context *ctx, Part *part, const char *number) {
    XmlNode *root;
    TRY(part_xml(&root, part));
    EACH_BELOW (field, root, "a:fld") {
        XmlNode *text = xml_child(field, "a:t");
        if (text_equal(xml_get(field, "type"), "slidenum") && !text_equal(xml_text(text), number))
            xml_set_text(ctx, text, number);
    }
    return 0;
}

int slides_renumber(DeckEditor *editor) {
    for (size_t index = editor->steady_slides; index < editor->deck->slides.count; index++) {
        Part *slide = editor->deck->slides.items[index].part, *notes;
        const char *number = slide_shown_number(editor->deck, index);
        int status = renumber(editor->ctx, slide, number);
        if (!status)
            status = part_related(&notes, slide, "notesSlide");
        if (!status)
            status = renumber(editor->ctx, notes, number);
        /* A damaged slide stays as it is, and does not keep the others from moving. */
        if (status != QUIRE_CORRUPT)
            TRY(status);
    }
    return 0;
}

int pptx_delete_slide(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    DeckEditor *editor = edit->model;
    bool *wanted;
    size_t before = editor->deck->slides.count;
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slide"), before, "slide"));
    for (size_t index = before; index--;)
        if (wanted[index])
            TRY(slides_delete(editor, index));
    json_add_count(edit->ctx, change, "deleted", before - editor->deck->slides.count);
    return 0;
}

int pptx_move_slide(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    DeckEditor *editor = edit->model;
    size_t from, to;
    TRY(slide_index(&from, editor, op, "slide"));
    TRY(slide_index(&to, editor, op, "to"));
    json_add_count(edit->ctx, change, "slide", to + 1);
    if (from == to)
        return 0;
    XmlNode *section = deck_section_of(editor->deck, from);
    TRY(shows_follow_range(editor->deck, from + 1, to + 1));
    TRY(list_slide(editor, unlist_slide(editor, from), to));
    deck_sections_return(editor->deck, to, section);
    return 0;
}

int pptx_add_slide(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    DeckEditor *editor = edit->model;
    size_t index, before = editor->deck->slides.count;
    XmlNode *layout;
    TRY(slide_position(&index, editor, op));
    TRY(slide_check_columns(editor, op));
    TRY(slide_compose(&(int64_t){0}, editor, op, NULL, index));
    TRY(links_skip_continued(editor, index, editor->deck->slides.count - before - 1));
    TRY(part_related_xml(&layout, editor->deck->slides.items[index].part, "slideLayout"));
    json_add_count(edit->ctx, change, "slide", index + 1);
    json_add_string(edit->ctx, change, "layout", xml_get(xml_child(layout, "p:cSld"), "name"));
    if (editor->deck->slides.count > before + 1)
        json_add_count(edit->ctx, change, "slides", editor->deck->slides.count - before);
    return 0;
}
