/* fill has the same features in all three formats. */
#include "support/formulas.h"

#define ROWS                                                                             \
    "['Name','Sum'],['{{#people}}',''],['{{name}}','{{fee}}'],['{{#late}}',''],['late: " \
    "{{name}}',''],['{{/late}}',''],"                                                    \
    "['{{/people}}',''],['{{^paid}}',''],['Please "                                      \
    "pay',''],['{{/paid}}',''],['{{#paid}}',''],['Thanks',''],['{{/paid}}','']"
#define VALUES "{'people':[{'name':'Ann','fee':10,'late':false},{'name':'Bo','fee':32,'late':true}],'paid':false}"

static void assert_filled(const char *path) {
    assert_null(at(edit(path, "{'op':'fill','strict':true,'values':" VALUES "}"), "warnings"));
    const char *text = markdown_of(path), *late = strstr(text, "late: Bo");
    assert_has(text, "Ann|10");
    assert_has(text, "Bo|32");
    assert_non_null(late);
    assert_has(late, "Please pay");
    assert_lacks(text, "late: Ann");
    assert_lacks(text, "Thanks");
    assert_lacks(text, "{{");
}

TEST(rows_between_markers_repeat_or_go) {
    call("office_generate", "{'path':'a.docx','markdown':'Text','ops':[{'op':'add_table','rows':[" ROWS "]}]}");
    assert_filled("a.docx");
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'Fees','layout':'title_only'}],'ops':[{'op':'add_table',"
         "'slide':1,'font_size':10,'rows':[" ROWS "]}]}");
    assert_filled("a.pptx");
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[" ROWS ",['Total',{'formula':'SUM(B2:B7)'}]]}]}");
    assert_filled("a.xlsx");
    assert_has(markdown_of("a.xlsx"), "Total|42");
}

TEST(paragraphs_of_a_slide_between_markers_repeat) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'Team','bullets':['{{#people}}','{{name}}','owes {{fee}}',"
         "'{{/people}}','{{#paid}}','Thanks','{{/paid}}']}]}");
    edit("a.pptx", "{'op':'fill','values':" VALUES "}");
    assert_has(markdown_of("a.pptx"), "- Ann\n- owes 10\n- Bo\n- owes 32");
    assert_lacks(markdown_of("a.pptx"), "Thanks");
}

TEST(a_marker_takes_nothing_else_with_it) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['{{#on}}','kept'],['x'],['{{/on}}'],['{{#open}}']]}]}");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'fill','values':{'on':true}}]}");
    assert_has(
        text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'fill','values':{'open':1}}]}"),
                "error/message"),
        "has no {{/open}}");
}

TEST(a_workbook_takes_numbers_from_another_as_numbers) {
    call("office_generate",
         "{'path':'data.xlsx','sheets':[{'name':'S','rows':[['item','price'],['Tea',1250.5],['Jam',2]]}]}");
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Bill'],['{{lines.item}}','{{lines.price}}'],"
         "['Total',{'formula':'SUM(B2:B2)'}]]}]}");
    edit("a.xlsx", "{'op':'fill','from':{'path':'data.xlsx','as':'lines'}}");
    assert_value("a.xlsx", "A3", "'Jam'");
    assert_value("a.xlsx", "B4", "1252.5");
}

#define GROUPS "{'groups':[{'name':'N','items':[{'v':1},{'v':3}]},{'name':'S','items':[{'v':10},{'v':30}]}]}"

TEST(a_copy_reads_its_own_rows_and_a_total_reads_all) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['{{#groups}}'],['{{name}}',{'formula':'SUM(B3)'}],"
         "['','{{items.v}}',{'formula':'B3/$B$2'},{'formula':'SUM(B$3:B3)'},{'formula':'B3/SUM($B$3:$B$3)'}],"
         "['{{/groups}}'],['Total',{'formula':'SUM(B2)'}]]}]}");
    edit("a.xlsx", "{'op':'fill','values':" GROUPS "}");
    assert_value("a.xlsx", "B1", "4");
    assert_value("a.xlsx", "B4", "40");
    assert_value("a.xlsx", "C6", "0.75");
    assert_value("a.xlsx", "D6", "40");
    assert_value("a.xlsx", "E2", "0.25");
    assert_value("a.xlsx", "E6", "0.75");
    assert_value("a.xlsx", "B7", "44");
}

TEST(items_of_two_rows_share_a_running_total) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['{{#people}}'],['{{name}}','{{fee}}',"
                            "{'formula':'SUM(B$2:B2)'},{'formula':'SUM($B$2:$B$2)'},{'formula':'SUM(A3:B3)'}],"
                            "['Tax',{'formula':'$B$2/2'}],['{{/people}}']]}]}");
    edit("a.xlsx", "{'op':'fill','values':" VALUES "}");
    assert_value("a.xlsx", "B4", "16");
    assert_value("a.xlsx", "C3", "47");
    assert_value("a.xlsx", "D3", "42");
    assert_value("a.xlsx", "E1", "5");
}

TEST(a_formula_that_would_read_only_the_first_item_is_refused) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['{{#people}}'],['{{name}}'],"
                            "['Fee','{{fee}}'],['{{/people}}'],['Total',{'formula':'B3*2'}]]}]}");
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':'fill','values':" VALUES "}]}"),
                       "error/message"),
               "only the first of the 2 items of people");
}

/* A customer called Total, a total, and notes that touch the table above and below. */
static void make_customers(void) {
    call("office_generate",
         "{'path':'data.xlsx','sheets':[{'name':'S','rows':[['as','of','May'],['name','fee','city'],['Ann',1,'Oslo'],"
         "['Bo',2,'Rome'],['Total',9,'Paris'],['Total',{'formula':'SUM(B3:B5)'}],['unaudited']]}],"
         "'ops':[{'op':'add_table','range':'A2:C5'}]}");
}

TEST(a_list_is_the_sheets_table_less_its_total) {
    make_customers();
    assert_json(
        call("office_generate", "{'path':'{{#}} {{city}}.docx','markdown':'{{name}}','for_each':{'path':'data.xlsx'}}"),
        "paths", "['1 Oslo.docx','2 Rome.docx','3 Paris.docx']");
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['{{all.name}}','{{all.fee}}'],"
                            "['Sum',{'formula':'SUM(B1)'}]]}]}");
    edit("a.xlsx", "{'op':'fill','from':{'path':'data.xlsx','as':'all'}}");
    assert_value("a.xlsx", "B4", "12");
    call("office_generate",
         "{'path':'a.docx','markdown':'Fees','ops':[{'op':'add_table','from':{'path':'data.xlsx'}}]}");
    assert_has(markdown_of("a.docx"), "12");
    assert_lacks(markdown_of("a.docx"), "May");
    assert_lacks(markdown_of("a.docx"), "unaudited");
    assert_has(text_at(call("office_parse", "{'path':'data.xlsx','view':'outline'}"), ""), quoted("'header_row':2"));
}

TEST(a_chart_leaves_out_a_pivots_grand_average) {
    call("office_generate",
         "{'path':'data.xlsx','sheets':[{'name':'S','rows':[['k','side','v'],['a','left',1],['a','right',5],"
         "['b','left',2],['b','right',8]]}],'ops':[{'op':'add_sheet','name':'P'},{'op':'add_pivot_table','sheet':'P',"
         "'source':'S!A1:C5','at':'A1','rows':['k'],'columns':['side'],'values':[{'column':'v','function':'average'}]}]"
         "}");
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'T','chart':{'from':{'path':'data.xlsx','sheet':'P'}}}]}");
    assert_has(markdown_of("a.pptx"), "right");
    assert_lacks(markdown_of("a.pptx"), "Total");
}

static void assert_conditions_hold(const char *path) {
    edit("data.xlsx", "{'op':'set_cells','cells':{'B1':5,'B2':0}}");
    assert_null(
        at(edit(path, "{'op':'fill','from':{'path':'data.xlsx'}},{'op':'fill','values':{'who':'Ann'}}"), "warnings"));
    assert_lacks(markdown_of(path), "Thanks");
    assert_lacks(markdown_of(path), "Hurry");
    edit("data.xlsx", "{'op':'set_cells','cells':{'B1':0}}");
    edit(path, "{'op':'refresh_data'}");
    assert_has(markdown_of(path), "Ann owes 0.00");
    edit("data.xlsx", "{'op':'set_cells','cells':{'B2':3}}");
    assert_has(
        text_at(fails("refused", "office_edit", "{'path':'%s','ops':[{'op':'refresh_data'}]}", path), "error/message"),
        "paid");
}

TEST(a_section_is_decided_by_the_value_and_not_left_stale) {
    call("office_generate", "{'path':'data.xlsx','sheets':[{'name':'S','rows':[['fee',5],['paid',0],['rush','No']]}],"
                            "'ops':[{'op':'format_cells','range':'B1:B2','number_format':'0.00'}]}");
    call("office_generate",
         "{'path':'a.docx','markdown':'{{who}} owes {{fee}}\\n\\n{{#paid}}\\n\\nThanks\\n\\n{{/paid}}"
         "\\n\\n{{#rush}}\\n\\nHurry\\n\\n{{/rush}}'}");
    assert_conditions_hold("a.docx");
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'{{who}} owes {{fee}}'},{'title':'Next','bullets':"
                            "['Note','{{#paid}}','Thanks','{{/paid}}','{{#rush}}','Hurry','{{/rush}}']}]}");
    assert_conditions_hold("a.pptx");
}

TEST(a_formula_that_spills_down_the_list_is_not_repeated) {
    call(
        "office_generate",
        "{'path':'a.xlsx','sheets':[{'name':'S','rows':[[{'formula':'SEQUENCE(COUNTA(B1:B5))'},'{{people.name}}']]}]}");
    assert_json(edit("a.xlsx", "{'op':'fill','values':" VALUES "}"), "errors", "[]");
    assert_value("a.xlsx", "A2", "2");
}

#define SHARED "['To {{name}}'],['{{#people}}'],['{{name}}'],['{{name}} owes {{fee}} {{unit}}'],['{{/people}}']"
#define SINGLE "{'op':'fill','values':{'name':'Acme','fee':7,'unit':'EUR'}}"

static void assert_section_waits(const char *path) {
    const char *copy = text_format(fixture.ctx, "one-%s", path);
    call("office_edit", "{'path':'%s','out':'%s','ops':[" SINGLE "]}", path, copy);
    assert_has(markdown_of(copy), "To Acme");
    assert_has(markdown_of(copy), "{{name}} owes {{fee}} {{unit}}");
    assert_null(at(edit(path, SINGLE ",{'op':'fill','strict':true,'values':{'people':[{'name':'Ann','fee':1},"
                                     "{'name':'Bo'}]}}"),
                   "warnings"));
    assert_has(markdown_of(path), "To Acme");
    assert_has(markdown_of(path), "Ann owes 1 EUR");
    assert_has(markdown_of(path), "Bo owes 7 EUR");
    assert_lacks(markdown_of(path), "{{");
}

TEST(a_section_with_no_value_yet_is_left_alone) {
    call("office_generate", "{'path':'a.docx','markdown':'Text','ops':[{'op':'add_table','rows':[" SHARED "]}]}");
    assert_section_waits("a.docx");
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'T','table':{'rows':[" SHARED "]}}]}");
    assert_section_waits("a.pptx");
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[" SHARED "]}]}");
    assert_section_waits("a.xlsx");
}

TEST(a_bare_name_is_the_innermost_items) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['{{#teams}}'],['Team {{name}}'],"
                            "['{{#staff}}'],['{{name}} of {{teams.name}}'],['{{/staff}}'],['{{/teams}}']]}]}");
    edit("a.xlsx", "{'op':'fill','strict':true,'values':{'teams':[{'name':'Red','staff':[{'name':'Ann'},{'id':2}]}]}}");
    assert_has(markdown_of("a.xlsx"), "Team Red");
    assert_has(markdown_of("a.xlsx"), "Ann of Red");
    assert_has(markdown_of("a.xlsx"), "Red of Red");
}

static void write_csv(const char *content) {
    call("work_files", "{'action':'write','path':'data.csv','content':'%s'}", content);
}

TEST(a_csv_files_values_are_shown_as_written) {
    write_csv("Who;Sum;Fee;Day\\n\\nAnn;1.250;12,50;24.03.2026\\nBo;3.200.000;(12);31.12.2026\\n"
              "Cy;7;0,30000000000000004;01.01.2027");
    call("office_generate",
         "{'path':'{{Who}}.docx','markdown':'Pay {{Sum}} {{Fee}} {{Day}}','for_each':{'path':'data.csv'}}");
    assert_has(markdown_of("Ann.docx"), "Pay 1.250 12,50 24.03.2026");
    assert_has(markdown_of("Bo.docx"), "Pay 3.200.000 (12) 31.12.2026");
    assert_lacks(markdown_of("Cy.docx"), "0004");
    call("office_generate", "{'path':'f{{Who}}.docx','markdown':'Pay {{Sum}}',"
                            "'for_each':{'path':'data.csv','formats':{'Sum':'0.0'}}}");
    assert_has(markdown_of("fAnn.docx"), "Pay 1250.0");
    edit("Cy.docx", "{'op':'add_table','from':{'path':'data.csv'}}");
    assert_has(markdown_of("Cy.docx"), "|Ann|1.250|12,50|24.03.2026|");
}

TEST(a_section_knows_no_in_other_languages) {
    static const char *const words[] = {"Nei", "NEIN", "non ", "N", "Нет", "FAUX", "Ja", "NE"};
    for (size_t index = 0; index < COUNT(words); index++) {
        call("office_generate",
             "{'path':'a.docx','overwrite':true,'markdown':'Home\\n\\n{{#let}}\\n\\nRented\\n\\n{{/let}}',"
             "'ops':[{'op':'fill','values':{'let':'%s'}}]}",
             words[index]);
        assert_int_equal(strstr(markdown_of("a.docx"), "Rented") != NULL, text_in(words[index], "Ja NE"));
    }
    call("office_generate",
         "{'path':'b.docx','markdown':'{{#mid}}\\n\\nInitial {{mid}}\\n\\n{{/mid}}\\n\\n{{^mid}}\\n\\n"
         "None\\n\\n{{/mid}}','ops':[{'op':'fill','values':{'mid':'N'}}]}");
    assert_has(markdown_of("b.docx"), "Initial N");
    assert_lacks(markdown_of("b.docx"), "None");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(rows_between_markers_repeat_or_go),
                                       CASE(paragraphs_of_a_slide_between_markers_repeat),
                                       CASE(a_section_with_no_value_yet_is_left_alone),
                                       CASE(a_bare_name_is_the_innermost_items),
                                       CASE(a_marker_takes_nothing_else_with_it),
                                       CASE(a_workbook_takes_numbers_from_another_as_numbers),
                                       CASE(a_copy_reads_its_own_rows_and_a_total_reads_all),
                                       CASE(items_of_two_rows_share_a_running_total),
                                       CASE(a_formula_that_would_read_only_the_first_item_is_refused),
                                       CASE(a_list_is_the_sheets_table_less_its_total),
                                       CASE(a_chart_leaves_out_a_pivots_grand_average),
                                       CASE(a_section_is_decided_by_the_value_and_not_left_stale),
                                       CASE(a_formula_that_spills_down_the_list_is_not_repeated),
                                       CASE(a_csv_files_values_are_shown_as_written),
                                       CASE(a_section_knows_no_in_other_languages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
