/* Each file operation of an edit fails in turn, quire is killed at each, and the disk fills. */
#include "base/file.h"
#include "faults/faults.h"

#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_PAGES_NEEDED = 24, OWNER = 4321, COLLEAGUE = 4322 };

TEST(a_file_operation_fails) {
    sweep_edits((Trial){.run = fail_file_operation, .code = "io", .sample = 60});
}

TEST(quire_is_killed) {
    sweep_edits((Trial){.run = kill_at_file_operation, .sample = 30});
}

TEST(a_move_of_several_files_is_cut_off) {
    write_file("from/a.txt", slice_of("one"));
    write_file("from/b.txt", slice_of("two"));
    const char *arguments = quoted("{'action':'move','path':'from/*','to':'to/'}");
    sweep(&(Trial){"work_files", arguments, fail_file_operation, "io", 100});
    sweep(&(Trial){"work_files", arguments, kill_at_file_operation, NULL, 40});
}

TEST(the_copy_or_deletion_of_a_folder_is_cut_off) {
    write_file("from/a.txt", slice_of("one"));
    write_file("from/in/b.txt", slice_of("two"));
    write_file("to/from/a.txt", slice_of("other"));
    for (const char *const *action = (const char *[]){"copy", "move", "delete", NULL}; *action; action++) {
        const char *arguments = quoted("{'action':'%s','path':'from'%s}", *action,
                                       text_equal(*action, "delete") ? "" : ",'to':'to/','overwrite':true");
        sweep(&(Trial){"work_files", arguments, fail_file_operation, "io", 30});
        sweep(&(Trial){"work_files", arguments, kill_at_file_operation, NULL, 15});
    }
}

static void write_owners_file(void) {
    write_file("a.txt", slice_of("a long first text"));
    assert_int_equal(chown(full_path("a.txt"), OWNER, OWNER), 0);
    set_mode("a.txt", 0666);
}

static Outcome kill_as_colleague(const Trial *trial, size_t step) {
    folder_remove_all(AT_FDCWD, fixture.options.state);
    write_owners_file();
    assert_int_equal(seteuid(COLLEAGUE), 0);
    Outcome outcome = kill_at_file_operation(trial, step);
    assert_int_equal(seteuid(0), 0);
    return outcome;
}

/* Only root can give a file away, so this one is written over where it is, and a kill can leave it half written. */
TEST(the_write_over_a_colleagues_file_is_cut_off) {
    if (geteuid())
        skip();
    Trial trial = {.tool = "work_files",
                   .arguments = quoted("{'action':'write','path':'a.txt','content':'short','overwrite':true}")};
    size_t half_written = 0;
    set_mode(".", 0777);
    set_mode("..", 0777);
    Outcome clean = kill_as_colleague(&trial, 0);
    quire_free(clean.printed);
    assert_int_equal(clean.status, 0);
    for (size_t step = 1; step <= clean.steps; step++) {
        struct stat status;
        kill_as_colleague(&trial, step);
        half_written += slice_is(read_file("a.txt"), "shortg first text");
        call("work_files", "{'action':'list'}");
        assert_int_equal(stat(full_path("a.txt"), &status), 0);
        assert_int_equal(status.st_uid, OWNER);
        if (slice_is(read_file("a.txt"), "short"))
            call("work_history", "{'path':'a.txt','restore':-1}");
        assert_string_equal(slice_copy(fixture.ctx, read_file("a.txt")), "a long first text");
    }
    assert_true(half_written > 0);
}

/* The step is one more than the number of pages that are left. */
static Outcome fill_disk(const Trial *trial, size_t step) {
    Outcome outcome = {.steps = MOST_PAGES_NEEDED};
    struct statvfs disk;
    AUTO_CLOSE int ballast = open(fixture.home, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    assert_int_equal(fstatvfs(ballast, &disk), 0);
    if (step)
        assert_int_equal(posix_fallocate(ballast, 0, (off_t)((disk.f_bfree + 1 - step) * disk.f_bsize)), 0);
    outcome.status = quire_call(&outcome.printed, fixture.composition, trial->tool, trial->arguments, NULL);
    if (outcome.status)
        assert_has(outcome.printed, "Free some disk space");
    return outcome;
}

TEST(the_disk_is_full) {
    if (!mount_small_disk(fixture.home))
        skip();
    assert_true(folder_make_all(fixture.options.root, 0755));
    recompose();
    sweep_edits((Trial){.run = fill_disk, .code = "io", .sample = 100});
    assert_int_equal(umount2(fixture.home, MNT_DETACH), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_file_operation_fails),
                                       CASE(quire_is_killed),
                                       CASE(a_move_of_several_files_is_cut_off),
                                       CASE(the_copy_or_deletion_of_a_folder_is_cut_off),
                                       CASE(the_write_over_a_colleagues_file_is_cut_off),
                                       CASE(the_disk_is_full)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
