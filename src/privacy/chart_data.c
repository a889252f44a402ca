#include "privacy/chart_data.h"

#include "drawing/chart.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/export/excerpt.h"
#include "xlsx/export/snapshot.h"
#include "xlsx/objects/objects.h"
#include "xlsx/range_set.h"
#include "xlsx/structure/sheets.h"
#include "xlsx/xlsx.h"

/* A name may stand for another name. */
enum { DEEPEST_NAME = 8 };

typedef struct Charted {
    Context *ctx;
    Sheet *sheet;
    RangeSet rows, columns, hidden;
    size_t beyond;
    bool clears;
} Charted;

int chart_data_part(Part **out, const PartTree *chart) {
    const XmlNode *data = xml_is(chart->root, "c:chartSpace") ? xml_child(chart->root, "c:externalData")
                                                              : xml_at(chart->root, "cx:chartData/cx:externalData");
    return part_target(out, chart->part, xml_get(data, "r:id"));
}

/* What a name computes is not known, so all that it starts from is taken to be read. */
static int note_references(Charted *sheets, Map *names, Workbook *book, const char *formula, int depth) {
    Context *ctx = sheets->ctx;
    Token token;
    for (Slice rest = slice_of(formula); token_next(&token, &rest);) {
        Sheet *sheet = token.sheet.size ? workbook_find_sheet(book, token_sheet_name(ctx, token.sheet)) : NULL;
        const XmlNode *name = token.kind == TOKEN_NAME ? workbook_find_name(book, sheet, token.body) : NULL;
        if (name && depth < DEEPEST_NAME) {
            TRY(map_put(ctx, names, text_or(xml_get(name, "name"), ""), names));
            TRY(note_references(sheets, names, book, xml_text(name), depth + 1));
        }
        if (!sheet || token.kind != TOKEN_REFERENCE)
            continue;
        Range range = depth && strchr(formula, '(') ? WHOLE_SHEET : area_range(token.area);
        Charted *charted = &sheets[sheet_index(sheet)];
        TRY(range_set_add(&charted->rows, ctx, lines_range(range.first.row, range.last.row, false)));
        TRY(range_set_add(&charted->columns, ctx, lines_range(range.first.column, range.last.column, true)));
    }
    return 0;
}

static const char *blank_name(Context *ctx, uint32_t column) {
    return text_format(ctx, "Column %u", column);
}

static bool has_blank_name(Context *ctx, const Table *table, uint32_t column) {
    const char *name = table_column_name(ctx, table_column_at(table, column));
    return !slice_trim(slice_of(name)).size || text_equal(name, blank_name(ctx, column));
}

static int visit_row(void *payload, Row *row) {
    Charted *charted = payload;
    EACH (cell, &row->cells) {
        Range place = range_of((Address){row->number, cell->column});
        if (!cell->value.data ||
            (range_set_overlaps(&charted->rows, place) && range_set_overlaps(&charted->columns, place) &&
             !range_set_overlaps(&charted->hidden, place)))
            continue;
        Table *table = sheet_table_at(charted->sheet, place.first);
        bool is_header = table && table_has_header(table) && table->range.first.row == row->number;
        if (is_header && has_blank_name(charted->ctx, table, cell->column))
            continue;
        charted->beyond++;
        if (!charted->clears)
            continue;
        /* An emptied header would get its name back. */
        if (is_header) {
            cell_set_value(cell, row->memory, CELL_INLINE, slice_of(blank_name(row->memory, cell->column)));
            table->header_edited = true;
        } else {
            cell_drop_value(cell, row->memory);
        }
        row_changed(row);
    }
    return 0;
}

static int visit_sheet(Charted *charted, const XmlNode *chart) {
    Sheet *sheet = charted->sheet;
    RangeList hidden = {0};
    /* Workings are made of what the chart shows. */
    if (!sheet->has_cells || (text_starts(sheet->name, CHART_WORKINGS) && charted->rows.all.count))
        return 0;
    TRY(sheet_grid(sheet));
    if (xml_boolean(xml_at(chart, "c:chart/c:plotVisOnly"), "val", true))
        TRY(sheet_list_hidden(&hidden, &(size_t){0}, charted->ctx, sheet));
    EACH (run, &hidden)
        TRY(range_set_add(&charted->hidden, charted->ctx, *run));
    TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, visit_row, charted));
    return charted->clears ? sheet_sync_headers(sheet) : 0;
}

static int delete_other_sheets(Charted *sheets, Workbook *book) {
    size_t count = book->sheets.count;
    bool has_read = false;
    for (size_t index = 0; index < count; index++)
        has_read |= sheets[index].rows.all.count > 0;
    for (size_t index = 0; index < count; index++) {
        bool stays = has_read ? sheets[index].rows.all.count > 0 : !index;
        if (stays)
            xml_set(book->ctx, sheets[index].sheet->node, "state", NULL);
        sheets[index].clears = !stays;
    }
    for (size_t index = count; index--;)
        if (sheets[index].clears)
            TRY(sheet_delete(&(size_t){0}, sheets[index].sheet));
    return workbook_drop_broken(book);
}

static int keep_only_cells(Workbook *book, const Map *charted_names) {
    EACH (sheet, &book->sheets)
        if ((*sheet)->has_cells)
            TRY(sheet_keep_only_cells(*sheet));
    EACH_NAME (node, book) {
        const char *name = text_or(xml_get(node, "name"), "");
        if (!map_get(charted_names, name))
            workbook_set_name(book, name_scope(book, node), name, NULL);
    }
    return 0;
}

int chart_data_beyond(size_t *cells, const Edit *clears, const XmlNode *chart, Package *workbook) {
    SCRATCH(scratch, workbook->ctx);
    Workbook *book;
    Edit edit;
    Map names = {0};
    if (clears) {
        TRY(xlsx_keep_only_values(&(bool){false}, workbook));
        TRY(edit_open_inner(&edit, clears, workbook));
        book = edit.model;
    } else {
        TRY(workbook_open(&book, workbook));
    }
    TRY(workbook_load_tables(book));
    Charted *sheets = NEW_ARRAY(&scratch, Charted, book->sheets.count + 1);
    NEED(sheets);
    for (size_t index = 0; index <= book->sheets.count; index++)
        sheets[index] =
            (Charted){&scratch, index < book->sheets.count ? book->sheets.items[index] : NULL, .clears = clears};
    /* A histogram shows its bins, and not the observations that they were counted from. */
    EACH_BELOW (node, chart, NULL)
        if (xml_is_any(node, "c:f c15:f cx:f cx:nf") &&
            !text_equal(xml_get(xml_ancestor(node, "q:role"), "name"), "count"))
            TRY(note_references(sheets, &names, book, xml_text(node), 0));
    for (Charted *charted = sheets; charted->sheet; charted++) {
        TRY(visit_sheet(charted, chart));
        *cells += charted->beyond;
    }
    if (!clears)
        return 0;
    TRY(delete_other_sheets(sheets, book));
    TRY(keep_only_cells(book, &names));
    return xlsx_format.finish(&edit);
}
