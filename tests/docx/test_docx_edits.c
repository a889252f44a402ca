/* Markdown, edits by address, fields and filling in. */
#include "support/test.h"

#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"

static void generate(const char *path, const char *markdown) {
    call("office_generate", "{'path':'%s','markdown':'%s','design':{'numbered_headings':true}}", path, markdown);
}

static const char *body(void) {
    return read_part("a.docx", "word/document.xml");
}

TEST(equations_come_back_and_money_stays_money) {
    generate("a.docx",
             "From $5 and $10, or $5-$10.\\n\\n$x_i^2+\\\\frac{\\\\alpha}{\\\\sqrt[3]{b}}$\\n\\n$$\\\\sum_{i=1}^n "
             "i=\\\\begin{pmatrix}1 & 2\\\\end{pmatrix}$$");
    Json *content = content_of("a.docx");
    assert_string_equal(text_at(content, "blocks/0/text"), "From $5 and $10, or $5-$10.");
    assert_string_equal(text_at(content, "blocks/1/text"), "$x_i^2+\\frac{\\alpha}{\\sqrt[3]{b}}$");
    assert_string_equal(text_at(content, "blocks/2/text"), "$$\\sum_{i=1}^n i=\\begin{pmatrix}1 & 2\\end{pmatrix}$$");
    assert_has(body(), "<m:nary>");
    assert_has(text_at(fails("invalid_argument", "office_generate", "{'path':'b.docx','markdown':'$\\\\nosuch x$'}"),
                       "error/message"),
               "nosuch");
}

TEST(fields_follow_an_edit_and_typed_references_are_reported) {
    generate("a.docx", "[TOC]\\n\\n# Scope\\n\\nSee clause [](#fees), Section 2 and [](#rates).\\n\\n# "
                       "Fees\\n\\nTable: Rates\\n\\n|a|\\n|-|");
    assert_has(markdown_of("a.docx"), "See clause 2, Section 2 and Table 1.");
    Json *result =
        edit("a.docx", "{'op':'insert','before':'Fees','markdown':'# Term\\n\\nTable: Dates\\n\\n|b|\\n|-|'}");
    assert_has(markdown_of("a.docx"), "See clause 3, Section 2 and Table 2.");
    assert_has(markdown_of("a.docx"), "] 3\tFees\n");
    assert_json(result, "stale_references/0/now", "'3'");
    assert_has(text_at(result, "warnings"), "page_numbers_pending");
}

TEST(sections_move_and_a_stale_id_is_an_error) {
    generate("a.docx", "# One\\n\\nFirst.[^n]\\n\\n## Sub\\n\\n# Two\\n\\nSecond.\\n\\n[^n]: A note.");
    const char *id = text_at(content_of("a.docx"), "blocks/1/id");
    edit("a.docx",
         "{'op':'move','block':'One','section':true,'at':'end'},{'op':'set_text','block':'%s','text':'Changed.'}", id);
    assert_json(content_of("a.docx"), "blocks/4/label", "'2.1'");
    fails("not_found", "office_edit", "{'path':'a.docx','ops':[{'op':'delete','block':'%s'}]}", id);
    edit("a.docx", "{'op':'delete','block':'One','section':true}");
    assert_int_equal(json_count(at(content_of("a.docx"), "blocks")), 2);
    assert_json(content_of("a.docx"), "footnotes", "[]");
}

TEST(replace_text_is_narrowed_and_takes_patterns) {
    make_document("a.docx", "<w:p>" RUN("“A” 1\u00A0kg, 2 kg, 3 KG") "</w:p>");
    fails("no_match", "office_edit",
          "{'path':'a.docx','ops':[{'op':'replace_text','find':' kg','with':'','expect':3}]}");
    edit("a.docx", "{'op':'replace_text','find':'(\\\\d) kg','with':'$1000 "
                   "g','regex':true,'ignore_case':true,'occurrence':3},{'op':'replace_text','find':'\\'A\\' 1 "
                   "kg','with':'\\'B\\' 1 kg'}");
    assert_json(content_of("a.docx"), "blocks/0/text", "'“B” 1\u00A0kg, 2 kg, 3000 g'");
    fails("invalid_argument", "office_edit",
          "{'path':'a.docx','ops':[{'op':'replace_text','find':'(','with':'','regex':true}]}");
}

TEST(new_text_takes_its_neighbours_look_and_its_own_script) {
    make_document(
        "a.docx",
        "<w:p><w:pPr><w:jc w:val='both'/></w:pPr><w:r><w:rPr><w:sz w:val='30'/></w:rPr><w:t>Old</w:t></w:r></w:p>");
    edit("a.docx", "{'op':'insert','markdown':'שלום\\n\\nかな'}");
    assert_has(body(), "<w:bidi/><w:jc w:val='both'/>");
    assert_has(body(), "<w:szCs w:val='30'/><w:rtl/><w:lang w:bidi='he-IL'/>");
    assert_has(body(), "w:eastAsia='ja-JP'");
}

TEST(tables_change_shape) {
    generate("a.docx", "|Aa|Bb|\\n|-|-|\\n|1|2|\\n|3|4|");
    edit("a.docx", "{'op':'insert_columns','table':'Aa','at':'B','cells':['N',5,6]},{'op':'merge_cells','table':'Aa','"
                   "range':'A2:B3'},{'op':'insert_rows','table':'Aa','at':3,'rows':[[null,9]]}");
    assert_has(markdown_of("a.docx"), "|Aa|N|Bb|\n|-|-|-|\n|1<br>5<br>3<br>6|<|2|\n|^|<|9|\n|^|<|4|");
    fails("invalid_argument", "office_edit",
          "{'path':'a.docx','ops':[{'op':'set_cells','table':'Aa','cells':{'B2':1}}]}");
    edit("a.docx", "{'op':'delete_rows','table':'Aa','at':2},{'op':'delete_columns','table':'Aa','at':2}");
    assert_has(markdown_of("a.docx"), "|Aa|Bb|\n|-|-|\n|1<br>5<br>3<br>6|9|\n|^|4|");
}

TEST(lists_repeat_rows_and_blocks) {
    generate("a.docx", "|Item|\\n|-|\\n|{{items.name}}|\\n\\n{{#items}}\\n\\nBuy {{name}} for "
                       "{{who}}.\\n\\n{{/items}}\\n\\n{{#late}}\\n\\nOverdue\\n\\n{{/late}}\\n\\n{{left}}");
    Json *result =
        edit("a.docx",
             "{'op':'fill','values':{'items':[{'name':'{{who}}'},{'name':'tea'}],'who':'Bo','late':false,'spare':1}}");
    assert_has(markdown_of("a.docx"), "|{{who}}|\n|tea|\n");
    assert_has(markdown_of("a.docx"), "Buy tea for Bo.");
    assert_lacks(markdown_of("a.docx"), "Overdue");
    assert_json(result, "changes/0/unfilled", "['left']");
    assert_json(result, "changes/0/unused", "['spare']");
}

static const char form[] =
    "<w:p><w:r><w:t>Name: ____ Town: ____</w:t></w:r></w:p>"
    "<w:p><w:r><w:t xml:space='preserve'>Age </w:t></w:r>"
    "<w:r><w:fldChar w:fldCharType='begin'><w:ffData><w:name w:val='T1'/><w:textInput/></w:ffData></w:fldChar></w:r>"
    "<w:r><w:instrText>FORMTEXT</w:instrText></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r></w:p>"
    "<w:p><w:fldSimple w:instr='MERGEFIELD Firm'><w:r><w:t>«Firm»</w:t></w:r></w:fldSimple></w:p>"
    "<w:p><w:sdt><w:sdtPr><w:alias w:val='Client'/><w:dataBinding w:xpath='/a[1]/b[1]'/><w:showingPlcHdr/></w:sdtPr>"
    "<w:sdtContent><w:r><w:t>Click</w:t></w:r></w:sdtContent></w:sdt></w:p>"
    "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Phone:</w:t></w:r></w:p></w:tc><w:tc><w:p/></w:tc></w:tr></w:tbl><w:p/>";

TEST(a_prompt_of_several_paragraphs_leaves_one_for_each_line) {
    const char *values[] = {"One", "One\\nTwo", "One\\nTwo\\nThree\\nFour"};
    const int paragraphs[] = {1, 2, 4};
    for (size_t index = 0; index < COUNT(values); index++) {
        make_document("a.docx", "<w:sdt><w:sdtPr><w:alias w:val='Duties'/><w:showingPlcHdr/></w:sdtPr><w:sdtContent>"
                                "<w:p><w:r><w:rPr><w:color w:val='808080'/></w:rPr><w:t>Click</w:t></w:r></w:p>"
                                "<w:p><w:r><w:rPr><w:color w:val='808080'/></w:rPr><w:t>Click</w:t></w:r></w:p>"
                                "<w:p><w:r><w:rPr><w:color w:val='808080'/></w:rPr><w:t>Click</w:t></w:r></w:p>"
                                "</w:sdtContent></w:sdt>");
        edit("a.docx", "{'op':'fill','values':{'Duties':'%s'}}", values[index]);
        const char *xml = read_part("a.docx", "word/document.xml");
        int count = 0;
        for (const char *end = xml; (end = strstr(end + 1, "</w:p>"));)
            count++;
        assert_int_equal(count, paragraphs[index]);
        assert_null(strstr(xml, "<w:p/>"));
        assert_null(strstr(xml, "<w:br"));
        assert_null(strstr(xml, "808080"));
    }
}

TEST(forms_are_listed_and_filled_by_label) {
    make_document("a.docx", form);
    add_part("a.docx", "word/document.xml", "x", "customXml", "word/item.xml", "<a><b>old</b></a>");
    Json *listed = at(call("office_parse", "{'path':'a.docx','view':'outline'}"), "content/fillable");
    assert_int_equal(json_count(listed), 6);
    edit("a.docx",
         "{'op':'fill','values':{'name':'Ann','Age':41,'Firm':'Acme','Client':'Zed','Phone':'123'}},{'op':'fill','"
         "values':{'%s':'Oslo'}}",
         text_at(listed, "4/id"));
    const char *expected[] = {"Name: Ann Town: Oslo\n", "Age 41\n", "] Acme\n", "] Zed\n", "|Phone:|123|"};
    for (size_t index = 0; index < COUNT(expected); index++)
        assert_has(markdown_of("a.docx"), expected[index]);
    assert_has(read_part("a.docx", "word/item.xml"), "<b>Zed</b>");
}

TEST(an_appended_document_brings_its_own_lists_styles_and_notes) {
    write_png("p.png", 20, 10);
    generate("a.docx", "1. ours[^n]\\n\\n[^n]: Our note.");
    generate("b.docx", "1. theirs[^n] ![dot](p.png)\\n\\nAside\\n\\n[^n]: Their note.");
    edit(
        "b.docx",
        "{'op':'define_style','name':'Aside','italic':true},{'op':'format_paragraph','block':'Aside','style':'Aside'}");
    edit("a.docx", "{'op':'append_document','path':'b.docx'}");
    assert_has(markdown_of("a.docx"), "] 1. theirs[^2] ![dot]");
    assert_has(markdown_of("a.docx"), "[^2]: Their note.");
    assert_json(content_of("a.docx"), "blocks/2/style", "'Aside'");
}

TEST(links_notes_and_bookmarks_come_and_go) {
    generate("a.docx", "Read [our terms](https://example.com/) and the price.");
    edit("a.docx",
         "{'op':'add_footnote','find':'price','markdown':'Net.'},{'op':'add_bookmark','find':'price','name':'Price'}");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'add_link','find':'Read','url':'https://"
                        "example.org/'},{'op':'accept_changes'}]}");
    assert_has(markdown_of("a.docx"),
               "[Read](https://example.org/) [our terms](https://example.com/) and the price[^1].");
    edit("a.docx", "{'op':'delete_link','find':'terms'},{'op':'delete_link','find':'Read'},{'op':'delete_footnote','"
                   "note':1},{'op':'delete_bookmark','name':'Price'}");
    assert_has(markdown_of("a.docx"), "] Read our terms and the price.\n");
    assert_lacks(markdown_of("a.docx"), "Net.");
    assert_lacks(body(), "bookmark");
    assert_lacks(read_part("a.docx", "word/_rels/document.xml.rels"), "example.com");
}

TEST(one_sections_header_leaves_the_others) {
    generate("a.docx", "Front\\n\\nMiddle\\n\\nBack");
    edit("a.docx", "{'op':'set_header','markdown':'All'},{'op':'insert_break','type':'section','before':'Middle','"
                   "orientation':'landscape'},{'op':'insert_break','type':'section','before':'Back','orientation':'"
                   "portrait'},{'op':'set_header','section':2,'markdown':'Wide'}");
    assert_has(markdown_of("a.docx"), "Header (section 1): All\nHeader (section 2): Wide\nHeader (section 3): All\n");
    assert_has(body(), "w:w='16838' w:h='11906' w:orient='landscape'");
}

#define WORDS(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define FIELD(kind)                                            \
    "<w:r><w:fldChar w:fldCharType='begin'><w:ffData><w:" kind \
    "/></w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r>"
#define CELL(content) "<w:tc><w:p>" content "</w:p></w:tc>"

TEST(a_blank_gets_its_own_label_and_not_its_neighbours) {
    make_document("a.docx",
                  quoted("%s%s%s",
                         "<w:p>" WORDS("male ") FIELD("checkBox") WORDS("  female ")
                             FIELD("checkBox") "</w:p>"
                                               "<w:p>" WORDS("Smoker: ") FIELD("checkBox") WORDS(" Yes ")
                                                   FIELD("checkBox") WORDS(" No") "</w:p>",
                         "<w:tbl><w:tr>" CELL(WORDS("Town") "</w:p><w:p>" FIELD("textInput"))
                             CELL(WORDS("Phone") "</w:p><w:p>" FIELD(
                                 "textInput")) "</w:tr>"
                                               "<w:tr>" CELL(WORDS("Day")) CELL(WORDS("Year")) "</w:tr><w:tr>" CELL(
                                                   FIELD("textInput")) CELL(FIELD("textInput")) "</w:tr>",
                         "<w:tr>" CELL(FIELD("checkBox")) CELL(WORDS("Yes")) "</w:tr></w:tbl><w:p/>"));
    BUFFER(labels, fixture.ctx);
    EACH_JSON (blank, at(call("office_parse", "{'path':'a.docx','view':'outline'}"), "content/fillable"))
        buffer_format(&labels, "%s;", text_at(blank, "label"));
    assert_string_equal(buffer_text(&labels), "male;female;Yes;No;Town;Phone;Day;Year;Yes;");
    edit("a.docx", "{'op':'fill','values':{'female':true}}");
    assert_has(markdown_of("a.docx"), "male ☐  female ☒");
    fails("invalid_argument", "office_edit", "{'path':'a.docx','ops':[{'op':'fill','values':{'Yes':true}}]}");
}

TEST(a_merge_swallows_no_text) {
    generate("a.docx", "|Aa|Bb|Cc|\\n|-|-|-|\\n|North||1|\\n|||2|");
    edit("a.docx", "{'op':'merge_cells','table':'Aa','range':'A2:B3'}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.docx','ops':[{'op':'insert_columns','table':'Aa','at':'B','cells':['N',5]}]}");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'delete_rows','table':'Aa','at':2}]}");
    call("office_edit", "{'path':'a.docx','out':'c.docx','ops':[{'op':'accept_changes'}]}");
    assert_has(markdown_of("c.docx"), "|-|-|-|\n|North|<|2|");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(markdown_of("a.docx"), "|North|<|1|\n|^|<|2|");
}

TEST(a_first_match_passes_over_the_contents) {
    generate("a.docx", "[TOC]\\n\\n# Scope\\n\\n# Payment\\n\\nText.");
    edit("a.docx", "{'op':'add_footnote','find':'Payment','markdown':'Net.'},{'op':'add_comment','find':'Scope','text':"
                   "'Too wide.'},{'op':'insert','markdown':'# More'}");
    assert_has(markdown_of("a.docx"), "# 2 Payment[^1]");
    assert_has(markdown_of("a.docx"), "Too wide.");
    edit("a.docx", "{'op':'add_comment','find':'Scope','occurrence':1,'text':'In the list.'}");
    edit("a.docx", "{'op':'insert','markdown':'# Last'}");
    const char *text = markdown_of("a.docx");
    assert_has(text, "In the list.");
    assert_has(text, "Scope{>>c");
}

TEST(what_is_put_on_a_cross_reference_outlives_its_refresh) {
    call("office_generate",
         "{'path':'a.docx','markdown':'See [](#payment) now.\\n\\nAnd [](#payment) too.\\n\\n# Scope\\n\\n# Payment'}");
    edit("a.docx", "{'op':'add_footnote','find':'Payment','markdown':'Net.'},{'op':'add_comment','find':'Payment','"
                   "text':'Right one?'},{'op':'add_reference','find':'Payment','occurrence':2,'to':'Scope'}");
    edit("a.docx", "{'op':'replace_text','find':'Payment','occurrence':2,'with':'Fees'}");
    assert_has(markdown_of("a.docx"), "See Fees");
    assert_has(markdown_of("a.docx"), "[^1]: Net.");
    assert_has(markdown_of("a.docx"), "on \"Fees\": Right one?");
    assert_has(markdown_of("a.docx"), "And Scope too.");
    make_document(
        "b.docx",
        "<w:p><w:fldSimple w:instr='REF Term'><w:r><w:t>Old</w:t></w:r></w:fldSimple></w:p><w:p><w:bookmarkStart "
        "w:id='1' w:name='Term'/><w:r><w:t>New</w:t></w:r><w:bookmarkEnd w:id='1'/></w:p>");
    edit("b.docx", "{'op':'add_comment','find':'Old','text':'Stale.'},{'op':'update_fields'}");
    assert_has(markdown_of("b.docx"), "on \"New\": Stale.");
    fails("invalid_argument", "office_edit",
          "{'path':'b.docx','ops':[{'op':'add_reference','find':'New','to':'Term'}]}");
}

TEST(a_field_goes_with_the_last_of_its_text) {
    static const char *const ops[] = {"{'op':'replace_text','find':'clause 2','with':'below'}",
                                      "{'op':'set_text','block':'See clause','text':'See below now.'}"};
    generate("old.docx", "# Scope\\n\\nSee clause [](#fees) now.\\n\\n# Fees");
    for (size_t turn = 0; turn < 2 * COUNT(ops); turn++) {
        call("office_edit", "{'path':'old.docx','out':'a.docx','overwrite':true,'track_changes':%s,'ops':[%s]}",
             turn % 2 ? "true" : "false", ops[turn / 2]);
        if (turn % 2)
            edit("a.docx", "{'op':'accept_changes'}");
        assert_lacks(body(), "fldChar");
        edit("a.docx", "{'op':'update_fields'}");
        assert_has(markdown_of("a.docx"), "See below now.");
    }
    edit("old.docx", "{'op':'replace_text','find':'clause 2','with':'part 2'}");
    edit("old.docx", "{'op':'insert','before':'Fees','markdown':'# Term'}");
    assert_has(markdown_of("old.docx"), "See part 3 now.");
}

TEST(new_words_that_start_in_a_field_survive_its_update) {
    static const char *const ops[] = {"{'op':'replace_text','find':'2 now','with':'nine today'}",
                                      "{'op':'set_text','block':'See clause','text':'See clause nine today.'}"};
    generate("old.docx", "# Scope\\n\\nSee clause [](#fees) now.\\n\\n# Fees");
    for (size_t turn = 0; turn < 2 * COUNT(ops); turn++) {
        call("office_edit", "{'path':'old.docx','out':'a.docx','overwrite':true,'track_changes':%s,'ops':[%s]}",
             turn % 2 ? "true" : "false", ops[turn / 2]);
        if (turn % 2) {
            call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[{'op':'reject_changes'}]}");
            edit("b.docx", "{'op':'insert','before':'Fees','markdown':'# Term'}");
            assert_has(markdown_of("b.docx"), "See clause 3 now.");
            edit("a.docx", "{'op':'accept_changes'}");
        }
        edit("a.docx", "{'op':'update_fields'}");
        assert_has(markdown_of("a.docx"), "See clause nine today.");
    }
}

TEST(a_new_heading_is_italic_only_after_a_wholly_italic_one) {
    generate("a.docx", "# On *Pride and Prejudice*\\n\\n## *All of it*");
    edit("a.docx", "{'op':'insert','at':'end','markdown':'# Upright\\n\\n## Slanted'}");
    assert_has(body(), "<w:r><w:t>Upright");
    assert_lacks(body(), "<w:r><w:t>Slanted");
}

#define PICKER(tag, binding, mask, language)                                                             \
    "<w:p><w:sdt><w:sdtPr><w:tag w:val='" tag "'/>" binding "<w:date w:fullDate='2025-01-02T00:00:00Z'>" \
    "<w:dateFormat w:val='" mask "'/><w:lid w:val='" language                                            \
    "'/></w:date></w:sdtPr><w:sdtContent>" RUN("2025") "</w:sdtContent></w:sdt></w:p>"
#define ON_TITLE "<w:dataBinding w:xpath='/c:coreProperties[1]/d:title[1]'/>"

TEST(a_date_picker_shows_a_date_in_its_own_format) {
    make_document("a.docx", PICKER("on", "", "dddd, d MMMM yyyy", "en-GB") PICKER("on", "", "dd.MM.yy", "de-DE")
                                PICKER("on", "", "d&apos; de &apos;MMMM", "es-ES") PICKER("on", "", "d MMMM", "pl-PL")
                                    PICKER("on", "", "MMMM yyyy", "pl-PL") PICKER("at", "", "h:mm am/pm", "en-US")
                                        PICKER("soon", "", "yyyy", "en-US"));
    edit("a.docx", "{'op':'fill','values':{'on':'2027-03-05','at':'2027-03-05T14:30','soon':'2027-02-30'}}");
    const char *const shown[] = {">Friday, 5 March 2027<", ">05.03.27<", ">5 de marzo<", ">5 marca<",
                                 ">marzec 2027<",          ">2:30 PM<",  ">2027-02-30<", "\"2027-03-05T00:00:00Z\""};
    for (size_t index = 0; index < sizeof shown / sizeof *shown; index++)
        assert_has(body(), shown[index]);
    assert_lacks(body(), "2027-02-30T");
}

TEST(linked_date_pickers_keep_their_formats_and_no_old_date) {
    make_document("a.docx", PICKER("long", ON_TITLE, "MMMM d, yyyy", "en-US") PICKER("year", ON_TITLE, "yyyy", "en-US")
                                PICKER("free", "", "yyyy", "en-US"));
    edit("a.docx", "{'op':'set_properties','title':'2025-01-02T00:00:00Z'}");
    edit("a.docx", "{'op':'fill','values':{'long':'2027-03-05'}}");
    assert_has(body(), ">March 5, 2027<");
    assert_has(body(), ">2027<");
    edit("a.docx", "{'op':'replace_text','find':'2025','with':'2026'},"
                   "{'op':'replace_text','find':'March 5, 2027','with':'Spring 2028'}");
    assert_lacks(body(), "fullDate");
    assert_has(read_part("a.docx", "docProps/core.xml"), ">Spring 2028<");
}

TEST(a_mail_address_that_is_written_over_takes_its_link_along) {
    call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'Ask [cy@c.org](mailto:cy@c.org) or "
                            "[di@d.org](mailto:di@d.org).\\n\\n"
                            "|Mail|\\n|-|\\n|[ann@a.org](mailto:ann@a.org)|\\n|[ed@e.org](mailto:ed@e.org)|'}");
    edit("a.docx", "{'op':'set_cells','table':'Mail','cells':{'A2':'to be confirmed','A3':'bob@b.org'}},"
                   "{'op':'set_text','block':'Ask','text':'Ask us or di@d.org.'}");
    assert_has(markdown_of("a.docx"), "Ask us or [di@d.org](mailto:di@d.org).");
    assert_has(markdown_of("a.docx"), "|to be confirmed|\n|[bob@b.org](mailto:bob@b.org)|");
    assert_lacks(read_part("a.docx", "word/_rels/document.xml.rels"), "ann@");
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'replace_text','find':'di@d.org','with':'Di Lee'}]}");
    edit("a.docx", "{'op':'replace_text','find':'di@d.org','with':'Di Lee','links':false}");
    assert_has(markdown_of("a.docx"), "[Di Lee](mailto:di@d.org)");
}

TEST(plain_text_does_not_double_an_equation) {
    static const char *const texts[] = {"In Z(ω) it holds", "Now x² + 1 holds", "So n holds"};
    call("office_generate", "{'path':'a.docx','markdown':'Ring Z($\\\\omega$) has $x^2+1$ for $n$ and $a$ too.'}");
    for (size_t index = 0; index < COUNT(texts); index++)
        assert_has(
            text_at(fails("refused", "office_edit",
                          "{'path':'a.docx','ops':[{'op':'set_text','block':'Ring','text':'%s'}]}", texts[index]),
                    "error/message"),
            "would show twice");
    edit("a.docx", "{'op':'set_text','block':'Ring','text':'Then a ring Z($\\\\omega$) has  for  and  too.'}");
    assert_has(markdown_of("a.docx"), "Then a ring Z($\\omega$) has");
}

TEST(what_a_merge_covered_does_not_show) {
    make_document(
        "a.docx",
        "<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w='900'/></w:tblGrid>"
        "<w:tr><w:tc><w:tcPr><w:vMerge w:val='restart'/></w:tcPr><w:p><w:r><w:t>Top</w:t></w:r></w:p></w:tc></w:tr>"
        "<w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr><w:p><w:r><w:t>Covered</w:t></w:r></w:p></w:tc></w:tr></w:tbl><w:p/>");
    for (int way = 0; way < 4; way++) {
        call("office_edit",
             "{'path':'a.docx','out':'b.docx','overwrite':true,'track_changes':%s,"
             "'ops':[{'op':'merge_cells','table':'Top','range':'A1:A2','split':%s}]}",
             way & 1 ? "true" : "false", way & 2 ? "true" : "false");
        edit("b.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("b.docx"), "|Top|");
        assert_lacks(read_part("b.docx", "word/document.xml"), "Covered");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(plain_text_does_not_double_an_equation),
                                       CASE(a_mail_address_that_is_written_over_takes_its_link_along),
                                       CASE(equations_come_back_and_money_stays_money),
                                       CASE(fields_follow_an_edit_and_typed_references_are_reported),
                                       CASE(sections_move_and_a_stale_id_is_an_error),
                                       CASE(replace_text_is_narrowed_and_takes_patterns),
                                       CASE(new_text_takes_its_neighbours_look_and_its_own_script),
                                       CASE(tables_change_shape),
                                       CASE(lists_repeat_rows_and_blocks),
                                       CASE(forms_are_listed_and_filled_by_label),
                                       CASE(a_prompt_of_several_paragraphs_leaves_one_for_each_line),
                                       CASE(an_appended_document_brings_its_own_lists_styles_and_notes),
                                       CASE(links_notes_and_bookmarks_come_and_go),
                                       CASE(one_sections_header_leaves_the_others),
                                       CASE(a_blank_gets_its_own_label_and_not_its_neighbours),
                                       CASE(a_merge_swallows_no_text),
                                       CASE(a_date_picker_shows_a_date_in_its_own_format),
                                       CASE(linked_date_pickers_keep_their_formats_and_no_old_date),
                                       CASE(a_first_match_passes_over_the_contents),
                                       CASE(what_is_put_on_a_cross_reference_outlives_its_refresh),
                                       CASE(a_field_goes_with_the_last_of_its_text),
                                       CASE(new_words_that_start_in_a_field_survive_its_update),
                                       CASE(a_new_heading_is_italic_only_after_a_wholly_italic_one),
                                       CASE(what_a_merge_covered_does_not_show)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
