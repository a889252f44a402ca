/* office_parse for a deck. */
#include "pptx/read/read.h"

#include "base/selection.h"
#include "drawing/chart_read.h"
#include "drawing/picture.h"
#include "text/search.h"
#include "text/segments.h"

enum { LONGEST_TITLE = 80 };

/* The payload is the address of the slide, or NULL in a layout or a master. */
static int address_of(const char **out, Search *search, Context *ctx, const Spot *spot) {
    const XmlNode *shape = spot->anchor, *root = spot->anchor;
    const char *slide = search->payload;
    while (shape && !shape_is(shape))
        shape = shape->parent;
    while (root && xml_is_element(root->parent))
        root = root->parent;
    if (!slide && xml_is(root, "p:sldLayout"))
        *out = text_format(ctx, "layout \"%s\"", text_or(xml_get(xml_child(root, "p:cSld"), "name"), ""));
    else if (!slide)
        *out = "master";
    else if (!xml_is(root, "p:sld"))
        *out = text_format(ctx, "%s %s", slide, xml_is(root, "p:notes") ? "notes" : "comments");
    else
        *out = shape ? text_format(ctx, "%s [%" PRId64 "]", slide, xml_integer(shape_identity(shape), "id", 0)) : slide;
    return 0;
}

static int find(const Reading *reading, Deck *deck, const bool *wanted) {
    Search *search;
    TRY(search_open(&search, reading));
    search->address = address_of;
    for (size_t index = 0; index < deck->slides.count; index++) {
        search->payload = (char *)text_format(reading->ctx, "slide %zu", index + 1);
        if (wanted[index])
            TRY(slide_walk(&search->walk, deck->slides.items[index].part));
    }
    if (json_get(reading->arguments, "slides"))
        return 0;
    search->payload = NULL;
    TRY(deck_walk_design(&search->walk, deck));
    return search_the_rest(search);
}

static int list_segments(const Reading *reading, Deck *deck, const bool *wanted) {
    Segments *segments;
    TRY(segments_open_reading(&segments, reading));
    for (size_t index = 0; index < deck->slides.count; index++)
        if (wanted[index])
            TRY(slide_walk(&segments->walk, deck->slides.items[index].part));
    if (json_get(reading->arguments, "slides"))
        return 0;
    TRY(deck_walk_design(&segments->walk, deck));
    return deck_walk_names(&segments->walk, reading->package);
}

static Json *summarise(Context *ctx, Json *slide) {
    Json *shapes = json_get(slide, "shapes");
    json_remove(slide, shapes);
    EACH_JSON (shape, shapes) {
        const char *type = json_string(shape, "type", "");
        if (text_in(json_string(shape, "placeholder", NULL), "title ctrTitle"))
            json_set(slide, "title", json_new_string(ctx, text_brief(ctx, description_text(shape), LONGEST_TITLE)));
        else if (!text_in(type, "text shape connector group"))
            json_set(slide, type, json_new_number(ctx, json_number(slide, type, 0) + 1));
    }
    if (json_get(slide, "notes"))
        json_set(slide, "notes", json_new_boolean(ctx, true));
    if (json_get(slide, "controls"))
        json_set(slide, "controls", json_new_number(ctx, (double)json_count(json_get(slide, "controls"))));
    if (json_get(slide, "comments"))
        json_set(slide, "comments", json_new_number(ctx, (double)json_count(json_get(slide, "comments"))));
    return slide;
}

static int write_design(const Reading *reading, Deck *deck) {
    Context *ctx = reading->ctx;
    Json *design = json_new_object(ctx);
    const XmlNode *size = xml_child(deck->root, "p:sldSz");
    json_add_integer(ctx, design, "width", xml_integer(size, "cx", 0) / EMU_PER_POINT);
    json_add_integer(ctx, design, "height", xml_integer(size, "cy", 0) / EMU_PER_POINT);
    if (reading->kind == VIEW_OUTLINE)
        TRY(design_describe(design, deck));
    return view_members(reading->view, design);
}

static int write_slide(const Reading *reading, Context *scratch, Deck *deck, size_t index) {
    Json *slide;
    TRY(slide_describe(&slide, scratch, deck, index, reading->kind == VIEW_MARKDOWN));
    if (reading->view->is_json)
        return view_value(reading->view, NULL, reading->kind == VIEW_OUTLINE ? summarise(scratch, slide) : slide);
    slide_add_markdown(&reading->view->text, scratch, slide);
    return view_flush(reading->view);
}

int deck_read(const Reading *reading) {
    Deck *deck;
    bool *wanted;
    TRY(deck_open(&deck, reading->package));
    TRY(selection_parse(&wanted, reading->ctx, json_get(reading->arguments, "slides"), deck->slides.count, "slide"));
    if (reading->find)
        return find(reading, deck, wanted);
    if (reading->kind == VIEW_SEGMENTS)
        return list_segments(reading, deck, wanted);
    if (reading->view->is_json) {
        TRY(write_design(reading, deck));
        TRY(view_open_array(reading->view, "slides"));
    }
    SCRATCH(scratch, reading->ctx);
    for (size_t index = 0; index < deck->slides.count; index++) {
        if (wanted[index])
            TRY(write_slide(reading, &scratch, deck, index));
        context_reset(&scratch);
    }
    return 0;
}
