/* A calculated field's formula, which works on the sums of the fields that it names. */
#include "base/unicode.h"
#include "calc/calc.h"
#include "text/xstring.h"
#include "xlsx/pivot/cache.h"

/* A calculated field that another names is written out in its place, this deep and this long at most. */
enum { DEEPEST = 16, LONGEST = 1 << 16 };

typedef struct Operand {
    Term *term;
    uint32_t field;
} Operand;

struct PivotFormula {
    Tree *tree;
    LIST(Operand) operands;
};

static bool is_name_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || strchr("_.\\", byte) || byte & 0x80;
}

/* Takes the next piece of a formula. `*name` has data if the piece names a field, with or without apostrophes. */
static Slice next_piece(Slice *name, Context *ctx, const char **rest) {
    const char *start = *rest, *at = start + 1;
    *name = (Slice){0};
    if (*start == '"' || *start == '\'') {
        BUFFER(inside, ctx);
        for (; *at && (*at != *start || *++at == *start); at++)
            buffer_put(&inside, *at);
        if (*start == '\'')
            *name = slice_of(buffer_keep(&inside, ctx));
    } else if (*start == '#') {
        at += strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    } else if (is_name_byte(*start)) {
        while (*at && is_name_byte(*at))
            at++;
        Slice word = slice_between(start, at);
        if (!is_digit(*start) && *start != '.' && at[strspn(at, " ")] != '(' && !slice_is_caseless(word, "TRUE") &&
            !slice_is_caseless(word, "FALSE"))
            *name = word;
    }
    *rest = at;
    return slice_between(start, at);
}

static uint32_t field_once_named(const PivotCache *cache, Slice name) {
    for (uint32_t index = 0; index < cache->fields.count; index++)
        if (unicode_equal_caseless(slice_of(cache->fields.items[index]->old_name), name))
            return index;
    return pivot_field_named(cache, name);
}

const char *pivot_formula_renamed(PivotCache *cache, const char *text) {
    BUFFER(renamed, cache->ctx);
    while (*text) {
        Slice name, piece = next_piece(&name, cache->ctx, &text);
        uint32_t index = name.data ? field_once_named(cache, name) : NO_INDEX;
        const CacheField *field = index == NO_INDEX ? NULL : cache->fields.items[index];
        if (name.data && (!field || field->is_gone))
            return NULL;
        if (!field || unicode_equal_caseless(name, slice_of(field->name))) {
            buffer_append(&renamed, piece);
            continue;
        }
        buffer_put(&renamed, '\'');
        for (const char *at = field->name; *at; at++)
            buffer_repeat(&renamed, *at, *at == '\'' ? 2 : 1);
        buffer_put(&renamed, '\'');
    }
    return buffer_keep(&renamed, cache->ctx);
}

/* Spells each field as the cell of column A that has its number, so that the parser takes it. */
static bool add_with_cells(Buffer *out, PivotCache *cache, const char *text, unsigned depth) {
    while (*text && out->size < LONGEST) {
        Slice name, piece = next_piece(&name, cache->ctx, &text);
        if (!name.data) {
            buffer_append(out, piece);
            continue;
        }
        uint32_t index = field_once_named(cache, name);
        if (index == NO_INDEX || cache->fields.items[index]->is_gone || depth > DEEPEST)
            return false;
        const CacheField *field = cache->fields.items[index];
        const char *inner = xstring_text(cache->ctx, xml_get(field->node, "formula"));
        buffer_put(out, '(');
        if (field->values)
            buffer_format(out, "A%u", index + 1);
        else if (!inner || !add_with_cells(out, cache, inner, depth + 1))
            return false;
        buffer_put(out, ')');
    }
    return !*text;
}

int pivot_formula_open(PivotFormula **out, PivotCache *cache, const char *text) {
    BUFFER(spelt, cache->ctx);
    PivotFormula *formula = NEW(cache->ctx, PivotFormula);
    NEED(formula);
    *out = NULL;
    if (!add_with_cells(&spelt, cache, text + (*text == '='), 0))
        return 0;
    TRY(tree_parse(&formula->tree, cache->ctx, buffer_slice(&spelt), (Address){1, 1}));
    if (formula->tree->traits & (READS_ANY | SEES_PLACE | SEES_SHEETS | SEES_HIDDEN))
        return 0;
    EACH_TERM (term, formula->tree->root) {
        if (term->kind == TERM_UNREADABLE || term->kind == TERM_APPLY ||
            (term->kind == TERM_CALL && (term->count < term->function->least || term->count > term->function->most)))
            return 0;
        if (term->kind == TERM_REFERENCE && (term->area.is_range || term->prefix_size))
            return 0;
        if (term->kind != TERM_REFERENCE)
            continue;
        TRY(LIST_ADD(cache->ctx, &formula->operands, (Operand){term, term->area.first.row - 1}));
        term->kind = TERM_CONSTANT;
    }
    *out = formula;
    return 0;
}

void pivot_formula_reads(bool *reads, const PivotFormula *formula) {
    EACH (operand, &formula->operands)
        reads[operand->field] = true;
}

static int open_calculator(PivotCache *cache) {
    Source *source = NEW(cache->ctx, Source);
    NEED(source);
    *source = (Source){.date1904 = cache->book->date1904, .goes_on_past_limits = true, .sheet_count = 1};
    return calc_open(&cache->calc, cache->ctx, source);
}

int pivot_formula_value(Datum *out, PivotCache *cache, const PivotFormula *formula, FieldSum sum, const void *payload) {
    if (!cache->calc)
        TRY(open_calculator(cache));
    EACH (operand, &formula->operands)
        operand->term->constant = sum(payload, operand->field);
    TRY(calc_consult(out, cache->calc, formula->tree, 0, (Address){1, 1}, false));
    if (out->kind == DATUM_MISSING)
        return pivot_refuse(cache, "quire cannot calculate its field's formula");
    if (out->kind == DATUM_BOOLEAN || !out->kind)
        *out = of_number(out->number);
    else if (out->kind != DATUM_NUMBER && out->kind != DATUM_ERROR)
        *out = BAD_VALUE;
    return 0;
}
