/* Reads the values that a link stores from its workbook: those of the cells and names that formulas read through it. */
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/links/landmarks.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/range_set.h"
#include "xlsx/recalc/model.h"
#include "xlsx/structure/rewrite.h"

typedef struct LinkedSheet {
    Sheet *sheet;
    RangeSet read;
    RangeList addressed; /* Those that are not read through a name. */
    Map seen;
    Range all;
    LIST(Address) cells;
} LinkedSheet;

typedef struct Update {
    Context *ctx;
    const OtherBook *other;
    LIST(LinkedSheet *) sheets;
    LIST(const XmlNode *) names;
} Update;

static int note_range(Update *update, Sheet *sheet, Range range, bool is_named) {
    Context *ctx = update->ctx;
    Slice key = {(const char *)&range, sizeof range};
    LinkedSheet *linked = NULL;
    EACH (each, &update->sheets)
        linked = (*each)->sheet == sheet ? *each : linked;
    if (!linked) {
        NEED(linked = NEW(ctx, LinkedSheet));
        linked->sheet = sheet;
        TRY(LIST_ADD(ctx, &update->sheets, linked));
    }
    if (map_find(&linked->seen, key))
        return 0;
    if (!is_named)
        TRY(LIST_ADD(ctx, &linked->addressed, range));
    linked->all = range_union(linked->all, range);
    TRY(map_store(ctx, &linked->seen, slice_keep(ctx, key), linked));
    /* Its first cell is listed even if it is empty, which says that it is known to be. */
    TRY(LIST_ADD(ctx, &linked->cells, range.first));
    return range_is_cell(range) ? 0 : range_set_add(&linked->read, ctx, range);
}

static int refuse_missing(const Update *update, const Token *token) {
    return FAIL(update->ctx, QUIRE_NOT_FOUND, "Mend the formulas that read it, or keep their values with break_links.",
                "%s has no cells for %.*s", update->other->path, SLICE_ARGS(utf8_head(token->text, 120)));
}

static int note_token(Update *update, Context *scratch, const Token *token) {
    Workbook *book = update->other->book;
    Token meant = *token;
    if (token->kind == TOKEN_ERROR || token->kind == TOKEN_TABLE || token->last_sheet.size)
        return 0;
    const XmlNode *name = token->kind == TOKEN_NAME ? workbook_name_in(book, NULL, token->body) : NULL;
    if (token->kind == TOKEN_NAME && (!name || !formula_is_operand(&meant, slice_of(xml_text(name)))))
        return refuse_missing(update, token);
    Sheet *sheet = workbook_find_sheet(book, escapes_decode(scratch, token_sheet_name(scratch, meant.sheet)));
    if (!sheet || !sheet->has_cells || meant.kind != TOKEN_REFERENCE || (name && meant.book.size))
        return refuse_missing(update, token);
    EACH (known, &update->names)
        name = *known == name ? NULL : name;
    if (name)
        TRY(LIST_ADD(update->ctx, &update->names, name));
    return note_range(update, sheet, area_range(meant.area), token->kind == TOKEN_NAME);
}

static bool hear_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    Update *update = (Update *)rewrite->payload;
    (void)out;
    if (token_link(token) != update->other->link || rewrite->status)
        return false;
    rewrite->is_outdated = true;
    rewrite->status = note_token(update, rewrite->scratch, token);
    return false;
}

typedef struct Gathering {
    Context *ctx;
    LinkedSheet *linked;
} Gathering;

static int gather_row(void *payload, Row *row) {
    const Gathering *job = payload;
    EACH (cell, &row->cells)
        if (cell_has_content(cell) &&
            range_set_overlaps(&job->linked->read, range_of((Address){row->number, cell->column})))
            TRY(LIST_ADD(job->ctx, &job->linked->cells, (Address){row->number, cell->column}));
    return 0;
}

static int compare_addresses(const void *a, const void *b) {
    const Address *one = a, *other = b;
    return one->row != other->row ? (int)one->row - (int)other->row : (int)one->column - (int)other->column;
}

static int write_cell(XmlNode *row, Context *ctx, const Update *update, Sheet *sheet, Address address) {
    static const char *const types[] = {[DATUM_TEXT] = "str", [DATUM_BOOLEAN] = "b", [DATUM_ERROR] = "e"};
    SCRATCH(scratch, ctx);
    const Table *stale;
    Cell *cell, stored = {0};
    Datum value;
    TRY(sheet_stale_pivot(&stale, sheet, range_of(address)));
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (stale || (cell && cell->formula && !cell->value.data))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "office_recalc on that file says why.",
                    "%s of %s has no current value", place_text(ctx, sheet->name, range_of(address)),
                    update->other->path);
    TRY(cell_datum(&value, &scratch, sheet->book, cell));
    cell_set_datum(&stored, &scratch, value);
    XmlNode *node = xml_add(ctx, row, "x:cell");
    xml_set(ctx, node, "r", address_text(&scratch, address));
    xml_set(ctx, node, "t", types[value.kind]);
    if (value.kind)
        xml_set_spaced_text(ctx, xml_add(ctx, node, "x:v"), slice_copy(&scratch, stored.value));
    return 0;
}

static int write_sheet(XmlNode *data, Context *ctx, const Update *update, LinkedSheet *linked) {
    Sheet *sheet = linked->sheet;
    XmlNode *row = NULL;
    if (linked->read.all.count)
        TRY(grid_visit(sheet->grid, linked->all.first.row, linked->all.last.row, false, gather_row,
                       &(Gathering){update->ctx, linked}));
    LIST_SORT(&linked->cells, compare_addresses);
    EACH (address, &linked->cells) {
        if (row && address_equal(address[-1], *address))
            continue;
        if (!row || address[-1].row != address->row) {
            TRY(grid_trim(sheet->grid));
            row = xml_add(ctx, data, "x:row");
            xml_set_integer(ctx, row, "r", address->row);
        }
        TRY(write_cell(row, ctx, update, sheet, *address));
    }
    return context_check(ctx);
}

static int update_link(Workbook *book, const OtherBook *other, XmlNode *holder) {
    Context *ctx = book->ctx;
    SCRATCH(memory, ctx);
    Update update = {.ctx = &memory, .other = other};
    TRY(workbook_rewrite(&(Rewrite){.book = book, .replace = hear_token, .payload = &update}));
    EACH (linked, &update.sheets) {
        TRY(sheet_grid((*linked)->sheet));
        TRY(link_check_landmarks(holder, ctx, other, (*linked)->sheet, &(*linked)->addressed));
    }
    link_forget(holder);
    if (!update.sheets.count)
        return 0;
    XmlNode *sheets = xml_add(ctx, holder, "x:sheetNames"),
            *names = update.names.count ? xml_add(ctx, holder, "x:definedNames") : NULL,
            *set = xml_add(ctx, holder, "x:sheetDataSet");
    EACH (name, &update.names)
        xml_build(ctx, names, "<x:definedName name=\"%s\" refersTo=\"=%s\"/>", xml_get(*name, "name"), xml_text(*name));
    for (size_t index = 0; index < update.sheets.count; index++) {
        LinkedSheet *linked = update.sheets.items[index];
        xml_build(ctx, sheets, "<x:sheetName val=\"%s\"/>", xstring_stored(ctx, linked->sheet->name));
        TRY(write_sheet(xml_build(ctx, set, "<x:sheetData sheetId=\"%zu\"/>", index), ctx, &update, linked));
        TRY(link_note_landmarks(holder, ctx, linked->sheet, &linked->addressed));
    }
    return 0;
}

int workbook_update_due_links(Workbook *book) {
    const Map *others = &book->other_books;
    TRY(workbook_require_linked_ranges(book));
    for (const MapEntry *entry = others->entries; entry && entry < others->entries + others->capacity; entry++) {
        OtherBook *other = entry->key.data ? entry->value : NULL;
        BookLinks links;
        if (!other || !other->is_due)
            continue;
        other->is_due = false;
        workbook_forget_stored(book);
        TRY(workbook_links(&links, book->ctx, book));
        if (other->link && other->link <= links.count)
            TRY(update_link(book, other, links.items[other->link - 1].book));
    }
    return 0;
}
