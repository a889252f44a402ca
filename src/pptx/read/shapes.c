/* A slide's shapes, described. */
#include "drawing/chart_read.h"
#include "drawing/diagram.h"
#include "drawing/length.h"
#include "drawing/picture.h"
#include "pptx/read/read.h"
#include "pptx/text/text.h"
#include "text/markup.h"

/* Shapes whose tops are this close count as one line, read from the left. */
enum { LINE_HEIGHT = EMU_PER_INCH / 4 };

typedef struct Placed {
    const XmlNode *node;
    Box box;
    bool has_box;
    int64_t line;
    size_t order;
} Placed;

typedef LIST(Placed) PlacedList;

static int add_links(Json *out, const SlideReader *reader, const XmlNode *top) {
    const char *previous = NULL;
    EACH_BELOW (click, top, "a:hlinkClick") {
        const char *address;
        TRY(drawing_link_address(&address, reader->ctx, reader->part, click));
        if (!address || text_equal(address, previous))
            continue;
        previous = address;
        json_add_string(reader->ctx, json_array_at(reader->ctx, out, "links"), NULL, address);
    }
    return 0;
}

/* A line for each paragraph that has words, with its lead. */
static int describe_as_markdown(Json *out, const SlideReader *reader, const XmlNode *body, Leads *leads) {
    Context *ctx = reader->ctx;
    PASSAGE(passage, ctx);
    BUFFER(text, ctx);
    BUFFER(words, ctx);
    passage.part = reader->part;
    EACH_NAMED (paragraph, body, "a:p") {
        words.size = 0;
        TRY(passage_read(&passage, paragraph, 0));
        TRY(markup_write(&words, &passage, GRAMMAR_FULL));
        if (!words.size)
            continue;
        buffer_add(&text, text.size ? "\n" : "");
        TRY(text_add_lead(&text, leads, paragraph));
        buffer_append(&text, buffer_slice(&words));
    }
    json_add_string(ctx, out, "text", buffer_keep(&text, ctx));
    return 0;
}

static int describe_text(Json *out, const SlideReader *reader, const XmlNode *shape) {
    Context *ctx = reader->ctx;
    const XmlNode *body = xml_child(shape, "p:txBody");
    if (!body || reader->marks)
        return body ? describe_as_markdown(out, reader, body, &(Leads){reader->lineage, shape, .counter.ctx = ctx}) : 0;
    PASSAGE(passage, ctx);
    BUFFER(text, ctx);
    Json *levels = json_new_array(ctx);
    bool indented = false, misleads = false;
    EACH_NAMED (paragraph, body, "a:p") {
        TRY(passage_read(&passage, paragraph, 0));
        TRY(add_links(out, reader, paragraph));
        buffer_add(&text, json_first(levels) ? "\n" : "");
        passage_add_stored(&text, &passage);
        json_add_integer(ctx, levels, NULL, text_level(paragraph));
        indented |= text_level(paragraph) > 0;
        misleads |= passage_has_meaning_in_marks(&passage);
    }
    json_add_string(ctx, out, "text", buffer_keep(&text, ctx));
    if (misleads && !text_equal(drawing_literal_text(ctx, body), drawing_text(ctx, body)))
        json_add_string(ctx, out, "shown", drawing_literal_text(ctx, body));
    json_add(out, "levels", indented ? levels : NULL);
    return 0;
}

static int describe_table(Json *out, const SlideReader *reader, const XmlNode *table) {
    Context *ctx = reader->ctx;
    Json *rows = json_add_array(ctx, out, "rows");
    EACH_NAMED (row, table, "a:tr") {
        Json *cells = json_add_array(ctx, json_add_object(ctx, rows, NULL), "cells");
        EACH_NAMED (node, row, "a:tc") {
            Json *cell = json_add_object(ctx, cells, NULL);
            if (reader->marks)
                TRY(describe_as_markdown(cell, reader, text_body(node),
                                         &(Leads){reader->lineage, node, .counter.ctx = ctx}));
            else
                drawing_describe_text(cell, ctx, node);
            json_add_flag(ctx, cell, "merged_left", xml_boolean(node, "hMerge", false));
            json_add_flag(ctx, cell, "merged_up", xml_boolean(node, "vMerge", false));
        }
    }
    return 0;
}

static int describe_graphic(Json *out, const SlideReader *reader, const XmlNode *content) {
    Context *ctx = reader->ctx;
    Json *described = NULL;
    Part *part;
    if (xml_is(content, "a:tbl")) {
        TRY(describe_table(out, reader, content));
    } else if (xml_is(content, "dgm:relIds")) {
        TRY(diagram_describe(&described, ctx, reader->part, content));
        json_add(out, "items", described);
    } else if (xml_is_any(content, "c:chart cx:chart")) {
        TRY(part_target(&part, reader->part, xml_get(content, "r:id")));
        TRY(chart_describe(&described, ctx, part));
        json_add(out, "chart", described);
    } else if (*drawing_text(ctx, content)) {
        drawing_describe_text(out, ctx, content);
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

void box_describe(Json *out, Context *ctx, Box box) {
    json_add_number(ctx, out, "x", length_points(box.x));
    json_add_number(ctx, out, "y", length_points(box.y));
    json_add_number(ctx, out, "width", length_points(box.width));
    json_add_number(ctx, out, "height", length_points(box.height));
}

static int describe_shape(Json *out, const SlideReader *reader, const Placed *placed) {
    Context *ctx = reader->ctx;
    const XmlNode *shape = placed->node, *identity = shape_identity(shape),
                  *content = xml_child(xml_at(shape, "a:graphic/a:graphicData"), NULL);
    const char *placeholder = shape_placeholder_type(shape);
    json_add_integer(ctx, out, "id", xml_integer(identity, "id", 0));
    json_add_string(ctx, out, "name", text_or(xml_get(identity, "name"), ""));
    json_add_string(ctx, out, "type", type_of(shape, content));
    json_add_string(ctx, out, "placeholder", placeholder);
    json_add_flag(ctx, out, "hidden", xml_boolean(identity, "hidden", false));
    if (placed->has_box)
        box_describe(out, ctx, placed->box);
    if (shape_rotation(shape))
        json_add_number(ctx, out, "rotation", (double)shape_rotation(shape) / 60000);
    json_add_string(ctx, out, "alt", text_is_empty(xml_get(identity, "descr")) ? NULL : xml_get(identity, "descr"));
    const XmlNode *glues = xml_at(shape, "p:nvCxnSpPr/p:cNvCxnSpPr");
    if (xml_child(glues, "a:stCxn"))
        json_add_integer(ctx, out, "from", xml_integer(xml_child(glues, "a:stCxn"), "id", 0));
    if (xml_child(glues, "a:endCxn"))
        json_add_integer(ctx, out, "to", xml_integer(xml_child(glues, "a:endCxn"), "id", 0));
    TRY(add_links(out, reader, identity));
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

static bool is_content(const Placed *placed) {
    const XmlNode *node = placed->node;
    return placed->has_box && !text_in(shape_placeholder_type(node), "title ctrTitle dt ftr sldNum") &&
           (xml_is_any(node, "p:graphicFrame p:pic p:grpSp") || shape_has_text(node));
}

/* Moves up behind a heading what stands under it, as far as a gap or a shape that is wider. A heading is one paragraph
 * over something much higher, which a cell in a grid of text boxes is not. Gives the position of the column's last. */
static size_t gather_column(PlacedList *list, size_t first) {
    enum { WIDEST_GAP = 2 * LINE_HEIGHT, FARTHEST = 200 };
    const Placed heading = list->items[first];
    int64_t left = heading.box.x, right = left + heading.box.width, bottom = heading.box.y + heading.box.height;
    size_t last = first;
    if (!is_content(&heading) || xml_count(xml_child(heading.node, "p:txBody"), "a:p") != 1)
        return first;
    for (size_t index = first + 1; index < MIN(list->count, first + FARTHEST); index++) {
        const Placed next = list->items[index];
        Box box = next.box;
        if (!is_content(&next) || box.x >= right - LINE_HEIGHT || box.x + box.width <= left + LINE_HEIGHT)
            continue;
        if (box.x < left - LINE_HEIGHT || box.x + box.width > right + LINE_HEIGHT || box.y < bottom - LINE_HEIGHT ||
            box.y > bottom + WIDEST_GAP || (last == first && 2 * box.height < 3 * heading.box.height))
            break;
        last++;
        memmove(&list->items[last + 1], &list->items[last], (index - last) * sizeof next);
        list->items[last] = next;
        bottom = box.y + box.height;
    }
    return last;
}

static void sort_by_place(PlacedList *list) {
    LIST_SORT(list, compare_places);
    for (size_t index = 1; index < list->count; index++)
        if (list->items[index].line - list->items[index - 1].line < LINE_HEIGHT)
            list->items[index].line = list->items[index - 1].line;
    LIST_SORT(list, compare_places);
    for (size_t index = 0; index < list->count; index++)
        index = gather_column(list, index);
}

int shapes_describe(Json *out, const SlideReader *reader, const XmlNode *tree) {
    const XmlNode *group = xml_is(tree, "p:grpSp") ? shape_identity(tree) : NULL;
    PlacedList list = {0};
    TRY(gather(&list, reader, tree));
    /* A diagram is stored item by item, wherever the parts of an item stand. */
    if (!diagram_is_in_order(xml_get(group, "name"), xml_get(group, "descr")))
        sort_by_place(&list);
    EACH (placed, &list)
        TRY(describe_shape(json_add_object(reader->ctx, out, NULL), reader, placed));
    return 0;
}
