/* Pictures that Office cannot take as they are: a photo that lies on its side, and an SVG, which needs a PNG beside it.
 */
#include "base/file.h"
#include "engine/engine.h"

#include <stdlib.h>

enum { UNUSABLE = 3 };

static int run_job(int *out, Context *ctx, const Engine *engine, int input, const char *name, const char *action) {
    SCRATCH(scratch, ctx);
    Script script = {.folder = "engine", .files = "prepare.py", .argument = action};
    TRY(engine_run_script(&script, &scratch, engine, input));
    if (script.run.exit_code == UNUSABLE)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Export it again as a plain picture, or convert it to PNG.",
                    "%s cannot be used: %s", name, output_tail(ctx, script.run.errors));
    TRY(engine_check_script(&script, name));
    return session_get(out, ctx, script.session, "output");
}

int engine_turn_upright(Buffer *out, Context *ctx, const Engine *engine, Slice photo, const char *name) {
    SCRATCH(scratch, ctx);
    int given, file;
    TRY(file_temporary_with(&given, &scratch, photo));
    TRY(run_job(&file, &scratch, engine, given, name, "upright"));
    return file_read_all(out, ctx, file);
}

int engine_draw_svg(Buffer *out, double size[2], Context *ctx, const Engine *engine, Slice svg, const char *name) {
    SCRATCH(scratch, ctx);
    BUFFER(sized, &scratch);
    Input input = {.kind = {.format = "svg", .family = FAMILY_PICTURE}, .name = name};
    int given, pdf, png;
    char *rest;
    TRY(file_temporary_with(&given, &scratch, svg));
    TRY(run_job(&input.file, &scratch, engine, given, name, "svg"));
    TRY(file_read_all(&sized, &scratch, input.file));
    size[0] = strtod(buffer_text(&sized) + MIN(sized.size, strlen("<!--")), &rest);
    size[1] = strtod(rest, NULL);
    TRY(engine_convert(&pdf, &scratch, engine, &input, "pdf"));
    TRY(run_job(&png, &scratch, engine, pdf, name, "png"));
    return file_read_all(out, ctx, png);
}
