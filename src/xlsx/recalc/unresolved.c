/* Finds the formulas that the engine cannot truly calculate, whatever number it gave for them. */
#include "base/number.h"
#include "xlsx/formula/functions.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/recalc/recalc.h"

enum { MOST_IN_CYCLE = 8, MOST_CYCLES = 20 };

/* The engine writes a function that it does not know in lower case. */
static const char *unknown_function(Context *ctx, Slice answered) {
    for (Token token; token_next(&token, &answered);) {
        Slice name = name_without_prefixes(token.body);
        bool has_upper = false;
        for (size_t at = 0; token.kind == TOKEN_FUNCTION && at < name.size; at++)
            has_upper |= is_letter(name.data[at]) && name.data[at] == to_upper(name.data[at]);
        if (token.kind != TOKEN_FUNCTION || has_upper)
            continue;
        BUFFER(upper, ctx);
        for (size_t at = 0; at < name.size; at++)
            buffer_put(&upper, to_upper(name.data[at]));
        return text_format(ctx, "the engine does not know %s", buffer_text(&upper));
    }
    return NULL;
}

/* Whether the workbook keeps values for the sheet of [1]Plan!A1. Without them the engine reads 0. */
static int link_has_values(bool *has_values, Workbook *book, const Token *token) {
    XmlNode *node = xml_at(book->root, "x:externalReferences/x:externalReference"), *root;
    Part *part;
    int64_t number = 0, position = 0;
    if (!integer_parse(&number, (Slice){token->book.data + 1, token->book.size - 2}) || token->kind != TOKEN_REFERENCE)
        node = NULL;
    for (; node && number > 1; number--)
        node = xml_next(node, NULL);
    TRY(part_target(&part, book->package->main, xml_get(node, "r:id")));
    TRY(part_xml(&root, part));
    SCRATCH(scratch, book->ctx);
    XmlNode *name = xml_at(root, "x:externalBook/x:sheetNames/x:sheetName");
    for (; name && !slice_is_caseless(token_sheet_name(&scratch, token->sheet), text_or(xml_get(name, "val"), ""));
         name = xml_next(name, NULL))
        position++;
    const XmlNode *data = xml_child_with(xml_at(root, "x:externalBook/x:sheetDataSet"), "x:sheetData", "sheetId",
                                         text_format(&scratch, "%" PRId64, position));
    *has_values = name && xml_child(data, "x:row");
    return 0;
}

static int reason_in_text(const char **reason, Recalculation *job, const Node *node) {
    Context *ctx = job->ctx;
    Slice rest = node->formula;
    for (Token token; !*reason && token_next(&token, &rest);) {
        const Function *function = NULL;
        bool has_values = !token.book.size || slice_is(token.book, "[0]");
        TRY(has_values ? 0 : link_has_values(&has_values, job->book, &token));
        TRY(token.kind == TOKEN_FUNCTION ? function_find(&function, job->book, token.body) : 0);
        if (!has_values)
            *reason =
                text_format(ctx, "%.*s is in another workbook, and no values of it are stored", SLICE_ARGS(token.text));
        else if (token.kind == TOKEN_INVALID && slice_is(token.text, "|"))
            *reason = "it is a DDE link";
        else if (token.kind == TOKEN_FUNCTION && !function && !slice_starts(token.body, "_xlfn.") &&
                 !slice_is(token.body, "TABLE"))
            *reason = text_format(ctx, "%.*s is a macro, an add-in or a named LAMBDA", SLICE_ARGS(token.text));
        else if (function && (text_starts(function->name, "CUBE") ||
                              text_in(function->name, "WEBSERVICE RTD STOCKHISTORY IMAGE INFO")))
            *reason = text_format(ctx, "%s needs data from outside the workbook", function->name);
    }
    return 0;
}

static int reason_in_answer(const char **reason, Recalculation *job, uint32_t index) {
    const Node *node = &job->graph->nodes.items[index];
    const Spill *spill = recalculation_spill(job, index);
    if (node->name) {
        const Sheet *scope = name_scope(job->book, node->name);
        const XmlNode *twin =
            workbook_find_name(job->answers, scope ? workbook_find_sheet(job->answers, slice_of(scope->name)) : NULL,
                               slice_of(xml_get(node->name, "name")));
        *reason = unknown_function(job->ctx, slice_of(xml_text(twin)));
        return 0;
    }
    Cell *answer;
    double number;
    TRY(recalculation_answer(&answer, job, job->book->sheets.items[node->sheet]->name, node->range.first));
    *reason = answer && answer->formula ? unknown_function(job->ctx, answer->formula->text) : NULL;
    if (!*reason &&
        (!answer || !answer->value.data || (answer->type == CELL_NUMBER && !number_parse(&number, answer->value))))
        *reason = "the engine gave no value";
    if (!*reason && answer->formula && slice_contains(answer->formula->text, "#NAME?") &&
        !slice_contains(node->formula, "#NAME?"))
        *reason = "the engine could not read it";
    if (!*reason && spill && spill->has_changed)
        *reason = "the size of its result did not settle";
    return 0;
}

typedef struct Room {
    Graph *graph;
    uint32_t node;
    Range free; /* The cells that are free from its first row on, as far as they are not marked yet. */
} Room;

static int narrow_room(void *payload, Row *row) {
    Room *room = payload;
    const Node *node = &room->graph->nodes.items[room->node];
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (!cell_has_content(cell) || !range_contains(room->free, address) || range_contains(node->range, address))
            continue;
        if (row->number > room->free.first.row)
            TRY(graph_mark_readers(room->graph, node->sheet,
                                   (Range){room->free.first, {row->number - 1, room->free.last.column}}, node->cause));
        room->free.last.column = cell->column - 1;
        break;
    }
    return room->free.last.column < room->free.first.column ? STOP : 0;
}

/* How far an unresolved array would spill is unknown, so every empty cell that it could reach is unresolved too. */
static int mark_possible_spill(Recalculation *job, uint32_t index) {
    const Node *node = &job->graph->nodes.items[index];
    Sheet *sheet = job->book->sheets.items[node->sheet];
    Storing storing = {sheet, node->range.first, .may_wait = true};
    SCRATCH(scratch, job->ctx);
    if (!formula_store(&storing, &scratch, job->book, node->formula.data) && !storing.may_spill &&
        range_is_cell(node->range))
        return 0;
    Room room = {job->graph, index, {node->range.first, {LAST_ROW, LAST_COLUMN}}};
    TRY(grid_visit(sheet->grid, node->range.first.row, LAST_ROW, false, narrow_room, &room));
    return room.free.last.column < room.free.first.column
               ? 0
               : graph_mark_readers(job->graph, node->sheet, room.free, node->cause);
}

static int name_cycles(Recalculation *job) {
    Context *ctx = job->book->ctx;
    CycleList cycles;
    TRY(graph_cycles(&cycles, job->graph));
    EACH (cycle, &cycles) {
        TextList places = {0};
        EACH (node, cycle)
            TRY(LIST_ADD(ctx, &places, places.count < MOST_IN_CYCLE ? graph_node_place(ctx, job->graph, *node) : ""));
        const char *members = text_join(ctx, &places, MOST_IN_CYCLE),
                   *reason = text_format(ctx, "circular reference: %s", members);
        json_add_string(ctx, json_array_at(ctx, job->result, "circular"), NULL, members);
        EACH (node, cycle)
            job->reasons[*node] = workbook_iterates(job->book) ? NULL : reason;
    }
    json_cut_list(ctx, job->result, "circular", MOST_CYCLES);
    return 0;
}

int recalculation_mark_unresolved(Recalculation *job) {
    Graph *graph = job->graph;
    uint32_t first = NO_NODE;
    NEED(job->reasons = NEW_ARRAY(job->ctx, const char *, graph->nodes.count));
    TRY(name_cycles(job));
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        TRY(reason_in_text(&job->reasons[index], job, &graph->nodes.items[index]));
        TRY(job->reasons[index] ? 0 : reason_in_answer(&job->reasons[index], job, index));
        TRY(job->reasons[index] ? graph_mark(graph, index, index) : 0);
    }
    TRY(graph_spread(graph));
    for (uint32_t index = 0; index < graph->nodes.count && first == NO_NODE; index++)
        first = graph->nodes.items[index].is_marked && !graph->nodes.items[index].name ? graph->nodes.items[index].cause
                                                                                       : NO_NODE;
    TRY(first == NO_NODE ? 0 : graph_mark_readers_of_anything(graph, first));
    bool *is_done = NEW_ARRAY(job->ctx, bool, job->spills.count + 1);
    NEED(is_done);
    do {
        TRY(graph_spread(graph));
        for (size_t index = 0; index < job->spills.count; index++) {
            if (is_done[index] || !graph->nodes.items[job->spills.items[index].node].is_marked)
                continue;
            is_done[index] = true;
            TRY(mark_possible_spill(job, job->spills.items[index].node));
        }
    } while (graph->pending.count);
    return 0;
}
