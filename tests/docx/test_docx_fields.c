/* Fields and lists as Word and its add-ins store them. */
#include "support/test.h"

static const char *equation(const char *words, int number) {
    return text_format(fixture.ctx,
                       "<w:p>%s { MACROBUTTON MTPlaceRef \\* MERGEFORMAT { SEQ MTEqn \\h }"
                       "<w:bookmarkStart w:id='%d' w:name='ZEqnNum%d'/>(<w:fldSimple w:instr='SEQ MTEqn \\c'>%d"
                       "</w:fldSimple>)<w:bookmarkEnd w:id='%d'/>}</w:p>",
                       words, number, number, number, number);
}

static void make_equations(void) {
    make_document("a.docx",
                  with_fields(text_format(
                      fixture.ctx,
                      "<w:p>{SEQ MTEqn \\h}{ MACROBUTTON MTEditEquationSection2 { SEQ MTEqn \\r \\h }}</w:p>%s%s"
                      "<w:p>By { GOTOBUTTON ZEqnNum2 \\* MERGEFORMAT { REF ZEqnNum2 \\! |(2)}} it holds.</w:p>",
                      equation("Force", 1), equation("Work", 2))));
}

TEST(the_numbers_of_equations_are_read_and_follow) {
    make_equations();
    assert_has(markdown_of("a.docx"), "Work (2)\n");
    edit("a.docx", "{'op':'update_fields'}");
    assert_has(markdown_of("a.docx"), "By (2) it holds.");
    edit("a.docx", "{'op':'set_text','block':'it holds','text':'So by (2) all holds.'}");
    edit("a.docx", "{'op':'delete','block':'Force'}");
    assert_has(markdown_of("a.docx"), "Work (1)\n");
    assert_has(markdown_of("a.docx"), "So by (1) all holds.");
    assert_has(read_part("a.docx", "word/document.xml"), "(1)</w:instrText>");
}

TEST(a_tracked_change_of_an_equations_number_can_be_rejected) {
    make_equations();
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'delete','block':'Force'}]}");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(markdown_of("a.docx"), "Work (2)\n");
    assert_has(markdown_of("a.docx"), "By (2) it holds.");
}

TEST(words_take_the_place_of_a_prompt) {
    const char *finds[][2] = {{"[Click and type a name]", "To: Ann, Oslo"},
                              {"a name", "To: [Click and type Ann], Oslo"}};
    for (size_t index = 0; index < 2 * COUNT(finds); index++) {
        make_document("a.docx", with_fields("<w:p>To: {MACRO^BUTTON NoMacro [Click ^and type a name]}, Oslo</w:p>"));
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'replace_text','find':'%s','with':'Ann'}]}",
             index % 2 ? "true" : "false", finds[index / 2][0]);
        if (index % 2) {
            call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[{'op':'reject_changes'}]}");
            assert_string_equal(text_at(content_of("b.docx"), "blocks/0/text"), "To: [Click and type a name], Oslo");
            assert_has(read_part("b.docx", "word/document.xml"), "BUTTON NoMacro");
            edit("a.docx", "{'op':'accept_changes'}");
        }
        assert_string_equal(text_at(content_of("a.docx"), "blocks/0/text"), finds[index / 2][1]);
        assert_lacks(read_part("a.docx", "word/document.xml"), "fldChar");
    }
}

TEST(rebuilt_contents_keep_the_gap_below_them) {
    make_document("a.docx", with_fields("<w:p>{TOC \\o \\n|Old</w:p><w:p>}</w:p><w:p>Text</w:p>"));
    edit("a.docx", "{'op':'insert','at':'end','markdown':'# New'},{'op':'update_fields'}");
    edit("a.docx", "{'op':'update_fields'}");
    assert_json(call("office_parse", "{'path':'a.docx','part':'word/document.xml','xpath':'count(//w:p)'}"), "content",
                "'4\\n'");
}

#define LEVEL(number, more, text) \
    "<w:lvl w:ilvl='" number "'><w:start w:val='1'/>" more "<w:lvlText w:val='" text "'/></w:lvl>"
#define RESTART(number) "<w:lvlOverride w:ilvl='" number "'><w:startOverride w:val='1'/></w:lvlOverride>"
#define ITEM(list, level)                                                   \
    "<w:p><w:pPr><w:numPr><w:ilvl w:val='" level "'/><w:numId w:val='" list \
    "'/></w:numPr></w:pPr><w:r><w:t>a</w:t></w:r></w:p>"

TEST(lists_count_as_in_word) {
    make_document("a.docx", ITEM("1", "0") ITEM("1", "0") ITEM("1", "1") ITEM("2", "1") ITEM(
                                "1", "0") "<w:p><w:pPr><w:pStyle w:val='Part'/></w:pPr><w:r><w:t>a</w:t></w:r></w:p>");
    add_part("a.docx", "word/document.xml", "rId90", "numbering", "word/numbering.xml",
             "<w:numbering>"
             "<w:abstractNum w:abstractNumId='0'>" LEVEL("0", "<w:pStyle w:val='Part'/>", "%1")
                 LEVEL("1", "<w:pStyle w:val='Part'/>",
                       "%1.%2") "</w:abstractNum>"
                                "<w:num w:numId='1'><w:abstractNumId w:val='0'/></w:num>"
                                "<w:num w:numId='2'><w:abstractNumId w:val='0'/>" RESTART("0")
                                    RESTART("1") "</w:num></w:numbering>");
    add_part("a.docx", "word/document.xml", "rId91", "styles", "word/styles.xml",
             "<w:styles>"
             "<w:style w:type='paragraph' w:styleId='Part'><w:name w:val='Part'/>"
             "<w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr></w:style></w:styles>");
    const Json *content = content_of("a.docx");
    assert_json(content, "blocks/3/label", "'2.1'");
    assert_json(content, "blocks/4/label", "'3'");
    assert_json(content, "blocks/5/label", "'4'");
}

#define HEADING(level) "<w:p><w:pPr><w:pStyle w:val='Heading" level "'/></w:pPr>"

static void assert_texts(const char *const *texts, size_t count) {
    const Json *content = content_of("a.docx");
    for (size_t index = 0; index < count; index++)
        assert_json(content, text_format(fixture.ctx, "blocks/%zu/text", index),
                    text_format(fixture.ctx, "'%s'", texts[index]));
}

TEST(automatic_numbers_are_counted) {
    make_document("a.docx",
                  with_fields("<w:p>{AUTO^NUM|9} a</w:p><w:p><w:fldSimple w:instr='AUTONUM \\s:'/> b</w:p>" HEADING(
                      "1") "{AUTONUMLGL} c</w:p>" HEADING("2") "{AUTONUMLGL \\e} d</w:p><w:p>{AUTONUMLGL} "
                                                               "e</w:p>" HEADING("2") "{AUTONUMOUT} "
                                                                                      "f</w:p>" HEADING("1") "{AUTO"
                                                                                                             "NUMOU"
                                                                                                             "T} "
                                                                                                             "g</"
                                                                                                             "w:p><"
                                                                                                             "w:p>{"
                                                                                                             "AUTON"
                                                                                                             "UM "
                                                                                                             "\\* "
                                                                                                             "alpha"
                                                                                                             "betic"
                                                                                                             "} "
                                                                                                             "h</"
                                                                                                             "w:p>"
                                                                                                             "<w:p>"
                                                                                                             "{LIST"
                                                                                                             "NUM "
                                                                                                             "Numbe"
                                                                                                             "rDefa"
                                                                                                             "ult "
                                                                                                             "\\l "
                                                                                                             "3 "
                                                                                                             "\\s "
                                                                                                             "1} i "
                                                                                                             "{LIST"
                                                                                                             "NUM} "
                                                                                                             "j</"
                                                                                                             "w:p><"
                                                                                                             "w:p>{"
                                                                                                             "LISTN"
                                                                                                             "UM "
                                                                                                             "Legal"
                                                                                                             "Defau"
                                                                                                             "lt\\l"
                                                                                                             "1 "
                                                                                                             "\\s "
                                                                                                             "4}{"
                                                                                                             "LISTN"
                                                                                                             "UM} "
                                                                                                             "k</"
                                                                                                             "w:"
                                                                                                             "p>"));
    const char *const texts[] = {"1. a", "2: b",  "1. c", "1.1 d",      "1.1.1. e",
                                 "B. f", "II. g", "a. h", "i) i ii) j", "4.4.1. k"};
    assert_texts(texts, COUNT(texts));
}

TEST(a_list_counts_on_from_its_fields) {
    call("office_generate", "{'path':'a.docx','markdown':'1. Pay\\n   1. later','design':{'numbered_clauses':true}}");
    edit("a.docx", "{'op':'edit_xml','part':'word/document.xml','xpath':'//w:body/w:p[1]','action':'append',"
                   "'xml':'<w:fldSimple w:instr=\\\"LISTNUM\\\"/>'}");
    assert_has(markdown_of("a.docx"), "1.1");
    assert_has(markdown_of("a.docx"), "1.2 later");
}

TEST(counted_numbers_outlast_edits) {
    for (int tracks = 0; tracks < 2; tracks++) {
        make_document(
            "a.docx",
            with_fields("<w:p>{AUTONUM} Gone</w:p><w:p>Table {AUTONUM|1} Bonds</w:p>"
                        "<w:p><w:bookmarkStart w:id='1' w:name='it'/>{AUTONUM}<w:bookmarkEnd w:id='1'/> Angles</w:p>"
                        "<w:p>{AUTONUM|1} Typed</w:p><w:p>{AUTONUM} Fixed</w:p><w:p>See {REF it|3.}</w:p>"));
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':["
             "{'op':'set_text','block':'Bonds','text':'Table 2. Lengths'},"
             "{'op':'set_text','block':'Typed','text':'Note Typed'},{'op':'unlink_field','find':'5.'},"
             "{'op':'delete','block':'Gone'}]}",
             tracks ? "true" : "false");
        const char *const texts[] = {"Table 1. Lengths", "2. Angles", "Note Typed", "5. Fixed", "See 2."};
        assert_texts(texts, COUNT(texts));
    }
    edit("a.docx", "{'op':'reject_changes'}");
    const char *const texts[] = {"1. Gone", "Table 2. Bonds", "3. Angles", "4. Typed", "5. Fixed", "See 3."};
    assert_texts(texts, COUNT(texts));
}

TEST(an_unseen_restart_goes_only_with_its_heading) {
    const char *const ops[][2] = {{"{'op':'delete','block':'Opening'}", "Work (1)"},
                                  {"{'op':'replace','block':'Opening','markdown':'New.\\n\\nNewer.'}", "Work (1)"},
                                  {"{'op':'delete','block':'Chapter','through':'Opening'}", "Work (2)"}};
    for (size_t index = 0; index < 2 * COUNT(ops); index++) {
        make_document(
            "a.docx",
            with_fields(text_format(
                fixture.ctx,
                "%s" HEADING("1") "Chapter</w:p>"
                                  "<w:p>{ MACROBUTTON MTEditEquationSection2 { SEQ MTEqn \\r \\h }}Opening</w:p>%s",
                equation("Force", 7), equation("Work", 1))));
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", index % 2 ? "true" : "false",
             ops[index / 2][0]);
        if (index % 2)
            edit("a.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), ops[index / 2][1]);
    }
}

TEST(a_reference_keeps_the_icon_of_its_heading) {
    make_document(
        "a.docx",
        with_fields("<w:p><w:bookmarkStart w:id='1' w:name='it'/><w:r><w:pict/></w:r>Open the tool"
                    "<w:bookmarkEnd w:id='1'/></w:p><w:p>See {REF it|<w:r><w:pict/></w:r>Open the tool}</w:p>"));
    edit("a.docx", "{'op':'replace_text','find':'Open','with':'Close','occurrence':1}");
    const char *reference = strstr(read_part("a.docx", "word/document.xml"), "REF it");
    assert_has(reference, "<w:pict");
    assert_has(reference, "Close the tool");
}

TEST(prose_after_code_is_prose_and_code_is_code) {
    make_document("a.docx", with_fields("<w:p>Prose.</w:p><w:p>first()</w:p><w:p>last()</w:p>"));
    edit("a.docx", "{'op':'define_style','name':'Code','font':'Consolas'},"
                   "{'op':'format_paragraph','block':'first()','through':'last','style':'Code'}");
    edit("a.docx", "{'op':'insert','after':'last','markdown':'More.\\n\\n~~~\\nmore()\\n~~~'},"
                   "{'op':'insert','after':'first()','markdown':'second()'}");
    const Json *content = content_of("a.docx");
    assert_json(content, "blocks/2/style", "'Code'");
    assert_json(content, "blocks/4/text", "'More.'");
    assert_null(at(content, "blocks/4/style"));
    assert_json(content, "blocks/5/style", "'Code'");
}

TEST(a_page_reference_does_not_come_without_its_bookmark) {
    make_document("b.docx", with_fields("<w:p><w:bookmarkStart w:id='1' w:name='fee'/>Price<w:bookmarkEnd "
                                        "w:id='1'/></w:p><w:p>See {PAGEREF fee}</w:p>"));
    make_document("a.docx", with_fields("<w:p>Own</w:p>"));
    const char *const losses[] = {"{'op':'delete','block':'Price'}", "{'op':'delete_bookmark','name':'fee'}"};
    for (size_t index = 0; index < COUNT(losses); index++)
        assert_has(
            text_at(fails("refused", "office_edit",
                          "{'path':'a.docx','ops':[{'op':'append_document','path':'b.docx'},%s]}", losses[index]),
                    "error/message"),
            "bookmark fee");
    edit("a.docx", "{'op':'append_document','path':'b.docx'},{'op':'delete','block':'Price'},{'op':'add_bookmark','"
                   "block':'Own','name':'fee'}");
    make_document("b.docx", with_fields("<w:p>See {PAGEREF lost}</w:p>"));
    assert_has(text_at(edit("a.docx", "{'op':'append_document','path':'b.docx'}"), "warnings"), "broken_reference");
}

TEST(a_broken_link_in_pieces_is_reported_once) {
#define PIECE(name) "<w:hyperlink w:anchor='" name "'><w:r><w:t>see</w:t></w:r></w:hyperlink>"
    make_document("a.docx", "<w:p>" PIECE("gone") PIECE("gone") PIECE("lost") "</w:p><w:p>" PIECE("gone") "</w:p>");
    Json *result = call("office_check", "{'path':'a.docx'}");
    size_t count = 0;
    EACH_JSON (finding, json_get(result, "findings"))
        count += text_equal(text_at(finding, "code"), "broken_reference");
    assert_int_equal(count, 3);
}

TEST(a_line_of_contents_takes_the_tab_stop_that_suits_its_number) {
    call("office_generate",
         "{'path':'a.docx','overwrite':true,'markdown':'[TOC]\\n\\n# 1\\tScope\\n\\n# Appendix A\\tFees'}");
    edit("a.docx", "{'op':'insert','at':'end','markdown':'# 2\\tTerms'}");
    const char *body = read_part("a.docx", "word/document.xml"), *wide = strstr(body, "w:pos=\"1320\"");
    assert_non_null(wide);
    assert_lacks(wide + 1, "w:pos=\"1320\"");
    assert_has(wide, "w:pos=\"440\"");
}

TEST(contents_that_cannot_be_laid_out_keep_their_old_pages) {
#define HEAD(id, words)                                                                                       \
    "<w:p><w:pPr><w:outlineLvl w:val='0'/></w:pPr><w:bookmarkStart w:id='" id "' w:name='_Toc" id "'/>" words \
    "<w:bookmarkEnd w:id='" id "'/></w:p>"
#define TAB "<w:r><w:tab/></w:r>"
    const char *body = "<w:p>{TOC \\u|Aims" TAB "{PAGEREF _Toc1 \\h|iv}</w:p><w:p>Cut" TAB "{PAGEREF _Toc2 \\h|5}</w:p>"
                       "<w:p>Fees" TAB "17</w:p><w:p>Terms" TAB "{PAGEREF _Toc4 \\h|23}</w:p><w:p>Moved" TAB
                       "{PAGEREF _Toc5 \\h|31}}</w:p>" HEAD("1", "Aims") HEAD("2", "Cut it") HEAD("3", "Fees")
                           HEAD("4", "Terms apply") HEAD("5", "Moved up") "<w:p>End</w:p>";
    for (int tracks = 0; tracks < 2; tracks++) {
        make_document("a.docx", with_fields(body));
        Json *result =
            call("office_edit",
                 "{'path':'a.docx','track_changes':%s,'ops':[{'op':'move','block':'Moved up','before':'Cut it'},"
                 "{'op':'delete','block':'Cut it'},{'op':'insert','at':'end','markdown':'# Added'}]}",
                 tracks ? "true" : "false");
        assert_has(text_at(result, "warnings"), "page_numbers_pending");
        edit("a.docx", "{'op':'accept_changes'},{'op':'update_fields'}");
        const char *const lines[] = {"Aims\tiv", "Moved up", "Fees\t17", "Terms apply\t23", "Added"};
        const Json *content = content_of("a.docx");
        for (size_t index = 0; index < COUNT(lines); index++)
            assert_string_equal(
                slice_copy(fixture.ctx,
                           slice_trim(slice_of(text_at(content, text_format(fixture.ctx, "blocks/%zu/text", index))))),
                lines[index]);
    }
}

TEST(a_reference_leaves_out_the_space_after_a_heading) {
    call("office_generate", "{'path':'a.docx','markdown':'# Setups\\n\\nOr here.'}");
    patch_part("a.docx", "word/document.xml", "<w:t>Setups</w:t>", "<w:t xml:space='preserve'>Setups </w:t>");
    edit("a.docx", "{'op':'add_reference','find':'here','to':'Setups'},{'op':'insert','markdown':'See [](#setups).'}");
    edit("a.docx", "{'op':'update_fields'}");
    assert_has(markdown_of("a.docx"), "Or Setups.");
    assert_has(markdown_of("a.docx"), "See Setups.");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_reference_leaves_out_the_space_after_a_heading),
                                       CASE(contents_that_cannot_be_laid_out_keep_their_old_pages),
                                       CASE(a_line_of_contents_takes_the_tab_stop_that_suits_its_number),
                                       CASE(a_broken_link_in_pieces_is_reported_once),
                                       CASE(a_page_reference_does_not_come_without_its_bookmark),
                                       CASE(the_numbers_of_equations_are_read_and_follow),
                                       CASE(a_tracked_change_of_an_equations_number_can_be_rejected),
                                       CASE(words_take_the_place_of_a_prompt),
                                       CASE(rebuilt_contents_keep_the_gap_below_them),
                                       CASE(lists_count_as_in_word),
                                       CASE(automatic_numbers_are_counted),
                                       CASE(a_list_counts_on_from_its_fields),
                                       CASE(counted_numbers_outlast_edits),
                                       CASE(an_unseen_restart_goes_only_with_its_heading),
                                       CASE(a_reference_keeps_the_icon_of_its_heading),
                                       CASE(prose_after_code_is_prose_and_code_is_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
