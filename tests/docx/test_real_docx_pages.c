/* Page numbers in a table of contents, from the real engine. */
#include "support/test.h"

TEST(entries_have_the_numbers_that_their_pages_show) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Near\\n\\n\\\\pagebreak\\n\\n# "
                            "Far','design':{'first_page_number':4,'page_number_format':'i'}}");
    assert_has(markdown_of("a.docx"), "] Near\tiv\n");
    assert_has(markdown_of("a.docx"), "] Far\tv\n");
    assert_lacks(read_part("a.docx", "word/document.xml"), "smartTag");
    assert_lacks(read_part("a.docx", "word/settings.xml"), "updateFields");
}

TEST(a_heading_that_opens_with_a_break_is_on_the_page_after_it) {
    call("office_generate", "{'path':'a.docx','markdown':'Cover\\n\\n# Near\\n\\n# Far'}");
    patch_part("a.docx", "word/document.xml", "<w:t>Far", "<w:br w:type='page'/><w:t>Far");
    edit("a.docx", "{'op':'insert','after':'Cover','markdown':'[TOC]'}");
    assert_has(markdown_of("a.docx"), "] Far\t2\n");
}

TEST(a_page_reference_in_a_note_gets_its_number) {
    call("office_generate",
         "{'path':'a.docx','markdown':'One[^a]\\n\\n\\\\pagebreak\\n\\nTwo\\n\\n[^a]: See page X.'}");
    edit("a.docx", "{'op':'add_reference','find':'X','to':'Two','show':'page'}");
    assert_has(markdown_of("a.docx"), "See page 2.");
}

/* A STYLEREF in the header makes the engine give digits. */
TEST(front_matter_keeps_its_numerals) {
    call("office_generate", "{'path':'a.docx','markdown':'Cover\\n\\n# Preface\\n\\nWords\\n\\n[TOC]\\n\\n# Body'}");
    edit("a.docx", "{'op':'set_header','markdown':'Head'}");
    patch_part("a.docx", "word/header1.xml", "</w:p>",
               "<w:fldSimple w:instr='STYLEREF 1'><w:r><w:t>Preface</w:t></w:r></w:fldSimple></w:p>");
    edit("a.docx",
         "{'op':'insert_break','type':'section','before':'Preface','page_number_format':'I','first_page_number':2},"
         "{'op':'insert_break','type':'section','before':'Body','page_number_format':'1','first_page_number':1},"
         "{'op':'update_fields'}");
    assert_has(markdown_of("a.docx"), "] Preface\tII\n");
    assert_has(markdown_of("a.docx"), "] Body\t1\n");
}

TEST(a_print_has_each_note_under_its_own_number) {
    call("office_generate", "{'path':'a.docx','markdown':'One[^a]\\n\\nTwo[^b]\\n\\n[^a]: apple\\n[^b]: banana'}");
    edit("a.docx", "{'op':'insert','before':'One','markdown':'New[^c]\\n\\n[^c]: cherry'}");
    edit("a.docx", "{'op':'move','block':'Two','before':'One'}");
    assert_json(edit("a.docx", "{'op':'add_footnote','find':'New','markdown':'date'}"), "changes/0/note", "'1'");
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    const char *text = markdown_of("a.pdf"), *second = strstr(text, "banana");
    assert_non_null(second);
    assert_lacks(second, "cherry");
    assert_has(second, "apple");
}

TEST(deleted_text_takes_no_pages) {
    call("office_generate",
         "{'path':'a.docx','markdown':'[TOC]\\n\\n# Near\\n\\nOld\\n\\n\\\\pagebreak\\n\\nOlder\\n\\n# Far'}");
    assert_has(markdown_of("a.docx"), "] Far\t2\n");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'delete','block':'%s','section':true}]}",
         text_at(call("office_parse", "{'path':'a.docx','view':'outline'}"), "content/headings/0/id"));
    edit("a.docx", "{'op':'accept_changes'}");
    assert_has(markdown_of("a.docx"), "] Far\t1\n");
}

TEST(a_print_has_no_hidden_equation) {
    call("office_generate", "{'path':'a.docx','markdown':'Ask $x=555$\\n\\nKey $y=777$'}");
    edit("a.docx", "{'op':'format_paragraph','block':'Key','hidden':true}");
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "555");
    assert_lacks(markdown_of("a.pdf"), "777");
}

TEST(entries_follow_the_page_setup_and_breaks) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Near\\n\\nWords\\n\\n# Far'}");
    edit("a.docx", "{'op':'set_page','first_page_number':5}");
    assert_has(markdown_of("a.docx"), "] Near\t5\n");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'insert_break','after':'Words'}]}");
    assert_has(markdown_of("a.docx"), "{++6++}");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(markdown_of("a.docx"), "] Far\t5\n");
    edit("a.docx", "{'op':'edit_xml','part':'word/document.xml','xpath':'//w:hyperlink/w:r[w:fldChar or "
                   "w:instrText]','action':'remove'}");
    edit("a.docx", "{'op':'set_page','page_number_format':'i'}");
    assert_has(markdown_of("a.docx"), "] Far\tv\n");
}

TEST(a_running_head_on_an_earlier_page_gives_no_page_number) {
    call("office_generate",
         "{'path':'a.docx','markdown':'Cover\\n\\nOpening\\n\\n[TOC]\\n\\n\\\\pagebreak\\n\\n# Far'}");
    edit("a.docx", "{'op':'set_header','markdown':'Head'}");
    patch_part("a.docx", "word/header1.xml", "</w:p>",
               "<w:fldSimple w:instr='STYLEREF 1'><w:r><w:t>Far</w:t></w:r></w:fldSimple></w:p>");
    edit("a.docx",
         "{'op':'set_page','page_number_format':'i'},"
         "{'op':'insert_break','type':'section','before':'Opening','page_number_format':'1','first_page_number':7}");
    assert_has(markdown_of("a.docx"), "] Far\t8\n");
    assert_has(read_part("a.docx", "word/header1.xml"), "STYLEREF");
}

TEST(exports_show_the_stored_references_and_buttons) {
    make_document("a.docx",
                  with_fields("<w:p>See {REF gone \\h|Figure 7} and {REF far \\h|that}.</w:p><w:p>Figure {SEQ Figure|7}"
                              "</w:p><w:p><w:bookmarkStart w:id='1' w:name='far'/>Work<w:bookmarkEnd w:id='1'/> "
                              "{MACROBUTTON MTPlaceRef \\* MERGEFORMAT {SEQ MTEqn \\h}({SEQ MTEqn \\c|4})}</w:p>"
                              "<w:p>{AUTONUM|7} One</w:p><w:p>{AUTONUM} Two {LISTNUM NumberDefault \\l 5}</w:p>"));
    const char *const formats[] = {"pdf", "txt"};
    for (size_t index = 0; index < COUNT(formats); index++) {
        call("office_convert", "{'path':'a.docx','to':'%s'}", formats[index]);
        const char *text = index ? read_file("a.txt").data : markdown_of("a.pdf");
        assert_has(text, "See Figure 7 and that.");
        assert_has(strstr(text, "that"), "Figure 7");
        assert_has(text, "Work (4)");
        assert_has(text, "1. One");
        assert_has(text, "2. Two (a)");
    }
    call("office_convert", "{'path':'a.docx','to':'html'}");
    assert_has(read_file("a.html").data, "href=\"#far\"");
}

TEST(one_layout_gives_every_list_its_pages) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Near\\n\\nSee page X.\\n\\n# Far',"
                            "'ops':[{'op':'add_reference','find':'X','to':'Far','show':'page'}]}");
    patch_part("a.docx", "word/document.xml", "See page", "</w:t><w:br w:type='page'/><w:t>See page");
    edit("a.docx", "{'op':'insert','at':'end','markdown':'# Last'}");
    assert_has(markdown_of("a.docx"), "See page 2.");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(exports_show_the_stored_references_and_buttons),
                                       REAL_CASE(one_layout_gives_every_list_its_pages),
                                       REAL_CASE(a_running_head_on_an_earlier_page_gives_no_page_number),
                                       REAL_CASE(entries_follow_the_page_setup_and_breaks),
                                       REAL_CASE(a_print_has_no_hidden_equation),
                                       REAL_CASE(entries_have_the_numbers_that_their_pages_show),
                                       REAL_CASE(a_heading_that_opens_with_a_break_is_on_the_page_after_it),
                                       REAL_CASE(a_page_reference_in_a_note_gets_its_number),
                                       REAL_CASE(front_matter_keeps_its_numerals),
                                       REAL_CASE(a_print_has_each_note_under_its_own_number),
                                       REAL_CASE(deleted_text_takes_no_pages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
