/* A query's result that is written over an earlier, shorter one. */
#include "support/test.h"

TEST(what_reads_a_result_grows_with_it) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['K','N'],['a',1],['b',2],['c',5]]}]}");
    call("office_query", "{'path':'a.xlsx','sql':'SELECT K, N FROM S LIMIT 2','into':{'sheet':'R'}}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'R','cells':{'A6':'Total','B6':{'formula':'SUM(B2:B3)'},"
                   "'C2:C3':{'formula':'B2/$B$6'}}},{'op':'add_chart','sheet':'R','data':'A1:B3'}");
    call("office_query", "{'path':'a.xlsx','sql':'SELECT K, N FROM S','into':{'sheet':'R'}}");
    assert_has(markdown_of("a.xlsx"), "|c|5|0.625|");
    assert_has(markdown_of("a.xlsx"), "|Total|8|");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "$B$2:$B$4");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(what_reads_a_result_grows_with_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
