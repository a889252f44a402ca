/* The texts that a formula quotes, and what each is for. */
#include "base/unicode.h"
#include "calc/syntax/tree.h"
#include "xlsx/escapes.h"
#include "xlsx/walk.h"

enum { LONGEST_QUOTE = 255 };

static bool is_code(const Term *call, size_t argument) {
    return term_calls(call, "CELL INFO INDIRECT CONVERT NUMBERVALUE WEBSERVICE RTD") ||
           (term_calls(call, "HYPERLINK IMAGE") && !argument) || (term_calls(call, "TEXT") && argument == 1) ||
           (term_calls(call, "DATEDIF") && argument == 2);
}

/* Whether a part of a term can become, or become a part of, what the term gives. */
static bool passes_on(const Term *whole, size_t argument) {
    if (whole->kind == TERM_OPERATION)
        return whole->first->next->joint == SIGN_JOIN;
    if (term_calls(whole, "IF CHOOSE HYPERLINK"))
        return argument > 0;
    if (term_calls(whole, "IFS"))
        return argument % 2;
    if (term_calls(whole, "SWITCH"))
        return argument > 1 && (argument % 2 == 0 || argument + 1 == whole->count);
    if (term_calls(whole, "XLOOKUP FILTER"))
        return argument == (term_calls(whole, "FILTER") ? 2 : 3);
    return whole->kind == TERM_BRACKETS || term_calls(whole, "IFERROR IFNA CONCAT CONCATENATE TEXTJOIN");
}

static QuoteUse use_of(const Term *term) {
    for (; term->parent; term = term->parent) {
        size_t argument = term->parent->kind == TERM_CALL ? term_index(term) : 0;
        if (is_code(term->parent, argument))
            return QUOTE_CODE;
        if (!passes_on(term->parent, argument))
            return QUOTE_COMPARED;
    }
    return QUOTE_SHOWN;
}

/* Whether a term is, or is a choice within, the criterion of COUNTIF or its like. */
static bool is_criterion(const Term *term) {
    while (term->parent && (term->parent->kind == TERM_ARRAY || term->parent->kind == TERM_BRACKETS))
        term = term->parent;
    const Term *call = term->parent;
    if (!call || call->kind != TERM_CALL)
        return false;
    size_t argument = term_index(term);
    if (term_calls(call, "SUMIFS AVERAGEIFS MAXIFS MINIFS"))
        return argument && argument % 2 == 0;
    return term_calls(call, "COUNTIF COUNTIFS SUMIF AVERAGEIF") && argument % 2;
}

/* A criterion that was a plain text stays one, though its new words look like a comparison or a pattern. */
static const char *plain_criterion(Context *ctx, const char *before, const char *now) {
    size_t signs = strspn(before, "<=>");
    bool was_pattern = strpbrk(before, "*?~");
    BUFFER(plain, ctx);
    buffer_add(&plain, !signs && strspn(now, "<=>") ? "=" : "");
    for (const char *at = now; *at; at++) {
        buffer_add(&plain, !was_pattern && strpbrk(now, "*?") && strchr("*?~", *at) ? "~" : "");
        buffer_put(&plain, *at);
    }
    return buffer_keep(&plain, ctx);
}

/* The 4 in LEFT(A1,4)="Open", which is the length of that quote; or NULL. */
static const Term *length_of_quote(const Term *quote) {
    const Term *test = quote->parent;
    if (!test || test->kind != TERM_OPERATION || test->count != 2 ||
        (test->first->next->joint != SIGN_EQUAL && test->first->next->joint != SIGN_UNEQUAL))
        return NULL;
    const Term *call = test->first == quote ? quote->next : test->first;
    size_t argument = term_calls(call, "MID") ? 2 : 1;
    const Term *length =
        term_calls(call, "LEFT RIGHT MID") && call->count > argument ? term_part(call, argument) : NULL;
    return length && length->kind == TERM_CONSTANT && length->constant.kind == DATUM_NUMBER &&
                   length->constant.number == (double)utf16_length(text_of(quote->constant))
               ? length
               : NULL;
}

int formula_add_quoted(Buffer *out, Context *ctx, const char *text) {
    if (utf16_length(slice_of(text)) > LONGEST_QUOTE)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Shorten it.",
                    "a formula would quote \"%s\", which is past the %d characters that it can",
                    text_brief(ctx, text, 40), LONGEST_QUOTE);
    buffer_put(out, '"');
    for (const char *at = escapes_encode(ctx, slice_of(text)).data; *at; at++)
        buffer_repeat(out, *at, *at == '"' ? 2 : 1);
    buffer_put(out, '"');
    return 0;
}

static void add_length(Buffer *out, const char **copied, const Term *length, const char *text) {
    buffer_append(out, slice_between(*copied, length->text.data));
    buffer_format(out, "%zu", utf16_length(slice_of(text)));
    *copied = length->text.data + length->text.size;
}

int formula_visit_quotes(Slice *out, Context *ctx, Slice formula, QuoteVisitor visit, void *payload) {
    *out = (Slice){0};
    if (!formula.size || !memchr(formula.data, '"', formula.size))
        return 0;
    SCRATCH(scratch, ctx);
    BUFFER(changed, ctx);
    Tree *tree;
    TRY(tree_parse(&tree, &scratch, formula, (Address){0}));
    const char *copied = tree->text.data;
    const Term *later = NULL; /* A length that stands after its quote. */
    const char *later_text = NULL;
    EACH_TERM (term, tree->root) {
        if (term == later)
            add_length(&changed, &copied, term, later_text);
        if (term->kind != TERM_CONSTANT || !text_of(term->constant).size)
            continue;
        const char *before = slice_copy(&scratch, text_of(term->constant)), *text = before;
        TRY(visit(payload, &text, use_of(term)));
        if (text_equal(text, before))
            continue;
        const Term *length = length_of_quote(term);
        if (length && length->text.data < term->text.data)
            add_length(&changed, &copied, length, text);
        buffer_append(&changed, slice_between(copied, term->text.data));
        TRY(formula_add_quoted(&changed, &scratch,
                               is_criterion(term) ? plain_criterion(&scratch, before, text) : text));
        copied = term->text.data + term->text.size;
        if (length && length->text.data > term->text.data) {
            later = length;
            later_text = text_copy(&scratch, text);
        }
    }
    if (!changed.size)
        return 0;
    buffer_append(&changed, slice_between(copied, tree->text.data + tree->text.size));
    *out = slice_keep(ctx, buffer_slice(&changed));
    return 0;
}
