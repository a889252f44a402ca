/* Questions of a model: an edit's answer, what-if and tracing. */
#include "support/test.h"

static void make_plan(void) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Plan','rows':[['Price',10],['Units',100],['Cost',800],"
         "['Sales',{'formula':'B1*B2'}],['Profit',{'formula':'B4-B3'}],['After tax',{'formula':'B5*0.8'}],"
         "['Any',{'formula':'B1>0'}]]}],'ops':[{'op':'set_name','name':'net','refers_to':'Plan!B6'}]}");
}

TEST(an_answer_is_what_changed_with_the_outputs_first) {
    make_plan();
    assert_json(
        edit("a.xlsx", "{'op':'set_cells','cells':{'B1':11}}"), "values",
        "[{'sheet':'Plan','cell':'B6','old':160,'value':240},{'sheet':'Plan','cell':'B4','old':1000,'value':1100},"
        "{'sheet':'Plan','cell':'B5','old':200,'value':300}]");
    assert_null(at(edit("a.xlsx", "{'op':'insert_rows','at':2}"), "values/0"));
    Json *result = edit("a.xlsx", "{'op':'set_cells','cells':{'D1:D90':{'formula':'_xlfn.NOSUCH(1)'}}}");
    assert_json(result, "unresolved/1", "{'sheet':'Plan','cell':'D2','see':'Plan!D1'}");
    assert_json(result, "unresolved_total", "90");
}

TEST(watched_cells_and_scenarios_write_nothing) {
    make_plan();
    Slice before = read_file("a.xlsx");
    Json *result = call("office_edit", "{'path':'a.xlsx','dry_run':true,'watch':['net','Plan!B3'],'ops':["
                                       "{'op':'set_cells','cells':{'B1':12}},{'op':'insert_rows','at':9}]}");
    assert_json(result, "watched/0/old", "160");
    assert_json(result, "watched/0/value", "320");
    assert_json(result, "watched/1", "{'sheet':'Plan','cell':'B3','old':800,'value':800}");
    result =
        call("office_recalc", "{'path':'a.xlsx','watch':['net','B4'],'scenarios':[{'name':'up','cells':{'B1':12}},"
                              "{'name':'few','cells':{'Plan!B2':0}},{'name':'fixed','cells':{'B4':900}},"
                              "{'name':'sum','cells':{'B3':{'formula':'B4/2'}}},{'name':'text','cells':{'B1':'x'}}]}");
    assert_json(
        result, "scenarios",
        "[{'name':'up','values':[320,1200]},{'name':'few','values':[-640,0]},{'name':'fixed','values':[80,900]},"
        "{'name':'sum','values':[400,1000]},{'name':'text','values':['#VALUE!','#VALUE!']}]");
    assert_true(slice_equal(read_file("a.xlsx"), before));
    fails("invalid_argument", "office_recalc", "{'path':'a.xlsx','scenarios':[{'cells':{'B1':1}}]}");
}

TEST(a_scenario_gives_what_the_edit_would) {
    make_plan();
    edit("a.xlsx", "{'op':'set_cells','cells':{'D1':{'formula':'SEQUENCE(B1)'},'E1':{'formula':'SUM(D:D)+B6'},"
                   "'F1':{'formula':'SUM(OFFSET(B1,0,0,MIN(B1,3)))+SUMIF(B1:B3,\\'>50\\')'}}}");
    for (int round = 0; round < 10; round++) {
        const char *cells = text_format(fixture.ctx, "{'B1':%u,'B2':%u}", 1 + random_below(20), random_below(99));
        Json *tried =
                 call("office_recalc",
                      "{'path':'a.xlsx','watch':['E1','F1'],'scenarios':[{'cells':{'B1':30}},{'cells':%s}]}", cells),
             *edited = call(
                 "office_edit",
                 "{'path':'a.xlsx','dry_run':true,'watch':['E1','F1'],'ops':[{'op':'set_cells','cells':%s}]}", cells);
        assert_string_equal(text_at(tried, "scenarios/1/values/0"), text_at(edited, "watched/0/value"));
        assert_string_equal(text_at(tried, "scenarios/1/values/1"), text_at(edited, "watched/1/value"));
    }
}

TEST(a_goal_is_reached_or_the_edit_fails) {
    make_plan();
    assert_json(edit("a.xlsx", "{'op':'goal_seek','cell':'net','to':1000,'by':'B1'}"), "changes/0/value", "20.5");
    edit("a.xlsx", "{'op':'set_cells','cells':{'D1':{'formula':'B1^2'},'D2':{'formula':'ROUND(B1*7,2)'},'D3':{'formula'"
                   ":'INT(B1)'}}}");
    assert_json(edit("a.xlsx", "{'op':'goal_seek','cell':'D1','to':9,'by':'B1','max':0}"), "changes/0/value", "-3");
    assert_non_null(at(edit("a.xlsx", "{'op':'goal_seek','cell':'D2','to':5000.004,'by':'B1'}"), "changes/0/reached"));
    fails("no_match", "office_edit", "{'path':'a.xlsx','ops':[{'op':'goal_seek','cell':'D1','to':-1,'by':'B1'}]}");
    fails("no_match", "office_edit", "{'path':'a.xlsx','ops':[{'op':'goal_seek','cell':'D3','to':2.5,'by':'B1'}]}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'goal_seek','cell':'D1','to':4,'by':'B2'}]}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'goal_seek','cell':'B6','to':4,'by':'B4'}]}");
}

TEST(a_new_data_table_stays_calculated) {
    make_plan();
    edit("a.xlsx", "{'op':'set_cells','at':'D1','rows':[[{'formula':'B5'},10,20],[100],[200]]},"
                   "{'op':'add_data_table','range':'D1:F3','row_input':'B1','column_input':'B2'}");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "t=\"dataTable\"");
    assert_has(markdown_of("a.xlsx"), "|200|1200|3200|");
    edit("a.xlsx", "{'op':'set_cells','cells':{'B3':0}}");
    assert_has(markdown_of("a.xlsx"), "|200|2000|4000|");
    edit("a.xlsx", "{'op':'set_cells','at':'A10','rows':[[null,{'formula':'B6'}],[5]]},"
                   "{'op':'add_data_table','range':'A10:B11','column_input':'B1'}");
    assert_has(markdown_of("a.xlsx"), "|11|5|400|");
}

TEST(a_trace_goes_to_the_inputs_and_folds_what_is_filled) {
    make_plan();
    const char *tree = text_at(call("office_parse", "{'path':'a.xlsx','trace':'B6','depth':9}"), "content");
    assert_has(
        tree,
        "Plan!B6 After tax: 160  =B5*0.8\n  B5 Profit: 200  =B4-B3\n    B4 Sales: 1000  =B1*B2\n      B1 Price: 10\n");
    assert_lacks(text_at(call("office_parse", "{'path':'a.xlsx','trace':'B6','depth':1}"), "content"), "Sales");
    assert_has(text_at(call("office_parse", "{'path':'a.xlsx','trace':'B3','depth':9}"), "content"), "B6 After tax");
    edit("a.xlsx", "{'op':'set_cells','cells':{'D1':'Balance','D2':1,'D3:D900':{'formula':'D2+$B$1'}}}");
    Json *result = call("office_parse", "{'path':'a.xlsx','trace':'D900','depth':1000,'view':'json'}");
    assert_in_range(json_count(at(result, "content/tree")), 3, 6);
    assert_has(text_at(result, "content/tree"), "\"column\":\"Balance\"");
    assert_has(text_at(result, "content/tree"), "\"row\":\"Price\"");
}

TEST(a_value_in_a_list_is_no_heading) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','at':'A1','rows':[['Input','Value'],['Rate',2],['Case','High'],"
                   "['Start',{'value':'2026-01-01','type':'date'}],['Years',3],['Sum',{'formula':'B5*B2'}]]}");
    assert_has(text_at(call("office_parse", "{'path':'a.xlsx','trace':'B6','depth':2}"), "content"),
               "B5 Years [Value]");
}

TEST(a_data_table_is_not_lost_to_one_typed_cell) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':1,'D1':{'formula':'A1*2'},'C2':2,'C3':3}},"
                   "{'op':'add_data_table','range':'C1:D3','column_input':'A1'}");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'D2':1}}]}");
    edit("a.xlsx", "{'op':'clear_range','range':'D2:D3'}");
}

TEST(a_tables_full_row_that_sums_others_may_be_a_record) {
    const char *sum = "'path':'a.xlsx','sql':'SELECT CAST(sum(Share) AS INT) || Land FROM S'";
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','table':'Shares','rows':["
                            "['Product','Land','Way','Share'],['Ore','CD','pit',1],['Ore','CD','hand',2],"
                            "['Salt','CD','leach',{'formula':'SUM(D2:D3)'}],['Ore','CD','shaft',4]]}]}");
    assert_has(text_at(fails("invalid_argument", "office_query", "{%s}", sum), "error/message"), "row 4 of S adds up");
    assert_string_equal(text_at(call("office_query", "{%s,'totals':'keep'}", sum), "rows/0/0"), "10CD");
    assert_string_equal(text_at(call("office_query", "{%s,'totals':'drop'}", sum), "rows/0/0"), "7CD");
    edit("a.xlsx", "{'op':'set_cells','cells':{'C4':null}}");
    assert_string_equal(text_at(call("office_query", "{%s}", sum), "rows/0/0"), "7CD");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_tables_full_row_that_sums_others_may_be_a_record),
                                       CASE(an_answer_is_what_changed_with_the_outputs_first),
                                       CASE(watched_cells_and_scenarios_write_nothing),
                                       CASE(a_scenario_gives_what_the_edit_would),
                                       CASE(a_goal_is_reached_or_the_edit_fails),
                                       CASE(a_new_data_table_stays_calculated),
                                       CASE(a_trace_goes_to_the_inputs_and_folds_what_is_filled),
                                       CASE(a_value_in_a_list_is_no_heading),
                                       CASE(a_data_table_is_not_lost_to_one_typed_cell)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
