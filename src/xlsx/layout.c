#include "xlsx/layout.h"

#include "base/unicode.h"

#include <strings.h>

enum { MOST_TITLE_ROWS = 8, LONGEST_LABEL = 80 };

/* Whether the rows from `first` on are titles of a table that starts at `next`, although some may be as wide. */
static bool are_titles(const RowShape *first, const RowShape *next, const RowShape *end) {
    if (next - first > MOST_TITLE_ROWS || next->texts < next->filled || next->filled < first->filled)
        return false;
    if (first->is_caption)
        return !next->is_caption;
    bool follows_gap = next->number > next[-1].number + 1,
         heads_values = next + 1 < end && next[1].texts < next[1].filled;
    size_t widest = 0;
    for (const RowShape *row = first; row < next; row++)
        widest = MAX(widest, row->filled);
    if (next->filled > widest)
        return heads_values &&
               (follows_gap || first->texts < first->filled || next + 2 >= end || next[2].filled > widest);
    return follows_gap && heads_values && next->filled > 1 && first->texts < first->filled;
}

void layout_add_cell(RowShape *row, uint32_t column, bool is_text) {
    uint64_t bit = column - 1 < SHAPE_COLUMNS ? UINT64_C(1) << (column - 1) : 0;
    row->filled++;
    row->texts += is_text;
    row->filled_columns |= bit;
    row->text_columns |= is_text ? bit : 0;
}

/* How many of a row's cells are records of the tables that `above` heads: they have a figure, and lie under a run of
 * words with an empty column on either side. */
static size_t count_headed(const RowShape *row, const RowShape *above) {
    size_t count = 0;
    for (uint64_t rest = above->is_caption ? 0 : above->filled_columns; rest;) {
        uint64_t run = rest & ~(rest + (rest & -rest)), sides = (run << 1 | run >> 1) & ~run;
        if (__builtin_popcountll(run) > 1 && !(run & ~above->text_columns) && !(sides & row->filled_columns) &&
            run & row->filled_columns & ~row->text_columns)
            count += (size_t)__builtin_popcountll(run & row->filled_columns);
        rest &= ~run;
    }
    return count;
}

bool layout_outgrows(const RowShape *row, const RowShape *above) {
    return row->filled - count_headed(row, above) > above->filled + above->filled / 2;
}

uint32_t layout_find_header(const RowShape *rows, size_t count) {
    if (!count)
        return 0;
    const RowShape *header = rows;
    for (const RowShape *row = rows + 1; row < rows + count; row++)
        if ((header->texts && row->texts && layout_outgrows(row, header)) || are_titles(header, row, rows + count))
            header = row;
    return header->texts ? header->number : 0;
}

/* Nearly every text is told from a label by this, which keeps a million rows quick. */
static bool may_be_label(Slice text) {
    static const char *const stems[] = {"tota", "summ", "balan", "sald", "sold", "samt", "forwa", "konto",
                                        "suma", "того", "ТОГО",  "сего", "СЕГО", "计",   "計",    "합계"};
    static const bool starts[256] = {['t'] = true,  ['s'] = true,  ['b'] = true,  ['f'] = true, ['k'] = true,
                                     [0xD0] = true, [0xD1] = true, [0xE8] = true, [0xED] = true};
    if (text.size > LONGEST_LABEL || slice_starts_caseless(text, "sum"))
        return text.size <= LONGEST_LABEL;
    for (size_t at = 0; at + 3 <= text.size; at++) {
        char first = to_lower(text.data[at]), second = to_lower(text.data[at + 1]);
        for (size_t index = 0; starts[(uint8_t)first] && index < COUNT(stems); index++)
            if (first == stems[index][0] && second == stems[index][1] &&
                slice_starts_caseless(slice_from(text, at), stems[index]))
                return true;
    }
    return false;
}

Label layout_label(Context *ctx, Slice text) {
    static const char totals[] = "total totals subtotal sub-total sum gesamt summe gesamtsumme zwischensumme insgesamt "
                                 "totale totaal sous-total suma totalt итого всего 合计 总计 小计 合計 総計 小計 합계";
    static const char *const balances[] = {"opening balance",
                                           "closing balance",
                                           "starting balance",
                                           "beginning balance",
                                           "ending balance",
                                           "previous balance",
                                           "new balance",
                                           "balance brought forward",
                                           "balance carried forward",
                                           "balance forward",
                                           "brought forward",
                                           "carried forward",
                                           "balance b/f",
                                           "balance c/f",
                                           "anfangssaldo",
                                           "endsaldo",
                                           "alter kontostand",
                                           "neuer kontostand",
                                           "solde initial",
                                           "solde final",
                                           "ancien solde",
                                           "nouveau solde",
                                           "saldo inicial",
                                           "saldo final",
                                           "saldo anterior"};
    if (!may_be_label(text))
        return LABEL_PLAIN;
    SCRATCH(scratch, ctx);
    Slice rest = slice_trim(slice_of(unicode_fold(&scratch, text))), word;
    for (size_t index = 0; index < COUNT(balances); index++) {
        Slice tail = slice_from(rest, MIN(rest.size, strlen(balances[index])));
        /* New Balance also sells shoes. */
        bool is_whole = !tail.size || *tail.data == ':' || (*tail.data == ' ' && !slice_starts(rest, "new"));
        if (slice_starts(rest, balances[index]) && is_whole)
            return slice_starts(rest, "new") ? LABEL_TOTAL : LABEL_BALANCE;
    }
    size_t found = 0, others = 0;
    while (slice_split(&word, &rest, ' ')) {
        word.size -= word.size && word.data[word.size - 1] == ':';
        if (text_in(slice_copy(&scratch, word), totals))
            found++;
        else
            others += word.size && !slice_is(word, "grand");
    }
    if (!found)
        return LABEL_PLAIN;
    return others ? LABEL_HAS_TOTAL : LABEL_TOTAL;
}

bool layout_starts_as_note(Slice text) {
    static const char *const starts[] = {"*",   "†",     "‡",      "¹",       "(1)",      "[1]",
                                         "NB:", "Note:", "Notes:", "Source:", "Sources:", "Data source:"};
    for (size_t index = 0; index < COUNT(starts); index++)
        if (text.size >= strlen(starts[index]) && !strncasecmp(text.data, starts[index], strlen(starts[index])))
            return true;
    return false;
}

bool layout_reads_as_note(Slice text, size_t longest, bool is_start_usual) {
    enum { SENTENCE_SPACES = 4 };
    size_t spaces = 0;
    for (size_t index = 0; index < text.size; index++)
        spaces += text.data[index] == ' ';
    return (layout_starts_as_note(text) && !is_start_usual) || (spaces >= SENTENCE_SPACES && text.size > 2 * longest);
}

bool layout_names_units(Context *ctx, Slice text) {
    enum { LONGEST = 16 };
    text = slice_trim(text);
    if (!text.size || text.size > LONGEST)
        return false;
    SCRATCH(scratch, ctx);
    text.size -= text.data[text.size - 1] == ':';
    return text_in(unicode_fold(&scratch, text),
                   "unit units (unit) (units) [unit] [units] uom einheit einheiten unité unités unidad unidades unità "
                   "eenheid 单位 単位");
}

bool layout_names_statistic(Context *ctx, Slice text) {
    SCRATCH(scratch, ctx);
    while (text.size && strchr(":. ", text.data[text.size - 1]))
        text.size--;
    return text_in(
        text_lower(&scratch, slice_copy(&scratch, text)),
        "average avg mean median count min minimum max maximum mittelwert durchschnitt moyenne moy promedio");
}

static bool gives_reference(const Token *token) {
    return token->kind == TOKEN_FUNCTION &&
           (slice_is_caseless(token->text, "INDIRECT") || slice_is_caseless(token->text, "OFFSET") ||
            slice_is_caseless(token->text, "INDEX"));
}

/* Takes a call's brackets and what is between them. */
static Slice take_arguments(Slice *rest) {
    const char *start = rest->data;
    size_t size = rest->size, depth = 0;
    for (Token token; token_next(&token, rest);) {
        depth += token.kind == TOKEN_OPEN;
        if (token.kind == TOKEN_CLOSE && depth-- <= 1)
            break;
    }
    return (Slice){start, size - rest->size};
}

/* The row in which a call's arguments start the column of `own`, by a reference or in a text; or 0. */
static uint32_t starting_row(Slice arguments, Address own) {
    Slice rest = arguments;
    for (Token token; token_next(&token, &rest);) {
        if (token.prefix.size || (token.kind == TOKEN_STRING && slice_contains(token.text, "!")))
            return 0;
        if (token.kind == TOKEN_REFERENCE ||
            (token.kind == TOKEN_STRING && area_read(&token.area, slice_from(token.text, 1))))
            return token.area.first.column == own.column ? MAX(token.area.first.row, 1) : 0;
    }
    return slice_contains(arguments, "COLUMN())");
}

bool layout_next_token(Token *token, Slice *rest, Address own) {
    if (!token_next(token, rest))
        return false;
    Slice after = *rest, arguments = {0};
    uint32_t first = 0;
    if (gives_reference(token)) {
        arguments = take_arguments(&after);
        first = starting_row(arguments, own);
    } else if (token->kind == TOKEN_REFERENCE && !token->prefix.size && !token->area.is_range &&
               token->area.first.column == own.column) {
        first = token->area.first.row;
    }
    if (!first || first >= own.row)
        return true;
    if (slice_starts(after, ":")) {
        Token end;
        after = slice_from(after, 1);
        if (!token_next(&end, &after) || !gives_reference(&end))
            return true;
        take_arguments(&after);
    } else if (!slice_is_caseless(token->text, "INDIRECT") || !slice_contains(arguments, ":") ||
               !slice_contains(arguments, "ROW()-")) {
        return true;
    }
    Slice text = {token->text.data, token->text.size + rest->size - after.size};
    *token = (Token){
        .kind = TOKEN_REFERENCE,
        .text = text,
        .body = text,
        .area = {{.row = first, .column = own.column}, {.row = own.row - 1, .column = own.column}, .is_range = true}};
    *rest = after;
    return true;
}

bool layout_is_aggregate(Slice function) {
    static const char *const stems[] = {"SUM",      "COUNT", "AVERAGE", "MIN",      "MAX",  "MEDIAN",
                                        "SUBTOTAL", "DSUM",  "DCOUNT",  "DAVERAGE", "DMIN", "DMAX"};
    if (slice_starts_caseless(function, "_xlfn."))
        function = slice_from(function, strlen("_xlfn."));
    for (size_t index = 0; index < COUNT(stems); index++)
        if (slice_starts_caseless(function, stems[index]))
            return true;
    return false;
}

bool layout_summarises(Slice formula, Address own, uint32_t under) {
    size_t depth = 0, aggregate_depth = 0;
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_FUNCTION && (!aggregate_depth || aggregate_depth > depth))
            aggregate_depth = layout_is_aggregate(token.text) ? depth + 1 : 0;
        else if (token.kind == TOKEN_FUNCTION && slice_contains(token.text, "LOOKUP"))
            return false;
        depth += token.kind == TOKEN_OPEN;
        if (token.kind == TOKEN_CLOSE && depth && depth-- == aggregate_depth)
            aggregate_depth = 0;
        if (!aggregate_depth || token.kind != TOKEN_REFERENCE || token.prefix.size)
            continue;
        Range read = area_range(token.area);
        if (range_height(read) > 1 && (read.last.row < under || range_height(read) == LAST_ROW) &&
            (read.first.column != own.column || read.last.column != own.column))
            return true;
    }
    return false;
}

bool layout_nets_rows(Slice formula, Address own) {
    enum { MOST_TERMS = 64 };
    Range terms[MOST_TERMS];
    size_t count = 0;
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE || token.prefix.size ||
            (token.kind == TOKEN_OPERATOR && !slice_is(token.text, "+") && !slice_is(token.text, "-")) ||
            (token.kind == TOKEN_FUNCTION && !slice_starts_caseless(token.text, "ROUND") &&
             !slice_is_caseless(token.text, "SUM")))
            return false;
        if (token.kind != TOKEN_REFERENCE)
            continue;
        Range read = area_range(token.area);
        if (count == MOST_TERMS || token.area.first.fixed_row || range_width(read) > 1 ||
            read.first.column != own.column || read.last.row >= own.row)
            return false;
        for (size_t index = 0; index < count; index++)
            if (range_overlaps(terms[index], read))
                return false;
        terms[count++] = read;
    }
    return count > 1;
}

bool layout_are_lists(const uint32_t *lengths, size_t count) {
    uint32_t other = 0;
    for (size_t index = 1; index < count && lengths[0] > 1; index++) {
        if (lengths[index] < 2 || lengths[index] == lengths[0])
            continue;
        if (lengths[index] > lengths[0] || (other && other != lengths[index]))
            return true;
        other = lengths[index];
    }
    return false;
}
