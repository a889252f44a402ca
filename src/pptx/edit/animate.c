/* animate: adds effects to a slide's main sequence, in the form in which PowerPoint writes its own.
 *
 * The sequence holds a step for each click. That holds a group for each "after previous", and a group holds the effects
 * that start together. */
#include "pptx/edit/content.h"

#include <math.h>
#include <stdlib.h>

typedef enum Motion {
    MOTION_NONE,
    MOTION_FADE,
    MOTION_FLY,
    MOTION_WIPE,
    MOTION_ZOOM,
    MOTION_FLOAT,
    MOTION_PULSE,
    MOTION_SPIN,
    MOTION_GROW
} Motion;
typedef enum Trigger { ON_CLICK, WITH_PREVIOUS, AFTER_PREVIOUS } Trigger;

static const struct Effect {
    const char *name, *kind;
    int preset, subtype;
    Motion motion;
    double seconds;
} effects[] = {
    {"appear", "entr", 1, 0, MOTION_NONE, 0},       {"fade", "entr", 10, 0, MOTION_FADE, 0.5},
    {"fly", "entr", 2, 0, MOTION_FLY, 0.5},         {"wipe", "entr", 22, 0, MOTION_WIPE, 0.5},
    {"zoom", "entr", 53, 16, MOTION_ZOOM, 0.5},     {"float", "entr", 42, 0, MOTION_FLOAT, 1},
    {"disappear", "exit", 1, 0, MOTION_NONE, 0},    {"fade_out", "exit", 10, 0, MOTION_FADE, 0.5},
    {"fly_out", "exit", 2, 0, MOTION_FLY, 0.5},     {"wipe_out", "exit", 22, 0, MOTION_WIPE, 0.5},
    {"zoom_out", "exit", 53, 32, MOTION_ZOOM, 0.5}, {"float_out", "exit", 42, 0, MOTION_FLOAT, 1},
    {"pulse", "emph", 26, 0, MOTION_PULSE, 0.5},    {"spin", "emph", 8, 0, MOTION_SPIN, 2},
    {"grow", "emph", 6, 0, MOTION_GROW, 2},
};

static const struct Edge {
    int subtype;
    const char *wipe, *x, *y; /* The filter, and the place just off the slide. */
} edges[] = {{1, "wipe(up)", "#ppt_x", "0-#ppt_h/2"},
             {2, "wipe(right)", "1+#ppt_w/2", "#ppt_y"},
             {4, "wipe(down)", "#ppt_x", "1+#ppt_h/2"},
             {8, "wipe(left)", "0-#ppt_w/2", "#ppt_y"}};

typedef struct Animator {
    Context *ctx;
    const struct Effect *effect;
    const struct Edge *edge; /* Of a fly or a wipe. */
    bool is_exit, is_strict;
    int64_t duration, delay;
    XmlNode *timing, *sequence; /* The second is the main sequence's p:cTn. */
    int64_t last_id;
    /* What is being animated: a shape, and one of its paragraphs or -1. */
    int64_t shape, group, paragraph;
} Animator;

static bool has_side(const struct Effect *effect) {
    return effect->motion == MOTION_FLY || effect->motion == MOTION_WIPE;
}

/* A new last p:par of a p:cTn. Gives its own p:cTn. */
static XmlNode *add_node(Animator *job, XmlNode *parent, const char *delay) {
    return xml_child(xml_build(job->ctx, xml_ensure(job->ctx, parent, "p:childTnLst"),
                               "<p:par><p:cTn id='%ld' fill='hold'><p:stCondLst><p:cond delay='%s'/></p:stCondLst>"
                               "<p:childTnLst/></p:cTn></p:par>",
                               ++job->last_id, delay),
                     "p:cTn");
}

static void open_sequence(Animator *job) {
    Context *ctx = job->ctx;
    XmlNode *list = xml_ensure(ctx, job->timing, "p:tnLst");
    job->last_id = MIN(xml_greatest(job->timing, "p:cTn", "id", 0), INT32_MAX);
    EACH_BELOW (node, list, "p:cTn") {
        job->sequence = node;
        if (text_equal(xml_get(node, "nodeType"), "mainSeq"))
            return;
    }
    if (!xml_at(list, "p:par/p:cTn"))
        xml_build(ctx, list, "<p:par><p:cTn id='%ld' dur='indefinite' restart='never' nodeType='tmRoot'/></p:par>",
                  ++job->last_id);
    job->sequence = xml_child(
        xml_prepend(
            xml_ensure(ctx, xml_at(list, "p:par/p:cTn"), "p:childTnLst"),
            xml_build(
                ctx, NULL,
                "<p:seq concurrent='1' nextAc='seek'><p:cTn id='%ld' dur='indefinite' nodeType='mainSeq'/>"
                "<p:prevCondLst><p:cond evt='onPrev' delay='0'><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>"
                "<p:nextCondLst><p:cond evt='onNext' "
                "delay='0'><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst></p:seq>",
                ++job->last_id)),
        "p:cTn");
}

static XmlNode *last_node(const XmlNode *parent) {
    XmlNode *last = NULL;
    EACH_NAMED (node, xml_child(parent, "p:childTnLst"), "p:par")
        last = node;
    return xml_child(last, "p:cTn");
}

/* In milliseconds from the start of its parent. */
static double end_of(const XmlNode *node) {
    double length = xml_number(node, "dur", 0) * (xml_boolean(node, "autoRev", false) ? 2 : 1);
    EACH_CHILD (child, xml_child(node, "p:childTnLst"))
        length = fmax(length, end_of(xml_find(child, "p:cTn")));
    return fmin(xml_number(xml_at(node, "p:stCondLst/p:cond"), "delay", 0) + length, INT32_MAX);
}

static XmlNode *group_for(Animator *job, Trigger trigger) {
    XmlNode *step = last_node(job->sequence), *group = last_node(step);
    if (group && trigger == WITH_PREVIOUS)
        return group;
    if (group && trigger == AFTER_PREVIOUS)
        return add_node(job, step, text_format(job->ctx, "%.0f", fmax(end_of(group), 0)));
    step = add_node(job, job->sequence, "indefinite");
    if (trigger != ON_CLICK)
        xml_build(job->ctx, xml_child(step, "p:stCondLst"),
                  "<p:cond evt='onBegin' delay='0'><p:tn val='%ld'/></p:cond>", xml_integer(job->sequence, "id", 0));
    return add_node(job, step, "0");
}

/* `property` may be NULL. */
static XmlNode *add_behaviour(Animator *job, XmlNode *list, const char *name, int64_t duration, const char *property) {
    Context *ctx = job->ctx;
    XmlNode *node = xml_add(ctx, list, name),
            *common = xml_build(
                ctx, node, "<p:cBhvr><p:cTn id='%ld' dur='%ld'/><p:tgtEl><p:spTgt spid='%ld'/></p:tgtEl></p:cBhvr>",
                ++job->last_id, MAX(duration, 1), job->shape);
    if (!text_equal(name, "p:animEffect"))
        xml_set(ctx, xml_child(common, "p:cTn"), "fill", "hold");
    if (job->paragraph >= 0)
        xml_build(ctx, xml_find(common, "p:spTgt"), "<p:txEl><p:pRg st='%ld' end='%ld'/></p:txEl>", job->paragraph,
                  job->paragraph);
    if (property)
        xml_build(ctx, common, "<p:attrNameLst><p:attrName>%s</p:attrName></p:attrNameLst>", property);
    return node;
}

static void add_visibility(Animator *job, XmlNode *list) {
    XmlNode *set = add_behaviour(job, list, "p:set", 1, "style.visibility");
    xml_build(job->ctx, xml_find(set, "p:cTn"), "<p:stCondLst><p:cond delay='%ld'/></p:stCondLst>",
              job->is_exit ? MAX(job->duration - 1, 0) : 0);
    xml_build(job->ctx, set, "<p:to><p:strVal val='%s'/></p:to>", job->is_exit ? "hidden" : "visible");
}

static void add_filter(Animator *job, XmlNode *list, const char *filter) {
    XmlNode *node = add_behaviour(job, list, "p:animEffect", job->duration, NULL);
    xml_set(job->ctx, node, "transition", job->is_exit ? "out" : "in");
    xml_set(job->ctx, node, "filter", filter);
}

static const char *percent(const Animator *job, int value) {
    return text_format(job->ctx, job->is_strict ? "%d%%" : "%d", job->is_strict ? value : value * 1000);
}

/* Takes a property from `away` to its own value, or for an exit the other way. */
static void add_change(Animator *job, XmlNode *list, const char *property, const char *away) {
    Context *ctx = job->ctx;
    const char *home = text_format(ctx, "#%s", property);
    XmlNode *node = add_behaviour(job, list, "p:anim", job->duration, property);
    xml_set(ctx, node, "calcmode", "lin");
    xml_set(ctx, node, "valueType", "num");
    xml_build(ctx, node,
              "<p:tavLst><p:tav tm='%s'><p:val><p:strVal val='%s'/></p:val></p:tav>"
              "<p:tav tm='%s'><p:val><p:strVal val='%s'/></p:val></p:tav></p:tavLst>",
              percent(job, 0), job->is_exit ? home : away, percent(job, 100), job->is_exit ? away : home);
}

static void add_scale(Animator *job, XmlNode *list, int size, bool returns) {
    XmlNode *node = add_behaviour(job, list, "p:animScale", job->duration / (returns ? 2 : 1), NULL);
    xml_set(job->ctx, xml_find(node, "p:cTn"), "autoRev", returns ? "1" : NULL);
    xml_build(job->ctx, node, "<p:by x='%s' y='%s'/>", percent(job, size), percent(job, size));
}

static void add_motion(Animator *job, XmlNode *list) {
    switch (job->effect->motion) {
    case MOTION_NONE:
        break;
    case MOTION_FADE:
        add_filter(job, list, "fade");
        break;
    case MOTION_WIPE:
        add_filter(job, list, job->edge->wipe);
        break;
    case MOTION_FLY:
        add_change(job, list, "ppt_x", job->edge->x);
        add_change(job, list, "ppt_y", job->edge->y);
        break;
    case MOTION_ZOOM:
        add_change(job, list, "ppt_w", "0");
        add_change(job, list, "ppt_h", "0");
        add_filter(job, list, "fade");
        break;
    case MOTION_FLOAT:
        add_filter(job, list, "fade");
        add_change(job, list, "ppt_x", "#ppt_x");
        add_change(job, list, "ppt_y", "#ppt_y+.1");
        break;
    case MOTION_PULSE:
        add_scale(job, list, 105, true);
        break;
    case MOTION_GROW:
        add_scale(job, list, 150, false);
        break;
    case MOTION_SPIN:
        xml_set(job->ctx, add_behaviour(job, list, "p:animRot", job->duration, "r"), "by", "21600000");
        break;
    }
}

static const char *const node_types[] = {"clickEffect", "withEffect", "afterEffect"};

static void add_effect(Animator *job, Trigger trigger) {
    Context *ctx = job->ctx;
    XmlNode *group = group_for(job, trigger), *node = add_node(job, group, text_format(ctx, "%" PRId64, job->delay)),
            *list = xml_child(node, "p:childTnLst");
    xml_set_integer(ctx, node, "presetID", job->effect->preset);
    xml_set(ctx, node, "presetClass", job->effect->kind);
    xml_set_integer(ctx, node, "presetSubtype", has_side(job->effect) ? job->edge->subtype : job->effect->subtype);
    if (job->group >= 0)
        xml_set_integer(ctx, node, "grpId", job->group);
    xml_set(ctx, node, "nodeType", node_types[trigger]);
    if (text_equal(job->effect->kind, "entr"))
        add_visibility(job, list);
    add_motion(job, list);
    if (job->is_exit)
        add_visibility(job, list);
}

/* A shape with text and a graphic frame have an entry in the build list for each of their animations. */
static void add_build(Animator *job, const XmlNode *shape, bool by_paragraph) {
    Context *ctx = job->ctx;
    job->group = -1;
    if (!xml_is_any(shape, "p:sp p:graphicFrame") || xml_find(shape, "a:tbl") || xml_find(shape, "p:oleObj"))
        return;
    XmlNode *builds = xml_ensure(ctx, job->timing, "p:bldLst");
    EACH_CHILD (build, builds)
        if (xml_integer(build, "spid", -1) == job->shape)
            job->group = MAX(job->group, MIN(xml_integer(build, "grpId", 0), INT32_MAX));
    job->group++;
    if (xml_is(shape, "p:graphicFrame"))
        xml_build(ctx, builds, "<p:bldGraphic spid='%ld' grpId='%ld'><p:bldAsOne/></p:bldGraphic>", job->shape,
                  job->group);
    else
        xml_set(ctx, xml_build(ctx, builds, "<p:bldP spid='%ld' grpId='%ld'/>", job->shape, job->group),
                by_paragraph ? "build" : "animBg", by_paragraph ? "p" : "1");
}

static bool is_written(const XmlNode *paragraph) {
    return xml_find(paragraph, "a:t") || xml_child(paragraph, "a14:m");
}

/* A deeper paragraph comes with the one above it. Gives the count of effects. */
static size_t animate_shape(Animator *job, const XmlNode *shape, Trigger trigger, bool by_paragraph) {
    size_t count = 0;
    int outermost = TEXT_LEVELS;
    job->shape = shape_id(shape);
    job->paragraph = -1;
    add_build(job, shape, by_paragraph);
    if (!by_paragraph) {
        add_effect(job, trigger);
        return 1;
    }
    EACH_NAMED (paragraph, text_body(shape), "a:p") {
        job->paragraph++;
        if (!is_written(paragraph))
            continue;
        outermost = MIN(outermost, text_level(paragraph));
        add_effect(job, text_level(paragraph) > outermost ? WITH_PREVIOUS : trigger);
        count++;
    }
    return count;
}

static int require_animable(Context *ctx, const XmlNode *shape, bool by_paragraph) {
    const XmlNode *group = xml_ancestor(shape, "p:grpSp");
    if (group)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Animate the group, or take it apart with ungroup_shapes first.",
                    "shape %" PRId64 " lies in group %" PRId64 ", and PowerPoint animates a group only as a whole",
                    shape_id(shape), shape_id(group));
    if (by_paragraph && !shape_has_text(text_body(shape)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave `by` out.", "shape %" PRId64 " has no paragraphs to animate",
                    shape_id(shape));
    return 0;
}

static Animator animator_for(Edit *edit, const Json *op) {
    Animator job = {.ctx = edit->ctx, .effect = effects, .edge = edges, .is_strict = edit->package->strict};
    while (job.effect + 1 < effects + COUNT(effects) && !text_equal(job.effect->name, json_string(op, "effect", "")))
        job.effect++;
    Motion motion = job.effect->motion;
    job.is_exit = text_equal(job.effect->kind, "exit");
    job.delay = llround(json_number(op, "delay", 0) * 1000);
    if (motion != MOTION_NONE)
        job.duration = llround(json_number(op, "duration", job.effect->seconds) * 1000);
    if (has_side(job.effect))
        job.edge = &edges[text_index(json_string(op, "side", motion == MOTION_FLY ? "bottom" : "left"),
                                     "top right bottom left")];
    return job;
}

int pptx_animate(Edit *edit, const Json *op, Json *change) {
    Page page;
    NodeList shapes;
    size_t count = 0;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shapes(&shapes, &page, op));
    json_add_count(edit->ctx, change, "shapes", shapes.count);
    if (text_equal(json_string(op, "effect", NULL), "none")) {
        EACH (shape, &shapes)
            timing_forget(&page, shape_id(*shape));
        return 0;
    }
    Animator job = animator_for(edit, op);
    Trigger trigger = (Trigger)text_index(json_string(op, "start", "click"), "click with_previous after_previous");
    bool by_paragraph = text_equal(json_string(op, "by", NULL), "paragraph");
    EACH (shape, &shapes)
        TRY(require_animable(edit->ctx, *shape, by_paragraph));
    if (!xml_find(page.root, "p:timing"))
        xml_ensure(edit->ctx, page.root, "p:timing");
    /* A slide may hold its timing twice, for newer readers and for older ones. */
    EACH_BELOW (timing, page.root, "p:timing") {
        job.timing = timing;
        open_sequence(&job);
        count = 0;
        EACH (shape, &shapes)
            count += animate_shape(&job, *shape, trigger, by_paragraph);
    }
    json_add_count(edit->ctx, change, "effects", count);
    return 0;
}

/* An effect of the main sequence, which is a p:par within a group within a step. */
typedef struct Cue {
    XmlNode *node;
    Trigger trigger;
    int64_t paragraph; /* Of the build at hand, or -1. */
} Cue;

typedef struct BuildLine {
    size_t old; /* Its place before, or SIZE_MAX. */
    int level;
    bool has_text;
} BuildLine;

typedef struct Rebuild {
    Animator job;
    Context *scratch;
    LIST(Cue) cues;
    LIST(BuildLine) lines;
    bool has_changed;
} Rebuild;

#define TRIGGER_TYPES "clickEffect withEffect afterEffect"

/* No cues, if the sequence holds anything but effects. */
static int read_cues(Rebuild *work) {
    work->cues.count = 0;
    EACH_CHILD (step, xml_child(work->job.sequence, "p:childTnLst")) {
        EACH_CHILD (group, xml_at(step, "p:cTn/p:childTnLst")) {
            EACH_CHILD (node, xml_at(group, "p:cTn/p:childTnLst")) {
                int type = text_index(xml_get(xml_child(node, "p:cTn"), "nodeType"), TRIGGER_TYPES);
                if (type < 0) {
                    work->cues.count = 0;
                    return 0;
                }
                TRY(LIST_ADD(work->scratch, &work->cues, (Cue){node, (Trigger)type, -1}));
            }
        }
    }
    return 0;
}

static void mark_build(Rebuild *work, int64_t group) {
    EACH (cue, &work->cues) {
        const XmlNode *target = xml_find(cue->node, "p:spTgt"), *range = xml_find(target, "p:pRg");
        int64_t paragraph = xml_integer(range, "st", -1);
        bool is_own = xml_integer(target, "spid", -1) == work->job.shape &&
                      xml_integer(xml_child(cue->node, "p:cTn"), "grpId", 0) == group &&
                      paragraph == xml_integer(range, "end", -1) && paragraph >= 0 &&
                      (size_t)paragraph < work->lines.count;
        cue->paragraph = is_own ? paragraph : -1;
    }
}

static Cue *first_cue(const Rebuild *work) {
    EACH (cue, &work->cues)
        if (cue->paragraph >= 0)
            return cue;
    return NULL;
}

static Cue *cue_for(const Rebuild *work, int64_t paragraph) {
    EACH (cue, &work->cues)
        if (cue->paragraph == paragraph)
            return cue;
    return NULL;
}

/* How the paragraphs of a level start. The first of all tells least, as it may come with the slide or its shape. */
static Trigger trigger_of_level(const Rebuild *work, int level) {
    const Cue *first = first_cue(work);
    EACH (cue, &work->cues)
        if (cue > first && cue->paragraph >= 0 && work->lines.items[cue->paragraph].level == level)
            return cue->trigger;
    return level > work->lines.items[first->paragraph].level ? WITH_PREVIOUS : first->trigger;
}

static int by_paragraph_order(const void *left, const void *right) {
    int64_t one = ((const Cue *)left)->paragraph, other = ((const Cue *)right)->paragraph;
    return (one > other) - (one < other);
}

/* An order that somebody chose stays, and so does one that other effects are woven into. */
static void sort_cues(Rebuild *work) {
    Cue *first = first_cue(work), *last = first;
    bool is_sorted = true;
    EACH (cue, &work->cues) {
        if (cue <= first || cue->paragraph < 0)
            continue;
        if (cue != last + 1 || work->lines.items[cue->paragraph].old <= work->lines.items[last->paragraph].old)
            return;
        is_sorted &= cue->paragraph > last->paragraph;
        last = cue;
    }
    if (is_sorted)
        return;
    Trigger opening = first->trigger;
    first->trigger = trigger_of_level(work, work->lines.items[first->paragraph].level);
    qsort(first, (size_t)(last - first) + 1, sizeof *first, by_paragraph_order);
    first->trigger = opening;
    work->has_changed = true;
}

static XmlNode *copy_effect(Animator *job, const XmlNode *model, int64_t paragraph) {
    XmlNode *copy = xml_copy(job->ctx, model);
    EACH_BELOW (node, copy, "p:cTn") {
        int64_t old = xml_integer(node, "id", -1);
        xml_set_integer(job->ctx, node, "id", ++job->last_id);
        EACH_BELOW (reference, copy, "p:tn")
            if (xml_integer(reference, "val", -2) == old)
                xml_set_integer(job->ctx, reference, "val", job->last_id);
    }
    EACH_BELOW (range, copy, "p:pRg") {
        xml_set_integer(job->ctx, range, "st", paragraph);
        xml_set_integer(job->ctx, range, "end", paragraph);
    }
    return copy;
}

/* The cue of the nearest paragraph in a direction, passing over empty ones and new ones that have none yet. */
static Cue *neighbour_cue(const Rebuild *work, int64_t paragraph, int direction) {
    for (paragraph += direction; paragraph >= 0 && (size_t)paragraph < work->lines.count; paragraph += direction) {
        const BuildLine *line = &work->lines.items[paragraph];
        Cue *cue = cue_for(work, paragraph);
        if (cue || (line->has_text && line->old != SIZE_MAX))
            return cue;
    }
    return NULL;
}

static int add_cue(Rebuild *work, int64_t paragraph) {
    Cue *before = neighbour_cue(work, paragraph, -1), *model = before ? before : neighbour_cue(work, paragraph, 1);
    if (!model || cue_for(work, paragraph))
        return 0;
    Cue cue = {copy_effect(&work->job, model->node, paragraph),
               trigger_of_level(work, work->lines.items[paragraph].level), paragraph};
    size_t at = (size_t)(model - work->cues.items) + (before != NULL);
    if (!before && model == first_cue(work)) {
        cue.trigger = model->trigger;
        model->trigger = trigger_of_level(work, work->lines.items[model->paragraph].level);
    }
    /* What comes with the paragraph before it stays with that one. */
    while (before && at < work->cues.count && work->cues.items[at].paragraph < 0 &&
           work->cues.items[at].trigger != ON_CLICK)
        at++;
    TRY(LIST_ADD(work->scratch, &work->cues, cue));
    memmove(work->cues.items + at + 1, work->cues.items + at, (work->cues.count - 1 - at) * sizeof cue);
    work->cues.items[at] = cue;
    work->has_changed = true;
    return 0;
}

static void write_cues(Rebuild *work) {
    Animator *job = &work->job;
    xml_remove_children(xml_child(job->sequence, "p:childTnLst"), "p:par");
    EACH (cue, &work->cues) {
        xml_set(job->ctx, xml_child(cue->node, "p:cTn"), "nodeType", node_types[cue->trigger]);
        xml_append(xml_child(group_for(job, cue->trigger), "p:childTnLst"), cue->node);
    }
}

static int rebuild_sequence(Rebuild *work) {
    Animator *job = &work->job;
    job->last_id = MIN(xml_greatest(job->timing, "p:cTn", "id", 0), INT32_MAX);
    work->has_changed = false;
    TRY(read_cues(work));
    EACH_NAMED (build, xml_child(job->timing, "p:bldLst"), "p:bldP") {
        if (xml_integer(build, "spid", -1) != job->shape || !text_in(xml_get(build, "build"), "p allAtOnce") ||
            xml_boolean(build, "rev", false))
            continue;
        mark_build(work, xml_integer(build, "grpId", 0));
        if (!first_cue(work))
            continue;
        sort_cues(work);
        EACH (line, &work->lines)
            if (line->old == SIZE_MAX && line->has_text)
                TRY(add_cue(work, line - work->lines.items));
    }
    if (work->has_changed)
        write_cues(work);
    return 0;
}

int animate_rewritten(Page *page, const XmlNode *shape, const size_t *places, size_t count) {
    if (!timing_has_effect(page, shape_id(shape)))
        return 0;
    SCRATCH(scratch, page->ctx);
    Rebuild work = {.job = {.ctx = page->ctx, .shape = shape_id(shape)}, .scratch = &scratch};
    EACH_NAMED (paragraph, text_body(shape), "a:p")
        TRY(LIST_ADD(&scratch, &work.lines, (BuildLine){SIZE_MAX, text_level(paragraph), is_written(paragraph)}));
    for (size_t old = 0; old < count; old++)
        if (places[old] < work.lines.count)
            work.lines.items[places[old]].old = old;
    EACH_BELOW (timing, page->root, "p:timing") {
        work.job.timing = timing;
        work.job.sequence = NULL;
        EACH_BELOW (node, timing, "p:cTn")
            if (text_equal(xml_get(node, "nodeType"), "mainSeq"))
                work.job.sequence = node;
        TRY(rebuild_sequence(&work));
    }
    return 0;
}
