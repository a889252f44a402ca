/* A cycle: a ring of numbered arrows, each with its words beside it. The form chooses the ring's size. */
#include "drawing/diagram/internal.h"

/* For long words in the middle. */
enum { FORM_LARGE = 3 };

typedef struct Ring {
    Point middle;
    double outer, inner, step;
} Ring;

int cycle_prepare(Sketch *sketch) {
    NEED(sketch->model = NEW(sketch->ctx, Phrase));
    return phrase_read(sketch->model, sketch, json_string(sketch->spec, "center", NULL));
}

static Point on_ring(const Ring *ring, double radius, double angle) {
    return (Point){ring->middle.x + radius * cos(angle), ring->middle.y + radius * sin(angle)};
}

static double angle_of(const Ring *ring, double position) {
    return position * ring->step - M_PI / 2;
}

static Rect box_of_arc(const Ring *ring, double start, double end) {
    enum { SAMPLES = 48 };
    Point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int sample = 0; sample < 2 * (SAMPLES + 1); sample++) {
        Point point = on_ring(ring, sample > SAMPLES ? ring->outer : ring->inner,
                              start + (end - start) * (sample % (SAMPLES + 1)) / SAMPLES);
        low = (Point){fmin(low.x, point.x), fmin(low.y, point.y)};
        high = (Point){fmax(high.x, point.x), fmax(high.y, point.y)};
    }
    return (Rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

static void add_arrow(Sketch *sketch, const Ring *ring, size_t index) {
    Context *ctx = sketch->ctx;
    double radius = (ring->outer + ring->inner) / 2,
           tip = fmin((ring->outer - ring->inner) * 0.36 / radius, ring->step / 3), gap = 0.36 * sketch->em / radius,
           start = angle_of(ring, (double)index) + (gap - tip) / 2, sweep = ring->step - gap;
    Rect box = box_of_arc(ring, start, start + sweep + tip);
    XmlNode *path = path_new(ctx, box);
    path_add_point(ctx, path, box, on_ring(ring, ring->outer, start));
    path_add_arc(ctx, path, ring->outer, start, sweep);
    path_add_point(ctx, path, box, on_ring(ring, radius, start + sweep + tip));
    path_add_point(ctx, path, box, on_ring(ring, ring->inner, start + sweep));
    path_add_arc(ctx, path, ring->inner, start + sweep, -sweep);
    path_add_point(ctx, path, box, on_ring(ring, radius, start + tip));
    Paint fill = item_fill(&sketch->items.items[index], sketch->palette.strong);
    sketch_add_shape(sketch, (Figure){.name = "Arrow", .box = box, .path = path, .fill = fill});
    Label numeral = sketch_numeral(sketch, index);
    Point at = on_ring(ring, radius, start + sweep / 2 + tip * 0.8);
    numeral.size = round(fmin(sketch->em * 1.3, (ring->outer - ring->inner) * 0.55));
    numeral.ink = paint_ink_on(ctx, &sketch->palette, fill);
    sketch_add(sketch,
               (Figure){.name = "Number",
                        .box = {at.x - numeral.size, at.y - numeral.size * 0.7, 2 * numeral.size, 1.4 * numeral.size}},
               numeral);
}

static Label words_of(const Sketch *sketch, size_t index) {
    size_t count = sketch->items.count;
    const Item *item = &sketch->items.items[index];
    Label label = label_of(sketch, item, LABEL_WHOLE);
    label.inset_across = label.inset_down = 0.15 * sketch->em;
    if (2 * index + 1 != count)
        label.align = 2 * index < count ? ALIGN_START : ALIGN_END;
    EACH (other, &sketch->items)
        label.align = other->items.count ? ALIGN_START : label.align;
    return label;
}

/* Sets the words of one side, from the top down, each as near to the height of its arrow as the others allow. */
static void set_side(Sketch *sketch, const Ring *ring, Rect *boxes, bool is_right) {
    size_t count = sketch->items.count, side = count / 2;
    double gap = 0.6 * sketch->em, clear = ring->outer + sketch->em, edge = 0;
    for (size_t row = 0; row < side; row++) {
        size_t index = is_right ? row : count - 1 - row;
        Rect *box = &boxes[index];
        box->width = fmin(sketch->width / 2 - clear, label_width(sketch, words_of(sketch, index)));
        box->height = label_height(sketch, words_of(sketch, index), box->width);
        box->y = fmax(on_ring(ring, ring->outer, angle_of(ring, (double)index + 0.5)).y - box->height / 2, edge);
        edge = box->y + box->height + gap;
    }
    edge = fmax(ring->middle.y + ring->outer, fmin(edge - gap, sketch->place->height * (1 - (double)(count % 2))));
    for (size_t row = side; row--;) {
        Rect *box = &boxes[is_right ? row : count - 1 - row];
        box->y = fmin(box->y, edge - box->height);
        edge = box->y - gap;
        double off = fmax(fmax(box->y - ring->middle.y, ring->middle.y - box->y - box->height), 0),
               out = fmax(sqrt(fmax(clear * clear - off * off, 0)), clear * 0.55);
        box->x = is_right ? ring->middle.x + out : ring->middle.x - out - box->width;
    }
}

void cycle_draw(Sketch *sketch) {
    static const double shares[] = {0.22, 0.175, 0.13, 0.3}, flaws[] = {0, 1, 3, 3};
    size_t count = sketch->items.count;
    double em = sketch->em, top = 0;
    Rect *boxes = NEW_ARRAY(sketch->ctx, Rect, count), last = {0};
    if (!boxes)
        return;
    /* Of an odd count, the middle one lies at the foot of the ring. */
    if (count % 2) {
        last.width = fmin(label_width(sketch, words_of(sketch, count / 2)), sketch->width * 0.45);
        last.height = label_height(sketch, words_of(sketch, count / 2), last.width);
    }
    double foot = count % 2 ? last.height + 0.5 * em : 0,
           outer = fmin(fmin(sketch->width * shares[sketch->form], (sketch->place->height * 0.97 - foot) / 2),
                        sketch->place->fills || sketch->form == FORM_LARGE ? INFINITY
                                                                           : fmax(6.5, 0.9 * (double)count) * em);
    Ring ring = {{sketch->width / 2, outer}, outer, outer * 0.6, 2 * M_PI / (double)count};
    if (!(outer >= 4 * em) || ring.step * outer * 0.8 < 2.4 * em) {
        sketch->height = fmax(sketch->place->height + 1, foot + 8.3 * em);
        return;
    }
    set_side(sketch, &ring, boxes, true);
    set_side(sketch, &ring, boxes, false);
    if (count % 2)
        boxes[count / 2] = (Rect){ring.middle.x - last.width / 2, 2 * outer + 0.5 * em, last.width, last.height};
    sketch->height = 2 * outer;
    for (size_t index = 0; index < count; index++) {
        top = fmin(top, boxes[index].y);
        sketch->height =
            isfinite(boxes[index].height) ? fmax(sketch->height, boxes[index].y + boxes[index].height) : INFINITY;
    }
    sketch->height -= top;
    sketch->flaw = flaws[sketch->form] + fmax(5.5 - outer / em, 0);
    Label center = label_of(sketch, sketch->items.items, LABEL_HEAD);
    Rect hole = {ring.middle.x - ring.inner * 0.8, ring.middle.y - ring.inner * 0.55, ring.inner * 1.6,
                 ring.inner * 1.1};
    center.head = sketch->model;
    center.inset_across = center.inset_down = 0;
    if (label_height(sketch, center, hole.width) > hole.height)
        sketch->defect = "its center is too long for the ring";
    for (size_t index = 0; index < count && sketch_fits(sketch); index++) {
        add_arrow(sketch, &ring, index);
        sketch_add(sketch, (Figure){.box = boxes[index]}, words_of(sketch, index));
    }
    sketch_add(sketch, (Figure){.box = hole}, center);
}
