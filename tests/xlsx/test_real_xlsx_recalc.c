/* Calculation that needs LibreOffice, and what it is given to draw. */
#include "support/formulas.h"

static Json *calculate(const char *cells) {
    return edit("a.xlsx", "{'op':'set_cells','cells':{%s}}", cells);
}

TEST(a_print_shows_the_values_of_formulas_that_the_engine_cannot_read) {
    make_workbook("a.xlsx", "");
    calculate("'A1':{'formula':'SEQUENCE(2)'},'B1':{'formula':'A1#*111'}");
    call("office_convert", "{'path':'a.xlsx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "222");
    assert_lacks(markdown_of("a.pdf"), "#NAME?");
}

TEST(a_print_shows_what_is_stored_and_never_a_placeholder) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>410</v></c><c r='B1'><f>A1+27</f><v>999</v></c>"
                            "<c r='C1'><f>A1+RAND()*0+1</f><v>888</v></c></row>");
    call("office_convert", "{'path':'a.xlsx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "999");
    assert_has(markdown_of("a.pdf"), "888");
    patch_part("a.xlsx", "xl/workbook.xml", "<calcPr", "<calcPr fullCalcOnLoad='1'");
    call("office_convert", "{'path':'a.xlsx','to':'html'}");
    assert_has(read_file("a.html").data, "437");
    assert_lacks(read_file("a.html").data, "999");
}

TEST(an_export_keeps_the_values_of_formulas_that_it_cannot_hold) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>4</v></c><c r='B1'><f>A1+27</f><v>0</v></c></row>");
    edit("a.xlsx", "{'op':'set_name','name':'Twice','refers_to':'LAMBDA(x,x*2)'},{'op':'set_cells','cells':{"
                   "'C1':{'formula':'Twice(A1)'},'D1':{'formula':'C1+1'},'E1':{'formula':'LET(a,A1,a*3)'}}}");
    patch_part("a.xlsx", "xl/workbook.xml", "<calcPr", "<calcPr fullCalcOnLoad='1'");
    assert_has(text_at(fails("refused", "office_convert", "{'path':'a.xlsx','to':'ods'}"), "error/message"),
               "1 of the formulas, from Data!C1");
    call("office_convert", "{'path':'a.xlsx','to':'ods','drop':['formulas']}");
    assert_json(content_of("a.ods"), "sheets/0/cells/B1", "{'formula':'A1+27','value':31}");
    assert_json(content_of("a.ods"), "sheets/0/cells/D1", "{'formula':'C1+1','value':9}");
    assert_non_null(at(call("office_diff", "{'before':'a.ods','after':'a.xlsx','side_by_side':true}"), "changes/0"));
    call("office_convert", "{'path':'a.xlsx','to':'xls','drop':['formulas']}");
    assert_json(content_of("a.xls"), "sheets/0/cells/E1", "12");
}

TEST(an_xls_file_has_excels_values) {
    make_workbook("a.xlsx", "");
    calculate("'A1':true,'A2':730,'B1':{'formula':'SUM(A1:A2)*10'}");
    call("office_convert", "{'path':'a.xlsx','to':'xls'}");
    assert_value("a.xls", "B1", "7300");
    call("office_convert", "{'path':'a.xls','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "7300");
    call("office_convert", "{'path':'a.xls','to':'xlsx','out':'b.xlsx'}");
    assert_value("b.xlsx", "B1", "7300");
}

TEST(a_print_says_that_a_formula_has_no_value) {
    make_workbook("a.xlsx", "");
    calculate("'A1':1,'B1':{'formula':'B1+1'}");
    assert_json(call("office_convert", "{'path':'a.xlsx','to':'pdf'}"), "warnings/0/code", "'not_calculated'");
}

TEST(calls_that_need_each_other_take_rounds) {
    make_workbook("a.xlsx", "");
    calculate(
        "'A1':{'formula':'NORM.S.DIST(1.5,TRUE)'},'B1':{'formula':'ROUND(NORM.S.INV(A1),9)'},"
        "'C1':{'formula':'ROUND(SUM(NORM.S.INV({0.5,0.5})+B1),9)'},'D1':{'formula':'ISNUMBER(NORM.S.INV(RAND()))'},"
        "'A2':{'formula':'FILTERXML(\\'<a><b>x</b><b>2</b></a>\\',\\'//b\\')'}");
    assert_value("a.xlsx", "B1", "1.5");
    assert_value("a.xlsx", "C1", "3");
    assert_value("a.xlsx", "D1", "true");
    assert_value("a.xlsx", "A2", "'x'");
    assert_value("a.xlsx", "A3", "2");
}

TEST(libreoffice_takes_the_whole_workbook_on_request) {
    make_workbook("a.xlsx", "");
    calculate("'A1':true,'B1':{'formula':'SUM(A1:A2)'},'C1':{'formula':'SEQUENCE(2)'},'D1':{'formula':'SUM(C1#)'},"
              "'E1':{'formula':'LAMBDA(x,x*2)(D1)'},'F1':{'formula':'E1+1'}");
    Json *result = call("office_recalc", "{'path':'a.xlsx','engine':'libreoffice'}");
    assert_int_equal(json_count(at(result, "may_differ")), 1);
    assert_has(text_at(result, "may_differ/0/reason"), "LibreOffice gives 1 in B1");
    assert_value("a.xlsx", "B1", "1");
    assert_value("a.xlsx", "D1", "3");
    assert_value("a.xlsx", "F1", "7");
    configure("{'calculation':{'engine':'libreoffice'}}");
    assert_json(calculate("'A2':5"), "may_differ/0/cell", "'B1'");
    assert_value("a.xlsx", "B1", "6");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_print_shows_the_values_of_formulas_that_the_engine_cannot_read),
                                       REAL_CASE(a_print_shows_what_is_stored_and_never_a_placeholder),
                                       REAL_CASE(an_export_keeps_the_values_of_formulas_that_it_cannot_hold),
                                       REAL_CASE(an_xls_file_has_excels_values),
                                       REAL_CASE(a_print_says_that_a_formula_has_no_value),
                                       REAL_CASE(calls_that_need_each_other_take_rounds),
                                       REAL_CASE(libreoffice_takes_the_whole_workbook_on_request)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
