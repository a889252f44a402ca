/* Adding a table, and its cells' text and format. */
#include "docx/edit/grid.h"

int docx_add_table(Edit *edit, const Json *op, Json *change) {
    Place place;
    TRY(address_place(&place, edit->model, op));
    Composer composer = composer_at(edit->model, &place);
    XmlNode *holder = xml_new(edit->ctx, "holder");
    TRY(compose_table_of(&composer, holder, op));
    TRY(editor_mention(edit->model, change, xml_child(holder, "w:tbl")));
    place_insert(edit->model, &place, holder);
    return 0;
}

int docx_set_cells(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    TRY(table_grid_open(&grid, edit->model, op));
    EACH_JSON (value, json_get(op, "cells")) {
        Area area;
        size_t start;
        TRY(grid_area(&area, &grid, value->string));
        XmlNode *cell = grid_cell(&start, grid.rows.items[area.top], area.left);
        if (area.top != area.bottom || area.left != area.right)
            return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Name each cell, as B2.", "\"%s\" is more than one cell",
                        value->string);
        if (!cell || start != area.left || cell_is_merged_up(cell))
            return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Name the top left cell of a merge.",
                        "%s is merged into another cell, or its row has no such cell", value->string);
        TRY(table_cell_write(edit->model, cell, cell_value_text(edit->ctx, value)));
    }
    json_add_count(edit->ctx, change, "cells", json_count(json_get(op, "cells")));
    TRY(table_grid_hand_on(&grid, op));
    return editor_mention(edit->model, change, grid.table);
}

static int set_borders(DocumentEditor *editor, XmlNode *properties, const Json *op) {
    static const char *const sides[] = {"w:top", "w:left", "w:bottom", "w:right", "w:insideH", "w:insideV"};
    const char *kind = json_string(op, "borders", NULL), *color = "auto";
    if (!kind)
        return 0;
    if (json_get(op, "border_color"))
        TRY(color_hex(&color, editor, json_string(op, "border_color", "")));
    XmlNode *borders = property_put(properties, xml_new(editor->ctx, "w:tblBorders"));
    for (size_t side = 0; side < COUNT(sides); side++) {
        bool is_drawn = text_equal(kind, "all") || (text_equal(kind, "outer") && side < 4) ||
                        (text_equal(kind, "horizontal") && side % 2 == 0);
        XmlNode *border = property_set_value(editor->ctx, borders, sides[side], is_drawn ? "single" : "nil");
        xml_set(editor->ctx, border, "w:sz", is_drawn ? "4" : NULL);
        xml_set(editor->ctx, border, "w:color", is_drawn ? color : NULL);
    }
    return 0;
}

static int set_widths(const TableGrid *grid, XmlNode *properties, const Json *widths) {
    DocumentEditor *editor = grid->editor;
    Context *ctx = editor->ctx;
    NodeList columns;
    int64_t total = 0, room = place_width(editor, &(Place){.parent = grid->table->parent, .next = grid->table});
    size_t index = 0;
    if (json_count(widths) != grid->columns)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one for each column.", "there are %zu widths for %zu columns",
                    json_count(widths), grid->columns);
    TRY(grid_columns(&columns, grid));
    XmlNode *layout = format_begin(editor, xml_child(grid->table, "w:tblGrid"));
    EACH_JSON (value, widths) {
        int64_t width = 0;
        TRY(twips_parse(&width, ctx, value, room));
        if (width <= 0)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Remove a column with delete_columns.", "a width must be above 0");
        xml_set_integer(ctx, index < columns.count ? columns.items[index++] : NULL, "w:w", width);
        total += width;
    }
    format_end(layout);
    property_put(properties, xml_build(ctx, NULL, "<w:tblW w:w='%ld' w:type='dxa'/>", total));
    property_put(properties, xml_build(ctx, NULL, "<w:tblLayout w:type='fixed'/>"));
    return grid_apply_widths(grid);
}

/* What a row or a cell says for itself would show in place of what the table says. */
static void remove_own(DocumentEditor *editor, XmlNode *properties, const char *name) {
    if (!xml_child(properties, name))
        return;
    xml_remove_children(format_begin(editor, properties), name);
    format_end(properties);
}

static void remove_exceptions(const TableGrid *grid, const Json *op) {
    EACH (row, &grid->rows) {
        if (json_get(op, "position")) {
            remove_own(grid->editor, xml_child(*row, "w:trPr"), "w:jc");
            remove_own(grid->editor, xml_child(*row, "w:tblPrEx"), "w:jc");
        }
        if (!json_get(op, "borders"))
            continue;
        remove_own(grid->editor, xml_child(*row, "w:tblPrEx"), "w:tblBorders");
        for (size_t column = 0, start; column < grid->columns; column++)
            remove_own(grid->editor, xml_child(grid_cell(&start, *row, column), "w:tcPr"), "w:tcBorders");
    }
}

static int format_whole(const TableGrid *grid, const Json *op) {
    DocumentEditor *editor = grid->editor;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, grid->table));
    const char *style;
    if (json_get(op, "style")) {
        TRY(style_address(&style, editor, json_string(op, "style", ""), "table"));
        property_set_value(editor->ctx, properties, "w:tblStyle", style);
    }
    if (json_get(op, "position"))
        property_set_value(
            editor->ctx, properties, "w:jc",
            side_value(json_string(op, "position", ""), word_is_on(xml_child(properties, "w:bidiVisual"))));
    if (json_get(op, "position") && xml_child(properties, "w:tblpPr"))
        xml_set(editor->ctx, xml_child(properties, "w:tblpPr"), "w:tblpXSpec", json_string(op, "position", ""));
    TRY(set_borders(editor, properties, op));
    remove_exceptions(grid, op);
    if (json_get(op, "widths"))
        TRY(set_widths(grid, properties, json_get(op, "widths")));
    if (!xml_at(grid->table, "w:tblGrid/w:tblGridChange"))
        format_end(properties);
    for (size_t index = 0; index < grid->rows.count && json_get(op, "header_rows"); index++) {
        XmlNode *own = format_begin(editor, properties_of(editor->ctx, grid->rows.items[index]));
        if ((int64_t)index < json_integer(op, "header_rows", 0))
            property_set_value(editor->ctx, own, "w:tblHeader", NULL);
        else
            xml_remove_children(own, "w:tblHeader");
        format_end(own);
    }
    return 0;
}

static int format_cell(DocumentEditor *editor, XmlNode *cell, const Json *op) {
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, cell));
    TRY(format_shading(editor, properties, json_string(op, "fill", NULL)));
    if (json_get(op, "vertical_align"))
        property_set_value(editor->ctx, properties, "w:vAlign", json_string(op, "vertical_align", ""));
    format_end(properties);
    EACH_PARAGRAPH (paragraph, cell) {
        properties = format_begin(editor, properties_of(editor->ctx, paragraph));
        TRY(format_layout(editor, properties, op));
        format_end(properties);
    }
    return format_runs_below(editor, cell, op);
}

int docx_format_table(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    Area area;
    TRY(table_grid_open(&grid, edit->model, op));
    TRY(grid_area(&area, &grid, json_string(op, "range", NULL)));
    TRY(format_whole(&grid, op));
    for (size_t row = area.top; row <= area.bottom; row++) {
        for (size_t column = area.left, start; column <= area.right; column++) {
            XmlNode *cell = grid_cell(&start, grid.rows.items[row], column);
            if (cell && column == MAX(start, area.left))
                TRY(format_cell(edit->model, cell, op));
        }
    }
    return editor_mention(edit->model, change, grid.table);
}
