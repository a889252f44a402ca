/* Clauses and references to them, defined terms, and putting documents together. */
#include "support/test.h"

#define BODY "word/document.xml"
#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define P(content) "<w:p>" content "</w:p>"

#define CONTRACT                                                                                                \
    "1. Money\\n   1. The Hirer pays weekly.\\n   2. Fuel is extra:\\n      (a) diesel; and\\n      (b) oil, "  \
    "being:\\n"                                                                                                 \
    "          (i) heavy; or\\n          (ii) light;\\n      (c) grease.\\n   3. Tax is due.\\n2. Ending\\n"    \
    "   1. Sections 1.1, 1.2(a) and (b)(ii) and 1.3 survive, as do Clauses 1 to 2 and section 1.3 of the Hire " \
    "Act.\\n\\n"                                                                                                \
    "Signed by the parties."

static void generate(const char *path, const char *markdown) {
    call("office_generate", "{'path':'%s','markdown':'%s','overwrite':true,'design':{'numbered_clauses':true}}", path,
         markdown);
}

static Json *tracked(const char *path, const char *ops) {
    return call("office_edit", "{'path':'%s','track_changes':true,'author':'Al','ops':[%s]}", path, ops);
}

/* The markdown view's blocks on one line, without their ids. */
static const char *text_of(const char *path) {
    BUFFER(text, fixture.ctx);
    for (Slice rest = slice_of(markdown_of(path)), line; slice_split(&line, &rest, '\n');)
        if (line.size > 7 && line.data[6] == ']')
            buffer_format(&text, "%.*s/", SLICE_ARGS(slice_trim(slice_from(line, 7))));
    return buffer_keep(&text, fixture.ctx);
}

static const char *stale_of(const Json *result) {
    BUFFER(text, fixture.ctx);
    EACH_JSON (entry, at(result, "stale_references"))
        buffer_format(&text, "%s>%s%s ", text_at(entry, "was"), text_at(entry, "now"), at(entry, "unless") ? "?" : "");
    return buffer_keep(&text, fixture.ctx);
}

TEST(markdown_gives_levels_with_letters_and_roman_numbers) {
    generate("a.docx", CONTRACT);
    assert_has(text_of("a.docx"),
               "1.2 Fuel is extra:/(a) diesel; and/(b) oil, being:/(i) heavy; or/(ii) light;/(c) grease./1.3 Tax");
    assert_lacks(read_part("a.docx", BODY), "(a) d");
    edit("a.docx", "{'op':'insert','after':'diesel','markdown':'(b) petrol;'},{'op':'insert','after':'Tax "
                   "is','markdown':'1.4 Duty is due:\\n(a) now.'}");
    assert_has(text_of("a.docx"), "(b) petrol;/(c) oil, being:/(i) heavy; or/(ii) light;/(d) grease./1.3 Tax is "
                                  "due./1.4 Duty is due:/(a) now./2 Ending");
    generate("b.docx", "(g) one\\n(h) two\\n(i) three\\n\\nA wrapped line about item\\n(b) stays.\\n\\n1.5 million "
                       "came.\\n\\n\\\\(a) typed");
    assert_string_equal(text_of("b.docx"),
                        "(g) one/(h) two/(i) three/A wrapped line about item (b) stays./1.5 million came./(a) typed/");
    make_document("c.docx", P(RUN("(a) typed first;")));
    edit("c.docx", "{'op':'insert','after':'typed first','markdown':'(b) typed second.'}");
    assert_has(read_part("c.docx", BODY), "(b) typed second.");
}

TEST(a_clause_moves_and_goes_with_those_under_it) {
    generate("a.docx", CONTRACT);
    edit("a.docx",
         "{'op':'move','block':'Ending','section':true,'at':'start'},{'op':'delete','block':'Fuel is','section':true}");
    assert_has(text_of("a.docx"),
               "Hire Act./2 Money/2.1 The Hirer pays weekly./2.2 Tax is due./Signed by the parties./");
    edit("a.docx", "{'op':'insert','after_section':'Ending','markdown':'1. Care\\n   1. Be careful.'}");
    assert_has(text_of("a.docx"), "2 Care/2.1 Be careful./3 Money");
    fails("invalid_argument", "office_edit",
          "{'path':'a.docx','ops':[{'op':'delete','block':'Signed','section':true}]}");
    make_document("b.docx", P(RUN("5. Money")) P(RUN("5.1 Pay.")) P(RUN("(a) Soon.")) P(RUN("6. Ending")));
    edit("b.docx", "{'op':'delete','block':'Money','section':true}");
    assert_string_equal(text_of("b.docx"), "6. Ending/");
}

/* Clauses 1 and 3 are numbered by a list, and the others by hand. */
static void make_mixed(const char *path) {
    generate(path, "1. Money\\n2. Spare\\n3. Tax\\n\\nGap");
    edit(path,
         "{'op':'edit_xml','part':'word/document.xml','xpath':'//w:p[.=\\u0022Gap\\u0022]','action':'replace','xml':'"
         "<w:p/>" P("<w:r><w:t>3.1 Duty.</w:t></w:r>") "<w:p/>" P(
             "<w:r><w:t>4. Ending</w:t></w:r>") "'},"
                                                "{'op':'format_paragraph','block':'Tax','start':3},{'op':'format_"
                                                "paragraph','block':'Spare','list':'none'},"
                                                "{'op':'set_text','block':'Spare','text':'2. Care'}");
}

TEST(typed_and_counted_clauses_are_of_one_series) {
    const char *cases[][2] = {{"Money", "2. Care/3 Tax/3.1 Duty./4. Ending/"},
                              {"Care", "1 Money/3 Tax/3.1 Duty./4. Ending/"},
                              {"Tax", "1 Money/2. Care/4. Ending/"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_mixed("a.docx");
        edit("a.docx", "{'op':'delete','block':'%s','section':true}", cases[index][0]);
        assert_string_equal(text_of("a.docx"), cases[index][1]);
    }
}

TEST(a_reference_to_a_typed_clause_is_not_linked_to_a_schedule) {
    generate("a.docx", "1\\\\. Money, subject to Section 2.\\n\\n2\\\\. Ending\\n\\nSchedule\\n\\n1. Use, as in "
                       "Section 2.\\n2. Price");
    Json *result = edit("a.docx", "{'op':'link_references'},{'op':'insert','after':'Use, as','markdown':'1. Care'}");
    assert_has(text_of("a.docx"), "subject to Section 2./");
    assert_has(text_of("a.docx"), "as in Section 3./");
    assert_string_equal(text_at(result, "changes/0/left/0/why"), "several clauses are numbered so");
}

TEST(typed_numbers_stay_in_step_with_counted_ones) {
    const char *add = "{'op':'insert','after':'Money','markdown':'1. Care'}";
    const char *refused[][2] = {{add, "2.1 after 3, 2.2 after 3, 3 after 3"},
                                {"{'op':'delete','block':'Money'}", "2.1 after 1, 2.2 after 1"},
                                {"{'op':'move','block':'Tax','section':true,'before':'Money'}", "2.1 after 1"}};
    for (int tracks = 0; tracks < 2; tracks++) {
        generate("a.docx", "1. Money\\n2. Tax\\n3. Duty.\\n4. Levy.\\n5. Ending");
        edit("a.docx", "{'op':'format_paragraph','block':'Duty','through':'Ending','list':'none','style':'Normal'},"
                       "{'op':'set_text','block':'Duty','text':'2.1 Duty.'},{'op':'set_text','block':'Levy','text':"
                       "'2.2 Levy.'},{'op':'set_text','block':'Ending','text':'3. Ending'}");
        const char *tracking = tracks ? "true" : "false";
        for (size_t index = 0; index < COUNT(refused); index++)
            assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}",
                                     tracking, refused[index][0]),
                               "error/message"),
                       refused[index][1]);
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[%s,{'op':'replace_text','find':'3. E','with':'4. E'},"
             "{'op':'replace_text','find':'2.','with':'3.'}]}",
             tracking, add);
        edit("a.docx", "{'op':'accept_changes'}");
        assert_string_equal(text_of("a.docx"), "1 Money/2 Care/3 Tax/3.1 Duty./3.2 Levy./4. Ending/");
    }
    generate("a.docx", "1. Money\\n2. Tax\\n\\n2.5 million is due.");
    edit("a.docx", "%s", add);
}

TEST(a_reference_shows_a_typed_label_alone) {
    make_document("a.docx", P(RUN("Table 3: Sales")) P(RUN("5.1. Pay soon.")) P(RUN("See AA, BB and CC.")));
    edit("a.docx", "{'op':'add_reference','find':'AA','to':'Sales'},{'op':'add_reference','find':'BB','to':'Pay soon',"
                   "'show':'number'},{'op':'add_reference','find':'CC','to':'Pay soon','show':'text'}");
    assert_has(text_of("a.docx"), "See Table 3, 5.1 and 5.1. Pay soon../");
    assert_lacks(read_part("a.docx", BODY), "\\w");
}

TEST(an_appended_style_takes_no_number_from_its_base) {
    call("office_generate", "{'path':'a.docx','markdown':'# Own','design':{'numbered_headings':true}}");
    call("office_generate", "{'path':'b.docx','markdown':'# Plain\\n\\nFirst\\n\\nSecond'}");
    edit("b.docx", "{'op':'define_style','name':'Topic','based_on':'Heading 1'},"
                   "{'op':'format_paragraph','block':'First','through':'Second','style':'Topic'}");
    edit("a.docx", "{'op':'append_document','path':'b.docx'}");
    assert_has(text_of("a.docx"), "/# First/# Second");
}

TEST(a_paragraph_among_clauses_is_one_of_them) {
    generate("a.docx", CONTRACT);
    edit("a.docx", "{'op':'format_text','find':'Tax is due.','font_size':9},{'op':'insert','after':'Tax "
                   "is','markdown':'So is duty.'},"
                   "{'op':'insert','after':'Money','markdown':'All is in "
                   "pounds.'},{'op':'insert','at':'end','markdown':'Witnessed.'}");
    assert_has(text_of("a.docx"), "1 Money/1.1 All is in pounds./1.2 The Hirer");
    assert_has(text_of("a.docx"), "1.5 So is duty./2 Ending");
    assert_has(text_of("a.docx"), "parties./Witnessed./");
    assert_has(read_part("a.docx", BODY), "<w:szCs w:val='18'/></w:rPr><w:t>So is duty.");
}

/* As a reviewer in Word would leave it, with the references as they were. */
static void insert_alone(const char *insertion) {
    tracked("a.docx", insertion);
    edit("a.docx", "{'op':'reject_changes','in':'survive'}");
}

TEST(typed_references_are_found_after_any_renumbering) {
    const char *insertion = "{'op':'insert','after':'pays weekly','markdown':'Cash is not taken.'}";
    generate("a.docx", CONTRACT);
    assert_string_equal(stale_of(tracked("a.docx", insertion)), "1.3>1.4? ");
    assert_has(text_of("a.docx"), "{--1.2(a)--}{++1.3(a)++}{>>Al<<} and (b)(ii) and {--1.3--}{++1.4++}");
    generate("a.docx", CONTRACT);
    insert_alone(insertion);
    tracked("a.docx", "{'op':'replace_text','find':'and 1.3','with':'and 1.4'}");
    Json *result = call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'accept_changes'}]}");
    assert_string_equal(stale_of(result), "1.2(a)>1.3(a)? 1.2(b)(ii)>1.3(b)(ii)? 1.3>1.4? ");
    assert_has(stale_of(edit("a.docx", "{'op':'reject_changes','in':'Cash is'}")), "1.4>1.3 ");
}

TEST(rejecting_a_clause_leaves_the_old_references_right) {
    const char *insertion = "{'op':'insert','before':'pays weekly','markdown':'Cash is not taken.'}";
    generate("a.docx", CONTRACT);
    tracked("a.docx", insertion);
    assert_string_equal(stale_of(edit("a.docx", "{'op':'reject_changes'}")), "");
    /* One number that was corrected without tracking puts the others in doubt. */
    insert_alone(insertion);
    edit("a.docx",
         "{'op':'replace_text','find':'and 1.3','with':'and 1.4'},{'op':'replace_text','find':'1.1,','with':'1.2,'}");
    const char *stale = stale_of(edit("a.docx", "{'op':'reject_changes'}"));
    assert_has(stale, "1.4>1.3 ");
    assert_has(stale, "1.2>1.1? ");
}

TEST(a_clause_title_does_not_define_a_longer_term) {
    generate("a.docx", "1. Delivery\\n   1. “Crane” means the crane. “Site” means the yard.\\n"
                       "   2. The Crane is at the Site on the Delivery Date.");
    assert_has(text_at(call("office_check", "{'path':'a.docx','visual':false}"), "findings"),
               "Delivery Date\\\" is written as a defined term");
}

TEST(untracked_words_share_a_pending_change_of_their_format) {
    generate("a.docx", "Pay.");
    tracked("a.docx", "{'op':'insert','at':'end','markdown':'Fuel is extra.'}");
    patch_part("a.docx", BODY, "<w:t>Fuel",
               "<w:rPr><w:b/><w:rPrChange w:id='90' w:author='Bo'><w:rPr/></w:rPrChange></w:rPr><w:t>Fuel");
    edit("a.docx", "{'op':'replace_text','find':'extra','with':'free'}");
    edit("a.docx", "{'op':'reject_changes','author':'Bo'},{'op':'accept_changes'}");
    assert_string_equal(text_of("a.docx"), "Pay./Fuel is free./");
}

TEST(linked_references_follow_their_clauses) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        generate("a.docx", CONTRACT);
        const char *before = text_of("a.docx");
        Json *result = is_tracked ? tracked("a.docx", "{'op':'link_references'},{'op':'accept_changes'}")
                                  : edit("a.docx", "{'op':'link_references'}");
        assert_json(result, "changes/0/linked", "7");
        assert_json(result, "changes/0/left/0/why", "'it may name another document'");
        assert_string_equal(text_of("a.docx"), before);
        edit("a.docx", "{'op':'insert','before':'Money','markdown':'1. "
                       "Start'},{'op':'insert','before':'diesel','markdown':'(a) petrol;'}");
        assert_has(text_of("a.docx"),
                   "Sections 2.1, 2.2(b) and (c)(ii) and 2.3 survive, as do Clauses 2 to 3 and section 1.3 of");
    }
}

TEST(references_to_other_documents_are_listed_and_not_linked) {
    const char *others[] = {"The Guide (Section 2) says so.",
                            "See the Hire Act 2006, section 2.",
                            "See ISO 9001 clause 2.",
                            "See Section 2 in the Manual.",
                            "See Article 2 GDPR.",
                            "Siehe § 2 Abs. 2 Nr. 1 VOB/B.",
                            "Siehe § 2 der Satzung.",
                            "Siehe Punkt 2."};
    const char *own[] = {"Pay the Fees (Section 2).", "From March 2020, Section 2 applies.",
                         "See Section 2 in full.",    "SECTION 2 SHALL APPLY.",
                         "Under § 2 Acme pays.",      "In this Guide, Section 2 applies."};
    const char *ops = "{'op':'link_references'},{'op':'insert','before':'Money','markdown':'1. Start'}";
    for (size_t index = 0; index < COUNT(others); index++) {
        generate("a.docx", text_format(fixture.ctx, "1. Money\\n2. Tax\\n\\n%s", others[index]));
        assert_string_equal(stale_of(edit("a.docx", "%s", ops)), "2>3? ");
        assert_has(text_of("a.docx"), others[index]);
    }
    for (size_t index = 0; index < COUNT(own); index++) {
        generate("a.docx", text_format(fixture.ctx, "1. Money\\n2. Tax\\n\\nSo: %s", own[index]));
        assert_json(edit("a.docx", "%s", ops), "changes/0/linked", "1");
    }
    generate("a.docx", "See (Smith 2010, Table 1).\\n\\nTable: Costs\\n\\n|a|\\n|-|");
    assert_json(edit("a.docx", "{'op':'link_references'}"), "changes/0/linked", "0");
}

TEST(terms_and_references_are_checked) {
    generate("a.docx", "1. Words\\n   1. “Crane” means the crane. “Site” means the yard.\\n   2. Acme Ltd (the "
                       "“Owner”) lends the Cranes under "
                       "Section 1.1 and Section 4.2.\\n   3. The Owner keeps the Deposit under Section 1.2(c) and "
                       "section 9 of the Hire Act.");
    const char *findings = text_at(call("office_check", "{'path':'a.docx','visual':false}"), "findings");
    assert_has(findings, "Site\\\" is defined and never used");
    assert_has(findings, "Deposit\\\" is written as a defined term");
    assert_has(findings, "refers to 4.2,");
    assert_has(findings, "refers to 1.2(c),");
    assert_int_equal(json_count(at(call("office_check", "{'path':'a.docx','visual':false}"), "findings")), 4);
}

TEST(fill_takes_other_brackets_and_strictly_must_fill_something) {
    generate("a.docx", "Dear {name}, pay \\\\[sum\\\\].\\n\\n{#late}\\n\\nYou are late.\\n\\n{/late}");
    fails("no_match", "office_edit", "{'path':'a.docx','ops':[{'op':'fill','strict':true,'values':{'name':'Ann'}}]}");
    edit("a.docx", "{'op':'fill','strict':true,'brackets':['{','}'],'values':{'name':'Ann','late':false}},"
                   "{'op':'fill','brackets':['[',']'],'values':{'sum':9}}");
    assert_string_equal(text_of("a.docx"), "Dear Ann, pay 9./");
    fails("invalid_argument", "office_edit", "{'path':'a.docx','ops':[{'op':'fill','brackets':['{'],'values':{}}]}");
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['«sum»']]}],'ops':[{'op':'fill','brackets'"
                            ":['«','»'],'values':{'sum':9}}]}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A1", "9");
}

TEST(an_appended_document_keeps_its_pages_headers_numbers_and_threads) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'# Letter','design':{'header':'Open'}}");
        call("office_generate",
             "{'path':'b.docx','overwrite':true,'markdown':'# Money\\n\\n## Cap','design':{'header':'Privileged',"
             "'numbered_headings':true,'orientation':'landscape'}}");
        const char *id =
            text_at(edit("b.docx", "{'op':'add_comment','find':'Cap','text':'Why?'}"), "changes/0/comment");
        edit("b.docx", "{'op':'add_comment','reply_to':%s,'text':'So.'},{'op':'resolve_comment','comment':%s}", id, id);
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[{'op':'append_document','path':'b.docx'}]}",
             is_tracked ? "true" : "false");
        if (is_tracked) {
            call("office_edit", "{'path':'a.docx','out':'c.docx','ops':[{'op':'reject_changes'}]}");
            assert_has(markdown_of("c.docx"), "Header (section 1): Open");
            assert_lacks(markdown_of("c.docx"), "Privileged");
            assert_lacks(read_part("c.docx", BODY), "landscape");
            edit("a.docx", "{'op':'accept_changes'}");
        }
        assert_has(markdown_of("a.docx"), "Header (section 1): Open");
        assert_has(markdown_of("a.docx"), "Header (section 2): Privileged");
        assert_has(markdown_of("a.docx"), "1.1 Cap");
        assert_has(read_part("a.docx", BODY), "landscape");
        Json *content = content_of("a.docx");
        assert_string_equal(text_at(content, "comments/1/reply_to"), text_at(content, "comments/0/id"));
        assert_json(content, "comments/0/resolved", "true");
    }
}

TEST(a_template_changes_the_look_and_keeps_the_meaning) {
    call("office_generate", "{'path':'house.docx','markdown':'Not "
                            "used.','design':{'header':'Alder','body_font':'Georgia','paper':'Letter'}}");
    call(
        "office_generate",
        "{'path':'a.docx','markdown':'Hire Terms\\n\\n# Money\\n\\nThe **Deposit** is held for the whole of the term.',"
        "'design':{'header':'Old','numbered_headings':true},'ops':[{'op':'format_text','find':'Hire "
        "Terms','font_size':24},"
        "{'op':'format_text','find':'Deposit is','font':'Comic Sans "
        "MS','font_size':13},{'op':'set_watermark','text':'DRAFT'}]}");
    fails("refused", "office_edit",
          "{'path':'a.docx','track_changes':true,'ops':[{'op':'apply_template','path':'house.docx'}]}");
    assert_has(
        text_at(edit("a.docx", "{'op':'apply_template','path':'house.docx'}"), "changes/0/old_headers_and_footers"),
        "Old");
    assert_string_equal(text_of("a.docx"),
                        "Title: Hire Terms/# 1 Money/The **Deposit** is held for the whole of the term./");
    assert_has(markdown_of("a.docx"), "Alder");
    assert_has(markdown_of("a.docx"), "DRAFT");
    assert_lacks(read_part("a.docx", BODY), "Comic");
    assert_lacks(read_part("a.docx", BODY), "<w:sz ");
    assert_has(read_part("a.docx", BODY), "w:w='12240'");
    assert_has(read_part("a.docx", "word/styles.xml"), "Georgia");
}

TEST(a_note_is_addressed_like_a_block) {
    generate("a.docx", "Pay.[^1] Fuel.[^2]\\n\\n[^1]: Interest is low.\\n[^2]: Diesel only.");
    edit("a.docx", "{'op':'set_text','block':'[^1]','text':'Interest is "
                   "high.'},{'op':'insert','after':'[^1]','markdown':'See [it](https://a.example).'},"
                   "{'op':'replace','block':'Diesel','markdown':'Petrol\\n\\nand oil'}");
    assert_has(markdown_of("a.docx"), "[^1]: Interest is high.<br>See [it](https://a.example).");
    assert_has(markdown_of("a.docx"), "[^2]: Petrol<br>and oil");
    assert_has(read_part("a.docx", "word/footnotes.xml"),
               "<w:footnoteRef/></w:r><w:r><w:t xml:space='preserve'> </w:t></w:r><w:r><w:t>Petrol");
    edit("a.docx", "{'op':'delete','block':'[^1]'}");
    assert_lacks(markdown_of("a.docx"), "Interest");
    fails("not_found", "office_edit", "{'path':'a.docx','ops':[{'op':'delete','block':'[^7]'}]}");
}

TEST(a_comment_is_edited_in_its_thread) {
    generate("a.docx", "Pay weekly.");
    const char *id = text_at(edit("a.docx", "{'op':'add_comment','find':'weekly','text':'Why?'}"), "changes/0/comment");
    edit("a.docx", "{'op':'add_comment','reply_to':%s,'text':'So.'}", id);
    tracked("a.docx", text_format(fixture.ctx, "{'op':'edit_comment','comment':%s,'text':'Why not\\nmonthly?'}", id));
    Json *content = content_of("a.docx");
    assert_has(text_at(content, "comments/0"), "monthly?");
    assert_json(content, "comments/0/author", "'quire'");
    assert_string_equal(text_at(content, "comments/1/reply_to"), id);
    assert_json(content, "revisions", "[]");
}

TEST(figures_and_tables_have_lists) {
    write_png("logo.png", 4, 3);
    generate("a.docx", "[LOF]\\n\\n[LOT]\\n\\n![A](logo.png \\\"The site\\\")\\n\\nTable: Prices\\n\\n|a|\\n|-|\\n|1|");
    assert_true(text_starts(text_of("a.docx"), "Figure 1: The site"));
    assert_non_null(strstr(strstr(text_of("a.docx"), "Table 1: Prices") + 1, "Table 1: Prices"));
}

TEST(columns_and_merges_are_tracked) {
    static const char *const changes[] = {
        "{'op':'insert_columns','table':'Duty','at':2,'cells':['Cost','1']}",
        "{'op':'delete_columns','table':'Duty','at':2}", "{'op':'merge_cells','table':'Duty','range':'B2:C3'}",
        "{'op':'merge_cells','table':'Duty','range':'A2:B2'},{'op':'delete_columns','table':'Duty','at':1}"};
    generate("a.docx", "|Duty|Hirer|Owner|\\n|-|-|-|\\n|Fuel|a|b|\\n|Tax|c|d|");
    for (size_t index = 0; index < COUNT(changes); index++) {
        call("office_edit", "{'path':'a.docx','out':'plain.docx','overwrite':true,'ops':[%s]}", changes[index]);
        call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'track_changes':true,'ops':[%s]}",
             changes[index]);
        call("office_edit",
             "{'path':'b.docx','out':'c.docx','overwrite':true,'ops':[{'op':'reject_changes','author':'quire'}]}");
        assert_json(call("office_diff", "{'before':'a.docx','after':'c.docx'}"), "changes", "[]");
        edit("b.docx", "{'op':'accept_changes'}");
        assert_json(call("office_diff", "{'before':'plain.docx','after':'b.docx'}"), "changes", "[]");
        assert_has(markdown_of("b.docx"), "Fuel");
    }
}

TEST(a_cell_merged_the_old_way_keeps_its_text_when_its_first_column_goes) {
    make_document("a.docx", "<w:tbl><w:tr><w:tc><w:tcPr><w:hMerge w:val='restart'/></w:tcPr>" P(
                                RUN("Both")) "</w:tc><w:tc><w:tcPr><w:hMerge/>"
                                             "</w:tcPr><w:p/></w:tc></w:tr><w:tr><w:tc>" P(RUN("x")) "</w:tc><w:tc>" P(
                                                 RUN("y")) "</w:tc></w:tr></w:tbl><w:p/>");
    edit("a.docx", "{'op':'delete_columns','table':'Both','at':1}");
    assert_has(markdown_of("a.docx"), "|Both|\n|-|\n|y|");
}

TEST(new_words_stay_in_the_bookmark_and_the_comment_of_the_old) {
    static const char *const changes[] = {"{'op':'replace_text','find':'within thirty days','with':'promptly'}",
                                          "{'op':'replace_text','find':'thirty days hence','with':'promptly'}",
                                          "{'op':'set_text','block':'Pay','text':'Pay promptly please.'}",
                                          "{'op':'replace','block':'Pay','markdown':'# promptly'}"};
    for (size_t index = 0; index < 2 * COUNT(changes); index++) {
        generate("a.docx", "Pay within thirty days hence please.\\n\\nSee X.");
        edit("a.docx", "{'op':'add_bookmark','name':'Term','find':'thirty days'},{'op':'add_comment','find':'thirty "
                       "days','text':'Hm'},"
                       "{'op':'add_reference','find':'X','to':'Term'}");
        if (index % 2)
            tracked("a.docx", changes[index / 2]);
        edit("a.docx", "%s,{'op':'update_fields'}", index % 2 ? "{'op':'accept_changes'}" : changes[index / 2]);
        assert_json(content_of("a.docx"), "comments/0/on", "'promptly'");
        assert_has(text_of("a.docx"), "See promptly.");
    }
}

TEST(a_line_with_a_headings_style_does_not_cut_a_clause_short) {
    const char *remove = "{'op':'delete','block':'Notices','section':true}";
    generate("a.docx", "1\\\\. Notices\\n\\nWrite to:\\n\\n#### Fax 123\\n\\nWith a copy.\\n\\n2\\\\. Law");
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", remove), "error/message"),
               "Fax 123");
    generate("a.docx", "1\\\\. Notices\\n\\n#### Fax 123\\n\\n1\\\\.1 By post\\n\\n## General\\n\\n2\\\\. Law");
    edit("a.docx", "%s", remove);
    assert_string_equal(text_of("a.docx"), "## General/2. Law/");
}

TEST(counted_numbers_replace_typed_ones) {
    make_document("a.docx", P(RUN("7") RUN(". Which")) P(RUN("8) Why")) P(RUN("1.5 million")) P(RUN("(a) Last")));
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'format_paragraph','block':'Last','list':'number'}]}");
    tracked("a.docx", "{'op':'format_paragraph','block':'Which','through':'million','list':'number'}");
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
    assert_has(text_of("b.docx"), "7. Which/8) Why/");
    edit("a.docx", "{'op':'accept_changes'}");
    assert_has(text_of("a.docx"), "7. Which/8. Why/9. 1.5 million/");
}

TEST(an_item_among_typed_numbers_keeps_them_in_order) {
    make_document("a.docx", P(RUN("1. One")) P(RUN("2. Two")) "<w:p/>" P(RUN("3. Three")));
    for (int number = 1; number <= 3; number++)
        fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'insert','after':'Two','markdown':'%d. New'}]}",
              number);
    edit("a.docx", "{'op':'replace_text','find':'3.','with':'4.'},{'op':'insert','after':'Two','markdown':'3. New'},"
                   "{'op':'insert','after':'Three','markdown':'5. More\\n6. "
                   "Most'},{'op':'replace','block':'One','markdown':'1. First\\n\\nText'}");
    assert_string_equal(text_of("a.docx"), "1. First/Text/2. Two/3. New/4. Three/5. More/6. Most/");
    assert_lacks(read_part("a.docx", BODY), "w:numPr");
}

TEST(typed_references_to_captions_follow_them_or_stop_the_edit) {
    const char *add = "{'op':'add_table','at':'start','rows':[['n']],'caption':'New'}";
    for (int turn = 0; turn < 4; turn++) {
        generate("a.docx", "See Tables 1 and 2, and Table 2 of the Act.\\n\\nTable: Costs\\n\\n|a|\\n|-|\\n\\nTable: "
                           "Fees\\n\\n|b|\\n|-|");
        Json *result = call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s%s]}",
                            turn % 2 ? "true" : "false", turn / 2 ? "{'op':'link_references'}," : "", add);
        assert_string_equal(stale_of(result), "2>3? ");
        edit("a.docx", "{'op':'accept_changes'},{'op':'update_fields'}");
        assert_has(text_of("a.docx"), "See Tables 2 and 3, and Table 2 of the Act./Table 2: Costs");
    }
    generate("a.docx", "Table: Costs\\n\\n|a|\\n|-|\\n\\nSee Table 1 below.\\n\\n<br>Table 1. Typed");
    patch_part("a.docx", BODY, "<w:br/>", "<w:br w:type='page'/>");
    assert_string_equal(stale_of(edit("a.docx", "{'op':'link_references'},%s", add)), "1>2? ");
    generate("a.docx", "See Table 1.\\n\\nTable: Costs\\n\\n|a|\\n|-|");
    assert_null(
        at(edit("a.docx", "%s,{'op':'replace_text','find':'See Table 1','with':'See Table 2'}", add), "warnings"));
    assert_string_equal(stale_of(edit("a.docx", "{'op':'delete','block':'Costs'}")), "2>null ");
    generate("a.docx", "See Table 1.\\n\\nTable: Costs\\n\\n|a|\\n|-|\\n\\nTable: Fees\\n\\n|b|\\n|-|");
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'delete','block':'Costs'}]}"),
                       "error/message"),
               "another would have its number");
    assert_null(at(
        edit("a.docx", "{'op':'delete','block':'Costs'},{'op':'replace_text','find':'See Table 1','with':'See below'}"),
        "warnings"));
}

TEST(a_text_box_outlasts_new_rows_for_its_table) {
    make_document("a.docx", "<w:tbl><w:tr><w:tc>" P(RUN(
                                "Term")) "</w:tc></"
                                         "w:tr><w:tr><w:tc><w:p><w:r><w:pict><v:shape><v:textbox><w:txbxContent>" P(RUN(
                                             "Glossary")) "</w:txbxContent></v:textbox></v:shape></w:pict></"
                                                          "w:r>" RUN("Apron") "</w:p></w:tc></"
                                                                              "w:tr><w:tr><w:tc>" P(RUN(
                                                                                  "Wing"
                                                                                  "s")) "</w:tc></w:tr></w:tbl><w:p/>");
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'set_table','table':'Term','rows':[['Term'],['Wings']]}]}");
    edit("a.docx", "{'op':'set_table','table':'Term','rows':[['Term'],['Wings'],['Apron']]}");
    assert_has(markdown_of("a.docx"), "|Wings|\n|Apron<br>Glossary|");
}

TEST(a_move_keeps_typed_numbers_in_order) {
    const char *move = "{'op':'move','block':'Close','before':'Click'}";
    for (int tracks = 0; tracks < 2; tracks++) {
        const char *tracking = tracks ? "true" : "false";
        make_document("a.docx", P(RUN("1. Open")) P(RUN("2. Click")) P(RUN("3. Close")) P(RUN("Then")) P(RUN("1) Save"))
                                    P(RUN("2) Send")) P(RUN("9. Mai")) P(RUN("End")));
        Json *result =
            fails("refused", "office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", tracking, move);
        assert_has(text_at(result, "error/message"), "2 after 3");
        fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'move','block':'Send','before':'Save'}]}");
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[%s,{'op':'replace_text','find':'3. Close','with':'2. "
             "Close'},{'op':'replace_text','find':'2. Click','with':'3. Click'}]}",
             tracking, move);
        edit("a.docx", "{'op':'accept_changes'},{'op':'move','block':'Then','through':'Send','at':'start'},{'op':'move'"
                       ",'block':'Mai','at':'start'}");
        assert_string_equal(text_of("a.docx"), "9. Mai/Then/1) Save/2) Send/1. Open/2. Close/3. Click/End/");
    }
}

TEST(notes_among_typed_steps_get_no_number) {
    make_document("a.docx", P(RUN("1. Open")) P(RUN("Wait")) P(RUN("2. Click")) P(RUN("• Alerts")) P(RUN("3. Close")));
    Json *result = edit("a.docx", "{'op':'format_paragraph','block':'Open','through':'Close','list':'number'}");
    assert_json(result, "changes/0/left_unnumbered", "2");
    edit("a.docx", "{'op':'move','block':'Close','before':'Click'}");
    assert_string_equal(text_of("a.docx"), "1. Open/Wait/2. Close/3. Click/• Alerts/");
}

#define SHARING(id, text)                                                     \
    P("<w:pPr><w:pStyle w:val='Heading1'/></w:pPr><w:bookmarkStart w:id='" id \
      "' w:name='_Toc1'/>" RUN(text) "<w:bookmarkEnd w:id='" id "'/>")

TEST(a_name_that_two_bookmarks_have_means_the_first) {
    generate("a.docx", "[TOC]\\n\\n# One\\n\\n# Two\\n\\nSee x.");
    patch_part("a.docx", BODY, "<w:sectPr", SHARING("91", "Three") SHARING("92", "Four") "<w:sectPr");
    edit("a.docx", "{'op':'add_reference','find':'x','in':'See x','to':'_Toc1','show':'text'},{'op':'update_fields'}");
    assert_has(text_of("a.docx"), "See Three.");
    assert_lacks(read_part("a.docx", BODY), "w:anchor=\"_Toc1\"");
}

TEST(a_short_reference_follows_its_caption) {
    generate("a.docx", "See Tab. 1 and tbl 1, behind Tab 1.\\n\\nTable: Costs\\n\\n|a|\\n|-|");
    edit("a.docx", "{'op':'add_table','at':'start','rows':[['n']],'caption':'New'}");
    assert_has(text_of("a.docx"), "See Tab. 2 and tbl 2, behind Tab 1.");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_short_reference_follows_its_caption),
                                       CASE(markdown_gives_levels_with_letters_and_roman_numbers),
                                       CASE(a_clause_moves_and_goes_with_those_under_it),
                                       CASE(typed_and_counted_clauses_are_of_one_series),
                                       CASE(a_reference_to_a_typed_clause_is_not_linked_to_a_schedule),
                                       CASE(typed_numbers_stay_in_step_with_counted_ones),
                                       CASE(a_reference_shows_a_typed_label_alone),
                                       CASE(an_appended_style_takes_no_number_from_its_base),
                                       CASE(a_paragraph_among_clauses_is_one_of_them),
                                       CASE(typed_references_are_found_after_any_renumbering),
                                       CASE(rejecting_a_clause_leaves_the_old_references_right),
                                       CASE(a_clause_title_does_not_define_a_longer_term),
                                       CASE(untracked_words_share_a_pending_change_of_their_format),
                                       CASE(linked_references_follow_their_clauses),
                                       CASE(references_to_other_documents_are_listed_and_not_linked),
                                       CASE(terms_and_references_are_checked),
                                       CASE(fill_takes_other_brackets_and_strictly_must_fill_something),
                                       CASE(an_appended_document_keeps_its_pages_headers_numbers_and_threads),
                                       CASE(a_template_changes_the_look_and_keeps_the_meaning),
                                       CASE(a_note_is_addressed_like_a_block),
                                       CASE(a_comment_is_edited_in_its_thread),
                                       CASE(figures_and_tables_have_lists),
                                       CASE(columns_and_merges_are_tracked),
                                       CASE(a_cell_merged_the_old_way_keeps_its_text_when_its_first_column_goes),
                                       CASE(new_words_stay_in_the_bookmark_and_the_comment_of_the_old),
                                       CASE(a_line_with_a_headings_style_does_not_cut_a_clause_short),
                                       CASE(counted_numbers_replace_typed_ones),
                                       CASE(an_item_among_typed_numbers_keeps_them_in_order),
                                       CASE(typed_references_to_captions_follow_them_or_stop_the_edit),
                                       CASE(a_text_box_outlasts_new_rows_for_its_table),
                                       CASE(a_move_keeps_typed_numbers_in_order),
                                       CASE(notes_among_typed_steps_get_no_number),
                                       CASE(a_name_that_two_bookmarks_have_means_the_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
