/* The examples of the skills and the docs, and where skills are found. */
#include "base/file.h"
#include "support/test.h"

#include <glob.h>
#include <string.h>

/* Runs a page's examples in order, in a workspace of their own. */
static size_t run_examples(const char *page) {
    Context *ctx = fixture.ctx;
    BUFFER(text, ctx);
    size_t count = 0;
    assert_true(file_read_path(&text, AT_FDCWD, page));
    for (const char *at = buffer_text(&text); (at = strstr(at, "\n```json ")) != NULL; count++) {
        const char *tool = at + strlen("\n```json "), *arguments = strchr(tool, '\n');
        at = strstr(arguments, "\n```");
        assert_non_null(at);
        char *result;
        int status =
            quire_call(&result, fixture.composition, slice_copy(ctx, (Slice){tool, (size_t)(arguments - tool)}),
                       slice_copy(ctx, (Slice){arguments, (size_t)(at - arguments)}), NULL);
        const char *kept = text_copy(ctx, result);
        quire_free(result);
        if (status)
            fail_msg("%s, example %zu: %s", page, count + 1, kept);
    }
    return count;
}

TEST(every_example_runs) {
    glob_t pages;
    size_t count = 0;
    assert_int_equal(glob(QUIRE_SOURCE "/{skills/*,docs}/*.md", GLOB_BRACE, NULL, &pages), 0);
    for (size_t index = 0; index < pages.gl_pathc; index++) {
        fixture.options.root = text_format(fixture.ctx, "%s/page%zu", fixture.home, index);
        assert_true(folder_make_all(fixture.options.root, 0777));
        recompose();
        count += run_examples(pages.gl_pathv[index]);
    }
    globfree(&pages);
    assert_true(count > 25);
}

TEST(skills_of_the_workspace_and_of_the_host) {
    assert_true(folder_make_all(full_path(".agents/skills/style"), 0777) && folder_make_all(full_path("house"), 0777));
    write_file(".agents/skills/style/SKILL.md", slice_of("---\nname: style\ndescription: Our style.\n---\n"));
    write_file("house/SKILL.md", slice_of("---\nname: house\ndescription: House rules.\n---\n"));
    assert_has(text_at(call("work_info", "{}"), "skills"), "Our style.");
    write_file("config.toml", slice_of(quoted("[skills]\nfolders = ['%s']\n", full_path("house"))));
    const char *config = full_path("config.toml");
    const char *listed = run_program("", (const char *[]){"--config", config, "skills", "list", NULL}).output;
    assert_has(listed, "House rules.");
    assert_lacks(listed, "Our style.");
    Ran ran = run_program("", (const char *[]){"--config", config, "exec", "cat", "/skills/house/SKILL.md",
                                               "/skills/pdf/SKILL.md", NULL});
    assert_has(ran.output, "House rules.");
    assert_has(ran.output, "name: pdf");
    assert_has(run_program("", (const char *[]){"--config", config, "exec", "touch", "/skills/house/x", NULL}).errors,
               "Read-only");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(every_example_runs),

                                       REAL_CASE(skills_of_the_workspace_and_of_the_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
