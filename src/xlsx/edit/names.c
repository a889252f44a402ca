/* set_name, delete_name and set_calculation. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/structure/rewrite.h"

typedef struct NameChange {
    const XmlNode *name;
    const char *to;
} NameChange;

static bool token_means(const Rewrite *rewrite, const Token *token, const XmlNode *name) {
    return (token->kind == TOKEN_NAME || token->kind == TOKEN_FUNCTION) && !token_is_linked(token) &&
           workbook_find_name(rewrite->book, token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token),
                              token->body) == name;
}

static bool is_declared_around(const Term *term, const char *name) {
    for (; term && term->parent; term = term->parent)
        for (const Term *part = term->parent->first; part && part != term; part = part->next)
            if (part->kind == TERM_DECLARATION && (part->next != term || term_calls(term->parent, "LAMBDA")) &&
                unicode_equal_caseless(text_of(part->constant), slice_of(name)))
                return true;
    return false;
}

/* A sheet's name goes before the workbook's, and a parameter before both. This says what would come to stand for the
 * token in place of what it means now, if anything would. */
static const char *usurper(const Rewrite *rewrite, const Token *token, bool is_renamed) {
    const NameChange *job = rewrite->payload;
    Workbook *book = rewrite->book;
    if ((token->kind != TOKEN_NAME && token->kind != TOKEN_FUNCTION) || token_is_linked(token))
        return NULL;
    const Sheet *sheet = token_sheet(rewrite->scratch, book, rewrite->home, token),
                *scope = name_scope(book, job->name);
    const XmlNode *other = workbook_find_name(book, sheet, slice_of(job->to));
    bool has_other = other && other != job->name;
    if (is_renamed && !token->prefix.size && is_declared_around(rewrite->term, job->to))
        return "a parameter of its own LET or LAMBDA";
    if (is_renamed && has_other && !scope)
        return "its sheet's own name";
    if (has_other && scope && scope == sheet && token_means(rewrite, token, other))
        return "the renamed one in place of the workbook's";
    return NULL;
}

static bool rename_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const NameChange *job = rewrite->payload;
    Context *ctx = rewrite->book->ctx;
    bool is_renamed = token_means(rewrite, token, job->name);
    const char *mistaken = rewrite->status ? NULL : usurper(rewrite, token, is_renamed);
    if (mistaken)
        rewrite->status =
            FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Pick another name.", "with the name %s, %s would read %s", job->to,
                 rewrite->cell.row && rewrite->home ? place_text(ctx, rewrite->home->name, range_of(rewrite->cell))
                                                    : "a name, a rule or a chart",
                 mistaken);
    if (is_renamed)
        buffer_format(out, "%.*s%s", SLICE_ARGS(token->prefix), job->to);
    return is_renamed;
}

static bool rename_in_text(Rewrite *rewrite, Buffer *out, Slice text, bool is_whole) {
    BUFFER(renamed, rewrite->scratch);
    Token token;
    if (!is_whole || !formula_is_operand(&token, text) || !rename_token(rewrite, &renamed, &token))
        return false;
    buffer_format(out, "\"%s\"", buffer_text(&renamed));
    return true;
}

static int take_scope(Sheet **scope, Step *step) {
    *scope = NULL;
    TRY(workbook_load_tables(step->book));
    return json_get(step->op, "scope") ? workbook_sheet(scope, step->book, json_string(step->op, "scope", "")) : 0;
}

static int no_such_name(Step *step, const char *name) {
    TextList names = workbook_all_names(step->ctx, step->book);
    return FAIL(step->ctx, QUIRE_NOT_FOUND, suggest_hint(step->ctx, name, "names", &names),
                "there is no name \"%s\" in that scope", text_brief(step->ctx, name, 80));
}

static int check_free(Step *step, const char *name) {
    TRY(name_check(step->ctx, name));
    return workbook_find_table(step->book, slice_of(name))
               ? INVALID(step, "Pick another name.", "a table is called %s", name)
               : 0;
}

typedef struct Anchoring {
    const Sheet *home;
    const Term *homeless;
} Anchoring;

/* A person who writes B2 in a name means that cell, so a reference with no $ at all gets them, and its sheet. */
static bool write_anchored(void *payload, Buffer *out, const Term *term) {
    Anchoring *job = payload;
    if (term->kind != TERM_REFERENCE)
        return false;
    buffer_append(out, (Slice){term->text.data, term->prefix_size});
    if (!term->prefix_size && job->home)
        sheet_prefix_add(out, job->home->name, NULL);
    else if (!term->prefix_size && !job->homeless)
        job->homeless = term;
    bool has_anchor = slice_contains(slice_from(term->text, term->prefix_size), "$");
    area_add(out, has_anchor ? term->area : area_fixed(area_range(term->area)));
    return true;
}

static int anchor_references(Buffer *out, Step *step, const Sheet *scope, const Tree *tree) {
    Anchoring job = {scope || step->book->sheets.count > 1 ? scope : step->book->sheets.items[0], NULL};
    tree_write(out, tree, write_anchored, &job);
    return job.homeless ? INVALID(step, "Write it as Plan!B2.", "%.*s needs its sheet", SLICE_ARGS(job.homeless->text))
                        : 0;
}

/* What is printed or filtered belongs to a sheet: with no scope given, to the one that its cells are on. */
static int scope_of_built_in(Sheet **scope, Step *step, const char *name, const Tree *tree) {
    const char *stored = name_built_in(slice_of(name));
    if (*scope || !stored || !text_in(stored, "_xlnm.Print_Area _xlnm.Print_Titles _xlnm._FilterDatabase"))
        return 0;
    Token first = tree && tree->references.count ? term_token(tree->references.items[0]) : (Token){0};
    *scope =
        token_sheet(step->ctx, step->book, step->book->sheets.count == 1 ? step->book->sheets.items[0] : NULL, &first);
    return *scope ? 0 : INVALID(step, "Give its sheet as scope, or use set_print.", "%s belongs to a sheet", name);
}

int xlsx_set_name(Step *step) {
    Workbook *book = step->book;
    const char *name = json_string(step->op, "name", ""), *to = json_string(step->op, "rename_to", NULL),
               *typed = json_string(step->op, "refers_to", NULL);
    Sheet *scope;
    Tree *tree = NULL;
    TRY(take_scope(&scope, step));
    if (typed)
        TRY(tree_parse(&tree, step->ctx, slice_of(typed), (Address){1, 1}));
    TRY(scope_of_built_in(&scope, step, name, tree));
    XmlNode *node = workbook_name_in(book, scope, slice_of(name));
    if (!node && !typed)
        return no_such_name(step, name);
    if (typed) {
        BUFFER(anchored, step->ctx);
        Storing storing = {.sheet = scope};
        TRY(node ? 0 : check_free(step, name));
        TRY(anchor_references(&anchored, step, scope, tree));
        node = workbook_set_name(book, scope, name, "0"); /* First, since a LAMBDA may call itself. */
        TRY(formula_store(&storing, step->ctx, book, buffer_text(&anchored)));
        xml_set_text(step->ctx, node, storing.text.data);
        TRY(workbook_outdate_name(book, to ? to : text_or(xml_get(node, "name"), name)));
    }
    if (to && (name_built_in(slice_of(to)) || name_built_in(slice_of(name))))
        return INVALID(step, "Define the one with set_name, and delete the other.", "%s is one of Excel's own names",
                       name_built_in(slice_of(to)) ? to : name);
    if (to) {
        const XmlNode *other = workbook_name_in(book, scope, slice_of(to));
        TRY(other && other != node ? INVALID(step, "Pick another name.", "there is a name %s already", to)
                                   : check_free(step, to));
        TRY(workbook_rewrite(&(Rewrite){
            .book = book, .replace = rename_token, .respell = rename_in_text, .payload = &(NameChange){node, to}}));
        TRY(workbook_name_is_outdated(book, step->ctx, name) ? workbook_outdate_name(book, to) : 0);
        TRY(workbook_outdate_name(book, name)); /* INDIRECT may still spell it. */
        xml_set(step->ctx, node, "name", to);
        book->names_indexed = false;
    }
    if (json_get(step->op, "comment"))
        xml_set(step->ctx, node, "comment", xstring_stored(step->ctx, json_string(step->op, "comment", "")));
    json_add_string(step->ctx, step->change, "name", xml_get(node, "name"));
    json_add_string(step->ctx, step->change, "refers_to", xml_text(node));
    return 0;
}

/* A cell that misses a name says #NAME?. A chart, a rule or a list would fail without a sign. */
static bool refuse_silent_reader(Rewrite *rewrite, Buffer *out, const Token *token) {
    (void)out;
    const XmlNode *name = rewrite->payload, *node = rewrite->node;
    if (!rewrite->status && node && !rewrite->table && !xml_is(node, "x:definedName") &&
        token_means(rewrite, token, name))
        rewrite->status = FAIL(rewrite->book->ctx, QUIRE_REFUSED,
                               "Change or delete that first. To give the name other cells, use set_name.",
                               "%s on \"%s\" reads the name %s",
                               xml_is_any(node, "c:f c15:f c15:sqref cx:f") ? "a chart" : "a rule, link or control",
                               rewrite->home ? rewrite->home->name : "a sheet", xml_get(name, "name"));
    return false;
}

int xlsx_delete_name(Step *step) {
    const char *name = json_string(step->op, "name", "");
    Sheet *scope;
    TRY(take_scope(&scope, step));
    TRY(scope_of_built_in(&scope, step, name, NULL));
    const XmlNode *node = workbook_name_in(step->book, scope, slice_of(name));
    if (!node)
        return no_such_name(step, name);
    bool is_replaced = scope && workbook_name_in(step->book, NULL, slice_of(name));
    if (!is_replaced && !strstr(xml_text(node), "#REF!"))
        TRY(workbook_rewrite(&(Rewrite){.book = step->book, .replace = refuse_silent_reader, .payload = node}));
    workbook_set_name(step->book, scope, name, NULL);
    json_add_string(step->ctx, step->change, "name", name);
    return workbook_outdate_name(step->book, name);
}

int xlsx_set_calculation(Step *step) {
    Context *ctx = step->ctx;
    XmlNode *settings = workbook_calculation_settings(step->book);
    bool iterated = workbook_iterates(step->book);
    if (json_get(step->op, "iterate"))
        xml_set(ctx, settings, "iterate", json_boolean(step->op, "iterate", false) ? "1" : NULL);
    if (json_get(step->op, "iterations"))
        xml_set_integer(ctx, settings, "iterateCount", json_integer(step->op, "iterations", 0));
    if (json_get(step->op, "tolerance"))
        xml_set(ctx, settings, "iterateDelta", text_format(ctx, "%g", json_number(step->op, "tolerance", 0)));
    if (json_get(step->op, "mode"))
        xml_set(ctx, settings, "calcMode", text_equal(json_string(step->op, "mode", ""), "manual") ? "manual" : NULL);
    return iterated || workbook_iterates(step->book) ? workbook_drop_all_values(step->book) : 0;
}
