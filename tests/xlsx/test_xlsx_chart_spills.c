/* Charts of formulas that spill. */
#include "support/test.h"

#define NEW_REGION "{'op':'append_rows','table':'T','rows':[['East',31]]}"

static void make_summary(const char *cells, const char *chart) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'L','table':'T','rows':[['Region','Units'],['North',141],['South',124],"
         "['West',7]]},{'name':'S'}],'ops':[{'op':'set_cells','sheet':'S','cells':{%s}},"
         "{'op':'add_chart','sheet':'S','at':'H9',%s}]}",
         cells, chart);
}

static void make_columns(const char *chart) {
    make_summary("'A1':'Region','B1':'Units','A2':{'formula':'SORT(UNIQUE(T[Region]))'},"
                 "'B2':{'formula':'SUMIFS(T[Units],T[Region],A2#)'}",
                 chart);
}

static const char *chart(void) {
    return read_part("a.xlsx", "xl/charts/chart1.xml");
}

TEST(a_chart_grows_and_shrinks_with_its_spills) {
    make_columns("'data':'A1:B4'");
    assert_has(chart(), "<c:v>North</c:v>");
    edit("a.xlsx", NEW_REGION);
    assert_has(chart(), "<c:f>S!$A$2:$A$5</c:f>");
    assert_has(chart(), "<c:f>S!$B$2:$B$5</c:f>");
    assert_has(chart(), "<c:f>S!$B$1</c:f>");
    assert_has(chart(), "<c:v>West</c:v>");
    edit("a.xlsx", "{'op':'delete_rows','sheet':'L','at':4}");
    assert_has(chart(), "<c:f>S!$B$2:$B$4</c:f>");
    assert_lacks(chart(), "West");
}

TEST(a_chart_of_the_first_rows_keeps_to_them) {
    make_columns("'data':'A1:B2'");
    edit("a.xlsx", NEW_REGION);
    assert_has(chart(), "<c:f>S!$B$2</c:f>");
}

TEST(a_chart_keeps_its_cells_while_its_spill_is_blocked) {
    make_summary("'A1':'Region','B1':'Units','A2':{'formula':'SORT(T)'}", "'data':'A1:B4'");
    edit("a.xlsx", "{'op':'set_cells','sheet':'S','cells':{'A5':'Note'}}," NEW_REGION);
    assert_has(chart(), "<c:f>S!$A$2:$A$4</c:f>");
    assert_has(chart(), "<c:f>S!$B$2:$B$4</c:f>");
}

TEST(a_chart_follows_a_spill_that_rows_are_inserted_into) {
    make_columns("'data':'A1:B4'");
    edit("a.xlsx",
         "{'op':'insert_rows','sheet':'S','at':3,'count':3},{'op':'insert_rows','sheet':'S','at':1}," NEW_REGION);
    assert_has(chart(), "<c:f>S!$A$3:$A$6</c:f>");
    assert_has(chart(), "<c:f>S!$B$3:$B$6</c:f>");
}

TEST(a_chart_follows_a_spill_along_its_rows) {
    make_summary("'A1':'Region','A2':'Units','B1':{'formula':'TRANSPOSE(SORT(T))'}",
                 "'data':'A1:D2','series_in':'rows'");
    edit("a.xlsx", "{'op':'delete_rows','sheet':'L','at':3,'count':2}");
    edit("a.xlsx", NEW_REGION);
    assert_has(chart(), "<c:f>S!$B$1:$C$1</c:f>");
    assert_has(chart(), "<c:f>S!$B$2:$C$2</c:f>");
}

TEST(a_chart_follows_a_spill_that_an_edit_has_written_into) {
    make_columns("'data':'A1:B4'");
    edit("a.xlsx", "{'op':'set_cells','sheet':'S','cells':{'A3':'Slip'}}");
    edit("a.xlsx", "{'op':'clear_range','sheet':'S','range':'A3'}");
    assert_has(chart(), "<c:f>S!$A$2:$A$4</c:f>");
    assert_has(chart(), "<c:f>S!$B$2:$B$4</c:f>");
}

TEST(a_chart_follows_a_spill_whose_formula_is_replaced) {
    make_columns("'data':'A1:B4'");
    edit("a.xlsx", "{'op':'set_cells','sheet':'S','cells':{'A2':{'formula':'UNIQUE(T[Region])'}}}," NEW_REGION);
    assert_has(chart(), "<c:f>S!$A$2:$A$5</c:f>");
    assert_has(chart(), "<c:f>S!$B$2:$B$5</c:f>");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_chart_grows_and_shrinks_with_its_spills),
                                       CASE(a_chart_of_the_first_rows_keeps_to_them),
                                       CASE(a_chart_keeps_its_cells_while_its_spill_is_blocked),
                                       CASE(a_chart_follows_a_spill_that_rows_are_inserted_into),
                                       CASE(a_chart_follows_a_spill_along_its_rows),
                                       CASE(a_chart_follows_a_spill_that_an_edit_has_written_into),
                                       CASE(a_chart_follows_a_spill_whose_formula_is_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
