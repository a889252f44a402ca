/* The composition and its tools. A tool is a handler in tools/NAME.c and a schema in tools/NAME.json. */
#pragma once

#include "engine/engine.h"
#include "format/format.h"
#include "workspace/workspace.h"

struct quire_composition {
    Call call;
    Context ctx; /* Used while the composition is made, and afterwards only under `lock`. */
    quire_options options;
    Limits limits;
    const Json *settings;
    Workspace workspace;
    Sandbox sandbox;

    pthread_mutex_t lock;
    pthread_cond_t turn;
    uint64_t running, waiting;
    LIST(quire_tool) tools; /* Filled when first asked for. */
};

typedef struct ToolCall {
    Context *ctx;
    const char *name;
    quire_composition *composition;
    const Workspace *workspace;
    Sandbox *sandbox;
    Json *arguments; /* Checked against the schema. */
    Json *result;    /* When the tool fails, this is dropped unless `keeps_result`. */
    bool keeps_result;
} ToolCall;

typedef struct Tool {
    const char *name;
    int (*run)(ToolCall *call);
    bool read_only, destructive;
} Tool;

/* The last has no name. */
extern const Tool tool_table[];

int office_parse(ToolCall *call);
int office_generate(ToolCall *call);
int office_edit(ToolCall *call);
int office_recalc(ToolCall *call);
int office_render(ToolCall *call);
int office_convert(ToolCall *call);
int work_exec(ToolCall *call);
int work_info(ToolCall *call);
int work_history(ToolCall *call);
int work_files(ToolCall *call);

/* What the tools share */

/* NULL for a family that has none. */
const Format *format_of_family(Family family);
/* Opens a workspace file and finds out what it is. */
int tool_open(Input *out, ToolCall *call, const char *path);
/* Fails if the call has one of these space-separated arguments, which are for other kinds of file than `format`. */
int tool_refuse_arguments(ToolCall *call, const char *names, const char *format);

/* What a format is handed for all that lies outside it. */
Host tool_host(ToolCall *call);

/* The steps of a change to a package, for office_edit, office_generate and office_recalc. */
typedef struct Change {
    ToolCall *call;
    const Format *format;
    Host host;
    Edit edit;
    Write *write; /* NULL in a dry run. */
} Change;

/* Opens the call's `path`, after taking its turn at the file that will be written: that one, or `out`. */
int change_begin(Change *change, ToolCall *call);
/* For a package that is open already. The caller has set `write`. */
int change_adopt(Change *change, ToolCall *call, Package *package, Family family);
/* Runs the call's operations, then recalculates as its `recalc` says. */
int change_apply(Change *change);
/* Saves the package, and adds its path and sha256 to the result. */
int change_save(Change *change);

/* Passes every text in a value through the host's redactor. */
void redact_value(Context *ctx, const quire_composition *composition, Json *value);
/* Warns if an Office file that a script saved has lost parts or stored values. */
void warn_of_damage(Context *ctx, const char *path, int before, int after);
/* A list of paths or globs from the arguments, each resolved. */
int tool_paths(TextList *out, ToolCall *call, const char *name);
/* Sets the call's sandbox to the one that its `sandbox` argument names. */
int tool_choose_sandbox(ToolCall *call);
