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

static void make_paragraphs(const char *path, const char *const *blocks, size_t count) {
    BUFFER(all, fixture.ctx);
    for (size_t index = 0; index < count; index++)
        buffer_format(&all, text_starts(blocks[index], "<w:r>") ? "<w:p>%s</w:p>" : "%s", blocks[index]);
    make_document(path, buffer_text(&all));
}

/* The lines of a table of contents with these switches, each followed by |. */
static const char *contents_with(const char *switches) {
    BUFFER(lines, fixture.ctx);
    const char *const blocks[] = {
        text_format(fixture.ctx, FIELD("TOC %s", "old"), switches),
        RUN("END"),
        HEADING("Outside"),
        "<w:bookmarkStart w:id='1' w:name='Part'/>",
        HEADING("Inside"),
        "<w:bookmarkEnd w:id='1'/>",
        FIELD("TC &quot;Marked one&quot; \\l 2", ""),
        FIELD("TC Other \\f B", ""),
        FIELD("TC &quot;The \\&quot;net\\&quot; sum&quot; \\f Q \\n", ""),
        RUN("Figure ") FIELD("SEQ Figure", "1") RUN(": The door"),
        RUN("Map ") FIELD("SEQ Map", "1") RUN(" – The way"),
    };
    make_paragraphs("a.docx", blocks, COUNT(blocks));
    edit("a.docx", "{'op':'update_fields'}");
    EACH_JSON (block, at(content_of("a.docx"), "blocks")) {
        if (text_equal(json_string(block, "text", ""), "END"))
            break;
        buffer_format(&lines, "%s|", json_string(block, "text", ""));
    }
    return buffer_keep(&lines, fixture.ctx);
}

TEST(a_caption_goes_on_with_the_documents_own_numbers) {
    const char *const blocks[] = {RUN("Karte ") FIELD("SEQ Karte", "1") RUN(" Weg"),
                                  RUN("Tabelle ") FIELD("SEQ Tabelle", "1") RUN(" Preise")};
    make_paragraphs("a.docx", blocks, COUNT(blocks));
    edit("a.docx", "{'op':'add_table','at':'end','rows':[['a']],'caption':'Kosten'},"
                   "{'op':'insert','at':'start','markdown':'[LOT]'}");
    const char *text = markdown_of("a.docx"), *listed = strstr(text, "Tabelle 2 Kosten");
    assert_non_null(listed);
    assert_has(listed + 1, "Tabelle 2 Kosten");
}

TEST(contents_follow_their_switches) {
    assert_string_equal(contents_with("\\u \\n"), "Outside|Inside|");
    assert_string_equal(contents_with("\\u \\b Part \\n"), "Inside|");
    assert_string_equal(contents_with("\\u \\f \\n"), "Outside|Inside|Marked one|");
    assert_string_equal(contents_with("\\f B \\n"), "Other|");
    assert_string_equal(contents_with("\\c Figure \\n"), "Figure 1: The door|");
    assert_string_equal(contents_with("\\a Figure \\n"), "The door|");
    assert_string_equal(contents_with("\\a Map \\n"), "The way|");
    assert_string_equal(contents_with("\\f Q"), "The \"net\" sum|");
    assert_string_equal(contents_with("\\f B \\p &quot;, p.&quot;"), "Other, p.|");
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

TEST(a_property_field_shows_its_own_documents_property) {
    const char *const blocks[] = {FIELD("DOCPROPERTY Deal \\* MERGEFORMAT", "old"), FIELD("TITLE", "old")};
    make_paragraphs("a.docx", blocks, COUNT(blocks));
    make_paragraphs("b.docx", blocks, COUNT(blocks));
    edit("a.docx", "{'op':'set_properties','title':'Lease','custom':{'Deal':'Elm'}}");
    edit("b.docx", "{'op':'set_properties','title':'Annex','custom':{'Deal':'Oak'}}");
    edit("a.docx", "{'op':'append_document','path':'b.docx'},{'op':'update_fields'}");
    const char *const shown[] = {"Elm", "Lease", "Oak", "Annex"};
    for (size_t index = 0; index < COUNT(shown); index++)
        assert_string_equal(text_at(content_of("a.docx"), quoted("blocks/%zu/text", index)), shown[index]);
}

TEST(notes_that_are_stored_in_another_order_are_no_difference) {
    const char *const notes[] = {"<w:footnote w:id='1'><w:p>" RUN("First") "</w:p></w:footnote>",
                                 "<w:footnote w:id='2'><w:p>" RUN("Second") "</w:p></w:footnote>"};
    for (int side = 0; side < 2; side++) {
        const char *path = side ? "b.docx" : "a.docx";
        make_document(
            path, "<w:p><w:r><w:footnoteReference w:id='1'/></w:r><w:r><w:footnoteReference w:id='2'/></w:r></w:p>");
        add_part(path, "word/document.xml", "rId90", "footnotes", "word/footnotes.xml",
                 text_format(fixture.ctx, "<w:footnotes>%s%s</w:footnotes>", notes[side], notes[!side]));
    }
    assert_json(call("office_diff", "{'before':'a.docx','after':'b.docx'}"), "changes", "[]");
}

TEST(a_caption_repeats_no_typed_number) {
    const char *const blocks[] = {RUN("Table 1 shows the prices."), RUN("Table\u00A01: Prices")};
    const char *const op = "{'op':'add_table','at':'end','rows':[['a']],'caption':'Costs'}";
    make_paragraphs("a.docx", blocks, COUNT(blocks));
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", op), "error/message"), "Prices");
    make_paragraphs("b.docx", blocks, 1);
    edit("b.docx", "%s", op);
    assert_has(markdown_of("b.docx"), "Table 1: Costs");
}

static void make_running_head(void) {
    call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'# Plan\\n\\n# Merger talks'}");
    add_part(
        "a.docx", "word/document.xml", "rId90", "header", "word/header9.xml",
        "<w:hdr><w:p><w:fldSimple w:instr='STYLEREF 1'><w:r><w:t>Merger talks</w:t></w:r></w:fldSimple></w:p></w:hdr>");
    patch_part("a.docx", "word/document.xml", "<w:sectPr>",
               "<w:sectPr><w:headerReference w:type='default' r:id='rId90'/>");
}

TEST(a_running_head_keeps_no_words_that_are_gone) {
    static const char *const cases[][2] = {
        {"{'op':'delete','block':'Plan'}", ">Merger talks<"},
        {"{'op':'delete','block':'Merger'}", ">Plan<"},
        {"{'op':'format_text','find':'Merger ','in':'Merger','hidden':true},{'op':'scrub'}", ">Plan<"},
        {"{'op':'set_tracking','on':true},{'op':'delete','block':'Merger'},{'op':'scrub'}", ">Plan<"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_running_head();
        edit("a.docx", "%s", cases[index][0]);
        assert_has(read_part("a.docx", "word/header9.xml"), cases[index][1]);
        if (index)
            assert_lacks(read_part("a.docx", "word/header9.xml"), "Merger");
    }
}

TEST(a_new_footer_is_for_all_pages_but_a_title_page) {
    const char *footer = "{'op':'set_footer','markdown':'New'}";
    call("office_generate", "{'path':'a.docx','markdown':'Text'}");
    assert_null(at(edit("a.docx", "%s", footer), "changes/0/not_on"));
    edit("a.docx",
         "{'op':'set_footer','type':'even','markdown':'Old'},{'op':'set_footer','type':'first','markdown':''}");
    assert_json(edit("a.docx", "%s", footer), "changes/0/not_on", "['first']");
    assert_lacks(markdown_of("a.docx"), "Old");
    /* A first page that only repeats the others follows them, and what the same call has set stays. */
    edit("a.docx", "{'op':'set_footer','type':'first','markdown':'New'}");
    Json *result =
        edit("a.docx", "{'op':'set_footer','type':'even','markdown':'Left'},{'op':'set_footer','markdown':'Fresh'}");
    assert_json(result, "changes/1/not_on", "['even']");
    assert_lacks(markdown_of("a.docx"), "New");
    edit("a.docx", "{'op':'set_footer','type':'default','markdown':'Right'}");
    assert_has(markdown_of("a.docx"), "Left");
}

TEST(a_new_chart_brings_the_theme_that_its_colours_need) {
    make_document("a.docx", "<w:p/>");
    patch_part("a.docx", "word/_rels/document.xml.rels", "relationships/theme", "relationships/other");
    write_part("a.docx", "word/styles.xml",
               "<styles xmlns='http://schemas.openxmlformats.org/wordprocessingml/2006/main'/>");
    edit("a.docx", "{'op':'add_chart','categories':['a'],'series':[{'values':[1]}]}");
    assert_has(read_part("a.docx", "word/_rels/document.xml.rels"), "relationships/theme");
    assert_has(read_part("a.docx", "word/theme/theme2.xml"), "<a:accent1>");
}

TEST(a_reference_to_a_heading_whose_list_shows_nothing_has_its_words) {
    call("office_generate",
         "{'path':'a.docx','markdown':'# Scope\\n\\nSee there.','design':{'numbered_headings':true}}");
    edit("a.docx", "{'op':'edit_xml','part':'word/numbering.xml','xpath':'//"
                   "w:lvlText','action':'set','attribute':'w:val','value':''}");
    edit("a.docx", "{'op':'add_reference','find':'there','to':'Scope'},{'op':'insert','markdown':'Read [](#scope).'}");
    assert_has(markdown_of("a.docx"), "See Scope.");
    assert_has(markdown_of("a.docx"), "Read Scope.");
}

TEST(appended_contents_list_their_own_part) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Main'}");
    call("office_generate", "{'path':'b.docx','markdown':'[TOC]\\n\\n# Annex'}");
    edit("a.docx", "{'op':'append_document','path':'b.docx'},{'op':'append_document','path':'b.docx'}");
    edit("a.docx", "{'op':'update_fields'}");
    const char *text = markdown_of("a.docx"), *first = strstr(text, "# Main"), *second = strstr(text, "# Annex");
    assert_has(slice_copy(fixture.ctx, slice_between(text, first)), "] Annex");
    assert_lacks(first, "] Main");
    assert_has(slice_copy(fixture.ctx, slice_between(first, second)), "] Annex");
    assert_lacks(strstr(second, "] Annex") + 1, "] Annex");
}

TEST(a_running_head_with_nothing_to_show_stays) {
    make_running_head();
    edit("a.docx", "{'op':'insert','markdown':'Text'},{'op':'delete','block':'Plan','through':'Merger'}");
    assert_has(read_part("a.docx", "word/header9.xml"), "STYLEREF");
    assert_lacks(read_part("a.docx", "word/header9.xml"), "Merger");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_running_head_with_nothing_to_show_stays),
                                       CASE(appended_contents_list_their_own_part),
                                       CASE(a_reference_to_a_heading_whose_list_shows_nothing_has_its_words),
                                       CASE(a_running_head_keeps_no_words_that_are_gone),
                                       CASE(a_caption_repeats_no_typed_number),
                                       CASE(contents_follow_their_switches),
                                       CASE(a_new_chart_brings_the_theme_that_its_colours_need),
                                       CASE(a_new_footer_is_for_all_pages_but_a_title_page),
                                       CASE(a_footer_has_live_page_numbers),
                                       CASE(a_new_control_is_filled_by_its_label),
                                       CASE(a_caption_goes_on_with_the_documents_own_numbers),
                                       CASE(a_new_picture_fits_the_old_frame),
                                       CASE(a_tables_format_reaches_only_its_range),
                                       CASE(a_value_inside_a_merge_is_refused),
                                       CASE(another_authors_format_change_is_not_taken_over),
                                       CASE(a_property_field_shows_its_own_documents_property),
                                       CASE(notes_that_are_stored_in_another_order_are_no_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
