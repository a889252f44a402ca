/* Text boxes, which Word writes once more for older readers. */
#include "support/test.h"

#define BODY "word/document.xml"
#define P(text) "<w:p><w:r><w:t>" text "</w:t></w:r></w:p>"
#define SHAPE(content) "<v:shape><v:textbox><w:txbxContent>" content "</w:txbxContent></v:textbox></v:shape>"
#define BOX(content, shapes)                                                                                 \
    "<w:p><w:r><mc:AlternateContent xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006' " \
    "xmlns:wps='http://schemas.microsoft.com/office/word/2010/wordprocessingShape' "                         \
    "xmlns:v='urn:schemas-microsoft-com:vml'><mc:Choice Requires='wps'><w:drawing><wps:wsp><wps:txbx>"       \
    "<w:txbxContent>" content                                                                                \
    "</w:txbxContent></wps:txbx></wps:wsp></w:drawing></mc:Choice><mc:Fallback><w:pict>" shapes              \
    "</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>"

static const char *fallback(void) {
    const char *start = strstr(read_part("a.docx", BODY), "<mc:Fallback");
    assert_non_null(start);
    return start;
}

TEST(the_fallback_follows_an_edit_of_blocks) {
    make_document("a.docx", BOX(P("Secret") P("Old news"), SHAPE(P("Secret") P("Old news"))));
    edit("a.docx", "{'op':'delete','block':'Secret'},{'op':'set_text','block':'Old news','text':'Fresh'},"
                   "{'op':'insert','after':'Fresh','markdown':'[Added](https://example.com/x)'}");
    assert_lacks(fallback(), "Secret");
    assert_lacks(fallback(), "Old");
    assert_has(fallback(), "Added");
    edit("a.docx", "{'op':'delete','block':'Added'}");
    assert_lacks(read_part("a.docx", "word/_rels/document.xml.rels"), "example.com");
}

TEST(scrub_removes_what_only_a_fallback_says) {
    make_document("a.docx", P("Body") BOX(P("News"), SHAPE(P("Secret") P("News"))));
    edit("a.docx", "{'op':'set_text','block':'Body','text':'Other'}");
    assert_has(fallback(), "Secret");
    edit("a.docx", "{'op':'scrub'}");
    assert_lacks(fallback(), "Secret");
}

TEST(a_fallback_of_another_build_goes) {
    make_document("a.docx", BOX(P("Secret") P("News"), SHAPE(P("Secret")) SHAPE(P("News"))));
    edit("a.docx", "{'op':'delete','block':'Secret'}");
    assert_lacks(read_part("a.docx", BODY), "Secret");
}

TEST(a_template_leaves_the_measures_of_a_box) {
    call("office_generate", "{'path':'house.docx','markdown':'Not used.'}");
    make_document("a.docx",
                  "<w:p><w:r><w:rPr><w:sz w:val='19'/></w:rPr><w:t>Pasted.</w:t></w:r></w:p>" BOX(
                      "<w:p><w:r><w:rPr><w:sz w:val='14'/></w:rPr><w:t>Label</w:t></w:r></w:p>" P("Plain"), ""));
    edit("a.docx", "{'op':'define_style','name':'Normal','font_size':8,'line_spacing':0.9},"
                   "{'op':'apply_template','path':'house.docx'}");
    const char *body = read_part("a.docx", BODY);
    assert_lacks(body, "w:val='19'");
    assert_has(body, "<w:sz w:val='14'/>");
    assert_has(body, "<w:sz w:val='16'/><w:szCs w:val='16'/></w:rPr><w:t>Plain");
    assert_has(body, "w:line='216'");
}

TEST(a_drawing_is_measured_against_the_section_that_its_paragraph_ends) {
    make_document("a.docx",
                  "<w:p><w:pPr><w:sectPr><w:pgSz w:w='16838' w:h='11906'/></w:sectPr></w:pPr><w:r><w:drawing>"
                  "<wp:anchor xmlns:wp='http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing'>"
                  "<wp:extent cx='9000000' cy='900000'/></wp:anchor></w:drawing></w:r></w:p>"
                  "<w:p><w:pPr><w:sectPr><w:pgSz w:w='11906' w:h='16838'/></w:sectPr></w:pPr></w:p>");
    assert_lacks(json_print(fixture.ctx, call("office_check", "{'path':'a.docx'}")), "wider_than_page");
}

TEST(a_template_pushes_no_drawing_off_the_page) {
    call("office_generate", "{'path':'house.docx','markdown':'Not used.','design':{'margins':'3cm'}}");
    make_document("a.docx",
                  "<w:p><w:pPr><w:sectPr><w:pgSz w:w='11906' w:h='16838'/><w:pgMar w:left='284'/></w:sectPr></w:pPr>"
                  "<w:r><w:drawing>"
                  "<wp:anchor xmlns:wp='http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing'>"
                  "<wp:positionH relativeFrom='column'><wp:posOffset>6000000</wp:posOffset></wp:positionH>"
                  "<wp:extent cx='1000000' cy='900000'/></wp:anchor></w:drawing></w:r></w:p>" P("Next"));
    assert_json(edit("a.docx", "{'op':'apply_template','path':'house.docx'}"), "changes/0/sections_with_own_page",
                "[1]");
    assert_has(read_part("a.docx", BODY), "<w:pgMar w:left='284'/>");
    assert_has(read_part("a.docx", BODY), "w:left='1701'");
}

TEST(a_new_page_pushes_no_drawing_off) {
    call("office_generate", "{'path':'a.docx','markdown':'Text','design':{'paper':'A4','orientation':'landscape'}}");
    patch_part("a.docx", BODY, "<w:t>Text</w:t>",
               "<w:drawing><wp:anchor "
               "xmlns:wp='http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing'><wp:positionH "
               "relativeFrom='column'><wp:posOffset>7000000</wp:posOffset></wp:positionH><wp:extent cx='1000000' "
               "cy='900000'/><wp:docPr id='1' name='Stamp'/></wp:anchor></w:drawing>");
    assert_has(
        text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'set_page','orientation':'portrait'}]}"),
                "error/message"),
        "Stamp");
    edit("a.docx", "{'op':'set_page','paper':'Letter'},{'op':'insert_break','type':'section','at':'end','orientation':'"
                   "portrait'}");
}

TEST(a_row_does_not_take_a_floating_box_with_it) {
    make_document("a.docx", "<w:tbl><w:tr><w:tc>" P(
                                "Head") "</w:tc><w:tc><w:p/></w:tc></w:tr><w:tr><w:tc><w:p/></"
                                        "w:tc><w:tc><w:p><w:r><w:pict xmlns:v='urn:schemas-microsoft-com:vml'><v:shape "
                                        "style='position:absolute'><v:textbox><w:txbxContent>" P(
                                            "Notice") "</w:txbxContent></v:textbox></v:shape></w:pict></w:r></w:p></"
                                                      "w:tc></w:tr></w:tbl>" P("End"));
    for (int kind = 0; kind < 2; kind++)
        assert_has(text_at(fails("refused", "office_edit",
                                 "{'path':'a.docx','ops':[{'op':'delete_%s','table':'Head','at':2}]}",
                                 kind ? "rows" : "columns"),
                           "error/message"),
                   "Notice");
    call("office_edit", "{'path':'a.docx','out':'b.docx','track_changes':true,'ops':[{'op':'delete','block':'Notice'},{"
                        "'op':'delete_rows','table':'Head','at':2}]}");
    edit("a.docx", "{'op':'move','block':'Notice','after':'End'},{'op':'delete_rows','table':'Head','at':2}");
    assert_has(markdown_of("a.docx"), "Notice");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_row_does_not_take_a_floating_box_with_it),
                                       CASE(a_new_page_pushes_no_drawing_off),
                                       CASE(the_fallback_follows_an_edit_of_blocks),
                                       CASE(scrub_removes_what_only_a_fallback_says),
                                       CASE(a_fallback_of_another_build_goes),
                                       CASE(a_template_pushes_no_drawing_off_the_page),
                                       CASE(a_template_leaves_the_measures_of_a_box),
                                       CASE(a_drawing_is_measured_against_the_section_that_its_paragraph_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
