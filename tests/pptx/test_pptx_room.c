/* New content keeps off a design's artwork, and Markdown keeps its order in whatever room there is. */
#include "pptx/deck_support.h"

#define CHART "'categories':['A'],'series':[{'name':'X','values':[5]}]"

/* Where the last shape of a slide ends, by "x" and "width" or by "y" and "height". */
static double end_of(int slide, const char *place, const char *size) {
    const Json *shapes = at(content_of("a.pptx"), text_format(fixture.ctx, "slides/%d/shapes", slide - 1));
    const Json *last = at(shapes, text_format(fixture.ctx, "%zu", json_count(shapes) - 1));
    return json_number(last, place, 0) + json_number(last, size, 0);
}

static void add_content(const char *artwork) {
    deck("{'title':'T'}");
    write_png("logo.png", 40, 40);
    edit_only("a.pptx",
              "%s,{'op':'add_slide','title':'A','bullets':['a']},"
              "{'op':'add_slide','title':'B','layout':'content','bullets':['a']},"
              "{'op':'add_slide','title':'C','chart':{" CHART "}},"
              "{'op':'add_slide','title':'D','layout':'title_only'},{'op':'add_chart','slide':5," CHART "},"
              "{'op':'add_slide','title':'E','layout':'content'},{'op':'add_chart','slide':6," CHART "}",
              artwork);
}

TEST(content_misses_a_logo) {
    add_content("{'op':'add_picture','master':1,'path':'logo.png','alt':'L','x':820,'y':250,'width':90,'height':90}");
    for (int slide = 2; slide <= 6; slide++)
        assert_true(end_of(slide, "x", "width") <= 820);
}

TEST(content_misses_a_dark_band) {
    add_content("{'op':'add_shape','master':1,'type':'rectangle','fill':'#102040','x':0,'y':420,'width':960,"
                "'height':120}");
    for (int slide = 2; slide <= 6; slide++)
        assert_true(end_of(slide, "y", "height") <= 420);
}

TEST(a_placeholder_stays_on_a_pale_shape) {
    add_content("{'op':'add_shape','master':1,'type':'rectangle','fill':'#F0F0F0','x':800,'y':0,'width':160,"
                "'height':540}");
    assert_true(end_of(2, "x", "width") > 880);
}

TEST(a_table_never_comes_before_its_text) {
    for (int count = 6; count <= 26; count++) {
        call("office_generate",
             "{'path':'a.pptx','overwrite':true,'markdown':'# Cover\\n\\n# Plan\\n\\n%s- [Last](#3)\\n\\n"
             "|Head|B|\\n|-|-|\\n|1|2|\\n\\n<!-- Said -->\\n\\n# End\\n\\n- e'}",
             repeated("- A point\\n", (size_t)count));
        const char *all = markdown_of("a.pptx"), *table = strstr(all, "|Head|"), *next = strstr(table, "## Slide");
        assert_true(strstr(all, "Last") < next);
        assert_int_equal(occurrences(all, "A point"), count);
        assert_int_equal(occurrences(all, "|Head|"), 1);
        assert_int_equal(occurrences(all, "Said"), 1);
        assert_has(all, text_format(fixture.ctx, "[Last](#%zu)", occurrences(all, "## Slide")));
        if (count == 6)
            assert_int_equal(occurrences(all, "## Slide"), 3);
    }
}

/* A label at 20 pt that does not wrap, and a neighbour that starts 130 pt to its right. */
static void add_label(const char *neighbour) {
    deck("{'layout':'blank'}");
    edit_only("a.pptx",
              "{'op':'add_shape','slide':1,'name':'L','text':'Start','font_size':20,'x':100,'y':100},"
              "{'op':'add_shape','slide':1,'x':230,'y':100,%s}",
              neighbour);
}

static double label_end(void) {
    const Json *label = shape_named(1, "L");
    return json_number(label, "x", 0) + json_number(label, "width", 0);
}

TEST(a_longer_label_keeps_off_its_neighbour) {
    static const char *const neighbours[] = {"'text':'End','font_size':20",
                                             "'type':'rectangle','width':90,'height':40"},
                             *const changes[] = {"'op':'replace_text','find':'Start','with'",
                                                 "'op':'set_text','slide':1,'shape':'L','text'"},
                             *const texts[] = {"Ausgangsstellungen", "Go back to the very start of the whole piece"};
    for (size_t index = 0; index < 8; index++) {
        add_label(neighbours[index % 2]);
        edit_only("a.pptx", "{%s:'%s'}", changes[index / 2 % 2], texts[index / 4]);
        assert_true(label_end() > 200 && label_end() < 248);
        assert_has(markdown_of("a.pptx"), texts[index / 4]);
    }
}

TEST(a_label_with_room_grows_and_a_long_word_stays_whole) {
    add_label("'text':'End','font_size':20");
    assert_has(warnings_of(edit("a.pptx", "{'op':'set_text','slide':1,'shape':'L','text':'%s'}", repeated("m", 30))),
               "wider than the room");
    assert_true(label_end() > 400);
    add_label("'type':'rectangle','fill':'none','width':400,'height':40");
    edit_only("a.pptx", "{'op':'replace_text','find':'Start','with':'Go back to the very start'}");
    assert_true(label_end() > 290);
}

TEST(shrunk_text_is_not_shrunk_again_by_a_template) {
    call("office_generate", "{'path':'t.pptx','slides':[{'title':'T'}]}");
    deck("{'layout':'blank'}");
    edit("a.pptx",
         "{'op':'add_shape','slide':1,'type':'rectangle','x':90,'y':90,'width':130,'height':30,'font_size':18,"
         "'text':'Oversize to the mill'}");
    assert_has(read_part("a.pptx", SLIDE_1), "fontScale");
    edit("a.pptx", "{'op':'apply_template','path':'t.pptx'}");
    assert_has(read_part("a.pptx", SLIDE_1), "sz=\"1800\"");
}

TEST(a_body_that_reaches_the_edge_is_not_followed_there) {
    deck("{'title':'A','bullets':['a']},{'title':'B','bullets':['b']}");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'body','x':45,'y':140,'width':915,'height':340},"
                   "{'op':'set_shape','slide':2,'shape':'body','x':45,'y':140,'width':915,'height':340}");
    edit("a.pptx", "{'op':'add_slide','title':'C','table':[['a','b'],[1,2]]}");
    EACH_JSON (shape, at(content_of("a.pptx"), "slides/2/shapes"))
        assert_true(json_number(shape, "x", 999) + json_number(shape, "width", 0) < 940);
}

static const char *footer_place(int slide) {
    EACH_JSON (shape, at(content_of("a.pptx"), quoted("slides/%d/shapes", slide)))
        if (text_starts(json_string(shape, "name", ""), "Footer"))
            return quoted("%g %g %g", json_number(shape, "x", 0), json_number(shape, "y", 0),
                          json_number(shape, "width", 0));
    fail_msg("there is no footer");
    return NULL;
}

TEST(a_new_footer_stands_where_the_others_do) {
    static const char *const changes[] = {
        "{'op':'edit_xml','part':'ppt/slideLayouts/slideLayout2.xml','action':'remove',"
        "'xpath':'//p:sp[.//p:ph/@type=\\\"ftr\\\"]'},{'op':'set_footer','footer':'Acme'}",
        "{'op':'set_footer','footer':'Acme'},{'op':'set_shape','slide':1,'shape':'Footer','x':300,'y':6,'align':'right'"
        "}"};
    for (size_t index = 0; index < COUNT(changes); index++) {
        deck("{'layout':'content','title':'A','bullets':['a']}");
        edit("a.pptx", "%s", changes[index]);
        edit("a.pptx", "{'op':'add_slide','layout':'title_only','title':'B'}");
        assert_string_equal(footer_place(1), footer_place(0));
    }
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "algn=\"r\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_new_footer_stands_where_the_others_do),
                                       CASE(a_body_that_reaches_the_edge_is_not_followed_there),
                                       CASE(shrunk_text_is_not_shrunk_again_by_a_template),
                                       CASE(content_misses_a_logo),
                                       CASE(content_misses_a_dark_band),
                                       CASE(a_placeholder_stays_on_a_pale_shape),
                                       CASE(a_table_never_comes_before_its_text),
                                       CASE(a_longer_label_keeps_off_its_neighbour),
                                       CASE(a_label_with_room_grows_and_a_long_word_stays_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
