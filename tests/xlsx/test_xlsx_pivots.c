/* Pivot tables: their layouts and figures, and that they stay true. */
#include "support/test.h"

#define CACHE "xl/pivotCache/pivotCacheDefinition1.xml"
#define DAY(text) "{'value':'" text "','type':'date'}"

static void make_sales(void) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Data','table':'T','rows':["
         "['Region','Item','Date','Units','Net'],"
         "['North','Nut'," DAY(
             "2025-11-03") ",1,{'formula':'D2*In!$A$1'}],"
                           "['South','Nut'," DAY(
                               "2026-01-10") ",2,{'formula':'D3*In!$A$1'}],"
                                             "['North','Bolt'," DAY(
                                                 "2026-01-20") ",4,{'formula':'D4*In!$A$1'}],"
                                                               "['north','Nut'," DAY(
                                                                   "2026-05-01") ",13,{'formula':'D5*In!$A$1'}]]},"
                                                                                 "{'name':'In','rows':[[10]]},{'name':'"
                                                                                 "P'}]}");
}

/* Its lines end with |. */
static const char *cells_of(const char *sheet) {
    const Json *result = call("office_parse", "{'path':'a.xlsx','sheet':'%s','view':'csv'}", sheet);
    BUFFER(text, fixture.ctx);
    for (const char *next = text_at(result, "content"); *next; next++)
        if (*next != '\r')
            buffer_put(&text, (char)(*next == '\n' ? '|' : *next));
    return buffer_keep(&text, fixture.ctx);
}

static Json *add_pivot(const char *fields) {
    return edit("a.xlsx", "{'op':'add_pivot_table','sheet':'P','source':'T','at':'A1',%s}", fields);
}

TEST(each_feature_gives_excels_cells_and_is_read_back) {
    static const char *const cases[][2] = {
        {"'rows':['Region','Item'],'values':['Units'],'layout':'compact'",
         "Row Labels,Sum of Units|North,18|Bolt,4|Nut,14|South,2|Nut,2|Grand Total,20|"},
        {"'rows':['Region','Item'],'values':['Units'],'layout':'outline'",
         "Region,Item,Sum of Units|North,,18|,Bolt,4|,Nut,14|South,,2|,Nut,2|Grand Total,,20|"},
        {"'rows':['Region','Item'],'values':['Units'],'subtotals':true,'repeat_labels':true,'grand_totals':'none'",
         "Region,Item,Sum of Units|North,Bolt,4|North,Nut,14|North Total,,18|South,Nut,2|South Total,,2|"},
        {"'rows':['Item'],'columns':[{'column':'Date','group':'years'}],'values':['Units']",
         "Sum of Units,Years (Date),,|Item,2025,2026,Grand Total|Bolt,,4,4|Nut,1,15,16|Grand Total,1,19,20|"},
        {"'rows':[{'column':'Units','group':10}],'values':[{'column':'Net','function':'count'}]",
         "Units,Count of Net|1-10,3|11-20,1|Grand Total,4|"},
        {"'rows':[{'column':'Date','group':100,'start':'2025-11-01'}],'values':['Units']", ",7|"},
        {"'rows':[{'column':'Item','group':{'Parts':['Nut','Bolt']}}],'values':['Units']", "Parts,20|"},
        {"'rows':[{'column':'Item','sort_by':'Units'}],'values':['Units']", "Nut,16|Bolt,4|"},
        {"'rows':[{'column':'Item','where':{'top':1}}],'values':['Units']", "Units|Nut,16|Grand Total,16|"},
        {"'rows':[{'column':'Item','where':{'max':5,'of':'Units'}}],'values':['Units']", "Bolt,4|Grand Total,4|"},
        {"'rows':[{'column':'Item','where':{'contains':'ol'}}],'values':['Units']", "Bolt,4|Grand Total,4|"},
        {"'rows':[{'column':'Item','exclude':['Bolt']}],'values':['Units']", "Units|Nut,16|Grand Total,16|"},
        {"'rows':[{'column':'Region','collapsed':true},'Item'],'values':['Units']", "North,,18|South,,2|"},
        {"'rows':['Item'],'filters':[{'column':'Region','value':'South'}],'values':['Units']",
         "Region,South|,|Item,Sum of Units|Nut,2|Grand Total,2|"},
        {"'rows':['Item'],'values':[{'column':'Units','show_as':'percent_of_total'}]", "Bolt,0.2|Nut,0.8|"},
        {"'rows':['Item'],'values':[{'column':'Units','show_as':'running_total'}]", "Bolt,4|Nut,20|Grand Total,|"},
        {"'rows':['Item'],'values':[{'column':'Units','show_as':'difference'}]", "Bolt,|Nut,12|"},
        {"'rows':['Item'],'values':[{'column':'Units','show_as':'rank_descending'}]", "Bolt,2|Nut,1|"},
        {"'rows':['Item'],'values':[{'column':'Price','formula':'Net/Units+1'}]", "Bolt,11|Nut,11|Grand Total,11|"},
        {"'rows':['Item'],'values':['Units','Net'],'values_in':'rows'", "Bolt,Sum of Units,4|,Sum of Net,40|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_sales();
        assert_null(at(add_pivot(cases[index][0]), "warnings"));
        const char *first = cells_of("P");
        assert_has(first, cases[index][1]);
        edit("a.xlsx", "{'op':'refresh_pivot_tables'}");
        assert_string_equal(cells_of("P"), first);
    }
}

TEST(all_eleven_aggregates) {
    static const char *const cases[][2] = {{"sum", "20|"},          {"count", "4|"},       {"average", "5|"},
                                           {"min", "1|"},           {"max", "13|"},        {"product", "104|"},
                                           {"count_numbers", "4|"}, {"stdev", "5.477225"}, {"stdevp", "4.743416"},
                                           {"var", "30|"},          {"varp", "22.5|"}};
    make_sales();
    add_pivot("'rows':['Region'],'values':['Units']");
    for (size_t index = 0; index < COUNT(cases); index++) {
        edit("a.xlsx", "{'op':'set_pivot_table','sheet':'P','values':[{'column':'Units','function':'%s'}]}",
             cases[index][0]);
        assert_has(cells_of("P"), text_format(fixture.ctx, "Grand Total,%s", cases[index][1]));
    }
}

static void make_model(void) {
    make_sales();
    add_pivot("'rows':['Region'],'values':['Net']");
    edit("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'B1':{'formula':'GETPIVOTDATA(\\'Net\\',P!A1,\\'Region\\',"
                   "\\'North\\')'},'C1':{'formula':'SUM(P!B:B)'}}}");
}

TEST(it_is_refreshed_between_what_feeds_it_and_what_reads_it) {
    make_model();
    Json *result = edit("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'A1':2}}");
    assert_json(result, "pivot_tables", "[{'sheet':'P','name':'PivotTable1','range':'A1:B4'}]");
    assert_string_equal(cells_of("In"), "2,36,80|");
    edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[{'Region':'East','Net':7}]}");
    assert_has(cells_of("P"), "East,7|North,36|South,4|Grand Total,47|");
    assert_string_equal(cells_of("In"), "2,36,94|");
    edit("a.xlsx", "{'op':'delete_rows','sheet':'Data','at':3}");
    assert_lacks(cells_of("P"), "South");
    assert_null(at(edit("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'A9':2}}"), "pivot_tables"));
    result = call("office_recalc", "{'path':'a.xlsx','watch':['In!B1'],'scenarios':[{'cells':{'In!A1':1}}]}");
    assert_json(result, "scenarios/0/values", "[18]");
    assert_has(text_at(call("office_parse", "{'path':'a.xlsx','trace':'In!B1','depth':9}"), "content"), "In!A1");
}

TEST(one_that_has_no_room_is_out_of_date_until_it_has) {
    make_model();
    edit("a.xlsx", "{'op':'set_cells','sheet':'P','cells':{'A5':'note'}}");
    Json *result = edit("a.xlsx", "{'op':'set_cells','sheet':'Data','cells':{'A2':'East'}}");
    assert_has(text_at(result, "pivot_tables/0/out_of_date"), "A5 is not empty");
    assert_int_equal(json_count(at(result, "unresolved")), 2);
    assert_has(text_at(call("office_parse", "{'path':'a.xlsx'}"), "warnings"), "stale_pivot");
    assert_has(text_at(call("office_query", "{'path':'a.xlsx'}"), "warnings"), "stale_pivot");
    edit("a.xlsx", "{'op':'clear_range','sheet':'P','range':'A5'}");
    assert_string_equal(cells_of("In"), "10,170,400|");
    assert_null(at(call("office_parse", "{'path':'a.xlsx'}"), "warnings"));
}

TEST(without_calculation_it_is_only_marked) {
    make_model();
    edit_only("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'A1':1}}");
    assert_string_equal(cells_of("In"), "1,,|");
    assert_has(read_part("a.xlsx", CACHE), "invalid=\"1\"");
    call("office_recalc", "{'path':'a.xlsx'}");
    assert_string_equal(cells_of("In"), "1,18,40|");
    assert_lacks(read_part("a.xlsx", CACHE), "invalid=");
}

TEST(one_on_outside_data_cannot_be_refreshed) {
    make_model();
    patch_part("a.xlsx", CACHE, "type='worksheet'", "type='external'");
    Json *result = edit("a.xlsx", "{'op':'refresh_pivot_tables'}");
    assert_has(text_at(result, "pivot_tables/0/out_of_date"), "outside the workbook");
    assert_int_equal(json_count(at(result, "unresolved")), 2);
}

TEST(a_heading_without_a_subtotal_has_no_figure) {
    make_model();
    edit("a.xlsx",
         "{'op':'set_pivot_table','sheet':'P','rows':['Region','Item'],'layout':'compact','subtotals':false}");
    assert_has(cells_of("In"), "10,#REF!");
    edit("a.xlsx", "{'op':'set_pivot_table','sheet':'P','subtotals':true}");
    assert_has(cells_of("In"), "10,180");
}

TEST(a_long_item_is_declared_and_a_wrong_wish_is_explained) {
    make_sales();
    edit("a.xlsx", "{'op':'set_cells','sheet':'Data','cells':{'A2':'%0300d'}}", 1);
    add_pivot("'rows':['Region'],'values':['Units']");
    assert_has(read_part("a.xlsx", CACHE), "longText=\"1\"");
    Json *result = fails(
        "invalid_argument", "office_edit",
        "{'path':'a.xlsx','ops':[{'op':'set_pivot_table','sheet':'P','rows':[{'column':'Item','only':['Nuts']}]}]}");
    assert_has(text_at(result, "error/hint"), "Nut");
}

TEST(its_total_is_the_sum_of_its_source_after_any_edits) {
    static const char *const regions[] = {"'North'", "'East'", "'West'", "null", "7", "true"};
    make_sales();
    add_pivot(
        "'rows':['Region','Item'],'columns':[{'column':'Date','group':'quarters'}],'values':['Net'],'subtotals':true");
    edit("a.xlsx",
         "{'op':'set_cells','sheet':'In','cells':{'B1':{'formula':'GETPIVOTDATA(\\'Net\\',P!A1)=SUM(T[Net])'}}}");
    for (int round = 0; round < 40; round++) {
        const char *region = regions[random_below(COUNT(regions))];
        if (round % 3 == 0)
            edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[[%s,'Pin'," DAY("2027-0%u-01") ",1,%u]]}", region,
                 1 + random_below(9), random_below(99));
        else if (round % 3 == 1)
            edit("a.xlsx", "{'op':'set_cells','sheet':'Data','cells':{'A%u':%s,'D2':%d}}", 2 + random_below(4), region,
                 round);
        else
            edit("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'A1':%d}},{'op':'insert_rows','sheet':'P','at':1}",
                 round);
        assert_has(cells_of("In"), ",TRUE|");
    }
}

TEST(a_chart_has_a_series_for_each_column) {
    make_sales();
    add_pivot("'rows':['Region'],'columns':['Item'],'values':['Units']");
    edit("a.xlsx", "{'op':'add_chart','sheet':'P','data':'A2:C4','series_in':'columns','at':'H1'}");
    edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[['West','Axle',null,77],['West','Cog',null,1]]}");
    const char *chart = read_part("a.xlsx", "xl/charts/chart1.xml");
    assert_has(chart, "P!$E$3:$E$5");
    assert_has(chart, ">Nut<");
    assert_has(chart, "accent4");
    assert_lacks(chart, "Grand Total");
    edit("a.xlsx", "{'op':'delete_rows','sheet':'Data','at':6,'count':2}");
    chart = read_part("a.xlsx", "xl/charts/chart1.xml");
    assert_has(chart, "P!$C$3:$C$4");
    assert_lacks(chart, "P!$D$");
}

TEST(what_reads_it_follows_when_it_moves) {
    make_sales();
    add_pivot("'rows':['Region'],'values':['Units']");
    edit("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'B1':{'formula':'GETPIVOTDATA(\\'Units\\',P!$A$1)'},'C1':{'"
                   "formula':'SUM(P!B2:B3)'}}}");
    edit("a.xlsx", "{'op':'set_pivot_table','sheet':'P','at':'F10'}");
    assert_string_equal(cells_of("In"), "10,20,20|");
    edit("a.xlsx", "{'op':'set_pivot_table','sheet':'P','filters':['Item']}");
    assert_string_equal(cells_of("In"), "10,20,20|");
}

TEST(a_pivot_chart_stores_no_caption_and_no_total) {
    const char *chart = "xl/charts/chart1.xml";
    make_sales();
    add_pivot("'rows':['Item'],'columns':['Region'],'values':['Units']");
    edit("a.xlsx", "{'op':'add_chart','sheet':'P','data':'A2:C5','at':'H1'}");
    patch_part("a.xlsx", chart, "<c:chart>",
               "<c:pivotSource><c:name>[a.xlsx]P!PivotTable1</c:name><c:fmtId val=\"0\"/></c:pivotSource><c:chart>");
    patch_part("a.xlsx", chart, "P!$B$2<", "P!$B$1:$B$2<");
    edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[['North','Pin',null,100]]}");
    const char *xml = read_part("a.xlsx", chart);
    assert_has(xml, "<c:v>100</c:v>");
    assert_has(xml, "<c:ptCount val=\"1\"/><c:pt idx=\"0\"><c:v>North</c:v>");
    assert_lacks(xml, "<c:v>118</c:v>");
    assert_lacks(xml, "Grand Total");
    assert_lacks(xml, "<c:v>Region</c:v>");
}

TEST(without_its_source_the_cache_keeps_only_what_is_shown) {
    static const char *const cases[][3] = {
        {"'rows':[{'column':'Region','collapsed':true},'Item']", "\"South\"", "Bolt"},
        {"'rows':['Region'],'columns':[{'column':'Item','where':{'top':1}}]", "\"Nut\"", "Bolt"},
        {"'rows':['Item'],'filters':[{'column':'Region','value':'South'}]", "\"Nut\"", "Bolt"},
        {"'rows':['Item','Net'],'filters':[{'column':'Region','value':'South'}]", "maxValue=\"20\"", "\"130\""},
        {"'rows':['Item','Date'],'filters':[{'column':'Region','value':'South'}]", "2026-01-10", "2026-05-0"},
        {"'rows':[{'column':'Net','group':100}]", "rangePr", "\"40\""},
        {"'rows':[{'column':'Date','group':'years'}]", "\"2026\"", "2026-01-20"},
        {"'rows':[{'column':'Item','group':{'Parts':['Nut']},'exclude':['Bolt']}]", "Parts", "Bolt"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_sales();
        add_pivot(quoted("%s,'values':['Units']", cases[index][0]));
        const char *before = cells_of("P");
        edit("a.xlsx", "{'op':'delete_sheet','sheet':'Data'},{'op':'scrub'}");
        assert_has(read_part("a.xlsx", CACHE), cases[index][1]);
        assert_lacks(read_part("a.xlsx", CACHE), cases[index][2]);
        assert_string_equal(cells_of("P"), before);
    }
}

static void make_one_on_another_workbook(void) {
    make_sales();
    add_pivot("'rows':['Item'],'values':['Units']");
    patch_part("a.xlsx", CACHE, "<x:worksheetSource ",
               "<x:worksheetSource xmlns:r=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships\" "
               "r:id=\"far\" ");
    write_part("a.xlsx", "xl/pivotCache/_rels/pivotCacheDefinition1.xml.rels",
               "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'><Relationship "
               "Id='far' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/externalLinkPath' "
               "Target='old.xlsx' TargetMode='External'/></Relationships>");
}

TEST(a_source_in_another_workbook_is_named_with_its_file) {
    make_one_on_another_workbook();
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'outline'}"), "content/sheets/2/pivot_tables/0/source",
                "'[old.xlsx]T'");
}

TEST(items_are_joined_only_where_a_source_can_add_them_up) {
    const char *join = "{'op':'replace_text','find':'Bolt','with':'Nut'}";
    make_one_on_another_workbook();
    fails("refused", "office_edit", "{'path':'a.xlsx','ops':[%s]}", join);
    edit("a.xlsx", "{'op':'replace_text','find':'Nut','with':'Pin'},{'op':'replace_text','find':'Pin','with':'Nut'}");
    edit("a.xlsx", "{'op':'set_pivot_table','sheet':'P','source':'T'},%s", join);
    assert_has(cells_of("P"), "Units|Nut,20|Grand Total,20|");
}

TEST(references_keep_to_the_grand_total_and_to_all_the_items) {
    call("office_generate", "{'path':'g.xlsx','sheets':[{'name':'D','table':'T','rows':[['Region','Kind','Units'],['N',"
                            "'x',1],['S','y',3]]},"
                            "{'name':'P'},{'name':'K'}],'ops':[{'op':'add_pivot_table','sheet':'P','source':'T','at':'"
                            "A1','rows':['Region'],"
                            "'columns':['Kind'],'values':['Units']},{'op':'set_name','name':'all','refers_to':'P!D5'},"
                            "{'op':'set_cells','sheet':'K','cells':{'A1':{'formula':'P!D5'},'B1':{'formula':'all'},"
                            "'C1':{'formula':'SUM(P!B3:C4)'},'D1':{'formula':'P!A3'},'A3:A5':{'formula':'P!A3'}}}]}");
    Json *result = edit("g.xlsx", "{'op':'append_rows','table':'T','rows':[['E','z',4]]}");
    assert_lacks(json_print(fixture.ctx, result), "may_differ");
    assert_has(markdown_of("g.xlsx"), "|1|8|8|8|E|\n|3|E|\n|4|N|\n|5|S|");
    edit("g.xlsx", "{'op':'delete_rows','sheet':'D','rows':[2,3]}");
    assert_has(markdown_of("g.xlsx"), "|1|4|4|4|E|");
    edit("g.xlsx", "{'op':'append_rows','table':'T','rows':[['W','w',5]]}");
    assert_has(markdown_of("g.xlsx"), "|1|9|9|9|E|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(references_keep_to_the_grand_total_and_to_all_the_items),
                                       CASE(without_its_source_the_cache_keeps_only_what_is_shown),
                                       CASE(a_source_in_another_workbook_is_named_with_its_file),
                                       CASE(items_are_joined_only_where_a_source_can_add_them_up),
                                       CASE(each_feature_gives_excels_cells_and_is_read_back),
                                       CASE(all_eleven_aggregates),
                                       CASE(it_is_refreshed_between_what_feeds_it_and_what_reads_it),
                                       CASE(one_that_has_no_room_is_out_of_date_until_it_has),
                                       CASE(without_calculation_it_is_only_marked),
                                       CASE(one_on_outside_data_cannot_be_refreshed),
                                       CASE(a_heading_without_a_subtotal_has_no_figure),
                                       CASE(a_long_item_is_declared_and_a_wrong_wish_is_explained),
                                       CASE(its_total_is_the_sum_of_its_source_after_any_edits),
                                       CASE(a_chart_has_a_series_for_each_column),
                                       CASE(what_reads_it_follows_when_it_moves),
                                       CASE(a_pivot_chart_stores_no_caption_and_no_total)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
