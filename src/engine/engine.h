/* LibreOffice and poppler, as jobs for a sandbox. A job gets its one input, never the workspace. What comes back is
 * untrusted, and is in temporary files that live as long as the context. */
#pragma once

#include "base/csv.h"
#include "base/map.h"
#include "engine/raster.h"
#include "opc/sniff.h"
#include "sandbox/sandbox.h"

typedef struct Worker Worker;

typedef struct Engine {
    Sandbox *sandbox;
    const char *cache; /* A folder for conversions that have been made; NULL to keep none. */
    const char *mark;  /* Of the settings that a conversion depends on. */
    Worker *worker;    /* A LibreOffice that stays ready between jobs; NULL for none. */
    Worker *spare;     /* One call's own, for when that one cannot be had; NULL for one to each job. */
} Engine;

typedef struct Input {
    int file;
    Sniffed kind;
    const char *name;  /* For messages. */
    const char *pages; /* Those that a PDF of it is to have, as "1-3,7". NULL for all. */
    const Json *csv;   /* How to read it if it is CSV, in place of the call's options. */
    Json *doubts;      /* If set, it takes the columns of a CSV that could be read two ways, in place of a warning. */
    Csv *written;      /* If set, it takes the text of a CSV. */
    int locked;        /* The file as it is stored, if `file` is a decrypted copy; else 0. */
} Input;

/* `to` is an extension, "pdfa", or "pdf+comments" for a document with its comments in the margin. With
 * "+places" after "pdf" or that, a document's bookmarks are destinations. */
int engine_convert(int *out, Context *ctx, const Engine *engine, const Input *input, const char *to);
/* Fails, listing the choices, unless LibreOffice converts the input to that. */
int engine_check_target(Context *ctx, const Input *input, const char *to);
/* Converts a file that quire does not read itself to the package of its family, and opens that. */
int engine_modernise(Package **out, Context *ctx, const Engine *engine, const Input *input);
/* Calculates a workbook's file, and opens the result. */
int engine_calculate(Package **out, Context *ctx, const Engine *engine, int workbook);

/* It lasts as long as the context. */
typedef struct Pdf {
    Context *ctx;
    Engine engine;
    int file;
    const char *name;
    size_t pages;
    double largest_page; /* In square points. */
    bool is_converted;   /* Then its annotations are only icons that would cover the text. */
} Pdf;

/* Converts the input first, unless it is a PDF. `to` is as for engine_convert. */
int pdf_open(Pdf *out, Context *ctx, const Engine *engine, const Input *input, const char *to);

/* One of the two is set. */
typedef struct PageSize {
    double dpi;
    uint32_t long_side;
} PageSize;

/* Draws pages `first` to `last` into `out`, which has room for them. */
int pdf_draw(Raster *out, Context *ctx, const Pdf *pdf, size_t first, size_t last, PageSize size);
/* A PDF of some of its pages, as "1-3,7". They are drawn anew, since pages share their pictures and fonts. */
int pdf_excerpt(int *out, const Pdf *pdf, const char *pages);
/* The text of all pages as it is laid out, each ended by a form feed. */
int pdf_text(Buffer *out, const Pdf *pdf);
/* Its content in reading order, as reader/read_pdf.py describes it for what is `wanted`. `pages` says which to read, or
 * is NULL for all. `pictures` is NULL, or takes the bytes of each as a Slice under its name. */
int pdf_read(Json **out, Map *pictures, Context *ctx, const Pdf *pdf, const char *wanted, const bool *pages);
/* A decrypted copy of a package, an older Office file or a PDF; and an encrypted copy of a package or a PDF. */
int engine_unlock(int *out, Context *ctx, const Engine *engine, const Input *input, const char *password);
int engine_lock(int *out, Context *ctx, const Engine *engine, const Input *input, const char *password);
/* Decodes a picture file in the sandbox, shrunk to fit. */
int engine_decode_picture(Raster *out, Context *ctx, const Engine *engine, const Input *input, uint32_t long_side);
/* Cuts parts off a picture file's left, top, right and bottom, each from 0 to 1. A JPEG stays one, and any other kind
 * becomes a PNG. It adds nothing if the picture is not made of pixels. */
int engine_crop_picture(Buffer *out, Context *ctx, const Engine *engine, Slice picture, const double parts[4]);
/* A JPEG or a PNG with its pixels turned as its EXIF data says. `name` is for messages. */
int engine_turn_upright(Buffer *out, Context *ctx, const Engine *engine, Slice photo, const char *name);
/* An SVG as a PNG with a clear background, and its own size in points. One with a script, or that needs other files,
 * is refused. */
int engine_draw_svg(Buffer *out, double size[2], Context *ctx, const Engine *engine, Slice svg, const char *name);
/* Warns of each font of a package that the sandbox has to replace with one of other widths. */
int pdf_report_fonts(const Pdf *pdf, Package *package);

/* What the jobs share */

/* Runs a program under the engine's time limit. `name` is for messages, and argv ends with NULL. */
int engine_run(Run *run, Session *session, const char *name, const char *const *argv);
/* Runs a program that reads the file "input". `*out` is what it printed, and `run` says how it ended. No word of argv
 * may hold a tab or a line break. */
int engine_filter(int *out, Run *run, Context *ctx, const Engine *engine, int input, const char *const *argv);

/* Python files of quire's own, which run in a session of their own and read the file "input". */
typedef struct Script {
    /* Resources, separated by spaces: names in `folder`, or whole paths. The first is run. */
    const char *folder, *files;
    const char *argument;
    Slice input;
    Session *session; /* It lasts as long as the context. */
    Run run;
} Script;

int engine_run_script(Script *script, Context *ctx, const Engine *engine, int input);
/* Fails unless it exited with 0. `name` is that of its input. */
int engine_check_script(const Script *script, const char *name);
/* Points `file`, a web page, at a copy in which LibreOffice keeps as text the cells that Excel would. */
int engine_mark_text_cells(int *file, Context *ctx);
int engine_fail_timeout(Context *ctx, const char *name);
/* False if it is not there. `key` names the conversion. */
bool cache_find(int *out, Context *ctx, const Engine *engine, const char *key);
void cache_store(Context *ctx, const Engine *engine, const char *key, int file);
void cache_clear(const Engine *engine);
