/* Labels on bars, and words on shapes, when a new theme turns their fills from dark to pale or back. */
#include "pptx/deck_support.h"

#define OLD_COLORS "{'op':'set_theme','colors':{'accent1':'#102040','accent2':'#FFE080'}}"
#define NEW_COLORS "{'op':'set_theme','colors':{'accent1':'#FFE080','accent2':'#102040'}}"

static void make_decks(void) {
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    edit_only("house.pptx", NEW_COLORS);
    deck("{'title':'T'}");
    edit_only("a.pptx", OLD_COLORS ",{'op':'add_slide','title':'C','chart':{'stacked':true,'labels':true,"
                                   "'categories':['A','B'],'series':[{'name':'X','values':[5,6]},"
                                   "{'name':'Y','values':[7,8],'point_colors':{'B':'#FFFFC0'}}]}}");
}

/* The theme colours of the labels, in the order stored: a point's own comes before its series'. */
static const char *inks(const char *path) {
    const char *all = "", *chart = read_part(path, "ppt/charts/chart1.xml");
    while ((chart = strstr(chart, "<c:dLbls>"))) {
        const char *end = strstr(chart, "</c:dLbls>"), *key = "<a:schemeClr val=\"";
        for (const char *at = chart; (at = strstr(at, key)) && at < end; at++)
            all = text_format(fixture.ctx, "%s%.3s ", all, at + strlen(key));
        chart = end;
    }
    return all;
}

TEST(labels_follow_a_template) {
    make_decks();
    assert_string_equal(inks("a.pptx"), "bg1 tx1 tx1 ");
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_string_equal(inks("a.pptx"), "tx1 tx1 bg1 ");
}

TEST(labels_follow_a_copy) {
    make_decks();
    edit_only("house.pptx", "{'op':'copy_slides','from':'a.pptx'}");
    assert_string_equal(inks("house.pptx"), "tx1 tx1 bg1 ");
}

TEST(labels_and_words_on_shapes_follow_a_theme) {
    make_decks();
    edit_only("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','fill':'accent1','color':'background1',"
                        "'text':'Plan','x':90,'y':400}," NEW_COLORS);
    assert_string_equal(inks("a.pptx"), "tx1 tx1 bg1 ");
    assert_lacks(read_part("a.pptx", SLIDE_1), "\"bg1\"");
}

TEST(words_that_a_theme_turns_pastel_get_a_clearer_shade) {
    call("office_generate", "{'path':'house.pptx','design':{'colors':{'accent1':'#A79BD9'}},'slides':[{'title':'H'}]}");
    deck("{'title':'T'}");
    edit_only("a.pptx", "{'op':'add_slide','layout':'blank'},"
                        "{'op':'add_shape','slide':2,'text':'Nodes','color':'accent1','x':100,'y':200},"
                        "{'op':'apply_template','path':'house.pptx'}");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "<a:srgbClr");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(labels_follow_a_template), CASE(labels_follow_a_copy),
                                       CASE(labels_and_words_on_shapes_follow_a_theme),
                                       CASE(words_that_a_theme_turns_pastel_get_a_clearer_shade)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
