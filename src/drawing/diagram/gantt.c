/* A Gantt chart: a row for each task, with a bar or a milestone under columns of time. The form is their unit. */
#include "drawing/diagram/schedule.h"

typedef struct Gantt {
    Sketch *sketch;
    const Schedule *schedule;
    TimeColumns columns;
    double left, band, top, row; /* `band` is the height of a row of the header, and `top` that of all of it. */
    bool has_phases;
} Gantt;

int gantt_prepare(Sketch *sketch) {
    NEED(sketch->model = NEW(sketch->ctx, Schedule));
    return schedule_read(sketch->model, sketch);
}

static double x_of(const Gantt *gantt, double time) {
    double start = gantt->columns.items[0].start, end = gantt->columns.items[gantt->columns.count - 1].end;
    return gantt->left + (gantt->sketch->width - gantt->left) * (time - start) / (end - start);
}

static Label name_of(const Gantt *gantt, const Task *task) {
    Label label = label_of(gantt->sketch, task->item, LABEL_HEAD);
    label.align = ALIGN_START;
    label.is_plain = task->phase || !gantt->has_phases;
    label.size = task->phase ? gantt->sketch->small : gantt->sketch->em;
    label.inset_across = (task->phase ? 0.9 : 0.2) * gantt->sketch->em;
    label.inset_down = 0.12 * gantt->sketch->em;
    return label;
}

static Rect bar_of(const Gantt *gantt, const Task *task, double y) {
    double em = gantt->sketch->em, x = x_of(gantt, task->start), width = fmax(x_of(gantt, task->end) - x, 2),
           height = fmin(gantt->row - 0.3 * em, fmax(1.3 * em, gantt->row * 0.6));
    if (task->item->items.count)
        height = 0.45 * em;
    if (task->is_milestone) {
        height = fmin(height, 1.2 * em);
        x = fmin(fmax(x + (width - height) / 2, gantt->left - 0.3 * em), gantt->sketch->width - height);
        width = height;
    }
    return (Rect){x, y + (gantt->row - height) / 2, width, height};
}

/* A detail goes inside its bar, or else on the side that has room for it. Gives a box of no width for the first. */
static Rect note_box(Label *label, const Gantt *gantt, const Task *task, double y) {
    const Sketch *sketch = gantt->sketch;
    Rect bar = bar_of(gantt, task, y);
    *label = label_small(sketch, &task->item->detail);
    label->inset_across = 0.35 * sketch->em;
    label->inset_down = 0;
    double wanted = label_width(sketch, *label), before = bar.x - gantt->left,
           after = sketch->width - bar.x - bar.width;
    if (wanted <= 0 || (wanted <= bar.width && !task->item->items.count && !strchr(task->item->detail.source, '\v')))
        return (Rect){0};
    label->align = wanted <= after || after >= before ? ALIGN_START : ALIGN_END;
    if (label->align == ALIGN_START)
        return (Rect){bar.x + bar.width, y, fmax(fmin(wanted, after), 1), gantt->row};
    return (Rect){bar.x - fmin(wanted, before), y, fmin(wanted, before), gantt->row};
}

static void add_task(const Gantt *gantt, const Task *task, double y) {
    Sketch *sketch = gantt->sketch;
    const Palette *palette = &sketch->palette;
    Label note;
    Rect beside = note_box(&note, gantt, task, y);
    Paint usual = task->is_milestone || task->item->items.count ? palette->deep : palette->strong;
    Figure bar = {.name = task->is_milestone ? "Milestone" : "Bar",
                  .box = bar_of(gantt, task, y),
                  .preset = task->is_milestone ? "diamond" : NULL,
                  .fill = item_fill(task->item, task->phase ? item_fill(task->phase, usual) : usual)};
    sketch_add(sketch, (Figure){.box = {0, y, gantt->left, gantt->row}}, name_of(gantt, task));
    sketch_add(sketch, bar, beside.width > 0 ? (Label){0} : note);
    if (beside.width > 0)
        sketch_add(sketch, (Figure){.box = beside}, note);
}

/* Where a year has only a narrow column here, its name gives way to those of its neighbours. */
static void add_heading(const Gantt *gantt, const char *text, double start, double end, bool is_group) {
    Sketch *sketch = gantt->sketch;
    Label label = label_small(sketch, phrase_of(sketch, text));
    bool is_top = is_group || gantt->top <= gantt->band;
    Rect box = {x_of(gantt, start) + 0.5, is_top ? 0 : gantt->band, x_of(gantt, end) - x_of(gantt, start) - 1,
                gantt->band - 1};
    label.is_plain = !is_top;
    label.inset_across = label.inset_down = 0;
    if (label_width(sketch, label) > box.width && is_group)
        label.head = phrase_of(sketch, slice_copy(sketch->ctx, (Slice){text, strcspn(text, " ")}));
    if (label_width(sketch, label) + 0.25 * sketch->em > box.width) {
        label.head = NULL;
        if (!is_group)
            sketch->defect = "its columns of time are too many or too narrow for their names";
    }
    sketch_add(sketch, (Figure){.box = box, .fill = is_top ? sketch->palette.deep : sketch->palette.wash}, label);
}

static void add_columns(const Gantt *gantt, double bottom) {
    const TimeColumn *first = gantt->columns.items, *last = first + gantt->columns.count - 1, *opening = first;
    for (const TimeColumn *column = first; column <= last; column++) {
        double x = x_of(gantt, column->start);
        if ((column - first) % 2)
            sketch_add_shape(gantt->sketch,
                             (Figure){.name = "Column",
                                      .box = {x, gantt->top, x_of(gantt, column->end) - x, bottom - gantt->top},
                                      .fill = gantt->sketch->palette.faint});
        add_heading(gantt, column->name, column->start, column->end, false);
        if (column->group && (column == last || !text_equal(column->group, column[1].group))) {
            add_heading(gantt, column->group, opening->start, column->end, true);
            opening = column + 1;
        }
    }
}

/* It lies behind the bars, so that it strikes no words through. */
static void add_today(const Gantt *gantt, double bottom) {
    Sketch *sketch = gantt->sketch;
    double x = x_of(gantt, gantt->schedule->today), size = 0.6 * sketch->em;
    Figure line = sketch_line(sketch, (Route){.points = {{x, gantt->top}, {x, bottom}}, .count = 2}, 0, 0);
    line.name = "Today";
    line.line = sketch->palette.mark;
    line.is_dashed = true;
    sketch_add_shape(sketch, line);
    sketch_add_shape(sketch, (Figure){.name = "Today",
                                      .box = {fmin(x - size / 2, sketch->width - size), bottom, size, size},
                                      .preset = "triangle",
                                      .fill = sketch->palette.mark});
}

void gantt_draw(Sketch *sketch) {
    enum { FEW_COLUMNS = 5, MANY_COLUMNS = 18 };
    const Schedule *schedule = sketch->model;
    double em = sketch->em, count = (double)schedule->tasks.count, foot = isnan(schedule->today) ? 0 : 0.6 * em;
    Gantt gantt = {sketch, schedule, schedule_columns(sketch->ctx, schedule, (TimeUnit)sketch->form),
                   .band = 1.7 * sketch->small, .row = 1.6 * em};
    if (!gantt.columns.count || (schedule->periods.count && sketch->form))
        return;
    EACH (task, &schedule->tasks)
        gantt.has_phases |= task->phase != NULL;
    EACH (task, &schedule->tasks)
        gantt.left =
            fmax(gantt.left, fmin(label_width(sketch, name_of(&gantt, task)) + 0.6 * em, sketch->width * 0.34));
    EACH (task, &schedule->tasks) {
        Label note;
        Rect beside = note_box(&note, &gantt, task, 0);
        double name = label_height(sketch, name_of(&gantt, task), gantt.left);
        sketch->cramp = fmax(sketch->cramp, name > 2 * em);
        gantt.row = fmax(gantt.row, fmax(name, beside.width > 0 ? label_height(sketch, note, beside.width) : 0));
    }
    gantt.top = gantt.band * (gantt.columns.items[0].group ? 2 : 1);
    gantt.row =
        sketch_grown(sketch, gantt.row, 3.4 * em, (sketch->place->height - gantt.top - foot) / count - gantt.row);
    if (!sketch->place->fills)
        gantt.row = fmax(gantt.row, fmin(2 * em, (sketch->place->height - gantt.top - foot) / count));
    double bottom = gantt.top + count * gantt.row, columns = (double)gantt.columns.count;
    sketch->height = bottom + foot;
    sketch->flaw = 0.9 * sketch->form + 1.2 * fmax(FEW_COLUMNS - columns, 0) + 0.15 * fmax(columns - MANY_COLUMNS, 0);
    if (!sketch_fits(sketch))
        return;
    add_columns(&gantt, bottom);
    for (size_t index = 1; index <= schedule->tasks.count; index++)
        if (index == schedule->tasks.count || !schedule->tasks.items[index].phase)
            sketch_add_rule(sketch, (Point){0, gantt.top + (double)index * gantt.row},
                            (Point){sketch->width, gantt.top + (double)index * gantt.row});
    if (foot > 0)
        add_today(&gantt, bottom);
    for (size_t index = 0; index < schedule->tasks.count; index++)
        add_task(&gantt, &schedule->tasks.items[index], gantt.top + (double)index * gantt.row);
}
