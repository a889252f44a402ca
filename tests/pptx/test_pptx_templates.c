/* Changing a deck's design: another template, masters and layouts, resetting, and slides of another size. */
#include "pptx/deck_support.h"

#define MASTER "ppt/slideMasters/slideMaster1.xml"

static void set_size(const char *path, const char *size) {
    patch_part(path, "ppt/presentation.xml", "cx='12192000' cy='6858000'", size);
}

static void make_house(void) {
    call("office_generate", "{'path':'house.pptx','design':{'name':'banner'},'slides':[{'title':'Secret'}]}");
}

TEST(a_deck_takes_the_design_of_a_template_and_none_of_its_slides) {
    make_house();
    deck("{'title':'Cover'},{'title':'T','bullets':['b'],'notes':'n'}");
    edit("a.pptx", "{'op':'set_shape','slide':2,'shape':'title','color':'#C80000','font_size':40,'y':60}");
    assert_string_equal(warnings_of(edit("a.pptx", "{'op':'apply_template','path':'house.pptx'}")), "");
    const Json *outline = at(call("office_parse", "{'path':'a.pptx','view':'outline'}"), "content");
    assert_int_equal(json_count(at(outline, "masters")), 1);
    assert_int_equal(json_count(at(outline, "layouts")), 12);
    assert_json(outline, "style/title", "'Arial 23 pt bold #FFFFFF at 48,10 864x74'");
    assert_json(shape_named(2, "Title"), "y", "10");
    assert_has(markdown_of("a.pptx"), "Notes: n");
    assert_lacks(markdown_of("a.pptx"), "Secret");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide2.xml"), "C80000");
    assert_null(read_part("a.pptx", MASTER));
    assert_null(read_part("a.pptx", "ppt/theme/theme1.xml"));
}

static void add_box(const char *fill, const char *font, int x) {
    edit("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','text':'t','fill':'%s','font':'%s','x':%d,'y':200}",
         fill, font, x);
}

TEST(fixed_colours_and_fonts_become_the_themes_and_stay_distinct) {
    make_house();
    deck("{'layout':'title_only','title':'T'}");
    add_box("#1F5F9E", "Verdana", 50);
    add_box("#D020A0", "Consolas", 250);
    add_box("#808080", "Verdana", 450);
    call("office_edit", "{'path':'a.pptx','out':'b.pptx','ops':[{'op':'apply_template','path':'house.pptx','keep_"
                        "colors':true,'keep_fonts':true}]}");
    assert_has(read_part("b.pptx", SLIDE_1), "D020A0");
    assert_has(read_part("b.pptx", SLIDE_1), "Verdana");
    edit("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    const char *slide = read_part("a.pptx", SLIDE_1);
    assert_lacks(slide, "srgbClr");
    assert_lacks(slide, "Verdana");
    assert_has(slide, "Consolas");
    assert_int_equal(occurrences(slide, "accent"), 2);
    assert_int_equal(occurrences(slide, "accent1"), 1);
}

TEST(red_beside_green_keeps_its_meaning) {
    make_house();
    deck("{'layout':'title_only','title':'T'}");
    add_box("#D01010", "Arial", 50);
    add_box("#10A030", "Arial", 250);
    edit("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_has(read_part("a.pptx", SLIDE_1), "D01010");
    assert_has(read_part("a.pptx", SLIDE_1), "10A030");
}

TEST(a_slide_is_scaled_whole_with_its_own_design_too) {
    call("office_generate", "{'path':'b.pptx','slides':[{'title':'T','chart':{'categories':['a'],'series':[{'values':"
                            "[1]}]}}],'ops':[{'op':'add_shape','slide':1,'type':'rectangle','name':'Box','text':'t',"
                            "'x':100,'y':200,'width':200,'line':'red','line_width':4}]}");
    deck("{'title':'a'}");
    set_size("a.pptx", "cx='6096000' cy='3429000'");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx','keep_design':true}");
    assert_json(shape_named(2, "Box"), "x", "50");
    assert_json(shape_named(2, "Title"), "width", "432");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "sz='900'");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "<a:ln w='25400'");
    assert_has(read_part("a.pptx", "ppt/slideMasters/slideMaster2.xml"), "sz='1300' b='1'");
    assert_has(read_part("a.pptx", "ppt/charts/chart1.xml"), "sz='900'");
}

TEST(copies_arrive_in_the_order_asked_with_their_comments) {
    call("office_generate", "{'path':'b.pptx','slides':[{'title':'x'},{'title':'y'},{'title':'z'}],'ops':[{'op':'add_"
                            "comment','slide':3,'text':'theirs','author':'Bo'}]}");
    deck("{'title':'a'}");
    edit("a.pptx", "{'op':'add_comment','slide':1,'text':'ours','author':'Ann'},{'op':'copy_slides','from':'b.pptx',"
                   "'slides':'3,1-2,3'}");
    const Json *content = content_of("a.pptx");
    for (size_t index = 0; index < 5; index++)
        assert_int_equal(*text_at(content, text_format(fixture.ctx, "slides/%zu/shapes/0/text", index)),
                         "azxyz"[index]);
    assert_int_equal(occurrences(markdown_of("a.pptx"), "Comment by Bo: theirs"), 2);
    assert_has(read_part("a.pptx", "ppt/commentAuthors.xml"), "name='Bo' initials='' lastIdx='2'");
}

TEST(threaded_comments_bring_their_authors) {
    call("office_generate", "{'path':'b.pptx','slides':[{'title':'x'}],'ops':[{'op':'add_comment','slide':1,'text':"
                            "'old'},{'op':'delete_comments'}]}");
    patch_part("b.pptx", "ppt/_rels/presentation.xml.rels",
               "schemas.openxmlformats.org/officeDocument/2006/relationships/commentAuthors",
               "schemas.microsoft.com/office/2018/10/relationships/authors");
    edit("b.pptx", "{'op':'add_comment','slide':1,'text':'new','author':'Bo'}");
    deck("{'title':'a'}");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx'}");
    assert_has(markdown_of("a.pptx"), "Comment by Bo: new");
    assert_has(read_part("a.pptx", "ppt/comments/modernComment1.xml"), "sldId='257'");
}

TEST(a_slide_is_reset_to_its_layout) {
    deck("{'title':'T','bullets':['**b** and [c](https://example.com)'],'background':'#FFF8E0'}");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':['title','body'],'color':'#C80000','font':'Georgia','x':5},"
                   "{'op':'set_slide','slide':1,'reset':true}");
    assert_json(shape_named(1, "Title"), "x", "48");
    assert_lacks(read_part("a.pptx", SLIDE_1), "srgbClr");
    assert_lacks(read_part("a.pptx", SLIDE_1), "Georgia");
    assert_has(markdown_of("a.pptx"), "- **b** and [c](https://example.com)");
}

TEST(pictures_shapes_and_text_go_on_a_master_or_a_layout) {
    write_png("logo.png", 4, 3);
    deck("{'title':'T','text':'a'}");
    edit("a.pptx",
         "{'op':'add_picture','master':1,'path':'logo.png','name':'Logo','x':900,'y':8,'width':40},{'op':'add_"
         "shape','layout':'table','name':'Mark','text':'Draft','x':800,'y':8,'width':90},{'op':'set_text',"
         "'layout':'Table','shape':'Mark','text':'Final'},{'op':'delete_shape','master':1,'shape':'Tab'},{'op'"
         ":'set_slide','master':1,'background':'#FFF8E0'}");
    assert_json(call("office_parse", "{'path':'a.pptx','view':'outline'}"), "content/masters",
                "[{'shapes':['[8] Logo at 900,8 40x30']}]");
    assert_has(read_part("a.pptx", MASTER), "FFF8E0");
    assert_has(read_part("a.pptx", "ppt/slideLayouts/slideLayout8.xml"), "Final");
    assert_lacks(read_part("a.pptx", SLIDE_1), "p:pic");
    fails("not_found", "office_edit", "{'path':'a.pptx','ops':[{'op':'add_shape','master':2}]}");
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'add_shape','master':1,'slide':1}]}");
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'add_shape'}]}");
    assert_has(text_at(fails("not_found", "office_edit",
                             "{'path':'a.pptx','ops':[{'op':'delete_shape','master':1,'shape':'x'}]}"),
                       "error/message"),
               "the master has no shape");
}

TEST(a_closing_page_does_not_pass_for_a_blank_layout) {
    deck("{'title':'One'}");
    for (int line = 1; line <= 3; line++)
        edit("a.pptx", "{'op':'add_shape','layout':'Blank','text':'Thanks','x':9,'y':%d}", 90 * line);
    const char *part = NULL;
    for (int number = 1; !part; number++) {
        const char *name = text_format(fixture.ctx, "ppt/slideLayouts/slideLayout%d.xml", number);
        part = strstr(read_part("a.pptx", name), "Thanks") ? name : NULL;
    }
    patch_part("a.pptx", part, " type=\"blank\"", "");
    patch_part("a.pptx", part, "name=\"Blank\"", "name=\"Closing\"");
    edit("a.pptx", "{'op':'add_slide','layout':'blank'}");
    assert_lacks(markdown_of("a.pptx"), "(Closing)");
}

TEST(a_placeholder_that_the_new_layout_lacks_is_scaled_and_keeps_the_masters_ink) {
    make_house();
    patch_part("house.pptx", "ppt/presentation.xml", "cx=\"12192000\"", "cx=\"9144000\"");
    edit_only("house.pptx", "{'op':'edit_xml','part':'" MASTER "','action':'set','attribute':'val','value':'accent1',"
                            "'xpath':'//p:bodyStyle/a:lvl1pPr/a:defRPr//a:schemeClr'}");
    for (int number = 1; number <= 12; number++)
        edit_only("house.pptx",
                  "{'op':'edit_xml','part':'ppt/slideLayouts/slideLayout%d.xml','action':'remove',"
                  "'xpath':'//p:sp'}",
                  number);
    deck("{'title':'Cover','subtitle':'Below'},{'title':'T','bullets':['b']}");
    edit_only("house.pptx", "{'op':'copy_slides','from':'a.pptx'}");
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_json(shape_named(2, "Title"), "x", "36");
    assert_json(shape_named(2, "Title"), "width", "648");
    assert_has(read_part("a.pptx", SLIDE_1), "accent1");
    assert_lacks(json_print(fixture.ctx, call("office_check", "{'path':'house.pptx','visual':false}")), "right edge");
}

TEST(what_lies_beside_a_slide_stays_beside_it) {
    static const char *const moves[] = {"{'op':'apply_template','path':'other.pptx'}",
                                        "{'op':'copy_slides','from':'other.pptx'},{'op':'delete_slide','slide':1}",
                                        ("{'op':'copy_slides','from':'other.pptx','keep_design':true},"
                                         "{'op':'delete_slide','slide':1}")};
    for (size_t index = 0; index < COUNT(moves) * 2; index++) {
        const char *noted = index < 2 ? "a.pptx" : "other.pptx", *plain = index < 2 ? "other.pptx" : "a.pptx";
        call("office_generate", "{'path':'%s','overwrite':true,'slides':[{'title':'T','bullets':['b']}]}", plain);
        call("office_generate", "{'path':'%s','overwrite':true,'slides':[{'title':'Aside','bullets':['Shown']}]}",
             noted);
        patch_part(index & 1 ? noted : plain, "ppt/presentation.xml", "cx=\"12192000\"", "cx=\"9144000\"");
        edit_only(noted, "{'op':'set_shape','slide':1,'shape':'title','y':-45,'height':40},"
                         "{'op':'add_shape','slide':1,'text':'Aside','x':'101%%','y':200,'width':90},"
                         "{'op':'add_shape','slide':1,'text':'Aside','x':-95,'y':200,'width':90},"
                         "{'op':'add_shape','slide':1,'text':'Aside','name':'Out','x':90,'y':545,'width':90},"
                         "{'op':'add_shape','slide':1,'text':'Member','name':'In','x':90,'y':400,'width':90},"
                         "{'op':'group_shapes','slide':1,'shapes':['In','Out']}");
        edit_only("a.pptx", "%s", moves[index / 2]);
        assert_int_equal(occurrences(markdown_of("a.pptx"), "Aside"), 4);
        edit_only("a.pptx", "{'op':'scrub'}");
        assert_lacks(markdown_of("a.pptx"), "Aside");
        assert_has(markdown_of("a.pptx"), "Shown");
        assert_has(markdown_of("a.pptx"), "Member");
    }
}

TEST(a_copied_text_box_keeps_its_decks_defaults) {
    make_deck("b.pptx",
              "<p:sp><p:nvSpPr><p:cNvPr id='2' name='Box'/><p:cNvSpPr txBox='1'/><p:nvPr/></p:nvSpPr><p:spPr/>"
              "<p:txBody><a:bodyPr/><a:p><a:r><a:t>Words</a:t></a:r></a:p></p:txBody></p:sp>");
    edit("b.pptx",
         "{'op':'edit_xml','part':'ppt/presentation.xml','xpath':'//p:defaultTextStyle','action':'replace','xml':'"
         "<p:defaultTextStyle><a:lvl1pPr rtl=`1`><a:defRPr i=`1`><a:latin typeface=`Georgia`/></a:defRPr>"
         "</a:lvl1pPr></p:defaultTextStyle>'}");
    deck("{'title':'a'}");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx','keep_design':true},{'op':'copy_slides','from':'b.pptx'}");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "<a:defRPr i='1'><a:latin typeface='Georgia'/>");
    assert_has(read_part("a.pptx", "ppt/slides/slide3.xml"), "rtl='1'");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide3.xml"), "Georgia");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_copied_text_box_keeps_its_decks_defaults),

        CASE(what_lies_beside_a_slide_stays_beside_it),
        CASE(a_placeholder_that_the_new_layout_lacks_is_scaled_and_keeps_the_masters_ink),
        CASE(a_closing_page_does_not_pass_for_a_blank_layout),
        CASE(a_deck_takes_the_design_of_a_template_and_none_of_its_slides),
        CASE(fixed_colours_and_fonts_become_the_themes_and_stay_distinct),
        CASE(red_beside_green_keeps_its_meaning),
        CASE(a_slide_is_scaled_whole_with_its_own_design_too),
        CASE(copies_arrive_in_the_order_asked_with_their_comments),
        CASE(threaded_comments_bring_their_authors),
        CASE(a_slide_is_reset_to_its_layout),
        CASE(pictures_shapes_and_text_go_on_a_master_or_a_layout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
