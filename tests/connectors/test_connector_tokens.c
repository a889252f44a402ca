/* Where tokens come from, and where they may not go. */
#include "mock.h"

#define LIST_FILES "cloud_files", "{'action':'list'}"

static int give_token(char **token, void *payload, const char *provider, bool rejected, quire_error *error) {
    (void)payload, (void)error;
    assert_string_equal(provider, mock.provider);
    *token = strdup(rejected ? "access-secret-0" : "stale-secret");
    return 0;
}

static void assert_masked(const Json *result) {
    assert_has(json_print(fixture.ctx, result), "[redacted]");
    assert_lacks(json_print(fixture.ctx, result), "-secret");
}

TEST(a_callback_s_token_is_renewed_and_never_shown) {
    set_variable("ACCESS_TOKEN", NULL);
    assert_has(text_at(fails("remote", LIST_FILES), "error/hint"), "quire login");
    fixture.options.connector_token = give_token;
    recompose();
    call(LIST_FILES);
    add_fault("GET", "'status':200,'body':{'id':'f1','name':'stale-secret'}");
    assert_masked(call("cloud_files", "{'action':'download','id':'f1'}"));
    add_fault("GET", "'expire':true");
    assert_masked(fails("remote", LIST_FILES));
}

TEST(an_expired_token_is_refreshed_and_stored_for_the_user_alone) {
    struct stat status;
    set_variable("REFRESH_TOKEN", "refresh-secret-0");
    for (int round = 0; round < 2; round++) {
        add_fault("GET", "'expire':true");
        call(LIST_FILES);
        set_variable("ACCESS_TOKEN", NULL);
    }
    call(LIST_FILES);
    assert_int_equal(requests_with("grant_type=refresh_token"), 2);
    assert_int_equal(stat(home_path("state/connectors/tokens"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
    set_variable("REFRESH_TOKEN", "spent-secret");
    assert_masked(fails("remote", LIST_FILES));
}

/* Stands in for the browser, which first comes back with a state that is not quire's. */
static void consent(const char *page) {
    const char *script = "fetch(new URL(process.argv[1]).searchParams.get('redirect_uri') + "
                         "'/?code=x&state=y').then(() => fetch(process.argv[1]))";
    quire_process pipes;
    assert_true(text_starts(page, mock.origin));
    Child browser = start_piped(&pipes, (const char *[]){program_find(fixture.ctx, "node"), "-e", script, page, NULL});
    assert_int_equal(await_exit(&browser, &pipes), 0);
}

TEST(login_stores_a_sign_in_for_its_own_origins) {
    quire_process pipes;
    struct stat status;
    const char *record = text_format(fixture.ctx, "state/connectors/tokens/%s", mock.provider);
    set_variable("ACCESS_TOKEN", NULL);
    Child login = start_piped(&pipes, (const char *[]){QUIRE_PROGRAM, "--root", fixture.options.root, "--state",
                                                       fixture.options.state, "login", NULL});
    assert_has(read_line(pipes.output), "browser");
    consent(read_line(pipes.output));
    assert_string_equal(read_line(pipes.output), "Signed in.");
    assert_int_equal(await_exit(&login, &pipes), 0);
    assert_has(home_text("requests"), either("Mail.Send", "gmail.compose"));
    assert_has(home_text("requests"), either("Tasks.Read&", "tasks.readonly"));
    assert_int_equal(stat(home_path(record), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_has(home_text(record), "'format':1");
    add_fault("GET", "'expire':true");
    call(LIST_FILES);

    mock.origin = text_format(fixture.ctx, "http://localhost:%s", home_text("port"));
    connect_with("");
    assert_has(text_at(fails("remote", LIST_FILES), "error/message"), "nobody is signed in");
    assert_int_equal(run_program("", (const char *[]){"login", "--forget", NULL}).status, 0);
    assert_int_equal(access(home_path(record), F_OK), -1);
}

TEST(a_device_code_is_used_only_when_asked_for) {
    set_variable("ACCESS_TOKEN", NULL);
    Ran login = run_program("", (const char *[]){"login", "--device-code", NULL});
    assert_int_equal(login.status, mock.is_microsoft ? 0 : 1);
    if (!mock.is_microsoft)
        return;
    assert_has(login.output, "ABCD");
    call(LIST_FILES);
}

/* Each of these other names would still lead to the mock, which would log the request. */
TEST(tokens_go_only_to_the_configured_origin) {
    const char *port = home_text("port");
    add_fault("GET", text_format(fixture.ctx, "'status':200,'body':{'@odata.nextLink':'http://localhost:%s/elsewhere'}",
                                 port));
    fails("remote", LIST_FILES);
    add_fault("GET", text_format(fixture.ctx, "'status':302,'headers':{'Location':'%s@localhost:%s/elsewhere'}",
                                 mock.origin, port));
    fails("remote", LIST_FILES);
    mock.origin = text_format(fixture.ctx, "http://127.1:%s", port);
    connect_with("");
    fails("invalid_argument", LIST_FILES);
    assert_int_equal(requests_with("GET"), 2);
}

TEST(certificates_are_verified) {
    mock_stop();
    mock_start(true);
    assert_has(text_at(fails("remote", LIST_FILES), "error/message"), "certificate");
    assert_string_equal(home_text("requests"), "");
    connect_with(text_format(fixture.ctx, "'ca_file':'%s'", home_path("certificate.pem")));
    call(LIST_FILES);
    assert_has(text_at(fails("remote", "cloud_files", "{'action':'download','id':'f1'}"), "error/message"),
               "not HTTPS");
}

TEST(no_tool_reaches_the_store_even_inside_the_workspace) {
    set_variable("ACCESS_TOKEN", NULL);
    set_variable("REFRESH_TOKEN", "refresh-secret-0");
    fixture.options.state = full_path("state");
    recompose();
    call(LIST_FILES);
    assert_true(file_exists("state/connectors/tokens/lock"));
    assert_json(call("work_files", "{'action':'list','path':'**'}"), "files", "[]");
    assert_json(attempt("cloud_files", "{'action':'upload','path':'state/connectors/tokens/lock'}"), "ok", "false");
    assert_json(attempt("work_files", "{'action':'write','path':'state/connectors/drafts/a','content':''}"), "ok",
                "false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_PROVIDER(no_tool_reaches_the_store_even_inside_the_workspace, "google"),
        FOR_BOTH(a_callback_s_token_is_renewed_and_never_shown),
        FOR_BOTH(an_expired_token_is_refreshed_and_stored_for_the_user_alone),
        FOR_BOTH(login_stores_a_sign_in_for_its_own_origins),
        FOR_BOTH(a_device_code_is_used_only_when_asked_for),
        FOR_PROVIDER(tokens_go_only_to_the_configured_origin, "microsoft"),
        FOR_PROVIDER(certificates_are_verified, "microsoft"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
