/* SmartArt is read as its outline, and its stored drawing follows its frame. */
#include "pptx/deck_support.h"

#define DIAGRAM "http://schemas.openxmlformats.org/drawingml/2006/diagram"
#define STORED "http://schemas.microsoft.com/office/drawing/2008/diagram"
#define DRAWING "ppt/diagrams/drawing1.xml"
#define GRAPHIC                                                                             \
    "<a:graphic><a:graphicData uri='" DIAGRAM "'><relIds xmlns='" DIAGRAM "' r:dm='data'/>" \
    "</a:graphicData></a:graphic>"
#define FRAME                                                                                              \
    "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id='7' name='Org'/><p:cNvGraphicFramePr/><p:nvPr/>"      \
    "</p:nvGraphicFramePr><p:xfrm><a:off x='0' y='0'/><a:ext cx='5080000' cy='2540000'/></p:xfrm>" GRAPHIC \
    "</p:graphicFrame>"
#define POINT(id, type, text) \
    "<pt modelId='" id "' type='" type "'><t><a:p><a:r><a:t>" text "</a:t></a:r></a:p></t></pt>"

/* Nothing is stored in the order in which it is read, and one connection leads in a circle. */
static void add_diagram(const char *path, const char *owner, const char *data, const char *drawing) {
    const char *points = POINT("4", "node", "Dee") POINT("3", "asst", "Cy") POINT("2", "node", "Bo")
        POINT("1", "node", "Ann") POINT("5", "sibTrans", "CEO") POINT("6", "node", "Eve");
    add_part(path, owner, "data", "diagramData", data,
             text_format(fixture.ctx,
                         "<d:dataModel xmlns:d='" DIAGRAM "'><ptLst xmlns='" DIAGRAM
                         "'>%s<pt modelId='0' type='doc'/></ptLst>"
                         "<cxnLst xmlns='" DIAGRAM "'>"
                         "<cxn srcId='1' destId='3' srcOrd='1'/><cxn srcId='0' destId='6' srcOrd='1'/>"
                         "<cxn srcId='2' destId='4' srcOrd='0'/><cxn srcId='1' destId='2' srcOrd='0'/>"
                         "<cxn srcId='0' destId='1' srcOrd='0' sibTransId='5'/><cxn srcId='4' destId='1' srcOrd='0'/>"
                         "<cxn type='presOf' srcId='1' destId='6' srcOrd='0'/></cxnLst><d:extLst><a:ext uri='x'>"
                         "<dataModelExt xmlns='" STORED "' relId='drawn'/></a:ext></d:extLst></d:dataModel>",
                         points));
    add_part(path, owner, "drawn", "diagramDrawing", drawing,
             "<d:drawing xmlns:d='" STORED "'><spTree xmlns='" STORED "'><sp><spPr><a:xfrm><a:off x='0' y='0'/>"
             "<a:ext cx='5080000' cy='2540000'/></a:xfrm></spPr><txBody><a:p><a:r><a:rPr sz='4000'/><a:t>Eve</a:t>"
             "</a:r></a:p></txBody></sp></spTree></d:drawing>");
}

static void make_org_chart(const char *shapes) {
    make_deck("a.pptx", shapes);
    add_diagram("a.pptx", SLIDE_1, "ppt/diagrams/data1.xml", DRAWING);
}

static const char outline[] = "- Ann<br>CEO\n  - Bo\n    - Dee\n  - Cy (assistant)\n- Eve\n";

TEST(a_deck_gives_the_order_and_the_levels) {
    make_org_chart(FRAME);
    assert_has(markdown_of("a.pptx"), outline);
    assert_json(shape_named(1, "Org"), "items",
                "[{'text':'Ann\\nCEO'},{'text':'Bo','level':1},{'text':'Dee','level':2},"
                "{'text':'Cy','level':1,'assistant':true},{'text':'Eve'}]");
}

TEST(a_document_gives_them_too) {
    make_document("a.docx",
                  "<w:p><w:r><w:drawing><wp:inline><wp:extent cx='9' cy='9'/><wp:docPr id='1' name='Org'/>" GRAPHIC
                  "</wp:inline></w:drawing></w:r></w:p>");
    add_diagram("a.docx", "word/document.xml", "word/diagrams/data1.xml", "word/diagrams/drawing1.xml");
    assert_has(markdown_of("a.docx"), outline);
}

static void assert_drawn(const char *place, const char *size) {
    assert_has(read_part("a.pptx", DRAWING), quoted("%s", place));
    assert_has(read_part("a.pptx", DRAWING), quoted("sz='%s'", size));
}

TEST(the_drawing_follows_its_frame_undistorted) {
    make_org_chart(FRAME);
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':7,'width':200}");
    assert_drawn("<a:off x='0' y='635000'/><a:ext cx='2540000' cy='1270000'/>", "2000");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':7,'width':400}");
    assert_drawn("<a:off x='0' y='0'/><a:ext cx='5080000' cy='2540000'/>", "4000");
}

TEST(a_group_scales_it_once) {
    make_org_chart("<p:grpSp><p:nvGrpSpPr><p:cNvPr id='8' name='Both'/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
                   "<p:grpSpPr><a:xfrm><a:off x='0' y='0'/><a:ext cx='5080000' cy='2540000'/><a:chOff x='0' y='0'/>"
                   "<a:chExt cx='5080000' cy='2540000'/></a:xfrm></p:grpSpPr>" FRAME "</p:grpSp>");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':8,'width':200,'height':100}");
    assert_drawn("<a:ext cx='5080000' cy='2540000'/>", "4000");
    edit("a.pptx", "{'op':'ungroup_shapes','slide':1,'shape':8}");
    assert_drawn("<a:off x='0' y='0'/><a:ext cx='2540000' cy='1270000'/>", "2000");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_deck_gives_the_order_and_the_levels), CASE(a_document_gives_them_too),
                                       CASE(the_drawing_follows_its_frame_undistorted), CASE(a_group_scales_it_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
