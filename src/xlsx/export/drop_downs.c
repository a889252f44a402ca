#include "xlsx/export/drop_downs.h"

#include "base/unicode.h"
#include "calc/syntax/tree.h"
#include "xlsx/names.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"
#include "xlsx/tables.h"
#include "xlsx/value.h"

enum { MOST_NAMES = 8 };

typedef struct Cut {
    Context *scratch;
    Sheet *sheet;
    Range kept;
    Map choices; /* The keys of what this sheet's drop-downs offer. */
} Cut;

typedef struct Source {
    Sheet *sheet; /* NULL if the cells cannot be told. */
    Range range;
    bool moves; /* It is another for each cell of the rule. */
} Source;

/* The text in INDIRECT("…"); no data for any other formula. */
static Slice indirect_text(Slice formula) {
    Token call, open, text, close;
    formula = slice_trim(formula);
    if (!token_next(&call, &formula) || !slice_is_caseless(call.text, "INDIRECT") || !token_next(&open, &formula) ||
        !token_next(&text, &formula) || text.kind != TOKEN_STRING || text.text.size < 2 ||
        !token_next(&close, &formula) || close.kind != TOKEN_CLOSE || formula.size)
        return (Slice){0};
    return (Slice){text.text.data + 1, text.text.size - 2};
}

static bool is_fixed(Area area) {
    Range range = area_range(area);
    bool has_rows = area.first.fixed_row && (!area.is_range || area.last.fixed_row),
         has_columns = area.first.fixed_column && (!area.is_range || area.last.fixed_column);
    return (has_rows || range_height(range) == LAST_ROW) && (has_columns || range_width(range) == LAST_COLUMN);
}

/* Follows names, tables and INDIRECT of a plain text to the cells. */
static Source source_of(const Cut *cut, Slice formula) {
    Workbook *book = cut->sheet->book;
    for (int depth = 0; depth < MOST_NAMES; depth++) {
        Slice spelled = indirect_text(formula);
        Token token;
        TableReference reference;
        Range range;
        if (!formula_is_operand(&token, spelled.data ? spelled : formula) || token_is_linked(&token) ||
            token.last_sheet.size)
            break;
        Sheet *named = token_sheet(cut->scratch, book, cut->sheet, &token);
        if (token.kind == TOKEN_REFERENCE)
            return (Source){named, area_range(token.area), !spelled.data && !is_fixed(token.area)};
        if (token.kind != TOKEN_NAME && token.kind != TOKEN_TABLE)
            break;
        const XmlNode *name = workbook_find_name(book, named, token.body);
        if (name) {
            formula = slice_of(xml_text(name));
            continue;
        }
        const Table *table =
            table_reference_parse(&reference, token.body) ? workbook_find_table(book, reference.table) : NULL;
        if (table && table_reference_range(&range, cut->scratch, table, &reference, 0))
            return (Source){table->sheet, range, false};
        break;
    }
    return (Source){0};
}

static bool stays(const Cut *cut, Source source) {
    return source.sheet == cut->sheet && range_covers(cut->kept, source.range);
}

/* A choice names its list but for case, spaces and punctuation: "Dried fruit" means Dried_fruit. */
static const char *key_of(Context *ctx, Slice text) {
    BUFFER(key, ctx);
    for (size_t at = 0; at < text.size; at++)
        if (is_letter(text.data[at]) || is_digit(text.data[at]) || (uint8_t)text.data[at] >= 0x80)
            buffer_put(&key, text.data[at]);
    return unicode_fold(ctx, buffer_slice(&key));
}

typedef struct Offer {
    Cut *cut;
    Range range;
} Offer;

static int note_cells(void *payload, Row *row) {
    const Offer *offer = payload;
    Cut *cut = offer->cut;
    EACH (cell, &row->cells) {
        Value value;
        if (!range_contains(offer->range, (Address){row->number, cell->column}))
            continue;
        TRY(value_of_cell(&value, cut->scratch, cut->sheet->book, cell));
        if (value.kind == VALUE_TEXT)
            TRY(map_put(cut->scratch, &cut->choices, key_of(cut->scratch, value.text), cut));
    }
    return 0;
}

static int note_choices(Cut *cut, Slice formula) {
    Source source = source_of(cut, formula);
    if (source.sheet && source.sheet->has_cells) {
        TRY(sheet_grid(source.sheet));
        return grid_visit(source.sheet->grid, source.range.first.row, source.range.last.row, false, note_cells,
                          &(Offer){cut, source.range});
    }
    bool is_spelled_out = slice_starts(formula, "\"");
    for (Slice choice; is_spelled_out && slice_split(&choice, &formula, ',');)
        TRY(map_put(cut->scratch, &cut->choices, key_of(cut->scratch, choice), cut));
    return 0;
}

/* Where the names and tables are that INDIRECT could mean: [0] of them all, and [1] of those that a choice names. */
typedef struct Meanings {
    bool stay[2], go[2];
} Meanings;

static void add_meaning(Meanings *meanings, const Cut *cut, const char *name, Source source) {
    bool *found = stays(cut, source) ? meanings->stay : meanings->go;
    found[0] = true;
    found[1] |= map_get(&cut->choices, key_of(cut->scratch, slice_of(name))) != NULL;
}

/* Whether a drop-down that puts its source together for INDIRECT, as one that depends on another does, finds it only
 * on other sheets: it spells one out, or all the names and tables that it could mean are there. */
static bool looks_elsewhere(const Cut *cut, Slice formula) {
    Workbook *book = cut->sheet->book;
    bool is_indirect = false, has_own = false;
    for (Token token; token_next(&token, &formula);) {
        is_indirect |= token.kind == TOKEN_FUNCTION && slice_is_caseless(token.text, "INDIRECT");
        if (!is_indirect)
            continue;
        if (token.kind == TOKEN_STRING && slice_contains(token.text, "!"))
            return !slice_contains(token.text, cut->sheet->name);
        has_own |= (token.kind == TOKEN_STRING && slice_contains(token.text, ":")) ||
                   (token.kind == TOKEN_FUNCTION && slice_is_caseless(token.text, "ADDRESS"));
    }
    if (!is_indirect || has_own)
        return false;
    Meanings meanings = {0};
    EACH (sheet, &book->sheets)
        EACH (table, &(*sheet)->tables)
            add_meaning(&meanings, cut, table_name(*table), (Source){*sheet, (*table)->range, false});
    EACH_NAME (name, book) {
        Source source = source_of(cut, slice_of(xml_text(name)));
        if (source.sheet && !text_starts(xml_get(name, "name"), "_xl"))
            add_meaning(&meanings, cut, xml_get(name, "name"), source);
    }
    bool is_named = meanings.stay[1] || meanings.go[1];
    return meanings.go[is_named] && !meanings.stay[is_named];
}

static XmlNode *list_formula(const XmlNode *rule) {
    if (!text_equal(xml_get(rule, "type"), "list"))
        return NULL;
    return xml_is(rule, "x:dataValidation") ? xml_child(rule, "x:formula1") : xml_find(rule, "xm:f");
}

static void detach(const Cut *cut, XmlNode *formula) {
    Slice text = slice_of(xml_text(formula));
    Source source = source_of(cut, text);
    /* The cut itself moves a source along with each cell, or finds that it has gone. */
    if (source.moves && source.sheet == cut->sheet)
        return;
    if (source.sheet ? !stays(cut, source) : looks_elsewhere(cut, text))
        xml_set_text(cut->sheet->book->ctx, formula, "#REF!");
}

/* Only a rule with INDIRECT goes by them, so without one no cell is read. */
static int note_all_choices(Cut *cut, const NodeList *rules) {
    Map seen = {0};
    bool has_indirect = false;
    EACH (rule, rules)
        has_indirect |= strcasestr(text_or(xml_text(list_formula(*rule)), ""), "INDIRECT") != NULL;
    if (!has_indirect)
        return 0;
    EACH (rule, rules) {
        const char *formula = xml_text(list_formula(*rule));
        if (text_is_empty(formula) || map_get(&seen, formula))
            continue;
        TRY(map_put(cut->scratch, &seen, formula, *rule));
        TRY(note_choices(cut, slice_of(formula)));
    }
    return 0;
}

int sheet_detach_drop_downs(Sheet *sheet, const Range *range) {
    SCRATCH(scratch, sheet->book->ctx);
    Cut cut = {.scratch = &scratch, .sheet = sheet, .kept = range ? *range : WHOLE_SHEET};
    NodeList rules = sheet_places(&scratch, sheet, VALIDATIONS);
    TRY(note_all_choices(&cut, &rules));
    EACH (rule, &rules)
        if (list_formula(*rule))
            detach(&cut, list_formula(*rule));
    return context_check(&scratch);
}
