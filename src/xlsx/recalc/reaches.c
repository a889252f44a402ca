/* Where INDIRECT and OFFSET lead, which is known only by calculating them. */
#include "xlsx/recalc/model.h"

typedef struct Search {
    Model *model;
    ReachList *found;
    Context *ctx;
    Reach reader;
    bool has_heard;
} Search;

static int hear_reach(void *listener, const Reference *cells) {
    Search *search = listener;
    const Workbook *book = search->model->book;
    search->has_heard = true;
    if (cells->sheet >= book->sheets.count)
        return 0;
    Reach reach = search->reader;
    reach.sheet = book->sheets.items[cells->sheet];
    reach.range = cells->range;
    return LIST_ADD(search->ctx, search->found, reach);
}

static int follow(Search *search, const Tree *tree, Reach reader) {
    Datum value;
    search->reader = reader;
    search->has_heard = false;
    TRY(calc_consult(&value, search->model->calc, tree, (uint32_t)sheet_index(reader.home), reader.cell, false));
    return value.kind == DATUM_MISSING && !search->has_heard ? LIST_ADD(search->ctx, search->found, reader) : 0;
}

/* A rule's formula is written for the first of its cells, and is followed from there. */
static int follow_rule(Search *search, Sheet *sheet, const XmlNode *formula) {
    Model *model = search->model;
    const char *cells = NULL;
    Range first;
    Tree *tree;
    for (const XmlNode *rule = formula; xml_is_element(rule) && !cells; rule = rule->parent)
        cells = xml_child(rule, "xm:sqref") ? xml_text(xml_child(rule, "xm:sqref")) : xml_get(rule, "sqref");
    if (!cells || !range_parse(&first, (Slice){cells, strcspn(cells, " ")}))
        return 0;
    TRY(tree_parse(&tree, model->ctx, slice_of(xml_text(formula)), first.first));
    TRY(binder_bind(&model->graph->binder, model->ctx, tree, sheet));
    return tree->traits & READS_ANY ? follow(search, tree, (Reach){sheet, first.first, .is_rule = true}) : 0;
}

int workbook_list_reaches(ReachList *out, Context *ctx, Workbook *book) {
    SCRATCH(memory, book->ctx);
    Search search = {.found = out, .ctx = ctx};
    *out = (ReachList){0};
    TRY(model_open_settled(&search.model, &memory, book, book->calculator));
    Graph *graph = search.model->graph;
    search.model->source.hear_reach = hear_reach;
    search.model->source.listener = &search;
    TRY(graph_reset(graph));
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].tree && graph->nodes.items[index].tree->traits & READS_ANY)
            TRY(graph_mark(graph, index, NO_NODE));
    TRY(graph_spread_through_names(graph));
    EACH (node, &graph->nodes)
        if (node->is_marked && node->tree && !node->name)
            TRY(follow(&search, node->tree,
                       (Reach){.home = book->sheets.items[node->sheet], .cell = node->range.first}));
    EACH (sheet, &book->sheets)
        EACH_BELOW (node, (*sheet)->grid ? (*sheet)->grid->frame : NULL, NULL)
            if (xml_is_any(node, "x:formula x:formula1 x:formula2 xm:f"))
                TRY(follow_rule(&search, *sheet, node));
    return 0;
}
