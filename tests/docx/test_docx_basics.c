/* Reading a document, replacing its text, and making one. */
#include "support/test.h"

#define NUMBERED(level, text)                                                                               \
    "<w:p><w:pPr><w:numPr><w:ilvl w:val='" level "'/><w:numId w:val='1'/></w:numPr></w:pPr><w:r><w:t>" text \
    "</w:t></w:r></w:p>"

TEST(numbers_changes_and_comments_are_shown) {
    make_document("a.docx",
                  NUMBERED("0", "one") NUMBERED("1", "sub") NUMBERED("0", "two") NUMBERED(
                      "1", "again") "<w:p><w:commentRangeStart w:id='4'/><w:del w:id='1' "
                                    "w:author='A'><w:r><w:delText>old</w:delText></w:r></w:del><w:ins w:id='2' "
                                    "w:author='A'><w:r><w:t>new</w:t></w:r></w:ins><w:commentRangeEnd "
                                    "w:id='4'/><w:r><w:commentReference w:id='4'/></w:r></w:p>");
    add_part("a.docx", "word/document.xml", "n", "numbering", "word/numbering.xml",
             "<w:numbering><w:abstractNum w:abstractNumId='0'><w:lvl w:ilvl='0'><w:start w:val='3'/><w:numFmt "
             "w:val='upperRoman'/><w:lvlText w:val='%1.'/></w:lvl><w:lvl w:ilvl='1'><w:start w:val='1'/><w:numFmt "
             "w:val='lowerLetter'/><w:lvlText w:val='%1(%2)'/></w:lvl></w:abstractNum><w:num "
             "w:numId='1'><w:abstractNumId w:val='0'/></w:num></w:numbering>");
    add_part(
        "a.docx", "word/document.xml", "c", "comments", "word/comments.xml",
        "<w:comments><w:comment w:id='4' w:author='B'><w:p><w:r><w:t>Why?</w:t></w:r></w:p></w:comment></w:comments>");
    const char *text = markdown_of("a.docx");
    assert_has(text, "]   IV(a) again\n");
    assert_has(text, "] {--old--}{++new++}{>>A<<}{>>c4<<}\n");
    assert_has(text, "Comment c4 by B on 'new': Why?");
    assert_json(content_of("a.docx"), "blocks/4/text", "'new'");
}

TEST(replace_text_spans_runs_and_reaches_every_story) {
    make_document(
        "a.docx",
        "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>an Ac</w:t></w:r><w:bookmarkStart w:id='1' w:name='b'/><w:r><w:t>me "
        "box</w:t></w:r><w:r><w:pict><v:textbox><w:txbxContent><w:p><w:r><w:t>Acme</w:t></w:r></w:p></w:txbxContent></"
        "v:textbox></w:pict></w:r></w:p><w:p><w:r><w:t>stays</w:t></w:r></w:p>");
    add_part("a.docx", "word/document.xml", "h", "header", "word/header1.xml",
             "<w:hdr><w:p><w:r><w:t>Acme</w:t></w:r></w:p></w:hdr>");
    Json *before = content_of("a.docx");
    assert_has(text_at(fails("no_match", "office_edit",
                             "{'path':'a.docx','ops':[{'op':'replace_text','find':'acme box','with':''}]}"),
                       "error/hint"),
               "an Acme box");
    assert_json(edit("a.docx", "{'op':'replace_text','find':'Acme','with':'Zed'}"), "changes/0/replaced", "3");
    assert_has(read_part("a.docx", "word/document.xml"), "<w:b/></w:rPr><w:t>an Zed</w:t></w:r><w:bookmarkStart "
                                                         "w:id='1' w:name='b'/><w:r><w:t xml:space='preserve'> box");
    assert_has(read_part("a.docx", "word/header1.xml"), "Zed");
    assert_string_equal(text_at(before, "blocks/1/id"), text_at(content_of("a.docx"), "blocks/1/id"));
    assert_string_not_equal(text_at(before, "blocks/0/id"), text_at(content_of("a.docx"), "blocks/0/id"));
}

TEST(markdown_comes_back_as_it_went_in) {
    write_png("p.png", 20, 10);
    call("office_generate", "{'path':'a.docx','markdown':'# Top\\n\\nA **bold** [link](https://example.com/)[^n] "
                            "![dot](p.png)\\n\\n3. three\\n   - in\\n\\n|a|b|\\n|-|-|\\n|1|2|\\n\\n[^n]: Note.'}");
    const char *expected[] = {"] # Top\n",    "A **bold** [link](https://example.com/)[^1] ![dot]",
                              "] 3. three\n", "]   - in\n",
                              "|1|2|\n",      "[^1]: Note."};
    for (size_t index = 0; index < COUNT(expected); index++)
        assert_has(markdown_of("a.docx"), expected[index]);
    fails("outside_workspace", "office_generate", "{'path':'b.docx','markdown':'![x](../p.png)'}");
}

#define SUMS "'$151,361.55','$151,361.55','$151,361.55','$151,361.55'"

TEST(a_wide_table_is_set_smaller_so_that_its_numbers_stay_whole) {
    assert_null(
        at(call("office_generate", "{'path':'a.docx','ops':[{'op':'add_table','rows':[[" SUMS "]]}]}"), "warnings"));
    assert_lacks(read_part("a.docx", "word/document.xml"), "<w:sz ");
    assert_json(edit("a.docx", "{'op':'add_table','rows':[[" SUMS "," SUMS "]]}"), "warnings/0/code", "'text_shrunk'");
    assert_has(read_part("a.docx", "word/document.xml"), "<w:sz w:val='17'/>");
    assert_json(edit("a.docx", "{'op':'add_table','rows':[[" SUMS "," SUMS "," SUMS "]]}"), "warnings/0/code",
                "'text_overflow'");
}

#define CELL(text) "<w:tc><w:p><w:r><w:t>" text "</w:t></w:r></w:p></w:tc>"
#define FRAME(table) "<w:tbl><w:tr><w:tc>" table "<w:p/></w:tc></w:tr></w:tbl>"

TEST(a_nested_table_keeps_its_columns) {
    make_document("a.docx", FRAME(FRAME("<w:tbl><w:tr>" CELL("Name") CELL("Days") CELL("Mark") "</w:tr><w:tr>" CELL(
                                "Ann") CELL("") CELL("7") "</w:tr></w:tbl>")));
    const char *shown = markdown_of("a.docx");
    assert_has(shown, ", below)|");
    assert_has(shown, "] Table\n|Name|Days|Mark|\n|-|-|-|\n|Ann||7|\n");
    assert_lacks(shown, "<br>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_nested_table_keeps_its_columns), CASE(numbers_changes_and_comments_are_shown),
        CASE(replace_text_spans_runs_and_reaches_every_story), CASE(markdown_comes_back_as_it_went_in),
        CASE(a_wide_table_is_set_smaller_so_that_its_numbers_stay_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
