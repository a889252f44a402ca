/* Breaks text into lines as PowerPoint does, to learn how much room it takes. Lengths here are in points. */
#include "base/unicode.h"
#include "drawing/length.h"
#include "drawing/picture.h"
#include "pptx/text/text.h"

#include <math.h>

/* A line of single spacing, in ems. */
#define LINE_HEIGHT 1.2

typedef struct Flow {
    Metrics *metrics;
    const Styling *styling;
    TextExtent extent;
    double scale, tightening, room, height, widest;
    /* The paragraph, */
    ParagraphStyle style;
    double margin;
    /* its line, */
    double position, line_size, gap;
    bool line_has_text;
    /* and the word being gathered, which may span runs. */
    double word, word_size;
} Flow;

static double spacing(const XmlNode *node, double line, double fallback) {
    const XmlNode *points = xml_child(node, "a:spcPts");
    return points ? fmin(fmax(xml_number(points, "val", 0) / 100, 0), 1584)
                  : text_share(xml_child(node, "a:spcPct"), "val", fallback) * line;
}

static void end_line(Flow *flow) {
    double line = flow->line_size * LINE_HEIGHT;
    flow->height += fmax(spacing(text_style_child(&flow->style, "a:lnSpc"), line, 1) - flow->tightening * line, 0);
    flow->widest = fmax(flow->widest, flow->position);
    flow->position = flow->margin;
    flow->line_size = flow->gap = 0;
    flow->line_has_text = false;
}

static void end_word(Flow *flow) {
    if (flow->word <= 0)
        return;
    if (flow->extent.wraps && flow->line_has_text && flow->position + flow->gap + flow->word > flow->room)
        end_line(flow);
    flow->position += flow->gap + flow->word;
    flow->line_size = fmax(flow->line_size, flow->word_size);
    double line = fmax(flow->room - flow->margin, flow->word_size), over = flow->position - flow->margin - line;
    if (flow->extent.wraps && over > 0) {
        double more = ceil(over / line), before = flow->height;
        flow->extent.splits_word = true;
        flow->position = flow->room;
        end_line(flow);
        flow->height += (more - 1) * (flow->height - before);
        flow->position += over - (more - 1) * line;
        flow->line_size = flow->word_size;
    }
    flow->word = flow->word_size = flow->gap = 0;
    flow->line_has_text = true;
}

static void add_piece(Flow *flow, Font font, Slice piece, double stretch) {
    if (!piece.size)
        return;
    flow->word += metrics_width(flow->metrics, font, piece) * stretch;
    flow->word_size = fmax(flow->word_size, font.size);
    flow->extent.largest = fmax(flow->extent.largest, font.size);
    flow->extent.smallest = flow->extent.is_empty ? font.size : fmin(flow->extent.smallest, font.size);
    flow->extent.is_empty = false;
}

static void add_run(Flow *flow, Font font, Slice rest, double stretch) {
    const char *start = rest.data;
    while (rest.size) {
        const char *here = rest.data;
        int32_t character = utf8_next(&rest);
        bool is_gap = character == ' ' || character == '\t' || character == '\n';
        if (!is_gap && character != '-' && !metrics_is_wide(character))
            continue;
        add_piece(flow, font, slice_between(start, is_gap ? here : rest.data), stretch);
        end_word(flow);
        if (is_gap)
            flow->gap += character == '\t' ? 36 : metrics_width(flow->metrics, font, slice_of(" "));
        start = rest.data;
    }
    add_piece(flow, font, slice_between(start, rest.data), stretch);
}

static double style_length(const ParagraphStyle *style, const char *attribute) {
    for (size_t index = 0; index < COUNT(style->sources); index++)
        if (xml_get(style->sources[index], attribute))
            return fmin(fmax(xml_number(style->sources[index], attribute, 0) / EMU_PER_POINT, -4032), 4032);
    return 0;
}

static double capitals_stretch(const ParagraphStyle *style, const XmlNode *look) {
    const char *capitals = xml_get(look, "cap");
    for (size_t index = 1; index < COUNT(style->sources) && !capitals; index++)
        capitals = xml_get(xml_child(style->sources[index], "a:defRPr"), "cap");
    return text_equal(capitals, "all") ? 1.28 : 1;
}

static Font scaled_font(const Flow *flow, const XmlNode *look) {
    Font font = text_style_font(flow->styling, &flow->style, look);
    font.size *= flow->scale;
    return font;
}

static void add_paragraph(Flow *flow, const XmlNode *paragraph, bool is_first) {
    const XmlNode *first_run = xml_child(paragraph, "a:r");
    double size =
               scaled_font(flow, first_run ? xml_child(first_run, "a:rPr") : xml_child(paragraph, "a:endParaRPr")).size,
           indent = style_length(&flow->style, "indent");
    flow->margin = style_length(&flow->style, "marL");
    flow->position = fmax(0, flow->margin + (text_style_bullet(&flow->style) ? fmax(indent + size / 2, 0) : indent));
    if (!is_first)
        flow->height += spacing(text_style_child(&flow->style, "a:spcBef"), size * LINE_HEIGHT, 0);
    EACH_CHILD (child, paragraph) {
        const XmlNode *look = xml_child(child, "a:rPr");
        if (xml_is_any(child, "a:r a:fld"))
            add_run(flow, scaled_font(flow, look), slice_of(xml_text(xml_child(child, "a:t"))),
                    capitals_stretch(&flow->style, look));
        /* An equation takes at least the room of its letters. */
        EACH_BELOW (letters, xml_is(child, "a14:m") ? child : NULL, "m:t") {
            add_run(flow, scaled_font(flow, xml_child(letters->parent, "a:rPr")), slice_of(xml_text(letters)), 1);
            end_word(flow);
        }
        if (xml_is(child, "a:br")) {
            end_word(flow);
            flow->line_size = flow->line_has_text ? flow->line_size : size;
            end_line(flow);
        }
    }
    end_word(flow);
    flow->line_size = flow->line_has_text ? flow->line_size : size;
    end_line(flow);
}

/* The a:bodyPr that decides an attribute. */
static const XmlNode *frame_with(const XmlNode *const ancestry[3], const char *attribute) {
    for (size_t index = 0; index < 3; index++)
        if (xml_get(xml_child(text_body(ancestry[index]), "a:bodyPr"), attribute))
            return xml_child(text_body(ancestry[index]), "a:bodyPr");
    return NULL;
}

/* `side` is left, right, top or bottom. */
static double inset(const XmlNode *const ancestry[3], size_t side) {
    static const char *const of_shape[] = {"lIns", "rIns", "tIns", "bIns"}, *const of_cell[] = {"marL", "marR", "marT",
                                                                                                "marB"};
    double usual = side < 2 ? 91440 : 45720,
           emu = xml_is(ancestry[0], "a:tc") ? xml_number(xml_child(ancestry[0], "a:tcPr"), of_cell[side], usual)
                                             : xml_number(frame_with(ancestry, of_shape[side]), of_shape[side], usual);
    return fmin(fmax(emu / EMU_PER_POINT, -4032), 4032);
}

TextExtent text_measure(Metrics *metrics, const Styling *styling, const XmlNode *shape, Box box, double scale) {
    const XmlNode *ancestry[3], *stored = xml_at(text_body(shape), "a:bodyPr/a:normAutofit");
    shape_ancestry(ancestry, shape, styling->lineage);
    bool is_vertical = !text_equal(text_or(xml_get(frame_with(ancestry, "vert"), "vert"), "horz"), "horz");
    Box frame = text_frame(shape, box);
    double across = inset(ancestry, 0) + inset(ancestry, 1), down = inset(ancestry, 2) + inset(ancestry, 3),
           columns = fmin(fmax(xml_number(frame_with(ancestry, "numCol"), "numCol", 1), 1), 16);
    Flow flow = {.metrics = metrics,
                 .styling = styling,
                 .scale = scale > 0 ? scale : text_share(stored, "fontScale", 1),
                 .tightening = scale > 0 ? 0 : text_share(stored, "lnSpcReduction", 0),
                 .extent = {.room_width = is_vertical ? frame.height : frame.width,
                            .room_height = is_vertical ? frame.width : frame.height,
                            .wraps = !text_equal(xml_get(frame_with(ancestry, "wrap"), "wrap"), "none"),
                            .is_empty = true,
                            .is_vertical = is_vertical}};
    flow.room = ((double)flow.extent.room_width / EMU_PER_POINT - across) / columns;
    double filled = 0, after = 0;
    EACH_NAMED (paragraph, text_body(shape), "a:p") {
        flow.height += after;
        flow.style = text_style_of(styling, shape, paragraph);
        add_paragraph(&flow, paragraph, !xml_previous(paragraph, "a:p"));
        after = spacing(text_style_child(&flow.style, "a:spcAft"), scaled_font(&flow, NULL).size * LINE_HEIGHT, 0);
        flow.extent.fitting += length_emu(flow.height / columns + down) <= flow.extent.room_height;
        /* Empty paragraphs at the end show nothing. */
        filled = shape_has_text(paragraph) || filled <= 0 ? flow.height : filled;
    }
    flow.extent.width = length_emu(flow.widest * columns + across);
    flow.extent.height = length_emu(filled / columns + down);
    int anchor = text_index(xml_get(frame_with(ancestry, "anchor"), "anchor"), "t ctr b"), alignment = 0;
    for (size_t index = COUNT(flow.style.sources); index--;)
        alignment = xml_get(flow.style.sources[index], "algn")
                        ? text_index(xml_get(flow.style.sources[index], "algn"), "l ctr r")
                        : alignment;
    flow.extent.alignment = MAX(alignment, 0);
    flow.extent.anchor = MAX(anchor, 0);
    flow.extent.left = frame.x + (frame.width - flow.extent.width) * MAX(alignment, 0) / 2;
    flow.extent.top = frame.y + (frame.height - flow.extent.height) * MAX(anchor, 0) / 2;
    return flow.extent;
}

bool text_breaks_word(const TextExtent *extent) {
    enum { NARROW_EMS = 12 };
    return extent->splits_word && (double)extent->room_width < NARROW_EMS * extent->largest * EMU_PER_POINT;
}

bool text_overflows(const TextExtent *extent) {
    return !extent->is_empty && extent->height > extent->room_height + EMU_PER_POINT;
}

int64_t text_grid_length(const XmlNode *node, const char *attribute) {
    return MIN(MAX(xml_integer(node, attribute, 0), 0), INT32_MAX);
}

int64_t text_row_height(Metrics *metrics, const Styling *styling, const XmlNode *row, bool *splits_word) {
    const XmlNode *column = xml_at(row->parent, "a:tblGrid/a:gridCol");
    int64_t height = text_grid_length(row, "h");
    EACH_NAMED (cell, row, "a:tc") {
        Box box = {0};
        const XmlNode *spanned = column;
        for (int64_t span = xml_integer(cell, "gridSpan", 1); span > 0 && spanned;
             span--, spanned = xml_next(spanned, NULL))
            box.width += text_grid_length(spanned, "w");
        column = xml_next(column, NULL);
        if (xml_integer(cell, "rowSpan", 1) > 1 || xml_boolean(cell, "hMerge", false) ||
            xml_boolean(cell, "vMerge", false))
            continue;
        TextExtent extent = text_measure(metrics, styling, cell, box, 1);
        height = MAX(height, MIN(extent.height, INT32_MAX));
        *splits_word |= extent.splits_word;
    }
    return height;
}
