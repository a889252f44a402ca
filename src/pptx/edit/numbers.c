/* Big numbers: a card for each, with the figure, what it is, its change and a note. */
#include "drawing/color.h"
#include "drawing/link.h"
#include "drawing/theme.h"
#include "pptx/edit/compose.h"

#include <math.h>

enum { MOST_IN_A_ROW = 4 };

/* What all the cards of a slide share. Sizes are in points. */
typedef struct Cards {
    Composition *work;
    Box box;
    int64_t padding;
    double figure_size, label_size;
} Cards;

static const char *figure_of(Page *page, const Json *number) {
    return content_text(page->ctx, json_get(number, "value"));
}

/* In points, with some to spare for a font that is wider than the one measured. */
static double room_in(Box card, double padding) {
    return ((double)card.width - 2 * padding) * 0.92 / EMU_PER_POINT;
}

/* One size for all, at which the widest fits its card. */
static double figure_size(const Cards *cards, const Json *numbers) {
    Page *page = &cards->work->page;
    double size = fmin(composition_type(cards->work, 72), (double)cards->box.height / EMU_PER_POINT * 0.28),
           room = room_in(cards->box, (double)cards->padding);
    EACH_JSON (number, numbers) {
        double ems =
            metrics_width(page->editor->metrics, (Font){theme_font(page->styling.theme, "+mj-lt"), 1, true, false},
                          slice_of(figure_of(page, number)));
        size = ems > 0 ? fmin(size, room / ems) : size;
    }
    return floor(fmax(size, composition_type(cards->work, 14)));
}

/* 1 for a rise and -1 for a fall, by the sign or the arrow that it starts with. A margin of error is neither. */
static int direction_of(const char *text) {
    static const char *const signs[] = {"+", "▲", "↑", "-", "−", "–", "▼", "↓"};
    static const char *const margins[] = {"+/", "+ /", "+-", "+−", "+–", "-/+", "−/+"};
    for (size_t index = 0; index < COUNT(margins); index++)
        if (text_starts(text, margins[index]))
            return 0;
    for (size_t index = 0; index < COUNT(signs); index++)
        if (text_starts(text, signs[index]) && strpbrk(text, "123456789"))
            return index < 3 ? 1 : -1;
    return 0;
}

static const char *direction_name(const char *text) {
    static const char *const names[] = {"fall", "level", "rise"};
    return names[direction_of(text) + 1];
}

static const char *with_arrow(Context *ctx, const char *text) {
    int direction = direction_of(text);
    if (!direction || text_starts(text, "▲") || text_starts(text, "▼") || text_starts(text, "↑") ||
        text_starts(text, "↓"))
        return text;
    return text_format(ctx, "%s\u00A0%s", direction > 0 ? "▲" : "▼", text);
}

/* A link, if there is one, learns the colours that a later change would have. */
static int add_change(Paragraphs *lines, const Cards *cards, const char *text, const char *better, Json *link) {
    Context *ctx = cards->work->page.ctx;
    const Palette *palette = &cards->work->palette;
    Json *colors = json_new_object(ctx);
    if (!text_equal(better, "neither")) {
        json_add_string(ctx, colors, "rise", text_equal(better, "up") ? palette->good : palette->bad);
        json_add_string(ctx, colors, "fall", text_equal(better, "up") ? palette->bad : palette->good);
    }
    Json *look = text_look_of(ctx, cards->label_size, json_string(colors, direction_name(text), "text1"));
    json_add_flag(ctx, look, "bold", true);
    if (link)
        json_add(link, "change", colors);
    return paragraphs_from_lines(lines, ctx, with_arrow(ctx, text), look, false);
}

static int add_card(XmlNode **out, const Cards *cards, const Json *number) {
    Composition *work = cards->work;
    Page *page = &work->page;
    Context *ctx = page->ctx;
    const char *change = json_string(number, "change", NULL), *note = json_string(number, "note", NULL);
    Paragraphs lines = {0};
    XmlNode *shape = *out = page_add_text_shape(page, &(Slot){.box = cards->box});
    Json *look = text_look_of(
        ctx, cards->figure_size,
        json_string(number, "color", work->panels == PANELS_SOLID ? work->palette.strong : work->palette.accent));
    json_add_string(ctx, look, "font", "+mj-lt");
    json_add_flag(ctx, look, "bold", work->panels != PANELS_RULES);
    xml_set(ctx, shape_identity(shape), "name",
            text_brief(ctx, json_string(number, "label", "Number"), NUMBER_NAME_SIZE));
    shape_set_insets(ctx, shape, cards->padding, 0);
    if (work->panels == PANELS_CARDS || work->panels == PANELS_SOLID)
        composition_wash(work, shape, false);
    if (!change && direction_of(note)) {
        change = note;
        note = NULL;
    }
    TRY(paragraphs_from_lines(&lines, ctx, figure_of(page, number), look, true));
    TRY(paragraphs_from_lines(&lines, ctx, json_string(number, "label", NULL),
                              text_look_of(ctx, cards->label_size, "text1"), false));
    size_t above = lines.count;
    if (change)
        TRY(add_change(&lines, cards, change, json_string(number, "better", "up"), json_get(number, "link")));
    TRY(paragraphs_from_lines(
        &lines, ctx, note,
        text_look_of(ctx, fmax(round(cards->label_size * 0.78), composition_type(work, 11)), work->palette.muted),
        false));
    TRY(text_write(page, shape, &lines));
    EACH_NAMED (paragraph, text_body(shape), "a:p")
        if (!above--)
            xml_build(ctx, xml_ensure(ctx, paragraph, "a:pPr"), "<a:spcBef><a:spcPts val='%ld'/></a:spcBef>",
                      lround(cards->label_size * (work->blocks.count ? 0.3 : 1)) * 100);
    return link_set(ctx, shape, json_get(number, "link"));
}

static int add_edge(const Cards *cards) {
    Composition *work = cards->work;
    Box box = cards->box;
    if (work->panels == PANELS_NONE)
        return 0;
    if (work->panels == PANELS_SOLID)
        box.width = composition_length(work, 5);
    else if (work->panels == PANELS_RULES)
        box.width = EMU_PER_POINT / 2;
    else
        box.height = composition_length(work, 3);
    return composition_add_rule(work, box, work->panels == PANELS_RULES ? work->palette.muted : work->palette.accent);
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

int composition_write_numbers(Composition *work) {
    Page *page = &work->page;
    Box box = work->numbers;
    Json *numbers;
    NodeList shapes = {0};
    TRY(read_figures(&numbers, page, json_get(work->spec, "numbers")));
    int64_t count = (int64_t)json_count(numbers), rows = MAX((count + MOST_IN_A_ROW - 1) / MOST_IN_A_ROW, 1),
            across = MAX((count + rows - 1) / rows, 1), gap = box.width / 44, index = 0, tallest = 0;
    Cards cards = {.work = work,
                   .box = {.width = (box.width + gap) / across - gap, .height = (box.height + gap) / rows - gap}};
    if (!work->blocks.count && rows == 1) {
        cards.box.height = MIN(MIN(box.height, cards.box.width * 3 / 2), composition_length(work, 270));
        box.y += (box.height - cards.box.height) * 2 / 5;
    }
    cards.padding = MIN(composition_length(work, 20), cards.box.width / 11);
    cards.figure_size = figure_size(&cards, numbers);
    cards.label_size = round(fmin(cards.figure_size * 0.48, (double)cards.box.height / EMU_PER_POINT * 0.1));
    cards.label_size = fmin(composition_type(work, 20), fmax(composition_type(work, 13), cards.label_size));
    EACH_JSON (number, numbers) {
        XmlNode *shape;
        cards.box.x = box.x + index % across * (cards.box.width + gap);
        cards.box.y = box.y + index++ / across * (cards.box.height + gap);
        TRY(add_card(&shape, &cards, number));
        TRY(add_edge(&cards));
        TRY(LIST_ADD(page->ctx, &shapes, shape));
        tallest = MAX(tallest, text_measure(page->editor->metrics, &page->styling, shape, cards.box, 1).height);
    }
    /* The same inset on all keeps the figures on one line, however the labels wrap. */
    EACH (shape, &shapes) {
        xml_set_integer(page->ctx, xml_find(*shape, "a:bodyPr"), "tIns", MAX(cards.box.height - tallest, 0) * 9 / 20);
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
    double room = room_in(page_box_of(page, card), xml_number(xml_find(card, "a:bodyPr"), "rIns", 0)),
           width = metrics_width(page->editor->metrics, font, figure);
    EACH_BELOW (look, width > room ? paragraph : NULL, "a:rPr")
        xml_set_integer(page->ctx, look, "sz",
                        lround(floor(fmax(font.size * room / width, fmin(font.size, 14))) * 100));
}

/* It has a sign. One that has none, such as "flat", is the last bold line of a card that was made with a change. */
static XmlNode *change_line(Context *ctx, const XmlNode *card, const Json *link) {
    XmlNode *bold = NULL;
    for (XmlNode *line = xml_next(xml_child(text_body(card), "a:p"), "a:p"); line; line = xml_next(line, "a:p")) {
        if (direction_of(drawing_text(ctx, line)))
            return line;
        if (json_get(link, "change") && xml_boolean(xml_find(line, "a:rPr"), "b", false))
            bold = line;
    }
    return bold;
}

/* With no colour, it takes the colour of the label above it. */
static int paint_change(Context *ctx, XmlNode *line, const char *color) {
    const XmlNode *plain = xml_find(xml_previous(line, "a:p"), "a:solidFill");
    EACH_NAMED (run, line, "a:r") {
        XmlNode *look = xml_ensure(ctx, run, "a:rPr");
        xml_remove_children(look, "a:solidFill");
        if (color)
            TRY(color_set_fill(ctx, look, color));
        else if (plain)
            xml_place(look, xml_copy(ctx, plain));
    }
    return 0;
}

static int rewrite_change(Page *page, XmlNode *line, const char *text, const Json *link) {
    Context *ctx = page->ctx;
    Scribe scribe = page_scribe(page);
    PASSAGE(passage, ctx);
    bool turns = direction_of(text) != direction_of(drawing_text(ctx, line));
    const char *color = json_string(json_get(link, "change"), direction_name(text), NULL);
    TRY(passage_read(&passage, line, 0));
    TRY(passage_set(&scribe, &passage, slice_of(with_arrow(ctx, text)), GRAMMAR_PLAIN, 0));
    return turns ? paint_change(ctx, line, color) : 0;
}

int page_refresh_change(Page *page, XmlNode *card, Refresh *refresh, const Json *link, bool has_new_figure) {
    Context *ctx = page->ctx;
    XmlNode *line = change_line(ctx, card, link), *second = xml_next(xml_child(text_body(card), "a:p"), "a:p");
    if (!line || !refresh->where)
        return 0;
    const Json *changes = json_get(refresh->op, "changes"), *given = json_get(changes, refresh->where);
    const char *old = drawing_text(ctx, line), *label = second == line ? refresh->where : drawing_text(ctx, second);
    given = given ? given : json_get(changes, label);
    if (!given && has_new_figure && refresh->only_checks)
        refresh_note(refresh, link, "change", json_new_string(ctx, old), NULL);
    else if (!given && has_new_figure)
        return FAIL(
            ctx, QUIRE_REFUSED,
            text_format(ctx,
                        "Give refresh_data changes: {\"%s\": TEXT}, or \"\" to remove it. check: true lists them all.",
                        label),
            "the big number has a new figure, but the change beside it, \"%s\", was typed for the old one",
            text_brief(ctx, old, 60));
    if (!given)
        return 0;
    TRY(map_put(ctx, &refresh->used_changes, given->string, given));
    const char *text = text_or(cJSON_GetStringValue(given), "");
    if (text_equal(old, with_arrow(ctx, text)))
        return 0;
    refresh_note(refresh, link, "change", json_new_string(ctx, old), json_new_string(ctx, with_arrow(ctx, text)));
    if (refresh->only_checks)
        return 0;
    if (*text) {
        TRY(rewrite_change(page, line, text, link));
    } else {
        timing_repeat(page, line, 0);
        xml_remove(line);
    }
    text_fit(page, card, 0);
    return 0;
}

/* The red for one of a palette's greens, and the reverse. NULL for any other colour. */
static const char *opposite_color(const XmlNode *fill) {
    static const char *const pairs[] = {"#1E7B4B", "#C0392B", "#14532D", "#8B1A10", "#7FE0A3", "#FFA69E"};
    for (size_t index = 0; index < COUNT(pairs); index++)
        if (text_equal(xml_get(xml_child(fill, "a:srgbClr"), "val"), pairs[index] + 1))
            return pairs[index ^ 1];
    return NULL;
}

static const char *without_arrow(const char *text) {
    if (!text_starts(text, "▲") && !text_starts(text, "▼"))
        return text;
    text += strlen("▲");
    return text + (text_starts(text, "\u00A0") ? strlen("\u00A0") : strspn(text, " "));
}

/* A sign counts for more than the arrow before it. */
static Trend trend_of(Context *ctx, XmlNode *line) {
    SCRATCH(scratch, ctx);
    const char *text = drawing_text(&scratch, line);
    int sign = direction_of(without_arrow(text));
    return (Trend){line->parent, line, sign ? sign : direction_of(text), xml_hash(xml_find(line, "a:solidFill"))};
}

int number_note(bool *is_number, DeckEditor *editor, XmlNode *shape) {
    SCRATCH(scratch, editor->ctx);
    XmlNode *figure = xml_child(text_body(shape), "a:p");
    *is_number = xml_next(figure, "a:p") && !shape_placeholder(shape) &&
                 text_equal(xml_get(xml_at(figure, "a:r/a:rPr/a:latin"), "typeface"), "+mj-lt");
    for (XmlNode *line = xml_next(figure, "a:p"); line; line = xml_next(line, "a:p")) {
        const char *start = text_or(xml_text(xml_at(line, "a:r/a:t")), "");
        if (!text_starts(start, "▲\u00A0") && !text_starts(start, "▼\u00A0") &&
            !opposite_color(xml_find(line, "a:solidFill")))
            continue;
        if (direction_of(drawing_text(&scratch, line)))
            TRY(LIST_ADD(editor->ctx, &editor->trends, trend_of(editor->ctx, line)));
    }
    return 0;
}

static int turn_arrow(Context *ctx, XmlNode *line) {
    Scribe scribe = drawing_scribe(ctx);
    PASSAGE(passage, ctx);
    const char *text = drawing_text(ctx, line), *rest = without_arrow(text);
    if (rest == text || (direction_of(text) && direction_of(text) == trend_of(ctx, line).direction))
        return 0;
    TRY(passage_read(&passage, line, 0));
    return passage_set(&scribe, &passage, slice_of(with_arrow(ctx, rest)), GRAMMAR_PLAIN, 0);
}

/* A paragraph that was written anew is known again by its colour. */
static XmlNode *present_line(const Trend *trend) {
    if (trend->line->parent == trend->body)
        return trend->line;
    for (XmlNode *line = xml_next(xml_child(trend->body, "a:p"), "a:p"); line; line = xml_next(line, "a:p"))
        if (xml_hash(xml_find(line, "a:solidFill")) == trend->fill)
            return line;
    return NULL;
}

int numbers_follow(DeckEditor *editor) {
    Context *ctx = editor->ctx;
    EACH (old, &editor->trends) {
        XmlNode *line = present_line(old);
        if (!xml_ancestor(line, "p:cSld"))
            continue;
        Trend now = trend_of(ctx, line);
        const XmlNode *fill = xml_find(line, "a:solidFill");
        if (now.direction == old->direction)
            continue;
        /* A colour that the call itself has set stays, and so does one of the theme. */
        if (now.fill == old->fill && xml_child(fill, "a:srgbClr"))
            TRY(paint_change(ctx, line, now.direction ? opposite_color(fill) : NULL));
        TRY(turn_arrow(ctx, line));
        *old = trend_of(ctx, line);
    }
    return 0;
}
