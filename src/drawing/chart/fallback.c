/* What a reader without the kinds of Office 2016 shows for one, LibreOffice included. Office leaves a picture there.
 * After a change, a waterfall or a funnel gets an ordinary chart that looks like it, and any other kind a note. */
#include "drawing/chart/internal.h"

static const char note[] = "This chart needs Office 2016 or later.";

/* Unlinks the picture or the chart that was there, unless something else shows it too. */
static int release(Part *owner, const XmlNode *old) {
    const char *id = text_or(xml_get(xml_find(old, "a:blip"), "r:embed"), xml_get(xml_find(old, "c:chart"), "r:id"));
    Relationship *link;
    EACH_BELOW (other, id ? owner->root : NULL, NULL)
        if (text_equal(xml_get(other, "r:embed"), id) || text_equal(xml_get(other, "r:id"), id))
            return 0;
    TRY(part_relationship(&link, owner, id));
    if (link)
        part_unlink(owner, link);
    return 0;
}

/* NULL for a chart that has no such twin. */
static int twin_of(Json **spec, const ChartJob *job) {
    Context *ctx = job->edit->ctx;
    TRY(chart_describe(spec, ctx, job->chart));
    const Json *values = json_get(json_first(json_get(*spec, "series")), "values");
    bool suits = text_in(job->type, "waterfall funnel") && json_count(json_get(*spec, "series")) == 1 &&
                 json_count(values) == json_count(json_get(*spec, "categories")) && json_first(values) &&
                 json_count(values) <= 100;
    EACH_JSON (value, values)
        suits &= value->valuedouble >= 0 || text_equal(job->type, "waterfall");
    json_set(*spec, "title", json_new_string(ctx, json_string(json_get(*spec, "title"), "text", "")));
    json_add_string(ctx, *spec, "number_format", chart_read_cache(ctx, xml_find(job->root, "cx:numDim")).format);
    json_add_flag(ctx, *spec, "is_fallback", true);
    *spec = suits ? *spec : NULL;
    return 0;
}

static void add_note(Context *ctx, XmlNode *fallback, const XmlNode *frame) {
    if (xml_is(frame, "w:drawing")) {
        xml_build(ctx, fallback, "<w:t>%s</w:t>", note);
        return;
    }
    XmlNode *shape =
                xml_build(ctx, fallback,
                          "<p:sp><p:nvSpPr><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:prstGeom prst='rect'/></p:spPr>"
                          "<p:txBody><a:bodyPr/><a:p><a:r><a:t>%s</a:t></a:r></a:p></p:txBody></p:sp>",
                          note),
            *place = xml_prepend(xml_child(shape, "p:spPr"), xml_copy(ctx, xml_child(frame, "p:xfrm")));
    xml_rename(place, "a:xfrm");
    xml_prepend(xml_child(shape, "p:nvSpPr"), xml_copy_empty(ctx, xml_find(frame, "p:cNvPr")));
}

int chart_renew_fallback(const ChartJob *job, Part *owner, XmlNode *reference) {
    Context *ctx = job->edit->ctx;
    const XmlNode *frame =
        xml_ancestor(reference, xml_ancestor(reference, "w:drawing") ? "w:drawing" : "p:graphicFrame");
    XmlNode *fallback = frame && xml_is(frame->parent, "mc:Choice") ? xml_next(frame->parent, "mc:Fallback") : NULL,
            *old = xml_copy(ctx, fallback);
    Relationship *link;
    Json *spec, *data_link;
    if (!fallback || xml_count(frame->parent, NULL) != 1)
        return 0;
    xml_remove_children(fallback, NULL);
    TRY(release(owner, old));
    TRY(twin_of(&spec, job));
    /* A document's drawings each have an id, which only one that was there can give. */
    if (!spec || (xml_is(frame, "w:drawing") && !xml_find(old, "wp:docPr"))) {
        add_note(ctx, fallback, frame);
        return 0;
    }
    TRY(chart_add_embedded(&link, &data_link, job->edit, owner, spec, job->place));
    XmlNode *copy = xml_append(fallback, xml_copy(ctx, frame)), *graphic = xml_find(copy, "a:graphic");
    xml_insert_before(graphic, chart_graphic(ctx, link));
    xml_remove(graphic);
    xml_set(ctx, xml_find(copy, "wp:docPr"), "id", xml_get(xml_find(old, "wp:docPr"), "id"));
    return link_set(ctx, xml_is(copy, "w:drawing") ? xml_find(copy, "wp:docPr") : copy, NULL);
}
