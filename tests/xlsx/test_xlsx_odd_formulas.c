/* Which formulas a new record or period takes from those before it. */
#include "support/test.h"

#define APPEND(row) "{'op':'append_rows','sheet':'S','rows':[" row "]}"

static void make(const char *first, const char *second, const char *third) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[['N','Q','Cost'],"
         "['a',1,{'formula':'%s'}],['b',2,{'formula':'%s'}],['c',3,{'formula':'%s'}]]}]}",
         first, second, third);
}

static const char *refusal(const char *ops) {
    return text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops), "error/message");
}

TEST(a_records_own_formula_is_not_the_next_ones) {
    make("B2*5", "B3*5", "B4*5*2");
    assert_has(refusal(APPEND("['d',4]")), "C3:C4 differ");
    assert_has(refusal(APPEND("['d',4,20]") "," APPEND("['e',5]")), "C3:C4 differ");
    edit("a.xlsx", APPEND("{'N':'d','Q':4,'Cost':{'formula':'B5*5*2'}}") "," APPEND("['e',5]"));
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "B6*5*2");
}

TEST(a_balance_that_starts_anew_goes_on) {
    make("B2", "B3", "C3+B4");
    edit("a.xlsx", APPEND("['d',4]"));
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "C4+B5");
}

TEST(a_periods_own_formula_is_not_the_next_ones) {
    make("B2*5", "B3*5", "B4*5+900");
    assert_has(text_at(edit("a.xlsx", "{'op':'extend','row':4}"), "changes/0/one_off_formulas/0"), "C4");
    assert_lacks(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "B5*5");
    make("B2*5", "B3*5", "B4*6");
    edit("a.xlsx", "{'op':'extend','row':4,'inputs':'copy'}");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "B5*6");
}

TEST(a_month_after_a_total_and_a_first_forecast_go_on) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['N','Feb','Mar','Q1','Apr'],"
         "['Units',1,2,3,4],"
         "['Cost',{'formula':'B2*5'},{'formula':'C2*5'},{'formula':'B3+C3'},{'formula':'E2*5'}],"
         "['Fee',{'formula':'B2*7'},{'formula':'C2*7'},{'formula':'D2*7'},{'formula':'D4*2'}],"
         "['Tax',{'formula':'B2*9'},{'formula':'C2*9'},{'formula':'D2*9'},{'formula':'E2*9+1'}]]}]}");
    edit("a.xlsx", "{'op':'extend','column':'E'}");
    const char *sheet = read_part("a.xlsx", "xl/worksheets/sheet1.xml");
    assert_has(sheet, "F2*5");
    assert_has(sheet, "E4*2");
    assert_lacks(sheet, "F2*9");
}

TEST(a_trailing_range_grows_with_the_one_that_it_trails) {
    make("B2*5", "B3*5", "B4*5");
    edit("a.xlsx", "{'op':'add_sheet','name':'T','rows':[[{'formula':'SUMPRODUCT(S!B3:B4-S!B2:B3)'},"
                   "{'formula':'SUM(S!B2:B3)/SUM(S!B2:B4)'}]]}," APPEND("['d',7],['e',9]"));
    const char *sheet = read_part("a.xlsx", "xl/worksheets/sheet2.xml");
    assert_has(sheet, "S!B3:B6-S!B2:B5)</f><v>8<");
    assert_has(sheet, "SUM(S!B2:B3)/SUM(S!B2:B6)");
}

TEST(a_cell_that_each_record_picks_is_not_filled_down) {
    static const char *const picked[][3] = {
        {"H2", "H8", "H12"}, {"H1", "I1", "J1"}, {"$H$2", "$H$8", "$H$12"}, {"H1*B2", "H9*B3", "H9*B4"}};
    for (size_t index = 0; index < COUNT(picked); index++) {
        make(picked[index][0], picked[index][1], picked[index][2]);
        assert_has(refusal(APPEND("['d',4]")), "C3:C4 differ");
    }
    make("B2*5", "B3*5", "B4*5");
    edit("a.xlsx", "{'op':'set_cells','at':'A6','rows':[['a',7,{'formula':'B2'}]]}");
    assert_has(refusal(APPEND("['d',4]")), "C5:C6 differ");
    make("H7", "H8", "H9");
    edit("a.xlsx", APPEND("['d',4]"));
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), ">H10<");
}

TEST(a_cell_that_all_records_read_is_the_next_ones_too) {
    make("SUM(B2:B2) / B2", "SUM(B2:B3) / B2", "SUM(B2:B4) / B2");
    edit("a.xlsx", APPEND("['d',4],['e',5]"));
    edit("a.xlsx", APPEND("['f',6]"));
    const char *sheet = read_part("a.xlsx", "xl/worksheets/sheet1.xml");
    assert_has(sheet, "SUM(B$2:B7) / B$2</f><v>21<");
    assert_has(sheet, "SUM(B2:B4) / B2<");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_cell_that_each_record_picks_is_not_filled_down),
                                       CASE(a_cell_that_all_records_read_is_the_next_ones_too),
                                       CASE(a_records_own_formula_is_not_the_next_ones),
                                       CASE(a_periods_own_formula_is_not_the_next_ones),
                                       CASE(a_month_after_a_total_and_a_first_forecast_go_on),
                                       CASE(a_balance_that_starts_anew_goes_on),
                                       CASE(a_trailing_range_grows_with_the_one_that_it_trails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
