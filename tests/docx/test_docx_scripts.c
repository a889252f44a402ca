/* Fonts, languages and alignment of text that is not in Latin letters. */
#include "support/test.h"

#define RIGHT_TO_LEFT                                                                               \
    "<w:p><w:pPr><w:bidi/></w:pPr><w:r><w:rPr><w:rFonts w:cs='Old' w:cstheme='minorBidi'/><w:rtl/>" \
    "<w:lang w:val='en-US' w:bidi='ar-SA'/></w:rPr><w:t>سلام</w:t></w:r></w:p>"

static const char *body(void) {
    return read_part("a.docx", "word/document.xml");
}

TEST(a_font_and_a_language_reach_arabic_letters) {
    make_document("a.docx", RIGHT_TO_LEFT);
    edit("a.docx", "{'op':'format_text','find':'سلام','font':'Tahoma','language':'fa-IR'},"
                   "{'op':'define_style','name':'Normal','font':'Amiri'}");
    assert_has(body(), "w:cs='Tahoma'");
    assert_lacks(body(), "w:cstheme");
    assert_has(body(), "<w:lang w:val='en-US' w:bidi='fa-IR'/>");
    assert_has(read_part("a.docx", "word/styles.xml"), "w:cs='Amiri'");
}

TEST(a_font_reaches_east_asian_text_if_it_is_meant_for_it) {
    make_document("a.docx", "<w:p><w:r><w:t>Law 司法</w:t></w:r></w:p>");
    edit("a.docx", "{'op':'format_paragraph','block':'Law','font':'Georgia'}");
    assert_lacks(body(), "w:eastAsia=");
    edit("a.docx", "{'op':'format_paragraph','block':'Law','font':'SimHei'}");
    assert_has(body(), "w:eastAsia='SimHei'");
    edit("a.docx", "{'op':'format_text','find':'司法','font':'Unheard Of'}");
    assert_has(body(), "w:eastAsia='Unheard Of'");
}

TEST(align_names_a_side_of_the_page) {
    make_document("a.docx", RIGHT_TO_LEFT);
    edit("a.docx", "{'op':'format_paragraph','block':'سلام','align':'right'}");
    assert_has(body(), "<w:bidi/><w:jc w:val='left'/>");
    edit("a.docx", "{'op':'format_paragraph','block':'سلام','align':'right','right_to_left':false}");
    assert_has(body(), "<w:jc w:val='right'/>");
}

TEST(a_column_keeps_to_one_side) {
    call("office_generate", "{'path':'a.docx','markdown':'|چاپ|سال|\\n|-|-:|\\n|12|1375|'}");
    assert_has(body(), "<w:bidiVisual/>");
    assert_lacks(body(), "<w:bidi/><w:jc w:val='right'/>");
    assert_has(body(), "<w:jc w:val='right'/></w:pPr><w:r><w:t>12<");
    assert_has(body(), "<w:jc w:val='right'/></w:pPr><w:r><w:t>1375<");
}

TEST(an_english_table_runs_left_to_right_whatever_the_default) {
    call("office_generate", "{'path':'a.docx','markdown':'Text'}");
    edit("a.docx", "{'op':'define_style','name':'Normal','right_to_left':true},"
                   "{'op':'add_table','rows':[['Year'],['1905-16']],'caption':'Years'}");
    assert_has(body(), "<w:keepNext/><w:bidi w:val='0'/>");
    assert_has(body(), "<w:bidi w:val='0'/></w:pPr><w:r><w:t>1905-16<");
}

TEST(thai_and_hindi_are_complex_scripts) {
    make_document("a.docx", "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>สวัสดี</w:t></w:r></w:p>");
    edit("a.docx",
         "{'op':'format_text','find':'สวัสดี','language':'th-TH'},{'op':'insert','at':'end','markdown':'Say नमस्ते'}");
    assert_has(body(), "<w:b/><w:bCs/><w:cs/><w:lang w:bidi='th-TH'/>");
    assert_has(body(), "<w:cs/><w:lang w:bidi='hi-IN'/></w:rPr><w:t>नमस्ते");
    assert_lacks(body(), "</w:rPr><w:t xml:space='preserve'>Say नमस्ते");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(an_english_table_runs_left_to_right_whatever_the_default),
                                       CASE(thai_and_hindi_are_complex_scripts),
                                       CASE(a_font_and_a_language_reach_arabic_letters),
                                       CASE(a_font_reaches_east_asian_text_if_it_is_meant_for_it),
                                       CASE(align_names_a_side_of_the_page),
                                       CASE(a_column_keeps_to_one_side)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
