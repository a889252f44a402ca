/* The composition and its tools. A tool is a handler in tools/NAME.c and a schema in tools/NAME.json. */
#pragma once

#include "base/effect.h"
#include "engine/engine.h"
#include "format/format.h"
#include "privacy/privacy.h"
#include "review/review.h"
#include "workspace/file_call.h"

struct quire_composition {
    Call call;
    Context ctx; /* Used while the composition is made, and afterwards only under `lock`. */
    quire_options options;
    Limits limits;
    const Json *settings;
    Workspace workspace;
    Sandbox sandbox;
    Engine engine;
    LIST(void *) patterns; /* Compiled, for redacting. */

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
    const Engine *engine;
    Json *arguments; /* Checked against the schema. */
    Json *result;    /* When the tool fails, this is dropped unless `keeps_result`. */
    bool keeps_result;
    const Map *only_files; /* If set, what a format opens comes from these Slices, and not from the workspace. */
    TextList figures;      /* The HTML of the pictures and charts of the deck that is becoming a web page. */
} ToolCall;

typedef struct Tool {
    const char *name;
    int (*run)(ToolCall *call);
    bool read_only, destructive;
    bool saves; /* It is read_only, and has an argument that names an output. */
} Tool;

typedef struct ToolRequest {
    const char *tool, *arguments;
    const char *scratch_only; /* If set, the call may write nothing but scratch, and this is the hint when it tries. */
} ToolRequest;

/* As quire_call. */
int tool_call(char **result, quire_composition *composition, ToolRequest request, const quire_call_options *options);
/* Fills in a tool's description and schema, in the subset of JSON Schema that the model APIs share. It takes `schema`
 * apart. */
void tool_publish(quire_tool *tool, Context *ctx, Json *schema);

/* The last has no name. */
extern const Tool tool_table[];

int office_parse(ToolCall *call);
int office_generate(ToolCall *call);
int office_edit(ToolCall *call);
int office_recalc(ToolCall *call);
int office_render(ToolCall *call);
int office_convert(ToolCall *call);
int office_check(ToolCall *call);
int office_diff(ToolCall *call);
int office_query(ToolCall *call);
int text_analyze(ToolCall *call);
int work_exec(ToolCall *call);
int work_info(ToolCall *call);
int work_history(ToolCall *call);
int work_files(ToolCall *call);
int cloud_tool(ToolCall *call);

/* What the tools share */

static inline FileCall tool_file_call(const ToolCall *call) {
    return (FileCall){call->ctx, call->name, call->workspace, call->arguments, call->result};
}

/* NULL for a family that has none. */
const Format *format_of_family(Family family);
/* Opens a workspace file and finds out what it is. */
int tool_open(Input *out, ToolCall *call, const char *path);
/* The same with no warning that Office has it open, for a file that is written, which has a warning of its own. */
int tool_open_quietly(Input *out, ToolCall *call, const char *path);
/* Finds out what an open file is, and if it is locked and the call has a password, makes it a decrypted copy. */
int tool_identify(Input *input, ToolCall *call);
/* The file as the workspace has it, for its digest. */
int tool_stored_file(const Input *input);
/* The call's new_password, or else for what comes of a locked file its password. NULL for none. */
const char *tool_password_to_save(ToolCall *call, bool is_from_locked);
/* `password` may be NULL. */
int tool_save_package(ToolCall *call, Package *package, int file, const char *password);
int tool_write_locked(ToolCall *call, int plain, int file, const char *password);
/* For a file that was given a new password: deletes its versions, and the conversions and mirrors that are kept. */
int tool_forget_plain_copies(ToolCall *call, const char *resolved);
/* As pdf_read, for the call's `pages`. */
int tool_read_pdf(Json **out, Map *pictures, ToolCall *call, const Input *input, const char *wanted);
/* Each page ends with a form feed. */
int tool_pdf_as_text(Slice *out, ToolCall *call, const Input *input);
/* Each makes a PDF an input with a package: of its tables, or of all that it holds. */
int tool_pdf_as_workbook(Input *input, ToolCall *call);
int tool_pdf_as_document(Input *input, ToolCall *call);
/* Gives an input that has no package one: CSV by quire itself, under the call's `csv` options, and the rest by the
 * engine. With `lenient`, CSV that could be read two ways stays text. */
int tool_modernise(Input *input, ToolCall *call, bool lenient);
/* A package that has been changed in memory, as an input for the engine. */
int tool_repack(Input *input);
/* Points the input's file at a copy whose values the engine keeps in that format, if a workbook needs one;
 * for a document, at one that it shows as Word does. `to` is "png" for a picture, which shows what does not fit. */
int tool_prepare_export(Context *ctx, ToolCall *call, Input *input, const char *to);
/* For calculating the workbook at `path`, which may be NULL. */
int tool_calculator(const Calculator **out, ToolCall *call, const char *path);
/* Writes one view of a package to a file, whole. */
int tool_write_view(Context *ctx, const Input *input, ViewKind kind, const Json *arguments, int file);
/* Saves a picture, and adds {page, path, width, height} to the result's images. `page` is 0 for none. */
int tool_save_picture(ToolCall *call, const Raster *raster, const char *name, size_t page);
/* office_parse for what is no package's content: a PDF, plain text, one part as it is. */
int parse_pdf(const Reading *reading, ToolCall *call, const Input *input);
int parse_text(const Reading *reading, const Input *input);
int parse_part(const Reading *reading);
/* Copies a package's pictures and embedded files into a folder. */
int parse_extract(ToolCall *call, Package *package, const char *folder);
/* A part by name, with an error that lists them. */
int tool_find_part(Part **out, Package *package, const char *name);
/* Narrows an input to what the call asks to convert, and for an export to what a reader sees. If anything
 * goes, the input becomes a copy. */
int tool_choose_content(Input *input, ToolCall *call, const char *to);
/* For a deck's web page: makes the call's `figures`, and marks their places on the slides. Counts the pictures that no
 * browser can show. */
int tool_lift_figures(size_t *unshown, ToolCall *call, Package *package);
/* Adds the page that LibreOffice has made, with those figures in their places. */
void tool_place_figures(Buffer *out, const ToolCall *call, const char *page);
/* Whether the call's `drop` has "macros" or "formulas". */
bool tool_may_drop(ToolCall *call, const char *what);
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
    int source;   /* The file that it started from; or -1. */
    bool is_from_locked;
    Family family;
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
/* A list of paths or globs from the arguments, each resolved. */
int tool_paths(TextList *out, ToolCall *call, const char *name);
/* Sets the call's sandbox to the one that its `sandbox` argument names. */
int tool_choose_sandbox(ToolCall *call);
/* Runs operations on a package in memory, under `arguments` such as track_changes. */
int tool_edit_package(ToolCall *call, Package *package, Family family, Json *arguments, Json *ops);
/* Accepts a document's tracked changes, if it has any. */
int tool_accept_changes(ToolCall *call, Package *package);

/* Crops pictures in the call's sandbox. */
Cropper tool_cropper(ToolCall *call);
/* A family's format with the operations that work on its whole package: edit_xml, redact and scrub. */
const Format *tool_format(Context *ctx, Family family);
int edit_xml(Edit *edit, const Json *op, Json *change);
/* Makes what office_generate's arguments describe, all but saving it. */
int generate_package(Change *change, ToolCall *call);
int generate_for_each(ToolCall *call);
/* Reports the figures that no longer match the workbook that they came from. */
int check_data_links(Check *check, ToolCall *call, Family family);
/* Warns of what the cheap checks find in the parts that changed, unless it was so before. */
int warn_of_new_findings(Change *change, Family family);
/* Checks a package's structure. With `found` it gives the findings; else it refuses an error that is not `known`. */
int refuse_new_errors(Package *package, const Json *known, Json **found);

/* A PDF or a text file, and its text. */
bool tool_is_plain(const Input *input);
int tool_text_of_plain(Slice *out, ToolCall *call, const Input *input);
int diff_inputs(Diff *diff, ToolCall *call, Input *before, Input *after);
/* Visits one picture for each page that differs: the old on the left, the new on the right. */
typedef int (*PageVisitor)(void *payload, const Raster *raster, size_t page);
int diff_pages(ToolCall *call, const Input *before, const Input *after, PageVisitor visit, void *payload);

int redact_init(quire_composition *self);
const char *redact_text(Context *ctx, const quire_composition *composition, const char *text);
/* [{name, description, files: {path: text}}] */
Json *skills_load(Context *ctx, const quire_composition *composition);
/* Whether the host's settings let a tool be listed and called. */
bool tool_is_offered(const quire_composition *composition, const char *name, bool read_only);
/* The schema of what office_generate takes for one format. */
int generate_schema(Json **out, Context *ctx, const Format *format);
