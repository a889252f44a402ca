/* The rows of a table that are no data, and would be counted twice. */
#include "calc/syntax/tokens.h"
#include "query/loader.h"
#include "xlsx/layout.h"

#include <math.h>
#include <stdlib.h>

enum { LABEL_WITHIN = 3, LONGEST_SHOWN = 60 };

typedef struct Signs {
    Label label;
    Slice text;
    size_t texts, numbers, sums, formulas, statistics, summaries, reworked, comparisons, headers;
} Signs;

/* A total may have been taken before its terms were rounded. */
static bool is_near(double sum, double number, Label label) {
    return fabs(sum - number) <= (label == LABEL_TOTAL ? 1e-3 : 1e-9) * fabs(number);
}

/* What a formula does with other rows of its own column, if it reads nothing else. Or it reworks
 * their sum, as SUM(B2:B9)/1000 does, which only a label tells from a line such as a surcharge. */
typedef enum Gathering { GATHERS_NOTHING, GATHERS_CELLS, GATHERS_STATISTIC, GATHERS_SUM, GATHERS_REWORKED } Gathering;

static Gathering gathering_of(const Loader *loader, const Cell *cell) {
    enum { LEAST_TERMS = 3 };
    uint32_t row = loader->scan->row.number;
    Slice formula = scan_formula(loader->scan, cell);
    size_t cells = 0, cells_below = 0, ranges = 0;
    bool sums = false, calls = false, does_more = false;
    for (Token token; layout_next_token(&token, &formula, (Address){row, cell->column});) {
        sums |= token.kind == TOKEN_FUNCTION && (token.text.size == 3 ? slice_starts_caseless(token.text, "SUM")
                                                                      : slice_starts_caseless(token.text, "SUBTOTAL"));
        calls |= token.kind == TOKEN_FUNCTION;
        does_more |= token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE ||
                     (token.kind == TOKEN_OPERATOR && !slice_is(token.text, "+"));
        if (token.kind != TOKEN_REFERENCE)
            continue;
        Range read = area_range(token.area);
        if (token.prefix.size || read.first.column != cell->column || read.last.column != cell->column ||
            (read.last.row >= row && read.first.row <= row))
            does_more = true;
        else
            ++*(token.area.is_range ? &ranges : &cells);
        cells_below += read.first.row > row;
    }
    if (does_more)
        return ranges && sums ? GATHERS_REWORKED : GATHERS_NOTHING;
    if (ranges)
        return sums ? GATHERS_SUM : GATHERS_STATISTIC;
    if (cells > 1 && cells_below == cells && (sums || !calls))
        return GATHERS_SUM;
    return cells >= LEAST_TERMS ? GATHERS_CELLS : GATHERS_NOTHING;
}

/* Whether a formula reads only the last total, in several columns: a difference or a ratio of totals. */
static bool compares_totals(const Loader *loader, const Cell *cell) {
    Slice formula = scan_formula(loader->scan, cell);
    Range all = {0};
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE || token.prefix.size)
            return false;
        if (token.kind == TOKEN_REFERENCE)
            all = range_union(all, area_range(token.area));
    }
    return all.first.row == loader->last_total && range_height(all) == 1 && range_width(all) > 1;
}

static int compare_rows(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

/* Whether a formula only adds and subtracts cells above it, a total among them, as a net income does, or repeats
 * the total just above. A tax on a subtotal multiplies, and is a line like any other. */
static bool nets_totals(const Loader *loader, const Cell *cell) {
    Slice formula = scan_formula(loader->scan, cell);
    size_t cells = 0;
    bool has_total = false, repeats = loader->last_total > loader->last_row;
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE || token.prefix.size ||
            (token.kind == TOKEN_OPERATOR && !slice_is(token.text, "+") && !slice_is(token.text, "-")) ||
            (token.kind == TOKEN_FUNCTION && !slice_starts_caseless(token.text, "ROUND") &&
             !text_equal_caseless(slice_copy(loader->scan->scratch, token.text), "SUM")))
            return false;
        repeats &= token.kind != TOKEN_OPERATOR || slice_is(token.text, "+");
        repeats &= token.kind != TOKEN_NUMBER || slice_is(token.text, "0");
        if (token.kind != TOKEN_REFERENCE)
            continue;
        Range read = area_range(token.area);
        if (!range_is_cell(read) || read.first.column != cell->column || read.first.row >= loader->scan->row.number)
            return false;
        cells++;
        repeats &= read.first.row == loader->last_total;
        has_total |= bsearch(&read.first.row, loader->total_rows.items, loader->total_rows.count, sizeof(uint32_t),
                             compare_rows) != NULL;
    }
    return has_total && (cells > 1 || repeats);
}

static Signs read_signs(const Loader *loader) {
    Signs signs = {0};
    EACH (entry, &loader->row) {
        const Tally *tally = &loader->tallies[entry->slot];
        if (entry->value.kind == VALUE_TEXT && entry->value.text.size) {
            Label label = signs.texts++ < LABEL_WITHIN ? layout_label(loader->ctx, entry->value.text) : LABEL_PLAIN;
            signs.text = label > signs.label || signs.texts == 1 ? entry->value.text : signs.text;
            signs.label = MAX(signs.label, label);
            signs.headers += signs.headers + 1 == signs.texts &&
                             slice_is(entry->value.text, loader->source->columns.items[entry->slot - 1]);
        } else if (entry->value.kind == VALUE_NUMBER) {
            signs.numbers++;
            size_t least = signs.label ? 1 : 2;
            signs.sums +=
                entry->number != 0 && ((tally->summed >= least && is_near(tally->sum, entry->number, signs.label)) ||
                                       (tally->run_length >= least && is_near(tally->run, entry->number, signs.label)));
        }
        Gathering gathering = entry->cell->formula ? gathering_of(loader, entry->cell) : GATHERS_NOTHING;
        signs.formulas += gathering == GATHERS_SUM || (gathering == GATHERS_CELLS && entry->number != 0 &&
                                                       is_near(tally->sum, entry->number, LABEL_PLAIN));
        signs.formulas += entry->cell->formula && loader->total_rows.count && nets_totals(loader, entry->cell);
        signs.statistics += gathering == GATHERS_STATISTIC;
        signs.summaries += gathering == GATHERS_STATISTIC && entry->value.kind == VALUE_NUMBER;
        signs.reworked += gathering == GATHERS_REWORKED;
        signs.comparisons += entry->value.kind == VALUE_NUMBER && entry->cell->formula &&
                             loader->last_total > loader->last_row && compares_totals(loader, entry->cell);
    }
    return signs;
}

static Json *describe_row(const Loader *loader, Slice text) {
    Context *ctx = loader->database->ctx;
    Json *row = json_new_object(ctx);
    json_add_string(ctx, row, "table", loader->source->name);
    json_add_string(ctx, row, "file", loader->piece->file);
    json_add_count(ctx, row, "row", loader->scan->row.number);
    if (text.size)
        json_add_string(ctx, row, "text", text_brief(ctx, slice_copy(ctx, text), LONGEST_SHOWN));
    return row;
}

void loader_note_left_out(Loader *loader, const char *text) {
    json_add(loader->database->left_out, NULL, describe_row(loader, slice_of(text)));
}

static bool is_in_totals_row(const Loader *loader) {
    EACH (totals, &loader->totals)
        if (range_contains(*totals, (Address){loader->scan->row.number, loader->row.items[0].cell->column}))
            return true;
    return false;
}

/* A second row of the header, such as "kg" and "(EUR)". */
static bool holds_units(const Loader *loader) {
    static const char units[] = "- – % $ € £ ¥ usd eur gbp chf kg g t lb l ml m km mm cm h min s pcs kwh °c °f m² m³";
    if (loader->scan->row.number == loader->header.second_row)
        return true;
    if (loader->last_row || loader->source->columns.count < 2)
        return false;
    EACH (entry, &loader->row) {
        Slice text = entry->value.text;
        bool is_enclosed = text.size > 2 && strchr("([", *text.data) && strchr(")]", text.data[text.size - 1]);
        if (entry->value.kind != VALUE_TEXT ||
            (!is_enclosed && !text_in(text_lower(loader->ctx, slice_copy(loader->ctx, text)), units)))
            return false;
    }
    return true;
}

/* A line such as a gross profit: a name, and no figure of its own, but a sum or difference of rows above. */
static bool entries_net_rows_above(const Loader *loader, const Signs *signs) {
    if (!signs->texts)
        return false;
    EACH (entry, &loader->row)
        if (!entry->cell->formula && entry->value.kind != VALUE_TEXT)
            return false;
    EACH (entry, &loader->row)
        if (entry->cell->formula && layout_nets_rows(scan_formula(loader->scan, entry->cell),
                                                     (Address){loader->scan->row.number, entry->cell->column}))
            return true;
    return false;
}

/* A figure alone in its row that is another column's sum, and more than its own column has come to. */
static bool is_stray_total(const Loader *loader) {
    const Entry *entry = loader->row.items;
    if (loader->row.count != 1 || entry->value.kind != VALUE_NUMBER ||
        fabs(entry->number) <= fabs(loader->tallies[entry->slot].sum))
        return false;
    for (const Tally *tally = loader->tallies + 1; tally <= loader->tallies + loader->source->columns.count; tally++)
        if ((tally->summed > 1 && is_near(tally->sum, entry->number, LABEL_PLAIN)) ||
            (tally->run_length > 1 && is_near(tally->run, entry->number, LABEL_PLAIN)))
            return true;
    return false;
}

/* A row with no label is a total only if it lacks all that the others have before their numbers. */
static bool is_total(const Loader *loader, const Signs *signs) {
    bool is_sparse = signs->texts < loader->usual_texts;
    bool follows_total = loader->last_total && loader->last_total > loader->last_row;
    if ((follows_total || signs->statistics || signs->reworked) && signs->texts == 1 &&
        layout_names_statistic(loader->ctx, signs->text))
        return true;
    /* Among the records, an average of others may be an estimate. Above them all or after a total, it is none. */
    if ((follows_total || !loader->last_row) && signs->texts <= 1 && signs->numbers &&
        signs->summaries == signs->numbers)
        return true;
    /* Such a row may have a typed figure too, such as the base of an index. With a label it could be a record. */
    if (!loader->last_row && !signs->texts && signs->summaries * 2 > signs->numbers)
        return true;
    if (signs->label == LABEL_BALANCE || signs->formulas || (signs->numbers && signs->comparisons == signs->numbers))
        return true;
    if (entries_net_rows_above(loader, signs))
        return true;
    if (signs->label)
        return signs->sums || signs->reworked ||
               (signs->label == LABEL_TOTAL && (is_sparse || loader->database->totals == TOTALS_DROP));
    return is_sparse && signs->numbers == loader->row.count &&
           (MAX(signs->sums, signs->reworked) == signs->numbers || is_stray_total(loader));
}

/* An Excel table has its own row for totals. One of its other rows that is described as fully as the record above it
 * may be a record whose figure is worked out from others. */
static bool may_be_record(const Loader *loader, const Signs *signs) {
    enum { LEAST_TEXTS = 3 };
    return !signs->label && signs->formulas && signs->texts >= MAX(loader->last_texts, LEAST_TEXTS) &&
           loader->scan->row.number <= loader->header.declared.last.row;
}

/* A count under a column of texts is none of them, though a longer list may go on beside it. */
static void drop_counts(Loader *loader) {
    size_t kept = 0;
    EACH (entry, &loader->row) {
        const Tally *tally = &loader->tallies[entry->slot];
        if (entry->value.kind == VALUE_NUMBER && entry->cell->formula && tally->texts && !tally->numbers &&
            gathering_of(loader, entry->cell) == GATHERS_STATISTIC) {
            Address at = {loader->scan->row.number, entry->cell->column};
            loader_note_left_out(loader, text_format(loader->ctx, "the count in %s", address_text(loader->ctx, at)));
        } else {
            loader->row.items[kept++] = *entry;
        }
    }
    loader->row.count = kept;
}

int loader_leaves_out(bool *out, Loader *loader) {
    Database *database = loader->database;
    *out = is_in_totals_row(loader);
    if (*out)
        return 0;
    Signs signs = read_signs(loader);
    bool is_header = signs.headers > 1 && signs.headers == loader->row.count;
    loader->usual_texts = MAX(loader->usual_texts, signs.label || is_header ? 0 : signs.texts);
    if (database->totals == TOTALS_KEEP)
        return 0;
    *out = is_header || holds_units(loader) || is_total(loader, &signs);
    if (!*out && signs.label == LABEL_TOTAL && signs.numbers)
        return FAIL(database->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give totals: \"drop\" if it is a total, or \"keep\" to take every row as it is.",
                    "row %u of %s says \"%.*s\", but is not the sum of the rows above it", loader->scan->row.number,
                    text_or(loader->piece->file, loader->source->name), SLICE_ARGS(signs.text));
    if (*out && database->totals != TOTALS_DROP && may_be_record(loader, &signs))
        return FAIL(database->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give totals: \"keep\" if it is a record, or \"drop\" if it is a total.",
                    "row %u of %s adds up other rows, but is filled in like the table's records",
                    loader->scan->row.number, text_or(loader->piece->file, loader->source->name));
    if (!*out) {
        loader->last_texts = signs.texts;
        drop_counts(loader);
        *out = !loader->row.count;
        return 0;
    }
    if (!is_header)
        TRY(loader_look_beside_total(loader, signs.text));
    for (size_t slot = 1; slot <= loader->source->columns.count && !is_header; slot++) {
        loader->tallies[slot].run = 0;
        loader->tallies[slot].run_length = 0;
    }
    if (signs.numbers) {
        loader->last_total = loader->scan->row.number;
        TRY(LIST_ADD(loader->ctx, &loader->total_rows, loader->last_total));
    }
    if (!is_header)
        json_add(database->left_out, NULL, describe_row(loader, signs.text));
    return 0;
}

/* People add rows under an Excel table without stretching it, so one that has a number or is mostly full is data. */
static bool is_note_under_table(const Loader *loader) {
    if (!loader->header.declared.first.row || loader->scan->row.number <= loader->header.declared.last.row)
        return false;
    EACH (entry, &loader->row)
        if (entry->value.kind != VALUE_TEXT)
            return false;
    return loader->row.count * 2 <= range_width(loader->header.declared);
}

void loader_count_row(Loader *loader) {
    const Entry *first = loader->row.items;
    bool is_lone_text = loader->row.count == 1 && first->value.kind == VALUE_TEXT && loader->source->columns.count > 1;
    bool follows_gap = loader->last_row && loader->scan->row.number > loader->last_row + 1;
    loader->last_row = loader->scan->row.number;
    bool is_under_table = is_note_under_table(loader);
    if (!(is_lone_text || is_under_table) || loader->database->totals == TOTALS_KEEP)
        loader->notes = NULL;
    else if (!loader->notes && (follows_gap || is_under_table))
        loader->notes = json_new_array(loader->database->ctx);
    if (loader->notes)
        json_add(loader->notes, NULL, describe_row(loader, first->value.text));
    EACH (entry, &loader->row) {
        Tally *tally = &loader->tallies[entry->slot];
        if (entry->value.kind != VALUE_NUMBER)
            continue;
        tally->sum += entry->number;
        tally->run += entry->number;
        tally->summed++;
        tally->run_length++;
    }
}

size_t loader_end_rows(Loader *loader) {
    size_t count = json_count(loader->notes);
    EACH_JSON (note, loader->notes)
        json_add(loader->database->left_out, NULL, json_copy(loader->database->ctx, note));
    for (Tally *tally = loader->tallies; tally <= loader->tallies + loader->source->columns.count; tally++) {
        tally->sum = tally->run = 0;
        tally->summed = tally->run_length = 0;
        tally->last_filled = tally->heading_row = 0;
        tally->is_calculated = false;
    }
    loader->notes = NULL;
    loader->last_row = loader->last_total = loader->block_start = 0;
    loader->usual_texts = loader->last_texts = loader->total_rows.count = 0;
    return count;
}
