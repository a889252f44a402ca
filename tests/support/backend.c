#include "support/backend.h"

#include "sandbox/containers/client.h"

#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_MS = 90000 };

static Json *parsed(const char *text) {
    Json *value;
    assert_int_equal(json_parse(&value, fixture.ctx, slice_of(text), "the settings"), 0);
    return value;
}

static Json *own_settings(void) {
    return parsed(text_or(getenv("QUIRE_TEST_SANDBOX"), "{\"backend\": \"bwrap\"}"));
}

const char *backend_setting(const char *key) {
    return json_string(own_settings(), key, NULL);
}

bool backend_is(const char *names) {
    return text_in(backend_setting("backend"), names);
}

static const char *merged(const char *text) {
    Json *settings = parsed(quoted("%s", text)), *sandbox = own_settings();
    EACH_JSON (member, json_get(settings, "sandbox"))
        json_set(sandbox, member->string, json_copy(fixture.ctx, member));
    json_set(settings, "sandbox", sandbox);
    return json_print(fixture.ctx, settings);
}

void use_settings(const char *settings) {
    fixture.options.settings = merged(settings);
    use_backend(backend_setting("backend"));
}

bool use_settings_on(const char *names, const char *settings) {
    if (backend_is(names)) {
        use_settings(settings);
        return true;
    }
    quire_sandbox sandbox;
    quire_error error;
    assert_int_equal(quire_sandbox_new(&sandbox, backend_setting("backend"), merged(settings), NULL, &error),
                     QUIRE_INVALID_ARGUMENT);
    assert_has(error.message, "cannot be honoured");
    return false;
}

int backend_begin(void **state) {
    test_begin(state);
    use_settings("{}");
    return 0;
}

/* Runs the engine's client with the first words, or kubectl with the second. */
static const char *ask(const char *of_engine, const char *of_cluster) {
    Context *ctx = fixture.ctx;
    Errand errand = {0};
    if (backend_is("kubernetes"))
        ADD_WORDS(&errand.argv, ctx, "kubectl", "--namespace", text_or(backend_setting("namespace"), "quire"));
    else
        ADD_WORDS(&errand.argv, ctx, backend_setting("backend"));
    if (backend_setting("host"))
        ADD_WORDS(&errand.argv, ctx, backend_is("podman") ? "--url" : "--host", backend_setting("host"));
    Slice rest = slice_of(backend_is("kubernetes") ? of_cluster : of_engine), word;
    while (slice_split(&word, &rest, ' '))
        ADD_WORDS(&errand.argv, ctx, slice_copy(ctx, word));
    /* An engine can fail to list, or to remove, a container that is going by itself. */
    for (int try = 0; try < 3; try++)
        if (!client_run(ctx, &errand))
            return errand.output;
    fail_msg("%s", ctx->call->error.message);
    return "";
}

static TextList containers_of(pid_t owner) {
    TextList names = {0};
    Slice rest = slice_of(
              ask("ps --all --format={{.Names}}", "get pods --field-selector=status.phase=Running --output=name")),
          name;
    while (slice_split(&name, &rest, '\n'))
        if (slice_contains(name, quoted("-%d-", owner)))
            ADD_WORDS(&names, fixture.ctx, slice_copy(fixture.ctx, name));
    return names;
}

size_t running_containers(pid_t owner) {
    return containers_of(owner).count;
}

void await_containers(pid_t owner, size_t count) {
    for (uint64_t deadline = clock_ms() + PATIENCE_MS; running_containers(owner) != count; usleep(300000))
        assert_true(clock_ms() < deadline);
}

void remove_containers(void) {
    TextList names = containers_of(getpid());
    EACH (name, &names)
        ask(quoted("rm --force %s", *name), quoted("delete --wait=false --ignore-not-found %s", *name));
}

const char *volume_names(void) {
    return ask("volume ls --quiet", "get persistentvolumeclaims --output=name");
}
