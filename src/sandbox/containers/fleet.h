/* The containers of one config, whatever runs them. A backend gives a Driver, and the rest is shared.
 *
 * An open session has a container to itself. A closed one's container is emptied and kept for the next. */
#pragma once

#include "sandbox/backends/backend.h"
#include "sandbox/containers/client.h"
#include "sandbox/containers/link.h"

/* One container, or pod. It is also the handle of the session that has it. */
typedef struct Container {
    Call call;
    Context ctx;
    const Backend *backend;
    const char *name, *image;
    const char *network; /* As in the config. */
    bool is_sidecar, is_seeder, may_exist;
    quire_resources resources;
    Json *hosts;                        /* The address of each sidecar, by its name. */
    const char *address, *node_address; /* The second is set only for a pod. */
    uint64_t born_ms, generation;
    Link *link;
    struct Container *next;
} Container;

/* What quire makes in an engine or a cluster, and must remove again. */
typedef enum Thing { THING_CONTAINER, THING_NETWORK, THING_VOLUME, THING_KINDS } Thing;

typedef struct Driver {
    /* The image to run for a sandbox, which it may have to build. */
    int (*find_image)(const char **out, Context *ctx, const Backend *backend);
    /* Starts a container, and opens the container's link to it. */
    int (*launch)(Container *container);
    /* Sets the container's address. It may stay empty while the container starts. */
    int (*locate)(Container *container);
    /* Makes the internal network or the shared volume. */
    int (*make)(Context *ctx, const Backend *backend, Thing thing, const char *name);
    /* The names of all that any quire has made, one on each line. A pod's is followed by = and its phase. */
    int (*list)(const char **names, Context *ctx, const Backend *backend, Thing thing);
    void (*remove)(Context *ctx, const Backend *backend, Thing thing, const char *name);
    /* A container whose client has ended well is gone without `remove`. */
    bool removes_itself;
    const char *start_hint;
} Driver;

/* The `own` of a sandbox's backend. */
typedef struct Berth {
    struct Fleet *fleet;
    const char *image;
    Container *idle, *sidecar;
} Berth;

typedef struct Fleet {
    const Driver *driver;
    Backend *main;
    pthread_mutex_t setting_up;      /* For images, sidecars, what follows, and the main backend's context. */
    const char *things[THING_KINDS]; /* The names of the network and the volume, once they are made. */
    uint64_t generation;             /* Counts the starts of sidecars, whose addresses a container is born with. */
    atomic_bool has_swept;
    pthread_mutex_t lock; /* For the idle containers. */
} Fleet;

static inline Berth *berth_of(const Backend *backend) {
    return backend->own;
}

/* Fills a backend's table. The main sandbox comes first. */
int fleet_backend(Backend *backend, const Driver *driver);
Fleet *fleet_of(const Backend *backend);
int64_t fleet_lifetime(const Backend *backend);
/* A container with all that its sandbox needs, and its return. */
int fleet_take(Container **out, const Backend *backend, const quire_resources *resources, quire_error *error);
void fleet_give_back(Container *container);
/* Ends a sandbox's idle containers. */
void fleet_drop_idle(const Backend *backend);
/* Starts a sidecar, and tries its ports from a container of the main sandbox's image. */
int fleet_check_sidecar(const Backend *backend, const Limits *limits, quire_error *error);

/* A container that is yet to be started. NULL when there is no memory. */
Container *container_new(const Backend *backend, const quire_resources *resources);
/* Makes its image, network, volume and sidecars where they are missing. Hold the fleet's `setting_up`. */
int container_set_up(Container *container);
/* Waits until a started container reaches the ports of its sidecars. */
int container_await_sidecars(Container *container);
/* Starts the container and, but for a sidecar, waits for its agent. */
int container_start(Container *container);
/* The remedy for a container that ended with these last words: `usual`, unless they blame a key of the config. */
const char *container_hint(Container *container, const char *words, const char *usual);
/* Removes its container. */
void container_free(Container *container);
/* What process 1 runs. `streams` tells the agent where quire is: "stdio" or "socket". */
TextList container_command(Container *container, const char *streams);
/* The size of /workspace and of /tmp. They are memory, so each may have only a share of it. */
uint64_t container_room(const Container *container);
bool container_has_shared(const Container *container);

/* The functions of a session, on a Container. */
extern const quire_sandbox container_sessions;
/* Fills /shared from a folder or an archive of the host. */
int container_seed(Container *container, const char *path);

/* A name that says who made the thing, and until when at the latest it is wanted. */
const char *sweep_name(Context *ctx, int64_t lifetime_seconds);
/* Removes what has ended or expired, and what a quire of this machine left when it died. */
void sweep_leftovers(const Backend *backend, Thing thing);
