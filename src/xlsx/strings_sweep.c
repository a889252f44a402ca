/* Emptying the shared strings that no cell has any more. The others keep their positions, so no sheet changes. */
#include "xlsx/workbook.h"

#include <limits.h>

enum { CHUNK_BYTES = 1 << 20 };

typedef struct Sweep {
    Context *ctx;
    uint8_t *is_idle; /* A bit for each string, set while it is in doubt and no cell has been seen to have it. */
    size_t size, idle;
} Sweep;

static bool is_idle(const Sweep *sweep, size_t index) {
    return index < sweep->size && sweep->is_idle[index / CHAR_BIT] >> index % CHAR_BIT & 1;
}

static void flip(Sweep *sweep, size_t index) {
    sweep->idle += is_idle(sweep, index) ? SIZE_MAX : 1;
    sweep->is_idle[index / CHAR_BIT] ^= (uint8_t)(1U << index % CHAR_BIT);
}

static int count_strings(size_t *count, Context *ctx, Part *part) {
    SCRATCH(scratch, ctx);
    Records *records;
    Slice element, before;
    TRY(records_open(&records, &scratch, part, "sst"));
    for (*count = 0; !records->ended; ++*count)
        TRY(records_next(&element, &before, records));
    return 0;
}

static int doubt_strings(Sweep *sweep, Workbook *book, Part *part) {
    if (book->doubts_all_strings)
        TRY(count_strings(&sweep->size, sweep->ctx, part));
    EACH (sheet, &book->sheets)
        if ((*sheet)->grid && !book->doubts_all_strings)
            EACH (lost, &(*sheet)->grid->lost_strings)
                sweep->size = MAX(sweep->size, (size_t)*lost + 1);
    sweep->size = MIN(sweep->size, (size_t)INT32_MAX);
    NEED(sweep->is_idle = NEW_ARRAY(sweep->ctx, uint8_t, sweep->size / CHAR_BIT + 1));
    for (size_t index = 0; book->doubts_all_strings && index < sweep->size; index++)
        flip(sweep, index);
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->grid)
            continue;
        EACH (lost, &(*sheet)->grid->lost_strings)
            if (*lost < sweep->size && !is_idle(sweep, *lost))
                flip(sweep, *lost);
        (*sheet)->grid->lost_strings.count = 0;
    }
    book->doubts_all_strings = false;
    return 0;
}

/* It stops once every doubted string has been seen, which for a text that many cells have is at once. */
static int clear_used(Sweep *sweep, Part *sheet) {
    SCRATCH(stream, sweep->ctx);
    SCRATCH(scratch, sweep->ctx);
    Records *records;
    Row row = {0};
    TRY(records_open(&records, &stream, sheet, "sheetData"));
    do {
        StringList used = {0};
        context_reset(&scratch);
        TRY(row_next(&row, &scratch, records, row.number));
        if (row.number)
            TRY(row_list_strings(&used, &scratch, &row));
        EACH (string, &used)
            if (is_idle(sweep, *string))
                flip(sweep, *string);
    } while (row.number && sweep->idle);
    return 0;
}

static int rewrite_strings(const Sweep *sweep, Part *part) {
    Context *ctx = part->package->ctx;
    SCRATCH(scratch, ctx);
    BUFFER(bytes, ctx);
    ChunkList chunks = {0};
    Records *records;
    bool has_changed = false;
    TRY(records_open(&records, &scratch, part, "sst"));
    Slice prefix = records->scope.prefix, element, before;
    const char *empty =
        text_format(&scratch, "<%.*ssi><%.*st/></%.*ssi>", SLICE_ARGS(prefix), SLICE_ARGS(prefix), SLICE_ARGS(prefix));
    buffer_append(&bytes, records->head);
    for (size_t index = 0; !records->ended; index++) {
        TRY(records_next(&element, &before, records));
        bool goes = element.data && is_idle(sweep, index) && slice_starts(slice_from(element, 1 + prefix.size), "si");
        has_changed |= goes && !slice_is(element, empty);
        buffer_append(&bytes, before);
        buffer_append(&bytes, goes ? slice_of(empty) : element);
        if (bytes.size >= CHUNK_BYTES) {
            TRY(chunks_add(&chunks, ctx, buffer_slice(&bytes)));
            bytes.size = 0;
        }
    }
    if (!has_changed)
        return 0;
    buffer_append(&bytes, records->scope.closing);
    TRY(chunks_add(&chunks, ctx, buffer_slice(&bytes)));
    part_set_chunks(part, chunks);
    return 0;
}

int workbook_sweep_strings(Workbook *book) {
    SCRATCH(scratch, book->ctx);
    Sweep sweep = {.ctx = &scratch};
    Part *part;
    TRY(part_related(&part, book->package->main, "sharedStrings"));
    if (!part)
        return 0;
    TRY(doubt_strings(&sweep, book, part));
    EACH (sheet, &book->sheets)
        if (sweep.idle && (*sheet)->has_cells)
            TRY(clear_used(&sweep, (*sheet)->part));
    if (!sweep.idle)
        return 0;
    TRY(rewrite_strings(&sweep, part));
    workbook_forget_strings(book);
    return 0;
}
