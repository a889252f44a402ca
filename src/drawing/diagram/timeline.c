/* A timeline: dates along a chain of arrows, with a card for each below it, or above and below in turn; or a ladder. */
#include "drawing/diagram/internal.h"

enum { FORM_BELOW, FORM_ALTERNATING, FORM_LADDER };

typedef struct Timeline {
    double pitch, first_x, width; /* Of the cards. */
    double axis, card, date, stem, dot;
} Timeline;

static bool is_like_a_date(const Phrase *phrase) {
    return phrase->words.count && phrase->words.count <= 3 && strlen(phrase->plain) <= 18 &&
           strpbrk(phrase->plain, "0123456789");
}

/* Where no item has a date and every detail is one, those stand at the axis. */
int timeline_prepare(Sketch *sketch) {
    bool details_are_dates = true;
    EACH (item, &sketch->items) {
        TRY(phrase_read(&item->tag, sketch, json_string(item->spec, "date", NULL)));
        details_are_dates &= !item->tag.words.count && is_like_a_date(&item->detail);
    }
    EACH (item, &sketch->items) {
        if (details_are_dates) {
            item->tag = item->detail;
            item->detail = (Phrase){0};
        }
    }
    return 0;
}

/* Events are evenly spaced whatever their dates, so each leads to the next by an arrow of its own: one axis through all
 * would pass for a scale. `previous` is the number of the marker before, and this one's is given back. */
static size_t add_event(Sketch *sketch, const Timeline *line, size_t index, size_t previous) {
    const Item *item = &sketch->items.items[index];
    bool is_above = sketch->form == FORM_ALTERNATING && index % 2 == 0;
    double x = line->first_x + (double)index * line->pitch, left = x - line->width / 2;
    Rect dot = {x - line->dot / 2, line->axis - line->dot / 2, line->dot, line->dot},
         card = {left, is_above ? line->axis - line->stem - line->card : line->axis + line->stem, line->width,
                 line->card},
         date = {left, is_above ? dot.y + dot.height : dot.y - line->date, line->width, line->date};
    Label words = label_of(sketch, item, LABEL_WHOLE), tag = label_of(sketch, item, LABEL_TAG);
    if (items_have_body(&sketch->items)) {
        words.anchor = ALIGN_START;
        words.inset_down = fmax(
            0.55 * sketch->em,
            fmin(sketch->em, (line->card - labels_height(sketch, LABEL_WHOLE, line->width)) / 2 + 0.55 * sketch->em));
    }
    if (items_are_wordy(&sketch->items))
        words.align = ALIGN_START;
    tag.anchor = is_above ? ALIGN_START : ALIGN_END;
    sketch_add(sketch, (Figure){.box = date}, tag);
    size_t from = sketch_add_shape(sketch, (Figure){.name = "Marker",
                                                    .box = dot,
                                                    .preset = "ellipse",
                                                    .fill = item_fill(item, sketch->palette.strong)}),
           to = sketch_add(sketch, (Figure){.box = card, .fill = item_fill(item, sketch->palette.wash)}, words);
    sketch_add_shape(sketch,
                     sketch_line(sketch, route_between(dot, is_above ? SIDE_TOP : SIDE_BOTTOM, card), from, to));
    if (index) {
        Rect before = {dot.x - line->pitch, dot.y, dot.width, dot.height};
        Figure arrow = sketch_line(sketch, route_between(before, SIDE_RIGHT, dot), previous, from);
        arrow.line_width *= 1.6;
        arrow.has_arrow = true;
        sketch_add_shape(sketch, arrow);
    }
    return from;
}

static void draw_across(Sketch *sketch, bool alternates) {
    double em = sketch->em, count = (double)sketch->items.count, gap = 0.7 * em, sides = 1 + alternates;
    Timeline line = {.pitch = (sketch->width + gap) / (count + alternates), .dot = em, .stem = 1.7 * em};
    if (alternates && count < 3)
        return;
    line.width = line.pitch * sides - gap;
    /* Cards that need less than two pitches let the events move apart. */
    double wanted = fmax(labels_width(sketch, LABEL_WHOLE), labels_width(sketch, LABEL_TAG)) + 3 * em;
    if (alternates && wanted < line.width) {
        line.width = fmax(wanted, line.width * 0.6);
        line.pitch = (sketch->width - line.width) / (count - 1);
    }
    line.first_x = line.width / 2;
    line.card = fmax(labels_height(sketch, LABEL_WHOLE, line.width), 2.4 * em);
    line.date = labels_height(sketch, LABEL_TAG, line.width);
    if (alternates)
        line.stem = fmax(line.stem, line.date + line.dot / 2 + 0.2 * em);
    double top = alternates ? 0 : line.date + line.dot / 2, room = (sketch->place->height - top) / sides;
    line.card =
        sketch_grown(sketch, line.card, line.card + (alternates ? 1.6 : 1.4) * em, (room - line.card - line.stem) / 2);
    line.stem = sketch_grown(sketch, line.stem, 3.2 * em, room - line.card - line.stem);
    line.axis = alternates ? line.card + line.stem : top;
    sketch->height = line.axis + line.stem + line.card;
    /* A low strip leaves a slide bare, and cards on both sides fill it. */
    if (alternates)
        sketch->flaw = 0.8;
    else if (sketch->place->fills && sketch->height < sketch->place->height * 0.6)
        sketch->flaw = 1;
    /* Side by side, headings of unequal height put the details out of line. */
    double tallest = labels_height(sketch, LABEL_HEAD, line.width);
    EACH (item, &sketch->items)
        if (!alternates && item_has_body(item) &&
            label_height(sketch, label_of(sketch, item, LABEL_HEAD), line.width) < tallest)
            sketch->flaw = 1.4;
    if (!sketch_fits(sketch))
        return;
    for (size_t index = 0, marker = 0; index < sketch->items.count; index++)
        marker = add_event(sketch, &line, index, marker);
}

void timeline_draw(Sketch *sketch) {
    if (!sketch_may_run(sketch, sketch->form == FORM_LADDER))
        return;
    if (sketch->form == FORM_LADDER)
        ladder_draw(sketch, false);
    else
        draw_across(sketch, sketch->form == FORM_ALTERNATING);
}
