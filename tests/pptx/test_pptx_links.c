/* Links to slides, and links in tables. */
#include "deck_support.h"

TEST(a_link_to_a_slide_is_read_by_its_number_and_written_back) {
    deck("{'title':'A','bullets':['See [costs](#2)','[Plan](#3)']},{'title':'B'},{'title':'C'}");
    edit("a.pptx", "{'op':'move_slide','slide':3,'to':2}");
    assert_has(markdown_of("a.pptx"), "- See [costs](#3)\n- [Plan](#2)");
    assert_has(text_at(content_of("a.pptx"), "slides/0/shapes/1/links"), "#3");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','markdown':'- See [prices](#3)\\n- [Plan](#1)'}");
    assert_has(markdown_of("a.pptx"), "- See [prices](#3)\n- [Plan](#1)");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','markdown':'- See [prices]()\\n- [Plan](#1)'}");
    assert_has(markdown_of("a.pptx"), "- See prices\n");
}

TEST(rows_keep_their_links_in_another_order) {
    deck("{'title':'A','table':[['Topic','Go'],['X','[open](#2)'],['Y','[open](https://a.example/)']]},{'title':'B'}");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['Topic','Go'],['Y','open'],['N','open'],['X','open']]}");
    assert_has(markdown_of("a.pptx"), "|Y|[open](https://a.example/)|\n|N|open|\n|X|[open](#2)|");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['Topic','Go'],['N','open'],['X','open']]}");
    assert_lacks(read_part("a.pptx", "ppt/slides/_rels/slide1.xml.rels"), "a.example");
}

TEST(a_new_link_survives_being_copied) {
    deck("{'title':'A','table':[['Topic','Go'],['X','x']]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'[open](#2)'}},"
                   "{'op':'set_table','slide':1,'rows':[['Topic','Go'],['N','n'],['X','open']]},"
                   "{'op':'add_slide','title':'B'}");
    assert_has(markdown_of("a.pptx"), "|X|[open](#2)|");
    assert_lacks(read_part("a.pptx", SLIDE_1), " slide=");
}

TEST(rows_that_continue_take_their_new_links_along) {
    deck("{'title':'A'},{'title':'B','table':[['Topic','Go'],['X','x']]}");
    edit("a.pptx", "{'op':'set_table','slide':2,'rows':[['Topic','Go']%s]}", repeated(",['X','[open](#1)']", 40));
    assert_has(markdown_of("a.pptx"), "## Slide 3");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "[open](#1)"), 40);
}

TEST(a_new_slide_counts_as_one_however_far_it_continues) {
    const char *rows = repeated(",['x']", 20);
    deck(text_format(fixture.ctx,
                     "{'title':'A','bullets':['[B](#2)','[C](#3)','[D](#4)']},{'title':'B','table':[['h']%s]},"
                     "{'title':'C','table':[['h']%s]},{'title':'D','text':'[back](#3)'}",
                     rows, rows));
    assert_has(markdown_of("a.pptx"), "## Slide 6");
    assert_has(markdown_of("a.pptx"), "- [B](#2)\n- [C](#4)\n- [D](#6)");
    assert_has(markdown_of("a.pptx"), "[back](#4)");
    edit("a.pptx", "{'op':'add_slide','at':1,'title':'Index','table':[['h'],['[A](#2)']%s]}", rows);
    assert_has(markdown_of("a.pptx"), "|[A](#3)|");
}

TEST(a_link_with_no_words_shows_its_address) {
    deck("{'title':'A','bullets':['See it']},{'title':'B','bullets':['See [](https://a.example/)']}");
    assert_has(markdown_of("a.pptx"), "See https://a.example/");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','markdown':'- See [](https://b.example/) now'}");
    assert_has(markdown_of("a.pptx"), "See https://b.example/ now");
    assert_has(read_part("a.pptx", "ppt/slides/_rels/slide1.xml.rels"), "b.example");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_text','slide':1,'shape':'body','markdown':'[](#1)'}]}");
}

TEST(a_button_keeps_its_action_when_all_its_words_change) {
    deck("{'title':'[Score](https://example.com)','bullets':['Go [on](https://example.com)']}");
    edit_only("a.pptx", "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'//a:hlinkClick','action':'replace','xml':"
                        "'<a:hlinkClick r:id=\\'\\' action=\\'ppaction://hlinkshowjump?jump=nextslide\\'/>'},"
                        "{'op':'set_text','slide':1,'shape':'title','text':'Your result'}");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "nextslide"), 2);
    fails("refused", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_text','slide':1,'shape':'body','text':'Other words'}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_link_to_a_slide_is_read_by_its_number_and_written_back),
                                       CASE(rows_keep_their_links_in_another_order),
                                       CASE(a_new_link_survives_being_copied),
                                       CASE(a_new_slide_counts_as_one_however_far_it_continues),
                                       CASE(a_link_with_no_words_shows_its_address),
                                       CASE(rows_that_continue_take_their_new_links_along),
                                       CASE(a_button_keeps_its_action_when_all_its_words_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
