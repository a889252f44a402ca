/* LibreOffice and poppler, as jobs for a sandbox. A job gets its one input, never the workspace. What comes back is
 * untrusted, and is in temporary files that live as long as the context. */
#pragma once

#include "opc/sniff.h"
#include "sandbox/sandbox.h"

typedef struct Input {
    int file;
    Sniffed kind;
    const char *name; /* For messages. */
} Input;

/* The formats that a family can be converted to. */
TextList engine_targets(Context *ctx, Family family);
int engine_convert(int *out, Context *ctx, const Sandbox *sandbox, const Input *input, const char *to);
/* Converts a file that quire does not read itself to the package of its family, and opens that. */
int engine_modernise(Package **out, Context *ctx, const Sandbox *sandbox, const Input *input);
/* As xlsx_recalculate. */
int engine_recalculate(Json *result, const Sandbox *sandbox, Package *package, bool after_edit);

typedef struct RenderedPage {
    size_t page;
    int file; /* A PNG. */
    uint32_t width, height;
} RenderedPage;

typedef struct Rendering {
    const Json *pages; /* As for selection_parse. */
    int64_t dpi;       /* 0 for a size that suits a model. */
    size_t page_count;
    LIST(RenderedPage) images;
} Rendering;

int engine_render(Rendering *rendering, Context *ctx, const Sandbox *sandbox, const Input *input);

/* What the jobs share. */
/* Runs a program of the engine's, whose argv ends with NULL, under the engine's time limit. */
int engine_run(Run *run, Session *session, const char *const *argv);
/* Puts the input into a session and converts it there. Gives the path of the result. */
int engine_convert_in(const char **out, Session *session, const Input *input, const char *to);
