/* quire: Office-document tools for AI agents.
 *
 * A host makes a composition from a workspace and a sandbox, offers its tools to a model, and passes each tool call to
 * quire_call. A composition may be used from many threads at once. All text is UTF-8. */
#ifndef QUIRE_QUIRE_H
#define QUIRE_QUIRE_H

#include <quire/error.h>
#include <quire/sandbox.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QUIRE_OPTIONS_VERSION 1

typedef struct quire_composition quire_composition;

typedef struct quire_tool {
    const char *name;
    const char *description;
    const char *schema; /* The JSON Schema of its arguments. */
    bool read_only;     /* It changes no file, but for scratch and an output that the call names. */
    bool destructive;   /* It can replace or delete. */
    bool open_world;    /* It reaches a service outside this machine. */
} quire_tool;

/* What the sandbox attested. All are false when there is no sandbox, or its attestation is malformed. */
typedef struct quire_capabilities {
    bool workspace_coherent;  /* A program sees the files put there, and what it writes comes back. */
    bool filesystem_isolated; /* It sees none of the host's files, and its system is read-only. */
    bool network_isolated;    /* It has only a loopback, or is a pod that is shown to be cut off. */
    bool process_isolated;    /* It sees none of the host's processes. */
    bool privilege_isolated;  /* It is not root, has no capabilities and can gain none. */
    bool egress_restricted;   /* Nothing that it sends can leave. */
} quire_capabilities;

/* More tools, which run on the host. Their arguments are validated and their results redacted like any others. */
typedef struct quire_connector {
    void *self;
    const quire_tool *tools;
    size_t tool_count;
    /* On success `*result` is a JSON object from malloc. */
    int (*call)(char **result, void *self, const char *tool, const char *arguments, quire_error *error);
} quire_connector;

typedef struct quire_options {
    unsigned version;  /* QUIRE_OPTIONS_VERSION */
    const char *root;  /* The workspace. NULL: the current folder. */
    const char *state; /* History and mirrors. NULL: $XDG_STATE_HOME/quire. */

    /* NULL for none: the tools that need one then fail with sandbox_unavailable. The table is copied. */
    const quire_sandbox *sandbox;
    const quire_filesystem *filesystem; /* For a sandbox that has none. */
    /* NAME=value for every sandboxed program, ending with NULL. An M365_* or GOOGLE_* name is an error. */
    const char *const *environment;
    /* Limits and policy, as JSON in the shape of the config file: {"limits": {"file_bytes": 1000000}}. */
    const char *settings;
    /* More paths that no tool may touch even inside the root, such as the host's config; ends with NULL. */
    const char *const *private_paths;

    /* The first argument of every callback below, which run on the thread of the call. */
    void *payload;
    /* Sees every text of a result. Returns a replacement from malloc, or NULL to keep the text. */
    char *(*redact)(void *payload, const char *text);
    /* Told of each file that a tool has written, by its path in the workspace. */
    void (*file_produced)(void *payload, const char *path);
    /* Reads a format that quire does not, into text from malloc. Reached through quire_read_other, never by a tool. */
    int (*read_other)(char **text, void *payload, const char *path, int file, quire_error *error);

    const quire_connector *connectors; /* They must outlive the composition. */
    size_t connector_count;

    /* For a host that makes many calls: LibreOffice stays ready in the sandbox, on a thread of the composition's. */
    bool keep_engine;
    /* Told of each call's start, writes and end, as one redacted JSON object, with `payload` first. */
    void (*on_event)(void *payload, const char *event);

    /* For the built-in connectors. Gives an access token from malloc for "microsoft" or "google", or leaves it NULL for
     * the environment's or the stored one. `rejected` says that the service refused the last one. */
    int (*connector_token)(char **token, void *payload, const char *provider, bool rejected, quire_error *error);
    /* Shown, as JSON, what would reach other people. True carries it out; false keeps it for `quire approve`. */
    bool (*connector_approve)(void *payload, const char *draft);
} quire_options;

typedef struct quire_call_options {
    unsigned version;    /* QUIRE_OPTIONS_VERSION */
    uint64_t timeout_ms; /* 0 for none. */
    void *payload;
    /* Polled during the call. Once it returns true, the call ends as QUIRE_CANCELLED and changes nothing. */
    bool (*cancelled)(void *payload);
    void (*progress)(void *payload, const char *message);
} quire_call_options;

QUIRE_API const char *quire_version(void);

QUIRE_API int quire_composition_new(quire_composition **out, const quire_options *options, quire_error *error);
/* No call may be running. */
QUIRE_API void quire_composition_free(quire_composition *composition);

/* The tool table, which lives as long as the composition. NULL when memory has run out. */
QUIRE_API const quire_tool *quire_composition_tools(size_t *count, quire_composition *composition);

/* The Agent Skills, as JSON: [{"name", "description", "files": {"SKILL.md": text, ...}}]. Free it with quire_free. */
QUIRE_API int quire_composition_skills(char **json, quire_composition *composition);

/* The sandbox is asked once, when this is first needed, and the answer never changes afterwards. */
QUIRE_API quire_capabilities quire_composition_capabilities(quire_composition *composition);

/* Runs a tool. `*result` is a JSON object whether or not the tool failed, and NULL only when memory has run out; free
 * it with quire_free. Returns the code of its error. `options` may be NULL. */
QUIRE_API int quire_call(char **result, quire_composition *composition, const char *tool, const char *arguments,
                         const quire_call_options *options);

/* Runs an argv, which ends with NULL, in the sandbox under the policy. The result is that of work_exec. */
QUIRE_API int quire_run(char **result, quire_composition *composition, const char *const *argv,
                        const quire_call_options *options);

/* Gives a workspace file to the host's `read_other`, and returns its text redacted. Free it with quire_free. */
QUIRE_API int quire_read_other(char **text, quire_composition *composition, const char *path, quire_error *error);

QUIRE_API void quire_free(void *memory);

#ifdef __cplusplus
}
#endif
#endif
