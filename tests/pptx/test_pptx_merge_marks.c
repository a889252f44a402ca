/* Tables with merged cells go through Markdown into decks and documents as they are read. */
#include "pptx/deck_support.h"

static const char *const paths[] = {"a.pptx", "a.docx"};

static const char *through(const char *path, const char *table) {
    call("office_generate", "{'path':'%s','overwrite':true,'markdown':'## T\\n\\n%s'}", path, table);
    return markdown_of(path);
}

TEST(merges_and_signs_come_back_as_they_were) {
    for (size_t index = 0; index < COUNT(paths); index++)
        assert_has(through(paths[index], "Lead\\n|A|B|<|D|\\n|-|-|-|-|\\n|a|b|<| < |\\n|^|^|<| ^ |\\n|e|f|<|<|"),
                   "|A|B|<|D|\n|-|-|-|-|\n|a|b|<| < |\n|^|^|<| ^ |\n|e|f|<|<|\n");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), ">^<"), 1);
    assert_int_equal(occurrences(read_part("a.docx", "word/document.xml"), ">^<"), 1);
}

TEST(operators_stay_text) {
    for (size_t index = 0; index < COUNT(paths); index++) {
        assert_has(through(paths[index], "|A|B|\\n|-|-|\\n|+|add|\\n|^|power|"), "| ^ |power|");
        assert_has(through(paths[index], "|A|B|\\n|-|-|\\n|x|<|\\n|y|>|"), "|x| < |");
        assert_has(through(paths[index], "|^|B|\\n|-|-|\\n|<|less|"), "| ^ |B|\n|-|-|\n| < |less|");
        assert_has(through(paths[index], "|A|B|\\n|-|-|\\n|x|\\\\<|\\n|`^`|y|"), "|x| < |");
    }
}

TEST(a_merge_from_the_header_ends_on_a_later_slide) {
    const char *all = through("a.pptx", text_format(fixture.ctx, "|A|B|\\n|-|-|\\n%s%s", repeated("|^|in|\\n", 5),
                                                    repeated("|x|out|\\n", 20)));
    assert_int_equal(occurrences(all, "|x|out|"), 20);
    assert_lacks(read_part("a.pptx", "ppt/slides/slide2.xml"), "rowSpan=\"6\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(merges_and_signs_come_back_as_they_were), CASE(operators_stay_text),
                                       CASE(a_merge_from_the_header_ends_on_a_later_slide)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
