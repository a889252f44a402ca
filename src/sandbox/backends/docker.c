/* Docker and Podman, through their clients, on this machine or another. */
#include "base/file.h"
#include "sandbox/containers/dockerfile.h"
#include "sandbox/containers/fleet.h"

#define LABEL "quire.sandbox"

enum { LONGEST_BUILD_MS = 3600000, OWN_PROCESSES = 8, SPARE_FILES = 64 };

static const char *const nouns[THING_KINDS] = {"container", "network", "volume"};

static bool is_podman(const Backend *backend) {
    return text_equal(backend->table.name, "podman");
}

static TextList client_words(Context *ctx, const Backend *backend) {
    TextList argv = {0};
    const char *host = json_string(backend->settings, "host", NULL),
               *runtime = json_string(backend->settings, "runtime", NULL);
    ADD_WORDS(&argv, ctx, backend->table.name);
    if (host)
        ADD_WORDS(&argv, ctx, text_format(ctx, "%s=%s", is_podman(backend) ? "--url" : "--host", host));
    if (runtime && is_podman(backend))
        ADD_WORDS(&argv, ctx, text_format(ctx, "--runtime=%s", runtime));
    return argv;
}

/* Docker's builder fetches a base that is missing, and has no switch against it. */
static int check_bases(Context *ctx, const Backend *backend, const char *dockerfile) {
    TextList bases;
    TRY(dockerfile_bases(&bases, ctx, dockerfile, json_get(backend->options, "build_args")));
    EACH (base, &bases) {
        Errand errand = {client_words(ctx, backend), .failure = text_format(ctx, "%s builds on %s", dockerfile, *base),
                         .hint = "quire never pulls. Pull or build that image yourself."};
        ADD_WORDS(&errand.argv, ctx, "image", "inspect", "--format={{.Id}}", "--", *base);
        TRY(client_run(ctx, &errand));
    }
    return 0;
}

static int find_image(const char **out, Context *ctx, const Backend *backend) {
    const Json *options = backend->options;
    if (!json_get(options, "image") && !json_get(options, "dockerfile"))
        options = (backend = backend->main)->options;
    const char *dockerfile = json_string(options, "dockerfile", NULL);
    *out = json_string(options, "image", json_string(backend->settings, "image", NULL));
    if (!dockerfile)
        return 0;
    TRY(check_bases(ctx, backend, dockerfile));
    Errand errand = {client_words(ctx, backend), .timeout_ms = LONGEST_BUILD_MS,
                     .failure = text_format(ctx, "%s could not be built", dockerfile),
                     .hint = "Build it by hand to see all that it prints."};
    ADD_WORDS(&errand.argv, ctx, "build", "--quiet", "--file", dockerfile, is_podman(backend) ? "--pull=never" : NULL);
    if (json_get(options, "target"))
        ADD_WORDS(&errand.argv, ctx, "--target", json_string(options, "target", ""));
    EACH_JSON (argument, json_get(options, "build_args"))
        ADD_WORDS(&errand.argv, ctx, "--build-arg", text_format(ctx, "%s=%s", argument->string, argument->valuestring));
    ADD_WORDS(&errand.argv, ctx, json_string(options, "context", path_folder(ctx, dockerfile)));
    TRY(client_run(ctx, &errand));
    *out = text_after_last(errand.output, '\n');
    return 0;
}

static void add_limits(TextList *argv, Container *container) {
    Context *ctx = &container->ctx;
    const quire_resources *most = &container->resources;
    /* An engine refuses more CPUs than its machine has, but not such a quota. */
    ADD_WORDS(argv, ctx, text_format(ctx, "--memory=%" PRIu64, most->memory_bytes),
              text_format(ctx, "--memory-swap=%" PRIu64, most->memory_bytes), "--cpu-period=100000",
              text_format(ctx, "--cpu-quota=%" PRIu64, most->cpus * 100000),
              text_format(ctx, "--pids-limit=%" PRIu64, most->processes + OWN_PROCESSES),
              text_format(ctx, "--ulimit=nofile=%" PRIu64, most->open_files + SPARE_FILES),
              text_format(ctx, "--ulimit=nproc=%" PRIu64, most->processes * 16));
    ADD_WORDS(
        argv, ctx,
        text_format(ctx, "--tmpfs=/workspace:rw,exec,nosuid,nodev,mode=1777,size=%" PRIu64, container_room(container)),
        text_format(ctx, "--tmpfs=/tmp:rw,exec,nosuid,nodev,mode=1777,size=%" PRIu64,
                    MIN(container_room(container), most->written_bytes)));
}

static void add_bind(TextList *argv, Context *ctx, const char *source, const char *target, bool is_writable) {
    ADD_WORDS(
        argv, ctx,
        text_format(ctx, "--mount=type=bind,source=%s,target=%s%s", source, target, is_writable ? "" : ",readonly"));
}

static void add_mounts(TextList *argv, Container *container) {
    Context *ctx = &container->ctx;
    const Backend *backend = container->backend;
    size_t number = 0;
    if (container_has_shared(container))
        ADD_WORDS(argv, ctx, text_format(ctx, "--volume=%s:/shared", fleet_of(backend)->things[THING_VOLUME]));
    EACH_JSON (mount, container->is_seeder ? NULL : json_get(backend->options, "mounts"))
        add_bind(argv, ctx, json_string(mount, "source", ""), json_string(mount, "target", ""),
                 json_boolean(mount, "writable", false));
    EACH_JSON (folder, json_get(backend->settings, "font_folders"))
        add_bind(argv, ctx, folder->valuestring, text_format(ctx, "/usr/local/share/fonts/%zu", ++number), false);
    EACH_JSON (folder, json_get(backend->settings, "host") ? NULL : backend->skill_folders)
        if (!access(folder->valuestring, R_OK) && *folder->valuestring == '/' && !strpbrk(folder->valuestring, ",\""))
            add_bind(argv, ctx, folder->valuestring,
                     text_format(ctx, "/skills/%s", text_after_last(folder->valuestring, '/')), false);
}

/* A sidecar's environment goes by a file, since any user of the host can read a command line. */
static int add_environment(TextList *argv, int *file, Container *container) {
    BUFFER(lines, &container->ctx);
    EACH_JSON (variable, json_get(container->backend->options, "environment"))
        buffer_format(&lines, "%s=%s\n", variable->string, variable->valuestring);
    ADD_WORDS(argv, &container->ctx, "--env-file=/dev/fd/3");
    return file_temporary_with(file, &container->ctx, buffer_slice(&lines));
}

static int launch(Container *container) {
    Context *ctx = &container->ctx;
    const Backend *backend = container->backend;
    const char *runtime = json_string(backend->settings, "runtime", NULL);
    TextList argv = client_words(ctx, backend), command = container_command(container, "stdio");
    int environment = -1;
    /* No log: the container's output is the documents. */
    ADD_WORDS(&argv, ctx, "run", "--rm", "--interactive", "--pull=never", "--log-driver=none", "--sig-proxy=false",
              "--stop-timeout=0", "--no-healthcheck", "--init=false", "--name", container->name,
              text_format(ctx, "--label=" LABEL "=%s", backend->name));
    ADD_WORDS(&argv, ctx, "--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--user=65532:65532",
              "--ipc=private",
              text_format(ctx, "--network=%s",
                          text_equal(container->network, "internal") ? fleet_of(backend)->things[THING_NETWORK]
                                                                     : container->network));
    if (is_podman(backend))
        ADD_WORDS(&argv, ctx, "--read-only-tmpfs=false", "--http-proxy=false",
                  text_format(ctx, "--timeout=%" PRId64, fleet_lifetime(backend) + 10));
    else if (runtime)
        ADD_WORDS(&argv, ctx, "--runtime", runtime);
    add_limits(&argv, container);
    add_mounts(&argv, container);
    EACH_JSON (host, container->hosts)
        ADD_WORDS(&argv, ctx, text_format(ctx, "--add-host=%s:%s", host->string, host->valuestring));
    if (container->is_sidecar)
        TRY(add_environment(&argv, &environment, container));
    else
        ADD_WORDS(&argv, ctx, "--workdir=/");
    EACH (word, &command)
        if (word == command.items)
            ADD_WORDS(&argv, ctx, "--entrypoint", *word, container->image);
        else
            ADD_WORDS(&argv, ctx, *word);
    container->may_exist = true;
    return link_open(&container->link, ctx, &argv, environment);
}

static int locate(Container *container) {
    Errand errand = {.argv = client_words(&container->ctx, container->backend)};
    ADD_WORDS(&errand.argv, &container->ctx, "container", "inspect",
              "--format={{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}", container->name);
    TRY(client_run(&container->ctx, &errand));
    container->address = errand.output;
    return 0;
}

static int make(Context *ctx, const Backend *backend, Thing thing, const char *name) {
    Errand errand = {client_words(ctx, backend), .failure = text_format(ctx, "cannot make a %s", nouns[thing])};
    ADD_WORDS(&errand.argv, ctx, nouns[thing], "create", "--label", LABEL,
              thing == THING_NETWORK ? "--internal" : NULL);
    ADD_WORDS(&errand.argv, ctx, name);
    return client_run(ctx, &errand);
}

static int list(const char **names, Context *ctx, const Backend *backend, Thing thing) {
    Errand errand = {.argv = client_words(ctx, backend)};
    bool is_container = thing == THING_CONTAINER;
    ADD_WORDS(&errand.argv, ctx, nouns[thing], "ls", text_format(ctx, "--filter=label=%s", LABEL), "--format",
              is_container ? "{{.Names}}" : "{{.Name}}", is_container ? "--all" : NULL);
    TRY(client_run(ctx, &errand));
    *names = errand.output;
    return 0;
}

/* Without --force, a network or a volume that is in use stays. */
static void remove_thing(Context *ctx, const Backend *backend, Thing thing, const char *name) {
    Errand errand = {.argv = client_words(ctx, backend)};
    ADD_WORDS(&errand.argv, ctx, nouns[thing], "rm", thing == THING_CONTAINER ? "--force" : NULL, "--volumes");
    ADD_WORDS(&errand.argv, ctx, name);
    client_run(ctx, &errand);
}

int docker_backend(Backend *backend) {
    static const Driver driver = {
        find_image,
        launch,
        locate,
        make,
        list,
        remove_thing,
        .removes_itself = true,
        .start_hint =
            "Check that the engine runs and has the image, with Python 3.9 or later in it. quire never pulls."};
    return fleet_backend(backend, &driver);
}
