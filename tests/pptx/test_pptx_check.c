/* The findings in a deck. */
#include "pptx/check/check.h"
#include "pptx/deck_support.h"

#define TEXT(rest) "{'op':'add_shape','slide':1,'text':'Some words'," rest "}"

/* Each as "code where;". */
static const char *findings(void) {
    Json *result = json_new_object(fixture.ctx);
    Check check = {.ctx = fixture.ctx, .findings = json_new_array(fixture.ctx)};
    BUFFER(text, fixture.ctx);
    assert_int_equal(package_open_bytes(&check.package, fixture.ctx, read_file("a.pptx")), 0);
    assert_int_equal(deck_check(&check), 0);
    check_finish(&check, result);
    EACH_JSON (finding, json_get(result, "findings"))
        buffer_format(&text, "%s %s;", text_at(finding, "code"), text_at(finding, "where"));
    return buffer_keep(&text, fixture.ctx);
}

static const char *findings_after(const char *ops) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "%s", quoted("%s", ops));
    return findings();
}

TEST(a_generated_deck_is_sound) {
    write_png("p.png", 40, 30);
    deck("{'title':'a','subtitle':'b'},{'title':'a','numbers':[{'value':1,'label':'b'}],'text':'c'},{'title':'a','"
         "table':[['b'],[1]],'subtitle':'c'},{'image':{'path':'p.png','alt':'a'},'text':'b'},{'quote':'a','attribution'"
         ":'b'},{'chart':{'categories':['a'],'series':[{'values':[1]}]},'text':'b'}");
    assert_string_equal(findings(), "");
}

TEST(each_fault_is_found_at_its_shape) {
    assert_string_equal(findings_after(TEXT("'x':920")), "off_slide slide 1 [3];");
    assert_string_equal(findings_after(TEXT("'y':100") "," TEXT("'y':104")), "overlap slide 1 [4];");
    assert_string_equal(findings_after(TEXT("'font_size':6")), "tiny_text slide 1 [3];");
    assert_string_equal(findings_after(TEXT("'fill':'text2','color':'text1'")), "low_contrast slide 1 [3];");
    assert_string_equal(findings_after(TEXT("'height':30") ",{'op':'replace_text','find':' ','with':'\\n\\n'}"),
                        "text_overflow slide 1 [3];");
    write_png("p.png", 40, 30);
    assert_string_equal(findings_after("{'op':'add_picture','slide':1,'path':'p.png'},{'op':'set_shape','slide':1,'"
                                       "shape':3,'width':50,'height':90}"),
                        "distorted_picture slide 1 [3];missing_alt_text slide 1 [3];");
    assert_has(findings_after("{'op':'add_slide','title':'{{name}}'}"),
               "placeholder_left slide 2 [2];empty_placeholder slide 2 [3];");
}

TEST(boxes_may_overlap_where_their_text_does_not) {
    assert_string_equal(findings_after(TEXT("'y':100") "," TEXT("'y':100,'align':'right'")), "");
    assert_string_equal(
        findings_after("{'op':'add_shape','slide':1,'type':'rectangle','x':0,'y':0,'width':'105%','height':200}," TEXT(
            "'y':50,'color':'white'")),
        "");
}

#define SUMS "'$151,361.55','$151,361.55','$151,361.55','$151,361.55'"

TEST(a_wide_table_keeps_its_numbers_whole_or_is_found) {
    Json *result = deck("{'title':'Sums','table':{'rows':[[" SUMS "," SUMS "," SUMS "]]}}");
    assert_lacks(warnings_of(result), "text_overflow");
    assert_lacks(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "broken_word");
    deck("{'title':'Sums','table':{'font_size':20,'rows':[[" SUMS "," SUMS "," SUMS "]]}}");
    assert_has(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "broken_word");
}

TEST(an_edit_warns_of_a_word_that_no_longer_fits_its_shape) {
    assert_string_equal(
        findings_after("{'op':'add_shape','slide':1,'text':'Needs','x':50,'y':50,'width':90,'height':200}"), "");
    Json *result = edit("a.pptx", "{'op':'replace_text','find':'Needs','with':'Grundanforderungen'}");
    assert_has(warnings_of(result), "broken_word");
    assert_lacks(text_at(result, "warnings"), "..");
}

TEST(a_title_that_cannot_be_seen_is_found) {
    deck("{'layout':'title_only','title':'Results'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'type':'rectangle','x':0,'y':0,'width':'100%%','height':'60%%'}");
    assert_string_equal(findings(), "invisible_title slide 1 [2];");
    deck("{'layout':'title_only','title':'Results'}");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'title','color':'background1'}");
    assert_string_equal(findings(), "invisible_title slide 1 [2];");
}

TEST(a_half_empty_slide_is_noted) {
    deck("{'layout':'title_only','title':'Results'}");
    edit("a.pptx", TEXT("'y':130"));
    assert_string_equal(findings(), "half_empty slide 1;");
    edit("a.pptx", TEXT("'y':400"));
    assert_string_equal(findings(), "");
}

TEST(chart_labels_without_room_are_found) {
    const char *chart =
        quoted("{'op':'add_chart','slide':1,'type':'bar','y':20,'categories':[%s'z'],'series':[{'values':[%s1]}]",
               repeated("'name',", 19), repeated("1,", 19));
    assert_string_equal(findings_after(text_format(fixture.ctx, "%s,'height':480}", chart)), "");
    assert_string_equal(findings_after(text_format(fixture.ctx, "%s,'height':120}", chart)),
                        "unreadable_labels slide 1 [3];");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_generated_deck_is_sound),
                                       CASE(a_title_that_cannot_be_seen_is_found),
                                       CASE(a_half_empty_slide_is_noted),
                                       CASE(chart_labels_without_room_are_found),
                                       CASE(each_fault_is_found_at_its_shape),
                                       CASE(boxes_may_overlap_where_their_text_does_not),
                                       CASE(a_wide_table_keeps_its_numbers_whole_or_is_found),
                                       CASE(an_edit_warns_of_a_word_that_no_longer_fits_its_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
