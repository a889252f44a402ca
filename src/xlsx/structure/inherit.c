/* Inserted cells take the formats and the rules of their neighbours. */
#include "xlsx/formatting/formatting.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/vacancies.h"

typedef struct Formatting {
    const Shift *shift;
    bool is_after; /* Each block looks like the column after it. */
} Formatting;

static uint32_t frozen_rows(const Sheet *sheet) {
    int64_t rows = xml_integer(xml_at(sheet->grid->frame, "x:sheetViews/x:sheetView/x:pane"), "ySplit", 0);
    return (uint32_t)MIN(MAX(rows, 0), LAST_ROW);
}

uint32_t sheet_last_header(const Sheet *sheet) {
    uint32_t last = frozen_rows(sheet);
    EACH (table, &sheet->tables)
        if (table_has_header(*table))
            last = MAX(last, (*table)->range.first.row);
    return last;
}

/* A row just under a header looks like the rows of data, not like the header. */
static bool follows_header(const Sheet *sheet, uint32_t row) {
    EACH (table, &sheet->tables)
        if (table_has_header(*table) && (*table)->range.first.row == row - 1)
            return true;
    return frozen_rows(sheet) == row - 1;
}

/* The line that a block is to look like; 0 for none. */
static uint32_t model_of(const Shift *shift, Range block, const char *like) {
    if (text_equal(like, "none"))
        return 0;
    bool is_after = like ? text_equal(like, "after")
                         : !shift->sideways && block.first.row > 1 && follows_header(shift->sheet, block.first.row);
    return is_after ? line_of(block.last, shift->sideways) + 1 : line_of(block.first, shift->sideways) - 1;
}

/* From the last cell back, so that those which are added do not move the ones that are left to look at. */
static int format_new_columns(void *payload, Row *row) {
    const Formatting *job = payload;
    const Shift *shift = job->shift;
    for (size_t index = row->cells.count; index--;) {
        uint32_t style = row->cells.items[index].style, model = row->cells.items[index].column;
        uint32_t beside = job->is_after ? model - 1 : model + 1;
        size_t found = style ? shift_block_from(shift, beside) : SIZE_MAX;
        if (found >= shift_block_count(shift))
            continue;
        Range block = shift_block_at(shift, found);
        if (beside != (job->is_after ? block.last.column : block.first.column))
            continue;
        for (Address at = {row->number, block.first.column}; at.column <= block.last.column; at.column++) {
            Cell *cell;
            TRY(grid_edit_cell(&cell, &row, shift->sheet->grid, at));
            cell->style = style;
        }
    }
    return 0;
}

static int format_columns(const Shift *shift, const char *like) {
    if (text_equal(like, "none"))
        return 0;
    for (size_t index = 0; shift_spans(shift, WHOLE_SHEET) && index < shift_block_count(shift); index++) {
        Range block = shift_block_at(shift, index);
        uint32_t model = model_of(shift, block, like);
        if (model)
            TRY(columns_copy(shift->sheet, model, block.first.column, block.last.column));
    }
    return grid_visit(shift->sheet->grid, shift->block.first.row, shift->block.last.row, false, format_new_columns,
                      &(Formatting){shift, text_equal(like, "after")});
}

/* Whether a range ends at the model of a block that follows it, which it then takes in. */
static bool extend_range(const Shift *shift, Range *range, const char *like) {
    uint32_t last = line_of(range->last, shift->sideways);
    size_t index = shift_block_from(shift, last + 1);
    if (index == shift_block_count(shift) || !shift_spans(shift, *range))
        return false;
    Range block = shift_block_at(shift, index);
    if (model_of(shift, block, like) != last)
        return false;
    *along(&range->last, shift->sideways) = line_of(block.last, shift->sideways);
    return true;
}

int shift_extend_rules(const Shift *shift, const char *like) {
    SCRATCH(scratch, shift->sheet->book->ctx);
    NodeList rules = sheet_places(&scratch, shift->sheet, CONDITIONAL_FORMATS " " VALIDATIONS);
    EACH (node, &rules) {
        RangeList ranges = place_ranges(&scratch, *node);
        bool grew = false;
        EACH (range, &ranges)
            grew |= extend_range(shift, range, like);
        if (grew)
            TRY(place_set_ranges(shift->sheet, *node, &ranges));
    }
    return 0;
}

static int format_block(const Shift *shift, Range block, uint32_t model) {
    Sheet *sheet = shift->sheet;
    bool is_whole = shift_spans(shift, WHOLE_SHEET);
    SCRATCH(memory, sheet->book->ctx);
    Clip clip = {0};
    Row *original, *row;
    TRY(grid_find_row(&original, sheet->grid, model));
    if (!original)
        return 0;
    Row styled = {.number = model, .attributes = slice_keep(&memory, original->attributes)};
    attributes_set(&styled.attributes, &memory, "hidden", NULL);
    attributes_set(&styled.attributes, &memory, "collapsed", NULL);
    EACH (cell, &original->cells)
        if (cell->style && cell->column >= block.first.column && cell->column <= block.last.column)
            TRY(LIST_ADD(&memory, &styled.cells, (Cell){.column = cell->column, .style = cell->style}));
    clip.ctx = &memory;
    for (uint32_t number = block.first.row; number <= block.last.row; number++) {
        if (is_whole && styled.attributes.size) {
            TRY(grid_edit_row(&row, sheet->grid, number));
            row->attributes = slice_keep(row->memory, styled.attributes);
        }
        TRY(clip_put_row(&clip, &styled, sheet, (int64_t)number - model, 0, PASTE_FORMATS));
    }
    return 0;
}

static int show_new_rows(Grid *grid, Range block) {
    for (uint32_t number = block.first.row; number <= block.last.row; number++) {
        Row *row;
        TRY(grid_edit_row(&row, grid, number));
        TRY(grid_trim(grid));
    }
    return 0;
}

static int format_rows(const Shift *shift, Range block, uint32_t model) {
    if (range_width(block) == LAST_COLUMN && grid_hides_absent_rows(shift->sheet->grid))
        TRY(show_new_rows(shift->sheet->grid, block));
    return model ? format_block(shift, block, model) : 0;
}

int shift_copy_formats(const Shift *shift, const char *like) {
    if (!shift->stays)
        TRY(shift_extend_rules(shift, like));
    if (shift->sideways)
        return format_columns(shift, like);
    for (size_t index = 0; index < shift_block_count(shift); index++) {
        Range block = shift_block_at(shift, index);
        TRY(format_rows(shift, block, model_of(shift, block, like)));
    }
    return 0;
}

int shift_format_rows(const Shift *shift, const char *like) {
    const Sheet *sheet = shift->sheet;
    uint32_t first = shift->block.first.row, last = shift->block.last.row;
    /* All that lies between its neighbours, of which some may be vacant. */
    Range gap = lines_range(sheet_real_row(sheet, first - 1) + 1, sheet_real_row(sheet, last + 1) - 1, false);
    uint32_t model = model_of(shift, gap, like);
    for (uint32_t row = first; row <= last; row++) {
        uint32_t real = sheet_real_row(sheet, row);
        TRY(format_rows(shift, lines_range(real, real, false), model));
    }
    return 0;
}
