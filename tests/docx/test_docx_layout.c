/* Pages, columns and typefaces that an edit has to keep in order. */
#include "support/test.h"

#define BODY "word/document.xml"
#define RUN(look, text) "<w:r><w:rPr>" look "</w:rPr><w:t>" text "</w:t></w:r>"
#define P(text) "<w:p>" RUN("", text) "</w:p>"
#define LAST(text, setup) "<w:p><w:pPr><w:sectPr>" setup "</w:sectPr></w:pPr>" RUN("", text) "</w:p>"
#define WIDE "<w:pgSz w:w='16838' w:h='11906' w:orient='landscape'/>"
#define CELL(text) "<w:tc>" P(text) "</w:tc>"

TEST(a_section_that_is_deleted_whole_leaves_no_blank_page) {
    make_document("a.docx", P("Intro") P("Chapter") LAST("Upright", "<w:pgNumType w:fmt='lowerRoman'/>")
                                LAST("Across", WIDE "<w:pgNumType w:start='7'/>") P("Closing")
                                    LAST("Next", "<w:type w:val='continuous'/>") P("End"));
    for (int tracks = 0; tracks < 2; tracks++) {
        call("office_edit",
             "{'path':'a.docx','out':'b.docx','overwrite':true,'track_changes':%s,'ops':[{'op':'delete','block':'"
             "Chapter','through':'Closing'}]}",
             tracks ? "true" : "false");
        if (tracks) {
            call("office_edit", "{'path':'b.docx','out':'c.docx','ops':[{'op':'reject_changes'}]}");
            assert_has(read_part("c.docx", BODY), "landscape");
            assert_has(read_part("c.docx", BODY), "continuous");
            edit("b.docx", "{'op':'accept_changes'}");
        }
        const char *body = read_part("b.docx", BODY);
        assert_has(body, "lowerRoman");
        assert_lacks(body, "landscape");
        assert_lacks(body, "continuous");
        assert_has(body, "w:start=\"7\"");
    }
}

TEST(a_new_column_breaks_no_number_of_a_narrow_one) {
    make_document("a.docx", "<w:tbl><w:tblGrid><w:gridCol w:w='400'/><w:gridCol w:w='8000'/></w:tblGrid><w:tr>" CELL(
                                "10") CELL("Some words") "</w:tr></w:tbl>" P("End"));
    edit("a.docx", "{'op':'insert_columns','table':'Some words','cells':['More']}");
    assert_has(read_part("a.docx", BODY), "<w:tblGrid><w:gridCol w:w=\"400\"/>");
}

TEST(a_new_list_has_the_typeface_of_the_text_around_it) {
    make_document("a.docx",
                  "<w:p>" RUN("<w:rFonts w:ascii='Georgia'/><w:i/><w:sz w:val='19'/>", "Plain words.") "</w:p>");
    edit("a.docx", "{'op':'insert','after':'Plain','markdown':'1. Item\\n\\n   Further'}");
    assert_has(read_part("a.docx", BODY), "\"Georgia\"/><w:sz w:val=\"19\"/></w:rPr><w:t>Item");
    assert_has(read_part("a.docx", BODY), "\"Georgia\"/><w:sz w:val=\"19\"/></w:rPr><w:t>Further");
}

#define HEADING(text) "<w:p><w:pPr><w:outlineLvl w:val='0'/></w:pPr>" RUN("", text) "</w:p>"

TEST(a_moved_chapter_does_not_join_a_landscape_page) {
    make_document("a.docx", HEADING("Moved") P("Its words") HEADING("Maps") LAST("Upright", "") LAST("Across", WIDE)
                                HEADING("Final"));
    edit("a.docx", "{'op':'move','block':'Moved','section':true,'after_section':'Maps'}");
    assert_has(strstr(read_part("a.docx", BODY), "landscape"), "Moved");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_moved_chapter_does_not_join_a_landscape_page),
                                       CASE(a_section_that_is_deleted_whole_leaves_no_blank_page),
                                       CASE(a_new_column_breaks_no_number_of_a_narrow_one),
                                       CASE(a_new_list_has_the_typeface_of_the_text_around_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
