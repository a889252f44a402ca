/* Typed numbers, letters and references beside counted ones, and the words of captions. */
#include "support/test.h"

#include <stdio.h>

#define BODY "word/document.xml"
#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define P(text) "<w:p>" RUN(text) "</w:p>"
#define CAPTION(word, sequence) \
    "<w:p>" RUN(word " ") "<w:fldSimple w:instr='SEQ " sequence "'>" RUN("1") "</w:fldSimple>" RUN(": Old") "</w:p>"
#define TABLE "<w:tbl><w:tr><w:tc>" P("x") "</w:tc></w:tr></w:tbl>"
#define ADD_CLAUSE "{'op':'insert','after':'Money','markdown':'1. Care'}"
#define ADD_TABLE "{'op':'insert','at':'start','markdown':'Table: Dates\\n\\n|b|\\n|-|'}"

static void generate(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true,'design':{'numbered_clauses':true}}",
         markdown);
}

static const char *refusal(const char *ops) {
    return text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", ops), "error/message");
}

static Json *tracked(const char *path, const char *author, const char *ops) {
    return call("office_edit", "{'path':'%s','track_changes':true,'author':'%s','ops':[%s]}", path, author, ops);
}

TEST(a_typed_reference_is_not_left_on_the_wrong_clause) {
    const char *contract = "1. Money\\n2. Tax\\n3. Duty\\n4. Ending. Sections 2 and 3 survive.";
    generate(contract);
    assert_has(refusal("{'op':'delete','block':'Tax'}"), "another would have its number");
    Json *result = edit("a.docx", ADD_CLAUSE ",{'op':'replace_text','find':'2 and 3','with':'3 and 4'}");
    assert_null(at(result, "stale_references"));
    assert_has(markdown_of("a.docx"), "Sections 3 and 4 survive");
    generate(contract);
    assert_json(edit("a.docx", ADD_CLAUSE), "renumbered_references/0/text", "'Sections 2'");
    assert_has(markdown_of("a.docx"), "Sections 3 and 4 survive");
    /* The 2 may be meant for the new clause. */
    generate(contract);
    assert_json(edit("a.docx", ADD_CLAUSE ",{'op':'replace_text','find':'and 3','with':'and 4'}"),
                "stale_references/0/now", "'3'");
    assert_has(markdown_of("a.docx"), "Sections 2 and 4 survive");
    /* Neither another document's clause nor a plain list's item is sure to be meant. */
    generate("1. Money\\n2. Tax under section 2 of the Act\\n\\nSee Section 2.");
    assert_int_equal(json_count(at(edit("a.docx", ADD_CLAUSE), "stale_references")), 2);
}

TEST(a_letter_follows_its_item) {
    const char *contract =
        "1. Money\\n   1. Fuel:\\n      (a) diesel;\\n      (b) oil.\\n   2. Tax:\\n      (a) duty.\\n"
        "2. Sections 1.1(a) and (b) survive.";
    generate(contract);
    edit("a.docx", "{'op':'insert','after':'diesel','markdown':'(b) petrol;'}");
    assert_has(markdown_of("a.docx"), "Sections 1.1(a) and (c) survive");
    generate(contract);
    edit("a.docx", "{'op':'move','block':'oil','after':'duty'}");
    assert_has(markdown_of("a.docx"), "Sections 1.1(a) and 1.2(b) survive");
}

TEST(a_reference_that_pending_changes_left_behind_is_only_listed) {
    generate("1. Money\\n2. Tax\\n3. Duty\\n4. See Section 2 and Table 1.\\n\\nTable: Costs\\n\\n|a|\\n|-|");
    tracked("a.docx", "Al", ADD_CLAUSE "," ADD_TABLE);
    const char *again = "{'op':'insert','after':'Money','markdown':'1. Use'},"
                        "{'op':'add_table','at':'start','rows':[['n']],'caption':'New'}";
    call("office_edit", "{'path':'a.docx','out':'b.docx','track_changes':true,'ops':[%s]}", again);
    assert_null(at(edit("b.docx", "{'op':'accept_changes'}"), "stale_references"));
    assert_has(markdown_of("b.docx"), "See Section 4 and Table 3.");
    edit("a.docx", "{'op':'reject_changes','in':'See Section'}");
    assert_int_equal(json_count(at(tracked("a.docx", "Bo", again), "stale_references")), 2);
    assert_has(markdown_of("a.docx"), "See Section 2 and Table 1.");
}

TEST(rejecting_keeps_typed_clause_numbers_in_step) {
    generate("1. Money\\n2. Tax\\n\\n2.1 Duty.\\n\\n2.2 Levy.");
    edit("a.docx", "{'op':'format_paragraph','block':'Duty','through':'Levy','list':'none','style':'Normal'},{'op':'"
                   "set_text','block':'Duty','text':'2.1 Duty.'},{'op':'set_text','block':'Levy','text':'2.2 Levy.'}");
    tracked("a.docx", "Al", ADD_CLAUSE ",{'op':'replace_text','find':'2.','with':'3.'}");
    assert_has(refusal("{'op':'reject_changes','in':'Care'}"), "3.1 after 2");
    edit("a.docx", "{'op':'reject_changes','author':'Al'}");
    assert_has(markdown_of("a.docx"), "2.1 Duty.");
}

TEST(settling_checks_typed_mentions) {
    generate("1. Money\\n2. Tax\\n3. See Section 2.");
    tracked("a.docx", "Al", ADD_CLAUSE ",{'op':'replace_text','find':'Section 2','with':'Section 3'}");
    assert_has(refusal("{'op':'accept_changes','in':'See'},{'op':'reject_changes'}"), "would become 2");
    generate("Intro\\n\\nTable: Costs\\n\\n|a|\\n|-|\\n\\nSee Table 1.");
    tracked("a.docx", "Al", ADD_TABLE ",{'op':'replace_text','find':'See Table 1','with':'See Table 2'}");
    assert_has(refusal("{'op':'accept_changes','in':'See'},{'op':'reject_changes'}"), "would become 1");
    for (int accepts = 0; accepts < 2; accepts++)
        assert_null(at(call("office_edit", "{'path':'a.docx','out':'%d.docx','ops':[{'op':'%s_changes'}]}", accepts,
                            accepts ? "accept" : "reject"),
                       "stale_references"));
    Json *result = edit("a.docx", "{'op':'reject_changes','in':'See'},{'op':'accept_changes'}");
    assert_json(result, "stale_references/0/now", "'2'");
}

TEST(a_move_keeps_typed_letters_in_order) {
    make_document("a.docx", P("First") P("(a) ants") P("(b) bees") P("(i) wild") P("(ii) tame") P("(c) cats")
                                P("Second") P("(a) dogs") P("(b) eels") P("A. Foxes") P("B. Geese") P("End"));
    assert_has(refusal("{'op':'move','block':'cats','before':'bees'}"), "(b) after (c)");
    assert_has(refusal("{'op':'move','block':'tame','before':'wild'}"), "(i) after (ii)");
    assert_has(refusal("{'op':'move','block':'Geese','before':'Foxes'}"), "A after B");
    edit("a.docx", "{'op':'move','block':'Second','through':'eels','before':'First'}");
    edit("a.docx", "{'op':'move','block':'eels','before':'dogs'},{'op':'set_text','block':'eels','text':'(a) "
                   "eels'},{'op':'set_text','block':'dogs','text':'(b) dogs'}");
}

TEST(a_new_caption_speaks_as_the_others_do) {
    const char *cases[][2] = {{CAPTION("Tabelle", "Tabelle") TABLE, "Tabelle 2: New"},
                              {CAPTION("Tableau", "tbl") TABLE, "Tableau 2: New"},
                              {CAPTION("Preglednica", "Preglednica") TABLE, "Preglednica 2: New"},
                              {CAPTION("Abbildung", "Abbildung"), "Tabelle 1: New"},
                              {CAPTION("Equation", "Equation") TABLE, "Table 1: New"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_document("a.docx", text_format(fixture.ctx, "%s" P("End"), cases[index][0]));
        edit("a.docx", "{'op':'insert','at':'end','markdown':'Table: New\\n\\n|b|\\n|-|'}");
        assert_has(markdown_of("a.docx"), cases[index][1]);
    }
    make_document("a.docx", P("Tabelle 3: Umsatz") P("Siehe AA."));
    edit("a.docx", "{'op':'add_reference','find':'AA','to':'Umsatz'}");
    assert_has(markdown_of("a.docx"), "Siehe Tabelle 3.");
}

TEST(a_list_replaces_typed_bullets) {
    make_document("a.docx", P("— Oil") P(" • 2 eggs") P("- 5 degrees") P("*Salt"));
    edit("a.docx", "{'op':'format_paragraph','block':'Oil','through':'Salt','list':'bullet'}");
    const char *body = read_part("a.docx", BODY);
    assert_lacks(body, "—");
    assert_lacks(body, "•");
    assert_has(body, ">2 eggs<");
    assert_has(body, "- 5 degrees");
    assert_has(body, "*Salt");
}

TEST(a_number_may_end_in_a_stop_and_a_dash) {
    generate("| Name |\\n|-|\\n| Ana |\\n| 2.- Luis |");
    edit("a.docx", "{'op':'format_paragraph','block':'Ana','list':'number'}");
    assert_has(refusal("{'op':'insert_rows','table':'Luis','at':3,'rows':[['Eva']]}"), "2 after 2");
    make_document("a.docx", P("1.- Ana") P("2.- Luis"));
    refusal("{'op':'move','block':'Luis','at':'start'}");
    edit("a.docx", "{'op':'format_paragraph','block':'Ana','through':'Luis','list':'number'}");
    assert_has(markdown_of("a.docx"), "] 2. Luis");
}

TEST(a_typed_citation_follows_its_source) {
    for (int has_brackets = 0; has_brackets < 2; has_brackets++) {
        generate("See Buell [3], both [1, 4] and [4, p. 3].\\n\\nAlso [3-4], x[3], [0, 3] and [3 days].\\n\\n"
                 "# References\\n\\n1. Abel\\n2. Baker\\n3. Binary forms\\n4. Cox");
        if (has_brackets)
            edit("a.docx", "{'op':'edit_xml','part':'word/numbering.xml','xpath':'//w:lvl[1]/w:lvlText',"
                           "'action':'set','attribute':'w:val','value':'[%%1]'},"
                           "{'op':'set_text','block':'References','text':'What to read'}");
        assert_has(refusal("{'op':'delete','block':'Abel'}"), "the source that the typed \"[1, 4]\" names");
        assert_json(edit("a.docx", "{'op':'link_references'}"), "changes/0/linked", "0");
        Json *result = edit("a.docx", "{'op':'delete','block':'Baker'}");
        assert_has(markdown_of("a.docx"), "See Buell [2], both [1, 3] and [3, p. 3].");
        assert_has(markdown_of("a.docx"), "Also [3-4], x[3], [0, 3] and [3 days].");
        assert_int_equal(json_count(at(result, "stale_references")), 3);
    }
    generate("See [2].\\n\\n# Steps\\n\\n1. Open\\n2. Close");
    assert_null(at(edit("a.docx", "{'op':'delete','block':'Open'}"), "stale_references"));
    assert_has(markdown_of("a.docx"), "See [2].");
}

#define CODE(text) "<w:r><w:instrText xml:space='preserve'>" text "</w:instrText></w:r>"
#define MARK(type) "<w:r><w:fldChar w:fldCharType='" type "'/></w:r>"

TEST(an_index_mark_follows_a_renamed_term) {
    make_document("a.docx", "<w:p>" RUN("XE bees") MARK("begin") CODE(" XE &quot;") CODE("bees:XE") CODE("&quot; ")
                                MARK("end") MARK("begin") CODE(" REF bees ") MARK("end") "</w:p>");
    edit("a.docx",
         "{'op':'replace_text','find':'bees','with':'wasps'},{'op':'replace_text','find':'XE','with':'wild'}");
    const char *body = read_part("a.docx", BODY);
    assert_has(body, ">wasps:wild<");
    assert_has(body, "> XE ");
    assert_has(body, " REF bees ");
}

TEST(an_index_that_is_outdated_is_left_for_word_to_rebuild) {
    make_document("a.docx",
                  "<w:p>" RUN("On bees") "<w:fldSimple w:instr='XE bees'/></w:p>" P(
                      "Other words") "<w:p><w:fldSimple w:instr='INDEX'>" RUN("bees, 1") "</w:fldSimple></w:p>");
    assert_null(at(edit("a.docx", "{'op':'delete','block':'Other'}"), "warnings"));
    assert_has(text_at(edit("a.docx", "{'op':'delete','block':'On bees'}"), "warnings"), "field_outdated");
    assert_has(read_part("a.docx", "word/settings.xml"), "w:updateFields");
    assert_has(text_at(edit("a.docx", "{'op':'update_fields'}"), "warnings"), "field_outdated");
}

static void generate_plain(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true}", markdown);
}

TEST(headings_that_count_from_one_after_any_word_stay_in_order) {
    generate_plain("# Practical 1\\n\\n# Practical 2\\n\\n# Practical 3\\n\\n# Windows 10\\n\\n# Windows 11");
    assert_has(refusal("{'op':'move','block':'Practical 3','before':'Practical 2'}"), "Practical 2 after Practical 3");
    assert_has(refusal("{'op':'insert','before':'Practical 2','markdown':'# Practical 2'}"), "a second Practical 2");
    edit("a.docx", "{'op':'move','block':'Windows 11','before':'Windows 10'}");
}

TEST(a_new_paragraph_does_not_take_the_next_typed_number) {
    generate_plain("1\\\\. Oak\\n\\nTall\\n\\n2\\\\. Elm\\n\\nWide");
    assert_has(refusal("{'op':'insert','after':'Tall','markdown':'**2. Ash**'}"), "a second 2");
    assert_has(refusal("{'op':'insert','after':'Tall','markdown':'2. Ash'}"), "a second 2");
    edit("a.docx",
         "{'op':'insert','after':'Tall','markdown':'2. Ash'},{'op':'replace_text','find':'2. Elm','with':'3. Elm'}");
    edit("a.docx", "{'op':'insert','after':'Wide','markdown':'4. Fir'}");
    /* The last goes on from the outer list. */
    generate_plain("1\\\\. Oak\\n\\n2\\\\. Elm\\n\\n1\\\\. Root\\n\\n2\\\\. Bark\\n\\n3\\\\. Fir");
    edit("a.docx", "{'op':'insert','after':'Bark','markdown':'3\\\\. Leaf'}");
}

#define ITEM(text) "<w:p><w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr>" RUN(text) "</w:p>"
#define ROW(cell) "<w:tr><w:tc>" cell "</w:tc></w:tr>"
#define SET_CELL(text) "{'op':'set_cells','table':'Jobs','cells':{'A2':'" text "'}}"

static void make_listing_table(const char *body) {
    make_document("a.docx", body);
    add_part("a.docx", BODY, "n", "numbering", "word/numbering.xml",
             "<w:numbering>"
             "<w:abstractNum w:abstractNumId='0'><w:lvl w:ilvl='0'><w:start w:val='1'/><w:numFmt w:val='decimal'/>"
             "<w:lvlText w:val='%1.'/></w:lvl></w:abstractNum>"
             "<w:num w:numId='1'><w:abstractNumId w:val='0'/></w:num></w:numbering>");
}

TEST(a_list_in_a_cell_is_written_as_it_is_read) {
    const char *body =
        "<w:tbl>" ROW(P("Jobs")) ROW(P("Post") ITEM("Sort") "<w:p/>" ITEM("Send") "<w:p/>") "</w:tbl><w:p/>";
    const char *cases[][2] = {
        {SET_CELL("Post\\n1. Sort\\n2. Stamp\\n3. Send"), "|Post<br>1. Sort<br>2. Stamp<br>3. Send|"},
        {SET_CELL("Post\\nSort\\nStamp\\nSend\\nFile"), "|Post<br>1. Sort<br>2. Stamp<br>3. Send<br>4. File|"},
        {SET_CELL("Post\\n1. Open\\n2. Sort\\n2. Send\\nDaily"), "|Post<br>1. Open<br>2. Sort<br>3. Send<br>Daily|"},
        {SET_CELL("1. Rest"), "|1. Rest|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_listing_table(body);
        edit("a.docx", "%s", cases[index][0]);
        assert_has(markdown_of("a.docx"), cases[index][1]);
        make_listing_table(body);
        tracked("a.docx", "Ann", cases[index][0]);
        call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[{'op':'reject_changes'}]}");
        assert_has(markdown_of("b.docx"), "|Post<br>1. Sort<br>2. Send|");
        edit("a.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), cases[index][1]);
    }
    assert_has(refusal(SET_CELL("3. Oktober")), "counts it as 1.");
    edit("a.docx", "{'op':'insert_rows','table':'Jobs','rows':[['2. Eat\\n3. Nap']]}");
    assert_has(markdown_of("a.docx"), "|2. Eat<br>3. Nap|");
}

TEST(new_text_for_a_cell_leaves_its_shapes) {
    make_document("a.docx", "<w:tbl>" ROW(P("Jobs"))
                                ROW(P("Old") "<w:p><w:r><w:pict/></w:r>" RUN("More") "</w:p>") "</w:tbl><w:p/>");
    edit("a.docx", SET_CELL("New"));
    assert_has(read_part("a.docx", BODY), "<w:pict");
    assert_null(strstr(markdown_of("a.docx"), "More"));
}

TEST(the_marks_of_merged_cells_are_written_as_they_are_read) {
    generate_plain("|Run|Axis|g|\\n|-|-|-|\\n|One|X|1|\\n||Y|2|\\n|All||3|");
    edit("a.docx",
         "{'op':'merge_cells','table':'Run','range':'A2:A3'},{'op':'merge_cells','table':'Run','range':'A4:B4'}");
    char replacing[200];
    snprintf(replacing, sizeof replacing, "{'op':'replace','block':'%.5s','markdown':'|Run|\\n|-|\\n|One|\\n| ^ |'}",
             strchr(markdown_of("a.docx"), '[') + 1);
    assert_has(refusal(replacing), "merged");
    edit("a.docx", "{'op':'set_table','table':'Run','rows':[['Run','Axis','g'],['Two','X',4],['^','Y',5],['^','^',6],['"
                   "All','<',15]]},"
                   "{'op':'insert_rows','table':'Run','at':5,'rows':[['Six','X',7],['^','Y',8]]},"
                   "{'op':'insert_rows','table':'Run','rows':[['Mean','<',6]]}");
    assert_has(markdown_of("a.docx"), "|Two|X|4|\n|^|Y|5|\n|^|^|6|\n|Six|X|7|\n|^|Y|8|\n|All|<|15|\n|Mean|<|6|");
    assert_null(strstr(read_part("a.docx", BODY), "^"));
    assert_null(strstr(read_part("a.docx", BODY), "&lt;"));
    generate_plain("|Sign|\\n|-|\\n|+|");
    edit("a.docx", "{'op':'set_table','table':'Sign','rows':[['Sign'],['+'],['^']]}");
    assert_has(read_part("a.docx", BODY), ">^<");
}

TEST(a_number_in_brackets_or_quotes_follows_its_clause) {
    generate("1. Money\\n2. Tax\\n   1. Duty\\n   2. Levy\\n3. See clauses [2.1] and [2.2], clause [2], clauses [2.1 "
             "to 2.2] and section “2.1 Duty”.\\n"
             "4. Not this section [2], clause [2.1] of the Lease or the article “2 ways”.");
    assert_int_equal(json_count(at(edit("a.docx", ADD_CLAUSE), "stale_references")), 2);
    assert_has(markdown_of("a.docx"),
               "clauses [3.1] and [3.2], clause [3], clauses [3.1 to 3.2] and section “3.1 Duty”");
    assert_has(markdown_of("a.docx"), "section [2], clause [2.1] of the Lease or the article “2 ways”");
    call("office_generate",
         "{'path':'b.docx','design':{'numbered_headings':true},'markdown':'# One\\n\\n## Two\\n\\nSee chapter 1.1.'}");
    edit("b.docx", "{'op':'insert','at':'start','markdown':'# Zero'}");
    assert_has(markdown_of("b.docx"), "See chapter 2.1.");
}

TEST(settling_checks_mentions_of_typed_numbers) {
    for (int adds = 0; adds < 2; adds++) {
        make_document("a.docx", P("1.1 Price") P("1.2 Tax") P("See clause 1.2."));
        tracked("a.docx", "Al",
                text_format(fixture.ctx, "{'op':'replace_text','find':'1.2 Tax','with':'1.3 Tax'},%s",
                            adds ? "{'op':'insert','after':'Price','markdown':'1.2 Care'}"
                                 : "{'op':'replace_text','find':'1.1','with':'1.2'}"));
        for (int accepts = 0; accepts < 2; accepts++)
            assert_null(
                at(call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[{'op':'%s_changes'}]}",
                        accepts ? "accept" : "reject"),
                   "stale_references"));
        assert_has(refusal("{'op':'accept_changes','in':'See'},{'op':'reject_changes'}"), "would become 1.2");
        assert_json(edit("a.docx", "{'op':'reject_changes','in':'See'},{'op':'accept_changes'}"),
                    "stale_references/0/now", "'1.3'");
    }
}

TEST(the_words_after_a_number_tell_that_a_plain_item_is_meant) {
    const char *const cases[][2] = {{"clause 2 (Tax)", "clause 3 (Tax)"},
                                    {"clause 2 above", "clause 3 above"},
                                    {"clause 2 of this Agreement", "clause 3 of this Agreement"},
                                    {"clause 2 below", "clause 2 below"},
                                    {"clause 2 (Taxes)", "clause 2 (Taxes)"},
                                    {"clause 2 (Tax) of the Lease", "clause 2 (Tax) of the Lease"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        generate(text_format(fixture.ctx, "1. Money\\n2. Tax. It is due.\\n\\nSee %s.", cases[index][0]));
        assert_int_equal(json_count(at(edit("a.docx", ADD_CLAUSE), "stale_references")),
                         text_equal(cases[index][0], cases[index][1]));
        assert_has(markdown_of("a.docx"), cases[index][1]);
    }
}

TEST(a_new_heading_gives_up_its_typed_bullet_for_that_of_its_peers) {
    call("office_generate", "{'path':'a.docx','markdown':'- Install\\n\\nWords\\n\\n• Usage','overwrite':true}");
    edit("a.docx", "{'op':'format_paragraph','block':'Install','list':'bullet','style':'Heading 1'},"
                   "{'op':'format_paragraph','block':'Usage','style':'Heading 1'}");
    assert_has(markdown_of("a.docx"), "# - Usage");
}

TEST(a_new_item_takes_the_tab_of_its_neighbours) {
    make_document("a.docx", "<w:p><w:r><w:t>a)</w:t><w:tab/><w:t>Fees</w:t></w:r></w:p><w:p><w:r><w:t>b)</w:t><w:tab/"
                            "><w:t>Gifts</w:t></w:r></w:p>");
    edit("a.docx", "{'op':'insert','after':'Gifts','markdown':'c) Grants\\n\\nd) **Loans** too\\n\\nA. Smith signs.'}");
    assert_has(markdown_of("a.docx"), "c)\tGrants");
    assert_has(markdown_of("a.docx"), "d)\t**Loans** too");
    assert_has(markdown_of("a.docx"), "A. Smith");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_new_item_takes_the_tab_of_its_neighbours),
                                       CASE(a_new_heading_gives_up_its_typed_bullet_for_that_of_its_peers),
                                       CASE(the_words_after_a_number_tell_that_a_plain_item_is_meant),
                                       CASE(settling_checks_mentions_of_typed_numbers),
                                       CASE(a_number_in_brackets_or_quotes_follows_its_clause),
                                       CASE(an_index_mark_follows_a_renamed_term),
                                       CASE(a_list_in_a_cell_is_written_as_it_is_read),
                                       CASE(new_text_for_a_cell_leaves_its_shapes),
                                       CASE(the_marks_of_merged_cells_are_written_as_they_are_read),
                                       CASE(an_index_that_is_outdated_is_left_for_word_to_rebuild),
                                       CASE(a_typed_citation_follows_its_source),
                                       CASE(a_number_may_end_in_a_stop_and_a_dash),
                                       CASE(a_list_replaces_typed_bullets),
                                       CASE(a_new_caption_speaks_as_the_others_do),
                                       CASE(a_move_keeps_typed_letters_in_order),
                                       CASE(settling_checks_typed_mentions),
                                       CASE(rejecting_keeps_typed_clause_numbers_in_step),
                                       CASE(a_letter_follows_its_item),
                                       CASE(a_reference_that_pending_changes_left_behind_is_only_listed),
                                       CASE(a_typed_reference_is_not_left_on_the_wrong_clause),
                                       CASE(headings_that_count_from_one_after_any_word_stay_in_order),
                                       CASE(a_new_paragraph_does_not_take_the_next_typed_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
