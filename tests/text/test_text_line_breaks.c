/* A phrase that a line break parts. */
#include "charts/chart_support.h"

#define RENAME "{'op':'replace_text','find':'Acme Corp','with':'Zed Ltd'"

TEST(a_phrase_is_replaced_across_a_line_break) {
    deck("{'title':'Deal with Acme<br>Corp','bullets':['For Acme <br>Corp<br>in May','Acme','Corp']}");
    edit("a.pptx", RENAME ",'expect':2}");
    assert_has(markdown_of("a.pptx"), "Deal with Zed Ltd");
    assert_has(markdown_of("a.pptx"), "- For Zed Ltd<br>in May\n- Acme\n- Corp");
    call("office_generate", "{'path':'a.docx','markdown':'For Acme<br>Corp now'}");
    edit("a.docx", RENAME "}");
    assert_has(markdown_of("a.docx"), "For Zed Ltd now");
    book("b.xlsx", "[['Acme\\nCorp']]", "");
    edit("b.xlsx", RENAME "}");
    assert_has(markdown_of("b.xlsx"), "Zed Ltd");
}

TEST(only_a_space_between_words_matches_a_line_break) {
    deck("{'title':'Acme<br>Corp'}");
    edit("a.pptx", RENAME ",'exact':true,'expect':0},{'op':'replace_text','find':'Acme ','with':'','expect':0},"
                          "{'op':'replace_text','find':' ','with':'_','expect':0}");
    assert_has(markdown_of("a.pptx"), "Acme<br>Corp");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_phrase_is_replaced_across_a_line_break),
                                       CASE(only_a_space_between_words_matches_a_line_break)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
