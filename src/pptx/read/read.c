/* office_parse for a deck. */
#include "pptx/read/read.h"

#include "base/selection.h"
#include "drawing/picture.h"

enum { LONGEST_TITLE = 80, MOST_LAYOUTS = 60, MOST_PLACEHOLDERS = 16 };

static int find_below(const Reading *reading, Context *ctx, const Json *description, const char *slide,
                      const char *where) {
    if (json_get(description, "id"))
        where = text_format(ctx, "%s [%" PRId64 "]", slide, json_integer(description, "id", 0));
    else if (text_in(description->string, "notes comments"))
        where = text_format(ctx, "%s %s", slide, description->string);
    if (cJSON_IsString(description) && (!description->string || text_equal(description->string, "text")))
        return view_match(reading->view, reading->find, where, slice_of(description->valuestring));
    EACH_JSON (member, description)
        TRY(find_below(reading, ctx, member, slide, where));
    return 0;
}

static Json *summarise(Context *ctx, Json *slide) {
    Json *shapes = json_get(slide, "shapes");
    json_remove(slide, shapes);
    EACH_JSON (shape, shapes) {
        const char *type = json_string(shape, "type", "");
        if (text_in(json_string(shape, "placeholder", NULL), "title ctrTitle"))
            json_set(slide, "title",
                     json_new_string(ctx, text_brief(ctx, json_string(shape, "text", ""), LONGEST_TITLE)));
        else if (!text_in(type, "text shape connector group"))
            json_set(slide, type, json_new_number(ctx, json_number(slide, type, 0) + 1));
    }
    if (json_get(slide, "notes"))
        json_set(slide, "notes", json_new_boolean(ctx, true));
    if (json_get(slide, "comments"))
        json_set(slide, "comments", json_new_number(ctx, (double)json_count(json_get(slide, "comments"))));
    return slide;
}

/* Each as "body idx=13 at 48,118 414x372", which costs far fewer tokens than an object. */
static int list_placeholders(Json *entry, Context *ctx, Part *layout, const XmlNode *root) {
    Lineage lineage = {0};
    TRY(part_related_xml(&lineage.master, layout, "slideMaster"));
    EACH_CHILD (shape, xml_at(root, "p:cSld/p:spTree")) {
        const char *type = shape_placeholder_type(shape);
        Box box;
        if (!type || text_in(type, "dt ftr sldNum"))
            continue;
        shape_box(&box, shape, lineage);
        json_add_string(ctx, json_array_at(ctx, entry, "placeholders"), NULL,
                        text_format(ctx, "%s idx=%" PRId64 " at %" PRId64 ",%" PRId64 " %" PRId64 "x%" PRId64,
                                    text_equal(type, "obj") ? "content" : type,
                                    xml_integer(shape_placeholder(shape), "idx", 0), box.x / EMU_PER_POINT,
                                    box.y / EMU_PER_POINT, box.width / EMU_PER_POINT, box.height / EMU_PER_POINT));
    }
    json_cut_list(ctx, entry, "placeholders", MOST_PLACEHOLDERS);
    return 0;
}

static int write_design(const Reading *reading, Deck *deck) {
    Context *ctx = reading->ctx;
    Json *design = json_new_object(ctx);
    const XmlNode *size = xml_child(deck->root, "p:sldSz");
    json_add_integer(ctx, design, "width", xml_integer(size, "cx", 0) / EMU_PER_POINT);
    json_add_integer(ctx, design, "height", xml_integer(size, "cy", 0) / EMU_PER_POINT);
    PartList layouts = {0};
    if (reading->kind == VIEW_OUTLINE)
        TRY(deck_layouts(&layouts, deck));
    EACH (layout, &layouts) {
        XmlNode *root;
        TRY(part_xml(&root, *layout));
        Json *entry = json_add_object(ctx, json_array_at(ctx, design, "layouts"), NULL);
        json_add_string(ctx, entry, "name", xml_get(xml_child(root, "p:cSld"), "name"));
        TRY(list_placeholders(entry, ctx, *layout, root));
    }
    json_cut_list(ctx, design, "layouts", MOST_LAYOUTS);
    return view_members(reading->view, design);
}

static int write_slide(const Reading *reading, Context *scratch, Deck *deck, size_t index) {
    Json *slide;
    TRY(slide_describe(&slide, scratch, deck, index, reading->kind == VIEW_MARKDOWN && !reading->find));
    const char *where = text_format(scratch, "slide %zu", index + 1);
    if (reading->find)
        return find_below(reading, scratch, slide, where, where);
    if (reading->view->is_json)
        return view_value(reading->view, NULL, reading->kind == VIEW_OUTLINE ? summarise(scratch, slide) : slide);
    slide_add_markdown(&reading->view->text, scratch, slide);
    return view_flush(reading->view);
}

int deck_read(const Reading *reading) {
    Deck *deck;
    bool *wanted, listed = reading->view->is_json && !reading->find;
    TRY(deck_open(&deck, reading->package));
    TRY(selection_parse(&wanted, reading->ctx, json_get(reading->arguments, "slides"), deck->slides.count, "slide"));
    if (listed) {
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
