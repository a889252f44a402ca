/* Sheets as wholes, and what stands on them beside their cells. */
#include "support/formulas.h"

#define SHEET "xl/worksheets/sheet1.xml"
#define THREAD "{AAAAAAAA-0000-4000-8000-000000000001}"
#define PERSON "{BBBBBBBB-0000-4000-8000-000000000002}"
#define THREADS "http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments"

static void make_sales(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Sales','rows':[['Region','Amount'],['North',50],"
                            "['South',200],['North',300]]},{'name':'Sums','rows':[[{'formula':"
                            "'SUBTOTAL(9,Sales!B2:B4)'}]]}]}");
}

static const char *subtotal(void) {
    return text_at(content_of("a.xlsx"), "sheets/1/cells/A1/value");
}

TEST(a_filter_hides_rows_and_subtotals_follow) {
    make_sales();
    edit("a.xlsx", "{'op':'set_filter','sheet':'Sales','show':{'Region':['North'],'Amount':{'min':100}}}");
    assert_string_equal(subtotal(), "300");
    assert_has(read_part("a.xlsx", SHEET), "<filter val=\"North\"/>");
    edit("a.xlsx", "{'op':'set_filter','sheet':'Sales','remove':true}");
    assert_string_equal(subtotal(), "550");
    assert_lacks(read_part("a.xlsx", SHEET), "autoFilter");
}

TEST(a_moved_sheet_keeps_its_own_names) {
    make_sales();
    edit("a.xlsx", "{'op':'set_name','name':'Own','scope':'Sales','refers_to':'Sales!$B$2'},"
                   "{'op':'move_sheet','sheet':'Sales','to':2}");
    assert_json(content_of("a.xlsx"), "sheets/0/name", "'Sums'");
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), "localSheetId=\"1\">Sales!$B$2<");
}

TEST(a_deleted_name_leaves_no_value_behind) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx",
         "{'op':'set_name','name':'rate','refers_to':'0.25'},{'op':'set_cells','cells':{'A1':{'formula':'rate*8'}}}");
    assert_value("a.xlsx", "A1", "2");
    edit("a.xlsx", "{'op':'delete_name','name':'rate'}");
    assert_value("a.xlsx", "A1", "'#NAME?'");
}

TEST(deleted_cells_close_up_and_references_follow) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':1,'A2':2,'A3':3,'B2':9,'C1':{'formula':'A3*10'}}},"
                   "{'op':'delete_cells','range':'A2'}");
    assert_value("a.xlsx", "A2", "3");
    assert_value("a.xlsx", "B2", "9");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1", "{'formula':'A2*10','value':30}");
}

TEST(each_sparkline_shows_its_own_row) {
    make_sales();
    edit("a.xlsx", "{'op':'add_sparklines','sheet':'Sales','range':'D2:D3','data':'A2:C3','type':'win_loss'}");
    const char *second = strstr(read_part("a.xlsx", SHEET), ">D2<");
    assert_non_null(second);
    assert_has(second, ">Sales!A3:C3<");
    assert_has(second, ">D3<");
    assert_has(read_part("a.xlsx", SHEET), "type=\"stacked\"");
}

TEST(a_moved_chart_keeps_its_extent) {
    make_sales();
    edit("a.xlsx", "{'op':'add_chart','sheet':'Sales','data':'A1:B4','at':'D2:F6'},"
                   "{'op':'set_chart','sheet':'Sales','at':'H12'}");
    const char *drawing = read_part("a.xlsx", "xl/drawings/drawing1.xml");
    assert_has(drawing, "<xdr:from><xdr:col>7</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>11<");
    assert_has(drawing, "<xdr:to><xdr:col>10</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>16<");
}

TEST(a_deleted_picture_leaves_the_package) {
    make_workbook("a.xlsx", "");
    write_png("p.png", 20, 10);
    edit("a.xlsx", "{'op':'add_picture','path':'p.png','at':'B2'}");
    assert_has(text_at(call("office_parse", "{'path':'a.xlsx','part':'*'}"), ""), "media/");
    edit("a.xlsx", "{'op':'delete_picture'}");
    assert_lacks(text_at(call("office_parse", "{'path':'a.xlsx','part':'*'}"), ""), "media/");
}

static void make_thread(const char *path) {
    make_workbook(path, "");
    edit(path, "{'op':'add_comment','cell':'A1','text':'Why?','author':'tc=" THREAD "'}");
    add_part(path, SHEET, "rId90", "threadedComment", "xl/threadedComments/threadedComment1.xml", "<a/>");
    write_part(path, "xl/threadedComments/threadedComment1.xml",
               "<ThreadedComments xmlns='" THREADS "'><threadedComment ref='A1' personId='" PERSON "' id='" THREAD
               "'><text>Why?</text></threadedComment><threadedComment ref='A1' personId='" PERSON
               "' id='{CCCCCCCC-0000-4000-8000-000000000003}' parentId='" THREAD
               "'><text>Because.</text></threadedComment></ThreadedComments>");
    add_part(path, "xl/workbook.xml", "rId91", "person", "xl/persons/person.xml", "<a/>");
    write_part(path, "xl/persons/person.xml",
               "<personList xmlns='" THREADS "'><person displayName='Ines' id='" PERSON
               "'/><person displayName='Nobody' id='{DDDDDDDD-0000-4000-8000-000000000004}'/></personList>");
}

TEST(a_copied_sheet_has_threads_of_its_own) {
    make_thread("a.xlsx");
    edit("a.xlsx", "{'op':'copy_sheet','sheet':'Data','name':'Two'}");
    const char *threads = read_part("a.xlsx", "xl/threadedComments/threadedComment2.xml"),
               *id = slice_copy(fixture.ctx, (Slice){strstr(threads, " id=") + 5, strlen(THREAD)});
    assert_lacks(threads, THREAD);
    assert_has(threads, quoted("parentId='%s'", id));
    assert_has(read_part("a.xlsx", "xl/comments2.xml"), quoted("tc=%s", id));
    make_workbook("b.xlsx", "");
    edit("b.xlsx", "{'op':'copy_sheet','from':'a.xlsx','sheet':'Two'}");
    assert_has(read_part("b.xlsx", "xl/threadedComments/threadedComment1.xml"), "Because.");
    assert_has(read_part("b.xlsx", "xl/persons/person.xml"), "Ines");
    assert_lacks(read_part("b.xlsx", "xl/persons/person.xml"), "Nobody");
}

TEST(a_sheet_is_not_copied_without_its_slicers) {
    make_workbook("a.xlsx", "");
    add_part("a.xlsx", SHEET, "rId90", "slicer", "xl/slicers/slicer1.xml", "<slicers/>");
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'copy_sheet','sheet':'Data','name':'Two'}]}");
}

TEST(a_thread_goes_whole_with_its_cell) {
    make_thread("a.xlsx");
    edit("a.xlsx", "{'op':'add_sheet','name':'Two'},{'op':'copy_range','sheet':'Data','range':'A1','to':'C3'},"
                   "{'op':'move_range','sheet':'Data','range':'A1','to':'Two!B2'}");
    const char *copied = read_part("a.xlsx", "xl/threadedComments/threadedComment1.xml"),
               *moved = read_part("a.xlsx", "xl/threadedComments/threadedComment2.xml"),
               *id = slice_copy(fixture.ctx, (Slice){strstr(moved, " id=") + 5, strlen(THREAD)});
    assert_has(copied, "Because.");
    assert_lacks(copied, quoted("ref='A1'"));
    assert_lacks(copied, id);
    assert_has(moved, quoted("ref='B2'"));
    assert_has(moved, quoted("parentId='%s'", id));
    assert_has(read_part("a.xlsx", "xl/comments2.xml"), quoted("tc=%s", id));
}

TEST(a_chart_from_office_2007_keeps_its_switches_off) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['k','v'],['a',-1]]}],"
         "'ops':[{'op':'add_chart','data':'A1:B2','at':'D1'},{'op':'set_properties','company':'Acme'}]}");
    patch_part("a.xlsx", "xl/charts/chart1.xml", "<c:invertIfNegative val='0'/>", "");
    write_part("a.xlsx", "docProps/app.xml",
               "<Properties xmlns='http://schemas.openxmlformats.org/officeDocument/2006/extended-properties'>"
               "<Application>Microsoft Excel</Application><AppVersion>12.0000</AppVersion></Properties>");
    make_workbook("b.xlsx", "");
    edit("b.xlsx", "{'op':'copy_sheet','from':'a.xlsx','sheet':'S'}");
    assert_has(read_part("b.xlsx", "xl/charts/chart1.xml"), quoted("<c:invertIfNegative val='0'/>"));
}

#define QUERY "xl/queryTables/queryTable1.xml"

static void make_import(void) {
    make_sales();
    edit("a.xlsx", "{'op':'set_name','name':'sales_1.csv','scope':'Sales','refers_to':'Sales!A1:B4'}");
    add_part("a.xlsx", SHEET, "rId9", "queryTable", QUERY, "<x:queryTable name='sales-1.csv' connectionId='1'/>");
}

TEST(an_import_goes_with_the_last_of_its_cells) {
    make_import();
    edit("a.xlsx", "{'op':'delete_rows','sheet':'Sales','at':2}");
    assert_non_null(read_part("a.xlsx", QUERY));
    edit("a.xlsx", "{'op':'delete_rows','sheet':'Sales','at':1,'count':3}");
    assert_null(read_part("a.xlsx", QUERY));
}

TEST(an_import_is_ended_before_it_becomes_a_table_or_leaves_its_sheet) {
    const char *table = "{'op':'add_table','sheet':'Sales','range':'A1:B4'}";
    make_import();
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", table);
    fails("refused", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'move_range','sheet':'Sales','range':'A1:B4','to':'Sums!D1'}]}");
    edit("a.xlsx", "{'op':'delete_name','name':'sales_1.csv','scope':'Sales'},%s", table);
    assert_null(read_part("a.xlsx", QUERY));
}

TEST(a_chart_of_deleted_cells_is_reported) {
    make_sales();
    edit("a.xlsx", "{'op':'add_chart','sheet':'Sums','data':'Sales!A1:B4'}");
    assert_lacks(text_at(call("office_check", "{'path':'a.xlsx'}"), "findings"), "broken_chart");
    assert_has(text_at(edit("a.xlsx", "{'op':'delete_columns','sheet':'Sales','at':'B'}"), "warnings"), "broken_chart");
    assert_has(text_at(call("office_check", "{'path':'a.xlsx'}"), "findings"), "broken_chart");
}

TEST(a_state_that_is_not_in_the_standard_hides_nothing) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':'kept'}},{'op':'add_sheet','name':'Other'}");
    patch_part("a.xlsx", "xl/workbook.xml", "name='Data'", "name='Data' state='show'");
    edit("a.xlsx", "{'op':'scrub'}");
    assert_has(markdown_of("a.xlsx"), "kept");
    assert_lacks(markdown_of("a.xlsx"), "hidden");
}

TEST(a_sheet_that_a_rule_reads_is_not_deleted) {
    static const char *const sources[] = {"O!$A$1:$A$3", "Choices"};
    for (size_t index = 0; index < COUNT(sources); index++) {
        call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S'},{'name':'O'}]}");
        edit("a.xlsx",
             "{'op':'add_sheet','name':'Third'},{'op':'set_name','name':'Choices','refers_to':'O!$A$1:$A$3'},"
             "{'op':'add_conditional_format','sheet':'S','range':'B2:B4','formula':'COUNTIF(%s,B2)>0','format':{'bold':"
             "true}}",
             sources[index]);
        assert_has(
            text_at(fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'delete_sheet','sheet':'O'}]}"),
                    "error/message"),
            "conditional format in S!B2:B4");
    }
    assert_lacks(text_at(call("office_check", "{'path':'a.xlsx'}"), "findings"), "broken_rule");
    patch_part("a.xlsx", SHEET, "Choices", "#REF!");
    assert_has(text_at(call("office_check", "{'path':'a.xlsx'}"), "findings"), "broken_rule");
    patch_part("a.xlsx", SHEET, "#REF!", "Choices");
    edit("a.xlsx", "{'op':'delete_sheet','sheet':'O'},{'op':'delete_sheet','sheet':'S'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_filter_hides_rows_and_subtotals_follow),
                                       CASE(a_moved_sheet_keeps_its_own_names),
                                       CASE(a_deleted_name_leaves_no_value_behind),
                                       CASE(deleted_cells_close_up_and_references_follow),
                                       CASE(each_sparkline_shows_its_own_row),
                                       CASE(a_deleted_picture_leaves_the_package),
                                       CASE(a_copied_sheet_has_threads_of_its_own),
                                       CASE(a_sheet_is_not_copied_without_its_slicers),
                                       CASE(a_thread_goes_whole_with_its_cell),
                                       CASE(a_moved_chart_keeps_its_extent),
                                       CASE(an_import_goes_with_the_last_of_its_cells),
                                       CASE(an_import_is_ended_before_it_becomes_a_table_or_leaves_its_sheet),
                                       CASE(a_chart_of_deleted_cells_is_reported),
                                       CASE(a_chart_from_office_2007_keeps_its_switches_off),
                                       CASE(a_state_that_is_not_in_the_standard_hides_nothing),
                                       CASE(a_sheet_that_a_rule_reads_is_not_deleted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
