#include "base/file.h"
#include "base/selection.h"
#include "base/unicode.h"
#include "pptx/thin.h"
#include "tools/tool.h"

#include "xlsx/export/snapshot.h"
#include <limits.h>

#include <math.h>

/* Models shrink a picture to about 1,500 pixels on its long side, so more would only cost. */
enum {
    USUAL_LONG_SIDE = 1280,
    USUAL_PAGES = 10,
    LONG_DECK = 30,
    DRAWN_AT_ONCE = 4,
    SHEET_DPI = 130,
    MOST_SHEET_DPI = 190,
    CONTACT_WIDTH = 1560,
    MOST_THUMBNAILS = 100,
    GAP = 12
};
enum { LABEL_COLOUR = 0x17324D, SHAPE_COLOUR = 0xD81B60, BACKDROP = 0xD9DDE3 };

typedef struct Job {
    ToolCall *call;
    Input input;
    Pdf pdf;
    const char *stem; /* Of the pictures' names. */
    bool is_contact_sheet, *wanted;
    size_t count;
} Job;

int tool_save_picture(ToolCall *call, const Raster *raster, const char *name, size_t page) {
    Context *ctx = call->ctx;
    Write *write;
    const char *folder = json_string(call->arguments, "out_dir", "tmp/render");
    /* The page's number is at the end. */
    Slice end = utf8_tail(slice_of(name), NAME_MAX - strlen(".png"));
    TRY(write_begin(&write, ctx, call->workspace, text_format(ctx, "%s/%s.png", *folder ? folder : ".", end.data),
                    call->name, true));
    write->skips_digest = true;
    TRY(raster_write_png(ctx, raster, write->file));
    Json *entry = json_add_object(ctx, json_array_at(ctx, call->result, "images"), NULL);
    if (page)
        json_add_count(ctx, entry, "page", page);
    json_add_string(ctx, entry, "path", write->path);
    json_add_count(ctx, entry, "width", raster->width);
    json_add_count(ctx, entry, "height", raster->height);
    return write_commit(write);
}

static int label_shapes(Raster *raster, Context *scratch, Package *package, size_t page) {
    Deck *deck;
    Lineage lineage;
    XmlNode *root;
    TRY(deck_open(&deck, package));
    Part *part = page <= deck->slides.count ? deck->slides.items[page - 1].part : NULL;
    TRY(slide_lineage(&lineage, part));
    TRY(part_peek_xml(&root, scratch, part));
    double scale = raster->width / fmax(xml_number(xml_child(deck->root, "p:sldSz"), "cx", 9144000), 1);
    EACH_BELOW (shape, xml_at(root, "p:cSld/p:spTree"), NULL) {
        Box box;
        if (!xml_is_any(shape, "p:sp p:pic p:graphicFrame p:cxnSp") || !shape_box(&box, shape, lineage))
            continue;
        Frame frame = {llround((double)box.x * scale), llround((double)box.y * scale),
                       llround((double)box.width * scale), llround((double)box.height * scale)};
        raster_outline(raster, frame, SHAPE_COLOUR);
        raster_label(raster, MAX(frame.x, 0), MAX(frame.y - LABEL_HEIGHT, 0),
                     (uint64_t)xml_integer(shape_identity(shape), "id", 0), SHAPE_COLOUR);
    }
    return 0;
}

/* How many wanted pages follow one another from `page` on. */
static size_t run_length(const Job *job, size_t page, size_t most) {
    size_t count = 0;
    while (count < most && page + count <= job->pdf.pages && job->wanted[page + count - 1])
        count++;
    return count;
}

static int draw_pages(Job *job) {
    ToolCall *call = job->call;
    double dpi = json_number(call->arguments, "dpi", 0);
    if (job->count > call->ctx->call->limits->render_pages)
        return FAIL_LIMIT(call->ctx, render_pages, "the number of pages in one call");
    for (size_t page = 1, count; page <= job->pdf.pages; page += MAX(count, 1)) {
        SCRATCH(scratch, call->ctx);
        Raster rasters[DRAWN_AT_ONCE];
        count = run_length(job, page, dpi > 200 ? 1 : DRAWN_AT_ONCE);
        if (count)
            TRY(pdf_draw(rasters, &scratch, &job->pdf, page, page + count - 1,
                         (PageSize){dpi, dpi > 0 ? 0 : USUAL_LONG_SIDE}));
        for (size_t index = 0; index < count; index++) {
            if (json_boolean(call->arguments, "shape_ids", false))
                TRY(label_shapes(&rasters[index], &scratch, job->input.kind.package, page + index));
            TRY(tool_save_picture(call, &rasters[index], text_format(&scratch, "%s-%zu", job->stem, page + index),
                                  page + index));
        }
    }
    return 0;
}

static int draw_contact_sheet(Job *job) {
    Context *ctx = job->call->ctx;
    if (json_peek(job->call->arguments, "dpi") || json_boolean(job->call->arguments, "shape_ids", false))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave them out, or draw the pages one by one.",
                    "dpi and shape_ids have no effect on a contact sheet");
    if (job->count > MOST_THUMBNAILS)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Choose fewer with pages.", "a contact sheet holds at most %d pages",
                    MOST_THUMBNAILS);
    uint32_t columns = (uint32_t)ceil(sqrt((double)job->count * (job->input.kind.family == FAMILY_DECK ? 0.7 : 1.2))),
             width = 0, height = 0;
    columns = (uint32_t)MIN(columns, job->count);
    Raster thumbnails[MOST_THUMBNAILS], sheet;
    size_t numbers[MOST_THUMBNAILS], drawn = 0;
    for (size_t page = 1, count; page <= job->pdf.pages; page += MAX(count, 1)) {
        count = run_length(job, page, MOST_THUMBNAILS);
        if (count)
            TRY(pdf_draw(thumbnails + drawn, ctx, &job->pdf, page, page + count - 1,
                         (PageSize){0, CONTACT_WIDTH / MAX(columns, 2) - GAP}));
        for (size_t index = 0; index < count; index++, drawn++) {
            numbers[drawn] = page + index;
            width = MAX(width, thumbnails[drawn].width + GAP);
            height = MAX(height, thumbnails[drawn].height + GAP + LABEL_HEIGHT);
        }
    }
    NEED(columns);
    TRY(raster_new(&sheet, ctx, columns * width + GAP, (uint32_t)(drawn + columns - 1) / columns * height + GAP,
                   BACKDROP));
    for (uint32_t index = 0; index < drawn; index++) {
        int64_t x = GAP + index % columns * width, y = GAP + index / columns * height;
        raster_label(&sheet, x, y, numbers[index], LABEL_COLOUR);
        raster_paste(&sheet, &thumbnails[index], x, y + LABEL_HEIGHT);
    }
    return tool_save_picture(job->call, &sheet, text_format(ctx, "%s-contact", job->stem), drawn ? numbers[0] : 0);
}

static int draw_range(Job *job) {
    ToolCall *call = job->call;
    Context *ctx = call->ctx;
    Snapshot snapshot;
    Raster raster;
    TRY(tool_refuse_arguments(call, "pages contact_sheet", "sheet or range of a"));
    TRY(tool_modernise(&job->input, call, true));
    TRY(xlsx_prepare_snapshot(&snapshot, job->input.kind.package, json_string(call->arguments, "sheet", NULL),
                              json_string(call->arguments, "range", NULL)));
    TRY(tool_repack(&job->input));
    TRY(tool_prepare_export(ctx, call, &job->input, "png"));
    TRY(pdf_open(&job->pdf, ctx, call->engine, &job->input, "pdf"));
    double dpi = json_number(call->arguments, "dpi", 0);
    TRY(pdf_draw(&raster, ctx, &job->pdf, 1, 1,
                 (PageSize){dpi > 0 ? dpi / snapshot.shrink : fmin(SHEET_DPI / snapshot.shrink, MOST_SHEET_DPI), 0}));
    raster_trim(&raster);
    json_add_count(ctx, call->result, "pages", 1);
    json_add_string(ctx, call->result, "range", snapshot.place);
    char *name = (char *)text_format(ctx, "%s-%s", job->stem, snapshot.place);
    for (char *at = name; (at = strpbrk(at, "!:'/\\"));)
        *at = '-';
    TRY(tool_save_picture(call, &raster, name, 1));
    return pdf_report_fonts(&job->pdf, job->input.kind.package);
}

/* How far into the file a call reaches. */
static size_t most_pages(const Job *job) {
    return json_get(job->call->arguments, "pages") ? SIZE_MAX : job->is_contact_sheet ? MOST_THUMBNAILS : USUAL_PAGES;
}

/* A few slides of a long deck are drawn from a copy in which the others are empty. A short deck is converted whole, so
 * that its other slides then come from the cache, and so is one that quire cannot read. */
static int narrow_deck(Job *job) {
    Context *ctx = job->call->ctx;
    const Json *pages = json_get(job->call->arguments, "pages");
    SCRATCH(scratch, ctx);
    Package *copy;
    Deck *deck;
    bool *wanted;
    size_t count = 0;
    int file;
    if (package_open(&copy, &scratch, job->input.file) || deck_open(&deck, copy) || deck->slides.count <= LONG_DECK ||
        selection_parse(&wanted, &scratch, pages, deck->slides.count, "page"))
        return context_check(ctx);
    for (size_t index = 0; index < deck->slides.count; index++) {
        if (!deck->slides.items[index].part)
            return 0;
        wanted[index] &= index < most_pages(job);
        count += wanted[index];
    }
    TRY(file_temporary(&file, ctx));
    if (count <= deck->slides.count / 2 && !deck_empty_other_slides(deck, wanted) && !package_save(copy, file))
        job->input.file = file;
    return context_check(ctx);
}

/* With markup off, what is drawn is a copy with its changes accepted. */
static int open_pages(Job *job) {
    ToolCall *call = job->call;
    Context *ctx = call->ctx;
    bool markup = json_boolean(call->arguments, "markup", true);
    Part *comments = NULL;
    if (!markup || json_boolean(call->arguments, "shape_ids", false) || text_equal(job->input.kind.format, "csv")) {
        TRY(tool_modernise(&job->input, call, true));
        if (!markup)
            TRY(tool_accept_changes(call, job->input.kind.package));
        TRY(tool_repack(&job->input));
    }
    if (markup && job->input.kind.package && job->input.kind.family == FAMILY_DOCUMENT)
        TRY(part_related(&comments, job->input.kind.package->main, "comments"));
    if (job->input.kind.package && job->input.kind.family == FAMILY_DECK)
        TRY(narrow_deck(job));
    TRY(tool_prepare_export(ctx, call, &job->input, "png"));
    XmlNode *root = NULL;
    TRY(part_peek_xml(&root, ctx, comments));
    return pdf_open(&job->pdf, ctx, call->engine, &job->input, xml_child(root, NULL) ? "pdf+comments" : "pdf");
}

static int choose_pages(Job *job) {
    Context *ctx = job->call->ctx;
    const Json *pages = json_get(job->call->arguments, "pages");
    size_t most = most_pages(job);
    TRY(selection_parse(&job->wanted, ctx, pages, job->pdf.pages, "page"));
    for (size_t index = 0; index < job->pdf.pages; index++) {
        job->wanted[index] &= index < most;
        job->count += job->wanted[index];
    }
    if (most < job->pdf.pages)
        context_warn(ctx, "pages_cut", "Only the first %zu of %zu pages were drawn. Choose others with pages.", most,
                     job->pdf.pages);
    return 0;
}

int office_render(ToolCall *call) {
    static const char *const foreign[] = {[FAMILY_WORKBOOK] = "shape_ids markup",
                                          [FAMILY_DOCUMENT] = "shape_ids sheet range",
                                          [FAMILY_DECK] = "markup sheet range",
                                          [FAMILY_PDF] = "shape_ids markup sheet range",
                                          [FAMILY_PICTURE] = "shape_ids markup sheet range"};
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", ""), *unused;
    Job job = {.call = call, .stem = text_after_last(path, '/')};
    TRY(tool_open(&job.input, call, path));
    TRY(tool_refuse_arguments(call, foreign[job.input.kind.family], job.input.kind.format));
    TRY(workspace_resolve(&unused, ctx, call->workspace, json_string(call->arguments, "out_dir", "")));
    /* SVG is text to every other tool. */
    if (text_equal(job.input.kind.format, "txt") && text_equal(path_extension(ctx, path), "svg")) {
        job.input.kind = (Sniffed){.format = "svg", .family = FAMILY_PICTURE};
    } else if (job.input.kind.family == FAMILY_PICTURE) {
        Raster raster;
        TRY(tool_refuse_arguments(call, "pages contact_sheet dpi", job.input.kind.format));
        TRY(engine_decode_picture(&raster, ctx, call->engine, &job.input, CONTACT_WIDTH));
        json_add_count(ctx, call->result, "pages", 1);
        return tool_save_picture(call, &raster, text_format(ctx, "%s-1", job.stem), 1);
    }
    if (json_get(call->arguments, "sheet") || json_get(call->arguments, "range"))
        return draw_range(&job);
    job.is_contact_sheet = json_boolean(call->arguments, "contact_sheet", false);
    TRY(open_pages(&job));
    TRY(choose_pages(&job));
    if (job.input.kind.package)
        TRY(pdf_report_fonts(&job.pdf, job.input.kind.package));
    json_add_count(ctx, call->result, "pages", job.pdf.pages);
    return job.is_contact_sheet ? draw_contact_sheet(&job) : draw_pages(&job);
}
