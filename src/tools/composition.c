/* Making a composition, and what a host can ask it. */
#include "base/settings.h"
#include "base/suggest.h"
#include "engine/worker.h"
#include "sandbox/config.h"
#include "tools/tool.h"

#include <stdlib.h>

const char *quire_version(void) {
    return QUIRE_VERSION;
}

void quire_free(void *memory) {
    free(memory);
}

static int check_connectors(quire_composition *self) {
    for (size_t index = 0; index < self->options.connector_count; index++) {
        const quire_connector *connector = &self->options.connectors[index];
        for (const quire_tool *tool = connector->tools; tool < connector->tools + connector->tool_count; tool++) {
            bool taken = false;
            for (const Tool *own = tool_table; own->name; own++)
                taken |= text_equal(own->name, tool->name);
            if (taken || !connector->call || !tool->name || !tool->schema)
                return FAIL(
                    &self->ctx, QUIRE_INVALID_ARGUMENT, "Give it a name of its own, a schema, and a function to call.",
                    "a connector's tool \"%s\" is not whole, or has a name that is taken", text_or(tool->name, ""));
        }
    }
    return 0;
}

static int check_offered(quire_composition *self) {
    TextList names = {0};
    for (const Tool *tool = tool_table; tool->name; tool++)
        TRY(LIST_ADD(&self->ctx, &names, tool->name));
    for (size_t index = 0; index < self->options.connector_count; index++)
        for (size_t each = 0; each < self->options.connectors[index].tool_count; each++)
            TRY(LIST_ADD(&self->ctx, &names, self->options.connectors[index].tools[each].name));
    EACH_JSON (offered, json_get(json_get(self->settings, "tools"), "offered"))
        if (!text_equal(suggest_nearest(offered->valuestring, &names), offered->valuestring))
            return FAIL(&self->ctx, QUIRE_INVALID_ARGUMENT,
                        suggest_hint(&self->ctx, offered->valuestring, "tools", &names),
                        "tools.offered names \"%s\", which is no tool", offered->valuestring);
    return 0;
}

static int compose(quire_composition *self, const quire_options *options) {
    Context *ctx = &self->ctx;
    if (!options || options->version != QUIRE_OPTIONS_VERSION)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Set their version to QUIRE_OPTIONS_VERSION.",
                    "the options are missing, or of an unknown version");
    self->options = *options;
    Json *settings;
    TRY(settings_parse(&settings, ctx, options->settings));
    self->settings = settings;
    self->limits = settings_limits(settings);
    TRY(workspace_open(&self->workspace, ctx, options->root, options->state, options->private_paths));
    EACH_JSON (log, json_get(settings, "log")) {
        if (text_equal(log->string, "terminal"))
            continue;
        TRY(LIST_ADD(ctx, &self->workspace.private_paths, workspace_absolute(ctx, log->valuestring)));
        TRY(LIST_ADD(ctx, &self->workspace.private_paths,
                     text_format(ctx, "%s.1", workspace_absolute(ctx, log->valuestring))));
    }
    self->workspace.read_only = json_boolean(json_get(settings, "tools"), "read_only", false);
    TRY(redact_init(self));
    self->workspace.file_produced = options->file_produced;
    self->workspace.payload = options->payload;
    TRY(sandbox_config_protect(ctx, settings, &self->workspace));
    TRY(sandbox_init(&self->sandbox, ctx, options, settings));
    /* A kept engine places some text a fraction of a pixel away from where a one-off does, so they share no cache. */
    const char *mark =
        text_format(ctx, QUIRE_VERSION " %d %s %s", options->keep_engine, text_or(self->sandbox.table.name, ""),
                    json_print(ctx, json_get(settings, "sandbox")));
    self->engine = (Engine){&self->sandbox, text_format(ctx, "%s/conversions", self->workspace.state),
                            text_format(ctx, "%.8s", digest_of(slice_of(mark)).hex), NULL, NULL};
    /* A filesystem that all sessions share would be the worker's for good. */
    if (options->keep_engine && self->sandbox.present && !self->sandbox.table.files.self)
        TRY(worker_new(&self->engine.worker, ctx, &self->sandbox, &self->limits));
    TRY(check_connectors(self));
    TRY(check_offered(self));
    return context_check(ctx);
}

int quire_composition_new(quire_composition **out, const quire_options *options, quire_error *error) {
    quire_composition *self = *out = calloc(1, sizeof *self);
    if (!self)
        return quire_error_set(error, QUIRE_LIMIT_EXCEEDED, "Free some memory.", "the system has no more memory");
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->turn, NULL);
    context_begin(&self->ctx, &self->call, &default_limits, NULL);
    int status = compose(self, options);
    if (!status)
        return 0;
    if (error)
        *error = self->call.error;
    quire_composition_free(self);
    *out = NULL;
    return status;
}

void quire_composition_free(quire_composition *composition) {
    if (!composition)
        return;
    context_release(&composition->ctx);
    pthread_mutex_destroy(&composition->lock);
    pthread_cond_destroy(&composition->turn);
    free(composition);
}

static int list_tools(quire_composition *self) {
    Context *ctx = &self->ctx;
    for (const Tool *tool = tool_table; tool->name; tool++) {
        Json *schema;
        TRY(json_resource(&schema, ctx, text_format(ctx, "tools/%s.json", tool->name)));
        quire_tool listed = {.name = tool->name,
                             .read_only = tool->read_only,
                             .destructive = tool->destructive,
                             .open_world = tool->run == cloud_tool};
        tool_publish(&listed, ctx, schema);
        TRY(LIST_ADD(ctx, &self->tools, listed));
    }
    for (size_t index = 0; index < self->options.connector_count; index++)
        for (size_t each = 0; each < self->options.connectors[index].tool_count; each++)
            TRY(LIST_ADD(ctx, &self->tools, self->options.connectors[index].tools[each]));
    for (size_t index = self->tools.count; index--;)
        if (!tool_is_offered(self, self->tools.items[index].name, self->tools.items[index].read_only))
            LIST_REMOVE(&self->tools, index);
    return context_check(ctx);
}

const quire_tool *quire_composition_tools(size_t *count, quire_composition *composition) {
    pthread_mutex_lock(&composition->lock);
    if (!composition->tools.count && list_tools(composition))
        composition->tools.count = 0;
    *count = composition->tools.count;
    pthread_mutex_unlock(&composition->lock);
    return *count ? composition->tools.items : NULL;
}

quire_capabilities quire_composition_capabilities(quire_composition *composition) {
    return sandbox_attest(&composition->sandbox, NULL);
}
