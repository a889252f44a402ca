/* What a host can inject, with a fake sandbox that starts no program. */
#include "base/file.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

#define CLAIMS                                                                                                 \
    "{'workspace_coherent':true,'filesystem_isolated':true,'network_isolated':false,'process_isolated':true,'" \
    "privilege_isolated':true,'egress_restricted':%s}"

static quire_filesystem files;
static char produced[256];

/* Prints its argv and environment, leaves a file, and exits 0 like a soffice that has converted nothing. */
static int fake_run(quire_exit *exit, void *folder, const quire_command *command, const int streams[3],
                    quire_error *error) {
    (void)error;
    for (const char *const *word = command->argv; *word; word++)
        dprintf(streams[1], "%s ", *word);
    for (const char *const *pair = command->environment; *pair; pair++)
        dprintf(streams[1], "\n%s", *pair);
    AUTO_CLOSE int base = open(folder, O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int file = openat(base, "made.txt", O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    exit->code = !file_write_all(file, slice_of("made"));
    return 0;
}

static void use_fake(const char *attestation) {
    const char *folder = text_format(fixture.ctx, "%s/fake", fixture.home);
    assert_true(folder_make_all(folder, 0755));
    if (fixture.sandbox.release)
        fixture.sandbox.release(fixture.sandbox.self);
    assert_int_equal(quire_sandbox_from_runner(
                         &fixture.sandbox,
                         &(quire_runner){QUIRE_SANDBOX_VERSION, "fake", (void *)folder, attestation, fake_run}, NULL),
                     0);
    files = quire_filesystem_on_folder(folder);
    fixture.options.sandbox = &fixture.sandbox;
    fixture.options.filesystem = &files;
    recompose();
}

TEST(attestation_is_frozen_and_all_false_if_malformed) {
    char *claims = (char *)quoted(CLAIMS, "true");
    use_fake(claims);
    assert_true(quire_composition_capabilities(fixture.composition).filesystem_isolated);
    *claims = 'x';
    assert_json(call("work_info", "{}"), "capabilities", text_format(fixture.ctx, CLAIMS, "true"));
    const char *malformed[] = {quoted(CLAIMS, "1"), "{}", "nonsense", NULL};
    for (size_t index = 0; index < COUNT(malformed); index++) {
        use_fake(malformed[index]);
        assert_lacks(text_at(call("work_info", "{}"), "capabilities"), "true");
    }
}

TEST(programs_run_under_the_policy) {
    fixture.options.environment = (const char *[]){"EXTRA=1", NULL};
    use_fake("{}");
    Json *result = call("work_exec", "{'file':'libreoffice','args':['a.doc'],'env':{'m365_key':'secret','OWN':'2'}}");
    assert_has(text_at(result, "stdout"), "libreoffice --headless -env:UserInstallation=file:///tmp/lo-profile a.doc");
    assert_has(text_at(result, "stdout"), "EXTRA=1\nOWN=2");
    assert_lacks(text_at(result, ""), "secret");
    assert_json(result, "files/created", "['made.txt']");
    fails("refused", "work_exec", "{'file':'env','args':['bash','-ec','true']}");
    fails("refused", "work_exec", "{'file':'sh','stdin':'true'}");
    fails("refused", "work_exec", "{'file':'localc','args':['--ACCEPT=socket']}");
    char *printed;
    assert_int_equal(quire_run(&printed, fixture.composition, (const char *[]){"sh", "-c", "true", NULL}, NULL),
                     QUIRE_REFUSED);
    quire_free(printed);
    configure("{'policy':{'allow_shell':true}}");
    assert_has(text_at(call("work_exec", "{'file':'sh','args':['-c','true']}"), "stdout"), "sh -c true");
}

TEST(token_names_are_an_error_at_construction) {
    quire_composition *made;
    quire_error error;
    fixture.options.environment = (const char *[]){"Google_Token=hunter2", NULL};
    assert_int_equal(quire_composition_new(&made, &fixture.options, &error), QUIRE_INVALID_ARGUMENT);
    assert_has(error.message, "Google_Token");
    assert_lacks(error.message, "hunter2");
}

TEST(an_engine_that_exits_0_with_no_output_has_failed) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>BESSELJ(A1,1)</f><v>2</v></c></row>");
    use_fake("{}");
    fails("engine_failed", "office_convert", "{'path':'a.xlsx','to':'pdf'}");
    assert_false(file_exists("a.pdf"));
    fails("engine_failed", "office_edit",
          "{'path':'a.xlsx','recalc':true,'ops':[{'op':'set_cells','cells':{'A1':5}}]}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A1", "1");
    assert_json(edit("a.xlsx", "{'op':'set_cells','cells':{'A1':5}}"), "warnings/0/code", "'not_calculated'");
    assert_json(content_of("a.xlsx"), "sheets/0/cells", "{'A1':5,'B1':{'formula':'BESSELJ(A1,1)'}}");
}

static char *redact(void *payload, const char *text) {
    (void)payload;
    return strstr(text, "hunter2") ? strdup("[redacted]") : NULL;
}

static void note_file(void *payload, const char *path) {
    (void)payload;
    snprintf(produced, sizeof produced, "%s", path);
}

static int read_other(char **text, void *payload, const char *path, int file, quire_error *error) {
    (void)payload, (void)path, (void)error;
    *text = calloc(1, 100);
    return read(file, *text, 99) < 0 ? QUIRE_IO : 0;
}

static int connector_call(char **result, void *self, const char *tool, const char *arguments, quire_error *error) {
    (void)self, (void)tool, (void)error;
    *result = strdup(arguments);
    return 0;
}

TEST(callbacks_and_connectors) {
    const quire_tool tool = {.name = "echo",
                             .description = "Echoes.",
                             .schema = quoted("{'type':'object','properties':{'say':{'type':'string'}}}")};
    const quire_connector connector = {NULL, &tool, 1, connector_call};
    fixture.options.redact = redact;
    fixture.options.file_produced = note_file;
    fixture.options.read_other = read_other;
    fixture.options.connectors = &connector;
    fixture.options.connector_count = 1;
    recompose();
    call("office_generate", "{'path':'in/a.xlsx','sheets':[{'rows':[['hunter2','open']]}]}");
    assert_string_equal(produced, "in/a.xlsx");
    assert_json(content_of("in/a.xlsx"), "sheets/0/cells", "{'A1':'[redacted]','B1':'open'}");
    assert_lacks(text_at(fails("not_found", "office_parse", "{'path':'hunter2'}"), ""), "hunter2");
    assert_json(call("echo", "{'say':'hunter2'}"), "say", "'[redacted]'");
    fails("invalid_argument", "echo", "{'shout':1}");
    size_t count;
    const quire_tool *tools = quire_composition_tools(&count, fixture.composition);
    assert_string_equal(tools[count - 1].name, "echo");
    char *text;
    write_file("a.eml", slice_of("hunter2"));
    assert_int_equal(quire_read_other(&text, fixture.composition, "a.eml", NULL), 0);
    assert_string_equal(text, "[redacted]");
    quire_free(text);
    assert_int_equal(quire_read_other(&text, fixture.composition, "../a.eml", NULL), QUIRE_OUTSIDE_WORKSPACE);
}

static bool always(void *payload) {
    return !payload;
}

TEST(json_text_is_taken_where_it_has_one_reading) {
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n# Two\\n\\n# Three'}");
    const char *shown =
        text_at(call("office_parse", "{'path':'a.pptx','slides':'[1, 3]','max_bytes':'4096'}"), "content");
    assert_has(shown, "Three");
    assert_lacks(shown, "Two");
    call("office_generate",
         "{'path':'a.xlsx','overwrite':'true','sheets':'[{\\'name\\':\\'S\\',\\'rows\\':[[\\'[1]\\']]}]'}");
    assert_string_equal(text_at(call("office_parse", "{'path':'a.xlsx','view':'csv','sheet':'S'}"), "content"),
                        "[1]\r\n");
    assert_json(call("text_analyze", "{'text':'[1]'}"), "characters", "3");
    assert_has(
        text_at(fails("invalid_argument", "office_parse", "{'path':'a.pptx','max_bytes':'4 KB'}"), "error/message"),
        "integer");
    fails("invalid_argument", "office_parse", "{'path':'a.pptx','max_bytes':'1'}");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':'{}'}");
}

TEST(bad_requests_and_cancelling) {
    assert_has(text_at(fails("invalid_argument", "office_prase", "{}"), "error/hint"), "mean 'office_parse'");
    assert_has(text_at(fails("invalid_argument", "office_parse", "{'path':'a','veiw':'json'}"), "error/hint"),
               "mean 'view'");
    fails("invalid_argument", "office_parse", "{'path':'a\\u0000b'}");
    fails("invalid_argument", "office_parse", "{'path':'\xFF'}");
    fails("sandbox_unavailable", "work_exec", "{'file':'true'}");
    char *result;
    assert_int_equal(quire_call(&result, fixture.composition, "office_generate", quoted("{'path':'a.docx'}"),
                                &(quire_call_options){.version = QUIRE_OPTIONS_VERSION, .cancelled = always}),
                     QUIRE_CANCELLED);
    quire_free(result);
    assert_false(file_exists("a.docx"));
}

TEST(the_program_reads_its_config_and_has_exit_statuses) {
    call("office_generate", "{'path':'a.docx'}");
    const char *request = quoted("{'path':'a.docx'}");
    assert_int_equal(run_program(request, (const char *[]){"call", "office_parse", "-", NULL}).status, 0);
    assert_int_equal(run_program("", (const char *[]){"--rot", "x", "call", NULL}).status, 2);
    write_file("q.toml", slice_of("[limits]\nfile_bytes = 10\n"));
    Ran ran = run_program("", (const char *[]){"--config", "q.toml", "call", "office_parse", request, NULL});
    assert_int_equal(ran.status, 1);
    assert_has(ran.output, "limits.file_bytes");
    assert_has(run_program("", (const char *[]){"--config", "q.toml", "call", "office_parse",
                                                quoted("{'path':'q.toml'}"), NULL})
                   .output,
               "outside_workspace");
    write_file("q.toml", slice_of("[limits]\n\nfile_byte = 10\n"));
    assert_has(run_program("", (const char *[]){"--config", "q.toml", "call", "work_info", NULL}).errors, "line 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(attestation_is_frozen_and_all_false_if_malformed),
                                       CASE(programs_run_under_the_policy),
                                       CASE(token_names_are_an_error_at_construction),
                                       CASE(an_engine_that_exits_0_with_no_output_has_failed),
                                       CASE(callbacks_and_connectors),
                                       CASE(json_text_is_taken_where_it_has_one_reading),
                                       CASE(bad_requests_and_cancelling),
                                       CASE(the_program_reads_its_config_and_has_exit_statuses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
