/* New data keeps a chart's meaning. */
#include "charts/chart_support.h"

static const char *renew(const char *data) {
    edit("a.pptx", "{'op':'set_chart_data','slide':1,%s}", data);
    return read_part("a.pptx", CHART);
}

TEST(series_keep_their_looks_by_name_and_a_stranger_gets_none) {
    deck("{'chart':{'categories':['a'],'series':[{'name':'Ours','values':[1],'color':'#C80000'},{'name':'Alder','"
         "values':[2]},"
         "{'name':'Rate','values':[3],'type':'line'}]}}");
    const char *xml =
        renew("'series':[{'name':'Rate','values':[4]},{'name':'Alder','values':[5]},{'name':'Ours','values':[6]}]");
    assert_has(between(xml, ">Ours<", "</c:ser>"), "C80000");
    assert_has(between(xml, "<c:lineChart", "</c:lineChart>"), ">Rate<");
    assert_lacks(renew("'series':[{'name':'Alder','values':[5]},{'name':'Cedar','values':[6]}]"), "C80000");
}

TEST(a_highlight_follows_its_category_and_goes_with_it) {
    deck("{'chart':{'categories':['a','Ours','c'],'series':[{'values':[3,2,1]}],'point_colors':{'Ours':'#C80000'}}}");
    assert_has(between(renew("'categories':['c','a','Ours'],'series':[{'values':[3,2,1]}]"), "<c:dPt>", "C80000"),
               "<c:idx val=\"2\"");
    assert_lacks(renew("'categories':['x','y','z'],'series':[{'values':[3,2,1]}]"), "C80000");
}

TEST(slices_keep_their_colours_and_a_new_one_has_its_own) {
    deck("{'chart':{'type':'pie','categories':['a','b'],'series':[{'values':[3,2]}]}}");
    const char *xml = renew("'categories':['new','b','a'],'series':[{'values':[3,2,1]}]");
    assert_has(between(xml, "<c:dPt><c:idx val=\"0\"", "</c:dPt>"), "accent3");
    assert_has(between(xml, "<c:dPt><c:idx val=\"2\"", "</c:dPt>"), "accent1");
}

TEST(typed_figures_follow_what_they_showed) {
    static const char *const cases[][4] = {{"31 (ours, Q3 2031)", "40,31", "28,57", "57 (ours, Q3 2031)"},
                                           {"31", "40,31", "28,57.5", "57.5"},
                                           {"€4.2M", "1,4210000", "1,12480000", "€12.5M"},
                                           {"1.200,5 t", "1,1200.5", "1,23400.5", "23.400,5 t"},
                                           {"1,200", "1,1200", "1,-1234567", "-1,234,567"},
                                           {"31%", "1,0.31", "1,0.57", "57%"},
                                           {"25% of all", "30,10", "10,30", "75% of all"},
                                           {"110 (+10%)", "100,110", "100,80", "80 (-20%)"},
                                           {"Top 3", "40,31", "28,57", "Top 3"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        deck(quoted("{'chart':{'categories':['a','b'],'series':[{'values':[%s]}]}}", cases[index][1]));
        patch_part(
            "a.pptx", CHART, "<c:cat>",
            quoted("<c:dLbls><c:dLbl><c:idx val='1'/><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:t>%s</a:t></a:r></a:p>"
                   "</c:rich></c:tx></c:dLbl></c:dLbls><c:cat>",
                   cases[index][0]));
        assert_string_equal(between(renew(quoted("'series':[{'values':[%s]}]", cases[index][2])), "<a:t>", "</a:t>") +
                                5,
                            cases[index][3]);
    }
}

TEST(a_fixed_axis_gives_way_only_where_it_must) {
    deck("{'chart':{'stacked':true,'categories':['a'],'series':[{'values':[1]},{'values':[2]}],'y_axis':{'min':0,'max':"
         "10,'step':1}}}");
    assert_has(renew("'series':[{'values':[4]},{'values':[5]}]"), "<c:max ");
    const char *xml = renew("'series':[{'values':[6]},{'values':[5]}]");
    assert_lacks(xml, "<c:max ");
    assert_has(xml, "<c:min ");
    xml = renew("'series':[{'values':[600]},{'values':[-5]}]");
    assert_lacks(xml, "<c:min ");
    assert_lacks(xml, "majorUnit");
}

TEST(levels_and_dates_survive_and_read_back) {
    deck("{'chart':{'categories':[['2031','H1'],['2031','H2'],['2032','H1']],'series':[{'values':[1,2,3]}]}}");
    renew("'series':[{'values':[4,5,6]}]");
    assert_json(first_chart(), "categories", "[['2031','H1'],['2031','H2'],['2032','H1']]");
    deck("{'chart':{'type':'line','categories':['2026-01-31','2026-02-28'],'series':[{'values':[1,2]}]}}");
    const char *xml = renew("'series':[{'values':[4,5]}]");
    assert_has(xml, "<c:v>46053</c:v>");
    assert_has(between(xml, "<c:dateAx", "</c:dateAx>"), "months");
    assert_json(first_chart(), "categories", "['2026-01-31','2026-02-28']");
    take_workbook();
    assert_has(markdown_of("inner.xlsx"), "2026-02-28");
    assert_lacks(renew("'categories':['a','b'],'series':[{'values':[4,5]}]"), "dateAx");
}

TEST(levels_on_a_sheet_follow_their_cells) {
    book("b.xlsx", "[['Y','H','S'],['2031','H1',1],[null,'H2',2]]", "{'op':'add_chart','data':'A1:C3'}");
    edit("b.xlsx", "{'op':'set_cells','cells':{'A2':'2040'}}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/categories", "[['2040','H1'],['2040','H2']]");
}

TEST(the_workbook_keeps_nothing_of_the_old_data) {
    for (int is_scattered = 0; is_scattered < 2; is_scattered++) {
        deck("{'chart':{'categories':['Secret','b','c'],'series':[{'name':'Rival','values':[98765,2,3]},{'name':'T','"
             "values':[1,2,43210]}]}}");
        if (is_scattered)
            patch_part("a.pptx", CHART, "Sheet1!$C$2:$C$4", "(Sheet1!$C$2:$C$3,Sheet1!$C$4)");
        renew("'categories':['x'],'series':[{'name':'U','values':[7]}]");
        take_workbook();
        const char *all = all_parts("inner.xlsx");
        assert_true(!strstr(all, "Secret") && !strstr(all, "Rival") && !strstr(all, "98765") && !strstr(all, "43210"));
        assert_has(markdown_of("inner.xlsx"), "|x|7|");
    }
}

static void make_newer_waterfall(void) {
    deck("{'chart':{'categories':['Open','Up','Close'],'series':[{'name':'S','values':[5,2,7]}]}}");
    patch_part("a.pptx", SLIDE_1, "<c:chart ",
               "<cx:chart xmlns:cx='http://schemas.microsoft.com/office/drawing/2014/chartex' ");
    patch_part(
        "a.pptx", SLIDE_1, "<p:graphicFrame>",
        "<mc:AlternateContent xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006'><mc:Choice "
        "xmlns:cx1='http://schemas.microsoft.com/office/drawing/2015/9/8/chartex' Requires='cx1'><p:graphicFrame>");
    patch_part("a.pptx", SLIDE_1, "</p:graphicFrame>",
               "</p:graphicFrame></mc:Choice><mc:Fallback/></mc:AlternateContent>");
    write_part(
        "a.pptx", CHART,
        "<cx:chartSpace xmlns:cx='http://schemas.microsoft.com/office/drawing/2014/chartex' "
        "xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><cx:chartData><cx:externalData "
        "r:id='rId1'/><cx:data id='0'><cx:strDim type='cat'><cx:f>Sheet1!$A$2:$A$4</cx:f><cx:lvl ptCount='3'><cx:pt "
        "idx='0'>Open</cx:pt><cx:pt idx='1'>Up</cx:pt><cx:pt idx='2'>Close</cx:pt></cx:lvl></cx:strDim><cx:numDim "
        "type='val'><cx:f>Sheet1!$B$2:$B$4</cx:f><cx:lvl ptCount='3' formatCode='0.0'><cx:pt idx='0'>5</cx:pt><cx:pt "
        "idx='1'>2</cx:pt><cx:pt idx='2'>7</cx:pt></cx:lvl></cx:numDim></cx:data></cx:chartData><cx:chart><cx:plotArea>"
        "<cx:plotAreaRegion><cx:series layoutId='waterfall'><cx:tx><cx:txData><cx:f>Sheet1!$B$1</cx:f><cx:v>S</cx:v>"
        "</cx:txData></cx:tx><cx:dataPt idx='1'/><cx:dataId val='0'/><cx:layoutPr><cx:subtotals><cx:idx "
        "val='0'/><cx:idx "
        "val='2'/></cx:subtotals></cx:layoutPr></cx:series></cx:plotAreaRegion><cx:axis id='1'><cx:valScaling max='8'/>"
        "</cx:axis></cx:plotArea></cx:chart></cx:chartSpace>");
}

TEST(a_chart_of_office_2016_takes_new_data) {
    make_newer_waterfall();
    book("b.xlsx", "[['','S'],['Start',7],['Down',-1],['Up',6],['Close',12]]", "");
    const char *xml = renew("'from':{'path':'b.xlsx'}");
    assert_has(xml, "<cx:dataPt idx=\"2\"");
    assert_has(xml, "Sheet1!$B$2:$B$5");
    assert_lacks(xml, "max=");
    assert_json(first_chart(), "totals", "['Start','Close']");
    assert_json(first_chart(), "series/0/values", "[7,-1,6,12]");
    take_workbook();
    assert_has(markdown_of("inner.xlsx"), "Down");
    assert_lacks(all_parts("inner.xlsx"), "Open");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B3':-2}}");
    assert_json(edit("a.pptx", "{'op':'refresh_data'}"), "changes/0/changed/0/figures",
                "[{'name':'Down, S','old':-1,'new':-2}]");
    assert_int_equal(occurrences(all_parts("a.pptx"), "name=\"steps\""), 1);
    assert_has(all_parts("a.pptx"), "<a:t>-2.0</a:t>");
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart','slide':1,'legend':'top'}]}");
}

TEST(such_a_chart_on_a_sheet_follows_its_cells) {
    make_newer_waterfall();
    const char *xml = read_part("a.pptx", CHART);
    call("office_generate",
         "{'path':'b.xlsx','sheets':[{'name':'Sheet1','rows':[['','S'],['Open',5],['Up',2],['Close',7]]}],"
         "'ops':[{'op':'add_chart','data':'A1:B4'}]}");
    write_part("b.xlsx", "xl/charts/chart1.xml", xml);
    patch_part("b.xlsx", "[Content_Types].xml", "openxmlformats-officedocument.drawingml.chart+", "ms-office.chartex+");
    edit("b.xlsx", "{'op':'set_cells','cells':{'A3':'More','B3':4}}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/series/0/values", "[5,4,7]");
    edit("b.xlsx", "{'op':'set_chart','data':'A1:B3'}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/categories", "['Open','More']");
}

TEST(general_in_another_language_is_no_date_format) {
    make_newer_waterfall();
    edit("a.pptx", "{'op':'edit_xml','part':'" CHART "','xpath':'//cx:numDim/cx:lvl','action':'set',"
                   "'attribute':'formatCode','value':'Standard'}");
    renew("'categories':['Open','Up','Close'],'series':[{'name':'S','values':[5,13,18]}]");
    assert_has(all_parts("a.pptx"), "<a:t>+13</a:t>");
    take_workbook();
    assert_has(markdown_of("inner.xlsx"), "Up|13|");
}

#define CELL_CACHE "<c:ptCount val=\"1\"/><c:pt idx=\"0\"><c:v>70</c:v></c:pt>"

TEST(a_label_that_shows_a_cell_follows_what_stood_there) {
    static const char *const labels[] = {
        "<c:tx><c:strRef><c:f>Sheet1!$B$3</c:f><c:strCache>" CELL_CACHE "</c:strCache></c:strRef></c:tx>",
        "<c:tx><c:rich><a:bodyPr/><a:p><a:fld id=\"{1}\" type=\"CELLREF\"><a:t>70</a:t></a:fld></a:p></c:rich></c:tx>"
        "<c:extLst><c:ext uri=\"x\" xmlns:c15=\"http://schemas.microsoft.com/office/drawing/2012/chart\">"
        "<c15:dlblFieldTable><c15:dlblFTEntry><c15:txfldGUID>{1}</c15:txfldGUID><c15:f>Sheet1!$B$3</c15:f>"
        "<c15:dlblFieldTableCache>" CELL_CACHE "</c15:dlblFieldTableCache></c15:dlblFTEntry></c15:dlblFieldTable>"
        "</c:ext></c:extLst>"};
    for (size_t index = 0; index < COUNT(labels); index++) {
        deck("{'chart':{'categories':['A','B'],'series':[{'name':'S','values':[90,70]}],'labels':true}}");
        patch_part("a.pptx", CHART, "<c:dLbls>",
                   text_format(fixture.ctx, "<c:dLbls><c:dLbl><c:idx val=\"0\"/>%s</c:dLbl>", labels[index]));
        const char *label = between(renew("'categories':['C','A','B'],'series':[{'name':'S','values':[1,91,72]}]"),
                                    "<c:dLbl>", "</c:dLbl>");
        assert_has(label, "Sheet1!$B$4<");
        assert_has(label, "<c:v>72<");
        assert_lacks(label, ">70<");
        label = between(renew("'categories':['A','C','D'],'series':[{'name':'S','values':[91,1,2]}]"), "<c:dLbl>",
                        "</c:dLbl>");
        assert_has(label, "<a:t>–<");
        assert_lacks(label, "Sheet1");
    }
}

TEST(a_range_without_headings_keeps_its_first_record) {
    static const char *const cases[][3] = {{"[['Rent',1200],['Food',300],['Fuel',80]]", "D!$B$1:$B$3", "[1200,300,80]"},
                                           {"[['Cost',2025],['Food',300],['Fuel',80]]", "D!$B$2:$B$3", "[300,80]"},
                                           {"[[null,12],['Food',300],['Fuel',80]]", "D!$B$2:$B$3", "[300,80]"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        book("b.xlsx", cases[index][0], "{'op':'add_chart','data':['A1:A3','B1:B3']}");
        assert_has(between(read_part("b.xlsx", "xl/charts/chart1.xml"), "<c:val>", "</c:val>"), cases[index][1]);
        deck("{'chart':{'from':{'path':'b.xlsx','range':'A1:B3'}}}");
        assert_json(first_chart(), "series/0/values", cases[index][2]);
    }
}

TEST(figures_that_may_be_headings_need_a_word) {
    book("b.xlsx", "[['Size',10,20],['Nut',3,5],['Pin',4,1]]", "");
    fails("invalid_argument", "office_edit", "{'path':'b.xlsx','ops':[{'op':'add_chart','data':'A1:C3'}]}");
    edit("b.xlsx", "{'op':'add_chart','data':'A1:C3','header':true}");
    assert_json(content_of("b.xlsx"), "sheets/0/charts/0/series/0/name", "'10'");
    deck("{'chart':{'from':{'path':'b.xlsx'},'header':false}}");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B1':1,'C1':2}}");
    edit("a.pptx", "{'op':'refresh_data'}");
    assert_json(first_chart(), "series/0/values", "[1,3,4]");
}

TEST(figures_from_a_range_of_cells_follow_or_refuse) {
    static const char *const cases[][2] = {
        {"50.0%", "-25.0%"}, {"Store 12", "Store 12"}, {"2019", "2019"}, {"7.7%", NULL}};
    const char *data = "'categories':['a','b'],'series':[{'name':'x','values':[10,5]},{'name':'y','values':[30,25]}]";
    for (size_t index = 0; index < COUNT(cases); index++) {
        deck("{'chart':{'stacked':true,'categories':['a','b'],'series':[{'name':'x','values':[10,13]},{'name':'y','"
             "values':[30,47]}]}}");
        patch_part("a.pptx", CHART, "<c:cat>",
                   "<c:dLbls><c:dLbl><c:idx val='1'/><c:tx><c:rich><a:bodyPr/><a:p><a:fld "
                   "id='{7A1C0E52-3B64-4D0F-9E27-000000000001}' "
                   "type='CELLRANGE'><a:t>[CELLRANGE]</a:t></a:fld></a:p></c:rich></c:tx></c:dLbl></c:dLbls><c:cat>");
        patch_part("a.pptx", CHART, "</c:val>",
                   quoted("</c:val><c:extLst><c:ext uri='{02D57815-91ED-43cb-92C2-25804820EDAC}' "
                          "xmlns:c15='http://schemas.microsoft.com/office/drawing/2012/chart'><c15:datalabelsRange>"
                          "<c15:f>Sheet1!$E$2:$E$3</c15:f><c15:dlblRangeCache><c:ptCount val='2'/><c:pt "
                          "idx='1'><c:v>%s</c:v></c:pt>"
                          "</c15:dlblRangeCache></c15:datalabelsRange></c:ext></c:extLst>",
                          cases[index][0]));
        if (cases[index][1]) {
            assert_has(renew(data), quoted("<a:t>%s</a:t>", cases[index][1]));
            continue;
        }
        fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart_data','slide':1,%s}]}",
              data);
        edit("a.pptx", "{'op':'set_chart','slide':1,'labels':false}");
        assert_lacks(renew(data), "7.7%");
    }
}

TEST(a_series_with_no_name_does_not_take_one_that_is_given_to_another) {
    deck("{'chart':{'categories':['a'],'series':[{'name':'North','values':[1]},{'name':'South','values':[2]}]}}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_chart_data','slide':1,'series':[{'name':'South','values':[3]},"
          "{'values':[4]}]}]}");
    renew("'series':[{'name':'West','values':[3]},{'values':[4]}]");
    assert_has(markdown_of("a.pptx"), "|West|3|\n|South|4|");
}

TEST(a_status_changes_colour_in_a_column_that_is_coloured_in_part) {
    deck("{'title':'T','table':[['Name','Status'],['Acme',{'text':'Late','fill':'#FF0001'}],"
         "['Bolt',{'text':'OK','fill':'#00B051'}],['Core','OK']]}");
    edit("a.pptx",
         "{'op':'set_table','slide':1,'rows':[['Name','Status'],['Bolt','Late'],['Acme','OK'],['Core','OK']]}");
    assert_has(between(all_parts("a.pptx"), ">Late<", "</a:tc>"), "FF0001");
    assert_has(between(all_parts("a.pptx"), ">OK<", "</a:tc>"), "00B051");
}

TEST(a_figure_from_one_outside_cell_follows_or_refuses) {
    static const char *const cases[][2] = {{"90", "91"}, {"Store 12", "Store 12"}, {"160", NULL}, {"Up 7.7%", NULL}};
    const char *data = "'categories':['A','B'],'series':[{'name':'S','values':[91,72]}]";
    for (size_t index = 0; index < COUNT(cases); index++) {
        deck("{'chart':{'categories':['A','B'],'series':[{'name':'S','values':[90,70]}],'labels':true}}");
        patch_part("a.pptx", CHART, "<c:dLbls>",
                   quoted("<c:dLbls><c:dLbl><c:idx val='0'/><c:tx><c:strRef><c:f>Sheet1!$E$9</c:f><c:strCache>"
                          "<c:pt idx='0'><c:v>%s</c:v></c:pt></c:strCache></c:strRef></c:tx></c:dLbl>",
                          cases[index][0]));
        if (cases[index][1])
            assert_has(renew(data), quoted("<a:t>%s</a:t>", cases[index][1]));
        else
            fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart_data','slide':1,%s}]}",
                  data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_figure_from_one_outside_cell_follows_or_refuses),
                                       CASE(a_status_changes_colour_in_a_column_that_is_coloured_in_part),
                                       CASE(figures_from_a_range_of_cells_follow_or_refuse),
                                       CASE(figures_that_may_be_headings_need_a_word),
                                       CASE(general_in_another_language_is_no_date_format),
                                       CASE(a_label_that_shows_a_cell_follows_what_stood_there),
                                       CASE(series_keep_their_looks_by_name_and_a_stranger_gets_none),
                                       CASE(a_highlight_follows_its_category_and_goes_with_it),
                                       CASE(slices_keep_their_colours_and_a_new_one_has_its_own),
                                       CASE(typed_figures_follow_what_they_showed),
                                       CASE(a_fixed_axis_gives_way_only_where_it_must),
                                       CASE(a_series_with_no_name_does_not_take_one_that_is_given_to_another),
                                       CASE(levels_and_dates_survive_and_read_back),
                                       CASE(levels_on_a_sheet_follow_their_cells),
                                       CASE(the_workbook_keeps_nothing_of_the_old_data),
                                       CASE(such_a_chart_on_a_sheet_follows_its_cells),
                                       CASE(a_chart_of_office_2016_takes_new_data),
                                       CASE(a_range_without_headings_keeps_its_first_record)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
