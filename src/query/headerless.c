/* Tells a list that has no header, whose first record would otherwise name its columns. */
#include "base/number.h"
#include "query/loader.h"

#include <math.h>

/* Years, or 1, 2, 3: numbers that head columns. */
static bool are_periods(const Entry *entries, size_t count) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2200, LEAST_COUNTED = 3 };
    size_t numbers = 0, years = 0, counted = 0;
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (entry->value.kind != VALUE_NUMBER)
            continue;
        years += entry->number >= FIRST_YEAR && entry->number <= LAST_YEAR && entry->number == floor(entry->number);
        counted += entry->number == (double)++numbers;
    }
    return numbers && (years == numbers || (counted == numbers && numbers >= LEAST_COUNTED));
}

int loader_is_first_record(bool *out, Loader *loader, uint32_t header) {
    SCRATCH(pass, loader->ctx);
    LIST(Entry) rows[2] = {0};
    Range rest = {{header, loader->piece->range.first.column}, loader->piece->range.last};
    Scan *scan;
    *out = false;
    TRY(scan_open(&scan, &pass, loader->piece->sheet, rest));
    for (size_t turn = 0; turn < COUNT(rows); turn++) {
        bool more;
        TRY(scan_next(&more, scan));
        if (!more)
            return 0;
        EACH (cell, &scan->row.cells) {
            Cell *kept = NEW(&pass, Cell);
            NEED(kept);
            *kept = (Cell){.column = cell->column, .style = cell->style};
            Entry entry = {.cell = kept};
            TRY(value_of_cell(&entry.value, scan->scratch, scan->sheet->book, cell));
            if (entry.value.kind == VALUE_NUMBER)
                number_parse(&entry.number, entry.value.text);
            TRY(LIST_ADD(&pass, &rows[turn], entry));
        }
    }
    if (!rows[0].items || !rows[1].items || rows[0].items->cell->column != rows[1].items->cell->column ||
        (are_periods(rows[0].items, rows[0].count) && !are_periods(rows[1].items, rows[1].count)))
        return 0;
    bool has_figure = false, has_text = false, looks_alike = true;
    const Entry *next = rows[1].items, *last = next + rows[1].count - 1;
    EACH (own, &rows[0]) {
        while (next < last && next->cell->column < own->cell->column)
            next++;
        /* Records have gaps, but a word over nothing may head an empty column. */
        if (own->cell->column != next->cell->column && own->value.kind != VALUE_TEXT)
            continue;
        if (own->cell->column != next->cell->column || own->value.kind != next->value.kind ||
            (own->value.kind == VALUE_TEXT && own->cell->style != next->cell->style))
            return 0;
        has_text |= own->value.kind == VALUE_TEXT;
        looks_alike &= own->cell->style == next->cell->style;
        has_figure |= own->value.kind == VALUE_NUMBER || own->value.kind == VALUE_DATE;
    }
    *out = has_figure && (has_text || looks_alike);
    return 0;
}
