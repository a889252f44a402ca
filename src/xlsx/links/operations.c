/* update_links and break_links. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/links/landmarks.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"

/* The one that `link` names by its number, its address or its file's name; or else all to workbooks. */
static int choose_links(BookLinks *chosen, Step *step) {
    Context *ctx = step->ctx;
    const Json *wanted = json_get(step->op, "link");
    const char *text = cJSON_GetStringValue(wanted);
    BookLinks links;
    TextList addresses = {0};
    *chosen = (BookLinks){0};
    TRY(workbook_links(&links, ctx, step->book));
    EACH (link, &links) {
        const char *address = link_address(ctx, link);
        bool is_named =
            text ? text_equal_caseless(text, address) || text_equal_caseless(text, text_after_last(address, '/'))
                 : !wanted || wanted->valuedouble == link->number;
        TRY(LIST_ADD(ctx, &addresses, address));
        if (link->book && is_named)
            TRY(LIST_ADD(ctx, chosen, *link));
    }
    if (chosen->count || (!wanted && !json_get(step->op, "from")))
        return 0;
    return FAIL(ctx, QUIRE_NOT_FOUND,
                links.count ? suggest_hint(ctx, text_or(text, ""), "links", &addresses)
                            : "A formula such as [north.xlsx]Plan!B6 makes one.",
                "the workbook has no such link to another workbook");
}

static int update(Step *step, BookLink *link, const char *from) {
    Context *ctx = step->ctx;
    Workbook *book = step->book;
    const char *own = step->edit->calculator ? step->edit->calculator->file_name : NULL;
    const char *path = from ? from : book_link_path(ctx, link, own);
    OtherBook *other = NEW(ctx, OtherBook);
    NEED(other);
    if (!path)
        return FAIL(ctx, QUIRE_NOT_FOUND,
                    text_format(ctx, "Put the file in the workspace, and give link %u and from.", link->number),
                    "link %u leads outside the workspace, to %s", link->number,
                    text_brief(ctx, link_address(ctx, link), 200));
    int status = workbook_open_other(other, book, path);
    if (status) {
        context_locate_error(ctx, "link %u", link->number);
        return status;
    }
    if (from)
        TRY(link_point_at(book, link, other->path));
    other->link = link->number;
    other->is_due = true;
    json_add_string(ctx, json_array_at(ctx, step->change, "updated"), NULL, other->path);
    TRY(map_put(ctx, &book->other_books, other->path, other));
    return workbook_update_due_links(book);
}

int xlsx_update_links(Step *step) {
    const char *from = json_string(step->op, "from", NULL);
    BookLinks links;
    TRY(choose_links(&links, step));
    bool is_by_address = json_boolean(step->op, "by_address", false);
    EACH (link, &links)
        if (is_by_address)
            link_forget(link->book);
    TRY(workbook_update_due_links(step->book));
    step->book->other_books = (Map){0};
    if (from && links.count > 1)
        return INVALID(step, "Say which with link.", "from is for one link, and there are %zu", links.count);
    json_array_at(step->ctx, step->change, "updated");
    EACH (link, &links)
        TRY(update(step, link, from));
    return 0;
}

static bool is_chosen(const BookLinks *links, uint32_t number) {
    EACH (link, links)
        if (link->number == number)
            return true;
    return false;
}

/* Marks the formulas and names that read through one of the links, by themselves or by a name. */
static int mark_linked(Graph *graph, const BookLinks *links) {
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Tree *tree = graph->nodes.items[index].tree;
        if (!tree || !slice_contains(tree->text, "["))
            continue;
        EACH_TERM (term, tree->root) {
            Token token = term->kind <= TERM_TABLE && term->kind != TERM_OMITTED ? term_token(term) : (Token){0};
            if (is_chosen(links, token_link(&token)))
                TRY(graph_mark(graph, index, NO_NODE));
        }
    }
    return graph_spread_through_names(graph);
}

static int freeze_row(void *payload, Row *row) {
    const Range *range = payload;
    EACH (cell, &row->cells) {
        if (!range_contains(*range, (Address){row->number, cell->column}))
            continue;
        cell->formula = NULL;
        cell->type = cell->type == CELL_STRING ? CELL_INLINE : cell->type;
        attributes_set(&cell->attributes, row->memory, "cm", NULL);
        row_changed(row);
    }
    return 0;
}

static int freeze(Graph *graph, uint32_t index) {
    Workbook *book = graph->book;
    const Node *node = &graph->nodes.items[index];
    if (node->name) {
        workbook_set_name(book, name_scope(book, node->name), xml_get(node->name, "name"), NULL);
        return 0;
    }
    Sheet *sheet = book->sheets.items[node->sheet];
    Range range = node->range;
    if (node->lacks_value)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Run update_links first, or clear the cell.",
                    "%s has no value to keep", graph_node_place(book->ctx, graph, index));
    TRY(grid_trim(sheet->grid));
    TRY(sheet_prepare(sheet, range));
    sheet_forget_arrays(sheet, range);
    return grid_visit(sheet->grid, range.first.row, range.last.row, false, freeze_row, &range);
}

/* What still reads a link is no cell, and has no value to keep in its place. */
static bool renumber(Rewrite *rewrite, Buffer *out, const Token *token) {
    const BookLinks *broken = rewrite->payload;
    uint32_t number = token_link(token), before = 0;
    EACH (link, broken)
        before += link->number < number;
    if (is_chosen(broken, number) && !rewrite->status)
        rewrite->status =
            FAIL(rewrite->scratch, QUIRE_INVALID_ARGUMENT, "Point it at cells of this workbook, or remove it.",
                 "a chart, a rule or a table's column on \"%s\" reads %.*s", rewrite->home ? rewrite->home->name : "",
                 SLICE_ARGS(utf8_head(token->text, 120)));
    if (before)
        link_token_add(out, token, number - before);
    return before;
}

/* The names that lead through a link go with it, and only a cell has a value to keep in their place. */
static bool refuse_reader_of_name(Rewrite *rewrite, Buffer *out, const Token *token) {
    (void)out;
    const Graph *graph = rewrite->payload;
    if (rewrite->status || !rewrite->node || xml_is(rewrite->node, "x:definedName") || token_is_linked(token) ||
        (token->kind != TOKEN_NAME && token->kind != TOKEN_FUNCTION))
        return false;
    const XmlNode *name = workbook_find_name(
        rewrite->book, token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token), token->body);
    if (!name || strstr(xml_text(name), "#REF!"))
        return false;
    for (uint32_t index = 0; index < graph->name_count; index++)
        if (graph->nodes.items[index].name == name && graph->nodes.items[index].is_marked)
            rewrite->status = FAIL(rewrite->book->ctx, QUIRE_INVALID_ARGUMENT,
                                   "Point the name at cells of this workbook with set_name, or remove what reads it.",
                                   "a chart, a rule or a table's column on \"%s\" reads the link through the name %s",
                                   rewrite->home ? rewrite->home->name : "", xml_get(name, "name"));
    return false;
}

int xlsx_break_links(Step *step) {
    Workbook *book = step->book;
    SCRATCH(memory, step->ctx);
    BookLinks links;
    Graph *graph;
    size_t count = 0;
    TRY(workbook_settle_formulas(book, false));
    TRY(workbook_catch_up(book));
    TRY(choose_links(&links, step));
    TRY(graph_build(&graph, &memory, book, NULL));
    TRY(mark_linked(graph, &links));
    TRY(workbook_rewrite(&(Rewrite){.book = book, .replace = refuse_reader_of_name, .payload = graph}));
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        if (graph->nodes.items[index].is_marked)
            TRY(freeze(graph, index));
        count += graph->nodes.items[index].is_marked && index >= graph->name_count;
    }
    TRY(workbook_rewrite(&(Rewrite){.book = book, .replace = renumber, .payload = &links}));
    EACH (link, &links) {
        XmlNode *list = link->reference->parent;
        part_unlink(book->package->main, link->own);
        xml_remove(link->reference);
        list_recount(step->ctx, list);
    }
    book->other_books = (Map){0};
    book->formulas_changed = book->has_lost_originals = true;
    json_add_count(step->ctx, step->change, "formulas_made_values", count);
    return 0;
}
