/* The workbook part and its list of sheets. */
#include "xlsx/workbook.h"

#include "base/file.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "drawing/chart.h"
#include "xlsx/escapes.h"

enum { LONGEST_SHEET_NAME = 31 };

static int remember_sheet(Sheet **out, Workbook *book, XmlNode *node) {
    Relationship *link;
    TRY(part_relationship(&link, book->package->main, xml_get(node, "r:id")));
    NEED(*out = NEW(book->ctx, Sheet));
    Part *part = link ? link->part : NULL;
    const char *name = slice_copy(book->ctx, escapes_decode(book->ctx, slice_of(xml_get(node, "name"))));
    **out = (Sheet){.book = book,
                    .name = name,
                    .node = node,
                    .part = part,
                    .has_cells = part && text_in(link->kind, "worksheet xlMacrosheet xlIntlMacrosheet")};
    if (!map_get(&book->sheets_by_first_name, name))
        TRY(map_put(book->ctx, &book->sheets_by_first_name, name, *out));
    return LIST_ADD(book->ctx, &book->sheets, *out);
}

typedef enum Stored { STORED_NOTHING, STORED_UNSEEN, STORED_ZEROS, STORED_RESULTS } Stored;

/* What the formulas in a sheet's first rows have for values. A longer sheet may have its only formula at the foot. */
static int sample_values(Stored *out, Sheet *sheet) {
    enum { SAMPLED_ROWS = 2000 };
    SCRATCH(memory, sheet->book->ctx);
    SCRATCH(scratch, sheet->book->ctx);
    Records *records;
    Row row = {0};
    TRY(records_open(&records, &memory, sheet->part, "sheetData"));
    for (size_t count = 0; count < SAMPLED_ROWS; count++) {
        uint32_t previous = row.number;
        context_reset(&scratch);
        row = (Row){0};
        TRY(row_next(&row, &scratch, records, previous));
        if (!row.number)
            return 0;
        EACH (cell, &row.cells) {
            double number;
            if (!cell->formula || !cell->value.size)
                continue;
            bool is_zero = cell->type == CELL_NUMBER && number_parse(&number, cell->value) && number == 0;
            *out = is_zero ? STORED_ZEROS : STORED_RESULTS;
            if (!is_zero)
                return 0;
        }
    }
    *out = MAX(*out, STORED_UNSEEN);
    return 0;
}

/* Some exporters store 0 for each formula. Every spreadsheet application writes calcPr, so without it a sheet whose
 * formulas lie too far down to be sampled is doubted too. A calculation chain shows that Excel has calculated them. */
static bool has_only_zeros(Workbook *book) {
    bool has_settings = xml_child(book->root, "x:calcPr");
    Part *chain = NULL;
    if (has_settings && !part_related(&chain, book->package->main, "calcChain") && chain)
        return false;
    Stored stored = STORED_NOTHING;
    EACH (sheet, &book->sheets) {
        /* A damaged sheet fails the call that needs it, and no other. */
        if ((*sheet)->has_cells && !sample_values(&stored, *sheet) && stored == STORED_RESULTS)
            break;
    }
    return stored == STORED_ZEROS || (stored == STORED_UNSEEN && !has_settings);
}

int workbook_open(Workbook **out, Package *package) {
    Workbook *book = *out = NEW(package->ctx, Workbook);
    NEED(book);
    *book = (Workbook){.ctx = package->ctx, .package = package};
    TRY(part_xml(&book->root, package->main));
    if (!xml_is(book->root, "x:workbook"))
        return FAIL(book->ctx, QUIRE_UNSUPPORTED_FORMAT, "Open and save the file in a current Excel.",
                    "%s is not standard SpreadsheetML; a pre-release of Excel 2007 may have written it",
                    package->main->name);
    if (!xml_child(book->root, "x:sheets"))
        return FAIL(book->ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.",
                    "%s has no list of sheets", package->main->name);
    book->date1904 = xml_boolean(xml_child(book->root, "x:workbookPr"), "date1904", false);
    EACH_NAMED (node, xml_child(book->root, "x:sheets"), "x:sheet") {
        Sheet *sheet;
        TRY(remember_sheet(&sheet, book, node));
    }
    book->was_never_calculated = has_only_zeros(book);
    return context_check(book->ctx);
}

bool workbook_has_placeholders(const Workbook *book) {
    return book->was_never_calculated || xml_boolean(xml_child(book->root, "x:calcPr"), "fullCalcOnLoad", false);
}

XmlNode *workbook_calculation_settings(Workbook *book) {
    XmlNode *settings = xml_ensure(book->ctx, book->root, "x:calcPr");
    if (book->was_never_calculated)
        xml_set(book->ctx, settings, "fullCalcOnLoad", "1");
    book->was_never_calculated = false;
    return settings;
}

int workbook_save(Workbook *book) {
    /* A new formula's value would hide that the others have none. */
    if (book->was_never_calculated && book->formulas_changed)
        workbook_calculation_settings(book);
    EACH (sheet, &book->sheets)
        if ((*sheet)->grid)
            TRY(grid_save((*sheet)->grid));
    /* Excel rebuilds a missing calculation chain, but repairs a file whose chain names a cell with no formula. */
    return book->formulas_changed ? part_unlink_kind(book->package->main, "calcChain") : 0;
}

Sheet *workbook_find_sheet(const Workbook *book, Slice name) {
    Sheet *likely = map_find(&book->sheets_by_first_name, name);
    if (likely && likely->node->parent && slice_is(name, likely->name))
        return likely;
    EACH (sheet, &book->sheets)
        if (unicode_equal_caseless(slice_of((*sheet)->name), name))
            return *sheet;
    /* A stored formula has the name with its escapes. */
    SCRATCH(scratch, book->ctx);
    Slice decoded = escapes_decode(&scratch, name);
    return decoded.size < name.size ? workbook_find_sheet(book, decoded) : NULL;
}

static const char *sheets_hint(Workbook *book, const char *name) {
    TextList names = {0};
    EACH (sheet, &book->sheets)
        if (LIST_ADD(book->ctx, &names, (*sheet)->name))
            break;
    return suggest_hint(book->ctx, name, "sheets", &names);
}

int workbook_sheet(Sheet **out, Workbook *book, const char *name) {
    *out = workbook_find_sheet(book, slice_of(name));
    return *out ? 0
                : FAIL(book->ctx, QUIRE_NOT_FOUND, sheets_hint(book, name), "there is no sheet \"%s\"",
                       text_brief(book->ctx, name, 80));
}

int workbook_sheet_to_edit(Sheet **out, Workbook *book, const char *name) {
    size_t own = 0;
    for (size_t index = 1; !name && index < book->sheets.count; index++)
        own += text_starts(book->sheets.items[index]->name, CHART_WORKINGS);
    if (!name && book->sheets.count != own + 1)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, sheets_hint(book, ""),
                    "sheet is required unless the workbook has just one");
    TRY(workbook_sheet(out, book, name ? name : book->sheets.items[0]->name));
    if (!(*out)->has_cells)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Name a worksheet.", "the sheet \"%s\" has no cells",
                    (*out)->name);
    TRY(sheet_grid(*out));
    if (!(*out)->is_being_edited && xml_boolean(xml_child((*out)->grid->frame, "x:sheetProtection"), "sheet", false))
        context_warn(book->ctx, "protected",
                     "The sheet \"%s\" is protected. It was edited all the same, and stays protected.", (*out)->name);
    (*out)->is_being_edited = true;
    return 0;
}

int workbook_check_sheet_name(Workbook *book, const char *name, const Sheet *self) {
    Slice text = slice_of(name);
    bool has_control = false;
    for (size_t at = 0; at < text.size; at++)
        has_control |= (uint8_t)name[at] < ' ';
    if (!text.size || utf16_length(text) > LONGEST_SHEET_NAME || strpbrk(name, "[]:*?/\\") || has_control ||
        *name == '\'' || text_ends(name, "'") || slice_is_caseless(text, "History"))
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT,
                    "Use 1 to 31 characters, none of [ ] : * ? / \\, no apostrophe at either end, and not History.",
                    "Excel does not allow the sheet name \"%s\"", text_brief(book->ctx, name, 80));
    const Sheet *other = workbook_find_sheet(book, text);
    if (other && other != self)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Pick another name; letter case does not tell two apart.",
                    "there is a sheet \"%s\" already", other->name);
    return 0;
}

int workbook_add_part(Part **out, Relationship **link, Part *from, const char *kind, const char *name, const char *type,
                      XmlNode *root) {
    Context *ctx = from->package->ctx;
    const char *folder = path_folder(ctx, from->package->main->name);
    return package_add_xml(
        out, link, from, kind, text_format(ctx, "%s%s%s", folder, *folder ? "/" : "", name),
        strchr(type, '/')
            ? type
            : text_format(ctx, "application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml", type),
        root);
}

int workbook_add_sheet(Sheet **out, Workbook *book, const char *name) {
    TRY(workbook_check_sheet_name(book, name, NULL));
    Part *part;
    Relationship *link;
    TRY(workbook_add_part(&part, &link, book->package->main, "worksheet", "worksheets/sheet#.xml", "worksheet",
                          xml_resource(book->ctx, "xlsx/worksheet.xml")));
    TRY(workbook_adopt_sheet(out, book, name, link));
    (*out)->is_new = true;
    return 0;
}

int workbook_adopt_sheet(Sheet **out, Workbook *book, const char *name, const Relationship *link) {
    Context *ctx = book->ctx;
    XmlNode *sheets = xml_child(book->root, "x:sheets");
    int64_t id = xml_greatest(sheets, "x:sheet", "sheetId", 0) + 1;
    const char *stored = slice_copy(ctx, escapes_encode(ctx, slice_of(name)));
    TRY(remember_sheet(
        out, book, xml_build(ctx, sheets, "<x:sheet name=\"%s\" sheetId=\"%ld\" r:id=\"%s\"/>", stored, id, link->id)));
    return (*out)->has_cells ? sheet_grid(*out) : 0;
}

size_t sheet_index(const Sheet *sheet) {
    size_t index = 0;
    while (index < sheet->book->sheets.count && sheet->book->sheets.items[index] != sheet)
        index++;
    return index;
}

int sheet_mark_edited(Sheet *sheet, Range range) {
    Range *last = sheet->edited.count ? &sheet->edited.items[sheet->edited.count - 1] : NULL;
    if (!last || last->first.row != range.first.row || last->last.row != range.last.row ||
        last->last.column + 1 != range.first.column)
        return LIST_ADD(sheet->book->ctx, &sheet->edited, range);
    last->last.column = range.last.column;
    return 0;
}

bool sheet_was_edited(const Sheet *sheet, Range range) {
    EACH (edited, &sheet->edited)
        if (range_overlaps(*edited, range))
            return true;
    return false;
}

const char *sheet_state(const Sheet *sheet) {
    /* Some writers have words of their own, such as "show", which hide nothing. */
    const char *state = xml_get(sheet->node, "state");
    return text_equal(state, "hidden") || text_equal(state, "veryHidden") ? state : "visible";
}

int sheet_grid(Sheet *sheet) {
    return sheet->grid ? 0 : grid_open(&sheet->grid, sheet->part, NULL, NULL);
}

int sheet_read_formulas(Sheet *sheet, RowVisitor visit, void *payload) {
    if (sheet->grid)
        return grid_visit(sheet->grid, 1, LAST_ROW, true, visit, payload);
    return grid_open(&sheet->grid, sheet->part, visit, payload);
}
