/* A chart of several ranges. */
#include "support/test.h"

#define CHART(type, data) "{'op':'add_chart','sheet':'A','type':'" type "','data':[" data "]}"

static void make(const char *first, const char *second) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'A','rows':[%s]},{'name':'B','rows':[%s]}]}", first,
         second);
}

static const char *refusal(const char *ops) {
    return text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops), "error/message");
}

static const char regions[] = "['Region','Old'],['N',1],['S',2],['W',3]";

TEST(labels_in_another_order_are_refused) {
    make(regions, "['Region','New'],['W',30],['N',10],['S',20]");
    assert_has(refusal(CHART("column", "'A1:B4','B!A1:B4'")), "same order");
    assert_has(refusal(CHART("column", "'A1:B4','B!B1:B4'")), "same order");
}

TEST(the_same_labels_are_no_series) {
    make(regions, "['Area','New'],['N',10],['S',20],['W',30]");
    edit("a.xlsx", CHART("column", "'A1:B4','B!A1:B4'"));
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "B!$B$2:$B$4");
    assert_lacks(read_part("a.xlsx", "xl/charts/chart1.xml"), "B!$A$");
}

TEST(another_year_and_a_shorter_series_go_by_position) {
    make("['Month','Old'],['Jan 25',1],['Feb 25',2],['Mar 25',3]", "['Month','New'],['Jan 26',10],['Feb 26',20]");
    edit("a.xlsx", CHART("line", "'A1:B4','B!B1:B3'"));
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "B!$B$2:$B$3");
}

TEST(a_range_that_does_not_line_up_is_refused) {
    make(regions, "['New'],[10],[20],[30],[40]");
    assert_has(refusal(CHART("column", "'A1:B4','B!A1:A5'")), "4 points for the 3");
    assert_has(refusal(CHART("column", "'A1:B4','B!A2:A4'")), "2 points for the 3");
}

TEST(a_scatter_series_keeps_its_own_x) {
    static const char *const charts[] = {CHART("scatter", "'A1:B3','B!A1:B4'"), CHART("scatter", "'A1:B3','B!B1:B4'")};
    for (size_t index = 0; index < COUNT(charts); index++) {
        make("['s','Old'],[0,5],[2,6]", "['s','New'],[0,7],[1,8],[2,9]");
        edit("a.xlsx", "%s", charts[index]);
        assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:xVal><c:numRef><c:f>B!$A$2:$A$4");
        assert_lacks(read_part("a.xlsx", "xl/charts/chart1.xml"), "B!$A$1");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(labels_in_another_order_are_refused), CASE(the_same_labels_are_no_series),
                                       CASE(another_year_and_a_shorter_series_go_by_position),
                                       CASE(a_range_that_does_not_line_up_is_refused),
                                       CASE(a_scatter_series_keeps_its_own_x)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
