/* The list that set_filter takes when it is given no range. */
#include "support/test.h"

TEST(a_pivot_table_is_no_part_of_the_list) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[[],[],['Tier','N'],['a',1],['b',2],"
                            "['a',3]]}],'ops':[{'op':'add_pivot_table','source':'A3:B6','at':'E1','rows':['Tier'],"
                            "'values':['N']}]}");
    edit("a.xlsx", "{'op':'set_filter','show':{'Tier':['a']}}");
    assert_has(markdown_of("a.xlsx"), "|5 (hidden)|b|");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "ref=\"A3:B6\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_pivot_table_is_no_part_of_the_list)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
