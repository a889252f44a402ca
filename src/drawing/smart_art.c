/* What a SmartArt diagram says. Its order and its levels are in the connections of its data (ECMA-376, 21.4.3.2):
 * points are stored in any order, and drawn shapes from the back to the front. */
#include "drawing/chart_read.h"
#include "text/passage.h"

typedef struct Branch {
    const XmlNode *connection;
    size_t place; /* In the file, which decides between equal orders. */
} Branch;

typedef struct Node {
    const XmlNode *point;
    LIST(Branch) branches;
    bool is_listed;
} Node;

typedef struct Visit {
    Node *node;
    const XmlNode *connection;
    size_t level;
} Visit;

typedef struct Outline {
    Context *ctx;
    Json *items;
    Map nodes; /* By their modelId. */
    Map said;  /* The paragraphs that are listed. */
} Outline;

int diagram_parts(Part **data, Part **drawing, Part *owner, const XmlNode *ids) {
    XmlNode *root;
    TRY(part_target(data, owner, xml_get(ids, "r:dm")));
    TRY(part_xml(&root, *data));
    return part_target(drawing, owner, xml_get(xml_find(root, "dsp:dataModelExt"), "relId"));
}

static Node *node_named(const Outline *outline, const XmlNode *holder, const char *attribute) {
    return map_get(&outline->nodes, text_or(xml_get(holder, attribute), ""));
}

static int last_first(const void *first, const void *second) {
    const Branch *a = first, *b = second;
    int64_t own = xml_integer(a->connection, "srcOrd", 0), other = xml_integer(b->connection, "srcOrd", 0);
    if (own != other)
        return own < other ? 1 : -1;
    return (a->place < b->place) - (a->place > b->place);
}

static int read_model(Outline *outline, const XmlNode *root) {
    Context *ctx = outline->ctx;
    size_t place = 0;
    EACH_BELOW (point, root, "dgm:pt") {
        Node *node;
        if (node_named(outline, point, "modelId")) /* One with an equation comes twice, and its fallback second. */
            continue;
        NEED(node = NEW(ctx, Node));
        *node = (Node){.point = point};
        TRY(map_put(ctx, &outline->nodes, text_or(xml_get(point, "modelId"), "?"), node));
    }
    EACH_NAMED (connection, xml_child(root, "dgm:cxnLst"), "dgm:cxn") {
        Node *parent = node_named(outline, connection, "srcId");
        if (parent && text_equal(text_or(xml_get(connection, "type"), "parOf"), "parOf"))
            TRY(LIST_ADD(ctx, &parent->branches, (Branch){connection, place++}));
    }
    return 0;
}

/* The points of its connection hold the words on its line or its arrow, and the title under a name. */
static int add_item(Outline *outline, Visit visit) {
    Context *ctx = outline->ctx;
    Node *const parts[] = {visit.node, node_named(outline, visit.connection, "parTransId"),
                           node_named(outline, visit.connection, "sibTransId")};
    BUFFER(text, ctx);
    BUFFER(shown, ctx);
    for (size_t index = 0; index < COUNT(parts); index++) {
        const XmlNode *body = parts[index] && !parts[index]->is_listed ? xml_child(parts[index]->point, "dgm:t") : NULL;
        if (parts[index])
            parts[index]->is_listed = true;
        if (!body || !*drawing_text(ctx, body))
            continue;
        buffer_format(&text, "%s%s", text.size ? "\n" : "", drawing_text(ctx, body));
        buffer_format(&shown, "%s%s", shown.size ? "\n" : "", drawing_literal_text(ctx, body));
        EACH_NAMED (paragraph, body, "a:p")
            TRY(map_put(ctx, &outline->said, drawing_text(ctx, paragraph), outline));
    }
    if (!text.size && !visit.node->branches.count)
        return 0;
    Json *item = json_add_object(ctx, outline->items, NULL);
    json_add_string(ctx, item, "text", buffer_keep(&text, ctx));
    if (!text_equal(json_string(item, "text", ""), buffer_text(&shown)))
        json_add_string(ctx, item, "shown", buffer_keep(&shown, ctx));
    if (visit.level)
        json_add_count(ctx, item, "level", visit.level);
    json_add_flag(ctx, item, "assistant", text_equal(xml_get(visit.node->point, "type"), "asst"));
    return 0;
}

static int add_tree(Outline *outline, Node *top) {
    LIST(Visit) waiting = {0};
    TRY(LIST_ADD(outline->ctx, &waiting, (Visit){.node = top}));
    while (waiting.count) {
        Visit visit = waiting.items[--waiting.count];
        if (!visit.node || visit.node->is_listed)
            continue;
        bool is_root = text_equal(xml_get(visit.node->point, "type"), "doc");
        if (!is_root)
            TRY(add_item(outline, visit));
        visit.node->is_listed = true;
        LIST_SORT(&visit.node->branches, last_first);
        EACH (branch, &visit.node->branches) {
            Visit child = {node_named(outline, branch->connection, "destId"), branch->connection,
                           is_root ? 0 : visit.level + 1};
            TRY(LIST_ADD(outline->ctx, &waiting, child));
        }
    }
    return 0;
}

int diagram_describe(Json **out, Context *ctx, Part *owner, const XmlNode *ids) {
    Outline outline = {.ctx = ctx, .items = json_new_array(ctx)};
    Part *data, *drawing;
    XmlNode *root;
    *out = outline.items;
    TRY(diagram_parts(&data, &drawing, owner, ids));
    TRY(part_xml(&root, data));
    TRY(read_model(&outline, root));
    EACH_BELOW (point, root, "dgm:pt")
        if (text_equal(xml_get(point, "type"), "doc"))
            TRY(add_tree(&outline, node_named(&outline, point, "modelId")));
    /* Then what hangs from nothing, and what only the drawing says. */
    EACH_BELOW (point, root, "dgm:pt")
        if (*drawing_text(ctx, point))
            TRY(add_tree(&outline, node_named(&outline, point, "modelId")));
    TRY(part_peek_xml(&root, ctx, drawing));
    EACH_BELOW (paragraph, root, "a:p")
        if (!xml_ancestor(paragraph, "mc:Fallback") && *drawing_text(ctx, paragraph) &&
            !map_get(&outline.said, drawing_text(ctx, paragraph)))
            drawing_describe_text(json_add_object(ctx, outline.items, NULL), ctx, paragraph);
    return 0;
}

void diagram_add_markdown(Buffer *out, const Json *items) {
    enum { DEEPEST = 40 };
    EACH_JSON (item, items) {
        buffer_repeat(out, ' ', 2 * (size_t)MIN(json_integer(item, "level", 0), DEEPEST));
        buffer_add(out, "- ");
        for (const char *at = description_text(item); *at; at++)
            if (*at == '\n' || *at == '\v')
                buffer_add(out, "<br>");
            else
                buffer_put(out, *at);
        buffer_add(out, json_get(item, "assistant") ? " (assistant)\n" : "\n");
    }
}
