/* Totals that a chart's range takes in. */
#include "support/test.h"

TEST(a_histogram_does_not_count_a_total) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['ms'],[1],[2],[8],[9],"
                            "[{'formula':'AVERAGE(A2:A5)'}]]}]}");
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'T','chart':{'type':'histogram','bins':2,"
                            "'from':{'path':'a.xlsx','range':'A:A'}}}]}");
    assert_has(markdown_of("a.pptx"), "|ms|2|2|");
    edit("a.xlsx", "{'op':'add_chart','type':'histogram','data':'A1:A6'}");
    assert_has(markdown_of("a.xlsx"), "histogram chart of S!$A$2:$A$5");
}

TEST(a_range_may_run_past_a_pivot_table) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['K','N'],['a',1],['b',2],['a',3]]}],"
                            "'ops':[{'op':'add_pivot_table','source':'A1:B4','at':'E1','rows':['K'],'values':['N']},"
                            "{'op':'add_chart','type':'pie','data':'E1:F9','at':'H1'}]}");
    assert_has(markdown_of("a.xlsx"), "pie chart of S!$F$2:$F$3");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_histogram_does_not_count_a_total),
                                       CASE(a_range_may_run_past_a_pivot_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
