/* Workbooks as R writes them. */
#include "support/test.h"

static const char SHEET[] = "xl/worksheets/sheet1.xml";

TEST(a_padded_number_is_a_number) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['K','N'],['a',7],['b',42],['c',100]]}]}");
    patch_part("a.xlsx", SHEET, "<v>7</v>", "<v>  7</v>");
    patch_part("a.xlsx", SHEET, "<v>42</v>", "<v>42&#10;</v>");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT max(N), min(N) FROM S'}"), "rows", "[[100,7]]");
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'T','chart':{'from':{'path':'a.xlsx'}}}]}");
    assert_has(markdown_of("a.pptx"), "|7|42|100|");
    edit("a.xlsx", "{'op':'set_filter','show':{'N':{'max':50}}}");
    assert_has(markdown_of("a.xlsx"), "|2|a|7|\n|3|b|42|\n|4 (hidden)|");
}

TEST(a_new_part_does_not_take_the_name_of_a_missing_one) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'A','rows':[['K','N'],['a',1]],'table':'First'},"
                            "{'name':'B','rows':[['K','N'],['a',1],['b',2]]}]}");
    patch_part("a.xlsx", "xl/worksheets/_rels/sheet1.xml.rels", "</Relationships>",
               "<Relationship Id=\"rId9\" Target=\"../drawings/drawing1.xml\" Type=\"http://schemas.openxmlformats.org/"
               "officeDocument/2006/relationships/drawing\"/></Relationships>");
    edit_only("a.xlsx", "{'op':'add_chart','sheet':'B','data':'A1:B3','at':'D2'}");
    edit_only("a.xlsx", "{'op':'insert_rows','sheet':'A','at':1,'count':5},{'op':'insert_rows','sheet':'B','at':3}");
    assert_has(markdown_of("a.xlsx"), "Chart D2: column chart of B!$B$2:$B$4");
    assert_has(read_part("a.xlsx", "xl/worksheets/_rels/sheet2.xml.rels"), "drawing2.xml");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_padded_number_is_a_number),
                                       CASE(a_new_part_does_not_take_the_name_of_a_missing_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
