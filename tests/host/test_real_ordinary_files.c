/* Files as people name and keep them. */
#include "support/test.h"

#include <sys/stat.h>

#define COMPOSED "caf\xC3\xA9"
#define DECOMPOSED "cafe\xCC\x81"

static void make(const char *path) {
    call("office_generate", "{'path':'%s','sheets':[{'name':'S','rows':[[2]]}]}", path);
}

TEST(any_name_is_read_edited_drawn_converted_and_undone) {
    BUFFER(longest, fixture.ctx);
    buffer_repeat(&longest, 'x', 250);
    const char *names[] = {("my file " COMPOSED), "--help", " [final]*?", "a%20b#c&d;$x", buffer_text(&longest)};
    for (size_t index = 0; index < COUNT(names); index++) {
        const char *path = text_format(fixture.ctx, "%s.xlsx", names[index]);
        make(path);
        edit(path, "{'op':'set_cells','cells':{'B1':{'formula':'A1*21'}}}");
        assert_has(markdown_of(path), "42");
        assert_true(file_exists(text_at(call("office_render", "{'path':'%s'}", path), "images/0/path")));
        call("office_convert", "{'path':'%s','to':'pdf'}", path);
        assert_true(file_exists(text_format(fixture.ctx, "%s.pdf", names[index])));
        assert_int_equal(run_program(NULL, (const char *[]){"undo", "--", path, NULL}).status, 0);
        assert_lacks(markdown_of(path), "42");
    }
}

TEST(an_accent_is_found_however_it_is_stored) {
    make(DECOMPOSED "/" COMPOSED ".xlsx");
    edit(COMPOSED "/" DECOMPOSED ".xlsx", "{'op':'set_cells','cells':{'A1':77}}");
    assert_has(markdown_of(DECOMPOSED "/" COMPOSED ".xlsx"), "77");
    assert_false(file_exists(COMPOSED));
    write_file("caf\xE9.xlsx", read_file(DECOMPOSED "/" COMPOSED ".xlsx"));
    assert_has(run_program(NULL, (const char *[]){"read", "caf\xE9.xlsx", NULL}).errors, "is not UTF-8");
}

TEST(a_read_only_file_is_read_and_copied_but_not_changed) {
    make("a.xlsx");
    assert_int_equal(chmod(full_path("a.xlsx"), 0444), 0);
    const char *ops = "'ops':[{'op':'set_cells','cells':{'A1':77}}]";
    assert_has(text_at(attempt("office_edit", "{'path':'a.xlsx',%s}", ops), "error/message"), "read-only");
    call("office_edit", "{'path':'a.xlsx','out':'b.xlsx',%s}", ops);
    edit("b.xlsx", "{'op':'set_cells','cells':{'B1':88}}");
    assert_lacks(markdown_of("a.xlsx"), "77");
    assert_has(markdown_of("b.xlsx"), "|77|88|");
}

TEST(a_file_that_office_has_open_gives_a_warning) {
    static const char *const pairs[][2] = {
        {"plan.xlsx", "~$plan.xlsx"}, {"\xC3\x89tude longue.xlsx", "~$ude longue.xlsx"}, {"b.xlsx", ".~lock.b.xlsx#"}};
    for (size_t index = 0; index < COUNT(pairs); index++) {
        make(pairs[index][0]);
        assert_null(at(call("office_parse", "{'path':'%s'}", pairs[index][0]), "warnings"));
        write_file(pairs[index][1], slice_of("\7Ann Lee"));
        assert_json(call("office_parse", "{'path':'%s'}", pairs[index][0]), "warnings/0/code", "'open_in_office'");
        assert_json(call("office_query", "{'path':'%s'}", pairs[index][0]), "warnings/0/code", "'open_in_office'");
        assert_json(edit(pairs[index][0], "{'op':'set_cells','cells':{'A1':1}}"), "warnings/0/code",
                    "'open_in_office'");
    }
    assert_has(text_at(fails("unsupported_format", "office_parse", "{'path':'~$plan.xlsx'}"), "error/message"), "lock");
}

TEST(text_may_be_empty_or_hold_a_stray_control_code) {
    static const char csv[] = "a,b\r\33[32mgreen\33[0m,1\rpadded\0,2\r";
    write_file("a.csv", (Slice){csv, sizeof csv - 1});
    assert_json(call("office_query", "{'path':'a.csv','sql':'select sum(b) from data'}"), "rows", "[[3]]");
    write_file("a.txt", slice_of("One.\rTwo.\r"));
    assert_json(call("text_analyze", "{'path':'a.txt'}"), "sentences", "2");
    write_file("a.md", slice_of(""));
    assert_json(call("text_analyze", "{'path':'a.md'}"), "words", "0");
    assert_json(call("office_generate", "{'path':'a.docx','markdown_path':'a.md'}"), "warnings/0/code",
                "'empty_source'");
}

TEST(a_web_page_keeps_the_cells_that_it_marks_as_text) {
    write_file(
        "a.xls",
        slice_of("<html><style><!-- .xl65 {mso-number-format:\"\\@\";} --></style><table><tr><td>Zoë<td>b<td>c<td>d"
                 "<tr><td class=xl65>00977<td x:str>987654321098765432<td "
                 "style='mso-number-format:\\@'>1-2<td>007</table>"));
    assert_json(call("office_query", "{'tables':{'t':'a.xls'},'sql':'SELECT Zoë, b, c, d FROM t'}"), "rows",
                "[['00977','987654321098765432','1-2',7]]");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(any_name_is_read_edited_drawn_converted_and_undone),
                                       REAL_CASE(an_accent_is_found_however_it_is_stored),
                                       REAL_CASE(a_read_only_file_is_read_and_copied_but_not_changed),
                                       REAL_CASE(a_file_that_office_has_open_gives_a_warning),
                                       REAL_CASE(text_may_be_empty_or_hold_a_stray_control_code),
                                       REAL_CASE(a_web_page_keeps_the_cells_that_it_marks_as_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
