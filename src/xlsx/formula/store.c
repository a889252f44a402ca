/* Spells a typed formula as Excel stores it, once the sheets, names, tables and functions in it are known to exist. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/bind.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/links/links.h"

typedef struct Speller {
    Context *ctx;
    Workbook *book;
    Storing *storing;
    const Tree *tree;
    int status;
} Speller;

static bool spell(void *payload, Buffer *out, const Term *term);

static const char *quoted_formula(const Speller *speller) {
    return text_brief(speller->ctx, speller->tree->text.data, 200);
}

static int refuse_unreadable(Context *ctx, const Tree *tree, const char *at) {
    const char *formula = text_brief(ctx, tree->text.data, 200);
    if (tree->is_too_deep)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Split it over cells, or use LET.",
                    "the formula %s is nested too deep", formula);
    if (slice_starts(tree->text, "{="))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave the braces out: a formula that needs arrays is stored as one.",
                    "the formula %s stands in braces", formula);
    if (*at == '}')
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each row of an array constant as many values as the first.",
                    "the formula %s cannot be read at: %s", formula, text_brief(ctx, at, 30));
    if (!*at)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Match each bracket, and give each operator its operands.",
                    "the formula %s ends too soon", formula);
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Write it as in an English Excel: commas between arguments, text in \"double quotes\", a sheet with "
                "spaces as 'My sheet'!A1.",
                "the formula %s cannot be read at: %s", formula, text_brief(ctx, at, 30));
}

static int write_prefix(Speller *speller, Buffer *out, const Token *token) {
    Context *ctx = speller->ctx;
    Sheet *first, *last = NULL;
    if (token->book.size && !token_link(token) && !slice_is(token->book, "[0]"))
        return link_add_prefix(out, ctx, speller->book, token);
    if (token->book.size || !token->sheet.size) {
        buffer_append(out, token->prefix);
        return 0;
    }
    TRY(workbook_sheet(&first, speller->book, slice_copy(ctx, token_sheet_name(ctx, token->sheet))));
    if (token->last_sheet.size)
        TRY(workbook_sheet(&last, speller->book, slice_copy(ctx, token_sheet_name(ctx, token->last_sheet))));
    sheet_prefix_add(out, first->name, last ? last->name : NULL);
    return 0;
}

/* `table` has the choices if a column is unknown. */
static int wait_or_fail(Speller *speller, const char *what, Slice name, const Table *table) {
    Context *ctx = speller->ctx;
    speller->storing->is_waiting = true;
    if (speller->storing->may_wait)
        return 0;
    TextList choices = table ? table_column_names(ctx, table) : workbook_all_names(ctx, speller->book);
    return FAIL(
        ctx, QUIRE_INVALID_ARGUMENT,
        choices.count ? suggest_hint(ctx, slice_copy(ctx, name), table ? "columns" : "names and tables", &choices)
                      : "Define it with set_name or add_table. Text goes in \"double quotes\".",
        "the formula %s uses the unknown %s \"%.*s\"", quoted_formula(speller), what, SLICE_ARGS(utf8_head(name, 80)));
}

/* [MS-XLSX] 2.2.2.2 and 2.2.2.3 allow a rule no table reference, so it gets the cells that one means now. */
static int write_as_range(const Speller *speller, Buffer *out, const Term *term, const Table *table) {
    Area area = term->area;
    if (term->meaning == MEANS_LOST)
        return FAIL(speller->ctx, QUIRE_INVALID_ARGUMENT, "Refer to a part that it has.",
                    "the formula %s uses a part that the table %s lacks", quoted_formula(speller), table_name(table));
    if (term->meaning == MEANS_OWN_ROW) {
        area.first.row = area.last.row = speller->storing->cell.row;
        area.first.fixed_row = area.last.fixed_row = false;
        area.is_range = area.first.column != area.last.column;
    }
    if (table->sheet != speller->storing->sheet)
        sheet_prefix_add(out, table->sheet->name, NULL);
    area_add(out, area);
    return 0;
}

static int write_table(Speller *speller, Buffer *out, const Term *term, const Token *token) {
    const Storing *storing = speller->storing;
    const Table *table = token->book.size ? NULL : term_table(term, speller->book, storing->sheet, storing->cell);
    TableReference reference;
    if (!table_reference_parse(&reference, token->body))
        return refuse_unreadable(speller->ctx, speller->tree, term->text.data);
    const Slice columns[] = {reference.first, reference.last};
    for (size_t index = 0; table && index < COUNT(columns); index++)
        if (columns[index].size && !table_find_column(table, column_name_unescape(speller->ctx, columns[index])))
            TRY(wait_or_fail(speller, "column", columns[index], table));
    if (table && storing->is_rule)
        return write_as_range(speller, out, term, table);
    if (table)
        reference.table = slice_of(table_name(table));
    else if (!token->book.size)
        TRY(wait_or_fail(speller, "table", reference.table.size ? reference.table : token->body, NULL));
    TRY(write_prefix(speller, out, token));
    table_reference_add(out, &reference);
    return 0;
}

/* A call of a macro or of an add-in, or of a LAMBDA whose name is yet to be defined. */
static int check_unknown_call(Speller *speller, const Token *token) {
    Context *ctx = speller->ctx;
    Part *macros;
    TRY(part_related(&macros, speller->book->package->main, "vbaProject"));
    speller->storing->is_waiting |= speller->storing->may_wait;
    if (macros || slice_starts(token->body, "_xl") || speller->storing->may_wait)
        return 0;
    const char *nearest = function_nearest(ctx, slice_copy(ctx, token->body));
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                nearest ? text_format(ctx, "Did you mean %s?", nearest)
                        : "Use the function's English name. One newer than quire is written _xlfn.NAME.",
                "the formula %s uses the unknown function %.*s", quoted_formula(speller),
                SLICE_ARGS(utf8_head(token->body, 80)));
}

/* Whether it stands where a function can be passed by its name. */
static bool may_be_function(const Term *term) {
    for (; term->parent; term = term->parent) {
        const Term *parent = term->parent;
        if (parent->kind == TERM_APPLY || term_calls(parent, "GROUPBY PIVOTBY LET") ||
            (parent->kind == TERM_CALL && !term->next && term_calls(parent, "BYROW BYCOL MAP REDUCE SCAN MAKEARRAY")))
            return true;
        if (!term_calls(parent, "HSTACK VSTACK IF CHOOSE SWITCH IFS"))
            break;
    }
    return false;
}

static int write_name(Speller *speller, Buffer *out, const Term *term, const Token *token) {
    bool is_known = term->meaning == MEANS_FORMULA || token->book.size;
    const Function *function = is_known ? NULL : function_find(token->body);
    if (!is_known && workbook_find_table(speller->book, token->body))
        return write_table(speller, out, term, token);
    if (function && may_be_function(term)) {
        buffer_format(out, "_xleta.%s", function->name);
        return 0;
    }
    TRY(write_prefix(speller, out, token));
    buffer_append(out, token->body);
    if (is_known)
        return 0;
    return term->meaning == MEANS_UNKNOWN ? check_unknown_call(speller, token)
                                          : wait_or_fail(speller, "name", token->body, NULL);
}

static void write_call(Speller *speller, Buffer *out, const Term *call) {
    bool is_sign = slice_starts(call->text, "@") || call->text.data[call->text.size - 1] == '#';
    buffer_add(out, function_prefix(call->function));
    buffer_add(out, call->function->name);
    if (!is_sign) {
        term_write_from(out, call, memchr(call->text.data, '(', call->text.size), spell, speller);
        return;
    }
    buffer_put(out, '(');
    term_write(out, call->first, spell, speller);
    buffer_put(out, ')');
}

static int write_reference(Speller *speller, Buffer *out, const Token *token) {
    static const char *const trimmers[] = {"", "_xlfn._TRO_LEADING(", "_xlfn._TRO_TRAILING(", "_xlfn._TRO_ALL("};
    Area area = token->area;
    const char *trimmer = trimmers[area.trims_start + 2 * area.trims_end];
    area.trims_start = area.trims_end = false;
    buffer_add(out, trimmer);
    TRY(write_prefix(speller, out, token));
    area_add(out, area);
    buffer_add(out, *trimmer ? ")" : "");
    return 0;
}

static int write_operand(Speller *speller, Buffer *out, const Term *term) {
    Token token = term_token(term);
    if (term->kind == TERM_NAME)
        return write_name(speller, out, term, &token);
    if (term->kind == TERM_TABLE)
        return write_table(speller, out, term, &token);
    if (term->kind == TERM_REFERENCE)
        return write_reference(speller, out, &token);
    TRY(write_prefix(speller, out, &token));
    for (size_t at = token.prefix.size; at < term->text.size; at++)
        buffer_put(out, token.kind == TOKEN_STRING ? term->text.data[at] : to_upper(term->text.data[at]));
    return 0;
}

static bool spell(void *payload, Buffer *out, const Term *term) {
    Speller *speller = payload;
    if (speller->status || term->kind == TERM_OMITTED)
        return true;
    if (term->kind == TERM_DECLARATION || term->kind == TERM_PARAMETER) {
        const Term *declaration = term->kind == TERM_PARAMETER ? term->declaration : term;
        buffer_add(out, term->is_optional ? "_xlop." : "_xlpm.");
        buffer_append(out, text_of(declaration->constant));
    } else if (term->kind == TERM_CALL) {
        write_call(speller, out, term);
    } else if (term->kind <= TERM_TABLE) {
        speller->status = write_operand(speller, out, term);
    }
    return term->kind < TERM_ARRAY || term->kind == TERM_CALL;
}

static Slice without_sign(const char *typed) {
    Slice text = slice_trim(slice_of(typed));
    return slice_from(text, slice_starts(text, "="));
}

static int store_tree(Storing *storing, Context *ctx, Workbook *book, Tree *tree, Context *memory) {
    BUFFER(stored, ctx);
    const Term *root = tree->root;
    if (!tree->text.size || (tree->text.size > LONGEST_FORMULA && formula_is_too_long(ctx, tree->text)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "To clear a cell, write null. Split a long formula over cells.",
                    "a formula has 1 to %d characters", LONGEST_FORMULA);
    if (root->kind == TERM_UNREADABLE || slice_starts(slice_trim(tree->text), "="))
        return refuse_unreadable(ctx, tree, text_or(tree->fault, tree->text.data));
    /* Only in a name does a list of ranges need no brackets. */
    if (storing->cell.row && !storing->is_rule && root->kind == TERM_OPERATION &&
        root->first->next->joint == SIGN_UNION)
        return refuse_unreadable(ctx, tree, root->first->text.data + root->first->text.size);
    if (!book->binder) {
        NEED(book->binder = NEW(book->ctx, Binder));
        *book->binder = (Binder){.ctx = book->ctx, .book = book};
    }
    TRY(binder_bind(book->binder, memory, tree, storing->sheet));
    TRY(formula_check(memory, tree, storing->is_rule));
    Speller speller = {memory, book, storing, tree, 0};
    tree_write(&stored, tree, spell, &speller);
    TRY(speller.status);
    storing->needs_array = formula_extent(tree).needs_array;
    storing->text = slice_keep(ctx, escapes_encode(ctx, buffer_slice(&stored)));
    return 0;
}

int formula_store(Storing *storing, Context *ctx, Workbook *book, const char *typed) {
    SCRATCH(scratch, ctx);
    Tree *tree;
    TRY(tree_parse(&tree, &scratch, without_sign(typed), storing->cell));
    return store_tree(storing, ctx, book, tree, &scratch);
}

/* The formulas that the operation at hand has stored on one sheet. */
struct StoredFormulas {
    Forest typed;
    const Sheet *sheet;
};

typedef struct Stored {
    Storing first;
    Tree *tree; /* Of what was stored, once it has been filled on. */
} Stored;

void workbook_forget_stored(Workbook *book) {
    StoredFormulas *known = book->stored_formulas;
    if (!known)
        return;
    context_reset(known->typed.ctx);
    *known = (StoredFormulas){.typed.ctx = known->typed.ctx};
}

static int find_typed(Tree **out, Storing *storing, Workbook *book, const char *typed) {
    enum { MOST_KEPT = 4096 };
    if (!book->stored_formulas) {
        Context *memory = context_child(book->ctx);
        NEED(memory && (book->stored_formulas = NEW(book->ctx, StoredFormulas)));
        book->stored_formulas->typed.ctx = memory;
    }
    StoredFormulas *known = book->stored_formulas;
    if (known->sheet != storing->sheet || known->typed.by_pattern.count > MOST_KEPT)
        workbook_forget_stored(book);
    known->sheet = storing->sheet;
    return forest_tree(out, &known->typed, without_sign(typed), storing->cell);
}

int formula_store_in_cell(Storing *storing, Context *ctx, Workbook *book, const char *typed) {
    Tree *tree;
    TRY(find_typed(&tree, storing, book, typed));
    Context *memory = book->stored_formulas->typed.ctx;
    Stored *stored = tree->owner;
    if (tree->uses == 1) {
        TRY(store_tree(storing, ctx, book, tree, memory));
        NEED(stored = tree->owner = NEW(memory, Stored));
        stored->first = *storing;
        stored->first.text = slice_keep(memory, storing->text);
        return 0;
    }
    if (!stored || stored->first.may_wait != storing->may_wait ||
        sheet_table_at(storing->sheet, storing->cell) != sheet_table_at(storing->sheet, tree->origin))
        return formula_store(storing, ctx, book, typed);
    if (!stored->tree)
        TRY(tree_parse(&stored->tree, memory, stored->first.text, tree->origin));
    BUFFER(text, ctx);
    tree_add_at(&text, stored->tree, storing->cell);
    storing->text = slice_keep(ctx, buffer_slice(&text));
    storing->is_waiting = stored->first.is_waiting;
    storing->needs_array = stored->first.needs_array;
    return 0;
}
