/* What must be there before a sandbox's container: its image, network, volume and sidecars. */
#include "sandbox/containers/fleet.h"

#include <unistd.h>

enum { THING_LIFETIME_SECONDS = 30 * 24 * 3600, SIDECAR_START_MS = 60000, PAUSE_MICROSECONDS = 100000 };

/* Gives `status`, after moving the error of a helper's container to the container that needed it. */
static int blame(Container *container, const Container *helper, int status) {
    if (status)
        container->call.error = helper->call.error;
    return status;
}

static int need_image(Container *container, const Backend *backend) {
    Fleet *fleet = fleet_of(backend);
    Berth *berth = berth_of(backend);
    const char *image;
    if (berth->image)
        return 0;
    TRY(fleet->driver->find_image(&image, &container->ctx, backend));
    berth->image = text_copy(&fleet->main->ctx, image);
    return 0;
}

/* By the main sandbox's image, whose /shared belongs to the sandbox's user, so that the volume does too. */
static int seed_volume(Container *container) {
    Fleet *fleet = fleet_of(container->backend);
    TRY(need_image(container, fleet->main));
    Container *seeder = container_new(fleet->main, &container->resources);
    NEED(seeder);
    seeder->is_seeder = true;
    seeder->network = "none";
    int status = container_start(seeder);
    for (const Backend *each = fleet->main; each && !status; each = each->next)
        if (json_string(each->options, "shared", NULL))
            status = container_seed(seeder, json_string(each->options, "shared", NULL));
    blame(container, seeder, status);
    container_free(seeder);
    return status;
}

static int need_thing(Container *container, Thing thing) {
    Fleet *fleet = fleet_of(container->backend);
    if (fleet->things[thing])
        return 0;
    sweep_leftovers(fleet->main, THING_CONTAINER);
    sweep_leftovers(fleet->main, thing);
    const char *name = sweep_name(&fleet->main->ctx, THING_LIFETIME_SECONDS);
    TRY(fleet->driver->make(&container->ctx, fleet->main, thing, name));
    fleet->things[thing] = name;
    int status = thing == THING_VOLUME ? seed_volume(container) : 0;
    if (status) {
        quire_error error = container->call.error;
        fleet->driver->remove(&container->ctx, fleet->main, thing, name);
        fleet->things[thing] = NULL;
        container->call.error = error;
    }
    return status;
}

static int need_surroundings(Container *container, const Backend *backend) {
    TRY(need_image(container, backend));
    if (text_equal(json_string(backend->options, "network", NULL), "internal"))
        TRY(need_thing(container, THING_NETWORK));
    return sandbox_has_shared(backend->options) ? need_thing(container, THING_VOLUME) : 0;
}

static bool shares_network(const Container *container, const Backend *other) {
    return !text_equal(container->network, "none") &&
           text_equal(container->network, json_string(other->options, "network", NULL));
}

static void learn_hosts(Container *container) {
    for (const Backend *each = fleet_of(container->backend)->main; each; each = each->next)
        if (berth_of(each)->sidecar && shares_network(container, each))
            json_add_string(&container->ctx, container->hosts, each->name,
                            text_copy(&container->ctx, berth_of(each)->sidecar->address));
}

static int sidecar_stopped(Context *ctx, Container *sidecar) {
    const char *words = link_last_words(ctx, sidecar->link),
               *usual = "Check its command. It runs as user 65532 on a read-only system, and its image needs sh.";
    return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, container_hint(sidecar, words, usual), "the sidecar %s stopped%s%s",
                sidecar->backend->name, *words ? ": " : "", words);
}

static int start_sidecar(Container *sidecar) {
    sidecar->is_sidecar = true;
    sidecar->address = text_equal(sidecar->network, "host") ? "127.0.0.1" : "";
    learn_hosts(sidecar);
    TRY(container_start(sidecar));
    int status = 0;
    for (uint64_t deadline = clock_ms() + SIDECAR_START_MS;
         !text_equal(sidecar->network, "none") && !*sidecar->address;) {
        if (sidecar->link->is_lost)
            return sidecar_stopped(&sidecar->ctx, sidecar);
        if (clock_ms() > deadline)
            return status ? status
                          : FAIL(&sidecar->ctx, QUIRE_SANDBOX_UNAVAILABLE, "Check its network.",
                                 "the sidecar %s got no address", sidecar->backend->name);
        usleep(PAUSE_MICROSECONDS);
        status = fleet_of(sidecar->backend)->driver->locate(sidecar);
    }
    return 0;
}

/* One that has stopped is started again. */
static int need_sidecar(Container *container, const Backend *backend) {
    Berth *berth = berth_of(backend);
    if (berth->sidecar && !berth->sidecar->link->is_lost)
        return 0;
    container_free(berth->sidecar);
    berth->sidecar = NULL;
    TRY(need_surroundings(container, backend));
    Container *sidecar = container_new(backend, &container->resources);
    NEED(sidecar);
    int status = blame(container, sidecar, start_sidecar(sidecar));
    if (status)
        container_free(sidecar);
    berth->sidecar = status ? NULL : sidecar;
    berth->fleet->generation++;
    return status;
}

int container_set_up(Container *container) {
    Fleet *fleet = fleet_of(container->backend);
    TRY(need_surroundings(container, container->backend));
    for (const Backend *each = fleet->main; each; each = each->next)
        if (json_get(each->options, "command") &&
            (shares_network(container, each) || (container_has_shared(container) && sandbox_has_shared(each->options))))
            TRY(need_sidecar(container, each));
    learn_hosts(container);
    container->image = berth_of(container->backend)->image;
    container->generation = json_first(container->hosts) ? fleet->generation : 0;
    return context_check(&container->ctx);
}

static int check_running(Context *ctx, const Backend *sidecar) {
    Fleet *fleet = fleet_of(sidecar);
    pthread_mutex_lock(&fleet->setting_up);
    Container *container = berth_of(sidecar)->sidecar;
    int status = container && container->link->is_lost ? sidecar_stopped(ctx, container) : 0;
    pthread_mutex_unlock(&fleet->setting_up);
    return status;
}

static int await_port(Container *container, const Backend *sidecar, int port) {
    Context *ctx = &container->ctx;
    const char *address = json_string(container->hosts, sidecar->name, ""), *number = text_format(ctx, "%d", port);
    for (uint64_t deadline = clock_ms() + SIDECAR_START_MS;
         clock_ms() < deadline && LINK_ASK(container->link, "reach", address, number); usleep(PAUSE_MICROSECONDS)) {
        if (text_equal(container->link->answer, "ok"))
            return 0;
        TRY(check_running(ctx, sidecar));
    }
    return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Check its command and ports. It must listen on all its addresses.",
                "the sidecar %s does not answer on port %d", sidecar->name, port);
}

int container_await_sidecars(Container *container) {
    for (const Backend *each = fleet_of(container->backend)->main; each; each = each->next)
        EACH_JSON (port, json_get(container->hosts, each->name) ? json_get(each->options, "ports") : NULL)
            TRY(await_port(container, each, (int)port->valuedouble));
    return 0;
}

static int visit_sidecar(Container *container) {
    Fleet *fleet = fleet_of(container->backend);
    pthread_mutex_lock(&fleet->setting_up);
    int status = container_set_up(container);
    status = status ? status : need_image(container, fleet->main);
    pthread_mutex_unlock(&fleet->setting_up);
    TRY(status);
    container->image = berth_of(fleet->main)->image;
    TRY(container_start(container));
    TRY(container_await_sidecars(container));
    return check_running(&container->ctx, container->backend);
}

int fleet_check_sidecar(const Backend *backend, const Limits *limits, quire_error *error) {
    quire_resources resources = sandbox_resources(limits);
    Container *container = container_new(backend, &resources);
    if (!container)
        return backend_fail_io(error, "open", "a session");
    int status = visit_sidecar(container);
    *error = container->call.error;
    container_free(container);
    return status;
}
