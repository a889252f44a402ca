/* Another list under the first, whose figures would be counted as the first one's. */
#include "base/unicode.h"
#include "query/loader.h"

/* Whether a cell has words where its column has had figures, and is the first there since the gap. */
static bool may_be_heading(const Loader *loader, const Entry *entry) {
    const Tally *tally = &loader->tallies[entry->slot];
    Slice text = entry->value.text;
    return entry->value.kind == VALUE_TEXT && text.size && !marks_missing(text) && tally->summed > tally->texts &&
           tally->last_filled < loader->block_start;
}

/* A record may say "open" for an amount, so one such word alone counts only after a total, or if it repeats its
 * column's heading. The same header again goes on with the same list. */
static bool is_row_of_headings(const Loader *loader) {
    size_t headings = 0;
    bool repeats = false, differs = false;
    EACH (entry, &loader->row) {
        if (entry->value.kind == VALUE_NUMBER)
            return false;
        bool is_same =
            entry->value.kind == VALUE_TEXT &&
            unicode_equal_caseless(entry->value.text, slice_of(loader->source->columns.items[entry->slot - 1]));
        bool is_heading = may_be_heading(loader, entry);
        headings += is_heading;
        repeats |= is_heading && is_same;
        differs |= !is_same;
    }
    return differs && (headings > 1 || repeats || (headings && loader->block_follows_total));
}

static int note_second_list(Loader *loader, uint32_t row, const char *sign) {
    Context *ctx = loader->database->ctx;
    Hazard *hazard = NEW(ctx, Hazard);
    NEED(hazard);
    *hazard = (Hazard){.kind = HAZARD_AMBIGUOUS,
                       .problem = text_format(ctx, "%s holds more than one list: row %u %s",
                                              text_or(loader->piece->file, loader->source->name), row, sign),
                       .remedy = "Query one list's range, as in FROM \"Sheet1!A1:F20\", or choose the rows by _row."};
    loader->source->second_list = hazard;
    return 0;
}

/* A line that sums or counts the list above the gap, and has no figure of its own but perhaps its first cell. */
static bool is_summary_line(const Loader *loader) {
    bool summarises = false;
    EACH (entry, &loader->row) {
        if (!entry->cell->formula && entry->value.kind != VALUE_TEXT && entry != loader->row.items)
            return false;
        summarises |= entry->cell->formula && !loader->tallies[entry->slot].is_calculated &&
                      layout_summarises(scan_formula(loader->scan, entry->cell),
                                        (Address){loader->scan->row.number, entry->cell->column}, loader->block_start);
    }
    return summarises;
}

int loader_find_second_list(Loader *loader) {
    uint32_t row = loader->scan->row.number, previous = MAX(loader->last_row, loader->last_total);
    if (loader->source->second_list || loader->database->totals == TOTALS_KEEP)
        return 0;
    if (loader->last_row && row > previous + 1) {
        loader->block_start = row;
        loader->block_follows_total = loader->last_total > 0;
    }
    if (loader->block_start && is_summary_line(loader))
        return note_second_list(loader, row, "sums up those above it");
    bool has_headings = loader->block_start && is_row_of_headings(loader);
    EACH (entry, &loader->row) {
        Tally *tally = &loader->tallies[entry->slot];
        if (tally->heading_row && entry->value.kind == VALUE_NUMBER)
            return note_second_list(loader, tally->heading_row, "has other headings");
        if (has_headings && may_be_heading(loader, entry))
            tally->heading_row = row;
        tally->last_filled = row;
        tally->is_calculated = entry->cell->formula != NULL;
    }
    return 0;
}
