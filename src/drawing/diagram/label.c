/* Measures the text of a diagram, and puts it into figures. */
#include "base/unicode.h"
#include "drawing/diagram/internal.h"
#include "text/markup.h"

/* Another program's idea of a font's widths differs a little, and more so where it has to use another font. */
static double safety_of(const Sketch *sketch) {
    return metrics_has_twin(sketch->place->family) ? 1.04 : 1.12;
}

static int end_word(Phrase *phrase, Context *ctx, Word *word) {
    if (!word->text.size)
        return 0;
    TRY(LIST_ADD(ctx, &phrase->words, *word));
    *word = (Word){0};
    return 0;
}

/* A word may span pieces, and a line may break after a hyphen or a wide character. */
static int add_words(Phrase *phrase, Sketch *sketch, Word *word, const Piece *piece) {
    Font font = {.family = sketch->place->family, .size = safety_of(sketch), .italic = piece->marks & MARK_ITALIC};
    Slice rest = slice_keep(sketch->ctx, piece->text);
    const char *start = rest.data;
    while (rest.size) {
        const char *here = rest.data;
        int32_t character = utf8_next(&rest);
        bool is_break = character == '\n' || character == '\v',
             is_gap = is_break || character == ' ' || character == '\t',
             ends_word = is_gap || character == '-' || metrics_is_wide(character);
        if (!ends_word && rest.size)
            continue;
        Slice part = slice_between(start, is_gap ? here : rest.data);
        for (int bold = 0; bold < 2; bold++) {
            font.bold = bold || piece->marks & MARK_BOLD;
            word->widths[bold] += metrics_width(sketch->place->metrics, font, part);
        }
        word->text = word->text.size ? word->text : part;
        if (ends_word)
            TRY(end_word(phrase, sketch->ctx, word));
        word->follows_space |= is_gap;
        word->starts_line |= is_break;
        start = rest.data;
    }
    return 0;
}

int phrase_read(Phrase *out, Sketch *sketch, const char *text) {
    Context *ctx = sketch->ctx;
    PASSAGE(passage, ctx);
    BUFFER(source, ctx);
    BUFFER(plain, ctx);
    Word word = {0};
    /* Each phrase is one paragraph, so its lines are parted by breaks. */
    for (Slice rest = slice_trim(slice_of(text)), line; slice_split(&line, &rest, '\n');) {
        buffer_add(&source, source.size && slice_trim(line).size ? "\v" : "");
        buffer_append(&source, slice_trim(line));
    }
    *out = (Phrase){.source = buffer_keep(&source, ctx), .plain = ""};
    if (!source.size)
        return 0;
    out->space = metrics_width(sketch->place->metrics,
                               (Font){.family = sketch->place->family, .size = safety_of(sketch)}, slice_of(" "));
    TRY(markup_parse(&passage, slice_of(out->source), GRAMMAR_FEW, NULL));
    EACH (piece, &passage.pieces)
        if (piece_is_text(piece))
            TRY(add_words(out, sketch, &word, piece));
    passage_add_plain(&plain, &passage);
    out->plain = buffer_keep(&plain, ctx);
    return end_word(out, ctx, &word);
}

const Phrase *phrase_of(Sketch *sketch, const char *text) {
    Phrase *phrase = NEW(sketch->ctx, Phrase);
    return phrase && !phrase_read(phrase, sketch, text) ? phrase : NULL;
}

Label label_of(const Sketch *sketch, const Item *item, LabelPart parts) {
    Label label = {.head = parts & LABEL_HEAD ? &item->text : NULL,
                   .body = parts & LABEL_BODY ? item : NULL,
                   .size = sketch->em,
                   .inset_across = 0.55 * sketch->em,
                   .inset_down = (parts & LABEL_BODY && item_has_body(item) ? 0.55 : 0.3) * sketch->em,
                   .align = ALIGN_MIDDLE,
                   .anchor = ALIGN_MIDDLE};
    if (parts & LABEL_TAG)
        label.head = &item->tag;
    return label;
}

Label label_small(const Sketch *sketch, const Phrase *phrase) {
    return (Label){.head = phrase,
                   .size = sketch->small,
                   .is_plain = true,
                   .inset_across = 0.15 * sketch->em,
                   .inset_down = 0.1 * sketch->em,
                   .align = ALIGN_MIDDLE,
                   .anchor = ALIGN_MIDDLE};
}

typedef struct Setting {
    const Phrase *phrase;
    FigureText text;
} Setting;

/* A label's paragraph of this index: the head, the detail, then the bullets. False after the last. */
static bool setting_at(Setting *out, const Sketch *sketch, const Label *label, size_t index) {
    static const Phrase none;
    bool has_head = label->head && label->head->words.count;
    if (!index) {
        *out = (Setting){has_head ? label->head : &none, {.size = label->size, .is_bold = !label->is_plain}};
        return true;
    }
    if (!label->body || index - 1 > label->body->items.count)
        return false;
    *out = (Setting){index == 1 ? &label->body->detail : &label->body->items.items[index - 2].text,
                     {.size = sketch->small, .is_bullet = index > 1}};
    if (has_head || index > 2 || (index == 2 && label->body->detail.words.count))
        out->text.space_before = round(sketch->small * (index > 1 && sketch->place->fills ? 0.55 : 0.3));
    return true;
}

/* `room` is in ems. Gives the count of lines, and the width of the widest. */
static double wrap(const Setting *setting, double room, double *widest, Slice *wide_word) {
    double lines = 0, position = 0;
    EACH (word, &setting->phrase->words) {
        double width = word->widths[setting->text.is_bold], gap = word->follows_space ? setting->phrase->space : 0;
        if (!(width <= room)) {
            *wide_word = word->text;
            return INFINITY;
        }
        bool breaks = lines <= 0 || word->starts_line || position + gap + width > room;
        lines += breaks;
        position = breaks ? width : position + gap + width;
        *widest = fmax(*widest, position);
    }
    return lines;
}

double label_height(Sketch *sketch, Label label, double width) {
    enum { HEAD_LINES = 2, NARROW_LINES = 3, NARROW_EMS = 11 };
    double height = 0;
    Setting setting;
    for (size_t index = 0; setting_at(&setting, sketch, &label, index); index++) {
        double room = (width - 2 * label.inset_across) / setting.text.size - DIAGRAM_INDENT * setting.text.is_bullet,
               lines = wrap(&setting, room, &(double){0}, &sketch->wide_word);
        if (lines > 0)
            height += setting.text.space_before + lines * setting.text.size * DIAGRAM_LEADING;
        if (!isfinite(lines))
            break;
        if (setting.text.is_bold)
            sketch->cramp = fmax(sketch->cramp, (lines - HEAD_LINES) * 1.5 + 0.6);
        else if (room < NARROW_EMS)
            sketch->cramp = fmax(sketch->cramp, (lines - NARROW_LINES) * 0.9);
    }
    return height > 0 ? height + 2 * label.inset_down : 0;
}

double label_width(const Sketch *sketch, Label label) {
    double width = 0;
    Setting setting;
    for (size_t index = 0; setting_at(&setting, sketch, &label, index); index++) {
        double widest = 0;
        if (wrap(&setting, INFINITY, &widest, &(Slice){0}) > 0)
            width = fmax(width, (widest + DIAGRAM_INDENT * setting.text.is_bullet) * setting.text.size);
    }
    return width > 0 ? width + 2 * label.inset_across + 0.5 : 0;
}

double labels_height(Sketch *sketch, LabelPart parts, double width) {
    double height = 0;
    EACH (item, &sketch->items)
        height = fmax(height, label_height(sketch, label_of(sketch, item, parts), width));
    return height;
}

double labels_width(const Sketch *sketch, LabelPart parts) {
    double width = 0;
    EACH (item, &sketch->items)
        width = fmax(width, label_width(sketch, label_of(sketch, item, parts)));
    return width;
}

size_t sketch_add(Sketch *sketch, Figure figure, Label label) {
    const Palette *palette = &sketch->palette;
    bool is_solid = figure.fill.opacity == 100;
    Paint ink = is_solid ? paint_ink_on(sketch->ctx, palette, figure.fill) : palette->ink, head = ink;
    Setting setting;
    if (!is_solid && label.ink.opacity)
        head = label.ink;
    else if (!is_solid && !label.is_plain)
        head = palette->heading;
    for (size_t index = 0; setting_at(&setting, sketch, &label, index); index++) {
        setting.text.text = setting.phrase->source;
        setting.text.ink = index ? ink : head;
        if (!setting.phrase->words.count || LIST_ADD(sketch->ctx, &figure.paragraphs, setting.text))
            continue;
        figure.name = figure.name ? figure.name : text_brief(sketch->ctx, setting.phrase->plain, DIAGRAM_NAME_SIZE);
    }
    figure.inset_across = label.inset_across;
    figure.inset_down = label.inset_down;
    figure.align = label.align;
    figure.anchor = label.anchor;
    if (!figure.paragraphs.count && !figure.fill.opacity && !figure.line.opacity)
        return 0;
    return sketch_add_shape(sketch, figure);
}
