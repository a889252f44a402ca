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

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(rows_between_markers_repeat_or_go), CASE(paragraphs_of_a_slide_between_markers_repeat),
        CASE(a_marker_takes_nothing_else_with_it), CASE(a_workbook_takes_numbers_from_another_as_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
