#include "xlsx/export/drop_downs.h"

#include "base/number.h"
#include "base/unicode.h"
#include "calc/syntax/tree.h"
#include "text/xstring.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/names.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"
#include "xlsx/tables.h"
#include "xlsx/value.h"

enum { LONGEST_LIST = 255, MOST_NAMES = 8 };

typedef struct Cut {
    Context *scratch;
    Sheet *sheet;
    Range kept;
    bool takes_hidden;
    RangeList *hidden; /* By sheet, once it `is_surveyed`. */
    bool *is_surveyed;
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

/* Whether a drop-down that puts its source together for INDIRECT, as one that depends on another does, finds it only
 * on other sheets: it spells one out, or all the names and tables that it could mean are there. */
static bool looks_elsewhere(const Cut *cut, Slice formula) {
    Workbook *book = cut->sheet->book;
    bool is_indirect = false, has_own = cut->sheet->tables.count, has_others = false;
    for (Token token; token_next(&token, &formula);) {
        is_indirect |= token.kind == TOKEN_FUNCTION && slice_is_caseless(token.text, "INDIRECT");
        if (!is_indirect)
            continue;
        if (token.kind == TOKEN_STRING && slice_contains(token.text, "!"))
            return !slice_contains(token.text, cut->sheet->name);
        has_own |= (token.kind == TOKEN_STRING && slice_contains(token.text, ":")) ||
                   (token.kind == TOKEN_FUNCTION && slice_is_caseless(token.text, "ADDRESS"));
    }
    if (!is_indirect)
        return false;
    EACH (sheet, &book->sheets)
        has_others |= *sheet != cut->sheet && (*sheet)->tables.count;
    EACH_NAME (name, book) {
        Source source = source_of(cut, slice_of(xml_text(name)));
        if (!source.sheet || text_starts(xml_get(name, "name"), "_xl"))
            continue;
        has_own |= stays(cut, source);
        has_others |= !stays(cut, source);
    }
    return has_others && !has_own;
}

static int is_hidden(bool *out, Cut *cut, Sheet *sheet, Address address) {
    size_t index = sheet_index(sheet);
    if (!cut->is_surveyed[index])
        TRY(sheet_list_hidden(&cut->hidden[index], &(size_t){0}, cut->scratch, sheet));
    cut->is_surveyed[index] = true;
    *out = !text_equal(sheet_state(sheet), "visible");
    EACH (run, &cut->hidden[index])
        *out |= range_contains(*run, address);
    return 0;
}

/* What to type for a cell's value: "" for none, and NULL if a typed list would give another value. */
static int spell_choice(const char **out, Context *ctx, Workbook *book, const Cell *cell) {
    Value value;
    BUFFER(text, ctx);
    BUFFER(shown, ctx);
    *out = NULL;
    TRY(value_of_cell(&value, ctx, book, cell));
    if (value.kind != VALUE_TEXT && value.kind != VALUE_NUMBER && value.kind != VALUE_BOOLEAN)
        return 0;
    value_add_plain(&text, value);
    TRY(value_add_displayed(&shown, ctx, book, cell));
    Slice plain = buffer_slice(&text);
    if ((plain.size && !shown.size) || slice_contains(plain, ",") || slice_contains(plain, "\n") ||
        slice_starts(plain, "=") || (value.kind == VALUE_TEXT && number_parse(&(double){0}, plain)))
        return 0;
    *out = slice_copy(ctx, slice_trim(plain));
    return 0;
}

/* With commas between them; NULL if they cannot be typed. */
static int list_choices(const char **out, Cut *cut, Source source) {
    BUFFER(list, cut->scratch);
    *out = NULL;
    if (!source.sheet->has_cells || (range_width(source.range) > 1 && range_height(source.range) > 1))
        return 0;
    TRY(sheet_grid(source.sheet));
    Address last = {MIN(source.range.last.row, source.sheet->grid->used.last.row),
                    MIN(source.range.last.column, source.sheet->grid->used.last.column)};
    bool sideways = range_width(source.range) > 1;
    for (Address at = source.range.first; at.row <= last.row && at.column <= last.column; ++*along(&at, sideways)) {
        Cell *cell;
        const char *choice;
        bool is_unseen = false;
        if (!cut->takes_hidden)
            TRY(is_hidden(&is_unseen, cut, source.sheet, at));
        TRY(grid_find_cell(&cell, source.sheet->grid, at));
        if (!cell_has_content(cell))
            continue;
        TRY(spell_choice(&choice, cut->scratch, source.sheet->book, cell));
        if (!choice || is_unseen)
            return 0;
        buffer_format(&list, "%s%s", list.size && *choice ? "," : "", choice);
        if (utf16_length(buffer_slice(&list)) > LONGEST_LIST)
            return 0;
    }
    *out = list.size ? buffer_keep(&list, cut->scratch) : NULL;
    return 0;
}

/* Only a rule that reads another sheet needs the extension, which not every program knows. */
static int type_choices(Sheet *sheet, XmlNode *rule, const char *choices) {
    Context *ctx = sheet->book->ctx;
    BUFFER(formula, ctx);
    for (const char *at = choices; *at; at++)
        buffer_repeat(&formula, *at, *at == '"' ? 2 : 1);
    if (xml_is(rule, "x14:dataValidation")) {
        RangeList places = place_ranges(ctx, rule);
        XmlNode *list = xml_ensure(ctx, sheet->grid->frame, "x:dataValidations"),
                *plain = xml_add(ctx, list, "x:dataValidation");
        for (const XmlAttribute *item = rule->attributes; item; item = item->next)
            if (!strchr(item->name, ':'))
                xml_set(ctx, plain, item->name, item->value);
        xml_set(ctx, plain, "sqref", ranges_text(ctx, &places));
        xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
        TRY(place_set_ranges(sheet, rule, &(RangeList){0}));
        rule = plain;
    }
    xml_remove_children(rule, "x:formula1 x:formula2");
    xml_build(ctx, rule, "<x:formula1>\"%s\"</x:formula1>", xstring_stored(ctx, buffer_text(&formula)));
    return context_check(ctx);
}

static int detach(Cut *cut, XmlNode *rule) {
    XmlNode *formula = xml_is(rule, "x:dataValidation") ? xml_child(rule, "x:formula1") : xml_find(rule, "xm:f");
    const char *choices = NULL;
    if (!formula || !text_equal(xml_get(rule, "type"), "list"))
        return 0;
    Slice text = slice_of(xml_text(formula));
    Source source = source_of(cut, text);
    if (source.sheet ? stays(cut, source) : !looks_elsewhere(cut, text))
        return 0;
    /* The cut itself moves such a source along with each cell, or finds that it has gone. */
    if (source.moves && source.sheet == cut->sheet)
        return 0;
    RangeList places = place_ranges(cut->scratch, rule);
    bool is_one_cell = places.count == 1 && range_is_cell(places.items[0]);
    Token token;
    bool is_direct = formula_is_operand(&token, text) && token.kind == TOKEN_REFERENCE;
    if (source.sheet && (!source.moves || (is_one_cell && is_direct)))
        TRY(list_choices(&choices, cut, source));
    if (choices)
        return type_choices(cut->sheet, rule, choices);
    xml_set_text(cut->sheet->book->ctx, formula, "#REF!");
    return 0;
}

int sheet_detach_drop_downs(Sheet *sheet, const Range *range, bool takes_hidden) {
    SCRATCH(scratch, sheet->book->ctx);
    size_t count = sheet->book->sheets.count;
    Cut cut = {&scratch,
               sheet,
               range ? *range : WHOLE_SHEET,
               takes_hidden,
               NEW_ARRAY(&scratch, RangeList, count),
               NEW_ARRAY(&scratch, bool, count)};
    NEED(cut.hidden && cut.is_surveyed);
    NodeList rules = sheet_places(&scratch, sheet, VALIDATIONS);
    EACH (rule, &rules) {
        TRY(detach(&cut, *rule));
        TRY(context_check(&scratch));
    }
    return 0;
}
