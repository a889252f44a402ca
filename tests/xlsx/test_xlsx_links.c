/* Between workbooks: links, and sheets that come from another file. */
#include "support/test.h"

static void make_both(void) {
    call(
        "office_generate",
        "{'path':'q1/north.xlsx','sheets':[{'name':'Plan','table':'Sales','rows':[['Item','Units','Net'],"
        "['Nut',2,{'formula':'B2*rate'}],['Bolt',3,{'formula':'B3*Rates!A1'}]]},{'name':'Rates','rows':[[10]]}],'ops':["
        "{'op':'set_name','name':'rate','refers_to':'Rates!A1'},"
        "{'op':'format_cells','sheet':'Plan','range':'C2:C3','number_format':'0.000','fill':'#FFEE00'},"
        "{'op':'add_conditional_format','sheet':'Plan','range':'B2:B3','when':'>2','format':{'color':'#C00001'}},"
        "{'op':'add_chart','sheet':'Plan','data':'A1:B3','at':'E2','title':'Units sold'}]}");
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Own','table':'Sales','rows':[['Key'],['k']]}]}");
}

TEST(a_link_is_made_updated_and_broken) {
    make_both();
    Json *result = edit("a.xlsx", "{'op':'set_cells','cells':{'C1':{'formula':'SUM(`[q1/north.xlsx]Plan`!C2:C3)'}}}");
    assert_json(result, "values/0/value", "50");
    assert_has(markdown_of("a.xlsx"), "[1] q1/north.xlsx");
    edit("q1/north.xlsx", "{'op':'set_cells','sheet':'Rates','cells':{'A1':20}}");
    assert_json(edit("a.xlsx", "{'op':'update_links'}"), "values",
                "[{'sheet':'Own','cell':'C1','old':50,'value':100}]");
    call("office_edit",
         "{'path':'q1/north.xlsx','out':'south.xlsx','ops':[{'op':'set_cells','sheet':'Rates','cells':{'A1':1}}]}");
    assert_json(edit("a.xlsx", "{'op':'update_links','link':'north.xlsx','from':'south.xlsx'}"), "values/0/value", "5");
    edit("a.xlsx", "{'op':'break_links'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1", "5");
    assert_null(read_part("a.xlsx", "xl/externalLinks/externalLink1.xml"));
}

TEST(a_link_stays_in_the_workspace) {
    make_both();
    const char *format = "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'C1':{'formula':'%s'}}}]}";
    fails("outside_workspace", "office_edit", format, "`[../b.xlsx]Plan`!A1");
    fails("not_found", "office_edit", format, "`[b.xlsx]Plan`!A1");
    fails("not_found", "office_edit", format, "`[q1/north.xlsx]Nothing`!A1");
}

TEST(a_sheet_comes_with_all_that_lies_on_it) {
    make_both();
    edit("a.xlsx", "{'op':'copy_sheet','from':'q1/north.xlsx','sheet':'Plan'}");
    const char *text = markdown_of("a.xlsx");
    assert_has(text, "|Nut|2|20.000|");
    assert_has(text, "B3*[1]Rates!A1");
    assert_has(text, "Units sold");
    assert_has(read_part("a.xlsx", "xl/styles.xml"), "FFEE00");
    assert_has(read_part("a.xlsx", "xl/styles.xml"), "C00001");
    assert_lacks(text_at(call("office_check", "{'path':'a.xlsx','visual':false}"), "findings"), "\"error\"");
}

TEST(sheets_that_come_together_read_each_other) {
    make_both();
    edit("a.xlsx", "{'op':'copy_sheet','from':'q1/north.xlsx','sheet':['Plan','Rates']},"
                   "{'op':'set_cells','sheet':'Rates','cells':{'A1':1}}");
    assert_has(markdown_of("a.xlsx"), "|Nut|2|2.000|");
    assert_lacks(markdown_of("a.xlsx"), "north.xlsx");
    edit("a.xlsx", "{'op':'copy_sheet','from':'q1/north.xlsx','sheet':'Plan','name':'Again','references':'local'}");
    assert_lacks(markdown_of("a.xlsx"), "30.000");
}

TEST(a_sheet_is_added_from_a_csv_file) {
    make_both();
    write_file("in.csv", slice_of("id;amount\n007;1,5\n008;2,5\n"));
    Json *result = edit("a.xlsx", "{'op':'add_sheet','name':'New','csv':'in.csv','table':'Lines'},"
                                  "{'op':'set_cells','sheet':'Own','cells':{'C1':{'formula':'SUM(Lines[amount])'}}}");
    assert_json(result, "values/0/value", "4");
    assert_json(content_of("a.xlsx"), "sheets/1/cells/A2", "'007'");
}

TEST(cells_that_a_link_has_not_read_do_not_pass_for_empty) {
    make_both();
    edit("a.xlsx", "{'op':'set_cells','cells':{'C1':{'formula':'SUM(`[q1/north.xlsx]Plan`!B2:B9)'}}}");
    fails(
        "invalid_argument", "office_recalc",
        "{'path':'a.xlsx','watch':['C1'],'scenarios':[{'name':'x','cells':{'C1':{'formula':'SUM([1]Plan!C2:C3)'}}}]}");
    assert_json(edit("a.xlsx", "{'op':'copy_range','range':'C1','to':'D1'}"), "values/0/value", "50");
    assert_json(edit("a.xlsx", "{'op':'set_cells','cells':{'E1':{'formula':'COUNTA([1]Plan!A1:B3)'}}}"),
                "values/0/value", "6");
    assert_has(text_at(edit("a.xlsx", "{'op':'set_cells','cells':{'F1':{'formula':'OFFSET([1]Plan!B2,-1,1)'}}}"),
                       "unresolved"),
               "OFFSET needs open");
    call("work_files", "{'action':'delete','path':'q1/north.xlsx'}");
    call("office_generate", "{'path':'b.xlsx','sheets':[{'name':'First'}]}");
    edit("b.xlsx", "{'op':'copy_sheet','from':'a.xlsx','sheet':'Own'}");
    assert_has(markdown_of("b.xlsx"), "|5|50|6|");
    assert_json(edit("a.xlsx", "{'op':'set_cells','cells':{'F1':{'formula':'SUM([1]Plan!B3:B8)'}}}"), "values/0/value",
                "3");
    fails("not_found", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'F1':{'formula':'SUM([1]Plan!B3:B20)'}}}]}");
}

TEST(a_link_that_a_drop_down_reads_through_a_name_is_not_broken) {
    make_both();
    edit("a.xlsx", "{'op':'set_name','name':'Far','refers_to':'`[q1/north.xlsx]Rates`!A1'},"
                   "{'op':'set_name','name':'Choices','refers_to':'Far'},"
                   "{'op':'set_validation','range':'D1','list':'Choices'}");
    assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'break_links'}]}"),
                       "error/message"),
               "through the name Choices");
    edit("a.xlsx", "{'op':'set_name','name':'Choices','refers_to':'Own!A1'},{'op':'break_links'}");
    assert_null(read_part("a.xlsx", "xl/externalLinks/externalLink1.xml"));
}

TEST(a_table_that_indirect_spells_is_the_copy_s_own) {
    make_both();
    edit("q1/north.xlsx",
         "{'op':'set_cells','sheet':'Plan','cells':{'A9':{'formula':'SUM(INDIRECT(\\'Sales[\\'&B1&\\']\\'))'},"
         "'B9':{'formula':'ROWS(INDIRECT(\\'sales\\'))'}}}");
    edit("a.xlsx",
         "{'op':'copy_sheet','from':'q1/north.xlsx','sheet':['Plan','Rates']},"
         "{'op':'copy_sheet','sheet':'Plan','name':'Next'},{'op':'set_cells','sheet':'Next','cells':{'B2':70}}");
    assert_has(markdown_of("a.xlsx"), "|9|5|2|");
    assert_has(markdown_of("a.xlsx"), "|9|73|2|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_table_that_indirect_spells_is_the_copy_s_own),
                                       CASE(a_link_is_made_updated_and_broken),
                                       CASE(a_link_stays_in_the_workspace),
                                       CASE(a_sheet_comes_with_all_that_lies_on_it),
                                       CASE(sheets_that_come_together_read_each_other),
                                       CASE(a_sheet_is_added_from_a_csv_file),
                                       CASE(cells_that_a_link_has_not_read_do_not_pass_for_empty),
                                       CASE(a_link_that_a_drop_down_reads_through_a_name_is_not_broken)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
