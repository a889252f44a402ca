/* Pictures that Office cannot take as they are: a photo that lies on its side, and an SVG, which needs a PNG beside it.
 */
#include "base/file.h"
#include "engine/worker.h"

#include <stdlib.h>

enum { UNUSABLE = 3 };

static int run_job(int *out, Context *ctx, const Engine *engine, Slice picture, const char *name, const char *action) {
    SCRATCH(scratch, ctx);
    Script script = {.folder = "engine", .files = "prepare.py", .argument = action};
    int input;
    TRY(file_temporary_with(&input, &scratch, picture));
    TRY(engine_run_script(&script, &scratch, engine, input));
    if (script.run.exit_code == UNUSABLE)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Export it again as a plain picture, or convert it to PNG.",
                    "%s cannot be used: %s", name, output_tail(ctx, script.run.errors));
    TRY(engine_check_script(&script, name));
    return session_get(out, ctx, script.session, "output");
}

int engine_turn_upright(Buffer *out, Context *ctx, const Engine *engine, Slice photo, const char *name) {
    SCRATCH(scratch, ctx);
    int file;
    TRY(run_job(&file, &scratch, engine, photo, name, "upright"));
    return file_read_all(out, ctx, file);
}

int engine_draw_svg(Buffer *out, double size[2], Context *ctx, const Engine *engine, Slice svg, const char *name) {
    SCRATCH(scratch, ctx);
    BUFFER(sized, &scratch);
    Input input = {.kind = {.format = "svg", .family = FAMILY_PICTURE}, .name = name};
    Pdf pdf;
    Run run;
    int png;
    char *rest;
    TRY(run_job(&input.file, &scratch, engine, svg, name, "svg"));
    TRY(file_read_all(&sized, &scratch, input.file));
    size[0] = strtod(buffer_text(&sized) + MIN(sized.size, strlen("<!--")), &rest);
    size[1] = strtod(rest, NULL);
    TRY(pdf_open(&pdf, &scratch, engine, &input, "pdf"));
    TRY(engine_filter(
        &png, &run, &scratch, &pdf.engine, pdf.file,
        (const char *[]){"pdftocairo", "-png", "-transp", "-singlefile", "-scale-to", "1600", "input", "-", NULL}));
    if (run.exit_code)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Convert it to PNG.", "%s could not be drawn: %s", name,
                    output_tail(ctx, run.errors));
    return file_read_all(out, ctx, png);
}
