/* What a slide must not seem to say: a missing figure as 0, a name with another's figure, new words with an old link.
 */
#include "pptx/deck_support.h"

#define CHART "ppt/charts/chart1.xml"

static void rank(const char *rows) {
    call("office_generate",
         "{'path':'m.xlsx','overwrite':true,'sheets':[{'name':'Top','rows':[['Rep','Sales'],%s]}],'ops':["
         "{'op':'set_name','name':'Best','refers_to':'Top!$A$2'},{'op':'set_name','name':'Most','refers_to':'Top!"
         "$B$2'}]}",
         rows);
}

static void link_two(const char *first, const char *second) {
    rank("['Ann',50],['Bob',30]");
    deck(quoted("{'title':'T','numbers':[{'label':'One','from':{'path':'m.xlsx','range':'%s'}},"
                "{'label':'Two','from':{'path':'m.xlsx','range':'%s'}}]}",
                first, second));
}

TEST(a_name_is_not_parted_from_its_figure) {
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        link_two(is_turned ? "B2" : "A2", is_turned ? "A2" : "B2");
        rank("['Ann',55],['Bob',30]");
        edit("a.pptx", "{'op':'refresh_data'}");
        assert_has(markdown_of("a.pptx"), "55");
        rank("['Bob',70],['Ann',40]");
        assert_has(text_at(fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'refresh_data'}]}"), "error"),
                   "A2 and B3");
    }
}

TEST(defined_names_show_the_top_of_a_ranking) {
    link_two("Best", "Most");
    rank("['Bob',70],['Ann',40]");
    edit("a.pptx", "{'op':'refresh_data'}");
    assert_has(markdown_of("a.pptx"), "Bob");
    assert_has(markdown_of("a.pptx"), "70");
}

static const char *chart(const char *options, const char *series) {
    return quoted("{'title':'T','chart':{%s,'categories':['a','b','c'],'series':[{'name':'S',%s}]}}", options, series);
}

static void refuses(const char *slide, const char *cause) {
    assert_has(text_at(fails("invalid_argument", "office_generate", "{'path':'b.pptx','slides':[%s]}", slide), "error"),
               cause);
}

TEST(a_missing_figure_is_not_zero) {
    refuses(chart("'type':'area'", "'values':[5,null,7]"), "missing figure");
    deck(chart("'type':'area','stacked':true", "'values':[null,5,7]"));
    deck(chart("'type':'line'", "'values':[5,null,7]"));
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart','slide':1,'type':'area'}]}");
    deck(chart("'stacked':true,'stack_totals':true", "'values':[5,0,null]"));
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:v>–</c:v>"), 1);
    deck(chart("'type':'waterfall'", "'values':[5,0,null]"));
    assert_int_equal(occurrences(read_part("a.pptx", CHART), "<c:v>–</c:v>"), 1);
    assert_has(markdown_of("a.pptx"), "|S|5|0||");
}

TEST(a_figure_in_an_area_can_be_redacted) {
    deck(chart("'type':'area','labels':true", "'values':[5,4321,7]"));
    edit("a.pptx", "{'op':'redact','find':'4321'}");
    assert_lacks(markdown_of("a.pptx"), "4321");
}

TEST(a_trend_leaves_no_figure_out) {
    refuses(chart("'type':'line'", "'values':[3,-4,5],'trendline':'exponential'"), "not above 0");
    deck(chart("'type':'line'", "'values':[3,-4,5],'trendline':'logarithmic'"));
    deck(chart("'type':'line'", "'values':[3,null,5],'trendline':'exponential'"));
}

TEST(a_balance_is_not_taken_for_a_step) {
    refuses(chart("'type':'waterfall'", "'values':[10,3,13]"), "one more step");
    refuses(chart("'type':'waterfall'", "'values':[17.8,3.4,21.3]"), "one more step");
    deck(chart("'type':'waterfall','totals':['a','c']", "'values':[10,3,13]"));
    deck(chart("'type':'waterfall','totals':[]", "'values':[10,3,13]"));
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'values':[10,4,14]}]}");
    deck(chart("'type':'waterfall'", "'values':[3,3,7]"));
}

TEST(a_pareto_chart_ranks_no_missing_figure) {
    refuses(chart("'type':'pareto'", "'values':[5,null,7]"), "missing figure");
    deck(chart("'type':'pareto'", "'values':[5,0,7]"));
}

TEST(a_second_axis_hides_no_series) {
    refuses(chart("'type':'column'", "'values':[1,2,3]},{'name':'R','secondary':true,'values':[30,35,40]"),
            "hide them");
    refuses(chart("'type':'column'", "'values':[1,2,3]},{'name':'R','secondary':true,'type':'area','values':[3,4,5]"),
            "hide them");
    deck(chart("'type':'column'", "'values':[1,2,null]},{'name':'R','secondary':true,'values':[null,null,40]"));
    deck(chart("'type':'area'", "'values':[1,2,3]},{'name':'R','secondary':true,'type':'column','values':[3,4,5]"));
    deck(chart("'type':'column'", "'values':[1,2,3]},{'name':'R','secondary':true,'type':'line','values':[3,4,5]"));
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart','slide':1,'type':'column'}]}");
}

static const char *rewritten(const char *old, const char *text) {
    deck(quoted("{'title':'T','bullets':['%s']}", old));
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':'%s'}", text);
    return markdown_of("a.pptx");
}

TEST(a_link_goes_with_the_person_or_the_number_that_it_names) {
    const char *person = "[Ann Lee](mailto:ann@x.org) signs", *contract = "[C-101](https://x.org/101)";
    assert_has(rewritten(person, "Bob Ray signs"), "- Bob Ray signs");
    assert_has(rewritten(person, "Dr Lee signs"), "mailto:ann");
    assert_has(rewritten(person, "She agrees and Ann signs"), "mailto:ann");
    assert_has(rewritten(person, "[Bob](mailto:ann@x.org) signs"), "mailto:ann");
    assert_has(rewritten("Ask [Support](mailto:support@x.org)", "Ask Helpers"), "mailto:support");
    assert_has(rewritten(contract, "C-900"), "- C-900");
    assert_has(rewritten(contract, "Contract C-101 of 300"), "x.org/101");
    assert_has(rewritten("[Plan 2025](https://x.org/2025/plan)", "Plan 2026"), "x.org/2025");
}

TEST(a_sign_is_struck_only_with_its_figure) {
    assert_has(rewritten("Price ~~$40~~ $30", "Price $25"), "- Price $25");
    assert_has(rewritten("Now 30 € ~~40€~~", "Now 25€"), "- Now 25€");
    assert_has(rewritten("Price ~~$40~~ $30", "Price $50 $35"), "~~$50~~ $35");
}

TEST(a_chart_is_read_with_the_titles_of_its_axes) {
    deck(chart("'type':'bar','x_axis':{'title':'Site'},'y_axis':{'title':'EUR m'}", "'values':[5,6,7]"));
    assert_has(markdown_of("a.pptx"), "bar chart (x_axis: Site) (y_axis: EUR m)");
}

TEST(percentages_in_a_pie_are_not_labelled_with_other_percentages) {
    call("office_generate", "{'path':'m.xlsx','sheets':[{'name':'S','rows':[['Firm','Share'],['A',0.4],['B',0.1]]}],"
                            "'ops':[{'op':'format_cells','sheet':'S','range':'B2:B3','number_format':'0%%'}]}");
    deck("{'chart':{'type':'doughnut','from':{'path':'m.xlsx'}}}");
    assert_lacks(read_part("a.pptx", CHART), "showPercent val=\"1\"");
    assert_has(read_part("a.pptx", CHART), "showVal val=\"1\"");
    deck("{'chart':{'type':'pie','number_format':'0%','categories':['A','B'],'series':[{'values':[0.4,0.1]}]}}");
    assert_lacks(read_part("a.pptx", CHART), "showPercent val=\"1\"");
    deck("{'chart':{'type':'pie','number_format':'0%','categories':['A','B'],'series':[{'values':[40,10]}]}}");
    assert_has(read_part("a.pptx", CHART), "showPercent val=\"1\"");
}

TEST(a_figure_comes_as_its_conditional_format_shows_it) {
    call("office_generate",
         "{'path':'m.xlsx','sheets':[{'name':'S','rows':[['Item','Price','Rate','Cost'],['A',5,0.31,777],['B',6,4,8]]},"
         "{'name':'Set','rows':[['EUR']]}],'ops':["
         "{'op':'add_conditional_format','sheet':'S','range':'B2:B3','formula':'=LEN(Set!$A$1)=3','format':{'number_"
         "format':'€0'}},"
         "{'op':'add_conditional_format','sheet':'S','range':'C2:C3','formula':'=C2<1','format':{'number_format':'0.0%%"
         "'}},"
         "{'op':'add_conditional_format','sheet':'S','range':'D2:D3','formula':'=D2>100','format':{'number_format':';;;"
         "'}}]}");
    deck("{'table':{'from':{'path':'m.xlsx'}}},{'chart':{'from':{'path':'m.xlsx','range':'A1:C3'}}}");
    assert_has(markdown_of("a.pptx"), "|A|€5|31.0%||\n|B|€6|4|8|");
    assert_has(read_part("a.pptx", CHART), "€0");
    assert_lacks(read_part("a.pptx", CHART), "0.0%");
}

static void make_matrix(const char *fills) {
    call("office_generate",
         "{'path':'m.xlsx','overwrite':true,'sheets':[{'name':'S','rows':"
         "[['Name','V1','V2','V3'],['A'],['B'],['C']]}],'ops':[%s]}",
         fills);
}

TEST(a_range_that_is_told_by_colours_is_refused) {
    make_matrix(
        "{'op':'format_cells','range':'B2:D4','fill':'#00B050'},{'op':'format_cells','range':'B3:B4','fill':'#FF0000'},"
        "{'op':'format_cells','range':'C4','fill':'#FF0000'},{'op':'format_cells','range':'D2','fill':'#FFC000'}");
    fails("refused", "office_generate",
          "{'path':'a.pptx','slides':[{'title':'T','table':{'from':{'path':'m.xlsx'}}}]}");
    make_matrix("{'op':'format_cells','range':'A2:D2','fill':'#EEEEEE'},{'op':'format_cells','range':'A4:D4','fill':'#"
                "EEEEEE'}");
    deck("{'title':'T','table':{'from':{'path':'m.xlsx'}}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_chart_is_read_with_the_titles_of_its_axes),
                                       CASE(a_name_is_not_parted_from_its_figure),
                                       CASE(defined_names_show_the_top_of_a_ranking),
                                       CASE(a_missing_figure_is_not_zero),
                                       CASE(a_figure_in_an_area_can_be_redacted),
                                       CASE(a_trend_leaves_no_figure_out),
                                       CASE(a_link_goes_with_the_person_or_the_number_that_it_names),
                                       CASE(a_sign_is_struck_only_with_its_figure),
                                       CASE(a_balance_is_not_taken_for_a_step),
                                       CASE(a_pareto_chart_ranks_no_missing_figure),
                                       CASE(a_second_axis_hides_no_series),
                                       CASE(percentages_in_a_pie_are_not_labelled_with_other_percentages),
                                       CASE(a_figure_comes_as_its_conditional_format_shows_it),
                                       CASE(a_range_that_is_told_by_colours_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
