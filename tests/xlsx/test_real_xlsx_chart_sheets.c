/* Sheets that hold one chart and no cells. */
#include "support/test.h"

static void make_chart_sheet(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Sales','rows':[['Region','Amount'],['North',50],['"
                            "South',200],['West',300]]},{'name':'Sums','rows':[]}]}");
    edit("a.xlsx", "{'op':'add_chart','sheet':'Sums','data':'Sales!A1:B4','at':'A1'}");
    write_part("a.xlsx", "xl/worksheets/sheet2.xml",
               "<chartsheet xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main' "
               "xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheetViews>"
               "<sheetView workbookViewId='0'/></sheetViews><drawing r:id='rId1'/></chartsheet>");
    patch_part("a.xlsx", "xl/_rels/workbook.xml.rels", "/worksheet' Target='worksheets/sheet2",
               "/chartsheet' Target='worksheets/sheet2");
    patch_part("a.xlsx", "[Content_Types].xml",
               "sheet2.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet",
               "sheet2.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.chartsheet");
}

TEST(a_chart_sheet_can_be_changed_and_hidden) {
    make_chart_sheet();
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'set_chart','sheet':'Sums','at':'B2'}]}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'set_chart','sheet':'Sums','data':'A1:B3'}]}");
    edit("a.xlsx", "{'op':'set_chart','sheet':'Sums','data':'Sales!A1:B3','title':'Two'},"
                   "{'op':'set_sheet','sheet':'Sums','state':'hidden'}");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "Sales!$B$2:$B$3");
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), "state=\"hidden\"");
}

TEST(a_chart_sheet_is_drawn_whole) {
    make_chart_sheet();
    const Json *drawn = call("office_render", "{'path':'a.xlsx','sheet':'Sums'}");
    assert_true(at(drawn, "images/0/width")->valuedouble > 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_chart_sheet_can_be_changed_and_hidden),
                                       REAL_CASE(a_chart_sheet_is_drawn_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
