/* A matrix: cells in rows, with an axis below them and one beside them. */
#include "drawing/diagram/internal.h"

typedef struct MatrixAxis {
    Phrase low, title, high;
    bool is_given;
} MatrixAxis;

typedef struct Matrix {
    MatrixAxis x, y;
    size_t columns, rows;
} Matrix;

static int read_axis(MatrixAxis *out, Sketch *sketch, const char *key) {
    const Json *axis = json_get(sketch->spec, key);
    out->is_given = axis;
    TRY(phrase_read(&out->title, sketch, json_string(sketch->spec, key, json_string(axis, "title", NULL))));
    TRY(phrase_read(&out->low, sketch, json_string(axis, "low", NULL)));
    return phrase_read(&out->high, sketch, json_string(axis, "high", NULL));
}

int matrix_prepare(Sketch *sketch) {
    Matrix *matrix = sketch->model = NEW(sketch->ctx, Matrix);
    size_t count = sketch->items.count;
    NEED(matrix);
    matrix->columns = (size_t)json_integer(sketch->spec, "columns", (int64_t)ceil(sqrt((double)count)));
    matrix->rows = count / matrix->columns;
    if (count % matrix->columns)
        return FAIL(sketch->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give an item for each cell, row by row: 4, 6 or 9, or another count with `columns`. Or use cards.",
                    "%zu items do not fill a matrix of %zu columns", count, matrix->columns);
    TRY(read_axis(&matrix->x, sketch, "x_axis"));
    return read_axis(&matrix->y, sketch, "y_axis");
}

/* Measures the words along an axis and gives their thickness, or with a thickness adds them. */
static double axis_words(Sketch *sketch, const MatrixAxis *axis, Rect strip, bool is_upright) {
    const Phrase *const phrases[] = {&axis->low, &axis->title, &axis->high};
    double length = is_upright ? strip.height : strip.width, thickness = 0,
           end = axis->low.words.count || axis->high.words.count ? length * 0.27 : 0;
    const double starts[] = {0, end, length - end, length};
    for (size_t index = 0; index < COUNT(phrases); index++) {
        Label label = label_small(sketch, phrases[index]);
        double span = starts[index + 1] - starts[index];
        label.is_plain = index != 1;
        label.ink = sketch->palette.ink;
        label.align = (Alignment)index;
        label.inset_across = label.inset_down;
        thickness = fmax(thickness, label_height(sketch, label, span));
        Rect box = is_upright ? (Rect){strip.x, strip.y + length - starts[index + 1], strip.width, span}
                              : (Rect){strip.x + starts[index], strip.y, span, strip.height};
        if (strip.width > 0 && strip.height > 0)
            sketch_add(sketch, (Figure){.box = box, .is_upright = is_upright}, label);
    }
    return thickness;
}

/* The same for words that stay level beside an upright axis. Gives their width. */
static double level_axis_words(Sketch *sketch, const MatrixAxis *axis, Rect strip) {
    const Phrase *const phrases[] = {&axis->high, &axis->title, &axis->low};
    const double starts[] = {0, 0.25, 0.75, 1};
    double width = 0;
    for (size_t index = 0; index < COUNT(phrases); index++) {
        Label label = label_small(sketch, phrases[index]);
        Rect box = {0, strip.height * starts[index], strip.width, strip.height * (starts[index + 1] - starts[index])};
        label.is_plain = index != 1;
        label.ink = sketch->palette.ink;
        label.align = ALIGN_END;
        label.anchor = (Alignment)index;
        double own = fmin(label_width(sketch, label), sketch->width * 0.4);
        if (isfinite(label_height(sketch, label, 8 * sketch->em)))
            own = fmin(own, 8 * sketch->em);
        width = label_height(sketch, label, own) <= box.height ? fmax(width, own) : INFINITY;
        if (strip.width > 0)
            sketch_add(sketch, (Figure){.box = box}, label);
    }
    return width;
}

static double side_words(Sketch *sketch, const MatrixAxis *axis, Rect strip) {
    return sketch->place->turns_text ? axis_words(sketch, axis, strip, true) : level_axis_words(sketch, axis, strip);
}

static void add_arrow(Sketch *sketch, Point from, Point to) {
    Figure arrow = sketch_line(sketch, (Route){.points = {from, to}, .count = 2}, 0, 0);
    arrow.name = "Axis";
    arrow.has_arrow = true;
    sketch_add_shape(sketch, arrow);
}

static Label cell_label(const Sketch *sketch, const Item *item) {
    Label label = label_of(sketch, item, LABEL_WHOLE);
    label.inset_across = 0.8 * sketch->em;
    label.inset_down = 0.65 * sketch->em;
    if (items_are_wordy(&sketch->items))
        label.align = label.anchor = ALIGN_START;
    return label;
}

void matrix_draw(Sketch *sketch) {
    const Matrix *matrix = sketch->model;
    double em = sketch->em, gap = 0.4 * em, margin = 1.1 * em, rows = (double)matrix->rows, cell = 4.5 * em,
           least = sketch->place->fills ? sketch->place->height - 3 * em : rows * cell;
    double beside = side_words(sketch, &matrix->y, (Rect){.height = least}),
           left = matrix->y.is_given ? beside + margin : 0, width = sketch->width - left,
           below = axis_words(sketch, &matrix->x, (Rect){.width = width}, false),
           foot = matrix->x.is_given ? below + margin : 0, pitch = (width + gap) / (double)matrix->columns;
    sketch->height = INFINITY;
    if (!isfinite(left))
        return;
    cell = sketch->place->fills ? 0 : cell;
    EACH (item, &sketch->items)
        cell = fmax(cell, label_height(sketch, cell_label(sketch, item), pitch - gap));
    cell = sketch_grown(sketch, cell, INFINITY, (sketch->place->height - foot + gap) / rows - gap - cell);
    double height = rows * (cell + gap) - gap;
    sketch->height = height + foot;
    if (!sketch_fits(sketch))
        return;
    EACH (item, &sketch->items) {
        size_t index = (size_t)(item - sketch->items.items), row = index / matrix->columns;
        Paint fill = json_get(item->spec, "color") ? item->paint : sketch->palette.strong;
        sketch_add(sketch,
                   (Figure){.box = {left + (double)(index % matrix->columns) * pitch, (double)row * (cell + gap),
                                    pitch - gap, cell},
                            .fill = item->paint.opacity ? fill : sketch->palette.wash},
                   cell_label(sketch, item));
    }
    Point corner = {left - (matrix->y.is_given ? 0.6 * em : 0), height + (matrix->x.is_given ? 0.6 * em : 0)};
    if (matrix->y.is_given)
        add_arrow(sketch, corner, (Point){corner.x, 0});
    if (matrix->x.is_given)
        add_arrow(sketch, corner, (Point){sketch->width, corner.y});
    side_words(sketch, &matrix->y, (Rect){0, 0, beside, height});
    axis_words(sketch, &matrix->x, (Rect){left, height + margin, width, below}, false);
}
