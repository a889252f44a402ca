/* Page sizes and destinations from poppler, and tagged ink from MuPDF. */
#include "engine/layout.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>

static int ask(Slice *out, Context *ctx, const Pdf *pdf, const char *const *argv) {
    BUFFER(text, ctx);
    Run run;
    int file;
    TRY(engine_filter(&file, &run, pdf->ctx, &pdf->engine, pdf->file, argv));
    if (run.exit_code)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Check with office_render that the file is sound.",
                    "the layout of %s could not be read: %s", pdf->name, output_tail(ctx, run.errors));
    TRY(file_read_all(&text, ctx, file));
    *out = slice_keep(ctx, buffer_slice(&text));
    return context_check(ctx);
}

/* Reads numbers that anything but digits may part. */
static void read_numbers(double *out, size_t count, const char *text) {
    char *at = (char *)text_or(text, "");
    for (size_t index = 0; index < count; index++) {
        out[index] = strtod(at + strcspn(at, "-.0123456789"), &at);
        out[index] = isfinite(out[index]) ? out[index] : 0;
    }
}

/* As in `Page    3 size:  595.3 x 841.9 pts`, `Page    3 rot:   90` and `   3 [ XYZ   72  769 null ] "name"`. */
static int read_line(PdfMap *map, Context *ctx, const char *line) {
    double numbers[3];
    const char *name = strchr(line, '"');
    read_numbers(numbers, COUNT(numbers), line);
    if (numbers[0] < 1 || numbers[0] > (double)map->pages.count)
        return 0;
    size_t number = (size_t)numbers[0];
    PageExtent *page = &map->pages.items[number - 1];
    if (text_starts(line, "Page ") && strstr(line, " size:"))
        *page = (PageExtent){fmax(numbers[1], 1), fmax(numbers[2], 1)};
    else if (text_starts(line, "Page ") && strstr(line, " rot:") && fmod(numbers[1], 180) != 0)
        *page = (PageExtent){page->height, page->width};
    else if (strstr(line, "[ XYZ") && name)
        return LIST_ADD(
            ctx, &map->destinations,
            (Destination){{name + 1, strcspn(name + 1, "\"")}, number, numbers[1], page->height - numbers[2]});
    return 0;
}

int pdf_map(PdfMap *out, Context *ctx, const Pdf *pdf) {
    const char *script = pdf->is_converted ? "pdfinfo -l $0 input && pdfinfo -dests input" : "pdfinfo -l $0 input";
    Slice rest, line;
    *out = (PdfMap){0};
    for (size_t page = 0; page < pdf->pages; page++)
        TRY(LIST_ADD(ctx, &out->pages, (PageExtent){595, 842}));
    TRY(ask(&rest, ctx, pdf, (const char *[]){"sh", "-c", script, text_format(ctx, "%zu", pdf->pages), NULL}));
    while (slice_split(&line, &rest, '\n'))
        TRY(read_line(out, ctx, slice_copy(ctx, line)));
    return 0;
}

static Ink no_ink(void) {
    return (Ink){.left = INFINITY, .top = INFINITY, .right = -INFINITY, .bottom = -INFINITY};
}

/* Gives how far down the page the point is. */
static double cover(Ink *ink, const double matrix[6], double x, double y) {
    double across = x * matrix[0] + y * matrix[2] + matrix[4], down = x * matrix[1] + y * matrix[3] + matrix[5];
    ink->left = fmin(ink->left, across);
    ink->right = fmax(ink->right, across);
    ink->top = fmin(ink->top, down);
    ink->bottom = fmax(ink->bottom, down);
    return down;
}

/* A span may go on over several lines, and each becomes an ink. */
static int add_span(InkList *group, Context *ctx, const XmlNode *span, const double matrix[6]) {
    static const double ASCENT = 0.9, DESCENT = 0.25;
    BUFFER(text, ctx);
    Ink ink = no_ink();
    double font[4];
    read_numbers(font, COUNT(font), xml_get(span, "trm"));
    EACH_NAMED (glyph, span, "g") {
        double x = xml_number(glyph, "x", 0), y = xml_number(glyph, "y", 0), advance = xml_number(glyph, "adv", 0);
        const XmlNode *next = xml_next(glyph, "g");
        ink.baseline = cover(&ink, matrix, x, y);
        cover(&ink, matrix, x - font[2] * DESCENT, y - font[3] * DESCENT);
        cover(&ink, matrix, x + font[0] * advance + font[2] * ASCENT, y + font[1] * advance + font[3] * ASCENT);
        buffer_add(&text, xml_get(glyph, "unicode"));
        if (next && (font[1] != 0 || xml_number(next, "y", 0) == y))
            continue;
        ink.text = buffer_keep(&text, ctx);
        TRY(LIST_ADD(ctx, group, ink));
        ink = no_ink();
        text.size = 0;
    }
    return 0;
}

static int add_figure(InkList *group, Context *ctx, const XmlNode *figure) {
    Ink ink = no_ink();
    EACH_BELOW (node, figure, NULL) {
        double matrix[6];
        if (!xml_is_any(node, "fill_image fill_path stroke_path fill_text"))
            continue;
        read_numbers(matrix, COUNT(matrix), xml_get(node, "transform"));
        for (int corner = 0; xml_is(node, "fill_image") && corner < 2; corner++)
            cover(&ink, matrix, corner, corner);
        EACH_BELOW (point, node, NULL)
            if (xml_get(point, "x"))
                cover(&ink, matrix, xml_number(point, "x", 0), xml_number(point, "y", 0));
    }
    ink.baseline = ink.bottom;
    return ink.left <= ink.right ? LIST_ADD(ctx, group, ink) : 0;
}

/* `group` is the position of the paragraph that the node lies in; SIZE_MAX outside any. */
static int gather(InkGroups *groups, Context *ctx, const XmlNode *parent, size_t group) {
    EACH_CHILD (node, parent) {
        const char *tag = xml_is(node, "structure") ? text_or(xml_get(node, "standard"), "") : NULL;
        bool is_figure = tag && text_in(tag, "Figure Formula");
        double matrix[6];
        if (is_figure && group != SIZE_MAX)
            TRY(add_figure(&groups->items[group], ctx, node));
        if (tag && !text_in(tag, "Span Link Quote Code Em Strong Sub Annot Reference BibEntry Form Lbl Ruby RB RT")) {
            TRY(LIST_ADD(ctx, groups, (InkList){0}));
            TRY(gather(groups, ctx, node, groups->count - 1));
        } else if (!xml_is(node, "fill_text")) {
            TRY(gather(groups, ctx, node, group));
        } else if (group != SIZE_MAX) {
            read_numbers(matrix, COUNT(matrix), xml_get(node, "transform"));
            EACH_NAMED (span, node, "span")
                TRY(add_span(&groups->items[group], ctx, span, matrix));
        }
    }
    return 0;
}

int pdf_paragraph_ink(InkGroups *out, Context *ctx, const Pdf *pdf, size_t page) {
    /* A glyph may stand for a character that XML cannot hold, and a font's name for anything. */
    static const char script[] =
        "mutool draw -q -F trace -o - input $0 | LC_ALL=C sed -E "
        "'s/&#x(1?[0-9a-f]|fff[ef]);/ /gI; s/<span font=.* wmode=/<span wmode=/; /<\\/?(metatext|layer)/d; "
        "s/(<structure standard=\"[A-Za-z0-9]*\").*/\\1>/'";
    Slice trace;
    XmlNode *root;
    *out = (InkGroups){0};
    TRY(ask(&trace, ctx, pdf, (const char *[]){"sh", "-c", script, text_format(ctx, "%zu", page), NULL}));
    TRY(xml_parse(&root, ctx, trace, text_format(ctx, "the layout of page %zu", page)));
    return gather(out, ctx, root, SIZE_MAX);
}
