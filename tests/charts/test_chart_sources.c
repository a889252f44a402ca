/* Which of a workbook's cells a chart takes, and in which unit. */
#include "support/test.h"

#define CHART(more) "{'path':'a.pptx','overwrite':true,'slides':[{'chart':{'from':{'path':'b.xlsx'" more "}}}]}"

static void book(const char *rows) {
    call("office_generate", "{'path':'b.xlsx','overwrite':true,'sheets':[{'name':'S','rows':%s}]}", rows);
}

static const char *refusal(void) {
    return text_at(fails("invalid_argument", "office_generate", CHART("")), "error/message");
}

TEST(a_series_takes_no_unit_that_misstates_a_figure) {
    /* The formats of two cells, the second's figure, and how the refusal ends. */
    static const char *const cases[][4] = {{"£0", "¥0", "15000", "¥15000 as £15000"},
                                           {"0%", "General", "40", "40 as 4000%"},
                                           {"#,##0,", "General", "40", "40 as 0"},
                                           {"0", "0%", "0.31", "31% as 0"},
                                           {"$#,##0", "#,##0", "40", NULL},
                                           {"0%", "0.0%", "3", NULL},
                                           {"0", "0.00", "0.2", NULL}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        const char *const *own = cases[index];
        book(quoted("[['R','V'],['a',1000],['b',%s]]", own[2]));
        edit("b.xlsx",
             "{'op':'format_cells','sheet':'S','range':'B2','number_format':'%s'},"
             "{'op':'format_cells','sheet':'S','range':'B3','number_format':'%s'}",
             own[0], own[1]);
        if (own[3])
            assert_has(refusal(), own[3]);
        else
            call("office_generate", CHART(""));
    }
}

TEST(a_record_called_total_is_not_dropped) {
    static const char *const totals[] = {"[['R','V'],['a',30],['b',20],['Total',49]]",
                                         "[['R','V'],['Total',50],['a',30],['b',20]]",
                                         "[['R','V'],['a',30],['Total',30],['b',20],['c',1],['Total',22]]"};
    book("[['R','V'],['Shell',30],['BP',20],['Total',25],['Eni',12]]");
    assert_has(refusal(), "row 4 is named as a total");
    call("office_generate", CHART(",'range':'A1:B5'"));
    assert_has(markdown_of("a.pptx"), "|30|20|25|12|");
    for (size_t index = 0; index < COUNT(totals); index++) {
        book(totals[index]);
        call("office_generate", CHART(""));
        assert_lacks(markdown_of("a.pptx"), "Total");
    }
}

TEST(a_pivot_tables_totals_are_known_in_any_language) {
    book("[['R','K','V'],['a','x',1],['a','y',2],['b','x',4],['b','y',8]]");
    edit("b.xlsx", "{'op':'add_sheet','name':'P'},{'op':'add_pivot_table','sheet':'P','source':'S!A1:C5','at':'A1',"
                   "'rows':['R'],'columns':['K'],'values':['V']}");
    for (int round = 0; round < 2; round++) {
        const char *part = strstr(read_part("b.xlsx", "xl/worksheets/sheet2.xml"), "Grand Total")
                               ? "xl/worksheets/sheet2.xml"
                               : "xl/sharedStrings.xml";
        if (strstr(read_part("b.xlsx", part), "Grand Total"))
            patch_part("b.xlsx", part, "Grand Total", "Végösszeg");
    }
    assert_has(markdown_of("b.xlsx"), "|Végösszeg|5|10|15|");
    call("office_generate", CHART(",'sheet':'P'"));
    assert_has(markdown_of("a.pptx"), "|2|8|");
    assert_lacks(markdown_of("a.pptx"), "Végösszeg");
}

TEST(a_pivot_table_is_charted_by_its_innermost_lines) {
    static const char *const layouts[] = {"compact", "outline", "tabular"};
    for (size_t index = 0; index < COUNT(layouts); index++) {
        book("[['R','P','K','V'],['N','a','x',1],['N','b','x',2],['S','a','x',4],['S','b','x',8]]");
        edit("b.xlsx",
             "{'op':'add_sheet','name':'P'},{'op':'add_pivot_table','sheet':'P','source':'S!A1:D5','at':'A1',"
             "'rows':['R','P'],'columns':['K'],'values':['V'],'layout':'%s','subtotals':true}",
             layouts[index]);
        call("office_generate", CHART(",'sheet':'P','range':'%s'"), index ? "A1:D9" : "A1:C9");
        assert_has(markdown_of("a.pptx"), "|x|1|2|4|8|");
        assert_has(markdown_of("a.pptx"), index ? "S" : "|N – a|N – b|S – a|S – b|");
        assert_lacks(markdown_of("a.pptx"), "Total");
    }
    fails("invalid_argument", "office_edit", "{'path':'b.xlsx','ops':[{'op':'add_chart','sheet':'P','data':'A1:D9'}]}");
    edit("b.xlsx",
         "{'op':'set_pivot_table','sheet':'P','subtotals':false},{'op':'add_chart','sheet':'P','data':'A1:D7'}");
    assert_has(text_at(content_of("b.xlsx"), "sheets/1/charts/0/series"), "$C$3:$C$6");
}

TEST(a_chart_takes_only_the_records_of_its_sheet) {
    /* The rows, what the chart shows, and what it must not. */
    static const char *const cases[][3] = {
        {"[['R','Number'],[null,'of hires'],['a',30],['b',20],['(1) Estimated']]", "Number of hires|30|20|", "Estim"},
        {"[['R','V'],['a',30],['b',20],['Total',50],['Unaudited']]", "V|30|20|", "Unaudited"},
        {"[['R','V'],['Jan',30],['Feb',20],['Mar']]", "|Mar|", "Total"},
        {"[['No','R','V'],['x','a',30],['y','b',20],[null,'Total',50],[null,'Average',25]]", "V|30|20|", "Average"},
        {"[['R','V'],['a',30],['b',20],['Average:',27]]", "V|30|20|", "Average"},
        {"[['R','V'],['a',30],['b',20],['c',2],['Mean',17.3],['Median',20]]", "V|30|20|2|", "Me"},
        {"[['R','V'],['a',30],['b',20],['Avg. per day',{'formula':'AVERAGE(B2:B3)/7'}]]", "V|30|20|", "Avg"},
        {"[['R','V'],['a',30],['b',20],['Total',50],['Average:',25]]", "V|30|20|", "Average"},
        {"[['R','V'],['a',30],['b',20],['National average',41]]", "V|30|20|41|", "Total"},
        {"[['R','V'],['Excellent',30],['Good',20],['Average',25]]", "V|30|20|25|", "Total"},
        {"[['R','V'],['Min',20],['Max',30],['Mean',25]]", "V|20|30|25|", "Total"},
        {"[['R','V',null,'Limit:',7],['a',30],['b',20,null,'Rate:',9],['c',1],['d',2]]", "V|30|20|1|2|", "|9|"},
        {"[['R','V',null,'Plan'],['a',30],['b',20],['c',1],['d',2,null,9]]", "|9|", "Total"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        book(cases[index][0]);
        call("office_generate", CHART(""));
        assert_has(markdown_of("a.pptx"), cases[index][1]);
        assert_lacks(markdown_of("a.pptx"), cases[index][2]);
    }
}

#define TABLE "{'path':'a.pptx','overwrite':true,'slides':[{'table':{'from':{'path':'b.xlsx'}}}]}"

TEST(a_table_takes_only_the_list_of_its_sheet) {
    /* The rows, what the table shows, and what it must not. */
    static const char *const cases[][3] = {
        {"[['R','V'],['a',30],['b',20],['(1) Estimated']]", "20", "Estim"},
        {"[['R','V'],['a',30],['b',20],['Total',50],['Unaudited']]", "Total", "Unaudited"},
        {"[['R','V'],['Jan',30],['Feb',20],['Mar']]", "Mar", "Total"},
        {"[['R','V',null,'Limit:',7],['a',30],['b',20,null,'Rate:',9],['c',1],['d',2]]", "30", "Rate"},
        {"[['R','V'],['a',30],['b',20,null,777],['c',1],['d',2]]", "30", "777"},
        {"[['R','V',null,'Remark'],['a',30],['b',20,null,'Late'],['c',1],['d',2]]", "Late", "Total"},
        {"[['R','V',null,'R','W'],['a',30,null,'a',41],['b',20,null,'b',42]]", "42", "Total"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        book(cases[index][0]);
        call("office_generate", TABLE);
        assert_has(markdown_of("a.pptx"), cases[index][1]);
        assert_lacks(markdown_of("a.pptx"), cases[index][2]);
    }
    book("[['R','V',null,'R','W'],['a',30,null,'x',41],['b',20,null,'y',42]]");
    assert_has(text_at(fails("invalid_argument", "office_generate", TABLE), "error/message"), "A1:B3 and D1:E3");
    assert_has(refusal(), "two lists");
    book("[['Big',null,null,'Small'],['R','V',null,'R','V'],['a',30,null,'x',41],['b',20,null,'y',42]]");
    assert_has(refusal(), "two lists");
}

TEST(a_table_loses_no_last_row_unsaid) {
    book("[['Task','Days'],['Hire',3],['Move',2],['Agree the new prices with the distributors']]");
    assert_null(at(call("office_generate", TABLE), "warnings"));
    assert_has(markdown_of("a.pptx"), "distributors");
    book("[['Task','Days'],['Hire',3],['Move',2],[],['Agree prices']]");
    assert_has(text_at(call("office_generate", TABLE), "warnings/0/message"), "A5 (\"Agree prices\")");
    book("[['R','V'],['a',30],['b',20,null,777],['c',1],['d',2]]");
    assert_has(text_at(call("office_generate", TABLE), "warnings/0/message"), "D3 (\"777\")");
}

TEST(a_group_heading_names_its_own_columns) {
    /* The rows, and the series. */
    static const char *const cases[][2] = {
        {"[['Old',null,null,null,'New'],['R','V','W',null,'V','W',null,'Gap'],['a',1,2,null,3,4,null,5],"
         "['b',1,2,null,3,4,null,5]]",
         "|Old V|1|1|\n|Old W|2|2|\n|New V|3|3|\n|New W|4|4|\n|Gap|5|5|"},
        {"[[null,null,'N',null,null,'S'],['R','Lo','Mid','Hi','Lo','Mid','Hi'],['a',1,2,3,4,5,6],['b',1,2,3,4,5,6]]",
         "|N Lo|1|1|\n|N Mid|2|2|\n|N Hi|3|3|\n|S Lo|4|4|\n|S Mid|5|5|\n|S Hi|6|6|"},
        {"[[null,null,'N',null,null,'S'],['R','Hi','Lo','Mid','Hi','Lo','Mid','Hi'],['a',1,2,3,4,5,6,7],"
         "['b',1,2,3,4,5,6,7]]",
         "|Hi|1|1|\n|N Lo|2|2|\n|N Mid|3|3|\n|N Hi|4|4|\n|S Lo|5|5|\n|S Mid|6|6|\n|S Hi|7|7|"},
        {"[['Sales',null,null,null,'Draft'],['R','U','V','W','X'],['a',1,2,3,4],['b',1,2,3,4]]",
         "|U|1|1|\n|V|2|2|\n|W|3|3|\n|X|4|4|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        book(cases[index][0]);
        call("office_generate", CHART(""));
        assert_has(markdown_of("a.pptx"), cases[index][1]);
    }
    book(cases[0][0]);
    call("office_generate", TABLE);
    assert_has(markdown_of("a.pptx"), "Old");
    book("[[null,'N'],['R','V','W','Gap'],['a',1,2,3],['b',1,2,3]]");
    edit("b.xlsx", "{'op':'merge_cells','range':'B1:C1'}");
    call("office_generate", CHART(""));
    assert_has(markdown_of("a.pptx"), "|N V|1|1|\n|N W|2|2|\n|Gap|3|3|");
}

TEST(an_empty_column_is_no_series) {
    book("[['R','V',null,'W'],['a',30,null,41],['b',20,null,42]]");
    call("office_generate", CHART(",'range':'A1:D3'"));
    assert_lacks(read_part("a.pptx", "ppt/charts/chart1.xml"), "<c:order val=\"2\"");
    edit("b.xlsx", "{'op':'add_chart','data':'A1:D3'}");
    assert_lacks(read_part("b.xlsx", "xl/charts/chart1.xml"), "$C$2");
    assert_has(read_part("b.xlsx", "xl/charts/chart1.xml"), "$D$2");
}

static void book_in_units(const char *first, const char *second, const char *ops) {
    call("office_generate",
         "{'path':'b.xlsx','overwrite':true,'sheets':[{'name':'S','formats':{'V':'%s','W':'%s'},"
         "'rows':[['R','V','W'],['a',0.5,16000],['b',0.25,12000]]}],'ops':[%s]}",
         first, second, ops);
}

TEST(an_axis_has_no_unit_that_misstates_a_series) {
    static const char plain[] = "formatCode=\"#,##0\" sourceLinked=\"0\"";
    book_in_units("0.0%", "$#,##0", "");
    assert_has(refusal(), "cannot be read on one axis");
    fails("invalid_argument", "office_edit", "{'path':'b.xlsx','ops':[{'op':'add_chart','data':'A1:C3'}]}");
    edit("b.xlsx", "{'op':'add_chart','data':'A1:C3','series':[{'name':'V','type':'line','secondary':true}]}");
    assert_lacks(read_part("b.xlsx", "xl/charts/chart1.xml"), plain);
    book_in_units("$0.00", "0", "");
    call("office_generate", CHART(""));
    assert_has(read_part("a.pptx", "ppt/charts/chart1.xml"), plain);
    book_in_units("$0.00", "$0", "{'op':'add_chart','data':'A1:C3'}");
    assert_lacks(read_part("b.xlsx", "xl/charts/chart1.xml"), plain);
    /* The cells get their format after the chart is made. */
    book_in_units("General", "0",
                  "{'op':'add_chart','data':'A1:C3'},{'op':'format_cells','range':'B2:B3','number_format':'0%'}");
    assert_has(read_part("b.xlsx", "xl/charts/chart1.xml"), plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_series_takes_no_unit_that_misstates_a_figure),
                                       CASE(a_record_called_total_is_not_dropped),
                                       CASE(a_pivot_tables_totals_are_known_in_any_language),
                                       CASE(a_pivot_table_is_charted_by_its_innermost_lines),
                                       CASE(a_chart_takes_only_the_records_of_its_sheet),
                                       CASE(a_table_takes_only_the_list_of_its_sheet),
                                       CASE(a_table_loses_no_last_row_unsaid),
                                       CASE(a_group_heading_names_its_own_columns),
                                       CASE(an_empty_column_is_no_series),
                                       CASE(an_axis_has_no_unit_that_misstates_a_series)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
