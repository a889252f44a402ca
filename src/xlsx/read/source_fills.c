/* Telling colours that are a table's content from those that are its look. */
#include "xlsx/read/source.h"

/* The fills of the empty cells of a row or a column. */
typedef struct LineFills {
    size_t filled, texts;
    int64_t last;
    bool has_several;
} LineFills;

/* Its index, or 0 for none and for white. */
static int64_t fill_of(Workbook *book, const Cell *cell) {
    const XmlNode *style = cell->style < book->cell_styles.count ? book->cell_styles.items[cell->style] : NULL;
    int64_t index = xml_integer(style, "fillId", 0);
    const XmlNode *pattern = xml_child(workbook_style_at(book, "x:fills", index), "x:patternFill"),
                  *color = xml_child(pattern, "x:fgColor");
    bool is_white = text_in(xml_get(color, "rgb"), "FFFFFFFF 00FFFFFF") || text_in(xml_get(color, "indexed"), "1 9") ||
                    (text_equal(xml_get(color, "theme"), "0") && !xml_get(color, "tint"));
    return text_equal(xml_get(pattern, "patternType"), "solid") && !is_white ? index : 0;
}

static void note_fill(LineFills *line, int64_t fill) {
    line->has_several |= line->filled && line->last != fill;
    line->last = fill;
    line->filled++;
}

/* A line with no name is a margin. */
static bool varies(const LineFills *line, size_t length) {
    return line->texts && (line->has_several || line->filled + line->texts < length);
}

typedef struct Survey {
    Range range;
    LineFills *rows, *columns;
    LIST(Address) colored; /* Counted from 0 in the range. */
} Survey;

/* A scan leaves empty cells out, so this reads the rows itself. */
static int note_fills(Survey *survey, Context *ctx, const SourceSheet *sheet) {
    SCRATCH(scratch, ctx);
    Range range = survey->range;
    Records *records;
    TRY(records_open(&records, ctx, sheet->origin->part, "sheetData"));
    XmlNode *head;
    TRY(records_head(&head, ctx, records));
    for (Row row = {0};;) {
        context_reset(&scratch);
        TRY(context_check(ctx));
        TRY(row_next(&row, &scratch, records, row.number));
        if (!row.number || row.number > range.last.row)
            return 0;
        EACH (cell, &row.cells) {
            if (!range_contains(range, (Address){row.number, cell->column}) ||
                !source_shows(sheet, row.number, false) || !source_shows(sheet, cell->column, true) ||
                source_cell(sheet, row.number, cell->column, false))
                continue;
            Address at = {row.number - range.first.row, cell->column - range.first.column};
            int64_t fill = fill_of(sheet->origin->book, cell);
            if (!fill || source_merge_at(sheet, (Address){row.number, cell->column}))
                continue;
            note_fill(&survey->rows[at.row], fill);
            note_fill(&survey->columns[at.column], fill);
            TRY(LIST_ADD(ctx, &survey->colored, at));
        }
    }
}

/* Bands, headings and shaded columns have one fill along a line. Content varies both ways. */
int source_is_told_by_fills(bool *out, const SourceSheet *sheet, Range range) {
    SCRATCH(scratch, sheet->ctx);
    size_t height = range_height(range), width = range_width(range), texts = 0, telling = 0;
    Survey survey = {.range = range,
                     .rows = NEW_ARRAY(&scratch, LineFills, height),
                     .columns = NEW_ARRAY(&scratch, LineFills, width)};
    NEED(survey.rows && survey.columns);
    EACH (cell, &sheet->cells) {
        if (!*cell->text || !range_contains(range, cell->address))
            continue;
        texts++;
        survey.rows[cell->address.row - range.first.row].texts++;
        survey.columns[cell->address.column - range.first.column].texts++;
    }
    /* Fewer are more likely to be marks on a table of words. */
    size_t fewest = MAX(texts / 2, 6);
    if (height * width >= texts + fewest)
        TRY(note_fills(&survey, &scratch, sheet));
    EACH (at, &survey.colored)
        telling += varies(&survey.rows[at->row], width) && varies(&survey.columns[at->column], height);
    *out = telling >= fewest;
    return 0;
}
