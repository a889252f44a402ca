/* Cards in a grid, each a heading on a band over its detail. The form is the count of columns, less one. */
#include "drawing/diagram/internal.h"

/* Full rows look best, and cards that are neither slivers nor banners. */
static double flaw_of(const Sketch *sketch, size_t columns, size_t rows, double width) {
    enum { NARROWEST_EMS = 9, WIDEST_EMS = 22 };
    double ems = width / sketch->place->largest;
    return 1.1 * (double)(columns * rows - sketch->items.count) + 0.5 * (double)(rows - 1) +
           0.6 * fmax(NARROWEST_EMS - ems, 0) + 0.15 * fmax(ems - WIDEST_EMS, 0);
}

void cards_draw(Sketch *sketch) {
    size_t count = sketch->items.count, columns = (size_t)sketch->form + 1, rows = (count + columns - 1) / columns,
           asked = (size_t)json_integer(sketch->spec, "columns", 0);
    if (asked ? columns != asked : columns > count)
        return;
    double em = sketch->em, gap = 0.8 * em, pitch = (sketch->width + gap) / (double)columns, width = pitch - gap,
           head = fmax(labels_height(sketch, LABEL_HEAD, width), 2.2 * em),
           body = labels_height(sketch, LABEL_BODY, width), room = (sketch->place->height + gap) / (double)rows - gap;
    if (body > 0) {
        head = sketch_grown(sketch, head, head + 0.7 * em, (room - head - body) / 4);
        body = sketch_grown(sketch, body, fmax(body + 2 * em, 6.5 * em), room - head - body);
    } else {
        head = sketch_grown(sketch, fmax(head, 3 * em), 6.5 * em, room - fmax(head, 3 * em));
    }
    sketch->height = (double)rows * (head + body + gap) - gap;
    sketch->flaw = flaw_of(sketch, columns, rows, width);
    for (size_t index = 0; index < count && sketch_fits(sketch); index++) {
        const Item *item = &sketch->items.items[index];
        size_t row = index / columns, missing = row + 1 == rows ? rows * columns - count : 0;
        double x = ((double)(index % columns) + (double)missing / 2) * pitch, y = (double)row * (head + body + gap);
        Label heading = label_of(sketch, item, LABEL_HEAD), words = label_of(sketch, item, LABEL_BODY);
        if (items_are_wordy(&sketch->items))
            heading.align = words.align = words.anchor = ALIGN_START;
        sketch_add(sketch, (Figure){.box = {x, y, width, head}, .fill = item_fill(item, sketch->palette.strong)},
                   heading);
        if (body > 0)
            sketch_add(sketch, (Figure){.box = {x, y + head, width, body}, .fill = item_wash(sketch, item)}, words);
    }
}
