/* Text reads as the page shows it. */
#include "text/text_support.h"

#include <zip.h>

#define CELL(text) "<w:tc>" P(T(text)) "</w:tc>"

TEST(raised_struck_and_symbol_text_in_a_document) {
    make_document("a.docx", P(T("10") R(RAISED, "6") T(" and H") R("<w:position w:val='-6'/>", "2") T("O"))
                                P(R("<w:dstrike/>", "12") T("9")) P(T("50 ") R("<w:rFonts w:ascii='Symbol'/>", "m") T(
                                    "g ") "<w:r><w:sym w:font='Wingdings' w:char='F0FE'/></w:r>"));
    const char *text = markdown_of("a.docx");
    assert_has(text, "] 10<sup>6</sup> and H<sub>2</sub>O\n");
    assert_has(text, "] ~~12~~9\n");
    assert_has(text, "] 50 μg ☑\n");
    assert_json(content_of("a.docx"), "blocks/0/shown", "'10⁶ and H₂O'");
    assert_has(found("a.docx", "106"), "10⁶");
    edit("a.docx", "{'op':'replace_text','find':'50 µg','with':'2 mg'}");
    assert_has(markdown_of("a.docx"), "] 2 mg ☑\n");
}

TEST(raised_struck_and_symbol_text_on_a_slide) {
    make_deck("a.pptx",
              BOX("<a:p>" A("", "m") A("baseline='30000'", "2") A(
                  "strike='dblStrike'",
                  " old") "<a:r><a:rPr><a:latin typeface='Symbol'/></a:rPr><a:t> W</a:t></a:r>"
                          "<a:r><a:rPr><a:sym typeface='Wingdings'/></a:rPr><a:t> a\uF0E0b </a:t></a:r>"
                          "<a14:m><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r>"
                          "</m:den></m:f></m:oMath></a14:m></a:p>"
                          "<a:p><a:pPr><a:buAutoNum type='circleNumDbPlain' startAt='3'/></a:pPr>" A(
                              "b='1'", "third") "</a:p>"));
    assert_has(markdown_of("a.pptx"), "m<sup>2</sup> ~~old~~ Ω a→b $\\frac{1}{2}$\n③ third\n");
}

TEST(raised_struck_and_symbol_text_in_cells) {
    make_workbook("a.xlsx",
                  "<row><c t='s'><v>0</v></c><c s='1'><v>12</v></c><c s='2' t='inlineStr'><is><t>ü</t></is></c>"
                  "<c t='inlineStr'><is><t>**a** 2*3</t></is></c></row>");
    add_part("a.xlsx", "xl/workbook.xml", "s", "sharedStrings", "xl/strings.xml",
             "<sst><si><r><t>10</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>6</t></r></si></sst>");
    write_part("a.xlsx", "xl/styles.xml",
               "<styleSheet "
               "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><fonts><font/><font><strike/></font>"
               "<font><name val='Wingdings'/></font></fonts><cellXfs><xf/><xf fontId='1'/><xf "
               "fontId='2'/></cellXfs></styleSheet>");
    assert_has(markdown_of("a.xlsx"), "|1|10<sup>6</sup>|~~12~~|✓|\\*\\*a\\*\\* 2\\*3|\n");
    assert_json(content_of("a.xlsx"), "sheets/0/shown", "{'A1':'10⁶','B1':'1̶2̶','C1':'✓'}");
    make_document("a.docx", P(T("x")));
    edit("a.docx", "{'op':'add_table','from':{'path':'a.xlsx','range':'A1:A1'}}");
    assert_has(markdown_of("a.docx"), "10⁶");
}

TEST(typed_marks_get_a_backslash_only_where_they_would_be_misread) {
    make_document("a.docx", P(T("in **writing**")) P(T("5 * 3 for [Buyer] at $5 or $6, a_b &amp; c ____"))
                                P(T("see [^1] and &lt;sup>x&lt;/sup>")));
    const char *text = markdown_of("a.docx");
    assert_has(text, "] in \\*\\*writing\\*\\*\n");
    assert_has(text, "] 5 * 3 for [Buyer] at $5 or $6, a_b & c ____\n");
    assert_has(text, "] see \\[^1] and \\<sup>x\\</sup>\n");
}

TEST(each_change_names_its_author) {
    make_document("a.docx", P("<w:del w:id='1' w:author='Ines'><w:r><w:delText>30</w:delText></w:r></w:del>"
                              "<w:ins w:id='2' w:author='Ines'>" T("60") "</w:ins><w:ins w:id='3' w:author='Tom'>" T(
                                  " full") "</w:ins>"));
    assert_has(markdown_of("a.docx"), "] {--30--}{++60++}{>>Ines<<}{++ full++}{>>Tom<<}\n");
    assert_has(found("a.docx", "30"), "(deleted): 30");
}

TEST(rows_that_start_late_or_end_early) {
    make_document("a.docx", "<w:tbl><w:tr>" CELL("a") CELL("b")
                                CELL("c") "</w:tr><w:tr><w:trPr><w:gridBefore w:val='1'/>"
                                          "<w:gridAfter w:val='1'/></w:trPr>" CELL("late") "</w:tr></w:tbl><w:p/>");
    assert_has(markdown_of("a.docx"), "|a|b|c|\n|-|-|-|\n||late||\n");
    assert_has(found("a.docx", "late"), "row 2 column 2: late");
}

TEST(list_numbers_in_every_kind_of_format) {
    static const char *const cases[][3] = {{"chineseCountingThousand", "103", "一百零三"},
                                           {"chineseCounting", "103", "一〇三"},
                                           {"japaneseLegal", "21", "弐拾壱"},
                                           {"koreanLegal", "3", "셋"},
                                           {"ganada", "16", "나"},
                                           {"hebrew1", "15", "טו"},
                                           {"arabicAbjad", "3", "ج"},
                                           {"russianLower", "30", "аа"},
                                           {"thaiNumbers", "12", "๑๒"},
                                           {"decimalEnclosedCircle", "21", "21"},
                                           {"ideographZodiacTraditional", "11", "甲戌"},
                                           {"cardinalText", "21", "Twenty-one"},
                                           {"ordinalText", "2", "Second"},
                                           {"ordinal", "112", "112th"},
                                           {"chicago", "6", "††"},
                                           {"hex", "26", "1A"},
                                           {"decimalZero", "7", "07"},
                                           {"vietnameseCounting", "2", "hai"},
                                           {"custom' w:format='001, 002, 003, ...", "12", "012"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_document("a.docx", P("<w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr>" T("item")));
        add_part("a.docx", BODY, "n", "numbering", "word/numbering.xml",
                 text_format(
                     fixture.ctx,
                     "<w:numbering><w:abstractNum w:abstractNumId='1'><w:lvl w:ilvl='0'><w:start w:val='%s'/><w:numFmt "
                     "w:val='%s'/><w:lvlText w:val='%%1'/></w:lvl></w:abstractNum><w:num w:numId='1'><w:abstractNumId "
                     "w:val='1'/></w:num></w:numbering>",
                     cases[index][1], cases[index][0]));
        assert_string_equal(text_at(content_of("a.docx"), "blocks/0/label"), cases[index][2]);
    }
}

static void make_with_chunk(const char *type, const char *content) {
    make_document("a.docx", P(T("Lease")) "<w:altChunk r:id='c'/>");
    add_part("a.docx", BODY, "c", "aFChunk", "word/chunk.bin", "<w:p/>");
    write_part("a.docx", "word/chunk.bin", content);
    patch_part("a.docx", "[Content_Types].xml", "</Types>",
               text_format(fixture.ctx, "<Override PartName='/word/chunk.bin' ContentType='%s'/></Types>", type));
}

TEST(an_imported_page_is_read_found_and_changed) {
    make_with_chunk("text/html",
                    "<html><head><style>p{color:red}</style></head><body><h2>Terms</h2><p><![if !x]>1.<![endif]> The "
                    "<b>rent</b> is\n 8<sup>2</sup>.<ol><li>Pay</ol><table><tr><td>a<td>rent</table></body></html>");
    assert_has(markdown_of("a.docx"),
               "(imported text)\n## Terms\n1. The **rent** is 8<sup>2</sup>.\n1. Pay\nTable\n|a|rent|\n");
    assert_has(found("a.docx", "The rent"), "imported text: ");
    assert_json(edit("a.docx", "{'op':'replace_text','find':'rent','with':'<fée>'}"), "changes/0/replaced", "2");
    assert_has(markdown_of("a.docx"), "The **<fée>** is");
    assert_has(read_part("a.docx", "word/chunk.bin"), "<style>p{color:red}</style>");
    assert_has(read_part("a.docx", "word/chunk.bin"), "<![if !x]>1.<![endif]> The <b>&lt;f");
}

TEST(an_imported_document_is_not_checked_as_xml) {
    make_with_chunk("application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml", "PK");
    assert_lacks(text_at(call("office_check", "{'path':'a.docx'}"), "findings"), "malformed_xml");
}

TEST(an_imported_archive_text_or_document_too) {
    make_with_chunk(
        "message/rfc822",
        "Content-Type: multipart/related;\n boundary=cut\n\n--cut\nContent-Type: text/html; charset=windows-1252\n"
        "Content-Transfer-Encoding: quoted-printable\n\n<p>Caf=E9 {{na=\nme}}</p>\n--cut\nContent-Type: "
        "image/png\n\nKEPT\n--cut--\n");
    edit("a.docx", "{'op':'fill','values':{'name':'Łódź'}}");
    assert_has(markdown_of("a.docx"), "\nCafé Łódź\n");
    assert_has(read_part("a.docx", "word/chunk.bin"), "\n--cut\nContent-Type: image/png\n\nKEPT\n--cut--");
    make_with_chunk("text/plain", "one <b>\r\n\r\ntwo");
    edit("a.docx", "{'op':'replace_text','find':'two','with':'2'}");
    assert_string_equal(read_part("a.docx", "word/chunk.bin"), "\xEF\xBB\xBFone <b>\r\n\r\n2\r\n");
    make_with_chunk("application/octet-stream", "words");
    assert_has(markdown_of("a.docx"), "which cannot be read");
}

TEST(imported_rtf_is_read_found_and_changed) {
    make_with_chunk("application/rtf",
                    "{\\rtf1\\ansicpg1251{\\fonttbl{\\f0 Arial;}{\\f1\\fcharset2 Symbol;}}{\\*\\generator rent}"
                    "{\\info{\\title rent}}\\f0 The {\\b re}\r\nnt is 10{\\super 6} {\\f1 m}g \\u8364?\xE4 "
                    "\\{\\{name\\}\\}{\\pict\\bin2 }}}\\par{\\listtext 1.\\tab}Pay{\\deleted rent}\\par"
                    "\\trowd\\intbl a\\cell rent\\cell\\row\\pard End}");
    assert_has(markdown_of("a.docx"),
               "(imported text)\nThe **re**nt is 10<sup>6</sup> μg €д {{name}}\n1. Pay\nTable\n|a|rent|\n");
    assert_has(found("a.docx", "The rent"), "imported text: ");
    assert_json(edit("a.docx", "{'op':'replace_text','find':'rent','with':'f{é}e'}"), "changes/0/replaced", "2");
    edit("a.docx", "{'op':'fill','values':{'name':'😀'}}");
    assert_has(markdown_of("a.docx"), "The **f{é}e** is 10<sup>6</sup> μg €д 😀\n1. Pay\nTable\n|a|f{é}e|\n");
    assert_has(read_part("a.docx", "word/chunk.bin"), "{\\info{\\title rent}}\\f0 The {\\b {\\uc1 f\\{\\u233?\\}e}}");
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'μ','with':'n'}"), "symbols");
}

#define TRACKED "{'path':'a.docx','track_changes':true,'ops':[%s]}"

TEST(a_tracked_edit_that_cannot_reach_every_match_is_refused) {
    make_with_chunk("text/html", "<p>Lease of {{name}}</p>");
    fails("refused", "office_edit", TRACKED, "{'op':'fill','values':{'name':'Bo'}}");
    assert_has(text_at(fails("refused", "office_edit", TRACKED, "{'op':'replace_text','find':'Lease','with':'Hire'}"),
                       "error/message"),
               "also in charts");
    assert_json(
        call("office_edit", TRACKED, "{'op':'replace_text','find':'Lease','with':'Hire','skip_untrackable':true}"),
        "changes/0", "{'op':'replace_text','replaced':1,'not_replaced':1}");
}

TEST(east_asian_built_in_formats_go_by_the_fonts) {
    static const char *const cases[][2] = {{"128", "|R2.1.2|令和2年1月2日|2020年1月|15時00分|"},
                                           {"134", "|2020年1月|1月2日|2020年1月|15时00分|"},
                                           {"136", "|109/1/2|109年1月2日|下午03時00分|15時00分|"},
                                           {"129", "|2020年 01月 02日|01-02|2020-01-02|15시 00분|"},
                                           {"0", "|2020-01-02|2020-01-02|2020-01-02|15:00|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_workbook("a.xlsx", "<row><c s='1'><v>43832.625</v></c><c s='2'><v>43832.625</v></c><c "
                                "s='3'><v>43832.625</v></c><c s='4'><v>43832.625</v></c></row>");
        write_part("a.xlsx", "xl/styles.xml",
                   text_format(fixture.ctx,
                               "<styleSheet xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><fonts>"
                               "<font><charset val='%s'/></font></fonts><cellXfs><xf/><xf numFmtId='57'/><xf "
                               "numFmtId='58'/><xf numFmtId='52'/><xf numFmtId='32'/></cellXfs></styleSheet>",
                               cases[index][0]));
        assert_has(markdown_of("a.xlsx"), cases[index][1]);
    }
}

TEST(the_diff_of_workbooks_sees_marks_prompts_and_properties) {
    make_workbook("a.xlsx", "<row><c t='inlineStr'><is><t>106</t></is></c></row>");
    call("office_edit", "{'path':'a.xlsx','out':'b.xlsx','ops':[{'op':'set_cells','cells':{'A1':{'markdown':"
                        "'10<sup>6</sup>'}}},{'op':'set_properties','title':'Doses'}]}");
    patch_part("b.xlsx", SHEET, "</sheetData>",
               "</sheetData><dataValidations><dataValidation sqref='A1' prompt='In grams'/></dataValidations>");
    const char *changes = json_print(fixture.ctx, call("office_diff", "{'before':'a.xlsx','after':'b.xlsx'}"));
    assert_has(changes, "10⁶");
    assert_has(changes, "In grams");
    assert_has(changes, "Doses");
}

TEST(what_find_sees_replace_text_and_the_diff_reach) {
    write_png("logo.png", 4, 3);
    call("office_generate",
         "{'path':'old.docx','markdown':'Acme at [home](https://acme.com/Acme).\\n\\n![Acme logo](logo.png)',"
         "'ops':[{'op':'set_properties','title':'Acme plan'},{'op':'add_chart','alt':'Sales','categories':['Acme'],"
         "'series':[{'name':'One','values':[1]},{'name':'Two','values':[2]}]}]}");
    const char *matches = found("old.docx", "acme");
    assert_has(matches, "(link): https://acme.com/Acme");
    assert_has(matches, "(description): Acme logo");
    assert_has(matches, "(chart): Acme");
    assert_has(matches, "(chart`s workbook): Acme");
    assert_has(matches, "property title: Acme plan");
    Json *result = call(
        "office_edit", "{'path':'old.docx','out':'a.docx','ops':[{'op':'replace_text','find':'Acme','with':'Birch'}]}");
    assert_json(result, "changes/0/replaced", "2");
    assert_json(result, "changes/0/also_in", "{'descriptions':1,'properties':1,'chart_workbooks':1}");
    assert_lacks(strchr(found("a.docx", "acme"), '\n'), "cme");
    const char *changes = text_at(call("office_diff", "{'before':'old.docx','after':'a.docx'}"), "changes");
    assert_has(changes, "Birch logo");
    assert_has(changes, "property title");
    edit("a.docx", "{'op':'replace_text','find':'acme.com','with':'birch.org'}");
    assert_has(markdown_of("a.docx"), "[home](https://birch.org/Acme)");
    assert_has(text_at(fails("refused", "office_edit",
                             "{'path':'a.docx','track_changes':true,'ops':[{'op':'replace_text',"
                             "'find':'Two','with':'2'}]}"),
                       "error/message"),
               "only in charts");
}

/* After its first few searches, a batch goes by an index of the paragraphs. */
TEST(a_replacement_late_in_a_batch_reaches_as_far) {
    write_png("logo.png", 4, 3);
    call("office_generate",
         "{'path':'a.docx','markdown':'a1 a2 a3 a4 acme.com\\n\\n[home](https://acme.com/)\\n\\n![acme.com](logo.png)',"
         "'ops':[{'op':'add_chart','alt':'Sales','categories':['acme.com'],'series':[{'name':'One','values':[1]}]}]}");
    Json *result = edit("a.docx", "{'op':'replace_text','find':'a1','with':'b'},"
                                  "{'op':'replace_text','find':'a2','with':'b'},"
                                  "{'op':'replace_text','find':'a3','with':'b'},"
                                  "{'op':'replace_text','find':'a4','with':'b'},"
                                  "{'op':'replace_text','find':'acme.com','with':'birch.org'},"
                                  "{'op':'replace_text','find':'birch.org','with':'cedar.net'}");
    assert_json(result, "changes/5/replaced", "2");
    assert_has(markdown_of("a.docx"), "[home](https://cedar.net/)");
    assert_has(markdown_of("a.docx"), "![cedar.net]");
    assert_has(found("a.docx", "cedar"), "(chart`s workbook): cedar.net");
}

TEST(scrub_takes_authors_out_of_an_imported_document) {
    make_document("inner.docx", P("<w:ins w:id='1' w:author='Ines'>" T("new") "</w:ins>"));
    make_with_chunk("application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml", "");
    zip_t *archive = zip_open(full_path("a.docx"), 0, NULL);
    zip_source_t *inner = zip_source_file(archive, full_path("inner.docx"), 0, -1);
    assert_true(zip_file_add(archive, "word/chunk.bin", inner, ZIP_FL_OVERWRITE) >= 0);
    assert_int_equal(zip_close(archive), 0);
    assert_has(found("a.docx", "Ines"), "author: Ines");
    edit("a.docx", "{'op':'scrub'}");
    assert_lacks(found("a.docx", "Ines"), "author: Ines");
    assert_has(markdown_of("a.docx"), "new");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(raised_struck_and_symbol_text_in_a_document),
                                       CASE(raised_struck_and_symbol_text_on_a_slide),
                                       CASE(raised_struck_and_symbol_text_in_cells),
                                       CASE(typed_marks_get_a_backslash_only_where_they_would_be_misread),
                                       CASE(each_change_names_its_author),
                                       CASE(rows_that_start_late_or_end_early),
                                       CASE(list_numbers_in_every_kind_of_format),
                                       CASE(an_imported_page_is_read_found_and_changed),
                                       CASE(an_imported_document_is_not_checked_as_xml),
                                       CASE(an_imported_archive_text_or_document_too),
                                       CASE(imported_rtf_is_read_found_and_changed),
                                       CASE(a_tracked_edit_that_cannot_reach_every_match_is_refused),
                                       CASE(east_asian_built_in_formats_go_by_the_fonts),
                                       CASE(the_diff_of_workbooks_sees_marks_prompts_and_properties),
                                       CASE(what_find_sees_replace_text_and_the_diff_reach),
                                       CASE(a_replacement_late_in_a_batch_reaches_as_far),
                                       CASE(scrub_takes_authors_out_of_an_imported_document)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
