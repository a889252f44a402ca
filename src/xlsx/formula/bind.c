#include "xlsx/formula/bind.h"

#include "base/number.h"
#include "base/unicode.h"
#include "xlsx/escapes.h"
#include "xlsx/links/links.h"

typedef struct Unbound {
    Tree *tree;
    Sheet *home;
} Unbound;

typedef struct Binding {
    Binder *binder;
    Context *ctx;
    Sheet *home;
    Address cell;
    bool is_name;
} Binding;

static void mean_unknown(Term *term, const char *reason) {
    term->meaning = MEANS_UNKNOWN;
    term->reason = reason;
}

static void mean_cells(Term *term, size_t first, size_t last) {
    term->meaning = MEANS_CELLS;
    term->sheet = (uint32_t)first;
    term->last_sheet = (uint32_t)last;
}

/* The x:externalBook of [1]Plan!A1, or NULL. */
static int find_link(const XmlNode **out, Workbook *book, const Token *token) {
    XmlNode *node = xml_at(book->root, "x:externalReferences/x:externalReference"), *root;
    Part *part;
    int64_t number = 0;
    if (!integer_parse(&number, (Slice){token->book.data + 1, token->book.size - 2}))
        node = NULL;
    for (; node && number > 1; number--)
        node = xml_next(node, NULL);
    TRY(part_target(&part, book->package->main, xml_get(node, "r:id")));
    TRY(part_xml(&root, part));
    *out = xml_child(root, "x:externalBook");
    return 0;
}

static int bind_linked(const Binding *binding, Term *term, Token token) {
    Binder *binder = binding->binder;
    const XmlNode *link;
    TRY(find_link(&link, binder->book, &token));
    EACH_NAMED (name, xml_child(link, "x:definedNames"), "x:definedName") {
        Slice target = slice_of(xml_get(name, "refersTo"));
        if (token.kind == TOKEN_NAME && !token.sheet.size && !xml_get(name, "sheetId") &&
            unicode_equal_caseless(token.body, slice_of(xml_get(name, "name"))))
            formula_is_operand(&token, slice_from(target, slice_starts(target, "=")));
    }
    XmlNode *data = token.kind == TOKEN_REFERENCE && !token.last_sheet.size
                        ? link_sheet_data(binding->ctx, link, token_sheet_name(binding->ctx, token.sheet))
                        : NULL;
    size_t index = 0;
    while (index < binder->linked.count && binder->linked.items[index] != data)
        index++;
    if (!xml_child(data, "x:row") || index >= MOST_LINKED_SHEETS) {
        mean_unknown(term, text_format(binding->ctx, "%.*s is in another workbook, and no values of it are stored",
                                       SLICE_ARGS(term->text)));
        return 0;
    }
    term->area = token.area;
    mean_cells(term, binder->book->sheets.count + index, binder->book->sheets.count + index);
    return index < binder->linked.count ? 0 : LIST_ADD(binder->ctx, &binder->linked, data);
}

static void bind_reference(const Binding *binding, Term *term, const Token *token) {
    const Workbook *book = binding->binder->book;
    const Sheet *sheet = token_sheet(binding->ctx, book, binding->home, token);
    size_t first, last;
    if (token_sheet_span(&first, &last, binding->ctx, book, token))
        mean_cells(term, first, last);
    else if (!token->sheet.size && (binding->is_name || !sheet))
        mean_cells(term, OWN_SHEET, OWN_SHEET);
    else if (sheet)
        mean_cells(term, sheet_index(sheet), sheet_index(sheet));
    else
        term->meaning = MEANS_LOST;
}

const Table *term_table(const Term *term, const Workbook *book, const Sheet *home, Address cell) {
    TableReference reference;
    if ((term->kind != TERM_TABLE && term->kind != TERM_NAME) ||
        !table_reference_parse(&reference, term_token(term).body))
        return NULL;
    if (reference.table.size)
        return workbook_find_table(book, reference.table);
    return home ? sheet_table_at(home, cell) : NULL;
}

static void bind_table(const Binding *binding, Term *term, const Token *token, const Table *table) {
    TableReference reference;
    Range range;
    term->meaning = MEANS_LOST;
    if (!table || !table_reference_parse(&reference, token->body) ||
        !table_reference_range(&range, binding->ctx, table, &reference, 0))
        return;
    term->area = area_fixed(range);
    mean_cells(term, sheet_index(table->sheet), sheet_index(table->sheet));
    if (!reference.this_row)
        return;
    /* In the totals and the header too, [@Amount] is the cell in the formula's row. */
    range.first.row = table->range.first.row;
    range.last.row = table->range.last.row;
    term->area = area_fixed(range);
    term->meaning = MEANS_OWN_ROW;
}

static int find_definition(Tree **out, Binder *binder, const XmlNode *name) {
    Context *ctx = binder->ctx;
    Slice key = {(const char *)&name, sizeof name};
    *out = map_find(&binder->definitions, key);
    if (*out)
        return 0;
    Unbound *unbound = NEW(ctx, Unbound);
    NEED(unbound);
    TRY(tree_parse(out, ctx, slice_of(xml_text(name)), (Address){1, 1}));
    *unbound = (Unbound){*out, name_scope(binder->book, name)};
    TRY(LIST_ADD(ctx, &binder->unbound, unbound));
    return map_store(ctx, &binder->definitions, slice_keep(ctx, key), *out);
}

static int bind_name(const Binding *binding, Term *term, const Token *token) {
    Workbook *book = binding->binder->book;
    const XmlNode *name = workbook_find_name(book, token_sheet(binding->ctx, book, binding->home, token), token->body);
    const Table *table = name ? NULL : workbook_find_table(book, token->body);
    bool is_called = term->parent && term->parent->kind == TERM_APPLY && term->parent->first == term;
    const Function *function = name || table ? NULL : function_find(token->body);
    /* Excel defines a hidden name for each function that is newer than itself, or that an add-in brings. */
    if (name && !slice_starts(token->body, "_xlfn.") && !slice_starts(token->body, "_xleta.") &&
        !(is_called && text_equal(xml_text(name), "#NAME?"))) {
        Tree *definition;
        TRY(find_definition(&definition, binding->binder, name));
        term->meaning = MEANS_FORMULA;
        term->definition = definition;
    } else if (table) {
        bind_table(binding, term, token, table);
    } else if (is_called) {
        mean_unknown(term, text_format(binding->ctx,
                                       slice_starts(token->body, "_xlfn.") ? "quire does not know the function %.*s"
                                                                           : "%.*s is a macro or an add-in's function",
                                       SLICE_ARGS(name_without_prefixes(token->body))));
    } else if ((function || name) && slice_starts(token->body, "_xleta.")) {
        term->function = function_find(token->body);
        term->meaning = term->function ? MEANS_FUNCTION : MEANS_NOTHING;
    }
    return 0;
}

/* A formula's text is an ST_Xstring, like a cell's. */
static void decode_text(Context *ctx, Term *term) {
    if (term->kind == TERM_CONSTANT && term->constant.kind == DATUM_TEXT)
        term->constant = of_text(escapes_decode(ctx, text_of(term->constant)));
}

static int bind_terms(const Binding *binding, Tree *tree) {
    Workbook *book = binding->binder->book;
    EACH_TERM (term, tree->root) {
        decode_text(binding->ctx, term);
        if (term->kind < TERM_REFERENCE || term->kind > TERM_TABLE)
            continue;
        Token token = term_token(term);
        if (token_is_linked(&token))
            TRY(bind_linked(binding, term, token));
        else if (term->kind == TERM_REFERENCE)
            bind_reference(binding, term, &token);
        else if (term->kind == TERM_TABLE)
            bind_table(binding, term, &token, term_table(term, book, binding->home, binding->cell));
        else
            TRY(bind_name(binding, term, &token));
    }
    return 0;
}

/* One at a time, since names may lead to names without end. */
static int bind_definitions(Binder *binder) {
    while (binder->unbound.count) {
        const Unbound *next = binder->unbound.items[--binder->unbound.count];
        TRY(bind_terms(&(Binding){binder, binder->ctx, next->home, {0}, true}, next->tree));
    }
    return 0;
}

int binder_bind(Binder *binder, Context *ctx, Tree *tree, Sheet *home) {
    TRY(workbook_load_tables(binder->book));
    TRY(bind_terms(&(Binding){binder, ctx, home, tree->origin, false}, tree));
    return bind_definitions(binder);
}

int binder_definition(Tree **out, Binder *binder, const XmlNode *name) {
    TRY(workbook_load_tables(binder->book));
    TRY(find_definition(out, binder, name));
    return bind_definitions(binder);
}

const Term *term_cells(const Term *term) {
    enum { DEEPEST_NAME = 16 };
    term = term_inside((Term *)term);
    for (int depth = 0; term && term->meaning == MEANS_FORMULA && depth < DEEPEST_NAME; depth++)
        term = term_inside(term->definition->root);
    return term && (term->meaning == MEANS_CELLS || term->meaning == MEANS_OWN_ROW) ? term : NULL;
}
