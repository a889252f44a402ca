/* What must be there before a sandbox's container: its image, network, volume and sidecars. */
#include "sandbox/containers/fleet.h"

#include <unistd.h>

enum { THING_LIFETIME_SECONDS = 30 * 24 * 3600, SIDECAR_START_MS = 60000, PAUSE_MICROSECONDS = 100000 };

/* Gives `status`, after moving the error of a helper's box to the box that needed it. */
static int blame(Box *box, const Box *helper, int status) {
    if (status)
        box->call.error = helper->call.error;
    return status;
}

static int need_image(Box *box, const Backend *backend) {
    Fleet *fleet = fleet_of(backend);
    Berth *berth = berth_of(backend);
    const char *image;
    if (berth->image)
        return 0;
    TRY(fleet->driver->find_image(&image, &box->ctx, backend));
    berth->image = text_copy(&fleet->main->ctx, image);
    return 0;
}

/* By the main sandbox's image, whose /shared belongs to the sandbox's user, so that the volume does too. */
static int seed_volume(Box *box) {
    Fleet *fleet = fleet_of(box->backend);
    TRY(need_image(box, fleet->main));
    Box *seeder = box_new(fleet->main, &box->resources);
    NEED(seeder);
    seeder->is_seeder = true;
    seeder->network = "none";
    int status = box_start(seeder);
    for (const Backend *each = fleet->main; each && !status; each = each->next)
        if (json_string(each->options, "shared", NULL))
            status = box_seed(seeder, json_string(each->options, "shared", NULL));
    blame(box, seeder, status);
    box_free(seeder);
    return status;
}

static int need_thing(Box *box, Thing thing) {
    Fleet *fleet = fleet_of(box->backend);
    if (fleet->things[thing])
        return 0;
    sweep_leftovers(fleet->main, THING_CONTAINER);
    sweep_leftovers(fleet->main, thing);
    const char *name = sweep_name(&fleet->main->ctx, THING_LIFETIME_SECONDS);
    TRY(fleet->driver->make(&box->ctx, fleet->main, thing, name));
    fleet->things[thing] = name;
    int status = thing == THING_VOLUME ? seed_volume(box) : 0;
    if (status) {
        quire_error error = box->call.error;
        fleet->driver->remove(&box->ctx, fleet->main, thing, name);
        fleet->things[thing] = NULL;
        box->call.error = error;
    }
    return status;
}

static int need_surroundings(Box *box, const Backend *backend) {
    TRY(need_image(box, backend));
    if (text_equal(json_string(backend->options, "network", NULL), "internal"))
        TRY(need_thing(box, THING_NETWORK));
    return sandbox_has_shared(backend->options) ? need_thing(box, THING_VOLUME) : 0;
}

static bool shares_network(const Box *box, const Backend *other) {
    return !text_equal(box->network, "none") && text_equal(box->network, json_string(other->options, "network", NULL));
}

static void learn_hosts(Box *box) {
    for (const Backend *each = fleet_of(box->backend)->main; each; each = each->next)
        if (berth_of(each)->sidecar && shares_network(box, each))
            json_add_string(&box->ctx, box->hosts, each->name, text_copy(&box->ctx, berth_of(each)->sidecar->address));
}

static int sidecar_stopped(Context *ctx, Box *sidecar) {
    const char *words = link_last_words(ctx, sidecar->link),
               *usual = "Check its command. It runs as user 65532 on a read-only system, and its image needs sh.";
    return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, box_hint(sidecar, words, usual), "the sidecar %s stopped%s%s",
                sidecar->backend->name, *words ? ": " : "", words);
}

static int start_sidecar(Box *sidecar) {
    sidecar->is_sidecar = true;
    sidecar->address = text_equal(sidecar->network, "host") ? "127.0.0.1" : "";
    learn_hosts(sidecar);
    TRY(box_start(sidecar));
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
static int need_sidecar(Box *box, const Backend *backend) {
    Berth *berth = berth_of(backend);
    if (berth->sidecar && !berth->sidecar->link->is_lost)
        return 0;
    box_free(berth->sidecar);
    berth->sidecar = NULL;
    TRY(need_surroundings(box, backend));
    Box *sidecar = box_new(backend, &box->resources);
    NEED(sidecar);
    int status = blame(box, sidecar, start_sidecar(sidecar));
    if (status)
        box_free(sidecar);
    berth->sidecar = status ? NULL : sidecar;
    berth->fleet->generation++;
    return status;
}

int box_set_up(Box *box) {
    Fleet *fleet = fleet_of(box->backend);
    TRY(need_surroundings(box, box->backend));
    for (const Backend *each = fleet->main; each; each = each->next)
        if (json_get(each->options, "command") &&
            (shares_network(box, each) || (box_has_shared(box) && sandbox_has_shared(each->options))))
            TRY(need_sidecar(box, each));
    learn_hosts(box);
    box->image = berth_of(box->backend)->image;
    box->generation = json_first(box->hosts) ? fleet->generation : 0;
    return context_check(&box->ctx);
}

static int check_running(Context *ctx, const Backend *sidecar) {
    Fleet *fleet = fleet_of(sidecar);
    pthread_mutex_lock(&fleet->setting_up);
    Box *box = berth_of(sidecar)->sidecar;
    int status = box && box->link->is_lost ? sidecar_stopped(ctx, box) : 0;
    pthread_mutex_unlock(&fleet->setting_up);
    return status;
}

static int await_port(Box *box, const Backend *sidecar, int port) {
    Context *ctx = &box->ctx;
    const char *address = json_string(box->hosts, sidecar->name, ""), *number = text_format(ctx, "%d", port);
    for (uint64_t deadline = clock_ms() + SIDECAR_START_MS;
         clock_ms() < deadline && LINK_ASK(box->link, "reach", address, number); usleep(PAUSE_MICROSECONDS)) {
        if (text_equal(box->link->answer, "ok"))
            return 0;
        TRY(check_running(ctx, sidecar));
    }
    return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Check its command and ports. It must listen on all its addresses.",
                "the sidecar %s does not answer on port %d", sidecar->name, port);
}

int box_await_sidecars(Box *box) {
    for (const Backend *each = fleet_of(box->backend)->main; each; each = each->next)
        EACH_JSON (port, json_get(box->hosts, each->name) ? json_get(each->options, "ports") : NULL)
            TRY(await_port(box, each, (int)port->valuedouble));
    return 0;
}

static int visit_sidecar(Box *box) {
    Fleet *fleet = fleet_of(box->backend);
    pthread_mutex_lock(&fleet->setting_up);
    int status = box_set_up(box);
    status = status ? status : need_image(box, fleet->main);
    pthread_mutex_unlock(&fleet->setting_up);
    TRY(status);
    box->image = berth_of(fleet->main)->image;
    TRY(box_start(box));
    TRY(box_await_sidecars(box));
    return check_running(&box->ctx, box->backend);
}

int fleet_check_sidecar(const Backend *backend, const Limits *limits, quire_error *error) {
    quire_resources resources = sandbox_resources(limits);
    Box *box = box_new(backend, &resources);
    if (!box)
        return backend_fail_io(error, "open", "a session");
    int status = visit_sidecar(box);
    *error = box->call.error;
    box_free(box);
    return status;
}
