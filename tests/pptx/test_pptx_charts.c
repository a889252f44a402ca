/* Charts, and the workbooks inside them. */
#include "opc/package.h"
#include "pptx/deck_support.h"

#define CHART "ppt/charts/chart1.xml"
#define DATA "'categories':['a','b'],'series':[{'name':'S','values':[1,2]},{'name':'T','values':[3,null]"

/* The chart's workbook as CSV. */
static const char *workbook(void) {
    Package *package;
    Part *part;
    BUFFER(bytes, fixture.ctx);
    assert_int_equal(package_open_bytes(&package, fixture.ctx, read_file("a.pptx")), 0);
    assert_int_equal(part_related(&part, package_find(package, CHART), "package"), 0);
    assert_int_equal(part_read(&bytes, part), 0);
    write_file("inner.xlsx", buffer_slice(&bytes));
    return text_at(call("office_parse", "{'path':'inner.xlsx','view':'csv'}"), "content");
}

TEST(every_type_can_become_every_other) {
    static const char *const types[] = {"column", "bar", "line", "area", "pie", "doughnut", "scatter"};
    deck("{'chart':{'categories':[5,6],'series':[{'name':'S','values':[1,2]}],'labels':true}}");
    for (int round = 0; round < 20; round++) {
        const char *type = types[random_below(COUNT(types))];
        edit("a.pptx", "{'op':'set_chart','slide':1,'type':'%s'}", type);
        const Json *chart = at(content_of("a.pptx"), "slides/0/shapes/0/chart");
        assert_string_equal(text_at(chart, "type"), type);
        assert_json(chart, "series/0/values", "[1,2]");
        assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:crossAx"), text_in(type, "pie doughnut") ? 0 : 2);
    }
}

TEST(a_secondary_axis_goes_with_its_last_series) {
    deck("{'chart':{" DATA ",'type':'line','secondary':true}],'y2_axis':{'max':5,'title':'Rate'}}}");
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "</c:valAx>"), 2);
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'name':'U','values':[7,8]}]}");
    assert_lacks(read_part("a.pptx", CHART), "Rate");
    assert_has(workbook(), "a,7");
    assert_lacks(workbook(), "T");
}

TEST(data_comes_from_a_range_and_text_is_replaced_in_the_workbook_too) {
    call("office_generate",
         "{'path':'n.xlsx','sheets':[{'name':'D','rows':[['','Q1','Q2'],['North',1,2],['South',3,4]]}]}");
    deck("{'chart':{'from':{'path':'n.xlsx'},'series_in':'rows'}}");
    assert_json(edit("a.pptx", "{'op':'replace_text','find':'Q2','with':'Q3'}"), "changes/0/replaced", "1");
    assert_has(markdown_of("a.pptx"), "|South|3|4|");
    assert_has(workbook(), "Q3,2,4");
    assert_lacks(read_part("a.pptx", CHART), "Q2");
}

TEST(new_data_cuts_a_link_to_an_outside_workbook_unless_told) {
    static const char links[] = "ppt/charts/_rels/chart1.xml.rels",
                      op[] = "{'op':'set_chart_data','slide':1,'series':[{'values':[5,6]}]";
    deck("{'chart':{" DATA "}]}}");
    patch_part("a.pptx", links, "Target=", "TargetMode='External' Target=");
    edit("a.pptx", "%s,'embed':false}", op);
    assert_has(read_part("a.pptx", links), "External");
    edit("a.pptx", "%s}", op);
    assert_lacks(read_part("a.pptx", links), "External");
    assert_has(workbook(), "b,6");
}

TEST(a_workbook_that_cannot_follow_is_replaced_only_on_request) {
    static const char rename[] = "{'op':'replace_text','find':'Old','with':'New'}";
    for (int is_outside = 0; is_outside < 2; is_outside++) {
        deck("{'chart':{'categories':['Old'],'series':[{'values':[1]}]}}");
        if (is_outside) {
            patch_part("a.pptx", "ppt/charts/_rels/chart1.xml.rels", "Target=", "TargetMode='External' Target=");
        } else {
            patch_part("a.pptx", "[Content_Types].xml", "openxmlformats-officedocument.spreadsheetml.sheet",
                       "ms-excel");
            fails("refused", "office_edit",
                  "{'path':'a.pptx','ops':[{'op':'set_chart_data','slide':1,'series':[{'values':[5]}]}]}");
        }
        assert_has(text_at(fails("refused", "office_edit", "{'path':'a.pptx','ops':[%s]}", rename), "error/hint"),
                   "embed: true");
        edit("a.pptx", "{'op':'set_chart_data','slide':1,'embed':true},%s", rename);
        assert_has(workbook(), "New,1");
    }
}

TEST(what_cannot_be_drawn_is_refused) {
    static const char *const wrong[] = {"'categories':['a'],'series':[{'values':[1,2]}]",
                                        DATA ",'type':'line'}],'type':'pie'", DATA "}],'y2_axis':{'min':0}",
                                        DATA "}],'y_axis':{'min':2,'max':1}", "'title':'no data'"};
    for (size_t index = 0; index < COUNT(wrong); index++)
        fails("invalid_argument", "office_generate", "{'path':'a.pptx','slides':[{'chart':{%s}}]}", wrong[index]);
}

TEST(a_pie_is_added_to_a_slide_with_labels_that_do_not_wrap) {
    deck("{'title':'Share','layout':'title_only'}");
    edit("a.pptx", "{'op':'add_chart','slide':1,'type':'pie','categories':['a','b'],'series':[{'values':[1,2]}]}");
    assert_has(read_part("a.pptx", "ppt/charts/chart1.xml"), "wrap='none'");
    assert_has(workbook(), "b,");
}

#define STEP(series, category)                                                                               \
    "<p:par><p:cTn><p:childTnLst><p:set><p:cBhvr><p:cTn/><p:tgtEl><p:spTgt spid='%s'><p:graphicEl><a:chart " \
    "seriesIdx='" series "' categoryIdx='" category                                                          \
    "' bldStep='ptInCategory'/></p:graphicEl></p:spTgt></p:tgtEl></p:cBhvr></p:set></p:childTnLst></p:cTn></p:par>"

TEST(no_animation_names_a_point_that_is_gone) {
    const char *slide = "ppt/slides/slide1.xml";
    deck("{'chart':{" DATA "}]}}");
    const char *id = text_at(content_of("a.pptx"), "slides/0/shapes/0/id");
    patch_part("a.pptx", slide, "</p:sld>",
               quoted("<p:timing><p:tnLst><p:par><p:cTn><p:childTnLst>" STEP("0", "0") STEP("0", "1")
                          STEP("1", "0") "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing></p:sld>",
                      id, id, id));
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'categories':['a'],'series':[{'values':[1]}]}");
    assert_int_equal(occurrences(read_part("a.pptx", slide), "bldStep"), 1);
    assert_has(read_part("a.pptx", slide), "seriesIdx='0' categoryIdx='0'");
}

TEST(series_with_their_own_x_values_do_not_share_categories) {
    deck("{'chart':{'type':'scatter','series':[{'name':'S','x':[1,2],'values':[3,4]},{'name':'T','x':[10,20],'values':["
         "5,6]}]}}");
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart','slide':1,'type':'line'}]}");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'type':'line'," DATA "}]}");
    assert_json(content_of("a.pptx"), "slides/0/shapes/0/chart/categories", "['a','b']");
}

TEST(hidden_cells_and_sheets_stay_out_unless_asked) {
    call(
        "office_generate",
        "{'path':'n.xlsx','sheets':[{'name':'Pay','rows':[['Who','Pay'],['Ann',9]]},{'name':'D','rows':[['Item','Cost',"
        "'Price'],['Audit',41,100],['Gone',3,5],['Advice',77,200]]}],'ops':[{'op':'set_sheet','sheet':'Pay','state':"
        "'hidden'},{'op':'set_rows','sheet':'D','rows':3,'hidden':true},{'op':'set_columns','sheet':'D','columns':'B',"
        "'hidden':true}]}");
    deck("{'chart':{'from':{'path':'n.xlsx'}}},{'table':{'from':{'path':'n.xlsx','range':'A1:C4'}}}");
    assert_string_equal(workbook(), " ,Price\r\nAudit,100\r\nAdvice,200\r\n");
    assert_has(markdown_of("a.pptx"), "|Audit|100|\n|Advice|200|");
    deck("{'table':{'from':{'path':'n.xlsx','sheet':'D','hidden':true}}}");
    assert_has(markdown_of("a.pptx"), "|Gone|3|5|");
}

static const char *refusal_of(const char *op) {
    return text_at(fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[%s]}", op), "error/message");
}

TEST(a_scatter_chart_takes_no_names_that_it_would_not_show) {
    deck("{'chart':{'categories':['a','b'],'series':[{'values':[1,2]}]}}");
    call("office_generate",
         "{'path':'c.xlsx','sheets':[{'name':'D','rows':[['City','Rent','Wage'],['Paris',30,45],['Rome',20,30]]}]}");
    assert_has(refusal_of("{'op':'set_chart','slide':1,'type':'scatter'}"), "are text");
    assert_has(refusal_of("{'op':'add_chart','slide':1,'type':'scatter','from':{'path':'c.xlsx'}}"), "are text");
    assert_has(refusal_of("{'op':'add_chart','slide':1,'type':'scatter','categories':['a'],"
                          "'series':[{'x':[1],'values':[2]}]}"),
               "would not be shown");
    edit("a.pptx", "{'op':'add_slide','chart':{'type':'scatter','from':{'path':'c.xlsx','range':'B1:C3'}}}");
    assert_has(markdown_of("a.pptx"), "|Wage (x)|30|20|");
}

TEST(a_logarithmic_axis_takes_only_figures_above_zero) {
    deck("{'chart':{'type':'line','categories':['a','b','c'],'series':[{'values':[10,0,1000]}]}}");
    assert_has(refusal_of("{'op':'set_chart','slide':1,'y_axis':{'log':true}}"), "no place for 0");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'values':[10,null,1000]}],'y_axis':{'log':true}}");
    assert_has(read_part("a.pptx", CHART), "c:logBase");
}

TEST(a_first_column_of_keys_is_not_charted_as_points) {
    static const char *const slides = "{'chart':{'from':{'path':'k.xlsx'},'series_in':'rows'}}";
    call("office_generate", "{'path':'k.xlsx','sheets':[{'name':'D','rows':[['Shop','Jan','Feb'],[25,4,5],[7,6,8]]}]}");
    fails("invalid_argument", "office_generate", "{'path':'a.pptx','slides':[%s]}", slides);
    edit_only("k.xlsx", "{'op':'format_cells','range':'A2:A3','number_format':'000'}");
    deck(slides);
    assert_has(markdown_of("a.pptx"), "025");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "Series 1"), 0);
}

TEST(times_are_charted_as_figures) {
    static const char *const slides = "{'chart':{'from':{'path':'k.xlsx'}}}";
    call("office_generate",
         "{'path':'k.xlsx','overwrite':true,'sheets':[{'name':'D','rows':[['Who','Lap','Age','Rest'],"
         "['Ann',0.015625,30,0.25],['Bo',0.03125,41,0.5]]}]}");
    edit_only("k.xlsx", "{'op':'format_cells','range':'B2:B3','number_format':'mm:ss'},"
                        "{'op':'format_cells','range':'D2:D3','number_format':'h:mm'}");
    deck(slides);
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:ser>"), 3);
    assert_has(read_part("a.pptx", CHART), "<c:v>0.015625</c:v>");
    assert_has(read_part("a.pptx", CHART), "mm:ss");
    edit_only("k.xlsx", "{'op':'format_cells','range':'B2:B3','number_format':'h:mm'}");
    deck(slides);
    assert_has(read_part("a.pptx", CHART), "c:multiLvlStrRef");
    deck("{'chart':{'from':{'path':'k.xlsx','range':'A1:B3'}}}");
    assert_has(read_part("a.pptx", CHART), "<c:v>0.015625</c:v>");
}

TEST(a_second_series_leaves_no_stand_in_for_a_title) {
    deck("{'chart':{'title':'T','categories':['a','b'],'series':[{'name':'S','values':[1,2]}]}}");
    edit("a.pptx", "{'op':'edit_xml','part':'" CHART "','xpath':'//c:title/c:tx','action':'remove'}");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'name':'S','values':[3,4]}]}");
    assert_has(read_part("a.pptx", CHART), "<c:title");
    edit("a.pptx",
         "{'op':'set_chart_data','slide':1,'series':[{'name':'S','values':[3,4]},{'name':'U','values':[5,6]}]}");
    assert_lacks(read_part("a.pptx", CHART), "<c:title");
    assert_has(read_part("a.pptx", CHART), "<c:legend>");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_second_series_leaves_no_stand_in_for_a_title),
                                       CASE(times_are_charted_as_figures),
                                       CASE(every_type_can_become_every_other),
                                       CASE(a_secondary_axis_goes_with_its_last_series),
                                       CASE(data_comes_from_a_range_and_text_is_replaced_in_the_workbook_too),
                                       CASE(new_data_cuts_a_link_to_an_outside_workbook_unless_told),
                                       CASE(hidden_cells_and_sheets_stay_out_unless_asked),
                                       CASE(a_workbook_that_cannot_follow_is_replaced_only_on_request),
                                       CASE(what_cannot_be_drawn_is_refused),
                                       CASE(a_scatter_chart_takes_no_names_that_it_would_not_show),
                                       CASE(a_logarithmic_axis_takes_only_figures_above_zero),
                                       CASE(a_pie_is_added_to_a_slide_with_labels_that_do_not_wrap),
                                       CASE(no_animation_names_a_point_that_is_gone),
                                       CASE(a_first_column_of_keys_is_not_charted_as_points),
                                       CASE(series_with_their_own_x_values_do_not_share_categories)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
