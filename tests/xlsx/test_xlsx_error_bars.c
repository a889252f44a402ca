/* Error bars that have a figure for each point. */
#include "support/test.h"

#define CHART "xl/charts/chart1.xml"

TEST(error_bars_are_not_left_on_other_points) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['N','V','E'],['a',10,1],['b',20,2],"
                            "['c',30,3],['d',40,4]]}],'ops':[{'op':'add_chart','data':'A1:B3'}]}");
    patch_part("a.xlsx", CHART, "<c:cat>",
               "<c:errBars><c:errBarType val='plus'/><c:errValType val='cust'/><c:plus><c:numRef><c:f>S!$C$2:$C$3</c:f>"
               "<c:numCache><c:ptCount val='2'/></c:numCache></c:numRef></c:plus></c:errBars><c:cat>");
    edit("a.xlsx", "{'op':'set_cells','cells':{'B2':11}},{'op':'set_chart','data':'A1:B3'}");
    edit("a.xlsx", "{'op':'set_chart','data':'A1:B4'}");
    assert_has(read_part("a.xlsx", CHART), "S!$C$2:$C$3");
    const char *other = "{'op':'set_chart','data':'A4:B5','header':false}";
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.xlsx','ops':[%s]}", other), "error/message"),
               "error bar");
    edit("a.xlsx", "{'op':'edit_xml','part':'" CHART "','xpath':'//c:errBars','action':'remove'},%s", other);
    assert_has(read_part("a.xlsx", CHART), "$B$4:$B$5");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(error_bars_are_not_left_on_other_points)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
