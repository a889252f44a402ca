#include "xlsx/structure/shift.h"

Range lines_range(uint32_t first, uint32_t last, bool columns) {
    return columns ? (Range){{1, first}, {LAST_ROW, last}} : (Range){{first, 1}, {last, LAST_COLUMN}};
}

static uint32_t last_line(const Shift *shift) {
    return shift->sideways ? LAST_COLUMN : LAST_ROW;
}

int spans_add(LineSpans *spans, Context *ctx, uint32_t first, uint32_t last) {
    Span *previous = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (previous && first <= previous->last + 1) {
        previous->last = MAX(previous->last, last);
        return 0;
    }
    Span span = {first, last, previous ? previous->before + previous->last - previous->first + 1 : 0};
    return LIST_ADD(ctx, spans, span);
}

int shift_add_span(Shift *shift, uint32_t first, uint32_t last) {
    TRY(spans_add(&shift->spans, shift->sheet->book->ctx, first, last));
    *along(&shift->block.first, shift->sideways) = shift->spans.items[0].first;
    *along(&shift->block.last, shift->sideways) = shift->spans.items[shift->spans.count - 1].last;
    return 0;
}

size_t shift_block_count(const Shift *shift) {
    return MAX(shift->spans.count, 1);
}

Range shift_block_at(const Shift *shift, size_t index) {
    Range block = shift->block;
    if (index < shift->spans.count) {
        *along(&block.first, shift->sideways) = shift->spans.items[index].first;
        *along(&block.last, shift->sideways) = shift->spans.items[index].last;
    }
    return block;
}

size_t shift_block_from(const Shift *shift, uint32_t line) {
    size_t low = 0, high = shift_block_count(shift);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (line_of(shift_block_at(shift, middle).last, shift->sideways) < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t shift_added_before(const Shift *shift, uint32_t line) {
    uint32_t first = line_of(shift->block.first, shift->sideways);
    if (!shift->spans.count)
        return line < first ? 0 : line_of(shift->block.last, shift->sideways) - first + 1;
    size_t low = 0, high = shift->spans.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (shift->spans.items[middle].first - shift->spans.items[middle].before <= line)
            low = middle + 1;
        else
            high = middle;
    }
    const Span *span = low ? &shift->spans.items[low - 1] : NULL;
    return span ? span->before + span->last - span->first + 1 : 0;
}

Range shift_zone(const Shift *shift) {
    Range zone = shift->block;
    if (!shift->stays && shift->kind <= SHIFT_DELETE)
        *along(&zone.last, shift->sideways) = last_line(shift);
    return zone;
}

Range shift_target(const Shift *shift) {
    return range_moved(shift->block, (int64_t)shift->to.row - shift->block.first.row,
                       (int64_t)shift->to.column - shift->block.first.column);
}

bool shift_spans(const Shift *shift, Range range) {
    bool across = !shift->sideways;
    return line_of(range.first, across) >= line_of(shift->block.first, across) &&
           line_of(range.last, across) <= line_of(shift->block.last, across);
}

bool shift_would_grow(const Shift *shift, Range range) {
    bool sideways = shift->sideways;
    uint32_t last = line_of(range.last, sideways), start = line_of(shift->block.first, sideways);
    /* Records can outgrow the rows that a range had to spare. */
    bool is_outgrown = shift->stays && !sideways && !shift->adds_period && range.first.row < start && last >= start &&
                       last < shift->block.last.row;
    return shift->kind == SHIFT_INSERT && shift_spans(shift, range) && (last + 1 == start || is_outgrown);
}

bool shift_reorders(const Shift *shift, Range range) {
    bool sideways = shift->sideways;
    uint32_t first = line_of(range.first, sideways), last = line_of(range.last, sideways),
             at = line_of(shift->block.first, sideways);
    return shift->kind == SHIFT_INSERT && shift->mover.first.row && first <= line_of(shift->mover.first, sideways) &&
           line_of(shift->mover.last, sideways) <= last && (at == first || at == last + 1);
}

static uint32_t deleted_through(const Shift *shift, uint32_t line) {
    size_t low = 0, high = shift->spans.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (shift->spans.items[middle].first <= line)
            low = middle + 1;
        else
            high = middle;
    }
    const Span *span = low ? &shift->spans.items[low - 1] : NULL;
    return span ? span->before + MIN(line, span->last) - span->first + 1 : 0;
}

static bool shift_lines(const Shift *shift, Range *range) {
    uint32_t *first = along(&range->first, shift->sideways), *last = along(&range->last, shift->sideways);
    uint32_t end = last_line(shift);
    if (shift->stays || !shift_spans(shift, *range) || (*first == 1 && *last == end))
        return true;
    if (shift->kind == SHIFT_INSERT) {
        *first += shift_added_before(shift, *first);
        *last = MIN(*last + shift_added_before(shift, *last), end);
        return *first <= end;
    }
    bool to_the_end = *last == end && *first < end;
    *first -= deleted_through(shift, *first - 1);
    *last -= to_the_end ? 0 : deleted_through(shift, *last);
    return *first <= *last;
}

/* When one whole edge of a range is moved along the range, the range follows it. But rows or columns that move past
 * others leave it, as those from its middle do. */
static void stretch(const Shift *shift, Range *range, bool sideways) {
    Range block = shift->block;
    int64_t by = (int64_t)line_of(shift->to, sideways) - line_of(block.first, sideways);
    uint32_t *first = along(&range->first, sideways), *last = along(&range->last, sideways);
    if (line_of(shift->to, !sideways) != line_of(block.first, !sideways) ||
        line_of(range->first, !sideways) < line_of(block.first, !sideways) ||
        line_of(range->last, !sideways) > line_of(block.last, !sideways) ||
        (*first == 1 && *last == (sideways ? LAST_COLUMN : LAST_ROW)))
        return;
    if (shift->mover.first.row &&
        (line_of(shift->to, sideways) > *last + 1 || line_of(shift_target(shift).last, sideways) + 1 < *first))
        return;
    if (range_contains(block, range->last) && *last + by >= *first)
        *last = (uint32_t)MAX(*last + by, (int64_t)line_of(block.first, sideways) - 1);
    else if (range_contains(block, range->first) && *first + by <= *last)
        *first = (uint32_t)MIN(*first + by, (int64_t)line_of(block.last, sideways) + 1);
}

static bool shift_moved(const Shift *shift, Sheet **sheet, Range *range) {
    Range target = shift_target(shift);
    if (*sheet == shift->sheet && range_covers(shift->block, *range)) {
        *range = range_moved(*range, (int64_t)target.first.row - shift->block.first.row,
                             (int64_t)target.first.column - shift->block.first.column);
        *sheet = shift->to_sheet;
        return true;
    }
    if (*sheet == shift->to_sheet && range_covers(target, *range))
        return false;
    if (*sheet == shift->sheet && shift->to_sheet == shift->sheet)
        stretch(shift, range, shift->to.row == shift->block.first.row);
    return true;
}

bool shift_range(const Shift *shift, Sheet **sheet, Range *range) {
    if (shift->kind == SHIFT_MOVE)
        return shift_moved(shift, sheet, range);
    if (*sheet != shift->sheet)
        return true;
    if (shift->kind != SHIFT_SORT)
        return shift_lines(shift, range);
    if (range_height(*range) == 1 && range_covers(shift->block, *range))
        range->first.row = range->last.row = shift->new_rows[range->first.row - shift->block.first.row];
    return true;
}

bool shift_place(const Shift *shift, Range *range) {
    Sheet *sheet = shift->sheet;
    return shift_range(shift, &sheet, range) && sheet == shift->sheet;
}

/* Lines keep their order, so the one that lands on a line is found by halving. */
static bool shift_lines_back(const Shift *shift, Address *address) {
    uint32_t *line = along(address, shift->sideways), wanted = *line, low = 1, high = last_line(shift);
    if (shift->stays || !shift_spans(shift, range_of(*address)))
        return true;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((shift->kind == SHIFT_INSERT ? middle + shift_added_before(shift, middle)
                                         : middle - deleted_through(shift, middle)) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    *line = low;
    return shift->kind != SHIFT_INSERT || low + shift_added_before(shift, low) == wanted;
}

bool shift_back(const Shift *shift, Sheet **sheet, Address *address) {
    Range block = shift->block;
    if (shift->kind == SHIFT_MOVE && *sheet == shift->to_sheet && range_contains(shift_target(shift), *address)) {
        *sheet = shift->sheet;
        *address = (Address){address->row - shift->to.row + block.first.row,
                             address->column - shift->to.column + block.first.column};
        return true;
    }
    if (*sheet != shift->sheet)
        return true;
    if (shift->kind <= SHIFT_DELETE)
        return shift_lines_back(shift, address);
    if (!range_contains(block, *address))
        return true;
    if (shift->kind == SHIFT_SORT)
        address->row = shift->old_rows[address->row - block.first.row];
    return shift->kind == SHIFT_SORT;
}

Address shift_landing(const Shift *shift, Address address) {
    uint32_t *line = along(&address, shift->sideways);
    if (shift->kind == SHIFT_DELETE)
        *line -= deleted_through(shift, *line - 1);
    return address;
}

void shift_note_growth(const Shift *shift, const char *what, const char *now) {
    Context *ctx = shift->sheet->book->ctx;
    if (shift->grown)
        json_add_string(ctx, shift->grown, NULL, text_format(ctx, "%s: %s", what, now));
}

int shift_record(const Shift *shift) {
    Workbook *book = shift->sheet->book;
    Context *ctx = book->ctx;
    Shift *copy = NEW(ctx, Shift);
    NEED(copy);
    shift->sheet->had_shift = true;
    shift->sheet->had_move |= shift->kind == SHIFT_MOVE;
    if (shift->kind == SHIFT_MOVE)
        shift->to_sheet->had_shift = shift->to_sheet->had_move = true;
    *copy = *shift;
    copy->grown = NULL;
    copy->periods_in = NULL;
    memset(&copy->spans, 0, sizeof copy->spans);
    EACH (span, &shift->spans)
        TRY(LIST_ADD(ctx, &copy->spans, *span));
    if (shift->kind == SHIFT_SORT) {
        uint32_t *rows = NEW_ARRAY(ctx, uint32_t, 2 * (size_t)range_height(shift->block));
        uint32_t count = range_height(shift->block), first = shift->block.first.row;
        NEED(rows);
        copy->new_rows = memcpy(rows, shift->new_rows, count * sizeof *rows);
        copy->old_rows = rows + count;
        for (uint32_t at = 0; at < count; at++)
            rows[count + rows[at] - first] = first + at;
    }
    return LIST_ADD(ctx, &book->shifts, copy);
}
