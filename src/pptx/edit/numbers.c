/* Big numbers: a card for each, with the figure, what it is, and a note such as its change. */
#include "drawing/link.h"
#include "drawing/theme.h"
#include "pptx/edit/content.h"

#include <math.h>

enum { MOST_IN_A_ROW = 4, PADDING = 12 * EMU_PER_POINT };

static const char *figure_of(Page *page, const Json *number) {
    return content_text(page->ctx, json_get(number, "value"));
}

/* One size for all, at which the widest fits its card. */
static double figure_size(Page *page, const Json *numbers, Box card) {
    double size = fmin(60, (double)card.height / EMU_PER_POINT * 0.3),
           room = (double)(card.width - 3 * PADDING) / EMU_PER_POINT;
    EACH_JSON (number, numbers) {
        double ems =
            metrics_width(page->editor->metrics, (Font){theme_font(page->styling.theme, "+mj-lt"), 1, true, false},
                          slice_of(figure_of(page, number)));
        size = ems > 0 ? fmin(size, room / ems) : size;
    }
    return floor(fmax(size, 14));
}

/* The first accent colour if it stands out from the background, else the colour of text. */
static const char *readable_accent(const Page *page) {
    return styling_contrast(page->ctx, &page->styling, "accent1") >= 3 ? "accent1" : "text1";
}

static int add_line(Paragraphs *lines, Context *ctx, const char *text, double size, const char *color, bool is_figure) {
    Json *look = json_new_object(ctx);
    json_add_number(ctx, look, "font_size", size);
    json_add_string(ctx, look, "color", color);
    json_add_string(ctx, look, "align", "center");
    json_add_string(ctx, look, "font", is_figure ? "+mj-lt" : NULL);
    json_add_flag(ctx, look, "bold", is_figure);
    return paragraphs_from_lines(lines, ctx, text, look, is_figure);
}

static int add_card(XmlNode **out, Page *page, Box box, const Json *number, double size) {
    Context *ctx = page->ctx;
    Paragraphs lines = {0};
    double small = fmin(20, fmax(14, round(size * 0.4)));
    XmlNode *shape = *out = page_add_text_shape(page, &(Slot){.box = box});
    xml_set(ctx, shape_identity(shape), "name", text_brief(ctx, json_string(number, "label", "Number"), 60));
    /* A wash of the accent colour suits light and dark backgrounds alike. */
    xml_build(ctx, xml_child(shape, "p:spPr"),
              "<a:solidFill><a:schemeClr val='accent1'><a:alpha val='9000'/></a:schemeClr></a:solidFill>");
    xml_set_integer(ctx, xml_find(shape, "a:bodyPr"), "lIns", PADDING);
    xml_set_integer(ctx, xml_find(shape, "a:bodyPr"), "rIns", PADDING);
    TRY(add_line(&lines, ctx, figure_of(page, number), size, json_string(number, "color", readable_accent(page)),
                 true));
    TRY(add_line(&lines, ctx, json_string(number, "label", NULL), small, "text1", false));
    TRY(add_line(&lines, ctx, json_string(number, "note", NULL), fmax(12, small - 4), "text1", false));
    TRY(text_write(page, shape, &lines));
    return link_set(ctx, shape, json_get(number, "link"));
}

/* Gives each number that has a `from` its value and its link. */
static int read_figures(Json **out, Page *page, const Json *numbers) {
    Context *ctx = page->ctx;
    *out = json_copy(ctx, numbers);
    EACH_JSON (number, *out) {
        const char *text;
        Json *link;
        if (!json_get(number, "value") == !json_get(number, "from"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "a number needs either value or from");
        if (json_get(number, "value"))
            continue;
        TRY(link_read_figure(&text, &link, page->editor->edit, json_get(number, "from")));
        link_place(ctx, link, slice_of(text), 0, 0, strlen(text));
        json_add_string(ctx, number, "value", text);
        json_add(number, "link", link);
    }
    return 0;
}

int page_add_numbers(Page *page, Box box, const Json *given, bool is_alone) {
    Json *numbers;
    TRY(read_figures(&numbers, page, given));
    int64_t count = (int64_t)json_count(numbers), rows = (count + MOST_IN_A_ROW - 1) / MOST_IN_A_ROW,
            across = (count + rows - 1) / MAX(rows, 1), gap = box.width / 45, index = 0, tallest = 0;
    NodeList cards = {0};
    Box card = {.width = (box.width + gap) / MAX(across, 1) - gap, .height = (box.height + gap) / MAX(rows, 1) - gap};
    if (is_alone && rows == 1) {
        card.height = box.height * 3 / 5;
        box.y += box.height / 8;
    }
    double size = figure_size(page, numbers, card);
    EACH_JSON (number, numbers) {
        XmlNode *shape;
        card.x = box.x + index % across * (card.width + gap);
        card.y = box.y + index++ / across * (card.height + gap);
        TRY(add_card(&shape, page, card, number, size));
        TRY(LIST_ADD(page->ctx, &cards, shape));
        TextExtent extent = text_measure(page->editor->metrics, &page->styling, shape, card, 1);
        tallest = MAX(tallest, extent.height);
    }
    /* The same inset on all keeps the figures on one line, however the labels wrap. */
    EACH (shape, &cards) {
        xml_set_integer(page->ctx, xml_find(*shape, "a:bodyPr"), "tIns", MAX(card.height - tallest, 0) / 2 + 45720);
        text_fit(page, *shape, 0);
    }
    return 0;
}

void page_refit_number(Page *page, XmlNode *card) {
    XmlNode *paragraph = xml_child(text_body(card), "a:p");
    ParagraphStyle style = text_style_of(&page->styling, card, paragraph);
    Font font = text_style_font(&page->styling, &style, xml_find(paragraph, "a:rPr"));
    Slice rest = slice_of(drawing_text(page->ctx, card)), figure = {0};
    slice_split(&figure, &rest, '\n');
    double room = (double)(page_box_of(page, card).width - 3 * PADDING) / EMU_PER_POINT,
           width = metrics_width(page->editor->metrics, font, figure);
    EACH_BELOW (look, width > room ? paragraph : NULL, "a:rPr")
        xml_set_integer(page->ctx, look, "sz",
                        lround(floor(fmax(font.size * room / width, fmin(font.size, 14))) * 100));
}
