/* What an edit of one thing on a slide means for those that depend on it. */
#include "deck_support.h"

#define CHART "ppt/charts/chart1.xml"
#define NOTES "ppt/notesSlides/notesSlide1.xml"

static const char *slide(void) {
    return read_part("a.pptx", SLIDE_1);
}

TEST(a_replaced_status_takes_the_colours_of_its_new_word) {
    deck("{'table':[['Item','Status'],['a',{'text':'On track','fill':'#00AA00'}],['b',{'text':'At "
         "risk','fill':'#FFAA00'}]]}");
    edit("a.pptx", "{'op':'replace_text','find':'On track','with':'At risk'}");
    assert_int_equal(occurrences(slide(), "FFAA00"), 2);
    edit("a.pptx", "{'op':'replace_text','find':'At risk','with':'On hold'}");
    assert_int_equal(occurrences(slide(), "FFAA00"), 2);
    edit("a.pptx", "{'op':'replace_text','find':'On hold','with':'Done','occurrence':1}");
    assert_int_equal(occurrences(slide(), "FFAA00"), 1);
}

static const char *bridge(const char *values) {
    return text_format(fixture.ctx,
                       "{'chart':{'type':'waterfall','categories':['A','b','c','Z'],'totals':['A','Z'],'series':[{"
                       "'name':'s','values':[%s]}]}}",
                       values);
}

TEST(a_waterfall_adds_up_but_for_rounding) {
    assert_has(json_print(fixture.ctx, fails("refused", "office_generate", "{'path':'a.pptx','slides':[%s]}",
                                             bridge("100,20,-30,100"))),
               "come to 90");
    deck(bridge("10.2,2.1,-3.3,9.1"));
    fails("refused", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_chart_data','slide':1,'series':[{'values':[10.2,2.1,3.3,9.1]}]}]}");
}

TEST(categories_that_are_numbers_are_replaced) {
    deck("{'chart':{'categories':[2024,2025],'series':[{'name':'s','values':[1,2025]},{'name':'t','values':[3,4]}]}}");
    assert_json(edit("a.pptx", "{'op':'replace_text','find':'2025','with':'2026'}"), "changes/0/also_in",
                "{'chart_categories':1}");
    assert_has(markdown_of("a.pptx"), "||2024|2026|\n|-|-|-|\n|s|1|2025|");
    edit("a.pptx", "{'op':'replace_text','find':'2026','with':'2026E'}");
    assert_has(markdown_of("a.pptx"), "||2024|2026E|");
    assert_lacks(read_part("a.pptx", CHART), "<c:cat><c:numRef>");

    deck("{'chart':{'type':'line','categories':['2025-01-31','2025-02-28'],'series':[{'name':'s','values':[1,2]}]}}");
    edit("a.pptx", "{'op':'replace_text','find':'2025','with':'2026'}");
    assert_has(markdown_of("a.pptx"), "|2026-01-31|2026-02-28|");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'replace_text','find':'2026','with':'next'}]}");
}

static const char *box_with(const char *content) {
    return text_format(fixture.ctx,
                       "<p:sp><p:nvSpPr><p:cNvPr id='9' name='E'/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody>"
                       "<a:bodyPr/><a:p>%s</a:p></p:txBody></p:sp>",
                       content);
}

static const char *equation(void) {
    return text_format(fixture.ctx,
                       "<mc:AlternateContent xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006' "
                       "xmlns:a14='http://schemas.microsoft.com/office/drawing/2010/main' "
                       "xmlns:m='http://schemas.openxmlformats.org/officeDocument/2006/math'><mc:Choice "
                       "Requires='a14'>%s</mc:Choice><mc:Fallback>%s</mc:Fallback></mc:AlternateContent></p:spTree>",
                       box_with("<a:r><a:t>Rate </a:t></a:r><a14:m><m:oMath><m:r><m:t>r=0.</m:t></m:r><m:r><m:t>05+1</"
                                "m:t></m:r></m:oMath></a14:m>"),
                       box_with("<a:r><a:t>Stale</a:t></a:r>"));
}

TEST(equations_are_replaced_in_and_their_fallbacks_follow) {
    const char *const parts[] = {SLIDE_1, NOTES, "ppt/slideMasters/slideMaster1.xml"};
    deck("{'title':'T','notes':'n'}");
    for (size_t index = 0; index < COUNT(parts); index++)
        patch_part("a.pptx", parts[index], "</p:spTree>", equation());
    edit("a.pptx", "{'op':'replace_text','find':'0.05','with':'0.125'},"
                   "{'op':'replace_text','find':'Rate','with':'Yield','masters':true}");
    assert_has(markdown_of("a.pptx"), "r=0.125+1");
    assert_has(read_part("a.pptx", NOTES), "r=0.125");
    for (size_t index = 0; index < COUNT(parts); index++)
        assert_lacks(read_part("a.pptx", parts[index]), "Stale");
}

TEST(a_fixed_field_is_replaced_and_a_live_one_is_not) {
    make_deck("a.pptx", box_with("<a:fld id='{1}' type='datetime&apos;20&apos;&apos;25&apos;'><a:t>2025</a:t></a:fld>"
                                 "<a:fld id='{2}' type='datetime1'><a:t>1/2/2025</a:t></a:fld>"));
    edit("a.pptx", "{'op':'replace_text','find':'2025','with':'2026','expect':1}");
    assert_has(slide(), "2026</a:t></a:r>");
    assert_has(slide(), "1/2/2025</a:t></a:fld>");
}

TEST(fill_continues_a_table) {
    deck("{'title':'{{t}}','table':[['Name','Sum'],['{{rows.a}}','{{rows.b}}']]},{'title':'End {{t}}'}");
    Json *result = edit("a.pptx", "{'op':'fill','values':{'t':'Costs','rows':[%s{'a':'last','b':2}]}}",
                        repeated("{'a':'row','b':1},", 39));
    const char *text = markdown_of("a.pptx");
    assert_lacks(warnings_of(result), "off_slide");
    assert_int_equal(occurrences(text, "|row|1|"), 39);
    assert_has(text, "Costs (continued)");
    assert_has(strstr(text, "|last|2|"), "End Costs");
}

TEST(a_new_picture_stands_upright_where_the_old_one_showed) {
    write_png("p.png", 40, 20);
    write_png("q.png", 20, 40);
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_picture','slide':1,'path':'p.png','name':'P','x':100,'y':100,'width':200}");
    patch_part("a.pptx", SLIDE_1, "<p:spPr><a:xfrm>", "<p:spPr><a:xfrm flipH='1' rot='5400000'>");
    edit("a.pptx", "{'op':'replace_picture','slide':1,'path':'q.png'}");
    assert_lacks(slide(), "flipH=\"1\"");
    assert_null(json_get(shape_named(1, "P"), "rotation"));
    assert_has(json_print(fixture.ctx, shape_named(1, "P")), "'x':150,'y':50,'width':100,'height':200");
}

TEST(a_number_shows_as_many_digits_as_in_a_workbook) {
    deck("{'title':'{{x}}','table':[['a','b'],[0.30000000000000004,1234567890123456]]}");
    edit("a.pptx", "{'op':'fill','values':{'x':3.3000000000000003}}");
    assert_has(markdown_of("a.pptx"), "|0.3|1234567890123456|");
    assert_has(markdown_of("a.pptx"), "# 3.3\n");
    make_document("a.docx", "<w:p/>");
    edit("a.docx", "{'op':'add_table','rows':[['a'],[0.30000000000000004]]}");
    assert_has(markdown_of("a.docx"), "|0.3|");
}

TEST(arrows_go_with_the_shape_that_they_are_glued_to) {
    deck("{'title':'T','diagram':{'type':'flow','items':['Fine?','Ship','Review'],'edges':[{'from':'Fine?','to':'Ship',"
         "'label':'Yes'},{'from':'Fine?','to':'Review','label':'Nope'}]}}");
    assert_json(edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':'Review'}"), "changes/0/connectors", "1");
    assert_int_equal(occurrences(slide(), "<p:cxnSp>"), 1);
    assert_has(slide(), ">Yes<");
    assert_lacks(slide(), "Nope");
}

TEST(an_overflow_is_reported_as_the_call_leaves_it) {
    const char *add = text_format(
        fixture.ctx,
        "{'op':'add_shape','slide':1,'type':'rectangle','name':'B','x':0,'y':0,'width':90,'height':30,'text':'%s'}",
        repeated("word ", 40));
    const char *const cures[] = {"{'op':'set_shape','slide':1,'shape':'B','width':600,'height':300}",
                                 "{'op':'set_text','slide':1,'shape':'B','text':'w'}",
                                 "{'op':'delete_shape','slide':1,'shape':'B'}"};
    for (size_t index = 0; index < COUNT(cures); index++) {
        deck("{'layout':'blank'}");
        assert_lacks(warnings_of(edit("a.pptx", "%s,%s", add, cures[index])), "text_");
    }
    const char *warnings = warnings_of(edit("a.pptx", "%s,{'op':'add_slide','at':1,'title':'T'}", add));
    assert_has(warnings, "Slide 2: the text of shape");
    assert_int_equal(occurrences(warnings, "text_overflow"), 1);
}

TEST(fill_settles_the_sections_and_lists_of_notes) {
    deck("{'title':'T','notes':'{{#inner}}\\nOur floor is 5\\n{{/inner}}\\n{{^inner}}\\nWelcome\\n{{/inner}}\\n"
         "Ask {{people.name}}'}");
    edit("a.pptx", "{'op':'fill','values':{'inner':false,'people':[{'name':'Ann'},{'name':'Bo'}]}}");
    const char *text = markdown_of("a.pptx");
    assert_lacks(text, "floor");
    assert_lacks(text, "{{");
    assert_has(text, "Welcome");
    assert_has(text, "Ask Bo");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(fill_settles_the_sections_and_lists_of_notes),
                                       CASE(a_replaced_status_takes_the_colours_of_its_new_word),
                                       CASE(a_waterfall_adds_up_but_for_rounding),
                                       CASE(categories_that_are_numbers_are_replaced),
                                       CASE(equations_are_replaced_in_and_their_fallbacks_follow),
                                       CASE(a_fixed_field_is_replaced_and_a_live_one_is_not),
                                       CASE(fill_continues_a_table),
                                       CASE(a_new_picture_stands_upright_where_the_old_one_showed),
                                       CASE(a_number_shows_as_many_digits_as_in_a_workbook),
                                       CASE(arrows_go_with_the_shape_that_they_are_glued_to),
                                       CASE(an_overflow_is_reported_as_the_call_leaves_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
