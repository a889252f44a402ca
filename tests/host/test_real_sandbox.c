/* Limits, the mirror and the policy, on the real sandbox. */
#include "support/test.h"

static Json *python(const char *code) {
    return attempt("work_exec", "{'code': '%s', 'language': 'python', 'timeout_s': 60}", code);
}

TEST(each_limit_is_named) {
    static const char *const cases[][2] = {
        {"sandbox_memory_bytes", "x = [bytearray(b`x` * 10**7) for _ in range(100)]"},
        {"sandbox_written_bytes", "open(`big`, `wb`).write(bytes(30 * 10**6))"},
        {"sandbox_open_files", "x = [open(`/dev/null`) for _ in range(200)]"},
        {"sandbox_processes", "import subprocess; x = [subprocess.Popen([`sleep`, `30`]) for _ in range(200)]"}};
    configure("{'limits': {'sandbox_memory_bytes': 200000000, 'sandbox_written_bytes': 20000000, 'sandbox_open_files': "
              "100, 'sandbox_processes': 100}}");
    use_backend("bwrap");
    for (size_t index = 0; index < COUNT(cases); index++) {
        Json *result = python(cases[index][1]);
        assert_string_equal(text_at(result, "error/code"), "limit_exceeded");
        assert_has(text_at(result, "error"), cases[index][0]);
    }
    assert_true(read_file("big").size <= 20000000);
}

TEST(output_comes_back_cut_and_safe) {
    Json *result = python("import sys; sys.stdout.buffer.write(bytes(range(256)) * 10000)");
    assert_json(result, "truncated", "true");
    assert_true(slice_of(text_at(result, "stdout")).size < 100000);
}

TEST(a_program_has_no_privileges) {
    const char *status = text_at(call("work_exec", "{'file': 'cat', 'args': ['/proc/self/status']}"), "stdout");
    assert_has(status, "CapEff:\t0000000000000000");
    assert_has(status, "NoNewPrivs:\t1");
    assert_has(status, "Seccomp:\t2");
}

TEST(only_real_changes_come_back_and_can_be_undone) {
    write_file("same.txt", slice_of("same"));
    write_file("old.txt", slice_of("old"));
    write_file("gone.txt", slice_of("gone"));
    Json *result = python(
        "import os\\nfor name, text in [(`same.txt`, `same`), (`old.txt`, `new`), (`made.txt`, `x`)]: open(name, "
        "`w`).write(text)\\n"
        "os.remove(`gone.txt`); os.symlink(`old.txt`, `link`); os.mkdir(`__pycache__`); open(`__pycache__/x`, `w`)");
    assert_json(result, "files", "{'created':['made.txt'],'modified':['old.txt'],'deleted':['gone.txt']}");
    assert_has(text_at(result, "warnings"), "link");
    assert_false(file_exists("link") || file_exists("__pycache__"));
    call("work_history", "{'path': 'gone.txt', 'restore': -1}");
    call("work_history", "{'path': 'old.txt', 'restore': -1}");
    assert_true(slice_is(read_file("gone.txt"), "gone") && slice_is(read_file("old.txt"), "old"));
}

TEST(inputs_narrow_what_is_seen) {
    write_file("given.txt", slice_of("a"));
    write_file("secret.txt", slice_of("b"));
    const char *seen = text_at(call("work_exec", "{'file': 'ls', 'inputs': ['given.txt']}"), "stdout");
    assert_has(seen, "given.txt");
    assert_lacks(seen, "secret.txt");
    assert_true(file_exists("secret.txt"));
}

TEST(a_save_that_loses_values_is_warned_of) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><f>1+1</f><v>2</v></c></row>");
    assert_has(text_at(python("import openpyxl; openpyxl.load_workbook(`a.xlsx`).save(`a.xlsx`)"), "warnings"),
               "a.xlsx");
}

TEST(the_policy_refuses_and_says_why) {
    configure("{'policy': {'allowed_programs': ['python3'], 'python': {'prelude': 'answer = 42', 'denied_imports': "
              "['ctypes']}}}");
    assert_has(text_at(fails("refused", "work_exec", "{'file': 'ls'}"), "error"), "python3");
    assert_has(text_at(python("print(answer)"), "stdout"), "42");
    Json *refused = python("open(`ran`, `w`)\\nimport ctypes");
    assert_string_equal(text_at(refused, "error/code"), "refused");
    assert_has(text_at(refused, "error/message"), "ctypes");
    assert_false(file_exists("ran"));
}

TEST(a_kept_engine_serves_job_after_job) {
    fixture.options.keep_engine = true;
    recompose();
    for (int factor = 2; factor < 5; factor++) {
        call("office_generate",
             "{'path': 'a.xlsx', 'overwrite': true, 'sheets': [{'name': 'S', 'rows': [[111, {'formula': 'A1*%d'}]]}]}",
             factor);
        assert_has(markdown_of("a.xlsx"), quoted("%d", 111 * factor));
        assert_json(call("office_render", "{'path': 'a.xlsx'}"), "pages", "1");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(each_limit_is_named),
                                       REAL_CASE(output_comes_back_cut_and_safe),
                                       REAL_CASE(a_program_has_no_privileges),
                                       REAL_CASE(only_real_changes_come_back_and_can_be_undone),
                                       REAL_CASE(inputs_narrow_what_is_seen),
                                       REAL_CASE(a_save_that_loses_values_is_warned_of),
                                       REAL_CASE(the_policy_refuses_and_says_why),
                                       REAL_CASE(a_kept_engine_serves_job_after_job)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
