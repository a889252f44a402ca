/* Which column a header or a letter names. */
#include "support/test.h"

static void make_funds(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Funds','formats':{'Growth':'0.0'},"
                            "'rows':[['North','Growth','South','Growth','growth'],['a',1,'c',4,5],['b',2,'d',3,6]]}]}");
}

TEST(a_header_that_several_columns_have_is_refused) {
    static const char *const ops[] = {
        "'append_rows','rows':[{'South':'e','Growth':9}]", "'sort_range','range':'A1:E3','by':['Growth']",
        "'remove_duplicates','range':'A1:E3','columns':['Growth']", "'set_filter','show':{'Growth':{'min':2}}"};
    make_funds();
    for (size_t index = 0; index < COUNT(ops); index++)
        assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':%s}]}", ops[index]),
                           "error/message"),
                   "2 columns, in B1, D1");
}

TEST(a_letter_or_the_letter_case_tells_such_columns_apart_and_a_format_goes_to_all) {
    make_funds();
    edit("a.xlsx", "{'op':'append_rows','rows':[{'South':'e','D':9,'growth':8}]}");
    assert_has(markdown_of("a.xlsx"), "|3|b|2.0|d|3.0|6|\n|4|||e|9.0|8|");
}

TEST(a_record_is_no_header) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Marks','header':0,'rows':[['B',1],['A',2]]}]}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:B2','header':false,'by':['B']}");
    assert_has(markdown_of("a.xlsx"), "|1|B|1|\n|2|A|2|");
}

TEST(a_pivot_table_does_not_choose_between_columns_of_one_name) {
    static const char *const unclear[] = {"'rows':['Growth'],'values':['E']", "'values':['Growth']",
                                          "'values':[{'column':'Twice','formula':'Growth*2'}]"};
    const char *start = "{'op':'add_pivot_table','source':'A1:E3','at':'G1'";
    make_funds();
    for (size_t index = 0; index < COUNT(unclear); index++)
        assert_has(
            text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s,%s}]}", start, unclear[index]),
                    "error/message"),
            "columns, in B1, D1");
    edit("a.xlsx", "%s,'rows':['North'],'values':['B','Growth2','growth']}", start);
    assert_has(markdown_of("a.xlsx"), "|Grand Total|3|7|11|");
}

TEST(a_repeated_header_has_the_number_that_a_query_gives_it) {
    make_funds();
    edit("a.xlsx", "{'op':'append_rows','rows':[{'South':'e','Growth_2':9}]}");
    assert_has(markdown_of("a.xlsx"), "|4|||e|9.0|");
}

static void make_stock(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Stock','header':0,'rows':[['Part','Stored','In use'],"
                            "[null,null,'Left','Right'],['b',1,2,3],['a',4,5,6]]}],"
                            "'ops':[{'op':'merge_cells','range':['A1:A2','B1:B2','C1:D1']}]}");
}

static void make_years(void) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Years','header':0,'rows':[[null,'FY25',null,'FY26'],"
         "['Part','Units','Sales','Units','Sales'],['b',1,2,3,4],['a',5,6,7,8]]}]}");
}

TEST(a_column_under_several_headings_is_named_as_in_a_query) {
    make_stock();
    assert_has(text_at(fails("invalid_argument", "office_edit",
                             "{'path':'a.xlsx','ops':[{'op':'append_rows','rows':[{'In use':1}]}]}"),
                       "error/message"),
               "2 columns, in C1, D1");
    edit("a.xlsx", "{'op':'insert_rows','at':1},{'op':'append_rows','rows':[{'Part':'c','In use Right':9,'Left':8}]}");
    assert_has(markdown_of("a.xlsx"), "|6|c||8|9|");
    make_years();
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Part':'c','FY26 Units':9}]}");
    assert_has(markdown_of("a.xlsx"), "|5|c|||9|");
}

TEST(a_sort_and_a_filter_leave_each_row_of_the_header) {
    make_stock();
    edit("a.xlsx", "{'op':'sort_range','range':'A1:D4','by':['Part']},"
                   "{'op':'set_filter','show':{'Stored':{'min':1},'In use Right':{'min':4}}}");
    assert_has(markdown_of("a.xlsx"), "|2|||Left|Right|\n|3|a|4|5|6|\n|4 (hidden)|b|1|2|3|");
}

TEST(a_chart_names_its_series_from_a_header_of_several_rows) {
    make_stock();
    edit("a.xlsx", "{'op':'add_chart','data':'A1:D4'},{'op':'add_chart','data':'A2:D4','at':'F20'}");
    for (int number = 1; number <= 2; number++) {
        const char *chart = read_part("a.xlsx", quoted("xl/charts/chart%d.xml", number));
        assert_has(chart, "<c:v>Stored</c:v>");
        assert_has(chart, "<c:v>Right</c:v>");
        assert_has(chart, "Stock!$A$3:$A$4");
        assert_lacks(chart, "<c:v>In use</c:v>");
    }
    make_years();
    edit("a.xlsx", "{'op':'add_chart','data':'A1:E4'}");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:v>FY26 Sales</c:v>");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "Years!$E$3:$E$4");
}

TEST(a_row_that_completes_the_headings_is_part_of_the_header) {
    static const char *const merges[] = {"", "{'op':'merge_cells','range':'B1:C1'}"};
    for (size_t index = 0; index < COUNT(merges); index++) {
        call("office_generate",
             "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','header':0,'rows':["
             "['Metal','Summary',null,'Smith','Jones'],[null,'low','high','value','value'],[],"
             "['Tin',1,2,1,2],['Zinc',3,4,4,3]]}],'ops':[%s]}",
             merges[index]);
        const Json *result =
            call("office_query", "{'path':'a.xlsx','sql':'SELECT count(*) || sum([Smith value]) FROM S'}");
        assert_string_equal(text_at(result, "rows/0/0"), "25.0");
        edit("a.xlsx", "{'op':'append_rows','rows':[{'Metal':'Lead','high':7,'Smith':8,'Jones value':9}]}");
        assert_has(markdown_of("a.xlsx"), "|6|Lead||7|8|9|");
        result = edit("a.xlsx", "{'op':'set_filter','show':{'Metal':['Tin']}}");
        assert_has(text_at(result, "changes/0/range"), "A2:E6");
    }
}

TEST(a_table_from_such_a_sheet_has_both_rows_as_its_header) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','header':0,'rows':["
                            "['Metal','Unit','Summary',null,'Smith','Jones'],[null,null,'low','high','value','value'],"
                            "['Tin','kg',1,2,null,2],['Zinc','kg',3,4,null,3]]}]}");
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'T','table':{'from':{'path':'a.xlsx'}}}]}");
    assert_has(read_part("a.pptx", "ppt/slides/slide1.xml"), "header_rows\":2");
    call("office_generate", "{'path':'a.docx','markdown':'Metals'}");
    edit("a.docx", "{'op':'add_table','from':{'path':'a.xlsx'}}");
    const char *first = strstr(read_part("a.docx", "word/document.xml"), "<w:tblHeader");
    assert_non_null(first);
    assert_has(first + 1, "<w:tblHeader");
}

TEST(a_row_of_units_is_no_record) {
    static const char *const labels[] = {"'Unit'", "null"};
    for (size_t index = 0; index < COUNT(labels); index++) {
        call("office_generate",
             "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':["
             "['Crop','Diesel','Power'],[%s,'MJ','kWh'],['Oat',3,1],['Rye',1,2],['Pea',2,3]]}]}",
             labels[index]);
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT count(*) FROM S'}"), "rows", "[[3]]");
        edit("a.xlsx", "{'op':'sort_range','range':'A1:C5','by':['Diesel']}");
        assert_has(markdown_of("a.xlsx"), "|MJ|kWh|\n|3|Rye|1|2|\n|4|Pea|2|3|");
        edit("a.xlsx", "{'op':'add_chart','data':['A1:A5','C1:C5']}");
        assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:v>Power</c:v>");
        assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "S!$A$3:$A$5");
        assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "S!$C$3:$C$5");
        call("office_generate",
             "{'path':'a.pptx','overwrite':true,'slides':[{'title':'T','table':{'from':{'path':'a.xlsx'}}}]}");
        assert_has(read_part("a.pptx", "ppt/slides/slide1.xml"), "header_rows\":2");
        const Json *result = fails("invalid_argument", "office_edit",
                                   "{'path':'a.xlsx','ops':[{'op':'add_pivot_table',"
                                   "'source':'A1:C5','at':'P1','rows':['Crop'],'values':['Diesel']}]}");
        assert_has(text_at(result, "error/message"), "holds units");
        result =
            fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'add_table','range':'A1:C5'}]}");
        assert_has(text_at(result, "error/message"), "row 2 holds units");
        result = edit("a.xlsx", "{'op':'set_filter','show':{'Diesel':{'min':2}}}");
        assert_json(result, "changes/0/hidden_rows", "1");
    }
}

TEST(a_record_called_units_is_sorted) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':["
                            "['Line','Jan','Feb'],['Units',9,8],['Price',1,2],['Cost',2,3]]}]}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:C4','by':['Jan']}");
    assert_has(markdown_of("a.xlsx"), "|4|Units|9|8|");
}

TEST(the_first_record_of_a_section_is_no_header) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':["
                            "['Fuel',2025,2026],['Cars'],['Gas',9,8],['Oil',1,2],['Wind',2,3]]},"
                            "{'name':'Y','header':0,'rows':[['Fuel',2025,2026],['Gas',9,8],['Oil',1,2]]}]}");
    const Json *result = fails("invalid_argument", "office_edit",
                               "{'path':'a.xlsx','ops':[{'op':'sort_range','sheet':'S','range':'A3:C5','by':['B']}]}");
    assert_has(text_at(result, "error/message"), "looks like a record");
    edit("a.xlsx", "{'op':'sort_range','sheet':'S','range':'A3:C5','by':['B'],'header':false},"
                   "{'op':'sort_range','sheet':'Y','range':'A1:C3','by':['B']}");
    assert_has(markdown_of("a.xlsx"), "|5|Gas|9|8|");
    assert_has(markdown_of("a.xlsx"), "|3|Gas|9|8|");
}

TEST(a_filter_hides_the_empty_rows_among_its_records) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['N','Q'],['a',1],[],['b',2],['a',3]]}]}");
    assert_json(edit("a.xlsx", "{'op':'set_filter','range':'A1:B99','show':{'N':['a']}}"), "changes/0/hidden_rows",
                "2");
    assert_json(edit("a.xlsx", "{'op':'set_filter','range':'A1:B99','show':{'N':['a','']}}"), "changes/0/hidden_rows",
                "1");
    edit("a.xlsx", "{'op':'set_filter','remove':true}");
    assert_null(strstr(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "hidden"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_first_record_of_a_section_is_no_header),
        CASE(a_filter_hides_the_empty_rows_among_its_records),
        CASE(a_record_called_units_is_sorted),
        CASE(a_row_of_units_is_no_record),
        CASE(a_row_that_completes_the_headings_is_part_of_the_header),
        CASE(a_header_that_several_columns_have_is_refused),
        CASE(a_letter_or_the_letter_case_tells_such_columns_apart_and_a_format_goes_to_all),
        CASE(a_record_is_no_header),
        CASE(a_table_from_such_a_sheet_has_both_rows_as_its_header),
        CASE(a_pivot_table_does_not_choose_between_columns_of_one_name),
        CASE(a_repeated_header_has_the_number_that_a_query_gives_it),
        CASE(a_column_under_several_headings_is_named_as_in_a_query),
        CASE(a_sort_and_a_filter_leave_each_row_of_the_header),
        CASE(a_chart_names_its_series_from_a_header_of_several_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
