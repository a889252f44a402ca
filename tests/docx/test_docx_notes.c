/* Typed references to footnotes. */
#include "support/test.h"

static void generate_citing(const char *words) {
    call("office_generate",
         "{'path':'a.docx','overwrite':true,'markdown':'Opening.\\n\\nAlpha.[^1]\\n\\nBeta.[^2]\\n\\nGamma.[^3]\\n\\n"
         "[^1]: Boyer.\\n\\n[^2]: Pais.\\n\\n[^3]: %s'}",
         words);
}

#define NEW_NOTE "{'op':'add_footnote','find':'Opening','markdown':'New.'}"

TEST(a_typed_reference_follows_its_note) {
    const char *words = "Boyer, supra note 1, at 12; notes 1 and 2 above; see footnote 2; n 1 above; n 2 in all.",
               *after = "Boyer, supra note 2, at 12; notes 2 and 3 above; see footnote 3; n 2 above; n 2 in all.";
    generate_citing(words);
    assert_null(at(edit("a.docx", NEW_NOTE), "stale_references"));
    assert_has(markdown_of("a.docx"), after);
    generate_citing(words);
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" NEW_NOTE "]}");
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'accept_changes'}]}");
    assert_has(markdown_of("b.docx"), after);
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(markdown_of("a.docx"), words);
}

TEST(it_follows_a_move) {
    const char *moves[] = {"'block':'Alpha','after':'Beta'", "'block':'Gamma','before':'Alpha'"};
    for (size_t index = 0; index < 2 * COUNT(moves); index++) {
        generate_citing("See note 1 above.");
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[{'op':'move',%s}]}",
             index % 2 ? "true" : "false", moves[index / 2]);
        edit("a.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), "See note 2 above.");
    }
}

TEST(one_in_doubt_is_listed) {
    const char *doubtful[] = {"See Note 1.", "See footnote 1 of the Judgment.", "Roe, at 120, footnote 1."};
    for (size_t index = 0; index < COUNT(doubtful); index++) {
        generate_citing(doubtful[index]);
        assert_string_equal(text_at(edit("a.docx", NEW_NOTE), "stale_references/0/now"), "2");
        assert_has(markdown_of("a.docx"), doubtful[index]);
    }
}

TEST(a_cited_note_cannot_leave_its_number_to_another) {
    generate_citing("See note 1 above.");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'delete','block':'Alpha'}]}");
    assert_null(
        at(edit("a.docx", "{'op':'delete','block':'Alpha'},{'op':'delete','block':'Gamma'}"), "stale_references"));
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_typed_reference_follows_its_note), CASE(it_follows_a_move),
                                       CASE(one_in_doubt_is_listed),
                                       CASE(a_cited_note_cannot_leave_its_number_to_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
