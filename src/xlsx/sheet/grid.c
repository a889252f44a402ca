#include "xlsx/sheet/grid.h"

#include "base/number.h"

enum { BLOCK_BYTES = 256 << 10, PLAIN_BYTES = 4 << 20, MOST_OPEN_ROWS = 20000, FEW_ROWS = 100 };

struct Block {
    uint32_t first, last;
    bool has_formulas, has_rows_without;
    Slice plain; /* Its bytes are here, or else in `packed`. */
    Chunk packed;
    Context storage; /* For `packed`. */
    bool is_shared;  /* The part, or the grid as it was opened, has `packed` too. */
    Context memory;  /* For `rows`, while it is open. */
    bool is_open;
    LIST(Row *) rows;
    StringList strings; /* The shared strings that its cells had when it was opened. */
    unsigned visits;
};

/* Turns rows into blocks, which go into the list at `index`. */
struct Packer {
    Grid *grid;
    size_t index;
    Buffer *bytes;
    Block next;
};

static void release_block(void *block) {
    context_release(&((Block *)block)->memory);
    context_release(&((Block *)block)->storage);
}

static void remove_block(Grid *grid, size_t index) {
    Block *block = grid->blocks.items[index];
    if (!block->is_shared)
        context_release(&block->storage);
    LIST_REMOVE(&grid->blocks, index);
}

static int insert_block(Block **out, Grid *grid, size_t index, Block block) {
    NEED(*out = NEW(grid->ctx, Block));
    **out = block;
    (*out)->memory = (*out)->storage = (Context){.call = grid->ctx->call};
    TRY(context_defer(grid->ctx, release_block, *out));
    return LIST_INSERT(grid->ctx, &grid->blocks, index, *out);
}

static int end_block(Packer *packer) {
    Grid *grid = packer->grid;
    if (!packer->next.first)
        return 0;
    grid->plain_bytes += packer->bytes->size;
    Block *block;
    TRY(insert_block(&block, grid, packer->index++, packer->next));
    if (grid->plain_bytes <= PLAIN_BYTES)
        block->plain = slice_keep(grid->ctx, buffer_slice(packer->bytes));
    else
        TRY(chunk_queue_add(&block->packed, &block->storage, grid->deflating, packer->bytes));
    packer->next = (Block){0};
    packer->bytes->size = 0;
    return 0;
}

static int pack_row(Packer *packer, const Row *row) {
    packer->next.first = packer->next.first ? packer->next.first : row->number;
    packer->next.last = row->number;
    if (row_has_formula(row))
        packer->next.has_formulas = true;
    else if (row->cells.count)
        packer->next.has_rows_without = true;
    row_write(packer->bytes, row, packer->grid->scope.prefix);
    return packer->bytes->size >= BLOCK_BYTES ? end_block(packer) : 0;
}

static int note_row(Grid *grid, const Row *row, uint32_t previous) {
    uint32_t column = 0;
    bool in_order = row->number > previous;
    EACH (cell, &row->cells) {
        in_order &= cell->column > column;
        column = cell->column;
        const Formula *formula = cell->formula;
        if (formula && formula->kind >= FORMULA_ARRAY && formula->ref.first.row &&
            !address_equal(formula->ref.first, formula->ref.last))
            TRY(LIST_ADD(grid->ctx, &grid->arrays, formula->ref));
    }
    if (!in_order)
        return FAIL(grid->ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.",
                    "%s has rows or cells out of order at row %u", grid->part->name, row->number);
    if (column)
        grid->used = range_union(grid->used, (Range){{row->number, row->cells.items[0].column}, {row->number, column}});
    return 0;
}

int grid_open(Grid **out, Part *part, RowVisitor visit, void *payload) {
    Context *ctx = part->package->ctx;
    Grid *grid = *out = NEW(ctx, Grid);
    NEED(grid);
    *grid = (Grid){.ctx = ctx, .part = part};
    TRY(chunk_queue_open(&grid->deflating, ctx, ctx));
    SCRATCH(stream, ctx);
    SCRATCH(scratch, ctx);
    BUFFER(bytes, ctx);
    Records *records;
    TRY(records_open(&records, &stream, part, "sheetData"));
    const RecordScope *scope = &records->scope;
    grid->scope = (RecordScope){part->name, slice_keep(ctx, scope->opening), slice_keep(ctx, scope->closing),
                                slice_keep(ctx, scope->prefix)};
    Packer packer = {.grid = grid, .bytes = &bytes};
    Row row;
    for (uint32_t previous = 0;; previous = row.number) {
        context_reset(&scratch);
        TRY(row_next(&row, &scratch, records, previous));
        if (!row.number)
            break;
        TRY(note_row(grid, &row, previous));
        TRY(pack_row(&packer, &row));
        if (visit)
            TRY(visit(payload, &row));
    }
    grid->trailing = slice_keep(ctx, row.before);
    TRY(end_block(&packer));
    EACH (block, &grid->blocks) {
        (*block)->is_shared = true;
        TRY(LIST_ADD(ctx, &grid->opened, *block));
    }
    TRY(records_frame(&grid->frame, ctx, records));
    if (!xml_child(grid->frame, "x:sheetData"))
        return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.", "%s has no sheetData",
                    part->name);
    return 0;
}

int row_list_strings(StringList *list, Context *ctx, const Row *row) {
    int64_t index;
    EACH (cell, &row->cells)
        if (cell->type == CELL_SHARED && integer_parse(&index, slice_trim(cell->value)) && index >= 0 &&
            index <= UINT32_MAX)
            TRY(LIST_ADD(ctx, list, (uint32_t)index));
    return 0;
}

static int compare_strings(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Adds to the grid's lost strings those that an open block has had, and has no more. */
static int note_lost_strings(Grid *grid, Block *block) {
    StringList before = block->strings, after = {0};
    block->strings = after;
    EACH (row, &block->rows)
        if (before.count)
            TRY(row_list_strings(&after, &block->memory, *row));
    if (!before.count ||
        (before.count == after.count && !memcmp(before.items, after.items, before.count * sizeof *before.items)))
        return 0;
    LIST_SORT(&before, compare_strings);
    LIST_SORT(&after, compare_strings);
    for (size_t index = 0, kept = 0; index < before.count; index++) {
        uint32_t string = before.items[index];
        while (kept < after.count && after.items[kept] < string)
            kept++;
        if ((kept == after.count || after.items[kept] != string) && (!index || before.items[index - 1] != string))
            TRY(LIST_ADD(grid->ctx, &grid->lost_strings, string));
    }
    return 0;
}

static int open_block(Grid *grid, Block *block) {
    if (block->is_open)
        return 0;
    Context *memory = &block->memory;
    BUFFER(inflated, memory);
    if (!block->plain.data && !block->packed.size)
        TRY(chunk_queue_finish(grid->deflating));
    if (!block->plain.data)
        TRY(chunk_inflate(&inflated, memory, &block->packed));
    Records *records;
    TRY(records_open_bytes(&records, memory, &grid->scope, block->plain.data ? block->plain : buffer_slice(&inflated)));
    for (;;) {
        Row *row = NEW(memory, Row);
        NEED(row);
        TRY(row_next(row, memory, records, 0));
        if (!row->number)
            break;
        TRY(LIST_ADD(memory, &block->rows, row));
        TRY(row_list_strings(&block->strings, memory, row));
    }
    block->is_open = true;
    return 0;
}

/* A changed block makes way for as many new ones as its rows fill. `*index` moves past them. */
static int close_block(Grid *grid, size_t *index) {
    Block *block = grid->blocks.items[*index];
    bool changed = false;
    EACH (row, &block->rows)
        changed |= !(*row)->xml.data;
    BUFFER(bytes, grid->ctx);
    Packer packer = {.grid = grid, .index = *index + !changed, .bytes = &bytes};
    if (changed) {
        grid->changed = true;
        TRY(note_lost_strings(grid, block));
        remove_block(grid, *index);
        EACH (row, &block->rows)
            TRY(pack_row(&packer, *row));
        TRY(end_block(&packer));
    }
    context_release(&block->memory);
    block->is_open = false;
    memset(&block->rows, 0, sizeof block->rows);
    block->strings = (StringList){0};
    *index = packer.index;
    return 0;
}

static int close_all(Grid *grid) {
    for (size_t index = 0; index < grid->blocks.count;) {
        if (grid->blocks.items[index]->is_open && !grid->blocks.items[index]->visits)
            TRY(close_block(grid, &index));
        else
            index++;
    }
    return 0;
}

int grid_begin_appending(Packer **out, Context *scratch, Grid *grid) {
    Buffer *bytes = NEW(scratch, Buffer);
    NEED(bytes && (*out = NEW(scratch, Packer)));
    **out = (Packer){.grid = grid, .index = grid->blocks.count, .bytes = bytes};
    return buffer_attach(bytes, scratch);
}

int grid_append(Packer *packer, const Row *row) {
    packer->grid->changed = true;
    TRY(note_row(packer->grid, row, 0));
    return pack_row(packer, row);
}

int grid_end_appending(Packer *packer) {
    return end_block(packer);
}

uint32_t grid_last_row(const Grid *grid) {
    return grid->blocks.count ? grid->blocks.items[grid->blocks.count - 1]->last : 0;
}

int grid_compact(Grid *grid) {
    return close_all(grid);
}

uint64_t grid_most_cells(const Grid *grid) {
    return grid->plain_bytes / strlen("<c r='A1'/>");
}

int grid_trim(Grid *grid) {
    size_t open_rows = 0;
    EACH (block, &grid->blocks)
        open_rows += (*block)->rows.count;
    return open_rows > MOST_OPEN_ROWS ? close_all(grid) : 0;
}

int grid_trim_above(Grid *grid, uint32_t number) {
    if (grid->blocks.count <= PLAIN_BYTES / BLOCK_BYTES)
        return grid_trim(grid);
    for (size_t index = 0; index < grid->blocks.count && grid->blocks.items[index]->last < number;) {
        if (grid->blocks.items[index]->is_open && !grid->blocks.items[index]->visits)
            TRY(close_block(grid, &index));
        else
            index++;
    }
    return grid_trim(grid);
}

/* The first block that ends at or after a row, or the count of blocks. */
static size_t block_from(const Grid *grid, uint32_t number) {
    size_t low = 0, high = grid->blocks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (grid->blocks.items[middle]->last < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t row_from(const Block *block, uint32_t number) {
    size_t low = 0, high = block->rows.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (block->rows.items[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int grid_find_row(Row **out, Grid *grid, uint32_t number) {
    *out = NULL;
    size_t index = block_from(grid, number);
    if (index == grid->blocks.count || grid->blocks.items[index]->first > number)
        return 0;
    Block *block = grid->blocks.items[index];
    TRY(open_block(grid, block));
    index = row_from(block, number);
    *out = index < block->rows.count && block->rows.items[index]->number == number ? block->rows.items[index] : NULL;
    return 0;
}

int grid_find_cell(Cell **out, Grid *grid, Address address) {
    Row *row;
    TRY(grid_find_row(&row, grid, address.row));
    *out = row ? row_find(row, address.column) : NULL;
    return 0;
}

static int add_row(Row **out, Grid *grid, uint32_t number) {
    size_t index = block_from(grid, number);
    Block *block = index < grid->blocks.count ? grid->blocks.items[index]
                   : index                    ? grid->blocks.items[index - 1]
                                              : NULL;
    if (!block || (index == grid->blocks.count && !block->is_open))
        TRY(insert_block(&block, grid, index, (Block){.first = number, .is_open = true}));
    TRY(open_block(grid, block));
    NEED(*out = NEW(&block->memory, Row));
    **out = (Row){.number = number, .memory = &block->memory};
    block->first = MIN(block->first, number);
    block->last = MAX(block->last, number);
    index = row_from(block, number);
    return LIST_INSERT(&block->memory, &block->rows, index, *out);
}

int grid_edit_row(Row **out, Grid *grid, uint32_t number) {
    TRY(grid_find_row(out, grid, number));
    if (!*out)
        return add_row(out, grid, number);
    row_changed(*out);
    return 0;
}

bool grid_hides_absent_rows(const Grid *grid) {
    return xml_boolean(xml_child(grid->frame, "x:sheetFormatPr"), "zeroHeight", false);
}

int grid_write_out_row(Row **out, Grid *grid, uint32_t number) {
    TRY(grid_find_row(out, grid, number));
    bool is_hidden = !*out && grid_hides_absent_rows(grid);
    TRY(grid_edit_row(out, grid, number));
    if (is_hidden)
        attributes_set(&(*out)->attributes, (*out)->memory, "hidden", "1");
    return 0;
}

uint32_t grid_inherited_style(const Grid *grid, const Row *row, uint32_t column) {
    int64_t style;
    if (row && attributes_flag(row->attributes, "customFormat") &&
        integer_parse(&style, attributes_get(row->attributes, "s")))
        return (uint32_t)style;
    EACH_NAMED (node, xml_child(grid->frame, "x:cols"), "x:col")
        if (xml_integer(node, "min", 0) <= column && column <= xml_integer(node, "max", 0))
            return (uint32_t)xml_integer(node, "style", 0);
    return 0;
}

int grid_edit_cell(Cell **out, Row **row, Grid *grid, Address address) {
    TRY(grid_edit_row(row, grid, address.row));
    *out = row_find(*row, address.column);
    if (*out)
        return 0;
    TRY(row_insert(out, *row, address.column));
    (*out)->style = grid_inherited_style(grid, *row, address.column);
    grid->used = range_union(grid->used, range_of(address));
    return 0;
}

static int visit_block(Block *block, uint32_t *next, uint32_t last, RowVisitor visit, void *payload) {
    int status = 0;
    block->visits++;
    for (size_t index = row_from(block, *next);
         !status && index < block->rows.count && block->rows.items[index]->number <= last;) {
        size_t count = block->rows.count;
        *next = block->rows.items[index]->number + 1;
        status = visit(payload, block->rows.items[index]);
        /* The visitor may have added rows. */
        index = block->rows.count == count ? index + 1 : row_from(block, *next);
    }
    block->visits--;
    return status;
}

int grid_visit(Grid *grid, uint32_t first, uint32_t last, bool formulas_only, RowVisitor visit, void *payload) {
    uint32_t start = first;
    for (size_t index; first <= last && (index = block_from(grid, first)) < grid->blocks.count &&
                       grid->blocks.items[index]->first <= last;) {
        Block *block = grid->blocks.items[index];
        bool was_open = block->is_open, is_brief = last - start < FEW_ROWS;
        if (was_open || block->has_formulas || !formulas_only) {
            TRY(context_check(grid->ctx));
            TRY(open_block(grid, block));
            int status = visit_block(block, &first, last, visit, payload);
            if (status)
                return status == STOP ? 0 : status;
        }
        first = block->last + 1;
        index = block_from(grid, block->first);
        /* A small sheet stays parsed, and so does the block around a few rows: the next operation will want it too. */
        if (!was_open && !is_brief && block->is_open && grid->blocks.count > PLAIN_BYTES / BLOCK_BYTES)
            TRY(close_block(grid, &index));
    }
    return 0;
}

int grid_rows_without_formulas(RangeList *out, Context *ctx, const Grid *grid) {
    EACH (block, &grid->blocks)
        if ((*block)->is_open || (*block)->has_rows_without)
            TRY(LIST_ADD(ctx, out, (Range){{(*block)->first, 1}, {(*block)->last, LAST_COLUMN}}));
    return 0;
}

/* A block that changes makes way for new ones, and keeps its own bytes. */
int grid_as_opened(Grid **out, Context *ctx, Grid *grid) {
    NEED(*out = NEW(ctx, Grid));
    **out = (Grid){.ctx = ctx, .part = grid->part, .frame = grid->frame, .scope = grid->scope};
    TRY(chunk_queue_finish(grid->deflating));
    EACH (each, &grid->opened) {
        const Block *block = *each;
        Block *copy;
        TRY(insert_block(&copy, *out, (*out)->blocks.count,
                         (Block){block->first, block->last, .plain = block->plain, .packed = block->packed}));
    }
    return 0;
}

int grid_renumber(Grid *grid, uint32_t first, RowNumberer renumber, const void *payload) {
    for (size_t index = block_from(grid, first); index < grid->blocks.count;) {
        Block *block = grid->blocks.items[index];
        TRY(context_check(grid->ctx));
        TRY(open_block(grid, block));
        size_t kept = 0;
        EACH (row, &block->rows) {
            (*row)->number = (*row)->number < first ? (*row)->number : renumber(payload, (*row)->number);
            row_changed(*row);
            if ((*row)->number)
                block->rows.items[kept++] = *row;
        }
        block->rows.count = kept;
        grid->changed = true;
        if (!kept) {
            TRY(note_lost_strings(grid, block));
            remove_block(grid, index);
            context_release(&block->memory);
            continue;
        }
        block->first = block->rows.items[0]->number;
        block->last = block->rows.items[kept - 1]->number;
        if (grid->blocks.count > PLAIN_BYTES / BLOCK_BYTES)
            TRY(close_block(grid, &index));
        else
            index++;
    }
    return 0;
}

int grid_save(Grid *grid) {
    Context *ctx = grid->ctx;
    TRY(close_all(grid));
    TRY(chunk_queue_finish(grid->deflating));
    if (!grid->changed && !grid->frame->parent->changed)
        return 0;
    if (grid->changed)
        xml_set(ctx, xml_child(grid->frame, "x:dimension"), "ref",
                grid->used.first.row ? range_text(ctx, grid->used) : "A1");
    /* The rows go where this mark comes out, which no XML can hold. */
    XmlNode *mark = xml_add(ctx, xml_child(grid->frame, "x:sheetData"), "#instruction");
    NEED(mark);
    mark->text = "\1";
    BUFFER(frame, ctx);
    BUFFER(pending, ctx);
    xml_write(&frame, ctx, grid->frame->parent, grid->part->package->strict);
    xml_remove(mark);
    const char *split = strchr(buffer_text(&frame), '\1');
    NEED(split && !ctx->call->exhausted);
    buffer_append(&pending, slice_between(frame.data, split - strlen("<?")));
    ChunkList chunks = {0};
    EACH (block, &grid->blocks) {
        buffer_append(&pending, (*block)->plain);
        if ((*block)->plain.data)
            continue;
        TRY(chunks_add(&chunks, ctx, buffer_slice(&pending)));
        TRY(LIST_ADD(ctx, &chunks, (*block)->packed));
        (*block)->is_shared = true;
        pending.size = 0;
    }
    buffer_append(&pending, grid->trailing);
    buffer_add(&pending, split + strlen("\1?>"));
    TRY(chunks_add(&chunks, ctx, buffer_slice(&pending)));
    part_set_chunks(grid->part, chunks);
    grid->changed = grid->frame->parent->changed = false;
    return 0;
}

double frame_usual_width(const XmlNode *frame) {
    const double padding = 1.140625;
    const XmlNode *format = xml_child(frame, "x:sheetFormatPr");
    return xml_number(format, "defaultColWidth", xml_number(format, "baseColWidth", 8) + padding);
}

void frame_widths(float *out, const XmlNode *frame) {
    double by_default = frame_usual_width(frame);
    for (size_t column = 0; column <= LAST_COLUMN; column++)
        out[column] = (float)by_default;
    EACH_NAMED (node, xml_child(frame, "x:cols"), "x:col") {
        int64_t first = xml_integer(node, "min", 1), last = xml_integer(node, "max", 0);
        for (int64_t column = MAX(first, 1); column <= MIN(last, LAST_COLUMN); column++)
            out[column] = xml_boolean(node, "hidden", false) ? 0 : (float)xml_number(node, "width", by_default);
    }
}
