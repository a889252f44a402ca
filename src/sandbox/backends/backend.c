/* Makes one of quire's own backends by name. */
#include "sandbox/backends/backend.h"

#include "base/file.h"
#include "base/settings.h"
#include "base/suggest.h"

#include <errno.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int (*make)(Backend *backend);
} backends[] = {
    {"bwrap", bwrap_backend},           {"docker", docker_backend},     {"podman", docker_backend},
    {"kubernetes", kubernetes_backend}, {"enclosed", enclosed_backend}, {"local", local_backend},
};

int backend_fail_io(quire_error *error, const char *action, const char *what) {
    char reason[128];
    return quire_error_set(error, QUIRE_IO, "Check the disk and the permissions of quire's state folder.",
                           "cannot %s %s: %s", action, what, strerror_r(errno, reason, sizeof reason));
}

static void release(void *self) {
    Backend *main = self;
    if (main->finish)
        main->finish(main);
    for (Backend *named = main->next; named; named = named->next)
        context_release(&named->ctx);
    context_release(&main->ctx);
    free(self);
}

void backend_fill(Backend *backend, const quire_sandbox *functions) {
    const char *name = backend->table.name;
    backend->table = *functions;
    backend->table.version = QUIRE_SANDBOX_VERSION;
    backend->table.name = name;
    backend->table.self = backend;
    backend->table.release = release;
}

const Backend *backend_of(const quire_sandbox *table) {
    return table && table->release == release ? table->self : NULL;
}

static int add_named(Backend *last, const Json *options, int (*fill)(Backend *backend)) {
    Backend *main = last->main, *named = last->next = NEW(&main->ctx, Backend);
    NEED(named);
    *named = (Backend){.ctx.call = &main->call,
                       .table.name = main->table.name,
                       .settings = main->settings,
                       .name = options->string,
                       .options = options,
                       .main = main,
                       .skill_folders = main->skill_folders,
                       .state = main->state};
    return fill(named);
}

static int make_all(Backend *main, const Json *settings, int (*fill)(Backend *backend)) {
    const Json *named = json_get(main->settings, "sandboxes");
    TRY(sandbox_config_check(&main->ctx, settings, main->table.name));
    main->name = "main";
    main->options = json_get(named, "main");
    main->main = main;
    TRY(fill(main));
    Backend *last = main;
    EACH_JSON (options, named) {
        if (options == main->options)
            continue;
        TRY(add_named(last, options, fill));
        last = last->next;
    }
    return 0;
}

static int make(Backend *backend, const char *name, const char *settings_text, const char *state) {
    Context *ctx = &backend->ctx;
    Json *settings;
    TRY(settings_parse(&settings, ctx, settings_text));
    backend->settings = json_get(settings, "sandbox");
    backend->skill_folders = json_get(json_get(settings, "skills"), "folders");
    backend->state = state ? text_copy(ctx, state) : path_of_user_folder(ctx, "XDG_STATE_HOME", ".local/state");
    TextList names = {0};
    for (size_t index = 0; index < COUNT(backends); index++) {
        backend->table.name = backends[index].name;
        if (text_equal(backends[index].name, name))
            return make_all(backend, settings, backends[index].make);
        TRY(LIST_ADD(ctx, &names, backends[index].name));
    }
    TRY(LIST_ADD(ctx, &names, "none"));
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, name, "backends", &names),
                "there is no sandbox backend \"%s\"", name);
}

int quire_sandbox_new(quire_sandbox *out, const char *backend, const char *settings, const char *state,
                      quire_error *error) {
    Backend *self = calloc(1, sizeof *self);
    if (!self)
        return quire_error_set(error, QUIRE_LIMIT_EXCEEDED, "Free some memory.", "the system has no more memory");
    context_begin(&self->ctx, &self->call, &default_limits, NULL);
    int status = make(self, text_or(backend, "bwrap"), settings, state);
    *out = status ? (quire_sandbox){0} : self->table;
    if (status && error)
        *error = self->call.error;
    if (status)
        release(self);
    return status; // NOLINT(clang-analyzer-unix.Malloc): on success the table holds it.
}
