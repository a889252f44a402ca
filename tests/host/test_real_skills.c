/* The examples of the skills and the docs, the pdf skill's scripts, and where skills are found. */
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

#define SCRIPT "{'file': 'python3', 'args': ['/skills/pdf/scripts/"

TEST(pdf_scripts_merge_and_split) {
    run_examples(QUIRE_SOURCE "/skills/pdf/SKILL.md");
    assert_has(text_at(call("work_exec", "{'file': 'pdfinfo', 'args': ['parts/both-1-2.pdf']}"), "stdout"),
               "Pages:           2");
    assert_has(text_at(fails("command_failed", "work_exec", SCRIPT "split.py', 'both.pdf', 'more', '3']}"), "stderr"),
               "within 1-2");
    fails("command_failed", "work_exec", SCRIPT "merge.py', 'both.pdf', 'prices.pdf']}");
}

TEST(pdf_form_is_filled) {
    write_file("form.pdf",
               slice_of("%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R 5 0 R]/DA(/Helv 12 Tf 0 "
                        "g)/DR<</Font<</Helv 6 0 R>>>>>>>>endobj\n"
                        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
                        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Annots[4 0 R 5 0 R]>>endobj\n"
                        "4 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/Rect[20 150 280 170]>>endobj\n"
                        "5 0 obj<</Type/Annot/Subtype/Widget/FT/Btn/T(agree)/Rect[20 100 40 120]/AP<</N<</On 7 0 R/Off "
                        "7 0 R>>>>>>endobj\n"
                        "6 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>endobj\n"
                        "7 0 obj<</Subtype/Form/BBox[0 0 20 20]/Length 1>>stream\n \nendstream endobj\n"
                        "trailer\n<</Root 1 0 R/Size 8>>\nstartxref\n1\n%%EOF\n"));
    write_file("values.json", slice_of(quoted("{'name': 'Ada', 'agree': true}")));
    write_file("wrong.json", slice_of(quoted("{'nmae': 'Ada'}")));
    call("work_exec", SCRIPT "form.py', 'form.pdf', 'values.json', 'filled.pdf']}");
    const char *fields = text_at(call("work_exec", SCRIPT "form.py', 'filled.pdf']}"), "stdout");
    assert_has(fields, quoted("'value': 'Ada'"));
    assert_has(fields, quoted("'value': '/On'"));
    assert_has(
        text_at(fails("command_failed", "work_exec", SCRIPT "form.py', 'form.pdf', 'wrong.json', 'x.pdf']}"), "stderr"),
        "name, agree");
    assert_false(file_exists("x.pdf"));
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
    const struct CMUnitTest tests[] = {REAL_CASE(every_example_runs), REAL_CASE(pdf_scripts_merge_and_split),
                                       REAL_CASE(pdf_form_is_filled),
                                       REAL_CASE(skills_of_the_workspace_and_of_the_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
