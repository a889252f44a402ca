/* The pool of containers. */
#include "sandbox/containers/fleet.h"

enum { USUAL_LIFETIME_SECONDS = 4 * 3600, USUAL_POOL = 2 };

Fleet *fleet_of(const Backend *backend) {
    return berth_of(backend)->fleet;
}

int64_t fleet_lifetime(const Backend *backend) {
    return json_integer(backend->settings, "lifetime_s", USUAL_LIFETIME_SECONDS);
}

/* Past half of its lifetime, a container could end in the middle of a call. */
static bool is_young(const Box *box) {
    return clock_ms() - box->born_ms < (uint64_t)fleet_lifetime(box->backend) * 1000 / 2;
}

static Box *take_idle(const Box *wanted) {
    Berth *berth = berth_of(wanted->backend);
    for (;;) {
        pthread_mutex_lock(&berth->fleet->lock);
        Box *box = berth->idle;
        berth->idle = box ? box->next : NULL;
        pthread_mutex_unlock(&berth->fleet->lock);
        if (!box ||
            (is_young(box) && box->generation == wanted->generation &&
             !memcmp(&box->resources, &wanted->resources, sizeof box->resources) && LINK_ASK(box->link, "ping")))
            return box;
        box_free(box);
    }
}

/* Whether a sidecar of the box has stopped, or has been replaced, though it was running before the box was set up. */
static bool has_lost_sidecar(const Box *box, uint64_t generation_before) {
    Fleet *fleet = fleet_of(box->backend);
    if (box->generation != generation_before)
        return false;
    pthread_mutex_lock(&fleet->setting_up);
    bool is_lost = fleet->generation != generation_before;
    for (const Backend *each = fleet->main; each; each = each->next)
        is_lost |=
            json_get(box->hosts, each->name) && berth_of(each)->sidecar && berth_of(each)->sidecar->link->is_lost;
    pthread_mutex_unlock(&fleet->setting_up);
    return is_lost;
}

static int take(Box **out, bool *may_mend, const Backend *backend, const quire_resources *resources,
                quire_error *error) {
    Fleet *fleet = fleet_of(backend);
    pthread_mutex_lock(&fleet->setting_up);
    uint64_t generation = fleet->generation;
    Box *box = box_new(backend, resources);
    int status = box ? box_set_up(box) : 0;
    pthread_mutex_unlock(&fleet->setting_up);
    if (!box)
        return backend_fail_io(error, "open", "a session");
    *out = status ? NULL : take_idle(box);
    if (!status && !*out) {
        status = box_start(box);
        status = status ? status : box_await_sidecars(box);
        *out = status ? NULL : box;
        *may_mend = status && has_lost_sidecar(box, generation);
    }
    if (status)
        *error = box->call.error;
    if (*out != box)
        box_free(box);
    return status;
}

/* A sidecar's end can be noticed after a call has counted on it. The second try starts it again. */
int fleet_take(Box **out, const Backend *backend, const quire_resources *resources, quire_error *error) {
    bool may_mend = false;
    quire_error first;
    int status = take(out, &may_mend, backend, resources, &first);
    if (may_mend)
        return take(out, &may_mend, backend, resources, error);
    if (status)
        *error = first;
    return status;
}

void fleet_give_back(Box *box) {
    Berth *berth = berth_of(box->backend);
    int64_t room = json_integer(box->backend->settings, "pool", USUAL_POOL);
    bool is_clean = !box->link->is_running && LINK_ASK(box->link, "reset") && text_equal(box->link->answer, "ok");
    pthread_mutex_lock(&berth->fleet->lock);
    for (const Box *idle = berth->idle; idle; idle = idle->next)
        room--;
    if (is_clean && room > 0) {
        box->next = berth->idle;
        berth->idle = box;
    }
    pthread_mutex_unlock(&berth->fleet->lock);
    if (!is_clean || room <= 0)
        box_free(box);
}

void fleet_drop_idle(const Backend *backend) {
    Berth *berth = berth_of(backend);
    pthread_mutex_lock(&berth->fleet->lock);
    Box *box = berth->idle;
    berth->idle = NULL;
    pthread_mutex_unlock(&berth->fleet->lock);
    for (Box *next; box; box = next) {
        next = box->next;
        box_free(box);
    }
}

/* All are told to end before any is waited for. */
static void disband(Backend *main) {
    Fleet *fleet = fleet_of(main);
    for (const Backend *each = main; each && each->own; each = each->next) {
        Berth *berth = berth_of(each);
        if (berth->sidecar) {
            berth->sidecar->next = berth->idle;
            berth->idle = berth->sidecar;
        }
        for (Box *box = berth->idle; box; box = box->next)
            link_hang_up(box->link);
    }
    for (const Backend *each = main; each && each->own; each = each->next) {
        for (Box *box = berth_of(each)->idle, *next; box; box = next) {
            next = box->next;
            box_free(box);
        }
    }
    for (Thing thing = THING_NETWORK; thing < THING_KINDS; thing++)
        if (fleet->things[thing])
            fleet->driver->remove(&main->ctx, main, thing, fleet->things[thing]);
}

int fleet_backend(Backend *backend, const Driver *driver) {
    Context *ctx = &backend->ctx;
    Berth *berth = NEW(ctx, Berth);
    NEED(berth);
    NEED(berth->fleet = backend == backend->main ? NEW(ctx, Fleet) : fleet_of(backend->main));
    backend->own = berth;
    if (backend == backend->main) {
        *berth->fleet = (Fleet){.driver = driver,
                                .main = backend,
                                .setting_up = PTHREAD_MUTEX_INITIALIZER,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
        backend->finish = disband;
    }
    backend_fill(backend, &box_sessions);
    return 0;
}
