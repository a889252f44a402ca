/* What belongs to a heading or a clause, and what is body text, in documents that are laid out by hand. */
#include "support/test.h"

#define BODY "word/document.xml"
#define P(properties, text) \
    "<w:p><w:pPr>" properties "</w:pPr><w:r><w:t xml:space='preserve'>" text "</w:t></w:r></w:p>"
#define HEADING(list, level, text) \
    P("<w:numPr><w:ilvl w:val='" level "'/><w:numId w:val='" list "'/></w:numPr><w:outlineLvl w:val='1'/>", text)
#define DEFINITION(id, start)                                                                          \
    "<w:abstractNum w:abstractNumId='" id "'><w:lvl w:ilvl='0'><w:start w:val='" start "'/>"           \
    "<w:numFmt w:val='decimal'/><w:lvlText w:val='%1'/></w:lvl><w:lvl w:ilvl='1'><w:start w:val='1'/>" \
    "<w:numFmt w:val='decimal'/><w:lvlText w:val='%1.%2'/></w:lvl></w:abstractNum>"
#define INSTANCE(id) "<w:num w:numId='" id "'><w:abstractNumId w:val='" id "'/></w:num>"

static void generate(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true}", markdown);
}

/* The markdown view's blocks on one line, without their ids. */
static const char *text_of(const char *path) {
    BUFFER(text, fixture.ctx);
    for (Slice rest = slice_of(markdown_of(path)), line; slice_split(&line, &rest, '\n');)
        if (line.size > 7 && line.data[6] == ']')
            buffer_format(&text, "%.*s/", SLICE_ARGS(slice_trim(slice_from(line, 7))));
    return buffer_keep(&text, fixture.ctx);
}

/* Headings of one level: 1, 2, 2.1 and 3, of which 2.1 is in a list that starts at 2. */
static void make_chapters(void) {
    generate("- Preface");
    patch_part("a.docx", "word/numbering.xml", "<w:num ",
               DEFINITION("81", "1") DEFINITION("82", "2") INSTANCE("81") INSTANCE("82") "<w:num ");
    patch_part("a.docx", BODY, "<w:sectPr",
               HEADING("81", "0", "Layout") HEADING("81", "0", "Import") HEADING("82", "1", "Errors") P("", "Listed.")
                   HEADING("81", "0", "Billing") "<w:sectPr");
}

TEST(a_last_clause_is_not_parted_from_its_text) {
    make_document("a.docx", P("", "1. Speed") P("", "Rating A") P("", "2. Care") P("", "Rating B") P("", "Signed"));
    Json *result = fails("refused", "office_edit",
                         "{'path':'a.docx','ops':[{'op':'move','block':'Care','section':true,'at':'start'}]}");
    assert_has(text_at(result, "error/message"), "Rating B");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'insert','after_section':'Care','markdown':'x'}]}");
    edit("a.docx", "{'op':'delete','block':'Care','through':'Rating B'}");
    assert_string_equal(text_of("a.docx"), "1. Speed/Rating A/Signed/");

    make_document("a.docx", P("", "1. Speed") P("", " ") P("", "2. Care") P("", "Signed"));
    edit("a.docx", "{'op':'delete','block':'Care','section':true}");
    assert_has(text_of("a.docx"), "Signed/");
}

TEST(a_heading_has_the_numbers_under_it_whatever_their_style) {
    make_chapters();
    edit("a.docx", "{'op':'delete','block':'Import','section':true}");
    assert_string_equal(text_of("a.docx"), "- Preface/## 1 Layout/## 2 Billing/");
}

TEST(a_list_of_its_own_stays_in_step_with_the_clause_above) {
    const char *drop = "{'op':'delete','block':'Layout'}";
    make_chapters();
    for (int tracks = 0; tracks < 2; tracks++) {
        Json *result = fails("refused", "office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}",
                             tracks ? "true" : "false", drop);
        assert_has(text_at(result, "error/message"), "2.1 after 1");
    }
    edit("a.docx",
         "{'op':'edit_xml','part':'word/numbering.xml','xpath':'//w:abstractNum[@w:abstractNumId=82]/w:lvl[1]/"
         "w:start','action':'set','attribute':'w:val','value':'1'},%s",
         drop);
    assert_has(text_of("a.docx"), "## 1 Import/## 1.1 Errors/");

    make_chapters();
    edit("a.docx",
         "%s,{'op':'format_paragraph','block':'Errors','list':'none'},{'op':'set_text','block':'Errors','text':'1.1 "
         "Errors'}",
         drop);
    assert_has(text_of("a.docx"), "## 1 Import/## 1.1 Errors/");
}

TEST(spacers_and_styled_titles_are_no_body_text) {
    generate("Plain words.\\n\\nLoud\\n\\nMiddle");
    edit("a.docx", "{'op':'define_style','name':'Strongly','bold':true},{'op':'define_style','name':'Banner','align':"
                   "'center'},{'op':'format_paragraph','block':'Loud','style':'Strongly'},{'op':'format_paragraph',"
                   "'block':'Middle','style':'Banner'}");
    patch_part("a.docx", BODY, "<w:sectPr", P("<w:ind w:left='777'/>", " ") "<w:sectPr");
    edit("a.docx", "{'op':'insert','at':'end','markdown':'New words.'}");
    const char *after = strstr(read_part("a.docx", BODY), "777") + strlen("777");
    assert_has(after, "New words.");
    assert_lacks(after, "777");
    assert_lacks(after, "Banner");
    assert_lacks(after, "Strongly");
}

#define TITLE(text) P("<w:outlineLvl w:val='0'/>", text)
#define CONTENTS "<w:p><w:fldSimple w:instr='TOC \\u' w:fldLock='1'><w:r><w:t>Entries</w:t></w:r></w:fldSimple></w:p>"
#define NEW_PAGE "<w:p><w:r><w:br w:type='page'/></w:r></w:p>"

TEST(contents_after_a_chapter_are_no_part_of_it) {
    static const char drop[] = "{'op':'delete','block':'Last','section':true}";
    make_document("a.docx", TITLE("First") TITLE("Last") P("", "Words") NEW_PAGE P("", "Overview") CONTENTS);
    edit("a.docx", drop);
    assert_string_equal(text_of("a.docx"), "# First/Overview/Entries/");

    make_document("a.docx", TITLE("First") TITLE("Last") NEW_PAGE CONTENTS);
    edit("a.docx", drop);
    assert_string_equal(text_of("a.docx"), "# First/");

    make_document("a.docx", TITLE("First") TITLE("Last") P("", "Words")
                                NEW_PAGE CONTENTS P("<w:outlineLvl w:val='1'/>", "Under"));
    edit("a.docx", drop);
    assert_string_equal(text_of("a.docx"), "# First/");
}

TEST(an_empty_heading_ends_no_section) {
    make_document("a.docx", TITLE("First") TITLE("") P("", "Words") TITLE("") TITLE("Last") P("", "More"));
    edit("a.docx", "{'op':'move','block':'First','section':true,'at':'end'}");
    assert_has(text_of("a.docx"), "More/# First/");
    assert_has(strstr(text_of("a.docx"), "# First/"), "Words/");
}

TEST(the_next_title_does_not_go_with_a_section_for_want_of_a_style) {
    static const char *const doubtful[] = {TITLE("IX. Method") P("", "Words") P("", "X. Annexes"),
                                           TITLE("VIII.B. Method") P("", "VIII.C. Annexes") TITLE("IX. End"),
                                           TITLE("9. Method") P("", "10. Annexes")};
    static const char drop[] = "{'op':'delete','block':'Method','section':true}";
    for (size_t index = 0; index < COUNT(doubtful); index++) {
        make_document("a.docx", doubtful[index]);
        Json *result = fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", drop);
        assert_has(text_at(result, "error/message"), "Annexes");
    }
    make_document("a.docx", P("", "Start") TITLE("1. Method") P("", "1. Mix") P("", "2. Stir"));
    edit("a.docx", drop);
    assert_string_equal(text_of("a.docx"), "Start/");
    make_document("a.docx", TITLE("I. Method") P("", "J. Smith did it.") TITLE("II. End"));
    edit("a.docx", drop);
    assert_string_equal(text_of("a.docx"), "# II. End/");
}

#define SIZED(properties, size, text) \
    "<w:p><w:pPr>" properties "</w:pPr><w:r><w:rPr><w:sz w:val='" size "'/></w:rPr><w:t>" text "</w:t></w:r></w:p>"
#define PRAYER P("", "Start") SIZED("<w:outlineLvl w:val='2'/>", "28", "Prayer")

TEST(a_large_title_does_not_go_with_the_section_before) {
    const char *drop = "{'op':'delete','block':'Prayer','section':true}";
    make_document("a.docx", PRAYER SIZED("", "24", "Amen.") SIZED("", "36", "Saints") SIZED("", "24", "Irene."));
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", drop), "error/message"),
               "Saints");
    edit("a.docx", "{'op':'format_paragraph','block':'Saints','style':'Heading 1'},%s", drop);
    assert_string_equal(text_of("a.docx"), "Start/# Saints/Irene./");

    make_document("a.docx", PRAYER SIZED("", "36", "A subtitle") SIZED("", "20", "Amen.")
                                SIZED("", "26", "A lesser title") SIZED("", "36", "A loud sentence."));
    edit("a.docx", "%s", drop);
    assert_string_equal(text_of("a.docx"), "Start/");
}

TEST(a_link_does_not_lead_to_what_it_named_before) {
    const char *change = "{'path':'a.docx','out':'b.docx','overwrite':true,'track_changes':%s,'ops':[%s]}",
               *number = "{'op':'replace_text','find':'C-101','with':'C-900'}",
               *cells = "{'op':'set_cells','table':'Case','cells':{'B2':'4 Low Road','C2':'bob@x.org'}}";
    call("office_generate", "{'path':'a.docx','markdown':'|Case|At|By|\\n|-|-|-|\\n|[C-101](https://x.org/case/C-101)|"
                            "[12 High Street](https://x.org/?q=12+High+Street)|[ann@x.org](mailto:ann@x.org)|'}");
    call("office_edit", change, "false", number);
    assert_has(markdown_of("b.docx"), "[C-900](https://x.org/case/C-900)");
    fails("refused", "office_edit", change, "true", number);
    fails("refused", "office_edit", change, "false", "{'op':'replace_text','find':'12 High','with':'4 Low'}");
    call("office_edit", change, "false", "{'op':'replace_text','find':'Street','with':'St'}");
    call("office_edit", change, "true", cells);
    edit("b.docx", "{'op':'accept_changes'}");
    assert_has(markdown_of("b.docx"), "|4 Low Road|bob@x.org|");
    call("office_edit", change, "true", cells);
    edit("b.docx", "{'op':'reject_changes'}");
    assert_string_equal(markdown_of("b.docx"), markdown_of("a.docx"));
}

TEST(a_title_in_a_list_of_its_own_keeps_its_first_clause) {
    generate("- Preface");
    patch_part("a.docx", "word/numbering.xml", "<w:num ",
               DEFINITION("81", "1") DEFINITION("82", "1") INSTANCE("81") INSTANCE("82") "<w:num ");
    patch_part("a.docx", BODY, "<w:sectPr",
               HEADING("82", "0", "Works") HEADING("81", "1", "Finish") HEADING("81", "0", "Repair")
                   HEADING("81", "1", "Restore") "<w:sectPr");
    Json *result =
        fails("refused", "office_edit",
              "{'path':'a.docx','ops':[{'op':'move','block':'Repair','through':'Restore','before':'Works'}]}");
    assert_has(text_at(result, "error/message"), "1.2 after 1");
    edit("a.docx", "{'op':'move','block':'Restore','before':'Finish'}");
    assert_has(text_of("a.docx"), "## 1 Works/## 1.1 Restore/## 1.2 Finish/## 2 Repair/");
}

TEST(a_caption_with_a_level_ends_no_section) {
#define LEVEL(level, text) P("<w:outlineLvl w:val='" level "'/>", text)
    make_document("a.docx",
                  LEVEL("1", "Request") LEVEL("0", "Table 7.2-1: Fields") P("", "Cause") LEVEL("0", "Figure 2 Flow")
                      LEVEL("1", "Table manners") LEVEL("2", "Table 8: Forks") P("", "Left"));
    edit("a.docx", "{'op':'delete','block':'Request','section':true}");
    assert_string_equal(text_of("a.docx"), "## Table manners/### Table 8: Forks/Left/");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_caption_with_a_level_ends_no_section),
                                       CASE(a_title_in_a_list_of_its_own_keeps_its_first_clause),
                                       CASE(a_large_title_does_not_go_with_the_section_before),
                                       CASE(an_empty_heading_ends_no_section),
                                       CASE(the_next_title_does_not_go_with_a_section_for_want_of_a_style),
                                       CASE(contents_after_a_chapter_are_no_part_of_it),
                                       CASE(a_last_clause_is_not_parted_from_its_text),
                                       CASE(a_heading_has_the_numbers_under_it_whatever_their_style),
                                       CASE(a_list_of_its_own_stays_in_step_with_the_clause_above),
                                       CASE(spacers_and_styled_titles_are_no_body_text),
                                       CASE(a_link_does_not_lead_to_what_it_named_before)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
