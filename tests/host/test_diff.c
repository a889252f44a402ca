/* office_diff, and the redlines that it writes. */
#include "support/test.h"

static const char *changes_of(const char *arguments) {
    BUFFER(text, fixture.ctx);
    EACH_JSON (change, at(call("office_diff", "{%s}", arguments), "changes"))
        buffer_format(&text, "%s %s\n", text_at(change, "kind"), text_at(change, "where"));
    return buffer_keep(&text, fixture.ctx);
}

static void generate(const char *path, const char *markdown) {
    call("office_generate", "{'path':'%s','markdown':'%s','overwrite':true}", path, markdown);
}

TEST(an_inserted_row_is_one_change) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['a',1],['b',2],['c',{'formula':'B1+B2'}]]}]}");
    assert_string_equal(changes_of("'before':'a.xlsx','after':'a.xlsx'"), "");
    edit("a.xlsx", "{'op':'insert_rows','at':2},{'op':'set_cells','cells':{'A2':'new'}}");
    assert_string_equal(changes_of("'before':'a.xlsx'"), "inserted S!row 2\n");
    edit("a.xlsx", "{'op':'set_cells','cells':{'B3':5}}");
    assert_string_equal(changes_of("'before':'a.xlsx'"), "value S!B3\nresult S!B4\n");
    assert_string_equal(changes_of("'before':'a.xlsx','version':1"), "inserted S!row 2\nvalue S!B3\nresult S!B4\n");
}

TEST(a_link_to_another_slide_and_a_target_s_label_are_changes) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'One','bullets':['[Go](#2)']},{'title':'Two'},"
         "{'title':'Three','chart':{'target':2,'categories':['a','b'],'series':[{'values':[1,3]}]}}]}");
    edit("a.pptx", "{'op':'add_slide','at':2,'title':'Between'}");
    assert_string_equal(changes_of("'before':'a.pptx'"), "inserted slide 2\n");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':'[Go](#4)'},"
                   "{'op':'set_shape','slide':2,'shape':'title','link':'#1'},"
                   "{'op':'replace_text','find':'Target','with':'Floor'}");
    assert_string_equal(changes_of("'before':'a.pptx'"), "link slide 1 [3]\nlink slide 2 [2]\nchart slide 4 [3]\n");
}

TEST(a_stray_cell_is_one_change) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['a',1],['b',2]]}]}");
    edit("a.xlsx", "{'op':'set_cells','cells':{'XFD1048576':1}}");
    assert_string_equal(changes_of("'before':'a.xlsx'"), "inserted S!row 1048576\n");
    edit("a.xlsx", "{'op':'set_cells','cells':{'XFD1048576':null}}");
    assert_string_equal(changes_of("'before':'a.xlsx'"), "deleted S!row 1048576\n");
    edit("a.xlsx", "{'op':'set_cells','cells':{'C1':3,'C3':4}}");
    assert_string_equal(changes_of("'before':'a.xlsx'"), "inserted S!column C\ninserted S!row 3\n");
}

TEST(a_format_is_one_change_for_its_whole_range) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[[1,2,3],[4,5,6],[7,8,9]]}]}");
    edit("a.xlsx", "{'op':'format_cells','range':'B1:C3','bold':true}");
    assert_string_equal(changes_of("'before':'a.xlsx'"), "format S!B1:C3\n");
    call("work_files", "{'action':'copy','path':'a.xlsx','to':'b.xlsx'}");
    patch_part("b.xlsx", "xl/styles.xml", "<b/>", "<b val='1'/><i val='0'/>");
    patch_part("b.xlsx", "xl/styles.xml", " patternType='none'", "");
    assert_string_equal(changes_of("'before':'a.xlsx','after':'b.xlsx'"), "");
}

static void assert_edit_shows(const char *path, const char *ops, const char *expected) {
    edit(path, "%s", ops);
    assert_string_equal(changes_of(text_format(fixture.ctx, "'before':'%s'", path)), expected);
}

TEST(a_sheets_settings_are_compared_and_follow_insertions) {
    static const char *const cases[][2] = {
        {"{'op':'add_conditional_format','sheet':'S','range':'B2:B3','formula':'B2>$B$3','format':{'bold':true}}",
         "setting S!B2:B3 (conditional format)\n"},
        {"{'op':'set_validation','sheet':'S','range':'A2:A3','list':['a','b']}", "setting S!A2:A3 (validation)\n"},
        {"{'op':'set_validation','sheet':'S','range':'A2:A3','list':['a','b','c']}", "setting S!A2:A3 (validation)\n"},
        {"{'op':'add_sparklines','sheet':'S','range':'D2','data':'B2:C2'}", "setting S!D2 (sparkline)\n"},
        {"{'op':'set_columns','sheet':'S','columns':'B:C','width':30}", "setting S!B:C (width)\n"},
        {"{'op':'set_print','sheet':'S','orientation':'landscape'}", "setting S (page)\n"},
        {"{'op':'set_print','sheet':'S','area':'A1:C3'}", "setting S (print area)\n"},
        {"{'op':'set_chart','sheet':'S','legend':'top'}", "setting S (chart)\n"},
        {"{'op':'set_calculation','iterate':true}", "setting calculation\n"},
        {"{'op':'set_properties','custom':{'Client':'Acme'}}", "setting property Client\n"},
        {"{'op':'move_sheet','sheet':'T','to':1}", "moved sheets\n"},
        {"{'op':'insert_rows','sheet':'S','at':3}", "inserted S!row 3\n"},
        {"{'op':'insert_columns','sheet':'S','at':'A'}", "inserted S!column A\n"},
        {"{'op':'rename_sheet','sheet':'S','to':'New name'}", "renamed New name\n"},
        {"{'op':'protect_sheet','sheet':'T'}", "setting T (protection)\n"}};
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['k','x','y'],['a',1,2],['b',3,4]]},{'name':'T'}],"
         "'ops':[{'op':'add_chart','sheet':'S','data':'A1:C3','at':'F1'}]}");
    for (size_t index = 0; index < COUNT(cases); index++)
        assert_edit_shows("a.xlsx", cases[index][0], cases[index][1]);
}

TEST(a_decks_motion_and_settings_are_compared) {
    generate("a.pptx", "# Plan\\n\\n- one\\n- two\\n\\n# Cost");
    assert_edit_shows("a.pptx", "{'op':'animate','slide':1,'shape':'body','effect':'fade'}", "animation slide 1\n");
    assert_edit_shows("a.pptx", "{'op':'set_section','slide':1,'name':'Start'}", "setting sections\n");
    assert_edit_shows("a.pptx", "{'op':'set_shape','slide':1,'shape':'body','align':'right'}", "format slide 1 [3]\n");
}

TEST(no_change_found_is_not_taken_for_no_difference) {
    generate("a.docx", "Some words");
    assert_null(at(call("office_diff", "{'before':'a.docx','after':'a.docx'}"), "parts_that_differ"));
    edit("a.docx", "{'op':'add_bookmark','find':'words','name':'Here'}");
    assert_json(call("office_diff", "{'before':'a.docx'}"), "parts_that_differ", "['word/document.xml']");
    edit("a.docx", "{'op':'add_comment','find':'words','text':'Why?'}");
    assert_edit_shows("a.docx", "{'op':'resolve_comment','comment':3}", "setting resolved comment\n");
}

TEST(a_slide_may_be_moved_and_edited) {
    generate("a.pptx", "# Plan\\n\\n- we ship the first part in May\\n\\n# Cost\\n\\n# Team");
    edit("a.pptx", "{'op':'move_slide','slide':1,'to':3},{'op':'replace_text','find':'May','with':'June'}");
    assert_string_equal(changes_of("'before':'a.pptx'"), "moved slide 3\ntext slide 3 [3]\n");
}

TEST(text_differs_by_word) {
    generate("a.docx", "The fee is ten pounds a day, paid in advance by the buyer.");
    generate("b.docx", "The fee is twenty five pounds a day, paid by the buyer.");
    assert_json(call("office_diff", "{'before':'a.docx','after':'b.docx'}"), "changes/0/words",
                "[['ten','twenty five'],['in advance','']]");
}

TEST(only_files_of_one_kind_compare) {
    generate("a.pptx", "# One");
    generate("a.docx", "# One");
    fails("invalid_argument", "office_diff", "{'before':'a.pptx','after':'a.docx'}");
    fails("not_found", "office_diff", "{'before':'a.docx'}");
}

static const char *random_text(void) {
    static const char *const blocks[] = {
        "# Terms", "The fee is ten pounds.", "The fee is twelve pounds a day.", "Either side may end this.", "Signed",
        "## Notes"};
    BUFFER(text, fixture.ctx);
    for (uint32_t count = 1 + random_below(5); count; count--)
        buffer_format(&text, "%s\\n\\n", blocks[random_below(COUNT(blocks))]);
    if (random_below(2))
        buffer_format(&text, "|a|b|\\n|-|-|\\n|1|%u|\\n%s\\nEnd", random_below(2), random_below(2) ? "|x|y|\\n" : "");
    return buffer_keep(&text, fixture.ctx);
}

static void assert_same_text(const char *op, const char *expected) {
    call("office_edit", "{'path':'red.docx','out':'settled.docx','overwrite':true,'ops':[{'op':'%s'}]}", op);
    const char *changes = changes_of(quoted("'before':'settled.docx','after':'%s'", expected));
    assert_lacks(changes, "text");
    assert_lacks(changes, "inserted");
    assert_lacks(changes, "deleted");
}

TEST(a_redline_accepts_to_the_new_text_and_rejects_to_the_old) {
    for (int round = 0; round < 25; round++) {
        generate("old.docx", random_text());
        generate("new.docx", random_text());
        call("office_diff", "{'before':'old.docx','after':'new.docx','redline':'red.docx','overwrite':true}");
        assert_same_text("accept_changes", "new.docx");
        assert_same_text("reject_changes", "old.docx");
    }
}

TEST(a_redline_has_the_table_of_contents) {
    generate("old.docx", "[TOC]\\n\\n# Scope\\n\\n# Costs\\n\\n# Risks\\n\\nEnd");
    generate("new.docx", "[TOC]\\n\\n# Risks\\n\\n# Scope\\n\\nEnd");
    call("office_diff", "{'before':'old.docx','after':'new.docx','redline':'red.docx'}");
    assert_same_text("accept_changes", "new.docx");
    assert_same_text("reject_changes", "old.docx");
}

TEST(a_redline_carries_notes) {
    generate("old.docx", "Alpha[^1] goes.\\n\\nBeta\\n\\nGamma\\n\\nEnd\\n\\n[^1]: Of 2*3.");
    generate("new.docx",
             "Beta\\n\\nGamma\\n\\nAlpha[^1] goes.\\n\\nNew[^2]\\\\(a)\\n\\nEnd\\n\\n[^1]: Of 2*3.\\n\\n[^2]: "
             "One.\\n\\n    Two.");
    assert_null(at(call("office_diff", "{'before':'old.docx','after':'new.docx','redline':'red.docx'}"), "warnings"));
    assert_same_text("accept_changes", "new.docx");
    assert_same_text("reject_changes", "old.docx");
    edit("new.docx", "{'op':'add_footnote','find':'Beta','endnote':true,'markdown':'Late.'}");
    call("office_diff", "{'before':'old.docx','after':'new.docx','redline':'red.docx','overwrite':true}");
    assert_has(markdown_of("red.docx"), "Late.++}");
}

TEST(a_link_that_is_a_field_is_compared) {
    generate("a.docx", "Pay here.");
    for (int side = 0; side < 2; side++)
        call("office_edit",
             "{'path':'a.docx','out':'%d.docx','track_changes':true,'ops':[{'op':'add_link','find':'here','url':'https:"
             "//example.com/%d'}]}",
             side, side);
    assert_json(call("office_diff", "{'before':'0.docx','after':'1.docx'}"), "changes/0/after",
                "'https://example.com/1'");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(an_inserted_row_is_one_change),
                                       CASE(a_link_to_another_slide_and_a_target_s_label_are_changes),
                                       CASE(a_stray_cell_is_one_change),
                                       CASE(a_format_is_one_change_for_its_whole_range),
                                       CASE(a_sheets_settings_are_compared_and_follow_insertions),
                                       CASE(a_decks_motion_and_settings_are_compared),
                                       CASE(no_change_found_is_not_taken_for_no_difference),
                                       CASE(a_slide_may_be_moved_and_edited),
                                       CASE(text_differs_by_word),
                                       CASE(only_files_of_one_kind_compare),
                                       CASE(a_redline_accepts_to_the_new_text_and_rejects_to_the_old),
                                       CASE(a_redline_has_the_table_of_contents),
                                       CASE(a_redline_carries_notes),
                                       CASE(a_link_that_is_a_field_is_compared)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
