#include "pptx/habits.h"

#include "opc/graft.h"
#include "pptx/ground.h"
#include "text/passage.h"

#include <stdlib.h>

enum { MOST_SAMPLES = 24, MOST_SHAPES = 40, LONGEST_TITLE = 160, LEAST_TITLE_SIZE = 20 };

/* One node of each voter, or NULL. */
typedef struct Ballot {
    const XmlNode *nodes[MOST_SAMPLES];
    size_t count;
} Ballot;

bool layout_is_cover(const XmlNode *layout) {
    bool is_cover = text_in(xml_get(layout, "type"), "title secHead");
    EACH_CHILD (shape, xml_at(layout, "p:cSld/p:spTree"))
        is_cover |= text_equal(shape_placeholder_type(shape), "ctrTitle");
    return is_cover;
}

static Box box_on(const Sample *sample, const XmlNode *shape) {
    Box box;
    shape_box(&box, shape, sample->styling.lineage);
    return box;
}

/* The longest run of a level, which stands for all of it. */
static const XmlNode *main_run(const XmlNode *shape, int level) {
    const XmlNode *best = NULL;
    EACH_BELOW (run, text_body(shape), "a:r")
        if (text_level(run->parent) == level &&
            strlen(xml_text(xml_child(run, "a:t"))) > strlen(xml_text(xml_child(best, "a:t"))))
            best = run;
    return best;
}

static bool looks_like_title(Context *ctx, const Sample *sample, const XmlNode *shape, Box slide) {
    Box box = box_on(sample, shape);
    const XmlNode *run = main_run(shape, 0);
    ParagraphStyle style = text_style_of(&sample->styling, shape, run->parent);
    return box.y + box.height / 2 < slide.height / 5 && box.width > slide.width * 2 / 5 &&
           text_style_font(&sample->styling, &style, xml_child(run, "a:rPr")).size >= LEAST_TITLE_SIZE &&
           strlen(drawing_text(ctx, shape)) < LONGEST_TITLE;
}

/* A body counts only where it is all of the content, since beside other things it has had to make room. */
static void find_text(Sample *sample, Context *ctx, Box slide) {
    const XmlNode *tree = xml_at(sample->root, "p:cSld/p:spTree");
    size_t large = 0;
    EACH_SHAPE (shape, tree)
        if (shape_is_title(shape) && main_run(shape, 0))
            sample->title = shape;
    EACH_NAMED (shape, tree, "p:sp")
        if (!sample->title && main_run(shape, 0) && looks_like_title(ctx, sample, shape, slide))
            sample->title = shape;
    EACH_SHAPE (shape, tree) {
        double share = shape_is(shape) && shape != sample->title ? box_covered(slide, box_on(sample, shape)) : 0;
        bool is_text = xml_is(shape, "p:sp") && main_run(shape, 0);
        if (share < 0.08 || (!is_text && share > 0.9) || (!is_text && xml_is(shape, "p:sp")))
            continue;
        large++;
        if (is_text && (shape_placeholder(shape) || share > 0.3))
            sample->body = shape;
    }
    if (large > 1)
        sample->body = NULL;
}

int slide_sample(Sample *out, Deck *deck, Part *slide) {
    *out = (Sample){.part = slide};
    TRY(part_xml(&out->root, slide));
    TRY(part_related(&out->layout, slide, "slideLayout"));
    TRY(part_related(&out->master, out->layout, "slideMaster"));
    TRY(slide_styling(&out->styling, deck, slide));
    out->is_cover = layout_is_cover(out->styling.lineage.layout);
    find_text(out, deck->ctx, deck_box(deck));
    return 0;
}

int deck_sample(Samples *out, Deck *deck) {
    size_t count = MIN(deck->slides.count, MOST_SAMPLES);
    *out = (Samples){0};
    for (size_t index = 0; index < count; index++) {
        Sample sample;
        TRY(slide_sample(&sample, deck, deck->slides.items[index * deck->slides.count / count].part));
        if (sample.master)
            TRY(LIST_ADD(deck->ctx, out, sample));
    }
    return 0;
}

const Sample *samples_typical(const Samples *all) {
    const Sample *best = NULL;
    size_t most = 0;
    EACH (sample, all) {
        size_t points = 1;
        EACH (other, all)
            if (!sample->is_cover && !other->is_cover && other->master == sample->master)
                points += other->layout == sample->layout ? MOST_SAMPLES + 1 : MOST_SAMPLES;
        /* The first slide loses a tie, since a cover often has a master of its own. */
        if (points > most || (points == most && best == all->items)) {
            best = sample;
            most = points;
        }
    }
    return best;
}

int samples_for_layout(Samples *out, Context *ctx, const Samples *all, Part *layout, bool is_uniform) {
    XmlNode *root;
    Part *master;
    size_t users = 0, others = 0;
    *out = (Samples){0};
    TRY(part_xml(&root, layout));
    TRY(part_related(&master, layout, "slideMaster"));
    EACH (sample, all) {
        users += sample->layout == layout;
        others += sample->master == master && !sample->is_cover;
    }
    bool is_special = layout_is_cover(root) || xml_at(root, "p:cSld/p:bg"),
         stands_alone = is_special || (!is_uniform && users >= 2 && users * 3 >= others);
    EACH (sample, all)
        if (stands_alone ? sample->layout == layout : sample->master == master && !sample->is_cover)
            TRY(LIST_ADD(ctx, out, *sample));
    /* One slide makes no habit, but a deck has only one cover. */
    if (out->count == 1 && (!layout_is_cover(root) || all->count < 3))
        out->count = 0;
    return 0;
}

static bool is_most(size_t votes, size_t voters) {
    return votes * 5 >= voters * 3;
}

static void adopt_attributes(Context *ctx, XmlNode *target, const Ballot *ballot, const char *names) {
    for (size_t index = 0; index < ballot->count; index++) {
        const XmlNode *node = ballot->nodes[index];
        for (const XmlAttribute *own = node ? node->attributes : NULL; own; own = own->next) {
            size_t votes = 0;
            for (size_t other = 0; other < ballot->count && text_in(own->name, names); other++)
                votes += text_equal(xml_get(ballot->nodes[other], own->name), own->value);
            if (is_most(votes, ballot->count))
                xml_set(ctx, target, own->name, own->value);
        }
    }
}

/* `names` are in the schema's order. */
static void adopt_children(Context *ctx, XmlNode *target, const Ballot *ballot, const char *names) {
    for (size_t index = 0; index < ballot->count; index++) {
        EACH_CHILD (child, ballot->nodes[index]) {
            size_t votes = 0;
            if (!xml_is_any(child, names) || xml_child(target, child->name))
                continue;
            for (size_t other = 0; other < ballot->count; other++) {
                const XmlNode *theirs = xml_child(ballot->nodes[other], child->name);
                votes += theirs && xml_equal(theirs, child);
            }
            if (is_most(votes, ballot->count))
                xml_place(target, xml_copy(ctx, child));
        }
    }
}

static Ballot ballot_at(const Ballot *from, const char *path) {
    Ballot ballot = {.count = from->count};
    for (size_t index = 0; index < from->count; index++)
        ballot.nodes[index] = xml_at(from->nodes[index], path);
    return ballot;
}

static void learn_level(Context *ctx, XmlNode *body, const Ballot *shapes, int level) {
    Ballot looks = {0}, paragraphs = {0};
    for (size_t index = 0; index < shapes->count; index++) {
        const XmlNode *run = main_run(shapes->nodes[index], level);
        if (!run)
            continue;
        looks.nodes[looks.count++] = xml_child(run, "a:rPr");
        paragraphs.nodes[paragraphs.count++] = xml_child(run->parent, "a:pPr");
    }
    if (!looks.count)
        return;
    XmlNode *paragraph = xml_add(ctx, body, "a:p"), *properties = xml_add(ctx, paragraph, "a:pPr"),
            *look = xml_add(ctx, paragraph, "a:endParaRPr");
    xml_set(ctx, properties, "lvl", level ? text_format(ctx, "%d", level) : NULL);
    adopt_children(ctx, properties, &paragraphs, "a:lnSpc a:spcBef a:spcAft a:buClr a:buSzPct a:buFont a:buChar");
    adopt_attributes(ctx, properties, &paragraphs, xml_child(properties, "a:buChar") ? "algn marL indent" : "algn");
    adopt_attributes(ctx, look, &looks, "sz b i cap spc");
    adopt_children(ctx, look, &looks, "a:solidFill a:effectLst a:latin a:ea a:cs");
}

static int compare_lengths(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Each edge is the median of those that were set by hand, if most were, and most of those lie near it. */
static Box usual_box(const Ballot *shapes) {
    int64_t edges[4][MOST_SAMPLES];
    Box boxes[MOST_SAMPLES];
    size_t count = 0, near = 0;
    for (size_t index = 0; index < shapes->count; index++) {
        Box *box = &boxes[count];
        if (!shape_box(box, shapes->nodes[index], (Lineage){0}) ||
            xml_integer(shape_transform(shapes->nodes[index]), "rot", 0))
            continue;
        edges[0][count] = box->x;
        edges[1][count] = box->y;
        edges[2][count] = box->x + box->width;
        edges[3][count++] = box->y + box->height;
    }
    if (!count || !is_most(count, shapes->count))
        return (Box){0};
    for (size_t edge = 0; edge < COUNT(edges); edge++)
        qsort(edges[edge], count, sizeof(int64_t), compare_lengths);
    Box box = {edges[0][count / 2], edges[1][count / 2], edges[2][count / 2] - edges[0][count / 2],
               edges[3][count / 2] - edges[1][count / 2]};
    for (size_t index = 0; index < count; index++)
        near += box_covered(box, boxes[index]) > 0.5;
    return is_most(near, count) ? box : (Box){0};
}

static TextHabit learn_text(Context *ctx, const Samples *voters, bool is_title) {
    Ballot shapes = {0}, placed = {0};
    EACH (sample, voters) {
        const XmlNode *shape = is_title ? sample->title : sample->body;
        if (!shape)
            continue;
        shapes.nodes[shapes.count++] = shape;
        /* A body with a list style of its own was fitted to its content, which says nothing of the next one. */
        if (is_title || voters->count == 1 || !shape_placeholder(shape) ||
            !xml_at(shape, "p:txBody/a:lstStyle/a:lvl1pPr/a:spcBef"))
            placed.nodes[placed.count++] = shape;
    }
    if (shapes.count < MIN(voters->count, 2) || !shapes.count || (is_title && shapes.count * 3 < voters->count))
        return (TextHabit){0};
    TextHabit habit = {.voters = placed.count,
                       .box = placed.count < MIN(voters->count, 2) ? (Box){0} : usual_box(&placed),
                       .model = xml_build(ctx, NULL, "<p:sp><p:spPr/><p:txBody><a:bodyPr/></p:txBody></p:sp>")};
    Ballot paints = ballot_at(&placed, "p:spPr"), frames = ballot_at(&placed, "p:txBody/a:bodyPr");
    if (placed.count >= MIN(voters->count, 2)) {
        adopt_children(ctx, xml_child(habit.model, "p:spPr"), &paints, "a:solidFill a:gradFill a:ln");
        adopt_attributes(ctx, xml_find(habit.model, "a:bodyPr"), &frames, "anchor lIns tIns rIns bIns");
    }
    for (int level = 0; level < (is_title ? 1 : HABIT_LEVELS); level++)
        learn_level(ctx, text_body(habit.model), &shapes, level);
    return habit;
}

/* Equal for nodes that show the same on different slides, whatever their ids and names. */
static int fingerprint(uint64_t *hash, Part *slide, const XmlNode *node) {
    if (!node || xml_is_any(node, "p:cNvPr a:extLst p:extLst a:endParaRPr"))
        return 0;
    *hash = hash_bytes(slice_of(xml_is(node, "a:t") ? xml_text(node) : node->name), *hash);
    for (const XmlAttribute *attribute = node->attributes; attribute; attribute = attribute->next) {
        Part *target = NULL;
        if (is_relationship_attribute(attribute))
            TRY(part_target(&target, slide, attribute->value));
        if (!text_in(attribute->name, "dirty err lang smtClean") && !text_starts(attribute->name, "xmlns"))
            *hash = hash_bytes(slice_of(target ? target->name : attribute->value), *hash);
    }
    EACH_CHILD (child, node)
        TRY(fingerprint(hash, slide, child));
    return 0;
}

static int learn_backdrop(Habit *habit, const Samples *voters) {
    uint64_t prints[MOST_SAMPLES] = {0};
    for (size_t index = 0; index < voters->count; index++) {
        const Sample *sample = &voters->items[index];
        prints[index] = !xml_boolean(sample->root, "showMasterSp", true);
        TRY(fingerprint(&prints[index], sample->part, xml_at(sample->root, "p:cSld/p:bg")));
        TRY(fingerprint(&prints[index], sample->part, xml_at(sample->root, "p:clrMapOvr/a:overrideClrMapping")));
    }
    for (size_t index = 0; index < voters->count; index++) {
        size_t votes = 0;
        for (size_t other = 0; other < voters->count; other++)
            votes += prints[index] && prints[other] == prints[index];
        if (is_most(votes, voters->count))
            habit->backdrop = voters->items[index];
    }
    return 0;
}

/* It keeps to the slide's edges, or lies behind everything. What a new slide is given, it does not inherit. */
static bool may_be_ornament(const Sample *sample, const XmlNode *shape, Box slide) {
    Box middle = {slide.width / 7, slide.height / 4, slide.width * 5 / 7, slide.height * 11 / 20};
    if (!xml_is_any(shape, "p:sp p:pic p:cxnSp p:grpSp") || shape_placeholder(shape) || shape == sample->title ||
        shape == sample->body || xml_find(shape, "p:graphicFrame") || xml_find(shape, "a:stCxn") ||
        xml_find(shape, "a:endCxn") || xml_find(shape, "a:hlinkClick") || xml_find(shape, "a:videoFile") ||
        xml_find(shape, "a:audioFile") ||
        text_in(xml_get(shape_identity(shape), "name"), "Takeaway Source Subtitle Rule Heading"))
        return false;
    /* "Source: ..." and "Note: ..." speak of their slide's content, however often they are repeated. */
    const char *start = xml_text(xml_find(shape, "a:t"));
    if (start[strcspn(start, " :")] == ':' || strcasestr(start, "source") == start)
        return false;
    Box box = box_on(sample, shape);
    return box_covered(middle, (Box){box.x, box.y, MAX(box.width, 1), MAX(box.height, 1)}) <= 0 ||
           (box_covered(slide, box) > 0.9 && !xml_find(shape, "a:t"));
}

typedef struct Sighting {
    uint64_t print;
    Ornament first;
    const Part *latest;
    size_t slides, votes;
} Sighting;

typedef LIST(Sighting) Sightings;

static int sight_ornaments(Sightings *seen, Deck *deck, const Sample *sample, bool is_voter) {
    size_t count = 0;
    EACH_CHILD (shape, xml_at(sample->root, "p:cSld/p:spTree")) {
        Sighting fresh = {.first = {sample->part, shape}}, *found = NULL;
        if (!may_be_ornament(sample, shape, deck_box(deck)) || count++ >= MOST_SHAPES)
            continue;
        TRY(fingerprint(&fresh.print, sample->part, shape));
        EACH (known, seen)
            found = known->print == fresh.print ? known : found;
        if (!found && is_voter) {
            TRY(LIST_ADD(deck->ctx, seen, fresh));
            found = &seen->items[seen->count - 1];
        }
        if (!found || found->latest == sample->part)
            continue;
        found->latest = sample->part;
        found->slides++;
        found->votes += is_voter;
    }
    return 0;
}

/* Short lines may hide that a box reaches an edge of the slide, but a table or a chart would fill it. */
static Box within_slide(Box box, Box slide) {
    int64_t margin = slide.width / 25, left = box.x < margin / 4 ? margin : box.x, right = box.x + box.width;
    if (right > slide.width - margin / 4)
        right = slide.width - MIN(left, margin);
    return right > left ? (Box){left, box.y, right - left, box.height} : (Box){0};
}

int habit_learn(Habit *out, Deck *deck, const Samples *voters, const Samples *all) {
    Sightings seen = {0};
    *out = (Habit){.title = learn_text(deck->ctx, voters, true), .body = learn_text(deck->ctx, voters, false)};
    out->body.box = within_slide(out->body.box, deck_box(deck));
    TRY(learn_backdrop(out, voters));
    EACH (sample, voters)
        TRY(sight_ornaments(&seen, deck, sample, true));
    EACH (sample, all)
        if (voters->count == 1 && sample->part != voters->items->part)
            TRY(sight_ornaments(&seen, deck, sample, false));
    EACH (sighting, &seen)
        if (sighting->slides >= 2 && is_most(sighting->votes, voters->count))
            TRY(LIST_ADD(deck->ctx, &out->ornaments, sighting->first));
    return 0;
}
