/* Adding and replacing pictures and charts. */
#include "docx/edit/operations.h"
#include "drawing/chart.h"
#include "drawing/picture.h"

#include <math.h>

int docx_add_picture(Edit *edit, const Json *op, Json *change) {
    Place place;
    TRY(address_place(&place, edit->model, op));
    Composer composer = composer_at(edit->model, &place);
    XmlNode *holder = xml_new(edit->ctx, "holder");
    TRY(compose_figure(&composer, holder, op));
    /* Its caption may come first. */
    XmlNode *figure = xml_find(holder->first, "w:drawing") ? holder->first : holder->last;
    json_add_count(edit->ctx, change, "blocks", xml_count(holder, NULL));
    TRY(editor_mention(edit->model, change, figure));
    place_insert(edit->model, &place, holder);
    return 0;
}

int docx_add_chart(Edit *edit, const Json *op, Json *change) {
    return docx_add_picture(edit, op, change);
}

int docx_add_diagram(Edit *edit, const Json *op, Json *change) {
    return docx_add_picture(edit, op, change);
}

/* The one in `block`, or in the whole document, that has the operation's `name` and `number`. */
static int find_graphic(XmlNode **out, DocumentEditor *editor, const Json *op, const char *element, const char *noun) {
    NodeList scope;
    const char *name = json_string(op, "name", NULL);
    int64_t wanted = json_integer(op, "number", 0), count = 0;
    *out = NULL;
    TRY(json_get(op, "block") ? address_range(&scope, editor, op, "block") : address_scope(&scope, editor, NULL));
    EACH (top, &scope) {
        EACH_BELOW (node, *top, NULL) {
            if (!xml_is_any(node, element))
                continue;
            const XmlNode *about = xml_find(xml_ancestor(node, "w:drawing"), "wp:docPr");
            if (about && !word_is_deleted(node) && !xml_ancestor(node, "mc:Fallback") &&
                (!name || text_equal(xml_get(about, "name"), name) || text_equal(xml_get(about, "descr"), name)) &&
                ++count == MAX(wanted, 1))
                *out = node;
        }
    }
    if (*out && (wanted || count == 1))
        return 0;
    return FAIL(editor->ctx, *out ? QUIRE_INVALID_ARGUMENT : QUIRE_NOT_FOUND,
                "Choose one by block, name or number. The json view lists each block's objects.",
                "%" PRId64 " %ss fit that description", count, noun);
}

/* A description of the old picture would be false of the new one. */
static void describe(Context *ctx, XmlNode *about, const char *alt) {
    xml_set(ctx, about, "descr", alt);
    xml_set(ctx, about, "title", NULL);
}

static void swap_image(Context *ctx, XmlNode *picture, const Picture *image, const Json *op) {
    XmlNode *frame = xml_ancestor(picture, "w:drawing"), *properties = xml_child(picture, "pic:spPr"),
            *own = xml_at(properties, "a:xfrm/a:ext"), *blip = xml_find(picture, "a:blip");
    XmlNode *outer = xml_is(picture->parent, "a:graphicData") ? xml_find(frame, "wp:extent") : NULL,
            *box = outer ? outer : own;
    const char *across = picture_frame_is_sideways(properties) ? "cy" : "cx", *down = across[1] == 'x' ? "cy" : "cx";
    double scale =
        fmin(xml_number(box, across, 0) / (double)image->width, xml_number(box, down, 0) / (double)image->height);
    bool is_sideways = orientation_is_sideways(image->orientation);
    picture_turn_back(ctx, properties);
    if (scale > 0 && scale < 1e6) {
        xml_set_integer(ctx, own, "cx", llround((double)image->width * scale));
        xml_set_integer(ctx, own, "cy", llround((double)image->height * scale));
        xml_set_integer(ctx, outer, is_sideways ? "cy" : "cx", llround((double)image->width * scale));
        xml_set_integer(ctx, outer, is_sideways ? "cx" : "cy", llround((double)image->height * scale));
    }
    picture_turn(ctx, properties, image);
    xml_set(ctx, outer ? xml_at(properties, "a:xfrm/a:off") : NULL, "x", "0");
    xml_set(ctx, outer ? xml_at(properties, "a:xfrm/a:off") : NULL, "y", "0");
    xml_remove_children(blip, "a:extLst");
    xml_remove(xml_find(picture, "a:srcRect"));
    xml_set(ctx, blip, "r:link", NULL);
    picture_fill_blip(ctx, blip, image);
    describe(ctx, xml_find(picture, "pic:cNvPr"), outer ? NULL : json_string(op, "alt", NULL));
    xml_set(ctx, xml_find(picture, "pic:cNvPr"), "name", text_after_last(json_string(op, "path", ""), '/'));
    if (outer)
        describe(ctx, xml_find(frame, "wp:docPr"), json_string(op, "alt", NULL));
}

int docx_replace_picture(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    XmlNode *old, *holder = xml_new(edit->ctx, "holder");
    Picture image;
    TRY(find_graphic(&old, editor, op, "pic:pic", "picture"));
    TRY(picture_add(&image, edit, editor_part_of(editor, old), json_string(op, "path", "")));
    XmlNode *child = old;
    while (child->parent && !xml_is(child->parent, "w:r"))
        child = child->parent;
    if (!child->parent)
        return FAIL(edit->ctx, QUIRE_CORRUPT, "Open and save the file in Word to repair it.",
                    "the picture stands outside any run");
    XmlNode *run = run_isolate(editor, child), *copy = xml_append(holder, xml_copy(edit->ctx, run)),
            *new = xml_find(copy, "pic:pic");
    for (const XmlNode *node = xml_find(run, "pic:pic"); node && node != old;
         node = xml_find_next(node, run, "pic:pic"))
        new = xml_find_next(new, copy, "pic:pic");
    NEED(new);
    TRY(copy_make_distinct(editor, copy));
    swap_image(edit->ctx, new, &image, op);
    TRY(editor_mention(editor, change, xml_ancestor(run, "w:p")));
    return inlines_replace(editor, &(NodeList){&run, 1, 1}, holder);
}

int document_set_chart(DocumentEditor *editor, XmlNode *reference, const Json *spec) {
    const XmlNode *frame = xml_ancestor(reference, "w:drawing"), *extent = xml_find(frame, "wp:extent");
    XmlNode *about = xml_find(frame, "wp:docPr");
    Part *owner = editor_part_of(editor, reference), *chart;
    ChartPlace place = {.home = CHART_ON_PAGE,
                        .width = xml_number(extent, "cx", 0) / EMU_PER_POINT,
                        .height = xml_number(extent, "cy", 0) / EMU_PER_POINT};
    TRY(editor_refuse_tracking(editor, "changes inside a chart"));
    TRY(part_target(&chart, owner, xml_get(reference, "r:id")));
    bool has_summary = chart && text_equal(xml_get(about, "descr"), chart_summary(editor->ctx, chart));
    TRY(chart_update_embedded(editor->edit, owner, reference, about, spec, place));
    if (has_summary)
        xml_set(editor->ctx, about, "descr", chart_summary(editor->ctx, chart));
    return 0;
}

int docx_set_chart_data(Edit *edit, const Json *op, Json *change) {
    XmlNode *node;
    TRY(find_graphic(&node, edit->model, op, "c:chart cx:chart", "chart"));
    TRY(document_set_chart(edit->model, node, op));
    return editor_mention(edit->model, change, xml_ancestor(node, "w:p"));
}
