/* Reading the cells around what `from` names, with what their sheet says of them. */
#include "base/number.h"
#include "calc/syntax/tokens.h"
#include "xlsx/layout.h"
#include "xlsx/read/source.h"
#include "xlsx/rich.h"
#include "xlsx/tables.h"

#include <stdlib.h>

static bool is_set(const XmlNode *font, const char *name) {
    return xml_child(font, name) && xml_boolean(xml_child(font, name), "val", true);
}

bool source_is_red(const XmlNode *color) {
    const char *text = text_or(xml_get(color, "rgb"), "");
    unsigned long rgb = strtoul(text, NULL, 16);
    return text_in(xml_get(color, "indexed"), "2 10") ||
           ((rgb >> 16 & 255) >= 140 && (rgb >> 8 & 255) <= 70 && (rgb & 255) <= 70);
}

/* The second section of a format is for negative numbers. */
static bool shows_in_red(const char *code) {
    const char *second = strchr(code, ';'), *red = second ? strcasestr(second, "[red]") : NULL;
    return red && !memchr(second + 1, ';', (size_t)(red - second - 1));
}

static void describe_look(Json *out, Workbook *book, const Cell *cell) {
    const XmlNode *style = cell->style < book->cell_styles.count ? book->cell_styles.items[cell->style] : NULL,
                  *font = workbook_style_at(book, "x:fonts", xml_integer(style, "fontId", 0));
    int64_t indent = xml_integer(xml_child(style, "x:alignment"), "indent", 0);
    json_add_flag(book->ctx, out, "bold", is_set(font, "x:b"));
    json_add_flag(book->ctx, out, "italic", is_set(font, "x:i"));
    json_add_flag(book->ctx, out, "red",
                  source_is_red(xml_child(font, "x:color")) ||
                      (json_number(out, "value", 0) < 0 && shows_in_red(json_string(out, "format", ""))));
    json_add_flag(book->ctx, out, "red_by_sign", shows_in_red(json_string(out, "format", "")));
    if (indent > 0 && !text_equal(xml_get(xml_child(style, "x:alignment"), "horizontal"), "right"))
        json_add_integer(book->ctx, out, "indent", MIN(indent, 8));
}

int source_describe_cell(Json **out, Workbook *book, const RecordScope *scope, const Cell *cell) {
    Context *ctx = book->ctx;
    const NumberFormat *format;
    Value value;
    double number;
    BUFFER(text, ctx);
    TRY(value_add_shown(&text, ctx, book, scope, cell, GRAMMAR_PLAIN));
    TRY(value_of_cell(&value, ctx, book, cell));
    TRY(workbook_number_format(&format, book, cell->style));
    *out = json_new_object(ctx);
    json_add_string(ctx, *out, "text", slice_copy(ctx, slice_trim(buffer_slice(&text))));
    if (value.kind == VALUE_NUMBER && number_parse(&number, value.text))
        json_add_number(ctx, *out, "value", number);
    else if (value.kind == VALUE_BOOLEAN)
        json_add_boolean(ctx, *out, "value", slice_is(value.text, "TRUE"));
    else
        json_add_string(ctx, *out, "value", slice_copy(ctx, value.text));
    json_add_string(ctx, *out, "format", format->code);
    if (value.kind == VALUE_DATE || value.kind == VALUE_NUMBER)
        json_add_string(ctx, *out, "type", value.kind == VALUE_DATE ? "date" : "number");
    if (value.kind == VALUE_DATE && !format->shows_date && number_parse(&number, slice_trim(cell->value)) && number < 1)
        json_add_number(ctx, *out, "time", number);
    describe_look(*out, book, cell);
    return 0;
}

static int compare_cells(const void *first, const void *second) {
    const Address *a = first, *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : (a->column > b->column) - (a->column < b->column);
}

SourceCell *source_find(const SourceSheet *sheet, Address address) {
    return sheet->cells.count
               ? bsearch(&address, sheet->cells.items, sheet->cells.count, sizeof(SourceCell), compare_cells)
               : NULL;
}

bool source_shows(const SourceSheet *sheet, uint32_t line, bool columns) {
    if (columns)
        return line > LAST_COLUMN || !sheet->hidden_columns[line];
    return !map_find(&sheet->hidden_rows, (Slice){(const char *)&line, sizeof line});
}

const SourceCell *source_cell(const SourceSheet *sheet, uint32_t line, uint32_t place, bool columns) {
    const SourceCell *cell = source_find(sheet, columns ? (Address){place, line} : (Address){line, place});
    return cell && (*cell->text || !cell->described) ? cell : NULL;
}

size_t source_filled(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    size_t count = 0;
    for (uint32_t place = source_first(range, !columns);
         place <= MIN(source_last(range, !columns), source_last(sheet->used, !columns)); place++)
        count += source_cell(sheet, line, place, columns) != NULL;
    return count;
}

static int hide_row(SourceSheet *sheet, uint32_t row) {
    return map_store(sheet->ctx, &sheet->hidden_rows, slice_keep(sheet->ctx, (Slice){(const char *)&row, sizeof row}),
                     sheet);
}

/* B2+B3+B7 in column B, or the same along a row. */
static void note_addition(SourceCell *one, Slice formula) {
    size_t terms = 0, in_line[2] = {0};
    Range range;
    for (Slice term; slice_split(&term, &formula, '+'); terms++) {
        if (!range_parse(&range, slice_trim(term)) || !range_is_cell(range))
            return;
        in_line[0] += range.first.column == one->address.column;
        in_line[1] += range.first.row == one->address.row;
    }
    for (int columns = 0; columns < 2; columns++)
        one->sums[columns] = terms > 1 && in_line[columns] == terms;
}

static bool is_sum(Slice function) {
    return slice_is_caseless(function, "SUM") || slice_is_caseless(function, "SUBTOTAL");
}

/* A formula that gives such a function a stretch of its own column above it, as SUM(B2:B9)/2 does. */
static bool gathers_above(Address at, Slice formula, bool (*is_wanted)(Slice function)) {
    bool is_inside = false;
    for (Token token; layout_next_token(&token, &formula, at);) {
        if (token.kind == TOKEN_FUNCTION)
            is_inside = is_wanted(token.text);
        if (!is_inside || token.kind != TOKEN_REFERENCE || token.prefix.size)
            continue;
        Range read = area_range(token.area);
        if (range_width(read) == 1 && range_height(read) > 1 && read.first.column == at.column &&
            read.last.row < at.row)
            return true;
    }
    return false;
}

/* SUM(B2:B9) below those cells or beside such a row, or the SUBTOTAL under a table's column. */
static void note_sum(SourceCell *one, Slice formula) {
    bool is_subtotal = slice_starts_caseless(formula, "SUBTOTAL(");
    Slice name, inside = formula, argument;
    Range range;
    note_addition(one, formula);
    one->gathers = gathers_above(one->address, formula, is_sum);
    one->is_statistic = gathers_above(one->address, formula, layout_is_aggregate);
    if ((!is_subtotal && !slice_starts_caseless(formula, "SUM(")) || formula.data[formula.size - 1] != ')')
        return;
    inside.size--;
    slice_split(&name, &inside, '(');
    if (is_subtotal)
        slice_split(&name, &inside, ',');
    one->sums[0] = is_subtotal && slice_contains(inside, "[");
    Slice rest = slice_trim(inside);
    Token token;
    if (layout_next_token(&token, &rest, one->address) && token.kind == TOKEN_REFERENCE && !token.prefix.size &&
        token.area.is_range && !rest.size && !range_is_cell(area_range(token.area)))
        range = area_range(token.area);
    else if (!slice_split(&argument, &inside, ',') || !range_parse(&range, slice_trim(argument)) ||
             (range_is_cell(range) && !inside.data))
        return;
    one->sums[0] = range_width(range) == 1 && range.first.column == one->address.column;
    one->sums[1] = range_height(range) == 1 && range.first.row == one->address.row;
}

static int read_cell(SourceCell *out, const Scan *scan, const Cell *cell) {
    *out = (SourceCell){.address = {scan->row.number, cell->column}, .style = cell->style};
    if (cell->type == CELL_NUMBER && cell->value.size)
        out->stored = slice_copy(scan->sheet->book->ctx, slice_trim(cell->value));
    if (cell->value.data)
        TRY(source_describe_cell(&out->described, scan->sheet->book, &scan->records->scope, cell));
    if (cell->formula)
        note_sum(out, scan_formula(scan, cell));
    out->text = json_string(out->described, "text", "");
    out->is_number = cJSON_IsNumber(json_get(out->described, "value"));
    out->number = json_number(out->described, "value", 0);
    return 0;
}

static int take_row(SourceSheet *out, Scan *scan) {
    EACH (cell, &scan->row.cells) {
        SourceCell one;
        if (!source_shows(out, cell->column, true))
            continue;
        TRY(read_cell(&one, scan, cell));
        TRY(LIST_ADD(out->ctx, &out->cells, one));
        out->used = range_union(out->used, range_of(one.address));
    }
    return context_check(out->ctx);
}

/* A merge whose first cell is hidden, or lies outside what was read. */
typedef struct Headless {
    Address head; /* First, for compare_cells. */
    Address shown;
} Headless;

typedef LIST(Headless) HeadlessList;

/* Has each merge start at its first cell that shows, and lists those that this changes. */
static int trim_merges(HeadlessList *out, SourceSheet *sheet, Range window) {
    EACH (merge, &sheet->merges) {
        Range rest = range_common(*merge, window);
        while (rest.first.row <= rest.last.row && !source_shows(sheet, rest.first.row, false))
            rest.first.row++;
        while (rest.first.column <= rest.last.column && !source_shows(sheet, rest.first.column, true))
            rest.first.column++;
        TRY(context_check(sheet->ctx));
        if (rest.first.row > rest.last.row || rest.first.column > rest.last.column ||
            !compare_cells(&rest.first, &merge->first))
            continue;
        TRY(LIST_ADD(sheet->ctx, out, (Headless){merge->first, rest.first}));
        merge->first = rest.first;
    }
    LIST_SORT(out, compare_cells);
    return 0;
}

/* Excel shows a merge's content as long as any of its cells shows. Merges are stored after the cells, so fetching that
 * content takes a second pass. */
static int fetch_heads(SourceSheet *out, Sheet *sheet, Range window) {
    HeadlessList merges = {0};
    LIST(SourceCell) fetched = {0};
    Range heads = {0};
    Scan *scan;
    TRY(trim_merges(&merges, out, window));
    if (!merges.count)
        return 0;
    EACH (merge, &merges)
        heads = range_union(heads, range_of(merge->head));
    TRY(scan_open(&scan, out->ctx, sheet, heads));
    for (bool more;;) {
        TRY(scan_next(&more, scan));
        if (!more)
            break;
        EACH (cell, &scan->row.cells) {
            const Headless *merge = bsearch(&(Address){scan->row.number, cell->column}, merges.items, merges.count,
                                            sizeof(Headless), compare_cells);
            SourceCell one;
            if (!merge)
                continue;
            TRY(read_cell(&one, scan, cell));
            one.address = merge->shown;
            SourceCell *covered = source_find(out, one.address);
            if (covered)
                *covered = one;
            else
                TRY(LIST_ADD(out->ctx, &fetched, one));
        }
    }
    EACH (cell, &fetched) {
        TRY(LIST_ADD(out->ctx, &out->cells, *cell));
        out->used = range_union(out->used, range_of(cell->address));
    }
    LIST_SORT(&out->cells, compare_cells);
    return 0;
}

int source_load_cells(SourceSheet *out, Sheet *sheet, Range window, bool takes_hidden) {
    Scan *scan;
    TRY(sheet_load_tables(sheet));
    out->origin = sheet;
    TRY(scan_open(&scan, out->ctx, sheet, window));
    EACH_NAMED (node, takes_hidden ? NULL : xml_child(scan->frame, "x:cols"), "x:col")
        for (int64_t column = MAX(xml_integer(node, "min", 1), 1);
             column <= MIN(xml_integer(node, "max", 0), LAST_COLUMN); column++)
            out->hidden_columns[column] = xml_boolean(node, "hidden", false) || xml_number(node, "width", 1) <= 0;
    for (bool more;;) {
        double height;
        TRY(scan_next(&more, scan));
        if (!more)
            break;
        Slice attributes = scan->row.attributes;
        bool is_hidden = attributes_flag(attributes, "hidden") ||
                         (number_parse(&height, attributes_get(attributes, "ht")) && height <= 0);
        TRY(is_hidden && !takes_hidden ? hide_row(out, scan->row.number) : take_row(out, scan));
        if (is_hidden && takes_hidden)
            TRY(LIST_ADD(out->ctx, &out->taken_hidden, scan->row.number));
    }
    EACH (rows, &scan->hidden_rows)
        for (uint32_t row = rows->first.row; !takes_hidden && row <= rows->last.row; row++)
            TRY(hide_row(out, row));
    LIST_SORT(&out->cells, compare_cells);
    XmlNode *frame = NULL;
    if (scan->records)
        TRY(records_frame(&frame, out->ctx, scan->records));
    EACH_NAMED (node, xml_child(frame, "x:mergeCells"), "x:mergeCell") {
        Range merge;
        if (range_parse(&merge, slice_of(xml_get(node, "ref"))) && range_overlaps(merge, window))
            TRY(LIST_ADD(out->ctx, &out->merges, merge));
    }
    TRY(fetch_heads(out, sheet, window));
    return source_apply_rules(out, frame);
}
