/* The activity log's adapters, and the config's redaction patterns. */
#include "support/test.h"

static const char *log_text(const char *path) {
    return slice_copy(fixture.ctx, read_file(path));
}

static void log_to_files(const char *more_settings) {
    configure(
        quoted("{'log':{'jsonl':'%s','markdown':'%s'}%s}", full_path("log.jsonl"), full_path("log.md"), more_settings));
}

TEST(a_call_is_a_start_its_writes_and_an_end) {
    log_to_files("");
    call("work_files", "{'action':'write','path':'a.txt','content':'private words'}");
    fails("not_found", "office_parse", "{'path':'none.docx'}");
    Json *events = json_new_array(fixture.ctx), *event;
    for (Slice rest = slice_trim(read_file("log.jsonl")), line; slice_split(&line, &rest, '\n');) {
        assert_int_equal(json_parse(&event, fixture.ctx, line, "an event"), 0);
        json_add(events, NULL, event);
    }
    assert_int_equal(json_count(events), 5);
    assert_json(events, "0/event", "'start'");
    assert_json(events, "1/path", "'a.txt'");
    assert_json(events, "2/status", "'ok'");
    assert_json(events, "4/status", "'not_found'");
    assert_string_equal(text_at(events, "0/call"), text_at(events, "2/call"));
    assert_string_not_equal(text_at(events, "0/call"), text_at(events, "3/call"));
    assert_lacks(log_text("log.jsonl"), "private words");
}

TEST(the_markdown_page_is_whole_after_each_call_and_keeps_text_as_text) {
    log_to_files("");
    call("text_analyze", "{'text':'<b>one|two</b>'}");
    assert_has(log_text("log.md"), "| time | call | tool | what |\n");
    assert_has(log_text("log.md"), "\\<b\\>one\\|two");
    assert_true(text_ends(log_text("log.md"), " ms |\n"));
}

static const char *terminal_log(const char *level, const char *path) {
    write_file("config.toml",
               slice_of(quoted("[log]\nterminal = '%s'\n[redact]\npatterns = ['ACCT-[0-9]+']\n", level)));
    const char *arguments = quoted("{'action':'write','path':'%s','content':'x'}", path);
    Ran ran =
        run_program("", (const char *[]){"--config", full_path("config.toml"), "call", "work_files", arguments, NULL});
    assert_int_equal(ran.status, 0);
    return ran.errors;
}

TEST(the_terminal_shows_files_or_every_call) {
    const char *files = terminal_log("files", "ACCT-12.txt");
    assert_has(files, "[redacted].txt");
    assert_lacks(files, "ok in");
    assert_has(terminal_log("calls", "b.txt"), "ok in");
}

TEST(patterns_are_masked_in_arguments_paths_and_errors) {
    log_to_files(",'redact':{'patterns':['ACCT-[0-9]+']}");
    call("work_files", "{'action':'write','path':'ACCT-1234.txt','content':'x'}");
    fails("not_found", "office_parse", "{'path':'ACCT-5678.docx'}");
    call("text_analyze", "{'text':'%112sACCT-123456789012'}", ""); /* Across the place where a value is cut. */
    assert_has(log_text("log.jsonl"), "[redacted].txt");
    assert_lacks(log_text("log.jsonl"), "ACCT");
    assert_lacks(log_text("log.md"), "ACCT");
}

TEST(a_log_is_bounded) {
    log_to_files(",'limits':{'log_bytes':1000}");
    for (int round = 0; round < 40; round++)
        call("text_analyze", "{'text':'round %d'}", round);
    assert_true(read_file("log.jsonl").size < 1500 && read_file("log.jsonl.1").size < 1500);
    assert_true(read_file("log.md").size < 1500);
    assert_has(log_text("log.md"), "# Activity");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_call_is_a_start_its_writes_and_an_end),
                                       CASE(the_markdown_page_is_whole_after_each_call_and_keeps_text_as_text),
                                       CASE(the_terminal_shows_files_or_every_call),
                                       CASE(patterns_are_masked_in_arguments_paths_and_errors), CASE(a_log_is_bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
