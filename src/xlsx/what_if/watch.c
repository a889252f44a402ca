#include "xlsx/what_if/watch.h"

#include "base/suggest.h"
#include "xlsx/recalc/model.h"
#include "xlsx/recalc/original.h"

enum { MOST_WATCHED = 1000 };

static int add_cells(Watches *out, Context *ctx, Sheet *sheet, Range range, const XmlNode *name) {
    if (out->count + (uint64_t)range_height(range) * range_width(range) > MOST_WATCHED)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name fewer, and read the rest with office_parse.",
                    "that is more than %d cells", MOST_WATCHED);
    TRY(sheet_grid(sheet));
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            Cell *cell;
            TRY(grid_find_cell(&cell, sheet->grid, at));
            TRY(LIST_ADD(ctx, out, (Watched){sheet, at, name, cell ? cell->style : 0}));
        }
    }
    return 0;
}

/* A name may be written with its sheet, and need not be where only one sheet has it. */
static const XmlNode *find_name(Context *ctx, Workbook *book, const Token *token) {
    const XmlNode *name = workbook_find_name(book, token_sheet(ctx, book, NULL, token), token->body), *own = NULL;
    size_t count = 0;
    EACH (sheet, &book->sheets)
        if (!name && !token->prefix.size && workbook_name_in(book, *sheet, token->body) && !count++)
            own = workbook_name_in(book, *sheet, token->body);
    return count == 1 ? own : name;
}

int watches_add(Watches *out, Context *ctx, Workbook *book, const char *text) {
    Token token;
    Sheet *sheet;
    Range range = {0};
    bool is_name = formula_is_operand(&token, slice_of(text)) && token.kind == TOKEN_NAME;
    const XmlNode *name = is_name ? find_name(ctx, book, &token) : NULL;
    TRY(workbook_load_tables(book));
    if (is_name && !name && !workbook_find_table(book, token.body)) {
        TextList names = workbook_all_names(ctx, book);
        return FAIL(ctx, QUIRE_NOT_FOUND,
                    names.count ? suggest_hint(ctx, text, "names", &names) : "Give a cell, such as Plan!B6.",
                    "there is no name \"%s\"", text_brief(ctx, text, 80));
    }
    if (!name)
        TRY(workbook_cells(&sheet, &range, book, NULL, text));
    else if (formula_is_operand(&token, slice_of(xml_text(name))) && token.kind == TOKEN_REFERENCE && !token.book.size)
        TRY(workbook_cells(&sheet, &range, book, name_scope(book, name), xml_text(name)));
    else
        TRY(workbook_name_cells(&sheet, &range, book, name));
    return sheet ? add_cells(out, ctx, sheet, range, name) : LIST_ADD(ctx, out, (Watched){.name = name});
}

int watches_open(Watches *out, Context *ctx, Workbook *book, const Json *arguments) {
    *out = (Watches){0};
    EACH_JSON (text, json_get(arguments, "watch")) {
        int status = watches_add(out, ctx, book, text->valuestring);
        if (status) {
            context_locate_error(ctx, "watch");
            return status;
        }
    }
    return 0;
}

int watched_value(Datum *out, Context *ctx, Workbook *book, const Watched *watched) {
    const Table *stale;
    Cell *cell;
    if (!watched->sheet)
        return workbook_name_value(out, ctx, book, watched->name);
    TRY(sheet_grid(watched->sheet));
    TRY(sheet_stale_pivot(&stale, watched->sheet, range_of(watched->address)));
    TRY(grid_find_cell(&cell, watched->sheet->grid, watched->address));
    TRY(cell_datum(out, ctx, book, cell));
    if (stale || (cell && cell->formula && !cell->value.data))
        *out = MISSING;
    return 0;
}

static int old_value(Datum *out, Original *original, const Watched *watched) {
    Workbook *book;
    if (watched->sheet)
        return original_value(out, original->ctx, original, watched->sheet, watched->address, false);
    TRY(original_workbook(&book, original));
    const Sheet *scope = name_scope(original->book, watched->name);
    const XmlNode *name = book ? workbook_name_in(book, scope ? workbook_same_sheet(book, scope) : NULL,
                                                  slice_of(xml_get(watched->name, "name")))
                               : NULL;
    *out = EMPTY;
    return name ? workbook_name_value(out, original->ctx, book, name) : 0;
}

int xlsx_report_watched(Edit *edit) {
    Workbook *book = edit->model;
    Context *ctx = edit->ctx;
    SCRATCH(memory, ctx);
    Original original = {&memory, book, edit->original, .calculator = edit->calculator};
    Watches watches;
    TRY(watches_open(&watches, &memory, book, edit->arguments));
    EACH (watched, &watches) {
        Json *entry = json_add_object(ctx, json_array_at(ctx, edit->result, "watched"), NULL);
        Datum old, value;
        json_add_string(ctx, entry, "name", xml_get(watched->name, "name"));
        json_add_string(ctx, entry, "sheet", watched->sheet ? watched->sheet->name : NULL);
        json_add_string(ctx, entry, "cell", watched->sheet ? address_text(ctx, watched->address) : NULL);
        TRY(old_value(&old, &original, watched));
        TRY(watched_value(&value, &memory, book, watched));
        TRY(json_add_datum(book, entry, "old", old, watched->style));
        TRY(json_add_datum(book, entry, "value", value, watched->style));
        json_add_flag(ctx, entry, "unresolved", value.kind == DATUM_MISSING);
    }
    return 0;
}
