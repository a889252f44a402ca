/* What was on a page stays on a smaller one. A4 has 9026 twips between these margins, and A5 has 5511. */
#include "support/test.h"

#define BODY "word/document.xml"
#define A5 "{'op':'set_page','paper':'A5'}"

static void generate(const char *markdown) {
    write_png("wide.png", 400, 100);
    write_png("tall.png", 100, 400);
    call("office_generate",
         "{'path':'a.docx','markdown':'%s','design':{'paper':'A4','margins':72,'header':'Left\\tMiddle\\tRight'}}",
         markdown);
}

static void assert_fits(void) {
    assert_lacks(json_print(fixture.ctx, call("office_check", "{'path':'a.docx'}")), "wider_than_page");
}

TEST(pictures_shrink_and_keep_their_shape) {
    generate("Text");
    edit("a.docx",
         "{'op':'add_picture','path':'wide.png','width':400},{'op':'add_picture','path':'wide.png','width':100},"
         "{'op':'add_picture','path':'tall.png','height':600}," A5);
    assert_has(read_part("a.docx", BODY), "cx='3499485' cy='874871'");
    assert_has(read_part("a.docx", BODY), "cx='1270000' cy='317500'");
    assert_has(read_part("a.docx", BODY), "cy='5731510'");
    assert_lacks(read_part("a.docx", BODY), "cx='5080000'");
    assert_fits();
}

TEST(a_picture_of_the_older_kind_shrinks) {
    generate("Text");
    patch_part("a.docx", BODY, "<w:t>Text</w:t>",
               "<w:pict xmlns:v='urn:schemas-microsoft-com:vml'><v:shape style='width:400pt;height:1in'><v:imagedata/>"
               "</v:shape></w:pict>");
    edit("a.docx", A5);
    assert_has(read_part("a.docx", BODY), "width:275.55pt;height:49.60pt");
}

TEST(only_the_section_that_changes_is_fitted) {
    generate("![a](wide.png){width=100%}\\n\\nNext\\n\\n![b](wide.png){width=100%}");
    edit("a.docx", "{'op':'insert_break','type':'section','before':'Next','paper':'A5'}");
    assert_has(read_part("a.docx", BODY), "cx='5731510'");
    assert_has(read_part("a.docx", BODY), "cx='3499485'");
}

TEST(tables_and_tab_stops_move_in) {
    generate("[TOC]\\n\\n# One\\n\\n| a | b |\\n|-|-|\\n| c | d |");
    edit("a.docx", A5);
    assert_has(read_part("a.docx", BODY), "w:leader='dot' w:pos='5511'");
    assert_has(read_part("a.docx", "word/header1.xml"), "<w:tab w:val='right' w:pos='5511'/>");
    assert_has(read_part("a.docx", "word/header1.xml"), "<w:tab w:val='center' w:pos='2756'/>");
    make_document("a.docx",
                  "<w:tbl><w:tblPr><w:tblW w:w='9000' w:type='dxa'/></w:tblPr><w:tblGrid><w:gridCol w:w='6000'/>"
                  "<w:gridCol w:w='3000'/></w:tblGrid><w:tr><w:tc><w:p/></w:tc><w:tc><w:p/></w:tc></w:tr>"
                  "</w:tbl><w:p/>");
    edit("a.docx", "{'op':'set_page','paper':'A5','margins':72}");
    assert_has(read_part("a.docx", BODY), "<w:gridCol w:w='3674'/><w:gridCol w:w='1837'/>");
    assert_fits();
}

TEST(a_tracked_change_can_be_rejected) {
    generate("[TOC]\\n\\n# One\\n\\n![a](wide.png){width=100%}");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" A5 "]}");
    assert_has(read_part("a.docx", BODY), "cx='3499485'");
    assert_fits();
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(read_part("a.docx", BODY), "cx='5731510'");
    assert_lacks(read_part("a.docx", BODY), "cx='3499485'");
    assert_lacks(read_part("a.docx", BODY), "w:pos='5511'");
}

TEST(a_diagram_is_not_pushed_off) {
    generate("Text");
    edit("a.docx", "{'op':'add_diagram','type':'process','items':[{'text':'One'},{'text':'Two'},{'text':'Three'}]}");
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[" A5 "]}"), "error/message"),
               "would run off");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(pictures_shrink_and_keep_their_shape),    CASE(a_picture_of_the_older_kind_shrinks),
        CASE(only_the_section_that_changes_is_fitted), CASE(tables_and_tab_stops_move_in),
        CASE(a_tracked_change_can_be_rejected),        CASE(a_diagram_is_not_pushed_off)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
