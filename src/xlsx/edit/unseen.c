#include "xlsx/edit/unseen.h"

#include "base/unicode.h"
#include "xlsx/objects/objects.h"
#include "xlsx/range_set.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"

typedef struct Survey {
    Context *ctx;
    RangeList *rows;
    size_t *cells;
    bool is_hidden[LAST_COLUMN + 1], is_filled[LAST_COLUMN + 1];
} Survey;

static int extend_runs(RangeList *runs, Context *ctx, uint32_t line, bool is_column) {
    Range *last = runs->count ? &runs->items[runs->count - 1] : NULL, own = lines_range(line, line, is_column);
    if (!last || line_of(last->last, is_column) + 1 != line)
        return LIST_ADD(ctx, runs, own);
    *last = range_union(*last, own);
    return 0;
}

static int survey_row(void *payload, Row *row) {
    Survey *survey = payload;
    bool is_hidden = attributes_flag(row->attributes, "hidden");
    size_t before = *survey->cells;
    EACH (cell, &row->cells) {
        if (!cell_has_content(cell) || (!is_hidden && !survey->is_hidden[cell->column]))
            continue;
        survey->is_filled[cell->column] |= !is_hidden;
        ++*survey->cells;
    }
    return is_hidden && *survey->cells > before ? extend_runs(survey->rows, survey->ctx, row->number, false) : 0;
}

static bool is_hidden_column(const XmlNode *column) {
    return xml_boolean(column, "hidden", false) || !(xml_number(column, "width", 1) > 0);
}

bool sheet_hides_columns(const XmlNode *frame) {
    EACH_NAMED (node, xml_child(frame, "x:cols"), "x:col")
        if (is_hidden_column(node))
            return true;
    return false;
}

int sheet_list_hidden(RangeList *out, size_t *cells, Context *ctx, Sheet *sheet) {
    SCRATCH(scratch, ctx);
    Survey *survey = NEW(&scratch, Survey);
    NEED(survey);
    survey->ctx = ctx;
    survey->rows = out;
    survey->cells = cells;
    *out = (RangeList){0};
    TRY(sheet_grid(sheet));
    EACH_NAMED (node, xml_child(sheet->grid->frame, "x:cols"), "x:col") {
        if (!is_hidden_column(node))
            continue;
        for (int64_t at = MAX(xml_integer(node, "min", 1), 1); at <= MIN(xml_integer(node, "max", 0), LAST_COLUMN);
             at++)
            survey->is_hidden[at] = true;
    }
    TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, survey_row, survey));
    RangeList columns = {0};
    for (uint32_t column = 1; column <= LAST_COLUMN; column++)
        if (survey->is_filled[column])
            TRY(extend_runs(&columns, &scratch, column, true));
    EACH (run, &columns)
        TRY(LIST_ADD(ctx, out, *run));
    return 0;
}

typedef struct Readers {
    RangeSet *hidden; /* For each sheet. */
    const char **reader, **read;
    Map used_names;
} Readers;

/* A chart leaves hidden cells out unless it says otherwise, and a print area, a filter or a name that nothing uses only
 * spans them. */
static bool shows_what_it_reads(const Rewrite *rewrite, const Readers *readers) {
    const XmlNode *chart = xml_ancestor(rewrite->node, "c:chart");
    if (rewrite->cell.row)
        return !range_set_overlaps(&readers->hidden[sheet_index(rewrite->home)], range_of(rewrite->cell));
    if (chart)
        return !xml_boolean(xml_child(chart, "c:plotVisOnly"), "val", true);
    if (xml_is(rewrite->node, "x:definedName"))
        return map_get(&readers->used_names,
                       unicode_fold(rewrite->scratch, slice_of(text_or(xml_get(rewrite->node, "name"), ""))));
    return !rewrite->table && !xml_is(rewrite->node, "x:hyperlink");
}

static bool reads_hidden(Sheet **sheet, Rewrite *rewrite, const Token *token) {
    const Readers *readers = rewrite->payload;
    Range range = area_range(token->area);
    TableReference reference;
    size_t first, last;
    if (token->kind == TOKEN_TABLE && table_reference_parse(&reference, token->body)) {
        const Table *table = reference.table.size ? workbook_find_table(rewrite->book, reference.table)
                                                  : sheet_table_at(rewrite->home, rewrite->cell);
        *sheet = table ? table->sheet : NULL;
        return table && table_reference_range(&range, rewrite->scratch, table, &reference, rewrite->cell.row) &&
               range_set_overlaps(&readers->hidden[sheet_index(*sheet)], range);
    }
    if (token->kind != TOKEN_REFERENCE)
        return false;
    *sheet = token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token);
    if (*sheet)
        first = last = sheet_index(*sheet);
    else if (!token_sheet_span(&first, &last, rewrite->scratch, rewrite->book, token))
        return false;
    for (; first <= last; first++) {
        *sheet = rewrite->book->sheets.items[first];
        if (range_set_overlaps(&readers->hidden[first], range))
            return true;
    }
    return false;
}

static bool note_reader(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Readers *readers = rewrite->payload;
    Context *ctx = rewrite->book->ctx;
    Sheet *sheet;
    (void)out;
    if (*readers->reader || !reads_hidden(&sheet, rewrite, token) || !shows_what_it_reads(rewrite, readers))
        return false;
    *readers->read = sheet->name;
    *readers->reader = rewrite->cell.row ? place_text(ctx, rewrite->home->name, range_of(rewrite->cell))
                                         : text_or(xml_get(rewrite->node, "name"), "a rule or a chart");
    return false;
}

/* A pivot table's cells are its own, and are laid out from what its source has. */
static int clear_run(Sheet *sheet, Range run, const char *way_to_keep) {
    EACH (pivot, &sheet->pivots)
        if (range_overlaps((*pivot)->range, run))
            return FAIL(sheet->book->ctx, QUIRE_INVALID_ARGUMENT,
                        text_format(sheet->book->ctx, "Show them, delete the pivot table, or %s.", way_to_keep),
                        "hidden rows or columns of \"%s\" cross the pivot table in %s", sheet->name,
                        range_text(sheet->book->ctx, (*pivot)->range));
    TRY(sheet_clear_places(sheet, "x:hyperlink", run));
    TRY(comments_clear(sheet, run));
    TRY(sheet_clear(sheet, range_common(run, sheet->grid->used), false));
    return grid_trim(sheet->grid);
}

/* Gives a set for each sheet. */
static int find_hidden(RangeSet **out, size_t *cells, Context *ctx, Workbook *book) {
    NEED(*out = NEW_ARRAY(ctx, RangeSet, book->sheets.count));
    for (size_t index = 0; index < book->sheets.count; index++) {
        RangeList runs = {0};
        if (book->sheets.items[index]->has_cells)
            TRY(sheet_list_hidden(&runs, cells, ctx, book->sheets.items[index]));
        EACH (run, &runs)
            TRY(range_set_add(&(*out)[index], ctx, *run));
    }
    return 0;
}

int workbook_refuse_reaches_into_hidden(Workbook *book, const char *way_to_keep) {
    Context *ctx = book->ctx;
    SCRATCH(scratch, ctx);
    RangeSet *hidden;
    ReachList reaches;
    size_t count = 0;
    TRY(find_hidden(&hidden, &count, &scratch, book));
    EACH (sheet, &book->sheets) {
        if (text_equal(sheet_state(*sheet), "visible"))
            continue;
        TRY(range_set_add(&hidden[sheet_index(*sheet)], &scratch, WHOLE_SHEET));
        count++;
    }
    if (!count)
        return 0;
    TRY(workbook_catch_up(book));
    TRY(workbook_list_reaches(&reaches, &scratch, book));
    EACH (reach, &reaches) {
        bool is_shown = reach->is_rule ? text_equal(sheet_state(reach->home), "visible")
                                       : !range_set_overlaps(&hidden[sheet_index(reach->home)], range_of(reach->cell));
        if (!is_shown || (reach->sheet && !range_set_overlaps(&hidden[sheet_index(reach->sheet)], reach->range)))
            continue;
        const char *reader = place_text(ctx, reach->home->name, range_of(reach->cell));
        const char *kind = reach->is_rule ? "rule" : "formula";
        const char *hint =
            text_format(ctx, "Paste its values or remove it first, show what is hidden, or %s.", way_to_keep);
        if (!reach->sheet)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint,
                        "the %s in %s may read hidden cells: quire cannot tell where its INDIRECT or OFFSET leads",
                        kind, reader);
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "the %s in %s reads hidden cells in %s by INDIRECT or OFFSET",
                    kind, reader, place_text(ctx, reach->sheet->name, reach->range));
    }
    return 0;
}

int workbook_clear_hidden_cells(size_t *cells, Workbook *book, const char *way_to_keep) {
    SCRATCH(scratch, book->ctx);
    const char *reader = NULL, *read = NULL;
    Readers readers = {.reader = &reader, .read = &read};
    TRY(find_hidden(&readers.hidden, cells, &scratch, book));
    if (!*cells)
        return 0;
    TRY(workbook_list_used_names(&readers.used_names, book));
    TRY(workbook_rewrite(&(Rewrite){.book = book, .replace = note_reader, .payload = &readers}));
    if (reader)
        return FAIL(
            book->ctx, QUIRE_INVALID_ARGUMENT,
            text_format(book->ctx, "Paste its values first, show those cells, or %s and they stay.", way_to_keep),
            "%s reads hidden rows or columns of \"%s\"", reader, read);
    for (size_t index = 0; index < book->sheets.count; index++)
        EACH (run, &readers.hidden[index].all)
            TRY(clear_run(book->sheets.items[index], *run, way_to_keep));
    return 0;
}
