/* Redacting a workbook's cells. What read them is calculated anew. A formula whose number that would change, or which
 * would spell the text again, becomes its old value. */
#include "privacy/redact/redactor.h"

#include "base/number.h"
#include "privacy/pivot_caches.h"
#include "xlsx/edit/edit.h"
#include "xlsx/escapes.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/rich.h"
#include "xlsx/value.h"
#include "xlsx/xlsx.h"

typedef struct Outdated {
    size_t sheet;
    Range range;
} Outdated;

typedef struct Pass {
    Redactor *redactor;
    const char *name; /* Of its package, as the redactor has it. */
    Workbook *book;
    TextForm form;
    size_t sheet;
    bool *changed_strings; /* By their positions. */
    size_t string_count;
    LIST(Outdated) outdated;
    /* While values are compared. */
    Grid *grid;
    Workbook *before;
    Range restored;
} Pass;

static int note_outdated(Pass *pass, Range range) {
    return LIST_ADD(pass->redactor->ctx, &pass->outdated, (Outdated){pass->sheet, range});
}

static void set_text(Cell *cell, Row *row, const char *text) {
    cell_set_value(cell, row->memory, CELL_INLINE, escapes_encode(row->memory, slice_of(text)));
    row_changed(row);
}

static bool is_charted(const Pass *pass, const Cell *cell, Address address) {
    double number;
    return pass->redactor->charted.count && number_parse(&number, slice_trim(cell->value)) &&
           redactor_has_charted(pass->redactor, pass->name, address, number);
}

/* A number is found as it or a chart shows it, or as it is stored, and becomes text. NULL if the cell stays. */
static int redact_value(const char **out, Pass *pass, Workbook *book, const Row *row, const Cell *cell) {
    Redactor *redactor = pass->redactor;
    SCRATCH(scratch, redactor->ctx);
    BUFFER(text, redactor->ctx);
    Value value;
    *out = NULL;
    TRY(value_of_cell(&value, &scratch, book, cell));
    if (value.kind == VALUE_TEXT) {
        *out = redact_string(redactor, slice_copy(&scratch, value.text), pass->form);
        if (*out)
            redactor_refuse_cut_words(redactor, value.text);
    } else if (redactor->may_match_numbers && (value.kind == VALUE_NUMBER || value.kind == VALUE_DATE)) {
        TRY(value_add_displayed(&text, &scratch, book, cell));
        if (!redactor_sees(redactor, buffer_slice(&text))) {
            text.size = 0;
            value_add_plain(&text, value);
        }
        *out = redact_string(redactor, buffer_text(&text), AS_TEXT);
        if (!*out && is_charted(pass, cell, (Address){row->number, cell->column}) && redactor_count(redactor, 1))
            *out = redactor->stand_ins[AS_TEXT];
    }
    return redactor->status;
}

static int redact_constant(bool *has_changed, Pass *pass, Row *row, Cell *cell) {
    SCRATCH(scratch, pass->redactor->ctx);
    XmlNode *rich;
    const char *text;
    int64_t index;
    if (cell->type == CELL_SHARED) {
        *has_changed = integer_parse(&index, slice_trim(cell->value)) && index >= 0 &&
                       index < (int64_t)pass->string_count && pass->changed_strings[index];
        return 0;
    }
    TRY(cell_rich_text(&rich, &scratch, pass->book, &pass->book->sheets.items[pass->sheet]->grid->scope, cell));
    if (rich) {
        uint64_t hash = xml_hash(rich);
        TRY(redact_passage(pass->redactor, rich, 0, pass->form));
        *has_changed = hash != xml_hash(rich);
        if (*has_changed)
            cell_set_rich_text(cell, row, pass->book, rich);
        return 0;
    }
    TRY(redact_value(&text, pass, pass->book, row, cell));
    *has_changed = text;
    if (text)
        set_text(cell, row, text);
    return 0;
}

static int redact_formula_cell(Pass *pass, Row *row, Cell *cell) {
    Formula *formula = cell->formula;
    const char *changed = redact_formula(pass->redactor, slice_copy(row->memory, formula->text)), *value;
    TRY(redact_value(&value, pass, pass->book, row, cell));
    if (!changed && !value)
        return 0;
    if (changed)
        formula->text = slice_of(changed);
    cell_drop_value(cell, row->memory);
    row_changed(row);
    return note_outdated(pass, formula->ref.first.row ? formula->ref : range_of((Address){row->number, cell->column}));
}

static int redact_row(void *payload, Row *row) {
    Pass *pass = payload;
    EACH (cell, &row->cells) {
        bool has_changed = false;
        if (cell->formula)
            TRY(redact_formula_cell(pass, row, cell));
        else if (cell->value.data)
            TRY(redact_constant(&has_changed, pass, row, cell));
        if (has_changed)
            TRY(note_outdated(pass, range_of((Address){row->number, cell->column})));
    }
    return 0;
}

static int find_formula(void *found, Row *row) {
    *(bool *)found |= row_has_formula(row);
    return *(bool *)found ? STOP : 0;
}

/* Whether something may tell the cells' texts apart, so that two clients must not become one. */
static int has_lookups(bool *out, Workbook *book) {
    TRY(workbook_load_tables(book));
    EACH (sheet, &book->sheets) {
        *out |= (*sheet)->tables.count || (*sheet)->pivots.count;
        if ((*sheet)->grid && !*out)
            TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, true, find_formula, out));
    }
    return 0;
}

static int redact_trees_and_strings(Pass *pass, Contents *contents) {
    XmlNode *strings;
    size_t index = 0;
    TRY(part_related_xml(&strings, contents->package->main, "sharedStrings"));
    pass->string_count = xml_count(strings, "x:si");
    uint64_t *hashes = NEW_ARRAY(contents->ctx, uint64_t, pass->string_count + 1);
    NEED(hashes && (pass->changed_strings = NEW_ARRAY(contents->ctx, bool, pass->string_count + 1)));
    EACH_NAMED (string, strings, "x:si")
        hashes[index++] = xml_hash(string);
    TRY(redact_trees(pass->redactor, contents, pass->form));
    index = 0;
    EACH_NAMED (string, strings, "x:si") {
        pass->changed_strings[index] = hashes[index] != xml_hash(string);
        index++;
    }
    return 0;
}

/* Numbers among a pivot cache's rows cannot be given a stand-in, so the rows go. */
static int empty_caches_with_numbers(Redactor *redactor, Package *package) {
    Workbook *book;
    PartList caches;
    TRY(workbook_open(&book, package));
    TRY(workbook_list_pivot_caches(&caches, book));
    EACH (cache, &caches) {
        XmlNode *roots[2];
        bool is_found = false;
        TRY(part_xml(&roots[0], *cache));
        TRY(part_related_xml(&roots[1], *cache, "pivotCacheRecords"));
        for (size_t index = 0; index < COUNT(roots); index++)
            EACH_BELOW (number, roots[index], "x:n")
                is_found |= redactor_sees(redactor, slice_of(xml_get(number, "v")));
        if (is_found)
            TRY(pivot_cache_empty(book, *cache));
    }
    return 0;
}

static int redact_cells(Pass *pass, Package *package) {
    Redactor *redactor = pass->redactor;
    const char *outer = redactor->part;
    Contents contents;
    bool keeps_apart = false;
    if (redactor->may_match_numbers && !redactor->is_searching)
        TRY(empty_caches_with_numbers(redactor, package));
    TRY(contents_open(&contents, package));
    pass->book = contents.book;
    TRY(has_lookups(&keeps_apart, pass->book));
    pass->form = keeps_apart || *outer ? AS_KEY : AS_TEXT;
    TRY(redact_trees_and_strings(pass, &contents));
    for (pass->sheet = 0; pass->sheet < pass->book->sheets.count; pass->sheet++) {
        const Sheet *sheet = pass->book->sheets.items[pass->sheet];
        if (!sheet->grid)
            continue;
        redactor->part = text_format(redactor->ctx, "%s%s", outer, sheet->part->name);
        TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, redact_row, pass));
    }
    redactor->part = outer;
    return contents_save(&contents);
}

/* A text may change with what it is made of. */
static int must_freeze(bool *out, Pass *pass, const Cell *old, Address address) {
    SCRATCH(scratch, pass->redactor->ctx);
    BUFFER(shown, pass->redactor->ctx);
    Cell *cell;
    Value before, now = {0};
    double a, b;
    TRY(grid_find_cell(&cell, pass->grid, address));
    TRY(value_of_cell(&before, &scratch, pass->before, old));
    if (cell)
        TRY(value_of_cell(&now, &scratch, pass->book, cell));
    if (now.kind != VALUE_NONE && pass->redactor->may_match_numbers)
        TRY(value_add_displayed(&shown, &scratch, pass->book, cell));
    bool is_same = now.kind == before.kind && (now.kind == VALUE_TEXT || slice_equal(now.text, before.text) ||
                                               (number_parse(&a, now.text) && number_parse(&b, before.text) && a == b));
    *out = (!is_same && before.kind != VALUE_NONE) || redactor_sees(pass->redactor, buffer_slice(&shown)) ||
           (now.kind <= VALUE_TEXT && redactor_sees(pass->redactor, now.text)) ||
           ((now.kind == VALUE_NUMBER || now.kind == VALUE_DATE) && is_charted(pass, cell, address));
    return 0;
}

static int compare_row(void *payload, Row *row) {
    Pass *pass = payload;
    Grid *old_grid = pass->before->sheets.items[pass->sheet]->grid;
    EACH (cell, &row->cells) {
        const Formula *formula = cell->formula;
        Range range = range_of((Address){row->number, cell->column});
        bool freezes = false;
        if (!formula)
            continue;
        range = formula->kind >= FORMULA_ARRAY && formula->ref.first.row ? formula->ref : range;
        for (Address at = range.first; at.row <= MIN(range.last.row, grid_last_row(old_grid)) && !freezes; at.row++) {
            for (at.column = range.first.column; at.column <= range.last.column && !freezes; at.column++) {
                Cell *old;
                TRY(grid_find_cell(&old, old_grid, at));
                if (old)
                    TRY(must_freeze(&freezes, pass, old, at));
            }
        }
        if (freezes)
            TRY(note_outdated(pass, range));
    }
    return grid_trim(pass->grid);
}

static int restore_row(void *payload, Row *old_row) {
    Pass *pass = payload;
    EACH (old, &old_row->cells) {
        Address address = {old_row->number, old->column};
        const char *text;
        Cell *cell;
        Row *row;
        if (!range_contains(pass->restored, address) || !old->value.data)
            continue;
        TRY(redact_value(&text, pass, pass->before, old_row, old));
        TRY(grid_edit_cell(&cell, &row, pass->grid, address));
        if (text)
            set_text(cell, row, text);
        else
            cell_set_value(cell, row->memory, old->type == CELL_STRING ? CELL_INLINE : old->type, old->value);
    }
    return 0;
}

static int freeze_changed(Pass *pass, Json *frozen) {
    Context *ctx = pass->redactor->ctx;
    for (pass->sheet = 0; pass->sheet < pass->book->sheets.count; pass->sheet++) {
        Sheet *sheet = pass->book->sheets.items[pass->sheet], *old = pass->before->sheets.items[pass->sheet];
        if (!sheet->has_cells)
            continue;
        TRY(sheet_grid(sheet));
        TRY(sheet_grid(old));
        pass->grid = sheet->grid;
        pass->outdated.count = 0;
        TRY(grid_visit(old->grid, 1, LAST_ROW, true, compare_row, pass));
        if (pass->outdated.count)
            TRY(sheet_unshare(sheet, WHOLE_SHEET));
        EACH (outdated, &pass->outdated) {
            Range range = pass->restored = outdated->range;
            TRY(sheet_clear(sheet, range, false));
            TRY(grid_visit(old->grid, range.first.row, range.last.row, false, restore_row, pass));
            TRY(grid_trim(sheet->grid));
            json_add_string(ctx, frozen, NULL, place_text(ctx, sheet->name, range));
        }
    }
    return 0;
}

/* The values that the file shows in Excel, to compare with. */
static int open_before(Pass *pass, const Edit *outer, Package *package) {
    Edit edit;
    Package *copy;
    int file;
    TRY(edit_open_inner(&edit, outer, package));
    TRY(workbook_catch_up(edit.model));
    TRY(xlsx_format.finish(&edit));
    TRY(package_save_temporary(&file, package));
    TRY(package_open(&copy, package->ctx, file));
    return workbook_open(&pass->before, copy);
}

int redact_workbook(Redactor *redactor, const Edit *outer, Package *package, Json *frozen) {
    Pass pass = {.redactor = redactor, .name = redactor->part};
    Edit edit;
    if (!redactor->is_searching)
        TRY(open_before(&pass, outer, package));
    TRY(redact_cells(&pass, package));
    if (redactor->is_searching || !pass.outdated.count)
        return 0;
    TRY(edit_open_inner(&edit, outer, package));
    pass.book = edit.model;
    pass.book->has_lost_originals = true; /* The stored values are those of the texts that have gone. */
    EACH (outdated, &pass.outdated) {
        Sheet *sheet = pass.book->sheets.items[outdated->sheet];
        TRY(sheet_grid(sheet));
        TRY(sheet_mark_edited(sheet, outdated->range));
    }
    TRY(xlsx_format.finish(&edit));
    TRY(edit_open_inner(&edit, outer, package));
    pass.book = edit.model;
    pass.book->has_lost_originals = true;
    TRY(freeze_changed(&pass, frozen));
    return xlsx_format.finish(&edit);
}
