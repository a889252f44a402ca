/* The commands for people. */
#include "support/test.h"

#define QUIRE(...) run_program("", (const char *[]){__VA_ARGS__, NULL})

TEST(a_workbook_from_new_to_undo) {
    const char *book = full_path("plan.xlsx");
    write_file("plan.csv", slice_of("Item,Cost\nRent,1200\n"));
    assert_int_equal(QUIRE("new", book, full_path("plan.csv")).status, 0);
    assert_int_equal(QUIRE("edit", book, "C2==B2*12", "Rent=>Lease").status, 0);
    assert_has(QUIRE("read", book).output, "14400");
    assert_int_equal(QUIRE("read", book, "--extract", full_path("pictures")).status, 0);
    assert_has(QUIRE("query", book, "SELECT Item FROM plan").output, "Lease");
    assert_int_equal(QUIRE("recalc", book).status, 0);
    assert_has(QUIRE("history", book).output, "office_edit");
    assert_int_equal(QUIRE("undo", book, "1").status, 0);
    assert_has(QUIRE("read", book).output, "Rent");
    assert_has(QUIRE("read", book, "--json").output, "\"ok\":true");
}

TEST(check_and_diff_gate_by_exit_status) {
    const char *before = full_path("a.docx"), *after = full_path("b.docx"), *broken = full_path("c.xlsx");
    call("office_generate", "{'path': 'a.docx', 'markdown': 'Pay in thirty days.'}");
    call("office_generate", "{'path': 'b.docx', 'markdown': 'Pay in sixty days.'}");
    make_workbook("c.xlsx", "<row r='1'><c r='A1' t='e'><f>1/0</f><v>#DIV/0!</v></c></row>");
    assert_int_equal(QUIRE("diff", before, before).status, 0);
    Ran differ = QUIRE("diff", before, after);
    assert_int_equal(differ.status, 1);
    assert_has(differ.output, "sixty");
    assert_lacks(differ.output, "\033");
    assert_int_equal(QUIRE("diff", before, full_path("none.docx")).status, 2);
    assert_int_equal(QUIRE("check", before).status, 0);
    assert_int_equal(QUIRE("check", broken).status, 1);
    assert_int_equal(QUIRE("check", before, broken, after).status, 1);
    Ran several = QUIRE("check", "none.docx", broken);
    assert_int_equal(several.status, 2);
    assert_has(several.output, "#DIV/0!");
}

TEST(render_convert_and_exec) {
    call("office_generate", "{'path': 'a.docx', 'markdown': 'Hello'}");
    assert_has(QUIRE("render", full_path("a.docx")).output, ".png");
    assert_int_equal(QUIRE("convert", full_path("a.docx"), "pdf").status, 0);
    assert_has(QUIRE("exec", "pdftotext", "a.pdf", "-").output, "Hello");
    assert_has(run_program("piped", (const char *[]){"exec", "--stdin", "-", "cat", NULL}).output, "piped");
}

TEST(a_mistyped_word_gets_a_suggestion) {
    Ran ran = QUIRE("rendr", "a.docx");
    assert_int_equal(ran.status, 2);
    assert_has(ran.errors, "render");
    assert_has(QUIRE("read", "a.xlsx", "--shet", "x").errors, "sheet");
}

TEST(help_is_given_wherever_it_is_asked_for) {
    assert_has(QUIRE("help", "read").output, "--sheet TEXT");
    assert_has(QUIRE("check", "a.docx", "--help").output, "quire check deck.pptx");
    assert_has(QUIRE("serve", "--htp", "x").errors, "mean \"--http\"");
    assert_int_equal(QUIRE("read").status, 2);
    assert_int_equal(QUIRE("read", "-x").status, 2);
    assert_int_equal(QUIRE("mcp-config", "--rot", "x").status, 2);
}

TEST(wide_characters_keep_a_table_in_line) {
    write_file("a.csv", slice_of("Item,Note\nRental,x\n日本語,y\n"));
    assert_has(QUIRE("query", "a.csv", "SELECT * FROM data").output, "Rental  x\n日本語  y\n");
    assert_has(QUIRE("--json", "query", "a.csv").output, "\"ok\":true");
}

TEST(a_query_names_the_rows_that_it_leaves_out) {
    write_file("a.csv", slice_of("Item,Cost\nRent,4\nFood,5\nTotal,9\n"));
    Ran ran = QUIRE("query", "a.csv", "SELECT sum(Cost) FROM data");
    assert_has(ran.errors, "row 4: Total");
    assert_lacks(ran.output, "Total");
}

TEST(skills_are_copied_out_and_clients_are_configured) {
    assert_int_equal(QUIRE("skills", "install", full_path("out")).status, 0);
    assert_true(file_exists("out/pdf/scripts/merge.py") && file_exists("out/docx/SKILL.md"));
    assert_has(QUIRE("mcp-config").output, "mcpServers");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_workbook_from_new_to_undo),
                                       REAL_CASE(check_and_diff_gate_by_exit_status),
                                       REAL_CASE(render_convert_and_exec),
                                       CASE(a_mistyped_word_gets_a_suggestion),
                                       CASE(help_is_given_wherever_it_is_asked_for),
                                       CASE(wide_characters_keep_a_table_in_line),
                                       CASE(skills_are_copied_out_and_clients_are_configured),
                                       CASE(a_query_names_the_rows_that_it_leaves_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
