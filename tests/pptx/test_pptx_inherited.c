/* What decks from elsewhere hold: lists in cells, soft hyphens, old notes pages, and pictures as backgrounds. */
#include "pptx/deck_support.h"

static const char *slide(void) {
    return read_part("a.pptx", SLIDE_1);
}

TEST(a_cell_that_is_written_back_keeps_its_paragraphs) {
    deck("{'title':'T','table':[['Step','What'],['A','Plan\\nAsk first<br>and listen\\n\\nBuild it']]}");
    assert_has(markdown_of("a.pptx"), "Plan<br>Ask first<br>and listen<br>Build it");
    const char *before = slide();
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'Plan<br>Ask first<br>and listen<br>Build it'}}");
    assert_string_equal(slide(), before);
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['Step','What'],"
                   "['A','Plan<br>Ask first<br>and listen<br>Build it<br>**Test<br>twice**']]}");
    assert_int_equal(occurrences(slide(), "<a:p>"), occurrences(before, "<a:p>") + 1);
    assert_int_equal(occurrences(slide(), "<a:br"), 2);
    assert_lacks(slide(), "**");
}

TEST(a_cell_of_one_paragraph_takes_a_line_break) {
    deck("{'title':'T','table':[['Step'],['A']]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'A2':'A<br>B'}}");
    assert_int_equal(occurrences(slide(), "<a:br"), 1);
}

TEST(a_line_break_that_json_shows_as_a_new_line_stays_one) {
    deck("{'title':'T','table':[['Step'],['Plan\\n12 min<br>steady']]}");
    const char *before = slide();
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'A2':'Plan\\n12 min\\nsteady'}}");
    assert_string_equal(slide(), before);
    edit("a.pptx",
         "{'op':'set_table','slide':1,'cells':{'A2':{'text':'Plan\\n15 min\\nsteady\\nRest','literal':true}}}");
    assert_int_equal(occurrences(slide(), "<a:br"), 1);
    assert_int_equal(occurrences(slide(), "<a:p>"), occurrences(before, "<a:p>") + 1);
}

static void add_bullet(const char *words, const char *bullet) {
    edit_only("a.pptx",
              "{'op':'edit_xml','part':'%s','xpath':'//a:p[a:r/a:t=\\'%s\\']/a:pPr','action':'append','xml':'%s'}",
              SLIDE_1, words, bullet);
}

TEST(a_cells_list_is_read_and_written_with_its_marks) {
    const char *number = "<a:buAutoNum type=\\'arabicPeriod\\'/>";
    deck("{'title':'T','table':[['Step','What'],['A','Aim\\nPlan\\nBuild'],['B','Ask']]}");
    add_bullet("Plan", number);
    add_bullet("Build", number);
    add_bullet("Ask", "<a:buChar char=\\'•\\'/>");
    assert_has(markdown_of("a.pptx"), "|A|Aim<br>1. Plan<br>2. Build|\n|B|- Ask|");
    const char *before = slide();
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'Aim<br>1. Plan<br>2. Build','B3':'- Ask'}}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'Aim\\nPlan\\nBuild','B3':'Ask'}}");
    assert_string_equal(slide(), before);
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['Step','What'],['A','Aim<br>1. Plan<br>2. Test<br>3. Build'],"
                   "['B','- Ask<br>  - twice<br>Then'],['C','Why<br>- One<br>- Two']]}");
    assert_has(markdown_of("a.pptx"), "|A|Aim<br>1. Plan<br>2. Test<br>3. Build|\n|B|- Ask<br>  - twice<br>Then|\n"
                                      "|C|Why<br>- One<br>- Two|");
    assert_int_equal(occurrences(slide(), "<a:buAutoNum"), 3);
    assert_int_equal(occurrences(slide(), "<a:buChar"), 4);
}

TEST(a_word_is_found_across_a_soft_hyphen) {
    deck("{'title':'T','bullets':['genera\\u00adtion','generation\\u200bgap','co\\u00adop']}");
    assert_int_equal(
        occurrences(text_at(call("office_parse", "{'path':'a.pptx','find':'generation'}"), "content"), "slide 1"), 2);
    edit("a.pptx", "{'op':'replace_text','find':'genera','with':'x','whole_word':true,'expect':0},"
                   "{'op':'replace_text','find':'coop','with':'x','exact':true,'expect':0},"
                   "{'op':'replace_text','find':'generation','with':'cohort','whole_word':true,'expect':2},"
                   "{'op':'replace_text','find':'\\u00ad','with':'','expect':1}");
    assert_has(markdown_of("a.pptx"), "- cohort\n- cohort\u200bgap\n- coop\n");
}

TEST(the_number_of_a_notes_page_is_no_note) {
    deck("{'title':'T','notes':'Say this'}");
    patch_part("a.pptx", "ppt/notesSlides/notesSlide1.xml", "</p:spTree>",
               "<p:sp><p:nvSpPr><p:cNvPr id='9' name='N'/><p:cNvSpPr txBox='1'/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody>"
               "<a:bodyPr/><a:p><a:fld id='{72ACD62D-8665-47B6-A1B4-658A38AC66A2}' type='slidenum'><a:t>1</a:t></a:fld>"
               "</a:p></p:txBody></p:sp></p:spTree>");
    assert_json(content_of("a.pptx"), "slides/0/notes/text", "'Say this'");
}

TEST(a_plain_slide_does_not_go_on_a_dark_picture) {
    write_png("p.png", 40, 30);
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    edit_only("house.pptx", "{'op':'set_slide','layout':'Title Only','background':{'image':'p.png'}}");
    const Json *layouts = at(call("office_parse", "{'path':'house.pptx','view':'outline'}"), "content/layouts");
    for (size_t number = 1; number <= json_count(layouts); number++) {
        const char *part = text_format(fixture.ctx, "ppt/slideLayouts/slideLayout%zu.xml", number);
        if (strstr(read_part("house.pptx", part), "a:blip"))
            edit_only("house.pptx",
                      "{'op':'edit_xml','part':'%s','xpath':'(//p:sp)[1]//a:bodyPr','action':'after','xml':"
                      "'<a:lstStyle><a:lvl1pPr><a:defRPr><a:solidFill><a:schemeClr val=\\'bg1\\'/></a:solidFill>"
                      "</a:defRPr></a:lvl1pPr></a:lstStyle>'}",
                      part);
    }
    deck("{'layout':'title_only','title':'T'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'text':'Words','x':90,'y':200}");
    edit_only("house.pptx", "{'op':'copy_slides','from':'a.pptx'}");
    assert_has(markdown_of("house.pptx"), "Slide 2 (Title and Content)");
    edit_only("a.pptx", "{'op':'apply_template','path':'house.pptx'}");
    assert_has(markdown_of("a.pptx"), "Slide 1 (Title and Content)");
    assert_lacks(markdown_of("a.pptx"), "empty");
}

TEST(a_title_on_the_slides_own_picture_keeps_its_colour_and_place) {
    write_png("p.png", 40, 30);
    call("office_generate", "{'path':'house.pptx','slides':[{'title':'H'}]}");
    edit_only("house.pptx",
              "{'op':'set_theme','colors':{'text1':'#FFFFFF','text2':'#FFFFFF','background1':'#000000'}}");
    deck("{'layout':'title_only','title':'T','background':{'image':'p.png'}}");
    edit_only("a.pptx", "{'op':'set_shape','slide':1,'shape':'title','color':'#102030','y':300},"
                        "{'op':'apply_template','path':'house.pptx'}");
    assert_has(slide(), "102030");
    assert_json(shape_named(1, "Title"), "y", "300");
}

TEST(the_levels_of_a_shape_with_no_slot_stay_in_order) {
    deck("{'title':'T','bullets':['One',['Deeper']]}");
    patch_part("a.pptx", "ppt/slideMasters/slideMaster1.xml", "<p:bodyStyle>",
               "<p:bodyStyle><a:lvl1pPr><a:defRPr><a:solidFill><a:srgbClr val='102030'/></a:solidFill></a:defRPr>"
               "</a:lvl1pPr>");
    edit_only("a.pptx", "{'op':'edit_xml','part':'ppt/slides/slide1.xml','xpath':'(//p:sp)[2]//a:bodyPr',"
                        "'action':'after','xml':'<a:lstStyle><a:lvl2pPr/></a:lstStyle>'},"
                        "{'op':'set_slide','slide':1,'layout':'title_only'}");
    const char *first = strstr(read_part("a.pptx", "ppt/slides/slide1.xml"), "<a:lvl1pPr");
    assert_non_null(first);
    assert_has(first, "<a:lvl2pPr");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_levels_of_a_shape_with_no_slot_stay_in_order),
                                       CASE(a_cell_that_is_written_back_keeps_its_paragraphs),
                                       CASE(a_cell_of_one_paragraph_takes_a_line_break),
                                       CASE(a_line_break_that_json_shows_as_a_new_line_stays_one),
                                       CASE(a_cells_list_is_read_and_written_with_its_marks),
                                       CASE(a_word_is_found_across_a_soft_hyphen),
                                       CASE(the_number_of_a_notes_page_is_no_note),
                                       CASE(a_plain_slide_does_not_go_on_a_dark_picture),
                                       CASE(a_title_on_the_slides_own_picture_keeps_its_colour_and_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
