/* Starts mock.js for a test, and points one provider at it. Every origin is on loopback. */
#pragma once

#include "base/file.h"
#include "base/process.h"
#include "support/test.h"

#include <stdlib.h>

#define ALLOW_ALL \
    "'allow':['upload','replace','share','draft','send','create_event','invite','create_task','complete_task']"
#define FOR_PROVIDER(name, provider) \
    { #name " (" provider ")", name, mock_begin, mock_end, (void *)(provider) }
#define FOR_BOTH(name) FOR_PROVIDER(name, "microsoft"), FOR_PROVIDER(name, "google")

static struct {
    const char *provider, *origin;
    bool is_microsoft;
    Child child;
    quire_process pipes;
} mock;

static inline const char *home_path(const char *name) {
    return text_format(fixture.ctx, "%s/%s", fixture.home, name);
}

static inline const char *home_text(const char *name) {
    BUFFER(text, fixture.ctx);
    assert_true(file_read_path(&text, AT_FDCWD, home_path(name)));
    return buffer_keep(&text, fixture.ctx);
}

static inline const char *either(const char *microsoft, const char *google) {
    return mock.is_microsoft ? microsoft : google;
}

/* A variable of the provider's, or with NULL none. */
static inline void set_variable(const char *name, const char *value) {
    name = text_format(fixture.ctx, "%s%s", either("M365_", "GOOGLE_"), name);
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

/* `policy` holds members of [connectors]. The program's config gets the same provider, and allows sending. */
static inline void connect_with(const char *policy) {
    Context *ctx = fixture.ctx;
    configure(text_format(
        ctx, "{'log':{'jsonl':'%s'},'connectors':{%s%s'%s':{'client_id':'app','api_origin':'%s','login_origin':'%s'}}}",
        home_path("log"), policy, *policy ? "," : "", mock.provider, mock.origin, mock.origin));
    const char *config = quoted("[connectors]\nallow=['send','share','invite']\n[connectors.%s]\nclient_id='app'\napi_"
                                "origin='%s'\nlogin_origin='%s'\n",
                                mock.provider, mock.origin, mock.origin);
    AUTO_CLOSE int file = creat(home_path("config.toml"), 0600);
    assert_true(file_write_all(file, slice_of(config)));
    setenv("QUIRE_CONFIG", home_path("config.toml"), 1);
}

static inline Child start_piped(quire_process *pipes, const char *const *argv) {
    int ends[3];
    Child child;
    assert_true(process_pipes(ends, pipes));
    assert_int_equal(child_start(&child, argv, (const char *const *)environ, NULL, ends, COUNT(ends)), 0);
    for (size_t index = 0; index < COUNT(ends); index++)
        close(ends[index]);
    return child;
}

static inline const char *read_line(int file) {
    BUFFER(line, fixture.ctx);
    fcntl(file, F_SETFL, 0);
    for (char byte; read(file, &byte, 1) == 1 && byte != '\n';)
        buffer_put(&line, byte);
    return buffer_keep(&line, fixture.ctx);
}

static inline int await_exit(Child *child, quire_process *pipes) {
    int code = -1;
    assert_true(child_wait(&code, child, 60000));
    process_close(pipes);
    return code;
}

static inline void mock_start(bool with_tls) {
    const char *script = QUIRE_SOURCE "/tests/connectors/mock.js";
    mock.child = start_piped(&mock.pipes, (const char *[]){program_find(fixture.ctx, "node"), script, fixture.home,
                                                           with_tls ? "tls" : NULL, NULL});
    assert_string_equal(read_line(mock.pipes.output), "ready");
    mock.origin = text_format(fixture.ctx, "http%s://127.0.0.1:%s", with_tls ? "s" : "", home_text("port"));
    connect_with(ALLOW_ALL);
}

static inline void mock_stop(void) {
    child_kill(&mock.child);
    await_exit(&mock.child, &mock.pipes);
}

static inline int mock_begin(void **state) {
    test_begin(state);
    mock.provider = *state;
    mock.is_microsoft = text_equal(mock.provider, "microsoft");
    set_variable("ACCESS_TOKEN", NULL);
    set_variable("REFRESH_TOKEN", NULL);
    set_variable("CLIENT_SECRET", NULL);
    set_variable("TENANT_ID", NULL);
    mock_start(false);
    set_variable("ACCESS_TOKEN", "access-secret-0"); /* After composing, so that only the connector knows it. */
    return 0;
}

static inline int mock_end(void **state) {
    mock_stop();
    assert_string_equal(home_text("breaches"), "");
    if (!access(home_path("log"), F_OK))
        assert_lacks(home_text("log"), "-secret");
    return test_end(state);
}

static inline void add_fault(const char *on, const char *members) {
    AUTO_CLOSE int file = open(home_path("faults"), O_WRONLY | O_APPEND);
    assert_true(file_write_all(file, slice_of(quoted("{'on':'%s',%s}\n", on, members))));
}

static inline size_t requests_with(const char *part) {
    size_t count = 0;
    part = quoted("%s", part);
    for (const char *found = home_text("requests"); (found = strstr(found, part)); found++)
        count++;
    return count;
}

static inline Slice write_noise(const char *path, size_t size) {
    char *bytes = context_allocate(fixture.ctx, size + 1);
    for (size_t index = 0; bytes && index < size; index++)
        bytes[index] = (char)random_below(256);
    write_file(path, (Slice){bytes, size});
    return (Slice){bytes, size};
}

#define assert_file(path, text) assert_true(slice_is(read_file(path), text))
