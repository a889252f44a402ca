/* A funnel or a pyramid: tiers between two slopes, with the details beside them. Their widths show no quantity. */
#include "drawing/diagram/internal.h"

/* In the last form a tier holds only its value or its number, and its text stands with the detail. */
enum { FORM_NARROW, FORM_WIDE, FORM_BESIDE };

typedef struct Tiers {
    double middle, top_width, bottom_width;
    double row, first, gap, height; /* The tip of a pyramid is higher than the other rows. */
    double side_x;
    LabelPart beside;
} Tiers;

int tiers_prepare(Sketch *sketch) {
    EACH (item, &sketch->items)
        TRY(phrase_read(&item->tag, sketch, member_text(sketch->ctx, item->spec, "value")));
    return 0;
}

static double width_at(const Tiers *tiers, double y) {
    return tiers->top_width + (tiers->bottom_width - tiers->top_width) * y / tiers->height;
}

static Rect tier_box(const Tiers *tiers, size_t index) {
    double y = index ? tiers->first + tiers->gap + (double)(index - 1) * (tiers->row + tiers->gap) : 0,
           height = index ? tiers->row : tiers->first, width = fmax(width_at(tiers, y), width_at(tiers, y + height));
    return (Rect){tiers->middle - width / 2, y, width, height};
}

/* Finds insets at which the words keep within the slopes. False if there are none. */
static bool fit_inside(Label *label, Item *bare, Sketch *sketch, const Tiers *tiers, size_t index) {
    const Item *item = &sketch->items.items[index];
    Rect box = tier_box(tiers, index);
    *bare = (Item){.text = item->text, .detail = item->tag};
    *label = label_of(sketch, bare, LABEL_WHOLE);
    if (tiers->beside & LABEL_HEAD)
        *label = item->tag.words.count ? label_of(sketch, item, LABEL_TAG) : sketch_numeral(sketch, index);
    label->inset_down = 0.1 * sketch->em;
    bool is_tip = !index && tiers->top_width <= 0;
    if (is_tip) {
        label->anchor = ALIGN_END;
        label->inset_down = 0.35 * sketch->em;
    }
    for (int lines = 1; lines <= 4; lines++) {
        double height = fmin(lines * sketch->em * DIAGRAM_LEADING + 2 * label->inset_down, box.height),
               y = box.y + (box.height - height) / (is_tip ? 1 : 2), cramp = sketch->cramp,
               room = fmin(width_at(tiers, y + 0.5 * sketch->em), width_at(tiers, y + height - 0.3 * sketch->em));
        label->inset_across = (box.width - room) / 2 + 0.3 * sketch->em;
        if (label_height(sketch, *label, box.width) <= height + 0.1 * sketch->em * (height < box.height) + 0.01)
            return true;
        sketch->cramp = cramp;
    }
    return false;
}

static Label side_label(const Sketch *sketch, const Tiers *tiers, const Item *item) {
    Label label = label_of(sketch, item, tiers->beside);
    label.align = ALIGN_START;
    label.inset_across = label.inset_down = 0.2 * sketch->em;
    return label;
}

static void add_tier(Sketch *sketch, const Tiers *tiers, size_t index, Label label) {
    Context *ctx = sketch->ctx;
    const Item *item = &sketch->items.items[index];
    size_t count = sketch->items.count;
    Rect box = tier_box(tiers, index);
    double bottom = box.y + box.height, upper = width_at(tiers, box.y) / 2, lower = width_at(tiers, bottom) / 2;
    const Point corners[] = {{tiers->middle - upper, box.y},
                             {tiers->middle + upper, box.y},
                             {tiers->middle + lower, bottom},
                             {tiers->middle - lower, bottom}};
    XmlNode *path = path_new(ctx, box);
    for (size_t corner = upper > 0 ? 0 : 1; corner < COUNT(corners); corner++)
        path_add_point(ctx, path, box, corners[corner]);
    /* The colour deepens towards the narrow end, as far as one colour of text suits all. */
    size_t steps = tiers->top_width > tiers->bottom_width ? index : count - 1 - index;
    bool takes_light = color_contrast(paint_ink_on(ctx, &sketch->palette, sketch->palette.strong).rgb, 0) > 8;
    int shade = (int)(steps * (takes_light == sketch->palette.is_dark ? 15 : 42) / (count - 1));
    Paint fill = paint_shaded(ctx, &sketch->palette, sketch->palette.strong,
                              takes_light || !sketch->palette.is_dark ? -shade : shade);
    sketch_add(
        sketch,
        (Figure){
            .name = text_brief(ctx, item->text.plain, 40), .box = box, .path = path, .fill = item_fill(item, fill)},
        label);
    if (!tiers->beside)
        return;
    sketch_add(sketch, (Figure){.box = {tiers->side_x, bottom - tiers->row, sketch->width - tiers->side_x, tiers->row}},
               side_label(sketch, tiers, item));
    double y = bottom + tiers->gap / 2;
    sketch_add_rule(sketch, (Point){tiers->middle + lower + 0.8 * sketch->em, y}, (Point){sketch->width, y});
}

/* Adds the tiers if their words fit inside at this height of a row. */
static bool try_rows(Sketch *sketch, Tiers tiers, double row) {
    size_t count = sketch->items.count;
    Label label;
    Item bare;
    tiers.row = row;
    tiers.first *= row;
    tiers.height = tiers.first + (double)(count - 1) * (row + tiers.gap);
    sketch->height = tiers.height + tiers.gap / 2;
    for (size_t index = 0; index < count; index++)
        if (!sketch_fits(sketch) || !fit_inside(&label, &bare, sketch, &tiers, index))
            return false;
    for (size_t index = 0; index < count; index++) {
        fit_inside(&label, &bare, sketch, &tiers, index);
        add_tier(sketch, &tiers, index, label);
    }
    return true;
}

static void draw_tiers(Sketch *sketch, bool is_funnel) {
    static const double with_side[] = {0.48, 0.6, 0.36}, alone[] = {0.66, 0.95, 0.44}, flaws[] = {0, 0.7, 3.6};
    double em = sketch->em, count = (double)sketch->items.count, row = 1.9 * em;
    bool has_body = items_have_body(&sketch->items);
    double width = sketch->width * (has_body ? with_side : alone)[sketch->form];
    Tiers tiers = {.middle = width / 2, .gap = 0.25 * em, .side_x = width + em, .first = 1};
    tiers.beside = sketch->form == FORM_BESIDE ? LABEL_WHOLE : LABEL_BODY * has_body;
    if (!tiers.beside)
        tiers.middle = sketch->width / 2;
    tiers.top_width = is_funnel ? width : 0;
    tiers.bottom_width = is_funnel ? width * (sketch->form == FORM_WIDE ? 0.45 : 0.34) : width;
    if (!is_funnel)
        tiers.first = sketch->form == FORM_BESIDE ? 1.15 : 1.3 + 0.4 * sketch->form + 0.05 * count;
    EACH (item, &sketch->items)
        row = fmax(row, label_height(sketch, side_label(sketch, &tiers, item), sketch->width - tiers.side_x));
    double most = (sketch->place->height - tiers.gap * (count - 0.5)) / (count - 1 + tiers.first);
    sketch->flaw = flaws[sketch->form];
    if (!is_funnel)
        row = fmax(row, fmin(most, width * 0.5 / (count - 1 + tiers.first)));
    row = sketch_grown(sketch, row, is_funnel ? 5.5 * em : 7 * em, most - row);
    for (int more = 0; more < 4; more++)
        if (try_rows(sketch, tiers, more ? fmin(row + more * 0.8 * em, fmax(most, row)) : row) || !sketch_fits(sketch))
            return;
    sketch->defect = "a text or a value is too long for its tier";
}

void funnel_draw(Sketch *sketch) {
    draw_tiers(sketch, true);
}

void pyramid_draw(Sketch *sketch) {
    draw_tiers(sketch, false);
}
