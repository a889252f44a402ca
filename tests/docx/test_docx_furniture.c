/* What stands around a document's text: contents, footers, controls, pictures and the look of tables. */
#include "support/test.h"

#define FIELD(instruction, result)                                                                            \
    "<w:r><w:fldChar w:fldCharType='begin'/></w:r><w:r><w:instrText>" instruction "</w:instrText></w:r><w:r>" \
    "<w:fldChar w:fldCharType='separate'/></w:r><w:r><w:t>" result                                            \
    "</w:t></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r>"
#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define HEADING(text) "<w:p><w:pPr><w:outlineLvl w:val='0'/></w:pPr>" RUN(text) "</w:p>"

static void generate(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s'}", markdown);
}

static const char *body(void) {
    return read_part("a.docx", "word/document.xml");
}

/* The lines of a table of contents with these switches, each followed by |. */
static const char *contents_with(const char *switches) {
    BUFFER(lines, fixture.ctx);
    make_document(
        "a.docx",
        text_format(
            fixture.ctx,
            "<w:p>" FIELD("TOC %s \\n", "old") "</w:p><w:p>" RUN("END") "</w:p>" HEADING(
                "Outside") "<w:bookmarkStart w:id='1' w:name='Part'/>" HEADING("Inside") "<w:bookmarkEnd w:id='1'/>"
                                                                                         "<w:p>" FIELD(
                                                                                             "TC &quot;Marked "
                                                                                             "one&quot; \\l 2",
                                                                                             "")
                                                                                             FIELD(
                                                                                                 "TC Other \\f B",
                                                                                                 "") "</w:p>"
                                                                                                     "<w:p>" RUN(
                                                                                                         "Figur"
                                                                                                         "e ") FIELD("S"
                                                                                                                     "E"
                                                                                                                     "Q"
                                                                                                                     " "
                                                                                                                     "F"
                                                                                                                     "i"
                                                                                                                     "g"
                                                                                                                     "u"
                                                                                                                     "r"
                                                                                                                     "e",
                                                                                                                     "1")
                                                                                                         RUN(": The "
                                                                                                             "door") "<"
                                                                                                                     "/"
                                                                                                                     "w"
                                                                                                                     ":"
                                                                                                                     "p"
                                                                                                                     ">",
            switches));
    edit("a.docx", "{'op':'update_fields'}");
    EACH_JSON (block, at(content_of("a.docx"), "blocks")) {
        if (text_equal(json_string(block, "text", ""), "END"))
            break;
        buffer_format(&lines, "%s|", json_string(block, "text", ""));
    }
    return buffer_keep(&lines, fixture.ctx);
}

TEST(contents_follow_their_switches) {
    assert_string_equal(contents_with("\\u"), "Outside|Inside|");
    assert_string_equal(contents_with("\\u \\b Part"), "Inside|");
    assert_string_equal(contents_with("\\u \\f"), "Outside|Inside|Marked one|");
    assert_string_equal(contents_with("\\f B"), "Other|");
    assert_string_equal(contents_with("\\c Figure"), "Figure 1: The door|");
    assert_string_equal(contents_with("\\a Figure"), "The door|");
}

TEST(a_footer_has_live_page_numbers) {
    generate("Text.");
    edit("a.docx", "{'op':'set_footer','markdown':'First'},{'op':'set_footer','markdown':'Page {page} of {pages}',"
                   "'align':'right'}");
    const char *footer = read_part("a.docx", "word/footer1.xml");
    assert_has(footer, "NUMPAGES");
    assert_has(footer, "<w:jc w:val=\"right\"/>");
    assert_lacks(markdown_of("a.docx"), "First");
}

TEST(a_new_control_is_filled_by_its_label) {
    generate("Pay by [method] today.");
    edit("a.docx", "{'op':'add_control','find':'[method]','label':'Method','options':['card','cash']}");
    assert_has(body(), "<w:dropDownList");
    edit("a.docx", "{'op':'fill','values':{'Method':'cash'}}");
    assert_json(content_of("a.docx"), "blocks/0/text", "'Pay by cash today.'");
}

TEST(a_new_picture_fits_the_old_frame) {
    write_png("wide.png", 200, 100);
    write_png("square.png", 50, 50);
    generate("![Old](wide.png){width=200}");
    edit("a.docx", "{'op':'replace_picture','path':'square.png','alt':'New'}");
    assert_has(body(), "cx=\"1270000\" cy=\"1270000\"");
    assert_has(body(), "descr=\"New\"");
    assert_lacks(body(), "Old");
}

TEST(a_tables_format_reaches_only_its_range) {
    generate("|Item|Price|\\n|-|-|\\n|Tea|3|");
    edit("a.docx",
         "{'op':'format_table','table':'Tea','range':'B2','fill':'#FFEE00','widths':[100,50],'position':'center'}");
    const char *fill = strstr(body(), "FFEE00");
    assert_non_null(fill);
    assert_lacks(fill, "Tea");
    assert_lacks(fill + 1, "FFEE00");
    assert_has(body(), "<w:gridCol w:w=\"2000\"/><w:gridCol w:w=\"1000\"/>");
    assert_has(body(), "<w:jc w:val=\"center\"/>");
}

TEST(a_value_inside_a_merge_is_refused) {
    generate("|Area|Town|\\n|-|-|\\n|North|Alta|\\n|x|Bodo|");
    edit("a.docx", "{'op':'merge_cells','table':'Alta','range':'A2:A3'}");
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'insert_rows','table':'Alta','at':3,'rows':[['West','Voss']]}]}");
    edit("a.docx", "{'op':'insert_rows','table':'Alta','at':3,'rows':[['','Voss']]}");
    assert_has(markdown_of("a.docx"), "|^|Voss|");
}

TEST(another_authors_format_change_is_not_taken_over) {
    const char *tracked = "'path':'a.docx','track_changes':true,'author':'Tom'",
               *italic = "{'op':'format_text','find':'term','italic':true}";
    generate("A term here.");
    call("office_edit",
         "{'path':'a.docx','track_changes':true,'author':'Ines','ops':[{'op':'format_text','find':'term',"
         "'bold':true}]}");
    assert_has(text_at(fails("refused", "office_edit", "{%s,'ops':[%s]}", tracked, italic), "error/message"),
               "by Ines");
    call("office_edit", "{%s,'ops':[{'op':'accept_changes'},%s]}", tracked, italic);
    assert_has(markdown_of("a.docx"), "***term***");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(contents_follow_their_switches),
                                       CASE(a_footer_has_live_page_numbers),
                                       CASE(a_new_control_is_filled_by_its_label),
                                       CASE(a_new_picture_fits_the_old_frame),
                                       CASE(a_tables_format_reaches_only_its_range),
                                       CASE(a_value_inside_a_merge_is_refused),
                                       CASE(another_authors_format_change_is_not_taken_over)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
