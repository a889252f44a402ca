/* The config's [sandbox]: what is refused, and on which line. No container is started. */
#include "base/file.h"
#include "support/test.h"

#include <stdlib.h>

#define DIGITS "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000"
#define ON(backend) "[sandbox]\nbackend = '" backend "'\nimage = 'localhost/x@sha256:" DIGITS "'\n"
#define NAMED "[sandbox.sandboxes.x]\n"

static Ran run_with(const char *config, const char *backend) {
    write_file("../config.toml", slice_of(quoted("%s", config)));
    const char *words[] = {"--sandbox", backend,        "--config",         full_path("../config.toml"),
                           "call",      "text_analyze", "{\"text\":\"a\"}", NULL};
    return run_program(NULL, words + (backend ? 0 : 2));
}

TEST(a_mistake_is_refused_with_its_line) {
    static const char *const cases[][3] = {
        {"[sandbox]\nbackend = 'dokcer'", "line 2", "docker"},
        {"[sandbox]\nbackend = 'docker'", "line 2", "needs an image"},
        {"[sandbox]\nbackend = 'docker'\nimage = 'debian:13'", "line 3", "not pinned"},
        {"[sandbox]\nbackend = 'podman'\nimage = 'x@sha256:" ZEROS "'", "line 3", "placeholder"},
        {"[sandbox]\nbackend = 'podman'\nimage = '--x@sha256:" DIGITS "'", "line 3", "not pinned"},
        {"[sandbox]\nbackend = 'kubernetes'\nimage = 'sha256:" DIGITS "'", "line 3", "not pinned"},
        {ON("bwrap"), "line 3", "cannot be honoured"},
        {ON("podman") "namespace = 'a'", "line 4", "cannot be honoured"},
        {ON("podman") NAMED "imgae = 'a'", "line 5", "image"},
        {ON("podman") NAMED "image = 'a:latest'", "line 5", "not pinned"},
        {ON("podman") NAMED "\nenvironment = {m365_token = 'hush'}", "line 6", "may not enter"},
        {ON("podman") NAMED "timeout_s = 601", "line 5", "at most 600"},
        {ON("podman") NAMED "ports = [80]", "line 5", "needs command"},
        {ON("podman") NAMED "build_args = {A = 'b'}", "line 5", "needs dockerfile"},
        {ON("podman") NAMED "command = ['a']", "line 5", "nothing could reach"},
        {ON("podman") NAMED "network = 'container:other'", "line 5", "cannot be"},
        {ON("podman") NAMED "shared = 'absent.zip'", "line 5", "cannot be read"},
        {ON("podman") NAMED "shared = '.'", "line 5", "quire`s own"},
        {ON("podman") NAMED "mounts = [\n{source = 'root'}]", "line 6", "target is required"},
        {ON("podman") NAMED "mounts = [\n{source = 'root', target = '/tmp/a'}]", "line 6", "cannot have the target"},
        {ON("podman") NAMED "mounts = [\n{source = '.', target = '/a', writable = true}]", "line 6", "quire`s own"},
        {ON("podman") "[sandbox.sandboxes.main]\nnetwork = 'internal'\ncommand = ['a']", "line 6", "runs the engine"},
        {ON("podman") "[sandbox.sandboxes.Big]", "line 4", "not a sound name"},
        {ON("docker") "host = 'ssh://far'\n" NAMED "mounts = [{source = 'root', target = '/a'}]", "line 6",
         "another host"},
        {ON("kubernetes") NAMED "mounts = [{source = 'root', target = '/a'}]", "line 5", "cannot be honoured"},
        {ON("kubernetes") NAMED "dockerfile = 'Dockerfile'", "line 5", "cannot be honoured"},
        {ON("kubernetes") "kubeconfig = 'root/kube'\n" NAMED "shared = 'root'", "line 6", "quire`s own"},
        {ON("kubernetes") "kubeconfig = 'absent'", "line 4", "cannot be read"},
        {ON("kubernetes") "namespace = 'My team'", "line 4", "not a sound name"},
        {ON("podman") "font_folders = ['root',\n'absent']", "line 5", "cannot be read"},
        {ON("podman") NAMED "shared = '$HOME/a'", "line 5", "not expanded"},
        {ON("podman") NAMED "volumes = []", "line 5", "unknown key"},
        {ON("podman") NAMED "mounts = [{source = 'root', target = '/workspace'}]", "line 5", "sandbox`s own"},
        {ON("podman") NAMED "mounts = [{source = 'root', target = '/a'},\n{source = 'root', target = '/a'}]", "line 6",
         "second time"},
        {ON("podman") NAMED "mounts = [{source = 'root',\ntarget = '/a'}]", "line 5", "on one line"},
        {"[sandbox]\nbackend = podman", "line 2", "straight quotes"},
        {"sandbox:\n  backend: podman", "line 1", "key = value"},
        {ON("kubernetes") NAMED "network = 'bridge'", "line 5", "cluster"},
        {NAMED "network = 'internal'", "line 2", "cannot be honoured"},
        {NAMED "mounts = [{source = 'root', target = '/data'}]", "line 2", "below /mnt"}};
    write_file("kube", slice_of(""));
    for (size_t index = 0; index < COUNT(cases); index++) {
        Ran ran = run_with(cases[index][0], NULL);
        assert_has(ran.errors, quoted("config.toml, %s:", cases[index][1]));
        assert_has(ran.errors, cases[index][2]);
        assert_lacks(ran.errors, "hush");
        assert_lacks(ran.errors, "argument");
        assert_int_equal(ran.status, 2);
    }
}

TEST(paths_start_from_the_config_or_from_home) {
    const char *home = text_copy(fixture.ctx, path_of_home(fixture.ctx));
    setenv("HOME", full_path("../home"), true);
    write_file("../home/data/a", slice_of(""));
    write_file("../fonts/a", slice_of(""));
    Ran ran = run_with(ON("podman") "font_folders = ['fonts', '~/data']\n" NAMED
                                    "shared = '~/data'\n[log]\njsonl = '~/calls'\nmarkdown = 'calls.md'",
                       NULL);
    setenv("HOME", home, true);
    assert_int_equal(ran.status, 0);
    assert_true(slice_contains(read_file("../home/calls"), "text_analyze"));
    assert_true(slice_contains(read_file("../calls.md"), "text_analyze"));
}

TEST(exec_takes_the_name_of_a_sandbox) {
    write_file("../config.toml", slice_of(quoted(NAMED "environment = {WHO = 'x'}")));
    const char *config = full_path("../config.toml");
    Ran ran = run_program(NULL, (const char *[]){"--sandbox", "local", "--config", config, "exec", "--sandbox", "x",
                                                 "printenv", "WHO", NULL});
    assert_string_equal(ran.output, "x\n");
    ran = run_program(NULL, (const char *[]){"--sandbox", "x", "--config", config, "exec", "true", NULL});
    assert_has(ran.errors, "quire exec --sandbox x");
}

TEST(another_backend_can_be_chosen_unless_it_would_ignore_a_wish) {
    assert_int_equal(run_with(ON("podman") NAMED "network = 'none'\nshared = false", "local").status, 0);
    assert_int_equal(run_with(ON("podman") NAMED "network = 'internal'", "none").status, 0);
    assert_has(run_with(ON("podman") NAMED "network = 'internal'", "local").errors, "line 5");
}

TEST(an_enclosed_quire_claims_no_more_than_the_probe_shows) {
    use_backend("enclosed");
    Json *info = call("work_info", "{}");
    assert_json(info, "capabilities/workspace_coherent", "true");
    assert_json(info, "capabilities/filesystem_isolated", "false");
    assert_json(info, "capabilities/process_isolated", "false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_mistake_is_refused_with_its_line), CASE(paths_start_from_the_config_or_from_home),
        CASE(exec_takes_the_name_of_a_sandbox), CASE(another_backend_can_be_chosen_unless_it_would_ignore_a_wish),
        CASE(an_enclosed_quire_claims_no_more_than_the_probe_shows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
