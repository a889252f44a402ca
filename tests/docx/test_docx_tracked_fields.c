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

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_caption_that_moves_leaves_no_number_behind),
                                       CASE(contents_that_both_reviewers_updated_are_there_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
