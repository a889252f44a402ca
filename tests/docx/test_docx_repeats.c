/* What a fill's copies of a part have of their own. */
#include "support/test.h"

static void generate(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true}", markdown);
}

#define SITES                                                                                                      \
    "{'op':'fill','strict':true,'values':{'sites':[{'name':'Oslo','steps':['Dig','Pour']},{'name':'Rome','steps':" \
    "['Paint']}]}}"

#define REPORT                                                                                              \
    "{{#sites}}\\n\\n# {{name}}\\n\\n{{name}} is in [](#seats).[^1]\\n\\nTable: Seats\\n\\n|a|\\n|-|\\n|b|" \
    "\\n\\n1. {{steps}}\\n\\n{{/sites}}\\n\\n[^1]: At {{name}}, [](#seats)."

static void assert_each_is_whole(void) {
    const char *text = markdown_of("a.docx");
    assert_has(text, "Oslo is in Table 1.");
    assert_has(text, "Rome is in Table 2.");
    assert_has(text, "At Oslo, Table 1.");
    assert_has(text, "At Rome, Table 2.");
    assert_has(text, "2. Pour");
    assert_has(text, "1. Paint");
    assert_null(at(call("office_check", "{'path':'a.docx'}"), "findings/0"));
}

TEST(a_copy_has_its_own_references_notes_and_numbers) {
    generate("First is [](#seats).\\n\\n" REPORT);
    assert_null(at(edit("a.docx", SITES), "warnings"));
    assert_has(markdown_of("a.docx"), "First is Table 1.");
    assert_each_is_whole();
}

TEST(so_has_a_tracked_one) {
    generate(REPORT);
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" SITES "]}");
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
    assert_has(markdown_of("b.docx"), "At {{name}}, Table 1.");
    assert_null(strstr(markdown_of("b.docx"), "Oslo"));
    edit("a.docx", "{'op':'accept_changes'}");
    assert_each_is_whole();
}

TEST(a_list_that_numbers_the_copies_counts_on) {
    generate("{{#sites}}\\n\\n1. {{name}}\\n\\nAbout it.\\n\\n{{/sites}}");
    edit("a.docx", SITES);
    assert_has(markdown_of("a.docx"), "2. Rome");
    generate("1. Facts\\n2. {{name}} was seen.");
    edit("a.docx", "{'op':'insert','after':'Facts','markdown':'{{#sites}}\\n\\n# Site','style':'Normal'},"
                   "{'op':'insert','at':'end','markdown':'{{/sites}}','style':'Normal'}");
    edit("a.docx", SITES);
    assert_has(markdown_of("a.docx"), "3. Rome was seen.");
}

TEST(a_tracked_fill_leads_outer_references_to_the_first_copy) {
    generate("First is [](#seats), [here](#seats).\\n\\n" REPORT);
    assert_null(at(call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" SITES "]}"), "warnings"));
    Json *rejected = call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
    assert_lacks(text_at(rejected, "warnings"), "broken");
    assert_has(markdown_of("b.docx"), "First is Table 1, here.");
    edit("a.docx", "{'op':'accept_changes'}");
    assert_each_is_whole();
    edit("a.docx", "{'op':'insert','at':'start','markdown':'Table: Early\\n\\n|x|\\n|-|\\n|y|'}");
    assert_has(markdown_of("a.docx"), "First is Table 2, here.");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_copy_has_its_own_references_notes_and_numbers),
                                       CASE(so_has_a_tracked_one), CASE(a_list_that_numbers_the_copies_counts_on),
                                       CASE(a_tracked_fill_leads_outer_references_to_the_first_copy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
