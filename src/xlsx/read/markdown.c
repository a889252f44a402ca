/* A sheet as a Markdown grid. Rows are taken in batches: each batch shows the columns that it uses, and is followed by
 * its formulas, one line for each block of cells that one formula was filled into. */
#include "base/markdown.h"
#include "calc/syntax/tree.h"
#include "drawing/chart_read.h"
#include "xlsx/read/shown.h"

enum { BATCH_ROWS = 200, BATCH_BYTES = 12 << 10, MOST_LISTED = 200 };

typedef struct Shown {
    Address address;
    Slice text;
    bool in_hidden_row;
} Shown;

typedef struct Fill {
    Range range;
    Slice formula; /* Of its first cell. */
    Range array;
    Tree *tree; /* Once it has been needed. */
} Fill;

typedef struct Page {
    Scan *scan;
    Buffer *out;
    Buffer text; /* Of one cell. */
    Context *batch;
    LIST(Shown) cells;
    LIST(Fill) fills;
    size_t rows, bytes;
    bool has_header, has_gap;
    LIST(uint32_t) columns;            /* Those of the header in force. */
    uint32_t fill_of[LAST_COLUMN + 1]; /* The last fill that started in each column. */
    bool is_used[LAST_COLUMN + 1];
} Page;

static bool continues(Fill *fill, Context *memory, Slice formula, Address address) {
    if (fill->array.first.row || (!fill->tree && tree_parse(&fill->tree, memory, fill->formula, fill->range.first)))
        return false;
    return tree_matches(fill->tree, formula, address);
}

static int note_formula(Page *page, const Cell *cell, Address address) {
    Slice formula = scan_formula(page->scan, cell);
    if (!formula.data)
        return 0;
    Range array = cell->formula->kind >= FORMULA_ARRAY ? cell->formula->ref : (Range){0};
    Fill *above =
        page->fill_of[address.column] < page->fills.count ? &page->fills.items[page->fill_of[address.column]] : NULL;
    if (above && !array.first.row && address_equal(above->range.last, (Address){address.row - 1, address.column}) &&
        continues(above, page->batch, formula, address)) {
        above->range.last = address;
        return 0;
    }
    page->fill_of[address.column] = (uint32_t)page->fills.count;
    return LIST_ADD(page->batch, &page->fills,
                    (Fill){range_of(address), slice_keep(page->batch, formula), array, NULL});
}

static int take_row(Page *page) {
    Scan *scan = page->scan;
    Buffer *text = &page->text;
    bool hidden = attributes_flag(scan->row.attributes, "hidden");
    EACH (cell, &scan->row.cells) {
        Address address = {scan->row.number, cell->column};
        text->size = 0;
        TRY(scan_add_shown(text, scan, cell, GRAMMAR_CELL));
        Slice shown = cell->value.data ? slice_trim(buffer_slice(text)) : slice_of("(no value)");
        if (shown.size)
            TRY(LIST_ADD(page->batch, &page->cells, (Shown){address, slice_keep(page->batch, shown), hidden}));
        page->bytes += shown.size + 1;
        if (cell->formula)
            TRY(note_formula(page, cell, address));
    }
    page->rows++;
    return 0;
}

static bool column_is_hidden(const Scan *scan, uint32_t column) {
    EACH_NAMED (node, xml_child(scan->frame, "x:cols"), "x:col")
        if (xml_boolean(node, "hidden", false) && xml_integer(node, "min", 0) <= column &&
            column <= xml_integer(node, "max", 0))
            return true;
    return false;
}

/* The header in force serves as long as it has every column of the batch, and nothing has come between. */
static int write_header(Page *page) {
    bool fits = page->has_header && !page->has_gap;
    EACH (cell, &page->cells)
        fits &= page->is_used[cell->address.column];
    if (fits)
        return 0;
    memset(page->is_used, 0, sizeof page->is_used);
    EACH (cell, &page->cells)
        page->is_used[cell->address.column] = true;
    page->columns.count = 0;
    buffer_add(page->out, page->has_header ? "\n| " : "| ");
    for (uint32_t column = 1; column <= LAST_COLUMN; column++) {
        if (!page->is_used[column])
            continue;
        TRY(LIST_ADD(page->scan->ctx, &page->columns, column));
        buffer_put(page->out, '|');
        column_add(page->out, column);
        buffer_add(page->out, column_is_hidden(page->scan, column) ? " (hidden)" : "");
    }
    buffer_add(page->out, "|\n");
    markdown_add_rule(page->out, page->columns.count + 1);
    page->has_header = true;
    page->has_gap = false;
    return 0;
}

static void write_rows(Page *page) {
    Buffer *out = page->out;
    for (size_t index = 0; index < page->cells.count;) {
        const Shown *first = &page->cells.items[index];
        buffer_put(out, '|');
        buffer_add_unsigned(out, first->address.row);
        buffer_add(out, first->in_hidden_row ? " (hidden)" : "");
        for (size_t place = 0; index < page->cells.count && page->cells.items[index].address.row == first->address.row;
             index++) {
            const Shown *cell = &page->cells.items[index];
            for (; place < page->columns.count && page->columns.items[place] <= cell->address.column; place++)
                buffer_put(out, '|');
            markdown_add_cell(out, cell->text);
        }
        buffer_add(out, "|\n");
    }
}

static void write_formulas(Page *page) {
    for (size_t index = 0; index < page->fills.count;) {
        Fill fill = page->fills.items[index];
        buffer_add(page->out, index ? "" : "\n");
        for (index++; index < page->fills.count; index++) {
            const Fill *next = &page->fills.items[index];
            if (next->array.first.row ||
                !address_equal(next->range.first, (Address){fill.range.first.row, fill.range.last.column + 1}) ||
                next->range.last.row != fill.range.last.row ||
                !continues(&fill, page->batch, next->formula, next->range.first))
                break;
            fill.range.last.column++;
        }
        range_add(page->out, fill.array.first.row ? fill.array : fill.range);
        buffer_format(page->out, " =%s%s\n", text_brief(page->batch, fill.formula.data, SIZE_MAX),
                      fill.array.first.row                               ? " (array)"
                      : address_equal(fill.range.first, fill.range.last) ? ""
                                                                         : " (filled)");
        page->has_gap = true;
    }
}

static int write_batch(Page *page, View *view) {
    if (page->cells.count)
        TRY(write_header(page));
    write_rows(page);
    write_formulas(page);
    context_reset(page->batch);
    memset(&page->cells, 0, sizeof page->cells);
    memset(&page->fills, 0, sizeof page->fills);
    page->rows = page->bytes = 0;
    return view_flush(view);
}

static void write_extras(Buffer *out, Context *ctx, const Json *extras) {
    TextList merged = json_strings(ctx, json_get(extras, "merged"));
    if (merged.count)
        buffer_format(out, "Merged: %s\n", text_join(ctx, &merged, MOST_LISTED));
    EACH_JSON (item, json_get(extras, "tables"))
        buffer_format(out, "Table %s: %s\n", json_string(item, "name", ""), json_string(item, "range", ""));
    EACH_JSON (item, json_get(extras, "pivot_tables"))
        buffer_format(out, "Pivot table %s: %s%s\n", json_string(item, "name", ""), json_string(item, "range", ""),
                      json_get(item, "out_of_date") ? " (out of date)" : "");
    EACH_JSON (item, json_get(extras, "links"))
        buffer_format(out, "Link %s: %s\n", json_string(item, "cell", ""), json_string(item, "url", ""));
    EACH_JSON (item, json_get(extras, "comments"))
        buffer_format(out, "Comment %s: %s\n", json_string(item, "cell", ""),
                      text_brief(ctx, description_text(item), SIZE_MAX));
    EACH_JSON (item, json_get(extras, "shapes"))
        buffer_format(out, "Text box %s: %s\n", json_string(item, "at", ""),
                      text_brief(ctx, description_text(item), SIZE_MAX));
    EACH_JSON (item, json_get(extras, "pictures"))
        buffer_format(out, "Picture %s: %s\n", json_string(item, "at", ""),
                      text_brief(ctx, json_string(item, "alt", json_string(item, "name", "")), 200));
    EACH_JSON (item, json_get(extras, "charts")) {
        buffer_format(out, "Chart %s: ", json_string(item, "at", ""));
        chart_add_markdown(out, ctx, item, false);
    }
}

int sheet_write_markdown(Scan *scan, View *view) {
    Page *page = NEW(scan->ctx, Page);
    NEED(page);
    page->scan = scan;
    page->out = &view->text;
    TRY(buffer_attach(&page->text, scan->ctx));
    NEED(page->batch = context_child(scan->ctx));
    buffer_format(page->out, "## %s%s\n", scan->sheet->name,
                  text_equal(sheet_state(scan->sheet), "visible") ? "" : " (hidden)");
    for (bool more = true; more;) {
        TRY(scan_next(&more, scan));
        if (more)
            TRY(take_row(page));
        if (!more || page->rows >= BATCH_ROWS || page->bytes >= BATCH_BYTES)
            TRY(write_batch(page, view));
    }
    Json *extras = json_new_object(scan->ctx);
    TRY(scan_finish(scan));
    TRY(scan_describe(extras, scan));
    BUFFER(lines, scan->ctx);
    write_extras(&lines, scan->ctx, extras);
    buffer_add(page->out, !page->has_header && !lines.size ? "(empty)\n" : page->has_header && lines.size ? "\n" : "");
    buffer_append(page->out, buffer_slice(&lines));
    return view_flush(view);
}
