/* Charts on slides. */
#include "drawing/chart.h"
#include "drawing/length.h"
#include "pptx/edit/content.h"

static ChartPlace place_on(const Page *page, Box box) {
    return (ChartPlace){CHART_ON_SLIDE, length_points(box.width), length_points(box.height), page->styling.theme,
                        page->styling.color_map};
}

int page_add_chart(XmlNode **out, Page *page, const Slot *slot, const Json *spec) {
    Relationship *link;
    Json *data_link;
    TRY(chart_add_embedded(&link, &data_link, page->editor->edit, page->part, spec, place_on(page, slot->box)));
    *out = page_add_frame(page, slot, "Chart", chart_graphic(page->ctx, link));
    xml_set(page->ctx, shape_identity(*out), "descr", json_string(spec, "alt", chart_summary(page->ctx, link->part)));
    return link_set(page->ctx, *out, data_link);
}

int page_set_chart(Page *page, XmlNode *shape, const Json *spec) {
    Context *ctx = page->ctx;
    XmlNode *root, *reference = drawing_chart(shape);
    Part *chart;
    TRY(part_target(&chart, page->part, xml_get(reference, "r:id")));
    bool has_summary = chart && text_equal(xml_get(shape_identity(shape), "descr"), chart_summary(ctx, chart));
    TRY(chart_update_embedded(page->editor->edit, page->part, reference, shape, spec,
                              place_on(page, page_box_of(page, shape))));
    TRY(part_xml(&root, chart));
    if (xml_is(reference, "c:chart"))
        timing_fit_chart(page, shape_id(shape), root);
    if (has_summary)
        xml_set(ctx, shape_identity(shape), "descr", chart_summary(ctx, chart));
    return 0;
}

int pptx_add_chart(Edit *edit, const Json *op, Json *change) {
    Page page;
    Slot slot;
    XmlNode *shape;
    TRY(page_of(&page, edit, op));
    TRY(page_claim_slot(&slot, &page, op, "chart obj"));
    TRY(page_add_chart(&shape, &page, &slot, op));
    xml_set(edit->ctx, json_get(op, "name") ? shape_identity(shape) : NULL, "name", json_string(op, "name", ""));
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    return 0;
}

int pptx_set_chart(Edit *edit, const Json *op, Json *change) {
    Page page;
    XmlNode *shape;
    TRY(page_of(&page, edit, op));
    TRY(page_find_holder(&shape, &page, op, "c:chart cx:chart", "chart"));
    TRY(page_set_chart(&page, shape, op));
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    return 0;
}

int pptx_set_chart_data(Edit *edit, const Json *op, Json *change) {
    if (!json_get(op, "from") && !json_get(op, "series") && !cJSON_IsTrue(json_peek(op, "embed")))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give categories and series: [{name, values}], or from: {path, sheet, range}.", "no data is given");
    return pptx_set_chart(edit, op, change);
}
