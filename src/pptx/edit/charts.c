/* Charts on slides. */
#include "drawing/chart.h"
#include "pptx/edit/content.h"

int page_add_chart(XmlNode **out, Page *page, const Slot *slot, const Json *spec) {
    Relationship *link;
    TRY(chart_add_embedded(&link, page->editor->edit, page->part, spec, CHART_ON_SLIDE));
    *out = page_add_frame(page, slot, "Chart", chart_graphic(page->ctx, link));
    xml_set(page->ctx, shape_identity(*out), "descr", json_string(spec, "alt", chart_summary(page->ctx, link->part)));
    return context_check(page->ctx);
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
    XmlNode *shape, *root;
    Part *chart;
    TRY(page_of(&page, edit, op));
    TRY(page_find_holder(&shape, &page, op, "c:chart", "chart"));
    TRY(part_target(&chart, page.part, xml_get(xml_find(shape, "c:chart"), "r:id")));
    if (!chart)
        return FAIL(edit->ctx, QUIRE_CORRUPT, "Delete the shape and add a new chart.",
                    "the file lacks the chart of shape %" PRId64, shape_id(shape));
    bool has_summary = text_equal(xml_get(shape_identity(shape), "descr"), chart_summary(edit->ctx, chart));
    TRY(chart_update_embedded(edit, chart, op));
    TRY(part_xml(&root, chart));
    timing_fit_chart(&page, shape_id(shape), root);
    if (has_summary)
        xml_set(edit->ctx, shape_identity(shape), "descr", chart_summary(edit->ctx, chart));
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    return 0;
}

int pptx_set_chart_data(Edit *edit, const Json *op, Json *change) {
    if (!json_get(op, "from") && !json_get(op, "series"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give categories and series: [{name, values}], or from: {path, sheet, range}.", "no data is given");
    return pptx_set_chart(edit, op, change);
}
