/* Pages, columns and typefaces that an edit has to keep in order. */
#include "support/test.h"

#include <stdlib.h>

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

TEST(an_inserted_chapter_does_not_join_a_landscape_page) {
    make_document("a.docx", HEADING("Maps") LAST("Upright", "") LAST("Across", WIDE) HEADING("Final"));
    edit("a.docx", "{'op':'insert','after_section':'Maps','markdown':'## Legend'},"
                   "{'op':'insert','after_section':'Maps','markdown':'# Outlook'}");
    const char *rest = strstr(read_part("a.docx", BODY), "landscape");
    assert_has(rest, "Outlook");
    assert_has(read_part("a.docx", BODY), "Legend");
    assert_lacks(strstr(rest, "Outlook"), "sectPr></w:pPr>");
}

TEST(the_last_section_leaves_no_blank_page) {
    make_document("a.docx", LAST("Upright", "<w:pgNumType w:fmt='lowerRoman'/>") HEADING("Maps") P("Across"));
    edit("a.docx", "{'op':'set_page','section':2,'orientation':'landscape'}");
    call("office_edit",
         "{'path':'a.docx','out':'b.docx','track_changes':true,'ops':[{'op':'delete','block':'Maps','section':true}]}");
    call("office_edit", "{'path':'b.docx','out':'c.docx','ops':[{'op':'reject_changes'}]}");
    assert_has(read_part("c.docx", BODY), "landscape");
    assert_lacks(read_part("c.docx", BODY), "continuous");
    edit("b.docx", "{'op':'accept_changes'}");
    assert_lacks(read_part("b.docx", BODY), "landscape");
    assert_has(read_part("b.docx", BODY),
               "Upright</w:t></w:r></w:p><w:sectPr><w:pgNumType w:fmt=\"lowerRoman\"/></w:sectPr></w:body>");
    edit("a.docx", "{'op':'delete','block':'Maps','section':true}");
    assert_lacks(read_part("a.docx", BODY), "landscape");
    assert_has(read_part("a.docx", BODY),
               "Upright</w:t></w:r></w:p><w:sectPr><w:pgNumType w:fmt=\"lowerRoman\"/></w:sectPr></w:body>");
}

#define BREAK "<w:br w:type='page'/>"

TEST(a_section_break_takes_the_place_of_a_page_break) {
    make_document("a.docx",
                  P("One") "<w:p><w:r>" BREAK "<w:t>Two</w:t></w:r></w:p><w:p><w:r>" BREAK "</w:r></w:p>" P("Three"));
    edit("a.docx", "{'op':'insert_break','type':'section','before':'Two'}");
    assert_has(read_part("a.docx", BODY), "<w:br");
    edit("a.docx", "{'op':'insert_break','type':'section','before':'Three'}");
    assert_lacks(read_part("a.docx", BODY), "<w:br");
    assert_has(read_part("a.docx", BODY), "Two");
}

TEST(a_new_column_has_room_for_its_own_words) {
    make_document("a.docx", "<w:tbl><w:tblGrid><w:gridCol w:w='8000'/><w:gridCol w:w='500'/></w:tblGrid><w:tr>" CELL(
                                "Some words") CELL("No") "</w:tr></w:tbl>" P("End"));
    edit("a.docx", "{'op':'insert_columns','table':'Some words','cells':['UNSURE']}");
    const char *last = read_part("a.docx", BODY);
    for (int column = 0; column < 3; column++)
        last = strstr(last, "<w:gridCol w:w=\"") + strlen("<w:gridCol w:w=\"");
    assert_true(strtol(last, NULL, 10) > 950);
}

TEST(a_promoted_heading_is_counted_with_its_peers) {
    call("office_generate", "{'path':'a.docx','markdown':'# One\\n\\n## Part\\n\\n# Two'}");
    edit("a.docx", "{'op':'format_paragraph','block':'One','list':'number','style':'Heading 1'}");
    edit("a.docx", "{'op':'format_paragraph','block':'Part','style':'Heading 1'}");
    assert_has(markdown_of("a.docx"), "2. Part");
}

TEST(a_nested_item_has_no_style_that_its_parent_lacks) {
    call("office_generate", "{'path':'a.docx','markdown':'- Old'}");
    edit("a.docx",
         "{'op':'define_style','name':'List Bullet 2'},{'op':'edit_xml','part':'word/styles.xml','action':'append',"
         "'xpath':'//w:style[w:name/@w:val=\\\"List Bullet 2\\\"]','xml':'<w:pPr><w:numPr><w:numId "
         "w:val=\\\"1\\\"/></w:numPr></w:pPr>'}");
    edit("a.docx", "{'op':'insert','markdown':'Then\\n\\n- Outer\\n  - Inner'}");
    assert_has(read_part("a.docx", BODY), "<w:ilvl w:val=\"1\"/>");
}

TEST(an_appended_document_stands_after_the_break) {
    make_document("a.docx", P("Letter") "<w:sectPr><w:pgNumType w:fmt='lowerRoman'/></w:sectPr>");
    make_document("b.docx", P("Annex") P("Figures") "<w:sectPr>" WIDE "</w:sectPr>");
    edit("a.docx", "{'op':'append_document','path':'b.docx'}");
    const char *rest = strstr(read_part("a.docx", BODY), "lowerRoman");
    assert_has(rest, "Annex");
    assert_has(rest, "landscape");
}

TEST(a_new_table_takes_the_direct_formats_of_its_neighbour) {
#define SET(fill, look, text)                          \
    "<w:tc><w:tcPr><w:shd w:val='clear' w:fill='" fill \
    "'/></w:tcPr><w:p>" RUN(look "<w:sz w:val='18'/>", text) "</w:p></w:tc>"
#define WHITE "<w:b/><w:color w:val='FFFFFF'/>"
    const char *body =
        "<w:tbl><w:tblPr><w:tblBorders><w:top w:val='double' w:sz='4'/></w:tblBorders></w:tblPr><w:tr>" SET(
            "112233", WHITE, "Item") SET("112233", WHITE, "Cost") "</w:tr><w:tr>" SET("auto", "", "Oil")
            SET("FF0000", "", "9") "</w:tr></w:tbl>" P("Signed") "<w:tbl><w:tr>" CELL("Ann")
                CELL("Bob") "</w:tr><w:tr>" CELL("Buyer") CELL("Seller") "</w:tr></w:tbl>" P("End");
    const char *const ops[] = {"{'op':'add_table','at':'end','rows':[['Day','Hours'],['Monday',8]]}",
                               "{'op':'insert','at':'end','markdown':'|Day|Hours|\\n|-|-|\\n|Monday|8|'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        make_document("a.docx", body);
        edit("a.docx", "%s", ops[index]);
        const char *table = strstr(read_part("a.docx", BODY), ">End<"), *rest = strstr(table, "</w:tr>");
        assert_has(table, "\"double\"");
        assert_has(table, "112233");
        assert_has(table, "<w:b/><w:color w:val=\"FFFFFF\"/><w:sz w:val=\"18\"/></w:rPr><w:t>Day");
        assert_has(rest, "<w:rPr><w:sz w:val=\"18\"/></w:rPr><w:t>Monday");
        assert_lacks(rest, "w:shd");
        assert_lacks(table, "w:tblStyle");
    }
    make_document("a.docx", body);
    edit("a.docx", "{'op':'add_table','at':'end','style':'Report Table','rows':[['Day'],['Monday']]}");
    assert_lacks(strstr(read_part("a.docx", BODY), ">End<"), "112233");
}

TEST(a_new_table_takes_the_paragraph_styles_of_its_neighbour) {
#define IN(style, text) "<w:tc><w:p><w:pPr><w:pStyle w:val='" style "'/></w:pPr>" RUN("", text) "</w:p></w:tc>"
    const char *const leads[] = {"", "<w:tr>" IN("TAL", "Octet") "<w:tc><w:p/></w:tc>" IN("TAC", "Type") "</w:tr>"};
    for (size_t index = 0; index < COUNT(leads); index++) {
        make_document(
            "a.docx",
            text_format(
                fixture.ctx,
                "<w:tbl><w:tblPr><w:tblBorders><w:top w:val='single' w:sz='4'/></w:tblBorders></w:tblPr>%s<w:tr>" IN(
                    "TAH", "Name") IN("TAH", "Use") IN("TAH", "Size") "</w:tr><w:tr>" IN("TAL", "Cause") IN("TAC", "M")
                    IN("TAC", "1") "</w:tr></w:tbl>" P("End"),
                leads[index]));
        edit("a.docx",
             "{'op':'define_style','name':'TAL','font_size':9},{'op':'define_style','name':'TAC','align':'center'},"
             "{'op':'define_style','name':'TAH','bold':true,'align':'center'},"
             "{'op':'edit_xml','part':'word/styles.xml','action':'append','xpath':'//w:style[@w:styleId=\\\"TAH\\\"]/"
             "w:pPr',"
             "'xml':'<w:outlineLvl w:val=\\\"9\\\"/>'}");
        edit("a.docx", "{'op':'add_table','at':'end','rows':[['Day','Task'],['Monday','Test']]}");
        const char *table = strstr(read_part("a.docx", BODY), ">End<"), *rest = strstr(table, "</w:tr>");
        assert_has(table, "\"TAH\"");
        assert_has(rest, "\"TAL\"");
        assert_lacks(rest, "\"TAH\"");
        assert_lacks(table, "\"TAC\"");
    }
}

TEST(a_page_break_goes_when_an_edit_leaves_its_page_blank) {
#define TURN "<w:p><w:r>" BREAK "</w:r></w:p>"
    const struct {
        const char *ops;
        size_t breaks;
    } cases[] = {
        {"{'op':'delete','block':'One'}", 3},
        {"{'op':'delete','block':'Two'}", 3},
        {"{'op':'delete','block':'Four'}", 3},
        {"{'op':'move','block':'Two','after':'Three'}", 3},
        {"{'op':'format_paragraph','block':'Two','page_break_before':true}", 3},
        {"{'op':'delete','block':'Two'},{'op':'insert','at':'end','markdown':'Five'},{'op':'insert_break','at':'end'}",
         4},
        {"{'op':'insert','after':'Two','markdown':'New'},{'op':'delete','block':'Two'}", 4}};
    for (size_t index = 0; index < 2 * COUNT(cases); index++) {
        /* The blank page before the last is the author's, and stays unless the last goes. */
        make_document("a.docx", P("One") TURN P("Two") TURN P("Three") TURN TURN P("Four"));
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", index % 2 ? "true" : "false",
             cases[index / 2].ops);
        edit("a.docx", "{'op':'accept_changes'}");
        size_t count = 0;
        for (const char *rest = read_part("a.docx", BODY); (rest = strstr(rest, "<w:br ")); rest++)
            count++;
        assert_int_equal(count, cases[index / 2].breaks);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_new_table_takes_the_paragraph_styles_of_its_neighbour),
                                       CASE(a_page_break_goes_when_an_edit_leaves_its_page_blank),
                                       CASE(a_new_table_takes_the_direct_formats_of_its_neighbour),
                                       CASE(an_appended_document_stands_after_the_break),
                                       CASE(an_inserted_chapter_does_not_join_a_landscape_page),
                                       CASE(the_last_section_leaves_no_blank_page),
                                       CASE(a_section_break_takes_the_place_of_a_page_break),
                                       CASE(a_new_column_has_room_for_its_own_words),
                                       CASE(a_promoted_heading_is_counted_with_its_peers),
                                       CASE(a_nested_item_has_no_style_that_its_parent_lacks),
                                       CASE(a_moved_chapter_does_not_join_a_landscape_page),
                                       CASE(a_section_that_is_deleted_whole_leaves_no_blank_page),
                                       CASE(a_new_column_breaks_no_number_of_a_narrow_one),
                                       CASE(a_new_list_has_the_typeface_of_the_text_around_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
