/* Tracked changes, comments and scrubbing. */
#include "support/test.h"

#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define BOLD(text) "<w:r><w:rPr><w:b/></w:rPr><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define CELL(text) "<w:tc><w:p>" RUN(text) "</w:p></w:tc>"
#define THEIRS                              \
    "<w:ins w:id='1' w:author='Them'>" RUN( \
        "red green blue ") "</w:ins><w:del w:id='2' w:author='Them'><w:r><w:delText>old </w:delText></w:r></w:del>"

static Json *redline(const char *path, const char *ops) {
    return call("office_edit", "{'path':'%s','track_changes':true,'author':'Us','ops':[%s]}", path, ops);
}

/* The blocks without their ids, and the text and bold of the markdown view. */
static const char *reading_of(const char *path) {
    BUFFER(text, fixture.ctx);
    for (Slice rest = slice_of(markdown_of(path)), line; slice_split(&line, &rest, '\n');)
        if (!slice_starts(line, "Tracked changes"))
            buffer_format(&text, "%.*s\n",
                          SLICE_ARGS(slice_from(line, slice_starts(line, "[") && line.size > 7 ? 7 : 0)));
    EACH_JSON (block, json_get(content_of(path), "blocks"))
        buffer_format(&text, "%s/%s;", json_string(block, "type", ""), json_string(block, "style", ""));
    return buffer_keep(&text, fixture.ctx);
}

TEST(only_the_changed_words_are_marked) {
    make_document("a.docx", "<w:p>" RUN("The Buyer’s fee is ") BOLD("1,250.00") RUN(" within thirty days.") "</w:p>");
    redline("a.docx", "{'op':'replace_text','find':'Buyer`s fee is 1,250.00 within thirty days','with':'Buyer`s fee is "
                      "1,500.00 within sixty working days'}");
    assert_has(markdown_of("a.docx"), "The Buyer’s fee is {--**1,250.00**--}{++**1,500.00**++}{>>Us<<} within "
                                      "{--thirty--}{++sixty working++}{>>Us<<} days.");
    redline("a.docx",
            "{'op':'set_text','block':'fee is','text':'The Buyer’s whole fee is 1,500.00 within sixty days.'}");
    assert_has(markdown_of("a.docx"), "Buyer’s {++whole ++}{>>Us<<}fee");
    assert_lacks(markdown_of("a.docx"), "working");
}

static const char *random_operation(uint32_t step) {
    static const char *const words[] = {"alpha", "beta gamma", "green", "blue delta", "red", "omega"};
    static const char *const blocks[] = {"P1", "P2", "P3", "P4"};
    const char *word = words[random_below(COUNT(words))], *block = blocks[random_below(COUNT(blocks))];
    Context *ctx = fixture.ctx;
    switch (random_below(10)) {
    case 0:
        return text_format(ctx, "{'op':'replace_text','find':'%s','with':'%s more%u','ignore_case':true}", word,
                           random_below(2) ? "alpha" : "red", step);
    case 1:
        return text_format(ctx, "{'op':'set_text','block':'%s','text':'%s %s new%u'}", block, block, word, step);
    case 2:
        return text_format(ctx, "{'op':'insert','after':'%s','markdown':'## H%u\\n\\n- **b**\\n\\nc'}", block, step);
    case 3:
        return text_format(ctx, "{'op':'delete','block':'%s'}", block);
    case 4:
        return text_format(ctx, "{'op':'move','block':'%s','at':'start'}", block);
    case 5:
        return text_format(ctx, "{'op':'format_text','find':'%s','italic':true}", word);
    case 6:
        return text_format(ctx, "{'op':'format_paragraph','block':'%s','style':'Quote'}", block);
    case 7:
        return text_format(ctx, "{'op':'insert_rows','table':'Head','at':2,'rows':[['r%u','s']]}", step);
    case 8:
        return "{'op':'delete_rows','table':'Head','at':2}";
    default:
        return text_format(ctx, "{'op':'set_cells','table':'Head','cells':{'B1':'two\\nlines %u'}}", step);
    }
}

static void make_contract(const char *path) {
    const char *first = "<w:p>" RUN("P1 alpha be") BOLD("ta gam") RUN("ma") "</w:p>";
    const char *second = "<w:p>" RUN("P2 ") THEIRS RUN("delta") "</w:p>";
    const char *rows = "<w:tr>" CELL("Head") CELL("alpha") "</w:tr><w:tr>" CELL("x") CELL("y") "</w:tr>";
    const char *rest = "<w:p>" RUN("P3 omega alpha") "</w:p><w:p>" RUN("P4 beta gamma") "</w:p>";
    make_document(path, text_format(fixture.ctx, "%s%s<w:tbl>%s</w:tbl>%s<w:p/>", first, second, rows, rest));
}

TEST(rejecting_gives_the_original_and_accepting_the_untracked_edit) {
    size_t compared = 0;
    make_contract("a.docx");
    const char *original = reading_of("a.docx");
    for (uint32_t round = 0; round < 60; round++) {
        const char *ops = random_operation(0);
        for (uint32_t step = 1, count = random_below(4); step <= count; step++)
            ops = text_format(fixture.ctx, "%s,%s", ops, random_operation(step));
        if (!json_boolean(
                attempt("office_edit",
                        "{'path':'a.docx','out':'plain.docx','overwrite':true,'ops':[%s,{'op':'accept_changes'}]}",
                        ops),
                "ok", false))
            continue; /* An earlier operation took away what a later one names. */
        call("office_edit",
             "{'path':'a.docx','out':'tracked.docx','overwrite':true,'track_changes':true,'author':'Us','ops':[%s]}",
             ops);
        call("office_edit",
             "{'path':'tracked.docx','out':'accepted.docx','overwrite':true,'ops':[{'op':'accept_changes'}]}");
        if (strstr(read_part("tracked.docx", "word/document.xml"), "\"Us\""))
            edit("tracked.docx", "{'op':'reject_changes','author':'Us'}");
        if (!text_equal(reading_of("accepted.docx"), reading_of("plain.docx")) ||
            !text_equal(reading_of("tracked.docx"), original))
            fail_msg("%s\n%s\n%s\n%s", ops, reading_of("accepted.docx"), reading_of("plain.docx"),
                     reading_of("tracked.docx"));
        compared++;
    }
    assert_true(compared > 30);
}

TEST(one_end_of_a_move_settles_both) {
    make_document("a.docx", "<w:p>" RUN("first") "</w:p><w:p><w:bookmarkStart w:id='1' w:name='Kept'/>" RUN(
                                "second") "<w:bookmarkEnd w:id='1'/></w:p><w:p>" RUN("third") "</w:p>");
    redline("a.docx", "{'op':'move','block':'second','at':'start'}");
    assert_json(content_of("a.docx"), "revisions/0/type", "'move_to'");
    edit("a.docx", "{'op':'reject_changes','ids':['%s']}", text_at(content_of("a.docx"), "revisions/0/id"));
    assert_json(content_of("a.docx"), "revisions", "[]");
    assert_json(content_of("a.docx"), "blocks/1/text", "'second'");
    assert_has(read_part("a.docx", "word/document.xml"), "w:name='Kept'");
    assert_lacks(read_part("a.docx", "word/document.xml"), "RangeStart");
}

TEST(the_documents_setting_is_the_default_and_what_cannot_be_tracked_is_refused) {
    call("office_generate",
         "{'path':'a.docx','markdown':'Text\\n\\n|Aa|Bb|\\n|-|-|','ops':[{'op':'set_tracking','on':true}]}");
    assert_json(edit("a.docx", "{'op':'replace_text','find':'Text','with':'Words'}"), "tracked", "true");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'apply_template','path':'a.docx'}]}");
    fails("not_found", "office_edit", "{'path':'a.docx','ops':[{'op':'accept_changes','author':'Nobody'}]}");
}

TEST(comments_are_answered_resolved_and_deleted) {
    make_document("a.docx", "<w:p>" RUN("at its sole ") BOLD("discretion only") "</w:p>");
    const char *id =
        text_at(edit("a.docx", "{'op':'add_comment','find':'sole discretion','text':'No.'}"), "changes/0/comment");
    edit("a.docx", "{'op':'add_comment','reply_to':'c%s','text':'Agreed.'},{'op':'resolve_comment','comment':%s}", id,
         id);
    Json *content = content_of("a.docx");
    assert_json(content, "comments/0/on", "'sole discretion'");
    assert_json(content, "comments/0/resolved", "true");
    assert_string_equal(text_at(content, "comments/1/reply_to"), id);
    assert_json(edit("a.docx", "{'op':'delete_comment','comment':%s}", id), "changes/0/deleted", "2");
    assert_null(read_part("a.docx", "word/comments.xml"));
    assert_lacks(read_part("a.docx", "word/document.xml"), "comment");
}

TEST(scrub_reports_what_went) {
    make_document("a.docx",
                  "<w:p w:rsidR='00112233'>" THEIRS "<w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r></w:p>");
    edit("a.docx", "{'op':'add_comment','find':'green','text':'Hm'},{'op':'set_properties','title':'Kept','author':'"
                   "Ann','custom':{'Matter':7}}");
    assert_json(edit("a.docx", "{'op':'scrub'}"), "changes/0/removed",
                "{'comments':1,'tracked_changes':2,'hidden_runs':1,'properties':['creator'],'custom_properties':1}");
    assert_lacks(read_part("a.docx", "word/document.xml"), "secret");
    assert_lacks(read_part("a.docx", "word/document.xml"), "rsid");
    assert_json(call("office_parse", "{'path':'a.docx','view':'outline'}"), "content/properties", "{'title':'Kept'}");
}

TEST(untracked_text_takes_the_look_of_the_first_character_replaced) {
    make_document("a.docx", "<w:p>" BOLD("Net") RUN(" thirty days’ credit applies.") "</w:p>");
    edit("a.docx", "{'op':'replace_text','find':'Net thirty days` credit','with':'Net sixty days` credit'}");
    assert_has(markdown_of("a.docx"), "**Net sixty days’ credit** applies.");
}

TEST(a_link_and_a_note_stay_on_words_that_a_replacement_keeps) {
    call("office_generate", "{'path':'a.docx','markdown':'See [terms](https://example.com) in ten days.[^1] More "
                            "**bold**.\\n\\n[^1]: Note'}");
    edit("a.docx", "{'op':'replace_text','find':'See terms in ten','with':'See terms in "
                   "five'},{'op':'replace_text','find':'days. More bold','with':'weeks. More bold'}");
    assert_has(markdown_of("a.docx"), "See [terms](https://example.com) in five weeks.[^1] More **bold**.");
}

TEST(changes_are_settled_by_their_block) {
    call("office_generate",
         "{'path':'a.docx','markdown':'Pay in ten days.\\n\\nCap of five.\\n\\n|A|B|\\n|-|-|\\n|c|d|'}");
    redline("a.docx",
            "{'op':'replace_text','find':'ten','with':'sixty'},{'op':'replace_text','find':'five','with':'nine'},"
            "{'op':'insert_rows','table':'B','rows':[['Extra','Free']]}");
    edit("a.docx", "{'op':'reject_changes','in':'Pay in'},{'op':'reject_changes','in':'Extra'}");
    assert_has(markdown_of("a.docx"), "Pay in ten days.");
    assert_has(markdown_of("a.docx"), "Cap of {--five--}{++nine++}{>>Us<<}.");
    assert_has(markdown_of("a.docx"), "Tracked changes: 2,");
    fails("not_found", "office_edit", "{'path':'a.docx','ops':[{'op':'accept_changes','in':'Pay in'}]}");
    fails("invalid_argument", "office_edit", "{'path':'a.docx','ops':[{'op':'accept_changes','section':true}]}");
}

TEST(a_replaced_watermark_shares_no_id_with_the_new_one) {
    call("office_generate", "{'path':'a.docx','markdown':'Text','ops':[{'op':'set_watermark','text':'OLD'}]}");
    redline("a.docx", "{'op':'set_watermark','text':'NEW'}");
    const char *header = read_part("a.docx", "word/header1.xml");
    assert_has(header, "id=\"PowerPlusWaterMarkObject1\"");
    assert_has(header, "id=\"PowerPlusWaterMarkObject1_\"");
    assert_has(header, "id=\"_x0000_t136_\"");
    assert_has(header, "type=\"#_x0000_t136_\"");
}

TEST(clauses_are_numbered_by_level) {
    call("office_generate", "{'path':'a.docx','design':{'numbered_clauses':true},'markdown':'1. Work\\n   1. Do "
                            "it.\\n2. Fees\\n   1. Pay.\\n      1. Soon.\\n   2. Late.\\n\\nSee Clause 2.2.'}");
    assert_has(markdown_of("a.docx"), "2.1.1 Soon.");
    Json *result = redline("a.docx", "{'op':'insert','before':'Late.','markdown':'1. Dispute.'}");
    assert_has(markdown_of("a.docx"), "2.3 Late.");
    assert_json(result, "renumbered_references/0/now", "'2.3'");
}

TEST(a_row_that_a_tracked_table_moves_keeps_all_that_it_holds) {
    const char *const op = "{'op':'set_table','table':'Site','rows':[['Site','Area'],['South','7'],['North','9 m2']]}";
    call("office_generate",
         "{'path':'a.docx','markdown':'|Site|Area|\\n|-|-|\\n|[North](https://example.com/n)|9 m<sup>2</sup>[^1]|\\n"
         "|South|5|\\n\\nEnd\\n\\n[^1]: Measured.'}");
    const char *before = reading_of("a.docx");
    redline("a.docx", op);
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'accept_changes'}]}");
    assert_has(markdown_of("b.docx"), "|South|7|\n|[North](https://example.com/n)|9 m<sup>2</sup>[^");
    assert_has(markdown_of("b.docx"), "Measured.");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_string_equal(reading_of("a.docx"), before);

    edit("a.docx", "{'op':'add_comment','find':'North','text':'Check'}");
    fails("refused", "office_edit", "{'path':'a.docx','track_changes':true,'ops':[%s]}", op);
    fails("refused", "office_edit",
          "{'path':'a.docx','track_changes':true,'ops':[{'op':'move','block':'End','at':'start'},{'op':'move','block':'"
          "%s','at':'start'}]}",
          text_at(content_of("a.docx"), "blocks/0/id"));
}

TEST(a_changed_word_keeps_what_is_raised_or_lowered_in_it) {
    static const char *const cases[][4] = {{"64<sup>th</sup>", "64th", "65th", "65<sup>th</sup>"},
                                           {"1<sup>st</sup>", "1st", "22nd", "22<sup>nd</sup>"},
                                           {"m<sup>2</sup>", "m2", "m3", "m<sup>3</sup>"},
                                           {"H<sub>2</sub>O", "H2O", "H2S", "H<sub>2</sub>S"},
                                           {"CO<sub>2</sub>", "CO2", "CO2e", "CO<sub>2</sub>e"},
                                           {"C<sub>2</sub>H<sub>6</sub>", "C2H6", "C3H8", "C<sub>3</sub>H<sub>8</sub>"},
                                           {"5 m<sup>2</sup>", "5 m2", "7 m3", "7 m<sup>3</sup>"},
                                           {"U<sup>2 </sup>R", "U2 R", "U3 L", "U<sup>3</sup> L"},
                                           {"CO<sub>2</sub>", "CO2", "Q3", "Q3"},
                                           {"5<sup>th</sup>", "5th", "5kg", "5kg"}};
    for (size_t index = 0; index < COUNT(cases) * 4; index++) {
        const char *const *words = cases[index / 4];
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'See %s here.'}", words[0]);
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s,{'op':'accept_changes'}]}",
             index & 1 ? "true" : "false",
             index & 2 ? text_format(fixture.ctx, "{'op':'set_text','block':'See','text':'See %s here.'}", words[2])
                       : text_format(fixture.ctx, "{'op':'replace_text','find':'%s','with':'%s'}", words[1], words[2]));
        assert_has(markdown_of("a.docx"), text_format(fixture.ctx, "See %s here.", words[3]));
    }
}

TEST(fields_are_right_whichever_author_is_rejected) {
    static const char *const cases[][4] = {
        {"{'op':'reject_changes','author':'Us'},{'op':'accept_changes'}", "Old 2 ends.", "] 2\tFees", "] 1\tBeta"},
        {"{'op':'accept_changes','author':'Bob'},{'op':'reject_changes','author':'Us'}", "Old 2 ends.", "] 2\tFees",
         "] 1\tBeta"},
        {"{'op':'reject_changes','author':'Bob'},{'op':'accept_changes'}", "Old 2 ends.", "] 2\tFees", "] 1\tAlpha"},
        {"{'op':'accept_changes','author':'Bob'},{'op':'reject_changes'}", "Old 2 ends.", "] 2\tFees", "] 1\tBeta"},
        {"{'op':'reject_changes'}", "Old 1 ends.", "] 1\tFees", "] 1\tFees"}};
    call("office_generate", "{'path':'a.docx','design':{'numbered_headings':true},'markdown':'[TOC]\\n\\nLead\\n\\n# "
                            "Fees\\n\\nOld [](#fees) ends.'}");
    redline("a.docx", "{'op':'insert','after':'Lead','markdown':'# Alpha'},{'op':'insert','at':'end','markdown':'New "
                      "[](#fees) ends.'}");
    call("office_edit", "{'path':'a.docx','track_changes':true,'author':'Bob','ops':[{'op':'insert','after':'Lead','"
                        "markdown':'# Beta'}]}");
    for (size_t index = 0; index < COUNT(cases); index++) {
        call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[%s]}", cases[index][0]);
        const char *text = markdown_of("b.docx");
        for (size_t part = 1; part < 4; part++)
            assert_has(text, cases[index][part]);
        assert_lacks(strstr(text, "\tFees") + 1, "\tFees");
        assert_string_equal(strstr(text, "New 2 ends.") ? "kept" : "gone", index == 2 ? "kept" : "gone");
        assert_lacks(text, "3 ends");
        assert_lacks(text, "] 3");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_row_that_a_tracked_table_moves_keeps_all_that_it_holds),
                                       CASE(only_the_changed_words_are_marked),
                                       CASE(rejecting_gives_the_original_and_accepting_the_untracked_edit),
                                       CASE(one_end_of_a_move_settles_both),
                                       CASE(the_documents_setting_is_the_default_and_what_cannot_be_tracked_is_refused),
                                       CASE(comments_are_answered_resolved_and_deleted),
                                       CASE(scrub_reports_what_went),
                                       CASE(untracked_text_takes_the_look_of_the_first_character_replaced),
                                       CASE(a_link_and_a_note_stay_on_words_that_a_replacement_keeps),
                                       CASE(changes_are_settled_by_their_block),
                                       CASE(a_replaced_watermark_shares_no_id_with_the_new_one),
                                       CASE(clauses_are_numbered_by_level),
                                       CASE(a_changed_word_keeps_what_is_raised_or_lowered_in_it),
                                       CASE(fields_are_right_whichever_author_is_rejected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
