/* Shows, sections, continued tables and links stay true when slides and words change. */
#include "deck_support.h"

#define PROPERTIES "ppt/presProps.xml"
#define MAIN "ppt/presentation.xml"

static void deck_playing(const char *choice) {
    deck("{'title':'A'},{'title':'B'},{'title':'C'},{'title':'D'},{'title':'E'}");
    const char *xml = quoted("<p:presentationPr xmlns:p='http://schemas.openxmlformats.org/presentationml/2006/main'>"
                             "<p:showPr>%s</p:showPr></p:presentationPr>",
                             choice);
    write_part("a.pptx", PROPERTIES, xml);
}

static const char *range_after(const char *ops) {
    deck_playing("<p:sldRg st='2' end='3'/>");
    edit("a.pptx", "%s", ops);
    return read_part("a.pptx", PROPERTIES);
}

TEST(a_range_follows_its_slides) {
    assert_has(range_after("{'op':'add_slide','at':2,'title':'N'}"), "st=\"3\" end=\"4\"");
    assert_has(range_after("{'op':'duplicate_slide','slide':2}"), "st=\"2\" end=\"4\"");
    assert_has(range_after("{'op':'add_slide','title':'N'}"), "st=\"2\" end=\"3\"");
    assert_has(range_after("{'op':'move_slide','slide':3,'to':2}"), "st=\"2\" end=\"3\"");
    assert_has(range_after("{'op':'move_slide','slide':1,'to':5}"), "st=\"1\" end=\"2\"");
    assert_has(range_after("{'op':'delete_slide','slide':'1-2'}"), "st=\"1\" end=\"1\"");
    assert_has(range_after("{'op':'delete_slide','slide':'2-3'}"), "<p:sldAll/>");
}

TEST(a_custom_show_goes_with_its_last_slide) {
    deck_playing("<p:custShow id='1'/>");
    const char *last = strstr(strstr(read_part("a.pptx", MAIN), "<p:sldId id=\"260\""), "r:id=");
    patch_part("a.pptx", MAIN, "<p:defaultTextStyle",
               text_format(fixture.ctx,
                           "<p:custShowLst><p:custShow name='Secret' id='1'><p:sldLst><p:sld %.*s/></p:sldLst>"
                           "</p:custShow></p:custShowLst><p:defaultTextStyle",
                           (int)strcspn(last, "/"), last));
    edit("a.pptx", "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'(//p:sp//p:cNvPr)[1]','action':'prepend',"
                   "'xml':'<a:hlinkClick r:id=`` action=`ppaction://customshow?id=1&amp;return=true`/>'},"
                   "{'op':'delete_slide','slide':2}");
    assert_has(read_part("a.pptx", SLIDE_1), "customshow");
    edit("a.pptx", "{'op':'delete_slide','slide':4}");
    assert_lacks(read_part("a.pptx", MAIN), "custShow");
    assert_lacks(read_part("a.pptx", SLIDE_1), "customshow");
    assert_has(read_part("a.pptx", PROPERTIES), "<p:sldAll/>");
}

TEST(a_new_deck_plays_all_its_slides) {
    deck_playing("<p:sldRg st='2' end='3'/>");
    call("office_generate", "{'path':'b.pptx','template':'a.pptx','slides':[{'title':'N'}]}");
    assert_has(read_part("b.pptx", PROPERTIES), "<p:sldAll/>");
}

TEST(scrub_leaves_no_section_of_hidden_slides) {
    deck("{'title':'A','section':'Open'},{'title':'B','hidden':true,'section':'Secret'}");
    edit("a.pptx", "{'op':'scrub'}");
    assert_has(read_part("a.pptx", MAIN), "Open");
    assert_lacks(read_part("a.pptx", MAIN), "Secret");
}

TEST(new_rows_replace_a_typed_table_on_all_its_slides) {
    deck(text_format(fixture.ctx, "{'title':'T','table':[['Item','N']%s]}", repeated(",['old',1]", 30)));
    size_t shown = occurrences(read_part("a.pptx", SLIDE_1), "<a:tr ");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_table','slide':1,'rows':[['Item','N']%s]}]}",
          repeated(",['fresh',2]", shown - 1));
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['Item','N']%s]}", repeated(",['fresh',2]", 25));
    assert_int_equal(occurrences(markdown_of("a.pptx"), "fresh"), 25);
    assert_lacks(markdown_of("a.pptx"), "old");
    edit("a.pptx", "{'op':'set_table','slide':1,'continue':true,'rows':[['Item','N']%s]}",
         repeated(",['last',3]", shown - 1));
    assert_lacks(markdown_of("a.pptx"), "fresh");
}

TEST(a_link_follows_an_address_among_its_words) {
    deck("{'title':'T','bullets':['[Write to ann@old.com.](mailto:ann@old.com)','[See old.com](https://old.com)']}");
    edit("a.pptx", "{'op':'replace_text','find':'ann','with':'bob'},{'op':'replace_text','find':'to','with':'at'}");
    assert_has(markdown_of("a.pptx"), "(mailto:bob@old.com)");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':['Write at cy@new.com.','See and/or e.g. us']}");
    assert_has(markdown_of("a.pptx"), "(mailto:cy@new.com)");
    assert_has(markdown_of("a.pptx"), "(https://old.com)");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_range_follows_its_slides),
                                       CASE(a_custom_show_goes_with_its_last_slide),
                                       CASE(a_new_deck_plays_all_its_slides),
                                       CASE(scrub_leaves_no_section_of_hidden_slides),
                                       CASE(new_rows_replace_a_typed_table_on_all_its_slides),
                                       CASE(a_link_follows_an_address_among_its_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
