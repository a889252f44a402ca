/* poppler's jobs: a PDF's pages as pixels and as text. */
#include "base/file.h"
#include "base/number.h"
#include "engine/engine.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PAGES = 1000000, POINTS_PER_INCH = 72 };

static const char picture_script[] =
    "import sys\n"
    "from PIL import Image, ImageOps\n"
    "picture = ImageOps.exif_transpose(Image.open('input')).convert('RGBA')\n"
    "picture.thumbnail((int(sys.argv[1]),) * 2)\n"
    "Image.alpha_composite(Image.new('RGBA', picture.size, 'white'), picture).convert('RGB').save('out.ppm')\n";

static int read_facts(Pdf *pdf) {
    Context *ctx = pdf->session->ctx;
    Run run = {.output_bytes = MIB};
    TRY(engine_run(&run, pdf->session, (const char *[]){"pdfinfo", "-l", "5000", "input.pdf", NULL}));
    int64_t pages = 0;
    Slice rest = slice_of(run.output), line;
    while (slice_split(&line, &rest, '\n')) {
        char *size = slice_starts(line, "Page ") ? memmem(line.data, line.size, "size:", strlen("size:")) : NULL;
        if (slice_starts(line, "Pages:"))
            integer_parse(&pages, slice_trim(slice_from(line, strlen("Pages:"))));
        double width = size ? strtod(size + strlen("size:"), &size) : 0;
        if (size && text_starts(size, " x "))
            pdf->largest_page = fmax(pdf->largest_page, width * strtod(size + strlen(" x "), NULL));
    }
    pdf->pages = (size_t)pages;
    if (strstr(run.errors, "Incorrect password"))
        return FAIL(ctx, QUIRE_ENCRYPTED, "Ask for a copy that has no password.", "%s is encrypted with a password",
                    pdf->name);
    return pages >= 1 && pages <= MOST_PAGES ? 0
                                             : FAIL(ctx, QUIRE_CORRUPT, "Ask for a sound copy of the file.",
                                                    "%s gave no pages: %s", pdf->name, output_tail(ctx, run.errors));
}

int pdf_open(Pdf *out, Context *ctx, const Engine *engine, const Input *input, const char *to) {
    int file = input->file;
    *out = (Pdf){.name = input->name, .is_converted = input->kind.family != FAMILY_PDF};
    if (out->is_converted)
        TRY(engine_convert(&file, ctx, engine, input, to));
    TRY(session_open(&out->session, ctx, engine->sandbox, NULL));
    TRY(session_put(out->session, "input.pdf", file));
    return read_facts(out);
}

static int fetch_raster(Raster *out, Context *ctx, Session *session, const char *path, const Run *run) {
    SCRATCH(scratch, ctx);
    int file;
    int status = session_get(&file, &scratch, session, path);
    if (status == QUIRE_NOT_FOUND)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Check that the file is sound, or try a lower dpi.",
                    "the picture could not be drawn: %s", output_tail(ctx, run->errors));
    TRY(status);
    TRY(raster_read(out, ctx, file));
    return session->sandbox->table.files.remove(session->store, path, &ctx->call->error);
}

int pdf_draw(Raster *out, Context *ctx, const Pdf *pdf, size_t first, size_t last, PageSize size) {
    if (pdf->largest_page * pow(size.dpi / POINTS_PER_INCH, 2) > (double)ctx->call->limits->render_pixels)
        return FAIL_LIMIT(ctx, render_pixels, "the number of pixels in a page at %g dpi", size.dpi);
    Run run = {0};
    context_progress(ctx, "Drawing page %zu of %s", first, pdf->name);
    TRY(engine_run(&run, pdf->session,
                   (const char *[]){"pdftoppm", "-f", text_format(ctx, "%zu", first), "-l",
                                    text_format(ctx, "%zu", last), size.long_side ? "-scale-to" : "-r",
                                    number_text(ctx, size.long_side ? size.long_side : round(size.dpi)), "input.pdf",
                                    "page", pdf->is_converted ? "-hide-annotations" : NULL, NULL}));
    int digits = (int)strlen(text_format(ctx, "%zu", pdf->pages));
    for (size_t page = first; page <= last; page++)
        TRY(fetch_raster(&out[page - first], ctx, pdf->session, text_format(ctx, "page-%0*zu.ppm", digits, page),
                         &run));
    return 0;
}

int pdf_text(Buffer *out, const Pdf *pdf) {
    Context *ctx = pdf->session->ctx;
    Run run = {0};
    int file;
    TRY(engine_run(&run, pdf->session,
                   (const char *[]){"pdftotext", "-layout", "-enc", "UTF-8", "input.pdf", "text", NULL}));
    if (run.exit_code)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Look at it with office_render instead.",
                    "the text of %s could not be read: %s", pdf->name, output_tail(ctx, run.errors));
    TRY(session_get(&file, ctx, pdf->session, "text"));
    return file_read_all(out, ctx, file);
}

int engine_decode_picture(Raster *out, Context *ctx, const Engine *engine, const Input *input, uint32_t long_side) {
    SCRATCH(job, ctx);
    Session *session;
    Run run = {0};
    TRY(session_open(&session, &job, engine->sandbox, NULL));
    TRY(session_put(session, "input", input->file));
    TRY(engine_run(&run, session,
                   (const char *[]){"python3", "-c", picture_script, text_format(ctx, "%u", long_side), NULL}));
    return fetch_raster(out, ctx, session, "out.ppm", &run);
}
