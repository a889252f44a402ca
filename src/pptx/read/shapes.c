/* A slide's shapes, described. */
#include "drawing/chart_read.h"
#include "drawing/counter.h"
#include "drawing/length.h"
#include "drawing/picture.h"
#include "drawing/runs.h"
#include "pptx/read/read.h"

/* Shapes whose tops are this close count as one line, read from the left. */
enum { LINE_HEIGHT = EMU_PER_INCH / 4, LEVELS = 9 };

typedef struct Placed {
    const XmlNode *node;
    Box box;
    bool has_box;
    int64_t line;
    size_t order;
} Placed;

typedef LIST(Placed) PlacedList;

static const XmlNode *bullet_in(const XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (xml_is_any(child, "a:buNone a:buChar a:buAutoNum a:buBlip"))
            return child;
    return NULL;
}

static const XmlNode *bullet_of(const SlideReader *reader, const XmlNode *shape, const XmlNode *paragraph, int level) {
    const XmlNode *ancestry[3], *bullet = bullet_in(xml_child(paragraph, "a:pPr"));
    char name[] = "a:lvl1pPr";
    name[5] = (char)('1' + level);
    shape_ancestry(ancestry, shape, reader->lineage);
    for (size_t index = 0; index < COUNT(ancestry) && !bullet; index++)
        bullet = bullet_in(xml_child(xml_at(ancestry[index], "p:txBody/a:lstStyle"), name));
    if (!bullet && text_in(shape_placeholder_type(shape), "body obj"))
        bullet = bullet_in(xml_child(xml_at(reader->lineage.master, "p:txStyles/p:bodyStyle"), name));
    return xml_is(bullet, "a:buNone") ? NULL : bullet;
}

static void add_automatic_number(Buffer *out, const XmlNode *bullet, int64_t count) {
    const char *scheme = text_or(xml_get(bullet, "type"), "");
    int64_t value = xml_integer(bullet, "startAt", 1) + count - 1;
    buffer_add(out, text_ends(scheme, "ParenBoth") ? "(" : "");
    if (text_starts(scheme, "alpha"))
        counter_add_letters(out, value, strstr(scheme, "Uc"));
    else if (text_starts(scheme, "roman"))
        counter_add_roman(out, value, strstr(scheme, "Uc"));
    else
        buffer_format(out, "%" PRId64, value);
    buffer_add(out, strstr(scheme, "Paren") ? ") " : ". ");
}

static int add_links(Json *out, Buffer *text, const SlideReader *reader, const XmlNode *top) {
    const char *previous = NULL;
    EACH_BELOW (click, top, "a:hlinkClick") {
        Relationship *link;
        TRY(part_relationship(&link, reader->part, xml_get(click, "r:id")));
        if (!link || !link->external || text_equal(link->target, previous))
            continue;
        previous = link->target;
        json_add_string(reader->ctx, json_array_at(reader->ctx, out, "links"), NULL, link->target);
        if (reader->marks && text && !strstr(buffer_text(text), link->target))
            buffer_format(text, " <%s>", link->target);
    }
    return 0;
}

static int describe_text(Json *out, const SlideReader *reader, const XmlNode *shape) {
    Context *ctx = reader->ctx;
    BUFFER(text, ctx);
    BUFFER(line, ctx);
    int64_t counts[LEVELS] = {0};
    Json *levels = json_new_array(ctx);
    bool indented = false, first = true;
    EACH_NAMED (paragraph, xml_child(shape, "p:txBody"), "a:p") {
        int64_t declared = xml_integer(xml_child(paragraph, "a:pPr"), "lvl", 0);
        int level = (int)MIN(MAX(declared, 0), LEVELS - 1);
        line.size = 0;
        drawing_add_paragraph_text(&line, paragraph);
        TRY(add_links(out, &line, reader, paragraph));
        if (reader->marks && !slice_trim(buffer_slice(&line)).size)
            continue;
        const XmlNode *bullet = reader->marks ? bullet_of(reader, shape, paragraph, level) : NULL;
        counts[level] = xml_is(bullet, "a:buAutoNum") ? counts[level] + 1 : 0;
        memset(counts + level + 1, 0, sizeof *counts * (size_t)(LEVELS - level - 1));
        buffer_add(&text, first ? "" : "\n");
        buffer_repeat(&text, ' ', reader->marks ? 2 * (size_t)level : 0);
        if (counts[level])
            add_automatic_number(&text, bullet, counts[level]);
        buffer_add(&text, bullet && !counts[level] ? "- " : "");
        buffer_append(&text, buffer_slice(&line));
        json_add_integer(ctx, levels, NULL, level);
        indented |= level > 0;
        first = false;
    }
    json_add_string(ctx, out, "text", xml_child(shape, "p:txBody") ? buffer_keep(&text, ctx) : NULL);
    json_add(out, "levels", indented ? levels : NULL);
    return 0;
}

static void describe_table(Json *out, Context *ctx, const XmlNode *table) {
    Json *rows = json_add_array(ctx, out, "rows");
    EACH_NAMED (row, table, "a:tr") {
        Json *cells = json_add_array(ctx, json_add_object(ctx, rows, NULL), "cells");
        EACH_NAMED (node, row, "a:tc") {
            Json *cell = json_add_object(ctx, cells, NULL);
            json_add_string(ctx, cell, "text", drawing_text(ctx, node));
            json_add_flag(ctx, cell, "merged_left", xml_boolean(node, "hMerge", false));
            json_add_flag(ctx, cell, "merged_up", xml_boolean(node, "vMerge", false));
        }
    }
}

static int describe_graphic(Json *out, const SlideReader *reader, const XmlNode *content) {
    Context *ctx = reader->ctx;
    Json *described = NULL;
    Part *part;
    if (xml_is(content, "a:tbl")) {
        describe_table(out, ctx, content);
    } else if (xml_is(content, "dgm:relIds")) {
        TRY(diagram_describe(&described, ctx, reader->part, content));
        json_add(out, "items", described);
    } else if (xml_is_any(content, "c:chart cx:chart")) {
        TRY(part_target(&part, reader->part, xml_get(content, "r:id")));
        TRY(chart_describe(&described, ctx, part));
        json_add(out, "chart", described);
    } else if (*drawing_text(ctx, content)) {
        json_add_string(ctx, out, "text", drawing_text(ctx, content));
    }
    return 0;
}

static const char *type_of(const XmlNode *shape, const XmlNode *content) {
    static const char *const graphics[] = {"embedded", "table", "smart_art", "chart", "chart"};
    static const char *const shapes[] = {"shape", "group", "picture", "connector"};
    const XmlNode *extra = xml_at(shape, "p:nvPicPr/p:nvPr");
    if (xml_is(shape, "p:graphicFrame"))
        return graphics[text_index(content ? content->name : NULL, "a:tbl dgm:relIds c:chart cx:chart") + 1];
    if (xml_child(extra, "a:videoFile") || xml_child(extra, "a:audioFile"))
        return "media";
    if (xml_is(shape, "p:sp") &&
        (shape_placeholder(shape) || xml_boolean(xml_at(shape, "p:nvSpPr/p:cNvSpPr"), "txBox", false)))
        return "text";
    return shapes[text_index(shape->name, "p:grpSp p:pic p:cxnSp") + 1];
}

static int describe_shape(Json *out, const SlideReader *reader, const Placed *placed) {
    Context *ctx = reader->ctx;
    const XmlNode *shape = placed->node, *identity = shape_identity(shape),
                  *content = xml_child(xml_at(shape, "a:graphic/a:graphicData"), NULL);
    json_add_integer(ctx, out, "id", xml_integer(identity, "id", 0));
    json_add_string(ctx, out, "name", text_or(xml_get(identity, "name"), ""));
    json_add_string(ctx, out, "type", type_of(shape, content));
    json_add_string(ctx, out, "placeholder", shape_placeholder_type(shape));
    json_add_flag(ctx, out, "hidden", xml_boolean(identity, "hidden", false));
    if (placed->has_box) {
        json_add_number(ctx, out, "x", length_points(placed->box.x));
        json_add_number(ctx, out, "y", length_points(placed->box.y));
        json_add_number(ctx, out, "width", length_points(placed->box.width));
        json_add_number(ctx, out, "height", length_points(placed->box.height));
    }
    if (xml_integer(shape_transform(shape), "rot", 0))
        json_add_number(ctx, out, "rotation", (double)xml_integer(shape_transform(shape), "rot", 0) / 60000);
    json_add_string(ctx, out, "alt", text_is_empty(xml_get(identity, "descr")) ? NULL : xml_get(identity, "descr"));
    TRY(add_links(out, NULL, reader, identity));
    if (xml_is(shape, "p:grpSp"))
        return shapes_describe(json_add_array(ctx, out, "shapes"), reader, shape);
    return content ? describe_graphic(out, reader, content) : describe_text(out, reader, shape);
}

static int gather(PlacedList *list, const SlideReader *reader, const XmlNode *parent) {
    EACH_CHILD (node, parent) {
        Placed placed = {.node = node, .order = list->count};
        if (xml_is(node, "mc:AlternateContent"))
            TRY(gather(list, reader, xml_chosen_branch(node)));
        if (!shape_is(node))
            continue;
        placed.has_box = shape_box(&placed.box, node, reader->lineage);
        placed.line = shape_is_title(node) ? INT64_MIN / 2 : placed.box.y;
        TRY(LIST_ADD(reader->ctx, list, placed));
    }
    return 0;
}

static int compare_places(const void *first, const void *second) {
    const Placed *a = first, *b = second;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return a->box.x != b->box.x ? (a->box.x < b->box.x ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

int shapes_describe(Json *out, const SlideReader *reader, const XmlNode *tree) {
    PlacedList list = {0};
    TRY(gather(&list, reader, tree));
    LIST_SORT(&list, compare_places);
    for (size_t index = 1; index < list.count; index++)
        if (list.items[index].line - list.items[index - 1].line < LINE_HEIGHT)
            list.items[index].line = list.items[index - 1].line;
    LIST_SORT(&list, compare_places);
    EACH (placed, &list)
        TRY(describe_shape(json_add_object(reader->ctx, out, NULL), reader, placed));
    return 0;
}
