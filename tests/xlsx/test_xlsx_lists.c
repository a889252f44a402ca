/* Lists as people keep them, with titles, totals, notes and running balances. */
#include "support/test.h"

#include <stdio.h>

#define SHEET "xl/worksheets/sheet1.xml"
#define RECORDS "['N','Q','Amt'],['c',3,{'formula':'B2*2'}],['a',1,{'formula':'B3*2'}],['b',2,{'formula':'B4*2'}]"
#define TOTAL "['Total',{'formula':'SUM(B2:B4)'},{'formula':'SUM(C2:C4)'}]"
#define GROUPS "['N','Q'],['a',1],['b',2],['Sub',{'formula':'SUM(B2:B3)'}],['c',3],['d',4]"
#define LEDGER "['N','Q','Run'],['c',3,{'formula':'B2'}],['a',1,{'formula':'C2+B3'}],['c',3,{'formula':'C3+B4'}]"

static void make(const char *rows) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[%s]},{'name':'O','rows':[[30],[10],[20]]}]}",
         rows);
}

/* The sheet's rows, with semicolons between them. */
static const char *shown(const char *sheet) {
    const char *csv = text_at(call("office_parse", "{'path':'a.xlsx','view':'csv','sheet':'%s'}", sheet), "content");
    BUFFER(text, fixture.ctx);
    for (; *csv; csv++)
        if (*csv != '\r')
            buffer_put(&text, *csv == '\n' ? ';' : *csv);
    return buffer_keep(&text, fixture.ctx);
}

static const char *refusal(const char *ops) {
    return text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops), "error/message");
}

TEST(sorted_rows_keep_what_their_formulas_read) {
    make("['N','Far','Own','Rate',2],['c',{'formula':'O!A1'},{'formula':'$B$2+1'},{'formula':'B2*E1'}],"
         "['a',{'formula':'O!A2'},{'formula':'S!B3+1'},{'formula':'B3*E1'}],"
         "['b',{'formula':'O!A3'},{'formula':'B3+B4'},{'formula':'B4*E1'}]");
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A1:D4','by':['N']}");
    assert_has(shown("S"), "a,10,11,20,;b,20,30,40,;c,30,31,60,;");
}

TEST(a_running_total_runs_on_after_a_sort_and_without_duplicates) {
    make(LEDGER);
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A:C','by':['N']}");
    assert_string_equal(shown("S"), "N,Q,Run;a,1,1;c,3,4;c,3,7;");
    make(LEDGER ",['c',3,{'formula':'C4+B5'}],['d',5,{'formula':'C5+B6'}]");
    edit("a.xlsx", "{'op':'remove_duplicates','sheet':'S','range':'A:C','columns':['N']}");
    assert_string_equal(shown("S"), "N,Q,Run;c,3,3;a,1,4;d,5,9;");
}

TEST(a_sort_leaves_the_total_and_refuses_to_tear) {
    make(RECORDS "," TOTAL);
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A:C','by':[{'column':'Q','descending':true}]}");
    assert_string_equal(shown("S"), "N,Q,Amt;c,3,6;b,2,4;a,1,2;Total,6,12;");
    assert_has(refusal("{'op':'sort_range','sheet':'S','range':'A2:C4','by':['A']}"), "looks like a record");
    edit("a.xlsx", "{'op':'add_table','sheet':'S','range':'A1:C4','name':'T'}");
    assert_has(refusal("{'op':'sort_range','range':'T[Q]','by':['B']}"), "only some columns");
    make(GROUPS);
    assert_has(refusal("{'op':'sort_range','sheet':'S','range':'A:B','by':['Q']}"), "row 4 totals");
}

TEST(rows_are_appended_to_the_records) {
    static const char *const cases[][3] = {
        {RECORDS "," TOTAL, "['d',4]", "b,2,4;d,4,8;Total,10,20;"},
        {RECORDS ",[],['Source: us']", "['d',4]", "b,2,4;d,4,8;,,;Source: us,,;"},
        {"['Report'],[],['N','Q'],['a',1],['b',2]", "{'Q':4,'N':'d'}", "b,2;d,4;"},
        {"['N','Q',null,'Rate',2],['a',1,null,'Sum',{'formula':'SUM(B2:B3)'}],['b',2,null,'Tax',{'formula':'E2*E1'}]",
         "['d',4]", "b,2,,Tax,14;d,4,,,;"},
        {RECORDS ",['d',1,99]", "['e',4]", "d,1,99;e,4,8;"},
        {"['N','Q'],['a',{'formula':'12+5'}]", "['b']", "a,17;b,;"},
        {"['N','Q'],[],[],['Total',{'formula':'SUM(B2:B3)'}]", "['a',1],['b',2],['c',4]", "N,Q;a,1;b,2;c,4;,;Total,7;"},
        {"['N','Q','X'],['a',1,{'formula':'B2*2'}],[null,null,{'formula':'B3*2'}]", "['b',2]", "a,1,2;b,2,4;"},
        {"['Total Energies',1],['N',2],['Total',7]", "['b',1]", "Total,7;b,1;"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(cases[index][0]);
        edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[%s]}", cases[index][1]);
        assert_has(shown("S"), cases[index][2]);
    }
    make(RECORDS ",['Total',6,12]");
    assert_has(refusal("{'op':'append_rows','sheet':'S','rows':[['d',4]]}"), "total in row 5");
    make(RECORDS);
    assert_has(refusal("{'op':'append_rows','sheet':'S','rows':[{'Qty':4}]}"), "neither a header");
}

TEST(a_summary_on_the_last_records_row_grows_and_a_window_does_not) {
    make(RECORDS);
    edit("a.xlsx",
         "{'op':'set_cells','sheet':'O','cells':{'A4':{'formula':'SUM(S!B2:B4)'},'B3:B4':{'formula':'SUM(S!B2:B3)'}}}");
    edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[['d',4]]}");
    assert_has(shown("O"), "20,4;10,3;");
}

TEST(a_sort_of_whole_columns_finds_the_header) {
    make("['Report'],[],['N','Q'],['b',1],['a',2],[],['A note']");
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A:B','by':['N']}");
    assert_string_equal(shown("S"), "Report,;,;N,Q;a,2;b,1;,;A note,;");
}

TEST(a_query_takes_each_record_once) {
    static const char *const lists[] = {"['N','V'],['a',1],['b',2],['c',6],['Average',{'formula':'AVERAGE(B2:B4)'}]",
                                        "['N','V'],['a',1],['b',2],['c',6],['All',{'formula':'B2+B3+B4'}]",
                                        "['N','V'],['a',1],['b',2],['c',6],['All',{'formula':'ROUND(SUM(B2:B4),2)'}]",
                                        "['N','V'],['All',{'formula':'SUM(B3:B5)'}],['a',1],['b',2],['c',6]",
                                        "['a',1],['b',2],['c',6]",
                                        "['N',2026],['a',1],['b',2],['c',6]"};
    for (size_t index = 0; index < COUNT(lists); index++) {
        make(lists[index]);
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT * FROM S'}"), "rows",
                    "[['a',1],['b',2],['c',6]]");
    }
}

#define SUBTOTAL(label, range) "['" label "',{'formula':'SUBTOTAL(9," range ")'}]"
#define TOTALS_ABOVE                                                                                   \
    "['N','V']," SUBTOTAL("All", "B4:B7") "," SUBTOTAL("X", "B4:B5") ",['a',1],['b',2]," SUBTOTAL("Y", \
                                                                                                  "B7:B7") ",['c',6]"
#define TOTALS_BELOW                                                                                                 \
    "['N','V'],['a',1],['b',2]," SUBTOTAL("X", "B2:B3") ",['c',6]," SUBTOTAL("Y", "B5:B5") "," SUBTOTAL("All", "B2:" \
                                                                                                               "B5")

TEST(a_total_over_its_records_or_of_one_record_is_no_record) {
    static const char *const lists[] = {
        TOTALS_ABOVE, TOTALS_BELOW,
        "['N','V'],['All',{'formula':'B3+B6'}],['X',{'formula':'B4+B5'}],['a',1],['b',2],['c',6]",
        "['N','V'],['All',{'formula':'SUM(B4:B6)'}],[],['a',1],['b',2],['c',6]"};
    for (size_t index = 0; index < COUNT(lists); index++) {
        make(lists[index]);
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT * FROM S'}"), "rows",
                    "[['a',1],['b',2],['c',6]]");
    }
    assert_has(refusal("{'op':'sort_range','sheet':'S','range':'A1:B6','by':['V']}"), "row 2 totals other rows");
}

TEST(a_next_free_number_is_no_total) {
    make("['Id','V'],[1,5],[2,3],[{'formula':'IF(B4>0,MAX(A$2:A3)+1,0)'},1],[9,2]");
    assert_has(refusal("{'op':'sort_range','sheet':'S','range':'A1:B5','by':['V']}"), "the formula in A4 reads A2:A3");
}

TEST(a_group_that_moves_to_either_end_stays_in_the_grand_total) {
    static const char *const moves[][3] = {
        {TOTALS_ABOVE, "'at':6,'count':2,'before':3", "N,V;All,9;Y,6;c,6;X,3;a,1;b,2;"},
        {TOTALS_ABOVE, "'at':3,'count':3,'before':8", "N,V;All,9;Y,6;c,6;X,3;a,1;b,2;"},
        {TOTALS_BELOW, "'at':5,'count':2,'before':2", "N,V;c,6;Y,6;a,1;b,2;X,3;All,9;"},
        {TOTALS_BELOW, "'at':2,'count':3,'before':7", "N,V;c,6;Y,6;a,1;b,2;X,3;All,9;"}};
    for (size_t index = 0; index < COUNT(moves); index++) {
        make(moves[index][0]);
        edit("a.xlsx", "{'op':'move_rows','sheet':'S',%s}", moves[index][1]);
        assert_string_equal(shown("S"), moves[index][2]);
    }
}

TEST(a_wider_block_under_a_list_is_not_torn) {
    const char *dedupe = "{'op':'remove_duplicates','sheet':'S','range':'A1:B3'}";
    make("['N','V'],['a',1],['a',1],[],['x','y','z']");
    edit("a.xlsx", "%s", dedupe);
    assert_has(shown("S"), "a,1,;,,;x,y,z;");
    make("['N','V'],['a',1],['a',1,null,'note'],[],['x','y','z']");
    assert_has(refusal(dedupe), "row 5 is wider");
    edit("a.xlsx", "{'op':'add_table','sheet':'S','range':'A1:B3','name':'T'}");
    assert_has(refusal("{'op':'append_rows','table':'T','rows':[['b',2],['c',3]]}"), "row 5 is wider");
    edit("a.xlsx",
         "{'op':'insert_rows','sheet':'S','at':5,'count':2},{'op':'append_rows','table':'T','rows':[['b',2],['c',3]]}");
    assert_has(shown("S"), "c,3,,;,,,;x,y,z,;");
}

TEST(a_series_in_pieces_follows_its_cells) {
    const char *chart = "xl/charts/chart1.xml";
    make("['N','V'],['a',1],['b',2],['c',3],['d',4],['e',5]");
    edit("a.xlsx", "{'op':'add_chart','sheet':'S','data':'A1:B6'}");
    patch_part("a.xlsx", chart, "S!$B$2:$B$6", "(S!$B$2,S!$B$4,S!$B$5:$B$6)");
    edit("a.xlsx", "{'op':'set_cells','sheet':'S','cells':{'B4':30}}");
    assert_has(read_part("a.xlsx", chart),
               quoted("<c:ptCount val='4'/><c:pt idx='0'><c:v>1</c:v></c:pt><c:pt idx='1'><c:v>30</c:v>"));
    assert_null(at(edit("a.xlsx", "{'op':'delete_rows','sheet':'S','at':2}"), "warnings"));
    assert_has(read_part("a.xlsx", chart), "<c:f>(S!$B$3,S!$B$4:$B$5)</c:f>");
    edit("a.xlsx", "{'op':'delete_rows','sheet':'S','at':3}");
    assert_has(read_part("a.xlsx", chart), "<c:f>S!$B$3:$B$4</c:f>");
    assert_has(read_part("a.xlsx", chart), quoted("<c:ptCount val='2'/><c:pt idx='0'><c:v>4</c:v>"));
}

TEST(a_query_groups_by_merged_labels_and_does_not_skip_rows_with_blanks) {
    make("['R','V','W'],['n',1,5],[null,2],['s\\u00a0',4,1],['s',8,1]");
    edit("a.xlsx", "{'op':'merge_cells','sheet':'S','range':['A2:A3','C2:C3']}");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT R, sum(V), sum(W) FROM S GROUP BY R'}"), "rows",
                "[['n',3,5],['s',12,2]]");
    assert_has(text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'SELECT sum(V - W) FROM S'}"),
                       "error/message"),
               "blanks");
}

TEST(a_sorted_row_keeps_what_another_sheet_works_out_for_it) {
    make("['N',null,'Q','R'],['b',null,1,{'formula':'O!A2'}],['a',null,5,{'formula':'O!A3'}]");
    edit("a.xlsx", "{'op':'set_cells','sheet':'O','cells':{'A2:A3':{'formula':'S!C2*2'}}},"
                   "{'op':'merge_cells','sheet':'S','range':['A2:B2','A3:B3']}");
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A1:D3','by':['N']}");
    assert_has(shown("S"), "a,,5,10;b,,1,2;");
}

TEST(a_total_that_adds_periods_one_by_one_is_extended) {
    make("['N','Jan','Feb','Total'],['R',1,{'formula':'B2*2'},{'formula':'B2+C2'}],['D',1,{'formula':'B3'},{'formula':'"
         "C3-B3'}]");
    edit("a.xlsx", "{'op':'extend','sheet':'S','column':'C','count':2}");
    assert_has(shown("S"), "R,1,2,4,8,15;D,1,1,1,1,0;");
}

TEST(a_percentage_stays_one_in_a_saved_result) {
    make("['N','P'],['a',0.25]");
    edit("a.xlsx", "{'op':'format_cells','sheet':'S','range':'B2','number_format':'0%%'}");
    call("office_query", "{'path':'a.xlsx','sql':'SELECT * FROM S','into':{'sheet':'R'}}");
    assert_has(text_at(call("office_parse", "{'path':'a.xlsx','sheet':'R'}"), "content"), "25%");
}

TEST(an_iso_text_among_dates_is_a_date) {
    make("['D','Id'],[{'value':'2026-01-01','type':'date'},'x'],[{'value':'2026-01-02','type':'date'},'y']");
    edit("a.xlsx",
         "{'op':'append_rows','sheet':'S','rows':[['2026-01-03','2026-01-03']]},"
         "{'op':'set_cells','sheet':'S','cells':{'A5':'2026-01-04','D1':{'formula':'COUNT(A:B)'}}},"
         "{'op':'set_filter','sheet':'S','range':'A1:B5','show':{'D':{'min':'2026-01-02','max':'2026-01-03'}}}");
    assert_has(shown("S"), "D,Id,,4;");
    assert_has(read_part("a.xlsx", SHEET), quoted("<row r='5' hidden='1'"));
    assert_lacks(read_part("a.xlsx", SHEET), quoted("<row r='4' hidden='1'"));
}

TEST(a_total_is_no_record_of_a_pivot_a_filter_or_a_table) {
    make(RECORDS "," TOTAL);
    edit("a.xlsx", "{'op':'add_pivot_table','sheet':'O','source':'S!A1:C5','at':'C1','rows':['N'],'values':['Amt']}");
    assert_has(shown("O"), "Grand Total,12;");
    assert_json(edit("a.xlsx", "{'op':'set_filter','sheet':'S'}"), "changes/0/range", "'S!A1:C4'");
    edit("a.xlsx", "{'op':'add_table','sheet':'S','range':'A1:C5','name':'T','totals':{'Amt':'sum'}},"
                   "{'op':'append_rows','table':'T','rows':[['d',4]]}");
    assert_has(shown("S"), "b,2,4;d,4,8;Total,10,20;");
    make(GROUPS);
    assert_has(refusal("{'op':'add_pivot_table','sheet':'O','source':'S!A1:B6','at':'C1','rows':['N'],'values':['Q']}"),
               "counted twice");
}

TEST(rows_show_again_when_their_filter_goes) {
    static const char *const ops[] = {
        "{'op':'set_table','table':'T','filter':false}", "{'op':'delete_table','table':'T'}",
        "{'op':'set_filter','sheet':'S','remove':true}", "{'op':'delete_columns','sheet':'S','at':'A'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        make(RECORDS);
        edit("a.xlsx", "{'op':'add_table','sheet':'S','range':'A1:C4','name':'T'},"
                       "{'op':'set_filter','range':'T','show':{'N':['a']}}");
        assert_has(read_part("a.xlsx", SHEET), "hidden=");
        edit("a.xlsx", "%s", ops[index]);
        assert_lacks(read_part("a.xlsx", SHEET), "hidden=");
    }
}

TEST(a_table_that_is_stretched_keeps_its_filter_and_calculates_its_new_rows) {
    make("['N','Q'],['a',1],['b',2],['c',3]");
    edit("a.xlsx", "{'op':'add_table','sheet':'S','range':'A1:B3','name':'T','formulas':{'X':'[@Q]*2'}},"
                   "{'op':'set_filter','range':'T','show':{'N':['a','b','c']}},"
                   "{'op':'set_table','table':'T','range':'A1:C4'},"
                   "{'op':'copy_range','sheet':'S','range':'B2:C4','to':'O!A5'},"
                   "{'op':'copy_range','sheet':'S','range':'C2','to':'O!B1'}");
    assert_has(shown("S"), "c,3,6;");
    assert_has(read_part("a.xlsx", "xl/tables/table1.xml"), "filterColumn");
    assert_string_equal(shown("O"), "30,2;10,;20,;,;1,2;2,4;3,6;");
}

TEST(index_with_match_keeps_its_column) {
    make(RECORDS);
    edit("a.xlsx",
         "{'op':'set_cells','sheet':'O','cells':{'A1':{'formula':'INDEX(S!A2:C4,MATCH(\\'b\\',S!A2:A4,0),3)'}}}");
    edit("a.xlsx", "{'op':'insert_columns','sheet':'S','at':'B'}");
    assert_string_equal(shown("O"), "4;10;20;");
}

TEST(a_sheet_that_passes_the_other_end_leaves_a_span) {
    make("[1]");
    edit("a.xlsx", "{'op':'add_sheet','name':'Z','rows':[[{'formula':'SUM(S:O!A1)'}]]}");
    edit("a.xlsx", "{'op':'move_sheet','sheet':'S','to':3}");
    assert_string_equal(shown("Z"), "30;");
}

TEST(buttons_and_hyperlink_formulas_follow_their_cells) {
    make("[{'formula':'HYPERLINK(\\'#O!A2\\',\\'go\\')'}]");
    write_png("p.png", 4, 4);
    edit("a.xlsx", "{'op':'add_picture','sheet':'S','path':'p.png','at':'C3'}");
    const char *links = "xl/drawings/_rels/drawing1.xml.rels";
    patch_part(
        "a.xlsx", links, "</Relationships>",
        "<Relationship Id='go' Target='#O!A2' "
        "Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink'/></Relationships>");
    edit("a.xlsx", "{'op':'insert_rows','sheet':'O','at':1},{'op':'rename_sheet','sheet':'O','to':'New'}");
    assert_has(read_part("a.xlsx", SHEET), "#New!A3");
    assert_has(read_part("a.xlsx", links), "#New!A3");
}

static void make_typed(void) {
    make("['N','B','D','V','T'],['München',true,{'value':'2026-01-02','type':'date'},1,'9'],"
         "['b',false,{'value':'2026-02-02T10:00:00','type':'date'},3,'10'],['c',true,null,2.5,'3']");
}

TEST(a_query_compares_and_shows_values_as_a_sheet_does) {
    static const char *const cases[][2] = {
        {"SELECT B FROM S", "[[true],[false],[true]]"},
        {"SELECT N FROM S WHERE V = `3`", "[['b']]"},
        {"SELECT N FROM S WHERE T = 10", "[['b']]"},
        {"SELECT a.N, b.N FROM S a JOIN S b ON a.V = b.T", "[['b','c']]"},
        {"SELECT N || V FROM S", "[['München1'],['b3'],['c2.5']]"},
        {"SELECT V / 2 FROM S WHERE V = 3", "[[1.5]]"},
        {"SELECT upper(N) FROM S WHERE N LIKE `MÜ%`", "[['MÜNCHEN']]"},
        {"SELECT N FROM S WHERE date(D) <= `2026-02-02` ORDER BY D -- late last", "[['München'],['b']]"}};
    make_typed();
    for (size_t index = 0; index < COUNT(cases); index++)
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'%s'}", cases[index][0]), "rows", cases[index][1]);
    call("office_query", "{'path':'a.xlsx','sql':'SELECT N, B FROM S WHERE V > 2','out':'b.csv'}");
    assert_has(slice_copy(fixture.ctx, read_file("b.csv")), "b,FALSE\r\nc,TRUE\r\n");
}

TEST(a_query_that_mistakes_a_columns_type_is_refused) {
    static const char *const cases[][2] = {
        {"SELECT D + 30 FROM S", "holds dates"},
        {"SELECT N FROM S WHERE D > 46030", "holds dates"},
        {"SELECT N FROM S WHERE D > `1/2/2026`", "holds dates"},
        {"SELECT N FROM S WHERE D BETWEEN `2026-01-01` AND `2026-02-02`", "times of day"},
        {"SELECT N FROM S WHERE B = `TRUE`", "no text"},
        {"SELECT max(T) FROM S", "numbers as text"},
        {"SELECT N || V, max(V) / 2 FROM S", "7.0"}};
    make_typed();
    for (size_t index = 0; index < COUNT(cases); index++)
        assert_has(text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'%s'}", cases[index][0]),
                           "error/message"),
                   cases[index][1]);
}

TEST(redacting_what_a_formula_reads_raises_no_doubt) {
    make("['soybean',{'formula':'LEN(A1)'}]");
    assert_null(at(edit("a.xlsx", "{'op':'redact','find':'soybean'}"), "warnings"));
}

TEST(a_sort_does_not_put_other_records_under_a_fixed_range) {
    make("['N','Q','Index'],['b',2,{'formula':'B2/SUM($B$2:$B$3)'}],['a',6,{'formula':'B3/SUM($B$2:$B$3)'}],"
         "['c',4,{'formula':'B4/SUM($B$2:$B$3)'}]");
    assert_has(refusal("{'op':'sort_range','sheet':'S','range':'A1:C4','by':['Q']}"), "reads B2:B3");
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A1:C4','by':['N']}");
    assert_string_equal(shown("S"), "N,Q,Index;a,6,0.75;b,2,0.25;c,4,0.5;");
}

TEST(a_row_of_statistics_is_no_record_whatever_its_label) {
    make("['N','Q'],['Snitt',{'formula':'AVERAGE(B3:B4)'}],['a',2],['b',4],['guess',{'formula':'AVERAGE(B3:B4)'}],"
         "['Total',{'formula':'SUM(B3:B5)'}],['Hoyest',{'formula':'MAX(B3:B5)'}]");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT count(*), sum(Q) FROM S'}"), "rows", "[[3,9]]");
}

TEST(scrub_keeps_what_indirect_and_offset_read) {
    static const char *const cases[][2] = {
        {"{'op':'set_cells','sheet':'S','cells':{'E1':'O!A2','F1':{'formula':'INDIRECT(E1)'}}}", "O!A2"},
        {"{'op':'set_cells','sheet':'S','cells':{'F1':{'formula':'OFFSET(B1,2,0)'}}}", "S!B3"},
        {"{'op':'set_name','name':'far','refers_to':'OFFSET(S!$B$1,2,0)'},"
         "{'op':'set_cells','sheet':'S','cells':{'F1':{'formula':'far+1'}}}",
         "S!B3"},
        {"{'op':'set_cells','sheet':'S','cells':{'E1':'O!A1:A3'}},"
         "{'op':'set_validation','sheet':'S','range':'F1','formula':'COUNTIF(INDIRECT(E1),F1)'}",
         "O!A1:A3"}};
    const char *hide =
        "{'op':'set_sheet','sheet':'O','state':'hidden'},{'op':'set_rows','sheet':'S','rows':3,'hidden':true}";
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(RECORDS);
        edit("a.xlsx", "%s,%s", hide, cases[index][0]);
        assert_has(refusal("{'op':'scrub'}"), cases[index][1]);
    }
    make(RECORDS ",[{'formula':'OFFSET(B1,3,0)'}]");
    edit("a.xlsx", "%s,{'op':'scrub'}", hide);
    assert_has(shown("S"), "b,2,4;2,");
    assert_lacks(read_part("a.xlsx", "xl/workbook.xml"), "hidden");
}

TEST(an_excerpt_leaves_no_empty_cell_for_a_formula) {
    make("[1,{'formula':'FORECAST.ETS(40,O!A1:A3,O!A1:A3)'}]");
    const char *convert = "'path':'a.xlsx','to':'xlsx','out':'b.xlsx','sheet':'S'";
    assert_has(text_at(fails("refused", "office_convert", "{%s}", convert), "error/message"), "S!B1");
    fails("refused", "office_convert", "{%s,'range':'A1:B1'}", convert);
    call("office_convert", "{%s,'range':'A1'}", convert);
}

TEST(a_new_record_or_period_has_the_merges_of_the_last) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','rows':[['Trip',null,'Km','From','To'],['a',null,1,'x','y'],['b',null,2,'z']]},"
                   "{'op':'merge_cells','range':['A1:B1','A2:B2','A3:B3','D3:E3']}");
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Trip':'c','To':'y'}]},{'op':'append_rows','rows':[{'Trip':'d'}]}");
    edit("a.xlsx", "{'op':'extend','row':5}");
    assert_has(markdown_of("a.xlsx"), "D3:E3, A4:B4, A5:B5, A6:B6\n");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'append_rows','rows':[['e',3]]}]}");
    make_workbook("b.xlsx", "");
    edit("b.xlsx", "{'op':'set_cells','rows':[['Item','Jan','Feb'],[],['a',1,2]]},"
                   "{'op':'merge_cells','range':['B1:B2','C1:C2']},{'op':'extend','column':'C'}");
    assert_has(markdown_of("b.xlsx"), "C1:C2, D1:D2");
}

TEST(the_end_of_a_group_that_moves_to_another_leaves_its_total) {
    static const char *const moves[][2] = {{"'at':3,'before':6", "N,Q;a,1;Sub,1;c,3;b,2;d,4;Sub,9;"},
                                           {"'at':5,'before':3", "N,Q;a,1;c,3;b,2;Sub,6;d,4;Sub,4;"}};
    for (size_t index = 0; index < COUNT(moves); index++) {
        make(GROUPS ",['Sub',{'formula':'SUM(B5:B6)'}]");
        edit("a.xlsx", "{'op':'move_rows','sheet':'S',%s}", moves[index][0]);
        assert_string_equal(shown("S"), moves[index][1]);
    }
    make("[1,2,4,8,{'formula':'SUM(A1:B1)'}]");
    edit("a.xlsx", "{'op':'move_columns','sheet':'S','at':'B','before':'E'}");
    assert_string_equal(shown("S"), "1,4,8,2,1;");
}

TEST(a_series_takes_in_no_rows_that_its_last_one_passes) {
    make("['N','Q'],['a',1],['b',2],['c',3],['x',7],['y',8]");
    edit("a.xlsx", "{'op':'add_chart','sheet':'S','data':'A1:B4'}");
    edit("a.xlsx", "{'op':'move_rows','sheet':'S','at':4,'before':7}");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "!$B$2:$B$3<");
}

TEST(a_row_that_leaves_a_rule_takes_it_along) {
    static const char *const moves[][3] = {{"'at':6,'before':9", "B4:B5 B8", ">B4+$A4+$H$1<"},
                                           {"'at':5,'before':9", "B4:B5 B8", ">B4+$A4+$H$1<"},
                                           {"'at':4,'before':9", "B4:B5 B8", ">B4+$A4+$H$1<"},
                                           {"'at':4,'before':2", "B2 B5:B6", ">B2+$A2+$H$1<"},
                                           {"'at':6,'before':2", "B2 B5:B6", ">B2+$A2+$H$1<"}};
    for (size_t index = 0; index < COUNT(moves); index++) {
        make(GROUPS);
        edit("a.xlsx",
             "{'op':'set_validation','sheet':'S','range':'B4:B6','formula':'B4+$A4+$H$1'},"
             "{'op':'move_rows','sheet':'S',%s}",
             moves[index][0]);
        assert_has(read_part("a.xlsx", SHEET), quoted("sqref='%s'", moves[index][1]));
        assert_has(read_part("a.xlsx", SHEET), moves[index][2]);
    }
}

TEST(a_range_follows_its_end_over_a_gap_or_with_its_running_total) {
    make("['N','Q'],['a',1],['b',2],[],['All',{'formula':'SUM(B2:B3)'}]");
    edit("a.xlsx", "{'op':'move_rows','sheet':'S','at':3,'before':5}");
    assert_has(shown("S"), "b,2;All,3;");
    make("['Q','Run'],[1],[2],[4],[8]");
    edit("a.xlsx", "{'op':'set_cells','sheet':'S','cells':{'B2:B5':{'formula':'SUM($A$2:A2)'}}},"
                   "{'op':'move_rows','sheet':'S','at':3,'before':6}");
    assert_string_equal(shown("S"), "Q,Run;1,1;4,5;8,13;2,15;");
}

TEST(a_total_beside_its_rows_keeps_one_that_moves_to_either_end) {
    static const char *const moves[][2] = {{"'at':2,'before':5", "Q,All;2,7;4,7;1,7;"},
                                           {"'at':3,'before':2", "Q,All;2,7;1,7;4,7;"}};
    for (size_t index = 0; index < COUNT(moves); index++) {
        make("['Q','All'],[1],[2],[4]");
        edit("a.xlsx",
             "{'op':'set_cells','sheet':'S','cells':{'B2:B4':{'formula':'SUM($A$2:$A$4)'}}},"
             "{'op':'move_rows','sheet':'S',%s}",
             moves[index][0]);
        assert_string_equal(shown("S"), moves[index][1]);
    }
}

TEST(rows_are_appended_to_the_last_group_though_an_earlier_one_has_notes) {
    make("['N','Q','Note'],['a',1],['b',2,'due'],['Sub',{'formula':'SUM(B2:B3)'}],['c',3],['d',4],"
         "['Sub',{'formula':'SUM(B5:B6)'}]");
    edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[['e',5]]}");
    assert_has(shown("S"), "Sub,3,;c,3,;d,4,;e,5,;Sub,12,;");
    make("['N','Q','Note'],['a',1],['b',2,'due'],['Sub',{'formula':'SUM(B2:B3)'}],['Tax',3],['Post',4],"
         "['Total',{'formula':'SUM(B5:B6)+B4'}]");
    edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[['e',5]]}");
    assert_has(shown("S"), "e,5,;Sub,8,;Tax,3,;Post,4,;Total,15,;");
}

TEST(a_total_whose_range_is_worked_out_is_no_record) {
    static const char *const totals[] = {"B2:INDIRECT(ADDRESS(ROW()-1,COLUMN()))", "B2:OFFSET(B5,-1,0)",
                                         "B2:INDEX(B:B,ROW()-1)", "OFFSET(B1,1,0):OFFSET(B5,-1,0)",
                                         "INDIRECT(\\\"B2:B\\\"&ROW()-1)"};
    for (size_t index = 0; index < COUNT(totals); index++) {
        char rows[200];
        snprintf(rows, sizeof rows, "['N','Q'],['a',1],['b',2],['c',4],['Gross',{'formula':'SUM(%s)'}]", totals[index]);
        make(rows);
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT sum(Q) FROM S'}"), "rows", "[[7]]");
        edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[['d',8]]}");
        assert_string_equal(shown("S"), "N,Q;a,1;b,2;c,4;d,8;Gross,15;");
        edit("a.xlsx", "{'op':'move_rows','sheet':'S','at':2,'before':6}");
        assert_string_equal(shown("S"), "N,Q;b,2;c,4;d,8;a,1;Gross,15;");
        edit("a.xlsx", "{'op':'move_rows','sheet':'S','at':4,'before':2}");
        assert_string_equal(shown("S"), "N,Q;d,8;b,2;c,4;a,1;Gross,15;");
        edit("a.xlsx", "{'op':'delete_rows','sheet':'S','at':2}");
        assert_string_equal(shown("S"), "N,Q;b,2;c,4;a,1;Gross,7;");
    }
}

TEST(a_figure_that_is_typed_as_a_formula_is_not_the_next_periods) {
    make("['N','Jan'],['a',{'formula':'(12+5)'}],['b',{'formula':'B2*2'}]");
    assert_json(edit("a.xlsx", "{'op':'extend','sheet':'S','column':'B'}"), "changes/0/left_empty", "['C2']");
    assert_string_equal(shown("S"), "N,Jan,Feb;a,17,;b,34,0;");
}

TEST(a_row_that_repeats_a_total_is_no_record) {
    make("['N','Q'],['a',1],['b',2],['Total',{'formula':'SUM(B2:B3)'}],['Net',{'formula':'(B4)+(0)'}],"
         "['c',{'formula':'B5+10'}]");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT N FROM S'}"), "rows", "[['a'],['b'],['c']]");
}

TEST(a_closing_line_is_no_record) {
    static const char *const endings[] = {"['Tax',1],['Net',{'formula':'B2-B3-B4'}]",
                                          "['Gross',{'formula':'(B2)-(B3)'}],['Tax',1],['Net',{'formula':'B4-B5'}]",
                                          "['All',{'formula':'SUM(B2:B3)'}],['Tax',1],['Net',{'formula':'B4-B5'}]"};
    for (size_t index = 0; index < COUNT(endings); index++) {
        make(quoted("['N','V'],['a',10],['b',3],%s", endings[index]));
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT * FROM S'}"), "rows",
                    "[['a',10],['b',3],['Tax',1]]");
        assert_has(refusal("{'op':'append_rows','sheet':'S','rows':[['d',4]]}"), "would leave the new rows out");
    }
    make("['N','V'],['a',1],['b',3],['c',{'formula':'B3+B3-B2'}]");
    edit("a.xlsx", "{'op':'append_rows','sheet':'S','rows':[['d']]}");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT sum(V) FROM S'}"), "rows", "[[16]]");
}

TEST(a_running_total_runs_down_rows_that_have_moved) {
    static const char *const totals[][4] = {{"SUM($B$2:B2)", "SUM($B$2:B3)", "SUM($B$2:B4)", "SUM($B$2:B5)"},
                                            {"B2", "C2+B3", "C3+B4", "C4+B5"}};
    static const char *const moves[][2] = {{"'at':4,'before':3", "a,1,1;c,4,5;b,2,7;d,8,15;End,,15;"},
                                           {"'at':5,'before':2", "d,8,8;a,1,9;b,2,11;c,4,15;End,,15;"},
                                           {"'at':2,'count':2,'before':6", "c,4,4;d,8,12;a,1,13;b,2,15;End,,15;"}};
    for (size_t index = 0; index < COUNT(totals) * COUNT(moves); index++) {
        const char *const *own = totals[index / COUNT(moves)], *const *move = moves[index % COUNT(moves)];
        make(quoted("['N','Q','Run'],['a',1,{'formula':'%s'}],['b',2,{'formula':'%s'}],['c',4,{'formula':'%s'}],"
                    "['d',8,{'formula':'%s'}],['End',null,{'formula':'C5'}]",
                    own[0], own[1], own[2], own[3]));
        edit("a.xlsx", "{'op':'move_rows','sheet':'S',%s}", move[0]);
        assert_has(shown("S"), move[1]);
    }
    make("['N','Q','Run'],['Open',null,9],['a',1,{'formula':'C2+B3*$D$4'}],['b',2,{'formula':'C3+B4*$D$4'},10]");
    assert_has(refusal("{'op':'move_rows','sheet':'S','at':4,'before':2}"), "starts from C2");
    edit("a.xlsx", "{'op':'move_rows','sheet':'S','at':4,'before':3}");
    assert_has(shown("S"), "b,2,29,10;a,1,39,;");
}

TEST(the_outline_has_the_header_that_a_query_has) {
    static const char *const cases[][2] = {{"['From:','us'],['N','V'],['a',1],['b',2]", "2"},
                                           {"['Year',2026],[],['N','V'],['a',1],['b',2]", "3"},
                                           {"['a',1],['b',2],['c',6]", NULL}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(cases[index][0]);
        const Json *outline = at(call("office_parse", "{'path':'a.xlsx','view':'outline'}"), "content/sheets/0");
        assert_non_null(outline);
        if (!cases[index][1]) {
            assert_null(at(outline, "header"));
            continue;
        }
        assert_json(outline, "header_row", cases[index][1]);
        assert_json(call("office_query", "{'path':'a.xlsx'}"), "tables/0/header_row", cases[index][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_next_free_number_is_no_total),
                                       CASE(sorted_rows_keep_what_their_formulas_read),
                                       CASE(a_running_total_runs_on_after_a_sort_and_without_duplicates),
                                       CASE(a_sort_leaves_the_total_and_refuses_to_tear),
                                       CASE(rows_are_appended_to_the_records),
                                       CASE(a_summary_on_the_last_records_row_grows_and_a_window_does_not),
                                       CASE(a_sort_of_whole_columns_finds_the_header),
                                       CASE(a_query_takes_each_record_once),
                                       CASE(a_total_over_its_records_or_of_one_record_is_no_record),
                                       CASE(a_group_that_moves_to_either_end_stays_in_the_grand_total),
                                       CASE(a_wider_block_under_a_list_is_not_torn),
                                       CASE(a_series_in_pieces_follows_its_cells),
                                       CASE(a_query_groups_by_merged_labels_and_does_not_skip_rows_with_blanks),
                                       CASE(a_sorted_row_keeps_what_another_sheet_works_out_for_it),
                                       CASE(a_total_that_adds_periods_one_by_one_is_extended),
                                       CASE(a_percentage_stays_one_in_a_saved_result),
                                       CASE(an_iso_text_among_dates_is_a_date),
                                       CASE(a_total_is_no_record_of_a_pivot_a_filter_or_a_table),
                                       CASE(rows_show_again_when_their_filter_goes),
                                       CASE(a_table_that_is_stretched_keeps_its_filter_and_calculates_its_new_rows),
                                       CASE(index_with_match_keeps_its_column),
                                       CASE(a_sheet_that_passes_the_other_end_leaves_a_span),
                                       CASE(buttons_and_hyperlink_formulas_follow_their_cells),
                                       CASE(a_query_compares_and_shows_values_as_a_sheet_does),
                                       CASE(a_query_that_mistakes_a_columns_type_is_refused),
                                       CASE(redacting_what_a_formula_reads_raises_no_doubt),
                                       CASE(a_sort_does_not_put_other_records_under_a_fixed_range),
                                       CASE(a_row_of_statistics_is_no_record_whatever_its_label),
                                       CASE(scrub_keeps_what_indirect_and_offset_read),
                                       CASE(an_excerpt_leaves_no_empty_cell_for_a_formula),
                                       CASE(a_new_record_or_period_has_the_merges_of_the_last),
                                       CASE(the_end_of_a_group_that_moves_to_another_leaves_its_total),
                                       CASE(a_series_takes_in_no_rows_that_its_last_one_passes),
                                       CASE(a_total_whose_range_is_worked_out_is_no_record),
                                       CASE(a_figure_that_is_typed_as_a_formula_is_not_the_next_periods),
                                       CASE(a_row_that_repeats_a_total_is_no_record),
                                       CASE(a_row_that_leaves_a_rule_takes_it_along),
                                       CASE(a_range_follows_its_end_over_a_gap_or_with_its_running_total),
                                       CASE(a_total_beside_its_rows_keeps_one_that_moves_to_either_end),
                                       CASE(rows_are_appended_to_the_last_group_though_an_earlier_one_has_notes),
                                       CASE(a_closing_line_is_no_record),
                                       CASE(a_running_total_runs_down_rows_that_have_moved),
                                       CASE(the_outline_has_the_header_that_a_query_has)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
