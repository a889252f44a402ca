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

TEST(new_text_shows_the_numbers_that_were_typed) {
    deck("{'title':'T','bullets':['1. A','2. B','7. C']},{'title':'T','bullets':['1. D','2. E','1. F','2. G']},"
         "{'title':'T','bullets':['1. H','1. I','1. J']},{'title':'T','bullets':['1. K','2. L','2. M','4. N']}");
    const char *text = markdown_of("a.pptx");
    assert_has(text, "1. A\n2. B\n7. C");
    assert_has(text, "1. D\n2. E\n1. F\n2. G");
    assert_has(text, "1. H\n2. I\n3. J");
    assert_has(text, "1. K\n2. L\n2. M\n4. N");
    fails("invalid_argument", "office_generate", "{'path':'b.pptx','slides':[{'bullets':['1. A','1. B','3. C']}]}");
}

TEST(two_lists_in_a_row_stay_two_and_a_moved_item_counts_on) {
    deck("{'title':'T','bullets':['1. A','2. B','1. C','2. D']}");
    rewrite_body("1. A\\n2. B too\\n1. C\\n2. D");
    assert_has(markdown_of("a.pptx"), "1. A\n2. B too\n1. C\n2. D");
    rewrite_body("1. E\\n2. F\\n3. G");
    rewrite_body("2. F\\n1. E\\n3. G");
    assert_has(markdown_of("a.pptx"), "1. F\n2. E\n3. G");
}

TEST(a_plain_line_between_items_takes_no_number) {
    deck("{'title':'T','bullets':['5. A','6. B','7. C']}");
    rewrite_body("5. A\\nWait\\n6. B\\n7. C");
    assert_has(markdown_of("a.pptx"), "5. A\nWait\n6. B\n7. C");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':['1. A','2. B','Then','3. C']}");
    assert_has(markdown_of("a.pptx"), "1. A\n2. B\nThen\n3. C");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':['A','New','B']}");
    assert_has(markdown_of("a.pptx"), "1. A\n2. New\n3. B");
}

TEST(steps_in_markdown_count_on_past_what_stands_under_them) {
    call("office_generate", "{'path':'a.pptx','markdown':'# T\\n1. A\\n\\n   Wait\\n2. B\\n   ~~~\\n   lock\\n   ~~~\\n"
                            "3. C\\n   1. D\\n4. E'}");
    assert_has(markdown_of("a.pptx"), "1. A\nWait\n2. B\nlock\n3. C\n  1. D\n4. E");
}

TEST(lettered_steps_stand_under_their_step) {
    static const char *const texts[] = {
        "1. A\\n   a. B\\n   b. C\\n      i. D\\n      ii. E\\n2. F\\n   (a) G",
        "1. A\\n\\n  a. B\\n\\n  b. C\\n\\n    i. D\\n\\n    ii. E\\n\\n2. F\\n\\n  (a) G",
        "1. A\\n    a. B\\n    b. C\\n        i. D\\n        ii. E\\n2. F\\n    (a) G"};
    static const char shown[] = "1. A\n  a. B\n  b. C\n    i. D\n    ii. E\n2. F\n  (a) G";
    for (size_t index = 0; index < COUNT(texts); index++) {
        call("office_generate", "{'path':'a.pptx','overwrite':true,'markdown':'# T\\n%s'}", texts[index]);
        assert_has(markdown_of("a.pptx"), shown);
        assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "<a:buAutoNum"), 7);
    }
    deck("{'title':'T','bullets':['1. A','  a. B','  b. C','    i. D','    ii. E','2. F','  (a) G']}");
    assert_has(markdown_of("a.pptx"), shown);
    call("office_generate", "{'path':'a.pptx','overwrite':true,'markdown':'# T\\na. B\\nb. C\\n3. D\\n\\nA. Smith\\n"
                            "~~~\\na. x\\nb. y\\n~~~'}");
    assert_has(markdown_of("a.pptx"), "a. B\nb. C\n3. D\n");
    assert_has(markdown_of("a.pptx"), "b. y");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "<a:buAutoNum"), 3);
}

/* Of the paragraph that has these words; "" if it inherits its margin. */
static const char *margin_of(const char *words) {
    const char *xml = read_part("a.pptx", SLIDE_1), *end = strstr(xml, words), *start = end;
    while (!text_starts(start, "<a:p>"))
        start--;
    const char *margin = strstr(start, "marL=");
    if (!margin || margin > end)
        return "";
    margin += strlen("marL=\"");
    return quoted("%.*s", (int)strspn(margin, "0123456789"), margin);
}

TEST(further_blocks_of_an_item_stand_under_its_words) {
    call("office_generate", "{'path':'a.pptx','markdown':'# T\\n\\n1. Knock\\n\\n   Wait\\n\\n   > Smile\\n\\n"
                            "   ~~~\\n   ring\\n   ~~~\\n2. Leave\\n\\nAfter\\n\\n- [x] Print\\n\\n  Fold'}");
    assert_true(strlen(margin_of("Knock")) > 1);
    assert_string_equal(margin_of("Wait"), margin_of("Knock"));
    assert_string_equal(margin_of("Smile"), margin_of("Knock"));
    assert_string_equal(margin_of(">ring"), margin_of("Knock"));
    assert_string_equal(margin_of("After"), "0");
    assert_string_equal(margin_of("Fold"), margin_of("Print"));
    const char *text = markdown_of("a.pptx");
    assert_has(text, "2. Leave");
    assert_int_equal(occurrences(text, "- "), 1);
    assert_int_equal(occurrences(text, "☑"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(lettered_steps_stand_under_their_step),
                                       CASE(new_text_shows_the_numbers_that_were_typed),
                                       CASE(two_lists_in_a_row_stay_two_and_a_moved_item_counts_on),
                                       CASE(a_plain_line_between_items_takes_no_number),
                                       CASE(steps_in_markdown_count_on_past_what_stands_under_them),
                                       CASE(a_reworded_item_stays_in_its_list),
                                       CASE(another_start_or_scheme_begins_another_list),
                                       CASE(letters_and_roman_numbers_are_written_as_lists),
                                       CASE(further_blocks_of_an_item_stand_under_its_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
