/* A tree: from the top down as an org chart, where the last level may hang in stacks, or from the left as an issue
 * tree. Each subtree is pushed as near to its elder siblings as their outlines allow. */
#include "drawing/diagram/internal.h"

enum { FORM_SPREAD, FORM_STACKED, FORM_ALL_STACKED, FORM_SIDEWAYS, LEVELS = 8 };

/* How far a stack is set in from its parent, in ems. */
#define INDENT 1.0

typedef struct Branch {
    const Item *item;
    struct Branch *parent;
    int level;
    double place; /* Across the tree, in pitches. */
    size_t rung;  /* In a stack, from 1; or 0. */
    Rect box;
    size_t number;
} Branch;

typedef struct Outline {
    double low[LEVELS], high[LEVELS];
} Outline;

typedef struct Tree {
    Sketch *sketch;
    Branch *branches; /* Each before those below it. */
    size_t count;
    int levels;
    double span; /* In pitches. */
    bool has_stacks;
} Tree;

static size_t count_items(const ItemList *items) {
    size_t count = items->count;
    EACH (item, items)
        count += count_items(&item->items);
    return count;
}

static bool hangs(const Tree *tree, const Branch *branch) {
    const ItemList *items = &branch->item->items;
    int form = tree->sketch->form;
    if (!items->count || count_items(items) > items->count)
        return false;
    return form == FORM_ALL_STACKED || (form == FORM_STACKED && branch->level);
}

static Outline empty_outline(void) {
    Outline outline;
    for (int level = 0; level < LEVELS; level++) {
        outline.low[level] = INFINITY;
        outline.high[level] = -INFINITY;
    }
    return outline;
}

static Outline place_row(Tree *tree, const ItemList *items, Branch *parent, double *middle);

static Outline place_branch(Tree *tree, Branch *branch) {
    Outline outline = empty_outline();
    bool is_stack = hangs(tree, branch);
    tree->levels = MAX(tree->levels, branch->level + 1);
    tree->has_stacks |= is_stack;
    for (size_t index = 0; is_stack && index < branch->item->items.count; index++)
        tree->branches[tree->count++] = (Branch){
            .item = &branch->item->items.items[index], .parent = branch, .level = branch->level + 1, .rung = index + 1};
    if (!is_stack && branch->item->items.count)
        outline = place_row(tree, &branch->item->items, branch, &branch->place);
    for (int level = branch->level; level < (is_stack ? LEVELS : branch->level + 1); level++)
        outline.low[level] = outline.high[level] = branch->place;
    return outline;
}

static Outline place_row(Tree *tree, const ItemList *items, Branch *parent, double *middle) {
    Outline row = empty_outline();
    const Branch *eldest = &tree->branches[tree->count];
    EACH (item, items) {
        Branch *branch = &tree->branches[tree->count++];
        *branch = (Branch){.item = item, .parent = parent, .level = parent ? parent->level + 1 : 0};
        Outline own = place_branch(tree, branch);
        double shift = branch == eldest ? 0 : -INFINITY;
        for (int level = 0; level < LEVELS; level++)
            shift = fmax(shift, row.high[level] + 1 - own.low[level]);
        for (Branch *moved = branch; moved < tree->branches + tree->count; moved++)
            moved->place += shift;
        for (int level = 0; level < LEVELS; level++) {
            row.low[level] = fmin(row.low[level], own.low[level] + shift);
            row.high[level] = fmax(row.high[level], own.high[level] + shift);
        }
        *middle = (eldest->place + branch->place) / 2;
    }
    return row;
}

/* `bare` lends the label the item's detail without the items below it. */
static Label branch_label(const Sketch *sketch, const Branch *branch, Item *bare) {
    *bare = (Item){.text = branch->item->text, .detail = branch->item->detail};
    Label label = label_of(sketch, bare, LABEL_WHOLE);
    label.inset_across = 0.35 * sketch->em;
    label.inset_down = 0.25 * sketch->em;
    if (branch->level > 1) {
        label.size = fmax(sketch->small, sketch->em - 2);
        label.is_plain = !bare->detail.words.count && !branch->item->items.count;
        label.ink = sketch->palette.ink;
    }
    return label;
}

static double branch_height(Sketch *sketch, const Branch *branch, double width) {
    Item bare;
    return fmax(label_height(sketch, branch_label(sketch, branch, &bare), width), 1.7 * sketch->em);
}

static double branch_width(const Sketch *sketch, const Branch *branch) {
    Item bare;
    return label_width(sketch, branch_label(sketch, branch, &bare));
}

/* With `air` from 0 to 1, boxes and gaps go from tight to generous. Gives the height. */
static double set_downward(Tree *tree, const double heights[LEVELS + 1], double air) {
    double em = tree->sketch->em, tops[LEVELS + 1] = {0}, bottom = 0, gap = (1.4 + 1.8 * air) * em,
           rung = heights[LEVELS] + 0.7 * air * em, between = (0.35 + 0.3 * air) * em;
    for (int level = 0; level < tree->levels; level++)
        tops[level + 1] = tops[level] + heights[level] + 1.6 * air * em + gap;
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++) {
        branch->box.y = tops[branch->level];
        branch->box.height = tops[branch->level + 1 - !!branch->rung] - branch->box.y - gap;
        if (branch->rung) {
            branch->box.y += 2 * between - gap + (double)(branch->rung - 1) * (rung + between);
            branch->box.height = rung;
        }
        bottom = fmax(bottom, branch->box.y + branch->box.height);
    }
    return bottom;
}

static void lay_downward(Tree *tree) {
    Sketch *sketch = tree->sketch;
    double em = sketch->em, gap = 0.7 * em, widest = 8 * em, heights[LEVELS + 1] = {0};
    for (size_t index = 0; index < tree->count; index++)
        widest = fmax(widest, branch_width(sketch, &tree->branches[index]) + 2 * em);
    double pitch = fmin((sketch->width + gap) / tree->span, fmin(widest, 16 * em) + 4 * em);
    gap = fmax(gap, fmin(pitch - widest, 2 * em));
    double left = (sketch->width + gap - pitch * tree->span) / 2;
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++) {
        double indent = branch->rung ? INDENT * em : 0, *height = &heights[branch->rung ? LEVELS : branch->level];
        branch->box = (Rect){.x = left + branch->place * pitch + indent, .width = pitch - gap - indent};
        /* A lone head has the row to itself, and need not be as narrow as the rest. */
        if (!branch->level && sketch->items.count == 1 && !hangs(tree, branch)) {
            double more = fmin(fmin(branch_width(sketch, branch) + em, 16 * em) - branch->box.width,
                               2 * fmin(branch->box.x, sketch->width - branch->box.x - branch->box.width));
            branch->box.x -= fmax(more, 0) / 2;
            branch->box.width += fmax(more, 0);
        }
        *height = fmax(*height, branch_height(sketch, branch, branch->box.width));
        if (!isfinite(*height)) {
            sketch->height = INFINITY;
            return;
        }
    }
    double tight = set_downward(tree, heights, 0), loose = set_downward(tree, heights, 1);
    sketch->height =
        set_downward(tree, heights,
                     fmax(0, fmin((sketch->place->height - tight) / (loose - tight), sketch->place->fills ? 1 : 0.3)));
}

static void lay_sideways(Tree *tree) {
    Sketch *sketch = tree->sketch;
    double em = sketch->em, gap = 2 * em, between = 0.35 * em, widths[LEVELS] = {0}, lefts[LEVELS + 1] = {0},
           heights[LEVELS] = {0}, sum = 0, pitch = 0;
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++)
        widths[branch->level] =
            fmax(widths[branch->level],
                 fmax(fmin(branch_width(sketch, branch), (branch->item->items.count ? 11 : 24) * em), 6 * em));
    for (int level = 0; level < tree->levels; level++)
        sum += widths[level];
    for (int level = 0; level < tree->levels; level++) {
        widths[level] *= (sketch->width - gap * (tree->levels - 1)) / sum;
        lefts[level + 1] = lefts[level] + widths[level] + gap;
    }
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++)
        heights[branch->level] = fmax(heights[branch->level], branch_height(sketch, branch, widths[branch->level]));
    /* The pitch that keeps the boxes of each level apart, and inside the rows of the outermost. */
    const Branch *previous[LEVELS] = {0};
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++) {
        double places = 2 * fmin(branch->place + 0.5, tree->span - 0.5 - branch->place);
        if (previous[branch->level])
            places = fmin(places, branch->place - previous[branch->level]->place);
        pitch = fmax(pitch, (heights[branch->level] + between) / places);
        previous[branch->level] = branch;
    }
    double more =
        sketch_grown(sketch, pitch, pitch + 2.5 * em, (sketch->place->height + between) / tree->span - pitch) - pitch;
    pitch += more;
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++) {
        double height = heights[branch->level] + 0.6 * more;
        branch->box =
            (Rect){lefts[branch->level], (branch->place + 0.5) * pitch - height / 2, widths[branch->level], height};
    }
    sketch->height = tree->span * pitch - between;
}

static Route route_to(const Sketch *sketch, const Branch *branch) {
    Rect from = branch->parent->box;
    if (!branch->rung)
        return route_between(from, sketch->form == FORM_SIDEWAYS ? SIDE_RIGHT : SIDE_BOTTOM, branch->box);
    Point end = terminal_of(branch->box).sites[SIDE_LEFT], start = terminal_of(from).sites[SIDE_BOTTOM];
    double x = from.x + INDENT * sketch->em * 0.4, y = start.y + 0.35 * sketch->em;
    return (Route){{start, {start.x, y}, {x, y}, {x, end.y}, end}, 5, SIDE_BOTTOM, SIDE_LEFT, false};
}

static void add_branches(const Tree *tree) {
    Sketch *sketch = tree->sketch;
    const Palette *palette = &sketch->palette;
    const Paint fills[] = {palette->deep, palette->strong, palette->wash};
    for (Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++) {
        Item bare;
        Label label = branch_label(sketch, branch, &bare);
        Paint fill = fills[MIN(branch->level, 2)];
        /* Those that head others stand out from those that do not. */
        if (branch->level > 1 && branch->item->items.count)
            fill.opacity *= 2;
        branch->number = sketch_add(sketch, (Figure){.box = branch->box, .fill = item_fill(branch->item, fill)}, label);
    }
    for (const Branch *branch = tree->branches; branch < tree->branches + tree->count; branch++)
        if (branch->parent)
            sketch_add_shape(sketch,
                             sketch_line(sketch, route_to(sketch, branch), branch->parent->number, branch->number));
}

void tree_draw(Sketch *sketch) {
    static const double flaws[] = {0, 1.2, 6, 2.6};
    Tree tree = {.sketch = sketch, .branches = NEW_ARRAY(sketch->ctx, Branch, count_items(&sketch->items))};
    if (!tree.branches || !sketch_may_run(sketch, sketch->form != FORM_SIDEWAYS))
        return;
    Outline outline = place_row(&tree, &sketch->items, NULL, &(double){0});
    double low = INFINITY, high = -INFINITY;
    for (int level = 0; level < LEVELS; level++) {
        low = fmin(low, outline.low[level]);
        high = fmax(high, outline.high[level]);
    }
    tree.span = high - low + 1;
    for (Branch *branch = tree.branches; branch < tree.branches + tree.count; branch++)
        branch->place = branch->rung ? branch->parent->place : branch->place - low;
    if (sketch->form == FORM_SIDEWAYS)
        lay_sideways(&tree);
    else if (sketch->form == FORM_SPREAD || tree.has_stacks)
        lay_downward(&tree);
    sketch->flaw = flaws[sketch->form];
    if (sketch_fits(sketch))
        add_branches(&tree);
}
