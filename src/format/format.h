/* What a format gives the tools, and what it is given by them. */
#pragma once

#include "format/source.h"
#include "format/view.h"
#include "opc/sniff.h"

typedef enum ViewKind { VIEW_MARKDOWN, VIEW_OUTLINE, VIEW_JSON, VIEW_CSV, VIEW_SEGMENTS } ViewKind;

/* One office_parse. */
typedef struct Reading {
    Context *ctx;
    Package *package;
    const Json *arguments;
    ViewKind kind;
    const char *find; /* NULL unless only the matches are wanted. */
    View *view;
} Reading;

/* What lies outside a format. */
typedef struct Host {
    void *self;
    /* Opens a file of the workspace, through the jail, for the life of the call. */
    int (*open_file)(int *file, void *self, const char *path);
    /* Reads drawing/from.json, of a workbook or a CSV file. A formula with no value fails. See format/source.h. */
    int (*read_source)(SourceTable *out, void *self, const Json *from, SourceUse use);
    /* Applies workbook operations to a chart's embedded workbook, or with no data to a new one that has "Sheet1". */
    int (*edit_workbook)(Slice *bytes, void *self, Json *ops);
    /* The text of a document as the engine lays it out, or NULL where there is no sandbox. */
    int (*lay_out)(const char **text, void *self, Package *package);
    /* Opens a workbook or a CSV file of the workspace to be read, for the life of the call, and gives its own path. */
    int (*open_workbook)(Package **out, const char **resolved, void *self, const char *path);
    /* A number as a workbook shows it under a format code. */
    const char *(*show_number)(void *self, double number, const char *code);
    /* In the sandbox: draws an SVG as a PNG and gives its size in points, or with no `size` turns a photo upright. */
    int (*redraw_picture)(Buffer *out, double size[2], void *self, Slice picture, const char *path);
} Host;

/* What a workbook's calculation needs from outside. */
struct Calculator {
    void *self;
    /* Has LibreOffice calculate a workbook's file, and opens what comes of it in `ctx`. */
    int (*convert)(Package **out, void *self, Context *ctx, int file);
    bool has_sandbox;
    bool takes_all;        /* LibreOffice is to calculate every formula. */
    const char *file_name; /* The workbook's path in the workspace; NULL if it has none. */
};

/* One office_edit or office_generate. */
typedef struct Edit {
    Context *ctx;
    Package *package;
    const Json *arguments;  /* The call's: author, track_changes, ... */
    const Json *operations; /* While they run. */
    const Host *host;
    void *owner;        /* The tool's own. */
    void *model;        /* The format's own, from `open`. */
    Json *result;       /* The call's. */
    const char *folder; /* Where in the workspace it will be saved. NULL for a package inside another. */
    Map pictures;       /* Those that it has stored, by their paths in the workspace. */

    /* For a workbook */
    const Calculator *calculator; /* With none, outdated formulas are left with no value. */
    int original;                 /* The file that the edit started from; or -1. */
    bool is_renamed;              /* It will be saved under another name than that file's. */
} Edit;

/* An operation changes the model and says in `change` what it did. Its schema is FORMAT/ops/NAME.json, or
 * format/ops/NAME.json when the formats share one, and `op` has been checked against that. */
typedef struct Operation {
    const char *name;
    int (*run)(Edit *edit, const Json *op, Json *change);
} Operation;

typedef struct Format {
    const char *name; /* Also its folder, which has the files of an empty one under blank/. */
    int (*read)(const Reading *reading);
    int (*open)(Edit *edit);
    /* Fills a blank file or a template from the call's arguments. */
    int (*generate)(Edit *edit);
    /* Writes what the model still holds into the package. May be NULL. */
    int (*finish)(Edit *edit);
    const Operation *operations; /* The last has no name. */
    bool calculates;             /* Its edits need a Calculator. */
    /* Keeps the relative paths in a package true when it is saved in another folder. May be NULL. */
    int (*follow_move)(Package *package, const char *from, const char *to);
} Format;

/* Checks and runs each of `ops`, and lists what they did as the result's "changes". An error names its ops[n]. */
int edit_run_operations(Edit *edit, const Format *format, Json *ops);
TextList format_operation_names(Context *ctx, const Format *format);
/* NULL if the format has no such operation. */
int format_operation_schema(Json **out, Context *ctx, const Format *format, const char *name);

/* All of a workspace file, for the life of the call. */
int edit_read_file(Slice *out, Edit *edit, const char *path);
/* The call's `markdown`, or what its `markdown_path` holds. No data if it has neither. */
int edit_markdown(Slice *out, Edit *edit);
