/* A workbook goes from a drive through the sandbox and back, and its PDF into a mail. */
#include "mock.h"

static Json *secretless(Json *result) {
    assert_lacks(json_print(fixture.ctx, result), "-secret");
    return result;
}

TEST(the_whole_way) {
    set_variable("ACCESS_TOKEN", NULL);
    use_backend("bwrap");
    set_variable("REFRESH_TOKEN", "refresh-secret-0"); /* Too late for the redactor, which would hide a leak. */
    make_workbook("seed.xlsx", "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>A1*2</f><v>2</v></c></row>");
    secretless(call("cloud_files", "{'action':'upload','path':'seed.xlsx','name':'budget.xlsx'}"));

    secretless(call("cloud_files", "{'action':'download','id':'f4'}"));
    secretless(edit("budget.xlsx", "{'op':'set_cells','cells':{'A1':617}}"));
    secretless(call("office_recalc", "{'path':'budget.xlsx'}"));
    secretless(call("cloud_files", "{'action':'replace','id':'f4','path':'budget.xlsx'}"));
    secretless(call("office_convert", "{'path':'budget.xlsx','to':'pdf','out':'budget.pdf'}"));
    secretless(call("cloud_mail",
                    "{'action':'draft','to':['bo@example.com'],'subject':'Budget','attachments':['budget.pdf']}"));

    call("cloud_files", "{'action':'download','id':'f4','path':'back.xlsx'}");
    assert_has(markdown_of("back.xlsx"), "1234");
    assert_has(home_text("requests"), "JVBERi0");
    write_file(
        "look.py",
        slice_of("import glob, os\nprint(os.environ)\n"
                 "for path in glob.glob('**', recursive=True) + glob.glob('/tmp/**', recursive=True):\n"
                 "    if os.path.isfile(path):\n        print(path, b'-sec' + b'ret' in open(path, 'rb').read())\n"));
    const char *seen =
        text_at(secretless(call("work_exec", "{'file':'python3','args':['look.py'],'inputs':['**']}")), "stdout");
    assert_has(seen, "budget.pdf False");
    assert_lacks(seen, "True");
    assert_lacks(seen, "_TOKEN");
    assert_has(home_text("log"), "cloud_mail");
}

int main(void) {
    const struct CMUnitTest tests[] = {FOR_BOTH(the_whole_way)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
