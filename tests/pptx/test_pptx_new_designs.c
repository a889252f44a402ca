/* What text inherits from a design must not spoil it: a direction, a lack of bullets, a new background. */
#include "pptx/deck_support.h"

#define MASTER "ppt/slideMasters/slideMaster1.xml"
#define DARK "{'op':'set_theme','colors':{'background1':'#14213D','text1':'#F5F5F5'}}"

static void set_levels(const char *part, const char *attribute, const char *value) {
    edit_only("house.pptx",
              "{'op':'edit_xml','part':'%s','xpath':'//p:txStyles//a:lvl1pPr|//p:defaultTextStyle/a:lvl1pPr',"
              "'action':'set','attribute':'%s','value':'%s'}",
              part, attribute, value);
}

TEST(new_text_runs_from_the_left_unless_its_slide_does_not) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    set_levels(MASTER, "rtl", "1");
    set_levels(MASTER, "algn", "r");
    set_levels("ppt/presentation.xml", "rtl", "1");
    call("office_generate",
         "{'path':'a.pptx','template':'house.pptx','design':{'slide_numbers':false},'slides':["
         "{'title':'Why?','bullets':['64 bit'],'table':{'rows':[['C++'],[-5]]}},{'title':'שלום','bullets':['SAP']}]}");
    const char *first = read_part("a.pptx", "ppt/slides/slide2.xml");
    assert_int_equal(occurrences(first, "rtl=\"0\""), 4);
    assert_lacks(read_part("a.pptx", "ppt/slides/slide3.xml"), "rtl=\"0\"");
}

TEST(a_list_keeps_its_marks_in_a_design_that_has_none) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    edit_only("house.pptx", "{'op':'edit_xml','part':'" MASTER "','xpath':'//p:bodyStyle/a:lvl1pPr/a:buChar',"
                            "'action':'replace','xml':'<a:buNone/>'}");
    deck("{'title':'T','bullets':['One',['Two'],'Three']}");
    edit_only("house.pptx", "{'op':'copy_slides','from':'a.pptx'}");
    assert_has(markdown_of("house.pptx"), "- One\n  - Two\n- Three");
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_has(markdown_of("a.pptx"), "- One\n  - Two\n- Three");
}

static void make_dark_words(void) {
    deck("{'title':'T','bullets':[{'text':'Dark','color':'#202020'}],"
         "'table':{'rows':[['A'],[{'text':'Cell','color':'#202020'}]]}}");
}

TEST(words_on_the_background_and_in_cells_follow_a_theme) {
    make_dark_words();
    edit_only("a.pptx", DARK ",{'op':'duplicate_slide','slide':1}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "202020");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide2.xml"), "202020");
}

TEST(a_background_that_is_set_next_counts) {
    deck("{'title':'T','bullets':[{'text':'Dark','color':'#202020'}]}");
    edit_only("a.pptx", DARK ",{'op':'set_slide','slide':1,'background':'#909090'}");
    assert_has(read_part("a.pptx", SLIDE_1), "202020");
}

TEST(a_theme_whose_text_is_like_its_background_is_refused) {
    make_dark_words();
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_theme','colors':{'background1':'#14213D'}}]}");
}

TEST(text_and_background_are_those_of_a_dark_master) {
    deck("{'title':'T','bullets':['One']}");
    patch_part("a.pptx", MASTER, "bg1=\"lt1\"", "bg1=\"dk1\"");
    patch_part("a.pptx", MASTER, "tx1=\"dk1\"", "tx1=\"lt1\"");
    edit_only("a.pptx", DARK);
    const Json *outline = call("office_parse", "{'path':'a.pptx','view':'outline'}");
    assert_json(outline, "content/theme/colors/background1", "'#14213D'");
    assert_json(outline, "content/theme/colors/text1", "'#F5F5F5'");
}

static void make_house_from_the_right(void) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'שלום','notes':'שלום'}]}");
    set_levels(MASTER, "rtl", "1");
    set_levels(MASTER, "algn", "r");
}

TEST(text_keeps_its_direction_in_another_design) {
    make_house_from_the_right();
    call("office_generate", "{'path':'a.pptx','design':{'slide_numbers':false},'slides':["
                            "{'title':'Why?','bullets':['-5']}]}");
    edit_only("house.pptx", "{'op':'copy_slides','from':'a.pptx'}");
    assert_int_equal(occurrences(read_part("house.pptx", "ppt/slides/slide2.xml"), "rtl=\"0\""), 2);
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "rtl=\"0\""), 2);
    assert_has(read_part("a.pptx", SLIDE_1), "algn=\"l\"");
}

TEST(hebrew_keeps_the_direction_that_it_inherited) {
    make_house_from_the_right();
    edit_only("house.pptx", "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'//a:pPr','action':'remove'}");
    deck("{'title':'T'}");
    edit_only("a.pptx", "{'op':'copy_slides','from':'house.pptx'}");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "rtl=\"1\"");
}

TEST(new_notes_run_from_the_left_unless_they_are_hebrew) {
    make_house_from_the_right();
    edit_only("house.pptx", "{'op':'edit_xml','part':'ppt/notesMasters/notesMaster1.xml','xpath':'//a:lvl1pPr',"
                            "'action':'set','attribute':'rtl','value':'1'},"
                            "{'op':'add_slide','title':'T','notes':'Say -5!'},"
                            "{'op':'add_slide','title':'T','notes':'שלום\\nSAP'}");
    assert_has(read_part("house.pptx", "ppt/notesSlides/notesSlide2.xml"), "rtl=\"0\"");
    assert_has(read_part("house.pptx", "ppt/notesSlides/notesSlide3.xml"), "rtl=\"1\"");
}

TEST(dark_bullets_follow_a_theme) {
    deck("{'title':'T','bullets':['One','Two']}");
    edit_only("a.pptx", "{'op':'edit_xml','part':'" MASTER "','xpath':'//p:bodyStyle/a:lvl1pPr/a:buClr/*',"
                        "'action':'replace','xml':'<a:srgbClr val=\\'202020\\'/>'}");
    edit_only("a.pptx", "{'op':'set_theme','colors':{'accent3':'#445566'}}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "buClr");
    edit_only("a.pptx", DARK);
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "<a:buClr><a:schemeClr val=\"tx1\"/>"), 2);
}

TEST(a_link_stays_seen_on_a_fill_of_the_new_link_colour) {
    deck("{'layout':'blank'}");
    edit_only("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','fill':'#F0E080','x':9,'y':9,"
                        "'text':'See [this](https://example.com)'}");
    edit("a.pptx", "{'op':'set_theme','colors':{'hyperlink':'#F0E080'}}");
    assert_has(read_part("a.pptx", SLIDE_1), "hyperlinkcolor\" val=\"tx\"");
    assert_has(markdown_of("a.pptx"), "See [this](https://example.com)");
}

TEST(a_placeholder_with_no_usable_index_has_a_box_of_its_own) {
    deck("{'title':'T','bullets':['One']}");
    edit_only("a.pptx", "{'op':'edit_xml','part':'ppt/slideLayouts/slideLayout2.xml','xpath':'//p:ph[@idx=1]',"
                        "'action':'set','attribute':'idx','value':'4294967295'},"
                        "{'op':'add_slide','layout':'Title and Content','title':'U','bullets':['Two']}");
    assert_has(strstr(read_part("a.pptx", "ppt/slides/slide2.xml"), "4294967295"), "<a:off");
}

TEST(a_drawing_on_a_bare_layout_is_not_copied_onto_a_cover) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    deck("{'layout':'blank'}");
    edit_only("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','x':90,'y':90}");
    for (int number = 1; number <= 12; number++) {
        const char *part = text_format(fixture.ctx, "ppt/slideLayouts/slideLayout%d.xml", number);
        if (!strstr(read_part("a.pptx", part), "name=\"Blank\""))
            continue;
        patch_part("a.pptx", part, "name=\"Blank\"", "name=\"Title Slide\"");
        break;
    }
    edit_only("house.pptx", "{'op':'copy_slides','from':'a.pptx'}");
    assert_has(markdown_of("house.pptx"), "Slide 2 (Blank)");
}

TEST(a_name_in_a_box_stays_whole_in_a_wider_font) {
    call("office_generate", "{'path':'house.pptx','design':{'body_font':'Arial'},'slides':[{'title':'H'}]}");
    deck("{'layout':'blank'}");
    edit_only("a.pptx", "{'op':'add_shape','slide':1,'name':'N','fill':'#EEEEEE','x':90,'y':90,'width':262,"
                        "'text':'SimpleIntegrationControlStrategy'},"
                        "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'//a:rPr','action':'set','attribute':'sz'}");
    const char *height = json_print(fixture.ctx, at(shape_named(1, "N"), "height"));
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_json(shape_named(1, "N"), "height", height);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(new_text_runs_from_the_left_unless_its_slide_does_not),
                                       CASE(a_list_keeps_its_marks_in_a_design_that_has_none),
                                       CASE(words_on_the_background_and_in_cells_follow_a_theme),
                                       CASE(a_background_that_is_set_next_counts),
                                       CASE(a_theme_whose_text_is_like_its_background_is_refused),
                                       CASE(text_and_background_are_those_of_a_dark_master),
                                       CASE(text_keeps_its_direction_in_another_design),
                                       CASE(hebrew_keeps_the_direction_that_it_inherited),
                                       CASE(new_notes_run_from_the_left_unless_they_are_hebrew),
                                       CASE(dark_bullets_follow_a_theme),
                                       CASE(a_link_stays_seen_on_a_fill_of_the_new_link_colour),
                                       CASE(a_placeholder_with_no_usable_index_has_a_box_of_its_own),
                                       CASE(a_drawing_on_a_bare_layout_is_not_copied_onto_a_cover),
                                       CASE(a_name_in_a_box_stays_whole_in_a_wider_font)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
