#include "xlsx/names.h"

#include "base/suggest.h"
#include "base/unicode.h"

enum { LONGEST_NAME = 255 };

Sheet *name_scope(const Workbook *book, const XmlNode *name) {
    int64_t index = xml_integer(name, "localSheetId", -1);
    return index >= 0 && index < (int64_t)book->sheets.count ? book->sheets.items[index] : NULL;
}

const char *name_built_in(Slice name) {
    static const char *const names[] = {"_xlnm.Print_Area", "_xlnm.Print_Titles",     "_xlnm._FilterDatabase",
                                        "_xlnm.Criteria",   "_xlnm.Consolidate_Area", "_xlnm.Extract",
                                        "_xlnm.Database",   "_xlnm.Sheet_Title"};
    for (size_t index = 0; index < COUNT(names); index++)
        if (slice_is_caseless(name, names[index]) || slice_is_caseless(name, names[index] + strlen("_xlnm.")))
            return names[index];
    return NULL;
}

static const char *name_key(Context *ctx, const Sheet *scope, Slice name) {
    name = name_built_in(name) ? slice_of(name_built_in(name)) : name;
    return text_format(ctx, "%p %s", (const void *)scope, unicode_fold(ctx, name));
}

XmlNode *workbook_name_in(Workbook *book, const Sheet *scope, Slice name) {
    if (!book->names_indexed) {
        book->names = (Map){0};
        EACH_NAME (node, book)
            if (map_put(book->ctx, &book->names,
                        name_key(book->ctx, name_scope(book, node), slice_of(xml_get(node, "name"))), node))
                break;
        book->names_indexed = true;
    }
    SCRATCH(scratch, book->ctx);
    return book->names.count ? map_get(&book->names, name_key(&scratch, scope, name)) : NULL;
}

XmlNode *workbook_find_name(Workbook *book, const Sheet *home, Slice name) {
    XmlNode *own = home ? workbook_name_in(book, home, name) : NULL;
    return own ? own : workbook_name_in(book, NULL, name);
}

XmlNode *workbook_set_name(Workbook *book, const Sheet *scope, const char *name, const char *stored) {
    Context *ctx = book->ctx;
    XmlNode *node = workbook_name_in(book, scope, slice_of(name));
    book->binder = NULL;
    if (!stored) {
        xml_remove(node);
        node = NULL;
        if (!xml_at(book->root, "x:definedNames/x:definedName"))
            xml_remove_children(book->root, "x:definedNames");
    } else if (!node) {
        node = xml_build(ctx, xml_ensure(ctx, book->root, "x:definedNames"), "<x:definedName name=\"%s\"/>",
                         text_or(name_built_in(slice_of(name)), name));
        if (scope)
            xml_set_integer(ctx, node, "localSheetId", (int64_t)sheet_index(scope));
    }
    xml_set_text(ctx, node, stored);
    return map_put(ctx, &book->names, name_key(ctx, scope, slice_of(name)), node) ? NULL : node;
}

int workbook_outdate_name(Workbook *book, const char *name) {
    book->binder = NULL;
    return map_put(book->ctx, &book->outdated_names, unicode_fold(book->ctx, slice_of(name)), book);
}

bool workbook_name_is_outdated(const Workbook *book, Context *scratch, const char *name) {
    return book->outdated_names.count && map_get(&book->outdated_names, unicode_fold(scratch, slice_of(name)));
}

static bool is_r1c1(const char *name) {
    const char *at = name;
    for (const char *letter = "rc"; *letter; letter++)
        if (to_lower(*at) == *letter)
            at += 1 + strspn(at + 1, "0123456789");
    return !*at;
}

int name_check(Context *ctx, const char *name) {
    Token token;
    if (formula_is_operand(&token, slice_of(name)) && token.kind == TOKEN_NAME && !token.prefix.size &&
        !strchr(".?", *name) && !is_r1c1(name) && utf16_length(token.text) <= LONGEST_NAME)
        return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Start with a letter or _, go on with letters, digits, _ and dots, and avoid what reads as a cell, "
                "such as Q1 or R2C3.",
                "Excel does not allow the name \"%s\"", text_brief(ctx, name, 80));
}

TextList workbook_all_names(Context *ctx, Workbook *book) {
    TextList names = {0};
    EACH_NAME (node, book)
        if (!text_starts(text_or(xml_get(node, "name"), "_xl"), "_xl") && LIST_ADD(ctx, &names, xml_get(node, "name")))
            break;
    EACH (sheet, &book->sheets)
        EACH (table, &(*sheet)->tables)
            if (LIST_ADD(ctx, &names, table_name(*table)))
                break;
    return names;
}

bool token_is_linked(const Token *token) {
    return token->book.size && !slice_is(token->book, "[0]");
}

Sheet *token_sheet(Context *scratch, const Workbook *book, Sheet *home, const Token *token) {
    /* [0]!name is the workbook's name, also on a sheet that has its own. */
    if (token->book.size && !token->sheet.size && (token->kind == TOKEN_NAME || token->kind == TOKEN_FUNCTION))
        return NULL;
    if (token_is_linked(token) || token->last_sheet.size)
        return NULL;
    return token->sheet.size ? workbook_find_sheet(book, token_sheet_name(scratch, token->sheet)) : home;
}

Sheet *reference_cells(Range *out, Context *scratch, const Workbook *book, Sheet *home, const XmlNode *formula) {
    Token token;
    if (!formula || !formula_is_operand(&token, slice_of(xml_text(formula))) || token.kind != TOKEN_REFERENCE)
        return NULL;
    *out = area_range(token.area);
    return token_sheet(scratch, book, home, &token);
}

bool token_sheet_span(size_t *first, size_t *last, Context *scratch, const Workbook *book, const Token *token) {
    if (token->book.size || !token->last_sheet.size)
        return false;
    const Sheet *one = workbook_find_sheet(book, token_sheet_name(scratch, token->sheet));
    const Sheet *other = workbook_find_sheet(book, token_sheet_name(scratch, token->last_sheet));
    if (!one || !other)
        return false;
    *first = MIN(sheet_index(one), sheet_index(other));
    *last = MAX(sheet_index(one), sheet_index(other));
    return true;
}

static void add_doubling_apostrophes(Buffer *out, const char *name) {
    for (; *name; name++)
        buffer_repeat(out, *name, *name == '\'' ? 2 : 1);
}

void sheet_prefix_add(Buffer *out, const char *first, const char *last) {
    bool quoted = sheet_name_needs_quotes(slice_of(first)) || (last && sheet_name_needs_quotes(slice_of(last)));
    buffer_add(out, quoted ? "'" : "");
    add_doubling_apostrophes(out, first);
    buffer_add(out, last ? ":" : "");
    add_doubling_apostrophes(out, text_or(last, ""));
    buffer_add(out, quoted ? "'!" : "!");
}

const char *fixed_reference(Context *ctx, const Sheet *sheet, Range range) {
    BUFFER(text, ctx);
    sheet_prefix_add(&text, sheet->name, NULL);
    area_add(&text, area_fixed(range));
    return buffer_keep(&text, ctx);
}

int workbook_cells(Sheet **sheet, Range *range, Workbook *book, Sheet *home, const char *text) {
    Context *ctx = book->ctx;
    TRY(workbook_load_tables(book));
    const XmlNode *name = workbook_find_name(book, home, slice_of(text));
    Token token;
    TableReference reference;
    bool is_one = formula_is_operand(&token, slice_of(name ? xml_text(name) : text + (*text == '=')));
    const Table *table = is_one && (token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE) &&
                                 table_reference_parse(&reference, token.body)
                             ? workbook_find_table(book, reference.table)
                             : NULL;
    *sheet = table ? table->sheet : home;
    if (table && table_reference_range(range, ctx, table, &reference, 0))
        range->first.row = token.kind == TOKEN_NAME ? table->range.first.row : range->first.row;
    else if (!is_one || token.kind != TOKEN_REFERENCE || token.book.size || token.last_sheet.size)
        TRY(range_argument(range, ctx, text));
    else
        *range = area_range(token.area);
    if (!table)
        return workbook_sheet_to_edit(sheet, book,
                                      token.sheet.size ? slice_copy(ctx, token_sheet_name(ctx, token.sheet))
                                      : home           ? home->name
                                                       : NULL);
    return sheet_grid(*sheet);
}

bool workbook_name_is_used(Workbook *book, const char *name) {
    return workbook_find_table(book, slice_of(name)) || workbook_find_name(book, NULL, slice_of(name));
}
