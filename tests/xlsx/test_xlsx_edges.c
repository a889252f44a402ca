/* Where a list, a header or a sheet ends, and what lies just past that. */
#include "support/test.h"

#define SUMMED "['Item','N'],['a',1],['b',2]"
#define WORDS "['Fruit','Colour'],['Apple','Red'],['Pear','Green'],[null,'Blue'],[null,'Pink']"

static void make_at(const char *path, const char *rows) {
    call("office_generate", "{'path':'%s','overwrite':true,'sheets':[{'name':'S','rows':[%s]}]}", path, rows);
}

static void make(const char *rows) {
    make_at("a.xlsx", rows);
}

static const char *refusal(const char *code, const char *ops) {
    return text_at(fails(code, "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops), "error/message");
}

static const char *answer(const char *sql) {
    return text_at(call("office_query", "{'path':'a.xlsx','sql':'%s'}", sql), "rows/0/0");
}

static const char *doubt(const char *sql) {
    return text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'%s'}", sql), "error/message");
}

static void link_to(const char *rows, const char *range) {
    make_at("b.xlsx", rows);
    make("[1]");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':{'formula':'SUM([b.xlsx]S!%s)'}}}", range);
}

TEST(a_link_does_not_miss_records_after_its_range) {
    static const char *const lists[] = {SUMMED, SUMMED ",['Total',{'formula':'SUM(B2:B3)'}]"};
    for (size_t index = 0; index < COUNT(lists); index++) {
        link_to(lists[index], "B2:B3");
        edit("b.xlsx", "{'op':'append_rows','rows':[['c',4]]}");
        assert_has(refusal("refused", "{'op':'update_links'}"), "goes on in B4");
        edit("a.xlsx", "{'op':'set_cells','cells':{'A1':{'formula':'SUM([b.xlsx]S!B2:B4)'}}},{'op':'update_links'}");
        assert_has(markdown_of("a.xlsx"), "|1|7|");
    }
    link_to("['N',1,2]", "B1:C1");
    edit("b.xlsx", "{'op':'set_cells','cells':{'D1':4}}");
    assert_has(refusal("refused", "{'op':'update_links'}"), "goes on in D1");
    edit("a.xlsx", "{'op':'update_links','by_address':true}");
    edit("a.xlsx", "{'op':'update_links'}");
    link_to(SUMMED, "B2:B3");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B4':{'formula':'SUM(B2:B3)'}}}");
    edit("a.xlsx", "{'op':'update_links'}");
    link_to(SUMMED ",['c',4]", "B2:B3");
    edit("b.xlsx", "{'op':'append_rows','rows':[['d',8]]}");
    edit("a.xlsx", "{'op':'update_links'}");
}

TEST(a_comment_is_not_pushed_off_the_sheet) {
    make(SUMMED);
    edit("a.xlsx", "{'op':'add_comment','cell':'XFD1048575','text':'Last'}");
    assert_has(refusal("invalid_argument", "{'op':'insert_columns','at':'B'}"), "comment on XFD1048575");
    assert_has(refusal("invalid_argument", "{'op':'insert_rows','at':2},{'op':'insert_rows','at':3}"), "comment on");
    edit("a.xlsx", "{'op':'insert_rows','at':2}");
}

TEST(touching_lists_grow_each_by_itself) {
    make(WORDS);
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Fruit':'Fig'}]}");
    assert_has(markdown_of("a.xlsx"), "|4|Fig|Blue|");
    make("['Item','Cost','Who'],['a',1,'x'],['b',2,'y'],[null,null,'z'],[null,null,'w']");
    assert_has(refusal("invalid_argument", "{'op':'append_rows','rows':[['c',3]]}"), "A1:B3");
    edit("a.xlsx", "{'op':'append_rows','rows':[['c',3,null]]}");
    assert_has(markdown_of("a.xlsx"), "|6|c|3|");
}

TEST(a_query_does_not_take_lists_side_by_side_for_one) {
    make(WORDS);
    assert_has(doubt("SELECT count(*) FROM S"), "side by side");
    assert_string_equal(answer("SELECT count(Fruit) FROM S"), "2");
    make("['Item','Cost','Who','Pay'],['a',1,'x',10],['b',2,'y',20],['Total',3,'z',40],[null,null,'w',80]");
    assert_has(doubt("SELECT sum(Pay) FROM S"), "C4:D4");
    assert_string_equal(answer("SELECT sum(Cost) FROM S"), "3");
    make("['Who','Pay',null,'Item','Cost'],['x',10,null,'a',1],['y',20,null,'b',2],['z',40,null,'Total',3]");
    assert_has(doubt("SELECT sum(Pay) FROM S"), "A4:B4");
    make("['Item','Cost','Unit','Rate'],['a',1,'kg',10],['b',2,'kg',20],['Total',3,'kg',15]");
    assert_string_equal(answer("SELECT sum(Rate) FROM S"), "30");
}

TEST(paired_ranges_grow_together_however_far_apart) {
    make("['N'],[1],[2],[4],[8],[16]");
    edit("a.xlsx", "{'op':'add_sheet','name':'T','rows':[[{'formula':'SUMPRODUCT(ABS(S!A5:A6-S!A2:A3))'},"
                   "{'formula':'SUM(S!A5:A6)-SUM(S!A2:A3)'}]]},{'op':'append_rows','sheet':'S','rows':[[32]]}");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet2.xml"), "S!A5:A7-S!A2:A4");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet2.xml"), "SUM(S!A2:A3)");
}

TEST(a_chart_says_what_it_leaves_out) {
    make(SUMMED ",['Both',{'formula':'B2+B3'}],[],['Source: a survey']");
    const char *said = text_at(
        call("office_generate", "{'path':'a.pptx','slides':[{'title':'N','chart':{'from':{'path':'a.xlsx'}}}]}"),
        "warnings");
    assert_has(said, "A4:B4");
    assert_has(said, "Source: a survey");
}

TEST(a_pareto_chart_tells_an_empty_cell_from_zero) {
    make(SUMMED ",['Late']");
    edit("a.xlsx", "{'op':'add_chart','type':'pareto','data':'A1:B4'}");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "Late (no figure)");
    edit("a.xlsx", "{'op':'set_cells','sheet':'S','cells':{'B4':0}}");
    assert_lacks(read_part("a.xlsx", "xl/charts/chart1.xml"), "no figure");
}

TEST(repeated_headings_take_those_above_them) {
    make("['Report','Plan',null,null,null,'Actual'],[null,'H1',null,'H2',null,'H1',null,'H2'],"
         "['Region','Q','N','Q','N','Q','N','Q','N'],['a',1,2,3,4,5,6,7,8],['b',1,2,3,4,5,6,7,9]");
    assert_string_equal(answer("SELECT sum([Actual H2 N]) FROM S WHERE Region NOTNULL"), "17");
    edit("a.xlsx", "{'op':'merge_cells','range':'B1:E1'},{'op':'merge_cells','range':'F1:I1'}");
    assert_string_equal(answer("SELECT sum([Plan H2 Q]) FROM S"), "6");
}

TEST(a_typed_date_keeps_its_day_in_the_other_date_system) {
    make("[1]");
    make_at("b.xlsx", "[1]");
    patch_part("b.xlsx", "xl/workbook.xml", "<workbookPr", "<workbookPr date1904='1'");
    edit("b.xlsx",
         "{'op':'add_sheet','name':'D','rows':[[{'value':'2026-03-01','type':'date'},2,{'formula':'B1*2'}]]}");
    edit("a.xlsx", "{'op':'copy_sheet','from':'b.xlsx','sheet':'D'}");
    assert_has(markdown_of("a.xlsx"), "|2026-03-01|2|4|");
    edit("b.xlsx", "{'op':'copy_sheet','from':'a.xlsx','sheet':'D','name':'Back'}");
    assert_has(read_part("b.xlsx", "xl/worksheets/sheet3.xml"), "<v>44620</v>");
    edit("b.xlsx", "{'op':'set_cells','sheet':'D','cells':{'D1':{'formula':'A1>45000'}}}");
    assert_has(refusal("invalid_argument", "{'op':'copy_sheet','from':'b.xlsx','sheet':'D','name':'E'}"), "D!A1");
}

TEST(a_workbook_with_no_styles_gets_them_under_their_own_type) {
    make_workbook("a.xlsx", "");
    patch_part("a.xlsx", "xl/_rels/workbook.xml.rels", "/styles\"", "/other\"");
    edit("a.xlsx", "{'op':'format_cells','range':'A1','bold':true}");
    const char *types = strstr(read_part("a.xlsx", "[Content_Types].xml"), "spreadsheetml.styles+xml");
    assert_has(types + 1, "spreadsheetml.styles+xml");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_workbook_with_no_styles_gets_them_under_their_own_type),
                                       CASE(a_link_does_not_miss_records_after_its_range),
                                       CASE(a_comment_is_not_pushed_off_the_sheet),
                                       CASE(touching_lists_grow_each_by_itself),
                                       CASE(a_query_does_not_take_lists_side_by_side_for_one),
                                       CASE(paired_ranges_grow_together_however_far_apart),
                                       CASE(a_chart_says_what_it_leaves_out),
                                       CASE(a_pareto_chart_tells_an_empty_cell_from_zero),
                                       CASE(repeated_headings_take_those_above_them),
                                       CASE(a_typed_date_keeps_its_day_in_the_other_date_system)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
