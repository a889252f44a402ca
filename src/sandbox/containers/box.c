/* The life of one container. */
#include "base/resource.h"
#include "sandbox/containers/fleet.h"

#include <stdlib.h>

enum { LONGEST_START_MS = 120000 };

Box *box_new(const Backend *backend, const quire_resources *resources) {
    Box *box = calloc(1, sizeof *box);
    if (!box)
        return NULL;
    context_begin(&box->ctx, &box->call, &default_limits, NULL);
    box->backend = backend;
    box->name = sweep_name(&box->ctx, fleet_lifetime(backend));
    box->image = ((const Berth *)backend->own)->image;
    box->network = json_string(backend->options, "network", "none");
    box->resources = *resources;
    box->hosts = json_new_object(&box->ctx);
    box->born_ms = clock_ms();
    return box;
}

TextList box_command(Box *box, const char *streams) {
    Context *ctx = &box->ctx;
    TextList words = {0};
    const char *lifetime = text_format(ctx, "%" PRId64, fleet_lifetime(box->backend));
    if (!box->is_sidecar) {
        ADD_WORDS(&words, ctx, "python3", "-I", "-S", "-c", resource_get("sandbox/containers/agent.py").data, lifetime,
                  streams);
        return words;
    }
    ADD_WORDS(&words, ctx, "sh", "-c", resource_get("sandbox/containers/sidecar.sh").data, "sh", lifetime);
    EACH_JSON (word, json_get(box->backend->options, "command"))
        ADD_WORDS(&words, ctx, word->valuestring);
    return words;
}

uint64_t box_room(const Box *box) {
    return box->resources.memory_bytes / 4 * 3;
}

bool box_has_shared(const Box *box) {
    return box->is_seeder || sandbox_has_shared(box->backend->options);
}

const char *box_hint(Box *box, const char *words, const char *usual) {
    const char *runtime = json_string(box->backend->settings, "runtime", NULL);
    if (!text_in(box->network, "none internal") && strstr(words, box->network) && strstr(words, "network"))
        return "Set network to none, internal, or the name of a network that the engine has.";
    if (runtime && strstr(words, text_format(&box->ctx, "\"%s\"", runtime)))
        return "Set runtime under [sandbox] to one that is installed there, or leave it out.";
    return usual;
}

int box_start(Box *box) {
    Fleet *fleet = fleet_of(box->backend);
    TRY(fleet->driver->launch(box));
    /* The container is starting meanwhile. */
    if (!atomic_exchange(&fleet->has_swept, true))
        sweep_leftovers(box->backend, THING_CONTAINER);
    if (box->is_sidecar || link_ask(box->link, (const char *[]){"ping", NULL}, -1, 0, LONGEST_START_MS))
        return 0;
    link_end(box->link);
    const char *words = link_last_words(&box->ctx, box->link);
    return FAIL(&box->ctx, QUIRE_SANDBOX_UNAVAILABLE, box_hint(box, words, fleet->driver->start_hint),
                "the sandbox %s did not start: %s", box->backend->name, words);
}

void box_free(Box *box) {
    if (!box)
        return;
    const Driver *driver = fleet_of(box->backend)->driver;
    bool has_ended_well = box->link && !box->link->is_lost && link_end(box->link);
    if (box->may_exist && !(has_ended_well && driver->removes_itself))
        driver->remove(&box->ctx, box->backend, THING_CONTAINER, box->name);
    context_release(&box->ctx);
    free(box);
}
