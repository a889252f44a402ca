/* The formulas and names of sheets that come from another workbook. What they read of the sheets that stay there, they
 * read through a link, as in Excel. */
#include "text/xstring.h"
#include "xlsx/links/import.h"
#include "xlsx/structure/sheets.h"

static int note_name(Import *import, XmlNode *name) {
    EACH (known, &import->names)
        if (*known == name)
            return 0;
    return name ? LIST_ADD(import->book->ctx, &import->names, name) : 0;
}

/* One of the other workbook's own links comes along, with the values that it stores. */
static int carry_link(uint32_t *out, Import *import, uint32_t number) {
    Context *ctx = import->book->ctx;
    BookLinks links;
    BookLink added;
    Part *part;
    TRY(workbook_links(&links, ctx, import->other.book));
    if (number > links.count || !links.items[number - 1].own || !links.items[number - 1].own->part)
        return FAIL(ctx, QUIRE_CORRUPT, "Open and save it in Excel to repair it.", "%s has no link %u",
                    import->other.path, number);
    const BookLink *link = &links.items[number - 1];
    const char *path = book_link_path(ctx, link, import->other.path);
    TRY(graft_part(&part, &import->graft, link->own->part));
    TRY(graft_finish(&import->graft));
    TRY(workbook_add_link(&added, import->book, part));
    *out = added.number;
    return path && added.book ? link_point_at(import->book, &added, path) : 0;
}

static int write_linked(Buffer *out, Import *import, const Token *token) {
    uint32_t number = token_link(token), unknown = 0;
    uint32_t *here = number <= xml_count(xml_child(import->other.book->root, "x:externalReferences"), NULL)
                         ? &import->links[number]
                         : &unknown;
    if (!*here)
        TRY(carry_link(here, import, number));
    link_token_add(out, token, *here);
    return 0;
}

/* Writes what is to stand before a reference to some sheets of the other workbook. */
static int write_prefix(Rewrite *rewrite, Buffer *out, const Sheet *first, const Sheet *last) {
    Import *import = (Import *)rewrite->payload;
    Context *scratch = rewrite->scratch;
    const Imported *own = import_of(import, first), *own_last = import_of(import, last);
    bool is_all_here = own;
    OtherBook *other;
    for (size_t index = sheet_index(first); last && index <= sheet_index(last); index++)
        is_all_here &= import_of(import, first->book->sheets.items[index]) != NULL;
    const char *from = xstring_stored(scratch, own && (is_all_here || import->stays_local) ? own->name : first->name),
               *to = NULL;
    if (last)
        to = xstring_stored(scratch, own_last && (is_all_here || import->stays_local) ? own_last->name : last->name);
    if (is_all_here || import->stays_local) {
        const Sheet *ends[] = {own ? NULL : first, own_last ? NULL : last};
        Sheet *found;
        for (size_t at = 0; at < COUNT(ends); at++)
            if (ends[at])
                TRY(workbook_sheet(&found, import->book, ends[at]->name));
        rewrite->is_outdated |= !is_all_here;
        sheet_prefix_add(out, from, to);
        return 0;
    }
    TRY(workbook_link_to(&other, import->book, import->other.path));
    import->is_linked = true;
    link_prefix_add(out, other->link, from, to);
    return 0;
}

/* A link reads no tables, so one that stays there is read by its cells. */
static int write_table(Rewrite *rewrite, Buffer *out, const Token *token, const Table *table,
                       const TableReference *reference) {
    const Import *import = rewrite->payload;
    Table *twin;
    Range range;
    if (import->stays_local) {
        rewrite->is_outdated = true;
        buffer_append(out, token->text);
        return workbook_table(&twin, import->book, table_name(table));
    }
    if (!table_reference_range(&range, rewrite->scratch, table, reference, rewrite->cell.row)) {
        buffer_add(out, "#REF!");
        return 0;
    }
    TRY(write_prefix(rewrite, out, table->sheet, NULL));
    area_add(out, area_fixed(range));
    return 0;
}

static int write_name(Rewrite *rewrite, Buffer *out, const Token *token, XmlNode *name) {
    Import *import = (Import *)rewrite->payload;
    const Sheet *scope = name_scope(rewrite->book, name);
    if (scope && !import_of(import, scope) && !import->stays_local)
        return FAIL(rewrite->scratch, QUIRE_INVALID_ARGUMENT, "Copy that sheet too, in the same list.",
                    "a formula uses %.*s, which is a name of the sheet \"%s\"", SLICE_ARGS(token->body), scope->name);
    if (scope && token->prefix.size)
        TRY(write_prefix(rewrite, out, scope, NULL));
    else if (token->prefix.size) /* A chart takes no bare name. */
        buffer_add(out, "[0]!");
    buffer_append(out, token->body);
    rewrite->is_outdated |= import->stays_local;
    return scope && !import_of(import, scope) ? 0 : note_name(import, name);
}

static int write_token(bool *has_written, Rewrite *rewrite, Buffer *out, const Token *token) {
    Import *import = (Import *)rewrite->payload;
    Workbook *book = rewrite->book;
    Sheet *sheet = token_sheet(rewrite->scratch, book, rewrite->home, token);
    TableReference reference;
    size_t first, last;
    *has_written = true;
    if (token_link(token))
        return write_linked(out, import, token);
    bool is_word = token->kind == TOKEN_NAME || token->kind == TOKEN_FUNCTION;
    XmlNode *name = is_word ? workbook_find_name(book, sheet, token->body) : NULL;
    if (name)
        return write_name(rewrite, out, token, name);
    const Table *table = (is_word || token->kind == TOKEN_TABLE) && table_reference_parse(&reference, token->body)
                             ? workbook_find_table(book, reference.table)
                             : NULL;
    if (table && !import_of(import, table->sheet))
        return write_table(rewrite, out, token, table, &reference);
    if (token_sheet_span(&first, &last, rewrite->scratch, book, token))
        TRY(write_prefix(rewrite, out, book->sheets.items[first], book->sheets.items[last]));
    else if (sheet && token->sheet.size)
        TRY(write_prefix(rewrite, out, sheet, NULL));
    else
        *has_written = false;
    if (*has_written)
        buffer_append(out, token->body);
    return 0;
}

static bool respell(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Import *import = rewrite->payload;
    bool has_written = false;
    /* A hyperlink to a sheet that stays there is left as it is. */
    if (!rewrite->cell.row && xml_is(rewrite->node, "x:hyperlink") &&
        !import_of(import, token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token)))
        return false;
    if (!rewrite->status)
        rewrite->status = write_token(&has_written, rewrite, out, token);
    return has_written;
}

static bool leads_into_sheets(const Import *import, const XmlNode *name) {
    Token token;
    return formula_is_operand(&token, slice_of(xml_text(name))) && token.kind == TOKEN_REFERENCE &&
           import_of(import, token_sheet(import->book->ctx, import->other.book, NULL, &token));
}

int import_formulas(Import *import) {
    Workbook *other = import->other.book;
    Context *ctx = import->book->ctx;
    Rewrite rewrite = {.book = other, .replace = respell, .payload = import};
    NEED(import->links = NEW_ARRAY(ctx, uint32_t, xml_count(xml_child(other->root, "x:externalReferences"), NULL) + 1));
    EACH_NAME (name, other) {
        const Sheet *scope = name_scope(other, name);
        if (scope ? import_of(import, scope) != NULL : leads_into_sheets(import, name))
            TRY(note_name(import, name));
    }
    EACH (sheet, &import->sheets)
        TRY(sheet_rewrite(&rewrite, sheet->original));
    rewrite.scratch = ctx;
    rewrite.cell = (Address){0};
    for (size_t index = 0; index < import->names.count; index++) {
        XmlNode *name = import->names.items[index];
        bool is_global = !name_scope(other, name);
        /* A name that leads elsewhere means here what it means in this workbook. */
        if (import->stays_local && is_global && !leads_into_sheets(import, name) &&
            workbook_name_in(import->book, NULL, slice_of(xml_get(name, "name")))) {
            import->names.items[index] = NULL;
            continue;
        }
        rewrite.home = name_scope(other, name);
        rewrite.node = name;
        xml_set_text(ctx, name, slice_copy(ctx, rewrite_formula(&rewrite, slice_of(xml_text(name)))));
        TRY(rewrite.status);
    }
    return 0;
}

static int define(const Import *import, const Sheet *scope, const XmlNode *name) {
    Workbook *book = import->book;
    const char *label = text_or(xml_get(name, "name"), "");
    if (workbook_find_table(book, slice_of(label)))
        return INVALID(import->step, "Rename one of them first.", "%s is a name in %s, and a table here", label,
                       import->other.path);
    if (!scope && workbook_name_in(book, NULL, slice_of(label)))
        return 0;
    XmlNode *copy = workbook_set_name(book, scope, label, xml_text(name));
    xml_set(book->ctx, copy, "hidden", xml_get(name, "hidden"));
    xml_set(book->ctx, copy, "comment", xml_get(name, "comment"));
    return scope ? 0 : workbook_outdate_name(book, label);
}

/* If one of the other workbook's names means something else here, all become the sheets' own, since they may use each
 * other. */
int import_names(const Import *import) {
    Workbook *other = import->other.book;
    bool clashes = false;
    EACH (name, &import->names) {
        const XmlNode *own = *name ? workbook_name_in(import->book, NULL, slice_of(xml_get(*name, "name"))) : NULL;
        clashes |= own && !name_scope(other, *name) && !text_equal(xml_text(own), xml_text(*name));
    }
    EACH (name, &import->names) {
        const Imported *scope = import_of(import, name_scope(other, *name));
        if (!*name)
            continue;
        if (scope || !clashes)
            TRY(define(import, scope ? scope->copy : NULL, *name));
        EACH (sheet, &import->sheets)
            if (!scope && clashes && !workbook_name_in(other, sheet->original, slice_of(xml_get(*name, "name"))))
                TRY(define(import, sheet->copy, *name));
    }
    if (clashes)
        EACH (sheet, &import->sheets)
            TRY(sheet_use_own_names(sheet->copy, sheet->original));
    return 0;
}
