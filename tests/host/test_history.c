/* work_files, and the history that keeps what any tool replaces. */
#include "support/test.h"

#include <limits.h>
#include <unistd.h>

static void put(const char *path, const char *content) {
    call("work_files", "{'action':'write','path':'%s','content':'%s','overwrite':true}", path, content);
}

TEST(an_undo_can_be_undone) {
    put("a.txt", "one");
    put("a.txt", "two");
    assert_json(call("office_diff", "{'before':'a.txt'}"), "changes/0/before", "'one'");
    call("work_history", "{'path':'a.txt','restore':-1}");
    assert_true(slice_is(read_file("a.txt"), "one"));
    assert_json(call("work_history", "{'path':'a.txt'}"), "versions/0/tool", "'work_history'");
    call("work_history", "{'path':'a.txt','restore':2}");
    assert_true(slice_is(read_file("a.txt"), "two"));
    fails("not_found", "work_history", "{'path':'a.txt','restore':9}");
}

TEST(what_is_moved_or_deleted_can_come_back) {
    put("in/a.txt", "one");
    put("in/b.md", "two");
    assert_json(call("work_files", "{'action':'copy','path':'in/*.txt','to':'copy/'}"), "created", "['copy/a.txt']");
    fails("conflict", "work_files", "{'action':'move','path':'in/*','to':'copy/'}");
    assert_false(file_exists("copy/b.md"));
    call("work_files", "{'action':'move','path':'in','to':'out'}");
    call("work_files", "{'action':'delete','path':'out'}");
    assert_int_equal(json_count(at(call("work_files", "{'action':'list','path':'**'}"), "files")), 1);
    call("work_history", "{'path':'out/b.md','restore':-1}");
    assert_true(slice_is(read_file("out/b.md"), "two"));
}

TEST(bytes_travel_as_base64) {
    call("work_files", "{'action':'write','path':'a.bin','content':'AP8=','encoding':'base64'}");
    assert_true(slice_equal(read_file("a.bin"), (Slice){"\0\xFF", 2}));
    assert_json(call("work_files", "{'action':'read','path':'a.bin','encoding':'base64'}"), "content", "'AP8='");
    fails("outside_workspace", "work_files", "{'action':'copy','path':'a.bin','to':'../a.bin'}");
}

TEST(a_write_whose_history_does_not_fit_changes_nothing) {
    configure("{'limits':{'history_bytes':8}}");
    put("a.txt", "more than eight bytes");
    fails("limit_exceeded", "work_files", "{'action':'write','path':'a.txt','content':'b','overwrite':true}");
    assert_true(slice_is(read_file("a.txt"), "more than eight bytes"));
}

TEST(a_file_has_one_history_however_its_root_is_named) {
    char before[PATH_MAX];
    put("a.txt", "one");
    put("a.txt", "two");
    assert_non_null(getcwd(before, sizeof before));
    assert_int_equal(chdir(fixture.options.root), 0);
    fixture.options.root = ".";
    recompose();
    assert_int_equal(chdir(before), 0);
    assert_json(call("work_history", "{'path':'a.txt'}"), "versions/0/version", "1");
}

TEST(the_log_is_redacted) {
    configure(
        quoted("{'log':{'jsonl':'%1$s/log.jsonl','markdown':'%1$s/log.md'},'redact':{'patterns':['ACME-[0-9]+']}}",
               fixture.options.root));
    assert_json(call("work_files", "{'action':'write','path':'ACME-12.txt','content':'private'}"), "path",
                "'[redacted].txt'");
    const char *logs = text_format(fixture.ctx, "%s%s", slice_copy(fixture.ctx, read_file("log.jsonl")),
                                   slice_copy(fixture.ctx, read_file("log.md")));
    assert_has(logs, "work_files");
    assert_lacks(logs, "ACME");
    assert_lacks(logs, "private");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(an_undo_can_be_undone),
                                       CASE(what_is_moved_or_deleted_can_come_back),
                                       CASE(bytes_travel_as_base64),
                                       CASE(a_write_whose_history_does_not_fit_changes_nothing),
                                       CASE(a_file_has_one_history_however_its_root_is_named),
                                       CASE(the_log_is_redacted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
