/* A house's template changes how paragraphs look, and not what they are. */
#include "support/test.h"

static void dress(const char *markdown, const char *design) {
    call("office_generate",
         "{'path':'house.docx','markdown':'# H\\n\\n- x','overwrite':true,'design':{'numbered_headings':true}}");
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true,'design':{%s}}", markdown, design);
}

static const char *dressed(void) {
    edit("a.docx", "{'op':'apply_template','path':'house.docx'}");
    return markdown_of("a.docx");
}

TEST(headings_take_numbers_only_if_they_had_none) {
    dress("# Scope\\n\\n# Fees", "");
    assert_has(dressed(), "# 2 Fees");
    dress("# Preface\\n\\n# 1. Scope", "'numbered_headings':false");
    assert_has(dressed(), "# 1. Scope");
    assert_has(markdown_of("a.docx"), "# Preface");
}

TEST(a_large_line_takes_no_chapters_number) {
    dress("Manual\\n\\nEdition two\\n\\nContents\\n\\n[TOC]\\n\\nThanks\\n\\nThese are the words of the running text, "
          "of which there are more than of any other.\\n\\n# Scope",
          "'numbered_headings':true");
    const char *const lines[] = {"Manual", "Edition two", "Contents", "Thanks"};
    for (size_t index = 0; index < COUNT(lines); index++)
        edit("a.docx",
             "{'op':'format_paragraph','block':'%s','style':'Normal'},{'op':'format_text','find':'%s','font_size':20}",
             lines[index], lines[index]);
    const char *text = dressed();
    assert_has(text, "# 1 Scope");
    assert_has(text, "# Thanks");
    assert_lacks(text, "# Edition");
    assert_lacks(text, "# Contents");
}

TEST(an_item_keeps_its_bullet) {
    dress("- apples", "");
    edit("a.docx",
         "{'op':'edit_xml','part':'word/document.xml','xpath':'//w:numPr','action':'remove'},"
         "{'op':'edit_xml','part':'word/styles.xml','xpath':'//w:style[starts-with(@w:styleId,`List`)]/w:pPr',"
         "'action':'replace','xml':'<w:pPr><w:numPr><w:numId w:val=`1`/></w:numPr></w:pPr>'}");
    assert_has(markdown_of("a.docx"), "- apples");
    assert_has(dressed(), "- apples");
}

TEST(code_keeps_its_font_and_a_spacer_takes_no_number) {
    for (int is_typewritten = 0; is_typewritten < 2; is_typewritten++) {
        dress("# Gap\\n\\n# Scope\\n\\nmake all", "");
        edit("a.docx",
             "{'op':'define_style','name':'Listing','font':'Menlo'},{'op':'replace_text','find':'Gap','with':''},"
             "{'op':'define_style','name':'Normal','font':'%s'}",
             is_typewritten ? "Courier" : "Arial");
        assert_has(dressed(), "# 1 Scope");
        assert_int_equal(strstr(read_part("a.docx", "word/styles.xml"), "Menlo") == NULL, is_typewritten);
    }
}

TEST(a_fixed_width_set_on_code_stays_and_one_on_prose_goes) {
    dress("Run ls to list all the files that the folder holds.\\n\\nmake all", "");
    edit("a.docx", "{'op':'format_text','find':'ls','font':'Menlo','font_size':7},"
                   "{'op':'format_text','find':'make all','font':'Consolas','font_size':8}");
    dressed();
    const char *body = read_part("a.docx", "word/document.xml");
    assert_has(body, "Menlo");
    assert_lacks(body, "w:val=\"14\"");
    assert_has(body, "Consolas");
    assert_has(body, "w:val=\"16\"");
    edit("a.docx", "{'op':'format_paragraph','block':'Run ls','font':'Courier New'}");
    dressed();
    assert_lacks(read_part("a.docx", "word/document.xml"), "Courier");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_fixed_width_set_on_code_stays_and_one_on_prose_goes),
                                       CASE(headings_take_numbers_only_if_they_had_none),
                                       CASE(a_large_line_takes_no_chapters_number), CASE(an_item_keeps_its_bullet),
                                       CASE(code_keeps_its_font_and_a_spacer_takes_no_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
