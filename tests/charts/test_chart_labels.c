/* Text beyond paragraphs, such as a chart's labels, under replace_text, set_segments, fill and refresh_data. */
#include "base/file.h"
#include "charts/chart_support.h"
#include "support/formulas.h"

#define FILL "{'op':'fill','from':{'path':'b.xlsx'}}"
#define REFRESH "{'op':'refresh_data'}"

static void translate(const char *text, const char *translation) {
    EACH_JSON (segment, at(call("office_parse", "{'path':'a.pptx','view':'segments'}"), "content/segments")) {
        if (!text_equal(text_at(segment, "text"), text))
            continue;
        edit("a.pptx", "{'op':'set_segments','segments':{'%s':'%s'}}", text_at(segment, "id"), translation);
        return;
    }
    fail_msg("no segment is %s", text);
}

TEST(a_targets_label_changes_and_its_figure_stays) {
    deck("{'chart':{'categories':['a','b'],'series':[{'name':'V','values':[1,2]}],'target':{'value':26,'label':'Goal "
         "26'}}}");
    edit("a.pptx", "{'op':'replace_text','find':'26','with':'27'}");
    assert_has(read_part("a.pptx", CHART), ">Goal 27 (26)<");
    take_workbook();
    assert_has(all_parts("inner.xlsx"), ">Goal 27 (26)<");
    translate("Goal 27", "Ziel");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'series':[{'name':'V','values':[3,4]}]}");
    assert_has(read_part("a.pptx", CHART), ">Ziel (26)<");
}

TEST(a_pareto_charts_categories_change_in_its_data) {
    deck("{'chart':{'type':'pareto','categories':['Noise','Rust','Leak'],'series':[{'name':'V','values':[2,1,5]}]}}");
    translate("Leak", "Leck");
    take_workbook();
    assert_value("inner.xlsx", "A2", "'Noise'");
    assert_value("inner.xlsx", "A4", "'Leck'");
    assert_int_equal(occurrences(all_parts("inner.xlsx"), "<f>INDEX("), 3);
}

TEST(sections_are_replaced_and_translated) {
    deck("{'title':'Plan 2026','section':'Results 2026'}");
    assert_json(edit("a.pptx", "{'op':'replace_text','find':'2026','with':'2027'}"), "changes/0/also_in/sections", "1");
    translate("Results 2027", "Ergebnisse");
    assert_has(markdown_of("a.pptx"), "Section: Ergebnisse");
}

TEST(all_that_a_fill_wrote_follows_the_workbook) {
    book("b.xlsx", "[['who','Acme'],['site','acme.example']]", "");
    deck("{'title':'Acme','section':'On {{who}}','bullets':['[Portal](https://{{site}}/a)'],'chart':{'title':'For "
         "{{who}}',"
         "'alt':'{{who}} and {{site}}','categories':['{{who}}','Acme'],'series':[{'name':'At "
         "{{who}}','values':[1,2]}]}}");
    edit("a.pptx",
         "{'op':'set_properties','title':'Offer {{who}}'}," FILL ",{'op':'set_slide','slide':1,'transition':'fade'}");
    assert_has(markdown_of("a.pptx"), "(https://acme.example/a)");
    static const char *const names[] = {"Nova Holdings", "Bo"};
    for (size_t index = 0; index < COUNT(names); index++) {
        const char *name = names[index];
        book("b.xlsx", quoted("[['who','%s'],['site','s%zu.example']]", name, index), "");
        assert_null(at(edit("a.pptx", REFRESH), "changes/0/unlinked"));
        const char *shown = markdown_of("a.pptx");
        assert_has(shown, quoted("Section: On %s\n", name));
        assert_has(shown, "# Acme\n");
        assert_has(shown, quoted("(https://s%zu.example/a)", index));
        assert_has(shown, quoted("'For %s'\n||%s|Acme|\n|-|-|-|\n|At %s|1|2|", name, name, name));
        assert_has(read_part("a.pptx", SLIDE_1), quoted("descr='%s and s%zu.example'", name, index));
        assert_has(read_part("a.pptx", "docProps/core.xml"), quoted(">Offer %s<", name));
        take_workbook();
        assert_value("inner.xlsx", "A2", quoted("'%s'", name));
    }
    assert_lacks(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "\"error\"");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'categories':['Q1'],'series':[{'name':'At Bo','values':[1]}]}");
    assert_json(edit("a.pptx", REFRESH), "changes/0/unlinked", "['slide 1 (chart): who']");
    assert_json(first_chart(), "categories", "['Q1']");
    edit("a.pptx", "{'op':'scrub'}");
    assert_lacks(all_parts("a.pptx"), "b.xlsx");
}

TEST(a_documents_chart_follows_too) {
    book("b.xlsx", "[['who','Acme'],['n',1]]", "");
    call("office_generate", "{'path':'a.docx','markdown':'Text','ops':[{'op':'add_chart','categories':['{{who}}'],"
                            "'series':[{'name':'V','values':[1]}]}," FILL "]}");
    book("b.xlsx", "[['who','Nova'],['n',1]]", "");
    edit("a.docx", REFRESH);
    assert_has(markdown_of("a.docx"), "||Nova|");
}

TEST(a_new_figure_needs_its_new_change) {
    book("b.xlsx", "[['Sales',112],['Costs',5]]", "");
    deck("{'numbers':[{'from':{'path':'b.xlsx','range':'B1'},'label':'Sales','change':'+12%'},"
         "{'from':{'path':'b.xlsx','range':'B2'},'label':'Costs','change':'flat'}]}");
    edit("a.pptx", REFRESH);
    edit("b.xlsx", "{'op':'set_cells','cells':{'B1':90}}");
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}"), "error/message"),
               "+12");
    const char *findings = text_at(call("office_check", "{'path':'a.pptx'}"), "findings");
    assert_has(findings, "stale_figure");
    assert_lacks(findings, "source_unread");
    assert_has(read_part("a.pptx", SLIDE_1), "val=\"1E7B4B\"");
    edit("a.pptx", "{'op':'refresh_data','changes':{'Sales':'-10 pts'}}");
    assert_has(markdown_of("a.pptx"), "90\nSales\n▼\u00A0-10 pts");
    assert_lacks(read_part("a.pptx", SLIDE_1), "val=\"1E7B4B\"");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B2':6}}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
    fails("not_found", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'refresh_data','changes':{'Costs':'','X':'+1'}}]}");
    edit("a.pptx", "{'op':'refresh_data','changes':{'Costs':''}}");
    assert_lacks(markdown_of("a.pptx"), "flat");
    deck("{'numbers':[{'value':'{{Sales}}','label':'Sales','change':'+1%'}]}");
    edit("a.pptx", FILL);
    edit("b.xlsx", "{'op':'set_cells','cells':{'B1':80}}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
    edit("a.pptx", "{'op':'refresh_data','changes':{'Sales':'+2 <b> & **c**'}}");
    assert_has(text_at(shape_named(1, "Sales"), "text"), "80\nSales\n▲\u00A0+2 <b> & **c**");
}

/* As Office saves it: column B is hidden, and its series has no cache. */
static void deck_with_hidden_series(void) {
    Package *package;
    Part *chart, *workbook;
    XmlNode *root;
    BUFFER(saved, fixture.ctx);
    int file;
    deck("{'chart':{'categories':['a','b'],'series':[{'name':'Old','values':[4.5,7]},{'name':'New','values':[1,2]}]}}");
    take_workbook();
    edit("inner.xlsx", "{'op':'set_columns','columns':'B','hidden':true}");
    assert_int_equal(package_open_bytes(&package, fixture.ctx, read_file("a.pptx")), 0);
    chart = package_find(package, CHART);
    assert_int_equal(part_related(&workbook, chart, "package"), 0);
    assert_int_equal(part_set_bytes(workbook, read_file("inner.xlsx")), 0);
    assert_int_equal(part_xml(&root, chart), 0);
    xml_remove(xml_find(xml_find(root, "c:val"), "c:numCache"));
    assert_int_equal(package_save_temporary(&file, package), 0);
    assert_int_equal(file_read_all(&saved, fixture.ctx, file), 0);
    write_file("a.pptx", buffer_slice(&saved));
}

TEST(a_hidden_series_is_read_and_not_dropped_unasked) {
    deck_with_hidden_series();
    assert_has(markdown_of("a.pptx"), "|Old (hidden)|4.5|7|\n|New|1|2|");
    fails("refused", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_chart_data','slide':1,'series':[{'name':'New','values':[3,4]}]}]}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart','slide':1,'target':3}]}");
    edit("a.pptx",
         "{'op':'set_chart_data','slide':1,'series':[{'name':'Old','values':[5,7]},{'name':'New','values':[3,4]}]}");
    assert_has(markdown_of("a.pptx"), "|Old|5|7|\n|New|3|4|");
    deck_with_hidden_series();
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'drop_hidden':true,'series':[{'name':'New','values':[3,4]}]}");
    assert_lacks(markdown_of("a.pptx"), "|Old");
}

TEST(a_documents_strings_and_controls_follow_the_workbook) {
    book("b.xlsx", "[['who','Acme'],['site','acme.example'],['Owner','Ann'],['Signed by','Cy']]", "");
    write_png("p.png", 4, 4);
    call("office_generate",
         "{'path':'a.docx','markdown':'[Portal](https://{{site}}/a)\\n\\n![Seal of {{who}}](p.png)\\n\\n"
         "In charge: x\\n\\nSigned by: _____','ops':[{'op':'set_properties','title':'Offer {{who}}'},"
         "{'op':'add_control','find':'x','label':'Owner'}]}");
    edit("a.docx", FILL);
    book("b.xlsx", "[['who','Nova'],['site','nova.example'],['Owner','Bo'],['Signed by','Cy']]", "");
    assert_has(text_at(call("office_check", "{'path':'a.docx'}"), "findings"), "stale_figure");
    fails("refused", "office_edit", "{'path':'a.docx','track_changes':true,'ops':[" REFRESH "]}");
    assert_null(at(edit("a.docx", REFRESH), "changes/0/unlinked"));
    for (const char *const *old = (const char *[]){"Acme", "acme", "Ann", NULL}; *old; old++)
        assert_lacks(all_parts("a.docx"), *old);
    for (const char *const *now = (const char *[]){"Offer Nova", "Seal of Nova", ">Bo<", NULL}; *now; now++)
        assert_has(all_parts("a.docx"), *now);
    assert_has(markdown_of("a.docx"), "(https://nova.example/a)");
    book("b.xlsx", "[['who','Nova'],['site','nova.example'],['Owner','Bo'],['Signed by','Di']]", "");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[" REFRESH "]}");
    edit("a.docx", "{'op':'scrub'}");
    assert_lacks(all_parts("a.docx"), "b.xlsx");
}

TEST(a_charts_format_leaves_the_second_axis_alone) {
    deck("{'title':'T','chart':{'categories':['A','B'],'labels':true,'series':[{'name':'Sales','values':[10,30]},"
         "{'name':'Margin','values':[0.1,0.2],'type':'line','secondary':true,'number_format':'0.0%'}]}}");
    edit("a.pptx", "{'op':'set_chart','slide':1,'number_format':'0.000'}");
    assert_has(between(all_parts("a.pptx"), "<c:barChart", "</c:barChart>"), "\"0.000\"");
    assert_lacks(between(all_parts("a.pptx"), "<c:lineChart", "</c:lineChart>"), "\"0.000\"");
    assert_has(between(all_parts("a.pptx"), "<c:lineChart", "</c:lineChart>"), "\"0.0%\"");
}

TEST(no_slice_has_the_colour_of_the_background_unasked) {
    deck("{'title':'T'}");
    edit("a.pptx",
         "{'op':'set_theme','colors':{'accent2':'#FFFFFF','background1':'#FFFFFF'}},"
         "{'op':'add_chart','slide':1,'type':'pie','categories':['A','B'],'series':[{'name':'S','values':[1,3]}]}");
    assert_has(between(all_parts("a.pptx"), "<c:pieChart", "</c:pieChart>"), "\"accent2\"><a:lumMod val=\"75000\"");
    edit("a.pptx", "{'op':'set_chart','slide':1,'colors':['accent1','accent2']}");
    edit("a.pptx", "{'op':'set_chart','slide':1,'legend':'none'}");
    assert_has(between(all_parts("a.pptx"), "<c:pieChart", "</c:pieChart>"), "\"accent2\"/>");
}

TEST(a_new_theme_leaves_no_slice_unseen) {
    static const char *const changes[] = {"{'op':'set_theme','colors':{'accent2':'#FDFDFD','background1':'#FFFFFF'}}",
                                          "{'op':'apply_template','path':'t.pptx'}"};
    call("office_generate", "{'path':'t.pptx','slides':[{'title':'T'}],'ops':[%s]}", changes[0]);
    for (size_t index = 0; index < 2 * COUNT(changes); index++) {
        deck("{'chart':{'type':'pie','categories':['A','B'],'series':[{'name':'S','values':[1,3]}]}}");
        /* With no c:dPt a slice has the accent of its turn. */
        while (index % 2 && strstr(read_part("a.pptx", CHART), "<c:dPt>"))
            patch_part(
                "a.pptx", CHART,
                text_format(fixture.ctx, "%s</c:dPt>", between(read_part("a.pptx", CHART), "<c:dPt>", "</c:dPt>")), "");
        edit("a.pptx", "%s", changes[index / 2]);
        assert_has(read_part("a.pptx", CHART), "\"accent2\"><a:lumMod val=\"75000\"");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_new_theme_leaves_no_slice_unseen),
                                       CASE(no_slice_has_the_colour_of_the_background_unasked),
                                       CASE(a_charts_format_leaves_the_second_axis_alone),
                                       CASE(a_documents_strings_and_controls_follow_the_workbook),
                                       CASE(a_targets_label_changes_and_its_figure_stays),
                                       CASE(a_pareto_charts_categories_change_in_its_data),
                                       CASE(sections_are_replaced_and_translated),
                                       CASE(all_that_a_fill_wrote_follows_the_workbook),
                                       CASE(a_documents_chart_follows_too),
                                       CASE(a_new_figure_needs_its_new_change),
                                       CASE(a_hidden_series_is_read_and_not_dropped_unasked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
