/* Workbooks as other programs export them, and the summaries that people add under their lists. */
#include "support/test.h"

#define ORDERS "['Id','Kind','Note','Amount'],[1,'b','x',10],[2,'a','y',20],[3,'b','z',30]"
#define SUMMARY "['a',{'formula':'SUMIF($B$2:$B$4,\\'a\\',$D$2:$D$4)'}],['b',{'formula':'COUNTIF(B2:B4,\\'b\\')'}]"

static void make(const char *rows) {
    call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[%s]}]}", rows);
}

static const char *shown(void) {
    const char *csv = text_at(call("office_parse", "{'path':'a.xlsx','view':'csv'}"), "content");
    BUFFER(text, fixture.ctx);
    for (; *csv; csv++)
        if (*csv != '\r')
            buffer_put(&text, *csv == '\n' ? ';' : *csv);
    return buffer_keep(&text, fixture.ctx);
}

static Json *count(void) {
    return attempt("office_query", "{'path':'a.xlsx','sql':'SELECT count(*) FROM S'}");
}

TEST(a_record_is_appended_above_the_summary_which_takes_it_in) {
    static const char *const lists[] = {ORDERS ",[],['Kind','Sales']," SUMMARY, ORDERS ",[]," SUMMARY};
    for (size_t index = 0; index < COUNT(lists); index++) {
        make(lists[index]);
        assert_has(text_at(count(), "error/message"), "more than one list");
        edit("a.xlsx", "{'op':'append_rows','rows':[{'Id':4,'Kind':'a','Amount':5}]},"
                       "{'op':'sort_range','range':'A:D','by':['Amount']}");
        assert_has(shown(), "Amount;4,a,,5;1,b,x,10;2,a,y,20;3,b,z,30;,,,;");
        assert_has(shown(), ";a,25,,;b,2,,;");
    }
}

TEST(records_that_read_the_rows_above_a_gap_are_no_summary) {
    make("['Kind','Rate'],['a',2],['b',3],[],['a',{'formula':'VLOOKUP(A5,A2:B3,2,0)'}]");
    edit("a.xlsx", "{'op':'append_rows','rows':[['c',9]]}");
    assert_has(shown(), ";a,2;c,9;");
    make("['Name','Seen'],['a',0],['b',0],['a',{'formula':'COUNTIF(A$2:A3,A4)'}],[],"
         "['b',{'formula':'COUNTIF(A$2:A5,A6)'}],['a',{'formula':'COUNTIF(A$2:A6,A7)'}]");
    assert_json(count(), "rows", "[[5]]");
    make("['Name','Seen'],['a',0],['b',0],['a',{'formula':'COUNTIF(A$2:A3,A4)'}],[],"
         "['b',{'formula':'COUNTIF(A$2:A4,A6)'}]");
    edit("a.xlsx", "{'op':'append_rows','rows':[['c',9]]}");
    assert_has(shown(), ";b,1;c,9;");
}

TEST(a_second_row_of_headings_is_no_record) {
    make("['Id','Q1','Q2'],['','Likes tea','Age'],['r1',true,30],['r2',false,40]");
    assert_json(count(), "rows", "[[2]]");
    assert_json(count(), "left_out/0/row", "2");
    make("['Id','Q1','Q2'],[null,'open','open'],['r1',1,30],['r2','open',40]");
    assert_json(count(), "rows", "[[3]]");
}

TEST(colours_show_in_a_workbook_with_no_theme) {
    static const char chart[] = "{'op':'add_chart','data':'A1:A2','at':'C1'}";
    static const char rows[] = "<row r='1'><c r='A1'><v>1</v></c></row><row r='2'><c r='A2'><v>2</v></c></row>";
    make_workbook("a.xlsx", rows);
    patch_part("a.xlsx", "xl/_rels/workbook.xml.rels", "relationships/theme", "relationships/other");
    edit("a.xlsx", "{'op':'format_cells','range':'A1','fill':'accent1'}");
    assert_has(read_part("a.xlsx", "xl/styles.xml"), "<fgColor rgb=");
    /* Its font names a theme's, so the chart brings none. */
    edit("a.xlsx", "%s", chart);
    assert_lacks(read_part("a.xlsx", "xl/charts/chart1.xml"), "schemeClr");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "srgbClr");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_record_is_appended_above_the_summary_which_takes_it_in),
                                       CASE(records_that_read_the_rows_above_a_gap_are_no_summary),
                                       CASE(a_second_row_of_headings_is_no_record),
                                       CASE(colours_show_in_a_workbook_with_no_theme)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
