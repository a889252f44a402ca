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

TEST(a_copied_sheet_totals_its_own_tables) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Jan','table':'Costs','rows':[['Item','Cost'],['Rent',"
                            "8],['Gas',2]]}],'ops':["
                            "{'op':'set_name','name':'Spent','refers_to':'SUM(Costs[Cost])'},{'op':'set_name','name':'"
                            "Double','refers_to':'Spent*2'},"
                            "{'op':'set_cells','cells':{'D1':{'formula':'Spent'},'D2':{'formula':'Double'}}}]}");
    edit("a.xlsx", "{'op':'copy_sheet','sheet':'Jan','name':'Feb'}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Feb','cells':{'B3':5}}");
    Json *sheets = at(content_of("a.xlsx"), "sheets");
    assert_json(sheets, "0/cells/D2/value", "20");
    assert_json(sheets, "1/cells/D1/value", "13");
    assert_json(sheets, "1/cells/D2/value", "26");
}

TEST(a_lost_reference_is_a_ref_error) {
    make_workbook("a.xlsx", "");
    calculate("'A1':4,'A2':{'formula':'A1/2'},'A3':{'formula':'ERROR.TYPE(A1)'},'A4':{'formula':'SUM(A1,1)'}");
    edit("a.xlsx", "{'op':'delete_rows','at':1}");
    Json *cells = at(content_of("a.xlsx"), "sheets/0/cells");
    assert_has(text_at(cells, "A1/value"), "#REF!");
    assert_json(cells, "A2/value", "4");
    assert_has(text_at(cells, "A3/value"), "#REF!");
}

TEST(a_print_shows_the_values_of_formulas_that_the_engine_cannot_read) {
    make_workbook("a.xlsx", "");
    calculate("'A1':{'formula':'SEQUENCE(2)'},'B1':{'formula':'A1#*111'}");
    call("office_convert", "{'path':'a.xlsx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "222");
    assert_lacks(markdown_of("a.pdf"), "#NAME?");
}

TEST(a_new_sheet_is_fitted_to_what_its_operations_calculate) {
    Json *result = call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['N','Due','Kept']]}],'ops':[{'op':'"
                                           "set_cells','cells':{'A2:A3':'x','B2:C3':{'formula':'10^9'}}},"
                                           "{'op':'format_cells','range':'B2:C3','number_format':'$#,##0.00','size':16}"
                                           ",{'op':'set_columns','columns':'C','width':5},"
                                           "{'op':'add_chart','data':'A1:B3'}]}");
    assert_int_equal(json_count(at(result, "warnings")), 1);
    assert_has(text_at(result, "warnings/0/message"), "C2");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "topLeftCell='A2'");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:formatCode>$#,##0.00<");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:numFmt formatCode='$#,##0.00'");
}

TEST(what_finds_a_name_by_its_text_is_calculated_again) {
    static const char *const ops[] = {"{'op':'set_name','name':'rate','rename_to':'tax'}",
                                      "{'op':'set_table','table':'T','name':'U'}", "{'op':'delete_table','table':'T'}",
                                      "{'op':'delete_pivot_table','name':'P','keep_values':true}"};
    static const char *const broken[] = {"D1", "D2", "D2", "D3"};
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['k','v'],['a',2]],'table':'T'}]}");
    edit("a.xlsx", "{'op':'set_name','name':'rate','refers_to':'S!B2'},{'op':'add_pivot_table','source':'T','at':'F1','"
                   "name':'P','rows':['k'],'values':['v']}");
    assert_json(calculate("'D1':{'formula':'INDIRECT(\\'rate\\')'},'D2':{'formula':'SUM(INDIRECT(\\'T[v]\\'))'},'D3':{'"
                          "formula':'GETPIVOTDATA(\\'v\\',F1)'}"),
                "errors", "[]");
    for (size_t index = 0; index < COUNT(ops); index++)
        assert_string_equal(
            text_at(call("office_edit", "{'path':'a.xlsx','out':'b.xlsx','overwrite':true,'ops':[%s]}", ops[index]),
                    "errors/0/cell"),
            broken[index]);
}

TEST(a_spill_is_not_merged) {
    make_workbook("a.xlsx", "");
    calculate("'A1':{'formula':'SEQUENCE(2)'}");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'merge_cells','range':'A2:B2'}]}");
}

TEST(replacing_text_that_a_formula_looks_for_warns) {
    make_workbook("a.xlsx", "");
    calculate("'A1':'North','A2':'COUNT','B1':{'formula':'COUNTIF(A1,\\'North\\')'}");
    assert_null(at(edit("a.xlsx", "{'op':'replace_text','find':'COUNT','with':'x'}"), "warnings"));
    assert_has(text_at(edit("a.xlsx", "{'op':'replace_text','find':'North','with':'Nord'}"), "warnings/0/message"),
               "Data!B1");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_spill_grows_shrinks_and_is_blocked),
                                       REAL_CASE(what_the_engine_cannot_calculate_gets_no_value),
                                       REAL_CASE(an_error_is_traced_to_where_it_starts),
                                       REAL_CASE(a_subtotal_skips_subtotals_and_zero_has_no_sign),
                                       REAL_CASE(a_call_is_intersected),
                                       REAL_CASE(a_copied_sheet_totals_its_own_tables),
                                       REAL_CASE(a_lost_reference_is_a_ref_error),
                                       REAL_CASE(a_print_shows_the_values_of_formulas_that_the_engine_cannot_read),
                                       REAL_CASE(a_new_sheet_is_fitted_to_what_its_operations_calculate),
                                       REAL_CASE(what_finds_a_name_by_its_text_is_calculated_again),
                                       REAL_CASE(a_spill_is_not_merged),
                                       REAL_CASE(replacing_text_that_a_formula_looks_for_warns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
