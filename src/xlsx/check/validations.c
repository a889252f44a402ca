/* Finds the values that their cell's own validation rejects. What cannot be worked out is taken to be right. */
#include "base/number.h"
#include "base/unicode.h"
#include "xlsx/check/check.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/recalc/model.h"
#include "xlsx/structure/places.h"
#include "xlsx/value.h"

#include <math.h>

typedef struct Rule {
    const XmlNode *node;
    Address origin;
    const Tree *formulas[2];
    bool is_read;
    /* The choices that were last read from cells. */
    Reference source;
    Map choices;
    bool allows_all;
} Rule;

typedef struct Judge {
    Context *ctx;
    Workbook *book;
    Check *check;
    Binder binder;
    Model *model; /* Opened for the first formula that is more than a constant or a range. */
    Sheet *sheet;
    LIST(Rule) rules;
    RangeIndex index;
    Range within;
    Map judged;
} Judge;

static int read_rule(Judge *judge, Rule *rule) {
    size_t count = 0;
    rule->is_read = true;
    EACH_BELOW (node, (XmlNode *)rule->node, NULL) {
        Tree *tree;
        if (count == COUNT(rule->formulas) || !xml_is_any(node, "x:formula1 x:formula2 xm:f"))
            continue;
        TRY(tree_parse(&tree, judge->ctx, slice_of(xml_text(node)), rule->origin));
        TRY(binder_bind(&judge->binder, judge->ctx, tree, judge->sheet));
        rule->formulas[count++] = tree;
    }
    return 0;
}

/* The range that a formula is, if it is one in this workbook. */
static bool is_plain_range(Reference *out, const Judge *judge, const Tree *tree, Address cell) {
    const Term *term = term_cells(tree->root);
    if (!term || term->sheet >= judge->book->sheets.count || term->sheet != term->last_sheet ||
        (term != tree->root && !(term->area.first.fixed_row && term->area.first.fixed_column)))
        return false;
    *out = (Reference){.sheet = term->sheet, .range = area_range_at(&term->area, tree->origin, cell)};
    return true;
}

static int consult(Datum *out, Judge *judge, const Tree *formula, Address cell, bool keeps_reference) {
    SCRATCH(scratch, judge->ctx);
    Tree *tree;
    *out = formula && formula->root->kind == TERM_CONSTANT ? formula->root->constant : MISSING;
    if (!formula || formula->root->kind == TERM_CONSTANT || formula->root->kind == TERM_UNREADABLE)
        return 0;
    if (!judge->model)
        TRY(model_open_settled(&judge->model, judge->ctx, judge->book, NULL));
    TRY(tree_parse(&tree, &scratch, formula->text, formula->origin));
    TRY(binder_bind(&judge->model->graph->binder, &scratch, tree, judge->sheet));
    TRY(calc_consult(out, judge->model->calc, tree, (uint32_t)sheet_index(judge->sheet), cell, keeps_reference));
    if (out->kind == DATUM_ARRAY)
        *out = array_at(out->array, 0, 0);
    return 0;
}

static const char *choice_key(Context *ctx, Datum value) {
    if (value.kind == DATUM_BOOLEAN)
        return value.number != 0 ? "true" : "false";
    return value.kind == DATUM_NUMBER ? text_format(ctx, "%.15g", value.number) : unicode_fold(ctx, text_of(value));
}

typedef struct Choosing {
    Judge *judge;
    Rule *rule;
    uint64_t count;
} Choosing;

static int add_choices(void *payload, Row *row) {
    Choosing *job = payload;
    Context *ctx = job->judge->ctx;
    EACH (cell, &row->cells) {
        Datum value;
        if (!range_contains(job->rule->source.range, (Address){row->number, cell->column}) || !cell_has_content(cell))
            continue;
        TRY(cell_datum(&value, ctx, job->judge->book, cell));
        job->rule->allows_all |= cell->formula && !cell->value.data;
        job->count++;
        TRY(map_put(ctx, &job->rule->choices, choice_key(ctx, value), job->rule));
    }
    return 0;
}

/* A named list with an empty cell lets anything in, if the rule ignores blanks. */
static int read_choices(Judge *judge, Rule *rule, Reference source) {
    Sheet *sheet = judge->book->sheets.items[source.sheet];
    Choosing job = {judge, rule, 0};
    if (source.sheet == rule->source.sheet && range_equal(source.range, rule->source.range))
        return 0;
    rule->source = source;
    rule->choices = (Map){0};
    if ((rule->allows_all = !sheet->has_cells))
        return 0;
    TRY(sheet_grid(sheet));
    TRY(grid_visit(sheet->grid, source.range.first.row, source.range.last.row, false, add_choices, &job));
    rule->allows_all |= rule->formulas[0]->root->kind == TERM_NAME && xml_boolean(rule->node, "allowBlank", false) &&
                        job.count < (uint64_t)range_height(source.range) * range_width(source.range);
    return 0;
}

/* Choices that the rule spells out are told apart by their letter case, and those in cells are not. */
static bool is_spelled_out(const Judge *judge, Slice list, Datum value) {
    SCRATCH(scratch, judge->ctx);
    for (Slice choice; slice_split(&choice, &list, ',');) {
        double number;
        choice = slice_trim(choice);
        if (value.kind == DATUM_NUMBER && text_to_number(&number, choice, judge->book->date1904) &&
            !numbers_compare(number, value.number))
            return true;
        if (value.kind == DATUM_TEXT ? slice_equal(choice, slice_trim(text_of(value)))
                                     : unicode_equal_caseless(choice, slice_of(choice_key(&scratch, value))))
            return true;
    }
    return false;
}

static int judge_list(bool *rejects, Judge *judge, Rule *rule, Address cell, Datum value) {
    const Tree *tree = rule->formulas[0];
    Reference source;
    if (tree->root->kind == TERM_CONSTANT) {
        Slice list = text_of(tree->root->constant);
        *rejects = list.size && !is_spelled_out(judge, list, value);
        return 0;
    }
    if (!is_plain_range(&source, judge, tree, cell)) {
        Datum found;
        TRY(consult(&found, judge, tree, cell, true));
        if (found.kind != DATUM_REFERENCE || found.reference->next ||
            found.reference->sheet >= judge->book->sheets.count)
            return 0;
        source = *found.reference;
    }
    TRY(read_choices(judge, rule, source));
    SCRATCH(scratch, judge->ctx);
    *rejects = !rule->allows_all && !map_get(&rule->choices, choice_key(&scratch, value));
    return 0;
}

static int judge_bounds(bool *rejects, Judge *judge, const Rule *rule, Address cell, double number) {
    const char *test = text_or(xml_get(rule->node, "operator"), "between");
    bool has_two = text_in(test, "between notBetween");
    Datum low, high;
    TRY(consult(&low, judge, rule->formulas[0], cell, false));
    TRY(consult(&high, judge, rule->formulas[has_two], cell, false));
    if (low.kind != DATUM_NUMBER || high.kind != DATUM_NUMBER)
        return 0;
    int order = numbers_compare(number, low.number);
    if (has_two)
        *rejects = (order >= 0 && numbers_compare(number, high.number) <= 0) != text_equal(test, "between");
    else if (order)
        *rejects =
            !text_in(test, order < 0 ? "notEqual lessThan lessThanOrEqual" : "notEqual greaterThan greaterThanOrEqual");
    else
        *rejects = !text_in(test, "equal lessThanOrEqual greaterThanOrEqual");
    return 0;
}

static int judge_value(bool *rejects, Judge *judge, Rule *rule, Address cell, Datum value) {
    SCRATCH(scratch, judge->ctx);
    const char *type = text_or(xml_get(rule->node, "type"), "none");
    *rejects = false;
    if (!rule->is_read)
        TRY(read_rule(judge, rule));
    if (!rule->formulas[0] || text_equal(type, "none"))
        return 0;
    if (text_equal(type, "list"))
        return judge_list(rejects, judge, rule, cell, value);
    if (text_equal(type, "custom")) {
        TRY(consult(&value, judge, rule->formulas[0], cell, false));
        *rejects = value.kind == DATUM_TEXT || value.kind == DATUM_ERROR ||
                   ((value.kind == DATUM_BOOLEAN || value.kind == DATUM_NUMBER) && value.number == 0);
        return 0;
    }
    if (text_equal(type, "textLength"))
        value = of_number(
            (double)utf16_length(value.kind == DATUM_TEXT ? text_of(value) : slice_of(choice_key(&scratch, value))));
    *rejects = value.kind != DATUM_NUMBER || (text_equal(type, "whole") && value.number != floor(value.number));
    return *rejects ? 0 : judge_bounds(rejects, judge, rule, cell, value.number);
}

static const char *describe_rule(Context *ctx, const Rule *rule) {
    const char *type = text_or(xml_get(rule->node, "type"), "");
    BUFFER(text, ctx);
    buffer_format(&text, "%s ", type);
    if (!text_in(type, "list custom"))
        buffer_format(&text, "%s ", text_or(xml_get(rule->node, "operator"), "between"));
    for (size_t index = 0; index < COUNT(rule->formulas) && rule->formulas[index]; index++) {
        buffer_add(&text, index ? " and " : "");
        formula_add_typed(&text, rule->formulas[index]->text);
    }
    return text_brief(ctx, buffer_keep(&text, ctx), 160);
}

static int report(Judge *judge, const Rule *rule, Address address, const Cell *cell) {
    Context *ctx = judge->ctx;
    const char *place = place_text(ctx, judge->sheet->name, range_of(address));
    Value shown;
    if (map_get(&judge->judged, place))
        return 0;
    TRY(map_put(ctx, &judge->judged, place, place));
    TRY(value_of_cell(&shown, ctx, judge->book, cell));
    const char *quote = shown.kind == VALUE_TEXT ? "\"" : "";
    check_report(judge->check, SEVERITY_WARNING, "rejected_by_validation", place,
                 "Write a value that it allows, or change it with set_validation.",
                 "%s%s%s is not what the cell's validation allows: %s", quote,
                 text_brief(ctx, slice_copy(ctx, shown.text), 60), quote, describe_rule(ctx, rule));
    return 0;
}

/* A rule that is put on a whole column is not meant for its heading. */
static bool is_heading(const Judge *judge, Range ruled, Address address, Datum value) {
    const Table *table = sheet_table_at(judge->sheet, address);
    return value.kind == DATUM_TEXT &&
           ((address.row == 1 && range_height(ruled) > 1) || (table && address.row < table_body(table).first.row));
}

/* Judging reads other cells, perhaps of the same rows, so the cells are listed first. */
typedef struct Listing {
    Judge *judge;
    Context *ctx;
    LIST(Address) cells;
} Listing;

static int list_ruled(void *payload, Row *row) {
    Listing *job = payload;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (cell->value.data && range_contains(job->judge->within, address) &&
            range_index_find(&job->judge->index, range_of(address)))
            TRY(LIST_ADD(job->ctx, &job->cells, address));
    }
    return 0;
}

static int judge_range(Judge *judge, Range range) {
    if (!range_index_find(&judge->index, range))
        return 0;
    SCRATCH(memory, judge->ctx);
    SCRATCH(scratch, judge->ctx);
    Listing job = {.judge = judge, .ctx = &memory};
    Grid *grid = judge->sheet->grid;
    judge->within = range;
    TRY(grid_visit(grid, range.first.row, range.last.row, false, list_ruled, &job));
    EACH (address, &job.cells) {
        const IndexEntry *entry = range_index_find(&judge->index, range_of(*address));
        Rule *rule = &judge->rules.items[entry->item];
        Cell *cell;
        Datum value;
        bool rejects = false;
        context_reset(&scratch);
        TRY(grid_trim(grid));
        TRY(grid_find_cell(&cell, grid, *address));
        TRY(cell_datum(&value, &scratch, judge->book, cell));
        datum_copy(&value, &scratch);
        bool has_value = value.kind == DATUM_NUMBER || value.kind == DATUM_BOOLEAN || text_of(value).size;
        if (has_value && !is_heading(judge, entry->range, *address, value))
            TRY(judge_value(&rejects, judge, rule, *address, value));
        if (!rejects)
            continue;
        TRY(grid_find_cell(&cell, grid, *address));
        TRY(report(judge, rule, *address, cell));
    }
    return 0;
}

static int judge_sheet(Judge *judge, Sheet *sheet) {
    Context *ctx = judge->ctx;
    judge->sheet = sheet;
    judge->rules.count = 0;
    judge->index = (RangeIndex){0};
    NodeList nodes = sheet_places(ctx, sheet, VALIDATIONS);
    EACH (node, &nodes) {
        RangeList ranges = place_ranges(ctx, *node);
        EACH (range, &ranges)
            TRY(LIST_ADD(ctx, &judge->index.entries, (IndexEntry){*range, (uint32_t)judge->rules.count}));
        if (ranges.count)
            TRY(LIST_ADD(ctx, &judge->rules, (Rule){.node = *node, .origin = ranges.items[0].first}));
    }
    if (!judge->rules.count)
        return 0;
    range_index_fill(&judge->index, ctx);
    TRY(workbook_load_tables(judge->book));
    if (!judge->check->touched_only)
        return judge_range(judge, WHOLE_SHEET);
    EACH (range, &sheet->edited)
        TRY(judge_range(judge, *range));
    return 0;
}

int workbook_check_validations(Check *check, Workbook *book) {
    SCRATCH(memory, book->ctx);
    Judge judge = {.ctx = &memory, .book = book, .check = check, .binder = {.ctx = &memory, .book = book}};
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->has_cells || (check->touched_only && !(*sheet)->edited.count))
            continue;
        TRY(sheet_grid(*sheet));
        TRY(judge_sheet(&judge, *sheet));
    }
    return 0;
}

int workbook_warn_of_rejected_values(Workbook *book) {
    enum { MOST_WARNED = 5 };
    Check check = {.ctx = book->ctx, .package = book->package, .touched_only = true};
    size_t count = 0;
    TRY(workbook_check_validations(&check, book));
    EACH_JSON (finding, check.findings)
        if (++count <= MOST_WARNED)
            context_warn(book->ctx, "rejected_by_validation", "%s: %s. %s", json_string(finding, "where", ""),
                         json_string(finding, "message", ""), json_string(finding, "hint", ""));
    if (count > MOST_WARNED)
        context_warn(book->ctx, "more_findings", "There are more: office_check lists them.");
    return 0;
}
