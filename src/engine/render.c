/* Pictures of pages: LibreOffice makes a PDF, and poppler draws it. */
#include "base/file.h"
#include "base/number.h"
#include "base/selection.h"
#include "drawing/picture.h"
#include "engine/engine.h"

enum { USUAL_LONG_SIDE = 1280, USUAL_PAGES = 10, MOST_PAGES = 1000000 };

static int count_pages(size_t *count, Session *session, const char *pdf, const Input *input) {
    Run run = {0};
    TRY(engine_run(&run, session, (const char *[]){"pdfinfo", pdf, NULL}));
    int64_t pages = 0;
    Slice rest = slice_of(run.output), line;
    while (slice_split(&line, &rest, '\n'))
        if (slice_starts(line, "Pages:"))
            integer_parse(&pages, slice_trim(slice_from(line, strlen("Pages:"))));
    if (pages < 1 || pages > MOST_PAGES)
        return FAIL(session->ctx, QUIRE_ENGINE_FAILED, "Check that the file has something to show.",
                    "%s gave no pages: %s", input->name, output_tail(session->ctx, run.errors));
    *count = (size_t)pages;
    return 0;
}

static int draw_page(Rendering *rendering, Context *ctx, Session *session, const char *pdf, size_t page) {
    const char *number = text_format(ctx, "%zu", page),
               *size = text_format(ctx, "%" PRId64, rendering->dpi ? rendering->dpi : USUAL_LONG_SIDE);
    Run run = {0};
    context_progress(ctx, "Drawing page %zu", page);
    TRY(engine_run(&run, session,
                   (const char *[]){"pdftoppm", "-png", "-singlefile", "-f", number, "-l", number,
                                    rendering->dpi ? "-r" : "-scale-to", size, pdf, number, NULL}));
    RenderedPage image = {.page = page};
    char header[32];
    ImageInfo info;
    int status = session_get(&image.file, ctx, session, text_format(ctx, "%zu.png", page));
    if (status && status != QUIRE_NOT_FOUND)
        return status;
    if (status || pread(image.file, header, sizeof header, 0) != sizeof header ||
        !image_inspect(&info, (Slice){header, sizeof header}))
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Try a lower dpi.", "page %zu could not be drawn: %s", page,
                    output_tail(ctx, run.errors));
    image.width = info.width;
    image.height = info.height;
    return LIST_ADD(ctx, &rendering->images, image);
}

int engine_render(Rendering *rendering, Context *ctx, const Sandbox *sandbox, const Input *input) {
    SCRATCH(job, ctx);
    Session *session;
    const char *pdf = "input.pdf";
    bool *wanted;
    TRY(session_open(&session, &job, sandbox, NULL));
    TRY(input->kind.family == FAMILY_PDF ? session_put(session, pdf, input->file)
                                         : engine_convert_in(&pdf, session, input, "pdf"));
    TRY(count_pages(&rendering->page_count, session, pdf, input));
    TRY(selection_parse(&wanted, ctx, rendering->pages, rendering->page_count, "page"));
    size_t last = rendering->pages ? rendering->page_count : MIN(rendering->page_count, (size_t)USUAL_PAGES), count = 0;
    for (size_t page = 1; page <= last; page++)
        count += wanted[page - 1];
    if (count > ctx->call->limits->render_pages)
        return FAIL_LIMIT(ctx, render_pages, "the number of pages in one call");
    if (last < rendering->page_count)
        context_warn(ctx, "pages_cut", "Only the first %zu of %zu pages were drawn. Choose others with pages.", last,
                     rendering->page_count);
    for (size_t page = 1; page <= last; page++)
        if (wanted[page - 1])
            TRY(draw_page(rendering, ctx, session, pdf, page));
    return 0;
}
