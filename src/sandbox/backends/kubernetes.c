/* Kubernetes, through kubectl: a pod for each container, under the restricted profile. sandbox/kubernetes/ has the
 * namespace, its network policies and the roles. */
#include "base/resource.h"
#include "sandbox/containers/fleet.h"

#include <unistd.h>

#define WITNESS_PORT "8765"
#define KUBELET_PORT "10250"
#define APPLY_HINT "Apply sandbox/kubernetes/, and check kube_context and namespace under [sandbox]."

enum { LONGEST_START_MS = 300000, PAUSE_MICROSECONDS = 200000, WITNESS_TRIES = 2 };

static const char *const nouns[THING_KINDS] = {"pods", NULL, "persistentvolumeclaims"};

static TextList kubectl(Context *ctx, const Backend *backend) {
    TextList argv = {0};
    ADD_WORDS(&argv, ctx, "kubectl", "--namespace", json_string(backend->settings, "namespace", "quire"));
    if (json_get(backend->settings, "kube_context"))
        ADD_WORDS(&argv, ctx, "--context", json_string(backend->settings, "kube_context", ""));
    if (json_get(backend->settings, "kubeconfig"))
        ADD_WORDS(&argv, ctx, "--kubeconfig", json_string(backend->settings, "kubeconfig", ""));
    return argv;
}

static int create(Context *ctx, const Backend *backend, Json *object, const char *name) {
    json_add_string(ctx, json_get(object, "metadata"), "name", name);
    Errand errand = {kubectl(ctx, backend), json_print(ctx, object), .hint = APPLY_HINT,
                     .failure = text_format(ctx, "cannot make a %s", json_string(object, "kind", ""))};
    ADD_WORDS(&errand.argv, ctx, "create", "--validate=false", "--filename=-");
    return client_run(ctx, &errand);
}

static int find_image(const char **out, Context *ctx, const Backend *backend) {
    (void)ctx;
    *out = json_string(backend->options, "image",
                       json_string(backend->main->options, "image", json_string(backend->settings, "image", NULL)));
    return 0;
}

/* Kubernetes expands $(NAME) in commands and variables, and reads $$ as $. */
static const char *literal(Context *ctx, const char *text) {
    BUFFER(escaped, ctx);
    for (; *text; text++)
        buffer_repeat(&escaped, *text, *text == '$' ? 2 : 1);
    return buffer_keep(&escaped, ctx);
}

static TextList handover_command(Context *ctx, const char *role) {
    TextList words = {0};
    ADD_WORDS(&words, ctx, "python3", "-I", "-S", "-c", resource_get("sandbox/containers/handover.py").data, role);
    return words;
}

static void fill_container(Json *definition, Container *container, TextList command) {
    json_add_string(&container->ctx, definition, "image", container->image);
    EACH (word, &command)
        json_add_string(&container->ctx, json_array_at(&container->ctx, definition, "command"), NULL,
                        literal(&container->ctx, *word));
}

static void fill_sidecar(Json *definition, Container *container) {
    Context *ctx = &container->ctx;
    json_add_boolean(ctx, definition, "stdin", true);
    json_add_boolean(ctx, definition, "stdinOnce", true);
    EACH_JSON (variable, json_get(container->backend->options, "environment")) {
        Json *entry = json_add_object(ctx, json_array_at(ctx, definition, "env"), NULL);
        json_add_string(ctx, entry, "name", variable->string);
        json_add_string(ctx, entry, "value", literal(ctx, variable->valuestring));
    }
    EACH_JSON (port, json_get(container->backend->options, "ports"))
        json_add_number(ctx, json_add_object(ctx, json_array_at(ctx, definition, "ports"), NULL), "containerPort",
                        port->valuedouble);
}

static void fill_storage(Json *spec, Json *definition, Container *container) {
    Context *ctx = &container->ctx;
    EACH_JSON (volume, json_get(spec, "volumes"))
        json_add_string(ctx, json_get(volume, "emptyDir"), "sizeLimit",
                        text_format(ctx, "%" PRIu64, container_room(container)));
    if (!container_has_shared(container))
        return;
    Json *volume = json_add_object(ctx, json_get(spec, "volumes"), NULL),
         *mount = json_add_object(ctx, json_get(definition, "volumeMounts"), NULL);
    json_add_string(ctx, volume, "name", "shared");
    json_add_string(ctx, json_add_object(ctx, volume, "persistentVolumeClaim"), "claimName",
                    fleet_of(container->backend)->things[THING_VOLUME]);
    json_add_string(ctx, mount, "name", "shared");
    json_add_string(ctx, mount, "mountPath", "/shared");
}

static int create_pod(Container *container) {
    Context *ctx = &container->ctx;
    Json *pod;
    TRY(json_resource(&pod, ctx, "sandbox/backends/pod.json"));
    Json *spec = json_get(pod, "spec"), *containers = json_get(spec, "containers"), *own = json_first(containers),
         *labels = json_get(json_get(pod, "metadata"), "labels"),
         *limits = json_get(json_get(own, "resources"), "limits");
    NEED(own);
    json_add_string(ctx, labels, "quire.sandbox", container->backend->name);
    json_add_string(ctx, labels, "quire.network", container->network);
    json_add_integer(ctx, spec, "activeDeadlineSeconds", fleet_lifetime(container->backend));
    json_add_string(ctx, spec, "runtimeClassName", json_string(container->backend->settings, "runtime", NULL));
    json_add_string(ctx, limits, "memory", text_format(ctx, "%" PRIu64, container->resources.memory_bytes));
    json_add_string(ctx, limits, "cpu", text_format(ctx, "%" PRIu64, container->resources.cpus));
    json_add_string(ctx, json_get(json_get(own, "resources"), "requests"), "memory",
                    text_format(ctx, "%" PRIu64, container->resources.memory_bytes / 4));
    fill_container(own, container, container_command(container, "socket"));
    fill_storage(spec, own, container);
    if (container->is_sidecar) {
        fill_sidecar(own, container);
        json_remove(containers, own->next);
    } else {
        fill_container(own->next, container, handover_command(ctx, "wait"));
    }
    EACH_JSON (host, container->hosts) {
        Json *alias = json_add_object(ctx, json_array_at(ctx, spec, "hostAliases"), NULL);
        json_add_string(ctx, alias, "ip", host->valuestring);
        json_add_string(ctx, json_add_array(ctx, alias, "hostnames"), NULL, host->string);
    }
    container->may_exist = true;
    return create(ctx, container->backend, pod, container->name);
}

/* Why a pod does not run, and whether waiting could mend that. NULL when all its containers run. */
static const char *obstacle(bool *is_final, Context *ctx, const Json *status) {
    const char *phase = json_string(status, "phase", ""), *found = text_equal(phase, "Running") ? NULL : phase;
    *is_final = text_in(phase, "Failed Succeeded");
    EACH_JSON (condition, json_get(status, "conditions"))
        if (text_equal(json_string(condition, "reason", NULL), "Unschedulable"))
            found = json_string(condition, "message", phase);
    EACH_JSON (container, json_get(status, "containerStatuses")) {
        const Json *state = json_first(json_get(container, "state"));
        const char *reason = json_string(state, "reason", "");
        if (!state || text_equal(state->string, "running"))
            continue;
        found = text_format(ctx, "%s %s", reason, json_string(state, "message", ""));
        *is_final |= text_equal(state->string, "terminated") || strstr(reason, "Err") || strstr(reason, "Invalid") ||
                     strstr(reason, "BackOff");
        if (*is_final)
            break;
    }
    return found;
}

static int await_pod(Container *container) {
    for (uint64_t deadline = clock_ms() + LONGEST_START_MS;; usleep(PAUSE_MICROSECONDS)) {
        SCRATCH(scratch, &container->ctx);
        Json *pod;
        bool is_final;
        Errand errand = {kubectl(&scratch, container->backend), .failure = "the sandbox's pod is gone",
                         .hint = APPLY_HINT};
        ADD_WORDS(&errand.argv, &scratch, "get", "pods", container->name, "--output=json");
        TRY(client_run(&scratch, &errand));
        TRY(json_parse(&pod, &scratch, slice_of(errand.output), "kubectl's answer"));
        const char *reason = obstacle(&is_final, &scratch, json_get(pod, "status"));
        if (!reason) {
            container->address = text_copy(&container->ctx, json_string(json_get(pod, "status"), "podIP", ""));
            container->node_address = text_copy(&container->ctx, json_string(json_get(pod, "status"), "hostIP", ""));
            return 0;
        }
        if (is_final || clock_ms() > deadline)
            return FAIL(&scratch, QUIRE_SANDBOX_UNAVAILABLE, fleet_of(container->backend)->driver->start_hint,
                        "the pod of the sandbox %s did not start: %s", container->backend->name, reason);
    }
}

static int launch(Container *container) {
    Context *ctx = &container->ctx;
    TRY(create_pod(container));
    TRY(await_pod(container));
    TextList argv = kubectl(ctx, container->backend), handover = handover_command(ctx, "streams");
    if (container->is_sidecar) {
        ADD_WORDS(&argv, ctx, "attach", "--stdin", "--quiet", container->name);
        return link_open(&container->link, ctx, &argv, -1);
    }
    ADD_WORDS(&argv, ctx, "exec", "--stdin", "--container=link", container->name, "--");
    EACH (word, &handover)
        ADD_WORDS(&argv, ctx, *word);
    return link_open(&container->link, ctx, &argv, -1);
}

/* The internal network is a label, which the namespace's policies know. */
static int make(Context *ctx, const Backend *backend, Thing thing, const char *name) {
    Json *claim;
    if (!nouns[thing])
        return 0;
    TRY(json_resource(&claim, ctx, "sandbox/backends/claim.json"));
    json_add_string(ctx, json_get(claim, "spec"), "storageClassName",
                    json_string(backend->settings, "storage_class", NULL));
    return create(ctx, backend, claim, name);
}

static int list(const char **names, Context *ctx, const Backend *backend, Thing thing) {
    if (!nouns[thing])
        return 0;
    Errand errand = {.argv = kubectl(ctx, backend)};
    ADD_WORDS(&errand.argv, ctx, "get", nouns[thing], "--selector=app.kubernetes.io/managed-by=quire", "--output",
              "jsonpath={range .items[*]}{.metadata.name}={.status.phase}{\"\\n\"}{end}");
    TRY(client_run(ctx, &errand));
    *names = errand.output;
    return 0;
}

static void remove_thing(Context *ctx, const Backend *backend, Thing thing, const char *name) {
    Errand errand = {.argv = kubectl(ctx, backend)};
    ADD_WORDS(&errand.argv, ctx, "delete", "--wait=false", "--ignore-not-found", nouns[thing], name);
    if (nouns[thing])
        client_run(ctx, &errand);
}

static bool reaches(Container *container, const char *address, const char *port) {
    return LINK_ASK(container->link, "reach", address, port) && text_equal(container->link->answer, "ok");
}

/* A NetworkPolicy alone lets a pod talk to its node. The node answers on any port that is not filtered, if only to
 * refuse. */
static bool reaches_node(Container *container) {
    return reaches(container, container->node_address, KUBELET_PORT) ||
           reaches(container, container->node_address, WITNESS_PORT) || text_equal(container->link->answer, "refused");
}

/* What the container can reach, or NULL. */
static const char *find_way_out(Container *container, const Container *witness) {
    for (int try = 0; try < WITNESS_TRIES; try++)
        if (reaches(container, witness->address, WITNESS_PORT))
            return "it reached another pod, so no deny-all NetworkPolicy is enforced";
    if (reaches(container, "", ""))
        return "it reached the API server";
    if (!*container->node_address)
        return "its node has no address that could be tried";
    return reaches_node(container) ? "it reached its own node, which a NetworkPolicy alone does not close" : NULL;
}

/* A pod always has an interface, and a cluster may ignore a policy. So a second pod, which the policies leave open,
 * listens; and a connection that fails counts only once that one has reached itself at the same address. */
static int probe_network(bool *is_isolated, const char **evidence, Context *ctx, void *session) {
    Container *container = session, *witness = container_new(container->backend, &container->resources);
    NEED(witness);
    witness->network = "witness";
    bool listens = !container_start(witness) && LINK_ASK(witness->link, "listen", WITNESS_PORT) && *witness->address &&
                   reaches(witness, witness->address, WITNESS_PORT);
    *evidence = listens ? find_way_out(container, witness) : NULL;
    *is_isolated = listens && !*evidence && !container->link->is_lost && !witness->link->is_lost;
    if (*is_isolated)
        *evidence = "it could reach neither a pod that was listening, nor the API server, nor its own node";
    else if (!*evidence)
        *evidence = text_format(ctx, "no other pod could be tried. %s", witness->call.error.message);
    container_free(witness);
    return 0;
}

int kubernetes_backend(Backend *backend) {
    static const Driver driver = {
        find_image,
        launch,
        await_pod,
        make,
        list,
        remove_thing,
        .removes_itself = false,
        .start_hint = "Check that the nodes have room and can get the image, with Python 3.9 or later in it."};
    if (text_equal(json_string(backend->options, "network", "none"), "none"))
        backend->probe_network = probe_network;
    return fleet_backend(backend, &driver);
}
