/* What keeps its meaning when lines come, go or move: calculated columns, totals of periods and charts' points. */
#include "support/test.h"

#define CHART "xl/charts/chart1.xml"
#define RECORDS "['N','In'],['a',10],['b',20],['c',40]"

static void make(const char *rows, const char *ops) {
    call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[%s]}]}", rows);
    if (ops)
        edit("a.xlsx", "%s", ops);
}

/* The sheet's rows, with semicolons between them. */
static const char *shown(void) {
    const char *csv = text_at(call("office_parse", "{'path':'a.xlsx','view':'csv'}"), "content");
    BUFFER(text, fixture.ctx);
    for (; *csv; csv++)
        if (*csv != '\r')
            buffer_put(&text, *csv == '\n' ? ';' : *csv);
    return buffer_keep(&text, fixture.ctx);
}

#define LEDGER "{'op':'add_table','range':'A1:B4','name':'T','formulas':{'Bal':'N(C1)+[@In]','Cum':'SUM($B$2:B2)'}}"

TEST(a_calculated_column_runs_through_rows_that_come_and_go) {
    static const char *const cases[][2] = {
        {"{'op':'insert_rows','at':2},{'op':'set_cells','cells':{'B2':5}}",
         ",5,5,5;a,10,15,15;b,20,35,35;c,40,75,75;z,1,76,76;"},
        {"{'op':'insert_rows','at':3},{'op':'set_cells','cells':{'B3':5}}",
         "a,10,10,10;,5,15,15;b,20,35,35;c,40,75,75;z,1,76,76;"},
        {"{'op':'insert_rows','at':4},{'op':'set_cells','cells':{'B4':5}},{'op':'insert_rows','at':2},"
         "{'op':'set_cells','cells':{'B2':2}}",
         ",2,2,2;a,10,12,12;b,20,32,32;,5,37,37;c,40,77,77;z,1,78,78;"},
        {"{'op':'insert_rows','at':1}", "a,10,10,10;b,20,30,30;c,40,70,70;z,1,71,71;"},
        {"{'op':'delete_rows','at':2}", "b,20,20,20;c,40,60,60;z,1,61,61;"},
        {"{'op':'delete_rows','at':3}", "a,10,10,10;c,40,50,50;z,1,51,51;"},
        {"{'op':'move_rows','at':4,'before':2}", "c,40,40,40;a,10,50,50;b,20,70,70;z,1,71,71;"},
        {"{'op':'move_rows','at':2,'before':5}", "b,20,20,20;c,40,60,60;a,10,70,70;z,1,71,71;"},
        {"{'op':'move_rows','at':1,'count':4,'before':8}", "a,10,10,10;b,20,30,30;c,40,70,70;z,1,71,71;"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(RECORDS, LEDGER);
        edit("a.xlsx", "%s", cases[index][0]);
        edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[['z',1]]}");
        assert_has(shown(), quoted("N,In,Bal,Cum;%s", cases[index][1]));
    }
}

TEST(a_cell_with_a_formula_of_its_own_keeps_its_record) {
    make(RECORDS, LEDGER ",{'op':'set_cells','cells':{'C2':{'formula':'B2'},'D4':{'formula':'B3'}}}");
    assert_has(
        text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'insert_rows','at':2}]}"),
                "error/message"),
        "starts from C2");
    edit("a.xlsx", "{'op':'insert_rows','at':4},{'op':'set_cells','cells':{'B4':5}}");
    assert_has(shown(), ",5,35,35;c,40,75,20;");
}

TEST(a_share_without_dollar_signs_keeps_its_whole) {
    make("['N','In','Share'],['a',10,{'formula':'B2/SUM(B2:B4)'}],['b',30,{'formula':'B3/SUM(B2:B4)'}],"
         "['c',60,{'formula':'B4/SUM(B2:B4)'}]",
         "{'op':'move_rows','at':4,'before':2}");
    assert_has(shown(), "c,60,0.6;a,10,0.1;b,30,0.3;");
    make("[10,30,60],[null,null,{'formula':'C1/SUM(A1:C1)'}]", "{'op':'move_columns','at':'C','before':'A'}");
    assert_has(shown(), "60,10,30;0.6");
}

#define SUMS "{'formula':'SUM(B2:C2)'},{'formula':'B2+C2'},{'formula':'SUM(A2:C2)'}"

TEST(a_total_grows_only_to_the_period_that_heads_it) {
    static const char *const cases[][2] = {
        {"['Sep','Oct','Nov','Q4 2026','Oct-Dec','Total'],[1,2,4," SUMS "]", "1,2,4,4,4,10,10,15;"},
        {"['Q1','Q2','Q3','H1 plan','Since Q2','FY26'],[1,2,4," SUMS "]", "1,2,4,4,4,14,14,11;"},
        {"['Q2','Q3','Q4','H2','Total','2025-2026'],[1,2,4," SUMS "]", "1,2,4,4,4,6,14,15;"},
        {"[{'value':'2026-09-30','type':'date'},{'value':'2026-10-31','type':'date'},"
         "{'value':'2026-11-30','type':'date'},'Q4','Q4','Total 2026'],[1,2,4," SUMS "]",
         "1,2,4,4,4,10,10,15;"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(cases[index][0], "{'op':'extend','column':'C','count':2,'inputs':'copy'}");
        assert_has(shown(), cases[index][1]);
    }
    make(
        "['Month','In'],['Oct',1],['Nov',2],['Dec',4],['Q4',{'formula':'SUM(B2:B4)'}],['All',{'formula':'SUM(B2:B4)'}]",
        "{'op':'extend','row':4,'inputs':'copy'}");
    assert_has(shown(), "Jan,4;Q4,7;All,11;");
}

TEST(a_counter_counts_on) {
    static const char *const cases[][2] = {{"['Step','In'],[1,5],[2,6],[3,7]", "3,7;4,7;5,7;"},
                                           {"['Who','Day','Staff'],['a',7,1],['a',8,2],['a',9,3]", "a,10,3;a,11,3;"},
                                           {"['Who','Units per day'],['a',1],['a',2],['a',3]", "a,3;a,3;a,3;"},
                                           {"['Price','In'],[7,1],[8,1],[9,1]", "9,1;9,1;9,1;"},
                                           {"['Shift no.','In'],[3,1],[1,1],[2,1]", "2,1;3,1;,1;"},
                                           {"['When','In'],['Day 1',5],['Day 2',6],['Day 3',7]", "Day 4,7;Day 5,7;"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(cases[index][0], "{'op':'extend','row':4,'count':2,'inputs':'copy'}");
        assert_has(shown(), cases[index][1]);
    }
    make("['Day',1,2],['Staff',1,2]", "{'op':'extend','column':'C'}");
    assert_has(shown(), "Day,1,2,3;Staff,1,2,;");
}

TEST(a_point_keeps_its_colour_and_label) {
    static const char *const cases[][2] = {
        {"{'op':'sort_range','range':'A1:B4','by':[{'column':'In','descending':true}]}", "0"},
        {"{'op':'insert_rows','at':3}", "3"},
        {"{'op':'delete_rows','at':2}", "1"},
        {"{'op':'move_rows','at':4,'before':3}", "1"},
        {"{'op':'move_rows','at':2,'before':5}", "1"},
        {"{'op':'move_range','range':'A1:B4','to':'K5'}", "2"},
        {"{'op':'move_rows','at':4,'before':2},{'op':'set_chart','data':'A1:B3'}", "0"},
        {"{'op':'delete_rows','at':4}", NULL}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(RECORDS, "{'op':'add_chart','data':'A1:B4','point_colors':{'c':'#FF0000'},'labels':true}");
        patch_part("a.xlsx", CHART, "<c:dLbls>",
                   "<c:dLbls><c:dLbl><c:idx "
                   "val='2'/><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:t>Best</a:t></a:r></a:p></c:rich></c:tx>"
                   "<c:showVal val='1'/></c:dLbl>");
        edit("a.xlsx", "%s", cases[index][0]);
        const char *chart = read_part("a.xlsx", CHART), *place = cases[index][1];
        if (!place) {
            assert_lacks(chart, "FF0000");
            continue;
        }
        assert_has(chart, quoted("<c:dPt><c:idx val='%s'/>", place));
        assert_has(chart, quoted("<c:dLbl><c:idx val='%s'/>", place));
    }
    make(RECORDS, "{'op':'add_chart','data':'A1:B4'}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:B4','by':[{'column':'In','descending':true}]},"
                   "{'op':'set_chart','point_colors':{'c':'#FF0000'}}");
    assert_has(read_part("a.xlsx", CHART), quoted("<c:dPt><c:idx val='0'/>"));
}

TEST(rows_that_a_filter_hides_are_formatted_only_when_that_is_asked) {
    make(RECORDS, "{'op':'set_filter','show':{'N':['a','c']}}");
    const Json *result = fails("refused", "office_edit",
                               "{'path':'a.xlsx','ops':[{'op':'format_cells','range':'B2:B4','number_format':'0.0'}]}");
    assert_has(text_at(result, "error/message"), "from row 3");
    edit("a.xlsx", "{'op':'format_cells','range':['B2','B4'],'number_format':'0.0'}");
    assert_null(strstr(markdown_of("a.xlsx"), "20.0"));
    edit("a.xlsx", "{'op':'format_cells','range':'B2:B4','number_format':'0.0','hidden':true},"
                   "{'op':'set_filter','remove':true}");
    assert_has(markdown_of("a.xlsx"), "20.0");
}

TEST(rows_that_a_filter_hides_go_only_when_that_is_asked) {
    static const char *const ops[] = {"'delete_rows','at':2,'count':3", "'clear_range','range':'A2:B4'",
                                      "'copy_range','range':'A1:B4','to':'A9'"};
    const char *filter = "{'op':'set_filter','show':{'N':['a','c']}}";
    for (size_t index = 0; index < COUNT(ops); index++) {
        make(RECORDS, filter);
        const Json *result = fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':%s}]}", ops[index]);
        assert_has(text_at(result, "error/message"), "from row 3");
        const char *before = shown();
        edit("a.xlsx", "{'op':%s,'hidden':true}", ops[index]);
        assert_string_not_equal(shown(), before);
    }
    make(RECORDS, filter);
    fails("refused", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'delete_rows','at':2},{'op':'delete_rows','at':2,'count':2}]}");
    edit("a.xlsx", "{'op':'delete_rows','rows':[2,4]}");
    assert_has(shown(), "b,20");
}

TEST(records_are_not_parted_from_a_label_that_is_written_once) {
    make("['Team','Item','N'],['North','Tea',3],[null,'Rum',1],['South','Gin',4],[null,'Rum',1]", NULL);
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'sort_range','range':'A1:C5','by':['N']}]}");
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'remove_duplicates','range':'A1:C5'}]}");
    make("['Mark','Item','N'],['x','Tea',3],[null,'Rum',1],['x','Gin',4],[null,'Ale',2]",
         "{'op':'sort_range','range':'A1:C5','by':['N']}");
    assert_has(shown(), "Rum,1;,Ale,2;x,Tea");
}

TEST(one_value_does_not_overwrite_rows_that_a_filter_hides) {
    make(RECORDS, "{'op':'set_filter','show':{'N':['a','c']}}");
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'B2:B4':0}}]}");
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'B2:B4':null}}]}");
    edit("a.xlsx", "{'op':'set_cells','cells':{'C2:C4':{'formula':'B2*2'}}},"
                   "{'op':'set_cells','cells':{'B2:B4':1},'hidden':true},{'op':'set_filter','remove':true}");
    assert_has(shown(), "b,1,2;");
}

static const char *place_of_sparkline(const char *data) {
    const char *own = strstr(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), data);
    assert_non_null(own);
    return slice_copy(fixture.ctx, (Slice){strstr(own, "</xm:sqref>") - 2, 2});
}

TEST(a_sparkline_stays_with_its_record) {
    make("['N','A','B','Own','Other'],['b',1,2],['a',3,4]",
         "{'op':'add_sheet','name':'O'},{'op':'set_cells','sheet':'O','rows':[[5,6],[7,8]]},"
         "{'op':'add_sparklines','sheet':'S','range':'D2:D3','data':'B2:C3'},"
         "{'op':'add_sparklines','sheet':'S','range':'E2:E3','data':'O!A1:B2'},"
         "{'op':'sort_range','sheet':'S','range':'A1:E3','by':['N']}");
    assert_string_equal(place_of_sparkline("S!B2:C2"), "D2");
    assert_string_equal(place_of_sparkline("O!A1:B1"), "E3");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_sparkline_stays_with_its_record),
                                       CASE(one_value_does_not_overwrite_rows_that_a_filter_hides),
                                       CASE(records_are_not_parted_from_a_label_that_is_written_once),
                                       CASE(rows_that_a_filter_hides_are_formatted_only_when_that_is_asked),
                                       CASE(rows_that_a_filter_hides_go_only_when_that_is_asked),
                                       CASE(a_calculated_column_runs_through_rows_that_come_and_go),
                                       CASE(a_cell_with_a_formula_of_its_own_keeps_its_record),
                                       CASE(a_share_without_dollar_signs_keeps_its_whole),
                                       CASE(a_total_grows_only_to_the_period_that_heads_it),
                                       CASE(a_counter_counts_on),
                                       CASE(a_point_keeps_its_colour_and_label)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
