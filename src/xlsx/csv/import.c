/* Two passes: the first learns how each column is written, and the second writes the cells. */
#include "xlsx/csv/import.h"

#include "base/csv.h"
#include "base/number.h"
#include "base/schema.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "xlsx/csv/typing.h"
#include "xlsx/escapes.h"
#include "xlsx/layout.h"

enum { LONGEST_TEXT = 32767 };

/* What a column's numbers, or its dates, say of how they are written. */
typedef struct Evidence {
    unsigned shown; /* The ways that some field can only be read in. */
    const char *doubtful;
    const char *example[EITHER_WAY]; /* Of each way that is shown. */
    uint32_t doubtful_row;
    unsigned way; /* The verdict. 0: the doubtful ones stay text. */
} Evidence;

/* What a column's fields such as 7:30 say. */
typedef struct Clocks {
    size_t count, words; /* Words are the texts that start with no digit. */
    bool has_other_figures;
    unsigned traits;
    const char *first;
    bool are_times; /* The verdict. */
} Clocks;

typedef struct Column {
    Evidence numbers, dates;
    Clocks clocks;
    bool has_code;
    bool has_sort_code; /* Three pairs of digits that are no date, or a header that says "code". */
    const char *header, *type;
} Column;

typedef struct Import {
    Context *ctx;
    Sheet *sheet;
    Csv csv;
    const Json *options;
    Json *doubts;
    bool is_tight; /* Some field has no space after its separator, so such spaces are part of the text. */
    bool is_printed;
    LIST(Column) columns;
    uint32_t header_row;
    LIST(RowShape) top;
    Map styles; /* By number format. */
    Buffer *stored, *format;
    uint32_t last_existing_row;
    Packer *packer;
} Import;

/* 20-11-33 is a bank's sort code as well as a date. */
static bool is_three_pairs(Slice text) {
    return text.size == strlen("00-00-00") && text.data[2] == '-' && text.data[5] == '-' && is_digit(text.data[0]) &&
           is_digit(text.data[3]) && is_digit(text.data[6]);
}

static int note_shape(Import *import, Context *scratch, const CsvFields *fields, uint32_t row) {
    (void)scratch;
    RowShape shape = {.number = row};
    EACH (field, fields) {
        Slice text = slice_trim(*field);
        shape.is_caption |= !shape.filled && text.size && text.data[text.size - 1] == ':';
        if (text.size)
            layout_add_cell(&shape, (uint32_t)(field - fields->items) + 1, field_classify(text).kind == FIELD_TEXT);
    }
    if (shape.filled)
        TRY(LIST_ADD(import->ctx, &import->top, shape));
    return import->top.count < HEADER_WITHIN ? 0 : STOP;
}

static void survey_clock(Context *ctx, Clocks *clocks, Field field, Slice text) {
    Clock clock;
    if (!text.size)
        return;
    if (field.kind == FIELD_TEXT && field_read_clock(&clock, text)) {
        clocks->first = clocks->count++ ? clocks->first : slice_copy(ctx, text);
        clocks->traits |= clock.traits;
    } else if (field.kind != FIELD_TEXT || is_digit(text.data[text.data[0] == '-' && text.size > 1])) {
        clocks->has_other_figures = true;
    } else {
        clocks->words++;
    }
}

/* What stands above the header says nothing of how the columns are written. */
static int survey_row(Import *import, Context *scratch, const CsvFields *fields, uint32_t row) {
    (void)scratch;
    if (row > LAST_ROW || fields->count > LAST_COLUMN)
        return FAIL(import->ctx, QUIRE_LIMIT_EXCEEDED, "Split the file.",
                    "a sheet has at most %d rows and %d columns, and the CSV has more", LAST_ROW, LAST_COLUMN);
    while (import->columns.count < fields->count)
        TRY(LIST_ADD(import->ctx, &import->columns, (Column){0}));
    for (size_t index = 0; index < fields->count && index < import->columns.count; index++) {
        Column *column = &import->columns.items[index];
        Slice text = slice_trim(fields->items[index]);
        import->is_tight |= index && text.size && fields->items[index].data[0] != ' ';
        if (row == import->header_row)
            column->header = slice_copy(import->ctx, text);
        if (row <= import->header_row)
            continue;
        Field field = field_classify(text);
        survey_clock(import->ctx, &column->clocks, field, text);
        if (is_three_pairs(text))
            column->has_sort_code |= field.kind != FIELD_DATE || strcasestr(text_or(column->header, ""), "code");
        Evidence *evidence = field.kind == FIELD_DATE ? &column->dates : &column->numbers;
        if (field.ways && field.ways != EITHER_WAY && !evidence->example[field.ways])
            evidence->example[field.ways] = slice_copy(import->ctx, text);
        column->has_code |= field.kind == FIELD_CODE;
        evidence->shown |= field.ways == EITHER_WAY ? 0 : field.ways;
        if (field.depends && !evidence->doubtful) {
            evidence->doubtful = slice_copy(import->ctx, text);
            evidence->doubtful_row = row;
        }
    }
    return 0;
}

static int for_each_row(Import *import, int (*visit)(Import *, Context *, const CsvFields *, uint32_t)) {
    SCRATCH(scratch, import->ctx);
    Slice rest = import->csv.text;
    for (uint32_t row = 1;; row++) {
        CsvFields fields;
        context_reset(&scratch);
        int status = csv_next(&fields, &scratch, &rest, import->csv.separator);
        status = status ? status : visit(import, &scratch, &fields, row);
        if (status == STOP)
            return 0;
        if (status) {
            context_locate_error(import->ctx, "CSV row %u", row);
            return status;
        }
    }
}

static const char *column_name(const Import *import, const Column *column) {
    BUFFER(letters, import->ctx);
    column_add(&letters, (uint32_t)(column - import->columns.items) + 1);
    return text_is_empty(column->header) ? buffer_keep(&letters, import->ctx)
                                         : text_brief(import->ctx, column->header, 60);
}

static int apply_types(Import *import) {
    TextList names = {0};
    EACH (column, &import->columns)
        TRY(LIST_ADD(import->ctx, &names, column_name(import, column)));
    EACH_JSON (type, json_get(import->options, "types")) {
        uint32_t number = 0;
        for (size_t index = import->columns.count; index--;)
            number =
                text_equal_caseless(import->columns.items[index].header, type->string) ? (uint32_t)index + 1 : number;
        if ((!number && !column_parse(&number, slice_of(type->string))) || number > import->columns.count)
            return FAIL(import->ctx, QUIRE_NOT_FOUND, suggest_hint(import->ctx, type->string, "columns", &names),
                        "types names \"%s\", which is no column of the CSV", type->string);
        import->columns.items[number - 1].type = type->valuestring;
    }
    return 0;
}

static int doubt(Import *import, const Column *column, const char *problem, const char *remedy) {
    Context *ctx = import->ctx;
    if (!import->doubts)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, remedy, "%s", problem);
    Json *entry = json_add_object(ctx, import->doubts, NULL);
    json_add_count(ctx, entry, "column", (size_t)(column - import->columns.items) + 1);
    json_add_string(ctx, entry, "problem", problem);
    json_add_string(ctx, entry, "remedy", remedy);
    return 0;
}

/* By the column's own fields, else by what the caller says, else by the whole file's. */
static int decide(Import *import, Column *column, bool dates, unsigned given, unsigned in_file) {
    Context *ctx = import->ctx;
    Evidence *evidence = dates ? &column->dates : &column->numbers;
    if (evidence->shown)
        evidence->way = evidence->shown == EITHER_WAY ? given : evidence->shown;
    else
        evidence->way = given ? given : in_file % EITHER_WAY;
    if (text_equal(column->type, "text") || (dates ? column->has_sort_code : column->has_code))
        return 0;
    if (dates && evidence->shown == EITHER_WAY && evidence->doubtful) {
        evidence->way = 0;
        return doubt(import, column,
                     text_format(ctx,
                                 "the CSV's column %s has both \"%s\" and \"%s\", so \"%s\" in row %u could be either",
                                 column_name(import, column), evidence->example[WAY_DAY_FIRST],
                                 evidence->example[WAY_MONTH_FIRST], evidence->doubtful, evidence->doubtful_row),
                     "Mend the file, or set the column's type to text.");
    }
    if (evidence->way || !evidence->doubtful)
        return 0;
    return doubt(import, column,
                 text_format(ctx, "\"%s\" in row %u of the CSV's column %s could %s", evidence->doubtful,
                             evidence->doubtful_row, column_name(import, column),
                             dates ? "have the day or the month first" : "have a decimal mark or a thousands mark"),
                 dates ? "Set date_order to dmy or mdy, or the column's type to text."
                       : "Set decimal to \".\" or \",\", or the column's type to text.");
}

static int decide_clocks(Import *import, Column *column) {
    Clocks *clocks = &column->clocks;
    clocks->are_times = text_equal(column->type, "time");
    if (column->type || clocks->has_other_figures || clocks->count <= clocks->words)
        return 0;
    clocks->are_times = clocks->traits & CLOCKS_CERTAIN;
    if (clocks->are_times)
        return 0;
    return doubt(import, column,
                 text_format(import->ctx,
                             "\"%s\" in the CSV's column %s could be hours and minutes, or a score or ratio",
                             clocks->first, column_name(import, column)),
                 "Set the column's type to time or to text.");
}

static int decide_all(Import *import) {
    unsigned numbers = 0, dates = 0;
    EACH (column, &import->columns) {
        numbers |= column->numbers.shown;
        dates |= column->dates.shown;
    }
    numbers = numbers ? numbers : import->csv.separator == ',' ? WAY_POINT : 0;
    EACH (column, &import->columns) {
        TRY(decide(import, column, false,
                   (unsigned)(text_index(json_string(import->options, "decimal", NULL), ". ,") + 1), numbers));
        TRY(decide(import, column, true,
                   (unsigned)(text_index(json_string(import->options, "date_order", NULL), "dmy mdy") + 1), dates));
        TRY(decide_clocks(import, column));
    }
    return 0;
}

static int style_for(uint32_t *out, Import *import, const char *code) {
    uint32_t *style = map_get(&import->styles, code);
    if (!style) {
        NEED(style = NEW(import->ctx, uint32_t));
        TRY(workbook_style_with_format(style, import->sheet->book, 0, code));
        TRY(map_put(import->ctx, &import->styles, text_copy(import->ctx, code), style));
    }
    *out = *style;
    return 0;
}

static unsigned way_for(Field field, const Evidence *evidence) {
    return field.ways != EITHER_WAY ? field.ways : field.depends ? evidence->way : 1;
}

/* The format of a number that ends in a decimal zero, which General would drop. */
static void keep_decimals(Buffer *format, Slice text, unsigned way) {
    size_t point = text.size, decimals = 0;
    while (point && text.data[point - 1] != (way == WAY_POINT ? '.' : ','))
        point--;
    while (point && point + decimals < text.size && is_digit(text.data[point + decimals]))
        decimals++;
    if (!decimals || text.data[point + decimals - 1] != '0' || memchr(text.data, 'e', text.size) ||
        memchr(text.data, 'E', text.size))
        return;
    buffer_add(format, "0.");
    buffer_repeat(format, '0', decimals);
}

/* Leaves the cell with no value if the field is text after all. */
static int type_cell(Cell *cell, Import *import, Context *memory, const Column *column, Slice text) {
    if (column->has_sort_code && !column->type && is_three_pairs(text))
        return 0;
    bool wants_number = text_equal(column->type, "number");
    while (wants_number && text.size > 1 && text.data[0] == '0' && is_digit(text.data[1]))
        text = slice_from(text, 1);
    Field field = field_classify(text);
    unsigned way = way_for(field, field.kind == FIELD_DATE ? &column->dates : &column->numbers);
    char iso[DATE_SIZE];
    double serial;
    Clock clock;
    import->stored->size = import->format->size = 0;
    if (field.kind == FIELD_BOOLEAN) {
        *cell = (Cell){
            .column = cell->column, .type = CELL_BOOLEAN, .value = slice_of(to_lower(text.data[0]) == 't' ? "1" : "0")};
    } else if (field.kind == FIELD_NUMBER && way && (!column->has_code || wants_number)) {
        if (field.is_plain && way == WAY_POINT)
            cell->value = text;
        else if (field_read_number(import->stored, import->format, text, way))
            cell->value = slice_keep(memory, buffer_slice(import->stored));
        if (import->is_printed && cell->value.data && !import->format->size)
            keep_decimals(import->format, text, way);
    } else if (field.kind == FIELD_DATE && way && field_read_date(iso, text, way) &&
               date_parse_iso(&serial, slice_of(iso), import->sheet->book->date1904)) {
        cell->value = slice_of(number_text(memory, serial));
        buffer_add(import->format, strchr(iso, 'T') ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd");
    } else if (column->clocks.are_times && field_read_clock(&clock, text)) {
        cell->value = slice_of(number_text(memory, clock.days));
        buffer_add(import->format, clock_format(column->clocks.traits));
    }
    return import->format->size ? style_for(&cell->style, import, buffer_text(import->format)) : 0;
}

/* A template may have rows already, for their height or style. */
static int merge_row(Grid *grid, const Row *from) {
    EACH (source, &from->cells) {
        Row *row;
        Cell *cell;
        TRY(grid_edit_cell(&cell, &row, grid, (Address){from->number, source->column}));
        TRY(cell_copy(cell, row->memory, source));
    }
    return 0;
}

static int write_row(Import *import, Context *scratch, const CsvFields *fields, uint32_t number) {
    Row row = {.number = number, .memory = scratch};
    NEED(row.cells.items = context_allocate(scratch, fields->count * sizeof(Cell)));
    for (uint32_t index = 0; index < fields->count; index++) {
        const Column *column = &import->columns.items[index];
        Slice text = fields->items[index], trimmed = slice_trim(text);
        if (!trimmed.size)
            continue;
        text = index && !import->is_tight ? slice_from(text, 1) : text;
        Cell *cell = &row.cells.items[row.cells.count++];
        *cell = (Cell){.column = index + 1};
        if (csv_is_guarded(text))
            text = slice_from(text, 1);
        else if (!text_equal(column->type, "text"))
            TRY(type_cell(cell, import, scratch, column, trimmed));
        if (cell->value.data)
            continue;
        if (column->type && !text_equal(column->type, "text") && number > import->header_row)
            context_warn(import->ctx, "not_typed", "Some values of the column %s are not of type %s, and stay text.",
                         column_name(import, column), column->type);
        if (text.size > LONGEST_TEXT && utf16_length(text) > LONGEST_TEXT)
            return FAIL(import->ctx, QUIRE_LIMIT_EXCEEDED, "Shorten it, or check the row's quotes.",
                        "a field is longer than the %d characters that a cell holds", LONGEST_TEXT);
        *cell = (Cell){.column = index + 1, .type = CELL_INLINE, .value = escapes_encode(scratch, text)};
    }
    if (!row.cells.count)
        return 0;
    Grid *grid = import->sheet->grid;
    if (number <= import->last_existing_row)
        return merge_row(grid, &row);
    if (!import->packer)
        TRY(grid_begin_appending(&import->packer, import->ctx, grid));
    return grid_append(import->packer, &row);
}

static int import_sheet(Csv *written, Sheet *sheet, Slice bytes, const Json *options, Json *doubts, bool is_printed) {
    Context *ctx = sheet->book->ctx;
    BUFFER(stored, ctx);
    BUFFER(format, ctx);
    Import import = {.ctx = ctx,
                     .sheet = sheet,
                     .options = options,
                     .doubts = doubts,
                     .is_printed = is_printed,
                     .stored = &stored,
                     .format = &format};
    Json *schema;
    Slice text;
    TRY(json_resource(&schema, ctx, "xlsx/csv/options.json"));
    if (options)
        TRY(schema_check(ctx, schema, (Json *)options, ""));
    if (sheet->grid->used.first.row)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give the CSV a sheet of its own.",
                    "the sheet \"%s\" has cells already", sheet->name);
    if (bytes.size && !looks_like_text(utf8_head(bytes, 1024)))
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Give a CSV file. To start from a workbook, use it as the template.",
                    "the file is not text");
    TRY(text_decode(&text, ctx, bytes, json_string(options, "encoding", NULL)));
    csv_open(&import.csv, text, json_string(options, "separator", "")[0]);
    *written = import.csv;
    TRY(for_each_row(&import, note_shape));
    import.header_row = layout_find_header(import.top.items, import.top.count);
    TRY(for_each_row(&import, survey_row));
    TRY(apply_types(&import));
    TRY(decide_all(&import));
    import.last_existing_row = grid_last_row(sheet->grid);
    TRY(for_each_row(&import, write_row));
    return import.packer ? grid_end_appending(import.packer) : 0;
}

int csv_import(Sheet *sheet, Slice bytes, const Json *options, Json *doubts) {
    return import_sheet(&(Csv){0}, sheet, bytes, options, doubts, false);
}

int csv_import_printed(Sheet *sheet, Slice bytes, const Json *options, Json *doubts) {
    return import_sheet(&(Csv){0}, sheet, bytes, options, doubts, true);
}

int csv_to_workbook(Package **out, Csv *written, Context *ctx, Slice bytes, const Json *options, Json *doubts) {
    Workbook *book;
    Sheet *sheet;
    TRY(package_from_resources(out, ctx, "xlsx/blank/"));
    TRY(workbook_open(&book, *out));
    TRY(workbook_add_sheet(&sheet, book, "data"));
    TRY(import_sheet(written, sheet, bytes, options, doubts, false));
    return workbook_save(book);
}
