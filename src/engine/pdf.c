/* poppler's jobs: a PDF's pages as pixels and as text. */
#include "base/file.h"
#include "base/number.h"
#include "engine/worker.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PAGES = 1000000, POINTS_PER_INCH = 72, MOST_SKIMMED_BYTES = 8 << 20 };

static const char picture_script[] =
    "import sys; from PIL import Image, ImageOps;"
    "picture = ImageOps.exif_transpose(Image.open('input')).convert('RGBA');"
    "picture.thumbnail((int(sys.argv[1]),) * 2);"
    "picture = Image.alpha_composite(Image.new('RGBA', picture.size, 'white'), picture);"
    "picture.convert('RGB').save(sys.stdout.buffer, 'PPM')";

static int read_facts(Pdf *pdf) {
    Context *ctx = pdf->ctx;
    BUFFER(facts, ctx);
    Run run;
    int file;
    TRY(engine_filter(&file, &run, ctx, &pdf->engine, pdf->file,
                      (const char *[]){"pdfinfo", "-l", "5000", "input", NULL}));
    TRY(file_read_all(&facts, ctx, file));
    int64_t pages = 0;
    Slice rest = slice_of(buffer_text(&facts)), line;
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
        return FAIL(ctx, QUIRE_ENCRYPTED, "Give its password as password.", "%s is encrypted with a password",
                    pdf->name);
    return pages >= 1 && pages <= MOST_PAGES ? 0
                                             : FAIL(ctx, QUIRE_CORRUPT, "Ask for a sound copy of the file.",
                                                    "%s gave no pages: %s", pdf->name, output_tail(ctx, run.errors));
}

static Slice after(Slice text, const char *mark) {
    const char *found = memmem(text.data, text.size, mark, strlen(mark));
    return slice_from(text, found ? (size_t)(found - text.data) + strlen(mark) : text.size);
}

/* LibreOffice writes its pages plainly, which saves starting pdfinfo. They are believed only if each has a size and
 * the page tree counts as many. The bytes must end with a NUL. */
static bool skim_facts(Pdf *pdf, Slice bytes) {
    enum { PAGE_BYTES = 200 };
    size_t pages = 0;
    double largest = 0;
    for (Slice rest = bytes; (rest = after(rest, "\n<</Type/Page/")).size; pages++) {
        Slice box = after((Slice){rest.data, MIN(rest.size, (size_t)PAGE_BYTES)}, "/MediaBox[0 0 ");
        char *end;
        double width = strtod(box.data, &end), area = width * strtod(end, &end);
        if (!box.size || *end != ']' || !(area > 0))
            return false;
        largest = fmax(largest, area);
    }
    if (!pages || pages > MOST_PAGES || after(bytes, "/UserUnit").size ||
        strtoull(after(after(bytes, "\n<</Type/Pages\n"), "/Count ").data, NULL, 10) != pages)
        return false;
    pdf->pages = pages;
    pdf->largest_page = largest;
    return true;
}

static int learn_facts(Pdf *pdf) {
    SCRATCH(scratch, pdf->ctx);
    BUFFER(bytes, &scratch);
    if (pdf->is_converted && file_size(pdf->file) <= MOST_SKIMMED_BYTES)
        TRY(file_read_all(&bytes, &scratch, pdf->file));
    return skim_facts(pdf, (Slice){buffer_text(&bytes), bytes.size}) ? 0 : read_facts(pdf);
}

int pdf_open(Pdf *out, Context *ctx, const Engine *engine, const Input *input, const char *to) {
    *out =
        (Pdf){.ctx = ctx, .file = input->file, .name = input->name, .is_converted = input->kind.family != FAMILY_PDF};
    TRY(engine_add_spare(&out->engine, ctx, engine));
    if (out->is_converted)
        TRY(engine_convert(&out->file, ctx, &out->engine, input, to));
    return learn_facts(out);
}

/* Runs a program that prints `count` pictures, one after another. */
static int draw(Raster *out, size_t count, Context *ctx, const Engine *engine, int input, const char *const *argv) {
    SCRATCH(scratch, ctx);
    Run run;
    int file;
    uint64_t offset = 0;
    TRY(engine_filter(&file, &run, &scratch, engine, input, argv));
    for (size_t index = 0; index < count; index++) {
        if (offset == file_size(file))
            return FAIL(ctx, QUIRE_ENGINE_FAILED, "Check that the file is sound, or try a lower dpi.",
                        "the picture could not be drawn: %s", output_tail(ctx, run.errors));
        TRY(raster_read(&out[index], ctx, file, &offset));
    }
    return 0;
}

int pdf_draw(Raster *out, Context *ctx, const Pdf *pdf, size_t first, size_t last, PageSize size) {
    if (pdf->largest_page * pow(size.dpi / POINTS_PER_INCH, 2) > (double)ctx->call->limits->render_pixels)
        return FAIL_LIMIT(ctx, render_pixels, "the number of pixels in a page at %g dpi", size.dpi);
    context_progress(ctx, "Drawing page %zu of %s", first, pdf->name);
    return draw(out, last + 1 - first, ctx, &pdf->engine, pdf->file,
                (const char *[]){"pdftoppm", "-cropbox", "-f", text_format(ctx, "%zu", first), "-l",
                                 text_format(ctx, "%zu", last), size.long_side ? "-scale-to" : "-r",
                                 number_text(ctx, size.long_side ? size.long_side : round(size.dpi)), "input",
                                 pdf->is_converted ? "-hide-annotations" : NULL, NULL});
}

int pdf_text(Buffer *out, const Pdf *pdf) {
    Context *ctx = pdf->ctx;
    Run run;
    int file;
    TRY(engine_filter(&file, &run, ctx, &pdf->engine, pdf->file,
                      (const char *[]){"pdftotext", "-cropbox", "-layout", "-enc", "UTF-8", "input", "-", NULL}));
    if (run.exit_code)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Look at it with office_render instead.",
                    "the text of %s could not be read: %s", pdf->name, output_tail(ctx, run.errors));
    return file_read_all(out, ctx, file);
}

#define SKILL " skills/pdf/scripts/"

int pdf_excerpt(int *out, const Pdf *pdf, const char *pages) {
    SCRATCH(scratch, pdf->ctx);
    Script script = {.folder = "engine",
                     .files = "excerpt.py" SKILL "files.py" SKILL "fields.py" SKILL "pages.py" SKILL "resources.py",
                     .argument = pages};
    TRY(engine_run_script(&script, &scratch, &pdf->engine, pdf->file));
    TRY(engine_check_script(&script, pdf->name));
    return session_get(out, pdf->ctx, script.session, "output");
}

int engine_decode_picture(Raster *out, Context *ctx, const Engine *engine, const Input *input, uint32_t long_side) {
    return draw(out, 1, ctx, engine, input->file,
                (const char *[]){"python3", "-c", picture_script, text_format(ctx, "%u", long_side), NULL});
}
