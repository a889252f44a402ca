/* Tries a diagram's forms at each size of type, and keeps the one that reads best. */
#include "drawing/diagram/internal.h"

/* Sizes are judged as on a slide whose largest is this. Above the comfortable size, more counts for less. */
enum { USUAL_LARGEST = 20, COMFORTABLE = 16 };

static const struct Kind {
    const char *type, *name;
    int forms, depth;
    size_t least;
    int (*prepare)(Sketch *sketch);
    void (*draw)(Sketch *sketch);
} kinds[] = {
    {"process", "Process", 4, 2, 1, NULL, process_draw},
    {"timeline", "Timeline", 3, 2, 1, timeline_prepare, timeline_draw},
    {"cycle", "Cycle", 4, 2, 2, cycle_prepare, cycle_draw},
    {"matrix", "Matrix", 1, 2, 4, matrix_prepare, matrix_draw},
    {"tree", "Tree", 4, 8, 1, NULL, tree_draw},
    {"funnel", "Funnel", 3, 2, 2, tiers_prepare, funnel_draw},
    {"pyramid", "Pyramid", 3, 2, 2, tiers_prepare, pyramid_draw},
    {"cards", "Cards", 8, 2, 1, NULL, cards_draw},
    {"gantt", "Gantt chart", 5, 2, 1, gantt_prepare, gantt_draw},
    {"flow", "Flow chart", 8, 2, 1, flowchart_prepare, flowchart_draw},
};

const char *diagram_summary_items(const char *alt) {
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (text_starts(alt, kinds[index].name) && text_starts(alt + strlen(kinds[index].name), ": "))
            return alt + strlen(kinds[index].name) + 2;
    return NULL;
}

bool diagram_is_in_order(const char *name, const char *alt) {
    bool is_summary = alt && diagram_summary_items(alt);
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (text_equal(name, kinds[index].name) || (is_summary && text_starts(alt, kinds[index].name)))
            return kinds[index].draw != flowchart_draw;
    return false;
}

double sketch_grown(const Sketch *sketch, double height, double wish, double spare) {
    return sketch->place->fills ? height + fmax(fmin(wish - height, spare), 0) : height;
}

bool sketch_fits(const Sketch *sketch) {
    return !sketch->defect && sketch->height > 0 && sketch->height <= sketch->place->height + 0.01;
}

bool sketch_may_run(const Sketch *sketch, bool is_down) {
    return !text_equal(json_string(sketch->spec, "direction", NULL), is_down ? "right" : "down");
}

size_t sketch_add_shape(Sketch *sketch, Figure figure) {
    figure.name = text_or(figure.name, "Panel");
    return LIST_ADD(sketch->ctx, &sketch->diagram.figures, figure) ? 0 : sketch->diagram.figures.count;
}

Figure sketch_line(const Sketch *sketch, Route route, size_t from, size_t to) {
    return (Figure){.name = "Connector",
                    .line = sketch->palette.line,
                    .line_width = sketch->place->fills ? 1.25 : 1,
                    .route = route,
                    .from = from,
                    .to = to};
}

void sketch_add_rule(Sketch *sketch, Point from, Point to) {
    sketch_add_shape(sketch, (Figure){.name = "Rule",
                                      .line = sketch->palette.rule,
                                      .line_width = 0.75,
                                      .route = {.points = {from, to}, .count = 2}});
}

Label sketch_numeral(Sketch *sketch, size_t index) {
    return (Label){.head = phrase_of(sketch, text_format(sketch->ctx, "%zu", index + 1)),
                   .size = sketch->em,
                   .align = ALIGN_MIDDLE,
                   .anchor = ALIGN_MIDDLE};
}

static Sketch attempt(const Sketch *base, Context *ctx, const struct Kind *kind, int form, double size) {
    Sketch sketch = *base;
    sketch.ctx = ctx;
    sketch.form = form;
    sketch.em = size;
    sketch.small = fmin(size, fmax(round(size * 0.88), base->place->smallest - 1));
    kind->draw(&sketch);
    return sketch;
}

/* The smallest size counts as 11 and the largest as 20, on a slide or on a page. */
static double merit_of(const DiagramPlace *place, double size) {
    double range = fmax(place->largest - place->smallest, 1),
           usual = USUAL_LARGEST - (place->largest - size) / range * (place->fills ? 9 : 7);
    return usual <= COMFORTABLE ? usual : COMFORTABLE + (usual - COMFORTABLE) * 0.35;
}

/* Why the attempts at the smallest size failed. */
typedef struct Shortfall {
    double height;
    const char *word, *defect;
} Shortfall;

static void note_shortfall(Shortfall *shortfall, Context *ctx, const Sketch *sketch) {
    if (sketch->defect)
        shortfall->defect = text_copy(ctx, sketch->defect);
    else if (isfinite(sketch->height) && sketch->height > 0)
        shortfall->height = fmin(shortfall->height, sketch->height);
    else if (sketch->wide_word.size)
        shortfall->word = text_brief(ctx, slice_copy(ctx, sketch->wide_word), 40);
}

static int refuse(const Sketch *base, const struct Kind *kind, Shortfall shortfall) {
    Context *ctx = base->ctx;
    const char *cause = text_format(ctx, "it needs more than its %.0f pt of width", base->width);
    if (shortfall.defect)
        cause = shortfall.defect;
    else if (isfinite(shortfall.height))
        cause =
            text_format(ctx, "it needs %.0f pt of height and has %.0f", ceil(shortfall.height), base->place->height);
    else if (shortfall.word)
        cause = text_format(ctx, "\"%s\" is wider than its place", shortfall.word);
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Shorten its texts, split its items between two diagrams, or give it more room.",
                "the %s does not fit even in %g pt type: %s", kind->type, base->place->smallest, cause);
}

static int choose(Sketch *out, const Sketch *base, const struct Kind *kind) {
    const DiagramPlace *place = base->place;
    SCRATCH(scratch, base->ctx);
    Shortfall shortfall = {.height = INFINITY};
    double best = -INFINITY, best_size = 0, step = place->fills ? 1 : 0.5;
    /* Bare words on a slide may be larger than words that head a detail. */
    double extra = place->fills && !items_have_body(&base->items) ? round(place->largest / 7) : 0;
    int best_form = 0, steps = (int)ceil((place->largest + extra - place->smallest) / step);
    for (int form = 0; form < kind->forms; form++) {
        for (int down = 0; down <= steps; down++) {
            double size = fmax(place->largest + extra - down * step, place->smallest);
            if (merit_of(place, size) <= best)
                break;
            context_reset(&scratch);
            TRY(context_check(base->ctx));
            Sketch sketch = attempt(base, &scratch, kind, form, size);
            double merit = merit_of(place, size) - sketch.flaw - sketch.cramp;
            if (sketch_fits(&sketch) && merit > best) {
                best = merit;
                best_form = form;
                best_size = size;
            } else if (down == steps) {
                note_shortfall(&shortfall, base->ctx, &sketch);
            }
        }
    }
    if (!isfinite(best))
        return refuse(base, kind, shortfall);
    *out = attempt(base, base->ctx, kind, best_form, best_size);
    return context_check(base->ctx);
}

static Rect bounds_of(const Diagram *diagram) {
    Point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    EACH (figure, &diagram->figures) {
        Rect box = figure->box;
        Route corners = {.points = {{box.x, box.y}, {box.x + box.width, box.y + box.height}}, .count = 2};
        const Route *outline = figure->route.count ? &figure->route : &corners;
        for (size_t index = 0; index < outline->count; index++) {
            low = (Point){fmin(low.x, outline->points[index].x), fmin(low.y, outline->points[index].y)};
            high = (Point){fmax(high.x, outline->points[index].x), fmax(high.y, outline->points[index].y)};
        }
    }
    return (Rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

/* What leaves room to spare on a slide stands a little above the middle. */
static void settle(Diagram *diagram, const DiagramPlace *place) {
    diagram->box = bounds_of(diagram);
    double shift = (place->fills ? fmax(place->height - diagram->box.height, 0) * 0.4 : 0) - diagram->box.y;
    diagram->box.y += shift;
    EACH (figure, &diagram->figures) {
        figure->box.y += shift;
        for (size_t index = 0; index < figure->route.count; index++)
            figure->route.points[index].y += shift;
    }
}

int diagram_plan(Diagram *out, Context *ctx, const Json *spec, const DiagramPlace *place) {
    const struct Kind *kind = kinds;
    Sketch base = {.ctx = ctx, .place = place, .spec = spec, .width = place->width}, best;
    TextList names = {0};
    while (kind + 1 < kinds + COUNT(kinds) && !text_equal(kind->type, json_string(spec, "type", NULL)))
        kind++;
    TRY(palette_choose(&base.palette, ctx, place, json_string(spec, "color", NULL)));
    TRY(items_read(&base, kind->depth));
    if (base.items.count < kind->least)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give more items, or use cards.", "a %s needs %zu items or more",
                    kind->type, kind->least);
    if (kind->prepare)
        TRY(kind->prepare(&base));
    TRY(choose(&best, &base, kind));
    *out = best.diagram;
    settle(out, place);
    EACH (item, &base.items)
        TRY(LIST_ADD(ctx, &names, text_brief(ctx, item->text.plain, DIAGRAM_ITEM_SIZE)));
    out->name = kind->name;
    out->summary = json_string(spec, "alt", text_format(ctx, "%s: %s", kind->name, text_join(ctx, &names, 12)));
    return 0;
}
