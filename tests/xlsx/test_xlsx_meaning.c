/* Figures that keep their meaning: labels of groups, links, lists side by side, times and patterns. */
#include "support/test.h"

#define GROUPS "['Team','Item','N'],['North','a',1],[null,'b',2],['South','c',3],[null,'d',4],[null,'e',5]"

static void make_at(const char *path, const char *rows) {
    call("office_generate", "{'path':'%s','overwrite':true,'sheets':[{'name':'S','rows':[%s]}]}", path, rows);
}

static void make(const char *rows) {
    make_at("a.xlsx", rows);
}

static const char *refusal(const char *ops) {
    return text_at(fails("refused", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops), "error/message");
}

static Json *ask(const char *sql) {
    return call("office_query", "{'path':'a.xlsx','sql':'%s'}", sql);
}

static const char *doubt(const char *sql) {
    return text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'%s'}", sql), "error/message");
}

TEST(a_group_keeps_its_label_when_that_row_is_deleted) {
    make(GROUPS);
    assert_json(edit("a.xlsx", "{'op':'delete_rows','at':4}"), "labels_moved_down", "['S!A4']");
    assert_has(markdown_of("a.xlsx"), "|4|South|d|4|\n|5||e|5|");
    make(GROUPS);
    edit("a.xlsx", "{'op':'delete_rows','at':2},{'op':'delete_rows','at':3,'count':2}");
    assert_has(markdown_of("a.xlsx"), "|2|North|b|2|\n|3|South|e|5|");
    make(GROUPS ",[null,null,{'formula':'SUM(C2:C6)'}]");
    edit("a.xlsx", "{'op':'delete_rows','at':4,'count':3}");
    assert_lacks(markdown_of("a.xlsx"), "South");
    make(GROUPS);
    edit("a.xlsx", "{'op':'merge_cells','range':'A4:A6'},{'op':'delete_rows','at':4}");
    assert_has(markdown_of("a.xlsx"), "|4|South|d|4|");
    make("['Name','N'],['a',1],['b',2],[null,3],['d',4]");
    edit("a.xlsx", "{'op':'delete_rows','at':3}");
    assert_has(markdown_of("a.xlsx"), "|3||3|");
}

TEST(a_longer_list_beside_the_first_adds_no_records) {
    make("['Item','Q','N',null,'Code','Rate'],['a',1,5,null,'x',1],['b',2,7,null,'y',2],[null,null,null,null,'z',3]");
    assert_json(ask("SELECT count(*) FROM S"), "rows", "[[2]]");
    assert_json(ask("SELECT count(*), sum(N) FROM S"), "rows", "[[2,12]]");
    assert_json(ask("SELECT count(*), sum(Rate) FROM S"), "rows", "[[3,6]]");
    assert_has(doubt("SELECT count(*), sum(N), sum(Rate) FROM S"), "A1:C3 and E1:F4");
    make("['Item','N',null,'Code','Rate'],['a',5,null,'x',1],[null,null,null,'z',3]");
    assert_has(doubt("SELECT count(*) FROM S"), "side by side");
}

TEST(a_total_in_another_column_is_no_record) {
    make("['Item','Q','N'],['a',1,10],['b',2,20],[null,30]");
    assert_json(ask("SELECT count(*), sum(Q) FROM S"), "rows", "[[2,3]]");
}

TEST(text_is_not_sorted_or_compared_as_what_it_spells) {
    static const char *const wrong[] = {"ORDER BY Day", "ORDER BY S.Size ASC LIMIT 1", "ORDER BY Name, 2",
                                        "WHERE 2012 = substr(Name, 1, 4)", "WHERE 2012 <= (substr(Name, 1, 4))"};
    make("['Name','Day','Size'],['a','11/20/2008','15 kB'],['b','1/3/2012','9 kB']");
    for (size_t index = 0; index < COUNT(wrong); index++)
        doubt(quoted("SELECT Name, Day, Size FROM S %s", wrong[index]));
    assert_json(ask("SELECT Name, Day FROM S ORDER BY 1 LIMIT 1"), "rows/0/0", "'a'");
    assert_json(ask("SELECT Name FROM S ORDER BY CAST(Size AS REAL), Size"), "rows/0/0", "'b'");
    assert_json(ask("SELECT Name FROM S WHERE 1 = substr(Size, 1, 1) + 0"), "rows", "[['a']]");
}

TEST(a_link_does_not_read_another_row) {
    static const char *const changes[] = {"'insert_rows','at':3", "'delete_rows','at':2", "'insert_columns','at':'B'"},
                             *const formulas[] = {"[b.xlsx]S!B5", "SUM([b.xlsx]S!B2:B4)"};
    for (size_t index = 0; index < COUNT(changes) * COUNT(formulas); index++) {
        make_at("b.xlsx", "['Item','N'],['a',1],['b',2],['c',4],['Total',{'formula':'SUM(B2:B4)'}]");
        make("[1]");
        edit("a.xlsx", "{'op':'set_cells','cells':{'A1':{'formula':'%s'}}}", formulas[index % 2]);
        edit("b.xlsx", "{'op':'sort_range','range':'A1:B5','by':[{'column':'N','descending':true}]},"
                       "{'op':'set_cells','cells':{'B3':3}}");
        assert_json(edit("a.xlsx", "{'op':'update_links'}"), "values/0/value", "8");
        edit("b.xlsx", "{'op':%s}", changes[index / 2]);
        assert_has(refusal("{'op':'update_links'}"), "have moved");
    }
    edit("a.xlsx",
         "{'op':'update_links','by_address':true},{'op':'set_cells','cells':{'A1':{'formula':'[b.xlsx]S!C5'}}}");
    assert_has(markdown_of("a.xlsx"), "|1|8|");
    edit("a.xlsx", "{'op':'update_links'}");
}

TEST(values_that_a_filter_hides_are_not_overwritten) {
    make("['K','N'],['a',1],['b',2],['c',3]");
    edit("a.xlsx",
         "{'op':'set_filter','show':{'K':['a','c']}},{'op':'set_cells','cells':{'C2:C4':{'formula':'B2'}}},"
         "{'op':'set_cells','cells':{'C2:C4':{'formula':'B2*2'}}},{'op':'set_cells','at':'D2','rows':[[1],[2]]}");
    assert_has(refusal("{'op':'set_cells','cells':{'B2:B4':{'formula':'D2'}}}"), "B3");
    assert_has(refusal("{'op':'set_cells','at':'B2','rows':[[7],[8]]}"), "B3");
    edit("a.xlsx", "{'op':'set_cells','at':'B2','rows':[[7],[8]],'hidden':true}");
}

TEST(a_read_shows_a_conditional_number_format) {
    make("['K','N'],['a',5],['b',2500]");
    edit("a.xlsx", "{'op':'add_conditional_format','range':'B2:B3','when':'>1000','format':{'number_format':'0.0,k'}}");
    assert_has(markdown_of("a.xlsx"), "|a|5|\n|3|b|2.5k|");
}

TEST(a_series_gets_a_fixed_colour_where_there_is_no_theme) {
    make_workbook("a.xlsx", "");
    edit(
        "a.xlsx",
        "{'op':'set_cells','rows':[['K','A','B'],['a',1,2],['b',3,4]]},{'op':'format_cells','range':'A1','bold':true}");
    write_part("a.xlsx", "xl/theme/theme1.xml", NULL);
    patch_part("a.xlsx", "xl/styles.xml", "</font>", "<scheme val='minor'/></font>");
    edit("a.xlsx", "{'op':'add_chart','data':'A1:B3'}");
    edit("a.xlsx", "{'op':'set_chart','name':'Chart 1','data':'A1:C3'}");
    assert_null(read_part("a.xlsx", "xl/theme/theme1.xml"));
    assert_lacks(read_part("a.xlsx", "xl/charts/chart1.xml"), "accent");
}

TEST(a_pivot_table_shows_hours_and_follows_a_new_header) {
    make("['K','H'],['a',0.75],['a',0.5]");
    edit("a.xlsx", "{'op':'format_cells','range':'B2:B3','number_format':'[h]:mm'},"
                   "{'op':'add_pivot_table','source':'A1:B3','at':'E1','rows':['K'],'values':['H']},"
                   "{'op':'set_cells','cells':{'H1':{'formula':'GETPIVOTDATA(\\'H\\',E1,\\'K\\',\\'a\\')'}}}");
    assert_has(markdown_of("a.xlsx"), "|Grand Total|30:00|");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':'Who','B1':'Hours','B2':1}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/H1/value", "1.5");
}

TEST(a_pattern_goes_on_finding_its_cells) {
    make("['K',{'formula':'COUNTIF(A:A,\\'*Old*\\')'}],['Old Town'],['Odl Mill']");
    assert_has(refusal("{'op':'replace_text','find':'Old Town','with':'Centre'}"), "no longer");
    edit("a.xlsx", "{'op':'replace_text','find':'Odl','with':'Old'},{'op':'replace_text','find':'Old','with':'New'}");
    assert_has(markdown_of("a.xlsx"), "|K|2|");
}

TEST(one_sheet_of_a_sum_through_several_is_not_sorted) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Jan','rows':[['K','N'],['b',1],['a',2]]},"
                            "{'name':'Feb','rows':[['K','N'],['b',4],['a',3]]},"
                            "{'name':'All','rows':[[{'formula':'SUM(Jan:Feb!B2)'}]]}]}");
    assert_has(refusal("{'op':'sort_range','sheet':'Jan','range':'A1:B3','by':['K']}"), "out of line");
    refusal("{'op':'sort_range','sheet':['Jan','Feb'],'range':'A1:B3','by':['N']}");
    edit("a.xlsx", "{'op':'sort_range','sheet':['Jan','Feb'],'range':'A1:B3','by':['K']}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'All','cells':{'A1':{'formula':'SUM(Jan:Feb!B2:B3)'}}},"
                   "{'op':'sort_range','sheet':'Jan','range':'A1:B3','by':['N']}");
}

#define PRICED "['Item','N','Twice'],['a',1,{'formula':'B2*2'}],['b',2,{'formula':'B3*2'}]"

TEST(a_record_is_appended_above_a_note_that_touches_the_list) {
    static const char *const notes[] = {"['Source: ledger']", "['* Estimated'],['by us']",
                                        "['Click here to download this table']"};
    for (size_t index = 0; index < COUNT(notes); index++) {
        call("office_generate",
             "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[" PRICED ",%s]},"
             "{'name':'T','rows':[['Sum',{'formula':'SUM(S!C2:C3)'}]]}]}",
             notes[index]);
        edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[['c',3]]}");
        assert_has(markdown_of("a.xlsx"), "|4|c|3|6|\n|5|");
        assert_has(markdown_of("a.xlsx"), "|Sum|12|");
    }
    make(PRICED ",['Some'],[null,'words']");
    edit("a.xlsx", "{'op':'add_table','range':'A1:C3'},{'op':'append_rows','rows':[['c',3]]}");
    assert_has(markdown_of("a.xlsx"), "|4|c|3|6|\n|5|Some|");
    make("['A','B','C','D','E'],['a',1,2,3,4],['Some'],[null,'more','words']");
    edit("a.xlsx", "{'op':'add_table','range':'A1:E2'},{'op':'append_rows','rows':[['c',3]]}");
    assert_has(markdown_of("a.xlsx"), "|3|c|3|\n|4|Some|");
    make(PRICED ",['Spare parts']");
    edit("a.xlsx", "{'op':'append_rows','rows':[['c',3]]}");
    assert_has(markdown_of("a.xlsx"), "|4|Spare parts|\n|5|c|3|");
}

TEST(a_sort_keeps_other_records_out_of_the_chart_of_a_group) {
    make("['Team','Item','N'],['South','a',2],['South','b',1],['North','c',5],['North','d',4],['North','e',3]");
    edit("a.xlsx", "{'op':'add_chart','data':'B2:C3','header':false,'at':'F1'}");
    assert_has(refusal("{'op':'sort_range','range':'A1:C6','by':['Team']}"), "the rows of \"South\"");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:C6','by':[{'column':'Team','descending':true},'N']}");
    edit("a.xlsx", "{'op':'set_chart','data':'B1:C4'},"
                   "{'op':'sort_range','range':'A1:C6','by':[{'column':'N','descending':true}]}");
}

TEST(a_record_is_not_counted_in_the_total_of_another_group) {
    make("['Item','Land','N'],['a','Peru',1],['b','Peru',2],[null,'Peru Total',{'formula':'SUBTOTAL(9,C2:C3)'}],"
         "['c','Italy',3],['d','Italy',4],[null,'Italy Total',{'formula':'SUBTOTAL(9,C5:C6)'}]");
    assert_has(refusal("{'op':'append_rows','rows':[['e','Italy',5]]},{'op':'append_rows','rows':[['f','Peru',6]]}"),
               "\"Peru\" would be counted in \"Italy Total\"");
    edit("a.xlsx", "{'op':'append_rows','rows':[['e','Italy',5]]}");
    assert_has(markdown_of("a.xlsx"), "|Italy Total|12|");
    make("['Item','N'],['Rent',1],['Fees',2],['Total Fees',{'formula':'SUM(B2:B3)'}]");
    edit("a.xlsx", "{'op':'append_rows','rows':[['Tax',5]]}");
}

TEST(a_record_is_not_appended_under_typed_statistics) {
    make("['Line','In','Out'],['a',4,3],['Total',4,3],['Average',4,3],['Maximum',4,3]");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'append_rows','rows':[['b',1,1]]}]}");
}

TEST(a_sort_does_not_part_records_from_their_headings) {
    static const char *const sort = "{'op':'sort_range','range':'A1:C7','by':['N']}";
    make("['Area','N','M'],['Division A'],['North',4,1],['South',2,1],['Division B'],['North',3,1],['South',1,1]");
    assert_has(refusal(sort), "row 2 heads a group");
    edit("a.xlsx", "{'op':'sort_range','range':'A3:C4','by':['B'],'header':false}");
    make("['Name','N','M'],['a',4,1],['b'],['c',2,1],['d'],['e',3,1],['f',1,1]");
    edit("a.xlsx", "%s", sort);
}

TEST(a_calculated_column_goes_on_intersecting) {
    make("['Item','N'],['a',1],['b',2]");
    edit("a.xlsx", "{'op':'add_table','range':'A1:B3','name':'T','formulas':{'Twice':'[@N]*2'}}");
    edit("a.xlsx", "{'op':'edit_xml','part':'xl/tables/table1.xml','xpath':'//x:calculatedColumnFormula',"
                   "'action':'set','value':'T[N]*2'}");
    edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[['c',3]]}");
    assert_has(markdown_of("a.xlsx"), "|c|3|6|");
    assert_lacks(markdown_of("a.xlsx"), "|5|");
}

TEST(a_new_column_of_fractions_does_not_show_as_zeros) {
    static const char *const cases[][2] = {
        {"{'op':'add_table','range':'A1:C4','formulas':{'Share':'[@M]/SUM([M])'}}", "|$20|20.0%|"},
        {"{'op':'set_cells','cells':{'D1':'Share','D2:D4':{'formula':'C2/SUM(C$2:C$4)'}}}", "|$20|20.0%|"},
        {"{'op':'set_cells','cells':{'D2:D4':{'formula':'B2/C2'}}}", "|$20|0.1|"},
        {"{'op':'set_cells','at':'D1','rows':[['Rate'],[0.25],[0.1],[0.3]]}", "|$20|0.25|"},
        {"{'op':'insert_columns','at':'C'},{'op':'set_cells','cells':{'C2:C4':{'formula':'B2/10'}}}", "|$2|20.0%|"},
        {"{'op':'set_cells','cells':{'D2:D4':{'formula':'C2/B2'}}}", "|$20|$10|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make("['Item','N','M'],['a',2,20],['b',3,30],['c',5,50]");
        edit("a.xlsx", "{'op':'format_cells','range':'B2:C4','number_format':'$#,##0'},%s", cases[index][0]);
        assert_has(markdown_of("a.xlsx"), cases[index][1]);
    }
}

static void make_two_lists(void) {
    make("['Project','Owner','Cost'],['b','Ann',{'formula':'SUMIF($A$6:$A$8,A2,C$6:C$8)'}],"
         "['a','Bo',{'formula':'SUMIF($A$6:$A$8,A3,C$6:C$8)'}],[],"
         "['Key','Item','Cost'],['b','x',1],['a','y',2],['b','z',4]");
}

TEST(rows_are_appended_to_the_list_whose_headers_they_name) {
    make_two_lists();
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Project':'c','Owner':'Cy'}]},"
                   "{'op':'append_rows','rows':[{'Key':'c','Item':'w','Cost':8}]}");
    assert_has(markdown_of("a.xlsx"), "|4|c|Cy|8|\n|6|Key|Item|Cost|");
    assert_has(markdown_of("a.xlsx"), "|10|c|w|8|");
}

TEST(a_second_list_is_no_part_of_the_first) {
    make_two_lists();
    assert_has(doubt("SELECT count(*) FROM S"), "more than one list");
    edit("a.xlsx", "{'op':'sort_range','range':'A:C','by':['Project']},{'op':'set_filter','show':{'Owner':['Bo']}}");
    assert_has(markdown_of("a.xlsx"), "|2|a|Bo|2|\n|3 (hidden)|b|Ann|5|\n|5|Key|Item|Cost|\n|6|b|x|1|");
}

TEST(a_list_goes_on_after_its_header_again_or_a_record_with_no_figures) {
    make("['Item','Low','High'],['a',1,2],['b',1,2],[],['Item','Low','High'],['c',3,4],[],['d','n/a','n/a'],['e',5,6]");
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Item':'f','Low':7}]}");
    assert_has(markdown_of("a.xlsx"), "|10|f|7|");
}

#define WIDE "['Fuel','A1','A2','A3','A4','A5'],['oil',1,2,3,4,5],['gas',1,2,3,4,5],[],"

TEST(a_second_list_may_be_much_narrower_than_the_first) {
    make(WIDE "['Engine','Low','High'],['diesel',6,7]");
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Fuel':'coal','A5':9}]},"
                   "{'op':'append_rows','rows':[{'Engine':'steam','Low':8}]}");
    assert_has(markdown_of("a.xlsx"), "|4|coal|||||9|\n|6|Engine|Low|High|");
    assert_has(markdown_of("a.xlsx"), "|8|steam|8|");
    make(WIDE "['peat','open','none'],['wood',1,2,3,4,5]");
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Fuel':'coal','A5':9}]}");
    assert_has(markdown_of("a.xlsx"), "|7|coal|||||9|");
}

TEST(a_cast_does_not_cut_a_figure_short) {
    static const char *const prices[] = {"1 200 kr", "1,200 each", "3,5 kg", "$5 each"};
    for (size_t index = 0; index < COUNT(prices); index++) {
        make(quoted("['Item','Price'],['a','400 kr'],['b','%s']", prices[index]));
        assert_has(doubt("SELECT sum(CAST(Price AS REAL)) FROM S"), "CAST would misread");
    }
    make("['Item','Price'],['a','400 kr'],['b','1 200 kr']");
    assert_json(ask("SELECT sum(CAST(replace(Price, char(32), char()) AS REAL)) FROM S"), "rows", "[[1600]]");
    make("['Item','Price'],['a','400 kr'],['b','1.5 kr, net']");
    assert_json(ask("SELECT sum(CAST(Price AS REAL)) FROM S"), "rows", "[[401.5]]");
}

TEST(an_appended_date_looks_like_the_last_of_its_column) {
    make("['Item','Sent','Paid'],['a'],['b'],['c']");
    edit("a.xlsx", "{'op':'format_cells','range':'B2:C2','number_format':'d mmm yy'},"
                   "{'op':'set_cells','cells':{'B2:C2':'2026-01-05','B3':'open'}},"
                   "{'op':'append_rows','rows':[['d',{'value':'2026-03-01','type':'date'},'2026-03-02']]}");
    assert_has(markdown_of("a.xlsx"), "|5|d|1 Mar 26|2 Mar 26|");
}

TEST(a_formula_shows_a_named_date_as_one) {
    make("['Start','Days'],[{'value':'2026-03-01','type':'date'},3]");
    edit("a.xlsx",
         "{'op':'set_name','name':'start','refers_to':'S!A2'},{'op':'set_name','name':'wait','refers_to':'S!B2'},"
         "{'op':'add_sheet','name':'T','rows':[[{'formula':'start'},{'formula':'start+wait'},{'formula':'start-start'}]"
         "]}");
    assert_has(markdown_of("a.xlsx"), "|1|2026-03-01|2026-03-04|0|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_group_keeps_its_label_when_that_row_is_deleted),
                                       CASE(a_longer_list_beside_the_first_adds_no_records),
                                       CASE(a_total_in_another_column_is_no_record),
                                       CASE(text_is_not_sorted_or_compared_as_what_it_spells),
                                       CASE(a_link_does_not_read_another_row),
                                       CASE(values_that_a_filter_hides_are_not_overwritten),
                                       CASE(a_read_shows_a_conditional_number_format),
                                       CASE(a_series_gets_a_fixed_colour_where_there_is_no_theme),
                                       CASE(a_pivot_table_shows_hours_and_follows_a_new_header),
                                       CASE(a_pattern_goes_on_finding_its_cells),
                                       CASE(one_sheet_of_a_sum_through_several_is_not_sorted),
                                       CASE(a_record_is_appended_above_a_note_that_touches_the_list),
                                       CASE(a_sort_keeps_other_records_out_of_the_chart_of_a_group),
                                       CASE(a_record_is_not_counted_in_the_total_of_another_group),
                                       CASE(a_record_is_not_appended_under_typed_statistics),
                                       CASE(a_sort_does_not_part_records_from_their_headings),
                                       CASE(a_calculated_column_goes_on_intersecting),
                                       CASE(a_new_column_of_fractions_does_not_show_as_zeros),
                                       CASE(rows_are_appended_to_the_list_whose_headers_they_name),
                                       CASE(a_second_list_is_no_part_of_the_first),
                                       CASE(a_second_list_may_be_much_narrower_than_the_first),
                                       CASE(a_list_goes_on_after_its_header_again_or_a_record_with_no_figures),
                                       CASE(a_cast_does_not_cut_a_figure_short),
                                       CASE(an_appended_date_looks_like_the_last_of_its_column),
                                       CASE(a_formula_shows_a_named_date_as_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
