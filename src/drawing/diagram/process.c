/* A process: chevrons in one row or several, each over a panel with its detail; or a ladder. */
#include "drawing/diagram/internal.h"

enum { LADDER_FORM = 3 };

typedef struct Steps {
    size_t across;
    double pitch, tip, gap;
    double numeral, head, body; /* Heights. */
} Steps;

static Label head_of(const Sketch *sketch, const Item *item) {
    Label label = label_of(sketch, item, LABEL_HEAD);
    label.inset_across = 0.2 * sketch->em;
    return label;
}

static void add_step(Sketch *sketch, const Steps *steps, size_t index, double y) {
    const Item *item = &sketch->items.items[index];
    double x = (double)(index % steps->across) * steps->pitch, width = steps->pitch - steps->gap;
    Label body = label_of(sketch, item, LABEL_BODY), numeral = sketch_numeral(sketch, index);
    numeral.size = round(sketch->em * 1.3);
    if (steps->numeral > 0)
        sketch_add(sketch, (Figure){.name = "Number", .box = {x + steps->tip / 2, y, width, steps->numeral}}, numeral);
    y += steps->numeral;
    sketch_add(sketch,
               (Figure){.box = {x, y, width + steps->tip, steps->head},
                        .preset = index ? "chevron" : "homePlate",
                        .adjustment = steps->tip,
                        .fill = item_fill(item, sketch->palette.strong)},
               head_of(sketch, item));
    if (items_are_wordy(&sketch->items))
        body.align = body.anchor = ALIGN_START;
    if (item_has_body(item))
        sketch_add(
            sketch,
            (Figure){.box = {x, y + steps->head + steps->gap, width, steps->body}, .fill = item_wash(sketch, item)},
            body);
}

static void draw_rows(Sketch *sketch, size_t rows) {
    size_t count = sketch->items.count;
    double em = sketch->em, between = 1.1 * em;
    Steps steps = {.across = (count + rows - 1) / rows, .tip = 0.75 * em, .gap = 0.35 * em, .head = 2.6 * em};
    if (rows > 1 && count < 3 * rows - 1)
        return;
    steps.pitch = (sketch->width - steps.tip + steps.gap) / (double)steps.across;
    EACH (item, &sketch->items)
        steps.head = fmax(steps.head, label_height(sketch, head_of(sketch, item), steps.pitch - steps.gap - steps.tip));
    steps.body = labels_height(sketch, LABEL_BODY, steps.pitch - steps.gap);
    double room = (sketch->place->height + between) / (double)rows - between - (steps.body > 0 ? steps.gap : 0);
    if ((sketch->place->fills || rows > 1) && room - steps.head - steps.body >= 2.1 * em)
        steps.numeral = 2.1 * em;
    room -= steps.numeral;
    steps.head = sketch_grown(sketch, steps.head, steps.body > 0 ? 3.8 * em : fmin(5.4 * em, steps.pitch * 0.6),
                              (room - steps.head - steps.body) / (steps.body > 0 ? 3 : 1));
    if (steps.body > 0)
        steps.body =
            sketch_grown(sketch, steps.body, fmax(steps.body + 1.2 * em, 6.5 * em), room - steps.head - steps.body);
    double row = steps.numeral + steps.head + (steps.body > 0 ? steps.gap + steps.body : 0);
    sketch->height = (double)rows * (row + between) - between;
    sketch->flaw = 2.6 * (double)(rows - 1);
    for (size_t index = 0; index < count && sketch_fits(sketch); index++) {
        size_t line = index / steps.across;
        add_step(sketch, &steps, index, (double)line * (row + between));
    }
}

void process_draw(Sketch *sketch) {
    if (!sketch_may_run(sketch, sketch->form == LADDER_FORM))
        return;
    if (sketch->form == LADDER_FORM)
        ladder_draw(sketch, true);
    else
        draw_rows(sketch, (size_t)sketch->form + 1);
}
