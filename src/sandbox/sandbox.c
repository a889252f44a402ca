/* The sandbox's attestation, and its sessions. */
#include "sandbox/sandbox.h"

#include "base/file.h"
#include "base/settings.h"
#include "sandbox/backends/backend.h"

#include <stdlib.h>

enum { MOST_LOSSES = 2 };

const char *const capability_names[] = {"workspace_coherent",
                                        "filesystem_isolated",
                                        "network_isolated",
                                        "process_isolated",
                                        "privilege_isolated",
                                        "egress_restricted",
                                        NULL};

bool *capability_at(quire_capabilities *capabilities, size_t index) {
    bool *const members[] = {&capabilities->workspace_coherent, &capabilities->filesystem_isolated,
                             &capabilities->network_isolated,   &capabilities->process_isolated,
                             &capabilities->privilege_isolated, &capabilities->egress_restricted};
    return members[index];
}

static int add_variable(Sandbox *sandbox, Context *ctx, const char *pair) {
    int name_size = (int)strcspn(pair, "=");
    if (is_token_name(pair))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Remove it: connectors' tokens stay on the host.",
                    "the sandbox's environment may not have %.*s", name_size, pair);
    if (!name_size || !pair[name_size])
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write NAME=value.",
                    "an entry of the sandbox's environment has no name or no value");
    return LIST_ADD(ctx, &sandbox->environment, text_copy(ctx, pair));
}

static void free_attestation(void *sandbox) {
    free(((Sandbox *)sandbox)->attestation);
}

static int init_one(Sandbox *out, Context *ctx, const quire_options *options, const Json *settings, const char *name) {
    *out = (Sandbox){.present = options->sandbox,
                     .name = name,
                     .options = json_get(json_get(json_get(settings, "sandbox"), "sandboxes"), name),
                     .policy = json_get(settings, "policy"),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    TRY(context_defer(ctx, free_attestation, out));
    EACH_JSON (variable, json_get(settings, "environment"))
        TRY(add_variable(out, ctx, text_format(ctx, "%s=%s", variable->string, variable->valuestring)));
    for (const char *const *pair = options->environment; pair && *pair; pair++)
        TRY(add_variable(out, ctx, *pair));
    EACH_JSON (variable, json_get(out->options, "environment"))
        TRY(add_variable(out, ctx, text_format(ctx, "%s=%s", variable->string, variable->valuestring)));
    if (!options->sandbox)
        return 0;
    if (options->sandbox->version != QUIRE_SANDBOX_VERSION)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Set its version to QUIRE_SANDBOX_VERSION.",
                    "the sandbox's table has the unknown version %u", options->sandbox->version);
    quire_sandbox *table = &out->table;
    *table = *options->sandbox;
    table->name = text_copy(ctx, text_or(table->name, "custom"));
    if (!table->files.put && options->filesystem)
        table->files = *options->filesystem;
    if (!table->open || !table->close || !table->spawn || !table->wait || !table->kill)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Fill the table in, or use quire_sandbox_from_runner.",
                    "the sandbox lacks one of open, close, spawn, wait and kill");
    if (!table->files.put || !table->files.get || !table->files.list || !table->files.remove)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give the composition a filesystem, such as quire_filesystem_on_folder.",
                    "the sandbox has no whole filesystem");
    return 0;
}

/* A host's own sandbox stands for every name, each with its own environment and timeout. */
int sandbox_init(Sandbox *out, Context *ctx, const quire_options *options, const Json *settings) {
    const Backend *main = backend_of(options->sandbox);
    if (options->sandbox && !main)
        TRY(sandbox_config_check(ctx, settings, NULL));
    TRY(init_one(out, ctx, options, settings, "main"));
    EACH_JSON (named, json_get(json_get(settings, "sandbox"), "sandboxes")) {
        if (text_equal(named->string, "main"))
            continue;
        const Backend *backend = main;
        while (backend && !text_equal(backend->name, named->string))
            backend = backend->next;
        if (main && !backend)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give quire_sandbox_new the same settings.",
                        "the backend was made without the sandbox %s", named->string);
        quire_options own = *options;
        own.sandbox = backend ? &backend->table : options->sandbox;
        NEED(out = out->next = NEW(ctx, Sandbox));
        TRY(init_one(out, ctx, &own, settings, named->string));
    }
    return 0;
}

static int read_attestation(Sandbox *sandbox, Context *ctx) {
    Json *claims;
    quire_capabilities capabilities = {0};
    if (!sandbox->table.attest)
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "", "the sandbox attests nothing");
    TRY(sandbox->table.attest(&sandbox->attestation, sandbox->table.self, &ctx->call->error));
    TRY(json_parse(&claims, ctx, slice_of(sandbox->attestation), "the sandbox's attestation"));
    for (size_t index = 0; capability_names[index]; index++) {
        if (!cJSON_IsBool(json_get(claims, capability_names[index])))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "", "the sandbox's attestation has no boolean %s",
                        capability_names[index]);
        *capability_at(&capabilities, index) = json_boolean(claims, capability_names[index], false);
    }
    sandbox->capabilities = capabilities;
    return 0;
}

quire_capabilities sandbox_attest(Sandbox *sandbox, quire_error *problem) {
    pthread_mutex_lock(&sandbox->lock);
    if (!sandbox->attested && sandbox->present) {
        Call call;
        Context ctx;
        context_begin(&ctx, &call, &default_limits, NULL);
        sandbox->problem = (quire_error){0};
        if (read_attestation(sandbox, &ctx)) {
            sandbox->problem = call.error;
            free(sandbox->attestation);
            sandbox->attestation = NULL;
        }
        context_release(&ctx);
    }
    /* A server outlives an engine's or a cluster's outage. */
    sandbox->attested =
        sandbox->problem.code != QUIRE_SANDBOX_UNAVAILABLE || !sandbox->table.attest || !backend_of(&sandbox->table);
    quire_capabilities capabilities = sandbox->capabilities;
    if (problem)
        *problem = sandbox->problem;
    pthread_mutex_unlock(&sandbox->lock);
    return capabilities;
}

static void close_session(void *object) {
    const Session *session = object;
    session->sandbox->table.close(session->handle);
}

static int collect_top_level(void *payload, const quire_entry *entry) {
    struct {
        Context *ctx;
        TextList names;
    } *found = payload;
    return strchr(entry->path, '/') ? 0 : LIST_ADD(found->ctx, &found->names, text_copy(found->ctx, entry->path));
}

/* Removes all its files. */
static int session_empty(Session *session) {
    const quire_filesystem *files = &session->sandbox->table.files;
    struct {
        Context *ctx;
        TextList names;
    } found = {.ctx = session->ctx};
    TRY(files->list(session->store, collect_top_level, &found, &session->ctx->call->error));
    EACH (name, &found.names)
        TRY(files->remove(session->store, *name, &session->ctx->call->error));
    return 0;
}

/* A filesystem that the host gave is the same for every session, so they take turns, and each finds it emptied. */
static pthread_mutex_t shared_files_lock = PTHREAD_MUTEX_INITIALIZER;

static void unlock_shared_files(void *lock) {
    pthread_mutex_unlock(lock);
}

static int open_handle(void **handle, Context *ctx, const Sandbox *sandbox, const char *reuse_key) {
    quire_session_options options = {sandbox_resources(ctx->call->limits), reuse_key};
    return sandbox->table.open(handle, sandbox->table.self, &options, &ctx->call->error);
}

int session_open(Session **out, Context *ctx, const Sandbox *sandbox, const char *reuse_key) {
    if (!sandbox->present)
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Start quire with a sandbox, such as --sandbox bwrap.",
                    "this needs a sandbox, and there is none");
    Session *session = *out = NEW(ctx, Session);
    NEED(session);
    *session = (Session){.ctx = ctx, .sandbox = sandbox, .store = sandbox->table.files.self};
    if (session->store) {
        pthread_mutex_lock(&shared_files_lock);
        TRY(context_defer(ctx, unlock_shared_files, &shared_files_lock));
        TRY(session_empty(session));
    }
    TRY(open_handle(&session->handle, ctx, sandbox, reuse_key));
    session->store = session->store ? session->store : session->handle;
    return context_defer(ctx, close_session, session);
}

static int put_file(Session *session, const char *path, int file) {
    quire_entry entry = {.path = path, .kind = QUIRE_ENTRY_FILE, .mode = 0644, .size = file_size(file)};
    lseek(file, 0, SEEK_SET);
    return session->sandbox->table.files.put(session->store, &entry, file, &session->ctx->call->error);
}

int session_put(Session *session, const char *path, int file) {
    TRY(LIST_ADD(session->ctx, &session->given, (SessionFile){text_copy(session->ctx, path), file}));
    return put_file(session, path, file);
}

bool session_recover(Session *session, int status) {
    void *handle;
    if (status != QUIRE_SANDBOX_UNAVAILABLE || !session->job || session->sandbox->table.files.self ||
        session->losses++ >= MOST_LOSSES || open_handle(&handle, session->ctx, session->sandbox, NULL))
        return false;
    close_session(session);
    session->store = session->handle = handle;
    EACH (given, &session->given)
        if (put_file(session, given->path, given->file))
            return false;
    return true;
}

int session_get(int *file, Context *ctx, Session *session, const char *path) {
    for (;;) {
        TRY(file_temporary(file, ctx));
        int status = session->sandbox->table.files.get(session->store, path, *file, ctx->call->limits->file_bytes,
                                                       &ctx->call->error);
        if (status == QUIRE_LIMIT_EXCEEDED)
            return FAIL_LIMIT(ctx, file_bytes, "the size of %s in the sandbox", path);
        if (!session_recover(session, status))
            return status;
        Run again = *session->job;
        TRY(session_run(session, &again));
    }
}
