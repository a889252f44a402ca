/* The life of one container. */
#include "base/resource.h"
#include "sandbox/containers/fleet.h"

#include <stdlib.h>

enum { LONGEST_START_MS = 120000 };

Container *container_new(const Backend *backend, const quire_resources *resources) {
    Container *container = calloc(1, sizeof *container);
    if (!container)
        return NULL;
    context_begin(&container->ctx, &container->call, &default_limits, NULL);
    container->backend = backend;
    container->name = sweep_name(&container->ctx, fleet_lifetime(backend));
    container->image = ((const Berth *)backend->own)->image;
    container->network = json_string(backend->options, "network", "none");
    container->resources = *resources;
    container->hosts = json_new_object(&container->ctx);
    container->born_ms = clock_ms();
    return container;
}

TextList container_command(Container *container, const char *streams) {
    Context *ctx = &container->ctx;
    TextList words = {0};
    const char *lifetime = text_format(ctx, "%" PRId64, fleet_lifetime(container->backend));
    if (!container->is_sidecar) {
        ADD_WORDS(&words, ctx, "python3", "-I", "-S", "-c", resource_get("sandbox/containers/agent.py").data, lifetime,
                  streams);
        return words;
    }
    ADD_WORDS(&words, ctx, "sh", "-c", resource_get("sandbox/containers/sidecar.sh").data, "sh", lifetime);
    EACH_JSON (word, json_get(container->backend->options, "command"))
        ADD_WORDS(&words, ctx, word->valuestring);
    return words;
}

uint64_t container_room(const Container *container) {
    return container->resources.memory_bytes / 4 * 3;
}

bool container_has_shared(const Container *container) {
    return container->is_seeder || sandbox_has_shared(container->backend->options);
}

const char *container_hint(Container *container, const char *words, const char *usual) {
    const char *runtime = json_string(container->backend->settings, "runtime", NULL);
    if (!text_in(container->network, "none internal") && strstr(words, container->network) && strstr(words, "network"))
        return "Set network to none, internal, or the name of a network that the engine has.";
    if (runtime && strstr(words, text_format(&container->ctx, "\"%s\"", runtime)))
        return "Set runtime under [sandbox] to one that is installed there, or leave it out.";
    return usual;
}

int container_start(Container *container) {
    Fleet *fleet = fleet_of(container->backend);
    TRY(fleet->driver->launch(container));
    /* The container is starting meanwhile. */
    if (!atomic_exchange(&fleet->has_swept, true))
        sweep_leftovers(container->backend, THING_CONTAINER);
    if (container->is_sidecar || link_ask(container->link, (const char *[]){"ping", NULL}, -1, 0, LONGEST_START_MS))
        return 0;
    link_end(container->link);
    const char *words = link_last_words(&container->ctx, container->link);
    return FAIL(&container->ctx, QUIRE_SANDBOX_UNAVAILABLE, container_hint(container, words, fleet->driver->start_hint),
                "the sandbox %s did not start: %s", container->backend->name, words);
}

void container_free(Container *container) {
    if (!container)
        return;
    const Driver *driver = fleet_of(container->backend)->driver;
    bool has_ended_well = container->link && !container->link->is_lost && link_end(container->link);
    if (container->may_exist && !(has_ended_well && driver->removes_itself))
        driver->remove(&container->ctx, container->backend, THING_CONTAINER, container->name);
    context_release(&container->ctx);
    free(container);
}
