/* The footer, the date and the slide's number, each in its layout's placeholder, or else at the foot. */
#include "pptx/edit/content.h"
#include "pptx/edit/design.h"
#include "pptx/ground.h"
#include "text/passage.h"

static XmlNode *of_type(const XmlNode *page, const char *type) {
    EACH_NAMED (shape, xml_at(page, "p:cSld/p:spTree"), "p:sp")
        if (text_equal(shape_placeholder_type(shape), type))
            return shape;
    return NULL;
}

void page_improvise_footer(Page *page, XmlNode *shape) {
    /* The left edges and the widths of the footer, the date and the number, in hundredths of the slide. */
    static const int64_t lefts[] = {5, 58, 87}, widths[] = {52, 28, 8};
    Context *ctx = page->ctx;
    Box slide = deck_box(page->editor->deck);
    int which = MAX(text_index(shape_placeholder_type(shape), "ftr dt sldNum"), 0);
    XmlNode *frame = xml_find(shape, "a:bodyPr"), *list = xml_ensure(ctx, text_body(shape), "a:lstStyle");
    xml_set(ctx, shape_placeholder(shape), "idx", "4294967295");
    xml_set(ctx, xml_ensure(ctx, xml_child(shape, "p:spPr"), "a:prstGeom"), "prst", "rect");
    shape_set_box(ctx, shape,
                  (Box){slide.width * lefts[which] / 100, slide.height * 95 / 100, slide.width * widths[which] / 100,
                        slide.height * 4 / 100});
    xml_set(ctx, frame, "anchor", "ctr");
    xml_set(ctx, frame, "wrap", "square");
    shape_set_insets(ctx, shape, 0, 0);
    xml_remove_children(list, NULL);
    xml_build(ctx, list, "<a:lvl1pPr algn='%s'><a:defRPr sz='1000'/></a:lvl1pPr>", which ? "r" : "l");
}

static XmlNode *add_footer(Page *page, const char *type, const XmlNode *model) {
    Context *ctx = page->ctx;
    XmlNode *shape = page_add_text_shape(page, &(Slot){.model = model, .box = page_box_of(page, model)});
    if (!model) {
        xml_set(ctx, shape_identity(shape), "name", text_equal(type, "sldNum") ? "Slide Number" : "Footer");
        xml_set(ctx, xml_find(shape, "p:cNvSpPr"), "txBox", NULL);
        xml_set(ctx, xml_add(ctx, xml_find(shape, "p:nvPr"), "p:ph"), "type", type);
        page_improvise_footer(page, shape);
    }
    /* LibreOffice drops the font and alignment of a footer that has no property of its own. */
    if (text_equal(type, "ftr"))
        xml_set(ctx, xml_ensure(ctx, xml_child(shape, "p:spPr"), "a:prstGeom"), "prst", "rect");
    return shape;
}

void page_fit_footer(Page *page, XmlNode *shape) {
    enum { SMALLEST = 9, USUAL = 12 };
    Box box = page_box_of(page, shape);
    TextExtent extent = text_measure(page->editor->metrics, &page->styling, shape, box, 1);
    if ((double)extent.height < (double)extent.room_height + extent.largest * EMU_PER_POINT / 2)
        return;
    int size = (int)MIN(extent.largest, USUAL + 1);
    for (XmlNode *run = xml_child(xml_find(shape, "a:p"), "a:r"); run && text_overflows(&extent) && size > SMALLEST;) {
        xml_set_integer(page->ctx, xml_ensure(page->ctx, run, "a:rPr"), "sz", --size * 100);
        extent = text_measure(page->editor->metrics, &page->styling, shape, box, 1);
    }
}

/* Shows it with this a:r or a:fld, or with NULL removes it. */
static void set_footer(Page *page, const char *type, XmlNode *content) {
    XmlNode *shape = of_type(page->root, type);
    const XmlNode *model = of_type(page->styling.lineage.layout, type);
    if (!content) {
        if (shape)
            timing_forget(page, shape_id(shape));
        xml_remove(shape);
        return;
    }
    if (!shape)
        shape = add_footer(page, type, model);
    XmlNode *paragraph = xml_child(text_body(shape), "a:p");
    if (!xml_child(content, "a:rPr"))
        xml_prepend(content, xml_find(paragraph, "a:rPr"));
    while (xml_next(paragraph, "a:p"))
        xml_remove(xml_next(paragraph, "a:p"));
    xml_remove_children(paragraph, "a:r a:fld a:br a:endParaRPr");
    xml_append(paragraph, content);
    page_direct_paragraph(page, shape, paragraph);
    page_fit_footer(page, shape);
}

static XmlNode *run_of(Context *ctx, const char *text) {
    return text_is_empty(text) ? NULL : xml_build(ctx, NULL, "<a:r><a:t>%s</a:t></a:r>", text);
}

static XmlNode *number_field(const Page *page) {
    return xml_build(page->ctx, NULL, "<a:fld id=\"%s\" type='slidenum'><a:t>%s</a:t></a:fld>",
                     deck_guid(page->ctx, "slide number"), slide_shown_number(page->editor->deck, page->index));
}

static bool shows_number(const XmlNode *shape) {
    EACH_BELOW (field, shape, "a:fld")
        if (text_equal(xml_get(field, "type"), "slidenum"))
            return true;
    return false;
}

/* With the words that stand around the number in another slide's, as in "Page 3". */
static void number_like(Page *page, const XmlNode *model) {
    set_footer(page, "sldNum", model ? number_field(page) : NULL);
    XmlNode *field = xml_find(of_type(page->root, "sldNum"), "a:fld");
    bool is_past = false;
    EACH_CHILD (child, field && shows_number(model) ? xml_find(model, "a:fld")->parent : NULL) {
        is_past |= xml_is(child, "a:fld");
        if (xml_is(child, "a:r") && is_past)
            xml_append(field->parent, xml_copy(page->ctx, child));
        else if (xml_is(child, "a:r"))
            xml_insert_before(field, xml_copy(page->ctx, child));
    }
}

static bool is_cover(const Page *page) {
    return text_equal(xml_get(page->styling.lineage.layout, "type"), "title") ||
           of_type(page->styling.lineage.layout, "ctrTitle") ||
           (!page->index && of_type(page->styling.lineage.layout, "subTitle"));
}

static const struct { const char *key, *type; } worded[] = {{"footer", "ftr"}, {"date", "dt"}};

static int apply(Page *page, const Json *op) {
    for (size_t at = 0; at < COUNT(worded); at++)
        if (json_get(op, worded[at].key))
            set_footer(page, worded[at].type, run_of(page->ctx, json_string(op, worded[at].key, "")));
    if (!json_boolean(op, "slide_numbers", true))
        set_footer(page, "sldNum", NULL);
    else if (json_get(op, "slide_numbers") && !shows_number(of_type(page->root, "sldNum")))
        set_footer(page, "sldNum", number_field(page));
    return 0;
}

/* NULL if the slide shows none. */
static const char *shown_words(const Page *page, const char *type) {
    const char *words = drawing_text(page->ctx, of_type(page->root, type));
    return text_is_empty(words) ? NULL : text_format(page->ctx, "%s %s", type, words);
}

/* A cover gets nothing new, but what it shares with the other slides changes with theirs. */
static bool follow_on_cover(Page *page, const Json *op, const Map *replaced) {
    bool follows = false;
    for (size_t at = 0; at < COUNT(worded); at++) {
        const char *words = shown_words(page, worded[at].type);
        if (!words || !json_get(op, worded[at].key) || !map_get(replaced, words))
            continue;
        set_footer(page, worded[at].type, run_of(page->ctx, json_string(op, worded[at].key, "")));
        follows = true;
    }
    return follows;
}

int pptx_set_footer(Edit *edit, const Json *op, Json *change) {
    if (json_get(op, "slide"))
        return pages_visit(edit, op, change, apply);
    DeckEditor *editor = edit->model;
    LIST(size_t) covers = {0};
    Map replaced = {0};
    Page page;
    editor->lessons = NULL;
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        TRY(page_open(&page, editor, index));
        if (is_cover(&page)) {
            TRY(LIST_ADD(edit->ctx, &covers, index));
            continue;
        }
        for (size_t at = 0; at < COUNT(worded); at++) {
            const char *words = shown_words(&page, worded[at].type);
            TRY(words ? map_put(edit->ctx, &replaced, words, words) : 0);
        }
        TRY(apply(&page, op));
    }
    size_t count = editor->deck->slides.count - covers.count;
    EACH (index, &covers) {
        TRY(page_open(&page, editor, *index));
        count += follow_on_cover(&page, op, &replaced);
    }
    json_add_count(edit->ctx, change, "slides", count);
    return 0;
}

static int inherit_words(Page *page) {
    const Deck *deck = page->editor->deck;
    if (page->editor->design) {
        if (!json_get(page->editor->design, "slide_numbers") && of_type(page->styling.lineage.layout, "sldNum"))
            set_footer(page, "sldNum", number_field(page));
        return apply(page, page->editor->design);
    }
    /* The slide before may be a cover or a section's, which often have none. */
    const size_t neighbours[] = {page->index - 1, page->index + 1, page->index - 2};
    for (size_t at = 0; at < COUNT(neighbours); at++) {
        XmlNode *other;
        TRY(part_xml(&other, neighbours[at] < deck->slides.count ? deck->slides.items[neighbours[at]].part : NULL));
        const XmlNode *footer = of_type(other, "ftr"), *date = of_type(other, "dt"), *field = xml_find(date, "a:fld");
        if (!footer && !date && !of_type(other, "sldNum"))
            continue;
        set_footer(page, "ftr", run_of(page->ctx, drawing_text(page->ctx, footer)));
        set_footer(page, "dt", field ? xml_copy(page->ctx, field) : run_of(page->ctx, drawing_text(page->ctx, date)));
        number_like(page, of_type(other, "sldNum"));
        break;
    }
    return 0;
}

/* Where the other slides have a footer, a date or a number. */
typedef struct Place {
    const Sample *sample; /* NULL if they do not agree. */
    const XmlNode *shape;
    Box box;
} Place;

static Place place_on(const Page *page, const Sample *sample, const char *type) {
    Place place = {sample, of_type(sample->root, type), {0}};
    if (sample->is_cover || sample->part == page->part ||
        sample->styling.lineage.master != page->styling.lineage.master || !place.shape ||
        !shape_box(&place.box, place.shape, sample->styling.lineage))
        return (Place){0};
    return place;
}

static bool are_same_place(Box first, Box second) {
    return box_covered(first, second) > 0.9 && box_covered(second, first) > 0.9;
}

/* What three in five of those that show it share. */
static Place usual_place(const Page *page, const Samples *samples, const char *type) {
    EACH (sample, samples) {
        Place place = place_on(page, sample, type);
        size_t voters = 0, votes = 0;
        EACH (other, samples) {
            Place theirs = place_on(page, other, type);
            voters += theirs.sample != NULL;
            votes += theirs.sample && are_same_place(place.box, theirs.box);
        }
        if (place.sample && votes * 5 >= voters * 3)
            return place;
    }
    return (Place){0};
}

/* With the insets, the alignment and the size of type that go with it. */
static void take_place(Page *page, XmlNode *shape, const Place *place) {
    Context *ctx = page->ctx;
    const XmlNode *ancestry[3], *paragraph = xml_find(place->shape, "a:p");
    XmlNode *frame = xml_find(shape, "a:bodyPr"), *list = xml_ensure(ctx, text_body(shape), "a:lstStyle");
    shape_set_box(ctx, shape, place->box);
    shape_ancestry(ancestry, place->shape, place->sample->styling.lineage);
    for (size_t index = COUNT(ancestry); index--;) {
        const XmlNode *theirs = xml_find(ancestry[index], "a:bodyPr");
        for (const XmlAttribute *own = theirs ? theirs->attributes : NULL; own; own = own->next)
            if (text_in(own->name, "anchor wrap lIns tIns rIns bIns vert rot"))
                xml_set(ctx, frame, own->name, own->value);
    }
    xml_set(ctx, shape_transform(shape), "rot", xml_get(shape_transform(place->shape), "rot"));
    ParagraphStyle style = text_style_of(&place->sample->styling, place->shape, paragraph);
    const char *alignment = NULL;
    for (size_t index = 0; index < COUNT(style.sources) && !alignment; index++)
        alignment = xml_get(style.sources[index], "algn");
    double size = text_style_font(&place->sample->styling, &style, xml_find(paragraph, "a:rPr")).size;
    xml_remove_children(list, NULL);
    xml_build(ctx, list, "<a:lvl1pPr algn='%s'><a:defRPr sz='%d'/></a:lvl1pPr>", text_or(alignment, "l"),
              (int)(MIN(MAX(size, 1), 4000) * 100));
    page_fit_footer(page, shape);
}

/* Where two layouts each have a place of their own, that is the design's choice and stays. */
static void follow_places(Page *page, const Samples *samples) {
    static const char *const types[] = {"ftr", "dt", "sldNum"};
    Place places[COUNT(types)] = {0};
    for (size_t index = 0; index < COUNT(types); index++) {
        const XmlNode *shape = of_type(page->root, types[index]);
        if (!shape)
            continue;
        Place usual = usual_place(page, samples, types[index]);
        Box own = page_box_of(page, shape);
        bool moves = usual.sample &&
                     (shape_transform(usual.shape) || !of_type(page->styling.lineage.layout, types[index])) &&
                     !are_same_place(usual.box, own);
        places[index] = moves ? usual : (Place){.box = own};
    }
    /* One that only this slide shows may stand in the way. */
    for (size_t moved = 0; moved < COUNT(types); moved++)
        for (size_t kept = 0; kept < COUNT(types); kept++)
            if (places[moved].sample && places[kept].box.width && !usual_place(page, samples, types[kept]).sample &&
                box_covered(places[kept].box, places[moved].box) > 0.1)
                return;
    for (size_t index = 0; index < COUNT(types); index++)
        if (places[index].sample)
            take_place(page, of_type(page->root, types[index]), &places[index]);
}

int page_inherit_footers(Page *page) {
    Lessons *lessons;
    if (is_cover(page))
        return 0;
    TRY(editor_lessons(&lessons, page->editor));
    TRY(inherit_words(page));
    follow_places(page, &lessons->samples);
    return 0;
}
