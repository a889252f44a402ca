/* What holds for a whole deck: its theme and its footers. */
#include "deck_support.h"

TEST(a_new_theme_changes_only_what_it_names) {
    deck("{'title':'One','bullets':['a']}");
    const char *before = read_part("a.pptx", "ppt/theme/theme1.xml"),
               *second = slice_copy(fixture.ctx, (Slice){strstr(before, "<a:accent2>"), 40});
    edit("a.pptx", "{'op':'set_theme','colors':{'accent1':'#0B6E4F'},'heading_font':'Georgia'}");
    const char *after = read_part("a.pptx", "ppt/theme/theme1.xml");
    assert_has(after, "<a:accent1><a:srgbClr val=\"0B6E4F\"/>");
    assert_has(after, "<a:majorFont><a:latin typeface=\"Georgia\"");
    assert_lacks(after, "<a:minorFont><a:latin typeface=\"Georgia\"");
    assert_has(after, second);
}

TEST(a_footer_passes_over_the_cover_and_can_be_removed) {
    deck("{'title':'Cover','subtitle':'Sub'},{'title':'Two','bullets':['a']}");
    edit("a.pptx", "{'op':'set_footer','footer':'Acme & Co','slide_numbers':true}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "Acme");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "Acme &amp; Co");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "type=\"slidenum\"");
    edit("a.pptx", "{'op':'set_footer','footer':''}");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide2.xml"), "type=\"ftr\"");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "type=\"slidenum\"");
}

TEST(a_number_keeps_its_words_and_a_cover_follows_a_shared_footer) {
    deck("{'title':'Cover','subtitle':'Sub'},{'title':'Two','bullets':['a']}");
    assert_json(edit("a.pptx", "{'op':'set_footer','footer':'Old','date':'May','slide_numbers':true}"),
                "changes/0/slides", "1");
    edit("a.pptx", "{'op':'set_footer','slide':1,'footer':'Old','date':'Own'}");
    patch_part("a.pptx", "ppt/slides/slide2.xml", "<a:fld ", "<a:r><a:t>Page </a:t></a:r><a:fld ");
    assert_json(edit("a.pptx", "{'op':'set_footer','footer':'New','date':'June','slide_numbers':true},"
                               "{'op':'add_slide','title':'Three','bullets':['b']}"),
                "changes/0/slides", "2");
    assert_has(read_part("a.pptx", SLIDE_1), ">New<");
    assert_has(read_part("a.pptx", SLIDE_1), ">Own<");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "Page </a:t></a:r><a:fld ");
    assert_has(read_part("a.pptx", "ppt/slides/slide3.xml"), "Page </a:t></a:r><a:fld ");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_number_keeps_its_words_and_a_cover_follows_a_shared_footer),
                                       CASE(a_new_theme_changes_only_what_it_names),
                                       CASE(a_footer_passes_over_the_cover_and_can_be_removed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
