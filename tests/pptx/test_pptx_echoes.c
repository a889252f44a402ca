/* Names, alt texts, arrows and colours follow the words that they were made from. */
#include "deck_support.h"

static const char *slide(void) {
    return read_part("a.pptx", SLIDE_1);
}

TEST(a_diagram_keeps_no_words_that_were_taken_out) {
    deck("{'title':'T','diagram':{'type':'cards','items':['Ana','Stone, Bob','Cy','Di']}}");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'Ana','text':'Cy'},"
                   "{'op':'set_text','slide':1,'shape':'Cy','text':'Gil'},"
                   "{'op':'delete_shape','slide':1,'shape':'Stone, Bob'},{'op':'duplicate_slide','slide':1}");
    assert_has(slide(), "descr=\"Cards: Cy, Gil, Di\"");
    assert_has(slide(), "name=\"Gil\"");
    assert_lacks(slide(), "Ana");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide2.xml"), "Ana");
    edit("a.pptx", "{'op':'replace_text','find':'Gil','with':'Hal'}");
    assert_lacks(slide(), "Gil");
}

TEST(a_diagram_of_the_same_call_follows_and_given_names_stay) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'name':'Plan','text':'Plan'},"
                   "{'op':'add_diagram','slide':1,'type':'tree','items':[{'text':'Ana','items':['Bob']}]},"
                   "{'op':'set_text','slide':1,'shape':'Plan','text':'Do'},"
                   "{'op':'set_shape','slide':1,'shape':'Bob','name':'Deputy'},"
                   "{'op':'set_text','slide':1,'shape':'Deputy','text':'Cy'},"
                   "{'op':'set_text','slide':1,'shape':'Ana','text':'Gil'}");
    assert_has(slide(), "descr=\"Tree: Gil\"");
    assert_has(slide(), "name=\"Plan\"");
    assert_has(slide(), "name=\"Deputy\"");
}

TEST(a_change_turns_with_its_sign) {
    deck("{'title':'T','numbers':[{'value':'4','label':'Sales','change':'+12%'}]}");
    edit("a.pptx", "{'op':'replace_text','find':'+12%%','with':'-3%%'}");
    assert_has(markdown_of("a.pptx"), "▼\u00A0-3%");
    assert_has(slide(), "C0392B");
    assert_lacks(slide(), "1E7B4B");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'Sales','text':['5','Orders','+2%%']}");
    assert_has(slide(), "1E7B4B");
    assert_lacks(slide(), "Sales");

    deck("{'title':'T','numbers':[{'value':'4','label':'Cost','change':'-1 pt','better':'down'}]}");
    edit("a.pptx", "{'op':'replace_text','find':'-1','with':'+2'}");
    assert_has(markdown_of("a.pptx"), "▲\u00A0+2 pt");
    assert_has(slide(), "C0392B");
    edit("a.pptx", "{'op':'replace_text','find':'+2 pt','with':'flat'}");
    assert_lacks(slide(), "▲");
    assert_lacks(slide(), "C0392B");
}

TEST(a_margin_of_error_is_no_change) {
    deck("{'title':'T','numbers':[{'value':'4','note':'+/- 3 pts'},{'value':'5','change':'+-2'}]}");
    assert_lacks(slide(), "▲");
    assert_lacks(slide(), "1E7B4B");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_margin_of_error_is_no_change), CASE(a_diagram_keeps_no_words_that_were_taken_out),
        CASE(a_diagram_of_the_same_call_follows_and_given_names_stay), CASE(a_change_turns_with_its_sign)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
