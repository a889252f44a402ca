/* Numbered lists, read and rewritten. */
#include "deck_support.h"

static void rewrite_body(const char *markdown) {
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','markdown':'%s'}", markdown);
}

TEST(a_reworded_item_stays_in_its_list) {
    deck("{'title':'T','bullets':['4. Open','5. Fill','6. Close']}");
    rewrite_body("4. Open\\n5. Fill it\\n6. Close");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "startAt=\"4\""), 3);
    rewrite_body("4. Open\\n5. Rinse\\n5. Fill it\\n6. Close");
    assert_has(markdown_of("a.pptx"), "4. Open\n5. Rinse\n6. Fill it\n7. Close");
    rewrite_body("3. Unlock\\n4. Open\\n5. Rinse");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "startAt=\"3\""), 3);
}

TEST(another_start_or_scheme_begins_another_list) {
    deck("{'title':'T','bullets':['1. A','2. B','3. C','4. D','5. E']}");
    edit("a.pptx", "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'(//a:buAutoNum)[position()>2]','action':'set',"
                   "'attribute':'startAt','value':'7'},"
                   "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'(//a:buAutoNum)[5]','action':'set',"
                   "'attribute':'type','value':'romanUcPeriod'}");
    assert_has(markdown_of("a.pptx"), "1. A\n2. B\n7. C\n8. D\nVII. E");
    rewrite_body("1. A\\n2. B too\\n7. C too\\n8. D\\nVII. E");
    assert_has(markdown_of("a.pptx"), "1. A\n2. B too\n7. C too\n8. D\nVII. E");
}

TEST(letters_and_roman_numbers_are_written_as_lists) {
    deck("{'title':'T','bullets':['1. A']}");
    rewrite_body("a) One\\n  i. Two\\n  ii. Three\\nb) Four\\n- A. Smith");
    assert_has(markdown_of("a.pptx"), "\na) One\n  i. Two\n  ii. Three\nb) Four\n- A. Smith");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "alphaLcParenR"), 2);
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "romanLcPeriod"), 2);
    rewrite_body("1. One\\n2. Four");
    assert_has(markdown_of("a.pptx"), "\n1. One\n2. Four");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_reworded_item_stays_in_its_list),
                                       CASE(another_start_or_scheme_begins_another_list),
                                       CASE(letters_and_roman_numbers_are_written_as_lists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
