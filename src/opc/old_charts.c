#include "opc/old_charts.h"

#define BARS "c:barChart c:bar3DChart c:bubbleChart"
#define LINES "c:lineChart c:line3DChart c:scatterChart"
#define LABELS "c:dLbls c:dLbl"

static const struct {
    const char *holders, *within, *name, *value;
} omitted[] = {
    {"c:chartSpace", NULL, "c:roundedCorners", "0"},
    {"c:chart", NULL, "c:autoTitleDeleted", "0"},
    {"c:chart", NULL, "c:dispBlanksAs", "gap"},
    {"c:title c:legend", NULL, "c:overlay", "0"},
    {"c:catAx c:valAx c:dateAx c:serAx", NULL, "c:delete", "0"},
    {"c:catAx c:valAx c:dateAx c:serAx", NULL, "c:majorTickMark", "out"},
    {"c:catAx c:valAx c:dateAx c:serAx", NULL, "c:minorTickMark", "none"},
    {BARS " " LINES " c:areaChart c:area3DChart c:radarChart c:pieChart c:pie3DChart c:doughnutChart", NULL,
     "c:varyColors", "0"},
    {"c:ser", BARS, "c:invertIfNegative", "0"},
    {"c:dPt", BARS, "c:invertIfNegative", "0"},
    {"c:ser", LINES, "c:smooth", "0"},
    {LABELS, NULL, "c:showLegendKey", "0"},
    {LABELS, NULL, "c:showVal", "0"},
    {LABELS, NULL, "c:showCatName", "0"},
    {LABELS, NULL, "c:showSerName", "0"},
    {LABELS, NULL, "c:showPercent", "0"},
    {LABELS, NULL, "c:showBubbleSize", "0"},
};

static void spell_out(Context *ctx, XmlNode *node) {
    const XmlNode *series = xml_is(node, "c:dPt") ? node->parent : node;
    if (xml_is_any(node, LABELS) && xml_child(node, "c:delete"))
        return;
    for (size_t index = 0; index < COUNT(omitted); index++)
        if (xml_is_any(node, omitted[index].holders) && !xml_child(node, omitted[index].name) &&
            (!omitted[index].within || xml_is_any(series->parent, omitted[index].within)))
            xml_set(ctx, xml_ensure(ctx, node, omitted[index].name), "val", omitted[index].value);
}

int old_chart_spell_out(Part *copy, Package *origin) {
    XmlNode *properties, *root;
    if (!text_ends(part_content_type(copy), "drawingml.chart+xml"))
        return 0;
    TRY(part_related_xml(&properties, origin->root, "extended-properties"));
    if (!text_starts(xml_text(xml_child(properties, "ep:AppVersion")), "12.") ||
        !text_starts(xml_text(xml_child(properties, "ep:Application")), "Microsoft"))
        return 0;
    TRY(part_xml(&root, copy));
    spell_out(copy->package->ctx, root);
    EACH_BELOW (node, root, NULL)
        spell_out(copy->package->ctx, node);
    return context_check(copy->package->ctx);
}
