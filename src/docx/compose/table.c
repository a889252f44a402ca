/* New tables, from Markdown or from rows of values. */
#include "base/number.h"
#include "base/unicode.h"
#include "docx/compose/compose.h"

#include <cmark-gfm-core-extensions.h>
#include <math.h>

enum { MOST_COLUMNS = 63, LONGEST_COUNTED = 60, CHARACTER_WIDTH = 115, PADDING = 260 };

static int add_table(XmlNode **out, Composer *composer, XmlNode *parent, size_t columns, const char *style) {
    Editor *editor = composer->editor;
    Context *ctx = editor->ctx;
    const char *id = NULL;
    if (!columns || columns > MOST_COLUMNS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it from 1 to 63.", "a table in Word cannot have %zu columns",
                    columns);
    const XmlNode *model = composer->near;
    while (model && !xml_is(model, "w:tbl"))
        model = xml_previous(model, NULL);
    if (style)
        TRY(style_address(&id, editor, style, "table"));
    else if (!(id = xml_get(map_get(&editor->document->styles_by_id,
                                    text_or(word_value(model, "w:tblPr/w:tblStyle"), editor->table_style)),
                            "w:styleId")))
        TRY(document_style_id(&id, editor->document, "Report Table"));
    if (xml_is(parent->last, "w:tbl"))
        xml_add(ctx, parent, "w:p");
    *out = xml_build(ctx, parent,
                     "<w:tbl><w:tblPr><w:tblStyle w:val='%s'/><w:tblW w:w='5000' w:type='pct'/><w:tblLook w:val='0420' "
                     "w:firstRow='1' w:lastRow='0' w:firstColumn='0' w:lastColumn='0' w:noHBand='0' "
                     "w:noVBand='1'/></w:tblPr><w:tblGrid/></w:tbl>",
                     id);
    return context_check(ctx);
}

static XmlNode *add_row(Context *ctx, XmlNode *table, bool is_header) {
    XmlNode *row = xml_add(ctx, table, "w:tr"), *properties = properties_of(ctx, row);
    xml_add(ctx, properties, "w:cantSplit");
    if (is_header)
        xml_add(ctx, properties, "w:tblHeader");
    return row;
}

/* Gives the cell's paragraph. */
static XmlNode *add_cell(Context *ctx, XmlNode *row, const char *align) {
    XmlNode *paragraph = xml_add(ctx, xml_add(ctx, row, "w:tc"), "w:p");
    if (xml_at(row, "w:trPr/w:tblHeader"))
        property_set_value(ctx, properties_of(ctx, paragraph), "w:keepNext", NULL);
    if (align)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:jc", align);
    return paragraph;
}

/* Each column gets room for its longest word, and the rest is shared by how much more each could use. */
static void set_widths(Composer *composer, XmlNode *table, size_t columns) {
    Context *ctx = composer->editor->ctx;
    double least[MOST_COLUMNS] = {0}, most[MOST_COLUMNS] = {0}, least_sum = 0, most_sum = 0,
           room = (double)composer_width(composer);
    EACH_NAMED (row, table, "w:tr") {
        size_t column = 0;
        EACH_NAMED (cell, row, "w:tc") {
            Slice rest = slice_of(line_text(ctx, cell)), word;
            most[column] =
                fmax(most[column], (double)MIN(utf8_length(rest) + 1, LONGEST_COUNTED) * CHARACTER_WIDTH + PADDING);
            while (slice_split(&word, &rest, ' '))
                least[column] = fmax(least[column], (double)MIN(utf8_length(word), 24) * CHARACTER_WIDTH + PADDING);
            column++;
        }
    }
    for (size_t column = 0; column < columns; column++) {
        least_sum += least[column] = fmax(least[column], PADDING);
        most_sum += most[column];
    }
    for (size_t column = 0; column < columns; column++) {
        double width =
            most_sum <= room || least_sum >= room
                ? most[column] * room / most_sum
                : least[column] + (most[column] - least[column]) * (room - least_sum) / (most_sum - least_sum);
        xml_set_integer(ctx, xml_add(ctx, xml_child(table, "w:tblGrid"), "w:gridCol"), "w:w", llround(width));
    }
    EACH_NAMED (row, table, "w:tr") {
        const XmlNode *column = xml_at(table, "w:tblGrid/w:gridCol");
        EACH_NAMED (cell, row, "w:tc") {
            XmlNode *width = property_ensure(ctx, properties_of(ctx, cell), "w:tcW");
            xml_set(ctx, width, "w:w", xml_get(column, "w:w"));
            xml_set(ctx, width, "w:type", "dxa");
            paragraph_set_direction(composer->editor, xml_child(cell, "w:p"));
            column = xml_next(column, NULL);
        }
    }
    if (word_is_on(xml_at(table, "w:tr/w:tc/w:p/w:pPr/w:bidi")))
        property_set_value(ctx, properties_of(ctx, table), "w:bidiVisual", NULL);
}

int compose_table(Composer *composer, XmlNode *parent, cmark_node *table) {
    Context *ctx = composer->editor->ctx;
    size_t columns = cmark_gfm_extensions_get_table_columns(table);
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(table);
    XmlNode *node;
    TRY(add_table(&node, composer, parent, columns, NULL));
    EACH_MARKDOWN (source, table) {
        XmlNode *row = add_row(ctx, node, !cmark_node_previous(source));
        cmark_node *cell = cmark_node_first_child(source);
        for (size_t column = 0; column < columns; column++, cell = cmark_node_next(cell))
            TRY(compose_inlines(composer,
                                add_cell(ctx, row,
                                         alignments[column] == 'r'   ? "right"
                                         : alignments[column] == 'c' ? "center"
                                                                     : NULL),
                                NULL, cell));
    }
    set_widths(composer, node, columns);
    return 0;
}

const char *cell_value_text(Context *ctx, const Json *value) {
    if (cJSON_IsNumber(value))
        return number_text(ctx, value->valuedouble);
    return cJSON_IsString(value) ? value->valuestring : json_string(value, "text", "");
}

int compose_table_of(Composer *composer, XmlNode *parent, const Json *spec) {
    Editor *editor = composer->editor;
    Context *ctx = editor->ctx;
    Json *rows = json_get(spec, "rows");
    bool has_header = json_boolean(spec, "header", true);
    int64_t lean[MOST_COLUMNS] = {0}; /* Numbers less texts. */
    size_t columns = 0;
    if (!rows == !json_get(spec, "from"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "a table needs either rows or from");
    if (!rows)
        TRY(editor->edit->host->read_table(&rows, editor->edit->host->self, json_get(spec, "from")));
    EACH_JSON (row, rows) {
        size_t column = 0;
        EACH_JSON (cell, row) {
            if (column < MOST_COLUMNS && (row != rows->child || !has_header) && *cell_value_text(ctx, cell))
                lean[column] += cJSON_IsNumber(cell) || cJSON_IsNumber(json_get(cell, "value")) ? 1 : -1;
            column++;
        }
        columns = MAX(columns, column);
    }
    XmlNode *table;
    TRY(compose_caption(composer, parent, "Table", json_string(spec, "caption", NULL)));
    TRY(add_table(&table, composer, parent, columns, json_string(spec, "style", NULL)));
    EACH_JSON (source, rows) {
        XmlNode *row = add_row(ctx, table, has_header && source == rows->child);
        const Json *cell = json_first(source);
        for (size_t column = 0; column < columns; column++, cell = cell ? cell->next : NULL)
            runs_add_text(editor, add_cell(ctx, row, lean[column] > 0 ? "right" : NULL), NULL,
                          cell_value_text(ctx, cell));
    }
    if (!has_header) {
        xml_set(ctx, xml_at(table, "w:tblPr/w:tblLook"), "w:firstRow", "0");
        xml_set(ctx, xml_at(table, "w:tblPr/w:tblLook"), "w:val", "0400");
    }
    set_widths(composer, table, columns);
    return 0;
}
