/* What has to keep in step with a change: descriptions, connectors, the fit of text, a photo's frame, a chart's axes.
 */
#include "pptx/deck_support.h"

#include <math.h>

#define CHART "ppt/charts/chart1.xml"
#define COMBINED                                                                                                    \
    "'categories':['a','b'],'labels':true,'series':[{'name':'Bars','values':[30,60]},{'name':'Line','type':'line'," \
    "'secondary':true,'values':[10,20]}]"

static double figure(const char *name, const char *key) {
    return json_number(shape_named(1, name), key, NAN);
}

static void assert_box(const char *name, double x, double y, double width, double height) {
    assert_float_equal(figure(name, "x"), x, 0.2);
    assert_float_equal(figure(name, "y"), y, 0.2);
    assert_float_equal(figure(name, "width"), width, 0.2);
    assert_float_equal(figure(name, "height"), height, 0.2);
}

/* The header of a JPEG of 80 by 40 pixels, which is all that quire reads. */
static void write_photo(const char *path, char orientation) {
    char bytes[] = "\xFF\xD8\xFF\xE1\0\x22"
                   "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0"
                   "\xFF\xC0\0\x0B\x08\0\x28\0\x50\1\1\x11\0\xFF\xD9";
    *(char *)memchr(bytes, '?', sizeof bytes) = orientation;
    write_file(path, (Slice){bytes, sizeof bytes - 1});
}

static void assert_table_clears_the_source(void) {
    assert_true(figure("T", "y") + figure("T", "height") <= figure("Source", "y"));
}

TEST(a_table_that_grows_stays_in_its_room) {
    deck("{'title':'Costs','source':'Ledger','table':[['Line','Sum'],['a',1],['b',2],['c',3],['d',4],['Word',5]]}");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':4,'name':'T'}");
    edit("a.pptx", "{'op':'set_table','slide':1,'insert_rows':{'at':3,'count':3},'cells':{'A3':'New'}}");
    assert_table_clears_the_source();
    assert_lacks(markdown_of("a.pptx"), "Slide 2");
    edit("a.pptx", "{'op':'replace_text','find':'Word','with':'%s'}", repeated("long words ", 12));
    assert_table_clears_the_source();
    Json *result = edit("a.pptx", "{'op':'set_table','slide':1,'insert_rows':{'count':14},'cells':{'A23':'Last'}}");
    assert_has(warnings_of(result), "continued");
    assert_lacks(warnings_of(result), "off_slide");
    assert_table_clears_the_source();
    assert_has(strstr(markdown_of("a.pptx"), "Costs (continued)"), "Last");
}

TEST(a_new_picture_does_not_keep_the_old_description) {
    write_png("p.png", 20, 20);
    deck("{'image':{'path':'p.png','alt':'Old logo'}}");
    assert_string_equal(warnings_of(edit("a.pptx", "{'op':'replace_picture','slide':1,'path':'p.png'}")), "");
    assert_lacks(read_part("a.pptx", SLIDE_1), "Old logo");
    call("office_generate", "{'path':'a.docx','markdown':'![Old logo](p.png)'}");
    write_png("q.png", 20, 10);
    edit("a.docx", "{'op':'replace_picture','path':'q.png'}");
    assert_lacks(read_part("a.docx", "word/document.xml"), "Old logo");
    assert_lacks(read_part("a.docx", "word/document.xml"), "p.png");
}

TEST(a_photo_is_turned_by_its_frame_with_no_sandbox) {
    static const char *const frames[] = {
        "flipH='1'",     "rot='10800000'",          "flipV='1'",     "flipH='1' rot='16200000'",
        "rot='5400000'", "flipH='1' rot='5400000'", "rot='16200000'"};
    for (size_t index = 0; index < COUNT(frames); index++) {
        const char *frame = quoted(" %s><a:off", frames[index]);
        write_photo("p.jpg", (char)(index + 2));
        deck("{'layout':'blank'}");
        make_document("a.docx", "<w:p/>");
        make_workbook("a.xlsx", "");
        edit("a.pptx", "{'op':'add_picture','slide':1,'path':'p.jpg','name':'P','x':100,'y':50}");
        edit("a.docx", "{'op':'add_picture','path':'p.jpg'}");
        edit("a.xlsx", "{'op':'add_picture','sheet':'Data','at':'A1','path':'p.jpg'}");
        assert_has(read_part("a.pptx", SLIDE_1), frame);
        assert_has(read_part("a.docx", "word/document.xml"), frame);
        assert_has(read_part("a.xlsx", "xl/drawings/drawing1.xml"), frame);
        assert_box("P", 100, 50, index < 3 ? 60 : 30, index < 3 ? 30 : 60);
        assert_null(json_get(shape_named(1, "P"), "rotation"));
    }
}

TEST(a_turned_photo_is_moved_and_replaced_as_it_shows) {
    write_photo("p.jpg", 7);
    write_png("q.png", 20, 40);
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_picture','slide':1,'path':'p.jpg','name':'P','x':0},"
                   "{'op':'set_shape','slide':1,'shape':'P','x':10,'y':20,'width':100,'rotation':5}");
    assert_box("P", 10, 20, 100, 200);
    edit("a.pptx", "{'op':'replace_picture','slide':1,'path':'q.png'}");
    assert_box("P", 10, 20, 100, 200);
    assert_has(read_part("a.pptx", SLIDE_1), "<a:xfrm rot=\"300000\">");
}

static void join_two_boxes(void) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','name':'A','x':0,'y':0,'width':100,'height':40},"
                   "{'op':'add_shape','slide':1,'type':'diamond','name':'B','x':300,'y':0,'width':100,'height':40},"
                   "{'op':'add_connector','slide':1,'from':'A','to':'B','name':'L'}");
}

TEST(a_connector_follows_a_shape_of_any_outline) {
    join_two_boxes();
    patch_part("a.pptx", SLIDE_1, "prst='diamond'", "prst='heart'");
    assert_string_equal(
        warnings_of(edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'B','x':400,'y':100,'height':80}")), "");
    assert_box("L", 100, 20, 300, 120);
    assert_has(read_part("a.pptx", SLIDE_1), "a:endCxn");
}

TEST(a_connector_follows_a_shape_that_turns) {
    join_two_boxes();
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'A','rotation':90}");
    assert_box("L", 50, 20, 250, 50);
}

static bool is_shrunk(void) {
    const char *slide = read_part("a.pptx", SLIDE_1);
    return strstr(slide, "fontScale") || !strstr(slide, "sz=\"1800\"");
}

TEST(other_words_and_fonts_are_fitted_where_the_old_ones_fitted) {
    static const char *const changes[] = {"{'op':'replace_text','find':'fill','with':'fill it all up'}",
                                          "{'op':'set_theme','body_font':'Courier New'}"};
    for (size_t index = 0; index < COUNT(changes); index++) {
        deck("{'layout':'blank'}");
        edit("a.pptx",
             "{'op':'add_shape','slide':1,'text':'little lilies will fill it','width':180,'height':36,'font_size':18}");
        assert_false(is_shrunk());
        assert_lacks(warnings_of(edit("a.pptx", "%s", changes[index])), "text_overflow");
        assert_true(is_shrunk());
        deck("{'layout':'blank'}");
        edit("a.pptx",
             "{'op':'add_shape','slide':1,'text':'little lilies will fill it','width':180,'height':36,'font_size':18}");
        patch_part("a.pptx", SLIDE_1, "cy='457200'", "cy='100000'");
        edit("a.pptx", "%s", changes[index]);
        assert_false(is_shrunk());
    }
}

TEST(a_labelled_line_stays_above_its_columns) {
    deck("{'chart':{" COMBINED "}}");
    assert_has(read_part("a.pptx", CHART), "<c:max val=\"100\"/><c:min val=\"0\"/>");
    assert_has(read_part("a.pptx", CHART), "<c:max val=\"25\"/><c:min val=\"-25\"/>");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'categories':['a','b'],'series':[{'name':'Bars','values':[3,6]},{'"
                   "name':'Line','values':[10,20]}]}");
    assert_has(read_part("a.pptx", CHART), "<c:max val=\"10\"/><c:min val=\"0\"/>");
    edit("a.pptx", "{'op':'set_chart','slide':1,'y2_axis':{'max':40}}");
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:max "), 1);
}

TEST(a_waterfall_links_each_bar_to_the_next) {
    deck("{'chart':{'type':'waterfall','categories':['a','b','c','d','e'],'totals':['a','e'],'series':[{'name':'s','"
         "values':[8,3,-2,1,null]}]}}");
    const char *chart = read_part("a.pptx", CHART);
    assert_has(strstr(chart, "Link 1"),
               quoted("<c:pt idx='0'><c:v>8</c:v></c:pt><c:pt idx='1'><c:v>8</c:v></c:pt><c:pt "
                      "idx='3'><c:v>10</c:v></c:pt><c:pt idx='4'><c:v>10</c:v></c:pt>"));
    assert_has(
        strstr(chart, "Link 3"),
        quoted("<c:ptCount val='5'/><c:pt idx='2'><c:v>9</c:v></c:pt><c:pt idx='3'><c:v>9</c:v></c:pt></c:numCache>"));
    assert_lacks(markdown_of("a.pptx"), "Link");
}

TEST(a_closing_total_is_no_step) {
    deck("{'chart':{'type':'waterfall','categories':['a','b','Total'],'series':[{'name':'s','values':[8,3,11]}]}}");
    assert_has(markdown_of("a.pptx"), "totals: a, Total");
}

TEST(a_short_side_panel_ends_with_its_text_and_grows_with_it) {
    deck("{'title':'T','chart':{" COMBINED "},'bullets':['a','b']}");
    const char *name = text_at(content_of("a.pptx"), "slides/0/shapes/2/name");
    double height = figure(name, "height");
    assert_true(height < 150);
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'%s','text':['a','b','c','d']}", name);
    assert_true(figure(name, "height") > height + 50);
    assert_lacks(read_part("a.pptx", SLIDE_1), "fontScale");
}

static void make_narrow_template(void) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'T'}]}");
    patch_part("house.pptx", "ppt/presentation.xml", "cx='12192000'", "cx='9144000'");
}

TEST(small_type_stays_legible_on_a_smaller_slide) {
    make_narrow_template();
    deck("{'title':'T','bullets':['b'],'source':'Source: us'}");
    assert_lacks(warnings_of(edit("a.pptx", "{'op':'apply_template','path':'house.pptx'}")), "tiny_text");
    assert_has(read_part("a.pptx", SLIDE_1), "sz=\"900\"");
}

TEST(a_dark_deck_can_be_read_on_a_light_design) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'T'}]}");
    call("office_generate", "{'path':'a.pptx','design':{'colors':{'text1':'#FFFF00','background1':'#002060'}},'slides':"
                            "[{'layout':'blank'}]}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','fill':'text1'},{'op':'add_shape','slide':1,'y':400,"
                   "'text':'Seen','color':'#FFFFFF'},"
                   "{'op':'add_shape','slide':1,'y':900,'text':'Parked'}");
    assert_lacks(warnings_of(edit("house.pptx", "{'op':'copy_slides','from':'a.pptx'}")), "low_contrast");
    assert_lacks(read_part("house.pptx", "ppt/slides/slide2.xml"), "FFFFFF");
    assert_string_equal(warnings_of(edit("a.pptx", "{'op':'apply_template','path':'house.pptx'}")), "");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:schemeClr val=\"accent1\"><a:lumMod val=\"20000\"/>");
}

TEST(on_a_middle_tone_bars_take_a_colour_that_shows) {
    call("office_generate", "{'path':'a.pptx','design':{'colors':{'text1':'#FFFFFF','text2':'#FFFFFF','background1':'#"
                            "7DAFC3','accent1':'#7C959A','accent2':'#DB8631',"
                            "'accent3':'#A0B0B0','accent4':'#A0B0B0','accent5':'#A0B0B0','accent6':'#A0B0B0'}},'slides'"
                            ":[{'title':'T','chart':{" COMBINED "}}]}");
    assert_has(read_part("a.pptx", CHART), "accent2");
    assert_lacks(read_part("a.pptx", CHART), "accent1");
}

static const char *first_links(void) {
    return read_part("a.pptx", "ppt/slides/_rels/slide1.xml.rels");
}

TEST(a_link_that_shows_its_address_leads_where_it_says) {
    static const char *const ops[] = {"{'op':'replace_text','find':'old','with':'new'}",
                                      "{'op':'replace_text','find':'old','with':'new','occurrence':1}",
                                      "{'op':'set_text','slide':1,'shape':'body','text':'See https://a.example/new'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        deck("{'title':'T','bullets':['See [https://a.example/old](https://a.example/old)']}");
        edit("a.pptx", "%s", ops[index]);
        assert_has(first_links(), "https://a.example/new");
        assert_lacks(first_links(), "/old");
    }
    call("office_generate", "{'path':'a.docx','markdown':'See [a.example/old](https://a.example/old)'}");
    edit("a.docx", "%s", ops[0]);
    assert_has(markdown_of("a.docx"), "[a.example/new](https://a.example/new)");
    edit("a.docx", "{'op':'set_text','block':'See','text':'See a.example/next'}");
    assert_has(markdown_of("a.docx"), "[a.example/next](https://a.example/next)");
}

TEST(a_link_keeps_its_address_under_other_words) {
    static const char *const ops[] = {
        "{'op':'replace_text','find':'old','with':'new','links':false}",
        "{'op':'set_text','slide':1,'shape':'body','markdown':'[https://a.example/new](https://a.example/old)'}",
        "{'op':'replace_text','find':'https://a.example/old','with':'Node.js','occurrence':1}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        deck("{'title':'T','bullets':['[https://a.example/old](https://a.example/old)']}");
        edit("a.pptx", "%s", ops[index]);
        assert_has(first_links(), "https://a.example/old");
    }
    deck("{'title':'T','bullets':['[https://a.example/old](https://a.example/old)','[Kept](https://a.example/old)']}");
    edit("a.pptx", "{'op':'replace_text','find':'old','with':'new','occurrence':1}");
    assert_has(markdown_of("a.pptx"), "- https://a.example/new\n- [Kept](https://a.example/old)");
}

TEST(a_link_stays_with_the_slide_that_had_its_number) {
    deck("{'title':'A','bullets':['x']},{'title':'B'},{'title':'C'}");
    edit("a.pptx",
         "{'op':'set_text','slide':1,'shape':'body','text':['[B](#2)','[E](#5)']},"
         "{'op':'add_slide','at':2,'title':'D'},{'op':'add_slide','title':'E'},{'op':'move_slide','slide':5,'to':2}");
    assert_has(first_links(), "\"slide2.xml");
    assert_has(first_links(), "\"slide5.xml");
    assert_lacks(first_links(), "\"slide4.xml");
}

TEST(rows_of_bare_values_keep_their_looks_by_position) {
    deck("{'title':'T','table':{'rows':[['n'],[{'text':2,'fill':'#111111'}],[{'text':5,'fill':'#222222'}],"
         "[{'text':6,'fill':'#333333'}]]}}");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['n'],[5],[6],[9]]}");
    const char *slide = read_part("a.pptx", SLIDE_1);
    assert_has(slide, "111111");
    assert_has(strstr(slide, "111111"), "222222");
    assert_has(strstr(slide, "222222"), "333333");
}

TEST(a_new_connector_is_glued_to_a_freeform) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','name':'A','x':100,'y':100,'width':50,'height':50},"
                   "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'//a:prstGeom','action':'replace',"
                   "'xml':'<a:custGeom><a:pathLst/></a:custGeom>'}");
    edit("a.pptx", "{'op':'add_connector','slide':1,'name':'L','from':'A','to':{'x':400,'y':125}}");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:pos x=\"r\" y=\"vc\"/>");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'A','x':200}");
    assert_int_equal(json_integer(shape_named(1, "L"), "x", 0), 250);
}

TEST(a_new_connector_follows_a_group_or_is_refused) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','name':'A','x':100,'y':100,'width':50,'height':50},"
                   "{'op':'add_shape','slide':1,'type':'rectangle','name':'B','x':200,'y':100,'width':50,'height':50},"
                   "{'op':'group_shapes','slide':1,'shapes':['A','B'],'name':'G'},"
                   "{'op':'add_connector','slide':1,'name':'L','from':'G','to':{'x':500,'y':125}}");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'G','x':150}");
    assert_int_equal(json_integer(shape_named(1, "L"), "x", 0), 300);
    edit("a.pptx", "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'(//a:prstGeom)[1]','action':'replace',"
                   "'xml':'<a:prstGeom prst=\\\"gear9\\\"/>'}");
    Json *answer = fails("refused", "office_edit",
                         "{'path':'a.pptx','ops':[{'op':'add_connector','slide':1,'from':'A','to':'B'}]}");
    assert_has(text_at(answer, "error/message"), "no site");
}

TEST(notes_that_come_back_as_they_were_shown_keep_their_marks) {
    const char *part = "ppt/notesSlides/notesSlide1.xml";
    deck("{'title':'T','notes':'no'}");
    edit("a.pptx",
         "{'op':'edit_xml','part':'%s','xpath':'//a:r[a:t]/a:rPr','action':'set','attribute':'strike',"
         "'value':'sngStrike'}",
         part);
    assert_has(markdown_of("a.pptx"), "Notes: n\u0336o\u0336");
    edit("a.pptx", "{'op':'set_slide','slide':1,'notes':'First\\nn\u0336o\u0336'}");
    assert_has(read_part("a.pptx", part), ">no<");
    assert_has(markdown_of("a.pptx"), "Notes: First\nn\u0336o\u0336");
}

TEST(a_translated_table_keeps_its_type) {
    deck("{'title':'Costs','source':'Ledger','table':[['Line','Sum'],['a',1],['b',2],['c',3],['d',4],['Word',5]]}");
    const char *id = NULL;
    EACH_JSON (segment, at(call("office_parse", "{'path':'a.pptx','view':'segments'}"), "content/segments"))
        id = text_equal(text_at(segment, "text"), "Word") ? text_at(segment, "id") : id;
    assert_non_null(id);
    Json *result = edit("a.pptx", "{'op':'set_segments','segments':{'%s':'%s'}}", id, repeated("long words ", 57));
    assert_has(warnings_of(result), "past its room");
    assert_has(read_part("a.pptx", "ppt/slides/slide1.xml"), quoted("sz='1800'/><a:t>d<"));
}

TEST(symbols_outlast_a_reset_and_a_new_design) {
    deck("{'title':'T','bullets':[{'text':'m','font':'Symbol'},{'text':'ü','font':'Wingdings'}]},"
         "{'title':'T','bullets':[{'text':'û','font':'Wingdings'}]}");
    call("office_generate", "{'path':'other.pptx','slides':[{'title':'T'}]}");
    edit_only("a.pptx", "{'op':'set_slide','slide':1,'reset':true},{'op':'apply_template','path':'other.pptx'}");
    assert_has(markdown_of("a.pptx"), "- μ\n- ✓");
    assert_has(markdown_of("a.pptx"), "- ✗");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(symbols_outlast_a_reset_and_a_new_design),
                                       CASE(a_translated_table_keeps_its_type),
                                       CASE(notes_that_come_back_as_they_were_shown_keep_their_marks),
                                       CASE(a_link_that_shows_its_address_leads_where_it_says),
                                       CASE(a_link_keeps_its_address_under_other_words),
                                       CASE(a_link_stays_with_the_slide_that_had_its_number),
                                       CASE(rows_of_bare_values_keep_their_looks_by_position),
                                       CASE(a_table_that_grows_stays_in_its_room),
                                       CASE(a_new_picture_does_not_keep_the_old_description),
                                       CASE(a_photo_is_turned_by_its_frame_with_no_sandbox),
                                       CASE(a_turned_photo_is_moved_and_replaced_as_it_shows),
                                       CASE(a_connector_follows_a_shape_of_any_outline),
                                       CASE(a_connector_follows_a_shape_that_turns),
                                       CASE(a_new_connector_is_glued_to_a_freeform),
                                       CASE(a_new_connector_follows_a_group_or_is_refused),
                                       CASE(other_words_and_fonts_are_fitted_where_the_old_ones_fitted),
                                       CASE(a_labelled_line_stays_above_its_columns),
                                       CASE(a_waterfall_links_each_bar_to_the_next),
                                       CASE(a_closing_total_is_no_step),
                                       CASE(a_short_side_panel_ends_with_its_text_and_grows_with_it),
                                       CASE(small_type_stays_legible_on_a_smaller_slide),
                                       CASE(a_dark_deck_can_be_read_on_a_light_design),
                                       CASE(on_a_middle_tone_bars_take_a_colour_that_shows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
