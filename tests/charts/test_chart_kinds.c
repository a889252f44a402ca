/* The charts that business uses, and their defaults. */
#include "charts/chart_support.h"

#define BRIDGE                                                                                                       \
    "'type':'waterfall','categories':['Open','Up','Down','Close'],'totals':['Open','Close'],'series':[{'name':'P','" \
    "values':[10,5.1,-40,null]}]"
#define TWO "'categories':['a','b'],'series':[{'name':'S','values':[30,40]},{'name':'T','values':[20,0.1]}]"

static const char *chart(const char *spec) {
    deck(text_format(fixture.ctx, "{'chart':{%s}}", spec));
    return read_part("a.pptx", CHART);
}

static const char *refused(const char *op) {
    return text_at(fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[%s]}", op), "error/message");
}

static const char *workings(const char *path) {
    return text_at(call("office_parse", "{'path':'%s','view':'csv','sheet':'Chart workings 1'}", path), "content");
}

TEST(a_waterfall_crosses_zero_and_reads_back_as_its_steps) {
    assert_has(chart(BRIDGE), "<c:v>+5.1</c:v>");
    assert_json(first_chart(), "series/0/values", "[10,5.1,-40,-24.9]");
    assert_json(first_chart(), "totals", "['Open','Close']");
    take_workbook();
    assert_has(workings("inner.xlsx"), "15.1,-24.9,0,,0,0,15.1,-24.9,15.1,-40");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'categories':['Jan','Up','New','Down','Feb'],'series':[{'values':["
                   "1,2,3,-4,2]}]}");
    assert_json(first_chart(), "totals", "['Jan','Feb']");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'column'}");
    assert_json(first_chart(), "series/0/values", "[1,2,3,-4,2]");
    assert_lacks(read_part("a.pptx", CHART), "workings");
}

TEST(any_steps_read_back) {
    for (int round = 0; round < 8; round++) {
        BUFFER(values, fixture.ctx);
        for (int index = 0; index < 5; index++)
            buffer_format(&values, "%s%g", index ? "," : "", ((double)random_below(20001) - 10000) / 100);
        chart(quoted("'type':'waterfall','categories':[1,2,3,4,5],'series':[{'values':[%s]}]", buffer_text(&values)));
        assert_json(first_chart(), "series/0/values", quoted("[%s]", buffer_text(&values)));
    }
}

TEST(on_a_sheet_they_follow_their_cells) {
    book("b.xlsx", "[['','P'],['Open',10],['Up',5],['Close',null]]",
         "{'op':'add_chart','type':'waterfall','data':'A1:B4','totals':['Open','Close']}");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B3':-15}}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/series/0/values", "[10,-15,-5]");
    assert_has(read_part("b.xlsx", "xl/charts/chart1.xml"), "<c:v>-15</c:v>");
    edit("b.xlsx", "{'op':'insert_rows','at':3},{'op':'set_cells','cells':{'A3':'New','B3':2}}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/series/0/values", "[10,2,-15,-3]");
    edit("b.xlsx", "{'op':'copy_sheet','sheet':'D','name':'E'},{'op':'set_cells','sheet':'E','cells':{'B2':20}}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/series/0/values", "[10,2,-15,-3]");
    assert_json(content_of("b.xlsx"), "sheets/1/charts/0/series/0/values", "[20,2,-15,7]");
    edit("b.xlsx", "{'op':'delete_chart','sheet':'D'},{'op':'delete_chart','sheet':'E'}");
    assert_lacks(markdown_of("b.xlsx"), "workings");
    book("b.xlsx", "[['','N'],['a',1],['b',3],['c',3]]", "{'op':'add_chart','type':'pareto','data':'A1:B4'}");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B2':4}}");
    assert_has(workings("b.xlsx"), "1,a,4,0.4\r\n2,b,3,0.7\r\n3,c,3,1");
}

TEST(a_histogram_counts_each_value_once) {
    chart("'type':'histogram','bins':2,'series':[{'values':[0,1,5,9,10,null]}]");
    assert_json(first_chart(), "categories", "['0–5','5–10']");
    assert_json(first_chart(), "series/0/values", "[2,3]");
    book("b.xlsx", "[['V'],[0],[1],[5],[10]]", "{'op':'add_chart','type':'histogram','bins':2,'data':'A1:A5'}");
    edit("b.xlsx", "{'op':'set_cells','cells':{'A2':99}}");
    assert_has(workings("b.xlsx"), "0–5,1\r\n≥ 5,3");
}

TEST(scrub_takes_the_observations_and_leaves_what_is_drawn) {
    chart("'type':'histogram','bins':1,'series':[{'values':[10,54321,99000]}]");
    assert_has(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "data_behind_chart");
    edit("a.pptx", "{'op':'scrub'}");
    take_workbook();
    assert_lacks(all_parts("inner.xlsx"), "54321");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'values':[1,2]}]}");
    assert_json(first_chart(), "series/0/values", "[2]");
    chart(BRIDGE);
    assert_json(call("office_check", "{'path':'a.pptx'}"), "findings", "[]");
}

TEST(the_other_kinds_read_back) {
    chart("'type':'pareto','categories':['a','b'],'series':[{'values':[1,3]}]");
    assert_has(markdown_of("a.pptx"), "pareto chart\n||b|a|");
    assert_has(chart("'type':'funnel','categories':['a','b'],'series':[{'values':[10,4]}]"), "<c:v>3</c:v>");
    assert_json(first_chart(), "series/0/values", "[10,4]");
    assert_has(chart("'type':'radar'," TWO), "<c:radarChart>");
    book("b.xlsx", "[['N','x','y','s'],['Alder',1,2,3],['Birch',4,5,6]]", "");
    chart("'type':'bubble','from':{'path':'b.xlsx'}");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'name':'Birch','x':[7],'values':[8],'sizes':[9]}]}");
    assert_json(first_chart(), "series/0/sizes", "[9]");
    call("office_generate", "{'path':'a.docx','markdown':'Text','ops':[{'op':'add_chart'," BRIDGE "}]}");
    assert_has(markdown_of("a.docx"), "|P|10|5.1|-40|-24.9|");
}

TEST(totals_and_targets_follow_new_data_and_can_be_taken_away) {
    assert_has(between(chart("'stacked':true,'stack_totals':true,'target':{'value':45,'label':'Plan'}," TWO),
                       "dlblRangeCache", "</c15:dlbl"),
               "40.1");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'categories':['a','b','c'],'series':[{'name':'S','values':[1,2,3]}"
                   ",{'name':'T','values':[10,20,-30]}]}");
    assert_has(between(read_part("a.pptx", CHART), "dlblRangeCache", "</c15:dlbl"), "-27");
    assert_has(read_part("a.pptx", CHART), "Plan (45)");
    assert_int_equal(json_count(at(first_chart(), "series")), 2);
    edit("a.pptx", "{'op':'set_chart','slide':1,'target':null,'stack_totals':false}");
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:ser>"), 2);
}

TEST(labels_take_the_place_of_the_scale) {
    assert_has(chart(TWO), "majorGridlines");
    assert_lacks(chart("'labels':true," TWO), "majorGridlines");
    edit("a.pptx", "{'op':'set_chart','slide':1,'labels':false}");
    assert_has(read_part("a.pptx", CHART), "majorGridlines");
    assert_has(chart("'labels':true,'y_axis':{'gridlines':true}," TWO), "majorGridlines");
}

TEST(labels_stand_out_and_keep_apart) {
    const char *xml = chart("'stacked':true,'labels':true,'colors':['#102040','#FFE080']," TWO);
    assert_has(between(between(xml, "102040", "</c:ser>"), "<c:txPr>", "</c:txPr>"), "bg1");
    assert_has(between(between(xml, "FFE080", "</c:ser>"), "<c:txPr>", "</c:txPr>"), "tx1");
    assert_has(between(xml, "FFE080", "</c:ser>"), "<c:idx val=\"1\"/><c:delete");
    xml = chart("'type':'line','labels':true,'categories':['a'],'series':[{'name':'S','values':[100]},{'name':'T','"
                "values':[99]}]");
    assert_has(between(xml, ">T<", "</c:ser>"), "<c:dLblPos val=\"b\"");
    assert_has(chart("'label_position':'base'," TWO), "inBase");
}

TEST(what_a_kind_cannot_show_is_refused) {
    static const char *const wrong[] = {"'type':'waterfall'," TWO,
                                        "'type':'bubble'," TWO,
                                        "'type':'pareto','categories':['a','b','a'],'series':[{'values':[2,3,2]}]",
                                        "'type':'pie'," TWO,
                                        "'stack_totals':true," TWO,
                                        "'type':'pie','target':1," TWO,
                                        "'bins':3," TWO,
                                        "'totals':['a']," TWO,
                                        "'stacked':true,'label_position':'outside'," TWO,
                                        "'type':'funnel','series':[{'values':[1,-2]}]",
                                        "'categories':[['a','b'],'c'],'series':[{'values':[1,2]}]"};
    for (size_t index = 0; index < COUNT(wrong); index++)
        fails("invalid_argument", "office_generate", "{'path':'a.pptx','slides':[{'chart':{%s}}]}", wrong[index]);
    fails("not_found", "office_generate",
          "{'path':'a.pptx','slides':[{'chart':{'point_colors':{'z':'red'}," TWO "}}]}");
}

TEST(stacks_stay_stacks_in_another_type) {
    chart("'stacked':'percent'," TWO);
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'bar'}");
    assert_has(read_part("a.pptx", CHART), "<c:grouping val=\"percentStacked\"/>");
    assert_has(read_part("a.pptx", CHART), "<c:overlap val=\"100\"/>");
    chart("'stacked':true,'stack_totals':true," TWO);
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'area'}");
    assert_has(between(read_part("a.pptx", CHART), "<c:areaChart", "<c:ser"), "\"stacked\"");
    chart("'stacked':true," TWO);
    edit("a.pptx", "{'op':'set_chart','slide':1,'series':[{'name':'T','type':'line'}]}");
    assert_has(refused("{'op':'set_chart','slide':1,'type':'bar'}"), "not all stacked alike");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'bar','stacked':false}");
}

TEST(an_axis_follows_between_amounts_and_shares) {
    chart("'y_axis':{'max':45}," TWO);
    edit("a.pptx", "{'op':'set_chart','slide':1,'stacked':true}");
    assert_lacks(read_part("a.pptx", CHART), "<c:max ");
    chart("'stacked':true,'y_axis':{'max':60,'step':10}," TWO);
    edit("a.pptx", "{'op':'set_chart','slide':1,'stacked':'percent'}");
    assert_lacks(read_part("a.pptx", CHART), "<c:max ");
    assert_lacks(read_part("a.pptx", CHART), "<c:majorUnit ");
    assert_has(refused("{'op':'set_chart','slide':1,'series':[{'name':'T','type':'line'}]}"), "axis of percentages");
    edit("a.pptx", "{'op':'set_chart','slide':1,'y_axis':{'max':1}},{'op':'set_chart','slide':1,'type':'line'}");
    assert_lacks(read_part("a.pptx", CHART), "<c:max ");
    assert_lacks(read_part("a.pptx", CHART), "\"0%\"");
}

TEST(a_change_of_type_hides_no_series_and_no_sign) {
    chart(TWO);
    assert_has(refused("{'op':'set_chart','slide':1,'type':'pie'}"), "a pie shows one series");
    chart("'type':'pie','categories':['a','b'],'series':[{'name':'S','values':[1,2]}]");
    assert_has(refused("{'op':'set_chart_data','slide':1," TWO "}"), "a pie shows one series");
    assert_has(refused("{'op':'set_chart_data','slide':1,'series':[{'name':'S','values':[1,-2]}]}"), "negative");
    chart("'categories':['a','b'],'series':[{'name':'S','values':[1,-2]}]");
    assert_has(refused("{'op':'set_chart','slide':1,'type':'doughnut'}"), "negative");
    chart(BRIDGE);
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'column'}");
    assert_has(read_part("a.pptx", CHART), "<c:invertIfNegative val=\"0\"/>");
}

TEST(new_figures_are_not_shown_in_the_unit_of_the_old) {
    chart("'number_format':'0%','categories':['a'],'series':[{'name':'Margin','values':[0.04]}]");
    assert_has(refused("{'op':'set_chart_data','slide':1,'series':[{'name':'Staff','values':[120]}]}"), "as 12000%");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'name':'Growth','values':[1.2]}]}");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'number_format':'0%%','series':[{'values':[30]}]}");
    chart("'categories':['a'],'series':[{'name':'Margin','number_format':'0%','values':[0.04]}]");
    assert_has(refused("{'op':'set_chart_data','slide':1,'series':[{'name':'Margin','values':[4]}]}"), "as 400%");
    chart("'number_format':'#,##0,','labels':true,'categories':['a'],'series':[{'name':'Sales','values':[5000000]}]");
    assert_has(refused("{'op':'set_chart_data','slide':1,'series':[{'name':'Staff','values':[120]}]}"), "120 as 0");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'number_format':'0','series':[{'name':'Staff','values':[120]}]}");
}

TEST(weeks_are_not_all_labelled_with_their_month) {
    const char *data = "{'op':'set_chart_data','slide':1,'categories':['2026-01-05','%s'],'series':[{'values':[3,4]}]}";
    chart("'categories':['2025-01-01','2025-02-01'],'x_axis':{'number_format':'mmm-yy'},'series':[{'values':[1,2]}]");
    edit("a.pptx", data, "2026-02-05");
    assert_has(read_part("a.pptx", CHART), "mmm-yy");
    edit("a.pptx", data, "2026-01-12");
    assert_has(read_part("a.pptx", CHART), "<c:numFmt formatCode=\"yyyy-mm-dd\" sourceLinked=\"0\"/>");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_waterfall_crosses_zero_and_reads_back_as_its_steps),
                                       CASE(any_steps_read_back),
                                       CASE(weeks_are_not_all_labelled_with_their_month),
                                       CASE(on_a_sheet_they_follow_their_cells),
                                       CASE(a_histogram_counts_each_value_once),
                                       CASE(scrub_takes_the_observations_and_leaves_what_is_drawn),
                                       CASE(the_other_kinds_read_back),
                                       CASE(totals_and_targets_follow_new_data_and_can_be_taken_away),
                                       CASE(labels_take_the_place_of_the_scale),
                                       CASE(labels_stand_out_and_keep_apart),
                                       CASE(what_a_kind_cannot_show_is_refused),
                                       CASE(stacks_stay_stacks_in_another_type),
                                       CASE(an_axis_follows_between_amounts_and_shares),
                                       CASE(a_change_of_type_hides_no_series_and_no_sign),
                                       CASE(new_figures_are_not_shown_in_the_unit_of_the_old)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
