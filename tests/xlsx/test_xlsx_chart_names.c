/* Charts that read defined names, and the figures that a chart keeps when it loses its cells. */
#include "support/test.h"

#define CHART "xl/charts/chart1.xml"

static void make_chart(const char *sheet) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'Plan','rows':[['Item','Amount','Extra'],['a',11,51],['Secret',22,52],"
         "['c',33,53]]},{'name':'Board','rows':[['Title']]}],"
         "'ops':[{'op':'add_chart','sheet':'%s','data':'Plan!A1:C4','at':'E2'}]}",
         sheet);
}

/* As Excel writes a name of the whole workbook in a series. */
static void make_named_chart(const char *definition) {
    make_chart("Plan");
    edit("a.xlsx", "{'op':'set_name','name':'Shown','refers_to':'%s'}", definition);
    patch_part("a.xlsx", CHART, "Plan!$B$2:$B$4", "[0]!Shown");
}

static const char *excerpt(const char *arguments) {
    call("office_convert", "{'path':'a.xlsx','to':'xlsx','out':'b.xlsx','overwrite':true,%s}", arguments);
    return read_part("b.xlsx", CHART);
}

TEST(a_chart_follows_a_renamed_name) {
    make_named_chart("Plan!B2:B4");
    edit("a.xlsx", "{'op':'set_name','name':'Shown','rename_to':'Amounts'}");
    assert_has(read_part("a.xlsx", CHART), "<c:f>[0]!Amounts</c:f>");
}

TEST(a_name_that_a_chart_or_a_rule_reads_is_not_deleted) {
    const char *deletion = "{'path':'a.xlsx','ops':[{'op':'delete_name','name':'%s'}]}";
    make_named_chart("Plan!B2:B4");
    edit("a.xlsx", "{'op':'set_name','name':'Items','refers_to':'Plan!A2:A4'},"
                   "{'op':'set_validation','sheet':'Board','range':'B2','list':'=Items'}");
    assert_has(text_at(fails("refused", "office_edit", deletion, "Shown"), "error/message"), "a chart on \"Plan\"");
    assert_has(text_at(fails("refused", "office_edit", deletion, "Items"), "error/message"), "on \"Board\"");
}

TEST(a_copied_chart_reads_the_names_of_its_copy) {
    make_named_chart("Plan!B2:B4");
    edit("a.xlsx", "{'op':'copy_sheet','sheet':'Plan','name':'High case'},"
                   "{'op':'set_cells','sheet':'High case','cells':{'B2':777}}");
    assert_has(read_part("a.xlsx", "xl/charts/chart2.xml"), "<c:f>`High case`!Shown</c:f>");
    assert_has(read_part("a.xlsx", "xl/charts/chart2.xml"), "<c:v>777</c:v>");
    assert_has(read_part("a.xlsx", CHART), "<c:f>[0]!Shown</c:f>");
    assert_lacks(read_part("a.xlsx", CHART), "<c:v>777</c:v>");
}

TEST(an_imported_chart_reads_the_names_that_came_with_it) {
    make_named_chart("Plan!B2:B4");
    make_workbook("b.xlsx", "");
    edit("b.xlsx", "{'op':'copy_sheet','from':'a.xlsx','sheet':'Plan'}");
    assert_has(read_part("b.xlsx", CHART), "<c:f>[0]!Shown</c:f>");
    edit("b.xlsx", "{'op':'copy_sheet','from':'a.xlsx','sheet':'Plan','name':'Again'}");
    assert_has(read_part("b.xlsx", "xl/charts/chart2.xml"), "<c:f>Again!Shown</c:f>");
}

TEST(a_cache_follows_a_name_that_finds_its_cells) {
    make_named_chart("OFFSET(Plan!$B$2,0,0,COUNT(Plan!$B:$B))");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Plan','cells':{'B5':44}}");
    assert_has(read_part("a.xlsx", CHART), "<c:pt idx=\"3\"><c:v>44</c:v>");
}

TEST(a_cache_follows_a_name_for_a_column_of_a_table) {
    make_named_chart("0");
    edit("a.xlsx", "{'op':'add_table','sheet':'Plan','range':'A1:C4','name':'Items'},"
                   "{'op':'set_name','name':'Shown','refers_to':'Items[Amount]'}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Plan','cells':{'B2':777}}");
    assert_has(read_part("a.xlsx", CHART), "<c:v>777</c:v>");
}

TEST(a_cache_follows_a_name_that_calculates_its_values) {
    make_named_chart("Plan!$B$2*{1;2;3}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Plan','cells':{'B2':100}}");
    assert_has(read_part("a.xlsx", CHART), "<c:pt idx=\"2\"><c:v>300</c:v>");
    assert_has(excerpt("'sheet':'Plan'"), "<c:pt idx=\"2\"><c:v>300</c:v>");
}

TEST(an_excerpt_is_refused_rather_than_leave_a_chart_empty) {
    make_named_chart("Plan!B2:C4*2");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Plan','cells':{'B2':100}}");
    fails("refused", "office_convert", "{'path':'a.xlsx','to':'xlsx','out':'b.xlsx','sheet':'Plan'}");
}

TEST(an_excerpt_fills_a_chart_that_had_no_cache) {
    make_chart("Board");
    edit("a.xlsx", "{'op':'edit_xml','part':'" CHART "','xpath':'//c:numCache|//c:strCache','action':'remove'}");
    assert_has(excerpt("'sheet':'Board'"), "<c:v>33</c:v>");
}

TEST(an_excerpt_leaves_out_the_points_that_its_chart_does_not_show) {
    make_chart("Board");
    edit("a.xlsx", "{'op':'set_rows','sheet':'Plan','rows':3,'hidden':true},"
                   "{'op':'set_columns','sheet':'Plan','columns':'C','hidden':true}");
    const char *chart = excerpt("'sheet':'Board'");
    assert_has(chart, "<c:pt idx=\"1\"><c:v>c</c:v>");
    assert_has(chart, "<c:pt idx=\"1\"><c:v>33</c:v>");
    assert_lacks(chart, "Secret");
    assert_lacks(chart, "<c:v>22</c:v>");
    assert_lacks(chart, "Extra");
    assert_lacks(chart, "<c:v>51</c:v>");
    patch_part("a.xlsx", CHART, "plotVisOnly val='1'", "plotVisOnly val='0'");
    assert_has(excerpt("'sheet':'Board'"), "Secret");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_chart_follows_a_renamed_name),
                                       CASE(a_name_that_a_chart_or_a_rule_reads_is_not_deleted),
                                       CASE(a_copied_chart_reads_the_names_of_its_copy),
                                       CASE(an_imported_chart_reads_the_names_that_came_with_it),
                                       CASE(a_cache_follows_a_name_that_finds_its_cells),
                                       CASE(a_cache_follows_a_name_for_a_column_of_a_table),
                                       CASE(a_cache_follows_a_name_that_calculates_its_values),
                                       CASE(an_excerpt_is_refused_rather_than_leave_a_chart_empty),
                                       CASE(an_excerpt_fills_a_chart_that_had_no_cache),
                                       CASE(an_excerpt_leaves_out_the_points_that_its_chart_does_not_show)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
