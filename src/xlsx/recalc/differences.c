/* Where LibreOffice is known to give another value than Excel, with no sign of it. Each case is found from the formula
 * and the cells that it reads, and reported. */
#include "base/number.h"
#include "xlsx/formula/functions.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/value.h"

enum { FIRST_TRUE_DAY = 61, FIRST_YEAR = 1900, LAST_ASCII = 127 };

/* The cells of a sheet that the two programs count differently. */
typedef struct Oddities {
    const Recalculation *job;
    bool is_loaded;
    RangeIndex booleans, numeric_texts;
} Oddities;

static int note_oddities(void *payload, Row *row) {
    Oddities *found = payload;
    EACH (cell, &row->cells) {
        IndexEntry entry = {range_of((Address){row->number, cell->column}), 0};
        Slice text = {0};
        double number;
        if (cell->value.data && cell->type >= CELL_SHARED && cell->type <= CELL_STRING)
            TRY(cell_text(&text, row->memory, found->job->book, cell));
        if (cell->type == CELL_BOOLEAN && cell->value.data)
            TRY(LIST_ADD(found->job->ctx, &found->booleans.entries, entry));
        else if (text.size && number_parse(&number, text))
            TRY(LIST_ADD(found->job->ctx, &found->numeric_texts.entries, entry));
    }
    return 0;
}

static int reads_oddity(bool *out, Oddities *all, const Node *node, bool booleans) {
    const Recalculation *job = all->job;
    *out = false;
    for (uint32_t index = 0; index < node->edge_count && !*out; index++) {
        const Edge *edge = &node_edges(job->graph, node)[index];
        if (edge->sheet == job->graph->name_sheet) {
            const Node *name = &job->graph->nodes.items[edge->range.first.row - 1];
            TRY(node->name ? 0 : reads_oddity(out, all, name, booleans));
            continue;
        }
        Oddities *found = &all[edge->sheet];
        Grid *grid = job->book->sheets.items[edge->sheet]->grid;
        if (!found->is_loaded && grid) {
            *found = (Oddities){.job = job, .is_loaded = true};
            TRY(grid_visit(grid, 1, LAST_ROW, false, note_oddities, found));
            TRY(range_index_fill(&found->booleans, job->ctx));
            TRY(range_index_fill(&found->numeric_texts, job->ctx));
        }
        *out = range_index_find(booleans ? &found->booleans : &found->numeric_texts, edge->range);
    }
    return 0;
}

/* The number that a token is, or that its one cell holds. An empty cell holds 0. */
static bool number_of(double *out, const Recalculation *job, const Node *node, const Token *token) {
    Cell *cell = NULL;
    if (token->kind != TOKEN_REFERENCE || token->area.is_range)
        return token->kind == TOKEN_NUMBER && number_parse(out, token->text);
    const Sheet *sheet = token_sheet(job->ctx, job->book, job->book->sheets.items[node->sheet], token);
    if (!sheet || !sheet->grid || grid_find_cell(&cell, sheet->grid, area_range(token->area).first))
        return false;
    *out = 0;
    return !cell_has_content(cell) || (cell->type == CELL_NUMBER && number_parse(out, cell->value));
}

static const char *difference_in_call(const Recalculation *job, const Node *node, Slice name, Slice rest) {
    Token argument;
    double number;
    if (!function_in(name, "YEAR MONTH DAY WEEKDAY WEEKNUM EDATE EOMONTH DATE CHAR") || !token_next(&argument, &rest) ||
        !token_next(&argument, &rest) || (!slice_starts(rest, ",") && !slice_starts(rest, ")")) ||
        !number_of(&number, job, node, &argument))
        return NULL;
    if (function_in(name, "DATE"))
        return number < FIRST_YEAR ? "Excel adds 1900 to a year below 1900" : NULL;
    if (function_in(name, "CHAR"))
        return number > LAST_ASCII ? "Excel takes codes past 127 from Windows-1252" : NULL;
    return number < FIRST_TRUE_DAY && !job->book->date1904
               ? "Excel counts days before March 1900, and so an empty date, one day later"
               : NULL;
}

static const char *difference_in_tokens(const Recalculation *job, const Node *node, const Cell *cell) {
    Slice rest = node->formula;
    Token previous = {0}, next;
    double base, exponent;
    for (Token token; token_next(&token, &rest); previous = token) {
        Slice after = rest;
        const char *found = token.kind == TOKEN_FUNCTION ? difference_in_call(job, node, token.body, rest) : NULL;
        if (found)
            return found;
        if (slice_is(token.text, "^") && token_next(&next, &after) && number_of(&exponent, job, node, &next) &&
            exponent == 0 && number_of(&base, job, node, &previous) && base == 0)
            return "Excel gives #NUM! for 0^0";
        if (slice_is(token.text, "&") &&
            (previous.kind == TOKEN_BOOLEAN || slice_starts(rest, "TRUE") || slice_starts(rest, "FALSE")))
            return "Excel joins TRUE and FALSE as words, not as 1 and 0";
        if (token.kind == TOKEN_STRING &&
            (slice_is_caseless(token.text, "\"General\"") || slice_contains(token.text, "[<") ||
             slice_contains(token.text, "[>")) &&
            formula_calls(node->formula, "TEXT"))
            return "TEXT with this format code may give other text in Excel";
    }
    if (cell->type == CELL_STRING && (slice_contains(cell->value, "E+0") || slice_contains(cell->value, "E-0")) &&
        slice_contains(node->formula, "&"))
        return "Excel writes an exponent with two digits";
    if (cell->type == CELL_NUMBER && formula_calls(node->formula, "CODE") && number_parse(&base, cell->value) &&
        base > LAST_ASCII)
        return "Excel takes codes past 127 from Windows-1252";
    if (cell->type == CELL_ERROR && (slice_is(cell->value, "#VALUE!") || slice_is(cell->value, "#N/A")) &&
        formula_calls(node->formula, slice_is(cell->value, "#N/A")
                                         ? "FILTER IRR XIRR RATE"
                                         : "SQRT LN LOG LOG10 VLOOKUP HLOOKUP OFFSET INDEX IRR XIRR RATE"))
        return "Excel may show this error as #NUM!, #REF! or #CALC!";
    return NULL;
}

static int find_difference(const char **out, Oddities *all, const Node *node) {
    const Recalculation *job = all->job;
    Grid *grid = job->book->sheets.items[node->sheet]->grid;
    Cell *cell;
    bool odd = false;
    if (slice_contains(node->formula, "&") || slice_contains(node->formula, "=1") ||
        slice_contains(node->formula, "=0") ||
        formula_calls(node->formula, "SUM COUNT AVERAGE MIN MAX MEDIAN PRODUCT SUMIF SUMIFS COUNTIF COUNTIFS SUBTOTAL "
                                     "ISNUMBER VLOOKUP HLOOKUP XLOOKUP CONCAT CONCATENATE TEXTJOIN"))
        TRY(reads_oddity(&odd, all, node, true));
    *out = odd ? "it reads TRUE or FALSE from a cell, which the engine takes for 1 or 0 and Excel does not" : NULL;
    if (!odd && formula_calls(node->formula, "COUNTIF COUNTIFS SUMIF SUMIFS AVERAGEIF AVERAGEIFS"))
        TRY(reads_oddity(&odd, all, node, false));
    if (!*out && odd)
        *out = "it tests numbers stored as text, which Excel matches to numbers and the engine may not";
    TRY(grid_trim(grid));
    TRY(grid_find_cell(&cell, grid, node->range.first));
    if (!*out && cell)
        *out = difference_in_tokens(job, node, cell);
    return 0;
}

int recalculation_report_differences(const Recalculation *job) {
    Oddities *all = NEW_ARRAY(job->ctx, Oddities, job->book->sheets.count);
    NEED(all);
    all->job = job;
    EACH (node, &job->graph->nodes) {
        const char *reason = NULL;
        TRY(node->name || node->is_marked ? 0 : find_difference(&reason, all, node));
        if (!reason)
            continue;
        json_add_string(job->book->ctx, recalculation_report(job, "may_differ", node->sheet, node->range.first),
                        "reason", reason);
        context_warn(
            job->ctx, "may_differ",
            "Excel may calculate the cells under may_differ, and what depends on them, otherwise than the engine did.");
    }
    return 0;
}
