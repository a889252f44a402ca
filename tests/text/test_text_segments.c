/* Translating by segments. */
#include "text/text_support.h"

#define SOURCE "<1>Ending.</1> Give <2>notice</2> under clause <3/> or <4>else</4>.<5/>"

static const char *make_clause(void) {
    call(
        "office_generate",
        "{'path':'a.docx','overwrite':true,'design':{'numbered_headings':true},'markdown':'# Term\\n\\n"
        "**Ending.** Give [notice](https://example.com) under clause [](#term) or else.[^1]\\n\\n42\\n\\n[^1]: A < B.',"
        "'ops':[{'op':'add_comment','find':'else','text':'Why?'}]}");
    return segment_id("a.docx", SOURCE);
}

TEST(tags_go_back_in_any_order_tracked_or_not) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        const char *id = make_clause(), *before = markdown_of("a.docx");
        assert_int_equal(json_count(segments_of("a.docx")), 4);
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'set_segments','language':'de-DE','segments':{'%s':"
             "'<4>Sonst</4><5/> nach <3/> <2>kündigen</2>: <1>Ende.</1>','%s':'A &lt; Z.'}}]}",
             is_tracked ? "true" : "false", id, segment_id("a.docx", "A &lt; B."));
        if (is_tracked) {
            call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
            assert_string_equal(text_at(content_of("b.docx"), "blocks/1/text"),
                                "Ending. Give notice under clause 1 or else.");
            assert_has(before, "[^1]: A < B.");
            assert_has(markdown_of("b.docx"), "[^1]: A < B.");
            edit("a.docx", "{'op':'accept_changes'}");
        }
        const char *text = markdown_of("a.docx");
        assert_has(text, "[^1] nach 1 [kündigen](https://example.com): **Ende.**");
        assert_has(text, "[^1]: A < Z.\n");
        assert_has(text, "on \"Sonst\": Why?");
        assert_has(read_part("a.docx", BODY), "<w:lang w:val='de-DE'/>");
        edit("a.docx", "{'op':'insert','at':'start','markdown':'# First'}");
        assert_has(markdown_of("a.docx"), "nach 2 [");
    }
}

TEST(a_wrong_tag_or_id_is_an_error_that_names_the_segment) {
    static const char *const cases[][2] = {
        {"<1>a</1> <2>b</2> <3/> <4>c</4>", "<5/> is lost, which is the note [^1]"},
        {SOURCE "<9/>", "no tag 9"},
        {SOURCE "<b>x</b>", "no tag <b>"},
        {SOURCE "<5/>", "stands twice"},
        {"<1>a <2>b</1></2> <3/> <4>c</4><5/>", "does not close"},
        {"<1>a</1> <2>b</2> <3/> </4>c<4><5/>", "does not close"},
    };
    const char *id = make_clause();
    for (size_t index = 0; index < COUNT(cases); index++) {
        const char *message =
            refusal("invalid_argument", "a.docx",
                    text_format(fixture.ctx, "{'op':'set_segments','segments':{'%s':'%s'}}", id, cases[index][0]));
        assert_has(message, id);
        assert_has(message, cases[index][1]);
    }
    assert_has(refusal("not_found", "a.docx", "{'op':'set_segments','segments':{'nosuchid':'x'}}"), "nosuchid");
    assert_has(refusal("invalid_argument", "a.docx", "{'op':'set_segments','segments':{},'language':'German!'}"),
               "no language");
}

TEST(a_deck_is_fitted_again_and_its_chart_keeps_its_workbook_in_step) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'Sales','notes':'Pause.','chart':{'alt':'Bars','categories':['North'],"
         "'series':[{'name':'Net','values':[1]},{'name':'Gross','values':[2]}]}}]}");
    Json *result =
        edit("a.pptx",
             "{'op':'set_segments','language':'de-DE','segments':{'%s':'Der Umsatz in allen Gebieten des Landes ist im "
             "vergangenen Geschäftsjahr sehr deutlich und über alle Erwartungen der Leitung hinaus gestiegen, wie wir "
             "sehen, und wir erwarten dasselbe auch für das kommende Jahr in allen Ländern',"
             "'%s':'Norden','%s':'Warten.'}}",
             segment_id("a.pptx", "Sales"), segment_id("a.pptx", "North"), segment_id("a.pptx", "Pause."));
    assert_null(json_get(result, "warnings"));
    assert_has(read_part("a.pptx", SLIDE), "fontScale");
    assert_has(read_part("a.pptx", SLIDE), "lang='de-DE'");
    assert_has(markdown_of("a.pptx"), "Notes: Warten.");
    assert_has(found("a.pptx", "Norden"), "(chart`s workbook): Norden");
    assert_has(found("a.pptx", "North"), "No match");
}

static void make_sales(const char *formula) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Data','rows':[['Region','Amount'],['North',5],['South',"
         "7],['d',1]]}],"
         "'ops':[{'op':'add_table','range':'A1:B4','name':'Sales'},{'op':'set_validation','range':'A2:A3','list':['"
         "North','South']},"
         "{'op':'set_cells','cells':{'D1':{'formula':'%s'}}}]}",
         formula);
}

TEST(headers_formulas_and_lists_follow_a_workbooks_translation) {
    make_sales("IF(SUMIF(Sales[Region],\\'<>north\\',Sales[Amount])=8,\\'Right\\',0)&TEXT(3,\\'d\\')");
    edit("a.xlsx", "{'op':'set_segments','segments':{'%s':'Gebiet','%s':'Norden','%s':'Gut','%s':'T'}}",
         segment_id("a.xlsx", "Region"), segment_id("a.xlsx", "North"), segment_id("a.xlsx", "Right"),
         segment_id("a.xlsx", "d"));
    assert_json(content_of("a.xlsx"), "sheets/0/cells/D1",
                "{'formula':'IF(SUMIF(Sales[Gebiet],\\'<>Norden\\',Sales[Amount])=8,\\'Gut\\',0)&TEXT(3,\\'d\\')','"
                "value':'Gut3'}");
    assert_has(read_part("a.xlsx", SHEET), "Norden,South");
    make_sales("SUMIF(A2:A3,\\'N*\\',B2:B3)");
    assert_has(refusal("refused", "a.xlsx",
                       text_format(fixture.ctx, "{'op':'set_segments','segments':{'%s':'Sever'}}",
                                   segment_id("a.xlsx", "North"))),
               "Data!D1");
}

TEST(formulas_follow_replace_text_too) {
    make_sales("SUMIF(A2:A3,\\'North\\',B2:B3)");
    Json *result = edit("a.xlsx", "{'op':'replace_text','find':'North','with':'North-East'}");
    assert_json(result, "warnings", "null");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/D1",
                "{'formula':'SUMIF(A2:A3,\\'North-East\\',B2:B3)','value':5}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(tags_go_back_in_any_order_tracked_or_not),
        CASE(a_wrong_tag_or_id_is_an_error_that_names_the_segment),
        CASE(a_deck_is_fitted_again_and_its_chart_keeps_its_workbook_in_step),
        CASE(headers_formulas_and_lists_follow_a_workbooks_translation),
        CASE(formulas_follow_replace_text_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
