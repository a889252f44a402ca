/* Formulas in and around the rows that a fill repeats. */
#include "support/test.h"

TEST(every_item_reads_the_same_rate_and_total) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','header':0,'rows':[['Rate',2],['Opening',null,null,100],"
         "['{{items.n}}','{{items.v}}',{'formula':'B3*B1*In!A1'},{'formula':'D2+B3'},{'formula':'B3/B4'},"
         "{'formula':'ROW(A1)'},{'formula':'T!A1'}],['Total',{'formula':'SUM(B3)'},{'formula':'SUMPRODUCT(B3*C3)'},"
         "{'formula':'SUMIF(A3,In!B1,B3)'}]]},{'name':'In','header':0,'rows':[[10,'b']]},"
         "{'name':'T','header':0,'rows':[['{{items.v}}']]}]}");
    const char *fill = "{'op':'fill','values':{'items':[{'n':'a','v':1},{'n':'b','v':3}]}}";
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[%s]}", fill);
    edit("a.xlsx", "{'op':'move_sheet','sheet':'T','to':1},%s", fill);
    assert_has(markdown_of("a.xlsx"), "|b|3|60|104|0.75|2|3|");
    assert_has(markdown_of("a.xlsx"), "|Total|4|200|3|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(every_item_reads_the_same_rate_and_total)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
