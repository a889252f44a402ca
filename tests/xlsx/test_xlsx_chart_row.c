/* A chart of a single row. */
#include "support/test.h"

TEST(a_row_of_amounts_keeps_its_first) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Rent','Food','Car'],[],[50,20,30],[],['Year','In','Out'],"
         "[2026,4,3]]}],'ops':[{'op':'format_cells','range':'A6','number_format':'general'},"
         "{'op':'add_chart','data':'A1:C3'},{'op':'add_chart','data':'A5:C6','at':'E30'}]}");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "S!$A$3:$C$3");
    assert_has(read_part("a.xlsx", "xl/charts/chart2.xml"), "S!$B$6<");
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'T','chart':{'from':{'path':'a.xlsx','range':'A1:C3'}}}]}");
    assert_has(markdown_of("a.pptx"), "|Rent|Food|Car|");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A3':55}}");
    edit("a.pptx", "{'op':'refresh_data'}");
    assert_has(markdown_of("a.pptx"), "|55|20|30|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_row_of_amounts_keeps_its_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
