/* Composing slides: type and spacing, the lines around the content, the designs, and following a deck's own slides. */
#include "pptx/deck_support.h"

#define CHART "'chart':{'categories':['a','b'],'series':[{'name':'S','values':[90,93]}]}"
#define MASTER "ppt/slideMasters/slideMaster1.xml"
#define CONTENT_LAYOUT "ppt/slideLayouts/slideLayout2.xml"

static double top_of(const Json *shape) {
    return json_number(shape, "y", -1);
}

static double bottom_of(const Json *shape) {
    return top_of(shape) + json_number(shape, "height", 0);
}

static const char *slide_xml(int number) {
    return read_part("a.pptx", text_format(fixture.ctx, "ppt/slides/slide%d.xml", number));
}

TEST(the_source_and_the_takeaway_stand_under_the_content) {
    deck("{'title':'T','source':'Source: us','takeaway':'So','bullets':['b']," CHART "}");
    assert_true(bottom_of(shape_named(1, "Content")) < top_of(shape_named(1, "Takeaway")));
    assert_true(bottom_of(shape_named(1, "Takeaway")) < top_of(shape_named(1, "Source")));
    assert_true(bottom_of(shape_named(1, "Source")) < top_of(shape_named(1, "Slide Number")));
    assert_json(shape_named(1, "Source"), "width", "864");
    assert_true(json_number(shape_named(1, "Source"), "height", 0) < 15);
}

TEST(few_points_get_larger_type_and_more_air_than_many) {
    deck(quoted("{'title':'T','bullets':['a','b','c']},{'title':'T','bullets':[%s'z']}", repeated("'a',", 13)));
    assert_has(slide_xml(1), "<a:spcPts val='5400'/></a:spcBef><a:defRPr sz='2200'/>");
    assert_has(slide_xml(2), "<a:spcPts val='700'/></a:spcBef><a:defRPr sz='1400'/>");
}

TEST(columns_share_one_size_and_are_checked) {
    deck(quoted("{'columns':[{'heading':'A','text':'a'},{'heading':'B','text':'%s','highlight':true},{'heading':'C',"
                "'text':'c'}]}",
                repeated("several words ", 30)));
    const char *size = strstr(slide_xml(1), "<a:defRPr sz=");
    assert_non_null(size);
    assert_lacks(slide_xml(1), "<a:defRPr sz='1800'");
    assert_int_equal(occurrences(slide_xml(1), slice_copy(fixture.ctx, (Slice){size, 21})), 3);
    assert_has(text_at(fails("invalid_argument", "office_generate",
                             "{'path':'b.pptx','slides':[{'columns':[{'headng':'a','text':'b'}]}]}"),
                       "error/message"),
               "columns[0].headng");
}

TEST(side_text_starts_at_the_top_beside_a_chart_and_a_table) {
    deck("{'title':'T','bullets':['b']," CHART "},{'title':'T','bullets':['b'],'table':[['a'],[1]]}");
    assert_string_equal(text_at(shape_named(1, "Content"), "x"), text_at(shape_named(2, "Content"), "x"));
    assert_string_equal(text_at(shape_named(1, "Content"), "y"), text_at(shape_named(2, "Content"), "y"));
    assert_has(slide_xml(1), "anchor='t'");
    assert_has(slide_xml(2), "anchor='t'");
    assert_has(read_part("a.pptx", "ppt/charts/chart1.xml"), "<c:min val='0'/>");
}

TEST(a_change_is_green_or_red_by_its_sign_and_by_what_is_better) {
    deck("{'numbers':[{'value':1,'change':'+2'}]},{'numbers':[{'value':1,'note':'-2'}]},{'numbers':[{'value':1,"
         "'change':'+2','better':'down'}]},{'numbers':[{'value':1,'change':'+2','better':'neither'}]}");
    assert_has(slide_xml(1), "1E7B4B'/></a:solidFill></a:rPr><a:t>▲");
    assert_has(slide_xml(2), "C0392B'/></a:solidFill></a:rPr><a:t>▼");
    assert_has(slide_xml(3), "C0392B'/></a:solidFill></a:rPr><a:t>▲");
    assert_lacks(slide_xml(4), "srgbClr");
}

TEST(the_designs_differ_in_type_artwork_and_panels) {
    static const char slides[] = "[{'title':'T','columns':[{'heading':'A','text':'a'},{'heading':'B','text':'b'}]}]";
    call("office_generate", "{'path':'e.pptx','design':{'name':'editorial'},'slides':%s}", slides);
    call("office_generate", "{'path':'b.pptx','design':{'name':'banner'},'slides':%s}", slides);
    call("office_generate", "{'path':'a.pptx','template':'e.pptx','slides':%s}", slides);
    assert_has(read_part("e.pptx", "ppt/theme/theme1.xml"), "Cambria");
    assert_has(read_part("b.pptx", MASTER), "name='Band'");
    assert_has(read_part("b.pptx", SLIDE_1), "a:alpha");
    assert_lacks(read_part("e.pptx", SLIDE_1), "a:alpha");
    assert_lacks(markdown_of("a.pptx"), "(empty");
    fails("invalid_argument", "office_generate", "{'path':'c.pptx','template':'e.pptx','design':{'name':'banner'}}");
}

TEST(content_can_be_read_on_a_dark_background) {
    deck("{'title':'T','background':'#101820','bullets':['b'],'source':'s'," CHART "}");
    assert_has(read_part("a.pptx", "ppt/charts/chart1.xml"), "<a:schemeClr val='bg1'><a:lumMod val='85000'/>");
    assert_lacks(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "warning");
    assert_has(slide_xml(1), "<a:schemeClr val='bg1'/></a:solidFill></a:rPr><a:t>T<");
    assert_has(slide_xml(1), "<a:schemeClr val='bg1'/></a:solidFill></a:rPr><a:t>b<");
}

static void make_deck_styled_by_hand(void) {
    deck("{'title':'a','bullets':['x']},{'title':'b','bullets':['x']},{'title':'c','bullets':['x']},{'title':'d',"
         "'bullets':['x']}");
    write_png("logo.png", 4, 3);
    edit("a.pptx", "{'op':'set_slide','slide':'1-3','background':'#FFF8E0'},{'op':'set_shape','slide':4,'shape':"
                   "'title','color':'#0000C8'}");
    for (int slide = 1; slide <= 3; slide++)
        edit("a.pptx",
             "{'op':'set_shape','slide':%d,'shape':'title','color':'#C80000','font':'Georgia','font_size':24,'y':40},"
             "{'op':'add_picture','slide':%d,'path':'logo.png','name':'Logo','alt':'Client','x':900,'y':5,'width':40}",
             slide, slide);
}

TEST(a_new_slide_takes_what_most_slides_were_given_by_hand) {
    make_deck_styled_by_hand();
    edit("a.pptx", "{'op':'add_slide','title':'new','bullets':['y']}");
    assert_has(slide_xml(5), "<a:rPr sz='2400'><a:solidFill><a:srgbClr val='C80000'/></a:solidFill><a:latin "
                             "typeface='Georgia'/></a:rPr><a:t>new");
    assert_has(slide_xml(5), "FFF8E0");
    assert_json(shape_named(5, "Title"), "y", "40");
    assert_json(shape_named(5, "Logo"), "x", "900");
    const Json *outline = at(call("office_parse", "{'path':'a.pptx','view':'outline'}"), "content");
    assert_json(outline, "style/title", "'Georgia 24 pt bold #C80000 at 48,40 864x76, set on the slides'");
    assert_json(outline, "style/background", "'#FFF8E0, set on the slides'");
    assert_json(outline, "theme/colors/accent1", "'#1F5F9E'");
}

TEST(like_names_the_one_slide_to_follow) {
    make_deck_styled_by_hand();
    edit("a.pptx", "{'op':'add_slide','like':4,'title':'new','bullets':['y']}");
    assert_has(slide_xml(5), "0000C8");
    assert_lacks(slide_xml(5), "FFF8E0");
    fails("not_found", "office_edit", "{'path':'a.pptx','ops':[{'op':'add_slide','like':9}]}");
    call("office_generate", "{'path':'b.pptx','template':'a.pptx','slides':[{'like':4,'title':'x','text':'y'}]}");
    assert_has(markdown_of("b.pptx"), "(Title and Content)");
    fails("not_found", "office_generate", "{'path':'c.pptx','slides':[{'like':1}]}");
}

TEST(a_template_lends_the_look_of_its_slides_but_not_a_logo_on_them) {
    make_deck_styled_by_hand();
    call("office_generate", "{'path':'b.pptx','template':'a.pptx','slides':[{'title':'x','text':'y'}]}");
    assert_has(text_at(content_of("b.pptx"), "slides/0/shapes/0/y"), "40");
    assert_lacks(markdown_of("b.pptx"), "Client");
    assert_null(read_part("b.pptx", "ppt/media/image1.png"));
}

TEST(a_layout_that_hides_its_title_or_cramps_its_body_is_not_chosen) {
    static const char *const changes[] = {"'shape':'title','y':-200", "'shape':'body','height':40"};
    for (size_t index = 0; index < COUNT(changes); index++) {
        deck("{'title':'Cover'}");
        edit("a.pptx", "{'op':'set_shape','layout':'Title and Content',%s}", changes[index]);
        assert_string_equal(warnings_of(edit("a.pptx", "{'op':'add_slide','title':'T','bullets':['a','b','c','d']}")),
                            "");
        assert_json(shape_named(2, "Title"), "y", "28");
        assert_true(json_number(at(content_of("a.pptx"), "slides/1/shapes/1"), "height", 0) > 300);
    }
    deck("{'title':'Cover'}");
    edit("a.pptx", "{'op':'set_slide','layout':'Title and Content','background':'text2'}");
    assert_string_not_equal(text_at(edit("a.pptx", "{'op':'add_slide','title':'T','text':'a'}"), "changes/0/layout"),
                            "Title and Content");
}

TEST(a_footer_shows_where_the_layout_has_no_place_for_it) {
    deck("{'title':'Cover'},{'title':'T','text':'a'}");
    patch_part("a.pptx", CONTENT_LAYOUT, "type='ftr'", "type='hdr'");
    assert_string_equal(warnings_of(edit("a.pptx", "{'op':'set_footer','footer':'Acme'}")), "");
    assert_json(shape_named(2, "Footer"), "text", "'Acme'");
    assert_json(shape_named(2, "Footer"), "y", "513");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_source_and_the_takeaway_stand_under_the_content),
                                       CASE(few_points_get_larger_type_and_more_air_than_many),
                                       CASE(columns_share_one_size_and_are_checked),
                                       CASE(side_text_starts_at_the_top_beside_a_chart_and_a_table),
                                       CASE(a_change_is_green_or_red_by_its_sign_and_by_what_is_better),
                                       CASE(the_designs_differ_in_type_artwork_and_panels),
                                       CASE(content_can_be_read_on_a_dark_background),
                                       CASE(a_new_slide_takes_what_most_slides_were_given_by_hand),
                                       CASE(like_names_the_one_slide_to_follow),
                                       CASE(a_template_lends_the_look_of_its_slides_but_not_a_logo_on_them),
                                       CASE(a_layout_that_hides_its_title_or_cramps_its_body_is_not_chosen),
                                       CASE(a_footer_shows_where_the_layout_has_no_place_for_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
