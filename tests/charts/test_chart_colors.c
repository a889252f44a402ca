/* The colours of series and points after a change of type. */
#include "charts/chart_support.h"

static void chart(const char *options) {
    deck(text_format(fixture.ctx,
                     "{'chart':{%s,'categories':['a','b','c','d'],'series':[{'name':'V','values':[1,2,3,4]}]}}",
                     options));
}

static const char *as_type(const char *type) {
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'%s'}", type);
    return between(read_part("a.pptx", CHART), "<c:ser>", "</c:ser>");
}

TEST(a_series_and_its_marked_point_keep_their_colours) {
    static const char *const types[] = {"bar", "line", "radar", "column"};
    chart("'colors':['#777777'],'point_colors':{'b':'#C00000'}");
    for (size_t index = 0; index < COUNT(types); index++) {
        const char *series = as_type(types[index]);
        assert_has(between(series, "<c:spPr>", "</c:spPr>"), "777777");
        assert_has(between(series, "<c:dPt><c:idx val=\"1\"/>", "</c:dPt>"), "C00000");
    }
    assert_has(between(as_type("pie"), "<c:dPt><c:idx val=\"1\"/>", "</c:dPt>"), "C00000");
    assert_int_equal(occurrences(as_type("area"), "<c:dPt>"), 0);
}

TEST(only_the_marked_slice_is_a_marked_column) {
    static const char *const marks[][2] = {{"#C00000", "C00000"}, {"accent6", "accent6"}, {"accent3", "accent3"}};
    for (size_t index = 0; index < COUNT(marks); index++) {
        chart(text_format(fixture.ctx, "'type':'pie','point_colors':{'b':'%s'}", marks[index][0]));
        const char *series = as_type("column");
        assert_int_equal(occurrences(series, "<c:dPt>"), 1);
        assert_has(between(series, "<c:dPt><c:idx val=\"1\"/>", "</c:dPt>"), marks[index][1]);
    }
    chart("'type':'pie'");
    assert_int_equal(occurrences(as_type("column"), "<c:dPt>"), 0);
}

TEST(grey_slices_become_grey_columns) {
    chart("'type':'pie','colors':['#777777','#C00000','#777777','#777777']");
    const char *series = as_type("column");
    assert_has(between(series, "<c:spPr>", "</c:spPr>"), "777777");
    assert_int_equal(occurrences(series, "<c:dPt>"), 1);
}

TEST(a_given_colour_replaces_those_of_all_slices) {
    chart("'type':'pie','colors':['#111111','#222222','#333333','#444444']");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'column','colors':['#C00000']}");
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:dPt>"), 0);
}

TEST(series_of_one_colour_are_told_apart) {
    deck("{'chart':{'categories':['a','b'],'series':[{'name':'V','values':[1,2],'color':'#C00000'},"
         "{'name':'W','values':[2,1],'color':'#C00000','type':'line'}]}}");
    assert_has(as_type("column"), "C00000");
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "C00000"), 1);
}

TEST(labels_stand_out_from_the_shade_that_a_style_gives) {
    chart("'colors':['#777777']");
    patch_part("a.pptx", CHART, "<c:spPr><a:solidFill><a:srgbClr val=\"777777\"/></a:solidFill></c:spPr>", "");
    patch_part("a.pptx", CHART, "<c:ser><c:idx val=\"0\"/>", "<c:ser><c:idx val=\"6\"/>");
    patch_part("a.pptx", CHART, "<c:chart>", "<c:style val=\"3\"/><c:chart>");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'bar','labels':true,'label_position':'center'}");
    const char *part = read_part("a.pptx", CHART);
    assert_int_equal(occurrences(between(part, "<c:ser>", "<c:dLbls"), "<c:spPr"), 0);
    assert_has(between(part, "<c:dLbls", "</c:dLbls>"), "tx1");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_series_and_its_marked_point_keep_their_colours),
                                       CASE(only_the_marked_slice_is_a_marked_column),
                                       CASE(grey_slices_become_grey_columns),
                                       CASE(a_given_colour_replaces_those_of_all_slices),
                                       CASE(series_of_one_colour_are_told_apart),
                                       CASE(labels_stand_out_from_the_shade_that_a_style_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
