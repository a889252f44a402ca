/* Whole slides: their order, sections, copies and settings. */
#include "pptx/deck_support.h"

#define CHART "'chart':{'categories':['North'],'series':[{'name':'S','values':[1]}]}"

TEST(any_sequence_of_moves_copies_and_deletions_keeps_order_and_sections) {
    char model[64] = "abc";
    deck("{'title':'a'},{'title':'b','section':'S'},{'title':'c'}");
    for (int round = 0; round < 25; round++) {
        size_t count = strlen(model), from = random_below((uint32_t)count), to = random_below((uint32_t)count);
        uint32_t kind = count > 2 ? random_below(3) : 0;
        char title = model[from];
        if (kind == 1)
            edit("a.pptx", "{'op':'move_slide','slide':%zu,'to':%zu}", from + 1, to + 1);
        else
            edit("a.pptx", "{'op':'%s_slide','slide':%zu}", kind ? "delete" : "duplicate", from + 1);
        if (kind)
            memmove(model + from, model + from + 1, count - from);
        to = kind ? to : from;
        if (kind < 2) {
            memmove(model + to + 1, model + to, strlen(model + to) + 1);
            model[to] = title;
        }
    }
    size_t index = 0;
    EACH_JSON (slide, at(content_of("a.pptx"), "slides"))
        assert_int_equal(*text_at(slide, "shapes/0/text"), model[index++]);
    assert_int_equal(index, strlen(model));
    assert_int_equal(occurrences(read_part("a.pptx", "ppt/presentation.xml"), ":sldId "), 2 * index);
}

TEST(a_copy_has_its_own_chart_and_notes) {
    deck("{'notes':'one'," CHART "}");
    edit("a.pptx", "{'op':'duplicate_slide','slide':1},{'op':'set_slide','slide':2,'notes':'two'},{'op':'replace_text',"
                   "'slide':2,'find':'North','with':'South'}");
    const Json *content = content_of("a.pptx");
    assert_json(content, "slides/0/notes/text", "'one'");
    assert_json(content, "slides/0/shapes/0/chart/categories", "['North']");
    assert_json(content, "slides/1/shapes/0/chart/categories", "['South']");
}

TEST(deleting_a_slide_removes_its_parts_and_the_links_to_it) {
    deck("{'text':'[on](#2)'},{'notes':'n'," CHART "}");
    assert_has(read_part("a.pptx", SLIDE_1), "hlinksldjump");
    edit("a.pptx", "{'op':'delete_slide','slide':2}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "hlinkClick");
    assert_null(read_part("a.pptx", "ppt/slides/slide2.xml"));
    assert_null(read_part("a.pptx", "ppt/charts/chart1.xml"));
}

TEST(slides_of_another_deck_take_this_design_or_bring_their_own) {
    call("office_generate",
         "{'path':'b.pptx','slides':[{'title':'x'},{'title':'y','text':'t','notes':'n'," CHART "}]}");
    deck("{'title':'a'}");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx','slides':2,'at':1}");
    assert_json(content_of("a.pptx"), "slides/0/notes/text", "'n'");
    assert_true(json_number(shape_named(1, "Content"), "x", 0) > 480);
    assert_null(read_part("a.pptx", "ppt/slideMasters/slideMaster2.xml"));
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx','keep_design':true}");
    assert_lacks(read_part("a.pptx", "ppt/slideMasters/slideMaster2.xml"), "2147483649");
}

TEST(a_strict_deck_stays_strict_when_it_gains_slides) {
    call("office_generate", "{'path':'b.pptx','slides':[{'title':'x','table':[['y']]}]}");
    deck("{'title':'a'}");
    patch_part("a.pptx", "_rels/.rels", "schemas.openxmlformats.org/officeDocument/2006",
               "purl.oclc.org/ooxml/officeDocument");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx'},{'op':'add_slide'," CHART "}");
    assert_has(markdown_of("a.pptx"), "|y|");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide2.xml"), "openxmlformats");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide3.xml"), "openxmlformats");
    assert_lacks(read_part("a.pptx", "ppt/charts/chart1.xml"), "openxmlformats");
}

TEST(a_new_layout_moves_the_content_and_offers_its_other_places) {
    deck("{'title':'a','bullets':['b']}");
    edit("a.pptx", "{'op':'set_slide','slide':1,'layout':'two_columns','hidden':true,'transition':'fade','advance_"
                   "after':2,'background':'accent1+80'},{'op':'add_table','slide':1,'rows':[['c']],'name':'T'}");
    assert_json(shape_named(1, "Content"), "width", "414");
    assert_json(shape_named(1, "T"), "x", "498");
    assert_has(markdown_of("a.pptx"), "(Two Content, hidden)");
    assert_has(read_part("a.pptx", SLIDE_1), "advTm='2000'><p:fade/>");
}

TEST(sections_are_started_renamed_and_dissolved) {
    deck("{'title':'a'},{'title':'b'}");
    edit("a.pptx", "{'op':'set_section','slide':2,'name':'x'},{'op':'set_section','slide':2,'name':'It`s'}");
    assert_string_equal(text_at(content_of("a.pptx"), "slides/1/section"), "It's");
    edit("a.pptx", "{'op':'set_section','slide':2,'name':''},{'op':'set_section','slide':1,'name':''}");
    assert_lacks(read_part("a.pptx", "ppt/presentation.xml"), "section");
}

TEST(scrub_removes_comments_notes_and_hidden_slides) {
    deck("{'title':'a','notes':'secret'},{'title':'secret','hidden':true}");
    edit("a.pptx", "{'op':'add_comment','slide':1,'text':'secret','author':'Ann'}");
    assert_has(markdown_of("a.pptx"), "Comment by Ann: secret");
    assert_json(edit("a.pptx", "{'op':'scrub','metadata':false}"), "changes/0/removed",
                "{'hidden_slides':1,'notes':1,'comments':1}");
    assert_lacks(markdown_of("a.pptx"), "secret");
    assert_null(read_part("a.pptx", "ppt/commentAuthors.xml"));
}

TEST(fill_takes_values_and_rows_from_a_workbook) {
    call("office_generate", "{'path':'n.xlsx','sheets':[{'name':'D','rows':[['who','n'],['x',1],['y',2]]}]}");
    deck("{'title':'{{y}}','table':[['h'],['{{list.who}}']]}");
    edit("a.pptx", "{'op':'fill','from':{'path':'n.xlsx'}},{'op':'fill','from':{'path':'n.xlsx','as':'list'}}");
    assert_has(markdown_of("a.pptx"), "# 2\n");
    assert_has(markdown_of("a.pptx"), "|x|\n|y|\n");
}

TEST(a_deck_with_threaded_comments_gets_more_of_them) {
    deck("{'title':'One'},{'title':'Two'}");
    edit("a.pptx", "{'op':'add_comment','slide':1,'text':'old'},{'op':'delete_comments'}");
    patch_part("a.pptx", "ppt/_rels/presentation.xml.rels",
               "schemas.openxmlformats.org/officeDocument/2006/relationships/commentAuthors",
               "schemas.microsoft.com/office/2018/10/relationships/authors");
    edit("a.pptx", "{'op':'add_comment','slide':1,'text':'first\\nsecond','author':'Ann'},{'op':'add_comment','slide':"
                   "1,'text':'third'}");
    assert_int_equal(occurrences(read_part("a.pptx", "ppt/comments/modernComment1.xml"), "<a:t>"), 3);
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "<p188:commentRel"), 1);
    assert_has(markdown_of("a.pptx"), "Comment by Ann: first\nsecond");
    edit("a.pptx", "{'op':'delete_comments'}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "commentRel");
}

TEST(a_copy_keeps_its_comments_and_a_merge_hides_no_value) {
    deck("{'title':'T','table':{'rows':[['a','b'],['c','d']]}}");
    edit("a.pptx", "{'op':'add_comment','slide':1,'text':'x'},{'op':'set_table','slide':1,'merge':['A1:B1']}");
    edit("a.pptx", "{'op':'duplicate_slide','slide':1}");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "Comment by quire: x"), 2);
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[[1,''],[3,4]]}");
    assert_has(markdown_of("a.pptx"), "|1|<|");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[[1,2],[3,4]]}");
    assert_has(markdown_of("a.pptx"), "|1|2|");
}

TEST(a_link_to_a_slide_that_is_not_copied_refuses_the_call) {
    call("office_generate",
         "{'path':'b.pptx','slides':[{'title':'A','bullets':['[go](#2)'],'notes':'n'},{'title':'B'}]}");
    deck("{'title':'T'}");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx'}");
    assert_has(read_part("a.pptx", "ppt/slides/slide2.xml"), "hlinksldjump");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'copy_slides','from':'b.pptx','slides':1}]}");
    edit("a.pptx", "{'op':'copy_slides','from':'b.pptx','slides':1,'drop_links':true}");
    assert_lacks(read_part("a.pptx", "ppt/slides/slide4.xml"), "hlinkClick");
}

static void assert_number(int part, int number) {
    assert_has(read_part("a.pptx", quoted("ppt/slides/slide%d.xml", part)), quoted("<a:t>%d</a:t></a:fld>", number));
}

TEST(stored_slide_numbers_follow_their_slides) {
    deck("{'title':'A','bullets':['a']},{'title':'B','bullets':['b']},{'title':'C','bullets':['c']}");
    edit("a.pptx", "{'op':'add_slide','at':2,'title':'D','bullets':['d']}");
    assert_number(2, 3);
    assert_number(3, 4);
    edit("a.pptx", "{'op':'move_slide','slide':1,'to':4}");
    assert_number(4, 1);
    assert_number(1, 4);
    edit("a.pptx", "{'op':'duplicate_slide','slide':4}");
    assert_number(5, 5);
    edit("a.pptx", "{'op':'edit_xml','part':'ppt/presentation.xml','xpath':'/*','action':'set',"
                   "'attribute':'firstSlideNum','value':'10'},{'op':'delete_slide','slide':1}");
    assert_number(2, 10);
    assert_number(5, 13);
}

TEST(a_damaged_slide_does_not_stop_the_renumbering) {
    deck("{'title':'A','bullets':['a']},{'title':'B','bullets':['b']},{'title':'C','bullets':['c']}");
    write_part("a.pptx", "ppt/slides/slide2.xml", "<p:sld");
    call("office_edit", "{'path':'a.pptx','ops':[{'op':'delete_slide','slide':1}]}");
    assert_number(3, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(any_sequence_of_moves_copies_and_deletions_keeps_order_and_sections),
                                       CASE(a_copy_has_its_own_chart_and_notes),
                                       CASE(deleting_a_slide_removes_its_parts_and_the_links_to_it),
                                       CASE(slides_of_another_deck_take_this_design_or_bring_their_own),
                                       CASE(a_strict_deck_stays_strict_when_it_gains_slides),
                                       CASE(a_new_layout_moves_the_content_and_offers_its_other_places),
                                       CASE(sections_are_started_renamed_and_dissolved),
                                       CASE(scrub_removes_comments_notes_and_hidden_slides),
                                       CASE(fill_takes_values_and_rows_from_a_workbook),
                                       CASE(a_deck_with_threaded_comments_gets_more_of_them),
                                       CASE(a_copy_keeps_its_comments_and_a_merge_hides_no_value),
                                       CASE(a_link_to_a_slide_that_is_not_copied_refuses_the_call),
                                       CASE(stored_slide_numbers_follow_their_slides),
                                       CASE(a_damaged_slide_does_not_stop_the_renumbering)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
