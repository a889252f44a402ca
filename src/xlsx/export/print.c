/* Changes a copy so that LibreOffice shows each number, and shows it as Excel does. */
#include "base/number.h"
#include "base/unicode.h"
#include "xlsx/edit/edit.h"
#include "xlsx/export/snapshot.h"
#include "xlsx/value.h"

/* Before March 1900, LibreOffice's calendar is a day behind Excel's. LibreOffice holds some 10,000 formats. */
enum { FIRST_SHARED_DAY = 61, MOST_EARLY_DATES = 4000 };

typedef struct Printing {
    Sheet *sheet;
    bool fits_numbers, changed;
    Map early;        /* By a style and a text: the style that shows that text. */
    uint32_t *shrunk; /* By a style that the file had: its twin that shrinks to fit, or 0. */
    size_t style_count;
    float *widths;
} Printing;

/* Calendars show a day's number with the format "d", and timesheets a span with "d h:mm". */
static int spell_early_date(Printing *job, Cell *cell, const char *shown) {
    Workbook *book = job->sheet->book;
    const char *key = text_format(book->ctx, "%" PRIu32 " %s", cell->style, shown);
    uint32_t *style = map_get(&job->early, key);
    if (!style && job->early.count == MOST_EARLY_DATES)
        return FAIL(book->ctx, QUIRE_REFUSED, "Give those cells a format without days, such as [h]:mm.",
                    "more than %d different numbers under %d show as dates, which LibreOffice would draw a day early",
                    MOST_EARLY_DATES, FIRST_SHARED_DAY);
    if (!style) {
        BUFFER(code, book->ctx);
        for (Slice rest = slice_of(shown); rest.size;) {
            buffer_put(&code, '\\');
            utf8_add(&code, utf8_next(&rest));
        }
        NEED(style = NEW(book->ctx, uint32_t));
        TRY(workbook_style_with_format(style, book, cell->style,
                                       text_format(book->ctx, "%s;%s", buffer_text(&code), buffer_text(&code))));
        TRY(map_put(book->ctx, &job->early, key, style));
    }
    cell->style = *style;
    return 0;
}

static int shrink(Printing *job, Cell *cell) {
    Workbook *book = job->sheet->book;
    if (!job->shrunk[cell->style]) {
        XmlNode *twin = xml_copy(book->ctx, book->cell_styles.items[cell->style]),
                *alignment = xml_ensure(book->ctx, twin, "x:alignment");
        xml_set(book->ctx, twin, "applyAlignment", "1");
        xml_set(book->ctx, alignment, "shrinkToFit", "1");
        xml_set(book->ctx, alignment, "wrapText", NULL);
        TRY(workbook_cell_style(&job->shrunk[cell->style], book, twin));
    }
    cell->style = job->shrunk[cell->style];
    return 0;
}

/* It errs towards yes, since a number that fits is not shrunk. A sliver of a column is meant to hide its numbers. */
static bool may_not_fit(const Printing *job, const Cell *cell, Slice shown) {
    enum { NARROWEST = 2, SPARE = 2 };
    double width = job->widths[cell->column];
    return width > NARROWEST &&
           (double)(utf8_length(shown) + SPARE) * workbook_font_scale(job->sheet->book, cell->style) > width;
}

static int prepare_row(void *payload, Row *row) {
    Printing *job = payload;
    Workbook *book = job->sheet->book;
    BUFFER(shown, book->ctx);
    EACH (cell, &row->cells) {
        const NumberFormat *format;
        double number;
        if (!cell->style || cell->style >= job->style_count || cell->type != CELL_NUMBER || !cell->value.data ||
            !number_parse(&number, slice_trim(cell->value)))
            continue;
        TRY(workbook_number_format(&format, book, cell->style));
        bool is_early = format->shows_date && !book->date1904 && number >= 0 && number < FIRST_SHARED_DAY;
        if (!is_early && (!job->fits_numbers || text_equal_caseless(format->code, "General")))
            continue;
        shown.size = 0;
        number_format_show(&shown, format, number, book->date1904);
        bool is_tight = job->fits_numbers && may_not_fit(job, cell, buffer_slice(&shown));
        TRY(is_tight ? shrink(job, cell) : 0);
        TRY(is_early && shown.size ? spell_early_date(job, cell, buffer_text(&shown)) : 0);
        if (is_tight || is_early)
            row_changed(row);
        job->changed |= is_tight || is_early;
    }
    return 0;
}

static int has_such_formats(bool *out, Workbook *book, bool fits_numbers) {
    *out = false;
    for (uint32_t style = 1; style < book->cell_styles.count && !*out; style++) {
        const NumberFormat *format;
        TRY(workbook_number_format(&format, book, style));
        *out = format->shows_date || (fits_numbers && !text_equal_caseless(format->code, "General"));
    }
    return 0;
}

int xlsx_prepare_numbers(bool *changed, Package *package, bool fits_numbers) {
    Workbook *book;
    bool is_needed;
    TRY(workbook_open(&book, package));
    TRY(workbook_load_styles(book));
    TRY(has_such_formats(&is_needed, book, fits_numbers));
    if (!is_needed)
        return 0;
    Printing job = {.fits_numbers = fits_numbers, .style_count = book->cell_styles.count};
    NEED(job.shrunk = NEW_ARRAY(book->ctx, uint32_t, job.style_count));
    NEED(job.widths = NEW_ARRAY(book->ctx, float, LAST_COLUMN + 1));
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->has_cells)
            continue;
        job.sheet = *sheet;
        TRY(sheet_grid(*sheet));
        frame_widths(job.widths, (*sheet)->grid->frame);
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, false, prepare_row, &job));
    }
    *changed |= job.changed;
    return job.changed ? workbook_save(book) : 0;
}
