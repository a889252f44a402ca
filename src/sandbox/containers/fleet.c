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
static bool is_young(const Container *container) {
    return clock_ms() - container->born_ms < (uint64_t)fleet_lifetime(container->backend) * 1000 / 2;
}

static Container *take_idle(const Container *wanted) {
    Berth *berth = berth_of(wanted->backend);
    for (;;) {
        pthread_mutex_lock(&berth->fleet->lock);
        Container *container = berth->idle;
        berth->idle = container ? container->next : NULL;
        pthread_mutex_unlock(&berth->fleet->lock);
        if (!container || (is_young(container) && container->generation == wanted->generation &&
                           !memcmp(&container->resources, &wanted->resources, sizeof container->resources) &&
                           LINK_ASK(container->link, "ping")))
            return container;
        container_free(container);
    }
}

/* Whether a sidecar of the container has stopped, or has been replaced, though it was running before the container was
 * set up. */
static bool has_lost_sidecar(const Container *container, uint64_t generation_before) {
    Fleet *fleet = fleet_of(container->backend);
    if (container->generation != generation_before)
        return false;
    pthread_mutex_lock(&fleet->setting_up);
    bool is_lost = fleet->generation != generation_before;
    for (const Backend *each = fleet->main; each; each = each->next)
        is_lost |=
            json_get(container->hosts, each->name) && berth_of(each)->sidecar && berth_of(each)->sidecar->link->is_lost;
    pthread_mutex_unlock(&fleet->setting_up);
    return is_lost;
}

static int take(Container **out, bool *may_mend, const Backend *backend, const quire_resources *resources,
                quire_error *error) {
    Fleet *fleet = fleet_of(backend);
    pthread_mutex_lock(&fleet->setting_up);
    uint64_t generation = fleet->generation;
    Container *container = container_new(backend, resources);
    int status = container ? container_set_up(container) : 0;
    pthread_mutex_unlock(&fleet->setting_up);
    if (!container)
        return backend_fail_io(error, "open", "a session");
    *out = status ? NULL : take_idle(container);
    if (!status && !*out) {
        status = container_start(container);
        status = status ? status : container_await_sidecars(container);
        *out = status ? NULL : container;
        *may_mend = status && has_lost_sidecar(container, generation);
    }
    if (status)
        *error = container->call.error;
    if (*out != container)
        container_free(container);
    return status;
}

/* A sidecar's end can be noticed after a call has counted on it. The second try starts it again. */
int fleet_take(Container **out, const Backend *backend, const quire_resources *resources, quire_error *error) {
    bool may_mend = false;
    quire_error first;
    int status = take(out, &may_mend, backend, resources, &first);
    if (may_mend)
        return take(out, &may_mend, backend, resources, error);
    if (status)
        *error = first;
    return status;
}

void fleet_give_back(Container *container) {
    Berth *berth = berth_of(container->backend);
    int64_t room = json_integer(container->backend->settings, "pool", USUAL_POOL);
    bool is_clean =
        !container->link->is_running && LINK_ASK(container->link, "reset") && text_equal(container->link->answer, "ok");
    pthread_mutex_lock(&berth->fleet->lock);
    for (const Container *idle = berth->idle; idle; idle = idle->next)
        room--;
    if (is_clean && room > 0) {
        container->next = berth->idle;
        berth->idle = container;
    }
    pthread_mutex_unlock(&berth->fleet->lock);
    if (!is_clean || room <= 0)
        container_free(container);
}

void fleet_drop_idle(const Backend *backend) {
    Berth *berth = berth_of(backend);
    pthread_mutex_lock(&berth->fleet->lock);
    Container *container = berth->idle;
    berth->idle = NULL;
    pthread_mutex_unlock(&berth->fleet->lock);
    for (Container *next; container; container = next) {
        next = container->next;
        container_free(container);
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
        for (Container *container = berth->idle; container; container = container->next)
            link_hang_up(container->link);
    }
    for (const Backend *each = main; each && each->own; each = each->next) {
        for (Container *container = berth_of(each)->idle, *next; container; container = next) {
            next = container->next;
            container_free(container);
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
    backend_fill(backend, &container_sessions);
    return 0;
}
