/* Recalculation by the real engine. */
#include "support/test.h"

static Json *calculate(const char *cells) {
    return edit("a.xlsx", "{'op':'set_cells','cells':{%s}}", cells);
}

TEST(a_spill_grows_shrinks_and_is_blocked) {
    make_workbook("a.xlsx", "");
    calculate("'A1':3,'B1':{'formula':'SEQUENCE(A1)'},'C1':{'formula':'SUM(B1#)'},'D2':{'formula':'@B1:B3'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "6");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/D2/value", "2");
    calculate("'A1':2");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "3");
    assert_null(at(content_of("a.xlsx"), "sheets/0/cells/B3"));
    assert_json(calculate("'B2':9"), "errors/0/value", "'#SPILL!'");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B2", "9");
}

TEST(what_the_engine_cannot_calculate_gets_no_value) {
    make_workbook("a.xlsx", "");
    Json *result = calculate("'A1':{'formula':'IFERROR(_xlfn.NOSUCH(1),0)'},'B1':{'formula':'A1+1'},'C1':{'formula':'"
                             "IFERROR(D1,0)'},'D1':{'formula':'C1'},'E1':true,'F1':{'formula':'SUM(E1)'}");
    assert_int_equal(json_count(at(result, "unresolved")), 4);
    assert_has(text_at(result, "unresolved/1/reason"), "NOSUCH");
    assert_json(result, "circular", "['Data!C1, Data!D1']");
    assert_json(result, "may_differ/0/cell", "'F1'");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1", "{'formula':'A1+1'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1", "{'formula':'IFERROR(D1,0)'}");
}

TEST(an_error_is_traced_to_where_it_starts) {
    make_workbook("a.xlsx", "");
    calculate("'A1':0,'A2':{'formula':'1/A1'},'A3':{'formula':'A2+1'},'A4':{'formula':'SUM(A3:B3)'}");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'json','trace':'A4'}"), "content/error_starts_at",
                "'Data!A2'");
}

TEST(a_subtotal_skips_subtotals_and_zero_has_no_sign) {
    make_workbook("a.xlsx", "");
    Json *result = calculate(
        "'A1':1,'A2':{'formula':'SUBTOTAL(9,A1)'},'A3':{'formula':'2*SUBTOTAL(9,A1,A2)'},'A4':{'formula':'-B1*A1'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A3", "{'formula':'2*SUBTOTAL(9,A1,A2)','value':2}");
    assert_null(at(result, "may_differ"));
    assert_lacks(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "<v>-0");
}

TEST(a_call_is_intersected) {
    make_workbook("a.xlsx", "");
    calculate(
        "'A1':7,'A2':5,'A3':3,'B2':{'formula':'SUM(@OFFSET(A1,0,0,3))'},'C3':{'formula':'@INDEX(A1:A3,0,1)'},"
        "'D2':{'formula':'@SORT(A1:A3)'},'E5':{'formula':'@OFFSET(A1,0,0,3)'},'F9':{'formula':'@INDEX(A1:A3,1)'}");
    Json *cells = at(content_of("a.xlsx"), "sheets/0/cells");
    assert_json(cells, "B2/value", "5");
    assert_json(cells, "C3/value", "3");
    assert_json(cells, "D2/value", "3");
    assert_has(text_at(cells, "E5"), "#VALUE!");
    assert_json(cells, "F9/value", "7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REAL_CASE(a_spill_grows_shrinks_and_is_blocked), REAL_CASE(what_the_engine_cannot_calculate_gets_no_value),
        REAL_CASE(an_error_is_traced_to_where_it_starts), REAL_CASE(a_subtotal_skips_subtotals_and_zero_has_no_sign),
        REAL_CASE(a_call_is_intersected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
