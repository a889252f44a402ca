/* What a slide needs when it comes under another design: lines that show, text that fits, and actions that work. */
#include "pptx/deck_support.h"

#define COPY "{'op':'copy_slides','from':'a.pptx'}"
#define DARK "{'op':'set_theme','colors':{'background1':'#101828','text1':'#FFFFFF'}}"
#define SHAPE(id, x, height, look)                                                                                    \
    "<p:sp><p:nvSpPr><p:cNvPr id='" id "' name='S" id                                                                 \
    "'/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm><a:off x='" x "' y='2000000'/><a:ext cx='900000' cy='" height \
    "'/></a:xfrm>" look "</p:spPr></p:sp>"
#define FILL(rgb) "<a:solidFill><a:srgbClr val='" rgb "'/></a:solidFill>"
#define LINE(rgb) "<a:prstGeom prst='line'/><a:ln>" FILL(rgb) "</a:ln>"
#define BOX(fill, outline) "<a:prstGeom prst='rect'/>" fill "<a:ln>" outline "</a:ln>"

static void make_house(const char *ops) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    edit_only("house.pptx", "%s", ops);
}

static const char *copied(void) {
    return read_part("house.pptx", "ppt/slides/slide2.xml");
}

TEST(dark_lines_show_on_a_dark_design) {
    make_house(DARK);
    make_deck("a.pptx",
              SHAPE("2", "0", "0", LINE("000001")) SHAPE("3", "1000000", "900000", BOX("<a:noFill/>", FILL("000002")))
                  SHAPE("4", "2000000", "20000", BOX(FILL("000003"), "<a:noFill/>"))
                      SHAPE("5", "3000000", "0", LINE("000090")));
    edit_only("house.pptx", COPY);
    assert_lacks(copied(), "val=\"0000");
    assert_int_equal(occurrences(copied(), "\"tx1\""), 3);
    assert_has(copied(), "8080C8");
}

TEST(lines_that_still_show_or_never_did_stay) {
    make_house(DARK);
    make_deck("a.pptx", SHAPE("2", "0", "900000", BOX(FILL("FFF0C0"), FILL("000001")))
                            SHAPE("3", "0", "500000", LINE("000002")) SHAPE("4", "2000000", "0", LINE("FFFFFE")));
    edit_only("house.pptx", COPY);
    assert_has(copied(), "000001");
    assert_has(copied(), "000002");
    assert_has(copied(), "FFFFFE");
}

TEST(borders_and_a_charts_lines_show_too) {
    make_house(DARK);
    deck("{'title':'T','table':{'rows':[['a'],[{'text':'b','fill':'none','border_bottom':'#000001'}]]},"
         "'chart':{'type':'line','categories':['A','B'],'series':[{'name':'X','values':[5,6],'color':'#000090'}]}}");
    edit_only("house.pptx", COPY);
    assert_lacks(copied(), "000001");
    assert_has(read_part("house.pptx", "ppt/charts/chart1.xml"), "8080C8");
}

TEST(lines_follow_a_template_and_a_theme) {
    make_house(DARK);
    make_deck("a.pptx", SHAPE("2", "0", "0", LINE("800000")) SHAPE("3", "1000000", "0", LINE("004000")));
    write_file("b.pptx", read_file("a.pptx"));
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "800000");
    edit_only("b.pptx", DARK);
    assert_lacks(read_part("b.pptx", SLIDE_1), "004000");
}

TEST(copied_text_shrinks_for_a_wider_font) {
    make_house("{'op':'set_theme','body_font':'Courier New'}");
    deck("{'title':'T','layout':'title_only'}");
    edit_only("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','x':50,'y':200,'width':200,'height':56,"
                        "'font_size':18,'text':'little lists fill it till it is filled, little lists'},"
                        "{'op':'add_shape','slide':1,'type':'rectangle','x':350,'y':200,'width':300,'height':90,"
                        "'font_size':20,'text':'Roomy'}");
    assert_has(read_part("a.pptx", SLIDE_1), "sz=\"1800\"");
    edit_only("house.pptx", COPY);
    assert_lacks(copied(), "sz=\"1800\"");
    assert_has(copied(), "sz=\"2000\"");
    assert_lacks(json_print(fixture.ctx, call("office_check", "{'path':'house.pptx'}")), "text_overflow");
}

static void make_macro_deck(void) {
    static const char *const parts[] = {SLIDE_1, "ppt/slideMasters/slideMaster1.xml"};
    call("office_generate", "{'path':'m.pptm','slides':[{'title':'Run'}]}");
    add_part("m.pptm", "ppt/presentation.xml", "rId90", "vbaProject", "ppt/vbaProject.bin", "<x/>");
    for (size_t index = 0; index < COUNT(parts); index++)
        patch_part("m.pptm", parts[index], "</p:spTree>",
                   "<p:sp><p:nvSpPr><p:cNvPr id='90' name='Button'><a:hlinkClick r:id='' "
                   "action='ppaction://macro?name=Score'/></p:cNvPr><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr/></p:sp>"
                   "</p:spTree>");
}

TEST(a_macro_action_is_not_copied_without_its_macro) {
    make_macro_deck();
    make_house(DARK);
    Json *result =
        fails("invalid_argument", "office_edit", "{'path':'house.pptx','ops':[{'op':'copy_slides','from':'m.pptm'}]}");
    assert_has(json_print(fixture.ctx, result), "Score");
    edit_only("house.pptx", "{'op':'copy_slides','from':'m.pptm','drop_links':true}");
    assert_has(copied(), "Button");
    assert_lacks(copied(), "ppaction");
    write_file("n.pptm", read_file("m.pptm"));
    edit_only("n.pptm", "{'op':'copy_slides','from':'m.pptm'}");
    assert_has(read_part("n.pptm", "ppt/slides/slide2.xml"), "ppaction://macro");
}

TEST(macro_actions_go_with_the_macros) {
    make_macro_deck();
    call("office_convert", "{'path':'m.pptm','to':'pptx','drop':['macros']}");
    assert_lacks(read_part("m.pptx", SLIDE_1), "ppaction");
    call("office_generate", "{'path':'a.pptx','template':'m.pptm','slides':[{'title':'T'}]}");
    assert_lacks(read_part("a.pptx", "ppt/slideMasters/slideMaster1.xml"), "ppaction");
    edit_only("a.pptx", "{'op':'apply_template','path':'m.pptm'}");
    assert_lacks(read_part("a.pptx", "ppt/slideMasters/slideMaster2.xml"), "ppaction");
}

TEST(a_line_that_crosses_a_box_goes_by_most_of_its_length) {
    make_house(DARK);
    make_deck("a.pptx",
              SHAPE("2", "0", "900000", BOX(FILL("FFF0C0"), "<a:noFill/>"))
                  SHAPE("3", "350000", "500000",
                        "<a:prstGeom prst='line'/><a:ln><a:solidFill><a:schemeClr val='tx1'/></a:solidFill></a:ln>"));
    edit_only("house.pptx", COPY);
    assert_lacks(copied(), "\"bg1\"");
}

TEST(a_line_on_its_groups_fill_stays) {
    make_house(DARK);
    make_deck("a.pptx",
              "<p:grpSp><p:nvGrpSpPr><p:cNvPr id='9' name='G'/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
              "<p:grpSpPr>" FILL("FFF0C0") "</p:grpSpPr>" SHAPE("2", "0", "900000", BOX("<a:grpFill/>", "<a:noFill/>"))
                  SHAPE("3", "0", "500000", LINE("000002")) "</p:grpSp>");
    edit_only("house.pptx", COPY);
    assert_has(copied(), "000002");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(dark_lines_show_on_a_dark_design),     CASE(lines_that_still_show_or_never_did_stay),
        CASE(borders_and_a_charts_lines_show_too),  CASE(lines_follow_a_template_and_a_theme),
        CASE(copied_text_shrinks_for_a_wider_font), CASE(a_macro_action_is_not_copied_without_its_macro),
        CASE(macro_actions_go_with_the_macros),     CASE(a_line_that_crosses_a_box_goes_by_most_of_its_length),
        CASE(a_line_on_its_groups_fill_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
