#include "xlsx/objects/imports.h"

#include "text/xstring.h"
#include "xlsx/names.h"

#include <ctype.h>

typedef struct Import {
    const char *name;
    const XmlNode *definition; /* NULL if there is no such name. */
    const Sheet *sheet;        /* Where its cells are, or NULL. */
    Range range;
} Import;

/* The name is the query's, with an underscore for each character that a name cannot have, and perhaps one before it. */
static int read_import(Import *out, Sheet *sheet, const Relationship *link) {
    Workbook *book = sheet->book;
    XmlNode *root;
    Token token;
    *out = (Import){0};
    TRY(part_xml(&root, text_equal(link->kind, "queryTable") ? link->part : NULL));
    if (!root)
        return 0;
    BUFFER(name, book->ctx);
    buffer_put(&name, '_');
    for (const char *at = xstring_text(book->ctx, text_or(xml_get(root, "name"), "")); *at; at++)
        buffer_put(&name, isalnum((uint8_t)*at) || *at & 0x80 || strchr(".?\\", *at) ? *at : '_');
    out->name = buffer_keep(&name, book->ctx);
    TRY(context_check(book->ctx));
    bool needs_prefix = isdigit((uint8_t)out->name[1]) || (!workbook_name_in(book, sheet, slice_of(out->name + 1)) &&
                                                           workbook_name_in(book, sheet, slice_of(out->name)));
    out->name += !needs_prefix;
    out->definition = workbook_name_in(book, sheet, slice_of(out->name));
    if (formula_is_operand(&token, slice_of(xml_text(out->definition))) && token.kind == TOKEN_REFERENCE) {
        out->sheet = token_sheet(book->ctx, book, sheet, &token);
        out->range = area_range(token.area);
    }
    return 0;
}

static const char *remedy(const Import *import, const Sheet *sheet) {
    return text_format(sheet->book->ctx,
                       "Copy the cells instead, or first end the import, whose values stay: delete_name %s with scope "
                       "\"%s\".",
                       import->name, sheet->name);
}

int sheet_refuse_imports(Sheet *sheet, Range range) {
    TRY(part_load_relationships(sheet->part));
    EACH (link, &sheet->part->relationships) {
        Import import;
        TRY(read_import(&import, sheet, *link));
        if (import.sheet == sheet && range_overlaps(import.range, range))
            return FAIL(sheet->book->ctx, QUIRE_INVALID_ARGUMENT, remedy(&import, sheet),
                        "a table in %s would overlap the imported range %s", range_text(sheet->book->ctx, range),
                        import.name);
    }
    return 0;
}

static int settle_imports(Sheet *sheet) {
    Workbook *book = sheet->book;
    TRY(part_load_relationships(sheet->part));
    for (size_t index = sheet->part->relationships.count; index--;) {
        Relationship *link = sheet->part->relationships.items[index];
        Import import;
        TRY(read_import(&import, sheet, link));
        if (!import.name)
            continue;
        bool is_touched = sheet->had_shift || workbook_name_is_outdated(book, book->ctx, import.name);
        if (is_touched && import.sheet && import.sheet != sheet)
            return FAIL(book->ctx, QUIRE_REFUSED, remedy(&import, sheet), "the imported range %s cannot leave \"%s\"",
                        import.name, sheet->name);
        if (is_touched && (import.definition ? strstr(xml_text(import.definition), "#REF!") != NULL
                                             : workbook_name_is_outdated(book, book->ctx, import.name)))
            part_unlink(sheet->part, link);
    }
    return 0;
}

int workbook_settle_imports(Workbook *book) {
    EACH (sheet, &book->sheets)
        if ((*sheet)->part && ((*sheet)->had_shift || book->outdated_names.count))
            TRY(settle_imports(*sheet));
    return 0;
}
