#include "docx/edit/grid.h"

#include "base/unicode.h"
#include "docx/read/read.h"
#include "drawing/metrics.h"

bool cell_is_merged_up(const XmlNode *cell) {
    const XmlNode *merge = xml_at(cell, "w:tcPr/w:vMerge");
    return merge && !text_equal(xml_get(merge, "w:val"), "restart");
}

typedef struct CellSearch {
    size_t column, start;
    const XmlNode *found;
} CellSearch;

static int visit_cell(void *payload, const XmlNode *cell) {
    CellSearch *search = payload;
    if (xml_at(cell, "w:tcPr/w:cellDel"))
        return 0;
    if (search->column < search->start + cell_span(cell)) {
        search->found = search->column >= search->start ? cell : NULL;
        return STOP;
    }
    search->start += cell_span(cell);
    return 0;
}

XmlNode *grid_cell(size_t *start, const XmlNode *row, size_t column) {
    int64_t before = xml_integer(xml_at(row, "w:trPr/w:gridBefore"), "w:val", 0);
    CellSearch search = {column, (size_t)MIN(MAX(before, 0), MOST_COLUMNS), NULL};
    blocks_visit(row, "w:tc", visit_cell, &search);
    *start = search.start;
    return (XmlNode *)search.found;
}

static int visit_row(void *payload, const XmlNode *row) {
    TableGrid *grid = payload;
    size_t width;
    grid_cell(&width, row, SIZE_MAX);
    grid->columns = MAX(grid->columns, width);
    return xml_at(row, "w:trPr/w:del") ? 0 : LIST_ADD(grid->editor->ctx, &grid->rows, (XmlNode *)row);
}

int table_grid_of(TableGrid *grid, DocumentEditor *editor, XmlNode *table) {
    *grid = (TableGrid){.editor = editor, .table = table};
    TRY(blocks_visit(table, "w:tr", visit_row, grid));
    return grid->rows.count && grid->columns
               ? 0
               : FAIL(editor->ctx, QUIRE_NOT_FOUND, "Add a new table with add_table.", "the table has no cells left");
}

int table_grid_open(TableGrid *grid, DocumentEditor *editor, const Json *op) {
    XmlNode *table;
    TRY(address_table(&table, editor, op));
    if (op != editor->handed_to || table != editor->handed_grid->table)
        return table_grid_of(grid, editor, table);
    *grid = *editor->handed_grid;
    return 0;
}

int table_grid_hand_on(const TableGrid *grid, const Json *op) {
    TableGrid *copy = NEW(grid->editor->ctx, TableGrid);
    NEED(copy);
    *copy = *grid;
    grid->editor->handed_grid = copy;
    grid->editor->handed_to = op->next;
    return 0;
}

/* Either may be absent, and is then 0. */
static const char *take_corner(size_t *row, size_t *column, const char *at) {
    for (*column = 0; is_letter(*at) && *column < 1000; at++)
        *column = *column * 26 + (size_t)(to_upper(*at) - 'A' + 1);
    for (*row = 0; is_digit(*at) && *row < 100000000; at++)
        *row = *row * 10 + (size_t)(*at - '0');
    return at[-1] == '0' && !*row ? "?" : at;
}

int grid_area(Area *out, const TableGrid *grid, const char *range) {
    size_t top = 0, left = 0;
    const char *rest =
        text_is_empty(range) || !(is_letter(*range) || is_digit(*range)) ? range : take_corner(&top, &left, range);
    size_t bottom = top, right = left;
    if (rest != range && *rest == ':')
        rest = take_corner(&bottom, &right, rest + 1);
    *out = (Area){top ? top - 1 : 0, left ? left - 1 : 0, (bottom ? bottom : grid->rows.count) - 1,
                  (right ? right : grid->columns) - 1};
    if (text_is_empty(rest) && out->top <= out->bottom && out->left <= out->right && out->bottom < grid->rows.count &&
        out->right < grid->columns)
        return 0;
    return FAIL(grid->editor->ctx, QUIRE_INVALID_ARGUMENT,
                "Name cells as in a sheet: B2, A1:C2, 2:3 or B. insert_rows adds rows.",
                "\"%s\" is not within the table, which has %zu rows and %zu columns",
                text_brief(grid->editor->ctx, text_or(range, ""), 40), grid->rows.count, grid->columns);
}

int grid_columns(NodeList *out, const TableGrid *grid) {
    Context *ctx = grid->editor->ctx;
    XmlNode *columns = xml_child(grid->table, "w:tblGrid");
    columns = columns ? columns : xml_insert_after(properties_of(ctx, grid->table), xml_new(ctx, "w:tblGrid"));
    *out = (NodeList){0};
    grid_remove_deleted(grid->table);
    TRY(LIST_ADD(ctx, &grid->editor->regridded, grid->table));
    EACH_NAMED (column, columns, "w:gridCol")
        TRY(LIST_ADD(ctx, out, column));
    while (out->count < grid->columns) {
        TRY(LIST_ADD(ctx, out, xml_place(columns, xml_new(ctx, "w:gridCol"))));
        xml_set_integer(ctx, out->items[out->count - 1], "w:w", 9000 / (int64_t)MAX(grid->columns, 1));
    }
    return 0;
}

void grid_begin_change(DocumentEditor *editor, XmlNode *table, const XmlNode *model) {
    XmlNode *properties = properties_of(editor->ctx, table);
    if (!editor->tracking)
        return;
    if (!format_record(xml_child(table, "w:tblGrid")))
        format_begin(editor, xml_child(table, "w:tblGrid"));
    if (format_record(properties))
        return;
    XmlNode *record = format_record(format_begin(editor, properties));
    if (model) {
        xml_set(editor->ctx, record, "w:author", xml_get(model, "w:author"));
        xml_set(editor->ctx, record, "w:date", xml_get(model, "w:date"));
    }
}

int grid_apply_widths(const TableGrid *grid) {
    Context *ctx = grid->editor->ctx;
    NodeList columns;
    TRY(grid_columns(&columns, grid));
    EACH (row, &grid->rows) {
        for (size_t column = 0, start; column < grid->columns; column++) {
            XmlNode *cell = grid_cell(&start, *row, column);
            int64_t width = 0;
            if (!cell || start != column)
                continue;
            for (size_t index = start; index < MIN(start + cell_span(cell), columns.count); index++)
                width += word_twips(columns.items[index], "w:w", 0);
            XmlNode *properties = format_begin(grid->editor, properties_of(ctx, cell)),
                    *node = property_ensure(ctx, properties, "w:tcW");
            xml_set_integer(ctx, node, "w:w", width);
            xml_set(ctx, node, "w:type", "dxa");
            format_end(properties);
        }
    }
    return 0;
}

/* An estimate of the width in twips that keeps a cell's words and numbers whole. */
static int64_t cell_least_width(const DocumentEditor *editor, const XmlNode *cell) {
    enum { CHARACTER_WIDTH = 115, CAPITAL_WIDTH = 145, AT_SIZE = 22, PADDING = 216, LONGEST_WORD = 24 };
    int64_t widest = 0;
    EACH_BELOW (paragraph, cell, "w:p") {
        BUFFER(text, editor->ctx);
        line_add_text(&text, paragraph);
        int64_t length = 0, longest = 0;
        for (Slice rest = buffer_slice(&text); rest.size;) {
            int32_t character = utf8_next(&rest);
            int64_t own = character >= 'A' && character <= 'Z' ? CAPITAL_WIDTH : CHARACTER_WIDTH;
            length = character <= ' ' || metrics_is_wide(character) ? 0 : length + own;
            longest = MAX(longest, MIN(length, (int64_t)LONGEST_WORD * CHARACTER_WIDTH));
        }
        widest = MAX(widest, longest * paragraph_size(editor->document, paragraph) / AT_SIZE);
    }
    return widest + PADDING;
}

/* No more than the column has, since its words fitted or broke before as they did. */
static int64_t column_least_width(const TableGrid *grid, size_t column, int64_t width) {
    int64_t least = 0;
    for (size_t row = 0, start; row < grid->rows.count && least < width; row++) {
        const XmlNode *cell = grid_cell(&start, grid->rows.items[row], column);
        int64_t own = cell && cell_span(cell) == 1 ? cell_least_width(grid->editor, cell) : 0;
        least = MAX(least, own);
    }
    return MIN(least, width);
}

int grid_fit_column(const TableGrid *grid, size_t column) {
    NodeList columns;
    TRY(grid_columns(&columns, grid));
    int64_t least = column_least_width(grid, column, INT64_MAX);
    if (column < columns.count && least > word_twips(columns.items[column], "w:w", least))
        xml_set_integer(grid->editor->ctx, columns.items[column], "w:w", least);
    return 0;
}

/* Columns shrink in proportion. But if that would break a word, each gives only of what it can spare. */
int grid_share_width(const TableGrid *grid, int64_t total) {
    Context *ctx = grid->editor->ctx;
    NodeList columns;
    LIST(int64_t) least = {0};
    int64_t now = 0, needed = 0;
    bool would_break = false;
    TRY(grid_columns(&columns, grid));
    EACH (column, &columns)
        now += word_twips(*column, "w:w", 0);
    if (now <= 0)
        return 0;
    for (size_t index = 0; index < columns.count; index++) {
        int64_t width = word_twips(columns.items[index], "w:w", 0),
                own = total < now ? column_least_width(grid, index, width) : 0;
        TRY(LIST_ADD(ctx, &least, own));
        needed += own;
        would_break |= width * total / now < own;
    }
    bool spares_words = would_break && total < now && needed <= total;
    for (size_t index = 0; index < least.count; index++) {
        int64_t width = word_twips(columns.items[index], "w:w", 0), own = least.items[index];
        xml_set_integer(ctx, columns.items[index], "w:w",
                        spares_words ? own + (width - own) * (total - needed) / (now - needed) : width * total / now);
    }
    return grid_apply_widths(grid);
}

XmlNode *cell_like(Context *ctx, const XmlNode *model) {
    const XmlNode *old = xml_find(model, "w:p");
    XmlNode *cell = xml_new(ctx, "w:tc");
    xml_remove_children(xml_append(cell, properties_copy(ctx, xml_child(model, "w:tcPr"))), "w:vMerge w:hMerge");
    XmlNode *paragraph = xml_add(ctx, cell, "w:p"), *look = properties_copy(ctx, paragraph_look(old));
    xml_remove_children(xml_append(paragraph, properties_copy(ctx, xml_child(old, "w:pPr"))), "w:rPr");
    if (look)
        property_put(properties_of(ctx, paragraph), look);
    return cell;
}
