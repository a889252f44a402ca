/* Fields whose results change while changes are tracked. */
#include "support/test.h"

#define BODY "word/document.xml"
#define P(text) "<w:p><w:r><w:t>" text "</w:t></w:r></w:p>"
#define CAPTION(number, text)                                                                                  \
    "<w:p><w:r><w:t xml:space='preserve'>Table </w:t></w:r><w:fldSimple w:instr='SEQ Table'><w:r><w:t>" number \
    "</w:t></w:r></w:fldSimple><w:r><w:t>: " text "</w:t></w:r></w:p>"

static size_t count_in(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

TEST(a_caption_that_moves_leaves_no_number_behind) {
    make_document("a.docx", CAPTION("1", "Costs") P("Middle") CAPTION("2", "Sales") P("End"));
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'move','block':'Costs','before':'End'}]}");
    edit("a.docx", "{'op':'accept_changes'}");
    assert_int_equal(count_in(read_part("a.docx", BODY), "SEQ Table"), 2);
    const char *text = markdown_of("a.docx");
    assert_has(text, "] Middle");
    assert_has(text, "Table 1: Sales");
    assert_has(text, "Table 2: Costs");
}

TEST(contents_that_both_reviewers_updated_are_there_once) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Alpha\\n\\nFirst.\\n\\n# "
                            "Beta\\n\\nSecond.\\n\\n# Gamma\\n\\nThird.'}");
    call("office_edit", "{'path':'a.docx','out':'ann.docx','track_changes':true,'author':'Ann','ops':[{'op':'insert','"
                        "after':'First.','markdown':'# Delta'}]}");
    call("office_edit", "{'path':'a.docx','out':'tom.docx','track_changes':true,'author':'Tom','ops':[{'op':'insert','"
                        "after':'Second.','markdown':'# Omega'}]}");
    edit("ann.docx", "{'op':'combine','path':'tom.docx'}");
    for (int accepts = 0; accepts < 2; accepts++) {
        call("office_edit", "{'path':'ann.docx','out':'b.docx','overwrite':true,'ops':[{'op':'%s_changes'}]}",
             accepts ? "accept" : "reject");
        const char *body = read_part("b.docx", BODY);
        assert_int_equal(count_in(body, " TOC "), 1);
        assert_int_equal(count_in(body, ">Gamma<"), 2);
        assert_int_equal(count_in(body, ">Delta<"), accepts ? 2 : 0);
        assert_int_equal(count_in(body, ">Omega<"), accepts ? 2 : 0);
    }
}

TEST(a_comment_on_pending_contents_outlasts_their_rebuilding) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Alpha\\n\\nFirst.'}");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'insert','markdown':'# Beta'}]}");
    edit("a.docx", "{'op':'add_comment','find':'Beta','occurrence':1,'text':'Too short'}");
    edit("a.docx", "{'op':'insert','markdown':'# Gamma'}");
    edit("a.docx", "{'op':'accept_changes'}");
    assert_has(read_part("a.docx", "word/comments.xml"), "Too short");
    assert_has(markdown_of("a.docx"), "on \"Beta\": Too short");
}

/* Word would keep the bare field, and show its number again at the next update. */
TEST(a_tracked_change_marks_all_of_a_simple_field) {
    static const char *const ops[] = {"{'op':'delete','block':'Costs'}",
                                      "{'op':'replace_text','find':'Table 1: ','with':''}",
                                      "{'op':'move','block':'Costs','before':'End'}"};
    for (size_t index = 0; index < 3; index++) {
        make_document("a.docx", CAPTION("1", "Costs") P("Middle") P("End"));
        call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[%s]}", ops[index]);
        assert_lacks(read_part("a.docx", BODY), "fldSimple");
        call("office_edit", "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[{'op':'accept_changes'}]}");
        assert_int_equal(count_in(read_part("b.docx", BODY), "<w:fldChar "), index == 2 ? 3 : 0);
        edit("a.docx", "{'op':'reject_changes'}");
        assert_int_equal(count_in(read_part("a.docx", BODY), "<w:fldChar "), 3);
        assert_has(markdown_of("a.docx"), "Table 1: Costs");
    }
}

TEST(new_text_for_a_paragraph_may_have_links_with_no_words) {
    for (int tracks = 0; tracks < 2; tracks++) {
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'# Alpha\\n\\n# Beta\\n\\nSee below.'}");
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'set_text','block':'See below','markdown':'See "
             "[](#alpha) and [](https://example.com).'}]}",
             tracks ? "true" : "false");
        edit("a.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), "See Alpha and [https://example.com](https://example.com).");
        assert_has(read_part("a.docx", BODY), "REF _Ref");
    }
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'set_text','block':'See Alpha','markdown':'See [](#beta) and "
          "[https://example.com](https://example.com).'}]}");
}

TEST(a_new_page_reference_needs_its_target) {
    make_document("a.docx", P("See page X.") P("Target") P("End"));
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'add_reference','find':'X','to':'Target','show':'page'},"
          "{'op':'delete','block':'Target'}]}");
}

TEST(rejecting_gives_back_captions_that_skip_a_number) {
    make_document("a.docx",
                  CAPTION("1", "Costs") CAPTION("3", "Sales") P("Middle") CAPTION("4", "Tax") CAPTION("5", "Pay"));
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'add_table','at':'start','rows':[['a']],"
                        "'caption':'New'},{'op':'move','block':'Sales','before':'Costs'}]}");
    edit("a.docx", "{'op':'reject_changes'}");
    const char *text = markdown_of("a.docx");
    assert_has(text, "Table 3: Sales");
    assert_has(text, "Table 4: Tax");
    assert_has(text, "Table 5: Pay");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_caption_that_moves_leaves_no_number_behind),
                                       CASE(contents_that_both_reviewers_updated_are_there_once),
                                       CASE(a_comment_on_pending_contents_outlasts_their_rebuilding),
                                       CASE(a_tracked_change_marks_all_of_a_simple_field),
                                       CASE(new_text_for_a_paragraph_may_have_links_with_no_words),
                                       CASE(rejecting_gives_back_captions_that_skip_a_number),
                                       CASE(a_new_page_reference_needs_its_target)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
