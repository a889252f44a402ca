/* Steps or events that run down the page: a marker for each on one line, and beside it a band with its words. */
#include "drawing/diagram/internal.h"

typedef struct Ladder {
    bool is_numbered;
    double left;
    double tag, marker, band_x, head, row; /* Widths, but for the height of a row. */
} Ladder;

static size_t add_rung(Sketch *sketch, const Ladder *ladder, const Item *item, Rect marker, double y) {
    Label head = label_of(sketch, item, LABEL_HEAD), body = label_of(sketch, item, LABEL_BODY),
          tag = label_of(sketch, item, LABEL_TAG);
    Figure dot = {
        .name = "Marker", .box = marker, .preset = "ellipse", .fill = item_fill(item, sketch->palette.strong)};
    double x = ladder->band_x + ladder->head;
    Label numeral = sketch_numeral(sketch, (size_t)(item - sketch->items.items));
    head.align = body.align = ALIGN_START;
    body.inset_down = head.inset_down;
    tag.align = ALIGN_END;
    numeral.size = sketch->small;
    sketch_add(sketch, (Figure){.box = {ladder->left, y, ladder->tag, ladder->row}}, tag);
    size_t number = ladder->is_numbered ? sketch_add(sketch, dot, numeral) : sketch_add_shape(sketch, dot);
    bool has_body = items_have_body(&sketch->items);
    sketch_add(sketch,
               (Figure){.box = {ladder->band_x, y, ladder->head, ladder->row},
                        .fill = has_body ? item_fill(item, sketch->palette.strong) : item_wash(sketch, item)},
               head);
    if (has_body)
        sketch_add(sketch, (Figure){.box = {x, y, sketch->width - x, ladder->row}, .fill = item_wash(sketch, item)},
                   body);
    return number;
}

void ladder_draw(Sketch *sketch, bool is_numbered) {
    double em = sketch->em, count = (double)sketch->items.count, gap = 0.4 * em;
    Ladder ladder = {.is_numbered = is_numbered,
                     .tag = fmin(labels_width(sketch, LABEL_TAG), sketch->width / 4),
                     .marker = (is_numbered ? 1.7 : 0.8) * em};
    ladder.band_x = ladder.tag + ladder.marker + 0.6 * em;
    ladder.head = sketch->width - ladder.band_x;
    if (items_have_body(&sketch->items))
        ladder.head = fmin(fmax(labels_width(sketch, LABEL_HEAD) + em, ladder.head * 0.22), ladder.head * 0.38);
    else
        ladder.left = fmax(ladder.head - fmax(labels_width(sketch, LABEL_HEAD) + 3 * em, ladder.head / 2), 0) / 2;
    ladder.band_x += ladder.left;
    ladder.head -= 2 * ladder.left;
    ladder.row =
        fmax(fmax(labels_height(sketch, LABEL_HEAD, ladder.head), labels_height(sketch, LABEL_TAG, ladder.tag)),
             fmax(labels_height(sketch, LABEL_BODY, sketch->width - ladder.band_x - ladder.head) - 0.5 * em, 2 * em));
    ladder.row = sketch_grown(sketch, ladder.row, ladder.row + 2.2 * em,
                              (sketch->place->height + gap) / count - gap - ladder.row);
    sketch->height = count * (ladder.row + gap) - gap;
    sketch->flaw = items_have_body(&sketch->items) ? 3.2 - 1.2 * items_are_wordy(&sketch->items) : 5.5;
    Rect last = {0};
    size_t last_number = 0;
    for (size_t index = 0; index < sketch->items.count && sketch_fits(sketch); index++) {
        double y = (double)index * (ladder.row + gap);
        Rect marker = {ladder.left + ladder.tag, y + (ladder.row - ladder.marker) / 2, ladder.marker, ladder.marker};
        size_t number = add_rung(sketch, &ladder, &sketch->items.items[index], marker, y);
        Figure line = sketch_line(sketch, route_between(last, SIDE_BOTTOM, marker), last_number, number);
        line.has_arrow = is_numbered && marker.y - last.y - last.height > em;
        if (index)
            sketch_add_shape(sketch, line);
        last = marker;
        last_number = number;
    }
}
