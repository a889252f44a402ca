/* Slides, pages and a sheet's drawings as pictures, converted when they are first asked for. */
#include "base/base64.h"
#include "base/file.h"
#include "preview/internal.h"
#include "preview/jpeg.h"
#include "xlsx/export/snapshot.h"

#include <math.h>

/* As base64, a picture stays under the 1 MiB that a desktop client takes. */
enum {
    MOST_PICTURE_BYTES = 700 << 10,
    SHORTEST_SIDE = 64,
    LONGEST_SIDE = 3200,
    MOST_AT_ONCE = 12,
    MOST_CONVERSIONS = 32,
    LARGEST_DRAWING = 5000
};

/* Converts in the question's memory, and keeps only the PDF. */
static int convert(const Pdf **out, const Question *question, const Input *input, const char *to) {
    Edition *edition = question->edition;
    SCRATCH(scratch, question->ctx);
    if (!edition->conversions)
        NEED(edition->conversions = context_child(&edition->ctx));
    /* Each is an open file, and a long deck may be converted slide by slide. */
    if (++edition->conversion_count % MOST_CONVERSIONS == 0 && edition->leaves) {
        context_release(edition->conversions);
        memset(edition->leaves, 0, edition->leaf_count * sizeof *edition->leaves);
    }
    Pdf *pdf = NEW(edition->conversions, Pdf);
    NEED(*out = pdf);
    TRY(pdf_open(pdf, &scratch, edition->tool.engine, input, to));
    pdf->ctx = NULL;
    pdf->engine = *edition->tool.engine;
    pdf->file = fcntl(pdf->file, F_DUPFD_CLOEXEC, 0);
    return pdf->file < 0 ? FAIL_IO(question->ctx, "cannot keep a conversion")
                         : file_close_later(edition->conversions, pdf->file);
}

static Pdf pdf_in(Context *ctx, const Pdf *kept) {
    Pdf pdf = *kept;
    pdf.ctx = ctx;
    return pdf;
}

static int make_leaves(Edition *edition, size_t count) {
    NEED(edition->leaves = NEW_ARRAY(&edition->ctx, Leaf, count + 1));
    edition->leaf_count = count;
    return 0;
}

static int convert_whole(const Question *question) {
    Edition *edition = question->edition;
    Input input = edition->input;
    const char *to = "pdf";
    const Pdf *kept;
    if (edition->scene.document) {
        Scene copy;
        XmlNode *comments;
        TRY(edition_copy(&input, question->ctx, edition));
        TRY(scene_open(&copy, input.kind.package, FAMILY_DOCUMENT));
        scene_bookmark_paragraphs(&copy);
        TRY(part_related_xml(&comments, input.kind.package->main, "comments"));
        TRY(tool_repack(&input));
        to = xml_child(comments, NULL) ? "pdf+comments+places" : "pdf+places";
    }
    TRY(convert(&kept, question, &input, to));
    Pdf pdf = pdf_in(question->ctx, kept);
    TRY(pdf_map(&edition->map, &edition->ctx, &pdf));
    TRY(make_leaves(edition, pdf.pages));
    for (size_t page = 0; page < pdf.pages; page++)
        edition->leaves[page] = (Leaf){kept, page + 1};
    return 0;
}

static int lay_out(const Question *question) {
    Edition *edition = question->edition;
    if (edition->leaves)
        return 0;
    if (edition->scene.book)
        return FAIL(question->ctx, QUIRE_INVALID_ARGUMENT, "Name a sheet.", "a workbook is not shown as pages");
    return edition->scene.deck ? make_leaves(edition, edition->scene.deck->slides.count) : convert_whole(question);
}

int answer_pages(Question *question) {
    Context *ctx = question->ctx;
    const Edition *edition = question->edition;
    Json *pages = json_add_array(ctx, question->answer, "pages");
    if (edition->scene.deck)
        return scene_list_slides(pages, ctx, &edition->scene);
    TRY(lay_out(question));
    for (size_t index = 0; index < edition->map.pages.count; index++) {
        Json *page = json_add_object(ctx, pages, NULL);
        json_add_number(ctx, page, "width", edition->map.pages.items[index].width);
        json_add_number(ctx, page, "height", edition->map.pages.items[index].height);
        json_add_string(ctx, page, "key", text_format(ctx, "%.16s-%zu", edition->digest.hex, index));
    }
    return paragraphs_describe(json_add_array(ctx, question->answer, "blocks"), ctx, edition);
}

/* `with` names the other slides that the page is about to ask for. */
static int convert_slides(const Question *question, size_t slide) {
    Edition *edition = question->edition;
    bool *wanted = NEW_ARRAY(question->ctx, bool, edition->leaf_count);
    size_t count = 1;
    const Pdf *pdf;
    Input input;
    NEED(wanted);
    if (!edition->scene.deck->slides.items[slide].part)
        return FAIL(question->ctx, QUIRE_NOT_FOUND, "Open and save the file in PowerPoint to repair it.",
                    "slide %zu has no content in the file", slide + 1);
    wanted[slide] = true;
    EACH_JSON (number, json_get(question->arguments, "with")) {
        if (count == MOST_AT_ONCE || !(number->valuedouble >= 1 && number->valuedouble <= (double)edition->leaf_count))
            continue;
        size_t other = (size_t)number->valuedouble - 1;
        if (!wanted[other] && !edition->leaves[other].pdf && edition->scene.deck->slides.items[other].part)
            wanted[other] = ++count;
    }
    TRY(edition_copy(&input, question->ctx, edition));
    TRY(scene_keep_slides(&input.pages, input.kind.package, wanted));
    TRY(tool_repack(&input));
    TRY(convert(&pdf, question, &input, "pdf"));
    if (pdf->pages != count)
        return FAIL(question->ctx, QUIRE_ENGINE_FAILED, "Look at it with office_render.",
                    "LibreOffice drew %zu pages for %zu slides", pdf->pages, count);
    for (size_t index = 0, page = 0; index < edition->leaf_count; index++)
        if (wanted[index])
            edition->leaves[index] = (Leaf){pdf, ++page};
    return 0;
}

static int choose_page(size_t *out, const Question *question) {
    TRY(lay_out(question));
    *out = (size_t)json_integer(question->arguments, "page", 0) - 1;
    return *out < question->edition->leaf_count
               ? 0
               : FAIL(question->ctx, QUIRE_NOT_FOUND, "Open the file again.", "%s has no such page", question->path);
}

static int draw_page(Raster *out, const Question *question, uint32_t side) {
    size_t page;
    TRY(choose_page(&page, question));
    const Leaf *leaf = &question->edition->leaves[page];
    if (!leaf->pdf)
        TRY(convert_slides(question, page));
    NEED(leaf->pdf);
    Pdf pdf = pdf_in(question->ctx, leaf->pdf);
    return pdf_draw(out, question->ctx, &pdf, leaf->page, leaf->page, (PageSize){0, side});
}

static double drawing_length(const Question *question, const char *key) {
    return fmin(fmax(json_number(question->arguments, key, 1), 1), LARGEST_DRAWING);
}

/* One drawing of a sheet, or a sheet that is a chart. */
static int draw_from_sheet(Raster *out, const Question *question, uint32_t side) {
    Context *ctx = question->ctx;
    Edition *edition = question->edition;
    const char *sheet = json_string(question->arguments, "sheet", "");
    double width = drawing_length(question, "width"), height = drawing_length(question, "height");
    bool is_drawing = json_get(question->arguments, "drawing");
    Input input;
    Pdf pdf;
    TRY(edition_copy(&input, ctx, edition));
    if (is_drawing)
        TRY(scene_keep_drawing(input.kind.package, sheet, (size_t)json_integer(question->arguments, "drawing", 0),
                               width, height));
    else
        TRY(xlsx_prepare_snapshot(&(Snapshot){0}, input.kind.package, sheet, NULL));
    TRY(tool_repack(&input));
    TRY(tool_prepare_export(ctx, &edition->tool, &input, "png"));
    TRY(pdf_open(&pdf, ctx, edition->tool.engine, &input, "pdf"));
    if (!is_drawing)
        return pdf_draw(out, ctx, &pdf, 1, 1, (PageSize){0, side});
    Raster page;
    double dpi = fmin(fmax(round(72 * side / fmax(width, height)), 10), 288);
    TRY(pdf_draw(&page, ctx, &pdf, 1, 1, (PageSize){dpi, 0}));
    TRY(raster_new(out, ctx, (uint32_t)ceil(width * dpi / 72) + 1, (uint32_t)ceil(height * dpi / 72) + 1, 0xFFFFFF));
    raster_paste(out, &page, 0, 0);
    return 0;
}

int answer_picture(Question *question) {
    Context *ctx = question->ctx;
    uint32_t side = (uint32_t)MIN(MAX(json_integer(question->arguments, "side", 0), SHORTEST_SIDE), LONGEST_SIDE);
    BUFFER(png, ctx);
    BUFFER(address, ctx);
    Raster raster;
    Slice jpeg = {0};
    int file;
    TRY(question->edition->scene.book ? draw_from_sheet(&raster, question, side) : draw_page(&raster, question, side));
    TRY(file_temporary(&file, ctx));
    TRY(raster_write_png(ctx, &raster, file));
    TRY(file_read_all(&png, ctx, file));
    if (png.size > MOST_PICTURE_BYTES)
        TRY(jpeg_within(&jpeg, ctx, &raster, LONGEST_SIDE, MOST_PICTURE_BYTES));
    buffer_format(&address, "data:image/%s;base64,", jpeg.size ? "jpeg" : "png");
    base64_add(&address, jpeg.size ? jpeg : buffer_slice(&png));
    json_add_string(ctx, question->answer, "image", buffer_keep(&address, ctx));
    return 0;
}

int answer_places(Question *question) {
    Context *ctx = question->ctx;
    const Edition *edition = question->edition;
    Json *places = json_add_array(ctx, question->answer, "places");
    size_t page;
    TRY(choose_page(&page, question));
    if (edition->scene.deck)
        return scene_list_shapes(places, ctx, &edition->scene, page);
    Pdf pdf = pdf_in(ctx, edition->leaves[page].pdf);
    return edition->scene.document ? paragraphs_place(places, ctx, edition, &pdf, page + 1) : 0;
}
