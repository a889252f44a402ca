/* Named workspaces, through the program. */
#include "support/test.h"

#define WORKSPACE(...) run_program(NULL, (const char *const[]){"workspace", __VA_ARGS__, NULL})

/* Makes the workspace "copy" from the root, and points the fixture at it. */
static void enter_copy(void) {
    Ran created = WORKSPACE("create", "copy", "--dir", fixture.options.root);
    assert_int_equal(created.status, 0);
    fixture.options.root = slice_copy(fixture.ctx, slice_trim(slice_of(created.output)));
    recompose();
}

TEST(a_copy_is_reviewed_by_meaning_and_text_stays_text) {
    call("office_generate", "{'path':'a.docx','markdown':'The old words'}");
    const char *original = fixture.options.root, *page = full_path("page.html");
    enter_copy();
    edit("a.docx", "{'op':'replace_text','find':'old','with':'<script>new'}");
    assert_has(WORKSPACE("status", "copy").output, "a.docx");
    assert_has(WORKSPACE("diff", "copy").output, "+ The <script>new words");
    assert_int_equal(WORKSPACE("diff", "copy", "--html", page).status, 0);
    fixture.options.root = original;
    recompose();
    assert_has(markdown_of("a.docx"), "The old words");
    const char *html = slice_copy(fixture.ctx, read_file("page.html"));
    assert_has(html, "&lt;script&gt;new");
    assert_has(html, "data:image/png");
    assert_lacks(html, "<script");
}

TEST(work_is_not_destroyed_before_it_is_committed) {
    const char *original = fixture.options.root, *out = full_path("out");
    enter_copy();
    write_file("a.txt", slice_of("new"));
    assert_int_equal(WORKSPACE("destroy", "copy").status, 1);
    assert_int_equal(WORKSPACE("commit", "copy", "-m", "Add a note").status, 0);
    assert_has(WORKSPACE("log", "copy").output, "Add a note");
    assert_int_equal(WORKSPACE("export", "copy", "--out", out).status, 0);
    fixture.options.root = original;
    assert_int_equal(WORKSPACE("destroy", "copy").status, 0);
    assert_lacks(WORKSPACE("list").output, "copy");
    assert_true(slice_is(read_file("out/a.txt"), "new"));
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_copy_is_reviewed_by_meaning_and_text_stays_text),
                                       REAL_CASE(work_is_not_destroyed_before_it_is_committed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
