/* The walk through a workbook's cells and sheets. */
#include "xlsx/walk.h"

#include "base/number.h"
#include "base/unicode.h"
#include "text/symbols.h"
#include "xlsx/escapes.h"
#include "xlsx/rich.h"
#include "xlsx/tables.h"

struct SharedText {
    XmlNode *node;
    bool is_visited, has_changed;
    size_t matches;
};

bool cell_is_typed_text(const Cell *cell) {
    return !cell->formula && cell->value.data && cell->type >= CELL_SHARED && cell->type <= CELL_STRING;
}

int book_walk_begin(BookWalk *job) {
    XmlNode *root;
    TRY(workbook_load_tables(job->book));
    TRY(part_related(&job->strings_part, job->book->package->main, "sharedStrings"));
    TRY(part_xml(&root, job->strings_part));
    EACH_NAMED (item, root, "x:si")
        TRY(LIST_ADD(job->book->ctx, &job->strings, (SharedText){.node = item}));
    return 0;
}

static int visit_text(bool *has_changed, BookWalk *job, Context *scratch, XmlNode *text) {
    Context *ctx = job->book->ctx;
    uint64_t hash = xml_hash(text);
    Slice before = escapes_decode(scratch, rich_text_stored(scratch, text));
    TRY(walk_tree(job->walk, job->strings_part, text));
    *has_changed = xml_hash(text) != hash;
    if (!*has_changed)
        return 0;
    return map_put(ctx, &job->renamed, unicode_fold(ctx, before),
                   escapes_decode(ctx, rich_text_stored(ctx, text)).data);
}

/* Whether the walk need not see a text, having been told that it has no match. */
static int passes_over(bool *out, const BookWalk *job, Slice text) {
    *out = job->replacement && !replacement_would_match(job->replacement, text);
    return *out ? replacement_match(job->replacement, text) : 0;
}

static int visit_shared(bool *has_changed, BookWalk *job, SharedText *shared) {
    Replacement *replacement = job->replacement;
    if (shared->is_visited && replacement) {
        replacement->count += shared->matches;
        replacement->seen += shared->matches;
    } else if (!shared->is_visited) {
        SCRATCH(scratch, job->book->ctx);
        size_t before = replacement ? replacement->count : 0;
        bool is_passed = false;
        shared->is_visited = true;
        if (!xml_child(shared->node, "x:r"))
            TRY(passes_over(&is_passed, job,
                            escapes_decode(&scratch, slice_of(xml_text(xml_child(shared->node, "x:t"))))));
        if (!is_passed)
            TRY(visit_text(&shared->has_changed, job, &scratch, shared->node));
        shared->matches = replacement ? replacement->count - before : 0;
        if (shared->has_changed)
            workbook_forget_strings(job->book);
    }
    *has_changed = shared->has_changed;
    return 0;
}

static int visit_cell(bool *has_changed, BookWalk *job, Row *row, Cell *cell) {
    int64_t index = -1;
    bool has_meaning, is_passed = false;
    if (cell->type == CELL_SHARED &&
        (!integer_parse(&index, slice_trim(cell->value)) || index < 0 || index >= (int64_t)job->strings.count))
        return 0;
    /* What a text says in a font of symbols, it says for this cell alone. */
    const XmlNode *font = NULL;
    TRY(cell_font_has_meaning(&has_meaning, job->book, cell->style));
    if (has_meaning)
        TRY(cell_font(&font, job->book, cell->style));
    bool has_symbols = symbol_font(xml_get(xml_child(font, "x:name"), "val"));
    SharedText *shared = index < 0 ? NULL : &job->strings.items[index];
    if (shared && !job->unshares && (!has_symbols || shared->has_changed))
        return visit_shared(has_changed, job, shared);
    SCRATCH(scratch, job->book->ctx);
    XmlNode *text = shared ? xml_copy(&scratch, shared->node) : NULL;
    if (!shared)
        TRY(cell_rich_text(&text, &scratch, job->book, &job->sheet->grid->scope, cell));
    if (!text && !has_symbols)
        TRY(passes_over(&is_passed, job, escapes_decode(&scratch, cell->value)));
    if (is_passed)
        return 0;
    NEED(text = text ? text : rich_text_new(&scratch, escapes_decode(&scratch, cell->value)));
    TRY(cell_font(&job->walk->font, job->book, cell->style));
    TRY(visit_text(has_changed, job, &scratch, text));
    job->walk->font = NULL;
    if (*has_changed)
        cell_set_rich_text(cell, row, job->book, text);
    return 0;
}

int book_walk_row(void *payload, Row *row) {
    BookWalk *job = payload;
    if (job->spares && job->spares(job, row->number))
        return 0;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        bool is_spilled = false, has_changed = false;
        if (!cell_is_typed_text(cell))
            continue;
        if (grid_may_have_array(job->sheet->grid, range_of(address)))
            EACH (array, &job->sheet->grid->arrays)
                is_spilled |= range_contains(*array, address);
        if (!is_spilled)
            TRY(visit_cell(&has_changed, job, row, cell));
        if (!has_changed)
            continue;
        Table *table = sheet_table_at(job->sheet, address);
        if (table)
            table->header_edited |= table->range.first.row == row->number;
        TRY(sheet_mark_edited(job->sheet, range_of(address)));
    }
    return 0;
}

int sheet_walk_around(Walk *walk, Sheet *sheet, XmlNode *frame) {
    TRY(frame ? walk_tree(walk, sheet->part, frame) : walk_part(walk, sheet->part));
    TRY(walk_skip(walk, sheet->part));
    return walk_related(walk, sheet->part, "comments threadedComment drawing table");
}

int book_walk_sheet(BookWalk *job, Sheet *sheet) {
    job->sheet = sheet;
    if (sheet->has_cells) {
        TRY(sheet_grid(sheet));
        TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, book_walk_row, job));
    }
    return sheet_walk_around(job->walk, sheet, sheet->has_cells ? sheet->grid->frame : NULL);
}

int book_walk_sheets(BookWalk *job) {
    TRY(book_walk_begin(job));
    EACH (sheet, &job->book->sheets)
        TRY(book_walk_sheet(job, *sheet));
    return 0;
}
