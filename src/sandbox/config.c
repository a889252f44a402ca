#include "sandbox/config.h"

#include "base/file.h"
#include "base/settings.h"

#define ENGINES "docker podman"
#define CONTAINERS ENGINES " kubernetes"
#define OWN_BACKENDS CONTAINERS " bwrap local enclosed"
#define LOWER "abcdefghijklmnopqrstuvwxyz0123456789"
#define NAME_LETTERS LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ_.-"

enum { DIGEST_DIGITS = 64, LONGEST_NAME = 40 };

/* A key that only some backends honour. One that says where to run, and not how, is judged by the config's own
 * `backend`, so that --sandbox can choose another for a while. */
typedef struct Rule {
    const char *key, *backends;
    bool says_where;
} Rule;

static const Rule general_rules[] = {{"root", "bwrap", true},
                                     {"cgroup", "bwrap", true},
                                     {"font_folders", "bwrap " ENGINES, true},
                                     {"image", CONTAINERS, true},
                                     {"host", ENGINES, true},
                                     {"runtime", CONTAINERS, true},
                                     {"pool", CONTAINERS, true},
                                     {"lifetime_s", CONTAINERS, true},
                                     {"namespace", "kubernetes", true},
                                     {"kubeconfig", "kubernetes", true},
                                     {"kube_context", "kubernetes", true},
                                     {"storage_class", "kubernetes", true},
                                     {0}};

static const Rule named_rules[] = {{"image", CONTAINERS, true},
                                   {"dockerfile", ENGINES, true},
                                   {"mounts", "bwrap " ENGINES, false},
                                   {"network", CONTAINERS, false},
                                   {"command", CONTAINERS, false},
                                   {"shared", CONTAINERS, false},
                                   {0}};

/* Each key is of no use without the second. */
static const char *const companions[][2] = {
    {"build_args", "dockerfile"}, {"context", "dockerfile"}, {"target", "dockerfile"}, {"ports", "command"}};

typedef struct Check {
    Context *ctx;
    const Json *general;
    const char *backend, *declared;
    const char *place; /* The table that is being checked. */
} Check;

#define WRONG(check, key, hint, format, ...) \
    FAIL((check)->ctx, QUIRE_INVALID_ARGUMENT, hint, "%s.%s " format, (check)->place, key, ##__VA_ARGS__)

quire_resources sandbox_resources(const Limits *limits) {
    return (quire_resources){limits->sandbox_memory_bytes, limits->sandbox_processes, limits->sandbox_cpus,
                             limits->sandbox_written_bytes, limits->sandbox_open_files};
}

bool sandbox_has_shared(const Json *options) {
    return json_string(options, "shared", NULL) || json_boolean(options, "shared", false);
}

const char *sandbox_writable_mount(const Json *options) {
    EACH_JSON (mount, json_get(options, "mounts"))
        if (json_boolean(mount, "writable", false))
            return json_string(mount, "source", "");
    return NULL;
}

static bool is_made_of(const char *text, const char *letters) {
    return *text && *text != '-' && !text[strspn(text, letters)];
}

static int check_rules(const Check *check, const Json *table, const Rule *rule) {
    for (; rule->key; rule++) {
        const Json *value = json_get(table, rule->key);
        const char *backend = rule->says_where ? check->declared : check->backend;
        bool asks_nothing = cJSON_IsFalse(value) || (text_equal(rule->key, "network") &&
                                                     text_equal(json_string(table, "network", NULL), "none"));
        if (value && !asks_nothing && !text_in(backend, rule->backends) &&
            (!rule->says_where || text_in(backend, OWN_BACKENDS)))
            return WRONG(check, rule->key,
                         text_format(check->ctx, "Remove it, or use one of these backends: %s.", rule->backends),
                         "cannot be honoured by the backend %s", backend);
    }
    return 0;
}

/* name@sha256:…, or an engine's own id of the image, which is a digest too. */
static int check_image(const Check *check, const Json *table) {
    const char *
        image = json_string(table, "image", NULL),
       *hint = "Write name@sha256:…, as scripts/build-image prints it. docker or podman images --digests shows it too.";
    if (!image)
        return 0;
    const char *digest = text_after_last(image, '@');
    const char *digits = text_starts(digest, "sha256:") ? digest + strlen("sha256:") : "";
    if (!is_made_of(image, NAME_LETTERS "/:@") || *image == '@' || strlen(digits) != DIGEST_DIGITS ||
        !is_made_of(digits, "0123456789abcdef") || (digest == image && text_equal(check->declared, "kubernetes")))
        return WRONG(check, "image", hint, "is not pinned by digest: %s", text_brief(check->ctx, image, 120));
    return is_made_of(digits, "0") ? WRONG(check, "image", hint, "still has the placeholder of zeros for its digest")
                                   : 0;
}

static int check_readable(const Check *check, const char *key, const char *path) {
    if (!access(path, R_OK))
        return 0;
    return WRONG(check, key,
                 strchr(path, '$') ? "Variables are not expanded. Write the path out, or start it with ~/."
                                   : "Name one that is there.",
                 "names %s, which cannot be read", path);
}

static int check_path(const Check *check, const char *key, const char *path) {
    if (path && *path != '/')
        return WRONG(check, key, "Give its whole path.", "is not an absolute path");
    return path ? check_readable(check, key, path) : 0;
}

static int check_mount(const Check *check, const Json *mounts, const Json *mount, const char *key) {
    static const char *const reserved[] = {"/workspace", "/shared", "/tmp",  "/var/tmp", "/run",
                                           "/var/run",   "/dev",    "/proc", "/sys"};
    const char *source = json_string(mount, "source", ""), *target = json_string(mount, "target", "");
    TRY(check_path(check, key, source));
    if (strpbrk(source, ",\"\n") || strpbrk(target, ",\"\n"))
        return WRONG(check, key, "Use a path without them.", "has a comma, a quote or a line break in a path");
    if (*target != '/' || text_ends(target, "/") || strstr(target, "//") || strstr(target, "/."))
        return WRONG(check, key, "Use a plain absolute path with no / at its end, such as /mnt/data.",
                     "cannot have the target %s", target);
    for (size_t index = 0; index < COUNT(reserved); index++)
        if (path_is_within(target, reserved[index]) || path_is_within(reserved[index], target))
            return WRONG(check, key, "Use a target such as /mnt/data.",
                         "cannot have the target %s: %s is the sandbox's own", target, reserved[index]);
    for (const Json *other = json_first(mounts); other != mount; other = other->next)
        if (text_equal(target, json_string(other, "target", "")))
            return WRONG(check, key, "Give each mount its own.", "has the target %s a second time", target);
    if (text_equal(check->backend, "bwrap") && !text_starts(target, "/mnt/"))
        return WRONG(check, key, "Use a target such as /mnt/data.", "must be below /mnt with the backend bwrap");
    return 0;
}

static int check_sidecar(const Check *check, const Json *options) {
    bool has_network = !text_equal(json_string(options, "network", "none"), "none");
    if (text_equal(options->string, "main"))
        return WRONG(check, "command", "Give the sidecar another name.", "is for a sidecar, and main runs the engine");
    if (!has_network && (json_get(options, "ports") || !sandbox_has_shared(options)))
        return WRONG(check, "command", "Set network = \"internal\" here and in the sandbox that uses it.",
                     "starts a sidecar that nothing could reach");
    EACH_JSON (variable, json_get(options, "environment"))
        if (strpbrk(variable->valuestring, "\r\n"))
            return WRONG(check, text_format(check->ctx, "environment.%s", variable->string), "Put that text in a file.",
                         "has a line break, which a sidecar's environment cannot hold");
    return 0;
}

static int check_source(const Check *check, const Json *options) {
    for (size_t index = 0; index < COUNT(companions); index++)
        if (json_get(options, companions[index][0]) && !json_get(options, companions[index][1]))
            return WRONG(check, companions[index][0], "Add that, or remove this.", "needs %s", companions[index][1]);
    if (json_get(options, "image") && json_get(options, "dockerfile"))
        return WRONG(check, "dockerfile", "Keep one of them.", "is given beside image");
    EACH_JSON (argument, json_get(options, "build_args"))
        if (is_token_name(argument->string))
            return WRONG(check, text_format(check->ctx, "build_args.%s", argument->string),
                         "Remove it: connectors' tokens stay on the host.", "may not enter an image");
    TRY(check_image(check, options));
    TRY(check_path(check, "dockerfile", json_string(options, "dockerfile", NULL)));
    return check_path(check, "context", json_string(options, "context", NULL));
}

static int check_named(Check check, const Json *options) {
    Context *ctx = check.ctx;
    const char *network = json_string(options, "network", "none");
    if (!is_made_of(options->string, LOWER "-") || text_ends(options->string, "-") ||
        strlen(options->string) > LONGEST_NAME)
        return WRONG(&check, options->string, "Use lower-case letters, digits and hyphens: it is a host name too.",
                     "is not a sound name");
    check.place = text_format(ctx, "%s.%s", check.place, options->string);
    TRY(check_rules(&check, options, named_rules));
    TRY(check_source(&check, options));
    TRY(check_path(&check, "shared", json_string(options, "shared", NULL)));
    bool is_cluster = text_equal(check.backend, "kubernetes");
    if (is_cluster ? !text_in(network, "none internal cluster") : !is_made_of(network, NAME_LETTERS))
        return WRONG(&check, "network",
                     is_cluster ? "Use none, internal or cluster."
                                : "Use none, internal, or an engine's network by its name.",
                     "cannot be \"%s\"", text_brief(ctx, network, 60));
    if (json_get(options, "mounts") && json_get(check.general, "host") && text_in(check.backend, ENGINES) &&
        !text_starts(json_string(check.general, "host", ""), "unix://"))
        return WRONG(&check, "mounts", "Seed /shared with those files instead.",
                     "cannot be honoured by an engine on another host");
    size_t index = 0;
    EACH_JSON (mount, json_get(options, "mounts"))
        TRY(check_mount(&check, json_get(options, "mounts"), mount, text_format(ctx, "mounts[%zu]", index++)));
    return json_get(options, "command") ? check_sidecar(&check, options) : 0;
}

static int check_host(const Check *check) {
    const char *host = json_string(check->general, "host", NULL);
    if (host && !strstr(host, "://"))
        return WRONG(check, "host", "Write it as ssh://user@machine, tcp://machine:port or unix:///path.",
                     "is not a URL");
    if (host && text_equal(check->declared, "podman") && json_get(check->general, "runtime"))
        return WRONG(check, "runtime", "Set it in that host's containers.conf.",
                     "cannot be chosen for Podman on another host");
    if (host && !text_starts(host, "unix://") && json_get(check->general, "font_folders"))
        return WRONG(check, "font_folders", "Build the fonts into the image.",
                     "cannot be honoured by an engine on another host");
    return 0;
}

/* Mistakes that would otherwise show only when a sandbox starts, in the words of its client. */
static int check_places(const Check *check) {
    const char *namespace = json_string(check->general, "namespace", "quire");
    if (!is_made_of(namespace, LOWER "-") || text_ends(namespace, "-"))
        return WRONG(check, "namespace", "Use lower-case letters, digits and hyphens.", "is not a sound name");
    if (text_equal(check->backend, "kubernetes") && json_get(check->general, "kubeconfig"))
        TRY(check_readable(check, "kubeconfig", json_string(check->general, "kubeconfig", NULL)));
    size_t index = 0;
    EACH_JSON (folder, text_in(check->backend, "bwrap " ENGINES) ? json_get(check->general, "font_folders") : NULL)
        TRY(check_readable(check, text_format(check->ctx, "font_folders[%zu]", index++), folder->valuestring));
    return 0;
}

int sandbox_config_check(Context *ctx, const Json *settings, const char *backend) {
    const Json *general = json_get(settings, "sandbox"), *named = json_get(general, "sandboxes"),
               *main = json_get(named, "main");
    backend = text_or(backend, "that the host gave");
    Check check = {ctx, general, backend, json_string(general, "backend", backend), "sandbox"};
    TRY(check_rules(&check, general, general_rules));
    TRY(check_image(&check, general));
    TRY(check_host(&check));
    TRY(check_places(&check));
    if (text_in(backend, CONTAINERS) && !json_get(general, "image") && !json_get(main, "image") &&
        !(json_get(main, "dockerfile") && text_in(backend, ENGINES)))
        return WRONG(&check, "backend", "Set image under [sandbox] to what scripts/build-image prints.",
                     "is %s, which needs an image", backend);
    check.place = "sandbox.sandboxes";
    EACH_JSON (options, named)
        TRY(check_named(check, options));
    return 0;
}

static int refuse_overlap(Context *ctx, const char *key, const char *path, const TextList *guarded, const char *what) {
    const char *real = path ? workspace_absolute(ctx, path) : NULL;
    EACH (other, guarded)
        if (real && (path_is_within(real, *other) || path_is_within(*other, real) || text_equal(real, "/")))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a narrower folder.", "%s would %s %s", key, what, *other);
    return 0;
}

int sandbox_config_protect(Context *ctx, const Json *settings, Workspace *workspace) {
    const Json *named = json_get(json_get(settings, "sandbox"), "sandboxes");
    const char *kubeconfig = json_string(json_get(settings, "sandbox"), "kubeconfig", NULL);
    TextList dockerfiles = {0};
    /* It holds credentials, and can name a program for kubectl to run on the host. */
    if (kubeconfig)
        TRY(LIST_ADD(ctx, &workspace->private_paths, workspace_absolute(ctx, kubeconfig)));
    EACH_JSON (options, named)
        if (json_get(options, "dockerfile"))
            TRY(LIST_ADD(ctx, &dockerfiles, workspace_absolute(ctx, json_string(options, "dockerfile", ""))));
    EACH_JSON (options, named) {
        const char *place = text_format(ctx, "sandbox.sandboxes.%s", options->string);
        TRY(refuse_overlap(ctx, text_format(ctx, "%s.shared", place), json_string(options, "shared", NULL),
                           &workspace->private_paths, "show a sandbox quire's own"));
        size_t index = 0;
        EACH_JSON (mount, json_get(options, "mounts")) {
            const char *key = text_format(ctx, "%s.mounts[%zu]", place, index++),
                       *source = json_string(mount, "source", "");
            TRY(refuse_overlap(ctx, key, source, &workspace->private_paths, "show a sandbox quire's own"));
            if (json_boolean(mount, "writable", false))
                TRY(refuse_overlap(ctx, key, source, &dockerfiles, "let a sandbox write"));
        }
    }
    EACH (dockerfile, &dockerfiles)
        TRY(LIST_ADD(ctx, &workspace->private_paths, *dockerfile));
    return 0;
}
